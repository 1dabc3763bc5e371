/* c2d_contacts(). */
#include "collide/lattice_shape.h"
#include "collide/shorthand.h"

#include "support/refusal.h"

enum { MOST_CONTACTS = 1024 };

static bool part_ids_are_in_order(const c2d_contact *p, const c2d_contact *q) {
    uint32_t first[] = {p->part_a, p->subpart_a, p->part_b, p->subpart_b};
    uint32_t second[] = {q->part_a, q->subpart_a, q->part_b, q->subpart_b};
    int i = 0;
    while (i < 3 && first[i] == second[i]) {
        i++;
    }
    return first[i] <= second[i];
}

/* Whether a probe is outside the shape, and its way back to the shape is against `outward`. */
static bool is_above_surface(const oracle_operand *operand, oracle_vec probe, oracle_vec outward) {
    double height = oracle_distance_to(operand->body, probe, NULL);
    return height > 0 && is_on(operand, stepped(probe, -height, outward), height / 64);
}

/* Whether `outward` is a normal of the shape's boundary at a point, or just beside it. Where curves
 * are tangent the outside is a cusp, which may open above or below the tangent, and at a step s
 * along it is at least s s / size wide. So the probes climb from there on both sides. */
static bool has_normal_within(const oracle_operand *operand, oracle_vec point, oracle_vec outward,
                              double step) {
    for (int rung = 0; rung < 20; rung++) {
        for (int i = 0; i < 6; i++) {
            double up = (i < 3 ? step : -step) * pow(0.7, rung);
            double along = (i + 1) % 3 - 1;
            oracle_vec probe = {point.x + up * outward.x - along * step * outward.y,
                                point.y + up * outward.y + along * step * outward.x};
            if (is_above_surface(operand, probe, outward)) {
                return true;
            }
        }
    }
    return false;
}

/* The shorter step finds a stretch of boundary that two other parts only just leave bare. */
static bool has_normal_at(const oracle_operand *operand, oracle_vec point, oracle_vec outward) {
    double step = oracle_size(operand->body) / 256;
    return has_normal_within(operand, point, outward, step) ||
           has_normal_within(operand, point, outward, step / 8);
}

/* Whether the normal is the boundary's at a vertex of the child, cell or polygon named. */
static bool has_normal_at_vertex(const oracle_operand *operand, const uint32_t ids[2],
                                 oracle_vec outward, double tolerance) {
    size_t count;
    const oracle_landmark *edges = oracle_landmarks(operand->body, &count);
    for (size_t i = 0; i < count; i++) {
        oracle_vec vertex = stepped(in_world(operand, edges[i].from), edges[i].radius, outward);
        if (oracle_distance_to_outline(operand->body, vertex, ids) <= tolerance &&
            has_normal_at(operand, vertex, outward)) {
            return true;
        }
    }
    return false;
}

/* The same within an edge that is square to it, of which other parts may hide both ends. */
static bool has_normal_on_edge(const oracle_operand *operand, const uint32_t ids[2],
                               oracle_vec outward, double tolerance) {
    enum { PLACES = 64 };
    size_t count;
    const oracle_landmark *edges = oracle_landmarks(operand->body, &count);
    for (size_t i = 0; i < count; i++) {
        oracle_vec from = stepped(in_world(operand, edges[i].from), edges[i].radius, outward);
        oracle_vec along =
            stepped(in_world(operand, edges[i].to), -1, in_world(operand, edges[i].from));
        bool is_square = fabs(along.x * outward.x + along.y * outward.y) < tolerance;
        for (int k = 1; is_square && k < PLACES; k++) {
            oracle_vec place = stepped(from, (double)k / PLACES, along);
            if (oracle_distance_to_outline(operand->body, place, ids) <= tolerance &&
                has_normal_at(operand, place, outward)) {
                return true;
            }
        }
    }
    return false;
}

/* Where edges lie along each other, rounding their ends opens a crack that no probe fits in. */
static bool may_have_cracks(const oracle_case *c, const oracle_operand *operand) {
    bool rounded =
        operand->style.irregular || c->regime == ORACLE_NUDGED || c->regime == ORACLE_TINY;
    return rounded && operand->kind > ORACLE_CONCAVE;
}

