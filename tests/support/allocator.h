/* An allocator that counts blocks and bytes, and can fail one chosen request. */
#ifndef C2D_TESTS_SUPPORT_ALLOCATOR_H
#define C2D_TESTS_SUPPORT_ALLOCATOR_H

#include <collide2d/base.h>
#include <stdlib.h>

typedef struct heap {
    size_t requests; /* allocations and resizes so far */
    size_t fail_at;  /* the request to refuse, counted from 1; 0 for none */
    size_t blocks, bytes, peak_bytes;
} heap;

typedef struct heap_header {
    _Alignas(16) size_t size;
} heap_header;

static inline void *heap_allocator(void *context, void *block, size_t size) {
    heap *h = (heap *)context;
    heap_header *old = block ? (heap_header *)block - 1 : NULL;
    size_t old_size = old ? old->size : 0;
    if (size == 0) {
        h->blocks--;
        h->bytes -= old_size;
        free(old);
        return NULL;
    }
    heap_header *header =
        ++h->requests == h->fail_at ? NULL : (heap_header *)realloc(old, sizeof *header + size);
    if (!header) {
        return NULL;
    }
    header->size = size;
    h->blocks += block ? 0 : 1;
    h->bytes += size - old_size;
    h->peak_bytes = h->bytes > h->peak_bytes ? h->bytes : h->peak_bytes;
    return header + 1;
}

static inline void heap_install(heap *h) { c2d_set_allocator(heap_allocator, h); }
static inline void heap_uninstall(void) { c2d_set_allocator(NULL, NULL); }

#endif
