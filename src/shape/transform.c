/* Affine images of shapes: each vertex is mapped, and the shape is built again. */
#include "shape/transform.h"

#include "base/error.h"
#include "base/memory.h"
#include "shape/bitmap.h"
#include "shape/composite.h"
#include "shape/curved.h"
#include "shape/polygon/order.h"
#include "shape/polygon/polygon.h"

typedef struct transform {
    const char *function;
    c2d_affine map;
    float tolerance;
} transform;

static bool scales_evenly(const c2d_affine *map) {
    return (map->xx == map->yy && map->xy == -map->yx) ||
           (map->xx == -map->yy && map->xy == map->yx);
}

static bool keeps_axes(const c2d_affine *map) {
    return (map->xy == 0 && map->yx == 0) || (map->xx == 0 && map->yy == 0);
}

static bool map_points(const transform *t, const c2d_vec2 *points, uint32_t count, c2d_vec2 *out) {
    for (uint32_t i = 0; i < count; i++) {
        out[i] = c2d_narrow(c2d_affine_apply(&t->map, c2d_widen(points[i])));
    }
    return c2d_check_reach(t->function, out, count);
}

/* A convex polygon stays convex: if rounding dents it, its hull is taken. */
static c2d_shape *convex_image(const transform *t, const c2d_input_points *image, float radius) {
    c2d_shape *shape;
    return c2d_try_convex_polygon(t->function, image, radius, &shape)
               ? shape
               : c2d_make_hull(t->function, image->points, image->point_count, radius);
}

