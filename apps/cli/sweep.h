/* A lidar sweep, from the name of its sensor to its file. */
#ifndef SPLATRAY_CLI_SWEEP_H
#define SPLATRAY_CLI_SWEEP_H

#include "stage.h"

typedef struct cli_sweep {
    const cli_options *options;
    spr_sweep_format format;
    spr_lidar *lidar;
    spr_scan_def def;
    spr_sweep *result;
} cli_sweep;

/* Checks the output, if there is one, and reads the sensor. Call sweep_release even if this fails.
 */
spr_status sweep_plan(cli_sweep *sweep, const cli_options *options, spr_error *error);
/* Sets the pose and the motion. */
spr_status sweep_aim(cli_sweep *sweep, const cli_stage *stage, spr_error *error);
spr_status sweep_run(cli_sweep *sweep, const cli_stage *stage, spr_error *error);
spr_status sweep_save(const cli_sweep *sweep, spr_error *error);
void sweep_release(cli_sweep *sweep);

size_t sweep_rays(const cli_sweep *sweep);

#endif
