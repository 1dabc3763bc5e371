/* Searches of a tree. None allocates or changes it. Each offers every item that could matter, once,
 * and maybe more: traits rule out whole nodes, and are not tested on items. */
#ifndef C2D_SPATIAL_DYNAMIC_BVH_SEARCH_H
#define C2D_SPATIAL_DYNAMIC_BVH_SEARCH_H

#include "base/cpu.h"
#include "spatial/dynamic_bvh.h"

typedef enum c2d_probe_kind {
    C2D_PROBE_REGION, /* items that meet the box */
    C2D_PROBE_PATH,   /* those that it meets in `limit` times the motion, roughly in that order */
    C2D_PROBE_NEAREST /* those within `limit` of it, roughly nearest first */
} c2d_probe_kind;

/* Embed it first in a larger struct to give the visitor its state. */
typedef struct c2d_probe {
    c2d_probe_kind kind;
    c2d_box box;     /* within the tree's extent */
    c2d_vec2 motion; /* of a path */
    float limit;     /* a visitor may lower it; at most 2 for a path */
    c2d_traits traits;
    /* All bits to admit even a category, or a mask, that shares no bit with the traits; else 0. */
    uint64_t any_category, any_mask;
    /* Returns false to stop. Only a region's items come more than one at a time. */
    bool (*visit)(struct c2d_probe *probe, const uint32_t *items, uint32_t count);
} c2d_probe;

C2D_INLINE bool c2d_probe_admits(const c2d_probe *probe, const c2d_traits *traits) {
    const c2d_traits *own = &probe->traits;
    return (((traits->category & own->mask) | probe->any_category) != 0) &
           (((traits->mask & own->category) | probe->any_mask) != 0) &
           ((own->group == 0) | (own->group != traits->group));
}

/* A search for the pairs of items whose boxes meet, within one tree or between two. */
typedef struct c2d_join {
    const c2d_dynamic_bvh *a, *b;
    uint32_t task, task_count; /* the tasks' shares make up the whole */
    /* Takes pairs, one item in each half of a word, which it may overwrite. Returns false to stop.
     */
    bool (*visit)(struct c2d_join *join, uint64_t *pairs, uint32_t count);
} c2d_join;

/* Each returns false if the visitor stopped it. */
typedef struct c2d_dynamic_bvh_searches {
    bool (*probe)(const c2d_dynamic_bvh *tree, c2d_probe *probe);
    bool (*join)(c2d_join *join);
} c2d_dynamic_bvh_searches;

#define C2D_DECLARE_TREE_SEARCHES(set)                                                             \
    extern const c2d_dynamic_bvh_searches c2d_dynamic_bvh_searches_##set;
C2D_FOR_EACH_SIMD(C2D_DECLARE_TREE_SEARCHES)

/* Those for the instruction set in use. */
const c2d_dynamic_bvh_searches *c2d_choose_tree_searches(void);

#endif
