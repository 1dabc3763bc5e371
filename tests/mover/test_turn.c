/* Turning a mover. */
#include "mover/scene.h"

/* Counterclockwise in the scene, whatever the view. */
static double turn(scene *s, double radians) {
    float sense = s->view.scale_x * s->view.scale_y > 0 ? 1 : -1;
    float turned =
        c2d_world_turn(s->world, s->mover, sense * (float)radians, &s->options, &s->result);
    assert_int_equal(c2d_world_fits(s->world, s->mover, NULL, NULL, NULL),
                     !(s->result.state & C2D_CRUSHED));
    return sense * turned;
}

static c2d_pose pose_of_mover(const scene *s) {
    c2d_pose pose;
    c2d_world_get_pose(s->world, s->mover, &pose);
    return pose;
}

static void a_free_turn_is_whole_and_a_quarter_is_exact(scene *s) {
    add_mover(s, rect(s, -10, -1, 10, 1));
    c2d_pose start = pose_of_mover(s);
    s->options.flags = C2D_MOVE_DRY_RUN;
    assert_near(turn(s, 1), 1, 0);
    assert_true(pose_of_mover(s).c == start.c && pose_of_mover(s).s == start.s);
    s->options.flags = 0;
    assert_near(turn(s, acos(0)), acos(0), 1e-7);
    assert_near(pose_of_mover(s).c * start.c + pose_of_mover(s).s * start.s, 0, 0);
    assert_int_equal(s->result.state, 0);
    assert_at(s, 0, 0);
}

static void on_the_spot_it_stops_at_the_first_thing_in_its_arc(scene *s) {
    c2d_id peg = add(s, circle(s, 0, 20, 0));
    add_mover(s, capsule(s, 0, 0, 40, 0, 0.5));
    s->options.max_push_out = 0;
    assert_near(turn(s, 3), acos(0.5 / 20), 1e-4 + s->rounding);
    assert_at(s, 0, 0);
    assert_int_equal(s->result.state, C2D_ON_WALL);
    assert_int_equal(s->contacts[0].collider, peg);
    assert_near(turn(s, 1), 0, 1e-4 + s->rounding);
    assert_near(turn(s, -1), -1, 0);
}

/* A plank of 20 by 2 spans 20 sin + 2 cos of its angle. */
static void a_plank_gives_way_until_it_wedges_in_a_corridor(scene *s) {
    add(s, rect(s, -50, -9, 50, -1));
    add(s, rect(s, -50, 9, 50, 19));
    add_mover(s, rect(s, -10, -1, 10, 1));
    double wedged = asin(10 / hypot(20, 2)) - atan2(2, 20);
    assert_near(turn(s, 1.5), wedged, 1e-3 + s->rounding);
    assert_point(position_of(s, s->mover), 0, 4, 0.01 + 4 * s->rounding);
}

static void it_is_set_down_on_the_floor_that_it_stood_on(scene *s) {
    add_one_way(s, polyline(s, {-50, -4}, {50, -4}), 0, 1);
    add_mover(s, rect(s, -4, -4, 4, 4));
    give_up(s);
    for (int i = 1; i <= 20; i++) {
        assert_near(turn(s, 0.125), 0.125, 0);
        assert_int_equal(s->result.state, C2D_ON_FLOOR);
        assert_about(s, 0, 4 * (fabs(sin(i / 8.0)) + fabs(cos(i / 8.0)) - 1), 8);
    }
}

static void a_crushed_mover_does_not_turn(scene *s) {
    add(s, rect(s, -99, -99, 99, 99));
    add_mover(s, rect(s, -4, -4, 4, 4));
    assert_near(turn(s, 1), 0, 0);
    assert_true(s->result.state & C2D_CRUSHED);
}

static void a_bad_angle_is_refused(scene *s) {
    add_mover(s, rect(s, -4, -4, 4, 4));
    static const float angles[] = {NAN, INFINITY, -6.3F};
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        assert_near(c2d_world_turn(s->world, s->mover, angles[i], NULL, NULL), 0, 0);
        assert_failed_with(C2D_ERROR_ARGUMENT, "radians");
    }
    assert_true(pose_of_mover(s).c == s->view.pose.c && pose_of_mover(s).s == s->view.pose.s);
}

