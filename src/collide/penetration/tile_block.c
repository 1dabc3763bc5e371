#include "collide/penetration/tile_block.h"

#include "shape/tile_storage.h"

/* A block reaches this many cells from the one that it grew from, so one read holds a row of it. */
enum { BLOCK_REACH = C2D_BIT_RUN / 2 };

/* Columns or rows from `first` to `last`, both included. */
typedef struct cell_span {
    uint32_t first, last;
} cell_span;

static cell_span span_within_reach(uint32_t centre, int32_t count) {
    uint32_t last = (uint32_t)count - 1;
    return (cell_span){centre > BLOCK_REACH ? centre - BLOCK_REACH : 0,
                       centre + BLOCK_REACH < last ? centre + BLOCK_REACH : last};
}

/* Takes a column or a row on each side in turn, so that the block is as thick as it can be. */
static void grow_block(const c2d_tilemap *map, cell_span *cols, cell_span *rows) {
    const c2d_bit_rows *full = &map->planes[C2D_PLANE_FULL];
    const cell_span most_cols = span_within_reach(cols->first, map->cols);
    const cell_span most_rows = span_within_reach(rows->first, map->rows);
    /* Bits count from the first column within reach. */
    uint64_t taken = (uint64_t)1 << (cols->first - most_cols.first);
    uint64_t full_cols = c2d_bit_rows_read(full, most_cols.first, rows->first) &
                         c2d_low_bits(most_cols.last - most_cols.first + 1);
    for (bool grew = true; grew;) {
        uint64_t wider = (taken << 1 | taken | taken >> 1) & full_cols;
        cols->first -= (wider & ~taken & taken >> 1) != 0;
        cols->last += (wider & ~taken & taken << 1) != 0;
        grew = wider != taken;
        taken = wider;
        for (int side = 0; side < 2; side++) {
            uint32_t *end = side ? &rows->last : &rows->first;
            if (*end == (side ? most_rows.last : most_rows.first)) {
                continue;
            }
            uint32_t next = side ? *end + 1 : *end - 1;
            uint64_t row = c2d_bit_rows_read(full, most_cols.first, next);
            if ((row & taken) == taken) {
                *end = next;
                full_cols &= row;
                grew = true;
            }
        }
    }
}

/* Shortens a span about `centre` until a float holds its length exactly, and returns that. */
static float exact_span_length(cell_span *span, uint32_t centre, double cell_size) {
    for (;;) {
        double length = (span->last - span->first + 1) * cell_size;
        if ((float)length == length || span->first == span->last) {
            return (float)length;
        }
        if (span->last - centre > centre - span->first) {
            span->last--;
        } else {
            span->first++;
        }
    }
}

bool c2d_grow_tile_block(const c2d_shape *shape, c2d_tile_filter filter, c2d_part *part,
                         c2d_vec2 corners[4]) {
    if (!c2d_shape_is_grid(shape)) {
        return false;
    }
    const c2d_tilemap *map = c2d_tilemap_of(shape);
    if (!(c2d_bit_rows_run(&map->planes[C2D_PLANE_FULL], part->ids[0]) & 1) ||
        (filter.by_category && !c2d_full_tiles_match(map, filter.mask))) {
        return false;
    }
    uint32_t col = part->ids[0] % (uint32_t)map->cols;
    uint32_t row = part->ids[0] / (uint32_t)map->cols;
    cell_span cols = {col, col};
    cell_span rows = {row, row};
    grow_block(map, &cols, &rows);
    float width = exact_span_length(&cols, col, map->tile_size.x);
    float height = exact_span_length(&rows, row, map->tile_size.y);
    if (cols.first == cols.last && rows.first == rows.last) {
        return false;
    }
    corners[0] = (c2d_vec2){0, 0};
    corners[1] = (c2d_vec2){width, 0};
    corners[2] = (c2d_vec2){width, height};
    corners[3] = (c2d_vec2){0, height};
    c2d_pose pose = part->frame.pose;
    *part = c2d_part_of(corners, 4, 0, &pose);
    part->frame.origin = c2d_cell_start(map, (int32_t)cols.first, (int32_t)rows.first);
    return true;
}

bool c2d_is_inner_cell(const c2d_shape *grid, uint32_t index) {
    const c2d_tilemap *map = c2d_tilemap_of(grid);
    uint32_t cols = (uint32_t)map->cols;
    uint32_t col = index % cols;
    uint32_t row = index / cols;
    uint32_t cell = c2d_tilemap_cell(map, index);
    return col > 0 && col + 1 < cols && row > 0 && row + 1 < (uint32_t)map->rows &&
           (c2d_bit_rows_run(&map->planes[C2D_PLANE_FULL], index) & 1) &&
           c2d_tilemap_cell(map, index - 1) == cell && c2d_tilemap_cell(map, index + 1) == cell &&
           c2d_tilemap_cell(map, index - cols) == cell &&
           c2d_tilemap_cell(map, index + cols) == cell;
}
