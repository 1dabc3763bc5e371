/* Movers with an up: floors, slopes, stairs, one-way platforms and the assists. */
#include "mover/scene.h"

/* A box, a capsule and a bevelled box, each 8 wide and 16 high, standing at (x, y). */
enum { BOX, CAPSULE, BEVELLED, SHAPE_KINDS };

static void add_character(scene *s, int kind, double x, double y) {
    if (s->mover) {
        c2d_world_remove(s->world, s->mover);
    }
    give_up(s);
    if (kind == BOX) {
        add_mover(s, rect(s, x - 4, y, x + 4, y + 16));
    } else if (kind == CAPSULE) {
        add_mover(s, capsule(s, x, y + 4, x, y + 12, 4));
    } else {
        add_mover(s, polygon(s, {x - 2, y}, {x + 2, y}, {x + 4, y + 5}, {x + 4, y + 16},
                             {x - 4, y + 16}, {x - 4, y + 5}));
    }
}

static void walk_on_floor(scene *s, int times, double dx) {
    for (int i = 0; i < times; i++) {
        assert_int_equal(move(s, dx, -0.25) & (C2D_ON_FLOOR | C2D_ON_WALL), C2D_ON_FLOOR);
    }
}

static c2d_id add_hill(scene *s) {
    return add_tiles(s, 16,
                     "    /#\\    \n"
                     "   /###\\   \n"
                     "  /#####\\  \n"
                     "###########\n");
}

static void floors_walls_and_ceilings_are_told_apart(scene *s) {
    c2d_id floor = add(s, rect(s, -50, -9, 50, 0));
    add(s, rect(s, 20, 0, 30, 40));
    add(s, rect(s, -50, 30, 50, 40));
    add_character(s, BOX, 0, 0);
    assert_int_equal(move(s, 0, 0), C2D_ON_FLOOR);
    assert_int_equal(s->result.floor.collider, floor);
    assert_normal(s, s->result.floor.normal, 0, 1);
    s->options.velocity = world_vector(s, 5, -7);
    assert_int_equal(move(s, 5, -7), C2D_ON_FLOOR);
    assert_point(scene_vector(s, s->result.velocity), 5, 0, 0);
    assert_int_equal(move(s, 50, -1), C2D_ON_FLOOR | C2D_ON_WALL);
    assert_point(scene_vector(s, s->result.velocity), 0, 0, 0);
    assert_at(s, 16, 0);
    s->options.velocity = world_vector(s, -1, 20);
    assert_int_equal(move(s, -1, 20), C2D_ON_CEILING);
    assert_point(scene_vector(s, s->result.velocity), -1, 0, 0);
    assert_int_equal(s->result.floor.collider, 0);
    assert_at(s, 15, 14);
    assert_int_equal(move(s, 0, -14), C2D_ON_FLOOR);
}

static void exactly_45_degrees_is_floor_and_a_little_more_is_not(scene *s) {
    add(s, rect(s, -200, -9, 200, 0));
    add(s, polygon(s, {10, 0}, {110, 0}, {110, 100}));
    add(s, polygon(s, {-10, 0}, {-110, 0}, {-110, 100.01}));
    for (int kind = 0; kind < SHAPE_KINDS; kind++) {
        add_character(s, kind, 0, 0);
        walk_on_floor(s, 20, 2);
        assert_normal(s, s->result.floor.normal, -sqrt(0.5), sqrt(0.5));
        assert_true(position_of(s, s->mover).y > 20);
        place(s, s->mover, 0, 0);
        move_often(s, 20, -2, -0.25);
        assert_int_equal(s->result.state, C2D_ON_FLOOR | C2D_ON_WALL);
        assert_near(position_of(s, s->mover).y, 0, 0);
    }
    s->options.max_slope = 0.8F;
    walk_on_floor(s, 10, -2);
    assert_true(position_of(s, s->mover).y > 10);
}

static void an_idle_mover_does_not_drift_on_a_slope(scene *s) {
    add(s, polygon(s, {-100, -61.7}, {100, -61.7}, {100, 70.1}));
    for (int kind = 0; kind < SHAPE_KINDS; kind++) {
        add_character(s, kind, 0, 30);
        move_often(s, 30, 0, -3);
        point rest = position_of(s, s->mover);
        assert_near(rest.x, 0, 0);
        for (int i = 0; i < 100; i++) {
            assert_int_equal(move(s, 0, -0.1 * i), C2D_ON_FLOOR);
            assert_at(s, 0, rest.y);
        }
    }
}

