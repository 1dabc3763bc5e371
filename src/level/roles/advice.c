/* Telling when a result rests on weak evidence or looks lopsided.
 *
 * Each warning offers two rules, one for each way in which the file may have been meant, and either
 * of them silences it. */
#include "level/roles/advice.h"

#include "level/roles/choices.h"
#include "level/roles/tags.h"

#include <stdio.h>

/* Warns once in a file, however many tiles, objects or levels give cause. */
static void offer(c2d_loader *loader, const c2d_item *about, c2d_phrase *text, const c2d_rule *one,
                  const c2d_rule *other) {
    c2d_phrase_add(text, ": pass ");
    c2d_spell_rule(text, one);
    c2d_phrase_add(text, " or ");
    c2d_spell_rule(text, other);
    uint64_t key = c2d_hash_text(0, text->text);
    if (!c2d_lookup_get(&loader->advised, key) &&
        c2d_loader_index(loader, &loader->advised, key, loader)) {
        c2d_loader_warn(loader, about->place, "%s", text->text);
    }
}

static bool is_outranked(c2d_basis basis) {
    return basis == C2D_BASIS_OUTRANKED_BY_LAYER || basis == C2D_BASIS_OUTRANKED_BY_TILES;
}

/* Items */

/* Warns about all that shares one of an item's labels or properties. */
static void doubt_item(const c2d_lineage *lineage, size_t place, c2d_rule_key key,
                       const c2d_property *property, const char *doubt, int32_t one,
                       int32_t other) {
    c2d_loader *loader = &lineage->layer->level->file->loader;
    const c2d_level_item *item = lineage->at[place];
    /* A level may have a great many objects that are alike, so they are told apart cheaply first.
     */
    const char *label = property ? property->name : c2d_item_label(item, key);
    uint64_t cause = c2d_hash_text(c2d_hash_text(c2d_hash_text(key, doubt), label),
                                   property ? property->text : "");
    if (c2d_lookup_get(&loader->advised, cause) || c2d_loader_is_done_warning(loader) ||
        !c2d_loader_index(loader, &loader->advised, cause, loader)) {
        return;
    }
    c2d_phrase path;
    c2d_phrase text = {.length = 0};
    bool layer = key == C2D_KEY_NAME && place >= lineage->own;
    c2d_rule rule =
        c2d_rule_for(&(c2d_choice){layer ? C2D_KEY_LAYER : key, item, property, 0, false}, &path);
    const char *noun = property               ? "property"
                       : layer                ? "layer"
                       : key == C2D_KEY_CLASS ? "class or value"
                       : key == C2D_KEY_GROUP ? "value group"
                                              : "name";
    c2d_phrase_add(&text, "the %s \"%.60s\" %s", noun, label, doubt);
    c2d_rule alternative = rule;
    rule.role = one;
    alternative.role = other;
    offer(loader, (const c2d_item *)item, &text, &rule, &alternative);
}

/* A drawn shape or an explicit mark on another item would make it solid. */
static bool is_otherwise_solid(const c2d_lineage *lineage, size_t except) {
    bool solid = lineage->source.shape != NULL;
    for (size_t i = 0; i < lineage->count && !solid; i++) {
        solid = i != except && c2d_item_says_solid(lineage->at[i]);
    }
    return solid;
}

/* Seen from above, water blocks. A collision layer's name is no cause for doubt, since such layers
 * often hold tiles of every role. */
static void doubt_water(const c2d_lineage *lineage, const c2d_ruling *ruling) {
    int8_t stated = -1;
    for (size_t i = 0; i < lineage->count && stated < 0; i++) {
        stated = c2d_item_tags(lineage->at[i])->stated;
    }
    if (stated == C2D_ROLE_SOLID || (stated < 0 && lineage->source.shape)) {
        const c2d_role_tags *tags = c2d_item_tags(lineage->at[ruling->by]);
        bool flagged = tags->flagged == C2D_ROLE_WATER;
        doubt_item(lineage, ruling->by, flagged ? C2D_KEY_PROPERTY : (c2d_rule_key)tags->named_key,
                   flagged ? tags->flag : NULL,
                   "makes a sensor of what has collision shapes or is marked as solid",
                   C2D_ROLE_WATER, C2D_ROLE_SOLID);
    }
}

