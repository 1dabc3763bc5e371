/* JSON, through cJSON, into a tree.
 *
 * cJSON keeps no lines, reads numbers by the locale, takes about 100 bytes a value, and has no
 * limits that suit us. So the text is first rewritten: each number becomes a marked string, as does
 * each array of cells, and LDtk's bulky decoration is dropped. The same pass checks the limits and
 * notes each token's line. cJSON's hooks and error pointer belong to the program, and go unused. */
#include "level/parse/node.h"
#include "level/parse/text.h"

#include <cJSON.h>
#include <string.h>

/* JSON forbids these bytes in a string. One written as an escape only changes that value's type. */
enum { NUMBER_MARK = 1, CELLS_MARK = 2 };

typedef struct rewriter {
    const char *at, *end;
    char *out;       /* NULL while measuring */
    uint32_t *lines; /* of each key and value, in order; NULL while measuring */
    size_t size, token_count;
    uint32_t line;
    int depth;
    const char *last_string;
    bool unfinished; /* the text ends inside something */
} rewriter;

static uint32_t count_lines(const char *text, size_t size) {
    uint32_t count = 0;
    for (size_t i = 0; i < size; i++) {
        count += text[i] == '\n';
    }
    return count;
}

static void emit(rewriter *r, const char *text, size_t size) {
    if (r->out) {
        memcpy(r->out + r->size, text, size);
    }
    r->size += size;
}

static void copy_until(rewriter *r, const char *stop) {
    size_t size = (size_t)(stop - r->at);
    emit(r, r->at, size);
    r->line += count_lines(r->at, size);
    r->at = stop;
}

static void note_token(rewriter *r) {
    if (r->lines) {
        r->lines[r->token_count] = r->line;
    }
    r->token_count++;
}

static void quote_until(rewriter *r, char mark, const char *stop) {
    const char opening[] = {'"', mark};
    emit(r, opening, sizeof opening);
    copy_until(r, stop);
    emit(r, "\"", 1);
}

static bool in_number(char c) {
    return c2d_is_digit(c) || c == '-' || c == '+' || c == '.' || c == 'e' || c == 'E';
}

static bool in_word(char c) { return c >= 'a' && c <= 'z'; }
static bool in_cells(char c) { return in_number(c) || c == ',' || c2d_is_space(c); }

static const char *end_of_run(const char *at, const char *end, bool (*belongs)(char)) {
    while (at < end && belongs(*at)) {
        at++;
    }
    return at;
}

static const char *end_of_string(rewriter *r, const char *at) {
    for (at++; at < r->end; at++) {
        if (*at == '"') {
            return at + 1;
        }
        at += *at == '\\' && at + 1 < r->end;
    }
    r->unfinished = true;
    return r->end;
}

static bool follows_key(const rewriter *r, const char *quoted) {
    size_t length = strlen(quoted);
    return r->last_string && (size_t)(r->at - r->last_string) >= length &&
           memcmp(r->last_string, quoted, length) == 0;
}

/* Passes over what an array holds, keeping only its line ends. */
static void drop_members(rewriter *r) {
    for (size_t open = 1; r->at < r->end;) {
        open += *r->at == '[';
        if (*r->at == ']' && --open == 0) {
            return;
        }
        if (*r->at == '\n') {
            copy_until(r, r->at + 1);
        } else {
            r->at = *r->at == '"' ? end_of_string(r, r->at) : r->at + 1;
        }
    }
}

static void open_array(rewriter *r) {
    bool decoration = follows_key(r, "\"autoLayerTiles\"");
    if (follows_key(r, "\"data\"") || follows_key(r, "\"intGridCsv\"")) {
        const char *stop = end_of_run(r->at + 1, r->end, in_cells);
        if (stop < r->end && *stop == ']') {
            r->at++;
            quote_until(r, CELLS_MARK, stop);
            r->at++;
            return;
        }
    }
    r->depth++;
    copy_until(r, r->at + 1);
    if (decoration) {
        drop_members(r);
    }
}

