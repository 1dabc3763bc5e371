/* Areas by slab decomposition, and boundaries by testing points an infinitesimal step away. */
#include "measure/exact_union.h"

#include <gmp.h>
#include <stdbool.h>
#include <stdlib.h>

enum { MOST_EDGES = UNION_MOST_PIECES * UNION_MOST_CORNERS, MOST_POINTS = MOST_EDGES * MOST_EDGES };

typedef struct rational_point {
    mpq_t x, y;
} rational_point;

/* With its piece on the left. */
typedef struct rational_edge {
    rational_point start, step;
    int piece;
} rational_edge;

typedef struct edge_list {
    rational_edge edges[MOST_EDGES];
    int count;
} edge_list;

/* Numbers are set up once and reused, which keeps the formulas free of bookkeeping. */
static edge_list lists[2];
static rational_point points[MOST_POINTS], scratch;
static mpq_t spans[UNION_MOST_PIECES][2], sums[3], product, t, u, v, w, slice_x, weight;

static void init_point(rational_point *p) { mpq_inits(p->x, p->y, NULL); }

static void init_once(void) {
    static bool ready;
    if (ready) {
        return;
    }
    ready = true;
    for (int i = 0; i < 2 * MOST_EDGES; i++) {
        init_point(&lists[i % 2].edges[i / 2].start);
        init_point(&lists[i % 2].edges[i / 2].step);
    }
    for (int i = 0; i < MOST_POINTS; i++) {
        init_point(&points[i]);
    }
    for (int i = 0; i < UNION_MOST_PIECES; i++) {
        mpq_inits(spans[i][0], spans[i][1], NULL);
    }
    init_point(&scratch);
    mpq_inits(sums[0], sums[1], sums[2], product, t, u, v, w, slice_x, weight, NULL);
}

static void cross(mpq_t out, const rational_point *a, const rational_point *b) {
    mpq_mul(product, a->y, b->x);
    mpq_mul(out, a->x, b->y);
    mpq_sub(out, out, product);
}

static int cross_sign(const rational_point *a, const rational_point *b) {
    cross(w, a, b);
    return mpq_sgn(w);
}

static int dot_sign(const rational_point *a, const rational_point *b) {
    mpq_mul(product, a->x, b->x);
    mpq_mul(w, a->y, b->y);
    mpq_add(w, w, product);
    return mpq_sgn(w);
}

static const rational_point *minus(const rational_point *a, const rational_point *b) {
    mpq_sub(scratch.x, a->x, b->x);
    mpq_sub(scratch.y, a->y, b->y);
    return &scratch;
}

static void set_edges(rational_edge *edges, const union_piece *piece, int index, bool backward) {
    for (int i = 0; i < piece->count; i++) {
        const double *from = piece->corners[(i + backward) % piece->count];
        const double *to = piece->corners[(i + !backward) % piece->count];
        rational_edge *e = &edges[i];
        mpq_set_d(e->start.x, from[0]);
        mpq_set_d(e->start.y, from[1]);
        mpq_set_d(e->step.x, to[0]);
        mpq_set_d(e->step.y, to[1]);
        mpq_sub(e->step.x, e->step.x, e->start.x);
        mpq_sub(e->step.y, e->step.y, e->start.y);
        e->piece = index;
    }
}

static void list_edges(edge_list *list, const exact_union *shape) {
    init_once();
    list->count = 0;
    for (int i = 0; i < shape->count; i++) {
        rational_edge *edges = list->edges + list->count;
        set_edges(edges, &shape->pieces[i], i, false);
        if (cross_sign(&edges[0].step, &edges[1].step) < 0) {
            set_edges(edges, &shape->pieces[i], i, true);
        }
        list->count += shape->pieces[i].count;
    }
}

/* Whether the line of `other` meets `edge`, which is not parallel to it, and at what share. */
static bool meets_line(mpq_t share, const rational_edge *edge, const rational_edge *other) {
    cross(v, &edge->step, &other->step);
    if (mpq_sgn(v) == 0) {
        return false;
    }
    cross(share, minus(&other->start, &edge->start), &other->step);
    mpq_div(share, share, v);
    return mpq_sgn(share) >= 0 && mpq_cmp_si(share, 1, 1) <= 0;
}

static int compare_points(const void *first, const void *second) {
    const rational_point *a = first;
    const rational_point *b = second;
    int order = mpq_cmp(a->x, b->x);
    return order ? order : mpq_cmp(a->y, b->y);
}

/* Fills `points`, in order and with repeats, with where edges that are not parallel meet. */
static size_t list_meetings(const edge_list *a, const edge_list *b) {
    size_t count = 0;
    for (int i = 0; i < a->count * b->count; i++) {
        const rational_edge *e = &a->edges[i / b->count];
        const rational_edge *f = &b->edges[i % b->count];
        if (meets_line(t, e, f) && meets_line(u, f, e)) {
            rational_point *p = &points[count++];
            mpq_mul(p->x, t, e->step.x);
            mpq_mul(p->y, t, e->step.y);
            mpq_add(p->x, p->x, e->start.x);
            mpq_add(p->y, p->y, e->start.y);
        }
    }
    qsort(points, count, sizeof *points, compare_points);
    return count;
}

static int compare_spans(const void *a, const void *b) {
    return mpq_cmp((mpq_srcptr)a, (mpq_srcptr)b);
}

/* Fills `spans`, in order, with where the line x = slice_x is in each piece. It meets no corner. */
static size_t list_spans(const edge_list *list) {
    size_t ends = 0;
    for (const rational_edge *e = list->edges; e < list->edges + list->count; e++) {
        if (mpq_sgn(e->step.x) == 0) {
            continue;
        }
        mpq_sub(t, slice_x, e->start.x);
        mpq_div(t, t, e->step.x);
        if (mpq_sgn(t) > 0 && mpq_cmp_si(t, 1, 1) < 0) {
            mpq_mul(t, t, e->step.y);
            mpq_add(spans[ends++ / 2][mpq_sgn(e->step.x) < 0], t, e->start.y);
        }
    }
    qsort(spans, ends / 2, sizeof *spans, compare_spans);
    return ends / 2;
}

