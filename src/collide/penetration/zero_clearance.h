/* Telling a seam from a snug fit, at a translation that leaves A no room in any direction. */
#ifndef C2D_COLLIDE_PENETRATION_ZERO_CLEARANCE_H
#define C2D_COLLIDE_PENETRATION_ZERO_CLEARANCE_H

#include "collide/penetration/source.h"

/* Whether A penetrates once moved from `pose` by `shift`. If no pose of floats is within the
 * tolerance of that, a yes may be too cautious. */
bool c2d_ends_in_seam(c2d_mtv_source *source, const c2d_pose *pose, c2d_dvec shift,
                      double tolerance);

#endif
