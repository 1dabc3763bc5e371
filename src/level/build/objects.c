/* Objects, and the collision shapes of tiles, as colliders. */
#include "level/build/bodies.h"
#include "level/roles/roles.h"

c2d_level_body *c2d_body_new(const c2d_loaded_layer *layer, const c2d_item *item, int32_t role,
                             c2d_shape *shape) {
    c2d_loader *loader = &layer->level->file->loader;
    c2d_level_body *body = shape ? c2d_loader_zeroed(loader, 1, sizeof *body) : NULL;
    if (!body || !c2d_loader_append(loader, &layer->level->bodies, body)) {
        return NULL;
    }
    body->info = (c2d_level_collider){
        .size = sizeof body->info, .role = role, .pose.c = 1, .shape = shape, .item = &item->info};
    body->layer = layer;
    return body;
}

static void warn_once(c2d_loader *loader, c2d_item *object, c2d_shape_warning warning) {
    static const char *const complaints[] = {
        [C2D_WARN_NO_SIZE] = "has no size, so it acts as a point",
        [C2D_WARN_NO_AREA] = "has no area, so it acts as a line",
        [C2D_WARN_CROSSED] = "crosses itself, so it is filled by the even-odd rule",
        [C2D_WARN_TANGLED] = "crosses itself too intricately to fill, so it acts as its outline",
        [C2D_WARN_OUT_OF_RANGE] = "reaches beyond the coordinate limit of 1e9, so it has no shape"};
    if (warning == C2D_WARN_NONE || object->warned) {
        return;
    }
    object->warned = true;
    const c2d_level_item *info = &object->info;
    if (info->parent->kind == C2D_ITEM_TILE) {
        c2d_loader_warn(loader, object->place, "shape %lu \"%.60s\" of tile %lu in \"%.60s\" %s",
                        (unsigned long)info->id, info->name, (unsigned long)info->parent->id,
                        info->parent->parent->name, complaints[warning]);
    } else {
        c2d_loader_warn(loader, object->place, "object %lu \"%.60s\" in layer \"%.60s\" %s",
                        (unsigned long)info->id, info->name, info->parent->name,
                        complaints[warning]);
    }
}

/* From the frame of an object's box to pixels. A shape is projected, and then turns about its
 * position. Of a picture or text, only the position is projected. */
static c2d_matrix object_frame(const c2d_object *object, const c2d_tile_grid *tile_grid) {
    c2d_matrix projection = c2d_tile_grid_projection(tile_grid);
    c2d_xy position = c2d_matrix_apply(projection, object->position);
    c2d_matrix m = c2d_matrix_shift(-object->pivot.x * object->drawn.size.x,
                                    -object->pivot.y * object->drawn.size.y);
    if (!object->gid && object->drawn.kind != C2D_EDITOR_TEXT) {
        projection.x = 0;
        m = c2d_matrix_then(m, projection);
    }
    m = c2d_matrix_then(m, c2d_matrix_turn(object->rotation));
    return c2d_matrix_then(m, c2d_matrix_shift(position.x, position.y));
}

static c2d_shape *member_shape(c2d_loader *loader, c2d_object *shape, const c2d_level_tile *tile,
                               c2d_matrix image) {
    const c2d_tile_grid *grid = &tile->tileset->style.shapes;
    c2d_matrix m = object_frame(shape, grid);
    if (grid->orientation == C2D_ISOMETRIC) {
        m = c2d_matrix_then(m, c2d_matrix_shift(0, tile->size.y - grid->cell.y));
    }
    c2d_shape_warning warning;
    c2d_shape *made =
        c2d_editor_shape_build(loader, &shape->drawn, c2d_matrix_then(m, image), 0, &warning);
    warn_once(loader, &shape->item, warning);
    return made;
}

c2d_shape *c2d_piece_shape(c2d_loader *loader, const c2d_role_group *piece, c2d_level_tile *tile,
                           c2d_matrix image) {
    if (tile->size_guessed && !tile->item.warned) {
        tile->item.warned = true;
        c2d_loader_warn(loader, tile->item.place,
                        "tile %lu in \"%.60s\" states no image size, so the tileset's is used",
                        (unsigned long)tile->item.info.id, tile->tileset->item.info.name);
    }
    if (piece->member_count == 1) {
        return member_shape(loader, piece->members[0].shape, tile, image);
    }
    c2d_pointers shapes = {0};
    for (size_t i = 0; i < piece->member_count; i++) {
        c2d_shape *shape = member_shape(loader, piece->members[i].shape, tile, image);
        if (!shape || !c2d_loader_append(loader, &shapes, shape)) {
            return NULL;
        }
    }
    return c2d_loader_union(loader, &shapes, 0);
}

