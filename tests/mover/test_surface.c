/* Conveyors, and the motion of the surface at a contact. */
#include "mover/scene.h"
#include "support/refusal.h"

static void set_conveyor(scene *s, c2d_id id, double x, double y) {
    c2d_collider_options options = {.size = sizeof options};
    c2d_world_get_collider(s->world, id, &options);
    options.conveyor = (c2d_vec2){(float)x * s->view.scale_x, (float)y * s->view.scale_y};
    assert_true(c2d_world_set_collider(s->world, id, &options));
}

static c2d_surface surface_of(const scene *s, const c2d_move_contact *contact,
                              const c2d_pose *from) {
    c2d_surface surface;
    assert_true(c2d_world_surface_motion(s->world, s->mover, contact, from, &s->options, &surface));
    return surface;
}

static void a_conveyor_carries_what_stands_on_it(scene *s) {
    c2d_id belt = add(s, rect(s, 0, -4, 100, 0));
    set_conveyor(s, belt, 2, 0);
    add_mover(s, rect(s, 10, 0, 18, 8));
    move(s, 0, -1);
    assert_at(s, 0, 0);
    give_up(s);
    assert_int_equal(move_often(s, 4, 0, -0.25), C2D_ON_FLOOR);
    assert_at(s, 8, 0);
    assert_point(scene_vector(s, s->result.velocity), 0, 0, 0);
    assert_point(scene_vector(s, surface_of(s, &s->result.floor, NULL).motion), 2, 0, 0);
    move(s, -3, -0.25);
    assert_at(s, 7, 0);
    s->options.time_step = 0.25F;
    move(s, 0, 3);
    assert_at(s, 7.5, 3);
    move(s, 0, -1);
    assert_at(s, 7.5, 2);
}

static void a_conveyor_is_restored_with_its_world(scene *s) {
    c2d_id belt = add(s, rect(s, 0, -4, 100, 0));
    set_conveyor(s, belt, 2, 0);
    add_mover(s, circle(s, 14, 4, 4));
    give_up(s);
    c2d_world *saved = c2d_world_copy(s->world);
    set_conveyor(s, belt, -1, 0);
    move(s, 0, 0);
    assert_at(s, -1, 0);
    assert_true(c2d_world_restore(s->world, saved));
    move(s, 0, 0);
    assert_at(s, 2, 0);
    c2d_world_free(saved);
}

static void a_conveyor_lets_go_where_the_ground_bears_the_mover(scene *s) {
    add(s, rect(s, 20, -4, 100, 0));
    set_conveyor(s, add(s, rect(s, 0, -4, 20, 0)), 1, 0);
    add_mover(s, rect(s, 0, 0, 12, 8));
    give_up(s);
    move_often(s, 30, 0, -0.25);
    assert_at(s, 12, 0);
}

static void a_conveyor_carries_up_a_slope_and_off_its_end(scene *s) {
    set_conveyor(s, add(s, polygon(s, {0, 0}, {40, 30}, {40, 0})), 4, 3);
    add_mover(s, circle(s, 5, 10, 5));
    give_up(s);
    move(s, 0, -1);
    assert_about(s, 4, 3, 8);
    s->options.flags = C2D_MOVE_LEVEL_SPEED;
    move(s, 0, -1);
    assert_about(s, 8, 6, 16);
    move_often(s, 20, 0, -1);
    assert_true(position_of(s, s->mover).x > 35 && !(s->result.state & C2D_ON_FLOOR));
}

static void a_tile_is_a_conveyor_that_flips_with_its_cell(void **state) {
    (void)state;
    enum { PLAIN = 1, BELT };
    c2d_shape *map = c2d_tilemap_new(8, 1, 16, 16);
    c2d_tile_options belt;
    c2d_tile_options_init(&belt, sizeof belt);
    belt.conveyor.x = 3;
    c2d_tilemap_define(map, BELT, NULL, &belt);
    const uint32_t back = BELT | (uint32_t)C2D_FLIP_HORIZONTAL;
    c2d_tilemap_write(map, 0, 0, 8, 1,
                      (uint32_t[]){PLAIN, BELT, BELT, PLAIN, PLAIN, back, back, 1});
    c2d_world *world = c2d_world_new(NULL);
    c2d_id ground = c2d_world_add(world, map, NULL, NULL);
    c2d_shape *box = c2d_rect_new(-6, 0, 12, 12);
    c2d_id left = c2d_world_add(world, box, &(c2d_pose){.x = 17, .y = 16}, NULL);
    c2d_id right = c2d_world_add(world, box, &(c2d_pose){.x = 111, .y = 16}, NULL);
    c2d_move_options options;
    c2d_move_options_init(&options, sizeof options);
    options.up.y = 1;
    c2d_move_result result = {.size = sizeof result};
    for (int frame = 1; frame <= 20; frame++) {
        assert_true(c2d_world_move(world, left, 0, -1, &options, &result));
        assert_near(result.position.x, fmin(17 + 3 * frame, 50), 0);
        assert_true(c2d_world_move(world, right, 0, -1, &options, &result));
        assert_near(result.position.x, fmax(111 - 3 * frame, 78), 0);
    }
    /* A whole map of plain tiles can be a conveyor too. */
    c2d_collider_options whole;
    c2d_collider_options_init(&whole, sizeof whole);
    whole.conveyor.x = 1;
    c2d_world_remove(world, left);
    c2d_tilemap_write(map, 0, 0, 8, 1, (uint32_t[]){1, 1, 1, 1, 1, 1, 1, 1});
    c2d_world_set_collider(world, ground, &whole);
    assert_true(c2d_world_move(world, right, 0, -1, &options, &result));
    assert_near(result.position.x, 79, 0);

    belt.conveyor.y = NAN;
    assert_refused(c2d_tilemap_define(map, BELT, NULL, &belt), ARGUMENT, "options.conveyor.y");
    c2d_shape_release(box);
    c2d_shape_release(map);
    c2d_world_free(world);
}

