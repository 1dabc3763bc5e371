/* Random levels for the soak: tiles, slopes, turned concave rocks, thin walls and movers. Each
 * collider is also described to the oracle. */
#ifndef C2D_TESTS_MOVER_TERRAIN_H
#define C2D_TESTS_MOVER_TERRAIN_H

#include "oracle/oracle.h"
#include "support/test.h"

enum { TERRAIN_THINGS = 32, TERRAIN_COLS = 20, TERRAIN_ROWS = 14 };

typedef struct thing {
    c2d_id id;
    c2d_shape *shape;
    oracle_shape *description;
    oracle_body *body; /* made on first use */
    c2d_pose pose;     /* as last checked */
    bool one_way;      /* it blocks from the terrain's up */
} thing;

typedef struct terrain {
    c2d_world *world;
    c2d_pose pose; /* of its tile map */
    float tile;
    c2d_vec2 up;
    size_t count;
    size_t first_mover; /* it and those after it are movers; the one before it is a platform */
    thing things[TERRAIN_THINGS];
} terrain;

void terrain_make(terrain *t, rng *r);
void terrain_free(terrain *t);

/* Puts a mover at a random place where it fits, if it finds one. */
bool terrain_respawn(terrain *t, thing *mover, rng *r);

oracle_body *thing_body(thing *it, const c2d_pose *pose);

#endif
