/* Batches beside a loop of single calls, and beside the time that it takes to read their arrays.
 *
 * 100,000 seeded elements, all of one size, are scattered around a turned shape about 100 across:
 * widely, so that under one in a hundred hit, or closely, so that a large share do. The loop calls
 * c2d_overlap() or c2d_sweep() with one shape and a ready pose for each element, and lists the hits
 * without a branch. Both must give the same list. Reading is the C library's memchr() over the same
 * arrays, looking for a byte that is not there; it is timed on 1,000,000 elements too. */
#include "harness/bench.h"
#include "support/random.h"

#include <collide2d/collide2d.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { POINTS, CIRCLES, RECTS, MOVERS, KINDS };
enum { USUAL = 100000, MOST = 1000000, ABSENT_BYTE = 0xFF };

static const char *const kind_names[] = {"points", "circles", "rects", "moving circles"};

static _Alignas(64) float arrays[5][MOST];
static c2d_pose poses[USUAL];
static uint32_t hits[2][MOST];

typedef struct trial {
    int kind;
    size_t count;
    const c2d_shape *target;
    c2d_pose pose;
    c2d_shape *element;
} trial;

static uint64_t run_batch(void *context, const uint32_t *order, size_t inputs) {
    (void)order, (void)inputs;
    const trial *t = context;
    const float *x = arrays[0];
    const float *y = arrays[1];
    switch (t->kind) {
    case POINTS:
        return c2d_batch_points(t->target, &t->pose, x, y, t->count, hits[0], MOST);
    case CIRCLES:
        return c2d_batch_circles(t->target, &t->pose, x, y, arrays[2], t->count, hits[0], MOST);
    case RECTS:
        return c2d_batch_rects(t->target, &t->pose, x, y, arrays[2], arrays[3], t->count, hits[0],
                               MOST);
    default:
        return c2d_batch_moving_circles(t->target, &t->pose, x, y, arrays[2], arrays[3], arrays[4],
                                        t->count, hits[0], MOST);
    }
}

static uint64_t run_singly(void *context, const uint32_t *order, size_t inputs) {
    (void)order, (void)inputs;
    const trial *t = context;
    size_t found = 0;
    for (uint32_t i = 0; i < t->count; i++) {
        const c2d_pose *at = &poses[i];
        hits[1][found] = i;
        found += t->kind == MOVERS ? c2d_sweep(t->element, at, arrays[3][i], arrays[4][i],
                                               t->target, &t->pose, 0, NULL)
                                   : c2d_overlap(t->element, at, t->target, &t->pose);
    }
    return found;
}

static uint64_t run_reading(void *context, const uint32_t *order, size_t inputs) {
    (void)order, (void)inputs;
    const trial *t = context;
    uint64_t found = 0;
    for (int i = 0; i < 2 + t->kind; i++) {
        found += memchr(arrays[i], ABSENT_BYTE, t->count * sizeof(float)) != NULL;
    }
    return found;
}

/* A multiple of 2^-10, so that adding a rect's size to it is exact, without the absent byte. */
static float scattered(rng *r, double reach) {
    float value;
    do {
        value = floorf(rng_float(r, -reach, reach) * 1024) / 1024;
    } while (memchr(&value, ABSENT_BYTE, sizeof value));
    return value;
}

static void prepare_trial(trial *t, double reach) {
    rng r = {1};
    for (size_t i = 0; i < t->count; i++) {
        arrays[0][i] = scattered(&r, reach);
        arrays[1][i] = scattered(&r, reach);
        if (i < USUAL) {
            poses[i] = (c2d_pose){arrays[0][i], arrays[1][i], 1, 0};
        }
        arrays[2][i] = 1;
        arrays[3][i] = t->kind == RECTS ? 2 : scattered(&r, 3);
        arrays[4][i] = scattered(&r, 3);
    }
    t->element = t->kind == RECTS ? c2d_rect_new(0, 0, 1, 2)
                                  : c2d_circle_new(0, 0, t->kind == POINTS ? 0 : 1);
    c2d_pose_set(&t->pose, 3, -2, 0.3F);
    trial usual = *t;
    usual.count = t->count < USUAL ? t->count : USUAL;
    size_t found = (size_t)run_batch(&usual, NULL, 0);
    bench_require(found == run_singly(&usual, NULL, 0) &&
                      memcmp(hits[0], hits[1], found * sizeof **hits) == 0,
                  "a batch of %s disagrees with single calls", kind_names[t->kind]);
}

static c2d_shape *ring_new(size_t count, float dent) {
    c2d_vec2 points[1000];
    for (size_t i = 0; i < count; i++) {
        double angle = 6.283185307179586 * (double)i / (double)count;
        double radius = 50 - (i % 2 ? dent : 0);
        points[i] = (c2d_vec2){(float)(radius * cos(angle)), (float)(radius * sin(angle))};
    }
    return c2d_polygon_new(points, count);
}

static c2d_shape *level_new(void) {
    rng r = {2};
    c2d_shape *map = c2d_tilemap_new(16, 16, 6, 6);
    for (int32_t i = 0; i < 16 * 16; i++) {
        c2d_tilemap_set(map, i % 16, i / 16, rng_int(&r, 0, 2) == 0);
    }
    return map;
}

/* Times one row. `spread` is half the side of the square that the elements fill. */
static void run_row(const char *target_name, trial t, double spread, bool against_reading) {
    char name[80];
    (void)snprintf(name, sizeof name, "%s %s, %s",
                   against_reading ? (t.count == MOST ? "read 1M" : "read 100k")
                   : spread > 100  ? "wide"
                                   : "close",
                   kind_names[t.kind], target_name);
    if (!bench_wanted(name)) {
        return;
    }
    t.count /= bench_quick() ? 100 : 1;
    prepare_trial(&t, spread);
    bench_contestant single = {"single calls", run_singly, &t, NULL};
    bench_contestant reading = {"reading", run_reading, &t, NULL};
    bench_run(&(bench_row){
        .name = name,
        .unit = BENCH_MS_PER_PASS,
        .passes = against_reading ? 40 : 5,
        .target = against_reading ? 1 / 1.5 : 8,
        .contestants = {{"collide2d", run_batch, &t, NULL}, against_reading ? reading : single}});
    c2d_shape_release(t.element);
}

int main(int argc, char **argv) {
    bench_start(argc, argv);
    static const char *const names[] = {"circle",     "capsule",  "box",          "octagon",
                                        "star of 12", "tile map", "star of 1,000"};
    c2d_shape *targets[] = {c2d_circle_new(0, 0, 50),
                            c2d_capsule_new(-25, 0, 25, 0, 25),
                            c2d_rect_new(-40, -30, 80, 60),
                            ring_new(8, 0),
                            ring_new(12, 20),
                            level_new(),
                            ring_new(1000, 1)};
    for (size_t i = 0; i < sizeof targets / sizeof(c2d_shape *); i++) {
        for (int kind = 0; kind < KINDS; kind++) {
            trial t = {.kind = kind, .count = USUAL, .target = targets[i]};
            run_row(names[i], t, 600, false);
            run_row(names[i], t, 60, false);
            if (i == 0 || i == 3) {
                run_row(names[i], t, 600, true);
                t.count = MOST;
                run_row(names[i], t, 1900, true);
            }
        }
        c2d_shape_release(targets[i]);
    }
    return bench_finish();
}
