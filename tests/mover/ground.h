/* Random ground that a walker can cross, made in every way that a level might make it. It runs
 * along x from 0 to its length, with y up, and is placed by a pose. */
#ifndef C2D_TESTS_MOVER_GROUND_H
#define C2D_TESTS_MOVER_GROUND_H

#include "support/test.h"

typedef enum ground_build {
    GROUND_POLYGON,
    GROUND_POLYLINE,
    GROUND_SEGMENTS, /* a collider for each edge */
    GROUND_STACKS,   /* under each edge, a stack of two colliders */
    GROUND_COMPOUND, /* of the same blocks */
    GROUND_PIXELS,   /* a tile map, with cells of size 1 */
    GROUND_RAMPS,    /* a tile map of ramps and full tiles, in which only the tiles are one-way */
    GROUND_BUILDS
} ground_build;

enum { GROUND_POINTS = 96, GROUND_RUN_UP = 48, GROUND_DEPTH = 192 };

typedef struct ground {
    ground_build build;
    bool one_way;
    c2d_pose pose;
    uint32_t count;
    c2d_vec2 points[GROUND_POINTS]; /* its outline, from left to right */
} ground;

/* No slope is steeper than 44 degrees, and no step higher than `step`. Each end is level. */
void ground_choose(ground *g, rng *r, float step);

/* A world of nothing else. With a `side` of -1 the ground is mirrored in the world's y axis. */
c2d_world *ground_world(const ground *g, float side);

/* A point of the ground's frame in that world, with the ground's rotation. */
c2d_pose ground_place(const ground *g, float side, float x, float y);

#endif
