/* Niantic's SPZ: six arrays of small integers, in one gzip stream or, from version 4, in a zstd
 * frame each. */
#ifndef SPLATRAY_IO_SPLATS_SPZ_H
#define SPLATRAY_IO_SPLATS_SPZ_H

#include "io/splats/arrays.h"

typedef enum spr_spz_array {
    SPR_SPZ_CENTRES,
    SPR_SPZ_OPACITIES,
    SPR_SPZ_DC,
    SPR_SPZ_SCALES,
    SPR_SPZ_ROTATIONS,
    SPR_SPZ_REST,
    SPR_SPZ_ARRAY_COUNT,
} spr_spz_array;

enum {
    SPR_SPZ_ANTIALIASED = 1,
    SPR_SPZ_HAS_EXTENSIONS = 2,
    SPR_SPZ_HAS_TREE = 0x80, /* Spark's levels of detail */
};

enum { SPR_SPZ_NEWEST_VERSION = 4, SPR_SPZ_OLD_HEADER_SIZE = 16 };

#define SPR_SPZ_AXES_EXTENSION 0xADBE0003U
#define SPR_SPZ_DC_SCALE 0.15f

/* As stored. Before version 4 it ends at `stream_count`, which is zero. */
typedef struct spr_spz_header {
    char magic[4];
    uint32_t version, count;
    uint8_t sh_degree, fraction_bits, flags, stream_count;
    uint32_t table_offset;
    uint8_t reserved[12];
} spr_spz_header;
_Static_assert(sizeof(spr_spz_header) == 32, "the header is read and written whole");

/* A row of version 4's table. */
typedef struct spr_spz_stream {
    uint64_t packed_size, plain_size;
} spr_spz_stream;

/* Bytes for each splat. */
static inline size_t spr_spz_width(const spr_spz_header *header, spr_spz_array array) {
    switch (array) {
    case SPR_SPZ_CENTRES: return header->version == 1 ? 6 : 9;
    case SPR_SPZ_OPACITIES: return 1;
    case SPR_SPZ_ROTATIONS: return header->version < 3 ? 3 : 4;
    case SPR_SPZ_REST: return 3 * spr_rest_count(header->sh_degree);
    default: return 3;
    }
}

typedef struct spr_spz {
    const uint8_t *bytes;
    size_t size;
    spr_spz_header header;
    /* Set by unpacking. */
    const uint8_t *arrays[SPR_SPZ_ARRAY_COUNT];
    const uint8_t *child_counts; /* with a tree */
    const uint8_t *extensions;
    size_t extensions_size;
    uint8_t *owned;
} spr_spz;

/* Reads the header, and checks that `size` bytes could hold what it promises. */
spr_status spr_spz_open(spr_spz *file, const uint8_t *bytes, size_t size, spr_error *error);
/* The caller frees `owned`, even after a failure. */
spr_status spr_spz_unpack(spr_spz *file, int threads, spr_error *error);
/* Fills and settles `splats`, which has the file's count and at least its degree. */
void spr_spz_decode(const spr_spz *file, int threads, spr_splats *splats);

/* The most fraction bits, up to the usual 12, with which every centre fits. Negative if none do. */
int spr_spz_fraction_bits(const spr_splats *splats);

#endif
