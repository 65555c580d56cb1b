#include "cpu/building.h"

const spr_builder *spr_cpu_builder(const char *isa) {
#ifdef __x86_64__
    if (strcmp(isa, "avx512") == 0) return &spr_cpu_builder_avx512;
    if (strcmp(isa, "avx2") == 0) return &spr_cpu_builder_avx2;
#endif
    (void)isa;
    return &spr_cpu_builder_portable;
}
