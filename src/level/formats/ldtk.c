/* LDtk's projects: worlds, levels, IntGrids, tile layers and entities. */
#include "level/formats/readers.h"
#include "level/parse/decode.h"
#include "level/parse/document.h"
#include "level/parse/text.h"

#include <math.h>
#include <string.h>

enum { MAX_CELL_SIZE = 1 << 24 };

/* Old projects leave an entity's size and pivot to its definition. */
typedef struct entity_definition {
    c2d_xy size, pivot;
} entity_definition;

/* The tables hold the project's definitions, by uid. */
typedef struct project {
    c2d_level_file *file;
    c2d_loader *loader;
    c2d_lookup values, tilesets, entities;
} project;

static uint64_t read_uid(const project *p, const c2d_node *node, const char *name) {
    return (uint64_t)c2d_node_integer(p->loader, node, name, -1, UINT32_MAX, -1);
}

static const c2d_node *first_of(const project *p, const c2d_node *node, const char *array) {
    return c2d_node_first(p->loader, node, "", array);
}

/* Reads an array of two numbers, and tells whether there is one. */
static bool read_pair(const project *p, const c2d_node *node, const char *name, c2d_xy *out) {
    const c2d_node *pair = c2d_node_child(node, name);
    const c2d_node *x = pair ? pair->first : NULL;
    if (pair && !(x && x->next && c2d_spells_number(x->text, &out->x) &&
                  c2d_spells_number(x->next->text, &out->y))) {
        c2d_loader_fail(p->loader, C2D_ERROR_PARSE, pair->line, "\"%s\" is not two numbers", name);
    }
    return pair != NULL;
}

static c2d_xy read_position(const project *p, const c2d_node *node) {
    c2d_xy position = {0, 0};
    if (!read_pair(p, node, "px", &position)) {
        c2d_loader_fail(p->loader, C2D_ERROR_PARSE, node->line, "\"px\" is missing");
    }
    return position;
}

static c2d_xy read_numbers(const project *p, const c2d_node *node, const char *x, const char *y,
                           c2d_xy fallback) {
    fallback.x = c2d_node_number(p->loader, node, x, fallback.x);
    fallback.y = c2d_node_number(p->loader, node, y, fallback.y);
    return fallback;
}

static c2d_tileset *add_tileset(project *p, const c2d_node *node, const char *size_name,
                                c2d_lookup *table) {
    c2d_tileset *tileset =
        c2d_item_new(p->loader, sizeof *tileset, C2D_ITEM_TILESET, NULL, node->line);
    if (!tileset) {
        return NULL;
    }
    uint64_t uid = read_uid(p, node, "uid");
    double size = (double)c2d_node_integer(p->loader, node, size_name, 0, MAX_CELL_SIZE, 0);
    tileset->tile_size = (c2d_xy){size, size};
    tileset->item.info.id = (uint32_t)uid;
    tileset->item.info.name = c2d_loader_text(p->loader, c2d_node_text(node, "identifier"));
    return c2d_loader_index(p->loader, table, uid, tileset) ? tileset : NULL;
}

/* Since LDtk 1.4 a layer's values may be sorted into groups. This gives their names by uid. */
static c2d_lookup read_value_groups(const project *p, const c2d_node *layer) {
    c2d_lookup groups = {0};
    for (const c2d_node *node = first_of(p, layer, "intGridValuesGroups"); node;
         node = node->next) {
        const char **name = c2d_loader_zeroed(p->loader, 1, sizeof *name);
        if (name) {
            *name = c2d_loader_text(p->loader, c2d_node_text(node, "identifier"));
            c2d_loader_index(p->loader, &groups, read_uid(p, node, "uid"), (void *)name);
        }
    }
    return groups;
}

