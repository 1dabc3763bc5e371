/* Handles: their making, their references, and reading them back. */
#include "shape/shape.h"

#include "base/error.h"
#include "base/memory.h"
#include "shape/composite.h"
#include "shape/tile_index.h"

#include <stdio.h>
#include <string.h>

static c2d_tag composite_tag(int32_t kind) {
    switch (kind) {
    case C2D_KIND_POLYLINE:
        return C2D_TAG_POLYLINE;
    case C2D_KIND_COMPOUND:
        return C2D_TAG_COMPOUND;
    case C2D_KIND_TILEMAP:
    case C2D_KIND_BITMAP:
        return C2D_TAG_TILEMAP;
    default:
        return C2D_TAG_CONCAVE;
    }
}

c2d_shape *c2d_handle_new(const char *function, int32_t kind, size_t size, size_t spare) {
    c2d_shape *shape = c2d_allocate(function, size + spare, 1);
    if (shape) {
        memset(shape, 0, size);
        c2d_convex_init_composite(&shape->convex, kind, composite_tag(kind));
    }
    return shape;
}

typedef struct copied_input {
    uint32_t count;
    c2d_vec2 points[];
} copied_input;

static const copied_input *copied_input_of(const c2d_convex *convex) {
    size_t offset = c2d_convex_storage_size(c2d_convex_points(convex), c2d_convex_count(convex),
                                            convex->radius);
    return (const void *)((const char *)c2d_convex_storage(convex) + offset);
}

static uint32_t convex_input_count(const c2d_convex *convex) {
    if (convex->input_form == C2D_INPUT_IS_COPIED) {
        return copied_input_of(convex)->count;
    }
    return convex->input_form == C2D_INPUT_IS_BOUNDS ? 2 : c2d_convex_count(convex);
}

static c2d_vec2 convex_input_point(const c2d_convex *convex, uint32_t i) {
    switch (convex->input_form) {
    case C2D_INPUT_IS_CORE:
        return c2d_convex_points(convex)[i];
    case C2D_INPUT_IS_REVERSED_CORE:
        return c2d_convex_points(convex)[c2d_convex_count(convex) - 1 - i];
    case C2D_INPUT_IS_BOUNDS:
        return i == 0 ? convex->core.min : convex->core.max;
    default:
        return copied_input_of(convex)->points[i];
    }
}

/* Down to the sign of a zero. */
static bool reads_back_as(const c2d_convex *convex, const c2d_input_points *input) {
    bool same = convex_input_count(convex) == input->point_count;
    for (uint32_t i = 0; same && i < input->point_count; i++) {
        c2d_vec2 read = convex_input_point(convex, i);
        same = c2d_bits_of_float(read.x) == c2d_bits_of_float(input->points[i].x) &&
               c2d_bits_of_float(read.y) == c2d_bits_of_float(input->points[i].y);
    }
    return same;
}

/* Appends the input to a shape of `size` bytes. On failure the shape is freed. */
static c2d_shape *with_copied_input(const char *function, c2d_shape *shape, size_t size,
                                    const c2d_input_points *input) {
    size_t point_bytes = input->point_count * sizeof *input->points;
    c2d_shape *grown = c2d_resize(function, shape, size + sizeof(copied_input) + point_bytes, 1);
    if (!grown) {
        c2d_free(shape);
        return NULL;
    }
    copied_input *copy = (void *)((char *)grown + size);
    copy->count = input->point_count;
    memcpy(copy->points, input->points, point_bytes);
    grown->convex.input_form = C2D_INPUT_IS_COPIED;
    return grown;
}

c2d_shape *c2d_convex_shape_new(const char *function, int32_t kind, const c2d_vec2 *core,
                                uint32_t count, float radius, const c2d_input_points *input) {
    size_t size = sizeof(c2d_shape) + c2d_convex_storage_size(core, count, radius);
    c2d_shape *shape = c2d_allocate(function, size, 1);
    if (!shape) {
        return NULL;
    }
    c2d_convex_init(&shape->convex, kind, core, count, radius);
    for (uint32_t form = 0; form < C2D_INPUT_IS_COPIED; form++) {
        shape->convex.input_form = form % 4;
        if (reads_back_as(&shape->convex, input)) {
            return shape;
        }
    }
    return with_copied_input(function, shape, size, input);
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
    if (shape->convex.kind == C2D_KIND_LINE || c2d_shape_is_grid(shape)) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "%s is a %s, which cannot be part of a shape",
                        name, c2d_shape_is_grid(shape) ? c2d_grid_noun(shape) : "line");
    }
    return true;
}

