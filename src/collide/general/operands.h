/* The queries on whole shapes of any kinds, below the checks on arguments. Poses are canonical. */
#ifndef C2D_COLLIDE_GENERAL_OPERANDS_H
#define C2D_COLLIDE_GENERAL_OPERANDS_H

#include "collide/traversal/parts.h"
#include "convex/pair.h"

/* The arguments of a pair query. */
typedef struct c2d_operands {
    const c2d_shape *a, *b;
    c2d_pose pa, pb;
    c2d_tile_filter tiles;
} c2d_operands;

/* Fills `out` from a public call's arguments, or reports against `function`. */
bool c2d_check_operands(const char *function, const c2d_shape *a, const c2d_pose *pa,
                        const c2d_shape *b, const c2d_pose *pb, c2d_operands *out);

C2D_INLINE bool c2d_visit_operands(const c2d_operands *pair, c2d_pair_search *search) {
    search->scope.tiles = pair->tiles;
    return c2d_visit_pairs(pair->a, &pair->pa, pair->b, &pair->pb, search);
}

C2D_INLINE bool c2d_both_convex(const c2d_operands *pair) {
    return c2d_shape_is_convex(pair->a) && c2d_shape_is_convex(pair->b);
}

C2D_INLINE bool c2d_is_convex_with_area(const c2d_shape *shape) {
    return c2d_shape_is_convex(shape) &&
           (c2d_convex_count(&shape->convex) > 2 || shape->convex.radius > 0);
}

/* Whether the shapes can penetrate in a way that no pair of their parts does: see junction.h. */
C2D_INLINE bool c2d_has_junctions(const c2d_operands *pair) {
    return !c2d_both_convex(pair) && !c2d_is_convex_with_area(pair->a) &&
           !c2d_is_convex_with_area(pair->b);
}

/* Each means what the public call of the same name does. */
bool c2d_shapes_overlap(const c2d_operands *pair);
bool c2d_shapes_penetrate(const c2d_operands *pair);
bool c2d_shapes_collide(const c2d_operands *pair, c2d_contact *out);
bool c2d_shapes_sweep(const c2d_operands *pair, c2d_vec2 motion, bool penetrating, c2d_hit *out);

/* The distance if it is at most `limit`; otherwise infinity, with `out` left alone. */
double c2d_shapes_distance(const c2d_operands *pair, double limit, c2d_nearest *out);

/* Makes a point shape for a ray's start. It is never retained. */
void c2d_ray_origin(c2d_shape *shape, c2d_vec2 origin);

#endif
