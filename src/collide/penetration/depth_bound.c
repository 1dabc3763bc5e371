/* The overlap of two parts along any axis is at least their depth.
 *
 * Besides the error of the vector between the frames, each overlap comes from fewer than 16
 * roundings of terms no larger than `scale`. An obstacle's size plus its distance is at most 8
 * times that, so even with 2^24 sides its tolerance is below 2^-22 of it. A slack of 2^-20 covers
 * both, and what a search for a support point may miss. */
#include "collide/penetration/depth_bound.h"

#include "collide/penetration/cspace.h"
#include "convex/support.h"

/* The edges of a larger part would make the cost a product. */
enum { MOST_AXES = 8, FIRST_SAMPLES = 12 };

/* The least of a part's points along a direction of the world, from its frame's zero. */
C2D_INLINE double least_along(const c2d_part *part, c2d_dvec direction) {
    c2d_dvec local = {c2d_dot(direction, part->frame.x_axis),
                      c2d_dot(direction, part->frame.y_axis)};
    if (part->count > C2D_MANY_POINTS) {
        return c2d_dot(local,
                       c2d_widen(part->points[c2d_search_for_support(part, c2d_neg(local))]));
    }
    double least = INFINITY;
    for (uint32_t i = 0; i < part->count; i++) {
        least = c2d_min(least, c2d_dot(local, c2d_widen(part->points[i])));
    }
    return least;
}

/* How far the cores overlap along the normal of a stored edge, times the edge's length. The other
 * part's frame is `apart` from this one's. */
C2D_INLINE double overlap_at_edge(const c2d_part *part, uint32_t edge, const c2d_part *other,
                                  c2d_dvec apart, double *length) {
    c2d_dvec start = c2d_widen(part->points[edge]);
    c2d_dvec along = c2d_sub(c2d_widen(part->points[c2d_part_next(part, edge)]), start);
    c2d_dvec outward = c2d_frame_turn(&part->frame, c2d_right(along));
    *length = c2d_length(outward);
    return c2d_dot(outward, c2d_sub(c2d_frame_turn(&part->frame, start), apart)) -
           least_along(other, outward);
}

/* Samples the edges of a large part all round, and then ever more closely about the best. */
C2D_NOINLINE static double least_sampled_overlap(const c2d_part *part, const c2d_part *other,
                                                 c2d_dvec apart, uint32_t *best) {
    double least = INFINITY;
    uint32_t step = part->count / FIRST_SAMPLES + 1;
    *best = 0;
    for (uint32_t from = 0, samples = FIRST_SAMPLES, stride = step;; samples = 2) {
        for (uint32_t i = 0; i < samples; i++) {
            uint32_t edge = (from + i * stride) % part->count;
            double length;
            double overlap = overlap_at_edge(part, edge, other, apart, &length);
            *best = overlap / length < least ? edge : *best;
            least = c2d_min(overlap / length, least);
        }
        if (step == 1) {
            return least;
        }
        step = (step + 1) / 2;
        from = *best + part->count - step;
        stride = 2 * step;
    }
}

/* Whether the cores overlap by less than `limit` along some edge's normal. */
static bool has_shallow_edge(const c2d_part *part, const c2d_part *other, c2d_dvec apart,
                             double limit) {
    if (part->count > C2D_MANY_POINTS) {
        uint32_t edge;
        return least_sampled_overlap(part, other, apart, &edge) < limit;
    }
    for (uint32_t i = 0; i < part->count && part->count > 1 && part->count <= MOST_AXES; i++) {
        double length;
        double overlap = overlap_at_edge(part, i, other, apart, &length);
        if (overlap < limit * length) {
            return true;
        }
    }
    return false;
}

C2D_INLINE c2d_exact_vec between_frames(const c2d_part *a, const c2d_part *b) {
    return c2d_exact_vec_between((c2d_exact_point){&a->frame, {0, 0}},
                                 (c2d_exact_point){&b->frame, {0, 0}});
}

uint32_t c2d_shallow_stored_edge(const c2d_part *part, c2d_dvec translation,
                                 const c2d_part *other) {
    uint32_t edge;
    least_sampled_overlap(part, other, c2d_sub(between_frames(part, other).estimate, translation),
                          &edge);
    return edge;
}

bool c2d_is_surely_shallower(const c2d_part *a, const c2d_part *b, c2d_dvec translation,
                             double depth) {
    if (a->infinite || b->infinite) {
        return false;
    }
    c2d_exact_vec frames = between_frames(a, b);
    c2d_dvec apart = c2d_sub(frames.estimate, translation);
    double radius = (double)a->radius + b->radius;
    double scale =
        c2d_norm1(frames.estimate) + c2d_norm1(translation) + a->magnitude + b->magnitude + radius;
    double limit = depth - radius - 0x1p-20 * scale - 16 * frames.error;
    return has_shallow_edge(a, b, apart, limit) || has_shallow_edge(b, a, c2d_neg(apart), limit);
}
