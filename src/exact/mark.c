#include "exact/mark.h"

/* With d the direction, w the vector from the origin to the start and e the edge:
 *   foot  d.w / d.d
 *   edge  (w x e + sqrt(r^2 e.e)) / (d x e)
 *   disc  (d.w -+ sqrt(r^2 d.d - (d x w)^2)) / d.d */
typedef struct surd {
    c2d_big whole, square, divisor; /* the divisor is positive */
    int sign;
} surd;

static c2d_vector start_of(const c2d_ruler *ruler, const c2d_mark *mark) {
    return c2d_vector_between(ruler->origin, (c2d_site){&mark->frame, mark->start});
}

static c2d_vector edge_of(const c2d_mark *mark) {
    return c2d_vector_between((c2d_site){&mark->frame, mark->start},
                              (c2d_site){&mark->frame, mark->end});
}

/* factor^2 * value */
static void scale_by_square(c2d_big *out, const c2d_big *factor, const c2d_big *value) {
    c2d_big square;
    c2d_big_mul(&square, factor, factor);
    c2d_big_mul(out, &square, value);
}

static void exact_mark(const c2d_ruler *ruler, const c2d_mark *mark, surd *out) {
    c2d_big_vec d;
    c2d_big_vec w;
    c2d_big radius;
    c2d_big product;
    c2d_vector vector = start_of(ruler, mark);
    c2d_vector_exact(&ruler->direction, &d);
    c2d_vector_exact(&vector, &w);
    c2d_big_set(&radius, mark->radius);
    if (mark->kind == C2D_MARK_EDGE) {
        c2d_big_vec e;
        vector = edge_of(mark);
        c2d_vector_exact(&vector, &e);
        c2d_big_cross(&out->whole, &w, &e);
        c2d_big_cross(&out->divisor, &d, &e);
        c2d_big_dot(&product, &e, &e);
        scale_by_square(&out->square, &radius, &product);
        out->sign = out->divisor.sign;
        out->whole.sign *= out->sign;
        out->divisor.sign = 1;
        return;
    }
    c2d_big_dot(&out->whole, &d, &w);
    c2d_big_dot(&out->divisor, &d, &d);
    c2d_big_set(&out->square, 0);
    out->sign = mark->kind == C2D_MARK_DISC_IN ? -1 : 1;
    if (mark->kind != C2D_MARK_FOOT) {
        c2d_big reach;
        c2d_big aside;
        scale_by_square(&reach, &radius, &out->divisor);
        c2d_big_cross(&product, &d, &w);
        c2d_big_mul(&aside, &product, &product);
        c2d_big_sub(&out->square, &reach, &aside);
    }
}

/* The sign of whole + sign * sqrt(square). */
static int surd_sign(const c2d_big *whole, int sign, const c2d_big *square) {
    if (square->sign == 0 || whole->sign == sign) {
        return whole->sign;
    }
    if (whole->sign == 0) {
        return sign;
    }
    c2d_big whole_squared;
    c2d_big_mul(&whole_squared, whole, whole);
    return whole->sign * c2d_big_compare(&whole_squared, square);
}

/* The sign of whole + s * sqrt(b) + t * sqrt(c), where b and c are positive. */
static int double_surd_sign(const c2d_big *whole, int s, const c2d_big *b, int t,
                            const c2d_big *c) {
    int roots = s == t ? s : s * c2d_big_compare(b, c);
    if (roots * whole->sign >= 0) {
        return roots ? roots : whole->sign;
    }
    /* whole^2 - (the roots)^2 = (whole^2 - b - c) - s t sqrt(4 b c) */
    c2d_big first;
    c2d_big second;
    c2d_big rest;
    c2d_big_mul(&first, whole, whole);
    c2d_big_add(&second, b, c);
    c2d_big_sub(&rest, &first, &second);
    if (2 * rest.count > C2D_BIG_LIMBS || b->count + c->count + 2 > C2D_BIG_LIMBS) {
        return 0;
    }
    c2d_big four;
    c2d_big_set(&four, 4);
    c2d_big_mul(&first, b, c);
    c2d_big_mul(&second, &first, &four);
    return whole->sign * surd_sign(&rest, -s * t, &second);
}

