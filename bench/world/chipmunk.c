/* Chipmunk's spatial hash. Static circles have a hash of their own, and passive ones that move are
 * in none: each queries the active ones. */
#include "harness/bench.h"
#include "trees.h"

#include <chipmunk/chipmunk.h>
#include <stdlib.h>

/* Cell sizes, in mean distances between neighbours. */
static const double cell_sizes[] = {0.7, 1.4, 2.8, 5.6};

typedef struct object {
    const scene *scene;
    uint32_t index;
} object;

typedef struct hashes {
    const scene *scene;
    object *objects;
    cpSpatialIndex *active, *still;
    numbers pairs;
    const c2d_box *box;
    size_t count;
    const ray *ray;
    float first;
} hashes;

static cpBB converted(c2d_box box) { return cpBBNew(box.min.x, box.min.y, box.max.x, box.max.y); }

static cpBB box_of(void *item) {
    const object *o = item;
    return converted(scene_box(o->scene, o->index));
}

static void *create(const scene *s, int tuning) {
    hashes *h = scene_allocate(1, sizeof *h);
    double spacing = s->kind == SCENE_CLUSTERED ? 3 : s->side / sqrt(s->count);
    double cell = cell_sizes[tuning] * spacing;
    int active_cells = 4 * (int)s->active + (s->kind == SCENE_BULLETS ? 20000 : 1);
    h->scene = s;
    h->objects = scene_allocate(s->count, sizeof *h->objects);
    if (s->moving < s->count) {
        h->still = cpSpaceHashNew(cell, 4 * (int)s->count, box_of, NULL);
    }
    h->active = cpSpaceHashNew(cell, active_cells, box_of, h->still);
    for (uint32_t i = 0; i < s->count; i++) {
        h->objects[i] = (object){s, i};
        if (i < s->active || i >= s->moving) {
            cpSpatialIndexInsert(i < s->active ? h->active : h->still, &h->objects[i], i);
        }
    }
    return h;
}

static void destroy(void *self) {
    hashes *h = self;
    cpSpatialIndexFree(h->active);
    cpSpatialIndexFree(h->still);
    free(h->pairs.items);
    free(h->objects);
    free(h);
}

static cpCollisionID test_pair(void *a, void *b, cpCollisionID id, void *context) {
    hashes *h = context;
    uint32_t i = (uint32_t)((object *)a - h->objects);
    uint32_t k = (uint32_t)((object *)b - h->objects);
    if (scene_overlap(h->scene, i, k)) {
        numbers_add(&h->pairs, i);
        numbers_add(&h->pairs, k);
    }
    return id;
}

static size_t frame(void *self) {
    hashes *h = self;
    h->pairs.count = 0;
    cpSpatialIndexReindexQuery(h->active, test_pair, h);
    for (uint32_t i = h->scene->active; i < h->scene->moving; i++) {
        cpSpatialIndexQuery(h->active, &h->objects[i], box_of(&h->objects[i]), test_pair, h);
    }
    return h->pairs.count / 2;
}

static void move(void *self, uint32_t i) {
    hashes *h = self;
    cpSpatialIndexReindexObject(h->active, &h->objects[i], i);
}

static cpCollisionID test_box(void *context, void *item, cpCollisionID id, void *unused) {
    (void)unused;
    hashes *h = context;
    h->count += scene_in_box(h->scene, (uint32_t)((object *)item - h->objects), h->box);
    return id;
}

static size_t query_box(void *self, const c2d_box *box) {
    hashes *h = self;
    h->box = box;
    h->count = 0;
    cpSpatialIndexQuery(h->still ? h->still : h->active, h, converted(*box), test_box, NULL);
    return h->count;
}

static cpFloat test_ray(void *context, void *item, void *unused) {
    (void)unused;
    hashes *h = context;
    float fraction = scene_ray(h->scene, (uint32_t)((object *)item - h->objects), h->ray);
    h->first = fraction < h->first ? fraction : h->first;
    return h->first;
}

static float cast_ray(void *self, const ray *r) {
    hashes *h = self;
    h->ray = r;
    h->first = 2;
    cpVect start = cpv(r->start.x, r->start.y);
    cpSpatialIndexSegmentQuery(h->still ? h->still : h->active, h, start,
                               cpvadd(start, cpv(r->motion.x, r->motion.y)), 1, test_ray, NULL);
    return h->first;
}

const engine chipmunk_engine = {BENCH_CHIPMUNK,
                                sizeof cell_sizes / sizeof *cell_sizes,
                                4,
                                create,
                                destroy,
                                frame,
                                move,
                                query_box,
                                cast_ray};
