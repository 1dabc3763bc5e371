/* Tile maps: cells, definitions, flips, and the cells under points and shapes. */
#include "shape/samples.h"
#include "support/allocator.h"
#include "support/refusal.h"

#include "shape/tile_storage.h"

#define FLIP_H ((uint32_t)C2D_FLIP_HORIZONTAL)

static bool covers(const c2d_shape *map, float x, float y) {
    return c2d_raycast(map, NULL, x, y, 0, 0, NULL);
}

static void cells_read_back_singly_and_in_blocks(void **state) {
    (void)state;
    c2d_shape *map = c2d_tilemap_new(5, 4, 16, 8);
    int32_t cols;
    int32_t rows;
    float tile_w;
    float tile_h;
    assert_true(c2d_tilemap_size(map, &cols, &rows, &tile_w, &tile_h));
    assert_true(cols == 5 && rows == 4 && tile_w == 16 && tile_h == 8);

    const uint32_t block[] = {1, 0, C2D_TILE_ID_MASK, FLIP_H | 7, C2D_FLIP_VERTICAL, 2};
    const uint32_t expected[] = {0, 1, 0, C2D_TILE_ID_MASK, 9, FLIP_H | 7, 0, 2};
    uint32_t read[8];
    assert_true(c2d_tilemap_write(map, 2, 2, 3, 2, block) && c2d_tilemap_set(map, 1, 3, 9));
    assert_true(c2d_tilemap_read(map, 1, 2, 4, 2, read));
    assert_memory_equal(read, expected, sizeof read);
    assert_int_equal(c2d_tilemap_get(map, 2, 3), FLIP_H | 7);
    assert_true(c2d_tilemap_write(map, 5, 0, 0, 4, NULL) &&
                c2d_tilemap_read(map, 5, 0, 0, 4, NULL));
    assert_true(covers(map, 40, 28));
    assert_false(covers(map, 56, 28));
    c2d_shape_release(map);
}

enum { EDITED_COLS = 70, EDITED_ROWS = 19, EDITED_IDS = 4 };

/* A definition for cells of 1 by 1, and where the index must then put its cells. */
typedef struct tile_sort {
    float height; /* of its rect, or 0 for no shape */
    uint32_t flags;
    c2d_tile_plane plane;
} tile_sort;

static const tile_sort tile_sorts[] = {{0, 0, C2D_PLANE_FULL},
                                       {1, 0, C2D_PLANE_FULL},
                                       {0.5F, 0, C2D_PLANE_CUSTOM},
                                       {3, 0, C2D_PLANE_CUSTOM},
                                       {0, C2D_TILE_MOVABLE, C2D_PLANE_CUSTOM},
                                       {3, C2D_TILE_SENSOR, C2D_PLANE_SENSOR}};

static void define_sort(c2d_shape *map, uint32_t id, const tile_sort *sort) {
    c2d_shape *shape = sort->height > 0 ? c2d_rect_new(0, 0, 1, sort->height) : NULL;
    c2d_tile_options options = {.size = sizeof options, .flags = sort->flags, .category = 1};
    assert_true(c2d_tilemap_define(map, id, shape, &options));
    c2d_shape_release(shape);
}

static bool is_occupied(const c2d_occupancy *level, uint32_t col, uint32_t row) {
    return level->words[row / 4 * level->stride + col / 4] >> (row % 4 * 4 + col % 4) & 1;
}

