/* From what an editor draws to a shape of the core. */
#include "level/build/geometry.h"

#include <math.h>

enum { FEW_POINTS = 16 };

typedef struct maker {
    c2d_loader *loader;
    c2d_matrix matrix;
    uint32_t line;
    c2d_shape_warning warning;
} maker;

static c2d_shape *own(const maker *m, c2d_shape *shape) {
    return c2d_loader_own(m->loader, shape, m->line);
}

static c2d_shape *nothing(maker *m, c2d_shape_warning why) {
    m->warning = why;
    return own(m, c2d_compound_new(NULL, 0));
}

/* Tells whether all of the points are in range. */
static bool place_points(const maker *m, const c2d_xy *points, size_t count, c2d_vec2 *placed) {
    bool in_range = true;
    for (size_t i = 0; i < count; i++) {
        c2d_xy p = c2d_matrix_apply(m->matrix, points[i]);
        in_range = in_range && fabs(p.x) <= C2D_MAX_COORDINATE && fabs(p.y) <= C2D_MAX_COORDINATE;
        placed[i] = c2d_xy_rounded(p);
    }
    return in_range;
}

static bool core_refused(const maker *m, const c2d_shape *shape) {
    bool refused = !shape && c2d_last_error() != C2D_ERROR_MEMORY;
    m->loader->displaced_error |= refused;
    return refused;
}

/* Crossings can grow with the square of the points, and the bends that they put in edges with the
 * cube. A file may be hostile. */
enum { MOST_CROSSED_POINTS = 512 };

static c2d_shape *polygon_shape(maker *m, const c2d_vec2 *points, size_t count) {
    c2d_shape *shape = c2d_polygon_new(points, count);
    if (!core_refused(m, shape)) {
        return own(m, shape);
    }
    if (count > MOST_CROSSED_POINTS) {
        m->warning = C2D_WARN_TANGLED;
        return own(m, c2d_polyline_new(points, count, 0, true));
    }
    /* The crossings that there may be are paid for, or a template could repeat them without end. */
    m->warning = C2D_WARN_CROSSED;
    return c2d_loader_spend_shapes(m->loader, count * count * count / 8192, m->line)
               ? own(m, c2d_polygon_filled(points, &count, 1, C2D_FILL_EVEN_ODD))
               : NULL;
}

static bool all_in_line(const c2d_xy *points, size_t count) {
    c2d_xy along = {0, 0};
    for (size_t i = 1; i < count; i++) {
        c2d_xy d = {points[i].x - points[0].x, points[i].y - points[0].y};
        if (along.x * d.y != along.y * d.x) {
            return false;
        }
        along = along.x == 0 && along.y == 0 ? d : along;
    }
    return true;
}

static c2d_shape *chain_shape(maker *m, const c2d_editor_shape *drawn) {
    static const c2d_xy origin = {0, 0};
    const c2d_xy *points = drawn->point_count ? drawn->points : &origin;
    size_t count = drawn->point_count ? drawn->point_count : 1;
    c2d_vec2 few[FEW_POINTS];
    c2d_vec2 *placed = count <= FEW_POINTS ? few : c2d_realloc(NULL, count * sizeof *placed);
    c2d_shape *shape = NULL;
    m->warning = count == 1 ? C2D_WARN_NO_SIZE : C2D_WARN_NONE;
    if (!placed) {
        c2d_loader_out_of_memory(m->loader);
    } else if (!place_points(m, points, count, placed)) {
        shape = nothing(m, C2D_WARN_OUT_OF_RANGE);
    } else if (drawn->kind == C2D_EDITOR_POLYLINE) {
        shape = own(m, c2d_polyline_new(placed, count, 0, false));
    } else {
        m->warning = count > 1 && all_in_line(points, count) ? C2D_WARN_NO_AREA : m->warning;
        shape = polygon_shape(m, placed, count);
    }
    if (placed != few) {
        c2d_free(placed);
    }
    return shape;
}

/* The factor by which the matrix scales every length, or 0 if it does not scale evenly. */
static double even_scale(c2d_matrix m) {
    double along_x = m.xx * m.xx + m.yx * m.yx;
    double along_y = m.xy * m.xy + m.yy * m.yy;
    double skew = m.xx * m.xy + m.yx * m.yy;
    return fabs(along_x - along_y) + fabs(skew) <= 1e-9 * along_x ? sqrt(along_x) : 0;
}

