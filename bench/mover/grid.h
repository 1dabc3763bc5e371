/* The baseline: the tile collision that a game writes for itself. It moves a box in x and then in
 * y, and snaps it to the side of any cell that it ends in. It is right only for motions shorter
 * than a cell, and keeps a skin between the box and a wall. */
#ifndef C2D_BENCH_MOVER_GRID_H
#define C2D_BENCH_MOVER_GRID_H

#include <collide2d/collide2d.h>

enum { EMPTY, SOLID, STEEP_RAMP, LOW_RAMP, HIGH_RAMP, FLIPPED = 8 };

typedef struct grid {
    int32_t cols, rows;
    float tile;
    c2d_vec2 box; /* the size of what moves; its position is its least corner */
    uint8_t *cells;
} grid;

/* Each returns c2d_move_state bits. The second also stands the box's middle on ramps. */
uint32_t grid_move(const grid *g, c2d_vec2 *at, c2d_vec2 motion);
uint32_t grid_move_on_ramps(const grid *g, c2d_vec2 *at, c2d_vec2 motion);

bool grid_blocks(const grid *g, float x, float y);

/* The same cells as a tile map. */
c2d_shape *grid_to_tilemap(const grid *g);

#endif
