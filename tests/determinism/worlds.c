/* The acts of the world and the mover. */
#include "determinism/scenario.h"

enum { COLLIDERS = 150, FRAMES = 6, MOVERS = 5, STEPS = 60 };

static c2d_id add(c2d_world *world, c2d_shape *shape, c2d_pose pose, uint32_t flags) {
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.flags = flags;
    options.user_data = flags;
    options.one_way.y = flags == C2D_COLLIDER_STATIC && pose.s > 0 ? 1 : 0;
    c2d_id id = c2d_world_add(world, shape, &pose, &options);
    c2d_shape_release(shape);
    return id;
}

static c2d_id add_any(run *r, c2d_world *world, int number) {
    static const uint32_t flags[] = {
        0, 0, 0, C2D_COLLIDER_STATIC, C2D_COLLIDER_SENSOR, 0, C2D_COLLIDER_FAST};
    c2d_shape *shape = some_shape(r, number % 2 ? 4 : number / 2 % SHAPE_KINDS);
    c2d_id id = add(world, shape, some_pose(r, 25), flags[number % 7]);
    c2d_collider_options options = {.size = sizeof options};
    c2d_world_get_collider(world, id, &options);
    options.flags |= number % 11 == 1 ? C2D_COLLIDER_FAST | C2D_COLLIDER_TRUE_PATH : 0U;
    options.flags |= number % 5 == 1 ? C2D_COLLIDER_SEES_TILES : 0U;
    options.margin = number % 9 == 1 ? r->unit / 2 : 0;
    c2d_world_set_collider(world, id, &options);
    return id;
}

static void note_update(run *r, c2d_world *world) {
    size_t count = 0;
    c2d_world_update(world);
    const c2d_pair *pairs = c2d_world_pairs(world, &count);
    note_bytes(r, pairs, count * sizeof *pairs);
    for (size_t i = 0; i < count; i++) {
        c2d_pair_contact contact;
        note_list(r, c2d_world_contacts(world, &pairs[i], 1, &contact), &contact, sizeof contact);
    }
    const c2d_tile_pair *tiles = c2d_world_tile_pairs(world, &count);
    note_bytes(r, tiles, count * sizeof *tiles);
    const c2d_event *events = c2d_world_began(world, &count);
    note_bytes(r, events, count * sizeof *events);
    events = c2d_world_ended(world, &count);
    note_bytes(r, events, count * sizeof *events);
}

static void note_queries(run *r, const c2d_world *world, int kind) {
    c2d_shape *shape = some_shape(r, kind);
    c2d_pose at = some_pose(r, 25);
    c2d_vec2 d = some_vector(r, 15);
    c2d_id ids[LIST_ROOM];
    c2d_world_hit hits[LIST_ROOM];
    c2d_world_nearest nearest;
    c2d_vec2 points[LIST_ROOM];
    note_list(r, c2d_world_query_point(world, at.x, at.y, NULL, ids, LIST_ROOM), ids, sizeof *ids);
    note_list(r,
              c2d_world_query_box(world, at.x, at.y, at.x + d.x, at.y + d.y, NULL, ids, LIST_ROOM),
              ids, sizeof *ids);
    note_list(r, c2d_world_query_shape(world, shape, &at, NULL, ids, LIST_ROOM), ids, sizeof *ids);
    note_list(r, c2d_world_raycast(world, at.x, at.y, d.x, d.y, NULL, hits), hits, sizeof *hits);
    note_list(r, c2d_world_raycast_all(world, at.x, at.y, d.x, d.y, NULL, hits, LIST_ROOM), hits,
              sizeof *hits);
    note_list(r, c2d_world_sweep(world, shape, &at, d.x, d.y, 0, NULL, hits), hits, sizeof *hits);
    note_list(r, c2d_world_sweep_turning_all(world, shape, &at, d.x, d.y, 2, NULL, hits, LIST_ROOM),
              hits, sizeof *hits);
    note_list(r, c2d_world_query_nearest(world, shape, &at, 9 * r->unit, NULL, &nearest), &nearest,
              sizeof nearest);
    note_list(
        r,
        c2d_world_visibility(world, at.x, at.y, 5 * r->unit, r->unit / 8, NULL, points, LIST_ROOM),
        points, sizeof *points);
    c2d_shape_release(shape);
}

static bool is_of_odd_number(void *context, c2d_id id, uint64_t user_data) {
    (void)context;
    return (id % 7 + user_data) % 2;
}

