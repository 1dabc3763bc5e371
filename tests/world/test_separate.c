/* Separating crowds, judged by the pair queries. */
#include "support/stack.h"

#include "fixture.h"
#include "support/allocator.h"

enum { MOST = 400 };

typedef struct throng {
    c2d_world *world;
    c2d_id ids[MOST];
    size_t count;
    c2d_id walls[8];
    size_t wall_count;
} throng;

static c2d_separate_options default_options(void) {
    c2d_separate_options options;
    assert_true(c2d_separate_options_init(&options, sizeof options));
    return options;
}

static c2d_pose pose_of(const c2d_world *world, c2d_id id) {
    c2d_pose pose;
    assert_true(c2d_world_get_pose(world, id, &pose));
    return pose;
}

static double deepest_overlap(const throng *t) {
    double deepest = 0;
    for (size_t i = 0; i < t->count; i++) {
        c2d_pose a = pose_of(t->world, t->ids[i]);
        for (size_t k = 0; k < i; k++) {
            c2d_pose b = pose_of(t->world, t->ids[k]);
            c2d_contact contact;
            if (c2d_collide(c2d_world_get_shape(t->world, t->ids[i]), &a,
                            c2d_world_get_shape(t->world, t->ids[k]), &b, &contact)) {
                deepest = fmax(deepest, contact.depth);
            }
        }
    }
    return deepest;
}

/* Separates once, and checks that no body enters a wall, at its goal or on nearly all the way. */
static void separate_checked(const throng *t, const c2d_separate_options *options) {
    c2d_pose before[MOST];
    for (size_t i = 0; i < t->count; i++) {
        before[i] = pose_of(t->world, t->ids[i]);
    }
    assert_true(c2d_world_separate(t->world, t->ids, t->count, options));
    for (size_t i = 0; i < t->count; i++) {
        c2d_pose after = pose_of(t->world, t->ids[i]);
        const c2d_shape *shape = c2d_world_get_shape(t->world, t->ids[i]);
        float dx = after.x - before[i].x;
        float dy = after.y - before[i].y;
        bool exact = dx == (double)after.x - before[i].x && dy == (double)after.y - before[i].y;
        assert_true(after.c == before[i].c && after.s == before[i].s);
        for (size_t k = 0; k < t->wall_count && (dx != 0 || dy != 0); k++) {
            const c2d_shape *wall = c2d_world_get_shape(t->world, t->walls[k]);
            c2d_pose at = pose_of(t->world, t->walls[k]);
            assert_false(c2d_penetrates(shape, &after, wall, &at));
            assert_false(exact && c2d_sweep(shape, &before[i], dx, dy, wall, &at,
                                            C2D_SWEEP_PENETRATING, NULL));
        }
    }
}

/* Each fits a circle of radius `size` / 2, or nearly. */
enum { CIRCLES, BOXES, MIXED };

static c2d_shape *body_shape(int kind, size_t i, float size) {
    static const c2d_vec2 triangle[] = {{-0.4F, -0.3F}, {0.4F, -0.3F}, {0, 0.5F}};
    c2d_vec2 points[3];
    switch (kind == MIXED ? i % 4 : (size_t)kind) {
    case CIRCLES:
        return c2d_circle_new(0, 0, size / 2);
    case BOXES:
        return c2d_rect_new(-size / 2, -size / 2, size, size);
    case 2:
        return c2d_capsule_new(-size / 4, 0, size / 4, 0, size / 4);
    default:
        for (int k = 0; k < 3; k++) {
            points[k] = (c2d_vec2){triangle[k].x * size, triangle[k].y * size};
        }
        return c2d_polygon_new(points, 3);
    }
}

static void spawn(throng *t, int kind, size_t count, c2d_pose at, float size) {
    for (size_t i = 0; i < count; i++) {
        t->ids[t->count++] = give(t->world, body_shape(kind, i, size), &at, 0);
    }
}

/* The corner of two walls, at the origin of a pose, with room toward +x and +y. */
static throng cornered(bool of_tiles, c2d_pose pose, float size) {
    throng t = {.world = c2d_world_new(NULL), .wall_count = 1};
    c2d_shape *walls;
    if (of_tiles) {
        walls = c2d_tilemap_new(60, 60, size, size);
        for (int32_t i = 0; i < 60; i++) {
            c2d_tilemap_set(walls, i, 0, 1);
            c2d_tilemap_set(walls, 0, i, 1);
        }
        pose.x -= size * (pose.c - pose.s);
        pose.y -= size * (pose.s + pose.c);
    } else {
        walls = c2d_polyline_new((c2d_vec2[]){{60 * size, 0}, {0, 0}, {0, 60 * size}}, 3, 0, false);
    }
    t.walls[0] = give(t.world, walls, &pose, C2D_COLLIDER_STATIC);
    return t;
}

