/* c2d_collide() with a composite on either side. */
#include "collide/checks.h"
#include "collide/lattice_shape.h"
#include "collide/shorthand.h"
#include "collide/table.h"
#include "collide/tile_cases.h"

#include "support/allocator.h"

static const double full_turn = 6.283185307179586;

static bool penetrates_after(oracle_case *c, oracle_vec shift) {
    oracle_shift(c->a.body, shift, 1);
    bool penetrates = oracle_relate(c->a.body, c->b.body) == ORACLE_PENETRATING;
    oracle_place(c->a.body, c->a.pose);
    return penetrates;
}

static double round_to(double value, double step) { return step * round(value / step); }

/* A corridor of no width is found only by a grid that suits it. */
static bool is_near_free_node(oracle_case *c, oracle_vec shift, oracle_vec origin, c2d_vec2 turn,
                              double step) {
    oracle_vec offset = {shift.x - origin.x, shift.y - origin.y};
    double u = round_to((turn.x * offset.x + turn.y * offset.y) / dot_of(turn, turn), step);
    double v = round_to((turn.x * offset.y - turn.y * offset.x) / dot_of(turn, turn), step);
    for (int col = -10; col <= 10; col++) {
        for (int row = -10; row <= 10; row++) {
            oracle_vec node = {u + col * step, v + row * step};
            if (!penetrates_after(c,
                                  (oracle_vec){origin.x + (turn.x * node.x - turn.y * node.y),
                                               origin.y + (turn.y * node.x + turn.x * node.y)})) {
                return true;
            }
        }
    }
    return false;
}

static bool has_room_near(oracle_case *c, oracle_vec shift, double tolerance) {
    double heading = atan2(shift.y, shift.x);
    for (int i = 0; i < 200; i++) {
        double angle = heading + 2.39996 * i;
        if (!penetrates_after(c, (oracle_vec){shift.x + tolerance * cos(angle),
                                              shift.y + tolerance * sin(angle)})) {
            return true;
        }
    }
    return false;
}

/* The result is in floats, so it is only near the free place that it stands for. */
static bool is_near_free_place(oracle_case *c, oracle_vec shift, double tolerance) {
    c2d_pose pa = pose_of(&c->a);
    c2d_pose pb = pose_of(&c->b);
    oracle_vec aligned = {(double)pb.x - pa.x, (double)pb.y - pa.y};
    double step = ldexp(1, ilogb(tolerance) - 4);
    return has_room_near(c, shift, tolerance) || !penetrates_after(c, shift) ||
           is_near_free_node(c, shift, aligned, (c2d_vec2){pa.c, pa.s}, step) ||
           is_near_free_node(c, shift, (oracle_vec){-pa.x, -pa.y}, (c2d_vec2){1, 0}, step);
}

/* Whether there is room beside an edge that starts near the point, however sharp the notch. */
static bool is_near_notch(const oracle_operand *operand, oracle_vec point, double reach) {
    size_t count;
    const oracle_landmark *edges = oracle_landmarks(operand->body, &count);
    for (size_t i = 0; i < 2 * count; i++) {
        oracle_vec from = in_world(operand, edges[i / 2].from);
        oracle_vec along = stepped(in_world(operand, edges[i / 2].to), -1, from);
        oracle_vec beside = stepped(along, i % 2 ? 1e-6 : -1e-6, (oracle_vec){-along.y, along.x});
        double length = hypot(along.x, along.y);
        if (length > reach && lattice_gap(from, point) <= reach &&
            !is_on(operand, stepped(from, reach / length, beside), 0)) {
            return true;
        }
    }
    return false;
}

/* Whether there is room beside an edge that passes near the point, as in the cusp where a disc
 * touches it. That is reach^2 / 2r wide, which for the reach of a tolerance is over 2e-5 of it. */
static bool is_near_cusp(const oracle_operand *operand, oracle_vec point, double reach) {
    size_t count;
    const oracle_landmark *edges = oracle_landmarks(operand->body, &count);
    for (size_t i = 0; i < 4 * count; i++) {
        oracle_vec from = in_world(operand, edges[i / 4].from);
        oracle_vec along = stepped(in_world(operand, edges[i / 4].to), -1, from);
        oracle_vec offset = stepped(point, -1, from);
        double square = along.x * along.x + along.y * along.y;
        if (square == 0) {
            continue;
        }
        oracle_vec foot = stepped(from, (offset.x * along.x + offset.y * along.y) / square, along);
        oracle_vec beside = stepped(along, i % 2 ? 1e-6 : -1e-6, (oracle_vec){-along.y, along.x});
        if (lattice_gap(foot, point) <= reach &&
            !is_on(operand, stepped(foot, (i & 2 ? reach : -reach) / sqrt(square), beside), 0)) {
            return true;
        }
    }
    return false;
}

