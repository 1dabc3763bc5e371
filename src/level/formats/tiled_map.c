/* Tiled's maps and their layers. */
#include "level/formats/tiled.h"
#include "level/parse/decode.h"
#include "level/parse/text.h"

#include <math.h>
#include <string.h>

typedef struct map_reader {
    c2d_tiled tiled;
    c2d_level *level;
    c2d_tile_grid tile_grid;
    c2d_bindings tilesets;
    int64_t cols, rows;
    bool infinite;
} map_reader;

static c2d_packing read_packing(c2d_loader *loader, const c2d_node *node) {
    static const char *const encodings[] = {"csv", "base64", NULL};
    static const char *const compressions[] = {"", "zlib", "gzip", "zstd", NULL};
    static const c2d_packing packings[] = {C2D_PACKING_BASE64, C2D_PACKING_DEFLATE,
                                           C2D_PACKING_DEFLATE, C2D_PACKING_ZSTD};
    if (c2d_node_choice(loader, node, "encoding", encodings) == 0) {
        bool elements = node && node->type == C2D_NODE_ELEMENT && !*c2d_node_text(node, "encoding");
        return elements ? C2D_PACKING_LIST : C2D_PACKING_COMMAS;
    }
    return packings[c2d_node_choice(loader, node, "compression", compressions)];
}

static int32_t read_index(c2d_loader *loader, const c2d_node *node, const char *name) {
    return (int32_t)c2d_node_integer(loader, node, name, -C2D_TILED_MAX_INDEX, C2D_TILED_MAX_INDEX,
                                     0);
}

static int32_t read_count(c2d_loader *loader, const c2d_node *node, const char *name,
                          int64_t fallback) {
    return (int32_t)c2d_node_integer(loader, node, name, 0, INT32_MAX, fallback);
}

/* Reads the cells of a layer or a chunk, whose place and size the block holds. */
static bool read_cells(const c2d_loaded_layer *layer, c2d_arena *arena, const c2d_node *owner,
                       const c2d_node *data, c2d_packing packing, c2d_cell_block *block) {
    c2d_loader *loader = &layer->level->file->loader;
    const char *name = layer->item.info.name;
    uint64_t count = (uint64_t)block->cols * (uint64_t)block->rows;
    if (loader->code) {
        return false;
    }
    if (block->cols > C2D_MAX_TILEMAP_SIDE || block->rows > C2D_MAX_TILEMAP_SIDE ||
        count > C2D_MAX_TILEMAP_CELLS) {
        return c2d_loader_fail(loader, C2D_ERROR_LIMIT, owner->line,
                               "layer \"%.80s\" is larger than a tile map can be", name);
    }
    if (!data) {
        return c2d_loader_fail(loader, C2D_ERROR_PARSE, owner->line, "layer \"%.80s\" has no data",
                               name);
    }
    block->cells = c2d_decode_cells(loader, arena, data, packing, (size_t)count, name);
    return block->cells != NULL;
}

static bool read_chunks(c2d_loaded_layer *layer, const c2d_node *first, c2d_packing packing,
                        c2d_cell_block whole) {
    c2d_loader *loader = &layer->level->file->loader;
    size_t count = 0;
    for (const c2d_node *node = first; node; node = c2d_node_next(node)) {
        count++;
    }
    c2d_arena scratch = {0};
    c2d_cell_block *chunks = c2d_arena_take(&scratch, count, sizeof *chunks);
    if (!chunks) {
        return c2d_loader_out_of_memory(loader);
    }
    count = 0;
    for (const c2d_node *node = first; node && !loader->code; node = c2d_node_next(node)) {
        c2d_cell_block *chunk = &chunks[count];
        chunk->col = whole.col + read_index(loader, node, "x");
        chunk->row = whole.row + read_index(loader, node, "y");
        chunk->cols = (int32_t)c2d_node_required(loader, node, "width", 0, INT32_MAX);
        chunk->rows = (int32_t)c2d_node_required(loader, node, "height", 0, INT32_MAX);
        const c2d_node *data = node->type == C2D_NODE_ELEMENT ? node : c2d_node_child(node, "data");
        read_cells(layer, &scratch, node, data, packing, chunk);
        count += chunk->cols > 0 && chunk->rows > 0;
    }
    bool gathered = !loader->code && c2d_layer_gather(layer, chunks, count);
    c2d_arena_free(&scratch);
    return gathered;
}

static const c2d_node *first_chunk(c2d_loader *loader, const c2d_node *layer) {
    bool xml = layer->type == C2D_NODE_ELEMENT;
    return c2d_node_first(loader, xml ? c2d_node_child(layer, "data") : layer, "chunk", "chunks");
}

/* A layer without chunks should hold cells itself, unless it is simply empty. */
static bool has_plain_data(const map_reader *reader, const c2d_node *layer) {
    const c2d_node *data = c2d_node_child(layer, "data");
    return data &&
           (!reader->infinite || *c2d_skip_spaces(data->text) || data->type == C2D_NODE_LIST);
}

