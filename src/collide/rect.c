/* Rects against rects, by SAT on their four axes or, unrotated, as AABBs with exact sums. The same
 * sums settle resting contact: any two unrotated convex shapes whose AABBs just touch. */
#include "collide/kernels.h"
#include "collide/simd/manifold.h"
#include "convex/face.h"

/* Exact AABBs */

/* A sum of two floats, held exactly as its rounding and what that lost (Knuth's two-sum). */
typedef struct two_sum {
    c2d_f4 rounded, lost;
} two_sum;

C2D_INLINE two_sum two_sum_of(c2d_f4 a, c2d_f4 b) {
    c2d_f4 rounded = c2d_f4_add(a, b);
    c2d_f4 from_b = c2d_f4_sub(rounded, a);
    c2d_f4 from_a = c2d_f4_sub(rounded, from_b);
    return (two_sum){rounded, c2d_f4_add(c2d_f4_sub(a, from_a), c2d_f4_sub(b, from_b))};
}

/* Has the sign of a - b. Rounding keeps order, so only equal roundings need what they lost. */
C2D_INLINE c2d_f4 two_sum_compare(two_sum a, two_sum b) {
    c2d_f4 tied = c2d_f4_equal(a.rounded, b.rounded);
    return c2d_f4_add(c2d_f4_sub(a.rounded, b.rounded),
                      c2d_f4_and(tied, c2d_f4_sub(a.lost, b.lost)));
}

/* The sides of unrotated cores' bounds in the world. Each lane holds the low side of one shape and
 * the high side of the other: A's x and y, then B's. */
typedef struct aabb_faces {
    two_sum low, high;
} aabb_faces;

C2D_INLINE aabb_faces aabb_faces_of(const c2d_pair_frame *pair) {
    c2d_f4 a = c2d_f4_load(&pair->shapes[0]->core);
    c2d_f4 b = c2d_f4_load(&pair->shapes[1]->core);
    return (aabb_faces){two_sum_of(c2d_f4_low_halves(a, b), pair->position),
                        two_sum_of(c2d_f4_high_halves(b, a), c2d_f4_swap_halves(pair->position))};
}

/* From A to B. */
C2D_INLINE c2d_vec2 aabb_face_normal(uint32_t face) {
    static const c2d_vec2 normals[4] = {{-1, 0}, {0, -1}, {1, 0}, {0, 1}};
    return normals[face];
}

/* Resting contact. A shape on a floor ties every frame, so the other convex tests try these before
 * the general path. */

/* The lanes of aabb_faces in which the bounds of two unrotated shapes, radii included, exactly
 * touch. It finds all but those where rounding is involved and a radius too. */
C2D_INLINE uint32_t touching_faces(const c2d_pair_frame *pair) {
    aabb_faces faces = aabb_faces_of(pair);
    c2d_f4 radius_a = c2d_f4_splat(pair->shapes[0]->radius);
    c2d_f4 radius_b = c2d_f4_splat(pair->shapes[1]->radius);
    two_sum low = two_sum_of(faces.low.rounded, c2d_f4_sub(c2d_f4_splat(0), radius_a));
    two_sum high = two_sum_of(faces.high.rounded, radius_b);
    c2d_f4 touching = c2d_f4_and(c2d_f4_equal(faces.low.lost, faces.high.lost),
                                 c2d_f4_equal(low.lost, high.lost));
    return c2d_f4_bits(c2d_f4_and(touching, c2d_f4_equal(low.rounded, high.rounded)));
}

/* Shapes whose bounds touch along a line meet where their stretches of that line do. */
typedef struct resting_contact {
    bool meet;
    uint32_t face;
    float start, end; /* the shared stretch, rounded */
} resting_contact;

C2D_INLINE bool find_resting_contact(const c2d_pair_frame *pair, resting_contact *out) {
    uint32_t faces = touching_faces(pair);
    if (faces == 0 || !c2d_pair_is_unrotated(pair)) {
        return false;
    }
    uint32_t face = c2d_lowest_bit(faces);
    c2d_face a = c2d_convex_face(pair->shapes[0], face);
    c2d_face b = c2d_convex_face(pair->shapes[1], face ^ 2);
    float shift_a = c2d_f4_lane(pair->position, 1 - face % 2);
    float shift_b = c2d_f4_lane(pair->position, 3 - face % 2);
    two_sum ends = two_sum_of(c2d_f4_set(a.start, b.start, b.end, a.end),
                              c2d_f4_set(shift_a, shift_b, shift_b, shift_a));
    two_sum opposite = {c2d_f4_swap_halves(ends.rounded), c2d_f4_swap_halves(ends.lost)};
    uint32_t in_order =
        c2d_f4_bits(c2d_f4_at_most(two_sum_compare(ends, opposite), c2d_f4_splat(0)));
    *out = (resting_contact){(in_order & 3) == 3, face,
                             c2d_maxf(c2d_f4_lane(ends.rounded, 0), c2d_f4_lane(ends.rounded, 1)),
                             c2d_minf(c2d_f4_lane(ends.rounded, 2), c2d_f4_lane(ends.rounded, 3))};
    return true;
}

