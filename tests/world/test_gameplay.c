/* Contacts, margins, tiles in pairs, true paths and attached colliders, as a game uses them. */
#include "fixture.h"
#include "support/allocator.h"

enum { WALL = 1, WATER = 2, LAVA = 4 };

static c2d_pair_contact contact_of(const c2d_world *world, c2d_id a, c2d_id b) {
    c2d_pair_contact found;
    assert_int_equal(c2d_world_contacts(world, &(c2d_pair){a, b}, 1, &found), 1);
    return found;
}

static bool are_paired(const c2d_world *world, c2d_id a, c2d_id b) {
    size_t count = 0;
    const c2d_pair *pairs = c2d_world_pairs(world, &count);
    while (count > 0 &&
           (pairs[count - 1].a != (a < b ? a : b) || pairs[count - 1].b != (a < b ? b : a))) {
        count--;
    }
    return count > 0;
}

static void the_new_structs_are_frozen(void **state) {
    (void)state;
    assert_int_equal(sizeof(c2d_pair_contact), 88);
    assert_int_equal(offsetof(c2d_pair_contact, contact), 32);
    assert_int_equal(offsetof(c2d_pair_contact, fraction), 80);
    assert_int_equal(sizeof(c2d_tile_pair), 48);
    assert_int_equal(offsetof(c2d_tile_pair, touching), 24);
    assert_int_equal(offsetof(c2d_collider_options, margin), 56);
}

/* The frame's number comes round more than once. */
static void a_bullet_that_has_passed_through_gives_its_impact(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_id wall = give_box(world, 0, -50, 2, 50);
    c2d_id bullet = give_ball(world, -31, 7, 1, C2D_COLLIDER_FAST);
    for (int frame = 0; frame < 600; frame++) {
        assert_true(c2d_world_teleport(world, bullet, AT(-31, 7)));
        assert_true(c2d_world_set_pose(world, bullet, AT(89, 7)) && c2d_world_update(world));
        c2d_pair_contact found = contact_of(world, bullet, wall);
        assert_near(found.fraction, 0.25, 1e-6);
        assert_true(found.contact.normal.x == 1 && found.contact.depth == 0);
        assert_near(hypotf(found.contact.points[0].x, found.contact.points[0].y - 7), 0, 1e-4);
        assert_true(contact_of(world, wall, bullet).contact.normal.x == -1);
    }
    c2d_pair_contact none;
    assert_update(world, 0, 0, 1);
    assert_int_equal(c2d_world_contacts(world, &(c2d_pair){wall, bullet}, 1, &none), 0);
    c2d_world_free(world);
}

/* Checks the contacts of a list against c2d_collide(), and counts them. */
static size_t check_contact_list(const c2d_world *world, const c2d_pair *pairs, size_t count,
                                 c2d_pair_contact *found) {
    size_t written = c2d_world_contacts(world, pairs, count, found);
    size_t touching = 0;
    for (size_t i = 0; i < count; i++) {
        c2d_pose a;
        c2d_pose b;
        c2d_contact expected;
        assert_true(c2d_world_get_pose(world, pairs[i].a, &a));
        assert_true(c2d_world_get_pose(world, pairs[i].b, &b));
        if (c2d_collide(c2d_world_get_shape(world, pairs[i].a), &a,
                        c2d_world_get_shape(world, pairs[i].b), &b, &expected)) {
            const c2d_pair_contact *next = &found[touching++];
            assert_true(touching <= written && next->a == pairs[i].a && next->b == pairs[i].b);
            assert_memory_equal(&next->contact, &expected, sizeof expected);
        }
    }
    assert_int_equal(written, touching);
    return touching;
}