static void a_slippery_floor_lets_it_slide(scene *s) {
    add_hill(s);
    add_character(s, BOX, 60, 48);
    s->options.flags = C2D_MOVE_SLIPPERY;
    s->options.velocity = world_vector(s, 0, -4);
    assert_int_equal(move(s, 0, -4), C2D_ON_FLOOR);
    assert_about(s, -2, -2, 1);
    assert_point(scene_vector(s, s->result.velocity), -2, -2, 1e-6);
}

static void the_speed_is_steady_up_and_down_a_slope(scene *s) {
    add(s, polygon(s, {-100, -75}, {100, -75}, {100, 75}));
    for (int kind = 0; kind < SHAPE_KINDS; kind++) {
        add_character(s, kind, 0, 10);
        move(s, 0, -20);
        double y = position_of(s, s->mover).y;
        s->options.flags = 0;
        walk_on_floor(s, 4, 5);
        assert_about(s, 16, y + 12, 6);
        walk_on_floor(s, 4, -5);
        assert_about(s, 0, y, 10);
        s->options.flags = C2D_MOVE_LEVEL_SPEED;
        walk_on_floor(s, 4, -5);
        assert_about(s, -20, y - 15, 14);
    }
}

static void it_keeps_to_the_ground_over_a_hill_at_any_speed(scene *s) {
    add_hill(s);
    s->options.flags = C2D_MOVE_LEVEL_SPEED;
    static const int frames[] = {640, 80, 10, 1};
    for (int kind = 0; kind < SHAPE_KINDS; kind++) {
        for (size_t i = 0; i < COUNT_OF(frames); i++) {
            add_character(s, kind, 8, 16);
            walk_on_floor(s, frames[i], 160.0 / frames[i]);
            assert_near(position_of(s, s->mover).x, 160, 0.01 + 20 * s->rounding);
            assert_near(position_of(s, s->mover).y, 0, 0);
        }
    }
}

static void without_snapping_it_leaves_a_crest(scene *s) {
    add_hill(s);
    add_character(s, BOX, 96, 64);
    s->options.snap_distance = 0;
    assert_int_equal(move(s, 8, -0.25) & C2D_ON_FLOOR, 0);
    assert_at(s, 8, -0.25);
}

static void add_stairs(scene *s, double rise) {
    add(s, rect(s, -50, -9, 150, 0));
    for (int i = 1; i <= 4; i++) {
        add(s, rect(s, 16 * i, 0, 150, rise * i));
    }
}

static void it_walks_up_and_down_stairs(scene *s) {
    add_stairs(s, 4);
    static const double speeds[] = {0.25, 2, 11, 100};
    for (int kind = 0; kind < SHAPE_KINDS; kind++) {
        for (size_t i = 0; i < COUNT_OF(speeds); i++) {
            add_character(s, kind, 0, 0);
            int frames = (int)(100 / speeds[i]);
            walk_on_floor(s, frames, speeds[i]);
            assert_near(position_of(s, s->mover).y, 16, 0);
            walk_on_floor(s, frames * 6 / 5, -speeds[i]);
            assert_near(position_of(s, s->mover).y, 0, 0);
        }
    }
}

static void a_ledge_above_the_step_height_is_a_wall(scene *s) {
    add_stairs(s, 4.25);
    for (int kind = 0; kind < SHAPE_KINDS; kind++) {
        add_character(s, kind, 0, 0);
        s->options.step_height = C2D_MOVE_AUTO;
        assert_int_equal(move_often(s, 20, 2, -0.25), C2D_ON_FLOOR | C2D_ON_WALL);
        assert_near(position_of(s, s->mover).y, 0, 0);
        s->options.step_height = world_length(s, 4.25);
        walk_on_floor(s, 6, 2);
        assert_near(position_of(s, s->mover).y, 4.25, 0);
    }
}

static void it_steps_into_a_corridor_of_exactly_its_height(scene *s) {
    add_stairs(s, 2);
    add(s, rect(s, 16, 18, 28, 30));
    add_character(s, BOX, 0, 0);
    assert_int_equal(move(s, 20, -1), C2D_ON_FLOOR | C2D_STEPPED);
    assert_at(s, 20, 2);
    place(s, s->mover, 0, 0);
    s->options.step_height = 0;
    move(s, 20, -1);
    assert_at(s, 12, 0);
}

