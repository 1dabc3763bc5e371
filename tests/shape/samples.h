/* Random shapes and poses on a coarse lattice, where exact ties are common. */
#ifndef C2D_TESTS_SHAPE_SAMPLES_H
#define C2D_TESTS_SHAPE_SAMPLES_H

#include "support/test.h"

#include <stdlib.h>

static inline int sample_rounds(int quick) {
    return getenv("COLLIDE2D_LONG") ? 100 * quick : quick;
}

/* A multiple of a half from -reach to reach. */
static inline float sample_number(rng *r, int32_t reach) {
    return 0.5F * (float)rng_int(r, -2 * reach, 2 * reach);
}

static inline c2d_vec2 sample_point(rng *r, c2d_vec2 centre, int32_t reach) {
    centre.x += sample_number(r, reach);
    centre.y += sample_number(r, reach);
    return centre;
}

/* A pose near `centre`: unturned, turned, or turned and as far from a rotation as is allowed. */
static inline c2d_pose sample_pose(rng *r, c2d_vec2 centre, int32_t reach) {
    c2d_vec2 at = sample_point(r, centre, reach);
    int32_t style = rng_int(r, 0, 5);
    float quarters = style < 2 ? 0 : style < 4 ? (float)rng_int(r, 0, 3) : rng_float(r, 0, 4);
    c2d_pose pose;
    assert_true(c2d_pose_set(&pose, at.x, at.y, (float)(quarters * 1.5707963267948966)));
    float scale = style % 2 == 1 && style > 1 ? 1 + 4.9e-5F * (float)rng_int(r, -1, 1) : 1;
    return (c2d_pose){pose.x, pose.y, pose.c * scale + 0.0F, pose.s * scale + 0.0F};
}

/* Any bounded convex shape within about `reach` of `centre`. */
static inline c2d_shape *sample_convex(rng *r, c2d_vec2 centre, int32_t reach) {
    c2d_vec2 p[24];
    for (size_t i = 0; i < COUNT_OF(p); i++) {
        p[i] = sample_point(r, centre, reach);
    }
    float radius = fabsf(sample_number(r, reach));
    switch (rng_int(r, 0, 7)) {
    case 0:
        return c2d_point_new(p[0].x, p[0].y);
    case 1:
        return c2d_circle_new(p[0].x, p[0].y, radius);
    case 2:
        return c2d_segment_new(p[0].x, p[0].y, p[1].x, p[1].y);
    case 3:
        return c2d_capsule_new(p[0].x, p[0].y, p[1].x, p[1].y, radius);
    case 4:
        return c2d_rect_from_corners(p[0].x, p[0].y, p[1].x, p[1].y);
    case 5:
        return c2d_hull_new(p, 4, radius);
    default:
        return c2d_hull_new(p, (size_t)rng_int(r, 3, COUNT_OF(p)), 0);
    }
}

static inline c2d_shape *sample_line(rng *r, int32_t reach) {
    c2d_vec2 start = sample_point(r, (c2d_vec2){0, 0}, reach);
    c2d_vec2 end = sample_point(r, start, 1);
    return c2d_line_new(start.x, start.y, end.x + (end.y == start.y ? 2.0F : 0.0F), end.y);
}

static inline c2d_shape *sample_polyline(rng *r, c2d_vec2 centre, int32_t most) {
    c2d_vec2 points[256];
    int32_t count = rng_int(r, 1, most);
    for (int32_t i = 0; i < count; i++) {
        points[i] = sample_point(r, i ? points[i - 1] : centre, 2);
    }
    float radius = 0.5F * (float)rng_int(r, 0, 1);
    return c2d_polyline_new(points, (size_t)count, radius, rng_int(r, 0, 1));
}

/* A polygon with a flat base and a jagged top, which may lean so far that it is all long spikes. */
static inline c2d_shape *sample_skyline(rng *r, c2d_vec2 centre, int32_t most) {
    c2d_vec2 points[258];
    int32_t count = rng_int(r, 2, most);
    float lean = (float)rng_int(r, 0, 1);
    int32_t height = rng_int(r, 0, 1) ? 4 : 2 + most / 4;
    for (int32_t i = 0; i < count + 2; i++) {
        float x = 0.25F * (float)(2 * (i < count ? i : i == count ? count - 1 : 0) - count);
        float y = i < count ? (float)rng_int(r, 1, height) : 0;
        points[i] = (c2d_vec2){centre.x + x + lean * y, centre.y + y};
    }
    return c2d_polygon_new(points, (size_t)count + 2);
}

