/* An obstacle of few sides that stands for one of many. */
#ifndef C2D_COLLIDE_PENETRATION_INSCRIBED_H
#define C2D_COLLIDE_PENETRATION_INSCRIBED_H

#include "collide/penetration/cspace.h"

/* Writes an obstacle with stored sides that lies within a large one and shares its side nearest to
 * a point. Its corners are some of the large one's, closest together about that side. Returns
 * false if it would have no area, or a side too short to have a direction. */
bool c2d_cspace_inscribe(const c2d_cspace_obstacle *large, c2d_dvec point,
                         c2d_cspace_obstacle *out);

/* As c2d_cspace_init(). But where a part has many vertices, it may write an inscribed obstacle that
 * surely covers a point, which is known to within `tolerance`. That takes logarithmic time. */
void c2d_cspace_init_about(c2d_cspace_obstacle *obstacle, const c2d_part *a, const c2d_part *b,
                           c2d_dvec point, double tolerance);

C2D_INLINE bool c2d_may_be_inscribed(const c2d_part *a, const c2d_part *b) {
    return (a->count > C2D_MANY_POINTS || b->count > C2D_MANY_POINTS) && !a->infinite &&
           !b->infinite;
}

#endif
