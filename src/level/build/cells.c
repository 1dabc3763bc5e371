/* Tile layers as colliders: tile maps if they are orthogonal, and otherwise a compound a role. */
#include "level/build/bodies.h"
#include "level/roles/roles.h"

#include <math.h>
#include <string.h>

typedef struct cell_builder {
    c2d_loader *loader;
    c2d_loaded_layer *layer;
    uint32_t line;
    c2d_pointers used;    /* the variants in the block at hand */
    size_t block_cells;   /* how many that block has */
    uint32_t stray_flips; /* on the empty cells of that block */
    uint64_t cost;        /* of shapes for each colliding cell of the blocks so far */
    c2d_xy offset;
} cell_builder;

static bool is_empty(uint32_t cell) { return (cell & C2D_TILE_ID_MASK) == 0; }

/* Levels are mostly long runs, so cells are taken in groups, and a uniform one counts as a cell. */
enum { GROUP = 16 };

/* How many cells each lookup stands for, in a group of `size`. */
static size_t run_length(const uint32_t *cells, size_t size) {
    return size == GROUP && memcmp(cells, cells + 1, (GROUP - 1) * sizeof *cells) == 0 ? GROUP : 1;
}

static size_t group_size(size_t left) { return left < GROUP ? left : GROUP; }

/* Gives a variant that is new to the block. */
static c2d_variant *first_use(cell_builder *b, uint32_t cell) {
    c2d_variant *variant = c2d_layer_variant(b->layer, cell);
    /* While it is cheap the table is kept sparse, since each collision is a mispredicted branch. */
    c2d_lookup *table = &b->layer->variants;
    if (table->count <= 1024 && b->block_cells >= 64 * table->count &&
        !c2d_lookup_reserve(table, &b->loader->arena, 8 * table->count)) {
        c2d_loader_out_of_memory(b->loader);
    }
    return !b->loader->code && c2d_loader_append(b->loader, &b->used, variant) ? variant : NULL;
}

/* Lists the variants in a block, and counts the cells of each. */
static bool count_variants(cell_builder *b, const c2d_cell_block *block) {
    size_t count = (size_t)block->cols * (size_t)block->rows;
    b->block_cells = count;
    b->used.count = 0;
    b->stray_flips = 0;
    for (size_t start = 0; start < count; start += GROUP) {
        const uint32_t *cells = block->cells + start;
        size_t size = group_size(count - start);
        size_t run = run_length(cells, size);
        for (size_t i = 0; i < size; i += run) {
            if (is_empty(cells[i])) {
                b->stray_flips |= cells[i];
                continue;
            }
            c2d_variant *variant = c2d_lookup_get(&b->layer->variants, cells[i]);
            variant = variant && variant->count > 0 ? variant : first_use(b, cells[i]);
            if (!variant) {
                return false;
            }
            variant->count += (uint32_t)run;
        }
    }
    return true;
}

static bool survey(cell_builder *b, const c2d_cell_block *block) {
    if (!count_variants(b, block)) {
        return false;
    }
    for (size_t i = 0; i < b->used.count; i++) {
        c2d_variant *variant = b->used.at[i];
        if (!c2d_layer_tally(b->layer, &variant->classification, variant->count)) {
            return false;
        }
        if (variant->classification.piece_count > 0) {
            b->cost += variant->count * (variant->tile->cost ? variant->tile->cost : 1);
        }
        b->layer->item.info.count += variant->count;
        variant->count = 0;
    }
    return true;
}

/* Writes what tile map `index` holds for each of the cells. */
static void translate(const c2d_lookup *variants, size_t index, const uint32_t *cells, size_t count,
                      uint32_t *out) {
    for (size_t start = 0; start < count; start += GROUP) {
        size_t size = group_size(count - start);
        if (run_length(cells + start, size) == GROUP) {
            uint32_t stored = c2d_variant_stored(c2d_lookup_get(variants, cells[start]), index);
            for (size_t i = 0; i < GROUP; i++) {
                out[start + i] = stored;
            }
            continue;
        }
        for (size_t i = start; i < start + size; i++) {
            out[i] = c2d_variant_stored(c2d_lookup_get(variants, cells[i]), index);
        }
    }
}

