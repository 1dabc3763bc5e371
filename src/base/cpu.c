/* Detecting the processor's instruction sets. */
#include "base/cpu.h"

#include "base/compiler.h"

#include <collide2d/base.h>
#include <stdlib.h>
#include <string.h>

#define NAME_OF(set) #set,
static const char *const simd_names[] = {C2D_FOR_EACH_LEVEL(NAME_OF)};
enum { LEVEL_COUNT = sizeof simd_names / sizeof *simd_names };

#if defined(C2D_HAVE_X86_SIMD) && !defined(C2D_AMALGAMATION)
#define CHOOSES_AT_RUN_TIME
#endif

#if defined(CHOOSES_AT_RUN_TIME) && defined(_MSC_VER)
#include <intrin.h>

static bool has_all(uint64_t bits, uint64_t wanted) { return (bits & wanted) == wanted; }
#endif

/* How many of the highest levels the CPU lacks. AVX2 is taken to include FMA and BMI2. AVX-512 is
 * taken to include VBMI2, which leaves out the first processors with it: those slow their clocks.
 */
static int32_t missing_levels(void) {
#if !defined(CHOOSES_AT_RUN_TIME)
    return 0;
#elif defined(_MSC_VER)
    int basic[4];
    int extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    bool avx2 = has_all((uint32_t)basic[2], 1U << 12 | 1U << 27 | 1U << 28) &&
                has_all(_xgetbv(0), 0x06) &&
                has_all((uint32_t)extended[1], 1U << 3 | 1U << 5 | 1U << 8);
    bool avx512 = avx2 && has_all(_xgetbv(0), 0xE0) && has_all((uint32_t)extended[2], 1U << 6) &&
                  has_all((uint32_t)extended[1], 1U << 16 | 1U << 17 | 1U << 30 | 1U << 31);
    return !avx2 + !avx512;
#else
    __builtin_cpu_init();
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512vbmi2");
    return !avx2 + !avx512;
#endif
}

static int32_t choose_level(void) {
    int32_t best = LEVEL_COUNT - 1 - missing_levels();
    const char *cap = getenv("COLLIDE2D_SIMD");
    for (int32_t level = 0; cap && level < best; level++) {
        if (strcmp(cap, simd_names[level]) == 0) {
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

const char *c2d_simd_name(void) { return simd_names[c2d_simd_level()]; }
