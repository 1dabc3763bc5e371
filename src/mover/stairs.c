/* Telling the corner of a step from that of a wall. A wide round foot rests on corners well above
 * its lowest point, so what counts is not how high a corner is, but whether steps lead down from
 * it. */
#include "mover/mover.h"

#include "convex/pair.h"

enum { MAX_STEPS_UNDERFOOT = 32 };

/* How far a vertex or an edge of a core reaches along a direction. */
static double feature_extent(const c2d_part *part, c2d_feature feature, c2d_dvec direction) {
    uint32_t other = feature.is_edge ? c2d_part_next(part, feature.index) : feature.index;
    return c2d_max(c2d_dot(c2d_part_vertex(part, feature.index), direction),
                   c2d_dot(c2d_part_vertex(part, other), direction));
}

double c2d_contact_height(const c2d_mover *m, const c2d_mover_surface *surface, c2d_vec2 position) {
    c2d_dvec up = m->neighbours.transaction->up;
    c2d_part limb = c2d_limb_at(&m->neighbours.shape, &surface->piece, position);
    /* The point is a corner of the piece, or else of the mover: the lower, if an edge lies flat. */
    const c2d_part *part = &surface->piece.part;
    c2d_dvec outward = surface->normal;
    if (part->infinite || c2d_part_facing(part, outward).is_edge) {
        part = &limb;
        outward = c2d_neg(outward);
    }
    double height = -feature_extent(part, c2d_part_facing(part, outward), c2d_neg(up));
    return height + part->radius * c2d_dot(outward, up) + c2d_part_extent_along(&limb, c2d_neg(up));
}

/* A cast of a point or a level segment against the ground. */
typedef struct ground_probe {
    c2d_piece_query pieces;
    c2d_vec2 ends[2];
    c2d_part part;
    c2d_earliest_hit first;
} ground_probe;

static bool probe_piece(c2d_piece_query *pieces, c2d_mover_obstacle *obstacle) {
    ground_probe *probe = (ground_probe *)pieces;
    const c2d_part *part = &obstacle->piece.part;
    c2d_impact impact;
    if (c2d_parts_sweep(&probe->part, pieces->scope.motion, part, false, &impact)) {
        c2d_earliest_hit_offer(&probe->first, &probe->part, pieces->scope.motion, part, &impact);
        pieces->scope.limit = c2d_earliest_hit_limit(&probe->first);
    }
    return true;
}

/* False on a miss, and if it starts in the ground. */
static bool probe_ground(c2d_mover *m, c2d_dvec a, c2d_dvec b, c2d_dvec motion,
                         ground_probe *probe) {
    probe->pieces = (c2d_piece_query){.scope = {.motion = c2d_narrow(motion), .limit = 1},
                                      .visit = probe_piece};
    probe->ends[0] = c2d_narrow(a);
    probe->ends[1] = c2d_narrow(b);
    bool is_point = probe->ends[0].x == probe->ends[1].x && probe->ends[0].y == probe->ends[1].y;
    probe->part = c2d_part_of(probe->ends, is_point ? 1 : 2, 0, &c2d_world_frame.pose);
    probe->first.found = false;
    c2d_visit_pieces_near(&m->neighbours, &probe->part, &probe->pieces);
    return probe->first.found && !probe->first.impact.started;
}

/* The ground between a foot and a corner. Places are measured along `ahead` and up. */
typedef struct stair_flight {
    c2d_dvec ahead, up;
    double back, foot; /* where the foot is */
    double front, top; /* where the lowest corner found so far is */
    double slack;
} stair_flight;

static c2d_dvec place_on_flight(const stair_flight *flight, double along, double height) {
    return c2d_add(c2d_scale(flight->ahead, along), c2d_scale(flight->up, height));
}

