/* Single calls on ordinary content that must not stall a frame. Each area has a file of rows. */
#ifndef C2D_BENCH_STALLS_STALLS_H
#define C2D_BENCH_STALLS_STALLS_H

#include "harness/bench.h"
#include "support/random.h"

#include <collide2d/collide2d.h>

/* A time in seconds as a number of sorts: runs of qsort() on 10,000 floats in this process, each
 * about a millisecond. Limits in that unit hold on fast and slow machines alike. */
double stall_sorts(double seconds);

/* Prints the best of three trials beside its limit in sorts, if the row is wanted. A trial builds
 * its scene from `random`, which starts alike each time, and returns the seconds that count. */
void stall_row(const char *name, double limit, double (*trial)(rng *random));

/* Zeroed memory for free(). */
void *stall_new_array(size_t count, size_t size);
c2d_vec2 stall_polar(double radius, double angle);

/* A square map with that share of its cells filled at random. */
c2d_shape *stall_random_map(rng *random, int32_t side, float tile_size, float share);
/* A concave polygon with seven lobes. */
c2d_shape *stall_rock(uint32_t count, float radius);
/* A polyline of radius 1 whose turns are about 6 apart. */
c2d_shape *stall_spiral(uint32_t count);

void stall_hunt_rows(void);
void stall_mover_rows(void);
void stall_penetration_rows(void);
void stall_turning_rows(void);
void stall_world_rows(void);

#endif
