/* The walk through a composite's index, nearest box first. */
#include "collide/traversal/descent.h"
#include "shape/composite.h"
#include "shape/oriented_slabs.h"

static bool offer_convex(c2d_descent *walk, const c2d_convex *convex) {
    c2d_part *part = &walk->part;
    part->points = c2d_convex_points(convex);
    part->has_support_table = true;
    part->count = c2d_convex_count(convex);
    part->radius = convex->radius;
    part->magnitude = c2d_convex_magnitude(convex);
    part->infinite = convex->tag == C2D_TAG_LINE;
    part->labels = NULL;
    return walk->search->visit(walk->search, part);
}

static bool offer_core(c2d_descent *walk, const c2d_composite *composite, uint32_t item,
                       c2d_box box) {
    c2d_part *part = &walk->part;
    const c2d_pieces *pieces = &composite->pieces;
    part->points = c2d_composite_core(composite, item, &part->count);
    part->has_support_table = false;
    part->radius = composite->shape.convex.radius;
    part->magnitude = c2d_box_magnitude(box);
    part->labels = pieces->labels ? pieces->labels + pieces->starts[item] : NULL;
    return walk->search->visit(walk->search, part);
}

C2D_INLINE bool offers_edges(const c2d_descent *walk, const c2d_shape *shape) {
    return walk->search->scope.outlines && shape->convex.tag == C2D_TAG_CONCAVE;
}

/* Offers an item if it is convex, or else its edges if those are wanted. Otherwise it writes the
 * composite that the item is to `inner`. */
C2D_INLINE bool open_item(c2d_descent *walk, const c2d_query_volume *volume,
                          const c2d_composite *composite, uint32_t item, c2d_box box,
                          uint32_t depth, const c2d_composite **inner) {
    /* A polygon's pieces are not the user's, and are named by their labels. */
    if (depth < 2 && composite->shape.convex.kind != C2D_KIND_POLYGON) {
        walk->part.ids[depth] = item;
    }
    if (depth == 0) {
        walk->part.ids[1] = C2D_NO_PART;
    }
    if (composite->shape.convex.kind != C2D_KIND_COMPOUND) {
        return offer_core(walk, composite, item, box);
    }
    const c2d_shape *child = composite->children[item];
    if (c2d_shape_is_convex(child)) {
        return offer_convex(walk, &child->convex);
    }
    if (offers_edges(walk, child)) {
        return c2d_descend_outline(walk, volume, child, depth + 1);
    }
    *inner = c2d_composite_of(child);
    return true;
}

/* Walks all that is below a node, in no useful order but with very little stack. A child's place is
 * four times its parent's index, plus its lane. */
C2D_NOINLINE static bool walk_unordered(c2d_descent *walk, const c2d_query_volume *volume,
                                        const c2d_composite *composite, uint32_t index,
                                        uint32_t depth) {
    uint32_t path[C2D_STATIC_BVH_MAX_DEPTH];
    uint32_t length = 0;
    for (uint32_t place = 4 * index;;) {
        const c2d_static_bvh_node *node = &composite->index.nodes[place / 4];
        uint32_t child = node->children[place % 4];
        c2d_box box = c2d_static_bvh_child_box(node, place % 4);
        c2d_dbox region = c2d_dbox_of(box);
        double rank;
        if (child != 0 && c2d_volume_test_box(volume, &region, &rank)) {
            if (!(child & C2D_STATIC_BVH_LEAF)) {
                path[length++] = place;
                place = 4 * child;
                continue;
            }
            const c2d_composite *inner = NULL;
            if (!open_item(walk, volume, composite, child & ~C2D_STATIC_BVH_LEAF, box, depth,
                           &inner) ||
                (inner && !walk_unordered(walk, volume, inner, 0, depth + 1))) {
                return false;
            }
        }
        for (; place % 4 == 3; place = path[--length]) {
            if (length == 0) {
                return true;
            }
        }
        place++;
    }
}

