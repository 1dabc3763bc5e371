/* The identity pose, and the quick test that lets a hot path skip c2d_check_pose(). */
#ifndef C2D_BASE_POSE_H
#define C2D_BASE_POSE_H

#include "base/error.h"

static const c2d_pose c2d_identity_pose = {0, 0, 1, 0};

/* True only for a pose that c2d_check_pose() accepts and that already means what its canonical form
 * does: the sum of squares rounds by under 1e-6, so this stays inside the limit of 1e-4. It is
 * false for NaN, for c = s = 0 and for the edge of the limit, which the full check then decides. */
C2D_INLINE bool c2d_pose_is_plain(const c2d_pose *pose) {
    return c2d_in_range(pose->x) && c2d_in_range(pose->y) &&
           fabsf(pose->c * pose->c + pose->s * pose->s - 1) <= 9e-5F;
}

#endif