static void assert_indexed(const c2d_shape *shape, const tile_sort *const sorts[]) {
    const c2d_tilemap *map = c2d_tilemap_of(shape);
    bool any_overhangs = false;
    for (uint32_t i = 0; i < EDITED_COLS * EDITED_ROWS; i++) {
        uint32_t col = i % EDITED_COLS;
        uint32_t row = i / EDITED_COLS;
        uint32_t id = map->cells[i] & C2D_TILE_ID_MASK;
        bool overhangs = id != 0 && sorts[id]->height > 1;
        any_overhangs |= overhangs;
        for (c2d_tile_plane plane = 0; plane < C2D_PLANE_COUNT; plane++) {
            bool exists = plane == C2D_PLANE_FULL || map->has_custom_tiles;
            assert_int_equal(exists && c2d_bit_rows_read(&map->planes[plane], col, row) & 1,
                             id != 0 && sorts[id]->plane == plane);
        }
        assert_int_equal(is_occupied(map->pyramids[C2D_CONTAINED], col, row), id && !overhangs);
        assert_int_equal(map->has_custom_tiles &&
                             is_occupied(map->pyramids[C2D_OVERHANGING], col, row),
                         overhangs);
        for (uint32_t level = 1; level < map->level_count; level++) {
            col /= 4;
            row /= 4;
            for (int k = 0; k < 1 + map->has_custom_tiles; k++) {
                const c2d_occupancy *below = &map->pyramids[k][level - 1];
                assert_int_equal(is_occupied(below + 1, col, row),
                                 below->words[row * below->stride + col] != 0);
            }
        }
    }
    assert_int_equal(map->has_overhang, any_overhangs);
}

static void the_index_follows_every_change_of_cells_and_definitions(void **state) {
    (void)state;
    c2d_shape *map = c2d_tilemap_new(EDITED_COLS, EDITED_ROWS, 1, 1);
    const tile_sort *sorts[EDITED_IDS] = {tile_sorts, tile_sorts, tile_sorts, tile_sorts};
    rng r = rng_seeded(4);
    for (int trial = 0; trial < 200; trial++) {
        int32_t col = rng_int(&r, 0, EDITED_COLS - 1);
        int32_t row = rng_int(&r, 0, EDITED_ROWS - 1);
        int32_t cols = rng_int(&r, 1, EDITED_COLS - col);
        int32_t rows = rng_int(&r, 1, EDITED_ROWS - row);
        int32_t rarity = 1 << rng_int(&r, 0, 10);
        uint32_t id = (uint32_t)rng_int(&r, 1, EDITED_IDS - 1);
        uint32_t tiles[EDITED_COLS * EDITED_ROWS] = {0};
        for (int32_t i = 0; i < cols * rows; i++) {
            tiles[i] = (rng_int(&r, 1, rarity) == 1 ? id : 0) | (i % 7 ? 0 : FLIP_H);
        }
        assert_true(trial % 2 ? c2d_tilemap_write(map, col, row, cols, rows, tiles)
                              : c2d_tilemap_set(map, col, row, tiles[0]));
        if (trial > 40 && trial % 3 == 0) {
            sorts[id] = &tile_sorts[rng_int(&r, 0, COUNT_OF(tile_sorts) - 1)];
            define_sort(map, id, sorts[id]);
        }
        assert_indexed(map, sorts);
    }
    c2d_shape_release(map);
}

static void a_cell_takes_at_most_five_bytes(void **state) {
    (void)state;
    const int32_t sizes[][2] = {{500, 500}, {1, 250000}, {250000, 1}, {50000, 5}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        heap h = {0};
        heap_install(&h);
        c2d_shape *map = c2d_tilemap_new(sizes[i][0], sizes[i][1], 1, 1);
        assert_true(c2d_tilemap_define(map, C2D_TILE_ID_MASK, NULL, NULL));
        assert_true(c2d_tilemap_set(map, sizes[i][0] - 1, sizes[i][1] - 1, C2D_TILE_ID_MASK));
        assert_true(c2d_raycast(map, NULL, 0, 0, (float)sizes[i][0], (float)sizes[i][1], NULL));
        assert_in_range(h.peak_bytes, 1, 5 * 250000);
        c2d_shape_release(map);
        heap_uninstall();
    }
}

