/* The model's attached colliders, margins, true paths and kinds of tile. Whether two colliders meet
 * is found by sampling their distance over the frame, which leaves near things in doubt. */
#include "model.h"

#include <math.h>

static const uint64_t tile_kinds[] = {1, (uint64_t)1 << 62, (uint64_t)1 << 63};

static member *member_of(model *m, c2d_id id) {
    for (size_t i = 0; i < m->state.count; i++) {
        if (m->state.members[i].id == id) {
            return &m->state.members[i];
        }
    }
    return NULL;
}

static double angle_of(double x, double y) { return atan2(y, x); }

/* Families */

bool model_hangs_from(model *m, const member *c, c2d_id ancestor) {
    while (c && c->id != ancestor) {
        c = c->parent ? member_of(m, c->parent) : NULL;
    }
    return c != NULL;
}

c2d_id model_root_of(model *m, const member *c) {
    return c->parent ? model_root_of(m, member_of(m, c->parent)) : c->id;
}

static bool is_flipped(model *m, const member *c) {
    return c->parent && c->mirrored != is_flipped(m, member_of(m, c->parent));
}

/* The world rounds in its own way, so its pose is checked and then taken. */
static void follow(model *m, member *c) {
    if (c->parent) {
        c2d_pose from;
        assert_true(c2d_world_get_pose(m->world, c->parent, &from));
        assert_true(c2d_world_get_pose(m->world, c->id, &c->pose));
        double hand = is_flipped(m, c) ? -1 : 1;
        double angle = angle_of(from.c, from.s) + hand * angle_of(c->local.c, c->local.s);
        double x = hand * c->local.x;
        double slack = 1e-4 * m->terrain.unit;
        assert_near(c->pose.x, from.x + from.c * x - from.s * (double)c->local.y, slack);
        assert_near(c->pose.y, from.y + from.s * x + from.c * (double)c->local.y, slack);
        assert_near(c->pose.c, cos(angle), 1e-4);
        assert_near(c->pose.s, sin(angle), 1e-4);
    }
    c->shape = c->given;
    for (size_t i = 0; is_flipped(m, c) && i < MODEL_SHAPES; i++) {
        if (c->given == m->shapes[i]) {
            c->shape = m->mirror_images[i];
        }
    }
}

void model_follow_parents(model *m, c2d_id restarted) {
    for (member *c = m->state.members; c < m->state.members + m->state.count; c++) {
        follow(m, c);
        if (restarted && model_hangs_from(m, c, restarted)) {
            model_start_path(c);
        }
    }
}

void model_attach_one(model *m, member *c, const member *parent) {
    c2d_id to = rng_int(&m->rng, 0, 5) == 0 ? 0 : parent->id;
    to = c->parent && rng_int(&m->rng, 0, 1) ? c->parent : to;
    bool mirrored = rng_int(&m->rng, 0, 1);
    c2d_pose local = model_random_pose(m);
    local.x = model_random_length(m, 3);
    local.y = model_random_length(m, 3);
    bool refused = to && (c->given == m->map || model_hangs_from(m, member_of(m, to), c->id));
    assert_int_equal(c2d_world_attach(m->world, c->id, to, &local, mirrored), !refused);
    c2d_clear_error();
    if (!refused) {
        bool restarts = to != c->parent || (to && mirrored != c->mirrored);
        c->parent = to;
        c->local = local;
        c->mirrored = mirrored;
        model_follow_parents(m, restarts ? c->id : 0);
    }
}

/* Paths */

static void add_corner(member *c, c2d_vec2 corner) {
    if (c->corner_count++ < C2D_MAX_PATH_CORNERS) {
        c->corners[c->corner_count - 1] = corner;
    }
}

