/* Giving each tile and object its collision role. */
#include "level/roles/roles.h"

#include "level/roles/advice.h"
#include "level/roles/tags.h"

#include <string.h>

static c2d_ruling by_caller(int32_t role, const char *reason) {
    return (c2d_ruling){role, reason, C2D_BASIS_CALLER, 0};
}

static c2d_ruling rule_on(const c2d_lineage *lineage) {
    const c2d_rule *rule = c2d_first_rule(lineage);
    if (rule) {
        return by_caller(rule->role, "a rule that was given");
    }
    if (lineage->layer->level->file->loader.options.flags & C2D_LEVEL_NO_CONVENTIONS) {
        return by_caller(C2D_ROLE_NONE, "no rule matches, and conventions are off");
    }
    return c2d_apply_conventions(lineage);
}

static c2d_ruling ask_classifier(c2d_loader *loader, c2d_level_source source, c2d_ruling ruled) {
    source.role = ruled.role;
    source.reason = ruled.reason;
    int32_t role = loader->options.classify(loader->options.context, &source);
    if (!c2d_level_role_name(role)) {
        c2d_loader_fail(loader, C2D_ERROR_ARGUMENT, 0,
                        "options.classify returned %ld, which is no role", (long)role);
        return ruled;
    }
    return role == ruled.role ? ruled : by_caller(role, "the classifier that was given");
}

static c2d_ruling judge_member(c2d_loaded_layer *layer, c2d_level_source source) {
    c2d_loader *loader = &layer->level->file->loader;
    c2d_lineage lineage;
    c2d_trace_lineage(layer, source, &lineage);
    c2d_ruling ruled = rule_on(&lineage);
    if (loader->options.classify) {
        ruled = ask_classifier(loader, source, ruled);
    }
    if (ruled.basis == C2D_BASIS_CALLER) {
        return ruled;
    }
    c2d_advise_on_item(&lineage, &ruled);
    /* What remains for the review of the layer is what the layer itself decided. */
    if (ruled.by < lineage.own) {
        ruled.basis = C2D_BASIS_MARK;
    } else if (ruled.basis == C2D_BASIS_MARK && !source.shape) {
        ruled.basis = C2D_BASIS_LAYER_MARK;
    }
    return ruled;
}

/* Sorts the members that collide into a piece for each role. */
static bool sort_into_pieces(c2d_loader *loader, const c2d_level_tile *tile,
                             const c2d_ruling *rulings, size_t count, c2d_classification *out) {
    size_t counts[C2D_ROLE_COUNT] = {0};
    size_t roles = 0;
    for (size_t i = 0; i < count; i++) {
        roles += counts[rulings[i].role]++ == 0 && rulings[i].role != C2D_ROLE_NONE;
    }
    *out = (c2d_classification){.reason = rulings[0].reason, .basis = rulings[0].basis};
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
    if (object && c2d_object_is_marker(object)) {
        *out = (c2d_classification){.reason = "points and text never collide",
                                    .basis = C2D_BASIS_MARK};
        return true;
    }
    size_t shapes = tile ? tile->shapes.count : 0;
    size_t count = shapes ? shapes : 1;
    if (!c2d_loader_spend_shapes(loader, count - 1, layer->item.place.line)) {
        return false;
    }
    c2d_ruling one;
    c2d_ruling *rulings = count == 1 ? &one : c2d_realloc(NULL, count * sizeof *rulings);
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
    c2d_lineage lineage;
    c2d_trace_lineage(layer, (c2d_level_source){0}, &lineage);
    return rule_on(&lineage).role != C2D_ROLE_NONE;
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
    layer->counts[classification->basis] += count;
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
