#include "collide/penetration/fallback.h"

#include "collide/penetration/depth_bound.h"
#include "collide/penetration/inscribed.h"

/* A route steps over one obstacle at a time, and so finds the first free place on its line. After
 * PLAIN_STEPS it also skips ahead, by doubling and then by bisection, which the range of doubles
 * brings to an end. A step takes the furthest exit among the first pairs that block, until
 * their c2d_cost_of_sides() comes to COST_OF_STEP. */
enum { ROUTES = 8, PLAIN_STEPS = 12, MOST_ROUTE_STEPS = 2200, COST_OF_STEP = 16 };

typedef struct route {
    c2d_dvec direction;
    double reach;     /* how far it has come */
    double clear;     /* the least distance known to be free */
    double tolerance; /* of the obstacle last left */
    int steps;
} route;

typedef struct exit_search {
    c2d_pair_search search;
    const c2d_mtv_source *source;
    route *route;
    double from;
    uint64_t cost; /* of the pairs that blocked */
} exit_search;

/* Touching blocks, so that a route never ends in a seam. An obstacle without area has no inside. */
static bool blocks_route(const c2d_cspace_obstacle *obstacle, c2d_dvec point) {
    return (obstacle->radius > 0 || obstacle->side_count > 2 || obstacle->is_strip) &&
           c2d_cspace_bounds_hold(obstacle, point, obstacle->tolerance) &&
           c2d_cspace_depth(obstacle, point) >= -obstacle->tolerance;
}

static void pass_obstacle(exit_search *s, const c2d_cspace_obstacle *obstacle) {
    route *r = s->route;
    c2d_path path = {{0, 0}, c2d_right(r->direction), r->direction, 0};
    double exit = c2d_cspace_exit(obstacle, 4 * obstacle->tolerance, &path, s->from);
    if (exit > r->reach && (exit < INFINITY || obstacle->is_strip)) {
        r->reach = exit;
        r->tolerance = obstacle->tolerance;
    }
}

static bool pass_pair(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    exit_search *s = (exit_search *)search;
    c2d_dvec point = c2d_scale(s->route->direction, s->from);
    if (c2d_is_surely_shallower(a, b, point, 0)) {
        return true;
    }
    c2d_cspace_obstacle obstacle;
    c2d_cspace_init_about(&obstacle, a, b, point, 0);
    if (!blocks_route(&obstacle, point)) {
        return true;
    }
    const c2d_mtv_source *source = s->source;
    bool is_first = s->cost == 0;
    s->cost += c2d_cost_of_sides(obstacle.side_count);
    pass_obstacle(s, &obstacle);
    if (is_first && source->enlarge && source->enlarge(source, a, b, point, &obstacle)) {
        pass_obstacle(s, &obstacle);
    }
    return s->cost < COST_OF_STEP;
}

/* If the place at a distance is blocked, takes the route past what blocks it and returns true. */
static bool step_from(c2d_mtv_source *source, route *r, double distance) {
    c2d_scope scope = c2d_scope_reaching(c2d_scale(r->direction, distance), r->tolerance);
    exit_search s = {{scope, pass_pair}, source, r, distance, 0};
    source->search(source, &s.search);
    return s.cost > 0;
}

/* Returns false if the route is at a free place. */
static bool advance_route(c2d_mtv_source *source, route *r) {
    if (++r->steps == MOST_ROUTE_STEPS) {
        r->reach = r->clear;
        return false;
    }
    if (!step_from(source, r, r->reach)) {
        return false;
    }
    if (r->steps > PLAIN_STEPS && r->reach < INFINITY) {
        double trial =
            r->reach < r->clear && r->clear < INFINITY ? (r->reach + r->clear) / 2 : 2 * r->reach;
        if (!step_from(source, r, trial)) {
            r->clear = trial;
        }
    }
    return true;
}

c2d_translation c2d_fallback_translation(c2d_mtv_source *source, double limit) {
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
    } while (best->reach < INFINITY && best->reach <= limit && advance_route(source, best));
    double distance = best->reach <= limit ? best->reach : INFINITY;
    return (c2d_translation){c2d_scale(best->direction, distance < INFINITY ? distance : 0),
                             best->direction, distance, 8 * best->tolerance};
}
