/* Making and looking up the items of a level. */
#include "level/model.h"

#include "level/parse/text.h"

#include <string.h>

void *c2d_item_new(c2d_loader *loader, size_t size, int32_t kind, const c2d_item *parent,
                   uint32_t line) {
    c2d_item *item =
        c2d_loader_spend_shapes(loader, 1, line) ? c2d_loader_zeroed(loader, 1, size) : NULL;
    if (item) {
        item->info = (c2d_level_item){.size = sizeof item->info,
                                      .kind = kind,
                                      .visible = parent ? parent->info.visible : 1,
                                      .name = "",
                                      .class_name = "",
                                      .parent = parent ? &parent->info : NULL};
        item->place = (c2d_file_position){loader->path, line};
    }
    return item;
}

c2d_level *c2d_level_new(c2d_level_file *file, const c2d_item *world, uint32_t line) {
    c2d_level *level = c2d_item_new(&file->loader, sizeof *level, C2D_ITEM_LEVEL, world, line);
    if (!level || !c2d_loader_append(&file->loader, &file->levels, level)) {
        return NULL;
    }
    level->file = file;
    return level;
}

c2d_loaded_layer *c2d_layer_new(c2d_level *level, int32_t kind, const c2d_item *parent,
                                uint32_t line) {
    c2d_loader *loader = &level->file->loader;
    c2d_loaded_layer *layer = c2d_item_new(loader, sizeof *layer, kind, parent, line);
    if (!layer || (kind != C2D_ITEM_GROUP && !c2d_loader_append(loader, &level->layers, layer))) {
        return NULL;
    }
    layer->level = level;
    return layer;
}

c2d_level_tile *c2d_tileset_tile(c2d_loader *loader, c2d_tileset *tileset, uint32_t id) {
    c2d_level_tile *tile = c2d_lookup_get(&tileset->tiles, id);
    if (tile) {
        return tile;
    }
    tile = c2d_item_new(loader, sizeof *tile, C2D_ITEM_TILE, &tileset->item, 0);
    if (!tile || !c2d_loader_index(loader, &tileset->tiles, id, tile)) {
        return NULL;
    }
    tile->item.info.id = id;
    tile->item.info.extent = c2d_xy_rounded(tileset->tile_size);
    tile->tileset = tileset;
    tile->size = tileset->tile_size;
    return tile;
}

const c2d_binding *c2d_gid_binding(c2d_bindings tilesets, uint32_t gid) {
    size_t low = 0;
    size_t high = tilesets.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (tilesets.at[middle].first_gid <= (gid & C2D_TILE_ID_MASK)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 ? &tilesets.at[low - 1] : NULL;
}

c2d_level_tile *c2d_gid_tile(c2d_loader *loader, c2d_bindings tilesets, uint32_t gid,
                             uint32_t line) {
    const c2d_binding *owner = c2d_gid_binding(tilesets, gid);
    uint32_t id = gid & C2D_TILE_ID_MASK;
    if (!owner) {
        c2d_loader_fail(loader, C2D_ERROR_PARSE, line, "tile %lu belongs to no tileset",
                        (unsigned long)id);
        return NULL;
    }
    return c2d_tileset_tile(loader, owner->tileset, id - owner->first_gid);
}

bool c2d_layer_bind(c2d_loaded_layer *layer, c2d_tileset *tileset, uint32_t first_gid) {
    c2d_loader *loader = &layer->level->file->loader;
    if (!tileset) {
        tileset = c2d_item_new(loader, sizeof *tileset, C2D_ITEM_TILESET, NULL, 0);
    }
    c2d_binding *binding = tileset ? c2d_loader_zeroed(loader, 1, sizeof *binding) : NULL;
    if (!binding) {
        return false;
    }
    if (tileset->tile_size.x == 0) {
        tileset->tile_size = layer->tile_grid.cell;
    }
    *binding = (c2d_binding){first_gid, tileset};
    layer->tilesets = (c2d_bindings){binding, 1};
    return true;
}

void c2d_property_evaluate(c2d_property *property) {
    if (!c2d_spells_number(property->text, &property->number)) {
        property->number = c2d_same_name(property->text, "true") ? 1 : 0;
    }
}

static const c2d_property *find_property(const c2d_property *list, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(list[i].name, name) == 0) {
            return &list[i];
        }
    }
    for (size_t i = 0; i < count; i++) {
        size_t length = list[i].type == C2D_PROPERTY_CLASS ? strlen(list[i].name) : 0;
        if (length > 0 && strncmp(name, list[i].name, length) == 0 && name[length] == '.') {
            return find_property(list[i].members, list[i].member_count, name + length + 1);
        }
    }
    return NULL;
}

const c2d_property *c2d_item_property(const c2d_item *item, const char *name) {
    const c2d_property *found = NULL;
    for (; item && !found; item = (const c2d_item *)item->info.base) {
        found = find_property(item->info.properties, item->info.property_count, name);
    }
    return found;
}

const char *c2d_item_label(const c2d_level_item *item, c2d_rule_key key) {
    if (key == C2D_KEY_GROUP || key == C2D_KEY_TILESET) {
        /* The item that holds an old tile's properties is not a whole tile, and has no parent. */
        const c2d_level_tile *tile =
            item->kind == C2D_ITEM_TILE && item->parent ? (const c2d_level_tile *)item : NULL;
        const char *label = !tile ? NULL : key == C2D_KEY_GROUP ? tile->group : item->parent->name;
        return label ? label : "";
    }
    return key == C2D_KEY_CLASS ? item->class_name : item->name;
}

/* Names may hold slashes themselves, so the path is matched from its end, name by name. */
bool c2d_item_has_path(const c2d_level_item *item, const char *path) {
    for (size_t left = strlen(path); item; item = item->parent) {
        size_t length = 0;
        while (length <= left && item->name[length]) {
            length++;
        }
        if (length > left || !c2d_name_is_span(item->name, path + left - length, length)) {
            return false;
        }
        if (length == left) {
            return true;
        }
        left -= length + 1;
        if (path[left] != '/') {
            return false;
        }
    }
    return false;
}

bool c2d_layer_is_named(const c2d_level_item *layer, const char *name) {
    for (; layer->kind != C2D_ITEM_LEVEL; layer = layer->parent) {
        if (c2d_item_has_path(layer, name)) {
            return true;
        }
    }
    return false;
}
