/* How the cost of a query grows with the size of a composite.
 *
 * Each row times one query on a large shape and on one with a hundredth of its edges or cells, and
 * wants the large one to take at most three times as long. The two are alike close up: edges and
 * cells are about one unit long in both. There are 4,096 seeded places, spread over the whole
 * shape.
 *
 * Outlines are coasts (a circle with rough radial noise) or stars whose spikes are up to half the
 * radius long, and are probed near their edges. Maps are a fifth full, or are empty within a wall.
 */
#include "harness/bench.h"
#include "support/random.h"

#include <collide2d/collide2d.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PLACES = 4096, LIST = 64 };
#define FULL_TURN 6.283185307179586

typedef struct scene {
    c2d_shape *target, *probe;
    c2d_pose places[PLACES];
    c2d_vec2 motions[PLACES];
} scene;

static c2d_vec2 polar(double radius, double angle) {
    return (c2d_vec2){(float)(radius * cos(angle)), (float)(radius * sin(angle))};
}

static void place_near(scene *s, size_t i, c2d_vec2 at, rng *r) {
    c2d_vec2 offset = polar(rng_float(r, 0, 1) * 3, rng_float(r, 0, FULL_TURN));
    s->places[i] = (c2d_pose){at.x + offset.x, at.y + offset.y, 1, 0};
    s->motions[i] = polar(5, rng_float(r, 0, FULL_TURN));
}

static void make_outline(scene *s, size_t edges, bool spiky, bool solid) {
    rng r = {1};
    c2d_vec2 *points = calloc(edges, sizeof *points);
    if (!points) {
        return;
    }
    double radius = (double)edges / (spiky ? 2 : FULL_TURN);
    double noise = 0;
    for (size_t i = 0; i < edges; i++) {
        noise = spiky ? radius * rng_float(&r, 0, 0.25) - (double)(i % 2) * radius / 4
                      : 0.98 * noise + rng_float(&r, -1, 1);
        points[i] = polar(radius + noise, FULL_TURN * (double)i / (double)edges);
    }
    s->target = solid ? c2d_polygon_new(points, edges) : c2d_polyline_new(points, edges, 0, true);
    for (size_t i = 0; i < PLACES; i++) {
        const c2d_vec2 *ends = points + rng_int(&r, 0, (int32_t)edges - 2);
        float t = rng_float(&r, 0, 1);
        c2d_vec2 at = {ends[0].x + t * (ends[1].x - ends[0].x),
                       ends[0].y + t * (ends[1].y - ends[0].y)};
        place_near(s, i, at, &r);
    }
    free(points);
}

static void make_map(scene *s, int32_t side, bool empty) {
    rng r = {2};
    s->target = c2d_tilemap_new(side, side, 1, 1);
    for (int32_t row = 0; row < side; row++) {
        for (int32_t col = 0; col < side; col++) {
            bool is_wall = col == 0 || row == 0 || col == side - 1 || row == side - 1;
            if (empty ? is_wall : rng_next(&r) < UINT64_MAX / 5) {
                c2d_tilemap_set(s->target, col, row, 1);
            }
        }
    }
    for (size_t i = 0; i < PLACES; i++) {
        c2d_vec2 at;
        at.x = rng_float(&r, 6, side - 6);
        at.y = rng_float(&r, 6, side - 6);
        place_near(s, i, at, &r);
        if (empty) {
            s->motions[i] = polar(2 * side, FULL_TURN * (rng_float(&r, 0.1, 0.15) + (double)i / 4));
        }
    }
}

static uint64_t ask_overlap(const scene *s, const c2d_pose *at, c2d_vec2 motion) {
    (void)motion;
    return c2d_overlap(s->probe, at, s->target, NULL);
}

static uint64_t ask_penetrates(const scene *s, const c2d_pose *at, c2d_vec2 motion) {
    (void)motion;
    return c2d_penetrates(s->probe, at, s->target, NULL);
}

static uint64_t ask_contains(const scene *s, const c2d_pose *at, c2d_vec2 motion) {
    (void)motion;
    return c2d_contains(s->target, NULL, s->probe, at);
}

static uint64_t ask_collide(const scene *s, const c2d_pose *at, c2d_vec2 motion) {
    (void)motion;
    c2d_contact contact;
    return c2d_collide(s->probe, at, s->target, NULL, &contact);
}

static uint64_t ask_contacts(const scene *s, const c2d_pose *at, c2d_vec2 motion) {
    (void)motion;
    c2d_contact contacts[LIST];
    return c2d_contacts(s->probe, at, s->target, NULL, contacts, LIST);
}

