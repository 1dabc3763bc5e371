/* Overlap tests on plain numbers.
 *
 * There are no poses, so every difference of two inputs is rounded once, relative to itself, and
 * the error bounds are relative too. A point is tested as a circle, rect or segment of no size. */
#include "base/error.h"
#include "base/simd.h"
#include "convex/pair.h"
#include "exact/doubles.h"

#include <collide2d/plain.h>
#include <stdio.h>

/* The names of one shape's arguments after their prefix, and how many there are. */
typedef enum layout { POINT, CIRCLE, SEGMENT, RECT } layout;
static const char *const fields[][4] = {
    {"x", "y"}, {"x", "y", "r"}, {"x1", "y1", "x2", "y2"}, {"x", "y", "w", "h"}};
static const char *const layout_names[] = {"point", "circle", "segment", "rect"};

static bool check_shape(const char *function, char prefix, layout kind, const float *values) {
    char name[16];
    for (int i = 0; i < 4 && fields[kind][i]; i++) {
        (void)snprintf(name, sizeof name, "%c%s", prefix, fields[kind][i]);
        if (!(kind == CIRCLE && i == 2 ? c2d_check_radius(function, name, values[i])
                                       : c2d_check_coordinate(function, name, values[i]))) {
            return false;
        }
    }
    for (int i = 0; i < 2 && kind == RECT; i++) {
        (void)snprintf(name, sizeof name, "%c%s + %c%s", prefix, fields[RECT][i], prefix,
                       fields[RECT][i + 2]);
        if (!c2d_check_coordinate(function, name, values[i] + values[i + 2])) {
            return false;
        }
    }
    return true;
}

/* Names the bad number among two shapes, which must hold one. */
static C2D_COLD C2D_NOINLINE bool refuse(layout kind_a, c2d_f4 a, layout kind_b, c2d_f4 b) {
    char function[32];
    float values[8];
    (void)snprintf(function, sizeof function, "c2d_overlap_%s_%s", layout_names[kind_a],
                   layout_names[kind_b]);
    c2d_f4_store(values, a);
    c2d_f4_store(values + 4, b);
    return check_shape(function, 'a', kind_a, values) &&
           check_shape(function, 'b', kind_b, values + 4);
}

/* Whether both are in range. A NaN is seen only in the second. */
C2D_INLINE bool in_range(c2d_f4 a, c2d_f4 b) {
    c2d_f4 greatest = c2d_f4_max(c2d_f4_abs(a), c2d_f4_abs(b));
    return c2d_f4_bits(c2d_f4_at_most(greatest, c2d_f4_splat((float)C2D_MAX_COORDINATE))) == 15;
}

C2D_INLINE bool both_in_range(c2d_f4 a, c2d_f4 b) { return in_range(b, a) && in_range(a, b); }

/* Numbers whose squares are less than this are in range, and so is the sum of any two. Unequal
 * lanes make GCC load the vector, where it would otherwise build it. */
C2D_INLINE c2d_f4 safe_squares(void) { return c2d_f4_set(2e17F, 2e17F, 2e17F, 1.9e17F); }

/* Whether (x, y) is within r1 + r2 of the segment from `start` to `end`, exactly. */
static C2D_NOINLINE bool exactly_within(c2d_vec2 point, c2d_vec2 start, c2d_vec2 end, float r1,
                                        float r2) {
    const c2d_vec2 ends[2] = {start, end};
    c2d_part disc = c2d_part_of(&point, 1, r1, &c2d_world_frame.pose);
    c2d_part capsule =
        c2d_part_of(ends, start.x == end.x && start.y == end.y ? 1 : 2, r2, &c2d_world_frame.pose);
    return c2d_parts_relate(&disc, &capsule) != C2D_APART;
}

/* Whether two points are within r1 + r2, for cases that floats cannot call. */
C2D_INLINE bool closely_within(float ax, float ay, float bx, float by, float r1, float r2) {
    double from = ax == bx ? ay : ax;
    double to = ax == bx ? by : bx;
    double gap = to - from;
    double radius = (double)r1 + r2;
    if (((ax == bx) | (ay == by)) & c2d_sum_is_exact(to, -from, gap) &
        c2d_sum_is_exact(r1, r2, radius)) {
        return fabs(gap) <= radius;
    }
    c2d_exact_vec between = c2d_exact_vec_between((c2d_exact_point){&c2d_world_frame, {ax, ay}},
                                                  (c2d_exact_point){&c2d_world_frame, {bx, by}});
    return c2d_length_sign(&between, r1, r2) <= 0;
}

/* A squared distance and a squared radius are each rounded at most five times. */
enum { DOUBTFUL_FLOATS = 16 };

static C2D_NOINLINE bool circles_closely(float ax, float ay, float ar, float bx, float by, float br,
                                         layout kind_a, layout kind_b) {
    c2d_f4 a = c2d_f4_set(ax, ay, ar, 0);
    c2d_f4 b = c2d_f4_set(bx, by, br, 0);
    if (!both_in_range(a, b) || ar < 0 || br < 0) {
        return refuse(kind_a, a, kind_b, b);
    }
    return closely_within(ax, ay, bx, by, ar, br);
}