static void it_falls_off_a_ledge_and_is_not_snapped_when_jumping(scene *s) {
    add_stairs(s, 5);
    add_character(s, BOX, 14, 5);
    assert_int_equal(move(s, 0, 0.5), 0);
    assert_int_equal(move(s, 0, -1), C2D_ON_FLOOR);
    assert_int_equal(move(s, -4, -0.25) & C2D_ON_FLOOR, 0);
    assert_at(s, -4, -0.25);
}

static void a_steep_slope_is_neither_climbed_nor_clung_to(scene *s) {
    add(s, polygon(s, {-50, -100}, {50, -100}, {50, 100}));
    add_character(s, BOX, -4, 0);
    assert_int_equal(move(s, 10, 0), C2D_ON_WALL);
    assert_at(s, 0, 0);
    assert_int_equal(move(s, 10, -5), C2D_ON_WALL);
    assert_about(s, -2, -4, 2);
    move(s, 10, 4);
    assert_about(s, 0, 0, 4);
}

static void two_steep_slopes_make_a_floor(scene *s) {
    add(s, polyline(s, {-50, 103}, {0, 0}, {50, 97}));
    for (int kind = 0; kind < SHAPE_KINDS; kind++) {
        add_character(s, kind, 3, 50);
        move_often(s, 30, 0, -5);
        point rest = position_of(s, s->mover);
        for (int i = 0; i < 20; i++) {
            assert_true(move(s, 0, -5) & C2D_ON_FLOOR);
            assert_at(s, rest.x, rest.y);
        }
    }
}

static void it_jumps_up_through_one_way_tiles_and_drops_back(scene *s) {
    c2d_id map = add_tiles(s, 16,
                           "----\n"
                           "    \n"
                           "####\n");
    for (int kind = 0; kind < SHAPE_KINDS; kind++) {
        add_character(s, kind, 8, 16);
        assert_int_equal(move(s, 0, 31), 0);
        assert_int_equal(move_often(s, 8, 4, -0.125), 0);
        assert_at(s, 32, 30);
        move(s, 0, 5);
        assert_int_equal(move(s, 0, -10), C2D_ON_FLOOR);
        assert_at(s, 32, 32);
        assert_int_equal(s->result.floor.part, cell_index(s, map, 2, 2));
        walk_on_floor(s, 8, -4);
        s->options.flags = C2D_MOVE_DROP_THROUGH;
        assert_int_equal(move(s, 0, -0.25), 0);
        s->options.flags = 0;
        move(s, 0, -100);
        assert_at(s, 0, 0);
    }
}

static void a_one_way_hill_is_walked_over_and_fallen_through(scene *s) {
    add(s, rect(s, -50, -9, 150, 0));
    add_one_way(s, polyline(s, {10, 0}, {30, 10}, {50, 20}, {60, 20}, {100, 0}), 0, 1);
    for (int kind = 0; kind < SHAPE_KINDS; kind++) {
        add_character(s, kind, 0, 0);
        walk_on_floor(s, 29, 2);
        assert_near(position_of(s, s->mover).y, 20, 0);
        walk_on_floor(s, 30, 2);
        assert_near(position_of(s, s->mover).y, 0, 0);
        place(s, s->mover, 57, 19);
        assert_int_equal(move_often(s, 20, -1.5, -0.875), 0);
    }
}

static void a_jump_slips_past_the_corner_of_a_ceiling(scene *s) {
    add_tiles(s, 1,
              "############\n"
              "############\n");
    add_character(s, BOX, -2, -20);
    assert_int_equal(move(s, 0, 10), C2D_CORRECTED);
    assert_at(s, -2, 10);
    place(s, s->mover, 0.25, 0);
    assert_int_equal(move(s, 0, 10), C2D_ON_CEILING);
    assert_at(s, 0.25, 4);
    s->options.corner_correction = world_length(s, 3);
    place(s, s->mover, 15, 0);
    assert_int_equal(move(s, 0, 10), C2D_CORRECTED);
    assert_at(s, 18, 10);
    s->options.corner_correction = 0;
    place(s, s->mover, -1, 0);
    assert_int_equal(move(s, 0, 10), C2D_ON_CEILING);
}

