/* Movers with no up: seams, ties, corners, responses and overlapping starts. */
#include "mover/scene.h"

static void assert_every_normal(const scene *s, double x, double y) {
    assert_int_not_equal(s->result.contact_count, 0);
    for (uint32_t i = 0; i < s->result.contact_count; i++) {
        assert_point(scene_normal(s, s->contacts[i].normal), x, y, 0);
    }
}

static void run_along_floor(scene *s, c2d_shape *shape) {
    add_mover(s, shape);
    for (int i = 0; i < 1000; i++) {
        double x = position_of(s, s->mover).x;
        move(s, 0.1, -0.05);
        assert_near(position_of(s, s->mover).x, x + 0.1, s->rounding / 2);
        assert_near(position_of(s, s->mover).y, 0, 0);
        assert_every_normal(s, 0, 1);
    }
    c2d_world_remove(s->world, s->mover);
}

static void floor_seams_are_never_felt(scene *s) {
    char row[514] = {[512] = '\n'};
    memset(row, '#', 512);
    add_tiles(s, 1, row);
    run_along_floor(s, rect(s, 0.1, 1, 0.9, 1.8));
    run_along_floor(s, circle(s, 0.5, 1.5, 0.5));
    run_along_floor(s, polygon(s, {0.5, 1}, {1, 1.5}, {0.5, 2}, {0, 1.5}));
}

static void wall_seams_between_colliders_are_never_felt(scene *s) {
    for (int col = 0; col < 2; col++) {
        for (int row = -3; row < 3; row++) {
            add(s, rect(s, col, row, col + 1, row + 1));
        }
    }
    add_mover(s, rect(s, -2, 0, -1.4, 0.6));
    move(s, 2, 0.5);
    assert_near(s->contacts[0].fraction, 0.7, 1e-6);
    assert_every_normal(s, -1, 0);
    assert_about(s, 1.4, 0.5, 1);
    for (int i = 0; i < 10; i++) {
        move(s, 0.1, -0.25);
        assert_every_normal(s, -1, 0);
    }
    assert_about(s, 1.4, -2, 1);
}

static void slope_seams_are_never_felt(scene *s) {
    add_tiles(s, 16,
              "    /#\n"
              "   /##\n"
              "  /###\n"
              "######\n");
    c2d_shape *shapes[] = {rect(s, 0, 16, 8, 24), circle(s, 4, 20, 4),
                           polygon(s, {2, 16}, {6, 16}, {8, 22}, {0, 22}), NULL};
    for (size_t i = 0; shapes[i]; i++) {
        add_mover(s, shapes[i]);
        for (int step = 0; step < 50; step++) {
            double x = position_of(s, s->mover).x;
            move(s, 2, 0);
            assert_true(position_of(s, s->mover).x - x >= 1 - 2 * s->rounding);
            assert_true(s->result.contact_count <= 1);
            if (s->result.contact_count) {
                assert_normal(s, s->contacts[0].normal, -sqrt(0.5), sqrt(0.5));
            }
        }
        c2d_world_remove(s->world, s->mover);
    }
}

static void a_flaw_of_one_rounding_is_no_step(scene *s) {
    add(s, rect(s, 0, 0, 16, 16));
    add(s, rect(s, 16, 0, 32, nextafterf(16, 17)));
    add_mover(s, rect(s, 0, 16, 8, 24));
    move(s, 16, -1);
    assert_about(s, 16, 0, 1);
}

static void a_shared_corner_does_not_block_moving_clear(scene *s) {
    add(s, rect(s, 16, 0, 32, 16));
    add_mover(s, rect(s, 0, 16, 16, 32));
    assert_int_equal(move(s, -1, -1), 0);
    assert_at(s, -1, -1);
}

static void a_corner_met_head_on_is_passed_on_the_side_that_is_open(scene *s) {
    add(s, rect(s, -8, 8, 0, 16));
    add(s, polygon(s, {-8, 0}, {0, 0}, {-8, 8}));
    add_mover(s, rect(s, 0, 0, 8, 8));
    move(s, -4, 4);
    assert_at(s, 0, 4);
    assert_every_normal(s, 1, 0);
}

static void a_graze_does_not_block(scene *s) {
    add(s, rect(s, 0, 0, 64, 16));
    add_mover(s, rect(s, 64, 20, 80, 36));
    give_up(s);
    assert_int_equal(move(s, 0, -40), 0);
    assert_at(s, 0, -40);
    place(s, s->mover, -1, 0);
    assert_int_equal(move(s, 0, -40), C2D_ON_FLOOR);
    assert_at(s, -1, -4);
}

