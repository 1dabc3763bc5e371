/* Two shapes overlap if an edge of one comes within their radii of an edge of the other, or else if
 * a whole chain of one lies inside the other. Each edge of the smaller shape is tried against eight
 * of the larger at once, in floats, and the few pairs that floats cannot call get the exact test.
 *
 * The work is in the larger shape's frame, measured from the anchor: the float nearest to where the
 * smaller one's centre is. Let u = 2^-24, and let W bound |x| + |y| of the differences among the
 * four ends of two edges. An end is off by at most 6 u W in each coordinate: the smaller shape's is
 * a difference, a rotation in floats and a sum. So each factor of a cross product is off by 13 u W,
 * and the product by 28 u W^2 with its own rounding; a sum of two such is off by under 64 u W^2. A
 * distance to an edge is off by 17 u W from its ends, and by 9 u W from finding the foot. */
#include "collide/composite/edge_lanes.h"
#include "collide/composite/relate.h"
#include "collide/composite/sorted_pair.h"
#include "collide/point.h"

/* Past these the general path, which descends both shapes together, is the quicker. */
enum { MOST_RUNS_TO_RELATE = 32, MOST_EXACT_EDGE_TESTS = 16 };

typedef struct edge_search {
    const c2d_sorted_pair *pair;
    c2d_vec2 centre, anchor; /* of the smaller shape, in its own frame and in the other */
    c2d_vec2 rotation, offset;
    float span;   /* the smaller shape's share of W, radii included */
    float radius; /* the sum of both */
    c2d_finding found, enough;
    uint32_t exact_tests;
    uint32_t run_count; /* the larger shape's runs that are near the smaller */
    uint32_t runs[MOST_RUNS_TO_RELATE];
} edge_search;

static const c2d_edge_run *near_run(const edge_search *s, uint32_t i) {
    return &c2d_composite_of(s->pair->large.shape)->edges.runs[s->runs[i]];
}

/* The exact test */

/* `from` and `to` are the same for a circle. */
static c2d_part part_of_edge(const c2d_pair_member *member, c2d_vec2 ends[2], c2d_vec2 from,
                             c2d_vec2 to) {
    ends[0] = from;
    ends[1] = to;
    uint32_t count = from.x == to.x && from.y == to.y ? 1 : 2;
    return c2d_part_of(ends, count, member->shape->convex.radius, member->pose);
}

/* Tests one edge of the smaller shape against some of a run. Returns whether to go on. */
static C2D_NOINLINE bool relate_edges_exactly(edge_search *s, c2d_vec2 from, c2d_vec2 to,
                                              const c2d_edge_run *run, uint32_t lanes) {
    const c2d_sorted_pair *pair = s->pair;
    c2d_vec2 ends[2][2];
    c2d_part edge = part_of_edge(&pair->small, ends[0], from, to);
    lanes &= c2d_run_lanes_meeting(
        run, c2d_carry_box(&pair->small_in_large, c2d_box_of_points(ends[0], 2),
                           (double)edge.radius + pair->large.shape->convex.radius));
    for (; lanes && s->found < s->enough; lanes &= lanes - 1) {
        if (++s->exact_tests > MOST_EXACT_EDGE_TESTS) {
            s->found = s->found == C2D_FOUND_APART ? C2D_FOUND_NOTHING : s->found;
            return false;
        }
        uint32_t lane = c2d_lowest_bit(lanes);
        c2d_part other = part_of_edge(&pair->large, ends[1], c2d_run_point(run, lane + 1),
                                      c2d_run_point(run, lane + 2));
        c2d_relation relation = c2d_parts_relate(&edge, &other);
        if (relation != C2D_APART) {
            s->found = relation == C2D_TOUCHING ? C2D_FOUND_OVERLAP : C2D_FOUND_PENETRATION;
        }
    }
    return s->found < s->enough;
}

/* The filter */

/* A run of the larger shape, from the anchor. */
typedef struct anchored_run {
    c2d_point_lanes start, along;
    c2d_f8 span; /* W */
} anchored_run;

