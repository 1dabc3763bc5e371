#include "exact/bigfloat.h"

#include <string.h>

#define LIMB_MASK 0xFFFFFFFFU

static void set_zero(c2d_bigfloat *out) {
    out->sign = 0;
    out->exponent = 0;
    out->count = 0;
}

/* Drops zero limbs from both ends, so that the top limb orders magnitudes. */
static void trim(c2d_bigfloat *a) {
    while (a->count > 0 && a->limbs[a->count - 1] == 0) {
        a->count--;
    }
    if (a->count <= 0) {
        set_zero(a);
        return;
    }
    int32_t zeros = 0;
    while (a->limbs[zeros] == 0) {
        zeros++;
    }
    if (zeros > 0) {
        a->count -= zeros;
        a->exponent += zeros;
        for (int32_t i = 0; i < a->count; i++) {
            a->limbs[i] = a->limbs[i + zeros];
        }
    }
}

/* Finite doubles fill limbs from this exponent up. */
enum { LEAST_EXPONENT = -34, DOUBLE_LIMBS = 69 };

/* The place of a double's last bit, counted from the first bit of LEAST_EXPONENT. */
static uint32_t last_bit_place(uint64_t bits) {
    uint32_t biased = (uint32_t)(bits >> 52) & 0x7FFU;
    return (biased ? biased : 1) + (-32 * LEAST_EXPONENT - 1075);
}

static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Adds a double to three signed columns, from the one that holds its last bit. */
static void accumulate(int64_t *columns, uint64_t bits) {
    const uint64_t hidden = (uint64_t)1 << 52;
    uint64_t mantissa = (bits & (hidden - 1)) | ((bits << 1 >> 53) ? hidden : 0);
    uint32_t shift = last_bit_place(bits) % 32;
    uint64_t upper = mantissa >> (32 - shift);
    int64_t sign = (bits >> 63) ? -1 : 1;
    columns[0] += sign * (int64_t)((mantissa << shift) & LIMB_MASK);
    columns[1] += sign * (int64_t)(upper & LIMB_MASK);
    columns[2] += sign * (int64_t)(upper >> 32);
}

/* Stores sign * columns in the limbs, and returns the carry that is left: 0, or -1 if negative. */
static int64_t carry_columns(c2d_bigfloat *out, const int64_t *columns, int64_t sign) {
    int64_t carry = 0;
    for (int32_t i = 0; i < out->count; i++) {
        carry += sign * columns[i];
        out->limbs[i] = (uint32_t)((uint64_t)carry & LIMB_MASK);
        carry = (carry - out->limbs[i]) / ((int64_t)1 << 32);
    }
    return carry;
}

void c2d_bigfloat_sum(c2d_bigfloat *out, const double *terms, uint32_t count) {
    uint32_t low = DOUBLE_LIMBS;
    uint32_t high = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t bits = bits_of(terms[i]);
        if (bits << 1) {
            uint32_t limb = last_bit_place(bits) / 32;
            low = limb < low ? limb : low;
            high = limb > high ? limb : high;
        }
    }
    if (low > high) {
        set_zero(out);
        return;
    }
    /* The top column holds at most 20 bits of any term, which leaves room for 2048 terms. */
    int64_t columns[DOUBLE_LIMBS];
    out->count = (int32_t)(high - low + 3);
    out->exponent = (int32_t)low + LEAST_EXPONENT;
    memset(columns, 0, 8 * sizeof *columns);
    for (int32_t i = 8; i < out->count; i++) {
        columns[i] = 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint64_t bits = bits_of(terms[i]);
        if (bits << 1) {
            accumulate(columns + (last_bit_place(bits) / 32 - low), bits);
        }
    }
    out->sign = 1;
    if (carry_columns(out, columns, 1) < 0) {
        out->sign = -1;
        carry_columns(out, columns, -1);
    }
    trim(out);
}

void c2d_bigfloat_set(c2d_bigfloat *out, double value) { c2d_bigfloat_sum(out, &value, 1); }

static uint32_t limb_at(const c2d_bigfloat *a, int32_t exponent) {
    uint32_t index = (uint32_t)(exponent - a->exponent);
    return index < (uint32_t)a->count ? a->limbs[index] : 0;
}

static int32_t top_of(const c2d_bigfloat *a) { return a->exponent + a->count; }

static int32_t lowest_exponent(const c2d_bigfloat *a, const c2d_bigfloat *b) {
    return a->exponent < b->exponent ? a->exponent : b->exponent;
}