/* Adds the weighted integrals of 1, x and 2 y along the slice. */
static void add_slice(const edge_list *list) {
    size_t count = list_spans(list);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || mpq_cmp(spans[i][0], u) > 0) {
            mpq_set(u, spans[i][0]);
        }
        if (mpq_cmp(spans[i][1], u) > 0) {
            mpq_sub(t, spans[i][1], u);
            mpq_mul(t, t, weight);
            mpq_add(sums[0], sums[0], t);
            mpq_mul(v, t, slice_x);
            mpq_add(sums[1], sums[1], v);
            mpq_add(v, spans[i][1], u);
            mpq_mul(v, v, t);
            mpq_add(sums[2], sums[2], v);
            mpq_set(u, spans[i][1]);
        }
    }
}

/* Within a slab the integrands are quadratics, for which Milne's rule is exact. */
double exact_union_area(const exact_union *shape, double centroid[2]) {
    list_edges(&lists[0], shape);
    size_t count = list_meetings(&lists[0], &lists[0]);
    for (int i = 0; i < 3; i++) {
        mpq_set_si(sums[i], 0, 1);
    }
    for (size_t i = 1; i < count; i++) {
        for (long k = 1; k <= 3 && !mpq_equal(points[i].x, points[i - 1].x); k++) {
            mpq_sub(t, points[i].x, points[i - 1].x);
            mpq_set_si(weight, k == 2 ? -1 : 2, 3);
            mpq_mul(weight, weight, t);
            mpq_set_si(slice_x, k, 1);
            mpq_div_2exp(slice_x, slice_x, 2);
            mpq_mul(slice_x, slice_x, t);
            mpq_add(slice_x, slice_x, points[i - 1].x);
            add_slice(&lists[0]);
        }
    }
    centroid[0] = mpq_get_d(sums[1]) / mpq_get_d(sums[0]);
    centroid[1] = mpq_get_d(sums[2]) / mpq_get_d(sums[0]) / 2;
    return mpq_get_d(sums[0]);
}

/* Whether the union holds p + e way along + e^2 side left(along), for every small enough e. */
static bool holds_beside(const edge_list *list, const rational_point *p,
                         const rational_point *along, int way, int side) {
    for (int i = 0; i < list->count;) {
        bool inside = true;
        for (int piece = list->edges[i].piece; i < list->count && list->edges[i].piece == piece;
             i++) {
            const rational_edge *e = &list->edges[i];
            int sign = inside ? cross_sign(&e->step, minus(p, &e->start)) : -1;
            sign = sign ? sign : way * cross_sign(&e->step, along);
            inside = (sign ? sign : side * dot_sign(&e->step, along)) > 0;
        }
        if (inside) {
            return true;
        }
    }
    return false;
}

static bool has_boundary_ray(const edge_list *list, const rational_point *p,
                             const rational_point *along, int way) {
    return holds_beside(list, p, along, way, 1) != holds_beside(list, p, along, way, -1);
}

static bool is_crossing(const rational_point *p) {
    bool on_a = false;
    bool on_b = false;
    bool branches = false;
    const rational_point *shared = NULL;
    for (int i = 0; i < lists[0].count + lists[1].count; i++) {
        const rational_edge *e =
            i < lists[0].count ? &lists[0].edges[i] : &lists[1].edges[i - lists[0].count];
        if (cross_sign(&e->step, minus(p, &e->start)) != 0) {
            continue;
        }
        int shared_ways = 0;
        for (int way = -1; way <= 1; way += 2) {
            bool a = has_boundary_ray(&lists[0], p, &e->step, way);
            bool b = has_boundary_ray(&lists[1], p, &e->step, way);
            on_a |= a;
            on_b |= b;
            shared_ways += a && b;
        }
        if (shared_ways > 0) {
            branches |= shared_ways == 1 || (shared && cross_sign(shared, &e->step) != 0);
            shared = &e->step;
        }
    }
    return on_a && on_b && (!shared || branches);
}

size_t exact_union_crossings(const exact_union *a, const exact_union *b) {
    list_edges(&lists[0], a);
    list_edges(&lists[1], b);
    size_t count = list_meetings(&lists[0], &lists[1]);
    size_t crossings = 0;
    for (size_t i = 0; i < count; i++) {
        crossings +=
            (i == 0 || compare_points(&points[i - 1], &points[i]) != 0) && is_crossing(&points[i]);
    }
    return crossings;
}

/* Whether q's corners are all strictly outside some edge of p. Doubles hold every product. */
static bool has_separating_edge(const union_piece *p, const union_piece *q) {
    for (int i = 0; i < p->count; i++) {
        const double *from = p->corners[i];
        const double *to = p->corners[(i + 1) % p->count];
        const double *inner = p->corners[(i + 2) % p->count];
        double x = to[0] - from[0];
        double y = to[1] - from[1];
        double inside = x * (inner[1] - from[1]) - y * (inner[0] - from[0]);
        int outside = 0;
        for (int j = 0; j < q->count; j++) {
            const double *corner = q->corners[j];
            outside += inside * (x * (corner[1] - from[1]) - y * (corner[0] - from[0])) < 0;
        }
        if (outside == q->count) {
            return true;
        }
    }
    return false;
}

bool union_pieces_meet(const union_piece *p, const union_piece *q) {
    return !has_separating_edge(p, q) && !has_separating_edge(q, p);
}
