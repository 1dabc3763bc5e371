/* XML, through expat, into a tree. */
#include "level/parse/node.h"

#include <expat.h>
#include <string.h>

typedef struct open_element {
    c2d_node *node;
    c2d_node **end; /* where its next child goes */
    size_t text_start;
} open_element;

typedef struct builder {
    c2d_loader *loader;
    c2d_arena *arena;
    XML_Parser parser;
    c2d_bytes text; /* of the open elements, outermost first */
    size_t node_count;
    int depth;
    open_element open[C2D_LEVEL_MAX_DEPTH + 1]; /* the first stands for the document */
} builder;

static void *allocate(size_t size) { return c2d_realloc(NULL, size); }

static uint32_t current_line(const builder *b) {
    return (uint32_t)XML_GetCurrentLineNumber(b->parser);
}

/* Expat may make a few more calls after it is stopped, so each handler first looks at the code. */
static void stop_on_failure(builder *b, bool allocated) {
    if (!allocated) {
        c2d_loader_out_of_memory(b->loader);
    }
    if (b->loader->code) {
        (void)XML_StopParser(b->parser, XML_FALSE);
    }
}

static c2d_node *add_node(builder *b, c2d_node_type type, const char *name, const char *text) {
    c2d_node *node = c2d_arena_take(b->arena, 1, sizeof *node);
    name = c2d_arena_text(b->arena, name, strlen(name));
    text = *text ? c2d_arena_text(b->arena, text, strlen(text)) : "";
    if (!node || !name || !text) {
        c2d_loader_out_of_memory(b->loader);
        return NULL;
    }
    *node = (c2d_node){.name = name, .text = text, .line = current_line(b), .type = type};
    *b->open[b->depth].end = node;
    b->open[b->depth].end = &node->next;
    return c2d_check_tree_size(b->loader, ++b->node_count, b->depth, node->line) ? node : NULL;
}

static bool holds_cells(const c2d_node *node) {
    return node && (strcmp(node->name, "data") == 0 || strcmp(node->name, "chunk") == 0);
}

/* A cell that is an element of its own joins its parent's text, as in CSV, and costs no node. */
static void start_cell(builder *b, const XML_Char **attributes) {
    const char *gid = "0";
    for (; *attributes; attributes += 2) {
        gid = strcmp(attributes[0], "gid") == 0 ? attributes[1] : gid;
    }
    bool added = c2d_bytes_add(&b->text, gid, strlen(gid)) && c2d_bytes_add(&b->text, ",", 1);
    b->open[b->depth + 1] = (open_element){NULL, b->open[b->depth].end, b->text.size};
    b->depth++;
    stop_on_failure(b, added);
}

static void XMLCALL start_element(void *context, const XML_Char *name,
                                  const XML_Char **attributes) {
    builder *b = context;
    if (b->loader->code) {
        return;
    }
    if (!c2d_check_tree_size(b->loader, 0, b->depth + 1, current_line(b))) {
        stop_on_failure(b, true);
        return;
    }
    if (strcmp(name, "tile") == 0 && holds_cells(b->open[b->depth].node)) {
        start_cell(b, attributes);
        return;
    }
    c2d_node *node = add_node(b, C2D_NODE_ELEMENT, name, "");
    if (node) {
        b->open[++b->depth] = (open_element){node, &node->first, b->text.size};
    }
    for (; *attributes && !b->loader->code; attributes += 2) {
        add_node(b, C2D_NODE_TEXT, attributes[0], attributes[1]);
    }
    stop_on_failure(b, true);
}

static void XMLCALL end_element(void *context, const XML_Char *name) {
    builder *b = context;
    (void)name;
    if (b->loader->code) {
        return;
    }
    const open_element *closing = &b->open[b->depth--];
    size_t length = b->text.size - closing->text_start;
    b->text.size = closing->text_start;
    if (closing->node && length > 0) {
        closing->node->text = c2d_arena_text(b->arena, b->text.data + b->text.size, length);
        stop_on_failure(b, closing->node->text != NULL);
    }
}

