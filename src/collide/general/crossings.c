/* The points where two outlines meet. Each pair of parts that overlap proposes points, and those on
 * the outlines of both whole shapes are kept. */
#include "base/error.h"
#include "collide/general/operands.h"
#include "collide/seams/boundary_points.h"
#include "collide/seams/vertex_fan.h"

#include <string.h>

/* Several pairs may propose one point, so points are gathered in order, a batch to each search. */
enum { BATCH = 4096 };

typedef struct crossing_search {
    c2d_pair_search search;
    c2d_posed_shape a, b;
    /* The pair at ray. */
    c2d_anchored_point candidate;
    c2d_dvec anchor_position;
    const c2d_cspace_obstacle *other;
    /* The least points after `floor`, if there is one. */
    bool has_floor, overflowed;
    c2d_vec2 floor;
    uint32_t count;
    c2d_vec2 points[BATCH];
} crossing_search;

static bool is_before(c2d_vec2 p, c2d_vec2 q) { return p.x < q.x || (p.x == q.x && p.y < q.y); }

/* Where a point belongs in the batch. False if it is there already or belongs in another. */
static bool find_slot(crossing_search *g, c2d_vec2 point, uint32_t *slot) {
    uint32_t low = 0;
    for (uint32_t high = g->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        bool after = is_before(g->points[middle], point);
        low = after ? middle + 1 : low;
        high = after ? high : middle;
    }
    *slot = low;
    g->overflowed |= low == BATCH;
    return low < BATCH && (!g->has_floor || is_before(g->floor, point)) &&
           (low == g->count || is_before(point, g->points[low]));
}

static void insert(crossing_search *g, c2d_vec2 point, uint32_t slot) {
    g->overflowed |= g->count == BATCH;
    g->count += g->count < BATCH;
    memmove(g->points + slot + 1, g->points + slot, (g->count - 1 - slot) * sizeof point);
    g->points[slot] = point;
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

static bool is_within_tolerance(const crossing_search *g, c2d_vec2 p, c2d_vec2 q) {
    return c2d_maxf(fabsf(p.x - q.x), fabsf(p.y - q.y)) <= g->candidate.tolerance;
}

/* Near an axis floats are closer together than the tolerance, so one point can round to several. */
static bool has_near_copy(const crossing_search *g, c2d_vec2 point, uint32_t slot) {
    double tolerance = g->candidate.tolerance;
    if (0x1p-25 * c2d_minf(fabsf(point.x), fabsf(point.y)) > tolerance) {
        return false;
    }
    while (slot > 0 && point.x - g->points[slot - 1].x <= tolerance) {
        slot--;
    }
    for (; slot < g->count && g->points[slot].x - point.x <= tolerance; slot++) {
        if (is_within_tolerance(g, point, g->points[slot])) {
            return true;
        }
    }
    return g->has_floor && is_within_tolerance(g, point, g->floor);
}

static bool propose(void *context, c2d_dvec offset) {
    crossing_search *g = (crossing_search *)context;
    c2d_dvec world = c2d_add(g->anchor_position, offset);
    c2d_vec2 point = {round_coordinate(world.x, g->candidate.tolerance),
                      round_coordinate(world.y, g->candidate.tolerance)};
    uint32_t slot;
    c2d_cone_union around_a;
    c2d_cone_union around_b;
    g->candidate.offset = offset;
    if (find_slot(g, point, &slot) && !has_near_copy(g, point, slot) &&
        c2d_is_on_boundary(&g->a, &g->candidate, &around_a) &&
        c2d_is_on_boundary(&g->b, &g->candidate, &around_b) &&
        !c2d_cone_unions_run_together(&around_a, &around_b)) {
        insert(g, point, slot);
    }
    return true;
}

static bool propose_if_on_other(void *context, c2d_dvec offset) {
    const crossing_search *g = (const crossing_search *)context;
    return !c2d_cspace_bounds_hold(g->other, offset, g->candidate.tolerance) ||
           fabs(c2d_cspace_depth(g->other, offset)) > g->candidate.tolerance ||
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

static void propose_vertices(crossing_search *g, const c2d_part *part, const c2d_part *other) {
    for (uint32_t i = 0; i < part->count && !part->infinite; i++) {
        if (is_on_edges(other, c2d_part_exact_point(part, i))) {
            propose(g, accurately(c2d_part_exact_point(g->candidate.anchor, 0),
                                  c2d_part_exact_point(part, i)));
        }
    }
}

/* The point where an edge crosses another's line, from the anchor. Heights above the line keep it
 * on both, however shallow the angle and however far away the line's points are. */
static c2d_dvec crossing_of(const crossing_search *g, const c2d_exact_vec *edge,
                            const c2d_exact_vec *line) {
    double from = c2d_height_above_line(line, edge->tail);
    double to = c2d_height_above_line(line, edge->head);
    return c2d_add_scaled(accurately(c2d_part_exact_point(g->candidate.anchor, 0), edge->tail),
                          edge->estimate, from / (from - to));
}

static uint32_t distinct_edges(const c2d_part *part) {
    return part->count > 2 ? part->count : part->count - 1;
}

/* Only `b` may be a line. Each edge's line crosses the convex outline of `a` at most twice. */
static void propose_edge_crossings(crossing_search *g, const c2d_part *a, const c2d_part *b) {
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
                propose(g, crossing_of(g, &edge, &line));
            }
        }
    }
}

