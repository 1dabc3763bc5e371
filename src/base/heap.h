/* A binary heap, greatest first, in the caller's array: for sorting in place, and for keeping the
 * least of many. Inlining makes each use as quick as one written for its type. */
#ifndef C2D_BASE_HEAP_H
#define C2D_BASE_HEAP_H

#include "base/compiler.h"

#include <stdbool.h>
#include <string.h>

typedef struct c2d_heap {
    void *items;
    size_t count, size;
    bool (*less)(const void *a, const void *b, const void *context);
    void *spare;         /* room for one more item */
    const void *context; /* passed to `less` */
} c2d_heap;

C2D_INLINE void *c2d_heap_at(c2d_heap heap, size_t i) { return (char *)heap.items + i * heap.size; }

/* Puts an item, which lies outside the heap, in the hole at `i` or below it. */
C2D_INLINE void c2d_heap_sink(c2d_heap heap, size_t i, const void *item) {
    for (size_t child = 2 * i + 1; child < heap.count; i = child, child = 2 * i + 1) {
        if (child + 1 < heap.count) {
            child +=
                heap.less(c2d_heap_at(heap, child), c2d_heap_at(heap, child + 1), heap.context);
        }
        if (!heap.less(item, c2d_heap_at(heap, child), heap.context)) {
            break;
        }
        memcpy(c2d_heap_at(heap, i), c2d_heap_at(heap, child), heap.size);
    }
    memcpy(c2d_heap_at(heap, i), item, heap.size);
}

/* Puts an item, which lies outside the heap, in the hole at `i` or above it. The hole may be just
 * past the end. */
C2D_INLINE void c2d_heap_raise(c2d_heap heap, size_t i, const void *item) {
    for (; i > 0 && heap.less(c2d_heap_at(heap, (i - 1) / 2), item, heap.context);
         i = (i - 1) / 2) {
        memcpy(c2d_heap_at(heap, i), c2d_heap_at(heap, (i - 1) / 2), heap.size);
    }
    memcpy(c2d_heap_at(heap, i), item, heap.size);
}

C2D_INLINE void c2d_heap_make(c2d_heap heap) {
    for (size_t i = heap.count / 2; i-- > 0;) {
        c2d_heap_sink(heap, i, memcpy(heap.spare, c2d_heap_at(heap, i), heap.size));
    }
}

/* Replaces the greatest item if the new one is less. */
C2D_INLINE void c2d_heap_offer(c2d_heap heap, const void *item) {
    if (heap.count > 0 && heap.less(item, heap.items, heap.context)) {
        c2d_heap_sink(heap, 0, item);
    }
}

/* Sorts any array, least first. */
C2D_INLINE void c2d_heap_sort(c2d_heap heap) {
    c2d_heap_make(heap);
    while (heap.count > 1) {
        void *last = c2d_heap_at(heap, --heap.count);
        memcpy(heap.spare, last, heap.size);
        memcpy(last, heap.items, heap.size);
        c2d_heap_sink(heap, 0, heap.spare);
    }
}

#endif