/* The image of the capsule whose core runs from -half to half, and whose radius is 1. */
static c2d_shape *stretched_shape(maker *m, c2d_xy half, const c2d_vec2 *corners) {
    float reach = 0;
    for (int i = 0; i < 4; i++) {
        reach = fmaxf(reach, fmaxf(fabsf(corners[i].x), fabsf(corners[i].y)));
    }
    float tolerance = fmaxf(m->loader->options.tolerance, reach * 0x1p-20F);
    c2d_matrix x = m->matrix;
    c2d_affine map = {(float)x.xx, (float)x.yx, (float)x.xy, (float)x.yy, (float)x.x, (float)x.y};
    /* A polygon within t of a circle of radius r has about pi sqrt(r / 2t) sides. */
    double radius = fabs(x.xx) + fabs(x.yx) + fabs(x.xy) + fabs(x.yy);
    double sides = 3 * sqrt(radius / tolerance);
    if (!c2d_loader_spend_shapes(m->loader, c2d_editor_shape_cost((size_t)sides), m->line)) {
        return NULL;
    }
    c2d_vec2 end = c2d_xy_rounded(half);
    c2d_shape *unit = end.x == 0 && end.y == 0 ? c2d_circle_new(0, 0, 1)
                                               : c2d_capsule_new(-end.x, -end.y, end.x, end.y, 1);
    c2d_shape *shape = unit ? c2d_shape_transformed(unit, &map, tolerance) : NULL;
    c2d_shape_release(unit);
    /* The core refuses only what is too thin or too large for floats, and the box is then close. */
    return own(m, core_refused(m, shape) ? c2d_hull_new(corners, 4, 0) : shape);
}

static c2d_shape *round_shape(maker *m, const c2d_editor_shape *drawn, const c2d_vec2 *corners) {
    c2d_xy radii = {fabs(drawn->size.x) / 2, fabs(drawn->size.y) / 2};
    c2d_xy half = {0, 0};
    if (drawn->kind == C2D_EDITOR_CAPSULE) {
        double radius = radii.x < radii.y ? radii.x : radii.y;
        half = (c2d_xy){(radii.x - radius) / radius, (radii.y - radius) / radius};
        radii = (c2d_xy){radius, radius};
    }
    c2d_matrix unit_to_box = {radii.x, 0, 0, radii.y, drawn->size.x / 2, drawn->size.y / 2};
    m->matrix = c2d_matrix_then(unit_to_box, m->matrix);
    const c2d_xy core[] = {{-half.x, -half.y}, half};
    c2d_vec2 ends[2];
    if (!place_points(m, core, 2, ends)) {
        return own(m, c2d_hull_new(corners, 4, 0));
    }
    double radius = even_scale(m->matrix);
    if (radius == 0) {
        return stretched_shape(m, half, corners);
    }
    float r = c2d_xy_rounded((c2d_xy){radius, 0}).x;
    return own(m, half.x == 0 && half.y == 0
                      ? c2d_circle_new(ends[0].x, ends[0].y, r)
                      : c2d_capsule_new(ends[0].x, ends[0].y, ends[1].x, ends[1].y, r));
}

static c2d_shape *boxed_shape(maker *m, const c2d_editor_shape *drawn) {
    c2d_xy size = drawn->kind == C2D_EDITOR_POINT ? (c2d_xy){0, 0} : drawn->size;
    const c2d_xy box[] = {{0, 0}, {size.x, 0}, size, {0, size.y}};
    c2d_vec2 c[4];
    if (!place_points(m, box, 4, c)) {
        return nothing(m, C2D_WARN_OUT_OF_RANGE);
    }
    if (size.x == 0 && size.y == 0) {
        m->warning = drawn->kind == C2D_EDITOR_POINT ? C2D_WARN_NONE : C2D_WARN_NO_SIZE;
        return own(m, c2d_point_new(c[0].x, c[0].y));
    }
    /* Below this a side is no length as a float, and dividing by it could overflow. */
    if (fabs(size.x) < 1e-45 || fabs(size.y) < 1e-45) {
        m->warning = C2D_WARN_NO_AREA;
        return own(m, c2d_segment_new(c[0].x, c[0].y, c[2].x, c[2].y));
    }
    if (drawn->kind == C2D_EDITOR_ELLIPSE || drawn->kind == C2D_EDITOR_CAPSULE) {
        return round_shape(m, drawn, c);
    }
    c2d_matrix x = m->matrix;
    if ((x.xy == 0 && x.yx == 0) || (x.xx == 0 && x.yy == 0)) {
        return own(m, c2d_rect_from_corners(c[0].x, c[0].y, c[2].x, c[2].y));
    }
    return own(m, c2d_hull_new(c, 4, 0));
}

c2d_shape *c2d_editor_shape_build(c2d_loader *loader, const c2d_editor_shape *drawn,
                                  c2d_matrix matrix, uint32_t line, c2d_shape_warning *warning) {
    bool chain = drawn->kind == C2D_EDITOR_POLYGON || drawn->kind == C2D_EDITOR_POLYLINE;
    maker m = {loader, matrix, line, C2D_WARN_NONE};
    c2d_shape *shape = NULL;
    if (c2d_loader_spend_shapes(loader, c2d_editor_shape_cost(drawn->point_count), line)) {
        shape = chain ? chain_shape(&m, drawn) : boxed_shape(&m, drawn);
    }
    *warning = m.warning;
    return shape;
}
