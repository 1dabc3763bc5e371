/* c2d_polygon_filled(), against winding numbers. */
#include "support/refusal.h"

#include "support/allocator.h"
#include "support/random.h"

#include <float.h>

enum { MOST_POINTS = 48, MOST_RINGS = 4 };

typedef struct drawing {
    c2d_vec2 points[MOST_POINTS];
    size_t sizes[MOST_RINGS];
    size_t ring_count, point_count;
    uint32_t next[MOST_POINTS];
    double step; /* of the grid that crossings are rounded to, on the coarser axis */
} drawing;

static double side_of(c2d_vec2 a, c2d_vec2 b, double x, double y) {
    return ((double)b.x - a.x) * (y - a.y) - ((double)b.y - a.y) * (x - a.x);
}

static int winding_number(const drawing *d, double x, double y) {
    int winding = 0;
    for (size_t i = 0; i < d->point_count; i++) {
        c2d_vec2 a = d->points[i];
        c2d_vec2 b = d->points[d->next[i]];
        winding += a.y <= y && y < b.y && side_of(a, b, x, y) > 0;
        winding -= b.y <= y && y < a.y && side_of(a, b, x, y) < 0;
    }
    return winding;
}

static double edge_distance(const drawing *d, size_t edge, double x, double y) {
    c2d_vec2 a = d->points[edge];
    double dx = (double)d->points[d->next[edge]].x - a.x;
    double dy = (double)d->points[d->next[edge]].y - a.y;
    double share = dx == 0 && dy == 0 ? 0 : ((x - a.x) * dx + (y - a.y) * dy) / (dx * dx + dy * dy);
    share = fmin(fmax(share, 0), 1);
    return hypot(a.x + share * dx - x, a.y + share * dy - y);
}

static double outline_distance(const drawing *d, double x, double y) {
    double least = INFINITY;
    for (size_t i = 0; i < d->point_count; i++) {
        least = fmin(least, edge_distance(d, i, x, y));
    }
    return least;
}

/* Points are `origin` plus up to `range` units, and whole units if `is_lattice`. */
static drawing draw_rings(rng *random, double origin, double unit, int32_t range, bool is_lattice) {
    drawing d = {.ring_count = (size_t)rng_int(random, 1, MOST_RINGS)};
    float greatest = 0;
    for (size_t ring = 0; ring < d.ring_count; ring++) {
        size_t first = d.point_count;
        d.sizes[ring] = (size_t)rng_int(random, 1, MOST_POINTS / MOST_RINGS);
        d.point_count += d.sizes[ring];
        for (size_t i = first; i < d.point_count; i++) {
            float *xy[] = {&d.points[i].x, &d.points[i].y};
            for (int axis = 0; axis < 2; axis++) {
                double units = is_lattice ? (double)rng_int(random, -range, range)
                                          : (double)rng_float(random, -range, range);
                *xy[axis] = (float)(origin + unit * units);
                greatest = fmaxf(greatest, fabsf(*xy[axis]));
            }
            d.next[i] = (uint32_t)(i + 1 < d.point_count ? i + 1 : first);
        }
    }
    d.step = fmax((double)nextafterf(greatest, INFINITY) - greatest, FLT_MIN);
    return d;
}

/* A probe further than the rounding from every edge is solid by the rule. The middle of an edge is
 * within the rounding of the shape, unless the edge has shrunk to a point. */
static void check_fill(rng *random, const drawing *d, int32_t rule, double origin, double reach) {
    c2d_shape *shape = c2d_polygon_filled(d->points, d->sizes, d->ring_count, rule);
    assert_non_null(shape);
    c2d_pose place = {(float)-origin, (float)-origin, 1, 0};
    double slack = 1.5 * d->step;
    for (int i = 0; i < 24; i++) {
        c2d_vec2 p = {rng_float(random, -reach, reach), rng_float(random, -reach, reach)};
        c2d_shape *probe = c2d_point_new(p.x, p.y);
        if (outline_distance(d, origin + p.x, origin + p.y) > slack) {
            int winding = winding_number(d, origin + p.x, origin + p.y);
            bool is_solid = rule == C2D_FILL_NON_ZERO ? winding != 0 : winding % 2 != 0;
            assert_int_equal(c2d_overlap(probe, NULL, shape, &place), is_solid);
            assert_int_equal(c2d_penetrates(probe, NULL, shape, &place), is_solid);
        }
        c2d_hit hit;
        if (c2d_raycast(shape, &place, p.x, p.y, -2 * p.x, -p.y, &hit) &&
            !hit.started_overlapping && hit.part_b != C2D_NO_PART) {
            assert_true(edge_distance(d, hit.part_b, origin + hit.point.x, origin + hit.point.y) <=
                        slack + 1e-4 * reach);
        }
        c2d_shape_release(probe);
    }
    for (size_t i = 0; i < d->point_count; i++) {
        c2d_vec2 a = d->points[i];
        c2d_vec2 b = d->points[d->next[i]];
        c2d_shape *middle = c2d_point_new((float)(0.5 * ((double)a.x + b.x) - origin),
                                          (float)(0.5 * ((double)a.y + b.y) - origin));
        assert_true(hypot((double)a.x - b.x, (double)a.y - b.y) <= slack ||
                    c2d_distance(middle, NULL, shape, &place, NULL) <= slack + 1e-4 * reach);
        c2d_shape_release(middle);
    }
    c2d_shape_release(shape);
}