static void rewrite_token(rewriter *r) {
    char c = *r->at;
    if (c == '"') {
        note_token(r);
        r->last_string = r->at;
        copy_until(r, end_of_string(r, r->at));
        return;
    }
    if (c == ':' || c2d_is_space(c)) {
        copy_until(r, end_of_run(r->at + 1, r->end, c2d_is_space));
        return;
    }
    if (c == '[') {
        note_token(r);
        open_array(r);
    } else if (c == '-' || c2d_is_digit(c)) {
        note_token(r);
        quote_until(r, NUMBER_MARK, end_of_run(r->at, r->end, in_number));
    } else if (in_word(c)) {
        note_token(r);
        copy_until(r, end_of_run(r->at, r->end, in_word));
    } else {
        if (c == '{') {
            note_token(r);
        }
        r->depth += (c == '{') - (r->depth > 0 && (c == '}' || c == ']'));
        copy_until(r, r->at + 1);
    }
    r->last_string = NULL;
}

static bool rewrite(c2d_loader *loader, rewriter *r) {
    while (r->at < r->end) {
        rewrite_token(r);
        if (!c2d_check_tree_size(loader, r->token_count, r->depth, r->line)) {
            return false;
        }
    }
    r->unfinished |= r->depth > 0;
    return true;
}

typedef struct converter {
    c2d_arena *arena;
    const uint32_t *next_line;
} converter;

static void set_value(converter *c, c2d_node *node, const cJSON *value) {
    if (cJSON_IsString(value)) {
        const char *text = value->valuestring;
        node->type = *text == NUMBER_MARK ? C2D_NODE_NUMBER : C2D_NODE_TEXT;
        node->type = *text == CELLS_MARK ? C2D_NODE_CELLS : node->type;
        text += node->type != C2D_NODE_TEXT;
        node->text = c2d_arena_text(c->arena, text, strlen(text));
    } else if (cJSON_IsBool(value)) {
        node->type = C2D_NODE_BOOL;
        node->text = cJSON_IsTrue(value) ? "true" : "false";
    } else if (cJSON_IsObject(value)) {
        node->type = C2D_NODE_RECORD;
    } else if (cJSON_IsArray(value)) {
        node->type = C2D_NODE_LIST;
    }
}

static c2d_node *convert(converter *c, const cJSON *value) {
    c2d_node *node = c2d_arena_take(c->arena, 1, sizeof *node);
    if (!node) {
        return NULL;
    }
    *node = (c2d_node){.name = "", .text = "", .type = C2D_NODE_NULL};
    if (value->string) {
        node->name = c2d_arena_text(c->arena, value->string, strlen(value->string));
        c->next_line++;
    }
    node->line = *c->next_line++;
    set_value(c, node, value);
    c2d_node **end = &node->first;
    for (const cJSON *child = value->child; child; child = child->next) {
        *end = convert(c, child);
        if (!*end) {
            return NULL;
        }
        end = &(*end)->next;
    }
    return node->name && node->text ? node : NULL;
}

static cJSON *parse_rewritten(c2d_loader *loader, const rewriter *r) {
    const char *end = r->out + r->size;
    const char *stop = r->out;
    cJSON *root = cJSON_ParseWithLengthOpts(r->out, r->size, &stop, false);
    stop = root ? end_of_run(stop, end, c2d_is_space) : stop;
    if (root && stop == end) {
        return root;
    }
    size_t offset = (size_t)(stop - r->out);
    if (!root && r->unfinished && end_of_run(stop + 1, end, c2d_is_space) >= end) {
        c2d_loader_fail(loader, C2D_ERROR_PARSE, r->line,
                        "malformed JSON: the file ends too early");
    }
    c2d_loader_fail(loader, C2D_ERROR_PARSE, 1 + count_lines(r->out, offset), "malformed JSON: %s",
                    root            ? "there is more after the end"
                    : r->unfinished ? "a bracket or quote is not closed, or the file ends too early"
                                    : "a comma, colon, quote or bracket is missing or misplaced");
    cJSON_Delete(root);
    return NULL;
}

c2d_node *c2d_parse_json(c2d_loader *loader, c2d_arena *arena, const char *text, size_t size) {
    rewriter r = {.at = text, .end = text + size, .line = 1};
    rewriter measured = r;
    if (!rewrite(loader, &measured)) {
        return NULL;
    }
    r.lines = c2d_arena_take(arena, measured.token_count, sizeof *r.lines);
    r.out = r.lines ? c2d_realloc(NULL, measured.size) : NULL;
    cJSON *parsed = r.out && rewrite(loader, &r) ? parse_rewritten(loader, &r) : NULL;
    c2d_free(r.out);
    converter c = {arena, r.lines};
    c2d_node *root = parsed ? convert(&c, parsed) : NULL;
    cJSON_Delete(parsed);
    if (!root) {
        c2d_loader_out_of_memory(loader);
    }
    return root;
}
