/* Every query against every ordered pair of kinds: none is missing, none allocates, and each
 * refuses bad input by name. */
#include "collide/comparisons.h"

#include "support/allocator.h"

#include <stdio.h>

enum { KINDS = 15 };

/* Each holds the point (0, 0) and, but for the line, lies within 3 of it. */
static c2d_shape *sample(size_t kind) {
    static const char *const texts[] = {"point 0 0",
                                        "line -1 -1 1 1",
                                        "segment -1 1 1 -1",
                                        "circle 0.5 0 1",
                                        "capsule -1 0 1 0 0.5",
                                        "rect -1 -1 1 2",
                                        "polygon -1 -1 2 0 0 1",
                                        "polygon -1 -1 1 -1 0 1 0.5",
                                        "polygon -2 -1 -1 -2 0 -2.5 1 -2 2 -1 2 1 1 2 -1 2 -2 1",
                                        "polygon -1 -1 2 -1 0.5 0.5 -1 2 -0.5 0",
                                        "polyline -1 1 0 0 2 0.5",
                                        "circle 1 1 0.5 + rect -1 -1 0.5 0.5"};
    if (kind > COUNT_OF(texts)) {
        c2d_shape *bitmap = c2d_bitmap_new(2, 2, (uint8_t[]){1, 1, 0, 1}, 1, 2, 1);
        c2d_shape *image = c2d_shape_scaled(bitmap, kind % 2 ? 1 : -1, 1, 0);
        c2d_shape_release(bitmap);
        return image;
    }
    if (kind == COUNT_OF(texts)) {
        c2d_shape *map = c2d_tilemap_new(2, 2, 1, 1);
        assert_true(c2d_tilemap_write(map, 0, 0, 2, 2, (uint32_t[]){1, 1, 0, 1}));
        return map;
    }
    oracle_shape *description = oracle_shape_parse(texts[kind]);
    c2d_shape *shape = oracle_shape_build(description);
    oracle_shape_free(description);
    assert_non_null(shape);
    return shape;
}

typedef struct call {
    const c2d_shape *a, *b;
    const c2d_pose *pa, *pb;
    float x, y, dx, dy;
    uint32_t flags;
} call;

typedef union results {
    c2d_contact contacts[4];
    c2d_nearest nearest;
    c2d_hit hits[4];
    c2d_vec2 points[4];
    unsigned char bytes[4 * sizeof(c2d_contact)];
} results;

typedef enum query {
    OVERLAP,
    COLLIDE,
    CONTACTS,
    DISTANCE,
    PENETRATES,
    CONTAINS,
    CROSSINGS,
    SWEEP,
    RAYCAST,
    RAYCAST_ALL,
    QUERIES
} query;

static const char *const names[QUERIES] = {
    "c2d_overlap",  "c2d_collide",   "c2d_contacts", "c2d_distance", "c2d_penetrates",
    "c2d_contains", "c2d_crossings", "c2d_sweep",    "c2d_raycast",  "c2d_raycast_all"};

static double run(query q, const call *c, results *out) {
    switch (q) {
    case OVERLAP:
        return c2d_overlap(c->a, c->pa, c->b, c->pb);
    case COLLIDE:
        return c2d_collide(c->a, c->pa, c->b, c->pb, out->contacts);
    case CONTACTS:
        return (double)c2d_contacts(c->a, c->pa, c->b, c->pb, out->contacts, 4);
    case DISTANCE:
        return c2d_distance(c->a, c->pa, c->b, c->pb, &out->nearest);
    case PENETRATES:
        return c2d_penetrates(c->a, c->pa, c->b, c->pb);
    case CONTAINS:
        return c2d_contains(c->a, c->pa, c->b, c->pb);
    case CROSSINGS:
        return (double)c2d_crossings(c->a, c->pa, c->b, c->pb, out->points, 4);
    case SWEEP:
        return c2d_sweep(c->a, c->pa, c->dx, c->dy, c->b, c->pb, c->flags, out->hits);
    case RAYCAST:
        return c2d_raycast(c->b, c->pb, c->x, c->y, c->dx, c->dy, out->hits);
    default:
        return (double)c2d_raycast_all(c->b, c->pb, c->x, c->y, c->dx, c->dy, out->hits, 4);
    }
}

