#include "collide/seams/collinear.h"

int c2d_lane_order(const c2d_lane *lane, c2d_exact_point p, c2d_exact_point q) {
    c2d_exact_vec step = c2d_exact_vec_between(p, q);
    return c2d_dot_sign(&lane->direction, &step);
}

static bool is_within(const c2d_lane *lane, const c2d_part *part, const c2d_berth *berth) {
    c2d_exact_vec rest =
        c2d_exact_vec_shifted(c2d_part_exact_point(part, berth->from), lane->head, lane->extension);
    return lane->endless ||
           (c2d_dot_sign(&lane->direction, &rest) > 0 &&
            c2d_lane_order(lane, lane->tail, c2d_part_exact_point(part, berth->to)) > 0);
}

bool c2d_lane_berth(const c2d_lane *lane, const c2d_part *part, c2d_berth *out) {
    c2d_berth berth = {0, 0, 0};
    bool touches = false;
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_exact_vec to_vertex = c2d_exact_vec_between(lane->tail, c2d_part_exact_point(part, i));
        int side = c2d_cross_sign(&lane->direction, &to_vertex);
        int gap = part->radius > 0 ? c2d_offset_sign(&lane->direction, &to_vertex, part->radius, 0)
                                   : side != 0;
        if (gap < 0 || side * berth.side < 0) {
            return false;
        }
        berth.side = side ? side : berth.side;
        if (gap == 0 && !touches) {
            berth.from = berth.to = i;
            touches = true;
        } else if (gap == 0) {
            int order = c2d_lane_order(lane, c2d_part_exact_point(part, berth.to),
                                       c2d_part_exact_point(part, i));
            *(order > 0 ? &berth.to : &berth.from) = i;
        }
    }
    *out = berth;
    return touches && is_within(lane, part, &berth);
}

/* A part, and one of its vertices. */
typedef struct link {
    c2d_part part;
    uint32_t vertex;
} link;

static c2d_exact_point site_of(const link *l) { return c2d_part_exact_point(&l->part, l->vertex); }

/* The chain grows only by parts in the line. A later part on the starting side has its own. */
typedef struct chain {
    c2d_search search;
    const c2d_lane *lane;
    int side;
    c2d_exact_point start_from, start_to;
    link reach, next_reach;
    bool grew, handed_over;
    c2d_crossing_visitor visit;
    void *context;
} chain;

static bool examine_neighbour(c2d_search *search, const c2d_part *part) {
    chain *c = (chain *)search;
    c2d_berth berth;
    if (!c2d_lane_berth(c->lane, part, &berth)) {
        return true;
    }
    c2d_exact_point from = c2d_part_exact_point(part, berth.from);
    c2d_exact_point to = c2d_part_exact_point(part, berth.to);
    if (c2d_lane_order(c->lane, from, site_of(&c->reach)) < 0) {
        return true;
    }
    if (berth.side == -c->side) {
        return c2d_lane_order(c->lane, c->start_from, from) < 0 ||
               c->visit(c->context, part, &berth);
    }
    if (berth.side == c->side) {
        c->handed_over = c->handed_over || c2d_lane_order(c->lane, c->start_to, to) > 0;
    } else if (c2d_lane_order(c->lane, site_of(&c->next_reach), to) > 0) {
        c->next_reach = (link){*part, berth.to};
        c->grew = true;
    }
    return true;
}

bool c2d_lane_follow(const c2d_lane *lane, const c2d_posed_shape *shape, const c2d_part *start,
                     c2d_crossing_visitor visit, void *context) {
    c2d_berth berth;
    if (!c2d_lane_berth(lane, start, &berth) || berth.side == 0) {
        return true;
    }
    chain c = {.search.visit = examine_neighbour,
               .lane = lane,
               .side = berth.side,
               .start_from = c2d_part_exact_point(start, berth.from),
               .start_to = c2d_part_exact_point(start, berth.to),
               .next_reach = {*start, berth.to},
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
