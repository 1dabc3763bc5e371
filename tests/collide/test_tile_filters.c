/* The tile map's filters against the oracle, and on many more cases against the general path. */
#include "collide/checks.h"
#include "collide/tile_cases.h"

#include "collide/filtered.h"
#include "collide/table.h"

static void overlaps_agree_with_the_oracle(void **state) {
    (void)state;
    assert_property_holds(on_terrain(
        (oracle_property){"overlaps", check_relation, .quick_cases = 1e4, .long_cases = 1e6}));
}

static void casts_agree_with_the_oracle(void **state) {
    (void)state;
    oracle_property casts = {"rays",
                             check_ray,
                             .quick_cases = 3e3,
                             .long_cases = 3e5,
                             .kinds_a = 1 << ORACLE_RAY_START,
                             .moving = true};
    assert_property_holds(on_terrain(casts));
    casts.kinds_a = 0;
    casts.name = "sweeps";
    casts.check = check_touching_sweep;
    assert_property_holds(on_terrain(casts));
    casts.name = "penetrating sweeps";
    casts.check = check_penetrating_sweep;
    assert_property_holds(on_terrain(casts));
}

/* A shape and a map, with lengths in `unit`s: whole numbers of them tie. */
typedef struct tile_scene {
    rng random;
    float unit;
    c2d_shape *shape, *map;
    c2d_pose pose, place;
    c2d_vec2 motion;
    int32_t hits, other_normals;
} tile_scene;

enum { SCENE_SIDE = 11, UNITS_IN_CELL = 8 };

/* A whole number of units, that nudged by an ulp, or anything between. */
static float length_from(tile_scene *s, float zero, int32_t low, int32_t high) {
    float tied = zero + s->unit * (float)rng_int(&s->random, low, high);
    switch (rng_int(&s->random, 0, 7)) {
    case 0:
        return nextafterf(tied, rng_int(&s->random, 0, 1) ? INFINITY : -INFINITY);
    case 1:
    case 2:
        return zero + s->unit * rng_float(&s->random, low, high);
    default:
        return tied;
    }
}

static void scene_init(tile_scene *s) {
    static const char *const shapes[] = {
        "point 0 0",           "circle 0 0 4",
        "circle 2 1 9",        "rect 0 0 6 12",
        "rect -4 -4 4 4",      "rect 0 0 20 1",
        "segment 0 0 6 0",     "segment 0 0 6 6",
        "capsule 0 -3 0 3 3",  "capsule -3 -2 3 2 2",
        "polygon 0 0 8 0 0 8", "polygon 5 2 2 5 -2 5 -5 2 -5 -2 -2 -5 2 -5 5 -2"};
    static const float units[] = {1, 1, 2, 0.1F, 0x1p-20F, 1234.5F};
    rng *r = &s->random;
    s->unit = units[rng_int(r, 0, COUNT_OF(units) - 1)];
    oracle_shape *shape = oracle_shape_parse(shapes[rng_int(r, 0, COUNT_OF(shapes) - 1)]);
    for (size_t i = 0; i < shape->point_count; i++) {
        shape->points[i] = (c2d_vec2){shape->points[i].x * s->unit, shape->points[i].y * s->unit};
    }
    shape->radius *= s->unit;
    float cell = UNITS_IN_CELL * s->unit;
    oracle_shape *map = random_terrain(r, SCENE_SIDE, cell, rng_int(r, 0, 3) ? cell : cell / 2);
    s->shape = oracle_shape_build(shape);
    s->map = oracle_shape_build(map);
    oracle_shape_free(shape);
    oracle_shape_free(map);
    float far = rng_int(r, 0, 1) ? 0 : s->unit * (float)rng_int(r, -100000, 100000);
    s->place = (c2d_pose){far, -far / 2, 1, 0};
}

