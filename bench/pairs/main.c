/* One pair of shapes at a time, beside Box2D and Chipmunk.
 *
 * A row is 4,096 seeded pairs, each with its own two poses, of which about half hit. They share 128
 * shapes, except in the rows that say otherwise. Where a peer has two calls for a query, its time
 * is that of the faster. Before any timing, each peer must give our answer on every pair whose
 * answer survives scaling the shapes by 3% either way. */
#include "pairs/scene.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct row {
    const char *name;
    double target; /* over Box2D 2.4.1; without one, a row must be ahead of the fastest peer */
    recipe made_from;
    bool without_handles;
} row;

#define PAIRS(query, a, b) .asked = (query), .vertices_a = (a), .vertices_b = (b)

static const row rows[] = {
    {"overlap circles", 2, {PAIRS(OVERLAP, 1, 1)}, false},
    {"overlap circles, handle-free", 5, {PAIRS(OVERLAP, 1, 1)}, true},
    {"overlap circle, rect", 3, {PAIRS(OVERLAP, 1, 4)}, false},
    {"overlap circle, rect, handle-free", 9, {PAIRS(OVERLAP, 1, 4), .unrotated = true}, true},
    {"overlap unrotated rects", 1.2, {PAIRS(OVERLAP, 4, 4), .unrotated = true}, false},
    {"overlap rects, handle-free", 3, {PAIRS(OVERLAP, 4, 4), .unrotated = true}, true},
    {"overlap segments", 3, {PAIRS(OVERLAP, 2, 2)}, false},
    {"overlap circle, octagon", 2, {PAIRS(OVERLAP, 1, 8)}, false},
    {"overlap rotated boxes", 5, {PAIRS(OVERLAP, 4, 4)}, false},
    {"overlap octagons", 6, {PAIRS(OVERLAP, 8, 8)}, false},
    {"overlap capsules", 4, {PAIRS(OVERLAP, 2, 2), .capsules = true}, false},
    {"overlap capsule, octagon", 4, {PAIRS(OVERLAP, 2, 8), .capsules = true}, false},
    {"contact circles", 1.6, {PAIRS(CONTACT, 1, 1)}, false},
    {"contact circle, octagon", 1.5, {PAIRS(CONTACT, 1, 8)}, false},
    {"contact rotated boxes", 2, {PAIRS(CONTACT, 4, 4)}, false},
    {"contact octagons", 3, {PAIRS(CONTACT, 8, 8)}, false},
    {"distance octagons", 2, {PAIRS(DISTANCE, 8, 8)}, false},
    {"ray, circle", 1.5, {PAIRS(RAY, 0, 1)}, false},
    {"ray, octagon", 3, {PAIRS(RAY, 0, 8)}, false},
    {"sweep octagons", 6, {PAIRS(SWEEP, 8, 8)}, false},
    {"turning sweep octagons, to 30 degrees",
     2,
     {PAIRS(TURNING_SWEEP, 8, 8), .turn = 0.52F},
     false},
    {"turning sweep octagons, to 180 degrees",
     2,
     {PAIRS(TURNING_SWEEP, 8, 8), .turn = 3.14F},
     false},

    {"contact unrotated rects", 0, {PAIRS(CONTACT, 4, 4), .unrotated = true}, false},
    {"contact capsules", 0, {PAIRS(CONTACT, 2, 2), .capsules = true}, false},
    {"contact capsule, octagon", 0, {PAIRS(CONTACT, 2, 8), .capsules = true}, false},
    {"sweep unrotated rects", 0, {PAIRS(SWEEP, 4, 4), .unrotated = true}, false},
    {"sweep circle, octagon", 0, {PAIRS(SWEEP, 1, 8)}, false},
    {"sweep capsule, octagon", 0, {PAIRS(SWEEP, 2, 8), .capsules = true}, false},
    {"overlap octagons, 50,000 away", 0, {PAIRS(OVERLAP, 8, 8), .far = 50000}, false},
    {"overlap 9-gons", 0, {PAIRS(OVERLAP, 9, 9)}, false},
    {"overlap 32-gons", 0, {PAIRS(OVERLAP, 32, 32)}, false},
    {"overlap 64-gons", 0, {PAIRS(OVERLAP, 64, 64)}, false},
    {"overlap 1,000-gons", 0, {PAIRS(OVERLAP, 1000, 1000)}, false},
    {"overlap circle, 64-gon", 0, {PAIRS(OVERLAP, 1, 64)}, false},
    {"contact 9-gons", 0, {PAIRS(CONTACT, 9, 9)}, false},
    {"contact 32-gons", 0, {PAIRS(CONTACT, 32, 32)}, false},
    {"contact 64-gons", 0, {PAIRS(CONTACT, 64, 64)}, false},
    {"contact 1,000-gons", 0, {PAIRS(CONTACT, 1000, 1000)}, false},
    {"distance 9-gons", 0, {PAIRS(DISTANCE, 9, 9)}, false},
    {"distance 32-gons", 0, {PAIRS(DISTANCE, 32, 32)}, false},
    {"distance 33-gons", 0, {PAIRS(DISTANCE, 33, 33)}, false},
    {"distance 64-gons", 0, {PAIRS(DISTANCE, 64, 64)}, false},
    {"distance circle, 64-gon", 0, {PAIRS(DISTANCE, 1, 64)}, false},
    {"distance 1,000-gons", 0, {PAIRS(DISTANCE, 1000, 1000)}, false},
    {"ray, 64-gon", 0, {PAIRS(RAY, 0, 64)}, false},
    {"sweep 9-gons", 0, {PAIRS(SWEEP, 9, 9)}, false},
    {"sweep 32-gons", 0, {PAIRS(SWEEP, 32, 32)}, false},
    {"sweep 64-gons", 0, {PAIRS(SWEEP, 64, 64)}, false},
    {"sweep 1,000-gons", 0, {PAIRS(SWEEP, 1000, 1000)}, false},
};

