#include "mover/terrain.h"

static thing *add_thing(terrain *t, oracle_shape *description, c2d_pose pose, uint32_t flags,
                        bool one_way) {
    thing *it = &t->things[t->count++];
    *it = (thing){0, oracle_shape_build(description), description, NULL, pose, one_way};
    assert_non_null(it->shape);
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.flags = flags;
    options.one_way.y = one_way ? 1 : 0;
    it->id = c2d_world_add(t->world, it->shape, &pose, &options);
    return it;
}

static oracle_shape *scale_by(oracle_shape *shape, float scale) {
    for (size_t i = 0; i < shape->point_count; i++) {
        shape->points[i].x *= scale;
        shape->points[i].y *= scale;
    }
    for (size_t i = 0; i < shape->child_count; i++) {
        scale_by(shape->children[i], scale);
    }
    shape->radius *= scale;
    return shape;
}

static oracle_shape *scaled(const char *text, float scale) {
    return scale_by(oracle_shape_parse(text), scale);
}

static oracle_shape *empty_map(const terrain *t) {
    oracle_shape *map = oracle_shape_new(C2D_KIND_TILEMAP);
    map->cols = TERRAIN_COLS;
    map->rows = TERRAIN_ROWS;
    map->tile_w = map->tile_h = t->tile;
    return map;
}

/* Ground that rises and falls by ramps, under a scatter of tiles of every kind and flip. */
static void add_ground(terrain *t, rng *r) {
    static const char *const tiles[] = {"polygon 0 0 1 0 1 1",          "polygon 0 0 1 0 1 0.5",
                                        "polygon 0 0 1 0 1 1 0 0.5",    "rect 0 0 1 0.25",
                                        "polygon 0 0 1 0 1 1 0.5 0.25", "circle 0.5 0.5 0.5"};
    oracle_shape *map = empty_map(t);
    oracle_shape_add_child(map, NULL);
    for (size_t i = 0; i < COUNT_OF(tiles); i++) {
        oracle_shape_add_child(map, scaled(tiles[i], t->tile));
    }
    int32_t height = 1;
    for (int32_t col = 0; col < TERRAIN_COLS; col++) {
        int32_t slope = rng_int(r, height > 1 ? -1 : 0, height < 4 ? 1 : 0);
        height -= slope < 0;
        for (int32_t row = 0; row < height; row++) {
            oracle_shape_add_cell(map, col, row, 1);
        }
        if (slope != 0) {
            oracle_shape_add_cell(map, col, height,
                                  slope > 0 ? 2 : 2 | (uint32_t)C2D_FLIP_HORIZONTAL);
        }
        height += slope > 0;
        for (int32_t row = height + 1; row < TERRAIN_ROWS; row++) {
            if (rng_int(r, 0, 5) == 0 &&
                map->cell_count + 5 * (size_t)(TERRAIN_COLS - col) < ORACLE_MAX_CELLS) {
                uint32_t flips = (uint32_t)rng_int(r, 0, 7) << 29;
                int32_t id = rng_int(r, -3, (int32_t)COUNT_OF(tiles) + 1);
                oracle_shape_add_cell(map, col, row, (uint32_t)(id < 1 ? 1 : id) | flips);
            }
        }
    }
    add_thing(t, map, t->pose, C2D_COLLIDER_STATIC, false);
}

static void add_ledges(terrain *t, rng *r) {
    oracle_shape *map = empty_map(t);
    for (int32_t row = 5; row < TERRAIN_ROWS; row += 4) {
        int32_t first = rng_int(r, 0, TERRAIN_COLS - 5);
        for (int32_t col = first; col < first + 5; col++) {
            oracle_shape_add_cell(map, col, row, 1);
        }
    }
    add_thing(t, map, t->pose, C2D_COLLIDER_STATIC, true);
}

static c2d_pose random_place(const terrain *t, rng *r, bool turned) {
    float u = rng_float(r, 0, TERRAIN_COLS * t->tile);
    float v = rng_float(r, 0, TERRAIN_ROWS * t->tile);
    if (rng_int(r, 0, 1)) {
        u = floorf(u * 4 / t->tile) * t->tile / 4;
        v = floorf(v * 4 / t->tile) * t->tile / 4;
    }
    const c2d_pose *p = &t->pose;
    c2d_pose pose = {p->x + p->c * u - p->s * v, p->y + p->s * u + p->c * v, p->c, p->s};
    if (turned) {
        c2d_pose_set(&pose, pose.x, pose.y, rng_float(r, 0, 6.3));
    }
    return pose;
}

/* A star round the origin, concave unless its radii are alike. */
static oracle_shape *star(rng *r, double least, double most) {
    oracle_shape *shape = oracle_shape_new(C2D_KIND_POLYGON);
    int32_t count = rng_int(r, 4, 12);
    for (int32_t i = 0; i < count; i++) {
        c2d_pose turn;
        c2d_pose_set(&turn, 0, 0, ((float)i + rng_float(r, 0, 0.7)) * 6.28F / (float)count);
        float radius = rng_float(r, least, most);
        oracle_shape_add_point(shape, radius * turn.c, radius * turn.s);
    }
    return shape;
}

