#include "mover/ground.h"

enum { RAMP_WIDTH = 16, FULL_TILE = 1, RAMP_TILE };

static void go_on(ground *g, float dx, float dy) {
    c2d_vec2 last = g->points[g->count - 1];
    g->points[g->count++] = (c2d_vec2){last.x + dx, last.y + dy};
}

/* Up to six steps, in a flight of at most 60 degrees. */
static void add_flight(ground *g, rng *r, float step, float sense) {
    bool whole = g->build == GROUND_PIXELS || rng_int(r, 0, 1);
    float rise = whole ? (float)rng_int(r, 1, (int32_t)step) : rng_float(r, 0.2, 0.99 * step);
    float tread = rise * rng_float(r, 0.6, 2);
    tread = whole ? ceilf(tread) : tread;
    for (int32_t i = rng_int(r, 1, 6); i > 0; i--) {
        go_on(g, tread, 0);
        go_on(g, 0, sense * rise);
    }
    go_on(g, tread, 0);
}

static void add_slope(ground *g, rng *r, float sense) {
    float run = rng_int(r, 0, 1) ? (float)rng_int(r, 1, 8) * 4 : rng_float(r, 0.5, 30);
    float slope = rng_int(r, 0, 1) ? (float)rng_int(r, 0, 3) / 4 : rng_float(r, 0, 0.96);
    go_on(g, run, sense * run * slope);
}

/* One tile, which is level or half as high as it is wide. */
static void add_ramp(ground *g, rng *r, float sense) {
    go_on(g, RAMP_WIDTH, rng_int(r, 0, 2) ? sense * RAMP_WIDTH / 2 : 0);
}

void ground_choose(ground *g, rng *r, float step) {
    static const float distances[] = {0, 0, 700, -20000};
    g->build = (ground_build)rng_int(r, 0, GROUND_BUILDS - 1);
    g->one_way = g->build != GROUND_PIXELS && rng_int(r, 0, 1);
    float angle = rng_int(r, 0, 2) ? 0 : rng_float(r, -3, 3);
    float x = distances[rng_int(r, 0, COUNT_OF(distances) - 1)];
    c2d_pose_set(&g->pose, x, distances[rng_int(r, 0, COUNT_OF(distances) - 1)], angle);
    /* Under a slanted up, a step of just the limit is over it by a rounding as often as not. */
    step -= angle != 0 ? 0.5F : 0;
    g->points[0] = (c2d_vec2){0, GROUND_DEPTH / 2.0F};
    g->count = 1;
    go_on(g, GROUND_RUN_UP, 0);
    for (int stretch = 0; stretch < 12 && g->count + 14 < GROUND_POINTS; stretch++) {
        float height = g->points[g->count - 1].y - GROUND_DEPTH / 2.0F;
        float sense = rng_float(r, -30, 30) > height ? 1 : -1;
        if (g->build == GROUND_RAMPS) {
            add_ramp(g, r, sense);
        } else if (g->build == GROUND_PIXELS || (!g->one_way && rng_int(r, 0, 2) == 0)) {
            add_flight(g, r, step, sense);
        } else {
            add_slope(g, r, sense);
        }
    }
    go_on(g, GROUND_RUN_UP, 0);
}

c2d_pose ground_place(const ground *g, float side, float x, float y) {
    const c2d_pose *p = &g->pose;
    return (c2d_pose){side * (p->x + p->c * x - p->s * y), p->y + p->s * x + p->c * y, p->c,
                      side * p->s};
}

static void add_to_world(c2d_world *world, const ground *g, c2d_shape *shape, c2d_pose pose) {
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.one_way.y = g->one_way && g->build != GROUND_RAMPS ? 1 : 0;
    assert_int_not_equal(c2d_world_add(world, shape, &pose, &options), 0);
    c2d_shape_release(shape);
}

/* The mirror image of a map starts at its other end, which is exact only if it is not turned. */
static c2d_shape *pixels_of(const ground *g, float side) {
    int32_t cols = (int32_t)g->points[g->count - 1].x;
    c2d_shape *map = c2d_tilemap_new(cols, GROUND_DEPTH, 1, 1);
    for (uint32_t i = 0; i + 1 < g->count; i++) {
        for (int32_t col = (int32_t)g->points[i].x; col < (int32_t)g->points[i + 1].x; col++) {
            for (int32_t depth = 1; depth <= 12; depth++) {
                c2d_tilemap_set(map, side > 0 ? col : cols - 1 - col,
                                (int32_t)g->points[i].y - depth, 1);
            }
        }
    }
    return map;
}