static void flips_move_a_tile_as_tiled_does(void **state) {
    (void)state;
    /* Where the tile's point (1, 2) goes in a cell of 10 by 8, by flips: diagonal, vertical and
     * horizontal are bits 0, 1 and 2. */
    const c2d_vec2 places[] = {{1, 2}, {2, 1}, {1, 6}, {2, 7}, {9, 2}, {8, 1}, {9, 6}, {8, 7}};
    c2d_shape *map = c2d_tilemap_new(3, 3, 10, 8);
    c2d_shape *tile = c2d_rect_new(0.75F, 1.75F, 0.5F, 0.5F);
    assert_true(c2d_tilemap_define(map, 5, tile, NULL));
    for (uint32_t flips = 0; flips < 8; flips++) {
        assert_true(c2d_tilemap_set(map, 2, 1, flips << 29 | 5));
        for (uint32_t i = 0; i < 8; i++) {
            assert_int_equal(covers(map, 20 + places[i].x, 8 + places[i].y), i == flips);
        }
    }
    assert_true(c2d_tilemap_set(map, 2, 1, C2D_FLIP_DIAGONAL | 1));
    assert_true(covers(map, 30, 16) && !covers(map, 25, 17));
    c2d_shape_release(tile);
    c2d_shape_release(map);
}

static void definitions_are_sparse_and_can_be_replaced(void **state) {
    (void)state;
    c2d_shape *map = c2d_tilemap_new(2, 2, 1, 1);
    c2d_shape *tree = c2d_rect_new(0, -5, 1, 6);
    c2d_tile_options options;
    assert_true(c2d_tile_options_init(&options, sizeof options));
    assert_true(options.flags == 0 && options.category == 1 && options.one_way.y == 0);
    for (uint32_t i = 1; i <= 1000; i++) {
        options.category = i;
        assert_true(c2d_tilemap_define(map, i << 18, i % 2 ? tree : NULL, &options));
    }
    for (uint32_t i = 1; i <= 1001; i++) {
        const c2d_shape *lent;
        assert_true(c2d_tilemap_definition(map, FLIP_H | i << 18, &lent, &options));
        assert_ptr_equal(lent, i % 2 && i < 1001 ? tree : NULL);
        assert_int_equal(options.category, i < 1001 ? i : 1);
    }
    c2d_shape_release(tree);
    assert_true(c2d_tilemap_set(map, 0, 0, 1 << 18) && covers(map, 1, -5));
    assert_true(c2d_tilemap_define(map, 1 << 18, NULL, NULL) && !covers(map, 1, -5));
    assert_true(c2d_tilemap_set(map, 0, 0, 3 << 18) && covers(map, 1, -5));
    options.flags = C2D_TILE_SENSOR;
    assert_true(c2d_tilemap_define(map, 3 << 18, NULL, &options) && !covers(map, 0.5F, 0.5F));
    c2d_shape_release(map);
}

static void a_point_on_a_grid_line_is_in_the_greater_cell(void **state) {
    (void)state;
    c2d_shape *map = c2d_tilemap_new(100, 10, 0.1F, 2);
    c2d_cell cell;
    assert_true(c2d_tilemap_set(map, 0, 3, 7));
    assert_true(c2d_tilemap_cell_at(map, NULL, 0, 6, &cell));
    assert_true(cell.col == 0 && cell.row == 3 && cell.tile == 7);
    assert_false(c2d_tilemap_cell_at(map, NULL, 0, 20, &cell));
    assert_false(c2d_tilemap_cell_at(map, NULL, -1e-30F, 6, &cell));
    for (int32_t col = 1; col < 100; col++) {
        double line = col * (double)0.1F;
        assert_true(c2d_tilemap_cell_at(map, NULL, (float)line, 0, &cell));
        assert_int_equal(cell.col, (float)line >= line ? col : col - 1);
    }
    /* In doubles the tiny position is lost, and the point seems to be on the line. */
    assert_true(c2d_tilemap_cell_at(map, &(c2d_pose){1e-30F, 0, 0, 1}, -4, 0, &cell));
    assert_true(cell.col == 0 && cell.row == 2);
    assert_true(c2d_tilemap_cell_at(map, &(c2d_pose){-1e-30F, 0, 0, 1}, -4, 0, &cell));
    assert_true(cell.col == 0 && cell.row == 1);
    assert_int_equal(c2d_last_error(), C2D_OK);
    c2d_shape_release(map);
}

