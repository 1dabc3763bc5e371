/* The batch kernels, compiled once per instruction set.
 *
 * A first pass only reads: it drops the blocks whose elements are all valid and far from a circle
 * around the target. A second checks and judges the rest, and sends the lanes that floats cannot
 * decide to the exact test. Where most blocks hold a hit the first pass would drop nothing, and
 * elements that are known to be valid are judged directly. */
#include "batch/judge.h"
#include "batch/tiles.h"

#include <string.h>

/* A block's entries of each array. */
typedef struct entries {
    c2d_v8 position;
    c2d_v8 span; /* a rect's sizes, or a mover's motion */
    c2d_f8 radius;
} entries;

C2D_INLINE entries load(c2d_element element, const float *const *arrays, size_t at) {
    c2d_f8 zero = c2d_f8_splat(0);
    entries loaded = {
        {c2d_f8_load(arrays[0] + at), c2d_f8_load(arrays[1] + at)}, {zero, zero}, zero};
    if (element == C2D_ELEMENT_CIRCLE || element == C2D_ELEMENT_MOVER) {
        loaded.radius = c2d_f8_load(arrays[2] + at);
    }
    if (element == C2D_ELEMENT_RECT || element == C2D_ELEMENT_MOVER) {
        const float *const *spans = arrays + c2d_element_arrays(element) - 2;
        loaded.span = (c2d_v8){c2d_f8_load(spans[0] + at), c2d_f8_load(spans[1] + at)};
    }
    return loaded;
}

C2D_INLINE c2d_f8 in_range(c2d_v8 a) {
    c2d_f8 limit = c2d_f8_splat(C2D_MAX_COORDINATE);
    return c2d_f8_and(c2d_f8_at_most(c2d_f8_abs(a.x), limit),
                      c2d_f8_at_most(c2d_f8_abs(a.y), limit));
}

C2D_INLINE c2d_f8 valid_lanes(c2d_element element, const entries *e) {
    c2d_f8 valid = in_range(e->position);
    if (element == C2D_ELEMENT_CIRCLE || element == C2D_ELEMENT_MOVER) {
        valid = c2d_f8_and(valid, c2d_f8_at_most(c2d_f8_splat(0), e->radius));
        valid = c2d_f8_and(valid, c2d_f8_at_most(e->radius, c2d_f8_splat(C2D_MAX_COORDINATE)));
    }
    if (element == C2D_ELEMENT_RECT) {
        valid = c2d_f8_and(valid, in_range(c2d_v8_add(e->position, e->span)));
    }
    return element >= C2D_ELEMENT_RECT ? c2d_f8_and(valid, in_range(e->span)) : valid;
}

/* What the loops read of a batch, copied so that no store of theirs can seem to change it. */
typedef struct constants {
    const float *arrays[C2D_BATCH_ARRAYS];
    c2d_v8 origin;
    c2d_f8 reach, safe_square, size;
    c2d_hull hull; /* the first */
} constants;

C2D_INLINE constants constants_of(const c2d_batch *batch) {
    const c2d_target *target = &batch->target;
    const float *const *arrays = batch->arrays;
    return (constants){{arrays[0], arrays[1], arrays[2], arrays[3], arrays[4]},
                       c2d_v8_splat(target->origin),
                       c2d_f8_splat(target->reach),
                       c2d_f8_splat(target->safe_square),
                       c2d_f8_splat(target->size),
                       target->hulls[0]};
}

/* The lanes that are certainly valid and apart from the target. A NaN fails the comparisons, and
 * the factor covers every rounding but that of a rect's far corner, which is in the reach. */
C2D_INLINE uint32_t far_lanes(c2d_element element, const entries *e, const constants *fixed) {
    c2d_v8 offset = c2d_v8_sub(fixed->origin, e->position);
    c2d_f8 reach = fixed->reach;
    if (element >= C2D_ELEMENT_RECT) {
        c2d_v8 half = c2d_v8_scale(e->span, c2d_f8_splat(0.5F));
        offset = c2d_v8_sub(offset, half);
        reach = c2d_f8_add(reach, c2d_v8_norm1(half));
    }
    bool has_radius = element == C2D_ELEMENT_CIRCLE || element == C2D_ELEMENT_MOVER;
    if (has_radius) {
        reach = c2d_f8_add(reach, e->radius);
    }
    c2d_f8 square = c2d_v8_dot(offset, offset);
    c2d_f8 limit = c2d_f8_mul(c2d_f8_mul(reach, reach), c2d_f8_splat(1 + 0x1p-16F));
    c2d_f8 beyond = c2d_f8_and(c2d_f8_less(limit, square), c2d_f8_less(square, fixed->safe_square));
    return c2d_f8_bits(has_radius ? c2d_f8_and_not(beyond, e->radius) : beyond);
}