/* For the word "wall" on the thing itself. On a layer it is left to the review of that layer. */
static void doubt_wall(const c2d_lineage *lineage, const c2d_ruling *ruling) {
    c2d_rule_key key = (c2d_rule_key)c2d_item_tags(lineage->at[ruling->by])->named_key;
    if (ruling->basis == C2D_BASIS_GUESS) {
        doubt_item(lineage, ruling->by, key, NULL, "is taken as solid, but may be a backdrop",
                   C2D_ROLE_SOLID, C2D_ROLE_NONE);
    } else if (ruling->basis == C2D_BASIS_OUTRANKED_BY_TILES) {
        doubt_item(lineage, ruling->by, key, NULL,
                   "is not taken as solid, since other tiles are marked so", C2D_ROLE_SOLID,
                   C2D_ROLE_NONE);
    }
}

/* Beside a collision layer, unmarked tiles and objects are scenery and actors, whatever they are
 * called. The values of an IntGrid are neither. */
static bool is_scenery(c2d_loaded_layer *layer) {
    return !layer->holds_values && c2d_marks_of(layer->level)->layer_count > 0;
}

static void follow_hint(const c2d_lineage *lineage, size_t place, const c2d_ruling *ruling) {
    const c2d_role_tags *tags = c2d_item_tags(lineage->at[place]);
    c2d_rule_key key = (c2d_rule_key)tags->hint_key;
    bool solid = ruling->role == C2D_ROLE_SOLID;
    bool unmarked = ruling->basis == C2D_BASIS_NOTHING || is_outranked(ruling->basis);
    const char *doubt = NULL;
    int32_t one = C2D_ROLE_SOLID;
    int32_t other = C2D_ROLE_NONE;
    if (tags->hint == C2D_HINT_ONE_WAY && !tags->two_way && solid) {
        doubt = "is taken as solid all round, but often means one-way";
        one = C2D_ROLE_ONE_WAY;
        other = C2D_ROLE_SOLID;
    } else if (tags->hint == C2D_HINT_ONE_WAY && !tags->two_way && unmarked &&
               !is_scenery(lineage->layer)) {
        doubt = "does not collide, but means one-way in some games and solid in others";
        one = C2D_ROLE_ONE_WAY;
        other = C2D_ROLE_SOLID;
    } else if (tags->hint == C2D_HINT_SLOPE && solid &&
               lineage->source.tile == lineage->at[place] && !lineage->source.shape) {
        doubt = "marks a slope that has no collision shape, and so blocks as a whole cell; give it "
                "a shape, or settle it";
    } else if (tags->hint == C2D_HINT_NO_FLAG && unmarked) {
        doubt = "is neither true nor false, and so makes nothing solid";
    } else if (tags->hint == C2D_HINT_PREFIXED && solid && !is_otherwise_solid(lineage, place)) {
        doubt = "is taken as solid, but may be meant for only some things";
    }
    if (doubt) {
        doubt_item(lineage, place, key, tags->hint_property, doubt, one, other);
    }
}

void c2d_advise_on_item(const c2d_lineage *lineage, const c2d_ruling *ruling) {
    if (ruling->role == C2D_ROLE_WATER) {
        doubt_water(lineage, ruling);
    } else if (ruling->by < lineage->own) {
        doubt_wall(lineage, ruling);
    }
    for (size_t i = 0; i < lineage->count; i++) {
        if (c2d_item_tags(lineage->at[i])->hint != C2D_HINT_NONE) {
            follow_hint(lineage, i, ruling);
        }
    }
}

/* Layers */

static bool tileset_has_marks(c2d_tileset *tileset) {
    for (size_t t = 0; t < tileset->tiles.capacity && !tileset->marks_known; t++) {
        const c2d_level_tile *tile = tileset->tiles.slots[t].value;
        tileset->has_marks |= tile && c2d_item_is_tagged(&tile->item.info);
        for (size_t s = 0; tile && s < tile->shapes.count; s++) {
            tileset->has_marks |= c2d_item_is_tagged(tile->shapes.at[s]);
        }
    }
    tileset->marks_known = true;
    return tileset->has_marks;
}

