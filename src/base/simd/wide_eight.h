/* The wide vector where it is c2d_f8. */
#ifndef C2D_BASE_SIMD_WIDE_EIGHT_H
#define C2D_BASE_SIMD_WIDE_EIGHT_H

#include "base/simd.h"

#include <string.h>

enum { C2D_WIDTH = 8 };
typedef c2d_f8 c2d_fw;
typedef c2d_f8 c2d_mask;

#define c2d_fw_load c2d_f8_load
#define c2d_fw_store c2d_f8_store
#define c2d_fw_splat c2d_f8_splat
#define c2d_fw_sqrt c2d_f8_sqrt
#define c2d_fw_add c2d_f8_add
#define c2d_fw_sub c2d_f8_sub
#define c2d_fw_mul c2d_f8_mul
#define c2d_fw_div c2d_f8_div
#define c2d_fw_min c2d_f8_min
#define c2d_fw_max c2d_f8_max
#define c2d_fw_and c2d_f8_and
#define c2d_fw_or c2d_f8_or
#define c2d_fw_xor c2d_f8_xor
#define c2d_fw_and_not c2d_f8_and_not
#define c2d_fw_mul_add c2d_f8_rough_mul_add
#define c2d_fw_mul_sub c2d_f8_rough_mul_sub

#define c2d_fw_less c2d_f8_less
#define c2d_fw_at_most c2d_f8_at_most
#define c2d_mask_and c2d_f8_and
#define c2d_mask_bits c2d_f8_bits
/* The lanes of a mask keep their values, and the rest are zero. */
#define c2d_fw_where c2d_f8_and

/* The bytes at whole-numbered places in a table, after whose end C2D_LOOK_UP_SPARE may be read. */
C2D_INLINE c2d_fw c2d_fw_look_up(const uint8_t *table, c2d_fw places) {
    float lanes[C2D_WIDTH];
    c2d_f8_store(lanes, places);
    c2d_f4 halves[2];
    for (size_t half = 0; half < 2; half++) {
        const float *at = lanes + 4 * half;
        halves[half] = c2d_f4_set(table[(int32_t)at[0]], table[(int32_t)at[1]],
                                  table[(int32_t)at[2]], table[(int32_t)at[3]]);
    }
    return c2d_f8_join(halves[0], halves[1]);
}

/* `to` may be `from`, or lie before it. */
#define c2d_wide_copy_chosen c2d_copy_chosen

/* Lists `first` plus each lane whose bit is set, and returns how many. It may write the whole
 * width. `first` is a multiple of that, so a lane is added to it by joining their bits. */
C2D_INLINE uint32_t c2d_wide_list_chosen(uint32_t *to, uint32_t first, uint32_t bits) {
    const uint64_t counts = 0x4332322132212110U;
    uint32_t count = 0;
    for (uint32_t half = 0; half < 8; half += 4) {
        uint32_t four = bits >> half & 15;
        uint32_t start = first + half;
        float pattern;
        memcpy(&pattern, &start, sizeof pattern);
        c2d_f4_store(to + count,
                     c2d_f4_or(c2d_f4_load(c2d_lanes_set(four)), c2d_f4_splat(pattern)));
        count += (uint32_t)(counts >> 4 * four & 7);
    }
    return count;
}

#endif