static bool fill_map(const cell_builder *b, const c2d_cell_block *block, size_t index) {
    bool verbatim = b->stray_flips == 0;
    for (size_t i = 0; i < b->used.count; i++) {
        const c2d_variant *variant = b->used.at[i];
        verbatim = verbatim && c2d_variant_stored(variant, index) == variant->cell;
    }
    size_t cols = (size_t)block->cols;
    uint32_t *translated = c2d_realloc(NULL, cols * sizeof *translated);
    bool written = translated != NULL;
    for (int32_t row = 0; row < block->rows && written; row++) {
        const uint32_t *cells = block->cells + (size_t)row * cols;
        if (!verbatim) {
            translate(&b->layer->variants, index, cells, cols, translated);
        }
        written = c2d_tilemap_write(block->maps[index], 0, row, block->cols, 1,
                                    verbatim ? cells : translated);
    }
    c2d_free(translated);
    return written;
}

static bool place_body(const cell_builder *b, c2d_level_body *body, c2d_xy origin) {
    c2d_xy at = {origin.x + b->offset.x, origin.y + b->offset.y};
    if (!(fabs(at.x) <= C2D_MAX_COORDINATE && fabs(at.y) <= C2D_MAX_COORDINATE)) {
        return c2d_loader_fail(b->loader, C2D_ERROR_LIMIT, b->line,
                               "layer \"%.80s\" reaches beyond the coordinate limit of 1e9",
                               b->layer->item.info.name);
    }
    c2d_vec2 position = c2d_xy_rounded(at);
    body->info.pose = (c2d_pose){position.x, position.y, 1, 0};
    return true;
}

static bool add_map(const cell_builder *b, c2d_cell_block *block, size_t index) {
    c2d_vec2 cell = c2d_xy_rounded(b->layer->tile_grid.cell);
    c2d_shape *map = c2d_tilemap_new(block->cols, block->rows, cell.x, cell.y);
    c2d_level_body *body = c2d_body_new(b->layer, &b->layer->item, C2D_ROLE_SOLID,
                                        c2d_loader_own(b->loader, map, b->line));
    if (!body) {
        return false;
    }
    block->maps[index] = map;
    body->info.col = block->col;
    body->info.row = block->row;
    body->block = block;
    body->map_index = index;
    return place_body(b, body, c2d_tile_grid_origin(&b->layer->tile_grid, block->col, block->row));
}

static bool build_maps(const cell_builder *b, c2d_cell_block *block) {
    /* A collision layer that is still empty gets a map, for the game to fill. */
    block->map_count = c2d_layer_collides(b->layer) ? 1 : 0;
    uint64_t definitions = 0;
    for (size_t i = 0; i < b->used.count; i++) {
        size_t pieces = ((const c2d_variant *)b->used.at[i])->classification.piece_count;
        block->map_count = pieces > block->map_count ? pieces : block->map_count;
        definitions += pieces;
    }
    bool built = c2d_loader_spend_shapes(b->loader, block->map_count + definitions, b->line);
    for (size_t i = 0; built && i < block->map_count; i++) {
        built = add_map(b, block, i);
    }
    for (size_t i = 0; built && i < b->used.count; i++) {
        built = c2d_block_define(b->layer, block, b->used.at[i]);
    }
    for (size_t i = 0; built && i < block->map_count; i++) {
        built = fill_map(b, block, i) || c2d_loader_core_failed(b->loader, b->line);
    }
    return built;
}

/* Each block's pose is rounded by itself, which could open a crack between two. So the offset is
 * first moved, by less than 1/256 of a pixel, to where every sum with a whole number is exact. */
static c2d_xy seamless_offset(const c2d_loaded_layer *layer) {
    if (layer->blocks.count < 2) {
        return layer->offset;
    }
    double reach = 0;
    for (size_t i = 0; i < layer->blocks.count; i++) {
        const c2d_cell_block *block = layer->blocks.at[i];
        c2d_xy origin = c2d_tile_grid_origin(&layer->tile_grid, block->col, block->row);
        reach =
            fmax(reach, fmax(fabs(origin.x + layer->offset.x), fabs(origin.y + layer->offset.y)));
    }
    double step = 0x1p-16;
    while (step < 0x1p-7 && step * 0x1p24 <= reach + 1) {
        step *= 2;
    }
    return (c2d_xy){floor(layer->offset.x / step + 0.5) * step,
                    floor(layer->offset.y / step + 0.5) * step};
}

