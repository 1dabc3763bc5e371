/* A filter's callback, one-way sides and ricochets. */
#include "fixture.h"
#include "model.h"

static c2d_filter filter_with(uint32_t flags) {
    c2d_filter filter;
    assert_true(c2d_filter_init(&filter, sizeof filter));
    filter.flags = flags;
    return filter;
}

static bool has_even_data(void *context, c2d_id id, uint64_t user_data) {
    assert_true(c2d_world_get_user_data(context, id) == user_data);
    return user_data % 2 == 0;
}

/* All that each query writes. */
typedef struct answers {
    size_t counts[8];
    c2d_id ids[3][16];
    c2d_world_hit first[2], all[2][16];
    c2d_world_nearest nearest;
} answers;

static void ask_all(const c2d_world *world, const c2d_filter *filter, const c2d_shape *shape,
                    c2d_pose at, c2d_vec2 d, answers *out) {
    memset(out, 0, sizeof *out);
    size_t *count = out->counts;
    *count++ = c2d_world_query_point(world, at.x, at.y, filter, out->ids[0], 16);
    *count++ = c2d_world_query_box(world, at.x, at.y, d.x, d.y, filter, out->ids[1], 16);
    *count++ = c2d_world_query_shape(world, shape, &at, filter, out->ids[2], 16);
    *count++ = c2d_world_raycast(world, at.x, at.y, d.x, d.y, filter, &out->first[0]);
    *count++ = c2d_world_sweep(world, shape, &at, d.x, d.y, 0, filter, &out->first[1]);
    *count++ = c2d_world_raycast_all(world, at.x, at.y, d.x, d.y, filter, out->all[0], 16);
    *count++ = c2d_world_sweep_turning_all(world, shape, &at, d.x, d.y, 1, filter, out->all[1], 16);
    *count = c2d_world_query_nearest(world, shape, &at, INFINITY, filter, &out->nearest);
}

static void a_callback_hides_colliders_as_removal_would(void **state) {
    (void)state;
    model *m = model_new((terrain){.unit = 1, .span = 14, .population = 60}, 1);
    for (int i = 0; i < 200; i++) {
        model_change(m);
    }
    c2d_world *thinned = c2d_world_copy(m->world);
    for (size_t i = 0; i < m->state.count; i++) {
        if (m->state.members[i].options.user_data % 2) {
            assert_true(c2d_world_remove(thinned, m->state.members[i].id));
        }
    }
    assert_in_range(c2d_world_colliders(thinned, NULL, 0), 1, m->state.count - 1);
    c2d_filter filter = filter_with(0);
    filter.accept = has_even_data;
    filter.accept_context = m->world;
    for (int i = 0; i < 100; i++) {
        const c2d_shape *shape = model_random_shape(m);
        c2d_pose at = model_random_pose(m);
        c2d_vec2 d = {model_random_length(m, 8), 3};
        answers filtered;
        answers expected;
        ask_all(m->world, &filter, shape, at, d, &filtered);
        ask_all(thinned, NULL, shape, at, d, &expected);
        assert_memory_equal(&filtered, &expected, sizeof expected);
    }
    c2d_world_free(thinned);
    model_free(m);
}

static bool try_to_remove(void *context, c2d_id id, uint64_t user_data) {
    (void)user_data;
    assert_refused(c2d_world_remove(context, id), BUSY, "callbacks");
    return false;
}

static void a_callback_cannot_change_the_world_and_an_old_filter_has_none(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_id ball = give_ball(world, 0, 0, 1, 0);
    c2d_filter filter = filter_with(0);
    filter.accept = try_to_remove;
    filter.accept_context = world;
    assert_int_equal(c2d_world_query_point(world, 0, 0, &filter, NULL, 0), 0);
    assert_int_equal(c2d_world_visibility(world, 0, 0, 1, 1, &filter, NULL, 0), 4);
    filter.size = offsetof(c2d_filter, accept);
    assert_int_equal(c2d_world_query_point(world, 0, 0, &filter, NULL, 0), 1);
    assert_true(c2d_world_remove(world, ball));
    c2d_world_free(world);
}

/* Each is a platform from x = 0 to 64 and y = 0 to 16, which blocks from +y, over a solid floor
 * whose top is at y = -16. */
enum { PLAIN_PLATFORM, TURNED_PLATFORM, CONCAVE_PLATFORM, TILES, FLIPPED_TILES, PLATFORM_KINDS };

