/* Rules, in the one syntax that C, the program and Lua share. */
#include "level/roles/rules.h"

#include "level/parse/text.h"
#include "level/roles/tags.h"

#include <string.h>

static const char *const rule_keys[C2D_KEY_COUNT] = {
    [C2D_KEY_LAYER] = "layer:",       [C2D_KEY_CLASS] = "class:",  [C2D_KEY_NAME] = "name:",
    [C2D_KEY_PROPERTY] = "property:", [C2D_KEY_HAS] = "has:",      [C2D_KEY_TILESET] = "tileset:",
    [C2D_KEY_GROUP] = "group:",       [C2D_KEY_TILE] = "tile:",    [C2D_KEY_GID] = "gid:",
    [C2D_KEY_INTGRID] = "intgrid:",   [C2D_KEY_MARKED] = "marked:"};

/* Reading */

static const char *scan_id(const char *text, int64_t *id) {
    text = c2d_skip_spaces(text);
    const char *start = text;
    for (*id = 0; c2d_is_digit(*text) && *id <= UINT32_MAX; text++) {
        *id = 10 * *id + (*text - '0');
    }
    return text > start && *id <= UINT32_MAX ? c2d_skip_spaces(text) : NULL;
}

int64_t c2d_distance_to_ids(const char *list, uint32_t id) {
    int64_t nearest = INT64_MAX;
    do {
        int64_t low = 0;
        list = scan_id(list, &low);
        int64_t high = low;
        list = list && *list == '-' ? scan_id(list + 1, &high) : list;
        if (!list || high < low || (*list && *list != ',')) {
            return -1;
        }
        int64_t distance = id < low ? low - id : id > high ? id - high : 0;
        nearest = distance < nearest ? distance : nearest;
    } while (*list++);
    return nearest;
}

/* The key that the text starts with, or C2D_KEY_COUNT. */
static c2d_rule_key key_at(const char *text) {
    int key = 0;
    while (key < C2D_KEY_COUNT && strncmp(text, rule_keys[key], strlen(rule_keys[key])) != 0) {
        key++;
    }
    return (c2d_rule_key)key;
}

/* Cuts a name off the text, in place and without its escapes. It ends at a comma that a key follows
 * or, if `value` is not NULL, at "=". It gives what is left of the text, or NULL at its end. */
static char *cut_name(char *text, const char **value) {
    char *out = text;
    for (; *text; text++) {
        if (*text == '\\' && text[1] && strchr(",=\\", text[1])) {
            *out++ = *++text;
        } else if (*text == '=' && value && !*value) {
            *out++ = '\0';
            *value = out;
        } else if (*text == ',' && key_at(c2d_skip_spaces(text + 1)) != C2D_KEY_COUNT) {
            *out = '\0';
            return text + (c2d_skip_spaces(text + 1) - text);
        } else {
            *out++ = *text;
        }
    }
    *out = '\0';
    return NULL;
}

/* Gives NULL, or what is wrong. */
static const char *read_conditions(char *text, c2d_rule *rule) {
    while (text) {
        c2d_rule_key key = key_at(text);
        char *name = key == C2D_KEY_COUNT ? text : text + strlen(rule_keys[key]);
        key = key == C2D_KEY_COUNT ? C2D_KEY_LAYER : key;
        if (rule->wanted[key]) {
            return "has two conditions of one kind";
        }
        text = cut_name(name, key == C2D_KEY_PROPERTY ? &rule->value : NULL);
        rule->wanted[key] = name;
        if (c2d_key_takes_ids(key) && c2d_distance_to_ids(name, 0) < 0) {
            return "needs numbers or rising ranges, as in tile:1,4-9";
        }
        if (key == C2D_KEY_MARKED && strcmp(name, "yes") != 0 && strcmp(name, "no") != 0) {
            return "needs marked:yes or marked:no";
        }
    }
    return NULL;
}

static const char *option_name(int32_t role) {
    return role == C2D_ROLE_NONE ? "ignore" : c2d_level_role_name(role);
}

static int32_t role_called(const char *name) {
    for (int32_t role = 0; role < C2D_ROLE_COUNT; role++) {
        if (strcmp(name, option_name(role)) == 0 || strcmp(name, c2d_level_role_name(role)) == 0) {
            return role;
        }
    }
    return strcmp(name, "one_way") == 0 ? C2D_ROLE_ONE_WAY : -1;
}

