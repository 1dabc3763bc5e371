/* Saving and loading a large world, beside the time that it takes to make it. */
#include "harness/bench.h"
#include "support/random.h"

#include <collide2d/collide2d.h>
#include <stdio.h>

typedef struct archive {
    uint32_t count, shape_count;
    c2d_world *world; /* after an update, so it has pairs and events */
    c2d_world *made;  /* by the last pass */
    void *bytes;
    size_t size;
} archive;

static c2d_shape *some_shape(uint32_t number) {
    static const c2d_vec2 kite[] = {{-4, 0}, {0, -3}, {6, 0}, {0, 3}};
    switch (number % 4) {
    case 0:
        return c2d_circle_new(0, 0, 4);
    case 1:
        return c2d_rect_new(-4, -3, 8, 6);
    case 2:
        return c2d_capsule_new(-3, 0, 3, 0, 2);
    default:
        return c2d_polygon_new(kite, 4);
    }
}

static uint64_t add_all(void *context, const uint32_t *order, size_t count) {
    (void)order, (void)count;
    archive *a = context;
    rng r = {1};
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    c2d_shape *shape = NULL;
    a->made = c2d_world_new(NULL);
    for (uint32_t i = 0, run = a->count / a->shape_count; i < a->count; i++) {
        if (i % run == 0) {
            c2d_shape_release(shape);
            shape = some_shape(i / run);
        }
        c2d_pose pose = {rng_float(&r, 0, 6000), 0, 0.6F, 0.8F};
        pose.y = rng_float(&r, 0, 6000);
        options.user_data = i;
        options.category = 1U << i % 3;
        c2d_world_add(a->made, shape, &pose, &options);
    }
    c2d_shape_release(shape);
    return c2d_world_colliders(a->made, NULL, 0);
}

/* As a caller must who does not know the size yet. */
static uint64_t measure_and_save(void *context, const uint32_t *order, size_t count) {
    (void)order, (void)count;
    const archive *a = context;
    return c2d_world_save(a->world, a->bytes, c2d_world_save(a->world, NULL, 0));
}

static uint64_t load(void *context, const uint32_t *order, size_t count) {
    (void)order, (void)count;
    archive *a = context;
    a->made = c2d_world_load(a->bytes, a->size, NULL);
    return c2d_world_colliders(a->made, NULL, 0);
}

static void discard(void *context) {
    archive *a = context;
    c2d_world_free(a->made);
    a->made = NULL;
}

static void measure(const char *shapes, uint32_t count, uint32_t shape_count) {
    archive a = {.count = count, .shape_count = shape_count};
    add_all(&a, NULL, 0);
    a.world = a.made;
    a.made = NULL;
    c2d_world_update(a.world);
    a.size = c2d_world_save(a.world, NULL, 0);
    a.bytes = malloc(a.size);
    bench_require(a.bytes && measure_and_save(&a, NULL, 0) == a.size, "the world was not saved");
    for (int loading = 0; loading < 2; loading++) {
        char name[80];
        (void)snprintf(name, sizeof name, "%s %u colliders, %s", loading ? "load" : "save",
                       (unsigned)count, shapes);
        bench_run(&(bench_row){
            .name = name,
            .unit = BENCH_MS_PER_PASS,
            .passes = 7,
            .target = 0.5,
            .contestants = {{"collide2d", loading ? load : measure_and_save, &a, discard},
                            {"adding them", add_all, &a, discard}}});
    }
    discard(&a);
    c2d_world_free(a.world);
    free(a.bytes);
}

int main(int argc, char **argv) {
    bench_start(argc, argv);
    uint32_t count = bench_quick() ? 5000 : 100000;
    measure("4 shapes", count, 4);
    measure("a shape each", count, count);
    return bench_finish();
}
