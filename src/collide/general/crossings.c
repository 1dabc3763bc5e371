/* The points where two boundaries meet. Each pair of overlapping parts proposes its edge and arc
 * intersections, and those that no other part hides are kept. A polygon's parts are its edges. */
#include "base/error.h"
#include "collide/general/operands.h"
#include "collide/seams/boundary_points.h"
#include "collide/seams/vertex_fan.h"
#include "convex/support_table.h"
#include "shape/polygon/order.h"

#include <string.h>

/* Several pairs may propose one point, so the points are kept sorted. Nothing may be allocated, so
 * if there are more than this, the search is repeated for the next batch in that order. */
enum { CROSSING_BATCH = 2048 };

/* Where parts are stacked or meet at a corner, many pairs in a row propose one hidden point. So the
 * latest are remembered. */
enum { REMEMBERED_REJECTS = 32 };

typedef struct crossing_search {
    c2d_pair_search search;
    c2d_posed_shape a, b;
    /* The pair at hand. */
    c2d_anchored_point candidate;
    c2d_dvec anchor_position;
    const c2d_cspace_obstacle *other;
    size_t reject_count;
    c2d_dvec rejects[REMEMBERED_REJECTS];
    /* The least points after `floor`, if there is one. */
    bool has_floor, overflowed;
    c2d_vec2 floor;
    uint32_t count;
    c2d_vec2 points[CROSSING_BATCH];
} crossing_search;

/* Where a point belongs in the batch. False if it is there already or belongs in another. */
static bool find_slot(crossing_search *s, c2d_vec2 point, uint32_t *slot) {
    uint32_t low = 0;
    for (uint32_t high = s->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        bool after = c2d_precedes(s->points[middle], point);
        low = after ? middle + 1 : low;
        high = after ? high : middle;
    }
    *slot = low;
    s->overflowed |= low == CROSSING_BATCH;
    return low < CROSSING_BATCH && (!s->has_floor || c2d_precedes(s->floor, point)) &&
           (low == s->count || c2d_precedes(point, s->points[low]));
}

static void insert_in_batch(crossing_search *s, c2d_vec2 point, uint32_t slot) {
    s->overflowed |= s->count == CROSSING_BATCH;
    s->count += s->count < CROSSING_BATCH;
    memmove(s->points + slot + 1, s->points + slot, (s->count - 1 - slot) * sizeof point);
    s->points[slot] = point;
}

/* Rounds a coordinate so that every estimate of it gives the same float. Input on a lattice puts
 * many points exactly at zero or midway between two floats, where the least error would decide. */
static float round_coordinate(double value, double tolerance) {
    if (fabs(value) <= tolerance) {
        return 0;
    }
    double error = tolerance + 0x1p-50 * fabs(value);
    float low = (float)(value - error);
    float high = (float)(value + error);
    float middle = (float)(((double)low + high) / 2);
    return middle == low || middle == high ? middle : (float)value;
}

static bool is_within_tolerance(const crossing_search *s, c2d_vec2 p, c2d_vec2 q) {
    return c2d_maxf(fabsf(p.x - q.x), fabsf(p.y - q.y)) <= s->candidate.tolerance;
}

/* Near an axis floats are closer together than the tolerance, so one point can round to several. */
static bool has_near_copy(const crossing_search *s, c2d_vec2 point, uint32_t slot) {
    double tolerance = s->candidate.tolerance;
    if (0x1p-25 * c2d_minf(fabsf(point.x), fabsf(point.y)) > tolerance) {
        return false;
    }
    while (slot > 0 && point.x - s->points[slot - 1].x <= tolerance) {
        slot--;
    }
    for (; slot < s->count && s->points[slot].x - point.x <= tolerance; slot++) {
        if (is_within_tolerance(s, point, s->points[slot])) {
            return true;
        }
    }
    return s->has_floor && is_within_tolerance(s, point, s->floor);
}

/* Two candidates with the same doubles are one point only if doubles there are finer than the
 * tolerance. */
static bool was_rejected(const crossing_search *s, c2d_dvec world) {
    if (0x1p-51 * c2d_norm1(world) > s->candidate.tolerance) {
        return false;
    }
    for (size_t i = 0; i < REMEMBERED_REJECTS && i < s->reject_count; i++) {
        if (s->rejects[i].x == world.x && s->rejects[i].y == world.y) {
            return true;
        }
    }
    return false;
}

