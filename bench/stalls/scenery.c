/* Shapes that several areas use. */
#include "stalls/stalls.h"

#include <math.h>

c2d_shape *stall_random_map(rng *random, int32_t side, float tile_size, float share) {
    c2d_shape *map = c2d_tilemap_new(side, side, tile_size, tile_size);
    for (int32_t row = 0; row < side; row++) {
        for (int32_t col = 0; col < side; col++) {
            c2d_tilemap_set(map, col, row, rng_float(random, 0, 1) <= share);
        }
    }
    return map;
}

void *stall_new_array(size_t count, size_t size) {
    void *array = calloc(count, size);
    bench_require(array != NULL, "out of memory");
    return array;
}

c2d_vec2 stall_polar(double radius, double angle) {
    return (c2d_vec2){(float)(radius * cos(angle)), (float)(radius * sin(angle))};
}

c2d_shape *stall_rock(uint32_t count, float radius) {
    c2d_vec2 *points = stall_new_array(count, sizeof *points);
    for (uint32_t i = 0; i < count; i++) {
        double angle = 2 * acos(-1) * i / count;
        points[i] = stall_polar(radius * (1 + sin(7 * angle) / 5), angle);
    }
    c2d_shape *rock = c2d_polygon_new(points, count);
    free(points);
    return rock;
}

c2d_shape *stall_spiral(uint32_t count) {
    c2d_vec2 *points = stall_new_array(count, sizeof *points);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = stall_polar(5 + i / 5.0, i / 5.0);
    }
    c2d_shape *spiral = c2d_polyline_new(points, count, 1, false);
    free(points);
    return spiral;
}
