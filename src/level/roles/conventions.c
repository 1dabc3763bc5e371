/* The conventions. The nearest tag decides, but weak evidence (the word "wall", or a value in an
 * IntGrid that nothing marks) counts only in a level that does not say explicitly what is solid. */
#include "level/roles/conventions.h"

#include "level/roles/tags.h"

static const char flag_reason[] = "a property named after the role is true";

static c2d_ruling by_name(const c2d_lineage *items, size_t i) {
    const c2d_role_tags *tags = c2d_item_tags(items->at[i]);
    bool own = i < items->own;
    const char *reason = own ? "its name" : "the name of its layer or group";
    if (tags->named_key == C2D_KEY_CLASS) {
        reason = own ? "its class or value name" : "the class of its layer or group";
    } else if (tags->named_key == C2D_KEY_GROUP) {
        reason = "the name of its value's group";
    }
    return (c2d_ruling){tags->named, reason, tags->weak ? C2D_BASIS_GUESS : C2D_BASIS_MARK, i};
}

/* A name yields to a property that says "solid" on the same item, and to one that says "not solid"
 * further out. The role is -1 if no tag decides. */
static c2d_ruling read_tags(const c2d_lineage *items, bool weak_too) {
    size_t stating = 0;
    while (stating < items->count && c2d_item_tags(items->at[stating])->stated < 0) {
        stating++;
    }
    int stated = stating < items->count ? c2d_item_tags(items->at[stating])->stated : -1;
    for (size_t i = 0; i < items->count; i++) {
        const c2d_role_tags *tags = c2d_item_tags(items->at[i]);
        bool denied = tags->stated == C2D_ROLE_NONE;
        if (tags->flagged >= 0 && (!denied || c2d_role_is_sensor(tags->flagged))) {
            return (c2d_ruling){tags->flagged, flag_reason, C2D_BASIS_MARK, i};
        }
        if (denied && c2d_role_is_sensor(tags->named)) {
            return by_name(items, i);
        }
        if (i == stating) {
            const char *reason = denied ? "a collides, collidable or solid property is false"
                                        : "a collides, collidable or solid property is true";
            return (c2d_ruling){stated, reason, C2D_BASIS_MARK, i};
        }
        if (tags->named >= 0 && stated != C2D_ROLE_NONE && (weak_too || !tags->weak)) {
            return by_name(items, i);
        }
    }
    return (c2d_ruling){-1, NULL, C2D_BASIS_NOTHING, items->count};
}

/* Being one-way is a kind of being solid, so a tag from anywhere narrows it. */
static c2d_ruling narrow_solid(const c2d_lineage *items, c2d_ruling ruling) {
    for (size_t i = 0; i < items->count && ruling.role == C2D_ROLE_SOLID; i++) {
        const c2d_role_tags *tags = c2d_item_tags(items->at[i]);
        if (tags->named == C2D_ROLE_ONE_WAY) {
            return by_name(items, i);
        }
        if (tags->flagged == C2D_ROLE_ONE_WAY) {
            return (c2d_ruling){C2D_ROLE_ONE_WAY, flag_reason, C2D_BASIS_MARK, i};
        }
    }
    return ruling;
}

bool c2d_is_collision_layer(c2d_loaded_layer *layer) {
    c2d_lineage items;
    c2d_trace_lineage(layer, (c2d_level_source){0}, &items);
    const c2d_rule *rule = c2d_first_rule(&items);
    return narrow_solid(&items, read_tags(&items, false)).role == C2D_ROLE_SOLID &&
           (!rule || rule->role == C2D_ROLE_SOLID);
}

typedef bool (*tile_test)(const c2d_level_tile *tile);

static bool says_solid(const c2d_level_tile *tile) { return c2d_item_says_solid(&tile->item.info); }
static bool has_shapes(const c2d_level_tile *tile) { return tile->shapes.count > 0; }

/* One of the layer's cells or objects shows such a tile. */
static bool shows_tile(const c2d_loaded_layer *layer, tile_test test) {
    for (size_t b = 0; b < layer->blocks.count; b++) {
        const c2d_cell_block *block = layer->blocks.at[b];
        uint32_t previous = 0;
        for (size_t i = 0; i < (size_t)block->cols * (size_t)block->rows; i++) {
            uint32_t gid = block->cells[i] & C2D_TILE_ID_MASK;
            if (gid == 0 || gid == previous) {
                continue;
            }
            previous = gid;
            const c2d_binding *owner = c2d_gid_binding(layer->tilesets, gid);
            const c2d_level_tile *tile =
                owner ? c2d_lookup_get(&owner->tileset->tiles, gid - owner->first_gid) : NULL;
            if (tile && test(tile)) {
                return true;
            }
        }
    }
    for (size_t i = 0; i < layer->objects.count; i++) {
        const c2d_object *object = layer->objects.at[i];
        if (object->tile && test(object->tile)) {
            return true;
        }
    }
    return false;
}

