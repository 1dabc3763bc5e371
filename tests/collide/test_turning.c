/* The turning sweep, against closed forms and against the exact queries at many sampled poses. */
#include "support/stack.h"

#include "collide/general/turning_sweep.h"
#include "collide/shorthand.h"
#include "oracle/generate.h"
#include "support/allocator.h"
#include "support/refusal.h"

static const double pi = 3.14159265358979323846;

typedef struct swing {
    c2d_shape *a, *b;
    c2d_pose pa, pb;
    c2d_vec2 motion;
    float radians;
} swing;

static bool sweep(const swing *s, c2d_hit *out) {
    return c2d_sweep_turning(s->a, &s->pa, s->motion.x, s->motion.y, s->radians, s->b, &s->pb, out);
}

/* Sweeps, and releases the shapes. A miss has a fraction of -1. */
static c2d_hit hit_of(swing s) {
    c2d_hit hit = {.fraction = -1};
    assert_int_equal(sweep(&s, &hit), sweep(&s, NULL));
    c2d_shape_release(s.a);
    c2d_shape_release(s.b);
    return hit;
}

static c2d_pose pose_at(const swing *s, double fraction) {
    double c = cos(s->radians * fraction);
    double sine = sin(s->radians * fraction);
    return (c2d_pose){(float)(s->pa.x + s->motion.x * fraction),
                      (float)(s->pa.y + s->motion.y * fraction),
                      (float)(s->pa.c * c - s->pa.s * sine), (float)(s->pa.c * sine + s->pa.s * c)};
}

static void a_blade_meets_a_ball_at_its_tangent(void **state) {
    (void)state;
    static const char *const blades[] = {"segment 0 0 10 0", "line 0 0 1 0", "rect 0 -1 10 0",
                                         "polyline 0 0 2 0 10 0"};
    for (size_t i = 0; i < COUNT_OF(blades); i++) {
        c2d_hit hit = hit_of((swing){shape_of(blades[i]), shape_of("circle 0 5 3"), .radians = 3});
        assert_near(hit.fraction * 3, acos(0.6), 1e-5);
        assert_near(hit.point.x, 2.4, 1e-4);
        assert_near(hit.point.y, 3.2, 1e-4);
        assert_near(hit.normal.x, 0.8, 1e-5);
        assert_near(hit.normal.y, -0.6, 1e-5);
        assert_int_equal(hit.part_a, i == 3 ? 1 : C2D_NO_PART);
        assert_int_equal(hit.started_overlapping, 0);
    }
}

static void a_tip_meets_a_wall_either_way_round_and_anywhere(void **state) {
    (void)state;
    static const float places[] = {0, 1000, -3e6F, 1e9F};
    for (size_t i = 0; i < 2 * COUNT_OF(places); i++) {
        c2d_pose pose = {places[i / 2], places[i / 2], 1, 0};
        c2d_hit hit = hit_of((swing){shape_of("segment 0 0 10 0"), shape_of("line 0 5 1 5"), pose,
                                     pose, .radians = i % 2 ? 4.0F : -4.0F});
        assert_near(hit.fraction * 4, i % 2 ? pi / 6 : pi * 7 / 6, 1e-5);
        assert_near(hit.normal.y, -1, 0);
    }
}

static void the_start_is_judged_exactly(void **state) {
    (void)state;
    c2d_hit hit =
        hit_of((swing){shape_of("rect 0 0 1 1"), solid_map(4, 1, 1), {.y = 1}, .radians = 1});
    assert_true(hit.fraction == 0 && hit.started_overlapping && hit.normal.y == 0);
    hit = hit_of((swing){
        shape_of("rect 0 0 1 1"), shape_of("rect -2 -1 2 0"), {.y = 1e-30F}, .radians = -1});
    assert_true(hit.fraction == 0 && !hit.started_overlapping && hit.normal.y == 1);
    hit = hit_of((swing){shape_of("line 0 0 1 0"), shape_of("line 0 9 1 9"), .radians = 1e-6F});
    assert_true(hit.fraction == 0 && !hit.started_overlapping && hit.normal.y == -1);
}

