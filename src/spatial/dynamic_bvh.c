/* Storage of the dynamic BVH, and its edits. Insertion descends by least growth of perimeter and
 * splits full nodes, as in an R-tree. */
#include "spatial/dynamic_bvh.h"

#include "base/memory.h"
#include "spatial/dynamic_bvh_node.h"

#include <string.h>

enum { ALIGNMENT = 64, FULL = (1 << C2D_DYNAMIC_BVH_LANES) - 1 };

void c2d_dynamic_bvh_init(c2d_dynamic_bvh *tree) {
    *tree = (c2d_dynamic_bvh){.free_node = C2D_DYNAMIC_BVH_NONE,
                              .roots = {C2D_DYNAMIC_BVH_NONE, C2D_DYNAMIC_BVH_NONE},
                              .typical_size = C2D_DYNAMIC_BVH_EXTENT};
}

void c2d_dynamic_bvh_free(c2d_dynamic_bvh *tree) { c2d_free(tree->block); }

static size_t offset_of_nodes(const c2d_dynamic_bvh *tree) {
    return tree->block ? (size_t)((char *)tree->nodes - (char *)tree->block) : 0;
}

/* Takes over the block, resized to one node more than `capacity`, and aligns the nodes in it. */
static void settle_nodes(c2d_dynamic_bvh *tree, char *block, size_t old_offset, uint32_t capacity) {
    size_t offset = (ALIGNMENT - (uintptr_t)block % ALIGNMENT) % ALIGNMENT;
    if (offset != old_offset) {
        memmove(block + offset, block + old_offset, tree->node_count * sizeof *tree->nodes);
    }
    tree->block = block;
    tree->nodes = (void *)(block + offset);
    tree->node_capacity = capacity;
}

static bool resize_nodes(const char *function, c2d_dynamic_bvh *tree, uint32_t capacity) {
    size_t offset = offset_of_nodes(tree);
    char *block = c2d_resize(function, tree->block, (size_t)capacity + 1, sizeof *tree->nodes);
    if (block) {
        settle_nodes(tree, block, offset, capacity);
    }
    return block != NULL;
}

/* A build takes at most a node for every 6 items, and one more for each level of each root. The
 * rest are there to be split into. */
static uint32_t nodes_for(uint32_t item_count) {
    return item_count / 5 + item_count / 160 + C2D_DYNAMIC_BVH_ROOTS * C2D_DYNAMIC_BVH_MAX_HEIGHT;
}

bool c2d_dynamic_bvh_reserve(const char *function, c2d_dynamic_bvh *tree, uint32_t item_count) {
    uint32_t needed = nodes_for(item_count);
    return needed <= tree->node_capacity || resize_nodes(function, tree, needed + needed / 32 + 4);
}

void c2d_dynamic_bvh_shrink(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_items *items) {
    uint32_t needed = nodes_for(tree->item_count);
    if (needed < tree->node_capacity / 2) {
        c2d_dynamic_bvh_build(tree, items, 0);
        size_t offset = offset_of_nodes(tree);
        settle_nodes(tree, c2d_shrink(tree->block, (size_t)needed + 1, sizeof *tree->nodes), offset,
                     needed);
    }
}

bool c2d_dynamic_bvh_reserve_copy(const char *function, c2d_dynamic_bvh *tree,
                                  const c2d_dynamic_bvh *from) {
    return from->node_capacity <= tree->node_capacity ||
           resize_nodes(function, tree, from->node_capacity);
}

void c2d_dynamic_bvh_copy(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh *from) {
    c2d_dynamic_bvh copy = *from;
    copy.block = tree->block;
    copy.nodes = tree->nodes;
    copy.node_capacity = tree->node_capacity;
    if (from->node_count > 0) {
        memcpy(copy.nodes, from->nodes, from->node_count * sizeof *from->nodes);
    }
    *tree = copy;
}

static uint32_t take_empty_node(c2d_dynamic_bvh *tree, uint32_t height) {
    uint32_t index = c2d_take_node(tree);
    c2d_node_clear(&tree->nodes[index], height);
    return index;
}

