#include "collide/tiles/obstacle.h"

void c2d_tile_obstacle_add_slants(c2d_tile_obstacle *obstacle) {
    const c2d_grid_shape *shapes[2] = {&obstacle->tile, &obstacle->probe->shape};
    uint32_t count = C2D_AXIS_SIDES;
    for (int k = 0; k < 2; k++) {
        for (uint32_t i = 0; i < shapes[k]->slant_count; i++) {
            c2d_half_plane edge = shapes[k]->slants[i];
            c2d_dvec inward = c2d_neg(edge.normal);
            obstacle->normals[count] = k == 0 ? edge.normal : inward;
            obstacle->gaps[count++] =
                -c2d_grid_support(shapes[1 - k], inward) - edge.offset - obstacle->radius;
        }
    }
    obstacle->count = count;
}

typedef struct face_span {
    double low, high;
} face_span;

/* Where the vertices that reach furthest in a direction, to within the margin, lie along a tangent.
 */
C2D_INLINE face_span span_of_face(const c2d_grid_shape *shape, c2d_dvec direction, c2d_dvec tangent,
                                  double margin) {
    c2d_dbox core = shape->core;
    if (shape->count == 0) {
        c2d_dvec size = c2d_sub(core.high, core.low);
        c2d_dvec rise = {direction.x * size.x, direction.y * size.y};
        c2d_dvec first = {core.low.x + size.x * (rise.x > margin),
                          core.low.y + size.y * (rise.y > margin)};
        double start = c2d_dot(first, tangent);
        double end = start + tangent.x * size.x * (fabs(rise.x) <= margin) +
                     tangent.y * size.y * (fabs(rise.y) <= margin);
        return (face_span){c2d_min(start, end), c2d_max(start, end)};
    }
    double least = c2d_grid_support(shape, direction) - margin;
    face_span span = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < shape->count; i++) {
        if (c2d_dot(shape->points[i], direction) >= least) {
            double along = c2d_dot(shape->points[i], tangent);
            span = (face_span){c2d_min(span.low, along), c2d_max(span.high, along)};
        }
    }
    return span;
}

typedef struct facing_spans {
    face_span probe, tile;
} facing_spans;

static facing_spans spans_across(const c2d_tile_obstacle *obstacle, c2d_dvec normal,
                                 c2d_dvec shift) {
    const c2d_tile_probe *probe = obstacle->probe;
    c2d_dvec tangent = c2d_left(normal);
    double moved = c2d_dot(shift, tangent);
    face_span own = span_of_face(&probe->shape, c2d_neg(normal), tangent, probe->margin);
    return (facing_spans){{own.low + moved, own.high + moved},
                          span_of_face(&obstacle->tile, normal, tangent, probe->margin)};
}

c2d_facing_stretch c2d_tile_facing_stretch(const c2d_tile_obstacle *obstacle, c2d_dvec normal,
                                           c2d_dvec shift) {
    facing_spans spans = spans_across(obstacle, normal, shift);
    return (c2d_facing_stretch){c2d_max(spans.probe.low, spans.tile.low),
                                c2d_min(spans.probe.high, spans.tile.high)};
}

/* The nearest point of a convex polygon is on the side that a point is furthest outside. */
c2d_core_offset c2d_tile_core_offset(const c2d_tile_obstacle *obstacle, c2d_dvec shift) {
    uint32_t side;
    double greatest = c2d_tile_widest_gap(obstacle, shift, &side);
    c2d_dvec normal = obstacle->normals[side];
    facing_spans spans = spans_across(obstacle, normal, shift);
    double beyond = spans.probe.low - spans.tile.high;
    double before = spans.tile.low - spans.probe.high;
    return (c2d_core_offset){c2d_add_scaled(c2d_scale(normal, greatest + obstacle->radius),
                                            c2d_left(normal),
                                            c2d_max(beyond, 0) - c2d_max(before, 0)),
                             side, -c2d_max(beyond, before)};
}

/* Two points within the radius show a hit, and an axis with a gap shows a miss. Each face may be a
 * margin short of its core's true reach. */
