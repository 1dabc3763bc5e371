/* The shape of a batch, placed in the world once and rounded for the vectorised filters. */
#ifndef C2D_BATCH_PREPARED_SHAPE_H
#define C2D_BATCH_PREPARED_SHAPE_H

#include "batch/distance_grid.h"
#include "shape/tile_storage.h"

/* Past these, searching the shape's index for each element is quicker than trying every edge. */
enum { C2D_PREPARED_EDGES = 256, C2D_PREPARED_HULLS = 64 };

/* Stands for the length of a line, and keeps its square finite. */
#define C2D_ENDLESS 1e18F

/* All positions below are measured from the prepared shape's origin. */

typedef struct c2d_hull_edge {
    c2d_vec2 start;
    c2d_vec2 normal; /* outward and unit */
    float offset;    /* of the edge along its normal */
    float middle;    /* of the edge along itself */
    float half_length;
} c2d_hull_edge;

/* One convex part. A segment or a line has two opposite edges. A point has only an edge's start. */
typedef struct c2d_hull {
    const c2d_hull_edge *edges;
    uint32_t edge_count, vertex_count;
    float radius;
    c2d_vec2 centre, half; /* of the core's bounds */
    /* An OBB (oriented bounding box) here is a core that is a rect, a segment or a line. It is
     * described again in the axes of edge 0, across it and along it. */
    bool is_obb;
    c2d_vec2 normal, own_centre, own_half;
} c2d_hull;

typedef enum c2d_prepared_kind {
    C2D_PREPARED_DISC,    /* one hull that is a point or a circle */
    C2D_PREPARED_OBB,     /* one OBB */
    C2D_PREPARED_CONVEX,  /* one hull of any other sort */
    C2D_PREPARED_LISTED,  /* none, or several */
    C2D_PREPARED_TILES,   /* a tile map, whose one hull is the full cell (0, 0) */
    C2D_PREPARED_INDEXED, /* too many parts to list: all that comes near takes the exact path */
    C2D_PREPARED_GRID     /* the same, less what a distance grid can answer */
} c2d_prepared_kind;

typedef struct c2d_prepared_shape {
    c2d_prepared_kind kind;
    c2d_vec2 origin; /* in the world, near the shape's middle */
    float reach;     /* at least the distance of all the shape, and a few ulps of the origin */
    /* An element that is nearer than the root of this, and smaller than its own distance, is made
     * of numbers in range. */
    float safe_square;
    float size; /* at least |x| + |y| of every hull's vertices, and all error in placing them */

    const c2d_tilemap *map;
    c2d_vec2 col_step, row_step; /* from a cell to the next */
    c2d_vec2 to_cols, to_rows;   /* dot products with these give columns and rows */

    uint32_t hull_count, edge_count;
    union {
        struct {
            c2d_hull hulls[C2D_PREPARED_HULLS];
            c2d_hull_edge edges[C2D_PREPARED_EDGES];
        };
        c2d_distance_grid grid;
    };
} c2d_prepared_shape;

/* The pose is canonical. Listing parts is not worth its time for very few `elements`. */
void c2d_prepare_shape(c2d_prepared_shape *prepared, const c2d_shape *shape, const c2d_pose *pose,
                       size_t elements);

#endif
