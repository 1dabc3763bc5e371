/* A circle or a point against convex shapes. The circle is shape 0 of the pair's frame.
 *
 * Every test finds the feature of the other core that is closest to the centre, which for a polygon
 * is on the edge of greatest separation, and compares its distance with the sum of the radii. */
#include "collide/kernels.h"
#include "collide/simd/ray_clip.h"

/* Overlap */

/* With u = 2^-24, the distance d is off by at most u (3 d + 12 r). Near d = r, its square and that
 * of r then differ from the truth by under 40 u, which is at most 40 floats. Rotations scale
 * neither, so their drift plays no part. */
C2D_INLINE c2d_filter_result circles_filter(const c2d_pair_frame *pair) {
    float square = c2d_f4_lane(c2d_squared_centre_distance(pair), 0);
    float limit = pair->radius * pair->radius;
    return (c2d_filter_result){c2d_squares_differ(square, limit, 64),
                               c2d_square_is_less(square, limit)};
}

/* The first two lanes test the box shrunk by the error, and the other two the box grown by it. */
C2D_INLINE c2d_filter_result circle_rect_filter(const c2d_pair_frame *pair) {
    c2d_f4 centres = c2d_f4_abs(c2d_other_centre(pair));
    c2d_f4 half = c2d_xy_scale(c2d_xy_size(&pair->shapes[1]->core), 0.5F);
    c2d_f4 errors = c2d_f4_xor(c2d_f4_splat(pair->error), c2d_f4_set(0, 0, -0.0F, -0.0F));
    c2d_f4 separations = c2d_f4_add(c2d_f4_high_halves(centres, centres), c2d_f4_sub(errors, half));
    c2d_f4 outside = c2d_f4_max(separations, c2d_f4_splat(0));
    float radius = pair->shapes[0]->radius;
    uint32_t within = c2d_f4_bits(
        c2d_f4_at_most(c2d_xy_sum(c2d_f4_mul(outside, outside)), c2d_f4_splat(radius * radius)));
    return (c2d_filter_result){within != 12, within & 1};
}

/* A centre that is far from every edge is well inside all of them if it is inside, so one that is
 * outside any is outside. */
C2D_INLINE c2d_filter_result circle_polygon_filter(const c2d_pair_frame *pair) {
    c2d_edges edges = c2d_edges_from_other_centre(pair, 1, 0);
    c2d_f8 squares = c2d_edges_squared_distances(edges.separation, edges.tangential, edges.length);
    c2d_f8 separations = edges.separation;
    for (uint32_t block = 1; block < c2d_edge_block_count(pair, 1); block++) {
        edges = c2d_edges_from_other_centre(pair, 1, block);
        squares = c2d_f8_min(
            squares, c2d_edges_squared_distances(edges.separation, edges.tangential, edges.length));
        separations = c2d_f8_max(separations, edges.separation);
    }
    bool hit =
        (c2d_f8_below(separations, -pair->error) == C2D_ALL_LANES) | c2d_any_within(pair, squares);
    bool miss = (c2d_f8_bits(separations) != C2D_ALL_LANES) & c2d_all_beyond(pair, squares);
    return c2d_hit_or_miss(hit, miss);
}

/* The rounded sum of two terms lost nothing if taking away either term gives back the other. */
C2D_INLINE c2d_f4 sums_are_exact(c2d_f4 a, c2d_f4 b, c2d_f4 sum) {
    return c2d_f4_and(c2d_f4_equal(c2d_f4_sub(sum, a), b), c2d_f4_equal(c2d_f4_sub(sum, b), a));
}

/* Whether an unrotated circle surely just touches a side of a box, or another circle along an axis:
 * one gap between the cores is the radius, the others are shut, and no sum was rounded. */