static bool is_buried(const oracle_operand *operand, oracle_vec point, double depth) {
    for (int i = 0; i < 64; i++) {
        oracle_vec way = {cos(i * full_turn / 64), sin(i * full_turn / 64)};
        if (!is_on(operand, stepped(point, depth, way), 0)) {
            return false;
        }
    }
    return !is_near_notch(operand, point, depth) && !is_near_cusp(operand, point, depth);
}

/* Whether an edge of one shape, or what it borders, is more than `depth` inside the other. */
static bool sinks_into(const oracle_operand *mover, oracle_vec shift, const oracle_operand *other,
                       double depth) {
    size_t count;
    const oracle_landmark *edges = oracle_landmarks(mover->body, &count);
    for (size_t i = 0; i < count; i++) {
        oracle_vec from = in_world(mover, edges[i].from);
        oracle_vec along = stepped(in_world(mover, edges[i].to), -1, from);
        double length = fmax(hypot(along.x, along.y), DBL_MIN);
        oracle_vec across = {-along.y / length, along.x / length};
        for (int k = 0; k < 3 * 17; k++) {
            int sixteenths = k / 3;
            int side = k % 3 - 1;
            oracle_vec own = stepped(stepped(from, sixteenths / 16.0, along), side * depth, across);
            oracle_vec point = stepped(own, 1, shift);
            if (side == 0
                    ? is_on(other, point, edges[i].radius - depth) || is_buried(other, point, depth)
                    : is_on(mover, own, 0) && is_buried(other, point, depth / 2)) {
                return true;
            }
        }
    }
    return false;
}

/* No sample lands in a slanted corridor of no width, so there it is enough that neither shape sinks
 * into the other. */
static bool is_snug_fit(oracle_case *c, oracle_vec shift, double tolerance) {
    return !sinks_into(&c->a, shift, &c->b, 4 * tolerance) &&
           !sinks_into(&c->b, (oracle_vec){-shift.x, -shift.y}, &c->a, 4 * tolerance);
}

static bool is_float_pose(const oracle_case *c, oracle_vec shift) {
    c2d_pose pose = pose_of(&c->a);
    return (double)(float)(pose.x + shift.x) - pose.x == shift.x &&
           (double)(float)(pose.y + shift.y) - pose.y == shift.y;
}

/* Samples just inside the push, anywhere within it, and on the lattice, where snug fits are. */
static bool finds_shorter_push(oracle_case *c, double length) {
    rng random = rng_seeded(7);
    double step = c->a.style.unit / 2;
    for (int i = 0; i < 36 && length > 0; i++) {
        double angle = rng_float(&random, 0, full_turn);
        double reach = length * (i % 3 == 0 ? 1 : sqrtf(rng_float(&random, 0, 1)));
        oracle_vec shift = {reach * cos(angle), reach * sin(angle)};
        if (i % 3 == 2) {
            shift = (oracle_vec){round_to(shift.x, step), round_to(shift.y, step)};
        }
        if (hypot(shift.x, shift.y) <= length && (i % 3 != 2 || is_float_pose(c, shift)) &&
            !penetrates_after(c, shift)) {
            oracle_note("%.9g is longer than (%.9g, %.9g)", length, shift.x, shift.y);
            return true;
        }
    }
    return false;
}

static const char *check_points(oracle_case *c, const c2d_contact *contact) {
    if (contact->point_count != 1 && contact->point_count != 2) {
        return "the number of points is wrong";
    }
    for (uint32_t i = 0; i < contact->point_count; i++) {
        c2d_vec2 point = contact->points[i];
        double tolerance = oracle_point_tolerance(c, contact->depth, point);
        if (!is_on(&c->a, moved(point, contact->depth / 2, contact->normal), tolerance) ||
            !is_on(&c->b, moved(point, -contact->depth / 2, contact->normal), tolerance)) {
            return "a point is not midway between the surfaces";
        }
    }
    return push_ends_on_named_parts(c, contact) ? NULL : "the push does not end on the parts named";
}