static void without_a_turn_it_is_a_sweep(void **state) {
    (void)state;
    swing s = {shape_of("circle 0 0 1"), solid_map(3, 3, 1), {.x = -5, .y = 4}, .motion = {9, 0}};
    c2d_hit straight;
    assert_true(c2d_sweep(s.a, &s.pa, 9, 0, s.b, NULL, 0, &straight));
    c2d_hit hit = hit_of(s);
    assert_memory_equal(&hit, &straight, sizeof hit);
}

static c2d_shape *wheel(int count, double radius) {
    c2d_vec2 *points = malloc((size_t)count * sizeof *points);
    for (int i = 0; i < count; i++) {
        double angle = 2 * pi * i / count;
        points[i] = (c2d_vec2){(float)(radius * cos(angle)), (float)(radius * sin(angle))};
    }
    c2d_shape *shape = c2d_polygon_new(points, (size_t)count);
    free(points);
    return shape;
}

/* Running out of steps would be reported as a hit. */
static void long_grazes_and_many_turns_are_misses(void **state) {
    (void)state;
    const swing misses[] = {
        {wheel(2000, 1), shape_of("rect -9 1.0001 9 2"), .motion = {3, 0}, .radians = 20},
        {shape_of("circle 3 0 1"), shape_of("circle 0 0 1.9999"), .radians = 9},
        {shape_of("rect 3 -1 4 1"), wheel(500, 2.999), .radians = -1e9F},
        {shape_of("circle 0 0 1"), shape_of("line 0 1.00001 1 1.00001"), .radians = 5},
        {shape_of("rect -1 -1 1 1"),
         solid_map(50, 2, 1),
         {.y = 4},
         .motion = {50, 0},
         .radians = 1e5F},
        {shape_of("segment 0 0 1 0"), shape_of("point 0 1.0001"), .radians = 3}};
    for (size_t i = 0; i < COUNT_OF(misses); i++) {
        assert_near(hit_of(misses[i]).fraction, -1, 0);
    }
}

static void a_fast_spinner_hits_as_a_ring_would(void **state) {
    (void)state;
    c2d_hit hit = hit_of((swing){shape_of("segment 0 0 1 0"), shape_of("rect 6 -9 7 9"),
                                 .motion = {10, 0}, .radians = 2e4F});
    assert_near(hit.fraction, 0.5, 2e-3);
    hit = hit_of((swing){shape_of("segment 4 0 5 0"), shape_of("circle 0 0 1"), .motion = {0, 10},
                         .radians = 2e4F});
    assert_near(hit.fraction, 0.3, 1e-2);
}

/* A hoop, with one point drawn in or out by a bump. */
static c2d_shape *hoop(double radius, double bump) {
    enum { POINTS = 400 };
    c2d_vec2 points[POINTS];
    for (int i = 0; i < POINTS; i++) {
        double distance = radius + (i == 0 ? bump : 0);
        double angle = 2 * pi * i / POINTS;
        points[i] = (c2d_vec2){(float)(distance * cos(angle)), (float)(distance * sin(angle))};
    }
    return c2d_polyline_new(points, POINTS, 0, true);
}

/* Each passes close to all of the other all the time, but only their bumps can meet. */
static void one_hoop_turns_in_another_until_their_bumps_meet(void **state) {
    (void)state;
    c2d_pose quarter = {0, 0, 0, 1};
    for (int i = 0; i < 4; i++) {
        bool inner_turns = i % 2;
        double bump = i < 2 ? 0.6 : 0.4;
        c2d_shape *hoops[] = {hoop(101, -bump), hoop(100, bump)};
        swing s = {hoops[inner_turns], hoops[!inner_turns], .pb = quarter, .motion = {1e-3F, 0},
                   .radians = -40};
        /* The flanks reach the other's tip a third of an edge before the tips are in line. */
        assert_near(hit_of(s).fraction, i < 2 ? (1.5 * pi - 2 * pi / 400 / 3) / 40 : -1, 1e-5);
    }
}

