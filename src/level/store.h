/* Memory that is given out piece by piece and freed all at once, and containers that live in it. */
#ifndef C2D_LEVEL_STORE_H
#define C2D_LEVEL_STORE_H

#include <collide2d/base.h>

/* All zero is an empty arena. */
typedef struct c2d_arena {
    struct c2d_arena_page *pages;
    char *free_space;
    size_t free_size, page_size;
} c2d_arena;

/* Uninitialised room for `count` items, or NULL. */
void *c2d_arena_take(c2d_arena *arena, size_t count, size_t size);
char *c2d_arena_text(c2d_arena *arena, const char *text, size_t length);
void c2d_arena_free(c2d_arena *arena);

typedef struct c2d_pointers {
    void **at;
    size_t count, capacity;
} c2d_pointers;

bool c2d_pointers_add(c2d_pointers *list, c2d_arena *arena, void *pointer);

typedef struct c2d_lookup_slot {
    uint64_t key;
    void *value; /* NULL in a free slot */
} c2d_lookup_slot;

/* A hash table with open addressing, at most half full. */
typedef struct c2d_lookup {
    c2d_lookup_slot *slots;
    size_t count, capacity;
} c2d_lookup;

static inline c2d_lookup_slot *c2d_lookup_place(const c2d_lookup *table, uint64_t key) {
    uint64_t hash = ((key ^ (key >> 32)) * 0x9E3779B97F4A7C15U) >> 32;
    size_t i = (size_t)((hash * table->capacity) >> 32);
    while (table->slots[i].key != key && table->slots[i].value) {
        i = (i + 1) & (table->capacity - 1);
    }
    return &table->slots[i];
}

static inline void *c2d_lookup_get(const c2d_lookup *table, uint64_t key) {
    return table->capacity ? c2d_lookup_place(table, key)->value : NULL;
}

/* A key for a text. `seed` is any number, such as the key of an earlier text. */
uint64_t c2d_hash_text(uint64_t seed, const char *text);

/* Makes room for `count` entries in all, so that setting them cannot fail. */
bool c2d_lookup_reserve(c2d_lookup *table, c2d_arena *arena, size_t count);
bool c2d_lookup_set(c2d_lookup *table, c2d_arena *arena, uint64_t key, void *value);
void c2d_lookup_clear(c2d_lookup *table);

/* Bytes that grow. The owner frees `data` with c2d_free(). */
typedef struct c2d_bytes {
    char *data;
    size_t size, capacity;
} c2d_bytes;

bool c2d_bytes_add(c2d_bytes *bytes, const char *data, size_t size);

#endif
