/* The colliders that overlap a point, a box or a shape, and the one nearest a shape. */
#include "base/pose.h"
#include "collide/filtered.h"
#include "collide/simd/result.h"
#include "world/broadphase/circle_filter.h"
#include "world/query/filter.h"

typedef struct overlap_search {
    c2d_world_search base;
    c2d_id_list list;
    /* NULL until a box query first needs that box as a shape. */
    const c2d_shape *shape;
    c2d_pose pose;
    c2d_shape box_shape;
    /* Its storage, which for a flat box ends with two points. */
    c2d_edge_block edges;
    c2d_vec2 ends[2];
} overlap_search;

static void make_box_shape(overlap_search *s) {
    c2d_box box = s->base.query.box;
    c2d_vec2 corners[4] = {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
    uint32_t sides = (uint32_t)(box.min.x < box.max.x) + (uint32_t)(box.min.y < box.max.y);
    corners[1] = sides == 2 ? corners[1] : box.max;
    c2d_convex_init(&s->box_shape.convex, C2D_KIND_RECT, corners, 1U << sides, 0);
    s->shape = &s->box_shape;
    s->pose = c2d_identity_pose;
}

static bool overlaps_shape(const overlap_search *s, uint32_t slot) {
    if (c2d_shape_is_grid(s->shape) ? c2d_world_search_needs_operands(&s->base, slot)
                                    : c2d_world_search_filters_tiles(&s->base, slot)) {
        c2d_operands pair = c2d_world_search_operands(&s->base, s->shape, &s->pose, slot);
        return c2d_filtered_overlap(&pair);
    }
    c2d_pose pose;
    c2d_fetch_pose(s->base.world, slot, &pose);
    return c2d_overlap(s->shape, &s->pose, s->base.world->shapes[slot], &pose);
}

static C2D_NOINLINE bool overlaps_box(overlap_search *s, uint32_t slot) {
    const c2d_world *world = s->base.world;
    if (c2d_box_holds(s->base.query.box, world->boxes[slot]) &&
        c2d_shape_is_convex(world->shapes[slot])) {
        return true;
    }
    if (world->shapes[slot]->convex.tag == C2D_TAG_TILEMAP) {
        c2d_pose pose;
        c2d_fetch_pose(world, slot, &pose);
        c2d_tile_answer answer =
            c2d_box_overlaps_tiles(s->base.query.box, world->shapes[slot], &pose, s->base.tiles);
        if (answer != C2D_TILES_UNSURE) {
            return answer == C2D_TILES_HIT;
        }
    }
    if (!s->shape) {
        make_box_shape(s);
    }
    return overlaps_shape(s, slot);
}

/* A hit is as good as random, so while there is room it takes no branch. */
C2D_INLINE void offer_if(c2d_id_list *list, c2d_id id, bool hit) {
    if (list->count < list->capacity) {
        c2d_id scratch;
        *(c2d_id *)c2d_result_or_scratch(hit, &list->ids[list->count], &scratch) = id;
        list->count += hit;
    } else if (hit) {
        c2d_id_list_offer(list, id);
    }
}

static bool visit_in_box(c2d_bvh_query *query, const uint32_t *slots, uint32_t count) {
    overlap_search *s = (overlap_search *)query;
    const c2d_proxy *proxies = s->base.world->proxies;
    c2d_box box = query->box;
    for (uint32_t i = 0; i < count; i++) {
        C2D_PREFETCH(&proxies[slots[i]]);
    }
    for (uint32_t i = 0; i < count; i++) {
        const c2d_proxy *proxy = &proxies[slots[i]];
        float dx = proxy->x - c2d_minf(c2d_maxf(proxy->x, box.min.x), box.max.x);
        float dy = proxy->y - c2d_minf(c2d_maxf(proxy->y, box.min.y), box.max.y);
        c2d_circle_result circles = c2d_filter_circles(dx, dy, proxy->radius);
        if (!circles.apart && c2d_world_search_admits(&s->base, slots[i])) {
            bool hit =
                (circles.overlap && (proxy->flags & C2D_PROXY_DISC)) || overlaps_box(s, slots[i]);
            offer_if(&s->list, c2d_id_of(slots[i], proxy->flags), hit);
        }
    }
    return true;
}

static bool visit_in_shape(c2d_bvh_query *query, const uint32_t *slots, uint32_t count) {
    overlap_search *s = (overlap_search *)query;
    for (uint32_t i = 0; i < count; i++) {
        if (c2d_world_search_admits(&s->base, slots[i])) {
            offer_if(&s->list, c2d_world_search_id(&s->base, slots[i]),
                     overlaps_shape(s, slots[i]));
        }
    }
    return true;
}

/* The search's shape is NULL for a query on the box itself. */
C2D_INLINE size_t list_overlaps(overlap_search *s, c2d_box box, c2d_id *ids, size_t capacity) {
    s->base.query.kind = C2D_BVH_REGION;
    s->base.query.box = box;
    s->base.query.visit = s->shape ? visit_in_shape : visit_in_box;
    s->list = (c2d_id_list){ids, capacity, 0};
    c2d_world_search_run(&s->base);
    if (s->list.count > 1) {
        c2d_id_list_sort(&s->list);
    }
    return s->list.count;
}

/* These make no call for a valid argument. */
C2D_INLINE bool check_number(const char *function, const char *name, float value) {
    return C2D_LIKELY(c2d_in_range(value)) || c2d_check_coordinate(function, name, value);
}

C2D_INLINE bool check_ids(const char *function, const c2d_id *ids, size_t capacity) {
    return C2D_LIKELY(ids) || c2d_check_list(function, "ids", ids, capacity);
}

size_t c2d_world_query_point(const c2d_world *world, float x, float y, const c2d_filter *filter,
                             c2d_id *ids, size_t capacity) {
    overlap_search s;
    s.shape = NULL;
    if (!c2d_world_search_init(__func__, world, filter, &s.base) ||
        !check_number(__func__, "x", x) || !check_number(__func__, "y", y) ||
        !check_ids(__func__, ids, capacity)) {
        return 0;
    }
    return list_overlaps(&s, (c2d_box){{x, y}, {x, y}}, ids, capacity);
}

size_t c2d_world_query_box(const c2d_world *world, float x1, float y1, float x2, float y2,
                           const c2d_filter *filter, c2d_id *ids, size_t capacity) {
    overlap_search s;
    s.shape = NULL;
    if (!c2d_world_search_init(__func__, world, filter, &s.base) ||
        !check_number(__func__, "x1", x1) || !check_number(__func__, "y1", y1) ||
        !check_number(__func__, "x2", x2) || !check_number(__func__, "y2", y2) ||
        !check_ids(__func__, ids, capacity)) {
        return 0;
    }
    c2d_box box = {{c2d_minf(x1, x2), c2d_minf(y1, y2)}, {c2d_maxf(x1, x2), c2d_maxf(y1, y2)}};
    return list_overlaps(&s, box, ids, capacity);
}

size_t c2d_world_query_shape(const c2d_world *world, const c2d_shape *shape, const c2d_pose *pose,
                             const c2d_filter *filter, c2d_id *ids, size_t capacity) {
    overlap_search s;
    s.shape = shape;
    if (!c2d_world_search_init(__func__, world, filter, &s.base) ||
        !c2d_check_query_shape(__func__, shape, pose, &s.pose) ||
        !check_ids(__func__, ids, capacity)) {
        return 0;
    }
    return list_overlaps(&s, c2d_posed_box(shape, &s.pose), ids, capacity);
}

typedef struct nearest_search {
    c2d_world_search base;
    const c2d_shape *shape;
    c2d_pose pose;
    c2d_world_nearest best; /* until one is found, its distance is the greatest allowed */
} nearest_search;

/* Beyond this, not even a distance that errs by all that it may can tie with the best. */
static float worth_measuring(float distance) { return distance * (1 + C2D_BOX_SLACK); }

static float distance_to_collider(const nearest_search *s, uint32_t slot, float limit,
                                  c2d_nearest *out) {
    c2d_operands pair = c2d_world_search_operands(&s->base, s->shape, &s->pose, slot);
    return c2d_shape_is_convex(pair.a) && c2d_shape_is_convex(pair.b)
               ? c2d_distance(pair.a, &pair.pa, pair.b, &pair.pb, out)
               : (float)c2d_shapes_distance(&pair, limit, out);
}

static bool visit_nearby(c2d_bvh_query *query, const uint32_t *slots, uint32_t count) {
    (void)count;
    nearest_search *s = (nearest_search *)query;
    if (!c2d_world_search_admits(&s->base, *slots)) {
        return true;
    }
    c2d_id id = c2d_world_search_id(&s->base, *slots);
    float distance = distance_to_collider(s, *slots, query->limit, NULL);
    if (distance < s->best.distance || (distance == s->best.distance && distance < INFINITY &&
                                        (s->best.id == 0 || id < s->best.id))) {
        s->best.id = id;
        s->best.distance = distance;
        query->limit = worth_measuring(distance);
    }
    return true;
}

bool c2d_world_query_nearest(const c2d_world *world, const c2d_shape *shape, const c2d_pose *pose,
                             float max_distance, const c2d_filter *filter, c2d_world_nearest *out) {
    nearest_search s = {.shape = shape, .best.distance = max_distance};
    if (!c2d_world_search_init(__func__, world, filter, &s.base) ||
        !c2d_check_query_shape(__func__, shape, pose, &s.pose) ||
        (max_distance != INFINITY && !c2d_check_radius(__func__, "max_distance", max_distance))) {
        return false;
    }
    s.base.query.kind = C2D_BVH_NEAREST;
    s.base.query.box = c2d_posed_box(shape, &s.pose);
    s.base.query.limit = worth_measuring(max_distance);
    s.base.query.visit = visit_nearby;
    c2d_world_search_run(&s.base);
    if (out && s.best.id != 0) {
        /* Which of several equally near parts is named depends on the limit, so there is none. */
        distance_to_collider(&s, c2d_slot_of_id(s.best.id), INFINITY, &s.best.nearest);
        *out = s.best;
    }
    return s.best.id != 0;
}
