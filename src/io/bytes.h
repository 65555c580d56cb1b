/* Little-endian numbers at any alignment, and arithmetic on sizes that come from files. */
#ifndef SPLATRAY_IO_BYTES_H
#define SPLATRAY_IO_BYTES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are read as memory is laid out");
_Static_assert(sizeof(size_t) == 8, "products of two 32-bit counts must not overflow");

#define SPR_DEFINE_LOAD(name, type)                                                                \
    static inline type name(const uint8_t *at) {                                                   \
        type value;                                                                                \
        memcpy(&value, at, sizeof value);                                                          \
        return value;                                                                              \
    }
SPR_DEFINE_LOAD(spr_load_u16, uint16_t)
SPR_DEFINE_LOAD(spr_load_u32, uint32_t)
SPR_DEFINE_LOAD(spr_load_u64, uint64_t)
SPR_DEFINE_LOAD(spr_load_f32, float)
SPR_DEFINE_LOAD(spr_load_f64, double)
#undef SPR_DEFINE_LOAD

static inline float spr_load_f16(const uint8_t *at) {
    const unsigned bits = spr_load_u16(at), exponent = bits >> 10 & 31, fraction = bits & 1023;
    const unsigned significand = exponent ? 1024 + fraction : 2 * fraction;
    float value = (float)significand * (float)(1U << exponent) * 0x1p-25f;
    if (exponent == 31) value = fraction ? NAN : INFINITY;
    return bits >> 15 ? -value : value;
}

static inline void spr_store_u32(uint8_t *at, uint32_t value) { memcpy(at, &value, sizeof value); }

static inline size_t spr_min_size(size_t a, size_t b) { return a < b ? a : b; }

/* Whether `count` items of `each` bytes, from `offset` on, lie within `size` bytes. */
static inline bool spr_span_fits(size_t offset, size_t count, size_t each, size_t size) {
    return offset <= size && (each == 0 || count <= (size - offset) / each);
}

/* The length of the UTF-8 byte-order mark that `text` starts with, if any. */
static inline size_t spr_bom_size(const void *text, size_t size) {
    return size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

#endif
