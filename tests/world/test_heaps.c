/* Heaps of convex shapes of every sort. A world spares many of their pairs the pair query, and
 * takes others several at a time, and must answer as the pair queries do all the same. */
#include "fixture.h"
#include "world/broadphase/fat_aabb.h"

#include <collide2d/save.h>

enum { HEAP = 60, HEAP_PAIRS = HEAP * (HEAP - 1) / 2 };

/* On a lattice, shapes tie. Otherwise they may be needles, and may leave their origin outside. */
typedef struct heap_style {
    bool on_lattice;
    float size, place;
} heap_style;

static heap_style style_of(rng *r, int round) {
    float size = ldexpf(1, round % 4 == 3 ? rng_int(r, -70, 12) : 0);
    return (heap_style){round % 2 == 0, size, round % 3 ? 0 : ldexpf(size, rng_int(r, 0, 16))};
}

static float draw_length(rng *r, heap_style style, int32_t most) {
    return style.size *
           (style.on_lattice ? (float)rng_int(r, -most, most) : rng_float(r, -most, most));
}

static c2d_shape *draw_convex(rng *r, heap_style style) {
    c2d_vec2 points[14];
    int32_t count = rng_int(r, 1, rng_int(r, 0, 3) ? 5 : 14);
    float shift = rng_int(r, 0, 3) ? 0 : draw_length(r, style, 6);
    float squash = style.on_lattice || rng_int(r, 0, 3) ? 1 : ldexpf(1, -rng_int(r, 0, 24));
    for (int32_t i = 0; i < count; i++) {
        points[i].x = shift + draw_length(r, style, 3);
        points[i].y = squash * draw_length(r, style, 3);
    }
    float radius = rng_int(r, 0, 1) ? fabsf(draw_length(r, style, 3)) : 0;
    switch (rng_int(r, 0, 5)) {
    case 0:
        return c2d_circle_new(0, 0, radius);
    case 1:
        return c2d_rect_from_corners(shift, -style.size, points->x, points->y);
    case 2:
        return c2d_capsule_new(points->x, points->y, -points->x, -points->y, radius);
    default:
        return c2d_hull_new(points, (size_t)count, radius);
    }
}

/* One rotation in four is nearly as far from unit length as it may be. */
static c2d_pose draw_pose(rng *r, heap_style style) {
    c2d_pose pose;
    float x = style.place + draw_length(r, style, 8);
    float y = draw_length(r, style, 8);
    assert_true(c2d_pose_set(&pose, x, y, style.on_lattice ? 0 : rng_float(r, -4, 4)));
    float scale = rng_int(r, 0, 3) ? 1 : 1 + 4.9e-5F * (float)rng_int(r, -1, 1);
    return (c2d_pose){x, y, scale * pose.c + 0.0F, scale * pose.s + 0.0F};
}

static void an_inner_disc_lies_in_its_shape_and_the_bounding_circle_holds_it(void **state) {
    (void)state;
    rng r = rng_seeded(1);
    int found = 0;
    for (int round = 0; round < 6000; round++) {
        heap_style style = style_of(&r, round);
        c2d_shape *shape = draw_convex(&r, style);
        c2d_pose pose = draw_pose(&r, style);
        c2d_proxy proxy = {.radius = c2d_proxy_radius(shape),
                           .flags = c2d_is_centred_disc(shape) ? C2D_PROXY_DISC : 0};
        c2d_shape *outer = c2d_circle_new(0, 0, proxy.radius);
        assert_true(c2d_contains(outer, &pose, shape, &pose));
        if (c2d_inner_radius(&proxy) >= 0) {
            c2d_shape *inner = c2d_circle_new(0, 0, c2d_inner_radius(&proxy));
            assert_true(c2d_contains(shape, &pose, inner, &pose));
            c2d_shape_release(inner);
            found += !proxy.flags;
        } else {
            assert_true(c2d_inner_radius(&proxy) < -10.0 * C2D_MAX_COORDINATE);
        }
        c2d_shape_release(outer);
        c2d_shape_release(shape);
    }
    assert_in_range(found, 1000, 6000);
}

