/* What collides, and how: the caller's rules, then the conventions, then the caller's classifier.
 */
#ifndef C2D_LEVEL_ROLES_ROLES_H
#define C2D_LEVEL_ROLES_ROLES_H

#include "level/model.h"

/* Judges a cell's tile, with `object` NULL, or an object and its tile, if any. */
bool c2d_classify(c2d_loaded_layer *layer, c2d_object *object, c2d_level_tile *tile, uint32_t cell,
                  c2d_classification *out);

/* A tile that says nothing of itself would collide in this layer. The classifier is not asked. */
bool c2d_layer_collides(c2d_loaded_layer *layer);

/* The tile may be pushed into a free cell. */
bool c2d_tile_is_movable(c2d_level_tile *tile);

/* Counts `count` cells or objects with this classification in the layer's tallies. */
bool c2d_layer_tally(c2d_loaded_layer *layer, const c2d_classification *classification,
                     uint32_t count);

#endif
