#include "collide/tiles/impact.h"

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
    /* The sides may be flush while the arc is a trace apart, so its own time must be sure. */
    return fabs(start + step - out->time) < 4 * error && out->time > error && out->latest < 1 &&
                   error < C2D_MOST_TIME_ERROR
               ? C2D_TILES_HIT
               : C2D_TILES_UNSURE;
}

/* A hit on the sides stands if it is not beside an arc. */
c2d_tile_answer c2d_cast_at_rounded_tile(const c2d_tile_obstacle *obstacle, c2d_dvec motion,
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
