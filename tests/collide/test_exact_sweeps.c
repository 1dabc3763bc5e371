/* Rays and sweeps against the oracle. */
#include "collide/checks.h"

static void rays_find_the_first_touch(void **state) {
    (void)state;
    assert_property_holds((oracle_property){"rays", check_ray, .quick_cases = 4e4,
                                            .long_cases = 3e6, .kinds_a = 1 << ORACLE_RAY_START,
                                            .moving = true});
}

static void sweeps_find_the_first_touch(void **state) {
    (void)state;
    assert_property_holds((oracle_property){"sweeps", check_touching_sweep, .quick_cases = 2e4,
                                            .long_cases = 1e6, .moving = true});
}

static void penetrating_sweeps_let_grazes_pass(void **state) {
    (void)state;
    assert_property_holds((oracle_property){"penetrating sweeps", check_penetrating_sweep,
                                            .quick_cases = 2e4, .long_cases = 1e6, .moving = true});
}

static void a_capsule_meets_the_tip_of_a_segment_that_lies_along_its_path(void **state) {
    (void)state;
    c2d_shape *capsule = c2d_capsule_new(0, 0, 0, 4, 5);
    c2d_shape *segment = c2d_segment_new(-0x1p-60F, -4, 0x1p-60F, 4);
    for (int side = -3; side <= 3; side += 6) {
        for (int way = -1; way <= 1; way += 2) {
            c2d_pose start = {(float)side, -2 - 11 * (float)way, 1, 0};
            c2d_hit hit;
            assert_true(c2d_sweep(capsule, &start, 0, 2 * (float)way, segment, NULL, 0, &hit));
            assert_near(hit.fraction, 0.5, 1e-6);
        }
    }
    c2d_shape_release(capsule);
    c2d_shape_release(segment);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_find_the_first_touch),
        cmocka_unit_test(sweeps_find_the_first_touch),
        cmocka_unit_test(penetrating_sweeps_let_grazes_pass),
        cmocka_unit_test(a_capsule_meets_the_tip_of_a_segment_that_lies_along_its_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
