/* Updates spread over threads, and queries from many threads at once. */
#include "crowd.h"

#include <pthread.h>

enum { THREADS = 3, CROWD = 17000 };

typedef struct share {
    c2d_task task;
    void *job;
    uint32_t first, count;
} share;

static void *run_share(void *context) {
    const share *s = context;
    for (uint32_t i = s->first; i < s->count; i += THREADS) {
        s->task(s->job, s->count - 1 - i);
    }
    return NULL;
}

static void run_on_threads(void *(*run)(void *), void *contexts, size_t size) {
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, run, (char *)contexts + i * size), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
}

static void parallel_for(void *calls, c2d_task task, void *job, uint32_t count) {
    share shares[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        shares[i] = (share){task, job, i, count};
    }
    run_on_threads(run_share, shares, sizeof *shares);
    ++*(size_t *)calls;
}

static int compare_by_x(const void *a, const void *b) {
    float first = ((const c2d_pose *)a)->x;
    float second = ((const c2d_pose *)b)->x;
    return (first > second) - (first < second);
}

/* By sorting along x, which shares nothing with the world's index. */
static size_t count_pairs(const crowd *c) {
    c2d_pose *sorted = malloc(c->count * sizeof *sorted);
    assert_non_null(sorted);
    qsort(memcpy(sorted, c->poses, c->count * sizeof *sorted), c->count, sizeof *sorted,
          compare_by_x);
    size_t count = 0;
    for (const c2d_pose *a = sorted; a < sorted + c->count; a++) {
        for (const c2d_pose *b = a + 1; b < sorted + c->count && b->x < a->x + 2.5F; b++) {
            count += fabsf(b->y - a->y) < 2.5F &&
                     c2d_overlap_circle_circle(a->x, a->y, 1, b->x, b->y, 1);
        }
    }
    free(sorted);
    return count;
}

static void swap_members(crowd *c, size_t i, size_t k) {
    c2d_id id = c->ids[i];
    c2d_pose pose = c->poses[i];
    c->ids[i] = c->ids[k];
    c->poses[i] = c->poses[k];
    c->ids[k] = id;
    c->poses[k] = pose;
}

static void a_parallel_update_gives_the_same_bits(void **state) {
    (void)state;
    size_t calls = 0;
    c2d_world *serial = c2d_world_new(NULL);
    crowd c = crowd_new(serial, CROWD, 1);
    c2d_world *parallel = c2d_world_copy(serial);
    c2d_world_options options = {sizeof options, C2D_DEFAULT_MAX_PAIRS, parallel_for, &calls};
    assert_true(c2d_world_set_options(parallel, &options));
    rng r = rng_seeded(1);
    for (int frame = 0; frame < 18; frame++) {
        crowd_step(&c);
        /* Later on, some jump, and the ids come out of order. */
        for (int i = 0; frame > 12 && i < 400; i++) {
            swap_members(&c, (size_t)i, (size_t)rng_int(&r, 0, CROWD - 1));
            c.poses[i].x = rng_float(&r, 0, c.side);
        }
        crowd_play(&c, serial);
        crowd_play(&c, parallel);
        assert_same_results(serial, parallel);
        size_t count = 0;
        c2d_world_pairs(parallel, &count);
        assert_true(frame % 4 != 1 || count == count_pairs(&c));
    }
    assert_true(calls > 100);

    c.ids[CROWD - 1] = c.ids[0];
    c.ids[CROWD / 2] = c.ids[0];
    crowd_play(&c, serial);
    crowd_play(&c, parallel);
    assert_same_results(serial, parallel);
    c.poses[CROWD - 9].x = c.poses[CROWD / 3].y = NAN;
    assert_refused(c2d_world_set_poses(parallel, c.ids, c.poses, CROWD), ARGUMENT, "poses[5666].y");
    crowd_free(&c);
    c2d_world_free(serial);
    c2d_world_free(parallel);
}

typedef struct reader {
    const c2d_world *world;
    const c2d_shape *probe;
    float side;
    uint64_t digest;
} reader;

static void note_segment(void *digest, float x1, float y1, float x2, float y2, uint32_t color) {
    (void)x1, (void)y1, (void)x2, (void)y2;
    *(uint64_t *)digest += color;
}

static void *read_world(void *context) {
    reader *self = context;
    const c2d_world *world = self->world;
    rng r = rng_seeded(7);
    for (int i = 0; i < 300; i++) {
        float x = rng_float(&r, 0, self->side);
        float y = rng_float(&r, 0, self->side);
        c2d_id ids[4] = {0};
        c2d_world_hit hits[3] = {{0}};
        c2d_world_nearest nearest = {0};
        uint64_t sum = c2d_world_query_box(world, x, y, x + 9, y + 9, NULL, ids, 2);
        sum += c2d_world_query_point(world, x, y, NULL, ids + 2, 1);
        sum += c2d_world_query_shape(world, self->probe, AT(x, y), NULL, ids + 3, 1);
        sum += c2d_world_raycast(world, x, y, 30, 7, NULL, &hits[0]);
        sum += c2d_world_raycast_all(world, x, y, -30, 7, NULL, &hits[1], 1);
        sum += c2d_world_sweep(world, self->probe, AT(x, y), 4, 9, 0, NULL, &hits[2]);
        sum += c2d_world_query_nearest(world, self->probe, AT(x, y), 50, NULL, &nearest);
        sum += c2d_world_visibility(world, x, y, 6, 0.1F, NULL, NULL, 0);
        sum +=
            ids[0] + ids[1] + ids[2] + ids[3] + hits[0].id + hits[1].id + hits[2].id + nearest.id;
        self->digest = self->digest * 31 + sum;
    }
    c2d_renderer renderer = {.size = sizeof renderer,
                             .view = {{0, 0}, {20, 20}},
                             .context = &self->digest,
                             .segment = note_segment};
    c2d_draw_world(&renderer, world);
    c2d_world_free(c2d_world_copy(world));
    return NULL;
}

static void queries_run_side_by_side_and_need_no_update(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    crowd c = crowd_new(world, 2000, 1);
    c2d_shape *probe = c2d_rect_new(0, 0, 1, 2);
    for (int frame = 0; frame < 30; frame++) {
        crowd_step(&c);
        for (size_t i = 0; i < c.count; i++) {
            assert_true(c2d_world_set_pose(world, c.ids[i], &c.poses[i]));
        }
    }
    reader readers[THREADS + 1];
    for (size_t i = 0; i <= THREADS; i++) {
        readers[i] = (reader){world, probe, c.side, 0};
    }
    run_on_threads(read_world, readers, sizeof *readers);
    assert_true(c2d_world_update(world));
    read_world(&readers[THREADS]);
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(readers[i].digest, readers[THREADS].digest);
    }
    c2d_shape_release(probe);
    crowd_free(&c);
    c2d_world_free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_parallel_update_gives_the_same_bits),
        cmocka_unit_test(queries_run_side_by_side_and_need_no_update),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
