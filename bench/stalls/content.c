#include "stalls/content.h"

#include <math.h>

static uint32_t side_for(uint32_t size) { return (uint32_t)ceil(sqrt(size)); }

static c2d_vec2 lattice_point(uint32_t i, uint32_t side, float step) {
    uint32_t row = i / side;
    return (c2d_vec2){step * (float)(i % side), step * (float)row};
}

/* Convex shapes */

static c2d_shape *point(rng *random, uint32_t size) {
    (void)random, (void)size;
    return c2d_point_new(0, 0);
}

static c2d_shape *crate(rng *random, uint32_t size) {
    (void)random, (void)size;
    return c2d_rect_new(0, 0, 4, 6);
}

static c2d_shape *blast(rng *random, uint32_t size) {
    (void)random;
    return c2d_circle_new(0, 0, (float)side_for(size));
}

static c2d_shape *laser(rng *random, uint32_t size) {
    (void)random;
    return c2d_segment_new(-(float)size, 0, (float)size, 0);
}

static c2d_shape *horizon(rng *random, uint32_t size) {
    (void)random, (void)size;
    return c2d_line_new(0, 0, 1, 0);
}

static c2d_shape *wheel(rng *random, uint32_t size) {
    (void)random;
    uint32_t count = size / 4;
    c2d_vec2 *points = stall_new_array(count, sizeof *points);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = stall_polar(side_for(size), 2 * acos(-1) * i / count);
    }
    c2d_shape *shape = c2d_hull_new(points, count, 0);
    free(points);
    return shape;
}

/* Outlines */

static c2d_shape *rock(rng *random, uint32_t size) {
    (void)random;
    return stall_rock(size, 2 * (float)side_for(size));
}

static c2d_shape *spiral(rng *random, uint32_t size) {
    (void)random;
    return stall_spiral(size);
}

static c2d_shape *polygon_from(c2d_vec2 *points, uint32_t count) {
    c2d_shape *shape = c2d_polygon_new(points, count);
    free(points);
    return shape;
}

static c2d_shape *gear(rng *random, uint32_t size) {
    c2d_vec2 *points = stall_new_array(size, sizeof *points);
    for (uint32_t i = 0; i < size; i++) {
        double radius = size / 4.0 + (i % 2 ? rng_float(random, 3, 4) : 0);
        points[i] = stall_polar(radius, 2 * acos(-1) * i / size);
    }
    return polygon_from(points, size);
}

static c2d_shape *comb(rng *random, uint32_t size) {
    (void)random;
    uint32_t count = size - size % 4;
    c2d_vec2 *points = stall_new_array(count + 2, sizeof *points);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = (c2d_vec2){(float)(i - i % 2), (i + 1) & 2 ? 4 * (float)side_for(size) : 0};
    }
    points[count] = (c2d_vec2){(float)count, -4};
    points[count + 1] = (c2d_vec2){0, -4};
    return polygon_from(points, count + 2);
}

static c2d_shape *sieve(rng *random, uint32_t size) {
    (void)random;
    uint32_t side = side_for(size / 4);
    uint32_t rings = side * side + 1;
    c2d_vec2 *points = stall_new_array(rings, 4 * sizeof *points);
    size_t *ring_sizes = stall_new_array(rings, sizeof *ring_sizes);
    for (uint32_t ring = 0; ring < rings; ring++) {
        c2d_vec2 low = ring ? lattice_point(ring - 1, side, 8) : (c2d_vec2){-4, -4};
        float width = ring ? 4 : 8 * (float)side + 4;
        ring_sizes[ring] = 4;
        for (uint32_t i = 0; i < 4; i++) {
            points[4 * ring + i] =
                (c2d_vec2){low.x + ((i + 1) & 2 ? width : 0), low.y + (i & 2 ? width : 0)};
        }
    }
    c2d_shape *shape = c2d_polygon_with_holes(points, ring_sizes, rings);
    free(points);
    free(ring_sizes);
    return shape;
}

/* The trail of a walk on a lattice, which often retraces itself. */
static c2d_shape *trail(rng *random, uint32_t size) {
    c2d_vec2 *points = stall_new_array(size, sizeof *points);
    for (uint32_t i = 1; i < size; i++) {
        points[i].x = points[i - 1].x + 4 * (float)rng_int(random, -1, 1);
        points[i].y = points[i - 1].y + 4 * (float)rng_int(random, -1, 1);
    }
    c2d_shape *shape = c2d_polyline_new(points, size, 0, false);
    free(points);
    return shape;
}

/* Tile maps */

static c2d_shape *cave(rng *random, uint32_t size) {
    return stall_random_map(random, (int32_t)side_for(2 * size), 4, 0.5F);
}

static c2d_shape *bedrock(rng *random, uint32_t size) {
    return stall_random_map(random, (int32_t)side_for(size), 4, 1);
}

static c2d_shape *slopes(rng *random, uint32_t size) {
    c2d_shape *map = stall_random_map(random, (int32_t)side_for(size), 4, 0.9F);
    c2d_shape *slope = c2d_polygon_new((c2d_vec2[]){{0, 0}, {4, 0}, {4, 4}}, 3);
    c2d_tilemap_define(map, 1, slope, NULL);
    c2d_shape_release(slope);
    return map;
}

/* Compounds */

static c2d_shape *compound_from(c2d_shape **children, uint32_t count) {
    c2d_shape *shape = c2d_compound_new(children, count);
    for (uint32_t i = 0; i < count; i++) {
        c2d_shape_release(children[i]);
    }
    free((void *)children);
    return shape;
}

static c2d_shape *crowd(rng *random, uint32_t size) {
    c2d_shape **children = (c2d_shape **)stall_new_array(size, sizeof(c2d_shape *));
    for (uint32_t i = 0; i < size; i++) {
        float x = rng_float(random, 0, 4 * side_for(size));
        children[i] = c2d_circle_new(x, rng_float(random, 0, 4 * side_for(size)), 3);
    }
    return compound_from(children, size);
}

static c2d_shape *bricks(rng *random, uint32_t size) {
    (void)random;
    uint32_t side = side_for(size);
    c2d_shape **children = (c2d_shape **)stall_new_array(size, sizeof(c2d_shape *));
    for (uint32_t i = 0; i < size; i++) {
        c2d_vec2 at = lattice_point(i, side, 4);
        children[i] = c2d_rect_new(at.x + (float)(i / side % 2 * 2), at.y, 4, 4);
    }
    return compound_from(children, size);
}

/* One wall is a child four times over, as when layers of a level repeat a prefab. */
static c2d_shape *prefabs(rng *random, uint32_t size) {
    c2d_shape *wall = bricks(random, size / 4);
    c2d_shape *twice = c2d_compound_new((c2d_shape *[]){wall, wall}, 2);
    c2d_shape *shape = c2d_compound_new((c2d_shape *[]){twice, twice}, 2);
    c2d_shape_release(wall);
    c2d_shape_release(twice);
    return shape;
}

const stall_content stall_contents[] = {
    {"point", point},     {"crate", crate},     {"blast", blast},   {"laser", laser},
    {"horizon", horizon}, {"wheel", wheel},     {"rock", rock},     {"spiral", spiral},
    {"gear", gear},       {"comb", comb},       {"sieve", sieve},   {"trail", trail},
    {"cave", cave},       {"bedrock", bedrock}, {"slopes", slopes}, {"crowd", crowd},
    {"bricks", bricks},   {"prefabs", prefabs}};
const size_t stall_content_count = sizeof stall_contents / sizeof *stall_contents;
