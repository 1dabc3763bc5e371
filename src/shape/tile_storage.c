/* Tile maps: making them, and reading and changing their cells. */
#include "shape/tile_storage.h"

#include "base/error.h"
#include "base/memory.h"
#include "shape/tile_index.h"
#include "spatial/box.h"

#include <string.h>

/* The bit between the id and the flips. */
enum { UNUSED_BIT = C2D_TILE_ID_MASK + 1 };

static bool check_axis(const char *function, const char *count_name, int32_t count,
                       const char *size_name, float size) {
    if (count <= 0) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "%s is %d, and must be positive", count_name,
                        count);
    }
    if (count > C2D_MAX_TILEMAP_SIDE) {
        return c2d_fail(C2D_ERROR_LIMIT, function, "%s is %d, past the limit of %d", count_name,
                        count, C2D_MAX_TILEMAP_SIDE);
    }
    if (!c2d_check_coordinate(function, size_name, size)) {
        return false;
    }
    if (size <= 0) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "%s is %.9g, and must be positive", size_name,
                        (double)size);
    }
    double length = count * (double)size;
    return length <= C2D_MAX_COORDINATE ||
           c2d_fail(C2D_ERROR_LIMIT, function, "%s * %s is %.9g, past the limit of 1e9", count_name,
                    size_name, length);
}

/* The names that messages give to a layout's numbers. */
typedef struct grid_argument_names {
    const char *cols, *rows, *tile_w, *tile_h;
} grid_argument_names;

static bool check_grid_start(const char *function, int32_t first, int32_t count, float size) {
    double reach = c2d_max(-(double)first, (double)first + count);
    return (reach <= C2D_MAX_TILEMAP_SIDE && reach * size <= C2D_MAX_COORDINATE) ||
           c2d_fail(C2D_ERROR_LIMIT, function,
                    "the bitmap would reach past the limit of 1e9, or of %d pixels, from zero",
                    C2D_MAX_TILEMAP_SIDE);
}

static bool check_layout(const char *function, const c2d_grid_layout *layout,
                         grid_argument_names names) {
    if (!check_axis(function, names.cols, layout->cols, names.tile_w, layout->size.x) ||
        !check_axis(function, names.rows, layout->rows, names.tile_h, layout->size.y) ||
        !check_grid_start(function, layout->first_col, layout->cols, layout->size.x) ||
        !check_grid_start(function, layout->first_row, layout->rows, layout->size.y)) {
        return false;
    }
    double cells = (double)layout->cols * layout->rows;
    return cells <= C2D_MAX_TILEMAP_CELLS ||
           c2d_fail(C2D_ERROR_LIMIT, function, "%s * %s is %.0f, past the limit of %d cells",
                    names.cols, names.rows, cells, C2D_MAX_TILEMAP_CELLS);
}

static c2d_shape *make_grid(const char *function, int32_t kind, const c2d_grid_layout *layout) {
    c2d_shape *shape = c2d_handle_new(function, kind, sizeof(c2d_tilemap), 0);
    if (!shape) {
        return NULL;
    }
    c2d_tilemap *map = (c2d_tilemap *)shape;
    c2d_vec2 size = layout->size;
    map->cols = layout->cols;
    map->rows = layout->rows;
    map->first_col = layout->first_col;
    map->first_row = layout->first_row;
    if (map->first_col != 0 || map->first_row != 0) {
        shape->convex.tag = C2D_TAG_SHIFTED_BITMAP;
    }
    map->tile_size = c2d_widen(size);
    map->inverse_size = (c2d_dvec){1.0 / size.x, 1.0 / size.y};
    memcpy(map->outermost_cells, (double[]){-1, -1, map->cols - 1, map->rows - 1},
           sizeof(double[4]));
    map->full_cell[1] = (c2d_vec2){size.x, 0};
    map->full_cell[2] = size;
    map->full_cell[3] = (c2d_vec2){0, size.y};
    map->cell_magnitude = c2d_float_beyond(c2d_norm1(map->tile_size));
    if (!c2d_tile_index_allocate(function, map)) {
        c2d_shape_release(shape);
        return NULL;
    }
    return shape;
}

c2d_shape *c2d_tilemap_make(const char *function, int32_t cols, int32_t rows, float tile_w,
                            float tile_h) {
    c2d_grid_layout layout = {.cols = cols, .rows = rows, .size = {tile_w, tile_h}};
    return check_layout(function, &layout,
                        (grid_argument_names){"cols", "rows", "tile_w", "tile_h"})
               ? make_grid(function, C2D_KIND_TILEMAP, &layout)
               : NULL;
}

