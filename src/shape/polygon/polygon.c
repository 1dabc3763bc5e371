/* The constructors of polygons. */
#include "shape/polygon/polygon.h"

#include "base/error.h"
#include "base/memory.h"
#include "shape/polygon/point_grid.h"
#include "shape/polygon/snap_rounding.h"
#include "shape/polygon/sweep_line.h"

static c2d_shape *make_from_pieces(const char *function, const c2d_input_points *given,
                                   const c2d_pieces *pieces) {
    c2d_composite *polygon = c2d_pieces_shape_new(function, pieces, given);
    if (!polygon) {
        return NULL;
    }
    polygon->locator = c2d_locator_new(function, pieces);
    if (!polygon->locator) {
        c2d_shape_release(&polygon->shape);
        return NULL;
    }
    return &polygon->shape;
}

/* Rings without an edge are points, and the first stands for them all. */
static c2d_shape *make_lone_point(const char *function, const c2d_input_points *given) {
    c2d_input_points first = {.points = given->points, .point_count = 1};
    return c2d_convex_shape_new(function, C2D_KIND_POLYGON, given->points, 1, 0, &first);
}

/* Splits `rings`, which are those given or else their snapped form. For that, `sources` names the
 * given edge behind each of its own. */
static c2d_shape *split_rings(const char *function, const c2d_input_points *given,
                              const c2d_input_points *rings, const uint32_t *sources,
                              bool *crosses) {
    c2d_mesh mesh = {.function = function};
    c2d_pieces pieces = {0};
    bool swept = c2d_sweep_rings(rings, &mesh, crosses);
    void *block = swept ? c2d_mesh_pieces(&mesh, sources, &pieces) : NULL;
    c2d_free(mesh.edges);
    c2d_free(mesh.vertices);
    c2d_shape *shape = !block             ? NULL
                       : pieces.count > 0 ? make_from_pieces(function, given, &pieces)
                                          : make_lone_point(function, given);
    c2d_free(block);
    return shape;
}

static c2d_shape *make_by_splitting(const char *function, const c2d_input_points *given) {
    size_t all = given->point_count;
    c2d_input_points rings = *given;
    if (!given->ring_sizes) {
        rings.ring_sizes = &all;
        rings.ring_count = 1;
    }
    bool crosses = false;
    c2d_shape *shape = split_rings(function, given, &rings, NULL, &crosses);
    c2d_snapped_rings snapped;
    if (crosses && c2d_snap_rings(function, &rings, &snapped)) {
        shape = split_rings(function, given, &snapped.rings, snapped.sources, &crosses);
        c2d_free(snapped.block);
    }
    return shape;
}

bool c2d_try_convex_polygon(const char *function, const c2d_input_points *given, float radius,
                            c2d_shape **shape) {
    enum { FEW_POINTS = 64 };
    c2d_vec2 few[FEW_POINTS];
    uint32_t count = given->point_count;
    c2d_vec2 *core = count <= FEW_POINTS ? few : c2d_allocate(function, count, sizeof *core);
    *shape = NULL;
    if (!core) {
        return true;
    }
    uint32_t size = c2d_convex_core(given->points, count, core);
    if (size > 0) {
        *shape = c2d_convex_shape_new(function, C2D_KIND_POLYGON, core, size, radius, given);
    }
    if (core != few) {
        c2d_free(core);
    }
    return size > 0;
}

c2d_shape *c2d_make_polygon(const char *function, const c2d_input_points *given) {
    c2d_shape *shape;
    bool has_holes = given->ring_sizes && given->ring_count > 1;
    return !has_holes && c2d_try_convex_polygon(function, given, 0, &shape)
               ? shape
               : make_by_splitting(function, given);
}

c2d_shape *c2d_polygon_new(const c2d_vec2 *points, size_t count) {
    if (!c2d_check_points(__func__, points, count)) {
        return NULL;
    }
    c2d_input_points given = {.points = points, .point_count = (uint32_t)count};
    return c2d_make_polygon(__func__, &given);
}

c2d_shape *c2d_rounded_polygon_new(const c2d_vec2 *points, size_t count, float radius) {
    if (!c2d_check_points(__func__, points, count) ||
        !c2d_check_radius(__func__, "radius", radius)) {
        return NULL;
    }
    c2d_input_points given = {.points = points, .point_count = (uint32_t)count};
    c2d_shape *shape;
    if (!c2d_try_convex_polygon(__func__, &given, radius, &shape)) {
        c2d_fail(C2D_ERROR_GEOMETRY, __func__,
                 "points: the outline is not convex; c2d_hull_new() takes any points");
    }
    return shape;
}

/* Checks the sizes of the rings and adds them up. */
static bool check_rings(const char *function, const size_t *ring_sizes, size_t ring_count,
                        size_t *total) {
    if (ring_count == 0) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "ring_count is 0");
    }
    if (!c2d_check_pointer(function, "ring_sizes", ring_sizes)) {
        return false;
    }
    if (ring_count > C2D_MAX_POINTS) {
        return c2d_fail(C2D_ERROR_LIMIT, function, "ring_count is past the limit of %d",
                        C2D_MAX_POINTS);
    }
    for (unsigned ring = 0; ring < ring_count; ring++) {
        if (ring_sizes[ring] == 0) {
            return c2d_fail(C2D_ERROR_ARGUMENT, function, "ring_sizes[%u] is 0", ring);
        }
        if (ring_sizes[ring] > C2D_MAX_POINTS - *total) {
            return c2d_fail(C2D_ERROR_LIMIT, function,
                            "ring_sizes[%u] takes the points past the limit of %d", ring,
                            C2D_MAX_POINTS);
        }
        *total += ring_sizes[ring];
    }
    return true;
}

static c2d_shape *make_from_rings(const char *function, const c2d_vec2 *points,
                                  const size_t *ring_sizes, size_t ring_count, c2d_ring_fill fill) {
    size_t total = 0;
    if (!check_rings(function, ring_sizes, ring_count, &total) ||
        !c2d_check_points(function, points, total)) {
        return NULL;
    }
    c2d_input_points given = {points, ring_sizes, (uint32_t)total, (uint32_t)ring_count, fill};
    return c2d_make_polygon(function, &given);
}

c2d_shape *c2d_polygon_with_holes(const c2d_vec2 *points, const size_t *ring_sizes,
                                  size_t ring_count) {
    return make_from_rings(__func__, points, ring_sizes, ring_count, C2D_RINGS_OUTLINE_AND_HOLES);
}

c2d_shape *c2d_polygon_filled(const c2d_vec2 *points, const size_t *ring_sizes, size_t ring_count,
                              int32_t rule) {
    if (rule != C2D_FILL_EVEN_ODD && rule != C2D_FILL_NON_ZERO) {
        c2d_fail(C2D_ERROR_ARGUMENT, __func__, "rule is %d, which is no c2d_fill_rule", (int)rule);
        return NULL;
    }
    return make_from_rings(__func__, points, ring_sizes, ring_count,
                           rule == C2D_FILL_EVEN_ODD ? C2D_RINGS_EVEN_ODD : C2D_RINGS_NON_ZERO);
}
