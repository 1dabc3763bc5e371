/* Distances and depths. Each is exact up to its last division and square root. */
#include "oracle/ref_shape.h"

#include <collide2d/query.h>
#include <math.h>

/* The distance from p to an edge, less `radii`. It is (d d - r r) / (d + r), so nothing cancels. */
static double clearance(const exact_point *p, const ref_shape *f, size_t edge, double radius_a,
                        double radius_b) {
    EXACT_SCRATCH(exact_square, gap)
    EXACT_SCRATCH(exact_point, radii)
    exact_gap(&gap, p, ref_from(f, edge), ref_to(f, edge));
    double distance = sqrt(exact_quotient(gap.numerator, gap.denominator, 2 * f->exponent));
    if (radius_a + radius_b == 0) {
        return distance;
    }
    exact_set(radii.x, radius_a, f->exponent);
    exact_set(radii.y, radius_b, f->exponent);
    mpz_add(radii.x, radii.x, radii.y);
    mpz_mul(radii.y, radii.x, radii.x);
    mpz_submul(gap.numerator, radii.y, gap.denominator);
    return exact_quotient(gap.numerator, gap.denominator, 2 * f->exponent) /
           (distance + radius_a + radius_b);
}

static bool further_than(const rough_box *a, const rough_box *b, double distance) {
    double gap = fmax(fmax(a->min.x - b->max.x, b->min.x - a->max.x),
                      fmax(a->min.y - b->max.y, b->min.y - a->max.y));
    return gap > 0 && gap > distance * 1.001;
}

/* A vertex of one reference shape and the edge of the other that it comes nearest to. */
typedef struct approach {
    double clearance;
    const exact_point *vertex;
    const ref_shape *other;
    size_t edge;
} approach;

static void approach_outline(approach *best, const ref_shape *a, const ref_outline *own,
                             const ref_shape *b, const ref_outline *other, bool with_radii) {
    for (size_t i = own->first_edge; i < own->end_edge; i++) {
        for (size_t j = other->first_edge; j < other->end_edge; j++) {
            if (!further_than(&a->edges[i].box, &b->edges[j].box, best->clearance)) {
                double gap = clearance(ref_from(a, i), b, j, with_radii ? own->radius : 0,
                                       with_radii ? other->radius : 0);
                *best = gap < best->clearance ? (approach){gap, ref_from(a, i), b, j} : *best;
            }
        }
    }
}

static approach closest_approach(ref_shape *a, ref_shape *b, bool with_radii) {
    approach best = {.clearance = INFINITY};
    ref_align(a, b);
    for (size_t i = 0; i < a->outline_count; i++) {
        for (size_t j = 0; j < b->outline_count; j++) {
            approach_outline(&best, a, &a->outlines[i], b, &b->outlines[j], with_radii);
            approach_outline(&best, b, &b->outlines[j], a, &a->outlines[i], with_radii);
        }
    }
    return best;
}

double oracle_distance(oracle_body *a, oracle_body *b) {
    return oracle_overlap(a, b) ? 0 : closest_approach(&a->placed, &b->placed, true).clearance;
}

/* Whether `names` lead to an outline. If they go on to name an edge, that is written to `edge`. */
static bool leads_to(const ref_outline *outline, const uint32_t names[2], uint32_t *edge) {
    for (size_t i = 0; i < 2; i++) {
        if (i == outline->name_count && names[i] != C2D_NO_PART) {
            *edge = names[i];
        } else if (names[i] != (i < outline->name_count ? outline->names[i] : C2D_NO_PART)) {
            return false;
        }
    }
    return *edge != C2D_NO_PART ? outline->names_edges
                                : outline->convex || outline->name_count == 2;
}

static bool has_edge(const ref_shape *f, const ref_outline *outline, uint32_t name) {
    return name >= f->edges[outline->first_edge].name &&
           name <= f->edges[outline->end_edge - 1].name;
}

static double distance_to_named(oracle_body *body, oracle_vec point, const uint32_t names[2],
                                bool whole_polygons) {
    EXACT_SCRATCH(exact_point, p)
    ref_shape *f = &body->placed;
    ref_refine(f, exact_exponent(point.x));
    ref_refine(f, exact_exponent(point.y));
    exact_set(p.x, point.x, f->exponent);
    exact_set(p.y, point.y, f->exponent);
    const rough_box box = {point, point};
    double least = INFINITY;
    for (size_t i = 0; i < f->outline_count && least > 0; i++) {
        const ref_outline *outline = &f->outlines[i];
        uint32_t edge = C2D_NO_PART;
        if (names && !leads_to(outline, names, &edge)) {
            continue;
        }
        if (whole_polygons && outline->filled && has_edge(f, outline, edge)) {
            edge = C2D_NO_PART;
        }
        if (edge == C2D_NO_PART && ref_surrounds(f, outline, &p)) {
            return 0;
        }
        for (size_t j = outline->first_edge; j < outline->end_edge; j++) {
            if ((edge == C2D_NO_PART || edge == f->edges[j].name) &&
                !further_than(&box, &f->edges[j].box, least)) {
                least = fmin(least, clearance(&p, f, j, outline->radius, 0));
            }
        }
    }
    return fmax(least, 0);
}

double oracle_distance_to(oracle_body *body, oracle_vec point, const uint32_t names[2]) {
    return distance_to_named(body, point, names, false);
}

double oracle_distance_to_outline(oracle_body *body, oracle_vec point, const uint32_t names[2]) {
    return distance_to_named(body, point, names, true);
}

