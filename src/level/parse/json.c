/* JSON, through YAJL, into a tree.
 *
 * YAJL streams, and hands over each number as the file spells it. So the locale plays no part, and
 * the bulk of a level, its cells and LDtk's decoration, need never become nodes. */
#include "level/parse/node.h"
#include "level/parse/text.h"

#include <setjmp.h>
#include <string.h>
#include <yajl/yajl_parse.h>

/* A file that is long enough to pass the limit on values gets this many on trust. */
enum { VALUES_ON_TRUST = 8192 };

/* What the next value is, going by its key. */
typedef enum json_content { JSON_PLAIN, JSON_CELLS, JSON_DECORATION } json_content;

typedef struct json_builder {
    c2d_loader *loader;
    c2d_arena *arena;
    yajl_handle parser;
    const char *text;
    size_t size;
    size_t counted; /* the text before here ends on `line` */
    uint32_t line;

    size_t value_count; /* keys included */
    size_t most_kept;   /* values past this many are only counted */
    const char *key;    /* of the next value, or "" */
    json_content content;
    int depth;
    int decoration_depth; /* of the array whose members are passed over, or 0 */
    c2d_node *cells;      /* the open array of cells, while it has held only numbers */
    size_t cells_start;
    c2d_node **ends[C2D_LEVEL_MAX_DEPTH + 1]; /* where the next member goes, at each depth */
    c2d_node *root, unkept;
    size_t closed; /* where the latest array or object ended */

    c2d_arena parser_memory;
    jmp_buf out_of_memory;
} json_builder;

/* YAJL does not check for a lack of memory, so its allocator leaves the parse instead of returning
 * NULL. Its few blocks come from an arena, which frees them either way. Each follows its size. */
static void *reallocate_for_yajl(void *context, void *old, size_t size) {
    json_builder *b = context;
    size_t *block = c2d_arena_take(&b->parser_memory, size / sizeof *block + 2, sizeof *block);
    if (!block) {
        longjmp(b->out_of_memory, 1);
    }
    size_t old_size = old ? ((const size_t *)old)[-1] : 0;
    *block++ = size;
    return old ? memcpy(block, old, old_size < size ? old_size : size) : block;
}

static void *allocate_for_yajl(void *context, size_t size) {
    return reallocate_for_yajl(context, NULL, size);
}

static void free_for_yajl(void *context, void *block) {
    (void)context;
    (void)block;
}

static uint32_t line_at(json_builder *b, size_t offset) {
    while (b->counted < offset) {
        const char *end = memchr(b->text + b->counted, '\n', offset - b->counted);
        b->line += end != NULL;
        b->counted = end ? (size_t)(end + 1 - b->text) : offset;
    }
    return b->line;
}

/* The line of the token that was read last. */
static uint32_t token_line(json_builder *b) {
    return line_at(b, yajl_get_bytes_consumed(b->parser));
}

static bool is_keeping(const json_builder *b) {
    return b->value_count <= b->most_kept && !b->decoration_depth;
}

static const char *keep_text(json_builder *b, const void *text, size_t length) {
    const char *copy = length && is_keeping(b) ? c2d_arena_text(b->arena, text, length) : "";
    if (!copy) {
        c2d_loader_out_of_memory(b->loader);
    }
    return copy ? copy : "";
}

/* Gives the value's node, which is in the tree only if the value is kept. */
static c2d_node *add_value(json_builder *b, c2d_node_type type, const void *text, size_t length) {
    if (b->decoration_depth) {
        return &b->unkept;
    }
    b->cells = NULL; /* an array that holds anything but numbers stays a list */
    uint32_t line = token_line(b);
    c2d_check_tree_size(b->loader, ++b->value_count, b->depth, line);
    c2d_node *node = is_keeping(b) ? c2d_arena_take(b->arena, 1, sizeof *node) : &b->unkept;
    if (!node) {
        c2d_loader_out_of_memory(b->loader);
        return &b->unkept;
    }
    *node = (c2d_node){b->key, keep_text(b, text, length), .line = line, .type = type};
    *b->ends[b->depth] = node;
    b->ends[b->depth] = &node->next;
    b->key = "";
    b->content = JSON_PLAIN;
    return node;
}

/* These are YAJL's callbacks. Each returns whether to go on. */

static int on_scalar(json_builder *b, c2d_node_type type, const void *text, size_t length) {
    add_value(b, type, text, length);
    return !b->loader->code;
}

static int on_null(void *context) { return on_scalar(context, C2D_NODE_NULL, "", 0); }

static int on_boolean(void *context, int value) {
    const char *text = value ? "true" : "false";
    return on_scalar(context, C2D_NODE_BOOL, text, strlen(text));
}

static int on_number(void *context, const char *text, size_t length) {
    json_builder *b = context;
    return b->cells || on_scalar(b, C2D_NODE_NUMBER, text, length);
}

static int on_string(void *context, const unsigned char *text, size_t length) {
    return on_scalar(context, C2D_NODE_TEXT, text, length);
}

