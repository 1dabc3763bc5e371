/* c2d_world_move() in crowds, and with a large shape. */
#include "stalls/stalls.h"

#include <math.h>

enum { MOST_MOVERS = 1024 };

typedef struct crowd {
    c2d_world *world;
    c2d_id ids[MOST_MOVERS];
    int32_t count;
} crowd;

/* A square of `side` by `side` movers about the origin, each up to `jitter` off its place. */
static void gather(crowd *c, c2d_shape *shape, int32_t side, float spacing, float jitter,
                   uint32_t flags, rng *random) {
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.flags = flags;
    c->world = c2d_world_new(NULL);
    c->count = 0;
    for (int32_t row = 0; row < side; row++) {
        for (int32_t col = 0; col < side; col++) {
            c2d_pose pose = {(float)(2 * col + 1 - side) * spacing / 2,
                             (float)(2 * row + 1 - side) * spacing / 2, 1, 0};
            pose.x += rng_float(random, 0, jitter);
            pose.y += rng_float(random, 0, jitter);
            c->ids[c->count++] = c2d_world_add(c->world, shape, &pose, &options);
        }
    }
    c2d_shape_release(shape);
}

static double time_move(const crowd *c, c2d_id id, float dx, float dy) {
    double start = bench_now();
    c2d_world_move(c->world, id, dx, dy, NULL, NULL);
    return bench_now() - start;
}

/* The slowest move of 30 frames in which all walk toward the origin and push the others. */
static double time_throng(c2d_shape *shape, int32_t side, rng *random) {
    crowd c;
    gather(&c, shape, side, 12, 1, C2D_COLLIDER_PUSHABLE, random);
    double slowest = 0;
    for (int32_t i = 0; i < 30 * c.count; i++) {
        c2d_pose pose;
        c2d_world_get_pose(c.world, c.ids[i % c.count], &pose);
        float scale = -1.5F / fmaxf(hypotf(pose.x, pose.y), 1e-3F);
        slowest = fmax(slowest, time_move(&c, c.ids[i % c.count], scale * pose.x, scale * pose.y));
    }
    c2d_world_free(c.world);
    return slowest;
}

static double throng_of_circles(rng *random) {
    return time_throng(c2d_circle_new(0, 0, 5), 10, random);
}

static double throng_of_boxes(rng *random) {
    return time_throng(c2d_rect_new(-5, -4, 10, 8), 10, random);
}

static double throng_of_hexagons(rng *random) {
    static const c2d_vec2 points[] = {{5, 0},  {2.5F, 4},   {-2.5F, 4},
                                      {-5, 0}, {-2.5F, -4}, {2.5F, -4}};
    return time_throng(c2d_polygon_new(points, 6), 10, random);
}

/* One frame of 400 movers that all start inside their neighbours. */
static double time_crush(c2d_shape *shape, float jitter, rng *random) {
    crowd c;
    gather(&c, shape, 20, 10, jitter, 0, random);
    double seconds = 0;
    for (int32_t i = 0; i < c.count; i++) {
        seconds += time_move(&c, c.ids[i], 1, 1);
    }
    c2d_world_free(c.world);
    return seconds;
}

static double crush_of_circles(rng *random) {
    return time_crush(c2d_circle_new(0, 0, 8), 0, random);
}

static double uneven_crush(rng *random) { return time_crush(c2d_circle_new(0, 0, 8), 4, random); }

static double crush_of_boxes(rng *random) {
    return time_crush(c2d_rect_new(-6, -12, 12, 24), 4, random);
}

/* The slowest move of a concave rock of 64 edges that is dragged over rubble and turned. */
static double rock_on_rubble(rng *random) {
    c2d_world *world = c2d_world_new(NULL);
    c2d_shape *shapes[] = {stall_random_map(random, 100, 16, 0.3F), stall_rock(64, 60)};
    c2d_world_add(world, shapes[0], NULL, NULL);
    c2d_id rock = c2d_world_add(world, shapes[1], &(c2d_pose){100, 1700, 1, 0}, NULL);
    c2d_move_options options;
    c2d_move_options_init(&options, sizeof options);
    options.up.y = 1;
    double slowest = 0;
    for (int frame = 0; frame < 200; frame++) {
        double start = bench_now();
        c2d_world_move(world, rock, 4, -4, &options, NULL);
        c2d_world_turn(world, rock, -0.05F, &options, NULL);
        slowest = fmax(slowest, bench_now() - start);
    }
    c2d_world_free(world);
    c2d_shape_release(shapes[0]);
    c2d_shape_release(shapes[1]);
    return slowest;
}

void stall_mover_rows(void) {
    stall_row("move: one of 100 pushable circles", 0.5, throng_of_circles);
    stall_row("move: one of 100 pushable boxes", 0.5, throng_of_boxes);
    stall_row("move: one of 100 pushable hexagons", 0.5, throng_of_hexagons);
    stall_row("move: 400 circles inside each other", 8, crush_of_circles);
    stall_row("move: the same, uneven", 8, uneven_crush);
    stall_row("move: 400 boxes inside each other", 8, crush_of_boxes);
    stall_row("move: rock rolled over rubble", 4, rock_on_rubble);
}