/* Before LDtk 0.8 a value is its place in the list, counted from 1. */
static void read_values(project *p, const c2d_node *layer) {
    c2d_tileset *values = add_tileset(p, layer, "gridSize", &p->values);
    c2d_lookup groups = read_value_groups(p, layer);
    const c2d_node *node = first_of(p, layer, "intGridValues");
    for (int64_t place = 1; values && node && !p->loader->code; node = node->next, place++) {
        int64_t value = c2d_node_integer(p->loader, node, "value", 0, C2D_TILE_ID_MASK, place);
        c2d_level_tile *tile = c2d_tileset_tile(p->loader, values, (uint32_t)value);
        if (tile) {
            c2d_level_item *info = &tile->item.info;
            info->name = c2d_loader_text(p->loader, c2d_node_text(node, "identifier"));
            info->class_name = info->name;
            const char *const *group = c2d_lookup_get(&groups, read_uid(p, node, "groupUid"));
            tile->group = group ? *group : NULL;
        }
    }
}

static void tag_tile(project *p, c2d_tileset *tileset, const c2d_node *id, const char *name,
                     const c2d_node *value) {
    double number = -1;
    if (!id || !c2d_spells_number(id->text, &number) || number < 0 || number > C2D_TILE_ID_MASK) {
        c2d_loader_fail(p->loader, C2D_ERROR_PARSE, id ? id->line : 0, "a tile's id is not valid");
        return;
    }
    c2d_level_tile *tile = c2d_tileset_tile(p->loader, tileset, (uint32_t)number);
    if (tile) {
        c2d_add_property(p->loader, name, value, &tile->item);
    }
}

static void read_tileset(project *p, const c2d_node *node) {
    c2d_tileset *tileset = add_tileset(p, node, "tileGridSize", &p->tilesets);
    for (const c2d_node *tag = first_of(p, node, "enumTags"); tileset && tag; tag = tag->next) {
        const c2d_node *ids = c2d_node_child(tag, "tileIds");
        const char *name = c2d_node_text(tag, "enumValueId");
        /* Each tile gets a copy of the name, so a long one counts as if the file repeated it. */
        size_t length = strlen(name);
        for (const c2d_node *id = ids ? ids->first : NULL;
             id && c2d_loader_spend_bytes(p->loader, length); id = id->next) {
            tag_tile(p, tileset, id, name, NULL);
        }
    }
    const c2d_node *data = first_of(p, node, "customData");
    for (; tileset && data && !p->loader->code; data = data->next) {
        if (c2d_node_child(data, "data")) {
            tag_tile(p, tileset, c2d_node_child(data, "tileId"), "customData",
                     c2d_node_child(data, "data"));
        }
    }
}

static void read_definitions(project *p, const c2d_node *definitions) {
    for (const c2d_node *node = first_of(p, definitions, "layers"); node; node = node->next) {
        read_values(p, node);
    }
    for (const c2d_node *node = first_of(p, definitions, "tilesets"); node; node = node->next) {
        read_tileset(p, node);
    }
    for (const c2d_node *node = first_of(p, definitions, "entities"); node; node = node->next) {
        entity_definition *entity = c2d_loader_zeroed(p->loader, 1, sizeof *entity);
        if (entity) {
            entity->size = read_numbers(p, node, "width", "height", entity->size);
            entity->pivot = read_numbers(p, node, "pivotX", "pivotY", entity->pivot);
            c2d_loader_index(p->loader, &p->entities, read_uid(p, node, "uid"), entity);
        }
    }
}

/* Keeps a key of the node as a property of the same name. */
static void keep_key(const project *p, const c2d_node *node, const char *name, c2d_item *item) {
    const c2d_node *value = c2d_node_child(node, name);
    if (value) {
        c2d_add_property(p->loader, name, value, item);
    }
}

