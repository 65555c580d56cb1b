/* A beam, and what it keeps while it walks. beam_walk.h says how that is used. */
#ifndef SPR_WALK_BEAM_STATE_H
#define SPR_WALK_BEAM_STATE_H

#include "kernel/footprint.h"
#include "walk/frontier.h"
#include "walk/sort.h"

/* A packet is one ray in each lane. On the GPU the sizes are what shared memory affords. */
#ifdef __CUDACC__
enum {
    PACKET_WIDTH = 8,
    BEAM_COLUMNS = TUNE_COLUMNS,
    BEAM_ROWS = TUNE_ROWS,
    BEAM_BATCH = TUNE_BATCH,
    BEAM_RECORDS = TUNE_RECORDS,
    K_BUFFER_SIZE = TUNE_K,
};
#else
enum {
    PACKET_WIDTH = LANES == 4 ? 2 : 4,
    BEAM_COLUMNS = 8,
    BEAM_ROWS = 8,
    BEAM_BATCH = LANES * 3 / 4,
    BEAM_RECORDS = 2048,
    K_BUFFER_SIZE = 64,
};
#endif

enum {
    PACKET_HEIGHT = LANES / PACKET_WIDTH,
    BEAM_PACKETS = BEAM_COLUMNS * BEAM_ROWS,
    BEAM_BATCH_LIMIT = 256,
    BIT_SET_SIZE = 8 * sizeof(bit_set),
    /* Padded on the CPU, where a record's fields would otherwise share one cache set. */
    RECORD_ROWS = BEAM_RECORDS + (LANES_IN_THREAD > 1 ? 16 : 0),
};

static_assert(BEAM_PACKETS <= BIT_SET_SIZE, "a bit_set holds a beam's packets");

/* Rays from one eye, along w + u U + v V. The parameter along each is its depth on `axis`. */
typedef struct {
    vec3 eye, u, v, w, axis;
    float half_u, half_v; /* no ray is farther than this from the middle of its packet */
    float filter;         /* the pixel filter's deviation at a depth of 1, in the raster look */
    uint32_t mask;
    bool wants_surface;
} beam;

typedef struct {
    vfloat u, v;
    v3 colour;
    vfloat transmittance; /* 0 in lanes that have no ray */
    vfloat surface_t;     /* where the ray became half opaque, if the beam wants to know */
    vint surface_instance, surface_slot;
} packet;

/* Each lane's own sorted ring of hits. */
typedef struct {
    float t[K_BUFFER_SIZE][LANES];
    float alpha[K_BUFFER_SIZE][LANES];
    int32_t slot[K_BUFFER_SIZE][LANES];
    int32_t instance[K_BUFFER_SIZE][LANES]; /* last, so that a kernel with no use may omit it */
} k_buffers;

/* The memory that a beam uses most. */
typedef struct {
    /* Candidates, set up for the packets to test. */
    alignas(64) float records[4][4 * RECORD_ROWS];
    bit_set touches[BEAM_RECORDS / BIT_SET_SIZE][BEAM_PACKETS]; /* which records may hit a packet */
    float middle_u[BEAM_PACKETS], middle_v[BEAM_PACKETS];
    k_buffers nearest; /* last: the raster look has no use for it */
} beam_cache;

typedef struct {
    int k;
    int candidates, checkpoints; /* a beam that needs more is begun again with more */
    int round;                   /* candidates that a round aims for */
} beam_limits;

typedef struct {
    beam beam;
    beam_limits limits;
    beam_cache *cache;
    packet *packets;
    bit_set live;      /* packets that are not yet opaque */
    ray_window window; /* holds their rays */

    frontier frontier;
    list pending; /* candidates: splats that may hit some ray, each keyed by its nearest hit */
    list round;
    list sorted, sort_spare;
    int32_t near, far; /* a round blends the hits with keys from near up to far */
    int carried;       /* candidates that it left pending because they reach beyond far */
} beam_walk;

SPR_SHARED_INLINE size_t beam_walk_words(beam_limits limits, int mode) {
    return frontier_words(limits.checkpoints, BEAM_BATCH_LIMIT, mode) +
           2 * list_words(limits.candidates, mode) + 2 * list_words(limits.candidates, 0);
}

SPR_INLINE void beam_walk_carve(beam_walk *w, int32_t *memory, beam_limits limits, int mode) {
    w->limits = limits;
    w->frontier = frontier_carve(&memory, limits.checkpoints, BEAM_BATCH_LIMIT, mode);
    w->pending = list_carve(&memory, limits.candidates, mode);
    w->round = list_carve(&memory, limits.candidates, mode);
    w->sorted = list_carve(&memory, limits.candidates, 0);
    w->sort_spare = list_carve(&memory, limits.candidates, 0);
}

#define FOR_EACH_BIT(index, set)                                                                   \
    for (bit_set index##_left = (set), index;                                                      \
         index##_left && ((index) = lowest_bit(index##_left), 1);                                  \
         index##_left &= index##_left - 1)

#endif