static c2d_world *platform_world(int kind) {
    c2d_world *world = c2d_world_new(NULL);
    c2d_collider_options options = with_flags(0);
    c2d_pose pose = {0};
    c2d_shape *shape = NULL;
    if (kind >= TILES) {
        c2d_tile_options tile;
        c2d_tile_options_init(&tile, sizeof tile);
        tile.one_way.y = kind == TILES ? 1 : -1;
        shape = c2d_tilemap_new(4, 3, 16, 16);
        c2d_tilemap_define(shape, 2, NULL, &tile);
        for (int32_t col = 0; col < 4; col++) {
            c2d_tilemap_set(shape, col, 0, 1);
            c2d_tilemap_set(shape, col, 2, kind == TILES ? 2 : 2 | C2D_FLIP_VERTICAL);
        }
        pose.y = -32;
    } else {
        static const c2d_vec2 arch[] = {{0, 0}, {20, 5}, {44, 5}, {64, 0}, {64, 16}, {0, 16}};
        give_box(world, 0, -32, 64, -16);
        options.one_way = kind == TURNED_PLATFORM ? (c2d_vec2){3, 0} : (c2d_vec2){0, 1};
        pose.s = kind == TURNED_PLATFORM ? 1 : 0;
        shape = kind == CONCAVE_PLATFORM  ? c2d_polygon_new(arch, COUNT_OF(arch))
                : kind == TURNED_PLATFORM ? c2d_rect_new(0, -64, 16, 64)
                                          : c2d_rect_new(0, 0, 64, 16);
    }
    assert_int_not_equal(c2d_world_add(world, shape, &pose, &options), 0);
    c2d_shape_release(shape);
    return world;
}

/* The height at which a ray stops, or 99. */
static float ray_stop(const c2d_world *world, float x, float y, float dx, float dy) {
    c2d_filter filter = filter_with(C2D_FILTER_ONE_WAY);
    c2d_world_hit first = {.hit.point.y = 99};
    c2d_world_hit listed = first;
    bool hit = c2d_world_raycast(world, x, y, dx, dy, &filter, &first);
    assert_int_equal(c2d_world_raycast(world, x, y, dx, dy, &filter, NULL), hit);
    assert_int_equal(c2d_world_raycast_all(world, x, y, dx, dy, &filter, &listed, 1) > 0, hit);
    assert_memory_equal(&first, &listed, sizeof first);
    assert_true(!hit || first.hit.normal.y == 1);
    return first.hit.point.y;
}

static void one_way_sides_stop_only_what_lands_on_them(void **state) {
    (void)state;
    c2d_filter filter = filter_with(C2D_FILTER_ONE_WAY);
    c2d_shape *ball = c2d_circle_new(0, 0, 4);
    for (int kind = 0; kind < PLATFORM_KINDS; kind++) {
        c2d_world *world = platform_world(kind);
        for (int column = 1; column < 8; column++) {
            float x = 8 * (float)column;
            assert_near(ray_stop(world, x, 40, 2, -80), 16, 1e-4);
            assert_near(ray_stop(world, x, 16, 0, -80), 16, 1e-4);
            assert_near(ray_stop(world, x, 15.9F, 2, -80), -16, 1e-4);
            assert_near(ray_stop(world, x, -8, 2, 80), 99, 0);
            assert_near(ray_stop(world, x, 16, 2, 80), 99, 0);
            assert_true(c2d_world_raycast(world, x, -8, 2, 80, NULL, NULL));
        }
        assert_near(ray_stop(world, -8, 14, 90, -9), 99, 0);
        c2d_world_hit hit;
        for (uint32_t flags = 0; flags <= C2D_SWEEP_PENETRATING; flags++) {
            assert_true(c2d_world_sweep(world, ball, AT(16, 40), 0, -40, flags, &filter, &hit));
            assert_near(hit.hit.fraction, 0.5, 1e-6);
            assert_false(c2d_world_sweep(world, ball, AT(16, -8), 9, 40, flags, &filter, &hit));
            assert_false(c2d_world_sweep(world, ball, AT(4, 18), 56, -1, flags, &filter, &hit));
        }
        assert_int_equal(
            c2d_world_sweep_turning_all(world, ball, AT(8, 2), 0, -20, 0, &filter, &hit, 1), 1);
        assert_near(hit.hit.point.y, -16, 1e-4);
        assert_refused(c2d_world_sweep_turning_all(world, ball, NULL, 0, 0, 1, &filter, NULL, 0),
                       ARGUMENT, "C2D_FILTER_ONE_WAY");
        c2d_world_free(world);
    }
    c2d_shape_release(ball);
}

