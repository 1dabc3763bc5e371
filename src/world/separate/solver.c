/* Projected successive over-relaxation: each constraint in turn changes its push by a little more
 * than would satisfy it, but never to a pull. */
#include "world/separate/crowd.h"
#include "world/separate/tolerances.h"

/* Changes a push by what closes or opens a gap, and returns that change. */
C2D_INLINE double adjust_push(double *push, double gap, double factor) {
    double change = c2d_max(-factor * gap, -*push);
    *push += change;
    return change;
}

C2D_INLINE void relax_contact(c2d_crowd_contact *contact, c2d_dvec *moves, double factor) {
    c2d_dvec a = moves[contact->a];
    c2d_dvec b = moves[contact->b];
    c2d_dvec normal = contact->normal;
    double change =
        adjust_push(&contact->push, contact->gap + c2d_dot(normal, c2d_sub(b, a)), factor);
    double share = change * contact->share;
    moves[contact->a] = c2d_add_scaled(a, normal, -share);
    moves[contact->b] = c2d_add_scaled(b, normal, change - share);
}

/* Neighbours in the list share a body, and each would wait for the last one's result. So the list
 * is cut into stretches, which take turns. */
static void relax_contacts(c2d_crowd *crowd, double factor) {
    enum { STRETCHES = 8 };
    c2d_crowd_contact *contacts = crowd->contacts.items;
    c2d_dvec *moves = crowd->moves;
    size_t count = crowd->contacts.count;
    size_t length = (count + STRETCHES - 1) / STRETCHES;
    for (size_t first = 0; first < length; first++) {
        for (size_t i = first; i < count; i += length) {
            relax_contact(&contacts[i], moves, factor);
        }
    }
}

static void relax_planes(c2d_crowd *crowd, double factor) {
    c2d_crowd_plane *planes = crowd->planes.items;
    for (c2d_crowd_plane *plane = planes; plane < planes + crowd->planes.count; plane++) {
        c2d_dvec *move = &crowd->moves[plane->body];
        double change =
            adjust_push(&plane->push, plane->gap + c2d_dot(plane->normal, *move), factor);
        *move = c2d_add_scaled(*move, plane->normal, change);
    }
}

static void limit_moves(c2d_crowd *crowd) {
    for (uint32_t i = 0; i < crowd->count; i++) {
        c2d_dvec *move = &crowd->moves[i];
        double reach = crowd->bodies[i].reach;
        if (c2d_dot(*move, *move) > reach * reach) {
            *move = c2d_scale(*move, reach / c2d_length(*move));
        }
    }
}

/* The walls have the last word, and no longer take back what they pushed. */
static void settle_on_planes(c2d_crowd *crowd) {
    enum { ROUNDS = 4 };
    c2d_crowd_plane *planes = crowd->planes.items;
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < crowd->planes.count; i++) {
            planes[i].push = 0;
        }
        relax_planes(crowd, 1);
    }
}

/* The last passes overdo less and less, so that what is left is smooth and a lone pair is exact. */
void c2d_crowd_solve(c2d_crowd *crowd, uint32_t passes) {
    for (uint32_t left = passes; left-- > 0;) {
        double factor = c2d_min(1 + 0.25 * left, C2D_CROWD_OVERRELAXATION);
        relax_contacts(crowd, factor);
        if (crowd->planes.count > 0) {
            relax_planes(crowd, factor);
        }
    }
    limit_moves(crowd);
    if (crowd->planes.count > 0) {
        settle_on_planes(crowd);
        limit_moves(crowd);
    }
}