/* At 2^23 the floats are the whole numbers, so there every crossing is rounded by a good share of
 * the drawing, and edges bend through each other's pixels all the time. */
static void any_rings_are_filled_by_their_winding_numbers(void **state) {
    (void)state;
    static const struct {
        double origin, unit;
        int32_t range;
        bool is_lattice;
    } scenes[] = {{0, 1, 2, true},          {0, 1, 6, true},         {0, 1, 100, false},
                  {0x1.8p23, 1, 3, true},   {0x1.8p23, 1, 12, true}, {-0x1.8p23, 1, 60, true},
                  {0, 1e8, 3, true},        {0, 1e7, 30, false},     {0, 1e-30, 5, false},
                  {0, 0x1p-128, 100, true}, {0x1p24, 1, 20, true}};
    rng random = rng_seeded(1);
    int rounds = getenv("COLLIDE2D_LONG") ? 4000 : 100;
    for (int round = 0; round < rounds; round++) {
        for (size_t i = 0; i < COUNT_OF(scenes); i++) {
            drawing d = draw_rings(&random, scenes[i].origin, scenes[i].unit, scenes[i].range,
                                   scenes[i].is_lattice);
            check_fill(&random, &d, round % 2, scenes[i].origin, scenes[i].unit * scenes[i].range);
        }
    }
}

static double filled_area(const c2d_vec2 *points, const size_t *sizes, size_t count, int32_t rule) {
    c2d_shape *shape = c2d_polygon_filled(points, sizes, count, rule);
    double area = c2d_shape_area(shape);
    c2d_shape_release(shape);
    return area;
}

static void the_rules_differ_where_rings_overlap(void **state) {
    (void)state;
    const c2d_vec2 alike[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {2, 2}, {6, 2}, {6, 6}, {2, 6}};
    const c2d_vec2 opposed[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {2, 2}, {2, 6}, {6, 6}, {6, 2}};
    const size_t sizes[] = {4, 4};
    assert_near(filled_area(alike, sizes, 2, C2D_FILL_NON_ZERO), 28, 0);
    assert_near(filled_area(alike, sizes, 2, C2D_FILL_EVEN_ODD), 24, 0);
    assert_near(filled_area(opposed, sizes, 2, C2D_FILL_NON_ZERO), 24, 0);
}

static void an_edge_inside_the_fill_is_a_seam(void **state) {
    (void)state;
    const c2d_vec2 points[] = {{0, 0}, {8, 0}, {8, 8}, {0, 8}, {4, 1}, {20, 1}, {20, 7}, {4, 7}};
    c2d_shape *shape = c2d_polygon_filled(points, (size_t[]){4, 4}, 2, C2D_FILL_NON_ZERO);
    c2d_shape *ball = c2d_circle_new(8.25F, 5.5F, 0.5F);
    c2d_hit hits[4];
    c2d_contact push;
    assert_int_equal(c2d_raycast_all(shape, NULL, -1, 4, 30, 0, hits, 4), 1);
    assert_int_equal(hits[0].part_b, 3);
    assert_true(c2d_collide(ball, &(c2d_pose){.x = 1}, shape, NULL, &push));
    assert_near(push.depth, 2, 1e-6);
    assert_int_equal(push.part_b, 6);
    c2d_shape_release(ball);
    c2d_shape_release(shape);
}

static void rings_that_do_not_cross_are_not_rounded(void **state) {
    (void)state;
    const c2d_vec2 points[] = {{0.1F, 0.1F}, {1e6F, 1}, {1, 1e6F}, {-9, 0}, {-5, 0}, {-5, 4}};
    c2d_shape *shape = c2d_polygon_filled(points, (size_t[]){3, 3}, 2, C2D_FILL_EVEN_ODD);
    c2d_shape *corner = c2d_point_new(0.1F, 0.1F);
    assert_true(c2d_overlap(corner, NULL, shape, NULL));
    assert_false(c2d_penetrates(corner, NULL, shape, NULL));
    c2d_shape_release(corner);
    c2d_shape_release(shape);
}

