#include "base/cpu.h"

#include "base/compiler.h"

#include <collide2d/base.h>
#include <stdlib.h>
#include <string.h>

#define NAME_OF(set) #set,
static const char *const names[] = {C2D_FOR_EACH_SIMD(NAME_OF)};
enum { LEVEL_COUNT = sizeof names / sizeof *names };

/* Only AVX2, which is taken to include FMA, can be missing from a CPU that runs the build at all.
 */
static bool has_highest_level(void) {
#if !defined(C2D_HAVE_X86_SIMD)
    return true;
#elif defined(_MSC_VER)
    int basic[4];
    int extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    const int fma_and_saved_avx = (1 << 12) | (1 << 27) | (1 << 28);
    return (basic[2] & fma_and_saved_avx) == fma_and_saved_avx && (_xgetbv(0) & 6) == 6 &&
           (extended[1] & (1 << 5)) != 0;
#else
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#endif
}

static int32_t choose_level(void) {
    int32_t best = LEVEL_COUNT - (has_highest_level() ? 1 : 2);
    const char *cap = getenv("COLLIDE2D_SIMD");
    for (int32_t level = 0; cap && level < best; level++) {
        if (strcmp(cap, names[level]) == 0) {
            return level;
        }
    }
    return best;
}

uint32_t c2d_simd_level(void) {
    /* Threads that race here all store the same value. */
    static volatile int32_t chosen = -1;
    int32_t level = c2d_atomic_load(&chosen);
    if (level < 0) {
        level = choose_level();
        c2d_atomic_store(&chosen, level);
    }
    return (uint32_t)level;
}

const char *c2d_simd_name(void) { return names[c2d_simd_level()]; }
