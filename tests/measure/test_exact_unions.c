/* Area, centroid, the number of crossings and part ids against exact arithmetic, on input full of
 * ties. */
#include "support/test.h"

#include "measure/exact_union.h"

#include <stdlib.h>

static int rounds(int quick) { return getenv("COLLIDE2D_LONG") ? 50 * quick : quick; }

static union_piece rect_piece(double x, double y, double width, double height) {
    return (union_piece){{{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}}, 4};
}

static union_piece random_piece(rng *random, int size) {
    int n[6];
    for (;;) {
        for (int i = 0; i < 6; i++) {
            n[i] = rng_int(random, 0, size);
        }
        if (rng_int(random, 0, 1) && n[0] != n[2] && n[1] != n[3]) {
            return rect_piece(n[0], n[1], n[2] - n[0], n[3] - n[1]);
        }
        if ((n[2] - n[0]) * (n[5] - n[1]) != (n[3] - n[1]) * (n[4] - n[0])) {
            return (union_piece){{{n[0], n[1]}, {n[2], n[3]}, {n[4], n[5]}}, 3};
        }
    }
}

static c2d_shape *add_piece(exact_union *model, union_piece piece) {
    c2d_vec2 points[UNION_MOST_CORNERS];
    for (int i = 0; i < piece.count; i++) {
        points[i] = (c2d_vec2){(float)piece.corners[i][0], (float)piece.corners[i][1]};
    }
    model->pieces[model->count++] = piece;
    return c2d_polygon_new(points, (size_t)piece.count);
}

/* An L, which the library splits in its own way. */
static c2d_shape *add_concave(exact_union *model, rng *random) {
    float x = (float)rng_int(random, 0, 2);
    float y = (float)rng_int(random, 0, 2);
    const c2d_vec2 points[] = {{x, y},         {x + 3, y},     {x + 3, y + 1},
                               {x + 1, y + 1}, {x + 1, y + 2}, {x, y + 2}};
    model->pieces[model->count++] = rect_piece(x, y, 3, 1);
    model->pieces[model->count++] = rect_piece(x, y, 1, 2);
    return c2d_polygon_new(points, 6);
}

/* A triangle a few floats wide, along a diagonal that all slivers share. */
static c2d_shape *add_sliver(exact_union *model, rng *random) {
    double from = rng_int(random, 0, 2);
    double to = rng_int(random, 3, 5);
    double low = 0x1p-19 * rng_int(random, -2, 2);
    double high = 0x1p-19 * rng_int(random, -2, 2);
    double width = 0x1p-19 * rng_int(random, 1, 3);
    return add_piece(
        model, (union_piece){
                   {{3 * from, from + low}, {3 * to, to + high}, {3 * to, to + high + width}}, 3});
}

static c2d_shape *random_compound(exact_union *model, rng *random, bool slivers) {
    c2d_shape *children[5];
    size_t count = (size_t)rng_int(random, 1, 5);
    for (size_t i = 0; i < count; i++) {
        int first = model->count;
        if (slivers) {
            children[i] = add_sliver(model, random);
        } else {
            children[i] = rng_int(random, 0, 3) ? add_piece(model, random_piece(random, 5))
                                                : add_concave(model, random);
        }
        for (; first < model->count; first++) {
            model->parts[first] = (uint32_t)i;
        }
    }
    bool bare = count == 1 && rng_int(random, 0, 1);
    model->has_parts = !bare;
    c2d_shape *shape = bare ? c2d_shape_retain(children[0]) : c2d_compound_new(children, count);
    for (size_t i = 0; i < count; i++) {
        c2d_shape_release(children[i]);
    }
    return shape;
}

/* The flips are the diagonal, the horizontal and the vertical one, from the lowest bit. */
static union_piece in_cell(union_piece piece, int flips, int col, int row) {
    for (int i = 0; i < piece.count; i++) {
        double x = piece.corners[i][flips & 1];
        double y = piece.corners[i][1 - (flips & 1)];
        piece.corners[i][0] = 2 * col + (flips & 2 ? 2 - x : x);
        piece.corners[i][1] = 2 * row + (flips & 4 ? 2 - y : y);
    }
    return piece;
}

/* Tile 1 is a full cell, and tile 2 a shape that may overhang. */
static c2d_shape *random_map(exact_union *model, rng *random) {
    exact_union tiles = {.pieces = {rect_piece(0, 0, 2, 2)}, .count = 1};
    c2d_shape *defined = add_piece(&tiles, random_piece(random, rng_int(random, 2, 3)));
    c2d_shape *map = c2d_tilemap_new(3, 3, 2, 2);
    assert_true(c2d_tilemap_define(map, 2, defined, NULL));
    c2d_shape_release(defined);
    model->has_parts = true;
    int kinds = rng_int(random, 1, 2);
    for (int i = 0; i < 9; i++) {
        int tile = rng_int(random, i == 4, kinds);
        int flips = rng_int(random, 0, 1) ? rng_int(random, 0, 7) : 0;
        uint32_t bits = (flips & 1 ? (uint32_t)C2D_FLIP_DIAGONAL : 0) |
                        (flips & 2 ? C2D_FLIP_HORIZONTAL : 0) |
                        (flips & 4 ? (uint32_t)C2D_FLIP_VERTICAL : 0);
        if (tile > 0) {
            assert_true(c2d_tilemap_set(map, i % 3, i / 3, (uint32_t)tile | bits));
            model->parts[model->count] = (uint32_t)i;
            model->pieces[model->count++] = in_cell(tiles.pieces[tile - 1], flips, i % 3, i / 3);
        }
    }
    return map;
}

