/* The shapes that are given by one or two points. */
#include "base/error.h"
#include "shape/shape.h"

static bool check_ends(const char *function, float x1, float y1, float x2, float y2) {
    return c2d_check_coordinate(function, "x1", x1) && c2d_check_coordinate(function, "y1", y1) &&
           c2d_check_coordinate(function, "x2", x2) && c2d_check_coordinate(function, "y2", y2);
}

static c2d_shape *circle_shape_new(const char *function, int32_t kind, float x, float y,
                                   float radius) {
    if (!c2d_check_coordinate(function, "x", x) || !c2d_check_coordinate(function, "y", y) ||
        !c2d_check_radius(function, "radius", radius)) {
        return NULL;
    }
    c2d_vec2 centre = {x, y};
    c2d_input_points input = {.points = &centre, .point_count = 1};
    return c2d_convex_shape_new(function, kind, &centre, 1, radius, &input);
}

/* A core of two ends, or of one if they are the same. */
static c2d_shape *segment_shape_new(const char *function, int32_t kind, c2d_vec2 start,
                                    c2d_vec2 end, float radius) {
    c2d_vec2 ends[2] = {start, end};
    c2d_input_points input = {.points = ends, .point_count = 2};
    uint32_t count = start.x == end.x && start.y == end.y ? 1 : 2;
    return c2d_convex_shape_new(function, kind, ends, count, radius, &input);
}

uint32_t c2d_rect_core(c2d_vec2 a, c2d_vec2 b, c2d_vec2 core[4]) {
    c2d_vec2 min = {c2d_minf(a.x, b.x), c2d_minf(a.y, b.y)};
    c2d_vec2 max = {c2d_maxf(a.x, b.x), c2d_maxf(a.y, b.y)};
    uint32_t count = (min.x < max.x ? 2U : 1U) * (min.y < max.y ? 2U : 1U);
    core[0] = min;
    core[1] = count == 4 ? (c2d_vec2){max.x, min.y} : max;
    core[2] = max;
    core[3] = (c2d_vec2){min.x, max.y};
    return count;
}

static c2d_shape *rect_new(const char *function, float x1, float y1, float x2, float y2) {
    c2d_vec2 core[4];
    uint32_t count = c2d_rect_core((c2d_vec2){x1, y1}, (c2d_vec2){x2, y2}, core);
    c2d_vec2 ends[2] = {core[0], core[2]};
    c2d_input_points input = {.points = ends, .point_count = 2};
    return c2d_convex_shape_new(function, C2D_KIND_RECT, core, count, 0, &input);
}

c2d_shape *c2d_point_new(float x, float y) {
    return circle_shape_new(__func__, C2D_KIND_POINT, x, y, 0);
}

c2d_shape *c2d_circle_new(float x, float y, float radius) {
    return circle_shape_new(__func__, C2D_KIND_CIRCLE, x, y, radius);
}

c2d_shape *c2d_line_new(float x1, float y1, float x2, float y2) {
    if (!check_ends(__func__, x1, y1, x2, y2)) {
        return NULL;
    }
    if (x1 == x2 && y1 == y2) {
        c2d_fail(C2D_ERROR_ARGUMENT, __func__,
                 "(x1, y1) and (x2, y2) are the same point, and a line needs two that differ");
        return NULL;
    }
    return segment_shape_new(__func__, C2D_KIND_LINE, (c2d_vec2){x1, y1}, (c2d_vec2){x2, y2}, 0);
}

c2d_shape *c2d_segment_new(float x1, float y1, float x2, float y2) {
    if (!check_ends(__func__, x1, y1, x2, y2)) {
        return NULL;
    }
    return segment_shape_new(__func__, C2D_KIND_SEGMENT, (c2d_vec2){x1, y1}, (c2d_vec2){x2, y2}, 0);
}

c2d_shape *c2d_capsule_new(float x1, float y1, float x2, float y2, float radius) {
    if (!check_ends(__func__, x1, y1, x2, y2) || !c2d_check_radius(__func__, "radius", radius)) {
        return NULL;
    }
    return segment_shape_new(__func__, C2D_KIND_CAPSULE, (c2d_vec2){x1, y1}, (c2d_vec2){x2, y2},
                             radius);
}

c2d_shape *c2d_rect_new(float x, float y, float w, float h) {
    if (!c2d_check_coordinate(__func__, "x", x) || !c2d_check_coordinate(__func__, "y", y) ||
        !c2d_check_coordinate(__func__, "w", w) || !c2d_check_coordinate(__func__, "h", h) ||
        !c2d_check_coordinate(__func__, "x + w", x + w) ||
        !c2d_check_coordinate(__func__, "y + h", y + h)) {
        return NULL;
    }
    return rect_new(__func__, x, y, x + w, y + h);
}

c2d_shape *c2d_rect_from_corners(float x1, float y1, float x2, float y2) {
    return check_ends(__func__, x1, y1, x2, y2) ? rect_new(__func__, x1, y1, x2, y2) : NULL;
}
