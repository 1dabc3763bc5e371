/* Close to a point, a reference shape is some *spokes* (the edges and arcs that leave the point)
 * and some of the sectors between them. The spokes of both reference shapes are put in
 * counterclockwise order, and each spoke and sector is marked with who holds it. That ring of marks
 * shows interiors and crossings at the point. A spoke that both hold leads along a shared stretch
 * to another point. */
#include "oracle/touch.h"

enum { BY_A = 1, BY_B = 2, BY_BOTH = 3 };

typedef struct touch {
    exact_ratio_point at;
    rough_box box;
    bool on_path;
} touch;

typedef struct spoke {
    exact_point direction;
    double
        bend; /* the radius of an arc that bends left, minus that of one that bends right, or 0 */
    int owner;
    size_t rank; /* its place in the order, which equal spokes share */
} spoke;

/* An area, which begins or ends at each of a run of spokes. */
typedef struct fan {
    size_t first_spoke, end_spoke;
    int owner;
    bool covers_start; /* it holds the sector that comes before rank 0 */
} fan;

/* A shared stretch. Bit BY_A of `leaders` says that, turning counterclockwise from it at `from`,
 * something of A's comes before something of B's. */
typedef struct stretch {
    size_t from, to;
    int leaders;
} stretch;

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Makes room for the item after the last. */
#define RESERVE(list)                                                                              \
    ((list).items = ref_grow((list).items, sizeof *(list).items, (list).count, &(list).capacity))

static LIST(touch) touches;
static LIST(spoke) spokes;
static LIST(fan) fans;
static LIST(stretch) stretches;
static LIST(int) marks; /* 2 r for the spoke of rank r, and 2 r + 1 for the sector after it */

void touches_clear(void) { touches.count = 0; }

/* The direction from p to q, which is the vector times both denominators. */
static void direction_between(exact_point *out, const exact_ratio_point *p,
                              const exact_ratio_point *q) {
    mpz_mul(out->x, q->p.x, p->w);
    mpz_submul(out->x, p->p.x, q->w);
    mpz_mul(out->y, q->p.y, p->w);
    mpz_submul(out->y, p->p.y, q->w);
}

void touches_add(const exact_point *p, const exact_point *a, const exact_point *b,
                 const mpz_t share, const mpz_t whole, const rough_box *box) {
    EXACT_SCRATCH(exact_ratio_point, offset)
    size_t ready = touches.capacity;
    RESERVE(touches);
    for (size_t i = ready; i < touches.capacity; i++) {
        exact_init(&touches.items[i].at, sizeof(exact_ratio_point));
    }
    touch *t = &touches.items[touches.count];
    t->box = *box;
    t->on_path = false;
    if (mpz_sgn(share) == 0) {
        mpz_set(t->at.p.x, p->x);
        mpz_set(t->at.p.y, p->y);
        mpz_set_ui(t->at.w, 1);
    } else {
        exact_offset(&offset, p, a, b);
        mpz_mul(t->at.w, offset.w, whole);
        mpz_mul(t->at.p.x, p->x, t->at.w);
        mpz_addmul(t->at.p.x, offset.p.x, share);
        mpz_mul(t->at.p.y, p->y, t->at.w);
        mpz_addmul(t->at.p.y, offset.p.y, share);
    }
    for (size_t i = 0; i < touches.count; i++) {
        if (rough_boxes_meet(&touches.items[i].box, box)) {
            direction_between(&offset.p, &touches.items[i].at, &t->at);
            if (exact_is_zero(&offset.p)) {
                return;
            }
        }
    }
    touches.count++;
}

static spoke *add_spoke(const exact_point *direction, int owner) {
    size_t ready = spokes.capacity;
    RESERVE(spokes);
    for (size_t i = ready; i < spokes.capacity; i++) {
        exact_init(&spokes.items[i].direction, sizeof(exact_point));
    }
    spoke *s = &spokes.items[spokes.count++];
    mpz_set(s->direction.x, direction->x);
    mpz_set(s->direction.y, direction->y);
    s->bend = 0;
    s->owner = owner;
    return s;
}

static void add_fan(size_t first_spoke, int owner, bool covers_start) {
    RESERVE(fans);
    fans.items[fans.count++] = (fan){first_spoke, spokes.count, owner, covers_start};
}

static int half_turns(const exact_point *d) {
    return mpz_sgn(d->y) < 0 || (mpz_sgn(d->y) == 0 && mpz_sgn(d->x) < 0);
}

