/* Reaching into the difference of two bounded parts by direction, in logarithmic time. */
#ifndef C2D_CONVEX_SUPPORT_H
#define C2D_CONVEX_SUPPORT_H

#include "convex/part.h"

/* Stored point b of B minus stored point a of A. */
typedef struct c2d_extreme {
    c2d_dvec at;
    uint32_t a, b;
} c2d_extreme;

typedef struct c2d_supports {
    const c2d_part *a, *b;
    c2d_dvec offset; /* from the zero of A's frame to that of B's */
    double radius;
    double error;  /* bounds the rounding of an extreme's position */
    double margin; /* bounds how far the difference reaches past an extreme, many times over */
    bool failed;   /* an extreme could not be vouched for, so nothing found may be used */
} c2d_supports;

C2D_INLINE c2d_supports c2d_supports_of(const c2d_part *a, const c2d_part *b) {
    c2d_dvec apart = c2d_sub(c2d_frame_position(&b->frame), c2d_frame_position(&a->frame));
    c2d_dvec cells = c2d_sub(c2d_frame_offset(&b->frame), c2d_frame_offset(&a->frame));
    double radius = (double)a->radius + b->radius;
    double size = c2d_norm1(apart) + c2d_norm1(a->frame.origin) + c2d_norm1(b->frame.origin) +
                  a->magnitude + b->magnitude + radius;
    return (c2d_supports){a,    b, c2d_add(apart, cells), radius, 0x1p-48 * size, 0x1p-34 * size,
                          false};
}

/* The corner that is furthest in a direction. If `from` is not NULL, it lies between that and `to`,
 * counterclockwise. */
c2d_extreme c2d_support(c2d_supports *s, c2d_dvec direction, const c2d_extreme *from,
                        const c2d_extreme *to);

/* For two extremes with nothing beyond their chord: the outward unit normal of the side that they
 * lie on, taken from a part's own edge. */
c2d_dvec c2d_support_normal(c2d_supports *s, const c2d_extreme *from, const c2d_extreme *to);

/* What a part shows in a direction, given its stored points at the two ends of that side. If they
 * differ it is their edge, even one not quite square on, since the contact may be anywhere on it.
 */
c2d_feature c2d_support_feature(const c2d_part *part, uint32_t from, uint32_t to,
                                c2d_dvec direction);

/* The vertex number of a stored point, and the reverse. */
C2D_INLINE uint32_t c2d_vertex_of_stored(const c2d_part *part, uint32_t stored) {
    return part->mirrored ? part->count - 1 - stored : stored;
}

#endif
