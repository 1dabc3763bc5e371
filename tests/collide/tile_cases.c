#include "collide/tile_cases.h"

/* Points are in eighths of the cell, and the radius in eighths of its shorter side. */
static oracle_shape *tile_of(const oracle_shape *map, const char *text) {
    oracle_shape *tile = oracle_shape_parse(text);
    for (size_t i = 0; i < tile->point_count; i++) {
        tile->points[i].x *= map->tile_w / 8;
        tile->points[i].y *= map->tile_h / 8;
    }
    tile->radius *= (map->tile_w < map->tile_h ? map->tile_w : map->tile_h) / 8;
    return tile;
}

oracle_shape *random_terrain(rng *random, int32_t side, float tile_w, float tile_h) {
    static const char *const tiles[] = {
        "rect 0 0 8 8",    "polygon 0 0 8 0 8 8", "polygon 0 0 8 0 8 8 0 4", "rect 0 0 8 4",
        "segment 0 8 8 8", "circle 4 4 4",        "capsule 2 2 6 4 2",       "rect 2 2 6 8"};
    enum { TILE_COUNT = sizeof tiles / sizeof *tiles };
    oracle_shape *map = oracle_shape_new(C2D_KIND_TILEMAP);
    map->cols = map->rows = side;
    map->tile_w = tile_w;
    map->tile_h = tile_h;
    int32_t defined = rng_int(random, 0, 1) ? rng_int(random, 2, TILE_COUNT) : 0;
    for (int32_t i = 0; i < defined; i++) {
        oracle_shape_add_child(map, tile_of(map, tiles[i]));
    }
    map->sensors = defined == TILE_COUNT ? 1U << (TILE_COUNT - 1) : 0;
    int32_t density = rng_int(random, 1, 5);
    for (int32_t i = 0; i < side * side; i++) {
        uint32_t id = (uint32_t)rng_int(random, 1, 2 * defined + 1);
        uint32_t flips = (uint32_t)rng_int(random, 0, 7) << 29;
        flips &= tile_w == tile_h ? UINT32_MAX : ~(uint32_t)C2D_FLIP_DIAGONAL;
        if (rng_int(random, 1, 8) <= density) {
            oracle_shape_add_cell(map, i % side, i / side, id | flips);
        }
    }
    return map;
}

static void terrain_case_init(oracle_case *c, rng *random, oracle_kind a, oracle_kind b,
                              oracle_regime regime) {
    oracle_case_init(c, random, a, b, regime);
    float growth = (float)rng_int(random, 1, 3);
    const oracle_shape *drawn = c->b.description;
    oracle_operand terrain = c->b;
    if (oracle_operand_init(
            &terrain, random_terrain(random, 4, growth * drawn->tile_w, growth * drawn->tile_h))) {
        oracle_operand_free(&c->b);
        c->b = terrain;
    }
    c2d_clear_error(); /* the larger map may have been past the limit */
}

/* Turning A alone gives up the ties, so it is left to some of the cases. */
static void terrain_case_place(oracle_case *c, bool moving) {
    c->upright = true;
    oracle_case_place(c, moving);
    if (c->a.kind != ORACLE_RAY_START && rng_int(c->random, 0, 3) == 0) {
        c2d_pose turned = c->a.storage;
        float quarters = (float)rng_int(c->random, 1, 3);
        c2d_pose_set(&turned, turned.x, turned.y,
                     rng_int(c->random, 0, 1) ? quarters * 1.57079633F
                                              : rng_float(c->random, 0, 7));
        oracle_operand_place(&c->a, &turned);
    }
}

oracle_property on_terrain(oracle_property property) {
    uint32_t small = (1U << ORACLE_MEDIUM_CONVEX) - 1 - (1U << ORACLE_LINE);
    property.kinds_a = property.kinds_a ? property.kinds_a : small;
    property.kinds_b = 1U << ORACLE_TILEMAP;
    property.init = terrain_case_init;
    property.place = terrain_case_place;
    return property;
}
