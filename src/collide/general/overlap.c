/* Overlap and penetration of any two shapes. */
#include "collide/seams/junction.h"
#include "collide/table.h"

/* The closest relation of any pair of parts, searched until it is close enough. */
typedef struct relation_search {
    c2d_pair_search search;
    c2d_relation found, enough;
} relation_search;

static bool relate_parts(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    relation_search *state = (relation_search *)search;
    c2d_relation relation = c2d_parts_relate(a, b);
    state->found = relation > state->found ? relation : state->found;
    return state->found < state->enough;
}

static c2d_relation closest_relation(const c2d_operands *pair, c2d_relation enough) {
    relation_search state = {.search.visit = relate_parts, .found = C2D_APART, .enough = enough};
    c2d_visit_operands(pair, &state.search);
    return state.found;
}

bool c2d_shapes_overlap(const c2d_operands *pair) {
    return closest_relation(pair, C2D_TOUCHING) != C2D_APART;
}

bool c2d_shapes_penetrate(const c2d_operands *pair) {
    c2d_relation relation = closest_relation(pair, C2D_PENETRATING);
    return relation == C2D_PENETRATING ||
           (relation == C2D_TOUCHING && c2d_has_junctions(pair) && c2d_junctions_penetrate(pair));
}

bool c2d_intersect_general(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                           const c2d_pose *pb, bool penetrating) {
    c2d_operands pair;
    if (!c2d_check_operands(penetrating ? "c2d_penetrates" : "c2d_overlap", a, pa, b, pb, &pair)) {
        return false;
    }
    return penetrating ? c2d_shapes_penetrate(&pair) : c2d_shapes_overlap(&pair);
}
