/* Tracing, checked by rasterising again and by measuring. */
#include "bitmap/pictures.h"

enum { COLS = 61, ROWS = 30, ROOM = COLS * ROWS * 4 };

/* Noise of any density, or blobs with holes and a little noise. */
static c2d_shape *some_picture(rng *random, int round) {
    c2d_shape *map = noisy_bitmap(random, COLS, ROWS, round % 2 ? rng_float(random, 0, 1) : 0.01);
    for (int i = 0; round % 2 == 0 && i < 16; i++) {
        c2d_pose at = {.x = rng_float(random, 0, COLS), .y = rng_float(random, 0, ROWS)};
        c2d_shape *blob = c2d_capsule_new(0, 0, (float)i, 3, rng_float(random, 0.5, 14 - 0.8 * i));
        assert_true(c2d_tilemap_paint(map, NULL, blob, &at, i % 3 != 2, NULL));
        c2d_shape_release(blob);
    }
    return map;
}

static void an_exact_trace_rasterises_to_the_same_pixels(void **state) {
    (void)state;
    rng random = rng_seeded(1);
    for (int round = 0; round < 60; round++) {
        c2d_affine place =
            round % 3 ? (c2d_affine){1, 0, 0, 1, 0, 0} : (c2d_affine){-0.1F, 0, 0, 3, 0, 6};
        c2d_shape *map = replace_by_image(some_picture(&random, round), place);
        c2d_shape *again = replace_by_image(blank_bitmap(COLS, ROWS), place);
        c2d_shape *traced = c2d_tilemap_trace(map, 0);
        assert_non_null(traced);
        assert_near(c2d_shape_area(traced), c2d_shape_area(map), 1e-3);
        paint_with(again, traced, 1);
        assert_same_cells(map, again);
        c2d_shape_release(again);
        c2d_shape_release(map);
    }
}

/* Each corner of an exact polygon is near the same ring of the simplified one. */
static void assert_rings_within(const c2d_shape *exact, const c2d_shape *simple, float tolerance) {
    static c2d_vec2 points[2][ROOM];
    static size_t sizes[2][ROOM];
    size_t rings = c2d_shape_rings(exact, sizes[0], ROOM);
    assert_int_equal(c2d_shape_rings(simple, sizes[1], ROOM), rings);
    c2d_shape_points(exact, points[0], ROOM);
    c2d_shape_points(simple, points[1], ROOM);
    const c2d_vec2 *corner = points[0];
    const c2d_vec2 *kept = points[1];
    c2d_shape *dot = c2d_point_new(0, 0);
    for (size_t i = 0; i < rings; kept += sizes[1][i++]) {
        c2d_shape *ring = c2d_polyline_new(kept, sizes[1][i], 0, true);
        assert_true(sizes[1][i] >= 3);
        for (size_t j = 0; j < sizes[0][i]; j++, corner++) {
            c2d_pose at = {.x = corner->x, .y = corner->y};
            assert_true(c2d_distance(dot, &at, ring, NULL, NULL) <= tolerance * 1.0001);
        }
        c2d_shape_release(ring);
    }
    c2d_shape_release(dot);
}

static void a_simplified_trace_keeps_every_island_and_hole(void **state) {
    (void)state;
    static const float tolerances[] = {0.5F, 1, 2.5F, 8, 1e6F};
    static const c2d_shape *islands[2][ROOM];
    rng random = rng_seeded(2);
    for (int round = 0; round < 80; round++) {
        c2d_shape *map = some_picture(&random, round);
        c2d_shape *exact = c2d_tilemap_trace(map, 0);
        c2d_shape *simple = c2d_tilemap_trace(map, tolerances[round % 5]);
        assert_non_null(simple);
        size_t count = c2d_shape_children(exact, islands[0], ROOM);
        assert_int_equal(c2d_shape_children(simple, islands[1], ROOM), count);
        for (size_t i = 0; i < count; i++) {
            assert_rings_within(islands[0][i], islands[1][i], tolerances[round % 5]);
            for (size_t j = 0; j < i; j++) {
                assert_false(c2d_penetrates(islands[1][i], NULL, islands[1][j], NULL));
            }
        }
        c2d_shape_release(simple);
        c2d_shape_release(exact);
        c2d_shape_release(map);
    }
}

static void a_disc_needs_few_corners(void **state) {
    (void)state;
    c2d_shape *map = blank_bitmap(200, 200);
    paint_with(map, c2d_circle_new(100, 100, 90), 1);
    c2d_shape *traced = c2d_tilemap_trace(map, 1.5F);
    const c2d_shape *disc;
    assert_int_equal(c2d_shape_children(traced, &disc, 1), 1);
    assert_in_range(c2d_shape_points(disc, NULL, 0), 16, 40);
    c2d_shape_release(traced);
    c2d_shape_release(map);
}

static void shaped_tiles_follow_the_polygons(void **state) {
    (void)state;
    c2d_shape *map = c2d_tilemap_new(5, 1, 4, 4);
    c2d_shape *slope = c2d_polygon_new((c2d_vec2[]){{0, 0}, {4, 0}, {4, 2}}, 3);
    c2d_tile_options options;
    c2d_tile_options_init(&options, sizeof options);
    c2d_tilemap_define(map, 2, slope, &options);
    options.flags = C2D_TILE_MOVABLE;
    c2d_tilemap_define(map, 3, NULL, &options);
    options.flags = C2D_TILE_SENSOR;
    c2d_tilemap_define(map, 4, NULL, &options);
    uint32_t flipped = 2 | C2D_FLIP_DIAGONAL | C2D_FLIP_HORIZONTAL;
    assert_true(c2d_tilemap_write(map, 0, 0, 5, 1, (uint32_t[]){1, 9, flipped, 3, 4}));
    c2d_shape *traced = c2d_tilemap_trace(map, 0);
    assert_int_equal(c2d_shape_children(traced, NULL, 0), 3);
    assert_true(c2d_contains(traced, NULL, map, NULL) && c2d_contains(map, NULL, traced, NULL));
    assert_refused(c2d_tilemap_trace(slope, 0), ARGUMENT, "not a tile map");
    assert_refused(c2d_tilemap_trace(map, -1), ARGUMENT, "tolerance");
    c2d_shape_release(traced);
    c2d_shape_release(slope);
    c2d_shape_release(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_exact_trace_rasterises_to_the_same_pixels),
        cmocka_unit_test(a_simplified_trace_keeps_every_island_and_hole),
        cmocka_unit_test(a_disc_needs_few_corners),
        cmocka_unit_test(shaped_tiles_follow_the_polygons),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
