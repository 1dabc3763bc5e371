/* A bounding volume hierarchy over boxes that never move, with four children to a node. */
#ifndef C2D_SPATIAL_STATIC_BVH_H
#define C2D_SPATIAL_STATIC_BVH_H

#include "base/compiler.h"

#include <collide2d/base.h>

/* Marks a child that is an item's id, and not the index of a node. */
#define C2D_STATIC_BVH_LEAF 0x80000000U

enum {
    C2D_STATIC_BVH_MAX_DEPTH = 32,
    /* Enough for a depth-first walk that pushes every child of each node it opens. */
    C2D_STATIC_BVH_STACK = 3 * C2D_STATIC_BVH_MAX_DEPTH + 1
};

/* Unused children are 0, and have NaN bounds, which meet nothing, not even an infinite box. */
typedef struct c2d_static_bvh_node {
    float min_x[4], min_y[4], max_x[4], max_y[4];
    uint32_t children[4];
} c2d_static_bvh_node;

/* Node 0 is the root. With no items there are no nodes. */
typedef struct c2d_static_bvh {
    c2d_static_bvh_node *nodes;
    uint32_t node_count;
} c2d_static_bvh;

typedef struct c2d_static_bvh_item {
    c2d_box box; /* finite and not empty */
    uint32_t id; /* below C2D_STATIC_BVH_LEAF */
} c2d_static_bvh_item;

/* Builds the tree in O(n log n), reordering the items, or reports against `function`. */
bool c2d_static_bvh_build(const char *function, c2d_static_bvh *bvh, c2d_static_bvh_item *items,
                          uint32_t count);

/* The same for items whose order already keeps neighbours together: each node holds a run. */
bool c2d_static_bvh_build_in_order(const char *function, c2d_static_bvh *bvh,
                                   c2d_static_bvh_item *items, uint32_t count);

void c2d_static_bvh_free(c2d_static_bvh *bvh);

/* Lists the items whose boxes meet a box, and returns how many. If they do not fit it stops, and
 * returns more than `capacity`. */
uint32_t c2d_static_bvh_collect(const c2d_static_bvh *bvh, const c2d_box *box, uint32_t *ids,
                                uint32_t capacity);

C2D_INLINE c2d_box c2d_static_bvh_child_box(const c2d_static_bvh_node *node, uint32_t i) {
    return (c2d_box){{node->min_x[i], node->min_y[i]}, {node->max_x[i], node->max_y[i]}};
}

#endif
