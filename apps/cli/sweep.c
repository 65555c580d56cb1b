#include "sweep.h"

#include "paths.h"
#include "viewpoint.h"

#include <math.h>

static spr_status check_options(cli_sweep *sweep, const cli_options *options, spr_error *error) {
    for (int i = 0; i < PICTURE_AOV_COUNT; i++)
        if (options->aovs[i] && i != AOV_INSTANCE)
            return spr_fail(error, SPR_BAD_ARGUMENT, "a sweep's --aov are ring, time and instance");
    SPR_TRY(viewpoint_check(options, error));
    const char *path = options->output;
    if (!path) return SPR_OK;
    if (!path_is_device(path)) SPR_TRY(spr_sweep_format_of(path, &sweep->format, error));
    const bool has_aovs =
        options->aovs[AOV_RING] || options->aovs[AOV_TIME] || options->aovs[AOV_INSTANCE];
    if (sweep->format == SPR_SWEEP_KITTI && (has_aovs || options->grid))
        return spr_fail(error, SPR_BAD_ARGUMENT, "%s: KITTI's format has no --aov or --grid", path);
    return path_check_output(path, options, error);
}

spr_status sweep_plan(cli_sweep *sweep, const cli_options *options, spr_error *error) {
    *sweep =
        (cli_sweep){.options = options, .format = SPR_SWEEP_PLY, .def = spr_scan_def_default()};
    SPR_TRY(check_options(sweep, options, error));
    SPR_TRY(spr_lidar_load(options->sensor, &sweep->lidar, error));
    spr_lidar *lidar = sweep->lidar;
    if (options->range[1] > 0)
        lidar->min_range = options->range[0], lidar->max_range = options->range[1];
    if (options->columns) {
        for (int i = 0; i < lidar->beam_count; i++)
            lidar->beams[i].stagger =
                (int)lround((double)lidar->beams[i].stagger * options->columns / lidar->columns);
        lidar->columns = options->columns;
    }

    spr_scan_def *def = &sweep->def;
    const bool usually_raw = sweep->format == SPR_SWEEP_KITTI || sweep->format == SPR_SWEEP_PCD;
    def->sensor_frame =
        options->frame == FRAME_UNSET ? usually_raw : options->frame == FRAME_SENSOR;
    def->grid = options->grid;
    def->noise = options->noise;
    def->dropout = options->dropout;
    def->seed = (uint64_t)options->seed;
    def->threads = options->device.threads;
    return SPR_OK;
}

spr_status sweep_aim(cli_sweep *sweep, const cli_stage *stage, spr_error *error) {
    spr_view view;
    spr_camera camera;
    SPR_TRY(viewpoint_find(stage, sweep->options, &view, &camera, error));
    /* Unlike a camera it stays upright, so it shares only the camera's sideways axis. */
    const double length = hypot(view.up[0], hypot(view.up[1], view.up[2]));
    float(*pose)[4] = sweep->def.to_world.m;
    for (int i = 0; i < 3; i++) {
        pose[i][1] = -camera.to_world.m[i][0];
        pose[i][2] = (float)(view.up[i] / length);
        pose[i][3] = (float)view.eye[i];
        sweep->def.velocity[i] = sweep->options->velocity.xyz[i];
        sweep->def.angular_velocity[i] = pose[i][2] * sweep->options->turn * M_PI / 180;
    }
    for (int i = 0; i < 3; i++) {
        const float *next = pose[(i + 1) % 3], *last = pose[(i + 2) % 3];
        pose[i][0] = next[1] * last[2] - last[1] * next[2];
    }
    return SPR_OK;
}

spr_status sweep_run(cli_sweep *sweep, const cli_stage *stage, spr_error *error) {
    spr_sweep_release(sweep->result);
    return spr_scan(stage->scene, sweep->lidar, &sweep->def, &sweep->result, error);
}

spr_status sweep_save(const cli_sweep *sweep, spr_error *error) {
    const bool *aovs = sweep->options->aovs;
    const unsigned fields = (aovs[AOV_RING] ? SPR_FIELD_RING : 0) |
                            (aovs[AOV_TIME] ? SPR_FIELD_TIME : 0) |
                            (aovs[AOV_INSTANCE] ? SPR_FIELD_INSTANCE : 0);
    return spr_sweep_save(sweep->options->output, sweep->format, sweep->result, fields, error);
}

void sweep_release(cli_sweep *sweep) {
    spr_sweep_release(sweep->result);
    spr_lidar_release(sweep->lidar);
}

size_t sweep_rays(const cli_sweep *sweep) {
    return (size_t)sweep->lidar->beam_count * (size_t)sweep->lidar->columns;
}
