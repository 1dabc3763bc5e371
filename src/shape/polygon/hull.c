/* Convex hulls by Andrew's monotone chain, and the test for a convex ring. */
#include "shape/polygon/polygon.h"

#include "base/error.h"
#include "base/memory.h"
#include "shape/polygon/order.h"

/* Andrew's monotone chain: the lower side from left to right, then the upper side back. */
static uint32_t wrap_sorted(const c2d_vec2 *points, const uint32_t *order, uint32_t count,
                            c2d_vec2 *hull) {
    uint32_t size = 0;
    for (int side = 0; side < 2; side++) {
        uint32_t fixed = size;
        for (uint32_t i = 0; i < count; i++) {
            c2d_vec2 point = points[order[side ? count - 1 - i : i]];
            while (size >= fixed + 2 &&
                   c2d_orientation(hull[size - 2], hull[size - 1], point) <= 0) {
                size--;
            }
            hull[size++] = point;
        }
        size--;
    }
    return c2d_same_point(points[order[0]], points[order[count - 1]]) ? 1 : size;
}

c2d_shape *c2d_make_hull(const char *function, const c2d_vec2 *points, uint32_t count,
                         float radius) {
    /* Each side's chain holds at most all the points, so the hull fits where they were sorted. */
    void *spare = c2d_allocate(function, count, 2 * sizeof(uint64_t) + sizeof(uint32_t));
    if (!spare) {
        return NULL;
    }
    uint32_t *order = (uint32_t *)((uint64_t *)spare + 2 * (size_t)count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
    }
    c2d_sort_points(points, order, count, spare);
    c2d_input_points hull = {.points = spare,
                             .point_count = wrap_sorted(points, order, count, spare)};
    c2d_shape *shape = c2d_convex_shape_new(function, C2D_KIND_POLYGON, hull.points,
                                            hull.point_count, radius, &hull);
    c2d_free(spare);
    return shape;
}

c2d_shape *c2d_hull_new(const c2d_vec2 *points, size_t count, float radius) {
    if (!c2d_check_points(__func__, points, count) ||
        !c2d_check_radius(__func__, "radius", radius)) {
        return NULL;
    }
    return c2d_make_hull(__func__, points, (uint32_t)count, radius);
}

/* The one or two ends of points that lie on a line, or 0 if they do not. */
static uint32_t flat_core(const c2d_vec2 *points, uint32_t count, c2d_vec2 *core) {
    c2d_vec2 first = points[0];
    c2d_vec2 last = points[0];
    for (uint32_t i = 1; i < count; i++) {
        if (c2d_orientation(first, last, points[i]) != 0) {
            return 0;
        }
        first = c2d_precedes(points[i], first) ? points[i] : first;
        last = c2d_precedes(last, points[i]) ? points[i] : last;
    }
    uint32_t size = c2d_same_point(first, last) ? 1 : 2;
    core[0] = first;
    core[size - 1] = last;
    return size;
}

static void reverse(c2d_vec2 *points, uint32_t count) {
    for (uint32_t i = 0, j = count - 1; i < j; i++, j--) {
        c2d_vec2 point = points[i];
        points[i] = points[j];
        points[j] = point;
    }
}

/* A ring is convex if it turns one way only, never doubles back, and goes around once, which is to
 * say that it changes between rightward and leftward just twice. */
uint32_t c2d_convex_core(const c2d_vec2 *points, uint32_t count, c2d_vec2 *core) {
    uint32_t size = flat_core(points, count, core);
    if (size > 0) {
        return size;
    }
    uint32_t last = count - 1;
    while (c2d_same_point(points[last], points[0])) {
        last--;
    }
    c2d_vec2 before = points[last];
    int orientation = 0;
    int reversals = 0;
    for (uint32_t i = 0; i <= last; i++) {
        c2d_vec2 after = points[i < last ? i + 1 : 0];
        if (c2d_same_point(points[i], after)) {
            continue;
        }
        int turn = c2d_orientation(before, points[i], after);
        bool reverses = c2d_precedes(before, points[i]) != c2d_precedes(points[i], after);
        reversals += reverses;
        if (turn * orientation < 0 || (turn == 0 && reverses) || reversals > 2) {
            return 0;
        }
        if (turn != 0) {
            orientation = turn;
            core[size++] = points[i];
        }
        before = points[i];
    }
    if (orientation < 0) {
        reverse(core, size);
    }
    return size;
}