/* Brings the boxes above a node up to date, as far as they change. */
static void refit(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_node *node) {
    while (node->parent != C2D_DYNAMIC_BVH_NONE) {
        c2d_dynamic_bvh_node *parent = &tree->nodes[node->parent / C2D_DYNAMIC_BVH_LANES];
        uint32_t lane = node->parent % C2D_DYNAMIC_BVH_LANES;
        c2d_box bounds = c2d_node_bounds(node);
        c2d_box before = c2d_lane_box(parent, lane);
        if (memcmp(&bounds, &before, sizeof bounds) == 0) {
            return;
        }
        c2d_set_lane_box(parent, lane, bounds);
        node = parent;
    }
}

/* The node must have a free lane. */
static void adopt(c2d_dynamic_bvh *tree, uint32_t index, const c2d_dynamic_bvh_child *child) {
    c2d_dynamic_bvh_node *node = &tree->nodes[index];
    uint32_t lane = c2d_lowest_bit(~(uint32_t)node->used);
    node->filter_bits = node->used ? c2d_filter_bits_union(node->filter_bits, child->filter_bits)
                                   : child->filter_bits;
    node->used = (uint8_t)(node->used | 1U << lane);
    node->children[lane] = child->index;
    c2d_set_lane_box(node, lane, child->box);
    *child->location = index * C2D_DYNAMIC_BVH_LANES + lane;
}

/* What it costs to put a box under each lane: how much longer the lane's half perimeter gets, plus
 * a share of that half perimeter, so that of several that hold the box already the smallest wins.
 * An unused lane's is vast. */
C2D_INLINE c2d_f8 costs_of(const c2d_dynamic_bvh_node *node, c2d_box box) {
    c2d_f8 min_x = c2d_f8_load(node->min_x);
    c2d_f8 min_y = c2d_f8_load(node->min_y);
    c2d_f8 max_x = c2d_f8_load(node->max_x);
    c2d_f8 max_y = c2d_f8_load(node->max_y);
    c2d_f8 perimeter = c2d_f8_add(c2d_f8_sub(max_x, min_x), c2d_f8_sub(max_y, min_y));
    c2d_f8 width = c2d_f8_sub(c2d_f8_max(max_x, c2d_f8_splat(box.max.x)),
                              c2d_f8_min(min_x, c2d_f8_splat(box.min.x)));
    c2d_f8 height = c2d_f8_sub(c2d_f8_max(max_y, c2d_f8_splat(box.max.y)),
                               c2d_f8_min(min_y, c2d_f8_splat(box.min.y)));
    return c2d_f8_sub(c2d_f8_add(width, height), c2d_f8_mul(c2d_f8_splat(0.875F), perimeter));
}

/* Of a node's leaves, the cheapest with a free lane if it costs no more than `detour` times the
 * size of the cheapest of all; otherwise that one, which will have to be split. */
static uint32_t choose_leaf(const c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_node *node,
                            c2d_f8 costs, uint32_t cheapest, float detour) {
    float limit = c2d_f8_least(costs) + detour * c2d_box_longer_side(c2d_lane_box(node, cheapest));
    float cost[C2D_DYNAMIC_BVH_LANES];
    c2d_f8_store(cost, costs);
    uint32_t chosen = cheapest;
    for (uint32_t near = c2d_f8_below(costs, limit) & node->used; near; near &= near - 1) {
        uint32_t lane = c2d_lowest_bit(near);
        bool better = (cost[lane] < limit) & (tree->nodes[node->children[lane]].used != FULL);
        chosen = better ? lane : chosen;
        limit = better ? cost[lane] : limit;
    }
    return chosen;
}

C2D_INLINE uint32_t cheapest_child(const c2d_dynamic_bvh_node *node, c2d_box box) {
    c2d_f8 costs = costs_of(node, box);
    return node->children[c2d_f8_find(costs, c2d_f8_least(costs))];
}

/* Some nodes of one height. */
enum { MAX_FRONTIER = 3 };
typedef struct frontier {
    uint32_t count;
    uint32_t nodes[MAX_FRONTIER + C2D_DYNAMIC_BVH_LANES];
} frontier;

