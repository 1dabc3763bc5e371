/* Overlap, depth and distance of two parts, as one point against every side of their Minkowski
 * difference. It is the separating axis test in linear time, with exact signs. */
#include "convex/minkowski_point.h"

#include "convex/gjk.h"

/* The end of the current side that is closest to a point, or NULL if the point projects onto the
 * side. */
C2D_INLINE const c2d_corner *nearest_end(const c2d_minkowski *d, c2d_vec2 point) {
    if (d->endless) {
        return NULL;
    }
    if (c2d_side_progress(d, &d->side.start, point) < 0) {
        return &d->side.start;
    }
    return c2d_side_progress(d, &d->side.end, point) > 0 ? &d->side.end : NULL;
}

C2D_INLINE bool is_point(const c2d_minkowski *d) { return d->a->count + d->b->count == 2; }

/* A point that no side faces is inside. Otherwise its distance is that of the nearest side that
 * does, where a side faces the points on and outside its line. */
c2d_relation c2d_parts_relate_at(const c2d_part *a, c2d_vec2 shift, const c2d_part *b) {
    c2d_relation found;
    if (c2d_gjk_pays(a, b) && c2d_gjk_relation(a, shift, b, &found)) {
        return found;
    }
    c2d_minkowski d;
    c2d_minkowski_start(&d, a, b);
    if (is_point(&d)) {
        return c2d_relation_of(c2d_corner_offset(&d, &d.side.end, shift));
    }
    int least = 2;
    while (c2d_minkowski_step(&d)) {
        int height = c2d_side_height(&d, shift);
        if (height > 0) {
            continue;
        }
        if (d.radius == 0 && height < 0) {
            return C2D_APART;
        }
        int offset = height < 0 ? c2d_side_offset(&d, shift) : -(d.radius > 0);
        if (offset > 0) {
            return C2D_APART;
        }
        const c2d_corner *corner = nearest_end(&d, shift);
        if (!corner) {
            return c2d_relation_of(offset);
        }
        offset = d.radius > 0 ? c2d_corner_offset(&d, corner, shift) : 1;
        least = offset < least ? offset : least;
    }
    return least == 2 ? C2D_PENETRATING : c2d_relation_of(least);
}

c2d_relation c2d_parts_relate(const c2d_part *a, const c2d_part *b) {
    return c2d_parts_relate_at(a, c2d_no_shift, b);
}

/* Raises a length that would round to a float of 0 until it rounds to the least float instead.
 * The order of lengths is kept. */
static double nonzero_as_float(double length) {
    return length >= 0x1p-149 ? length : 0x1.8p-150 + 0.25 * c2d_max(length, 0);
}

/* Rounding must not let a number contradict the relation. */
static double consistent_with(double separation, c2d_relation relation) {
    if (relation == C2D_TOUCHING) {
        return 0;
    }
    return relation == C2D_APART ? nonzero_as_float(separation) : -nonzero_as_float(-separation);
}

/* How far the origin is outside a side's line. */
static double side_separation(const c2d_minkowski *d, const c2d_side *side) {
    double area = c2d_cross(side->direction, side->start.at);
    /* A line has no size, and its points may be far from the other part. */
    if (d->endless) {
        c2d_exact_vec direction = c2d_side_vector(d, side);
        c2d_exact_vec corner = c2d_corner_vector(d, &side->start, c2d_no_shift);
        area = c2d_cross_accurate(&direction, &corner);
    }
    return area / c2d_length(side->direction);
}

/* The squared distance from the origin to the current side. That to its line would be least at the
 * same side, but sides that are nearly in line tie in it however far they are from the contact. */
static double squared_side_distance(const c2d_minkowski *d) {
    const c2d_side *side = &d->side;
    if (d->endless) {
        double separation = side_separation(d, side);
        return separation * separation;
    }
    double area = c2d_cross(side->direction, side->start.at);
    double beyond = c2d_max(c2d_dot(side->direction, side->start.at), 0) +
                    c2d_min(c2d_dot(side->direction, side->end.at), 0);
    return (area * area + beyond * beyond) / c2d_dot(side->direction, side->direction);
}

