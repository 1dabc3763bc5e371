/* Tiled's tilesets, and the files that a map refers to. */
#include "level/formats/tiled.h"
#include "level/parse/document.h"
#include "level/parse/text.h"

#include <math.h>
#include <string.h>

typedef struct known_file {
    const char *path;
    void *content; /* NULL while it is being read */
} known_file;

static bool check_root(c2d_loader *loader, const c2d_node *root, const char *what) {
    const char *type = root->type == C2D_NODE_ELEMENT ? root->name : c2d_node_text(root, "type");
    bool unlabelled = root->type == C2D_NODE_RECORD && *type == '\0';
    return unlabelled || strcmp(type, what) == 0 ||
           c2d_loader_fail(loader, C2D_ERROR_PARSE, root->line, "this is not a %s", what);
}

void *c2d_tiled_follow(c2d_tiled *reader, const c2d_node *reference, const char *what,
                       c2d_tiled_file_reader read) {
    c2d_loader *loader = reader->loader;
    char path[C2D_LEVEL_MAX_PATH];
    if (loader->code || !c2d_resolve_reference(loader, reference, path)) {
        return NULL;
    }
    /* The lowest bit keeps tilesets and templates apart, even if two hashes are the same. */
    uint64_t key = c2d_hash_text(0, path) << 1 | (strcmp(what, "tileset") == 0);
    known_file *file = c2d_lookup_get(&reader->files, key);
    if (file && strcmp(file->path, path) == 0) {
        if (!file->content) {
            c2d_loader_fail(loader, C2D_ERROR_LIMIT, reference->line,
                            "references form a cycle through %s \"%.160s\"", what, path);
        }
        return file->content;
    }
    c2d_document document;
    bool opened = c2d_document_open(loader, &document, path, what, reference->line) &&
                  check_root(loader, document.root, what);
    file = opened ? c2d_loader_zeroed(loader, 1, sizeof *file) : NULL;
    if (file && c2d_loader_index(loader, &reader->files, key, file)) {
        file->path = loader->path;
        file->content = read(reader, document.root);
    }
    c2d_document_close(loader, &document);
    return file && !loader->code ? file->content : NULL;
}

static double read_size(c2d_loader *loader, const c2d_node *node, const char *name,
                        double fallback) {
    int64_t size = c2d_node_integer(loader, node, name, -1, C2D_TILED_MAX_SIZE, 0);
    return size > 0 ? (double)size : fallback;
}

/* A tile of a collection has an image of its own, and may show only a part of it. */
static void read_tile_size(c2d_loader *loader, const c2d_node *node, c2d_level_tile *tile) {
    const c2d_node *image = c2d_node_child(node, "image");
    if (!image) {
        return;
    }
    c2d_xy size;
    size.x = read_size(loader, image, "width", 0);
    size.y = read_size(loader, image, "height", 0);
    size.x = read_size(loader, node, "width", read_size(loader, node, "imagewidth", size.x));
    size.y = read_size(loader, node, "height", read_size(loader, node, "imageheight", size.y));
    tile->size_guessed = size.x == 0 || size.y == 0;
    tile->size = tile->size_guessed ? tile->size : size;
    tile->item.info.extent = c2d_xy_rounded(tile->size);
}

/* Before Tiled 1.2, JSON has the id as the member's key. A tile without an id is tile 0. */
static c2d_level_tile *find_tile(c2d_loader *loader, const c2d_node *node, c2d_tileset *tileset) {
    c2d_node id = {.name = "id", .text = node->name, .line = node->line, .type = C2D_NODE_TEXT};
    const c2d_node keyed = {.first = &id, .line = node->line};
    bool has_key = node->type != C2D_NODE_ELEMENT && *node->name;
    int64_t number =
        c2d_node_integer(loader, has_key ? &keyed : node, "id", 0, C2D_TILE_ID_MASK, 0);
    return loader->code ? NULL : c2d_tileset_tile(loader, tileset, (uint32_t)number);
}

static bool read_tile(c2d_tiled *reader, const c2d_node *node, c2d_tileset *tileset) {
    c2d_loader *loader = reader->loader;
    c2d_level_tile *tile = find_tile(loader, node, tileset);
    if (!tile || !c2d_tiled_describe(loader, node, &tile->item)) {
        return false;
    }
    tile->item.place.line = node->line;
    read_tile_size(loader, node, tile);
    const c2d_node *group = c2d_node_child(node, "objectgroup");
    if (c2d_node_child(group, "properties")) {
        /* Old files keep properties on the group. The tile's own come first. */
        c2d_item *base = c2d_item_new(loader, sizeof *base, C2D_ITEM_TILE, NULL, group->line);
        if (!base ||
            !c2d_read_tiled_properties(loader, c2d_node_child(group, "properties"), base)) {
            return false;
        }
        tile->item.info.base = &base->info;
    }
    if (group) {
        /* A tile that is described twice has the later shapes. */
        tile->shapes.count = 0;
        tile->cost = 0;
    }
    const c2d_node *member = c2d_node_first(loader, group, "object", "objects");
    for (; member; member = c2d_node_next(member)) {
        c2d_object *shape = c2d_tiled_object(reader, member, &tile->item, NULL);
        if (!shape) {
            return false;
        }
        if (shape->drawn.kind != C2D_EDITOR_POINT && shape->drawn.kind != C2D_EDITOR_TEXT) {
            tile->cost += c2d_editor_shape_cost(shape->drawn.point_count);
            c2d_loader_append(loader, &tile->shapes, shape);
        }
    }
    return !loader->code;
}

