/* One pass in floats finds how far the centre is from each edge nearby, eight at once, and on which
 * side. That settles nearly all overlaps. The few edges that matter to a contact are then measured
 * again in doubles.
 *
 * Floats are measured from the float nearest to the centre. The bounds are those of edge_overlap.c,
 * with W the sum of |x| + |y| of an edge and of its start, and the reach. */
#include "collide/composite/circle_edges.h"
#include "collide/composite/edge_lanes.h"
#include "collide/point.h"

/* Edges are looked at out to this many radii, which is enough to prove a push of the difference. */
#define CIRCLE_REACH 1.5

/* A bit for each edge of a run. */
typedef struct circle_lanes {
    uint32_t hit, miss;     /* surely nearer than the radius, and surely further */
    uint32_t near, in_view; /* maybe within the reach, and surely so */
    uint32_t facing;        /* the centre is surely on its outer side */
} circle_lanes;

typedef struct rough_circle {
    c2d_vec2 anchor, offset;
    float radius, reach;
    float span; /* its share of W */
} rough_circle;

C2D_INLINE circle_lanes measure_run(const rough_circle *circle, const c2d_edge_run *run) {
    c2d_point_lanes start = c2d_points_sub(c2d_run_starts(run), c2d_points_splat(circle->anchor));
    c2d_point_lanes along = c2d_points_sub(c2d_run_ends(run), c2d_run_starts(run));
    c2d_point_lanes centre = c2d_points_sub(c2d_points_splat(circle->offset), start);
    c2d_f8 length = c2d_points_norm1(along);
    c2d_f8 span =
        c2d_f8_add(c2d_f8_add(c2d_points_norm1(start), length), c2d_f8_splat(circle->span));
    c2d_f8 error = c2d_f8_mul(span, c2d_f8_splat(0x1p-19F));
    c2d_f8 distance = c2d_f8_sqrt(c2d_squared_edge_distances(centre, along));
    c2d_f8 least = c2d_f8_sub(distance, error);
    c2d_f8 most = c2d_f8_add(distance, error);
    c2d_f8 side_error = c2d_f8_add(c2d_f8_mul(error, length), c2d_f8_splat(0x1p-120F));
    uint32_t lanes = c2d_run_lanes(run);
    return (circle_lanes){
        lanes & c2d_f8_below(most, circle->radius), ~lanes | c2d_f8_above(least, circle->radius),
        lanes & c2d_f8_below(least, circle->reach), lanes & c2d_f8_below(most, circle->reach),
        c2d_f8_bits(c2d_f8_less(side_error, c2d_points_cross(centre, along)))};
}

/* Returns the error of the centre. A frame that is stretched by 1 + d has c c + s s = 1 + 2 d + d
 * d.
 */
C2D_INLINE double place_circle(c2d_circle_view *view) {
    const c2d_pose *pose = view->pose;
    c2d_dvec stored = c2d_widen(view->circle->convex.core.min);
    c2d_dvec arm = c2d_turn_by(c2d_pose_rotation(view->circle_pose), stored);
    c2d_dvec apart = {(double)view->circle_pose->x - pose->x,
                      (double)view->circle_pose->y - pose->y};
    view->centre = c2d_add(arm, apart);
    view->radius = (double)view->circle->convex.radius + view->outline->convex.radius;
    view->stretch = 1;
    if (pose->c != 1 || pose->s != 0) {
        view->centre = c2d_turn_by(c2d_pose_inverse_rotation(pose), view->centre);
        view->stretch = c2d_length(c2d_pose_rotation(pose));
        view->radius /= view->stretch;
    }
    view->reach = CIRCLE_REACH * view->radius;
    return 0x1p-49 * (c2d_norm1(arm) + c2d_norm1(apart));
}

static bool polygon_holds_centre(const c2d_circle_view *view) {
    c2d_vec2 centre = view->circle->convex.core.min;
    return c2d_polygon_locate(view->outline, view->pose, centre, view->circle_pose) != C2D_OUTSIDE;
}

