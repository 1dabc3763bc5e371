/* Reading and writing the lanes of a tree's nodes. */
#ifndef C2D_SPATIAL_DYNAMIC_BVH_NODE_H
#define C2D_SPATIAL_DYNAMIC_BVH_NODE_H

#include "base/simd.h"
#include "spatial/dynamic_bvh.h"

#define C2D_UNUSED_LANE (100 * C2D_DYNAMIC_BVH_EXTENT)

C2D_INLINE c2d_box c2d_inverted_box(void) {
    return (c2d_box){{C2D_UNUSED_LANE, C2D_UNUSED_LANE}, {-C2D_UNUSED_LANE, -C2D_UNUSED_LANE}};
}

C2D_INLINE c2d_box c2d_lane_box(const c2d_dynamic_bvh_node *node, uint32_t lane) {
    return (c2d_box){{node->min_x[lane], node->min_y[lane]},
                     {node->max_x[lane], node->max_y[lane]}};
}

C2D_INLINE void c2d_set_lane_box(c2d_dynamic_bvh_node *node, uint32_t lane, c2d_box box) {
    node->min_x[lane] = box.min.x;
    node->min_y[lane] = box.min.y;
    node->max_x[lane] = box.max.x;
    node->max_y[lane] = box.max.y;
}

C2D_INLINE c2d_box c2d_node_bounds(const c2d_dynamic_bvh_node *node) {
    return (c2d_box){
        {c2d_f8_least(c2d_f8_load(node->min_x)), c2d_f8_least(c2d_f8_load(node->min_y))},
        {c2d_f8_greatest(c2d_f8_load(node->max_x)), c2d_f8_greatest(c2d_f8_load(node->max_y))}};
}

C2D_INLINE c2d_filter_bits c2d_filter_bits_union(c2d_filter_bits a, c2d_filter_bits b) {
    return (c2d_filter_bits){a.category | b.category, a.mask | b.mask,
                             a.group == b.group ? a.group : 0};
}

C2D_INLINE void c2d_node_clear(c2d_dynamic_bvh_node *node, uint32_t height) {
    for (uint32_t lane = 0; lane < C2D_DYNAMIC_BVH_LANES; lane++) {
        c2d_set_lane_box(node, lane, c2d_inverted_box());
        node->children[lane] = 0;
    }
    node->parent = C2D_DYNAMIC_BVH_NONE;
    node->height = (uint16_t)height;
    node->used = node->marked = 0;
}

C2D_INLINE void c2d_prefetch_node(const c2d_dynamic_bvh_node *node) {
    C2D_PREFETCH(node->min_x);
    C2D_PREFETCH(node->max_x);
    C2D_PREFETCH(node->children);
}

C2D_INLINE uint32_t c2d_spare_nodes(const c2d_dynamic_bvh *tree) {
    return tree->node_capacity - tree->node_count + tree->free_count;
}

/* There must be a spare one. All its fields are left to set. */
C2D_INLINE uint32_t c2d_take_node(c2d_dynamic_bvh *tree) {
    uint32_t index = tree->free_node;
    if (index == C2D_DYNAMIC_BVH_NONE) {
        return tree->node_count++;
    }
    tree->free_node = tree->nodes[index].parent;
    tree->free_count--;
    return index;
}

C2D_INLINE void c2d_release_node(c2d_dynamic_bvh *tree, uint32_t index) {
    tree->nodes[index].used = 0;
    tree->nodes[index].parent = tree->free_node;
    tree->free_node = index;
    tree->free_count++;
}

/* The boxes of a node's lanes, or one box in every lane. */
typedef struct c2d_lane_boxes {
    c2d_f8 min_x, min_y, max_x, max_y;
} c2d_lane_boxes;

C2D_INLINE c2d_lane_boxes c2d_lanes_of_node(const c2d_dynamic_bvh_node *node) {
    return (c2d_lane_boxes){c2d_f8_load(node->min_x), c2d_f8_load(node->min_y),
                            c2d_f8_load(node->max_x), c2d_f8_load(node->max_y)};
}

C2D_INLINE c2d_lane_boxes c2d_lanes_of_box(c2d_box box) {
    return (c2d_lane_boxes){c2d_f8_splat(box.min.x), c2d_f8_splat(box.min.y),
                            c2d_f8_splat(box.max.x), c2d_f8_splat(box.max.y)};
}

C2D_INLINE uint32_t c2d_lanes_meeting(c2d_lane_boxes a, c2d_lane_boxes b) {
    c2d_f8 x = c2d_f8_and(c2d_f8_at_most(a.min_x, b.max_x), c2d_f8_at_most(b.min_x, a.max_x));
    c2d_f8 y = c2d_f8_and(c2d_f8_at_most(a.min_y, b.max_y), c2d_f8_at_most(b.min_y, a.max_y));
    return c2d_f8_bits(c2d_f8_and(x, y));
}

/* What a lane holds: an item or a node. */
typedef struct c2d_dynamic_bvh_child {
    c2d_box box;
    c2d_filter_bits filter_bits;
    uint32_t index;
    uint32_t *location; /* where it keeps its own location */
} c2d_dynamic_bvh_child;

/* The item or node `index`, as a child for a node of this height. */
C2D_INLINE c2d_dynamic_bvh_child c2d_child_of(c2d_dynamic_bvh *tree,
                                              const c2d_dynamic_bvh_items *items, uint32_t height,
                                              uint32_t index) {
    if (height == 0) {
        c2d_dynamic_bvh_link *link = &items->links[index];
        return (c2d_dynamic_bvh_child){items->boxes[index], items->filter_bits[link->filter], index,
                                       &link->location};
    }
    c2d_dynamic_bvh_node *node = &tree->nodes[index];
    return (c2d_dynamic_bvh_child){c2d_node_bounds(node), node->filter_bits, index, &node->parent};
}

#endif
