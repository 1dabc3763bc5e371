/* Movers that move others: pushing colliders and tiles, and moving platforms. */
#include "mover/scene.h"

static c2d_passenger passengers[SCENE_LIST];

static size_t move_platform(scene *s, c2d_id platform, double x, double y) {
    c2d_pose pose = world_pose(s, x, y);
    size_t count = c2d_world_move_platform(s->world, platform, &pose, &s->options, passengers,
                                           COUNT_OF(passengers));
    assert_point(position_of(s, platform), x, y, s->rounding);
    return count;
}

static c2d_id add_crate(scene *s, double x, double y) {
    return add_flagged(s, rect(s, x, y, x + 8, y + 8), C2D_COLLIDER_PUSHABLE);
}

static void movers_block_each_other(scene *s) {
    c2d_id other = add_mover(s, circle(s, 20, 0, 4));
    add_mover(s, circle(s, 0, 0, 4));
    assert_int_equal(move(s, 30, 0), C2D_ON_WALL);
    assert_at(s, 12, 0);
    assert_point(position_of(s, other), 0, 0, 0);
}

static void a_row_of_crates_is_pushed_up_to_a_wall(scene *s) {
    c2d_id first = add_crate(s, 10, 0);
    c2d_id second = add_crate(s, 20, 0);
    add(s, rect(s, 40, -9, 41, 9));
    add_mover(s, rect(s, 0, 0, 8, 8));
    s->options.velocity = world_vector(s, 6, 0);
    assert_int_equal(move(s, 6, 0), C2D_PUSHED);
    assert_point(scene_vector(s, s->result.velocity), 6, 0, 0);
    assert_int_equal(s->result.pushed_count, 2);
    assert_true(s->pushed[0] == first && s->pushed[1] == second);
    assert_point(position_of(s, second), 2, 0, 0);
    assert_int_equal(move(s, 50, 0), C2D_PUSHED | C2D_ON_WALL);
    assert_at(s, 16, 0);
    assert_point(position_of(s, first), 14, 0, 0);
    assert_int_equal(move(s, 1, 0), C2D_ON_WALL);
    assert_int_equal(s->result.pushed_count, 0);
}

static void too_long_a_row_does_not_move(scene *s) {
    for (int i = 1; i <= C2D_MAX_PUSH_CHAIN; i++) {
        add_crate(s, 8 * i, 0);
    }
    add_crate(s, 8 * C2D_MAX_PUSH_CHAIN + 9, 0);
    add_mover(s, rect(s, 0, 0, 8, 8));
    move(s, 5, 0);
    assert_at(s, 1, 0);
}

static void pushing_can_be_turned_off(scene *s) {
    add_crate(s, 10, 0);
    add_mover(s, rect(s, 0, 0, 8, 8));
    s->options.flags = C2D_MOVE_NO_PUSHING;
    assert_int_equal(move(s, 6, 0), C2D_ON_WALL);
    assert_at(s, 2, 0);
}

static void a_crate_is_pushed_up_a_slope_and_can_be_stood_on(scene *s) {
    add(s, polygon(s, {-50, -9}, {200, -9}, {200, 80}, {40, 0}, {-50, 0}));
    c2d_id crate = add_crate(s, 10, 0);
    add_mover(s, rect(s, 0, 0, 8, 16));
    give_up(s);
    s->options.velocity = world_vector(s, 1.3, 0);
    for (int i = 0; i < 80; i++) {
        assert_int_equal(move(s, 1.3, -0.25) & ~(uint32_t)C2D_PUSHED, C2D_ON_FLOOR);
        assert_point(scene_vector(s, s->result.velocity), 1.3F, 0, 0);
        assert_false(overlaps_deeply(s, s->mover, crate));
    }
    point rest = position_of(s, crate);
    assert_true(rest.x > 90);
    assert_near(rest.y, (rest.x - 22) / 2, 2 * s->rounding);
    place(s, s->mover, rest.x + 8, rest.y + 20);
    assert_int_equal(move(s, 0, -50), C2D_ON_FLOOR);
    assert_int_equal(s->result.floor.collider, crate);
    assert_point(position_of(s, crate), rest.x, rest.y, 0);
}

