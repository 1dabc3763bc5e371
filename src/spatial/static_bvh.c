/* The tree is built from the top. A box is taken as a point with four coordinates, and a range of
 * boxes is cut at the middle of the coordinate that varies most. That parts large boxes from small
 * ones as well as near from far, at the cost of two passes over the range and no sorting. */
#include "spatial/static_bvh.h"

#include "base/memory.h"
#include "base/simd.h"
#include "spatial/box.h"

#include <string.h>

/* From this depth on ranges are cut into equal quarters, which ends any range below 2^32 within the
 * 16 levels that are left. */
enum { FORCED_DEPTH = C2D_STATIC_BVH_MAX_DEPTH - 16 };

/* Some items, with the least and greatest of each coordinate: min x, min y, max x, max y. */
typedef struct item_range {
    c2d_static_bvh_item *items;
    uint32_t count;
    float low[4], high[4];
} item_range;

static float coordinate(const c2d_static_bvh_item *item, size_t axis) {
    float value;
    memcpy(&value, (const char *)&item->box + axis * sizeof value, sizeof value);
    return value;
}

static item_range measure_range(c2d_static_bvh_item *items, uint32_t count) {
    float low[4];
    float high[4];
    memcpy(low, &items->box, sizeof low);
    memcpy(high, &items->box, sizeof high);
    for (uint32_t i = 1; i < count; i++) {
        float box[4];
        memcpy(box, &items[i].box, sizeof box);
        for (size_t axis = 0; axis < 4; axis++) {
            low[axis] = c2d_minf(low[axis], box[axis]);
            high[axis] = c2d_maxf(high[axis], box[axis]);
        }
    }
    return (item_range){
        items, count, {low[0], low[1], low[2], low[3]}, {high[0], high[1], high[2], high[3]}};
}

/* Moves the lower items to the front and counts them. It swaps always, to spare a branch. */
static uint32_t partition(const item_range *whole) {
    size_t axis = 0;
    for (size_t i = 1; i < 4; i++) {
        axis = whole->high[i] - whole->low[i] > whole->high[axis] - whole->low[axis] ? i : axis;
    }
    float middle = 0.5F * (whole->low[axis] + whole->high[axis]);
    c2d_static_bvh_item *items = whole->items;
    uint32_t lower = 0;
    for (uint32_t i = 0; i < whole->count; i++) {
        bool is_lower = coordinate(&items[i], axis) <= middle;
        c2d_static_bvh_item item = items[i];
        items[i] = items[lower];
        items[lower] = item;
        lower += is_lower;
    }
    return lower;
}

/* Cuts a range of at least two items, leaving the first part in place and returning the second. */
static item_range cut(item_range *whole, bool forced) {
    uint32_t lower = forced ? 0 : partition(whole);
    if (lower == 0 || lower == whole->count) {
        lower = whole->count / 2;
    }
    item_range upper = measure_range(whole->items + lower, whole->count - lower);
    *whole = measure_range(whole->items, lower);
    return upper;
}

/* Divides a range into as many as four. */
static uint32_t divide(const item_range *whole, bool forced, item_range parts[4]) {
    if (whole->count <= 4) {
        for (uint32_t i = 0; i < whole->count; i++) {
            parts[i] = measure_range(whole->items + i, 1);
        }
        return whole->count;
    }
    parts[0] = *whole;
    for (uint32_t count = 1; count < 4; count++) {
        uint32_t largest = 0;
        for (uint32_t i = 1; i < count; i++) {
            largest = parts[i].count > parts[largest].count ? i : largest;
        }
        parts[count] = cut(&parts[largest], forced);
    }
    return 4;
}

