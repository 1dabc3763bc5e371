/* The cells of the dispatch table for concave polygons, polylines and compounds.
 *
 * Outlines are tested by their edges, and compounds child by child. A push comes from the deepest
 * pair of children, or from the few edges near the contact. What these cannot settle goes to the
 * general path. */
#include "base/pose.h"
#include "collide/composite/buried_circle.h"
#include "collide/composite/child_push.h"
#include "collide/composite/circle_edges.h"
#include "collide/composite/shallow_push.h"
#include "collide/table.h"

/* As c2d_check_operands(), but quick for the usual poses. */
C2D_INLINE bool open_operands(const char *function, C2D_PAIR_PARAMETERS, c2d_operands *pair) {
    if (C2D_LIKELY(c2d_pose_is_plain(pa) && c2d_pose_is_plain(pb))) {
        *pair = (c2d_operands){.a = a, .b = b, .pa = *pa, .pb = *pb};
        return true;
    }
    return c2d_check_operands(function, a, pa, b, pb, pair);
}

#if C2D_BUILDS(INTERSECT)
bool c2d_intersect_composite(C2D_PAIR_PARAMETERS, bool penetrating) {
    c2d_operands pair;
    if (!open_operands(penetrating ? "c2d_penetrates" : "c2d_overlap", a, pa, b, pb, &pair)) {
        return false;
    }
    c2d_finding found = c2d_relate_composites(&pair, penetrating);
    if (C2D_UNLIKELY(found == C2D_FOUND_NOTHING || (found == C2D_FOUND_OVERLAP && penetrating))) {
        return penetrating ? c2d_shapes_penetrate(&pair) : c2d_shapes_overlap(&pair);
    }
    return found != C2D_FOUND_APART;
}

bool c2d_intersect_circle_outline(C2D_PAIR_PARAMETERS, bool penetrating) {
    c2d_operands pair;
    if (!open_operands(penetrating ? "c2d_penetrates" : "c2d_overlap", a, pa, b, pb, &pair)) {
        return false;
    }
    c2d_circle_view view;
    c2d_finding found = c2d_view_from_circle(&view, &pair, false);
    return C2D_UNLIKELY(found == C2D_FOUND_NOTHING)
               ? c2d_intersect_composite(a, pa, b, pb, penetrating)
               : found != C2D_FOUND_APART;
}
#endif

#if C2D_BUILDS(COLLIDE)
/* Finishes a push, given what is known so far. */
static bool push_apart(const c2d_operands *pair, c2d_finding found, c2d_contact *out) {
    found = found == C2D_FOUND_NOTHING ? c2d_relate_composites(pair, true) : found;
    return found != C2D_FOUND_APART &&
           ((found == C2D_FOUND_PENETRATION && c2d_find_shallow_push(pair, out)) ||
            c2d_shapes_collide(pair, out));
}

bool c2d_collide_composite(C2D_PAIR_PARAMETERS, c2d_contact *out) {
    c2d_operands pair;
    return open_operands("c2d_collide", a, pa, b, pb, &pair) &&
           push_apart(&pair, C2D_FOUND_NOTHING, out);
}

bool c2d_collide_compound(C2D_PAIR_PARAMETERS, c2d_contact *out) {
    c2d_operands pair;
    if (!open_operands("c2d_collide", a, pa, b, pb, &pair)) {
        return false;
    }
    bool is_written;
    c2d_finding found = c2d_find_child_push(&pair, out, &is_written);
    if (is_written) {
        return true;
    }
    /* Two compounds hide so many edges in each other's way that their parts are the quicker. */
    return found == C2D_FOUND_PENETRATION && a->convex.tag == b->convex.tag
               ? c2d_shapes_collide(&pair, out)
               : push_apart(&pair, found, out);
}

bool c2d_collide_circle_outline(C2D_PAIR_PARAMETERS, c2d_contact *out) {
    c2d_operands pair;
    if (!open_operands("c2d_collide", a, pa, b, pb, &pair)) {
        return false;
    }
    c2d_circle_view view;
    c2d_finding found = c2d_view_from_circle(&view, &pair, true);
    return (found == C2D_FOUND_PENETRATION && c2d_circle_push(&view, out)) ||
           (found != C2D_FOUND_APART && c2d_buried_circle_push(&view, out)) ||
           (view.radius > 0 ? push_apart(&pair, found, out)
                            : found != C2D_FOUND_APART && c2d_shapes_collide(&pair, out));
}
#endif
