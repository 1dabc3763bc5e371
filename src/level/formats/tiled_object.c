/* Tiled's objects and their templates. */
#include "level/formats/tiled.h"
#include "level/parse/text.h"

#include <string.h>

bool c2d_tiled_describe(c2d_loader *loader, const c2d_node *node, c2d_item *item) {
    c2d_level_item *info = &item->info;
    if (*c2d_node_text(node, "name")) {
        info->name = c2d_loader_text(loader, c2d_node_text(node, "name"));
    }
    /* Except in Tiled 1.9, the class of an object or a tile is called its type. */
    const char *class_name = c2d_node_text(node, "class");
    if (!*class_name && (info->kind == C2D_ITEM_OBJECT || info->kind == C2D_ITEM_TILE)) {
        class_name = c2d_node_text(node, "type");
    }
    if (*class_name) {
        info->class_name = c2d_loader_text(loader, class_name);
    }
    /* XML may have several lists of properties. */
    const c2d_node *list = c2d_node_child(node, "properties");
    while (list && c2d_read_tiled_properties(loader, list, item)) {
        list = list->type == C2D_NODE_ELEMENT ? c2d_node_next(list) : NULL;
    }
    return !loader->code;
}

/* Reads "x,y x,y". With `points` NULL it only counts. It gives SIZE_MAX for any other text. */
static size_t scan_points(const char *text, c2d_xy *points) {
    size_t count = 0;
    for (text = c2d_skip_spaces(text); *text; text = c2d_skip_spaces(text), count++) {
        c2d_xy point;
        text = c2d_scan_number(text, &point.x);
        text = text && *text == ',' ? c2d_scan_number(c2d_skip_spaces(text + 1), &point.y) : NULL;
        if (!text || (*text && !c2d_is_space(*text))) {
            return SIZE_MAX;
        }
        if (points) {
            points[count] = point;
        }
    }
    return count;
}

static void read_points(c2d_loader *loader, const c2d_node *object, const c2d_node *list,
                        c2d_editor_shape *drawn) {
    bool xml = list->type == C2D_NODE_ELEMENT;
    const char *text = c2d_node_text(list, "points");
    const c2d_node *member = xml ? NULL : c2d_node_first(loader, object, "", list->name);
    size_t count = xml ? scan_points(text, NULL) : c2d_node_child_count(list);
    if (count == SIZE_MAX) {
        c2d_loader_fail(loader, C2D_ERROR_PARSE, list->line,
                        "the points of a %s are not pairs such as \"0,0 8,4.5\"", list->name);
        return;
    }
    c2d_xy *points = c2d_loader_spend_shapes(loader, c2d_editor_shape_cost(count) - 1, list->line)
                         ? c2d_loader_zeroed(loader, count, sizeof *points)
                         : NULL;
    if (!points) {
        return;
    }
    drawn->points = points;
    drawn->point_count = count;
    if (xml) {
        scan_points(text, points);
    }
    for (; member; member = member->next, points++) {
        points->x = c2d_node_number(loader, member, "x", 0);
        points->y = c2d_node_number(loader, member, "y", 0);
    }
}

static void read_editor_shape(c2d_loader *loader, const c2d_node *node, c2d_object *object) {
    c2d_editor_shape *drawn = &object->drawn;
    c2d_xy size;
    size.x = c2d_node_number(loader, node, "width", 0);
    size.y = c2d_node_number(loader, node, "height", 0);
    if (!object->item.info.base || (size.x > 0 && size.y > 0)) {
        drawn->size = size;
    }
    const c2d_node *polygon = c2d_node_child(node, "polygon");
    const c2d_node *polyline = c2d_node_child(node, "polyline");
    if (polygon || polyline) {
        drawn->kind = polygon ? C2D_EDITOR_POLYGON : C2D_EDITOR_POLYLINE;
        read_points(loader, node, polygon ? polygon : polyline, drawn);
    } else if (c2d_node_child(node, "text")) {
        drawn->kind = C2D_EDITOR_TEXT;
    } else if (c2d_node_flag(loader, node, "ellipse", false)) {
        drawn->kind = C2D_EDITOR_ELLIPSE;
    } else if (c2d_node_flag(loader, node, "capsule", false)) {
        drawn->kind = C2D_EDITOR_CAPSULE;
    } else if (c2d_node_flag(loader, node, "point", false)) {
        drawn->kind = C2D_EDITOR_POINT;
    }
}

static void read_tile(c2d_loader *loader, const c2d_node *node, const c2d_bindings *tilesets,
                      c2d_object *object) {
    uint32_t gid = (uint32_t)c2d_node_integer(loader, node, "gid", 0, UINT32_MAX, 0);
    if (gid & C2D_TILE_ID_MASK) {
        object->gid = gid;
        object->tile = tilesets ? c2d_gid_tile(loader, *tilesets, gid, node->line) : NULL;
    }
    if (object->gid && !tilesets) {
        object->tile = NULL;
        object->pivot = (c2d_xy){0, 1};
    }
    object->item.info.tile = object->tile ? &object->tile->item.info : NULL;
}

static void *read_template(c2d_tiled *reader, const c2d_node *root) {
    const c2d_node *object = c2d_node_child(root, "object");
    c2d_bindings tilesets;
    if (!object) {
        c2d_loader_fail(reader->loader, C2D_ERROR_PARSE, root->line, "the template has no object");
        return NULL;
    }
    return c2d_tiled_bindings(reader, root, &tilesets)
               ? c2d_tiled_object(reader, object, NULL, &tilesets)
               : NULL;
}

static void inherit(c2d_object *object, const c2d_object *base) {
    object->item.info.base = &base->item.info;
    object->item.info.name = base->item.info.name;
    object->item.info.class_name = base->item.info.class_name;
    object->drawn = base->drawn;
    object->rotation = base->rotation;
    object->tile = base->tile;
    object->gid = base->gid;
}

c2d_object *c2d_tiled_object(c2d_tiled *reader, const c2d_node *node, const c2d_item *parent,
                             const c2d_bindings *tilesets) {
    c2d_loader *loader = reader->loader;
    const c2d_node *reference = c2d_node_child(node, "template");
    const c2d_object *base = reference && *reference->text
                                 ? c2d_tiled_follow(reader, reference, "template", read_template)
                                 : NULL;
    c2d_object *object = c2d_item_new(loader, sizeof *object, C2D_ITEM_OBJECT, parent, node->line);
    if (!object) {
        return NULL;
    }
    c2d_level_item *info = &object->item.info;
    if (base) {
        inherit(object, base);
    }
    c2d_tiled_describe(loader, node, &object->item);
    info->id = (uint32_t)c2d_node_integer(loader, node, "id", 0, UINT32_MAX, 0);
    info->visible &= c2d_node_flag(loader, node, "visible", !base || base->item.info.visible);
    object->position.x = c2d_node_number(loader, node, "x", 0);
    object->position.y = c2d_node_number(loader, node, "y", 0);
    object->rotation = c2d_node_number(loader, node, "rotation", object->rotation);
    read_editor_shape(loader, node, object);
    read_tile(loader, node, tilesets, object);
    /* A template keeps its lack of a class, since an instance may show another tile. */
    if (parent && object->tile && !*info->class_name) {
        info->class_name = info->tile->class_name;
    }
    return loader->code ? NULL : object;
}
