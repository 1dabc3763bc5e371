/* Rays and moving shapes against a world. */
#include "base/pose.h"
#include "collide/filtered.h"
#include "world/query/hit_list.h"
#include "world/query/ricochet.h"

typedef struct world_cast {
    c2d_world_search base;
    const c2d_shape *shape; /* NULL for a ray */
    c2d_pose pose;          /* a ray starts at its position */
    uint32_t flags;

    /* For the first hit: the best by fraction and id, and the least fraction of any other. */
    c2d_world_hit best;
    float runner_up;
    bool is_best_stale; /* its hit is still that of another collider */
    /* For all hits. */
    c2d_hit_list all;
} world_cast;

static c2d_operands operands_of(const world_cast *c, uint32_t slot, c2d_shape *ray) {
    if (c->shape) {
        return c2d_world_search_operands(&c->base, c->shape, &c->pose, slot);
    }
    c2d_ray_origin(ray, (c2d_vec2){c->pose.x, c->pose.y});
    return c2d_world_search_operands(&c->base, ray, &c2d_identity_pose, slot);
}

/* A ray's shape is made in `ray`. */
static c2d_part_cast by_parts(const world_cast *c, c2d_shape *ray) {
    c2d_ray_origin(ray, (c2d_vec2){0, 0});
    return (c2d_part_cast){.search = &c->base,
                           .shape = c->shape ? c->shape : ray,
                           .pose = c->pose,
                           .motion = c->base.query.motion,
                           .penetrating = c->flags != 0};
}

static C2D_NOINLINE bool cast_at_one_way(const world_cast *c, uint32_t slot, c2d_vec2 motion,
                                         c2d_hit *out) {
    c2d_shape ray;
    c2d_part_cast cast = by_parts(c, &ray);
    cast.motion = motion;
    return c2d_sweep_one_way(&cast, slot, out);
}

/* Whether the ray's line passes clear of a bounding circle. The cross product is off by under 2^-22
 * of its two terms, and the rest by less than the slack. */
C2D_INLINE bool ray_passes_wide(const world_cast *c, const c2d_proxy *proxy) {
    if (proxy->flags & C2D_PROXY_MAP) {
        return false;
    }
    c2d_dvec motion = c2d_widen(c->base.query.motion);
    double first = motion.x * (proxy->y - c->pose.y);
    double second = motion.y * (proxy->x - c->pose.x);
    double offset = fabs(first - second) - 0x1p-22 * (fabs(first) + fabs(second));
    double radius = proxy->radius;
    return offset * fabs(offset) > radius * radius * c2d_dot(motion, motion) * (1 + 0x1p-20);
}

C2D_INLINE bool cast_by(const world_cast *c, uint32_t slot, c2d_vec2 motion, c2d_hit *out) {
    const c2d_world *world = c->base.world;
    C2D_PREFETCH(&world->shapes[slot]);
    C2D_PREFETCH(&world->rotations[slot]);
    if (!c2d_world_search_admits(&c->base, slot) ||
        (!c->shape && ray_passes_wide(c, &world->proxies[slot]))) {
        return false;
    }
    if (C2D_UNLIKELY(c->base.one_way) && c2d_has_one_way_side(world, slot)) {
        return cast_at_one_way(c, slot, motion, out);
    }
    if (c->shape ? c2d_world_search_needs_operands(&c->base, slot)
                 : c2d_world_search_filters_tiles(&c->base, slot)) {
        c2d_shape ray;
        c2d_operands pair = operands_of(c, slot, &ray);
        return c2d_filtered_sweep(&pair, motion, c->flags != 0, out);
    }
    const c2d_shape *target = world->shapes[slot];
    c2d_pose pose;
    c2d_fetch_pose(world, slot, &pose);
    return c->shape
               ? c2d_sweep(c->shape, &c->pose, motion.x, motion.y, target, &pose, c->flags, out)
               : c2d_raycast(target, &pose, c->pose.x, c->pose.y, motion.x, motion.y, out);
}

C2D_INLINE bool cast_at(const world_cast *c, uint32_t slot, c2d_hit *out) {
    return cast_by(c, slot, c->base.query.motion, out);
}

static bool visit_for_any(c2d_bvh_query *query, const uint32_t *slots, uint32_t count) {
    (void)count;
    return !cast_at((const world_cast *)query, *slots, NULL);
}

static bool beats(const c2d_world_hit *a, const c2d_world_hit *b) {
    return a->hit.started_overlapping != b->hit.started_overlapping
               ? a->hit.started_overlapping
               : c2d_world_hit_is_less(a, b, NULL);
}

/* Fractions this soon after the best may come before it in truth. The lengths that they stand for
 * are good to 1e-5 of the shapes' sizes and the way travelled, and this is several times that. */