/* Anything that can be a child or a tile. */
static inline c2d_shape *sample_bounded(rng *r, c2d_vec2 centre, int32_t reach) {
    int32_t style = rng_int(r, 0, 9);
    if (style >= 3) {
        return sample_convex(r, centre, 2);
    }
    if (style > 0) {
        return style == 1 ? sample_polyline(r, centre, 5) : sample_skyline(r, centre, 6);
    }
    c2d_shape *children[3] = {0};
    size_t count = (size_t)rng_int(r, 0, reach > 1 ? 3 : 0);
    for (size_t i = 0; i < count; i++) {
        children[i] = sample_bounded(r, sample_point(r, centre, reach), reach / 2);
    }
    c2d_shape *compound = c2d_compound_new(children, count);
    for (size_t i = 0; i < count; i++) {
        c2d_shape_release(children[i]);
    }
    return compound;
}

static inline c2d_shape *sample_compound(rng *r, int32_t most) {
    c2d_shape *children[64] = {0};
    size_t count = (size_t)rng_int(r, 0, most);
    for (size_t i = 0; i < count; i++) {
        children[i] = sample_bounded(r, sample_point(r, (c2d_vec2){0, 0}, 20), 4);
    }
    c2d_shape *compound = c2d_compound_new(children, count);
    for (size_t i = 0; i < count; i++) {
        c2d_shape_release(children[i]);
    }
    return compound;
}

/* Ids 1 and 2 are full cells, 3 is a sensor, and in half of the maps 4 to 6 have shapes, which may
 * overhang. Cells are written and some then cleared. */
static inline c2d_shape *sample_tilemap(rng *r, int32_t side, int32_t most_filled) {
    static const float sizes[] = {1, 1, 2, 0.5F, 0.7F};
    int32_t cols = rng_int(r, 1, side);
    int32_t rows = rng_int(r, 1, side);
    float tile_w = sizes[rng_int(r, 0, 4)];
    c2d_shape *map = c2d_tilemap_new(cols, rows, tile_w, sizes[rng_int(r, 0, 4)]);
    c2d_tile_options sensor = {sizeof sensor, C2D_TILE_SENSOR, 2, .one_way = {0, 0}};
    assert_true(c2d_tilemap_define(map, 3, NULL, &sensor));
    for (uint32_t id = rng_int(r, 0, 1) ? 4 : 7; id <= 6; id++) {
        c2d_shape *shape = rng_int(r, 0, 1) ? sample_bounded(r, (c2d_vec2){0, 0}, 2)
                                            : c2d_rect_new(0, 0, 0.5F, 0.25F);
        assert_true(c2d_tilemap_define(map, id, shape, NULL));
        c2d_shape_release(shape);
    }
    for (int32_t i = rng_int(r, 0, most_filled); i > 0; i--) {
        int32_t col = rng_int(r, 0, cols - 1);
        int32_t row = rng_int(r, 0, rows - 1);
        uint32_t flips = (uint32_t)rng_int(r, 0, 7) << 29;
        assert_true(c2d_tilemap_set(map, col, row, flips | (uint32_t)rng_int(r, 0, 6)));
    }
    return map;
}

/* A composite of any kind with roughly up to `most` parts, which is at most 256. */
static inline c2d_shape *sample_composite(rng *r, int32_t most) {
    switch (rng_int(r, 0, 5)) {
    case 0:
        return sample_polyline(r, (c2d_vec2){0, 0}, most);
    case 1:
        return sample_skyline(r, (c2d_vec2){0, 0}, most);
    case 2:
        return sample_compound(r, most / 4);
    default:
        return sample_tilemap(r, rng_int(r, 0, 1) ? 20 : 70, most);
    }
}

static inline c2d_shape *sample_shape(rng *r, int32_t most) {
    int32_t style = rng_int(r, 0, 9);
    if (style < 5) {
        return style ? sample_convex(r, (c2d_vec2){0, 0}, style * style) : sample_line(r, 8);
    }
    return sample_composite(r, most);
}

#endif
