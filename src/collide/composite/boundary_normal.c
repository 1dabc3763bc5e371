#include "collide/composite/boundary_normal.h"

#include "collide/composite/circle_edges.h"
#include "collide/composite/edge_lanes.h"
#include "collide/penetration/tolerances.h"

/* A point and a unit normal in the polygon's frame, and what its edges say of them. */
typedef struct surface_probe {
    c2d_dvec point, normal;
    double on,
        off; /* the point is surely on an edge nearer than the one, and off one past the other */
    bool is_touched, is_faced, is_overhung, is_in_doubt;
} surface_probe;

/* `arm` runs along an edge from the point to one of its ends. Near a vertex but not at it, the two
 * sides of a sharp piece may both be within the tolerance. */
static void probe_arm(surface_probe *probe, c2d_dvec arm) {
    double length = c2d_length(arm);
    probe->is_overhung |= length > probe->on && c2d_dot(arm, probe->normal) > 0;
    probe->is_in_doubt |= length > probe->on && C2D_DISTINCT_ANGLE * length < probe->off;
}

static void probe_edge(surface_probe *probe, const c2d_edge_run *run, uint32_t lane) {
    c2d_dvec start = c2d_widen(c2d_run_point(run, lane + 1));
    c2d_dvec along = c2d_sub(c2d_widen(c2d_run_point(run, lane + 2)), start);
    c2d_seen_edge edge = c2d_see_edge(c2d_sub(start, probe->point), along);
    if (edge.square > probe->off * probe->off) {
        return;
    }
    double length = c2d_length(along);
    double slope = fabs(c2d_dot(along, probe->normal)) / length;
    bool is_faced = slope < 0.25 * C2D_SAME_ANGLE && c2d_cross(probe->normal, along) > 0;
    probe->is_touched = true;
    probe->is_faced |= is_faced;
    probe->is_in_doubt |= edge.square > probe->on * probe->on || length < probe->off ||
                          (!is_faced && slope < C2D_DISTINCT_ANGLE);
    probe_arm(probe, edge.from);
    probe_arm(probe, c2d_add(edge.from, along));
    /* At a reflex vertex the solid is on both sides, even with every edge behind the normal. */
    c2d_dvec before = c2d_sub(start, c2d_widen(c2d_run_point(run, lane)));
    probe->is_overhung |= c2d_length(edge.from) <= probe->off && c2d_cross(before, along) < 0;
}

/* The boundary has the normal if an edge there has it, or if all the solid there is behind it. */
c2d_exposure c2d_polygon_exposure(const c2d_shape *polygon, const c2d_pose *pose, c2d_dvec point,
                                  double tolerance, c2d_dvec normal) {
    enum { MOST_RUNS = 16 };
    c2d_dvec inverse = c2d_pose_inverse_rotation(pose);
    surface_probe probe = {.point =
                               c2d_turn_by(inverse, c2d_sub(point, (c2d_dvec){pose->x, pose->y})),
                           .normal = c2d_turn_by(inverse, normal)};
    double error = 0x1p-46 * (c2d_norm1(point) + c2d_norm1(probe.point)) + FLT_MIN;
    probe.on = 0.25 * tolerance - error;
    probe.off = 8 * (tolerance + error);
    c2d_dvec half = {probe.off, probe.off};
    c2d_box box = c2d_box_around(c2d_sub(probe.point, half), c2d_add(probe.point, half));
    const c2d_edge_index *index = &c2d_composite_of(polygon)->edges;
    uint32_t runs[MOST_RUNS];
    uint32_t count = c2d_static_bvh_collect(&index->tree, &box, runs, MOST_RUNS);
    if (count > MOST_RUNS || probe.on <= 0) {
        return C2D_MAYBE_EXPOSED;
    }
    for (uint32_t i = 0; i < count; i++) {
        const c2d_edge_run *run = &index->runs[runs[i]];
        for (uint32_t lanes = c2d_run_lanes_meeting(run, box); lanes; lanes &= lanes - 1) {
            probe_edge(&probe, run, c2d_lowest_bit(lanes));
        }
    }
    if (probe.is_in_doubt) {
        return C2D_MAYBE_EXPOSED;
    }
    return probe.is_faced || (probe.is_touched && !probe.is_overhung) ? C2D_EXPOSED : C2D_HIDDEN;
}
