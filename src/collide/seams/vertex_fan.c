#include "collide/seams/vertex_fan.h"

/* Arcs of one part */

static c2d_heading heading_of(const c2d_part *part, uint32_t from, uint32_t to) {
    return (c2d_heading){part->frame, c2d_part_point(part, from), c2d_part_point(part, to), false,
                         0};
}

static c2d_arc arc_between_edges(const c2d_part *part, uint32_t leaving, uint32_t arriving) {
    return (c2d_arc){.start = heading_of(part, leaving, c2d_part_next(part, leaving)),
                     .end = heading_of(part, c2d_part_next(part, arriving), arriving),
                     .solid = true};
}

static uint32_t segment_arcs(const c2d_part *part, c2d_exact_point centre, c2d_arc arcs[2]) {
    c2d_exact_vec edge = c2d_part_exact_edge(part, 0);
    c2d_exact_vec to_first = c2d_exact_vec_between(centre, c2d_part_exact_point(part, 0));
    if (c2d_cross_sign(&edge, &to_first) != 0) {
        return 0;
    }
    c2d_exact_vec to_second = c2d_exact_vec_between(centre, c2d_part_exact_point(part, 1));
    int extents[2] = {-c2d_dot_sign(&edge, &to_first), c2d_dot_sign(&edge, &to_second)};
    uint32_t count = 0;
    for (uint32_t end = 0; end < 2; end++) {
        if (extents[end] > 0 && extents[1 - end] >= 0) {
            c2d_heading ray = heading_of(part, 1 - end, end);
            arcs[count++] = (c2d_arc){.start = ray, .end = ray};
        }
    }
    return count;
}

static uint32_t polygon_arcs(const c2d_part *part, c2d_exact_point centre, c2d_arc *arc) {
    uint32_t through[2] = {0, 0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_exact_vec edge = c2d_part_exact_edge(part, i);
        c2d_exact_vec to_centre = c2d_exact_vec_between(c2d_part_exact_point(part, i), centre);
        int height = c2d_cross_sign(&edge, &to_centre);
        if (height < 0) {
            return 0;
        }
        if (height == 0) {
            through[0] = count++ ? through[0] : i;
            through[1] = i;
        }
    }
    bool wraps = through[1] > through[0] + 1;
    *arc = arc_between_edges(part, through[wraps ? 0 : 1], through[wraps ? 1 : 0]);
    return count > 0;
}

/* Whether the side that an edge of the core casts ends at the centre. */
static bool has_side_along(const c2d_part *part, uint32_t edge, const c2d_exact_vec *inward) {
    c2d_exact_vec along = c2d_part_exact_edge(part, edge);
    return c2d_dot_sign(inward, &along) == 0 && c2d_cross_sign(inward, &along) < 0;
}

/* The centre is no nearer the core than the radius, so any feature at that distance is the one. */
static uint32_t round_arcs(const c2d_part *part, c2d_exact_point centre, c2d_arc *arc) {
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_exact_vec inward = c2d_exact_vec_between(centre, c2d_part_exact_point(part, i));
        if (c2d_length_sign(&inward, part->radius, 0) == 0) {
            c2d_vec2 vertex = c2d_part_point(part, i);
            *arc = (c2d_arc){{part->frame, vertex, vertex, true, 3},
                             {part->frame, vertex, vertex, true, 1},
                             true,
                             !has_side_along(part, i, &inward),
                             !has_side_along(part, c2d_part_previous(part, i), &inward)};
            return 1;
        }
        c2d_exact_vec edge = c2d_part_exact_edge(part, i);
        c2d_exact_vec to_end =
            c2d_exact_vec_between(centre, c2d_part_exact_point(part, c2d_part_next(part, i)));
        if (part->count > 1 && c2d_dot_sign(&edge, &inward) < 0 &&
            c2d_dot_sign(&edge, &to_end) > 0 && c2d_cross_sign(&edge, &inward) > 0 &&
            c2d_offset_sign(&edge, &inward, part->radius, 0) == 0) {
            *arc = arc_between_edges(part, i, i);
            return 1;
        }
    }
    return 0;
}

uint32_t c2d_part_arcs(const c2d_part *part, c2d_exact_point centre, c2d_arc arcs[2]) {
    if (part->radius > 0) {
        return round_arcs(part, centre, arcs);
    }
    if (part->count > 2) {
        return polygon_arcs(part, centre, arcs);
    }
    return part->count == 2 ? segment_arcs(part, centre, arcs) : 0;
}

