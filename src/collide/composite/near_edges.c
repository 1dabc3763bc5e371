/* The indexes give the runs that are near the other shape's box. Those are paired in floats, eight
 * edges at once, and only the edges that find a partner are worked out in doubles. */
#include "collide/composite/near_edges.h"

#include "base/pose.h"
#include "collide/composite/edge_lanes.h"
#include "collide/point.h"

/* Runs */

/* A run from the origin, in floats. Its points are off by under 2^-21 of `size`. */
typedef struct rough_run {
    c2d_point_lanes from, to;
    c2d_box box;
    float size; /* at least |x| + |y| of each point */
    float radius;
    const c2d_edge_run *run;
    uint8_t leaf;
    bool is_two_sided;
    uint8_t places[C2D_RUN_LENGTH]; /* of each edge in its side's list, plus 1, or 0 if not there */
} rough_run;

typedef struct rough_side {
    c2d_near_side *side;
    c2d_box box; /* in the shape's frame, all that is within reach of the other */
    c2d_vec2 anchor, offset;
    uint32_t count;
    rough_run runs[C2D_MOST_NEAR_RUNS];
    c2d_edge_run convex_runs[C2D_MOST_NEAR_RUNS];
} rough_side;

/* Adds a run of the last leaf. There is room for it. */
static const rough_run *add_rough_run(rough_side *rough, const c2d_edge_run *run,
                                      bool is_two_sided) {
    c2d_near_side *side = rough->side;
    c2d_vec2 rotation = {side->pose->c, side->pose->s};
    c2d_point_lanes from =
        c2d_points_place(c2d_run_starts(run), rough->anchor, rotation, rough->offset);
    c2d_point_lanes to =
        c2d_points_place(c2d_run_ends(run), rough->anchor, rotation, rough->offset);
    rough_run *added = &rough->runs[rough->count++];
    added->from = from;
    added->to = to;
    c2d_box box = {
        {c2d_f8_least(c2d_f8_min(from.x, to.x)), c2d_f8_least(c2d_f8_min(from.y, to.y))},
        {c2d_f8_greatest(c2d_f8_max(from.x, to.x)), c2d_f8_greatest(c2d_f8_max(from.y, to.y))}};
    added->size = c2d_maxf(-box.min.x, box.max.x) + c2d_maxf(-box.min.y, box.max.y) +
                  (fabsf(rough->offset.x) + fabsf(rough->offset.y) + C2D_LEAST_SPAN);
    added->box = c2d_box_grown(box, 0x1p-20F * added->size);
    added->run = run;
    added->leaf = (uint8_t)(side->leaf_count - 1);
    added->radius = side->leaves[added->leaf].shape->convex.radius;
    added->is_two_sided = is_two_sided;
    memset(added->places, 0, sizeof added->places);
    side->chains[side->chain_count] = c2d_run_point(run, 1);
    side->chain_count += run->starts_chain;
    return added;
}

static bool gather_convex(rough_side *rough, c2d_near_leaf *leaf) {
    c2d_part part = c2d_convex_part(&leaf->shape->convex, rough->side->pose);
    if (part.count > (C2D_MOST_NEAR_RUNS - rough->count) * C2D_RUN_LENGTH) {
        return false;
    }
    for (uint32_t first = 0; first < part.count; first += C2D_RUN_LENGTH) {
        c2d_edge_run *run = &rough->convex_runs[rough->count];
        c2d_run_of_part(run, &part, first);
        memset(run->items, 0, sizeof run->items);
        leaf->box = c2d_box_union(leaf->box, add_rough_run(rough, run, part.count == 2)->box);
    }
    return true;
}

static bool gather_outline(rough_side *rough, const c2d_shape *shape) {
    const c2d_edge_index *index = &c2d_composite_of(shape)->edges;
    c2d_box box = rough->box;
    if (shape->convex.radius > 0) {
        box = c2d_carry_box(&(c2d_relative_pose){{1, 0}, {0, 0}}, box, shape->convex.radius);
    }
    uint32_t runs[C2D_MOST_NEAR_RUNS];
    uint32_t room = C2D_MOST_NEAR_RUNS - rough->count;
    uint32_t count = c2d_static_bvh_collect(&index->tree, &box, runs, room);
    if (count > room || index->run_count == 0) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const c2d_edge_run *run = &index->runs[runs[i]];
        if (c2d_run_lanes_meeting(run, box)) {
            add_rough_run(rough, run, shape->convex.tag == C2D_TAG_POLYLINE);
        }
    }
    return true;
}

