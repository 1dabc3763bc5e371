/* Penetration where parts meet, at sizes that random shapes do not reach. */
#include "collide/shorthand.h"

enum { MOST_BLADES = 64, STEPS = 60 };

/* Triangles all round the origin, but for the one numbered `missing`. */
static c2d_shape *make_fan(int missing) {
    c2d_shape *blades[MOST_BLADES];
    c2d_vec2 rim[MOST_BLADES];
    size_t count = 0;
    for (int i = 0; i < MOST_BLADES; i++) {
        float along = (float)(i % 16 - 8);
        c2d_vec2 sides[] = {{8, along}, {-along, 8}, {-8, -along}, {along, -8}};
        rim[i] = sides[i / 16];
    }
    for (int i = 0; i < MOST_BLADES; i++) {
        if (i != missing) {
            blades[count++] =
                c2d_polygon_new((c2d_vec2[]){{0, 0}, rim[i], rim[(i + 1) % MOST_BLADES]}, 3);
        }
    }
    c2d_shape *fan = c2d_compound_new(blades, count);
    while (count > 0) {
        c2d_shape_release(blades[--count]);
    }
    return fan;
}

static void hub_of_many_parts_is_interior_only_if_all_are_there(void **state) {
    (void)state;
    c2d_shape *hub = shape_of("point 0 0");
    for (int missing = -1; missing < MOST_BLADES; missing += 5) {
        c2d_shape *fan = make_fan(missing);
        c2d_contact contact;
        assert_int_equal(c2d_penetrates(hub, NULL, fan, NULL), missing < 0);
        assert_int_equal(c2d_crossings(hub, NULL, fan, NULL, NULL, 0), missing >= 0);
        assert_true(c2d_collide(hub, NULL, fan, NULL, &contact));
        assert_near(contact.depth, missing < 0 ? 8 : 0, 1e-5);
        c2d_shape_release(fan);
    }
    c2d_shape_release(hub);
}

static void tangent_circle_does_not_open_a_seam(void **state) {
    (void)state;
    c2d_shape *point = shape_of("point 0 0");
    c2d_shape *shut = shape_of("rect -1 -1 0 1 + rect 0 -1 1 1 + circle 1 0 1");
    c2d_shape *open = shape_of("rect -1 -1 0 1 + rect 0 -1 1 0 + circle 1 0 1");
    assert_true(c2d_penetrates(point, NULL, shut, NULL));
    assert_false(c2d_penetrates(point, NULL, open, NULL));
    c2d_shape_release(point);
    c2d_shape_release(shut);
    c2d_shape_release(open);
}

/* A capsule lies against a wall. Between its ends they are one solid, and at each end a cusp opens.
 */
static void a_flush_capsule_leaves_a_cusp_at_each_end(void **state) {
    (void)state;
    c2d_shape *point = shape_of("point 0 0");
    c2d_shape *solid = shape_of("rect -1 -5 0 5 + capsule 1 -2 1 2 1");
    for (int y = -3; y <= 3; y++) {
        assert_int_equal(c2d_penetrates(point, &(c2d_pose){.y = (float)y}, solid, NULL),
                         y > -2 && y < 2);
    }
    c2d_shape_release(point);
    c2d_shape_release(solid);
}

/* A staircase that is joined from `first` and left toward `last`, both measured from its ends. */
static c2d_shape *make_stairs(c2d_vec2 first, c2d_vec2 last) {
    static c2d_vec2 points[2 * STEPS + 3];
    points[0] = first;
    for (int i = 0; i <= 2 * STEPS; i++) {
        c2d_cell corner = {(i + 1) / 2, i / 2, 0};
        points[i + 1] = (c2d_vec2){(float)corner.col, (float)corner.row};
    }
    points[2 * STEPS + 2] = (c2d_vec2){STEPS + last.x, STEPS + last.y};
    return c2d_polyline_new(points, COUNT_OF(points), 0, false);
}

static void chains_that_share_many_bends_cross_only_if_they_swap_sides(void **state) {
    (void)state;
    c2d_vec2 left = {-1, 1};
    c2d_vec2 right = {1, -1};
    c2d_shape *stays_left = make_stairs(left, left);
    c2d_shape *stays_right = make_stairs(right, right);
    c2d_shape *goes_right = make_stairs(left, right);
    c2d_shape *goes_left = make_stairs(right, left);
    c2d_pose pose;
    c2d_pose_set(&pose, 1e4F, 0.1F, 1);
    assert_false(c2d_penetrates(stays_left, &pose, stays_right, &pose));
    assert_false(c2d_penetrates(stays_left, &pose, goes_right, &pose));
    assert_false(c2d_penetrates(goes_left, &pose, goes_left, &pose));
    assert_true(c2d_penetrates(goes_left, &pose, goes_right, &pose));
    c2d_shape_release(stays_left);
    c2d_shape_release(stays_right);
    c2d_shape_release(goes_right);
    c2d_shape_release(goes_left);
}

