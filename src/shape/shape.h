/* The handle behind c2d_shape. */
#ifndef C2D_SHAPE_SHAPE_H
#define C2D_SHAPE_SHAPE_H

#include "convex/convex_data.h"

#include <collide2d/shape.h>

/* What a polygon's rings enclose. Under the two fill rules they may cross. */
typedef enum c2d_ring_fill {
    C2D_RINGS_OUTLINE_AND_HOLES,
    C2D_RINGS_EVEN_ODD,
    C2D_RINGS_NON_ZERO
} c2d_ring_fill;

/* A shape's points and rings as the user gave them, which is how they are read back. */
typedef struct c2d_input_points {
    const c2d_vec2 *points;
    const size_t *ring_sizes; /* a polygon's; NULL stands for one ring of all the points */
    uint32_t point_count;
    uint32_t ring_count; /* not read if `ring_sizes` is NULL */
    c2d_ring_fill fill;
} c2d_input_points;

/* Where a convex shape finds the points that it was given. Few need a copy. */
typedef enum c2d_input_form {
    C2D_INPUT_IS_CORE,
    C2D_INPUT_IS_REVERSED_CORE,
    C2D_INPUT_IS_BOUNDS, /* the core's least and greatest corner */
    C2D_INPUT_IS_COPIED  /* their count and then the points end the shape's block */
} c2d_input_form;

/* Every shape begins with this and goes on: see convex_data.h, composite.h and tile_storage.h. */
struct c2d_shape {
    c2d_convex convex;
};

C2D_INLINE bool c2d_shape_is_convex(const c2d_shape *shape) {
    return shape->convex.tag < C2D_TAG_CONCAVE;
}

/* Whether it is a tile map or a bitmap, and so a c2d_tilemap. */
C2D_INLINE bool c2d_shape_is_grid(const c2d_shape *shape) {
    return shape->convex.tag >= C2D_TAG_TILEMAP;
}

/* A box in the shape's own frame that holds all it can ever cover, in constant time: for a tile
 * map, the grid and whatever its definitions overhang. Infinite for a line, empty for no parts. */
c2d_box c2d_shape_extent(const c2d_shape *shape);

/* Makes a convex shape of a c2d_kind in one block, or reports against `function`. The core
 * meets c2d_part's rules. It and `input` are copied. */
c2d_shape *c2d_convex_shape_new(const char *function, int32_t kind, const c2d_vec2 *core,
                                uint32_t count, float radius, const c2d_input_points *input);

/* Allocates `size` zeroed bytes that begin with a handle, and `spare` more that follow them. The
 * handle has one reference, and is not convex. */
c2d_shape *c2d_handle_new(const char *function, int32_t kind, size_t size, size_t spare);

/* Writes the core of the rect between two corners, and returns how many points it has. Whatever
 * that count, points 0 and 2 are the least and the greatest corner. */
uint32_t c2d_rect_core(c2d_vec2 a, c2d_vec2 b, c2d_vec2 core[4]);

/* Checks a list of 1 to C2D_MAX_POINTS points in range, naming the first that is not. */
bool c2d_check_points(const char *function, const c2d_vec2 *points, size_t count);

/* Checks that a shape may be a tile or a compound's child: it is no line and no grid. */
bool c2d_check_bounded(const char *function, const char *name, const c2d_shape *shape);

#endif