/* A rule for the whole layer would override what its tiles or objects say of themselves. */
static bool may_hold_marks(const c2d_loaded_layer *layer) {
    for (size_t i = 0; i < layer->tilesets.count; i++) {
        if (tileset_has_marks(layer->tilesets.at[i].tileset)) {
            return true;
        }
    }
    for (size_t i = 0; i < layer->objects.count; i++) {
        if (c2d_item_is_tagged(layer->objects.at[i])) {
            return true;
        }
    }
    return false;
}

/* What is in doubt about a layer, and the two roles to offer. */
typedef struct layer_doubt {
    const char *text; /* NULL if nothing is */
    int32_t one, other;
    bool about_shapes; /* rather than about what is unmarked */
} layer_doubt;

static void doubt_layer(c2d_loaded_layer *layer, layer_doubt doubt) {
    c2d_loader *loader = &layer->level->file->loader;
    if (!doubt.text || c2d_loader_is_done_warning(loader)) {
        return;
    }
    c2d_phrase path;
    c2d_phrase text = {.length = 0};
    c2d_rule rule =
        c2d_rule_for(&(c2d_choice){.key = C2D_KEY_LAYER, .item = &layer->item.info}, &path);
    c2d_rule alternative = rule;
    rule.role = doubt.one;
    alternative.role = doubt.other;
    if (!doubt.about_shapes) {
        bool marks = may_hold_marks(layer);
        bool would_lose_shapes =
            doubt.other == C2D_ROLE_NONE && layer->counts[C2D_BASIS_SHAPES] > 0;
        rule.wanted[C2D_KEY_MARKED] = marks ? "no" : NULL;
        alternative.wanted[C2D_KEY_MARKED] = marks || would_lose_shapes ? "no" : NULL;
    }
    c2d_phrase_add(&text, "layer \"%.160s\" %s", path.text, doubt.text);
    offer(loader, &layer->item, &text, &rule, &alternative);
}

/* Roughly how much of the level a layer covers, in square pixels. */
static double covered_area(const c2d_loaded_layer *layer) {
    const c2d_level_item *info = &layer->item.info;
    double area = (double)info->count * info->extent.x * info->extent.y;
    for (size_t i = 0; i < layer->objects.count; i++) {
        c2d_box box;
        if (c2d_shape_bounds(((const c2d_level_item *)layer->objects.at[i])->shape, NULL, &box)) {
            area += ((double)box.max.x - box.min.x) * ((double)box.max.y - box.min.y);
        }
    }
    return area;
}

/* Most of the layer's tiles lack shapes, or in a layer of platforms any do. Seen from above it is
 * normal for only the odd rock to block, so ground that fills the map is left alone, as are maps
 * that are not orthogonal. */
static bool collides_in_part(c2d_loaded_layer *layer, bool platforms) {
    uint64_t shaped = layer->counts[C2D_BASIS_SHAPES];
    uint64_t plain = layer->counts[C2D_BASIS_NOTHING];
    uint64_t room = 0;
    for (size_t i = 0; i < layer->blocks.count; i++) {
        const c2d_cell_block *block = layer->blocks.at[i];
        room += (uint64_t)block->cols * (uint64_t)block->rows;
    }
    bool sparse = 10 * layer->item.info.count < 9 * room;
    return shaped > 0 && plain > 0 && room > 0 && (platforms || (plain > shaped && sparse)) &&
           layer->tile_grid.orientation == C2D_ORTHOGONAL && !is_scenery(layer);
}

typedef struct level_survey {
    size_t solid_layers;   /* those in which anything blocks */
    double collision_area; /* of the collision layers */
} level_survey;

static layer_doubt doubt_platforms(c2d_loaded_layer *layer, const level_survey *survey) {
    const c2d_level_item *info = &layer->item.info;
    const uint64_t *counts = layer->counts;
    layer_doubt doubt = {NULL, C2D_ROLE_ONE_WAY, C2D_ROLE_SOLID, false};
    bool idle = info->count > 0 &&
                counts[C2D_BASIS_NOTHING] + counts[C2D_BASIS_OUTRANKED_BY_LAYER] == info->count;
    if (idle && survey->solid_layers > 0 &&
        (info->kind == C2D_ITEM_OBJECT_LAYER || !is_scenery(layer))) {
        doubt.text =
            "does not collide, but its name means one-way in some games and solid in others";
    } else if (counts[C2D_BASIS_LAYER_MARK] > 0 && c2d_item_tags(info)->stated < 0 &&
               c2d_is_collision_layer(layer) && c2d_marks_of(layer->level)->layer_count > 1) {
        doubt.text = "is taken as solid all round, but its name often means one-way";
    }
    return doubt;
}

