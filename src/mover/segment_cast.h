/* One straight leg between two float positions, against one barrier.
 *
 * The difference of two floats need not be a float, so a leg is given by its ends, and whether it
 * enters a barrier is decided exactly for those. */
#ifndef C2D_MOVER_SEGMENT_CAST_H
#define C2D_MOVER_SEGMENT_CAST_H

#include "mover/body.h"

typedef struct c2d_leg {
    const c2d_body *body;
    c2d_vec2 from, to;
    c2d_dvec motion; /* to - from, rounded; not zero */
    double noise;    /* a distance that the rounding of doubles stays well below */
} c2d_leg;

/* Where a leg enters a barrier. The normals are those of the surface to the left and to the right
 * of that point, seen along the leg, so they differ only at a corner. Where the leg barely clips
 * one, the normal on the open side is square to the leg. */
typedef struct c2d_entry {
    double fraction;
    c2d_dvec left, right;
} c2d_entry;

/* Moving a leg's end cannot take it round a corner that is right at its start. */
C2D_INLINE bool c2d_can_swerve(double fraction) { return fraction > 0x1p-20; }

/* False if the leg never penetrates the barrier, and also if it does from the start. */
bool c2d_leg_enters(const c2d_leg *leg, const c2d_barrier *barrier, c2d_entry *out);

/* Whether the body penetrates the barrier at a position. */
bool c2d_barrier_holds(const c2d_barrier *barrier, const c2d_body *body, c2d_vec2 position);

/* c2d_leg_enters() for any part. The above calls it where no shortcut applies. */
bool c2d_leg_enters_part(const c2d_leg *leg, const c2d_part *part, c2d_entry *out);

#endif