C2D_INLINE void write_resting_contact(const c2d_pair_frame *pair, const resting_contact *resting,
                                      c2d_contact *out) {
    const c2d_convex *a = pair->shapes[0];
    c2d_vec2 normal = aabb_face_normal(resting->face);
    c2d_dvec side = c2d_widen(resting->face < 2 ? a->core.min : a->core.max);
    c2d_vec2 first = c2d_narrow(
        c2d_add_scaled(c2d_add(side, c2d_pair_position(pair, 0)), c2d_widen(normal), a->radius));
    c2d_vec2 second = first;
    *(resting->face % 2 ? &first.x : &first.y) = resting->start;
    *(resting->face % 2 ? &second.x : &second.y) = resting->end;
    c2d_write_contact(out, c2d_xy_splat(normal), 0, resting->start < resting->end,
                      c2d_xy_load(&first, &second));
}

#if C2D_BUILDS(INTERSECT)
C2D_NOINLINE bool c2d_intersect_resting(C2D_PAIR_PARAMETERS, bool penetrating) {
    c2d_pair_frame pair;
    resting_contact resting;
    if (c2d_open_poses(&pair, a, pa, b, pb, C2D_NARROW) && find_resting_contact(&pair, &resting)) {
        return resting.meet & !penetrating;
    }
    return c2d_intersect_general(a, pa, b, pb, penetrating);
}
#endif

#if C2D_BUILDS(COLLIDE)
C2D_NOINLINE bool c2d_collide_resting(C2D_PAIR_PARAMETERS, c2d_contact *out) {
    c2d_pair_frame pair;
    resting_contact resting;
    if (!c2d_open_poses(&pair, a, pa, b, pb, C2D_NARROW) ||
        !find_resting_contact(&pair, &resting)) {
        return c2d_collide_general(a, pa, b, pb, out);
    }
    if (resting.meet) {
        write_resting_contact(&pair, &resting, out);
    }
    return resting.meet;
}
#endif

#if C2D_BUILDS(DISTANCE)
C2D_NOINLINE float c2d_distance_resting(C2D_PAIR_PARAMETERS, c2d_nearest *out) {
    c2d_pair_frame pair;
    resting_contact resting;
    if (!c2d_open_poses(&pair, a, pa, b, pb, C2D_NARROW) ||
        !find_resting_contact(&pair, &resting) || !resting.meet) {
        return c2d_distance_general(a, pa, b, pb, out);
    }
    if (out) {
        c2d_contact contact;
        write_resting_contact(&pair, &resting, &contact);
        c2d_write_nearest(out, c2d_xy_splat(contact.points[0]));
    }
    return 0;
}
#endif

#if C2D_BUILDS(SWEEP)
/* A resting shape that moves along or away from the other does not penetrate it. */
C2D_NOINLINE bool c2d_sweep_resting(C2D_SWEEP_PARAMETERS) {
    c2d_pair_frame pair;
    c2d_f4 closing = c2d_f4_set(-dx, -dy, dx, dy);
    if (flags && c2d_open_poses(&pair, a, pa, b, pb, C2D_NARROW) && c2d_pair_is_unrotated(&pair) &&
        c2d_f4_all(c2d_lanes_in_range(closing)) &&
        (touching_faces(&pair) & c2d_f4_bits(c2d_f4_at_most(closing, c2d_f4_splat(0)))) != 0) {
        return false;
    }
    return c2d_sweep_general(a, pa, dx, dy, b, pb, flags, out);
}
#endif

/* Two rects */

