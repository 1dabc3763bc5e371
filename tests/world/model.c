/* The model's colliders, the changes to them, and its pairs and events. */
#include "model.h"

#include <stdlib.h>

static bool chance(model *m, int32_t one_in) { return rng_int(&m->rng, 1, one_in) == 1; }

static c2d_shape *polygon(const c2d_vec2 *points, size_t count, float unit) {
    c2d_vec2 scaled[8];
    for (size_t i = 0; i < count; i++) {
        scaled[i] = (c2d_vec2){points[i].x * unit, points[i].y * unit};
    }
    return c2d_polygon_new(scaled, count);
}

static void make_shapes(model *m) {
    static const c2d_vec2 triangle[] = {{-1, -1}, {2, 0}, {0, 2}};
    static const c2d_vec2 hook[] = {{0, 0}, {4, 0}, {4, 1}, {1, 1}, {1, 3}, {0, 3}};
    float u = m->terrain.unit;
    c2d_shape **s = m->shapes;
    s[0] = c2d_circle_new(0, 0, u);
    s[1] = c2d_circle_new(0, 0, 2.5F * u);
    s[2] = c2d_point_new(0, 0);
    s[3] = c2d_circle_new(3 * u, -u, u);
    s[4] = c2d_rect_new(0, 0, 2 * u, u);
    s[5] = c2d_rect_new(-u, -u, 2 * u, 2 * u);
    s[6] = c2d_segment_new(-2 * u, 0, 2 * u, 3 * u);
    s[7] = c2d_capsule_new(0, 0, 3 * u, 0, u);
    s[8] = polygon(triangle, COUNT_OF(triangle), u);
    s[9] = polygon(hook, COUNT_OF(hook), u);
    s[10] = c2d_compound_new(s + 3, 2);
    s[11] = c2d_compound_new(NULL, 0);
    /* The rare ones. */
    s[12] = c2d_line_new(0, 0, u, 0);
    s[13] = c2d_segment_new(-60 * u, -50 * u, 60 * u, 50 * u);
    s[14] = c2d_circle_new(0, 0, m->terrain.span * u / 2);
    s[15] = m->map = c2d_tilemap_new(8, 8, 2 * u, 2 * u);
    /* More beams. */
    static const c2d_vec2 plank[] = {{-50, -70}, {-49, -70}, {50, 70}, {49, 70}};
    static const c2d_vec2 bent[] = {{0, 0}, {61, 40}, {120, 80}, {60, 40.25F}, {0, 1}};
    s[16] = polygon(plank, COUNT_OF(plank), u);
    s[17] = polygon(bent, COUNT_OF(bent), u);
    s[18] = c2d_capsule_new(0, 0, 150 * u, 0, u);
    s[19] = c2d_compound_new(s + 18, 1);
    for (int32_t i = 0; i < 8; i++) {
        assert_true(c2d_tilemap_set(m->map, i, i * 3 % 8, 1));
    }
    for (size_t i = 0; i < MODEL_SHAPES; i++) {
        assert_non_null(s[i]);
        m->mirror_images[i] =
            m->terrain.extras && s[i] != m->map ? c2d_shape_scaled(s[i], -1, 1, u) : NULL;
    }
    c2d_tile_options water = {
        .size = sizeof water, .flags = C2D_TILE_SENSOR, .category = (uint64_t)1 << 62};
    c2d_tile_options spikes = {.size = sizeof spikes, .category = (uint64_t)1 << 63 | 1};
    assert_true(!m->terrain.extras || (c2d_tilemap_define(m->map, 3, NULL, &water) &&
                                       c2d_tilemap_define(m->map, 4, s[8], &spikes)));
}

model *model_new(terrain t, uint64_t seed) {
    model *m = calloc(1, sizeof *m);
    assert_non_null(m);
    m->terrain = t;
    m->rng = rng_seeded(seed);
    m->world = c2d_world_new(NULL);
    make_shapes(m);
    return m;
}

void model_free(model *m) {
    c2d_world_free(m->world);
    for (size_t i = 0; i < MODEL_SHAPES; i++) {
        c2d_shape_release(m->shapes[i]);
        c2d_shape_release(m->mirror_images[i]);
    }
    free(m);
}

float model_random_length(model *m, float units) {
    float length = rng_float(&m->rng, -units, units);
    return (m->terrain.lattice ? floorf(length + 0.5F) : length) * m->terrain.unit;
}

static float within_range(float coordinate) {
    return coordinate > 1e9F ? 1e9F : coordinate < -1e9F ? -1e9F : coordinate;
}

