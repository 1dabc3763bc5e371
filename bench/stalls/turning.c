/* c2d_sweep_turning() where the shapes pass close for a long way, and never touch. */
#include "stalls/stalls.h"

#include <math.h>

enum { TEETH = 1000, CAVE = 600 };

/* Times the sweep, and releases the shapes. */
static double time_near_miss(c2d_shape *a, float dx, float radians, c2d_shape *b, float offset) {
    c2d_hit hit;
    double start = bench_now();
    bool struck =
        c2d_sweep_turning(a, NULL, dx, 0, radians, b, &(c2d_pose){offset, offset, 1, 0}, &hit);
    double seconds = bench_now() - start;
    bench_require(!struck, "a near miss is a hit");
    c2d_shape_release(a);
    c2d_shape_release(b);
    return seconds;
}

/* A gear, or without teeth a hoop. */
static c2d_shape *wheel(double radius, double tooth) {
    c2d_vec2 points[TEETH];
    for (int i = 0; i < TEETH; i++) {
        points[i] = stall_polar(radius + tooth * (i % 2), 6.283185307179586 * i / TEETH);
    }
    return tooth > 0 ? c2d_polygon_new(points, TEETH) : c2d_polyline_new(points, TEETH, 0, true);
}

/* Solid, but for a circle of radius 203 round its middle. */
static c2d_shape *round_cave(void) {
    c2d_shape *map = c2d_tilemap_new(CAVE, CAVE, 1, 1);
    for (int32_t row = 0; row < CAVE; row++) {
        for (int32_t col = 0; col < CAVE; col++) {
            c2d_tilemap_set(map, col, row, hypot(col - CAVE / 2.0, row - CAVE / 2.0) > 203);
        }
    }
    return map;
}

static double gear_in_hoop(rng *random) {
    (void)random;
    return time_near_miss(wheel(95, 5), 0, 3, wheel(100.1, 0), 0);
}

static double hoop_round_gear(rng *random) {
    (void)random;
    return time_near_miss(wheel(100.1, 0), 0.01F, 100, wheel(95, 5), 0);
}

static double blade_in_cave(rng *random) {
    (void)random;
    return time_near_miss(c2d_rect_new(5, -1, 195, 2), 0.5F, 1000, round_cave(), -CAVE / 2.0F);
}

static double long_maps(rng *random) {
    c2d_shape *map = c2d_tilemap_new(65536, 2, 16, 16);
    for (int32_t col = 0; col < 65536; col++) {
        c2d_tilemap_set(map, col, 0, 1);
        c2d_tilemap_set(map, col, 1, (uint32_t)rng_int(random, 0, 1));
    }
    return time_near_miss(c2d_shape_retain(map), 0, 1, map, -70);
}

/* A quarter of a disc, of 31,000 cells. */
static double map_in_cave(rng *random) {
    (void)random;
    c2d_shape *map = c2d_tilemap_new(200, 200, 1, 1);
    for (int32_t row = 0; row < 200; row++) {
        for (int32_t col = 0; col < 200; col++) {
            c2d_tilemap_set(map, col, row, hypot(col, row) < 200);
        }
    }
    return time_near_miss(map, 0.1F, 1, round_cave(), -CAVE / 2.0F);
}

void stall_turning_rows(void) {
    stall_row("turning: two maps of 65,536 columns", 4, long_maps);
    stall_row("turning: map along a cave's wall", 4, map_in_cave);
    stall_row("turning: gear in a hoop, half a turn", 4, gear_in_hoop);
    stall_row("turning: hoop round a gear, 16 turns", 4, hoop_round_gear);
    stall_row("turning: blade in a cave, 160 turns", 4, blade_in_cave);
}
