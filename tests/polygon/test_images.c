/* Ellipses, sectors and affine images: how near they are to the true shapes, and what they keep. */
#include "support/refusal.h"

#include "support/allocator.h"

#define PI 3.14159265358979323846

_Static_assert(sizeof(c2d_affine) == 24 && offsetof(c2d_affine, xx) == 0 &&
                   offsetof(c2d_affine, yx) == 4 && offsetof(c2d_affine, xy) == 8 &&
                   offsetof(c2d_affine, yy) == 12 && offsetof(c2d_affine, x) == 16 &&
                   offsetof(c2d_affine, y) == 20,
               "c2d_affine is frozen");

static const c2d_vec2 ell[] = {{0, 0}, {4, 0}, {4, 2}, {2, 2}, {2, 4}, {0, 4}};

/* How far the points of a shape, grown by its radius, reach along a direction of any length. */
static double support(const c2d_shape *shape, double x, double y) {
    static c2d_vec2 points[8192];
    size_t count = c2d_shape_points(shape, points, COUNT_OF(points));
    assert_in_range(count, 1, COUNT_OF(points));
    double most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        most = fmax(most, points[i].x * x + points[i].y * y);
    }
    return most + c2d_shape_radius(shape) * hypot(x, y);
}

/* Two convex sets are as far apart as their supports ever differ. */
static void check_image(const c2d_shape *image, const c2d_shape *source, const c2d_affine *m,
                        double tolerance) {
    assert_non_null(image);
    for (int i = 0; i < 97; i++) {
        double x = cos(i), y = sin(i);
        double expected =
            support(source, m->xx * x + m->yx * y, m->xy * x + m->yy * y) + m->x * x + m->y * y;
        assert_near(support(image, x, y), expected, tolerance);
    }
}

static void an_ellipse_is_within_its_tolerance_with_few_points(void **state) {
    (void)state;
    rng random = rng_seeded(8);
    c2d_shape *unit = c2d_circle_new(0, 0, 1);
    for (int round = 0; round < 200; round++) {
        c2d_affine m = {0};
        m.xx = round % 10 ? rng_float(&random, 0, 100) : 0;
        m.yy = round % 7 ? rng_float(&random, 0, 100) : 0;
        m.x = rng_float(&random, -1000, 1000);
        float tolerance = powf(10, rng_float(&random, -3, 3));
        c2d_shape *ellipse = c2d_ellipse_new(m.x, m.y, m.xx, m.yy, tolerance);
        check_image(ellipse, unit, &m, tolerance);
        assert_true((double)c2d_shape_points(ellipse, NULL, 0) <=
                    4 + 2.5 * sqrtf(fmaxf(m.xx, m.yy) / tolerance));
        c2d_shape_release(ellipse);
    }
    c2d_shape *ellipse = c2d_ellipse_new(1, 2, 5, 3, 0.1F);
    c2d_box box;
    c2d_shape_bounds(ellipse, NULL, &box);
    assert_memory_equal(&box, (&(c2d_box){{-4, -1}, {6, 5}}), sizeof box);
    c2d_shape_release(ellipse);
    c2d_shape_release(unit);
}

/* How far a point is outside the sector, or minus how far it is within. */
static double sector_separation(double x, double y, double radius, double direction,
                                double spread) {
    double length = hypot(x, y);
    double past = fabs(remainder(atan2(y, x) - direction, 2 * PI)) - spread / 2;
    double along = fmin(fmax(length * cos(past), 0), radius);
    double to_side = hypot(length * cos(past) - along, length * sin(past));
    return past > 0 ? to_side : fmax(length - radius, -to_side);
}

static void a_sector_is_within_its_tolerance_at_every_spread(void **state) {
    (void)state;
    rng random = rng_seeded(9);
    c2d_shape *point = c2d_point_new(0, 0);
    for (int round = 0; round < 1500; round++) {
        double near = pow(10, rng_float(&random, -8, 0));
        const double spreads[] = {0,         near,          PI - near, PI,
                                  PI + near, 2 * PI - near, 2 * PI,    6 * near};
        float spread = (float)spreads[round % 8];
        float radius = powf(10, rng_float(&random, -5, 2));
        float direction = rng_float(&random, -7, 7);
        float tolerance = fmaxf(2e-4F, radius * powf(10, rng_float(&random, -3, 0.5)));
        c2d_shape *sector = c2d_sector_new(100, -30, radius, direction, spread, tolerance);
        assert_non_null(sector);
        for (int i = 0; i < 20; i++) {
            c2d_pose at = {.x = 100 + radius * rng_float(&random, -1.2, 1.2)};
            at.y = -30 + radius * rng_float(&random, -1.2, 1.2);
            double separation =
                sector_separation(at.x - 100.0, at.y + 30.0, radius, direction, spread);
            assert_near(c2d_distance(point, &at, sector, NULL, NULL), fmax(separation, 0),
                        tolerance);
            assert_true(separation > -tolerance || c2d_overlap(point, &at, sector, NULL));
        }
        c2d_shape_release(sector);
    }
    c2d_shape_release(point);
}

