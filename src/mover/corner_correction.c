/* Small departures from the motion asked for, toward what the player meant. */
#include "mover/mover.h"

enum { MAX_SIDESTEPS = 4, MAX_GAP_PASSES = 1024 };

/* How far along `aside` the mover must go to pass a piece. */
static double shift_to_pass(const c2d_mover *m, const c2d_piece *piece, c2d_dvec aside) {
    return c2d_clearance(&m->around.body, &piece->part, aside) - c2d_dot(m->ideal, aside);
}

bool c2d_sidestep(c2d_mover *m, const c2d_piece *piece, c2d_dvec forward, c2d_dvec aside,
                  double limit) {
    c2d_mark start = c2d_mover_mark(m);
    c2d_block block;
    for (int tries = 0; tries < MAX_SIDESTEPS; tries++) {
        double shift = shift_to_pass(m, piece, aside);
        limit -= shift;
        uint32_t turns = m->path_count;
        if (shift <= 0 || limit < 0 || c2d_advance(m, c2d_scale(aside, shift), &aside, &block) ||
            m->path_count == turns) {
            break;
        }
        c2d_mark shifted = c2d_mover_mark(m);
        bool blocked = c2d_advance(m, forward, &aside, &block);
        double gain = c2d_norm1(c2d_moved_since(m, &shifted));
        c2d_mover_return(m, &shifted);
        if (!blocked || gain > 4 * c2d_grain(m)) {
            return true;
        }
        piece = &block.surface.piece;
    }
    c2d_mover_return(m, &start);
    return false;
}

bool c2d_hop_flaw(c2d_mover *m, const c2d_piece *piece, c2d_dvec forward, c2d_dvec surface) {
    double limit = c2d_min(4 * c2d_grain_along(m, surface), m->around.body.size / 256);
    return !c2d_is_zero(forward) && c2d_sidestep(m, piece, forward, surface, limit);
}

/* Against its own motion, a mover is shifted only if it is mostly rising, and only round a square
 * corner. From any other it would slide back under the ceiling, to be shifted again. */
static bool may_shift(const c2d_surface *ceiling, c2d_dvec motion, c2d_dvec up, c2d_dvec aside) {
    double along = c2d_dot(motion, aside);
    return along >= -0x1p-22 * c2d_norm1(motion) ||
           (along >= -c2d_dot(motion, up) && fabs(c2d_cross(ceiling->normal, up)) < 1e-6 &&
            c2d_part_facing(&ceiling->piece.part, aside).is_edge);
}

bool c2d_correct_corner(c2d_mover *m, const c2d_surface *surface, c2d_dvec motion) {
    const c2d_piece *ceiling = &surface->piece;
    c2d_dvec up = m->around.stage->up;
    double rise = c2d_dot(motion, up);
    if (m->corner_correction == 0 || rise <= 0) {
        return false;
    }
    c2d_dvec aside = c2d_left(up);
    if (shift_to_pass(m, ceiling, c2d_neg(aside)) < shift_to_pass(m, ceiling, aside)) {
        aside = c2d_neg(aside);
    }
    for (int hand = 0; hand < 2; hand++, aside = c2d_neg(aside)) {

        double limit = m->corner_correction + c2d_grain_along(m, aside);
        if (may_shift(surface, motion, up, aside) &&
            c2d_sidestep(m, ceiling, c2d_scale(up, rise), aside, limit)) {
            m->result->state |= C2D_CORRECTED;
            return true;
        }
    }
    return false;
}

/* The barriers that make up a surface along an axis, as stretches of the mover's way. */
typedef struct gap_search {
    c2d_dvec ahead, normal;
    double level, slack; /* where the surface is along its normal, and how nearly */
    double end;          /* of the way */
    double covered;      /* the surface is unbroken up to here */
    double next;         /* the nearest start of a stretch that begins there or later */
    bool grown;
} gap_search;

static double zone_reach(const c2d_zone *zone, c2d_dvec axis) {
    if (axis.x == 0) {
        return axis.y > 0 ? zone->max.y : -zone->min.y;
    }
    return axis.x > 0 ? zone->max.x : -zone->min.x;
}

static bool visit_stretch(void *context, const c2d_barrier *barrier, double *limit) {
    gap_search *search = context;
    const c2d_piece *piece = &barrier->piece;
    *limit = 1;
    if (zone_reach(&barrier->zone, search->normal) > search->level + search->slack ||
        (c2d_is_one_way(piece) && c2d_dot(piece->one_way, search->normal) <= 0)) {
        return true;
    }
    double start = -zone_reach(&barrier->zone, c2d_neg(search->ahead));
    double end = zone_reach(&barrier->zone, search->ahead);
    if (start >= search->covered) {
        search->next = c2d_min(search->next, start);
    } else if (end > search->covered) {
        search->covered = end;
        search->grown = true;
    }
    return search->covered < search->end;
}

/* Finds where the surface first breaks off, if it resumes before the end of the way. */
static bool find_gap(c2d_mover *m, const c2d_mark *start, gap_search *search) {
    c2d_dvec inward = c2d_scale(search->normal, -search->slack);
    c2d_vec2 from = c2d_narrow(c2d_add(c2d_widen(start->at), inward));
    c2d_vec2 to = c2d_narrow(c2d_add(c2d_widen(m->at), inward));
    for (int pass = 0; pass < MAX_GAP_PASSES; pass++) {
        search->next = INFINITY;
        search->grown = false;
        if (!c2d_visit_barriers(&m->around, from, to, visit_stretch, search)) {
            return false;
        }
        if (!search->grown) {
            return search->next < search->end;
        }
    }
    return false;
}

bool c2d_enter_gap(c2d_mover *m, const c2d_mark *start, c2d_dvec motion, c2d_dvec surface,
                   double press, double *share) {
    if ((surface.x != 0 && surface.y != 0) || press <= 0 || (m->around.passive && !m->upright) ||
        !m->around.stage->options.enter_gaps) {
        return false;
    }
    c2d_dvec ahead = c2d_cross(surface, motion) > 0 ? c2d_left(surface) : c2d_right(surface);
    c2d_dvec from = c2d_widen(start->at);
    gap_search search = {.ahead = ahead,
                         .normal = surface,
                         .level = c2d_dot(from, surface),
                         .slack = 2 * c2d_grain_along(m, surface),
                         .end = c2d_dot(c2d_widen(m->at), ahead),
                         .covered = c2d_dot(from, ahead)};
    if (!find_gap(m, start, &search)) {
        return false;
    }
    c2d_dvec mouth = c2d_add(c2d_scale(surface, search.level), c2d_scale(ahead, search.covered));
    c2d_dvec way = c2d_sub(c2d_widen(c2d_round_outward(mouth, ahead, 0)), from);
    if (c2d_dot(c2d_add(from, way), ahead) > search.next) {
        return false;
    }
    *share = c2d_min(c2d_dot(way, ahead) / c2d_dot(motion, ahead), 1);
    c2d_block block;
    c2d_mover_return(m, start);
    m->ideal = from;
    c2d_advance(m, way, NULL, &block);
    c2d_advance(m, c2d_scale(surface, -c2d_max(press * (1 - *share), 2 * search.slack)), NULL,
                &block);
    m->result->state |= C2D_CORRECTED;
    return true;
}
