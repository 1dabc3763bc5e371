/* Composites act as one piece: no normal is a seam's, and no ray slips through a joint. */
#include "collide/comparisons.h"

/* Moves A to the hit, `aside` along the surface and `out` along the normal. */
static void move_near_hit(oracle_case *c, const c2d_hit *hit, double aside, double out) {
    oracle_place(c->a.body, c->a.pose);
    oracle_shift(c->a.body, widened(c->motion), hit->fraction);
    oracle_shift(c->a.body, (oracle_vec){-hit->normal.y, hit->normal.x}, aside);
    oracle_shift(c->a.body, widened(hit->normal), out);
}

/* Whether the shapes, from just off the hit, draw apart as fast as A moves along the normal. */
static bool opens_along_normal(oracle_case *c, const c2d_hit *hit, double aside, double step) {
    move_near_hit(c, hit, aside, step);
    double near = oracle_distance(c->a.body, c->b.body);
    move_near_hit(c, hit, aside, 2 * step);
    return near > 0 && near < 4 * step &&
           oracle_distance(c->a.body, c->b.body) - near > 0.99 * step;
}

/* Whether the height above a shape grows as fast as a point moves along the normal, from the hit or
 * from far enough to one side to be clear of the other face of a sharp hollow. */
static bool recedes(const oracle_operand *operand, const c2d_hit *hit, double step) {
    static const double asides[] = {0, 4, -4, 16, -16};
    bool found = false;
    for (size_t k = 0; k < COUNT_OF(asides) && !found; k++) {
        oracle_vec foot =
            moved(hit->point, asides[k] * step, (c2d_vec2){-hit->normal.y, hit->normal.x});
        double heights[2];
        for (int i = 0; i < 2; i++) {
            oracle_vec probe = {foot.x + (i + 1) * step * hit->normal.x,
                                foot.y + (i + 1) * step * hit->normal.y};
            heights[i] = oracle_distance_to(operand->body, probe, NULL);
        }
        found = heights[1] - heights[0] > 0.99 * fabs(step);
    }
    return found;
}

static bool is_blocked(oracle_case *c, const c2d_hit *hit, double aside, double out) {
    move_near_hit(c, hit, aside, out);
    return oracle_relate(c->a.body, c->b.body) == ORACLE_PENETRATING;
}

/* In a snug fit A cannot move off, but the normal is still that of both shapes at the point.
 * A segment that is wedged by its ends may be given its own side. */
static bool faces_at_point(oracle_case *c, const c2d_hit *hit, double step) {
    bool wedged = (hit->fraction == 0 && is_blocked(c, hit, 0, step)) ||
                  (is_blocked(c, hit, step, step) && is_blocked(c, hit, -step, step));
    move_near_hit(c, hit, 0, 0);
    return recedes(&c->b, hit, step) + recedes(&c->a, hit, -step) + wedged >= 2;
}

static bool is_partly_round(const oracle_operand *operand) {
    size_t count = 0;
    const oracle_landmark *edges = oracle_landmarks(operand->body, &count);
    while (count > 0 && edges[count - 1].radius == 0) {
        count--;
    }
    return count > 0;
}

/* A path that squeezes between tangent surfaces meets no face, and is sent straight back. */
static bool may_be_in_cusp(const oracle_case *c, const c2d_hit *hit) {
    return dot_of(hit->normal, c->motion) < -0.999999 * length_of(c->motion) &&
           (is_partly_round(&c->a) || is_partly_round(&c->b));
}

/* A normal of the true surface leads straight away from it: at the hit itself or, in a hollow
 * corner, a little to one side. On a lattice, no other feature is that near. */
static const char *check_normal(oracle_case *c, uint32_t flags) {
    c2d_hit hit;
    double unit = c->a.style.unit;
    if (c->a.style.radius_scale != 1 || length_of(c->motion) > 100 * unit ||
        length_of(c->motion) < unit / 4 ||
        !c2d_sweep(c->a.shape, c->a.pose, c->motion.x, c->motion.y, c->b.shape, c->b.pose, flags,
                   &hit) ||
        hit.started_overlapping) {
        return NULL;
    }
    static const double asides[] = {0, 2, -2, 16, -16, 128, -128};
    for (double step = unit * 0x1p-12; step > unit * 0x1p-17; step /= 4) {
        for (size_t i = 0; i < COUNT_OF(asides); i++) {
            if (opens_along_normal(c, &hit, asides[i] * step, step)) {
                return NULL;
            }
        }
    }
    oracle_note("fraction %.9g, point %.9g %.9g, normal %.9g %.9g", hit.fraction, hit.point.x,
                hit.point.y, hit.normal.x, hit.normal.y);
    return faces_at_point(c, &hit, unit * 0x1p-10) || (flags && may_be_in_cusp(c, &hit))
               ? NULL
               : "the normal is not the surface's";
}