/* Lists cells by trying each alone, in a map where every tile blocks. */
static size_t cells_one_by_one(const c2d_shape *map, const c2d_pose *map_pose,
                               const c2d_shape *shape, const c2d_pose *pose, uint64_t mask,
                               c2d_cell *cells) {
    const c2d_tilemap *grid = c2d_tilemap_of(map);
    c2d_shape *lone =
        c2d_tilemap_new(grid->cols, grid->rows, (float)grid->tile_size.x, (float)grid->tile_size.y);
    size_t count = 0;
    for (int32_t i = 0; i < grid->cols * grid->rows; i++) {
        c2d_cell cell = {i % grid->cols, i / grid->cols, grid->cells[i]};
        c2d_tile_options options = {.size = sizeof options};
        const c2d_shape *tile;
        if (cell.tile && c2d_tilemap_definition(map, cell.tile, &tile, &options)) {
            assert_true(c2d_tilemap_define(lone, cell.tile & C2D_TILE_ID_MASK, tile, NULL));
            assert_true(c2d_tilemap_set(lone, cell.col, cell.row, cell.tile));
            cells[count] = cell;
            count += options.category & mask && c2d_overlap(lone, map_pose, shape, pose);
            assert_true(c2d_tilemap_set(lone, cell.col, cell.row, 0));
        }
    }
    c2d_shape_release(lone);
    return count;
}

static void cells_under_a_shape_come_once_each_row_by_row(void **state) {
    (void)state;
    rng r = rng_seeded(1);
    size_t total = 0;
    for (int round = sample_rounds(600); round > 0; round--) {
        c2d_shape *map = sample_tilemap(&r, 24, 200);
        c2d_shape *shape = sample_shape(&r, 60);
        c2d_pose map_pose = sample_pose(&r, (c2d_vec2){0, 0}, 2);
        c2d_pose pose = sample_pose(&r, (c2d_vec2){0, 0}, 5);
        uint64_t mask = (uint64_t)rng_int(&r, 0, 3);
        c2d_cell expected[201];
        c2d_cell cells[201];
        size_t count = cells_one_by_one(map, &map_pose, shape, &pose, mask, expected);
        size_t capacity = (size_t)rng_int(&r, 0, round % 2 ? 200 : 5);
        size_t written = count < capacity ? count : capacity;
        cells[written].col = -1;
        assert_int_equal(c2d_tilemap_cells(map, &map_pose, shape, &pose, mask, cells, capacity),
                         count);
        assert_memory_equal(cells, expected, written * sizeof *cells);
        assert_int_equal(cells[written].col, -1);
        total += count;
        c2d_shape_release(map);
        c2d_shape_release(shape);
    }
    assert_true(total > 1000);
}

static void a_movable_tile_is_pushed_only_into_a_free_cell(void **state) {
    (void)state;
    c2d_shape *map = c2d_tilemap_new(4, 1, 1, 1);
    c2d_tile_options crate = {sizeof crate, C2D_TILE_MOVABLE, 1, .one_way = {0, 0}};
    const uint32_t before[] = {FLIP_H | 2, 0, 1, 0};
    const uint32_t after[] = {0, FLIP_H | 2, 1, 0};
    uint32_t read[4];
    assert_true(c2d_tilemap_define(map, 2, NULL, &crate));
    assert_true(c2d_tilemap_write(map, 0, 0, 4, 1, before));
    assert_false(c2d_tilemap_push(map, 0, 0, -1, 0) || c2d_tilemap_push(map, 0, 0, 0, 1));
    assert_false(c2d_tilemap_push(map, 2, 0, 1, 0) || c2d_tilemap_push(map, 3, 0, -1, 0));
    assert_true(c2d_tilemap_push(map, 0, 0, 1, 0));
    assert_false(c2d_tilemap_push(map, 1, 0, 1, 0));
    assert_true(c2d_tilemap_read(map, 0, 0, 4, 1, read));
    assert_memory_equal(read, after, sizeof read);
    assert_true(covers(map, 1.5F, 0.5F) && !covers(map, 0.5F, 0.5F));
    assert_int_equal(c2d_last_error(), C2D_OK);
    c2d_shape_release(map);
}

