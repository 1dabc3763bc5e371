/* A vector of elements as the user gave them: whether they are valid, and whether they are near. */
#ifndef C2D_BATCH_LOAD_H
#define C2D_BATCH_LOAD_H

#include "batch/sat.h"

typedef struct c2d_entries {
    c2d_vw position;
    c2d_vw span; /* a rect's sizes, or a mover's motion */
    c2d_fw radius;
} c2d_entries;

C2D_INLINE bool c2d_has_radius(c2d_element element) {
    return element == C2D_ELEMENT_CIRCLE || element == C2D_ELEMENT_MOVER;
}

C2D_INLINE c2d_entries c2d_load_entries(c2d_element element, const c2d_arrays *arrays, size_t at) {
    c2d_fw zero = c2d_fw_splat(0);
    c2d_entries loaded = {
        {c2d_fw_load(arrays->of[0] + at), c2d_fw_load(arrays->of[1] + at)}, {zero, zero}, zero};
    if (c2d_has_radius(element)) {
        loaded.radius = c2d_fw_load(arrays->of[2] + at);
    }
    if (element >= C2D_ELEMENT_RECT) {
        const float *const *spans = arrays->of + c2d_element_arrays(element) - 2;
        loaded.span = (c2d_vw){c2d_fw_load(spans[0] + at), c2d_fw_load(spans[1] + at)};
    }
    return loaded;
}

C2D_INLINE c2d_mask c2d_vw_in_range(c2d_vw a) {
    c2d_fw limit = c2d_fw_splat(C2D_MAX_COORDINATE);
    return c2d_mask_and(c2d_fw_at_most(c2d_fw_abs(a.x), limit),
                        c2d_fw_at_most(c2d_fw_abs(a.y), limit));
}

C2D_INLINE c2d_mask c2d_valid_lanes(c2d_element element, const c2d_entries *e) {
    c2d_mask valid = c2d_vw_in_range(e->position);
    if (c2d_has_radius(element)) {
        valid = c2d_mask_and(valid, c2d_fw_at_most(c2d_fw_splat(0), e->radius));
        valid = c2d_mask_and(valid, c2d_fw_at_most(e->radius, c2d_fw_splat(C2D_MAX_COORDINATE)));
    }
    if (element == C2D_ELEMENT_RECT) {
        valid = c2d_mask_and(valid, c2d_vw_in_range(c2d_vw_add(e->position, e->span)));
    }
    return element >= C2D_ELEMENT_RECT ? c2d_mask_and(valid, c2d_vw_in_range(e->span)) : valid;
}

/* What the loops read of a target, copied so that no store of theirs can seem to change it. */
typedef struct c2d_surroundings {
    c2d_vw origin;
    c2d_fw reach, safe_square, size;
} c2d_surroundings;

/* Covers every rounding in the test of nearness but that of a rect's far corner, which is in the
 * target's reach. */
#define C2D_REACH_ALLOWANCE (1 + 0x1p-17F)

C2D_INLINE c2d_surroundings c2d_surroundings_of(const c2d_target *target) {
    return (c2d_surroundings){c2d_vw_splat(target->origin),
                              c2d_fw_splat(target->reach * C2D_REACH_ALLOWANCE),
                              c2d_fw_splat(target->safe_square), c2d_fw_splat(target->size)};
}

/* The lanes that are certainly valid and apart from the target. A NaN fails the comparisons. */
C2D_INLINE uint32_t c2d_far_lanes(c2d_element element, const c2d_entries *e,
                                  const c2d_surroundings *around) {
    c2d_vw offset = c2d_vw_sub(e->position, around->origin);
    c2d_fw reach = around->reach;
    if (element >= C2D_ELEMENT_RECT) {
        offset = c2d_vw_add_scaled(offset, e->span, c2d_fw_splat(0.5F));
        reach = c2d_fw_mul_add(c2d_vw_norm1(e->span), c2d_fw_splat(C2D_REACH_ALLOWANCE / 2), reach);
    }
    c2d_fw square = c2d_vw_dot(offset, offset);
    c2d_mask valid = c2d_fw_less(square, around->safe_square);
    if (c2d_has_radius(element)) {
        reach = c2d_fw_mul_add(e->radius, c2d_fw_splat(C2D_REACH_ALLOWANCE), reach);
        valid = c2d_mask_and(valid, c2d_fw_at_most(c2d_fw_splat(0), e->radius));
    }
    return c2d_mask_bits(c2d_mask_and(valid, c2d_fw_less(c2d_fw_mul(reach, reach), square)));
}

C2D_INLINE c2d_block c2d_block_of(c2d_element element, const c2d_entries *e,
                                  const c2d_surroundings *around) {
    c2d_block block = {c2d_vw_sub(e->position, around->origin), e->span, e->radius, e->radius};
    c2d_fw sizes = c2d_fw_add(c2d_vw_norm1(block.centre), around->size);
    if (element == C2D_ELEMENT_RECT) {
        block.half = c2d_vw_sub(c2d_vw_add(e->position, e->span), e->position);
    }
    if (element >= C2D_ELEMENT_RECT) {
        sizes = c2d_fw_add(sizes, c2d_vw_norm1(block.half));
        block.half = c2d_vw_scale(block.half, c2d_fw_splat(0.5F));
        block.centre = c2d_vw_add(block.centre, block.half);
    }
    if (element == C2D_ELEMENT_RECT) {
        block.half = c2d_vw_abs(block.half);
    } else if (element != C2D_ELEMENT_POINT) {
        sizes = c2d_fw_add(sizes, e->radius);
    }
    block.error = c2d_fw_mul(sizes, c2d_fw_splat(0x1p-19F));
    return block;
}

#endif
