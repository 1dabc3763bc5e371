/* Cases for the tile map's filters: a small convex shape, and an unrotated map whose tiles are
 * convex and stay within their cells. */
#ifndef C2D_TESTS_COLLIDE_TILE_CASES_H
#define C2D_TESTS_COLLIDE_TILE_CASES_H

#include "oracle/property.h"

/* A map of full cells alone, or with slopes, half blocks, ledges, round tiles and sensors. */
oracle_shape *random_terrain(rng *random, int32_t side, float tile_w, float tile_h);

/* The property, over such cases. A ray's start stays as A, if the property asks for it. */
oracle_property on_terrain(oracle_property property);

#endif