static bool read_tile_layer(const map_reader *reader, const c2d_node *node,
                            c2d_loaded_layer *layer) {
    c2d_loader *loader = reader->tiled.loader;
    const c2d_node *data = c2d_node_child(node, "data");
    bool xml = node->type == C2D_NODE_ELEMENT;
    c2d_packing packing = read_packing(loader, xml ? data : node);
    c2d_cell_block block = {0};
    block.col = read_index(loader, node, "x");
    block.row = read_index(loader, node, "y");
    block.cols = read_count(loader, node, "width", reader->cols);
    block.rows = read_count(loader, node, "height", reader->rows);
    const c2d_node *chunk = first_chunk(loader, node);
    if (chunk) {
        return read_chunks(layer, chunk, packing, block);
    }
    if (!has_plain_data(reader, node)) {
        return !loader->code;
    }
    if (!xml) {
        /* Chunks carry their own places, but plain data starts here. */
        block.col += read_index(loader, node, "startx");
        block.row += read_index(loader, node, "starty");
    }
    return read_cells(layer, &loader->arena, node, data, packing, &block) &&
           (block.cols == 0 || block.rows == 0 || c2d_layer_add_block(layer, block));
}

static bool read_object_layer(map_reader *reader, const c2d_node *node, c2d_loaded_layer *layer) {
    c2d_loader *loader = reader->tiled.loader;
    const c2d_node *member = c2d_node_first(loader, node, "object", "objects");
    for (; member; member = c2d_node_next(member)) {
        c2d_object *object =
            c2d_tiled_object(&reader->tiled, member, &layer->item, &layer->tilesets);
        if (!object || !c2d_loader_append(loader, &layer->objects, object)) {
            return false;
        }
    }
    return !loader->code;
}

/* Gives 0 for an image layer, and for all that is no layer. */
static int32_t layer_kind(const c2d_node *node) {
    const char *type = node->type == C2D_NODE_ELEMENT ? node->name : c2d_node_text(node, "type");
    if (strcmp(type, "layer") == 0 || strcmp(type, "tilelayer") == 0) {
        return C2D_ITEM_TILE_LAYER;
    }
    if (strcmp(type, "objectgroup") == 0) {
        return C2D_ITEM_OBJECT_LAYER;
    }
    return strcmp(type, "group") == 0 ? C2D_ITEM_GROUP : 0;
}

static const c2d_node *first_layer(c2d_loader *loader, const c2d_node *node) {
    return node->type == C2D_NODE_ELEMENT ? node->first
                                          : c2d_node_first(loader, node, "", "layers");
}

static void spend_cells(const map_reader *reader, const c2d_node *node) {
    c2d_loader *loader = reader->tiled.loader;
    uint64_t cols = (uint64_t)read_count(loader, node, "width", reader->cols);
    uint64_t rows = (uint64_t)read_count(loader, node, "height", reader->rows);
    c2d_loader_spend_cells(loader, cols * rows, node->line);
}

/* All layers' cells are counted before any is decoded, so a map with too many takes no memory. */
static bool count_cells(const map_reader *reader, const c2d_node *parent) {
    c2d_loader *loader = reader->tiled.loader;
    for (const c2d_node *node = first_layer(loader, parent); node; node = node->next) {
        int32_t kind = layer_kind(node);
        if (kind == C2D_ITEM_GROUP) {
            count_cells(reader, node);
        } else if (kind == C2D_ITEM_TILE_LAYER) {
            const c2d_node *chunk = first_chunk(loader, node);
            if (!chunk && has_plain_data(reader, node)) {
                spend_cells(reader, node);
            }
            for (; chunk; chunk = c2d_node_next(chunk)) {
                spend_cells(reader, chunk);
            }
        }
    }
    return !loader->code;
}

static bool read_layers(map_reader *reader, const c2d_node *node, const c2d_item *parent,
                        c2d_xy offset);

static bool read_layer(map_reader *reader, const c2d_node *node, int32_t kind,
                       const c2d_item *parent, c2d_xy offset) {
    c2d_loader *loader = reader->tiled.loader;
    c2d_loaded_layer *layer = c2d_layer_new(reader->level, kind, parent, node->line);
    if (!layer || !c2d_tiled_describe(loader, node, &layer->item)) {
        return false;
    }
    c2d_level_item *info = &layer->item.info;
    info->id = (uint32_t)c2d_node_integer(loader, node, "id", 0, UINT32_MAX, 0);
    info->visible &= c2d_node_flag(loader, node, "visible", true);
    layer->offset.x = offset.x + c2d_node_number(loader, node, "offsetx", 0);
    layer->offset.y = offset.y + c2d_node_number(loader, node, "offsety", 0);
    info->position = c2d_xy_rounded(layer->offset);
    layer->tile_grid = reader->tile_grid;
    layer->tilesets = reader->tilesets;
    if (kind == C2D_ITEM_GROUP) {
        return read_layers(reader, node, &layer->item, layer->offset);
    }
    return kind == C2D_ITEM_TILE_LAYER ? read_tile_layer(reader, node, layer)
                                       : read_object_layer(reader, node, layer);
}

