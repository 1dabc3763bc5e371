/* GJK, EPA and a shape cast, as filters in doubles. They find the one side or corner of a Minkowski
 * difference that matters without visiting the rest. Each takes a bounded number of steps and
 * answers only with a margin to spare. Otherwise it returns false, and minkowski.h decides. */
#ifndef C2D_CONVEX_GJK_H
#define C2D_CONVEX_GJK_H

#include "convex/pair.h"
#include "convex/support.h"

/* Whether GJK is likely to be quicker than the edge merge. */
C2D_INLINE bool c2d_gjk_pays(const c2d_part *a, const c2d_part *b) {
    return a->count + b->count > 10 && !a->infinite && !b->infinite;
}

bool c2d_gjk_relate(c2d_support_map *s, c2d_relation *out);

/* The same once A has moved by `shift`. */
bool c2d_gjk_relation(const c2d_part *a, c2d_vec2 shift, const c2d_part *b, c2d_relation *out);

/* With `only_overlap`, an axis whose relation is apart may have nothing else set. */
bool c2d_gjk_axis(const c2d_part *a, const c2d_part *b, bool only_overlap, c2d_axis *out);

/* Three vertices of A, and the barycentric weights of a point that is in B too. */
typedef struct c2d_barycentric {
    bool found;
    uint32_t vertices[3];
    double weights[3];
} c2d_barycentric;

/* Finds a shared point if the cores overlap, and otherwise the axis. */
bool c2d_gjk_nearest(const c2d_part *a, const c2d_part *b, c2d_barycentric *shared, c2d_axis *axis);

/* The motion is not zero. A clear hit penetrates, so the answer serves both kinds of sweep. */
bool c2d_gjk_cast(const c2d_part *a, c2d_dvec path, const c2d_part *b, bool *hit, c2d_impact *out);

#endif