static void read_text_rule(c2d_loader *loader, const char *given, c2d_rule *rule) {
    char *text = c2d_arena_text(&loader->arena, given, strlen(given));
    if (!text) {
        c2d_loader_out_of_memory(loader);
        return;
    }
    c2d_mend_text(text, false);
    char *conditions = strchr(text, ' ');
    if (conditions) {
        *conditions++ = '\0';
    }
    rule->role = role_called(text);
    const char *fault = rule->role < 0 ? "must start with solid, one-way, ladder, water, sensor or "
                                         "ignore, and then a space"
                                       : read_conditions(conditions, rule);
    if (fault) {
        c2d_loader_fail(loader, C2D_ERROR_ARGUMENT, 0, "the rule \"%.120s\" %s", given, fault);
    }
}

static const char *keep_condition(c2d_loader *loader, const char *text) {
    return text ? c2d_loader_text(loader, text) : NULL;
}

bool c2d_read_rules(c2d_loader *loader) {
    const c2d_level_options *options = &loader->options;
    size_t count = options->rule_count + options->text_rule_count;
    c2d_rule *rule = loader->rules = c2d_loader_zeroed(loader, count, sizeof *rule);
    if (!rule) {
        return false;
    }
    loader->rule_count = count;
    for (size_t i = 0; i < options->rule_count; i++, rule++) {
        const c2d_level_rule *given = &options->rules[i];
        rule->role = given->role;
        rule->wanted[C2D_KEY_LAYER] = keep_condition(loader, given->layer);
        rule->wanted[C2D_KEY_CLASS] = keep_condition(loader, given->class_name);
        rule->wanted[C2D_KEY_PROPERTY] = keep_condition(loader, given->property);
        rule->value = keep_condition(loader, given->value);
    }
    for (size_t i = 0; i < options->text_rule_count; i++, rule++) {
        read_text_rule(loader, options->text_rules[i], rule);
    }
    return !loader->code;
}

/* Matching */

void c2d_trace_lineage(c2d_loaded_layer *layer, c2d_level_source source, c2d_lineage *out) {
    const c2d_level_item *const nearest[] = {source.object, source.shape, source.tile};
    out->layer = layer;
    out->source = source;
    out->source.layer = &layer->item.info;
    out->count = 0;
    for (size_t i = 0; i < 3; i++) {
        if (nearest[i]) {
            out->at[out->count++] = nearest[i];
        }
    }
    out->own = out->count;
    for (const c2d_level_item *at = out->source.layer; at->kind != C2D_ITEM_LEVEL;
         at = at->parent) {
        out->at[out->count++] = at;
    }
}

bool c2d_value_matches(const c2d_property *property, const char *wanted) {
    if (wanted) {
        return c2d_same_name(property->text, wanted);
    }
    return *property->text && !c2d_same_name(property->text, "false") &&
           !c2d_same_name(property->text, "0");
}

static const c2d_property *nearest_property(const c2d_lineage *lineage, const char *name) {
    const c2d_property *property = NULL;
    for (size_t i = 0; i < lineage->count && !property; i++) {
        property = c2d_item_property((const c2d_item *)lineage->at[i], name);
    }
    return property;
}

/* One of the first `count` items has this class, name or group. */
static bool has_label(const c2d_lineage *lineage, size_t count, c2d_rule_key key,
                      const char *wanted) {
    for (size_t i = 0; i < count; i++) {
        if (c2d_same_name(c2d_item_label(lineage->at[i], key), wanted)) {
            return true;
        }
    }
    return false;
}

static bool is_marked(const c2d_lineage *lineage) {
    bool marked = lineage->source.shape != NULL;
    for (size_t i = 0; i < lineage->own; i++) {
        marked = marked || c2d_item_is_tagged(lineage->at[i]);
    }
    return marked;
}

