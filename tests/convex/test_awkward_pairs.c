/* The filters and searches against the oracle, on the pairs that their arguments find hardest. */
#include "collide/checks.h"

#include "base/cpu.h"
#include "collide/table.h"
#include "convex/awkward.h"
#include "shape/shape.h"

static void assert_awkward_pairs_pass(oracle_property property) {
    property.long_cases = 50 * property.quick_cases;
    property.kinds_a = property.kinds_a ? property.kinds_a : ORACLE_CONVEX_KINDS;
    property.kinds_b = property.kinds_b ? property.kinds_b : ORACLE_CONVEX_KINDS;
    property.regimes = 1 << ORACLE_RANDOM | 1 << ORACLE_GRAZING | 1 << ORACLE_NUDGED |
                       1 << ORACLE_TINY | 1 << ORACLE_STRETCHED;
    property.init = awkward_init;
    property.place = awkward_place;
    assert_property_holds(property);
}

static void overlap_is_exact(void **state) {
    (void)state;
    assert_awkward_pairs_pass(
        (oracle_property){"awkward overlap", check_relation, .quick_cases = 3e4});
}

static void contacts_are_within_tolerance(void **state) {
    (void)state;
    assert_awkward_pairs_pass(
        (oracle_property){"awkward contacts", check_contact, .quick_cases = 2e4});
    assert_awkward_pairs_pass((oracle_property){"awkward boxes", check_contact, .quick_cases = 1e4,
                                                .kinds_a = 1 << ORACLE_RECT,
                                                .kinds_b = 1 << ORACLE_RECT});
    assert_awkward_pairs_pass(
        (oracle_property){"awkward round corners", check_contact, .quick_cases = 1e4,
                          .kinds_a = 1 << ORACLE_CAPSULE | 1 << ORACLE_ROUNDED,
                          .kinds_b = 1 << ORACLE_CAPSULE | 1 << ORACLE_ROUNDED | 1 << ORACLE_RECT |
                                     1 << ORACLE_MEDIUM_CONVEX});
}

static void distances_are_within_tolerance(void **state) {
    (void)state;
    assert_awkward_pairs_pass(
        (oracle_property){"awkward distance", check_distance, .quick_cases = 1e4});
}

static void rays_find_the_first_touch(void **state) {
    (void)state;
    assert_awkward_pairs_pass((oracle_property){"awkward rays", check_ray, .quick_cases = 3e4,
                                                .kinds_a = 1 << ORACLE_RAY_START, .moving = true});
}

static void sweeps_find_the_first_touch(void **state) {
    (void)state;
    assert_awkward_pairs_pass((oracle_property){"awkward sweeps", check_touching_sweep,
                                                .quick_cases = 1e4, .moving = true});
}

static void penetrating_sweeps_let_grazes_pass(void **state) {
    (void)state;
    assert_awkward_pairs_pass((oracle_property){
        "awkward penetrating sweeps", check_penetrating_sweep, .quick_cases = 5e3, .moving = true});
}

typedef struct answers {
    uint32_t said[5];
    float distance;
    c2d_contact contact;
    c2d_nearest nearest;
    c2d_hit ray, sweep;
} answers;

static answers answers_on(const oracle_case *c, uint32_t simd_level) {
    answers out = {0};
    const c2d_pose *from = &c->a.storage;
    c2d_vec2 d = c->motion;
    c->a.shape->convex.simd = c->b.shape->convex.simd = (uint8_t)simd_level;
    out.said[0] = c2d_overlap(OPERANDS(c));
    out.said[1] = c2d_penetrates(OPERANDS(c));
    out.said[2] = c2d_collide(OPERANDS(c), &out.contact);
    out.said[3] = c2d_raycast(c->b.shape, c->b.pose, from->x, from->y, d.x, d.y, &out.ray);
    out.said[4] = c2d_sweep(c->a.shape, c->a.pose, d.x, d.y, c->b.shape, c->b.pose, 0, &out.sweep);
    out.distance = c2d_distance(OPERANDS(c), &out.nearest);
    return out;
}

static const char *check_same_bits(oracle_case *c) {
    answers scalar = answers_on(c, 0);
    answers best = answers_on(c, c2d_simd_level());
    return memcmp(&scalar, &best, sizeof best) == 0 ? NULL : "the scalar kernels give other bits";
}

