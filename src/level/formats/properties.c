/* Tiled's properties and LDtk's fields. */
#include "level/formats/readers.h"

#include <string.h>

typedef enum dialect { PLAIN, TILED, LDTK } dialect;

static void read_value(c2d_loader *loader, const c2d_node *value, dialect style, c2d_property *out);
static void read_typed(c2d_loader *loader, const c2d_node *node, c2d_property *out);

static void start_property(c2d_loader *loader, const char *name, c2d_property *out) {
    *out = (c2d_property){.type = C2D_PROPERTY_TEXT,
                          .name = c2d_loader_text(loader, name),
                          .text = "",
                          .class_name = ""};
}

/* A member is a bare value under its key, or a record that spells out its name and type. */
static void read_member(c2d_loader *loader, const c2d_node *node, dialect style,
                        c2d_property *out) {
    bool record = node->type == C2D_NODE_RECORD && *node->name == '\0';
    if (node->type == C2D_NODE_ELEMENT || (style == TILED && record)) {
        read_typed(loader, node, out);
    } else if (style == LDTK) {
        start_property(loader, c2d_node_text(node, "__identifier"), out);
        read_value(loader, c2d_node_child(node, "__value"), PLAIN, out);
        out->class_name = c2d_loader_text(loader, c2d_node_text(node, "__type"));
    } else {
        start_property(loader, node->name, out);
        read_value(loader, node, style, out);
    }
}

/* In XML the members are the elements with the given name. */
static bool is_member(const c2d_node *list, const c2d_node *node, const char *element) {
    return list->type != C2D_NODE_ELEMENT ||
           (node->type == C2D_NODE_ELEMENT && strcmp(node->name, element) == 0);
}

/* Of properties that share a name Tiled keeps the last. It takes the place of the first. */
static void drop_overridden(c2d_loader *loader, c2d_property *list, uint32_t *count) {
    if (!list || *count < 2) {
        return;
    }
    c2d_arena scratch = {0};
    c2d_lookup by_name = {0};
    if (!c2d_lookup_reserve(&by_name, &scratch, *count)) {
        c2d_loader_out_of_memory(loader);
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < *count; i++) {
        uint64_t key = c2d_hash_text(0, list[i].name);
        c2d_property *place = c2d_lookup_get(&by_name, key);
        if (!place || strcmp(place->name, list[i].name) != 0) {
            place = &list[kept++];
            (void)c2d_lookup_set(&by_name, &scratch, key, place);
        }
        *place = list[i];
    }
    *count = kept;
    c2d_arena_free(&scratch);
}

/* Gives room for `before` properties, followed by those read from the list. */
static c2d_property *read_members(c2d_loader *loader, const c2d_node *list, const char *element,
                                  dialect style, uint32_t before, uint32_t *count) {
    *count = before;
    for (const c2d_node *node = list->first; node; node = node->next) {
        *count += is_member(list, node, element);
    }
    c2d_property *members = c2d_loader_zeroed(loader, *count, sizeof *members);
    for (const c2d_node *node = list->first; members && node; node = node->next) {
        if (is_member(list, node, element)) {
            read_member(loader, node, style, &members[before++]);
        }
    }
    return members;
}

static void read_value(c2d_loader *loader, const c2d_node *value, dialect style,
                       c2d_property *out) {
    if (!value) {
        return;
    }
    if (value->type == C2D_NODE_RECORD || value->type == C2D_NODE_LIST) {
        out->type = value->type == C2D_NODE_LIST ? C2D_PROPERTY_LIST : C2D_PROPERTY_CLASS;
        out->members = read_members(loader, value, "", style, 0, &out->member_count);
        return;
    }
    out->type = value->type == C2D_NODE_NUMBER ? C2D_PROPERTY_NUMBER : out->type;
    out->type = value->type == C2D_NODE_BOOL ? C2D_PROPERTY_BOOL : out->type;
    out->text = c2d_loader_text(loader, value->text);
    c2d_property_evaluate(out);
}

static void read_typed(c2d_loader *loader, const c2d_node *node, c2d_property *out) {
    bool xml = node->type == C2D_NODE_ELEMENT;
    start_property(loader, c2d_node_text(node, "name"), out);
    out->class_name = c2d_loader_text(loader, c2d_node_text(node, "propertytype"));
    if (xml && c2d_node_says(node, "type", "list")) {
        out->type = C2D_PROPERTY_LIST;
        out->members = read_members(loader, node, "item", TILED, 0, &out->member_count);
        return;
    }
    if (xml && c2d_node_says(node, "type", "class")) {
        const c2d_node *members = c2d_node_child(node, "properties");
        out->type = C2D_PROPERTY_CLASS;
        if (members) {
            c2d_property *all =
                read_members(loader, members, "property", TILED, 0, &out->member_count);
            drop_overridden(loader, all, &out->member_count);
            out->members = all;
        }
        return;
    }
    if (c2d_node_says(node, "type", "bool")) {
        out->type = C2D_PROPERTY_BOOL;
    } else if (c2d_node_says(node, "type", "int") || c2d_node_says(node, "type", "float") ||
               c2d_node_says(node, "type", "object")) {
        out->type = C2D_PROPERTY_NUMBER;
    }
    /* In XML, text of several lines is the element's own. */
    const c2d_node *value = c2d_node_child(node, "value");
    read_value(loader, value || !xml ? value : node, TILED, out);
}

static bool extend(c2d_loader *loader, const c2d_node *list, dialect style, c2d_item *item) {
    if (!list || !list->first || loader->code) {
        return !loader->code;
    }
    c2d_level_item *info = &item->info;
    if (info->property_count + c2d_node_child_count(list) > C2D_LEVEL_MAX_PROPERTIES) {
        return c2d_loader_fail(loader, C2D_ERROR_LIMIT, list->line,
                               "more than %d properties on one item, which is the limit",
                               C2D_LEVEL_MAX_PROPERTIES);
    }
    /* An item that is extended again and again is copied each time, and that has a price. */
    uint32_t count = 0;
    c2d_property *all =
        c2d_loader_spend_shapes(loader, info->property_count / 4, list->line)
            ? read_members(loader, list, "property", style, info->property_count, &count)
            : NULL;
    if (!all) {
        return false;
    }
    for (size_t i = 0; i < info->property_count; i++) {
        all[i] = info->properties[i];
    }
    if (style == TILED) {
        drop_overridden(loader, all, &count);
    }
    info->properties = all;
    info->property_count = count;
    return !loader->code;
}

bool c2d_read_tiled_properties(c2d_loader *loader, const c2d_node *list, c2d_item *item) {
    return extend(loader, list, TILED, item);
}

bool c2d_read_ldtk_fields(c2d_loader *loader, const c2d_node *fields, c2d_item *item) {
    return extend(loader, fields, LDTK, item);
}

bool c2d_add_property(c2d_loader *loader, const char *name, const c2d_node *value, c2d_item *item) {
    c2d_node member = value ? *value : (c2d_node){.text = "true", .type = C2D_NODE_BOOL};
    member.name = name;
    member.next = NULL;
    const c2d_node list = {.first = &member, .line = member.line, .type = C2D_NODE_RECORD};
    return extend(loader, &list, PLAIN, item);
}
