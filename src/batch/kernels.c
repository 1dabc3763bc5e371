/* The batch kernels, compiled once per instruction set.
 *
 * A first pass only reads: it lists the elements that are not both valid and far from a circle
 * around the prepared shape. Those are packed side by side, so that no lane is wasted on the rest,
 * then checked and tested. A lane that floats cannot decide goes to the exact test. Where most
 * elements are near, the first pass would drop little, and they are tested where they lie. */
#include "batch/distance_grid_lookup.h"
#include "batch/load.h"
#include "batch/tiles.h"

/* Calls an inline function with its element as a constant, which strips it of the others' code. */
#define FOR_ELEMENT(element, function, ...)                                                        \
    ((element) == C2D_ELEMENT_POINT    ? function(C2D_ELEMENT_POINT, __VA_ARGS__)                  \
     : (element) == C2D_ELEMENT_CIRCLE ? function(C2D_ELEMENT_CIRCLE, __VA_ARGS__)                 \
     : (element) == C2D_ELEMENT_RECT   ? function(C2D_ELEMENT_RECT, __VA_ARGS__)                   \
                                       : function(C2D_ELEMENT_MOVING_CIRCLE, __VA_ARGS__))

enum { GROUP_WORDS = 64, GROUP = GROUP_WORDS * C2D_BATCH_WORD, PACK = 256 };

/* Writes a bit for each near element of a group, and returns one for each word that has any. */
C2D_INLINE uint64_t find_near(c2d_element element, const c2d_batch *batch, size_t first, size_t end,
                              uint64_t words[GROUP_WORDS]) {
    const c2d_arrays arrays = batch->arrays;
    const c2d_cull_circle around = c2d_cull_circle_of(&batch->prepared);
    uint64_t nonzero = 0;
    for (uint64_t bit = 1; first < end; first += C2D_BATCH_WORD, bit *= 2) {
        uint64_t far = 0;
        for (size_t lane = 0; lane < C2D_BATCH_WORD; lane += C2D_WIDTH) {
            c2d_loaded_elements e = c2d_load_elements(element, &arrays, first + lane);
            far |= (uint64_t)c2d_far_lanes(element, &e, &around) << lane;
        }
        *words++ = ~far;
        nonzero |= bit & (0 - (uint64_t)(far != UINT64_MAX));
    }
    return nonzero;
}

/* The word is not zero. Most have one bit or two, which take no branch. */
C2D_INLINE uint32_t list_bits(uint32_t *list, uint32_t first, uint64_t word) {
    list[0] = first + c2d_lowest_bit64(word);
    word &= word - 1;
    list[1] = first + c2d_lowest_bit64(word | (uint64_t)1 << 63);
    uint32_t count = 1U + (word != 0);
    for (word &= word - 1; word; word &= word - 1) {
        list[count++] = first + c2d_lowest_bit64(word);
    }
    return count;
}

static uint32_t list_near(const c2d_batch *batch, uint32_t *first, uint32_t end, uint32_t *near) {
    uint32_t count = 0;
    for (uint32_t start = *first, stop; start < end; start = stop) {
        uint64_t words[GROUP_WORDS];
        stop = end - start < GROUP ? end : start + GROUP;
        for (uint64_t nonzero = FOR_ELEMENT(batch->element, find_near, batch, start, stop, words);
             nonzero; nonzero &= nonzero - 1) {
            uint32_t word = c2d_lowest_bit64(nonzero);
            if (count > C2D_BATCH_CHUNK - C2D_BATCH_WORD) {
                *first = start + word * C2D_BATCH_WORD;
                return count;
            }
            count += list_bits(near + count, start + word * C2D_BATCH_WORD, words[word]);
        }
    }
    *first = end;
    return count;
}

C2D_INLINE bool elements_are_valid(c2d_element element, const c2d_arrays *arrays, size_t first,
                                   size_t end) {
    c2d_mask valid = c2d_fw_at_most(c2d_fw_splat(0), c2d_fw_splat(0));
    for (size_t at = first; at < end; at += C2D_WIDTH) {
        c2d_loaded_elements e = c2d_load_elements(element, arrays, at);
        valid = c2d_mask_and(valid, c2d_valid_lanes(element, &e));
    }
    return c2d_mask_bits(valid) == C2D_WHOLE_WIDTH;
}

