/* Whether a segment enters a part, against the oracle. Shapes and ends lie on a coarse lattice,
 * give or take a few floats, so most answers hang on the last bit, and many motions are no floats.
 */
#include "mover/segment_cast.h"
#include "oracle/oracle.h"
#include "support/test.h"

#include <stdlib.h>

/* The first six have area. */
static const char *const descriptions[] = {
    "rect 0 0 1 2",    "rect -0.1 -1 1 1",  "polygon 0 0 2 0 2 1", "polygon 0 -1 1 0 0 1 -1 0",
    "circle 0 0 1",    "capsule 0 0 3 4 1", "point 1 1",           "segment 0 0 2 2",
    "segment 0 0 3 0", "line 0 0 2 1",      "line 0 1 1 1"};
enum { MOVERS = 6, SHAPE_KINDS = COUNT_OF(descriptions) };

static float near_lattice(rng *r, int32_t reach) {
    float value = (float)rng_int(r, -reach, reach);
    return value +
           (rng_int(r, 0, 1) ? 0 : (float)rng_int(r, -3, 3) * 0x1p-24F * (fabsf(value) + 1));
}

static c2d_pose random_pose(rng *r, int32_t reach) {
    static const c2d_vec2 turns[] = {{1, 0}, {1, 0}, {1, 0}, {0, 1}, {-1, 0}, {0.6F, 0.8F}};
    c2d_vec2 turn = turns[rng_int(r, 0, COUNT_OF(turns) - 1)];
    float x = near_lattice(r, reach);
    return (c2d_pose){x, near_lattice(r, reach), turn.x, turn.y};
}

typedef struct tally {
    uint32_t hits, grazes, rounded, simple;
} tally;

static void check_segment(rng *r, c2d_shape *const *shapes, oracle_body *const *movers,
                          oracle_body *const *others, tally *seen) {
    int32_t a = rng_int(r, 0, MOVERS - 1);
    int32_t b = rng_int(r, 0, SHAPE_KINDS - 1);
    c2d_pose from = random_pose(r, 4);
    c2d_pose to = random_pose(r, 4);
    c2d_pose place = random_pose(r, 1);
    c2d_mover_shape shape;
    c2d_mover_shape_init(&shape, shapes[a], &from);
    c2d_mover_obstacle obstacle = {.piece.part = c2d_convex_part(&shapes[b]->convex, &place)};
    c2d_mover_obstacle_init(&obstacle, &shape);
    c2d_dvec motion = {(double)to.x - from.x, (double)to.y - from.y};
    c2d_motion_segment segment = {&shape, {from.x, from.y}, {to.x, to.y}, motion, 0x1p-40};

    oracle_place(movers[a], &from);
    oracle_place(others[b], &place);
    bool inside = oracle_relate(movers[a], others[b]) == ORACLE_PENETRATING;
    assert_int_equal(c2d_mover_penetrates(&obstacle, &shape, segment.from), inside);
    if (motion.x == 0 && motion.y == 0) {
        return;
    }
    oracle_vec way = {motion.x, motion.y};
    bool enters = !inside && oracle_sweep(movers[a], way, 1, others[b], true);
    c2d_obstacle_entry entry;
    assert_int_equal(c2d_segment_enters_obstacle(&segment, &obstacle, &entry), enters);
    assert_int_equal(c2d_segment_enters_part(&segment, &obstacle.piece, &entry), enters);
    c2d_mover_aabb span = c2d_mover_aabb_around(c2d_widen(segment.from), c2d_widen(segment.to), 0);
    assert_true(!enters || c2d_mover_aabb_enters(&span, &obstacle.aabb));
    seen->hits += enters;
    seen->grazes += !enters && !inside && oracle_sweep(movers[a], way, 1, others[b], false);
    seen->rounded += motion.x != (float)motion.x;
    seen->simple += obstacle.simple;
}

static void a_segment_enters_exactly_what_the_oracle_says(void **state) {
    (void)state;
    c2d_shape *shapes[SHAPE_KINDS];
    oracle_body *movers[SHAPE_KINDS];
    oracle_body *others[SHAPE_KINDS];
    for (size_t i = 0; i < SHAPE_KINDS; i++) {
        oracle_shape *description = oracle_shape_parse(descriptions[i]);
        shapes[i] = oracle_shape_build(description);
        movers[i] = oracle_body_new(description);
        others[i] = oracle_body_new(description);
        oracle_shape_free(description);
    }
    rng r = rng_seeded(5);
    tally seen = {0};
    uint32_t segments = getenv("COLLIDE2D_LONG") ? 1000000 : 20000;
    for (uint32_t i = 0; i < segments; i++) {
        check_segment(&r, shapes, movers, others, &seen);
    }
    assert_true(seen.hits > segments / 10 && seen.grazes > segments / 200);
    assert_true(seen.rounded > segments / 10 && seen.simple > segments / 20);
    for (size_t i = 0; i < SHAPE_KINDS; i++) {
        c2d_shape_release(shapes[i]);
        oracle_body_free(movers[i]);
        oracle_body_free(others[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_segment_enters_exactly_what_the_oracle_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
