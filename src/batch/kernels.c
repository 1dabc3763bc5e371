/* The batch kernels, compiled once per instruction set.
 *
 * A first pass only reads: it lists the elements that are not both valid and far from a circle
 * around the target. Those are packed side by side, so that no lane is wasted on the rest, then
 * checked and judged. A lane that floats cannot decide goes to the exact test. Where most elements
 * are near, the first pass would drop little, and they are judged where they lie. */
#include "batch/distance_grid_lookup.h"
#include "batch/load.h"
#include "batch/tiles.h"

/* Calls an inline function with its element as a constant, which strips it of the others' code. */
#define FOR_ELEMENT(element, function, ...)                                                        \
    ((element) == C2D_ELEMENT_POINT    ? function(C2D_ELEMENT_POINT, __VA_ARGS__)                  \
     : (element) == C2D_ELEMENT_CIRCLE ? function(C2D_ELEMENT_CIRCLE, __VA_ARGS__)                 \
     : (element) == C2D_ELEMENT_RECT   ? function(C2D_ELEMENT_RECT, __VA_ARGS__)                   \
                                       : function(C2D_ELEMENT_MOVER, __VA_ARGS__))

enum { GROUP_WORDS = 64, GROUP = GROUP_WORDS * C2D_BATCH_WORD, PACK = 256 };

/* Writes a bit for each near element of a group, and returns one for each word that has any. */
C2D_INLINE uint64_t mark_near(c2d_element element, const c2d_batch *batch, size_t first, size_t end,
                              uint64_t words[GROUP_WORDS]) {
    const c2d_arrays arrays = batch->arrays;
    const c2d_surroundings around = c2d_surroundings_of(&batch->target);
    uint64_t marks = 0;
    for (uint64_t mark = 1; first < end; first += C2D_BATCH_WORD, mark *= 2) {
        uint64_t far = 0;
        for (size_t lane = 0; lane < C2D_BATCH_WORD; lane += C2D_WIDTH) {
            c2d_entries e = c2d_load_entries(element, &arrays, first + lane);
            far |= (uint64_t)c2d_far_lanes(element, &e, &around) << lane;
        }
        *words++ = ~far;
        marks |= mark & (0 - (uint64_t)(far != UINT64_MAX));
    }
    return marks;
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
        for (uint64_t marks = FOR_ELEMENT(batch->element, mark_near, batch, start, stop, words);
             marks; marks &= marks - 1) {
            uint32_t word = c2d_lowest_bit64(marks);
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
        c2d_entries e = c2d_load_entries(element, arrays, at);
        valid = c2d_mask_and(valid, c2d_valid_lanes(element, &e));
    }
    return c2d_mask_bits(valid) == C2D_WHOLE_WIDTH;
}

static bool are_valid(c2d_element element, const c2d_arrays *arrays, uint32_t first, uint32_t end) {
    return FOR_ELEMENT(element, elements_are_valid, arrays, first, end);
}

C2D_INLINE c2d_verdict judge_hulls(c2d_element element, const c2d_block *block,
                                   const c2d_target *target, uint32_t wanted) {
    c2d_verdict all = {0, C2D_WHOLE_WIDTH};
    for (uint32_t i = 0; i < target->hull_count; i++) {
        c2d_verdict one = c2d_judge(element, block, &target->hulls[i], wanted & ~all.hit);
        all = (c2d_verdict){all.hit | one.hit, all.miss & one.miss};
    }
    return all;
}

/* For the forms that are not one hull. The tests may leave far lanes undecided. */
C2D_INLINE c2d_verdict judge_composite(c2d_element element, const c2d_block *block,
                                       const c2d_target *target, uint32_t far) {
    c2d_verdict verdict = {0, 0};
    if (target->form == C2D_TARGET_LISTED) {
        verdict = judge_hulls(element, block, target, far ^ C2D_WHOLE_WIDTH);
    } else if (target->form == C2D_TARGET_TILES) {
        verdict = c2d_judge_tiles(element, block, target);
    } else if (target->form == C2D_TARGET_CHARTED) {
        verdict = c2d_judge_chart(element, block, &target->chart);
    }
    return (c2d_verdict){verdict.hit, verdict.miss | far};
}

/* Valid elements from `first` up to `end`. The last vector is read whole. */
typedef struct run {
    c2d_arrays arrays;
    size_t first, end;
    uint32_t wanted; /* 0 to leave the lanes close to a hull's outline for later */
} run;

/* Writes a verdict for each vector, and returns nonzero if any lane is undecided. */
C2D_INLINE uint32_t judge_form(c2d_element element, c2d_target_form form, const c2d_target *target,
                               run r, c2d_verdict *verdicts) {
    const c2d_surroundings around = c2d_surroundings_of(target);
    const c2d_hull hull = form <= C2D_TARGET_CONVEX ? target->hulls[0] : (c2d_hull){0};
    uint32_t decided = C2D_WHOLE_WIDTH;
    for (size_t at = r.first; at < r.end; at += C2D_WIDTH) {
        c2d_entries e = c2d_load_entries(element, &r.arrays, at);
        c2d_block block = c2d_block_of(element, &e, &around);
        c2d_verdict verdict;
        if (form == C2D_TARGET_DISC) {
            verdict = c2d_judge_disc(element, &block, &hull);
        } else if (form == C2D_TARGET_OBLONG) {
            verdict = c2d_judge_oblong(element, &block, &hull);
        } else if (form == C2D_TARGET_CONVEX) {
            verdict = c2d_judge_polygon(element, &block, &hull, r.wanted);
        } else {
            verdict = judge_composite(element, &block, target, c2d_far_lanes(element, &e, &around));
        }
        decided &= verdict.hit | verdict.miss;
        *verdicts++ = verdict;
    }
    return decided ^ C2D_WHOLE_WIDTH;
}