C2D_INLINE c2d_spans shifts_to_slabs(const c2d_volume4 *volume4, const c2d_oriented_slabs *slabs) {
    c2d_f4 nx = c2d_f4_load(slabs->nx);
    c2d_f4 ny = c2d_f4_load(slabs->ny);
    c2d_f4 x[2] = {c2d_f4_mul(nx, volume4->low[0]), c2d_f4_mul(nx, volume4->high[0])};
    c2d_f4 y[2] = {c2d_f4_mul(ny, volume4->low[1]), c2d_f4_mul(ny, volume4->high[1])};
    c2d_f4 low = c2d_f4_add(c2d_f4_min(x[0], x[1]), c2d_f4_min(y[0], y[1]));
    c2d_f4 high = c2d_f4_add(c2d_f4_max(x[0], x[1]), c2d_f4_max(y[0], y[1]));
    return (c2d_spans){c2d_f4_sub(c2d_f4_load(slabs->low), high),
                       c2d_f4_sub(c2d_f4_load(slabs->high), low)};
}

/* Ranks a node's children, and returns those that are wanted. `slabs` may be NULL. */
C2D_INLINE uint32_t rank_children(const c2d_query_volume *volume, const c2d_volume4 *volume4,
                                  const c2d_static_bvh_node *node, const c2d_oriented_slabs *slabs,
                                  float ranks[4]) {
    c2d_f4 min_x = c2d_f4_load(node->min_x);
    uint32_t used = c2d_f4_bits(c2d_f4_equal(min_x, min_x));
    c2d_spans x = c2d_volume4_shifts(volume4, 0, min_x, c2d_f4_load(node->max_x));
    c2d_spans y =
        c2d_volume4_shifts(volume4, 1, c2d_f4_load(node->min_y), c2d_f4_load(node->max_y));
    if (!volume->moving) {
        c2d_f4 gaps = c2d_gaps_length(c2d_spans_gap(x), c2d_spans_gap(y));
        if (slabs) {
            gaps = c2d_f4_max(gaps, c2d_spans_gap(shifts_to_slabs(volume4, slabs)));
        }
        return used & c2d_spans_rank(c2d_spans_beyond(volume, gaps), ranks);
    }
    c2d_f4 reach = c2d_f4_splat((float)c2d_volume_reach(volume));
    c2d_spans spans = c2d_spans_shared(c2d_spans_within(x, reach, volume4->inverse_motion[0]),
                                       c2d_spans_within(y, reach, volume4->inverse_motion[1]));
    if (slabs) {
        c2d_f4 motion = c2d_f4_add(c2d_f4_mul(c2d_f4_load(slabs->nx), volume4->motion[0]),
                                   c2d_f4_mul(c2d_f4_load(slabs->ny), volume4->motion[1]));
        spans =
            c2d_spans_shared(spans, c2d_spans_within(shifts_to_slabs(volume4, slabs), reach,
                                                     c2d_volume4_inverse_motion(volume4, motion)));
    }
    return used & c2d_spans_rank(c2d_spans_shared(spans, c2d_spans_wanted(volume)), ranks);
}

/* A child that waits to be opened. */
typedef struct pending_child {
    float rank;
    uint32_t place;
} pending_child;

/* A walk is depth-first, with siblings in order. Among crowded boxes that would search one of them
 * through before the next showed it to be needless, so there a search for the nearest part keeps
 * the whole stack in order, for as long as it is short.
 *
 * Nested composites share the one stack, since walks nest too. What does not fit goes unordered. */
enum { ORDERED_LENGTH = 60, STACK_LENGTH = 128 };

/* A composite that is being walked, whose children wait on the stack from `floor` up. */
typedef struct walk_level {
    const c2d_composite *composite;
    uint32_t floor;
} walk_level;

/* Of equal ranks, the latest node's children go first, in their own order. */
C2D_INLINE bool goes_before(pending_child queued, pending_child added) {
    return queued.rank < added.rank ||
           (queued.rank == added.rank && queued.place / 4 == added.place / 4);
}

