/* The contact between shapes of two to eight vertices, by the separating axis theorem. The axis of
 * least overlap gives the reference edge, and the other shape's edge that faces it most squarely is
 * clipped to its span. */
#ifndef C2D_CONVEX_FILTER_POLYGON_CONTACT_H
#define C2D_CONVEX_FILTER_POLYGON_CONTACT_H

#include "convex/filter/edges.h"
#include "convex/filter/result.h"

/* The incident edge, measured against the reference edge. Lanes 0 and 1 of the vectors are for the
 * deeper and the shallower end. */
typedef struct c2d_clipped_edge {
    c2d_vec2 start, along; /* in its own frame */
    c2d_vec2 inward;       /* the reference's normal, in that frame */
    float places[2];       /* how far along it each clipped end is */
    float heights[2];      /* how far outside the reference each is */
    bool faces_span;       /* the deeper end is surely beside the reference edge */
} c2d_clipped_edge;

C2D_INLINE c2d_clipped_edge c2d_clip_incident(const c2d_view *view, uint32_t which, uint32_t lane) {
    const c2d_lanes *reference = view->shapes[which]->lanes;
    const c2d_lanes *incident = view->shapes[1 - which]->lanes;
    c2d_vec2 own_normal = c2d_lane_normal(reference, lane);
    c2d_vec2 normal = c2d_unturnf(c2d_pairs_get(c2d_view_relative(view), which), own_normal);
    c2d_f8 facing = c2d_f8_dot(c2d_f8_load(incident->nx), c2d_f8_load(incident->ny),
                               c2d_f8_splat(normal.x), c2d_f8_splat(normal.y));
    uint32_t edge = c2d_f8_find(facing, c2d_f8_least(facing));

    c2d_vec2 seen = c2d_pairs_get(c2d_view_seen(view), which);
    c2d_vec2 centre = {seen.x - reference->x[lane], seen.y - reference->y[lane]};
    c2d_vec2 start = c2d_lane_start(incident, edge);
    c2d_vec2 along = {-incident->ny[edge], incident->nx[edge]};
    float height = c2d_dotf(own_normal, centre) + c2d_dotf(normal, start);
    float progress = c2d_crossf(own_normal, centre) + c2d_crossf(normal, start);
    float rise = c2d_dotf(normal, along);
    float run = c2d_crossf(along, normal); /* backward along the reference, so positive */
    float length = incident->length[edge];
    float span = reference->length[lane];

    /* A steep edge is all but its deeper end away from the reference, and is not clipped. */
    bool steep = fabsf(rise) >= run;
    bool rises = rise > 0;
    float slope = c2d_maxf(run, 0.5F);
    float ends[4] = {c2d_clampf((progress - span) / slope, 0, length),
                     c2d_clampf(progress / slope, 0, length), 0, length};
    float first = ends[2 * steep + !rises];
    float second = ends[2 * steep + (rises ^ steep)];
    float foot = progress - ends[2 + !rises] * run;
    bool parallel = (fabsf(rise) <= 0x1p-19F) & (ends[1] - ends[0] > 2 * view->error);
    return (c2d_clipped_edge){start,
                              along,
                              normal,
                              {first, second},
                              {height + first * rise, height + second * rise},
                              parallel | (c2d_minf(foot, span - foot) > view->error)};
}

/* Where a clipped end meets the other surface, midway between the two, in the world. */
C2D_INLINE c2d_vec2 c2d_clipped_point(const c2d_view *view, uint32_t incident,
                                      const c2d_clipped_edge *edge, uint32_t end) {
    float lift = view->shapes[incident]->radius + 0.5F * (edge->heights[end] - view->radius);
    c2d_vec2 local = {edge->start.x + edge->places[end] * edge->along.x - lift * edge->inward.x,
                      edge->start.y + edge->places[end] * edge->along.y - lift * edge->inward.y};
    return c2d_view_point(view, incident,
                          c2d_turnf(c2d_pairs_get(view->rotation, incident), local));
}

/* Round shapes whose cores are apart are called only if a vertex faces an edge. */
C2D_INLINE c2d_verdict c2d_polygons_contact(const c2d_view *view, c2d_contact *out) {
    c2d_f8 from_a = c2d_view_separations(view, 0);
    c2d_f8 from_b = c2d_view_separations(view, 1);
    c2d_f8 gaps = c2d_f8_max(from_a, from_b);
    if (c2d_f8_above(gaps, view->radius + view->error) != 0) {
        return (c2d_verdict){view->valid, false};
    }
    float gap = c2d_f8_greatest(gaps);
    uint32_t best =
        c2d_lowest_bit(c2d_f8_bits(c2d_f8_equal(from_a, c2d_f8_splat(gap))) |
                       c2d_f8_bits(c2d_f8_equal(from_b, c2d_f8_splat(gap))) << 8 | 0x8000U);
    uint32_t which = best / 8;
    c2d_clipped_edge edge = c2d_clip_incident(view, which, best % 8);
    if (C2D_UNLIKELY(!(view->valid & c2d_view_is_precise(view) &
                       (gap < view->radius - view->error) &
                       ((gap < -view->error) | edge.faces_span)))) {
        return (c2d_verdict){false, false};
    }
    bool two_points =
        (edge.heights[1] <= view->radius) & (fabsf(edge.places[1] - edge.places[0]) > view->error);
    c2d_vec2 points[2] = {c2d_clipped_point(view, 1 - which, &edge, 0),
                          c2d_clipped_point(view, 1 - which, &edge, 1)};
    c2d_vec2 normal = c2d_turnf(c2d_pairs_get(view->rotation, which),
                                c2d_lane_normal(view->shapes[which]->lanes, best % 8));
    c2d_write_contact(out, c2d_scalef(normal, (float)(1 - 2 * (int)which)), view->radius - gap,
                      two_points, points[0], points[two_points]);
    return (c2d_verdict){true, true};
}

#endif