static bool read_entity(const project *p, const c2d_node *node, c2d_loaded_layer *layer) {
    static const entity_definition unknown = {{0, 0}, {0, 0}};
    c2d_object *object =
        c2d_item_new(p->loader, sizeof *object, C2D_ITEM_OBJECT, &layer->item, node->line);
    if (!object || !c2d_loader_append(p->loader, &layer->objects, object)) {
        return false;
    }
    const entity_definition *definition = c2d_lookup_get(&p->entities, read_uid(p, node, "defUid"));
    definition = definition ? definition : &unknown;
    c2d_level_item *info = &object->item.info;
    info->id = (uint32_t)layer->objects.count;
    info->name = c2d_loader_text(p->loader, c2d_node_text(node, "__identifier"));
    info->class_name = info->name;
    object->position = read_position(p, node);
    object->drawn.size = read_numbers(p, node, "width", "height", definition->size);
    object->pivot = definition->pivot;
    read_pair(p, node, "__pivot", &object->pivot);

    c2d_read_ldtk_fields(p->loader, c2d_node_child(node, "fieldInstances"), &object->item);
    const c2d_node *tags = c2d_node_child(node, "__tags");
    for (const c2d_node *tag = tags ? tags->first : NULL; tag; tag = tag->next) {
        c2d_add_property(p->loader, tag->text, NULL, &object->item);
    }
    keep_key(p, node, "iid", &object->item);
    return !p->loader->code;
}

/* Before LDtk 0.8 an IntGrid lists only its filled cells, and their values less 1. */
static void read_sparse_grid(const project *p, const c2d_node *node, const c2d_cell_block *block) {
    int64_t last = (int64_t)block->cols * block->rows - 1;
    for (const c2d_node *cell = first_of(p, node, "intGrid"); cell; cell = cell->next) {
        int64_t index = c2d_node_required(p->loader, cell, "coordId", 0, last);
        int64_t value = c2d_node_required(p->loader, cell, "v", -1, C2D_TILE_ID_MASK - 1);
        block->cells[index] = (uint32_t)(value + 1);
    }
}

static bool is_tagged(const c2d_tileset *tileset, uint32_t cell) {
    const c2d_item *tile = c2d_lookup_get(&tileset->tiles, (cell & C2D_TILE_ID_MASK) - 1U);
    return tile && tile->info.property_count > 0;
}

/* Of tiles that are stacked, a cell holds the top one that has tags, or else the top one. */
static void read_tiles(const project *p, const c2d_node *node, const c2d_loaded_layer *layer,
                       const c2d_cell_block *block) {
    const c2d_tileset *tileset = layer->tilesets.at[0].tileset;
    for (const c2d_node *tile = first_of(p, node, "gridTiles"); tile; tile = tile->next) {
        c2d_xy at = read_position(p, tile);
        double col = floor(at.x / layer->tile_grid.cell.x);
        double row = floor(at.y / layer->tile_grid.cell.y);
        uint32_t cell =
            1 + (uint32_t)c2d_node_integer(p->loader, tile, "t", 0, C2D_TILE_ID_MASK - 1, 0);
        int64_t flips = c2d_node_integer(p->loader, tile, "f", 0, 3, 0);
        cell |=
            (flips & 1 ? (uint32_t)C2D_FLIP_HORIZONTAL : 0) | (flips & 2 ? C2D_FLIP_VERTICAL : 0U);
        if (col < 0 || col >= block->cols || row < 0 || row >= block->rows) {
            c2d_loader_warn(p->loader, (c2d_file_position){p->loader->path, tile->line},
                            "a tile lies outside layer \"%.80s\", and is skipped",
                            layer->item.info.name);
            continue;
        }
        uint32_t *slot = &block->cells[(size_t)row * (size_t)block->cols + (size_t)col];
        *slot = is_tagged(tileset, *slot) && !is_tagged(tileset, cell) ? *slot : cell;
    }
}

