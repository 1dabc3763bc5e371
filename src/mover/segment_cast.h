/* One straight segment between two float positions, against one obstacle.
 *
 * The difference of two floats need not be a float, so a segment is given by its ends, and whether
 * it enters an obstacle is decided exactly for those. */
#ifndef C2D_MOVER_SEGMENT_CAST_H
#define C2D_MOVER_SEGMENT_CAST_H

#include "mover/obstacle.h"

typedef struct c2d_motion_segment {
    const c2d_mover_shape *shape;
    c2d_vec2 from, to;
    c2d_dvec motion; /* to - from, rounded; not zero */
    double epsilon;  /* a distance that the rounding of doubles stays well below */
} c2d_motion_segment;

/* Where a segment enters an obstacle. The normals are those of the surface to the left and to the
 * right of that point, seen along the segment, so they differ only at a corner. Where the segment
 * barely clips one, the normal on the open side is square to the segment. */
typedef struct c2d_obstacle_entry {
    double fraction;
    c2d_dvec left, right;
} c2d_obstacle_entry;

/* What a filter makes of a segment. */
typedef enum c2d_clip_answer { C2D_CLIP_MISS, C2D_CLIP_HIT, C2D_CLIP_UNSURE } c2d_clip_answer;

/* Whether a corner hit at this fraction could be missed by moving the segment's end a little. One
 * right at the start cannot. */
C2D_INLINE bool c2d_can_round_corner(double fraction) { return fraction > C2D_START_FRACTION; }

/* Whether a double has at most 26 significant bits, so that products of two are exact. */
C2D_INLINE bool c2d_has_26_bits(double value) {
    double spread = value * (0x1p27 + 1);
    return spread - (spread - value) == value;
}

/* False if doubles cannot give the height over a half-plane to within 2^-20 of itself. */
C2D_INLINE bool c2d_half_plane_height(const c2d_slanted_side *plane, c2d_dvec position,
                                      double *height) {
    c2d_dvec offset = c2d_sub(position, plane->start);
    double first = offset.x * plane->direction.y;
    double second = offset.y * plane->direction.x;
    *height = first - second;
    if (fabs(*height) > 0x1p-30 * (fabs(first) + fabs(second))) {
        return true;
    }
    bool exact = true;
    c2d_checked_add(position, c2d_neg(plane->start), &exact);
    return exact && c2d_has_26_bits(offset.x) && c2d_has_26_bits(offset.y) &&
           c2d_has_26_bits(plane->direction.x) && c2d_has_26_bits(plane->direction.y);
}

/* False if the segment never penetrates the obstacle, and also if it does from the start. */
bool c2d_segment_enters_obstacle(const c2d_motion_segment *segment,
                                 const c2d_mover_obstacle *obstacle, c2d_obstacle_entry *out);

/* Whether the mover penetrates the obstacle at a position. */
bool c2d_mover_penetrates(const c2d_mover_obstacle *obstacle, const c2d_mover_shape *shape,
                          c2d_vec2 position);

/* c2d_segment_enters_obstacle() for any part. The above calls it where no shortcut applies. */
bool c2d_segment_enters_part(const c2d_motion_segment *segment, const c2d_collider_piece *piece,
                             c2d_obstacle_entry *out);

#endif
