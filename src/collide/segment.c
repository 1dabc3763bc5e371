/* Segments and capsules against each other and against polygons, and rays, which are segments that
 * report where they first enter. The segment is shape 0 of the pair's frame. Contacts, distances
 * and sweeps treat a segment as a polygon of two vertices: see polygon_sat.c. */
#include "collide/kernels.h"
#include "collide/simd/ray_clip.h"

/* Overlap */

/* Each segment's half vector, in the world. */
C2D_INLINE c2d_f4 half_vectors(const c2d_pair_frame *pair) {
    c2d_vec2 a = c2d_segment_half_vector(pair->shapes[0]);
    c2d_vec2 b = c2d_segment_half_vector(pair->shapes[1]);
    return c2d_xy_rotate(pair->rotation, c2d_f4_set(a.x, a.y, b.x, b.y));
}

/* How far each segment lies off the other's line, times the other's half length. They cross if both
 * are negative.  */
C2D_INLINE c2d_f4 segment_separations(const c2d_pair_frame *pair, c2d_f4 own) {
    c2d_f4 swapped = c2d_f4_swap_pairs(own);
    c2d_f4 centres = c2d_f4_mul(swapped, pair->between);
    c2d_f4 halves = c2d_f4_mul(swapped, c2d_f4_swap_halves(own));
    return c2d_f4_sub(c2d_f4_abs(c2d_f4_sub(centres, c2d_f4_swap_pairs(centres))),
                      c2d_f4_abs(c2d_f4_sub(halves, c2d_f4_swap_pairs(halves))));
}

/* The half vectors are no longer than the pair's size. */
C2D_INLINE c2d_filter_result segments_filter(const c2d_pair_frame *pair) {
    c2d_f4 separations = segment_separations(pair, half_vectors(pair));
    float greatest = c2d_f4_lane(c2d_f4_max(separations, c2d_f4_swap_halves(separations)), 0);
    return (c2d_filter_result){fabsf(greatest) > pair->error * pair->size + 0x1p-126F,
                               greatest < 0};
}

/* Where all four ends are more than a few errors from the other segment, the test for a crossing is
 * sure, even for segments on one line. */
C2D_INLINE c2d_filter_result capsules_filter(const c2d_pair_frame *pair) {
    if (pair->radius == 0) {
        return segments_filter(pair);
    }
    c2d_f4 own = half_vectors(pair);
    c2d_f4 other = c2d_f4_swap_halves(own);
    c2d_f4 lengths = c2d_f4_add(c2d_xy_sum(c2d_f4_abs(own)), c2d_f4_splat(C2D_LEAST_LENGTH));
    bool cross = c2d_f4_all(
        c2d_f4_less(segment_separations(pair, own), c2d_xy_scale(lengths, -pair->error)));

    /* The lanes: B's two ends against A, then A's two ends against B. */
    c2d_f4 ends = c2d_f4_set(0, -0.0F, 0, -0.0F);
    c2d_f4 x = c2d_f4_add(c2d_f4_evens(pair->between), c2d_f4_xor(c2d_f4_evens(other), ends));
    c2d_f4 y = c2d_f4_add(c2d_f4_odds(pair->between), c2d_f4_xor(c2d_f4_odds(other), ends));
    c2d_f4 hx = c2d_f4_evens(own);
    c2d_f4 hy = c2d_f4_odds(own);
    c2d_f4 span = c2d_f4_add(c2d_xy_sum(c2d_f4_mul(own, own)), c2d_f4_splat(0x1p-126F));
    c2d_f4 foot = c2d_f4_div(c2d_f4_add(c2d_f4_mul(x, hx), c2d_f4_mul(y, hy)), span);
    foot = c2d_f4_min(c2d_f4_max(foot, c2d_f4_splat(-1)), c2d_f4_splat(1));
    x = c2d_f4_sub(x, c2d_f4_mul(foot, hx));
    y = c2d_f4_sub(y, c2d_f4_mul(foot, hy));
    c2d_f4 squares = c2d_f4_add(c2d_f4_mul(x, x), c2d_f4_mul(y, y));
    float inner = pair->radius - pair->error;
    float outer = pair->radius + 4 * pair->error;
    bool hit = cross | (c2d_f4_bits(c2d_f4_less(squares, c2d_f4_splat(inner * fabsf(inner)))) != 0);
    return c2d_hit_or_miss(hit,
                           !cross & c2d_f4_all(c2d_f4_less(c2d_f4_splat(outer * outer), squares)));
}

