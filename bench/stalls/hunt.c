/* A seeded search for the slowest single call of each kind, and how it grows.
 *
 * Every call is timed on every kind of content, or every pair of kinds, placed at random. Its
 * slowest scenes are then made again at ten times the size. The slowest of those is reported, with
 * its growth: about 10 is linear, and 100 quadratic. COLLIDE2D_HUNT=all lists them all. */
#include "stalls/content.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SMALL_SIZE = 200, GROWTH = 10, SUSPECTS = 8, LIST_ROOM = 256, MOST_CONTENTS = 32 };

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

typedef struct hunt_scene {
    const c2d_shape *a, *b;
    c2d_pose pose; /* A's */
    c2d_vec2 motion;
    const stall_content *content; /* B's */
    uint32_t size;
} hunt_scene;

/* Calls */

#define SHAPES_OF(s) (s)->a, &(s)->pose, (s)->b, NULL

static void call_overlap(const hunt_scene *s) { c2d_overlap(SHAPES_OF(s)); }
static void call_penetrates(const hunt_scene *s) { c2d_penetrates(SHAPES_OF(s)); }
static void call_contains(const hunt_scene *s) { c2d_contains(SHAPES_OF(s)); }
static void call_collide(const hunt_scene *s) { c2d_collide(SHAPES_OF(s), &(c2d_contact){0}); }
static void call_distance(const hunt_scene *s) { c2d_distance(SHAPES_OF(s), &(c2d_nearest){0}); }

static void call_contacts(const hunt_scene *s) {
    static c2d_contact contacts[LIST_ROOM];
    c2d_contacts(SHAPES_OF(s), contacts, LIST_ROOM);
}

static void call_crossings(const hunt_scene *s) {
    static c2d_vec2 points[LIST_ROOM];
    c2d_crossings(SHAPES_OF(s), points, LIST_ROOM);
}

/* Sweeps come from afar, and end at the pose. */
static c2d_pose start_of(const hunt_scene *s) {
    return (c2d_pose){s->pose.x - s->motion.x, s->pose.y - s->motion.y, s->pose.c, s->pose.s};
}

static void call_sweep(const hunt_scene *s) {
    c2d_pose start = start_of(s);
    c2d_sweep(s->a, &start, s->motion.x, s->motion.y, s->b, NULL, 0, &(c2d_hit){0});
}

static void call_penetrating_sweep(const hunt_scene *s) {
    c2d_pose start = start_of(s);
    c2d_sweep(s->a, &start, s->motion.x, s->motion.y, s->b, NULL, C2D_SWEEP_PENETRATING,
              &(c2d_hit){0});
}

static void call_turning_sweep(const hunt_scene *s) {
    c2d_pose start = start_of(s);
    c2d_sweep_turning(s->a, &start, s->motion.x, s->motion.y, 1, s->b, NULL, &(c2d_hit){0});
}

static void call_raycast_all(const hunt_scene *s) {
    static c2d_hit hits[LIST_ROOM];
    c2d_pose start = start_of(s);
    c2d_raycast_all(s->b, NULL, start.x, start.y, 2 * s->motion.x, 2 * s->motion.y, hits,
                    LIST_ROOM);
}

static void call_constructor(const hunt_scene *s) {
    rng random = rng_seeded(0);
    c2d_shape_release(s->content->make(&random, s->size));
}

/* A tile map cannot be scaled, and a shape without area has no centroid. */
static void call_scaled(const hunt_scene *s) {
    c2d_shape_release(c2d_shape_scaled(s->b, 2, -3, 0.1F));
    c2d_clear_error();
}

static void call_measures(const hunt_scene *s) {
    c2d_shape_bounds(s->b, &s->pose, &(c2d_box){0});
    c2d_shape_centroid(s->b, &s->pose, &(c2d_vec2){0});
    c2d_clear_error();
}

static void draw_nothing(void *context, float x1, float y1, float x2, float y2, uint32_t color) {
    (void)context, (void)x1, (void)y1, (void)x2, (void)y2, (void)color;
}

static void call_draw(const hunt_scene *s) {
    c2d_renderer renderer;
    c2d_renderer_init(&renderer, sizeof renderer);
    renderer.segment = draw_nothing;
    c2d_draw_shape(&renderer, s->b, &s->pose, 0);
}

typedef struct hunted_call {
    const char *name;
    void (*call)(const hunt_scene *s);
    bool takes_two;
} hunted_call;

static const hunted_call hunted_calls[] = {
    {"hunt: overlap", call_overlap, true},
    {"hunt: penetrates", call_penetrates, true},
    {"hunt: contains", call_contains, true},
    {"hunt: collide", call_collide, true},
    {"hunt: contacts", call_contacts, true},
    {"hunt: crossings", call_crossings, true},
    {"hunt: distance", call_distance, true},
    {"hunt: sweep", call_sweep, true},
    {"hunt: penetrating sweep", call_penetrating_sweep, true},
    {"hunt: turning sweep", call_turning_sweep, true},
    {"hunt: all hits", call_raycast_all, false},
    {"hunt: constructor", call_constructor, false},
    {"hunt: scaled", call_scaled, false},
    {"hunt: measures", call_measures, false},
    {"hunt: draw", call_draw, false}};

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
    double start = bench_now();
    hunted->call(&scene);
    return bench_now() - start;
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
    bool lists_all = wish && strcmp(wish, "all") == 0;
    recipe suspects[SUSPECTS] = {{0}};
    find_suspects(hunted, small, suspects);
    const recipe *slowest = suspects;
    double most = 0;
    for (size_t i = 0; i < SUSPECTS; i++) {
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

void stall_hunt_rows(void) {
    bench_require(stall_content_count <= MOST_CONTENTS, "there are too many kinds of content");
    stock small = {.size = bench_quick() ? 16 : SMALL_SIZE};
    stock large = {.size = GROWTH * small.size};
    for (size_t i = 0; i < sizeof hunted_calls / sizeof *hunted_calls; i++) {
        if (bench_wanted(hunted_calls[i].name)) {
            hunt_call(&hunted_calls[i], &small, &large);
        }
    }
    for (size_t i = 0; i < stall_content_count; i++) {
        c2d_shape_release(small.shapes[i]);
        c2d_shape_release(large.shapes[i]);
    }
}