/* Arcs of a shape */

/* Returns false to stop. */
typedef bool (*arc_visitor)(void *context, const c2d_arc *arc);

typedef struct arc_search {
    c2d_search search;
    c2d_exact_point centre;
    arc_visitor visit;
    void *context;
} arc_search;

static bool visit_arcs_of_part(c2d_search *search, const c2d_part *part) {
    arc_search *s = (arc_search *)search;
    c2d_arc arcs[2];
    uint32_t count = c2d_part_arcs(part, s->centre, arcs);
    return (count < 1 || s->visit(s->context, &arcs[0])) &&
           (count < 2 || s->visit(s->context, &arcs[1]));
}

static bool search_arcs(const c2d_star *star, arc_visitor visit, void *context) {
    c2d_part probe = c2d_thin_part(star->centre.frame, &star->centre.point, 1);
    arc_search s = {{.probe = &probe, .visit = visit_arcs_of_part}, star->centre, visit, context};
    return c2d_visit_posed(star->shape, &s.search);
}

static bool keep_arc(void *context, const c2d_arc *arc) {
    c2d_star *star = (c2d_star *)context;
    if (star->count < C2D_STAR_CAPACITY) {
        star->arcs[star->count] = *arc;
    }
    return ++star->count <= C2D_STAR_CAPACITY;
}

void c2d_star_init(c2d_star *star, const c2d_posed_shape *shape, c2d_exact_point centre) {
    star->shape = shape;
    star->centre = centre;
    star->count = 0;
    search_arcs(star, keep_arc, star);
}

/* Returns false if the visitor stopped it. */
static bool visit_arcs(const c2d_star *star, arc_visitor visit, void *context) {
    if (star->count > C2D_STAR_CAPACITY) {
        return search_arcs(star, visit, context);
    }
    for (uint32_t i = 0; i < star->count; i++) {
        if (!visit(context, &star->arcs[i])) {
            return false;
        }
    }
    return true;
}

/* Angles */

static c2d_exact_vec vector_of(const c2d_star *star, const c2d_heading *h) {
    return c2d_exact_vec_between(h->from_centre ? star->centre
                                                : (c2d_exact_point){&h->frame, h->from},
                                 (c2d_exact_point){&h->frame, h->to});
}

/* The sign of the sine of the angle from u to v, after more quarter turns. One gives the cosine. */
static int sine_sign(const c2d_star *star, const c2d_heading *u, const c2d_heading *v,
                     unsigned more) {
    c2d_exact_vec first = vector_of(star, u);
    c2d_exact_vec second = vector_of(star, v);
    unsigned turns = (4U + more + v->quarter_turns - u->quarter_turns) % 4;
    int sign = turns % 2 ? c2d_dot_sign(&first, &second) : c2d_cross_sign(&first, &second);
    return turns < 2 ? sign : -sign;
}

/* The angle from u to v, roughly. */
typedef enum turn { TURN_LEFT, TURN_HALF, TURN_RIGHT, TURN_WHOLE } turn;

static turn turn_between(const c2d_star *star, const c2d_heading *u, const c2d_heading *v) {
    int sine = sine_sign(star, u, v, 0);
    if (sine != 0) {
        return sine > 0 ? TURN_LEFT : TURN_RIGHT;
    }
    return sine_sign(star, u, v, 1) > 0 ? TURN_WHOLE : TURN_HALF;
}

/* Whether the arc holds the directions just left of a heading. One that only starts there counts
 * if `flush`. */
static bool continues_past(const c2d_star *star, const c2d_arc *arc, const c2d_heading *heading,
                           bool flush) {
    if (!arc->solid) {
        return false;
    }
    turn from_start = turn_between(star, &arc->start, heading);
    return from_start == TURN_WHOLE
               ? flush
               : from_start == TURN_LEFT && sine_sign(star, heading, &arc->end, 0) > 0;
}

/* The search for what lies about the end of one arc. */
typedef struct gap_search {
    const c2d_star *star;
    const c2d_heading *end;
    bool straight_before, straight_after; /* some arc ends there, or starts there, with no curve */
} gap_search;

