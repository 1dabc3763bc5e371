/* The model's scene queries: each is the pair query on every collider in turn. */
#include "model.h"

#include <stdlib.h>

/* A random question, and the colliders that its filter lets through. */
typedef struct question {
    model *model;
    c2d_filter filter;
    const c2d_shape *shape;
    c2d_pose pose;
    c2d_vec2 motion;
    size_t capacity;
    const member *seen[MODEL_CAPACITY];
    size_t seen_count;
} question;

static void pose_question(model *m, question *q) {
    rng *r = &m->rng;
    c2d_filter *filter = &q->filter;
    assert_true(c2d_filter_init(filter, sizeof *filter));
    filter->flags = rng_int(r, 0, 1) ? C2D_FILTER_SENSORS : 0;
    filter->mask = rng_int(r, 0, 2) ? UINT64_MAX : (uint64_t)rng_int(r, 0, 3) << 62;
    filter->group = rng_int(r, 0, 2) ? 0 : (uint64_t)1 << 40;
    filter->ignore = m->state.members[rng_int(r, 0, (int32_t)m->state.count)].id;
    q->model = m;
    q->shape = model_random_shape(m);
    q->pose = model_random_pose(m);
    float reach = rng_int(r, 0, 2) ? 8 : 2 * m->terrain.span;
    q->motion.x = rng_int(r, 0, 5) ? model_random_length(m, reach) : 0;
    q->motion.y = rng_int(r, 0, 5) ? model_random_length(m, reach) : 0;
    q->capacity = rng_int(r, 0, 2) ? MODEL_CAPACITY : (size_t)rng_int(r, 0, 5);
    q->seen_count = 0;
    for (const member *c = m->state.members; c < m->state.members + m->state.count; c++) {
        const c2d_collider_options *options = &c->options;
        if (!(options->flags & C2D_COLLIDER_DISABLED) && c->id != filter->ignore &&
            (filter->flags || !(options->flags & C2D_COLLIDER_SENSOR)) &&
            (filter->mask == UINT64_MAX || (filter->mask & options->category)) &&
            (filter->group == 0 || filter->group != options->group)) {
            q->seen[q->seen_count++] = c;
        }
    }
}

static void assert_overlaps(const question *q, const c2d_shape *shape, const c2d_pose *pose,
                            const c2d_id *ids, size_t count) {
    size_t expected = 0;
    for (size_t i = 0; i < q->seen_count; i++) {
        if (c2d_overlap(shape, pose, q->seen[i]->shape, &q->seen[i]->pose)) {
            assert_true(expected < count);
            if (expected < q->capacity) {
                assert_int_equal(ids[expected], q->seen[i]->id);
            }
            expected++;
        }
    }
    assert_int_equal(count, expected);
    q->model->hits_seen += count;
}

static void check_overlaps(const question *q) {
    const c2d_world *world = q->model->world;
    c2d_id ids[MODEL_CAPACITY];
    float x = q->pose.x;
    float y = q->pose.y;
    size_t count = c2d_world_query_shape(world, q->shape, &q->pose, &q->filter, ids, q->capacity);
    assert_overlaps(q, q->shape, &q->pose, ids, count);

    c2d_shape *point = c2d_point_new(x, y);
    count = c2d_world_query_point(world, x, y, &q->filter, ids, q->capacity);
    assert_overlaps(q, point, NULL, ids, count);
    c2d_shape_release(point);

    float x2 = fminf(x + q->motion.x, 1e9F);
    float y2 = fminf(y + q->motion.y, 1e9F);
    c2d_shape *box = c2d_rect_from_corners(x, y, x2, y2);
    count = c2d_world_query_box(world, x, y, x2, y2, &q->filter, ids, q->capacity);
    assert_overlaps(q, box, NULL, ids, count);
    c2d_shape_release(box);
}

static int compare_hits(const void *first, const void *second) {
    const c2d_world_hit *a = first;
    const c2d_world_hit *b = second;
    if (a->hit.fraction != b->hit.fraction) {
        return a->hit.fraction < b->hit.fraction ? -1 : 1;
    }
    return a->id < b->id ? -1 : 1;
}

