/* Bulk loading, as in a packed Hilbert R-tree: sort the items along a Hilbert curve, then pack
 * them eight to a node. A key is a cell of the curve in its high half and an item in its low half.
 */
#include "spatial/dynamic_bvh_node.h"
#include "spatial/radix.h"

#include <string.h>

enum {
    MAX_AXIS_BITS = 10,
    SPLIT_SAMPLES = 128,
    KEY_BLOCK = 64,
    /* A cell with more items than this gets a curve of its own, which is how clusters are sorted.
     */
    CLUSTER = 16,
    MAX_REFINEMENTS = 8,
    /* An oversized item is this many times the geometric mean of the sizes. */
    OVERSIZE_RATIO = 32,
    ITEM_PREFETCH = 24
};

static uint32_t item_of(uint64_t key) { return (uint32_t)key; }
static uint32_t cell_of_key(uint64_t key) { return (uint32_t)(key >> 32); }

typedef struct hilbert_curve {
    const c2d_box *boxes;
    uint64_t *keys;
    c2d_split split;
    float oversize_limit; /* oversized items are put in the last cell */
    c2d_vec2 corner;
    float scale;
    uint32_t axis_bits;
} hilbert_curve;

static size_t sample_stride(size_t count) { return count / SPLIT_SAMPLES + 1; }

/* Lays the curve over the centres of a sample of the items. Any outside it fall in its border
 * cells. False if the sample is one point. */
static bool fit_curve(hilbert_curve *c) {
    size_t count = c->split.count;
    c2d_box bounds = c2d_inverted_box();
    for (size_t i = 0; i < count; i += sample_stride(count)) {
        c2d_vec2 centre = c2d_box_centre(c->boxes[item_of(c->keys[i])]);
        bounds = c2d_box_union(bounds, (c2d_box){centre, centre});
    }
    float size = c2d_box_longer_side(bounds);
    uint32_t bits = c2d_bit_length(count) / 2 + 2;
    c->axis_bits = bits < MAX_AXIS_BITS ? bits : MAX_AXIS_BITS;
    c->corner = c2d_box_grown(bounds, size / 64).min;
    c->scale = (float)(1U << c->axis_bits) / c2d_maxf(size + size / 32, 1e-20F);
    return size > 0;
}

/* Each bit, from the top, picks a quadrant and turns the lower bits into that quadrant's frame. The
 * loops are nested so that the inner one vectorises. */
static void hilbert_cells(uint16_t x[KEY_BLOCK], uint16_t y[KEY_BLOCK], uint32_t bits,
                          uint32_t cells[KEY_BLOCK]) {
    memset(cells, 0, KEY_BLOCK * sizeof *cells);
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
    float last = (float)((1U << c.axis_bits) - 1);
    size_t end = c2d_split_start(c.split, task + 1);
    for (size_t start = c2d_split_start(c.split, task); start < end; start += KEY_BLOCK) {
        size_t count = end - start < KEY_BLOCK ? end - start : KEY_BLOCK;
        uint64_t *keys = c.keys + start;
        c2d_box boxes[KEY_BLOCK];
        for (size_t i = 0; i < KEY_BLOCK; i++) {
            boxes[i] = c.boxes[item_of(keys[i < count ? i : 0])];
        }
        uint16_t x[KEY_BLOCK];
        uint16_t y[KEY_BLOCK];
        for (size_t i = 0; i < KEY_BLOCK; i++) {
            c2d_vec2 centre = c2d_box_centre(boxes[i]);
            float col = c2d_minf(c2d_maxf((centre.x - c.corner.x) * c.scale, 0), last);
            float row = c2d_minf(c2d_maxf((centre.y - c.corner.y) * c.scale, 0), last);
            /* The curve ends at the last column of the first row. */
            bool oversized = c2d_box_longer_side(boxes[i]) > c.oversize_limit;
            x[i] = (uint16_t)(int32_t)(oversized ? last : col);
            y[i] = (uint16_t)(int32_t)(oversized ? 0 : row);
        }
        uint32_t cells[KEY_BLOCK];
        hilbert_cells(x, y, c.axis_bits, cells);
        for (size_t i = 0; i < count; i++) {
            keys[i] = (uint64_t)cells[i] << 32 | item_of(keys[i]);
        }
    }
}

