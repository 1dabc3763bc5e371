/* Carving, casting at and walking on hills of 4096 by 2048 pixels. y points up. */
#include "bitmaps/rows.h"

#include <string.h>

enum { WIDTH = 4096, HEIGHT = 2048, CRATERS = 256, RADIUS = 30, WALKERS = 64 };

typedef struct terrain_scene {
    uint64_t words[HEIGHT][WIDTH / 64];
    c2d_shape *ground, *crater, *body;
    c2d_pose craters[CRATERS];
    c2d_world *world;
    c2d_id walkers[WALKERS];
} terrain_scene;

static float ground_height(double x) {
    return (float)(1500 + 150 * sin(x / 300) + 15 * sin(x / 41));
}

static void refill_words(void *context) {
    terrain_scene *s = context;
    memset(s->words, 0xFF, sizeof s->words);
}

static void clear_span(uint64_t *row, int first, int last) {
    for (int word = first / 64; word <= last / 64; word++) {
        uint64_t from = word == first / 64 ? UINT64_MAX << first % 64 : UINT64_MAX;
        uint64_t to = word == last / 64 ? UINT64_MAX >> (63 - last % 64) : UINT64_MAX;
        row[word] &= ~(from & to);
    }
}

static uint64_t run_span_loop(void *context, const uint32_t *order, size_t count) {
    terrain_scene *s = context;
    for (size_t i = 0; i < count; i++) {
        c2d_pose at = s->craters[order[i]];
        for (int y = (int)(at.y - RADIUS + 0.5F); y < (int)(at.y + RADIUS + 0.5F); y++) {
            float rise = (float)y + 0.5F - at.y;
            float half = sqrtf(fmaxf(RADIUS * RADIUS - rise * rise, 0));
            clear_span(s->words[y], (int)(at.x - half + 0.5F), (int)(at.x + half - 0.5F));
        }
    }
    return s->words[0][0];
}

static void refill_ground(void *context) {
    terrain_scene *s = context;
    for (int i = 0; i < CRATERS; i++) {
        c2d_tilemap_paint(s->ground, NULL, s->crater, &s->craters[i], 1, NULL);
    }
}

static uint64_t run_paint(void *context, const uint32_t *order, size_t count) {
    terrain_scene *s = context;
    uint64_t rows = 0;
    for (size_t i = 0; i < count; i++) {
        c2d_cell_region changed;
        c2d_tilemap_paint(s->ground, NULL, s->crater, &s->craters[order[i]], 0, &changed);
        rows += (uint64_t)changed.rows;
    }
    return rows;
}

static uint64_t run_rays(void *context, const uint32_t *order, size_t count) {
    const terrain_scene *s = context;
    uint64_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        c2d_hit hit;
        c2d_pose at = s->craters[order[i]];
        hits += c2d_raycast(s->ground, NULL, at.x, 2000, at.y - 700, -900, &hit);
    }
    return hits;
}

static uint64_t run_normals(void *context, const uint32_t *order, size_t count) {
    const terrain_scene *s = context;
    uint64_t found = 0;
    for (size_t i = 0; i < count; i++) {
        c2d_vec2 normal;
        float x = s->craters[order[i]].x;
        found += c2d_smooth_normal(s->ground, NULL, x, ground_height(x), 6, &normal);
    }
    return found;
}

static uint64_t run_pushes(void *context, const uint32_t *order, size_t count) {
    const terrain_scene *s = context;
    uint64_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        c2d_contact contact;
        float x = s->craters[order[i]].x;
        c2d_pose pose = {.x = x, .y = ground_height(x) - 3};
        hits += c2d_collide(s->body, &pose, s->ground, NULL, &contact);
    }
    return hits;
}

static uint64_t run_walkers(void *context, const uint32_t *order, size_t count) {
    const terrain_scene *s = context;
    c2d_move_options options;
    c2d_move_options_init(&options, sizeof options);
    options.up = (c2d_vec2){0, 1};
    uint64_t moved = 0;
    for (size_t i = 0; i < count; i++) {
        moved += c2d_world_move(s->world, s->walkers[order[i]], 1.5F, -4, &options, NULL);
    }
    return moved;
}

static uint64_t run_trace(void *context, const uint32_t *order, size_t count) {
    (void)order;
    (void)count;
    c2d_shape *traced = c2d_tilemap_trace(((const terrain_scene *)context)->ground, 1);
    size_t islands = c2d_shape_children(traced, NULL, 0);
    c2d_shape_release(traced);
    return islands;
}

static void time_alone(const char *name, terrain_scene *s, size_t inputs,
                       uint64_t (*run)(void *, const uint32_t *, size_t)) {
    bench_run(&(bench_row){.name = name,
                           .inputs = inputs,
                           .unit = inputs ? BENCH_NS_PER_INPUT : BENCH_MS_PER_PASS,
                           .passes = 8,
                           .contestants = {{"collide2d", run, s, NULL}}});
}

/* It releases the body. */
static void time_body(const char *walk, const char *push, terrain_scene *s, c2d_shape *body) {
    s->body = body;
    s->world = c2d_world_new(NULL);
    c2d_world_add(s->world, s->ground, NULL, NULL);
    for (int i = 0; i < WALKERS; i++) {
        c2d_pose pose = {.x = 50 + 60 * (float)i, .y = ground_height(50 + 60 * i) + 9};
        s->walkers[i] = c2d_world_add(s->world, body, &pose, NULL);
    }
    for (uint32_t i = 0; i < 4 * WALKERS; i++) {
        run_walkers(s, &(uint32_t){i % WALKERS}, 1);
    }
    time_alone(walk, s, WALKERS, run_walkers);
    time_alone(push, s, 32, run_pushes);
    c2d_world_free(s->world);
    c2d_shape_release(body);
}

static c2d_shape *make_hills(void) {
    uint8_t *alpha = calloc(WIDTH, HEIGHT);
    bench_require(alpha, "out of memory");
    for (size_t x = 0; x < WIDTH; x++) {
        for (size_t y = (size_t)ground_height((double)x); y-- > 0;) {
            alpha[x * HEIGHT + y] = 1;
        }
    }
    c2d_shape *hills = c2d_bitmap_new(WIDTH, HEIGHT, alpha, HEIGHT, 1, 1);
    free(alpha);
    return hills;
}

void terrain_rows(void) {
    static terrain_scene s;
    rng random = {2};
    s.ground = make_hills();
    s.crater = c2d_circle_new(0, 0, RADIUS);
    for (int i = 0; i < CRATERS; i++) {
        s.craters[i].x = rng_float(&random, 40, WIDTH - 40);
        s.craters[i].y = rng_float(&random, 40, 1250);
    }
    bench_run(&(bench_row){.name = "terrain: crater of radius 30",
                           .inputs = CRATERS,
                           .passes = 60,
                           .target = 1 / 3.0,
                           .contestants = {{"collide2d", run_paint, &s, refill_ground},
                                           {"loop over spans", run_span_loop, &s, refill_words}}});
    time_alone("terrain: ray", &s, CRATERS, run_rays);
    time_alone("terrain: smoothed normal", &s, CRATERS, run_normals);
    time_body("terrain: box walks", "terrain: box is pushed", &s, c2d_rect_new(-8, 0, 16, 32));
    time_body("terrain: capsule walks", "terrain: capsule is pushed", &s,
              c2d_capsule_new(0, 8, 0, 24, 8));
    time_alone("terrain: trace", &s, 0, run_trace);
    c2d_shape_release(s.crater);
    c2d_shape_release(s.ground);
}
