/* The scenes of the tile benchmark, and the baselines that answer on them. */
#ifndef C2D_BENCH_TILES_TERRAIN_H
#define C2D_BENCH_TILES_TERRAIN_H

#include "harness/bench.h"

#include <collide2d/collide2d.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { TERRAIN_SIDE = 256, TRIALS = 4096 };

/* Every tile stands on the floor of its cell, with y up. A one-way tile is a full one here. */
typedef enum terrain_cell {
    CELL_EMPTY,
    CELL_SOLID,
    CELL_ONE_WAY,
    CELL_HALF,
    CELL_RISING,
    CELL_FALLING,
    CELL_LOW_RISING,
    CELL_HIGH_RISING,
    CELL_HIGH_FALLING,
    CELL_LOW_FALLING,
    CELL_KINDS
} terrain_cell;

/* A tile's height at its left and at its right, in cells. */
extern const float cell_heights[CELL_KINDS][2];

typedef enum terrain_kind {
    CAVE,
    CAVE_WITH_SLOPES, /* one solid cell in a hundred is a slope */
    PLATFORMER        /* hills of level ground, half blocks and slopes, under one-way platforms */
} terrain_kind;

typedef enum body_kind { POINT, BOX, CIRCLE, CAPSULE, OCTAGON } body_kind;

/* Points and a radius about the body's position. Only the octagon is turned. */
typedef struct tile_body {
    c2d_vec2 points[8];
    int32_t count;
    float radius;
    c2d_box core;
} tile_body;

typedef struct trial {
    c2d_pose pose;    /* in the world */
    c2d_pose in_grid; /* from the map's corner */
    c2d_vec2 motion;
} trial;

typedef struct terrain {
    float tile, per_tile;
    uint8_t cells[TERRAIN_SIDE][TERRAIN_SIDE];
    tile_body body;
    trial trials[TRIALS];
    c2d_shape *map, *shape;
    c2d_pose place;
    c2d_world *world;
    c2d_filter filter;
} terrain;

terrain *terrain_new(terrain_kind kind, float tile, c2d_vec2 place, body_kind shape);
void terrain_free(terrain *t);

/* Cells from the first to the last, within the map. */
typedef struct cell_range {
    int32_t first_col, first_row, last_col, last_row;
} cell_range;

static inline int32_t terrain_index(const terrain *t, float coordinate) {
    int32_t index = (int32_t)(coordinate * t->per_tile);
    return index < 0 ? 0 : index >= TERRAIN_SIDE ? TERRAIN_SIDE - 1 : index;
}

/* The cells under the body's bounds as it moves. */
static inline cell_range cells_on_way(const terrain *t, const c2d_pose *at, c2d_vec2 motion) {
    const tile_body *b = &t->body;
    c2d_vec2 back = {motion.x < 0 ? motion.x : 0, motion.y < 0 ? motion.y : 0};
    cell_range range = {terrain_index(t, at->x + b->core.min.x - b->radius + back.x),
                        terrain_index(t, at->y + b->core.min.y - b->radius + back.y),
                        terrain_index(t, at->x + b->core.max.x + b->radius + (motion.x - back.x)),
                        terrain_index(t, at->y + b->core.max.y + b->radius + (motion.y - back.y))};
    return range;
}

/* Each tells whether a trial is a hit. These are the loops that a game writes for itself. */
typedef bool baseline(const terrain *t, const trial *p);
baseline loop_point, loop_box, loop_box_on_slopes, loop_rounded_box, loop_polygon;
baseline walk_ray, walk_ray_on_slopes, loop_box_sweep;

/* These call Box2D for each filled cell under the body or its path. */
baseline box2d2_manifolds, box2d2_shape_casts;
void box2d2_load_terrain(const terrain *t);

#ifdef __cplusplus
}
#endif

#endif