C2D_INLINE uint32_t judge_elements(c2d_element element, const c2d_target *target, const run *r,
                                   c2d_verdict *verdicts) {
    if (target->form == C2D_TARGET_DISC) {
        return judge_form(element, C2D_TARGET_DISC, target, *r, verdicts);
    }
    if (target->form == C2D_TARGET_OBLONG && element <= C2D_ELEMENT_CIRCLE) {
        return judge_form(element, C2D_TARGET_OBLONG, target, *r, verdicts);
    }
    if (target->form <= C2D_TARGET_CONVEX) {
        return judge_form(element, C2D_TARGET_CONVEX, target, *r, verdicts);
    }
    return judge_form(element, C2D_TARGET_LISTED, target, *r, verdicts);
}

/* Writes the verdicts, lists the elements that they leave undecided, and counts those. */
static C2D_NOINLINE uint32_t judge(const c2d_batch *batch, const run *r, c2d_verdict *verdicts,
                                   uint32_t *undecided) {
    uint32_t count = 0;
    if (FOR_ELEMENT(batch->element, judge_elements, &batch->target, r, verdicts)) {
        for (size_t at = r->first; at < r->end; at += C2D_WIDTH, verdicts++) {
            count += c2d_wide_list_chosen(undecided + count, (uint32_t)at,
                                          C2D_WHOLE_WIDTH & ~(verdicts->hit | verdicts->miss));
        }
    }
    return count;
}

C2D_INLINE void add_hit(c2d_verdict *verdicts, uint32_t place, bool hit) {
    verdicts[place / C2D_WIDTH].hit |= (uint32_t)hit << place % C2D_WIDTH;
}

C2D_INLINE void pack(c2d_element element, c2d_arrays from, const uint32_t *list, uint32_t count,
                     float packed[C2D_BATCH_ARRAYS][PACK]) {
    for (size_t i = 0; i < count; i++) {
        for (uint32_t array = 0; array < c2d_element_arrays(element); array++) {
            packed[array][i] = from.of[array][list[i]];
        }
    }
}

/* Finds the hits among a pack's worth of a list, or returns false if a number is invalid. The list
 * is filled up to a whole vector with copies of its last element, which are given no hit. */
static bool judge_pack(const c2d_batch *batch, uint32_t *list, uint32_t count,
                       c2d_verdict *verdicts) {
    uint32_t padded = count;
    for (; padded % C2D_WIDTH != 0; padded++) {
        list[padded] = list[count - 1];
    }
    float packed[C2D_BATCH_ARRAYS][PACK];
    FOR_ELEMENT(batch->element, pack, batch->arrays, list, padded, packed);
    run r = {{{packed[0], packed[1], packed[2], packed[3], packed[4]}}, 0, count, C2D_WHOLE_WIDTH};
    if (!are_valid(batch->element, &r.arrays, 0, padded)) {
        return false;
    }
    uint32_t undecided[PACK];
    uint32_t undecided_count = judge(batch, &r, verdicts, undecided);
    for (uint32_t i = 0; i < undecided_count && undecided[i] < count; i++) {
        add_hit(verdicts, undecided[i], c2d_batch_element_hits(batch, list[undecided[i]]));
    }
    verdicts[padded / C2D_WIDTH - 1].hit &= (uint32_t)C2D_WHOLE_WIDTH >> (padded - count);
    return true;
}

static int32_t keep_hits(const c2d_batch *batch, uint32_t *list, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t start = 0; start < count; start += PACK) {
        c2d_verdict verdicts[PACK / C2D_WIDTH];
        uint32_t size = count - start < PACK ? count - start : PACK;
        if (!judge_pack(batch, list + start, size, verdicts)) {
            return -1;
        }
        for (uint32_t at = 0; at < size; at += C2D_WIDTH) {
            kept +=
                c2d_wide_copy_chosen(list + kept, list + start + at, verdicts[at / C2D_WIDTH].hit);
        }
    }
    return (int32_t)kept;
}

/* The few elements that need a closer look would each hold up a whole vector, so they are packed.
 */
static uint32_t list_hits(const c2d_batch *batch, uint32_t first, uint32_t end, uint32_t *hits) {
    c2d_verdict verdicts[C2D_BATCH_CHUNK / C2D_WIDTH];
    uint32_t undecided = judge(batch, &(run){batch->arrays, first, end, 0}, verdicts, hits);
    for (int32_t i = keep_hits(batch, hits, undecided); i-- > 0;) {
        add_hit(verdicts, hits[i] - first, true);
    }
    uint32_t count = 0;
    for (const c2d_verdict *verdict = verdicts; first < end; first += C2D_WIDTH, verdict++) {
        count += c2d_wide_list_chosen(hits + count, first, verdict->hit);
    }
    return count;
}

const c2d_batch_kernels C2D_KERNEL(c2d_batch_kernels) = {list_near, keep_hits, list_hits,
                                                         are_valid};
