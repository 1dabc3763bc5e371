/* Concave shapes beside what a game would do with Box2D 2.4.
 *
 * Rocks are concave 12-gons, which Box2D gets as fans of triangles, and ships are compounds of four
 * convex children. Pairs of them stand 1.3 to 1.9 radii apart, at any angle. The hills have 2,000
 * edges, which Box2D keeps in its tree, and a wheel, a crate or a capsule hovers about the surface.
 *
 * Box2D gives a manifold for each pair of polygons or each edge, seams and all. A push is the one
 * translation that parts the whole shapes, which is more work. Both must find the same share of
 * hits. */
#include "harness/bench.h"
#include "outlines/baselines.h"
#include "support/random.h"

#include <collide2d/collide2d.h>
#include <math.h>
#include <stdio.h>

enum { PLACES = 2048, BODIES = 64, ROCK_POINTS = 12, HILL_POINTS = 2000 };

static const float full_turn = 6.2831853F;
static const float wheel_radius = 10;

typedef struct body {
    c2d_shape *shape;
    fixture_body *fixtures; /* NULL for a round shape */
} body;

/* A at a pose, against B at the origin. */
typedef struct placement {
    const body *a, *b;
    c2d_pose pose;
} placement;

typedef enum question { OVERLAP, PUSH, CONTACTS } question;

typedef struct scene {
    question asked;
    const edge_terrain *terrain; /* Box2D's form of B, if it has no fixtures */
    placement places[PLACES];
} scene;

static uint64_t run_ours(void *context, const uint32_t *order, size_t count) {
    const scene *s = context;
    c2d_contact contacts[16];
    uint64_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        const placement *p = &s->places[order[i]];
        const c2d_shape *a = p->a->shape;
        const c2d_shape *b = p->b->shape;
        hits += s->asked == OVERLAP ? c2d_overlap(a, &p->pose, b, NULL)
                : s->asked == PUSH  ? c2d_collide(a, &p->pose, b, NULL, contacts)
                                    : c2d_contacts(a, &p->pose, b, NULL, contacts, 16) > 0;
    }
    return hits;
}

static uint64_t run_box2d(void *context, const uint32_t *order, size_t count) {
    const scene *s = context;
    uint64_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        const placement *p = &s->places[order[i]];
        const fixture_body *a = p->a->fixtures;
        hits += !s->terrain ? fixture_bodies_touch(a, &p->pose, p->b->fixtures, s->asked == OVERLAP)
                : a         ? body_touches_terrain(a, &p->pose, s->terrain)
                            : circle_touches_terrain(wheel_radius, &p->pose, s->terrain);
    }
    return hits;
}

/* `most_cost` is the limit on our time over Box2D's, or 0. */
static void race(const char *pair, scene *s, question asked, double most_cost, bool has_baseline) {
    static const char *const questions[] = {"overlap", "push", "contacts"};
    char name[64];
    (void)snprintf(name, sizeof name, "%s, %s", pair, questions[asked]);
    if (!bench_wanted(name)) {
        return;
    }
    s->asked = asked;
    uint32_t differences = 0;
    for (uint32_t i = 0; i < PLACES && has_baseline; i++) {
        differences += run_ours(s, &i, 1) != run_box2d(s, &i, 1);
    }
    bench_require(differences < PLACES / 100, "%s: Box2D differs %u times", name, differences);
    bench_run(&(bench_row){
        .name = name,
        .inputs = PLACES,
        .passes = 30,
        .target = most_cost > 0 ? 1 / most_cost : 0,
        .contestants = {
            {.name = "collide2d", .run = run_ours, .context = s},
            {.name = BENCH_BOX2D2, .run = has_baseline ? run_box2d : NULL, .context = s}}});
}

static void body_free(const body *freed) {
    c2d_shape_release(freed->shape);
    fixture_body_free(freed->fixtures);
}

/* Rocks and ships */

static body rock_new(rng *random) {
    c2d_vec2 points[ROCK_POINTS];
    for (int i = 0; i < ROCK_POINTS; i++) {
        float angle = full_turn * ((float)i + rng_float(random, 0, 0.5)) / ROCK_POINTS;
        float radius = rng_float(random, 0.55, 1);
        points[i] = (c2d_vec2){radius * cosf(angle), radius * sinf(angle)};
    }
    body rock = {c2d_polygon_new(points, ROCK_POINTS), fixture_body_new()};
    for (int i = 0; i < ROCK_POINTS; i++) {
        c2d_vec2 triangle[] = {{0, 0}, points[i], points[(i + 1) % ROCK_POINTS]};
        fixture_body_add(rock.fixtures, triangle, 3);
    }
    return rock;
}

/* A hull, a nose and two wings. */
static body ship_new(rng *random) {
    float beam = rng_float(random, 0.2, 0.35);
    float span = rng_float(random, 0.7, 0.85);
    const c2d_vec2 children[4][4] = {
        {{-0.9F, -beam}, {0.5F, -beam}, {0.5F, beam}, {-0.9F, beam}},
        {{0.5F, -beam}, {0.99F, -0.05F}, {0.99F, 0.05F}, {0.5F, beam}},
        {{-0.5F, beam}, {0.3F, beam}, {-0.2F, span}, {-0.5F, span}},
        {{-0.5F, -span}, {-0.2F, -span}, {0.3F, -beam}, {-0.5F, -beam}}};
    body ship = {NULL, fixture_body_new()};
    c2d_shape *shapes[4];
    for (int i = 0; i < 4; i++) {
        shapes[i] = c2d_polygon_new(children[i], 4);
        fixture_body_add(ship.fixtures, children[i], 4);
    }
    ship.shape = c2d_compound_new(shapes, 4);
    for (int i = 0; i < 4; i++) {
        c2d_shape_release(shapes[i]);
    }
    return ship;
}