C2D_INLINE const c2d_dynamic_bvh_node *cheapest_of(const c2d_dynamic_bvh *tree,
                                                   const frontier *level, c2d_box box) {
    uint32_t cheapest = level->nodes[0];
    float least = INFINITY;
    for (uint32_t i = 0; level->count > 1 && i < level->count; i++) {
        float cost = c2d_f8_least(costs_of(&tree->nodes[level->nodes[i]], box));
        cheapest = cost < least ? level->nodes[i] : cheapest;
        least = c2d_minf(cost, least);
    }
    return &tree->nodes[cheapest];
}

/* Nodes overlap, and one that covers a place may have no child near it. So the search follows all
 * that cover the box's centre, and takes the cheapest child only where none does. */
static void descend(const c2d_dynamic_bvh *tree, const frontier *level, c2d_box box,
                    frontier *below) {
    c2d_vec2 centre = c2d_box_centre(box);
    c2d_lane_boxes point = c2d_lanes_of_box((c2d_box){centre, centre});
    uint32_t count = 0;
    for (uint32_t i = 0; i < level->count && count < MAX_FRONTIER; i++) {
        const c2d_dynamic_bvh_node *node = &tree->nodes[level->nodes[i]];
        for (uint32_t met = c2d_lanes_meeting(c2d_lanes_of_node(node), point); met;
             met &= met - 1) {
            below->nodes[count++] = node->children[c2d_lowest_bit(met)];
        }
    }
    if (count == 0) {
        below->nodes[count++] = cheapest_child(cheapest_of(tree, level, box), box);
    }
    below->count = count;
}

static uint32_t find_leaf(const c2d_dynamic_bvh *tree, uint32_t root, c2d_box box, float detour) {
    uint32_t height = tree->nodes[root].height;
    if (height == 0) {
        return root;
    }
    /* A tree that is mostly edits will soon be built again, and is not worth the care. */
    for (; height > 1 && 2 * tree->edits > tree->item_count; height--) {
        root = cheapest_child(&tree->nodes[root], box);
    }
    frontier levels[2];
    levels[height % 2].count = 1;
    levels[height % 2].nodes[0] = root;
    for (; height > 1; height--) {
        descend(tree, &levels[height % 2], box, &levels[1 - height % 2]);
    }
    const c2d_dynamic_bvh_node *node = cheapest_of(tree, &levels[1], box);
    c2d_f8 costs = costs_of(node, box);
    uint32_t lane = c2d_f8_find(costs, c2d_f8_least(costs));
    if (tree->nodes[node->children[lane]].used == FULL) {
        lane = choose_leaf(tree, node, costs, lane, detour);
    }
    return node->children[lane];
}

/* Makes each node above a leaf cover one more item. */
static void cover_above(c2d_dynamic_bvh *tree, uint32_t leaf, const c2d_dynamic_bvh_child *item) {
    for (uint32_t location = tree->nodes[leaf].parent; location != C2D_DYNAMIC_BVH_NONE;) {
        c2d_dynamic_bvh_node *node = &tree->nodes[location / C2D_DYNAMIC_BVH_LANES];
        uint32_t lane = location % C2D_DYNAMIC_BVH_LANES;
        c2d_set_lane_box(node, lane, c2d_box_union(c2d_lane_box(node, lane), item->box));
        node->filter_bits = c2d_filter_bits_union(node->filter_bits, item->filter_bits);
        location = node->parent;
    }
}

/* Deals a full node's children and one more between it and a new node, which it returns, by their
 * order along the axis on which they spread most. */