static void touching_blocks_only_motion_into_the_surface(scene *s) {
    static const double moves[][4] = {{3, 0, 3, 0}, {0, 2, 0, 2}, {3, -1, 3, 0}, {0, -1, 0, 0}};
    add(s, rect(s, -10, -1, 10, 0));
    add_mover(s, rect(s, 0, 0, 1, 1));
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        place(s, s->mover, 0, 0);
        move(s, moves[i][0], moves[i][1]);
        assert_at(s, moves[i][2], moves[i][3]);
        assert_int_equal(s->result.contact_count, moves[i][1] < 0);
    }
}

static void a_wedge_holds_a_circle_still_and_lets_it_go(scene *s) {
    c2d_id upper = add(s, polyline(s, {0, 0}, {96, 28}));
    add(s, polyline(s, {0, 0}, {96, -28}));
    add_mover(s, circle(s, 40, 0, 7));
    move(s, -20, 0);
    assert_at(s, -15, 0);
    assert_int_equal(s->result.contact_count, 2);
    for (int i = 0; i < 2; i++) {
        assert_near(s->contacts[i].fraction, 0.75, 1e-6);
        assert_normal(s, s->contacts[i].normal, 0.28,
                      s->contacts[i].collider == upper ? -0.96 : 0.96);
    }
    assert_int_not_equal(s->contacts[0].collider, s->contacts[1].collider);
    for (int i = 0; i < 600; i++) {
        move(s, -80.0 / 60, 0);
        assert_at(s, -15, 0);
    }
    move(s, 1, 0);
    assert_at(s, -14, 0);
}

static void an_acute_corner_brings_any_shape_to_rest(scene *s) {
    add(s, polygon(s, {0, 0}, {200, 31.3}, {200, 90}, {-50, 0}, {200, -90}, {200, 7.7}));
    c2d_shape *shapes[] = {rect(s, 150, 12, 153, 15), circle(s, 150, 14, 2.1),
                           capsule(s, 150, 14, 153, 15, 1.3),
                           polygon(s, {150, 13}, {154, 12.2}, {153, 15.9}), NULL};
    for (size_t i = 0; shapes[i]; i++) {
        add_mover(s, shapes[i]);
        move_often(s, 60, -7.3, 1.9);
        point rest = position_of(s, s->mover);
        assert_true(rest.x < -100);
        for (int step = 0; step < 100; step++) {
            move(s, -7.3, 1.9);
            assert_at(s, rest.x, rest.y);
        }
        move(s, 10, 1);
        assert_about(s, rest.x + 10, rest.y + 1, 1);
        c2d_world_remove(s->world, s->mover);
    }
}

static void a_corridor_of_exactly_its_height_lets_it_through(scene *s) {
    add_tiles(s, 16,
              "  ####\n"
              "      \n"
              "######\n");
    c2d_shape *shapes[] = {rect(s, 0, 16, 16, 32), circle(s, 8, 24, 8), NULL};
    for (size_t i = 0; shapes[i]; i++) {
        add_mover(s, shapes[i]);
        move_often(s, 3, 8, -1);
        move_often(s, 3, 8, 0);
        move_often(s, 3, 8, 1);
        assert_at(s, 72, 0);
        c2d_world_remove(s->world, s->mover);
    }
    add_mover(s, rect(s, 0, 16, 16, nextafterf(32, 33)));
    move(s, 72, -1);
    assert_at(s, 16, 0);
}

static void a_slanted_corridor_of_exactly_its_size_lets_it_through(scene *s) {
    add(s, polygon(s, {-92, -50}, {208, 100}, {208, -50}));
    add(s, polygon(s, {-100, -42}, {200, 108}, {-100, 108}));
    add_mover(s, rect(s, 0, 0, 8, 8));
    move_often(s, 100, 1.3, 0);
    assert_about(s, 104, 52, 500);
    assert_near(position_of(s, s->mover).x, 2 * position_of(s, s->mover).y, 0);
}

