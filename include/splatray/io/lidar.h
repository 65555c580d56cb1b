/* Lidar: sensors, sweeps and files of points. Include <splatray/io.h>.
 *
 * A sensor's frame has x forward, y left and z up. Angles are in radians, times in seconds, and
 * lengths in the scene's units, which presets and Ouster files take to be metres. */
#ifndef SPLATRAY_IO_LIDAR_H
#define SPLATRAY_IO_LIDAR_H

#include <splatray/splatray.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SPR_MAX_LIDAR_RAYS = 1 << 26 }; /* in one sweep */

/* ---- Sensors ---- */

typedef struct spr_lidar_beam {
    double elevation, azimuth; /* from the way that the head faces, towards z and y */
    double delay;              /* from the start of its column to its firing */
    int ring;                  /* its rank by elevation, from 0 for the lowest */
    int stagger;               /* columns by which a grid moves its row to the right */
} spr_lidar_beam;

/* A head that fires all its beams `columns` times in a sweep, at even intervals. */
typedef struct spr_lidar {
    spr_lidar_beam *beams;
    int beam_count, columns;
    double rate; /* sweeps in a second */
    int turns;   /* of the head about z in a sweep: -1 is clockwise from above, and 0 is still */
    double beam_out, beam_up; /* where beams leave the head, along its x and z */
    spr_transform head_to_sensor;
    double min_range, max_range; /* as reported: from the head's centre, by way of that point */
} spr_lidar;

#define SPR_LIDAR_PRESETS "vlp16, hdl32, os1-64, os1-128"

/* `sensor` is a preset, or the path of Ouster metadata or of a table of beams. The caller may
 * change any field of the result but `beams`. */
SPR_API spr_status spr_lidar_load(const char *sensor, spr_lidar **lidar, spr_error *error);
SPR_API void spr_lidar_release(spr_lidar *lidar);

/* One beam of one column, in the sensor's frame. Returns when it fires. */
SPR_API double spr_lidar_ray(const spr_lidar *lidar, int beam, int column, double origin[3],
                             double direction[3]);

/* ---- Sweeps ---- */

typedef struct spr_scan_def {
    size_t size;
    spr_transform to_world;     /* the sensor's pose when the sweep starts */
    double velocity[3];         /* in the world, for each second */
    double angular_velocity[3]; /* likewise: the axis, times the angle */
    double noise;               /* the standard deviation of a range */
    double dropout;             /* the chance that a return is lost */
    uint64_t seed;
    bool sensor_frame; /* each point is relative to the sensor as it fired, not in the world */
    bool grid;         /* keep misses, and lay the points out as an image */
    uint32_t mask;
    int threads; /* for all but the tracing; 0: one for each processor */
    spr_progress progress;
} spr_scan_def;

static inline spr_scan_def spr_scan_def_default(void) {
    spr_scan_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.to_world = spr_transform_identity();
    def.mask = UINT32_MAX;
    return def;
}

typedef struct spr_point {
    float position[3]; /* NaN for a miss */
    float intensity;   /* the luminance of what the beam hit, from 0 to 1 */
    float time;        /* of the firing, from the start of the sweep */
    int32_t ring;
    int32_t instance; /* -1 for a miss */
} spr_point;

/* Points come in firing order. A grid has a row for each ring, the highest first. */
typedef struct spr_sweep {
    spr_point *points;
    size_t count;
    int rows; /* 1 unless it is a grid */
} spr_sweep;

/* A beam returns where it becomes half opaque. The same seed gives the same points. */
SPR_API spr_status spr_scan(const spr_scene *scene, const spr_lidar *lidar, const spr_scan_def *def,
                            spr_sweep **sweep, spr_error *error);
SPR_API void spr_sweep_release(spr_sweep *sweep);

/* ---- Files ---- */

typedef enum spr_sweep_format {
    SPR_SWEEP_PLY,
    SPR_SWEEP_PCD,
    SPR_SWEEP_KITTI, /* .bin: x, y, z and intensity, without misses */
    SPR_SWEEP_NPY, /* float32 (N, 4), or (rows, columns, 4) for a grid, and the fields asked for */
} spr_sweep_format;

/* What a .npy file has after the intensity, in this order. PLY and PCD always have all. */
enum { SPR_FIELD_RING = 1, SPR_FIELD_TIME = 2, SPR_FIELD_INSTANCE = 4 };

/* The format that the extension of `path` names, in either case. */
SPR_API spr_status spr_sweep_format_of(const char *path, spr_sweep_format *format,
                                       spr_error *error);
SPR_API spr_status spr_sweep_save(const char *path, spr_sweep_format format, const spr_sweep *sweep,
                                  unsigned fields, spr_error *error);

#ifdef __cplusplus
}
#endif

#endif
