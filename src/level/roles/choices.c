/* Going through all that a rule could select in a level. */
#include "level/roles/choices.h"

#include "level/parse/text.h"

#include <string.h>

static void spell_path(c2d_phrase *out, const c2d_level_item *layer) {
    if (layer->parent->kind == C2D_ITEM_GROUP) {
        spell_path(out, layer->parent);
        c2d_phrase_add(out, "/");
    }
    c2d_phrase_add(out, "%s", layer->name);
}

c2d_rule c2d_rule_for(const c2d_choice *choice, c2d_phrase *scratch) {
    c2d_rule rule = {.role = C2D_ROLE_NONE};
    const c2d_property *property = choice->property;
    scratch->length = 0;
    if (property) {
        rule.wanted[*property->text ? C2D_KEY_PROPERTY : C2D_KEY_HAS] = property->name;
        rule.value =
            *property->text && !c2d_same_name(property->text, "true") ? property->text : NULL;
    } else if (choice->key == C2D_KEY_LAYER) {
        spell_path(scratch, choice->item);
        rule.wanted[choice->key] = scratch->text;
    } else if (c2d_key_takes_ids(choice->key)) {
        c2d_phrase_add(scratch, "%lu", (unsigned long)choice->id);
        rule.wanted[choice->key] = scratch->text;
    } else {
        rule.wanted[choice->key] = c2d_item_label(choice->item, choice->key);
    }
    return rule;
}

/* The walk */

typedef struct choice_walk {
    void (*visit)(void *context, const c2d_choice *choice);
    void *context;
    uint32_t number; /* tells the items that this walk has seen */
} choice_walk;

static bool is_first_visit(const choice_walk *walk, const c2d_level_item *item) {
    /* Items are const to those who read them, but none was defined const. */
    c2d_item *whole = (c2d_item *)item;
    bool first = whole->last_walk != walk->number;
    whole->last_walk = walk->number;
    return first;
}

static void visit_label(const choice_walk *walk, c2d_choice choice, c2d_rule_key key) {
    choice.key = key;
    if (key == C2D_KEY_LAYER || *c2d_item_label(choice.item, key)) {
        walk->visit(walk->context, &choice);
    }
}

static void visit_item(const choice_walk *walk, const c2d_level_item *item, bool inert) {
    bool layer = item->kind != C2D_ITEM_OBJECT && item->kind != C2D_ITEM_TILE;
    c2d_choice choice = {.key = C2D_KEY_PROPERTY, .item = item, .inert = inert};
    if (!is_first_visit(walk, item)) {
        return;
    }
    visit_label(walk, choice, layer ? C2D_KEY_LAYER : C2D_KEY_NAME);
    visit_label(walk, choice, C2D_KEY_CLASS);
    visit_label(walk, choice, C2D_KEY_GROUP);
    visit_label(walk, choice, C2D_KEY_TILESET);
    for (const c2d_level_item *at = item; at && (at == item || is_first_visit(walk, at));
         at = at->base) {
        for (size_t i = 0; i < at->property_count; i++) {
            choice.property = &at->properties[i];
            walk->visit(walk->context, &choice);
        }
    }
}

static void visit_tile(const choice_walk *walk, const c2d_loaded_layer *layer,
                       const c2d_level_tile *tile, uint32_t cell) {
    const c2d_level_item *info = &tile->item.info;
    for (size_t i = 0; i < tile->shapes.count && tile->item.last_walk != walk->number; i++) {
        visit_item(walk, tile->shapes.at[i], false);
    }
    visit_item(walk, info, false);
    c2d_choice choice = {.key = C2D_KEY_TILE, .item = info, .id = info->id};
    walk->visit(walk->context, &choice);
    if (layer->holds_values) {
        choice.key = C2D_KEY_INTGRID;
        walk->visit(walk->context, &choice);
    }
    choice.key = C2D_KEY_GID;
    choice.id = cell & C2D_TILE_ID_MASK;
    walk->visit(walk->context, &choice);
}