/* The four axes of two boxes, one to a lane. */
C2D_INLINE c2d_f4 rect_separations(const c2d_pair_frame *pair) {
    c2d_f4 own = c2d_pair_half_sizes(pair);
    c2d_f4 other = c2d_f4_swap_halves(own);
    c2d_f4 turn = c2d_f4_abs(c2d_relative_rotation(pair));
    c2d_f4 reach = c2d_f4_add(c2d_f4_mul(c2d_f4_evens(turn), other),
                              c2d_f4_mul(c2d_f4_odds(turn), c2d_f4_swap_pairs(other)));
    return c2d_f4_sub(c2d_f4_abs(c2d_other_centre(pair)), c2d_f4_add(own, reach));
}

C2D_INLINE c2d_filter_result rects_filter(const c2d_pair_frame *pair) {
    c2d_f4 separations = rect_separations(pair);
    separations = c2d_f4_max(separations, c2d_f4_swap_halves(separations));
    return c2d_filter_separation(
        pair, c2d_f4_lane(c2d_f4_max(separations, c2d_f4_swap_pairs(separations)), 0));
}

/* Exact, ties included. */
C2D_INLINE bool aabbs_intersect(const c2d_pair_frame *pair, bool penetrating) {
    aabb_faces faces = aabb_faces_of(pair);
    uint32_t tied = c2d_f4_bits(c2d_f4_equal(faces.low.rounded, faces.high.rounded));
    if (tied == 0) {
        return c2d_f4_all(c2d_f4_less(faces.low.rounded, faces.high.rounded));
    }
    c2d_f4 separations = two_sum_compare(faces.low, faces.high);
    c2d_f4 zero = c2d_f4_splat(0);
    return c2d_f4_all(penetrating ? c2d_f4_less(separations, zero)
                                  : c2d_f4_at_most(separations, zero));
}

#if C2D_BUILDS(INTERSECT)
bool c2d_intersect_rect_rect(C2D_PAIR_PARAMETERS, bool penetrating) {
    c2d_pair_frame pair;
    if (C2D_LIKELY(c2d_open_poses(&pair, a, pa, b, pb, C2D_NARROW))) {
        if (c2d_pair_is_unrotated(&pair)) {
            return aabbs_intersect(&pair, penetrating);
        }
        if (C2D_LIKELY(c2d_pair_set_centres(&pair, C2D_NO_EXTRA) && rects_filter(&pair).sure)) {
            return rects_filter(&pair).hit;
        }
    }
    return c2d_intersect_general(a, pa, b, pb, penetrating);
}
#endif

C2D_INLINE c2d_filter_result rects_contact(const c2d_pair_frame *pair, c2d_contact *out) {
    c2d_f4 separations = rect_separations(pair);
    if (c2d_f4_bits(c2d_f4_less(c2d_f4_splat(pair->error), separations)) != 0) {
        return (c2d_filter_result){true, false};
    }
    c2d_f4 greatest = c2d_f4_max(separations, c2d_f4_swap_halves(separations));
    greatest = c2d_f4_max(greatest, c2d_f4_swap_pairs(greatest));
    uint32_t axis = c2d_lowest_bit(c2d_f4_bits(c2d_f4_equal(separations, greatest)));
    /* A box's edges face -y, +x, +y and -x. */
    uint32_t negative = c2d_f4_bits(c2d_other_centre(pair)) >> axis & 1;
    c2d_edge_choice edge = {axis / 2, (1 + axis % 2 + 2 * negative) % 4};
    c2d_f4 normal = c2d_normal_in_other_axes(pair, edge);
    c2d_f4 sizes = c2d_f4_abs(normal);
    uint32_t upright = c2d_f4_bits(c2d_f4_less(sizes, c2d_f4_swap_pairs(sizes))) & 1;
    uint32_t opposing = (3 + upright + 2 * (c2d_f4_bits(normal) >> upright & 1)) % 4;
    c2d_incident_edge incident = c2d_incident_edge_of(pair, edge, normal, opposing);
    return (c2d_filter_result){
        c2d_write_clipped_contact(pair, edge, incident, c2d_f4_lane(greatest, 0), true, out), true};
}

#if C2D_BUILDS(COLLIDE)
C2D_NOINLINE bool c2d_collide_rect_rect(C2D_PAIR_PARAMETERS, c2d_contact *out) {
    c2d_prefetch_edges(&a->convex);
    c2d_prefetch_edges(&b->convex);
    c2d_pair_frame pair;
    c2d_filter_result result = C2D_LIKELY(c2d_open_pair(&pair, a, pa, b, pb, C2D_NARROW))
                                   ? rects_contact(&pair, out)
                                   : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit : c2d_collide_resting(a, pa, b, pb, out);
}
#endif