c2d_shape *c2d_shape_retain(const c2d_shape *shape) {
    /* The count is no part of the shape's value, and no handle is ever a const object. */
    c2d_shape *counted = (c2d_shape *)shape;
    if (counted) {
        c2d_atomic_add(&counted->convex.references, 1);
    }
    return counted;
}

/* These free what a shape owns outside its own block. They are here, and not beside the
 * constructors, so that a static program links only the constructors that it calls. */
static void dispose_tilemap(c2d_tilemap *map) {
    for (uint32_t i = 0; i < map->tile_slots; i++) {
        c2d_shape_release(map->tiles[i].shape);
    }
    c2d_free(map->tiles);
    c2d_tile_index_free(map);
}

static void dispose_composite(c2d_composite *composite) {
    for (uint32_t i = 0; i < composite->child_count; i++) {
        c2d_shape_release(composite->children[i]);
    }
    c2d_static_bvh_free(&composite->index);
    c2d_edge_index_free(&composite->edges);
    c2d_free(composite->slabs);
    c2d_free(composite->locator);
}

void c2d_shape_release(c2d_shape *shape) {
    if (!shape || c2d_atomic_add(&shape->convex.references, -1) != 0) {
        return;
    }
    if (c2d_shape_is_grid(shape)) {
        dispose_tilemap((c2d_tilemap *)shape);
    } else if (!c2d_shape_is_convex(shape)) {
        dispose_composite((c2d_composite *)shape);
    }
    c2d_free(shape);
}

int32_t c2d_shape_kind(const c2d_shape *shape) {
    return c2d_check_pointer(__func__, "shape", shape) ? shape->convex.kind : C2D_KIND_NONE;
}

float c2d_shape_radius(const c2d_shape *shape) {
    return c2d_check_pointer(__func__, "shape", shape) ? shape->convex.radius : -1.0F;
}

/* Copies as many of `count` items as fit, and returns the count. */
static size_t copy_list(void *list, size_t capacity, const void *items, size_t count, size_t size) {
    if (count > 0 && capacity > 0) {
        memcpy(list, items, (count < capacity ? count : capacity) * size);
    }
    return count;
}

static c2d_input_points input_of_composite(const c2d_shape *shape) {
    return c2d_shape_is_grid(shape) ? (c2d_input_points){0} : c2d_composite_of(shape)->input;
}

size_t c2d_shape_points(const c2d_shape *shape, c2d_vec2 *points, size_t capacity) {
    if (!c2d_check_pointer(__func__, "shape", shape) ||
        !c2d_check_list(__func__, "points", points, capacity)) {
        return 0;
    }
    if (!c2d_shape_is_convex(shape)) {
        c2d_input_points input = input_of_composite(shape);
        return copy_list(points, capacity, input.points, input.point_count, sizeof *points);
    }
    uint32_t count = convex_input_count(&shape->convex);
    for (uint32_t i = 0; i < count && i < capacity; i++) {
        points[i] = convex_input_point(&shape->convex, i);
    }
    return count;
}

size_t c2d_shape_rings(const c2d_shape *shape, size_t *ring_sizes, size_t capacity) {
    if (!c2d_check_pointer(__func__, "shape", shape) ||
        !c2d_check_list(__func__, "ring_sizes", ring_sizes, capacity) ||
        shape->convex.kind != C2D_KIND_POLYGON) {
        return 0;
    }
    c2d_input_points input =
        c2d_shape_is_convex(shape)
            ? (c2d_input_points){.point_count = convex_input_count(&shape->convex)}
            : input_of_composite(shape);
    size_t whole = input.point_count;
    return input.ring_sizes
               ? copy_list(ring_sizes, capacity, input.ring_sizes, input.ring_count, sizeof whole)
               : copy_list(ring_sizes, capacity, &whole, 1, sizeof whole);
}

size_t c2d_shape_children(const c2d_shape *shape, const c2d_shape **children, size_t capacity) {
    if (!c2d_check_pointer(__func__, "shape", shape) ||
        !c2d_check_list(__func__, "children", (const void *)children, capacity) ||
        shape->convex.kind != C2D_KIND_COMPOUND) {
        return 0;
    }
    const c2d_composite *compound = c2d_composite_of(shape);
    for (size_t i = 0; i < compound->child_count && i < capacity; i++) {
        children[i] = compound->children[i];
    }
    return compound->child_count;
}
