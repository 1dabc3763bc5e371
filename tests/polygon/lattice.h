/* Rings on a small integer lattice, classified by brute force that shares nothing with the library.
 */
#ifndef C2D_TESTS_POLYGON_LATTICE_H
#define C2D_TESTS_POLYGON_LATTICE_H

#include "support/random.h"

#include <collide2d/base.h>

enum { MAX_LATTICE_POINTS = 48, MAX_LATTICE_RINGS = 4 };

typedef struct lattice_rings {
    c2d_vec2 points[MAX_LATTICE_POINTS];
    size_t sizes[MAX_LATTICE_RINGS];
    size_t count, ring_count;
} lattice_rings;

/* A hole's stretch without area that lies along another hole's inward spike is unclear: it both
 * touches that hole and lies in it. */
typedef enum validity { VALID, UNCLEAR, CROSSING, MISPLACED_HOLE } validity;

typedef enum location { OUTSIDE, BOUNDARY, INSIDE } location;

validity lattice_validity(const lattice_rings *rings);

/* For valid rings, and a point whose coordinates are multiples of a half. */
location lattice_locate(const lattice_rings *rings, c2d_vec2 point);
double lattice_area(const lattice_rings *rings);

/* Whether hole number `ring` is outside the outline or overlaps another hole. */
bool lattice_hole_is_misplaced(const lattice_rings *rings, size_t ring);

bool lattice_edge_holds(const lattice_rings *rings, size_t edge, c2d_vec2 point);
bool lattice_edges_meet(const lattice_rings *rings, size_t edge, size_t other);

/* Makes one small change, of a sort that breeds degeneracies, with coordinates from 0 to `side`. */
void lattice_mutate(lattice_rings *rings, rng *random, int32_t side, bool holes);

#endif
