/* The Minkowski difference B - A of two cores, by the linear-time merge of their edges in
 * order of angle. Sides come one at a time, and are not stored.
 *
 * It is the set of translations of A that make the cores meet, so every query on two parts is a
 * query on this one convex set, grown by the sum of the radii, and a point (the translation) or a
 * segment (the motion). Its sides are the edges of B and the reversed edges of A, merged by
 * direction. It may be a point (no sides) or a segment (two). With a line it is a strip (two sides
 * without ends), and with two lines that cross it is the plane (no sides). */
#ifndef C2D_CONVEX_MINKOWSKI_H
#define C2D_CONVEX_MINKOWSKI_H

#include "convex/part.h"

/* The translation that leaves A where it is: the origin of the difference. */
static const c2d_vec2 c2d_no_shift = {0, 0};

/* Vertex b of B minus vertex a of A. */
typedef struct c2d_corner {
    c2d_dvec at;
    uint32_t a, b;
} c2d_corner;

/* The inside is on its left. */
typedef struct c2d_side {
    c2d_corner start, end;
    /* B's edge if `on_b`, else A's reversed, to within 2^-51 of its length. */
    c2d_dvec direction;
    /* Bounds the error of each coordinate of both corners, with 2^-49 of their size to spare for
     * the error of `direction` and the rounding of one product with it. */
    double error;
    bool on_a, on_b; /* whose edges it is made of: both, where they are parallel */
} c2d_side;

typedef struct c2d_minkowski {
    const c2d_part *a, *b;
    double radius;
    bool endless; /* a strip or the plane */
    bool aligned; /* neither frame leaves the axes */
    /* The merge: the current side, whose end before the first step is the first corner; how many
     * edges of each part are left; and the next of each. */
    c2d_side side;
    uint32_t left_a, left_b;
    c2d_dvec edge_a, edge_b;
} c2d_minkowski;

void c2d_minkowski_start(c2d_minkowski *d, const c2d_part *a, const c2d_part *b);

/* The exact vector from a translation of A to a corner. */
C2D_INLINE c2d_exact_vec c2d_corner_vector(const c2d_minkowski *d, const c2d_corner *corner,
                                           c2d_vec2 from) {
    return c2d_exact_vec_shifted(c2d_part_exact_point(d->a, corner->a),
                                 c2d_part_exact_point(d->b, corner->b),
                                 (c2d_vec2){-from.x, -from.y});
}

/* The exact direction of a side. */
c2d_exact_vec c2d_side_vector(const c2d_minkowski *d, const c2d_side *side);

/* The slow halves of the functions below. */
int c2d_minkowski_exact_turn(const c2d_minkowski *d, uint32_t edge_a, uint32_t edge_b);
void c2d_minkowski_step_strip(c2d_minkowski *d);
int c2d_side_exact_height(const c2d_minkowski *d, c2d_vec2 point);
int c2d_side_exact_progress(const c2d_minkowski *d, const c2d_corner *corner, c2d_vec2 point);

/* The sign of (B's edge) x (A's reversed edge), given their estimates. */
C2D_INLINE int c2d_minkowski_turn(const c2d_minkowski *d, uint32_t edge_a, c2d_dvec along_a,
                                  uint32_t edge_b, c2d_dvec along_b) {
    double turn = c2d_cross(along_b, along_a);
    if (fabs(turn) > 0x1p-49 * c2d_norm1(along_a) * c2d_norm1(along_b)) {
        return turn > 0 ? 1 : -1;
    }
    /* In aligned frames a coordinate's estimate is zero only if it is. */
    if (d->aligned && turn == 0 && along_b.x * along_a.y == 0) {
        return 0;
    }
    return c2d_minkowski_exact_turn(d, edge_a, edge_b);
}

/* Steps to the next side, counterclockwise; false after the last. */
C2D_INLINE bool c2d_minkowski_step(c2d_minkowski *d) {
    c2d_side *side = &d->side;
    if (d->left_a + d->left_b == 0) {
        return false;
    }
    if (C2D_UNLIKELY(d->endless)) {
        c2d_minkowski_step_strip(d);
        return true;
    }
    int turn = d->left_b ? 1 : -1;
    if (d->left_a && d->left_b) {
        turn = c2d_minkowski_turn(d, side->end.a, d->edge_a, side->end.b, d->edge_b);
    }
    c2d_corner end = side->end;
    double travelled = 0;
    side->start = end;
    side->on_a = turn <= 0;
    side->on_b = turn >= 0;
    if (turn <= 0) {
        side->direction = d->edge_a;
        travelled += c2d_norm1(d->edge_a);
        end.at = c2d_add(end.at, d->edge_a);
        end.a = c2d_part_next(d->a, end.a);
        d->edge_a = c2d_neg(c2d_part_edge(d->a, end.a));
        d->left_a--;
    }
    if (turn >= 0) {
        side->direction = d->edge_b;
        travelled += c2d_norm1(d->edge_b);
        end.at = c2d_add(end.at, d->edge_b);
        end.b = c2d_part_next(d->b, end.b);
        d->edge_b = c2d_part_edge(d->b, end.b);
        d->left_b--;
    }
    side->end = end;
    side->error += 0x1p-48 * travelled + 0x1p-51 * c2d_norm1(end.at);
    return true;
}

/* A bound on the error of a product of `direction` with a corner less `point`. */
C2D_INLINE double c2d_side_product_error(const c2d_side *side, c2d_dvec direction, c2d_vec2 point) {
    return c2d_norm1(direction) * (side->error + 0x1p-48 * c2d_norm1(c2d_widen(point)));
}

/* 1 if the point is on the inner side of the current side's line, -1 on the outer, 0 on it. */
C2D_INLINE int c2d_side_height(const c2d_minkowski *d, c2d_vec2 point) {
    const c2d_side *side = &d->side;
    double height = c2d_cross(side->direction, c2d_sub(c2d_widen(point), side->start.at));
    if (C2D_LIKELY(fabs(height) > c2d_side_product_error(side, side->direction, point))) {
        return height > 0 ? 1 : -1;
    }
    return c2d_side_exact_height(d, point);
}

/* 1 if the point is past a corner of the current side in its direction, -1 if short of it. */
C2D_INLINE int c2d_side_progress(const c2d_minkowski *d, const c2d_corner *corner, c2d_vec2 point) {
    const c2d_side *side = &d->side;
    double along = c2d_dot(side->direction, c2d_sub(c2d_widen(point), corner->at));
    if (C2D_LIKELY(fabs(along) > c2d_side_product_error(side, side->direction, point))) {
        return along > 0 ? 1 : -1;
    }
    return c2d_side_exact_progress(d, corner, point);
}

/* The sign of (the distance of a point from the current side's line) - radius. */
int c2d_side_offset(const c2d_minkowski *d, c2d_vec2 point);

/* The sign of (the distance of a point from a corner of the current side) - radius. */
int c2d_corner_offset(const c2d_minkowski *d, const c2d_corner *corner, c2d_vec2 point);

/* The sign of (the distance of a corner of the current side from the line of motion) - radius. */
int c2d_corner_path_offset(const c2d_minkowski *d, const c2d_corner *corner,
                           const c2d_exact_vec *motion);

#endif