static void a_corner_is_not_corrected_into_a_wall(scene *s) {
    add(s, rect(s, 3, 20, 30, 30));
    add(s, rect(s, -30, 0, -4.5, 30));
    add_character(s, BOX, 0, 0);
    assert_int_equal(move(s, 0, 10), C2D_ON_CEILING);
    assert_at(s, 0, 4);
}

static void falling_past_a_corridor_of_its_height_enters_it(scene *s) {
    add_tiles(s, 16,
              "###\n"
              "###\n"
              "   \n"
              "###\n"
              "###\n");
    for (int kind = 0; kind < CAPSULE + 1; kind++) {
        add_character(s, kind, -4, 61);
        s->options.enter_gaps = C2D_MOVE_AUTO;
        move_often(s, 10, 2, -19);
        assert_near(position_of(s, s->mover).y, -29, 0);
        assert_true(position_of(s, s->mover).x > 8);
    }
    add_character(s, BOX, -4, 61);
    s->options.enter_gaps = 0;
    move_often(s, 3, 2, -19);
    assert_at(s, 0, -57);
}

static void walking_over_a_hole_of_its_width_drops_in(scene *s) {
    add_tiles(s, 8,
              "#### ####\n"
              "#### ####\n"
              "#########\n");
    add_character(s, BOX, 5, 24);
    move_often(s, 40, 3, -1);
    assert_at(s, 31, -16);
    s->options.enter_gaps = 0;
    place(s, s->mover, 0, 0);
    walk_on_floor(s, 20, 3);
    assert_at(s, 60, 0);
}

static void a_bouncing_floor_is_not_stood_on(scene *s) {
    add(s, rect(s, -50, -9, 50, 0));
    add_character(s, BOX, 0, 2);
    s->options.response = C2D_RESPONSE_BOUNCE;
    s->options.velocity = world_vector(s, 1, -6);
    assert_int_equal(move(s, 1, -6), 0);
    assert_about(s, 1, 2, 1);
    assert_point(scene_vector(s, s->result.velocity), 1, 6, 0);
}

static int32_t bounce_off_movable_tiles(void *context, c2d_id mover, c2d_id other, uint32_t tile) {
    (void)context, (void)mover, (void)other;
    return (tile & C2D_TILE_ID_MASK) == TILE_MOVABLE ? C2D_RESPONSE_BOUNCE : C2D_RESPONSE_SLIDE;
}

static void a_walker_bounces_off_the_tiles_that_a_filter_picks(scene *s) {
    add_tiles(s, 16,
              "#  o\n"
              "####\n");
    add_character(s, BOX, 40, 16);
    s->options.filter = bounce_off_movable_tiles;
    s->options.velocity = world_vector(s, 10, -1);
    assert_int_equal(move(s, 10, -1), C2D_ON_FLOOR | C2D_ON_WALL);
    assert_at(s, -2, 0);
    assert_point(scene_vector(s, s->result.velocity), -10, 0, 0);
    move(s, -30, -1);
    assert_at(s, -20, 0);
}

static void a_jump_toward_a_corner_is_corrected_only_if_it_is_mostly_upward(scene *s) {
    add(s, rect(s, 4, 17, 40, 30));
    add_character(s, BOX, 0, 0);
    assert_int_equal(move(s, 2, 8), C2D_CORRECTED | C2D_ON_WALL);
    assert_at(s, 0, 8);
    place(s, s->mover, 0, 0);
    assert_int_equal(move(s, 8, 4), C2D_ON_CEILING);
    assert_at(s, 8, 1);
}

static void up_may_point_anywhere(scene *s) {
    add(s, polygon(s, {-80, -60}, {80, 60}, {80, -60}));
    add_mover(s, circle(s, -6, 8, 5));
    s->options.up = world_vector(s, -3, 4);
    s->options.max_slope = 0.01F;
    move_often(s, 10, 0.6, -0.8);
    point rest = position_of(s, s->mover);
    assert_about(s, 3, -4, 10);
    for (int i = 0; i < 50; i++) {
        assert_int_equal(move(s, 0.6, -0.8), C2D_ON_FLOOR);
        assert_at(s, rest.x, rest.y);
    }
    assert_int_equal(move(s, 8.6, 5.2), C2D_ON_FLOOR);
    assert_about(s, rest.x + 8, rest.y + 6, 4);
}

static void a_box_walks_onto_the_ramp_of_a_one_way_outline(scene *s) {
    add_one_way(s, polygon(s, {-64, 0}, {0, 0}, {32, 16}, {32, -64}, {-64, -64}), 0, 1);
    add_character(s, BOX, -14, 0);
    walk_on_floor(s, 15, 2);
    assert_about(s, 10 + 40 / sqrt(5), 20 / sqrt(5), 16);
}

