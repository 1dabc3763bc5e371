/* A circle against polygons with more edges than the oracle draws, on both sides of each count at
 * which the method changes, beside a scan of every edge in doubles. */
#include "base/vec.h"
#include "support/test.h"

enum { MOST_POINTS = 300 };

/* Negative inside. */
static double scanned_distance(const c2d_vec2 *points, size_t count, c2d_dvec at) {
    double least = INFINITY;
    bool inside = true;
    for (size_t i = 0; i < count; i++) {
        c2d_dvec edge = c2d_sub(c2d_widen(points[(i + 1) % count]), c2d_widen(points[i]));
        c2d_dvec arm = c2d_sub(at, c2d_widen(points[i]));
        double along = c2d_clamp(c2d_dot(arm, edge) / c2d_dot(edge, edge), 0, 1);
        least = fmin(least, c2d_length(c2d_add_scaled(arm, edge, -along)));
        inside &= c2d_cross(edge, arm) > 0;
    }
    return inside ? -least : least;
}

static void check_polygon(size_t count, rng *random) {
    c2d_vec2 points[MOST_POINTS];
    for (size_t i = 0; i < count; i++) {
        double angle = 6.283185307 * ((double)i + rng_float(random, 0, 0.5)) / (double)count;
        points[i] = (c2d_vec2){(float)(3 * cos(angle)), (float)(2 * sin(angle))};
    }
    c2d_shape *polygon = c2d_polygon_new(points, count);
    c2d_shape *circle = c2d_circle_new(0, 0, 0.5F);
    for (int round = 0; round < 2000; round++) {
        c2d_pose pose = {0, 0, 1, 0};
        pose.x = rng_float(random, -4, 4);
        pose.y = rng_float(random, -3, 3);
        c2d_dvec centre = {pose.x, pose.y};
        double gap = scanned_distance(points, count, centre) - 0.5;
        assert_near(c2d_distance(polygon, NULL, circle, &pose, NULL), fmax(gap, 0), 3e-5);
        assert_int_equal(c2d_overlap(circle, &pose, polygon, NULL), gap <= 0);
        c2d_contact contact;
        assert_int_equal(c2d_collide(circle, &pose, polygon, NULL, &contact), gap <= 0);
        if (gap <= 0) {
            assert_near(contact.depth, -gap, 3e-5);
            c2d_dvec pushed = c2d_add_scaled(centre, c2d_widen(contact.normal), -contact.depth);
            assert_near(scanned_distance(points, count, pushed), 0.5, 3e-5);
        }
    }
    c2d_shape_release(polygon);
    c2d_shape_release(circle);
}

static void a_circle_agrees_with_a_scan(void **state) {
    (void)state;
    const size_t counts[] = {9, 32, 33, 130, 249, 255, 256, MOST_POINTS};
    rng random = rng_seeded(11);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        check_polygon(counts[i], &random);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_circle_agrees_with_a_scan)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