C2D_INLINE bool circles_overlap(float ax, float ay, float ar, float bx, float by, float br,
                                layout kind_a) {
    float dx = bx - ax;
    float dy = by - ay;
    float square = dx * dx + dy * dy;
    float squared_radius = (ar + br) * (ar + br);
    /* One sum vouches for all six numbers, unless they are near the limit. */
    float size = (ax * ax + ay * ay) + (square + squared_radius);
    uint32_t signs = (c2d_bits_of_float(ar) | c2d_bits_of_float(br)) & 0x80000000U;
    if (C2D_LIKELY((c2d_bits_of_float(size) | signs) < c2d_bits_of_float(4e17F) &&
                   c2d_squares_differ(square, squared_radius, DOUBTFUL_FLOATS))) {
        return c2d_square_is_less(square, squared_radius);
    }
    return circles_closely(ax, ay, ar, bx, by, br, kind_a, CIRCLE);
}

bool c2d_overlap_circle_circle(float ax, float ay, float ar, float bx, float by, float br) {
    return circles_overlap(ax, ay, ar, bx, by, br, CIRCLE);
}

bool c2d_overlap_point_circle(float ax, float ay, float bx, float by, float br) {
    return circles_overlap(ax, ay, 0, bx, by, br, POINT);
}

bool c2d_overlap_point_point(float ax, float ay, float bx, float by) {
    c2d_f4 both = c2d_f4_set(ax, ay, bx, by);
    if (C2D_UNLIKELY(!in_range(both, both))) {
        return refuse(POINT, both, POINT, c2d_f4_swap_halves(both));
    }
    return (ax == bx) & (ay == by);
}

/* Two boxes, each given by two opposite corners as (A's x, A's y, B's x, B's y). */
C2D_INLINE bool boxes_overlap(c2d_f4 corners, c2d_f4 opposites) {
    c2d_f4 high = c2d_f4_swap_halves(c2d_f4_max(corners, opposites));
    return c2d_f4_bits(c2d_f4_at_most(c2d_f4_min(corners, opposites), high)) == 15;
}

static C2D_NOINLINE bool remote_rects_overlap(c2d_f4 corners, c2d_f4 sizes, layout kind_a) {
    c2d_f4 opposites = c2d_f4_add(corners, sizes);
    if (!in_range(c2d_f4_max(c2d_f4_abs(corners), c2d_f4_abs(sizes)), opposites)) {
        return refuse(kind_a, c2d_f4_low_halves(corners, sizes), RECT,
                      c2d_f4_high_halves(corners, sizes));
    }
    return boxes_overlap(corners, opposites);
}

/* One sum vouches for a corner, a size and the opposite corner, unless they are near the limit. */
C2D_INLINE bool rects_overlap(c2d_f4 corners, c2d_f4 sizes, layout kind_a) {
    c2d_f4 squares = c2d_f4_add(c2d_f4_mul(corners, corners), c2d_f4_mul(sizes, sizes));
    if (C2D_UNLIKELY(!c2d_f4_all(c2d_f4_less(squares, safe_squares())))) {
        return remote_rects_overlap(corners, sizes, kind_a);
    }
    return boxes_overlap(corners, c2d_f4_add(corners, sizes));
}

bool c2d_overlap_rect_rect(float ax, float ay, float aw, float ah, float bx, float by, float bw,
                           float bh) {
    return rects_overlap(c2d_f4_set(ax, ay, bx, by), c2d_f4_set(aw, ah, bw, bh), RECT);
}

bool c2d_overlap_point_rect(float ax, float ay, float bx, float by, float bw, float bh) {
    return rects_overlap(c2d_f4_set(ax, ay, bx, by), c2d_f4_set(0, 0, bw, bh), POINT);
}

C2D_INLINE bool rect_in_range(c2d_f4 rect) {
    return in_range(rect, c2d_f4_add(rect, c2d_f4_swap_halves(rect)));
}

C2D_INLINE float clamp_between(float value, float a, float b) {
    return c2d_minf(c2d_maxf(value, c2d_minf(a, b)), c2d_maxf(a, b));
}

static C2D_NOINLINE bool circle_rect_closely(float ax, float ay, float ar, float bx, float by,
                                             float bw, float bh) {
    c2d_f4 circle = c2d_f4_set(ax, ay, ar, 0);
    c2d_f4 rect = c2d_f4_set(bx, by, bw, bh);
    if (!in_range(circle, circle) || ar < 0 || !rect_in_range(rect)) {
        return refuse(CIRCLE, circle, RECT, rect);
    }
    return closely_within(ax, ay, clamp_between(ax, bx, bx + bw), clamp_between(ay, by, by + bh),
                          ar, 0);
}

