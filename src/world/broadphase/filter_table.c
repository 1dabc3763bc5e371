/* Interning by a chained hash table with reference counts. */
#include "world/broadphase/filter_table.h"

#include "base/memory.h"

#include <string.h>

#define NO_FILTER UINT32_MAX

enum { FIRST_FILTERS = 8 };

void c2d_filter_table_free(c2d_filter_table *table) {
    c2d_free(table->filter_bits);
    c2d_free(table->entries);
}

static uint32_t *bucket_of(const c2d_filter_table *table, const c2d_filter_bits *filter_bits,
                           c2d_settings settings) {
    uint64_t words[6] = {filter_bits->category, filter_bits->mask, filter_bits->group};
    memcpy(&words[3], &settings, sizeof settings);
    uint64_t hash = 0;
    for (int i = 0; i < 6; i++) {
        hash = (hash ^ words[i]) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    return &table->entries[hash & (table->capacity - 1)].bucket;
}

static void link_filter(c2d_filter_table *table, uint32_t index) {
    uint32_t *bucket = bucket_of(table, &table->filter_bits[index], table->entries[index].settings);
    table->entries[index].next = *bucket;
    *bucket = index;
}

static void rehash(c2d_filter_table *table) {
    for (uint32_t i = 0; i < table->capacity; i++) {
        table->entries[i].bucket = NO_FILTER;
    }
    for (uint32_t i = 0; i < table->count; i++) {
        if (table->entries[i].users > 0) {
            link_filter(table, i);
        }
    }
}

static bool grow_filter_table(const char *function, c2d_filter_table *table, uint32_t capacity) {
    c2d_filter_bits *filter_bits =
        c2d_resize(function, table->filter_bits, capacity, sizeof *filter_bits);
    if (!filter_bits) {
        return false;
    }
    table->filter_bits = filter_bits;
    c2d_interned_filter *entries = c2d_resize(function, table->entries, capacity, sizeof *entries);
    if (!entries) {
        return false;
    }
    table->entries = entries;
    table->capacity = capacity;
    rehash(table);
    return true;
}

static uint32_t find_filter(const c2d_filter_table *table, const c2d_filter_bits *filter_bits,
                            c2d_settings settings) {
    uint32_t i = table->capacity ? *bucket_of(table, filter_bits, settings) : NO_FILTER;
    while (i != NO_FILTER &&
           (memcmp(&table->filter_bits[i], filter_bits, sizeof *filter_bits) != 0 ||
            memcmp(&table->entries[i].settings, &settings, sizeof settings) != 0)) {
        i = table->entries[i].next;
    }
    return i;
}

bool c2d_filter_table_acquire(const char *function, c2d_filter_table *table,
                              const c2d_collider_options *options, uint32_t *index) {
    c2d_filter_bits filter_bits = {options->category, options->mask, options->group};
    c2d_settings settings = {options->one_way, options->conveyor, options->margin,
                             options->flags & ~(C2D_FIRST_RARE_FLAG - 1U)};
    uint32_t i = find_filter(table, &filter_bits, settings);
    if (i == NO_FILTER) {
        if (table->free_count > 0) {
            i = table->first_free;
            table->first_free = table->entries[i].next;
            table->free_count--;
        } else if (table->count < table->capacity ||
                   grow_filter_table(function, table,
                                     table->capacity ? 2 * table->capacity : FIRST_FILTERS)) {
            i = table->count++;
        } else {
            return false;
        }
        table->filter_bits[i] = filter_bits;
        table->entries[i].settings = settings;
        table->entries[i].users = 0;
        link_filter(table, i);
    }
    table->entries[i].users++;
    *index = i;
    return true;
}

void c2d_filter_table_release(c2d_filter_table *table, uint32_t index) {
    c2d_interned_filter *filter = &table->entries[index];
    if (--filter->users > 0) {
        return;
    }
    uint32_t *link = bucket_of(table, &table->filter_bits[index], filter->settings);
    while (*link != index) {
        link = &table->entries[*link].next;
    }
    *link = filter->next;
    filter->next = table->first_free;
    table->first_free = index;
    table->free_count++;
}

bool c2d_filter_table_shrink(c2d_filter_table *table, uint64_t *new_indexes, size_t room) {
    uint32_t capacity = FIRST_FILTERS;
    while (capacity < table->count - table->free_count) {
        capacity *= 2;
    }
    if (capacity > table->capacity / 4 || table->count > room) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < table->count; i++) {
        if (table->entries[i].users > 0) {
            table->filter_bits[count] = table->filter_bits[i];
            table->entries[count] = table->entries[i];
            new_indexes[i] = count++;
        }
    }
    *table = (c2d_filter_table){
        .filter_bits = c2d_shrink(table->filter_bits, capacity, sizeof *table->filter_bits),
        .entries = c2d_shrink(table->entries, capacity, sizeof *table->entries),
        .capacity = capacity,
        .count = count};
    rehash(table);
    return true;
}

bool c2d_filter_table_reserve_copy(const char *function, c2d_filter_table *table,
                                   const c2d_filter_table *from) {
    return from->capacity <= table->capacity || grow_filter_table(function, table, from->capacity);
}

void c2d_filter_table_copy(c2d_filter_table *table, const c2d_filter_table *from) {
    if (from->count > 0) {
        memcpy(table->filter_bits, from->filter_bits, from->count * sizeof *from->filter_bits);
        memcpy(table->entries, from->entries, from->count * sizeof *from->entries);
    }
    table->count = from->count;
    table->free_count = from->free_count;
    table->first_free = from->first_free;
    rehash(table);
}
