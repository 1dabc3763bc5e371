/* A seeded search for the slowest single call of each kind, and how it grows.
 *
 * Every call is timed on every kind of content, or every pair of kinds, placed at random. Its
 * slowest scenes are then made again at ten times the size. The slowest of those is reported, with
 * its growth: about 10 is linear, and 100 quadratic. COLLIDE2D_HUNT=all lists them all.
 * COLLIDE2D_HUNT=large tries every scene at the large size, which takes far longer but also finds
 * those that are quick when small. Scenes that once stalled are rows of their own, with limits. */
#include "stalls/hunted_calls.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SMALL_SIZE = 200, GROWTH = 10, SUSPECTS = 8, MOST_CONTENTS = 32 };

/* Ties are the costly case of some calls, and slanted overlaps that of others. */
typedef enum placement { ALIGNED, TURNED, GRAZING, PLACEMENTS } placement;
static const char *const placement_names[PLACEMENTS] = {"aligned", "turned", "grazing"};

/* What it takes to make a scene again at any size. */
typedef struct recipe {
    size_t a, b; /* in stall_contents */
    placement placement;
    uint64_t seed;
    double seconds; /* at the small size */
} recipe;

/* Scenes */

/* Every kind of content at one size. */
typedef struct stock {
    uint32_t size;
    c2d_shape *shapes[MOST_CONTENTS];
} stock;

static const c2d_shape *shape_from(stock *from, size_t kind) {
    if (!from->shapes[kind]) {
        rng random = rng_seeded(kind);
        from->shapes[kind] = stall_contents[kind].make(&random, from->size);
        bench_require(from->shapes[kind] != NULL, "cannot make the %s", stall_contents[kind].name);
    }
    return from->shapes[kind];
}

/* The bounds of a line stand for a stretch of it. */
static c2d_box finite_bounds(const c2d_shape *shape, const c2d_pose *pose) {
    c2d_box box = {{0, 0}, {0, 0}};
    if (c2d_shape_kind(shape) != C2D_KIND_LINE) {
        c2d_shape_bounds(shape, pose, &box);
    }
    return box;
}

static c2d_vec2 point_within(c2d_box box, float u, float v) {
    return (c2d_vec2){box.min.x + u * (box.max.x - box.min.x),
                      box.min.y + v * (box.max.y - box.min.y)};
}

static hunt_scene scene_of(const recipe *r, stock *from) {
    rng random = {r->seed};
    hunt_scene s = {.a = shape_from(from, r->a),
                    .b = shape_from(from, r->b),
                    .content = &stall_contents[r->b],
                    .size = from->size};
    c2d_pose_set(&s.pose, 0, 0, r->placement == TURNED ? rng_float(&random, 0, 6) : 0);
    c2d_box a = finite_bounds(s.a, &s.pose);
    c2d_box b = finite_bounds(s.b, NULL);
    float across = rng_float(&random, 0.4, 0.6);
    c2d_vec2 on_a = point_within(a, 0.5F, r->placement == GRAZING ? 0 : 0.5F);
    c2d_vec2 on_b = point_within(b, across, r->placement == GRAZING ? 1 : 0.5F);
    s.pose.x = on_b.x - on_a.x;
    s.pose.y = on_b.y - on_a.y;
    if (r->placement != TURNED) {
        s.pose.x = 2 * roundf(s.pose.x / 2);
        s.pose.y = r->placement == ALIGNED ? 2 * roundf(s.pose.y / 2) : s.pose.y;
    }
    s.motion = r->placement == GRAZING
                   ? (c2d_vec2){ceilf(a.max.x - a.min.x + b.max.x - b.min.x), 0}
                   : (c2d_vec2){0, ceilf(a.max.y - a.min.y + b.max.y - b.min.y)};
    return s;
}

static double time_call(const hunted_call *hunted, const recipe *r, stock *from) {
    hunt_scene scene = scene_of(r, from);
    if (hunted->prepare) {
        hunted->prepare(&scene);
    }
    double start = bench_now();
    hunted->call(&scene);
    double seconds = bench_now() - start;
    c2d_world_free(scene.world);
    return seconds;
}

/* The search */

/* Keeps the slowest, slowest first. */
static void keep_suspect(recipe suspects[SUSPECTS], recipe found) {
    for (size_t i = 0; i < SUSPECTS; i++) {
        if (found.seconds > suspects[i].seconds) {
            recipe displaced = suspects[i];
            suspects[i] = found;
            found = displaced;
        }
    }
}

