/* The first thing that blocks a leg, and the surface that the mover feels there. */
#ifndef C2D_MOVER_CAST_H
#define C2D_MOVER_CAST_H

#include "mover/neighbours.h"

typedef struct c2d_surface {
    c2d_dvec normal;
    c2d_piece piece;
} c2d_surface;

typedef struct c2d_block {
    double fraction;
    c2d_dvec point; /* the mover's position at the contact, before rounding to floats */
    /* The mover is stopped between two surfaces at once, and `other` is set. */
    bool pinched;
    /* It meets the very corner of something, and `other` is the way round on the other hand. */
    bool forked;
    c2d_surface surface, other;
} c2d_block;

/* A distance that the errors of doubles stay well below, for a leg near a position. */
C2D_INLINE double c2d_noise(const c2d_body *body, c2d_dvec position, c2d_dvec motion) {
    return 0x1p-49 * c2d_norm1(position) + 0x1p-43 * (body->size + c2d_norm1(motion));
}

/* Rounds to a multiple of a power of two near `noise`, which restores a round number that
 * arithmetic has disturbed. Zero needs that most: the floats around it are finer than any noise. */
C2D_INLINE double c2d_denoise(double value, double noise) {
    double large = 0x1p53 * noise;
    return (value + large) - large;
}

/* Whether anything blocks the leg between two different positions, exactly. If the leg meets the
 * very corner of something, `lean` chooses between its two sides; it may be zero. */
bool c2d_cast(c2d_vicinity *around, c2d_vec2 from, c2d_vec2 to, c2d_dvec lean, c2d_block *out);

/* Whether the body penetrates nothing at a position. One-way pieces do not count. */
bool c2d_is_clear(c2d_vicinity *around, c2d_vec2 position);

#endif
