/* Filters for a ray, given as (x, y, dx, dy), against one shape. Both halves of the view are that
 * shape. */
#ifndef C2D_COLLIDE_SIMD_RAY_H
#define C2D_COLLIDE_SIMD_RAY_H

#include "collide/simd/ray_clip.h"

/* Completes a view for a ray: `between` is its start, from the centre, and then its motion.
 * `slack` bounds the terms, if any, that cancelled in a float to give that start. */
C2D_INLINE bool c2d_view_ray(c2d_view *view, c2d_f4 ray) {
    const c2d_convex *target = view->shapes[0];
    c2d_f4 start = c2d_f4_sub(ray, view->position);
    view->slack = 0;
    if (target->placing != C2D_AT_ZERO) {
        if (C2D_LIKELY(target->placing == C2D_NEAR_ZERO)) {
            view->slack = target->magnitude;
            start = c2d_f4_sub(start,
                               c2d_pairs_turn(view->rotation, c2d_f4_load_pair(&target->centre)));
        } else {
            c2d_dvec exact = c2d_sub(c2d_widen(c2d_pairs_get(ray, 0)), c2d_view_position(view, 0));
            exact = c2d_sub(exact, c2d_view_turn(view, 0, c2d_convex_centre(target)));
            start = c2d_pairs_narrow(exact, exact);
            view->slack = 0x1p-26F * target->magnitude;
        }
    }
    view->between = c2d_f4_low_halves(start, c2d_f4_swap_halves(ray));
    view->radius = target->radius;
    c2d_f4 lengths = c2d_pairs_sum(c2d_f4_abs(view->between));
    view->size = c2d_f4_lane(c2d_f4_add(lengths, c2d_f4_swap_halves(lengths)), 0) + target->reach;
    view->error =
        view->relative_error * view->size + (0x1p-30F * target->magnitude + C2D_LEAST_LENGTH);
    return c2d_f4_all(c2d_lanes_in_range(ray));
}

C2D_INLINE c2d_path c2d_path_of_ray(const c2d_view *view, c2d_f4 ray) {
    return (c2d_path){c2d_sub(c2d_widen(c2d_pairs_get(ray, 0)), c2d_view_position(view, 0)),
                      c2d_widen(c2d_pairs_get(ray, 1))};
}

/* `fraction` is in the first two lanes. If it is not positive the ray started inside, and the
 * normal is dropped. */
C2D_INLINE void c2d_write_ray_hit(c2d_f4 ray, bool hit, c2d_f4 fraction, c2d_f4 normal,
                                  c2d_hit *out) {
    c2d_hit scratch;
    c2d_f4 started = c2d_f4_at_most(fraction, c2d_f4_splat(0));
    fraction = c2d_f4_and_not(fraction, started);
    c2d_write_hit(c2d_target(hit, out, &scratch), c2d_f4_lane(fraction, 0),
                  c2d_f4_add(ray, c2d_f4_mul(c2d_f4_swap_halves(ray), fraction)),
                  c2d_f4_and_not(normal, started), c2d_f4_bits(started) & 1);
}

C2D_INLINE c2d_verdict c2d_finish_ray(c2d_f4 ray, c2d_cast cast, c2d_hit *out) {
    if (out && cast.verdict.sure && cast.verdict.hit) {
        c2d_write_ray_hit(ray, true, c2d_f4_splat((float)cast.fraction),
                          c2d_pairs_narrow(cast.normal, cast.normal), out);
    }
    return cast.verdict;
}

/* With u = 2^-24 and w the start from the centre, the path's distance from the centre is off by at
 * most 8 u (|w| + m), where m is the radius or the slack. The normal is off by that over the half
 * chord, so the filter wants a half chord of at least (|w| + m) / 16, or to miss by as much. */
C2D_INLINE c2d_verdict c2d_ray_disc(const c2d_view *view, c2d_f4 ray, c2d_hit *out) {
    c2d_f4 both = view->between;
    c2d_f4 motion = c2d_f4_high_halves(both, both);
    c2d_f4 squares = c2d_pairs_sum(c2d_f4_mul(both, both));
    c2d_f4 path = c2d_f4_high_halves(squares, squares);
    c2d_f4 turned = c2d_pairs_unturn(motion, c2d_f4_low_halves(both, both)); /* behind, aside */
    c2d_f4 aside = c2d_f4_odds(turned);
    c2d_f4 radius = c2d_f4_splat(view->radius);
    c2d_f4 shortfall =
        c2d_f4_sub(c2d_f4_mul(aside, aside), c2d_f4_mul(c2d_f4_mul(radius, radius), path));
    c2d_f4 half_chord = c2d_f4_sqrt(c2d_f4_abs(shortfall));

    /* Times the path's square: the entry, its lead on the end, minus the exit, and minus the half
     * chord. A line that meets the disc hits if the middle two are negative. */
    c2d_f4 behind = c2d_f4_mul(c2d_f4_evens(turned), c2d_f4_set(-1, -1, 1, 0));
    c2d_f4 marks =
        c2d_f4_sub(c2d_f4_sub(behind, c2d_f4_mul(path, c2d_f4_set(0, 1, 0, 0))), half_chord);
    float magnitude = c2d_maxf(view->radius, view->slack);
    c2d_f4 scale =
        c2d_f4_add(c2d_f4_low_halves(squares, squares), c2d_f4_splat(magnitude * magnitude));
    c2d_f4 limits =
        c2d_f4_mul(c2d_f4_mul(scale, path), c2d_f4_set(0x1p-26F, 0x1p-26F, 0x1p-26F, 0x1p-8F));
    /* The last mark's square is at most scale * path, and neither is over 2^65. So above its floor,
     * neither has lost anything to underflow. */
    limits = c2d_f4_add(limits, c2d_f4_set(0x1p-100F, 0x1p-100F, 0x1p-100F, 0x1p-36F));
    if (C2D_UNLIKELY(!c2d_f4_all(c2d_f4_less(limits, c2d_f4_mul(marks, marks))))) {
        return (c2d_verdict){false, false};
    }
    bool hit = (c2d_f4_bits(shortfall) & c2d_f4_bits(marks) & 6) == 6;
    if (out) {
        c2d_f4 normal =
            c2d_f4_sub(c2d_pairs_sine_term(turned, motion), c2d_f4_mul(half_chord, motion));
        c2d_f4 quotients = c2d_f4_div(c2d_f4_low_halves(c2d_f4_evens(marks), normal),
                                      c2d_f4_low_halves(path, c2d_f4_mul(path, radius)));
        c2d_write_ray_hit(ray, hit, quotients, c2d_f4_swap_halves(quotients), out);
    }
    return (c2d_verdict){true, hit};
}

