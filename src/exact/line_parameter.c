/* Line parameters as filtered predicates: an estimate with an error bound, and behind it an exact
 * comparison of sums of square roots by repeated squaring. */
#include "exact/line_parameter.h"

/* With d the direction, w the vector from the origin to the start and e the edge:
 *   foot  d.w / d.d
 *   edge  (w x e + sqrt(r^2 e.e)) / (d x e)
 *   disc  (d.w -+ sqrt(r^2 d.d - (d x w)^2)) / d.d */
typedef struct surd {
    c2d_bigfloat whole, square, divisor; /* the divisor is positive */
    int sign;
} surd;

static c2d_exact_vec origin_to_start(const c2d_parametric_line *line,
                                     const c2d_line_parameter *parameter) {
    return c2d_exact_vec_between(line->origin,
                                 (c2d_exact_point){&parameter->frame, parameter->start});
}

static c2d_exact_vec edge_of(const c2d_line_parameter *parameter) {
    return c2d_exact_vec_between((c2d_exact_point){&parameter->frame, parameter->start},
                                 (c2d_exact_point){&parameter->frame, parameter->end});
}

/* factor^2 * value */
static void scale_by_square(c2d_bigfloat *out, const c2d_bigfloat *factor,
                            const c2d_bigfloat *value) {
    c2d_bigfloat square;
    c2d_bigfloat_mul(&square, factor, factor);
    c2d_bigfloat_mul(out, &square, value);
}

static void exact_parameter(const c2d_parametric_line *line, const c2d_line_parameter *parameter,
                            surd *out) {
    c2d_bigfloat_vec d;
    c2d_bigfloat_vec w;
    c2d_bigfloat radius;
    c2d_bigfloat product;
    c2d_exact_vec vector = origin_to_start(line, parameter);
    c2d_exact_vec_value(&line->direction, &d);
    c2d_exact_vec_value(&vector, &w);
    c2d_bigfloat_set(&radius, parameter->radius);
    if (parameter->kind == C2D_PARAMETER_EDGE) {
        c2d_bigfloat_vec e;
        vector = edge_of(parameter);
        c2d_exact_vec_value(&vector, &e);
        c2d_bigfloat_cross(&out->whole, &w, &e);
        c2d_bigfloat_cross(&out->divisor, &d, &e);
        c2d_bigfloat_dot(&product, &e, &e);
        scale_by_square(&out->square, &radius, &product);
        out->sign = out->divisor.sign;
        out->whole.sign *= out->sign;
        out->divisor.sign = 1;
        return;
    }
    c2d_bigfloat_dot(&out->whole, &d, &w);
    c2d_bigfloat_dot(&out->divisor, &d, &d);
    c2d_bigfloat_set(&out->square, 0);
    out->sign = parameter->kind == C2D_PARAMETER_DISC_IN ? -1 : 1;
    if (parameter->kind != C2D_PARAMETER_FOOT) {
        c2d_bigfloat reach;
        c2d_bigfloat aside;
        scale_by_square(&reach, &radius, &out->divisor);
        c2d_bigfloat_cross(&product, &d, &w);
        c2d_bigfloat_mul(&aside, &product, &product);
        c2d_bigfloat_sub(&out->square, &reach, &aside);
    }
}

/* The sign of whole + sign * sqrt(square). */
static int surd_sign(const c2d_bigfloat *whole, int sign, const c2d_bigfloat *square) {
    if (square->sign == 0 || whole->sign == sign) {
        return whole->sign;
    }
    if (whole->sign == 0) {
        return sign;
    }
    c2d_bigfloat whole_squared;
    c2d_bigfloat_mul(&whole_squared, whole, whole);
    return whole->sign * c2d_bigfloat_compare(&whole_squared, square);
}

/* The sign of whole + s * sqrt(b) + t * sqrt(c), where b and c are positive. */
static int double_surd_sign(const c2d_bigfloat *whole, int s, const c2d_bigfloat *b, int t,
                            const c2d_bigfloat *c) {
    int roots = s == t ? s : s * c2d_bigfloat_compare(b, c);
    if (roots * whole->sign >= 0) {
        return roots ? roots : whole->sign;
    }
    /* whole^2 - (the roots)^2 = (whole^2 - b - c) - s t sqrt(4 b c) */
    c2d_bigfloat first;
    c2d_bigfloat second;
    c2d_bigfloat rest;
    c2d_bigfloat_mul(&first, whole, whole);
    c2d_bigfloat_add(&second, b, c);
    c2d_bigfloat_sub(&rest, &first, &second);
    if (2 * rest.count > C2D_BIGFLOAT_LIMBS || b->count + c->count + 2 > C2D_BIGFLOAT_LIMBS) {
        return 0;
    }
    c2d_bigfloat four;
    c2d_bigfloat_set(&four, 4);
    c2d_bigfloat_mul(&first, b, c);
    c2d_bigfloat_mul(&second, &first, &four);
    return whole->sign * surd_sign(&rest, -s * t, &second);
}

