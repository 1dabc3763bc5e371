/* Tracing a map into polygons, by following the cracks between full and empty cells.
 *
 * The runs of full cells in each row are joined into islands. Every ring of an island passes the
 * start of one of its runs, and the ring that passes the first is its outline. */
#include "base/error.h"
#include "base/memory.h"
#include "shape/bit_runs.h"
#include "shape/polygon/polygon.h"
#include "shape/trace/ring.h"

#include <collide2d/bitmap.h>

/* A list that grows. */
typedef struct traced_list {
    void *items;
    size_t count, capacity;
} traced_list;

typedef struct full_run {
    int32_t row, first, end;
    uint32_t parent; /* an earlier run of its island, or itself if it is the first */
    uint32_t next;   /* the island's next run, or 0 */
    bool is_passed;  /* by a ring, at its start */
} full_run;

typedef struct map_tracer {
    const char *function;
    const c2d_tilemap *map;
    float tolerance;
    traced_list runs;               /* in the order of their cells */
    traced_list corners;            /* of one ring */
    traced_list points, ring_sizes; /* of one polygon */
    traced_list children;
} map_tracer;

static bool append_traced(const map_tracer *t, traced_list *list, const void *item, size_t size) {
    char *items = list->count < list->capacity ? list->items
                                               : c2d_grow(t->function, list->items, NULL,
                                                          &list->capacity, list->count + 1, size);
    if (items) {
        list->items = items;
        memcpy(items + list->count++ * size, item, size);
    }
    return items;
}

/* Takes over the child, which is NULL if it could not be made. */
static bool append_child(map_tracer *t, c2d_shape *child) {
    bool added = child && append_traced(t, &t->children, (const void *)&child, sizeof(c2d_shape *));
    if (!added) {
        c2d_shape_release(child);
    }
    return added;
}

/* Islands */

static bool list_runs(map_tracer *t) {
    for (c2d_row_run cells = {0}; c2d_next_full_run(t->map, &cells);) {
        full_run run = {cells.row, cells.first, cells.end, .parent = (uint32_t)t->runs.count};
        if (!append_traced(t, &t->runs, &run, sizeof run)) {
            return false;
        }
    }
    return true;
}

static uint32_t first_of_island(full_run *runs, uint32_t i) {
    while (runs[i].parent != i) {
        i = runs[i].parent = runs[runs[i].parent].parent;
    }
    return i;
}

static bool run_ends_before(const full_run *run, int32_t col, int32_t row) {
    return run->row != row ? run->row < row : run->end <= col;
}

/* Joins the runs that share a side, by union-find, and then chains each island's runs. */
static void join_runs(full_run *runs, uint32_t count) {
    for (uint32_t i = 0, above = 0; i < count; i++) {
        while (run_ends_before(&runs[above], runs[i].first, runs[i].row - 1)) {
            above++;
        }
        for (uint32_t j = above; runs[j].row < runs[i].row && runs[j].first < runs[i].end; j++) {
            uint32_t a = first_of_island(runs, i);
            uint32_t b = first_of_island(runs, j);
            runs[a < b ? b : a].parent = a < b ? a : b;
        }
    }
    for (uint32_t i = count; i-- > 0;) {
        uint32_t first = first_of_island(runs, i);
        if (first != i) {
            runs[i].next = runs[first].next;
            runs[first].next = i;
        }
    }
}

