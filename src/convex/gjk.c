/* GJK (Gilbert, Johnson and Keerthi) on the Minkowski difference B - A of two cores. Unlike the
 * usual form it has no convergence tolerance: it ends with a certificate that has a margin over all
 * rounding, or gives up. docs/numerics.md lists the certificates. */
#include "convex/gjk.h"

#include "convex/epa.h"
#include "convex/simplex.h"

/* The simplex, and why GJK stopped at it. */
typedef struct simplex {
    enum {
        BEYOND,    /* the cores are further apart than was asked */
        WITHIN,    /* or nearer */
        AT_CORNER, /* `nearest` is the corner of the difference that is nearest to the origin */
        AT_SIDE,   /* or the side */
        ENCLOSED,  /* the origin is inside the triangle */
        UNDECIDED
    } outcome;
    c2d_simplex_edge nearest; /* a single point has both ends the same */
    c2d_support_point apex;   /* the latest support point, which makes a triangle with `nearest` */
} simplex;

static c2d_dvec middle_of(const c2d_part *part) {
    c2d_dvec ends = c2d_add(c2d_widen(part->points[0]), c2d_widen(part->points[part->count / 2]));
    return c2d_frame_turn(&part->frame, c2d_scale(ends, 0.5));
}

/* Stops early once the cores are surely more than `beyond` apart, or less than `within`. */
static simplex run_gjk(c2d_support_map *s, double beyond, double within) {
    c2d_dvec toward = c2d_sub(c2d_sub(middle_of(s->a), middle_of(s->b)), s->offset);
    simplex found = {.outcome = UNDECIDED};
    found.apex = c2d_support(s, c2d_norm1(toward) > 0 ? toward : (c2d_dvec){1, 0}, NULL, NULL);
    found.nearest = (c2d_simplex_edge){found.apex, found.apex};
    double square = c2d_dot(found.apex.at, found.apex.at);
    for (int step = 0; step < C2D_MAX_GJK_STEPS && !s->failed; step++) {
        double gap = -c2d_dot(toward, found.apex.at);
        if (gap > 0 && gap * gap > beyond * beyond * c2d_dot(toward, toward)) {
            found.outcome = BEYOND;
            break;
        }
        if (within > 0 && square < within * within) {
            found.outcome = WITHIN;
            break;
        }
        const c2d_simplex_edge *c = &found.nearest;
        bool corner = c2d_simplex_is_corner(c);
        toward = corner ? c2d_neg(c->from.at) : c2d_simplex_edge_outward(c);
        if (c2d_norm1(toward) <= s->margin) {
            break;
        }
        found.apex = c2d_support(s, toward, corner ? NULL : &c->from, &c->to);
        if (c2d_support_adds_nothing(s, c, toward, &found.apex)) {
            found.outcome = corner ? AT_CORNER : AT_SIDE;
            break;
        }
        if (!c2d_simplex_add_apex(&found.nearest, &found.apex, &square)) {
            found.outcome = ENCLOSED;
            break;
        }
    }
    return found;
}

/* Twice the areas that the origin cuts an enclosing triangle into, each opposite its corner: the
 * edge's start, the apex, the edge's end. False if the origin may not be strictly inside. */
static bool areas_round_origin(const c2d_support_map *s, const simplex *found, double areas[3]) {
    c2d_dvec corners[3] = {found->nearest.from.at, found->apex.at, found->nearest.to.at};
    bool inside = true;
    for (int i = 0; i < 3; i++) {
        c2d_dvec next = corners[(i + 1) % 3];
        c2d_dvec last = corners[(i + 2) % 3];
        areas[i] = c2d_cross(next, last);
        inside &= areas[i] > 4 * s->error * (c2d_norm1(next) + c2d_norm1(last) + s->error);
    }
    return inside;
}

