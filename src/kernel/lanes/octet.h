/* Eight floats in two halves of four, whatever the width of the CPU's lanes. */
#ifndef SPR_KERNEL_LANES_OCTET_H
#define SPR_KERNEL_LANES_OCTET_H

#include "kernel/lanes.h"

typedef float four_floats __attribute__((vector_size(16)));
typedef int32_t four_ints __attribute__((vector_size(16)));

#if LANES == 4
typedef struct {
    four_floats first, second;
} octet;

SPR_INLINE four_floats four_min(four_floats a, four_floats b) { return v_min(a, b); }
SPR_INLINE four_floats four_max(four_floats a, four_floats b) { return v_max(a, b); }
SPR_INLINE octet octet_of(four_floats first, four_floats second) { return (octet){first, second}; }
SPR_INLINE four_floats octet_first(octet o) { return o.first; }
SPR_INLINE four_floats octet_second(octet o) { return o.second; }

SPR_INLINE octet octet_max(octet a, octet b) {
    return (octet){v_max(a.first, b.first), v_max(a.second, b.second)};
}

SPR_INLINE octet octet_load_negating_first(const void *from) {
    return (octet){-v_load_at(from, 0), v_load_at(from, 4)};
}
#else
typedef __m256 octet;

SPR_INLINE four_floats four_min(four_floats a, four_floats b) { return _mm_min_ps(a, b); }
SPR_INLINE four_floats four_max(four_floats a, four_floats b) { return _mm_max_ps(a, b); }
SPR_INLINE octet octet_of(four_floats first, four_floats second) {
    return _mm256_set_m128(second, first);
}
SPR_INLINE four_floats octet_first(octet o) { return _mm256_castps256_ps128(o); }
SPR_INLINE four_floats octet_second(octet o) { return _mm256_extractf128_ps(o, 1); }
SPR_INLINE octet octet_max(octet a, octet b) { return _mm256_max_ps(a, b); }

SPR_INLINE octet octet_load_negating_first(const void *from) {
    return _mm256_xor_ps(_mm256_loadu_ps(from), (octet){-0.0f, -0.0f, -0.0f, -0.0f});
}
#endif

SPR_INLINE four_floats four_set(float value) { return (four_floats){value, value, value, value}; }

SPR_INLINE four_floats four_load(const void *from) {
    four_floats v;
    memcpy(&v, from, sizeof v);
    return v;
}

#endif
