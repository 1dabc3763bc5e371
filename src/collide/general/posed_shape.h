/* One shape of a query, for code that searches it again and again. */
#ifndef C2D_COLLIDE_GENERAL_POSED_SHAPE_H
#define C2D_COLLIDE_GENERAL_POSED_SHAPE_H

#include "collide/traversal/parts.h"

typedef struct c2d_posed_shape {
    const c2d_shape *shape;
    const c2d_pose *pose;
    c2d_tile_filter tiles;
} c2d_posed_shape;

C2D_INLINE bool c2d_visit_posed(const c2d_posed_shape *posed, c2d_search *search) {
    search->scope.tiles = posed->tiles;
    return c2d_visit_parts(posed->shape, posed->pose, search);
}

/* A point or a segment in a frame, as an unnamed part that borrows `points`. */
C2D_INLINE c2d_part c2d_thin_part(const c2d_frame *frame, const c2d_vec2 *points, uint32_t count) {
    c2d_part part = c2d_part_of(points, count, 0, &frame->pose);
    part.frame = *frame;
    return part;
}

/* A point of doubles as a part, to within 2^-47 of its magnitude: the sum of two floats. */
C2D_INLINE c2d_part c2d_point_part_near(c2d_dvec point, c2d_vec2 *storage) {
    c2d_vec2 rounded = c2d_narrow(point);
    *storage = c2d_narrow(c2d_sub(point, c2d_widen(rounded)));
    return c2d_part_of(storage, 1, 0, &(c2d_pose){rounded.x, rounded.y, 1, 0});
}

/* Searches from a point of the world that is known to within `margin`. Sets the search's probe for
 * the call, and its margin. */
C2D_INLINE bool c2d_visit_posed_near(const c2d_posed_shape *posed, c2d_dvec point, double margin,
                                     c2d_search *search) {
    c2d_vec2 storage;
    c2d_part probe = c2d_point_part_near(point, &storage);
    search->probe = &probe;
    search->scope.margin = margin + 0x1p-46 * c2d_norm1(point) + 0x1p-120;
    bool finished = c2d_visit_posed(posed, search);
    search->probe = NULL;
    return finished;
}

/* An exact point in the world, each coordinate to within 2^-51 of itself. */
C2D_INLINE c2d_dvec c2d_exact_point_position(c2d_exact_point point) {
    c2d_exact_vec position =
        c2d_exact_vec_between((c2d_exact_point){&c2d_world_frame, {0, 0}}, point);
    return c2d_exact_vec_accurate(&position);
}

#endif