static bool are_valid(c2d_element element, const c2d_arrays *arrays, uint32_t first, uint32_t end) {
    return FOR_ELEMENT(element, elements_are_valid, arrays, first, end);
}

C2D_INLINE c2d_lane_results test_hulls(c2d_element element, const c2d_relative_elements *items,
                                       const c2d_prepared_shape *prepared, uint32_t wanted) {
    c2d_lane_results all = {0, C2D_WHOLE_WIDTH};
    for (uint32_t i = 0; i < prepared->hull_count; i++) {
        c2d_lane_results one =
            c2d_batch_test_hull(element, items, &prepared->hulls[i], wanted & ~all.hit);
        all = (c2d_lane_results){all.hit | one.hit, all.miss & one.miss};
    }
    return all;
}

/* For the kinds that are not one hull. The tests may leave far lanes undecided. */
C2D_INLINE c2d_lane_results test_composite(c2d_element element, const c2d_relative_elements *items,
                                           const c2d_prepared_shape *prepared, uint32_t far) {
    c2d_lane_results result = {0, 0};
    if (prepared->kind == C2D_PREPARED_LISTED) {
        result = test_hulls(element, items, prepared, far ^ C2D_WHOLE_WIDTH);
    } else if (prepared->kind == C2D_PREPARED_TILES) {
        result = c2d_batch_test_tiles(element, items, prepared);
    } else if (prepared->kind == C2D_PREPARED_GRID) {
        result = c2d_batch_test_grid(element, items, &prepared->grid);
    }
    return (c2d_lane_results){result.hit, result.miss | far};
}

/* Valid elements from `first` up to `end`. The last vector is read whole. */
typedef struct element_run {
    c2d_arrays arrays;
    size_t first, end;
    uint32_t wanted; /* 0 to leave the lanes close to a hull's outline for later */
} element_run;

/* Writes a result for each vector, and returns nonzero if any lane is undecided. */
C2D_INLINE uint32_t test_kind(c2d_element element, c2d_prepared_kind kind,
                              const c2d_prepared_shape *prepared, element_run r,
                              c2d_lane_results *results) {
    const c2d_cull_circle around = c2d_cull_circle_of(prepared);
    const c2d_hull hull = kind <= C2D_PREPARED_CONVEX ? prepared->hulls[0] : (c2d_hull){0};
    uint32_t decided = C2D_WHOLE_WIDTH;
    for (size_t at = r.first; at < r.end; at += C2D_WIDTH) {
        c2d_loaded_elements e = c2d_load_elements(element, &r.arrays, at);
        c2d_relative_elements items = c2d_relative_elements_of(element, &e, &around);
        c2d_lane_results result;
        if (kind == C2D_PREPARED_DISC) {
            result = c2d_batch_test_disc(element, &items, &hull);
        } else if (kind == C2D_PREPARED_OBB) {
            result = c2d_batch_test_obb(element, &items, &hull);
        } else if (kind == C2D_PREPARED_CONVEX) {
            result = c2d_batch_test_polygon(element, &items, &hull, r.wanted);
        } else {
            result = test_composite(element, &items, prepared, c2d_far_lanes(element, &e, &around));
        }
        decided &= result.hit | result.miss;
        *results++ = result;
    }
    return decided ^ C2D_WHOLE_WIDTH;
}

C2D_INLINE uint32_t test_elements(c2d_element element, const c2d_prepared_shape *prepared,
                                  const element_run *r, c2d_lane_results *results) {
    if (prepared->kind == C2D_PREPARED_DISC) {
        return test_kind(element, C2D_PREPARED_DISC, prepared, *r, results);
    }
    if (prepared->kind == C2D_PREPARED_OBB && element <= C2D_ELEMENT_CIRCLE) {
        return test_kind(element, C2D_PREPARED_OBB, prepared, *r, results);
    }
    if (prepared->kind <= C2D_PREPARED_CONVEX) {
        return test_kind(element, C2D_PREPARED_CONVEX, prepared, *r, results);
    }
    return test_kind(element, C2D_PREPARED_LISTED, prepared, *r, results);
}