static bool gather_leaf(rough_side *rough, const c2d_shape *shape, uint32_t id, uint32_t sub_id) {
    c2d_near_side *side = rough->side;
    if (side->leaf_count == C2D_MOST_NEAR_LEAVES) {
        return false;
    }
    c2d_near_leaf *leaf = &side->leaves[side->leaf_count++];
    *leaf = (c2d_near_leaf){shape, {id, sub_id}, c2d_box_empty()};
    return c2d_shape_is_convex(shape) ? gather_convex(rough, leaf) : gather_outline(rough, shape);
}

/* Recurses as deep as compounds nest. */
static bool gather_shape(rough_side *rough, const c2d_shape *shape, uint32_t id, uint32_t sub_id) {
    if (shape->convex.tag != C2D_TAG_COMPOUND) {
        return gather_leaf(rough, shape, id, sub_id);
    }
    const c2d_composite *compound = c2d_composite_of(shape);
    uint32_t children[C2D_MOST_NEAR_LEAVES];
    uint32_t count =
        c2d_static_bvh_collect(&compound->index, &rough->box, children, C2D_MOST_NEAR_LEAVES);
    bool gathered = count <= C2D_MOST_NEAR_LEAVES;
    for (uint32_t i = 0; i < count && gathered; i++) {
        uint32_t child = children[i];
        gathered = gather_shape(rough, compound->children[child], id == C2D_NO_PART ? child : id,
                                id != C2D_NO_PART && sub_id == C2D_NO_PART ? child : sub_id);
    }
    return gathered;
}

/* The hundredth that is added to the reach covers the anchors' error and the caller's margins. */
C2D_INLINE double ample_reach(const c2d_near_edges *near) { return 1.01 * near->reach; }

static bool gather_side(c2d_near_edges *near, uint32_t which, rough_side *rough) {
    const c2d_pair_member *own = &near->members[which];
    const c2d_pair_member *other = &near->members[1 - which];
    c2d_near_side *side = &near->sides[which];
    side->edge_count = side->leaf_count = side->chain_count = 0;
    side->size = 0;
    side->shortest = INFINITY;
    rough->side = side;
    rough->count = 0;
    rough->anchor = c2d_narrow(side->anchor);
    rough->offset = c2d_narrow(c2d_turn_by(c2d_pose_rotation(side->pose),
                                           c2d_sub(c2d_widen(rough->anchor), side->anchor)));
    if (!c2d_shape_is_convex(own->shape)) {
        c2d_relative_pose relative = c2d_pose_within(other->pose, own->pose);
        rough->box = c2d_carry_box(&relative, other->extent, ample_reach(near));
    }
    return gather_shape(rough, own->shape, C2D_NO_PART, C2D_NO_PART);
}

/* Edges */

C2D_INLINE c2d_dvec place_near(const c2d_near_side *side, c2d_vec2 point) {
    return c2d_turn_by(c2d_pose_rotation(side->pose), c2d_sub(c2d_widen(point), side->anchor));
}

static void add_second_side(c2d_near_side *side, const c2d_edge_run *run, uint32_t lane) {
    c2d_near_edge *edge = &side->edges[side->edge_count++];
    const c2d_near_edge *first = edge - 1;
    *edge = *first;
    edge->from = first->to;
    edge->to = first->from;
    edge->back = c2d_sub(place_near(side, c2d_run_point(run, lane + 3)), edge->from);
    edge->normal = c2d_neg(first->normal);
    edge->is_second_side = true;
    side->size = c2d_max(side->size, c2d_norm1(edge->back));
}

/* Lists an edge of a run, with its second side if it has one. False if there is no room. */
static bool add_near_edge(c2d_near_side *side, rough_run *rough, uint32_t lane) {
    if (side->edge_count + 2 > C2D_MOST_NEAR_EDGES) {
        return false;
    }
    c2d_near_edge *edge = &side->edges[side->edge_count++];
    rough->places[lane] = (uint8_t)side->edge_count;
    c2d_vec2 start = c2d_run_point(rough->run, lane + 1);
    c2d_vec2 end = c2d_run_point(rough->run, lane + 2);
    c2d_dvec from = place_near(side, start);
    c2d_dvec to = place_near(side, end);
    c2d_dvec back = c2d_sub(place_near(side, c2d_run_point(rough->run, lane)), from);
    double length = c2d_length(c2d_sub(to, from));
    *edge = (c2d_near_edge){
        from,        to,   back, {0, 0}, length, rough->radius, start, rough->run->items[lane],
        rough->leaf, false};
    if (start.x != end.x || start.y != end.y) {
        edge->normal = (c2d_dvec){(to.y - from.y) / length, (from.x - to.x) / length};
        side->shortest = c2d_min(side->shortest, length);
    }
    if (rough->radius > 0) {
        side->shortest = c2d_min(side->shortest, rough->radius);
    }
    side->size = c2d_max(side->size, c2d_max(c2d_norm1(from), c2d_norm1(to)) + rough->radius);
    side->size = c2d_max(side->size, c2d_norm1(back));
    if (rough->is_two_sided) {
        add_second_side(side, rough->run, lane);
    }
    return true;
}

