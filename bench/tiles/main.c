/* Queries on tile maps, beside the loops that a game would write and Box2D on each cell.
 *
 * The map is 256 cells a side, of 16 pixels unless a row says otherwise. The bodies are a box of 12
 * by 24, a circle of radius 8, an upright capsule as large as the box, and a turned octagon of
 * radius 10. Overlaps are tested anywhere. Rays are 20 cells long and sweeps 2, and start clear.
 * A push starts 4 pixels on from a clear place, in a tile. */
#include "support/random.h"
#include "tiles/terrain.h"

#include <math.h>

typedef enum trial_start { ANYWHERE, CLEAR, SUNK, FLUSH } trial_start;

typedef struct tile_row {
    const char *name;
    uint64_t (*ours)(void *context, const uint32_t *order, size_t count);
    baseline *other;
    double most; /* our time over the baseline's, or 0 for no limit */
    body_kind body;
    trial_start start;
    terrain_kind terrain;
    float path; /* in cells */
    float tile; /* 0 for 16 */
    c2d_vec2 place;
} tile_row;

#define PASS(name, hit)                                                                            \
    static uint64_t name(void *context, const uint32_t *order, size_t count) {                     \
        const terrain *t = context;                                                                \
        uint64_t hits = 0;                                                                         \
        for (size_t i = 0; i < count; i++) {                                                       \
            const trial *p = &t->trials[order[i]];                                                 \
            hits += (hit);                                                                         \
        }                                                                                          \
        return hits;                                                                               \
    }

static c2d_contact contact;
static c2d_world_hit found;
static baseline *chosen_baseline;

PASS(overlap, c2d_overlap(t->shape, &p->pose, t->map, &t->place))
PASS(push, c2d_collide(t->shape, &p->pose, t->map, &t->place, &contact))
PASS(ray,
     c2d_raycast(t->map, &t->place, p->pose.x, p->pose.y, p->motion.x, p->motion.y, &found.hit))
PASS(sweep, c2d_sweep(t->shape, &p->pose, p->motion.x, p->motion.y, t->map, &t->place,
                      C2D_SWEEP_PENETRATING, &found.hit))
PASS(world_shape, c2d_world_query_shape(t->world, t->shape, &p->pose, &t->filter, &found.id, 1))
PASS(world_box, c2d_world_query_box(t->world, p->pose.x, p->pose.y, p->pose.x + 12, p->pose.y + 24,
                                    &t->filter, &found.id, 1))
PASS(world_ray, c2d_world_raycast(t->world, p->pose.x, p->pose.y, p->motion.x, p->motion.y,
                                  &t->filter, &found))
PASS(other, chosen_baseline(t, p))

static bool overlaps_at(const terrain *t, const c2d_pose *in_grid) {
    return c2d_overlap(t->shape, in_grid, t->map, NULL);
}

/* Draws a place for a trial, and tells whether it is of the kind wanted. */
static bool draw_trial(const terrain *t, const tile_row *row, rng *r, trial *p) {
    float angle = rng_float(r, 0, 6.283);
    float turn = row->body == OCTAGON ? rng_float(r, 0, 6.283) : 0;
    c2d_vec2 way = {cosf(angle), sinf(angle)};
    c2d_pose *at = &p->in_grid;
    *at = (c2d_pose){rng_float(r, 25, TERRAIN_SIDE - 25) * t->tile, 0, cosf(turn), sinf(turn)};
    at->y = rng_float(r, 25, TERRAIN_SIDE - 25) * t->tile;
    p->motion = (c2d_vec2){way.x * row->path * t->tile, way.y * row->path * t->tile};
    bool wanted = row->start == ANYWHERE || !overlaps_at(t, at);
    if (row->start == SUNK) {
        at->x += 4 * way.x;
        at->y += 4 * way.y;
        wanted = wanted && overlaps_at(t, at);
    } else if (row->start == FLUSH) {
        at->y = floorf(at->y / t->tile) * t->tile + t->body.radius - t->body.core.min.y;
        wanted = overlaps_at(t, at) && !c2d_penetrates(t->shape, at, t->map, NULL);
    }
    p->pose = (c2d_pose){at->x + t->place.x, at->y + t->place.y, at->c, at->s};
    /* The baselines cannot call a tie. They sink a little to see a floor, or slide a skin above it.
     */
    at->y += row->start != FLUSH ? 0 : row->path > 0 ? 0.01F : -0.01F;
    return wanted;
}

