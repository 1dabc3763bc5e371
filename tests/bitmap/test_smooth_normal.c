/* The smoothed normal, against the true normals of what was rasterised. */
#include "bitmap/pictures.h"

static double degrees_from(c2d_vec2 normal, double angle) {
    double x = cos(angle);
    double y = sin(angle);
    return fabs(atan2(x * normal.y - y * normal.x, x * normal.x + y * normal.y)) * 57.29578;
}

/* No window can do much better than a step in its width, which at radius 6 is 4.8 degrees. */
static void check_rasterised_disc(float size, float radius, double mean, double worst) {
    enum { TRIALS = 500 };
    rng random = rng_seeded(1);
    c2d_shape *disc = c2d_circle_new(-size, 0, size);
    double total = 0;
    for (int i = 0; i < TRIALS; i++) {
        c2d_pose pose;
        c2d_vec2 normal;
        float angle = rng_float(&random, -3.15, 3.15);
        c2d_pose_set(&pose, rng_float(&random, -17, -16), rng_float(&random, 16, 17), angle);
        c2d_shape *map = replace_by_image(blank_bitmap(32, 32), (c2d_affine){-1, 0, 0, 1, 0, 0});
        assert_true(c2d_tilemap_paint(map, NULL, disc, &pose, 1, NULL));
        assert_true(c2d_smooth_normal(map, NULL, pose.x, pose.y, radius, &normal));
        assert_near(degrees_from(normal, angle), 0, worst);
        total += degrees_from(normal, angle);
        c2d_shape_release(map);
    }
    assert_near(total / TRIALS, 0, mean);
    c2d_shape_release(disc);
}

static void pixels_give_the_normal_of_a_disc_or_a_ramp(void **state) {
    (void)state;
    check_rasterised_disc(24, 6, 1.3, 6);
    check_rasterised_disc(1e5F, 6, 1.3, 6);
    check_rasterised_disc(1e5F, 12, 0.6, 3);
}

static void a_bitmap_and_its_trace_agree(void **state) {
    (void)state;
    rng random = rng_seeded(2);
    c2d_shape *map = noisy_bitmap(&random, 70, 20, 0.6);
    c2d_shape *traced = c2d_tilemap_trace(map, 0);
    c2d_pose pose;
    c2d_pose_set(&pose, 3, -1, 0.1F);
    for (int i = 0; i < 40; i++) {
        c2d_vec2 normals[2];
        float x = rng_float(&random, 3, 70);
        float y = rng_float(&random, 6, 18);
        assert_true(c2d_smooth_normal(map, &pose, x, y, 4, &normals[0]));
        assert_true(c2d_smooth_normal(traced, &pose, x, y, 4, &normals[1]));
        assert_near(normals[0].x, normals[1].x, 1e-4);
        assert_near(normals[0].y, normals[1].y, 1e-4);
    }
    c2d_shape_release(traced);
    c2d_shape_release(map);
}

/* It releases the shape. */
static void assert_normal(c2d_shape *shape, float x, float y, double angle) {
    c2d_vec2 normal;
    assert_true(c2d_smooth_normal(shape, NULL, x, y, 2, &normal));
    assert_near(degrees_from(normal, angle), 0, 0.05);
    c2d_shape_release(shape);
}

static void other_shapes_give_what_symmetry_asks(void **state) {
    (void)state;
    assert_normal(c2d_circle_new(0, 0, 5), 3, 4, atan2(4, 3));
    assert_normal(c2d_circle_new(0, 0, 5e6F), -3e6F, 4e6F, atan2(4, -3));
    assert_normal(c2d_circle_new(0, 0, 0.01F), 1, 0, 0);
    assert_normal(c2d_rect_new(0, 0, 9, 9), 9, 9, atan2(1, 1));
    assert_normal(c2d_capsule_new(0, 0, 9, 0, 0.1F), 4, -0.1F, atan2(-1, 0));
    assert_normal(c2d_segment_new(0, 0, 9, 0), 4, 1, atan2(1, 0));
    assert_normal(c2d_line_new(0, 0, 0, 1), -1, 50, atan2(0, -1));
}

static void there_is_none_far_from_the_surface(void **state) {
    (void)state;
    c2d_shape *box = c2d_rect_new(0, 0, 9, 9);
    c2d_vec2 normal;
    assert_false(c2d_smooth_normal(box, NULL, 12, 4, 2, &normal));
    assert_false(c2d_smooth_normal(box, NULL, 4, 4, 2, &normal));
    assert_int_equal(c2d_last_error(), C2D_OK);
    assert_refused(c2d_smooth_normal(box, NULL, 0, 0, 0, &normal), ARGUMENT, "radius is 0");
    assert_refused(c2d_smooth_normal(box, NULL, NAN, 0, 1, &normal), ARGUMENT, "x is NaN");
    assert_refused(c2d_smooth_normal(box, NULL, 0, 0, 1, NULL), ARGUMENT, "out");
    c2d_shape_release(box);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pixels_give_the_normal_of_a_disc_or_a_ramp),
        cmocka_unit_test(a_bitmap_and_its_trace_agree),
        cmocka_unit_test(other_shapes_give_what_symmetry_asks),
        cmocka_unit_test(there_is_none_far_from_the_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