static float tie_window(const world_cast *c) {
    const c2d_bvh_query *query = &c->base.query;
    float size = 2 * c->base.world->proxies[c2d_slot_of_id(c->best.id)].radius +
                 c2d_box_longer_side(query->box);
    float length = c2d_maxf(fabsf(query->motion.x), fabsf(query->motion.y));
    return 0x1p-14F * (size < length ? c->best.hit.fraction + size / length : 1);
}

/* Of the colliders that a shape starts in, the least id wins. Only that one's push is wanted, so
 * once one is found the others are just tested. */
static void offer_start(world_cast *c, uint32_t slot) {
    c2d_id id = c2d_world_search_id(&c->base, slot);
    if (id < c->best.id && cast_by(c, slot, (c2d_vec2){0, 0}, NULL)) {
        c->best.id = id;
        c->is_best_stale = true;
    }
}

static bool visit_for_first(c2d_bvh_query *query, const uint32_t *slots, uint32_t count) {
    (void)count;
    world_cast *c = (world_cast *)query;
    if (c->best.hit.started_overlapping) {
        offer_start(c, *slots);
        return true;
    }
    c2d_world_hit found;
    if (!cast_at(c, *slots, &found.hit)) {
        return true;
    }
    found.id = c2d_world_search_id(&c->base, *slots);
    c->runner_up = c2d_minf(c->runner_up, c2d_maxf(found.hit.fraction, c->best.hit.fraction));
    if (beats(&found, &c->best)) {
        c->best = found;
        query->limit = c2d_minf(found.hit.fraction + 2 * tie_window(c), 1);
    }
    return true;
}

/* Hits that nearly tie are compared again part by part, as those on one composite are, so that a
 * seam between two colliders loses to their outer surface. Comparisons within rounding are not
 * transitive, so they are made in the order of ids. */
typedef struct tie_break {
    world_cast *cast;
    float latest;
    c2d_id after;
    c2d_id_list list;
} tie_break;

typedef struct tie_search {
    world_cast cast;
    tie_break tie;
} tie_search;

static bool visit_for_ties(c2d_bvh_query *query, const uint32_t *slots, uint32_t count) {
    (void)count;
    tie_break *t = &((tie_search *)query)->tie;
    c2d_id id = c2d_world_search_id(&t->cast->base, *slots);
    c2d_hit hit;
    if (id > t->after && cast_at(t->cast, *slots, &hit) && hit.fraction <= t->latest) {
        c2d_id_list_offer(&t->list, id);
    }
    return true;
}

static C2D_NOINLINE void break_tie(world_cast *c) {
    enum { PAGE = 256 };
    c2d_id ids[PAGE];
    c2d_shape ray;
    c2d_part_cast parts = by_parts(c, &ray);
    c2d_earliest_hit first = {.found = false};
    tie_search s = {.cast = *c, .tie = {.cast = c, .latest = c->best.hit.fraction + tie_window(c)}};
    tie_break *t = &s.tie;
    t->cast = &s.cast;
    s.cast.base.query.visit = visit_for_ties;
    do {
        t->list = (c2d_id_list){ids, PAGE, 0};
        c2d_world_search_run(&s.cast.base);
        for (size_t i = 0, count = c2d_id_list_sort(&t->list); i < count; i++) {
            if (c2d_part_cast_offer(&parts, c2d_slot_of_id(ids[i]), &first)) {
                c->best.id = ids[i];
            }
            t->after = ids[i];
        }
    } while (t->list.count > PAGE);
    cast_at(c, c2d_slot_of_id(c->best.id), &c->best.hit);
}

C2D_INLINE void set_cast_query(world_cast *c, float dx, float dy) {
    c2d_bvh_query *query = &c->base.query;
    c2d_vec2 start = {c->pose.x, c->pose.y};
    query->kind = C2D_BVH_PATH;
    query->box = c->shape ? c2d_posed_box(c->shape, &c->pose) : (c2d_box){start, start};
    query->motion = (c2d_vec2){dx, dy};
    query->limit = 1;
}

static bool find_first(world_cast *c, c2d_world_hit *out) {
    if (!out) {
        c->base.query.visit = visit_for_any;
        return !c2d_world_search_run(&c->base);
    }
    c->base.query.visit = visit_for_first;
    c->best = (c2d_world_hit){.hit.fraction = INFINITY};
    c->runner_up = INFINITY;
    c->is_best_stale = false;
    c2d_world_search_run(&c->base);
    if (c->best.id == 0) {
        return false;
    }
    if (c->is_best_stale) {
        cast_at(c, c2d_slot_of_id(c->best.id), &c->best.hit);
    } else if (!c->best.hit.started_overlapping &&
               c->runner_up <= c->best.hit.fraction + tie_window(c)) {
        break_tie(c);
    }
    *out = c->best;
    return true;
}