static c2d_tile_answer test_rounded(const c2d_tile_obstacle *obstacle) {
    double margin = obstacle->probe->margin;
    c2d_core_offset offset = c2d_tile_core_offset(obstacle, (c2d_dvec){0, 0});
    double distance = c2d_length(offset.vector);
    bool is_flush =
        obstacle->axis_error == 0 && obstacle->count == C2D_AXIS_SIDES && offset.inset > margin;
    if (is_flush || distance < obstacle->radius - 4 * margin) {
        return C2D_TILES_HIT;
    }
    return c2d_tile_gap_along(obstacle, c2d_scale(offset.vector, 1 / distance)) > margin
               ? C2D_TILES_MISS
               : C2D_TILES_UNSURE;
}

c2d_tile_answer c2d_tile_obstacle_test(const c2d_tile_obstacle *obstacle) {
    const double *gaps = obstacle->gaps;
    double margin = obstacle->probe->margin;
    double along_axes = c2d_max(c2d_max(gaps[0], gaps[1]), c2d_max(gaps[2], gaps[3]));
    double slanted = -INFINITY;
    for (uint32_t i = C2D_AXIS_SIDES; i < obstacle->count; i++) {
        slanted = c2d_max(slanted, gaps[i]);
    }
    if (c2d_max(along_axes - obstacle->axis_error, slanted - margin) > 0) {
        return C2D_TILES_MISS;
    }
    /* No two sides are more than a quarter turn apart, so an arc is within 0.3 radii of them. */
    double widest = c2d_max(along_axes + obstacle->axis_error, slanted + margin);
    if (widest < -0.3 * obstacle->radius && (obstacle->radius == 0 || widest < -margin)) {
        return C2D_TILES_HIT;
    }
    return c2d_tile_radius_is_resolved(obstacle) ? test_rounded(obstacle) : C2D_TILES_UNSURE;
}

/* Casts */

/* The times at which a moving probe is within every side, clipped one side at a time. It may be
 * there from `may_enter` to `may_leave`, and surely is from `must_enter` to `must_leave`. */
typedef struct clipped_times {
    double may_enter, must_enter, must_leave, may_leave;
    uint32_t side;    /* the last to be entered, */
    double time;      /* and when */
    double runner_up; /* by when all the others have been */
} clipped_times;

C2D_INLINE void clip_entry(clipped_times *times, uint32_t side, double time, double error) {
    bool is_last = time + error > times->must_enter;
    times->side = is_last ? side : times->side;
    times->time = c2d_max(times->time, time);
    times->runner_up = c2d_max(times->runner_up, c2d_min(times->must_enter, time + error));
    times->must_enter = c2d_max(times->must_enter, time + error);
    times->may_enter = c2d_max(times->may_enter, time - error);
}

C2D_INLINE void clip_exit(clipped_times *times, double time, double error) {
    times->must_leave = c2d_min(times->must_leave, time - error);
    times->may_leave = c2d_min(times->may_leave, time + error);
}

/* Returns when the gap closes. From exact sides, a time has only its own three roundings. */
C2D_INLINE double clip_to_axis(clipped_times *times, const c2d_tile_obstacle *obstacle,
                               uint32_t axis, double motion, double inverse) {
    uint32_t near_side = axis + (motion < 0 ? 2U : 0U);
    double entry = obstacle->gaps[near_side] * inverse;
    double exit = -obstacle->gaps[near_side ^ 2] * inverse;
    double error = obstacle->axis_error * inverse;
    clip_entry(times, near_side, entry, error + 0x1p-49 * fabs(entry));
    clip_exit(times, exit, error + 0x1p-49 * fabs(exit));
    return entry;
}

/* The margin covers the error of the closing speed too, for times from 0 to 1. */
C2D_INLINE void clip_to_slant(clipped_times *times, const c2d_tile_obstacle *obstacle,
                              uint32_t side, c2d_dvec motion) {
    double closing = -c2d_dot(obstacle->normals[side], motion);
    double inverse = 1 / c2d_max(fabs(closing), 0x1p-400);
    double error = obstacle->probe->margin * inverse;
    if (closing >= 0) {
        clip_entry(times, side, obstacle->gaps[side] * inverse, error);
    } else {
        clip_exit(times, -obstacle->gaps[side] * inverse, error);
    }
}

/* The most that a time of impact may be off by. */
#define MOST_TIME_ERROR 0x1p-18

/* From time `start` on, only the arc about one corner can be hit. Its normal at the impact, or its
 * nearest to the path, is then checked as one more side, which is what makes the answer sure. */