/* In the polygon's frame: its edges against the two ends, and its vertices against the segment. */
C2D_INLINE c2d_filter_result capsule_polygon_filter(const c2d_pair_frame *pair) {
    const c2d_edge_block *lanes = c2d_convex_edges(pair->shapes[1]);
    c2d_vec2 centre = c2d_xy_get(c2d_other_centre(pair), 1);
    c2d_vec2 half = c2d_rotatef(c2d_xy_get(c2d_relative_rotation(pair), 1),
                                c2d_segment_half_vector(pair->shapes[0]));
    c2d_edges edges = c2d_edges_from(pair->shapes[1], 0, centre);
    c2d_f8 hx = c2d_f8_splat(half.x);
    c2d_f8 hy = c2d_f8_splat(half.y);
    c2d_f8 rise = c2d_f8_dot(edges.nx, edges.ny, hx, hy);
    c2d_f8 run = c2d_f8_cross(edges.nx, edges.ny, hx, hy);
    c2d_f8 x = c2d_f8_sub(c2d_f8_load(lanes->x), c2d_f8_splat(centre.x));
    c2d_f8 y = c2d_f8_sub(c2d_f8_load(lanes->y), c2d_f8_splat(centre.y));

    c2d_f8 separations = c2d_f8_sub(edges.separation, c2d_f8_abs(rise));
    c2d_f8 aside = c2d_f8_cross(hx, hy, x, y);
    float margin = pair->error * (fabsf(half.x) + fabsf(half.y) + C2D_LEAST_LENGTH);
    uint32_t left = c2d_f8_above(aside, margin);
    uint32_t right = c2d_f8_below(aside, -margin);
    /* A capsule within the polygon is found even if it is too short to have a direction. */
    bool hit =
        ((c2d_f8_below(separations, -pair->error) == C2D_ALL_LANES) & (left != 0) & (right != 0)) |
        (c2d_f8_below(edges.separation, -pair->error) == C2D_ALL_LANES);
    bool apart = (c2d_f8_above(separations, pair->error) != 0) | (left == C2D_ALL_LANES) |
                 (right == C2D_ALL_LANES);
    if (pair->radius == 0) {
        return c2d_hit_or_miss(hit, apart);
    }

    c2d_f8 foot =
        c2d_f8_div(c2d_f8_dot(x, y, hx, hy), c2d_f8_splat(c2d_dotf(half, half) + 0x1p-126F));
    foot = c2d_f8_min(c2d_f8_max(foot, c2d_f8_splat(-1)), c2d_f8_splat(1));
    x = c2d_f8_sub(x, c2d_f8_mul(foot, hx));
    y = c2d_f8_sub(y, c2d_f8_mul(foot, hy));
    c2d_f8 squares =
        c2d_f8_min(c2d_edges_squared_distances(c2d_f8_add(edges.separation, rise),
                                               c2d_f8_add(edges.tangential, run), edges.length),
                   c2d_edges_squared_distances(c2d_f8_sub(edges.separation, rise),
                                               c2d_f8_sub(edges.tangential, run), edges.length));
    squares = c2d_f8_min(squares, c2d_f8_dot(x, y, x, y));
    hit |= c2d_any_within(pair, squares);
    return c2d_hit_or_miss(hit, apart & c2d_all_beyond(pair, squares));
}

#if C2D_BUILDS(INTERSECT)
C2D_NOINLINE bool c2d_intersect_segment_segment(C2D_PAIR_PARAMETERS, bool penetrating) {
    c2d_pair_frame pair;
    c2d_filter_result result = C2D_LIKELY(c2d_open_pair(&pair, a, pa, b, pb, C2D_NARROW))
                                   ? capsules_filter(&pair)
                                   : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit : c2d_intersect_resting(a, pa, b, pb, penetrating);
}

C2D_NOINLINE bool c2d_intersect_segment_polygon(C2D_PAIR_PARAMETERS, bool penetrating) {
    c2d_pair_frame pair;
    c2d_filter_result result = C2D_LIKELY(c2d_open_pair(&pair, a, pa, b, pb, C2D_SORTED))
                                   ? capsule_polygon_filter(&pair)
                                   : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit : c2d_intersect_resting(a, pa, b, pb, penetrating);
}
#endif