static void motion_along_a_snug_diagonal_corridor_is_whole(scene *s) {
    add(s, polyline(s, {-92, -100}, {208, 200}));
    add(s, polyline(s, {-100, -92}, {200, 208}));
    add_mover(s, rect(s, 0, 0, 8, 8));
    assert_int_equal(move_often(s, 100, 0.7, 0.7), 0);
    assert_about(s, 70, 70, 100);
}

static void nothing_is_tunnelled_at_any_speed(scene *s) {
    c2d_id map = add_tiles(s, 16, "####\n");
    add(s, line(s, -40, 0, -40, 1));
    add_mover(s, rect(s, 20, 100, 28, 108));
    move(s, 0, -200);
    assert_at(s, 0, -84);
    assert_near(s->contacts[0].fraction, 0.42, 1e-6);
    assert_int_equal(s->contacts[0].collider, map);
    assert_int_equal(s->contacts[0].part, cell_index(s, map, 1, 0));
    assert_int_equal(s->contacts[0].tile & C2D_TILE_ID_MASK, TILE_SOLID);
    move(s, -50000, 0);
    assert_at(s, -60, -84);
}

static void a_long_slide_over_many_tiles_is_whole(scene *s) {
    char row[514] = {[512] = '\n'};
    memset(row, '#', 512);
    add_tiles(s, 1, row);
    add(s, rect(s, 400, 0, 401, 9));
    add_mover(s, rect(s, 0, 3, 1, 4));
    move(s, 1000, -100);
    assert_at(s, 399, -2);
    assert_int_equal(s->result.contact_count, 2);
    assert_normal(s, s->contacts[0].normal, 0, 1);
    assert_normal(s, s->contacts[1].normal, -1, 0);
    assert_near(s->contacts[1].fraction, 0.399, 1e-5);
}

static void it_slides_round_a_pillar(scene *s) {
    add(s, circle(s, 30, 1, 10));
    add_mover(s, circle(s, 0, 0, 5));
    move_often(s, 100, 1, 0);
    assert_true(position_of(s, s->mover).x > 45);
    assert_near(position_of(s, s->mover).y, -14, 0.1);
}

static void a_contact_names_the_edge_of_a_concave_polygon(scene *s) {
    c2d_id cup = add(s, polygon(s, {0, 0}, {30, 0}, {30, 30}, {20, 30}, {20, 10}, {0, 10}));
    add_mover(s, rect(s, 2, 12, 6, 16));
    move(s, 40, -10);
    assert_int_equal(s->result.contact_count, 2);
    assert_int_equal(s->contacts[0].part, 4);
    assert_int_equal(s->contacts[1].part, 3);
    assert_int_equal(s->contacts[1].user_data, c2d_world_get_user_data(s->world, cup));
    assert_memory_equal(&s->contacts[1].position, &s->result.position, sizeof(c2d_vec2));
}

static int32_t respond_by_user_data(void *context, c2d_id mover, c2d_id other, uint32_t tile) {
    const scene *s = context;
    static const int32_t responses[] = {C2D_RESPONSE_IGNORE, C2D_RESPONSE_PASS, C2D_RESPONSE_BOUNCE,
                                        C2D_RESPONSE_STOP};
    assert_int_equal(mover, s->mover);
    assert_int_equal(tile, 0);
    return responses[c2d_world_get_user_data(s->world, other) - 1000];
}

static void a_filter_chooses_each_response(scene *s) {
    add(s, rect(s, 4, -50, 5, 50));
    c2d_id curtain = add(s, rect(s, 8, -50, 9, 50));
    c2d_id bumper = add(s, rect(s, 17, -50, 18, 50));
    c2d_id glue = add(s, rect(s, -50, 13, 50, 14));
    add_mover(s, rect(s, 0, 0, 1, 1));
    s->options.filter = respond_by_user_data;
    s->options.filter_context = s;
    s->options.velocity = world_vector(s, 2, 1);
    move(s, 20, 10);
    assert_at(s, 12, 10);
    assert_point(scene_vector(s, s->result.velocity), -2, 1, 0);
    assert_int_equal(s->result.contact_count, 1);
    assert_int_equal(s->contacts[0].collider, bumper);
    assert_int_equal(s->contacts[0].response, C2D_RESPONSE_BOUNCE);
    assert_int_equal(s->result.crossing_count, 1);
    assert_int_equal(s->crossings[0].collider, curtain);
    move(s, -2, 4);
    assert_at(s, 11, 12);
    assert_int_equal(s->contacts[0].collider, glue);
    assert_point(scene_vector(s, s->result.velocity), 0, 0, 0);
}