/* Outlines that part at a tangent leave a cusp between them unless both are straight. */
static bool leaves_gap(void *context, const c2d_arc *arc) {
    gap_search *s = (gap_search *)context;
    if (arc->solid) {
        s->straight_before |=
            !arc->curved_end && turn_between(s->star, &arc->end, s->end) == TURN_WHOLE;
        s->straight_after |=
            !arc->curved_start && turn_between(s->star, &arc->start, s->end) == TURN_WHOLE;
    }
    return !(s->straight_before && s->straight_after) &&
           !continues_past(s->star, arc, s->end, false);
}

typedef struct full_search {
    const c2d_star *star;
    bool any_solid;
} full_search;

static bool is_continued(void *context, const c2d_arc *arc) {
    full_search *s = (full_search *)context;
    gap_search gap = {s->star, &arc->end, false, false};
    s->any_solid |= arc->solid;
    return !arc->solid || !visit_arcs(s->star, leaves_gap, &gap);
}

bool c2d_star_is_full(const c2d_star *star) {
    full_search s = {star, false};
    return visit_arcs(star, is_continued, &s) && s.any_solid;
}

/* A hand that makes one turn to the left from `zero`, stopping at directions of stars. */
typedef struct dial {
    const c2d_star *star;
    const c2d_heading *zero;
    bool may_finish; /* it may stop at `zero` itself, after the whole turn */
    bool moved, finished, found;
    c2d_heading hand, next;
    turn hand_turn, next_turn;
} dial;

static bool is_before(const dial *d, const c2d_heading *u, turn u_turn, const c2d_heading *v,
                      turn v_turn) {
    return u_turn != v_turn ? u_turn < v_turn : sine_sign(d->star, u, v, 0) > 0;
}

/* Stops at an arc that lets the hand creep on by no angle at all. */
static bool offer_arc(void *context, const c2d_arc *arc) {
    dial *d = (dial *)context;
    if (continues_past(d->star, arc, &d->hand, true)) {
        return false;
    }
    turn angle = turn_between(d->star, d->zero, &arc->start);
    if ((angle != TURN_WHOLE || (d->may_finish && !arc->curved_start)) &&
        (!d->moved || is_before(d, &d->hand, d->hand_turn, &arc->start, angle)) &&
        (!d->found || is_before(d, &arc->start, angle, &d->next, d->next_turn))) {
        d->found = true;
        d->next = arc->start;
        d->next_turn = angle;
    }
    return true;
}

/* Moves the hand as little as it can, but strictly, to a direction of the star. */
static bool advance(dial *d, const c2d_star *star) {
    d->star = star;
    d->found = false;
    if (d->finished) {
        return false;
    }
    if (!visit_arcs(star, offer_arc, d)) {
        return true;
    }
    if (d->found) {
        d->hand = d->next;
        d->hand_turn = d->next_turn;
        d->moved = true;
        d->finished = d->hand_turn == TURN_WHOLE;
    }
    return d->found;
}

static bool alternate_from(const c2d_star *first, const c2d_star *second, const c2d_heading *zero) {
    dial d = {.zero = zero, .may_finish = true, .hand = *zero};
    return advance(&d, first) && advance(&d, second) && advance(&d, first) && advance(&d, second);
}

bool c2d_stars_interleave(const c2d_star *a, const c2d_star *b) {
    /* A lone arc has nothing of the other shape between two of its directions. */
    return a->count > 1 && b->count > 1 &&
           (alternate_from(a, b, &a->arcs[0].start) || alternate_from(b, a, &a->arcs[0].start));
}

bool c2d_star_precedes(const c2d_star *first, const c2d_star *second, const c2d_heading *ray) {
    dial d = {.zero = ray, .hand = *ray};
    return advance(&d, first) && advance(&d, second);
}

typedef struct ray_search {
    const c2d_star *star;
    const c2d_heading *heading;
    bool along;
    c2d_heading *out;
} ray_search;

static bool is_other_than_wanted(void *context, const c2d_arc *arc) {
    const ray_search *s = (const ray_search *)context;
    *s->out = arc->start;
    return arc->solid || (turn_between(s->star, s->heading, s->out) == TURN_WHOLE) != s->along;
}

bool c2d_star_find_ray(const c2d_star *star, const c2d_heading *heading, bool along,
                       c2d_heading *out) {
    ray_search s = {star, heading, along, out};
    return !visit_arcs(star, is_other_than_wanted, &s);
}