/* Pairs */

static bool add_near_pair(c2d_near_edges *near, rough_run *a, uint32_t lane_a, rough_run *b,
                          uint32_t lane_b) {
    if (near->pair_count + 4 > C2D_MOST_NEAR_PAIRS ||
        (!a->places[lane_a] && !add_near_edge(&near->sides[0], a, lane_a)) ||
        (!b->places[lane_b] && !add_near_edge(&near->sides[1], b, lane_b))) {
        return false;
    }
    for (uint32_t i = 0; i <= a->is_two_sided; i++) {
        for (uint32_t j = 0; j <= b->is_two_sided; j++) {
            uint8_t *pair = near->pairs[near->pair_count++];
            pair[0] = (uint8_t)(a->places[lane_a] - 1 + i);
            pair[1] = (uint8_t)(b->places[lane_b] - 1 + j);
        }
    }
    return true;
}

/* Edges are paired unless their boxes are out of reach, or one is wholly beyond the other's line.
 * No difference of two ends is longer than twice the runs' sizes together, which makes that the W
 * of the bound in edge_overlap.c. */
static bool pair_runs(c2d_near_edges *near, rough_run *a, rough_run *b) {
    float size = a->size + b->size;
    float reach = ((float)ample_reach(near) + a->radius + b->radius) * (1 + 0x1p-20F);
    uint32_t lanes =
        c2d_run_lanes(a->run) &
        c2d_edges_meeting_box(a->from, a->to, c2d_box_grown(b->box, reach + 0x1p-20F * size));
    if (!lanes) {
        return true;
    }
    c2d_f8 error = c2d_f8_splat(-0x1p-16F * size * size);
    c2d_point_lanes along = c2d_points_sub(b->to, b->from);
    c2d_f8 least = c2d_f8_sub(
        error, c2d_f8_mul(c2d_f8_sqrt(c2d_points_dot(along, along)), c2d_f8_splat(reach)));
    for (; lanes; lanes &= lanes - 1) {
        uint32_t i = c2d_lowest_bit(lanes);
        c2d_vec2 ends[2] = {{c2d_f8_lane(a->from.x, i), c2d_f8_lane(a->from.y, i)},
                            {c2d_f8_lane(a->to.x, i), c2d_f8_lane(a->to.y, i)}};
        c2d_vec2 own = {ends[1].x - ends[0].x, ends[1].y - ends[0].y};
        c2d_straddles sides = c2d_edge_straddles(
            c2d_points_splat(own), c2d_points_sub(b->from, c2d_points_splat(ends[0])), along);
        c2d_f8 own_least =
            c2d_f8_sub(error, c2d_f8_splat(reach * sqrtf(own.x * own.x + own.y * own.y)));
        c2d_box box = c2d_box_grown(c2d_box_of_points(ends, 2), reach + 0x1p-19F * size);
        uint32_t partners = c2d_run_lanes(b->run) & c2d_edges_meeting_box(b->from, b->to, box) &
                            c2d_f8_bits(c2d_f8_and(c2d_f8_at_most(own_least, sides.of_first),
                                                   c2d_f8_at_most(least, sides.of_second)));
        for (; partners; partners &= partners - 1) {
            if (!add_near_pair(near, a, i, b, c2d_lowest_bit(partners))) {
                return false;
            }
        }
    }
    return true;
}

void c2d_near_edges_init(c2d_near_edges *near, const c2d_operands *pair) {
    c2d_pair_member *members = near->members;
    members[0] = c2d_member_of(pair->a, &pair->pa);
    members[1] = c2d_member_of(pair->b, &pair->pb);
    double breadths[2] = {2 * c2d_norm1(c2d_box_half_size(members[0].extent)),
                          2 * c2d_norm1(c2d_box_half_size(members[1].extent))};
    uint32_t small = breadths[0] > 2 * breadths[1];
    const c2d_pose *pose = members[small].pose;
    c2d_dvec centre = c2d_box_middle(members[small].extent);
    c2d_relative_pose relative = c2d_pose_within(pose, members[1 - small].pose);
    near->breadth = breadths[small];
    near->origin =
        c2d_add(c2d_turn_by(c2d_pose_rotation(pose), centre), (c2d_dvec){pose->x, pose->y});
    near->sides[0].pose = &pair->pa;
    near->sides[1].pose = &pair->pb;
    near->sides[small].anchor = centre;
    near->sides[1 - small].anchor = c2d_carry_point(&relative, centre);
}