static void a_bounce_keeps_its_share_of_the_speed(scene *s) {
    add_tiles(s, 16, "####\n");
    add_mover(s, circle(s, 8, 28, 4));
    s->options.response = C2D_RESPONSE_BOUNCE;
    s->options.bounciness = 0.5F;
    s->options.velocity = world_vector(s, 16, -16);
    move(s, 16, -16);
    assert_at(s, 16, -4);
    assert_point(scene_vector(s, s->result.velocity), 16, 8, 0);
}

static void a_slide_clips_the_velocity(scene *s) {
    add(s, polygon(s, {0, 0}, {40, 0}, {40, 40}, {30, 40}, {30, 10}, {0, 10}));
    add_mover(s, rect(s, 0, 10, 4, 14));
    s->options.velocity = world_vector(s, 60, -6);
    move(s, 10, -1);
    assert_point(scene_vector(s, s->result.velocity), 60, 0, 0);
    move(s, 20, -2);
    assert_point(scene_vector(s, s->result.velocity), 0, 0, 0);
}

static void sensors_are_listed_once_and_in_order(scene *s) {
    c2d_id map = add_tiles(s, 16,
                           "  ~~  \n"
                           "######\n");
    c2d_id far = add_flagged(s, circle(s, 80, 20, 1), C2D_COLLIDER_SENSOR);
    c2d_id near = add_flagged(s, polygon(s, {10, 0}, {70, 0}, {70, 40}, {40, 5}, {10, 40}),
                              C2D_COLLIDER_SENSOR);
    add_flagged(s, circle(s, 40, 60, 1), C2D_COLLIDER_SENSOR);
    add_mover(s, rect(s, 0, 20, 4, 24));
    move(s, 90, -10);
    assert_at(s, 90, -4);
    assert_int_equal(s->result.crossing_count, 4);
    assert_int_equal(s->crossings[0].collider, near);
    assert_int_equal(s->crossings[1].part, cell_index(s, map, 2, 1));
    assert_int_equal(s->crossings[2].part, cell_index(s, map, 3, 1));
    assert_int_equal(s->crossings[2].tile & C2D_TILE_ID_MASK, TILE_WATER);
    assert_int_equal(s->crossings[3].collider, far);
    s->result.crossing_capacity = 1;
    move(s, -90, 0);
    assert_int_equal(s->result.crossing_count, 4);
    assert_int_equal(s->crossings[0].collider, far);
    assert_int_equal(s->crossings[1].part, cell_index(s, map, 2, 1));
    place(s, s->mover, 78, -2);
    move(s, 0, 0);
    assert_int_equal(s->result.crossing_count, 1);
}

static void masks_groups_and_disabling_decide_what_blocks(scene *s) {
    add_tiles(s, 16, "~\n");
    c2d_id wall = add(s, rect(s, 20, 0, 21, 9));
    add_mover(s, rect(s, 0, 0, 1, 1));
    const c2d_collider_options plain = {sizeof plain, 0, 1, 1, 7, 0, .one_way = {0, 0}};
    c2d_collider_options others[] = {plain, plain, plain, plain, plain};
    c2d_world_set_collider(s->world, s->mover, &plain);
    for (size_t i = 1; i < COUNT_OF(others); i++) {
        others[i].group = 0;
    }
    others[1].category = 2;
    others[2].mask = 2;
    others[3].flags = C2D_COLLIDER_DISABLED;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        c2d_world_set_collider(s->world, wall, &others[i]);
        place(s, s->mover, 0, 0);
        move(s, 30, 0);
        assert_at(s, i == 4 ? 19 : 30, 0);
        assert_int_equal(s->result.crossing_count, 0);
    }
}

static void a_push_out_of_many_tiles_is_that_of_one_block(scene *s) {
    add_tiles(s, 16, "############\n");
    add_mover(s, rect(s, 8, 15.5, 168, 31.5));
    assert_int_equal(move(s, 0, 0), C2D_STARTED_OVERLAPPING);
    assert_at(s, 0, 0.5);
    assert_point(scene_vector(s, s->result.push_out), 0, 0.5, 0);
    assert_every_normal(s, 0, 1);
}