void model_bounce_one(model *m, member *c) {
    c2d_vec2 path[1 + C2D_MAX_PATH] = {{c->pose.x, c->pose.y}};
    c2d_move_result result = {
        .size = sizeof result, .path = path + 1, .path_capacity = C2D_MAX_PATH};
    c2d_move_options options;
    assert_true(c2d_move_options_init(&options, sizeof options));
    options.flags = C2D_MOVE_NO_PUSHING;
    options.response = C2D_RESPONSE_BOUNCE;
    float dx = model_random_length(m, 12);
    if (!c2d_world_move(m->world, c->id, dx, model_random_length(m, 12), &options, &result)) {
        c2d_clear_error();
        return;
    }
    c->pose.x = result.position.x;
    c->pose.y = result.position.y;
    model_follow_parents(m, 0);
    for (member *k = m->state.members; k < m->state.members + m->state.count; k++) {
        bool traced = (k->options.flags & C2D_COLLIDER_TRUE_PATH) && model_hangs_from(m, k, c->id);
        for (uint32_t i = 0; traced && i <= result.path_count; i++) {
            add_corner(k, (c2d_vec2){path[i].x + (k->pose.x - c->pose.x),
                                     path[i].y + (k->pose.y - c->pose.y)});
        }
    }
}

/* A collider over the frame, and how far any point of it goes. */
typedef struct journey {
    const c2d_shape *shape;
    c2d_vec2 points[C2D_MAX_PATH_CORNERS + 2];
    size_t count;
    double length, angle, turn, reach;
    c2d_pose end;
} journey;

static double distance_between(c2d_vec2 a, c2d_vec2 b) {
    return hypot((double)a.x - b.x, (double)a.y - b.y);
}

static journey journey_of(const member *c) {
    journey j = {.shape = c->shape, .end = c->pose, .angle = angle_of(c->pose.c, c->pose.s)};
    c2d_vec2 end = {c->pose.x, c->pose.y};
    j.points[j.count++] = c->options.flags & C2D_COLLIDER_FAST ? c->start : end;
    if (c->options.flags & C2D_COLLIDER_TRUE_PATH) {
        for (size_t i = 0; i < c->corner_count && i < C2D_MAX_PATH_CORNERS; i++) {
            j.points[j.count++] = c->corners[i];
        }
        j.turn =
            remainder(j.angle - angle_of(c->start_rotation.x, c->start_rotation.y), 2 * acos(-1));
    }
    j.points[j.count++] = end;
    for (size_t i = 1; i < j.count; i++) {
        j.length += distance_between(j.points[i - 1], j.points[i]);
    }
    c2d_box box = {{0, 0}, {0, 0}};
    (void)c2d_shape_bounds(c->shape, NULL, &box);
    j.reach = j.turn == 0 ? 0 : hypotf(fmaxf(-box.min.x, box.max.x), fmaxf(-box.min.y, box.max.y));
    return j;
}

static c2d_pose pose_on(const journey *j, double time) {
    c2d_pose pose = j->end;
    double left = time * j->length;
    for (size_t i = 1; i < j->count && time < 1; i++) {
        c2d_vec2 from = j->points[i - 1];
        double length = distance_between(from, j->points[i]);
        if (left >= 0 && left < length) {
            pose.x = (float)(from.x + left / length * (j->points[i].x - from.x));
            pose.y = (float)(from.y + left / length * (j->points[i].y - from.y));
        }
        left -= length;
    }
    if (j->turn != 0) {
        pose.c = (float)cos(j->angle - (1 - time) * j->turn);
        pose.s = (float)sin(j->angle - (1 - time) * j->turn);
    }
    return pose;
}

/* The distance, or minus the depth. */
static double gap_at(const journey *a, const journey *b, double time) {
    c2d_pose pa = pose_on(a, time);
    c2d_pose pb = pose_on(b, time);
    c2d_contact contact;
    return c2d_collide(a->shape, &pa, b->shape, &pb, &contact)
               ? -contact.depth
               : c2d_distance(a->shape, &pa, b->shape, &pb, NULL);
}

/* If both turn, one does so in steps of a sixteenth of a radian. */
static double doubt_of(const model *m, const journey *a, const journey *b) {
    bool stepped = a->turn != 0 && b->turn != 0;
    return 0.02 * m->terrain.unit + (stepped ? fmax(a->reach, b->reach) / 16 : 0);
}

