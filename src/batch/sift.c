/* The batch kernels, compiled once per instruction set.
 *
 * A first pass only reads: it drops the blocks whose elements are all valid and far from a circle
 * around the target. A second checks and judges the rest, and sends the lanes that floats cannot
 * decide to the exact test. */
#include "batch/judge.h"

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

/* The circle around a target, in every lane. */
typedef struct surround {
    c2d_v8 origin;
    c2d_f8 reach, safe_square;
} surround;

/* The lanes that are certainly valid and apart from the target. A NaN fails the comparisons, and
 * the factor covers every rounding but that of a rect's far corner, which is in the reach. */
C2D_INLINE uint32_t far_lanes(c2d_element element, const entries *e, const surround *around) {
    c2d_v8 offset = c2d_v8_sub(e->position, around->origin);
    c2d_f8 reach = around->reach;
    if (element >= C2D_ELEMENT_RECT) {
        c2d_v8 half = c2d_v8_scale(e->span, c2d_f8_splat(0.5F));
        offset = c2d_v8_add(offset, half);
        reach = c2d_f8_add(reach, c2d_v8_norm1(half));
    }
    bool has_radius = element == C2D_ELEMENT_CIRCLE || element == C2D_ELEMENT_MOVER;
    if (has_radius) {
        reach = c2d_f8_add(reach, e->radius);
    }
    c2d_f8 square = c2d_v8_dot(offset, offset);
    c2d_f8 limit = c2d_f8_mul(c2d_f8_mul(reach, reach), c2d_f8_splat(1 + 0x1p-16F));
    c2d_f8 beyond =
        c2d_f8_and(c2d_f8_less(limit, square), c2d_f8_less(square, around->safe_square));
    return c2d_f8_bits(has_radius ? c2d_f8_and_not(beyond, e->radius) : beyond);
}

/* Lists the blocks that need a closer look, each as its first element's offset from `first` times
 * 256, plus its lanes that do. */
C2D_INLINE uint32_t list_near_blocks(c2d_element element, const c2d_batch *batch, uint32_t first,
                                     uint32_t end, uint32_t *blocks) {
    const c2d_target *target = &batch->target;
    surround around = {c2d_v8_splat(target->origin), c2d_f8_splat(target->reach),
                       c2d_f8_splat(target->safe_square)};
    const float *arrays[C2D_BATCH_ARRAYS] = {0};
    for (uint32_t i = 0; i < c2d_element_arrays(element); i++) {
        arrays[i] = batch->arrays[i] + first;
    }
    uint32_t count = 0;
    for (size_t at = 0; at < end - first; at += C2D_BATCH_BLOCK) {
        entries e = load(element, arrays, at);
        uint32_t lanes = far_lanes(element, &e, &around) ^ C2D_ALL_LANES;
        blocks[count] = (uint32_t)at << 8 | lanes;
        count += lanes != 0;
    }
    return count;
}

