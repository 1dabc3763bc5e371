/* Parts and motions far smaller than the rounding of the part that they meet. */
#include "support/test.h"

/* B's core is clear of A's corner, which is at the origin, so B's first vertex, the nearest to
 * it, sets the normal. */
static void a_tiny_shape_at_a_corner_is_pushed_from_its_nearest_vertex(void **state) {
    (void)state;
    const c2d_vec2 large[] = {{2560, 0},     {-1024, -1536}, {-1536, -1024}, {-2048, 512},
                              {-1536, 1536}, {1536, 2048},   {2560, 512}};
    const c2d_vec2 small[] = {{0, 0x1.4p-133F},
                              {0x1p-135F, 0x1.4p-133F},
                              {0x1p-133F, -0x1p-134F},
                              {0x1p-135F, -0x1p-133F}};
    c2d_shape *a = c2d_polygon_new(large, COUNT_OF(large));
    c2d_shape *b = c2d_rounded_polygon_new(small, COUNT_OF(small), 0x1.4p-135F);
    c2d_pose pb = {0x1.a4ep-138F, -0x1.8ee9p-133F, 1, 0};
    c2d_contact contact;
    assert_true(c2d_collide(a, &(c2d_pose){1024, 1536, 1, 0}, b, &pb, &contact));
    double x = pb.x;
    double y = (double)pb.y + small[0].y;
    assert_near(contact.normal.x, x / hypot(x, y), 1e-5);
    assert_near(contact.normal.y, y / hypot(x, y), 1e-5);
    c2d_shape_release(a);
    c2d_shape_release(b);
}

/* A capsule, all but upright, slides along a wall that it touches and drifts into it. Its path is
 * also within rounding of where its own side would meet the wall's end, far behind. */
static void a_tiny_drift_into_a_wall_is_a_hit(void **state) {
    (void)state;
    for (int mirror = 0; mirror < 4; mirror++) {
        float x = mirror & 1 ? -1 : 1;
        float y = mirror & 2 ? -1 : 1;
        c2d_shape *capsule = c2d_capsule_new(0, 0, -x * 0x1p-30F, y, 1);
        c2d_shape *wall = c2d_rect_from_corners(x, -100, 2 * x, 100);
        c2d_hit hit;
        assert_true(
            c2d_sweep(capsule, NULL, x * 0x1p-70F, y, wall, NULL, C2D_SWEEP_PENETRATING, &hit));
        assert_true(hit.fraction == 0 && hit.normal.x == -x);
        c2d_shape_release(capsule);
        c2d_shape_release(wall);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tiny_shape_at_a_corner_is_pushed_from_its_nearest_vertex),
        cmocka_unit_test(a_tiny_drift_into_a_wall_is_a_hit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