static c2d_shape *rect_image(const transform *t, const c2d_shape *rect) {
    c2d_box box = rect->convex.core;
    c2d_vec2 corners[4] = {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
    if (!map_points(t, corners, 4, corners)) {
        return NULL;
    }
    return keeps_axes(&t->map)
               ? c2d_rect_from_corners(corners[0].x, corners[0].y, corners[2].x, corners[2].y)
               : convex_image(t, &(c2d_input_points){.points = corners, .point_count = 4}, 0);
}

static bool are_collinear(const c2d_vec2 *points, uint32_t count) {
    c2d_vec2 other = points[0];
    for (uint32_t i = 1; i < count; i++) {
        if (c2d_orientation(points[0], other, points[i]) != 0) {
            return false;
        }
        other = c2d_same_point(points[0], other) ? points[i] : other;
    }
    return true;
}

/* A flattened polygon has no inside to hold holes, and its outline covers all that they would. If
 * the map is singular but rounding leaves the outline zigzagging about its line, the hull is taken.
 */
static c2d_shape *concave_image(const transform *t, const c2d_input_points *image) {
    if (image->fill != C2D_RINGS_OUTLINE_AND_HOLES) {
        return c2d_make_polygon(t->function, image);
    }
    c2d_input_points outline = {.points = image->points,
                                .point_count = image->ring_sizes ? (uint32_t)image->ring_sizes[0]
                                                                 : image->point_count};
    if (are_collinear(outline.points, outline.point_count)) {
        return c2d_make_polygon(t->function, &outline);
    }
    bool is_singular = (double)t->map.xx * t->map.yy == (double)t->map.xy * t->map.yx;
    return is_singular ? convex_image(t, &outline, 0) : c2d_make_polygon(t->function, image);
}

/* The shape's kind again, on other points. */
static c2d_shape *remake(const transform *t, const c2d_shape *shape, const c2d_vec2 *points,
                         uint32_t count, float radius) {
    c2d_input_points image = c2d_shape_is_convex(shape) ? (c2d_input_points){.point_count = count}
                                                        : c2d_composite_of(shape)->input;
    image.points = points;
    if (shape->convex.kind == C2D_KIND_POLYLINE) {
        /* A closed one has a point more than was given, which may be one past the limit. */
        bool closed =
            image.point_count > 1 && c2d_same_point(points[0], points[image.point_count - 1]);
        return c2d_polyline_new(points, image.point_count - closed, radius, closed);
    }
    if (shape->convex.kind == C2D_KIND_POLYGON) {
        return c2d_shape_is_convex(shape) ? convex_image(t, &image, radius)
                                          : concave_image(t, &image);
    }
    uint32_t size = c2d_same_point(points[0], points[image.point_count - 1]) ? 1 : 2;
    if (shape->convex.kind == C2D_KIND_LINE && size == 1) {
        c2d_fail(C2D_ERROR_ARGUMENT, t->function, "map sends the line's two points to one");
        return NULL;
    }
    return c2d_convex_shape_new(t->function, shape->convex.kind, points, size, radius, &image);
}

static c2d_shape *pointwise_image(const transform *t, const c2d_shape *shape) {
    float radius = (float)(c2d_affine_stretch(&t->map) * shape->convex.radius);
    if (!c2d_check_radius(t->function, "the scaled radius", radius)) {
        return NULL;
    }
    uint32_t count = (uint32_t)c2d_shape_points(shape, NULL, 0);
    c2d_vec2 *points = c2d_allocate(t->function, count, sizeof *points);
    if (!points) {
        return NULL;
    }
    c2d_shape_points(shape, points, count);
    c2d_shape *image =
        map_points(t, points, count, points) ? remake(t, shape, points, count, radius) : NULL;
    c2d_free(points);
    return image;
}

static c2d_shape *edge_image(const transform *t, const c2d_shape *polyline, uint32_t edge) {
    const c2d_input_points *input = &c2d_composite_of(polyline)->input;
    const c2d_vec2 *ends = input->points + edge;
    uint32_t size = input->point_count == 1 || c2d_same_point(ends[0], ends[1]) ? 1 : 2;
    return c2d_make_round_image(t->function, ends, size, polyline->convex.radius, &t->map,
                                t->tolerance);
}

static c2d_shape *image_of(const transform *t, const c2d_shape *shape);

/* A compound of the images of a compound's children, or of a thick polyline's edges. */
static c2d_shape *itemwise_image(const transform *t, const c2d_shape *shape) {
    const c2d_composite *composite = c2d_composite_of(shape);
    bool is_compound = shape->convex.kind == C2D_KIND_COMPOUND;
    uint32_t points = composite->input.point_count;
    uint32_t count = is_compound ? composite->child_count : points - (points > 1);
    c2d_shape **items = (c2d_shape **)c2d_allocate(t->function, count, sizeof(c2d_shape *));
    uint32_t made = 0;
    for (; items && made < count; made++) {
        items[made] =
            is_compound ? image_of(t, composite->children[made]) : edge_image(t, shape, made);
        if (!items[made]) {
            break;
        }
    }
    c2d_shape *image = items && made == count ? c2d_compound_new(items, count) : NULL;
    while (made > 0) {
        c2d_shape_release(items[--made]);
    }
    c2d_free((void *)items);
    return image;
}

static c2d_shape *image_of(const transform *t, const c2d_shape *shape) {
    const c2d_convex *convex = &shape->convex;
    if (shape->convex.kind == C2D_KIND_COMPOUND) {
        /* No limit counts empty children, so copying them could take without end. */
        return c2d_composite_of(shape)->part_count == 0 ? c2d_shape_retain(shape)
                                                        : itemwise_image(t, shape);
    }
    if (convex->radius > 0 && !scales_evenly(&t->map)) {
        return c2d_shape_is_convex(shape)
                   ? c2d_make_round_image(t->function, c2d_convex_points(convex),
                                          c2d_convex_count(convex), convex->radius, &t->map,
                                          t->tolerance)
                   : itemwise_image(t, shape);
    }
    return shape->convex.kind == C2D_KIND_RECT ? rect_image(t, shape) : pointwise_image(t, shape);
}

static c2d_shape *checked_image(const transform *t, const c2d_shape *shape) {
    if (!c2d_check_pointer(t->function, "shape", shape) ||
        !c2d_check_coordinate(t->function, "tolerance", t->tolerance)) {
        return NULL;
    }
    if (shape->convex.kind == C2D_KIND_TILEMAP) {
        c2d_fail(C2D_ERROR_ARGUMENT, t->function,
                 "shape is a tile map, which only a pose can move");
        return NULL;
    }
    return shape->convex.kind == C2D_KIND_BITMAP ? c2d_bitmap_image(t->function, shape, &t->map)
                                                 : image_of(t, shape);
}

c2d_shape *c2d_shape_transformed(const c2d_shape *shape, const c2d_affine *map, float tolerance) {
    if (!c2d_check_pointer(__func__, "map", map) ||
        !c2d_check_coordinate(__func__, "map->xx", map->xx) ||
        !c2d_check_coordinate(__func__, "map->yx", map->yx) ||
        !c2d_check_coordinate(__func__, "map->xy", map->xy) ||
        !c2d_check_coordinate(__func__, "map->yy", map->yy) ||
        !c2d_check_coordinate(__func__, "map->x", map->x) ||
        !c2d_check_coordinate(__func__, "map->y", map->y)) {
        return NULL;
    }
    return checked_image(&(transform){__func__, *map, tolerance}, shape);
}

c2d_shape *c2d_shape_mirrored(const char *function, const c2d_shape *shape) {
    return checked_image(&(transform){function, {-1, 0, 0, 1, 0, 0}, 1}, shape);
}

c2d_shape *c2d_shape_scaled(const c2d_shape *shape, float sx, float sy, float tolerance) {
    if (!c2d_check_coordinate(__func__, "sx", sx) || !c2d_check_coordinate(__func__, "sy", sy)) {
        return NULL;
    }
    return checked_image(&(transform){__func__, {sx, 0, 0, sy, 0, 0}, tolerance}, shape);
}
