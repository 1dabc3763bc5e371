/* Updates after sudden change, snapshots, and visibility over tiles. */
#include "stalls/stalls.h"

#include <math.h>

typedef enum upset { UPSET_NONE, UPSET_SHIFT, UPSET_SCATTER } upset;

/* The slowest frame of circles that drift, around one frame in which they are all upset. With
 * `beams`, every twentieth is a slanted segment as long as a field of 10,000 is wide. */
static double slowest_frame(rng *random, size_t count, upset kind, bool beams) {
    enum { FRAMES = 14, WARM_UP = 3, UPSET_FRAME = 10 };
    float side = 30 * sqrtf((float)count);
    c2d_id *ids = stall_new_array(count, sizeof *ids);
    c2d_pose *poses = stall_new_array(count, sizeof *poses);
    c2d_vec2 *steps = stall_new_array(count, sizeof *steps);
    c2d_world *world = c2d_world_new(NULL);
    c2d_shape *ball = c2d_circle_new(0, 0, 4);
    c2d_shape *beam = c2d_segment_new(-1500, -1500, 1500, 1500);
    for (size_t i = 0; i < count; i++) {
        poses[i].x = rng_float(random, 0, side);
        poses[i].y = rng_float(random, 0, side);
        steps[i].x = rng_float(random, -2, 2);
        steps[i].y = rng_float(random, -2, 2);
        ids[i] = c2d_world_add(world, beams && i % 20 == 0 ? beam : ball, &poses[i], NULL);
    }
    double slowest = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        upset now = frame == UPSET_FRAME ? kind : UPSET_NONE;
        float shift = now == UPSET_SHIFT ? 5000 : 0;
        for (size_t i = 0; i < count; i++) {
            c2d_pose *at = &poses[i];
            at->x = now == UPSET_SCATTER ? rng_float(random, 0, side) : at->x + steps[i].x + shift;
            at->y = now == UPSET_SCATTER ? rng_float(random, 0, side) : at->y + steps[i].y + shift;
        }
        double start = bench_now();
        bench_require(c2d_world_set_poses(world, ids, poses, count) && c2d_world_update(world),
                      "a frame fails");
        slowest = frame < WARM_UP ? 0 : fmax(slowest, bench_now() - start);
    }
    c2d_shape_release(ball);
    c2d_shape_release(beam);
    c2d_world_free(world);
    free(ids);
    free(poses);
    free(steps);
    return slowest;
}

static size_t large_count(void) { return bench_quick() ? 10000 : 100000; }

static double shift(rng *random) { return slowest_frame(random, 10000, UPSET_SHIFT, false); }
static double scatter(rng *random) { return slowest_frame(random, 10000, UPSET_SCATTER, false); }
static double beams(rng *random) { return slowest_frame(random, 10000, UPSET_NONE, true); }
static double large_shift(rng *random) {
    return slowest_frame(random, large_count(), UPSET_SHIFT, false);
}
static double large_scatter(rng *random) {
    return slowest_frame(random, large_count(), UPSET_SCATTER, false);
}

/* Saves a world of maps again, after one cell of the last has changed. */
static double time_snapshot(size_t count, int32_t cols, int32_t rows) {
    c2d_world *world = c2d_world_new(NULL);
    c2d_id last = 0;
    for (size_t i = 0; i < count; i++) {
        c2d_shape *map = c2d_tilemap_new(cols, rows, 16, 16);
        last = c2d_world_add_tilemap(world, map, &(c2d_pose){.x = 200 * (float)i}, NULL);
        c2d_shape_release(map);
    }
    c2d_world *saved = c2d_world_copy(world);
    c2d_tilemap_set(c2d_world_get_tilemap(world, last), 3, 3, 1);
    double start = bench_now();
    c2d_world_restore(saved, world);
    double seconds = bench_now() - start;
    bench_require(c2d_tilemap_get(c2d_world_get_shape(saved, last), 3, 3) == 1, "a cell is lost");
    c2d_world_free(saved);
    c2d_world_free(world);
    return seconds;
}

static double snapshot_of_large_map(rng *random) {
    (void)random;
    return time_snapshot(1, 8400, bench_quick() ? 24 : 2400);
}

static double snapshot_of_many_maps(rng *random) {
    (void)random;
    return time_snapshot(16000, 8, 8);
}

/* The light in a room of 20 by 20 cells, with 140 cells of rock all round within its reach. */
static double light_in_rock(rng *random) {
    c2d_shape *map = stall_random_map(random, 300, 16, 1);
    for (int32_t i = 0; i < 400; i++) {
        c2d_tilemap_set(map, 140 + i % 20, 140 + i / 20, 0);
    }
    c2d_world *world = c2d_world_new(NULL);
    c2d_world_add(world, map, NULL, NULL);
    double start = bench_now();
    size_t corners = c2d_world_visibility(world, 2403, 2405, 2400, 1, NULL, NULL, 0);
    double seconds = bench_now() - start;
    bench_require(corners == 4, "the light is not the room");
    c2d_shape_release(map);
    c2d_world_free(world);
    return seconds;
}

void stall_world_rows(void) {
    stall_row("10,000 colliders shift together", 3, shift);
    stall_row("100,000 colliders shift together", 30, large_shift);
    stall_row("10,000 colliders are scattered", 3, scatter);
    stall_row("100,000 colliders are scattered", 30, large_scatter);
    stall_row("500 slanted beams among 10,000", 12, beams);
    stall_row("a snapshot after one cell of 20 million changed", 0.1, snapshot_of_large_map);
    stall_row("a snapshot of 16,000 small maps", 6, snapshot_of_many_maps);
    stall_row("the light in a room among 90,000 tiles", 0.1, light_in_rock);
}
