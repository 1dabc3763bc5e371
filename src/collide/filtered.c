#include "collide/filtered.h"

#define FILTERED_OVERLAP(set) c2d_overlap_filtered_tilemap_##set,
#define FILTERED_SWEEP(set) c2d_sweep_filtered_tilemap_##set,

C2D_INLINE bool has_tilemap_test(const c2d_operands *pair) {
    return pair->a->convex.tag <= C2D_TAG_POLYGON && pair->b->convex.tag == C2D_TAG_TILEMAP;
}

C2D_INLINE bool filters_tiles(const c2d_operands *pair) {
    return pair->tiles.sensors || pair->tiles.by_category;
}

bool c2d_filtered_overlap(const c2d_operands *pair) {
    static c2d_filtered_overlap_fn *const tests[] = {C2D_FOR_EACH_SIMD(FILTERED_OVERLAP)};
    if (has_tilemap_test(pair)) {
        return tests[pair->b->convex.simd](pair);
    }
    return filters_tiles(pair) ? c2d_shapes_overlap(pair)
                               : c2d_overlap(pair->a, &pair->pa, pair->b, &pair->pb);
}

bool c2d_filtered_sweep(const c2d_operands *pair, c2d_vec2 motion, bool penetrating, c2d_hit *out) {
    static c2d_filtered_sweep_fn *const tests[] = {C2D_FOR_EACH_SIMD(FILTERED_SWEEP)};
    return has_tilemap_test(pair) ? tests[pair->b->convex.simd](pair, motion, penetrating, out)
                                  : c2d_shapes_sweep(pair, motion, penetrating, out);
}
