/* Which cells of a tile map lie under a point or a shape. */
#include "base/error.h"
#include "base/heap.h"
#include "collide/traversal/parts.h"
#include "shape/tile_storage.h"

/* Whether a point is at or beyond the grid line where cell `index` of an axis starts. */
static bool reaches_grid_line(const c2d_frame *map, c2d_vec2 point, c2d_vec2 axis, double size,
                              int32_t index) {
    c2d_frame line = *map;
    line.origin = c2d_scale(c2d_widen(axis), index * size);
    c2d_exact_point start = {&line, {0, 0}};
    c2d_exact_vec along = c2d_exact_vec_between(start, (c2d_exact_point){&line, axis});
    c2d_exact_vec offset = c2d_exact_vec_between(start, (c2d_exact_point){&c2d_world_frame, point});
    return c2d_dot_sign(&along, &offset) >= 0;
}

/* The cell, of `count` from `first` on along a unit axis of the map, that holds a point. It is
 * counted from `first`, and is -1 or `count` if there is none. */
static int32_t locate_cell(const c2d_frame *map, c2d_vec2 point, c2d_vec2 axis, double size,
                           int32_t first, int32_t count) {
    c2d_dvec along = c2d_frame_turn(map, c2d_widen(axis));
    c2d_dvec offset = c2d_sub(c2d_widen(point), c2d_frame_position(map));
    /* Six roundings of terms that add up to little more than the offset. */
    double estimate = c2d_dot(along, offset) / (c2d_dot(along, along) * size);
    double error = c2d_norm1(offset) / size * 0x1p-48;
    int32_t low = (int32_t)floor(c2d_clamp(estimate - error, first - 1, first + count));
    int32_t high = (int32_t)floor(c2d_clamp(estimate + error, first - 1, first + count));
    while (low < high) {
        int32_t middle = low + (high - low + 1) / 2;
        if (reaches_grid_line(map, point, axis, size, middle)) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low - first;
}

bool c2d_tilemap_cell_at(const c2d_shape *map, const c2d_pose *pose, float x, float y,
                         c2d_cell *out) {
    c2d_pose placed;
    if (!c2d_check_tilemap(__func__, map) || !c2d_check_pose(__func__, "pose", pose, &placed) ||
        !c2d_check_coordinate(__func__, "x", x) || !c2d_check_coordinate(__func__, "y", y) ||
        !c2d_check_pointer(__func__, "out", out)) {
        return false;
    }
    const c2d_tilemap *grid = c2d_tilemap_of(map);
    c2d_frame frame = c2d_frame_of(&placed);
    c2d_vec2 point = {x, y};
    int32_t col = locate_cell(&frame, point, (c2d_vec2){1, 0}, grid->tile_size.x, grid->first_col,
                              grid->cols);
    int32_t row = locate_cell(&frame, point, (c2d_vec2){0, 1}, grid->tile_size.y, grid->first_row,
                              grid->rows);
    if (col < 0 || col == grid->cols || row < 0 || row == grid->rows) {
        return false;
    }
    *out = (c2d_cell){col, row, c2d_tilemap_cell(grid, (uint32_t)(row * grid->cols + col))};
    return true;
}

/* Cells are found in the order of the walk. The caller's buffer keeps the first of them by rows, as
 * a heap with the last of those on top. */
typedef struct cell_list {
    c2d_search search;
    const c2d_shape *shape;
    c2d_pose pose;
    uint32_t cols;
    uint32_t latest; /* the index of the cell that was last listed */
    c2d_cell *heap, spare;
    size_t capacity, count;
} cell_list;

static bool cell_precedes(const void *first, const void *second, const void *context) {
    (void)context;
    const c2d_cell *a = first;
    const c2d_cell *b = second;
    return a->row != b->row ? a->row < b->row : a->col < b->col;
}

static c2d_heap listed_cells(cell_list *list) {
    size_t kept = list->count < list->capacity ? list->count : list->capacity;
    return (c2d_heap){list->heap, kept, sizeof *list->heap, cell_precedes, &list->spare, NULL};
}

static void add_cell(cell_list *list, c2d_cell cell) {
    if (list->count < list->capacity) {
        list->heap[list->count] = cell;
    } else {
        c2d_heap_offer(listed_cells(list), &cell);
    }
    if (++list->count == list->capacity) {
        c2d_heap_make(listed_cells(list));
    }
}

static bool list_cell(c2d_search *search, const c2d_part *part) {
    cell_list *list = (cell_list *)search;
    uint32_t index = part->ids[0];
    if (index != list->latest &&
        c2d_part_meets_shape(part, (c2d_vec2){0, 0}, list->shape, &list->pose)) {
        list->latest = index;
        add_cell(list, (c2d_cell){(int32_t)(index % list->cols), (int32_t)(index / list->cols),
                                  search->tile});
    }
    return true;
}

size_t c2d_tilemap_cells(const c2d_shape *map, const c2d_pose *map_pose, const c2d_shape *shape,
                         const c2d_pose *pose, uint64_t mask, c2d_cell *cells, size_t capacity) {
    c2d_pose placed;
    cell_list list = {
        .search = {.scope = {.tiles = {.sensors = true, .by_category = true, .mask = mask}},
                   .visit = list_cell},
        .shape = shape,
        .latest = C2D_NO_PART,
        .heap = cells,
        .capacity = capacity};
    if (!c2d_check_tilemap(__func__, map) ||
        !c2d_check_pose(__func__, "map_pose", map_pose, &placed) ||
        !c2d_check_pointer(__func__, "shape", shape) ||
        !c2d_check_pose(__func__, "pose", pose, &list.pose) ||
        !c2d_check_list(__func__, "cells", cells, capacity)) {
        return 0;
    }
    list.cols = (uint32_t)c2d_tilemap_of(map)->cols;
    c2d_visit_parts_near(map, &placed, shape, &list.pose, (c2d_tile_filter){0}, &list.search);
    c2d_heap_sort(listed_cells(&list));
    return list.count;
}
