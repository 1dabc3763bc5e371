/* A stable radix sort of 64-bit keys by some of their bits. */
#ifndef C2D_SPATIAL_RADIX_H
#define C2D_SPATIAL_RADIX_H

#include "spatial/workers.h"

/* Each pass moves the keys to the spare array and swaps the two pointers. */
typedef struct c2d_keys {
    uint64_t *keys, *spare;
    size_t count; /* below 2^32 */
} c2d_keys;

/* Sorts by the `bits` bits that start at bit `low`. */
void c2d_radix_sort(c2d_keys *list, uint32_t low, uint32_t bits, const c2d_workers *workers);

/* How many bits it takes to write a number. */
C2D_INLINE uint32_t c2d_bit_length(size_t value) {
    uint32_t bits = 0;
    for (; value; value >>= 1) {
        bits++;
    }
    return bits;
}

#endif