static void a_pile_beside_a_corner_parts_within_120_calls(void **state) {
    (void)state;
    static const struct {
        int kind;
        bool of_tiles;
        c2d_pose pose;
        float size;
    } cases[] = {
        {CIRCLES, true, {0, 0, 1, 0}, 16},      {CIRCLES, false, {4000, -900, 0.6F, 0.8F}, 16},
        {CIRCLES, true, {0, 0, -1, 0}, 1e-20F}, {CIRCLES, false, {0, 0, 0, 1}, 1e6F},
        {BOXES, true, {64, 64, 1, 0}, 16},      {MIXED, true, {0, 0, -0.8F, 0.6F}, 0.3F}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        c2d_pose at = cases[i].pose;
        float size = cases[i].size;
        throng t = cornered(cases[i].of_tiles, at, size);
        float inset = size * (cases[i].kind == MIXED ? 0.75F : 0.5625F);
        spawn(&t, cases[i].kind, 200,
              (c2d_pose){at.x + inset * (at.c - at.s), at.y + inset * (at.s + at.c), 1, 0}, size);
        for (int calls = 0; calls < 120 && deepest_overlap(&t) > 0.02 * size; calls += 10) {
            for (int k = 0; k < 10; k++) {
                separate_checked(&t, NULL);
            }
        }
        assert_true(deepest_overlap(&t) <= 0.02 * size);
        c2d_world_free(t.world);
    }
}

static void a_crush_of_all_sizes_never_enters_a_wall(void **state) {
    (void)state;
    rng r = rng_seeded(1);
    for (int round = 0; round < 6; round++) {
        float x = round % 2 ? 3e6F : 0;
        c2d_pose pose = {x, 0, 0.28F, 0.96F};
        throng t = {.world = c2d_world_new(NULL), .wall_count = 3};
        c2d_vec2 pen[9];
        for (int i = 0; i < 9; i++) {
            float reach = rng_float(&r, 30, 80);
            pen[i] = (c2d_vec2){reach * cosf(0.7F * (float)i), reach * sinf(0.7F * (float)i)};
        }
        t.walls[0] = give(t.world, c2d_polyline_new(pen, 9, 0, true), &pose, 0);
        t.walls[1] = give(t.world, c2d_line_new(0, 25, 3, 26), &pose, C2D_COLLIDER_STATIC);
        t.walls[2] = give(t.world, c2d_circle_new(-22, 0, 2), &pose, C2D_COLLIDER_PUSHABLE);
        for (int i = 0; i < 15; i++) {
            spawn(&t, MIXED, 4, pose, rng_float(&r, 1, i % 5 ? 8 : 24));
        }
        for (int call = 0; call < 30; call++) {
            separate_checked(&t, NULL);
        }
        c2d_world_free(t.world);
    }
}

static void a_crowd_stays_in_a_cave_of_pixels(void **state) {
    (void)state;
    static uint8_t alpha[64][64];
    for (int y = 0; y < 64; y++) {
        for (int x = 0; x < 64; x++) {
            alpha[y][x] = hypot(x - 32, y - 32) > 22 + 3 * sin(x);
        }
    }
    for (int round = 0; round < 4; round++) {
        c2d_pose pose = {0, 0, round % 2 ? 0.6F : 1, round % 2 ? 0.8F : 0};
        throng t = {.world = c2d_world_new(NULL), .wall_count = 1};
        c2d_shape *cave =
            round < 2 ? c2d_bitmap_new(64, 64, alpha[0], 1, 64, 1) : c2d_tilemap_new(64, 64, 1, 1);
        for (int32_t i = 0; round >= 2 && i < 64 * 64; i++) {
            c2d_tilemap_set(cave, i % 64, i / 64, alpha[i / 64][i % 64]);
        }
        t.walls[0] = give(t.world, cave, &pose, 0);
        spawn(&t, MIXED, 40, (c2d_pose){32 * (pose.c - pose.s), 32 * (pose.s + pose.c), 1, 0}, 9);
        for (int call = 0; call < 40; call++) {
            separate_checked(&t, NULL);
        }
        c2d_world_free(t.world);
    }
}

