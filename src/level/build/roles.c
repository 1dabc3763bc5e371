/* Giving each tile and object its collision role. */
#include "level/build/roles.h"

#include "level/build/role_tags.h"
#include "level/parse/text.h"

#include <string.h>

typedef struct ruling {
    int32_t role;
    const char *reason;
} ruling;

/* The items that have a say, nearest first: object, shape, tile, layer and groups. */
typedef struct lineage {
    const c2d_level_item *at[C2D_LEVEL_MAX_DEPTH + 3];
    size_t count;
} lineage;

static void trace(const c2d_level_source *source, lineage *items) {
    const c2d_level_item *const nearest[] = {source->object, source->shape, source->tile};
    items->count = 0;
    for (size_t i = 0; i < 3; i++) {
        if (nearest[i]) {
            items->at[items->count++] = nearest[i];
        }
    }
    for (const c2d_level_item *at = source->layer; at->kind != C2D_ITEM_LEVEL; at = at->parent) {
        items->at[items->count++] = at;
    }
}

static bool value_matches(const c2d_property *property, const char *wanted) {
    if (wanted) {
        return c2d_same_name(property->text, wanted);
    }
    return *property->text && !c2d_same_name(property->text, "false") &&
           !c2d_same_name(property->text, "0");
}

static bool rule_matches(const c2d_level_rule *rule, const c2d_level_item *layer,
                         const lineage *items) {
    bool has_class = !rule->class_name;
    const c2d_property *property = NULL;
    for (size_t i = 0; i < items->count; i++) {
        has_class = has_class || c2d_same_name(items->at[i]->class_name, rule->class_name);
        if (rule->property && !property) {
            property = c2d_item_property((const c2d_item *)items->at[i], rule->property);
        }
    }
    return has_class && (!rule->layer || c2d_layer_is_named(layer, rule->layer)) &&
           (!rule->property || (property && value_matches(property, rule->value)));
}

/* The nearest tag decides. A name is the weakest kind: it yields to a property that says "solid"
 * on the same item, and to one that says "not solid" further out. The role is -1 if none does. */
static ruling read_tags(const lineage *items) {
    size_t stating = 0;
    while (stating < items->count && c2d_item_tags(items->at[stating])->stated < 0) {
        stating++;
    }
    int stated = stating < items->count ? c2d_item_tags(items->at[stating])->stated : -1;
    for (size_t i = 0; i < items->count; i++) {
        const c2d_role_tags *tags = c2d_item_tags(items->at[i]);
        bool denied = tags->stated == C2D_ROLE_NONE;
        if (tags->flagged >= 0 && (!denied || c2d_role_is_sensor(tags->flagged))) {
            return (ruling){tags->flagged, "a property named after the role is true"};
        }
        if (denied && c2d_role_is_sensor(tags->named)) {
            return (ruling){tags->named, tags->named_reason};
        }
        if (i == stating) {
            return (ruling){stated, denied ? "a collides, collidable or solid property is false"
                                           : "a collides, collidable or solid property is true"};
        }
        if (tags->named >= 0 && stated != C2D_ROLE_NONE) {
            return (ruling){tags->named, tags->named_reason};
        }
    }
    return (ruling){-1, NULL};
}

/* Being one-way is a kind of being solid, so a tag from anywhere narrows it. */
static ruling narrow_solid(const lineage *items, ruling solid) {
    for (size_t i = 0; i < items->count; i++) {
        const c2d_role_tags *tags = c2d_item_tags(items->at[i]);
        if (tags->named == C2D_ROLE_ONE_WAY) {
            return (ruling){C2D_ROLE_ONE_WAY, tags->named_reason};
        }
        if (tags->flagged == C2D_ROLE_ONE_WAY) {
            return (ruling){C2D_ROLE_ONE_WAY, "a property named after the role is true"};
        }
    }
    return solid;
}

static ruling rule_on(const c2d_loaded_layer *layer, const c2d_level_source *source) {
    const c2d_level_options *options = &layer->level->file->loader.options;
    lineage items;
    trace(source, &items);
    for (size_t i = 0; i < options->rule_count; i++) {
        if (rule_matches(&options->rules[i], source->layer, &items)) {
            return (ruling){options->rules[i].role, "a rule that was given"};
        }
    }
    if (options->flags & C2D_LEVEL_NO_CONVENTIONS) {
        return (ruling){C2D_ROLE_NONE, "no rule matches, and conventions are off"};
    }
    ruling tagged = read_tags(&items);
    if (tagged.role >= 0) {
        return tagged.role == C2D_ROLE_SOLID ? narrow_solid(&items, tagged) : tagged;
    }
    if (source->shape) {
        return (ruling){C2D_ROLE_SOLID, "the tile has collision shapes"};
    }
    return layer->cells_are_solid ? (ruling){C2D_ROLE_SOLID, "the cell is not empty"}
                                  : (ruling){C2D_ROLE_NONE, "nothing marks it as colliding"};
}