c2d_tilemap *c2d_bitmap_make(const char *function, const c2d_grid_layout *layout) {
    grid_argument_names names = {"width", "height", "a pixel's width", "a pixel's height"};
    return check_layout(function, layout, names)
               ? (c2d_tilemap *)make_grid(function, C2D_KIND_BITMAP, layout)
               : NULL;
}

c2d_shape *c2d_tilemap_new(int32_t cols, int32_t rows, float tile_w, float tile_h) {
    return c2d_tilemap_make(__func__, cols, rows, tile_w, tile_h);
}

bool c2d_check_tilemap(const char *function, const c2d_shape *map) {
    return c2d_check_pointer(function, "map", map) &&
           (c2d_shape_is_grid(map) ||
            c2d_fail(C2D_ERROR_ARGUMENT, function, "map is not a tile map"));
}

bool c2d_tilemap_size(const c2d_shape *map, int32_t *cols, int32_t *rows, float *tile_w,
                      float *tile_h) {
    if (!c2d_check_tilemap(__func__, map)) {
        return false;
    }
    const c2d_tilemap *grid = c2d_tilemap_of(map);
    if (cols) {
        *cols = grid->cols;
    }
    if (rows) {
        *rows = grid->rows;
    }
    if (tile_w) {
        *tile_w = (float)grid->tile_size.x;
    }
    if (tile_h) {
        *tile_h = (float)grid->tile_size.y;
    }
    return true;
}

static bool has_cell(const c2d_tilemap *map, int32_t col, int32_t row) {
    return col >= 0 && col < map->cols && row >= 0 && row < map->rows;
}

static uint32_t cell_of(const c2d_tilemap *map, int32_t col, int32_t row) {
    return c2d_tilemap_cell(map, (uint32_t)(row * map->cols + col));
}

static bool check_cell(const char *function, const c2d_shape *shape, int32_t col, int32_t row) {
    if (!c2d_check_tilemap(function, shape)) {
        return false;
    }
    const c2d_tilemap *map = c2d_tilemap_of(shape);
    return has_cell(map, col, row) ||
           c2d_fail(C2D_ERROR_ARGUMENT, function, "cell (%d, %d) is outside the %d by %d map", col,
                    row, map->cols, map->rows);
}

static bool check_block(const char *function, const c2d_shape *shape, int32_t col, int32_t row,
                        int32_t cols, int32_t rows, const uint32_t *tiles) {
    if (!c2d_check_tilemap(function, shape)) {
        return false;
    }
    const c2d_tilemap *map = c2d_tilemap_of(shape);
    if (cols < 0 || rows < 0) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "%s is negative", cols < 0 ? "cols" : "rows");
    }
    if (col < 0 || row < 0 || cols > map->cols - col || rows > map->rows - row) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function,
                        "the %d by %d block at (%d, %d) reaches outside the %d by %d map", cols,
                        rows, col, row, map->cols, map->rows);
    }
    return c2d_check_list(function, "tiles", tiles, (size_t)cols * (size_t)rows);
}

static bool check_tile(const char *function, uint32_t tile, int32_t col, int32_t row) {
    return !(tile & UNUSED_BIT) ||
           c2d_fail(C2D_ERROR_ARGUMENT, function,
                    "the tile for cell (%d, %d) is 0x%08X, whose bit 28 is neither id nor flip",
                    col, row, (unsigned)tile);
}

static void store_cell(c2d_tilemap *map, int32_t col, int32_t row, uint32_t tile) {
    c2d_tile_index_store(map, (uint32_t)col, (uint32_t)row, 1, &tile);
}

bool c2d_tilemap_set(c2d_shape *map, int32_t col, int32_t row, uint32_t tile) {
    if (!check_cell(__func__, map, col, row) || !check_tile(__func__, tile, col, row)) {
        return false;
    }
    store_cell((c2d_tilemap *)map, col, row, tile);
    return true;
}

uint32_t c2d_tilemap_get(const c2d_shape *map, int32_t col, int32_t row) {
    return check_cell(__func__, map, col, row) ? cell_of(c2d_tilemap_of(map), col, row) : 0;
}

bool c2d_tilemap_write(c2d_shape *map, int32_t col, int32_t row, int32_t cols, int32_t rows,
                       const uint32_t *tiles) {
    if (!check_block(__func__, map, col, row, cols, rows, tiles)) {
        return false;
    }
    uint32_t all_bits = 0;
    for (size_t i = 0; i < (size_t)cols * (size_t)rows; i++) {
        all_bits |= tiles[i];
    }
    for (int32_t j = 0; j < rows && (all_bits & UNUSED_BIT); j++) {
        for (int32_t i = 0; i < cols; i++) {
            if (!check_tile(__func__, tiles[j * cols + i], col + i, row + j)) {
                return false;
            }
        }
    }
    for (int32_t j = 0; j < rows && cols > 0; j++) {
        c2d_tile_index_store((c2d_tilemap *)map, (uint32_t)col, (uint32_t)(row + j), (uint32_t)cols,
                             tiles + j * cols);
    }
    return true;
}

