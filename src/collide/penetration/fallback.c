#include "collide/penetration/fallback.h"

/* A pass steps over as many obstacles as come in order. After PLAIN_PASSES of them a route starts
 * to skip ahead, by doubling and then by bisection, which the range of doubles brings to an end. */
enum { ROUTES = 8, PLAIN_PASSES = 32, MOST_PASSES = 2200 };

typedef struct route {
    c2d_dvec direction;
    double reach;     /* how far it has come */
    double clear;     /* the least distance known to be free */
    double tolerance; /* of the obstacle last left */
    int passes;
} route;

typedef struct route_pass {
    c2d_pair_search search;
    route *route;
    double trial;
    bool trial_blocked, advanced;
} route_pass;

/* Touching blocks, so that a route never ends in a seam. */
static bool blocks(const c2d_cspace_obstacle *obstacle, c2d_dvec point) {
    return c2d_cspace_bounds_hold(obstacle, point, obstacle->tolerance) &&
           c2d_cspace_depth(obstacle, point) >= -obstacle->tolerance;
}

static bool step_over(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    route_pass *p = (route_pass *)search;
    route *r = p->route;
    c2d_cspace_obstacle obstacle;
    c2d_cspace_init(&obstacle, a, b);
    if (obstacle.radius == 0 && obstacle.side_count <= 2 && !obstacle.is_strip) {
        return true;
    }
    p->trial_blocked = p->trial_blocked || blocks(&obstacle, c2d_scale(r->direction, p->trial));
    if (blocks(&obstacle, c2d_scale(r->direction, r->reach))) {
        c2d_path path = {{0, 0}, c2d_right(r->direction), r->direction, 0};
        r->reach = c2d_cspace_exit(&obstacle, 4 * obstacle.tolerance, &path, r->reach);
        r->tolerance = obstacle.tolerance;
        p->advanced = true;
    }
    return r->reach < INFINITY;
}

/* Returns false if the route is at a free place already. */
static bool advance(c2d_mtv_source *source, route *r) {
    bool skipping = r->passes++ >= PLAIN_PASSES;
    double trial = skipping && r->clear < INFINITY ? (r->reach + r->clear) / 2 : 2 * r->reach;
    c2d_scope scope = c2d_scope_reaching(c2d_scale(r->direction, trial), r->tolerance);
    route_pass p = {{scope, step_over}, r, trial, false, false};
    source->search(source, &p.search);
    if (p.advanced && r->reach < trial) {
        r->reach = skipping && p.trial_blocked ? trial : r->reach;
        r->clear = p.trial_blocked ? r->clear : c2d_min(r->clear, trial);
    }
    if (r->passes == MOST_PASSES) {
        r->reach = r->clear;
    }
    return p.advanced && r->passes < MOST_PASSES;
}

c2d_translation c2d_fallback_translation(c2d_mtv_source *source) {
    static const c2d_dvec directions[ROUTES] = {{0, -1},    {0, 1},      {-1, 0},      {1, 0},
                                                {0.6, 0.8}, {-0.8, 0.6}, {-0.6, -0.8}, {0.8, -0.6}};
    route routes[ROUTES];
    for (int i = 0; i < ROUTES; i++) {
        routes[i] = (route){.direction = directions[i], .clear = INFINITY};
    }
    route *best;
    do {
        best = routes;
        for (int i = 1; i < ROUTES; i++) {
            best = routes[i].reach < best->reach ? &routes[i] : best;
        }
    } while (best->reach < INFINITY && advance(source, best));
    double distance = best->reach;
    return (c2d_translation){c2d_scale(best->direction, distance < INFINITY ? distance : 0),
                             best->direction, distance, 8 * best->tolerance};
}