static c2d_shape *random_shape(exact_union *model, rng *random) {
    return rng_int(random, 0, 1) ? random_map(model, random)
                                 : random_compound(model, random, false);
}

static c2d_pose random_pose(rng *random) {
    float x = 0.1F * (float)rng_int(random, -40, 40);
    float y = 0.1F * (float)rng_int(random, -40, 40);
    c2d_pose pose;
    assert_true(c2d_pose_set(&pose, x, y, rng_int(random, 0, 1) ? rng_float(random, 0, 7) : 0));
    return pose;
}

static void areas_and_centroids_are_right_to_a_float(void **state) {
    (void)state;
    rng random = rng_seeded(1);
    for (int round = 0; round < rounds(600); round++) {
        exact_union model = {0};
        c2d_shape *shape =
            round % 3 ? random_shape(&model, &random) : random_compound(&model, &random, true);
        double c[2];
        double area = exact_union_area(&model, c);
        c2d_pose pose = random_pose(&random);
        c2d_vec2 centroid;
        assert_near(c2d_shape_area(shape), area, 2e-7 * area);
        assert_true(c2d_shape_centroid(shape, &pose, &centroid));
        assert_near(centroid.x, pose.x + pose.c * c[0] - pose.s * c[1], 2e-6);
        assert_near(centroid.y, pose.y + pose.s * c[0] + pose.c * c[1], 2e-6);
        c2d_shape_release(shape);
    }
}

static void crossings_are_counted_exactly_under_any_shared_pose(void **state) {
    (void)state;
    rng random = rng_seeded(2);
    for (int round = 0; round < rounds(300); round++) {
        exact_union models[2] = {0};
        c2d_shape *a = random_shape(&models[0], &random);
        c2d_shape *b = random_shape(&models[1], &random);
        size_t count = exact_union_crossings(&models[0], &models[1]);
        assert_int_equal(c2d_crossings(a, NULL, b, NULL, NULL, 0), count);
        for (int i = 0; i < 3; i++) {
            c2d_pose pose = random_pose(&random);
            assert_int_equal(c2d_crossings(b, &pose, a, &pose, NULL, 0), count);
        }
        c2d_shape_release(a);
        c2d_shape_release(b);
    }
}

/* Bit `b` of row `a` is for that part of A and that part of B. */
typedef struct part_pairs {
    uint32_t rows[UNION_MOST_PIECES];
} part_pairs;

static part_pairs pairs_that_meet(const exact_union models[2]) {
    part_pairs pairs = {{0}};
    for (int i = 0; i < models[0].count; i++) {
        for (int j = 0; j < models[1].count; j++) {
            uint32_t meet = union_pieces_meet(&models[0].pieces[i], &models[1].pieces[j]);
            pairs.rows[models[0].parts[i]] |= meet << models[1].parts[j];
        }
    }
    return pairs;
}

static void assert_pair_meets(const part_pairs *meeting, uint32_t part_a, uint32_t part_b) {
    assert_true(part_a < UNION_MOST_PIECES && part_b < UNION_MOST_PIECES);
    assert_true(meeting->rows[part_a] >> part_b & 1);
}

static void assert_parts_named(const c2d_shape *a, const c2d_shape *b, const c2d_pose *pose,
                               const part_pairs *meeting) {
    c2d_contact contacts[400];
    part_pairs listed = {{0}};
    size_t count = c2d_contacts(a, pose, b, pose, contacts, COUNT_OF(contacts));
    assert_true(count <= COUNT_OF(contacts));
    for (size_t i = 0; i < count; i++) {
        assert_pair_meets(meeting, contacts[i].part_a, contacts[i].part_b);
        listed.rows[contacts[i].part_a] |= 1U << contacts[i].part_b;
    }
    assert_memory_equal(&listed, meeting, sizeof listed);
    c2d_nearest nearest;
    c2d_hit hit;
    if (count > 0) {
        assert_true(c2d_distance(a, pose, b, pose, &nearest) == 0);
        assert_pair_meets(meeting, nearest.part_a, nearest.part_b);
        assert_true(c2d_sweep(b, pose, 1, 2, a, pose, 0, &hit));
        assert_pair_meets(meeting, hit.part_b, hit.part_a);
    }
}

static void results_name_the_parts_that_meet_under_any_shared_pose(void **state) {
    (void)state;
    rng random = rng_seeded(3);
    for (int round = 0; round < rounds(120); round++) {
        exact_union models[2] = {0};
        c2d_shape *a = random_shape(&models[0], &random);
        c2d_shape *b = random_shape(&models[1], &random);
        if (models[0].has_parts && models[1].has_parts) {
            part_pairs meeting = pairs_that_meet(models);
            c2d_pose pose = random_pose(&random);
            assert_parts_named(a, b, NULL, &meeting);
            assert_parts_named(a, b, &pose, &meeting);
        }
        c2d_shape_release(a);
        c2d_shape_release(b);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(areas_and_centroids_are_right_to_a_float),
        cmocka_unit_test(crossings_are_counted_exactly_under_any_shared_pose),
        cmocka_unit_test(results_name_the_parts_that_meet_under_any_shared_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