C2D_INLINE bool circle_rests_on_face(const c2d_pair_frame *pair) {
    c2d_f4 a = c2d_f4_load(&pair->shapes[0]->core);
    c2d_f4 b = c2d_f4_load(&pair->shapes[1]->core);
    c2d_f4 own_low = c2d_f4_low_halves(a, b);
    c2d_f4 own_high = c2d_f4_high_halves(b, a);
    c2d_f4 others = c2d_f4_swap_halves(pair->position);
    c2d_f4 low = c2d_f4_add(own_low, pair->position);
    c2d_f4 high = c2d_f4_add(own_high, others);
    c2d_f4 radius = c2d_f4_splat(pair->radius);
    c2d_f4 exact = c2d_f4_and(sums_are_exact(own_low, pair->position, low),
                              sums_are_exact(own_high, others, high));
    c2d_f4 reach = c2d_f4_add(high, radius);
    uint32_t resting =
        c2d_f4_bits(c2d_f4_and(c2d_f4_equal(reach, low), sums_are_exact(high, radius, reach)));
    uint32_t open = c2d_f4_bits(c2d_f4_less(high, low));
    return c2d_f4_all(exact) && resting != 0 && (open & ~resting) == 0 &&
           (open & (open - 1)) == 0 && c2d_pair_is_unrotated(pair) &&
           pair->radius - pair->shapes[1]->radius == pair->shapes[0]->radius &&
           pair->radius - pair->shapes[0]->radius == pair->shapes[1]->radius;
}

/* These filters are so short that even c2d_intersect_resting() would triple the cost of a tie. */
C2D_INLINE c2d_filter_result or_resting(const c2d_pair_frame *pair, c2d_filter_result result,
                                        bool penetrating) {
    return C2D_LIKELY(result.sure) ? result
                                   : (c2d_filter_result){circle_rests_on_face(pair), !penetrating};
}

#if C2D_BUILDS(INTERSECT)
C2D_NOINLINE bool c2d_intersect_circle_circle(C2D_PAIR_PARAMETERS, bool penetrating) {
    c2d_pair_frame pair;
    c2d_filter_result result = C2D_LIKELY(c2d_open_pair(&pair, a, pa, b, pb, C2D_NARROW))
                                   ? or_resting(&pair, circles_filter(&pair), penetrating)
                                   : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit : c2d_intersect_resting(a, pa, b, pb, penetrating);
}

C2D_NOINLINE bool c2d_intersect_circle_rect(C2D_PAIR_PARAMETERS, bool penetrating) {
    c2d_pair_frame pair;
    c2d_filter_result result = C2D_LIKELY(c2d_open_pair(&pair, a, pa, b, pb, C2D_SORTED))
                                   ? or_resting(&pair, circle_rect_filter(&pair), penetrating)
                                   : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit : c2d_intersect_resting(a, pa, b, pb, penetrating);
}

C2D_NOINLINE bool c2d_intersect_circle_polygon(C2D_PAIR_PARAMETERS, bool penetrating) {
    c2d_pair_frame pair;
    c2d_filter_result result = C2D_LIKELY(c2d_open_pair(&pair, a, pa, b, pb, C2D_SORTED))
                                   ? circle_polygon_filter(&pair)
                                   : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit : c2d_intersect_resting(a, pa, b, pb, penetrating);
}

C2D_NOINLINE bool c2d_intersect_circle_large(C2D_PAIR_PARAMETERS, bool penetrating) {
    c2d_pair_frame pair;
    c2d_filter_result result =
        C2D_LIKELY(c2d_open_pair(&pair, a, pa, b, pb, C2D_SORTED | C2D_WIDE | C2D_LINEAR))
            ? circle_polygon_filter(&pair)
            : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit : c2d_intersect_resting(a, pa, b, pb, penetrating);
}
#endif

/* Contact and distance */

/* From the circle's centre to the closest point on the boundary of B's core. */
typedef struct closest_feature {
    c2d_filter_result result;
    float distance; /* negative from inside */
    c2d_f4 normal;  /* from A to B, in the world, in both pairs */
} closest_feature;