static c2d_shape *ramps_of(const ground *g, float side) {
    const float height = RAMP_WIDTH / 2.0F;
    int32_t cols = (int32_t)g->points[g->count - 1].x / RAMP_WIDTH;
    c2d_shape *map = c2d_tilemap_new(cols, 2 * GROUND_DEPTH / RAMP_WIDTH, RAMP_WIDTH, height);
    c2d_shape *ramp =
        c2d_polygon_new((c2d_vec2[]){{0, 0}, {RAMP_WIDTH, 0}, {RAMP_WIDTH, height}}, 3);
    c2d_tile_options options;
    c2d_tile_options_init(&options, sizeof options);
    options.one_way.y = g->one_way ? 1 : 0;
    c2d_tilemap_define(map, FULL_TILE, NULL, &options);
    c2d_tilemap_define(map, RAMP_TILE, ramp, &options);
    c2d_shape_release(ramp);
    for (uint32_t i = 0; i + 1 < g->count; i++) {
        c2d_vec2 a = g->points[i];
        c2d_vec2 b = g->points[i + 1];
        int32_t row = (int32_t)(fmaxf(a.y, b.y) / height) - 1;
        uint32_t tile = a.y == b.y ? FULL_TILE : RAMP_TILE;
        tile |= (b.y - a.y) * side < 0 ? C2D_FLIP_HORIZONTAL : 0;
        for (int32_t col = (int32_t)a.x / RAMP_WIDTH; col < (int32_t)b.x / RAMP_WIDTH; col++) {
            c2d_tilemap_set(map, side > 0 ? col : cols - 1 - col, row, tile);
        }
    }
    return map;
}

/* Writes the blocks or the segments under the outline, and returns their number. */
static size_t make_pieces(const ground *g, const c2d_vec2 *points, c2d_shape **pieces) {
    size_t count = 0;
    for (uint32_t i = 0; i + 1 < g->count; i++) {
        c2d_vec2 a = points[i];
        c2d_vec2 b = points[i + 1];
        float base = fminf(a.y, b.y) - 2;
        if (g->build == GROUND_SEGMENTS) {
            pieces[count++] = c2d_segment_new(a.x, a.y, b.x, b.y);
        } else if (a.x != b.x) {
            pieces[count++] = c2d_polygon_new((c2d_vec2[]){a, b, {b.x, base}, {a.x, base}}, 4);
            pieces[count++] = c2d_rect_from_corners(a.x, 0, b.x, base);
        }
    }
    return count;
}

c2d_world *ground_world(const ground *g, float side) {
    c2d_world *world = c2d_world_new(NULL);
    c2d_pose pose = ground_place(g, side, 0, 0);
    c2d_vec2 points[GROUND_POINTS + 2] = {{0, 0}};
    for (uint32_t i = 0; i < g->count; i++) {
        points[i] = (c2d_vec2){side * g->points[i].x, g->points[i].y};
    }
    points[g->count].x = points[g->count - 1].x;
    c2d_shape *pieces[2 * GROUND_POINTS];
    if (g->build == GROUND_POLYGON) {
        add_to_world(world, g, c2d_polygon_new(points, g->count + 2), pose);
    } else if (g->build == GROUND_POLYLINE) {
        add_to_world(world, g, c2d_polyline_new(points, g->count, 0, false), pose);
    } else if (g->build >= GROUND_PIXELS) {
        add_to_world(world, g, g->build == GROUND_PIXELS ? pixels_of(g, side) : ramps_of(g, side),
                     ground_place(g, side, side > 0 ? 0 : g->points[g->count - 1].x, 0));
    } else if (g->build == GROUND_COMPOUND) {
        size_t count = make_pieces(g, points, pieces);
        add_to_world(world, g, c2d_compound_new(pieces, count), pose);
        while (count > 0) {
            c2d_shape_release(pieces[--count]);
        }
    } else {
        for (size_t i = 0, count = make_pieces(g, points, pieces); i < count; i++) {
            add_to_world(world, g, pieces[i], pose);
        }
    }
    return world;
}
