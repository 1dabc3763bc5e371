#include "mover/near_cells.h"

#include "collide/traversal/descent.h"
#include "shape/tile_storage.h"

enum { MOST_NEAR_CELLS = 16 };

/* The cells, of `count` along an axis, that meet a span given in cells. The slack is far more than
 * the rounding of a number below 2^24. False if there are none. */
C2D_INLINE bool find_near_cells(double low, double high, int32_t count, uint32_t cells[2]) {
    double first = c2d_max(low - 0x1p-24, 0);
    double last = c2d_min(high + 0x1p-24, count - 0.5);
    if (first >= count || last < 0) {
        return false;
    }
    cells[0] = (uint32_t)(int32_t)first;
    cells[1] = (uint32_t)(int32_t)last;
    return true;
}

C2D_INLINE bool offer_near_cell(c2d_descent *walk, const c2d_tilemap *map, const c2d_pose *pose,
                                uint32_t col, uint32_t row) {
    c2d_search *search = walk->search;
    uint32_t index = row * (uint32_t)map->cols + col;
    uint32_t cell = map->cells[index];
    const c2d_tile *tile = c2d_tilemap_tile(map, cell);
    if (search->scope.tiles.by_category && !(tile->options.category & search->scope.tiles.mask)) {
        return true;
    }
    search->tile = cell;
    search->tile_options = &tile->options;
    uint32_t flips = tile->shape ? cell : 0;
    bool diagonal = flips & C2D_FLIP_DIAGONAL;
    bool horizontal = flips & (uint32_t)C2D_FLIP_HORIZONTAL;
    bool vertical = flips & C2D_FLIP_VERTICAL;
    walk->part = (c2d_part){.frame = c2d_frame_of_cell(pose, c2d_tile_origin(map, flips, col, row),
                                                       diagonal, horizontal, vertical),
                            .points = map->full_cell,
                            .count = 4,
                            .magnitude = map->cell_magnitude,
                            .mirrored = diagonal ^ horizontal ^ vertical,
                            .ids = {index, C2D_NO_PART}};
    return tile->shape ? c2d_descend_bounded(walk, tile->shape, 1)
                       : search->visit(search, &walk->part);
}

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
    if (!find_near_cells(low.x * per_cell.x, high.x * per_cell.x, map->cols, cols) ||
        !find_near_cells(low.y * per_cell.y, high.y * per_cell.y, map->rows, rows)) {
        return true;
    }
    if (cols[1] - cols[0] >= MOST_NEAR_CELLS || rows[1] - rows[0] >= MOST_NEAR_CELLS) {
        return c2d_visit_parts(shape, pose, search);
    }
    c2d_descent walk = {.search = search, .probe = search->probe};
    for (uint32_t row = rows[0]; row <= rows[1]; row++) {
        uint64_t bits = 0;
        for (int plane = 0; plane < (map->has_custom_tiles ? C2D_PLANE_COUNT : 1); plane++) {
            bits |= c2d_bit_rows_read(&map->planes[plane], cols[0], row);
        }
        for (bits &= c2d_low_bits(cols[1] - cols[0] + 1); bits; bits &= bits - 1) {
            if (!offer_near_cell(&walk, map, pose, cols[0] + c2d_lowest_bit64(bits), row)) {
                return false;
            }
        }
    }
    return true;
}
