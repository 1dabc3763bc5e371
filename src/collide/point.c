/* A point against a concave polygon, by the crossing number of a ray along +x of the polygon's own
 * frame. The polygon's grid (shape/polygon/point_grid.h) lists the few edges that the ray can meet
 * before it reaches a cell of known state. An edge counts if its low end is at or below the ray and
 * its high end is above, which is right at vertices and for horizontal edges.
 *
 * Against a convex shape a point is a circle of no radius: see circle.c. */
#include "collide/point.h"

#include "base/pose.h"
#include "collide/table.h"
#include "exact/doubles.h"
#include "shape/polygon/point_grid.h"

/* What an edge is to the ray. */
enum { EDGE_MISSED = 0, EDGE_CROSSED = 1, EDGE_TOUCHED = 2 };

typedef struct point_query {
    const c2d_pose *pose, *point_pose;
    c2d_vec2 point;
    c2d_dvec local; /* the point in the polygon's frame */
    double error;   /* in each coordinate of that */
} point_query;

/* The signs are those of the ends' offsets from the point, and of the turn from the edge to it. */
static int classify_edge(int low_x, int low_y, int high_x, int high_y, int turn) {
    if (low_y > 0 || high_y < 0) {
        return EDGE_MISSED;
    }
    if (turn == 0 && low_x * high_x <= 0) {
        return EDGE_TOUCHED;
    }
    return high_y > 0 && turn > 0 ? EDGE_CROSSED : EDGE_MISSED;
}

/* A pose turns and scales, so signs in the world along the frame's axes are signs in the frame. */
static int cross_edge_in_world(const point_query *q, const c2d_grid_edge *edge) {
    c2d_frame frame = c2d_frame_of(q->pose);
    c2d_frame point_frame = c2d_frame_of(q->point_pose);
    c2d_exact_point point = {&point_frame, q->point};
    c2d_exact_vec ray = c2d_exact_vec_of((c2d_vec2){q->pose->c, q->pose->s});
    c2d_exact_vec low = c2d_exact_vec_between(point, (c2d_exact_point){&frame, edge->low});
    c2d_exact_vec high = c2d_exact_vec_between(point, (c2d_exact_point){&frame, edge->high});
    return classify_edge(c2d_dot_sign(&ray, &low), c2d_cross_sign(&ray, &low),
                         c2d_dot_sign(&ray, &high), c2d_cross_sign(&ray, &high),
                         c2d_cross_sign(&low, &high));
}

/* Without rotation the point's place in the frame is most often a pair of floats, and ties, as on a
 * floor, are then cheap. */
static bool exact_local_point(const point_query *q, c2d_vec2 *local) {
    const c2d_pose *from = q->point_pose;
    const c2d_pose *to = q->pose;
    c2d_vec2 shift = {from->x - to->x, from->y - to->y};
    *local = (c2d_vec2){q->point.x + shift.x, q->point.y + shift.y};
    return from->c == 1 && from->s == 0 && to->c == 1 && to->s == 0 &&
           c2d_sum_is_exact(from->x, -to->x, shift.x) &&
           c2d_sum_is_exact(from->y, -to->y, shift.y) &&
           c2d_sum_is_exact(q->point.x, shift.x, local->x) &&
           c2d_sum_is_exact(q->point.y, shift.y, local->y);
}

static int compare_floats(float a, float b) { return (a > b) - (a < b); }

static C2D_NOINLINE int cross_edge_exactly(const point_query *q, const c2d_grid_edge *edge) {
    c2d_vec2 point;
    if (!exact_local_point(q, &point)) {
        return cross_edge_in_world(q, edge);
    }
    return classify_edge(compare_floats(edge->low.x, point.x), compare_floats(edge->low.y, point.y),
                         compare_floats(edge->high.x, point.x),
                         compare_floats(edge->high.y, point.y),
                         c2d_orientation(edge->low, edge->high, point));
}

/* With e the point's error and S the sum of the four offsets' magnitudes, the turn is off by less
 * than e S from the point, whose errors in the two offsets are one and the same, and by 2^-51 of
 * its products from rounding. */
C2D_INLINE int cross_edge(const point_query *q, const c2d_grid_edge *edge) {
    c2d_dvec low = c2d_sub(c2d_widen(edge->low), q->local);
    c2d_dvec high = c2d_sub(c2d_widen(edge->high), q->local);
    double turn = c2d_cross(low, high);
    double size = c2d_norm1(low) + c2d_norm1(high);
    double error = size * (2 * q->error + 0x1p-50 * size);
    bool spans = (low.y < 0) & (high.y > 0);
    bool level = c2d_min(fabs(low.y), fabs(high.y)) <= 2 * q->error;
    if (C2D_UNLIKELY(level | (fabs(turn) <= error))) {
        return cross_edge_exactly(q, edge);
    }
    return spans & (turn > 0);
}

