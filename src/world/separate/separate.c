/* c2d_world_separate(): its arguments, and the bodies that they describe. */
#include "base/error.h"
#include "base/memory.h"
#include "base/options.h"
#include "collide/general/operands.h"
#include "world/family.h"
#include "world/separate/crowd.h"

#include <collide2d/crowd.h>

static const c2d_separate_options default_separate_options = {
    .size = sizeof(c2d_separate_options), .passes = 16, .max_push = INFINITY};

bool c2d_separate_options_init(c2d_separate_options *options, size_t size) {
    return c2d_options_init(__func__, options, size, &default_separate_options,
                            sizeof default_separate_options);
}

static bool read_separate_options(const char *function, const c2d_separate_options *options,
                                  c2d_separate_options *known) {
    *known = default_separate_options;
    if (!c2d_options_read(function, "options", options, known, sizeof *known)) {
        return false;
    }
    if (known->flags != 0) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "options.flags has an unknown bit (0x%x)",
                        (unsigned)known->flags);
    }
    if (known->passes < 1 || known->passes > C2D_MAX_SEPARATE_PASSES) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "options.passes (%u) is not from 1 to %d",
                        (unsigned)known->passes, C2D_MAX_SEPARATE_PASSES);
    }
    return known->max_push == INFINITY ||
           c2d_check_radius(function, "options.max_push", known->max_push);
}

void *c2d_crowd_append(c2d_crowd *crowd, c2d_crowd_list *list, size_t item_size) {
    if (list->count == list->capacity && !crowd->failed) {
        void *items = c2d_grow(crowd->function, list->items, NULL, &list->capacity,
                               list->count + crowd->count, item_size);
        crowd->failed = !items;
        list->items = items ? items : list->items;
    }
    return crowd->failed ? NULL : (char *)list->items + item_size * list->count++;
}

c2d_part c2d_crowd_part(const c2d_crowd *crowd, uint32_t body) {
    uint32_t slot = crowd->bodies[body].slot;
    c2d_pose pose = c2d_pose_of(crowd->world, slot);
    return c2d_convex_part(&crowd->world->shapes[slot]->convex, &pose);
}

c2d_vec2 c2d_crowd_goal(const c2d_crowd *crowd, uint32_t body) {
    const c2d_proxy *proxy = &crowd->world->proxies[crowd->bodies[body].slot];
    c2d_dvec goal = c2d_add((c2d_dvec){proxy->x, proxy->y}, crowd->moves[body]);
    return c2d_narrow((c2d_dvec){c2d_clamp(goal.x, -C2D_MAX_COORDINATE, C2D_MAX_COORDINATE),
                                 c2d_clamp(goal.y, -C2D_MAX_COORDINATE, C2D_MAX_COORDINATE)});
}

/* The circle is that round the box of the shape's core. */
static c2d_crowd_body body_of_slot(const c2d_world *world, uint32_t slot) {
    const c2d_convex *convex = &world->shapes[slot]->convex;
    c2d_pose pose = c2d_pose_of(world, slot);
    c2d_frame frame = c2d_frame_of(&pose);
    c2d_dvec low = c2d_widen(convex->core.min);
    c2d_dvec half = c2d_scale(c2d_sub(c2d_widen(convex->core.max), low), 0.5);
    bool is_disc = c2d_convex_count(convex) == 1;
    return (c2d_crowd_body){
        .centre = c2d_add(c2d_frame_turn(&frame, c2d_add(low, half)), c2d_frame_position(&frame)),
        .radius = convex->radius + (is_disc ? 0 : c2d_length(half)),
        .group = c2d_filter_bits_of(world, slot)->group,
        .slot = slot,
        .is_disc = is_disc};
}

