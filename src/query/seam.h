/* Telling a seam from a snug fit, at a translation that leaves A no room in any direction. */
#ifndef C2D_QUERY_SEAM_H
#define C2D_QUERY_SEAM_H

#include "query/push.h"

/* Whether A penetrates once moved from `pose` by `shift`. If no pose of floats is within the
 * tolerance of that, a yes may be too cautious. */
bool c2d_ends_in_seam(c2d_push_source *source, const c2d_pose *pose, c2d_vec shift,
                      double tolerance);

#endif
