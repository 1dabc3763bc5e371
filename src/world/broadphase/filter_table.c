#include "world/broadphase/filter_table.h"

#include "base/memory.h"

#include <string.h>

#define NONE UINT32_MAX

void c2d_profiles_free(c2d_profiles *table) {
    c2d_free(table->traits);
    c2d_free(table->profiles);
}

static uint32_t *bucket_of(const c2d_profiles *table, const c2d_traits *traits, c2d_vec2 one_way) {
    uint64_t words[4] = {traits->category, traits->mask, traits->group, 0};
    memcpy(&words[3], &one_way, sizeof one_way);
    uint64_t hash = 0;
    for (int i = 0; i < 4; i++) {
        hash = (hash ^ words[i]) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    return &table->profiles[hash & (table->capacity - 1)].bucket;
}

static void link_profile(c2d_profiles *table, uint32_t index) {
    uint32_t *bucket = bucket_of(table, &table->traits[index], table->profiles[index].one_way);
    table->profiles[index].next = *bucket;
    *bucket = index;
}

static void rehash(c2d_profiles *table) {
    for (uint32_t i = 0; i < table->capacity; i++) {
        table->profiles[i].bucket = NONE;
    }
    for (uint32_t i = 0; i < table->count; i++) {
        if (table->profiles[i].users > 0) {
            link_profile(table, i);
        }
    }
}

static bool grow(const char *function, c2d_profiles *table, uint32_t capacity) {
    c2d_traits *traits = c2d_resize(function, table->traits, capacity, sizeof *traits);
    if (!traits) {
        return false;
    }
    table->traits = traits;
    c2d_profile *profiles = c2d_resize(function, table->profiles, capacity, sizeof *profiles);
    if (!profiles) {
        return false;
    }
    table->profiles = profiles;
    table->capacity = capacity;
    rehash(table);
    return true;
}

static uint32_t find(const c2d_profiles *table, const c2d_traits *traits, c2d_vec2 one_way) {
    uint32_t i = table->capacity ? *bucket_of(table, traits, one_way) : NONE;
    while (i != NONE && (memcmp(&table->traits[i], traits, sizeof *traits) != 0 ||
                         memcmp(&table->profiles[i].one_way, &one_way, sizeof one_way) != 0)) {
        i = table->profiles[i].next;
    }
    return i;
}

bool c2d_profiles_acquire(const char *function, c2d_profiles *table,
                          const c2d_collider_options *options, uint32_t *index) {
    c2d_traits traits = {options->category, options->mask, options->group};
    uint32_t i = find(table, &traits, options->one_way);
    if (i == NONE) {
        if (table->free_count > 0) {
            i = table->first_free;
            table->first_free = table->profiles[i].next;
            table->free_count--;
        } else if (table->count < table->capacity ||
                   grow(function, table, table->capacity ? 2 * table->capacity : 8)) {
            i = table->count++;
        } else {
            return false;
        }
        table->traits[i] = traits;
        table->profiles[i].one_way = options->one_way;
        table->profiles[i].users = 0;
        link_profile(table, i);
    }
    table->profiles[i].users++;
    *index = i;
    return true;
}

void c2d_profiles_release(c2d_profiles *table, uint32_t index) {
    c2d_profile *profile = &table->profiles[index];
    if (--profile->users > 0) {
        return;
    }
    uint32_t *link = bucket_of(table, &table->traits[index], profile->one_way);
    while (*link != index) {
        link = &table->profiles[*link].next;
    }
    *link = profile->next;
    profile->next = table->first_free;
    table->first_free = index;
    table->free_count++;
}

bool c2d_profiles_reserve_copy(const char *function, c2d_profiles *table,
                               const c2d_profiles *from) {
    return from->capacity <= table->capacity || grow(function, table, from->capacity);
}

void c2d_profiles_copy(c2d_profiles *table, const c2d_profiles *from) {
    if (from->count > 0) {
        memcpy(table->traits, from->traits, from->count * sizeof *from->traits);
        memcpy(table->profiles, from->profiles, from->count * sizeof *from->profiles);
    }
    table->count = from->count;
    table->free_count = from->free_count;
    table->first_free = from->first_free;
    rehash(table);
}
