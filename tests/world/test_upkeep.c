/* The work behind a frame: it follows what truly changed and what is truly near, and a large world
 * spreads it evenly. Work is read from the world's own counts. */
#include "crowd.h"
#include "world/broadphase/renewal_wave.h"

enum { LARGE = C2D_MIN_STRIPS * C2D_MIN_STRIP + 2000 };

/* Compares each circle with those in nine cells of a grid that wraps round. Doubles could misjudge
 * only a gap within 1e-15 of touching. */
static size_t count_pairs_by_grid(const crowd *c, c2d_id *checksum) {
    enum { SIDE = 512 };
    static int32_t first[SIDE][SIDE];
    int32_t *next = calloc(c->count, sizeof *next);
    assert_non_null(next);
    memset(first, 0xFF, sizeof first);
    size_t count = 0;
    for (size_t i = 0; i < c->count; i++) {
        c2d_pose at = c->poses[i];
        uint32_t col = (uint32_t)(int32_t)floorf(at.x / 2);
        uint32_t row = (uint32_t)(int32_t)floorf(at.y / 2);
        for (uint32_t cell = 0; cell < 9; cell++) {
            int32_t k = first[(row + cell / 3 - 1) % SIDE][(col + cell % 3 - 1) % SIDE];
            for (; k >= 0; k = next[k]) {
                double x = (double)at.x - c->poses[k].x;
                double y = (double)at.y - c->poses[k].y;
                count += x * x + y * y <= 4;
                *checksum += x * x + y * y <= 4 ? c->ids[i] * c->ids[k] : 0;
            }
        }
        next[i] = first[row % SIDE][col % SIDE];
        first[row % SIDE][col % SIDE] = (int32_t)i;
    }
    free(next);
    return count;
}

static void assert_pairs_of(const crowd *c, const c2d_world *world) {
    size_t count = 0;
    c2d_id checksum = 0;
    const c2d_pair *pairs = c2d_world_pairs(world, &count);
    assert_int_equal(count, count_pairs_by_grid(c, &checksum));
    for (size_t i = 0; i < count; i++) {
        checksum -= pairs[i].a * pairs[i].b;
    }
    assert_int_equal(checksum, 0);
}

static void respawn(crowd *c, c2d_world *world, rng *r, size_t count) {
    while (count-- > 0) {
        int32_t i = rng_int(r, 0, (int32_t)c->count - 1);
        assert_true(c2d_world_remove(world, c->ids[i]));
        c->poses[i].x = rng_float(r, 0, c->side);
        c->poses[i].y = rng_float(r, 0, c->side);
        c->ids[i] = give_ball(world, c->poses[i].x, c->poses[i].y, 1, 0);
    }
}

static void assert_each_is_found(const crowd *c, const c2d_world *world, size_t stride) {
    for (size_t i = 0; i < c->count; i += stride) {
        c2d_id found[64];
        size_t count =
            c2d_world_query_point(world, c->poses[i].x + 0.9F, c->poses[i].y, NULL, found, 64);
        while (count > 0 && found[count - 1] != c->ids[i]) {
            count--;
        }
        assert_true(count > 0);
    }
}

static void run_backward(void *context, c2d_task task, void *job, uint32_t count) {
    (void)context;
    while (count-- > 0) {
        task(job, count);
    }
}

/* From frame 13 on a fiftieth is respawned in each frame, and leaves its first box. So do those
 * that a strip's edge has passed over since the last crossing. If a share q of the 1,024 samples is
 * new, an edge moves with a deviation of at most sqrt(q / 2048) of the world: 0.44% after two such
 * frames and 0.9% after a whole crossing. Each limit is over 4.5 deviations away. */
static uint32_t most_escapes(int frame) { return frame <= 14 ? LARGE / 24 : LARGE / 16; }

/* Frames take turns at setting poses in bulk and singly. Later ones spawn, and roll back. Every
 * second one is split into tasks. */
static void a_large_world_renews_every_box_a_strip_at_a_time(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    crowd c = crowd_new(world, LARGE, 1);
    rng r = rng_seeded(1);
    for (int frame = 0; frame < 24; frame++) {
        c2d_world_options options = {sizeof options, C2D_DEFAULT_MAX_PAIRS,
                                     frame % 2 ? run_backward : NULL, NULL};
        assert_true(c2d_world_set_options(world, &options));
        respawn(&c, world, &r, frame > 12 ? LARGE / 50 : 0);
        crowd_step(&c);
        for (size_t i = 0; frame % 3 == 2 && i < c.count; i++) {
            assert_true(c2d_world_set_pose(world, c.ids[i], &c.poses[i]));
        }
        assert_true(c2d_world_set_poses(world, c.ids, c.poses, frame % 3 == 2 ? 0 : c.count));
        if (frame == 17) {
            c2d_world *copy = c2d_world_copy(world);
            c2d_world_free(world);
            world = copy;
        }
        if (frame > 2) {
            assert_true(world->counters.cache_is_valid);
            assert_in_range(world->counters.stale_count, 0, LARGE / 3);
            assert_in_range(world->counters.wave.escapes, 0, most_escapes(frame));
        }
        assert_each_is_found(&c, world, 101);
        assert_true(c2d_world_update(world));
        assert_pairs_of(&c, world);
    }
    crowd_free(&c);
    c2d_world_free(world);
}

