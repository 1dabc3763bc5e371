/* What each value of a cell means in a layer, and how a tile map of the core holds it. */
#include "level/build/bodies.h"
#include "level/roles/roles.h"

c2d_matrix c2d_image_to_cell(const c2d_loaded_layer *layer, const c2d_level_tile *tile,
                             uint32_t cell) {
    const c2d_tile_style *style = &tile->tileset->style;
    c2d_xy box = style->fills_cell ? layer->tile_grid.cell : tile->size;
    c2d_xy anchor = c2d_tile_grid_anchor(&layer->tile_grid);
    bool hexagonal = layer->tile_grid.orientation == C2D_HEXAGONAL;
    return c2d_matrix_then(c2d_image_to_box(style, tile->size, box, cell, hexagonal),
                           c2d_matrix_shift(anchor.x, anchor.y - box.y));
}

/* What a tile map does to a definition in a cell with these flips. */
static c2d_matrix core_flip(c2d_xy size, uint32_t cell) {
    c2d_matrix m =
        cell & C2D_FLIP_DIAGONAL ? (c2d_matrix){0, 1, 1, 0, 0, 0} : c2d_matrix_shift(0, 0);
    if (cell & (uint32_t)C2D_FLIP_HORIZONTAL) {
        m = c2d_matrix_then(m, (c2d_matrix){-1, 0, 0, 1, size.x, 0});
    }
    if (cell & C2D_FLIP_VERTICAL) {
        m = c2d_matrix_then(m, (c2d_matrix){1, 0, 0, -1, 0, size.y});
    }
    return m;
}

/* The core, left to flip the plain tile, would do just what Tiled does. */
static bool core_can_flip(const c2d_loaded_layer *layer, const c2d_variant *variant) {
    const c2d_classification *classification = &variant->classification;
    for (size_t i = 0; i < classification->piece_count; i++) {
        if (classification->pieces[i].role == C2D_ROLE_ONE_WAY &&
            (variant->cell & (C2D_FLIP_DIAGONAL | C2D_FLIP_VERTICAL))) {
            return false;
        }
    }
    c2d_matrix a = c2d_image_to_cell(layer, variant->tile, variant->cell);
    c2d_matrix b = c2d_matrix_then(c2d_image_to_cell(layer, variant->tile, 0),
                                   core_flip(layer->tile_grid.cell, variant->cell));
    bool same =
        a.xx == b.xx && a.yx == b.yx && a.xy == b.xy && a.yy == b.yy && a.x == b.x && a.y == b.y;
    return (same || variant->tile->shapes.count == 0) && !(variant->cell & C2D_HEX_TURN_120);
}

static bool fills_cell(const c2d_shape *shape, c2d_xy size) {
    c2d_vec2 corners[2];
    return c2d_shape_kind(shape) == C2D_KIND_RECT && c2d_shape_points(shape, corners, 2) == 2 &&
           corners[0].x == 0 && corners[0].y == 0 && corners[1].x == size.x &&
           corners[1].y == size.y;
}

static bool make_definitions(c2d_loaded_layer *layer, c2d_variant *variant) {
    c2d_loader *loader = &layer->level->file->loader;
    const c2d_classification *classification = &variant->classification;
    variant->definitions =
        c2d_loader_zeroed(loader, classification->piece_count, sizeof(c2d_shape *));
    c2d_matrix image = c2d_image_to_cell(layer, variant->tile, variant->cell);
    for (size_t i = 0; i < classification->piece_count && !loader->code; i++) {
        if (classification->pieces[i].members[0].shape) {
            c2d_shape *shape =
                c2d_piece_shape(loader, &classification->pieces[i], variant->tile, image);
            /* The core is quickest with a cell that it knows to be full. */
            variant->definitions[i] =
                shape && fills_cell(shape, layer->tile_grid.cell) ? NULL : shape;
        }
    }
    return !loader->code;
}

/* `plain` is the variant without flips, which may be this one. */
static bool choose_stored(c2d_loaded_layer *layer, c2d_variant *variant, const c2d_variant *plain) {
    if (layer->tile_grid.orientation != C2D_ORTHOGONAL ||
        variant->classification.piece_count == 0) {
        return true;
    }
    variant->stored = variant->cell;
    bool literal = plain->cell < C2D_FIRST_STAND_IN;
    if (literal && variant == plain) {
        return make_definitions(layer, variant);
    }
    if (literal && core_can_flip(layer, variant)) {
        variant->definitions = plain->definitions;
        return true;
    }
    variant->stored = C2D_FIRST_STAND_IN + (uint32_t)layer->stand_ins.count;
    return make_definitions(layer, variant) &&
           c2d_loader_append(&layer->level->file->loader, &layer->stand_ins, variant);
}

c2d_variant *c2d_layer_variant(c2d_loaded_layer *layer, uint32_t cell) {
    c2d_variant *variant = c2d_lookup_get(&layer->variants, cell);
    if (variant) {
        return variant;
    }
    c2d_loader *loader = &layer->level->file->loader;
    uint32_t line = layer->item.place.line;
    uint32_t id = cell & C2D_TILE_ID_MASK;
    variant = c2d_loader_spend_shapes(loader, 1, line)
                  ? c2d_loader_zeroed(loader, 1, sizeof *variant)
                  : NULL;
    const c2d_variant *plain = cell == id || !variant ? variant : c2d_layer_variant(layer, id);
    if (!plain) {
        return NULL;
    }
    variant->cell = cell;
    variant->classification = plain->classification;
    variant->tile = c2d_gid_tile(loader, layer->tilesets, id, line);
    bool made =
        variant->tile &&
        (cell != id || c2d_classify(layer, NULL, variant->tile, id, &variant->classification)) &&
        choose_stored(layer, variant, plain) &&
        c2d_loader_index(loader, &layer->variants, cell, variant);
    return made ? variant : NULL;
}

bool c2d_block_define(c2d_loaded_layer *layer, const c2d_cell_block *block,
                      const c2d_variant *variant) {
    c2d_loader *loader = &layer->level->file->loader;
    for (size_t i = 0; i < variant->classification.piece_count; i++) {
        int32_t role = variant->classification.pieces[i].role;
        c2d_tile_options options;
        (void)c2d_tile_options_init(&options, sizeof options);
        options.category = loader->options.categories[role];
        options.one_way.y = role == C2D_ROLE_ONE_WAY ? -1.0F : 0.0F;
        if (c2d_role_is_sensor(role)) {
            options.flags = C2D_TILE_SENSOR;
        } else if (c2d_tile_is_movable(variant->tile)) {
            options.flags = C2D_TILE_MOVABLE;
        }
        if (!c2d_tilemap_define(block->maps[i], variant->stored & C2D_TILE_ID_MASK,
                                variant->definitions[i], &options)) {
            return c2d_loader_core_failed(loader, layer->item.place.line);
        }
    }
    return true;
}
