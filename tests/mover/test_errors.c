/* Bad input, memory, and the layout of the mover's structs. */
#include "support/allocator.h"
#include "support/refusal.h"

typedef struct yard {
    c2d_world *world;
    c2d_id floor, mover;
    c2d_move_options options;
} yard;

static c2d_id add(c2d_world *world, c2d_shape *shape, uint32_t flags) {
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.flags = flags;
    c2d_id id = c2d_world_add(world, shape, NULL, &options);
    c2d_shape_release(shape);
    return id;
}

static yard make_yard(void) {
    yard y = {.world = c2d_world_new(NULL)};
    y.floor = add(y.world, c2d_rect_new(-1000, -1, 2000, 1), 0);
    y.mover = add(y.world, c2d_rect_new(0, 0, 1, 1), C2D_COLLIDER_RIDER);
    c2d_move_options_init(&y.options, sizeof y.options);
    return y;
}

static void assert_position(const c2d_world *world, c2d_id id, float x, float y) {
    c2d_pose pose;
    assert_true(c2d_world_get_pose(world, id, &pose));
    assert_true(pose.x == x && pose.y == y);
}

static void a_bad_motion_or_id_leaves_the_mover_alone(void **state) {
    (void)state;
    yard y = make_yard();
    assert_refused(c2d_world_move(NULL, y.mover, 1, 0, NULL, NULL), ARGUMENT,
                   "c2d_world_move: world");
    assert_refused(c2d_world_move(y.world, y.mover, NAN, 0, NULL, NULL), ARGUMENT, "dx");
    assert_refused(c2d_world_move(y.world, y.mover, 1, -INFINITY, NULL, NULL), ARGUMENT, "dy");
    assert_refused(c2d_world_move(y.world, y.mover, 2e9F, 0, NULL, NULL), ARGUMENT, "dx");
    assert_refused(c2d_world_move(y.world, 0, 1, 0, NULL, NULL), STALE_ID, "c2d_world_move");
    assert_position(y.world, y.mover, 0, 0);
    c2d_world_remove(y.world, y.mover);
    assert_refused(c2d_world_move(y.world, y.mover, 1, 0, NULL, NULL), STALE_ID, "c2d_world_move");
    assert_refused(c2d_world_fits(y.world, y.mover, NULL, NULL, NULL), STALE_ID, "c2d_world_fits");
    assert_refused(c2d_world_move_platform(y.world, y.mover, NULL, NULL, NULL, 0), STALE_ID,
                   "c2d_world_move_platform");
    c2d_world_free(y.world);
}

static void a_move_may_reach_the_edge_of_the_range_but_not_pass_it(void **state) {
    (void)state;
    yard y = make_yard();
    assert_true(c2d_world_move(y.world, y.mover, 1e9F, 0, NULL, NULL));
    assert_refused(c2d_world_move(y.world, y.mover, 1000, 0, NULL, NULL), ARGUMENT, "range");
    add(y.world, c2d_line_new(1e9F, 1000, 0, -1e9F), 0);
    assert_refused(c2d_world_move(y.world, y.mover, 0, 1e6F, NULL, NULL), ARGUMENT, "range");
    assert_position(y.world, y.mover, 1e9F, 0);
    c2d_world_free(y.world);
}

static void only_a_shape_with_area_in_every_part_can_move(void **state) {
    (void)state;
    yard y = make_yard();
    const c2d_vec2 dart[] = {{0, 0}, {2, 1}, {4, 0}, {2, 4}};
    c2d_shape *shapes[] = {c2d_tilemap_new(1, 1, 1, 1), c2d_polyline_new(dart, 4, 0, true),
                           c2d_compound_new(NULL, 0),   c2d_point_new(0, 5),
                           c2d_segment_new(0, 5, 1, 6), c2d_line_new(0, 5, 1, 5),
                           c2d_rect_new(0, 5, 0, 1),    NULL};
    for (size_t i = 0; shapes[i]; i++) {
        const char *cause = i == 0 ? "is a tile map" : "has no area";
        assert_refused(c2d_world_fits(y.world, y.mover, shapes[i], NULL, NULL), ARGUMENT, cause);
        c2d_id id = add(y.world, shapes[i], 0);
        assert_refused(c2d_world_move(y.world, id, 1, 0, NULL, NULL), ARGUMENT, cause);
        assert_refused(c2d_world_turn(y.world, id, 1, NULL, NULL) != 0, ARGUMENT, cause);
        assert_position(y.world, id, 0, 0);
    }
    c2d_world_free(y.world);
}

