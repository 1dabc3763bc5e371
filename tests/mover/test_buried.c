/* The proof that a mover is buried, against a search for a place where it fits. */
#include "mover/buried.h"
#include "support/test.h"

enum { CROWDS = 150, SIDE = 9, TRIES = 400 };

static c2d_shape *random_body(rng *r, int32_t kind) {
    float w = rng_float(r, 4, 8);
    float h = rng_float(r, 4, 8);
    switch (kind) {
    case 0:
        return c2d_circle_new(1, 0, w);
    case 1:
        return c2d_rect_new(-w, -h, 2 * w, 2 * h);
    case 2:
        return c2d_capsule_new(0, -h / 2, 0, h / 2, w);
    default:
        return c2d_hull_new((c2d_vec2[]){{-w, -h}, {w, -h}, {2 * w, 0}, {0, h}, {-w, 1}}, 5, 1);
    }
}

static c2d_id add_body(c2d_world *world, rng *r, c2d_vec2 at, bool one_way) {
    c2d_shape *shape = random_body(r, rng_int(r, 0, 3));
    c2d_pose pose;
    c2d_pose_set(&pose, at.x, at.y, rng_int(r, 0, 2) ? 0 : rng_float(r, 0, 6));
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.one_way.y = one_way ? 1 : 0;
    c2d_id id = c2d_world_add(world, shape, &pose, &options);
    c2d_shape_release(shape);
    return id;
}

static bool is_buried(const c2d_world *world, c2d_id id, double reach) {
    c2d_transaction transaction;
    c2d_collider self;
    c2d_neighbours neighbours;
    assert_true(c2d_transaction_init(&transaction, __func__, world, NULL));
    c2d_world_read(world, id, &self);
    c2d_neighbours_init(&neighbours, &transaction, &self);
    return c2d_is_surely_buried(&neighbours, (c2d_vec2){self.pose.x, self.pose.y}, reach);
}

/* The hardest case is the furthest reach at which it still says yes. */
static double furthest_buried_reach(const c2d_world *world, c2d_id id) {
    double reach = 64;
    while (reach > 1 && !is_buried(world, id, reach)) {
        reach *= 0.97;
    }
    return reach > 1 ? reach : 0;
}

static void a_buried_mover_fits_nowhere_within_reach(void **state) {
    (void)state;
    rng r = rng_seeded(1);
    int deep = 0;
    for (int i = 0; i < CROWDS; i++) {
        c2d_world *world = c2d_world_new(NULL);
        float origin = i % 3 ? 0 : 50000;
        float spacing = rng_float(&r, 7, 18);
        for (int32_t j = 0; j < SIDE * SIDE; j++) {
            int32_t row = j / SIDE;
            c2d_vec2 at = {origin + spacing * (float)(j % SIDE), spacing * (float)row - origin};
            add_body(world, &r, at, rng_int(&r, 0, 9) == 0);
        }
        c2d_vec2 at = {origin + spacing * rng_float(&r, 1, 5), 4 * spacing - origin};
        c2d_id mover = add_body(world, &r, at, false);
        double reach = furthest_buried_reach(world, mover);
        deep += reach > 16;
        c2d_pose pose;
        c2d_world_get_pose(world, mover, &pose);
        for (int j = 0; reach > 0 && j < TRIES; j++) {
            double angle = rng_float(&r, 0, 7);
            double distance = (j % 2 ? 1 : rng_float(&r, 0, 1)) * (reach - 0.01);
            pose.x = (float)(at.x + distance * cos(angle));
            pose.y = (float)(at.y + distance * sin(angle));
            assert_false(c2d_world_fits(world, mover, NULL, &pose, NULL));
        }
        c2d_world_free(world);
    }
    assert_in_range(deep, CROWDS / 8, CROWDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_buried_mover_fits_nowhere_within_reach)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