/* The run that holds a full cell. */
static full_run *run_of_cell(const map_tracer *t, int32_t col, int32_t row) {
    full_run *runs = t->runs.items;
    size_t low = 0;
    for (size_t high = t->runs.count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (run_ends_before(&runs[middle], col, row)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &runs[low];
}

/* Rings */

/* Whether the cell ahead of a point of the grid is full, on the left of a step or on its right. */
static bool is_full_ahead(const c2d_tilemap *map, c2d_ring_corner at, int32_t dx, int32_t dy,
                          int32_t left) {
    return c2d_cell_is_full(map, at.col - (dx - left * dy < 0), at.row - (dy + left * dx < 0));
}

/* Lists the corners of the ring that passes a run's start, and then the first again. Where two
 * cells meet only at a corner, it stays with the one that it is beside. */
static bool follow_ring(map_tracer *t, const full_run *start) {
    c2d_ring_corner at = {start->first, start->row + 1, t->tolerance == 0};
    int32_t dx = 0;
    int32_t dy = -1;
    t->corners.count = 0;
    do {
        if (dy < 0) {
            run_of_cell(t, at.col, at.row - 1)->is_passed = true;
        }
        at.col += dx;
        at.row += dy;
        int32_t turn =
            is_full_ahead(t->map, at, dx, dy, 1) ? -is_full_ahead(t->map, at, dx, dy, -1) : 1;
        if (turn != 0) {
            int32_t old_dx = dx;
            dx = -turn * dy;
            dy = turn * old_dx;
            if (!append_traced(t, &t->corners, &at, sizeof at)) {
                return false;
            }
        }
    } while (at.col != start->first || at.row != start->row + 1 || dy >= 0);
    at = *(c2d_ring_corner *)t->corners.items;
    return append_traced(t, &t->corners, &at, sizeof at);
}

static bool add_traced_ring(map_tracer *t, const full_run *start) {
    if (!follow_ring(t, start)) {
        return false;
    }
    c2d_ring_corner *corners = t->corners.items;
    size_t count = t->corners.count - 1;
    if (t->tolerance > 0) {
        c2d_simplify_ring(t->map, corners, count, t->tolerance);
    }
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        c2d_vec2 point = c2d_narrow(c2d_cell_start(t->map, corners[i].col, corners[i].row));
        if (corners[i].is_kept && !append_traced(t, &t->points, &point, sizeof point)) {
            return false;
        }
        size += corners[i].is_kept;
    }
    return append_traced(t, &t->ring_sizes, &size, sizeof size);
}

static bool add_island(map_tracer *t, uint32_t i) {
    const full_run *runs = t->runs.items;
    t->points.count = t->ring_sizes.count = 0;
    do {
        if (!runs[i].is_passed && !add_traced_ring(t, &runs[i])) {
            return false;
        }
        i = runs[i].next;
    } while (i != 0);
    if (t->points.count > C2D_MAX_POINTS) {
        return c2d_fail(C2D_ERROR_LIMIT, t->function,
                        "an island has %.0f corners, past the limit of %d points",
                        (double)t->points.count, C2D_MAX_POINTS);
    }
    c2d_input_points input = {.points = t->points.items,
                              .ring_sizes = t->ring_sizes.items,
                              .point_count = (uint32_t)t->points.count,
                              .ring_count = (uint32_t)t->ring_sizes.count};
    return append_child(t, c2d_make_polygon(t->function, &input));
}

static bool add_islands(map_tracer *t) {
    if (!list_runs(t)) {
        return false;
    }
    full_run *runs = t->runs.items;
    join_runs(runs, (uint32_t)t->runs.count);
    for (uint32_t i = 0; i < t->runs.count; i++) {
        if (runs[i].parent == i && !add_island(t, i)) {
            return false;
        }
    }
    return true;
}

/* Other tiles */

static c2d_shape *placed_tile(const c2d_tilemap *map, int32_t col, int32_t row) {
    uint32_t cell = map->cells[row * map->cols + col];
    const c2d_shape *shape = c2d_tilemap_tile(map, cell)->shape;
    if (!shape) {
        c2d_vec2 low = c2d_narrow(c2d_cell_start(map, col, row));
        c2d_vec2 high = c2d_narrow(c2d_cell_start(map, col + 1, row + 1));
        return c2d_rect_from_corners(low.x, low.y, high.x, high.y);
    }
    c2d_vec2 x = c2d_tile_flip_direction(cell, (c2d_vec2){1, 0});
    c2d_vec2 y = c2d_tile_flip_direction(cell, (c2d_vec2){0, 1});
    c2d_vec2 origin = c2d_narrow(c2d_tile_origin(map, cell, (uint32_t)col, (uint32_t)row));
    return c2d_shape_transformed(shape, &(c2d_affine){x.x, x.y, y.x, y.y, origin.x, origin.y}, 0);
}

static bool add_custom_tiles(map_tracer *t) {
    const c2d_tilemap *map = t->map;
    const c2d_bit_rows *plane = &map->planes[C2D_PLANE_CUSTOM];
    for (int32_t row = 0; map->has_custom_tiles && row < map->rows; row++) {
        for (int32_t col = 0; (col = c2d_find_bit(plane, col, row, true)) < map->cols; col++) {
            if (!append_child(t, placed_tile(map, col, row))) {
                return false;
            }
        }
    }
    return true;
}

c2d_shape *c2d_tilemap_trace(const c2d_shape *map, float tolerance) {
    if (!c2d_check_tilemap(__func__, map) || !c2d_check_radius(__func__, "tolerance", tolerance)) {
        return NULL;
    }
    map_tracer t = {.function = __func__, .map = c2d_tilemap_of(map), .tolerance = tolerance};
    bool traced = add_islands(&t) && add_custom_tiles(&t);
    c2d_shape **children = (c2d_shape **)t.children.items;
    c2d_shape *compound = traced ? c2d_compound_new(children, t.children.count) : NULL;
    for (size_t i = 0; i < t.children.count; i++) {
        c2d_shape_release(children[i]);
    }
    c2d_free(t.children.items);
    c2d_free(t.runs.items);
    c2d_free(t.corners.items);
    c2d_free(t.points.items);
    c2d_free(t.ring_sizes.items);
    return compound;
}