static void find_suspects(const hunted_call *hunted, stock *small, recipe suspects[SUSPECTS]) {
    rng random = rng_seeded(2);
    size_t kinds = stall_content_count;
    for (size_t i = 0; i < (hunted->takes_two ? kinds * kinds : kinds); i++) {
        recipe slowest = {0};
        for (int place = 0; place < PLACEMENTS; place++) {
            recipe r = {i / kinds, i % kinds, (placement)place, rng_next(&random), 0};
            r.seconds = time_call(hunted, &r, small);
            slowest = r.seconds >= slowest.seconds ? r : slowest;
        }
        keep_suspect(suspects, slowest);
    }
}

static void report_scene(const hunted_call *hunted, const recipe *r, double seconds) {
    char unit[128];
    (void)snprintf(unit, sizeof unit, "sorts, grown %.0f times: %s%s%s, %s", seconds / r->seconds,
                   hunted->takes_two ? stall_contents[r->a].name : "",
                   hunted->takes_two ? " and " : "", stall_contents[r->b].name,
                   placement_names[r->placement]);
    bench_report_limit(hunted->name, stall_sorts(seconds), unit, 0);
}

static void hunt_call(const hunted_call *hunted, stock *small, stock *large) {
    const char *wish = getenv("COLLIDE2D_HUNT");
    bool tries_large = wish && strcmp(wish, "large") == 0;
    bool lists_all = tries_large || (wish && strcmp(wish, "all") == 0);
    recipe suspects[SUSPECTS] = {{0}};
    find_suspects(hunted, tries_large ? large : small, suspects);
    const recipe *slowest = suspects;
    double most = 0;
    for (size_t i = 0; i < SUSPECTS; i++) {
        if (tries_large) {
            suspects[i].seconds = time_call(hunted, &suspects[i], small);
        }
        double seconds = time_call(hunted, &suspects[i], large);
        if (lists_all) {
            report_scene(hunted, &suspects[i], seconds);
        }
        slowest = seconds > most ? &suspects[i] : slowest;
        most = fmax(most, seconds);
    }
    if (!lists_all) {
        report_scene(hunted, slowest, most);
    }
}

/* Known scenes */

static const struct known_scene {
    const char *name, *call, *a, *b;
    placement placement;
    double limit;
} known_scenes[] = {
    {"found: comb turns onto a comb", "hunt: turning sweep", "comb", "comb", TURNED, 8},
    {"found: crossings of two rocks", "hunt: crossings", "rock", "rock", TURNED, 4},
    {"found: crossings of a wheel", "hunt: crossings", "wheel", "prefabs", TURNED, 4},
    {"found: wheel buried in a gear", "hunt: collide", "wheel", "gear", ALIGNED, 10},
    {"found: point buried in bricks", "hunt: collide", "point", "bricks", ALIGNED, 10},
    {"found: contacts of a wheel in balls", "hunt: contacts", "crowd", "wheel", ALIGNED, 40}};

static size_t content_named(const char *name) {
    size_t kind = 0;
    while (strcmp(stall_contents[kind].name, name) != 0) {
        kind++;
    }
    return kind;
}

static void time_known_scene(const struct known_scene *known, stock *large) {
    /* It turns a comb end for end. */
    const uint64_t seed = 0x3780EC0C712EF94B;
    const hunted_call *hunted = hunted_calls;
    while (strcmp(hunted->name, known->call) != 0) {
        hunted++;
    }
    recipe r = {content_named(known->a), content_named(known->b), known->placement, seed, 0};
    double best = INFINITY;
    for (int pass = 0; pass < 3; pass++) {
        best = fmin(best, time_call(hunted, &r, large));
    }
    bench_report_limit(known->name, stall_sorts(best), "sorts", known->limit);
}

void stall_hunt_rows(void) {
    bench_require(stall_content_count <= MOST_CONTENTS, "there are too many kinds of content");
    stock small = {.size = bench_quick() ? 16 : SMALL_SIZE};
    stock large = {.size = GROWTH * small.size};
    for (size_t i = 0; i < sizeof known_scenes / sizeof *known_scenes; i++) {
        if (bench_wanted(known_scenes[i].name)) {
            time_known_scene(&known_scenes[i], &large);
        }
    }
    for (size_t i = 0; i < hunted_call_count; i++) {
        if (bench_wanted(hunted_calls[i].name)) {
            hunt_call(&hunted_calls[i], &small, &large);
        }
    }
    for (size_t i = 0; i < stall_content_count; i++) {
        c2d_shape_release(small.shapes[i]);
        c2d_shape_release(large.shapes[i]);
    }
}
