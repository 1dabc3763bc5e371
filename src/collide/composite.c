/* The cells of the dispatch table for concave polygons, polylines and compounds.
 *
 * Outlines are tested by their edges, and compounds child by child. A push comes from the few edges
 * near the contact. What these cannot settle goes to the general path. */
#include "base/pose.h"
#include "collide/composite/circle_edges.h"
#include "collide/composite/shallow_push.h"
#include "collide/table.h"

/* With more children than this near the other shape, the general path is the quicker. */
enum { MOST_CHILDREN_TO_TRY = 16 };

/* As c2d_check_operands(), but quick for the usual poses. */
C2D_INLINE bool open_operands(const char *function, C2D_PAIR_PARAMETERS, c2d_operands *pair) {
    if (C2D_LIKELY(c2d_pose_is_plain(pa) && c2d_pose_is_plain(pb))) {
        *pair = (c2d_operands){.a = a, .b = b, .pa = *pa, .pb = *pb};
        return true;
    }
    return c2d_check_operands(function, a, pa, b, pb, pair);
}

static c2d_finding relate_composites(const c2d_operands *pair, bool penetrating);

static c2d_finding relate_child(const c2d_operands *pair, bool penetrating) {
    if (!c2d_both_convex(pair)) {
        return relate_composites(pair, penetrating);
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

static c2d_finding relate_composites(const c2d_operands *pair, bool penetrating) {
    if (pair->a->convex.tag == C2D_TAG_COMPOUND) {
        return relate_children(*pair, penetrating);
    }
    if (pair->b->convex.tag == C2D_TAG_COMPOUND) {
        return relate_children(
            (c2d_operands){.a = pair->b, .b = pair->a, .pa = pair->pb, .pb = pair->pa},
            penetrating);
    }
    c2d_sorted_pair sorted;
    c2d_sort_pair(&sorted, pair);
    return c2d_relate_by_edges(&sorted, penetrating);
}

bool c2d_intersect_composite(C2D_PAIR_PARAMETERS, bool penetrating) {
    c2d_operands pair;
    if (!open_operands(penetrating ? "c2d_penetrates" : "c2d_overlap", a, pa, b, pb, &pair)) {
        return false;
    }
    c2d_finding found = relate_composites(&pair, penetrating);
    if (C2D_UNLIKELY(found == C2D_FOUND_NOTHING || (found == C2D_FOUND_OVERLAP && penetrating))) {
        return penetrating ? c2d_shapes_penetrate(&pair) : c2d_shapes_overlap(&pair);
    }
    return found != C2D_FOUND_APART;
}

static bool push_apart(const c2d_operands *pair, c2d_finding found, c2d_contact *out) {
    return found != C2D_FOUND_APART &&
           ((found == C2D_FOUND_PENETRATION && c2d_find_shallow_push(pair, out)) ||
            c2d_shapes_collide(pair, out));
}

bool c2d_collide_composite(C2D_PAIR_PARAMETERS, c2d_contact *out) {
    c2d_operands pair;
    return open_operands("c2d_collide", a, pa, b, pb, &pair) &&
           push_apart(&pair, relate_composites(&pair, true), out);
}

bool c2d_intersect_circle_outline(C2D_PAIR_PARAMETERS, bool penetrating) {
    c2d_operands pair;
    if (!open_operands(penetrating ? "c2d_penetrates" : "c2d_overlap", a, pa, b, pb, &pair)) {
        return false;
    }
    c2d_circle_view view;
    c2d_finding found = c2d_view_from_circle(&view, a, &pair.pa, b, &pair.pb, false);
    return C2D_UNLIKELY(found == C2D_FOUND_NOTHING)
               ? c2d_intersect_composite(a, pa, b, pb, penetrating)
               : found != C2D_FOUND_APART;
}

bool c2d_collide_circle_outline(C2D_PAIR_PARAMETERS, c2d_contact *out) {
    c2d_operands pair;
    if (!open_operands("c2d_collide", a, pa, b, pb, &pair)) {
        return false;
    }
    c2d_circle_view view;
    c2d_finding found = c2d_view_from_circle(&view, a, &pair.pa, b, &pair.pb, true);
    if (found == C2D_FOUND_PENETRATION && c2d_circle_push(&view, out)) {
        return true;
    }
    return push_apart(&pair, found == C2D_FOUND_NOTHING ? relate_composites(&pair, true) : found,
                      out);
}
