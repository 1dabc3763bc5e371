/* The visibility polygon, against exact rays and against rooms that must hold their light. */
#include "fixture.h"
#include "model.h"
#include "support/allocator.h"

#include <stdlib.h>

enum { ROOM = 4096 };

typedef struct light {
    c2d_vec2 eye;
    c2d_vec2 points[ROOM];
    size_t count;
} light;

static void shine(light *l, const c2d_world *world, c2d_vec2 eye, float radius, float tolerance) {
    l->eye = eye;
    l->count = c2d_world_visibility(world, eye.x, eye.y, radius, tolerance, NULL, l->points, ROOM);
    assert_int_equal(c2d_last_error(), C2D_OK);
    assert_true(l->count <= ROOM);
}

static double area_of(const light *l) {
    double twice = 0;
    for (size_t i = 0; i < l->count; i++) {
        c2d_vec2 p = l->points[i];
        c2d_vec2 q = l->points[(i + 1) % l->count];
        twice += ((double)p.x - l->eye.x) * ((double)q.y - l->eye.y) -
                 ((double)p.y - l->eye.y) * ((double)q.x - l->eye.x);
    }
    return twice / 2;
}

static double reach_of(const light *l, c2d_vec2 from) {
    double reach = 0;
    for (size_t i = 0; i < l->count; i++) {
        reach =
            fmax(reach, hypot((double)l->points[i].x - from.x, (double)l->points[i].y - from.y));
    }
    return reach;
}

static bool is_lit(const light *l, c2d_vec2 at) {
    bool inside = false;
    for (size_t i = 0; i < l->count; i++) {
        c2d_vec2 p = l->points[i];
        c2d_vec2 q = l->points[(i + 1) % l->count];
        if ((p.y > at.y) != (q.y > at.y)) {
            inside ^= at.x < p.x + ((double)at.y - p.y) / ((double)q.y - p.y) * ((double)q.x - p.x);
        }
    }
    return inside;
}

static void an_empty_world_gives_the_circle_and_a_collider_gives_nothing(void **state) {
    (void)state;
    static light l;
    c2d_world *world = c2d_world_new(NULL);
    shine(&l, world, (c2d_vec2){3, 4}, 10, 0.01F);
    assert_near(reach_of(&l, l.eye), 10, 1e-5);
    assert_near(area_of(&l), 314.159265 - 0.32, 0.32);
    assert_int_equal(c2d_world_visibility(world, 3, 4, 10, 0.01F, NULL, NULL, 0), l.count);
    give(world, c2d_line_new(0, 0, 1, 0), NULL, 0);
    shine(&l, world, (c2d_vec2){3, 1e-30F}, 10, 0.01F);
    assert_near(area_of(&l), 314.159265 / 2, 0.32);
    shine(&l, world, (c2d_vec2){3, 0}, 10, 0.01F);
    assert_int_equal(l.count, 0);
    c2d_world_free(world);
}

/* The room is 6 cells of 8 units a side, and its walls meet only at their corners. */
static c2d_world *room_new(int style, const c2d_pose *pose) {
    c2d_world *world = c2d_world_new(NULL);
    c2d_shape *map = c2d_tilemap_new(8, 8, 8, 8);
    for (int32_t i = 0; i < 24; i++) {
        int32_t along = 1 + i % 6;
        int32_t across = i / 6 % 2 * 7;
        int32_t col = i < 12 ? along : across;
        int32_t row = i < 12 ? across : along;
        float x = 8 * (float)col;
        float y = 8 * (float)row;
        if (style == 1 || (style == 2 && i % 2)) {
            give(world, c2d_rect_new(x, y, 8, 8), pose, 0);
        } else {
            assert_true(c2d_tilemap_set(map, col, row, 1));
        }
    }
    give(world, map, pose, 0);
    return world;
}

static c2d_vec2 placed(const c2d_pose *pose, float x, float y) {
    return (c2d_vec2){pose->x + (pose->c * x - pose->s * y), pose->y + (pose->s * x + pose->c * y)};
}

static void no_light_leaves_a_room_by_a_corner_or_a_seam(void **state) {
    (void)state;
    static light l;
    rng r = rng_seeded(1);
    for (int trial = 0; trial < 90; trial++) {
        c2d_pose pose;
        float far = trial % 5 == 4 ? 70000 : 0;
        assert_true(c2d_pose_set(&pose, far, -far, trial % 2 ? rng_float(&r, 0, 7) : 0));
        c2d_world *world = room_new(trial % 3, &pose);
        for (int i = 0; i < 20; i++) {
            /* Whole numbers put the viewpoint in line with seams and diagonals. */
            float x = i % 2 ? rng_float(&r, 8.1, 55.9) : 4 * (float)rng_int(&r, 3, 13);
            float y = i % 2 ? rng_float(&r, 8.1, 55.9) : 4 * (float)rng_int(&r, 3, 13);
            shine(&l, world, placed(&pose, x, y), 1000, 1);
            assert_near(area_of(&l), 48 * 48, 1);
            assert_near(reach_of(&l, placed(&pose, 32, 32)), 24 * sqrt(2), 0.02);
            assert_int_equal(l.count, 4);
        }
        c2d_world_free(world);
    }
}

