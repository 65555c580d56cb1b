/* Building, refitting and compacting many geometries at once, with heaps and queues. Include
 * <splatray/splatray.h>. */
#ifndef SPLATRAY_BUILD_H
#define SPLATRAY_BUILD_H

#include <splatray/geometry.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Heaps ---- */

/* One allocation in the device's memory, for many geometries. */
typedef struct spr_heap spr_heap;

/* Allocates the whole heap and makes it resident, so that no later use waits for a page. */
SPR_API spr_status spr_heap_create(spr_device *device, size_t bytes, spr_heap **heap,
                                   spr_error *error);
/* Geometries keep their heap alive. */
SPR_API void spr_heap_release(spr_heap *heap);
SPR_API size_t spr_heap_get_used_bytes(spr_heap *heap);

/* ---- Queues and events ---- */

/* Runs work in order, on a thread and a CUDA stream of its own. */
typedef struct spr_queue spr_queue;
/* A count that starts at 0 and only rises. */
typedef struct spr_event spr_event;

SPR_API spr_status spr_queue_create(spr_device *device, spr_queue **queue, spr_error *error);
/* Waits for its work. */
SPR_API void spr_queue_release(spr_queue *queue);
/* Waits for the work queued so far, and returns the first failure since the last such call. */
SPR_API spr_status spr_queue_finish(spr_queue *queue, spr_error *error);
/* Raises the event to `value` once the work queued so far is done. */
SPR_API spr_status spr_queue_signal(spr_queue *queue, spr_event *event, uint64_t value,
                                    spr_error *error);
/* Holds back later work until the event reaches `value`. */
SPR_API spr_status spr_queue_wait(spr_queue *queue, spr_event *event, uint64_t value,
                                  spr_error *error);

SPR_API spr_status spr_event_create(spr_device *device, spr_event **event, spr_error *error);
SPR_API void spr_event_release(spr_event *event);
SPR_API void spr_event_signal(spr_event *event, uint64_t value);
/* Returns the count once it has reached `value`, and so at once for 0. */
SPR_API uint64_t spr_event_wait(spr_event *event, uint64_t value);

/* ---- Builds ---- */

typedef enum spr_build_action {
    /* Makes a geometry, or gives one new content of the same kind. */
    SPR_BUILD,
    /* Keeps the tree, and fits it to the same primitives in new places. It builds a new tree if
     * that has decayed, or if a primitive that the last build left out can now be hit. */
    SPR_REFIT,
    /* Moves a geometry to `heap`, and gives up the room that it does not fill. */
    SPR_COMPACT,
} spr_build_action;

/* All zero but for a def, this makes a new geometry. */
typedef struct spr_build {
    spr_build_action action;
    spr_geometry *geometry; /* NULL in SPR_BUILD: the call stores a new one here */
    /* One of these two, except in SPR_COMPACT. Their `progress` is not used. */
    const spr_splats_def *splats;
    const spr_surfaces_def *surfaces;
    spr_heap *heap; /* NULL: an allocation of its own. A refit stays where it is */

    bool keep_decayed_tree; /* for SPR_REFIT */
    /* For SPR_REFIT: colours and primitives' data have not changed, and are not copied again. The
     * def must still give them, since a new tree needs them. */
    bool positions_only;
} spr_build;

typedef struct spr_build_def {
    size_t size;
    size_t build_size; /* of each of `builds` */
    spr_build *builds; /* no two name one geometry */
    size_t count;
    /* NULL: the call does the work. Otherwise it copies the defs and returns, and the arrays that
     * they name must last until the work is done. Any use of a geometry waits for that. */
    spr_queue *queue;
    spr_progress progress; /* not with a queue */
} spr_build_def;

static inline spr_build_def spr_build_def_default(void) {
    spr_build_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.build_size = sizeof(spr_build);
    return def;
}

/* Does all the builds, in parallel, or else none. No ray may be in a geometry while it changes, and
 * its scenes must then be committed again. */
SPR_API spr_status spr_geometries_build(spr_device *device, const spr_build_def *def,
                                        spr_error *error);

typedef struct spr_build_size {
    size_t bytes; /* a multiple of the alignment, so that a heap needs just their sum */
    size_t alignment;
} spr_build_size;

/* The room that a build takes in a heap. SPR_BUILD takes enough for any values in its arrays, which
 * are not read, so that later builds fit in the same place. SPR_REFIT takes none. */
SPR_API spr_status spr_build_get_size(const spr_build *build, spr_build_size *size,
                                      spr_error *error);

#ifdef __cplusplus
}
#endif

#endif