/* A ray bounces on from each hit, and a shape follows it. */
static void note_ricochets(run *r, const c2d_world *world, int kind) {
    c2d_shape *shape = some_shape(r, kind);
    c2d_pose at = some_pose(r, 25);
    c2d_filter filter;
    c2d_filter_init(&filter, sizeof filter);
    filter.flags = C2D_FILTER_ONE_WAY | C2D_FILTER_SKIP_START;
    filter.accept = is_of_odd_number;
    for (int leg = 0; leg < 3; leg++) {
        c2d_vec2 d = some_vector(r, 15);
        c2d_world_hit hit = {0};
        note_list(r, c2d_world_sweep(world, shape, &at, d.x, d.y, 0, &filter, &hit), &hit,
                  sizeof hit);
        if (c2d_world_raycast(world, at.x, at.y, d.x, d.y, &filter, &hit)) {
            note_bytes(r, &hit, sizeof hit);
            at.x = hit.hit.point.x;
            at.y = hit.hit.point.y;
        }
    }
    c2d_shape_release(shape);
}

/* Notes the bytes of a world, and gives the world that they load as in its place. */
static c2d_world *saved_and_loaded(run *r, c2d_world *world) {
    static unsigned char bytes[1 << 18];
    size_t size = c2d_world_save(world, bytes, sizeof bytes);
    size = size <= sizeof bytes ? size : 0;
    note_bytes(r, bytes, size);
    c2d_world_free(world);
    return c2d_world_load(bytes, size, NULL);
}

void act_world(run *r) {
    c2d_world *world = c2d_world_new(NULL);
    c2d_id ids[COLLIDERS];
    c2d_pose poses[COLLIDERS];
    for (int i = 0; i < COLLIDERS; i++) {
        ids[i] = add_any(r, world, i);
    }
    c2d_world *saved = c2d_world_copy(world);
    for (int frame = 0; frame < FRAMES; frame++) {
        c2d_world_remove(world, ids[frame]);
        ids[frame] = add_any(r, world, frame);
        for (int i = 0; i < COLLIDERS; i++) {
            c2d_vec2 step = some_vector(r, 1);
            c2d_world_get_pose(world, ids[i], &poses[i]);
            poses[i].x += step.x;
            poses[i].y += step.y;
            if (i % 11 == 1) {
                c2d_pose_set(&poses[i], poses[i].x, poses[i].y, step.x / r->unit);
            }
        }
        /* Those of odd number are convex. */
        for (int i = 13; i < COLLIDERS; i += 22) {
            c2d_pose local;
            c2d_pose_set(&local, r->unit, 0, (float)frame / 3);
            c2d_world_attach(world, ids[i], ids[i - 1], &local, (uint32_t)frame / 2 % 2);
            note_list(r, c2d_world_get_pose(world, ids[i], &local), &local, sizeof local);
        }
        c2d_world_set_poses(world, ids, poses, COLLIDERS);
        world = frame == FRAMES / 2 ? saved_and_loaded(r, world) : world;
        note_update(r, world);
        for (int i = 0; i < 5; i++) {
            note_queries(r, world, (5 * frame + i) % SHAPE_KINDS);
        }
        note_ricochets(r, world, 2 + frame);
    }
    c2d_world_restore(world, saved);
    note_update(r, world);
    c2d_world_free(saved);
    c2d_world_free(world);
}

static void note_move(run *r, c2d_world *world, c2d_id id, const c2d_move_options *options) {
    c2d_move_contact contacts[LIST_ROOM];
    c2d_move_contact crossings[LIST_ROOM];
    c2d_vec2 path[LIST_ROOM];
    c2d_id pushed[LIST_ROOM];
    c2d_move_result result = {.size = sizeof result,
                              .contacts = contacts,
                              .crossings = crossings,
                              .path = path,
                              .pushed = pushed};
    result.contact_capacity = result.crossing_capacity = LIST_ROOM;
    result.path_capacity = result.pushed_capacity = LIST_ROOM;
    c2d_world_move(world, id, options->velocity.x, options->velocity.y, options, &result);
    note_bytes(r, &result.state,
               offsetof(c2d_move_result, contacts) - offsetof(c2d_move_result, state));
    note_list(r, result.contact_count, contacts, sizeof *contacts);
    note_list(r, result.crossing_count, crossings, sizeof *crossings);
    note_list(r, result.path_count, path, sizeof *path);
    note_list(r, result.pushed_count, pushed, sizeof *pushed);
    note(r, c2d_world_fits(world, id, NULL, NULL, options));
}

