/* The replaceable allocator, and growable arrays. */
#include "base/memory.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

static void *system_allocator(void *context, void *block, size_t size) {
    (void)context;
    if (size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, size);
}

static c2d_allocator allocator_function = system_allocator;
static void *allocator_context;

void c2d_set_allocator(c2d_allocator allocator, void *context) {
    allocator_function = allocator ? allocator : system_allocator;
    allocator_context = context;
}

void *c2d_resize(const char *function, void *block, size_t count, size_t size) {
    void *resized = NULL;
    if (size == 0 || count <= SIZE_MAX / size) {
        size_t bytes = count * size;
        resized = allocator_function(allocator_context, block, bytes ? bytes : 1);
    }
    if (!resized) {
        c2d_fail(C2D_ERROR_MEMORY, function, "out of memory for %.0f bytes",
                 (double)count * (double)size);
    }
    return resized;
}

void *c2d_shrink(void *block, size_t count, size_t size) {
    void *shrunk =
        block ? allocator_function(allocator_context, block, count ? count * size : 1) : NULL;
    return shrunk ? shrunk : block;
}

void *c2d_allocate(const char *function, size_t count, size_t size) {
    return c2d_resize(function, NULL, count, size);
}

void *c2d_allocate_zeroed(const char *function, size_t count, size_t size) {
    void *block = c2d_allocate(function, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *c2d_grow(const char *function, void *items, const void *local, size_t *capacity,
               size_t needed, size_t size) {
    if (items && needed <= *capacity) {
        return items;
    }
    size_t larger = *capacity + *capacity / 2 + 16;
    larger = larger > needed ? larger : needed;
    bool is_local = items && items == local;
    void *grown = c2d_resize(function, is_local ? NULL : items, larger, size);
    if (grown) {
        if (is_local) {
            memcpy(grown, local, *capacity * size);
        }
        *capacity = larger;
    }
    return grown;
}

void *c2d_realloc(void *block, size_t size) { return c2d_resize(__func__, block, size, 1); }

void c2d_free(void *block) {
    if (block) {
        allocator_function(allocator_context, block, 0);
    }
}
