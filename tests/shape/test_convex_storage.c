/* What a convex shape keeps: how many bytes, and that its input comes back however it is stored. */
#include "support/allocator.h"
#include "support/test.h"

#include <collide2d/collide2d.h>

static const c2d_vec2 octagon[8] = {{1, 0}, {3, 0}, {4, 1}, {4, 3}, {3, 4}, {1, 4}, {0, 3}, {0, 1}};

static void check_bytes(const heap *h, c2d_shape *shape, size_t most) {
    assert_non_null(shape);
    assert_int_equal(h->blocks, 1);
    assert_in_range(h->bytes, 1, most);
    c2d_shape_release(shape);
}

static void small_shapes_take_few_bytes(void **state) {
    (void)state;
    c2d_vec2 clockwise[8];
    for (size_t i = 0; i < 8; i++) {
        clockwise[i] = octagon[(11 - i) % 8];
    }
    heap h = {0};
    heap_install(&h);
    check_bytes(&h, c2d_point_new(1, 2), 32);
    check_bytes(&h, c2d_circle_new(1, 2, 3), 32);
    check_bytes(&h, c2d_rect_new(1, 2, -3, 4), 192);
    check_bytes(&h, c2d_capsule_new(1, 2, 3, 4, 5), 208);
    check_bytes(&h, c2d_polygon_new(octagon, 8), 256);
    check_bytes(&h, c2d_polygon_new(clockwise, 8), 256);
    check_bytes(&h, c2d_rounded_polygon_new(octagon, 8, 1), 256);
    check_bytes(&h, c2d_hull_new(clockwise, 8, 0), 256);
    heap_uninstall();
}

enum { MOST_POINTS = 301 };

/* The ring is given from each of its first few vertices, either way round, closed or not. */
static void check_ring_reads_back(const c2d_vec2 *ring, size_t count) {
    for (size_t variant = 0; variant < 16; variant++) {
        size_t step = variant & 4 ? count - 1 : 1;
        size_t given_count = count + variant / 8;
        c2d_vec2 given[MOST_POINTS];
        c2d_vec2 read[MOST_POINTS];
        for (size_t i = 0; i < given_count; i++) {
            given[i] = ring[(variant % 4 + i * step) % count];
        }
        c2d_shape *shape = c2d_polygon_new(given, given_count);
        size_t ring_size = 0;
        assert_int_equal(c2d_shape_points(shape, read, MOST_POINTS), given_count);
        assert_memory_equal(read, given, given_count * sizeof *given);
        assert_int_equal(c2d_shape_rings(shape, &ring_size, 1), 1);
        assert_int_equal(ring_size, given_count);
        c2d_shape_release(shape);
    }
}

static void fill_parabola(c2d_vec2 *points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        points[i] = (c2d_vec2){(float)i, (float)(i * i)};
    }
}

static void convex_polygons_read_back_bit_for_bit(void **state) {
    (void)state;
    check_ring_reads_back(octagon, 8);
    check_ring_reads_back((c2d_vec2[]){{0, 0}, {2, 0}, {2, 1}, {0, 1}}, 4);
    check_ring_reads_back((c2d_vec2[]){{0, 0}, {2, -0.0F}, {2, 1}, {-0.0F, 1}}, 4);
    check_ring_reads_back((c2d_vec2[]){{0, 0}, {1, 0}, {2, 0}, {0, 1}}, 4);
    check_ring_reads_back((c2d_vec2[]){{0, 0}, {1, 1}, {2, 2}}, 3);
    check_ring_reads_back((c2d_vec2[]){{0, 0}, {-0.0F, 0}}, 2);
    const size_t counts[] = {1, 2, 3, 9, 17, 255, 256, 300};
    c2d_vec2 parabola[MOST_POINTS];
    fill_parabola(parabola, MOST_POINTS);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        check_ring_reads_back(parabola, counts[i]);
    }
}

/* Either side of the count at which a polygon stores its faces and loses its edge blocks. */
static void a_polygon_of_many_vertices_rests_on_its_lowest_edge(void **state) {
    (void)state;
    c2d_shape *floor = c2d_rect_new(-8, -1, 16, 1);
    for (size_t count = 254; count <= 258; count++) {
        c2d_vec2 points[MOST_POINTS] = {{-2, 0}};
        fill_parabola(points + 1, count - 1);
        c2d_shape *shape = c2d_polygon_new(points, count);
        c2d_contact contact;
        assert_true(c2d_collide(shape, NULL, floor, NULL, &contact));
        assert_int_equal(contact.point_count, 2);
        assert_true(contact.depth == 0 && contact.points[0].x + contact.points[1].x == -2);
        assert_true(c2d_overlap(shape, &(c2d_pose){.x = 10}, floor, NULL));
        assert_false(c2d_overlap(shape, &(c2d_pose){.x = 10.5F}, floor, NULL));
        c2d_shape_release(shape);
    }
    c2d_shape_release(floor);
}

static void failing_to_copy_the_input_leaks_nothing(void **state) {
    (void)state;
    const c2d_vec2 closed[] = {{0, 0}, {2, 0}, {0, 1}, {0, 0}};
    heap h = {.fail_at = 2};
    heap_install(&h);
    assert_null(c2d_polygon_new(closed, 4));
    heap_uninstall();
    assert_int_equal(h.blocks, 0);
    assert_int_equal(c2d_last_error(), C2D_ERROR_MEMORY);
    c2d_clear_error();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_shapes_take_few_bytes),
        cmocka_unit_test(convex_polygons_read_back_bit_for_bit),
        cmocka_unit_test(a_polygon_of_many_vertices_rests_on_its_lowest_edge),
        cmocka_unit_test(failing_to_copy_the_input_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