/* The tip comes down on a seam, or just beside it, so that two parts are met all but at once. */
static void a_seam_is_never_reported(void **state) {
    (void)state;
    c2d_shape *floors[] = {solid_map(8, 2, 1), shape_of("rect 0 0 4 2 + rect 4 0 8 2"),
                           shape_of("polyline 0 2 4 2 8 2")};
    c2d_shape *pick = shape_of("polygon 0 0 5 0 0 0.5");
    for (size_t i = 0; i < COUNT_OF(floors); i++) {
        for (int step = -60; step <= 60; step++) {
            c2d_pose pose = {(float)step * 2e-7F, 5, 1, 0};
            c2d_hit hit;
            assert_true(c2d_sweep_turning(pick, &pose, 0, 0, -2, floors[i], NULL, &hit));
            assert_near(hit.fraction * 2, atan2(3, 4), 1e-5);
            assert_near(hit.normal.x, 0, 1e-5);
            assert_near(hit.normal.y, 1, 1e-5);
        }
        c2d_shape_release(floors[i]);
    }
    c2d_shape_release(pick);
}

static c2d_shape *random_shape(rng *random, oracle_kind kind, const oracle_style *style) {
    for (;;) {
        oracle_shape *description = oracle_random_shape(random, kind, style);
        c2d_shape *shape = oracle_shape_build(description);
        oracle_shape_free(description);
        c2d_clear_error();
        if (shape) {
            return shape;
        }
    }
}

static c2d_pose random_pose(rng *random, double reach) {
    c2d_pose pose;
    float x = rng_float(random, -reach, reach);
    float y = rng_float(random, -reach, reach);
    c2d_pose_set(&pose, x, y, rng_int(random, 0, 3) ? rng_float(random, -pi, pi) : 0);
    return pose;
}

static swing random_swing(rng *random, oracle_kind a, oracle_kind b, double unit) {
    static const double turns[] = {1e-4, 0.3, 3, 3, 15};
    oracle_style style = {.unit = unit, .radius_scale = 1, .irregular = rng_int(random, 0, 1)};
    swing s = {.b = random_shape(random, b, &style), .pb = random_pose(random, 4 * unit)};
    style.offset.x = unit * rng_int(random, 0, 2) * 6;
    s.a = random_shape(random, a, &style);
    s.pa = random_pose(random, 22 * unit);
    double turn = turns[rng_int(random, 0, COUNT_OF(turns) - 1)];
    s.radians = rng_float(random, -turn, turn);
    if (rng_int(random, 0, 3)) {
        s.motion.x = rng_float(random, -2, 0) * s.pa.x;
        s.motion.y = rng_float(random, -2, 0) * s.pa.y;
    }
    return s;
}

static double distance_to_point(const c2d_shape *shape, const c2d_pose *pose, double x, double y) {
    c2d_shape *point = c2d_point_new((float)x, (float)y);
    double distance = c2d_distance(shape, pose, point, NULL, NULL);
    c2d_shape_release(point);
    return distance;
}

/* Samples may overlap before the hit only by the rounding of their own poses. */
static void assert_clear_until(const swing *s, double end, double rounding) {
    enum { SAMPLES = 60 };
    for (int i = 0; i <= SAMPLES; i++) {
        c2d_pose pose = pose_at(s, end * i / SAMPLES);
        c2d_contact contact;
        if (c2d_overlap(s->a, &pose, s->b, &s->pb)) {
            assert_true(c2d_collide(s->a, &pose, s->b, &s->pb, &contact));
            assert_near(contact.depth, 0, rounding);
        }
    }
}

/* Returns whether there is open space just off the hit's point, along its normal. */
static bool check_hit(const swing *s, const c2d_hit *hit, double unit) {
    c2d_pose pose = pose_at(s, hit->fraction);
    double reach = 40 * unit + hypotf(hit->point.x - pose.x, hit->point.y - pose.y);
    double tolerance = 3e-6 * reach * (1 + fabsf(s->radians));
    assert_near(c2d_distance(s->a, &pose, s->b, &s->pb, NULL), 0, tolerance);
    assert_near(distance_to_point(s->a, &pose, hit->point.x, hit->point.y), 0, tolerance);
    assert_near(distance_to_point(s->b, &s->pb, hit->point.x, hit->point.y), 0, tolerance);
    assert_near(hypotf(hit->normal.x, hit->normal.y), 1, 1e-6);
    double lift = 20 * tolerance;
    return distance_to_point(s->b, &s->pb, hit->point.x + lift * hit->normal.x,
                             hit->point.y + lift * hit->normal.y) > lift - tolerance;
}

