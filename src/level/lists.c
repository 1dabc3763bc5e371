/* Reading a loaded file: its levels, layers, objects, properties and colliders. */
#include "level/model.h"
#include "level/parse/text.h"

static bool has_room(const char *function, const char *name, const void *list, size_t capacity) {
    return capacity == 0 || c2d_level_given(function, name, list);
}

size_t c2d_level_file_warnings(const c2d_level_file *file, const char **warnings, size_t capacity) {
    if (!c2d_level_given(__func__, "file", file) ||
        !has_room(__func__, "warnings", warnings, capacity)) {
        return 0;
    }
    const c2d_pointers *all = &file->loader.warnings;
    for (size_t i = 0; i < all->count && i < capacity; i++) {
        warnings[i] = all->at[i];
    }
    return all->count;
}

size_t c2d_level_count(const c2d_level_file *file) {
    return c2d_level_given(__func__, "file", file) ? file->levels.count : 0;
}

c2d_level *c2d_level_at(c2d_level_file *file, size_t index) {
    if (!c2d_level_given(__func__, "file", file)) {
        return NULL;
    }
    if (index >= file->levels.count) {
        c2d_level_refuse(__func__, "index is %.0f, but the file has %.0f levels", (double)index,
                         (double)file->levels.count);
        return NULL;
    }
    return file->levels.at[index];
}

c2d_level *c2d_level_find(c2d_level_file *file, const char *name) {
    if (!c2d_level_given(__func__, "file", file) || !c2d_level_given(__func__, "name", name)) {
        return NULL;
    }
    for (size_t i = 0; i < file->levels.count; i++) {
        c2d_level *level = file->levels.at[i];
        if (c2d_item_has_path(&level->item.info, name)) {
            return level;
        }
    }
    c2d_level_refuse(__func__, "the file has no level called \"%.200s\"", name);
    return NULL;
}

const c2d_level_item *c2d_level_info(const c2d_level *level) {
    return c2d_level_given(__func__, "level", level) ? &level->item.info : NULL;
}

/* Counts an item, and lists it if there is room. */
static size_t offer(const c2d_level_item *item, const c2d_level_item **list, size_t capacity,
                    size_t count) {
    if (count < capacity) {
        list[count] = item;
    }
    return count + 1;
}

size_t c2d_level_layers(const c2d_level *level, const char *name, const c2d_level_item **layers,
                        size_t capacity) {
    if (!c2d_level_given(__func__, "level", level) ||
        !has_room(__func__, "layers", layers, capacity)) {
        return 0;
    }
    size_t count = 0;
    for (size_t i = 0; i < level->layers.count; i++) {
        const c2d_level_item *layer = level->layers.at[i];
        if (!name || c2d_layer_is_named(layer, name)) {
            count = offer(layer, layers, capacity, count);
        }
    }
    return count;
}

size_t c2d_level_objects(const c2d_level *level, const char *name, const c2d_level_item **objects,
                         size_t capacity) {
    if (!c2d_level_given(__func__, "level", level) ||
        !has_room(__func__, "objects", objects, capacity)) {
        return 0;
    }
    size_t count = 0;
    for (size_t i = 0; i < level->layers.count; i++) {
        const c2d_loaded_layer *layer = level->layers.at[i];
        for (size_t j = 0; j < layer->objects.count; j++) {
            const c2d_level_item *object = layer->objects.at[j];
            if (!name || c2d_same_name(object->name, name) ||
                c2d_same_name(object->class_name, name)) {
                count = offer(object, objects, capacity, count);
            }
        }
    }
    return count;
}

const c2d_property *c2d_level_property(const c2d_level_item *item, const char *name) {
    if (!c2d_level_given(__func__, "item", item) || !c2d_level_given(__func__, "name", name)) {
        return NULL;
    }
    const c2d_property *own = c2d_item_property((const c2d_item *)item, name);
    return own ? own : c2d_item_property((const c2d_item *)item->tile, name);
}

size_t c2d_level_colliders(const c2d_level *level, const c2d_level_collider **colliders,
                           size_t capacity) {
    if (!c2d_level_given(__func__, "level", level) ||
        !has_room(__func__, "colliders", colliders, capacity)) {
        return 0;
    }
    for (size_t i = 0; i < level->bodies.count && i < capacity; i++) {
        colliders[i] = level->bodies.at[i];
    }
    return level->bodies.count;
}

size_t c2d_level_tallies(const c2d_level_item *layer, c2d_level_tally *tallies, size_t capacity) {
    if (!c2d_level_given(__func__, "layer", layer) ||
        !has_room(__func__, "tallies", tallies, capacity)) {
        return 0;
    }
    if (layer->kind != C2D_ITEM_TILE_LAYER && layer->kind != C2D_ITEM_OBJECT_LAYER) {
        c2d_level_refuse(__func__, "layer is an item of another kind");
        return 0;
    }
    const c2d_pointers *all = &((const c2d_loaded_layer *)layer)->tallies;
    for (size_t i = 0; i < all->count && i < capacity; i++) {
        tallies[i] = *(const c2d_level_tally *)all->at[i];
    }
    return all->count;
}
