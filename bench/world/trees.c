/* As Box2D itself does, this keeps fat boxes and the pairs of them that meet, and queries only for
 * a box that has been left. Active and passive circles have a tree each. Unlike Box2D it needs no
 * hash set, and its boxes reach as far ahead as the tuning says. */
#include "trees.h"

#include "harness/bench.h"

#include <stdlib.h>
#include <string.h>

void numbers_grow(numbers *list) {
    list->capacity = 2 * list->capacity + 64;
    uint32_t *items = realloc(list->items, list->capacity * sizeof *items);
    bench_require(items != NULL, "out of memory");
    list->items = items;
}

/* In frames of motion: how far a box reaches ahead, and all round. */
typedef struct margins {
    float ahead, around;
} margins;

static const margins all_margins[] = {{16, 0.1F}, {32, 0.1F}, {64, 0.1F}, {0, 5}, {0, 10}, {0, 0}};
enum { MARGINS = sizeof all_margins / sizeof *all_margins };

typedef struct broadphase {
    const tree_calls *calls;
    const scene *scene;
    margins margins;
    bool enlarging;
    void *trees[2];
    c2d_box *boxes;
    int *proxies;
    bool *moved;
    numbers movers, found, near, pairs;
} broadphase;

static c2d_box fat_box(const broadphase *b, uint32_t i) {
    const scene *s = b->scene;
    c2d_box box = scene_box(s, i);
    c2d_vec2 v = i < s->moving ? s->velocities[i] : (c2d_vec2){0, 0};
    float around = b->margins.around * sqrtf(v.x * v.x + v.y * v.y);
    float x = b->margins.ahead * v.x;
    float y = b->margins.ahead * v.y;
    return (c2d_box){{box.min.x - around + (x < 0 ? x : 0), box.min.y - around + (y < 0 ? y : 0)},
                     {box.max.x + around + (x > 0 ? x : 0), box.max.y + around + (y > 0 ? y : 0)}};
}

static bool suits(const scene *s, margins m) {
    if (s->kind == SCENE_TELEPORTS || s->kind == SCENE_STILL) {
        return m.around == 0;
    }
    return s->kind == SCENE_ERRATIC ? m.around > 1 : m.ahead > 0;
}

static void *create(const tree_calls *calls, const scene *s, int tuning) {
    if (!suits(s, all_margins[tuning % MARGINS]) || (s->kind == SCENE_SHAPES && !calls->collide)) {
        return NULL;
    }
    broadphase *b = scene_allocate(1, sizeof *b);
    *b = (broadphase){.calls = calls,
                      .scene = s,
                      .margins = all_margins[tuning % MARGINS],
                      .enlarging = tuning >= MARGINS,
                      .trees = {calls->create(), calls->create()},
                      .boxes = scene_allocate(s->count, sizeof *b->boxes),
                      .proxies = scene_allocate(s->count, sizeof *b->proxies),
                      .moved = scene_allocate(s->count, sizeof *b->moved)};
    for (uint32_t i = 0; i < s->count; i++) {
        b->boxes[i] = fat_box(b, i);
        b->proxies[i] = calls->insert(b->trees[i >= s->active], &b->boxes[i], i);
        b->moved[i] = true;
        numbers_add(&b->movers, i);
    }
    for (int i = 0; i < 2 && calls->rebuild; i++) {
        calls->rebuild(b->trees[i], true);
    }
    return b;
}

static void destroy(void *self) {
    broadphase *b = self;
    b->calls->destroy(b->trees[0]);
    b->calls->destroy(b->trees[1]);
    void *blocks[] = {b->boxes,       b->proxies,    b->moved,       b->movers.items,
                      b->found.items, b->near.items, b->pairs.items, b};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        free(blocks[i]);
    }
}

static inline bool refresh(broadphase *b, uint32_t i, bool enlarging) {
    c2d_box box = scene_box(b->scene, i);
    c2d_box *fat = &b->boxes[i];
    if (fat->min.x <= box.min.x && fat->min.y <= box.min.y && box.max.x <= fat->max.x &&
        box.max.y <= fat->max.y) {
        return false;
    }
    *fat = fat_box(b, i);
    (enlarging ? b->calls->enlarge : b->calls->move)(b->trees[i >= b->scene->active], b->proxies[i],
                                                     fat);
    return true;
}