static void no_light_passes_between_round_shapes_that_touch(void **state) {
    (void)state;
    static light l;
    c2d_world *world = c2d_world_new(NULL);
    give_ball(world, -5, -5, 5, 0);
    give_ball(world, 5, -5, 5, 0);
    give_ball(world, -5, 5, 5, 0);
    give(world, c2d_capsule_new(5, 5, 9, 9, 5), NULL, 0);
    for (int i = -15; i <= 15; i++) {
        for (int turn = 0; turn < 2; turn++) {
            float offset = 0.3F * (float)i;
            shine(&l, world, (c2d_vec2){turn ? offset : 0, turn ? 0 : offset}, 100,
                  i % 2 ? 5 : 0.01F);
            assert_true(l.count >= 3);
            assert_true(reach_of(&l, (c2d_vec2){0, 0}) <= 5.001);
        }
    }
    c2d_world_free(world);
}

static void a_curve_closer_than_the_tolerance_still_casts_its_shadow(void **state) {
    (void)state;
    static light l;
    static const c2d_vec2 square[] = {{-9, 0}, {0, 0}, {0, 9}, {-9, 9}};
    for (int rounded = 0; rounded < 2; rounded++) {
        c2d_world *world = c2d_world_new(NULL);
        give(world, rounded ? c2d_rounded_polygon_new(square, 4, 5) : c2d_circle_new(0, 0, 5), NULL,
             0);
        for (float gap = 2; gap > 1e-6F; gap /= 2) {
            shine(&l, world, (c2d_vec2){3 + gap, -4 - gap / 2}, 100, 4);
            assert_true(is_lit(&l, (c2d_vec2){30, -41}));
            assert_false(is_lit(&l, (c2d_vec2){-30, 41}) || is_lit(&l, (c2d_vec2){0.1F, 0}));
        }
        c2d_world_free(world);
    }
}

/* A point is lit only if a ray reaches it, and is lit if a ball a little wider than the tolerance
 * does. The allowance on the first is for the rounding of vertices. */
static size_t check_against_rays(model *m, const light *l, float radius, float tolerance) {
    c2d_shape *ball = c2d_circle_new(l->eye.x, l->eye.y, 1.1F * tolerance);
    size_t lit = 0;
    for (int i = 0; i < 60; i++) {
        float dx = rng_float(&m->rng, -radius, radius);
        float dy = rng_float(&m->rng, -radius, radius);
        c2d_vec2 at = {l->eye.x + dx, l->eye.y + dy};
        float step = 1e-3F * m->terrain.unit;
        bool all = true;
        for (int k = 0; k < 4; k++) {
            all &=
                is_lit(l, (c2d_vec2){at.x + (k & 1 ? step : -step), at.y + (k & 2 ? step : -step)});
        }
        if (all && is_lit(l, at)) {
            assert_false(c2d_world_raycast(m->world, l->eye.x, l->eye.y, dx, dy, NULL, NULL));
            assert_true(hypotf(dx, dy) <= radius);
            lit++;
        } else if (!is_lit(l, at) && hypotf(dx, dy) < radius - 1.1F * tolerance) {
            assert_true(c2d_world_sweep(m->world, ball, NULL, dx, dy, 0, NULL, NULL));
        }
    }
    c2d_shape_release(ball);
    return lit;
}

static void random_scenes_are_lit_as_rays_say(void **state) {
    (void)state;
    static light l;
    static const c2d_vec2 wedge[] = {{0, 0}, {3, 0}, {1, 2}};
    size_t lit = 0;
    for (uint64_t seed = 0; seed < (getenv("COLLIDE2D_LONG") ? 600U : 12U); seed++) {
        model *m = model_new((terrain){.unit = 1, .span = 20, .lattice = seed % 2}, seed);
        for (int i = 0; i < 50; i++) {
            c2d_pose pose = model_random_pose(m);
            if (i % 8) {
                assert_true(c2d_world_add(m->world, model_random_shape(m), &pose, NULL));
            } else {
                give(m->world, c2d_rounded_polygon_new(wedge, 3, 1), &pose, 0);
            }
        }
        for (int i = 0; i < 20; i++) {
            c2d_pose at = model_random_pose(m);
            float tolerance = i % 2 ? 0.01F : 0.3F;
            shine(&l, m->world, (c2d_vec2){at.x, at.y}, 12, tolerance);
            lit += check_against_rays(m, &l, 12, tolerance);
        }
        model_free(m);
    }
    assert_true(lit > 1000);
}