static C2D_NOINLINE int compare_exactly(const c2d_parametric_line *line,
                                        const c2d_line_parameter *a, const c2d_line_parameter *b) {
    surd p;
    surd q;
    c2d_bigfloat first;
    c2d_bigfloat second;
    c2d_bigfloat whole;
    exact_parameter(line, a, &p);
    exact_parameter(line, b, &q);
    c2d_bigfloat_mul(&first, &p.whole, &q.divisor);
    c2d_bigfloat_mul(&second, &q.whole, &p.divisor);
    c2d_bigfloat_sub(&whole, &first, &second);
    scale_by_square(&first, &q.divisor, &p.square);
    scale_by_square(&second, &p.divisor, &q.square);
    if (first.sign == 0) {
        return surd_sign(&whole, -q.sign, &second);
    }
    return second.sign == 0 ? surd_sign(&whole, p.sign, &first)
                            : double_surd_sign(&whole, p.sign, &first, -q.sign, &second);
}

int c2d_line_parameter_compare(const c2d_parametric_line *line, const c2d_line_parameter *a,
                               const c2d_line_parameter *b) {
    if (fabs(a->estimate - b->estimate) > a->error + b->error) {
        return a->estimate > b->estimate ? 1 : -1;
    }
    /* Most ties are a vertex or an edge that two parts share, which degree 2 can show. */
    c2d_exact_vec apart = c2d_exact_vec_between((c2d_exact_point){&b->frame, b->start},
                                                (c2d_exact_point){&a->frame, a->start});
    if (a->kind == C2D_PARAMETER_FOOT && b->kind == C2D_PARAMETER_FOOT) {
        return c2d_dot_sign(&line->direction, &apart);
    }
    if (a->kind == C2D_PARAMETER_EDGE && b->kind == C2D_PARAMETER_EDGE &&
        a->radius + b->radius == 0) {
        c2d_exact_vec edge_a = edge_of(a);
        c2d_exact_vec edge_b = edge_of(b);
        if (c2d_cross_sign(&edge_a, &apart) == 0 && c2d_cross_sign(&edge_a, &edge_b) == 0) {
            return 0;
        }
    }
    return compare_exactly(line, a, b);
}

/* Estimates */

/* Works the value out to 2^-47 of itself, where rounding has cost it too much. */
static C2D_NOINLINE void refine(const c2d_parametric_line *line, c2d_line_parameter *parameter) {
    surd s;
    exact_parameter(line, parameter, &s);
    /* Brings the terms into the range of doubles. */
    int32_t limbs = s.divisor.exponent + s.divisor.count;
    s.divisor.exponent -= limbs;
    s.whole.exponent -= limbs;
    s.square.exponent -= 2 * limbs;
    double whole = c2d_bigfloat_estimate(&s.whole);
    double root = s.sign * sqrt(c2d_bigfloat_estimate(&s.square));
    double top = whole + root;
    if (whole * root < 0) {
        c2d_bigfloat whole_squared;
        c2d_bigfloat difference;
        c2d_bigfloat_mul(&whole_squared, &s.whole, &s.whole);
        c2d_bigfloat_sub(&difference, &whole_squared, &s.square);
        top = c2d_bigfloat_estimate(&difference) / (whole - root);
    }
    parameter->estimate = top / c2d_bigfloat_estimate(&s.divisor);
    parameter->error = 0x1p-47 * fabs(parameter->estimate) + 0x1p-400;
    /* Only a line all but parallel to an edge takes its square past the greatest double. */
    if (!(parameter->error < INFINITY)) {
        parameter->estimate = 0;
        parameter->error = INFINITY;
    }
}

void c2d_line_parameter_sharpen(const c2d_parametric_line *line, c2d_line_parameter *parameter) {
    if (parameter->error > 0x1p-44 * (1 + fabs(parameter->estimate))) {
        refine(line, parameter);
    }
}

/* A number, and a bound on its error. */
typedef struct bounded_estimate {
    double value, error;
} bounded_estimate;

/* Both products of two vectors have this bound, which leaves room for a few more roundings. */
static bounded_estimate product_of(double value, const c2d_exact_vec *u, const c2d_exact_vec *v) {
    double u_size = c2d_norm1(u->estimate);
    double v_size = c2d_norm1(v->estimate);
    return (bounded_estimate){value, u->error * (v_size + 2 * v->error) + v->error * u_size +
                                         0x1p-49 * u_size * v_size};
}

