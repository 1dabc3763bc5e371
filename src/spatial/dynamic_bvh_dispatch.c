/* Picks the tree searches compiled for the instruction set in use. */
#include "spatial/dynamic_bvh_search.h"

#define TREE_SEARCHES_FOR(set) {c2d_dynamic_bvh_query_##set, c2d_dynamic_bvh_join_##set},

const c2d_dynamic_bvh_searches *c2d_choose_tree_searches(void) {
    static const c2d_dynamic_bvh_searches by_level[] = {C2D_FOR_EACH_LEVEL(TREE_SEARCHES_FOR)};
    return &by_level[c2d_simd_level()];
}