static void scene_place(tile_scene *s) {
    rng *r = &s->random;
    float x = length_from(s, s->place.x, -12, SCENE_SIDE * UNITS_IN_CELL + 12);
    float y = length_from(s, s->place.y, -12, SCENE_SIDE * UNITS_IN_CELL + 12);
    c2d_pose_set(&s->pose, x, y, rng_int(r, 0, 5) ? 0 : rng_float(r, 0, 7));
    int32_t reach = rng_int(r, 0, 1) ? 6 : 60;
    s->motion.x = rng_int(r, 0, 3) ? length_from(s, 0, -reach, reach) : 0;
    s->motion.y = rng_int(r, 0, 3) ? length_from(s, 0, -reach, reach) : 0;
}

#define SCENE_OPERANDS(s) (s)->shape, &(s)->pose, (s)->map, &(s)->place

static double scene_tolerance(const tile_scene *s) { return 1e-5 * 100 * s->unit; }

static double point_tolerance(const tile_scene *s) {
    return scene_tolerance(s) + 0x1p-21 * fabsf(s->place.x);
}

static void compare_overlaps(tile_scene *s) {
    assert_int_equal(c2d_overlap(SCENE_OPERANDS(s)),
                     c2d_intersect_general(SCENE_OPERANDS(s), false));
    assert_int_equal(c2d_penetrates(s->map, &s->place, s->shape, &s->pose),
                     c2d_intersect_general(SCENE_OPERANDS(s), true));
}

/* Pushes can tie in length, so their normals and points are left to the oracle. */
static void compare_pushes(tile_scene *s) {
    c2d_contact ours;
    c2d_contact general;
    bool hit = c2d_collide(SCENE_OPERANDS(s), &ours);
    assert_int_equal(hit, c2d_collide_general(SCENE_OPERANDS(s), &general));
    if (!hit) {
        return;
    }
    assert_int_equal(ours.depth == 0, general.depth == 0);
    assert_near(ours.depth, general.depth, scene_tolerance(s));
}

/* Where two faces are met at once, either normal is right. test_seams.c checks that it is no
 * seam's. */
static void assert_same_hit(tile_scene *s, const c2d_hit *ours, const c2d_hit *general) {
    assert_int_equal(ours->started_overlapping, general->started_overlapping);
    assert_int_equal(ours->fraction == 0, general->fraction == 0);
    assert_near(ours->fraction * length_of(s->motion), general->fraction * length_of(s->motion),
                scene_tolerance(s));
    s->hits++;
    if (gap_between(ours->normal, general->normal) > 2e-5) {
        s->other_normals++;
    } else if (ours->part_b == general->part_b && !ours->started_overlapping) {
        assert_near(gap_between(ours->point, general->point), 0, point_tolerance(s));
    }
}

static void compare_sweeps(tile_scene *s) {
    c2d_hit ours;
    c2d_hit general;
    c2d_vec2 d = s->motion;
    uint32_t flags = (uint32_t)rng_int(&s->random, 0, 1);
    bool hit = c2d_sweep_general(s->shape, &s->pose, d.x, d.y, s->map, &s->place, flags, &general);
    assert_int_equal(c2d_sweep(s->shape, &s->pose, d.x, d.y, s->map, &s->place, flags, NULL), hit);
    assert_int_equal(c2d_sweep(s->shape, &s->pose, d.x, d.y, s->map, &s->place, flags, &ours), hit);
    if (hit) {
        assert_same_hit(s, &ours, &general);
    }
}

static void compare_casts(tile_scene *s) {
    c2d_hit ours;
    c2d_hit general;
    c2d_vec2 d = s->motion;
    bool hit = c2d_raycast_general(s->map, &s->place, s->pose.x, s->pose.y, d.x, d.y, &general);
    assert_int_equal(c2d_raycast(s->map, &s->place, s->pose.x, s->pose.y, d.x, d.y, NULL), hit);
    assert_int_equal(c2d_raycast(s->map, &s->place, s->pose.x, s->pose.y, d.x, d.y, &ours), hit);
    if (hit) {
        assert_same_hit(s, &ours, &general);
    }
    compare_sweeps(s);
}