C2D_INLINE c2d_block block_of(c2d_element element, const entries *e, const c2d_target *target) {
    c2d_v8 origin = c2d_v8_splat(target->origin);
    c2d_block block = {c2d_v8_sub(e->position, origin), e->span, e->radius, e->radius};
    c2d_f8 sizes = c2d_f8_add(c2d_v8_norm1(block.centre), c2d_f8_splat(target->size));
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

/* An element that may meet more columns or rows than this takes the exact path. */
enum { MOST_CELLS = 6 };

/* The cells along one axis that each lane may meet. Off the map they are the nearest ones. */
typedef struct cell_ranges {
    int32_t first[8], last[8];
    int32_t longest;
    uint32_t too_long; /* lanes, whose ranges are cut to one cell */
} cell_ranges;

C2D_INLINE void find_cells(c2d_element element, const c2d_block *block, const c2d_target *target,
                           c2d_vec2 to_cells, double overhang, int32_t count, cell_ranges *out) {
    c2d_v8 axis = c2d_v8_splat(to_cells);
    c2d_f8 middle =
        c2d_v8_dot(axis, c2d_v8_sub(block->centre, c2d_v8_splat(target->edges[0].start)));
    c2d_f8 reach = c2d_f8_add(c2d_f8_add(block->radius, block->error),
                              c2d_f8_splat((float)(overhang * 1.001)));
    reach = c2d_f8_mul(reach, c2d_v8_norm1(axis));
    if (element >= C2D_ELEMENT_RECT) {
        reach = c2d_f8_add(reach, c2d_v8_dot(c2d_v8_abs(axis), c2d_v8_abs(block->half)));
    }
    c2d_f8 top = c2d_f8_splat((float)(count - 1));
    c2d_f8 low = c2d_f8_min(c2d_f8_max(c2d_f8_sub(middle, reach), c2d_f8_splat(0)), top);
    c2d_f8 high = c2d_f8_min(c2d_f8_max(c2d_f8_add(middle, reach), c2d_f8_splat(0)), top);
    c2d_f8 too_long = c2d_f8_less(c2d_f8_splat(MOST_CELLS - 1), c2d_f8_sub(high, low));
    float ends[2][8];
    c2d_f8_store(ends[0], low);
    c2d_f8_store(ends[1], c2d_f8_select(too_long, low, high));
    out->too_long = c2d_f8_bits(too_long);
    int32_t longest = 0;
    for (int lane = 0; lane < 8; lane++) {
        out->first[lane] = (int32_t)ends[0][lane];
        out->last[lane] = (int32_t)ends[1][lane];
        int32_t length = out->last[lane] - out->first[lane];
        longest = length > longest ? length : longest;
    }
    out->longest = longest;
}

/* Writes the cell `step` along each lane's range, or its last, and returns them as floats. */
C2D_INLINE c2d_f8 step_along(const cell_ranges *ranges, int32_t step, int32_t cells[8]) {
    float places[8];
    for (int lane = 0; lane < 8; lane++) {
        int32_t cell = ranges->first[lane] + step;
        cells[lane] = cell < ranges->last[lane] ? cell : ranges->last[lane];
        places[lane] = (float)cells[lane];
    }
    return c2d_f8_load(places);
}

/* Returns the lanes whose cells block in full, and adds to `shaped` those that block in part. */
C2D_INLINE uint32_t read_cells(const c2d_tilemap *map, const int32_t cols[8], const int32_t rows[8],
                               uint32_t *shaped) {
    uint32_t cells[8];
    uint32_t full = 0;
    for (uint32_t lane = 0; lane < 8; lane++) {
        cells[lane] = map->cells[rows[lane] * map->cols + cols[lane]];
        full |= (uint32_t)(cells[lane] != 0) << lane;
    }
    for (uint32_t rest = map->tile_count ? full : 0; rest; rest &= rest - 1) {
        uint32_t lane = c2d_lowest_bit(rest);
        const c2d_tile *tile = c2d_tilemap_tile(map, cells[lane]);
        bool blocks = !(tile->options.flags & C2D_TILE_SENSOR);
        *shaped |= (uint32_t)(blocks && tile->shape) << lane;
        full ^= (uint32_t)(!blocks || tile->shape) << lane;
    }
    return full;
}

/* Each lane is moved back by the offset of one of its cells at a time, and judged against cell 0.
 */
C2D_INLINE c2d_verdict judge_tiles(c2d_element element, const c2d_block *block,
                                   const c2d_target *target) {
    const c2d_tilemap *map = target->map;
    cell_ranges across;
    cell_ranges down;
    find_cells(element, block, target, target->to_cols, map->overhang.x, map->cols, &across);
    find_cells(element, block, target, target->to_rows, map->overhang.y, map->rows, &down);
    uint32_t hit = 0;
    uint32_t unsure = across.too_long | down.too_long;
    for (int32_t j = 0; j <= down.longest; j++) {
        int32_t rows[8];
        c2d_v8 in_row = c2d_v8_sub(block->centre, c2d_v8_scale(c2d_v8_splat(target->row_step),
                                                               step_along(&down, j, rows)));
        for (int32_t i = 0; i <= across.longest; i++) {
            int32_t cols[8];
            c2d_block moved = *block;
            moved.centre = c2d_v8_sub(
                in_row, c2d_v8_scale(c2d_v8_splat(target->col_step), step_along(&across, i, cols)));
            uint32_t full = read_cells(map, cols, rows, &unsure) & ~hit;
            if (full) {
                c2d_verdict verdict = c2d_judge(element, &moved, target->hulls, full);
                hit |= verdict.hit & full;
                unsure |= ~verdict.miss & full;
            }
        }
    }
    return (c2d_verdict){hit, ~(hit | unsure)};
}

C2D_NOINLINE static uint32_t settle(const c2d_batch *batch, uint32_t first, uint32_t lanes) {
    uint32_t hit = 0;
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = c2d_lowest_bit(lanes);
        hit |= (uint32_t)c2d_batch_element_hits(batch, first + lane) << lane;
    }
    return hit;
}

