/* The earliest time of impact among several pairs of parts, without ghost collisions on the
 * internal edges where they join.
 *
 * Where impacts tie, the moving point has reached a place on the boundary of several Minkowski
 * differences. Their sides fan out from it, and the side nearest in angle to the way the point came
 * borders on free space, so it is no seam. That is the impact with the greatest surface score. */
#include "convex/pair.h"

static c2d_exact_vec impact_direction(const c2d_part *a, c2d_vec2 motion, const c2d_part *b,
                                      const c2d_impact *impact) {
    if (impact->feature_b.is_edge) {
        return c2d_part_exact_edge(b, impact->feature_b.index);
    }
    return impact->feature_a.is_edge ? c2d_part_exact_edge(a, impact->feature_a.index)
                                     : c2d_exact_vec_of((c2d_vec2){-motion.y, motion.x});
}

static c2d_exact_vec impact_corner(const c2d_part *a, const c2d_part *b, const c2d_impact *impact) {
    return c2d_exact_vec_between(c2d_part_exact_point(a, impact->feature_a.index),
                                 c2d_part_exact_point(b, impact->feature_b.index));
}

static bool has_no_radius(const c2d_part *a, const c2d_part *b) {
    return a->radius + b->radius == 0;
}

static bool have_same_normal(const c2d_impact *p, const c2d_impact *q) {
    return p->normal.x == q->normal.x && p->normal.y == q->normal.y;
}

/* Negative if the impact comes before the first so far, and zero for a tie. Without a radius a seam
 * can lie within rounding of the surface, so there the order is exact; with one it is a radius
 * deep. */
static int compare_times(const c2d_earliest_hit *first, const c2d_part *a, c2d_vec2 motion,
                         const c2d_part *b, const c2d_impact *impact) {
    const c2d_impact *old = &first->impact;
    double error = impact->error + old->error;
    double lead = impact->fraction - old->fraction;
    if (fabs(lead) > error || error == 0 || impact->fraction == 0 || old->fraction == 0) {
        return c2d_sign(lead);
    }
    if (have_same_normal(impact, old) || !has_no_radius(a, b) ||
        !has_no_radius(&first->a, &first->b)) {
        return 0;
    }
    c2d_exact_vec direction = impact_direction(a, motion, b, impact);
    c2d_exact_vec corner = impact_corner(a, b, impact);
    c2d_exact_vec old_direction = impact_direction(&first->a, motion, &first->b, old);
    c2d_exact_vec old_corner = impact_corner(&first->a, &first->b, old);
    c2d_exact_vec path = c2d_exact_vec_of(motion);
    return c2d_compare_ratios(&direction, &corner, &old_direction, &old_corner, &path);
}

static bool is_on_diagonal(const c2d_part *a, const c2d_part *b, const c2d_impact *impact) {
    return (impact->feature_a.is_edge && c2d_part_edge_is_seam(a, impact->feature_a.index)) ||
           (impact->feature_b.is_edge && c2d_part_edge_is_seam(b, impact->feature_b.index));
}

static bool is_on_arc(const c2d_part *a, const c2d_part *b, const c2d_impact *impact) {
    return !has_no_radius(a, b) && !impact->feature_a.is_edge && !impact->feature_b.is_edge;
}

/* Behind a sliver, a diagonal of a polygon's partition can be within rounding of its edge in both
 * time and angle. An arc that runs on under a flat side ties with it for the root of the error,
 * here up to 2^-6 radians, and only the side's normal holds all that way. */
static bool wins_tie(const c2d_earliest_hit *first, const c2d_part *a, const c2d_part *b,
                     const c2d_impact *impact) {
    bool old_on_arc = is_on_arc(&first->a, &first->b, &first->impact);
    if (is_on_arc(a, b, impact) != old_on_arc &&
        c2d_dot(impact->normal, first->impact.normal) > 1 - 0x1p-13) {
        return old_on_arc;
    }
    bool old_on_diagonal = is_on_diagonal(&first->a, &first->b, &first->impact);
    return is_on_diagonal(a, b, impact) != old_on_diagonal
               ? old_on_diagonal
               : impact->surface_score > first->impact.surface_score;
}

bool c2d_earliest_hit_offer(c2d_earliest_hit *first, const c2d_part *a, c2d_vec2 motion,
                            const c2d_part *b, const c2d_impact *impact) {
    c2d_impact *old = &first->impact;
    int order = -1;
    if (first->found && (old->started || impact->started)) {
        order = old->started ? 1 : -1;
    } else if (first->found) {
        order = compare_times(first, a, motion, b, impact);
    }
    bool faces_meet = order == 0 && !have_same_normal(impact, old);
    bool wins = order < 0 || (order == 0 && wins_tie(first, a, b, impact));
    if (wins) {
        bool was_at_corner = order == 0 && old->at_corner;
        first->found = true;
        first->impact = *impact;
        first->impact.at_corner |= was_at_corner;
        first->a = *a;
        first->b = *b;
    }
    first->impact.at_corner |= faces_meet;
    return wins;
}