/* A NULL shape is a ray. */
static size_t all_hits(const question *q, const c2d_shape *shape, uint32_t flags,
                       c2d_world_hit *hits) {
    size_t count = 0;
    c2d_vec2 d = q->motion;
    for (size_t i = 0; i < q->seen_count; i++) {
        const member *c = q->seen[i];
        c2d_hit *hit = &hits[count].hit;
        hits[count].id = c->id;
        count += shape ? c2d_sweep(shape, &q->pose, d.x, d.y, c->shape, &c->pose, flags, hit)
                       : c2d_raycast(c->shape, &c->pose, q->pose.x, q->pose.y, d.x, d.y, hit);
    }
    qsort(hits, count, sizeof *hits, compare_hits);
    return count;
}

/* It is one of the pair queries' hits, and the earliest to within their accuracy. Where the start
 * overlaps anything, it is the least such id. */
static void assert_first(const c2d_world_hit *first, const c2d_world_hit *hits, size_t count) {
    size_t i = 0;
    while (i < count && !hits[i].hit.started_overlapping) {
        i++;
    }
    if (i == count) {
        for (i = 0; i + 1 < count && hits[i].id != first->id;) {
            i++;
        }
    }
    assert_memory_equal(first, &hits[i], sizeof *first);
    assert_near(first->hit.fraction, hits[0].hit.fraction, 2e-5);
}

static void check_casts(const question *q) {
    const c2d_world *world = q->model->world;
    const c2d_filter *filter = &q->filter;
    const c2d_pose *at = &q->pose;
    c2d_vec2 d = q->motion;
    static c2d_world_hit expected[MODEL_CAPACITY];
    static c2d_world_hit hits[MODEL_CAPACITY];

    size_t count = all_hits(q, NULL, 0, expected);
    assert_int_equal(
        c2d_world_raycast_all(world, at->x, at->y, d.x, d.y, filter, hits, q->capacity), count);
    assert_memory_equal(hits, expected, (count < q->capacity ? count : q->capacity) * sizeof *hits);
    assert_int_equal(c2d_world_raycast(world, at->x, at->y, d.x, d.y, filter, NULL), count > 0);
    assert_int_equal(c2d_world_raycast(world, at->x, at->y, d.x, d.y, filter, hits), count > 0);
    if (count > 0) {
        assert_first(hits, expected, count);
    }

    uint32_t flags = rng_int(&q->model->rng, 0, 3) ? 0 : C2D_SWEEP_PENETRATING;
    count = all_hits(q, q->shape, flags, expected);
    assert_int_equal(c2d_world_sweep(world, q->shape, at, d.x, d.y, flags, filter, NULL),
                     count > 0);
    assert_int_equal(c2d_world_sweep(world, q->shape, at, d.x, d.y, flags, filter, hits),
                     count > 0);
    if (count > 0) {
        assert_first(hits, expected, count);
    }
}

static void check_nearest(const question *q) {
    float limit = q->motion.x > 0 ? INFINITY : fabsf(q->motion.y);
    c2d_world_nearest expected = {.distance = INFINITY};
    for (size_t i = 0; i < q->seen_count; i++) {
        const member *c = q->seen[i];
        c2d_world_nearest own = {.id = c->id};
        own.distance = c2d_distance(q->shape, &q->pose, c->shape, &c->pose, &own.nearest);
        expected = own.distance <= limit && own.distance < expected.distance ? own : expected;
    }
    c2d_world_nearest nearest = {.distance = INFINITY};
    assert_int_equal(
        c2d_world_query_nearest(q->model->world, q->shape, &q->pose, limit, &q->filter, &nearest),
        expected.id != 0);
    assert_memory_equal(&nearest, &expected, sizeof nearest);
}

void model_check_queries(model *m) {
    static question q;
    pose_question(m, &q);
    check_overlaps(&q);
    check_casts(&q);
    check_nearest(&q);
    assert_int_equal(c2d_last_error(), C2D_OK);
}
