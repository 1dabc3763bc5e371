#include "tiles/terrain.h"

#include "support/random.h"

#include <math.h>

const float cell_heights[CELL_KINDS][2] = {{0, 0}, {1, 1},    {1, 1},    {0.5F, 0.5F}, {0, 1},
                                           {1, 0}, {0, 0.5F}, {0.5F, 1}, {1, 0.5F},    {0.5F, 0}};

static void dig_cave(terrain *t, bool slopes, rng *r) {
    for (int32_t row = 0; row < TERRAIN_SIDE; row++) {
        for (int32_t col = 0; col < TERRAIN_SIDE; col++) {
            double rock =
                cos(0.29 * col + 2 * cos(0.15 * row)) + cos(0.4 * row + 2 * cos(0.19 * col));
            uint8_t filled = slopes && rng_int(r, 0, 99) == 0 ? CELL_RISING : CELL_SOLID;
            t->cells[row][col] = rock > 0.5 ? filled : CELL_EMPTY;
        }
    }
}

/* A storey is eight rows high. Its ground comes in stretches of two columns. */
static void build_storey(terrain *t, int32_t base, rng *r) {
    static const struct {
        uint8_t tops[2];
        int32_t rows[2], rise;
    } stretches[] = {{{CELL_EMPTY, CELL_EMPTY}, {0, 0}, 0},
                     {{CELL_HALF, CELL_EMPTY}, {0, 0}, 0},
                     {{CELL_RISING, CELL_SOLID}, {0, 0}, 1},
                     {{CELL_LOW_RISING, CELL_HIGH_RISING}, {0, 0}, 1},
                     {{CELL_FALLING, CELL_EMPTY}, {-1, -1}, -1},
                     {{CELL_HIGH_FALLING, CELL_LOW_FALLING}, {-1, -1}, -1}};
    int32_t height = 2;
    for (int32_t col = 0; col < TERRAIN_SIDE; col += 2) {
        int32_t kind = rng_int(r, 0, 3);
        kind += kind >= 2 && (height == 3 || (height == 2 && rng_int(r, 0, 1))) ? 2 : 0;
        for (int32_t i = 0; i < 2; i++) {
            int32_t top = height + stretches[kind].rows[i];
            for (int32_t row = 0; row < top; row++) {
                t->cells[base + row][col + i] = CELL_SOLID;
            }
            t->cells[base + top][col + i] = stretches[kind].tops[i];
            t->cells[base + 6][col + i] = col % 16 < 4 ? CELL_ONE_WAY : CELL_EMPTY;
        }
        height += stretches[kind].rise;
    }
}

static void define_tiles(const terrain *t) {
    c2d_tile_options options;
    c2d_tile_options_init(&options, sizeof options);
    options.one_way = (c2d_vec2){0, 1};
    c2d_tilemap_define(t->map, CELL_ONE_WAY, NULL, &options);
    for (uint32_t id = CELL_HALF; id < CELL_KINDS; id++) {
        c2d_vec2 points[] = {{0, 0},
                             {t->tile, 0},
                             {t->tile, cell_heights[id][1] * t->tile},
                             {0, cell_heights[id][0] * t->tile}};
        c2d_shape *tile = c2d_polygon_new(points, 4);
        c2d_tilemap_define(t->map, id, tile, NULL);
        c2d_shape_release(tile);
    }
}

static void make_body(terrain *t, body_kind kind) {
    static const tile_body bodies[] = {
        [POINT] = {{{0, 0}}, 1, 0, {{0, 0}, {0, 0}}},
        [BOX] = {{{0, 0}, {12, 0}, {12, 24}, {0, 24}}, 4, 0, {{0, 0}, {12, 24}}},
        [CIRCLE] = {{{0, 0}}, 1, 8, {{0, 0}, {0, 0}}},
        [CAPSULE] = {{{0, -6}, {0, 6}}, 2, 6, {{0, -6}, {0, 6}}},
        [OCTAGON] = {{{10, 0}, {7, 7}, {0, 10}, {-7, 7}, {-10, 0}, {-7, -7}, {0, -10}, {7, -7}},
                     8,
                     0,
                     {{-10, -10}, {10, 10}}}};
    const tile_body *b = &bodies[kind];
    t->body = *b;
    t->shape = b->count == 1   ? c2d_circle_new(0, 0, b->radius)
               : b->count == 2 ? c2d_capsule_new(0, b->points[0].y, 0, b->points[1].y, b->radius)
                               : c2d_polygon_new(b->points, (size_t)b->count);
}

terrain *terrain_new(terrain_kind kind, float tile, c2d_vec2 place, body_kind shape) {
    rng r = {3};
    terrain *t = calloc(1, sizeof *t);
    if (!t) {
        abort();
    }
    t->tile = tile;
    t->per_tile = 1 / tile;
    t->place = (c2d_pose){place.x, place.y, 1, 0};
    for (int32_t base = 0; kind == PLATFORMER && base < TERRAIN_SIDE; base += 8) {
        build_storey(t, base, &r);
    }
    if (kind != PLATFORMER) {
        dig_cave(t, kind == CAVE_WITH_SLOPES, &r);
    }
    t->map = c2d_tilemap_new(TERRAIN_SIDE, TERRAIN_SIDE, tile, tile);
    if (kind != CAVE) {
        define_tiles(t);
    }
    for (int32_t i = 0; i < TERRAIN_SIDE * TERRAIN_SIDE; i++) {
        int32_t col = i % TERRAIN_SIDE;
        int32_t row = i / TERRAIN_SIDE;
        c2d_tilemap_set(t->map, col, row, t->cells[row][col]);
    }
    make_body(t, shape);

    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.flags = C2D_COLLIDER_STATIC;
    t->world = c2d_world_new(NULL);
    c2d_world_add(t->world, t->map, &t->place, &options);
    c2d_world_update(t->world);
    c2d_filter_init(&t->filter, sizeof t->filter);
    t->filter.tile_mask = 1;
    return t;
}

void terrain_free(terrain *t) {
    c2d_world_free(t->world);
    c2d_shape_release(t->map);
    c2d_shape_release(t->shape);
    free(t);
}