/* Rays. `ray` is (x, y, dx, dy), and both shapes of the frame are the target. */

/* Completes a pair for a ray: `between` is its start, from the centre, and then its motion.
 * `slack` bounds the terms, if any, that cancelled in a float to give that start. */
C2D_INLINE bool pair_set_ray(c2d_pair_frame *pair, c2d_f4 ray) {
    const c2d_convex *target = pair->shapes[0];
    c2d_f4 start = c2d_f4_sub(ray, pair->position);
    float least_error = C2D_LEAST_LENGTH;
    pair->slack = 0;
    if (target->centre_offset != C2D_AT_ZERO) {
        if (C2D_LIKELY(target->centre_offset == C2D_NEAR_ZERO)) {
            pair->slack = c2d_convex_magnitude(target);
            start = c2d_f4_sub(start, c2d_xy_rotate(pair->rotation, c2d_pair_local_centres(pair)));
        } else {
            c2d_dvec exact = c2d_sub(c2d_widen(c2d_xy_get(ray, 0)), c2d_pair_position(pair, 0));
            exact = c2d_sub(exact, c2d_pair_rotate(pair, 0, c2d_convex_centre(target)));
            start = c2d_xy_narrow(exact, exact);
            pair->slack = 0x1p-26F * c2d_convex_magnitude(target);
            least_error += 0x1p-30F * c2d_convex_magnitude(target);
        }
    }
    pair->between = c2d_f4_low_halves(start, c2d_f4_swap_halves(ray));
    pair->radius = target->radius;
    c2d_f4 lengths = c2d_xy_sum(c2d_f4_abs(pair->between));
    pair->size =
        c2d_f4_lane(c2d_f4_add(lengths, c2d_f4_swap_halves(lengths)), 0) + target->bounding_radius;
    pair->error = pair->relative_error * pair->size + least_error;
    return c2d_f4_all(c2d_lanes_in_range(ray));
}

C2D_INLINE c2d_point_path path_of_ray(const c2d_pair_frame *pair, c2d_f4 ray) {
    return (c2d_point_path){c2d_sub(c2d_widen(c2d_xy_get(ray, 0)), c2d_pair_position(pair, 0)),
                            c2d_widen(c2d_xy_get(ray, 1))};
}

/* `fraction` is in the first two lanes. If it is not positive the ray started inside, and the
 * normal is dropped. */
C2D_INLINE void write_ray_hit(c2d_f4 ray, bool hit, c2d_f4 fraction, c2d_f4 normal, c2d_hit *out) {
    c2d_hit scratch;
    c2d_f4 started = c2d_f4_at_most(fraction, c2d_f4_splat(0));
    fraction = c2d_f4_and_not(fraction, started);
    c2d_write_hit(c2d_result_or_scratch(hit, out, &scratch), c2d_f4_lane(fraction, 0),
                  c2d_f4_add(ray, c2d_f4_mul(c2d_f4_swap_halves(ray), fraction)),
                  c2d_f4_and_not(normal, started), c2d_f4_bits(started) & 1);
}

C2D_INLINE c2d_filter_result finish_ray(c2d_f4 ray, c2d_point_cast cast, c2d_hit *out) {
    if (out && cast.result.sure && cast.result.hit) {
        write_ray_hit(ray, true, c2d_f4_splat((float)cast.fraction),
                      c2d_xy_narrow(cast.normal, cast.normal), out);
    }
    return cast.result;
}

/* With u = 2^-24 and w the start from the centre, the path's distance from the centre is off by at
 * most 8 u (|w| + m), where m is the radius or the slack. The normal is off by that over the half
 * chord, so the filter wants a half chord of at least (|w| + m) / 16, or to miss by as much. */
