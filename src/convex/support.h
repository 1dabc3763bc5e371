/* The support function of the Minkowski difference B - A of two bounded cores, in O(log n). */
#ifndef C2D_CONVEX_SUPPORT_H
#define C2D_CONVEX_SUPPORT_H

#include "convex/part.h"
#include "convex/support_table.h"

/* The stored point of one part that is furthest in a direction of its own frame. */
C2D_INLINE uint32_t c2d_scan_for_support(const c2d_part *part, c2d_dvec direction) {
    uint32_t best = 0;
    double greatest = c2d_dot(direction, c2d_widen(part->points[0]));
    for (uint32_t i = 1; i < part->count; i++) {
        double height = c2d_dot(direction, c2d_widen(part->points[i]));
        best ^= (best ^ i) & (0 - (uint32_t)(height > greatest));
        greatest = c2d_max(height, greatest);
    }
    return best;
}

/* The same in logarithmic time. No point is further by more than 2^-39 of the part's magnitude. */
uint32_t c2d_search_for_support(const c2d_part *part, c2d_dvec direction);

/* Stored point b of B minus stored point a of A. */
typedef struct c2d_support_point {
    c2d_dvec at;
    uint32_t a, b;
} c2d_support_point;

typedef struct c2d_support_map {
    const c2d_part *a, *b;
    c2d_dvec offset; /* from the zero of A's frame to that of B's */
    double radius;
    double error;  /* bounds the rounding of a support point's position */
    double margin; /* far more than the difference can reach past a support point found */
    bool failed;   /* some step failed its check, so nothing found may be used */
} c2d_support_map;

C2D_INLINE c2d_support_map c2d_support_map_of(const c2d_part *a, const c2d_part *b) {
    c2d_dvec apart = c2d_sub(c2d_frame_position(&b->frame), c2d_frame_position(&a->frame));
    c2d_dvec cells = c2d_sub(c2d_frame_offset(&b->frame), c2d_frame_offset(&a->frame));
    double radius = (double)a->radius + b->radius;
    double size = c2d_norm1(apart) + c2d_norm1(a->frame.origin) + c2d_norm1(b->frame.origin) +
                  a->magnitude + b->magnitude + radius;
    return (c2d_support_map){a,    b, c2d_add(apart, cells), radius, 0x1p-48 * size, 0x1p-34 * size,
                             false};
}

/* The support point: the corner that is furthest in a direction. If `from` is not NULL, it lies
 * between that and `to`, counterclockwise. */
c2d_support_point c2d_support(c2d_support_map *s, c2d_dvec direction, const c2d_support_point *from,
                              const c2d_support_point *to);

/* Whether no edge at a corner rises in a direction, by an angle of over 2^-39. */
bool c2d_is_support_point(const c2d_support_map *s, const c2d_support_point *corner,
                          c2d_dvec direction);

/* Each step about halves what is left, so this is ample for any polygon that floats can hold. */
enum { C2D_MAX_GJK_STEPS = 64 };

/* An edge between two support points. What is left to search is on its right. */
typedef struct c2d_simplex_edge {
    c2d_support_point from, to;
} c2d_simplex_edge;

C2D_INLINE c2d_dvec c2d_simplex_edge_outward(const c2d_simplex_edge *edge) {
    return c2d_right(c2d_sub(edge->to.at, edge->from.at));
}

/* Whether the support point in an edge's outward direction is no further out than rounding. */
C2D_INLINE bool c2d_support_adds_nothing(const c2d_support_map *s, const c2d_simplex_edge *edge,
                                         c2d_dvec outward, const c2d_support_point *point) {
    return c2d_dot(outward, c2d_sub(point->at, edge->from.at)) <= 4 * s->error * c2d_norm1(outward);
}

/* Lengths need the rounding to be small beside the pair, and not only beside its coordinates. */
C2D_INLINE bool c2d_simplex_edge_is_precise(const c2d_support_map *s,
                                            const c2d_simplex_edge *edge) {
    return s->error <= 0x1p-32 * (c2d_norm1(edge->from.at) + c2d_norm1(edge->to.at) + s->radius);
}

/* For two support points with nothing beyond their edge: the outward unit normal of the side that
 * they lie on, taken from a part's own edge. */
c2d_dvec c2d_support_normal(c2d_support_map *s, const c2d_support_point *from,
                            const c2d_support_point *to);

/* The feature of a part that faces a direction, given its stored points at the two ends of that
 * side. If they differ it is their edge, even one not quite perpendicular to it, since the contact
 * may be anywhere on it. */
c2d_feature c2d_support_feature(const c2d_part *part, uint32_t from, uint32_t to,
                                c2d_dvec direction);

/* The vertex number of a stored point, and the reverse. */
C2D_INLINE uint32_t c2d_vertex_of_stored(const c2d_part *part, uint32_t stored) {
    return part->mirrored ? part->count - 1 - stored : stored;
}

#endif
