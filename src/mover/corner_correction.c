/* Corner correction, micro-steps and gap entry: small shifts toward what the player meant. */
#include "mover/mover.h"

enum { MAX_SIDESTEPS = 4, MAX_GAP_PASSES = 1024 };

/* How far along `aside` the mover must go to pass a piece. */
static double shift_to_pass(const c2d_mover *m, const c2d_collider_piece *piece, c2d_dvec aside) {
    return c2d_clearance(&m->neighbours.shape, piece, aside) - c2d_dot(m->ideal, aside);
}

bool c2d_sidestep(c2d_mover *m, const c2d_collider_piece *piece, c2d_dvec forward, c2d_dvec aside,
                  double limit) {
    c2d_checkpoint start = c2d_mover_save(m);
    c2d_mover_hit hit;
    for (int tries = 0; tries < MAX_SIDESTEPS; tries++) {
        double shift = shift_to_pass(m, piece, aside);
        limit -= shift;
        uint32_t turns = m->path_count;
        if (shift <= 0 || limit < 0 || c2d_advance(m, c2d_scale(aside, shift), &aside, &hit) ||
            m->path_count == turns) {
            break;
        }
        c2d_checkpoint shifted = c2d_mover_save(m);
        bool blocked = c2d_advance(m, forward, &aside, &hit);
        double gain = c2d_norm1(c2d_moved_since(m, &shifted));
        c2d_mover_restore(m, &shifted);
        if (!blocked || gain > C2D_STATIONARY_ULPS * c2d_mover_ulp(m)) {
            return true;
        }
        piece = &hit.surface.piece;
    }
    c2d_mover_restore(m, &start);
    return false;
}

bool c2d_take_micro_step(c2d_mover *m, const c2d_collider_piece *piece, c2d_dvec forward,
                         c2d_dvec surface) {
    double limit = c2d_min(C2D_STATIONARY_ULPS * c2d_mover_ulp_along(m, surface),
                           m->neighbours.shape.size / 256);
    return !c2d_dvec_is_zero(forward) && c2d_sidestep(m, piece, forward, surface, limit);
}

/* Against its own motion, a mover is shifted only if it is mostly rising, and only round a square
 * corner. From any other it would slide back under the ceiling, to be shifted again. */
static bool may_shift(const c2d_mover_surface *ceiling, c2d_dvec motion, c2d_dvec up,
                      c2d_dvec aside) {
    double along = c2d_dot(motion, aside);
    return along >= -0x1p-22 * c2d_norm1(motion) ||
           (along >= -c2d_dot(motion, up) &&
            fabs(c2d_cross(ceiling->normal, up)) < C2D_LEAST_FACING &&
            c2d_part_facing(&ceiling->piece.part, aside).is_edge);
}

/* Whether a mover that was shifted against its motion is led back down before it has made up for
 * the shift. A bevel or a curve of its own does that, at once or after a slide under something. */
static C2D_NOINLINE bool slides_back_under(c2d_mover *m, c2d_dvec motion, c2d_dvec aside,
                                           double shift) {
    c2d_checkpoint shifted = c2d_mover_save(m);
    c2d_dvec heading = motion;
    c2d_dvec normal = aside;
    double least = C2D_LEAST_FACING * c2d_norm1(motion);
    bool sinks = false;
    for (int turn = 0; turn < 2 && !sinks && -c2d_dot(heading, aside) > least; turn++) {
        double times = c2d_min(shift / -c2d_dot(heading, aside),
                               m->neighbours.shape.size / c2d_length(heading));
        c2d_mover_hit hit;
        if (!c2d_advance(m, c2d_scale(heading, times), turn ? &normal : NULL, &hit)) {
            break;
        }
        normal = hit.surface.normal;
        heading = c2d_add_scaled(motion, normal, -c2d_dot(motion, normal));
        sinks = c2d_dot(heading, m->neighbours.transaction->up) < -least;
    }
    c2d_mover_restore(m, &shifted);
    return sinks;
}

