/* Platforms that carry, push and crush. */
#include "support/stack.h"

#include "mover/scene.h"

static c2d_passenger passengers[SCENE_LIST];

static size_t move_platform(scene *s, c2d_id platform, double x, double y) {
    c2d_pose pose = world_pose(s, x, y);
    size_t count = c2d_world_move_platform(s->world, platform, &pose, &s->options, passengers,
                                           COUNT_OF(passengers));
    assert_point(position_of(s, platform), x, y, s->rounding);
    return count;
}

/* Turns a platform to an angle about the scene's origin. */
static size_t turn_platform(scene *s, c2d_id platform, double radians) {
    double sense = s->view.scale_x * s->view.scale_y > 0 ? 1 : -1;
    c2d_pose pose = s->view.pose;
    c2d_pose_set(&pose, pose.x, pose.y, (float)(atan2f(pose.s, pose.c) + sense * radians));
    return c2d_world_move_platform(s->world, platform, &pose, &s->options, passengers,
                                   COUNT_OF(passengers));
}

static void ride_in_circles(scene *s, c2d_id platform) {
    c2d_id riders[] = {add_crate(s, 0, 0), add_crate(s, 8, 0), add_crate(s, 4, 8),
                       add_mover(s, capsule(s, 24, 4, 24, 12, 4))};
    give_up(s);
    for (int frame = 1; frame <= 200; frame++) {
        double x = 40 * sin(frame * 0.13);
        double y = 30 * sin(frame * 0.31);
        assert_int_equal(move_platform(s, platform, x, y), COUNT_OF(riders));
        assert_int_equal(move(s, 0, -0.25), C2D_ON_FLOOR);
        for (size_t i = 0; i < COUNT_OF(riders); i++) {
            assert_int_equal(passengers[i].collider, riders[i]);
            assert_int_equal(passengers[i].state & ~(uint32_t)C2D_PUSHED, C2D_ON_FLOOR);
            assert_point(position_of(s, riders[i]), x, position_of(s, platform).y,
                         s->rounding * 20);
            assert_near(position_of(s, riders[i]).y, position_of(s, platform).y, 0);
            assert_true(c2d_world_fits(s->world, riders[i], NULL, NULL, NULL));
        }
    }
}

static void a_platform_carries_a_stack_of_riders(scene *s) {
    ride_in_circles(s, add(s, rect(s, -10, -4, 40, 0)));
}

static void a_one_way_platform_carries_them_too(scene *s) {
    ride_in_circles(s, add_one_way(s, polyline(s, {-10, 0}, {40, 0}), 0, 1));
}

static void a_turning_platform_keeps_its_rider_on_it(scene *s) {
    c2d_id plank = add(s, rect(s, -60, -4, 60, 0));
    add_mover(s, circle(s, 40, 4, 4));
    give_up(s);
    for (int frame = 1; frame <= 30; frame++) {
        assert_int_equal(turn_platform(s, plank, 0.01 * frame), 1);
        assert_false(passengers[0].state & C2D_CRUSHED);
        assert_int_equal(move(s, 0, 0), C2D_ON_FLOOR);
    }
    assert_point(position_of(s, s->mover), 40 * cos(0.3) - 40, 40 * sin(0.3), 1);
}

static void a_wall_scrapes_a_rider_off(scene *s) {
    c2d_id platform = add(s, rect(s, 0, -4, 30, 0));
    add(s, rect(s, 32, 0, 40, 30));
    add_mover(s, rect(s, 20, 0, 28, 8));
    give_up(s);
    assert_int_equal(move_platform(s, platform, 10, 0), 1);
    assert_int_equal(passengers[0].state, C2D_ON_FLOOR);
    assert_point(scene_vector(s, passengers[0].motion), 4, 0, 0);
    assert_int_equal(passengers[0].user_data, c2d_world_get_user_data(s->world, s->mover));
    move_platform(s, platform, 40, 0);
    assert_int_equal(move_platform(s, platform, 41, 0), 0);
    assert_at(s, 4, 0);
}

static void a_platform_pushes_what_is_in_its_way_and_crushes_it(scene *s) {
    c2d_id piston = add(s, rect(s, -1, 0, 0, 20));
    add(s, rect(s, 50, 0, 51, 20));
    c2d_id bystander = add(s, rect(s, 2, 12, 4, 14));
    add_mover(s, rect(s, 10, 0, 18, 8));
    c2d_id crate = add_crate(s, 25, 0);
    assert_int_equal(move_platform(s, piston, 10, 0), 0);
    assert_int_equal(move_platform(s, piston, 20, 0), 2);
    assert_true(passengers[0].state == C2D_PUSHED && passengers[1].state == C2D_PUSHED);
    assert_at(s, 10, 0);
    assert_point(position_of(s, crate), 3, 0, 0);
    assert_point(position_of(s, bystander), 0, 0, 0);
    move_platform(s, piston, 34, 0);
    assert_int_equal(passengers[0].state, C2D_PUSHED);
    move_platform(s, piston, 34.5, 0);
    assert_int_equal(passengers[0].state, C2D_PUSHED | C2D_CRUSHED);
    assert_at(s, 24, 0);
}

