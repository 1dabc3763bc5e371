#include "oracle/exact.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

bool exact_init(void *integers, size_t size) {
    for (size_t i = 0; i < size / sizeof(mpz_t); i++) {
        mpz_init((mpz_ptr)integers + i);
    }
    return true;
}

/* Writes a normal double, which every float is, as odd * 2^exponent, without its sign. */
static uint64_t split(double value, int *exponent) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    uint64_t odd = (bits & ((UINT64_C(1) << 52) - 1)) | UINT64_C(1) << 52;
    *exponent = (int)(bits >> 52 & 0x7FF) - 1075;
    for (int step = 32; step > 0; step /= 2) {
        int shift = (odd & ((UINT64_C(1) << step) - 1)) == 0 ? step : 0;
        odd >>= shift;
        *exponent += shift;
    }
    return odd;
}

int exact_exponent(double value) {
    int exponent = 0;
    if (value != 0) {
        split(value, &exponent);
    }
    return exponent < 0 ? exponent : 0;
}

void exact_set(mpz_t out, double value, int exponent) { mpz_set_d(out, ldexp(value, -exponent)); }

double exact_quotient(const mpz_t numerator, const mpz_t denominator, int exponent) {
    long above = 0;
    long below = 0;
    double ratio = mpz_get_d_2exp(&above, numerator) / mpz_get_d_2exp(&below, denominator);
    return ldexp(ratio, (int)(above - below) + exponent);
}

int exact_dot_sign(const exact_point *a, const exact_point *b) {
    EXACT_SCRATCH(mpz_t, dot)
    exact_dot(dot, a, b);
    return mpz_sgn(dot);
}

int exact_cross_sign(const exact_point *a, const exact_point *b) {
    EXACT_SCRATCH(mpz_t, cross)
    exact_cross(cross, a, b);
    return mpz_sgn(cross);
}

int exact_side(const exact_point *a, const exact_point *b, const exact_point *p) {
    EXACT_SCRATCH(exact_point, edge)
    EXACT_SCRATCH(exact_point, arm)
    exact_sub(&edge, b, a);
    exact_sub(&arm, p, a);
    return exact_cross_sign(&edge, &arm);
}

static bool between(const mpz_t value, const mpz_t a, const mpz_t b) {
    int from_a = mpz_cmp(value, a);
    int from_b = mpz_cmp(value, b);
    return !(from_a > 0 && from_b > 0) && !(from_a < 0 && from_b < 0);
}

bool exact_on_segment(const exact_point *p, const exact_point *a, const exact_point *b) {
    return between(p->x, a->x, b->x) && between(p->y, a->y, b->y) && exact_side(a, b, p) == 0;
}

static bool straddles(const exact_point *a, const exact_point *b, const exact_point *c,
                      const exact_point *d) {
    int side = exact_side(a, b, c);
    return side != 0 && exact_side(a, b, d) == -side;
}

bool exact_segments_cross(const exact_point *a, const exact_point *b, const exact_point *c,
                          const exact_point *d) {
    return a != b && c != d && straddles(a, b, c, d) && straddles(c, d, a, b);
}

bool exact_crosses_ray(const exact_point *p, const exact_point *a, const exact_point *b) {
    bool a_above = mpz_cmp(a->y, p->y) > 0;
    bool b_above = mpz_cmp(b->y, p->y) > 0;
    return a_above != b_above && exact_side(a, b, p) == (b_above ? 1 : -1);
}

typedef struct projection {
    exact_point edge, arm; /* b - a and p - a */
    mpz_t along, length;   /* their dot product, and the edge's with itself */
} projection;

/* Returns the end of ab that is nearest to p, or NULL if a point between them is. */
static const exact_point *project(projection *out, const exact_point *p, const exact_point *a,
                                  const exact_point *b) {
    if (a == b) {
        return a;
    }
    exact_sub(&out->edge, b, a);
    exact_sub(&out->arm, p, a);
    exact_dot(out->along, &out->edge, &out->arm);
    if (mpz_sgn(out->along) <= 0) {
        return a;
    }
    exact_dot(out->length, &out->edge, &out->edge);
    return mpz_cmp(out->along, out->length) >= 0 ? b : NULL;
}

void exact_gap(exact_square *out, const exact_point *p, const exact_point *a,
               const exact_point *b) {
    EXACT_SCRATCH(projection, foot)
    const exact_point *end = project(&foot, p, a, b);
    if (end) {
        exact_sub(&foot.arm, p, end);
        exact_dot(out->numerator, &foot.arm, &foot.arm);
        mpz_set_ui(out->denominator, 1);
    } else {
        exact_cross(foot.along, &foot.edge, &foot.arm);
        mpz_mul(out->numerator, foot.along, foot.along);
        mpz_swap(out->denominator, foot.length);
    }
}

int exact_compare_gap(const exact_point *p, const exact_point *a, const exact_point *b,
                      const mpz_t radius) {
    EXACT_SCRATCH(exact_square, gap)
    EXACT_SCRATCH(mpz_t, square)
    if (mpz_sgn(radius) == 0) {
        return exact_on_segment(p, a, b) ? 0 : 1;
    }
    exact_gap(&gap, p, a, b);
    mpz_mul(square, radius, radius);
    mpz_submul(gap.numerator, square, gap.denominator);
    return mpz_sgn(gap.numerator);
}

void exact_offset(exact_ratio_point *out, const exact_point *p, const exact_point *a,
                  const exact_point *b) {
    EXACT_SCRATCH(projection, foot)
    const exact_point *end = project(&foot, p, a, b);
    if (end) {
        exact_sub(&out->p, end, p);
        mpz_set_ui(out->w, 1);
        return;
    }
    mpz_mul(out->p.x, foot.edge.x, foot.along);
    mpz_submul(out->p.x, foot.arm.x, foot.length);
    mpz_mul(out->p.y, foot.edge.y, foot.along);
    mpz_submul(out->p.y, foot.arm.y, foot.length);
    mpz_set(out->w, foot.length);
}