static void a_clone_restores_cells(void **state) {
    (void)state;
    c2d_shape *map = c2d_tilemap_new(40, 40, 1, 1);
    c2d_shape *tree = c2d_rect_new(0, -5, 1, 6);
    assert_true(c2d_tilemap_define(map, 2, tree, NULL));
    assert_true(c2d_tilemap_set(map, 30, 30, 2));
    c2d_shape *clone = c2d_tilemap_clone(__func__, map);
    assert_true(c2d_tilemap_set(map, 30, 30, 0) && c2d_tilemap_set(map, 1, 1, 1));
    assert_true(covers(clone, 30, 25));
    c2d_tilemap_copy_cells(map, clone);
    assert_true(c2d_raycast(map, NULL, 0, 0, 36, 30, NULL) && !covers(map, 1, 1));
    c2d_shape_release(tree);
    c2d_shape_release(clone);
    c2d_shape_release(map);
}

static void bad_sizes_are_refused_by_name(void **state) {
    (void)state;
    assert_refused(c2d_tilemap_new(0, 1, 1, 1), ARGUMENT, "c2d_tilemap_new: cols is 0");
    assert_refused(c2d_tilemap_new(1, -2, 1, 1), ARGUMENT, "rows is -2");
    assert_refused(c2d_tilemap_new(1, 1, 0, 1), ARGUMENT, "tile_w is 0");
    assert_refused(c2d_tilemap_new(1, 1, 1, NAN), ARGUMENT, "tile_h is NaN");
    assert_refused(c2d_tilemap_new(INT32_MAX, 1, 1, 1), LIMIT, "cols is 2147483647");
    assert_refused(c2d_tilemap_new(65536, 65536, 1, 1), LIMIT, "cols * rows is 4294967296");
    assert_refused(c2d_tilemap_new(1, 3, 1, 5e8F), LIMIT, "rows * tile_h is 1.5e+09");
}

static void bad_edits_are_refused_and_change_nothing(void **state) {
    (void)state;
    c2d_shape *map = c2d_tilemap_new(3, 2, 1, 1);
    c2d_shape *line = c2d_line_new(0, 0, 1, 1);
    uint32_t tiles[] = {1, 0x10000001};
    c2d_cell cell;
    assert_refused(c2d_tilemap_set(NULL, 0, 0, 1), ARGUMENT, "c2d_tilemap_set: map is NULL");
    assert_refused(c2d_tilemap_set(line, 0, 0, 1), ARGUMENT, "map is not a tile map");
    assert_refused(c2d_tilemap_set(map, 3, 0, 1), ARGUMENT, "(3, 0) is outside the 3 by 2 map");
    assert_refused(c2d_tilemap_set(map, 0, 0, tiles[1]), ARGUMENT, "bit 28");
    assert_refused(c2d_tilemap_get(map, 0, -1), ARGUMENT, "(0, -1) is outside");
    assert_refused(c2d_tilemap_write(map, 0, 0, 2, 1, tiles), ARGUMENT, "cell (1, 0)");
    assert_refused(c2d_tilemap_write(map, 2, 0, INT32_MAX, 1, tiles), ARGUMENT, "reaches outside");
    assert_refused(c2d_tilemap_write(map, 0, 0, 1, 1, NULL), ARGUMENT, "tiles is NULL");
    assert_refused(c2d_tilemap_read(map, 0, 0, 1, -1, tiles), ARGUMENT, "rows is negative");
    assert_refused(c2d_tilemap_push(map, 0, 0, 1, 1), ARGUMENT, "step (1, 1)");
    assert_refused(c2d_tilemap_push(map, 0, 0, INT32_MIN, 0), ARGUMENT, "step");
    assert_refused(c2d_tilemap_define(map, 0, NULL, NULL), ARGUMENT, "id is 0");
    assert_refused(c2d_tilemap_define(map, FLIP_H | 1, NULL, NULL), ARGUMENT, "flips");
    assert_refused(c2d_tilemap_define(map, 1, line, NULL), ARGUMENT, "shape is a line");
    assert_refused(c2d_tilemap_define(map, 1, map, NULL), ARGUMENT, "shape is a tile map");
    c2d_tile_options options = {sizeof options, 4, 1, .one_way = {0, NAN}};
    assert_refused(c2d_tilemap_define(map, 1, NULL, &options), ARGUMENT, "options.flags");
    options.flags = 0;
    assert_refused(c2d_tilemap_define(map, 1, NULL, &options), ARGUMENT, "one_way.y is NaN");
    options.size = 0;
    assert_refused(c2d_tilemap_definition(map, 1, NULL, &options), ARGUMENT, "size of options");
    assert_refused(c2d_tilemap_definition(map, FLIP_H, NULL, NULL), ARGUMENT, "id is 0");
    assert_refused(c2d_tilemap_cell_at(map, NULL, NAN, 0, &cell), ARGUMENT, "x is NaN");
    assert_refused(c2d_tilemap_cell_at(map, NULL, 0, 0, NULL), ARGUMENT, "out is NULL");
    assert_refused(c2d_tilemap_cells(map, &(c2d_pose){0, 0, 1, 1}, line, NULL, 1, NULL, 0),
                   ARGUMENT, "map_pose is no rotation");
    assert_refused(c2d_tilemap_cells(map, NULL, line, NULL, 1, NULL, 1), ARGUMENT, "cells is NULL");
    uint32_t kept[6];
    const c2d_shape *defined = line;
    assert_true(c2d_tilemap_read(map, 0, 0, 3, 2, kept));
    assert_memory_equal(kept, (uint32_t[6]){0}, sizeof kept);
    assert_true(c2d_tilemap_definition(map, 1, &defined, NULL));
    assert_null(defined);
    c2d_shape_release(line);
    c2d_shape_release(map);
}

