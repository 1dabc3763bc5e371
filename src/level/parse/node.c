/* Typed access to the parsed tree. */
#include "level/parse/node.h"

#include "level/parse/text.h"

#include <math.h>
#include <string.h>

bool c2d_check_tree_size(c2d_loader *loader, size_t values, int depth, uint32_t line) {
    if (depth > C2D_LEVEL_MAX_DEPTH) {
        return c2d_loader_fail(loader, C2D_ERROR_LIMIT, line,
                               "nested more than %d deep, which is the limit", C2D_LEVEL_MAX_DEPTH);
    }
    return values <= C2D_LEVEL_MAX_VALUES ||
           c2d_loader_fail(loader, C2D_ERROR_LIMIT, line,
                           "more than %d names and values, which is the limit for one file",
                           C2D_LEVEL_MAX_VALUES);
}

static const c2d_node *find_from(const c2d_node *node, const char *name) {
    while (node && strcmp(node->name, name) != 0) {
        node = node->next;
    }
    return node;
}

const c2d_node *c2d_node_child(const c2d_node *node, const char *name) {
    const c2d_node *child = node ? find_from(node->first, name) : NULL;
    return child && child->type != C2D_NODE_NULL ? child : NULL;
}

const char *c2d_node_text(const c2d_node *node, const char *name) {
    const c2d_node *child = c2d_node_child(node, name);
    return child ? child->text : "";
}

bool c2d_node_says(const c2d_node *node, const char *name, const char *text) {
    return strcmp(c2d_node_text(node, name), text) == 0;
}

size_t c2d_node_child_count(const c2d_node *node) {
    size_t count = 0;
    for (const c2d_node *child = node ? node->first : NULL; child; child = child->next) {
        count++;
    }
    return count;
}

static const c2d_node *element_from(const c2d_node *node, const char *name) {
    node = find_from(node, name);
    return node && node->type != C2D_NODE_ELEMENT ? find_from(node->next, name) : node;
}

const c2d_node *c2d_node_first(c2d_loader *loader, const c2d_node *node, const char *element,
                               const char *array) {
    if (node && node->type == C2D_NODE_ELEMENT) {
        return element_from(node->first, element);
    }
    const c2d_node *list = c2d_node_child(node, array);
    if (list && list->type != C2D_NODE_LIST && list->type != C2D_NODE_RECORD) {
        c2d_loader_fail(loader, C2D_ERROR_PARSE, list->line, "\"%s\" is not an array", array);
    }
    for (const c2d_node *member = list ? list->first : NULL; member; member = member->next) {
        if (member->type != C2D_NODE_RECORD) {
            c2d_loader_fail(loader, C2D_ERROR_PARSE, member->line,
                            "\"%s\" holds something other than objects", array);
            return NULL;
        }
    }
    return list ? list->first : NULL;
}

const c2d_node *c2d_node_next(const c2d_node *member) {
    return member->type == C2D_NODE_ELEMENT ? element_from(member->next, member->name)
                                            : member->next;
}

/* The child, unless it is absent or an empty string. */
static const c2d_node *stated(const c2d_node *node, const char *name) {
    const c2d_node *child = c2d_node_child(node, name);
    return child && (child->type != C2D_NODE_TEXT || *child->text) ? child : NULL;
}

static void refuse(c2d_loader *loader, const c2d_node *child, const char *wanted) {
    c2d_loader_fail(loader, C2D_ERROR_PARSE, child->line, "\"%s\" is \"%.40s\", which is not %s",
                    child->name, child->text, wanted);
}

double c2d_node_number(c2d_loader *loader, const c2d_node *node, const char *name,
                       double fallback) {
    const c2d_node *child = stated(node, name);
    if (child && !c2d_spells_number(child->text, &fallback)) {
        refuse(loader, child, "a number");
    }
    return fallback;
}

int64_t c2d_node_integer(c2d_loader *loader, const c2d_node *node, const char *name, int64_t least,
                         int64_t most, int64_t fallback) {
    const c2d_node *child = stated(node, name);
    double value = 0;
    if (!child) {
        return fallback;
    }
    if (!c2d_spells_number(child->text, &value) || value != floor(value) || value < (double)least ||
        value > (double)most) {
        c2d_loader_fail(loader, C2D_ERROR_PARSE, child->line,
                        "\"%s\" is \"%.40s\", which is not a whole number from %.0f to %.0f", name,
                        child->text, (double)least, (double)most);
        return fallback;
    }
    return (int64_t)value;
}

int64_t c2d_node_required(c2d_loader *loader, const c2d_node *node, const char *name, int64_t least,
                          int64_t most) {
    if (!stated(node, name)) {
        c2d_loader_fail(loader, C2D_ERROR_PARSE, node ? node->line : 0, "\"%s\" is missing", name);
    }
    return c2d_node_integer(loader, node, name, least, most, least);
}

bool c2d_node_flag(c2d_loader *loader, const c2d_node *node, const char *name, bool fallback) {
    const c2d_node *child = stated(node, name);
    if (!child) {
        return fallback;
    }
    if (child->type == C2D_NODE_ELEMENT || c2d_same_name(child->text, "true") ||
        c2d_same_name(child->text, "1")) {
        return true;
    }
    if (!c2d_same_name(child->text, "false") && !c2d_same_name(child->text, "0")) {
        refuse(loader, child, "true or false");
    }
    return false;
}

int c2d_node_choice(c2d_loader *loader, const c2d_node *node, const char *name,
                    const char *const *choices) {
    const c2d_node *child = stated(node, name);
    if (!child) {
        return 0;
    }
    for (int i = 0; choices[i]; i++) {
        if (c2d_same_name(child->text, choices[i])) {
            return i;
        }
    }
    refuse(loader, child, "a value that this version knows");
    return 0;
}
