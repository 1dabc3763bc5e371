/* A way out for a shape that is buried too deep for the shortest one to be sought. */
#ifndef C2D_COLLIDE_PENETRATION_FALLBACK_H
#define C2D_COLLIDE_PENETRATION_FALLBACK_H

#include "collide/penetration/nearest_free.h"
#include "collide/penetration/solver.h"

/* A scope that holds every pair within `tolerance` of touching after the translation. */
C2D_INLINE c2d_scope c2d_scope_reaching(c2d_dvec translation, double tolerance) {
    return (c2d_scope){.motion = c2d_narrow(translation),
                       .limit = 1,
                       .margin = 0x1p-23 * c2d_norm1(translation) + 0x1p-149 + 4 * tolerance};
}

/* A place just clear of every part, in the best of eight directions. Only lines along all of them
 * can make its distance infinite. */
c2d_translation c2d_fallback_translation(c2d_mtv_source *source);

#endif
