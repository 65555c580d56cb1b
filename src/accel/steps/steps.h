/* The bodies of the steps of job.h, which every device compiles. */
#ifndef SPR_ACCEL_STEPS_STEPS_H
#define SPR_ACCEL_STEPS_STEPS_H

#include "accel/steps/collapse.h"
#include "accel/steps/fit.h"
#include "accel/steps/surfaces.h"

#define FOR_EACH_TURN(turn) for (int32_t turn = begin; (turn) < end; (turn)++)

SPR_INLINE void run_surface_step(const build_job *job, build_step step, int kind, int32_t begin,
                                 int32_t end, build_tally *tally) {
    if (step == STEP_PACK_SURFACES) {
        FOR_EACH_TURN (leaf) pack_surfaces(job, kind, leaf);
    } else {
        FOR_EACH_TURN (id) survey_surface(job, kind, id, step == STEP_CHECK_INDICES, tally);
    }
}

/* Runs the turns from `begin` to `end`. On a GPU that is one turn, and a warp's are consecutive. */
SPR_INLINE void run_step(const build_job *job, build_step step, int32_t begin, int32_t end,
                         build_tally *tally) {
    switch (step) {
    case STEP_CHECK_INDICES:
    case STEP_SURVEY_SURFACES:
    case STEP_PACK_SURFACES:
        if (job->source.attributes.kind == SPR_TRIANGLES) {
            run_surface_step(job, step, SPR_TRIANGLES, begin, end, tally);
        } else if (job->source.attributes.kind == SPR_SPHERES) {
            run_surface_step(job, step, SPR_SPHERES, begin, end, tally);
        } else if (job->source.attributes.kind == SPR_CURVES) {
            run_surface_step(job, step, SPR_CURVES, begin, end, tally);
        } else {
            run_surface_step(job, step, SPR_BOXES, begin, end, tally);
        }
        break;
    case STEP_SURVEY_BOXES:
        FOR_EACH_TURN (id) survey_box(job, id, tally);
        break;
    case STEP_COLLAPSE: collapse_nodes(job, begin, end); break;
    case STEP_LINK:
        FOR_EACH_TURN (node) link_node(job, node);
        break;
    case STEP_FIT:
        FOR_EACH_TURN (node) climb_from(job, node);
        break;
    case STEP_MARK_PATHS:
        FOR_EACH_TURN (move) mark_path(job, move, tally);
        break;
    case STEP_FIT_PATHS:
        FOR_EACH_TURN (move) fit_path(job, move);
        break;
    default: break;
    }
}

#endif