bool c2d_tilemap_read(const c2d_shape *map, int32_t col, int32_t row, int32_t cols, int32_t rows,
                      uint32_t *tiles) {
    if (!check_block(__func__, map, col, row, cols, rows, tiles)) {
        return false;
    }
    const c2d_tilemap *grid = c2d_tilemap_of(map);
    for (int32_t j = 0; j < rows && cols > 0; j++, tiles += cols) {
        if (grid->cells) {
            memcpy(tiles, &grid->cells[(row + j) * grid->cols + col], (size_t)cols * sizeof *tiles);
        }
        for (int32_t i = 0; i < cols && !grid->cells; i++) {
            tiles[i] = cell_of(grid, col + i, row + j);
        }
    }
    return true;
}

bool c2d_tilemap_push(c2d_shape *map, int32_t col, int32_t row, int32_t step_col,
                      int32_t step_row) {
    if (!check_cell(__func__, map, col, row)) {
        return false;
    }
    if (c2d_norm1((c2d_dvec){step_col, step_row}) != 1) {
        return c2d_fail(C2D_ERROR_ARGUMENT, __func__,
                        "the step (%d, %d) is not one cell along an axis", step_col, step_row);
    }
    c2d_tilemap *grid = (c2d_tilemap *)map;
    uint32_t tile = cell_of(grid, col, row);
    int32_t next_col = col + step_col;
    int32_t next_row = row + step_row;
    if (tile == 0 || !(c2d_tilemap_tile(grid, tile)->options.flags & C2D_TILE_MOVABLE) ||
        !has_cell(grid, next_col, next_row) || cell_of(grid, next_col, next_row) != 0) {
        return false;
    }
    store_cell(grid, next_col, next_row, tile);
    store_cell(grid, col, row, 0);
    return true;
}

/* Copies the cells from `first` up to `end`, which may span rows. The first starts a byte. */
static void copy_cell_range(c2d_tilemap *to, const c2d_tilemap *from, uint32_t first,
                            uint32_t end) {
    uint32_t cols = (uint32_t)to->cols;
    if (!to->cells) {
        memcpy(to->planes[C2D_PLANE_FULL].bytes + first / 8,
               from->planes[C2D_PLANE_FULL].bytes + first / 8, (end - first + 7) / 8);
    }
    for (uint32_t count; first < end; first += count) {
        count = cols - first % cols < end - first ? cols - first % cols : end - first;
        if (to->cells) {
            c2d_tile_index_store(to, first % cols, first / cols, count, from->cells + first);
        } else {
            c2d_tile_index_pixels(to, first % cols, first / cols, count, 1);
        }
    }
}

void c2d_tilemap_copy_cells(c2d_shape *to, const c2d_shape *from) {
    c2d_tilemap *map = (c2d_tilemap *)to;
    const c2d_tilemap *source = c2d_tilemap_of(from);
    uint32_t total = (uint32_t)map->cols * (uint32_t)map->rows;
    for (uint32_t chunk = 0; chunk * C2D_STAMPED_CHUNK < total; chunk++) {
        if (map->chunk_stamps[chunk] == source->chunk_stamps[chunk]) {
            continue;
        }
        for (uint32_t first = chunk * C2D_STAMPED_CHUNK;
             first < total && first / C2D_STAMPED_CHUNK == chunk; first += C2D_STAMPED_BLOCK) {
            uint32_t block = first / C2D_STAMPED_BLOCK;
            if (map->block_stamps[block] != source->block_stamps[block]) {
                uint32_t end = first + C2D_STAMPED_BLOCK;
                copy_cell_range(map, source, first, end < total ? end : total);
                map->block_stamps[block] = source->block_stamps[block];
            }
        }
        map->chunk_stamps[chunk] = source->chunk_stamps[chunk];
    }
}

c2d_shape *c2d_tilemap_clone(const char *function, const c2d_shape *map) {
    const c2d_tilemap *from = c2d_tilemap_of(map);
    c2d_grid_layout layout = c2d_layout_of_grid(from);
    c2d_shape *clone = make_grid(function, map->convex.kind, &layout);
    if (!clone || !c2d_tilemap_reserve_definitions(function, clone, map)) {
        c2d_shape_release(clone);
        return NULL;
    }
    c2d_tilemap_copy_definitions(clone, map);
    if (from->cells) {
        c2d_tilemap_copy_cells(clone, map);
    } else {
        c2d_tile_index_copy_bitmap((c2d_tilemap *)clone, from);
    }
    ((c2d_tilemap *)clone)->is_clone = true;
    return clone;
}