/* The anchors disagree by at most 2^-47 of their coordinates, and so does the point that stands for
 * a vertex in polygon_holds(). An edge of 2^-20 of the size has a normal that is good to 2^-30. */
bool c2d_near_edges_gather(c2d_near_edges *near, double reach) {
    rough_side rough[2];
    near->reach = reach;
    near->pair_count = 0;
    if (!gather_side(near, 0, &rough[0]) || !gather_side(near, 1, &rough[1])) {
        return false;
    }
    for (uint32_t i = 0; i < rough[0].count; i++) {
        for (uint32_t j = 0; j < rough[1].count; j++) {
            if (!pair_runs(near, &rough[0].runs[i], &rough[1].runs[j])) {
                return false;
            }
        }
    }
    const c2d_near_side *a = &near->sides[0];
    const c2d_near_side *b = &near->sides[1];
    double size = a->size + b->size + reach;
    double shortest = c2d_min(a->shortest, b->shortest);
    near->resolution =
        0x1p-36 * size + 0x1p-44 * (c2d_norm1(a->anchor) + c2d_norm1(b->anchor)) + 0x1p-60;
    return shortest > 0x1p-20 * size && c2d_min(shortest, reach) > 0x1p14 * near->resolution;
}

/* Containment */

static bool polygon_holds(const c2d_shape *polygon, c2d_dvec point) {
    c2d_vec2 rounded = c2d_narrow(point);
    c2d_vec2 rest = c2d_narrow(c2d_sub(point, c2d_widen(rounded)));
    return c2d_polygon_locate(polygon, &c2d_identity_pose, rest,
                              &(c2d_pose){rounded.x, rounded.y, 1, 0}) != C2D_OUTSIDE;
}

static bool convex_may_hold(const c2d_shape *shape, c2d_dvec point, double resolution) {
    c2d_part part = c2d_convex_part(&shape->convex, &c2d_identity_pose);
    for (uint32_t i = 0; i < part.count; i++) {
        c2d_dvec from = c2d_widen(part.points[i]);
        c2d_dvec along = c2d_sub(c2d_widen(part.points[c2d_part_next(&part, i)]), from);
        c2d_dvec arm = c2d_sub(point, from);
        if (c2d_cross(arm, along) >
            c2d_norm1(along) * (0.125 * resolution + 0x1p-48 * c2d_norm1(arm))) {
            return false;
        }
    }
    return part.count > 2;
}

/* The point is measured from the origin. */
static bool side_may_hold(const c2d_near_side *side, c2d_dvec point, double resolution) {
    c2d_vec2 rough = {(float)point.x, (float)point.y};
    for (const c2d_near_leaf *leaf = side->leaves; leaf < side->leaves + side->leaf_count; leaf++) {
        bool is_concave = leaf->shape->convex.tag == C2D_TAG_CONCAVE;
        if (!is_concave && !c2d_box_meets(leaf->box, (c2d_box){rough, rough})) {
            continue;
        }
        c2d_dvec local =
            c2d_add(c2d_turn_by(c2d_pose_inverse_rotation(side->pose), point), side->anchor);
        if (is_concave ? polygon_holds(leaf->shape, local)
                       : convex_may_hold(leaf->shape, local, resolution)) {
            return true;
        }
    }
    return false;
}

bool c2d_near_edges_are_outside(const c2d_near_edges *near, c2d_dvec shift) {
    for (uint32_t which = 0; which < 2; which++) {
        const c2d_near_side *side = &near->sides[which];
        for (uint32_t i = 0; i < side->chain_count; i++) {
            c2d_dvec point =
                c2d_add(place_near(side, side->chains[i]), which ? c2d_neg(shift) : shift);
            if (side_may_hold(&near->sides[1 - which], point, near->resolution)) {
                return false;
            }
        }
    }
    return true;
}

/* Names */

void c2d_near_edge_ids(const c2d_near_side *side, const c2d_near_edge *edge, uint32_t *id,
                       uint32_t *sub_id) {
    const c2d_near_leaf *leaf = &side->leaves[edge->leaf];
    *id = leaf->ids[0];
    *sub_id = leaf->ids[1];
    if (c2d_shape_is_convex(leaf->shape) || *sub_id != C2D_NO_PART) {
        return;
    }
    *(*id == C2D_NO_PART ? id : sub_id) =
        c2d_composite_edge_name(c2d_composite_of(leaf->shape), edge->item, edge->stored);
}