static bool propose(void *context, c2d_dvec offset) {
    crossing_search *s = (crossing_search *)context;
    c2d_dvec world = c2d_add(s->anchor_position, offset);
    c2d_vec2 point = {round_coordinate(world.x, s->candidate.tolerance),
                      round_coordinate(world.y, s->candidate.tolerance)};
    uint32_t slot;
    c2d_cone_union around_a;
    c2d_cone_union around_b;
    s->candidate.offset = offset;
    if (!find_slot(s, point, &slot) || has_near_copy(s, point, slot) || was_rejected(s, world)) {
        return true;
    }
    /* A convex shape hides nothing, and may have many vertices to look at. */
    bool b_first = c2d_shape_is_convex(s->a.shape);
    if ((!b_first || c2d_is_on_boundary(&s->b, &s->candidate, &around_b)) &&
        c2d_is_on_boundary(&s->a, &s->candidate, &around_a) &&
        (b_first || c2d_is_on_boundary(&s->b, &s->candidate, &around_b)) &&
        !c2d_cone_unions_run_together(&around_a, &around_b)) {
        insert_in_batch(s, point, slot);
    } else {
        s->rejects[s->reject_count++ % REMEMBERED_REJECTS] = world;
    }
    return true;
}

static bool propose_if_on_other(void *context, c2d_dvec offset) {
    const crossing_search *s = (const crossing_search *)context;
    return !c2d_cspace_bounds_hold(s->other, offset, s->candidate.tolerance) ||
           fabs(c2d_cspace_depth(s->other, offset)) > s->candidate.tolerance ||
           propose(context, offset);
}

/* Without radii, which corners and edges meet is decided exactly. */

static c2d_dvec accurately(c2d_exact_point from, c2d_exact_point to) {
    c2d_exact_vec vector = c2d_exact_vec_between(from, to);
    return c2d_exact_vec_accurate(&vector);
}

static int side_of(const c2d_exact_vec *edge, c2d_exact_point point) {
    c2d_exact_vec to_point = c2d_exact_vec_between(edge->tail, point);
    return c2d_cross_sign(edge, &to_point);
}

static bool is_on_edges(const c2d_part *part, c2d_exact_point point) {
    c2d_fan_sector sectors[2];
    c2d_exact_vec edge = c2d_part_exact_edge(part, 0);
    if (part->count == 1) {
        return c2d_norm1(accurately(edge.tail, point)) == 0;
    }
    return part->infinite ? side_of(&edge, point) == 0 : c2d_part_sectors(part, point, sectors) > 0;
}

static void propose_vertices(crossing_search *s, const c2d_part *part, const c2d_part *other) {
    for (uint32_t i = 0; i < part->count && !part->infinite; i++) {
        if (is_on_edges(other, c2d_part_exact_point(part, i))) {
            propose(s, accurately(c2d_part_exact_point(s->candidate.anchor, 0),
                                  c2d_part_exact_point(part, i)));
        }
    }
}

/* The point where an edge crosses another's line, from the anchor. Heights above the line keep it
 * on both, however shallow the angle and however far away the line's points are. */
static c2d_dvec crossing_of(const crossing_search *s, const c2d_exact_vec *edge,
                            const c2d_exact_vec *line) {
    double from = c2d_height_above_line(line, edge->tail);
    double to = c2d_height_above_line(line, edge->head);
    return c2d_add_scaled(accurately(c2d_part_exact_point(s->candidate.anchor, 0), edge->tail),
                          edge->estimate, from / (from - to));
}

static uint32_t distinct_edges(const c2d_part *part) {
    return part->count > 2 ? part->count : part->count - 1;
}

/* Only `b` may be a line. Each edge's line crosses the convex outline of `a` at most twice. */
static void propose_edge_crossings(crossing_search *s, const c2d_part *a, const c2d_part *b) {
    for (uint32_t j = 0; j < distinct_edges(b); j++) {
        c2d_exact_vec line = c2d_part_exact_edge(b, j);
        int side = side_of(&line, c2d_part_exact_point(a, 0));
        for (uint32_t i = 0; i < distinct_edges(a); i++) {
            int before = side;
            side = side_of(&line, c2d_part_exact_point(a, c2d_part_next(a, i)));
            if (before * side >= 0) {
                continue;
            }
            c2d_exact_vec edge = c2d_part_exact_edge(a, i);
            if (b->infinite || side_of(&edge, line.tail) * side_of(&edge, line.head) < 0) {
                propose(s, crossing_of(s, &edge, &line));
            }
        }
    }
}

static double first_edge_size(const c2d_part *part) {
    return part->infinite ? INFINITY : c2d_norm1(c2d_part_edge(part, 0)) + part->radius;
}

static void cross_two_lines(crossing_search *s, const c2d_part *a, const c2d_part *b) {
    c2d_axis axis = c2d_parts_axis(a, b);
    if (axis.relation == C2D_PENETRATING) {
        c2d_contact contact;
        c2d_parts_contact(a, b, &axis, &contact);
        insert_in_batch(s, contact.points[0], 0);
    }
}

/* Whether all of a part comes before the batch or after it, with far more room than rounding needs.
 */
