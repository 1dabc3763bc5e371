/* c2d_contacts(). */
#include "collide/lattice_shape.h"
#include "collide/shorthand.h"

#include "support/refusal.h"

enum { MOST_CONTACTS = 1024 };

static bool names_are_in_order(const c2d_contact *p, const c2d_contact *q) {
    uint32_t first[] = {p->part_a, p->subpart_a, p->part_b, p->subpart_b};
    uint32_t second[] = {q->part_a, q->subpart_a, q->part_b, q->subpart_b};
    int i = 0;
    while (i < 3 && first[i] == second[i]) {
        i++;
    }
    return first[i] <= second[i];
}

/* Whether the place on a surface that a contact stands for is outside or on the shape's outline. */
static bool faces_outward(const oracle_operand *operand, const c2d_contact *contact, double sign,
                          double tolerance) {
    for (uint32_t i = 0; i < 16; i++) {
        oracle_vec point =
            moved(contact->points[0], sign * (contact->depth / 2 + tolerance), contact->normal);
        point.x += tolerance * cos(i * 0.8);
        point.y += tolerance * sin(i * 0.8);
        if (oracle_distance_to(operand->body, point, NULL) > 0) {
            return true;
        }
    }
    /* Where a curve touches the surface, the outside is a cusp that opens along it. */
    c2d_vec2 along = {-contact->normal.y, contact->normal.x};
    oracle_vec above =
        moved(contact->points[0], sign * (contact->depth / 2 + tolerance / 100), contact->normal);
    for (int side = -30; side <= 30; side += 60) {
        oracle_vec point = {above.x + side * tolerance * along.x,
                            above.y + side * tolerance * along.y};
        if (oracle_distance_to(operand->body, point, NULL) > 0) {
            return true;
        }
    }
    return false;
}

static const char *check_contact(oracle_case *c, const c2d_contact *contact,
                                 const c2d_contact *whole) {
    oracle_note("depth %.9g of %.9g; normal %.9g %.9g; %u points %.9g %.9g, %.9g %.9g",
                contact->depth, whole->depth, contact->normal.x, contact->normal.y,
                contact->point_count, contact->points[0].x, contact->points[0].y,
                contact->points[1].x, contact->points[1].y);
    double tolerance = oracle_length_tolerance(c, whole->depth);
    if (!is_unit(contact->normal)) {
        return "a normal is no unit vector";
    }
    if (!(contact->depth >= 0 && contact->depth <= whole->depth + tolerance) ||
        (whole->depth == 0 && contact->depth != 0)) {
        return "a pair is deeper than the whole";
    }
    oracle_vec point = widened(contact->points[0]);
    if (!is_on_part(&c->a, point, contact->part_a, contact->subpart_a, DBL_MAX) ||
        !is_on_part(&c->b, point, contact->part_b, contact->subpart_b, DBL_MAX)) {
        return "a name is of no part";
    }
    /* Off the lattice a surface may face a crack too thin to sample. Two points are clipped
     * to a face, so they are not where the push ends. */
    bool own_normal = gap_between(contact->normal, whole->normal) > 1e-6 && tolerance > 1e-40;
    if (own_normal && contact->point_count == 1 &&
        (c->regime == ORACLE_TIED || c->regime == ORACLE_CROWDED) &&
        !(faces_outward(&c->a, contact, 1, 10 * tolerance) &&
          faces_outward(&c->b, contact, -1, 10 * tolerance))) {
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
        if (fault || (i > 0 && !names_are_in_order(&contacts[i - 1], &contacts[i]))) {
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floor_and_wall_each_keep_their_own_normal),
        cmocka_unit_test(flat_floor_has_one_normal_however_little_a_tile_is_overlapped),
        cmocka_unit_test(each_cell_that_overlaps_has_one_contact),
        cmocka_unit_test(contacts_are_sound_for_every_pair_of_kinds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
