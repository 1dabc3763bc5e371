/* The shortcuts for the commonest moves: an upright box or capsule with only full tiles near it,
 * and through ramp_move.h, a box on ramps. */
#ifndef C2D_MOVER_GRID_MOVE_H
#define C2D_MOVER_GRID_MOVE_H

#include "mover/transaction.h"

/* Fills in a result, all but its motion, with the very bits that the general move would. If it is
 * not sure of them it returns false, having written to nothing but the result's buffers. */
bool c2d_move_on_grid(c2d_transaction *transaction, const c2d_collider *self, c2d_vec2 motion,
                      c2d_move_result *result);

#endif