C2D_INLINE anchored_run anchor_run(const edge_search *s, const c2d_edge_run *run) {
    anchored_run edges;
    edges.start = c2d_points_sub(c2d_run_starts(run), c2d_points_splat(s->anchor));
    edges.along = c2d_points_sub(c2d_run_ends(run), c2d_run_starts(run));
    edges.span =
        c2d_f8_add(c2d_f8_add(c2d_points_norm1(edges.start), c2d_points_norm1(edges.along)),
                   c2d_f8_splat(s->span));
    return edges;
}

/* A bit for each lane that surely penetrates, and one for each that is surely apart. */
typedef struct lane_verdicts {
    uint32_t hit, miss;
} lane_verdicts;

C2D_INLINE lane_verdicts judge_lanes(c2d_f8 depth, c2d_f8 error) {
    return (lane_verdicts){c2d_f8_bits(c2d_f8_less(error, depth)),
                           c2d_f8_bits(c2d_f8_less(c2d_f8_add(depth, error), c2d_f8_splat(0)))};
}

C2D_INLINE lane_verdicts judge_distances(const edge_search *s, c2d_f8 square, c2d_f8 span) {
    return judge_lanes(c2d_f8_sub(c2d_f8_splat(s->radius), c2d_f8_sqrt(square)),
                       c2d_f8_mul(span, c2d_f8_splat(0x1p-19F)));
}

/* Edges cross if the ends of each are on either side of the other's line. If they do not, the
 * distance between them is the least from an end. */
C2D_INLINE lane_verdicts judge_edge(const edge_search *s, const anchored_run *run, c2d_vec2 from,
                                    c2d_vec2 to) {
    c2d_point_lanes along = c2d_points_splat((c2d_vec2){to.x - from.x, to.y - from.y});
    c2d_point_lanes between = c2d_points_sub(run->start, c2d_points_splat(from));
    c2d_straddles sides = c2d_edge_straddles(along, between, run->along);
    c2d_f8 depth = c2d_f8_min(sides.of_first, sides.of_second);
    lane_verdicts crossing =
        judge_lanes(depth, c2d_f8_mul(c2d_f8_mul(run->span, run->span), c2d_f8_splat(0x1p-18F)));
    if (s->radius == 0) {
        return crossing;
    }
    c2d_point_lanes back = c2d_points_sub(c2d_points_splat(from), run->start);
    c2d_f8 from_theirs =
        c2d_f8_min(c2d_squared_edge_distances(between, along),
                   c2d_squared_edge_distances(c2d_points_sub(run->along, back), along));
    c2d_f8 from_own =
        c2d_f8_min(c2d_squared_edge_distances(back, run->along),
                   c2d_squared_edge_distances(c2d_points_sub(along, between), run->along));
    lane_verdicts near = judge_distances(s, c2d_f8_min(from_theirs, from_own), run->span);
    return (lane_verdicts){crossing.hit | near.hit, crossing.miss & near.miss};
}

/* Returns whether to go on. The edge is given in its own frame. */
C2D_INLINE bool take_verdicts(edge_search *s, lane_verdicts verdicts, const c2d_edge_run *run,
                              c2d_vec2 from, c2d_vec2 to) {
    if (verdicts.hit & c2d_run_lanes(run)) {
        s->found = C2D_FOUND_PENETRATION;
        return false;
    }
    uint32_t unsure = c2d_run_lanes(run) & ~verdicts.miss;
    return C2D_LIKELY(!unsure) || relate_edges_exactly(s, from, to, run, unsure);
}

static bool try_circle(edge_search *s, c2d_vec2 centre) {
    c2d_vec2 arm = {centre.x - s->centre.x, centre.y - s->centre.y};
    c2d_vec2 place = c2d_narrow(
        c2d_add(c2d_turn_by(c2d_widen(s->rotation), c2d_widen(arm)), c2d_widen(s->offset)));
    for (uint32_t i = 0; i < s->run_count; i++) {
        anchored_run run = anchor_run(s, near_run(s, i));
        c2d_f8 square = c2d_squared_edge_distances(
            c2d_points_sub(c2d_points_splat(place), run.start), run.along);
        if (!take_verdicts(s, judge_distances(s, square, run.span), near_run(s, i), centre,
                           centre)) {
            return false;
        }
    }
    return true;
}

