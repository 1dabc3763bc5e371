/* A turning shape against a world. */
#include "world/query/turning.h"

#include "base/error.h"
#include "world/query/filter.h"
#include "world/query/hit_list.h"

typedef struct world_turning {
    c2d_world_search base;
    const c2d_shape *shape;
    c2d_pose pose;
    c2d_turning turning;
    c2d_hit_list list;
} world_turning;

c2d_box c2d_turned_box(const c2d_shape *shape, const c2d_pose *pose, const c2d_turning *turning) {
    c2d_box box = c2d_posed_box(shape, pose);
    if (turning->radians == 0) {
        return box;
    }
    double reach = c2d_shape_reach(shape);
    double deviation = c2d_turn_deviation(reach, turning->radians);
    double slack = c2d_turning_slack(turning, reach);
    c2d_dvec low = {c2d_max(box.min.x - deviation, pose->x - reach) - slack,
                    c2d_max(box.min.y - deviation, pose->y - reach) - slack};
    c2d_dvec high = {c2d_min(box.max.x + deviation, pose->x + reach) + slack,
                     c2d_min(box.max.y + deviation, pose->y + reach) + slack};
    return c2d_box_clamped(c2d_box_around(low, high));
}

static bool visit_for_turning(c2d_bvh_query *query, const uint32_t *slots, uint32_t count) {
    world_turning *t = (world_turning *)query;
    for (uint32_t i = 0; i < count; i++) {
        if (!c2d_world_search_admits(&t->base, slots[i])) {
            continue;
        }
        c2d_operands pair = c2d_world_search_operands(&t->base, t->shape, &t->pose, slots[i]);
        c2d_world_hit found = {.id = c2d_world_search_id(&t->base, slots[i])};
        if (c2d_shapes_sweep_turning(&pair, &t->turning, &found.hit)) {
            c2d_hit_list_offer(&t->list, &found);
        }
    }
    return true;
}

size_t c2d_world_sweep_turning_all(const c2d_world *world, const c2d_shape *shape,
                                   const c2d_pose *pose, float dx, float dy, float radians,
                                   const c2d_filter *filter, c2d_world_hit *hits, size_t capacity) {
    world_turning t = {.shape = shape, .list = {hits, capacity, 0}};
    if (!c2d_world_search_init(__func__, world, filter, &t.base) ||
        !c2d_check_query_shape(__func__, shape, pose, &t.pose) ||
        !c2d_check_turning(__func__, dx, dy, radians, &t.turning) ||
        !c2d_check_list(__func__, "hits", hits, capacity)) {
        return 0;
    }
    if (radians == 0) {
        return c2d_world_sweep_all(&t.base, shape, &t.pose, t.turning.motion, t.list);
    }
    if (t.base.one_way || t.base.skips_start) {
        return c2d_fail(C2D_ERROR_ARGUMENT, __func__,
                        "filter.flags has C2D_FILTER_ONE_WAY or C2D_FILTER_SKIP_START, which a "
                        "sweep that turns does not take");
    }
    c2d_bvh_query *query = &t.base.query;
    query->kind = C2D_BVH_PATH;
    query->box = c2d_turned_box(shape, &t.pose, &t.turning);
    query->motion = t.turning.motion;
    query->limit = 1;
    query->visit = visit_for_turning;
    c2d_world_search_run(&t.base);
    return c2d_hit_list_finish(&t.list);
}
