/* The contact manifold that follows SAT: the axis of least overlap gives the reference edge, and
 * the other shape's edge that opposes it most, the incident edge, is clipped to its span. */
#ifndef C2D_COLLIDE_SIMD_MANIFOLD_H
#define C2D_COLLIDE_SIMD_MANIFOLD_H

#include "collide/simd/edges.h"
#include "collide/simd/result.h"

/* An incident edge that is steeper than this to the reference edge gives one point. */
#define C2D_COS_45 0.7071F

/* The incident edge in the reference edge's terms: x is the separation outside it, and y the
 * distance along it from its start. The incident edge runs the opposite way. */
typedef struct c2d_incident_edge {
    c2d_vec2 start, along;
    float length;
} c2d_incident_edge;

/* `normal` is the reference edge's, in the other's axes, and `lane` is the incident edge. */
C2D_INLINE c2d_incident_edge c2d_incident_edge_of(const c2d_pair_frame *pair, c2d_edge_choice edge,
                                                  c2d_f4 normal, uint32_t lane) {
    uint32_t other = 1 - edge.which;
    c2d_f4 own_normal = c2d_xy_splat(c2d_lane_normal(pair, edge.which, edge.lane));
    c2d_vec2 start = c2d_lane_start(pair, other, lane);
    c2d_vec2 outward = c2d_lane_normal(pair, other, lane);
    c2d_f4 both = c2d_xy_unrotate(normal, c2d_f4_set(start.x, start.y, -outward.y, outward.x));
    c2d_f4 centre = c2d_f4_sub(c2d_xy_repeat(c2d_other_centre(pair), edge.which),
                               c2d_xy_splat(c2d_lane_start(pair, edge.which, edge.lane)));
    return (c2d_incident_edge){c2d_xy_get(c2d_f4_add(both, c2d_xy_unrotate(own_normal, centre)), 0),
                               c2d_xy_get(both, 1), c2d_lane_length(pair, other, lane)};
}

/* Whether the incident edge's deeper end is surely beside the reference edge, or they are parallel
 * and surely face each other. */
C2D_INLINE bool c2d_faces_span(const c2d_pair_frame *pair, const c2d_incident_edge *incident,
                               float span) {
    float first = incident->start.y;
    float last = first + incident->length * incident->along.y;
    float deeper = incident->along.x > 0 ? first : last;
    bool parallel = fabsf(incident->along.x) <= 0x1p-19F;
    return c2d_minf(parallel ? first : deeper, span - (parallel ? last : deeper)) > pair->error;
}

/* Whether a point, as (separation, tangential) in both pairs, is as deep as the gap and beside the
 * reference edge. Among edges that are nearly in line, floats may choose a reference or an incident
 * edge that is not at the contact, and then it is not. */
C2D_INLINE bool c2d_is_at_contact(const c2d_pair_frame *pair, c2d_f4 point, float gap, float span) {
    c2d_f4 excess =
        c2d_f4_sub(c2d_f4_xor(point, c2d_f4_set(0, 0, 0, -0.0F)), c2d_f4_set(gap, span, gap, 0));
    return c2d_f4_all(c2d_f4_at_most(excess, c2d_f4_splat(pair->error)));
}

/* Finishes a contact on a reference edge whose `gap` is less than the radius. A box has no edges
 * that are nearly in line, so the point of two `boxes` needs no check. A capsule's edge of no
 * length may tie with a true one of another direction, so it stands only for one that is parallel.
 */
C2D_INLINE bool c2d_write_clipped_contact(const c2d_pair_frame *pair, c2d_edge_choice edge,
                                          c2d_incident_edge incident, float gap, bool boxes,
                                          c2d_contact *out) {
    float span = c2d_lane_length(pair, edge.which, edge.lane);
    if (C2D_UNLIKELY(!c2d_pair_is_precise(pair) || gap >= pair->radius - 2 * pair->error) ||
        ((gap >= -pair->error || (!boxes && span == 0)) &&
         !c2d_faces_span(pair, &incident, span))) {
        return false;
    }
    /* The places along the incident edge where it enters and leaves the span. A steep edge gives
     * its deeper end alone, which is not clipped. */
    c2d_f4 zero = c2d_f4_splat(0);
    c2d_f4 along = c2d_xy_splat(incident.along);
    c2d_f4 start = c2d_xy_splat(incident.start);
    c2d_f4 length = c2d_f4_splat(incident.length);
    c2d_f4 rises = c2d_f4_less(zero, c2d_f4_evens(along));
    c2d_f4 steep = c2d_f4_less(c2d_f4_splat(-C2D_COS_45), c2d_f4_odds(along));
    c2d_f4 places = c2d_f4_div(c2d_f4_sub(c2d_f4_set(span, span, 0, 0), c2d_f4_odds(start)),
                               c2d_f4_odds(along));
    places = c2d_f4_min(c2d_f4_max(places, zero), length);
    places = c2d_f4_select(steep, c2d_f4_and_not(length, rises),
                           c2d_f4_select(rises, places, c2d_f4_swap_halves(places)));

    c2d_f4 ends = c2d_f4_add(start, c2d_f4_mul(places, along));
    c2d_f4 deeper = c2d_f4_low_halves(ends, ends);
    if (C2D_UNLIKELY(!boxes && !c2d_is_at_contact(pair, deeper, gap, span))) {
        return false;
    }
    c2d_f4 distinct = c2d_f4_less(c2d_f4_splat(pair->error),
                                  c2d_f4_abs(c2d_f4_sub(places, c2d_f4_swap_halves(places))));
    c2d_f4 kept =
        c2d_f4_and(distinct, c2d_f4_at_most(c2d_f4_evens(ends), c2d_f4_splat(pair->radius)));
    ends = c2d_f4_select(kept, ends, deeper);

    /* Midway between the surfaces, then back to the world. */
    float lift = pair->shapes[edge.which]->radius - 0.5F * pair->radius;
    ends = c2d_f4_add(c2d_f4_mul(ends, c2d_f4_set(0.5F, 1, 0.5F, 1)), c2d_f4_set(lift, 0, lift, 0));
    c2d_vec2 corner = c2d_lane_start(pair, edge.which, edge.lane);
    c2d_vec2 outward = c2d_lane_normal(pair, edge.which, edge.lane);
    c2d_f4 side = c2d_xy_rotate(c2d_xy_repeat(pair->rotation, edge.which),
                                c2d_f4_set(outward.x, outward.y, corner.x, corner.y));
    c2d_f4 offsets = c2d_f4_add(c2d_f4_high_halves(side, side),
                                c2d_xy_rotate(c2d_f4_low_halves(side, side), ends));
    c2d_write_contact(out, c2d_negate_if(side, edge.which), pair->radius - gap,
                      c2d_f4_bits(kept) >> 3, c2d_pair_world_points(pair, edge.which, offsets));
    return true;
}

#endif