/* For a disc that is small for its distance, or is only just hit or missed. */
C2D_INLINE c2d_verdict c2d_ray_distant_disc(const c2d_view *view, c2d_f4 ray, c2d_hit *out) {
    const c2d_convex *disc = view->shapes[0];
    c2d_path path = c2d_path_of_ray(view, ray);
    c2d_dvec centre = c2d_sub(c2d_view_turn(view, 0, c2d_widen(disc->centre)), path.start);
    return c2d_finish_ray(ray,
                          c2d_cast_at_disc(centre, disc->radius, path.motion,
                                           c2d_norm1(path.start) + disc->magnitude),
                          out);
}

/* For any capsule or polygon. */
C2D_INLINE c2d_verdict c2d_ray_grown(const c2d_view *view, c2d_f4 ray, c2d_hit *out) {
    c2d_path path = c2d_path_of_ray(view, ray);
    c2d_f4 local = c2d_pairs_unturn(view->rotation, view->between);
    return c2d_finish_ray(ray,
                          c2d_cast_at_grown(view, 0, local, path, view->radius,
                                            c2d_norm1(path.start) + view->shapes[0]->magnitude),
                          out);
}

/* For one block of lanes with no radius. The ray's line enters through the edge that leads from its
 * left to its right. The fraction times the path is off by at most 24 u of the size and the path,
 * over the sine of the angle, so a float will do down to a sine of 1/6. */
C2D_INLINE c2d_verdict c2d_ray_polygon(const c2d_view *view, c2d_f4 ray, c2d_hit *out) {
    const c2d_convex *polygon = view->shapes[0];
    c2d_f4 local = c2d_pairs_unturn(view->rotation, view->between);
    c2d_crossing c =
        c2d_crossing_of(polygon->lanes, c2d_pairs_get(local, 0), c2d_pairs_get(local, 1));
    float path = c2d_f4_lane(c2d_pairs_sum(c2d_f4_abs(view->between)), 2);
    c2d_f8 error = c2d_f8_splat(view->error);
    c2d_f8 margin = c2d_f8_splat(view->error * (path + C2D_LEAST_LENGTH));
    c2d_f8 clear =
        c2d_f8_and(c2d_f8_less(margin, c2d_f8_abs(c.aside)),
                   c2d_f8_less(error, c2d_f8_min(c2d_f8_abs(c.at_start), c2d_f8_abs(c.at_end))));
    if (C2D_UNLIKELY(c2d_f8_bits(clear) != C2D_ALL_LANES || view->radius > 0 ||
                     !c2d_view_is_precise(view))) {
        return (c2d_verdict){false, false};
    }
    /* Every sign is now right. Spare lanes repeat the first edges, and only the last of eight can
     * have a false neighbour, so the lowest entry is true if it is live. */
    uint32_t right = c2d_f8_bits(c.aside);
    uint32_t inside = c2d_f8_bits(c.at_start);
    uint32_t entry =
        (right >> 1 | right << 7) & ~(right | inside) & c2d_f8_bits(c.at_end) & polygon->live_lanes;
    bool hit = (entry != 0) | (inside == C2D_ALL_LANES);
    if (out) {
        uint32_t lane = c2d_lowest_bit(entry | 0x80);
        c2d_f8 steep = c2d_f8_less(c.rate, c2d_f8_splat(path * (-1.0F / 6)));
        float fraction = c2d_f8_lane(c2d_f8_div(c.at_start, c2d_f8_abs(c.rate)), lane);
        if (C2D_UNLIKELY(entry & ~c2d_f8_bits(steep))) {
            fraction = (float)c2d_meet_edge(view, 0, lane, c2d_path_of_ray(view, ray), 0).time;
        }
        c2d_write_ray_hit(
            ray, hit, c2d_f4_splat(fraction),
            c2d_pairs_turn(view->rotation, c2d_pairs_of(c2d_lane_normal(view, 0, lane))), out);
    }
    return (c2d_verdict){true, hit};
}

#endif
