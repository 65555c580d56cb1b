#include "base/host.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

/* Rays land all over a tree, and with small pages most of their fetches would miss the TLB. */
static void *system_allocate(void *user, size_t bytes) {
    (void)user;
    const bool large = bytes >= 2 * (size_t)HUGE_PAGE;
    void *memory;
    if (posix_memalign(&memory, large ? HUGE_PAGE : CACHE_LINE, bytes)) return NULL;
#ifdef MADV_HUGEPAGE
    if (large) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return memory;
}

static void system_release(void *user, void *memory) {
    (void)user;
    free(memory);
}

spr_allocator spr_system_allocator(void) {
    return (spr_allocator){.allocate = system_allocate, .release = system_release};
}

void *spr_host_allocate(const spr_host *host, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX) return NULL;
    return host->allocator.allocate(host->allocator.user, bytes ? bytes : 1);
}

void spr_host_free(const spr_host *host, void *memory) {
    if (memory) host->allocator.release(host->allocator.user, memory);
}

spr_status spr_out_of_memory(spr_error *error, const char *what) {
    return spr_fail(error, SPR_NO_MEMORY, "not enough memory for %s", what);
}

spr_status spr_read_def(void *own, const void *given, const char *name, spr_error *error) {
    size_t own_size, given_size;
    memcpy(&own_size, own, sizeof own_size);
    memcpy(&given_size, given, sizeof given_size);
    if (given_size <= sizeof given_size || given_size > own_size)
        return spr_fail(error, SPR_BAD_ARGUMENT,
                        "%s.size is %zu: start from %s_default(), with the headers of version %s "
                        "or earlier",
                        name, given_size, name, SPR_VERSION);
    memcpy(own, given, given_size);
    return SPR_OK;
}