/* Lowers a level segment onto the tread below the corner, and goes on to that tread's corner. */
static bool find_step_below(c2d_mover *m, stair_flight *flight) {
    double start = flight->top - flight->slack;
    double end = flight->front - flight->slack;
    ground_probe probe;
    if (end <= flight->back ||
        !probe_ground(m, place_on_flight(flight, flight->back, start),
                      place_on_flight(flight, end, start), c2d_scale(flight->up, -m->step_height),
                      &probe) ||
        c2d_dot(probe.first.impact.normal, flight->up) < m->neighbours.transaction->floor_cosine) {
        return false;
    }
    flight->top = start - probe.first.impact.fraction * m->step_height;
    const c2d_part *tread = &probe.first.b;
    c2d_feature feature = probe.first.impact.feature_b;
    flight->front = -c2d_part_extent_along(tread, c2d_neg(flight->ahead));
    if (feature.is_edge && c2d_dot(probe.first.impact.normal, flight->ahead) < -C2D_LEAST_FACING) {
        /* It is a ramp, which leads down to its lower end. */
        c2d_dvec a = c2d_part_vertex(tread, feature.index);
        c2d_dvec b = c2d_part_vertex(tread, c2d_part_next(tread, feature.index));
        c2d_dvec low = c2d_add_scaled(c2d_dot(c2d_sub(a, b), flight->up) < 0 ? a : b,
                                      probe.first.impact.normal, tread->radius);
        flight->front = c2d_dot(low, flight->ahead);
        flight->top = tread->infinite ? flight->foot : c2d_dot(low, flight->up);
        return true;
    }
    /* The tread may be one piece of many, or part of a piece that reaches under the next. */
    c2d_dvec eye = place_on_flight(flight, flight->back, flight->top - flight->slack);
    if (probe_ground(m, eye, eye, c2d_scale(flight->ahead, end - flight->back), &probe)) {
        flight->front = flight->back + probe.first.impact.fraction * (end - flight->back);
    }
    return true;
}

bool c2d_steps_lead_down(c2d_mover *m, const c2d_mover_surface *surface, c2d_vec2 position) {
    const c2d_part *part = &surface->piece.part;
    c2d_part limb = c2d_limb_at(&m->neighbours.shape, &surface->piece, position);
    c2d_dvec up = m->neighbours.transaction->up;
    c2d_dvec ahead = c2d_cross(up, surface->normal) < 0 ? c2d_left(up) : c2d_right(up);
    c2d_dvec corner = c2d_part_vertex(part, c2d_part_facing(part, surface->normal).index);
    stair_flight flight = {.ahead = ahead,
                           .up = up,
                           .back =
                               feature_extent(&limb, c2d_part_facing(&limb, c2d_neg(up)), ahead),
                           .foot = -c2d_part_extent_along(&limb, c2d_neg(up)),
                           .front = c2d_dot(corner, ahead) - part->radius,
                           .top = c2d_dot(corner, up) + part->radius,
                           .slack = C2D_STATIONARY_ULPS * c2d_mover_ulp(m)};
    double highest = flight.foot + m->step_height + c2d_mover_ulp_along(m, up);
    for (int step = 0; flight.top > highest; step++) {
        if (step == MAX_STEPS_UNDERFOOT || !find_step_below(m, &flight)) {
            return false;
        }
    }
    return true;
}

/* Whether another piece goes on from a corner with a slope that is too steep. A ray that passes
 * just over the corner, as steeply as a floor may rise, runs into that slope. */
static bool leads_to_steep_slope(c2d_mover *m, const c2d_part *part, uint32_t corner,
                                 c2d_dvec ahead) {
    c2d_dvec up = m->neighbours.transaction->up;
    double cosine = m->neighbours.transaction->floor_cosine;
    double sine = sqrt(1 - cosine * cosine);
    c2d_dvec uphill = c2d_add_scaled(c2d_scale(ahead, cosine), up, sine);
    c2d_dvec outward = c2d_add_scaled(c2d_scale(up, cosine), ahead, -sine);
    double slack = C2D_STATIONARY_ULPS * c2d_mover_ulp(m);
    c2d_dvec eye = c2d_add_scaled(c2d_part_vertex(part, corner), outward, part->radius + slack);
    eye = c2d_add_scaled(eye, uphill, -part->radius);
    ground_probe probe;
    if (!probe_ground(m, eye, eye,
                      c2d_scale(uphill, 2 * part->radius + C2D_STEEP_SLOPE_REACH * slack),
                      &probe)) {
        return false;
    }
    double height = c2d_dot(probe.first.impact.normal, up);
    return probe.first.impact.feature_b.is_edge && height > C2D_LEAST_LEDGE_RISE && height < cosine;
}

bool c2d_is_step_corner(c2d_mover *m, const c2d_mover_surface *surface) {
    const c2d_part *part = &surface->piece.part;
    c2d_feature corner = c2d_part_facing(part, surface->normal);
    if (corner.is_edge || part->infinite) {
        return false;
    }
    /* The edge beyond the corner must be a floor, or fall away. */
    c2d_dvec up = m->neighbours.transaction->up;
    double turn = c2d_cross(surface->normal, up);
    c2d_dvec beyond = c2d_right(
        c2d_part_edge(part, turn > 0 ? corner.index : c2d_part_previous(part, corner.index)));
    return (c2d_cross(beyond, up) * turn <= 0 ||
            c2d_dot(beyond, up) >= m->neighbours.transaction->floor_cosine * c2d_length(beyond)) &&
           c2d_steps_lead_down(m, surface, m->at) &&
           !leads_to_steep_slope(m, part, corner.index, turn > 0 ? c2d_left(up) : c2d_right(up));
}
