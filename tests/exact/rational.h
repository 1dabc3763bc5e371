/* GMP's rationals as plain expressions. Each value lasts until POOL_SIZE more have been made. */
#ifndef C2D_TESTS_EXACT_RATIONAL_H
#define C2D_TESTS_EXACT_RATIONAL_H

#include "support/test.h"

#include "exact/bigfloat.h"

#include <gmp.h>
#include <stdlib.h>

typedef mpq_srcptr rational;

enum { POOL_SIZE = 2048 };

static inline mpq_ptr q_new(void) {
    static mpq_t pool[POOL_SIZE];
    static size_t made;
    if (made < POOL_SIZE) {
        mpq_init(pool[made]);
    }
    return pool[made++ % POOL_SIZE];
}

static inline rational q_of(double value) {
    mpq_ptr out = q_new();
    mpq_set_d(out, value);
    return out;
}

static inline rational q_apply(void (*operation)(mpq_ptr, rational, rational), rational a,
                               rational b) {
    mpq_ptr out = q_new();
    operation(out, a, b);
    return out;
}

static inline rational q_add(rational a, rational b) { return q_apply(mpq_add, a, b); }
static inline rational q_sub(rational a, rational b) { return q_apply(mpq_sub, a, b); }
static inline rational q_mul(rational a, rational b) { return q_apply(mpq_mul, a, b); }
static inline rational q_div(rational a, rational b) { return q_apply(mpq_div, a, b); }
static inline rational q_square(rational a) { return q_mul(a, a); }
static inline int q_sign(rational a) { return mpq_sgn(a); }
static inline rational q_abs(rational a) { return q_mul(a, q_of(q_sign(a))); }
static inline int q_compare(rational a, rational b) { return q_sign(q_sub(a, b)); }

/* Rounded down, by less than 2^-bits. */
static inline rational q_root(rational a, mp_bitcnt_t bits) {
    mpq_ptr out = q_new();
    mpz_mul_2exp(mpq_numref(out), mpq_numref(a), 2 * bits);
    mpz_fdiv_q(mpq_numref(out), mpq_numref(out), mpq_denref(a));
    mpz_sqrt(mpq_numref(out), mpq_numref(out));
    mpz_set_ui(mpq_denref(out), 1);
    mpq_div_2exp(out, out, bits);
    return out;
}

static inline rational q_of_big(const c2d_bigfloat *a) {
    mpq_ptr out = q_new();
    assert_in_range(a->count, 0, C2D_BIGFLOAT_LIMBS);
    mpz_import(mpq_numref(out), (size_t)a->count, -1, sizeof *a->limbs, 0, 0, a->limbs);
    mpz_set_ui(mpq_denref(out), 1);
    (a->exponent < 0 ? mpq_div_2exp : mpq_mul_2exp)(out, out, 32 * (mp_bitcnt_t)abs(a->exponent));
    return q_mul(out, q_of(a->sign));
}

static inline bool q_is_within(double estimate, rational truth, rational error) {
    return isfinite(estimate) && q_compare(q_abs(q_sub(q_of(estimate), truth)), error) <= 0;
}

static inline bool q_is_close(double estimate, rational truth, double relative_error) {
    return q_is_within(estimate, truth, q_mul(q_abs(truth), q_of(relative_error)));
}

static inline int rounds(int quick) {
    const char *setting = getenv("COLLIDE2D_LONG");
    return setting && *setting == '1' ? 50 * quick : quick;
}

#endif
