/* EPA, the expanding polytope algorithm: starting from GJK's triangle round the origin, it splits
 * the edge nearest to the origin at its support point until that edge is a side of the Minkowski
 * difference. It has a fixed store and a fixed number of steps, and gives up beyond them. */
#include "convex/epa.h"

/* An edge of the expanding polytope, and how far the origin is inside it. */
typedef struct epa_edge {
    c2d_simplex_edge span;
    c2d_dvec outward;
    double depth;
} epa_edge;

static epa_edge epa_edge_of(c2d_support_map *s, c2d_support_point from, c2d_support_point to) {
    epa_edge edge = {{from, to}, {1, 0}, 0};
    c2d_dvec outward = c2d_simplex_edge_outward(&edge.span);
    if (c2d_norm1(outward) < 0x1p18 * s->error) {
        s->failed = true;
        return edge;
    }
    edge.outward = c2d_scale(outward, 1 / c2d_length(outward));
    edge.depth = c2d_dot(edge.outward, from.at);
    return edge;
}

/* Keeps the stack sorted, with its shallowest edge on top. */
static void push_epa_edge(epa_edge *stack, int *count, epa_edge edge) {
    int at = (*count)++;
    for (; at > 0 && stack[at - 1].depth < edge.depth; at--) {
        stack[at] = stack[at - 1];
    }
    stack[at] = edge;
}

/* The depth along any support direction bounds the answer, so deeper edges are dropped. */
c2d_simplex_edge c2d_epa(c2d_support_map *s, const c2d_simplex_edge *base,
                         const c2d_support_point *third) {
    epa_edge stack[C2D_MAX_GJK_STEPS];
    int count = 0;
    push_epa_edge(stack, &count, epa_edge_of(s, base->from, *third));
    push_epa_edge(stack, &count, epa_edge_of(s, *third, base->to));
    push_epa_edge(stack, &count, epa_edge_of(s, base->to, base->from));
    double deepest = INFINITY;
    for (int step = 0;
         step < 4 * C2D_MAX_GJK_STEPS && count > 0 && count < C2D_MAX_GJK_STEPS && !s->failed;
         step++) {
        epa_edge edge = stack[--count];
        c2d_support_point apex = c2d_support(s, edge.outward, &edge.span.from, &edge.span.to);
        if (c2d_support_adds_nothing(s, &edge.span, edge.outward, &apex)) {
            return edge.span;
        }
        deepest = c2d_min(deepest, c2d_dot(edge.outward, apex.at) + s->margin);
        epa_edge halves[2] = {epa_edge_of(s, edge.span.from, apex),
                              epa_edge_of(s, apex, edge.span.to)};
        for (int i = 0; i < 2; i++) {
            if (halves[i].depth <= deepest) {
                push_epa_edge(stack, &count, halves[i]);
            }
        }
    }
    s->failed = true;
    return *base;
}
