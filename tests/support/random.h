/* Seeded random numbers (SplitMix64), the same on every platform. */
#ifndef C2D_TESTS_SUPPORT_RANDOM_H
#define C2D_TESTS_SUPPORT_RANDOM_H

#include <stdint.h>
#include <stdlib.h>

typedef struct rng {
    uint64_t state;
} rng;

static inline uint64_t rng_next(rng *r) {
    uint64_t z = (r->state += 0x9E3779B97F4A7C15U);
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31);
}

/* Where every test gets its generator. `stream` tells one test's cases from another's, and the
 * environment variable COLLIDE2D_SEED, 0 by default, draws other cases for all of them. */
static inline rng rng_seeded(uint64_t stream) {
    const char *text = getenv("COLLIDE2D_SEED");
    rng seed = {text ? strtoull(text, NULL, 10) : 0};
    seed.state = seed.state ? stream + rng_next(&seed) : stream;
    return seed;
}

/* From low to high, both included. */
static inline int32_t rng_int(rng *r, int32_t low, int32_t high) {
    return (int32_t)(low + (int64_t)(rng_next(r) % (uint64_t)((int64_t)high - low + 1)));
}

static inline float rng_float(rng *r, double low, double high) {
    return (float)(low + (high - low) * ((double)(rng_next(r) >> 11) * 0x1p-53));
}

#endif