bool c2d_correct_corner(c2d_mover *m, const c2d_mover_surface *surface, c2d_dvec motion) {
    const c2d_collider_piece *ceiling = &surface->piece;
    c2d_dvec up = m->neighbours.transaction->up;
    double rise = c2d_dot(motion, up);
    if (m->corner_correction == 0 || rise <= 0) {
        return false;
    }
    c2d_dvec aside = c2d_left(up);
    if (shift_to_pass(m, ceiling, c2d_neg(aside)) < shift_to_pass(m, ceiling, aside)) {
        aside = c2d_neg(aside);
    }
    c2d_checkpoint start = c2d_mover_save(m);
    for (int side = 0; side < 2; side++, aside = c2d_neg(aside)) {
        double limit = m->corner_correction + c2d_mover_ulp_along(m, aside);
        if (may_shift(surface, motion, up, aside) &&
            c2d_sidestep(m, ceiling, c2d_scale(up, rise), aside, limit) &&
            !slides_back_under(m, motion, aside, c2d_dot(c2d_moved_since(m, &start), aside))) {
            m->result->state |= C2D_CORRECTED;
            return true;
        }
        c2d_mover_restore(m, &start);
    }
    return false;
}

/* The obstacles that make up an axis-aligned surface, each as an interval along the mover's path.
 */
typedef struct gap_search {
    c2d_dvec ahead, normal;
    double level, slack; /* where the surface is along its normal, and how nearly */
    double end;          /* of the way */
    double covered;      /* the surface is unbroken up to here */
    double next;         /* the nearest start of a stretch that begins there or later */
    bool grown;
} gap_search;

static double aabb_support(const c2d_mover_aabb *aabb, c2d_dvec axis) {
    if (axis.x == 0) {
        return axis.y > 0 ? aabb->max.y : -aabb->min.y;
    }
    return axis.x > 0 ? aabb->max.x : -aabb->min.x;
}

static bool visit_stretch(void *context, const c2d_mover_obstacle *obstacle, double *limit) {
    gap_search *search = context;
    const c2d_collider_piece *piece = &obstacle->piece;
    *limit = 1;
    if (aabb_support(&obstacle->aabb, search->normal) > search->level + search->slack ||
        (c2d_is_one_way(piece) && c2d_dot(piece->one_way, search->normal) <= 0)) {
        return true;
    }
    double start = -aabb_support(&obstacle->aabb, c2d_neg(search->ahead));
    double end = aabb_support(&obstacle->aabb, search->ahead);
    if (start >= search->covered) {
        search->next = c2d_min(search->next, start);
    } else if (end > search->covered) {
        search->covered = end;
        search->grown = true;
    }
    return search->covered < search->end;
}

/* Finds where the surface first breaks off, if it resumes before the end of the way. */
static bool find_gap(c2d_mover *m, const c2d_checkpoint *start, gap_search *search) {
    c2d_dvec inward = c2d_scale(search->normal, -search->slack);
    c2d_vec2 from = c2d_narrow(c2d_add(c2d_widen(start->at), inward));
    c2d_vec2 to = c2d_narrow(c2d_add(c2d_widen(m->at), inward));
    for (int pass = 0; pass < MAX_GAP_PASSES; pass++) {
        search->next = INFINITY;
        search->grown = false;
        if (!c2d_visit_mover_obstacles(&m->neighbours, from, to, visit_stretch, search)) {
            return false;
        }
        if (!search->grown) {
            return search->next < search->end;
        }
    }
    return false;
}

bool c2d_enter_gap(c2d_mover *m, const c2d_checkpoint *start, c2d_dvec motion, c2d_dvec surface,
                   double press, double *share) {
    if ((surface.x != 0 && surface.y != 0) || press <= 0 ||
        (m->neighbours.passive && !m->upright) || !m->neighbours.transaction->options.enter_gaps) {
        return false;
    }
    c2d_dvec ahead = c2d_cross(surface, motion) > 0 ? c2d_left(surface) : c2d_right(surface);
    c2d_dvec from = c2d_widen(start->at);
    gap_search search = {.ahead = ahead,
                         .normal = surface,
                         .level = c2d_dot(from, surface),
                         .slack = C2D_TOUCHING_ULPS * c2d_mover_ulp_along(m, surface),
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
    c2d_mover_hit hit;
    c2d_mover_restore(m, start);
    m->ideal = from;
    c2d_advance(m, way, NULL, &hit);
    c2d_advance(m, c2d_scale(surface, -c2d_max(press * (1 - *share), 2 * search.slack)), NULL,
                &hit);
    m->result->state |= C2D_CORRECTED;
    return true;
}