/* Both the list of all pairs, with its gaps, and the world's own take several batches. */
static void spinning_shapes_give_their_contacts_in_the_order_asked(void **state) {
    enum { COUNT = 90, PAIRS = COUNT * (COUNT - 1) / 2 };
    static c2d_pair all[PAIRS];
    static c2d_pair_contact found[PAIRS];
    (void)state;
    c2d_shape *shapes[] = {c2d_circle_new(0, 0, 1), c2d_circle_new(0.3F, 0, 0.8F),
                           c2d_capsule_new(-0.5F, 0, 0.5F, 0, 0.5F),
                           c2d_polygon_new((c2d_vec2[]){{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}, 4),
                           c2d_polygon_new((c2d_vec2[]){{-1, -1}, {1, -1}, {0, 0}, {0, 1}}, 4)};
    c2d_world *world = c2d_world_new(NULL);
    c2d_id ids[COUNT];
    for (size_t i = 0, listed = 0; i < COUNT; i++) {
        ids[i] = c2d_world_add(world, shapes[i % 5], AT(0, 0), NULL);
        for (size_t k = 0; k < i; k++) {
            all[listed++] = (c2d_pair){ids[i], ids[k]};
        }
    }
    for (int frame = 0; frame < 20; frame++) {
        c2d_pose poses[COUNT];
        for (int i = 0; i < COUNT; i++) {
            float angle = (float)i + 0.03F * (float)(frame * (i % 7 - 3));
            float distance = 0.05F * (float)(i + frame);
            poses[i] = (c2d_pose){distance * cosf((float)i), distance * sinf((float)i), cosf(angle),
                                  sinf(angle)};
        }
        assert_true(c2d_world_set_poses(world, ids, poses, COUNT) && c2d_world_update(world));
        size_t count = 0;
        const c2d_pair *pairs = c2d_world_pairs(world, &count);
        assert_int_equal(check_contact_list(world, pairs, count, found), count);
        assert_int_equal(check_contact_list(world, all, PAIRS, found), count);
    }
    c2d_world_free(world);
    for (size_t i = 0; i < 5; i++) {
        c2d_shape_release(shapes[i]);
    }
}

static void contacts_pass_over_what_has_gone_and_refuse_bad_lists(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_id first = give_ball(world, 0, 0, 2, 0);
    c2d_id second = give_ball(world, 3, 0, 2, 0);
    give_ball(world, -1, 0, 2.5F, 0);
    assert_update(world, 3, 3, 0);
    size_t count = 0;
    const c2d_pair *pairs = c2d_world_pairs(world, &count);
    c2d_pair_contact found[3];
    assert_int_equal(c2d_world_contacts(world, pairs, count, found), 3);
    assert_true(found[0].contact.depth == 1 && found[0].fraction == 1);
    assert_true(c2d_world_remove(world, first));
    assert_int_equal(c2d_world_contacts(world, pairs, count, found), 1);
    assert_true(found[0].a == second && found[0].contact.depth == 0.5F);
    assert_int_equal(c2d_world_contacts(world, NULL, 0, NULL), 0);
    assert_int_equal(c2d_last_error(), C2D_OK);
    assert_refused(c2d_world_contacts(world, pairs, 1, NULL), ARGUMENT, "contacts is NULL");
    assert_refused(c2d_world_contacts(world, &(c2d_pair){second, second}, 1, found), ARGUMENT,
                   "pairs[0]");
    c2d_world_free(world);
}

static void a_margin_keeps_a_walker_paired_with_its_slope(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_id ground = give(world, c2d_polygon_new((c2d_vec2[]){{0, 0}, {700, 0}, {700, 310}}, 3),
                         NULL, C2D_COLLIDER_STATIC);
    c2d_id hero = give(world, c2d_rect_new(0, 0, 12, 24), AT(20, 20), 0);
    c2d_collider_options options = with_flags(0);
    options.margin = 0.01F;
    c2d_move_options walking;
    assert_true(c2d_move_options_init(&walking, sizeof walking));
    walking.up.y = 1;
    assert_true(c2d_world_set_collider(world, hero, &options) &&
                c2d_world_move(world, hero, 0, -50, &walking, NULL));
    for (int frame = 0; frame < 120; frame++) {
        assert_true(c2d_world_move(world, hero, 2.3F, -1, &walking, NULL));
        assert_update(world, 1, frame == 0, 0);
        c2d_contact contact = contact_of(world, ground, hero).contact;
        assert_true(contact.depth <= 0 && contact.depth > -0.001F);
        assert_near(contact.normal.y, 700 / hypot(700, 310), 1e-5);
    }
    c2d_world_free(world);
}

/* Each step is far shorter than the margin, so the shape itself stays in its box for many. */
static void a_margin_is_kept_through_small_steps(void **state) {
    (void)state;
    for (int kind = 0; kind < 3; kind++) {
        c2d_world *world = c2d_world_new(NULL);
        c2d_id wall = give_box(world, 60, -5, 70, 5);
        c2d_shape *shape = kind == 0   ? c2d_rect_new(-4, -2, 4, 4)
                           : kind == 1 ? c2d_capsule_new(-2, -1, -2, 1, 2)
                                       : c2d_circle_new(-2, 0, 2);
        c2d_id walker = give(world, shape, NULL, 0);
        c2d_collider_options options = with_flags(0);
        options.margin = 20;
        assert_true(c2d_world_set_collider(world, walker, &options));
        for (int step = 0; step < 200; step++) {
            float x = 0.25F * (float)step;
            assert_true(c2d_world_set_pose(world, walker, AT(x, 0)) && c2d_world_update(world));
            assert_int_equal(are_paired(world, wall, walker), x >= 40);
        }
        c2d_world_free(world);
    }
}

static void margins_add_up_to_the_last_bit_and_queries_ignore_them(void **state) {
    (void)state;
    c2d_shape *shapes[] = {c2d_rect_new(-9, -9, 18, 9), c2d_line_new(0, 0, 1, 0),
                           c2d_polyline_new((c2d_vec2[]){{-9, 0}, {9, 0}, {9, -9}}, 3, 0, false)};
    c2d_collider_options options = with_flags(0);
    options.margin = 1.5F;
    for (size_t i = 0; i < 9; i++) {
        c2d_world *world = c2d_world_new(NULL);
        assert_true(c2d_world_add(world, shapes[i % 3], NULL, &options));
        c2d_id above = c2d_world_add(world, shapes[i / 3], &(c2d_pose){0, 3, -1, 0}, &options);
        assert_update(world, 1, 1, 0);
        assert_int_equal(c2d_world_query_point(world, 0, 1, NULL, NULL, 0), 0);
        assert_true(c2d_world_set_pose(world, above, &(c2d_pose){0, nextafterf(3, 4), -1, 0}));
        assert_update(world, 0, 0, 1);
        c2d_world_free(world);
    }
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        c2d_shape_release(shapes[i]);
    }
}