static bounded_estimate cross_of(const c2d_exact_vec *u, const c2d_exact_vec *v) {
    return product_of(c2d_cross(u->estimate, v->estimate), u, v);
}

static bounded_estimate dot_of(const c2d_exact_vec *u, const c2d_exact_vec *v) {
    return product_of(c2d_dot(u->estimate, v->estimate), u, v);
}

static bounded_estimate length_of(const c2d_exact_vec *v, double factor) {
    double length = c2d_length(v->estimate);
    return (bounded_estimate){factor * length, factor * (2 * v->error + 0x1p-49 * length)};
}

/* sqrt(reach^2 - aside^2). An error e under the root moves it by at most sqrt(e) and e / root. */
static bounded_estimate half_chord(bounded_estimate reach, bounded_estimate aside) {
    double error = reach.error + aside.error;
    double sum = reach.value + fabs(aside.value);
    double root = sqrt(c2d_max(sum * (reach.value - fabs(aside.value)), 0));
    double under = error * (2 * sum + error);
    return (bounded_estimate){root, root * root > under ? under / root : sqrt(under)};
}

c2d_line_parameter c2d_line_parameter_of(const c2d_parametric_line *line,
                                         c2d_line_parameter_kind kind, c2d_exact_point start,
                                         c2d_vec2 end, float radius) {
    c2d_line_parameter parameter = {0, INFINITY, *start.frame, start.point, end, radius, kind};
    const c2d_exact_vec *d = &line->direction;
    c2d_exact_vec w = c2d_exact_vec_between(line->origin, start);
    bounded_estimate whole = dot_of(d, &w);
    bounded_estimate divisor = dot_of(d, d);
    bounded_estimate root = {0, 0};
    if (kind == C2D_PARAMETER_EDGE) {
        c2d_exact_vec e = edge_of(&parameter);
        whole = cross_of(&w, &e);
        divisor = cross_of(d, &e);
        root = radius > 0 ? length_of(&e, radius) : root;
    } else if (kind != C2D_PARAMETER_FOOT) {
        root = half_chord(length_of(d, radius), cross_of(d, &w));
        root.value *= kind == C2D_PARAMETER_DISC_IN ? -1 : 1;
    }
    if (fabs(divisor.value) > 2 * divisor.error) {
        parameter.estimate = (whole.value + root.value) / divisor.value;
        parameter.error = 2 *
                          (whole.error + root.error + fabs(parameter.estimate) * divisor.error) /
                          fabs(divisor.value);
    }
    if (parameter.error > 0x1p-26 * (1 + fabs(parameter.estimate))) {
        refine(line, &parameter);
    }
    return parameter;
}

/* The sign of |e| (d x w) - r (d.e). */
static C2D_NOINLINE int exact_offset_side(const c2d_exact_vec *direction,
                                          const c2d_exact_vec *to_point, const c2d_exact_vec *edge,
                                          float radius) {
    c2d_bigfloat_vec d;
    c2d_bigfloat_vec v;
    c2d_bigfloat aside;
    c2d_bigfloat factor;
    c2d_bigfloat product;
    c2d_bigfloat whole;
    c2d_exact_vec_value(direction, &d);
    c2d_exact_vec_value(to_point, &v);
    c2d_bigfloat_cross(&aside, &d, &v);
    c2d_exact_vec_value(edge, &v);
    c2d_bigfloat_dot(&product, &d, &v);
    c2d_bigfloat_set(&factor, -radius);
    c2d_bigfloat_mul(&whole, &factor, &product);
    c2d_bigfloat_dot(&factor, &v, &v);
    scale_by_square(&product, &aside, &factor);
    return surd_sign(&whole, aside.sign, &product);
}

int c2d_parametric_line_offset_side(const c2d_parametric_line *line, c2d_exact_point point,
                                    const c2d_exact_vec *edge, float radius) {
    c2d_exact_vec w = c2d_exact_vec_between(line->origin, point);
    bounded_estimate aside = cross_of(&line->direction, &w);
    bounded_estimate along = dot_of(&line->direction, edge);
    bounded_estimate length = length_of(edge, 1);
    double value = length.value * aside.value - radius * along.value;
    double error = (length.value + length.error) * aside.error + length.error * fabs(aside.value) +
                   radius * along.error;
    return fabs(value) > 2 * error ? c2d_sign(value)
                                   : exact_offset_side(&line->direction, &w, edge, radius);
}
