/* A dynamic BVH: a balanced tree of AABBs, eight to a node, whose items come, move and go.
 *
 * It is built by packing the items along a Hilbert curve, which takes a few linear passes, and
 * between builds it is edited as an R-tree is. Edits never allocate: when the spare nodes run out
 * or the edits have degraded it, it is built again in place. Its owner can forestall that by
 * repacking it a region at a time. Items far larger than the rest hang
 * from a root of their own, where they do not inflate their neighbours' nodes.
 *
 * The order in which a search meets items depends on the tree's history. */
#ifndef C2D_SPATIAL_DYNAMIC_BVH_H
#define C2D_SPATIAL_DYNAMIC_BVH_H

#include "spatial/box.h"
#include "spatial/workers.h"

#define C2D_DYNAMIC_BVH_NONE UINT32_MAX
/* No box reaches beyond this. An unused lane holds a box turned inside out at a hundred times it.
 */
#define C2D_DYNAMIC_BVH_EXTENT 1e10F

enum { C2D_DYNAMIC_BVH_LANES = 8, C2D_DYNAMIC_BVH_MAX_HEIGHT = 14, C2D_DYNAMIC_BVH_ROOTS = 2 };

/* Who may meet whom. A node's are the union of its items' bits, and the group that all share or 0,
 * so whatever cannot meet a node cannot meet its items. */
typedef struct c2d_filter_bits {
    uint64_t category, mask, group;
} c2d_filter_bits;

C2D_INLINE bool c2d_filter_bits_meet(const c2d_filter_bits *a, const c2d_filter_bits *b) {
    return ((a->category & b->mask) != 0) & ((b->category & a->mask) != 0) &
           ((a->group == 0) | (a->group != b->group));
}

/* Three cache lines. A *location* is a node's index times 8 plus a lane. */
typedef struct c2d_dynamic_bvh_node {
    float min_x[C2D_DYNAMIC_BVH_LANES], min_y[C2D_DYNAMIC_BVH_LANES];
    float max_x[C2D_DYNAMIC_BVH_LANES], max_y[C2D_DYNAMIC_BVH_LANES];
    uint32_t children[C2D_DYNAMIC_BVH_LANES]; /* items at height 0, and nodes above it */
    c2d_filter_bits filter_bits;
    uint32_t parent; /* a location, or none; in a free node, the next free one */
    uint16_t height;
    uint8_t used;   /* a bit for each lane; 0 in a free node */
    uint8_t marked; /* the lanes that are, or lead to, marked items */
} c2d_dynamic_bvh_node;

typedef struct c2d_dynamic_bvh {
    void *block;
    c2d_dynamic_bvh_node *nodes; /* within the block, aligned */
    uint32_t node_capacity;
    uint32_t node_count; /* those that have ever been used since the last build */
    uint32_t free_node, free_count;
    uint32_t roots[C2D_DYNAMIC_BVH_ROOTS]; /* of the ordinary items and of the oversized items, or
                                              none */
    uint32_t item_count;
    uint32_t edits;     /* those that no build or repacking has made up for */
    float typical_size; /* the geometric mean of the boxes' longer sides, at the last build */
} c2d_dynamic_bvh;

/* An item whose box has a longer side than this is oversized. */
C2D_INLINE float c2d_oversize_limit(const c2d_dynamic_bvh *tree) { return 32 * tree->typical_size; }

typedef struct c2d_dynamic_bvh_link {
    uint32_t location; /* kept by the tree */
    uint32_t filter;   /* the index of the item's filter bits */
} c2d_dynamic_bvh_link;

/* The owner's arrays, by item number. Several trees may share them. */
typedef struct c2d_dynamic_bvh_items {
    const c2d_box *boxes;
    c2d_dynamic_bvh_link *links;
    const c2d_filter_bits *filter_bits;
    uint64_t *scratch; /* one for each item of the tree; a build overwrites it */
    c2d_workers workers;
} c2d_dynamic_bvh_items;

void c2d_dynamic_bvh_init(c2d_dynamic_bvh *tree);
void c2d_dynamic_bvh_free(c2d_dynamic_bvh *tree);

/* Makes room for that many items in all, or for a copy of a tree, or reports against `function`. */
bool c2d_dynamic_bvh_reserve(const char *function, c2d_dynamic_bvh *tree, uint32_t item_count);
bool c2d_dynamic_bvh_reserve_copy(const char *function, c2d_dynamic_bvh *tree,
                                  const c2d_dynamic_bvh *from);
void c2d_dynamic_bvh_copy(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh *from);

/* Gives back the room that it does not need, if that is most. It may build the tree again. */
void c2d_dynamic_bvh_shrink(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_items *items);

/* Room must have been reserved. Each of these two may build the tree again, from all the items'
 * present boxes, and returns whether it did. */
bool c2d_dynamic_bvh_insert(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_items *items,
                            uint32_t item);
/* The item's box has changed. */
bool c2d_dynamic_bvh_move(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_items *items, uint32_t item);

/* The same for an item that is soon to be repacked: it keeps its lane, however ill that fits. */
void c2d_dynamic_bvh_nudge(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_items *items,
                           uint32_t item);

void c2d_dynamic_bvh_remove(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_items *items,
                            uint32_t item);

/* Builds it again from the items' present boxes. The scratch may begin with some newcomers, which
 * are added; a lane of each node is then left free for more of them. */
void c2d_dynamic_bvh_build(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_items *items,
                           size_t newcomers);

/* The points whose x, or y for a level strip, is above `from` and at most `to`. */
typedef struct c2d_strip {
    float from, to;
    bool level;
} c2d_strip;

/* Lists the items, but for the oversized, that have their centres in a strip, and counts them. */
size_t c2d_dynamic_bvh_list_strip(const c2d_dynamic_bvh *tree, c2d_strip strip, uint64_t *list);

/* Builds again, from their present boxes, the part that holds the first `count` items of the
 * scratch. They are at least one, and should be all that lie in some region. `roomy` leaves a lane
 * of each node free. If the nodes run short, it builds the whole tree. */
void c2d_dynamic_bvh_repack(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_items *items, size_t count,
                            bool roomy);

/* Marks a list of items, for a join. The tree must not be edited until the marks are cleared. */
void c2d_dynamic_bvh_mark(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_link *links,
                          const uint64_t *list, size_t count);
void c2d_dynamic_bvh_clear_marks(c2d_dynamic_bvh *tree);

#endif
