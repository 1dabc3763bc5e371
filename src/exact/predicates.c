#include "exact/predicates.h"

#include "exact/doubles.h"

/* Bounds the error of the cross or dot product of two estimates. The first two terms cover the
 * estimates' errors. The last covers the three roundings twice over, which also pays for those of
 * this sum. */
static double product_error(const c2d_exact_vec *u, const c2d_exact_vec *v) {
    double u_size = c2d_norm1(u->estimate);
    double v_size = c2d_norm1(v->estimate);
    return u->error * (v_size + 2 * v->error) + v->error * u_size + 0x1p-51 * u_size * v_size;
}

static bool both_fit_doubles(const c2d_exact_vec *u, const c2d_exact_vec *v, c2d_dvec *a,
                             c2d_dvec *b) {
    return c2d_exact_vec_fits_doubles(v, b) && c2d_exact_vec_fits_doubles(u, a);
}

typedef void (*big_product)(c2d_bigfloat *out, const c2d_bigfloat_vec *a,
                            const c2d_bigfloat_vec *b);

static void exact_product(c2d_bigfloat *out, big_product product, const c2d_exact_vec *u,
                          const c2d_exact_vec *v) {
    c2d_bigfloat_vec a;
    c2d_bigfloat_vec b;
    c2d_exact_vec_value(u, &a);
    c2d_exact_vec_value(v, &b);
    product(out, &a, &b);
}

static C2D_NOINLINE int exact_product_sign(big_product product, const c2d_exact_vec *u,
                                           const c2d_exact_vec *v) {
    c2d_bigfloat value;
    exact_product(&value, product, u, v);
    return value.sign;
}

int c2d_cross_sign(const c2d_exact_vec *u, const c2d_exact_vec *v) {
    double value = c2d_cross(u->estimate, v->estimate);
    if (fabs(value) > product_error(u, v)) {
        return c2d_sign(value);
    }
    c2d_dvec a;
    c2d_dvec b;
    return both_fit_doubles(u, v, &a, &b) ? c2d_exact_cross_sign(a, b)
                                          : exact_product_sign(c2d_bigfloat_cross, u, v);
}

int c2d_dot_sign(const c2d_exact_vec *u, const c2d_exact_vec *v) {
    double value = c2d_dot(u->estimate, v->estimate);
    if (fabs(value) > product_error(u, v)) {
        return c2d_sign(value);
    }
    c2d_dvec a;
    c2d_dvec b;
    return both_fit_doubles(u, v, &a, &b) ? c2d_exact_cross_sign(a, c2d_left(b))
                                          : exact_product_sign(c2d_bigfloat_dot, u, v);
}

double c2d_cross_accurate(const c2d_exact_vec *u, const c2d_exact_vec *v) {
    double value = c2d_cross(u->estimate, v->estimate);
    if (0x1p-31 * fabs(value) >= product_error(u, v)) {
        return value;
    }
    c2d_dvec a;
    c2d_dvec b;
    if (both_fit_doubles(u, v, &a, &b)) {
        value = c2d_cross(a, b);
        if (fabs(value) >= 0x1p-20 * (fabs(a.x * b.y) + fabs(a.y * b.x))) {
            return value;
        }
    }
    c2d_bigfloat exact;
    exact_product(&exact, c2d_bigfloat_cross, u, v);
    return c2d_bigfloat_estimate(&exact);
}

int c2d_compare_ratios(const c2d_exact_vec *u1, const c2d_exact_vec *v1, const c2d_exact_vec *u2,
                       const c2d_exact_vec *v2, const c2d_exact_vec *d) {
    c2d_bigfloat top;
    c2d_bigfloat bottom;
    c2d_bigfloat first;
    c2d_bigfloat second;
    exact_product(&top, c2d_bigfloat_cross, u1, v1);
    exact_product(&bottom, c2d_bigfloat_cross, u2, d);
    c2d_bigfloat_mul(&first, &top, &bottom);
    int sign = bottom.sign;
    exact_product(&top, c2d_bigfloat_cross, u2, v2);
    exact_product(&bottom, c2d_bigfloat_cross, u1, d);
    c2d_bigfloat_mul(&second, &top, &bottom);
    return sign * bottom.sign * c2d_bigfloat_compare(&first, &second);
}

static void squared_radius(c2d_bigfloat *out, float r1, float r2) {
    c2d_bigfloat radius;
    c2d_bigfloat_sum(&radius, (double[]){r1, r2}, 2);
    c2d_bigfloat_mul(out, &radius, &radius);
}

/* A double of at most 26 bits has an exact square. */
static bool is_short(double value) { return c2d_leading_half(value) == value; }

static C2D_NOINLINE int exact_length_sign(const c2d_exact_vec *v, float r1, float r2) {
    c2d_dvec a;
    double radius = (double)r1 + r2;
    if (c2d_exact_vec_fits_doubles(v, &a) && c2d_sum_is_exact(r1, r2, radius) && is_short(a.x) &&
        is_short(a.y) && is_short(radius) &&
        c2d_sum_is_exact(a.x * a.x, a.y * a.y, c2d_dot(a, a))) {
        return c2d_sign(c2d_dot(a, a) - radius * radius);
    }
    c2d_bigfloat_vec exact;
    c2d_bigfloat length;
    c2d_bigfloat reach;
    c2d_exact_vec_value(v, &exact);
    c2d_bigfloat_dot(&length, &exact, &exact);
    squared_radius(&reach, r1, r2);
    return c2d_bigfloat_compare(&length, &reach);
}