static bool read_cells(const project *p, const c2d_node *node, c2d_loaded_layer *layer) {
    c2d_loader *loader = p->loader;
    bool values = layer->holds_values;
    c2d_cell_block block = {0};
    block.cols = (int32_t)c2d_node_required(loader, node, "__cWid", 1, C2D_MAX_TILEMAP_SIDE);
    block.rows = (int32_t)c2d_node_required(loader, node, "__cHei", 1, C2D_MAX_TILEMAP_SIDE);
    uint64_t count = (uint64_t)block.cols * (uint64_t)block.rows;
    uint64_t uid = read_uid(p, node, values ? "layerDefUid" : "__tilesetDefUid");
    if (!c2d_loader_spend_cells(loader, count, node->line) ||
        !c2d_layer_bind(layer, c2d_lookup_get(values ? &p->values : &p->tilesets, uid), !values)) {
        return false;
    }
    const char *name = layer->item.info.name;
    const c2d_node *dense = values ? c2d_node_child(node, "intGridCsv") : NULL;
    if (values && !dense && !c2d_node_child(node, "intGrid")) {
        return c2d_loader_fail(loader, C2D_ERROR_PARSE, node->line,
                               "layer \"%.80s\" has no \"intGridCsv\"", name);
    }
    block.cells = dense ? c2d_decode_cells(loader, &loader->arena, dense, C2D_PACKING_LIST,
                                           (size_t)count, name)
                        : c2d_loader_zeroed(loader, (size_t)count, sizeof *block.cells);
    if (block.cells && !values) {
        read_tiles(p, node, layer, &block);
    } else if (block.cells && !dense) {
        read_sparse_grid(p, node, &block);
    }
    return !loader->code && c2d_layer_add_block(layer, block);
}

static bool read_layer(const project *p, const c2d_node *node, c2d_level *level, c2d_xy origin) {
    static const char *const types[] = {"", "IntGrid", "Tiles", "Entities", "AutoLayer", NULL};
    enum { MISSING, INT_GRID, TILES, ENTITIES, AUTO_LAYER };
    int type = c2d_node_choice(p->loader, node, "__type", types);
    if (type == MISSING || type == AUTO_LAYER) {
        return type == AUTO_LAYER ||
               c2d_loader_fail(p->loader, C2D_ERROR_PARSE, node->line, "\"__type\" is missing");
    }
    int32_t kind = type == ENTITIES ? C2D_ITEM_OBJECT_LAYER : C2D_ITEM_TILE_LAYER;
    c2d_loaded_layer *layer = c2d_layer_new(level, kind, &level->item, node->line);
    if (!layer) {
        return false;
    }
    c2d_level_item *info = &layer->item.info;
    info->id = (uint32_t)read_uid(p, node, "layerDefUid");
    info->name = c2d_loader_text(p->loader, c2d_node_text(node, "__identifier"));
    info->visible = c2d_node_flag(p->loader, node, "visible", true);
    c2d_xy offset = read_numbers(p, node, "pxOffsetX", "pxOffsetY", (c2d_xy){0, 0});
    offset = read_numbers(p, node, "__pxTotalOffsetX", "__pxTotalOffsetY", offset);
    layer->offset = (c2d_xy){origin.x + offset.x, origin.y + offset.y};
    info->position = c2d_xy_rounded(layer->offset);
    double size = (double)c2d_node_required(p->loader, node, "__gridSize", 1, MAX_CELL_SIZE);
    layer->tile_grid.cell = (c2d_xy){size, size};
    layer->holds_values = type == INT_GRID;
    if (type != ENTITIES) {
        return read_cells(p, node, layer);
    }
    const c2d_node *entity = first_of(p, node, "entityInstances");
    while (entity && read_entity(p, entity, layer)) {
        entity = entity->next;
    }
    return !p->loader->code;
}

