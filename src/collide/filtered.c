#include "collide/filtered.h"

#include "base/pose.h"
#include "shape/tile_storage.h"

#define FILTERED_OVERLAP(set) c2d_overlap_filtered_tilemap_##set,
#define FILTERED_SWEEP(set) c2d_sweep_filtered_tilemap_##set,
static c2d_tile_overlap_fn *const filtered_overlaps[] = {C2D_FOR_EACH_SIMD(FILTERED_OVERLAP)};
static c2d_tile_sweep_fn *const filtered_sweeps[] = {C2D_FOR_EACH_SIMD(FILTERED_SWEEP)};

C2D_INLINE bool has_tile_filters(const c2d_operands *pair) {
    return pair->a->convex.tag <= C2D_TAG_POLYGON && pair->b->convex.tag == C2D_TAG_TILEMAP;
}

/* With no tiles to filter, and poses that they accept, the public queries serve. They reach the
 * tests for outlines and compounds. */
C2D_INLINE bool is_tileless_composite_pair(const c2d_operands *pair) {
    return !c2d_both_convex(pair) && pair->a->convex.tag < C2D_TAG_TILEMAP &&
           pair->b->convex.tag < C2D_TAG_TILEMAP && c2d_pose_is_plain(&pair->pa) &&
           c2d_pose_is_plain(&pair->pb);
}

bool c2d_filtered_collide(const c2d_operands *pair, c2d_contact *out) {
    return is_tileless_composite_pair(pair)
               ? c2d_collide(pair->a, &pair->pa, pair->b, &pair->pb, out)
               : c2d_shapes_collide(pair, out);
}

bool c2d_filtered_overlap(const c2d_operands *pair) {
    if (is_tileless_composite_pair(pair)) {
        return c2d_overlap(pair->a, &pair->pa, pair->b, &pair->pb);
    }
    c2d_tile_answer answer =
        has_tile_filters(pair) ? filtered_overlaps[pair->b->convex.simd](pair) : C2D_TILES_UNSURE;
    return answer != C2D_TILES_UNSURE ? answer == C2D_TILES_HIT : c2d_shapes_overlap(pair);
}

/* Of an upright rect, the filters read only the bounds. */
c2d_tile_answer c2d_box_overlaps_tiles(c2d_box box, const c2d_shape *map, const c2d_pose *map_pose,
                                       c2d_tile_filter filter) {
    c2d_shape rect = {.convex = {.tag = C2D_TAG_RECT, .core = box}};
    c2d_operands pair = {&rect, map, c2d_identity_pose, *map_pose, filter};
    return filtered_overlaps[map->convex.simd](&pair);
}

/* Whether A is the start of a ray, and the filter admits just what c2d_raycast() sees. */
C2D_INLINE bool is_plain_ray(const c2d_operands *pair, bool penetrating) {
    const c2d_tilemap *map = c2d_tilemap_of(pair->b);
    const c2d_pose *pose = &pair->pa;
    return pair->a->convex.tag == C2D_TAG_POINT && !penetrating && pose->x == 0 && pose->y == 0 &&
           pose->c == 1 && pose->s == 0 && !map->has_custom_tiles &&
           (!pair->tiles.by_category || c2d_full_tiles_match(map, pair->tiles.mask));
}

bool c2d_filtered_sweep(const c2d_operands *pair, c2d_vec2 motion, bool penetrating, c2d_hit *out) {
    /* Whether a moving map hits a shape is whether that shape hits the map on the way back. */
    if (!out && pair->a->convex.tag == C2D_TAG_TILEMAP && c2d_shape_is_convex(pair->b)) {
        c2d_operands swapped = {pair->b, pair->a, pair->pb, pair->pa, pair->tiles};
        return c2d_filtered_sweep(&swapped, (c2d_vec2){-motion.x, -motion.y}, penetrating, NULL);
    }
    if (!has_tile_filters(pair)) {
        return c2d_shapes_sweep(pair, motion, penetrating, out);
    }
    if (is_plain_ray(pair, penetrating) && c2d_in_range(motion.x) && c2d_in_range(motion.y)) {
        c2d_vec2 start = pair->a->convex.core.min;
        return c2d_raycast(pair->b, &pair->pb, start.x, start.y, motion.x, motion.y, out);
    }
    c2d_tile_answer answer = filtered_sweeps[pair->b->convex.simd](pair, motion, penetrating, out);
    return answer != C2D_TILES_UNSURE ? answer == C2D_TILES_HIT
                                      : c2d_shapes_sweep(pair, motion, penetrating, out);
}
