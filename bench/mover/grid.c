#include "mover/grid.h"

#include <math.h>

static const float skin = 0.01F;

/* A ramp's height at its left and right, in tiles. */
static const float ramp_heights[][2] = {
    [STEEP_RAMP] = {0, 1}, [LOW_RAMP] = {0, 0.5F}, [HIGH_RAMP] = {0.5F, 1}};

static int32_t cell_under(const grid *g, float coordinate) {
    return (int32_t)floorf(coordinate / g->tile);
}

static uint8_t cell_at(const grid *g, int32_t col, int32_t row) {
    bool inside = col >= 0 && row >= 0 && col < g->cols && row < g->rows;
    return inside ? g->cells[row * g->cols + col] : EMPTY;
}

static bool meets_solid(const grid *g, float x, float y, float width, float height) {
    int32_t first_col = cell_under(g, x);
    int32_t last_col = cell_under(g, x + width);
    int32_t last_row = cell_under(g, y + height);
    for (int32_t row = cell_under(g, y); row <= last_row; row++) {
        for (int32_t col = first_col; col <= last_col; col++) {
            if (cell_at(g, col, row) == SOLID) {
                return true;
            }
        }
    }
    return false;
}

bool grid_blocks(const grid *g, float x, float y) {
    return meets_solid(g, x, y, g->box.x, g->box.y);
}

static float snap(const grid *g, float coordinate, float size, bool forward) {
    return forward ? (float)cell_under(g, coordinate + size) * g->tile - size - skin
                   : (float)(cell_under(g, coordinate) + 1) * g->tile + skin;
}

uint32_t grid_move(const grid *g, c2d_vec2 *at, c2d_vec2 motion) {
    uint32_t state = 0;
    at->x += motion.x;
    if (grid_blocks(g, at->x, at->y)) {
        at->x = snap(g, at->x, g->box.x, motion.x > 0);
        state = C2D_ON_WALL;
    }
    at->y += motion.y;
    if (grid_blocks(g, at->x, at->y)) {
        at->y = snap(g, at->y, g->box.y, motion.y > 0);
        state |= motion.y > 0 ? C2D_ON_CEILING : C2D_ON_FLOOR;
    }
    return state;
}

/* The height of the ground at x, in a row or the one on either side of it, or minus infinity. */
static float ground_near(const grid *g, float x, int32_t middle_row) {
    int32_t col = cell_under(g, x);
    for (int32_t row = middle_row + 1; row >= middle_row - 1; row--) {
        uint8_t cell = cell_at(g, col, row);
        if (cell == SOLID) {
            return (float)(row + 1) * g->tile;
        }
        if (cell != EMPTY) {
            const float *ends = ramp_heights[cell & ~FLIPPED];
            float along = x / g->tile - (float)col;
            along = cell & FLIPPED ? 1 - along : along;
            return ((float)row + ends[0] + along * (ends[1] - ends[0])) * g->tile;
        }
    }
    return -INFINITY;
}

/* Only the upper half of the box meets walls, so that its corners may sink into a ramp. */
uint32_t grid_move_on_ramps(const grid *g, c2d_vec2 *at, c2d_vec2 motion) {
    uint32_t state = 0;
    float half = g->box.y / 2;
    at->x += motion.x;
    if (meets_solid(g, at->x, at->y + half, g->box.x, half)) {
        at->x = snap(g, at->x, g->box.x, motion.x > 0);
        state = C2D_ON_WALL;
    }
    at->y += motion.y;
    if (motion.y > 0 && meets_solid(g, at->x, at->y + half, g->box.x, half)) {
        at->y = snap(g, at->y, g->box.y, true);
        return state | C2D_ON_CEILING;
    }
    float ground = ground_near(g, at->x + g->box.x / 2, cell_under(g, at->y));
    if (motion.y <= 0 && at->y < ground + g->box.y / 4) {
        at->y = ground;
        state |= C2D_ON_FLOOR;
    }
    return state;
}

c2d_shape *grid_to_tilemap(const grid *g) {
    c2d_shape *map = c2d_tilemap_new(g->cols, g->rows, g->tile, g->tile);
    for (uint32_t id = STEEP_RAMP; id <= HIGH_RAMP; id++) {
        c2d_vec2 points[] = {{0, 0},
                             {g->tile, 0},
                             {g->tile, ramp_heights[id][1] * g->tile},
                             {0, ramp_heights[id][0] * g->tile}};
        c2d_shape *ramp = c2d_polygon_new(points, 4);
        c2d_tilemap_define(map, id, ramp, NULL);
        c2d_shape_release(ramp);
    }
    for (int32_t row = 0; row < g->rows; row++) {
        for (int32_t col = 0; col < g->cols; col++) {
            uint32_t cell = cell_at(g, col, row);
            uint32_t flip = cell & FLIPPED ? (uint32_t)C2D_FLIP_HORIZONTAL : 0;
            c2d_tilemap_set(map, col, row, (cell & ~(uint32_t)FLIPPED) | flip);
        }
    }
    return map;
}