/* Returns whether all of it succeeded. */
static bool build_define_and_clone(const c2d_shape *tile) {
    c2d_shape *map = c2d_tilemap_new(9, 9, 1, 1);
    uint32_t defined = 0;
    while (map && defined < 20 && c2d_tilemap_define(map, defined + 1, tile, NULL)) {
        defined++;
    }
    for (uint32_t id = 1; map && id <= 20; id++) {
        const c2d_shape *lent;
        assert_true(c2d_tilemap_definition(map, id, &lent, NULL));
        assert_ptr_equal(lent, id <= defined ? tile : NULL);
    }
    c2d_shape *clone = defined == 20 ? c2d_tilemap_clone(__func__, map) : NULL;
    c2d_shape_release(map);
    c2d_shape_release(clone);
    return clone != NULL;
}

static void each_failed_allocation_leaks_nothing_and_changes_nothing(void **state) {
    (void)state;
    for (size_t fail_at = 2;; fail_at++) {
        heap h = {.fail_at = fail_at};
        heap_install(&h);
        c2d_shape *tile = c2d_circle_new(0, 0, 1);
        bool done = build_define_and_clone(tile);
        c2d_shape_release(tile);
        heap_uninstall();
        assert_int_equal(h.blocks, 0);
        assert_int_equal(done, h.requests < fail_at);
        if (done) {
            return;
        }
        assert_failed_with(C2D_ERROR_MEMORY, "out of memory");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_read_back_singly_and_in_blocks),
        cmocka_unit_test(the_index_follows_every_change_of_cells_and_definitions),
        cmocka_unit_test(a_cell_takes_at_most_five_bytes),
        cmocka_unit_test(flips_move_a_tile_as_tiled_does),
        cmocka_unit_test(definitions_are_sparse_and_can_be_replaced),
        cmocka_unit_test(a_point_on_a_grid_line_is_in_the_greater_cell),
        cmocka_unit_test(cells_under_a_shape_come_once_each_row_by_row),
        cmocka_unit_test(a_movable_tile_is_pushed_only_into_a_free_cell),
        cmocka_unit_test(a_clone_restores_cells),
        cmocka_unit_test(bad_sizes_are_refused_by_name),
        cmocka_unit_test(bad_edits_are_refused_and_change_nothing),
        cmocka_unit_test(each_failed_allocation_leaks_nothing_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
