/* The closest features of two cores that move a little at a time: GJK that starts from the features
 * it found last. It works in doubles alone, so a core may have a rotation that no pose can hold. */
#ifndef C2D_CONVEX_CLOSEST_FEATURES_H
#define C2D_CONVEX_CLOSEST_FEATURES_H

#include "convex/support.h"

/* A part's core under a map of its own. The axes are perpendicular and of one length. */
typedef struct c2d_placed_core {
    const c2d_part *part;
    c2d_dvec x_axis, y_axis, origin;
} c2d_placed_core;

C2D_INLINE c2d_dvec c2d_core_turn(const c2d_placed_core *core, c2d_dvec v) {
    return c2d_add_scaled(c2d_scale(core->x_axis, v.x), core->y_axis, v.y);
}

C2D_INLINE c2d_dvec c2d_core_point(const c2d_placed_core *core, uint32_t stored) {
    return c2d_add(c2d_core_turn(core, c2d_widen(core->part->points[stored])), core->origin);
}

/* The stored point that is furthest in a direction. */
C2D_INLINE uint32_t c2d_core_support(const c2d_placed_core *core, c2d_dvec direction) {
    c2d_dvec own = {c2d_dot(direction, core->x_axis), c2d_dot(direction, core->y_axis)};
    return core->part->count <= C2D_FEW_POINTS ? c2d_scan_for_support(core->part, own)
                                               : c2d_search_for_support(core->part, own);
}

C2D_INLINE c2d_support_point c2d_core_difference(const c2d_placed_core *a, uint32_t on_a,
                                                 const c2d_placed_core *b, uint32_t on_b) {
    return (c2d_support_point){c2d_sub(c2d_core_point(b, on_b), c2d_core_point(a, on_a)), on_a,
                               on_b};
}

/* The points of the two cores that face each other along a direction from A to B. */
C2D_INLINE c2d_support_point c2d_facing_points(const c2d_placed_core *a, const c2d_placed_core *b,
                                               c2d_dvec direction) {
    uint32_t on_a = c2d_core_support(a, direction);
    return c2d_core_difference(a, on_a, b, c2d_core_support(b, c2d_neg(direction)));
}

typedef struct c2d_closest_features {
    c2d_simplex_edge edge;    /* the corner or the side of B - A that is nearest to the origin */
    c2d_dvec normal;          /* unit, from A to B */
    c2d_support_point facing; /* the cores' support points along the normal, toward each other */
    /* How far apart the cores are along the normal. That is their distance if it is positive. */
    double gap;
} c2d_closest_features;

/* A first guess, from which to start. */
c2d_closest_features c2d_closest_guess(const c2d_placed_core *a, const c2d_placed_core *b);

/* Brings the features up to date. `error` bounds the rounding of a point. One core may be a line.
 */
void c2d_closest_update(const c2d_placed_core *a, const c2d_placed_core *b, double error,
                        c2d_closest_features *closest);

#endif