C2D_INLINE closest_feature closest_on_circle(const c2d_pair_frame *pair) {
    c2d_f4 distance = c2d_f4_sqrt(c2d_squared_centre_distance(pair));
    closest_feature closest = {
        circles_filter(pair), c2d_f4_lane(distance, 0),
        c2d_f4_div(c2d_f4_low_halves(pair->between, pair->between), distance)};
    float least = 0x1p17F * pair->slack + 0x1p-36F;
    closest.result.sure &= c2d_f4_lane(c2d_squared_centre_distance(pair), 0) > least * least;

    return closest;
}

/* The direction from the centre to the nearest point of one edge, in doubles. False if even they
 * are too coarse. */
C2D_INLINE bool refine_normal(const c2d_pair_frame *pair, uint32_t lane, c2d_f4 *normal) {
    const c2d_convex *circle = pair->shapes[0];
    c2d_dvec start = c2d_lane_exact_start(pair, 1, lane);
    c2d_dvec edge = c2d_pair_rotate(pair, 1, c2d_sub(c2d_lane_exact_end(pair, 1, lane), start));
    c2d_dvec offset = c2d_add(c2d_sub(c2d_pair_rotate(pair, 1, start),
                                      c2d_pair_rotate(pair, 0, c2d_widen(circle->core.min))),
                              c2d_sub(c2d_pair_position(pair, 1), c2d_pair_position(pair, 0)));
    offset = c2d_add_scaled(
        offset, edge, c2d_clamp(-c2d_dot(offset, edge) / (c2d_dot(edge, edge) + DBL_MIN), 0, 1));
    double length = c2d_length(offset);
    *normal = c2d_xy_splat(c2d_narrow(c2d_scale(offset, 1 / length)));
    return length > 0x1p-28 * c2d_pair_magnitude(pair);
}

/* The edge that the centre is furthest outside, and whether it leads the rest by two errors. */
typedef struct separating_edge {
    uint32_t lane;
    bool is_unique;
} separating_edge;

