/* A wrong table of directions would only be slow, so the queries' tests cannot see one. */
#include "convex/support_table.h"
#include "support/test.h"

enum { MOST_POINTS = 200 };

static c2d_dvec on_ellipse(double angle, double aspect, double tilt) {
    c2d_dvec axis = {cos(tilt), sin(tilt)};
    return c2d_add_scaled(c2d_scale(axis, cos(angle)), c2d_left(axis), aspect * sin(angle));
}

static double greatest_height(const c2d_vec2 *points, uint32_t count, uint32_t first, uint32_t last,
                              c2d_dvec direction) {
    double greatest = -INFINITY;
    for (uint32_t i = first; i <= last; i++) {
        greatest = fmax(greatest, c2d_dot(direction, c2d_widen(points[i % count])));
    }
    return greatest;
}

static void a_sector_holds_the_extreme_vertex(void **state) {
    (void)state;
    const c2d_dvec axes[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {-0.0, -1}, {-1e-300, -1}, {0, 0}};
    rng random = rng_seeded(7);
    for (int round = 0; round < 300; round++) {
        uint32_t count = (uint32_t)rng_int(&random, C2D_FEW_POINTS + 1, MOST_POINTS);
        double arc = round % 3 ? 6.283 : 2;
        double aspect = rng_float(&random, 0.1, 1);
        double tilt = rng_float(&random, 0, 7);
        c2d_vec2 points[MOST_POINTS];
        for (uint32_t i = 0; i < count; i++) {
            points[i] = c2d_narrow(on_ellipse(arc * i / count, aspect, tilt));
        }
        uint32_t table[2 * MOST_POINTS + 1];
        c2d_support_table_fill(table, points, count);
        assert_int_equal(table[c2d_support_table_entries(count) - 1] - table[0], count);
        for (size_t i = 0; i < 50; i++) {
            c2d_dvec direction =
                i < COUNT_OF(axes) ? axes[i] : on_ellipse(rng_float(&random, 0, 7), 1, 0);
            size_t sector = c2d_support_table_sector(direction, count);
            assert_true(sector + 1 < c2d_support_table_entries(count));
            assert_near(greatest_height(points, count, table[sector], table[sector + 1], direction),
                        greatest_height(points, count, 0, count - 1, direction), 1e-12);
        }
    }
}

static void a_regular_polygon_has_at_most_one_edge_in_a_sector(void **state) {
    (void)state;
    c2d_vec2 points[MOST_POINTS];
    for (uint32_t i = 0; i < MOST_POINTS; i++) {
        points[i] = c2d_narrow(on_ellipse(6.283185307 * i / MOST_POINTS, 1, 0.3));
    }
    uint32_t table[2 * MOST_POINTS + 1];
    c2d_support_table_fill(table, points, MOST_POINTS);
    for (size_t sector = 0; sector + 1 < COUNT_OF(table); sector++) {
        assert_true(table[sector + 1] - table[sector] <= 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sector_holds_the_extreme_vertex),
        cmocka_unit_test(a_regular_polygon_has_at_most_one_edge_in_a_sector),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
