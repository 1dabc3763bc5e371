/* Allocation through the replaceable allocator. Blocks are freed with c2d_free(). */
#ifndef C2D_BASE_MEMORY_H
#define C2D_BASE_MEMORY_H

#include <collide2d/base.h>

/* Resizes `block`, which may be NULL, to `count` items of `size` bytes. On overflow or exhaustion
 * it reports against `function`, leaves the block alone and returns NULL. */
void *c2d_resize(const char *function, void *block, size_t count, size_t size);

/* Resizes a block to less than it has. If the allocator refuses, the block stays as it is, which is
 * no failure. NULL stays NULL. */
void *c2d_shrink(void *block, size_t count, size_t size);

/* A new block, uninitialised or zeroed. */
void *c2d_allocate(const char *function, size_t count, size_t size);
void *c2d_allocate_zeroed(const char *function, size_t count, size_t size);

/* Makes room for `needed` items in a growable array that has room for `*capacity`, and returns the
 * array, which may have moved. It grows by half at least, so appending takes constant amortised
 * time. `items` may be NULL, or `local`: first storage on the caller's stack, which is copied and
 * never freed (pass NULL if there is none). On failure it reports against `function`, leaves the
 * array and `*capacity` alone and returns NULL. */
void *c2d_grow(const char *function, void *items, const void *local, size_t *capacity,
               size_t needed, size_t size);

#endif