static void measure(const tile_row *row) {
    if (!bench_wanted(row->name)) {
        return;
    }
    rng r = {5};
    terrain *t = terrain_new(row->terrain, row->tile > 0 ? row->tile : 16, row->place, row->body);
    box2d2_load_terrain(t);
    chosen_baseline = row->other;
    int32_t differing = 0;
    for (uint32_t i = 0; i < TRIALS; i++) {
        while (!draw_trial(t, row, &r, &t->trials[i])) {
        }
        differing += row->ours(t, &i, 1) != other(t, &i, 1);
    }
    bench_require(differing < TRIALS / 100, "%s: %d answers differ", row->name, differing);
    bool is_peer = row->other == box2d2_manifolds || row->other == box2d2_shape_casts;
    bench_run(&(bench_row){.name = row->name,
                           .inputs = TRIALS,
                           .passes = 40,
                           .target = row->most > 0 ? 1 / row->most : 0,
                           .contestants = {{"collide2d", row->ours, t, NULL},
                                           {is_peer ? BENCH_BOX2D2 : "a loop", other, t, NULL}}});
    terrain_free(t);
}

#define FAR_AND_ODD .tile = 12.3F, .place = {100000.7F, -3000.1F}

static const tile_row rows[] = {
    {"tiles: overlap box", overlap, loop_box, 1, .body = BOX},
    {"tiles: overlap circle", overlap, loop_rounded_box, 1.2, .body = CIRCLE},
    {"tiles: overlap capsule", overlap, loop_rounded_box, 1.2, .body = CAPSULE},
    {"tiles: overlap octagon", overlap, loop_polygon, 1.2, .body = OCTAGON},
    {"tiles: overlap point", overlap, loop_point, 0, .body = POINT},
    {"tiles: ray", ray, walk_ray, 1.3, POINT, CLEAR, .path = 20},
    {"tiles: push box", push, box2d2_manifolds, 1, BOX, .start = SUNK},
    {"tiles: push circle", push, box2d2_manifolds, 0, CIRCLE, .start = SUNK},
    {"tiles: push octagon", push, box2d2_manifolds, 1, OCTAGON, .start = SUNK},
    {"tiles: sweep box", sweep, loop_box_sweep, 1.3, BOX, CLEAR, .path = 2},
    {"tiles: sweep circle", sweep, box2d2_shape_casts, 1, CIRCLE, CLEAR, .path = 2},
    {"tiles: sweep capsule", sweep, box2d2_shape_casts, 1, CAPSULE, CLEAR, .path = 2},
    {"tiles: sweep octagon", sweep, box2d2_shape_casts, 1, OCTAGON, CLEAR, .path = 2},

    {"tiles, flush: overlap box", overlap, loop_box, 1, BOX, .start = FLUSH},
    {"tiles, flush: push box", push, box2d2_manifolds, 1, BOX, .start = FLUSH},
    {"tiles, flush: sweep box", sweep, loop_box_sweep, 1.3, BOX, FLUSH, .path = 2},

    {"tiles, far and odd: overlap box", overlap, loop_box, 1, BOX, FAR_AND_ODD},
    {"tiles, far and odd: ray", ray, walk_ray, 1.3, POINT, CLEAR, .path = 20, FAR_AND_ODD},
    {"tiles, far and odd: push box", push, box2d2_manifolds, 1, BOX, SUNK, FAR_AND_ODD},
    {"tiles of 2 pixels: overlap box", overlap, loop_box, 1, BOX, .tile = 2},
    {"tiles of 2 pixels: push box", push, box2d2_manifolds, 1, BOX, SUNK, .tile = 2},

    {"tiles, a few slopes: overlap box", overlap, loop_box_on_slopes, 1, BOX,
     .terrain = CAVE_WITH_SLOPES},
    {"tiles, a few slopes: ray", ray, walk_ray_on_slopes, 1.3, POINT, CLEAR, CAVE_WITH_SLOPES,
     .path = 20},
    {"platformer: overlap box", overlap, loop_box_on_slopes, 2, BOX, .terrain = PLATFORMER},
    {"platformer: ray", ray, walk_ray_on_slopes, 2.6, POINT, CLEAR, PLATFORMER, .path = 20},
    {"platformer: push box", push, box2d2_manifolds, 2, BOX, SUNK, .terrain = PLATFORMER},
    {"platformer: sweep capsule", sweep, box2d2_shape_casts, 2, CAPSULE, CLEAR, PLATFORMER,
     .path = 2},

    {"tiles in a world, filtered: box query", world_box, loop_box, 1, .body = BOX},
    {"tiles in a world, filtered: circle query", world_shape, loop_rounded_box, 1.2,
     .body = CIRCLE},
    {"tiles in a world, filtered: ray", world_ray, walk_ray, 1.3, POINT, CLEAR, .path = 20},
};

int main(int argc, char **argv) {
    bench_start(argc, argv);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        measure(&rows[i]);
    }
    return bench_finish();
}