static void visit_level(c2d_level *level, void (*visit)(void *, const c2d_choice *),
                        void *context) {
    choice_walk walk = {visit, context, ++level->file->walk_count};
    for (size_t i = 0; i < level->layers.count; i++) {
        const c2d_loaded_layer *layer = level->layers.at[i];
        const c2d_level_item *at = &layer->item.info;
        for (; at->kind != C2D_ITEM_LEVEL; at = at->parent) {
            visit_item(&walk, at, at->count == 0);
        }
        for (size_t v = 0; v < layer->variants.capacity; v++) {
            const c2d_variant *variant = layer->variants.slots[v].value;
            if (variant) {
                visit_tile(&walk, layer, variant->tile, variant->cell);
            }
        }
        for (size_t o = 0; o < layer->objects.count; o++) {
            const c2d_object *object = layer->objects.at[o];
            visit_item(&walk, &object->item.info, c2d_object_is_marker(object));
            if (object->tile) {
                visit_tile(&walk, layer, object->tile, object->gid);
            }
        }
    }
}

/* A level with nothing solid */

typedef struct menu {
    c2d_phrase text;
    c2d_rule_key key;  /* of the choices that are being listed */
    uint64_t shown[8]; /* hashes of those */
    size_t count;
    bool more;
} menu;

static void add_to_menu(void *context, const c2d_choice *choice) {
    menu *m = context;
    const c2d_property *property = choice->property;
    /* An IntGrid value's or an entity's name is its class, and only a flag is a likely mark. */
    bool repeated = choice->key == C2D_KEY_NAME && choice->item->name == choice->item->class_name;
    bool flag = !property || c2d_same_name(property->text, "true") ||
                (!*property->text && property->member_count == 0);
    if (choice->key != m->key || choice->inert || repeated || !flag || m->more) {
        return;
    }
    c2d_phrase scratch;
    c2d_rule rule = c2d_rule_for(choice, &scratch);
    uint64_t hash = c2d_hash_text(0, property ? property->name : rule.wanted[choice->key]);
    for (size_t i = 0; i < m->count; i++) {
        if (m->shown[i] == hash) {
            return;
        }
    }
    m->more = m->count == sizeof m->shown / sizeof *m->shown;
    c2d_phrase_add(&m->text, m->more ? " ..." : " ");
    if (!m->more) {
        m->shown[m->count++] = hash;
        c2d_spell_conditions(&m->text, &rule);
    }
}

void c2d_warn_nothing_solid(c2d_level *level) {
    static const c2d_rule_key keys[] = {C2D_KEY_LAYER, C2D_KEY_CLASS, C2D_KEY_PROPERTY,
                                        C2D_KEY_NAME};
    c2d_loader *loader = &level->file->loader;
    menu m = {.count = 0};
    for (size_t i = 0; i < sizeof keys / sizeof *keys && !c2d_loader_is_done_warning(loader); i++) {
        m.key = keys[i];
        m.count = 0;
        m.more = false;
        visit_level(level, add_to_menu, &m);
    }
    c2d_loader_warn(loader, (c2d_file_position){loader->path, 0},
                    "nothing in level \"%.60s\" is solid: name a layer \"Collision\", set the "
                    "property collides, draw collision shapes on tiles, or pass a rule (option "
                    "text_rules, or --solid)%s%s",
                    level->item.info.name, m.text.length ? " for any of:" : "", m.text.text);
}

/* A rule that matches nothing */

/* Levenshtein's distance between the starts of two names, ignoring ASCII case. */
static int64_t edit_distance(const char *a, const char *b) {
    enum { LONGEST = 48 };
    int row[LONGEST + 1] = {0};
    int length = 0;
    for (; length < LONGEST && b[length]; length++) {
        row[length + 1] = length + 1;
    }
    for (int i = 0; i < LONGEST && a[i]; i++) {
        int diagonal = row[0]++;
        for (int j = 0; j < length; j++) {
            int replaced = diagonal + (c2d_lower(a[i]) != c2d_lower(b[j]));
            int skipped = 1 + (row[j] < row[j + 1] ? row[j] : row[j + 1]);
            diagonal = row[j + 1];
            row[j + 1] = replaced < skipped ? replaced : skipped;
        }
    }
    return row[length];
}

