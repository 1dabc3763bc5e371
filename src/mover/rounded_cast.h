/* A filter for the cast of a circle or a capsule against a small part. */
#ifndef C2D_MOVER_ROUNDED_CAST_H
#define C2D_MOVER_ROUNDED_CAST_H

#include "mover/segment_cast.h"

enum { C2D_MAX_ROUNDED_CORE = 8 };

C2D_INLINE bool c2d_suits_rounded_cast(const c2d_part *mover, const c2d_part *part) {
    return mover->count <= 2 && part->count <= C2D_MAX_ROUNDED_CORE && !part->infinite;
}

/* As c2d_segment_enters_part(), where doubles are sure. `mover` has its position at zero. */
c2d_clip_answer c2d_rounded_cast(const c2d_motion_segment *segment, const c2d_part *mover,
                                 const c2d_part *part, c2d_obstacle_entry *out);

#endif