/* The normal must be the boundary's where the push ends: at the deepest point, or in the middle of
 * two. A pair that overlaps beside its surface, not under it, has that normal at a vertex. One
 * that only touches keeps its points and its depth of 0, so its push may end anywhere on the edge.
 */
static bool is_surface_normal(const oracle_case *c, const c2d_contact *contact, bool of_a) {
    const oracle_operand *operand = of_a ? &c->a : &c->b;
    double sign = of_a ? 1 : -1;
    double tolerance = oracle_point_tolerance(c, contact->depth, contact->points[0]);
    if (tolerance > 2e-4 * oracle_size(operand->body) || may_have_cracks(c, operand)) {
        return true; /* the points are too coarse to probe this shape from */
    }
    oracle_vec outward = moved((c2d_vec2){0, 0}, sign, contact->normal);
    oracle_vec first = moved(contact->points[0], sign * contact->depth / 2, contact->normal);
    oracle_vec last = moved(contact->points[1], sign * contact->depth / 2, contact->normal);
    uint32_t ids[2] = {of_a ? contact->part_a : contact->part_b,
                       of_a ? contact->subpart_a : contact->subpart_b};
    return has_normal_at(operand, first, outward) ||
           has_normal_at(operand, (oracle_vec){(first.x + last.x) / 2, (first.y + last.y) / 2},
                         outward) ||
           has_normal_at_vertex(operand, ids, outward, tolerance) ||
           (contact->depth == 0 && has_normal_on_edge(operand, ids, outward, tolerance));
}

static const char *check_contact(oracle_case *c, const c2d_contact *contact,
                                 const c2d_contact *whole) {
    oracle_note("depth %.9g of %.9g; normal %.9g %.9g; %u points %.9g %.9g, %.9g %.9g; parts %d.%d "
                "%d.%d",
                contact->depth, whole->depth, contact->normal.x, contact->normal.y,
                contact->point_count, contact->points[0].x, contact->points[0].y,
                contact->points[1].x, contact->points[1].y, contact->part_a, contact->subpart_a,
                contact->part_b, contact->subpart_b);
    double tolerance = oracle_length_tolerance(c, whole->depth);
    if (!is_unit(contact->normal)) {
        return "a normal is no unit vector";
    }
    if (!(contact->depth >= 0 && contact->depth <= whole->depth + tolerance) ||
        (whole->depth == 0 && contact->depth != 0)) {
        return "a pair is deeper than the whole";
    }
    for (size_t i = 0; i < 2; i++) {
        c2d_vec2 point = contact->points[i];
        double reach = contact->depth / 2 + oracle_point_tolerance(c, whole->depth, point);
        if (!is_in_part(&c->a, widened(point), contact->part_a, contact->subpart_a, reach) ||
            !is_in_part(&c->b, widened(point), contact->part_b, contact->subpart_b, reach)) {
            return "a point is further than half the depth from a part named";
        }
    }
    if (gap_between(contact->normal, whole->normal) > 1e-6 &&
        !(is_surface_normal(c, contact, true) && is_surface_normal(c, contact, false))) {
        return "a normal points into a seam";
    }
    return NULL;
}

static const char *check_contacts(oracle_case *c) {
    static c2d_contact contacts[MOST_CONTACTS];
    c2d_contact few[3];
    c2d_contact whole;
    size_t count = c2d_contacts(OPERANDS(c), contacts, MOST_CONTACTS);
    if ((count > 0) != oracle_overlap(c->a.body, c->b.body)) {
        return "hit or miss is wrong";
    }
    if (c2d_contacts(SWAPPED_OPERANDS(c), NULL, 0) != count ||
        c2d_contacts(OPERANDS(c), few, COUNT_OF(few)) != count ||
        memcmp(few, contacts, (count < COUNT_OF(few) ? count : COUNT_OF(few)) * sizeof *few) != 0) {
        return "a short list is not the start of the long one";
    }
    c2d_collide(OPERANDS(c), &whole);
    for (size_t i = 0; i < count && i < MOST_CONTACTS && !both_lines(c); i++) {
        const char *fault = check_contact(c, &contacts[i], &whole);
        if (fault || (i > 0 && !part_ids_are_in_order(&contacts[i - 1], &contacts[i]))) {
            return fault ? fault : "the contacts are out of order";
        }
    }
    return NULL;
}