static void every_pair_of_kinds_agrees_with_sampling(void **state) {
    (void)state;
    rng random = rng_seeded(1401);
    int rounds = getenv("COLLIDE2D_LONG") ? 400 : 12;
    int hits = 0;
    int misses = 0;
    int in_crevices = 0;
    for (int i = 0; i < rounds * ORACLE_KIND_COUNT * ORACLE_KIND_COUNT; i++) {
        oracle_kind a = (oracle_kind)(i % ORACLE_KIND_COUNT);
        oracle_kind b = (oracle_kind)(i / ORACLE_KIND_COUNT % ORACLE_KIND_COUNT);
        double unit = ldexp(1, 10 * rng_int(&random, -1, 1));
        swing s = random_swing(&random, a, b, unit);
        c2d_hit hit = {.fraction = 1};
        bool struck = sweep(&s, &hit);
        assert_int_equal(struck, sweep(&s, NULL));
        assert_int_equal(hit.started_overlapping, c2d_overlap(s.a, &s.pa, s.b, &s.pb));
        if (!hit.started_overlapping && (a != ORACLE_LINE || b != ORACLE_LINE)) {
            assert_clear_until(&s, hit.fraction, 2e-5 * unit);
            bool open = !struck || check_hit(&s, &hit, unit);
            assert_true(open || b >= ORACLE_CONVEX_KIND_COUNT);
            in_crevices += !open;
            hits += struck;
            misses += !struck;
        }
        c2d_shape_release(s.a);
        c2d_shape_release(s.b);
    }
    assert_true(hits > 50 * rounds && misses > 50 * rounds);
    assert_true(in_crevices < hits / 50);
}

/* Each cell of a map is a convex shape, whose sweep needs no search of A. The map passes close over
 * a long floor, so that the search has much to pass before it finds the first impact. */
static void a_map_hits_when_its_first_cell_does(void **state) {
    (void)state;
    enum { COLS = 160, ROWS = 6, FLOOR = 600 };
    rng random = rng_seeded(1403);
    int hits = 0;
    for (int round = 0; round < 12; round++) {
        swing s = {c2d_tilemap_new(COLS, ROWS, 1, 1),
                   c2d_tilemap_new(FLOOR, 3, 1, 1),
                   {rng_float(&random, 100, 110), rng_float(&random, 2.01, 2.3), 1, 0},
                   {0, 0, 1, 0},
                   {rng_float(&random, 0, 200), 0},
                   rng_float(&random, -0.002, 0.05)};
        for (int32_t i = 0; i < 3 * FLOOR; i++) {
            c2d_tilemap_set(s.b, i % FLOOR, i / FLOOR,
                            i < 2 * FLOOR || i % FLOOR == 275 + 9 * round);
        }
        double first = 2;
        for (int32_t i = 0; i < COLS * ROWS; i++) {
            int32_t row = i / COLS;
            if (rng_int(&random, 0, 2)) {
                swing cell = s;
                cell.a = c2d_rect_new((float)(i % COLS), (float)row, 1, 1);
                cell.b = c2d_shape_retain(s.b);
                double fraction = hit_of(cell).fraction;
                first = fraction >= 0 ? fmin(first, fraction) : first;
                c2d_tilemap_set(s.a, i % COLS, row, 1);
            }
        }
        hits += first <= 1;
        /* A graze may come within one tolerance well before it does within another. */
        c2d_hit hit = {.fraction = 2};
        if (sweep(&s, &hit)) {
            check_hit(&s, &hit, 1);
        }
        assert_true(hit.fraction <= first + 1e-4);
        c2d_shape_release(s.a);
        c2d_shape_release(s.b);
    }
    assert_true(hits > 0);
}

/* The fraction at which a shape that starts flush begins to penetrate, or -1. */
static double penetrates_at(const char *shape, c2d_pose pose, c2d_vec2 motion, float radians) {
    c2d_shape *a = shape_of(shape);
    c2d_shape *floor = solid_map(8, 1, 1);
    c2d_operands pair = {.a = a, .b = floor, .pa = pose, .pb = {0, -1, 1, 0}};
    c2d_hit hit = {.fraction = -1};
    c2d_shapes_sweep_turning(&pair, &(c2d_turning){motion, radians, true}, &hit);
    c2d_shape_release(a);
    c2d_shape_release(floor);
    return hit.fraction;
}

