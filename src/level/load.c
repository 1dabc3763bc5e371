/* A load from start to end: tell the format, read it, and make the colliders. */
#include "level/build/bodies.h"
#include "level/formats/readers.h"
#include "level/options.h"
#include "level/parse/document.h"
#include "level/roles/advice.h"
#include "level/roles/choices.h"

#include <string.h>

static bool read_tree(c2d_level_file *file, const c2d_node *root) {
    const char *type = root->type == C2D_NODE_ELEMENT ? root->name : c2d_node_text(root, "type");
    if (strcmp(type, "tileset") == 0 || strcmp(type, "template") == 0) {
        return c2d_loader_fail(&file->loader, C2D_ERROR_PARSE, root->line,
                               "this is a Tiled %s: load a map that uses it", type);
    }
    bool json = root->type == C2D_NODE_RECORD;
    bool has_grid = c2d_node_child(root, "tilewidth") || c2d_node_child(root, "orientation");
    if (strcmp(type, "map") == 0 || (json && has_grid && c2d_node_child(root, "layers"))) {
        return c2d_read_tiled(file, root);
    }
    if (json && (c2d_node_child(root, "levels") || c2d_node_child(root, "worlds") ||
                 c2d_node_child(root, "layerInstances"))) {
        return c2d_read_ldtk(file, root);
    }
    bool simplified = c2d_node_child(root, "customFields") && c2d_node_child(root, "entities");
    return c2d_loader_fail(&file->loader, C2D_ERROR_PARSE, root->line,
                           "this is neither a Tiled map nor an LDtk project%s",
                           simplified ? ": of LDtk's simplified export, load a CSV file" : "");
}

/* A map has no name but its file's, without the folder or the extension. */
static const char *file_stem(c2d_loader *loader) {
    const char *name = loader->path;
    for (const char *c = name; *c; c++) {
        name = *c == '/' || *c == '\\' ? c + 1 : name;
    }
    const char *dot = strrchr(name, '.');
    char *stem = c2d_arena_text(&loader->arena, name,
                                dot && dot > name ? (size_t)(dot - name) : strlen(name));
    if (!stem) {
        c2d_loader_out_of_memory(loader);
    }
    return stem ? c2d_loader_text(loader, stem) : "";
}

static bool read_file(c2d_level_file *file, const void *data, size_t size) {
    c2d_loader *loader = &file->loader;
    c2d_document document;
    bool read = c2d_document_open_first(loader, &document, data, size) &&
                (document.root ? read_tree(file, document.root)
                               : c2d_read_csv(file, document.text, document.size));
    bool csv = !document.root;
    c2d_document_close(loader, &document);
    c2d_level *first = read && file->levels.count == 1 ? file->levels.at[0] : NULL;
    if (first && !*first->item.info.name) {
        first->item.info.name = file_stem(loader);
    }
    if (first && csv) {
        ((c2d_loaded_layer *)first->layers.at[0])->item.info.name = "cells";
    }
    return read;
}

static bool build_level(c2d_level *level) {
    c2d_loader *loader = &level->file->loader;
    const char *path = loader->path;
    for (size_t i = 0; i < level->layers.count && !loader->code; i++) {
        c2d_loaded_layer *layer = level->layers.at[i];
        loader->path = layer->item.place.path;
        if (layer->item.info.kind == C2D_ITEM_TILE_LAYER) {
            c2d_build_cells(layer);
        } else {
            c2d_build_objects(layer);
        }
    }
    loader->path = path;
    if (!loader->code) {
        c2d_advise_on_level(level);
    }
    return !loader->code &&
           (c2d_lookup_reserve(&level->bodies_by_id, &loader->arena, level->bodies.count) ||
            c2d_loader_out_of_memory(loader));
}

static bool read_nothing(void *context, const char *path, const void **data, size_t *size) {
    (void)context;
    (void)path;
    *data = NULL;
    *size = 0;
    return false;
}

/* With `data` NULL the file is read from its path. */
static c2d_level_file *load(const char *function, const void *data, size_t size, const char *path,
                            const c2d_level_options *given) {
    c2d_level_options options;
    if (!c2d_level_given(function, "path", path) ||
        !c2d_level_options_read(function, given, &options)) {
        return NULL;
    }
    options.read = data && !options.read ? read_nothing : options.read;
    c2d_level_file *file = c2d_realloc(NULL, sizeof *file);
    if (!file) {
        return NULL;
    }
    *file = (c2d_level_file){.loader = {.options = options, .path = path}};
    c2d_loader *loader = &file->loader;
    c2d_loader_begin(loader);
    const char *kept = c2d_arena_text(&loader->arena, path, strlen(path));
    loader->path = kept ? kept : path;
    bool loaded = (kept || c2d_loader_out_of_memory(loader)) && c2d_read_rules(loader) &&
                  read_file(file, data, size);
    if (loaded && file->levels.count == 0) {
        c2d_loader_warn(loader, (c2d_file_position){loader->path, 0}, "the project has no levels");
    }
    for (size_t i = 0; loaded && i < file->levels.count; i++) {
        loaded = build_level(file->levels.at[i]);
    }
    if (loaded) {
        c2d_warn_idle_rules(file);
    }
    if (!c2d_loader_end(loader, function)) {
        c2d_level_file_free(file);
        return NULL;
    }
    return file;
}

c2d_level_file *c2d_level_file_load(const char *path, const c2d_level_options *options) {
    return load(__func__, NULL, 0, path, options);
}

c2d_level_file *c2d_level_file_parse(const void *data, size_t size, const char *path,
                                     const c2d_level_options *options) {
    return size == 0 || c2d_level_given(__func__, "data", data)
               ? load(__func__, size ? data : "", size, path, options)
               : NULL;
}

void c2d_level_file_free(c2d_level_file *file) {
    if (file) {
        c2d_loader_dispose(&file->loader);
        c2d_free(file);
    }
}
