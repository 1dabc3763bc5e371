/* Bulk loading, as in a packed Hilbert R-tree: sort the items along a Hilbert curve, then pack
 * them eight to a node. It is done to a whole tree, or to the items of one region of it.
 *
 * Lists hold an item or a node in the low half of each word. */
#include "spatial/dynamic_bvh_node.h"
#include "spatial/hilbert.h"

enum {
    SIZE_SAMPLES = 128,
    ITEM_PREFETCH = 24,
    /* Repacking keeps other regions' nodes up to this height, and builds all above it again. */
    GRAFT_HEIGHT = 1
};

/* A float's bits are nearly its logarithm, so their mean is nearly the geometric mean. */
static float typical_size_of(const c2d_box *boxes, const c2d_keys *list) {
    uint64_t sum = 0;
    uint32_t samples = 0;
    for (size_t i = 0; i < list->count; i += list->count / SIZE_SAMPLES + 1, samples++) {
        sum += c2d_bits_of_float(fabsf(c2d_box_longer_side(boxes[(uint32_t)list->keys[i]])));
    }
    return c2d_float_of_bits((uint32_t)(sum / (samples ? samples : 1)));
}

/* Fills one level of nodes from a list of their children. */
typedef struct packer {
    c2d_dynamic_bvh *tree;
    const c2d_dynamic_bvh_items *items;
    uint64_t *list; /* each node's first child has that node in its high half */
    size_t count;
    uint32_t height, lanes;
    c2d_split split; /* of the nodes */
} packer;

C2D_INLINE void fill_node(const packer *p, const c2d_dynamic_bvh_items *items, uint32_t height,
                          size_t first) {
    uint32_t index = (uint32_t)(p->list[first] >> 32);
    c2d_dynamic_bvh_node *node = &p->tree->nodes[index];
    size_t left = p->count - first;
    uint32_t lanes = left < p->lanes ? (uint32_t)left : p->lanes;
    if (lanes < C2D_DYNAMIC_BVH_LANES) {
        c2d_node_clear(node, height);
    }
    c2d_filter_bits filter_bits = {0, 0, 0};
    for (uint32_t lane = 0; lane < lanes; lane++) {
        size_t i = first + lane;
        if (height == 0 && i + ITEM_PREFETCH < p->count) {
            C2D_PREFETCH(&items->boxes[(uint32_t)p->list[i + ITEM_PREFETCH]]);
            C2D_PREFETCH(&items->links[(uint32_t)p->list[i + ITEM_PREFETCH]]);
        }
        c2d_dynamic_bvh_child child = c2d_child_of(p->tree, items, height, (uint32_t)p->list[i]);
        filter_bits =
            lane ? c2d_filter_bits_union(filter_bits, child.filter_bits) : child.filter_bits;
        c2d_set_lane_box(node, lane, child.box);
        node->children[lane] = child.index;
        *child.location = index * C2D_DYNAMIC_BVH_LANES + lane;
    }
    node->filter_bits = filter_bits;
    node->parent = C2D_DYNAMIC_BVH_NONE;
    node->height = (uint16_t)height;
    node->used = (uint8_t)((1U << lanes) - 1);
    node->marked = 0;
}

static void fill_level(void *job, uint32_t task) {
    const packer p = *(const packer *)job;
    const c2d_dynamic_bvh_items items = *p.items;
    size_t end = c2d_split_start(p.split, task + 1);
    for (size_t n = c2d_split_start(p.split, task); n < end; n++) {
        if (p.height == 0) {
            fill_node(&p, &items, 0, n * p.lanes);
        } else {
            fill_node(&p, &items, p.height, n * p.lanes);
        }
    }
}