/* By angle from +x, then by curvature. Distinct floats have distinct reciprocals as doubles. */
static int compare_spokes(const spoke *a, const spoke *b) {
    int order = half_turns(&a->direction) - half_turns(&b->direction);
    order = order ? order : exact_cross_sign(&b->direction, &a->direction);
    double curvature_a = a->bend == 0 ? 0 : 1 / a->bend;
    double curvature_b = b->bend == 0 ? 0 : 1 / b->bend;
    return order ? order : (curvature_a > curvature_b) - (curvature_a < curvature_b);
}

/* An edge as seen from a touch, magnified by the touch's denominator. */
typedef struct view {
    exact_point eye, ends[2]; /* the eye stays at zero */
} view;

static const view *view_edge(const ref_shape *f, size_t edge, const touch *t) {
    EXACT_SCRATCH(view, seen)
    for (size_t i = 0; i < 2; i++) {
        const exact_point *end = i ? ref_to(f, edge) : ref_from(f, edge);
        mpz_mul(seen.ends[i].x, end->x, t->at.w);
        mpz_mul(seen.ends[i].y, end->y, t->at.w);
        exact_sub(&seen.ends[i], &seen.ends[i], &t->at.p);
    }
    return &seen;
}

static void look_at_sharp(const ref_shape *f, const ref_outline *outline, const touch *t,
                          int owner) {
    size_t first = spokes.count;
    bool inside = false; /* just counterclockwise of +x, until the spokes along +x undo it */
    for (size_t i = outline->first_edge; i < outline->end_edge; i++) {
        const view *v = view_edge(f, i, t);
        if (!exact_on_segment(&v->eye, &v->ends[0], &v->ends[1])) {
            inside ^= exact_crosses_ray(&v->eye, &v->ends[0], &v->ends[1]);
            continue;
        }
        for (size_t j = 0; j < 2; j++) {
            if (!exact_is_zero(&v->ends[j])) {
                add_spoke(&v->ends[j], owner);
                inside ^= mpz_sgn(v->ends[j].y) == 0 && mpz_sgn(v->ends[j].x) > 0;
            }
        }
    }
    if (outline->filled) {
        add_fan(first, owner, inside);
    }
}

/* A grown edge fills the half turn between two tangents, each straight if the edge runs its way. */
static void add_tangents(const view *v, double radius, int owner) {
    EXACT_SCRATCH(exact_ratio_point, inward)
    EXACT_SCRATCH(exact_point, edge)
    exact_offset(&inward, &v->eye, &v->ends[0], &v->ends[1]);
    exact_sub(&edge, &v->ends[1], &v->ends[0]);
    bool flat = exact_dot_sign(&edge, &inward.p) == 0;
    exact_point *tangent = &inward.p;
    mpz_swap(tangent->x, tangent->y);
    mpz_neg(tangent->y, tangent->y);
    size_t first = spokes.count;
    for (size_t i = 0; i < 2; i++) {
        bool straight = flat && (exact_dot_sign(tangent, &v->ends[0]) > 0 ||
                                 exact_dot_sign(tangent, &v->ends[1]) > 0);
        add_spoke(tangent, owner)->bend = straight ? 0 : (i ? -radius : radius);
        mpz_neg(tangent->x, tangent->x);
        mpz_neg(tangent->y, tangent->y);
    }
    add_fan(first, owner, compare_spokes(&spokes.items[first], &spokes.items[first + 1]) > 0);
}

static void look_at_round(const ref_shape *f, const ref_outline *outline, const touch *t,
                          int owner) {
    EXACT_SCRATCH(mpz_t, radius)
    exact_set(radius, outline->radius, f->exponent);
    mpz_mul(radius, radius, t->at.w);
    for (size_t i = outline->first_edge; i < outline->end_edge; i++) {
        if (rough_boxes_meet(&f->edges[i].box, &t->box)) {
            const view *v = view_edge(f, i, t);
            if (exact_compare_gap(&v->eye, &v->ends[0], &v->ends[1], radius) == 0) {
                add_tangents(v, outline->radius, owner);
            }
        }
    }
}

static void look_at(const ref_shape *f, const touch *t, int owner) {
    for (size_t i = 0; i < f->outline_count; i++) {
        const ref_outline *outline = &f->outlines[i];
        if (rough_boxes_meet(&outline->box, &t->box)) {
            (outline->radius > 0 ? look_at_round : look_at_sharp)(f, outline, t, owner);
        }
    }
}

/* Returns the number of ranks. */
static size_t rank_spokes(void) {
    size_t ranks = 0;
    for (size_t i = 0; i < spokes.count; i++) {
        spoke *s = &spokes.items[i];
        bool repeat = false;
        s->rank = 0;
        for (size_t j = 0; j < i && !repeat; j++) {
            int order = compare_spokes(s, &spokes.items[j]);
            size_t rank = spokes.items[j].rank + (order > 0);
            s->rank = order >= 0 && rank > s->rank ? rank : s->rank;
            repeat = order == 0;
        }
        for (size_t j = 0; j < i && !repeat; j++) {
            spokes.items[j].rank += spokes.items[j].rank >= s->rank;
        }
        ranks += !repeat;
    }
    return ranks;
}