/* A tile's shapes go wherever it does, even into a layer where the game takes no notice of them. */
static layer_doubt doubt_shapes(const c2d_loaded_layer *layer, const level_survey *survey) {
    const c2d_level_item *info = &layer->item.info;
    uint64_t shaped = layer->counts[C2D_BASIS_SHAPES];
    bool pickups = shaped > 0 && c2d_name_suggests_pickups(info->name);
    bool backdrop = 2 * shaped > info->count && survey->solid_layers > 1 &&
                    c2d_name_suggests_backdrop(info->name);
    return (layer_doubt){pickups || backdrop ? "blocks, since its tiles have collision shapes"
                                             : NULL,
                         pickups ? C2D_ROLE_SENSOR : C2D_ROLE_NONE, C2D_ROLE_SOLID, true};
}

static layer_doubt doubt_weak_evidence(const c2d_loaded_layer *layer, const level_survey *survey) {
    /* A backdrop may well cover several times what its collision layer does, but not this many. */
    enum { LOPSIDED = 8 };
    const char *text = NULL;
    if (layer->counts[C2D_BASIS_GUESS] > 0) {
        text = layer->holds_values
                   ? "is taken as solid only because it is an IntGrid (intgrid:N picks a value)"
                   : "is taken as solid only for the word \"wall\", but may be a backdrop";
    } else if (layer->counts[C2D_BASIS_OUTRANKED_BY_TILES] > 0) {
        text = "has unmarked tiles, which are not taken as solid since others are marked so";
    } else if (layer->counts[C2D_BASIS_OUTRANKED_BY_LAYER] > 0 &&
               covered_area(layer) > LOPSIDED * survey->collision_area) {
        text = "is not taken as solid since the level has a collision layer, which covers little";
    }
    return (layer_doubt){text, C2D_ROLE_SOLID, C2D_ROLE_NONE, false};
}

/* A layer gets one warning at most, the most particular that applies. */
static void review_layer(c2d_loaded_layer *layer, const level_survey *survey) {
    const c2d_level_item *info = &layer->item.info;
    bool platforms =
        c2d_name_suggests_platform(info->name) || c2d_name_suggests_platform(info->class_name);
    layer_doubt doubt = doubt_shapes(layer, survey);
    if (!doubt.text && platforms) {
        doubt = doubt_platforms(layer, survey);
    }
    char partly[128];
    if (!doubt.text && collides_in_part(layer, platforms)) {
        (void)snprintf(
            partly, sizeof partly,
            "collides only in part, since %.0f of its %.0f cells have no collision shapes",
            (double)layer->counts[C2D_BASIS_NOTHING], (double)info->count);
        doubt = (layer_doubt){partly, C2D_ROLE_SOLID, C2D_ROLE_NONE, false};
    }
    doubt_layer(layer, doubt.text ? doubt : doubt_weak_evidence(layer, survey));
}

static bool has_anything_solid(const c2d_loaded_layer *layer) {
    for (size_t i = 0; i < layer->tallies.count; i++) {
        int32_t role = ((const c2d_level_tally *)layer->tallies.at[i])->role;
        if (role == C2D_ROLE_SOLID || role == C2D_ROLE_ONE_WAY) {
            return true;
        }
    }
    return false;
}

void c2d_advise_on_level(c2d_level *level) {
    level_survey survey = {0, 0};
    for (size_t i = 0; i < level->layers.count; i++) {
        c2d_loaded_layer *layer = level->layers.at[i];
        survey.solid_layers += has_anything_solid(layer);
        survey.collision_area += c2d_is_collision_layer(layer) ? covered_area(layer) : 0;
    }
    for (size_t i = 0; i < level->layers.count; i++) {
        review_layer(level->layers.at[i], &survey);
    }
    if (survey.solid_layers == 0) {
        c2d_warn_nothing_solid(level);
    }
}