static void note_turn(run *r, c2d_world *world, c2d_id id, float radians,
                      const c2d_move_options *options) {
    c2d_move_contact contacts[LIST_ROOM];
    c2d_move_result result = {
        .size = sizeof result, .contacts = contacts, .contact_capacity = LIST_ROOM};
    float turned = c2d_world_turn(world, id, radians, options, &result);
    note_bytes(r, &turned, sizeof turned);
    note_bytes(r, &result.state,
               offsetof(c2d_move_result, contacts) - offsetof(c2d_move_result, state));
    note_list(r, result.contact_count, contacts, sizeof *contacts);
    c2d_pose pose;
    note_list(r, c2d_world_get_pose(world, id, &pose), &pose, sizeof pose);
}

static c2d_shape *mover_shape(int number, float u) {
    if (number % 3 == 0) {
        return c2d_rect_new(-u / 2, -u / 2, u, u);
    }
    return c2d_capsule_new(0, 0, 0, number % 3 == 1 ? u / 2 : 0, u / 4);
}

/* A pile of bodies of several sizes and weights spreads among a world's obstacles. */
static void note_crowd(run *r, c2d_world *world) {
    c2d_id ids[LIST_ROOM];
    float weights[LIST_ROOM];
    c2d_pose at = {0};
    for (int i = 0; i < LIST_ROOM; i++) {
        at = i % 16 == 0 ? some_pose(r, 4) : at;
        ids[i] = add(world, mover_shape(i, i % 20 ? r->unit : 3 * r->unit), at, 0);
        weights[i] = (float)(1 + i % 5);
    }
    c2d_separate_options options;
    c2d_separate_options_init(&options, sizeof options);
    options.weights = weights;
    for (int call = 0; call < 4; call++) {
        note(r, c2d_world_separate(world, ids, LIST_ROOM, &options));
    }
    for (int i = 0; i < LIST_ROOM; i++) {
        c2d_world_get_pose(world, ids[i], &at);
        note_bytes(r, &at, sizeof at);
    }
}

void act_movers(run *r) {
    float u = r->unit;
    c2d_world *world = c2d_world_new(NULL);
    c2d_shape *map = some_map(r, 40, 12);
    c2d_pose corner = {r->origin - 20 * u, -r->origin - 6 * u, 1, 0};
    c2d_world_add_tilemap(world, map, &corner, NULL);
    c2d_shape_release(map);
    for (int kind = 7; kind < 12; kind++) {
        c2d_shape *obstacle = some_shape(r, kind);
        add(world, obstacle, some_pose(r, 12), C2D_COLLIDER_STATIC);
    }
    c2d_pose lift = {r->origin, -r->origin - 5 * u, 1, 0};
    c2d_id platform = add(world, c2d_rect_new(-3 * u, 0, 6 * u, u / 2), lift, 0);
    c2d_collider_options belt;
    c2d_collider_options_init(&belt, sizeof belt);
    belt.conveyor.x = u / 16;
    c2d_world_set_collider(world, platform, &belt);
    c2d_id movers[MOVERS];
    for (int i = 0; i < MOVERS; i++) {
        movers[i] = add(world, mover_shape(i, u), some_pose(r, 4),
                        i < 3 ? C2D_COLLIDER_RIDER | C2D_COLLIDER_FAST | C2D_COLLIDER_TRUE_PATH
                              : C2D_COLLIDER_PUSHABLE);
    }
    c2d_move_options options;
    c2d_move_options_init(&options, sizeof options);
    for (int step = 0; step < STEPS; step++) {
        options.up.y = step % 4 == 3 ? 0.0F : 1.0F;
        options.response = step % 8 == 7 ? C2D_RESPONSE_BOUNCE : C2D_RESPONSE_SLIDE;
        for (int i = 0; i < MOVERS; i++) {
            options.velocity = some_vector(r, 1.5);
            options.velocity.y -= u / 2;
            note_move(r, world, movers[i], &options);
        }
        /* Until then they are upright, which has paths of its own. */
        if (step >= STEPS / 2) {
            options.max_push_out = step % 5 == 0 ? 0 : C2D_MOVE_AUTO;
            note_turn(r, world, movers[step % MOVERS], some_vector(r, 2).x / u, &options);
            options.max_push_out = C2D_MOVE_AUTO;
        }
        c2d_passenger passengers[LIST_ROOM];
        c2d_surface surfaces[LIST_ROOM];
        float tilt = step % 16 == 15 ? 2 : (float)(step % 5) / 64;
        c2d_pose_set(&lift, lift.x, lift.y + u / 8, step < STEPS / 2 ? 0 : tilt);
        options.surfaces = surfaces;
        size_t count =
            c2d_world_move_platform(world, platform, &lift, &options, passengers, LIST_ROOM);
        note_list(r, count, passengers, sizeof *passengers);
        note_list(r, count, surfaces, sizeof *surfaces);
        note_update(r, world);
    }
    note_crowd(r, world);
    c2d_world_free(world);
}