static void contacts_are_sound_for_every_pair_of_kinds(void **state) {
    (void)state;
    assert_property_holds((oracle_property){
        .name = "contacts", .check = check_contacts, .quick_cases = 4e3, .long_cases = 2e5});
}

static void each_cell_that_overlaps_has_one_contact(void **state) {
    (void)state;
    static lattice_shape mover;
    static lattice_shape cell;
    rng random = rng_seeded(5);
    lattice_shape_parse(&cell, "rect 0 0 1 1");
    for (int round = 0; round < lattice_rounds(200); round++) {
        c2d_shape *map = solid_map(6, 6, 1);
        c2d_pose pose = {-3, -3, 1, 0};
        for (int32_t i = 0; i < 36; i++) {
            c2d_tilemap_set(map, i % 6, i / 6, (uint32_t)rng_int(&random, 0, 1));
        }
        lattice_shape_init(&mover, &random, (oracle_kind)(round % ORACLE_SMALL_CONVEX), 0.5);
        lattice_shape_place(&mover, &random, 4);
        c2d_contact contacts[36];
        size_t count =
            c2d_contacts(mover.operand.shape, mover.operand.pose, map, &pose, contacts, 36);
        size_t expected = 0;
        for (int32_t i = 0; i < 36; i++) {
            c2d_cell at = {i % 6, i / 6, 0};
            oracle_operand_place(&cell.operand,
                                 &(c2d_pose){(float)at.col - 3, (float)at.row - 3, 1, 0});
            if (c2d_tilemap_get(map, at.col, at.row) &&
                oracle_overlap(mover.operand.body, cell.operand.body)) {
                assert_true(expected < count);
                assert_int_equal(contacts[expected].depth > 0,
                                 oracle_relate(mover.operand.body, cell.operand.body) ==
                                     ORACLE_PENETRATING);
                assert_int_equal(contacts[expected++].part_b, i);
            }
        }
        assert_int_equal(count, expected);
        lattice_shape_free(&mover);
        c2d_shape_release(map);
    }
    lattice_shape_free(&cell);
}

static void flat_floor_has_one_normal_however_little_a_tile_is_overlapped(void **state) {
    (void)state;
    static const char *const movers[] = {
        "rect 0 0 1 1",         "rect 0 0 2.0625 1", "circle 0 1 1",    "capsule 0 0.5 1 0.5 0.5",
        "polygon 0 0 1 1 -1 1", "point 0 0",         "segment 0 0 0 1", "segment 0 0 1 0"};
    c2d_shape *floor = solid_map(12, 3, 1);
    for (size_t i = 0; i < COUNT_OF(movers); i++) {
        c2d_shape *mover = shape_of(movers[i]);
        for (int k = 0; k < 3 * 17; k++) {
            static const float depths[] = {0, 0.25F, 1};
            int sixteenths = k / 3;
            c2d_pose pose = {.x = 4 + (float)sixteenths / 16, .y = 3 - depths[k % 3]};
            c2d_contact contacts[16];
            size_t count = c2d_contacts(mover, &pose, floor, NULL, contacts, COUNT_OF(contacts));
            assert_in_range(count, 1, COUNT_OF(contacts));
            for (size_t n = 0; n < count; n++) {
                assert_near(contacts[n].normal.y, -1, 1e-6);
                assert_true(contacts[n].depth <= depths[k % 3]);
            }
        }
        c2d_shape_release(mover);
    }
    c2d_shape_release(floor);
}

static void floor_and_wall_each_keep_their_own_normal(void **state) {
    (void)state;
    c2d_shape *corner = shape_of("rect 0 -4 4 0 + rect 4 -4 8 0 + rect -4 0 0 8");
    c2d_shape *box = shape_of("rect -0.25 -0.5 4.125 3");
    c2d_contact contacts[3];
    assert_int_equal(c2d_contacts(box, NULL, corner, NULL, contacts, 3), 3);
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(contacts[i].part_b, i);
        assert_near(i < 2 ? contacts[i].normal.y : contacts[i].normal.x, -1, 0);
        assert_near(contacts[i].depth, i < 2 ? 0.5 : 0.25, 0);
    }
    assert_refused(c2d_contacts(box, NULL, corner, NULL, NULL, 1), ARGUMENT, "contacts");
    assert_refused(c2d_contacts(NULL, NULL, corner, NULL, NULL, 0), ARGUMENT, "c2d_contacts");
    c2d_shape_release(corner);
    c2d_shape_release(box);
}

