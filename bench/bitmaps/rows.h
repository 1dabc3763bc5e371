/* Bitmaps beside the loops over 64-bit rows that a game would write for itself. */
#ifndef C2D_BENCH_BITMAPS_ROWS_H
#define C2D_BENCH_BITMAPS_ROWS_H

#include "harness/bench.h"
#include "support/random.h"

#include <collide2d/collide2d.h>
#include <math.h>

void sprite_rows(void);
void terrain_rows(void);

#endif
