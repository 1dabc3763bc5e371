/* Picks the tree searches compiled for the instruction set in use. */
#include "spatial/dynamic_bvh_search.h"

#define ADDRESS_OF_SEARCHES(set) &c2d_dynamic_bvh_searches_##set,

const c2d_dynamic_bvh_searches *c2d_choose_tree_searches(void) {
    static const c2d_dynamic_bvh_searches *const by_level[] = {
        C2D_FOR_EACH_LEVEL(ADDRESS_OF_SEARCHES)};
    return by_level[c2d_simd_level()];
}
