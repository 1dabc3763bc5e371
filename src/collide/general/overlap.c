/* Overlap and penetration of any two shapes. */
#include "base/error.h"
#include "collide/dispatch.h"
#include "collide/seams/junction.h"
#include "shape/polygon/locate.h"

C2D_INLINE bool is_point_and_polygon(const c2d_shape *a, const c2d_shape *b) {
    return a->convex.tag == C2D_TAG_CIRCLE && a->convex.radius == 0 &&
           b->kind == C2D_KIND_POLYGON && !c2d_shape_is_convex(b);
}

/* If one shape is a point and the other a concave polygon, answers from the polygon's own index,
 * with no search for parts, and returns true. */
C2D_INLINE bool answer_by_location(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                                   const c2d_pose *pb, bool penetrating, bool *answer) {
    c2d_location location;
    if (is_point_and_polygon(a, b)) {
        location = c2d_polygon_locate(b, pb, a->convex.centre, pa);
    } else if (is_point_and_polygon(b, a)) {
        location = c2d_polygon_locate(a, pa, b->convex.centre, pb);
    } else {
        return false;
    }
    *answer = location > (penetrating ? C2D_ON_BOUNDARY : C2D_OUTSIDE);
    return true;
}

/* Well within what c2d_check_pose() accepts, and with the meaning of its canonical form. */
C2D_INLINE bool is_plain_pose(const c2d_pose *pose) {
    return c2d_in_range(pose->x) && c2d_in_range(pose->y) &&
           fabsf(pose->c * pose->c + pose->s * pose->s - 1) <= 9e-5F;
}

/* The closest relation of any pair of parts, searched until it is close enough. */
typedef struct closest {
    c2d_pair_search search;
    c2d_relation found, enough;
} closest;

static bool relate_parts(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    closest *state = (closest *)search;
    c2d_relation relation = c2d_parts_relate(a, b);
    state->found = relation > state->found ? relation : state->found;
    return state->found < state->enough;
}

static c2d_relation closest_relation(const c2d_operands *pair, c2d_relation enough) {
    closest state = {.search.visit = relate_parts, .found = C2D_APART, .enough = enough};
    c2d_visit_operands(pair, &state.search);
    return state.found;
}

bool c2d_shapes_overlap(const c2d_operands *pair) {
    bool answer;
    if (answer_by_location(pair->a, &pair->pa, pair->b, &pair->pb, false, &answer)) {
        return answer;
    }
    return closest_relation(pair, C2D_TOUCHING) != C2D_APART;
}

bool c2d_shapes_penetrate(const c2d_operands *pair) {
    bool answer;
    if (answer_by_location(pair->a, &pair->pa, pair->b, &pair->pb, true, &answer)) {
        return answer;
    }
    c2d_relation relation = closest_relation(pair, C2D_PENETRATING);
    return relation == C2D_PENETRATING ||
           (relation == C2D_TOUCHING && c2d_has_junctions(pair) && c2d_junctions_penetrate(pair));
}

bool c2d_general_overlap(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                         const c2d_pose *pb, bool penetrating) {
    bool answer;
    if (a && b && pa && pb && is_plain_pose(pa) && is_plain_pose(pb) &&
        answer_by_location(a, pa, b, pb, penetrating, &answer)) {
        return answer;
    }
    c2d_operands pair;
    if (!c2d_check_operands(penetrating ? "c2d_penetrates" : "c2d_overlap", a, pa, b, pb, &pair)) {
        return false;
    }
    return penetrating ? c2d_shapes_penetrate(&pair) : c2d_shapes_overlap(&pair);
}
