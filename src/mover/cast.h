/* The mover's shape cast: the first hit along a straight segment of its path. */
#ifndef C2D_MOVER_CAST_H
#define C2D_MOVER_CAST_H

#include "mover/neighbours.h"

typedef struct c2d_mover_surface {
    c2d_dvec normal;
    c2d_collider_piece piece;
    /* If the cast hit more than one thing at that moment: its segment, and the moment. */
    bool tied;
    c2d_vec2 from, to;
    double fraction;
} c2d_mover_surface;

typedef struct c2d_mover_hit {
    double fraction;
    c2d_dvec point; /* the mover's position at the contact, before rounding to floats */
    /* The mover is stopped between two surfaces at once, and `other` is set. */
    bool pinched;
    /* It hits a convex corner head on, and `other` is the second way round it. */
    bool forked;
    c2d_mover_surface surface, other;
} c2d_mover_hit;

/* A distance that the errors of doubles stay well below, for a segment near a position. `size` is
 * that of the mover's shape. */
C2D_INLINE double c2d_cast_epsilon(double size, c2d_dvec position, c2d_dvec motion) {
    return 0x1p-49 * c2d_norm1(position) + 0x1p-43 * (size + c2d_norm1(motion));
}

/* Rounds to a multiple of a power of two near `epsilon`, which restores a round number that
 * arithmetic has disturbed. Zero needs that most: the floats around it are finer than any epsilon.
 */
C2D_INLINE double c2d_snap_to_epsilon(double value, double epsilon) {
    double large = 0x1p53 * epsilon;
    return (value + large) - large;
}

/* Whether anything blocks the segment between two different positions, exactly. If the segment
 * meets the very corner of something, `lean` chooses between its two sides; it may be zero. */
bool c2d_mover_cast(c2d_neighbours *neighbours, c2d_vec2 from, c2d_vec2 to, c2d_dvec lean,
                    c2d_mover_hit *out);

typedef void (*c2d_surface_visitor)(void *context, const c2d_mover_surface *surface);

/* Visits the surfaces that were hit at the same moment as a tied one, which may be among them. It
 * leaves out those that the mover met only corner to corner. */
void c2d_visit_tied_surfaces(c2d_neighbours *neighbours, const c2d_mover_surface *surface,
                             c2d_surface_visitor visit, void *context);

/* Whether the mover penetrates nothing at a position. One-way pieces do not count. */
bool c2d_mover_is_clear(c2d_neighbours *neighbours, c2d_vec2 position);

#endif