/* From the left: a wall, a gap, three cells of two ids of water, and lava. */
static c2d_id give_shore(c2d_world *world) {
    c2d_shape *map = c2d_tilemap_new(6, 1, 10, 10);
    for (uint32_t id = 2; id <= 4; id++) {
        c2d_tile_options liquid = {
            .size = sizeof liquid, .flags = C2D_TILE_SENSOR, .category = id < 4 ? WATER : LAVA};
        assert_true(c2d_tilemap_define(map, id, NULL, &liquid));
    }
    assert_true(c2d_tilemap_write(map, 0, 0, 6, 1, (uint32_t[]){1, 0, 2, 3, 2, 4}));
    c2d_collider_options options = with_flags(C2D_COLLIDER_STATIC);
    options.category = WALL | WATER | LAVA;
    c2d_id id = c2d_world_add(world, map, NULL, &options);
    c2d_shape_release(map);
    return id;
}

static void assert_kinds(c2d_world *world, uint64_t touching, uint64_t began, uint64_t ended) {
    size_t count = 0;
    assert_true(c2d_world_update(world));
    const c2d_tile_pair *pair = c2d_world_tile_pairs(world, &count);
    assert_int_equal(count, (touching | ended) != 0);
    assert_true(count == 0 || (pair->touching == touching && pair->began == began &&
                               pair->ended == ended && pair->user_data == 77));
    c2d_world_pairs(world, &count);
    assert_int_equal(count, touching != 0);
}

static void a_swimmer_hears_of_each_kind_of_tile_once(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_id map = give_shore(world);
    c2d_id swimmer = give_ball(world, 5, 5, 1, 0);
    c2d_collider_options options = with_flags(C2D_COLLIDER_SEES_TILES);
    options.mask = WATER | LAVA;
    options.user_data = 77;
    assert_true(c2d_world_set_collider(world, swimmer, &options));
    for (int x = 5; x < 56; x++) {
        assert_true(c2d_world_set_pose(world, swimmer, AT((float)x, 5)));
        assert_kinds(world, (x >= 19 && x <= 51 ? WATER : 0) | (x >= 49 ? LAVA : 0),
                     (x == 19 ? WATER : 0) | (x == 49 ? LAVA : 0), x == 52 ? WATER : 0);
    }
    assert_near(contact_of(world, swimmer, map).contact.depth, 6, 1e-5);
    options.flags |= C2D_COLLIDER_FAST;
    assert_true(c2d_world_set_collider(world, swimmer, &options) &&
                c2d_world_set_pose(world, swimmer, AT(-99, 5)));
    assert_kinds(world, WATER | LAVA, WATER, 0);
    assert_true(c2d_world_remove(world, swimmer));
    assert_kinds(world, 0, 0, WATER | LAVA);
    assert_kinds(world, 0, 0, 0);
    c2d_world_free(world);
}

