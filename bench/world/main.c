/* Worlds: frames, scene queries and memory, beside Box2D's trees and Chipmunk's hash.
 *
 * A frame sets every pose, updates and reads the pairs; stepping the scene is not timed. Each
 * library gets its own copy of the scene, and their counts of pairs must agree. Much of the work is
 * periodic, so a figure is the mean over a run of frames, and the best of several such runs, taken
 * in turn. Each peer is tried with all its tunings on the scene, up to 100,000 circles, and keeps
 * its best; collide2d has none. Only collide2d is exact, orders its pairs and finds events.
 *
 * COLLIDE2D_BENCH_ALONE=1 in the environment leaves out the peers, for profiling. */
#define _POSIX_C_SOURCE 200809L

#include "even.h"
#include "harness/bench.h"
#include "scene.h"
#include "support/allocator.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { ENGINES = 4, WARM_UP = 8, MAX_FRAMES = 4096, LARGEST_TUNED = 100000, QUERIES = 65536 };

typedef struct contest {
    const char *title;
    scene_kind kind;
    uint32_t count;
    double target;
    const engine *engines[ENGINES]; /* collide2d first */
} contest;

#define EVERYONE                                                                                   \
    { &collide2d_engine, &box2d3_engine, &box2d2_engine, &chipmunk_engine }

typedef struct player {
    const engine *engine;
    scene *scene;
    void *self;
    size_t frame;
} player;

static bool player_start(player *p, const engine *e, scene_kind kind, uint32_t count, int tuning) {
    *p = (player){.engine = e, .scene = scene_new(kind, count)};
    p->self = e->create(p->scene, tuning);
    if (!p->self) {
        scene_free(p->scene);
    }
    return p->self != NULL;
}

static void player_stop(player *p) {
    if (p->self) {
        p->engine->destroy(p->self);
        scene_free(p->scene);
    }
}

static bool takes_part(const contest *c, int i) {
    return c->engines[i] && c->engines[i]->tunings > 0 &&
           (i == 0 || !getenv("COLLIDE2D_BENCH_ALONE"));
}

static uint32_t size_of(const contest *c) {
    return bench_quick() && c->count > 2000 ? 2000 : c->count;
}

static bool name_row(const contest *c, char name[80]) {
    unsigned thousands = size_of(c) / 1000;
    (void)snprintf(name, 80, "%s, %u%c", c->title, thousands < 1000 ? thousands : thousands / 1000,
                   thousands < 1000 ? 'k' : 'M');
    return bench_wanted(name) && !(bench_quick() && c->count > LARGEST_TUNED);
}

static double wall_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

typedef struct timing {
    double mean, worst; /* in milliseconds a frame */
} timing;

/* `counts` is NULL, or by frame the first count of pairs that any library gave, plus 1. */
static timing play(player *p, int frames, double (*now)(void), size_t *counts) {
    timing t = {0, 0};
    for (int i = 0; i < frames; i++, p->frame++) {
        scene_step(p->scene);
        double start = now();
        size_t count = p->engine->frame(p->self) + 1;
        double time = 1e3 * (now() - start);
        t = (timing){t.mean + time / frames, time > t.worst ? time : t.worst};
        if (counts && p->frame < MAX_FRAMES) {
            size_t *first = &counts[p->frame];
            *first = *first ? *first : count;
            /* The ends of the capsules that stand in for real ones in Box2D 2 are not round. */
            double slack = p->scene->kind == SCENE_SHAPES ? 0.15 : 2e-5;
            bench_require(fabs((double)count - (double)*first) <= 2 + slack * (double)count,
                          "%s finds %zu pairs, not %zu", p->engine->name, count - 1, *first - 1);
        }
    }
    return t;
}

static int frames_of(const engine *e, scene_kind kind) {
    return bench_quick() || kind == SCENE_TELEPORTS ? 3 : e->frames;
}

static double try_frames(player *p) {
    play(p, 1, bench_now, NULL);
    return play(p, frames_of(p->engine, p->scene->kind), bench_now, NULL).mean;
}

/* Starts the contest's libraries, each with the tuning that does best in a trial. */
static void start_players(const contest *c, double (*trial)(player *), player players[ENGINES]) {
    uint32_t count = size_of(c);
    for (int i = 0; i < ENGINES; i++) {
        players[i].self = NULL;
        if (!takes_part(c, i)) {
            continue;
        }
        const engine *e = c->engines[i];
        int best = 0;
        double least = INFINITY;
        for (int tuning = 0; e->tunings > 1 && tuning < e->tunings; tuning++) {
            player p;
            if (player_start(&p, e, c->kind, count < LARGEST_TUNED ? count : LARGEST_TUNED,
                             tuning)) {
                double time = trial(&p);
                best = time < least ? tuning : best;
                least = fmin(time, least);
                player_stop(&p);
            }
        }
        player_start(&players[i], e, c->kind, count, best);
    }
}