static void an_overlapping_start_is_pushed_out_the_shortest_way(scene *s) {
    c2d_id block = add(s, rect(s, 0, 0, 32, 32));
    add_mover(s, rect(s, 4, 12, 12, 20));
    for (int dx = 0; dx >= -1; dx--) {
        place(s, s->mover, 0, 0);
        assert_int_equal(move(s, dx, 0), C2D_STARTED_OVERLAPPING);
        assert_point(scene_vector(s, s->result.push_out), -12, 0, 0);
        assert_at(s, -12 + dx, 0);
        assert_int_equal(s->contacts[0].collider, block);
    }
    place(s, s->mover, 0, 0);
    s->options.max_push_out = world_length(s, 11);
    assert_int_equal(move(s, -1, 0), C2D_STARTED_OVERLAPPING | C2D_CRUSHED);
    assert_at(s, 0, 0);
    assert_int_equal(s->contacts[0].collider, block);
}

static void a_push_out_minds_all_colliders_together(scene *s) {
    add(s, rect(s, -50, -10, 50, 0));
    add(s, polygon(s, {0, 0}, {50, 0}, {50, 37.7}));
    add_mover(s, circle(s, -1, 4, 5));
    assert_int_equal(move(s, 0, 0), C2D_STARTED_OVERLAPPING);
    double slope = 37.7 / 50;
    assert_about(s, 1 + 5 * (1 - sqrt(1 + slope * slope)) / slope, 1, 4);
}

static void a_push_out_never_leads_through_a_wall(scene *s) {
    add(s, rect(s, -100, -100, 1, 100));
    c2d_id wall = add(s, polyline(s, {8.5, -100}, {8.5, 100}));
    add_mover(s, rect(s, 0, 0, 8, 8));
    assert_true(move(s, 0, 0) & C2D_CRUSHED);
    assert_at(s, 0, 0);
    place(s, wall, -1, 0);
    assert_true(move(s, 0, 0) & C2D_CRUSHED);
    c2d_world_remove(s->world, wall);
    add(s, polyline(s, {8.5, 7}, {8.5, 100}));
    add(s, polyline(s, {8.5, 1}, {8.5, -100}));
    assert_true(move(s, 0, 0) & C2D_CRUSHED);
}

static void a_mover_buried_in_tiles_leaves_across_their_seams(scene *s) {
    add_tiles(s, 4,
              "########\n"
              "########\n"
              "########\n"
              "########\n"
              "########\n"
              "########\n");
    add_mover(s, rect(s, 14, 14, 17, 17));
    s->options.max_push_out = world_length(s, 100);
    assert_int_equal(move(s, 0, 0), C2D_STARTED_OVERLAPPING);
    assert_at(s, 0, 10);
}

static void a_one_way_platform_stops_only_from_its_side(scene *s) {
    add_one_way(s, polyline(s, {0, 16}, {64, 16}), 0, 1);
    add_mover(s, rect(s, 8, 12, 24, 28));
    assert_int_equal(move(s, 0, -1), 0);
    assert_at(s, 0, -1);
    add_mover(s, rect(s, 63.75, 20, 79.75, 36));
    move(s, 0, -10);
    assert_at(s, 0, -4);
    assert_near(s->contacts[0].fraction, 0.4, 1e-6);
    assert_every_normal(s, 0, 1);
}

static void the_end_of_a_one_way_platform_does_not_pin_it_to_a_wall(scene *s) {
    add(s, rect(s, 8, 0, 16, 8));
    add_one_way(s, rect(s, 8, -8, 16, 0), 0, 1);
    add_mover(s, rect(s, 0, 0, 8, 8));
    move(s, 4, -2);
    assert_at(s, 0, -2);
}

static void a_one_way_wall_is_a_valve(scene *s) {
    add_one_way(s, rect(s, 10, -20, 14, 20), 1, 0);
    add_mover(s, circle(s, 0, 0, 2));
    move_often(s, 10, 3, 0);
    assert_at(s, 30, 0);
    move_often(s, 10, -3, 0);
    assert_at(s, 16, 0);
    s->options.flags = C2D_MOVE_DROP_THROUGH;
    move(s, -16, 0);
    assert_at(s, 0, 0);
}

static void gaps_are_entered_from_above_only_if_asked(scene *s) {
    add_tiles(s, 16, "### ###\n");
    add_mover(s, rect(s, 1, 16, 17, 32));
    move_often(s, 14, 5, -1);
    assert_at(s, 70, 0);
    s->options.enter_gaps = 1;
    assert_true(move_often(s, 8, -5, -1) & C2D_CORRECTED);
    assert_about(s, 47, -3.4, 4);
}