static bool read_layers(map_reader *reader, const c2d_node *node, const c2d_item *parent,
                        c2d_xy offset) {
    c2d_loader *loader = reader->tiled.loader;
    const c2d_node *child = first_layer(loader, node);
    for (; child && !loader->code; child = child->next) {
        int32_t kind = layer_kind(child);
        if (kind) {
            read_layer(reader, child, kind, parent, offset);
        } else if (child->type == C2D_NODE_RECORD && !c2d_node_says(child, "type", "imagelayer")) {
            c2d_loader_warn(loader, (c2d_file_position){loader->path, child->line},
                            "layer \"%.80s\" is of the unknown type \"%.40s\", and is skipped",
                            c2d_node_text(child, "name"), c2d_node_text(child, "type"));
        }
    }
    return !loader->code;
}

static void read_tile_grid(map_reader *reader, const c2d_node *map) {
    static const char *const orientations[] = {"orthogonal", "isometric", "staggered",
                                               "hexagonal",  "oblique",   NULL};
    static const char *const axes[] = {"y", "x", NULL};
    static const char *const indexes[] = {"odd", "even", NULL};
    c2d_loader *loader = reader->tiled.loader;
    c2d_tile_grid *tile_grid = &reader->tile_grid;
    tile_grid->orientation =
        (c2d_orientation)c2d_node_choice(loader, map, "orientation", orientations);
    tile_grid->cell.x = (double)c2d_node_required(loader, map, "tilewidth", 1, C2D_TILED_MAX_SIZE);
    tile_grid->cell.y = (double)c2d_node_required(loader, map, "tileheight", 1, C2D_TILED_MAX_SIZE);
    reader->cols = read_count(loader, map, "width", 0);
    reader->rows = read_count(loader, map, "height", 0);
    reader->infinite = c2d_node_flag(loader, map, "infinite", false);
    tile_grid->rows = (double)reader->rows;
    tile_grid->side = read_index(loader, map, "hexsidelength");
    tile_grid->stagger_x = c2d_node_choice(loader, map, "staggeraxis", axes) == 1;
    tile_grid->stagger_even = c2d_node_choice(loader, map, "staggerindex", indexes) == 1;
    if (tile_grid->orientation == C2D_OBLIQUE) {
        tile_grid->skew.x = c2d_node_number(loader, map, "skewx", 0);
        tile_grid->skew.y = c2d_node_number(loader, map, "skewy", 0);
    }
}

/* The box around a finite map. Its extremes are within two cells of a corner. */
static c2d_xy measure_map(const map_reader *reader) {
    c2d_xy corners[C2D_CELL_CORNERS];
    size_t count = c2d_tile_grid_outline(&reader->tile_grid, corners);
    const int64_t cols[] = {0, 1, reader->cols - 1};
    const int64_t rows[] = {0, 1, reader->rows - 1};
    c2d_xy low = {0, 0};
    c2d_xy high = {0, 0};
    for (size_t i = 0; i < 9; i++) {
        int64_t col = cols[i % 3];
        int64_t row = rows[i / 3];
        bool inside = col >= 0 && col < reader->cols && row >= 0 && row < reader->rows;
        c2d_xy origin = c2d_tile_grid_origin(&reader->tile_grid, (int32_t)col, (int32_t)row);
        for (size_t c = 0; inside && c < count; c++) {
            c2d_xy p = {origin.x + corners[c].x, origin.y + corners[c].y};
            low = (c2d_xy){fmin(low.x, p.x), fmin(low.y, p.y)};
            high = (c2d_xy){fmax(high.x, p.x), fmax(high.y, p.y)};
        }
    }
    return (c2d_xy){high.x - low.x, high.y - low.y};
}

bool c2d_read_tiled(c2d_level_file *file, const c2d_node *map) {
    map_reader reader = {.tiled.loader = &file->loader};
    reader.level = c2d_level_new(file, NULL, map->line);
    if (!reader.level) {
        return false;
    }
    read_tile_grid(&reader, map);
    if (!reader.infinite) {
        reader.level->item.info.extent = c2d_xy_rounded(measure_map(&reader));
    }
    return count_cells(&reader, map) &&
           c2d_tiled_describe(&file->loader, map, &reader.level->item) &&
           c2d_tiled_bindings(&reader.tiled, map, &reader.tilesets) &&
           read_layers(&reader, map, &reader.level->item, (c2d_xy){0, 0});
}
