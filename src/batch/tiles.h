/* A vector of elements against a tile map. Each lane is moved back by the offset of one of its
 * cells at a time, so that all are tested together against cell (0, 0). */
#ifndef C2D_BATCH_TILES_H
#define C2D_BATCH_TILES_H

#include "batch/sat.h"

/* An element that may span this many cells takes the exact path. */
enum { C2D_LONGEST_SPAN = 6 };

/* The cells along one axis that each lane may meet: the whole numbers from `first` to `end`. Off
 * the map they are the nearest ones. */
typedef struct c2d_cell_spans {
    c2d_fw first, end;
    uint32_t too_long;
} c2d_cell_spans;

C2D_INLINE c2d_cell_spans c2d_cells_along(c2d_element element, const c2d_relative_elements *items,
                                          const c2d_prepared_shape *prepared, c2d_vec2 to_cells,
                                          double overhang, int32_t count) {
    c2d_vw axis = c2d_vw_splat(to_cells);
    c2d_fw middle =
        c2d_vw_dot(axis, c2d_vw_sub(items->centre, c2d_vw_splat(prepared->edges[0].start)));
    c2d_fw reach =
        c2d_fw_add(c2d_fw_add(items->radius, items->error), c2d_fw_splat((float)overhang));
    reach = c2d_fw_mul(reach, c2d_fw_splat((float)(c2d_length(c2d_widen(to_cells)) * 1.001)));
    if (element >= C2D_ELEMENT_RECT) {
        reach = c2d_fw_add(reach, c2d_vw_dot(c2d_vw_abs(axis), c2d_vw_abs(items->half)));
    }
    c2d_fw top = c2d_fw_splat((float)(count - 1));
    c2d_fw low = c2d_fw_min(c2d_fw_max(c2d_fw_sub(middle, reach), c2d_fw_splat(0)), top);
    c2d_fw high = c2d_fw_min(c2d_fw_max(c2d_fw_add(middle, reach), c2d_fw_splat(0)), top);

    c2d_fw whole = c2d_fw_round(low);
    c2d_fw first = c2d_fw_sub(whole, c2d_fw_where(c2d_fw_less(low, whole), c2d_fw_splat(1)));
    return (c2d_cell_spans){first, high, c2d_fw_above(c2d_fw_sub(high, first), C2D_LONGEST_SPAN)};
}

/* Of the lanes in `wanted`, returns those whose cells, `step` beyond their first, block in full,
 * and adds to `shaped` those that block in part. */
C2D_INLINE uint32_t c2d_read_cells(const c2d_tilemap *map, const int32_t firsts[C2D_WIDTH],
                                   int32_t step, uint32_t wanted, uint32_t *shaped) {
    int32_t last = map->cols * map->rows - 1;
    uint32_t full = 0;
    for (int lane = C2D_WIDTH - 1; lane >= 0; lane--) {
        int32_t index = firsts[lane] + step;
        full = 2 * full + (c2d_tilemap_cell(map, (uint32_t)(index < last ? index : last)) != 0);
    }
    full &= wanted;
    for (uint32_t rest = map->tile_count ? full : 0; rest; rest &= rest - 1) {
        uint32_t lane = c2d_lowest_bit(rest);
        const c2d_tile *tile = c2d_tilemap_tile(map, map->cells[firsts[lane] + step]);
        bool blocks = !(tile->options.flags & C2D_TILE_SENSOR);
        *shaped |= (uint32_t)(blocks && tile->shape) << lane;
        full ^= (uint32_t)(!blocks || tile->shape) << lane;
    }
    return full;
}

C2D_INLINE void c2d_first_cells(const c2d_tilemap *map, c2d_fw cols, c2d_fw rows,
                                int32_t firsts[C2D_WIDTH]) {
    float places[2][C2D_WIDTH];
    c2d_fw_store(places[0], cols);
    c2d_fw_store(places[1], rows);
    for (int lane = 0; lane < C2D_WIDTH; lane++) {
        firsts[lane] = (int32_t)places[1][lane] * map->cols + (int32_t)places[0][lane];
    }
}

C2D_INLINE c2d_lane_results c2d_batch_test_tiles(c2d_element element,
                                                 const c2d_relative_elements *items,
                                                 const c2d_prepared_shape *prepared) {
    const c2d_tilemap *map = prepared->map;
    c2d_cell_spans cols = c2d_cells_along(element, items, prepared, prepared->to_cols,
                                          map->overhang_in_use.x, map->cols);
    c2d_cell_spans rows = c2d_cells_along(element, items, prepared, prepared->to_rows,
                                          map->overhang_in_use.y, map->rows);
    int32_t firsts[C2D_WIDTH];
    c2d_first_cells(map, cols.first, rows.first, firsts);
    uint32_t hit = 0;
    uint32_t unsure = cols.too_long | rows.too_long;
    uint32_t in_row = unsure ^ C2D_WHOLE_WIDTH;
    c2d_fw row = rows.first;
    for (int32_t row_step = 0; in_row; row_step += map->cols) {
        c2d_vw centre =
            c2d_vw_sub(items->centre, c2d_vw_scale(c2d_vw_splat(prepared->row_step), row));
        c2d_fw col = cols.first;
        uint32_t in_cell = in_row;
        for (int32_t step = row_step; in_cell; step++) {
            c2d_relative_elements moved = *items;
            moved.centre = c2d_vw_sub(centre, c2d_vw_scale(c2d_vw_splat(prepared->col_step), col));
            uint32_t full = c2d_read_cells(map, firsts, step, in_cell, &unsure);
            if (full) {
                c2d_lane_results result =
                    c2d_batch_test_hull(element, &moved, prepared->hulls, full);
                hit |= result.hit & full;
                unsure |= ~result.miss & full;
            }
            col = c2d_fw_add(col, c2d_fw_splat(1));
            in_cell &= c2d_mask_bits(c2d_fw_at_most(col, cols.end));
        }
        row = c2d_fw_add(row, c2d_fw_splat(1));
        in_row &= c2d_mask_bits(c2d_fw_at_most(row, rows.end));
    }
    return (c2d_lane_results){hit, ~(hit | unsure)};
}

#endif
