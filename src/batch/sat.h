/* SAT and closest features for a vector of elements against one convex hull, in floats.
 *
 * Two measures decide. The *separation* is the greatest gap between the cores along the axes of
 * both, and is negative just if the cores overlap. The *distance* is the least from a vertex of one
 * core to the other's outline: never too small, and the true one once the cores are apart. Each
 * comes from fewer than 16 roundings of terms that add up to the element's and the prepared shape's
 * sizes and the offset between them, and `error` is 2^-19 of that sum. A lane within it of a tie is
 * left undecided. */
#ifndef C2D_BATCH_SAT_H
#define C2D_BATCH_SAT_H

#include "base/simd/wide.h"
#include "batch/kernels.h"

typedef struct c2d_vw {
    c2d_fw x, y;
} c2d_vw;

C2D_INLINE c2d_vw c2d_vw_splat(c2d_vec2 a) {
    return (c2d_vw){c2d_fw_splat(a.x), c2d_fw_splat(a.y)};
}
C2D_INLINE c2d_vw c2d_vw_add(c2d_vw a, c2d_vw b) {
    return (c2d_vw){c2d_fw_add(a.x, b.x), c2d_fw_add(a.y, b.y)};
}
C2D_INLINE c2d_vw c2d_vw_sub(c2d_vw a, c2d_vw b) {
    return (c2d_vw){c2d_fw_sub(a.x, b.x), c2d_fw_sub(a.y, b.y)};
}
C2D_INLINE c2d_vw c2d_vw_scale(c2d_vw a, c2d_fw k) {
    return (c2d_vw){c2d_fw_mul(a.x, k), c2d_fw_mul(a.y, k)};
}
/* a + k b */
C2D_INLINE c2d_vw c2d_vw_add_scaled(c2d_vw a, c2d_vw b, c2d_fw k) {
    return (c2d_vw){c2d_fw_mul_add(b.x, k, a.x), c2d_fw_mul_add(b.y, k, a.y)};
}
C2D_INLINE c2d_vw c2d_vw_abs(c2d_vw a) { return (c2d_vw){c2d_fw_abs(a.x), c2d_fw_abs(a.y)}; }
C2D_INLINE c2d_fw c2d_vw_dot(c2d_vw a, c2d_vw b) { return c2d_fw_dot(a.x, a.y, b.x, b.y); }
C2D_INLINE c2d_fw c2d_vw_cross(c2d_vw a, c2d_vw b) { return c2d_fw_cross(a.x, a.y, b.x, b.y); }
C2D_INLINE c2d_fw c2d_vw_norm1(c2d_vw a) { return c2d_fw_add(c2d_fw_abs(a.x), c2d_fw_abs(a.y)); }
/* How far along an axis, or to its left, a point is from an offset. */
C2D_INLINE c2d_fw c2d_vw_along(c2d_vw axis, c2d_vw point, float offset) {
    return c2d_fw_mul_add(axis.x, point.x, c2d_fw_mul_sub(axis.y, point.y, c2d_fw_splat(offset)));
}
C2D_INLINE c2d_fw c2d_vw_left_of(c2d_vw axis, c2d_vw point, float offset) {
    return c2d_fw_mul_sub(axis.x, point.y, c2d_fw_mul_add(axis.y, point.x, c2d_fw_splat(offset)));
}
/* The squared length of the vector's positive part. */
C2D_INLINE c2d_fw c2d_vw_excess(c2d_vw a) {
    c2d_vw positive = {c2d_fw_max(a.x, c2d_fw_splat(0)), c2d_fw_max(a.y, c2d_fw_splat(0))};
    return c2d_vw_dot(positive, positive);
}

/* A vector of elements, measured from the prepared shape's origin. */
typedef struct c2d_relative_elements {
    c2d_vw centre;
    c2d_vw half; /* a rect's half sizes, or half of a moving circle's motion */
    c2d_fw radius;
    c2d_fw error;
} c2d_relative_elements;

/* The lanes that certainly hit, and those that certainly miss. */
typedef struct c2d_lane_results {
    uint32_t hit, miss;
} c2d_lane_results;

C2D_INLINE uint32_t c2d_lanes_less(c2d_fw a, c2d_fw b) { return c2d_mask_bits(c2d_fw_less(a, b)); }

C2D_INLINE c2d_fw c2d_joint_radius(c2d_element element, const c2d_relative_elements *items,
                                   const c2d_hull *hull) {
    c2d_fw radius = c2d_fw_splat(hull->radius);
    return element == C2D_ELEMENT_POINT || element == C2D_ELEMENT_RECT
               ? radius
               : c2d_fw_add(radius, items->radius);
}