static void a_dry_run_gives_the_same_result_and_changes_nothing(scene *s) {
    c2d_id crate = add_flagged(s, rect(s, 10, 0, 14, 4), C2D_COLLIDER_PUSHABLE);
    add(s, rect(s, 20, -9, 21, 9));
    add_mover(s, rect(s, 0, 0, 4, 4));
    s->options.flags = C2D_MOVE_DRY_RUN;
    move(s, 30, 0);
    c2d_move_result dry = s->result;
    assert_at(s, 0, 0);
    assert_point(position_of(s, crate), 0, 0, 0);
    s->options.flags = 0;
    move(s, 30, 0);
    assert_memory_equal(&dry, &s->result, sizeof dry);
    assert_at(s, 12, 0);
    assert_point(position_of(s, crate), 6, 0, 0);
}

static void a_crouching_mover_learns_whether_it_can_stand(scene *s) {
    add_tiles(s, 16,
              "#-  \n"
              "    \n"
              "####\n");
    add_mover(s, rect(s, 0, 16, 16, 28));
    c2d_shape *standing = rect(s, 0, 16, 16, 40);
    c2d_pose beside = world_pose(s, 16, 0);
    assert_true(c2d_world_fits(s->world, s->mover, NULL, NULL, NULL));
    assert_false(c2d_world_fits(s->world, s->mover, standing, NULL, NULL));
    assert_true(c2d_world_fits(s->world, s->mover, standing, &beside, NULL));
    beside = world_pose(s, 16, -0.25);
    assert_false(c2d_world_fits(s->world, s->mover, NULL, &beside, NULL));
    c2d_shape_release(standing);
}

static void each_collider_that_is_struck_at_once_is_listed(scene *s) {
    c2d_id blocks[] = {add(s, rect(s, 0, -8, 10, 0)), add(s, rect(s, 10, -8, 20, 0)),
                       add(s, circle(s, 24, -2, 2))};
    add(s, rect(s, 30, -8, 40, 0));
    add(s, rect(s, 27, -8, 29, -0.25));
    add_mover(s, rect(s, 5, 10, 30, 14));
    for (int32_t response = C2D_RESPONSE_SLIDE; response <= C2D_RESPONSE_BOUNCE; response++) {
        place(s, s->mover, 0, 0);
        s->options.response = response;
        move(s, 0, -16);
        assert_int_equal(s->result.contact_count, COUNT_OF(blocks));
        assert_every_normal(s, 0, 1);
        for (size_t i = 0; i < COUNT_OF(blocks); i++) {
            assert_int_equal(s->contacts[i].collider, blocks[i]);
            assert_near(s->contacts[i].fraction, 0.625, 1e-6);
        }
    }
}

static void a_mover_that_is_ringed_in_is_freed_only_within_the_ring(scene *s) {
    for (int i = 0; i < 4; i++) {
        add(s, circle(s, 10 * (i == 0) - 10 * (i == 1), 10 * (i == 2) - 10 * (i == 3), 8));
    }
    add_mover(s, circle(s, 0, 0, 8));
    assert_true(move(s, 0, 0) & C2D_CRUSHED);
    c2d_world_remove(s->world, s->mover);
    add_mover(s, circle(s, 0.75, 0, 1.5));
    assert_int_equal(move(s, 0, 0), C2D_STARTED_OVERLAPPING);
    assert_about(s, -0.25, 0, 2);
}

static void the_cells_of_one_surface_are_listed_on_request(scene *s) {
    c2d_id map = add_tiles(s, 16, "####\n");
    add_mover(s, rect(s, 16, 20, 40, 24));
    s->options.flags = C2D_MOVE_DRY_RUN;
    move(s, 0, -8);
    assert_int_equal(s->result.contact_count, 1);
    s->options.flags = C2D_MOVE_EVERY_PART;
    move(s, 0, -8);
    assert_int_equal(s->result.contact_count, 2);
    assert_int_not_equal(s->contacts[0].part, s->contacts[1].part);
    assert_int_equal(s->contacts[0].part + s->contacts[1].part,
                     cell_index(s, map, 1, 0) + cell_index(s, map, 2, 0));
}