static bool check_member(const c2d_crowd *crowd, c2d_id id, unsigned index, float weight) {
    const char *function = crowd->function;
    if (!c2d_is_live(crowd->world, id)) {
        return c2d_fail(C2D_ERROR_STALE_ID, function,
                        "ids[%u] (%.0f) names no collider of this world", index, (double)id);
    }
    if (c2d_has_bit(crowd->members, c2d_slot_of_id(id))) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "ids[%u] is listed twice", index);
    }
    if (!c2d_is_convex_with_area(crowd->world->shapes[c2d_slot_of_id(id)])) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function,
                        "the shape of ids[%u] is not convex, or has no area", index);
    }
    const c2d_kin *kin = c2d_kin_of(crowd->world, c2d_slot_of_id(id));
    if (kin && kin->parent != C2D_NO_SLOT) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function,
                        "ids[%u] is attached, so list its parent instead", index);
    }
    return weight >= FLT_MIN ||
           c2d_fail(C2D_ERROR_ARGUMENT, function, "options.weights[%u] (%.9g) is not positive",
                    index, (double)weight);
}

/* There is room for as many bodies as there can be without one being listed twice. */
static bool gather_crowd(c2d_crowd *crowd, const c2d_id *ids, size_t count,
                         const c2d_separate_options *options) {
    const c2d_world *world = crowd->world;
    size_t room = count < world->counters.collider_count ? count : world->counters.collider_count;
    size_t words = c2d_bitset_words(world->counters.slot_count + 1);
    crowd->members = c2d_allocate_zeroed(crowd->function, words, sizeof *crowd->members);
    crowd->bodies =
        crowd->members ? c2d_allocate(crowd->function, room + 1, sizeof *crowd->bodies) : NULL;
    crowd->moves =
        crowd->bodies ? c2d_allocate_zeroed(crowd->function, room + 1, sizeof *crowd->moves) : NULL;
    for (size_t i = 0; crowd->moves && i < count; i++) {
        float weight = options->weights ? options->weights[i] : 1;
        if (!check_member(crowd, ids[i], (unsigned)i, weight)) {
            return false;
        }
        uint32_t slot = c2d_slot_of_id(ids[i]);
        crowd->members[slot / 32] |= 1U << slot % 32;
        if (c2d_is_enabled(world->proxies[slot].flags)) {
            c2d_crowd_body *body = &crowd->bodies[crowd->count++];
            *body = body_of_slot(world, slot);
            body->reach = c2d_min(body->radius, options->max_push);
            body->mobility = 1.0 / weight;
        }
    }
    return crowd->moves;
}

static void place_crowd(c2d_world *world, const c2d_crowd *crowd) {
    for (uint32_t i = 0; i < crowd->count; i++) {
        uint32_t slot = crowd->bodies[i].slot;
        c2d_pose pose = c2d_pose_of(world, slot);
        c2d_vec2 goal = c2d_crowd_goal(crowd, i);
        if (goal.x != pose.x || goal.y != pose.y) {
            c2d_world_place(world, c2d_id_of(slot, world->proxies[slot].flags),
                            &(c2d_pose){goal.x, goal.y, pose.c, pose.s});
        }
    }
}

static bool separate_crowd(c2d_world *world, c2d_crowd *crowd, uint32_t passes) {
    if (crowd->count > 1) {
        c2d_crowd_find_contacts(crowd);
        c2d_crowd_find_walls(crowd);
    }
    if (!crowd->failed && crowd->contacts.count > 0) {
        c2d_crowd_solve(crowd, passes);
        c2d_crowd_stop_at_walls(crowd);
        place_crowd(world, crowd);
    }
    return !crowd->failed;
}

bool c2d_world_separate(c2d_world *world, const c2d_id *ids, size_t count,
                        const c2d_separate_options *options) {
    c2d_separate_options known;
    if (!c2d_world_check_changeable(__func__, world) ||
        !c2d_check_list(__func__, "ids", ids, count) ||
        !read_separate_options(__func__, options, &known)) {
        return false;
    }
    c2d_crowd crowd = {.function = __func__, .world = world};
    bool done =
        gather_crowd(&crowd, ids, count, &known) && separate_crowd(world, &crowd, known.passes);
    void *blocks[] = {crowd.members,         crowd.bodies,       crowd.moves,
                      crowd.contacts.items,  crowd.planes.items, crowd.walls.items,
                      crowd.near_walls.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        c2d_free(blocks[i]);
    }
    return done;
}