static void round_shapes_follow_any_map(void **state) {
    (void)state;
    rng random = rng_seeded(10);
    for (int round = 0; round < 400; round++) {
        float numbers[14];
        for (size_t i = 0; i < COUNT_OF(numbers); i++) {
            numbers[i] = round % 3 ? rng_float(&random, -3, 3) : (float)rng_int(&random, -2, 2);
        }
        c2d_affine m;
        c2d_vec2 points[4];
        memcpy(&m, numbers, sizeof m);
        memcpy(points, numbers + 6, sizeof points);
        bool even = round % 5 == 0;
        m.yy = even ? -m.xx : m.yy;
        m.xy = even ? m.yx : m.xy;
        c2d_shape *source = c2d_hull_new(points, (size_t)(1 + round % 4), 1.5F);
        c2d_shape *image = c2d_shape_transformed(source, &m, even ? 0 : 0.01F);
        check_image(image, source, &m, even ? 1e-5 : 0.01);
        c2d_shape_release(image);
        c2d_shape_release(source);
    }
}

static c2d_shape *one_of_each(void) {
    const c2d_vec2 ring[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {1, 1}, {1, 2}, {2, 2}};
    c2d_shape *shapes[10] = {c2d_point_new(1, 2),
                             c2d_segment_new(0, 0, 3, 1),
                             c2d_circle_new(5, 1, 2),
                             c2d_capsule_new(0, 5, 3, 6, 1),
                             c2d_rect_new(1, 1, 2, 3),
                             c2d_polygon_new(ell, 6),
                             c2d_polygon_with_holes(ring, (const size_t[]){4, 3}, 2),
                             c2d_rounded_polygon_new(ell, 3, 0.5F),
                             c2d_polyline_new(ell, 6, 0.25F, true),
                             c2d_compound_new(NULL, 0)};
    c2d_shape *all = c2d_compound_new(shapes, 10);
    for (size_t i = 0; i < 10; i++) {
        c2d_shape_release(shapes[i]);
    }
    return all;
}

static void a_mirror_keeps_every_kind_and_its_numbering(void **state) {
    (void)state;
    c2d_shape *all = one_of_each();
    c2d_shape *mirrored = c2d_shape_scaled(all, -2, 2, 0);
    const c2d_shape *before[10], *after[10];
    assert_int_equal(c2d_shape_children(all, before, 10), c2d_shape_children(mirrored, after, 10));
    for (size_t i = 0; i < 10; i++) {
        c2d_vec2 from[8], to[8];
        size_t count = c2d_shape_points(before[i], from, 8);
        assert_int_equal(c2d_shape_kind(after[i]), c2d_shape_kind(before[i]));
        assert_int_equal(c2d_shape_points(after[i], to, 8), count);
        assert_int_equal(c2d_shape_rings(after[i], NULL, 0), c2d_shape_rings(before[i], NULL, 0));
        assert_near(c2d_shape_radius(after[i]), 2 * c2d_shape_radius(before[i]), 0);
        assert_near(c2d_shape_area(after[i]), 4 * c2d_shape_area(before[i]), 1e-5);
        bool is_rect = c2d_shape_kind(before[i]) == C2D_KIND_RECT;
        for (size_t j = 0; j < count; j++) {
            assert_true(to[j].x == -2 * from[is_rect ? 1 - j : j].x && to[j].y == 2 * from[j].y);
        }
    }
    c2d_shape_release(mirrored);
    c2d_shape_release(all);
}

static void a_shear_makes_polygons_and_scales_each_area(void **state) {
    (void)state;
    c2d_shape *all = one_of_each();
    c2d_shape *sheared = c2d_shape_transformed(all, &(c2d_affine){1, 0, 0.5F, 3, 7, 7}, 1e-4F);
    const c2d_shape *before[10], *after[10];
    c2d_shape_children(all, before, 10);
    c2d_shape_children(sheared, after, 10);
    for (size_t i = 2; i < 9; i++) {
        assert_int_equal(c2d_shape_kind(after[i]), i < 8 ? C2D_KIND_POLYGON : C2D_KIND_COMPOUND);
        assert_near(c2d_shape_area(after[i]), 3 * c2d_shape_area(before[i]), 5e-3);
    }
    assert_int_equal(c2d_shape_children(after[8], NULL, 0), 6);
    c2d_shape_release(sheared);
    c2d_shape_release(all);
}