/* The search for the choice that is most like one condition of a rule. */
typedef struct nearest_choice {
    const c2d_rule *rule;
    c2d_rule_key key;
    int64_t distance; /* 0 if the condition holds somewhere */
    c2d_choice choice;
} nearest_choice;

/* A wrong letter counts 2, so the right name with the wrong key or case, at 1, comes first. */
static int64_t distance_to_choice(const nearest_choice *search, const c2d_choice *choice) {
    const char *wanted = search->rule->wanted[search->key];
    const c2d_property *property = choice->property;
    if (c2d_key_takes_ids(search->key) || c2d_key_takes_ids(choice->key)) {
        return search->key == choice->key ? c2d_distance_to_ids(wanted, choice->id) : INT64_MAX;
    }
    const char *name = property ? property->name : c2d_item_label(choice->item, choice->key);
    int64_t distance = 2 * edit_distance(wanted, name);
    bool holds = search->key == choice->key && c2d_same_name(wanted, name);
    if (search->key == C2D_KEY_LAYER && choice->key == C2D_KEY_LAYER) {
        holds = c2d_layer_is_named(choice->item, wanted);
    } else if (property && search->key == C2D_KEY_HAS) {
        holds = strcmp(wanted, name) == 0;
    } else if (property && search->key == C2D_KEY_PROPERTY) {
        const char *value = search->rule->value;
        holds = strcmp(wanted, name) == 0 && c2d_value_matches(property, value);
        /* The right property with any value is nearer than another one. */
        distance += value && !holds ? edit_distance(value, property->text) / 2 : 0;
    }
    return holds ? 0 : 1 + distance + (search->key != choice->key);
}

static void keep_nearest(void *context, const c2d_choice *choice) {
    nearest_choice *search = context;
    int64_t distance = search->distance ? distance_to_choice(search, choice) : 0;
    if (distance < search->distance) {
        search->distance = distance;
        search->choice = *choice;
    }
}

/* Says which of the rule's conditions holds nowhere, and what would. */
static void explain_idle_rule(c2d_level_file *file, const c2d_rule *rule, c2d_phrase *text) {
    for (int key = 0; key < C2D_KEY_MARKED; key++) {
        nearest_choice search = {rule, (c2d_rule_key)key, .distance = INT64_MAX};
        for (size_t i = 0; rule->wanted[key] && i < file->levels.count; i++) {
            visit_level(file->levels.at[i], keep_nearest, &search);
        }
        if (!rule->wanted[key] || search.distance == 0) {
            continue;
        }
        if (search.choice.item) {
            c2d_phrase scratch;
            c2d_rule nearest = c2d_rule_for(&search.choice, &scratch);
            c2d_phrase_add(text, ": the nearest match is ");
            c2d_spell_conditions(text, &nearest);
        }
        return;
    }
    c2d_phrase_add(text, ": its conditions hold only apart, or for points and text");
}

void c2d_warn_idle_rules(c2d_level_file *file) {
    c2d_loader *loader = &file->loader;
    for (size_t i = 0; i < loader->rule_count && !c2d_loader_is_done_warning(loader); i++) {
        if (!loader->rules[i].matched) {
            c2d_phrase text = {.length = 0};
            c2d_spell_rule(&text, &loader->rules[i]);
            c2d_phrase_add(&text, " matches nothing");
            explain_idle_rule(file, &loader->rules[i], &text);
            c2d_loader_warn(loader, (c2d_file_position){loader->path, 0}, "the rule %s", text.text);
        }
    }
}
