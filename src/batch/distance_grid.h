/* A coarse Chebyshev distance grid of a shape with too many edges to try them all. It is built
 * when enough elements are near the shape to repay it, and decides all but those close to the
 * boundary. */
#ifndef C2D_BATCH_DISTANCE_GRID_H
#define C2D_BATCH_DISTANCE_GRID_H

#include "base/simd/wide.h"
#include "shape/shape.h"

enum { C2D_DISTANCE_GRID_CELLS = 20480, C2D_DISTANCE_GRID_INSIDE = 255 };

/* What a cell says holds for points this many cells beyond it too. */
#define C2D_DISTANCE_GRID_MARGIN 0x1p-4F

/* Square cells in the shape's own frame, which cover it with room to spare. A cell is inside the
 * shape, or else holds a number of steps, diagonal ones too, within which there is none that the
 * shape reaches: 0 if it may reach this one. */
typedef struct c2d_distance_grid {
    uint32_t cols, rows;
    /* For a point of the world measured from the prepared shape's origin: the dot products with
     * these two, plus the offset, are its position in cells. */
    c2d_vec2 to_cols, to_rows, offset;
    float per_length; /* at least the length of either */
    uint8_t cells[C2D_DISTANCE_GRID_CELLS + C2D_LOOK_UP_SPARE];
} c2d_distance_grid;

/* About how many exact tests of an element building the grid costs. */
size_t c2d_distance_grid_cost(const c2d_shape *shape);

/* The shape is bounded and no tile map, and the pose is canonical. Points need no steps counted
 * beyond 1. False if floats could not tell the cells apart. */
bool c2d_distance_grid_build(c2d_distance_grid *grid, const c2d_shape *shape, const c2d_pose *pose,
                             c2d_vec2 origin, bool for_points);

#endif