static uint64_t answer_to(const entrant *e, uint32_t i) {
    return e->contestant.run ? e->contestant.run(e->contestant.context, &i, 1) : 0;
}

static void release(entrant *e) {
    if (e->contestant.run) {
        e->release(e->contestant.context);
    }
}

/* Marks the pairs whose answer is no near thing. */
static void find_clear_pairs(const recipe *r, uint32_t count, bool *clear) {
    scene *scenes[2] = {scene_new(r, 0.97F), scene_new(r, 1.03F)};
    entrant small = ours_with_handles(scenes[0]);
    entrant large = ours_with_handles(scenes[1]);
    for (uint32_t i = 0; i < count; i++) {
        clear[i] = answer_to(&small, i) % 2 == answer_to(&large, i) % 2;
    }
    release(&small);
    release(&large);
    scene_free(scenes[0]);
    scene_free(scenes[1]);
}

/* Lengths are compared where a peer reports one. The peers make mistakes of their own, so one
 * pair in a thousand may differ, and one in a hundred on large polygons, where they stop early. */
static void check_answers(const row *r, const entrant *entrants, size_t entrant_count,
                          uint32_t count) {
    static bool clear[PAIR_COUNT];
    find_clear_pairs(&r->made_from, count, clear);
    uint32_t hits = 0;
    for (uint32_t i = 0; i < count; i++) {
        hits += answer_to(&entrants[0], i) % 2 == 1;
    }
    bench_require(hits > 0.4 * count && hits < 0.6 * count, "%s: %u of %u hit", r->name, hits,
                  count);
    for (size_t e = 1; e < entrant_count; e++) {
        uint32_t differing = 0;
        for (uint32_t i = 0; i < count && entrants[e].contestant.run; i++) {
            int64_t ours = (int64_t)answer_to(&entrants[0], i);
            int64_t theirs = (int64_t)answer_to(&entrants[e], i);
            /* In a wide swing, b2TimeOfImpact() can step over the first touch. */
            bool skipped = r->made_from.turn > 1 && ours % 2 == 1 && (theirs == 0 || theirs > ours);
            differing += clear[i] && !skipped &&
                         (ours % 2 != theirs % 2 ||
                          (r->made_from.asked > CONTACT && llabs(ours - theirs) > 8));
        }
        bench_require(differing <= count / (r->made_from.vertices_b > 8 ? 100 : 1000),
                      "%s: %s differs on %u pairs", r->name, entrants[e].contestant.name,
                      differing);
    }
}

static void measure(const row *r) {
    scene *s = scene_new(&r->made_from, 1);
    entrant entrants[7] = {r->without_handles ? ours_without_handles(s) : ours_with_handles(s),
                           chipmunk_entrant(s), box2d2_entrant(s, false), box2d2_entrant(s, true)};
#ifdef BENCH_HAVE_BOX2D3
    entrants[4] = box2d3_entrant(s, false);
    entrants[5] = box2d3_entrant(s, true);
#endif
    bool huge = r->made_from.vertices_b > 100;
    bench_row timed = {.name = r->name,
                       .inputs = huge ? PAIR_COUNT / 8 : PAIR_COUNT,
                       .passes = r->made_from.vertices_b > 9 ? 20 : 0,
                       .target = r->target > 0 ? r->target : 1,
                       .against = r->target > 0 ? BENCH_BOX2D2 : NULL};
    check_answers(r, entrants, 6, (uint32_t)timed.inputs);
    if (r->without_handles) {
        entrants[6] = empty_call(s);
    }
    for (size_t e = 0; e < 7; e++) {
        timed.contestants[e] = entrants[e].contestant;
    }
    double times[BENCH_MAX_CONTESTANTS];
    bench_measure(&timed, times);
    for (size_t e = 2; e < 6; e += 2) {
        size_t slower = times[e] == 0 || (times[e + 1] > 0 && times[e + 1] < times[e]) ? e : e + 1;
        times[slower] = 0;
        timed.contestants[slower] = (bench_contestant){0};
    }
    bench_report(&timed, times);
    for (size_t e = 0; e < 7; e++) {
        release(&entrants[e]);
    }
    scene_free(s);
}

/* The same target holds where no two pairs share a shape, so that shapes come from further away
 * than the nearest cache. */
static void measure_with_distinct_shapes(row r) {
    char name[64];
    (void)snprintf(name, sizeof name, "%s, 8,192 shapes", r.name);
    r.name = name;
    r.made_from.distinct = true;
    if (bench_wanted(name)) {
        measure(&r);
    }
}

int main(int argc, char **argv) {
    bench_start(argc, argv);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (bench_wanted(rows[i].name)) {
            measure(&rows[i]);
        }
    }
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (rows[i].target > 0 && !rows[i].without_handles) {
            measure_with_distinct_shapes(rows[i]);
        }
    }
    measure_ties();
    measure_mistakes();
    return bench_finish();
}