#define assert_option_refused(y, field, value)                                                     \
    do {                                                                                           \
        c2d_move_options bad = (y).options;                                                        \
        bad.field = (value);                                                                       \
        assert_refused(c2d_world_move((y).world, (y).mover, 1, 0, &bad, NULL), ARGUMENT, #field);  \
    } while (0)

static void each_bad_option_is_named(void **state) {
    (void)state;
    yard y = make_yard();
    assert_option_refused(y, size, 3);
    assert_option_refused(y, flags, 1U << 20);
    assert_option_refused(y, response, 5);
    assert_option_refused(y, bounciness, 1.5F);
    assert_option_refused(y, velocity, ((c2d_vec2){NAN, 0}));
    assert_option_refused(y, up, ((c2d_vec2){0, INFINITY}));
    assert_option_refused(y, max_slope, 45);
    assert_option_refused(y, step_height, -2);
    assert_option_refused(y, snap_distance, NAN);
    assert_option_refused(y, corner_correction, INFINITY);
    assert_option_refused(y, max_push_out, -0.5F);
    assert_option_refused(y, enter_gaps, 2);
    c2d_move_result result = {.size = sizeof result, .path_capacity = 2};
    assert_refused(c2d_world_move(y.world, y.mover, 1, 0, NULL, &result), ARGUMENT, "out->path");
    result.size = 0;
    assert_refused(c2d_world_move(y.world, y.mover, 1, 0, NULL, &result), ARGUMENT, "size of out");
    c2d_pose skewed = {0, 0, 2, 0};
    assert_refused(c2d_world_fits(y.world, y.mover, NULL, &skewed, NULL), ARGUMENT, "pose");
    assert_refused(c2d_world_move_platform(y.world, y.floor, &skewed, NULL, NULL, 0), ARGUMENT,
                   "pose");
    assert_refused(c2d_world_move_platform(y.world, y.floor, NULL, NULL, NULL, 1), ARGUMENT,
                   "passengers");
    y.options.flags = C2D_MOVE_DRY_RUN;
    assert_refused(c2d_world_move_platform(y.world, y.floor, NULL, &y.options, NULL, 0), ARGUMENT,
                   "dry run");
    assert_position(y.world, y.mover, 0, 0);
    c2d_world_free(y.world);
}

static void shorter_structs_from_older_programs_work(void **state) {
    (void)state;
    yard y = make_yard();
    c2d_move_result result;
    memset(&y.options, 0xFF, sizeof y.options);
    memset(&result, 0xFF, sizeof result);
    c2d_move_options_init(&y.options, offsetof(c2d_move_options, velocity));
    c2d_move_result_init(&result, offsetof(c2d_move_result, motion));
    assert_true(c2d_world_move(y.world, y.mover, 3, -1, &y.options, &result));
    assert_true(result.position.x == 3 && result.position.y == 0 && isnan(result.motion.x));
    assert_int_equal(result.contact_count, UINT32_MAX);
    c2d_world_free(y.world);
}

static int32_t give_no_response(void *context, c2d_id mover, c2d_id other, uint32_t tile) {
    const c2d_id *odd = context;
    (void)mover, (void)tile;
    return other == *odd ? 99 : C2D_RESPONSE_SLIDE;
}

static void an_unknown_response_undoes_everything(void **state) {
    (void)state;
    yard y = make_yard();
    c2d_id second = add(y.world, c2d_rect_new(-10, 0, 1, 1), C2D_COLLIDER_RIDER);
    c2d_id odd = add(y.world, c2d_rect_new(-8, 0, 1, 1), 0);
    y.options.filter = give_no_response;
    y.options.filter_context = &odd;
    y.options.up.y = 1;
    assert_refused(c2d_world_move(y.world, second, 5, 0, &y.options, NULL), ARGUMENT,
                   "returned 99");
    assert_refused(
        c2d_world_move_platform(y.world, y.floor, &(c2d_pose){.x = 2}, &y.options, NULL, 0),
        ARGUMENT, "returned 99");
    assert_position(y.world, y.floor, 0, 0);
    assert_position(y.world, y.mover, 0, 0);
    assert_position(y.world, second, 0, 0);
    c2d_world_free(y.world);
}

static int32_t try_to_meddle(void *context, c2d_id mover, c2d_id other, uint32_t tile) {
    yard *y = context;
    (void)tile;
    assert_refused(c2d_world_remove(y->world, other), BUSY, "c2d_world_remove");
    assert_refused(c2d_world_move(y->world, mover, 1, 0, NULL, NULL), BUSY, "c2d_world_move");
    c2d_move_options dry;
    c2d_move_options_init(&dry, sizeof dry);
    dry.flags = C2D_MOVE_DRY_RUN;
    assert_true(c2d_world_move(y->world, mover, 1, 0, &dry, NULL));
    return C2D_RESPONSE_IGNORE;
}

static void a_filter_cannot_change_the_world(void **state) {
    (void)state;
    yard y = make_yard();
    y.options.filter = try_to_meddle;
    y.options.filter_context = &y;
    assert_true(c2d_world_move(y.world, y.mover, 0, -5, &y.options, NULL));
    assert_position(y.world, y.mover, 0, -5);
    assert_true(c2d_world_remove(y.world, y.floor));
    c2d_world_free(y.world);
}

static void moves_allocate_nothing_and_a_crowded_platform_fails_cleanly(void **state) {
    (void)state;
    heap memory = {0};
    heap_install(&memory);
    yard y = make_yard();
    y.options.up.y = 1;
    for (int i = 1; i < 200; i++) {
        add(y.world, c2d_rect_new((float)i * 2, 0, 1, 1), C2D_COLLIDER_PUSHABLE);
    }
    size_t requests = memory.requests;
    c2d_world_set_pose(y.world, y.mover, &(c2d_pose){.y = -0.25F});
    assert_true(c2d_world_move(y.world, y.mover, 3, -1, &y.options, NULL));
    assert_position(y.world, y.mover, 3, 0);
    assert_int_equal(memory.requests, requests);
    c2d_pose lifted = {.y = 1};
    for (size_t failure = 1; failure <= 2; failure++) {
        memory.fail_at = memory.requests + failure;
        assert_refused(c2d_world_move_platform(y.world, y.floor, &lifted, &y.options, NULL, 0),
                       MEMORY, "c2d_world_move_platform");
        assert_position(y.world, y.floor, 0, 0);
        assert_position(y.world, y.mover, 3, 0);
    }
    assert_int_equal(c2d_world_move_platform(y.world, y.floor, &lifted, &y.options, NULL, 0), 200);
    c2d_world_free(y.world);
    assert_int_equal(memory.blocks, 0);
    heap_uninstall();
}

#define assert_at(type, field, offset) assert_int_equal(offsetof(type, field), offset)

static void the_structs_keep_their_layout(void **state) {
    (void)state;
    assert_int_equal(sizeof(c2d_move_contact), 56);
    assert_at(c2d_move_contact, user_data, 8);
    assert_at(c2d_move_contact, normal, 16);
    assert_at(c2d_move_contact, position, 24);
    assert_at(c2d_move_contact, fraction, 32);
    assert_at(c2d_move_contact, part, 36);
    assert_at(c2d_move_contact, subpart, 40);
    assert_at(c2d_move_contact, tile, 44);
    assert_at(c2d_move_contact, response, 48);
    assert_at(c2d_move_contact, state, 52);
    assert_int_equal(sizeof(c2d_passenger), 32);
    assert_at(c2d_passenger, user_data, 8);
    assert_at(c2d_passenger, motion, 16);
    assert_at(c2d_passenger, state, 24);
    assert_at(c2d_passenger, part, 28);
    assert_at(c2d_move_options, filter, 56);
    assert_at(c2d_move_options, surfaces, 56 + 2 * sizeof(void *));
    assert_int_equal(sizeof(c2d_move_options), 64 + 3 * sizeof(void *));
    assert_at(c2d_move_result, floor, 40);
    assert_at(c2d_move_result, contacts, 96);
    assert_int_equal(sizeof(c2d_move_result), 128 + 4 * sizeof(void *));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_motion_or_id_leaves_the_mover_alone),
        cmocka_unit_test(a_move_may_reach_the_edge_of_the_range_but_not_pass_it),
        cmocka_unit_test(only_a_shape_with_area_in_every_part_can_move),
        cmocka_unit_test(each_bad_option_is_named),
        cmocka_unit_test(shorter_structs_from_older_programs_work),
        cmocka_unit_test(an_unknown_response_undoes_everything),
        cmocka_unit_test(a_filter_cannot_change_the_world),
        cmocka_unit_test(moves_allocate_nothing_and_a_crowded_platform_fails_cleanly),
        cmocka_unit_test(the_structs_keep_their_layout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