static c2d_location location_of(uint32_t crossings, int seen) {
    if (seen & EDGE_TOUCHED) {
        return C2D_ON_BOUNDARY;
    }
    return (crossings & 1) ? C2D_INSIDE : C2D_OUTSIDE;
}

static C2D_NOINLINE c2d_location cross_run(const c2d_grid *grid, const point_query *q,
                                           uint32_t start) {
    const uint32_t *entry = grid->lists + start;
    uint32_t crossings = 0;
    int seen = EDGE_MISSED;
    for (; *entry < C2D_GRID_OUTSIDE; entry++) {
        int crossing = cross_edge(q, &grid->edges[*entry]);
        crossings += (uint32_t)crossing;
        seen |= crossing;
    }
    return location_of(crossings + (*entry == C2D_GRID_INSIDE), seen);
}

static C2D_NOINLINE c2d_location cross_all(const c2d_grid *grid, const point_query *q) {
    uint32_t crossings = 0;
    int seen = EDGE_MISSED;
    for (uint32_t i = 0; i < grid->edge_count; i++) {
        int crossing = cross_edge(q, &grid->edges[i]);
        crossings += (uint32_t)crossing;
        seen |= crossing;
    }
    return location_of(crossings, seen);
}

/* Products of floats are exact, so the offset between the two rounds three times, by 2^-53 of its
 * terms. Turning it back rounds five times more, and grows errors by at most 1.42: 2^-49 covers it.
 */
C2D_INLINE void localise_point(point_query *q) {
    const c2d_pose *from = q->point_pose;
    const c2d_pose *to = q->pose;
    c2d_dvec point = c2d_widen(q->point);
    c2d_dvec shift = {(double)from->x - to->x, (double)from->y - to->y};
    c2d_dvec turned = c2d_add(c2d_scale(point, from->c), c2d_scale(c2d_left(point), from->s));
    c2d_dvec offset = c2d_add(shift, turned);
    c2d_dvec axis = {to->c, to->s};
    q->local = c2d_scale((c2d_dvec){c2d_dot(axis, offset), c2d_cross(axis, offset)},
                         1 / c2d_dot(axis, axis));
    q->error = 0x1p-49 * (c2d_norm1(shift) + c2d_norm1(turned));
}

c2d_location c2d_polygon_locate(const c2d_shape *polygon, const c2d_pose *pose, c2d_vec2 point,
                                const c2d_pose *point_pose) {
    const c2d_grid *grid = c2d_composite_of(polygon)->locator;
    point_query q = {.pose = pose, .point_pose = point_pose, .point = point};
    localise_point(&q);
    c2d_dvec place = c2d_grid_place(grid, q.local);
    if (C2D_UNLIKELY(q.error > grid->margin)) {
        /* The polygon is tiny beside the poses. Only if it is near are all its edges tried. */
        c2d_dvec slack = c2d_scale(grid->scale, 2 * q.error);
        bool is_near =
            fabs(place.x) <= grid->size.x + slack.x && fabs(place.y) <= grid->size.y + slack.y;
        return is_near ? cross_all(grid, &q) : C2D_OUTSIDE;
    }
    if (!((place.x >= 0) & (place.x < grid->size.x) & (place.y >= 0) & (place.y < grid->size.y))) {
        return C2D_OUTSIDE;
    }
    uint32_t cell = grid->cells[(uint32_t)place.y * grid->columns + (uint32_t)place.x];
    return cell >= C2D_GRID_OUTSIDE ? location_of(cell, EDGE_MISSED) : cross_run(grid, &q, cell);
}

C2D_INLINE bool point_meets_concave(C2D_PAIR_PARAMETERS, bool penetrating) {
    c2d_location location = a->convex.tag == C2D_TAG_POINT
                                ? c2d_polygon_locate(b, pb, a->convex.core.min, pa)
                                : c2d_polygon_locate(a, pa, b->convex.core.min, pb);
    return location > (penetrating ? C2D_ON_BOUNDARY : C2D_OUTSIDE);
}

bool c2d_intersect_point_concave(C2D_PAIR_PARAMETERS, bool penetrating) {
    if (C2D_LIKELY(c2d_pose_is_plain(pa) && c2d_pose_is_plain(pb))) {
        return point_meets_concave(a, pa, b, pb, penetrating);
    }
    c2d_operands pair;
    return c2d_check_operands(penetrating ? "c2d_penetrates" : "c2d_overlap", a, pa, b, pb,
                              &pair) &&
           point_meets_concave(a, &pair.pa, b, &pair.pb, penetrating);
}