static const char *check_push(oracle_case *c) {
    c2d_contact contact = {.depth = -1};
    c2d_contact swapped;
    if (both_convex(c) && c->a.kind != ORACLE_POLYLINE && c->b.kind != ORACLE_POLYLINE) {
        return NULL;
    }
    oracle_relation relation = oracle_relate(c->a.body, c->b.body);
    bool hit = c2d_collide(OPERANDS(c), &contact);
    if (hit != (relation != ORACLE_APART) || c2d_collide(SWAPPED_OPERANDS(c), &swapped) != hit) {
        return "hit or miss is wrong";
    }
    if (!hit) {
        return contact.depth == -1 ? NULL : "a miss changes the result";
    }
    oracle_note("depth %.9g, swapped %.9g; normal %.9g %.9g; %u points %.9g %.9g, %.9g %.9g; "
                "parts %d.%d %d.%d",
                contact.depth, swapped.depth, contact.normal.x, contact.normal.y,
                contact.point_count, contact.points[0].x, contact.points[0].y, contact.points[1].x,
                contact.points[1].y, contact.part_a, contact.subpart_a, contact.part_b,
                contact.subpart_b);
    if (relation == ORACLE_TOUCHING ? contact.depth != 0 : !(contact.depth > 0)) {
        return "the depth contradicts the exact answer";
    }
    if (!is_unit(contact.normal)) {
        return "the normal is no unit vector";
    }
    double tolerance = oracle_length_tolerance(c, contact.depth);
    oracle_vec shift = moved((c2d_vec2){0, 0}, -contact.depth, contact.normal);
    if (contact.depth > 0 && !is_near_free_place(c, shift, tolerance) &&
        !is_snug_fit(c, shift, tolerance)) {
        return "the push does not separate";
    }
    if (finds_shorter_push(c, contact.depth - 2 * tolerance)) {
        return "a shorter push separates";
    }
    /* The search resolves 1e-13 of the larger shape. A lesser one may be taken for stuck in a seam,
     * and then gets a longer push. */
    double sizes[2] = {oracle_size(c->a.body), oracle_size(c->b.body)};
    double least = fmin(sizes[0], sizes[1]);
    bool resolved = least == 0 || least > 1e-13 * fmax(sizes[0], sizes[1]);
    /* A snug fit may be passed over too, if no pose of floats reaches it. After a nudge, that can
     * hold for one shape's poses and not for the other's. */
    oracle_vec shorter = swapped.depth < contact.depth
                             ? moved((c2d_vec2){0, 0}, swapped.depth, swapped.normal)
                             : shift;
    if (resolved && !is_within(contact.depth - swapped.depth, tolerance) &&
        (c->regime != ORACLE_NUDGED || has_room_near(c, shorter, tolerance) ||
         !is_snug_fit(c, shorter, tolerance))) {
        return "swapping changes the depth";
    }
    return check_points(c, &contact);
}

static void push_separates_and_no_shorter_one_does(void **state) {
    (void)state;
    assert_property_holds((oracle_property){
        .name = "push", .check = check_push, .quick_cases = 4e3, .long_cases = 2e5});
}

static void so_does_a_push_out_of_terrain(void **state) {
    (void)state;
    assert_property_holds(on_terrain((oracle_property){
        .name = "push on terrain", .check = check_push, .quick_cases = 2e3, .long_cases = 2e5}));
}

/* A part of many vertices is thinned while it is buried, and is too dear to be drawn often above.
 */
static void so_does_a_push_of_many_vertices(void **state) {
    (void)state;
    assert_property_holds((oracle_property){"push of many vertices", check_push, .quick_cases = 200,
                                            .long_cases = 2e4, .kinds_a = 1 << ORACLE_LARGE_CONVEX,
                                            .kinds_b = ORACLE_COMPOSITE_KINDS});
}

static void assert_push(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, double x,
                        double y) {
    c2d_contact contact;
    assert_true(c2d_collide(a, pa, b, NULL, &contact));
    assert_near(-contact.normal.x * contact.depth, x, 1e-5);
    assert_near(-contact.normal.y * contact.depth, y, 1e-5);
    assert_true(c2d_collide(b, NULL, a, pa, &contact));
    assert_near(contact.normal.x * contact.depth, x, 1e-5);
    assert_near(contact.normal.y * contact.depth, y, 1e-5);
}