static bool is_ambiguous(const member *c, const journey *j) {
    return (c->options.flags & C2D_COLLIDER_TRUE_PATH) &&
           (c->corner_count > C2D_MAX_PATH_CORNERS || fabs(j->turn) > 3.14 || isinf(j->reach));
}

/* No gap closes faster than the two travel, which tells how far to skip. */
static verdict judge_journeys(const model *m, const journey *a, const journey *b, double margin) {
    double speed = a->length + b->length + fabs(a->turn) * a->reach + fabs(b->turn) * b->reach;
    double doubt = doubt_of(m, a, b);
    verdict found = APART;
    for (double time = 0;; time = fmin(time, 1)) {
        double gap = gap_at(a, b, time) - margin;
        if (gap < -doubt) {
            return MEET;
        }
        found = gap - doubt < speed / 200 + 1e-9 ? IN_DOUBT : found;
        if (time == 1 || speed == 0) {
            return found;
        }
        time += fmax((gap - doubt) / speed, 1.0 / 200);
    }
}

static verdict judge_as(const model *m, const member *a, const member *b,
                        const c2d_shape *shape_b) {
    journey of_a = journey_of(a);
    journey of_b = journey_of(b);
    of_b.shape = shape_b;
    if (is_ambiguous(a, &of_a) || is_ambiguous(b, &of_b)) {
        return IN_DOUBT;
    }
    return judge_journeys(m, &of_a, &of_b, (double)a->options.margin + b->options.margin);
}

/* Tiles */

static bool sees_tiles_of(const model *m, const member *a, const member *b) {
    return (a->options.flags & C2D_COLLIDER_SEES_TILES) && a->shape != m->map && b->shape == m->map;
}

/* The cells of the model's map that are of one of some kinds, all solid. */
static verdict judge_tiles(const model *m, const member *a, const member *map, uint64_t kinds) {
    c2d_shape *part = c2d_tilemap_new(8, 8, 2 * m->terrain.unit, 2 * m->terrain.unit);
    for (int32_t cell = 0; cell < 64; cell++) {
        uint32_t tile = c2d_tilemap_get(m->map, cell % 8, cell / 8);
        const c2d_shape *shape = NULL;
        c2d_tile_options options = {.size = sizeof options};
        if (tile && c2d_tilemap_definition(m->map, tile, &shape, &options) &&
            (options.category & kinds)) {
            assert_true(c2d_tilemap_define(part, tile, shape, NULL));
            assert_true(c2d_tilemap_set(part, cell % 8, cell / 8, tile));
        }
    }
    verdict found = judge_as(m, a, map, part);
    c2d_shape_release(part);
    return found;
}

verdict model_judge(const model *m, const member *a, const member *b) {
    if (sees_tiles_of(m, a, b) || sees_tiles_of(m, b, a)) {
        const member *seer = b->shape == m->map ? a : b;
        return judge_tiles(m, seer, seer == a ? b : a, seer->options.mask);
    }
    return judge_as(m, a, b, b->shape);
}

static uint64_t kinds_before(const model_state *state, const c2d_tile_pair *pair) {
    for (size_t i = 0; i < state->tile_pair_count; i++) {
        if (state->tile_pairs[i].collider == pair->collider &&
            state->tile_pairs[i].map == pair->map) {
            return state->tile_pairs[i].touching;
        }
    }
    return 0;
}

static void check_kinds(model *m, const c2d_tile_pair *pair) {
    const member *a = member_of(m, pair->collider);
    assert_int_equal(pair->user_data, a->options.user_data);
    assert_int_equal(pair->touching & ~a->options.mask, 0);
    for (size_t i = 0; i < COUNT_OF(tile_kinds); i++) {
        verdict found = judge_tiles(m, a, member_of(m, pair->map), tile_kinds[i] & a->options.mask);
        assert_int_not_equal(found, pair->touching & tile_kinds[i] ? APART : MEET);
    }
}