/* Short sweeps of boxes have a filter of their own. */
static void compare_box_sweeps(tile_scene *s) {
    for (int i = 0; i < 8 && c2d_shape_kind(s->shape) == C2D_KIND_RECT; i++) {
        scene_place(s);
        s->pose = (c2d_pose){s->pose.x, s->pose.y, 1, 0};
        s->motion = (c2d_vec2){s->motion.x / 4, s->motion.y / 4};
        compare_sweeps(s);
    }
}

/* Redefining a tile as it goes makes full cells of several categories, and some that overhang. */
static void compare_filtered(tile_scene *s) {
    rng *r = &s->random;
    if (rng_int(r, 0, 15) == 0) {
        c2d_tile_options options = {.size = sizeof options,
                                    .flags = rng_int(r, 0, 3) ? 0 : C2D_TILE_SENSOR,
                                    .category = (uint64_t)rng_int(r, 0, 3)};
        c2d_shape *tall = rng_int(r, 0, 7) ? NULL : c2d_rect_new(0, 0, s->unit, 20 * s->unit);
        assert_true(c2d_tilemap_define(s->map, (uint32_t)rng_int(r, 1, 9), tall, &options));
        c2d_shape_release(tall);
    }
    c2d_operands pair = {s->shape, s->map, s->pose, s->place, {.sensors = rng_int(r, 0, 1)}};
    pair.tiles.by_category = rng_int(r, 0, 3) > 0;
    pair.tiles.mask = (uint64_t)rng_int(r, 0, 3);
    assert_int_equal(c2d_filtered_overlap(&pair), c2d_shapes_overlap(&pair));
    c2d_hit ours;
    c2d_hit general;
    bool hit = c2d_shapes_sweep(&pair, s->motion, false, &general);
    assert_int_equal(c2d_filtered_sweep(&pair, s->motion, false, &ours), hit);
    if (hit) {
        assert_same_hit(s, &ours, &general);
    }
    c2d_operands moving_map = {s->map, s->shape, s->place, s->pose, pair.tiles};
    assert_int_equal(c2d_filtered_sweep(&moving_map, s->motion, true, NULL),
                     c2d_shapes_sweep(&moving_map, s->motion, true, NULL));
}

static void compare_on_scenes(void (*compare)(tile_scene *s), int scenes) {
    tile_scene s = {.random = rng_seeded(12)};
    for (int i = 0; i < scenes * (getenv("COLLIDE2D_LONG") ? 100 : 1); i++) {
        scene_init(&s);
        for (int k = 0; k < 100; k++) {
            scene_place(&s);
            compare(&s);
        }
        c2d_shape_release(s.shape);
        c2d_shape_release(s.map);
    }
    assert_int_equal(c2d_last_error(), C2D_OK);
    assert_true(s.other_normals <= s.hits / 1000);
}

static void overlaps_agree_with_the_general_path(void **state) {
    (void)state;
    compare_on_scenes(compare_overlaps, 1000);
}

static void pushes_agree_with_the_general_path(void **state) {
    (void)state;
    compare_on_scenes(compare_pushes, 200);
}

static void casts_agree_with_the_general_path(void **state) {
    (void)state;
    compare_on_scenes(compare_casts, 300);
    compare_on_scenes(compare_box_sweeps, 300);
}

static void filtered_queries_agree_with_the_general_path(void **state) {
    (void)state;
    compare_on_scenes(compare_filtered, 300);
}