static c2d_tile_answer cast_at_corner(const c2d_tile_obstacle *obstacle, c2d_dvec motion,
                                      double start, c2d_dvec from_corner, c2d_tile_impact *out) {
    double margin = obstacle->probe->margin;
    double speed_squared = c2d_dot(motion, motion);
    double along = c2d_dot(from_corner, motion);
    double across = c2d_cross(motion, from_corner);
    double discriminant = obstacle->radius * obstacle->radius * speed_squared - across * across;
    bool is_leaving = start == 0 && along >= 0;
    bool meets = !is_leaving && discriminant > 0;
    double step = is_leaving ? 0 : (-along - sqrt(c2d_max(discriminant, 0))) / speed_squared;
    c2d_dvec normal = c2d_unit(c2d_add_scaled(from_corner, motion, step));
    double gap = c2d_tile_gap_along(obstacle, normal);
    double closing = -c2d_dot(normal, motion);
    if (c2d_min(gap, gap - closing) > margin) {
        return C2D_TILES_MISS;
    }
    if (!meets || closing * closing < 0x1p-16 * speed_squared || closing <= 0) {
        return C2D_TILES_UNSURE;
    }
    /* At this slope, the arc is surely entered within 32 margins of its tangent. */
    double error = margin / closing;
    out->time = gap / closing;
    out->earliest = c2d_max(out->earliest, out->time - error);
    out->latest = out->time + 32 * error;
    out->axis = C2D_IMPACT_OFF_AXIS;
    out->normal = normal;
    return fabs(start + step - out->time) < 4 * error && out->earliest > 0 && out->latest < 1 &&
                   error < MOST_TIME_ERROR
               ? C2D_TILES_HIT
               : C2D_TILES_UNSURE;
}

/* A hit on the sides stands if it is not beside an arc. */
static c2d_tile_answer cast_rounded(const c2d_tile_obstacle *obstacle, c2d_dvec motion,
                                    bool hits_side, c2d_tile_impact *out) {
    if (!c2d_tile_radius_is_resolved(obstacle)) {
        return C2D_TILES_UNSURE;
    }
    double start = out->earliest > 0 ? out->time : 0;
    if (start == 0) {
        c2d_tile_answer at_start = c2d_tile_obstacle_test(obstacle);
        out->started = at_start == C2D_TILES_HIT;
        if (at_start != C2D_TILES_MISS || c2d_norm1(motion) == 0) {
            return at_start;
        }
    }
    c2d_core_offset offset = c2d_tile_core_offset(obstacle, c2d_scale(motion, start));
    double error = obstacle->probe->margin + (out->latest - out->earliest) * c2d_norm1(motion);
    return hits_side && offset.inset > error
               ? C2D_TILES_HIT
               : cast_at_corner(obstacle, motion, start, offset.vector, out);
}

c2d_tile_answer c2d_tile_obstacle_cast(const c2d_tile_obstacle *obstacle,
                                       const c2d_tile_motion *motion, double limit,
                                       c2d_tile_impact *out) {
    clipped_times times = {-INFINITY, -INFINITY, INFINITY, INFINITY, 0, -INFINITY, -INFINITY};
    out->axis_times[0] = clip_to_axis(&times, obstacle, 0, motion->vector.x, motion->inverse.x);
    out->axis_times[1] = clip_to_axis(&times, obstacle, 1, motion->vector.y, motion->inverse.y);
    for (uint32_t side = C2D_AXIS_SIDES; side < obstacle->count; side++) {
        clip_to_slant(&times, obstacle, side, motion->vector);
    }
    if (c2d_max(times.may_enter, 0) > c2d_min(times.may_leave, limit)) {
        return C2D_TILES_MISS;
    }
    out->earliest = times.may_enter;
    out->time = times.time;
    out->latest = times.must_enter;
    out->axis = times.side < C2D_AXIS_SIDES ? times.side % 2 : C2D_IMPACT_OFF_AXIS;
    out->normal = obstacle->normals[times.side];
    out->started = false;
    bool hits_side = (times.may_enter > c2d_max(times.runner_up, 0)) &
                     (times.must_enter < c2d_min(times.must_leave, 1)) &
                     (times.must_enter - times.may_enter < MOST_TIME_ERROR);
    if (obstacle->radius > 0) {
        return cast_rounded(obstacle, motion->vector, hits_side, out);
    }
    out->started = times.must_enter < 0 && times.must_leave > 0;
    return hits_side | out->started ? C2D_TILES_HIT : C2D_TILES_UNSURE;
}