static c2d_axis axis_of_side(const c2d_minkowski *d, const c2d_side *side, c2d_relation relation) {
    c2d_dvec normal = c2d_left(c2d_unit(side->direction));
    double separation = side_separation(d, side) - d->radius;
    return (c2d_axis){relation,
                      normal,
                      consistent_with(separation, relation),
                      {side->start.a, side->on_a},
                      {side->start.b, side->on_b}};
}

/* Near the origin, the merge's estimate of a corner is too coarse to rank it or give a normal. */
static c2d_corner refined_corner(const c2d_minkowski *d, c2d_corner corner) {
    if (d->side.error > 0x1p-24 * c2d_norm1(corner.at)) {
        c2d_exact_vec exact = c2d_corner_vector(d, &corner, c2d_no_shift);
        corner.at = c2d_exact_vec_accurate(&exact);
    }
    return corner;
}

static c2d_axis axis_of_corner(const c2d_minkowski *d, c2d_corner corner, c2d_relation relation) {
    /* Between coincident points every direction is as good. */
    double length = c2d_length(corner.at);
    c2d_dvec normal = length > 0 ? c2d_unit(corner.at) : (c2d_dvec){0, 1};
    return (c2d_axis){relation,
                      normal,
                      consistent_with(length - d->radius, relation),
                      {corner.a, false},
                      {corner.b, false}};
}

static c2d_axis axis_of_crossing_lines(const c2d_part *b) {
    c2d_dvec normal = c2d_left(c2d_unit(c2d_part_edge(b, 0)));
    return (c2d_axis){C2D_PENETRATING, normal, -INFINITY, {0, true}, {0, true}};
}

static c2d_axis merge_to_axis(const c2d_part *a, const c2d_part *b) {
    c2d_minkowski d;
    c2d_minkowski_start(&d, a, b);
    c2d_corner nearest = d.side.end;
    if (is_point(&d)) {
        return axis_of_corner(&d, refined_corner(&d, nearest),
                              c2d_relation_of(c2d_corner_offset(&d, &nearest, c2d_no_shift)));
    }
    c2d_side shallowest = {0};
    double least_square = INFINITY;
    int least_offset = 2;
    while (c2d_minkowski_step(&d)) {
        const c2d_side *side = &d.side;
        int height = c2d_side_height(&d, c2d_no_shift);
        if (height > 0) {
            double square = squared_side_distance(&d);
            if (square < least_square) {
                least_square = square;
                shallowest = *side;
            }
            continue;
        }
        const c2d_corner *corner = nearest_end(&d, c2d_no_shift);
        if (!corner) {
            int offset = height < 0 ? c2d_side_offset(&d, c2d_no_shift) : -(d.radius > 0);
            return axis_of_side(&d, side, c2d_relation_of(offset));
        }
        c2d_corner candidate = refined_corner(&d, *corner);
        if (least_offset == 2 ||
            c2d_dot(candidate.at, candidate.at) < c2d_dot(nearest.at, nearest.at)) {
            nearest = candidate;
        }
        int offset = d.radius > 0 ? c2d_corner_offset(&d, corner, c2d_no_shift) : 1;
        least_offset = offset < least_offset ? offset : least_offset;
    }
    if (least_offset < 2) {
        return axis_of_corner(&d, nearest, c2d_relation_of(least_offset));
    }
    return least_square < INFINITY ? axis_of_side(&d, &shallowest, C2D_PENETRATING)
                                   : axis_of_crossing_lines(b);
}

static c2d_axis find_axis(const c2d_part *a, const c2d_part *b, bool only_overlap) {
    c2d_axis axis;
    return c2d_gjk_pays(a, b) && c2d_gjk_axis(a, b, only_overlap, &axis) ? axis
                                                                         : merge_to_axis(a, b);
}

c2d_axis c2d_parts_axis(const c2d_part *a, const c2d_part *b) { return find_axis(a, b, false); }

c2d_axis c2d_parts_overlap_axis(const c2d_part *a, const c2d_part *b) {
    return find_axis(a, b, true);
}