static uint32_t split_node(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_items *items,
                           uint32_t index, const c2d_dynamic_bvh_child *extra) {
    enum { COUNT = C2D_DYNAMIC_BVH_LANES + 1 };
    c2d_dynamic_bvh_node *node = &tree->nodes[index];
    c2d_dynamic_bvh_child children[COUNT];
    c2d_box spread = c2d_inverted_box();
    for (uint32_t i = 0; i < COUNT; i++) {
        children[i] = *extra;
        if (i < C2D_DYNAMIC_BVH_LANES) {
            children[i] = c2d_child_of(tree, items, node->height, node->children[i]);
            /* An item may have a new box that the nodes above know nothing of yet. */
            children[i].box = c2d_lane_box(node, i);
        }
        c2d_vec2 centre = c2d_box_centre(children[i].box);
        spread = c2d_box_union(spread, (c2d_box){centre, centre});
    }
    bool along_x = spread.max.x - spread.min.x > spread.max.y - spread.min.y;
    float positions[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        c2d_vec2 centre = c2d_box_centre(children[i].box);
        positions[i] = along_x ? centre.x : centre.y;
    }

    uint32_t sibling = take_empty_node(tree, node->height);
    uint32_t parent = node->parent;
    c2d_node_clear(node, node->height);
    node->parent = parent;
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t rank = 0;
        for (uint32_t j = 0; j < COUNT; j++) {
            rank += j < i ? positions[j] <= positions[i] : positions[j] < positions[i];
        }
        adopt(tree, rank < COUNT / 2 ? index : sibling, &children[i]);
    }
    return sibling;
}

/* Puts a child in a node, splitting that and those above it as far as they are full. */
static void insert_child(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_items *items, uint32_t *root,
                         uint32_t index, c2d_dynamic_bvh_child child) {
    while (tree->nodes[index].used == FULL) {
        const c2d_dynamic_bvh_node *node = &tree->nodes[index];
        uint32_t height = node->height + 1U;
        uint32_t sibling = split_node(tree, items, index, &child);
        c2d_dynamic_bvh_child shrunk = c2d_child_of(tree, items, height, index);
        if (node->parent == C2D_DYNAMIC_BVH_NONE) {
            *root = take_empty_node(tree, height);
            adopt(tree, *root, &shrunk);
        }
        index = node->parent / C2D_DYNAMIC_BVH_LANES;
        c2d_set_lane_box(&tree->nodes[index], node->parent % C2D_DYNAMIC_BVH_LANES, shrunk.box);
        child = c2d_child_of(tree, items, height, sibling);
    }
    adopt(tree, index, &child);
}

/* A build costs a small multiple of the items, so one for that many edits adds a constant to each.
 */
static bool needs_rebuild(const c2d_dynamic_bvh *tree) {
    return tree->edits > 2 * tree->item_count + 16;
}

bool c2d_dynamic_bvh_insert(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_items *items,
                            uint32_t item) {
    c2d_dynamic_bvh_child child = c2d_child_of(tree, items, 0, item);
    uint32_t *root = &tree->roots[c2d_box_longer_side(child.box) > c2d_oversize_limit(tree)];
    uint32_t spare = c2d_spare_nodes(tree);
    if (*root == C2D_DYNAMIC_BVH_NONE && spare > 0) {
        *root = take_empty_node(tree, 0);
        spare--;
    }
    uint32_t leaf = C2D_DYNAMIC_BVH_NONE;
    if (*root != C2D_DYNAMIC_BVH_NONE && !needs_rebuild(tree)) {
        uint32_t height = tree->nodes[*root].height;
        bool may_split = spare >= height + 2 && height + 1 < C2D_DYNAMIC_BVH_MAX_HEIGHT;
        /* The scarcer the spare nodes, the further it is worth going to save one. */
        bool plenty = may_split && spare > tree->item_count / 128;
        leaf = find_leaf(tree, *root, child.box, plenty ? 0.25F : may_split ? 1 : 8);
        leaf = may_split || tree->nodes[leaf].used != FULL ? leaf : C2D_DYNAMIC_BVH_NONE;
    }
    if (leaf == C2D_DYNAMIC_BVH_NONE) {
        items->scratch[0] = item;
        c2d_dynamic_bvh_build(tree, items, 1);
        return true;
    }
    cover_above(tree, leaf, &child);
    insert_child(tree, items, root, leaf, child);
    tree->item_count++;
    tree->edits++;
    return false;
}

void c2d_dynamic_bvh_remove(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_items *items,
                            uint32_t item) {
    tree->item_count--;
    tree->edits++;
    for (uint32_t location = items->links[item].location; location != C2D_DYNAMIC_BVH_NONE;) {
        uint32_t index = location / C2D_DYNAMIC_BVH_LANES;
        c2d_dynamic_bvh_node *node = &tree->nodes[index];
        c2d_set_lane_box(node, location % C2D_DYNAMIC_BVH_LANES, c2d_inverted_box());
        node->used = (uint8_t)(node->used & ~(1U << location % C2D_DYNAMIC_BVH_LANES));
        if (node->used) {
            refit(tree, node);
            return;
        }
        location = node->parent;
        c2d_release_node(tree, index);
        if (location == C2D_DYNAMIC_BVH_NONE) {
            tree->roots[tree->roots[1] == index] = C2D_DYNAMIC_BVH_NONE;
        }
    }
}

