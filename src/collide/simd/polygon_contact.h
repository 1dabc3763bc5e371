/* The contact between capsules and polygons, by the separating axis theorem. The axis of least
 * overlap gives the reference edge, and the other shape's edge that faces it most squarely is
 * clipped to its span. */
#ifndef C2D_COLLIDE_SIMD_POLYGON_CONTACT_H
#define C2D_COLLIDE_SIMD_POLYGON_CONTACT_H

#include "collide/simd/box.h"
#include "collide/simd/edges.h"

/* The incident edge in the reference edge's terms: x is the height outside it, and y the progress
 * along it. The incident edge runs backward along it. */
typedef struct c2d_incidence {
    c2d_vec2 start, along;
    float length;
} c2d_incidence;

/* The edge of a shape that faces most squarely against a direction of its own frame. */
C2D_INLINE uint32_t c2d_opposing_edge(const c2d_view *view, uint32_t which, c2d_vec2 direction) {
    c2d_per_edge facing =
        c2d_project_own(view, which, (c2d_vec2){-direction.x, -direction.y}, true);
    return c2d_per_edge_peak(&facing).lane;
}

/* `normal` is the reference edge's, in the other's axes, and `lane` is the incident edge. */
C2D_INLINE c2d_incidence c2d_incidence_on(const c2d_view *view, c2d_edge_choice edge, c2d_f4 normal,
                                          uint32_t lane) {
    uint32_t other = 1 - edge.which;
    c2d_f4 own_normal = c2d_pairs_of(c2d_lane_normal(view, edge.which, edge.lane));
    c2d_vec2 start = c2d_lane_start(view, other, lane);
    c2d_vec2 outward = c2d_lane_normal(view, other, lane);
    c2d_f4 both = c2d_pairs_unturn(normal, c2d_f4_set(start.x, start.y, -outward.y, outward.x));
    c2d_f4 centre = c2d_f4_sub(c2d_pairs_repeat(c2d_view_seen(view), edge.which),
                               c2d_pairs_of(c2d_lane_start(view, edge.which, edge.lane)));
    return (c2d_incidence){c2d_pairs_get(c2d_f4_add(both, c2d_pairs_unturn(own_normal, centre)), 0),
                           c2d_pairs_get(both, 1), c2d_lane_length(view, other, lane)};
}

/* Whether the incident edge's deeper end is surely beside the reference edge, or they are parallel
 * and surely face each other. */
C2D_INLINE bool c2d_faces_span(const c2d_view *view, const c2d_incidence *incident, float span) {
    float first = incident->start.y;
    float last = first + incident->length * incident->along.y;
    float deeper = incident->along.x > 0 ? first : last;
    bool parallel = fabsf(incident->along.x) <= 0x1p-19F;
    return c2d_minf(parallel ? first : deeper, span - (parallel ? last : deeper)) > view->error;
}

/* Whether a point, as (height, progress) in both pairs, is as deep as the gap and beside the
 * reference edge. Among edges that are nearly in line, floats may choose a reference or an incident
 * edge that is not at the contact, and then it is not. */
C2D_INLINE bool c2d_is_at_contact(const c2d_view *view, c2d_f4 point, float gap, float span) {
    c2d_f4 excess =
        c2d_f4_sub(c2d_f4_xor(point, c2d_f4_set(0, 0, 0, -0.0F)), c2d_f4_set(gap, span, gap, 0));
    return c2d_f4_all(c2d_f4_at_most(excess, c2d_f4_splat(view->error)));
}

/* Finishes a contact on a reference edge whose `gap` is less than the radius. A box has no edges
 * that are nearly in line, so the point of two `boxes` needs no check. */
