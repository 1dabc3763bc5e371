/* The sensors, and the colliders passed through, along a finished path. */
#include "mover/mover.h"

#include "convex/pair.h"

#include <string.h>

static c2d_dvec path_motion(const c2d_mover *m, uint32_t segment) {
    uint32_t end = segment + 1 < m->path_count ? segment + 1 : segment;
    return c2d_sub(c2d_widen(m->path[end]), c2d_widen(m->path[segment]));
}

static c2d_scope path_scope(const c2d_mover *m, uint32_t segment) {
    c2d_dvec motion = path_motion(m, segment);
    return (c2d_scope){
        .motion = c2d_narrow(motion), .limit = 1, .margin = 0x1p-22 * c2d_norm1(motion)};
}

/* The share of a segment that comes before a limb at its start first touches a part, or a negative
 * number. */
static double first_touch(const c2d_mover *m, uint32_t segment, const c2d_part *limb,
                          const c2d_part *part) {
    c2d_vec2 end = m->path[segment + 1 < m->path_count ? segment + 1 : segment];
    c2d_impact impact;
    return c2d_parts_sweep_to(limb, end, part, false, &impact) ? impact.fraction : -1;
}

/* A search of one collider for a crossing that an earlier segment made. */
typedef struct earlier_crossing_query {
    c2d_search parts;
    const c2d_mover *mover;
    const c2d_move_contact *crossing;
    uint32_t segment;
    const c2d_part *part; /* the one at hand */
} earlier_crossing_query;

static bool limb_misses_part(void *context, const c2d_part *limb) {
    const earlier_crossing_query *past = context;
    return first_touch(past->mover, past->segment, limb, past->part) < 0;
}

static bool is_other_crossing(c2d_search *search, const c2d_part *part) {
    earlier_crossing_query *past = (earlier_crossing_query *)search;
    const c2d_mover *m = past->mover;
    past->part = part;
    return (past->crossing->tile && part->ids[0] != past->crossing->part) ||
           c2d_visit_limbs(&m->neighbours.shape, m->path[past->segment], &search->scope, part,
                           limb_misses_part, past);
}

static bool crossed_before(const c2d_mover *m, uint32_t segment, const c2d_move_contact *crossing) {
    c2d_collider collider;
    c2d_transaction_read(m->neighbours.transaction, crossing->collider, &collider);
    while (segment-- > 0) {
        c2d_part placed = c2d_mover_part_at(&m->neighbours.shape, m->path[segment]);
        earlier_crossing_query past = {
            {.scope = path_scope(m, segment), .probe = &placed, .visit = is_other_crossing},
            m,
            crossing,
            segment,
            NULL};
        past.parts.scope.tiles.sensors = true;
        if (!c2d_visit_parts(collider.shape, &collider.pose, &past.parts)) {
            return true;
        }
    }
    return false;
}

static bool crossing_precedes(const c2d_move_contact *a, const c2d_move_contact *b) {
    if (a->fraction != b->fraction) {
        return a->fraction < b->fraction;
    }
    return a->collider != b->collider ? a->collider < b->collider : a->part < b->part;
}

/* Keeps the earliest crossings that there is room for, in order. */
static void insert_crossing(c2d_move_result *result, const c2d_move_contact *crossing) {
    uint32_t capacity = result->crossing_capacity;
    uint32_t kept = result->crossing_count < capacity ? result->crossing_count : capacity;
    uint32_t place = kept;
    while (place > 0 && crossing_precedes(crossing, &result->crossings[place - 1])) {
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
typedef struct sensor_query {
    c2d_piece_query pieces;
    c2d_mover *mover;
    uint32_t segment;
    double before,
        length; /* the shares of the whole path that precede the segment, and that it is */
    c2d_move_contact open; /* its collider is 0 if there is none */
} sensor_query;

static void close_crossing(sensor_query *search) {
    if (search->open.collider && !crossed_before(search->mover, search->segment, &search->open)) {
        insert_crossing(search->mover->result, &search->open);
    }
    search->open.collider = 0;
}

static bool visit_crossing(c2d_piece_query *pieces, c2d_mover_obstacle *obstacle) {
    sensor_query *search = (sensor_query *)pieces;
    const c2d_mover *m = search->mover;
    const c2d_collider_piece *piece = &obstacle->piece;
    c2d_part limb = c2d_limb_at(&m->neighbours.shape, piece, m->path[search->segment]);
    double share = first_touch(m, search->segment, &limb, &piece->part);
    if (share < 0) {
        return true;
    }
    c2d_dvec start = c2d_widen(m->path[search->segment]);
    c2d_move_contact crossing = {
        .collider = piece->collider,
        .user_data = piece->user_data,
        .position = c2d_narrow(c2d_add_scaled(start, path_motion(m, search->segment), share)),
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
    uint32_t segments = m->path_count > 1 ? m->path_count - 1 : 1;
    double total = 0;
    for (uint32_t segment = 0; segment < segments; segment++) {
        total += c2d_length(path_motion(m, segment));
    }
    sensor_query search = {.mover = m};
    for (; search.segment < segments; search.segment++) {
        search.pieces = (c2d_piece_query){path_scope(m, search.segment), m->path[search.segment],
                                          true, visit_crossing};
        search.length = total > 0 ? c2d_length(path_motion(m, search.segment)) / total : 0;
        c2d_visit_pieces(&m->neighbours, &search.pieces);
        close_crossing(&search);
        search.before += search.length;
    }
}