static int mark(size_t i) { return marks.items[i % marks.count]; }

/* With no spokes, one unmarked spoke stands in, so that there is a sector. */
static void mark_ring(void) {
    size_t ranks = rank_spokes();
    for (marks.count = 0; marks.count < 2 * (ranks ? ranks : 1); marks.count++) {
        RESERVE(marks);
        marks.items[marks.count] = 0;
    }
    for (size_t i = 0; i < spokes.count; i++) {
        marks.items[2 * spokes.items[i].rank] |= spokes.items[i].owner;
    }
    for (size_t i = 0; i < fans.count; i++) {
        const fan *area = &fans.items[i];
        bool covers = area->covers_start;
        for (size_t rank = 0; 2 * rank < marks.count; rank++) {
            for (size_t j = area->first_spoke; j < area->end_spoke; j++) {
                covers ^= spokes.items[j].rank == rank;
            }
            marks.items[2 * rank] |= covers ? area->owner : 0;
            marks.items[2 * rank + 1] |= covers ? area->owner : 0;
        }
    }
}

static bool meets_an_interior(void) {
    int all_round = BY_BOTH;
    for (size_t i = 1; i < marks.count; i += 2) {
        int on_both_sides = mark(i) & mark(i + 2);
        if (mark(i) == BY_BOTH || (on_both_sides && mark(i + 1) == BY_BOTH)) {
            return true;
        }
        all_round &= mark(i);
    }
    return all_round != 0;
}

/* Whether `length` marks, alternately with `owner` and with the other, follow mark `start`. */
static bool alternates(size_t start, int owner, int length) {
    for (size_t i = 1; i < marks.count && length > 0; i++) {
        if (mark(start + i) & owner) {
            owner ^= BY_BOTH;
            length--;
        }
    }
    return length == 0;
}

static bool crosses_here(void) {
    for (size_t i = 0; i < marks.count; i++) {
        if ((mark(i) & BY_A) && alternates(i, BY_B, 3)) {
            return true;
        }
    }
    return false;
}

/* The nearest touch straight ahead, or `from` if there is none. */
static size_t next_touch(size_t from, const exact_point *direction) {
    EXACT_SCRATCH(exact_point, way)
    size_t next = from;
    for (size_t i = 0; i < touches.count; i++) {
        direction_between(&way, &touches.items[from].at, &touches.items[i].at);
        if (exact_dot_sign(&way, direction) > 0 && exact_cross_sign(&way, direction) == 0) {
            direction_between(&way, &touches.items[i].at, &touches.items[next].at);
            next = next == from || exact_dot_sign(&way, direction) > 0 ? i : next;
        }
    }
    return next;
}

static void note_stretches(size_t from) {
    for (size_t i = 0; i < marks.count; i += 2) {
        if (mark(i) == BY_BOTH) {
            const spoke *s = spokes.items;
            while (2 * s->rank != i) {
                s++;
            }
            int leaders = (alternates(i, BY_A, 2) ? BY_A : 0) | (alternates(i, BY_B, 2) ? BY_B : 0);
            RESERVE(stretches);
            stretches.items[stretches.count++] =
                (stretch){from, next_touch(from, &s->direction), leaders};
        }
    }
}

/* The two ends of a path of stretches face opposite ways, so a curve that leads at both has changed
 * sides. */
static bool changes_sides(const stretch *along, int leaders) {
    bool found = false;
    touches.items[along->from].on_path = true;
    for (size_t i = 0; i < stretches.count && !found; i++) {
        const stretch *s = &stretches.items[i];
        if (s->from == along->to && s->to == along->from) {
            found = (s->leaders & leaders) != 0;
        } else if (s->from == along->to && !touches.items[s->to].on_path) {
            found = changes_sides(s, leaders);
        }
    }
    touches.items[along->from].on_path = false;
    return found;
}

bool touches_penetrate(const ref_shape *a, const ref_shape *b) {
    stretches.count = 0;
    for (size_t i = 0; i < touches.count; i++) {
        spokes.count = fans.count = 0;
        look_at(a, &touches.items[i], BY_A);
        look_at(b, &touches.items[i], BY_B);
        mark_ring();
        if (meets_an_interior() || crosses_here()) {
            return true;
        }
        note_stretches(i);
    }
    for (size_t i = 0; i < stretches.count; i++) {
        if (changes_sides(&stretches.items[i], stretches.items[i].leaders)) {
            return true;
        }
    }
    return false;
}