/* The axis at a side or a corner that is the nearest to the origin. */
static bool axis_at(c2d_support_map *s, const c2d_simplex_edge *c, c2d_axis *out) {
    const c2d_support_point *e = &c->from;
    if (c2d_simplex_is_corner(c)) {
        /* A corner that is nearest to within rounding may be off in direction by the root of that,
         * so the edges must agree. */
        s->failed |=
            c2d_norm1(e->at) < 0x1p24 * s->error || !c2d_is_support_point(s, e, c2d_neg(e->at));
        out->normal = c2d_unit(e->at);
        out->feature_a = (c2d_feature){c2d_vertex_of_stored(s->a, e->a), false};
        out->feature_b = (c2d_feature){c2d_vertex_of_stored(s->b, e->b), false};
    } else {
        out->normal = c2d_neg(c2d_support_normal(s, e, &c->to));
        /* Sides that are nearly collinear tie in depth, but the origin projects onto only one. */
        s->failed |= c2d_cross(out->normal, e->at) < -s->margin ||
                     c2d_cross(out->normal, c->to.at) > s->margin;
        out->feature_a = c2d_support_feature(s->a, e->a, c->to.a, out->normal);
        out->feature_b = c2d_support_feature(s->b, e->b, c->to.b, c2d_neg(out->normal));
    }
    out->separation = c2d_dot(out->normal, e->at) - s->radius;
    out->relation = out->separation > 0 ? C2D_APART : C2D_PENETRATING;
    return !s->failed && c2d_simplex_edge_is_precise(s, c) &&
           fabs(out->separation) > s->margin + 0x1p-149;
}

bool c2d_gjk_relate(c2d_support_map *s, c2d_relation *out) {
    simplex found = run_gjk(s, s->radius + s->margin, s->radius - s->margin);
    double areas[3];
    c2d_axis axis;
    if (s->failed || found.outcome == UNDECIDED) {
        return false;
    }
    if (found.outcome == AT_CORNER || found.outcome == AT_SIDE) {
        bool sure = axis_at(s, &found.nearest, &axis);
        *out = axis.relation;
        return sure;
    }
    *out = found.outcome == BEYOND ? C2D_APART : C2D_PENETRATING;
    return found.outcome != ENCLOSED || areas_round_origin(s, &found, areas);
}

bool c2d_gjk_relation(const c2d_part *a, c2d_vec2 shift, const c2d_part *b, c2d_relation *out) {
    c2d_support_map s = c2d_support_map_of(a, b);
    s.offset = c2d_sub(s.offset, c2d_widen(shift));
    s.error += 0x1p-48 * c2d_norm1(c2d_widen(shift));
    s.margin += 0x1p-34 * c2d_norm1(c2d_widen(shift));
    return c2d_gjk_relate(&s, out);
}

bool c2d_gjk_axis(const c2d_part *a, const c2d_part *b, bool only_overlap, c2d_axis *out) {
    c2d_support_map s = c2d_support_map_of(a, b);
    simplex found = run_gjk(&s, only_overlap ? s.radius + s.margin : INFINITY, 0);
    if (s.failed || found.outcome == UNDECIDED) {
        return false;
    }
    if (found.outcome == BEYOND) {
        *out = (c2d_axis){.relation = C2D_APART};
        return true;
    }
    c2d_simplex_edge nearest =
        found.outcome == ENCLOSED ? c2d_epa(&s, &found.nearest, &found.apex) : found.nearest;
    return axis_at(&s, &nearest, out);
}

bool c2d_gjk_nearest(const c2d_part *a, const c2d_part *b, c2d_barycentric *shared,
                     c2d_axis *axis) {
    c2d_support_map s = c2d_support_map_of(a, b);
    simplex found = run_gjk(&s, INFINITY, 0);
    shared->found = found.outcome == ENCLOSED;
    if (s.failed || found.outcome == UNDECIDED) {
        return false;
    }
    if (!shared->found) {
        return axis_at(&s, &found.nearest, axis);
    }
    if (!areas_round_origin(&s, &found, shared->weights) ||
        !c2d_simplex_edge_is_precise(&s, &found.nearest)) {
        return false;
    }
    const c2d_support_point *corners[3] = {&found.nearest.from, &found.apex, &found.nearest.to};
    double total = shared->weights[0] + shared->weights[1] + shared->weights[2];
    double size = c2d_norm1(corners[0]->at) + c2d_norm1(corners[1]->at) + c2d_norm1(corners[2]->at);
    for (int i = 0; i < 3; i++) {
        shared->vertices[i] = c2d_vertex_of_stored(a, corners[i]->a);
        shared->weights[i] /= total;
    }
    return total > 0x1p-24 * size * size;
}
