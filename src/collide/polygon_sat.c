/* Convex polygons, rounded or not, by the separating axis theorem (SAT): two cores are apart
 * exactly when one lies wholly outside an edge of the other. The greatest separation gives the
 * contact normal, and under a translation each separation changes linearly, which gives the time of
 * impact. */
#include "collide/kernels.h"
#include "collide/simd/features.h"
#include "collide/simd/manifold.h"
#include "collide/simd/ray_clip.h"
#include "collide/simd/staged.h"

/* Overlap */

C2D_INLINE c2d_filter_result cores_filter(const c2d_pair_frame *pair) {
    c2d_per_edge separations[2];
    c2d_sat_separations(pair, true, separations, NULL);
    return c2d_filter_separations(pair, c2d_both_max(separations));
}

C2D_INLINE bool has_many_edges(const c2d_pair_frame *pair) {
    return c2d_edge_block_count(pair, 0) * c2d_edge_block_count(pair, 1) >= 4;
}

/* Whether the line between the centres is surely a separating axis. */
C2D_INLINE bool apart_along_centres(const c2d_pair_frame *pair) {
    float square = c2d_f4_lane(c2d_squared_centre_distance(pair), 0);
    return square - c2d_support_toward_other(pair, 0).value -
               c2d_support_toward_other(pair, 1).value >
           (pair->radius + pair->error) * (sqrtf(square) + C2D_LEAST_LENGTH);
}

C2D_INLINE c2d_filter_result rounded_polygons_filter(const c2d_pair_frame *pair) {
    if (has_many_edges(pair)) {
        bool apart = apart_along_centres(pair);
        if (apart || c2d_vertex_is_inside(pair, 0, c2d_support_toward_other(pair, 0).lane) ||
            c2d_vertex_is_inside(pair, 1, c2d_support_toward_other(pair, 1).lane)) {
            return (c2d_filter_result){true, !apart};
        }
    }
    c2d_filter_result cores = cores_filter(pair);
    if (pair->radius == 0 || cores.hit) {
        return cores;
    }
    c2d_per_edge closeness[2];
    c2d_closest_vertices(pair, closeness);
    c2d_f8 squares = c2d_f8_abs(c2d_both_max(closeness));
    return c2d_hit_or_miss(c2d_any_within(pair, squares),
                           cores.sure & c2d_all_beyond(pair, squares));
}

#if C2D_BUILDS(INTERSECT)
C2D_NOINLINE bool c2d_intersect_large(C2D_PAIR_PARAMETERS, bool penetrating) {
    c2d_pair_frame pair;
    c2d_filter_result result = C2D_LIKELY(c2d_open_pair(&pair, a, pa, b, pb, C2D_WIDE))
                                   ? rounded_polygons_filter(&pair)
                                   : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit : c2d_intersect_resting(a, pa, b, pb, penetrating);
}

C2D_NOINLINE bool c2d_intersect_polygons(C2D_PAIR_PARAMETERS, bool penetrating) {
    /* Rounded polygons are rare, and would crowd this function's registers. */
    if (C2D_UNLIKELY(a->convex.radius + b->convex.radius > 0)) {
        return c2d_intersect_large(a, pa, b, pb, penetrating);
    }
    c2d_pair_frame pair;
    c2d_filter_result result = C2D_LIKELY(c2d_open_pair(&pair, a, pa, b, pb, C2D_NARROW))
                                   ? cores_filter(&pair)
                                   : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit : c2d_intersect_resting(a, pa, b, pb, penetrating);
}
#endif

/* Contact */

/* A vertex of a shape's core, and the edges from it to its neighbours, in the world's axes. */
typedef struct core_corner {
    c2d_dvec arm, edges[2];
} core_corner;