static void assert_pair_is_answered(const c2d_shape *a, const c2d_shape *b) {
    results out;
    const c2d_pose turned = {0, 0, 0.6F, 0.8F};
    const c2d_pose aside = {-20, 20, 1, 0};
    call together = {a, b, &turned, NULL, 0, 0, 1, 0, 0};
    call apart = {a, b, &aside, NULL, -20, 20, 20, -20, 0};
    for (query q = OVERLAP; q < QUERIES; q++) {
        double near = run(q, &together, &out);
        double far = run(q, &apart, &out);
        if (q == DISTANCE) {
            assert_true(near == 0 && far > 20 && far < 29);
        } else if (q >= SWEEP) {
            assert_true(near > 0 && far > 0 && out.hits[0].fraction > 0.7);
        } else {
            assert_true(far == 0 && (near > 0 || q >= PENETRATES));
        }
    }
    /* Set on each other, one holds the other or their outlines meet. */
    call swapped = {.a = b, .b = a, .pb = &turned};
    assert_true(run(CONTAINS, &together, &out) + run(CONTAINS, &swapped, &out) +
                    run(CROSSINGS, &together, &out) >
                0);
    assert_true(c2d_contains(a, &turned, a, &turned));
    assert_int_equal(c2d_last_error(), C2D_OK);
}

static void every_query_answers_every_pair_of_kinds(void **state) {
    c2d_shape **shapes = *state;
    uint32_t kinds = 0;
    for (size_t i = 0; i < KINDS * KINDS; i++) {
        assert_pair_is_answered(shapes[i / KINDS], shapes[i % KINDS]);
        kinds |= 1U << c2d_shape_kind(shapes[i % KINDS]);
    }
    assert_int_equal(kinds, (2U << C2D_KIND_BITMAP) - 2);
}

static const char *check_allocations(oracle_case *c) {
    heap counter = {0};
    results out;
    call arguments = {c->a.shape,  c->b.shape,     c->a.pose,
                      c->b.pose,   c->a.storage.x, c->a.storage.y,
                      c->motion.x, c->motion.y,    C2D_SWEEP_PENETRATING};
    heap_install(&counter);
    for (query q = OVERLAP; q < QUERIES; q++) {
        run(q, &arguments, &out);
    }
    heap_uninstall();
    return counter.requests == 0 ? NULL : "a query allocates";
}

static void no_query_allocates(void **state) {
    (void)state;
    assert_property_holds((oracle_property){"allocations", check_allocations, .quick_cases = 1e3,
                                            .long_cases = 1e5, .moving = true});
}

static void assert_refused(query q, const call *c, const char *argument, const char *cause) {
    results out;
    results untouched;
    memset(&out, 0x5A, sizeof out);
    memset(&untouched, 0x5A, sizeof untouched);
    double answer = run(q, c, &out);
    char start[64];
    (void)snprintf(start, sizeof start, "%s: %s", names[q], argument);
    if (!strstr(c2d_last_error_message(), cause)) {
        fail_msg("wanted \"%s\" and \"%s\", got \"%s\"", start, cause, c2d_last_error_message());
    }
    assert_failed_with(C2D_ERROR_ARGUMENT, start);
    assert_true(q == DISTANCE ? answer < 0 : answer == 0);
    assert_memory_equal(out.bytes, untouched.bytes, sizeof out.bytes);
}

static const struct bad_number {
    float value;
    const char *cause;
} bad_numbers[] = {{NAN, "NaN"},
                   {INFINITY, "infinite"},
                   {-INFINITY, "infinite"},
                   {1.0000001e9F, "out of the range"},
                   {-3e38F, "out of the range"}};

static void assert_pose_refused(query q, call c, c2d_pose pose, const char *cause) {
    call other = c;
    c.pb = &pose;
    assert_refused(q, &c, q >= RAYCAST ? "pose" : "pb", cause);
    other.pa = &pose;
    if (q < RAYCAST) {
        assert_refused(q, &other, "pa", cause);
    }
}

static void assert_bad_poses_refused(query q, call good) {
    static const c2d_vec2 no_rotations[] = {{1, 1},        {0.5F, 0},   {1.0001F, 0}, {0, -0.9999F},
                                            {1e-30F, 0},   {0, 1e-45F}, {NAN, 0},     {1, NAN},
                                            {INFINITY, 0}, {0, 3e38F}};
    for (size_t i = 0; i < COUNT_OF(no_rotations); i++) {
        assert_pose_refused(q, good, (c2d_pose){0, 0, no_rotations[i].x, no_rotations[i].y},
                            "no rotation");
    }
    for (size_t i = 0; i < COUNT_OF(bad_numbers); i++) {
        const struct bad_number *bad = &bad_numbers[i];
        assert_pose_refused(q, good, (c2d_pose){bad->value, 0, 1, 0}, bad->cause);
        assert_pose_refused(q, good, (c2d_pose){0, bad->value, 0, 0}, bad->cause);
    }
}