int c2d_length_sign(const c2d_exact_vec *v, float r1, float r2) {
    double radius = (double)r1 + r2;
    double value = c2d_dot(v->estimate, v->estimate) - radius * radius;
    if (fabs(value) > product_error(v, v) + 0x1p-50 * radius * radius) {
        return c2d_sign(value);
    }
    return exact_length_sign(v, r1, r2);
}

/* (direction x v)^2 - (r1 + r2)^2 |direction|^2 */
static C2D_NOINLINE void exact_offset(c2d_bigfloat *out, const c2d_exact_vec *direction,
                                      const c2d_exact_vec *v, float r1, float r2) {
    c2d_bigfloat_vec along;
    c2d_bigfloat_vec point;
    c2d_bigfloat factor;
    c2d_bigfloat other;
    c2d_bigfloat reach;
    c2d_exact_vec_value(direction, &along);
    c2d_exact_vec_value(v, &point);
    c2d_bigfloat_dot(&factor, &along, &along);
    squared_radius(&other, r1, r2);
    c2d_bigfloat_mul(&reach, &factor, &other);
    c2d_bigfloat_cross(&factor, &along, &point);
    c2d_bigfloat_mul(&other, &factor, &factor);
    c2d_bigfloat_sub(out, &other, &reach);
}

/* |direction x v| - radius |direction|, and a bound on its error. */
static double estimate_offset(const c2d_exact_vec *direction, const c2d_exact_vec *v, double radius,
                              double *error) {
    double length = c2d_length(direction->estimate);
    *error = product_error(direction, v) + radius * (2 * direction->error + 0x1p-50 * length);
    return fabs(c2d_cross(direction->estimate, v->estimate)) - radius * length;
}

/* Along an axis the offset is one coordinate, so no square is needed. */
static bool offset_along_axis(const c2d_exact_vec *direction, const c2d_exact_vec *v, float r1,
                              float r2, double *offset) {
    c2d_dvec along;
    c2d_dvec point;
    double radius = (double)r1 + r2;
    if (!c2d_sum_is_exact(r1, r2, radius) || !c2d_exact_vec_fits_doubles(direction, &along) ||
        (along.x != 0) == (along.y != 0) || !c2d_exact_vec_fits_doubles(v, &point)) {
        return false;
    }
    *offset = fabs(along.x == 0 ? point.x : point.y) - fabs(radius);
    return true;
}

int c2d_offset_sign(const c2d_exact_vec *direction, const c2d_exact_vec *v, float r1, float r2) {
    double error;
    double value = estimate_offset(direction, v, fabs((double)r1 + r2), &error);
    if (fabs(value) > error || offset_along_axis(direction, v, r1, r2, &value)) {
        return c2d_sign(value);
    }
    c2d_bigfloat exact;
    exact_offset(&exact, direction, v, r1, r2);
    return exact.sign;
}

double c2d_offset_accurate(const c2d_exact_vec *direction, const c2d_exact_vec *v, float r1,
                           float r2) {
    double radius = fabs((double)r1 + r2);
    double error;
    double value = estimate_offset(direction, v, radius, &error);
    if (0x1p-31 * fabs(value) > error) {
        return value / c2d_length(direction->estimate);
    }
    if (offset_along_axis(direction, v, r1, r2, &value)) {
        return value;
    }
    /* h - r = (h^2 - r^2) / (h + r), whose divisor has no cancellation. The difference of
     * squares can be as small as 2^-1192, so it is lifted into the range of doubles first. */
    c2d_bigfloat exact;
    exact_offset(&exact, direction, v, r1, r2);
    if (exact.sign == 0) {
        return 0;
    }
    exact.exponent += 8;
    double length = c2d_length(c2d_exact_vec_accurate(direction));
    double sum = fabs(c2d_cross_accurate(direction, v)) + radius * length;
    return c2d_bigfloat_estimate(&exact) / sum / length * 0x1p-256;
}

static C2D_NOINLINE int close_orientation(c2d_vec2 a, c2d_vec2 b, c2d_vec2 c) {
    c2d_dvec start = c2d_neg(c2d_widen(a));
    c2d_dvec u = c2d_add(c2d_widen(b), start);
    c2d_dvec v = c2d_add(c2d_widen(c), start);
    if (c2d_sum_is_exact(b.x, start.x, u.x) && c2d_sum_is_exact(b.y, start.y, u.y) &&
        c2d_sum_is_exact(c.x, start.x, v.x) && c2d_sum_is_exact(c.y, start.y, v.y)) {
        return c2d_exact_cross_sign(u, v);
    }
    /* Multiplied out, it is six products of two floats, each an exact double. */
    c2d_bigfloat value;
    c2d_bigfloat_sum(&value,
                     (double[]){(double)a.x * b.y, -(double)a.y * b.x, (double)b.x * c.y,
                                -(double)b.y * c.x, (double)c.x * a.y, -(double)c.y * a.x},
                     6);
    return value.sign;
}

int c2d_orientation(c2d_vec2 a, c2d_vec2 b, c2d_vec2 c) {
    /* Each product carries three roundings, and 2^-51 allows for four. */
    double first = ((double)b.x - a.x) * ((double)c.y - a.y);
    double second = ((double)b.y - a.y) * ((double)c.x - a.x);
    if (fabs(first - second) >= 0x1p-51 * (fabs(first) + fabs(second))) {
        return c2d_sign(first - second);
    }
    return close_orientation(a, b, c);
}
