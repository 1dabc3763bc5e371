/* Filters for a ray, given as (x, y, dx, dy), against one shape. Both halves of the view are that
 * shape. */
#ifndef C2D_CONVEX_FILTER_RAY_H
#define C2D_CONVEX_FILTER_RAY_H

#include "convex/filter/cast.h"

/* Completes a view for a ray: `between` is its start, from the centre, and then its motion. */
C2D_INLINE bool c2d_view_ray(c2d_view *view, c2d_f4 ray) {
    const c2d_convex *target = view->shapes[0];
    c2d_f4 start = c2d_f4_sub(ray, view->position);
    if (target->placing != C2D_AT_ZERO) {
        if (C2D_LIKELY(target->placing == C2D_NEAR_ZERO)) {
            start = c2d_f4_sub(start,
                               c2d_pairs_turn(view->rotation, c2d_f4_load_pair(&target->centre)));
        } else {
            c2d_vec exact = c2d_sub(c2d_widen(c2d_pairs_get(ray, 0)), c2d_view_position(view, 0));
            exact = c2d_sub(exact, c2d_view_turn(view, 0, c2d_convex_centre(target)));
            start = c2d_pairs_narrow(exact, exact);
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

/* Writes a hit whose normal is dropped if the ray started inside, as a fraction of zero says. */
C2D_INLINE void c2d_write_ray_hit(c2d_f4 ray, bool hit, float fraction, c2d_f4 normal,
                                  c2d_hit *out) {
    c2d_hit scratch;
    c2d_f4 fractions = c2d_f4_splat(fraction);
    c2d_f4 started = c2d_f4_equal(fractions, c2d_f4_splat(0));
    c2d_write_hit(c2d_target(hit, out, &scratch), fraction,
                  c2d_f4_add(ray, c2d_f4_mul(c2d_f4_swap_halves(ray), fractions)),
                  c2d_f4_and_not(normal, started), c2d_f4_bits(started) & 1);
}

C2D_INLINE c2d_verdict c2d_finish_ray(c2d_f4 ray, c2d_cast cast, c2d_hit *out) {
    if (out && cast.verdict.sure && cast.verdict.hit) {
        c2d_write_ray_hit(ray, true, (float)cast.fraction,
                          c2d_pairs_narrow(cast.normal, cast.normal), out);
    }
    return cast.verdict;
}

/* With u = 2^-24 and w the start from the centre, the path's distance from the centre is off by at
 * most 8 u (|w| + m), where m is the disc's magnitude. The normal is off by that over the half
 * chord, so the filter wants a half chord of at least (|w| + m) / 16, or to miss by as much. */
C2D_INLINE c2d_verdict c2d_ray_disc(const c2d_view *view, c2d_f4 ray, c2d_hit *out) {
    c2d_f4 both = view->between;
    c2d_f4 start = c2d_f4_low_halves(both, both);
    c2d_f4 motion = c2d_f4_high_halves(both, both);
    c2d_f4 squares = c2d_pairs_sum(c2d_f4_mul(both, both));
    c2d_vec2 turned = c2d_pairs_get(c2d_pairs_unturn(motion, start), 0); /* behind, and aside */
    float path = c2d_f4_lane(squares, 2);
    float scale = c2d_f4_lane(squares, 0) + view->shapes[0]->magnitude * view->shapes[0]->magnitude;
    float chord = view->radius * view->radius * path - turned.y * turned.y;
    float half_chord = sqrtf(fabsf(chord));

    /* Times the path's square: the entry, its lead on the end, and minus the exit. */
    float entry = -turned.x - half_chord;
    float overshoot = entry - path;
    float past = turned.x - half_chord;
    float closest = c2d_minf(fabsf(entry), c2d_minf(fabsf(overshoot), fabsf(past)));
    if (C2D_UNLIKELY(!(fabsf(chord) > 0x1p-8F * scale * path + 0x1p-100F &&
                       closest > 0x1p-14F * (scale + path) + 0x1p-50F))) {
        return (c2d_verdict){false, false};
    }
    bool hit = c2d_maxf(-chord, c2d_maxf(overshoot, past)) < 0;
    if (out) {
        c2d_f4 normal = c2d_pairs_turn(motion, c2d_pairs_of((c2d_vec2){-half_chord, turned.y}));
        c2d_write_ray_hit(ray, hit, c2d_maxf(entry / path, 0),
                          c2d_pairs_scale(normal, 1 / (path * view->radius)), out);
    }
    return (c2d_verdict){true, hit};
}

/* For a disc that is small for its distance, or is only just hit or missed. */
C2D_INLINE c2d_verdict c2d_ray_distant_disc(const c2d_view *view, c2d_f4 ray, c2d_hit *out) {
    const c2d_convex *disc = view->shapes[0];
    c2d_path path = c2d_path_of_ray(view, ray);
    c2d_vec centre = c2d_sub(c2d_view_turn(view, 0, c2d_widen(disc->centre)), path.start);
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
    uint32_t entry = (right >> 1 | right << 7) & ~(right | inside) & c2d_f8_bits(c.at_end) &
                     c2d_live_lanes(polygon);
    bool hit = (entry != 0) | (inside == C2D_ALL_LANES);
    if (out) {
        uint32_t lane = c2d_lowest_bit(entry | 0x80);
        c2d_f8 steep = c2d_f8_less(c.rate, c2d_f8_splat(path * (-1.0F / 6)));
        float fraction = c2d_f8_lane(c2d_f8_div(c.at_start, c2d_f8_abs(c.rate)), lane);
        if (C2D_UNLIKELY(entry & ~c2d_f8_bits(steep))) {
            fraction = (float)c2d_time_to_edge(view, 0, lane, c2d_path_of_ray(view, ray), 0);
        }
        c2d_write_ray_hit(
            ray, hit, c2d_maxf(fraction, 0),
            c2d_pairs_turn(view->rotation, c2d_pairs_of(c2d_lane_normal(view, 0, lane))), out);
    }
    return (c2d_verdict){true, hit};
}

#endif
