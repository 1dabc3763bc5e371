/* A hit point is rounded, and lands behind its surface half of the time. No tolerance can tell on
 * which side of a thin wall it belongs. So each cast here ends at a position that it can reach
 * exactly, with nothing in the way, and the next is an ordinary cast from a clear start. A start
 * that came from elsewhere, and is on a surface, is first lifted off it. */
#include "world/query/ricochet.h"

#include "base/error.h"
#include "world/query/cast_tolerances.h"

typedef struct blocker_search {
    c2d_world_search base;
    c2d_part_cast cast;
    c2d_id id;
    c2d_earliest_hit first;
} blocker_search;

static bool visit_for_blocker(c2d_bvh_query *query, const uint32_t *slots, uint32_t count) {
    (void)count;
    blocker_search *s = (blocker_search *)query;
    c2d_id id = c2d_world_search_id(&s->base, *slots);
    c2d_earliest_hit own = {.found = false};
    if ((s->id == 0 || id < s->id) && c2d_world_search_admits(&s->base, *slots) &&
        c2d_part_cast_offer(&s->cast, *slots, &own)) {
        s->id = id;
        s->first = own;
    }
    return true;
}

/* Finds, of the colliders that stop the cast's shape between two positions, that of least id. */
static bool find_ricochet_blocker(const c2d_part_cast *cast, c2d_vec2 from, c2d_vec2 to,
                                  blocker_search *s) {
    s->base = *cast->search;
    s->id = 0;
    s->cast = *cast;
    s->cast.pose.x = from.x;
    s->cast.pose.y = from.y;
    s->cast.motion = (c2d_vec2){to.x - from.x, to.y - from.y};
    s->cast.end = &to;
    c2d_bvh_query *query = &s->base.query;
    query->kind = C2D_BVH_PATH;
    query->box = c2d_box_clamped(
        c2d_box_grown(c2d_posed_box(cast->shape, &s->cast.pose), c2d_part_cast_stray(&s->cast)));
    query->motion = s->cast.motion;
    query->limit = 1;
    query->visit = visit_for_blocker;
    c2d_world_search_run(&s->base);
    s->cast.end = NULL;
    return s->id != 0;
}

static bool is_position(c2d_vec2 at) { return c2d_in_range(at.x) && c2d_in_range(at.y); }

static bool way_is_clear(const c2d_part_cast *cast, c2d_vec2 from, c2d_vec2 to) {
    blocker_search search;
    return is_position(to) && !find_ricochet_blocker(cast, from, to, &search);
}

static c2d_vec2 cast_start(const c2d_part_cast *cast) {
    return (c2d_vec2){cast->pose.x, cast->pose.y};
}

/* At least the gap between floats at a position, and never subnormal. */
static double ulp_at(c2d_vec2 at) {
    return c2d_max(0x1p-23 * c2d_maxf(fabsf(at.x), fabsf(at.y)), FLT_MIN);
}

static double width_of_part(const c2d_part *part) {
    return c2d_box_longer_side(c2d_box_of_points(part->points, part->count)) + 2.0 * part->radius;
}

/* Looks a step away for a clear start, and prefers one from which the cast leaves the part that it
 * touches. On a wall with no thickness, that is the side that it heads for. */
static bool lift_start(const c2d_part_cast *cast, const c2d_earliest_hit *touch, double step,
                       c2d_vec2 *out) {
    static const c2d_dvec compass[] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                       {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    bool found = false;
    for (size_t i = 0; i < sizeof compass / sizeof *compass; i++) {
        c2d_vec2 at = c2d_narrow(c2d_add_scaled(c2d_widen(cast_start(cast)), compass[i], step));
        c2d_part lifted = touch->a;
        lifted.frame.pose.x = at.x;
        lifted.frame.pose.y = at.y;
        c2d_impact impact;
        bool leaves =
            !c2d_parts_sweep(&lifted, cast->motion, &touch->b, cast->penetrating, &impact);
        if ((leaves || !(found || impact.started)) && way_is_clear(cast, at, at)) {
            *out = at;
            found = true;
            if (leaves) {
                break;
            }
        }
    }
    return found;
}

c2d_vec2 c2d_clear_start(const c2d_part_cast *cast) {
    c2d_vec2 start = cast_start(cast);
    blocker_search touch;
    if (!find_ricochet_blocker(cast, start, start, &touch)) {
        return start;
    }
    double slack = 0x1p-23 * (width_of_part(&touch.first.a) + width_of_part(&touch.first.b));
    for (int k = 0; k < C2D_CAST_LIFTS; k++) {
        if (lift_start(cast, &touch.first, (k + 1) * ulp_at(start) + slack, &start)) {
            break;
        }
        slack *= 4;
    }
    return start;
}

/* As a caller works it out, in floats. */
static c2d_vec2 position_along(c2d_vec2 start, c2d_vec2 motion, float fraction) {
    c2d_vec2 way = {fraction * motion.x, fraction * motion.y};
    return (c2d_vec2){start.x + way.x, start.y + way.y};
}

bool c2d_rounded_end_is_blocked(const c2d_part_cast *cast, c2d_world_hit *out) {
    c2d_vec2 end = position_along(cast_start(cast), cast->motion, 1);
    blocker_search s;
    if (!is_position(end) || !find_ricochet_blocker(cast, cast_start(cast), end, &s)) {
        return false;
    }
    out->id = s.id;
    c2d_parts_hit(&s.first.a, s.cast.motion, &s.first.b, &s.first.impact, &out->hit);
    return true;
}

/* The first step back from a hit. It doubles until the way is clear, at most 27 times. */
static double first_step_back(c2d_vec2 at, double travelled) {
    return ulp_at(at) + 0x1p-26 * travelled;
}

void c2d_clear_hit_point(const c2d_part_cast *cast, c2d_hit *hit) {
    c2d_vec2 start = cast_start(cast);
    double length = c2d_length(c2d_widen(cast->motion));
    double travelled = hit->fraction * length;
    double step = first_step_back(hit->point, travelled);
    for (int k = 0; step < travelled; k++) {
        c2d_vec2 at =
            c2d_narrow(c2d_add_scaled(c2d_widen(hit->point), c2d_widen(hit->normal), step));
        if (k <= C2D_CAST_LIFT_DOUBLINGS && way_is_clear(cast, start, at)) {
            hit->point = at;
            return;
        }
        double fraction = (travelled - step) / length;
        at = c2d_narrow(c2d_add_scaled(c2d_widen(start), c2d_widen(cast->motion), fraction));
        if (way_is_clear(cast, start, at)) {
            hit->point = at;
            hit->fraction = (float)fraction;
            return;
        }
        step *= 2;
    }
    hit->point = start;
}

void c2d_clear_hit_fraction(const c2d_part_cast *cast, c2d_vec2 given_start, c2d_hit *hit) {
    double length = c2d_length(c2d_widen(cast->motion));
    double travelled = hit->fraction * length;
    c2d_vec2 at = position_along(given_start, cast->motion, hit->fraction);
    double step = first_step_back(at, travelled);
    while (hit->fraction > 0 && !way_is_clear(cast, cast_start(cast), at)) {
        hit->fraction = (float)(c2d_max(travelled - step, 0) / length);
        at = position_along(given_start, cast->motion, hit->fraction);
        step *= 2;
    }
}