/* Neither is zero. */
static int compare_magnitudes(const c2d_bigfloat *a, const c2d_bigfloat *b) {
    if (top_of(a) != top_of(b)) {
        return top_of(a) > top_of(b) ? 1 : -1;
    }
    for (int32_t at = top_of(a) - 1; at >= lowest_exponent(a, b); at--) {
        if (limb_at(a, at) != limb_at(b, at)) {
            return limb_at(a, at) > limb_at(b, at) ? 1 : -1;
        }
    }
    return 0;
}

int c2d_bigfloat_compare(const c2d_bigfloat *a, const c2d_bigfloat *b) {
    if (a->sign != b->sign) {
        return a->sign > b->sign ? 1 : -1;
    }
    return a->sign == 0 ? 0 : a->sign * compare_magnitudes(a, b);
}

static void copy_signed(c2d_bigfloat *out, const c2d_bigfloat *a, int32_t sign) {
    out->sign = sign;
    out->exponent = a->exponent;
    out->count = a->count;
    for (int32_t i = 0; i < a->count; i++) {
        out->limbs[i] = a->limbs[i];
    }
}

/* a + b_sign |b| */
static void add_signed(c2d_bigfloat *out, const c2d_bigfloat *a, const c2d_bigfloat *b,
                       int32_t b_sign) {
    if (a->sign == 0 || b_sign == 0) {
        copy_signed(out, a->sign ? a : b, a->sign + b_sign);
        return;
    }
    bool a_is_greater = compare_magnitudes(a, b) >= 0;
    const c2d_bigfloat *greater = a_is_greater ? a : b;
    const c2d_bigfloat *lesser = a_is_greater ? b : a;
    int64_t step = a->sign == b_sign ? 1 : -1;
    out->sign = a_is_greater ? a->sign : b_sign;
    out->exponent = lowest_exponent(a, b);
    out->count = top_of(greater) + 1 - out->exponent;
    int64_t carry = 0;
    for (int32_t i = 0; i < out->count; i++) {
        carry += limb_at(greater, out->exponent + i) + step * limb_at(lesser, out->exponent + i);
        out->limbs[i] = (uint32_t)((uint64_t)carry & LIMB_MASK);
        carry = (carry - out->limbs[i]) / ((int64_t)1 << 32);
    }
    trim(out);
}

void c2d_bigfloat_add(c2d_bigfloat *out, const c2d_bigfloat *a, const c2d_bigfloat *b) {
    add_signed(out, a, b, b->sign);
}

void c2d_bigfloat_sub(c2d_bigfloat *out, const c2d_bigfloat *a, const c2d_bigfloat *b) {
    add_signed(out, a, b, -b->sign);
}

void c2d_bigfloat_mul(c2d_bigfloat *out, const c2d_bigfloat *a, const c2d_bigfloat *b) {
    if (a->count <= 0 || b->count <= 0) {
        set_zero(out);
        return;
    }
    out->sign = a->sign * b->sign;
    out->exponent = a->exponent + b->exponent;
    out->count = a->count + b->count;
    for (int32_t i = 0; i < a->count; i++) {
        uint64_t carry = 0;
        for (int32_t j = 0; j < b->count; j++) {
            carry += (uint64_t)a->limbs[i] * b->limbs[j] + (i ? out->limbs[i + j] : 0);
            out->limbs[i + j] = (uint32_t)carry;
            carry >>= 32;
        }
        out->limbs[i + b->count] = (uint32_t)carry;
    }
    trim(out);
}

double c2d_bigfloat_estimate(const c2d_bigfloat *a) {
    /* The top three limbs hold at least 65 bits, and are summed with two roundings. */
    int32_t exponent = top_of(a) - 3;
    double value = 0;
    for (int32_t at = exponent + 2; at >= exponent; at--) {
        value = value * 0x1p32 + limb_at(a, at);
    }
    for (; exponent > 0; exponent--) {
        value *= 0x1p32;
    }
    for (; exponent < 0; exponent++) {
        value *= 0x1p-32;
    }
    return a->sign * value;
}

void c2d_bigfloat_cross(c2d_bigfloat *out, const c2d_bigfloat_vec *a, const c2d_bigfloat_vec *b) {
    c2d_bigfloat first;
    c2d_bigfloat second;
    c2d_bigfloat_mul(&first, &a->x, &b->y);
    c2d_bigfloat_mul(&second, &a->y, &b->x);
    c2d_bigfloat_sub(out, &first, &second);
}

void c2d_bigfloat_dot(c2d_bigfloat *out, const c2d_bigfloat_vec *a, const c2d_bigfloat_vec *b) {
    c2d_bigfloat first;
    c2d_bigfloat second;
    c2d_bigfloat_mul(&first, &a->x, &b->x);
    c2d_bigfloat_mul(&second, &a->y, &b->y);
    c2d_bigfloat_add(out, &first, &second);
}
