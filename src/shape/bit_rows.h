/* A grid of bits, stored row by row, from which one load reads a run of columns. */
#ifndef C2D_SHAPE_BIT_ROWS_H
#define C2D_SHAPE_BIT_ROWS_H

#include "base/compiler.h"

#include <stddef.h>
#include <string.h>

/* How many columns a read holds: 64, less the 7 by which its first may lie within a byte. */
enum { C2D_BIT_RUN = 57 };

/* Rows follow each other with no padding, lowest bit first. There are at most 2^30 bits. */
typedef struct c2d_bit_rows {
    uint8_t *bytes;
    uint32_t cols;
} c2d_bit_rows;

/* The bytes to allocate, with room for a read that starts at the end of the last row. */
C2D_INLINE size_t c2d_bit_rows_size(uint32_t cols, uint32_t rows) {
    return (size_t)cols * rows / 8 + 8;
}

/* Eight bytes, lowest first. Compilers make one load of them. */
C2D_INLINE uint64_t c2d_load_bits(const uint8_t *p) {
    return (uint64_t)p[0] | (uint64_t)p[1] << 8 | (uint64_t)p[2] << 16 | (uint64_t)p[3] << 24 |
           (uint64_t)p[4] << 32 | (uint64_t)p[5] << 40 | (uint64_t)p[6] << 48 |
           (uint64_t)p[7] << 56;
}

C2D_INLINE void c2d_store_bits(uint8_t *p, uint64_t bits) {
    const uint8_t bytes[] = {(uint8_t)bits,         (uint8_t)(bits >> 8),  (uint8_t)(bits >> 16),
                             (uint8_t)(bits >> 24), (uint8_t)(bits >> 32), (uint8_t)(bits >> 40),
                             (uint8_t)(bits >> 48), (uint8_t)(bits >> 56)};
    memcpy(p, bytes, sizeof bytes);
}

/* The run that starts at bit `row * cols + col`. */
C2D_INLINE uint64_t c2d_bit_rows_run(const c2d_bit_rows *grid, uint32_t index) {
    return c2d_load_bits(grid->bytes + index / 8) >> index % 8;
}

/* A row from a column on, lowest first. Bits past C2D_BIT_RUN or the row's end mean nothing. */
C2D_INLINE uint64_t c2d_bit_rows_read(const c2d_bit_rows *grid, uint32_t col, uint32_t row) {
    return c2d_bit_rows_run(grid, row * grid->cols + col);
}

/* Sets up to eight columns of a row. */
C2D_INLINE void c2d_bit_rows_write(const c2d_bit_rows *grid, uint32_t col, uint32_t row,
                                   uint32_t count, uint32_t bits) {
    uint32_t index = row * grid->cols + col;
    uint8_t *p = grid->bytes + index / 8;
    uint32_t kept = (p[0] | (uint32_t)p[1] << 8) & ~(((1U << count) - 1) << index % 8);
    uint32_t both = kept | bits << index % 8;
    p[0] = (uint8_t)both;
    p[1] = (uint8_t)(both >> 8);
}

/* The lowest `count` bits, for a count below 64. */
C2D_INLINE uint64_t c2d_low_bits(uint32_t count) { return ((uint64_t)1 << count) - 1; }

/* The union of the rows from `first` to `last`, from a column on. It reads four rows at a time and
 * repeats the last to fill them up, so that up to four take no branch. */
C2D_INLINE uint64_t c2d_bit_rows_union(const c2d_bit_rows *grid, uint32_t col, uint32_t first,
                                       uint32_t last) {
    uint32_t index = first * grid->cols + col;
    uint32_t end = last * grid->cols + col;
    uint64_t bits = c2d_bit_rows_run(grid, end);
    do {
        uint32_t second = index + grid->cols;
        uint32_t third = second + grid->cols;
        bits |= c2d_bit_rows_run(grid, index) |
                c2d_bit_rows_run(grid, second < end ? second : end) |
                c2d_bit_rows_run(grid, third < end ? third : end);
        index = third + grid->cols;
    } while (C2D_UNLIKELY(index < end));
    return bits;
}

#endif