static c2d_move_options bouncing(void) {
    c2d_move_options options;
    assert_true(c2d_move_options_init(&options, sizeof options));
    options.response = C2D_RESPONSE_BOUNCE;
    return options;
}

static void a_bounced_bullet_hits_what_is_on_its_way_and_nothing_off_it(void **state) {
    (void)state;
    for (uint32_t flag = 0; flag <= C2D_COLLIDER_TRUE_PATH; flag += C2D_COLLIDER_TRUE_PATH) {
        c2d_world *world = c2d_world_new(NULL);
        c2d_move_options options = bouncing();
        give_box(world, -50, 51, 200, 60);
        c2d_id on_path = give_ball(world, 75, 25, 2, C2D_COLLIDER_SENSOR);
        c2d_id off_path = give_ball(world, 50, 0, 2, C2D_COLLIDER_SENSOR);
        c2d_id bullet = give_ball(world, 0, 0, 1, C2D_COLLIDER_FAST | flag);
        assert_true(c2d_world_move(world, bullet, 100, 100, &options, NULL) &&
                    c2d_world_update(world));
        assert_int_equal(are_paired(world, bullet, on_path), flag != 0);
        assert_int_equal(are_paired(world, bullet, off_path), flag == 0);
        if (flag) {
            assert_near(contact_of(world, bullet, on_path).fraction, 0.75 - 3 / hypot(100, 100),
                        1e-4);
            /* It ends where it began. */
            assert_true(c2d_world_teleport(world, bullet, AT(75, 0)) &&
                        c2d_world_move(world, bullet, 0, 100, &options, NULL) &&
                        c2d_world_update(world));
            assert_true(are_paired(world, bullet, on_path));
        }
        c2d_world_free(world);
    }
}

static void a_path_of_many_moves_keeps_its_sharpest_corners(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_id coin = give_ball(world, 30, 30, 1, C2D_COLLIDER_SENSOR);
    c2d_id runner = give_ball(world, 0, 0, 1, C2D_COLLIDER_FAST | C2D_COLLIDER_TRUE_PATH);
    for (int step = 0; step < 4 * C2D_MAX_PATH_CORNERS; step++) {
        assert_true(c2d_world_move(world, runner, 1, step < 30 ? 1 : -1, NULL, NULL));
    }
    assert_update(world, 1, 1, 0);
    assert_near(contact_of(world, runner, coin).fraction, (30 - sqrt(2)) / 64, 1e-4);
    c2d_world_free(world);
}

static c2d_pose turned(float x, float y, float radians) {
    c2d_pose pose;
    assert_true(c2d_pose_set(&pose, x, y, radians));
    return pose;
}

static void a_sword_cuts_along_its_arc_on_either_side_without_allocating(void **state) {
    (void)state;
    heap h = {0};
    heap_install(&h);
    c2d_world *world = c2d_world_new(NULL);
    c2d_id hero = give_ball(world, 100, 0, 4, 0);
    c2d_id sword = give(world, c2d_capsule_new(0, 0, 30, 0, 1), NULL,
                        C2D_COLLIDER_SENSOR | C2D_COLLIDER_FAST | C2D_COLLIDER_TRUE_PATH);
    c2d_id foes[2] = {give_ball(world, 130, 0, 1, 0), give_ball(world, 70, 0, 1, 0)};
    c2d_pose raised = turned(2, 0, 1.2F);
    c2d_pose lowered = turned(2, 0, -1.2F);
    size_t requests = 0;
    for (uint32_t swing = 0; swing < 6; swing++) {
        requests = swing == 2 ? h.requests : requests;
        assert_true(c2d_world_attach(world, sword, hero, &raised, swing % 2));
        assert_update(world, 0, 0, swing > 0);
        assert_true(c2d_world_attach(world, sword, hero, &lowered, swing % 2));
        assert_update(world, 1, 1, 0);
        c2d_pair_contact cut = contact_of(world, sword, foes[swing % 2]);
        assert_near(cut.fraction, (1.2 - asin(2.0 / 28)) / 2.4, 1e-3);
        assert_true(cut.contact.normal.y < -0.99F);
    }
    assert_int_equal(h.requests, requests);
    c2d_world_free(world);
    assert_int_equal(h.blocks, 0);
    heap_uninstall();
}