/* The last point is meant to repeat the first, and lands just before it or past it. */
static void a_ring_closed_by_a_full_turn_is_accepted(void **state) {
    (void)state;
    for (size_t sides = 3; sides <= 128; sides++) {
        c2d_vec2 points[129];
        for (size_t i = 0; i <= sides; i++) {
            float angle = 6.2831855F * (float)i / (float)sides;
            points[i] = (c2d_vec2){10 * cosf(angle), 10 * sinf(angle)};
        }
        double area = 50 * (double)sides * sin(6.283185307179586 / (double)sides);
        assert_near(filled_area(points, (size_t[]){sides + 1}, 1, (int32_t)sides % 2), area, 1e-3);
    }
}

static const c2d_vec2 star[] = {{0, 10}, {6, -8}, {-10, 3}, {10, 3}, {-6, -8}};

static void it_reads_back_as_given_and_its_image_keeps_the_rule(void **state) {
    (void)state;
    c2d_shape *centre = c2d_point_new(0, 0);
    for (int32_t rule = C2D_FILL_EVEN_ODD; rule <= C2D_FILL_NON_ZERO; rule++) {
        c2d_shape *shape = c2d_polygon_filled(star, (size_t[]){5}, 1, rule);
        c2d_vec2 read[5];
        assert_int_equal(c2d_shape_kind(shape), C2D_KIND_POLYGON);
        assert_int_equal(c2d_shape_points(shape, read, 5), 5);
        assert_memory_equal(read, star, sizeof star);
        c2d_shape *image = c2d_shape_transformed(shape, &(c2d_affine){.xx = -2, .yy = 3}, 0.01F);
        assert_near(c2d_shape_area(image), 6 * c2d_shape_area(shape), 1e-3);
        assert_int_equal(c2d_overlap(centre, NULL, image, NULL), rule == C2D_FILL_NON_ZERO);
        c2d_shape_release(image);
        c2d_shape_release(shape);
    }
    c2d_shape_release(centre);
}

/* The second drawing crosses itself, and its far point makes the grid too coarse to show it. */
static void rings_of_one_point_each_give_the_first(void **state) {
    (void)state;
    const c2d_vec2 points[] = {{1e9F, 1e9F}, {0, 0}, {1, 1}, {1, 0}, {0, 1}};
    c2d_shape *first = c2d_point_new(1e9F, 1e9F);
    for (size_t size = 1; size <= 4; size += 3) {
        c2d_shape *shape = c2d_polygon_filled(points, (size_t[]){1, size}, 2, C2D_FILL_NON_ZERO);
        assert_true(c2d_contains(first, NULL, shape, NULL) &&
                    c2d_overlap(first, NULL, shape, NULL));
        c2d_shape_release(shape);
    }
    c2d_shape_release(first);
}

static void bad_input_is_refused_by_name(void **state) {
    (void)state;
    const size_t five = 5;
    const c2d_vec2 wild[] = {{0, 0}, {NAN, 0}};
    assert_refused(c2d_polygon_filled(star, &five, 1, 2), ARGUMENT, "rule is 2");
    assert_refused(c2d_polygon_filled(star, NULL, 1, 0), ARGUMENT, "ring_sizes");
    assert_refused(c2d_polygon_filled(star, &five, 0, 0), ARGUMENT, "c2d_polygon_filled");
    assert_refused(c2d_polygon_filled(wild, (size_t[]){2}, 1, 0), ARGUMENT, "points[1]");
    assert_refused(c2d_polygon_new(star, five), GEOMETRY, "c2d_polygon_filled()");
}

static void no_memory_is_lost_when_it_runs_out(void **state) {
    (void)state;
    c2d_shape *shape = NULL;
    for (size_t fail_at = 1; !shape; fail_at++) {
        heap counted = {.fail_at = fail_at};
        c2d_clear_error();
        heap_install(&counted);
        shape = c2d_polygon_filled(star, (size_t[]){5}, 1, C2D_FILL_EVEN_ODD);
        c2d_shape_release(shape);
        heap_uninstall();
        assert_int_equal(c2d_last_error(), shape ? C2D_OK : C2D_ERROR_MEMORY);
        assert_int_equal(counted.blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rules_differ_where_rings_overlap),
        cmocka_unit_test(an_edge_inside_the_fill_is_a_seam),
        cmocka_unit_test(rings_that_do_not_cross_are_not_rounded),
        cmocka_unit_test(a_ring_closed_by_a_full_turn_is_accepted),
        cmocka_unit_test(it_reads_back_as_given_and_its_image_keeps_the_rule),
        cmocka_unit_test(rings_of_one_point_each_give_the_first),
        cmocka_unit_test(any_rings_are_filled_by_their_winding_numbers),
        cmocka_unit_test(bad_input_is_refused_by_name),
        cmocka_unit_test(no_memory_is_lost_when_it_runs_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