/* Packs the list into nodes, which take its place, ready for the next level. */
static void pack_level(packer *p) {
    p->split = (c2d_split){(p->count + p->lanes - 1) / p->lanes,
                           c2d_split_work(&p->items->workers, p->count).tasks};
    for (size_t i = 0; i < p->count; i += p->lanes) {
        p->list[i] = (uint64_t)c2d_take_node(p->tree) << 32 | (uint32_t)p->list[i];
    }
    c2d_run_tasks(&p->items->workers, fill_level, p, p->split.tasks);
    for (size_t n = 0; n < p->split.count; n++) {
        p->list[n] = p->list[n * p->lanes] >> 32;
    }
    p->count = p->split.count;
    p->height++;
}

static uint32_t pack_to_root(packer p) {
    while (p.count > (p.height > 0)) {
        pack_level(&p);
    }
    return p.count > 0 ? (uint32_t)p.list[0] : C2D_DYNAMIC_BVH_NONE;
}

static size_t list_leaf_items(const c2d_dynamic_bvh *tree, uint64_t *list) {
    size_t count = 0;
    for (uint32_t n = 0; n < tree->node_count; n++) {
        const c2d_dynamic_bvh_node *node = &tree->nodes[n];
        for (uint32_t lanes = node->height ? 0 : node->used; lanes; lanes &= lanes - 1) {
            list[count++] = node->children[c2d_lowest_bit(lanes)];
        }
    }
    return count;
}

void c2d_dynamic_bvh_build(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_items *items,
                           size_t newcomers) {
    /* Once the items are listed, the nodes' memory is free to serve the sort. */
    c2d_keys list = {items->scratch, (void *)tree->nodes,
                     newcomers + list_leaf_items(tree, items->scratch + newcomers)};
    tree->item_count = (uint32_t)list.count;
    tree->node_count = tree->free_count = tree->edits = 0;
    tree->free_node = tree->roots[0] = tree->roots[1] = C2D_DYNAMIC_BVH_NONE;
    if (list.count == 0) {
        return;
    }
    tree->typical_size = typical_size_of(items->boxes, &list);
    c2d_hilbert_source source = {.boxes = items->boxes, .workers = items->workers};
    size_t ordinary = c2d_hilbert_sort(&source, list, c2d_oversize_limit(tree));
    packer p = {.tree = tree,
                .items = items,
                .list = list.keys,
                .count = ordinary,
                .lanes = C2D_DYNAMIC_BVH_LANES - (newcomers > 0)};
    tree->roots[0] = pack_to_root(p);
    p.list += ordinary;
    p.count = list.count - ordinary;
    tree->roots[1] = pack_to_root(p);
}

/* Takes the marked items out from under a node, and frees the nodes that this empties. Returns
 * whether the node is left. */
static bool prune_marked(c2d_dynamic_bvh *tree, uint32_t index) {
    c2d_dynamic_bvh_node *node = &tree->nodes[index];
    uint32_t gone = node->marked;
    for (uint32_t lanes = node->height ? node->marked : 0U; lanes; lanes &= lanes - 1) {
        uint32_t lane = c2d_lowest_bit(lanes);
        if (prune_marked(tree, node->children[lane])) {
            c2d_set_lane_box(node, lane, c2d_node_bounds(&tree->nodes[node->children[lane]]));
            gone ^= 1U << lane;
        }
    }
    node->marked = 0;
    if (gone == node->used) {
        c2d_release_node(tree, index);
        return false;
    }
    node->used = (uint8_t)(node->used & ~gone);
    for (; gone; gone &= gone - 1) {
        c2d_set_lane_box(node, c2d_lowest_bit(gone), c2d_inverted_box());
    }
    return true;
}

/* Frees a node's subtree down to the graft height, and lists the nodes that are left. */
static uint64_t *lop_top(c2d_dynamic_bvh *tree, uint32_t index, uint64_t *list) {
    const c2d_dynamic_bvh_node *node = &tree->nodes[index];
    for (uint32_t lanes = node->used; lanes; lanes &= lanes - 1) {
        uint32_t child = node->children[c2d_lowest_bit(lanes)];
        if (node->height > GRAFT_HEIGHT + 1) {
            list = lop_top(tree, child, list);
        } else {
            *list++ = child;
        }
    }
    c2d_release_node(tree, index);
    return list;
}

