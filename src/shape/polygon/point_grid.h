/* The index behind c2d_polygon_locate(): a grid over the boundary of a polygon.
 *
 * A cell that no edge comes near is clear, and records whether it is inside. The others make runs
 * along each row, and each run lists its edges in the order of the last column that they reach,
 * followed by the state of the clear cell after it. A cell points at the first edge that reaches it
 * or beyond, so the rest of the list is all that a ray along +x meets before that known cell.
 *
 * An edge is listed once a row, however many columns it spans, and the rows are few enough to keep
 * the lists to a constant times the number of edges. */
#ifndef C2D_SHAPE_POLYGON_POINT_GRID_H
#define C2D_SHAPE_POLYGON_POINT_GRID_H

#include "shape/composite.h"

/* A cell's record holds for every point within this many cells of it, which leaves room for a point
 * whose place is known only roughly. */
#define C2D_GRID_MARGIN 0x1p-8

/* The states of a clear cell. Cells and lists hold smaller numbers otherwise. */
#define C2D_GRID_OUTSIDE 0xFFFFFFFEU
#define C2D_GRID_INSIDE 0xFFFFFFFFU

/* A stretch with nothing solid on either side is here twice, so its crossings cancel. */
typedef struct c2d_grid_edge {
    c2d_vec2 low, high; /* by y */
} c2d_grid_edge;

typedef struct c2d_grid {
    c2d_dvec origin; /* a little short of the polygon's least corner */
    c2d_dvec scale;  /* cells per unit */
    c2d_dvec size;   /* columns and rows */
    double margin;   /* the lesser of the margin's width and height, in units */
    uint32_t columns, rows;
    uint32_t edge_count;
    uint32_t *cells; /* row by row: a state, or a place in `lists` */
    uint32_t *lists; /* edge numbers and states */
    c2d_grid_edge *edges;
} c2d_grid;

/* Indexes the sides of the pieces that are not seams, in one block, or reports and gives NULL. */
void *c2d_locator_new(const char *function, const c2d_pieces *pieces);

/* A point, in cells. */
C2D_INLINE c2d_dvec c2d_grid_place(const c2d_grid *grid, c2d_dvec point) {
    c2d_dvec offset = c2d_sub(point, grid->origin);
    return (c2d_dvec){offset.x * grid->scale.x, offset.y * grid->scale.y};
}

#endif
