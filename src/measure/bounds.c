/* The least box of floats around a posed shape. */
#include "base/error.h"
#include "collide/traversal/parts.h"
#include "exact/doubles.h"
#include "shape/bit_runs.h"

/* Each side is found as a greatest value: of x, y, -x and -y in turn. */
enum { SIDES = 4 };

typedef struct bounds_search {
    c2d_search search;
    float reach[SIDES];
} bounds_search;

C2D_INLINE double toward(c2d_dvec v, int side) {
    double coordinate = (side & 1) ? v.y : v.x;
    return (side & 2) ? -coordinate : coordinate;
}

/* The least float that is at least `value`. The step is between a half and one and a half
 * times the gap to the next float, so rounding lands on it. */
C2D_INLINE float round_up(double value) {
    float nearest = (float)value;
    float next = (float)(nearest + c2d_max(fabs((double)nearest) * 0x1.01p-24, 0x1p-149));
    return nearest < value ? next : nearest;
}

/* How far the disc around a vertex reaches past `limit`, with the exact sign. */
static double reach_past(c2d_exact_point vertex, float radius, int side, float limit) {
    float sign = (side & 2) ? -1.0F : 1.0F;
    c2d_exact_point from = {&c2d_world_frame, {sign * limit, sign * limit}};
    c2d_exact_vec offset =
        c2d_exact_vec_shifted(from, vertex, (c2d_vec2){sign * radius, sign * radius});
    return toward(c2d_exact_vec_accurate(&offset), side);
}

static C2D_NOINLINE float exact_reach(c2d_exact_point vertex, float radius, int side) {
    float nearest = (float)reach_past(vertex, radius, side, 0);
    return reach_past(vertex, radius, side, nearest) > 0 ? nextafterf(nearest, INFINITY) : nearest;
}

/* Without rotation a bound is often a float exactly, and a plain sum then proves it. */
C2D_INLINE float vertex_reach(const c2d_part *part, c2d_vec2 point, int side) {
    const c2d_frame *frame = &part->frame;
    const double terms[] = {toward(frame->y_axis, side) * point.y, toward(frame->origin, side),
                            toward(c2d_frame_position(frame), side), part->radius};
    double total = toward(frame->x_axis, side) * point.x;
    bool exact = (frame->pose.c == 1 && frame->pose.s == 0) || c2d_norm1(frame->origin) == 0;
    for (int i = 0; i < 4; i++) {
        exact &= c2d_sum_is_exact(total, terms[i], total + terms[i]);
        total += terms[i];
    }
    return exact ? round_up(total)
                 : exact_reach((c2d_exact_point){frame, point}, part->radius, side);
}

/* The greatest exact reach among the vertices whose turned estimate is at least `least`. */
static float settle_side(const c2d_part *part, int side, double least) {
    float reach = -INFINITY;
    for (uint32_t i = 0; i < part->count; i++) {
        if (toward(c2d_frame_turn(&part->frame, c2d_widen(part->points[i])), side) >= least) {
            reach = c2d_maxf(reach, vertex_reach(part, part->points[i], side));
        }
    }
    return reach;
}

static void include_part(float reach[SIDES], const c2d_part *part) {
    const c2d_frame *frame = &part->frame;
    double turned[SIDES] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_dvec vertex = c2d_frame_turn(frame, c2d_widen(part->points[i]));
        for (int side = 0; side < SIDES; side++) {
            turned[side] = c2d_max(turned[side], toward(vertex, side));
        }
    }
    /* No term is rounded more than six times, and 2^-50 allows for eight. */
    c2d_dvec position = c2d_add(c2d_frame_offset(frame), c2d_frame_position(frame));
    double error = 0x1p-50 * ((double)part->magnitude + part->radius + c2d_norm1(frame->origin) +
                              c2d_norm1(c2d_frame_position(frame)));
    for (int side = 0; side < SIDES; side++) {
        double estimate = turned[side] + toward(position, side) + part->radius;
        if (estimate + error <= reach[side]) {
            continue;
        }
        float bound = round_up(estimate - error);
        if (bound < estimate + error) {
            bound = settle_side(part, side, turned[side] - 2 * error);
        }
        reach[side] = c2d_maxf(reach[side], bound);
    }
}

static bool visit_part(c2d_search *search, const c2d_part *part) {
    include_part(((bounds_search *)search)->reach, part);
    return true;
}

static void include_convex(float reach[SIDES], const c2d_convex *convex, const c2d_pose *pose) {
    c2d_part part = c2d_convex_part(convex, pose);
    if (!part.infinite && pose->c == 1 && pose->s == 0) {
        for (int side = 0; side < SIDES; side++) {
            reach[side] =
                vertex_reach(&part, (side & 2) ? convex->core.min : convex->core.max, side);
        }
        return;
    }
    include_part(reach, &part);
    if (part.infinite) {
        c2d_exact_vec edge = c2d_part_exact_edge(&part, 0);
        c2d_dvec direction = c2d_exact_vec_accurate(&edge);
        for (int side = 0; side < SIDES; side++) {
            reach[side] = toward(direction, side) == 0 ? reach[side] : INFINITY;
        }
    }
}

/* The two ends of each run reach as far as all its pixels. */
static void include_bitmap(float reach[SIDES], const c2d_tilemap *map, const c2d_pose *pose) {
    c2d_part pixel = c2d_part_of(map->full_cell, 4, 0, pose);
    for (c2d_row_run run = {0}; c2d_next_full_run(map, &run);) {
        pixel.frame.origin = c2d_cell_start(map, run.first, run.row);
        include_part(reach, &pixel);
        pixel.frame.origin = c2d_cell_start(map, run.end - 1, run.row);
        include_part(reach, &pixel);
    }
}

bool c2d_shape_bounds(const c2d_shape *shape, const c2d_pose *pose, c2d_box *out) {
    c2d_pose placed;
    if (!c2d_check_pointer(__func__, "shape", shape) ||
        !c2d_check_pose(__func__, "pose", pose, &placed) ||
        !c2d_check_pointer(__func__, "out", out)) {
        return false;
    }
    bounds_search bounds = {{.visit = visit_part}, {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};
    if (c2d_shape_is_convex(shape)) {
        include_convex(bounds.reach, &shape->convex, &placed);
    } else if (shape->convex.kind == C2D_KIND_BITMAP) {
        include_bitmap(bounds.reach, c2d_tilemap_of(shape), &placed);
    } else {
        c2d_visit_parts(shape, &placed, &bounds.search);
    }
    const float *reach = bounds.reach;
    *out = (c2d_box){{0.0F - reach[2], 0.0F - reach[3]}, {reach[0] + 0.0F, reach[1] + 0.0F}};
    return true;
}