/* Packing takes at most a node for every 6 children, and one more for each level. The nodes above
 * the graft height come to no more than they were, but for those levels. */
static bool has_room_to_repack(const c2d_dynamic_bvh *tree, size_t count) {
    uint32_t root = tree->roots[0];
    return root != C2D_DYNAMIC_BVH_NONE && tree->nodes[root].height > GRAFT_HEIGHT &&
           2 * count <= tree->item_count &&
           c2d_spare_nodes(tree) >= count / 6 + 2 * (size_t)C2D_DYNAMIC_BVH_MAX_HEIGHT;
}

void c2d_dynamic_bvh_repack(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_items *items, size_t count,
                            bool roomy) {
    uint64_t *list = items->scratch;
    c2d_dynamic_bvh_mark(tree, items->links, list, count);
    for (uint32_t i = 0; i < C2D_DYNAMIC_BVH_ROOTS; i++) {
        if (tree->roots[i] != C2D_DYNAMIC_BVH_NONE && !prune_marked(tree, tree->roots[i])) {
            tree->roots[i] = C2D_DYNAMIC_BVH_NONE;
        }
    }
    if (!has_room_to_repack(tree, count)) {
        c2d_dynamic_bvh_build(tree, items, count);
        return;
    }
    c2d_hilbert_source source = {.boxes = items->boxes, .workers = items->workers};
    c2d_hilbert_sort(&source, (c2d_keys){list, list + count, count}, INFINITY);
    packer p = {.tree = tree,
                .items = items,
                .list = list,
                .count = count,
                .lanes = C2D_DYNAMIC_BVH_LANES - roomy};
    while (p.height <= GRAFT_HEIGHT) {
        pack_level(&p);
    }
    p.count = (size_t)(lop_top(tree, tree->roots[0], list + p.count) - list);
    p.lanes = C2D_DYNAMIC_BVH_LANES;
    source.nodes = tree->nodes;
    c2d_hilbert_sort(&source, (c2d_keys){list, list + p.count, p.count}, INFINITY);
    tree->roots[0] = pack_to_root(p);
    tree->edits -= tree->edits < 2 * count ? tree->edits : 2 * (uint32_t)count;
}

static uint64_t *list_centred(const c2d_dynamic_bvh_node *nodes, const c2d_dynamic_bvh_node *node,
                              c2d_strip strip, uint64_t *list) {
    c2d_f8 low = c2d_f8_load(strip.level ? node->min_y : node->min_x);
    c2d_f8 high = c2d_f8_load(strip.level ? node->max_y : node->max_x);
    if (node->height == 0) {
        low = high = c2d_f8_mul(c2d_f8_splat(0.5F), c2d_f8_add(low, high));
    }
    uint32_t met = c2d_f8_above(high, strip.from) & ~c2d_f8_above(low, strip.to) & node->used;
    for (uint32_t lanes = node->height ? met : 0; lanes; lanes &= lanes - 1) {
        c2d_prefetch_node(&nodes[node->children[c2d_lowest_bit(lanes)]]);
    }
    for (; met; met &= met - 1) {
        uint32_t child = node->children[c2d_lowest_bit(met)];
        if (node->height > 0) {
            list = list_centred(nodes, &nodes[child], strip, list);
        } else {
            *list++ = child;
        }
    }
    return list;
}

size_t c2d_dynamic_bvh_list_strip(const c2d_dynamic_bvh *tree, c2d_strip strip, uint64_t *list) {
    uint32_t root = tree->roots[0];
    return root == C2D_DYNAMIC_BVH_NONE
               ? 0
               : (size_t)(list_centred(tree->nodes, &tree->nodes[root], strip, list) - list);
}
