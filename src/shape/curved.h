/* Polygons that stand for curved shapes, within a tolerance. */
#ifndef C2D_SHAPE_CURVED_H
#define C2D_SHAPE_CURVED_H

#include "shape/shape.h"

C2D_INLINE c2d_dvec c2d_affine_apply(const c2d_affine *map, c2d_dvec point) {
    return (c2d_dvec){map->xx * point.x + map->xy * point.y + map->x,
                      map->yx * point.x + map->yy * point.y + map->y};
}

/* The most that the map stretches a length. */
double c2d_affine_stretch(const c2d_affine *map);

/* Checks that points which were computed, not given, are in range. */
bool c2d_check_reach(const char *function, const c2d_vec2 *points, size_t count);

/* Makes a convex polygon within `tolerance` of the image of a core grown by a radius, or reports
 * against `function`. The core meets c2d_part's rules. */
c2d_shape *c2d_make_round_image(const char *function, const c2d_vec2 *core, uint32_t count,
                                float radius, const c2d_affine *map, float tolerance);

#endif