static void assert_bad_numbers_refused(query q, call good) {
    static const char *const arguments[] = {"dx", "dy", "x", "y"};
    for (size_t i = 0; i < COUNT_OF(bad_numbers); i++) {
        for (size_t j = 0; j < (q == SWEEP ? 2 : 4); j++) {
            call c = good;
            float *numbers[] = {&c.dx, &c.dy, &c.x, &c.y};
            *numbers[j] = bad_numbers[i].value;
            assert_refused(q, &c, arguments[j], bad_numbers[i].cause);
        }
    }
}

/* The vectorised paths check their own arguments, so each pair of kinds is tried, both where a
 * quick hit and where a quick miss would tempt them. */
static void every_query_refuses_bad_input_for_every_pair(void **state) {
    c2d_shape **shapes = *state;
    const c2d_pose places[] = {{0.25F, 0, 1, 0}, {-500, 500, 0.6F, 0.8F}};
    for (size_t i = 0; i < 2 * KINDS * KINDS; i++) {
        const c2d_pose *place = &places[i % 2];
        call good = {
            shapes[i / 2 / KINDS], shapes[i / 2 % KINDS], place, NULL, place->x, place->y, 1, 1, 0};
        for (query q = OVERLAP; q < QUERIES; q++) {
            call c = good;
            c.b = NULL;
            assert_refused(q, &c, q >= RAYCAST ? "target" : "b", "NULL");
            c = good;
            c.a = NULL;
            if (q < RAYCAST) {
                assert_refused(q, &c, "a", "NULL");
            }
            assert_bad_poses_refused(q, good);
            if (q >= SWEEP) {
                assert_bad_numbers_refused(q, good);
            }
        }
        good.flags = i % 2 ? 2 : 0x80000001;
        assert_refused(SWEEP, &good, "flags", "unknown");
    }
}

static void lists_need_room_only_if_they_have_a_capacity(void **state) {
    const c2d_shape *box = ((c2d_shape **)*state)[5];
    const c2d_pose pose = {1, 1, 1, 0};
    assert_int_equal(c2d_contacts(box, NULL, box, &pose, NULL, 0), 1);
    assert_int_equal(c2d_crossings(box, NULL, box, &pose, NULL, 0), 2);
    assert_int_equal(c2d_raycast_all(box, NULL, -5, 0, 10, 0, NULL, 0), 1);
    assert_int_equal(c2d_contacts(box, NULL, box, &pose, NULL, 1), 0);
    assert_failed_with(C2D_ERROR_ARGUMENT, "c2d_contacts: contacts is NULL");
    assert_int_equal(c2d_crossings(box, NULL, box, &pose, NULL, 1), 0);
    assert_failed_with(C2D_ERROR_ARGUMENT, "c2d_crossings: points is NULL");
    assert_int_equal(c2d_raycast_all(box, NULL, -5, 0, 10, 0, NULL, 1), 0);
    assert_failed_with(C2D_ERROR_ARGUMENT, "c2d_raycast_all: hits is NULL");
}

static void the_ends_of_the_range_are_valid(void **state) {
    c2d_shape **shapes = *state;
    const c2d_pose low = {-1e9F, -1e9F, 0, 1.00004F};
    const c2d_pose high = {1e9F, 1e9F, -0.99996F, 0};
    results out;
    for (size_t i = 0; i < KINDS * KINDS; i++) {
        call c = {shapes[i / KINDS], shapes[i % KINDS], &low, &high, 0, 0, 1e9F, 1e9F, 0};
        for (query q = OVERLAP; q < QUERIES; q++) {
            assert_true(run(q, &c, &out) >= (q >= RAYCAST));
            assert_int_equal(c2d_last_error(), C2D_OK);
        }
    }
}

static int build_samples(void **state) {
    static c2d_shape *shapes[KINDS];
    for (size_t i = 0; i < KINDS; i++) {
        shapes[i] = sample(i);
    }
    *state = shapes;
    return 0;
}

static int release_samples(void **state) {
    for (size_t i = 0; i < KINDS; i++) {
        c2d_shape_release(((c2d_shape **)*state)[i]);
    }
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_query_answers_every_pair_of_kinds),
        cmocka_unit_test(no_query_allocates),
        cmocka_unit_test(every_query_refuses_bad_input_for_every_pair),
        cmocka_unit_test(lists_need_room_only_if_they_have_a_capacity),
        cmocka_unit_test(the_ends_of_the_range_are_valid),
    };
    return cmocka_run_group_tests(tests, build_samples, release_samples);
}