static body convex_body_new(const c2d_vec2 *points, int count) {
    body made = {c2d_polygon_new(points, (size_t)count), fixture_body_new()};
    fixture_body_add(made.fixtures, points, count);
    return made;
}

static body octagon_new(rng *random) {
    c2d_vec2 points[8];
    float radius = rng_float(random, 0.7, 0.9);
    for (int i = 0; i < 8; i++) {
        float angle = full_turn * (float)i / 8;
        points[i] = (c2d_vec2){radius * cosf(angle), radius * sinf(angle)};
    }
    return convex_body_new(points, 8);
}

static void race_bodies(const char *name, body (*make_a)(rng *), body (*make_b)(rng *),
                        double overlap_cost, double push_cost) {
    static scene s;
    body bodies[2][BODIES / 2];
    rng random = {1};
    for (int i = 0; i < BODIES / 2; i++) {
        bodies[0][i] = make_a(&random);
        bodies[1][i] = make_b(&random);
    }
    for (placement *p = s.places; p < s.places + PLACES; p++) {
        float bearing = rng_float(&random, 0, full_turn);
        float distance = rng_float(&random, 1.3, 1.9);
        c2d_pose_set(&p->pose, distance * cosf(bearing), distance * sinf(bearing),
                     rng_float(&random, 0, full_turn));
        p->a = &bodies[0][rng_int(&random, 0, BODIES / 2 - 1)];
        p->b = &bodies[1][rng_int(&random, 0, BODIES / 2 - 1)];
    }
    race(name, &s, OVERLAP, overlap_cost, true);
    race(name, &s, PUSH, push_cost, true);
    race(name, &s, CONTACTS, 0, true);
    for (int i = 0; i < BODIES; i++) {
        body_free(&bodies[i % 2][i / 2]);
    }
}

/* Hills */

static float hill_height(float x) { return 40 * sinf(0.011F * x) + 12 * sinf(0.047F * x); }

static void hover(scene *s, const body *mover, const body *ground, bool turned) {
    rng random = {2};
    for (placement *p = s->places; p < s->places + PLACES; p++) {
        float x = rng_float(&random, 100, 15000);
        float y = hill_height(x) + rng_float(&random, 8, 14);
        *p = (placement){.a = mover, .b = ground};
        c2d_pose_set(&p->pose, x, y, turned ? rng_float(&random, 0, full_turn) : 0);
    }
}

static void race_hills(void) {
    static c2d_vec2 points[HILL_POINTS + 2];
    static scene s;
    for (int i = 0; i < HILL_POINTS; i++) {
        points[i] = (c2d_vec2){8 * (float)i, hill_height(8 * (float)i)};
    }
    points[HILL_POINTS] = (c2d_vec2){points[HILL_POINTS - 1].x, -400};
    points[HILL_POINTS + 1] = (c2d_vec2){0, -400};
    edge_terrain *terrain = edge_terrain_new(points, HILL_POINTS);
    s.terrain = terrain;
    body solid = {c2d_polygon_new(points, HILL_POINTS + 2), NULL};
    body line = {c2d_polyline_new(points, HILL_POINTS, 0, false), NULL};
    body wheel = {c2d_circle_new(0, 0, wheel_radius), NULL};
    body crate = convex_body_new((c2d_vec2[]){{-8, -8}, {8, -8}, {8, 8}, {-8, 8}}, 4);
    body capsule = {c2d_capsule_new(0, -4, 0, 4, 6), NULL};

    hover(&s, &wheel, &solid, false);
    race("wheel on hills", &s, PUSH, 1, true);
    race("wheel on hills", &s, CONTACTS, 1.5, true);
    race("wheel on hills", &s, OVERLAP, 0, true);
    hover(&s, &wheel, &line, false);
    race("wheel on a polyline", &s, PUSH, 0, true);
    race("wheel on a polyline", &s, CONTACTS, 0, true);
    for (question asked = OVERLAP; asked <= CONTACTS; asked++) {
        hover(&s, &crate, &solid, true);
        race("crate on hills", &s, asked, 0, true);
        hover(&s, &capsule, &solid, false);
        race("capsule on hills", &s, asked, 0, false);
    }

    const body *all[] = {&solid, &line, &wheel, &crate, &capsule};
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++) {
        body_free(all[i]);
    }
    edge_terrain_free(terrain);
}

int main(int argc, char **argv) {
    bench_start(argc, argv);
    race_bodies("two concave 12-gons", rock_new, rock_new, 0.33, 1.5);
    race_hills();
    race_bodies("octagon and compound of 4", octagon_new, ship_new, 0, 0);
    race_bodies("two compounds of 4", ship_new, ship_new, 0, 0);
    return bench_finish();
}
