/* The fast builder: sorts items along a curve, and clusters them, on any device. */
#ifndef SPR_DEVICE_CLUSTERING_H
#define SPR_DEVICE_CLUSTERING_H

#include "base/arena.h"
#include "device/workshop.h"

/* The most clusters that it can start from. Each needs a node, and a leaf's room in the order. */
size_t clustering_seed_count(const build_job *job);
void clustering_take_scratch(const workshop *shop, build_job *job, spr_arena *arena);

/* The job has items, of which the tally found at least one to be live. */
void clustering_run(workshop *shop, build_job *job, const build_tally *tally, spr_progress progress,
                    subtree *whole);

#endif
