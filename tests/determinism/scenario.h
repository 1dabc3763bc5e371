/* One scenario that makes every kind of call, and hashes every bit that comes back.
 *
 * Its own inputs must be the same everywhere too. So it uses no libm, and never draws two random
 * numbers in one expression, where C leaves their order open. */
#ifndef C2D_TESTS_DETERMINISM_SCENARIO_H
#define C2D_TESTS_DETERMINISM_SCENARIO_H

#include "support/random.h"

#include <collide2d/collide2d.h>

enum { SHAPE_KINDS = 16, LIST_ROOM = 64 };

typedef struct run {
    rng random;
    uint64_t hash;
    /* Sizes are in this unit, and places are around (origin, -origin). */
    float unit, origin;
    /* Numbers come from a coarse lattice and turns are by quarters, so that ties are common. */
    bool on_lattice;
} run;

/* Whether to print each result and the line that noted it, so that two runs can be compared. */
extern bool tracing;

/* No public struct has padding, and every platform tried is little-endian. */
void note_at(run *r, const void *bytes, size_t size, const char *function, int line);
/* A list's full count, and as much of it as LIST_ROOM holds. */
void note_list_at(run *r, size_t count, const void *items, size_t item_size, const char *function,
                  int line);

#define note_bytes(r, bytes, size) note_at(r, bytes, size, __func__, __LINE__)
#define note(r, value) note_bytes(r, &(uint64_t){value}, sizeof(uint64_t))
#define note_float(r, value) note_bytes(r, &(float){value}, sizeof(float))
#define note_list(r, count, items, size) note_list_at(r, count, items, size, __func__, __LINE__)

float some_length(run *r, double low, double high);
c2d_vec2 some_vector(run *r, double reach);
c2d_pose some_pose(run *r, double reach);
/* Kind 0 is a line and kind 1 a tile map. */
c2d_shape *some_shape(run *r, int kind);
c2d_shape *some_map(run *r, int32_t cols, int32_t rows);

typedef void (*act)(run *r);
void act_shapes(run *r);
void act_pairs(run *r);
void act_plain(run *r);
void act_batches(run *r);
void act_tiles(run *r);
void act_world(run *r);
void act_movers(run *r);

/* Plays an act at several scales and places, on the lattice and off it, and returns its hash. */
uint64_t play(act part);

#endif
