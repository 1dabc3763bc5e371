/* Pushes whose search needs more obstacles than it can hold at once. */
#include "collide/penetration/pair_source.h"
#include "collide/penetration/solver.h"

#include "support/test.h"

#include <stdlib.h>

enum { SIDE = 41, HOLES = 5 };

/* Solid ground with a few empty cells, none of them beside another. */
typedef struct ground {
    c2d_shape *map;
    float cell;
    int32_t holes[HOLES][2];
} ground;

static c2d_shape *filled_map(int32_t side, float cell) {
    c2d_shape *map = c2d_tilemap_new(side, side, cell, cell);
    for (int32_t i = 0; i < side * side; i++) {
        c2d_tilemap_set(map, i % side, i / side, 1);
    }
    return map;
}

/* A one-way tile blocks queries as any other does, but is never merged with its neighbours. */
static void keep_cells_apart(c2d_shape *map) {
    c2d_tile_options options;
    c2d_tile_options_init(&options, sizeof options);
    options.one_way = (c2d_vec2){0, 1};
    assert_true(c2d_tilemap_define(map, 1, NULL, &options));
}

/* The first hole is at most `reach` cells from the middle along each axis. */
static ground ground_with_holes(rng *random, float cell, int32_t reach) {
    ground g = {filled_map(SIDE, cell), cell, {{0}}};
    for (int i = 0; i < HOLES; i++) {
        int32_t most = (i == 0 ? reach : SIDE / 2 - 2) / 2;
        for (int axis = 0; axis < 2; axis++) {
            g.holes[i][axis] = SIDE / 2 + 2 * rng_int(random, -most, most);
        }
        c2d_tilemap_set(g.map, g.holes[i][0], g.holes[i][1], 0);
    }
    return g;
}

/* The shortest way into a hole for a shape whose bounds are a square from `at`. */
static double way_to_nearest_hole(const ground *g, c2d_pose at, double size) {
    double nearest = INFINITY;
    for (int i = 0; i < HOLES; i++) {
        double x = (double)g->holes[i][0] * g->cell;
        double y = (double)g->holes[i][1] * g->cell;
        nearest = fmin(nearest, hypot(fmin(fmax(at.x, x), x + g->cell - size) - at.x,
                                      fmin(fmax(at.y, y), y + g->cell - size) - at.y));
    }
    return nearest;
}

enum { SQUARE_KINDS = 7 };

static c2d_shape *shape_in_square(int kind, float size) {
    float half = size / 2;
    c2d_vec2 points[200] = {{0, 0}, {size, 0}, {half, half / 2}, {size, size}, {0, size}};
    size_t count = kind == 4 ? 32 : kind == 5 ? 36 : COUNT_OF(points);
    switch (kind) {
    case 0:
        return c2d_rect_new(0, 0, size, size);
    case 1:
        return c2d_circle_new(half, half, half);
    case 2:
        return c2d_polygon_new(points, 5);
    case 3:
        return c2d_segment_new(0, 0, size, size);
    default:
        for (size_t i = 0; i < count; i++) {
            double angle = 2 * acos(-1) * (double)i / (double)count;
            points[i] =
                (c2d_vec2){half + half * (float)cos(angle), half + half * (float)sin(angle)};
        }
        return c2d_hull_new(points, count, 0);
    }
}

/* A hole within 4 cells along each axis is within 7.1 of the start, and fewer than 256 cells are.
 */
static void nearest_hole_is_found_in_any_direction(void **state) {
    (void)state;
    static const float cells[] = {1, 16, 0.1F};
    rng random = rng_seeded(1);
    for (int round = 0; round < 4 * SQUARE_KINDS * (int)COUNT_OF(cells); round++) {
        bool merged = round % 4 == 0;
        ground g = ground_with_holes(&random, cells[round % 3], merged ? SIDE / 4 : 4);
        if (!merged) {
            keep_cells_apart(g.map);
        }
        float size = g.cell * (float)rng_int(&random, 1, 4) / 4;
        size *= g.cell < 1 ? 0.9F : 1; /* rounding decides whether such a size fits snugly */
        c2d_shape *shape = shape_in_square(round % SQUARE_KINDS, size);
        c2d_pose at = {.x = g.cell * rng_float(&random, 19, 21)};
        at.y = g.cell * rng_float(&random, 19, 21);
        double expected = way_to_nearest_hole(&g, at, size);
        c2d_contact contact = {0};
        c2d_collide(shape, &at, g.map, NULL, &contact);
        assert_near(contact.depth, expected, 1e-4 * g.cell);
        contact.depth = 0;
        c2d_collide(g.map, NULL, shape, &at, &contact);
        assert_near(contact.depth, expected, 1e-4 * g.cell);
        c2d_shape_release(shape);
        c2d_shape_release(g.map);
    }
}