/* Tile 1 is rock, 2 is glass, 3 a post and 4 a sensor. The twin world has a collider for each cell
 * that the filter sees. */
static c2d_shape *cave_and_twin(rng *r, const c2d_pose *pose, const c2d_filter *filter,
                                c2d_world *twin) {
    c2d_shape *map = c2d_tilemap_new(125, 12, 2, 3);
    c2d_shape *post = c2d_rect_new(0.5F, -1, 1, 2);
    c2d_tile_options glass = {.size = sizeof glass, .category = 2};
    c2d_tile_options water = {.size = sizeof water, .flags = C2D_TILE_SENSOR, .category = 1};
    assert_true(c2d_tilemap_define(map, 2, NULL, &glass) &&
                c2d_tilemap_define(map, 3, post, NULL) && c2d_tilemap_define(map, 4, NULL, &water));
    uint32_t tile = 0;
    for (int32_t i = 0; i < 125 * 12; i++) {
        int32_t col = i % 125;
        int32_t row = i / 125;
        if (rng_int(r, 0, 2) == 0) {
            tile = rng_int(r, 0, 7) ? 0 : (uint32_t)rng_int(r, 1, 4);
        }
        assert_true(c2d_tilemap_set(map, col, row, tile));
        float x = 2 * (float)col;
        float y = 3 * (float)row;
        if (tile && (tile != 2 || filter->tile_mask & 2) && (tile != 4 || filter->flags)) {
            give(twin, tile == 3 ? c2d_rect_new(x + 0.5F, y - 1, 1, 2) : c2d_rect_new(x, y, 2, 3),
                 pose, 0);
        }
    }
    c2d_shape_release(post);
    return map;
}

static void a_map_casts_the_shadows_of_its_cells(void **state) {
    (void)state;
    static light l;
    static light expected;
    rng r = rng_seeded(2);
    for (int trial = 0; trial < 16; trial++) {
        c2d_pose pose;
        c2d_filter filter;
        assert_true(c2d_pose_set(&pose, 40, -70, trial & 1 ? rng_float(&r, 0, 7) : 0));
        assert_true(c2d_filter_init(&filter, sizeof filter));
        filter.tile_mask = trial & 2 ? 1 : UINT64_MAX;
        filter.flags = trial & 4 ? C2D_FILTER_SENSOR_TILES : 0;
        c2d_world *world = c2d_world_new(NULL);
        c2d_world *twin = c2d_world_new(NULL);
        give(world, cave_and_twin(&r, &pose, &filter, twin), &pose, 0);
        for (int i = 0; i < 20; i++) {
            float x = rng_float(&r, -20, 270);
            l.eye = placed(&pose, x, rng_float(&r, -9, 45));
            float radius = i % 2 ? 300 : rng_float(&r, 1, 120);
            shine(&expected, twin, l.eye, radius, 0.1F);
            l.count = c2d_world_visibility(world, l.eye.x, l.eye.y, radius, 0.1F, &filter, l.points,
                                           ROOM);
            assert_near(area_of(&l), area_of(&expected), 1e-4 * radius * radius / 100 + 1e-2);
        }
        c2d_world_free(twin);
        c2d_world_free(world);
    }
}

/* The memory that a call takes counts the occluders that it handles. */
static void buried_cells_cost_the_light_nothing(void **state) {
    (void)state;
    static light l;
    heap h = {0};
    heap_install(&h);
    c2d_world *world = c2d_world_new(NULL);
    c2d_shape *map = c2d_tilemap_new(200, 200, 1, 1);
    for (int32_t i = 0; i < 200 * 200; i++) {
        assert_true(c2d_tilemap_set(map, i % 200, i / 200, i % 200 / 10 != 11 || i / 2000 != 9));
    }
    give(world, map, NULL, 0);
    h.peak_bytes = h.bytes;
    shine(&l, world, (c2d_vec2){113, 94}, 200, 1);
    assert_int_equal(l.count, 4);
    assert_near(area_of(&l), 100, 1e-3);
    assert_in_range(h.peak_bytes - h.bytes, 1, 20000);
    c2d_world_free(world);
    heap_uninstall();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_world_gives_the_circle_and_a_collider_gives_nothing),
        cmocka_unit_test(no_light_leaves_a_room_by_a_corner_or_a_seam),
        cmocka_unit_test(no_light_passes_between_round_shapes_that_touch),
        cmocka_unit_test(a_curve_closer_than_the_tolerance_still_casts_its_shadow),
        cmocka_unit_test(random_scenes_are_lit_as_rays_say),
        cmocka_unit_test(a_map_casts_the_shadows_of_its_cells),
        cmocka_unit_test(buried_cells_cost_the_light_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