static void add_rocks(terrain *t, rng *r) {
    static const char *const others[] = {"circle 0 0 1.3",
                                         "capsule -2 0 2 0 0.4",
                                         "segment -3 0 3 0",
                                         "polyline -4 0.3 0 0 -4 -0.4",
                                         "point 0 0",
                                         "rect -2 -0.5 2 0.5",
                                         "polyline 0 0 2 1 4 0 0.2"};
    for (int32_t i = rng_int(r, 0, 8); i > 0; i--) {
        add_thing(t, star(r, 0.3 * t->tile, 2.5 * t->tile), random_place(t, r, true), 0, false);
    }
    for (int32_t i = rng_int(r, 0, 6); i > 0; i--) {
        oracle_shape *shape = scaled(others[rng_int(r, 0, COUNT_OF(others) - 1)], t->tile);
        bool turned = rng_int(r, 0, 2);
        add_thing(t, shape, random_place(t, r, turned), 0, false);
    }
    add_thing(t, scaled("polyline 0 0 0 14 20 14 20 0", t->tile), t->pose, 0, false);
    add_thing(t, scaled("line 0 1 1 1.03125", t->tile), t->pose, 0, false);
}

static void add_movers(terrain *t, rng *r) {
    static const char *const descriptions[] = {
        "rect 0 0 1 1",
        "rect -0.375 0 0.375 1.5",
        "rect -0.3 -0.4 0.3 0.4",
        "circle 0 0 0.5",
        "circle 0.1 0.2 0.33",
        "capsule 0 0.25 0 0.75 0.25",
        "polygon 0 0 0.5 0.5 0 1 -0.5 0.5",
        "polygon 0 0 1 0 1 0.5 0.5 0.5 0.5 1 0 1",
        "rect 0 0 1 0.5 + rect 0 0.5 0.75 1",
        "circle -0.4 0 0.25 + circle 0.4 0.1 0.2 + rect -0.4 0 0.4 0.1",
        "polyline -0.4 0.6 -0.4 0 0.4 0 0.4 0.6 0.1"};
    add_thing(t, scaled("rect 0 0 3 0.5", t->tile), random_place(t, r, false), 0, false);
    t->first_mover = t->count;
    for (int i = 0; i < 6; i++) {
        int32_t kind = rng_int(r, 0, COUNT_OF(descriptions));
        oracle_shape *shape =
            kind < (int32_t)COUNT_OF(descriptions)
                ? scaled(descriptions[kind], t->tile)
                : star(r, (rng_int(r, 0, 1) ? 0.45 : 0.15) * t->tile, 0.45 * t->tile);
        uint32_t flags = i < 2 ? C2D_COLLIDER_PUSHABLE : C2D_COLLIDER_RIDER;
        thing *mover = add_thing(t, shape, t->pose, flags, false);
        assert_true(terrain_respawn(t, mover, r));
    }
}

void terrain_make(terrain *t, rng *r) {
    static const float tiles[] = {16, 16, 16, 1, 0.1F, 1000};
    static const float distances[] = {0, 0, 10, 300, 30000};
    t->world = c2d_world_new(NULL);
    t->count = 0;
    t->tile = tiles[rng_int(r, 0, COUNT_OF(tiles) - 1)];
    float x = t->tile * distances[rng_int(r, 0, COUNT_OF(distances) - 1)];
    float y = t->tile * distances[rng_int(r, 0, COUNT_OF(distances) - 1)];
    int32_t turn = rng_int(r, -5, 4);
    float angle = turn == 4  ? rng_float(r, 0, 6.3)
                  : turn > 0 ? (float)(turn * 1.5707963267948966)
                             : 0;
    c2d_pose_set(&t->pose, -x, y - (turn == 0 ? 3 * t->tile : 0), angle);
    t->up = (c2d_vec2){-t->pose.s, t->pose.c};
    add_ground(t, r);
    add_ledges(t, r);
    add_rocks(t, r);
    add_movers(t, r);
}

void terrain_free(terrain *t) {
    for (size_t i = 0; i < t->count; i++) {
        c2d_shape_release(t->things[i].shape);
        oracle_shape_free(t->things[i].description);
        if (t->things[i].body) {
            oracle_body_free(t->things[i].body);
        }
    }
    c2d_world_free(t->world);
}

bool terrain_respawn(terrain *t, thing *mover, rng *r) {
    bool turned = rng_int(r, 0, 5) == 0;
    for (int tries = 0; tries < 1000; tries++) {
        c2d_pose pose = random_place(t, r, turned);
        if (c2d_world_fits(t->world, mover->id, NULL, &pose, NULL)) {
            mover->pose = pose;
            return c2d_world_set_pose(t->world, mover->id, &pose);
        }
    }
    return false;
}

oracle_body *thing_body(thing *it, const c2d_pose *pose) {
    if (!it->body) {
        it->body = oracle_body_new(it->description);
    }
    oracle_place(it->body, pose);
    return it->body;
}
