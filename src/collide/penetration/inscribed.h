/* An obstacle of few sides that stands for one of many. */
#ifndef C2D_COLLIDE_PENETRATION_INSCRIBED_H
#define C2D_COLLIDE_PENETRATION_INSCRIBED_H

#include "collide/penetration/cspace.h"

/* Writes an obstacle with stored sides that lies within a large one and shares its side nearest to
 * a point. Its corners are some of the large one's, closest together about that side. Returns
 * false if it would have no area, or a side too short to have a direction. */
bool c2d_cspace_inscribe(const c2d_cspace_obstacle *large, c2d_dvec point,
                         c2d_cspace_obstacle *out);

#endif