/* That at the start of a live lane's edge, or at its end. */
C2D_INLINE core_corner corner_of_lane(const c2d_pair_frame *pair, uint32_t which, uint32_t lane,
                                      bool at_end) {
    const c2d_convex *convex = pair->shapes[which];
    const c2d_vec2 *points = c2d_points_after_edges(convex, c2d_edge_block_count(pair, which));
    uint32_t count = convex->short_count;
    uint32_t i = (lane + at_end + (count == 2)) >> (count == 2);
    i = i < count ? i : 0;
    c2d_dvec vertex = c2d_widen(points[i]);
    c2d_dvec before = c2d_widen(points[(i > 0 ? i : count) - 1]);
    c2d_dvec after = c2d_widen(points[i + 1 < count ? i + 1 : 0]);
    return (core_corner){c2d_pair_rotate(pair, which, vertex),
                         {c2d_pair_rotate(pair, which, c2d_sub(before, vertex)),
                          c2d_pair_rotate(pair, which, c2d_sub(after, vertex))}};
}

/* Whether both edges fall away from a unit direction, by an angle of over 2^-20. */
C2D_INLINE bool corner_leads(const core_corner *corner, c2d_dvec direction) {
    return c2d_dot(corner->edges[0], direction) < -0x1p-20 * c2d_norm1(corner->edges[0]) &&
           c2d_dot(corner->edges[1], direction) < -0x1p-20 * c2d_norm1(corner->edges[1]);
}

/* Two vertices are the nearest points of the cores if each leads toward the other. The way between
 * them is good to 2^-49 of the shapes' magnitudes and of itself, so its direction is to 2^-24. */
C2D_INLINE c2d_filter_result corners_contact(const c2d_pair_frame *pair, const core_corner *a,
                                             const core_corner *b, c2d_contact *out) {
    c2d_dvec way = c2d_add(c2d_sub(b->arm, a->arm),
                           c2d_sub(c2d_pair_position(pair, 1), c2d_pair_position(pair, 0)));
    double distance = c2d_length(way);
    double depth = pair->radius - distance;
    if (distance <= 0x1p-24 * c2d_pair_magnitude(pair) || fabs(depth) <= pair->error) {
        return c2d_unsure();
    }
    c2d_dvec normal = c2d_scale(way, 1 / distance);
    if (!corner_leads(a, normal) || !corner_leads(b, c2d_neg(normal))) {
        return c2d_unsure();
    }
    if (depth > 0) {
        c2d_dvec point =
            c2d_add(c2d_add_scaled(a->arm, normal, pair->shapes[0]->radius - 0.5 * depth),
                    c2d_pair_position(pair, 0));
        c2d_write_contact(out, c2d_xy_narrow(normal, normal), (float)depth, false,
                          c2d_xy_narrow(point, point));
    }
    return (c2d_filter_result){true, depth > 0};
}

/* What the stages of a contact find, in turn. */
typedef struct contact_edges {
    c2d_edge_choice reference;
    float gap;
    c2d_vec2 normal; /* the reference edge's, in the other's axes */
    uint32_t incident_lane;
    c2d_incident_edge incident;
} contact_edges;

/* False if the shapes are surely apart. */
C2D_INLINE bool find_reference_edge(const c2d_pair_frame *pair, contact_edges *found) {
    if (c2d_bounding_circles_apart(pair)) {
        return false;
    }
    c2d_rotated_normals normals[2];
    c2d_per_edge separations[2];
    c2d_sat_separations(pair, false, separations, normals);
    c2d_f8 greatest = c2d_both_max(separations);
    if (c2d_f8_above(greatest, pair->radius + pair->error) != 0) {
        return false;
    }
    c2d_edge_choice edge = found->reference = c2d_choose_edge(separations);
    found->gap = c2d_f8_greatest(greatest);
    found->normal = (c2d_vec2){normals[edge.which].x[edge.lane], normals[edge.which].y[edge.lane]};
    return true;
}

/* The other shape's edge that faces most squarely against the reference edge. */
C2D_INLINE void find_incident_edge(const c2d_pair_frame *pair, contact_edges *found) {
    c2d_per_edge facing;
    c2d_project_own(pair, 1 - found->reference.which, found->normal, true, &facing);
    for (uint32_t block = 0; block < facing.count; block++) {
        facing.blocks[block] = c2d_f8_xor(facing.blocks[block], c2d_f8_splat(-0.0F));
    }
    found->incident_lane = c2d_per_edge_argmax(&facing).lane;
}

