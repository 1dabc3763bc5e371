/* The steps by which GJK brings its simplex, a point or an edge, nearer to the origin. */
#ifndef C2D_CONVEX_SIMPLEX_H
#define C2D_CONVEX_SIMPLEX_H

#include "convex/support.h"

/* The squared distance of an edge from the origin. If an end is nearest, the edge shrinks to it. */
C2D_INLINE double c2d_simplex_reduce(c2d_simplex_edge *c) {
    c2d_dvec along = c2d_sub(c->to.at, c->from.at);
    if (c2d_dot(along, c->from.at) >= 0) {
        c->to = c->from;
    } else if (c2d_dot(along, c->to.at) <= 0) {
        c->from = c->to;
    } else {
        double area = c2d_cross(along, c->from.at);
        if (area < 0) {
            *c = (c2d_simplex_edge){c->to, c->from};
        }
        return area * area / c2d_dot(along, along);
    }
    return c2d_dot(c->from.at, c->from.at);
}

C2D_INLINE bool c2d_simplex_is_corner(const c2d_simplex_edge *c) {
    return c->from.a == c->to.a && c->from.b == c->to.b;
}

/* Replaces the nearest edge by the nearer of the two that meet at the apex. False if those three
 * enclose the origin. */
C2D_INLINE bool c2d_simplex_add_apex(c2d_simplex_edge *nearest, const c2d_support_point *apex,
                                     double *square) {
    c2d_simplex_edge first = {nearest->from, *apex};
    c2d_simplex_edge second = {*apex, nearest->to};
    if (!c2d_simplex_is_corner(nearest)) {
        bool past_first = c2d_cross(first.from.at, first.to.at) < 0;
        bool past_second = c2d_cross(second.from.at, second.to.at) < 0;
        if (!past_first && !past_second) {
            return false;
        }
        if (!past_first ||
            (past_second && c2d_dot(c2d_simplex_edge_outward(&first), c2d_left(first.to.at)) > 0)) {
            first = second;
        }
    }
    *square = c2d_simplex_reduce(&first);
    *nearest = first;
    return true;
}

#endif