/* The diagonal that cuts off the crest is in line with the slope beyond it, but for rounding. */
static void a_one_way_slope_in_line_with_a_diagonal_blocks(void **state) {
    (void)state;
    static const c2d_vec2 outline[] = {{0, 96},
                                       {-48, 96},
                                       {-54.6735077F, 97.6683807F},
                                       {-62.6735077F, 101.668381F},
                                       {-86.6735077F, 89.6683807F},
                                       {-107.706062F, 84.4102402F},
                                       {-119.706062F, 92.8736343F},
                                       {-135.706055F, 104.873634F},
                                       {-137.039001F, 104.07679F},
                                       {-157.039001F, 88.0284729F},
                                       {-181.929733F, 75.583107F},
                                       {-268.797058F, 93.0581589F},
                                       {-268.797058F, 0},
                                       {0, 0}};
    c2d_shape *hill = c2d_polygon_new(outline, COUNT_OF(outline));
    c2d_shape *ball = c2d_circle_new(0, 2, 2);
    c2d_collider_options one_way;
    c2d_collider_options_init(&one_way, sizeof one_way);
    one_way.one_way.y = 1;
    c2d_move_options options;
    c2d_move_options_init(&options, sizeof options);
    c2d_move_result result;
    c2d_move_result_init(&result, sizeof result);
    for (int i = 0; i < 600; i++) {
        c2d_pose p;
        c2d_pose_set(&p, 0, 0, (float)i / 100);
        c2d_world *world = c2d_world_new(NULL);
        c2d_world_add(world, hill, &p, &one_way);
        c2d_pose start = {-98 * p.c - 99 * p.s, -98 * p.s + 99 * p.c, p.c, p.s};
        c2d_id id = c2d_world_add(world, ball, &start, NULL);
        options.up = (c2d_vec2){-p.s, p.c};
        c2d_world_move(world, id, 20 * p.s, -20 * p.c, &options, &result);
        assert_int_equal(result.state, C2D_ON_FLOOR);
        c2d_world_free(world);
    }
    c2d_shape_release(hill);
    c2d_shape_release(ball);
}

static void wide_round_feet_climb_narrow_steps_but_no_wall_below_them(scene *s) {
    give_up(s);
    add(s, rect(s, -200, -9, 200, 0));
    for (int i = 0; i < 2; i++) {
        add(s, rect(s, 20 + 8 * i, 0, 200, 7 * (i + 1)));
        add(s, rect(s, -200, 0, -20 - i, 9 + 3 * i));
    }
    add_mover(s, circle(s, 0, 16, 16));
    assert_int_equal(move_often(s, 30, -2, -1), C2D_ON_FLOOR | C2D_ON_WALL);
    assert_near(position_of(s, s->mover).y, 0, 0);
    walk_on_floor(s, 40, 2);
    assert_near(position_of(s, s->mover).y, 14, 0);
}

static void a_stride_may_span_several_steps_down(scene *s) {
    add(s, rect(s, -50, -9, 200, 0));
    for (int i = 0; i < 8; i++) {
        add(s, rect(s, -50, 0, 21 - 3 * i, 4 * (i + 1)));
    }
    for (int kind = 0; kind < SHAPE_KINDS; kind++) {
        add_character(s, kind, -10, 32);
        walk_on_floor(s, 10, 7);
        assert_near(position_of(s, s->mover).y, -32, 0);
    }
}

static void round_feet_step_up_with_the_last_bit_of_a_stride(scene *s) {
    add(s, rect(s, -50, -9, 50, 0));
    add(s, rect(s, 6, 0, 50, 5));
    add_character(s, CAPSULE, 0, 0);
    s->options.step_height = world_length(s, 6);
    walk_on_floor(s, 1, 2 + 0x1p-9);
    walk_on_floor(s, 10, 2);
    assert_near(position_of(s, s->mover).y, 5, 0);
}

static void a_long_stride_does_not_miss_a_narrow_step(scene *s) {
    give_up(s);
    add(s, polyline(s, {-33, -20}, {7, 0}, {8, 0}, {8, 1}, {9, 1}, {49, -19}));
    add_mover(s, polygon(s, {-7, 0}, {-3, 0}, {0, 9}, {3, 0}, {7, 0}, {7, 24}, {-7, 24}));
    walk_on_floor(s, 1, 8);
    assert_true(position_of(s, s->mover).x > 7);
}