static void a_fast_platform_cannot_skip_a_mover(scene *s) {
    c2d_id blade = add(s, polyline(s, {0, 0}, {0, 20}));
    add(s, rect(s, 50, 0, 51, 20));
    add_mover(s, circle(s, 10, 5, 4));
    assert_int_equal(move_platform(s, blade, 500, 0), 1);
    assert_int_equal(passengers[0].state, C2D_PUSHED | C2D_CRUSHED);
    assert_at(s, 36, 0);
}

static void a_platform_pushes_a_mover_up_a_slope(scene *s) {
    add(s, polygon(s, {-50, -9}, {200, -9}, {200, 90}, {20, 0}, {-50, 0}));
    c2d_id piston = add(s, rect(s, -5, 0, 0, 200));
    add_mover(s, rect(s, 2, 0, 10, 8));
    give_up(s);
    for (int frame = 1; frame <= 40; frame++) {
        assert_int_equal(move_platform(s, piston, 2.3 * frame, 0), 1);
        assert_int_equal(passengers[0].state, C2D_PUSHED);
        assert_false(overlaps_deeply(s, s->mover, piston));
    }
    assert_about(s, 90, 40, 8);
}

static void a_lift_crushes_against_a_ceiling_unless_it_is_one_way(scene *s) {
    c2d_id lift = add(s, rect(s, -20, -4, 20, 0));
    add(s, rect(s, -20, 10, 20, 20));
    add_mover(s, rect(s, 0, 0, 8, 8));
    give_up(s);
    move_platform(s, lift, 0, 2);
    assert_int_equal(passengers[0].state, C2D_ON_FLOOR | C2D_PUSHED);
    move_platform(s, lift, 0, 3);
    assert_true(passengers[0].state & C2D_CRUSHED);
    assert_at(s, 0, 2);
    c2d_world_remove(s->world, lift);
    lift = add_one_way(s, rect(s, -20, -4, 20, 0), 0, 1);
    assert_int_equal(move_platform(s, lift, 0, 3), 1);
    assert_false(passengers[0].state & C2D_CRUSHED);
    assert_at(s, 0, 2);
}

static void a_platform_takes_any_number_of_riders(scene *s) {
    enum { RIDERS = 150 };
    c2d_id barge = add(s, rect(s, 0, -4, 8 * RIDERS, 0));
    c2d_id riders[RIDERS];
    for (int i = 0; i < RIDERS; i++) {
        riders[i] = add_crate(s, 8 * i, 0);
    }
    give_up(s);
    assert_int_equal(move_platform(s, barge, 3, -2), RIDERS);
    for (int i = 0; i < RIDERS; i++) {
        assert_point(position_of(s, riders[i]), 3, -2, 0);
    }
}

static void a_block_pushes_a_mover_up_a_slope_that_it_starts_on(scene *s) {
    add(s, polygon(s, {-64, 0}, {0, 0}, {64, 24}, {64, -16}, {-64, -16}));
    c2d_id block = add(s, rect(s, -26, 0, -10, 64));
    add_mover(s, rect(s, -10, 0.75, 2, 24.75));
    give_up(s);
    assert_int_equal(move_platform(s, block, 4, 0), 1);
    assert_int_equal(passengers[0].state, C2D_PUSHED);
    assert_about(s, 4, 1.5, 4);
}

static void a_platform_pushes_a_long_row_until_it_has_no_room(scene *s) {
    enum { CRATES = 40 };
    c2d_id piston = add(s, rect(s, -9, 0, 0, 8));
    add(s, rect(s, 8 * CRATES + 5, -50, 8 * CRATES + 9, 50));
    c2d_id last = 0;
    for (int i = 0; i < CRATES; i++) {
        last = add_crate(s, 8 * i, 0);
    }
    assert_int_equal(move_platform(s, piston, 3, 0), CRATES);
    assert_int_equal(passengers[0].state, C2D_PUSHED);
    assert_point(position_of(s, last), 3, 0, 40 * s->rounding);
    move_platform(s, piston, 6, 0);
    assert_int_equal(passengers[0].state, C2D_PUSHED | C2D_CRUSHED);
    assert_point(position_of(s, last), 5, 0, 0);
}

static void a_rider_stays_on_a_crate_that_a_wall_holds_back(scene *s) {
    c2d_id platform = add(s, rect(s, -50, -4, 50, 0));
    add(s, rect(s, 10, 1, 20, 6));
    add_crate(s, 0, 0);
    add_crate(s, 0, 8);
    add_mover(s, rect(s, 0, 16, 8, 24));
    give_up(s);
    assert_int_equal(move_platform(s, platform, 5, 0), 3);
    assert_at(s, 2, 0);
}