static void each_instruction_set_gives_the_same_bits(void **state) {
    (void)state;
    if (c2d_simd_level() == 0) {
        skip();
    }
    assert_awkward_pairs_pass(
        (oracle_property){"awkward bits", check_same_bits, .quick_cases = 3e4, .moving = true});
}

/* The faces differ by more than rounding and by less than a search can see, and each
 * overhangs the other. */
static void faces_that_are_all_but_parallel_meet_where_both_are(void **state) {
    (void)state;
    c2d_shape *rect = c2d_rect_from_corners(-4, 2, 4, 3);
    for (int exponent = -52; exponent < -38; exponent++) {
        for (int turn = 0; turn < 4; turn++) {
            float tilt = ldexpf(turn & 1 ? 1 : -1, exponent);
            float x = turn & 2 ? 6 : -6;
            c2d_shape *capsule = c2d_capsule_new(x - 4, -tilt, x + 4, tilt, 1);
            c2d_hit hit;
            assert_true(c2d_sweep(capsule, NULL, 0, 2, rect, NULL, 0, &hit));
            assert_near(hit.point.x, x / 2, 1.0001);
            assert_near(hit.point.y, 2, 1e-4);
            c2d_shape_release(capsule);
        }
    }
    c2d_shape_release(rect);
}

/* Far from its frame's zero, a needle's two corners are equally near to within rounding. The other
 * shape's tip faces the short edge between them, level with one end. */
static void a_corner_that_is_all_but_nearest_does_not_give_the_normal(void **state) {
    (void)state;
    const float half = 0x1.f8268ap-7F;
    const c2d_vec2 thin[] = {{42999504.0F, half},
                             {42999172.0F, 0x1.f8dccep-7F},
                             {42997724.0F, half},
                             {42997724.0F, -half},
                             {42999504.0F, -half}};
    const c2d_vec2 stout[] = {{1236.3F, 488.9F}, {389.5F, 0},        {599.5F, -125.1F},
                              {810.7F, -248.3F}, {1022.9F, -369.6F}, {1236.3F, -488.9F}};
    c2d_shape *needle = c2d_rounded_polygon_new(thin, COUNT_OF(thin), 1100);
    c2d_shape *wedge = c2d_rounded_polygon_new(stout, COUNT_OF(stout), 180);
    for (int side = -1; side <= 1; side += 2) {
        c2d_pose pose = {43000388.0F, (float)side * half, 1, 0};
        c2d_contact contact;
        assert_true(c2d_collide_general(needle, NULL, wedge, &pose, &contact));
        assert_near(contact.normal.y, 0, 1e-5);
        assert_true(c2d_collide_general(wedge, &pose, needle, NULL, &contact));
        assert_near(contact.normal.y, 0, 1e-5);
    }
    c2d_shape_release(needle);
    c2d_shape_release(wedge);
}

/* So near the box's corner, the push along the capsule is as short as that off the box's side, to
 * within the rounding of floats. */
static void a_capsule_sunk_end_first_takes_the_normal_of_the_side(void **state) {
    (void)state;
    c2d_shape *capsule = c2d_capsule_new(-1000, 0, 0, 0, 10);
    c2d_shape *box = c2d_rect_from_corners(0, 0, 1000, 1000);
    for (int i = 1; i <= 32; i++) {
        c2d_pose pose = {0.02F + 1e-4F * (float)i, 0.05F, 1, 2e-5F + 4e-6F * (float)i};
        c2d_contact contact;
        assert_true(c2d_collide(capsule, &pose, box, NULL, &contact));
        assert_near(contact.normal.y, 0, 1e-5);
        assert_true(c2d_collide(box, NULL, capsule, &pose, &contact));
        assert_near(contact.normal.y, 0, 1e-5);
    }
    c2d_shape_release(capsule);
    c2d_shape_release(box);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlap_is_exact),
        cmocka_unit_test(contacts_are_within_tolerance),
        cmocka_unit_test(distances_are_within_tolerance),
        cmocka_unit_test(rays_find_the_first_touch),
        cmocka_unit_test(sweeps_find_the_first_touch),
        cmocka_unit_test(penetrating_sweeps_let_grazes_pass),
        cmocka_unit_test(each_instruction_set_gives_the_same_bits),
        cmocka_unit_test(faces_that_are_all_but_parallel_meet_where_both_are),
        cmocka_unit_test(a_corner_that_is_all_but_nearest_does_not_give_the_normal),
        cmocka_unit_test(a_capsule_sunk_end_first_takes_the_normal_of_the_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