enum { PLANET_POINTS = 48 };

static c2d_shape *new_planet(rng *r, float radius) {
    c2d_vec2 points[PLANET_POINTS];
    float bumps = rng_int(r, 0, 1) ? 0 : 0.02F;
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        float angle = (float)i * 6.2831853F / PLANET_POINTS;
        float height = radius * (1 + rng_float(r, -bumps, bumps));
        points[i] = (c2d_vec2){height * cosf(angle), height * sinf(angle)};
    }
    return rng_int(r, 0, 1) ? c2d_circle_new(0, 0, radius)
                            : c2d_polygon_new(points, COUNT_OF(points));
}

static void walk_round_planet(rng *r) {
    float radius = rng_float(r, 40, 400);
    float speed = rng_float(r, -5, 5);
    float middle = rng_int(r, 0, 1) ? 0 : 12;
    c2d_vec2 centre = {rng_float(r, -2000, 2000), rng_float(r, -2000, 2000)};
    c2d_shape *shapes[] = {new_planet(r, radius), NULL};
    shapes[1] = rng_int(r, 0, 1) ? c2d_rect_new(-6, -middle, 12, 24)
                                 : c2d_capsule_new(0, 6 - middle, 0, 18 - middle, 6);
    c2d_world *world = c2d_world_new(NULL);
    c2d_world_add(world, shapes[0], &(c2d_pose){centre.x, centre.y, 1, 0}, NULL);
    c2d_pose pose = {centre.x, centre.y + 1.1F * radius + middle, 1, 0};
    c2d_id walker = c2d_world_add(world, shapes[1], &pose, NULL);
    c2d_move_options options;
    c2d_move_options_init(&options, sizeof options);
    c2d_move_result result;
    c2d_move_result_init(&result, sizeof result);
    options.up.y = 1;
    c2d_world_move(world, walker, 0, -radius, &options, NULL);
    for (int frame = 0; frame < 200; frame++) {
        c2d_world_get_pose(world, walker, &pose);
        float distance = hypotf(pose.x - centre.x, pose.y - centre.y);
        c2d_vec2 up = options.up =
            (c2d_vec2){(pose.x - centre.x) / distance, (pose.y - centre.y) / distance};
        float angle = atan2f(-up.x * pose.c - up.y * pose.s, up.y * pose.c - up.x * pose.s);
        assert_near(c2d_world_turn(world, walker, angle, &options, &result), angle, 0);
        assert_int_equal(result.state, C2D_ON_FLOOR);
        c2d_world_move(world, walker, speed * up.y - up.x / 4, -speed * up.x - up.y / 4, &options,
                       &result);
        assert_int_equal(result.state & (C2D_ON_FLOOR | C2D_ON_WALL | C2D_CRUSHED), C2D_ON_FLOOR);
        assert_true(hypotf(result.motion.x, result.motion.y) > fabsf(speed) / 2);
    }
    c2d_world_free(world);
    c2d_shape_release(shapes[0]);
    c2d_shape_release(shapes[1]);
}

static void a_walker_that_is_kept_upright_stays_on_a_planet(void **state) {
    (void)state;
    rng r = rng_seeded(1);
    for (int i = 0; i < 40; i++) {
        walk_round_planet(&r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(a_free_turn_is_whole_and_a_quarter_is_exact),
        scene_test(on_the_spot_it_stops_at_the_first_thing_in_its_arc),
        scene_test(a_plank_gives_way_until_it_wedges_in_a_corridor),
        scene_test(it_is_set_down_on_the_floor_that_it_stood_on),
        scene_test(a_crushed_mover_does_not_turn),
        scene_test(a_bad_angle_is_refused),
        cmocka_unit_test(a_walker_that_is_kept_upright_stays_on_a_planet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