static uint64_t ask_crossings(const scene *s, const c2d_pose *at, c2d_vec2 motion) {
    (void)motion;
    c2d_vec2 points[LIST];
    return c2d_crossings(s->probe, at, s->target, NULL, points, LIST);
}

static uint64_t ask_distance(const scene *s, const c2d_pose *at, c2d_vec2 motion) {
    (void)motion;
    c2d_nearest nearest;
    return c2d_distance(s->probe, at, s->target, NULL, &nearest) > 1;
}

static uint64_t ask_ray(const scene *s, const c2d_pose *at, c2d_vec2 motion) {
    c2d_hit hit;
    return c2d_raycast(s->target, NULL, at->x, at->y, motion.x, motion.y, &hit);
}

static uint64_t ask_all_hits(const scene *s, const c2d_pose *at, c2d_vec2 motion) {
    c2d_hit hits[LIST];
    return c2d_raycast_all(s->target, NULL, at->x, at->y, motion.x, motion.y, hits, LIST);
}

static uint64_t ask_sweep(const scene *s, const c2d_pose *at, c2d_vec2 motion) {
    c2d_hit hit;
    return c2d_sweep(s->probe, at, motion.x, motion.y, s->target, NULL, 0, &hit);
}

typedef struct question {
    const char *name;
    uint64_t (*ask)(const scene *s, const c2d_pose *at, c2d_vec2 motion);
} question;

static const question questions[] = {
    {"overlap", ask_overlap},   {"distance", ask_distance},     {"ray", ask_ray},
    {"sweep", ask_sweep},       {"penetrates", ask_penetrates}, {"contains", ask_contains},
    {"collide", ask_collide},   {"contacts", ask_contacts},     {"crossings", ask_crossings},
    {"all hits", ask_all_hits},
};

typedef struct trial {
    const scene *scene;
    const question *question;
} trial;

static uint64_t run(void *context, const uint32_t *order, size_t count) {
    const trial *t = context;
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total +=
            t->question->ask(t->scene, &t->scene->places[order[i]], t->scene->motions[order[i]]);
    }
    return total;
}

typedef struct subject {
    const char *name;
    bool is_map, is_hard, is_solid;
    size_t question_count;
} subject;

static const subject subjects[] = {
    {"coast polygon", false, false, true, 10}, {"coast polyline", false, false, false, 10},
    {"dense map", true, false, true, 10},      {"spiky polygon", false, true, true, 4},
    {"spiky polyline", false, true, false, 4}, {"empty map", true, true, true, 4},
};

static void make_scene(scene *s, const subject *kind, bool large) {
    if (kind->is_map) {
        make_map(s, (large ? 4096 : 410) / (bench_quick() ? 8 : 1), kind->is_hard);
    } else {
        make_outline(s, (large ? 100000U : 1000U) / (bench_quick() ? 10 : 1), kind->is_hard,
                     kind->is_solid);
    }
    s->probe = c2d_rect_new(-0.4F, -0.7F, 0.8F, 1.4F);
    bench_require(s->target && s->probe, "cannot make the %s", kind->name);
}

static void run_subject(const subject *kind) {
    static scene scenes[2];
    for (size_t i = 0; i < kind->question_count; i++) {
        char name[64];
        (void)snprintf(name, sizeof name, "%s: %s", kind->name, questions[i].name);
        if (!bench_wanted(name)) {
            continue;
        }
        if (!scenes[0].target) {
            make_scene(&scenes[0], kind, true);
            make_scene(&scenes[1], kind, false);
        }
        trial trials[] = {{&scenes[0], &questions[i]}, {&scenes[1], &questions[i]}};
        bench_run(&(bench_row){.name = name,
                               .inputs = bench_quick() ? 64 : PLACES,
                               .passes = 8,
                               .target = 1.0 / 3,
                               .contestants = {{"collide2d", run, &trials[0], NULL},
                                               {"a hundredth the size", run, &trials[1], NULL}}});
    }
    for (size_t i = 0; i < 2; i++) {
        c2d_shape_release(scenes[i].target);
        c2d_shape_release(scenes[i].probe);
        scenes[i].target = scenes[i].probe = NULL;
    }
}

int main(int argc, char **argv) {
    bench_start(argc, argv);
    for (size_t i = 0; i < sizeof subjects / sizeof *subjects; i++) {
        run_subject(&subjects[i]);
    }
    return bench_finish();
}
