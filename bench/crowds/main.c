/* A frame of a packed crowd, beside a step of Box2D, and how deep each lets the circles overlap. */
#include "crowds/horde.h"
#include "harness/bench.h"
#include "support/random.h"

#include <stdio.h>
#include <string.h>

typedef struct our_horde {
    c2d_world *world;
    c2d_id ids[HORDE_SIZE];
    c2d_vec2 positions[HORDE_SIZE];
    float speed;
} our_horde;

/* One circle to each free cell, from the middle outward. */
static void scatter(c2d_vec2 *positions) {
    rng r = {1};
    int count = 0;
    for (int ring = 0; count < HORDE_SIZE; ring++) {
        for (int cell = 0; cell < HORDE_CELLS * HORDE_CELLS && count < HORDE_SIZE; cell++) {
            int col = cell % HORDE_CELLS;
            int row = cell / HORDE_CELLS;
            if ((int)hypot(col - HORDE_CELLS / 2.0, row - HORDE_CELLS / 2.0) == ring &&
                !horde_cell_is_solid(col, row)) {
                positions[count].x = (float)(col * HORDE_TILE) + rng_float(&r, 6.5, 9.5);
                positions[count++].y = (float)(row * HORDE_TILE) + rng_float(&r, 6.5, 9.5);
            }
        }
    }
}

static void fill(our_horde *horde) {
    horde->world = c2d_world_new(NULL);
    c2d_shape *map = c2d_tilemap_new(HORDE_CELLS, HORDE_CELLS, HORDE_TILE, HORDE_TILE);
    for (int cell = 0; cell < HORDE_CELLS * HORDE_CELLS; cell++) {
        int col = cell % HORDE_CELLS;
        int row = cell / HORDE_CELLS;
        c2d_tilemap_set(map, col, row, horde_cell_is_solid(col, row));
    }
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.flags = C2D_COLLIDER_STATIC;
    c2d_world_add(horde->world, map, NULL, &options);
    c2d_shape *circle = c2d_circle_new(0, 0, HORDE_RADIUS);
    options.flags = 0;
    options.category = 2;
    options.mask = 1;
    for (int i = 0; i < HORDE_SIZE; i++) {
        c2d_pose pose = {horde->positions[i].x, horde->positions[i].y, 1, 0};
        horde->ids[i] = c2d_world_add(horde->world, circle, &pose, &options);
    }
    c2d_shape_release(circle);
    c2d_shape_release(map);
}

static uint64_t our_frame(void *context, const uint32_t *order, size_t count) {
    (void)order;
    our_horde *horde = context;
    for (int i = 0; i < HORDE_SIZE; i++) {
        c2d_vec2 step = horde_step(horde->positions[i], horde->speed);
        c2d_world_move(horde->world, horde->ids[i], step.x, step.y, NULL, NULL);
    }
    c2d_world_separate(horde->world, horde->ids, HORDE_SIZE, NULL);
    c2d_world_update(horde->world);
    for (int i = 0; i < HORDE_SIZE; i++) {
        c2d_pose pose;
        c2d_world_get_pose(horde->world, horde->ids[i], &pose);
        horde->positions[i] = (c2d_vec2){pose.x, pose.y};
    }
    c2d_world_pairs(horde->world, &count);
    return count;
}

/* In percent of a diameter. */
typedef struct overlaps {
    double deepest, per_circle;
} overlaps;

static overlaps overlaps_of(const c2d_vec2 *at) {
    overlaps found = {0, 0};
    for (int i = 0; i < HORDE_SIZE; i++) {
        for (int k = 0; k < i; k++) {
            double dx = at[i].x - at[k].x;
            double dy = at[i].y - at[k].y;
            double depth = fmax(100 - 50 * sqrt(dx * dx + dy * dy) / HORDE_RADIUS, 0);
            found.deepest = fmax(found.deepest, depth);
            found.per_circle += depth / HORDE_SIZE;
        }
    }
    return found;
}

static void measure(const char *name, float speed) {
    static our_horde ours;
    static c2d_vec2 their_positions[HORDE_SIZE];
    if (!bench_wanted(name)) {
        return;
    }
    scatter(ours.positions);
    memcpy(their_positions, ours.positions, sizeof their_positions);
    ours.speed = speed;
    fill(&ours);
    box2d_horde *theirs = box2d_horde_new(their_positions, speed);
    for (int frame = 0; frame < (bench_quick() ? 10 : 200); frame++) {
        our_frame(&ours, NULL, 0);
        box2d_horde_frame(theirs, NULL, 0);
    }
    bench_run(&(bench_row){.name = name,
                           .unit = BENCH_MS_PER_PASS,
                           .passes = 40,
                           .target = 3,
                           .contestants = {{.name = "collide2d", our_frame, &ours},
                                           {.name = BENCH_BOX2D2, box2d_horde_frame, theirs}}});
    overlaps own = overlaps_of(ours.positions);
    overlaps limit = overlaps_of(their_positions);
    char label[96];
    (void)snprintf(label, sizeof label, "%s: deepest overlap", name);
    bench_report_limit(label, own.deepest, "% of a diameter", limit.deepest);
    (void)snprintf(label, sizeof label, "%s: overlap a circle", name);
    bench_report_limit(label, own.per_circle, "% of a diameter", limit.per_circle);
    box2d_horde_free(theirs);
    c2d_world_free(ours.world);
}

int main(int argc, char **argv) {
    bench_start(argc, argv);
    measure("crowd of 2,000, walking", 0.5F);
    measure("crowd of 2,000, running", 2);
    return bench_finish();
}
