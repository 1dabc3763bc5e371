/* Parts far smaller than the rounding of the part that they meet. */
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tiny_shape_at_a_corner_is_pushed_from_its_nearest_vertex),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
