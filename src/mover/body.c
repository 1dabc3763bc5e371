#include "mover/body.h"

/* A sine below this is taken for no angle at all when a normal is matched to an edge. */
static const double same_direction = 1e-7;

bool c2d_shape_can_move(const c2d_shape *shape) {
    return c2d_shape_is_convex(shape) && (shape->convex.count > 2 || shape->convex.radius > 0);
}

/* Whether the frame only permutes and negates the axes, so that turning by it is exact. */
static bool is_upright(const c2d_frame *frame) {
    float c = fabsf(frame->pose.c);
    float s = fabsf(frame->pose.s);
    return (c == 1 && s == 0) || (c == 0 && s == 1);
}

/* Far more than the rounding of the few sums and products behind a zone, if `scale` bounds them. */
static void pad(c2d_zone *zone, double scale) {
    *zone = c2d_zone_around(zone->min, zone->max, 0x1p-48 * scale);
}

static double scale_of(const c2d_part *part) {
    return part->magnitude + part->radius + c2d_norm1(part->frame.origin) +
           c2d_norm1(c2d_frame_position(&part->frame));
}

static c2d_zone turned_bounds(const c2d_part *part) {
    c2d_dvec first = c2d_part_vertex(part, 0);
    c2d_zone zone = {first, first, false};
    for (uint32_t i = 1; i < part->count; i++) {
        c2d_dvec vertex = c2d_part_vertex(part, i);
        zone.min = c2d_least(zone.min, vertex);
        zone.max = c2d_greatest(zone.max, vertex);
    }
    return c2d_zone_around(zone.min, zone.max, part->radius);
}

/* Also counts the edges that follow neither axis. */
C2D_INLINE c2d_zone upright_bounds(const c2d_part *part, uint32_t *slanted) {
    c2d_vec2 before = part->points[part->count - 1];
    c2d_vec2 low = before;
    c2d_vec2 high = before;
    *slanted = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_vec2 point = part->points[i];
        low = (c2d_vec2){c2d_minf(low.x, point.x), c2d_minf(low.y, point.y)};
        high = (c2d_vec2){c2d_maxf(high.x, point.x), c2d_maxf(high.y, point.y)};
        *slanted += (uint32_t)((point.x != before.x) & (point.y != before.y));
        before = point;
    }
    const c2d_frame *frame = &part->frame;
    bool exact = true;
    c2d_dvec zero = c2d_checked_add(c2d_frame_offset(frame), c2d_frame_position(frame), &exact);
    c2d_dvec a = c2d_checked_add(zero, c2d_frame_turn(frame, c2d_widen(low)), &exact);
    c2d_dvec b = c2d_checked_add(zero, c2d_frame_turn(frame, c2d_widen(high)), &exact);
    c2d_zone zone = {c2d_least(a, b), c2d_greatest(a, b), exact};
    if (part->radius > 0) {
        c2d_dvec radius = {part->radius, part->radius};
        zone.min = c2d_checked_add(zone.min, c2d_neg(radius), &zone.exact);
        zone.max = c2d_checked_add(zone.max, radius, &zone.exact);
    }
    return zone;
}

void c2d_body_init(c2d_body *body, const c2d_shape *shape, const c2d_pose *pose) {
    c2d_pose turn = {0, 0, pose->c, pose->s};
    body->part = c2d_convex_part(&shape->convex, &turn);
    uint32_t slanted = 0;
    body->bounds = is_upright(&body->part.frame) ? upright_bounds(&body->part, &slanted)
                                                 : turned_bounds(&body->part);
    if (!body->bounds.exact) {
        pad(&body->bounds, scale_of(&body->part));
    }
    body->size = c2d_norm1(c2d_sub(body->bounds.max, body->bounds.min));
    body->is_box = body->bounds.exact && slanted == 0 && body->part.radius == 0;
}