/* The pairs must have been checked. Each that is by tiles has an entry, and each old entry too. */
void model_check_tile_pairs(model *m) {
    model_state *state = &m->state;
    size_t count = 0;
    size_t touching = 0;
    size_t old = 0;
    const c2d_tile_pair *pairs = c2d_world_tile_pairs(m->world, &count);
    for (const c2d_tile_pair *pair = pairs; count > 0 && pair < pairs + count; pair++) {
        uint64_t before = kinds_before(state, pair);
        assert_true(before | pair->touching);
        assert_int_equal(pair->began, pair->touching & ~before);
        assert_int_equal(pair->ended, before & ~pair->touching);
        old += before != 0;
        if (pair->touching) {
            check_kinds(m, pair);
            touching++;
        }
    }
    assert_int_equal(old, state->tile_pair_count);
    state->tile_pair_count = 0;
    for (size_t i = 0; i < count; i++) {
        assert_true(state->tile_pair_count < MODEL_CAPACITY);
        state->tile_pairs[state->tile_pair_count] = pairs[i];
        state->tile_pair_count += pairs[i].touching != 0;
    }
    for (size_t i = 0; m->terrain.extras && i < state->pair_count; i++) {
        const member *a = member_of(m, state->pairs[i].a);
        const member *b = member_of(m, state->pairs[i].b);
        touching -= sees_tiles_of(m, a, b) || sees_tiles_of(m, b, a);
    }
    assert_int_equal(touching, 0);
    m->tile_pairs_seen += count;
}

/* Contacts */

/* The gap is the one that the contact tells at its moment, and an impact had none before it. */
static void check_contact(model *m, const c2d_pair_contact *found) {
    const member *a = member_of(m, found->a);
    const member *b = member_of(m, found->b);
    const c2d_contact *contact = &found->contact;
    journey of_a = journey_of(a);
    journey of_b = journey_of(b);
    assert_true(found->user_data_a == a->options.user_data &&
                found->user_data_b == b->options.user_data);
    assert_true(found->fraction >= 0 && found->fraction <= 1);
    assert_near(hypotf(contact->normal.x, contact->normal.y), 1, 1e-4);
    if (a->shape == m->map || b->shape == m->map || is_ambiguous(a, &of_a) ||
        is_ambiguous(b, &of_b) || isinf(contact->depth)) {
        return;
    }
    double doubt = doubt_of(m, &of_a, &of_b);
    c2d_pose pa = pose_on(&of_a, found->fraction);
    c2d_pose pb = pose_on(&of_b, found->fraction);
    if (contact->depth <= 0) {
        c2d_shape *point = c2d_point_new(contact->points[0].x, contact->points[0].y);
        assert_near(gap_at(&of_a, &of_b, found->fraction), -contact->depth, doubt);
        assert_near(c2d_distance(point, NULL, a->shape, &pa, NULL), -contact->depth / 2, doubt);
        assert_near(c2d_distance(point, NULL, b->shape, &pb, NULL), -contact->depth / 2, doubt);
        c2d_shape_release(point);
    }
    pa.x -= contact->normal.x * contact->depth;
    pa.y -= contact->normal.y * contact->depth;
    assert_true(c2d_distance(a->shape, &pa, b->shape, &pb, NULL) <= doubt);
    for (int i = 0; i < 4 && found->fraction > 0 && found->fraction < 1; i++) {
        assert_true(gap_at(&of_a, &of_b, found->fraction * (i / 4.0)) >= -contact->depth - doubt);
    }
}

/* Every second pair is asked for the other way round. */
void model_check_contacts(model *m) {
    for (size_t i = 0; i < m->state.pair_count; i++) {
        const c2d_event *known = &m->state.pairs[i];
        c2d_pair pair = {i % 2 ? known->b : known->a, i % 2 ? known->a : known->b};
        c2d_pair_contact found;
        assert_int_equal(c2d_world_contacts(m->world, &pair, 1, &found), 1);
        assert_true(found.a == pair.a && found.b == pair.b);
        if (m->terrain.extras) {
            check_contact(m, &found);
        }
    }
}