static void read_style(c2d_loader *loader, const c2d_node *node, c2d_tileset *tileset) {
    static const char *const alignments[] = {"unspecified", "topleft",     "top",   "topright",
                                             "left",        "center",      "right", "bottomleft",
                                             "bottom",      "bottomright", NULL};
    static const char *const render_sizes[] = {"tile", "grid", NULL};
    static const char *const fill_modes[] = {"stretch", "preserve-aspect-fit", NULL};
    c2d_tile_style *style = &tileset->style;
    const c2d_node *offset = c2d_node_child(node, "tileoffset");
    style->offset.x = c2d_node_number(loader, offset, "x", 0);
    style->offset.y = c2d_node_number(loader, offset, "y", 0);
    style->alignment = c2d_node_choice(loader, node, "objectalignment", alignments);
    style->fills_cell = c2d_node_choice(loader, node, "tilerendersize", render_sizes) == 1;
    style->keeps_aspect = c2d_node_choice(loader, node, "fillmode", fill_modes) == 1;

    const c2d_node *grid = c2d_node_child(node, "grid");
    bool isometric = c2d_node_says(grid, "orientation", "isometric");
    style->shapes.orientation = isometric ? C2D_ISOMETRIC : C2D_ORTHOGONAL;
    style->shapes.cell.x = read_size(loader, grid, "width", tileset->tile_size.x);
    style->shapes.cell.y = read_size(loader, grid, "height", tileset->tile_size.y);
    style->shapes.rows = 1;
}

/* Only a tileset that cuts up one image needs a size. The tiles of a collection have their own. */
static double read_tile_side(c2d_loader *loader, const c2d_node *tileset, const char *name) {
    int64_t side = c2d_node_child(tileset, "image")
                       ? c2d_node_required(loader, tileset, name, 0, C2D_TILED_MAX_SIZE)
                       : c2d_node_integer(loader, tileset, name, 0, C2D_TILED_MAX_SIZE, 0);
    return fmax(1, (double)side);
}

static void *read_tileset(c2d_tiled *reader, const c2d_node *node) {
    c2d_loader *loader = reader->loader;
    c2d_tileset *tileset =
        c2d_item_new(loader, sizeof *tileset, C2D_ITEM_TILESET, NULL, node->line);
    if (!tileset || !c2d_tiled_describe(loader, node, &tileset->item)) {
        return NULL;
    }
    tileset->tile_size.x = read_tile_side(loader, node, "tilewidth");
    tileset->tile_size.y = read_tile_side(loader, node, "tileheight");
    read_style(loader, node, tileset);
    const c2d_node *member = c2d_node_first(loader, node, "tile", "tiles");
    while (member && read_tile(reader, member, tileset)) {
        member = c2d_node_next(member);
    }
    member = c2d_node_first(loader, node, "", "tileproperties");
    for (; member && !loader->code; member = c2d_node_next(member)) {
        c2d_level_tile *tile = find_tile(loader, member, tileset);
        if (tile) {
            c2d_read_tiled_properties(loader, member, &tile->item);
        }
    }
    return loader->code ? NULL : tileset;
}

static bool add_binding(c2d_tiled *reader, const c2d_node *node, c2d_bindings *list) {
    c2d_binding binding;
    binding.first_gid =
        (uint32_t)c2d_node_integer(reader->loader, node, "firstgid", 1, C2D_TILE_ID_MASK, 1);
    const c2d_node *source = *c2d_node_text(node, "source") ? c2d_node_child(node, "source") : NULL;
    binding.tileset = source ? c2d_tiled_follow(reader, source, "tileset", read_tileset)
                             : read_tileset(reader, node);
    size_t place = list->count++;
    for (; place > 0 && list->at[place - 1].first_gid > binding.first_gid; place--) {
        list->at[place] = list->at[place - 1];
    }
    list->at[place] = binding;
    return binding.tileset != NULL;
}

bool c2d_tiled_bindings(c2d_tiled *reader, const c2d_node *owner, c2d_bindings *out) {
    c2d_loader *loader = reader->loader;
    const c2d_node *first = c2d_node_first(loader, owner, "tileset", "tilesets");
    const c2d_node *lone = first ? NULL : c2d_node_child(owner, "tileset");
    size_t count = lone ? 1 : 0;
    for (const c2d_node *node = first; node; node = c2d_node_next(node)) {
        count++;
    }
    if (count > C2D_LEVEL_MAX_TILESETS) {
        return c2d_loader_fail(loader, C2D_ERROR_LIMIT, owner->line,
                               "more than %d tilesets, which is the limit", C2D_LEVEL_MAX_TILESETS);
    }
    *out = (c2d_bindings){c2d_loader_zeroed(loader, count, sizeof *out->at), 0};
    if (loader->code || lone) {
        return !loader->code && add_binding(reader, lone, out);
    }
    while (first && add_binding(reader, first, out)) {
        first = c2d_node_next(first);
    }
    return !loader->code;
}