/* A closed star of walls with no thickness, with sharp corners, round some obstacles. */
typedef struct arena {
    c2d_world *world;
    c2d_shape *inside;
    c2d_pose pose;
} arena;

static arena arena_new(rng *r, float centre, float size, bool one_collider) {
    enum { CORNERS = 14 };
    c2d_vec2 ring[CORNERS + 1];
    for (int i = 0; i < CORNERS; i++) {
        float reach = size * rng_float(r, i % 2 ? 0.9 : 0.4, i % 2 ? 2 : 0.5);
        ring[i] = (c2d_vec2){reach * cosf(0.4488F * (float)i), reach * sinf(0.4488F * (float)i)};
    }
    ring[CORNERS] = ring[0];
    float angle = rng_float(r, 0, 6);
    arena a = {c2d_world_new(NULL),
               c2d_polygon_new(ring, CORNERS),
               {centre, -centre, cosf(angle), sinf(angle)}};
    for (int i = 0; i < (one_collider ? 1 : CORNERS); i++) {
        give(a.world, c2d_polyline_new(ring + i, one_collider ? CORNERS + 1 : 2, 0, false), &a.pose,
             0);
    }
    give(a.world, c2d_circle_new(size / 4, 0, size / 9), &a.pose, 0);
    c2d_shape *map = c2d_tilemap_new(3, 3, size / 10, size / 10);
    c2d_tilemap_write(map, 0, 0, 3, 3, (const uint32_t[]){1, 1, 1, 1, 0, 0, 0, 1, 0});
    give(a.world, map, AT(centre - size / 2.5F, -centre + size / 10), 0);
    return a;
}

/* A ray leaves a wedge after 180 degrees' worth of bounces, and the map may meet a wall at any
 * angle. So one in a wedge of under 10 degrees counts for its share. Two sides of one wall are no
 * wedge. */
static float weight_of_bounce(c2d_vec2 last, c2d_vec2 normal) {
    float angle = hypotf(last.x + normal.x, last.y + normal.y);
    return angle < 1e-6F ? 1 : fminf(angle / 0.1745F, 1);
}

/* Bounces a ray, or a shape, for a thousand legs. Some aim at a corner, and some end at a wall. */
static void bounce_around(rng *r, const arena *a, const c2d_shape *shape, float size) {
    c2d_filter filter = filter_with(C2D_FILTER_SKIP_START);
    c2d_shape *dot = c2d_circle_new(0, 0, 0);
    c2d_vec2 corners[16];
    size_t corner_count = c2d_shape_points(a->inside, corners, COUNT_OF(corners));
    c2d_pose at = {a->pose.x, a->pose.y, 1, 0};
    c2d_vec2 d = {size, size / 3};
    float still = 0;
    c2d_vec2 last = {0, 0};
    for (int leg = 0; leg < 1000; leg++) {
        if (leg % 25 == 24) {
            still = 0; /* the new aim may lead back into a wedge */
            c2d_vec2 p = corners[rng_int(r, 0, (int32_t)corner_count - 1)];
            d = (c2d_vec2){a->pose.c * p.x - a->pose.s * p.y + (a->pose.x - at.x),
                           a->pose.s * p.x + a->pose.c * p.y + (a->pose.y - at.y)};
        }
        c2d_world_hit found;
        const c2d_hit *hit = &found.hit;
        float part = 1;
        if (leg % 5 == 0 && c2d_world_raycast(a->world, at.x, at.y, d.x, d.y, NULL, &found)) {
            part = hit->fraction > 0.1F ? hit->fraction : 1;
        }
        c2d_vec2 way = {part * d.x, part * d.y};
        bool stopped = shape
                           ? c2d_world_sweep(a->world, shape, &at, way.x, way.y, 0, &filter, &found)
                           : c2d_world_raycast(a->world, at.x, at.y, way.x, way.y, &filter, &found);
        float fraction = stopped ? hit->fraction : 1;
        at.x = stopped && !shape ? hit->point.x : at.x + fraction * way.x;
        at.y = stopped && !shape ? hit->point.y : at.y + fraction * way.y;
        assert_true(c2d_overlap(dot, &at, a->inside, &a->pose));
        assert_int_equal(c2d_world_query_shape(a->world, shape ? shape : dot, &at, NULL, NULL, 0),
                         0);
        float weight = stopped ? weight_of_bounce(last, hit->normal) : 0;
        if (stopped) {
            last = hit->normal;
            float into = d.x * hit->normal.x + d.y * hit->normal.y;
            assert_false(hit->started_overlapping);
            d = (c2d_vec2){d.x - 2 * into * hit->normal.x, d.y - 2 * into * hit->normal.y};
        }
        /* A ray leaves a corner of 10 degrees within 18 bounces. */
        still = fraction < 1e-3F && hypotf(d.x, d.y) > size / 10 ? still + weight : 0;
        assert_true(still < 22);
    }
    c2d_shape_release(dot);
}