/* Sorts in place, along one curve. False if that cannot have told the items apart. */
static bool sort_once(const c2d_dynamic_bvh_items *items, c2d_keys list, float oversize_limit) {
    hilbert_curve c = {.boxes = items->boxes,
                       .keys = list.keys,
                       .split = c2d_split_work(&items->workers, list.count),
                       .oversize_limit = oversize_limit};
    bool spread = fit_curve(&c);
    c2d_run_tasks(&items->workers, write_keys, &c, c.split.tasks);
    c2d_radix_sort(&list, 32, 2 * c.axis_bits, &items->workers);
    if (list.keys != c.keys) {
        memcpy(c.keys, list.keys, list.count * sizeof *list.keys);
    }
    return spread || cell_of_key(c.keys[0]) != cell_of_key(c.keys[list.count - 1]);
}

/* Sorts each crowded cell of a sorted list along a curve of its own. Steps of half a crowd cannot
 * jump over one. */
static void refine_clusters(const c2d_dynamic_bvh_items *items, c2d_keys list, uint32_t depth) {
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
        if (cluster.count > CLUSTER && sort_once(items, cluster, INFINITY) &&
            depth < MAX_REFINEMENTS) {
            refine_clusters(items, cluster, depth + 1);
        }
    }
}

/* A float's bits are nearly its logarithm, so their mean is nearly the geometric mean. */
static float oversize_limit_of(const c2d_box *boxes, const c2d_keys *list) {
    uint64_t sum = 0;
    uint32_t samples = 0;
    for (size_t i = 0; i < list->count; i += sample_stride(list->count), samples++) {
        float size = fabsf(c2d_box_longer_side(boxes[item_of(list->keys[i])]));
        uint32_t bits;
        memcpy(&bits, &size, sizeof bits);
        sum += bits;
    }
    uint32_t bits = (uint32_t)(sum / (samples ? samples : 1));
    float mean;
    memcpy(&mean, &bits, sizeof mean);
    return OVERSIZE_RATIO * mean;
}

/* Moves the oversized items, which share the last cell, to the very end. Returns how many others
 * there are.
 */
static size_t set_oversized_apart(const c2d_box *boxes, const c2d_keys *list,
                                  float oversize_limit) {
    uint64_t *keys = list->keys;
    uint32_t last = cell_of_key(keys[list->count - 1]);
    size_t ordinary = list->count;
    for (size_t i = list->count; i-- > 0 && cell_of_key(keys[i]) == last;) {
        if (c2d_box_longer_side(boxes[item_of(keys[i])]) > oversize_limit) {
            uint64_t oversized = keys[i];
            keys[i] = keys[--ordinary];
            keys[ordinary] = oversized;
        }
    }
    return ordinary;
}

/* One level of nodes, and what it is filled from: keys at height 0, the level below above that. */
typedef struct packed_level {
    c2d_dynamic_bvh *tree;
    const c2d_dynamic_bvh_items *items;
    const uint64_t *keys;
    size_t child_count;
    uint32_t first_child, first_node, height, lanes;
    c2d_split split; /* of the nodes */
} packed_level;

C2D_INLINE void fill_node(const packed_level *l, const c2d_dynamic_bvh_items *items,
                          uint32_t height, size_t n) {
    uint32_t index = l->first_node + (uint32_t)n;
    c2d_dynamic_bvh_node *node = &l->tree->nodes[index];
    size_t first = n * l->lanes;
    size_t left = l->child_count - first;
    uint32_t lanes = left < l->lanes ? (uint32_t)left : l->lanes;
    if (lanes < C2D_DYNAMIC_BVH_LANES) {
        c2d_node_clear(node, height);
    }
    c2d_filter_bits filter_bits = {0, 0, 0};
    for (uint32_t lane = 0; lane < lanes; lane++) {
        size_t i = first + lane;
        if (height == 0 && i + ITEM_PREFETCH < l->child_count) {
            C2D_PREFETCH(&items->boxes[item_of(l->keys[i + ITEM_PREFETCH])]);
            C2D_PREFETCH(&items->links[item_of(l->keys[i + ITEM_PREFETCH])]);
        }
        c2d_dynamic_bvh_child child = c2d_child_of(
            l->tree, items, height, height ? l->first_child + (uint32_t)i : item_of(l->keys[i]));
        filter_bits =
            lane ? c2d_filter_bits_union(filter_bits, child.filter_bits) : child.filter_bits;
        c2d_set_lane_box(node, lane, child.box);
        node->children[lane] = child.index;
        *child.location = index * C2D_DYNAMIC_BVH_LANES + lane;
    }
    node->filter_bits = filter_bits;
    node->parent = C2D_DYNAMIC_BVH_NONE;
    node->height = (uint16_t)height;
    node->used = (uint16_t)((1U << lanes) - 1);
}