/* The left faces of tiles 1 and 5 are in line, with an empty cell between them. */
static void contact_stays_on_its_own_side_of_a_gap(void **state) {
    (void)state;
    c2d_shape *map = c2d_tilemap_new(2, 3, 2, 1);
    c2d_tilemap_write(map, 0, 0, 2, 3, (uint32_t[]){1, 1, 1, 0, 0, 1});
    c2d_shape *body = shape_of("polygon -2 0 1 -1 3 3 -2 2");
    for (int sunk = 0; sunk < 2; sunk++) {
        c2d_contact contacts[4];
        c2d_pose pose = {.x = (float)sunk / 64};
        assert_int_equal(c2d_contacts(map, NULL, body, &pose, contacts, 4), 4);
        assert_int_equal(contacts[1].part_a, 1);
        assert_int_equal(contacts[1].depth > 0, sunk);
        assert_near(contacts[1].depth, 0, sunk / 16.0);
        assert_near(gap_between(contacts[1].points[0], (c2d_vec2){2, 1}), 0, sunk / 16.0 + 1e-6);
    }
    c2d_shape_release(body);
    c2d_shape_release(map);
}

/* The middle of the touch is hidden by later edges, and the first edge's far side is bare. */
static void touch_never_takes_the_normal_of_the_far_side(void **state) {
    (void)state;
    c2d_shape *hook = shape_of("polyline 2 4 2 0 4 0 0 0 4 4 6 4 1");
    c2d_shape *stick = shape_of("segment 1 -1 1 3");
    c2d_contact contacts[4];
    assert_int_equal(c2d_contacts(hook, NULL, stick, NULL, contacts, 4), 4);
    assert_true(contacts[0].part_a == 0 && contacts[0].depth == 0 && contacts[0].normal.x == -1);
    c2d_shape_release(hook);
    c2d_shape_release(stick);
}

/* As a compound's child it takes none of the short cuts for a convex shape. */
static void a_wheel_has_the_same_contacts_alone_and_as_a_child(void **state) {
    (void)state;
    static c2d_contact found[2][MOST_CONTACTS];
    rng random = rng_seeded(9);
    c2d_shape *wheel = c2d_ellipse_new(0, 0, 3, 2, 0.002F);
    c2d_shape *parent = c2d_compound_new(&wheel, 1);
    c2d_shape *map = c2d_tilemap_new(10, 10, 1, 1);
    for (int round = 0; round < 30; round++) {
        for (int32_t i = 0; i < 100; i++) {
            c2d_tilemap_set(map, i % 10, i / 10, (uint32_t)rng_int(&random, 0, 1));
        }
        c2d_pose pose;
        float x = rng_float(&random, 0, 5);
        c2d_pose_set(&pose, x, 5, rng_float(&random, 0, 6));
        size_t count = c2d_contacts(wheel, &pose, map, NULL, found[0], MOST_CONTACTS);
        assert_int_equal(c2d_contacts(parent, &pose, map, NULL, found[1], MOST_CONTACTS), count);
        for (size_t i = 0; i < count; i++) {
            assert_near(found[0][i].depth, found[1][i].depth, 1e-4);
            assert_near(found[0][i].normal.x, found[1][i].normal.x, 1e-4);
            assert_near(found[0][i].normal.y, found[1][i].normal.y, 1e-4);
        }
    }
    c2d_shape_release(wheel);
    c2d_shape_release(parent);
    c2d_shape_release(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floor_and_wall_each_keep_their_own_normal),
        cmocka_unit_test(flat_floor_has_one_normal_however_little_a_tile_is_overlapped),
        cmocka_unit_test(contact_stays_on_its_own_side_of_a_gap),
        cmocka_unit_test(touch_never_takes_the_normal_of_the_far_side),
        cmocka_unit_test(each_cell_that_overlaps_has_one_contact),
        cmocka_unit_test(a_wheel_has_the_same_contacts_alone_and_as_a_child),
        cmocka_unit_test(contacts_are_sound_for_every_pair_of_kinds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
