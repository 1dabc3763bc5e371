/* The edges of two shapes that can meet if A moves a little, in doubles, with the world's axes and
 * an origin at the smaller shape's centre.
 *
 * Every kind of shape comes to the same thing: directed edges, each with a radius, with the solid
 * on its left, and with the vertex that it starts from. A polyline or a capsule has an edge for
 * each side, and a circle has one of no length. A compound has all its children's, hidden or not.
 */
#ifndef C2D_COLLIDE_COMPOSITE_NEAR_EDGES_H
#define C2D_COLLIDE_COMPOSITE_NEAR_EDGES_H

#include "collide/composite/sorted_pair.h"

enum {
    C2D_MOST_NEAR_LEAVES = 16,
    C2D_MOST_NEAR_RUNS = 16,
    C2D_MOST_NEAR_EDGES = 48,
    C2D_MOST_NEAR_PAIRS = 256
};

typedef struct c2d_near_edge {
    c2d_dvec from, to;
    c2d_dvec back;   /* from the vertex to the one before */
    c2d_dvec normal; /* outward and of unit length, or zero for a circle */
    double length;
    float radius;
    c2d_vec2 stored; /* the vertex, as its shape stores it */
    uint32_t item;   /* of a polygon or a polyline */
    uint8_t leaf;
    bool is_second_side; /* it lies on the edge before it in the list */
} c2d_near_edge;

/* A shape that is no compound: the whole of one side, or a child at any level. */
typedef struct c2d_near_leaf {
    const c2d_shape *shape;
    uint32_t ids[2]; /* its part and subpart, or C2D_NO_PART */
    c2d_box box;     /* a convex one's core, roughly but from outside */
} c2d_near_leaf;

typedef struct c2d_near_side {
    const c2d_pose *pose;
    c2d_dvec anchor; /* the origin, in the shape's frame */
    double size;     /* at least |x| + |y| of each point, and at least each radius */
    double shortest; /* of the lengths and radii that are not zero */
    uint32_t edge_count, leaf_count, chain_count;
    c2d_near_edge edges[C2D_MOST_NEAR_EDGES];
    c2d_near_leaf leaves[C2D_MOST_NEAR_LEAVES];
    c2d_vec2
        chains[C2D_MOST_NEAR_RUNS]; /* a stored point of each that the other shape could hold */
} c2d_near_side;

typedef struct c2d_near_edges {
    c2d_pair_member members[2]; /* A and B */
    c2d_dvec origin;            /* in the world */
    double breadth;             /* the smaller shape's width plus its height */
    double reach;               /* how far A may move */
    /* A length far above all rounding here and in what is computed from the edges, which is under
     * 2^-47 of the two sides' sizes and the reach, plus the error of the anchors. */
    double resolution;
    uint32_t pair_count;
    uint8_t pairs[C2D_MOST_NEAR_PAIRS][2]; /* an edge of A and one of B that are within reach */
    c2d_near_side sides[2];
} c2d_near_edges;

/* Sets the origin. The shapes are bounded, not empty and not tile maps, and must outlive it. */
void c2d_near_edges_init(c2d_near_edges *near, const c2d_operands *pair);

/* Lists the edges and their pairs. False if there are too many, or one is too short to resolve. */
bool c2d_near_edges_gather(c2d_near_edges *near, double reach);

/* With A moved by `shift`, and every pair of edges more than half the resolution apart: whether it
 * is sure that no chain of either shape is inside the other. */
bool c2d_near_edges_are_outside(const c2d_near_edges *near, c2d_dvec shift);

/* The part and subpart that a result reports for an edge, or for its vertex. */
void c2d_near_edge_ids(const c2d_near_side *side, const c2d_near_edge *edge, uint32_t *id,
                       uint32_t *sub_id);

#endif