/* The mover ends in a corner of one collider, which has turned about the scene's origin. */
static void each_contact_has_the_motion_of_its_own_point(scene *s) {
    add(s, polygon(s, {0, 0}, {40, 0}, {40, 40}, {44, 40}, {44, -4}, {0, -4}));
    add_mover(s, circle(s, 36, 4, 4));
    give_up(s);
    assert_int_equal(move(s, 5, -1), C2D_ON_FLOOR | C2D_ON_WALL);
    float sense = s->view.scale_x * s->view.scale_y > 0 ? 1 : -1;
    c2d_pose from = world_pose(s, -1, 0);
    c2d_pose_set(&from, from.x, from.y, atan2f(from.s, from.c) - sense * 0.5F);
    c2d_surface floor = surface_of(s, &s->result.floor, &from);
    c2d_surface wall = surface_of(s, &s->contacts[1], &from);
    assert_normal(s, wall.normal, -1, 0);
    assert_point(scene_vector(s, floor.motion), 1, 18, 1e-4 + s->rounding);
    assert_point(scene_vector(s, wall.motion), 1 - 2, 20, 1e-4 + s->rounding);
    c2d_pose place = world_pose(s, 40, 4);
    assert_true(wall.point.x == place.x && wall.point.y == place.y);
}

static void bad_input_is_refused_by_name(scene *s) {
    c2d_id belt = add(s, rect(s, 0, -4, 100, 0));
    c2d_id wire = add(s, polyline(s, {0, 50}, {9, 50}));
    add_mover(s, rect(s, 10, 0, 18, 8));
    give_up(s);
    move(s, 0, -1);
    c2d_world *world = s->world;
    c2d_move_contact floor = s->result.floor;
    c2d_surface out;
    assert_refused(c2d_world_surface_motion(NULL, s->mover, &floor, NULL, NULL, &out), ARGUMENT,
                   "world");
    assert_refused(c2d_world_surface_motion(world, wire, &floor, NULL, NULL, &out), ARGUMENT,
                   "no mover");
    assert_refused(c2d_world_surface_motion(world, s->mover, NULL, NULL, NULL, &out), ARGUMENT,
                   "contact");
    assert_refused(c2d_world_surface_motion(world, s->mover, &floor, NULL, NULL, NULL), ARGUMENT,
                   "out");
    assert_refused(
        c2d_world_surface_motion(world, s->mover, &floor, &(c2d_pose){.c = 2}, NULL, &out),
        ARGUMENT, "from");
    floor.normal = (c2d_vec2){0, 0};
    assert_refused(c2d_world_surface_motion(world, s->mover, &floor, NULL, NULL, &out), ARGUMENT,
                   "contact->normal");
    floor.collider = 0;
    assert_refused(c2d_world_surface_motion(world, s->mover, &floor, NULL, NULL, &out), STALE_ID,
                   "contact->collider (0) names no collider");

    c2d_collider_options options = {.size = sizeof options, .conveyor.x = INFINITY};
    assert_refused(c2d_world_set_collider(world, belt, &options), ARGUMENT, "options.conveyor.x");
    s->options.time_step = -1;
    assert_refused(c2d_world_move(world, s->mover, 0, 0, &s->options, NULL), ARGUMENT, "time_step");
    set_conveyor(s, belt, 1e5, 0);
    s->options.time_step = 1e9F;
    assert_refused(c2d_world_move(world, s->mover, 0, 0, &s->options, NULL), ARGUMENT, "range");
    assert_at(s, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(a_conveyor_carries_what_stands_on_it),
        scene_test(a_conveyor_is_restored_with_its_world),
        scene_test(a_conveyor_lets_go_where_the_ground_bears_the_mover),
        scene_test(a_conveyor_carries_up_a_slope_and_off_its_end),
        cmocka_unit_test(a_tile_is_a_conveyor_that_flips_with_its_cell),
        scene_test(each_contact_has_the_motion_of_its_own_point),
        scene_test(bad_input_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
