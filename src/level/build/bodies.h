/* From a level's layers to its colliders. */
#ifndef C2D_LEVEL_BUILD_BODIES_H
#define C2D_LEVEL_BUILD_BODIES_H

#include "level/model.h"

bool c2d_build_objects(c2d_loaded_layer *layer);
bool c2d_build_cells(c2d_loaded_layer *layer);

/* Adds a collider to the layer's level. A NULL shape means that making it failed. */
c2d_level_body *c2d_body_new(const c2d_loaded_layer *layer, const c2d_item *item, int32_t role,
                             c2d_shape *shape);

/* Makes the shape of a piece whose members are a tile's shapes, given where its image goes. */
c2d_shape *c2d_piece_shape(c2d_loader *loader, const c2d_role_group *piece, c2d_level_tile *tile,
                           c2d_matrix image);

/* Finds or makes the meaning of a cell that is not empty, or fails with NULL. */
c2d_variant *c2d_layer_variant(c2d_loaded_layer *layer, uint32_t cell);

/* Defines a variant in each of a block's tile maps that holds a piece of it. */
bool c2d_block_define(c2d_loaded_layer *layer, const c2d_cell_block *block,
                      const c2d_variant *variant);

/* What tile map `index` holds for a variant, which is NULL for an empty cell. */
static inline uint32_t c2d_variant_stored(const c2d_variant *variant, size_t index) {
    return variant && index < variant->classification.piece_count ? variant->stored : 0;
}

/* From a tile's image to its cell's frame. */
c2d_matrix c2d_image_to_cell(const c2d_loaded_layer *layer, const c2d_level_tile *tile,
                             uint32_t cell);

#endif