/* Points of the smaller shape, from the anchor. */
C2D_INLINE c2d_point_lanes anchor_points(const edge_search *s, c2d_point_lanes points) {
    return c2d_points_place(points, s->centre, s->rotation, s->offset);
}

/* A box from the anchor that holds all which may seem to be within the radii of a run. */
C2D_INLINE c2d_box anchor_box(const edge_search *s, c2d_box box) {
    c2d_box moved = {{box.min.x - s->anchor.x, box.min.y - s->anchor.y},
                     {box.max.x - s->anchor.x, box.max.y - s->anchor.y}};
    return c2d_box_grown(moved, s->radius + 0x1p-19F * s->span);
}

/* Tries a run of the smaller shape. */
static bool try_run(edge_search *s, const c2d_edge_run *own) {
    c2d_point_lanes starts = anchor_points(s, c2d_run_starts(own));
    c2d_point_lanes ends = anchor_points(s, c2d_run_ends(own));
    float placed[4][8];
    c2d_f8_store(placed[0], starts.x);
    c2d_f8_store(placed[1], starts.y);
    c2d_f8_store(placed[2], ends.x);
    c2d_f8_store(placed[3], ends.y);
    for (uint32_t i = 0; i < s->run_count; i++) {
        const c2d_edge_run *other = near_run(s, i);
        anchored_run run = anchor_run(s, other);
        uint32_t lanes =
            c2d_run_lanes(own) & c2d_edges_meeting_box(starts, ends, anchor_box(s, other->box));
        for (; lanes; lanes &= lanes - 1) {
            uint32_t k = c2d_lowest_bit(lanes);
            lane_verdicts verdicts = judge_edge(s, &run, (c2d_vec2){placed[0][k], placed[1][k]},
                                                (c2d_vec2){placed[2][k], placed[3][k]});
            if (!take_verdicts(s, verdicts, other, c2d_run_point(own, k + 1),
                               c2d_run_point(own, k + 2))) {
                return false;
            }
        }
    }
    return true;
}

static bool try_convex(edge_search *s, const c2d_part *part) {
    if (part->count == 1) {
        return try_circle(s, part->points[0]);
    }
    for (uint32_t first = 0; first < part->count && s->run_count > 0; first += C2D_RUN_LENGTH) {
        c2d_edge_run run;
        c2d_run_of_part(&run, part, first);
        if (!try_run(s, &run)) {
            return false;
        }
    }
    return true;
}

/* Containment, once the boundaries are known to be apart */

static bool holds_point_of(const c2d_pair_member *holder, const c2d_pair_member *other,
                           c2d_vec2 point) {
    if (!c2d_shape_is_convex(holder->shape)) {
        return holder->shape->convex.tag == C2D_TAG_CONCAVE &&
               c2d_polygon_locate(holder->shape, holder->pose, point, other->pose) != C2D_OUTSIDE;
    }
    c2d_part part = c2d_convex_part(&holder->shape->convex, holder->pose);
    c2d_part probe = c2d_part_of(&point, 1, 0, other->pose);
    return c2d_parts_relate(&probe, &part) != C2D_APART;
}

/* A chain that is inside the smaller shape has all its runs inside that shape's box. */
static bool small_holds_a_chain(const edge_search *s, c2d_box small_box) {
    for (uint32_t i = 0; i < s->run_count; i++) {
        const c2d_edge_run *run = near_run(s, i);
        if (run->starts_chain && c2d_box_holds(small_box, run->box) &&
            holds_point_of(&s->pair->small, &s->pair->large, c2d_run_point(run, 1))) {
            return true;
        }
    }
    return false;
}

static c2d_finding relate_convex(edge_search *s) {
    const c2d_sorted_pair *pair = s->pair;
    c2d_part part = c2d_convex_part(&pair->small.shape->convex, pair->small.pose);
    if (part.count > MOST_RUNS_TO_RELATE * C2D_RUN_LENGTH) {
        return C2D_FOUND_NOTHING;
    }
    return try_convex(s, &part) && s->found == C2D_FOUND_APART &&
                   holds_point_of(&pair->large, &pair->small, part.points[0])
               ? C2D_FOUND_PENETRATION
               : s->found;
}