static void a_ray_down_a_grid_line_hits_the_higher_of_two_tiles(void **state) {
    (void)state;
    c2d_shape *map = c2d_tilemap_new(2, 1, 8, 8);
    c2d_shape *half = c2d_rect_new(0, 0, 8, 4);
    assert_true(c2d_tilemap_define(map, 2, half, NULL));
    for (uint32_t higher = 0; higher < 2; higher++) {
        c2d_hit hit;
        assert_true(c2d_tilemap_write(map, 0, 0, 2, 1, (uint32_t[]){1 + higher, 2 - higher}));
        assert_true(c2d_raycast(map, NULL, 8, 16, 0, -16, &hit));
        assert_true(hit.fraction == 0.5F && hit.part_b == higher);
    }
    c2d_shape_release(half);
    c2d_shape_release(map);
}

/* It is level with the top, and an ulp short of being over it. */
static void a_circle_just_off_a_corner_does_not_start_touching(void **state) {
    (void)state;
    c2d_shape *map = c2d_tilemap_new(4, 4, 144, 96);
    c2d_shape *ramp = c2d_polygon_new((c2d_vec2[]){{0, 0}, {144, 0}, {144, 96}}, 3);
    c2d_shape *circle = c2d_circle_new(-16, -80, 16);
    c2d_hit hit;
    assert_true(c2d_tilemap_define(map, 2, ramp, NULL));
    assert_true(c2d_tilemap_set(map, 2, 3, 2));
    assert_true(c2d_sweep(circle, &(c2d_pose){nextafterf(16, 0), 96, 1, 0}, 64, -64, map,
                          &(c2d_pose){-432, -384, 1, 0}, C2D_SWEEP_PENETRATING, &hit));
    assert_true(hit.fraction > 0);
    c2d_shape_release(circle);
    c2d_shape_release(ramp);
    c2d_shape_release(map);
}

/* A row is read 57 columns at a time, and a long walk is handed on. */
static void long_rays_and_wide_boxes_find_a_lone_cell(void **state) {
    (void)state;
    enum { SIDE = 400 };
    c2d_shape *map = c2d_tilemap_new(SIDE, SIDE, 1, 1);
    assert_true(c2d_tilemap_set(map, SIDE / 2, SIDE / 2, 1));
    const float middle = 0.5F * (SIDE + 1);
    for (int32_t gap = 1; gap < SIDE / 2; gap++) {
        for (int32_t way = 0; way < 4; way++) {
            float sign = way < 2 ? 1 : -1;
            c2d_vec2 along = {way % 2 ? sign : 0, way % 2 ? 0 : sign};
            c2d_vec2 from = {middle - along.x * (float)gap, middle - along.y * (float)gap};
            c2d_hit hit;
            assert_true(c2d_raycast(map, NULL, from.x, from.y, 256 * along.x, 256 * along.y, &hit));
            assert_true(hit.fraction == ((float)gap - 0.5F) / 256);
            assert_true(hit.normal.x == -along.x && hit.normal.y == -along.y);
            for (int touches = 0; touches < 2; touches++) {
                float length = (float)gap - (touches ? 0.5F : 0.75F);
                c2d_shape *box = c2d_rect_new(from.x, from.y, along.x * length + along.y / 4,
                                              along.y * length + along.x / 4);
                assert_int_equal(c2d_overlap(box, NULL, map, NULL), touches);
                assert_false(c2d_penetrates(box, NULL, map, NULL));
                c2d_shape_release(box);
            }
        }
    }
    c2d_shape_release(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlaps_agree_with_the_oracle),
        cmocka_unit_test(casts_agree_with_the_oracle),
        cmocka_unit_test(overlaps_agree_with_the_general_path),
        cmocka_unit_test(pushes_agree_with_the_general_path),
        cmocka_unit_test(casts_agree_with_the_general_path),
        cmocka_unit_test(filtered_queries_agree_with_the_general_path),
        cmocka_unit_test(a_ray_down_a_grid_line_hits_the_higher_of_two_tiles),
        cmocka_unit_test(a_circle_just_off_a_corner_does_not_start_touching),
        cmocka_unit_test(long_rays_and_wide_boxes_find_a_lone_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