static void run_frames(const contest *c) {
    static size_t counts[MAX_FRAMES];
    char name[80];
    if (!name_row(c, name)) {
        return;
    }
    memset(counts, 0, sizeof counts);
    bool threaded = c->engines[0] == &collide2d_two_threads_engine;
    int runs = bench_quick() || c->count > LARGEST_TUNED ? 1 : c->count > 20000 ? 3 : 7;
    player players[ENGINES];
    start_players(c, try_frames, players);
    bench_row row = {.name = name, .unit = BENCH_MS_PER_PASS, .target = c->target};
    double times[BENCH_MAX_CONTESTANTS] = {0};
    double worst = INFINITY;
    for (int run = -1; run < runs; run++) {
        for (int i = 0; i < ENGINES; i++) {
            if (!players[i].self) {
                continue;
            }
            int frames = frames_of(players[i].engine, c->kind);
            frames = run < 0 && frames > WARM_UP ? WARM_UP : frames;
            timing t = play(&players[i], frames, threaded ? wall_now : bench_now, counts);
            row.contestants[i].name = players[i].engine->name;
            times[i] = run <= 0 ? t.mean : fmin(t.mean, times[i]);
            worst = i == 0 && run >= 0 ? fmin(t.worst, worst) : worst;
        }
    }
    bench_report(&row, times);
    if (c->kind == SCENE_EQUAL && c->count == LARGEST_TUNED && c->engines[2]) {
        bench_report_limit("  the slowest of those frames", worst, "ms", 0);
    }
    for (int i = 0; i < ENGINES; i++) {
        player_stop(&players[i]);
    }
}

/* The queries of the row being timed. */
static struct {
    uint64_t (*run)(void *player, const uint32_t *order, size_t count);
    ray rays[QUERIES];
    uint32_t order[QUERIES];
    size_t count;
} queries;

static uint64_t cast_rays(void *context, const uint32_t *order, size_t count) {
    const player *p = context;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        float fraction = p->engine->cast_ray(p->self, &queries.rays[order[i]]);
        sum += 1000 * (fraction < 1 ? fraction : 1);
    }
    return (uint64_t)sum;
}

static uint64_t query_boxes(void *context, const uint32_t *order, size_t count) {
    const player *p = context;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        c2d_vec2 corner = queries.rays[order[i]].start;
        sum += p->engine->query_box(p->self, &(c2d_box){corner, {corner.x + 10, corner.y + 10}});
    }
    return sum;
}

/* Each circle in turn moves, and then looks around itself. */
static uint64_t move_and_query(void *context, const uint32_t *order, size_t count) {
    const player *p = context;
    uint64_t sum = 0;
    (void)order;
    for (uint32_t n = 0; n < count; n++) {
        uint32_t i = n % p->scene->count;
        scene_step_one(p->scene, i);
        p->engine->move(p->self, i);
        c2d_pose at = p->scene->poses[i];
        sum +=
            p->engine->query_box(p->self, &(c2d_box){{at.x - 2, at.y - 2}, {at.x + 2, at.y + 2}});
    }
    return sum;
}

static double try_queries(player *p) {
    double start = bench_now();
    for (int i = 0; i < 3; i++) {
        queries.run(p, queries.order, queries.count);
    }
    return bench_now() - start;
}

static void run_queries(const contest *c, uint64_t (*run)(void *, const uint32_t *, size_t),
                        double length) {
    char name[80];
    if (!name_row(c, name)) {
        return;
    }
    scene *s = scene_new(c->kind, size_of(c));
    queries.run = run;
    queries.count = bench_quick() ? 2000 : QUERIES;
    for (uint32_t i = 0; i < queries.count; i++) {
        double angle = rng_float(&s->random, -3.14159, 3.14159);
        queries.order[i] = i;
        queries.rays[i].start.x = rng_float(&s->random, 0, s->side);
        queries.rays[i].start.y = rng_float(&s->random, 0, s->side);
        queries.rays[i].motion =
            (c2d_vec2){(float)(length * cos(angle)), (float)(length * sin(angle))};
    }
    scene_free(s);
    player players[ENGINES];
    start_players(c, try_queries, players);
    /* A pass that moves covers several frames, so that none is free of periodic work. */
    bench_row row = {.name = name, .inputs = queries.count, .passes = 9, .target = c->target};
    double ours = 0;
    for (int i = 0; i < ENGINES; i++) {
        if (players[i].self) {
            double sum = (double)run(&players[i], queries.order, queries.count);
            ours = i ? ours : sum;
            bench_require(fabs(sum - ours) <= 1e-4 * ours + 2, "%s answers otherwise",
                          players[i].engine->name);
            row.contestants[i] =
                (bench_contestant){players[i].engine->name, run, &players[i], NULL};
        }
    }
    bench_run(&row);
    for (int i = 0; i < ENGINES; i++) {
        player_stop(&players[i]);
    }
}

