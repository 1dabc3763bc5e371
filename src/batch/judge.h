/* Eight elements against one hull, in floats.
 *
 * Two measures decide. The *separation* is the greatest gap between the cores along the axes of
 * both, and is negative just if the cores overlap. The *distance* is the least from a vertex of one
 * core to the other's outline: never too small, and the true one once the cores are apart. Each
 * comes from fewer than 16 roundings of terms that add up to the element's and the target's sizes
 * and the offset between them, and `error` is 2^-19 of that sum. A lane within it of a tie is left
 * undecided. */
#ifndef C2D_BATCH_JUDGE_H
#define C2D_BATCH_JUDGE_H

#include "base/simd.h"
#include "batch/sift.h"

typedef struct c2d_v8 {
    c2d_f8 x, y;
} c2d_v8;

C2D_INLINE c2d_v8 c2d_v8_splat(c2d_vec2 a) {
    return (c2d_v8){c2d_f8_splat(a.x), c2d_f8_splat(a.y)};
}
C2D_INLINE c2d_v8 c2d_v8_add(c2d_v8 a, c2d_v8 b) {
    return (c2d_v8){c2d_f8_add(a.x, b.x), c2d_f8_add(a.y, b.y)};
}
C2D_INLINE c2d_v8 c2d_v8_sub(c2d_v8 a, c2d_v8 b) {
    return (c2d_v8){c2d_f8_sub(a.x, b.x), c2d_f8_sub(a.y, b.y)};
}
C2D_INLINE c2d_v8 c2d_v8_scale(c2d_v8 a, c2d_f8 k) {
    return (c2d_v8){c2d_f8_mul(a.x, k), c2d_f8_mul(a.y, k)};
}
C2D_INLINE c2d_v8 c2d_v8_abs(c2d_v8 a) { return (c2d_v8){c2d_f8_abs(a.x), c2d_f8_abs(a.y)}; }
C2D_INLINE c2d_f8 c2d_v8_dot(c2d_v8 a, c2d_v8 b) { return c2d_f8_dot(a.x, a.y, b.x, b.y); }
C2D_INLINE c2d_f8 c2d_v8_cross(c2d_v8 a, c2d_v8 b) { return c2d_f8_cross(a.x, a.y, b.x, b.y); }
C2D_INLINE c2d_f8 c2d_v8_norm1(c2d_v8 a) { return c2d_f8_add(c2d_f8_abs(a.x), c2d_f8_abs(a.y)); }
/* The squared length of the vector's positive part. */
C2D_INLINE c2d_f8 c2d_v8_excess(c2d_v8 a) {
    c2d_v8 positive = {c2d_f8_max(a.x, c2d_f8_splat(0)), c2d_f8_max(a.y, c2d_f8_splat(0))};
    return c2d_v8_dot(positive, positive);
}

/* Eight elements, measured from the target's origin. */
typedef struct c2d_block {
    c2d_v8 centre;
    c2d_v8 half; /* a rect's half sizes, or half of a mover's motion */
    c2d_f8 radius;
    c2d_f8 error;
} c2d_block;

/* The lanes that certainly hit, and those that certainly miss. */
typedef struct c2d_verdict {
    uint32_t hit, miss;
} c2d_verdict;

enum { C2D_ALL_LANES = 0xFF };

C2D_INLINE uint32_t c2d_lanes_less(c2d_f8 a, c2d_f8 b) { return c2d_f8_bits(c2d_f8_less(a, b)); }

C2D_INLINE c2d_f8 c2d_joint_radius(c2d_element element, const c2d_block *block,
                                   const c2d_hull *hull) {
    c2d_f8 radius = c2d_f8_splat(hull->radius);
    return element == C2D_ELEMENT_POINT || element == C2D_ELEMENT_RECT
               ? radius
               : c2d_f8_add(radius, block->radius);
}

C2D_INLINE c2d_verdict c2d_judge_distance(c2d_f8 square, c2d_f8 radius, c2d_f8 error) {
    c2d_f8 inner = c2d_f8_max(c2d_f8_sub(radius, error), c2d_f8_splat(0));
    c2d_f8 outer = c2d_f8_add(radius, error);
    return (c2d_verdict){c2d_lanes_less(square, c2d_f8_mul(inner, inner)),
                         c2d_lanes_less(c2d_f8_mul(outer, outer), square)};
}

/* A mover's unit direction, and half its path's length. A nudge within the error gives one at rest
 * a direction too. */
