/* A support lookup table, or sampled Gauss map: from a direction to the few vertices of a convex
 * polygon that can be furthest in it.
 *
 * Directions are sorted into sectors, two for each edge. Entry k is the vertex at which the edges
 * that face into sector k begin, not yet wrapped round, and entry k + 1 is where they end. Rounding
 * misplaces an edge, or a direction, by less than 2^-48 radians. */
#ifndef C2D_CONVEX_SUPPORT_TABLE_H
#define C2D_CONVEX_SUPPORT_TABLE_H

#include "base/vec.h"

/* A scan of this many points is as quick, so they get no table. */
#define C2D_FEW_POINTS 16

C2D_INLINE size_t c2d_support_table_entries(uint32_t count) {
    return count > C2D_FEW_POINTS ? 2 * (size_t)count + 1 : 0;
}

/* Grows with the angle of a direction, from 0 at -y to 4 after a whole turn. */
C2D_INLINE double c2d_pseudo_angle(c2d_dvec direction) {
    double rise = 1 + direction.y / (c2d_norm1(direction) + DBL_MIN);
    return 2 + copysign(2 - rise, -direction.x);
}

C2D_INLINE size_t c2d_support_table_sector(c2d_dvec direction, uint32_t count) {
    return (size_t)(int64_t)(c2d_pseudo_angle(direction) * (count * (0.5 - 0x1p-50)));
}

/* The points are strictly convex and counterclockwise. */
void c2d_support_table_fill(uint32_t *table, const c2d_vec2 *points, uint32_t count);

#endif