static void renew_near_pairs(broadphase *b) {
    uint32_t *near = b->near.items;
    size_t kept = 0;
    for (size_t i = 0; i < b->near.count; i += 2) {
        near[kept] = near[i];
        near[kept + 1] = near[i + 1];
        kept += b->moved[near[i]] | b->moved[near[i + 1]] ? 0 : 2;
    }
    b->near.count = kept;
    for (size_t m = 0; m < b->movers.count; m++) {
        uint32_t i = b->movers.items[m];
        b->found.count = 0;
        b->calls->query(b->trees[0], &b->boxes[i], &b->found);
        if (i < b->scene->active && b->scene->active < b->scene->count) {
            b->calls->query(b->trees[1], &b->boxes[i], &b->found);
        }
        for (size_t k = 0; k < b->found.count; k++) {
            if (b->found.items[k] > i || !b->moved[b->found.items[k]]) {
                numbers_add(&b->near, i);
                numbers_add(&b->near, b->found.items[k]);
            }
        }
    }
    for (; b->movers.count > 0; b->movers.count--) {
        b->moved[b->movers.items[b->movers.count - 1]] = false;
    }
}

static size_t frame(void *self) {
    broadphase *b = self;
    const scene *s = b->scene;
    for (uint32_t i = 0; i < s->moving; i++) {
        if (refresh(b, i, b->enlarging) && !b->moved[i]) {
            b->moved[i] = true;
            numbers_add(&b->movers, i);
        }
    }
    if (b->movers.count > 0) {
        for (int i = 0; b->enlarging && i < (s->moving > s->active ? 2 : 1); i++) {
            b->calls->rebuild(b->trees[i], false);
        }
        renew_near_pairs(b);
    }
    while (b->pairs.capacity < b->near.count) {
        numbers_grow(&b->pairs);
    }
    size_t count = 0;
    for (size_t i = 0; i < b->near.count; i += 2) {
        memcpy(&b->pairs.items[2 * count], &b->near.items[i], 2 * sizeof(uint32_t));
        count += scene_overlap(s, b->near.items[i], b->near.items[i + 1]);
    }
    if (s->kind != SCENE_SHAPES) {
        return count;
    }
    /* The bounding circles have spared it most of the manifolds. */
    size_t touching = 0;
    for (size_t i = 0; i < count; i++) {
        touching += b->calls->collide(s, b->pairs.items[2 * i], b->pairs.items[2 * i + 1]);
    }
    return touching;
}

/* With no pairs kept: every circle queries the tree of active ones on every frame. */
static size_t frame_by_queries(void *self) {
    broadphase *b = self;
    const scene *s = b->scene;
    for (uint32_t i = 0; i < s->active; i++) {
        refresh(b, i, false);
    }
    b->pairs.count = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        c2d_box box = scene_box(s, i);
        b->found.count = 0;
        b->calls->query(b->trees[0], &box, &b->found);
        for (size_t k = 0; k < b->found.count; k++) {
            if (b->found.items[k] < i && scene_overlap(s, i, b->found.items[k])) {
                numbers_add(&b->pairs, b->found.items[k]);
                numbers_add(&b->pairs, i);
            }
        }
    }
    return b->pairs.count / 2;
}

static void move(void *self, uint32_t i) { refresh(self, i, false); }

/* Queries are made only on scenes whose circles are all in one tree. */
static size_t query_box(void *self, const c2d_box *box) {
    broadphase *b = self;
    b->found.count = 0;
    b->calls->query(b->trees[b->scene->active == 0], box, &b->found);
    size_t count = 0;
    for (size_t i = 0; i < b->found.count; i++) {
        count += scene_in_box(b->scene, b->found.items[i], box);
    }
    return count;
}

static float cast_ray(void *self, const ray *r) {
    broadphase *b = self;
    return b->calls->cast_ray(b->trees[b->scene->active == 0], b->scene, r);
}

static void *create_box2d2(const scene *s, int tuning) { return create(&box2d2_calls, s, tuning); }

const engine box2d2_engine = {BENCH_BOX2D2, MARGINS, 64,        create_box2d2, destroy,
                              frame,        move,    query_box, cast_ray};
const engine box2d2_query_each_engine = {
    BENCH_BOX2D2, MARGINS, 16, create_box2d2, destroy, frame_by_queries, move, query_box, cast_ray};

#ifdef BENCH_HAVE_BOX2D3
static void *create_box2d3(const scene *s, int tuning) { return create(&box2d3_calls, s, tuning); }

const engine box2d3_engine = {BENCH_BOX2D3, 2 * MARGINS, 64,        create_box2d3, destroy,
                              frame,        move,        query_box, cast_ray};
#else
const engine box2d3_engine = {.name = BENCH_BOX2D3};
#endif