static oracle_vec unit_of(const exact_point *v) {
    oracle_vec d = {mpz_get_d(v->x), mpz_get_d(v->y)};
    double length = hypot(d.x, d.y);
    return (oracle_vec){d.x / length, d.y / length};
}

static double angle_between(oracle_vec a, oracle_vec b) {
    return atan2(fabs(a.x * b.y - a.y * b.x), a.x * b.x + a.y * b.y);
}

/* The greatest (`sign` 1) or least (-1) dot product of a vertex with `direction`. */
static void extreme(mpz_t out, const ref_shape *f, const exact_point *direction, int sign) {
    EXACT_SCRATCH(mpz_t, dot)
    for (size_t i = 0; i < f->vertex_count; i++) {
        exact_dot(dot, &f->vertices[i].at, direction);
        if (i == 0 || mpz_cmp(dot, out) * sign > 0) {
            mpz_swap(out, dot);
        }
    }
}

static double core_depth_along(const ref_shape *a, const ref_shape *b,
                               const exact_point *direction) {
    EXACT_SCRATCH(mpz_t, front)
    EXACT_SCRATCH(mpz_t, back)
    extreme(front, a, direction, 1);
    extreme(back, b, direction, -1);
    mpz_sub(front, front, back);
    mpz_set_d(back, 0x1p60 * hypot(mpz_get_d(direction->x), mpz_get_d(direction->y)));
    return exact_quotient(front, back, a->exponent + 60);
}

/* Candidate 2 e is the right normal of edge e, counting A's and then B's, and 2 e + 1 the left.
 * Returns false for an edge of no length. */
static bool candidate_normal(exact_point *out, const ref_shape *a, const ref_shape *b,
                             size_t candidate) {
    const ref_shape *f = candidate / 2 < a->edge_count ? a : b;
    size_t edge = candidate / 2 - (f == a ? 0 : a->edge_count);
    exact_sub(out, ref_to(f, edge), ref_from(f, edge));
    mpz_swap(out->x, out->y);
    mpz_ptr negated = candidate % 2 ? out->x : out->y;
    mpz_neg(negated, negated);
    return !exact_is_zero(out);
}

static double radii_of(const oracle_body *a, const oracle_body *b) {
    return a->placed.outlines[0].radius + b->placed.outlines[0].radius;
}

static bool cores_overlap(ref_shape *a, ref_shape *b) {
    double radius_a = a->outlines[0].radius;
    double radius_b = b->outlines[0].radius;
    a->outlines[0].radius = b->outlines[0].radius = 0;
    bool overlap = ref_relate(a, b, true) != ORACLE_APART;
    a->outlines[0].radius = radius_a;
    b->outlines[0].radius = radius_b;
    return overlap;
}

/* Cores that overlap part soonest along the normal of some edge. */
static double core_depth(ref_shape *a, ref_shape *b) {
    EXACT_SCRATCH(exact_point, normal)
    if (!cores_overlap(a, b)) {
        return -closest_approach(a, b, false).clearance;
    }
    if (a->is_line && b->is_line) {
        return ref_relate(a, b, false) == ORACLE_PENETRATING ? INFINITY : 0;
    }
    double least = INFINITY;
    for (size_t i = 0; i < 2 * (a->edge_count + b->edge_count); i++) {
        if (candidate_normal(&normal, a, b, i)) {
            least = fmin(least, core_depth_along(a, b, &normal));
        }
    }
    return isinf(least) ? 0 : least;
}

double oracle_depth(oracle_body *a, oracle_body *b) {
    return core_depth(&a->placed, &b->placed) + radii_of(a, b);
}

double oracle_depth_along(oracle_body *a, oracle_body *b, oracle_vec direction) {
    EXACT_SCRATCH(exact_point, normal)
    ref_align(&a->placed, &b->placed);
    const ref_shape *line = a->placed.is_line ? &a->placed : &b->placed;
    for (size_t i = 0; line->is_line && i < 2; i++) {
        candidate_normal(&normal, line, line, i);
        if (angle_between(unit_of(&normal), direction) <= 1e-5) {
            return core_depth_along(&a->placed, &b->placed, &normal) + radii_of(a, b);
        }
    }
    exact_set(normal.x, direction.x, -60);
    exact_set(normal.y, direction.y, -60);
    return core_depth_along(&a->placed, &b->placed, &normal) + radii_of(a, b);
}

double oracle_normal_error(oracle_body *a, oracle_body *b, oracle_vec normal, double slack) {
    EXACT_SCRATCH(exact_ratio_point, way)
    ref_shape *fa = &a->placed;
    ref_shape *fb = &b->placed;
    double depth = core_depth(fa, fb);
    double error = INFINITY;
    /* Cores that barely meet or barely miss have a whole cone of normals at a corner. */
    if (fabs(depth) <= slack && oracle_depth_along(a, b, normal) <= radii_of(a, b) + 2 * slack) {
        return 0;
    }
    approach near = depth < 0 ? closest_approach(fa, fb, false) : (approach){0};
    if (near.other) {
        exact_offset(&way, near.vertex, ref_from(near.other, near.edge),
                     ref_to(near.other, near.edge));
        oracle_vec unit = unit_of(&way.p);
        error = angle_between(normal, near.other == fb ? unit : (oracle_vec){-unit.x, -unit.y});
    }
    for (size_t i = 0; i < 2 * (fa->edge_count + fb->edge_count); i++) {
        if (candidate_normal(&way.p, fa, fb, i)) {
            double angle = angle_between(normal, unit_of(&way.p));
            error =
                angle < error && core_depth_along(fa, fb, &way.p) <= depth + slack ? angle : error;
        }
    }
    return error;
}
