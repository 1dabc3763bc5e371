/* Searches of a tree. None allocates or changes it. Each offers every item that could matter, once,
 * and maybe more: filter bits rule out whole nodes, and are not tested on items. */
#ifndef C2D_SPATIAL_DYNAMIC_BVH_SEARCH_H
#define C2D_SPATIAL_DYNAMIC_BVH_SEARCH_H

#include "base/cpu.h"
#include "spatial/dynamic_bvh.h"
#include "spatial/slab.h"

typedef enum c2d_bvh_query_kind {
    C2D_BVH_REGION, /* items that meet the box */
    C2D_BVH_PATH,   /* those that it meets in `limit` times the motion, roughly in that order */
    C2D_BVH_NEAREST /* those within `limit` of it, roughly nearest first */
} c2d_bvh_query_kind;

/* Embed it first in a larger struct to give the visitor its state. */
typedef struct c2d_bvh_query {
    c2d_bvh_query_kind kind;
    c2d_box box;     /* within the tree's extent */
    c2d_vec2 motion; /* of a path */
    float limit;     /* a visitor may lower it; at most 2 for a path */
    c2d_filter_bits filter_bits;
    /* All bits to admit even a category, or a mask, that shares no bit with the filter bits; else
     * 0. */
    uint64_t any_category, any_mask;
    /* Returns false to stop. Only a region's items come more than one at a time. */
    bool (*visit)(struct c2d_bvh_query *query, const uint32_t *items, uint32_t count);
} c2d_bvh_query;

C2D_INLINE bool c2d_bvh_query_admits(const c2d_bvh_query *query,
                                     const c2d_filter_bits *filter_bits) {
    const c2d_filter_bits *own = &query->filter_bits;
    return (((filter_bits->category & own->mask) | query->any_category) != 0) &
           (((filter_bits->mask & own->category) | query->any_mask) != 0) &
           ((own->group == 0) | (own->group != filter_bits->group));
}

/* A search for the pairs of items whose boxes meet, within one tree or between two. */
typedef struct c2d_bvh_join {
    const c2d_dynamic_bvh *a, *b;
    uint32_t task, task_count; /* the tasks' shares make up the whole */
    bool marked_only;          /* whether to leave out the pairs of two unmarked items */
    /* A slab that holds an item, which is asked for only if the item is far larger than those that
     * it is joined with. Those that miss the slab may be left out. */
    c2d_slab (*slab_of)(struct c2d_bvh_join *join, uint32_t item);
    /* Takes pairs, one item in each half of a word, which it may overwrite. Returns false to stop.
     */
    bool (*visit)(struct c2d_bvh_join *join, uint64_t *pairs, uint32_t count);
} c2d_bvh_join;

/* Each returns false if the visitor stopped it. */
typedef struct c2d_dynamic_bvh_searches {
    bool (*query)(const c2d_dynamic_bvh_node *nodes, uint32_t root, c2d_bvh_query *query);
    bool (*join)(c2d_bvh_join *join);
} c2d_dynamic_bvh_searches;

#define C2D_DECLARE_TREE_SEARCHES(set)                                                             \
    bool c2d_dynamic_bvh_query_##set(const c2d_dynamic_bvh_node *nodes, uint32_t root,             \
                                     c2d_bvh_query *query);                                        \
    bool c2d_dynamic_bvh_join_##set(c2d_bvh_join *join);
C2D_FOR_EACH_LEVEL(C2D_DECLARE_TREE_SEARCHES)

/* Those for the instruction set in use. */
const c2d_dynamic_bvh_searches *c2d_choose_tree_searches(void);

/* Starting a search costs more than testing one item, and a level's map usually has a root to
 * itself: as the only static collider, or as the only oversized one. */
C2D_INLINE bool c2d_dynamic_bvh_search(const c2d_dynamic_bvh_searches *searches,
                                       const c2d_dynamic_bvh *tree, c2d_bvh_query *query) {
    for (uint32_t i = 0; i < C2D_DYNAMIC_BVH_ROOTS; i++) {
        if (tree->roots[i] == C2D_DYNAMIC_BVH_NONE) {
            continue;
        }
        const c2d_dynamic_bvh_node *root = &tree->nodes[tree->roots[i]];
        if (!(root->height == 0 && root->used == 1
                  ? query->visit(query, root->children, 1)
                  : searches->query(tree->nodes, tree->roots[i], query))) {
            return false;
        }
    }
    return true;
}

#endif