static void a_valley_is_entered_alike_from_both_sides(scene *s) {
    give_up(s);
    add(s, polyline(s, {-50, 0}, {-16, 0}, {0, -8}, {16, 0}, {50, 0}));
    add_mover(s, rect(s, -7, 0, 7, 24));
    s->options.snap_distance = world_length(s, 4);
    for (int side = -1; side <= 1; side += 2) {
        place(s, s->mover, -11 * side, 0);
        walk_on_floor(s, 1, 11 * side);
        assert_about(s, 0, -4.5, 2);
    }
}

/* The first stride ends with the heel on the very end of the middle step. */
static void a_heel_keeps_its_floor_under_any_up(void **state) {
    (void)state;
    c2d_shape *steps = c2d_polygon_new(
        (c2d_vec2[]){{0, 0}, {99, 0}, {99, 8}, {54, 8}, {54, 9}, {46, 9}, {46, 11}, {0, 11}}, 8);
    c2d_shape *box = c2d_rect_new(-6, 0, 12, 24);
    c2d_move_options options;
    c2d_move_options_init(&options, sizeof options);
    c2d_move_result result;
    c2d_move_result_init(&result, sizeof result);
    for (int i = 1; i <= 600; i++) {
        c2d_pose p;
        c2d_pose_set(&p, 0, 0, (float)i / 100);
        c2d_world *world = c2d_world_new(NULL);
        c2d_world_add(world, steps, &p, NULL);
        c2d_pose start = {50 * p.c - 12 * p.s, 50 * p.s + 12 * p.c, p.c, p.s};
        c2d_id id = c2d_world_add(world, box, &start, NULL);
        options.up = (c2d_vec2){-p.s, p.c};
        c2d_world_move(world, id, 2 * p.s, -2 * p.c, &options, &result);
        for (int stride = 0; stride < 2; stride++) {
            c2d_world_move(world, id, 10 * p.c + p.s / 4, 10 * p.s - p.c / 4, &options, &result);
            assert_int_equal(result.state, C2D_ON_FLOOR);
        }
        c2d_world_free(world);
    }
    c2d_shape_release(steps);
    c2d_shape_release(box);
}

static void the_seam_under_a_steep_slope_is_no_step(scene *s) {
    add(s, rect(s, -50, -9, 50, 0));
    add(s, rect(s, 6, 0, 50, 3));
    add(s, polygon(s, {6, 3}, {50, 3}, {50, 91}));
    add_character(s, CAPSULE, 0, 0);
    for (int i = 0; i < 30; i++) {
        assert_true(move(s, 0.5, -0.25) & C2D_ON_FLOOR);
        assert_near(position_of(s, s->mover).y, 0, 0);
    }
}

static void a_jump_is_not_shifted_back_only_to_slide_under_again(scene *s) {
    give_up(s);
    add(s, rect(s, 1, 17, 40, 30));
    add_mover(s, polygon(s, {-4, 0}, {4, 0}, {4, 15.5}, {2, 16}, {-4, 16}));
    s->options.corner_correction = world_length(s, 4);
    assert_int_equal(move_often(s, 6, 2, 2), C2D_ON_CEILING);
    assert_about(s, 12, 1, 16);
}

static void a_round_head_is_not_shifted_back_under_a_second_ceiling(scene *s) {
    add(s, rect(s, -1, 17, 40, 30));
    add(s, rect(s, -40, 18, -1, 30));
    add_character(s, CAPSULE, 0, 0);
    s->options.corner_correction = world_length(s, 8);
    assert_int_equal(move_often(s, 6, 2, 2), C2D_ON_CEILING);
    assert_about(s, 12, 1, 16);
}

static void a_jump_can_stop_dead_at_a_sloping_ceiling(scene *s) {
    add(s, polygon(s, {-44, 0}, {76, 60}, {-44, 60}));
    add_character(s, BOX, 0, 0);
    s->options.velocity = world_vector(s, 0, 9);
    s->options.flags = C2D_MOVE_DRY_RUN;
    assert_int_equal(move(s, 0, 9), C2D_ON_CEILING);
    assert_point(scene_vector(s, s->result.motion), 2, 5, 2 * s->rounding);
    s->options.flags = C2D_MOVE_STOP_AT_CEILINGS;
    assert_int_equal(move(s, 0, 9), C2D_ON_CEILING);
    assert_at(s, 0, 4);
    assert_point(scene_vector(s, s->result.velocity), 0, 0, 0);
    s->options.velocity = world_vector(s, 2, 9);
    move(s, 2, 9);
    assert_at(s, 2, 4);
    assert_point(scene_vector(s, s->result.velocity), 2, 0, 0);
}

