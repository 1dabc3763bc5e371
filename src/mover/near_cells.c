#include "mover/near_cells.h"

#include "collide/traversal/tile_cell.h"

enum { MOST_NEAR_CELLS = 16 };

bool c2d_visit_parts_in_box(const c2d_shape *shape, const c2d_pose *pose, const c2d_box *box,
                            c2d_search *search) {
    const c2d_tilemap *map = c2d_tilemap_of(shape);
    if (shape->convex.tag != C2D_TAG_TILEMAP || pose->c != 1 || pose->s != 0 || map->has_overhang) {
        return c2d_visit_parts(shape, pose, search);
    }
    uint32_t cols[2];
    uint32_t rows[2];
    c2d_dvec low = c2d_sub(c2d_widen(box->min), (c2d_dvec){pose->x, pose->y});
    c2d_dvec high = c2d_sub(c2d_widen(box->max), (c2d_dvec){pose->x, pose->y});
    c2d_dvec per_cell = map->inverse_size;
    if (!c2d_cells_in_span(low.x * per_cell.x, high.x * per_cell.x, map->cols, cols) ||
        !c2d_cells_in_span(low.y * per_cell.y, high.y * per_cell.y, map->rows, rows)) {
        return true;
    }
    if (cols[1] - cols[0] >= MOST_NEAR_CELLS || rows[1] - rows[0] >= MOST_NEAR_CELLS) {
        return c2d_visit_parts(shape, pose, search);
    }
    c2d_descent walk;
    walk.search = search;
    walk.probe = search->probe;
    walk.cull = NULL;
    for (uint32_t row = rows[0]; row <= rows[1]; row++) {
        uint64_t bits = 0;
        for (int plane = 0; plane < (map->has_custom_tiles ? C2D_PLANE_COUNT : 1); plane++) {
            bits |= c2d_bit_rows_read(&map->planes[plane], cols[0], row);
        }
        for (bits &= c2d_low_bits(cols[1] - cols[0] + 1); bits; bits &= bits - 1) {
            if (!c2d_descend_cell(&walk, map, pose, cols[0] + c2d_lowest_bit64(bits), row)) {
                return false;
            }
        }
    }
    return true;
}
