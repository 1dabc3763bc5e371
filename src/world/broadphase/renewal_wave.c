/* Pacing the renewal wave, and choosing its strips from samples of the colliders. */
#include "world/broadphase/renewal_wave.h"

#include "spatial/radix.h"
#include "world/broadphase/fat_aabb.h"

#include <string.h>

enum { PACE_SAMPLES = 64, STRIP_SAMPLES = 1024, MOST_SAMPLE_TRIES = 2 * STRIP_SAMPLES };

/* Multiples of the golden ratio fall evenly, and in step with no pattern in the slots. They span a
 * power of two, so up to half are past the last slot, but they stay the same as slots are added.
 * Fresh samples would move each strip's edge by a few percent of the world, and the boxes that it
 * left for the next strip would all be outgrown while they waited. */
static uint32_t sampled_slot(const c2d_world *world, uint32_t i) {
    return (uint32_t)(i * 0x9E3779B9U) >> (31 - c2d_highest_bit64(world->counters.slot_count));
}

static bool is_in_moving_tree(const c2d_world *world, uint32_t slot) {
    if (slot >= world->counters.slot_count) {
        return false;
    }
    uint32_t flags = world->proxies[slot].flags;
    return c2d_is_enabled(flags) && c2d_tree_of(flags) == C2D_MOVING_TREE;
}

/* Whether so many will outgrow their boxes on time that it is cheaper to renew all in strips. */
static bool many_move_steadily(const c2d_world *world) {
    uint32_t moving = 0;
    uint32_t steady = 0;
    for (uint32_t i = 0; i < MOST_SAMPLE_TRIES && moving < PACE_SAMPLES; i++) {
        uint32_t slot = sampled_slot(world, i);
        if (is_in_moving_tree(world, slot)) {
            moving++;
            steady += c2d_has_moved(world, slot) && c2d_is_steady(world->histories[slot]);
        }
    }
    return 4 * steady > moving;
}

/* The share of a crossing that this update calls for. Steady motion sets the pace by the life of a
 * box. Other motion sets it by the edits that it causes, so that about as much goes on preventing
 * them as on making them, and the tree never degrades so far as to need building all at once. */
static float pace_of(const c2d_world *world) {
    enum { RENEWALS_PER_EDIT = 4 };
    const c2d_dynamic_bvh *tree = &world->trees[C2D_MOVING_TREE];
    const c2d_renewal_wave *wave = &world->counters.wave;
    float edits = (float)(wave->escapes > wave->arrivals ? wave->escapes : wave->arrivals);
    float pace = c2d_minf(RENEWALS_PER_EDIT * edits / (float)tree->item_count, 1.0F / 3);
    return many_move_steadily(world) ? c2d_maxf(pace, 1 / wave->period) : pace;
}

