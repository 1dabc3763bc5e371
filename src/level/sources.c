/* The way back from a hit or a cell to the file, and changes to cells.
 *
 * A game may edit a layer's tile maps through the core, and a world may restore them. So where a
 * map no longer holds what the layer's own cell would give, the map is believed. */
#include "level/build/bodies.h"

static void describe_piece(const c2d_role_group *piece, uint32_t child, c2d_level_source *out) {
    bool known = piece->member_count == 1 || child < piece->member_count;
    const c2d_member *member = &piece->members[known && piece->member_count > 1 ? child : 0];
    out->role = piece->role;
    out->reason = member->reason;
    out->shape = known && member->shape ? &member->shape->item.info : NULL;
}

static void describe_variant(const c2d_variant *variant, size_t piece, uint32_t child,
                             c2d_level_source *out) {
    out->cell = variant->cell;
    out->tile = &variant->tile->item.info;
    out->role = C2D_ROLE_NONE;
    out->reason = variant->classification.reason;
    if (piece < variant->classification.piece_count) {
        describe_piece(&variant->classification.pieces[piece], child, out);
    }
}

/* Describes what a tile map holds, which is not empty. */
static void describe_stored(const c2d_loaded_layer *layer, uint32_t stored, size_t map_index,
                            uint32_t child, c2d_level_source *out) {
    uint32_t id = stored & C2D_TILE_ID_MASK;
    const c2d_variant *variant = c2d_lookup_get(&layer->variants, id);
    bool stand_in = id >= C2D_FIRST_STAND_IN && id - C2D_FIRST_STAND_IN < layer->stand_ins.count;
    if (stand_in) {
        variant = layer->stand_ins.at[id - C2D_FIRST_STAND_IN];
    }
    if (variant) {
        describe_variant(variant, map_index, child, out);
    }
    if (!variant || map_index >= variant->classification.piece_count) {
        out->role = C2D_ROLE_SOLID;
        out->reason = "it was written to the tile map";
    }
    out->cell = stand_in ? out->cell : stored;
}

/* The column and row are the block's. It tells whether the cell holds a tile. */
static bool describe_cell(const c2d_loaded_layer *layer, const c2d_cell_block *block,
                          size_t map_index, int32_t col, int32_t row, uint32_t child,
                          c2d_level_source *out) {
    out->col = block->col + col;
    out->row = block->row + row;
    uint32_t cell = block->cells[(size_t)row * (size_t)block->cols + (size_t)col];
    const c2d_variant *variant = c2d_lookup_get(&layer->variants, cell);
    uint32_t expected = c2d_variant_stored(variant, map_index);
    uint32_t stored =
        block->map_count ? c2d_tilemap_get(block->maps[map_index], col, row) : expected;
    stored = stored & C2D_TILE_ID_MASK ? stored : 0;
    if (stored == expected && variant) {
        describe_variant(variant, map_index, child, out);
        return true;
    }
    if (stored) {
        describe_stored(layer, stored, map_index, child, out);
    }
    return stored != 0;
}

static bool describe_part(const char *function, const c2d_level_body *body, uint32_t part,
                          uint32_t subpart, c2d_level_source *out) {
    const c2d_cell_block *block = body->block;
    c2d_level_source source = {
        .role = body->info.role, .layer = &body->layer->item.info, .reason = ""};
    if (body->piece) {
        source.object = body->info.item;
        source.tile = source.object->tile;
        source.cell = ((const c2d_object *)source.object)->gid;
        describe_piece(body->piece, part, &source);
    } else if (part == C2D_NO_PART) {
        /* The layer is all that is known. */
    } else if (part >= (block ? (size_t)block->cols * (size_t)block->rows : body->cells.count)) {
        return c2d_level_refuse(function, "part is %lu, which the collider does not have",
                                (unsigned long)part);
    } else if (block) {
        source.role = C2D_ROLE_NONE;
        describe_cell(body->layer, block, body->map_index, (int32_t)part % block->cols,
                      (int32_t)part / block->cols, subpart, &source);
    } else {
        const c2d_placed_cell *cell = body->cells.at[part];
        source.col = cell->col;
        source.row = cell->row;
        describe_variant(cell->variant,
                         (size_t)(cell->piece - cell->variant->classification.pieces), subpart,
                         &source);
    }
    *out = source;
    return true;
}

