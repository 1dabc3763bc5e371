/* Making polylines, compounds and polygons of pieces. */
#include "shape/composite.h"

#include "base/error.h"
#include "base/memory.h"
#include "shape/oriented_slabs.h"

#include <stdio.h>
#include <string.h>

static uint32_t part_count(const c2d_shape *shape) {
    return c2d_shape_is_convex(shape) ? 1 : c2d_composite_of(shape)->part_count;
}

static uint32_t nesting(const c2d_shape *shape) {
    return shape->convex.kind == C2D_KIND_COMPOUND ? c2d_composite_of(shape)->nesting : 0;
}

/* The bounds of an item, or an empty box if it adds nothing to the shape. */
static c2d_box item_box(const c2d_composite *composite, uint32_t item) {
    if (composite->shape.convex.kind == C2D_KIND_COMPOUND) {
        return c2d_shape_extent(composite->children[item]);
    }
    uint32_t count;
    const c2d_vec2 *points = c2d_composite_core(composite, item, &count);
    return c2d_grown_box(c2d_box_of_points(points, count), composite->shape.convex.radius);
}

static uint32_t list_items(const c2d_composite *composite, c2d_static_bvh_item *items,
                           uint32_t count) {
    bool is_polyline = composite->shape.convex.kind == C2D_KIND_POLYLINE;
    uint32_t listed = 0;
    for (uint32_t i = 0; i < count; i++) {
        /* A polyline's edge of no length is the end of another, unless it is the only one. */
        bool is_needed = !is_polyline || (listed == 0 && i + 1 == count) ||
                         !c2d_polyline_edge_is_point(&composite->shape, i);
        c2d_box box = is_needed ? item_box(composite, i) : c2d_box_empty();
        if (!c2d_box_is_empty(box)) {
            items[listed++] = (c2d_static_bvh_item){box, i};
        }
    }
    return listed;
}

static void summarise(c2d_composite *composite, const c2d_static_bvh_item *items, uint32_t count) {
    double sizes = 0;
    composite->extent = c2d_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        const c2d_shape *child = composite->children ? composite->children[items[i].id] : NULL;
        if (child && !c2d_shape_is_convex(child)) {
            sizes += (double)c2d_composite_of(child)->part_size * part_count(child);
            composite->part_count += part_count(child);
        } else {
            sizes += c2d_box_longer_side(items[i].box);
            composite->part_count++;
        }
        composite->extent = c2d_box_union(composite->extent, items[i].box);
    }
    composite->part_size = count ? (float)(sizes / composite->part_count) : 0;
}

/* Indexes the `count` items that are in place. On failure it releases the shape. */
static c2d_shape *finish(const char *function, c2d_composite *composite, uint32_t count) {
    c2d_static_bvh_item *items = c2d_allocate(function, count, sizeof *items);
    bool built = false;
    if (items) {
        uint32_t listed = list_items(composite, items, count);
        summarise(composite, items, listed);
        built =
            c2d_static_bvh_build(function, &composite->index, items, listed) &&
            (composite->children || c2d_composite_fit_slabs(function, composite, items, listed));
        c2d_free(items);
    }
    if (!built || (!composite->children && !c2d_composite_index_edges(function, composite))) {
        c2d_shape_release(&composite->shape);
        return NULL;
    }
    return &composite->shape;
}

static c2d_composite *composite_new(const char *function, int32_t kind, size_t spare) {
    return (c2d_composite *)c2d_handle_new(function, kind, sizeof(c2d_composite), spare);
}