/* Wherever it stands across the joint, whichever goes first, and level, rising or sinking. */
static void two_platforms_carry_a_rider_once(scene *s) {
    c2d_id pair[] = {add(s, rect(s, -32, -8, 0, 0)), add(s, rect(s, 0, -8, 32, 0))};
    add_mover(s, rect(s, -6, 0, 6, 16));
    give_up(s);
    for (int i = 0; i < 2 * 3 * 5; i++) {
        static const double starts[] = {-4, -1, 0, 1, 5};
        double rise = i / 2 % 3 - 1;
        place(s, pair[0], 0, 0);
        place(s, pair[1], 0, 0);
        place(s, s->mover, starts[i / 6], 0);
        for (int frame = 1; frame <= 8; frame++) {
            move_platform(s, pair[i % 2], frame / 2.0, rise * frame);
            move_platform(s, pair[1 - i % 2], frame / 2.0, rise * frame);
            assert_int_equal(move(s, 0, -0.25), C2D_ON_FLOOR);
        }
        assert_at(s, starts[i / 6] + 4, 8 * rise);
    }
}

static void a_toe_on_a_leaving_platform_does_not_drag_a_rider(scene *s) {
    c2d_id platform = add(s, rect(s, 0, -8, 32, 0));
    add(s, rect(s, -32, -8, 0, 0));
    add_mover(s, rect(s, -11.875, 0, 0.125, 16));
    give_up(s);
    assert_int_equal(move_platform(s, platform, 1, 0), 0);
    assert_at(s, 0, 0);
    place(s, platform, 0, 0);
    place(s, s->mover, 11.75, 0);
    assert_int_equal(move_platform(s, platform, 1, 0), 1);
    assert_at(s, 12.75, 0);
}

static void a_one_way_plank_that_turns_lifts_what_it_meets(scene *s) {
    c2d_id plank = add_one_way(s, rect(s, -200, -8, 200, 0), 0, 1);
    add_mover(s, rect(s, 94, 1, 106, 25));
    give_up(s);
    assert_int_equal(turn_platform(s, plank, 0.02), 1);
    move_often(s, 20, 0, -2);
    assert_near(position_of(s, s->mover).y + 1, 106 * tan(0.02), 1e-3 + 4 * s->rounding);
}

static void a_rider_does_not_creep_on_a_rocking_plank(scene *s) {
    c2d_id plank = add_one_way(s, polyline(s, {-100, 0}, {100, 0}), 0, 1);
    add_mover(s, rect(s, 44, 0, 56, 24));
    give_up(s);
    for (int frame = 1; frame <= 200; frame++) {
        assert_int_equal(turn_platform(s, plank, 0.3 * sin(frame * 3.14159265358979 / 20)), 1);
        assert_int_equal(move(s, 0, -0.25), C2D_ON_FLOOR);
    }
    assert_point(position_of(s, s->mover), 0, 0, 0.25 + 200 * s->rounding);
}

/* Pushed along the door's normal, the ball keeps its distance from where that normal passes the
 * hinge, and so moves out along the door by its own radius for each radian. */
static void a_door_pushes_a_ball_through_any_angle_in_one_call(scene *s) {
    c2d_id door = add(s, polyline(s, {0, 0}, {80, 0}));
    add_mover(s, circle(s, 40, 4, 4));
    for (int i = 1; i <= 10; i++) {
        double angle = 0.31 * i;
        double along = 40 + 4 * angle;
        c2d_world_set_pose(s->world, door, &s->view.pose);
        place(s, s->mover, 0, 0);
        assert_int_equal(turn_platform(s, door, angle), 1);
        assert_int_equal(passengers[0].state, C2D_PUSHED);
        assert_point(position_of(s, s->mover), along * cos(angle) - 4 * sin(angle) - 40,
                     along * sin(angle) + 4 * cos(angle) - 4, 0.25 + 50 * s->rounding);
    }
}

static void a_door_that_swings_past_a_trapped_mover_crushes_it(scene *s) {
    c2d_id door = add(s, polyline(s, {0, 0}, {80, 0}));
    add(s, rect(s, -20, 10, -4, 90));
    add_mover(s, rect(s, -4, 40, 4, 48));
    assert_int_equal(turn_platform(s, door, 3), 1);
    assert_int_equal(passengers[0].state, C2D_PUSHED | C2D_CRUSHED);
    assert_point(position_of(s, s->mover), 0, 0, 2);
}

