/* The walk through a composite's index, nearest box first. */
#include "shape/composite.h"
#include "shape/walk.h"
#include "spatial/box.h"

static bool offer_convex(c2d_walk *walk, const c2d_convex *convex) {
    c2d_part *part = &walk->part;
    part->points = convex->points;
    part->count = convex->count;
    part->radius = convex->radius;
    part->magnitude = convex->magnitude;
    part->infinite = convex->form == C2D_FORM_LINE;
    part->labels = NULL;
    return walk->search->visit(walk->search, part);
}

static bool offer_core(c2d_walk *walk, const c2d_composite *composite, uint32_t item, c2d_box box) {
    c2d_part *part = &walk->part;
    const c2d_pieces *pieces = &composite->pieces;
    part->points = c2d_composite_core(composite, item, &part->count);
    part->radius = composite->shape.convex.radius;
    part->magnitude = c2d_box_magnitude(box);
    part->labels = pieces->labels ? pieces->labels + pieces->starts[item] : NULL;
    return walk->search->visit(walk->search, part);
}

static bool walk_index(c2d_walk *walk, const c2d_view *view, const c2d_composite *composite,
                       uint32_t depth);

static bool open_item(c2d_walk *walk, const c2d_view *view, const c2d_composite *composite,
                      uint32_t item, c2d_box box, uint32_t depth) {
    /* A polygon's pieces are not the user's, and are named by their labels. */
    if (depth < 2 && composite->shape.kind != C2D_KIND_POLYGON) {
        walk->part.names[depth] = item;
    }
    if (depth == 0) {
        walk->part.names[1] = C2D_NO_PART;
    }
    if (composite->shape.kind != C2D_KIND_COMPOUND) {
        return offer_core(walk, composite, item, box);
    }
    const c2d_shape *child = composite->children[item];
    return c2d_shape_is_convex(child) ? offer_convex(walk, &child->convex)
                                      : walk_index(walk, view, c2d_composite_of(child), depth + 1);
}

/* Pushes the wanted children of a node. A place is four times the node plus the child. */
C2D_INLINE void open_node(c2d_walk *walk, const c2d_view *view, const c2d_bvh *index,
                          uint32_t node_index, const c2d_box *window, c2d_pending *stack,
                          uint32_t *top) {
    const c2d_bvh_node *node = &index->nodes[node_index];
    uint32_t base = *top;
    for (uint32_t mask = c2d_bvh_children_meeting(node, window); mask; mask &= mask - 1) {
        uint32_t i = c2d_lowest_bit(mask);
        c2d_region box = c2d_region_of(c2d_bvh_child_box(node, i));
        double rank;
        if (c2d_view_gauge(view, &box, &rank) &&
            (!walk->screen || node->children[i] & C2D_BVH_LEAF ||
             walk->screen(walk, &box, &rank))) {
            c2d_pending_push(stack, base, top, (c2d_pending){rank, 4 * node_index + i});
        }
    }
}

static bool walk_index(c2d_walk *walk, const c2d_view *view, const c2d_composite *composite,
                       uint32_t depth) {
    const c2d_bvh *index = &composite->index;
    c2d_region region = c2d_view_region(view);
    c2d_box window = c2d_box_around(region.low, region.high);
    c2d_pending stack[C2D_BVH_STACK];
    uint32_t top = 0;
    open_node(walk, view, index, 0, &window, stack, &top);
    while (top > 0) {
        c2d_pending next = stack[--top];
        if (next.rank > c2d_view_bound(view)) {
            continue;
        }
        const c2d_bvh_node *node = &index->nodes[next.place / 4];
        uint32_t child = node->children[next.place % 4];
        if (!(child & C2D_BVH_LEAF)) {
            open_node(walk, view, index, child, &window, stack, &top);
        } else if (!open_item(walk, view, composite, child & ~C2D_BVH_LEAF,
                              c2d_bvh_child_box(node, next.place % 4), depth)) {
            return false;
        }
    }
    return true;
}

bool c2d_walk_bounded(c2d_walk *walk, const c2d_shape *shape, uint32_t depth) {
    if (c2d_shape_is_convex(shape)) {
        return offer_convex(walk, &shape->convex);
    }
    const c2d_composite *composite = c2d_composite_of(shape);
    if (composite->part_count == 0) {
        return true;
    }
    c2d_view view;
    c2d_view_init(&view, &walk->search->scope, walk->probe, &walk->part.frame, composite->part_size,
                  c2d_box_magnitude(composite->extent));
    return walk_index(walk, &view, composite, depth);
}

bool c2d_walk_shape(c2d_walk *walk, const c2d_shape *shape, const c2d_pose *pose) {
    walk->part.frame = c2d_frame_of(pose);
    walk->part.mirrored = false;
    walk->part.infinite = false;
    walk->part.names[0] = walk->part.names[1] = C2D_NO_PART;
    walk->search->tile = 0;
    walk->search->tile_options = NULL;
    return shape->kind == C2D_KIND_TILEMAP ? c2d_walk_tilemap(walk, shape)
                                           : c2d_walk_bounded(walk, shape, 0);
}

bool c2d_visit_parts(const c2d_shape *shape, const c2d_pose *pose, c2d_search *search) {
    c2d_walk walk;
    walk.search = search;
    walk.probe = search->probe;
    walk.screen = NULL;
    return c2d_walk_shape(&walk, shape, pose);
}