static void a_crate_is_pushed_into_a_hole_of_its_width(scene *s) {
    add_tiles(s, 8,
              "#### ####\n"
              "#########\n");
    c2d_id crate = add_crate(s, 9, 16);
    add_mover(s, rect(s, 0, 16, 8, 32));
    give_up(s);
    move_often(s, 20, 3.5, -0.25);
    assert_at(s, 24, 0);
    s->mover = crate;
    assert_int_equal(move(s, 0, -20), C2D_ON_FLOOR);
    assert_at(s, 23, -8);
}

static void a_ball_is_pushed_along_the_line_of_centres(scene *s) {
    c2d_id ball = add_flagged(s, circle(s, 8, 6, 5), C2D_COLLIDER_PUSHABLE);
    add_mover(s, circle(s, 0, 0, 5));
    assert_int_equal(move(s, 1, 0), C2D_PUSHED);
    assert_point(position_of(s, ball), 0.64, 0.48, 4 * s->rounding);
    assert_about(s, 1, 0, 4);
}

static void a_movable_tile_goes_one_cell_if_that_is_free(scene *s) {
    c2d_id map = add_tiles(s, 16, " o   #\n");
    add_mover(s, rect(s, 0, 0, 12, 12));
    s->options.flags = C2D_MOVE_DRY_RUN;
    assert_int_equal(move(s, 10, 0), C2D_ON_WALL | C2D_PUSHED);
    assert_int_equal(tile_at(s, map, 1, 0), TILE_MOVABLE);
    s->options.flags = 0;
    assert_int_equal(move(s, 10, 0), C2D_ON_WALL | C2D_PUSHED);
    assert_int_equal(s->contacts[0].state, C2D_ON_WALL | C2D_PUSHED);
    assert_at(s, 4, 0);
    assert_true(tile_at(s, map, 1, 0) == 0 && tile_at(s, map, 2, 0) == TILE_MOVABLE);
    c2d_id pebble = add(s, circle(s, 60, 8, 1));
    assert_int_equal(move(s, 20, 0), C2D_ON_WALL);
    c2d_world_remove(s->world, pebble);
    move_often(s, 10, 20, 0);
    assert_int_equal(s->result.state, C2D_ON_WALL);
    assert_int_equal(tile_at(s, map, 4, 0), TILE_MOVABLE);
    assert_at(s, 52, 0);
}

static void a_map_that_the_world_may_not_edit_stays_as_it_is(scene *s) {
    c2d_id map = add_tiles(s, 16, " o  \n");
    c2d_world_set_shape(s->world, map, c2d_world_get_shape(s->world, map));
    add_mover(s, rect(s, 0, 0, 12, 12));
    assert_int_equal(move(s, 10, 0), C2D_ON_WALL);
    assert_int_equal(tile_at(s, map, 1, 0), TILE_MOVABLE);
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
    float sense = s->view.scale_x * s->view.scale_y > 0 ? 1 : -1;
    for (int frame = 1; frame <= 30; frame++) {
        c2d_pose pose = s->view.pose;
        c2d_pose_set(&pose, pose.x, pose.y, atan2f(pose.s, pose.c) + sense * 0.01F * (float)frame);
        assert_int_equal(
            c2d_world_move_platform(s->world, plank, &pose, &s->options, passengers, 1), 1);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(movers_block_each_other),
        scene_test(a_row_of_crates_is_pushed_up_to_a_wall),
        scene_test(too_long_a_row_does_not_move),
        scene_test(pushing_can_be_turned_off),
        scene_test(a_crate_is_pushed_up_a_slope_and_can_be_stood_on),
        scene_test(a_crate_is_pushed_into_a_hole_of_its_width),
        scene_test(a_ball_is_pushed_along_the_line_of_centres),
        scene_test(a_movable_tile_goes_one_cell_if_that_is_free),
        scene_test(a_map_that_the_world_may_not_edit_stays_as_it_is),
        scene_test(a_platform_carries_a_stack_of_riders),
        scene_test(a_one_way_platform_carries_them_too),
        scene_test(a_turning_platform_keeps_its_rider_on_it),
        scene_test(a_wall_scrapes_a_rider_off),
        scene_test(a_platform_pushes_what_is_in_its_way_and_crushes_it),
        scene_test(a_fast_platform_cannot_skip_a_mover),
        scene_test(a_platform_pushes_a_mover_up_a_slope),
        scene_test(a_lift_crushes_against_a_ceiling_unless_it_is_one_way),
        scene_test(a_platform_takes_any_number_of_riders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
