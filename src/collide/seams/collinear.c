/* Collinear contacts as intervals along a segment, and a walk over those that join end to end. */
#include "collide/seams/collinear.h"

int c2d_order_along(const c2d_open_segment *segment, c2d_exact_point p, c2d_exact_point q) {
    c2d_exact_vec step = c2d_exact_vec_between(p, q);
    return c2d_dot_sign(&segment->direction, &step);
}

static bool contact_is_within(const c2d_open_segment *segment, const c2d_part *part,
                              const c2d_collinear_contact *contact) {
    c2d_exact_vec rest = c2d_exact_vec_shifted(c2d_part_exact_point(part, contact->from),
                                               segment->head, segment->extension);
    return segment->endless ||
           (c2d_dot_sign(&segment->direction, &rest) > 0 &&
            c2d_order_along(segment, segment->tail, c2d_part_exact_point(part, contact->to)) > 0);
}

bool c2d_find_collinear_contact(const c2d_open_segment *segment, const c2d_part *part,
                                c2d_collinear_contact *out) {
    c2d_collinear_contact contact = {0, 0, 0};
    bool touches = false;
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_exact_vec to_vertex =
            c2d_exact_vec_between(segment->tail, c2d_part_exact_point(part, i));
        int side = c2d_cross_sign(&segment->direction, &to_vertex);
        int gap = part->radius > 0
                      ? c2d_offset_sign(&segment->direction, &to_vertex, part->radius, 0)
                      : side != 0;
        if (gap < 0 || side * contact.side < 0) {
            return false;
        }
        contact.side = side ? side : contact.side;
        if (gap == 0 && !touches) {
            contact.from = contact.to = i;
            touches = true;
        } else if (gap == 0) {
            int order = c2d_order_along(segment, c2d_part_exact_point(part, contact.to),
                                        c2d_part_exact_point(part, i));
            *(order > 0 ? &contact.to : &contact.from) = i;
        }
    }
    *out = contact;
    return touches && contact_is_within(segment, part, &contact);
}

/* A part, and one of its vertices. */
typedef struct collinear_link {
    c2d_part part;
    uint32_t vertex;
} collinear_link;

static c2d_exact_point link_point(const collinear_link *l) {
    return c2d_part_exact_point(&l->part, l->vertex);
}

/* The contacts that join a starting part's without a gap, going forward. Only parts that lie in the
 * line extend its `reach`. One on the other side completes a crossing. One on the starting side
 * that goes further ends the chain, since it starts a chain of its own. */
typedef struct collinear_chain {
    c2d_search search;
    const c2d_open_segment *segment;
    int side;
    c2d_exact_point start_from, start_to;
    collinear_link reach, next_reach;
    bool grew, handed_over;
    c2d_crossing_visitor visit;
    void *context;
} collinear_chain;

static bool examine_neighbour(c2d_search *search, const c2d_part *part) {
    collinear_chain *c = (collinear_chain *)search;
    c2d_collinear_contact contact;
    if (!c2d_find_collinear_contact(c->segment, part, &contact)) {
        return true;
    }
    c2d_exact_point from = c2d_part_exact_point(part, contact.from);
    c2d_exact_point to = c2d_part_exact_point(part, contact.to);
    if (c2d_order_along(c->segment, from, link_point(&c->reach)) < 0) {
        return true;
    }
    if (contact.side == -c->side) {
        return c2d_order_along(c->segment, c->start_from, from) < 0 ||
               c->visit(c->context, part, &contact);
    }
    if (contact.side == c->side) {
        c->handed_over = c->handed_over || c2d_order_along(c->segment, c->start_to, to) > 0;
    } else if (c2d_order_along(c->segment, link_point(&c->next_reach), to) > 0) {
        c->next_reach = (collinear_link){*part, contact.to};
        c->grew = true;
    }
    return true;
}

/* Whether a piece of a polygon touches only at a corner between two seams. The outer pieces of that
 * fan, of which there may be any number, touch there too and find all that it would. */
static bool touches_within_fan(const c2d_part *part, const c2d_collinear_contact *contact) {
    return contact->from == contact->to && c2d_part_edge_is_seam(part, contact->from) &&
           c2d_part_edge_is_seam(part, c2d_part_previous(part, contact->from));
}

bool c2d_follow_collinear(const c2d_open_segment *segment, const c2d_posed_shape *shape,
                          const c2d_part *start, c2d_crossing_visitor visit, void *context) {
    c2d_collinear_contact contact;
    if (!c2d_find_collinear_contact(segment, start, &contact) || contact.side == 0 ||
        touches_within_fan(start, &contact)) {
        return true;
    }
    collinear_chain c = {.search.visit = examine_neighbour,
                         .segment = segment,
                         .side = contact.side,
                         .start_from = c2d_part_exact_point(start, contact.from),
                         .start_to = c2d_part_exact_point(start, contact.to),
                         .next_reach = {*start, contact.to},
                         .visit = visit,
                         .context = context};
    c.search.probe = &c.reach.part;
    do {
        c.reach = c.next_reach;
        c.grew = false;
        if (!c2d_visit_posed(shape, &c.search)) {
            return false;
        }
    } while (c.grew && !c.handed_over);
    return true;
}
