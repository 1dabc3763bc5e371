/* Painting, against an overlap test of each cell's centre. */
#include "bitmap/pictures.h"
#include "oracle/generate.h"

enum { COLS = 70, ROWS = 24 };

static c2d_pose some_pose(rng *random, float x, float y) {
    static const float angles[] = {0, 0, 0, 1.5707964F, 0.6435011F, 2, 1e-7F};
    c2d_pose pose;
    x += (float)rng_int(random, -8, 8) / 4;
    y += (float)rng_int(random, -8, 8) / 4;
    c2d_pose_set(&pose, x, y, angles[rng_int(random, 0, 6)]);
    return pose;
}

/* `start` is where the map's first cell starts. */
static void check_painting(c2d_shape *map, c2d_vec2 start, const c2d_pose *map_pose,
                           const c2d_shape *shape, const c2d_pose *pose, uint32_t tile) {
    grid_size size = size_of(map);
    c2d_shape *expected = tilemap_twin(map);
    int32_t low[2] = {COLS, ROWS};
    int32_t end[2] = {0, 0};
    for (int32_t i = 0; i < COLS * ROWS; i++) {
        int32_t at[2] = {i % COLS, i / COLS};
        c2d_shape *centre = c2d_point_new(start.x + ((float)at[0] + 0.5F) * size.w,
                                          start.y + ((float)at[1] + 0.5F) * size.h);
        if (c2d_tilemap_get(map, at[0], at[1]) != tile &&
            c2d_overlap(centre, map_pose, shape, pose)) {
            c2d_tilemap_set(expected, at[0], at[1], tile);
            for (int axis = 0; axis < 2; axis++) {
                low[axis] = at[axis] < low[axis] ? at[axis] : low[axis];
                end[axis] = at[axis] >= end[axis] ? at[axis] + 1 : end[axis];
            }
        }
        c2d_shape_release(centre);
    }
    c2d_cell_region changed;
    c2d_cell_region wanted = {low[0], low[1], end[0] - low[0], end[1] - low[1]};
    assert_true(c2d_tilemap_paint(map, map_pose, shape, pose, tile, &changed));
    assert_same_cells(map, expected);
    wanted = end[0] > 0 ? wanted : (c2d_cell_region){0};
    assert_memory_equal(&changed, &wanted, sizeof wanted);
    c2d_shape_release(expected);
}

static void the_cells_whose_centres_are_covered_change(void **state) {
    (void)state;
    rng random = rng_seeded(1);
    for (int round = 0; round < 50 * ORACLE_KIND_COUNT; round++) {
        oracle_kind kind = (oracle_kind)(round / 50);
        oracle_style style = {
            .unit = round % 4 ? 1 : 4, .radius_scale = 1, .irregular = round % 5 == 0};
        oracle_shape *drawn = oracle_random_shape(&random, kind, &style);
        c2d_shape *shape = kind == ORACLE_LINE ? NULL : oracle_shape_build(drawn);
        c2d_vec2 size = {round % 2 ? 0.5F : 1, round % 7 ? 0.5F : 2};
        c2d_vec2 start = round % 3 ? (c2d_vec2){-60 * size.x, -9 * size.y} : (c2d_vec2){0, 0};
        c2d_shape *map = replace_by_image(noisy_bitmap(&random, COLS, ROWS, round % 4 ? 0.5 : 0),
                                          (c2d_affine){size.x, 0, 0, size.y, start.x, start.y});
        c2d_pose map_pose = some_pose(&random, round % 2 ? 3e5F : 0, 0);
        c2d_pose pose = some_pose(&random, map_pose.x + 2, 3);
        if (shape && round % 3 == 0) {
            c2d_shape *tiles = tilemap_twin(map);
            check_painting(tiles, start, &map_pose, shape, &pose,
                           round % 2 ? 0 : 7 | C2D_FLIP_VERTICAL);
            c2d_shape_release(tiles);
        }
        if (shape) {
            check_painting(map, start, &map_pose, shape, &pose, (uint32_t)rng_int(&random, 0, 1));
        }
        c2d_shape_release(map);
        c2d_shape_release(shape);
        oracle_shape_free(drawn);
    }
    c2d_clear_error();
}

static void huge_shapes_are_painted_exactly(void **state) {
    (void)state;
    c2d_shape *shapes[] = {c2d_circle_new(30.5F, 8e6F + 10.5F, 8e6F), c2d_circle_new(0, 0, 1e9F),
                           c2d_capsule_new(-1e9F, -2e8F, 1e9F, 2e8F, 5),
                           c2d_rect_from_corners(-1e9F, 4.5F, 1e9F, 1e9F)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        c2d_shape *map = blank_bitmap(COLS, ROWS);
        check_painting(map, (c2d_vec2){0, 0}, NULL, shapes[i], NULL, 1);
        c2d_shape_release(map);
        c2d_shape_release(shapes[i]);
    }
}

static void bad_input_changes_nothing(void **state) {
    (void)state;
    c2d_shape *map = blank_bitmap(4, 4);
    c2d_shape *ball = c2d_circle_new(0, 0, 9);
    c2d_shape *line = c2d_line_new(0, 0, 1, 1);
    c2d_pose bad = {.x = NAN};
    assert_refused(c2d_tilemap_paint(ball, NULL, map, NULL, 1, NULL), ARGUMENT, "not a tile map");
    assert_refused(c2d_tilemap_paint(map, NULL, NULL, NULL, 1, NULL), ARGUMENT, "shape");
    assert_refused(c2d_tilemap_paint(map, NULL, map, NULL, 1, NULL), ARGUMENT, "the map itself");
    assert_refused(c2d_tilemap_paint(map, NULL, line, NULL, 1, NULL), ARGUMENT, "a line");
    assert_refused(c2d_tilemap_paint(map, &bad, ball, NULL, 1, NULL), ARGUMENT, "map_pose");
    assert_refused(c2d_tilemap_paint(map, NULL, ball, &bad, 1, NULL), ARGUMENT, "pose");
    assert_refused(c2d_tilemap_paint(map, NULL, ball, NULL, 1 << 28 | 1, NULL), ARGUMENT, "bit 28");
    assert_near(c2d_shape_area(map), 0, 0);
    c2d_shape_release(line);
    c2d_shape_release(ball);
    c2d_shape_release(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cells_whose_centres_are_covered_change),
        cmocka_unit_test(huge_shapes_are_painted_exactly),
        cmocka_unit_test(bad_input_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
