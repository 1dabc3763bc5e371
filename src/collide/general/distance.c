/* The distance between any two shapes. */
#include "collide/table.h"

typedef struct nearest_pair {
    c2d_pair_search search;
    bool found;
    c2d_axis axis;
    c2d_part a, b;
} nearest_pair;

static bool measure_parts(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    nearest_pair *best = (nearest_pair *)search;
    c2d_axis axis = c2d_parts_axis(a, b);
    if (best->found ? axis.separation < search->scope.margin
                    : axis.separation <= search->scope.margin) {
        best->found = true;
        best->axis = axis;
        best->a = *a;
        best->b = *b;
        search->scope.margin = c2d_max(axis.separation, 0);
    }
    return axis.relation == C2D_APART;
}

double c2d_shapes_distance(const c2d_operands *pair, double limit, c2d_nearest *out) {
    if (c2d_both_convex(pair) && limit == INFINITY) {
        c2d_part a = c2d_convex_part(&pair->a->convex, &pair->pa);
        c2d_part b = c2d_convex_part(&pair->b->convex, &pair->pb);
        return c2d_parts_distance(&a, &b, out);
    }
    nearest_pair best;
    best.search = (c2d_pair_search){.scope.margin = limit, .visit = measure_parts};
    best.found = false;
    c2d_visit_operands(pair, &best.search);
    if (!best.found) {
        return INFINITY;
    }
    if (out) {
        c2d_parts_nearest(&best.a, &best.b, &best.axis, out);
    }
    return c2d_max(best.axis.separation, 0);
}

float c2d_distance_general(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                           const c2d_pose *pb, c2d_nearest *out) {
    c2d_operands pair;
    if (!c2d_check_operands("c2d_distance", a, pa, b, pb, &pair)) {
        return -1;
    }
    return (float)c2d_shapes_distance(&pair, INFINITY, out);
}