/* However the crowd leaps, the boxes that meet stay within a few for each collider. */
static void leaps_make_no_more_cached_pairs_than_walking(void **state) {
    (void)state;
    enum { COUNT = 3000 };
    const float leaps[] = {5000, 7, 7, 60, 60, 60, 60, 60, 60, 60, 60, 0, -1, -1, 0};
    c2d_world *world = c2d_world_new(NULL);
    crowd c = crowd_new(world, COUNT, 1);
    rng r = rng_seeded(2);
    for (size_t frame = 0; frame < 6 + COUNT_OF(leaps); frame++) {
        float leap = frame < 6 ? 0 : leaps[frame - 6];
        for (size_t i = 0; i < COUNT; i++) {
            c2d_pose *at = &c.poses[i];
            at->x = leap < 0 ? rng_float(&r, 0, c.side) : at->x + c.velocities[i].x + leap;
            at->y = leap < 0 ? rng_float(&r, 0, c.side) : at->y + c.velocities[i].y + leap;
        }
        crowd_play(&c, world);
        assert_pairs_of(&c, world);
        assert_in_range(world->counters.cached_count, 0, 7 * COUNT);
    }
    /* Nor was room made for more on the way. */
    assert_in_range(world->cache.capacity, 0, 9 * COUNT);
    crowd_free(&c);
    c2d_world_free(world);
}

static c2d_shape *beam_of_kind(size_t kind) {
    const c2d_vec2 plank[] = {{-100, -100}, {-99, -100}, {100, 100}, {99, 100}};
    const c2d_vec2 bent[] = {{-100, -100}, {1, 0}, {100, 100}};
    switch (kind % 5) {
    case 0:
        return c2d_segment_new(-100, -100, 100, 100);
    case 1:
        return c2d_capsule_new(-100, -100, 100, 100, 0.5F);
    case 2:
        return c2d_polygon_new(plank, COUNT_OF(plank));
    case 3:
        return c2d_polyline_new(bent, COUNT_OF(bent), 0.25F, false);
    default:
        return c2d_line_new(0, 0, 1, 1);
    }
}

/* Some beams stand still, and the rest drift and turn. Each one's box holds most of the crowd. */
static void slanted_beams_pair_only_with_what_is_near_them(void **state) {
    (void)state;
    enum { COUNT = 3000, BEAMS = 40 };
    c2d_world *world = c2d_world_new(NULL);
    crowd c = crowd_new(world, COUNT, 1);
    c2d_id beams[BEAMS];
    for (size_t i = 0; i < BEAMS; i++) {
        beams[i] = give(world, beam_of_kind(i), AT(4.5F * (float)i, 100),
                        i % 4 == 0 ? C2D_COLLIDER_STATIC : 0);
    }
    for (int frame = 0; frame < 12; frame++) {
        for (size_t i = 1; i < BEAMS; i += 2) {
            c2d_pose pose;
            c2d_pose_set(&pose, 4.5F * (float)i, 100 + 0.3F * (float)frame, 0.01F * (float)frame);
            assert_true(c2d_world_set_pose(world, beams[i], &pose));
        }
        crowd_step(&c);
        crowd_play(&c, world);
        size_t count = 0;
        size_t expected = 0;
        const c2d_pair *pairs = c2d_world_pairs(world, &count);
        assert_in_range(world->counters.cached_count, count, 4 * count + 2 * (size_t)COUNT);
        for (size_t i = 0; i < BEAMS; i++) {
            c2d_pose pose;
            assert_true(c2d_world_get_pose(world, beams[i], &pose));
            for (size_t k = 0; k < COUNT; k++) {
                expected += c2d_overlap(c2d_world_get_shape(world, beams[i]), &pose,
                                        c2d_world_get_shape(world, c.ids[k]), &c.poses[k]);
            }
        }
        for (size_t i = 0; i < count; i++) {
            expected -= pairs[i].a < beams[0] && pairs[i].b >= beams[0];
        }
        assert_int_equal(expected, 0);
    }
    crowd_free(&c);
    c2d_world_free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_world_renews_every_box_a_strip_at_a_time),
        cmocka_unit_test(leaps_make_no_more_cached_pairs_than_walking),
        cmocka_unit_test(slanted_beams_pair_only_with_what_is_near_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