C2D_INLINE void place_incident_edge(const c2d_pair_frame *pair, contact_edges *found) {
    found->incident = c2d_incident_edge_of(pair, found->reference, c2d_xy_splat(found->normal),
                                           found->incident_lane);
}

/* Where round shapes' cores are apart and no vertex faces the reference edge, the likely nearest
 * points are the incident edge's deeper end and the end of the reference edge that it lies past. */
C2D_INLINE c2d_filter_result finish_contact(const c2d_pair_frame *pair, const contact_edges *found,
                                            c2d_contact *out) {
    c2d_edge_choice edge = found->reference;
    c2d_incident_edge incident = found->incident;
    if (C2D_LIKELY(c2d_write_clipped_contact(pair, edge, incident, found->gap, false, out))) {
        return (c2d_filter_result){true, true};
    }
    if (found->gap <= pair->error) {
        return c2d_unsure();
    }
    bool end_is_deeper = incident.along.x <= 0;
    bool past_end = incident.start.y + (float)end_is_deeper * incident.length * incident.along.y >
                    0.5F * c2d_lane_length(pair, edge.which, edge.lane);
    core_corner corners[2];
    corners[edge.which] = corner_of_lane(pair, edge.which, edge.lane, past_end);
    corners[1 - edge.which] =
        corner_of_lane(pair, 1 - edge.which, found->incident_lane, end_is_deeper);
    return corners_contact(pair, &corners[0], &corners[1], out);
}

C2D_INLINE c2d_filter_result polygons_contact(const c2d_pair_frame *pair, c2d_contact *out) {
    contact_edges found;
    if (!find_reference_edge(pair, &found)) {
        return (c2d_filter_result){true, false};
    }
    find_incident_edge(pair, &found);
    place_incident_edge(pair, &found);
    return finish_contact(pair, &found, out);
}

#if C2D_BUILDS(COLLIDE)
C2D_NOINLINE bool c2d_collide_polygons(C2D_PAIR_PARAMETERS, c2d_contact *out) {
    c2d_prefetch_edges(&a->convex);
    c2d_prefetch_edges(&b->convex);
    c2d_pair_frame pair;
    c2d_filter_result result = C2D_LIKELY(c2d_open_pair(&pair, a, pa, b, pb, C2D_NARROW))
                                   ? polygons_contact(&pair, out)
                                   : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit : c2d_collide_resting(a, pa, b, pb, out);
}

C2D_NOINLINE bool c2d_collide_large(C2D_PAIR_PARAMETERS, c2d_contact *out) {
    c2d_pair_frame pair;
    c2d_filter_result result = C2D_LIKELY(c2d_open_pair(&pair, a, pa, b, pb, C2D_WIDE))
                                   ? polygons_contact(&pair, out)
                                   : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit : c2d_collide_resting(a, pa, b, pb, out);
}

typedef struct staged_contact {
    c2d_pair_frame frame;
    contact_edges found;
    uint32_t number;
} staged_contact;

/* Saying again that a stored frame is not wide lets the loops over blocks vanish. */
C2D_INLINE const c2d_pair_frame *frame_of_stage(staged_contact *stage) {
    stage->frame.wide = false;
    return &stage->frame;
}