bool c2d_level_identify(const c2d_level *level, c2d_id id, uint32_t part, uint32_t subpart,
                        c2d_level_source *out) {
    if (!c2d_level_given(__func__, "level", level) || !c2d_level_given(__func__, "out", out)) {
        return false;
    }
    const c2d_level_body *body = c2d_lookup_get(&level->bodies_by_id, id);
    return body && describe_part(__func__, body, part, subpart, out);
}

bool c2d_level_collider_source(const c2d_level_collider *collider, uint32_t part, uint32_t subpart,
                               c2d_level_source *out) {
    return c2d_level_given(__func__, "collider", collider) &&
           c2d_level_given(__func__, "out", out) &&
           describe_part(__func__, (const c2d_level_body *)collider, part, subpart, out);
}

static bool is_tile_layer(const char *function, const c2d_level_item *layer) {
    return c2d_level_given(function, "layer", layer) &&
           (layer->kind == C2D_ITEM_TILE_LAYER ||
            c2d_level_refuse(function, "layer is not a tile layer"));
}

static c2d_cell_block *find_block(const c2d_loaded_layer *layer, int64_t col, int64_t row) {
    for (size_t i = 0; i < layer->blocks.count; i++) {
        c2d_cell_block *block = layer->blocks.at[i];
        if (col >= block->col && col - block->col < block->cols && row >= block->row &&
            row - block->row < block->rows) {
            return block;
        }
    }
    return NULL;
}

bool c2d_level_get_cell(const c2d_level_item *layer, int32_t col, int32_t row,
                        c2d_level_source *out) {
    if (!is_tile_layer(__func__, layer) || !c2d_level_given(__func__, "out", out)) {
        return false;
    }
    const c2d_loaded_layer *whole = (const c2d_loaded_layer *)layer;
    const c2d_cell_block *block = find_block(whole, col, row);
    c2d_level_source source = {.layer = layer};
    if (!block ||
        !describe_cell(whole, block, 0, col - block->col, row - block->row, C2D_NO_PART, &source)) {
        return false;
    }
    *out = source;
    return true;
}

/* Gives the meaning of a cell that is not empty, ready to be written to the block's maps. */
static const c2d_variant *prepare(const char *function, c2d_loaded_layer *layer,
                                  const c2d_cell_block *block, uint32_t cell) {
    if (!c2d_gid_binding(layer->tilesets, cell)) {
        c2d_level_refuse(function, "cell is tile %lu, which belongs to no tileset",
                         (unsigned long)(cell & C2D_TILE_ID_MASK));
        return NULL;
    }
    c2d_loader *loader = &layer->level->file->loader;
    c2d_loader_begin(loader);
    const c2d_variant *variant = c2d_layer_variant(layer, cell);
    if (variant && variant->classification.piece_count > block->map_count) {
        c2d_loader_fail(loader, C2D_ERROR_ARGUMENT, 0,
                        "tile %lu needs %d tile maps, and layer \"%.80s\" has %d there",
                        (unsigned long)(cell & C2D_TILE_ID_MASK),
                        (int)variant->classification.piece_count, layer->item.info.name,
                        (int)block->map_count);
    } else if (variant) {
        c2d_block_define(layer, block, variant);
    }
    return c2d_loader_end(loader, function) ? variant : NULL;
}

bool c2d_level_set_cell(c2d_level *level, const c2d_level_item *layer, int32_t col, int32_t row,
                        uint32_t cell) {
    if (!c2d_level_given(__func__, "level", level) || !is_tile_layer(__func__, layer)) {
        return false;
    }
    /* The caller may change the level, and so its layers. */
    c2d_loaded_layer *whole = (c2d_loaded_layer *)layer;
    if (whole->level != level) {
        return c2d_level_refuse(__func__, "layer belongs to another level");
    }
    if (whole->tile_grid.orientation != C2D_ORTHOGONAL) {
        return c2d_level_refuse(__func__, "layer is not orthogonal");
    }
    c2d_cell_block *block = find_block(whole, col, row);
    if (!block) {
        return c2d_level_refuse(__func__, "cell (%ld, %ld) is outside the layer's data", (long)col,
                                (long)row);
    }
    bool empty = (cell & C2D_TILE_ID_MASK) == 0;
    const c2d_variant *variant = empty ? NULL : prepare(__func__, whole, block, cell);
    if (!empty && !variant) {
        return false;
    }
    col -= block->col;
    row -= block->row;
    block->cells[(size_t)row * (size_t)block->cols + (size_t)col] = cell;
    for (size_t i = 0; i < block->map_count; i++) {
        (void)c2d_tilemap_set(block->maps[i], col, row, c2d_variant_stored(variant, i));
    }
    return true;
}
