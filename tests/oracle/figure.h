/* What the oracle computes on: a union of outlines, each filled or not and grown by a radius. */
#ifndef C2D_TESTS_ORACLE_FIGURE_H
#define C2D_TESTS_ORACLE_FIGURE_H

#include "oracle/exact.h"
#include "oracle/oracle.h"

/* A box that surely holds something. It only ever saves work. */
typedef struct rough_box {
    oracle_vec min, max;
} rough_box;

typedef struct figure_vertex {
    exact_point at;
    oracle_vec rough;
} figure_vertex;

/* Every vertex starts an edge: a chain ends with one from its last vertex to itself. */
typedef struct figure_edge {
    size_t from, to;
    uint32_t name;
    bool starts_ring;
    rough_box box; /* radius included */
} figure_edge;

typedef struct figure_outline {
    size_t first_edge, end_edge;
    double radius;
    bool filled;      /* it holds the points of odd crossing parity */
    bool convex;      /* as a set of points */
    bool names_edges; /* a result may name one of its edges */
    size_t name_count;
    uint32_t names[2]; /* the cells and children that lead to it */
    rough_box box;
} figure_outline;

typedef struct figure {
    int exponent; /* coordinates and radii are whole multiples of 2^exponent */
    double slack; /* no rough coordinate is further than this from the true one */
    /* One segment stands for a line, and reaches far past all that valid input can. */
    bool is_line;
    figure_vertex *vertices;
    figure_edge *edges;
    figure_outline *outlines;
    size_t vertex_count, edge_count, outline_count;
    size_t vertex_capacity, edge_capacity, outline_capacity;
} figure;

struct oracle_body {
    figure own, placed;
    bool convex;
    double size;
    oracle_landmark *landmarks;
};

/* Returns `items` with room for more than `count` of them. New room is zeroed. */
void *figure_grow(void *items, size_t item_size, size_t count, size_t *capacity);

void figure_free(figure *f);
void figure_clear(figure *f, int exponent);

/* Each adds to the end, and an edge joins the last outline. */
figure_vertex *figure_add_vertex(figure *f);
figure_outline *figure_add_outline(figure *f, double radius, bool filled);
void figure_add_edge(figure *f, size_t from, size_t to, uint32_t name, bool starts_ring);

/* Lowers the exponent to `exponent`, if it is greater. */
void figure_refine(figure *f, int exponent);
void figure_align(figure *a, figure *b);

void figure_place(figure *out, const figure *own, const c2d_pose *pose);
void figure_shift(figure *f, oracle_vec motion, double fraction);

/* All that `f` covers as it moves. */
void figure_sweep(figure *out, figure *f, oracle_vec motion, double fraction);

static inline const exact_point *figure_from(const figure *f, size_t edge) {
    return &f->vertices[f->edges[edge].from].at;
}

static inline const exact_point *figure_to(const figure *f, size_t edge) {
    return &f->vertices[f->edges[edge].to].at;
}

static inline bool rough_boxes_meet(const rough_box *a, const rough_box *b) {
    return a->min.x <= b->max.x && b->min.x <= a->max.x && a->min.y <= b->max.y &&
           b->min.y <= a->max.y;
}

/* Whether p is in a filled outline's core and on none of its edges. */
bool figure_surrounds(const figure *f, const figure_outline *outline, const exact_point *p);

/* With `touch_suffices`, any overlap may be given as touching. */
oracle_relation figure_relate(figure *a, figure *b, bool touch_suffices);

#endif
