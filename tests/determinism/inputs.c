#include "determinism/scenario.h"

#include <stdio.h>

bool tracing;

/* FNV-1a. */
void note_at(run *r, const void *bytes, size_t size, const char *function, int line) {
    const unsigned char *byte = bytes;
    for (size_t i = 0; i < size; i++) {
        r->hash = (r->hash ^ byte[i]) * 0x100000001B3U;
    }
    if (tracing) {
        printf("%s:%d", function, line);
        for (size_t i = 0; i + 4 <= size; i += 4) {
            printf(" %02x%02x%02x%02x", byte[i + 3], byte[i + 2], byte[i + 1], byte[i]);
        }
        putchar('\n');
    }
}

void note_list_at(run *r, size_t count, const void *items, size_t item_size, const char *function,
                  int line) {
    note_at(r, &(uint64_t){count}, sizeof(uint64_t), function, line);
    note_at(r, items, (count < LIST_ROOM ? count : LIST_ROOM) * item_size, function, line);
}

uint64_t play(act part) {
    static const float settings[][2] = {{1, 0}, {0.1F, 0}, {32, 3e6F}, {0x1p-20F, 0}};
    run r = {.random = {2024}, .hash = 0xCBF29CE484222325U};
    for (size_t i = 0; i < 2 * sizeof settings / sizeof *settings; i++) {
        r.unit = settings[i / 2][0];
        r.origin = settings[i / 2][1];
        r.on_lattice = i % 2;
        part(&r);
    }
    return r.hash;
}

float some_length(run *r, double low, double high) {
    if (r->on_lattice) {
        return r->unit * (float)rng_int(&r->random, (int32_t)(2 * low), (int32_t)(2 * high)) / 2;
    }
    return r->unit * rng_float(&r->random, low, high);
}

c2d_vec2 some_vector(run *r, double reach) {
    float x = some_length(r, -reach, reach);
    return (c2d_vec2){x, some_length(r, -reach, reach)};
}

c2d_pose some_pose(run *r, double reach) {
    c2d_vec2 at = some_vector(r, reach);
    float angle = r->on_lattice ? (float)(rng_int(&r->random, 0, 3) * 1.5707963267948966)
                                : rng_float(&r->random, -7, 7);
    c2d_pose pose;
    c2d_pose_set(&pose, r->origin + at.x, at.y - r->origin, angle);
    return pose;
}

/* One point on each of eight spokes, so the outline never crosses itself. */
static void some_star(run *r, c2d_vec2 points[8], double low, double high) {
    static const float spokes[] = {1, 1, 0, -1, -1, -1, 0, 1};
    for (int i = 0; i < 8; i++) {
        float length = some_length(r, low, high);
        points[i] = (c2d_vec2){length * spokes[i], length * spokes[(i + 6) % 8]};
    }
}

static c2d_shape *some_compound(run *r) {
    c2d_shape *children[3];
    for (int i = 0; i < 3; i++) {
        children[i] = some_shape(r, rng_int(&r->random, 2, 9));
    }
    c2d_shape *compound = c2d_compound_new(children, 3);
    for (int i = 0; i < 3; i++) {
        c2d_shape_release(children[i]);
    }
    return compound;
}

/* Tiles: 1 is full, 2 a slope, 3 a round post, 4 one-way, 5 a sensor and 6 movable. */
c2d_shape *some_map(run *r, int32_t cols, int32_t rows) {
    float u = r->unit;
    c2d_shape *map = c2d_tilemap_new(cols, rows, u, u);
    c2d_shape *slope = c2d_polygon_new((c2d_vec2[]){{0, 0}, {u, 0}, {u, u}}, 3);
    c2d_shape *post = c2d_circle_new(u / 2, u / 2, u / 2);
    c2d_tilemap_define(map, 2, slope, NULL);
    c2d_tilemap_define(map, 3, post, NULL);
    c2d_tilemap_define(map, 4, NULL,
                       &(c2d_tile_options){sizeof(c2d_tile_options), 0, 1, .one_way = {0, 1}});
    c2d_tilemap_define(map, 5, NULL,
                       &(c2d_tile_options){16, C2D_TILE_SENSOR, 2, .one_way = {0, 0}});
    c2d_tilemap_define(map, 6, NULL,
                       &(c2d_tile_options){16, C2D_TILE_MOVABLE, 1, .one_way = {0, 0}});
    c2d_shape_release(slope);
    c2d_shape_release(post);
    for (int32_t i = 0; i < cols * rows; i++) {
        int32_t id = i < cols ? 1 : rng_int(&r->random, rows > 4 ? -24 : -3, 6);
        uint32_t flips = (uint32_t)rng_int(&r->random, 0, 7) << 29;
        c2d_tilemap_set(map, i % cols, i / cols, id > 0 ? (uint32_t)id | flips : 0);
    }
    return map;
}

/* Noise with a crater in it, which may be mirrored. */
static c2d_shape *some_bitmap(run *r, c2d_vec2 centre, float radius) {
    uint8_t alpha[5 * 4];
    for (size_t i = 0; i < sizeof alpha; i++) {
        alpha[i] = (uint8_t)rng_int(&r->random, 0, 255);
    }
    c2d_shape *pixels = c2d_bitmap_new(5, 4, alpha, 1, 5, 64);
    c2d_shape *bitmap = c2d_shape_scaled(pixels, centre.x < 0 ? -r->unit : r->unit, r->unit, 0);
    c2d_shape *crater = c2d_circle_new(centre.x, centre.y, radius);
    c2d_tilemap_paint(bitmap, NULL, crater, NULL, 0, NULL);
    c2d_shape_release(pixels);
    c2d_shape_release(crater);
    return bitmap;
}

c2d_shape *some_shape(run *r, int kind) {
    c2d_vec2 points[16];
    some_star(r, points, 1, 2);
    some_star(r, points + 8, 0.5, 0.5);
    c2d_vec2 a = some_vector(r, 1.5);
    c2d_vec2 b = some_vector(r, 1.5);
    float radius = some_length(r, 0.5, 1);
    switch (kind) {
    case 0:
        return c2d_line_new(points[0].x, points[0].y, points[3].x, points[3].y);
    case 1:
        return some_map(r, 4, 3);
    case 2:
        return c2d_point_new(a.x, a.y);
    case 3:
        return c2d_segment_new(a.x, a.y, b.x, b.y);
    case 4:
        return c2d_circle_new(a.x, a.y, radius);
    case 5:
        return c2d_capsule_new(a.x, a.y, b.x, b.y, radius / 2);
    case 6:
        return c2d_rect_new(a.x, a.y, 2 * radius, points[0].x);
    case 7:
        return c2d_hull_new(points, 8, 0);
    case 8:
        return c2d_hull_new(points, 4, radius / 2);
    case 9:
        return c2d_polygon_new(points, 8);
    case 10:
        return c2d_polygon_with_holes(points, (size_t[]){8, 8}, 2);
    case 11:
        return c2d_polyline_new(points, 6, a.x > 0 ? radius / 2 : 0, a.y > 0);
    case 12:
        return c2d_ellipse_new(a.x, a.y, 2 * radius, radius, r->unit / 64);
    case 13:
        return c2d_sector_new(a.x, a.y, 2 * radius, b.x / r->unit, 4, r->unit / 16);
    case 14:
        return some_bitmap(r, a, radius);
    default:
        return some_compound(r);
    }
}