C2D_INLINE separating_edge find_max_separation(const c2d_pair_frame *pair) {
    static const float first_lanes[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    const c2d_convex *polygon = pair->shapes[1];
    /* In each slot: the greatest separation of any block, its lane, and the next greatest. */
    c2d_f8 best = c2d_edges_from_other_centre(pair, 1, 0).separation;
    c2d_f8 best_lanes = c2d_f8_load(first_lanes);
    c2d_f8 second = c2d_f8_splat(-FLT_MAX);
    c2d_f8 lanes = best_lanes;
    for (uint32_t block = 1; block < c2d_edge_block_count(pair, 1); block++) {
        lanes = c2d_f8_add(lanes, c2d_f8_splat(8));
        c2d_f8 spare = c2d_f8_at_most(c2d_f8_splat((float)polygon->short_count), lanes);
        c2d_f8 separation = c2d_f8_add(c2d_edges_from_other_centre(pair, 1, block).separation,
                                       c2d_f8_and(spare, c2d_f8_splat(-1e30F)));
        best_lanes = c2d_f8_max(best_lanes, c2d_f8_and(c2d_f8_less(best, separation), lanes));
        second = c2d_f8_max(second, c2d_f8_min(best, separation));
        best = c2d_f8_max(best, separation);
    }
    c2d_f8 least = c2d_f8_splat(c2d_f8_greatest(best) - 2 * pair->error);
    uint32_t rivals = c2d_f8_bits(c2d_f8_at_most(least, best)) & c2d_live_lanes(pair, 1);
    if (!pair->wide) {
        return (separating_edge){c2d_lowest_bit(rivals), c2d_at_most_one(rivals)};
    }
    return (separating_edge){
        (uint32_t)(int32_t)c2d_f8_lane(best_lanes, c2d_lowest_bit(rivals)),
        c2d_at_most_one(rivals | c2d_f8_bits(c2d_f8_at_most(least, second)) << 8)};
}

/* The nearest point is on the edge that the centre is furthest outside, if one edge stands out.
 * Past that edge's end the normal turns by the error over the distance, and a close
 * contact there is refined. This filter turns no edge, so its true error is under half the pair's.
 */
C2D_INLINE closest_feature closest_on_polygon(const c2d_pair_frame *pair) {
    c2d_prefetch_edges(pair->shapes[1]);
    separating_edge edge = find_max_separation(pair);
    uint32_t slot = c2d_lane_in_block(pair, edge.lane);

    /* Working on all eight edges lets this overlap with the choice among them. From inside the foot
     * is always on the edge, and a separation of zero needs a direction. */
    c2d_edges e = c2d_edges_from_other_centre(pair, 1, pair->wide ? edge.lane / 8 : 0);
    c2d_f8 zero = c2d_f8_splat(0);
    c2d_f8 depth = c2d_f8_sub(zero, e.separation);
    c2d_f8 along_normal = c2d_f8_min(depth, c2d_f8_splat(-C2D_LEAST_LENGTH));
    c2d_f8 along_edge =
        c2d_f8_and(c2d_edges_beyond(e.tangential, e.length), c2d_f8_less(depth, zero));
    c2d_f8 length = c2d_f8_sqrt(c2d_f8_dot(along_normal, along_edge, along_normal, along_edge));
    c2d_f8 distance = c2d_f8_add(length, c2d_f8_min(e.separation, zero));
    c2d_f8 gap = c2d_f8_sub(distance, c2d_f8_splat(pair->radius));
    /* `inset` is how far the closest point is from being a vertex. The answer is sure if the gap is
     * clear of zero and the centre of the core's corners; the normal is accurate on a face, on a
     * miss, or far enough from a vertex. */
    c2d_f8 inset = c2d_f8_max(c2d_f8_min(e.tangential, c2d_f8_sub(e.length, e.tangential)), depth);
    c2d_f8 hit_margin = c2d_f8_min(c2d_f8_abs(gap), c2d_f8_max(inset, e.separation));
    c2d_f8 normal_margin =
        c2d_f8_max(c2d_f8_max(inset, gap), c2d_f8_mul(length, c2d_f8_splat(0x1p-16F)));

    c2d_vec2 offset = {c2d_f8_lane(c2d_f8_dot(e.nx, e.ny, along_normal, along_edge), slot),
                       c2d_f8_lane(c2d_f8_cross(e.ny, e.nx, along_edge, along_normal), slot)};
    c2d_f4 rotated =
        c2d_xy_rotate(c2d_f4_high_halves(pair->rotation, pair->rotation), c2d_xy_splat(offset));
    closest_feature closest = {
        {c2d_pair_is_precise(pair) && edge.is_unique, c2d_f8_bits(gap) >> slot & 1},
        c2d_f8_lane(distance, slot),
        c2d_f4_div(rotated, c2d_f4_splat(c2d_f8_lane(length, slot)))};
    if (C2D_UNLIKELY(
            !(c2d_f8_above(c2d_f8_min(hit_margin, normal_margin), pair->error) >> slot & 1))) {
        closest.result.sure = closest.result.sure && c2d_f8_lane(hit_margin, slot) > pair->error &&
                              refine_normal(pair, edge.lane, &closest.normal);
    }
    return closest;
}

C2D_INLINE c2d_filter_result circle_contact(const c2d_pair_frame *pair, closest_feature closest,
                                            c2d_contact *out) {
    if (C2D_UNLIKELY(!closest.result.sure)) {
        return c2d_unsure();
    }
    float midway = 0.5F * (closest.distance + (pair->shapes[0]->radius - pair->shapes[1]->radius));
    c2d_contact scratch;
    c2d_write_contact(c2d_result_or_scratch(closest.result.hit, out, &scratch),
                      c2d_negate_if(closest.normal, pair->swapped), pair->radius - closest.distance,
                      false, c2d_pair_world_points(pair, 0, c2d_xy_scale(closest.normal, midway)));
    return (c2d_filter_result){true, closest.result.hit};
}

/* Apart, the two points lie a radius from each core. Overlapping, one point serves for both: the
 * nearest to the centre that is in B. */
C2D_INLINE bool circle_distance(const c2d_pair_frame *pair, closest_feature closest,
                                float *distance, c2d_nearest *out) {
    *distance = c2d_positive_part(closest.distance - pair->radius);
    if (out && closest.result.sure) {
        float to_b = c2d_positive_part(closest.distance - pair->shapes[1]->radius);
        float to_a = c2d_minf(pair->shapes[0]->radius, to_b);
        c2d_f4 ways =
            pair->swapped ? c2d_f4_set(to_b, to_b, to_a, to_a) : c2d_f4_set(to_a, to_a, to_b, to_b);
        c2d_write_nearest(out, c2d_pair_world_points(pair, 0, c2d_f4_mul(closest.normal, ways)));
    }
    return closest.result.sure;
}

#if C2D_BUILDS(COLLIDE)
C2D_NOINLINE bool c2d_collide_circle_circle(C2D_PAIR_PARAMETERS, c2d_contact *out) {
    c2d_pair_frame pair;
    c2d_filter_result result = C2D_LIKELY(c2d_open_pair(&pair, a, pa, b, pb, C2D_NARROW))
                                   ? circle_contact(&pair, closest_on_circle(&pair), out)
                                   : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit : c2d_collide_resting(a, pa, b, pb, out);
}

C2D_NOINLINE bool c2d_collide_circle_polygon(C2D_PAIR_PARAMETERS, c2d_contact *out) {
    c2d_pair_frame pair;
    c2d_filter_result result = C2D_LIKELY(c2d_open_pair(&pair, a, pa, b, pb, C2D_SORTED))
                                   ? circle_contact(&pair, closest_on_polygon(&pair), out)
                                   : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit : c2d_collide_resting(a, pa, b, pb, out);
}

C2D_NOINLINE bool c2d_collide_circle_large(C2D_PAIR_PARAMETERS, c2d_contact *out) {
    c2d_pair_frame pair;
    c2d_filter_result result =
        C2D_LIKELY(c2d_open_pair(&pair, a, pa, b, pb, C2D_SORTED | C2D_WIDE | C2D_LINEAR))
            ? circle_contact(&pair, closest_on_polygon(&pair), out)
            : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit : c2d_collide_resting(a, pa, b, pb, out);
}
#endif

#if C2D_BUILDS(DISTANCE)
float c2d_distance_circle_circle(C2D_PAIR_PARAMETERS, c2d_nearest *out) {
    c2d_pair_frame pair;
    float distance;
    bool sure = c2d_open_pair(&pair, a, pa, b, pb, C2D_NARROW) &&
                circle_distance(&pair, closest_on_circle(&pair), &distance, out);
    return C2D_LIKELY(sure) ? distance : c2d_distance_resting(a, pa, b, pb, out);
}

float c2d_distance_circle_polygon(C2D_PAIR_PARAMETERS, c2d_nearest *out) {
    c2d_pair_frame pair;
    float distance;
    bool sure = c2d_open_pair(&pair, a, pa, b, pb, C2D_SORTED) &&
                circle_distance(&pair, closest_on_polygon(&pair), &distance, out);
    return C2D_LIKELY(sure) ? distance : c2d_distance_resting(a, pa, b, pb, out);
}

float c2d_distance_circle_large(C2D_PAIR_PARAMETERS, c2d_nearest *out) {
    c2d_pair_frame pair;
    float distance;
    bool sure = c2d_open_pair(&pair, a, pa, b, pb, C2D_SORTED | C2D_WIDE | C2D_LINEAR) &&
                circle_distance(&pair, closest_on_polygon(&pair), &distance, out);
    return C2D_LIKELY(sure) ? distance : c2d_distance_resting(a, pa, b, pb, out);
}
#endif

/* Sweeps */

/* The centre is a ray against the target grown by both radii. If the circle is the one at rest,
 * the ray runs backward. */
C2D_INLINE c2d_filter_result circle_time_of_impact(const c2d_pair_frame *pair, bool at_circle,
                                                   c2d_vec2 motion, c2d_hit *out) {
    const c2d_convex *circle = pair->shapes[0];
    const c2d_convex *target = pair->shapes[1];
    if (pair->swapped) {
        motion = (c2d_vec2){-motion.x, -motion.y};
    }
    c2d_point_path path = c2d_point_path_of(pair, 0, c2d_widen(circle->core.min), motion);
    double radius = (double)circle->radius + target->radius;
    double size = c2d_norm1(path.start) + 2 * c2d_pair_magnitude(pair);
    c2d_f4 local = c2d_f4_high_halves(c2d_other_centre(pair), c2d_local_motions(pair, motion));
    c2d_point_cast cast =
        at_circle ? c2d_cast_point_at_circle(
                        c2d_sub(c2d_pair_rotate(pair, 1, c2d_widen(target->core.min)), path.start),
                        radius, path.motion, size)
                  : c2d_cast_point_at_rounded(pair, 1, local, path, radius, size);
    if (!out || !cast.result.hit) {
        return cast.result;
    }
    if (!cast.result.sure || cast.started || !c2d_pair_is_precise(pair)) {
        return c2d_unsure();
    }
    c2d_dvec centre =
        c2d_add(c2d_pair_rotate(pair, 0, c2d_widen(circle->core.min)), c2d_pair_position(pair, 0));
    c2d_dvec point =
        c2d_add_scaled(pair->swapped ? centre : c2d_add_scaled(centre, path.motion, cast.fraction),
                       cast.normal, -circle->radius);
    c2d_f4 both = c2d_xy_narrow(point, pair->swapped ? c2d_neg(cast.normal) : cast.normal);
    c2d_write_hit(out, (float)cast.fraction, both, c2d_f4_swap_halves(both), false);
    return cast.result;
}

#if C2D_BUILDS(SWEEP)
C2D_NOINLINE bool c2d_sweep_circle_circle(C2D_SWEEP_PARAMETERS) {
    c2d_vec2 motion = {dx, dy};
    c2d_pair_frame pair;
    c2d_filter_result result = C2D_LIKELY(c2d_open_poses(&pair, a, pa, b, pb, C2D_NARROW) &&
                                          c2d_pair_set_motion(&pair, motion))
                                   ? circle_time_of_impact(&pair, true, motion, out)
                                   : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit
                                   : c2d_sweep_resting(a, pa, dx, dy, b, pb, flags, out);
}

C2D_NOINLINE bool c2d_sweep_circle_polygon(C2D_SWEEP_PARAMETERS) {
    c2d_vec2 motion = {dx, dy};
    c2d_pair_frame pair;
    c2d_filter_result result = C2D_LIKELY(c2d_open_poses(&pair, a, pa, b, pb, C2D_SORTED) &&
                                          c2d_pair_set_motion(&pair, motion))
                                   ? circle_time_of_impact(&pair, false, motion, out)
                                   : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit
                                   : c2d_sweep_resting(a, pa, dx, dy, b, pb, flags, out);
}

C2D_NOINLINE bool c2d_sweep_circle_large(C2D_SWEEP_PARAMETERS) {
    c2d_vec2 motion = {dx, dy};
    c2d_pair_frame pair;
    c2d_filter_result result =
        C2D_LIKELY(c2d_open_poses(&pair, a, pa, b, pb, C2D_SORTED | C2D_WIDE) &&
                   c2d_pair_set_motion(&pair, motion))
            ? circle_time_of_impact(&pair, false, motion, out)
            : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit
                                   : c2d_sweep_resting(a, pa, dx, dy, b, pb, flags, out);
}
#endif
