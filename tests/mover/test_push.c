/* Movers that move others: pushing colliders and tiles. */
#include "mover/scene.h"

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

/* Rows of different lengths meet the wall one after another. */
static void push_full_rows(scene *s, double bevel) {
    add(s, rect(s, 60, -9, 70, 60));
    c2d_id last = 0;
    for (int row = 0; row < C2D_MAX_PUSHED / C2D_MAX_PUSH_CHAIN; row++) {
        for (int i = 1; i <= C2D_MAX_PUSH_CHAIN; i++) {
            double x = 8.25 * i + row / 4.0;
            double y = 9 * row;
            last = add_flagged(
                s,
                polygon(s, {x + bevel, y}, {x + 8, y}, {x + 8, y + 8}, {x, y + 8}, {x, y + bevel}),
                C2D_COLLIDER_PUSHABLE);
        }
    }
    add_mover(s, rect(s, 0, 0, 8, 36));
    assert_int_equal(move(s, 6, 0), C2D_PUSHED);
    assert_int_equal(s->result.pushed_count, C2D_MAX_PUSHED);
    assert_at(s, 6, 0);
    move(s, 20, 0);
    assert_at(s, 20, 0);
    assert_point(position_of(s, last), 52 - 33.75, 0, 0);
}

static void the_most_crates_are_pushed_in_the_longest_rows(scene *s) { push_full_rows(s, 0); }

static void so_are_crates_that_are_no_boxes(scene *s) { push_full_rows(s, 1); }

static void a_concave_crate_is_pushed_and_rides(scene *s) {
    c2d_id floor = add(s, rect(s, -50, -4, 80, 0));
    c2d_id arch =
        add_flagged(s, polygon(s, {10, 0}, {13, 0}, {16, 5}, {19, 0}, {22, 0}, {22, 9}, {10, 9}),
                    C2D_COLLIDER_PUSHABLE);
    add_mover(s, rect(s, 0, 0, 8, 16));
    give_up(s);
    assert_int_equal(move(s, 7, -1), C2D_ON_FLOOR | C2D_PUSHED);
    assert_point(position_of(s, arch), 5, 0, 0);
    c2d_pose raised = world_pose(s, 3, 2);
    assert_int_equal(c2d_world_move_platform(s->world, floor, &raised, &s->options, NULL, 0), 2);
    assert_point(position_of(s, arch), 8, 2, 0);
}

/* The two shuffle by a few ulps, and the ball ends partly where the arch began. */
static void a_mover_does_not_fall_back_into_what_it_pushed(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_shape *ground = c2d_segment_new(24, 1.97873902F, 48, -4.09525537F);
    c2d_shape *ball = c2d_circle_new(0, 0, 7);
    c2d_shape *arch = c2d_polygon_new((c2d_vec2[]){{-7, 0}, {0, 8}, {7, 0}, {7, 16}, {-7, 16}}, 5);
    c2d_collider_options pushable;
    c2d_collider_options_init(&pushable, sizeof pushable);
    pushable.flags = C2D_COLLIDER_PUSHABLE;
    c2d_world_add(world, ground,
                  &(c2d_pose){-31.2994995F, -8.09655094F, 0.993053734F, -0.117661774F}, NULL);
    c2d_world_add(world, ball, &(c2d_pose){.x = 1.24411368F, .y = -4.7067976F}, &pushable);
    c2d_id mover =
        c2d_world_add(world, arch, &(c2d_pose){.x = 1.24411356F, .y = -2.07665157F}, NULL);
    assert_true(c2d_world_fits(world, mover, NULL, NULL, NULL));
    assert_true(c2d_world_move(world, mover, 0, -3.06308985F, NULL, NULL));
    assert_true(c2d_world_fits(world, mover, NULL, NULL, NULL));
    c2d_shape_release(ground);
    c2d_shape_release(ball);
    c2d_shape_release(arch);
    c2d_world_free(world);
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
        scene_test(the_most_crates_are_pushed_in_the_longest_rows),
        scene_test(so_are_crates_that_are_no_boxes),
        scene_test(a_concave_crate_is_pushed_and_rides),
        cmocka_unit_test(a_mover_does_not_fall_back_into_what_it_pushed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
