/* Ellipses, sectors and stretched round shapes as inscribed polygons, by uniform subdivision. */
#include "shape/curved.h"

#include "base/angle.h"
#include "base/error.h"
#include "base/memory.h"
#include "shape/polygon/polygon.h"

/* A matrix is a scaled rotation plus a scaled reflection, and their scales add. */
double c2d_affine_stretch(const c2d_affine *map) {
    c2d_dvec rotation = {(double)map->xx + map->yy, (double)map->yx - map->xy};
    c2d_dvec reflection = {(double)map->xx - map->yy, (double)map->yx + map->xy};
    return (c2d_length(rotation) + c2d_length(reflection)) / 2;
}

bool c2d_check_reach(const char *function, const c2d_vec2 *points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!c2d_in_range(points[i].x) || !c2d_in_range(points[i].y)) {
            return c2d_fail(C2D_ERROR_ARGUMENT, function,
                            "the shape would reach (%g, %g), which is out of range", points[i].x,
                            points[i].y);
        }
    }
    return true;
}

/* More than a point moves as it is rounded to floats no greater than `magnitude`. */
static double rounding_at(double magnitude) { return 0x1p-23 * c2d_max(magnitude, FLT_MIN); }

/* Finds how many equal chords keep an arc within the tolerance, with their ends rounded. A chord
 * over the angle t strays by r (1 - cos(t / 2)), which is at most r t^2 / 8. */
static bool count_chords(const char *function, double radius, double angle, double magnitude,
                         float tolerance, uint32_t *chords) {
    double rounding = rounding_at(magnitude);
    if (!c2d_check_coordinate(function, "tolerance", tolerance)) {
        return false;
    }
    if (tolerance < 4 * rounding) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function,
                        "tolerance is %g, but must be positive, and at least %.2g for floats to "
                        "hold it at these coordinates",
                        tolerance, 4.4 * rounding);
    }
    double per_radian = c2d_max(sqrt(radius / (8 * (tolerance - rounding))), 0.6);
    *chords = (uint32_t)(angle * per_radian) + 1;
    return true;
}

static c2d_dvec core_edge(const c2d_vec2 *core, uint32_t count, uint32_t i) {
    return c2d_sub(c2d_widen(core[(i + 1) % count]), c2d_widen(core[i]));
}

/* Points of the true boundary: the ends of its straight sides, and its extremes in 4 * chords
 * evenly spread directions. Going counterclockwise, the vertex that is extreme only moves forward.
 */
static uint32_t sample_boundary(const c2d_vec2 *core, uint32_t count, float radius, uint32_t chords,
                                const c2d_affine *map, c2d_vec2 *points) {
    uint32_t filled = 0;
    uint32_t extreme = 0;
    for (uint32_t i = 0; i < count && count > 1; i++) {
        c2d_dvec edge = core_edge(core, count, i);
        c2d_dvec start = c2d_add_scaled(c2d_widen(core[i]), c2d_right(c2d_unit(edge)), radius);
        points[filled++] = c2d_narrow(c2d_affine_apply(map, start));
        points[filled++] = c2d_narrow(c2d_affine_apply(map, c2d_add(start, edge)));
        extreme = core[i].x > core[extreme].x ? i : extreme;
    }
    for (uint32_t step = 0; step < 4 * chords; step++) {
        c2d_dvec direction = c2d_direction(C2D_PI / 2 * (step % chords) / chords);
        for (uint32_t quarter = 0; quarter < step / chords; quarter++) {
            direction = c2d_left(direction);
        }
        while (c2d_dot(core_edge(core, count, extreme), direction) > 0) {
            extreme = (extreme + 1) % count;
        }
        c2d_dvec point = c2d_add_scaled(c2d_widen(core[extreme]), direction, radius);
        points[filled++] = c2d_narrow(c2d_affine_apply(map, point));
    }
    return filled;
}