static void bodies_of_very_different_sizes_all_part(void **state) {
    (void)state;
    rng r = rng_seeded(2);
    throng t = {.world = c2d_world_new(NULL)};
    for (int i = 0; i < 300; i++) {
        float x = rng_float(&r, 0, 60);
        spawn(&t, CIRCLES, 1, (c2d_pose){x, rng_float(&r, 0, 60), 1, 0}, i % 50 ? 2 : 8 + x / 2);
    }
    spawn(&t, CIRCLES, 2, (c2d_pose){9e5F, 0, 1, 0}, 64);
    for (int call = 0; call < 120; call++) {
        separate_checked(&t, NULL);
    }
    assert_true(deepest_overlap(&t) < 0.07);
    c2d_world_free(t.world);
}

static void bodies_give_way_by_their_weights(void **state) {
    (void)state;
    static const struct {
        float weights[2], max_push, ends[2];
    } cases[] = {{{1, 1}, INFINITY, {-2, 18}},
                 {{3, 1}, INFINITY, {-1, 19}},
                 {{1, INFINITY}, INFINITY, {-4, 16}},
                 {{INFINITY, INFINITY}, INFINITY, {0, 16}},
                 {{1, 1}, 0.5F, {-0.5F, 16.5F}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        c2d_world *world = c2d_world_new(NULL);
        c2d_id ids[] = {give_ball(world, 0, 7, 10, 0), 0};
        ids[1] = give_ball(world, 16, 7, 10, 0);
        c2d_separate_options options = default_options();
        options.weights = cases[i].weights;
        options.max_push = cases[i].max_push;
        assert_true(c2d_world_separate(world, ids, 2, &options));
        for (int k = 0; k < 2; k++) {
            assert_near(pose_of(world, ids[k]).x, cases[i].ends[k], 1e-5);
            assert_near(pose_of(world, ids[k]).y, 7, 0);
        }
        c2d_world_free(world);
    }
}

/* How far a ball of radius 10 at the origin is pushed toward a wall that starts at x = 11. */
static float push_toward(c2d_collider_options wall, c2d_collider_options ball, float wall_x) {
    c2d_world *world = c2d_world_new(NULL);
    c2d_id ids[] = {give_ball(world, 0, 0, 10, 0), 0};
    ids[1] = give_ball(world, -12, 0, 10, 0);
    assert_true(c2d_world_set_collider(world, give_box(world, wall_x, -50, 30, 50), &wall));
    assert_true(c2d_world_set_collider(world, ids[0], &ball));
    assert_true(c2d_world_set_collider(world, ids[1], &ball));
    assert_true(c2d_world_separate(world, ids, 2, NULL));
    float x = pose_of(world, ids[0]).x;
    c2d_world_free(world);
    return x;
}

static void walls_are_what_would_block_a_mover(void **state) {
    (void)state;
    c2d_collider_options plain = with_flags(0);
    c2d_collider_options other = plain;
    assert_near(push_toward(plain, plain, 11), 1, 1e-4);
    assert_near(push_toward(plain, plain, 8), 0, 0);
    assert_near(push_toward(with_flags(C2D_COLLIDER_SENSOR), plain, 11), 4, 1e-5);
    assert_near(push_toward(plain, with_flags(C2D_COLLIDER_DISABLED), 11), 0, 0);
    other.mask = 2;
    assert_near(push_toward(plain, other, 11), 4, 1e-5);
    other = plain;
    other.group = 5;
    assert_near(push_toward(plain, other, 11), 0, 0);
    other.one_way.x = 1;
    assert_near(push_toward(other, plain, 11), 4, 1e-5);
    other.one_way.x = -1;
    assert_near(push_toward(other, plain, 11), 1, 1e-4);
    assert_near(push_toward(other, plain, 8), 4, 1e-5);
}

static void attached_colliders_go_along_and_are_no_walls(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_id ids[3];
    for (int i = 0; i < 3; i++) {
        ids[i] = give_ball(world, 16 * (float)i, 0, 10, 0);
    }
    assert_true(c2d_world_attach(world, ids[2], ids[0], AT(37, 0), 0));
    assert_refused(c2d_world_separate(world, ids, 3, NULL), ARGUMENT, "ids[2] is attached");
    assert_true(c2d_world_separate(world, ids, 2, NULL));
    assert_near(pose_of(world, ids[1]).x, 18, 1e-5);
    assert_near(pose_of(world, ids[2]).x, 35, 1e-5);
    c2d_world_free(world);
}

static void boxes_spread_along_a_corridor_of_their_own_width(void **state) {
    (void)state;
    throng t = {.world = c2d_world_new(NULL), .wall_count = 1};
    c2d_shape *map = c2d_tilemap_new(40, 3, 16, 16);
    for (int32_t col = 0; col < 40; col++) {
        c2d_tilemap_set(map, col, 0, 1);
        c2d_tilemap_set(map, col, 2, 1);
    }
    t.walls[0] = give(t.world, map, NULL, C2D_COLLIDER_STATIC);
    spawn(&t, BOXES, 8, (c2d_pose){328, 24, 1, 0}, 16);
    for (int call = 0; call < 60; call++) {
        separate_checked(&t, NULL);
    }
    assert_true(deepest_overlap(&t) < 0.3);
    c2d_world_free(t.world);
}

static void bad_arguments_and_failed_allocations_move_nothing(void **state) {
    (void)state;
    heap h = {0};
    heap_install(&h);
    throng t = cornered(true, (c2d_pose){0, 0, 1, 0}, 16);
    spawn(&t, MIXED, 40, (c2d_pose){12, 12, 1, 0}, 16);
    c2d_separate_options options = default_options();
    assert_refused(c2d_world_separate(NULL, t.ids, 2, NULL), ARGUMENT, "world");
    assert_refused(c2d_world_separate(t.world, NULL, 2, NULL), ARGUMENT, "ids");
    assert_refused(c2d_world_separate(t.world, t.ids, 41, NULL), STALE_ID, "ids[40]");
    assert_refused(c2d_world_separate(t.world, t.walls, 1, NULL), ARGUMENT, "not convex");
    t.ids[40] = t.ids[3];
    assert_refused(c2d_world_separate(t.world, t.ids, 41, NULL), ARGUMENT,
                   "ids[40] is listed twice");
    options.weights = (const float[]){1, NAN};
    assert_refused(c2d_world_separate(t.world, t.ids, 2, &options), ARGUMENT, "weights[1]");
    options.max_push = -1;
    assert_refused(c2d_world_separate(t.world, t.ids, 2, &options), ARGUMENT, "max_push");
    options.passes = 0;
    assert_refused(c2d_world_separate(t.world, t.ids, 2, &options), ARGUMENT, "passes");
    assert_true(c2d_world_separate(t.world, NULL, 0, NULL));
    size_t failures = 0;
    for (h.fail_at = h.requests + 1; !c2d_world_separate(t.world, t.ids, t.count, NULL);
         h.fail_at = h.requests + 1 + ++failures) {
        assert_failed_with(C2D_ERROR_MEMORY, "c2d_world_separate");
        for (size_t i = 0; i < t.count; i++) {
            assert_true(pose_of(t.world, t.ids[i]).x == 12);
        }
    }
    assert_true(failures > 8 && c2d_last_error() == C2D_OK);
    c2d_world_free(t.world);
    assert_int_equal(h.blocks, 0);
    heap_uninstall();
}

static void separate_and_free(void *context) {
    const throng *t = context;
    c2d_world_separate(t->world, t->ids, t->count, NULL);
    c2d_world_free(t->world);
}

static void separation_keeps_within_the_stack_limit(void **state) {
    (void)state;
    throng t = cornered(false, (c2d_pose){0, 0, 0.6F, 0.8F}, 16);
    spawn(&t, MIXED, MOST, (c2d_pose){-3, 20, 1, 0}, 16);
    assert_in_range(stack_taken_by(separate_and_free, &t), 0, STACK_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pile_beside_a_corner_parts_within_120_calls),
        cmocka_unit_test(a_crush_of_all_sizes_never_enters_a_wall),
        cmocka_unit_test(a_crowd_stays_in_a_cave_of_pixels),
        cmocka_unit_test(bodies_of_very_different_sizes_all_part),
        cmocka_unit_test(bodies_give_way_by_their_weights),
        cmocka_unit_test(walls_are_what_would_block_a_mover),
        cmocka_unit_test(attached_colliders_go_along_and_are_no_walls),
        cmocka_unit_test(boxes_spread_along_a_corridor_of_their_own_width),
        cmocka_unit_test(bad_arguments_and_failed_allocations_move_nothing),
        cmocka_unit_test(separation_keeps_within_the_stack_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