static bool condition_holds(const c2d_rule *rule, c2d_rule_key key, const c2d_lineage *lineage) {
    const char *wanted = rule->wanted[key];
    const c2d_level_item *tile = lineage->source.tile;
    const c2d_property *property = NULL;
    switch (key) {
    case C2D_KEY_LAYER:
        return c2d_layer_is_named(lineage->source.layer, wanted);
    case C2D_KEY_CLASS:
        return has_label(lineage, lineage->count, key, wanted);
    case C2D_KEY_NAME:
    case C2D_KEY_GROUP:
        return has_label(lineage, lineage->own, key, wanted);
    case C2D_KEY_PROPERTY:
    case C2D_KEY_HAS:
        property = nearest_property(lineage, wanted);
        return property && (key == C2D_KEY_HAS || c2d_value_matches(property, rule->value));
    case C2D_KEY_TILESET:
        return tile && c2d_same_name(tile->parent->name, wanted);
    case C2D_KEY_TILE:
        return tile && c2d_distance_to_ids(wanted, tile->id) == 0;
    case C2D_KEY_GID:
        return tile && c2d_distance_to_ids(wanted, lineage->source.cell & C2D_TILE_ID_MASK) == 0;
    case C2D_KEY_INTGRID:
        return tile && lineage->layer->holds_values && c2d_distance_to_ids(wanted, tile->id) == 0;
    default:
        return is_marked(lineage) == (strcmp(wanted, "yes") == 0);
    }
}

static bool rule_matches(const c2d_rule *rule, const c2d_lineage *lineage) {
    for (int key = 0; key < C2D_KEY_COUNT; key++) {
        if (rule->wanted[key] && !condition_holds(rule, (c2d_rule_key)key, lineage)) {
            return false;
        }
    }
    return true;
}

const c2d_rule *c2d_first_rule(const c2d_lineage *lineage) {
    const c2d_loader *loader = &lineage->layer->level->file->loader;
    const c2d_rule *first = NULL;
    for (size_t i = 0; i < loader->rule_count; i++) {
        /* A rule that an earlier one hides is still tried, since it is not to be called idle. */
        c2d_rule *rule = &loader->rules[i];
        if ((!first || !rule->matched) && rule_matches(rule, lineage)) {
            rule->matched = true;
            first = first ? first : rule;
        }
    }
    return first;
}

/* Spelling */

/* A name is cut short only if it is too long to be typed anyway. */
static void spell_name(c2d_phrase *out, const char *name, bool before_value) {
    enum { LONGEST = 160 };
    for (size_t i = 0; i < LONGEST && name[i]; i++) {
        bool special = name[i] == '\\' || (name[i] == '=' && before_value) ||
                       (name[i] == ',' && key_at(c2d_skip_spaces(name + i + 1)) != C2D_KEY_COUNT);
        c2d_phrase_add(out, "%s%c", special ? "\\" : "", name[i]);
    }
}

static bool needs_quotes(const char *text) {
    for (; *text; text++) {
        bool letter = (c2d_lower(*text) >= 'a' && c2d_lower(*text) <= 'z') || (*text & 0x80);
        if (!letter && !c2d_is_digit(*text) && !strchr("_-+.,:=/", *text)) {
            return true;
        }
    }
    return false;
}

void c2d_spell_conditions(c2d_phrase *out, const c2d_rule *rule) {
    c2d_phrase plain = {.length = 0};
    for (int key = 0; key < C2D_KEY_COUNT; key++) {
        const char *name = rule->wanted[key];
        if (!name) {
            continue;
        }
        bool bare = key == C2D_KEY_LAYER && *name && key_at(name) == C2D_KEY_COUNT;
        c2d_phrase_add(&plain, "%s%s", plain.length ? "," : "", bare ? "" : rule_keys[key]);
        spell_name(&plain, name, key == C2D_KEY_PROPERTY);
        if (key == C2D_KEY_PROPERTY && rule->value) {
            c2d_phrase_add(&plain, "=");
            spell_name(&plain, rule->value, false);
        }
    }
    const char *quote = needs_quotes(plain.text) ? "'" : "";
    c2d_phrase_add(out, "%s", quote);
    for (const char *c = plain.text; *c; c++) {
        c2d_phrase_add(out, "%s%c", *c == '\'' ? "'\\'" : "", *c);
    }
    c2d_phrase_add(out, "%s", quote);
}

void c2d_spell_rule(c2d_phrase *out, const c2d_rule *rule) {
    c2d_phrase_add(out, "--%s ", option_name(rule->role));
    c2d_spell_conditions(out, rule);
}