const c2d_level_marks *c2d_marks_of(c2d_level *level) {
    c2d_level_marks *marks = &level->marks;
    for (size_t i = 0; i < level->layers.count && !marks->known; i++) {
        c2d_loaded_layer *layer = level->layers.at[i];
        if (c2d_is_collision_layer(layer)) {
            marks->layer_count++;
            marks->tile_layer |= layer->item.info.kind == C2D_ITEM_TILE_LAYER;
        }
    }
    marks->known = true;
    return marks;
}

/* Whether any tile that a tile layer shows, or any value of an IntGrid, says that it is solid. */
static bool has_solid_tiles(c2d_level *level, bool values) {
    c2d_level_marks *marks = &level->marks;
    for (size_t i = 0; i < level->layers.count && !marks->tiles_known; i++) {
        const c2d_loaded_layer *layer = level->layers.at[i];
        bool *found = &marks->solid_tiles[layer->holds_values];
        *found = *found || (layer->blocks.count > 0 && shows_tile(layer, says_solid));
    }
    marks->tiles_known = true;
    return marks->solid_tiles[values];
}

/* Tiles with shapes show that a layer is more than a backdrop, and that any layer of collision
 * objects only adds to it. */
static c2d_basis find_standing(c2d_loaded_layer *layer) {
    const c2d_level_marks *marks = c2d_marks_of(layer->level);
    if (marks->tile_layer) {
        return C2D_BASIS_OUTRANKED_BY_LAYER;
    }
    if (has_solid_tiles(layer->level, layer->holds_values)) {
        return C2D_BASIS_OUTRANKED_BY_TILES;
    }
    if (shows_tile(layer, has_shapes)) {
        return C2D_BASIS_MARK;
    }
    return marks->layer_count ? C2D_BASIS_OUTRANKED_BY_LAYER : C2D_BASIS_GUESS;
}

/* Gives a ruling that rests on weak evidence the standing that such evidence has in its layer. */
static c2d_ruling weigh(const c2d_lineage *items, c2d_ruling weak) {
    c2d_loaded_layer *layer = items->layer;
    if (layer->standing == C2D_BASIS_NOTHING) {
        layer->standing = find_standing(layer);
    }
    weak.basis = layer->standing;
    if (weak.basis == C2D_BASIS_OUTRANKED_BY_LAYER) {
        return (c2d_ruling){C2D_ROLE_NONE, "the level has a collision layer", weak.basis, weak.by};
    }
    if (weak.basis == C2D_BASIS_OUTRANKED_BY_TILES) {
        return (c2d_ruling){C2D_ROLE_NONE, "other tiles are marked as solid", weak.basis, weak.by};
    }
    /* An IntGrid holds meanings rather than pictures, so there a wall is a wall. */
    weak.basis = layer->holds_values && weak.by < items->count ? C2D_BASIS_MARK : weak.basis;
    return weak;
}

/* The word "wall" needs no weighing where more says the same, or where there is no picture that it
 * could describe instead. */
static c2d_ruling weigh_wall(const c2d_lineage *items, c2d_ruling wall) {
    c2d_ruling stronger = read_tags(items, false);
    bool outline = !items->source.tile && items->source.layer->kind == C2D_ITEM_OBJECT_LAYER;
    if (outline || items->source.shape || stronger.role == C2D_ROLE_SOLID) {
        wall.basis = C2D_BASIS_MARK;
        return wall;
    }
    wall = weigh(items, wall);
    return wall.role == C2D_ROLE_NONE && stronger.role >= 0 ? stronger : wall;
}

c2d_ruling c2d_apply_conventions(const c2d_lineage *lineage) {
    c2d_ruling tagged = narrow_solid(lineage, read_tags(lineage, true));
    if (tagged.role >= 0) {
        return tagged.basis == C2D_BASIS_GUESS ? weigh_wall(lineage, tagged) : tagged;
    }
    size_t nobody = lineage->count;
    if (lineage->source.shape) {
        return (c2d_ruling){C2D_ROLE_SOLID, "the tile has collision shapes", C2D_BASIS_SHAPES,
                            nobody};
    }
    if (!lineage->layer->holds_values) {
        return (c2d_ruling){C2D_ROLE_NONE, "nothing marks it as colliding", C2D_BASIS_NOTHING,
                            nobody};
    }
    c2d_ruling filled = {C2D_ROLE_SOLID, "the cell is not empty", C2D_BASIS_MARK, nobody};
    return lineage->layer->is_csv ? filled : weigh(lineage, filled);
}
