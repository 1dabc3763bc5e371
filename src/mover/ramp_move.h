/* The move of an upright box over ramps and half blocks. */
#ifndef C2D_MOVER_RAMP_MOVE_H
#define C2D_MOVER_RAMP_MOVE_H

#include "mover/transaction.h"

enum { C2D_MAX_NEAR_MAPS = 4 };

/* All the colliders in a region of the world, which are unrotated tile maps. */
typedef struct c2d_near_maps {
    c2d_box region;
    uint32_t count;
    bool has_custom_tiles; /* any of them has */
    c2d_collider maps[C2D_MAX_NEAR_MAPS];
} c2d_near_maps;

/* As c2d_move_on_grid(), for an unrotated rect whose up lies along y and that only slides. The
 * region must hold it all along the motion, and as far above and below as it runs, with 12 ulps to
 * spare. */
bool c2d_move_on_ramps(const c2d_transaction *transaction, const c2d_collider *self,
                       c2d_vec2 motion, const c2d_near_maps *nearby, c2d_move_result *result);

#endif