/* An item keeps its lane while it is not oversized and stays close to the others in its leaf. */
bool c2d_dynamic_bvh_move(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_items *items,
                          uint32_t item) {
    uint32_t location = items->links[item].location;
    c2d_dynamic_bvh_node *leaf = &tree->nodes[location / C2D_DYNAMIC_BVH_LANES];
    c2d_box box = items->boxes[item];
    if (leaf->parent == C2D_DYNAMIC_BVH_NONE && tree->item_count <= C2D_DYNAMIC_BVH_LANES) {
        /* So few items have no better arrangement. */
        c2d_set_lane_box(leaf, location % C2D_DYNAMIC_BVH_LANES, box);
        return false;
    }
    c2d_set_lane_box(leaf, location % C2D_DYNAMIC_BVH_LANES, c2d_inverted_box());
    c2d_box others = c2d_node_bounds(leaf);
    if (c2d_box_meets(box,
                      c2d_box_grown(others, 0.25F * c2d_maxf(c2d_box_longer_side(others), 0))) &&
        c2d_box_longer_side(box) <= c2d_oversize_limit(tree) && !needs_rebuild(tree)) {
        c2d_set_lane_box(leaf, location % C2D_DYNAMIC_BVH_LANES, box);
        refit(tree, leaf);
        tree->edits++;
        return false;
    }
    c2d_dynamic_bvh_remove(tree, items, item);
    return c2d_dynamic_bvh_insert(tree, items, item);
}

void c2d_dynamic_bvh_nudge(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_items *items,
                           uint32_t item) {
    uint32_t location = items->links[item].location;
    c2d_dynamic_bvh_node *leaf = &tree->nodes[location / C2D_DYNAMIC_BVH_LANES];
    c2d_set_lane_box(leaf, location % C2D_DYNAMIC_BVH_LANES, items->boxes[item]);
    refit(tree, leaf);
}

void c2d_dynamic_bvh_mark(c2d_dynamic_bvh *tree, const c2d_dynamic_bvh_link *links,
                          const uint64_t *list, size_t count) {
    enum { AHEAD = 16 };
    c2d_dynamic_bvh_node *nodes = tree->nodes;
    for (size_t i = 0; i < count; i++) {
        if (i + 2 * (size_t)AHEAD < count) {
            C2D_PREFETCH(&links[list[i + 2 * (size_t)AHEAD]]);
            C2D_PREFETCH(&nodes[links[list[i + AHEAD]].location / C2D_DYNAMIC_BVH_LANES].marked);
        }
        for (uint32_t location = links[list[i]].location; location != C2D_DYNAMIC_BVH_NONE;) {
            c2d_dynamic_bvh_node *node = &nodes[location / C2D_DYNAMIC_BVH_LANES];
            uint32_t before = node->marked;
            node->marked = (uint8_t)(before | 1U << location % C2D_DYNAMIC_BVH_LANES);
            location = before ? C2D_DYNAMIC_BVH_NONE : node->parent;
        }
    }
}

static void clear_marks_below(c2d_dynamic_bvh_node *nodes, c2d_dynamic_bvh_node *node) {
    for (uint32_t lanes = node->height ? node->marked : 0U; lanes; lanes &= lanes - 1) {
        clear_marks_below(nodes, &nodes[node->children[c2d_lowest_bit(lanes)]]);
    }
    node->marked = 0;
}

void c2d_dynamic_bvh_clear_marks(c2d_dynamic_bvh *tree) {
    for (uint32_t i = 0; i < C2D_DYNAMIC_BVH_ROOTS; i++) {
        if (tree->roots[i] != C2D_DYNAMIC_BVH_NONE) {
            clear_marks_below(tree->nodes, &tree->nodes[tree->roots[i]]);
        }
    }
}
