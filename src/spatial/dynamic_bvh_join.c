/* The join of two trees, or of one with itself. It goes down both together, and tests two nodes' 64
 * pairs of lanes with no branch. Compiled once for each instruction set. */
#include "spatial/dynamic_bvh_node.h"
#include "spatial/dynamic_bvh_search.h"

enum {
    JOIN_BUFFER = 512,
    SHARE_HEIGHT = 2, /* all the pairs below a node of A this high go to one task */
    LOPSIDED = 4      /* a node this many times as wide as the other is opened alone */
};

typedef struct joining {
    c2d_bvh_join *join;
    uint32_t unmarked; /* the lanes that count even without a mark: all or none */
    uint32_t count;
    uint64_t pairs[JOIN_BUFFER];
} joining;

/* A node, and the box that its parent has for it. */
typedef struct join_side {
    const c2d_dynamic_bvh_node *nodes, *node;
    c2d_box box;
} join_side;

C2D_INLINE join_side side_in_lane(const join_side *parent, uint32_t lane) {
    return (join_side){parent->nodes, &parent->nodes[parent->node->children[lane]],
                       c2d_lane_box(parent->node, lane)};
}

/* The lanes of a node that may be joined with something that has a mark, or has none. */
C2D_INLINE uint32_t wanted_lanes(const joining *j, const c2d_dynamic_bvh_node *node, bool marked) {
    return marked ? 0xFFU : node->marked | j->unmarked;
}

/* The bits for which j > i, those for which j = i, and those for which j = 0. */
#define ABOVE_DIAGONAL 0x0080C0E0F0F8FCFEU
#define DIAGONAL 0x8040201008040201U
#define FIRST_COLUMN 0x0101010101010101U

/* Bit 8 i + j is set if lane i of A meets lane j of B, and either is wanted. */
C2D_INLINE uint64_t lane_pairs(const joining *j, const c2d_dynamic_bvh_node *a,
                               const c2d_dynamic_bvh_node *b) {
    c2d_lane_boxes of_b = c2d_lanes_of_node(b);
    uint64_t pairs = 0;
    for (uint32_t i = 0; i < C2D_DYNAMIC_BVH_LANES; i++) {
        pairs |= (uint64_t)c2d_lanes_meeting(c2d_lanes_of_box(c2d_lane_box(a, i)), of_b) << 8 * i;
    }
    /* Bit i of A's marks goes to byte i, where adding 0x7F carries it to the top. */
    uint64_t tops = (a->marked * FIRST_COLUMN & DIAGONAL) + 0x7F * FIRST_COLUMN;
    uint64_t rows = (tops >> 7 & FIRST_COLUMN) * 0xFF;
    return pairs & (rows | (b->marked | j->unmarked) * FIRST_COLUMN);
}

/* Hands the pairs to the visitor if there are more than `keep`. */
C2D_INLINE bool drain_pairs(joining *j, uint32_t keep) {
    uint32_t count = j->count;
    if (count <= keep) {
        return true;
    }
    j->count = 0;
    return j->join->visit(j->join, j->pairs, count);
}

C2D_INLINE bool join_leaves(joining *j, const c2d_dynamic_bvh_node *a,
                            const c2d_dynamic_bvh_node *b) {
    uint64_t pairs = lane_pairs(j, a, b) & (a == b ? ABOVE_DIAGONAL : UINT64_MAX);
    uint32_t count = j->count;
    for (; pairs; pairs &= pairs - 1) {
        uint32_t bit = c2d_lowest_bit64(pairs);
        j->pairs[count++] = (uint64_t)a->children[bit / 8] << 32 | b->children[bit % 8];
    }
    j->count = count;
    return drain_pairs(j, JOIN_BUFFER - 64);
}

/* One item of a leaf, on its way down the other tree. */
typedef struct lone_item {
    const c2d_dynamic_bvh_node *leaf, *other_nodes;
    uint32_t lane;
    bool has_slab;
    c2d_slab slab;
} lone_item;

static bool join_item(joining *j, const lone_item *item, const c2d_dynamic_bvh_node *node) {
    if (!c2d_filter_bits_meet(&item->leaf->filter_bits, &node->filter_bits)) {
        return true;
    }
    c2d_lane_boxes boxes = c2d_lanes_of_node(node);
    uint32_t met =
        c2d_lanes_meeting(boxes, c2d_lanes_of_box(c2d_lane_box(item->leaf, item->lane))) &
        wanted_lanes(j, node, item->leaf->marked >> item->lane & 1);
    if (item->has_slab) {
        met &= c2d_slab_meets_boxes(item->slab, boxes.min_x, boxes.min_y, boxes.max_x, boxes.max_y);
    }
    for (; met; met &= met - 1) {
        uint32_t child = node->children[c2d_lowest_bit(met)];
        if (node->height == 0) {
            j->pairs[j->count++] = (uint64_t)item->leaf->children[item->lane] << 32 | child;
        } else if (!join_item(j, item, &item->other_nodes[child])) {
            return false;
        }
    }
    return drain_pairs(j, JOIN_BUFFER - 64);
}

/* A leaf that is far wider than the other side's leaves sends its items down one at a time. Those
 * that are themselves wider go with their slabs. A level of the tree divides widths by about 2^1.5.
 */
