/* A load's memory, budgets, warnings and failure. */
#include "level/loader.h"

#include "level/parse/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { SHOWN_PATH = 200 };

void c2d_phrase_add(c2d_phrase *phrase, const char *format, ...) {
    char *end = phrase->text + phrase->length;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(end, sizeof phrase->text - phrase->length, format, arguments);
    va_end(arguments);
    phrase->length += strlen(end);
}

static void format_message(char *out, size_t size, c2d_file_position place, const char *format,
                           va_list arguments) {
    /* The end of a long path says the most, and the cause must still fit. */
    size_t length = strlen(place.path);
    size_t cut = length > SHOWN_PATH ? length - SHOWN_PATH : 0;
    char line[16] = "";
    if (place.line) {
        (void)snprintf(line, sizeof line, ":%lu", (unsigned long)place.line);
    }
    size_t used = (size_t)snprintf(out, size, "%s%s%s: ", cut ? "..." : "", place.path + cut, line);
    (void)vsnprintf(out + used, size - used, format, arguments);
    c2d_mend_text(out, true);
}

static void report(int32_t code, const char *function, const char *cause) {
    char message[2 * C2D_LEVEL_MESSAGE_SIZE];
    (void)snprintf(message, sizeof message, "%s: %s", function, cause);
    c2d_report_error(code, message);
}

void c2d_loader_begin(c2d_loader *loader) {
    loader->code = C2D_OK;
    loader->displaced_error = false;
    loader->earlier_code = c2d_last_error();
    (void)snprintf(loader->earlier_message, sizeof loader->earlier_message, "%s",
                   c2d_last_error_message());
}

bool c2d_loader_end(c2d_loader *loader, const char *function) {
    if (loader->code) {
        report(loader->code, function, loader->message);
    } else if (loader->displaced_error) {
        c2d_clear_error();
        c2d_report_error(loader->earlier_code, loader->earlier_message);
    }
    return !loader->code;
}

void c2d_loader_dispose(c2d_loader *loader) {
    for (size_t i = 0; i < loader->shapes.count; i++) {
        c2d_shape_release(loader->shapes.at[i]);
    }
    c2d_arena_free(&loader->arena);
}

bool c2d_loader_fail(c2d_loader *loader, int32_t code, uint32_t line, const char *format, ...) {
    if (!loader->code) {
        va_list arguments;
        va_start(arguments, format);
        format_message(loader->message, sizeof loader->message,
                       (c2d_file_position){loader->path, line}, format, arguments);
        va_end(arguments);
        loader->code = code;
    }
    return false;
}

bool c2d_loader_out_of_memory(c2d_loader *loader) {
    return c2d_loader_fail(loader, C2D_ERROR_MEMORY, 0, "out of memory");
}

bool c2d_loader_core_failed(c2d_loader *loader, uint32_t line) {
    /* The only bad argument that a file can lead to is a number out of range. */
    int32_t code = c2d_last_error() == C2D_ERROR_ARGUMENT ? C2D_ERROR_LIMIT : c2d_last_error();
    return c2d_loader_fail(loader, code, line, "%s", c2d_last_error_message());
}

void c2d_loader_warn(c2d_loader *loader, c2d_file_position place, const char *format, ...) {
    char text[C2D_LEVEL_WARNING_SIZE] = "further warnings are left out";
    if (c2d_loader_is_done_warning(loader)) {
        return;
    }
    if (loader->warnings.count < C2D_LEVEL_MAX_WARNINGS) {
        va_list arguments;
        va_start(arguments, format);
        format_message(text, sizeof text, place, format, arguments);
        va_end(arguments);
    }
    char *copy = c2d_arena_text(&loader->arena, text, strlen(text));
    if (!copy || !c2d_pointers_add(&loader->warnings, &loader->arena, copy)) {
        c2d_loader_out_of_memory(loader);
    }
}

static bool spend(c2d_loader *loader, uint64_t *used, uint64_t count, uint64_t limit, uint32_t line,
                  const char *unit) {
    if (count > limit - *used) {
        return c2d_loader_fail(loader, C2D_ERROR_LIMIT, line,
                               "more than %.0f %s in all, which is the limit (option max_%s)",
                               (double)limit, unit, unit);
    }
    *used += count;
    return !loader->code;
}

bool c2d_loader_spend_bytes(c2d_loader *loader, uint64_t count) {
    return spend(loader, &loader->bytes_used, count, loader->options.max_bytes, 0, "bytes");
}

bool c2d_loader_spend_cells(c2d_loader *loader, uint64_t count, uint32_t line) {
    return spend(loader, &loader->cells_used, count, loader->options.max_cells, line, "cells");
}

bool c2d_loader_spend_shapes(c2d_loader *loader, uint64_t count, uint32_t line) {
    return spend(loader, &loader->shapes_used, count, loader->options.max_shapes, line, "shapes");
}

bool c2d_loader_can_afford(c2d_loader *loader, uint64_t shapes, uint32_t line) {
    uint64_t used = loader->shapes_used;
    return spend(loader, &used, shapes, loader->options.max_shapes, line, "shapes");
}

void *c2d_loader_zeroed(c2d_loader *loader, size_t count, size_t size) {
    void *block = c2d_arena_take(&loader->arena, count, size);
    if (!block) {
        c2d_loader_out_of_memory(loader);
        return NULL;
    }
    return memset(block, 0, count * size);
}

const char *c2d_loader_text(c2d_loader *loader, const char *text) {
    if (*text == '\0') {
        return "";
    }
    char *copy = c2d_arena_text(&loader->arena, text, strlen(text));
    if (!copy) {
        c2d_loader_out_of_memory(loader);
        return "";
    }
    c2d_mend_text(copy, false);
    return copy;
}

bool c2d_loader_append(c2d_loader *loader, c2d_pointers *list, void *pointer) {
    return c2d_pointers_add(list, &loader->arena, pointer) || c2d_loader_out_of_memory(loader);
}

bool c2d_loader_index(c2d_loader *loader, c2d_lookup *table, uint64_t key, void *value) {
    return c2d_lookup_set(table, &loader->arena, key, value) || c2d_loader_out_of_memory(loader);
}

c2d_shape *c2d_loader_own(c2d_loader *loader, c2d_shape *shape, uint32_t line) {
    if (!shape) {
        c2d_loader_core_failed(loader, line);
    } else if (!c2d_loader_append(loader, &loader->shapes, shape)) {
        c2d_shape_release(shape);
        return NULL;
    }
    return shape;
}

c2d_shape *c2d_loader_union(c2d_loader *loader, const c2d_pointers *shapes, uint32_t line) {
    c2d_shape **children = c2d_realloc(NULL, shapes->count * sizeof(c2d_shape *));
    if (!children) {
        c2d_loader_out_of_memory(loader);
        return NULL;
    }
    for (size_t i = 0; i < shapes->count; i++) {
        children[i] = shapes->at[i];
    }
    c2d_shape *compound = c2d_compound_new(children, shapes->count);
    c2d_free(children);
    return c2d_loader_own(loader, compound, line);
}

bool c2d_level_refuse(const char *function, const char *format, ...) {
    char cause[C2D_LEVEL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    c2d_mend_text(cause, true);
    report(C2D_ERROR_ARGUMENT, function, cause);
    return false;
}