static bool read_contents(const project *p, const c2d_node *node, c2d_level *level, c2d_xy origin) {
    if (!c2d_node_child(node, "layerInstances")) {
        return c2d_loader_fail(p->loader, C2D_ERROR_PARSE, node->line,
                               "level \"%.80s\" has no \"layerInstances\"", level->item.info.name);
    }
    c2d_read_ldtk_fields(p->loader, c2d_node_child(node, "fieldInstances"), &level->item);
    keep_key(p, node, "iid", &level->item);
    keep_key(p, node, "worldDepth", &level->item);
    const c2d_node *layer = first_of(p, node, "layerInstances");
    while (layer && read_layer(p, layer, level, origin)) {
        layer = layer->next;
    }
    return !p->loader->code;
}

/* In a linear layout, `in_line` is where the level goes if the file gives it no place. */
static c2d_level *read_level(const project *p, const c2d_node *node, const c2d_item *world,
                             const c2d_xy *in_line) {
    c2d_level *level = c2d_level_new(p->file, world, node->line);
    if (!level) {
        return NULL;
    }
    c2d_xy origin = read_numbers(p, node, "worldX", "worldY", (c2d_xy){-1, -1});
    if (origin.x == -1 && origin.y == -1 && (in_line || !c2d_node_child(node, "worldX"))) {
        origin = in_line ? *in_line : (c2d_xy){0, 0};
    }
    c2d_level_item *info = &level->item.info;
    info->id = (uint32_t)read_uid(p, node, "uid");
    info->name = c2d_loader_text(p->loader, c2d_node_text(node, "identifier"));
    info->position = c2d_xy_rounded(origin);
    info->extent = c2d_xy_rounded(read_numbers(p, node, "pxWid", "pxHei", (c2d_xy){0, 0}));
    const c2d_node *reference = c2d_node_child(node, "externalRelPath");
    if (!reference || c2d_node_child(node, "layerInstances")) {
        return read_contents(p, node, level, origin) ? level : NULL;
    }
    char path[C2D_LEVEL_MAX_PATH];
    if (p->loader->code || !c2d_resolve_reference(p->loader, reference, path)) {
        return NULL;
    }
    c2d_document document;
    bool read = c2d_document_open(p->loader, &document, path, "level", reference->line) &&
                read_contents(p, document.root, level, origin);
    c2d_document_close(p->loader, &document);
    return read ? level : NULL;
}

/* In the two linear layouts levels have no places, and are laid edge to edge in their order. */
static bool read_levels(const project *p, const c2d_node *node, const c2d_item *world) {
    bool across = c2d_node_says(node, "worldLayout", "LinearHorizontal");
    bool down = c2d_node_says(node, "worldLayout", "LinearVertical");
    c2d_xy next = {0, 0};
    for (const c2d_node *member = first_of(p, node, "levels"); member; member = member->next) {
        const c2d_level *level = read_level(p, member, world, across || down ? &next : NULL);
        if (!level) {
            return false;
        }
        next.x += across ? level->item.info.extent.x : 0;
        next.y += down ? level->item.info.extent.y : 0;
    }
    return !p->loader->code;
}

bool c2d_read_ldtk(c2d_level_file *file, const c2d_node *root) {
    project p = {.file = file, .loader = &file->loader};
    if (c2d_node_child(root, "layerInstances")) {
        c2d_loader_warn(p.loader, (c2d_file_position){p.loader->path, 0},
                        "this is one level of an LDtk project, so its IntGrid values have no "
                        "names: load the project instead");
        return read_level(&p, root, NULL, &(c2d_xy){0, 0}) != NULL;
    }
    read_definitions(&p, c2d_node_child(root, "defs"));
    read_levels(&p, root, NULL);
    for (const c2d_node *node = first_of(&p, root, "worlds"); node; node = node->next) {
        c2d_item *world = c2d_item_new(p.loader, sizeof *world, C2D_ITEM_WORLD, NULL, node->line);
        if (!world) {
            return false;
        }
        world->info.name = c2d_loader_text(p.loader, c2d_node_text(node, "identifier"));
        read_levels(&p, node, world);
    }
    return !p.loader->code;
}