static bool key_is(const unsigned char *key, size_t length, const char *name) {
    return length == strlen(name) && memcmp(key, name, length) == 0;
}

static int on_key(void *context, const unsigned char *key, size_t length) {
    json_builder *b = context;
    if (b->decoration_depth) {
        return true;
    }
    b->value_count++;
    b->key = keep_text(b, key, length);
    bool cells = key_is(key, length, "data") || key_is(key, length, "intGridCsv");
    b->content = cells                                   ? JSON_CELLS
                 : key_is(key, length, "autoLayerTiles") ? JSON_DECORATION
                                                         : JSON_PLAIN;
    return !b->loader->code;
}

static int on_start(json_builder *b, c2d_node_type type) {
    json_content content = type == C2D_NODE_LIST ? b->content : JSON_PLAIN;
    c2d_node *node = add_value(b, type, "", 0);
    if (b->depth == C2D_LEVEL_MAX_DEPTH) {
        return c2d_check_tree_size(b->loader, 0, b->depth + 1, token_line(b));
    }
    b->ends[++b->depth] = &node->first;
    if (content == JSON_CELLS) {
        b->cells = node;
        b->cells_start = yajl_get_bytes_consumed(b->parser);
    } else if (content == JSON_DECORATION) {
        b->decoration_depth = b->depth;
    }
    return !b->loader->code;
}

static int on_record(void *context) { return on_start(context, C2D_NODE_RECORD); }
static int on_list(void *context) { return on_start(context, C2D_NODE_LIST); }

static int on_end(void *context) {
    json_builder *b = context;
    b->closed = yajl_get_bytes_consumed(b->parser);
    if (b->cells) {
        b->cells->type = C2D_NODE_CELLS;
        b->cells->text = keep_text(b, b->text + b->cells_start, b->closed - 1 - b->cells_start);
        b->cells = NULL;
    }
    if (b->depth-- == b->decoration_depth) {
        b->decoration_depth = 0;
    }
    return !b->loader->code;
}

/* YAJL's message is a kind of error, a colon, and the cause on one line. */
static void report_syntax_error(json_builder *b) {
    const char *message = (const char *)yajl_get_error(b->parser, 0, NULL, 0);
    const char *cause = strstr(message, ": ");
    cause = cause ? cause + 2 : message;
    c2d_loader_fail(b->loader, C2D_ERROR_PARSE, token_line(b), "malformed JSON: %.*s",
                    (int)strcspn(cause, "\n"), cause);
}

/* The text is sound as far as it goes, but may stop inside the root or in a token after it. */
static void check_end(json_builder *b) {
    size_t rest = b->closed;
    while (rest < b->size && c2d_is_space(b->text[rest])) {
        rest++;
    }
    if (b->depth > 0 || rest < b->size) {
        c2d_loader_fail(b->loader, C2D_ERROR_PARSE, line_at(b, b->size), "malformed JSON: %s",
                        b->depth > 0 ? "the file ends too early" : "trailing garbage");
    }
}

static void run_yajl(json_builder *b) {
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_record,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_end,
                                             .yajl_start_array = on_list,
                                             .yajl_end_array = on_end};
    yajl_alloc_funcs memory = {allocate_for_yajl, reallocate_for_yajl, free_for_yajl, b};
    if (setjmp(b->out_of_memory)) {
        c2d_loader_out_of_memory(b->loader);
        return;
    }
    b->parser = yajl_alloc(&callbacks, &memory, b);
    /* A name in another encoding is mended later, and is no reason to refuse a level. */
    (void)yajl_config(b->parser, yajl_dont_validate_strings, 1);
    if (yajl_parse(b->parser, (const unsigned char *)b->text, b->size) == yajl_status_ok) {
        check_end(b);
    } else {
        report_syntax_error(b);
    }
}

/* Gives NULL on failure, and also if the file has more values than are to be kept. */
static c2d_node *build_tree(c2d_loader *loader, c2d_arena *arena, const char *text, size_t size,
                            size_t most_kept) {
    json_builder b = {loader, arena, .text = text, .size = size, .line = 1, .key = ""};
    b.most_kept = most_kept;
    b.ends[0] = &b.root;
    run_yajl(&b);
    c2d_arena_free(&b.parser_memory);
    return !loader->code && is_keeping(&b) ? b.root : NULL;
}

/* A file with too many values is refused before its tree is built. Each takes two bytes or more, so
 * a small file is safe, and so is a large one that is mostly cells. The others are read twice. */
c2d_node *c2d_parse_json(c2d_loader *loader, c2d_arena *arena, const char *text, size_t size) {
    size_t most_kept = size / 2 > C2D_LEVEL_MAX_VALUES ? VALUES_ON_TRUST : SIZE_MAX;
    c2d_node *root = build_tree(loader, arena, text, size, most_kept);
    if (root || loader->code) {
        return root;
    }
    c2d_arena_free(arena);
    return build_tree(loader, arena, text, size, SIZE_MAX);
}
