/* Points and segments in unbounded integers. */
#ifndef C2D_TESTS_ORACLE_EXACT_H
#define C2D_TESTS_ORACLE_EXACT_H

#include <gmp.h>
#include <stdbool.h>

typedef struct exact_point {
    mpz_t x, y;
} exact_point;

/* The point (x / w, y / w), where w is positive. */
typedef struct exact_ratio_point {
    exact_point p;
    mpz_t w;
} exact_ratio_point;

/* The squared length numerator / denominator. */
typedef struct exact_square {
    mpz_t numerator, denominator;
} exact_square;

/* Declares a static variable made of nothing but integers, set up on first use and never freed. */
#define EXACT_SCRATCH(type, name)                                                                  \
    static type name;                                                                              \
    static bool name##_ready;                                                                      \
    if (!name##_ready) {                                                                           \
        name##_ready = exact_init(&(name), sizeof(name));                                          \
    }

/* Sets up the integers that fill `size` bytes, and returns true. */
bool exact_init(void *integers, size_t size);

/* The exponent of a double's lowest set bit, or 0 if that is greater. */
int exact_exponent(double value);

/* Sets `out` to value / 2^exponent, which must be whole. */
void exact_set(mpz_t out, double value, int exponent);

/* numerator / denominator * 2^exponent, rounded. */
double exact_quotient(const mpz_t numerator, const mpz_t denominator, int exponent);

static inline void exact_sub(exact_point *out, const exact_point *a, const exact_point *b) {
    mpz_sub(out->x, a->x, b->x);
    mpz_sub(out->y, a->y, b->y);
}

static inline void exact_dot(mpz_t out, const exact_point *a, const exact_point *b) {
    mpz_mul(out, a->x, b->x);
    mpz_addmul(out, a->y, b->y);
}

static inline void exact_cross(mpz_t out, const exact_point *a, const exact_point *b) {
    mpz_mul(out, a->x, b->y);
    mpz_submul(out, a->y, b->x);
}

static inline bool exact_is_zero(const exact_point *a) {
    return mpz_sgn(a->x) == 0 && mpz_sgn(a->y) == 0;
}

int exact_dot_sign(const exact_point *a, const exact_point *b);
int exact_cross_sign(const exact_point *a, const exact_point *b);

/* 1 if p is to the left of the line from a to b, -1 if to the right, else 0. */
int exact_side(const exact_point *a, const exact_point *b, const exact_point *p);

bool exact_on_segment(const exact_point *p, const exact_point *a, const exact_point *b);

/* Whether ab and cd meet in one point that is an end of neither. */
bool exact_segments_cross(const exact_point *a, const exact_point *b, const exact_point *c,
                          const exact_point *d);

/* Whether ab crosses the ray toward +x from just above p. It never does if it holds p. */
bool exact_crosses_ray(const exact_point *p, const exact_point *a, const exact_point *b);

/* The squared distance from p to the segment ab. */
void exact_gap(exact_square *out, const exact_point *p, const exact_point *a, const exact_point *b);

/* The sign of the distance from p to the segment ab, less `radius`. */
int exact_compare_gap(const exact_point *p, const exact_point *a, const exact_point *b,
                      const mpz_t radius);

/* The vector from p to the nearest point of the segment ab. */
void exact_offset(exact_ratio_point *out, const exact_point *p, const exact_point *a,
                  const exact_point *b);

#endif
