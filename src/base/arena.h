/* Hands out the parts of one buffer, which may lie on any device. With no buffer it only adds up
 * their sizes, so the code that divides a buffer also measures it. */
#ifndef SPR_BASE_ARENA_H
#define SPR_BASE_ARENA_H

#include <stddef.h>

typedef struct {
    char *base;
    size_t used;
} spr_arena;

/* Parts start at multiples of 64 bytes. */
static inline void *spr_arena_take(spr_arena *arena, size_t count, size_t size) {
    char *part = arena->base ? arena->base + arena->used : NULL;
    arena->used += (count * size + 63) / 64 * 64;
    return part;
}

#endif
