/* A point or a segment can slide in between two limbs of a mover that lie edge to edge, and
 * penetrate neither. This finds where it would. */
#ifndef C2D_MOVER_SEAM_CAST_H
#define C2D_MOVER_SEAM_CAST_H

#include "mover/segment_cast.h"

/* What one cast has learned of the piece at hand. Start it with a collider of 0. */
typedef struct c2d_seam_cast {
    c2d_id collider;
    const c2d_vec2 *points;
    uint32_t part;
    c2d_dvec ahead; /* a unit vector along the piece, or along the way of a point */
    /* The stretch of the piece's line that limbs lie against on either side. */
    double start[2], end[2];
} c2d_seam_cast;

/* Give it a piece with each limb in turn that the segment does not take into that piece. It is true
 * once those show that the piece enters a seam. */
bool c2d_segment_enters_seam(c2d_seam_cast *seams, const c2d_motion_segment *segment,
                             const c2d_collider_piece *piece, c2d_obstacle_entry *out);

/* The same for a mover at a position: true once they show that the piece lies in a seam. */
bool c2d_piece_is_in_seam(c2d_seam_cast *seams, const c2d_mover_shape *shape, c2d_vec2 position,
                          const c2d_collider_piece *piece, double epsilon);

#endif
