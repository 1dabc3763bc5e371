/* What differs between compilers, and the floating-point rules that exactness rests on. */
#ifndef C2D_BASE_COMPILER_H
#define C2D_BASE_COMPILER_H

#include <float.h>
#include <stdint.h>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || defined(__ASSOCIATIVE_MATH__) ||              \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "collide2d's error bounds need IEEE arithmetic: build it without fast-math"
#endif
#if defined(FLT_EVAL_METHOD) && (FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2)
#error "collide2d needs each operation rounded to its own type: on x86 use -msse2 -mfpmath=sse"
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define C2D_INLINE static __forceinline
#define C2D_NOINLINE __declspec(noinline)
#define C2D_COLD
#define C2D_PRINTF(format_index, first_index)
#define C2D_THREAD_LOCAL __declspec(thread)
#define C2D_LIKELY(condition) (condition)
#define C2D_UNLIKELY(condition) (condition)
#define C2D_PREFETCH(address) ((void)(address))

/* The index of the lowest set bit, which must exist. */
C2D_INLINE uint32_t c2d_lowest_bit(uint32_t bits) {
    unsigned long index;
    _BitScanForward(&index, bits);
    return index;
}
C2D_INLINE uint32_t c2d_lowest_bit64(uint64_t bits) {
    return (uint32_t)bits ? c2d_lowest_bit((uint32_t)bits)
                          : 32 + c2d_lowest_bit((uint32_t)(bits >> 32));
}
C2D_INLINE uint32_t c2d_highest_bit64(uint64_t bits) {
    unsigned long index;
    _BitScanReverse(&index, (uint32_t)(bits >> 32 ? bits >> 32 : bits));
    return bits >> 32 ? 32 + index : index;
}
C2D_INLINE int32_t c2d_atomic_load(const volatile int32_t *value) { return *value; }
C2D_INLINE void c2d_atomic_store(volatile int32_t *value, int32_t stored) { *value = stored; }
/* Returns the new value. */
C2D_INLINE int32_t c2d_atomic_add(volatile int32_t *value, int32_t step) {
    return _InterlockedExchangeAdd((volatile long *)value, step) + step;
}
#else
/* Forcing the scalar kernels' hundreds of small loops inline takes minutes and gains little. */
#if defined(__OPTIMIZE__) && !defined(C2D_SIMD_SCALAR)
#define C2D_INLINE static inline __attribute__((always_inline, unused))
#else
#define C2D_INLINE static inline __attribute__((unused))
#endif
#define C2D_NOINLINE __attribute__((noinline))
#define C2D_COLD __attribute__((cold))
#define C2D_PRINTF(format_index, first_index)                                                      \
    __attribute__((format(printf, format_index, first_index)))
#define C2D_THREAD_LOCAL _Thread_local
#define C2D_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define C2D_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define C2D_PREFETCH(address) __builtin_prefetch(address)

/* The index of the lowest set bit, which must exist. */
C2D_INLINE uint32_t c2d_lowest_bit(uint32_t bits) { return (uint32_t)__builtin_ctz(bits); }
C2D_INLINE uint32_t c2d_lowest_bit64(uint64_t bits) { return (uint32_t)__builtin_ctzll(bits); }
C2D_INLINE uint32_t c2d_highest_bit64(uint64_t bits) {
    return 63 ^ (uint32_t)__builtin_clzll(bits);
}
C2D_INLINE int32_t c2d_atomic_load(const volatile int32_t *value) {
    return __atomic_load_n(value, __ATOMIC_ACQUIRE);
}
C2D_INLINE void c2d_atomic_store(volatile int32_t *value, int32_t stored) {
    __atomic_store_n(value, stored, __ATOMIC_RELEASE);
}
/* Returns the new value. */
C2D_INLINE int32_t c2d_atomic_add(volatile int32_t *value, int32_t step) {
    return __atomic_add_fetch(value, step, __ATOMIC_ACQ_REL);
}
#endif

#endif
