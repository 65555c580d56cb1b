/* The threads that work on one leaf's worth of splats: half a warp, or one CPU thread. */
#ifndef SPR_ACCEL_STEPS_CREW_H
#define SPR_ACCEL_STEPS_CREW_H

#include "accel/aabb.h"
#include "kernel/lanes.h"
#include "kernel/layout.h"

#ifdef __CUDACC__
enum { CREW = BLOCK_WIDTH };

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
#else
enum { CREW = 1 };

SPR_INLINE int32_t crew_or(int32_t bits) { return bits; }
SPR_INLINE aabb crew_join(aabb box) { return box; }
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared

/* Shares a loop among the crew. */
#define FOR_EACH_SHARE(i, count) for (int i = LANE % CREW; (i) < (count); (i) += CREW)

/* Steps through a leaf by groups of lanes. A lane's place is `first` plus its number. */
#define FOR_EACH_PLACE(first)                                                                      \
    for (int first = LANE % CREW - LANE; (first) + LANE < BLOCK_WIDTH; (first) += LANES)

// NOLINTEND(bugprone-macro-parentheses)

#endif
