/* One tree for XML and JSON, so that one reader serves both of Tiled's forms. */
#ifndef C2D_LEVEL_PARSE_NODE_H
#define C2D_LEVEL_PARSE_NODE_H

#include "level/loader.h"

typedef enum c2d_node_type {
    C2D_NODE_ELEMENT, /* of XML: its children are its attributes and then its elements */
    C2D_NODE_RECORD,  /* a JSON object */
    C2D_NODE_LIST,
    C2D_NODE_CELLS, /* a JSON array of cells, left as text with commas */
    C2D_NODE_TEXT,  /* a string or an attribute */
    C2D_NODE_NUMBER,
    C2D_NODE_BOOL,
    C2D_NODE_NULL
} c2d_node_type;

typedef struct c2d_node {
    const char *name; /* "" in a list */
    const char *text; /* as the file spells it, or "" */
    struct c2d_node *first, *next;
    uint32_t line;
    c2d_node_type type;
} c2d_node;

/* Each gives the root, in the arena, or NULL on failure. `encoding` overrides what the text
 * declares unless it is NULL. */
c2d_node *c2d_parse_xml(c2d_loader *loader, c2d_arena *arena, const char *text, size_t size,
                        const char *encoding);
c2d_node *c2d_parse_json(c2d_loader *loader, c2d_arena *arena, const char *text, size_t size);

/* For the parsers: fails if a file has this many values, or nests this deep, past the limits. */
bool c2d_check_tree_size(c2d_loader *loader, size_t values, int depth, uint32_t line);

/* In all that follows a node may be NULL, and then has no children. JSON's null counts as absent.
 */
const c2d_node *c2d_node_child(const c2d_node *node, const char *name);
const char *c2d_node_text(const c2d_node *node, const char *name);
bool c2d_node_says(const c2d_node *node, const char *name, const char *text);
size_t c2d_node_child_count(const c2d_node *node);

/* The first of the XML elements called `element`, or of the members of the JSON array `array`. */
const c2d_node *c2d_node_first(c2d_loader *loader, const c2d_node *node, const char *element,
                               const char *array);
const c2d_node *c2d_node_next(const c2d_node *member);

/* These fail on a child that is present but is not what is asked for, and give the fallback. */
double c2d_node_number(c2d_loader *loader, const c2d_node *node, const char *name, double fallback);
int64_t c2d_node_integer(c2d_loader *loader, const c2d_node *node, const char *name, int64_t least,
                         int64_t most, int64_t fallback);
bool c2d_node_flag(c2d_loader *loader, const c2d_node *node, const char *name, bool fallback);
/* The index of the child's text among `choices`, which end with NULL. Absence gives 0. */
int c2d_node_choice(c2d_loader *loader, const c2d_node *node, const char *name,
                    const char *const *choices);

/* As c2d_node_integer(), but absence is a failure too. It then gives `least`. */
int64_t c2d_node_required(c2d_loader *loader, const c2d_node *node, const char *name, int64_t least,
                          int64_t most);

#endif
