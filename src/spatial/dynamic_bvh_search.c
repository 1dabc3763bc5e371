/* The queries of a tree, a node at a time. Compiled once for each instruction set. */
#include "spatial/dynamic_bvh_search.h"

#include "base/simd.h"
#include "spatial/dynamic_bvh_node.h"

#include <string.h>

C2D_INLINE bool query_admits_all(const c2d_bvh_query *query) {
    return query->any_category && query->any_mask && query->filter_bits.group == 0;
}

/* A region is searched a level at a time, so that the cache misses of a level overlap. */

enum { LEVEL_BATCH = 64 };

static bool search_level(const c2d_dynamic_bvh_node *nodes, c2d_bvh_query *query,
                         const uint32_t *level, uint32_t count, uint32_t height) {
    c2d_lane_boxes box = c2d_lanes_of_box(query->box);
    bool admits_all = query_admits_all(query);
    uint32_t found[LEVEL_BATCH + C2D_DYNAMIC_BVH_LANES];
    for (uint32_t i = 0; i < count;) {
        uint32_t found_count = 0;
        do {
            const c2d_dynamic_bvh_node *node = &nodes[level[i]];
            uint32_t chosen = c2d_lanes_meeting(c2d_lanes_of_node(node), box);
            if (!admits_all) {
                chosen &= 0U - (uint32_t)c2d_bvh_query_admits(query, &node->filter_bits);
            }
            found_count += c2d_copy_chosen(found + found_count, node->children, chosen);
        } while (++i < count && found_count < LEVEL_BATCH);
        if (found_count > 0 && !(height ? search_level(nodes, query, found, found_count, height - 1)
                                        : query->visit(query, found, found_count))) {
            return false;
        }
    }
    return true;
}

/* The other searches go depth first, and always to the child with the least key: the fraction of
 * the path at which the box meets it, or the square of its distance. */

/* Above every key and every limit. */
#define NEVER 1e37F
/* Below every key that matters, and no denormal. */
#define AT_ONCE 1e-36F

/* A path's box is grown by more than its own rounding, and its motion is at least 1e-25 along each
 * axis, which is less than that growth. So a side that the path only grazes still yields a span of
 * the whole path, and no product overflows. Fractions are then right to within 3 roundings of
 * themselves. */
typedef struct path_slabs {
    c2d_f8 near_x, near_y, far_x, far_y; /* the box's sides that lead, and that trail */
    c2d_f8 per_x, per_y;
    size_t entry_x, entry_y; /* the offsets in a node of the sides that are met first */
} path_slabs;

C2D_INLINE float inverse_of(float motion) { return 1 / (fabsf(motion) < 1e-25F ? 1e-25F : motion); }

C2D_INLINE path_slabs slabs_of(const c2d_bvh_query *query) {
    c2d_box box = query->box;
    float x = 0x1p-22F * c2d_maxf(box.max.x, -box.min.x) + 1e-20F;
    float y = 0x1p-22F * c2d_maxf(box.max.y, -box.min.y) + 1e-20F;
    float sides_x[2] = {box.min.x - x, box.max.x + x};
    float sides_y[2] = {box.min.y - y, box.max.y + y};
    c2d_vec2 per = {inverse_of(query->motion.x), inverse_of(query->motion.y)};
    size_t back_x = per.x < 0;
    size_t back_y = per.y < 0;
    return (path_slabs){
        c2d_f8_splat(sides_x[1 - back_x]),
        c2d_f8_splat(sides_y[1 - back_y]),
        c2d_f8_splat(sides_x[back_x]),
        c2d_f8_splat(sides_y[back_y]),
        c2d_f8_splat(per.x),
        c2d_f8_splat(per.y),
        offsetof(c2d_dynamic_bvh_node, min_x) + back_x * offsetof(c2d_dynamic_bvh_node, max_x),
        offsetof(c2d_dynamic_bvh_node, min_y) + back_y * offsetof(c2d_dynamic_bvh_node, max_x)};
}

C2D_INLINE c2d_f8 slab_crossing(const c2d_dynamic_bvh_node *node, size_t offset, c2d_f8 side,
                                c2d_f8 per) {
    const float *sides = (const float *)(const void *)((const char *)node + offset);
    return c2d_f8_mul(c2d_f8_sub(c2d_f8_load(sides), side), per);
}

C2D_INLINE c2d_f8 path_keys(const c2d_dynamic_bvh_node *node, const path_slabs *s) {
    size_t opposite = offsetof(c2d_dynamic_bvh_node, max_x);
    c2d_f8 enter = c2d_f8_max(slab_crossing(node, s->entry_x, s->near_x, s->per_x),
                              slab_crossing(node, s->entry_y, s->near_y, s->per_y));
    c2d_f8 leave = c2d_f8_min(slab_crossing(node, s->entry_x ^ opposite, s->far_x, s->per_x),
                              slab_crossing(node, s->entry_y ^ opposite, s->far_y, s->per_y));
    enter = c2d_f8_max(enter, c2d_f8_splat(AT_ONCE));
    c2d_f8 missed = c2d_f8_less(c2d_f8_mul(leave, c2d_f8_splat(1 + 0x1p-18F)), enter);
    return c2d_f8_max(enter, c2d_f8_and(missed, c2d_f8_splat(NEVER)));
}

