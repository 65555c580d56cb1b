/* Loops over spr_parallel_for, in the two shapes that parsers need. */
#ifndef SPLATRAY_IO_PARALLEL_H
#define SPLATRAY_IO_PARALLEL_H

#include <splatray/splatray.h>

typedef spr_status (*spr_fallible_fn)(void *user, size_t index, spr_error *error);

/* Returns the failure with the lowest index, so that the message does not depend on timing. */
spr_status spr_parallel_try(int threads, size_t count, spr_fallible_fn task, void *user,
                            spr_error *error);

typedef void (*spr_range_fn)(void *user, size_t first, size_t end);

/* Covers 0 .. count - 1 with ranges that are long enough to be worth a thread's while. */
void spr_parallel_ranges(int threads, size_t count, spr_range_fn task, void *user);

#endif
