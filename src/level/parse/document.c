/* Reading a file, and telling its encoding and syntax. */
#include "level/parse/document.h"

#include "level/parse/disk.h"
#include "level/parse/text.h"

#include <stdio.h>
#include <string.h>

static bool is_separator(char c) { return c == '/' || c == '\\'; }

/* The length of what makes a path absolute: "/", "//" for a network share, or "C:/". */
static size_t root_length(const char *path) {
    if (is_separator(path[0])) {
        return is_separator(path[1]) ? 2 : 1;
    }
    return path[0] && path[1] == ':' && is_separator(path[2]) ? 3 : 0;
}

/* Rewrites a path with "/", and without "." or any ".." that undoes a name, as Tiled does. */
static void tidy_path(char *path) {
    for (char *c = strchr(path, '\\'); c; c = strchr(c, '\\')) {
        *c = '/';
    }
    char *const start = path + root_length(path);
    char *out = start;
    size_t names = 0;
    for (const char *in = start; *in;) {
        size_t length = strcspn(in, "/");
        const char *next = in + length + (in[length] == '/');
        bool up = length == 2 && in[0] == '.' && in[1] == '.';
        if (up && names > 0) {
            names--;
            while (out > start && *--out != '/') {
            }
        } else if (length > 1 || (length == 1 && in[0] != '.')) {
            names += !up;
            if (out > start) {
                *out++ = '/';
            }
            out = (char *)memmove(out, in, length) + length;
        }
        in = next;
    }
    *out = '\0';
}

static bool join_path(char *out, const char *file, const char *reference) {
    size_t folder = root_length(reference) ? 0 : strlen(file);
    while (folder > 0 && !is_separator(file[folder - 1])) {
        folder--;
    }
    int length = snprintf(out, C2D_LEVEL_MAX_PATH, "%.*s%s", (int)folder, file, reference);
    if (length < 0 || length >= C2D_LEVEL_MAX_PATH) {
        return false;
    }
    tidy_path(out);
    return true;
}

bool c2d_resolve_reference(c2d_loader *loader, const c2d_node *reference, char *path) {
    if (*reference->text == '\0') {
        return c2d_loader_fail(loader, C2D_ERROR_PARSE, reference->line, "\"%s\" names no file",
                               reference->name);
    }
    return join_path(path, loader->path, reference->text) ||
           c2d_loader_fail(loader, C2D_ERROR_LIMIT, reference->line,
                           "a path is longer than %d bytes, which is the limit",
                           C2D_LEVEL_MAX_PATH - 1);
}

/* Points the document at the file's bytes. It gives NULL, or why there are none. */
static const char *fetch(c2d_loader *loader, c2d_document *document, const char *path,
                         const char *root) {
    if (!loader->options.read) {
        const char *cause = c2d_read_disk_file(loader, path, root, &document->bytes);
        document->text = document->bytes.data;
        document->size = document->bytes.size;
        return cause;
    }
    char folder[C2D_LEVEL_MAX_PATH];
    if (root && !(join_path(folder, "", root) && c2d_path_is_within(path, folder))) {
        return "it is outside the root folder";
    }
    const void *data = NULL;
    if (!loader->options.read(loader->options.context, path, &data, &document->size) ||
        (!data && document->size > 0)) {
        return "the option \"read\" does not supply it";
    }
    document->text = data ? data : "";
    return c2d_loader_spend_bytes(loader, document->size) ? NULL : "it is too large";
}

static bool recode(c2d_loader *loader, c2d_document *document) {
    c2d_bytes utf8 = {0};
    bool converted = c2d_from_utf16(document->text, document->size, &utf8);
    c2d_free(document->bytes.data);
    document->bytes = utf8;
    document->text = utf8.data;
    document->size = utf8.size;
    return converted || c2d_loader_out_of_memory(loader);
}

static bool parse(c2d_loader *loader, c2d_document *document) {
    bool utf16 = c2d_is_utf16(document->text, document->size);
    if (utf16 && !recode(loader, document)) {
        return false;
    }
    bool marked = document->size >= 3 && memcmp(document->text, "\xEF\xBB\xBF", 3) == 0;
    const char *text = document->text += marked ? 3 : 0;
    size_t size = document->size -= marked ? 3 : 0;
    size_t start = 0;
    while (start < size && c2d_is_space(text[start])) {
        start++;
    }
    if (start == size) {
        return c2d_loader_fail(loader, C2D_ERROR_PARSE, 0, "the file is empty");
    }
    if (text[start] == '<') {
        const char *encoding = utf16 || marked ? "UTF-8" : NULL;
        document->root = c2d_parse_xml(loader, &document->arena, text, size, encoding);
    } else if (text[start] == '{' || text[start] == '[') {
        document->root = c2d_parse_json(loader, &document->arena, text, size);
    } else {
        return true;
    }
    c2d_free(document->bytes.data);
    document->bytes = (c2d_bytes){0};
    document->text = NULL;
    return document->root != NULL;
}

static void enter(c2d_loader *loader, c2d_document *document) {
    *document = (c2d_document){.outer_path = loader->path};
    loader->reference_depth++;
    loader->files_used++;
}

bool c2d_document_open_first(c2d_loader *loader, c2d_document *document, const void *data,
                             size_t size) {
    enter(loader, document);
    if (data) {
        document->text = data;
        document->size = size;
        return c2d_loader_spend_bytes(loader, size) && parse(loader, document);
    }
    const char *cause = fetch(loader, document, loader->path, NULL);
    char tidy[C2D_LEVEL_MAX_PATH];
    if (cause && !loader->code && !document->bytes.data && strchr(loader->path, '\\') &&
        join_path(tidy, "", loader->path)) {
        cause = fetch(loader, document, tidy, NULL);
    }
    return cause ? c2d_loader_fail(loader, C2D_ERROR_IO, 0, "cannot read it: %s", cause)
                 : parse(loader, document);
}

bool c2d_document_open(c2d_loader *loader, c2d_document *document, const char *path,
                       const char *what, uint32_t line) {
    enter(loader, document);
    if (loader->reference_depth > C2D_LEVEL_MAX_REFERENCE_DEPTH) {
        return c2d_loader_fail(loader, C2D_ERROR_LIMIT, line,
                               "references go more than %d files deep, which is the limit",
                               C2D_LEVEL_MAX_REFERENCE_DEPTH);
    }
    if (loader->files_used > C2D_LEVEL_MAX_FILES) {
        return c2d_loader_fail(loader, C2D_ERROR_LIMIT, line,
                               "more than %d files, which is the limit", C2D_LEVEL_MAX_FILES);
    }
    const char *cause = fetch(loader, document, path, loader->options.root);
    if (cause) {
        size_t length = strlen(path);
        return c2d_loader_fail(loader, C2D_ERROR_IO, line, "cannot read %s \"%s\": %s", what,
                               path + (length > 160 ? length - 160 : 0), cause);
    }
    const char *kept = c2d_arena_text(&loader->arena, path, strlen(path));
    if (!kept) {
        return c2d_loader_out_of_memory(loader);
    }
    loader->path = kept;
    return parse(loader, document) &&
           (document->root ||
            c2d_loader_fail(loader, C2D_ERROR_PARSE, 1, "this %s is neither XML nor JSON", what));
}

void c2d_document_close(c2d_loader *loader, c2d_document *document) {
    c2d_free(document->bytes.data);
    c2d_arena_free(&document->arena);
    loader->path = document->outer_path;
    loader->reference_depth--;
}