static bool join_items(joining *j, const join_side *leaf, uint32_t lanes, const join_side *other) {
    float leaf_width =
        c2d_box_longer_side(other->box) / (float)(1U << (3U * other->node->height / 2));
    for (; lanes; lanes &= lanes - 1) {
        lone_item item = {leaf->node, other->nodes, c2d_lowest_bit(lanes), false, {{0, 0}, 0, 0}};
        if (c2d_box_longer_side(c2d_lane_box(leaf->node, item.lane)) > leaf_width) {
            item.slab = j->join->slab_of(j->join, leaf->node->children[item.lane]);
            item.has_slab = true;
        }
        if (!join_item(j, &item, other->node)) {
            return false;
        }
    }
    return true;
}

static bool join_nodes(joining *j, const join_side *a, const join_side *b, bool owned);

static bool open_one(joining *j, const join_side *a, const join_side *b, bool open_a, bool owned) {
    const join_side *opened = open_a ? a : b;
    const join_side *other = open_a ? b : a;
    uint32_t met =
        c2d_lanes_meeting(c2d_lanes_of_node(opened->node), c2d_lanes_of_box(other->box)) &
        wanted_lanes(j, opened->node, other->node->marked);
    if (opened->node->height == 0) {
        return join_items(j, opened, met, other);
    }
    for (; met; met &= met - 1) {
        join_side child = side_in_lane(opened, c2d_lowest_bit(met));
        if (!join_nodes(j, open_a ? &child : a, open_a ? b : &child, owned)) {
            return false;
        }
    }
    return true;
}

C2D_INLINE uint64_t meeting_child_pairs(const joining *j, const c2d_dynamic_bvh_node *a,
                                        const c2d_dynamic_bvh_node *b) {
    return lane_pairs(j, a, b) & (a == b ? ABOVE_DIAGONAL | DIAGONAL : UINT64_MAX);
}

static C2D_NOINLINE bool join_leaves_below(joining *j, join_side a, join_side b) {
    for (uint64_t pairs = meeting_child_pairs(j, a.node, b.node); pairs; pairs &= pairs - 1) {
        uint32_t bit = c2d_lowest_bit64(pairs);
        const c2d_dynamic_bvh_node *leaf_a = &a.nodes[a.node->children[bit / 8]];
        const c2d_dynamic_bvh_node *leaf_b = &b.nodes[b.node->children[bit % 8]];
        if (c2d_filter_bits_meet(&leaf_a->filter_bits, &leaf_b->filter_bits) &&
            !join_leaves(j, leaf_a, leaf_b)) {
            return false;
        }
    }
    return true;
}

static bool open_both(joining *j, const join_side *a, const join_side *b, bool owned) {
    for (uint64_t pairs = meeting_child_pairs(j, a->node, b->node); pairs; pairs &= pairs - 1) {
        uint32_t bit = c2d_lowest_bit64(pairs);
        join_side child_a = side_in_lane(a, bit / 8);
        join_side child_b = side_in_lane(b, bit % 8);
        if (!join_nodes(j, &child_a, &child_b, owned)) {
            return false;
        }
    }
    return true;
}

/* Until a task owns a node of A, nothing below it is joined. */
static bool join_nodes(joining *j, const join_side *a, const join_side *b, bool owned) {
    uint32_t height_a = a->node->height;
    uint32_t height_b = b->node->height;
    if (!owned && height_a <= SHARE_HEIGHT) {
        if ((size_t)(a->node - a->nodes) % j->join->task_count != j->join->task) {
            return true;
        }
        owned = true;
    }
    if (!c2d_filter_bits_meet(&a->node->filter_bits, &b->node->filter_bits)) {
        return true;
    }
    float width_a = c2d_box_longer_side(a->box);
    float width_b = c2d_box_longer_side(b->box);
    if (width_a > LOPSIDED * width_b || width_b > LOPSIDED * width_a) {
        return open_one(j, a, b, width_a > width_b || (!owned && height_b == 0), owned);
    }
    if (height_a != height_b) {
        bool a_is_taller = height_a > height_b;
        /* A leaf about as wide as a taller node has its items far apart. */
        bool is_sparse = a_is_taller ? owned && height_b == 0 && 2 * width_b > width_a
                                     : height_a == 0 && 2 * width_a > width_b;
        return open_one(j, a, b, a_is_taller != is_sparse, owned);
    }
    if (height_a == 0) {
        return join_leaves(j, a->node, b->node);
    }
    return height_a == 1 ? join_leaves_below(j, *a, *b) : open_both(j, a, b, owned);
}

static join_side side_of_root(const c2d_dynamic_bvh *tree, uint32_t i) {
    const c2d_dynamic_bvh_node *root = &tree->nodes[tree->roots[i]];
    return (join_side){tree->nodes, root, c2d_node_bounds(root)};
}

bool C2D_KERNEL(c2d_dynamic_bvh_join)(c2d_bvh_join *join) {
    joining j;
    j.join = join;
    j.unmarked = join->marked_only ? 0 : 0xFF;
    j.count = 0;
    for (uint32_t i = 0; i < C2D_DYNAMIC_BVH_ROOTS; i++) {
        for (uint32_t k = join->a == join->b ? i : 0; k < C2D_DYNAMIC_BVH_ROOTS; k++) {
            if (join->a->roots[i] == C2D_DYNAMIC_BVH_NONE ||
                join->b->roots[k] == C2D_DYNAMIC_BVH_NONE) {
                continue;
            }
            join_side a = side_of_root(join->a, i);
            join_side b = side_of_root(join->b, k);
            if (!join_nodes(&j, &a, &b, false)) {
                return false;
            }
        }
    }
    return drain_pairs(&j, 0);
}