bool c2d_overlap_circle_rect(float ax, float ay, float ar, float bx, float by, float bw, float bh) {
    c2d_f4 centre = c2d_f4_set(ax, ay, ax, ay);
    c2d_f4 corner = c2d_f4_set(bx, by, bx, by);
    c2d_f4 far = c2d_f4_add(corner, c2d_f4_set(bw, bh, bw, bh));
    /* Rounding keeps order, so the gap is from the middle one of the centre and both sides. */
    c2d_f4 gap = c2d_f4_sub(
        c2d_f4_min(c2d_f4_max(c2d_f4_min(corner, far), centre), c2d_f4_max(corner, far)), centre);
    c2d_f4 squares = c2d_f4_mul(gap, gap);
    float square = c2d_f4_lane(c2d_f4_add(squares, c2d_f4_swap_pairs(squares)), 0);
    c2d_f4 corners = c2d_f4_low_halves(corner, far);
    c2d_f4 sizes = c2d_f4_add(c2d_f4_mul(corners, corners), c2d_f4_mul(centre, centre));
    if (C2D_LIKELY(c2d_f4_all(c2d_f4_less(sizes, safe_squares())) &&
                   c2d_bits_of_float(ar) <= c2d_bits_of_float((float)C2D_MAX_COORDINATE) &&
                   c2d_squares_differ(square, ar * ar, DOUBTFUL_FLOATS))) {
        return c2d_square_is_less(square, ar * ar);
    }
    return circle_rect_closely(ax, ay, ar, bx, by, bw, bh);
}

/* Segments whose boxes overlap meet unless one has both ends on one side of the other. */
C2D_INLINE bool segments_overlap(c2d_f4 a, c2d_f4 b, layout kind_a) {
    if (C2D_UNLIKELY(!both_in_range(a, b))) {
        return refuse(kind_a, a, SEGMENT, b);
    }
    c2d_vec2 p[4];
    c2d_f4_store(p, a);
    c2d_f4_store(p + 2, b);
    return boxes_overlap(c2d_f4_low_halves(a, b), c2d_f4_high_halves(a, b)) &&
           ((c2d_orientation(p[0], p[1], p[2]) * c2d_orientation(p[0], p[1], p[3]) <= 0) &
            (c2d_orientation(p[2], p[3], p[0]) * c2d_orientation(p[2], p[3], p[1]) <= 0));
}

bool c2d_overlap_segment_segment(float ax1, float ay1, float ax2, float ay2, float bx1, float by1,
                                 float bx2, float by2) {
    return segments_overlap(c2d_f4_set(ax1, ay1, ax2, ay2), c2d_f4_set(bx1, by1, bx2, by2),
                            SEGMENT);
}

bool c2d_overlap_point_segment(float ax, float ay, float bx1, float by1, float bx2, float by2) {
    return segments_overlap(c2d_f4_set(ax, ay, ax, ay), c2d_f4_set(bx1, by1, bx2, by2), POINT);
}

bool c2d_overlap_segment_rect(float ax1, float ay1, float ax2, float ay2, float bx, float by,
                              float bw, float bh) {
    c2d_f4 segment = c2d_f4_set(ax1, ay1, ax2, ay2);
    c2d_f4 rect = c2d_f4_set(bx, by, bw, bh);
    if (C2D_UNLIKELY(!in_range(segment, segment) || !rect_in_range(rect))) {
        return refuse(SEGMENT, segment, RECT, rect);
    }
    float far_x = bx + bw;
    float far_y = by + bh;
    /* The rect's diagonal that leans the other way has its ends furthest across the segment. */
    bool leans_alike = ((ax2 > ax1) == (ay2 > ay1)) == ((bw > 0) == (bh > 0));
    c2d_vec2 start = {ax1, ay1};
    c2d_vec2 end = {ax2, ay2};
    return boxes_overlap(c2d_f4_low_halves(segment, rect), c2d_f4_set(ax2, ay2, far_x, far_y)) &&
           c2d_orientation(start, end, (c2d_vec2){bx, leans_alike ? far_y : by}) *
                   c2d_orientation(start, end, (c2d_vec2){far_x, leans_alike ? by : far_y}) <=
               0;
}

bool c2d_overlap_segment_circle(float ax1, float ay1, float ax2, float ay2, float bx, float by,
                                float br) {
    c2d_f4 segment = c2d_f4_set(ax1, ay1, ax2, ay2);
    c2d_f4 circle = c2d_f4_set(bx, by, br, 0);
    if (C2D_UNLIKELY(!both_in_range(segment, circle) || br < 0)) {
        return refuse(SEGMENT, segment, CIRCLE, circle);
    }
    c2d_dvec along = {(double)ax2 - ax1, (double)ay2 - ay1};
    c2d_dvec centre = {(double)bx - ax1, (double)by - ay1};
    double foot = c2d_clamp(c2d_dot(centre, along) / (c2d_dot(along, along) + DBL_MIN), 0, 1);
    double gap = c2d_length(c2d_add_scaled(centre, along, -foot)) - br;
    /* Some twenty roundings, each of a term no longer than `centre`. */
    if (C2D_LIKELY(fabs(gap) > 0x1p-47 * c2d_norm1(centre))) {
        return gap < 0;
    }
    return exactly_within((c2d_vec2){bx, by}, (c2d_vec2){ax1, ay1}, (c2d_vec2){ax2, ay2}, br, 0);
}
