/* The threads that work on one leaf's worth of splats: half a warp, or one CPU thread. */
#ifndef SPR_ACCEL_STEPS_CREW_H
#define SPR_ACCEL_STEPS_CREW_H

#include "accel/aabb.h"
#include "kernel/lanes.h"
#include "kernel/layout.h"

#ifdef __CUDACC__
enum { CREW = BLOCK_WIDTH, PREFETCH_AHEAD = 0 };

template <typename T> SPR_INLINE T crew_exchange(T value, int distance) {
    return __shfl_xor_sync(0xffffU << (LANE & CREW), value, distance);
}

SPR_INLINE vec3 crew_exchange(vec3 v, int distance) {
    return {crew_exchange(v.x, distance), crew_exchange(v.y, distance),
            crew_exchange(v.z, distance)};
}

SPR_INLINE int32_t crew_or(int32_t bits) {
    for (int distance = 1; distance < CREW; distance *= 2) bits |= crew_exchange(bits, distance);
    return bits;
}

SPR_INLINE aabb crew_join(aabb box) {
    for (int distance = 1; distance < CREW; distance *= 2)
        box = aabb_join(box, {crew_exchange(box.low, distance), crew_exchange(box.high, distance)});
    return box;
}

/* Input does not change, so loads of it may pass the stores before them. */
SPR_INLINE float read_input(const float *number) { return __ldg(number); }

SPR_INLINE void prefetch_line(const void *memory) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"(memory));
}
#else
/* One thread has time to fetch the next leaf's splats while it works. */
enum { CREW = 1, PREFETCH_AHEAD = BLOCK_WIDTH };

SPR_INLINE float read_input(const float *number) { return *number; }
SPR_INLINE void prefetch_line(const void *memory) { __builtin_prefetch(memory); }

SPR_INLINE int32_t crew_or(int32_t bits) { return bits; }
SPR_INLINE aabb crew_join(aabb box) { return box; }
#endif

/* Shares a loop among the crew. */
#define FOR_EACH_SHARE(i, count) for (int i = LANE % CREW; (i) < (count); (i) += CREW)

/* Steps through a leaf by groups of lanes. A lane's place is `first` plus its number. */
#define FOR_EACH_PLACE(first)                                                                      \
    for (int first = LANE % CREW - LANE; (first) + LANE < BLOCK_WIDTH; (first) += LANES)

#endif