static void a_flattened_polygon_loses_its_holes(void **state) {
    (void)state;
    const c2d_vec2 points[] = {{0, 0}, {10, 0}, {10, 10}, {5, 9}, {0, 10},
                               {2, 2}, {8, 2},  {8, 7},   {2, 7}};
    c2d_shape *room = c2d_polygon_with_holes(points, (size_t[]){5, 4}, 2);
    /* Onto each axis, a point and two slanting lines; the last is flattened by rounding alone. */
    const c2d_affine maps[] = {{0, 0, 0, 1, 0, 0},
                               {1, 0, 0, 0, 0, 0},
                               {0, 0, 0, 0, 3, 4},
                               {1, 2, 1, 2, 0, 0},
                               {0.1F, 0.7F, 0.2F, 1.4F, 0.3F, 0},
                               {1e-9F, 0, 0, 1, 5, 0}};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        const c2d_affine *m = &maps[i];
        c2d_shape *flat = c2d_shape_transformed(room, m, 0.01F);
        c2d_box box;
        assert_true(c2d_shape_bounds(flat, NULL, &box));
        assert_near(c2d_shape_area(flat), 0, 1e-4);
        assert_true(box.min.x == m->x && box.min.y == m->y);
        assert_near(box.max.x, m->x + 10 * (m->xx + m->xy), 1e-5);
        assert_near(box.max.y, m->y + 10 * (m->yx + m->yy), 1e-5);
        c2d_shape_release(flat);
    }
    c2d_shape_release(room);
}

static void bad_arguments_are_named(void **state) {
    (void)state;
    assert_refused(c2d_ellipse_new(0, 0, 1, -1, 0.1F), ARGUMENT, "c2d_ellipse_new: ry");
    assert_refused(c2d_ellipse_new(0, 0, 0, 0, 0), ARGUMENT, "tolerance is 0");
    assert_refused(c2d_ellipse_new(1e6F, 0, 1, 1, 0.01F), ARGUMENT, "for floats to hold it");
    assert_refused(c2d_ellipse_new(1e9F, 0, 1e6F, 1, 1e4F), ARGUMENT, "out of range");
    assert_refused(c2d_sector_new(0, 0, 1, 0, 6.3F, 0.1F), ARGUMENT, "c2d_sector_new: spread");
    assert_refused(c2d_sector_new(0, 0, 1, 0, 1, NAN), ARGUMENT, "tolerance");

    c2d_shape *circle = c2d_circle_new(0, 0, 10);
    c2d_shape *line = c2d_line_new(0, 0, 5, 0);
    c2d_shape *map = c2d_tilemap_new(1, 1, 1, 1);
    assert_refused(c2d_shape_scaled(circle, 1, 2, 0), ARGUMENT, "c2d_shape_scaled: tolerance");
    assert_refused(c2d_shape_scaled(circle, 1e9F, 1e9F, 0), ARGUMENT, "scaled radius");
    assert_refused(c2d_shape_scaled(line, 0, 1, 0), ARGUMENT, "two points to one");
    assert_refused(c2d_shape_scaled(line, 1e9F, 1, 0), ARGUMENT, "out of range");
    assert_refused(c2d_shape_scaled(map, 1, 1, 0), ARGUMENT, "tile map");
    assert_refused(c2d_shape_scaled(NULL, 1, 1, 0), ARGUMENT, "shape");
    assert_refused(c2d_shape_transformed(line, NULL, 0), ARGUMENT, "c2d_shape_transformed: map");
    assert_refused(c2d_shape_transformed(line, &(c2d_affine){.xy = NAN}, 0), ARGUMENT, "map->xy");
    c2d_shape_release(circle);
    c2d_shape_release(line);
    c2d_shape_release(map);
}

static void failing_each_allocation_leaks_nothing(void **state) {
    (void)state;
    c2d_shape *all = one_of_each();
    for (int which = 0; which < 3; which++) {
        for (size_t fail_at = 1;; fail_at++) {
            heap counted = {.fail_at = fail_at};
            heap_install(&counted);
            c2d_shape *shape = which ? c2d_shape_scaled(all, -1, (float)which, 0.1F)
                                     : c2d_sector_new(0, 0, 9, 1, 5, 0.1F);
            bool made = shape != NULL;
            c2d_shape_release(shape);
            heap_uninstall();
            assert_int_equal(counted.blocks, 0);
            if (made) {
                assert_true(fail_at > 1 && counted.requests < fail_at);
                break;
            }
            assert_failed_with(C2D_ERROR_MEMORY, "out of memory");
        }
    }
    c2d_shape_release(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_ellipse_is_within_its_tolerance_with_few_points),
        cmocka_unit_test(a_sector_is_within_its_tolerance_at_every_spread),
        cmocka_unit_test(round_shapes_follow_any_map),
        cmocka_unit_test(a_mirror_keeps_every_kind_and_its_numbering),
        cmocka_unit_test(a_shear_makes_polygons_and_scales_each_area),
        cmocka_unit_test(a_flattened_polygon_loses_its_holes),
        cmocka_unit_test(bad_arguments_are_named),
        cmocka_unit_test(failing_each_allocation_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