static void a_paddle_crushes_nothing_in_an_open_crowd(scene *s) {
    enum { SIDE = 8 };
    c2d_id paddle = add(s, rect(s, 0, -2, 300, 0));
    c2d_id balls[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE;
        balls[i] = add_mover(s, circle(s, 100 + 9 * (i % SIDE), 10 + 9 * row, 4));
    }
    size_t most = 0;
    for (int frame = 1; frame <= 12; frame++) {
        size_t count = turn_platform(s, paddle, 0.05 * frame);
        most = count > most ? count : most;
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(passengers[i].state, C2D_PUSHED);
        }
    }
    assert_true(most > SIDE * SIDE / 2);
    for (int i = 0; i < SIDE * SIDE; i++) {
        assert_true(c2d_world_fits(s->world, balls[i], NULL, NULL, NULL));
    }
}

static void swing_on_thread(void *context) {
    turn_platform(context, ((scene *)context)->mover, 1.5);
}

/* The door drives a row of concave movers, of which one starts inside a wall, into a tile map. */
static void a_platform_keeps_to_the_stack_limit(scene *s) {
    add_tiles(s, 16, "######\n######\n      \n      \n      \n");
    add(s, rect(s, 30, 20, 41, 21));
    for (int i = 0; i < 8; i++) {
        add_mover(s, polygon(s, {40, 6 * i}, {43, 6 * i + 2}, {46, 6 * i}, {46, 6 * i + 6},
                             {40, 6 * i + 6}));
    }
    s->mover = add(s, polyline(s, {0, 0}, {40, 0}, {90, 0}));
    give_up(s);
    assert_in_range(stack_taken_by(swing_on_thread, s), 0, STACK_LIMIT);
    assert_true(passengers[0].state & C2D_PUSHED);
}

static void a_flipper_tells_how_it_struck(scene *s) {
    c2d_id flipper = add(s, capsule(s, 0, 0, 60, 0, 2));
    add_mover(s, circle(s, 40, 20, 3));
    c2d_surface surface;
    s->options.surfaces = &surface;
    assert_int_equal(turn_platform(s, flipper, 1), 1);
    point normal = scene_normal(s, surface.normal);
    point motion = scene_vector(s, surface.motion);
    point centre = position_of(s, s->mover);
    double along = (centre.x + 40) * cos(1) + (centre.y + 20) * sin(1);
    assert_point(normal, -sin(1), cos(1), 1e-5);
    assert_near(motion.x * normal.x + motion.y * normal.y, along, 0.25);
    assert_near(motion.x * normal.y - motion.y * normal.x, -2, 1e-3 + 2 * s->rounding);
}

static void each_rider_learns_the_platforms_motion(scene *s) {
    c2d_id lift = add(s, rect(s, -20, -4, 20, 0));
    add_crate(s, 0, 8);
    add_crate(s, 0, 0);
    give_up(s);
    c2d_surface surfaces[SCENE_LIST];
    s->options.surfaces = surfaces;
    assert_int_equal(move_platform(s, lift, 3, -2), 2);
    for (int i = 0; i < 2; i++) {
        c2d_pose touch = world_pose(s, 4, 8 - 8 * i);
        assert_point(scene_vector(s, surfaces[i].motion), 3, -2, 0);
        assert_normal(s, surfaces[i].normal, 0, 1);
        assert_true(surfaces[i].point.x == touch.x && surfaces[i].point.y == touch.y);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(a_platform_carries_a_stack_of_riders),
        scene_test(a_one_way_platform_carries_them_too),
        scene_test(a_turning_platform_keeps_its_rider_on_it),
        scene_test(a_wall_scrapes_a_rider_off),
        scene_test(a_platform_pushes_what_is_in_its_way_and_crushes_it),
        scene_test(a_fast_platform_cannot_skip_a_mover),
        scene_test(a_platform_pushes_a_mover_up_a_slope),
        scene_test(a_lift_crushes_against_a_ceiling_unless_it_is_one_way),
        scene_test(a_platform_takes_any_number_of_riders),
        scene_test(a_block_pushes_a_mover_up_a_slope_that_it_starts_on),
        scene_test(a_platform_pushes_a_long_row_until_it_has_no_room),
        scene_test(a_rider_stays_on_a_crate_that_a_wall_holds_back),
        scene_test(two_platforms_carry_a_rider_once),
        scene_test(a_toe_on_a_leaving_platform_does_not_drag_a_rider),
        scene_test(a_one_way_plank_that_turns_lifts_what_it_meets),
        scene_test(a_rider_does_not_creep_on_a_rocking_plank),
        scene_test(a_door_pushes_a_ball_through_any_angle_in_one_call),
        scene_test(a_door_that_swings_past_a_trapped_mover_crushes_it),
        scene_test(a_paddle_crushes_nothing_in_an_open_crowd),
        scene_test(a_platform_keeps_to_the_stack_limit),
        scene_test(a_flipper_tells_how_it_struck),
        scene_test(each_rider_learns_the_platforms_motion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
