/* Handles: their making, their references, and reading them back. */
#include "shape/shape.h"

#include "base/error.h"
#include "base/memory.h"
#include "shape/composite.h"
#include "shape/tile_storage.h"

#include <stdio.h>
#include <string.h>

static void *copy_to(void *to, const void *from, size_t bytes) {
    return bytes ? memcpy(to, from, bytes) : to;
}

static c2d_tag composite_tag(int32_t kind) {
    switch (kind) {
    case C2D_KIND_POLYLINE:
        return C2D_TAG_POLYLINE;
    case C2D_KIND_COMPOUND:
        return C2D_TAG_COMPOUND;
    case C2D_KIND_TILEMAP:
        return C2D_TAG_TILEMAP;
    default:
        return C2D_TAG_CONCAVE;
    }
}

c2d_shape *c2d_handle_new(const char *function, int32_t kind, size_t size, size_t spare,
                          const c2d_input_points *input) {
    c2d_input_points copy = input ? *input : (c2d_input_points){0};
    size_t rings_at = (size + spare + sizeof(size_t) - 1) / sizeof(size_t) * sizeof(size_t);
    size_t ring_bytes = copy.ring_sizes ? copy.ring_count * sizeof(size_t) : 0;
    size_t point_bytes = copy.point_count * sizeof(c2d_vec2);
    void *block = c2d_allocate(function, rings_at + ring_bytes + point_bytes, 1);
    if (!block) {
        return NULL;
    }
    char *rings = (char *)block + rings_at;
    copy.points = copy_to(rings + ring_bytes, copy.points, point_bytes);
    copy.ring_sizes = ring_bytes ? memcpy(rings, copy.ring_sizes, ring_bytes) : NULL;

    c2d_shape *shape = memset(block, 0, size);
    c2d_convex_init_composite(&shape->convex, composite_tag(kind));
    shape->references = 1;
    shape->kind = kind;
    shape->input = copy;
    return shape;
}

c2d_shape *c2d_convex_shape_new(const char *function, int32_t kind, const c2d_vec2 *core,
                                uint32_t count, float radius, const c2d_input_points *input) {
    c2d_shape *shape =
        c2d_handle_new(function, kind, sizeof *shape, c2d_convex_storage_size(count), input);
    if (shape) {
        c2d_convex_init(&shape->convex, shape + 1, core, count, radius + 0.0F,
                        kind == C2D_KIND_LINE);
    }
    return shape;
}

static bool fail_point(const char *function, size_t index, c2d_vec2 point) {
    bool in_x = !c2d_in_range(point.x);
    char name[32];
    (void)snprintf(name, sizeof name, "points[%u].%c", (unsigned)index, in_x ? 'x' : 'y');
    return c2d_check_coordinate(function, name, in_x ? point.x : point.y);
}

bool c2d_check_points(const char *function, const c2d_vec2 *points, size_t count) {
    if (count == 0) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "count is 0: there must be a point");
    }
    if (count > C2D_MAX_POINTS) {
        return c2d_fail(C2D_ERROR_LIMIT, function, "count is %.0f, past the limit of %d points",
                        (double)count, C2D_MAX_POINTS);
    }
    if (!c2d_check_pointer(function, "points", points)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!c2d_in_range(points[i].x) || !c2d_in_range(points[i].y)) {
            return fail_point(function, i, points[i]);
        }
    }
    return true;
}

bool c2d_check_bounded(const char *function, const char *name, const c2d_shape *shape) {
    if (!c2d_check_pointer(function, name, shape)) {
        return false;
    }
    if (shape->kind == C2D_KIND_LINE || shape->kind == C2D_KIND_TILEMAP) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "%s is a %s, which cannot be part of a shape",
                        name, shape->kind == C2D_KIND_LINE ? "line" : "tile map");
    }
    return true;
}

c2d_shape *c2d_shape_retain(const c2d_shape *shape) {
    /* The count is no part of the shape's value, and no handle is ever a const object. */
    c2d_shape *counted = (c2d_shape *)shape;
    if (counted) {
        c2d_atomic_add(&counted->references, 1);
    }
    return counted;
}

void c2d_shape_release(c2d_shape *shape) {
    if (!shape || c2d_atomic_add(&shape->references, -1) != 0) {
        return;
    }
    if (shape->kind == C2D_KIND_TILEMAP) {
        c2d_tilemap_dispose((c2d_tilemap *)shape);
    } else if (!c2d_shape_is_convex(shape)) {
        c2d_composite_dispose((c2d_composite *)shape);
    }
    c2d_free(shape);
}

int32_t c2d_shape_kind(const c2d_shape *shape) {
    return c2d_check_pointer(__func__, "shape", shape) ? shape->kind : C2D_KIND_NONE;
}

float c2d_shape_radius(const c2d_shape *shape) {
    return c2d_check_pointer(__func__, "shape", shape) ? shape->convex.radius : -1.0F;
}

/* Copies as many of `count` items as fit, and returns the count. */
static size_t copy_list(void *list, size_t capacity, const void *items, size_t count, size_t size) {
    copy_to(list, items, (count < capacity ? count : capacity) * size);
    return count;
}

size_t c2d_shape_points(const c2d_shape *shape, c2d_vec2 *points, size_t capacity) {
    if (!c2d_check_pointer(__func__, "shape", shape) ||
        !c2d_check_list(__func__, "points", points, capacity)) {
        return 0;
    }
    return copy_list(points, capacity, shape->input.points, shape->input.point_count,
                     sizeof *points);
}

size_t c2d_shape_rings(const c2d_shape *shape, size_t *ring_sizes, size_t capacity) {
    if (!c2d_check_pointer(__func__, "shape", shape) ||
        !c2d_check_list(__func__, "ring_sizes", ring_sizes, capacity) ||
        shape->kind != C2D_KIND_POLYGON) {
        return 0;
    }
    const c2d_input_points *input = &shape->input;
    size_t whole = input->point_count;
    return input->ring_sizes
               ? copy_list(ring_sizes, capacity, input->ring_sizes, input->ring_count, sizeof whole)
               : copy_list(ring_sizes, capacity, &whole, 1, sizeof whole);
}

size_t c2d_shape_children(const c2d_shape *shape, const c2d_shape **children, size_t capacity) {
    if (!c2d_check_pointer(__func__, "shape", shape) ||
        !c2d_check_list(__func__, "children", (const void *)children, capacity) ||
        shape->kind != C2D_KIND_COMPOUND) {
        return 0;
    }
    const c2d_composite *compound = c2d_composite_of(shape);
    for (size_t i = 0; i < compound->child_count && i < capacity; i++) {
        children[i] = compound->children[i];
    }
    return compound->child_count;
}