static void assert_at(const c2d_world *world, c2d_id id, float x, float y) {
    c2d_pose pose;
    assert_true(c2d_world_get_pose(world, id, &pose));
    assert_true(pose.x == x && pose.y == y);
}

static void a_solid_child_follows_moves_and_platforms_and_never_blocks_its_parent(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_id lift = give(world, c2d_rect_new(-50, -4, 100, 4), NULL, 0);
    c2d_id hero = give(world, c2d_rect_new(0, 0, 8, 16), NULL, C2D_COLLIDER_RIDER);
    c2d_id shield = give(world, c2d_rect_new(0, 0, 4, 8), NULL, 0);
    c2d_id boss = give_ball(world, 0, 0, 1, 0);
    assert_true(c2d_world_attach(world, shield, hero, AT(6, 4), 0) &&
                c2d_world_attach(world, boss, shield, AT(4, 4), 0));
    c2d_move_options options;
    c2d_move_result result = {.size = sizeof result};
    assert_true(c2d_move_options_init(&options, sizeof options));
    options.up.y = 1;
    assert_true(c2d_world_move(world, hero, 20, -1, &options, &result));
    assert_int_equal(result.state, C2D_ON_FLOOR);
    assert_int_equal(c2d_world_move_platform(world, lift, AT(5, 3), &options, NULL, 0), 1);
    assert_at(world, hero, 25, 3);
    assert_at(world, boss, 35, 11);
    assert_update(world, 1, 1, 0);

    assert_true(c2d_world_attach(world, shield, 0, NULL, 0));
    assert_update(world, 2, 1, 0);
    assert_true(c2d_world_remove(world, shield));
    assert_true(c2d_world_has(world, hero) && !c2d_world_has(world, boss));
    c2d_world_free(world);
}

/* A shield at x = 20 times `facing` stops what comes from outside, and its belt runs outward. */
static void assert_shield_faces(c2d_world *world, c2d_id shield, c2d_id ball, float facing) {
    c2d_filter filter;
    c2d_filter_init(&filter, sizeof filter);
    filter.flags = C2D_FILTER_ONE_WAY;
    filter.ignore = ball;
    assert_true(c2d_world_raycast(world, 40 * facing, 0, -30 * facing, 0, &filter, NULL));
    assert_false(c2d_world_raycast(world, 10 * facing, 0, 30 * facing, 0, &filter, NULL));

    c2d_move_result result;
    c2d_move_result_init(&result, sizeof result);
    assert_true(c2d_world_teleport(world, ball, AT(10 * facing, 0)));
    assert_true(c2d_world_move(world, ball, 30 * facing, 0, NULL, &result));
    assert_true(result.position.x == 40 * facing);
    assert_true(c2d_world_move(world, ball, -30 * facing, 0, NULL, &result));
    assert_true(result.position.x == 25 * facing);

    c2d_move_contact top = {.collider = shield, .position = {22 * facing, 11}, .normal = {0, 1}};
    c2d_surface surface;
    assert_true(c2d_world_surface_motion(world, ball, &top, NULL, NULL, &surface));
    assert_true(surface.motion.x == 3 * facing);

    c2d_collider_options given = with_flags(0);
    assert_true(c2d_world_get_collider(world, shield, &given));
    assert_true(given.one_way.x == 1 && given.conveyor.x == 3);
}

