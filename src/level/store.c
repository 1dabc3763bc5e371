/* An arena allocator, and the lists, hash tables and byte buffers of a load. */
#include "level/store.h"

#include <string.h>

/* Under AddressSanitizer each request gets a page of its own, so that overruns are seen. */
#if defined(__SANITIZE_ADDRESS__)
#define C2D_SHARE_PAGES 0
#elif defined(__has_feature)
#define C2D_SHARE_PAGES (!__has_feature(address_sanitizer))
#else
#define C2D_SHARE_PAGES 1
#endif

enum { ALIGNMENT = 8, FIRST_PAGE = 4096, LARGEST_PAGE = 262144 };

struct c2d_arena_page {
    _Alignas(ALIGNMENT) struct c2d_arena_page *previous;
};

static char *add_page(c2d_arena *arena, size_t size) {
    struct c2d_arena_page *page = c2d_realloc(NULL, sizeof *page + size);
    if (!page) {
        return NULL;
    }
    page->previous = arena->pages;
    arena->pages = page;
    return (char *)(page + 1);
}

void *c2d_arena_take(c2d_arena *arena, size_t count, size_t size) {
    if (count > SIZE_MAX / 2 / size) {
        return NULL;
    }
    size_t bytes = count * size;
    if (bytes >= FIRST_PAGE || !C2D_SHARE_PAGES) {
        return add_page(arena, bytes);
    }
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes >= arena->free_size) {
        size_t page_size = arena->page_size ? arena->page_size : FIRST_PAGE;
        char *space = add_page(arena, page_size);
        if (!space) {
            return NULL;
        }
        arena->free_space = space;
        arena->free_size = page_size;
        arena->page_size = page_size < LARGEST_PAGE ? 2 * page_size : page_size;
    }
    char *taken = arena->free_space;
    arena->free_space += bytes;
    arena->free_size -= bytes;
    return taken;
}

char *c2d_arena_text(c2d_arena *arena, const char *text, size_t length) {
    char *copy = c2d_arena_take(arena, length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

void c2d_arena_free(c2d_arena *arena) {
    while (arena->pages) {
        struct c2d_arena_page *previous = arena->pages->previous;
        c2d_free(arena->pages);
        arena->pages = previous;
    }
    *arena = (c2d_arena){0};
}

bool c2d_pointers_add(c2d_pointers *list, c2d_arena *arena, void *pointer) {
    if (list->count == list->capacity) {
        size_t capacity = list->capacity ? 2 * list->capacity : 4;
        void **grown = c2d_arena_take(arena, capacity, sizeof *grown);
        if (!grown) {
            return false;
        }
        for (size_t i = 0; i < list->count; i++) {
            grown[i] = list->at[i];
        }
        list->at = grown;
        list->capacity = capacity;
    }
    list->at[list->count++] = pointer;
    return true;
}

/* FNV-1a, over the seed and then the text. */
uint64_t c2d_hash_text(uint64_t seed, const char *text) {
    const uint64_t prime = 0x100000001B3U;
    uint64_t hash = (0xCBF29CE484222325U ^ seed) * prime;
    for (; *text; text++) {
        hash = (hash ^ (unsigned char)*text) * prime;
    }
    return hash;
}

bool c2d_lookup_reserve(c2d_lookup *table, c2d_arena *arena, size_t count) {
    if (2 * count <= table->capacity) {
        return true;
    }
    c2d_lookup grown = {.capacity = 8};
    while (grown.capacity < 2 * count) {
        grown.capacity *= 2;
    }
    grown.slots = c2d_arena_take(arena, grown.capacity, sizeof *grown.slots);
    if (!grown.slots) {
        return false;
    }
    c2d_lookup_clear(&grown);
    for (size_t i = 0; i < table->capacity; i++) {
        if (table->slots[i].value) {
            *c2d_lookup_place(&grown, table->slots[i].key) = table->slots[i];
        }
    }
    grown.count = table->count;
    *table = grown;
    return true;
}

bool c2d_lookup_set(c2d_lookup *table, c2d_arena *arena, uint64_t key, void *value) {
    if (!c2d_lookup_reserve(table, arena, table->count + 1)) {
        return false;
    }
    c2d_lookup_slot *slot = c2d_lookup_place(table, key);
    table->count += slot->value ? 0 : 1;
    *slot = (c2d_lookup_slot){key, value};
    return true;
}

void c2d_lookup_clear(c2d_lookup *table) {
    for (size_t i = 0; i < table->capacity; i++) {
        table->slots[i] = (c2d_lookup_slot){0};
    }
    table->count = 0;
}

bool c2d_bytes_add(c2d_bytes *bytes, const char *data, size_t size) {
    if (!bytes->data || size > bytes->capacity - bytes->size) {
        size_t needed = bytes->size + size;
        size_t capacity = needed + needed / 4 + 64;
        char *grown = c2d_realloc(bytes->data, capacity);
        if (!grown) {
            return false;
        }
        bytes->data = grown;
        bytes->capacity = capacity;
    }
    memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
    return true;
}
