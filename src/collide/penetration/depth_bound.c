/* The overlap of two parts along any axis is at least their depth.
 *
 * Besides the error of the vector between the frames, each overlap comes from fewer than 16
 * roundings of terms no larger than `scale`. An obstacle's size plus its distance is at most 8
 * times that, so even with 2^24 sides its tolerance is below 2^-22 of it. A slack of 2^-20 covers
 * both, and what a search for a support point may miss. */
#include "collide/penetration/depth_bound.h"

#include "convex/support.h"

/* The edges of a larger part would make the cost a product. */
enum { MOST_AXES = 8, MOST_POINTS_TO_SCAN = 32 };

/* The least of a part's points along a direction of the world, from its frame's zero. */
C2D_INLINE double least_along(const c2d_part *part, c2d_dvec direction) {
    c2d_dvec local = {c2d_dot(direction, part->frame.x_axis),
                      c2d_dot(direction, part->frame.y_axis)};
    if (part->count > MOST_POINTS_TO_SCAN) {
        return c2d_dot(local,
                       c2d_widen(part->points[c2d_search_for_support(part, c2d_neg(local))]));
    }
    double least = INFINITY;
    for (uint32_t i = 0; i < part->count; i++) {
        least = c2d_min(least, c2d_dot(local, c2d_widen(part->points[i])));
    }
    return least;
}

/* Whether the cores overlap by less than `limit` along some edge's normal. The other part's frame
 * is `apart` from this one's. */
static bool has_shallow_edge(const c2d_part *part, const c2d_part *other, c2d_dvec apart,
                             double limit) {
    if (part->count == 1 || part->count > MOST_AXES) {
        return false;
    }
    c2d_dvec start = c2d_widen(part->points[part->count - 1]);
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_dvec end = c2d_widen(part->points[i]);
        c2d_dvec outward = c2d_frame_turn(&part->frame, c2d_right(c2d_sub(end, start)));
        double overlap = c2d_dot(outward, c2d_sub(c2d_frame_turn(&part->frame, start), apart)) -
                         least_along(other, outward);
        if (overlap < limit * c2d_length(outward)) {
            return true;
        }
        start = end;
    }
    return false;
}

C2D_INLINE c2d_dvec rough_middle(const c2d_part *part) {
    c2d_dvec sum = c2d_add(c2d_widen(part->points[0]), c2d_widen(part->points[part->count / 2]));
    return c2d_frame_turn(&part->frame, c2d_scale(sum, 0.5));
}

/* The same along the line between their middles. A part of very many edges is most often round, and
 * then that line is near the normal of its nearest edge. */
static bool is_shallow_between_middles(const c2d_part *a, const c2d_part *b, c2d_dvec apart,
                                       double limit) {
    c2d_dvec axis = c2d_add(apart, c2d_sub(rough_middle(b), rough_middle(a)));
    if (c2d_norm1(axis) == 0) {
        return false;
    }
    axis = c2d_unit(axis);
    return -least_along(a, c2d_neg(axis)) - c2d_dot(axis, apart) - least_along(b, axis) < limit;
}

bool c2d_is_surely_shallower(const c2d_part *a, const c2d_part *b, c2d_dvec translation,
                             double depth) {
    if (a->infinite || b->infinite) {
        return false;
    }
    c2d_exact_vec frames = c2d_exact_vec_between((c2d_exact_point){&a->frame, {0, 0}},
                                                 (c2d_exact_point){&b->frame, {0, 0}});
    c2d_dvec apart = c2d_sub(frames.estimate, translation);
    double radius = (double)a->radius + b->radius;
    double scale =
        c2d_norm1(frames.estimate) + c2d_norm1(translation) + a->magnitude + b->magnitude + radius;
    double limit = depth - radius - 0x1p-20 * scale - 16 * frames.error;
    return (a->count + b->count > MOST_POINTS_TO_SCAN &&
            is_shallow_between_middles(a, b, apart, limit)) ||
           has_shallow_edge(a, b, apart, limit) || has_shallow_edge(b, a, c2d_neg(apart), limit);
}
