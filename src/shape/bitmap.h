/* Bitmaps are stored as tile maps are: see tile_storage.h. */
#ifndef C2D_SHAPE_BITMAP_H
#define C2D_SHAPE_BITMAP_H

#include "shape/shape.h"

/* A bitmap's image under a map with checked numbers, or NULL with a report against `function`. */
c2d_shape *c2d_bitmap_image(const char *function, const c2d_shape *bitmap, const c2d_affine *map);

#endif