/* Unsigned numbers that are in the order of the floats, and back. */
static uint32_t sortable_bits(float value) {
    uint32_t bits = c2d_bits_of_float(value);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

static float float_of_sortable(uint32_t bits) {
    return c2d_float_of_bits(bits >> 31 ? bits ^ 1U << 31 : ~bits);
}

/* The coordinate that has a share of the moving boxes' centres below it. */
static float quantile_of(const c2d_world *world, bool of_y, float share) {
    c2d_keys list = {world->scratch.words, world->scratch.words + STRIP_SAMPLES, 0};
    for (uint32_t i = 0; i < MOST_SAMPLE_TRIES && list.count < STRIP_SAMPLES; i++) {
        uint32_t slot = sampled_slot(world, i);
        if (is_in_moving_tree(world, slot)) {
            c2d_vec2 centre = c2d_box_centre(world->boxes[slot]);
            list.keys[list.count++] = sortable_bits(of_y ? centre.y : centre.x);
        }
    }
    c2d_radix_sort(&list, 0, 32, &(c2d_workers){0});
    return list.count ? float_of_sortable((uint32_t)list.keys[(size_t)(share * (float)list.count)])
                      : INFINITY;
}

static float spread_of(const c2d_world *world, bool of_y) {
    return quantile_of(world, of_y, 0.9F) - quantile_of(world, of_y, 0.1F);
}

/* The wave goes the long way across, which makes the strips stouter. It keeps to the way of the
 * last crossing if it can, since each box is then met after the same time. */
static void start_crossing(c2d_world *world) {
    c2d_renewal_wave *wave = &world->counters.wave;
    uint32_t most = world->trees[C2D_MOVING_TREE].item_count / C2D_MIN_STRIP;
    bool level = wave->strip.level;
    level ^= spread_of(world, !level) > 2 * spread_of(world, level);
    wave->strip = (c2d_strip){-INFINITY, -INFINITY, level};
    wave->strips = (uint32_t)wave->period < most ? (uint32_t)wave->period : most;
}

static void make_due(c2d_world *world, c2d_strip strip) {
    const uint64_t *slots = world->scratch.words;
    size_t count =
        c2d_dynamic_bvh_list_strip(&world->trees[C2D_MOVING_TREE], strip, world->scratch.words);
    for (size_t i = 0; i < count; i++) {
        world->due[slots[i] / 32] |= 1U << slots[i] % 32;
    }
    world->counters.wave.due_count = (uint32_t)count;
}

/* Each strip is taken as soon as the phase enters it. */
static void choose_strip(c2d_world *world) {
    c2d_renewal_wave *wave = &world->counters.wave;
    if (wave->done == 0) {
        start_crossing(world);
    }
    /* The allowance keeps rounding from taking two strips in one update and none in the next. */
    uint32_t wanted = (uint32_t)(wave->phase * (float)wave->strips + 0.99F);
    if (wanted > wave->done) {
        wave->done = wanted < wave->strips ? wanted : wave->strips;
        float share = (float)wave->done / (float)wave->strips;
        wave->strip.from = wave->strip.to;
        wave->strip.to = share < 1 ? quantile_of(world, wave->strip.level, share) : INFINITY;
        make_due(world, wave->strip);
    }
}

/* The lookahead is tuned only between crossings. The next may take no longer than the boxes last,
 * be they those that it meets or those that it leaves: a box is outgrown by the step after its
 * last. */
void c2d_advance_wave(c2d_world *world) {
    c2d_world_counters *counters = &world->counters;
    c2d_renewal_wave *wave = &counters->wave;
    if (!c2d_has_wave(world) || (wave->done == wave->strips && wave->phase > 0.999F)) {
        wave->phase = 0;
        wave->done = 0;
    }
    if (wave->done == 0) {
        float before = counters->predictor.lookahead;
        c2d_tune_lookahead(world);
        wave->period = floorf(c2d_minf(before, counters->predictor.lookahead)) + 1;
    }
    float pace = c2d_has_wave(world) ? pace_of(world) : 0;
    if (pace > 0) {
        wave->phase += pace;
        choose_strip(world);
        wave->roomy = 32 * (uint64_t)wave->arrivals > wave->due_count;
    }
    wave->escapes = wave->arrivals = 0;
}

static void clear_all_due(c2d_world *world) {
    if (world->counters.wave.due_count > 0) {
        memset(world->due, 0, c2d_bitset_words(world->counters.slot_count) * sizeof *world->due);
        world->counters.wave.due_count = 0;
    }
}

void c2d_repack_due(c2d_world *world) {
    const c2d_renewal_wave *wave = &world->counters.wave;
    size_t count = wave->due_count > 0 ? c2d_list_bits(world, world->due, world->scratch.words) : 0;
    clear_all_due(world);
    if (count > 0) {
        c2d_dynamic_bvh_items items = c2d_items_of(world);
        items.workers = world->workers;
        c2d_dynamic_bvh_repack(&world->trees[C2D_MOVING_TREE], &items, count, wave->roomy);
    }
}

void c2d_restart_wave(c2d_world *world) {
    clear_all_due(world);
    world->counters.wave = (c2d_renewal_wave){.strip.level = world->counters.wave.strip.level};
}
