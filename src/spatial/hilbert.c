/* A key is a cell of the curve in its high half and an index in its low half. */
#include "spatial/hilbert.h"

#include "spatial/dynamic_bvh_node.h"

#include <string.h>

enum {
    MAX_AXIS_BITS = 10,
    MAX_SQUARES = 64,
    CURVE_SAMPLES = 128,
    KEY_BLOCK = 64,
    /* A cell with more items than this gets a curve of its own, which is how clusters are sorted.
     */
    CLUSTER = 16,
    MAX_REFINEMENTS = 8
};

static uint32_t cell_of_key(uint64_t key) { return (uint32_t)(key >> 32); }

C2D_INLINE c2d_box box_of_key(const c2d_hilbert_source *source, uint64_t key) {
    return source->nodes ? c2d_node_bounds(&source->nodes[(uint32_t)key])
                         : source->boxes[(uint32_t)key];
}

/* A Hilbert curve fills a square, and ends in the corner beside the one where it starts. A long
 * region is filled with a row of such squares. Columns run along that row. */
typedef struct hilbert_curve {
    c2d_hilbert_source source;
    uint64_t *keys;
    c2d_split split;
    float oversize_limit; /* oversized items are put in the last cell */
    bool upright;         /* whether the row of squares runs along y */
    c2d_vec2 corner, scale;
    uint32_t squares, square_bits; /* a square's side has 2^square_bits cells */
} hilbert_curve;

C2D_INLINE c2d_vec2 along_and_across(c2d_vec2 point, bool upright) {
    return upright ? (c2d_vec2){point.y, point.x} : point;
}

/* Lays the curve over the centres of a sample of the items. Any outside it fall in its border
 * cells. False if the sample is one point. */
static bool fit_curve(hilbert_curve *c) {
    size_t count = c->split.count;
    c2d_box bounds = c2d_inverted_box();
    for (size_t i = 0; i < count; i += count / CURVE_SAMPLES + 1) {
        c2d_vec2 centre = c2d_box_centre(box_of_key(&c->source, c->keys[i]));
        bounds = c2d_box_union(bounds, (c2d_box){centre, centre});
    }
    c2d_vec2 size = {bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y};
    bool spread = size.x > 0 || size.y > 0;
    c->upright = size.y > size.x;
    size = along_and_across(size, c->upright);
    size.x = c2d_maxf(size.x, 1e-20F);
    size.y = c2d_maxf(size.y, size.x / MAX_SQUARES);
    c->squares = (uint32_t)(size.x / size.y + 0.5F);
    uint32_t bits = c2d_bit_length(count) / 2 + 2;
    uint32_t most = MAX_AXIS_BITS - (c2d_bit_length(c->squares - 1) + 1) / 2;
    c->square_bits = bits < most ? bits : most;
    c2d_vec2 least = along_and_across(bounds.min, c->upright);
    c->corner = (c2d_vec2){least.x - size.x / 64, least.y - size.y / 64};
    c->scale = (c2d_vec2){(float)(c->squares << c->square_bits) / (size.x + size.x / 32),
                          (float)(1U << c->square_bits) / (size.y + size.y / 32)};
    return spread;
}

/* Each bit, from the top, picks a quadrant and turns the lower bits into that quadrant's frame. The
 * loops are nested so that the inner one vectorises. */
static void hilbert_cells(uint16_t x[KEY_BLOCK], uint16_t y[KEY_BLOCK], uint32_t bits,
                          uint32_t cells[KEY_BLOCK]) {
    for (int i = 0; i < KEY_BLOCK; i++) {
        cells[i] = (uint32_t)x[i] >> bits;
    }
    for (uint16_t bit = (uint16_t)(1U << (bits - 1)); bit; bit >>= 1) {
        for (int i = 0; i < KEY_BLOCK; i++) {
            uint16_t right = x[i] & bit ? UINT16_MAX : 0;
            uint16_t low = y[i] & bit ? 0 : UINT16_MAX;
            uint16_t turn = (uint16_t)((x[i] ^ y[i] ^ right) & low);
            x[i] ^= turn;
            y[i] ^= turn;
            cells[i] = cells[i] << 2 | (uint16_t)((right & 3) ^ (~low & 1));
        }
    }
}