static ruling judge_member(const c2d_loaded_layer *layer, c2d_level_source source) {
    c2d_loader *loader = &layer->level->file->loader;
    ruling ruled = rule_on(layer, &source);
    if (!loader->options.classify) {
        return ruled;
    }
    source.role = ruled.role;
    source.reason = ruled.reason;
    int32_t role = loader->options.classify(loader->options.context, &source);
    if (!c2d_level_role_name(role)) {
        c2d_loader_fail(loader, C2D_ERROR_ARGUMENT, 0,
                        "options.classify returned %ld, which is no role", (long)role);
        return ruled;
    }
    return role == ruled.role ? ruled : (ruling){role, "the classifier that was given"};
}

/* Sorts the members that collide into a piece for each role. */
static bool sort_into_pieces(c2d_loader *loader, const c2d_level_tile *tile, const ruling *rulings,
                             size_t count, c2d_classification *out) {
    size_t counts[C2D_ROLE_COUNT] = {0};
    size_t roles = 0;
    for (size_t i = 0; i < count; i++) {
        roles += counts[rulings[i].role]++ == 0 && rulings[i].role != C2D_ROLE_NONE;
    }
    *out = (c2d_classification){.reason = rulings[0].reason};
    if (roles == 0) {
        return true;
    }
    out->pieces = c2d_loader_zeroed(loader, roles, sizeof *out->pieces);
    c2d_member *members = c2d_loader_zeroed(loader, count - counts[0], sizeof *members);
    for (int32_t role = C2D_ROLE_SOLID; role < C2D_ROLE_COUNT && !loader->code; role++) {
        if (counts[role] > 0) {
            out->pieces[out->piece_count++] = (c2d_role_group){role, counts[role], members};
        }
        for (size_t i = 0; i < count; i++) {
            if (rulings[i].role == role) {
                c2d_object *shape = tile && tile->shapes.count ? tile->shapes.at[i] : NULL;
                *members++ = (c2d_member){shape, rulings[i].reason};
            }
        }
    }
    return !loader->code;
}

bool c2d_classify(c2d_loaded_layer *layer, c2d_object *object, c2d_level_tile *tile, uint32_t cell,
                  c2d_classification *out) {
    c2d_loader *loader = &layer->level->file->loader;
    if (object && !tile &&
        (object->drawn.kind == C2D_EDITOR_POINT || object->drawn.kind == C2D_EDITOR_TEXT)) {
        *out = (c2d_classification){.reason = "points and text never collide"};
        return true;
    }
    size_t shapes = tile ? tile->shapes.count : 0;
    size_t count = shapes ? shapes : 1;
    if (!c2d_loader_spend_shapes(loader, count - 1, layer->item.place.line)) {
        return false;
    }
    ruling one;
    ruling *rulings = count == 1 ? &one : c2d_realloc(NULL, count * sizeof *rulings);
    if (!rulings) {
        return c2d_loader_out_of_memory(loader);
    }
    c2d_level_source source = {.cell = cell,
                               .layer = &layer->item.info,
                               .object = object ? &object->item.info : NULL,
                               .tile = tile ? &tile->item.info : NULL};
    for (size_t i = 0; i < count; i++) {
        source.shape = shapes ? tile->shapes.at[i] : NULL;
        rulings[i] = judge_member(layer, source);
    }
    bool sorted = sort_into_pieces(loader, tile, rulings, count, out);
    if (rulings != &one) {
        c2d_free(rulings);
    }
    return sorted && !loader->code;
}

bool c2d_layer_collides(c2d_loaded_layer *layer) {
    c2d_level_source source = {.layer = &layer->item.info};
    return rule_on(layer, &source).role != C2D_ROLE_NONE;
}

bool c2d_tile_is_movable(c2d_level_tile *tile) { return c2d_item_tags(&tile->item.info)->movable; }

static bool add_to_tally(c2d_loaded_layer *layer, int32_t role, const char *reason,
                         uint32_t count) {
    c2d_loader *loader = &layer->level->file->loader;
    for (size_t i = 0; i < layer->tallies.count; i++) {
        c2d_level_tally *tally = layer->tallies.at[i];
        if (tally->role == role && strcmp(tally->reason, reason) == 0) {
            tally->count += count;
            return true;
        }
    }
    c2d_level_tally *tally = c2d_loader_zeroed(loader, 1, sizeof *tally);
    if (tally) {
        *tally = (c2d_level_tally){role, count, reason};
    }
    return tally && c2d_loader_append(loader, &layer->tallies, tally);
}

bool c2d_layer_tally(c2d_loaded_layer *layer, const c2d_classification *classification,
                     uint32_t count) {
    for (size_t i = 0; i < classification->piece_count; i++) {
        const c2d_role_group *piece = &classification->pieces[i];
        if (!add_to_tally(layer, piece->role, piece->members[0].reason, count)) {
            return false;
        }
    }
    return classification->piece_count > 0 ||
           add_to_tally(layer, C2D_ROLE_NONE, classification->reason, count);
}

const char *c2d_level_role_name(int32_t role) {
    static const char *const names[] = {"none", "solid", "one-way", "ladder", "water", "sensor"};
    return role >= 0 && role < C2D_ROLE_COUNT ? names[role] : NULL;
}