static void thin_path_stops_where_it_would_enter_a_junction(void **state) {
    (void)state;
    static const struct {
        const char *mover, *target;
        double fraction; /* of a move by (8, 0); negative for a miss */
    } cases[] = {
        {"point 0 0", "rect 4 0 6 1 + rect 4 -1 6 0", 0.5},
        {"segment 2 0 0 0", "rect 4 0 6 1 + rect 4 -1 6 0", 0.25},
        {"point 0 0", "rect -1 -1 9 0 + rect 6 0 7 1", 0.75},
        {"point 0 0", "polyline 2 1 2 0 4 0 6 0 6 -1", 0.75},
        {"point 0 0", "circle 2 1 1 + circle 2 -3 3", 0.25},
        {"point 0 0", "rect 0 0 6 1 + rect 0 -1 6 0", 0},
        {"point 0 0", "rect 8 0 9 1 + rect 8 -1 9 0", -1},
        {"point 0 0", "rect 2 0 3 1 + rect 4 -1 6 0", -1},
        {"point 0 0", "rect -2 0 0 1 + rect -2 -1 0 0", -1},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        float way = i % 2 ? -1 : 1;
        c2d_shape *a = shape_of(i % 2 ? cases[i / 2].target : cases[i / 2].mover);
        c2d_shape *b = shape_of(i % 2 ? cases[i / 2].mover : cases[i / 2].target);
        c2d_hit hit = {.fraction = -1};
        if (c2d_sweep(a, NULL, 8 * way, 0, b, NULL, C2D_SWEEP_PENETRATING, &hit)) {
            assert_near(hit.normal.x, -way, 1e-6);
            assert_near(hit.point.y, 0, 1e-6);
        }
        assert_near(hit.fraction, cases[i / 2].fraction, 1e-6);
        c2d_shape_release(a);
        c2d_shape_release(b);
    }
}

/* A segment's end rests on a joint of a straight chain, which slides along and a trace into it. */
static void a_grazed_joint_gives_the_normal_of_the_chain(void **state) {
    (void)state;
    c2d_shape *chain = shape_of("polyline -2 0 0 0 3 0");
    c2d_shape *segment = shape_of("segment 0 0 1 2");
    for (int i = 2 * 10; i < 2 * 40; i++) {
        c2d_hit hit;
        assert_true(c2d_sweep(chain, NULL, i % 2 ? 1 : -1, ldexpf(1, -(i / 2)), segment, NULL,
                              C2D_SWEEP_PENETRATING, &hit));
        assert_near(hit.normal.y, -1, 1e-6);
    }
    c2d_shape_release(chain);
    c2d_shape_release(segment);
}

/* The box's corner lands just beside a joint, where the next edge's round end is all but as near.
 * Far from the frame's zero, their times tie. */
static void a_flat_side_hides_the_round_end_beneath_it(void **state) {
    (void)state;
    c2d_shape *chain = shape_of("polyline 28000 0 28001 0 28002 0 0.5");
    c2d_shape *tip = shape_of("polygon 0 1 1 2 -1 2");
    for (int i = -8; i <= 8; i++) {
        c2d_pose pose = {-28001, 0, 1, 0};
        c2d_hit hit;
        assert_true(
            c2d_sweep(chain, &pose, 0, 1, tip, &(c2d_pose){1e-4F * (float)i, 0, 1, 0}, 0, &hit));
        assert_near(hit.normal.x, 0, 1e-5);
    }
    c2d_shape_release(chain);
    c2d_shape_release(tip);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hub_of_many_parts_is_interior_only_if_all_are_there),
        cmocka_unit_test(tangent_circle_does_not_open_a_seam),
        cmocka_unit_test(a_flush_capsule_leaves_a_cusp_at_each_end),
        cmocka_unit_test(chains_that_share_many_bends_cross_only_if_they_swap_sides),
        cmocka_unit_test(thin_path_stops_where_it_would_enter_a_junction),
        cmocka_unit_test(a_grazed_joint_gives_the_normal_of_the_chain),
        cmocka_unit_test(a_flat_side_hides_the_round_end_beneath_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