uint32_t C2D_KERNEL(c2d_collide_staged)(const c2d_staged_pair *pairs, uint32_t count) {
    staged_contact stages[C2D_STAGED_PAIRS];
    staged_contact *end = stages;
    uint32_t unsure = 0;
    uint32_t apart = 0;
    for (uint32_t i = 0; i < count; i++) {
        const c2d_staged_pair *p = &pairs[i];
        c2d_pair_frame frame;
        if (!c2d_open_pair(&frame, p->a, &p->pa, p->b, &p->pb, C2D_NARROW)) {
            unsure |= 1U << i;
        } else if (!find_reference_edge(&frame, &end->found)) {
            apart |= 1U << i;
        } else {
            end->frame = frame;
            end++->number = i;
        }
    }
    for (staged_contact *s = stages; s < end; s++) {
        find_incident_edge(frame_of_stage(s), &s->found);
    }
    for (staged_contact *s = stages; s < end; s++) {
        place_incident_edge(frame_of_stage(s), &s->found);
    }
    for (staged_contact *s = stages; s < end; s++) {
        c2d_filter_result result =
            finish_contact(frame_of_stage(s), &s->found, pairs[s->number].out);
        unsure |= (uint32_t)!result.sure << s->number;
        apart |= (uint32_t)(result.sure & !result.hit) << s->number;
    }
    for (; unsure; unsure &= unsure - 1) {
        uint32_t i = c2d_lowest_bit(unsure);
        const c2d_staged_pair *p = &pairs[i];
        apart |= (uint32_t)!c2d_collide_resting(p->a, &p->pa, p->b, &p->pb, p->out) << i;
    }
    return apart;
}
#endif

/* Sweeps */

/* Whether the circles that hold the shapes surely pass each other by, which is most misses. */
C2D_INLINE bool bounding_circles_miss(const c2d_pair_frame *pair, c2d_vec2 motion) {
    float aside = c2d_crossf(motion, c2d_xy_get(pair->between, 0));
    float reach = pair->shapes[0]->bounding_radius + pair->shapes[1]->bounding_radius + pair->error;
    return aside * aside > reach * reach * c2d_dotf(motion, motion) + 0x1p-60F;
}

/* The axes of both shapes during a sweep: each gap changes at a steady rate. */
typedef struct swept_axes {
    c2d_per_edge separations[2], rates[2];
} swept_axes;

/* Until when each closing gap is wider than `clear`; 0 for the others. */
C2D_INLINE void find_entry_times(const swept_axes *axes, uint32_t which, float clear,
                                 c2d_per_edge *until) {
    const c2d_per_edge *separations = &axes->separations[which];
    until->count = separations->count;
    uint32_t block = 0;
    do {
        c2d_f8 rates = axes->rates[which].blocks[block];
        until->blocks[block] = c2d_f8_and(
            c2d_f8_less(rates, c2d_f8_splat(0)),
            c2d_f8_div(c2d_f8_sub(c2d_f8_splat(clear), separations->blocks[block]), rates));
    } while (++block < until->count);
}

/* The separations that are wider than `clear` from a time to the end. */
C2D_INLINE uint32_t axes_separating_after(const swept_axes *axes, uint32_t which, float from,
                                          float clear) {
    uint32_t lanes = 0;
    for (uint32_t block = 0; block < axes->separations[which].count; block++) {
        c2d_f8 rates = axes->rates[which].blocks[block];
        c2d_f8 change = c2d_f8_min(c2d_f8_mul(rates, c2d_f8_splat(from)), rates);
        lanes |= c2d_f8_above(c2d_f8_add(axes->separations[which].blocks[block], change), clear);
    }
    return lanes;
}

/* The shapes are apart until the other's deepest vertex comes within the radius of an edge's line.
 * That is their first touch if it is then beside the edge. False unless that is sure. */
