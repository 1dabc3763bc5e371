/* The yes or no questions. */
#include "oracle/touch.h"

#include <math.h>

typedef struct side {
    const ref_shape *ref_shape;
    const ref_outline *outline;
    mpz_ptr radius;
} side;

typedef struct meeting {
    side a, b;
    mpz_ptr radii; /* their sum */
    bool touch_suffices;
    oracle_relation relation;
} meeting;

static bool settled(const meeting *m) {
    return m->relation >= (m->touch_suffices ? ORACLE_TOUCHING : ORACLE_PENETRATING);
}

static void meet_vertex_and_edge(meeting *m, const side *own, size_t starts, const side *other,
                                 size_t edge) {
    const exact_point *p = ref_from(own->ref_shape, starts);
    const exact_point *from = ref_from(other->ref_shape, edge);
    const exact_point *to = ref_to(other->ref_shape, edge);
    int order = settled(m) ? 1 : exact_compare_gap(p, from, to, m->radii);
    if (order <= 0) {
        m->relation = order < 0 ? ORACLE_PENETRATING : ORACLE_TOUCHING;
    }
    if (order == 0 && !m->touch_suffices) {
        touches_add(p, from, to, own->radius, m->radii, &own->ref_shape->edges[starts].box);
    }
}

static void meet_edges(meeting *m, size_t i, size_t j) {
    const ref_shape *a = m->a.ref_shape;
    const ref_shape *b = m->b.ref_shape;
    if (exact_segments_cross(ref_from(a, i), ref_to(a, i), ref_from(b, j), ref_to(b, j))) {
        m->relation = ORACLE_PENETRATING;
    }
    meet_vertex_and_edge(m, &m->a, i, &m->b, j);
    meet_vertex_and_edge(m, &m->b, j, &m->a, i);
}

/* One vertex speaks for a ring that meets no edge, and any other is found where it meets one. */
static bool is_buried(const side *inner, const side *outer) {
    for (size_t i = inner->outline->first_edge; i < inner->outline->end_edge; i++) {
        const ref_edge *edge = &inner->ref_shape->edges[i];
        if (edge->starts_ring && rough_boxes_meet(&edge->box, &outer->outline->box) &&
            ref_surrounds(outer->ref_shape, outer->outline, ref_from(inner->ref_shape, i))) {
            return true;
        }
    }
    return false;
}

static void meet_outlines(meeting *m) {
    const ref_outline *a = m->a.outline;
    const ref_outline *b = m->b.outline;
    if (is_buried(&m->a, &m->b) || is_buried(&m->b, &m->a)) {
        m->relation = ORACLE_PENETRATING;
        return;
    }
    exact_set(m->a.radius, a->radius, m->a.ref_shape->exponent);
    exact_set(m->b.radius, b->radius, m->b.ref_shape->exponent);
    mpz_add(m->radii, m->a.radius, m->b.radius);
    for (size_t i = a->first_edge; i < a->end_edge; i++) {
        const rough_box *box = &m->a.ref_shape->edges[i].box;
        for (size_t j = b->first_edge; j < b->end_edge && !settled(m); j++) {
            if (rough_boxes_meet(box, &m->b.ref_shape->edges[j].box)) {
                meet_edges(m, i, j);
            }
        }
    }
}

/* Lines can cross further away than the segments that stand for them reach. */
static bool are_crossing_lines(const ref_shape *a, const ref_shape *b) {
    EXACT_SCRATCH(exact_point, along_a)
    EXACT_SCRATCH(exact_point, along_b)
    if (!a->is_line || !b->is_line) {
        return false;
    }
    exact_sub(&along_a, ref_to(a, 0), ref_from(a, 0));
    exact_sub(&along_b, ref_to(b, 0), ref_from(b, 0));
    return exact_cross_sign(&along_a, &along_b) != 0;
}

oracle_relation ref_relate(ref_shape *a, ref_shape *b, bool touch_suffices) {
    EXACT_SCRATCH(mpz_t, radius_a)
    EXACT_SCRATCH(mpz_t, radius_b)
    EXACT_SCRATCH(mpz_t, radii)
    if (are_crossing_lines(a, b)) {
        return ORACLE_PENETRATING;
    }
    meeting m = {{a, NULL, radius_a}, {b, NULL, radius_b}, radii, touch_suffices, ORACLE_APART};
    ref_align(a, b);
    touches_clear();
    for (size_t i = 0; i < a->outline_count; i++) {
        for (size_t j = 0; j < b->outline_count && !settled(&m); j++) {
            m.a.outline = &a->outlines[i];
            m.b.outline = &b->outlines[j];
            if (rough_boxes_meet(&m.a.outline->box, &m.b.outline->box)) {
                meet_outlines(&m);
            }
        }
    }
    bool doubtful = m.relation == ORACLE_TOUCHING && !touch_suffices;
    return doubtful && touches_penetrate(a, b) ? ORACLE_PENETRATING : m.relation;
}

oracle_relation oracle_relate(oracle_body *a, oracle_body *b) {
    return ref_relate(&a->placed, &b->placed, false);
}

bool oracle_overlap(oracle_body *a, oracle_body *b) {
    return ref_relate(&a->placed, &b->placed, true) != ORACLE_APART;
}

static oracle_relation relate_path(ref_shape *moving, oracle_vec motion, double fraction,
                                   ref_shape *fixed, bool touch_suffices) {
    static ref_shape path;
    ref_sweep(&path, moving, motion, fraction);
    return ref_relate(&path, fixed, touch_suffices);
}

/* The tracks of two teeth of a comb can abut, and so enclose what neither ever more than touches.
 * True penetration also shows in some short stretch of the path. */
static bool penetrates_briefly(ref_shape *a, oracle_vec motion, double from, double length,
                               ref_shape *b, int halvings) {
    static ref_shape advanced;
    ref_place(&advanced, a, NULL);
    ref_shift(&advanced, motion, from);
    if (relate_path(&advanced, motion, length, b, false) != ORACLE_PENETRATING) {
        return false;
    }
    bool found = halvings == 0;
    for (int i = 0; i < 3 && !found; i++) {
        found = penetrates_briefly(a, motion, from + i * length / 4, length / 2, b, halvings - 1);
    }
    return found;
}

bool oracle_sweep(oracle_body *a, oracle_vec motion, double fraction, oracle_body *b,
                  bool penetrating) {
    if (!penetrating) {
        return relate_path(&a->placed, motion, fraction, &b->placed, true) != ORACLE_APART;
    }
    if (!a->convex && b->convex) {
        return oracle_sweep(b, motion, -fraction, a, true);
    }
    return penetrates_briefly(&a->placed, motion, 0, fraction, &b->placed, a->convex ? 0 : 8);
}

double oracle_fraction(oracle_body *a, oracle_vec motion, oracle_body *b, bool penetrating) {
    if (!oracle_sweep(a, motion, 1, b, penetrating)) {
        return INFINITY;
    }
    double clear = 0;
    for (int bit = 1; bit <= 40; bit++) {
        double next = clear + ldexp(1, -bit);
        clear = oracle_sweep(a, motion, next, b, penetrating) ? clear : next;
    }
    return clear;
}