static bool is_outside_batch(crossing_search *s, const c2d_part *part) {
    bool is_full = s->count == CROSSING_BATCH;
    if (part->infinite || !(is_full || s->has_floor)) {
        return false;
    }
    double low = INFINITY;
    double high = -INFINITY;
    for (uint32_t i = 0; i < part->count; i++) {
        low = c2d_min(low, c2d_part_vertex(part, i).x);
        high = c2d_max(high, c2d_part_vertex(part, i).x);
    }
    double reach =
        part->radius + 0x1p-20 * (fabs(low) + fabs(high) + part->magnitude + part->radius);
    bool is_after = is_full && low - reach > s->points[CROSSING_BATCH - 1].x;
    s->overflowed |= is_after;
    return is_after || (s->has_floor && high + reach < s->floor.x);
}

static bool cross_parts(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    crossing_search *s = (crossing_search *)search;
    if (a->infinite && b->infinite) {
        cross_two_lines(s, a, b);
        return true;
    }
    if (is_outside_batch(s, a) || is_outside_batch(s, b) || c2d_parts_relate(a, b) == C2D_APART) {
        return true;
    }
    const c2d_part *smaller = first_edge_size(a) <= first_edge_size(b) ? a : b;
    c2d_part anchor = c2d_thin_part(&smaller->frame, smaller->points, 1);
    c2d_cspace_obstacle outlines[2];
    c2d_cspace_init(&outlines[0], &anchor, a);
    c2d_cspace_init(&outlines[1], &anchor, b);
    s->candidate =
        (c2d_anchored_point){&anchor, {0, 0}, outlines[0].tolerance + outlines[1].tolerance};
    s->anchor_position = c2d_exact_point_position(c2d_part_exact_point(&anchor, 0));
    if (a->radius + b->radius == 0) {
        propose_vertices(s, a, b);
        propose_vertices(s, b, a);
        propose_edge_crossings(s, smaller, smaller == a ? b : a);
    } else {
        for (int i = 0; i < 2; i++) {
            s->other = &outlines[1 - i];
            c2d_visit_corners(&outlines[i], 0, propose_if_on_other, s);
        }
        c2d_visit_intersections(&outlines[0], &outlines[1], 0, propose, s);
    }
    s->candidate.anchor = NULL;
    s->other = NULL;
    return true;
}

/* The search of one shape along an edge of the other. */
typedef struct along_edge {
    c2d_search search;
    crossing_search *crossings;
} along_edge;

static bool cross_edge_and_part(c2d_search *search, const c2d_part *part) {
    return cross_parts(&((along_edge *)search)->crossings->search, search->probe, part);
}

/* A convex polygon of many edges would take a step for each of them with every part that it covers.
 */
static bool cross_edge_by_edge(crossing_search *s, const c2d_posed_shape *own,
                               const c2d_posed_shape *other) {
    if (!c2d_shape_is_convex(own->shape) || c2d_shape_is_convex(other->shape)) {
        return false;
    }
    c2d_part polygon = c2d_convex_part(&own->shape->convex, own->pose);
    if (polygon.count <= C2D_FEW_POINTS || polygon.radius > 0) {
        return false;
    }
    for (uint32_t i = 0; i < polygon.count; i++) {
        c2d_vec2 ends[2] = {polygon.points[i], polygon.points[c2d_part_next(&polygon, i)]};
        c2d_part edge = c2d_thin_part(&polygon.frame, ends, 2);
        along_edge along = {{s->search.scope, &edge, cross_edge_and_part, 0, NULL}, s};
        c2d_visit_posed(other, &along.search);
    }
    return true;
}

size_t c2d_crossings(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb,
                     c2d_vec2 *points, size_t capacity) {
    const char *function = "c2d_crossings";
    c2d_operands pair;
    if (!c2d_check_operands(function, a, pa, b, pb, &pair) ||
        !c2d_check_list(function, "points", points, capacity)) {
        return 0;
    }
    crossing_search s;
    s.search = (c2d_pair_search){.scope.outlines = true, .visit = cross_parts};
    s.a = (c2d_posed_shape){a, &pair.pa, pair.tiles};
    s.b = (c2d_posed_shape){b, &pair.pb, pair.tiles};
    s.has_floor = false;
    s.reject_count = 0;
    for (size_t total = 0;; s.floor = s.points[CROSSING_BATCH - 1], s.has_floor = true) {
        s.count = 0;
        s.overflowed = false;
        if (!cross_edge_by_edge(&s, &s.a, &s.b) && !cross_edge_by_edge(&s, &s.b, &s.a)) {
            c2d_visit_operands(&pair, &s.search);
        }
        for (uint32_t i = 0; i < s.count && total + i < capacity; i++) {
            points[total + i] = s.points[i];
        }
        total += s.count;
        if (!s.overflowed) {
            return total;
        }
    }
}