static void fill_level(void *job, uint32_t task) {
    const packed_level l = *(const packed_level *)job;
    const c2d_dynamic_bvh_items items = *l.items;
    size_t end = c2d_split_start(l.split, task + 1);
    for (size_t n = c2d_split_start(l.split, task); n < end; n++) {
        if (l.height == 0) {
            fill_node(&l, &items, 0, n);
        } else {
            fill_node(&l, &items, l.height, n);
        }
    }
}

/* Returns the root. */
static uint32_t pack_levels(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_items *items,
                            const uint64_t *keys, size_t count, uint32_t lanes) {
    if (count == 0) {
        return C2D_DYNAMIC_BVH_NONE;
    }
    packed_level l = {
        .tree = tree, .items = items, .keys = keys, .child_count = count, .lanes = lanes};
    do {
        l.split = (c2d_split){(l.child_count + l.lanes - 1) / l.lanes,
                              c2d_split_work(&items->workers, l.child_count).tasks};
        l.first_child = l.first_node;
        l.first_node = tree->node_count;
        tree->node_count += (uint32_t)l.split.count;
        c2d_run_tasks(&items->workers, fill_level, &l, l.split.tasks);
        l.child_count = l.split.count;
        l.height++;
    } while (l.child_count > 1);
    return l.first_node;
}

static size_t list_leaf_items(const c2d_dynamic_bvh *tree, uint64_t *keys) {
    size_t count = 0;
    for (uint32_t n = 0; n < tree->node_count; n++) {
        const c2d_dynamic_bvh_node *node = &tree->nodes[n];
        for (uint32_t lanes = node->height ? 0 : node->used; lanes; lanes &= lanes - 1) {
            keys[count++] = node->children[c2d_lowest_bit(lanes)];
        }
    }
    return count;
}

void c2d_dynamic_bvh_build(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_items *items,
                           uint32_t newcomer) {
    /* Once the items are listed, the nodes' memory is free to serve the sort. */
    c2d_keys list = {items->scratch, (void *)tree->nodes, list_leaf_items(tree, items->scratch)};
    if (newcomer != C2D_DYNAMIC_BVH_NONE) {
        list.keys[list.count++] = newcomer;
    }
    tree->item_count = (uint32_t)list.count;
    tree->node_count = tree->free_count = tree->edits = 0;
    tree->free_node = tree->roots[0] = tree->roots[1] = C2D_DYNAMIC_BVH_NONE;
    if (list.count == 0) {
        return;
    }
    tree->oversize_limit = oversize_limit_of(items->boxes, &list);
    sort_once(items, list, tree->oversize_limit);
    size_t ordinary = set_oversized_apart(items->boxes, &list, tree->oversize_limit);
    c2d_keys oversized = {list.keys + ordinary, list.spare, list.count - ordinary};
    list.count = ordinary;
    refine_clusters(items, list, 0);
    refine_clusters(items, oversized, 0);
    uint32_t lanes =
        newcomer == C2D_DYNAMIC_BVH_NONE ? C2D_DYNAMIC_BVH_LANES : C2D_DYNAMIC_BVH_LANES - 1;
    tree->roots[0] = pack_levels(tree, items, list.keys, list.count, lanes);
    tree->roots[1] = pack_levels(tree, items, oversized.keys, oversized.count, lanes);
}