static void a_penetrating_sweep_ignores_touching(void **state) {
    (void)state;
    const c2d_vec2 still = {0, 0};
    /* A box tips over its corner, and lands on its side. */
    assert_near(penetrates_at("rect 0 0 1 2", (c2d_pose){4, 0, 1, 0}, still, 2), pi / 4, 1e-5);
    assert_near(penetrates_at("rect 0 0 1 2", (c2d_pose){4, 0, 1, 0}, still, -2), 0, 1e-5);
    assert_near(penetrates_at("rect 0 0 1 2", (c2d_pose){2, 0, 1, 0}, (c2d_vec2){5, 0}, 1), -1, 0);
    /* A capsule rolls on its foot. */
    assert_near(penetrates_at("capsule 0 0 0 2 1", (c2d_pose){4, 1, 1, 0}, still, 1.5F), -1, 0);
    assert_near(penetrates_at("capsule 0 0 0 2 1", (c2d_pose){4, 1, 1, 0}, still, 2), pi / 4, 1e-5);
    assert_near(penetrates_at("rect 0 0 1 2", (c2d_pose){4, -0.5F, 1, 0}, still, 1), 0, 0);
}

static void a_world_lists_what_each_pair_gives(void **state) {
    (void)state;
    enum { COUNT = 96 };
    rng random = rng_seeded(1402);
    oracle_style style = {.unit = 1, .radius_scale = 1};
    c2d_world *world = c2d_world_new(NULL);
    c2d_id ids[COUNT];
    for (int i = 0; i < COUNT; i++) {
        c2d_shape *shape = random_shape(&random, (oracle_kind)(i % ORACLE_KIND_COUNT), &style);
        c2d_pose pose = random_pose(&random, 70);
        ids[i] = c2d_world_add(world, shape, &pose, NULL);
        c2d_shape_release(shape);
    }
    c2d_filter filter;
    c2d_filter_init(&filter, sizeof filter);
    size_t total = 0;
    for (int round = 0; round < COUNT; round++) {
        swing s = random_swing(&random, (oracle_kind)(round % ORACLE_KIND_COUNT), ORACLE_POINT, 2);
        c2d_world_hit hits[COUNT];
        c2d_world_hit first[2];
        filter.ignore = ids[round];
        size_t count = c2d_world_sweep_turning_all(world, s.a, &s.pa, s.motion.x, s.motion.y,
                                                   s.radians, &filter, hits, COUNT);
        assert_int_equal(c2d_world_sweep_turning_all(world, s.a, &s.pa, s.motion.x, s.motion.y,
                                                     s.radians, &filter, first, 2),
                         count);
        assert_memory_equal(first, hits, (count < 2 ? count : 2) * sizeof *first);
        size_t expected = 0;
        for (int i = 0; i < COUNT; i++) {
            c2d_pose pose;
            c2d_hit hit;
            c2d_world_get_pose(world, ids[i], &pose);
            if (i == round || !c2d_sweep_turning(s.a, &s.pa, s.motion.x, s.motion.y, s.radians,
                                                 c2d_world_get_shape(world, ids[i]), &pose, &hit)) {
                continue;
            }
            size_t place = 0;
            while (place + 1 < count && hits[place].id != ids[i]) {
                place++;
            }
            assert_true(place < count && hits[place].id == ids[i]);
            assert_memory_equal(&hits[place].hit, &hit, sizeof hit);
            assert_true(
                place == 0 || hits[place - 1].hit.fraction < hit.fraction ||
                (hits[place - 1].hit.fraction == hit.fraction && hits[place - 1].id < ids[i]));
            expected++;
        }
        assert_int_equal(count, expected);
        total += count;
        c2d_shape_release(s.a);
        c2d_shape_release(s.b);
    }
    assert_true(total > 3 * (size_t)COUNT);
    c2d_world_free(world);
}