static const char *check_touching_normal(oracle_case *c) { return check_normal(c, 0); }

static const char *check_penetrating_normal(oracle_case *c) {
    return check_normal(c, C2D_SWEEP_PENETRATING);
}

static void check_normals(const char *name, const char *(*check)(oracle_case *c)) {
    oracle_property property = {name,
                                check,
                                .quick_cases = 2e4,
                                .long_cases = 3e5,
                                .kinds_b = ORACLE_COMPOSITE_KINDS,
                                .regimes = 1 << ORACLE_TIED | 1 << ORACLE_CROWDED,
                                .moving = true,
                                .upright = true};
    assert_property_holds(property);
    property.kinds_a = property.kinds_b;
    property.kinds_b = ORACLE_CONVEX_KINDS;
    property.quick_cases /= 4;
    assert_property_holds(property);
}

static void no_sweep_reports_a_seam(void **state) {
    (void)state;
    check_normals("normals", check_touching_normal);
}

static void no_penetrating_sweep_reports_a_seam(void **state) {
    (void)state;
    check_normals("penetrating normals", check_penetrating_normal);
}

static c2d_shape *compound_of(c2d_shape **children, size_t count) {
    c2d_shape *compound = c2d_compound_new(children, count);
    for (size_t i = 0; i < count; i++) {
        c2d_shape_release(children[i]);
    }
    return compound;
}

/* Two points slide along the top and the underside of a roof, so that A can move neither up nor
 * down. The lower one runs into the corner of the room, where a seam of the mitred joint ends. */
static void a_shape_without_clearance_meets_the_wall_and_not_its_joint(void **state) {
    (void)state;
    c2d_shape *clamp = compound_of((c2d_shape *[]){c2d_point_new(1, 2), c2d_point_new(0, 3)}, 2);
    c2d_shape *room = compound_of(
        (c2d_shape *[]){c2d_polygon_new((c2d_vec2[]){{-4, 2}, {2, 2}, {3, 3}, {-4, 3}}, 4),
                        c2d_polygon_new((c2d_vec2[]){{2, 0}, {3, 0}, {3, 3}, {2, 2}}, 4)},
        2);
    c2d_hit hit;
    assert_true(c2d_sweep(clamp, NULL, 2, 0, room, NULL, C2D_SWEEP_PENETRATING, &hit));
    assert_true(hit.fraction == 0.5F && hit.normal.x == -1 && hit.normal.y == 0);
    assert_true(c2d_sweep(room, NULL, -2, 0, clamp, NULL, C2D_SWEEP_PENETRATING, &hit));
    assert_true(hit.fraction == 0.5F && hit.normal.x == 1 && hit.normal.y == 0);
    c2d_shape_release(clamp);
    c2d_shape_release(room);
}

/* The point goes up between a wall and a disc that touches it. A segment in the disc ends there. */
static void a_path_into_a_cusp_is_sent_back_whatever_the_disc_hides(void **state) {
    (void)state;
    c2d_shape *point = c2d_point_new(0, -2);
    c2d_shape *cusp =
        compound_of((c2d_shape *[]){c2d_rect_new(-1, -1, 1, 2), c2d_circle_new(1, 0, 1),
                                    c2d_segment_new(0, 0, 0.5F, -0.5F)},
                    3);
    c2d_hit hit;
    assert_true(c2d_sweep(point, NULL, 0, 4, cusp, NULL, C2D_SWEEP_PENETRATING, &hit));
    assert_true(hit.fraction == 0.5F && hit.point.x == 0 && hit.point.y == 0);
    assert_true(hit.normal.x == 0 && hit.normal.y == -1);
    c2d_shape_release(point);
    c2d_shape_release(cusp);
}

enum { COLUMNS = 6, MOST_HEIGHT = 4, FORMS = 4 };

/* Columns of random heights as an outline, a tile map, a heap of squares and one of triangles. */
static void build_skyline(rng *random, c2d_shape *forms[FORMS]) {
    c2d_vec2 outline[2 * COLUMNS + 2] = {{COLUMNS, 0}, {0, 0}};
    c2d_shape *squares[COLUMNS * MOST_HEIGHT];
    c2d_shape *triangles[2 * COLUMNS * MOST_HEIGHT];
    size_t cells = 0;
    forms[1] = c2d_tilemap_new(COLUMNS, MOST_HEIGHT, 1, 1);
    for (int32_t col = 0; col < COLUMNS; col++) {
        int32_t height = rng_int(random, 1, MOST_HEIGHT);
        float x = (float)col;
        outline[2 * col + 2] = (c2d_vec2){x, (float)height};
        outline[2 * col + 3] = (c2d_vec2){x + 1, (float)height};
        for (int32_t row = 0; row < height; row++, cells++) {
            float y = (float)row;
            const c2d_vec2 ring[] = {{x, y},     {x + 1, y}, {x + 1, y + 1},
                                     {x, y + 1}, {x, y},     {x + 1, y}};
            const c2d_vec2 *first = ring + rng_int(random, 0, 1);
            c2d_tilemap_set(forms[1], col, row, 1);
            squares[cells] = c2d_rect_new(x, y, 1, 1);
            triangles[2 * cells] = c2d_polygon_new(first, 3);
            triangles[2 * cells + 1] = c2d_polygon_new(first + 2, 3);
        }
    }
    forms[0] = c2d_polygon_new(outline, COUNT_OF(outline));
    forms[2] = compound_of(squares, cells);
    forms[3] = compound_of(triangles, 2 * cells);
}