/* With the circles shrunk so that they hardly ever touch, what is left is the cost of colliders. */
static void run_memory(const char *title, uint32_t count, float radius, double limit) {
    contest c = {.title = title, .count = count};
    char name[80];
    if (!name_row(&c, name)) {
        return;
    }
    heap h = {0};
    heap_install(&h);
    player p = {.engine = &collide2d_engine, .scene = scene_new(SCENE_EQUAL, size_of(&c))};
    for (uint32_t i = 0; i < p.scene->count; i++) {
        p.scene->radii[i] = radius;
    }
    p.self = p.engine->create(p.scene, 0);
    play(&p, bench_quick() ? 3 : 100, bench_now, NULL);
    bench_report_limit(name, (double)h.peak_bytes / p.scene->count, "bytes",
                       bench_quick() ? 0 : limit);
    player_stop(&p);
    heap_uninstall();
}

static const contest frame_contests[] = {
    {"equal circles", SCENE_EQUAL, 1000, 1.2, EVERYONE},
    {"mixed circles", SCENE_MIXED, 1000, 1.2, EVERYONE},
    {"equal circles", SCENE_EQUAL, 10000, 2, EVERYONE},
    {"mixed circles", SCENE_MIXED, 10000, 2, EVERYONE},
    {"equal circles", SCENE_EQUAL, 100000, 3, EVERYONE},
    {"mixed circles", SCENE_MIXED, 100000, 3, EVERYONE},
    {"equal circles", SCENE_EQUAL, 1000000, 5, EVERYONE},
    {"mixed circles", SCENE_MIXED, 1000000, 5, EVERYONE},
    {"mixed shapes with contacts", SCENE_SHAPES, 10000, 3, {&collide2d_engine, &box2d2_engine}},
    {"clusters", SCENE_CLUSTERED, 20000, 1, EVERYONE},
    {"erratic motion", SCENE_ERRATIC, 20000, 1, EVERYONE},
    {"teleports", SCENE_TELEPORTS, 1000, 1, EVERYONE},
    {"teleports", SCENE_TELEPORTS, 20000, 1, EVERYONE},
    {"1% moving", SCENE_FEW_MOVE, 100000, 1, EVERYONE},
    {"a few huge circles", SCENE_HUGE, 20000, 1, EVERYONE},
    {"a few infinite lines", SCENE_LINES, 20000, 1, EVERYONE},
    {"bullets, a tree query each",
     SCENE_BULLETS,
     20201,
     8,
     {&collide2d_engine, &box2d2_query_each_engine}},
    {"bullets, peers keeping pairs", SCENE_BULLETS, 20201, 1, EVERYONE},
    {"beside a bare grid", SCENE_EQUAL, 100000, 1 / 1.3, {&collide2d_engine, &grid_engine}},
    {"two threads, wall time",
     SCENE_EQUAL,
     100000,
     1.6,
     {&collide2d_two_threads_engine, &collide2d_engine}},
};

int main(int argc, char **argv) {
    bench_start(argc, argv);
    for (size_t i = 0; i < sizeof frame_contests / sizeof *frame_contests; i++) {
        if (!bench_quick() || frame_contests[i].count != 10000) {
            run_frames(&frame_contests[i]);
        }
    }
    run_even_frames();
    run_queries(&(contest){"a move and a query", SCENE_EQUAL, 10000, 1, EVERYONE}, move_and_query,
                0);
    run_queries(&(contest){"a teleport and a query", SCENE_TELEPORTS, 10000, 1, EVERYONE},
                move_and_query, 0);
    run_queries(&(contest){"static short rays", SCENE_STILL, 100000, 2, EVERYONE}, cast_rays, 10);
    run_queries(&(contest){"static long rays", SCENE_STILL, 100000, 2, EVERYONE}, cast_rays, 500);
    run_queries(&(contest){"static endless rays", SCENE_STILL, 100000, 0, {&collide2d_engine}},
                cast_rays, 1e8);
    run_queries(&(contest){"static box queries", SCENE_STILL, 100000, 2, EVERYONE}, query_boxes, 0);
    run_memory("memory a collider, no pairs", 100000, 0.01F, 128);
    run_memory("memory a collider, with pairs", 100000, 1, 0);
    return bench_finish();
}
