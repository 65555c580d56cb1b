/* Eight lanes of AVX2, with FMA and F16C. See lanes.h. */
#ifndef SPR_KERNEL_LANES_AVX2_H
#define SPR_KERNEL_LANES_AVX2_H

#define LANES 8

#include "kernel/lanes/vector.h"

#include "kernel/lanes/compaction_table.h"
#include "kernel/lanes/vector_masks.h"
#include "kernel/lanes/x86.h"

SPR_INLINE vfloat v_fma(vfloat a, vfloat b, vfloat c) { return _mm256_fmadd_ps(a, b, c); }
SPR_INLINE vfloat v_min(vfloat a, vfloat b) { return _mm256_min_ps(a, b); }
SPR_INLINE vfloat v_max(vfloat a, vfloat b) { return _mm256_max_ps(a, b); }
SPR_INLINE vfloat v_sqrt(vfloat v) { return _mm256_sqrt_ps(v); }
SPR_INLINE vfloat v_rcp(vfloat v) { return 1 / v; }
SPR_INLINE vfloat v_rough_rcp(vfloat v) { return 1 / v; }
SPR_INLINE vfloat v_rsqrt(vfloat v) { return 1 / v_sqrt(v); }

SPR_INLINE vint vi_min(vint a, vint b) { return (vint)_mm256_min_epi32((__m256i)a, (__m256i)b); }
SPR_INLINE vint vi_max(vint a, vint b) { return (vint)_mm256_max_epi32((__m256i)a, (__m256i)b); }

SPR_INLINE vint vi_permute(vint v, vint sources) {
    return (vint)_mm256_permutevar8x32_epi32((__m256i)v, (__m256i)sources);
}

SPR_INLINE vint vi_exchange(vint v, int distance) {
    return vi_permute(v, vi_lane_numbers() ^ distance);
}

SPR_INLINE vfloat v_load_halves(const void *halves) {
    return _mm256_cvtph_ps(_mm_loadu_si128(halves));
}

SPR_INLINE vfloat v_load_bytes(const uint8_t *bytes) {
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)bytes)));
}

SPR_INLINE uint32_t group_ballot(vmask mask) { return (uint32_t)_mm256_movemask_ps((__m256)mask); }

typedef struct {
    vint sources;
    int count;
} compaction;

SPR_INLINE compaction compaction_of(vmask mask) {
    const uint32_t bits = group_ballot(mask);
    const vint nibbles = vi_set((int32_t)compaction_table[bits]);
    return (compaction){nibbles >> (4 * vi_lane_numbers()), count_bits(bits)};
}

SPR_INLINE void compact_store(int32_t *to, compaction chosen, vint v) {
    vi_store(to, vi_permute(v, chosen.sources));
}

#include "kernel/lanes/vector_derived.h"

#endif