static void XMLCALL add_text(void *context, const XML_Char *text, int length) {
    builder *b = context;
    if (!b->loader->code) {
        stop_on_failure(b, c2d_bytes_add(&b->text, text, (size_t)length));
    }
}

/* Entities and default attributes are declared here, and either can make a small file huge. */
static void XMLCALL start_doctype(void *context, const XML_Char *name, const XML_Char *system_id,
                                  const XML_Char *public_id, int has_declarations) {
    builder *b = context;
    (void)name;
    (void)system_id;
    (void)public_id;
    if (has_declarations) {
        c2d_loader_fail(b->loader, C2D_ERROR_PARSE, current_line(b),
                        "entity declarations, and all others inside a DOCTYPE, are refused");
        stop_on_failure(b, true);
    }
}

static void report_failure(builder *b) {
    enum XML_Error error = XML_GetErrorCode(b->parser);
    bool truncated = error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN;
    if (error == XML_ERROR_NO_MEMORY) {
        c2d_loader_out_of_memory(b->loader);
    }
    if (error == XML_ERROR_UNKNOWN_ENCODING || error == XML_ERROR_INCORRECT_ENCODING) {
        c2d_loader_fail(b->loader, C2D_ERROR_PARSE, current_line(b),
                        "the encoding that it declares cannot be read: save it as UTF-8, with "
                        "encoding=\"UTF-8\" in its first line");
    }
    c2d_loader_fail(b->loader, C2D_ERROR_PARSE, current_line(b), "malformed XML: %s",
                    truncated ? "the file ends too early" : XML_ErrorString(error));
}

/* Expat copies each piece, so small ones save memory. It also starts an unfinished token afresh
 * with each piece, so their number is bounded. */
static void feed(builder *b, const char *text, size_t size) {
    size_t piece = size / 16 + 65536;
    piece = piece < 1U << 28 ? piece : 1U << 28;
    for (size_t done = 0; done < size; done += piece) {
        bool last = size - done <= piece;
        int length = (int)(last ? size - done : piece);
        if (XML_Parse(b->parser, text + done, length, last) != XML_STATUS_OK) {
            report_failure(b);
            return;
        }
    }
}

/* Counts elements and attributes, cells aside, by their punctuation, so that a file with too many
 * is refused before its tree is built. Each takes four bytes or more, so a small file is safe. */
static size_t estimate_values(const char *text, size_t size) {
    size_t count = 0;
    for (size_t i = 3; size / 4 > C2D_LEVEL_MAX_VALUES && i + 5 < size; i++) {
        count += text[i] == '<' && text[i + 1] != '/' && memcmp(text + i, "<tile", 5) != 0;
        count += text[i] == '=' && memcmp(text + i - 3, "gid", 3) != 0;
    }
    return count;
}

c2d_node *c2d_parse_xml(c2d_loader *loader, c2d_arena *arena, const char *text, size_t size,
                        const char *encoding) {
    static const XML_Memory_Handling_Suite memory = {allocate, c2d_realloc, c2d_free};
    if (!c2d_check_tree_size(loader, estimate_values(text, size), 0, 0)) {
        return NULL;
    }
    c2d_node *root = NULL;
    builder b = {.loader = loader, .arena = arena, .open = {{.end = &root}}};
    b.parser = XML_ParserCreate_MM(encoding, &memory, NULL);
    if (!b.parser) {
        c2d_loader_out_of_memory(loader);
        return NULL;
    }
    XML_SetUserData(b.parser, &b);
    XML_SetElementHandler(b.parser, start_element, end_element);
    XML_SetCharacterDataHandler(b.parser, add_text);
    XML_SetStartDoctypeDeclHandler(b.parser, start_doctype);
    feed(&b, text, size);
    XML_ParserFree(b.parser);
    c2d_free(b.text.data);
    return loader->code ? NULL : root;
}