C2D_INLINE c2d_filter_result ray_circle(const c2d_pair_frame *pair, c2d_f4 ray, c2d_hit *out) {
    c2d_f4 both = pair->between;
    c2d_f4 motion = c2d_f4_high_halves(both, both);
    c2d_f4 squares = c2d_xy_sum(c2d_f4_mul(both, both));
    c2d_f4 path = c2d_f4_high_halves(squares, squares);
    c2d_f4 rotated = c2d_xy_unrotate(motion, c2d_f4_low_halves(both, both)); /* behind, aside */
    c2d_f4 aside = c2d_f4_odds(rotated);
    c2d_f4 radius = c2d_f4_splat(pair->radius);
    c2d_f4 shortfall =
        c2d_f4_sub(c2d_f4_mul(aside, aside), c2d_f4_mul(c2d_f4_mul(radius, radius), path));
    c2d_f4 half_chord = c2d_f4_sqrt(c2d_f4_abs(shortfall));

    /* Times the path's square: the entry, its lead on the end, minus the exit, and minus the half
     * chord. A line that meets the circle hits if the middle two are negative. */
    c2d_f4 behind = c2d_f4_mul(c2d_f4_evens(rotated), c2d_f4_set(-1, -1, 1, 0));
    c2d_f4 times =
        c2d_f4_sub(c2d_f4_sub(behind, c2d_f4_mul(path, c2d_f4_set(0, 1, 0, 0))), half_chord);
    float magnitude = c2d_maxf(pair->radius, pair->slack);
    c2d_f4 scale =
        c2d_f4_add(c2d_f4_low_halves(squares, squares), c2d_f4_splat(magnitude * magnitude));
    c2d_f4 limits =
        c2d_f4_mul(c2d_f4_mul(scale, path), c2d_f4_set(0x1p-26F, 0x1p-26F, 0x1p-26F, 0x1p-8F));
    /* The last lane's square is at most scale * path, and neither is over 2^65. So above its floor,
     * neither has lost anything to underflow. */
    limits = c2d_f4_add(limits, c2d_f4_set(0x1p-100F, 0x1p-100F, 0x1p-100F, 0x1p-36F));
    if (C2D_UNLIKELY(!c2d_f4_all(c2d_f4_less(limits, c2d_f4_mul(times, times))))) {
        return c2d_unsure();
    }
    bool hit = (c2d_f4_bits(shortfall) & c2d_f4_bits(times) & 6) == 6;
    if (out) {
        c2d_f4 normal =
            c2d_f4_sub(c2d_xy_sine_term(rotated, motion), c2d_f4_mul(half_chord, motion));
        c2d_f4 quotients = c2d_f4_div(c2d_f4_low_halves(c2d_f4_evens(times), normal),
                                      c2d_f4_low_halves(path, c2d_f4_mul(path, radius)));
        write_ray_hit(ray, hit, quotients, c2d_f4_swap_halves(quotients), out);
    }
    return (c2d_filter_result){true, hit};
}

/* For a circle that is small for its distance, or is only just hit or missed. */
C2D_INLINE c2d_filter_result ray_distant_circle(const c2d_pair_frame *pair, c2d_f4 ray,
                                                c2d_hit *out) {
    const c2d_convex *circle = pair->shapes[0];
    c2d_point_path path = path_of_ray(pair, ray);
    c2d_dvec centre = c2d_sub(c2d_pair_rotate(pair, 0, c2d_widen(circle->core.min)), path.start);
    return finish_ray(
        ray,
        c2d_cast_point_at_circle(centre, circle->radius, path.motion,
                                 c2d_norm1(path.start) + c2d_convex_magnitude(circle)),
        out);
}

/* For any capsule or polygon. */
C2D_INLINE c2d_filter_result ray_rounded_polygon(const c2d_pair_frame *pair, c2d_f4 ray,
                                                 c2d_hit *out) {
    c2d_point_path path = path_of_ray(pair, ray);
    c2d_f4 local = c2d_xy_unrotate(pair->rotation, pair->between);
    return finish_ray(
        ray,
        c2d_cast_point_at_rounded(pair, 0, local, path, pair->radius,
                                  c2d_norm1(path.start) + c2d_convex_magnitude(pair->shapes[0])),
        out);
}

/* For one block of lanes with no radius. The ray's line enters through the edge that leads from its
 * left to its right. The fraction times the path is off by at most 24 u of the size and the path,
 * over the sine of the angle, so a float will do down to a sine of 1/6. */