C2D_INLINE bool vertex_hits_edge(const c2d_pair_frame *pair, c2d_edge_choice edge, c2d_vec2 motion,
                                 c2d_hit *out) {
    uint32_t which = 1 - edge.which;
    const c2d_convex *own = pair->shapes[edge.which];
    const c2d_convex *other = pair->shapes[which];
    c2d_f4 outward = c2d_xy_splat(c2d_lane_normal(pair, edge.which, edge.lane));
    c2d_f4 normal = c2d_normal_in_other_axes(pair, edge);
    c2d_per_edge depths;
    c2d_project_own(pair, which, c2d_xy_get(c2d_xy_scale(normal, -1), 0), false, &depths);
    uint32_t deepest =
        c2d_per_edge_at_least(
            &depths, c2d_f8_splat(c2d_f8_greatest(c2d_per_edge_max(&depths)) - 2 * pair->error)) &
        (other->short_count == 2 ? 5 : c2d_live_lanes(pair, which));
    c2d_dvec vertex = c2d_lane_exact_start(pair, which, c2d_lowest_bit(deepest));
    c2d_edge_impact impact = c2d_time_edge_impact(pair, edge.which, edge.lane,
                                                  c2d_point_path_of(pair, which, vertex, motion),
                                                  (double)own->radius + other->radius);
    if (C2D_UNLIKELY(!c2d_at_most_one(deepest) || !impact.is_sure || !c2d_pair_is_precise(pair))) {
        return false;
    }
    if (out) {
        normal = c2d_xy_rotate(c2d_xy_repeat(pair->rotation, edge.which), outward);
        c2d_dvec point = c2d_add_scaled(c2d_pair_rotate(pair, which, vertex), c2d_widen(motion),
                                        (int)edge.which * impact.time);
        if (other->radius > 0) {
            point = c2d_add_scaled(point, c2d_widen(c2d_xy_get(normal, 0)), -other->radius);
        }
        point = c2d_add(point, c2d_pair_position(pair, which));
        c2d_write_hit(out, (float)impact.time, c2d_xy_narrow(point, point),
                      c2d_negate_if(normal, which), false);
    }
    return true;
}

/* Shapes are apart until the last closing gap closes, and stay so if another has opened by then. */
C2D_INLINE c2d_filter_result polygons_time_of_impact(const c2d_pair_frame *pair, c2d_vec2 motion,
                                                     c2d_hit *out) {
    if (bounding_circles_miss(pair, motion)) {
        return (c2d_filter_result){true, false};
    }
    swept_axes axes;
    c2d_f4 motions = c2d_local_motions(pair, motion);
    c2d_sat_separations(pair, false, axes.separations, NULL);
    c2d_project_own(pair, 0, c2d_xy_get(motions, 0), true, &axes.rates[0]);
    c2d_project_own(pair, 1, c2d_xy_get(motions, 1), true, &axes.rates[1]);
    float clear = pair->radius + pair->error;
    c2d_per_edge until[2];
    find_entry_times(&axes, 0, clear + 0.25F * pair->error, &until[0]);
    find_entry_times(&axes, 1, clear + 0.25F * pair->error, &until[1]);
    float latest = c2d_f8_greatest(c2d_both_max(until));
    float time = c2d_clampf(latest, 0, 1);
    if (axes_separating_after(&axes, 0, time, clear) |
        axes_separating_after(&axes, 1, time, clear)) {
        return (c2d_filter_result){true, false};
    }
    return (c2d_filter_result){
        latest > 0 && vertex_hits_edge(pair, c2d_choose_edge(until), motion, out), true};
}

#if C2D_BUILDS(SWEEP)
C2D_NOINLINE bool c2d_sweep_polygons(C2D_SWEEP_PARAMETERS) {
    c2d_prefetch_edges(&a->convex);
    c2d_prefetch_edges(&b->convex);
    c2d_vec2 motion = {dx, dy};
    c2d_pair_frame pair;
    c2d_filter_result result = C2D_LIKELY(c2d_open_poses(&pair, a, pa, b, pb, C2D_NARROW) &&
                                          c2d_pair_set_motion(&pair, motion))
                                   ? polygons_time_of_impact(&pair, motion, out)
                                   : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit
                                   : c2d_sweep_resting(a, pa, dx, dy, b, pb, flags, out);
}

C2D_NOINLINE bool c2d_sweep_large(C2D_SWEEP_PARAMETERS) {
    c2d_vec2 motion = {dx, dy};
    c2d_pair_frame pair;
    c2d_filter_result result = C2D_LIKELY(c2d_open_poses(&pair, a, pa, b, pb, C2D_WIDE) &&
                                          c2d_pair_set_motion(&pair, motion))
                                   ? polygons_time_of_impact(&pair, motion, out)
                                   : c2d_unsure();
    return C2D_LIKELY(result.sure) ? result.hit
                                   : c2d_sweep_resting(a, pa, dx, dy, b, pb, flags, out);
}
#endif