static void write_keys(void *job, uint32_t task) {
    const hilbert_curve c = *(const hilbert_curve *)job;
    float last_col = (float)((c.squares << c.square_bits) - 1);
    float last_row = (float)((1U << c.square_bits) - 1);
    size_t end = c2d_split_start(c.split, task + 1);
    for (size_t start = c2d_split_start(c.split, task); start < end; start += KEY_BLOCK) {
        size_t count = end - start < KEY_BLOCK ? end - start : KEY_BLOCK;
        uint64_t *keys = c.keys + start;
        c2d_box boxes[KEY_BLOCK];
        for (size_t i = 0; i < KEY_BLOCK; i++) {
            boxes[i] = box_of_key(&c.source, keys[i < count ? i : 0]);
        }
        uint16_t x[KEY_BLOCK];
        uint16_t y[KEY_BLOCK];
        for (size_t i = 0; i < KEY_BLOCK; i++) {
            c2d_vec2 centre = along_and_across(c2d_box_centre(boxes[i]), c.upright);
            float col = c2d_minf(c2d_maxf((centre.x - c.corner.x) * c.scale.x, 0), last_col);
            float row = c2d_minf(c2d_maxf((centre.y - c.corner.y) * c.scale.y, 0), last_row);
            /* The curve ends at the last column of the first row. */
            bool oversized = c2d_box_longer_side(boxes[i]) > c.oversize_limit;
            x[i] = (uint16_t)(int32_t)(oversized ? last_col : col);
            y[i] = (uint16_t)(int32_t)(oversized ? 0 : row);
        }
        uint32_t cells[KEY_BLOCK];
        hilbert_cells(x, y, c.square_bits, cells);
        for (size_t i = 0; i < count; i++) {
            keys[i] = (uint64_t)cells[i] << 32 | (uint32_t)keys[i];
        }
    }
}

/* Sorts in place, along one curve. False if that cannot have told the items apart. */
static bool sort_once(const c2d_hilbert_source *source, c2d_keys list, float oversize_limit) {
    hilbert_curve c = {.source = *source,
                       .keys = list.keys,
                       .split = c2d_split_work(&source->workers, list.count),
                       .oversize_limit = oversize_limit};
    bool spread = fit_curve(&c);
    c2d_run_tasks(&source->workers, write_keys, &c, c.split.tasks);
    c2d_radix_sort(&list, 32, 2 * c.square_bits + c2d_bit_length(c.squares - 1), &source->workers);
    if (list.keys != c.keys) {
        memcpy(c.keys, list.keys, list.count * sizeof *list.keys);
    }
    return spread || cell_of_key(c.keys[0]) != cell_of_key(c.keys[list.count - 1]);
}

/* Sorts each crowded cell of a sorted list along a curve of its own. Steps of half a crowd cannot
 * jump over one. */
static void refine_clusters(const c2d_hilbert_source *source, c2d_keys list, uint32_t depth) {
    const uint64_t *keys = list.keys;
    size_t done = 0;
    for (size_t i = 0; i + CLUSTER / 2 < list.count;
         i = i + CLUSTER / 2 > done ? i + CLUSTER / 2 : done) {
        uint32_t cell = cell_of_key(keys[i]);
        if (cell != cell_of_key(keys[i + CLUSTER / 2])) {
            continue;
        }
        size_t start = i;
        while (start > done && cell_of_key(keys[start - 1]) == cell) {
            start--;
        }
        for (done = i; done < list.count && cell_of_key(keys[done]) == cell;) {
            done++;
        }
        c2d_keys cluster = {list.keys + start, list.spare, done - start};
        if (cluster.count > CLUSTER && sort_once(source, cluster, INFINITY) &&
            depth < MAX_REFINEMENTS) {
            refine_clusters(source, cluster, depth + 1);
        }
    }
}

/* Moves the oversized items, which share the last cell, to the very end. Returns how many others
 * there are.
 */
static size_t set_oversized_apart(const c2d_hilbert_source *source, const c2d_keys *list,
                                  float oversize_limit) {
    uint64_t *keys = list->keys;
    uint32_t last = cell_of_key(keys[list->count - 1]);
    size_t ordinary = list->count;
    for (size_t i = list->count; i-- > 0 && cell_of_key(keys[i]) == last;) {
        if (c2d_box_longer_side(box_of_key(source, keys[i])) > oversize_limit) {
            uint64_t oversized = keys[i];
            keys[i] = keys[--ordinary];
            keys[ordinary] = oversized;
        }
    }
    return ordinary;
}

size_t c2d_hilbert_sort(const c2d_hilbert_source *source, c2d_keys list, float oversize_limit) {
    sort_once(source, list, oversize_limit);
    size_t ordinary = set_oversized_apart(source, &list, oversize_limit);
    refine_clusters(source, (c2d_keys){list.keys, list.spare, ordinary}, 0);
    refine_clusters(source, (c2d_keys){list.keys + ordinary, list.spare, list.count - ordinary}, 0);
    return ordinary;
}