static float on_grid(rng *random, int32_t low, int32_t high) {
    return (float)rng_int(random, 2 * low, 2 * high) / 2;
}

static void assert_same_answers(const c2d_shape *a, const c2d_pose *pa, c2d_vec2 d,
                                const c2d_shape *outline, const c2d_shape *pieces) {
    const double tolerance = 2e-4;
    assert_int_equal(c2d_overlap(a, pa, pieces, NULL), c2d_overlap(a, pa, outline, NULL));
    assert_int_equal(c2d_penetrates(a, pa, pieces, NULL), c2d_penetrates(a, pa, outline, NULL));
    assert_near(c2d_distance(a, pa, pieces, NULL, NULL), c2d_distance(a, pa, outline, NULL, NULL),
                tolerance);
    c2d_contact contacts[2] = {{.depth = -1}, {.depth = -1}};
    c2d_collide(a, pa, outline, NULL, &contacts[0]);
    c2d_collide(a, pa, pieces, NULL, &contacts[1]);
    assert_near(contacts[1].depth, contacts[0].depth, tolerance);
    for (uint32_t flags = 0; flags <= C2D_SWEEP_PENETRATING; flags++) {
        c2d_hit hits[2] = {{.fraction = -1}, {.fraction = -1}};
        c2d_sweep(a, pa, d.x, d.y, outline, NULL, flags, &hits[0]);
        c2d_sweep(a, pa, d.x, d.y, pieces, NULL, flags, &hits[1]);
        assert_near(hits[1].fraction, hits[0].fraction, 1e-5);
        assert_int_equal(hits[1].started_overlapping, hits[0].started_overlapping);
    }
}

static void pieces_answer_as_their_merged_outline_does(void **state) {
    (void)state;
    rng random = rng_seeded(1);
    c2d_shape *probes[] = {c2d_point_new(0, 0),
                           c2d_segment_new(0, 0, 2, 0),
                           c2d_segment_new(0, 0, 1, 1),
                           c2d_line_new(0, 0, 0, 1),
                           c2d_circle_new(0, 0, 0.5F),
                           c2d_capsule_new(0, 0, 0, 1, 1),
                           c2d_rect_new(0, 0, 1, 1.5F),
                           c2d_polygon_new((c2d_vec2[]){{0, 0}, {2, 0}, {1, 1}}, 3),
                           c2d_polyline_new((c2d_vec2[]){{0, 1}, {0, 0}, {1, 0}}, 3, 0, false)};
    for (int round = 0; round < 60; round++) {
        c2d_shape *forms[FORMS];
        build_skyline(&random, forms);
        for (size_t i = 0; i < 5 * COUNT_OF(probes); i++) {
            c2d_pose pose;
            c2d_vec2 motion;
            float x = on_grid(&random, -2, COLUMNS + 2);
            float y = on_grid(&random, -1, MOST_HEIGHT + 2);
            c2d_pose_set(&pose, x, y, i % 5 == 0 ? rng_float(&random, -3, 3) : 0);
            motion.x = i % 2 ? 0 : on_grid(&random, -4, 4);
            motion.y = i % 4 == 2 ? 0 : on_grid(&random, -4, 2);
            for (size_t form = 1; form < FORMS; form++) {
                assert_same_answers(probes[i % COUNT_OF(probes)], &pose, motion, forms[0],
                                    forms[form]);
            }
        }
        for (size_t form = 0; form < FORMS; form++) {
            c2d_shape_release(forms[form]);
        }
    }
    for (size_t i = 0; i < COUNT_OF(probes); i++) {
        c2d_shape_release(probes[i]);
    }
}

enum { CORNERS = 7 };