/* Writes the results, lists the elements that they leave undecided, and counts those. */
static C2D_NOINLINE uint32_t test_run(const c2d_batch *batch, const element_run *r,
                                      c2d_lane_results *results, uint32_t *undecided) {
    uint32_t count = 0;
    if (FOR_ELEMENT(batch->element, test_elements, &batch->prepared, r, results)) {
        for (size_t at = r->first; at < r->end; at += C2D_WIDTH, results++) {
            count += c2d_wide_list_chosen(undecided + count, (uint32_t)at,
                                          C2D_WHOLE_WIDTH & ~(results->hit | results->miss));
        }
    }
    return count;
}

C2D_INLINE void add_hit(c2d_lane_results *results, uint32_t position, bool hit) {
    results[position / C2D_WIDTH].hit |= (uint32_t)hit << position % C2D_WIDTH;
}

C2D_INLINE void pack_elements(c2d_element element, c2d_arrays from, const uint32_t *list,
                              uint32_t count, float packed[C2D_BATCH_ARRAYS][PACK]) {
    for (size_t i = 0; i < count; i++) {
        for (uint32_t array = 0; array < c2d_element_arrays(element); array++) {
            packed[array][i] = from.of[array][list[i]];
        }
    }
}

/* Finds the hits among a pack's worth of a list, or returns false if a number is invalid. The list
 * is filled up to a whole vector with copies of its last element, which are given no hit. */
static bool test_pack(const c2d_batch *batch, uint32_t *list, uint32_t count,
                      c2d_lane_results *results) {
    uint32_t padded = count;
    for (; padded % C2D_WIDTH != 0; padded++) {
        list[padded] = list[count - 1];
    }
    float packed[C2D_BATCH_ARRAYS][PACK];
    FOR_ELEMENT(batch->element, pack_elements, batch->arrays, list, padded, packed);
    element_run r = {
        {{packed[0], packed[1], packed[2], packed[3], packed[4]}}, 0, count, C2D_WHOLE_WIDTH};
    if (!are_valid(batch->element, &r.arrays, 0, padded)) {
        return false;
    }
    uint32_t undecided[PACK];
    uint32_t undecided_count = test_run(batch, &r, results, undecided);
    for (uint32_t i = 0; i < undecided_count && undecided[i] < count; i++) {
        add_hit(results, undecided[i], c2d_batch_element_hits(batch, list[undecided[i]]));
    }
    results[padded / C2D_WIDTH - 1].hit &= (uint32_t)C2D_WHOLE_WIDTH >> (padded - count);
    return true;
}

static int32_t keep_hits(const c2d_batch *batch, uint32_t *list, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t start = 0; start < count; start += PACK) {
        c2d_lane_results results[PACK / C2D_WIDTH];
        uint32_t size = count - start < PACK ? count - start : PACK;
        if (!test_pack(batch, list + start, size, results)) {
            return -1;
        }
        for (uint32_t at = 0; at < size; at += C2D_WIDTH) {
            kept +=
                c2d_wide_copy_chosen(list + kept, list + start + at, results[at / C2D_WIDTH].hit);
        }
    }
    return (int32_t)kept;
}

/* The few elements that need a closer look would each hold up a whole vector, so they are packed.
 */
static uint32_t list_batch_hits(const c2d_batch *batch, uint32_t first, uint32_t end,
                                uint32_t *hits) {
    c2d_lane_results results[C2D_BATCH_CHUNK / C2D_WIDTH];
    uint32_t undecided =
        test_run(batch, &(element_run){batch->arrays, first, end, 0}, results, hits);
    for (int32_t i = keep_hits(batch, hits, undecided); i-- > 0;) {
        add_hit(results, hits[i] - first, true);
    }
    uint32_t count = 0;
    for (const c2d_lane_results *result = results; first < end; first += C2D_WIDTH, result++) {
        count += c2d_wide_list_chosen(hits + count, first, result->hit);
    }
    return count;
}

const c2d_batch_kernels C2D_KERNEL(c2d_batch_kernels) = {list_near, keep_hits, list_batch_hits,
                                                         are_valid};