C2D_INLINE c2d_v8 c2d_path_direction(const c2d_block *block, c2d_f8 *half_length) {
    c2d_f8 nudge = c2d_f8_or(c2d_f8_and(block->half.x, c2d_f8_splat(-0.0F)), c2d_f8_splat(1e-18F));
    c2d_v8 half = {c2d_f8_add(block->half.x, nudge), block->half.y};
    *half_length = c2d_f8_sqrt(c2d_v8_dot(half, half));
    return c2d_v8_scale(half, c2d_f8_div(c2d_f8_splat(1), *half_length));
}

/* The least squared distance from the hull's vertices to the elements' cores. */
C2D_INLINE c2d_f8 c2d_vertices_distance(c2d_element element, const c2d_block *block,
                                        const c2d_hull *hull, uint32_t count) {
    c2d_f8 half_length = c2d_f8_splat(0);
    c2d_v8 along =
        element == C2D_ELEMENT_MOVER ? c2d_path_direction(block, &half_length) : block->half;
    c2d_f8 least = c2d_f8_splat(FLT_MAX);
    for (uint32_t i = 0; i < count; i++) {
        c2d_v8 arm = c2d_v8_sub(block->centre,
                                c2d_v8_splat(count == 1 ? hull->centre : hull->edges[i].start));
        c2d_f8 square = c2d_v8_dot(arm, arm);
        if (element == C2D_ELEMENT_RECT) {
            square = c2d_v8_excess(c2d_v8_sub(c2d_v8_abs(arm), block->half));
        } else if (element == C2D_ELEMENT_MOVER) {
            c2d_v8 local = c2d_v8_abs((c2d_v8){c2d_v8_dot(along, arm), c2d_v8_cross(along, arm)});
            square = c2d_v8_excess((c2d_v8){c2d_f8_sub(local.x, half_length), local.y});
        }
        least = count == 1 ? square : c2d_f8_min(least, square);
    }
    return least;
}

/* The point of each element's core that lies furthest against a normal. */
C2D_INLINE c2d_v8 c2d_deepest_point(c2d_element element, const c2d_block *block, c2d_v8 normal) {
    if (element == C2D_ELEMENT_POINT || element == C2D_ELEMENT_CIRCLE) {
        return block->centre;
    }
    c2d_f8 toward = c2d_v8_dot(normal, block->half);
    c2d_v8 signs = element == C2D_ELEMENT_RECT ? normal : (c2d_v8){toward, toward};
    c2d_f8 sign_bit = c2d_f8_splat(-0.0F);
    return c2d_v8_sub(block->centre,
                      (c2d_v8){c2d_f8_xor(block->half.x, c2d_f8_and(signs.x, sign_bit)),
                               c2d_f8_xor(block->half.y, c2d_f8_and(signs.y, sign_bit))});
}

/* The least squared distance from the elements' vertices to the hull's edges. Where a vertex other
 * than the deepest is nearest to an edge, so is an end of that edge to the element. */
C2D_INLINE c2d_f8 c2d_edges_distance(c2d_element element, const c2d_block *block,
                                     const c2d_hull *hull) {
    c2d_f8 least = c2d_f8_splat(FLT_MAX);
    for (uint32_t i = 0; i < hull->edge_count; i++) {
        const c2d_hull_edge *edge = &hull->edges[i];
        c2d_v8 normal = c2d_v8_splat(edge->normal);
        c2d_v8 point = c2d_deepest_point(element, block, normal);
        c2d_f8 across = c2d_f8_sub(c2d_v8_dot(normal, point), c2d_f8_splat(edge->offset));
        c2d_f8 along =
            c2d_f8_abs(c2d_f8_sub(c2d_v8_cross(normal, point), c2d_f8_splat(edge->middle)));
        along = c2d_f8_max(c2d_f8_sub(along, c2d_f8_splat(edge->half_length)), c2d_f8_splat(0));
        least = c2d_f8_min(least, c2d_f8_dot(across, along, across, along));
    }
    return least;
}

/* The greatest gap along the elements' own axes. */
C2D_INLINE c2d_f8 c2d_own_separation(c2d_element element, const c2d_block *block,
                                     const c2d_hull *hull) {
    if (element == C2D_ELEMENT_RECT) {
        c2d_v8 apart = c2d_v8_abs(c2d_v8_sub(block->centre, c2d_v8_splat(hull->centre)));
        c2d_v8 gaps = c2d_v8_sub(apart, c2d_v8_add(block->half, c2d_v8_splat(hull->half)));
        return c2d_f8_max(gaps.x, gaps.y);
    }
    if (element != C2D_ELEMENT_MOVER || hull->vertex_count == 0) {
        return c2d_f8_splat(-FLT_MAX);
    }
    c2d_f8 half_length;
    c2d_v8 along = c2d_path_direction(block, &half_length);
    c2d_f8 low = c2d_f8_splat(FLT_MAX);
    c2d_f8 high = c2d_f8_splat(-FLT_MAX);
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        c2d_f8 offset = c2d_v8_cross(along, c2d_v8_splat(hull->edges[i].start));
        low = c2d_f8_min(low, offset);
        high = c2d_f8_max(high, offset);
    }
    c2d_f8 own = c2d_v8_cross(along, block->centre);
    return c2d_f8_max(c2d_f8_sub(low, own), c2d_f8_sub(own, high));
}

