/* A way out for a shape that is buried too deep for the shortest one to be sought. */
#ifndef C2D_COLLIDE_PENETRATION_FALLBACK_H
#define C2D_COLLIDE_PENETRATION_FALLBACK_H

#include "collide/penetration/source.h"

/* A place just clear of every part, in the best of eight directions. Its distance is infinite if it
 * would be beyond the limit, or if lines lie along all eight. */
c2d_translation c2d_fallback_translation(c2d_mtv_source *source, double limit);

#endif