static void box_sunk_in_eleven_tiles_gets_the_push_of_one_block(void **state) {
    (void)state;
    c2d_shape *floor = solid_map(12, 1, 16);
    c2d_shape *box = shape_of("rect 8 15.5 168 31.5");
    c2d_contact contact;
    assert_push(box, NULL, floor, 0, 0.5);
    assert_true(c2d_collide(box, NULL, floor, NULL, &contact));
    assert_true(contact.depth == 0.5F && contact.normal.x == 0 && contact.normal.y == -1);
    assert_int_equal(contact.point_count, 2);
    assert_near(fminf(contact.points[0].x, contact.points[1].x), 8, 0);
    assert_near(fmaxf(contact.points[0].x, contact.points[1].x), 168, 0);
    assert_near(contact.points[0].y, 15.75, 0);
    assert_in_range(contact.part_b, 0, 10);
    c2d_shape_release(box);
    c2d_shape_release(floor);
}

static void known_pushes_are_found(void **state) {
    (void)state;
    static const struct {
        const char *a, *b;
        double x, y;
    } cases[] = {
        /* Out of a corner, and off two circles at once. */
        {"rect -1 -2 3 3", "rect -9 -9 9 0 + rect -9 0 0 9", 1, 2},
        {"circle 0 1 2", "circle -3 0 3 + circle 3 0 3", 0, 3},
        /* Into a corridor, a slanted corridor and a hole of exactly the right size. */
        {"rect 0 0.25 2 2.25", "rect -20 -9 20 0 + rect -20 2 20 9", 0, -0.25},
        {"circle 3 2.5 2.5", "polygon -40 -30 40 30 40 -30 + polygon -40 -23.75 40 36.25 -40 36.25",
         -1.38, 1.84},
        {"rect 0.5 0.25 2.5 2.25", "rect -9 -9 9 0 + rect -9 2 9 9 + rect -9 0 0 2 + rect 2 0 9 2",
         -0.5, -0.25},
        {"segment 1 0.5 1 2.5", "rect -20 -9 1 0 + rect 1 -9 20 0 + rect -20 2 20 9", 0, -0.5},
        {"rect 0 0.25 2 2.25", "polyline -20 0 20 0 20 2 -20 2", 0, -0.25},
        /* A seam is no way out for a shape without area. */
        {"point 0.25 3", "rect -9 0 0 5 + rect 0 0 9 5", 0, 2},
        {"point 0 3", "rect -9 0 0 5 + rect 0 0 9 5", 0, 2},
        {"segment 0.25 3 0.25 4", "rect -9 0 0 5 + rect 0 0 9 5", 0, 2},
        {"line 0.25 0 0.25 1", "rect -9 0 0 5 + rect 0 0 3 5", 2.75, 0},
        {"segment -1 0.25 9 0.25", "polyline 0 -5 0 0 0 5", 1, 0},
        {"segment -1 0.25 9 0.25", "rect 0 0 4 7 + rect 4 -7 8 0", 5, 0},
        /* Nor for one too thin to tell from such a shape. */
        {"circle 0 0 1e-20", "rect -9 -3 0.25 2 + rect 0.25 -3 9 2", 0, 2},
        {"rect 0 0 1e-20 1", "rect -9 -3 0.25 2 + rect 0.25 -3 9 2", 0, 2},
        /* But parts on either side that do not join leave one. */
        {"segment -1 0.25 9 0.25", "rect 0 0 3 7 + rect 4 -7 8 0", 0, -0.25},
        {"line 0 0.5 2 1.5", "polygon 0 0 -9 0 0 9 + polygon 2 1 9 1 2 -9", 0.2, -0.4},
        /* The end of a snug corridor, made by a part that is met late. */
        {"polyline 4.5 3 3.5 4 4.5 5 4.5 4 5 4 5 3.5",
         "polygon 10 0 0 0 0 1 1 1 1 4 2 4 2 8 3 8 3 4 4 4 4 6 5 6 5 2 6 2 6 6 7 6 7 5 8 5 8 2 9 2 "
         "9 3 10 3",
         -0.5, 2.5},
        /* A circle's tangent does not open a seam. */
        {"point 0.5 0", "rect -9 -3 0 9 + rect 0 -3 9 9 + circle 1 0 1", 0, -3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        c2d_shape *a = shape_of(cases[i].a);
        c2d_shape *b = shape_of(cases[i].b);
        assert_push(a, NULL, b, cases[i].x, cases[i].y);
        c2d_shape_release(a);
        c2d_shape_release(b);
    }
}

/* The push lays a segment along a spike, a stretch of a chain or a needle. However slightly the two
 * are tilted, they do not make a seam with the face beside them. */
static void thin_parts_all_but_parallel_make_no_seam(void **state) {
    (void)state;
    static const struct {
        const char *a, *b;
        double depth;
    } cases[] = {
        {"segment -2 0.75 0 0.75", "polygon 0 2 0 3 -1 3 -1 0 -2 0 3 0 3 3 1 3 1 2", 0.75},
        {"segment -2 0.75 0 0.75", "rect -1 0 3 3 + segment -2 0 -1 0", 0.75},
        {"segment -2 0.75 0 0.75", "rect -1 0 3 3 + polygon -2 0 -1 0 -1 1e-20", 0.75},
        {"segment -2 0.75 0 0.75", "rect -1 0 3 3 + rect -2 0 -1 1e-20", 0.75},
        {"polyline 6 3 3 6 0 9 0 3", "polyline 2.25 2.25 2.25 8.25 8.25 2.25 17.25 11.25",
         1.06066017},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        c2d_shape *a = shape_of(cases[i].a);
        c2d_shape *b = shape_of(cases[i].b);
        for (int tilt = 2 * 30; tilt < 2 * 150; tilt++) {
            c2d_pose pose = {0, 0, 1, ldexpf(tilt % 2 ? 1.0F : -1.0F, -(tilt / 2))};
            c2d_contact contact;
            assert_true(c2d_collide_general(a, &pose, b, NULL, &contact));
            assert_near(contact.depth, cases[i].depth, 1e-5);
            assert_true(c2d_collide_general(b, NULL, a, &pose, &contact));
            assert_near(contact.depth, cases[i].depth, 1e-5);
        }
        c2d_shape_release(a);
        c2d_shape_release(b);
    }
}

/* From the middle of a disc every way out is as short, even that into the cusp beside a wall. */
static void the_check_accepts_a_push_into_a_cusp(void **state) {
    (void)state;
    oracle_case c = {0};
    assert_true(oracle_operand_init(&c.a, oracle_shape_parse("point 0 0")));
    assert_true(oracle_operand_init(&c.b, oracle_shape_parse("circle 0 0 7 + rect -9 7 9 20")));
    assert_true(is_snug_fit(&c, (oracle_vec){1e-6, 7.000001}, 1e-4));
    assert_false(is_snug_fit(&c, (oracle_vec){0, 7.001}, 1e-4));
    assert_false(is_snug_fit(&c, (oracle_vec){0, 6.999}, 1e-4));
    oracle_case_free(&c);
}

static void bow_ties_do_not_rest_across_each_other(void **state) {
    (void)state;
    c2d_shape *a = shape_of("rect -1 0 0 1 + rect 0 -1 1 0");
    c2d_shape *b = shape_of("rect -0.9 -0.9 0.1 0.1 + rect 0.1 0.1 1.1 1.1");
    c2d_pose far = {.x = 1000, .y = 1000}; /* no pose there puts one waist on the other */
    c2d_contact contact;
    assert_true(c2d_collide(a, &far, b, &far, &contact));
    assert_true(contact.depth > 1);
    c2d_shape_release(a);
    c2d_shape_release(b);
}

/* No float pose puts the box against the segment, so the exact test cannot vouch for the place. */
static void box_in_a_slot_of_its_size_rests_against_a_segment(void **state) {
    (void)state;
    c2d_shape *box = shape_of("rect 1000 0 1004 2");
    c2d_shape *slot = shape_of("rect -9 -9 9 0 + rect -9 2 9 11 + segment 0.1 0 0.1 2");
    c2d_contact contact;
    assert_true(c2d_collide(box, &(c2d_pose){.x = -1000.5F}, slot, NULL, &contact));
    assert_near(contact.depth, 0.6, 1e-6);
    c2d_shape_release(box);
    c2d_shape_release(slot);
}

/* The hole all but touches the top, edge 0, so the diagonals from it to the corners lie within
 * rounding behind that edge. Shallow pushes have a test of their own, which this goes round. */
static void diagonal_just_behind_an_edge_does_not_name_the_contact(void **state) {
    (void)state;
    const c2d_vec2 rings[] = {{8, 0}, {-8, 0}, {0, -8}, {1, -2}, {0, -0x1p-50F}, {-1, -2}};
    c2d_shape *holed = c2d_polygon_with_holes(rings, (size_t[]){3, 3}, 2);
    c2d_shape *ball = c2d_circle_new(0, 0, 1);
    for (int side = -1; side <= 1; side += 2) {
        c2d_pose pose = {.x = 6.0F * (float)side, .y = 0.5F};
        c2d_contact contact;
        assert_true(c2d_collide_general(ball, &pose, holed, NULL, &contact));
        assert_int_equal(contact.part_b, 0);
    }
    c2d_shape_release(holed);
    c2d_shape_release(ball);
}

/* It slides out lengthwise from between a wall and a disc, so no face resists the push. */
static void segment_drawn_out_of_a_cusp_has_its_point_there(void **state) {
    (void)state;
    c2d_shape *segment = shape_of("segment 10 9.5 10 13");
    c2d_shape *cusp = shape_of("rect 10 0 20 20 + circle 7 10 3");
    c2d_contact contact;
    assert_true(c2d_collide(segment, NULL, cusp, NULL, &contact));
    assert_near(contact.depth, 0.5, 1e-4);
    assert_near(contact.points[0].x, 10, 1e-4);
    assert_true(contact.points[0].y > 9.7 && contact.part_b < 2);
    c2d_shape_release(segment);
    c2d_shape_release(cusp);
}

static void touching_never_gives_a_seams_normal(void **state) {
    (void)state;
    static const char *const movers[] = {
        "point 0 0",    "segment 0 0 1 0",  "segment 0 0 0 1",      "rect 0 0 1 1",
        "rect 0 0 2 1", "circle 0 0.5 0.5", "polygon 0 0 1 1 -1 1", "polyline 1 1 0 0 -1 1"};
    enum { FLOORS = 3 };
    c2d_shape *floors[FLOORS] = {solid_map(8, 2, 1), solid_map(8, 5, 1),
                                 shape_of("polyline 0 2 3 2 4 2 5 2 8 2")};
    for (int32_t col = 0; col < 8; col++) {
        c2d_tilemap_set(floors[1], col, 2, 0); /* a corridor one cell high */
    }
    for (size_t i = 0; i < COUNT_OF(movers) * FLOORS; i++) {
        c2d_shape *mover = shape_of(movers[i / FLOORS]);
        for (int x = 4; x <= 10; x++) {
            c2d_contact contact;
            c2d_pose pose = {.x = (float)x / 2, .y = 2};
            assert_true(c2d_collide(mover, &pose, floors[i % FLOORS], NULL, &contact));
            assert_true(contact.depth == 0 && contact.normal.x == 0);
            assert_true(contact.normal.y == -1 || i % FLOORS != 0);
        }
        c2d_shape_release(mover);
    }
    for (size_t i = 0; i < FLOORS; i++) {
        c2d_shape_release(floors[i]);
    }
}

enum { SKYLINE_COLS = 10 };

/* The same columns as tiles and as one outline. */
static void make_skyline(rng *random, c2d_shape **map, c2d_shape **outline) {
    c2d_vec2 points[2 * SKYLINE_COLS + 2] = {{SKYLINE_COLS, 0}, {0, 0}};
    *map = c2d_tilemap_new(SKYLINE_COLS, 8, 1, 1);
    for (int32_t col = 0; col < SKYLINE_COLS; col++) {
        int32_t height = rng_int(random, 1, 8);
        for (int32_t row = 0; row < height; row++) {
            c2d_tilemap_set(*map, col, row, 1);
        }
        points[2 * col + 2] = (c2d_vec2){(float)col, (float)height};
        points[2 * col + 3] = (c2d_vec2){(float)col + 1, (float)height};
    }
    *outline = c2d_polygon_new(points, COUNT_OF(points));
}

static void tile_map_answers_as_its_outline_near_and_far(void **state) {
    (void)state;
    static lattice_shape mover;
    rng random = rng_seeded(3);
    for (int round = 0; round < lattice_rounds(600); round++) {
        c2d_shape *map;
        c2d_shape *outline;
        make_skyline(&random, &map, &outline);
        lattice_shape_init(&mover, &random, (oracle_kind)(round % ORACLE_KIND_COUNT), 0.5);
        lattice_shape_place(&mover, &random, 6);
        c2d_pose near = {-5, -4, 1, 0};
        c2d_pose far = {near.x + 1e6F, near.y - 3e6F, 1, 0};
        c2d_pose mover_far = *mover.operand.pose;
        mover_far.x += 1e6F;
        mover_far.y -= 3e6F;
        c2d_contact tiled = {.depth = -1};
        c2d_contact merged = tiled;
        c2d_contact distant = tiled;
        c2d_collide(mover.operand.shape, mover.operand.pose, map, &near, &tiled);
        c2d_collide(mover.operand.shape, mover.operand.pose, outline, &near, &merged);
        c2d_collide(mover.operand.shape, &mover_far, map, &far, &distant);
        if (!is_within(merged.depth - tiled.depth, 1e-5) ||
            !is_within(distant.depth - tiled.depth, 1e-5)) {
            lattice_shape_print(&mover, "mover");
            fail_msg("round %d: %g in tiles, %g merged, %g far away", round, tiled.depth,
                     merged.depth, distant.depth);
        }
        lattice_shape_free(&mover);
        c2d_shape_release(map);
        c2d_shape_release(outline);
    }
}

static void buried_shapes_come_out_without_allocating(void **state) {
    (void)state;
    static const char *const movers[] = {"point 0 0",    "segment 0 0 0 1",      "circle 0 0 0.3",
                                         "rect 0 0 1 1", "polyline 0 0 1 0 1 1", "line 0 0 1 0"};
    c2d_shape *rock = solid_map(60, 60, 1);
    for (size_t i = 0; i < COUNT_OF(movers); i++) {
        c2d_shape *mover = shape_of(movers[i]);
        c2d_pose pose = {.x = 30, .y = 20};
        c2d_contact contact;
        heap counted = {0};
        heap_install(&counted);
        assert_true(c2d_collide(mover, &pose, rock, NULL, &contact));
        heap_uninstall();
        assert_int_equal(counted.requests, 0);
        assert_near(contact.depth, 20.5, 0.501);
        pose.x -= contact.normal.x * (contact.depth + 1e-4F);
        pose.y -= contact.normal.y * (contact.depth + 1e-4F);
        assert_false(c2d_overlap(mover, &pose, rock, NULL));
        c2d_shape_release(mover);
    }
    c2d_shape_release(rock);
}

/* No straight walk along an axis or a diagonal would find this cave. */
static void shortest_push_is_found_among_256_parts(void **state) {
    (void)state;
    c2d_shape *rock = solid_map(40, 40, 1);
    c2d_shape *ball = shape_of("circle 20.5 20.5 0.25");
    c2d_tilemap_set(rock, 28, 23, 0);
    c2d_shape *point = shape_of("point 22.5 20.5");
    assert_push(ball, NULL, rock, 7.75, 2.75);
    assert_push(point, NULL, rock, 5.5, 2.5);
    c2d_shape_release(point);
    c2d_shape_release(ball);
    c2d_shape_release(rock);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(box_sunk_in_eleven_tiles_gets_the_push_of_one_block),
        cmocka_unit_test(known_pushes_are_found),
        cmocka_unit_test(thin_parts_all_but_parallel_make_no_seam),
        cmocka_unit_test(the_check_accepts_a_push_into_a_cusp),
        cmocka_unit_test(bow_ties_do_not_rest_across_each_other),
        cmocka_unit_test(box_in_a_slot_of_its_size_rests_against_a_segment),
        cmocka_unit_test(diagonal_just_behind_an_edge_does_not_name_the_contact),
        cmocka_unit_test(segment_drawn_out_of_a_cusp_has_its_point_there),
        cmocka_unit_test(touching_never_gives_a_seams_normal),
        cmocka_unit_test(tile_map_answers_as_its_outline_near_and_far),
        cmocka_unit_test(buried_shapes_come_out_without_allocating),
        cmocka_unit_test(shortest_push_is_found_among_256_parts),
        cmocka_unit_test(push_separates_and_no_shorter_one_does),
        cmocka_unit_test(so_does_a_push_out_of_terrain),
        cmocka_unit_test(so_does_a_push_of_many_vertices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
