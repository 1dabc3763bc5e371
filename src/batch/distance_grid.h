/* A coarse picture of a shape with too many edges to try them all, drawn when a batch has enough
 * elements near it to repay the drawing. It answers all but those close to the outline. */
#ifndef C2D_BATCH_DISTANCE_GRID_H
#define C2D_BATCH_DISTANCE_GRID_H

#include "base/simd/wide.h"
#include "shape/shape.h"

enum { C2D_CHART_CELLS = 32768, C2D_CHART_INSIDE = 255 };

/* What a cell says holds for points this many cells beyond it too. */
#define C2D_CHART_MARGIN 0x1p-4F

/* Square cells in the shape's own frame, which cover it with room to spare. A cell is inside the
 * shape, or else holds a number of steps, diagonal ones too, within which there is none that the
 * shape reaches: 0 if it may reach this one. */
typedef struct c2d_chart {
    uint32_t cols, rows;
    /* For a point of the world measured from the target's origin: the dot products with these two,
     * plus the offset, are its place in cells. */
    c2d_vec2 to_cols, to_rows, offset;
    float per_length; /* at least the length of either */
    uint8_t cells[C2D_CHART_CELLS + C2D_LOOK_UP_SPARE];
} c2d_chart;

/* About how many exact tests of an element the drawing costs. */
size_t c2d_chart_cost(const c2d_shape *shape);

/* The shape is bounded and no tile map, and the pose is canonical. Points need no steps counted
 * beyond 1. False if floats could not tell the cells apart. */
bool c2d_chart_draw(c2d_chart *chart, const c2d_shape *shape, const c2d_pose *pose, c2d_vec2 origin,
                    bool for_points);

#endif