C2D_INLINE c2d_lane_results c2d_batch_test_distance(c2d_fw square, c2d_fw radius, c2d_fw error) {
    c2d_fw inner = c2d_fw_max(c2d_fw_sub(radius, error), c2d_fw_splat(0));
    c2d_fw outer = c2d_fw_add(radius, error);
    return (c2d_lane_results){c2d_lanes_less(square, c2d_fw_mul(inner, inner)),
                              c2d_lanes_less(c2d_fw_mul(outer, outer), square)};
}

/* A moving circle's unit direction, and half its path's length. A nudge within the error gives one
 * at rest a direction too. */
C2D_INLINE c2d_vw c2d_path_direction(const c2d_relative_elements *items, c2d_fw *half_length) {
    c2d_fw nudge = c2d_fw_or(c2d_fw_and(items->half.x, c2d_fw_splat(-0.0F)), c2d_fw_splat(1e-18F));
    c2d_vw half = {c2d_fw_add(items->half.x, nudge), items->half.y};
    *half_length = c2d_fw_sqrt(c2d_vw_dot(half, half));
    return c2d_vw_scale(half, c2d_fw_div(c2d_fw_splat(1), *half_length));
}

/* The least squared distance from the hull's vertices to the elements' cores. */
C2D_INLINE c2d_fw c2d_vertices_distance(c2d_element element, const c2d_relative_elements *items,
                                        const c2d_hull *hull, uint32_t count) {
    c2d_fw half_length = c2d_fw_splat(0);
    c2d_vw along = element == C2D_ELEMENT_MOVING_CIRCLE ? c2d_path_direction(items, &half_length)
                                                        : items->half;
    c2d_fw least = c2d_fw_splat(FLT_MAX);
    for (uint32_t i = 0; i < count; i++) {
        c2d_vw arm = c2d_vw_sub(items->centre,
                                c2d_vw_splat(count == 1 ? hull->centre : hull->edges[i].start));
        c2d_fw square = c2d_vw_dot(arm, arm);
        if (element == C2D_ELEMENT_RECT) {
            square = c2d_vw_excess(c2d_vw_sub(c2d_vw_abs(arm), items->half));
        } else if (element == C2D_ELEMENT_MOVING_CIRCLE) {
            c2d_vw local = c2d_vw_abs((c2d_vw){c2d_vw_dot(along, arm), c2d_vw_cross(along, arm)});
            square = c2d_vw_excess((c2d_vw){c2d_fw_sub(local.x, half_length), local.y});
        }
        least = count == 1 ? square : c2d_fw_min(least, square);
    }
    return least;
}

/* The point of each element's core that lies furthest against a normal. */
C2D_INLINE c2d_vw c2d_deepest_point(c2d_element element, const c2d_relative_elements *items,
                                    c2d_vw normal) {
    if (element == C2D_ELEMENT_POINT || element == C2D_ELEMENT_CIRCLE) {
        return items->centre;
    }
    c2d_fw toward = c2d_vw_dot(normal, items->half);
    c2d_vw signs = element == C2D_ELEMENT_RECT ? normal : (c2d_vw){toward, toward};
    c2d_fw sign_bit = c2d_fw_splat(-0.0F);
    return c2d_vw_sub(items->centre,
                      (c2d_vw){c2d_fw_xor(items->half.x, c2d_fw_and(signs.x, sign_bit)),
                               c2d_fw_xor(items->half.y, c2d_fw_and(signs.y, sign_bit))});
}

/* The least squared distance from the elements' vertices to the hull's edges. Where a vertex other
 * than the deepest is nearest to an edge, so is an end of that edge to the element. */
C2D_INLINE c2d_fw c2d_edges_distance(c2d_element element, const c2d_relative_elements *items,
                                     const c2d_hull *hull) {
    c2d_fw least = c2d_fw_splat(FLT_MAX);
    for (uint32_t i = 0; i < hull->edge_count; i++) {
        const c2d_hull_edge *edge = &hull->edges[i];
        c2d_vw normal = c2d_vw_splat(edge->normal);
        c2d_vw point = c2d_deepest_point(element, items, normal);
        c2d_fw across = c2d_vw_along(normal, point, edge->offset);
        c2d_fw along = c2d_fw_abs(c2d_vw_left_of(normal, point, edge->middle));
        along = c2d_fw_max(c2d_fw_sub(along, c2d_fw_splat(edge->half_length)), c2d_fw_splat(0));
        least = c2d_fw_min(least, c2d_fw_dot(across, along, across, along));
    }
    return least;
}