static c2d_shape *cell_shape(const cell_builder *b, const c2d_placed_cell *cell) {
    c2d_xy origin = c2d_tile_grid_origin(&b->layer->tile_grid, cell->col, cell->row);
    c2d_matrix shift = c2d_matrix_shift(origin.x, origin.y);
    const c2d_variant *variant = cell->variant;
    if (cell->piece->members[0].shape) {
        c2d_matrix image = c2d_image_to_cell(b->layer, variant->tile, variant->cell);
        return c2d_piece_shape(b->loader, cell->piece, variant->tile,
                               c2d_matrix_then(image, shift));
    }
    c2d_xy corners[C2D_CELL_CORNERS];
    c2d_editor_shape outline = {.kind = C2D_EDITOR_POLYGON, .points = corners};
    outline.point_count = c2d_tile_grid_outline(&b->layer->tile_grid, corners);
    c2d_shape_warning warning;
    c2d_shape *shape = c2d_editor_shape_build(b->loader, &outline, shift, b->line, &warning);
    if (warning == C2D_WARN_OUT_OF_RANGE) {
        c2d_loader_fail(b->loader, C2D_ERROR_LIMIT, b->line,
                        "layer \"%.80s\" reaches beyond the coordinate limit of 1e9",
                        b->layer->item.info.name);
    }
    return shape;
}

typedef struct role_cells {
    c2d_pointers cells, shapes;
} role_cells;

static bool place_block(const cell_builder *b, const c2d_cell_block *block, role_cells *roles) {
    size_t cols = (size_t)block->cols;
    for (size_t i = 0; i < cols * (size_t)block->rows; i++) {
        const c2d_variant *variant = c2d_lookup_get(&b->layer->variants, block->cells[i]);
        for (size_t p = 0; variant && p < variant->classification.piece_count; p++) {
            c2d_placed_cell *cell = c2d_loader_zeroed(b->loader, 1, sizeof *cell);
            if (!cell) {
                return false;
            }
            *cell = (c2d_placed_cell){block->col + (int32_t)(i % cols),
                                      block->row + (int32_t)(i / cols), variant,
                                      &variant->classification.pieces[p]};
            role_cells *role = &roles[cell->piece->role];
            c2d_shape *shape = cell_shape(b, cell);
            if (b->loader->code || !c2d_loader_append(b->loader, &role->cells, cell) ||
                !c2d_loader_append(b->loader, &role->shapes, shape)) {
                return false;
            }
        }
    }
    return true;
}

static bool build_compounds(const cell_builder *b) {
    role_cells roles[C2D_ROLE_COUNT] = {0};
    bool built = c2d_loader_can_afford(b->loader, b->cost, b->line);
    for (size_t i = 0; built && b->cost > 0 && i < b->layer->blocks.count; i++) {
        built = place_block(b, b->layer->blocks.at[i], roles);
    }
    for (int32_t role = C2D_ROLE_SOLID; built && role < C2D_ROLE_COUNT; role++) {
        if (roles[role].cells.count == 0) {
            continue;
        }
        c2d_shape *compound = c2d_loader_union(b->loader, &roles[role].shapes, b->line);
        c2d_level_body *body = c2d_body_new(b->layer, &b->layer->item, role, compound);
        built = body && place_body(b, body, (c2d_xy){0, 0});
        if (built) {
            body->cells = roles[role].cells;
        }
    }
    return built;
}

bool c2d_build_cells(c2d_loaded_layer *layer) {
    bool orthogonal = layer->tile_grid.orientation == C2D_ORTHOGONAL;
    cell_builder b = {.loader = &layer->level->file->loader,
                      .layer = layer,
                      .line = layer->item.place.line,
                      .offset = orthogonal ? seamless_offset(layer) : layer->offset};
    layer->item.info.extent = c2d_xy_rounded(layer->tile_grid.cell);
    for (size_t i = 0; i < layer->blocks.count; i++) {
        c2d_cell_block *block = layer->blocks.at[i];
        if (!survey(&b, block) || (orthogonal && !build_maps(&b, block))) {
            return false;
        }
    }
    return orthogonal || build_compounds(&b);
}