static c2d_finding relate_outline(edge_search *s) {
    const c2d_sorted_pair *pair = s->pair;
    const c2d_edge_index *index = &c2d_composite_of(pair->small.shape)->edges;
    uint32_t runs[MOST_RUNS_TO_RELATE];
    uint32_t count = index->run_count;
    for (uint32_t i = 0; i < 4; i++) {
        runs[i] = i;
    }
    if (count > 4) {
        c2d_relative_pose back = c2d_pose_within(pair->large.pose, pair->small.pose);
        c2d_box box = c2d_carry_box(&back, pair->large.extent, pair->small.shape->convex.radius);
        count = c2d_static_bvh_collect(&index->tree, &box, runs, MOST_RUNS_TO_RELATE);
    }
    if (count > MOST_RUNS_TO_RELATE || index->run_count == 0) {
        return C2D_FOUND_NOTHING;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!try_run(s, &index->runs[runs[i]])) {
            return s->found;
        }
    }
    for (uint32_t i = 0; i < count && s->found == C2D_FOUND_APART; i++) {
        const c2d_edge_run *run = &index->runs[runs[i]];
        if (run->starts_chain &&
            holds_point_of(&pair->large, &pair->small, c2d_run_point(run, 1))) {
            return C2D_FOUND_PENETRATION;
        }
    }
    return s->found;
}

/* The error of carrying the centre is charged to W, at a rate that the least of the bounds covers.
 * A frame that is stretched by 1 + d makes a radius less by d, to within d^2 < u / 4. */
static void set_anchor(edge_search *s) {
    const c2d_sorted_pair *pair = s->pair;
    s->centre = c2d_box_centre(pair->small.extent);
    c2d_dvec centre = c2d_widen(s->centre);
    c2d_dvec place = c2d_carry_point(&pair->small_in_large, centre);
    s->anchor = (c2d_vec2){(float)place.x, (float)place.y};
    c2d_dvec offset = c2d_sub(place, c2d_widen(s->anchor));
    s->offset = (c2d_vec2){(float)offset.x, (float)offset.y};
    s->rotation =
        (c2d_vec2){(float)pair->small_in_large.rotation.x, (float)pair->small_in_large.rotation.y};
    c2d_dvec rotation = c2d_pose_rotation(pair->large.pose);
    double radius = (double)pair->small.shape->convex.radius + pair->large.shape->convex.radius;
    s->radius = radius > 0
                    ? c2d_maxf((float)(radius * (1.5 - 0.5 * c2d_dot(rotation, rotation))), FLT_MIN)
                    : 0;
    c2d_dvec size = c2d_sub(c2d_widen(pair->small.extent.max), c2d_widen(pair->small.extent.min));
    s->span = (float)(1.5 * (size.x + size.y) + c2d_norm1(offset) + radius +
                      0x1p24 * c2d_carry_error(&pair->small_in_large, centre)) +
              C2D_LEAST_SPAN;
}

c2d_finding C2D_KERNEL(c2d_relate_by_edges)(const c2d_operands *given, bool penetrating) {
    c2d_sorted_pair sorted;
    c2d_sort_pair(&sorted, given);
    const c2d_sorted_pair *pair = &sorted;
    const c2d_edge_index *index = &c2d_composite_of(pair->large.shape)->edges;
    c2d_box box =
        c2d_carry_box(&pair->small_in_large, pair->small.extent, pair->large.shape->convex.radius);
    edge_search s;
    s.pair = pair;
    s.found = C2D_FOUND_APART;
    s.enough = penetrating ? C2D_FOUND_PENETRATION : C2D_FOUND_OVERLAP;
    s.exact_tests = 0;
    s.run_count = c2d_static_bvh_collect(&index->tree, &box, s.runs, MOST_RUNS_TO_RELATE);
    if (s.run_count > MOST_RUNS_TO_RELATE || index->run_count == 0) {
        return C2D_FOUND_NOTHING;
    }
    if (s.run_count == 0 && !c2d_box_meets(box, pair->large.extent)) {
        return C2D_FOUND_APART;
    }
    set_anchor(&s);
    c2d_finding found =
        c2d_shape_is_convex(pair->small.shape) ? relate_convex(&s) : relate_outline(&s);
    return found == C2D_FOUND_APART && small_holds_a_chain(&s, box) ? C2D_FOUND_PENETRATION : found;
}