/* The same ground as bricks of one to three cells, some of them overlapping the last. */
static c2d_shape *bricks_of(rng *random, const ground *g) {
    static c2d_shape *bricks[SIDE * SIDE];
    size_t count = 0;
    for (int32_t row = 0; row < SIDE; row++) {
        for (int32_t col = 0, start = 0; col <= SIDE; col++) {
            bool is_hole = col == SIDE || c2d_tilemap_get(g->map, col, row) == 0;
            if (col > start && (is_hole || col - start >= rng_int(random, 2, 3))) {
                bricks[count++] = c2d_rect_new((float)start * g->cell, (float)row * g->cell,
                                               (float)(col - start) * g->cell, g->cell);
                start = col - rng_int(random, 0, 1);
            }
            start = is_hole ? col + 1 : start;
        }
    }
    c2d_shape *wall = c2d_compound_new(bricks, count);
    while (count > 0) {
        c2d_shape_release(bricks[--count]);
    }
    return wall;
}

static void nearest_hole_is_found_among_bricks(void **state) {
    (void)state;
    rng random = rng_seeded(3);
    for (int round = 0; round < 12 * SQUARE_KINDS; round++) {
        ground g = ground_with_holes(&random, 16, 6);
        c2d_shape *wall = bricks_of(&random, &g);
        float size = 4 * (float)rng_int(&random, 0, 4);
        c2d_shape *shape =
            size > 0 ? shape_in_square(round % SQUARE_KINDS, size) : c2d_point_new(0, 0);
        c2d_pose at = {.x = 8 * (float)rng_int(&random, 39, 41)};
        at.y = round % 2 ? 320 : rng_float(&random, 310, 330);
        c2d_contact contacts[2] = {0};
        c2d_collide(shape, &at, wall, NULL, &contacts[0]);
        c2d_collide(wall, NULL, shape, &at, &contacts[1]);
        assert_near(contacts[0].depth, way_to_nearest_hole(&g, at, size), 1e-3);
        assert_near(contacts[1].depth, contacts[0].depth, 1e-3);
        c2d_shape_release(shape);
        c2d_shape_release(wall);
        c2d_shape_release(g.map);
    }
}

/* Joining bricks compares floats of the wall's own frame, so no size, mirror or pose may matter. */
static void a_point_leaves_any_wall_of_bricks_by_its_nearest_hole(void **state) {
    (void)state;
    rng random = rng_seeded(4);
    for (int round = 0; round < 48; round++) {
        ground g = ground_with_holes(&random, ldexpf(1, rng_int(&random, -90, 20)), 6);
        c2d_shape *upright = bricks_of(&random, &g);
        c2d_vec2 mirror = {round & 1 ? -1.0F : 1.0F, round & 2 ? -1.0F : 1.0F};
        c2d_shape *wall = c2d_shape_scaled(upright, mirror.x, mirror.y, g.cell);
        c2d_pose at = {.x = g.cell * (float)rng_int(&random, 78, 82) / 4};
        at.y = g.cell * (float)rng_int(&random, 78, 82) / 4;
        c2d_shape *point = c2d_point_new(mirror.x * at.x, mirror.y * at.y);
        c2d_pose pose;
        c2d_pose_set(&pose, round & 4 ? 1e8F : 0, 0, round & 8 ? rng_float(&random, 0, 7) : 0);
        float stretch = 1 + 4.9e-5F * (float)rng_int(&random, -1, 1);
        pose = (c2d_pose){pose.x, pose.y, stretch * pose.c, stretch * pose.s};
        c2d_contact contact;
        bool hit = c2d_collide(point, &pose, wall, &pose, &contact);
        assert_near(hit ? contact.depth : 0, stretch * way_to_nearest_hole(&g, at, 0),
                    1e-5 * g.cell);
        c2d_shape_release(point);
        c2d_shape_release(wall);
        c2d_shape_release(upright);
        c2d_shape_release(g.map);
    }
}