/* Unrotated boxes meet face to face, which the polygons' sweep cannot decide. Their separations are
 * good to two roundings of themselves, so the times at which they close and open are good to four.
 */
C2D_INLINE c2d_filter_result aabbs_time_of_impact(const c2d_pair_frame *pair, c2d_vec2 motion,
                                                  c2d_hit *out) {
    aabb_faces faces = aabb_faces_of(pair);
    c2d_f4 zero = c2d_f4_splat(0);
    c2d_f4 rough = c2d_f4_sub(faces.low.rounded, faces.high.rounded);
    c2d_f4 lost = c2d_f4_sub(faces.low.lost, faces.high.lost);
    c2d_f4 separations = c2d_f4_add(rough, lost);
    c2d_f4 rates = c2d_f4_xor(c2d_xy_splat(motion), c2d_f4_set(0, 0, -0.0F, -0.0F));
    c2d_f4 closing = c2d_f4_less(rates, zero);
    /* A gap that does not close must stay shut: it opens at its time, or has always been open. */
    c2d_f4 times = c2d_f4_div(separations, c2d_f4_max(c2d_f4_abs(rates), c2d_f4_splat(0x1p-90F)));
    c2d_f4 closes = c2d_f4_and(closing, times);
    c2d_f4 opens = c2d_f4_select(closing, c2d_f4_splat(1), c2d_f4_sub(zero, times));
    c2d_f4 last = c2d_f4_max(closes, c2d_f4_swap_halves(closes));
    last = c2d_f4_max(last, c2d_f4_swap_pairs(last));
    c2d_f4 sound = c2d_f4_less(c2d_f4_add(c2d_f4_abs(lost), c2d_f4_splat(C2D_LEAST_LENGTH)),
                               c2d_f4_abs(separations));
    if (C2D_UNLIKELY(!c2d_f4_all(sound))) {
        return c2d_unsure();
    }
    c2d_f4 early = c2d_xy_scale(last, 1 - 0x1p-19F);
    if (c2d_f4_bits(c2d_f4_less(opens, early)) != 0) {
        return (c2d_filter_result){true, false};
    }
    uint32_t face = c2d_f4_bits(c2d_f4_less(early, closes));
    float time = c2d_f4_lane(last, 0);
    if (face == 0 || !c2d_at_most_one(face) || time < 0x1p-100F ||
        !c2d_f4_all(c2d_f4_less(c2d_xy_scale(last, 1 + 0x1p-19F), opens))) {
        return c2d_unsure();
    }
    if (out) {
        /* The middle of the boxes' intersection, which by then is a segment. */
        c2d_dvec shift = c2d_add_scaled(c2d_pair_position(pair, 0), c2d_widen(motion), time);
        const c2d_box *a = &pair->shapes[0]->core;
        const c2d_box *b = &pair->shapes[1]->core;
        c2d_dvec at = c2d_pair_position(pair, 1);
        c2d_dvec point = {c2d_max(a->min.x + shift.x, b->min.x + at.x) +
                              c2d_min(a->max.x + shift.x, b->max.x + at.x),
                          c2d_max(a->min.y + shift.y, b->min.y + at.y) +
                              c2d_min(a->max.y + shift.y, b->max.y + at.y)};
        c2d_f4 both = c2d_xy_narrow(c2d_scale(point, 0.5),
                                    c2d_neg(c2d_widen(aabb_face_normal(c2d_lowest_bit(face)))));
        c2d_write_hit(out, time, both, c2d_f4_swap_halves(both), false);
    }
    return (c2d_filter_result){true, true};
}

#if C2D_BUILDS(SWEEP)
C2D_NOINLINE bool c2d_sweep_rect_rect(C2D_SWEEP_PARAMETERS) {
    c2d_vec2 motion = {dx, dy};
    c2d_pair_frame pair;
    c2d_filter_result result = C2D_LIKELY(c2d_open_poses(&pair, a, pa, b, pb, C2D_NARROW) &&
                                          c2d_pair_is_unrotated(&pair) &&
                                          c2d_f4_all(c2d_lanes_in_range(c2d_xy_splat(motion))))
                                   ? aabbs_time_of_impact(&pair, motion, out)
                                   : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit
                                   : c2d_sweep_polygons(a, pa, dx, dy, b, pb, flags, out);
}
#endif