static void check_heap(c2d_world *world, const c2d_id *ids, const c2d_pose *poses) {
    static c2d_pair all[HEAP_PAIRS];
    static c2d_pair_contact contacts[HEAP_PAIRS];
    size_t count = 0;
    for (size_t a = 0; a < HEAP; a++) {
        for (size_t b = a + 1; b < HEAP; b++) {
            all[count++] = (c2d_pair){ids[a], ids[b]};
        }
    }
    const c2d_pair *pairs = c2d_world_pairs(world, &count);
    assert_int_equal(c2d_world_contacts(world, all, HEAP_PAIRS, contacts), count);
    size_t next = 0;
    for (size_t a = 0; a < HEAP; a++) {
        for (size_t b = a + 1; b < HEAP; b++) {
            c2d_contact expected;
            if (c2d_collide(c2d_world_get_shape(world, ids[a]), &poses[a],
                            c2d_world_get_shape(world, ids[b]), &poses[b], &expected)) {
                assert_true(next < count && pairs[next].a == ids[a] && pairs[next].b == ids[b]);
                assert_true(contacts[next].a == ids[a] && contacts[next].b == ids[b]);
                assert_memory_equal(&contacts[next++].contact, &expected, sizeof expected);
            }
        }
    }
    assert_int_equal(next, count);
}

/* In each frame a collider rests, turns where it is, creeps or jumps. */
static void stir(rng *r, heap_style style, c2d_pose *pose) {
    c2d_pose other = draw_pose(r, style);
    switch (rng_int(r, 0, 5)) {
    case 0:
        *pose = (c2d_pose){pose->x, pose->y, other.c, other.s};
        break;
    case 1:
        pose->y += draw_length(r, style, 1) / 2;
        break;
    case 2:
        *pose = other;
        break;
    default:
        break;
    }
}

/* Some colliders get a new shape, or the mirror image of their own. */
static void reshape(rng *r, heap_style style, c2d_world *world, const c2d_id *ids) {
    for (size_t i = 0; i < HEAP; i += 4) {
        c2d_shape *shape = i % 8 ? c2d_shape_scaled(c2d_world_get_shape(world, ids[i]), -1, 1, 1)
                                 : draw_convex(r, style);
        assert_true(c2d_world_set_shape(world, ids[i], shape));
        c2d_shape_release(shape);
    }
}

static c2d_world *saved_and_loaded(c2d_world *world) {
    size_t size = c2d_world_save(world, NULL, 0);
    void *bytes = test_malloc(size);
    assert_int_equal(c2d_world_save(world, bytes, size), size);
    c2d_world_free(world);
    world = c2d_world_load(bytes, size, NULL);
    assert_non_null(world);
    test_free(bytes);
    return world;
}

static void pairs_and_contacts_are_those_of_the_pair_query_bit_for_bit(void **state) {
    (void)state;
    rng r = rng_seeded(2);
    for (int round = 0; round < 48; round++) {
        heap_style style = style_of(&r, round);
        c2d_world *world = c2d_world_new(NULL);
        c2d_id ids[HEAP];
        c2d_pose poses[HEAP];
        for (size_t i = 0; i < HEAP; i++) {
            poses[i] = draw_pose(&r, style);
            ids[i] = give(world, draw_convex(&r, style), &poses[i], 0);
        }
        for (int frame = 0; frame < 8; frame++) {
            assert_true(c2d_world_update(world));
            check_heap(world, ids, poses);
            for (size_t i = 0; i < HEAP; i++) {
                stir(&r, style, &poses[i]);
                assert_true(round % 5 > 0 || c2d_world_set_pose(world, ids[i], &poses[i]));
            }
            assert_true(c2d_world_set_poses(world, ids, poses, HEAP));
            if (frame == 3) {
                reshape(&r, style, world, ids);
            }
            world = frame == 3 + round % 4 ? saved_and_loaded(world) : world;
        }
        c2d_world_free(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_inner_disc_lies_in_its_shape_and_the_bounding_circle_holds_it),
        cmocka_unit_test(pairs_and_contacts_are_those_of_the_pair_query_bit_for_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
