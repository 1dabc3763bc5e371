/* Content that could stall a call takes a bounded number of steps. A step is a search of a shape or
 * a test of one pair of parts, and the linker routes each through a counter here. */
#include "support/test.h"

#include "collide/penetration/cspace.h"
#include "collide/traversal/query_volume.h"
#include "convex/turning.h"

#include <string.h>

static const double pi = 3.14159265358979323846;

/* Counting */

static size_t steps;
static size_t axes; /* counted apart: pairs whose depth was measured */
static size_t gaps; /* and those whose gap or depth was */

#define DECLARE_WRAPPER(name)                                                                      \
    __typeof__(c2d_##name) real_##name __asm__("__real_c2d_" #name);                               \
    __typeof__(c2d_##name) count_##name __asm__("__wrap_c2d_" #name)

DECLARE_WRAPPER(volume_init);
DECLARE_WRAPPER(cspace_init);
DECLARE_WRAPPER(parts_axis);
DECLARE_WRAPPER(parts_overlap_axis);
DECLARE_WRAPPER(parts_relate);
DECLARE_WRAPPER(parts_sweep_turning);

void count_volume_init(c2d_query_volume *volume, const c2d_scope *scope, const c2d_part *probe,
                       const c2d_frame *frame, double part_size, double magnitude) {
    steps++;
    real_volume_init(volume, scope, probe, frame, part_size, magnitude);
}

/* It walks round both parts. */
void count_cspace_init(c2d_cspace_obstacle *obstacle, const c2d_part *a, const c2d_part *b) {
    steps += 1 + (a->count + b->count) / 20;
    real_cspace_init(obstacle, a, b);
}

c2d_axis count_parts_axis(const c2d_part *a, const c2d_part *b) {
    gaps++;
    return real_parts_axis(a, b);
}

c2d_axis count_parts_overlap_axis(const c2d_part *a, const c2d_part *b) {
    axes++;
    return real_parts_overlap_axis(a, b);
}

c2d_relation count_parts_relate(const c2d_part *a, const c2d_part *b) {
    steps++;
    return real_parts_relate(a, b);
}

bool count_parts_sweep_turning(const c2d_part *a, const c2d_turning *turning, const c2d_part *b,
                               double from, double to, c2d_turning_impact *out) {
    steps++;
    return real_parts_sweep_turning(a, turning, b, from, to, out);
}

/* Since the last call. */
static size_t steps_taken(void) {
    size_t taken = steps;
    steps = 0;
    return taken;
}

static int reset_steps(void **state) {
    (void)state;
    steps = axes = gaps = 0;
    return 0;
}

/* Content */

enum { MOST_POINTS = 2000 };

/* A closed outline, whose radius rises and falls by `swell` so many times. */
static void trace_outline(c2d_vec2 *points, int count, double radius, double swell, int times) {
    for (int i = 0; i < count; i++) {
        double angle = 2 * pi * i / count;
        double distance = radius + swell * cos(times * angle);
        points[i] = (c2d_vec2){(float)(distance * cos(angle)), (float)(distance * sin(angle))};
    }
}

static c2d_shape *outline(int count, double radius, double swell, int times) {
    static c2d_vec2 points[MOST_POINTS];
    trace_outline(points, count, radius, swell, times);
    return c2d_polygon_new(points, (size_t)count);
}

/* Its pieces fan out from the two ends of its spine, of which one is at zero. */
static c2d_shape *comb(int teeth) {
    static c2d_vec2 points[MOST_POINTS];
    int count = 4 * teeth;
    for (int i = 0; i < count; i++) {
        points[i] = (c2d_vec2){(float)(i - i % 2), (i + 1) & 2 ? 20.0F : 4.0F};
    }
    points[count] = (c2d_vec2){(float)count, 0};
    points[count + 1] = (c2d_vec2){0, 0};
    return c2d_polygon_new(points, (size_t)count + 2);
}

/* Sixteen by sixteen children, 4 apart: flush bricks, or balls that overlap. */
static c2d_shape *field_of(bool balls) {
    enum { SIDE = 16 };
    c2d_shape *children[SIDE * SIDE];
    for (int row = 0; row < SIDE; row++) {
        for (int col = 0; col < SIDE; col++) {
            float x = (float)(4 * col + 2 * (row % 2));
            children[row * SIDE + col] = balls ? c2d_circle_new(x, 4 * (float)row, 2.2F)
                                               : c2d_rect_new(x, 4 * (float)row, 4, 4);
        }
    }
    c2d_shape *field = c2d_compound_new(children, COUNT_OF(children));
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        c2d_shape_release(children[i]);
    }
    return field;
}

/* A square wall of bricks, which is a child so many times over. */
static c2d_shape *stacked_wall(size_t layers) {
    enum { SIDE = 8, MOST_LAYERS = 4 };
    c2d_shape *bricks[SIDE * SIDE];
    for (int row = 0; row < SIDE; row++) {
        for (int col = 0; col < SIDE; col++) {
            bricks[row * SIDE + col] = c2d_rect_new(4 * (float)col, 4 * (float)row, 4, 4);
        }
    }
    c2d_shape *wall = c2d_compound_new(bricks, COUNT_OF(bricks));
    c2d_shape *stack = c2d_compound_new((c2d_shape *[MOST_LAYERS]){wall, wall, wall, wall}, layers);
    for (size_t i = 0; i < COUNT_OF(bricks); i++) {
        c2d_shape_release(bricks[i]);
    }
    c2d_shape_release(wall);
    return stack;
}

/* The cells whose middles are within a radius of a point, or else those that are not. */
static c2d_shape *round_map(int32_t side, double centre, double radius, bool within) {
    c2d_shape *map = c2d_tilemap_new(side, side, 1, 1);
    for (int32_t row = 0; row < side; row++) {
        for (int32_t col = 0; col < side; col++) {
            bool is_within = hypot(col + 0.5 - centre, row + 0.5 - centre) < radius;
            c2d_tilemap_set(map, col, row, is_within == within);
        }
    }
    return map;
}

/* Turning sweeps */

static void a_long_map_turns_without_a_look_at_each_column(void **state) {
    (void)state;
    enum { COLS = 65536 };
    c2d_shape *map = c2d_tilemap_new(COLS, 2, 16, 16);
    for (int32_t col = 0; col < COLS; col++) {
        c2d_tilemap_set(map, col, 0, 1);
        c2d_tilemap_set(map, col, 1, col % 3 == 0);
    }
    assert_false(c2d_sweep_turning(map, NULL, 0, 0, 1, map, &(c2d_pose){0, -70, 1, 0}, NULL));
    assert_in_range(steps_taken(), 1, COLS / 8);
    assert_false(c2d_sweep_turning(map, NULL, 300, 0, 1, map, &(c2d_pose){0, -38, 1, 0}, NULL));
    assert_in_range(steps_taken(), 1, COLS / 8);
    c2d_hit hit;
    assert_true(c2d_sweep_turning(map, NULL, 0, 0, 1, map, &(c2d_pose){0, 200, 1, 0}, &hit));
    assert_near(hit.fraction, (200.0 - 32) / (16 * COLS), 1e-6);
    assert_in_range(steps_taken(), 1, COLS / 4);
    c2d_shape_release(map);
}

static void a_map_turns_along_a_wall_without_a_look_at_each_cell(void **state) {
    (void)state;
    c2d_shape *quarter = round_map(200, 0, 200, true);
    c2d_shape *cave = round_map(500, 250, 202, false);
    assert_false(
        c2d_sweep_turning(quarter, NULL, 0.3F, 0, 1, cave, &(c2d_pose){-250, -250, 1, 0}, NULL));
    assert_in_range(steps_taken(), 1, 15000);
    c2d_shape_release(quarter);
    c2d_shape_release(cave);
}

/* One comb's spine swings onto the corner where the other's pieces meet. */
static void combs_turn_without_a_pair_for_every_two_slivers(void **state) {
    (void)state;
    c2d_shape *fan = comb(400);
    c2d_hit hit;
    assert_true(c2d_sweep_turning(fan, &(c2d_pose){1500, -300, -1, 0}, 0, 0, -1, fan, NULL, &hit));
    assert_near(hit.fraction, atan(300.0 / 1500), 1e-5);
    assert_in_range(steps_taken(), 1, 1000);
    c2d_shape_release(fan);
}

/* Pushes and contacts */

static double distance_to_outline(const c2d_vec2 *points, int count, c2d_vec2 from) {
    double least = INFINITY;
    for (int i = 0; i < count; i++) {
        c2d_dvec start = c2d_sub(c2d_widen(points[i]), c2d_widen(from));
        c2d_dvec along = c2d_sub(c2d_widen(points[(i + 1) % count]), c2d_widen(points[i]));
        double share = c2d_clamp(-c2d_dot(start, along) / c2d_dot(along, along), 0, 1);
        least = fmin(least, c2d_length(c2d_add_scaled(start, along, share)));
    }
    return least;
}

static void a_buried_point_leaves_by_the_nearest_edge_at_once(void **state) {
    (void)state;
    enum { COUNT = 600 };
    c2d_vec2 points[COUNT];
    trace_outline(points, COUNT, 100, 20, 7);
    c2d_shape *rock = c2d_polygon_new(points, COUNT);
    c2d_shape *point = c2d_point_new(0, 0);
    rng random = rng_seeded(1);
    for (int i = 0; i < 200; i++) {
        c2d_vec2 at = {rng_float(&random, -55, 55), 0};
        at.y = rng_float(&random, -55, 55);
        c2d_contact push;
        assert_true(c2d_collide(point, &(c2d_pose){at.x, at.y, 1, 0}, rock, NULL, &push));
        assert_near(push.depth, distance_to_outline(points, COUNT, at), 1e-5);
        c2d_vec2 end = {at.x - push.normal.x * push.depth, at.y - push.normal.y * push.depth};
        assert_near(distance_to_outline(points, COUNT, end), 0, 1e-4);
    }
    assert_int_equal(steps_taken(), 0);
    c2d_shape_release(rock);
    c2d_shape_release(point);
}

static void contacts_of_fans_take_a_few_steps_for_each_pair(void **state) {
    (void)state;
    c2d_shape *gear = outline(2000, 502, 2, 1000);
    c2d_shape *rock = outline(2000, 90, 18, 7);
    static c2d_contact contacts[256];
    size_t pairs = 0;
    for (int i = 1; i <= 3; i++) {
        c2d_pose pose;
        c2d_pose_set(&pose, 7 * (float)i, 3, (float)i);
        pairs += c2d_contacts(gear, &pose, rock, NULL, contacts, COUNT_OF(contacts));
    }
    assert_true(pairs > 3 * COUNT_OF(contacts));
    assert_in_range(steps_taken(), 1, 4 * pairs);
    c2d_shape_release(gear);
    c2d_shape_release(rock);
}

static void contacts_that_do_not_fit_are_only_counted(void **state) {
    (void)state;
    c2d_shape *gear = outline(2000, 502, 2, 1000);
    static c2d_contact contacts[16];
    size_t pairs =
        c2d_contacts(gear, &(c2d_pose){7, 3, 0.6F, 0.8F}, gear, NULL, contacts, COUNT_OF(contacts));
    assert_in_range(axes, 1, pairs);
    c2d_shape_release(gear);
}

static void a_buried_wheel_is_seldom_walked_round(void **state) {
    (void)state;
    c2d_shape *wheel = outline(500, 20, 0, 0);
    c2d_shape *balls = field_of(true);
    c2d_pose pose = {31, 29, 0.6F, 0.8F};
    static c2d_contact contacts[256];
    assert_true(c2d_collide(wheel, &pose, balls, NULL, contacts));
    assert_in_range(steps_taken(), 1, 4000);
    assert_true(c2d_contacts(balls, NULL, wheel, &pose, contacts, COUNT_OF(contacts)) > 64);
    assert_in_range(steps_taken(), 1, 10000);
    c2d_shape_release(wheel);
    c2d_shape_release(balls);
}

static void a_point_crosses_flush_bricks_in_blocks(void **state) {
    (void)state;
    c2d_shape *wall = field_of(false);
    c2d_shape *point = c2d_point_new(0, 0);
    c2d_contact push;
    assert_true(c2d_collide(point, &(c2d_pose){32, 28, 1, 0}, wall, NULL, &push));
    assert_near(push.depth, 28, 1e-5);
    assert_in_range(steps_taken(), 1, 6000);
    c2d_shape_release(wall);
    c2d_shape_release(point);
}

/* Seams */

/* The spines overlap, so every sliver of one meets most of the other's. */
static size_t steps_to_cross_combs(int teeth) {
    c2d_shape *fan = comb(teeth);
    assert_true(c2d_crossings(fan, &(c2d_pose){1, 1, 1, 0}, fan, NULL, NULL, 0) >= (size_t)teeth);
    c2d_shape_release(fan);
    return steps_taken();
}

static void crossings_of_combs_follow_their_edges(void **state) {
    (void)state;
    size_t small = steps_to_cross_combs(40);
    assert_in_range(steps_to_cross_combs(400), 1, 15 * small);
}

static void crossings_of_a_wheel_pass_over_what_it_covers(void **state) {
    (void)state;
    c2d_shape *wheel = outline(500, 60, 0, 0);
    c2d_shape *wall = field_of(false);
    assert_int_equal(c2d_crossings(wheel, &(c2d_pose){32, 32, 1, 0}, wall, NULL, NULL, 0), 0);
    assert_in_range(steps_taken(), 1, 500);
    c2d_shape_release(wheel);
    c2d_shape_release(wall);
}

static size_t steps_to_cross_walls(size_t layers) {
    c2d_shape *wall = stacked_wall(layers);
    assert_int_equal(c2d_crossings(wall, &(c2d_pose){2, 2, 1, 0}, wall, NULL, NULL, 0), 2);
    c2d_shape_release(wall);
    return steps_taken();
}

static void crossings_of_stacked_children_grow_less_than_their_pairs(void **state) {
    (void)state;
    size_t single = steps_to_cross_walls(1);
    assert_in_range(steps_to_cross_walls(4), 1, 13 * single);
}

/* Each asks about the corner where half of a comb's pieces meet. */
static void ask_at_a_fan(int teeth, size_t taken[4]) {
    c2d_shape *fan = comb(teeth);
    c2d_shape *tangent = c2d_segment_new(-1, 1, 1, -1);
    c2d_shape *bend = c2d_polyline_new((c2d_vec2[]){{-1, 0}, {0, 0}, {0, -1}}, 3, 0, false);
    c2d_shape *corner = c2d_rect_new(0, 0, 1, 1);
    assert_false(c2d_penetrates(tangent, NULL, fan, NULL));
    taken[0] = steps_taken();
    assert_false(c2d_penetrates(bend, NULL, fan, NULL));
    taken[1] = steps_taken();
    assert_int_equal(c2d_crossings(tangent, NULL, fan, NULL, NULL, 0), 1);
    taken[2] = steps_taken();
    assert_true(c2d_contains(fan, NULL, corner, NULL));
    taken[3] = steps_taken();
    c2d_shape_release(fan);
    c2d_shape_release(tangent);
    c2d_shape_release(bend);
    c2d_shape_release(corner);
}

static void queries_at_a_fan_are_linear_in_its_pieces(void **state) {
    (void)state;
    size_t small[4];
    size_t large[4];
    ask_at_a_fan(40, small);
    ask_at_a_fan(400, large);
    for (size_t i = 0; i < COUNT_OF(small); i++) {
        assert_in_range(large[i], 1, 20 * small[i]);
    }
}

/* The spine of one comb rests on the teeth of another, which only its outermost pieces touch. */
static size_t steps_to_rest_on_a_comb(int teeth) {
    c2d_shape *fan = comb(teeth);
    assert_false(c2d_penetrates(fan, &(c2d_pose){1, 20, 1, 0}, fan, NULL));
    c2d_shape_release(fan);
    return steps_taken();
}

static void slivers_pair_only_with_what_is_near_them(void **state) {
    (void)state;
    size_t small = steps_to_rest_on_a_comb(40);
    assert_in_range(steps_to_rest_on_a_comb(400), 1, 20 * small);
}

/* Flat ground, whose top is at 128. */
static c2d_world *world_of_pixels(void) {
    static uint8_t alpha[256][256];
    memset(alpha, 1, sizeof alpha / 2);
    c2d_shape *ground = c2d_bitmap_new(256, 256, alpha[0], 1, 256, 1);
    c2d_world *world = c2d_world_new(NULL);
    c2d_world_add(world, ground, NULL, NULL);
    c2d_shape_release(ground);
    return world;
}

/* The blade is 60 long, and swings from level through 2.5 radians downward. */
static void a_swing_with_a_margin_looks_only_at_pixels_near_its_arc(void **state) {
    (void)state;
    c2d_shape *blade = c2d_capsule_new(0, 0, 60, 0, 2);
    for (int i = 0; i < 6; i++) {
        c2d_collider_options options;
        c2d_collider_options_init(&options, sizeof options);
        options.flags = C2D_COLLIDER_FAST | C2D_COLLIDER_TRUE_PATH;
        options.flags |= i % 2 ? C2D_COLLIDER_SEES_TILES : 0U;
        options.margin = i % 2 ? 0 : 5;
        float height = (float)(80 - 15 * (i - i % 2));
        c2d_pose pose = {128, 128 + height, 1, 0};
        c2d_world *world = world_of_pixels();
        c2d_id id = c2d_world_add(world, blade, &pose, &options);
        assert_true(c2d_pose_set(&pose, pose.x, pose.y, -2.5F) &&
                    c2d_world_set_pose(world, id, &pose));
        steps_taken();
        assert_true(c2d_world_update(world));
        size_t count;
        const c2d_pair *pairs = c2d_world_pairs(world, &count);
        c2d_pair_contact cut;
        assert_int_equal(c2d_world_contacts(world, pairs, count, &cut), height < 60);
        assert_in_range(steps_taken(), 0, 2000);
        if (count > 0) {
            assert_near(cut.fraction, asin((height - 2.0 - options.margin) / 60) / 2.5, 1e-4);
        }
        c2d_world_tile_pairs(world, &count);
        assert_int_equal(count, i % 2 && height < 60);
        c2d_world_free(world);
    }
    c2d_shape_release(blade);
}

/* The same ground, of pixels or of small tiles. */
static c2d_world *world_of_fine_cells(bool of_tiles) {
    if (!of_tiles) {
        return world_of_pixels();
    }
    c2d_shape *ground = c2d_tilemap_new(256, 256, 1, 1);
    for (int32_t i = 0; i < 256 * 128; i++) {
        c2d_tilemap_set(ground, i % 256, i / 256, 1);
    }
    c2d_world *world = c2d_world_new(NULL);
    c2d_world_add(world, ground, NULL, NULL);
    c2d_shape_release(ground);
    return world;
}

static void a_crowd_is_not_measured_against_each_cell_that_buries_it(void **state) {
    (void)state;
    enum { BODIES = 40 };
    c2d_shape *disc = c2d_circle_new(0, 0, 20);
    for (int of_tiles = 0; of_tiles < 2; of_tiles++) {
        c2d_world *world = world_of_fine_cells(of_tiles);
        c2d_id ids[BODIES];
        for (int i = 0; i < BODIES; i++) {
            c2d_pose pose = {(float)(100 + i), i % 2 ? 149.0F : 125.0F, 1, 0};
            ids[i] = c2d_world_add(world, disc, &pose, NULL);
        }
        steps = gaps = 0;
        assert_true(c2d_world_separate(world, ids, BODIES, NULL));
        assert_in_range(steps + gaps, 0, 100 * BODIES);
        int moved = 0;
        for (int i = 0; i < BODIES; i++) {
            c2d_pose pose;
            assert_true(c2d_world_get_pose(world, ids[i], &pose));
            assert_true(i % 2 ? pose.y >= 148 : pose.y == 125 && pose.x == (float)(100 + i));
            moved += pose.x != (float)(100 + i);
        }
        assert_true(moved > 0);
        c2d_world_free(world);
    }
    c2d_shape_release(disc);
}

/* The star is 100 wide. It is half buried, in the open or under a thin roof, or wholly buried. */
static void a_buried_mover_is_not_measured_against_each_cell(void **state) {
    (void)state;
    c2d_vec2 points[10];
    for (int i = 0; i < 10; i++) {
        double radius = i % 2 ? 20 : 50;
        points[i] =
            (c2d_vec2){(float)(radius * sin(pi * i / 5)), (float)(radius * cos(pi * i / 5))};
    }
    c2d_shape *star = c2d_polygon_new(points, 10);
    c2d_shape *roof = c2d_rect_new(0, 179, 256, 0.5F);
    for (int i = 0; i < 6; i++) {
        c2d_world *world = world_of_fine_cells(i % 2);
        if (i / 2 == 1) {
            c2d_world_add(world, roof, NULL, NULL);
        }
        c2d_pose pose = {128, i / 2 == 2 ? 60.0F : 128.0F, 1, 0};
        c2d_id id = c2d_world_add(world, star, &pose, NULL);
        c2d_move_options options;
        c2d_move_options_init(&options, sizeof options);
        options.max_push_out = 60;
        c2d_move_result result;
        c2d_move_result_init(&result, sizeof result);
        steps = gaps = 0;
        assert_true(c2d_world_move(world, id, 0, 0, &options, &result));
        assert_in_range(steps + gaps, 0, 1500);
        assert_int_equal(result.state & (C2D_STARTED_OVERLAPPING | C2D_CRUSHED),
                         C2D_STARTED_OVERLAPPING | (i < 2 ? 0 : C2D_CRUSHED));
        assert_int_equal(c2d_world_fits(world, id, NULL, NULL, NULL), i < 2);
        assert_near(result.push_out.y, i < 2 ? 50 * cos(pi / 5) : 0, 1e-3);
        c2d_world_free(world);
    }
    c2d_shape_release(star);
    c2d_shape_release(roof);
}

#define COUNTED_TEST(name) cmocka_unit_test_setup(name, reset_steps)

int main(void) {
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(a_long_map_turns_without_a_look_at_each_column),
        COUNTED_TEST(a_map_turns_along_a_wall_without_a_look_at_each_cell),
        COUNTED_TEST(a_swing_with_a_margin_looks_only_at_pixels_near_its_arc),
        COUNTED_TEST(a_crowd_is_not_measured_against_each_cell_that_buries_it),
        COUNTED_TEST(a_buried_mover_is_not_measured_against_each_cell),
        COUNTED_TEST(combs_turn_without_a_pair_for_every_two_slivers),
        COUNTED_TEST(a_buried_point_leaves_by_the_nearest_edge_at_once),
        COUNTED_TEST(contacts_of_fans_take_a_few_steps_for_each_pair),
        COUNTED_TEST(contacts_that_do_not_fit_are_only_counted),
        COUNTED_TEST(a_buried_wheel_is_seldom_walked_round),
        COUNTED_TEST(a_point_crosses_flush_bricks_in_blocks),
        COUNTED_TEST(crossings_of_combs_follow_their_edges),
        COUNTED_TEST(crossings_of_a_wheel_pass_over_what_it_covers),
        COUNTED_TEST(crossings_of_stacked_children_grow_less_than_their_pairs),
        COUNTED_TEST(queries_at_a_fan_are_linear_in_its_pieces),
        COUNTED_TEST(slivers_pair_only_with_what_is_near_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