static void bad_input_is_refused_by_name(void **state) {
    (void)state;
    c2d_shape *box = shape_of("rect 0 0 1 1");
    c2d_world *world = c2d_world_new(NULL);
    const c2d_pose skewed = {0, 0, 1, 1};
    assert_refused(c2d_sweep_turning(NULL, NULL, 0, 0, 1, box, NULL, NULL), ARGUMENT,
                   "c2d_sweep_turning: a");
    assert_refused(c2d_sweep_turning(box, NULL, 0, 0, 1, box, &skewed, NULL), ARGUMENT, "pb");
    assert_refused(c2d_sweep_turning(box, NULL, 0, 0, NAN, box, NULL, NULL), ARGUMENT, "radians");
    assert_refused(c2d_sweep_turning(box, NULL, 0, INFINITY, 0, box, NULL, NULL), ARGUMENT,
                   "c2d_sweep_turning: dy");
    assert_refused(c2d_world_sweep_turning_all(NULL, box, NULL, 0, 0, 1, NULL, NULL, 0), ARGUMENT,
                   "world");
    assert_refused(c2d_world_sweep_turning_all(world, NULL, NULL, 0, 0, 1, NULL, NULL, 0), ARGUMENT,
                   "shape");
    assert_refused(c2d_world_sweep_turning_all(world, box, NULL, 0, 0, 2e9F, NULL, NULL, 0),
                   ARGUMENT, "radians");
    assert_refused(c2d_world_sweep_turning_all(world, box, NULL, 0, 0, 1, NULL, NULL, 1), ARGUMENT,
                   "hits");
    c2d_world_free(world);
    c2d_shape_release(box);
}

static void sweep_on_thread(void *context) {
    c2d_hit hit;
    sweep(context, &hit);
}

static void it_takes_no_memory_and_little_stack(void **state) {
    (void)state;
    static heap counted;
    heap_install(&counted);
    swing s = {solid_map(40, 2, 1), solid_map(9, 9, 1), {.y = -30}, .radians = 2};
    size_t requests = counted.requests;
    c2d_hit hit;
    assert_true(sweep(&s, &hit) && !hit.started_overlapping);
    assert_int_equal(counted.requests, requests);
    c2d_shape_release(s.a);
    c2d_shape_release(s.b);
    heap_uninstall();

    static swing maps;
    maps = (swing){solid_map(40, 2, 1), solid_map(9, 9, 1), {.y = -30}, .radians = 2};
    assert_true(stack_taken_by(sweep_on_thread, &maps) < STACK_LIMIT / 2);
    c2d_shape_release(maps.a);
    c2d_shape_release(maps.b);
}

static void a_hit_names_the_edge_of_a_concave_polygon(void **state) {
    (void)state;
    c2d_shape *ball = c2d_circle_new(10, 0, 1);
    c2d_shape *cup = c2d_polygon_new((c2d_vec2[]){{0, 5}, {0, 15}, {-9, 15}, {-3, 10}, {-9, 5}}, 5);
    c2d_shape *parent = c2d_compound_new((c2d_shape *[]){ball, cup}, 2);
    c2d_hit hit;
    assert_true(c2d_sweep_turning(ball, NULL, 0, 0, 2, cup, NULL, &hit));
    assert_int_equal(hit.part_b, 0);
    assert_int_equal(hit.subpart_b, C2D_NO_PART);
    assert_true(c2d_sweep_turning(ball, &(c2d_pose){.y = 3, .c = 1}, 0, 0, 2, parent, NULL, &hit));
    assert_int_equal(hit.part_b, 1);
    assert_int_equal(hit.subpart_b, 0);
    assert_near(hit.normal.x, 1, 1e-5);
    c2d_shape_release(ball);
    c2d_shape_release(cup);
    c2d_shape_release(parent);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blade_meets_a_ball_at_its_tangent),
        cmocka_unit_test(a_tip_meets_a_wall_either_way_round_and_anywhere),
        cmocka_unit_test(the_start_is_judged_exactly),
        cmocka_unit_test(without_a_turn_it_is_a_sweep),
        cmocka_unit_test(long_grazes_and_many_turns_are_misses),
        cmocka_unit_test(a_fast_spinner_hits_as_a_ring_would),
        cmocka_unit_test(one_hoop_turns_in_another_until_their_bumps_meet),
        cmocka_unit_test(a_seam_is_never_reported),
        cmocka_unit_test(a_hit_names_the_edge_of_a_concave_polygon),
        cmocka_unit_test(every_pair_of_kinds_agrees_with_sampling),
        cmocka_unit_test(a_map_hits_when_its_first_cell_does),
        cmocka_unit_test(a_penetrating_sweep_ignores_touching),
        cmocka_unit_test(a_world_lists_what_each_pair_gives),
        cmocka_unit_test(bad_input_is_refused_by_name),
        cmocka_unit_test(it_takes_no_memory_and_little_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