c2d_composite *c2d_pieces_shape_new(const char *function, const c2d_pieces *pieces,
                                    const c2d_input_points *input) {
    size_t start_bytes = ((size_t)pieces->count + 1) * sizeof(uint32_t);
    size_t label_bytes = pieces->starts[pieces->count] * sizeof(uint32_t);
    size_t point_bytes = pieces->starts[pieces->count] * sizeof(c2d_vec2);
    size_t ring_bytes = input->ring_sizes ? input->ring_count * sizeof(size_t) : 0;
    size_t input_bytes = ring_bytes + input->point_count * sizeof(c2d_vec2);
    c2d_composite *polygon = composite_new(
        function, C2D_KIND_POLYGON, input_bytes + point_bytes + 2 * label_bytes + start_bytes);
    if (!polygon) {
        return NULL;
    }
    char *spare = (char *)(polygon + 1);
    polygon->input = *input;
    polygon->input.ring_sizes = ring_bytes ? memcpy(spare, input->ring_sizes, ring_bytes) : NULL;
    polygon->input.points = memcpy(spare + ring_bytes, input->points, input_bytes - ring_bytes);
    spare += input_bytes;
    polygon->pieces.points = memcpy(spare, pieces->points, point_bytes);
    spare += point_bytes;
    polygon->pieces.labels = memcpy(spare, pieces->labels, label_bytes);
    polygon->pieces.neighbours = memcpy(spare + label_bytes, pieces->neighbours, label_bytes);
    polygon->pieces.starts = memcpy(spare + 2 * label_bytes, pieces->starts, start_bytes);
    polygon->pieces.count = pieces->count;
    return finish(function, polygon, pieces->count) ? polygon : NULL;
}

c2d_shape *c2d_polyline_new(const c2d_vec2 *points, size_t count, float radius, bool closed) {
    if (!c2d_check_points(__func__, points, count) ||
        !c2d_check_radius(__func__, "radius", radius)) {
        return NULL;
    }
    /* A lone point is stored twice, so that every edge has two ends. */
    c2d_composite *polyline =
        composite_new(__func__, C2D_KIND_POLYLINE, (count + 1) * sizeof *points);
    if (!polyline) {
        return NULL;
    }
    c2d_vec2 *chain = memcpy(polyline + 1, points, count * sizeof *points);
    chain[count] = points[0];
    uint32_t point_count = (uint32_t)count + closed;
    polyline->input = (c2d_input_points){.points = chain, .point_count = point_count};
    polyline->shape.convex.radius = radius + 0.0F;
    return finish(__func__, polyline, point_count > 1 ? point_count - 1 : 1);
}

static bool check_child(const char *function, size_t index, const c2d_shape *child) {
    if (child && child->convex.kind != C2D_KIND_LINE && !c2d_shape_is_grid(child) &&
        nesting(child) < C2D_MAX_NESTING) {
        return true;
    }
    char name[32];
    (void)snprintf(name, sizeof name, "children[%u]", (unsigned)index);
    return c2d_check_bounded(function, name, child) &&
           c2d_fail(C2D_ERROR_LIMIT, function,
                    "%s would nest compounds past the limit of %d levels", name, C2D_MAX_NESTING);
}

static bool check_children(const char *function, c2d_shape *const *children, size_t count) {
    if (count > C2D_MAX_CHILDREN) {
        return c2d_fail(C2D_ERROR_LIMIT, function, "count is %.0f, past the limit of %d children",
                        (double)count, C2D_MAX_CHILDREN);
    }
    if (!c2d_check_list(function, "children", (const void *)children, count)) {
        return false;
    }
    double parts = 0;
    for (size_t i = 0; i < count; i++) {
        if (!check_child(function, i, children[i])) {
            return false;
        }
        parts += part_count(children[i]);
    }
    return parts <= C2D_MAX_CHILDREN ||
           c2d_fail(C2D_ERROR_LIMIT, function, "children have %.0f parts, past the limit of %d",
                    parts, C2D_MAX_CHILDREN);
}

c2d_shape *c2d_compound_new(c2d_shape *const *children, size_t count) {
    if (!check_children(__func__, children, count)) {
        return NULL;
    }
    c2d_composite *compound =
        composite_new(__func__, C2D_KIND_COMPOUND, count * sizeof(c2d_shape *));
    if (!compound) {
        return NULL;
    }
    uint32_t deepest = 0;
    compound->children = (c2d_shape **)(compound + 1);
    for (size_t i = 0; i < count; i++) {
        compound->children[i] = c2d_shape_retain(children[i]);
        deepest = nesting(children[i]) > deepest ? nesting(children[i]) : deepest;
    }
    compound->child_count = (uint32_t)count;
    compound->nesting = deepest + 1;
    return finish(__func__, compound, compound->child_count);
}