enum { GROUP = 32 * C2D_BATCH_BLOCK };

/* Marks the blocks of a group that need a closer look, the first in the lowest bit. It stores
 * nothing: on some processors a store whose address is not yet known holds up the loads behind it.
 */
C2D_INLINE uint32_t near_blocks(c2d_element element, const constants *fixed, size_t first,
                                size_t end) {
    uint32_t marks = 0;
    uint32_t mark = 1;
    for (size_t at = first; at < end; at += C2D_BATCH_BLOCK, mark *= 2) {
        entries e = load(element, fixed->arrays, at);
        marks |= mark & (0U - (far_lanes(element, &e, fixed) < C2D_ALL_LANES));
    }
    return marks;
}

C2D_INLINE c2d_block block_of(c2d_element element, const entries *e, const constants *fixed) {
    c2d_block block = {c2d_v8_sub(e->position, fixed->origin), e->span, e->radius, e->radius};
    c2d_f8 sizes = c2d_f8_add(c2d_v8_norm1(block.centre), fixed->size);
    if (element == C2D_ELEMENT_RECT) {
        block.half = c2d_v8_sub(c2d_v8_add(e->position, e->span), e->position);
    }
    if (element >= C2D_ELEMENT_RECT) {
        sizes = c2d_f8_add(sizes, c2d_v8_norm1(block.half));
        block.half = c2d_v8_scale(block.half, c2d_f8_splat(0.5F));
        block.centre = c2d_v8_add(block.centre, block.half);
    }
    if (element == C2D_ELEMENT_RECT) {
        block.half = c2d_v8_abs(block.half);
    } else if (element != C2D_ELEMENT_POINT) {
        sizes = c2d_f8_add(sizes, e->radius);
    }
    block.error = c2d_f8_mul(sizes, c2d_f8_splat(0x1p-19F));
    return block;
}

C2D_INLINE c2d_verdict judge_hulls(c2d_element element, const c2d_block *block,
                                   const c2d_target *target, uint32_t wanted) {
    c2d_verdict all = {0, C2D_ALL_LANES};
    for (uint32_t i = 0; i < target->hull_count; i++) {
        c2d_verdict one = c2d_judge(element, block, &target->hulls[i], wanted & ~all.hit);
        all = (c2d_verdict){all.hit | one.hit, all.miss & one.miss};
    }
    return all;
}

C2D_NOINLINE static uint32_t settle(const c2d_batch *batch, uint32_t first, uint32_t lanes) {
    uint32_t hit = 0;
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = c2d_lowest_bit(lanes);
        hit |= (uint32_t)c2d_batch_element_hits(batch, first + lane) << lane;
    }
    return hit;
}

/* Appends the indices that four bits mark, with no branch, and always writes four. `first` is a
 * multiple of four, so a lane is added to it by joining their bits. The constant holds the counts.
 */
C2D_INLINE uint32_t *append_four(uint32_t *hits, uint32_t first, uint32_t bits) {
    static const uint32_t lanes[16][4] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    float pattern;
    memcpy(&pattern, &first, sizeof pattern);
    c2d_f4_store(hits, c2d_f4_or(c2d_f4_load(lanes[bits]), c2d_f4_splat(pattern)));
    return hits + (0x4332322132212110U >> 4 * bits & 7);
}

C2D_INLINE uint32_t *append_hits(uint32_t *hits, uint32_t first, uint32_t lanes) {
    return append_four(append_four(hits, first, lanes & 15), first + 4, lanes >> 4);
}

/* The lanes that hit, in the valid block that starts at element `at`. Only `wanted` ones can. */
C2D_INLINE uint32_t judge_block(c2d_element element, c2d_target_form form, const c2d_batch *batch,
                                const constants *fixed, const entries *e, uint32_t at,
                                uint32_t wanted) {
    c2d_block block = block_of(element, e, fixed);
    c2d_verdict verdict = {0, 0};
    if (form == C2D_TARGET_DISC) {
        verdict = c2d_judge_disc(element, &block, &fixed->hull);
    } else if (form == C2D_TARGET_OBLONG && element <= C2D_ELEMENT_CIRCLE) {
        verdict = c2d_judge_oblong(element, &block, &fixed->hull);
    } else if (form == C2D_TARGET_OBLONG || form == C2D_TARGET_CONVEX) {
        verdict = c2d_judge_polygon(element, &block, &fixed->hull, wanted);
    } else if (form == C2D_TARGET_LISTED) {
        verdict = judge_hulls(element, &block, &batch->target, wanted);
    } else if (form == C2D_TARGET_TILES) {
        verdict = c2d_judge_tiles(element, &block, &batch->target);
    }
    uint32_t unsure = wanted & ~(verdict.hit | verdict.miss);
    if (C2D_UNLIKELY(unsure)) {
        verdict.hit |= settle(batch, at, unsure);
    }
    return verdict.hit;
}

