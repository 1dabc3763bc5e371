/* Sorting vertices into sweep order by radix sort, and anything else by heapsort. */
#include "shape/polygon/order.h"

#include "base/heap.h"

#include "spatial/radix.h"

#include <string.h>

enum { FEW_ITEMS = 48 };

/* The index, below a key that orders as the coordinate does. */
static uint64_t keyed(float coordinate, uint32_t index) {
    uint32_t bits = 0;
    if (coordinate != 0) {
        memcpy(&bits, &coordinate, sizeof bits);
    }
    uint32_t key = bits ^ ((0U - (bits >> 31)) | 0x80000000U);
    return (uint64_t)key << 32 | index;
}

static uint32_t key_of(uint64_t item) { return (uint32_t)(item >> 32); }

static void insertion_sort(uint64_t *items, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        uint64_t item = items[i];
        uint32_t j = i;
        for (; j > 0 && key_of(item) < key_of(items[j - 1]); j--) {
            items[j] = items[j - 1];
        }
        items[j] = item;
    }
}

static void sort_by_key(uint64_t *items, uint64_t *spare, uint32_t count) {
    if (count <= FEW_ITEMS) {
        insertion_sort(items, count);
        return;
    }
    c2d_keys list = {items, spare, count};
    c2d_radix_sort(&list, 32, 32, &(c2d_workers){0});
    memmove(items, list.keys, count * sizeof *items);
}

void c2d_sort_points(const c2d_vec2 *points, uint32_t *indexes, uint32_t count, uint64_t *spare) {
    uint64_t *items = spare + count;
    for (uint32_t i = 0; i < count; i++) {
        items[i] = keyed(points[indexes[i]].x, indexes[i]);
    }
    sort_by_key(items, spare, count);
    for (uint32_t start = 0, end = 1; end <= count; end++) {
        if (end < count && key_of(items[end]) == key_of(items[start])) {
            continue;
        }
        if (end - start > 1) {
            for (uint32_t i = start; i < end; i++) {
                items[i] = keyed(points[(uint32_t)items[i]].y, (uint32_t)items[i]);
            }
            sort_by_key(items + start, spare, end - start);
        }
        start = end;
    }
    for (uint32_t i = 0; i < count; i++) {
        indexes[i] = (uint32_t)items[i];
    }
}

typedef struct item_comparison {
    c2d_item_order less;
    const void *context;
} item_comparison;

static bool item_is_less(const void *a, const void *b, const void *context) {
    const item_comparison *comparison = (const item_comparison *)context;
    return comparison->less(comparison->context, *(const uint32_t *)a, *(const uint32_t *)b);
}

void c2d_sort_items(uint32_t *items, uint32_t count, c2d_item_order less, const void *context) {
    uint32_t spare;
    item_comparison comparison = {less, context};
    c2d_heap_sort((c2d_heap){items, count, sizeof spare, item_is_less, &spare, &comparison});
}
