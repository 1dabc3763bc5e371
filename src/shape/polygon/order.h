/* Orders on points and on directions, and sorts that take O(n log n) at worst. */
#ifndef C2D_SHAPE_POLYGON_ORDER_H
#define C2D_SHAPE_POLYGON_ORDER_H

#include "exact/predicates.h"

/* No vertex, edge or node. */
#define C2D_NO_INDEX UINT32_MAX

C2D_INLINE bool c2d_same_point(c2d_vec2 a, c2d_vec2 b) { return (a.x == b.x) & (a.y == b.y); }

/* By x, then by y: the order in which a sweep line that leans a little meets points, so that a
 * vertical edge is no special case. */
C2D_INLINE bool c2d_precedes(c2d_vec2 a, c2d_vec2 b) {
    return (a.x < b.x) | ((a.x == b.x) & (a.y < b.y));
}

/* Sorts `count` indexes into `points` by c2d_precedes(), keeping ties in order. `spare` has room
 * for 2 * count items. */
void c2d_sort_points(const c2d_vec2 *points, uint32_t *indexes, uint32_t count, uint64_t *spare);

/* A total order. */
typedef bool (*c2d_item_order)(const void *context, uint32_t a, uint32_t b);

void c2d_sort_items(uint32_t *items, uint32_t count, c2d_item_order less, const void *context);

#endif