C2D_INLINE c2d_f8 c2d_separation(c2d_element element, const c2d_block *block,
                                 const c2d_hull *hull) {
    c2d_f8 greatest = c2d_own_separation(element, block, hull);
    for (uint32_t i = 0; i < hull->edge_count; i++) {
        c2d_v8 normal = c2d_v8_splat(hull->edges[i].normal);
        c2d_f8 gap =
            c2d_f8_sub(c2d_v8_dot(normal, block->centre), c2d_f8_splat(hull->edges[i].offset));
        if (element == C2D_ELEMENT_RECT) {
            gap = c2d_f8_sub(gap, c2d_v8_dot(c2d_v8_abs(normal), block->half));
        } else if (element == C2D_ELEMENT_MOVER) {
            gap = c2d_f8_sub(gap, c2d_f8_abs(c2d_v8_dot(normal, block->half)));
        }
        greatest = c2d_f8_max(greatest, gap);
    }
    return greatest;
}

/* Any elements against a point or a circle. */
C2D_INLINE c2d_verdict c2d_judge_disc(c2d_element element, const c2d_block *block,
                                      const c2d_hull *hull) {
    c2d_verdict verdict = c2d_judge_distance(c2d_vertices_distance(element, block, hull, 1),
                                             c2d_joint_radius(element, block, hull), block->error);
    if (element == C2D_ELEMENT_RECT) {
        verdict.hit |= c2d_lanes_less(
            c2d_f8_add(c2d_own_separation(element, block, hull), block->error), c2d_f8_splat(0));
    }
    return verdict;
}

/* Points or circles against an oblong. */
C2D_INLINE c2d_verdict c2d_judge_oblong(c2d_element element, const c2d_block *block,
                                        const c2d_hull *hull) {
    c2d_v8 normal = c2d_v8_splat(hull->normal);
    c2d_v8 local = {c2d_v8_dot(normal, block->centre), c2d_v8_cross(normal, block->centre)};
    c2d_v8 gaps = c2d_v8_sub(c2d_v8_abs(c2d_v8_sub(local, c2d_v8_splat(hull->own_centre))),
                             c2d_v8_splat(hull->own_half));
    c2d_verdict verdict = c2d_judge_distance(c2d_v8_excess(gaps),
                                             c2d_joint_radius(element, block, hull), block->error);
    verdict.hit |= c2d_f8_below(c2d_f8_add(c2d_f8_max(gaps.x, gaps.y), block->error), 0);
    return verdict;
}

/* Any elements against a hull with edges. Lanes outside `wanted` may be left undecided. */
C2D_INLINE c2d_verdict c2d_judge_polygon(c2d_element element, const c2d_block *block,
                                         const c2d_hull *hull, uint32_t wanted) {
    c2d_f8 radius = c2d_joint_radius(element, block, hull);
    c2d_f8 separation = c2d_separation(element, block, hull);
    c2d_verdict verdict = {c2d_f8_below(c2d_f8_add(separation, block->error), 0),
                           c2d_lanes_less(c2d_f8_add(radius, block->error), separation)};
    if (wanted & ~(verdict.hit | verdict.miss)) {
        c2d_f8 square = c2d_edges_distance(element, block, hull);
        if (element >= C2D_ELEMENT_RECT) {
            square =
                c2d_f8_min(square, c2d_vertices_distance(element, block, hull, hull->vertex_count));
        }
        c2d_verdict closer = c2d_judge_distance(square, radius, block->error);
        verdict.hit |= closer.hit;
        verdict.miss |= closer.miss & c2d_lanes_less(block->error, separation);
    }
    return verdict;
}

C2D_INLINE c2d_verdict c2d_judge(c2d_element element, const c2d_block *block, const c2d_hull *hull,
                                 uint32_t wanted) {
    if (hull->edge_count == 0) {
        return c2d_judge_disc(element, block, hull);
    }
    return element <= C2D_ELEMENT_CIRCLE && hull->is_oblong
               ? c2d_judge_oblong(element, block, hull)
               : c2d_judge_polygon(element, block, hull, wanted);
}

#endif