static void ricochets_never_stick_or_leak(void **state) {
    (void)state;
    static const float places[][2] = {{0, 100}, {0, 1e-12F}, {5000, 100}, {3e5F, 400}, {0, 1e8F}};
    rng r = rng_seeded(1);
    for (size_t i = 0; i < 2 * COUNT_OF(places); i++) {
        float size = places[i / 2][1];
        arena a = arena_new(&r, places[i / 2][0], size, i % 2);
        c2d_shape *shapes[] = {NULL, c2d_circle_new(0, 0, size / 50),
                               c2d_rect_new(0, 0, size / 30, size / 40), c2d_circle_new(0, 0, 0)};
        for (size_t k = 0; k < COUNT_OF(shapes); k++) {
            bounce_around(&r, &a, shapes[k], size);
            c2d_shape_release(shapes[k]);
        }
        c2d_shape_release(a.inside);
        c2d_world_free(a.world);
    }
}

static void a_plain_hit_point_is_left_outward_and_stops_a_ray_inward(void **state) {
    (void)state;
    rng r = rng_seeded(2);
    c2d_filter filter = filter_with(C2D_FILTER_SKIP_START);
    c2d_world *world = c2d_world_new(NULL);
    give(world, c2d_capsule_new(-20, 0, 20, 0, 15), &(c2d_pose){300, 200, 0.6F, 0.8F}, 0);
    int stuck = 0;
    for (int i = 0; i < 1000; i++) {
        float angle = rng_float(&r, 0, 7);
        c2d_vec2 d = {100 * cosf(angle), 100 * sinf(angle)};
        c2d_world_hit first;
        c2d_world_hit again;
        assert_true(c2d_world_raycast(world, 305 - d.x, 200 - d.y, d.x, d.y, NULL, &first));
        c2d_vec2 p = first.hit.point;
        stuck += c2d_world_raycast(world, p.x, p.y, -d.x, -d.y, NULL, NULL);
        assert_false(c2d_world_raycast(world, p.x, p.y, -d.x, -d.y, &filter, NULL));
        assert_int_equal(c2d_world_raycast_all(world, p.x, p.y, -d.x, -d.y, &filter, NULL, 0), 0);
        assert_true(c2d_world_raycast(world, p.x, p.y, d.x, d.y, &filter, &again));
        assert_false(again.hit.started_overlapping);
        assert_near(again.hit.fraction, 0, 1e-5);
        assert_near(again.hit.normal.x, first.hit.normal.x, 1e-3);
    }
    assert_true(stuck > 300);
    c2d_world_hit buried;
    assert_true(c2d_world_raycast(world, 300, 200, 99, 0, &filter, &buried));
    assert_true(buried.hit.started_overlapping);
    c2d_world_free(world);
}

static void a_start_exactly_on_a_thin_wall_leaves_to_either_side(void **state) {
    (void)state;
    c2d_filter filter = filter_with(C2D_FILTER_SKIP_START);
    c2d_world *world = c2d_world_new(NULL);
    give(world, c2d_segment_new(0, 0, 64, 64), NULL, 0);
    for (int i = 0; i < 64; i++) {
        float angle = 0.1F * (float)i;
        assert_false(c2d_world_raycast(world, 8, 8, cosf(angle), sinf(angle), &filter, NULL));
    }
    c2d_world_free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_callback_hides_colliders_as_removal_would),
        cmocka_unit_test(a_callback_cannot_change_the_world_and_an_old_filter_has_none),
        cmocka_unit_test(one_way_sides_stop_only_what_lands_on_them),
        cmocka_unit_test(ricochets_never_stick_or_leak),
        cmocka_unit_test(a_plain_hit_point_is_left_outward_and_stops_a_ray_inward),
        cmocka_unit_test(a_start_exactly_on_a_thin_wall_leaves_to_either_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
