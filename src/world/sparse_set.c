/* A sparse set: a packed array of records, and an array by slot that points into it. */
#include "world/sparse_set.h"

#include "base/memory.h"

#include <string.h>

static uint32_t slot_of_record(const c2d_sparse_set *set, size_t index) {
    return *(const uint32_t *)c2d_sparse_at(set, index);
}

void c2d_sparse_free(c2d_sparse_set *set) {
    c2d_free(set->records);
    c2d_free(set->places);
}

bool c2d_sparse_reserve(const char *function, c2d_sparse_set *set, size_t count, size_t slots) {
    if (count > set->capacity) {
        void *records =
            c2d_grow(function, set->records, NULL, &set->capacity, count, set->record_size);
        if (!records) {
            return false;
        }
        set->records = records;
    }
    size_t before = set->place_count;
    if (slots > before) {
        uint32_t *places = c2d_resize(function, set->places, slots, sizeof *places);
        if (!places) {
            return false;
        }
        memset(places + before, 0, (slots - before) * sizeof *places);
        set->places = places;
        set->place_count = slots;
    }
    return true;
}

void *c2d_sparse_add(c2d_sparse_set *set, uint32_t slot) {
    void *record = c2d_sparse_at(set, set->count++);
    set->places[slot] = (uint32_t)set->count;
    return memcpy(record, &slot, sizeof slot);
}

void c2d_sparse_drop(c2d_sparse_set *set, uint32_t slot) {
    void *record = c2d_sparse_find(set, slot);
    if (record) {
        set->places[slot_of_record(set, --set->count)] = set->places[slot];
        set->places[slot] = 0;
        memmove(record, c2d_sparse_at(set, set->count), set->record_size);
    }
}

void c2d_sparse_copy(c2d_sparse_set *set, const c2d_sparse_set *from) {
    for (size_t i = 0; i < set->count; i++) {
        set->places[slot_of_record(set, i)] = 0;
    }
    set->count = 0;
    for (size_t i = 0; i < from->count; i++) {
        memcpy(c2d_sparse_add(set, slot_of_record(from, i)), c2d_sparse_at(from, i),
               set->record_size);
    }
}

void c2d_sparse_shrink(c2d_sparse_set *set, size_t slots) {
    set->capacity = set->count;
    set->records = c2d_shrink(set->records, set->capacity, set->record_size);
    set->place_count = slots < set->place_count ? slots : set->place_count;
    set->places = c2d_shrink(set->places, set->place_count, sizeof *set->places);
}