/* The greatest gap along the elements' own axes. */
C2D_INLINE c2d_fw c2d_own_separation(c2d_element element, const c2d_relative_elements *items,
                                     const c2d_hull *hull) {
    if (element == C2D_ELEMENT_RECT) {
        c2d_vw apart = c2d_vw_abs(c2d_vw_sub(items->centre, c2d_vw_splat(hull->centre)));
        c2d_vw gaps = c2d_vw_sub(apart, c2d_vw_add(items->half, c2d_vw_splat(hull->half)));
        return c2d_fw_max(gaps.x, gaps.y);
    }
    if (element != C2D_ELEMENT_MOVING_CIRCLE || hull->vertex_count == 0) {
        return c2d_fw_splat(-FLT_MAX);
    }
    c2d_fw half_length;
    c2d_vw along = c2d_path_direction(items, &half_length);
    c2d_fw low = c2d_fw_splat(FLT_MAX);
    c2d_fw high = c2d_fw_splat(-FLT_MAX);
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        c2d_fw offset = c2d_vw_cross(along, c2d_vw_splat(hull->edges[i].start));
        low = c2d_fw_min(low, offset);
        high = c2d_fw_max(high, offset);
    }
    c2d_fw own = c2d_vw_cross(along, items->centre);
    return c2d_fw_max(c2d_fw_sub(low, own), c2d_fw_sub(own, high));
}

C2D_INLINE c2d_fw c2d_separation(c2d_element element, const c2d_relative_elements *items,
                                 const c2d_hull *hull) {
    c2d_fw greatest = c2d_own_separation(element, items, hull);
    for (uint32_t i = 0; i < hull->edge_count; i++) {
        c2d_vw normal = c2d_vw_splat(hull->edges[i].normal);
        c2d_fw gap = c2d_vw_along(normal, items->centre, hull->edges[i].offset);
        if (element == C2D_ELEMENT_RECT) {
            gap = c2d_fw_sub(gap, c2d_vw_dot(c2d_vw_abs(normal), items->half));
        } else if (element == C2D_ELEMENT_MOVING_CIRCLE) {
            gap = c2d_fw_sub(gap, c2d_fw_abs(c2d_vw_dot(normal, items->half)));
        }
        greatest = c2d_fw_max(greatest, gap);
    }
    return greatest;
}

/* Any elements against a point or a circle. */
C2D_INLINE c2d_lane_results c2d_batch_test_disc(c2d_element element,
                                                const c2d_relative_elements *items,
                                                const c2d_hull *hull) {
    c2d_lane_results result =
        c2d_batch_test_distance(c2d_vertices_distance(element, items, hull, 1),
                                c2d_joint_radius(element, items, hull), items->error);
    if (element == C2D_ELEMENT_RECT) {
        result.hit |= c2d_lanes_less(
            c2d_fw_add(c2d_own_separation(element, items, hull), items->error), c2d_fw_splat(0));
    }
    return result;
}

/* Points or circles against an OBB. */
C2D_INLINE c2d_lane_results c2d_batch_test_obb(c2d_element element,
                                               const c2d_relative_elements *items,
                                               const c2d_hull *hull) {
    c2d_vw normal = c2d_vw_splat(hull->normal);
    c2d_vw local = {c2d_vw_along(normal, items->centre, hull->own_centre.x),
                    c2d_vw_left_of(normal, items->centre, hull->own_centre.y)};
    c2d_vw gaps = c2d_vw_sub(c2d_vw_abs(local), c2d_vw_splat(hull->own_half));
    c2d_lane_results result = c2d_batch_test_distance(
        c2d_vw_excess(gaps), c2d_joint_radius(element, items, hull), items->error);
    result.hit |= c2d_fw_below(c2d_fw_add(c2d_fw_max(gaps.x, gaps.y), items->error), 0);
    return result;
}

/* Any elements against a hull with edges. Lanes outside `wanted` may be left undecided. */
C2D_INLINE c2d_lane_results c2d_batch_test_polygon(c2d_element element,
                                                   const c2d_relative_elements *items,
                                                   const c2d_hull *hull, uint32_t wanted) {
    c2d_fw radius = c2d_joint_radius(element, items, hull);
    c2d_fw separation = c2d_separation(element, items, hull);
    c2d_lane_results result = {c2d_fw_below(c2d_fw_add(separation, items->error), 0),
                               c2d_lanes_less(c2d_fw_add(radius, items->error), separation)};
    if (wanted & ~(result.hit | result.miss)) {
        c2d_fw square = c2d_edges_distance(element, items, hull);
        if (element >= C2D_ELEMENT_RECT) {
            square =
                c2d_fw_min(square, c2d_vertices_distance(element, items, hull, hull->vertex_count));
        }
        c2d_lane_results closer = c2d_batch_test_distance(square, radius, items->error);
        result.hit |= closer.hit;
        result.miss |= closer.miss & c2d_lanes_less(items->error, separation);
    }
    return result;
}

C2D_INLINE c2d_lane_results c2d_batch_test_hull(c2d_element element,
                                                const c2d_relative_elements *items,
                                                const c2d_hull *hull, uint32_t wanted) {
    if (hull->edge_count == 0) {
        return c2d_batch_test_disc(element, items, hull);
    }
    return element <= C2D_ELEMENT_CIRCLE && hull->is_obb
               ? c2d_batch_test_obb(element, items, hull)
               : c2d_batch_test_polygon(element, items, hull, wanted);
}

#endif
