/* The baselines that a game writes for itself: loops over the cells in floats, with no checks. */
#include "tiles/terrain.h"

#include <math.h>

static const c2d_vec2 still = {0, 0};

static inline float lesser(float a, float b) { return a < b ? a : b; }
static inline float greater(float a, float b) { return a > b ? a : b; }

bool loop_point(const terrain *t, const trial *p) {
    return t->cells[terrain_index(t, p->in_grid.y)][terrain_index(t, p->in_grid.x)];
}

bool loop_box(const terrain *t, const trial *p) {
    cell_range range = cells_on_way(t, &p->in_grid, still);
    for (int32_t row = range.first_row; row <= range.last_row; row++) {
        for (int32_t col = range.first_col; col <= range.last_col; col++) {
            if (t->cells[row][col]) {
                return true;
            }
        }
    }
    return false;
}

/* How far a point, given in cells, is above the top of a cell's tile. */
static inline float height_over(uint8_t cell, float x, float y) {
    const float *ends = cell_heights[cell];
    return y - (ends[0] + lesser(greater(x, 0), 1) * (ends[1] - ends[0]));
}

bool loop_box_on_slopes(const terrain *t, const trial *p) {
    cell_range range = cells_on_way(t, &p->in_grid, still);
    float left = (p->in_grid.x + t->body.core.min.x) * t->per_tile;
    float right = (p->in_grid.x + t->body.core.max.x) * t->per_tile;
    float bottom = (p->in_grid.y + t->body.core.min.y) * t->per_tile;
    for (int32_t row = range.first_row; row <= range.last_row; row++) {
        for (int32_t col = range.first_col; col <= range.last_col; col++) {
            uint8_t cell = t->cells[row][col];
            if (cell == CELL_SOLID ||
                (cell && lesser(height_over(cell, left - (float)col, bottom - (float)row),
                                height_over(cell, right - (float)col, bottom - (float)row)) <= 0)) {
                return true;
            }
        }
    }
    return false;
}

bool loop_rounded_box(const terrain *t, const trial *p) {
    const tile_body *b = &t->body;
    cell_range range = cells_on_way(t, &p->in_grid, still);
    for (int32_t row = range.first_row; row <= range.last_row; row++) {
        for (int32_t col = range.first_col; col <= range.last_col; col++) {
            if (!t->cells[row][col]) {
                continue;
            }
            float x = (float)col * t->tile - p->in_grid.x;
            float y = (float)row * t->tile - p->in_grid.y;
            float dx = greater(greater(x - b->core.max.x, b->core.min.x - x - t->tile), 0);
            float dy = greater(greater(y - b->core.max.y, b->core.min.y - y - t->tile), 0);
            if (dx * dx + dy * dy <= b->radius * b->radius) {
                return true;
            }
        }
    }
    return false;
}

/* The separating axis test, for each filled cell under the turned polygon's bounds. */
bool loop_polygon(const terrain *t, const trial *p) {
    const c2d_pose *at = &p->in_grid;
    int32_t count = t->body.count;
    c2d_vec2 points[9];
    c2d_box bounds = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int32_t i = 0; i <= count; i++) {
        c2d_vec2 own = t->body.points[i < count ? i : 0];
        c2d_vec2 q = {at->c * own.x - at->s * own.y + at->x, at->s * own.x + at->c * own.y + at->y};
        bounds = (c2d_box){{lesser(bounds.min.x, q.x), lesser(bounds.min.y, q.y)},
                           {greater(bounds.max.x, q.x), greater(bounds.max.y, q.y)}};
        points[i] = q;
    }
    for (int32_t row = terrain_index(t, bounds.min.y); row <= terrain_index(t, bounds.max.y);
         row++) {
        for (int32_t col = terrain_index(t, bounds.min.x); col <= terrain_index(t, bounds.max.x);
             col++) {
            bool meets = t->cells[row][col];
            for (int32_t i = 0; meets && i < count; i++) {
                c2d_vec2 out = {points[i + 1].y - points[i].y, points[i].x - points[i + 1].x};
                meets = out.x * ((float)(col + (out.x < 0)) * t->tile - points[i].x) +
                            out.y * ((float)(row + (out.y < 0)) * t->tile - points[i].y) <=
                        0;
            }
            if (meets) {
                return true;
            }
        }
    }
    return false;
}

/* The grid walk of Amanatides and Woo. A sloped tile is hit if either end of the ray's stretch in
 * its cell is under its top. */
static inline bool walk_grid(const terrain *t, const trial *p, bool slopes) {
    c2d_vec2 from = {p->in_grid.x * t->per_tile, p->in_grid.y * t->per_tile};
    c2d_vec2 way = {p->motion.x * t->per_tile, p->motion.y * t->per_tile};
    int32_t col = (int32_t)from.x;
    int32_t row = (int32_t)from.y;
    c2d_vec2 each = {1 / fabsf(way.x), 1 / fabsf(way.y)};
    c2d_vec2 next = {fabsf((float)(col + (way.x > 0)) - from.x) * each.x,
                     fabsf((float)(row + (way.y > 0)) - from.y) * each.y};
    for (float time = 0; time <= 1;) {
        if (col < 0 || row < 0 || col >= TERRAIN_SIDE || row >= TERRAIN_SIDE) {
            return false;
        }
        uint8_t cell = t->cells[row][col];
        if (cell && (!slopes || cell == CELL_SOLID)) {
            return true;
        }
        if (cell) {
            float end = lesser(lesser(next.x, next.y), 1);
            c2d_vec2 at = {from.x - (float)col, from.y - (float)row};
            if (lesser(height_over(cell, at.x + time * way.x, at.y + time * way.y),
                       height_over(cell, at.x + end * way.x, at.y + end * way.y)) <= 0) {
                return true;
            }
        }
        if (next.x < next.y) {
            time = next.x;
            next.x += each.x;
            col += way.x > 0 ? 1 : -1;
        } else {
            time = next.y;
            next.y += each.y;
            row += way.y > 0 ? 1 : -1;
        }
    }
    return false;
}

bool walk_ray(const terrain *t, const trial *p) { return walk_grid(t, p, false); }

bool walk_ray_on_slopes(const terrain *t, const trial *p) { return walk_grid(t, p, true); }

/* The slab test, for each filled cell under the swept bounds. */
bool loop_box_sweep(const terrain *t, const trial *p) {
    cell_range range = cells_on_way(t, &p->in_grid, p->motion);
    c2d_box core = t->body.core;
    c2d_vec2 inverse = {1 / p->motion.x, 1 / p->motion.y};
    float first = 2;
    for (int32_t row = range.first_row; row <= range.last_row; row++) {
        for (int32_t col = range.first_col; col <= range.last_col; col++) {
            if (!t->cells[row][col]) {
                continue;
            }
            float x = (float)col * t->tile - p->in_grid.x;
            float y = (float)row * t->tile - p->in_grid.y;
            c2d_vec2 low = {(x - core.max.x) * inverse.x, (y - core.max.y) * inverse.y};
            c2d_vec2 high = {(x + t->tile - core.min.x) * inverse.x,
                             (y + t->tile - core.min.y) * inverse.y};
            float entry = greater(lesser(low.x, high.x), lesser(low.y, high.y));
            float exit = lesser(greater(low.x, high.x), greater(low.y, high.y));
            if (entry < exit && exit > 0) {
                first = lesser(first, entry);
            }
        }
    }
    return first <= 1;
}
