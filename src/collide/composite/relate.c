/* Compounds are tested child by child, and outlines by their edges. */
#include "collide/composite/relate.h"

#include "collide/composite/sorted_pair.h"

#define RELATE_BY_EDGES(set) c2d_relate_by_edges_##set,

/* With more children than this near the other shape, the general path is the quicker. */
enum { MOST_CHILDREN_TO_TRY = 16 };

static c2d_finding relate_child(const c2d_operands *pair, bool penetrating) {
    if (!c2d_both_convex(pair)) {
        return c2d_relate_composites(pair, penetrating);
    }
    if (!c2d_overlap(pair->a, &pair->pa, pair->b, &pair->pb)) {
        return C2D_FOUND_APART;
    }
    return penetrating && c2d_penetrates(pair->a, &pair->pa, pair->b, &pair->pb)
               ? C2D_FOUND_PENETRATION
               : C2D_FOUND_OVERLAP;
}

/* A is the compound. Recurses as deep as the two shapes nest. */
static c2d_finding relate_children(c2d_operands pair, bool penetrating) {
    const c2d_composite *compound = c2d_composite_of(pair.a);
    c2d_box extent = c2d_shape_extent(pair.b);
    if (c2d_box_is_empty(extent)) {
        return C2D_FOUND_APART;
    }
    c2d_relative_pose relative = c2d_pose_within(&pair.pb, &pair.pa);
    c2d_box box = c2d_carry_box(&relative, extent, 0);
    uint32_t children[MOST_CHILDREN_TO_TRY];
    uint32_t count = c2d_static_bvh_collect(&compound->index, &box, children, MOST_CHILDREN_TO_TRY);
    if (count > MOST_CHILDREN_TO_TRY) {
        return C2D_FOUND_NOTHING;
    }
    c2d_finding closest = C2D_FOUND_APART;
    c2d_finding enough = penetrating ? C2D_FOUND_PENETRATION : C2D_FOUND_OVERLAP;
    for (uint32_t i = 0; i < count && closest < enough; i++) {
        pair.a = compound->children[children[i]];
        c2d_finding found = relate_child(&pair, penetrating);
        if (found == C2D_FOUND_NOTHING) {
            return found;
        }
        closest = found > closest ? found : closest;
    }
    return closest;
}

c2d_finding c2d_relate_composites(const c2d_operands *pair, bool penetrating) {
    if (pair->a->convex.tag == C2D_TAG_COMPOUND) {
        return relate_children(*pair, penetrating);
    }
    if (pair->b->convex.tag == C2D_TAG_COMPOUND) {
        return relate_children(
            (c2d_operands){.a = pair->b, .b = pair->a, .pa = pair->pb, .pb = pair->pa},
            penetrating);
    }
    static c2d_relate_fn *const by_level[] = {C2D_FOR_EACH_SIMD(RELATE_BY_EDGES)};
    return by_level[pair->a->convex.simd](pair, penetrating);
}