/* False if there is no room. */
static bool list_circle_edges(c2d_circle_view *view, const c2d_edge_run *run, uint32_t lanes) {
    for (; lanes; lanes &= lanes - 1) {
        if (view->count == C2D_MOST_CIRCLE_EDGES) {
            return false;
        }
        uint32_t lane = c2d_lowest_bit(lanes);
        c2d_seen_edge seen =
            c2d_see_stored_edge(view, c2d_run_point(run, lane + 1), c2d_run_point(run, lane + 2));
        view->edges[view->count++] = (c2d_circle_edge){seen, run, lane};
        view->resolution =
            c2d_max(view->resolution, 0x1p-36 * (c2d_norm1(seen.from) + c2d_norm1(seen.along)));
    }
    return true;
}

/* A centre inside a polygon is on the inner side of one of the edges nearest to it. So it is
 * outside if there are edges within the reach, and all of those face it. */
c2d_finding C2D_KERNEL(c2d_view_from_circle)(c2d_circle_view *view, const c2d_operands *pair,
                                             bool wants_edges) {
    view->swapped = c2d_is_outline(pair->a);
    view->circle = view->swapped ? pair->b : pair->a;
    view->circle_pose = view->swapped ? &pair->pb : &pair->pa;
    view->outline = view->swapped ? pair->a : pair->b;
    view->pose = view->swapped ? &pair->pa : &pair->pb;
    double error = place_circle(view);
    c2d_dvec half = {view->reach + error, view->reach + error};
    c2d_box box = c2d_box_around(c2d_sub(view->centre, half), c2d_add(view->centre, half));
    const c2d_edge_index *index = &c2d_composite_of(view->outline)->edges;
    uint32_t runs[C2D_MOST_CIRCLE_RUNS];
    uint32_t count = c2d_static_bvh_collect(&index->tree, &box, runs, C2D_MOST_CIRCLE_RUNS);
    if (count > C2D_MOST_CIRCLE_RUNS || index->run_count == 0) {
        return C2D_FOUND_NOTHING;
    }

    rough_circle circle = {.anchor = {(float)view->centre.x, (float)view->centre.y},
                           .radius = (float)view->radius,
                           .reach = (float)view->reach};
    c2d_dvec offset = c2d_sub(view->centre, c2d_widen(circle.anchor));
    circle.offset = (c2d_vec2){(float)offset.x, (float)offset.y};
    circle.span = (float)(view->reach + c2d_norm1(offset) + 0x1p24 * error) + C2D_LEAST_SPAN;
    uint32_t near[C2D_MOST_CIRCLE_RUNS];
    uint32_t hit = 0, unsure = 0, in_view = 0, averted = 0;
    for (uint32_t i = 0; i < count; i++) {
        near[i] = 0;
        if (!c2d_run_lanes_meeting(&index->runs[runs[i]], box)) {
            continue;
        }
        circle_lanes lanes = measure_run(&circle, &index->runs[runs[i]]);
        hit |= lanes.hit;
        unsure |= ~lanes.miss;
        in_view |= lanes.in_view;
        averted |= lanes.near & ~lanes.facing;
        near[i] = lanes.near;
    }
    if (hit ? !wants_edges : unsure) {
        return hit ? C2D_FOUND_PENETRATION : C2D_FOUND_NOTHING;
    }
    view->is_outside = view->outline->convex.tag == C2D_TAG_POLYLINE || (in_view && !averted) ||
                       !polygon_holds_centre(view);
    view->count = 0;
    if (!hit) {
        return view->is_outside ? C2D_FOUND_APART : C2D_FOUND_PENETRATION;
    }
    view->resolution = 0;
    for (uint32_t i = 0; i < count && view->is_outside; i++) {
        view->is_outside = list_circle_edges(view, &index->runs[runs[i]], near[i]);
    }
    view->resolution += 0x1p-36 * view->reach + 32 * error;
    return C2D_FOUND_PENETRATION;
}
