/* The time of impact of a moving probe with one tile: its path is clipped to each side of the
 * obstacle, as Cyrus and Beck clip a line, with each time held between bounds. */
#ifndef C2D_COLLIDE_TILES_IMPACT_H
#define C2D_COLLIDE_TILES_IMPACT_H

#include "collide/tiles/obstacle.h"
#include "collide/tiles/row_walk.h"

enum { C2D_IMPACT_OFF_AXIS = 2 };

/* The first two fields hold even if the impact is not sure. */
typedef struct c2d_tile_impact {
    double earliest;      /* the time of impact is surely no less */
    double axis_times[2]; /* when the gap along x, and along y, closes */
    bool started;         /* the start is a hit already, and nothing below is set */
    double time, latest;
    uint32_t axis; /* that the normal lies along, or C2D_IMPACT_OFF_AXIS */
    c2d_dvec normal;
} c2d_tile_impact;

/* The times at which a moving probe is within every side, clipped one side at a time. It may be
 * there from `may_enter` to `may_leave`, and surely is from `must_enter` to `must_leave`. */
typedef struct c2d_clipped_times {
    double may_enter, must_enter, must_leave, may_leave;
    uint32_t side;    /* the last to be entered, */
    double time;      /* and when */
    double runner_up; /* by when all the others have been */
} c2d_clipped_times;

C2D_INLINE void c2d_clip_entry(c2d_clipped_times *times, uint32_t side, double time, double error) {
    bool is_last = time + error > times->must_enter;
    times->side = is_last ? side : times->side;
    times->time = c2d_max(times->time, time);
    times->runner_up = c2d_max(times->runner_up, c2d_min(times->must_enter, time + error));
    times->must_enter = c2d_max(times->must_enter, time + error);
    times->may_enter = c2d_max(times->may_enter, time - error);
}

C2D_INLINE void c2d_clip_exit(c2d_clipped_times *times, double time, double error) {
    times->must_leave = c2d_min(times->must_leave, time - error);
    times->may_leave = c2d_min(times->may_leave, time + error);
}

/* Returns when the gap closes. From exact sides, a time has only its own three roundings. */
C2D_INLINE double c2d_clip_to_axis(c2d_clipped_times *times, const c2d_tile_obstacle *obstacle,
                                   uint32_t axis, double motion, double inverse) {
    uint32_t near_side = axis + (motion < 0 ? 2U : 0U);
    double entry = obstacle->gaps[near_side] * inverse;
    double exit = -obstacle->gaps[near_side ^ 2] * inverse;
    double error = obstacle->axis_error * inverse;
    c2d_clip_entry(times, near_side, entry, error + 0x1p-49 * fabs(entry));
    c2d_clip_exit(times, exit, error + 0x1p-49 * fabs(exit));
    return entry;
}

/* The margin covers the error of the closing speed too, for times from 0 to 1. */
C2D_INLINE void c2d_clip_to_slant(c2d_clipped_times *times, const c2d_tile_obstacle *obstacle,
                                  uint32_t side, c2d_dvec motion) {
    double closing = -c2d_dot(c2d_side_normal(obstacle, side), motion);
    double inverse = 1 / c2d_max(fabs(closing), 0x1p-400);
    double error = obstacle->probe->margin * inverse;
    if (closing >= 0) {
        c2d_clip_entry(times, side, obstacle->gaps[side] * inverse, error);
    } else {
        c2d_clip_exit(times, -obstacle->gaps[side] * inverse, error);
    }
}

/* Corrects the impact on the sides for the arcs between them. */
c2d_tile_answer c2d_cast_at_rounded_tile(const c2d_tile_obstacle *obstacle, c2d_dvec motion,
                                         bool hits_side, c2d_tile_impact *out);

/* A hit that is surely later than `limit` may count as a miss. */
C2D_INLINE c2d_tile_answer c2d_tile_obstacle_cast(const c2d_tile_obstacle *obstacle,
                                                  const c2d_tile_motion *motion, double limit,
                                                  c2d_tile_impact *out) {
    c2d_clipped_times times = {-INFINITY, -INFINITY, INFINITY, INFINITY, 0, -INFINITY, -INFINITY};
    out->axis_times[0] = c2d_clip_to_axis(&times, obstacle, 0, motion->vector.x, motion->inverse.x);
    out->axis_times[1] = c2d_clip_to_axis(&times, obstacle, 1, motion->vector.y, motion->inverse.y);
    for (uint32_t side = C2D_AXIS_SIDES; side < obstacle->count; side++) {
        c2d_clip_to_slant(&times, obstacle, side, motion->vector);
    }
    if (c2d_max(times.may_enter, 0) > c2d_min(times.may_leave, limit)) {
        return C2D_TILES_MISS;
    }
    out->earliest = times.may_enter;
    out->time = times.time;
    out->latest = times.must_enter;
    out->axis = times.side < C2D_AXIS_SIDES ? times.side % 2 : C2D_IMPACT_OFF_AXIS;
    out->normal = c2d_side_normal(obstacle, times.side);
    out->started = false;
    bool hits_side = (times.may_enter > c2d_max(times.runner_up, 0)) &
                     (times.must_enter < c2d_min(times.must_leave, 1)) &
                     (times.must_enter - times.may_enter < C2D_MOST_TIME_ERROR);
    if (obstacle->radius > 0) {
        return c2d_cast_at_rounded_tile(obstacle, motion->vector, hits_side, out);
    }
    out->started = times.must_enter < 0 && times.must_leave > 0;
    return (hits_side | out->started) ? C2D_TILES_HIT : C2D_TILES_UNSURE;
}

#endif