static void walls_that_are_only_touched_are_listed_on_request(scene *s) {
    add(s, polygon(s, {-50, -34}, {50, -34}, {50, 16}));
    c2d_id right = add(s, rect(s, 4, -30, 20, 60));
    c2d_id left = add(s, rect(s, -20, 30, -4, 60));
    for (int kind = 0; kind < SHAPE_KINDS; kind++) {
        add_character(s, kind, 0, 40);
        s->options.flags = 0;
        assert_int_equal(move(s, 0, -1), 0);
        s->options.flags = C2D_MOVE_TOUCHED_WALLS;
        assert_int_equal(move(s, 0, -1), C2D_BESIDE_WALL);
        assert_int_equal(s->result.contact_count, 2);
        assert_int_equal(s->contacts[0].collider + s->contacts[1].collider, left + right);
        assert_int_equal(move(s, 0, -60), C2D_ON_FLOOR | C2D_BESIDE_WALL);
        const c2d_move_contact *wall = &s->contacts[s->result.contact_count - 1];
        assert_true(wall->collider == right && wall->state == C2D_BESIDE_WALL);
        assert_normal(s, wall->normal, -1, 0);
        assert_int_equal(move(s, -0.25, -1), C2D_ON_FLOOR);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(floors_walls_and_ceilings_are_told_apart),
        scene_test(exactly_45_degrees_is_floor_and_a_little_more_is_not),
        scene_test(an_idle_mover_does_not_drift_on_a_slope),
        scene_test(a_slippery_floor_lets_it_slide),
        scene_test(the_speed_is_steady_up_and_down_a_slope),
        scene_test(it_keeps_to_the_ground_over_a_hill_at_any_speed),
        scene_test(without_snapping_it_leaves_a_crest),
        scene_test(it_walks_up_and_down_stairs),
        scene_test(a_ledge_above_the_step_height_is_a_wall),
        scene_test(it_steps_into_a_corridor_of_exactly_its_height),
        scene_test(it_falls_off_a_ledge_and_is_not_snapped_when_jumping),
        scene_test(a_steep_slope_is_neither_climbed_nor_clung_to),
        scene_test(two_steep_slopes_make_a_floor),
        scene_test(it_jumps_up_through_one_way_tiles_and_drops_back),
        scene_test(a_one_way_hill_is_walked_over_and_fallen_through),
        scene_test(a_jump_slips_past_the_corner_of_a_ceiling),
        scene_test(a_corner_is_not_corrected_into_a_wall),
        scene_test(falling_past_a_corridor_of_its_height_enters_it),
        scene_test(walking_over_a_hole_of_its_width_drops_in),
        scene_test(a_bouncing_floor_is_not_stood_on),
        scene_test(a_walker_bounces_off_the_tiles_that_a_filter_picks),
        scene_test(a_jump_toward_a_corner_is_corrected_only_if_it_is_mostly_upward),
        scene_test(up_may_point_anywhere),
        scene_test(a_box_walks_onto_the_ramp_of_a_one_way_outline),
        cmocka_unit_test(a_one_way_slope_in_line_with_a_diagonal_blocks),
        scene_test(wide_round_feet_climb_narrow_steps_but_no_wall_below_them),
        scene_test(a_stride_may_span_several_steps_down),
        scene_test(round_feet_step_up_with_the_last_bit_of_a_stride),
        scene_test(a_long_stride_does_not_miss_a_narrow_step),
        scene_test(a_valley_is_entered_alike_from_both_sides),
        cmocka_unit_test(a_heel_keeps_its_floor_under_any_up),
        scene_test(the_seam_under_a_steep_slope_is_no_step),
        scene_test(a_jump_is_not_shifted_back_only_to_slide_under_again),
        scene_test(a_round_head_is_not_shifted_back_under_a_second_ceiling),
        scene_test(a_jump_can_stop_dead_at_a_sloping_ceiling),
        scene_test(walls_that_are_only_touched_are_listed_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