c2d_pose model_random_pose(model *m) {
    const float quarter = 1.57079632679F;
    float x = within_range(m->terrain.centre + model_random_length(m, m->terrain.span));
    float y = within_range(m->terrain.centre + model_random_length(m, m->terrain.span));
    float angle =
        m->terrain.lattice ? quarter * (float)rng_int(&m->rng, -2, 2) : rng_float(&m->rng, -4, 4);
    c2d_pose pose;
    assert_true(c2d_pose_set(&pose, x, y, chance(m, 3) ? 0 : angle));
    /* As far from a rotation as a pose may be. */
    float scale = !m->terrain.lattice && chance(m, 4) ? 1.0000498F : 1;
    return (c2d_pose){pose.x, pose.y, pose.c * scale, pose.s * scale};
}

const c2d_shape *model_random_shape(model *m) {
    if (m->terrain.beams && chance(m, 8)) {
        return m->shapes[chance(m, 4) ? 12 + rng_int(&m->rng, 0, 1) : rng_int(&m->rng, 16, 19)];
    }
    if (m->terrain.extras && chance(m, 12)) {
        return m->map;
    }
    if (m->terrain.all_discs) {
        return m->shapes[rng_int(&m->rng, 0, 2)];
    }
    return m->shapes[chance(m, 50) ? rng_int(&m->rng, 12, 15) : rng_int(&m->rng, 0, 11)];
}

static c2d_collider_options random_options(model *m) {
    c2d_collider_options options;
    assert_true(c2d_collider_options_init(&options, sizeof options));
    static const int32_t rarity[] = {4, 6, 10, 8, 8};
    for (uint32_t bit = 0; bit < COUNT_OF(rarity); bit++) {
        options.flags |= (uint32_t)chance(m, rarity[bit]) << bit;
    }
    if (chance(m, 3)) {
        options.category = (uint64_t)rng_int(&m->rng, 0, 3) << 62;
        options.mask = (uint64_t)rng_int(&m->rng, 0, 3) << 62 | (uint64_t)chance(m, 2);
    }
    options.group = chance(m, 4) ? (uint64_t)rng_int(&m->rng, 1, 3) << 40 : 0;
    options.one_way.y = chance(m, 8) ? 1 : 0;
    if (m->terrain.extras) {
        options.flags |= chance(m, 3) ? C2D_COLLIDER_SEES_TILES : 0U;
        options.flags |= chance(m, 4) ? C2D_COLLIDER_FAST | C2D_COLLIDER_TRUE_PATH : 0U;
        options.margin = chance(m, 4) ? fabsf(model_random_length(m, 2)) : 0;
    }
    options.user_data = rng_next(&m->rng);
    return options;
}

static member *random_member(model *m) {
    return &m->state.members[rng_int(&m->rng, 0, (int32_t)m->state.count - 1)];
}

void model_start_path(member *c) {
    c->start = (c2d_vec2){c->pose.x, c->pose.y};
    c->start_rotation = (c2d_vec2){c->pose.c, c->pose.s};
    c->corner_count = 0;
}

static void add_one(model *m) {
    model_state *state = &m->state;
    member c = {.shape = model_random_shape(m)};
    c.given = c.shape;
    c.pose = model_random_pose(m);
    c.options = random_options(m);
    c.velocity.x = model_random_length(m, 0.8F);
    c.velocity.y = model_random_length(m, 0.8F);
    model_start_path(&c);
    c.id = c2d_world_add(m->world, c.shape, &c.pose, &c.options);
    assert_true(c.id > 0 && c.id < (uint64_t)1 << 53);
    size_t i = state->count++;
    for (; i > 0 && state->members[i - 1].id > c.id; i--) {
        state->members[i] = state->members[i - 1];
    }
    state->members[i] = c;
}