/* More slices meet in the middle than the search can hold, and the way out is past them. */
static void point_leaves_a_disc_of_many_slices(void **state) {
    (void)state;
    enum { SLICES = 48 };
    c2d_vec2 rim[SLICES];
    c2d_shape *slices[SLICES];
    for (int i = 0; i < SLICES; i++) {
        double angle = 2 * acos(-1) * i / SLICES;
        double radius = i == 0 ? 4 : 10;
        rim[i] = (c2d_vec2){(float)(radius * cos(angle)), (float)(radius * sin(angle))};
    }
    for (int i = 0; i < SLICES; i++) {
        slices[i] = c2d_polygon_new((c2d_vec2[]){{0, 0}, rim[i], rim[(i + 1) % SLICES]}, 3);
    }
    c2d_shape *disc = c2d_compound_new(slices, SLICES);
    c2d_shape *point = c2d_point_new(0, 0);
    for (int i = -1; i <= 1; i++) {
        c2d_contact contact;
        assert_true(
            c2d_collide(point, &(c2d_pose){.x = (float)i, .y = (float)i}, disc, NULL, &contact));
        assert_near(contact.depth, hypot(4 - i, i), 1e-4);
    }
    for (int i = 0; i < SLICES; i++) {
        c2d_shape_release(slices[i]);
    }
    c2d_shape_release(point);
    c2d_shape_release(disc);
}

/* Work */

typedef struct counting_source {
    c2d_pair_source shapes;
    void (*search)(c2d_mtv_source *source, c2d_pair_search *search);
    size_t searches, pairs;
} counting_source;

typedef struct counting_search {
    c2d_pair_search search;
    c2d_pair_search *target;
    size_t *pairs;
} counting_search;

static bool count_pair(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    counting_search *counting = (counting_search *)search;
    ++*counting->pairs;
    return counting->target->visit(counting->target, a, b);
}

static void count_search(c2d_mtv_source *source, c2d_pair_search *search) {
    counting_source *counted = (counting_source *)source;
    counting_search counting = {{search->scope, count_pair}, search, &counted->pairs};
    counted->searches++;
    counted->search(source, &counting.search);
}

static counting_source counting_source_of(const c2d_operands *pair) {
    counting_source counted = {.shapes = c2d_pair_source_of(pair)};
    counted.search = counted.shapes.source.search;
    counted.shapes.source.search = count_search;
    return counted;
}

/* Checks that the push separates within a number of searches and pairs, and releases the shapes. */
static void assert_bounded_push(c2d_shape *a, float at, c2d_shape *b, size_t searches,
                                size_t pairs) {
    c2d_operands pair = {.a = a, .b = b, .pb = {0, 0, 1, 0}};
    c2d_pose_set(&pair.pa, at, at, 0.3F);
    counting_source counted = counting_source_of(&pair);
    c2d_mtv push;
    assert_true(c2d_find_mtv(&counted.shapes.source, &push));
    assert_in_range(counted.searches, 1, searches);
    assert_in_range(counted.pairs, 1, pairs);
    pair.pa.x += (float)push.shift.x;
    pair.pa.y += (float)push.shift.y;
    c2d_contact left = {0};
    c2d_collide(a, &pair.pa, b, NULL, &left);
    assert_near(left.depth, 0, 0.01);
    c2d_shape_release(a);
    c2d_shape_release(b);
}

static c2d_shape *random_map(rng *random, int32_t side, float share) {
    c2d_shape *map = c2d_tilemap_new(side, side, 16, 16);
    for (int32_t i = 0; i < side * side; i++) {
        c2d_tilemap_set(map, i % side, i / side, rng_float(random, 0, 1) < share);
    }
    return map;
}

