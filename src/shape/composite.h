/* Shapes that are a fixed list of items under an index: concave polygons, whose items are convex
 * pieces, polylines, whose items are edges, and compounds, whose items are children. */
#ifndef C2D_SHAPE_COMPOSITE_H
#define C2D_SHAPE_COMPOSITE_H

#include "shape/edge_index.h"
#include "shape/shape.h"
#include "spatial/box.h"

/* A pose may shrink its frame by 5e-5 but leaves a radius alone, so in that frame the radius can be
 * larger, by less than this factor. */
#define C2D_RADIUS_ALLOWANCE 1.0001

/* Holds a core's box grown by a radius, under any pose. */
C2D_INLINE c2d_box c2d_grown_box(c2d_box core, float radius) {
    if (radius == 0) {
        return core;
    }
    c2d_dvec growth = {radius * C2D_RADIUS_ALLOWANCE, radius * C2D_RADIUS_ALLOWANCE};
    return c2d_box_around(c2d_sub(c2d_widen(core.min), growth),
                          c2d_add(c2d_widen(core.max), growth));
}

/* Convex pieces laid end to end. Piece i has the points from starts[i] up to starts[i + 1], with a
 * label for each. Points and labels meet c2d_part's rules. A side is numbered as the point that
 * it starts from. */
typedef struct c2d_pieces {
    const c2d_vec2 *points;
    const uint32_t *labels;
    const uint32_t *neighbours; /* for each side that is a seam, the piece across it */
    const uint32_t *starts;     /* count + 1 of them, the first being 0 */
    uint32_t count;
} c2d_pieces;

C2D_INLINE uint32_t c2d_piece_next_side(const c2d_pieces *pieces, uint32_t piece, uint32_t side) {
    return side + 1 < pieces->starts[piece + 1] ? side + 1 : pieces->starts[piece];
}

/* The side that starts at a point, which must be one of the piece's. */
C2D_INLINE uint32_t c2d_piece_side_from(const c2d_pieces *pieces, uint32_t piece, c2d_vec2 point) {
    uint32_t side = pieces->starts[piece];
    while (pieces->points[side].x != point.x || pieces->points[side].y != point.y) {
        side++;
    }
    return side;
}

typedef struct c2d_composite {
    c2d_shape shape;
    c2d_input_points input;           /* a polygon's or a polyline's */
    c2d_edge_index edges;             /* a polygon's or a polyline's */
    c2d_static_bvh index;             /* of the items */
    struct c2d_oriented_slabs *slabs; /* NULL, or one for each node of the index */
    c2d_box extent;                   /* see c2d_shape_extent() */
    float part_size;                  /* the mean of the parts' longer sides */
    uint32_t part_count;              /* at every level */
    uint32_t nesting;                 /* levels of compounds, this one included */

    /* A polygon's. The locator is its index for point location: NULL, or one block that the
     * polygon's constructor stores here and that is freed with the shape. */
    c2d_pieces pieces;
    void *locator;

    /* A compound's. */
    c2d_shape **children;
    uint32_t child_count;
} c2d_composite;

/* The shape must be neither convex nor a tile map. */
C2D_INLINE const c2d_composite *c2d_composite_of(const c2d_shape *shape) {
    return (const c2d_composite *)shape;
}

C2D_INLINE bool c2d_polyline_edge_is_point(const c2d_shape *polyline, uint32_t edge) {
    const c2d_vec2 *ends = c2d_composite_of(polyline)->input.points + edge;
    return ends[0].x == ends[1].x && ends[0].y == ends[1].y;
}

/* The core of a polygon's piece or of a polyline's edge. */
C2D_INLINE const c2d_vec2 *c2d_composite_core(const c2d_composite *composite, uint32_t item,
                                              uint32_t *count) {
    const c2d_pieces *pieces = &composite->pieces;
    if (!pieces->starts) {
        *count = c2d_polyline_edge_is_point(&composite->shape, item) ? 1 : 2;
        return composite->input.points + item;
    }
    *count = pieces->starts[item + 1] - pieces->starts[item];
    return pieces->points + pieces->starts[item];
}

/* The user's number for the edge of the boundary that leaves a point of an item. */
C2D_INLINE uint32_t c2d_composite_edge_name(const c2d_composite *composite, uint32_t item,
                                            c2d_vec2 start) {
    const c2d_pieces *pieces = &composite->pieces;
    return pieces->labels ? pieces->labels[c2d_piece_side_from(pieces, item, start)] : item;
}

/* Makes a polygon from its pieces and indexes them, or reports against `function`. The pieces and
 * `input` are copied. The handle is the result's `shape`. */
c2d_composite *c2d_pieces_shape_new(const char *function, const c2d_pieces *pieces,
                                    const c2d_input_points *input);

#endif