/* Pushes the wanted children of a node, and returns the new top. */
C2D_INLINE uint32_t open_node(c2d_descent *walk, const c2d_query_volume *volume,
                              const c2d_volume4 *volume4, walk_level level, uint32_t index,
                              pending_child *stack, uint32_t top) {
    const c2d_composite *composite = level.composite;
    const c2d_static_bvh_node *node = &composite->index.nodes[index];
    const c2d_oriented_slabs *slabs = composite->slabs ? &composite->slabs[index] : NULL;
    float ranks[4];
    uint32_t base = slabs && !volume->moving && top <= ORDERED_LENGTH ? level.floor : top;
    for (uint32_t mask = rank_children(volume, volume4, node, slabs, ranks); mask;
         mask &= mask - 1) {
        uint32_t lane = c2d_lowest_bit(mask);
        if (volume4->is_rough || walk->cull) {
            c2d_dbox box = c2d_dbox_of(c2d_static_bvh_child_box(node, lane));
            if (!c2d_descent_confirms(walk, volume, &box,
                                      node->children[lane] & C2D_STATIC_BVH_LEAF, &ranks[lane])) {
                continue;
            }
        }
        pending_child added = {ranks[lane], 4 * index + lane};
        uint32_t i = top++;
        for (; i > base && goes_before(stack[i - 1], added); i--) {
            stack[i] = stack[i - 1];
        }
        stack[i] = added;
    }
    return top;
}

static bool walk_index(c2d_descent *walk, const c2d_query_volume *volume,
                       const c2d_composite *composite, uint32_t depth) {
    c2d_volume4 volume4;
    c2d_volume4_init(&volume4, volume);
    pending_child stack[STACK_LENGTH];
    walk_level outer[C2D_MAX_NESTING];
    walk_level level = {composite, 0};
    uint32_t nesting = 0;
    uint32_t top = open_node(walk, volume, &volume4, level, 0, stack, 0);
    while (top > 0) {
        pending_child next = stack[--top];
        while (top < level.floor) {
            level = outer[--nesting];
        }
        if (next.rank > c2d_volume_max_rank(volume)) {
            continue;
        }
        const c2d_static_bvh_node *node = &level.composite->index.nodes[next.place / 4];
        uint32_t child = node->children[next.place % 4];
        if (child & C2D_STATIC_BVH_LEAF) {
            c2d_box box = c2d_static_bvh_child_box(node, next.place % 4);
            c2d_dbox region = c2d_dbox_of(box);
            const c2d_composite *inner = NULL;
            double rank;
            if (c2d_volume_test_box(volume, &region, &rank) &&
                !open_item(walk, volume, level.composite, child & ~C2D_STATIC_BVH_LEAF, box,
                           depth + nesting, &inner)) {
                return false;
            }
            if (!inner) {
                continue;
            }
            outer[nesting++] = level;
            level = (walk_level){inner, top};
            child = 0;
        }
        if (top + 4 <= STACK_LENGTH) {
            top = open_node(walk, volume, &volume4, level, child, stack, top);
        } else if (!walk_unordered(walk, volume, level.composite, child, depth + nesting)) {
            return false;
        }
    }
    return true;
}

bool c2d_descend_bounded(c2d_descent *walk, const c2d_shape *shape, uint32_t depth) {
    if (c2d_shape_is_convex(shape)) {
        return offer_convex(walk, &shape->convex);
    }
    const c2d_composite *composite = c2d_composite_of(shape);
    if (composite->part_count == 0) {
        return true;
    }
    c2d_query_volume volume;
    c2d_volume_init(&volume, &walk->search->scope, walk->probe, &walk->part.frame,
                    composite->part_size, c2d_box_magnitude(composite->extent));
    return offers_edges(walk, shape) ? c2d_descend_outline(walk, &volume, shape, depth)
                                     : walk_index(walk, &volume, composite, depth);
}

bool c2d_descend_shape(c2d_descent *walk, const c2d_shape *shape, const c2d_pose *pose) {
    walk->part.frame = c2d_frame_of(pose);
    walk->part.mirrored = false;
    walk->part.infinite = false;
    walk->part.ids[0] = walk->part.ids[1] = C2D_NO_PART;
    walk->search->tile = 0;
    walk->search->tile_options = NULL;
    return c2d_shape_is_grid(shape) ? c2d_descend_tilemap(walk, shape)
                                    : c2d_descend_bounded(walk, shape, 0);
}

bool c2d_visit_parts(const c2d_shape *shape, const c2d_pose *pose, c2d_search *search) {
    c2d_descent walk;
    walk.search = search;
    walk.probe = search->probe;
    walk.cull = NULL;
    return c2d_descend_shape(&walk, shape, pose);
}