C2D_INLINE c2d_f8 distance_keys(const c2d_dynamic_bvh_node *node, const c2d_lane_boxes *box) {
    c2d_lane_boxes own = c2d_lanes_of_node(node);
    c2d_f8 zero = c2d_f8_splat(0);
    c2d_f8 x = c2d_f8_max(c2d_f8_sub(own.min_x, box->max_x), c2d_f8_sub(box->min_x, own.max_x));
    c2d_f8 y = c2d_f8_max(c2d_f8_sub(own.min_y, box->max_y), c2d_f8_sub(box->min_y, own.max_y));
    x = c2d_f8_max(x, zero);
    y = c2d_f8_max(y, zero);
    return c2d_f8_max(c2d_f8_dot(x, y, x, y), c2d_f8_splat(AT_ONCE));
}

/* The greatest key worth following, with room for the keys' rounding and for their lane numbers.
 * No distance between boxes reaches 4 times the extent, and that to an unused lane is far more. */
C2D_INLINE float greatest_key(const c2d_bvh_query *query, c2d_bvh_query_kind kind) {
    float limit = c2d_minf(query->limit, 4 * C2D_DYNAMIC_BVH_EXTENT);
    return (kind == C2D_BVH_PATH ? limit : limit * limit) * (1 + 0x1p-18F) + 2 * AT_ONCE;
}

/* Each key carries its lane in its last three bits, so the least names its own lane. */
C2D_INLINE c2d_f8 with_lane_numbers(c2d_f8 keys) {
    static const uint32_t bits[2][C2D_DYNAMIC_BVH_LANES] = {{7, 7, 7, 7, 7, 7, 7, 7},
                                                            {0, 1, 2, 3, 4, 5, 6, 7}};
    float masks[2][C2D_DYNAMIC_BVH_LANES];
    memcpy(masks, bits, sizeof masks);
    return c2d_f8_or(c2d_f8_and_not(keys, c2d_f8_load(masks[0])), c2d_f8_load(masks[1]));
}

/* Fetches the first of the children that wait their turn, or if there is none that in `lane`. */
C2D_INLINE void prefetch_child(const c2d_dynamic_bvh_node *nodes,
                               const c2d_dynamic_bvh_node *parent, uint32_t waiting,
                               uint32_t lane) {
    uint32_t next =
        c2d_lowest_bit(waiting | 1U << (C2D_DYNAMIC_BVH_LANES + lane)) % C2D_DYNAMIC_BVH_LANES;
    c2d_prefetch_node(&nodes[parent->children[next]]);
}

C2D_INLINE bool search_in_order(const c2d_dynamic_bvh_node *nodes, uint32_t root,
                                c2d_bvh_query *query, c2d_bvh_query_kind kind) {
    const path_slabs path = kind == C2D_BVH_PATH ? slabs_of(query) : (path_slabs){.entry_x = 0};
    const c2d_lane_boxes box = c2d_lanes_of_box(query->box);
    const bool admits_all = query_admits_all(query);
    /* By height: the node being searched, and the keys of the children not yet followed. */
    const c2d_dynamic_bvh_node *open[C2D_DYNAMIC_BVH_MAX_HEIGHT];
    float waiting[C2D_DYNAMIC_BVH_MAX_HEIGHT][C2D_DYNAMIC_BVH_LANES];
    const c2d_dynamic_bvh_node *node = &nodes[root];
    const uint32_t top = node->height;
    float greatest = greatest_key(query, kind);
    for (uint32_t height = top;; height--) {
        C2D_PREFETCH(node->children);
        c2d_f8 keys = with_lane_numbers(kind == C2D_BVH_PATH ? path_keys(node, &path)
                                                             : distance_keys(node, &box));
        if (!admits_all && !c2d_bvh_query_admits(query, &node->filter_bits)) {
            keys = c2d_f8_splat(NEVER);
        }
        open[height] = node;
        for (;;) {
            while (!c2d_f8_below(keys, greatest)) {
                if (height++ == top) {
                    return true;
                }
                keys = c2d_f8_load(waiting[height]);
            }
            float least = c2d_f8_least(keys);
            uint32_t bits;
            memcpy(&bits, &least, sizeof bits);
            const uint32_t *child = &open[height]->children[bits % C2D_DYNAMIC_BVH_LANES];
            c2d_f8 taken = c2d_f8_equal(keys, c2d_f8_splat(least));
            keys = c2d_f8_max(keys, c2d_f8_and(taken, c2d_f8_splat(NEVER)));
            if (height > 0) {
                prefetch_child(nodes, open[height], c2d_f8_below(keys, greatest),
                               bits % C2D_DYNAMIC_BVH_LANES);
                c2d_f8_store(waiting[height], keys);
                node = &nodes[*child];
                break;
            }
            if (!query->visit(query, child, 1)) {
                return false;
            }
            greatest = greatest_key(query, kind);
        }
    }
}

bool C2D_KERNEL(c2d_dynamic_bvh_query)(const c2d_dynamic_bvh_node *nodes, uint32_t root,
                                       c2d_bvh_query *query) {
    switch (query->kind) {
    case C2D_BVH_PATH:
        return search_in_order(nodes, root, query, C2D_BVH_PATH);
    case C2D_BVH_NEAREST:
        return search_in_order(nodes, root, query, C2D_BVH_NEAREST);
    default:
        return search_level(nodes, query, &root, 1, nodes[root].height);
    }
}
