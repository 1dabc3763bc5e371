/* Recording what a mover meets. */
#include "mover/mover.h"

c2d_move_contact c2d_describe_contact(const c2d_mover *m, const c2d_mover_surface *surface,
                                      uint32_t state) {
    const c2d_collider_piece *piece = &surface->piece;
    c2d_move_contact contact = {piece->collider,
                                piece->user_data,
                                c2d_narrow(surface->normal),
                                m->at,
                                (float)m->elapsed,
                                piece->part.ids[0],
                                piece->part.ids[1],
                                piece->tile,
                                piece->response,
                                state};
    if (piece->part.labels) {
        c2d_feature feature = c2d_part_facing(&piece->part, surface->normal);
        c2d_part_feature_ids(&piece->part, feature, &contact.part, &contact.subpart);
    }
    return contact;
}

static c2d_recent_contact recent_contact_of(const c2d_mover *m, const c2d_mover_surface *surface) {
    bool by_part = m->neighbours.transaction->options.flags & C2D_MOVE_EVERY_PART;
    return (c2d_recent_contact){surface->piece.collider, c2d_narrow(surface->normal),
                                by_part ? c2d_describe_contact(m, surface, 0).part : 0,
                                m->hit_count, surface->piece.response};
}

/* Whether one of the last two hits listed it. */
static bool was_just_listed(const c2d_mover *m, const c2d_recent_contact *contact) {
    for (uint32_t i = 0; i < m->recent_count && i < C2D_RECENT_CONTACTS; i++) {
        const c2d_recent_contact *known = &m->recent[i];
        if (known->collider == contact->collider && known->normal.x == contact->normal.x &&
            known->normal.y == contact->normal.y && known->part == contact->part &&
            known->hit + 2 > m->hit_count) {
            return true;
        }
    }
    return false;
}

static void append_contact(c2d_mover *m, const c2d_mover_surface *surface, uint32_t state) {
    c2d_move_result *result = m->result;
    if (result->contact_count < result->contact_capacity) {
        result->contacts[result->contact_count] = c2d_describe_contact(m, surface, state);
    }
    result->contact_count++;
}

bool c2d_report_contact(c2d_mover *m, const c2d_mover_surface *surface, uint32_t state) {
    c2d_recent_contact contact = recent_contact_of(m, surface);
    m->result->state |= state;
    if (was_just_listed(m, &contact)) {
        return false;
    }
    contact.hit = ++m->hit_count;
    m->recent[m->recent_count++ % C2D_RECENT_CONTACTS] = contact;
    append_contact(m, surface, state);
    return true;
}

/* The surfaces of a hit that are listed already, and those that are yet to be. */
typedef struct tie_report {
    c2d_mover *mover;
    c2d_recent_contact listed[3]; /* the hit's own two, and the latest of the rest */
    bool touching;                /* they are only touched, and only walls are wanted */
} tie_report;

/* The pieces of one collider, and of one of its parts, come together. */
static void report_tied_surface(void *context, const c2d_mover_surface *surface) {
    tie_report *report = context;
    c2d_mover *m = report->mover;
    c2d_recent_contact contact = recent_contact_of(m, surface);
    for (int i = 0; i < 3; i++) {
        if (report->listed[i].collider == contact.collider &&
            report->listed[i].part == contact.part) {
            return;
        }
    }
    uint32_t kind = c2d_surface_kind(m, surface);
    if (was_just_listed(m, &contact) || (report->touching && kind != C2D_ON_WALL)) {
        return;
    }
    report->listed[2] = m->recent[m->recent_count++ % C2D_RECENT_CONTACTS] = contact;
    m->result->state |= report->touching ? 0 : kind;
    append_contact(m, surface, report->touching ? C2D_BESIDE_WALL : kind);
}

void c2d_report_hit(c2d_mover *m, const c2d_mover_surface *surface, uint32_t state,
                    const c2d_mover_surface *other) {
    bool is_new = c2d_report_contact(m, surface, state);
    if (other) {
        is_new |= c2d_report_contact(m, other, c2d_surface_kind(m, other));
    }
    if (is_new && surface->tied) {
        tie_report report = {.mover = m,
                             .listed = {recent_contact_of(m, surface),
                                        recent_contact_of(m, other ? other : surface)},
                             .touching = state == C2D_BESIDE_WALL};
        c2d_visit_tied_surfaces(&m->neighbours, surface, report_tied_surface, &report);
    }
}

void c2d_note_bounce(c2d_mover *m) {
    for (uint32_t i = 0; i < m->recent_count && i < C2D_RECENT_CONTACTS; i++) {
        if (m->recent[i].response == C2D_RESPONSE_BOUNCE) {
            m->recent[i].collider = 0;
        }
    }
}

/* Casts a few ulps along a unit direction. `surface` is the normal of a floor to follow, or NULL.
 */
static void feel_for_wall(c2d_mover *m, c2d_dvec direction, const c2d_dvec *surface) {
    c2d_checkpoint start = c2d_mover_save(m);
    c2d_mover_hit hit;
    m->ideal = c2d_widen(m->at);
    bool blocked =
        c2d_advance(m, c2d_scale(direction, C2D_STATIONARY_ULPS * c2d_mover_ulp(m)), surface, &hit);
    c2d_mover_restore(m, &start);
    if (blocked && c2d_surface_kind(m, &hit.surface) == C2D_ON_WALL) {
        c2d_report_hit(m, &hit.surface, C2D_BESIDE_WALL, NULL);
    }
    if (blocked && hit.pinched && c2d_surface_kind(m, &hit.other) == C2D_ON_WALL) {
        c2d_report_hit(m, &hit.other, C2D_BESIDE_WALL, NULL);
    }
}

void c2d_report_touched_walls(c2d_mover *m) {
    bool grounded = m->result->state & C2D_ON_FLOOR;
    c2d_dvec floor = c2d_widen(m->result->floor.normal);
    c2d_dvec axis = grounded     ? floor
                    : m->upright ? m->neighbours.transaction->up
                                 : (c2d_dvec){0, 1};
    m->elapsed = 1;
    m->recent_count = 0;
    feel_for_wall(m, c2d_left(axis), grounded ? &floor : NULL);
    feel_for_wall(m, c2d_right(axis), grounded ? &floor : NULL);
    if (!m->upright) {
        feel_for_wall(m, axis, NULL);
        feel_for_wall(m, c2d_neg(axis), NULL);
    }
}