c2d_shape *c2d_make_round_image(const char *function, const c2d_vec2 *core, uint32_t count,
                                float radius, const c2d_affine *map, float tolerance) {
    double reach = c2d_affine_stretch(map) * radius;
    double magnitude = 0;
    for (uint32_t i = 0; i < count; i++) {
        c2d_dvec image = c2d_affine_apply(map, c2d_widen(core[i]));
        magnitude = c2d_max(magnitude, c2d_max(fabs(image.x), fabs(image.y)));
    }
    uint32_t chords = 0;
    if (!count_chords(function, reach, C2D_PI / 2, magnitude + reach, tolerance, &chords)) {
        return NULL;
    }
    c2d_vec2 *points = c2d_allocate(function, 2 * count + 4 * chords, sizeof *points);
    if (!points) {
        return NULL;
    }
    uint32_t filled = sample_boundary(core, count, radius, chords, map, points);
    c2d_shape *shape = c2d_check_reach(function, points, filled)
                           ? c2d_make_hull(function, points, filled, 0)
                           : NULL;
    c2d_free(points);
    return shape;
}

static c2d_shape *make_ellipse(const char *function, const c2d_affine *map, float tolerance) {
    const c2d_vec2 centre = {0, 0};
    return c2d_make_round_image(function, &centre, 1, 1, map, tolerance);
}

c2d_shape *c2d_ellipse_new(float x, float y, float rx, float ry, float tolerance) {
    if (!c2d_check_coordinate(__func__, "x", x) || !c2d_check_coordinate(__func__, "y", y) ||
        !c2d_check_radius(__func__, "rx", rx) || !c2d_check_radius(__func__, "ry", ry)) {
        return NULL;
    }
    return make_ellipse(__func__, &(c2d_affine){rx, 0, 0, ry, x, y}, tolerance);
}

/* The apex, then the arc counterclockwise. Its ends are exact where they lie along an axis. */
static void sample_sector(c2d_vec2 apex, float radius, float direction, float spread,
                          uint32_t chords, c2d_vec2 *points) {
    c2d_dvec axis = c2d_scale(c2d_direction_snapped(direction), radius);
    c2d_dvec end = c2d_direction_snapped(spread / 2);
    points[0] = apex;
    for (uint32_t i = 0; i <= chords; i++) {
        double share = (2.0 * i - chords) / chords;
        c2d_dvec turn =
            fabs(share) == 1 ? (c2d_dvec){end.x, share * end.y} : c2d_direction(share * spread / 2);
        c2d_dvec offset = c2d_add_scaled(c2d_scale(axis, turn.x), c2d_left(axis), turn.y);
        points[i + 1] = c2d_narrow(c2d_add(c2d_widen(apex), offset));
    }
}

c2d_shape *c2d_sector_new(float x, float y, float radius, float direction, float spread,
                          float tolerance) {
    if (!c2d_check_coordinate(__func__, "x", x) || !c2d_check_coordinate(__func__, "y", y) ||
        !c2d_check_radius(__func__, "radius", radius) ||
        !c2d_check_coordinate(__func__, "direction", direction) ||
        !c2d_check_coordinate(__func__, "spread", spread)) {
        return NULL;
    }
    if (spread < 0 || spread > (float)(2 * C2D_PI)) {
        c2d_fail(C2D_ERROR_ARGUMENT, __func__, "spread is %g, not from 0 to 2 pi radians", spread);
        return NULL;
    }
    double magnitude = (double)c2d_maxf(fabsf(x), fabsf(y)) + radius;
    bool is_convex = spread <= (float)C2D_PI;
    /* Rounding could cross the sides of so narrow a notch, and the disc is within tolerance. */
    if (!is_convex && radius * c2d_min(2 * C2D_PI - spread, 1) <= 4 * rounding_at(magnitude)) {
        return make_ellipse(__func__, &(c2d_affine){radius, 0, 0, radius, x, y}, tolerance);
    }
    uint32_t chords = 0;
    c2d_vec2 *points = count_chords(__func__, radius, spread, magnitude, tolerance, &chords)
                           ? c2d_allocate(__func__, chords + 2, sizeof *points)
                           : NULL;
    if (!points) {
        return NULL;
    }
    sample_sector((c2d_vec2){x, y}, radius, direction, spread, chords, points);
    c2d_input_points outline = {.points = points, .point_count = chords + 2};
    c2d_shape *shape = NULL;
    if (c2d_check_reach(__func__, points, outline.point_count)) {
        shape = is_convex ? c2d_make_hull(__func__, points, outline.point_count, 0)
                          : c2d_make_polygon(__func__, &outline);
    }
    c2d_free(points);
    return shape;
}