static c2d_shape *spiral(size_t count) {
    c2d_vec2 *points = test_malloc(count * sizeof *points);
    for (size_t i = 0; i < count; i++) {
        double angle = (double)i / 5;
        points[i] =
            (c2d_vec2){(float)((5 + angle) * cos(angle)), (float)((5 + angle) * sin(angle))};
    }
    c2d_shape *shape = c2d_polyline_new(points, count, 1, false);
    test_free(points);
    return shape;
}

static void work_is_bounded_however_deep_the_burial(void **state) {
    (void)state;
    rng random = rng_seeded(2);
    assert_bounded_push(c2d_rect_new(0, 0, 12, 24), 803, filled_map(100, 16), 60, 600);
    assert_bounded_push(c2d_circle_new(0, 0, 160), 803, filled_map(100, 16), 60, 2000);
    for (int32_t side = 100; side <= 400; side *= 4) {
        c2d_shape *apart = filled_map(side, 16);
        keep_cells_apart(apart);
        assert_bounded_push(c2d_rect_new(0, 0, 12, 24), 8 * (float)side, apart, 1500, 10000);
        assert_bounded_push(random_map(&random, side / 4, 0.8F), 6 * (float)side,
                            random_map(&random, side, 0.5F), 1500, 20000);
        assert_bounded_push(spiral(5 * (size_t)side), 2, spiral(5 * (size_t)side), 1500, 40000);
    }
}

/* Two composites of few parts can have far more pairs than the search is otherwise held to. */
static void few_parts_in_all_are_searched_to_the_end(void **state) {
    (void)state;
    c2d_shape *a = spiral(129);
    c2d_shape *b = spiral(129);
    c2d_operands pair = {.a = a, .b = b, .pa = {2, 2, 0.6F, 0.8F}, .pb = {0, 0, 1, 0}};
    c2d_pair_source shapes = c2d_pair_source_of(&pair);
    assert_true(shapes.source.has_few_parts(&shapes.source, 256));
    assert_false(shapes.source.has_few_parts(&shapes.source, 255));
    c2d_mtv push;
    assert_true(c2d_find_mtv(&shapes.source, &push));
    double shorter = 0.999 * push.contact.depth;
    for (int degree = 0; degree < 360; degree++) {
        c2d_pose moved = pair.pa;
        moved.x += (float)(shorter * cos(degree * acos(-1) / 180));
        moved.y += (float)(shorter * sin(degree * acos(-1) / 180));
        assert_true(c2d_penetrates(a, &moved, b, NULL));
    }
    c2d_shape_release(a);
    c2d_shape_release(b);
}

static void a_limit_ends_the_search(void **state) {
    (void)state;
    c2d_shape *map = filled_map(SIDE, 1);
    c2d_shape *box = c2d_rect_new(0, 0, 1, 1);
    keep_cells_apart(map);
    c2d_operands pair = {.a = box, .b = map, .pa = {20.5F, 4, 1, 0}, .pb = {0, 0, 1, 0}};
    c2d_mtv push;
    counting_source counted = counting_source_of(&pair);
    assert_false(c2d_find_mtv_within(&counted.shapes.source, 1, &push));
    assert_in_range(counted.searches, 1, 12);
    assert_false(c2d_find_mtv_within(&counted.shapes.source, 4.999, &push));
    assert_true(c2d_find_mtv_within(&counted.shapes.source, 5, &push));
    assert_near(push.shift.x, 0, 0);
    assert_near(push.shift.y, -5, 0);
    c2d_shape_release(box);
    c2d_shape_release(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nearest_hole_is_found_in_any_direction),
        cmocka_unit_test(nearest_hole_is_found_among_bricks),
        cmocka_unit_test(a_point_leaves_any_wall_of_bricks_by_its_nearest_hole),
        cmocka_unit_test(point_leaves_a_disc_of_many_slices),
        cmocka_unit_test(work_is_bounded_however_deep_the_burial),
        cmocka_unit_test(few_parts_in_all_are_searched_to_the_end),
        cmocka_unit_test(a_limit_ends_the_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