/* Recurses at most C2D_STATIC_BVH_MAX_DEPTH deep. A parent comes before its children. */
static uint32_t build_node(c2d_static_bvh *bvh, const item_range *whole, uint32_t depth) {
    uint32_t index = bvh->node_count++;
    c2d_static_bvh_node *node = &bvh->nodes[index];
    item_range parts[4];
    uint32_t count = divide(whole, depth >= FORCED_DEPTH, parts);
    for (uint32_t i = 0; i < count; i++) {
        node->min_x[i] = parts[i].low[0];
        node->min_y[i] = parts[i].low[1];
        node->max_x[i] = parts[i].high[2];
        node->max_y[i] = parts[i].high[3];
        node->children[i] = parts[i].count == 1 ? parts[i].items->id | C2D_STATIC_BVH_LEAF
                                                : build_node(bvh, &parts[i], depth + 1);
    }
    for (uint32_t i = count; i < 4; i++) {
        node->min_x[i] = node->min_y[i] = node->max_x[i] = node->max_y[i] = NAN;
        node->children[i] = 0;
    }
    return index;
}

static bool build(const char *function, c2d_static_bvh *bvh, c2d_static_bvh_item *items,
                  uint32_t count, uint32_t depth) {
    *bvh = (c2d_static_bvh){NULL, 0};
    if (count == 0) {
        return true;
    }
    /* A node with fewer than four children has two or more, all items. There are at most count / 2
     * of those, and the full nodes above them number a third as many. */
    size_t most = (size_t)count / 3 * 2 + 2;
    c2d_static_bvh built = {c2d_allocate(function, most, sizeof(c2d_static_bvh_node)), 0};
    if (!built.nodes) {
        return false;
    }
    item_range whole = measure_range(items, count);
    build_node(&built, &whole, depth);
    bvh->nodes = c2d_resize(function, built.nodes, built.node_count, sizeof(c2d_static_bvh_node));
    if (!bvh->nodes) {
        c2d_static_bvh_free(&built);
        return false;
    }
    bvh->node_count = built.node_count;
    return true;
}

bool c2d_static_bvh_build(const char *function, c2d_static_bvh *bvh, c2d_static_bvh_item *items,
                          uint32_t count) {
    return build(function, bvh, items, count, 0);
}

bool c2d_static_bvh_build_in_order(const char *function, c2d_static_bvh *bvh,
                                   c2d_static_bvh_item *items, uint32_t count) {
    return build(function, bvh, items, count, FORCED_DEPTH);
}

void c2d_static_bvh_free(c2d_static_bvh *bvh) {
    c2d_free(bvh->nodes);
    *bvh = (c2d_static_bvh){NULL, 0};
}

uint32_t c2d_static_bvh_collect(const c2d_static_bvh *bvh, const c2d_box *box, uint32_t *ids,
                                uint32_t capacity) {
    c2d_f4 min_x = c2d_f4_splat(box->min.x);
    c2d_f4 min_y = c2d_f4_splat(box->min.y);
    c2d_f4 max_x = c2d_f4_splat(box->max.x);
    c2d_f4 max_y = c2d_f4_splat(box->max.y);
    uint32_t stack[C2D_STATIC_BVH_STACK];
    uint32_t count = 0;
    stack[0] = 0;
    for (uint32_t top = bvh->node_count > 0; top > 0;) {
        uint32_t next = stack[--top];
        if (next & C2D_STATIC_BVH_LEAF) {
            if (count == capacity) {
                return count + 1;
            }
            ids[count++] = next & ~C2D_STATIC_BVH_LEAF;
            continue;
        }
        const c2d_static_bvh_node *node = &bvh->nodes[next];
        c2d_f4 in_x = c2d_f4_and(c2d_f4_at_most(c2d_f4_load(node->min_x), max_x),
                                 c2d_f4_at_most(min_x, c2d_f4_load(node->max_x)));
        c2d_f4 in_y = c2d_f4_and(c2d_f4_at_most(c2d_f4_load(node->min_y), max_y),
                                 c2d_f4_at_most(min_y, c2d_f4_load(node->max_y)));
        uint32_t met = c2d_f4_bits(c2d_f4_and(in_x, in_y));
        for (uint32_t i = 0; i < 4; i++) {
            stack[top] = node->children[i];
            top += met >> i & 1;
        }
    }
    return count;
}