static double rough_size(const c2d_part *part) {
    return part->infinite ? INFINITY : c2d_norm1(c2d_part_edge(part, 0)) + part->radius;
}

static void cross_lines(crossing_search *g, const c2d_part *a, const c2d_part *b) {
    c2d_axis axis = c2d_parts_axis(a, b);
    if (axis.relation == C2D_PENETRATING) {
        c2d_contact contact;
        c2d_parts_contact(a, b, &axis, &contact);
        insert(g, contact.points[0], 0);
    }
}

static bool cross_parts(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    crossing_search *g = (crossing_search *)search;
    if (a->infinite && b->infinite) {
        cross_lines(g, a, b);
        return true;
    }
    if (c2d_parts_relate(a, b) == C2D_APART) {
        return true;
    }
    const c2d_part *smaller = rough_size(a) <= rough_size(b) ? a : b;
    c2d_part anchor = c2d_thin_part(&smaller->frame, smaller->points, 1);
    c2d_cspace_obstacle outlines[2];
    c2d_cspace_init(&outlines[0], &anchor, a);
    c2d_cspace_init(&outlines[1], &anchor, b);
    g->candidate =
        (c2d_anchored_point){&anchor, {0, 0}, outlines[0].tolerance + outlines[1].tolerance};
    g->anchor_position = c2d_exact_point_position(c2d_part_exact_point(&anchor, 0));
    if (a->radius + b->radius == 0) {
        propose_vertices(g, a, b);
        propose_vertices(g, b, a);
        propose_edge_crossings(g, smaller, smaller == a ? b : a);
    } else {
        for (int i = 0; i < 2; i++) {
            g->other = &outlines[1 - i];
            c2d_visit_corners(&outlines[i], 0, propose_if_on_other, g);
        }
        c2d_visit_intersections(&outlines[0], &outlines[1], 0, propose, g);
    }
    g->candidate.anchor = NULL;
    g->other = NULL;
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
    crossing_search g;
    g.search = (c2d_pair_search){.visit = cross_parts};
    g.a = (c2d_posed_shape){a, &pair.pa, pair.tiles};
    g.b = (c2d_posed_shape){b, &pair.pb, pair.tiles};
    g.has_floor = false;
    for (size_t total = 0;; g.floor = g.points[BATCH - 1], g.has_floor = true) {
        g.count = 0;
        g.overflowed = false;
        c2d_visit_operands(&pair, &g.search);
        for (uint32_t i = 0; i < g.count && total + i < capacity; i++) {
            points[total + i] = g.points[i];
        }
        total += g.count;
        if (!g.overflowed) {
            return total;
        }
    }
}