/* Each slanted edge of the part, less the corner of the box that would rest on it. */
static void find_slants(c2d_barrier *barrier, const c2d_zone *box) {
    const c2d_part *part = &barrier->piece.part;
    const c2d_frame *frame = &part->frame;
    c2d_dvec zero = c2d_add(c2d_frame_offset(frame), c2d_frame_position(frame));
    bool exact = true;
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_vec2 from = c2d_part_point(part, i);
        c2d_vec2 to = c2d_part_point(part, c2d_part_next(part, i));
        if (from.x == to.x || from.y == to.y) {
            continue;
        }
        c2d_dvec edge = c2d_checked_add(c2d_widen(to), c2d_neg(c2d_widen(from)), &exact);
        edge = c2d_frame_turn(frame, edge);
        c2d_dvec corner = {edge.y > 0 ? box->min.x : box->max.x,
                           edge.x < 0 ? box->min.y : box->max.y};
        c2d_dvec start = c2d_checked_add(zero, c2d_frame_turn(frame, c2d_widen(from)), &exact);
        start = c2d_checked_add(start, c2d_neg(corner), &exact);
        barrier->slants[barrier->slant_count++] = (c2d_slant){start, edge};
    }
    barrier->simple = exact;
}

void c2d_barrier_init(c2d_barrier *barrier, const c2d_body *body) {
    const c2d_part *part = &barrier->piece.part;
    barrier->simple = false;
    barrier->slant_count = 0;
    if (C2D_UNLIKELY(part->infinite)) {
        barrier->zone = (c2d_zone){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}, false};
        return;
    }
    uint32_t slanted = 0;
    c2d_zone zone = is_upright(&part->frame) ? upright_bounds(part, &slanted) : turned_bounds(part);
    bool exact = zone.exact && body->bounds.exact;
    zone.min = c2d_checked_add(zone.min, c2d_neg(body->bounds.max), &exact);
    zone.max = c2d_checked_add(zone.max, c2d_neg(body->bounds.min), &exact);
    zone.exact = exact;
    barrier->zone = zone;
    if (!exact) {
        pad(&barrier->zone, scale_of(part) + scale_of(&body->part));
    } else if (body->is_box && part->radius == 0 && slanted <= C2D_MAX_SLANTS) {
        barrier->simple = true;
        if (slanted > 0) {
            find_slants(barrier, &body->bounds);
        }
    }
}

static uint32_t furthest_vertex(const c2d_part *part, c2d_dvec direction) {
    c2d_dvec local = {c2d_dot(part->frame.x_axis, direction),
                      c2d_dot(part->frame.y_axis, direction)};
    uint32_t furthest = 0;
    double reach = -INFINITY;
    for (uint32_t i = 0; i < part->count; i++) {
        double along = c2d_dot(local, c2d_widen(c2d_part_point(part, i)));
        if (along > reach) {
            reach = along;
            furthest = i;
        }
    }
    return furthest;
}

double c2d_part_reach(const c2d_part *part, c2d_dvec direction) {
    if (part->infinite) {
        return INFINITY;
    }
    c2d_dvec vertex = c2d_part_vertex(part, furthest_vertex(part, direction));
    return c2d_dot(vertex, direction) + part->radius;
}

double c2d_clearance(const c2d_body *body, const c2d_part *part, c2d_dvec direction) {
    return c2d_part_reach(part, direction) + c2d_part_reach(&body->part, c2d_neg(direction));
}

static bool edge_faces(const c2d_part *part, uint32_t i, c2d_dvec normal) {
    c2d_dvec edge = c2d_part_edge(part, i);
    return fabs(c2d_dot(edge, normal)) < same_direction * c2d_cross(normal, edge);
}

c2d_feature c2d_part_facing(const c2d_part *part, c2d_dvec normal) {
    uint32_t vertex = furthest_vertex(part, normal);
    uint32_t before = c2d_part_previous(part, vertex);
    if (edge_faces(part, before, normal)) {
        return (c2d_feature){before, true};
    }
    return (c2d_feature){vertex, edge_faces(part, vertex, normal)};
}