/* One room as a closed chain, as separate walls, and as a hole. */
static void build_room(const c2d_vec2 corners[CORNERS], float size, c2d_shape *forms[3]) {
    c2d_vec2 rings[4 + CORNERS] = {{-size, -size}, {size, -size}, {size, size}, {-size, size}};
    c2d_shape *walls[CORNERS];
    for (size_t i = 0; i < CORNERS; i++) {
        c2d_vec2 next = corners[(i + 1) % CORNERS];
        walls[i] = c2d_segment_new(corners[i].x, corners[i].y, next.x, next.y);
        rings[4 + i] = corners[i];
    }
    forms[0] = c2d_polyline_new(corners, CORNERS, 0, true);
    forms[1] = compound_of(walls, CORNERS);
    forms[2] = c2d_polygon_with_holes(rings, (size_t[]){4, CORNERS}, 2);
}

/* Aims from near the origin of `pose` at a point of its frame, and twice as far. */
static void assert_ray_is_stopped(const c2d_shape *room, const c2d_pose *pose, c2d_vec2 from,
                                  c2d_vec2 corner) {
    float x = pose->x + from.x;
    float y = pose->y + from.y;
    float dx = 2 * (pose->c * corner.x - pose->s * corner.y - (x - pose->x));
    float dy = 2 * (pose->s * corner.x + pose->c * corner.y - (y - pose->y));
    c2d_shape *point = c2d_point_new(x, y);
    c2d_hit hit;
    assert_true(c2d_raycast(room, pose, x, y, dx, dy, NULL));
    assert_true(c2d_raycast(room, pose, x, y, dx, dy, &hit));
    assert_true(hit.fraction > 0 && hit.fraction < 0.501);
    assert_true(c2d_sweep(point, NULL, dx, dy, room, pose, C2D_SWEEP_PENETRATING, &hit));
    assert_true(hit.fraction > 0 && hit.fraction < 0.501);
    c2d_shape_release(point);
}

static c2d_pose room_pose(rng *random, int round, double size) {
    c2d_pose pose = {0, 0, 1, 0};
    if (round % 2) {
        float x = rng_float(random, -1e3 * size, 1e3 * size);
        c2d_pose_set(&pose, x, -x, rng_float(random, -3, 3));
    }
    return pose;
}

static void a_ray_at_a_corner_never_leaves_a_closed_room(void **state) {
    (void)state;
    rng random = rng_seeded(2);
    for (int round = 0; round < 400; round++) {
        double size = ldexp(1, rng_int(&random, -40, 15));
        c2d_vec2 corners[CORNERS];
        for (int i = 0; i < CORNERS; i++) {
            double angle = rng_float(&random, i, i + 0.5) * 6.2831853 / CORNERS;
            double reach = size * rng_float(&random, 0.5, 1);
            corners[i] = (c2d_vec2){(float)(reach * cos(angle)), (float)(reach * sin(angle))};
        }
        c2d_shape *forms[3];
        build_room(corners, (float)(2 * size), forms);
        c2d_pose pose = room_pose(&random, round, size);
        for (int i = 0; i < 3 * CORNERS; i++) {
            float aside = round % 4 < 2 ? 0 : rng_float(&random, -size / 64, size / 64);
            assert_ray_is_stopped(forms[i % 3], &pose, (c2d_vec2){aside, -aside}, corners[i / 3]);
        }
        for (int i = 0; i < 3; i++) {
            c2d_shape_release(forms[i]);
        }
    }
}

static void a_ray_never_slips_between_tiles_that_meet_at_a_corner(void **state) {
    (void)state;
    rng random = rng_seeded(3);
    for (int round = 0; round < 400; round++) {
        float side = round % 3 ? rng_float(&random, 0.01, 100) : 16;
        c2d_shape *map = c2d_tilemap_new(3, 3, side, side);
        c2d_tilemap_write(map, 0, 0, 3, 3, (uint32_t[]){0, 1, 0, 1, 0, 1, 0, 1, 0});
        c2d_pose pose = room_pose(&random, round, side);
        c2d_vec2 middle = {1.5F * side * (pose.c - pose.s), 1.5F * side * (pose.s + pose.c)};
        for (int i = 0; i < 4; i++) {
            c2d_vec2 corner = {i < 2 ? side : 2 * side, i % 2 ? side : 2 * side};
            assert_ray_is_stopped(map, &pose, middle, corner);
        }
        c2d_shape_release(map);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_sweep_reports_a_seam),
        cmocka_unit_test(no_penetrating_sweep_reports_a_seam),
        cmocka_unit_test(a_shape_without_clearance_meets_the_wall_and_not_its_joint),
        cmocka_unit_test(a_path_into_a_cusp_is_sent_back_whatever_the_disc_hides),
        cmocka_unit_test(pieces_answer_as_their_merged_outline_does),
        cmocka_unit_test(a_ray_at_a_corner_never_leaves_a_closed_room),
        cmocka_unit_test(a_ray_never_slips_between_tiles_that_meet_at_a_corner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