C2D_INLINE bool c2d_write_clipped_contact(const c2d_view *view, c2d_edge_choice edge,
                                          c2d_incidence incident, float gap, bool boxes,
                                          c2d_contact *out) {
    float span = c2d_lane_length(view, edge.which, edge.lane);
    if (C2D_UNLIKELY(!c2d_view_is_precise(view) || gap >= view->radius - 2 * view->error) ||
        (gap >= -view->error && !c2d_faces_span(view, &incident, span))) {
        return false;
    }
    /* The places along the incident edge where it enters and leaves the span. A steep edge gives
     * its deeper end alone, which is not clipped. */
    c2d_f4 zero = c2d_f4_splat(0);
    c2d_f4 along = c2d_pairs_of(incident.along);
    c2d_f4 start = c2d_pairs_of(incident.start);
    c2d_f4 length = c2d_f4_splat(incident.length);
    c2d_f4 rises = c2d_f4_less(zero, c2d_f4_evens(along));
    c2d_f4 steep = c2d_f4_less(c2d_f4_splat(-0.7071F), c2d_f4_odds(along));
    c2d_f4 places = c2d_f4_div(c2d_f4_sub(c2d_f4_set(span, span, 0, 0), c2d_f4_odds(start)),
                               c2d_f4_odds(along));
    places = c2d_f4_min(c2d_f4_max(places, zero), length);
    places = c2d_f4_select(steep, c2d_f4_and_not(length, rises),
                           c2d_f4_select(rises, places, c2d_f4_swap_halves(places)));

    c2d_f4 ends = c2d_f4_add(start, c2d_f4_mul(places, along));
    c2d_f4 deeper = c2d_f4_low_halves(ends, ends);
    if (C2D_UNLIKELY(!boxes && !c2d_is_at_contact(view, deeper, gap, span))) {
        return false;
    }
    c2d_f4 distinct = c2d_f4_less(c2d_f4_splat(view->error),
                                  c2d_f4_abs(c2d_f4_sub(places, c2d_f4_swap_halves(places))));
    c2d_f4 kept =
        c2d_f4_and(distinct, c2d_f4_at_most(c2d_f4_evens(ends), c2d_f4_splat(view->radius)));
    ends = c2d_f4_select(kept, ends, deeper);

    /* Midway between the surfaces, then back to the world. */
    float lift = view->shapes[edge.which]->radius - 0.5F * view->radius;
    ends = c2d_f4_add(c2d_f4_mul(ends, c2d_f4_set(0.5F, 1, 0.5F, 1)), c2d_f4_set(lift, 0, lift, 0));
    c2d_vec2 corner = c2d_lane_start(view, edge.which, edge.lane);
    c2d_vec2 outward = c2d_lane_normal(view, edge.which, edge.lane);
    c2d_f4 side = c2d_pairs_turn(c2d_pairs_repeat(view->rotation, edge.which),
                                 c2d_f4_set(outward.x, outward.y, corner.x, corner.y));
    c2d_f4 offsets = c2d_f4_add(c2d_f4_high_halves(side, side),
                                c2d_pairs_turn(c2d_f4_low_halves(side, side), ends));
    c2d_write_contact(out, c2d_f4_xor(side, c2d_f4_splat(c2d_float_of_bits(edge.which << 31))),
                      view->radius - gap, c2d_f4_bits(kept) >> 3,
                      c2d_view_points(view, edge.which, offsets));
    return true;
}

/* Round shapes whose cores are apart are called only if a vertex faces an edge. */
C2D_INLINE c2d_verdict c2d_polygons_contact(const c2d_view *view, c2d_contact *out) {
    if (c2d_view_out_of_reach(view)) {
        return (c2d_verdict){true, false};
    }
    c2d_turned_normals normals[2];
    const c2d_per_edge gaps[2] = {c2d_view_gaps(view, 0, false, &normals[0]),
                                  c2d_view_gaps(view, 1, false, &normals[1])};
    c2d_f8 widest = c2d_both_max(gaps);
    if (c2d_f8_above(widest, view->radius + view->error) != 0) {
        return (c2d_verdict){true, false};
    }
    float gap = c2d_f8_greatest(widest);
    c2d_edge_choice edge = c2d_choose_edge(gaps, gap);
    c2d_vec2 normal = {normals[edge.which].x[edge.lane], normals[edge.which].y[edge.lane]};
    c2d_incidence incident = c2d_incidence_on(view, edge, c2d_pairs_of(normal),
                                              c2d_opposing_edge(view, 1 - edge.which, normal));
    return (c2d_verdict){c2d_write_clipped_contact(view, edge, incident, gap, false, out), true};
}

C2D_INLINE c2d_verdict c2d_boxes_contact(const c2d_view *view, c2d_contact *out) {
    c2d_f4 gaps = c2d_box_gaps(view);
    if (c2d_f4_bits(c2d_f4_less(c2d_f4_splat(view->error), gaps)) != 0) {
        return (c2d_verdict){true, false};
    }
    c2d_f4 widest = c2d_f4_max(gaps, c2d_f4_swap_halves(gaps));
    widest = c2d_f4_max(widest, c2d_f4_swap_pairs(widest));
    uint32_t axis = c2d_lowest_bit(c2d_f4_bits(c2d_f4_equal(gaps, widest)));
    /* A box's edges face -y, +x, +y and -x. */
    uint32_t negative = c2d_f4_bits(c2d_view_seen(view)) >> axis & 1;
    c2d_edge_choice edge = {axis / 2, (1 + axis % 2 + 2 * negative) % 4};
    c2d_f4 normal = c2d_normal_facing(view, edge);
    c2d_f4 sizes = c2d_f4_abs(normal);
    uint32_t upright = c2d_f4_bits(c2d_f4_less(sizes, c2d_f4_swap_pairs(sizes))) & 1;
    uint32_t opposing = (3 + upright + 2 * (c2d_f4_bits(normal) >> upright & 1)) % 4;
    c2d_incidence incident = c2d_incidence_on(view, edge, normal, opposing);
    return (c2d_verdict){
        c2d_write_clipped_contact(view, edge, incident, c2d_f4_lane(widest, 0), true, out), true};
}

#endif
