/* What the oracle computes on: a union of outlines, each filled or not and grown by a radius. */
#ifndef C2D_TESTS_ORACLE_REF_SHAPE_H
#define C2D_TESTS_ORACLE_REF_SHAPE_H

#include "oracle/exact.h"
#include "oracle/oracle.h"

/* A box that surely holds something. It only ever saves work. */
typedef struct rough_box {
    oracle_vec min, max;
} rough_box;

typedef struct ref_vertex {
    exact_point at;
    oracle_vec rough;
} ref_vertex;

/* Every vertex starts an edge: a chain ends with one from its last vertex to itself. */
typedef struct ref_edge {
    size_t from, to;
    uint32_t name;
    bool starts_ring;
    rough_box box; /* radius included */
} ref_edge;

typedef struct ref_outline {
    size_t first_edge, end_edge;
    double radius;
    bool filled;      /* it holds the points of odd crossing parity */
    bool convex;      /* as a set of points */
    bool names_edges; /* a result may name one of its edges */
    size_t name_count;
    uint32_t names[2]; /* the cells and children that lead to it */
    rough_box box;
} ref_outline;

typedef struct ref_shape {
    int exponent; /* coordinates and radii are whole multiples of 2^exponent */
    double slack; /* no rough coordinate is further than this from the true one */
    /* One segment stands for a line, and reaches far past all that valid input can. */
    bool is_line;
    ref_vertex *vertices;
    ref_edge *edges;
    ref_outline *outlines;
    size_t vertex_count, edge_count, outline_count;
    size_t vertex_capacity, edge_capacity, outline_capacity;
} ref_shape;

struct oracle_body {
    ref_shape own, placed;
    bool convex;
    double size;
    oracle_landmark *landmarks;
};

/* Returns `items` with room for more than `count` of them. New room is zeroed. */
void *ref_grow(void *items, size_t item_size, size_t count, size_t *capacity);

void ref_free(ref_shape *f);
void ref_clear(ref_shape *f, int exponent);

/* Each adds to the end, and an edge joins the last outline. */
ref_vertex *ref_add_vertex(ref_shape *f);
ref_outline *ref_add_outline(ref_shape *f, double radius, bool filled);
void ref_add_edge(ref_shape *f, size_t from, size_t to, uint32_t name, bool starts_ring);

/* Lowers the exponent to `exponent`, if it is greater. */
void ref_refine(ref_shape *f, int exponent);
void ref_align(ref_shape *a, ref_shape *b);

void ref_place(ref_shape *out, const ref_shape *own, const c2d_pose *pose);
void ref_shift(ref_shape *f, oracle_vec motion, double fraction);

/* All that `f` covers as it moves. */
void ref_sweep(ref_shape *out, ref_shape *f, oracle_vec motion, double fraction);

static inline const exact_point *ref_from(const ref_shape *f, size_t edge) {
    return &f->vertices[f->edges[edge].from].at;
}

static inline const exact_point *ref_to(const ref_shape *f, size_t edge) {
    return &f->vertices[f->edges[edge].to].at;
}

static inline bool rough_boxes_meet(const rough_box *a, const rough_box *b) {
    return a->min.x <= b->max.x && b->min.x <= a->max.x && a->min.y <= b->max.y &&
           b->min.y <= a->max.y;
}

/* Whether p is in a filled outline's core and on none of its edges. */
bool ref_surrounds(const ref_shape *f, const ref_outline *outline, const exact_point *p);

/* With `touch_suffices`, any overlap may be given as touching. */
oracle_relation ref_relate(ref_shape *a, ref_shape *b, bool touch_suffices);

#endif
