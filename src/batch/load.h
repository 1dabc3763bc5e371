/* Loading a vector of elements from the user's arrays, checking them, and culling them against
 * the shape's bounding circle. */
#ifndef C2D_BATCH_LOAD_H
#define C2D_BATCH_LOAD_H

#include "batch/sat.h"

typedef struct c2d_loaded_elements {
    c2d_vw position;
    c2d_vw span; /* a rect's sizes, or a moving circle's motion */
    c2d_fw radius;
} c2d_loaded_elements;

C2D_INLINE bool c2d_has_radius(c2d_element element) {
    return element == C2D_ELEMENT_CIRCLE || element == C2D_ELEMENT_MOVING_CIRCLE;
}

C2D_INLINE c2d_loaded_elements c2d_load_elements(c2d_element element, const c2d_arrays *arrays,
                                                 size_t at) {
    c2d_fw zero = c2d_fw_splat(0);
    c2d_loaded_elements loaded = {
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

C2D_INLINE c2d_mask c2d_valid_lanes(c2d_element element, const c2d_loaded_elements *e) {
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

/* What the loops read of a prepared shape, copied so that no store of theirs can seem to change it.
 */
typedef struct c2d_cull_circle {
    c2d_vw origin;
    c2d_fw reach, safe_square, size;
} c2d_cull_circle;

/* Covers every rounding in the test of nearness but that of a rect's far corner, which is in the
 * prepared shape's reach. */
#define C2D_REACH_ALLOWANCE (1 + 0x1p-17F)

C2D_INLINE c2d_cull_circle c2d_cull_circle_of(const c2d_prepared_shape *prepared) {
    return (c2d_cull_circle){c2d_vw_splat(prepared->origin),
                             c2d_fw_splat(prepared->reach * C2D_REACH_ALLOWANCE),
                             c2d_fw_splat(prepared->safe_square), c2d_fw_splat(prepared->size)};
}

/* The lanes that are certainly valid and apart from the prepared shape. A NaN fails the
 * comparisons. */
C2D_INLINE uint32_t c2d_far_lanes(c2d_element element, const c2d_loaded_elements *e,
                                  const c2d_cull_circle *around) {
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

C2D_INLINE c2d_relative_elements c2d_relative_elements_of(c2d_element element,
                                                          const c2d_loaded_elements *e,
                                                          const c2d_cull_circle *around) {
    c2d_relative_elements items = {c2d_vw_sub(e->position, around->origin), e->span, e->radius,
                                   e->radius};
    c2d_fw sizes = c2d_fw_add(c2d_vw_norm1(items.centre), around->size);
    if (element == C2D_ELEMENT_RECT) {
        items.half = c2d_vw_sub(c2d_vw_add(e->position, e->span), e->position);
    }
    if (element >= C2D_ELEMENT_RECT) {
        sizes = c2d_fw_add(sizes, c2d_vw_norm1(items.half));
        items.half = c2d_vw_scale(items.half, c2d_fw_splat(0.5F));
        items.centre = c2d_vw_add(items.centre, items.half);
    }
    if (element == C2D_ELEMENT_RECT) {
        items.half = c2d_vw_abs(items.half);
    } else if (element != C2D_ELEMENT_POINT) {
        sizes = c2d_fw_add(sizes, e->radius);
    }
    items.error = c2d_fw_mul(sizes, c2d_fw_splat(0x1p-19F));
    return items;
}

#endif