/* Lists the hits of a dense chunk, from each block's lanes. */
static int32_t list_hits(const uint32_t *lanes, c2d_chunk chunk, uint32_t *hits) {
    uint32_t *next = hits;
    for (uint32_t at = chunk.first; at < chunk.end; at += C2D_BATCH_BLOCK) {
        next = append_hits(next, at, *lanes++);
    }
    return (int32_t)(next - hits);
}

C2D_INLINE int32_t sift_form(c2d_element element, c2d_target_form form, const c2d_batch *batch,
                             c2d_chunk chunk, uint32_t *hits) {
    constants fixed = constants_of(batch);
    if (chunk.is_dense) {
        uint32_t lanes[C2D_BATCH_CHUNK / C2D_BATCH_BLOCK];
        for (size_t at = chunk.first, i = 0; at < chunk.end; at += C2D_BATCH_BLOCK) {
            entries e = load(element, fixed.arrays, at);
            lanes[i++] = judge_block(element, form, batch, &fixed, &e, (uint32_t)at, C2D_ALL_LANES);
        }
        return list_hits(lanes, chunk, hits);
    }
    uint32_t *next = hits;
    for (uint32_t first = chunk.first; first < chunk.end; first += GROUP) {
        uint32_t marks = near_blocks(element, &fixed, first,
                                     chunk.end - first < GROUP ? chunk.end : first + GROUP);
        for (; marks; marks &= marks - 1) {
            uint32_t at = first + C2D_BATCH_BLOCK * c2d_lowest_bit(marks);
            entries e = load(element, fixed.arrays, at);
            if (c2d_f8_bits(valid_lanes(element, &e)) != C2D_ALL_LANES) {
                return -1;
            }
            uint32_t wanted = far_lanes(element, &e, &fixed) ^ C2D_ALL_LANES;
            next = append_hits(next, at, judge_block(element, form, batch, &fixed, &e, at, wanted));
        }
    }
    return (int32_t)(next - hits);
}

C2D_INLINE int32_t sift_elements(c2d_element element, const c2d_batch *batch, c2d_chunk chunk,
                                 uint32_t *hits) {
    switch (batch->target.form) {
    case C2D_TARGET_DISC:
        return sift_form(element, C2D_TARGET_DISC, batch, chunk, hits);
    case C2D_TARGET_OBLONG:
        return sift_form(element, C2D_TARGET_OBLONG, batch, chunk, hits);
    case C2D_TARGET_CONVEX:
        return sift_form(element, C2D_TARGET_CONVEX, batch, chunk, hits);
    default:
        chunk.is_dense = false;
        return sift_form(element, batch->target.form, batch, chunk, hits);
    }
}

static int32_t sift(const c2d_batch *batch, c2d_chunk chunk, uint32_t *hits) {
    switch (batch->element) {
    case C2D_ELEMENT_POINT:
        return sift_elements(C2D_ELEMENT_POINT, batch, chunk, hits);
    case C2D_ELEMENT_CIRCLE:
        return sift_elements(C2D_ELEMENT_CIRCLE, batch, chunk, hits);
    case C2D_ELEMENT_RECT:
        return sift_elements(C2D_ELEMENT_RECT, batch, chunk, hits);
    default:
        return sift_elements(C2D_ELEMENT_MOVER, batch, chunk, hits);
    }
}

C2D_INLINE bool elements_are_valid(c2d_element element, const c2d_batch *batch, size_t first,
                                   size_t end) {
    c2d_f8 valid = c2d_f8_splat(-0.0F);
    for (size_t at = first; at < end; at += C2D_BATCH_BLOCK) {
        entries e = load(element, batch->arrays, at);
        valid = c2d_f8_and(valid, valid_lanes(element, &e));
    }
    return c2d_f8_bits(valid) == C2D_ALL_LANES;
}

static bool are_valid(const c2d_batch *batch, uint32_t first, uint32_t end) {
    switch (batch->element) {
    case C2D_ELEMENT_POINT:
        return elements_are_valid(C2D_ELEMENT_POINT, batch, first, end);
    case C2D_ELEMENT_CIRCLE:
        return elements_are_valid(C2D_ELEMENT_CIRCLE, batch, first, end);
    case C2D_ELEMENT_RECT:
        return elements_are_valid(C2D_ELEMENT_RECT, batch, first, end);
    default:
        return elements_are_valid(C2D_ELEMENT_MOVER, batch, first, end);
    }
}

const c2d_batch_kernels C2D_KERNEL(c2d_batch_kernels) = {sift, are_valid};