C2D_INLINE c2d_filter_result ray_polygon(const c2d_pair_frame *pair, c2d_f4 ray, c2d_hit *out) {
    const c2d_convex *polygon = pair->shapes[0];
    c2d_f4 local = c2d_xy_unrotate(pair->rotation, pair->between);
    c2d_ray_edges c = c2d_ray_edges_of(polygon, 0, c2d_xy_get(local, 0), c2d_xy_get(local, 1));
    float path = c2d_f4_lane(c2d_xy_sum(c2d_f4_abs(pair->between)), 2);
    c2d_f8 error = c2d_f8_splat(pair->error);
    c2d_f8 margin = c2d_f8_splat(pair->error * (path + C2D_LEAST_LENGTH));
    c2d_f8 clear =
        c2d_f8_and(c2d_f8_less(margin, c2d_f8_abs(c.aside)),
                   c2d_f8_less(error, c2d_f8_min(c2d_f8_abs(c.at_start), c2d_f8_abs(c.at_end))));
    if (C2D_UNLIKELY(c2d_f8_bits(clear) != C2D_ALL_LANES || pair->radius > 0 ||
                     !c2d_pair_is_precise(pair))) {
        return c2d_unsure();
    }
    /* Every sign is now right. Spare lanes repeat the first edges, and only the last of eight can
     * have a false neighbour, so the lowest entry is true if it is live. */
    uint32_t right = c2d_f8_bits(c.aside);
    uint32_t inside = c2d_f8_bits(c.at_start);
    uint32_t entry = (right >> 1 | right << 7) & ~(right | inside) & c2d_f8_bits(c.at_end) &
                     c2d_live_lanes(pair, 0);
    bool hit = (entry != 0) | (inside == C2D_ALL_LANES);
    if (out) {
        uint32_t lane = c2d_lowest_bit(entry | 0x80);
        c2d_f8 steep = c2d_f8_less(c.rate, c2d_f8_splat(path * (-1.0F / 6)));
        float fraction = c2d_f8_lane(c2d_f8_div(c.at_start, c2d_f8_abs(c.rate)), lane);
        if (C2D_UNLIKELY(entry & ~c2d_f8_bits(steep))) {
            fraction = (float)c2d_time_edge_impact(pair, 0, lane, path_of_ray(pair, ray), 0).time;
        }
        write_ray_hit(ray, hit, c2d_f4_splat(fraction),
                      c2d_xy_rotate(pair->rotation, c2d_xy_splat(c2d_lane_normal(pair, 0, lane))),
                      out);
    }
    return (c2d_filter_result){true, hit};
}

#if C2D_BUILDS(RAYCAST)
static C2D_NOINLINE bool raycast_distant_circle(C2D_RAY_PARAMETERS) {
    c2d_f4 ray = c2d_f4_set(x, y, dx, dy);
    c2d_pair_frame pair;
    c2d_filter_result result =
        C2D_LIKELY(c2d_open_poses(&pair, target, pose, target, pose, C2D_NARROW) &&
                   pair_set_ray(&pair, ray))
            ? ray_distant_circle(&pair, ray, out)
            : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit
                                   : c2d_raycast_general(target, pose, x, y, dx, dy, out);
}

C2D_NOINLINE bool c2d_raycast_circle(C2D_RAY_PARAMETERS) {
    c2d_f4 ray = c2d_f4_set(x, y, dx, dy);
    c2d_pair_frame pair;
    c2d_filter_result result =
        C2D_LIKELY(c2d_open_poses(&pair, target, pose, target, pose, C2D_NARROW) &&
                   pair_set_ray(&pair, ray))
            ? ray_circle(&pair, ray, out)
            : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit
                                   : raycast_distant_circle(target, pose, x, y, dx, dy, out);
}

C2D_NOINLINE bool c2d_raycast_large(C2D_RAY_PARAMETERS) {
    c2d_f4 ray = c2d_f4_set(x, y, dx, dy);
    c2d_pair_frame pair;
    c2d_filter_result result =
        C2D_LIKELY(c2d_open_poses(&pair, target, pose, target, pose, C2D_WIDE) &&
                   pair_set_ray(&pair, ray))
            ? ray_rounded_polygon(&pair, ray, out)
            : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit
                                   : c2d_raycast_general(target, pose, x, y, dx, dy, out);
}

C2D_NOINLINE bool c2d_raycast_polygon(C2D_RAY_PARAMETERS) {
    c2d_prefetch_edges(&target->convex);
    c2d_f4 ray = c2d_f4_set(x, y, dx, dy);
    c2d_pair_frame pair;
    c2d_filter_result result =
        C2D_LIKELY(c2d_open_poses(&pair, target, pose, target, pose, C2D_NARROW) &&
                   pair_set_ray(&pair, ray))
            ? ray_polygon(&pair, ray, out)
            : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit
                                   : c2d_raycast_large(target, pose, x, y, dx, dy, out);
}
#endif
