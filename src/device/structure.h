/* Builds a structure's block by running the steps of accel/job.h in a workshop. */
#ifndef SPR_DEVICE_STRUCTURE_H
#define SPR_DEVICE_STRUCTURE_H

#include "device/workshop.h"

/* A tree that lies in scratch memory, and whose block has a known size. */
typedef struct {
    build_job job;
    structure built;
    char *scratch;
} structure_draft;

size_t structure_scratch_bytes(const workshop *shop, const build_source *source);

/* These fail through the workshop. */
void structure_plan(workshop *shop, const build_source *source, void *scratch,
                    spr_progress progress, structure_draft *draft);
void structure_write(workshop *shop, structure_draft *draft, void *block);

upkeep structure_upkeep_of_boxes(void *block, const block_plan *plan, int32_t box_count);
/* Reads back the root's box and the cost, after a fit. */
void structure_measure(workshop *shop, const upkeep *u, structure *s);

#endif