static void a_concave_mover_is_blocked_by_its_own_outline(scene *s) {
    add(s, rect(s, 20, 4, 60, 8));
    c2d_id coin = add_flagged(s, circle(s, 14, 6, 1), C2D_COLLIDER_SENSOR);
    add_mover(s, polygon(s, {0, 0}, {12, 0}, {12, 4}, {3, 4}, {3, 8}, {12, 8}, {12, 12}, {0, 12}));
    assert_int_equal(move(s, 9, 0), 0);
    assert_int_equal(s->result.crossing_count, 0);
    assert_int_equal(move(s, 30, 3), C2D_ON_WALL);
    assert_at(s, 17, 0);
    assert_int_equal(s->result.crossing_count, 1);
    assert_int_equal(s->crossings[0].collider, coin);
    place(s, s->mover, 17.5, 0);
    assert_int_equal(move(s, 0, 0), C2D_STARTED_OVERLAPPING);
    assert_at(s, 17, 0);
}

static void nothing_thin_slips_between_the_parts_of_a_mover(scene *s) {
    add(s, polyline(s, {20, 4}, {60, 4}));
    c2d_shape *halves[] = {rect(s, 0, 0, 8, 4), rect(s, 0, 4, 10, 8)};
    add_mover(s, c2d_compound_new(halves, 2));
    c2d_shape_release(halves[0]);
    c2d_shape_release(halves[1]);
    assert_int_equal(move(s, 100, 0), C2D_ON_WALL);
    assert_at(s, 12, 0);
    assert_every_normal(s, -1, 0);
    assert_int_equal(move(s, -3, 0), 0);
    place(s, s->mover, 12.5, 0);
    assert_int_equal(move(s, 0, 0), C2D_STARTED_OVERLAPPING);
    assert_at(s, 12, 0);
    place(s, s->mover, 0, 4);
    assert_int_equal(move(s, 100, 0), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(floor_seams_are_never_felt),
        scene_test(wall_seams_between_colliders_are_never_felt),
        scene_test(slope_seams_are_never_felt),
        scene_test(a_flaw_of_one_rounding_is_no_step),
        scene_test(a_shared_corner_does_not_block_moving_clear),
        scene_test(a_corner_met_head_on_is_passed_on_the_side_that_is_open),
        scene_test(a_graze_does_not_block),
        scene_test(touching_blocks_only_motion_into_the_surface),
        scene_test(a_wedge_holds_a_circle_still_and_lets_it_go),
        scene_test(an_acute_corner_brings_any_shape_to_rest),
        scene_test(a_corridor_of_exactly_its_height_lets_it_through),
        scene_test(a_slanted_corridor_of_exactly_its_size_lets_it_through),
        scene_test(motion_along_a_snug_diagonal_corridor_is_whole),
        scene_test(nothing_is_tunnelled_at_any_speed),
        scene_test(a_long_slide_over_many_tiles_is_whole),
        scene_test(it_slides_round_a_pillar),
        scene_test(a_contact_names_the_edge_of_a_concave_polygon),
        scene_test(a_filter_chooses_each_response),
        scene_test(a_bounce_keeps_its_share_of_the_speed),
        scene_test(a_slide_clips_the_velocity),
        scene_test(sensors_are_listed_once_and_in_order),
        scene_test(masks_groups_and_disabling_decide_what_blocks),
        scene_test(a_push_out_of_many_tiles_is_that_of_one_block),
        scene_test(an_overlapping_start_is_pushed_out_the_shortest_way),
        scene_test(a_push_out_minds_all_colliders_together),
        scene_test(a_push_out_never_leads_through_a_wall),
        scene_test(a_mover_buried_in_tiles_leaves_across_their_seams),
        scene_test(a_one_way_platform_stops_only_from_its_side),
        scene_test(the_end_of_a_one_way_platform_does_not_pin_it_to_a_wall),
        scene_test(a_one_way_wall_is_a_valve),
        scene_test(gaps_are_entered_from_above_only_if_asked),
        scene_test(a_dry_run_gives_the_same_result_and_changes_nothing),
        scene_test(a_crouching_mover_learns_whether_it_can_stand),
        scene_test(each_collider_that_is_struck_at_once_is_listed),
        scene_test(a_mover_that_is_ringed_in_is_freed_only_within_the_ring),
        scene_test(the_cells_of_one_surface_are_listed_on_request),
        scene_test(a_concave_mover_is_blocked_by_its_own_outline),
        scene_test(nothing_thin_slips_between_the_parts_of_a_mover),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
