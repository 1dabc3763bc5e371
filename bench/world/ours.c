/* collide2d, with every default. */
#include "harness/bench.h"
#include "pool.h"
#include "scene.h"

#include <collide2d/collide2d.h>
#include <stdlib.h>

typedef struct ours {
    const scene *scene;
    c2d_world *world;
    c2d_id *ids;
    pool *pool;
    c2d_pair_contact *contacts; /* room for two each, in SCENE_SHAPES */
    volatile c2d_id sink;
} ours;

static c2d_shape *shape_of(const scene_shape *s) {
    const c2d_vec2 *ends = s->points;
    return s->count > 2 ? c2d_polygon_new(s->points, (size_t)s->count)
                        : c2d_capsule_new(ends[0].x, ends[0].y, ends[s->count - 1].x,
                                          ends[s->count - 1].y, s->radius);
}

static void *create(const scene *s, int tuning) {
    (void)tuning;
    ours *o = scene_allocate(1, sizeof *o);
    o->scene = s;
    o->world = c2d_world_new(NULL);
    o->ids = scene_allocate(s->count, sizeof *o->ids);
    o->contacts =
        s->kind == SCENE_SHAPES ? scene_allocate(2 * (size_t)s->count, sizeof *o->contacts) : NULL;
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    c2d_shape *shape = NULL;
    for (uint32_t i = 0; i < s->count; i++) {
        if (s->kind == SCENE_SHAPES) {
            c2d_shape_release(shape);
            shape = i < SCENE_SHAPE_COUNT ? shape_of(&scene_shapes[i])
                                          : c2d_shape_retain(c2d_world_get_shape(
                                                o->world, o->ids[i % SCENE_SHAPE_COUNT]));
        } else if (i == 0 || s->radii[i] != s->radii[i - 1]) {
            c2d_shape_release(shape);
            shape = i < s->count - s->lines ? c2d_circle_new(0, 0, s->radii[i])
                                            : c2d_line_new(0, 0, 1, 0);
        }
        bool bullet = i >= s->active && i < s->moving;
        options.flags = i < s->moving ? 0 : C2D_COLLIDER_STATIC;
        options.category = bullet ? 2 : 1;
        options.mask = bullet ? 1 : UINT64_MAX;
        o->ids[i] = c2d_world_add(o->world, shape, &s->poses[i], &options);
    }
    c2d_shape_release(shape);
    c2d_world_update(o->world);
    return o;
}

static void *create_with_two_threads(const scene *s, int tuning) {
    ours *o = create(s, tuning);
    c2d_world_options options;
    c2d_world_options_init(&options, sizeof options);
    options.parallel_for = pool_run;
    options.parallel_context = o->pool = pool_new();
    c2d_world_set_options(o->world, &options);
    return o;
}

static void destroy(void *self) {
    ours *o = self;
    c2d_world_free(o->world);
    pool_free(o->pool);
    free(o->ids);
    free(o->contacts);
    free(o);
}

static size_t frame(void *self) {
    ours *o = self;
    size_t count = 0;
    c2d_world_set_poses(o->world, o->ids, o->scene->poses, o->scene->moving);
    c2d_world_update(o->world);
    const c2d_pair *pairs = c2d_world_pairs(o->world, &count);
    if (o->contacts) {
        bench_require(count <= 2 * (size_t)o->scene->count, "too many contacts");
        return c2d_world_contacts(o->world, pairs, count, o->contacts);
    }
    c2d_id sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += pairs[i].a ^ pairs[i].b;
    }
    o->sink = sum;
    return count;
}

static void move(void *self, uint32_t i) {
    ours *o = self;
    c2d_world_set_pose(o->world, o->ids[i], &o->scene->poses[i]);
}

static size_t query_box(void *self, const c2d_box *box) {
    c2d_id ids[64];
    return c2d_world_query_box(((ours *)self)->world, box->min.x, box->min.y, box->max.x,
                               box->max.y, NULL, ids, 64);
}

static float cast_ray(void *self, const ray *r) {
    c2d_world_hit first;
    return c2d_world_raycast(((ours *)self)->world, r->start.x, r->start.y, r->motion.x,
                             r->motion.y, NULL, &first)
               ? first.hit.fraction
               : 2;
}

const engine collide2d_engine = {"collide2d", 1,    96,        create,  destroy,
                                 frame,       move, query_box, cast_ray};
const engine collide2d_two_threads_engine = {
    "two threads", 1, 96, create_with_two_threads, destroy, frame, move, query_box, cast_ray};