static void leave_surface(world_cast *c) {
    c2d_shape ray;
    c2d_part_cast parts = by_parts(c, &ray);
    c2d_vec2 start = c2d_clear_start(&parts);
    c->pose.x = start.x;
    c->pose.y = start.y;
    set_cast_query(c, parts.motion.x, parts.motion.y);
}

static C2D_NOINLINE bool find_ricochet(world_cast *c, c2d_world_hit *out) {
    c2d_vec2 given_start = {c->pose.x, c->pose.y};
    leave_surface(c);
    c2d_shape ray;
    c2d_part_cast parts = by_parts(c, &ray);
    c2d_world_hit unwanted;
    if (!find_first(c, out) && !c2d_rounded_end_is_blocked(&parts, out ? out : &unwanted)) {
        return false;
    }
    if (out && !out->hit.started_overlapping) {
        if (c->shape) {
            c2d_clear_hit_fraction(&parts, given_start, &out->hit);
        } else {
            c2d_clear_hit_point(&parts, &out->hit);
        }
    }
    return true;
}

C2D_INLINE bool start_ray(const char *function, const c2d_world *world, c2d_vec2 start,
                          c2d_vec2 motion, const c2d_filter *filter, world_cast *c) {
    if (!c2d_world_search_init(function, world, filter, &c->base)) {
        return false;
    }
    if (!(c2d_in_range(start.x) && c2d_in_range(start.y) && c2d_in_range(motion.x) &&
          c2d_in_range(motion.y))) {
        (void)(c2d_check_coordinate(function, "x", start.x) &&
               c2d_check_coordinate(function, "y", start.y) &&
               c2d_check_coordinate(function, "dx", motion.x) &&
               c2d_check_coordinate(function, "dy", motion.y));
        return false;
    }
    c->shape = NULL;
    c->pose = (c2d_pose){start.x, start.y, 1, 0};
    c->flags = 0;
    set_cast_query(c, motion.x, motion.y);
    return true;
}

bool c2d_world_raycast(const c2d_world *world, float x, float y, float dx, float dy,
                       const c2d_filter *filter, c2d_world_hit *out) {
    world_cast c;
    return start_ray(__func__, world, (c2d_vec2){x, y}, (c2d_vec2){dx, dy}, filter, &c) &&
           (c.base.skips_start ? find_ricochet(&c, out) : find_first(&c, out));
}

static bool visit_for_all(c2d_bvh_query *query, const uint32_t *slots, uint32_t count) {
    (void)count;
    world_cast *c = (world_cast *)query;
    c2d_world_hit found;
    if (!cast_at(c, *slots, &found.hit)) {
        return true;
    }
    found.id = c2d_world_search_id(&c->base, *slots);
    c2d_hit_list_offer(&c->all, &found);
    return true;
}

static size_t list_hits(world_cast *c) {
    if (c->base.skips_start) {
        leave_surface(c);
    }
    c->base.query.visit = visit_for_all;
    c2d_world_search_run(&c->base);
    return c2d_hit_list_finish(&c->all);
}

size_t c2d_world_raycast_all(const c2d_world *world, float x, float y, float dx, float dy,
                             const c2d_filter *filter, c2d_world_hit *hits, size_t capacity) {
    world_cast c = {.all = {hits, capacity, 0}};
    if (!start_ray(__func__, world, (c2d_vec2){x, y}, (c2d_vec2){dx, dy}, filter, &c) ||
        !c2d_check_list(__func__, "hits", hits, capacity)) {
        return 0;
    }
    return list_hits(&c);
}

size_t c2d_world_sweep_all(const c2d_world_search *search, const c2d_shape *shape,
                           const c2d_pose *pose, c2d_vec2 motion, c2d_hit_list list) {
    world_cast c = {.base = *search, .shape = shape, .pose = *pose, .all = list};
    set_cast_query(&c, motion.x, motion.y);
    return list_hits(&c);
}

bool c2d_world_sweep(const c2d_world *world, const c2d_shape *shape, const c2d_pose *pose, float dx,
                     float dy, uint32_t flags, const c2d_filter *filter, c2d_world_hit *out) {
    world_cast c;
    c.shape = shape;
    c.flags = flags;
    if (!c2d_world_search_init(__func__, world, filter, &c.base) ||
        !c2d_check_query_shape(__func__, shape, pose, &c.pose) ||
        !c2d_check_coordinate(__func__, "dx", dx) || !c2d_check_coordinate(__func__, "dy", dy)) {
        return false;
    }
    if (flags > C2D_SWEEP_PENETRATING) {
        return c2d_fail(C2D_ERROR_ARGUMENT, __func__, "flags has an unknown bit (0x%x)",
                        (unsigned)flags);
    }
    set_cast_query(&c, dx, dy);
    return c.base.skips_start ? find_ricochet(&c, out) : find_first(&c, out);
}
