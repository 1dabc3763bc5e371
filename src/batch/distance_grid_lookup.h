/* A vector of elements against a distance grid, each by the cell that its centre is in. */
#ifndef C2D_BATCH_DISTANCE_GRID_LOOKUP_H
#define C2D_BATCH_DISTANCE_GRID_LOOKUP_H

#include "batch/sat.h"

/* One axis of the elements' positions in a distance grid. Off the distance grid a position is
 * brought to the middle of the border, which is no further from the shape. */
typedef struct c2d_distance_grid_axis {
    c2d_fw cell;
    c2d_fw excess; /* how far the core reaches out of that cell; negative if it stays within */
    c2d_fw beyond; /* how far the core is past the middle of the border */
} c2d_distance_grid_axis;

C2D_INLINE c2d_distance_grid_axis c2d_distance_grid_along(c2d_element element,
                                                          const c2d_relative_elements *items,
                                                          c2d_vec2 to_cells, float offset,
                                                          uint32_t count) {
    c2d_vw axis = c2d_vw_splat(to_cells);
    c2d_fw position = c2d_fw_add(c2d_vw_dot(axis, items->centre), c2d_fw_splat(offset - 0.5F));
    c2d_fw within =
        c2d_fw_min(c2d_fw_max(position, c2d_fw_splat(0)), c2d_fw_splat((float)(count - 1)));
    c2d_distance_grid_axis along = {.cell = c2d_fw_round(within),
                                    .beyond = c2d_fw_abs(c2d_fw_sub(position, within))};
    along.excess = c2d_fw_sub(c2d_fw_abs(c2d_fw_sub(within, along.cell)), c2d_fw_splat(0.5F));
    if (element >= C2D_ELEMENT_RECT) {
        c2d_fw half = element == C2D_ELEMENT_RECT ? c2d_vw_dot(c2d_vw_abs(axis), items->half)
                                                  : c2d_fw_abs(c2d_vw_dot(axis, items->half));
        along.excess = c2d_fw_add(along.excess, half);
        along.beyond = c2d_fw_sub(along.beyond, half);
    }
    return along;
}

/* A position is off by the element's error, and by the rounding of numbers up to the distance
 * grid's size, which half of the margin covers. From a cell that is n steps from the shape, n - 1
 * cells are clear. */
C2D_INLINE c2d_lane_results c2d_batch_test_grid(c2d_element element,
                                                const c2d_relative_elements *items,
                                                const c2d_distance_grid *grid) {
    c2d_distance_grid_axis col =
        c2d_distance_grid_along(element, items, grid->to_cols, grid->offset.x, grid->cols);
    c2d_distance_grid_axis row =
        c2d_distance_grid_along(element, items, grid->to_rows, grid->offset.y, grid->rows);
    c2d_fw steps = c2d_fw_look_up(
        grid->cells, c2d_fw_mul_add(row.cell, c2d_fw_splat((float)grid->cols), col.cell));
    c2d_fw error = c2d_fw_mul(items->error, c2d_fw_splat(grid->per_length));
    c2d_fw radius = c2d_fw_mul_add(items->radius, c2d_fw_splat(grid->per_length), error);
    c2d_fw reach = c2d_fw_add(radius, c2d_fw_max(col.excess, row.excess));
    uint32_t inside = c2d_fw_above(steps, C2D_DISTANCE_GRID_INSIDE - 1);
    uint32_t clear =
        ~inside & c2d_fw_above(c2d_fw_sub(steps, reach), 1 - C2D_DISTANCE_GRID_MARGIN / 2);
    return (c2d_lane_results){inside & c2d_fw_below(error, C2D_DISTANCE_GRID_MARGIN / 2),
                              clear | c2d_lanes_less(radius, c2d_fw_max(col.beyond, row.beyond))};
}

#endif
