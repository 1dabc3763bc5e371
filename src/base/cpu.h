/* Which instruction set's kernels run.
 *
 * A kernel file is compiled once per instruction set and names what it exports with C2D_KERNEL().
 * Its user lists those names with C2D_FOR_EACH_SIMD, in an array indexed by c2d_simd_level().
 *
 * Most kernels gain nothing from AVX-512, so their AVX2 copy serves that level too. One that does
 * gain has a copy for every level, which C2D_FOR_EACH_LEVEL lists. */
#ifndef C2D_BASE_CPU_H
#define C2D_BASE_CPU_H

#include <stdint.h>

#if defined(C2D_AMALGAMATION)
/* base/amalgamation.h has listed the one set that it compiles. */
#define C2D_FOR_EACH_SIMD C2D_FOR_EACH_LEVEL
#elif defined(C2D_HAVE_X86_SIMD)
#define C2D_FOR_EACH_LEVEL(apply) apply(scalar) apply(sse2) apply(avx2) apply(avx512)
#define C2D_FOR_EACH_SIMD(apply) apply(scalar) apply(sse2) apply(avx2) apply(avx2)
#elif defined(C2D_HAVE_NEON)
#define C2D_FOR_EACH_LEVEL(apply) apply(scalar) apply(neon)
#define C2D_FOR_EACH_SIMD C2D_FOR_EACH_LEVEL
#elif defined(C2D_HAVE_SIMD128)
#define C2D_FOR_EACH_LEVEL(apply) apply(scalar) apply(simd128)
#define C2D_FOR_EACH_SIMD C2D_FOR_EACH_LEVEL
#else
#define C2D_FOR_EACH_LEVEL(apply) apply(scalar)
#define C2D_FOR_EACH_SIMD C2D_FOR_EACH_LEVEL
#endif

/* The place in those lists of the best set that the CPU has and the environment allows. */
uint32_t c2d_simd_level(void);

#endif
