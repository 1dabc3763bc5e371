/* The sensors, and the colliders passed through, along a finished path. */
#include "mover/mover.h"

#include "convex/pair.h"

#include <string.h>

static c2d_dvec leg_motion(const c2d_mover *m, uint32_t leg) {
    uint32_t end = leg + 1 < m->path_count ? leg + 1 : leg;
    return c2d_sub(c2d_widen(m->path[end]), c2d_widen(m->path[leg]));
}

static c2d_scope leg_scope(const c2d_mover *m, uint32_t leg) {
    c2d_dvec motion = leg_motion(m, leg);
    return (c2d_scope){
        .motion = c2d_narrow(motion), .limit = 1, .margin = 0x1p-22 * c2d_norm1(motion)};
}

/* The share of a leg that comes before the mover first touches a part, or a negative number. */
static double first_touch(const c2d_mover *m, uint32_t leg, const c2d_part *part) {
    c2d_part body = c2d_body_at(&m->around.body, m->path[leg]);
    c2d_impact impact;
    if (c2d_parts_sweep(&body, c2d_narrow(leg_motion(m, leg)), part, false, &impact)) {
        return impact.fraction;
    }
    if (leg + 1 == m->path_count) {
        return -1;
    }
    /* The rounded motion may fall just short of the leg's end. */
    body = c2d_body_at(&m->around.body, m->path[leg + 1]);
    return c2d_parts_relate(&body, part) == C2D_APART ? -1 : 1;
}

/* A search of one collider for a crossing that an earlier leg made. */
typedef struct history {
    c2d_search parts;
    const c2d_mover *mover;
    const c2d_move_contact *crossing;
    uint32_t leg;
} history;

static bool is_other_crossing(c2d_search *search, const c2d_part *part) {
    const history *past = (const history *)search;
    return (past->crossing->tile && part->ids[0] != past->crossing->part) ||
           first_touch(past->mover, past->leg, part) < 0;
}

static bool crossed_before(const c2d_mover *m, uint32_t leg, const c2d_move_contact *crossing) {
    c2d_collider collider;
    c2d_stage_read(m->around.stage, crossing->collider, &collider);
    while (leg-- > 0) {
        c2d_part body = c2d_body_at(&m->around.body, m->path[leg]);
        history past = {{.scope = leg_scope(m, leg), .probe = &body, .visit = is_other_crossing},
                        m,
                        crossing,
                        leg};
        past.parts.scope.tiles.sensors = true;
        if (!c2d_visit_parts(collider.shape, &collider.pose, &past.parts)) {
            return true;
        }
    }
    return false;
}

static bool comes_before(const c2d_move_contact *a, const c2d_move_contact *b) {
    if (a->fraction != b->fraction) {
        return a->fraction < b->fraction;
    }
    return a->collider != b->collider ? a->collider < b->collider : a->part < b->part;
}

/* Keeps the earliest crossings that there is room for, in order. */
static void insert(c2d_move_result *result, const c2d_move_contact *crossing) {
    uint32_t capacity = result->crossing_capacity;
    uint32_t kept = result->crossing_count < capacity ? result->crossing_count : capacity;
    uint32_t place = kept;
    while (place > 0 && comes_before(crossing, &result->crossings[place - 1])) {
        place--;
    }
    result->crossing_count++;
    if (place < capacity) {
        uint32_t later = (kept < capacity ? kept : capacity - 1) - place;
        memmove(&result->crossings[place + 1], &result->crossings[place], later * sizeof *crossing);
        result->crossings[place] = *crossing;
    }
}

/* The parts of one collider, and of one cell, come together, so one crossing is open at a time. */
typedef struct crossing_search {
    c2d_piece_search pieces;
    c2d_mover *mover;
    uint32_t leg;
    double before, length; /* the shares of the whole path that precede the leg, and that it is */
    c2d_move_contact open; /* its collider is 0 if there is none */
} crossing_search;

static void close_crossing(crossing_search *search) {
    if (search->open.collider && !crossed_before(search->mover, search->leg, &search->open)) {
        insert(search->mover->result, &search->open);
    }
    search->open.collider = 0;
}

static bool visit_crossing(c2d_piece_search *pieces, c2d_barrier *barrier) {
    crossing_search *search = (crossing_search *)pieces;
    const c2d_mover *m = search->mover;
    const c2d_piece *piece = &barrier->piece;
    double share = first_touch(m, search->leg, &piece->part);
    if (share < 0) {
        return true;
    }
    c2d_dvec start = c2d_widen(m->path[search->leg]);
    c2d_move_contact crossing = {
        .collider = piece->collider,
        .user_data = piece->user_data,
        .position = c2d_narrow(c2d_add_scaled(start, leg_motion(m, search->leg), share)),
        .fraction = (float)c2d_min(search->before + share * search->length, 1),
        .tile = piece->tile,
        .response = C2D_RESPONSE_PASS};
    c2d_part_feature_ids(&piece->part, (c2d_feature){0, false}, &crossing.part, &crossing.subpart);
    if (search->open.collider != crossing.collider ||
        (crossing.tile && search->open.part != crossing.part)) {
        close_crossing(search);
    }
    if (!search->open.collider || crossing.fraction < search->open.fraction) {
        search->open = crossing;
    }
    return true;
}

void c2d_list_crossings(c2d_mover *m) {
    uint32_t legs = m->path_count > 1 ? m->path_count - 1 : 1;
    double total = 0;
    for (uint32_t leg = 0; leg < legs; leg++) {
        total += c2d_length(leg_motion(m, leg));
    }
    crossing_search search = {.mover = m};
    for (; search.leg < legs; search.leg++) {
        search.pieces =
            (c2d_piece_search){leg_scope(m, search.leg), m->path[search.leg], true, visit_crossing};
        search.length = total > 0 ? c2d_length(leg_motion(m, search.leg)) / total : 0;
        c2d_visit_pieces(&m->around, &search.pieces);
        close_crossing(&search);
        search.before += search.length;
    }
}