static void remove_one(model *m) {
    member *c = random_member(m);
    assert_true(c2d_world_remove(m->world, c->id));
    static bool goes[MODEL_CAPACITY];
    model_state *state = &m->state;
    for (size_t i = 0; i < state->count; i++) {
        goes[i] = model_hangs_from(m, &state->members[i], c->id);
        assert_int_equal(c2d_world_has(m->world, state->members[i].id), !goes[i]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < state->count; i++) {
        if (!goes[i]) {
            state->members[kept++] = state->members[i];
        }
    }
    state->count = kept;
}

static void change_options(model *m) {
    member *c = random_member(m);
    if ((c->options.flags & (C2D_COLLIDER_FAST | C2D_COLLIDER_DISABLED)) != C2D_COLLIDER_FAST) {
        model_start_path(c);
    }
    if (!(c->options.flags & C2D_COLLIDER_TRUE_PATH)) {
        c->start_rotation = (c2d_vec2){c->pose.c, c->pose.s};
        c->corner_count = 0;
    }
    if (chance(m, 4)) {
        c->options.user_data++;
    } else {
        c->options = random_options(m);
    }
    assert_true(c2d_world_set_collider(m->world, c->id, &c->options));
    for (size_t i = 0; i < m->state.pair_count; i++) {
        c2d_event *pair = &m->state.pairs[i];
        pair->user_data_a = pair->a == c->id ? c->options.user_data : pair->user_data_a;
        pair->user_data_b = pair->b == c->id ? c->options.user_data : pair->user_data_b;
    }
}

static void step(model *m, member *c) {
    float x = within_range(c->pose.x + c->velocity.x);
    float y = within_range(c->pose.y + c->velocity.y);
    if (chance(m, 20)) {
        c->pose = model_random_pose(m);
        c->velocity = (c2d_vec2){-c->velocity.y, c->velocity.x};
    }
    c->pose.x = x;
    c->pose.y = y;
}

static void move_one(model *m) {
    member *c = random_member(m);
    if (m->terrain.extras && (c->parent || chance(m, 4))) {
        model_attach_one(m, c, random_member(m));
        return;
    }
    if (m->terrain.extras && chance(m, 2)) {
        model_bounce_one(m, c);
        return;
    }
    if (chance(m, 3)) {
        c->pose = model_random_pose(m);
    } else {
        step(m, c);
    }
    bool teleports = chance(m, 4);
    assert_true((teleports ? c2d_world_teleport : c2d_world_set_pose)(m->world, c->id, &c->pose));
    model_follow_parents(m, teleports ? c->id : 0);
}

/* Everyone in order, or a random draw with repeats that may be longer than the world. */
static void move_many(model *m) {
    static c2d_id ids[3 * MODEL_CAPACITY];
    static c2d_pose poses[3 * MODEL_CAPACITY];
    bool everyone = !chance(m, 4);
    bool scatter = chance(m, 12);
    size_t count =
        everyone ? m->state.count : (size_t)rng_int(&m->rng, 0, 3 * (int32_t)m->state.count);
    for (size_t i = 0; i < count; i++) {
        member *c = everyone ? &m->state.members[i] : random_member(m);
        /* An attached one is set where it is, and its parent has the last word. */
        if (scatter && !c->parent) {
            c->pose = model_random_pose(m);
        } else if (!c->parent && (!(c->options.flags & C2D_COLLIDER_STATIC) || !everyone)) {
            step(m, c);
        }
        ids[i] = c->id;
        poses[i] = c->pose;
    }
    assert_true(c2d_world_set_poses(m->world, ids, poses, count));
    model_follow_parents(m, 0);
}

static void change_map(model *m) {
    if (chance(m, 6)) {
        float reach = m->terrain.unit * (float)rng_int(&m->rng, 1, 12);
        c2d_shape *tile = c2d_rect_new(-reach, 0, 2 * reach, m->terrain.unit);
        assert_true(c2d_tilemap_define(m->map, 2, tile, NULL));
        c2d_shape_release(tile);
    }
    int32_t cell = rng_int(&m->rng, 0, 63);
    assert_true(c2d_tilemap_set(m->map, cell % 8, cell / 8,
                                (uint32_t)rng_int(&m->rng, 0, m->terrain.extras ? 4 : 2)));
}

void model_change(model *m) {
    size_t population = m->terrain.population;
    int32_t choice = m->state.count == 0 ? 0 : rng_int(&m->rng, 0, 11);
    size_t run = chance(m, 12) ? population / 2 : (size_t)rng_int(&m->rng, 1, 4);
    if (choice <= 1) {
        while (run-- > 0 && m->state.count < population) {
            add_one(m);
        }
    } else if (choice == 2) {
        for (run = (run + 1) / 2; run > 0 && m->state.count > 0; run--) {
            remove_one(m);
        }
    } else if (choice == 3) {
        change_options(m);
    } else if (choice == 4) {
        member *c = random_member(m);
        const c2d_shape *shape = model_random_shape(m);
        c->given = c->parent && shape == m->map ? c->given : shape;
        assert_true(c2d_world_set_shape(m->world, c->id, c->given));
        model_follow_parents(m, 0);
    } else if (choice == 5) {
        change_map(m);
    } else if (choice <= 8) {
        while (run-- > 0) {
            move_one(m);
        }
    } else {
        move_many(m);
    }
}

static bool may_pair(const c2d_collider_options *a, const c2d_collider_options *b) {
    return !((a->flags | b->flags) & C2D_COLLIDER_DISABLED) &&
           !(a->flags & b->flags & C2D_COLLIDER_STATIC) && (a->category & b->mask) &&
           (b->category & a->mask) && (a->group == 0 || a->group != b->group);
}

static bool members_overlap(const member *a, const member *b) {
    double back[2] = {0, 0};
    for (int i = 0; i < 2; i++) {
        const member *c = i ? b : a;
        if (c->options.flags & C2D_COLLIDER_FAST) {
            back[0] += (i ? -1 : 1) * ((double)c->start.x - c->pose.x);
            back[1] += (i ? -1 : 1) * ((double)c->start.y - c->pose.y);
        }
    }
    return back[0] == 0 && back[1] == 0 ? c2d_overlap(a->shape, &a->pose, b->shape, &b->pose)
                                        : c2d_sweep(a->shape, &a->pose, (float)back[0],
                                                    (float)back[1], b->shape, &b->pose, 0, NULL);
}

static bool has_extras(const member *c) {
    return c->options.margin > 0 || c->options.flags >= C2D_COLLIDER_SEES_TILES;
}

/* What is in doubt is taken from the world, which must have been updated. */
static bool members_pair(model *m, const member *a, const member *b) {
    if (!may_pair(&a->options, &b->options) || model_root_of(m, a) == model_root_of(m, b)) {
        return false;
    }
    if (!has_extras(a) && !has_extras(b)) {
        return members_overlap(a, b);
    }
    verdict found = model_judge(m, a, b);
    size_t count = 0;
    const c2d_pair *pairs = c2d_world_pairs(m->world, &count);
    m->doubts += found == IN_DOUBT;
    for (size_t i = 0; found == IN_DOUBT && i < count; i++) {
        found = pairs[i].a == a->id && pairs[i].b == b->id ? MEET : found;
    }
    return found == MEET;
}

static int compare_events(const void *first, const void *second) {
    const c2d_event *p = first;
    const c2d_event *q = second;
    return p->a != q->a ? (p->a < q->a ? -1 : 1) : (p->b > q->b) - (p->b < q->b);
}

/* The events must be those of `these` that `others` lacks. */
static void assert_difference(const c2d_event *events, size_t event_count, const c2d_event *these,
                              size_t count, const c2d_event *others, size_t other_count) {
    size_t next = 0;
    for (size_t i = 0; i < count; i++) {
        if (!bsearch(&these[i], others, other_count, sizeof *others, compare_events)) {
            assert_true(next < event_count);
            assert_memory_equal(&events[next++], &these[i], sizeof *these);
        }
    }
    assert_int_equal(next, event_count);
}

void model_check_update(model *m) {
    static c2d_event now[MODEL_MAX_PAIRS];
    model_state *state = &m->state;
    size_t count = 0;
    assert_true(c2d_world_update(m->world));
    for (const member *a = state->members; a < state->members + state->count; a++) {
        for (const member *b = a + 1; b < state->members + state->count; b++) {
            if (members_pair(m, a, b)) {
                assert_true(count < MODEL_MAX_PAIRS);
                now[count++] =
                    (c2d_event){a->id, b->id, a->options.user_data, b->options.user_data};
            }
        }
    }
    size_t found = 0;
    const c2d_pair *pairs = c2d_world_pairs(m->world, &found);
    assert_int_equal(found, count);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(pairs[i].a, now[i].a);
        assert_int_equal(pairs[i].b, now[i].b);
    }
    const c2d_event *events = c2d_world_began(m->world, &found);
    assert_difference(events, found, now, count, state->pairs, state->pair_count);
    events = c2d_world_ended(m->world, &found);
    assert_difference(events, found, state->pairs, state->pair_count, now, count);

    m->pairs_seen += count;
    m->events_seen += found;
    memcpy(state->pairs, now, count * sizeof *now);
    state->pair_count = count;
    model_check_tile_pairs(m);
    model_check_contacts(m);
    for (size_t i = 0; i < state->count; i++) {
        model_start_path(&state->members[i]);
    }
}

void model_check_colliders(const model *m) {
    c2d_id ids[MODEL_CAPACITY];
    assert_int_equal(c2d_world_colliders(m->world, ids, MODEL_CAPACITY), m->state.count);
    for (size_t i = 0; i < m->state.count; i++) {
        const member *c = &m->state.members[i];
        c2d_pose pose;
        c2d_collider_options options = {.size = sizeof options};
        assert_int_equal(ids[i], c->id);
        assert_true(c2d_world_get_pose(m->world, c->id, &pose));
        assert_true(pose.x == c->pose.x && pose.y == c->pose.y);
        assert_true(pose.c == c->pose.c && pose.s == c->pose.s);
        assert_true(c2d_world_get_collider(m->world, c->id, &options));
        assert_memory_equal(&options, &c->options, sizeof options);
        assert_int_equal(c2d_world_get_user_data(m->world, c->id), c->options.user_data);
        assert_true(m->terrain.extras || c2d_world_get_shape(m->world, c->id) == c->shape);
    }
}
