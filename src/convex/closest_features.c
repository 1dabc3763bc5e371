#include "convex/closest_features.h"

#include "convex/simplex.h"

/* Subtracting the stored points first keeps the direction of a short edge. */
C2D_INLINE c2d_dvec chord_of(const c2d_placed_core *core, uint32_t from, uint32_t to) {
    const c2d_vec2 *points = core->part->points;
    return c2d_core_turn(core, c2d_sub(c2d_widen(points[to]), c2d_widen(points[from])));
}

C2D_INLINE c2d_dvec left_of_side(const c2d_placed_core *a, const c2d_placed_core *b,
                                 const c2d_simplex_edge *side) {
    return c2d_left(
        c2d_sub(chord_of(b, side->from.b, side->to.b), chord_of(a, side->from.a, side->to.a)));
}

/* With a line, the difference is a strip. This measures to one of its two sides. */
static c2d_closest_features side_of_strip(const c2d_placed_core *a, const c2d_placed_core *b,
                                          uint32_t start) {
    bool line_is_a = a->part->infinite;
    c2d_dvec normal = c2d_unit(
        c2d_left(line_is_a ? chord_of(a, 1 - start, start) : chord_of(b, start, 1 - start)));
    c2d_support_point facing = c2d_facing_points(a, b, normal);
    c2d_simplex_edge side = {
        c2d_core_difference(a, line_is_a ? start : facing.a, b, line_is_a ? facing.b : start),
        c2d_core_difference(a, line_is_a ? 1 - start : facing.a, b,
                            line_is_a ? facing.b : 1 - start)};
    return (c2d_closest_features){side, normal, facing, c2d_dot(normal, facing.at)};
}

C2D_INLINE c2d_dvec rough_centre(const c2d_placed_core *core) {
    return c2d_add(c2d_core_point(core, 0), c2d_core_point(core, core->part->count / 2));
}

c2d_closest_features c2d_closest_guess(const c2d_placed_core *a, const c2d_placed_core *b) {
    c2d_support_point corner = c2d_facing_points(a, b, c2d_sub(rough_centre(b), rough_centre(a)));
    return (c2d_closest_features){.edge = {corner, corner}};
}

void c2d_closest_update(const c2d_placed_core *a, const c2d_placed_core *b, double error,
                        c2d_closest_features *closest) {
    if (C2D_UNLIKELY(a->part->infinite || b->part->infinite)) {
        c2d_closest_features sides[2] = {side_of_strip(a, b, 0), side_of_strip(a, b, 1)};
        *closest = sides[sides[1].gap > sides[0].gap];
        return;
    }
    c2d_simplex_edge next = {c2d_core_difference(a, closest->edge.from.a, b, closest->edge.from.b),
                             c2d_core_difference(a, closest->edge.to.a, b, closest->edge.to.b)};
    double square = c2d_simplex_reduce(&next);
    for (int step = 1;; step++) {
        c2d_dvec across = c2d_simplex_is_corner(&next) ? next.from.at : left_of_side(a, b, &next);
        if (C2D_UNLIKELY(c2d_dot(across, across) == 0)) {
            across = (c2d_dvec){1, 0};
        }
        c2d_support_point apex = c2d_facing_points(a, b, across);
        closest->edge = next;
        if (c2d_dot(across, c2d_sub(next.from.at, apex.at)) <= error * c2d_norm1(across) ||
            step == C2D_MAX_GJK_STEPS || !c2d_simplex_add_apex(&next, &apex, &square)) {
            closest->normal = c2d_unit(across);
            closest->facing = apex;
            closest->gap = c2d_dot(closest->normal, apex.at);
            return;
        }
    }
}