/* Appends the indices that four bits mark, with no branch. It always writes four. */
C2D_INLINE uint32_t *append_hits(uint32_t *hits, uint32_t first, uint32_t bits) {
    static const uint32_t lanes[16][4] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    uint32_t indices[4];
    for (int i = 0; i < 4; i++) {
        indices[i] = first + lanes[bits][i];
    }
    memcpy(hits, indices, sizeof indices);
    return hits + counts[bits];
}

C2D_INLINE int32_t judge_blocks(c2d_element element, c2d_target_form form, const c2d_batch *batch,
                                uint32_t first, const uint32_t *blocks, uint32_t count,
                                uint32_t *restrict hits) {
    const c2d_target *target = &batch->target;
    uint32_t *next = hits;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = first + (blocks[i] >> 8);
        uint32_t wanted = blocks[i] & C2D_ALL_LANES;
        entries e = load(element, batch->arrays, at);
        if (c2d_f8_bits(valid_lanes(element, &e)) != C2D_ALL_LANES) {
            return -1;
        }
        c2d_block block = block_of(element, &e, target);
        c2d_verdict verdict = {0, 0};
        if (form == C2D_TARGET_DISC) {
            verdict = c2d_judge_disc(element, &block, target->hulls);
        } else if (form == C2D_TARGET_LISTED) {
            verdict = judge_hulls(element, &block, target, wanted);
        } else if (form == C2D_TARGET_TILES) {
            verdict = judge_tiles(element, &block, target);
        }
        uint32_t unsure = wanted & ~(verdict.hit | verdict.miss);
        if (C2D_UNLIKELY(unsure)) {
            verdict.hit |= settle(batch, at, unsure);
        }
        next = append_hits(append_hits(next, at, verdict.hit & 15), at + 4, verdict.hit >> 4);
    }
    return (int32_t)(next - hits);
}

C2D_INLINE int32_t sift_elements(c2d_element element, const c2d_batch *batch, uint32_t first,
                                 uint32_t end, uint32_t *hits) {
    uint32_t blocks[C2D_BATCH_CHUNK / C2D_BATCH_BLOCK];
    uint32_t count = list_near_blocks(element, batch, first, end, blocks);
    switch (batch->target.form) {
    case C2D_TARGET_DISC:
        return judge_blocks(element, C2D_TARGET_DISC, batch, first, blocks, count, hits);
    case C2D_TARGET_LISTED:
        return judge_blocks(element, C2D_TARGET_LISTED, batch, first, blocks, count, hits);
    case C2D_TARGET_TILES:
        return judge_blocks(element, C2D_TARGET_TILES, batch, first, blocks, count, hits);
    default:
        return judge_blocks(element, C2D_TARGET_INDEXED, batch, first, blocks, count, hits);
    }
}

static int32_t sift(const c2d_batch *batch, uint32_t first, uint32_t end, uint32_t *hits) {
    switch (batch->element) {
    case C2D_ELEMENT_POINT:
        return sift_elements(C2D_ELEMENT_POINT, batch, first, end, hits);
    case C2D_ELEMENT_CIRCLE:
        return sift_elements(C2D_ELEMENT_CIRCLE, batch, first, end, hits);
    case C2D_ELEMENT_RECT:
        return sift_elements(C2D_ELEMENT_RECT, batch, first, end, hits);
    default:
        return sift_elements(C2D_ELEMENT_MOVER, batch, first, end, hits);
    }
}

static bool are_valid(const c2d_batch *batch, uint32_t first, uint32_t end) {
    c2d_f8 valid = c2d_f8_splat(-0.0F);
    for (size_t at = first; at < end; at += C2D_BATCH_BLOCK) {
        entries e = load(batch->element, batch->arrays, at);
        valid = c2d_f8_and(valid, valid_lanes(batch->element, &e));
    }
    return c2d_f8_bits(valid) == C2D_ALL_LANES;
}

const c2d_batch_kernels C2D_KERNEL(c2d_batch_kernels) = {sift, are_valid};
