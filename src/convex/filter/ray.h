/* Filters for a ray, given as (x, y, dx, dy), against one shape. */
#ifndef C2D_CONVEX_FILTER_RAY_H
#define C2D_CONVEX_FILTER_RAY_H

#include "convex/filter/cast.h"

/* A view whose two halves are both the target. */
C2D_INLINE c2d_view c2d_view_of_ray(const c2d_convex *target, const c2d_pose *pose, c2d_f4 ray) {
    c2d_view view;
    c2d_view_poses(&view, target, pose, target, pose);
    view.valid &=
        c2d_f4_bits(c2d_f4_at_most(c2d_f4_abs(ray), c2d_f4_splat((float)C2D_MAX_COORDINATE))) == 15;
    return view;
}

C2D_INLINE c2d_verdict c2d_ray_disc(const c2d_convex *disc, const c2d_pose *pose, c2d_f4 ray,
                                    c2d_hit *out) {
    c2d_view view = c2d_view_of_ray(disc, pose, ray);
    c2d_vec origin = c2d_widen(c2d_pairs_get(ray, 0));
    c2d_vec motion = c2d_widen(c2d_pairs_get(ray, 1));
    c2d_vec apart = c2d_sub(c2d_view_position(&view, 0), origin);
    c2d_vec centre = c2d_add(c2d_view_turn(&view, 0, c2d_widen(disc->centre)), apart);
    c2d_disc_cast cast =
        c2d_cast_at_disc(centre, disc->radius, motion, c2d_norm1(apart) + disc->magnitude);
    cast.verdict.sure &= view.valid;
    if (out) {
        c2d_hit scratch;
        c2d_write_hit(c2d_target(cast.verdict.sure & cast.verdict.hit, out, &scratch),
                      (float)cast.fraction,
                      c2d_narrow(c2d_add_scaled(origin, motion, cast.fraction)),
                      c2d_narrow(cast.normal), cast.started);
    }
    return cast.verdict;
}

/* The ray in the target's frame, from its centre, and a bound on the error of lengths there. */
C2D_INLINE c2d_f4 c2d_local_ray(c2d_view *view, c2d_f4 ray) {
    const c2d_convex *target = view->shapes[0];
    c2d_f4 from_centre;
    if (C2D_UNLIKELY(target->remote)) {
        c2d_vec origin = c2d_sub(c2d_widen(c2d_pairs_get(ray, 0)), c2d_view_position(view, 0));
        origin = c2d_sub(origin, c2d_view_turn(view, 0, c2d_convex_centre(target)));
        from_centre = c2d_pairs_narrow(origin, origin);
    } else {
        c2d_f4 arm = c2d_pairs_turn(view->rotation, c2d_f4_load_pair(&target->centre));
        from_centre = c2d_f4_sub(c2d_f4_sub(ray, view->position), arm);
    }
    c2d_f4 local =
        c2d_pairs_unturn(view->rotation, c2d_f4_low_halves(from_centre, c2d_f4_swap_halves(ray)));
    c2d_f4 lengths = c2d_pairs_sum(c2d_f4_abs(local));
    view->size = c2d_f4_lane(c2d_f4_add(lengths, c2d_f4_swap_halves(lengths)), 0) + target->reach;
    view->error =
        (0x1p-19F + view->drift) * view->size + (0x1p-30F * target->magnitude + C2D_LEAST_LENGTH);
    return local;
}

/* The ray's line enters through the edge that leads from its left to its right. With a radius only
 * a miss can be shown. */
C2D_INLINE c2d_verdict c2d_ray_polygon(const c2d_convex *polygon, const c2d_pose *pose, c2d_f4 ray,
                                       c2d_hit *out) {
    c2d_view view = c2d_view_of_ray(polygon, pose, ray);
    c2d_f4 local = c2d_local_ray(&view, ray);
    c2d_vec2 origin = c2d_pairs_get(local, 0);
    c2d_vec2 motion = c2d_pairs_get(local, 1);
    const c2d_lanes *lanes = polygon->lanes;
    c2d_f8 dx = c2d_f8_splat(motion.x);
    c2d_f8 dy = c2d_f8_splat(motion.y);
    c2d_edges edges = c2d_edges_from(lanes, origin);
    c2d_f8 at_end = c2d_f8_add(edges.height, c2d_f8_dot(edges.nx, edges.ny, dx, dy));
    c2d_f8 aside = c2d_f8_cross(c2d_f8_sub(c2d_f8_splat(origin.x), c2d_f8_load(lanes->x)),
                                c2d_f8_sub(c2d_f8_splat(origin.y), c2d_f8_load(lanes->y)), dx, dy);

    float clear = polygon->radius + view.error;
    float margin = clear * (fabsf(motion.x) + fabsf(motion.y) + C2D_LEAST_LENGTH);
    uint32_t left = c2d_f8_above(aside, margin);
    uint32_t right = c2d_f8_below(aside, -margin);
    uint32_t entry = left & (right >> 1 | right << 7) & c2d_live_lanes(polygon) &
                     c2d_f8_above(edges.height, view.error) & c2d_f8_below(at_end, -view.error);
    bool started = c2d_f8_below(edges.height, -view.error) == C2D_ALL_LANES;
    bool hit = started | ((entry != 0) & (polygon->radius == 0));
    bool miss = (left == C2D_ALL_LANES) | (right == C2D_ALL_LANES) |
                (c2d_f8_above(c2d_f8_min(edges.height, at_end), clear) != 0);
    c2d_verdict verdict = {view.valid & (hit | miss), hit};
    if (out) {
        verdict.sure &= view.drift <= 0x1p-19F;
        uint32_t lane = c2d_lowest_bit(entry | (entry == 0));
        c2d_vec start = c2d_widen(c2d_pairs_get(ray, 0));
        c2d_vec path = c2d_widen(c2d_pairs_get(ray, 1));
        double time =
            c2d_time_to_edge(&view, 0, lane, c2d_sub(start, c2d_view_position(&view, 0)), path);
        time = c2d_min(c2d_max(time, 0), !started);
        c2d_vec2 normal = c2d_turnf(c2d_pairs_get(view.rotation, 0), c2d_lane_normal(lanes, lane));
        c2d_hit scratch;
        c2d_write_hit(c2d_target(verdict.sure & hit, out, &scratch), (float)time,
                      c2d_narrow(c2d_add_scaled(start, path, time)),
                      c2d_scalef(normal, (float)!started), started);
    }
    return verdict;
}

#endif
