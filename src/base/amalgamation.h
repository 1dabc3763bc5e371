/* The start of the single source file, collide2d.c. It does what cmake/Flags.cmake does for the
 * libraries, so that the file needs no flags. */
#ifndef C2D_BASE_AMALGAMATION_H
#define C2D_BASE_AMALGAMATION_H

#define C2D_AMALGAMATION

#if defined(__cplusplus)
#error "collide2d.c is C11: compile it as C, and link it with your C++"
#endif
#if defined(_MSC_VER) && !defined(_CRT_SECURE_NO_WARNINGS)
#define _CRT_SECURE_NO_WARNINGS
#endif

/* One source's variable may share a name with another's function. And the kernels join conditions
 * with & and | on purpose, to avoid branches. */
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wshadow"
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"
#elif defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wshadow"
#endif

/* Every operation must round once, to its own type. So no multiply and add are fused, and GCC's
 * vectorisers, which can drop a rounding, are off. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__) && defined(__x86_64__)
#pragma GCC optimize("fp-contract=off", "no-math-errno", "no-tree-slp-vectorize", "no-ipa-ra")
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off", "no-math-errno", "no-tree-vectorize")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

/* The kernels are compiled once, for the best instruction set that the compiler may use. */
#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define C2D_HAVE_X86_SIMD
/* GCC for Windows does not align the stack for vectors of more than 16 bytes. */
#if !defined(__AVX2__) || !(defined(__FMA__) || defined(_MSC_VER)) ||                              \
    (defined(__MINGW32__) && !defined(__clang__))
#define C2D_SIMD_SSE2
#define C2D_FOR_EACH_LEVEL(apply) apply(sse2)
#elif defined(__AVX512VBMI2__) && defined(__AVX512VL__) && defined(__AVX512DQ__) &&                \
    defined(__AVX512BW__)
#define C2D_SIMD_AVX512
#define C2D_FOR_EACH_LEVEL(apply) apply(avx512)
#else
#define C2D_SIMD_AVX2
#define C2D_FOR_EACH_LEVEL(apply) apply(avx2)
#endif
#elif defined(__aarch64__) || defined(_M_ARM64)
#define C2D_HAVE_NEON
#define C2D_SIMD_NEON
#define C2D_FOR_EACH_LEVEL(apply) apply(neon)
#elif defined(__wasm_simd128__)
/* No pragma turns Clang's vectorisers off. base/simd/simd128.h describes the fault. */
#if __clang_major__ < 16
#error "Clang before 16 miscompiles collide2d.c with -msimd128: leave it out, or build with CMake"
#endif
#define C2D_HAVE_SIMD128
#define C2D_SIMD_SIMD128
#define C2D_FOR_EACH_LEVEL(apply) apply(simd128)
#else
#define C2D_SIMD_SCALAR
#define C2D_FOR_EACH_LEVEL(apply) apply(scalar)
#endif

#endif