/* Gives a tile object the size and the pivot that it takes from its tile. */
static void fit_to_tile(c2d_object *object, const c2d_tile_grid *tile_grid) {
    enum { BOTTOM_LEFT = 7, BOTTOM = 8 };
    const c2d_level_tile *tile = object->tile;
    c2d_xy *size = &object->drawn.size;
    *size = (c2d_xy){size->x == 0 ? tile->size.x : size->x, size->y == 0 ? tile->size.y : size->y};
    int alignment = tile->tileset->style.alignment;
    if (alignment == 0) {
        alignment = tile_grid->orientation == C2D_ISOMETRIC ? BOTTOM : BOTTOM_LEFT;
    }
    int across = (alignment - 1) % 3;
    int down = (alignment - 1) / 3;
    object->pivot = (c2d_xy){0.5 * across, 0.5 * down};
}

static bool build_object(c2d_loaded_layer *layer, c2d_object *object) {
    c2d_loader *loader = &layer->level->file->loader;
    c2d_level_tile *tile = object->tile;
    c2d_level_item *info = &object->item.info;
    if (tile) {
        fit_to_tile(object, &layer->tile_grid);
    }
    c2d_matrix offset = c2d_matrix_shift(layer->offset.x, layer->offset.y);
    c2d_matrix frame = c2d_matrix_then(object_frame(object, &layer->tile_grid), offset);
    c2d_editor_shape drawn = object->drawn;
    if (tile) {
        bool hexagonal = layer->tile_grid.orientation == C2D_HEXAGONAL;
        frame = c2d_matrix_then(
            c2d_image_to_box(&tile->tileset->style, tile->size, drawn.size, object->gid, hexagonal),
            frame);
        drawn = (c2d_editor_shape){.kind = C2D_EDITOR_RECT, .size = tile->size};
    }
    c2d_shape_warning warning;
    c2d_shape *outline =
        c2d_editor_shape_build(loader, &drawn, frame, object->item.place.line, &warning);
    c2d_matrix to_world = c2d_matrix_then(c2d_tile_grid_projection(&layer->tile_grid), offset);
    info->position = c2d_xy_rounded(c2d_matrix_apply(to_world, object->position));
    info->extent = c2d_xy_rounded(object->drawn.size);
    info->shape = outline;

    c2d_classification classification;
    if (!outline || !c2d_classify(layer, object, tile, object->gid, &classification)) {
        return false;
    }
    /* A marker without a size is odd only if it is meant to collide. */
    if (classification.piece_count > 0 || warning >= C2D_WARN_CROSSED) {
        warn_once(loader, &object->item, warning);
    }
    for (size_t i = 0; i < classification.piece_count; i++) {
        const c2d_role_group *piece = &classification.pieces[i];
        bool whole = !tile || !piece->members[0].shape;
        c2d_shape *shape = whole ? outline : c2d_piece_shape(loader, piece, tile, frame);
        c2d_level_body *body = c2d_body_new(layer, &object->item, piece->role, shape);
        if (!body) {
            return false;
        }
        body->piece = piece;
    }
    info->role = classification.piece_count ? classification.pieces[0].role : C2D_ROLE_NONE;
    return c2d_layer_tally(layer, &classification, 1);
}

bool c2d_build_objects(c2d_loaded_layer *layer) {
    layer->item.info.count = layer->objects.count;
    uint64_t cost = 0;
    for (size_t i = 0; i < layer->objects.count; i++) {
        const c2d_object *object = layer->objects.at[i];
        cost += object->tile ? 1 + object->tile->cost
                             : c2d_editor_shape_cost(object->drawn.point_count);
    }
    if (!c2d_loader_can_afford(&layer->level->file->loader, cost, layer->item.place.line)) {
        return false;
    }
    for (size_t i = 0; i < layer->objects.count; i++) {
        if (!build_object(layer, layer->objects.at[i])) {
            return false;
        }
    }
    return true;
}
