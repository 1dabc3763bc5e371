/* The contacts of several pairs of polygons at once.
 *
 * One contact is a long chain of steps that each wait for the last, and a processor cannot look far
 * enough ahead to start on the next pair meanwhile. So each stage is done for all the pairs. */
#ifndef C2D_COLLIDE_SIMD_STAGED_H
#define C2D_COLLIDE_SIMD_STAGED_H

#include "base/cpu.h"
#include "shape/shape.h"

#include <collide2d/query.h>

enum { C2D_STAGED_PAIRS = 16 };

/* The arguments of c2d_collide(). */
typedef struct c2d_staged_pair {
    _Alignas(16) c2d_pose pa; /* so that no store of a pose straddles two pages, which is slow */
    c2d_pose pb;
    const c2d_shape *a, *b;
    c2d_contact *out;
} c2d_staged_pair;

/* Whether the dispatch table gives the contact of two tags to c2d_collide_polygons(). */
C2D_INLINE bool c2d_can_be_staged(uint32_t tag_a, uint32_t tag_b) {
    uint32_t tags = 1U << tag_a | 1U << tag_b;
    uint32_t allowed = 1U << C2D_TAG_SEGMENT | 1U << C2D_TAG_RECT | 1U << C2D_TAG_POLYGON;
    return !(tags & ~allowed) && tags != 1U << C2D_TAG_RECT;
}

/* Does c2d_collide() on up to C2D_STAGED_PAIRS such pairs, and gives a bit for each that is apart.
 */
typedef uint32_t c2d_staged_fn(const c2d_staged_pair *pairs, uint32_t count);
#define C2D_DECLARE_STAGED(set) c2d_staged_fn c2d_collide_staged_##set;
C2D_FOR_EACH_SIMD(C2D_DECLARE_STAGED)

#endif