static C2D_NOINLINE int compare_exactly(const c2d_ruler *ruler, const c2d_mark *a,
                                        const c2d_mark *b) {
    surd p;
    surd q;
    c2d_big first;
    c2d_big second;
    c2d_big whole;
    exact_mark(ruler, a, &p);
    exact_mark(ruler, b, &q);
    c2d_big_mul(&first, &p.whole, &q.divisor);
    c2d_big_mul(&second, &q.whole, &p.divisor);
    c2d_big_sub(&whole, &first, &second);
    scale_by_square(&first, &q.divisor, &p.square);
    scale_by_square(&second, &p.divisor, &q.square);
    if (first.sign == 0) {
        return surd_sign(&whole, -q.sign, &second);
    }
    return second.sign == 0 ? surd_sign(&whole, p.sign, &first)
                            : double_surd_sign(&whole, p.sign, &first, -q.sign, &second);
}

int c2d_mark_compare(const c2d_ruler *ruler, const c2d_mark *a, const c2d_mark *b) {
    if (fabs(a->estimate - b->estimate) > a->error + b->error) {
        return a->estimate > b->estimate ? 1 : -1;
    }
    /* Most ties are a vertex or an edge that two parts share, which degree 2 can show. */
    c2d_vector apart =
        c2d_vector_between((c2d_site){&b->frame, b->start}, (c2d_site){&a->frame, a->start});
    if (a->kind == C2D_MARK_FOOT && b->kind == C2D_MARK_FOOT) {
        return c2d_dot_sign(&ruler->direction, &apart);
    }
    if (a->kind == C2D_MARK_EDGE && b->kind == C2D_MARK_EDGE && a->radius + b->radius == 0) {
        c2d_vector edge_a = edge_of(a);
        c2d_vector edge_b = edge_of(b);
        if (c2d_cross_sign(&edge_a, &apart) == 0 && c2d_cross_sign(&edge_a, &edge_b) == 0) {
            return 0;
        }
    }
    return compare_exactly(ruler, a, b);
}

/* Estimates */

/* Works the value out to 2^-47 of itself, where rounding has cost it too much. */
static C2D_NOINLINE void refine(const c2d_ruler *ruler, c2d_mark *mark) {
    surd s;
    exact_mark(ruler, mark, &s);
    /* Brings the terms into the range of doubles. */
    int32_t limbs = s.divisor.exponent + s.divisor.count;
    s.divisor.exponent -= limbs;
    s.whole.exponent -= limbs;
    s.square.exponent -= 2 * limbs;
    double whole = c2d_big_estimate(&s.whole);
    double root = s.sign * sqrt(c2d_big_estimate(&s.square));
    double top = whole + root;
    if (whole * root < 0) {
        c2d_big whole_squared;
        c2d_big difference;
        c2d_big_mul(&whole_squared, &s.whole, &s.whole);
        c2d_big_sub(&difference, &whole_squared, &s.square);
        top = c2d_big_estimate(&difference) / (whole - root);
    }
    mark->estimate = top / c2d_big_estimate(&s.divisor);
    mark->error = 0x1p-47 * fabs(mark->estimate) + 0x1p-400;
    /* Only a line all but parallel to an edge takes its square past the greatest double. */
    if (!(mark->error < INFINITY)) {
        mark->estimate = 0;
        mark->error = INFINITY;
    }
}

/* A number, and a bound on its error. */
typedef struct rough {
    double value, error;
} rough;

/* Both products of two vectors have this bound, which leaves room for a few more roundings. */
static rough product_of(double value, const c2d_vector *u, const c2d_vector *v) {
    double u_size = c2d_norm1(u->estimate);
    double v_size = c2d_norm1(v->estimate);
    return (rough){value, u->error * (v_size + 2 * v->error) + v->error * u_size +
                              0x1p-49 * u_size * v_size};
}