static void a_mirror_turns_a_one_way_side_and_a_belt_round(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_id hero = give_ball(world, 0, 0, 1, 0);
    c2d_id ball = give_ball(world, 0, 50, 1, 0);
    c2d_id shield = give_box(world, 20, -10, 24, 10);
    c2d_collider_options options = with_flags(0);
    options.one_way.x = 1;
    options.conveyor.x = 3;
    assert_true(c2d_world_set_collider(world, shield, &options));
    assert_true(c2d_world_attach(world, shield, hero, NULL, 0));
    assert_shield_faces(world, shield, ball, 1);
    assert_true(c2d_world_attach(world, shield, hero, NULL, C2D_ATTACH_MIRRORED));
    assert_shield_faces(world, shield, ball, -1);

    uint8_t bytes[2048];
    c2d_world *loaded = c2d_world_load(bytes, c2d_world_save(world, bytes, sizeof bytes), NULL);
    assert_shield_faces(loaded, shield, ball, -1);
    assert_true(c2d_world_attach(loaded, shield, 0, NULL, 0));
    assert_shield_faces(loaded, shield, ball, 1);
    c2d_world_free(loaded);
    c2d_world_free(world);
}

static void a_crowd_passes_through_its_own_family(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_id ids[] = {give_ball(world, 0, 0, 4, 0), give_ball(world, 6, 0, 4, 0),
                    give_ball(world, 0, 0, 1, 0)};
    c2d_id shield = give(world, c2d_rect_new(-5, -9, 1, 18), NULL, 0);
    assert_true(c2d_world_attach(world, shield, ids[0], NULL, 0) &&
                c2d_world_attach(world, ids[2], ids[0], AT(-1, 0), 0));
    assert_true(c2d_world_separate(world, ids, 2, NULL));
    c2d_pose pose;
    assert_true(c2d_world_get_pose(world, shield, &pose));
    assert_near(pose.x, -1, 0.2);
    c2d_world_free(world);
}

static void bad_settings_and_attachments_are_refused(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_id map = give_shore(world);
    c2d_id top = give_ball(world, 0, 0, 1, 0);
    c2d_id child = give_ball(world, 0, 0, 1, 0);
    assert_true(c2d_world_attach(world, child, top, AT(1, 0), 0));
    assert_refused(c2d_world_attach(world, top, child, NULL, 0), ARGUMENT, "is attached to it");
    assert_refused(c2d_world_attach(world, child, child, NULL, 0), ARGUMENT, "itself");
    assert_refused(c2d_world_attach(world, child, top + 1, NULL, 0), STALE_ID, "parent");
    assert_refused(c2d_world_attach(world, child, top, AT(NAN, 0), 0), ARGUMENT, "local.x");
    assert_refused(c2d_world_attach(world, child, top, NULL, 2), ARGUMENT, "flags");
    assert_refused(c2d_world_attach(world, map, top, NULL, 0), ARGUMENT, "tile map");
    assert_refused(c2d_world_set_shape(world, child, c2d_world_get_shape(world, map)), ARGUMENT,
                   "tile map");
    assert_at(world, child, 1, 0);
    c2d_collider_options options = with_flags(C2D_COLLIDER_TRUE_PATH);
    assert_refused(c2d_world_set_collider(world, top, &options), ARGUMENT,
                   "without C2D_COLLIDER_FAST");
    options = with_flags(0);
    options.margin = -1;
    assert_refused(c2d_world_set_collider(world, top, &options), ARGUMENT, "options.margin");
    c2d_world_free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_new_structs_are_frozen),
        cmocka_unit_test(a_bullet_that_has_passed_through_gives_its_impact),
        cmocka_unit_test(spinning_shapes_give_their_contacts_in_the_order_asked),
        cmocka_unit_test(contacts_pass_over_what_has_gone_and_refuse_bad_lists),
        cmocka_unit_test(a_margin_keeps_a_walker_paired_with_its_slope),
        cmocka_unit_test(a_margin_is_kept_through_small_steps),
        cmocka_unit_test(margins_add_up_to_the_last_bit_and_queries_ignore_them),
        cmocka_unit_test(a_swimmer_hears_of_each_kind_of_tile_once),
        cmocka_unit_test(a_bounced_bullet_hits_what_is_on_its_way_and_nothing_off_it),
        cmocka_unit_test(a_path_of_many_moves_keeps_its_sharpest_corners),
        cmocka_unit_test(a_sword_cuts_along_its_arc_on_either_side_without_allocating),
        cmocka_unit_test(a_solid_child_follows_moves_and_platforms_and_never_blocks_its_parent),
        cmocka_unit_test(a_mirror_turns_a_one_way_side_and_a_belt_round),
        cmocka_unit_test(a_crowd_passes_through_its_own_family),
        cmocka_unit_test(bad_settings_and_attachments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