static rough cross_of(const c2d_vector *u, const c2d_vector *v) {
    return product_of(c2d_cross(u->estimate, v->estimate), u, v);
}

static rough dot_of(const c2d_vector *u, const c2d_vector *v) {
    return product_of(c2d_dot(u->estimate, v->estimate), u, v);
}

static rough length_of(const c2d_vector *v, double factor) {
    double length = c2d_length(v->estimate);
    return (rough){factor * length, factor * (2 * v->error + 0x1p-49 * length)};
}

/* sqrt(reach^2 - aside^2). An error e under the root moves it by at most sqrt(e) and e / root. */
static rough half_chord(rough reach, rough aside) {
    double error = reach.error + aside.error;
    double sum = reach.value + fabs(aside.value);
    double root = sqrt(c2d_max(sum * (reach.value - fabs(aside.value)), 0));
    double under = error * (2 * sum + error);
    return (rough){root, root * root > under ? under / root : sqrt(under)};
}

c2d_mark c2d_mark_of(const c2d_ruler *ruler, c2d_mark_kind kind, c2d_site start, c2d_vec2 end,
                     float radius) {
    c2d_mark mark = {0, INFINITY, *start.frame, start.point, end, radius, kind};
    const c2d_vector *d = &ruler->direction;
    c2d_vector w = c2d_vector_between(ruler->origin, start);
    rough whole = dot_of(d, &w);
    rough divisor = dot_of(d, d);
    rough root = {0, 0};
    if (kind == C2D_MARK_EDGE) {
        c2d_vector e = edge_of(&mark);
        whole = cross_of(&w, &e);
        divisor = cross_of(d, &e);
        root = radius > 0 ? length_of(&e, radius) : root;
    } else if (kind != C2D_MARK_FOOT) {
        root = half_chord(length_of(d, radius), cross_of(d, &w));
        root.value *= kind == C2D_MARK_DISC_IN ? -1 : 1;
    }
    if (fabs(divisor.value) > 2 * divisor.error) {
        mark.estimate = (whole.value + root.value) / divisor.value;
        mark.error = 2 * (whole.error + root.error + fabs(mark.estimate) * divisor.error) /
                     fabs(divisor.value);
    }
    if (mark.error > 0x1p-26 * (1 + fabs(mark.estimate))) {
        refine(ruler, &mark);
    }
    return mark;
}

/* The sign of |e| (d x w) - r (d.e). */
static C2D_NOINLINE int exact_offset_side(const c2d_vector *direction, const c2d_vector *to_site,
                                          const c2d_vector *edge, float radius) {
    c2d_big_vec d;
    c2d_big_vec v;
    c2d_big aside;
    c2d_big factor;
    c2d_big product;
    c2d_big whole;
    c2d_vector_exact(direction, &d);
    c2d_vector_exact(to_site, &v);
    c2d_big_cross(&aside, &d, &v);
    c2d_vector_exact(edge, &v);
    c2d_big_dot(&product, &d, &v);
    c2d_big_set(&factor, -radius);
    c2d_big_mul(&whole, &factor, &product);
    c2d_big_dot(&factor, &v, &v);
    scale_by_square(&product, &aside, &factor);
    return surd_sign(&whole, aside.sign, &product);
}

int c2d_ruler_offset_side(const c2d_ruler *ruler, c2d_site site, const c2d_vector *edge,
                          float radius) {
    c2d_vector w = c2d_vector_between(ruler->origin, site);
    rough aside = cross_of(&ruler->direction, &w);
    rough along = dot_of(&ruler->direction, edge);
    rough length = length_of(edge, 1);
    double value = length.value * aside.value - radius * along.value;
    double error = (length.value + length.error) * aside.error + length.error * fabs(aside.value) +
                   radius * along.error;
    return fabs(value) > 2 * error ? c2d_sign(value)
                                   : exact_offset_side(&ruler->direction, &w, edge, radius);
}
