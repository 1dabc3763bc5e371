/* The table's cells for outlines and compounds, against the general path and the oracle. */
#include "support/stack.h"

#include "collide/checks.h"
#include "collide/composite/boundary_normal.h"
#include "collide/composite/circle_contacts.h"
#include "collide/composite/shallow_push.h"
#include "collide/seams/boundary_points.h"
#include "collide/table.h"
#include "support/coastline.h"

enum {
    OUTLINE_KINDS = ORACLE_COMPOSITE_KINDS & ~(1 << ORACLE_BITMAP | 1 << ORACLE_TILEMAP),
    BOUNDED_KINDS = (ORACLE_CONVEX_KINDS | OUTLINE_KINDS) & ~(1 << ORACLE_LINE),
    MOST_CONTACTS = 128
};

static void overlap_and_penetration_are_exact(void **state) {
    (void)state;
    assert_property_holds((oracle_property){.name = "relation",
                                            .check = check_relation,
                                            .quick_cases = 1e4,
                                            .long_cases = 1e6,
                                            .kinds_a = BOUNDED_KINDS,
                                            .kinds_b = OUTLINE_KINDS});
}

/* Pushes */

static void note_contacts(const c2d_contact *found, const c2d_contact *general) {
    oracle_note("depth %.9g, not %.9g; normal %.9g %.9g, not %.9g %.9g; %u points, not %u: %.9g "
                "%.9g, not %.9g %.9g; parts %d.%d %d.%d, not %d.%d %d.%d",
                found->depth, general->depth, found->normal.x, found->normal.y, general->normal.x,
                general->normal.y, found->point_count, general->point_count, found->points[0].x,
                found->points[0].y, general->points[0].x, general->points[0].y, found->part_a,
                found->subpart_a, found->part_b, found->subpart_b, general->part_a,
                general->subpart_a, general->part_b, general->subpart_b);
}

static bool points_are_on(const oracle_operand *operand, const c2d_contact *contact, bool is_a,
                          double tolerance) {
    double reach = (is_a ? 0.5 : -0.5) * contact->depth;
    return is_on(operand, moved(contact->points[0], reach, contact->normal), tolerance) &&
           is_on(operand, moved(contact->points[1], reach, contact->normal), tolerance);
}

static bool ends_beside_clear_place(oracle_case *c, const c2d_contact *contact) {
    oracle_vec shift = moved((c2d_vec2){0, 0}, -contact->depth, contact->normal);
    double reach = oracle_length_tolerance(c, contact->depth);
    bool is_clear = false;
    for (int i = 0; i < 400 && !is_clear; i++) {
        oracle_shift(c->a.body, stepped(shift, reach, (oracle_vec){cos(2.4 * i), sin(2.4 * i)}), 1);
        is_clear = !oracle_overlap(c->a.body, c->b.body);
        oracle_place(c->a.body, c->a.pose);
    }
    return is_clear;
}

/* Of pushes that tie the two may take different ones. In other ties they may differ on which of the
 * places that touch is a point of the contact. */
static const char *compare_pushes(oracle_case *c, const c2d_contact *found,
                                  const c2d_contact *general) {
    double tolerance = oracle_point_tolerance(c, general->depth, general->points[0]);
    if (!is_within(found->depth - general->depth, oracle_length_tolerance(c, general->depth)) ||
        (found->depth == 0) != (general->depth == 0) || !is_unit(found->normal)) {
        return "the depth is not the general path's";
    }
    if (gap_between(found->normal, general->normal) > 1e-5) {
        if (!ends_beside_clear_place(c, found)) {
            return "another push does not separate";
        }
    } else if (c->regime == ORACLE_RANDOM &&
               (gap_between(found->points[0], general->points[0]) > tolerance ||
                gap_between(found->points[1], general->points[1]) > tolerance)) {
        return "the points are not the general path's";
    }
    if (!points_are_on(&c->a, found, true, tolerance) ||
        !points_are_on(&c->b, found, false, tolerance)) {
        return "a point is not midway between the surfaces";
    }
    /* A vertex has two edges to be named by, so the names need not be the general path's. */
    return push_ends_on_named_parts(c, found) ? NULL : "the push does not end on the parts named";
}

static const char *check_push(oracle_case *c) {
    c2d_contact found = {.depth = -1};
    c2d_contact general = found;
    bool hit = c2d_collide(OPERANDS(c), &found);
    if (hit != c2d_collide_general(OPERANDS(c), &general)) {
        return "hit or miss is wrong";
    }
    note_contacts(&found, &general);
    if (!hit) {
        return found.depth == -1 ? NULL : "a miss changes the result";
    }
    bool is_same = both_convex(c) || memcmp(&found, &general, sizeof found) == 0;
    return is_same ? NULL : compare_pushes(c, &found, &general);
}

static void pushes_are_those_of_the_general_path(void **state) {
    (void)state;
    oracle_property property = {.name = "push",
                                .check = check_push,
                                .quick_cases = 3e3,
                                .long_cases = 3e5,
                                .kinds_a = BOUNDED_KINDS,
                                .kinds_b = OUTLINE_KINDS};
    assert_property_holds(property);
    property.kinds_a = OUTLINE_KINDS;
    property.kinds_b = BOUNDED_KINDS;
    assert_property_holds(property);
}

/* A circle's contacts */

static bool contacts_match(const c2d_contact *found, const c2d_contact *general, double tolerance) {
    return gap_between(found->normal, general->normal) <= 2e-5 &&
           is_within(found->depth - general->depth, tolerance) &&
           gap_between(found->points[0], general->points[0]) <= tolerance;
}

/* In a compound, a circle takes the general path. */
static const char *compare_circle_contacts(c2d_shape *circle, const c2d_pose *pose,
                                           const c2d_shape *outline, const c2d_pose *place,
                                           double tolerance) {
    c2d_contact found[MOST_CONTACTS];
    c2d_contact general[MOST_CONTACTS];
    c2d_contact swapped[MOST_CONTACTS];
    c2d_shape *wrapped = c2d_compound_new(&circle, 1);
    size_t count = c2d_contacts(wrapped, pose, outline, place, general, MOST_CONTACTS);
    c2d_shape_release(wrapped);
    if (c2d_contacts(circle, pose, outline, place, found, MOST_CONTACTS) != count ||
        c2d_contacts(outline, place, circle, pose, swapped, MOST_CONTACTS) != count) {
        return "the count is wrong";
    }
    for (size_t i = 0; i < count && count <= MOST_CONTACTS; i++) {
        bool is_found = false;
        bool is_swapped = false;
        for (size_t k = 0; k < count; k++) {
            c2d_contact back = swapped[k];
            back.normal = (c2d_vec2){-back.normal.x, -back.normal.y};
            is_found |= found[k].part_b == general[i].part_b &&
                        contacts_match(&found[k], &general[i], tolerance);
            is_swapped |=
                back.part_a == found[i].part_b && contacts_match(&back, &found[i], tolerance);
        }
        if (!is_found || !is_swapped) {
            note_contacts(&found[i], &general[i]);
            return is_found ? "swapping changes a contact" : "a contact is not the general path's";
        }
    }
    return NULL;
}

static const char *check_circle_contacts(oracle_case *c) {
    c2d_operands pair;
    c2d_contact found[C2D_MOST_CIRCLE_CONTACTS];
    c2d_contact whole, general;
    uint32_t count;
    if (!c2d_check_operands(__func__, OPERANDS(c), &pair) ||
        !c2d_find_circle_contacts(&pair, found, &count)) {
        return NULL;
    }
    if (!c2d_collide(OPERANDS(c), &whole) || !c2d_collide_general(OPERANDS(c), &general)) {
        return count == 0 ? NULL : "shapes that are apart have a contact";
    }
    if (gap_between(whole.normal, general.normal) > 1e-5) {
        return NULL; /* pushes tie, and hidden parts follow whichever was taken */
    }
    return compare_circle_contacts(c->a.shape, c->a.pose, c->b.shape, c->b.pose,
                                   oracle_point_tolerance(c, whole.depth, whole.points[0]));
}

static void circle_contacts_are_those_of_the_general_path(void **state) {
    (void)state;
    assert_property_holds((oracle_property){.name = "circle contacts",
                                            .check = check_circle_contacts,
                                            .quick_cases = 1e4,
                                            .long_cases = 1e6,
                                            .kinds_a = 1 << ORACLE_CIRCLE,
                                            .kinds_b = OUTLINE_KINDS & ~(1 << ORACLE_COMPOUND)});
}

/* The circle reaches the tip of a slit, which is within the solid, and a tip that rests on another
 * edge. Neither is a corner of the boundary. */
static void a_hidden_vertex_gives_a_circle_no_normal(void **state) {
    (void)state;
    const c2d_vec2 slit[] = {{-16, 0}, {-16, -8}, {16, -8}, {16, 0}, {8, -1},
                             {8, -2},  {4, -1},   {0, -1},  {4, -1}};
    const c2d_vec2 pinched[] = {{-16, 0}, {-16, -8}, {24, -8}, {24, 8}, {1, 8},
                                {0, 0},   {2, 7},    {20, 7},  {20, 0}};
    c2d_shape *shapes[] = {c2d_polygon_with_holes(slit, (size_t[]){4, 5}, 2),
                           c2d_polygon_new(pinched, COUNT_OF(pinched))};
    c2d_shape *circle = c2d_circle_new(0, 0, 4);
    for (int i = 0; i < 2 * 40; i++) {
        int step = i / 2;
        c2d_pose pose = {-3.01F + 0.15F * (float)step, i % 2 ? 0.3F : 2.1F, 1, 0};
        assert_non_null(shapes[i % 2]);
        assert_null(compare_circle_contacts(circle, &pose, shapes[i % 2], NULL, 1e-4));
    }
    c2d_shape_release(circle);
    c2d_shape_release(shapes[0]);
    c2d_shape_release(shapes[1]);
}

/* The chain doubles back, and passes its own bend at about the general path's tolerance. */
static void a_chain_that_all_but_touches_itself_gives_the_same_contacts(void **state) {
    (void)state;
    const c2d_vec2 points[] = {{0, 0},
                               {0x1.ac07ap+1F, 0x1.354c1ep+5F},
                               {0x1.4105b8p+2F, 0x1.cff22cp+5F},
                               {-0x1.45aff4p+2F, 0x1.f20b46p+5F},
                               {0x1.939c44p+4F, 0x1.8bbffcp+5F},
                               {0x1.a0fc8p+5F, 0x1.d91304p+6F}};
    c2d_shape *chain = c2d_polyline_new(points, COUNT_OF(points), 0, false);
    c2d_shape *circle = c2d_circle_new(0x1.c93b54p+2F, 0x1.6537c2p+6F, 0x1.8792b8p+6F);
    c2d_pose pose = {0x1.8459b8p+5F, 0x1.eaf0d6p+5F, 0x1.bf5f48p-1F, 0x1.f2012ap-2F};
    c2d_pose place = {-0x1.5d76fap+6F, 0x1.88926p+7F, 0x1.23b8aep-2F, -0x1.eac8a2p-1F};
    assert_null(compare_circle_contacts(circle, &pose, chain, &place, 1e-3));
    c2d_shape_release(circle);
    c2d_shape_release(chain);
}

/* Normals of the boundary */

/* At the ends and the middle of each edge and just beside them, in the edge's and other directions.
 */
static const char *check_exposure(oracle_case *c) {
    if (c->b.shape->convex.tag != C2D_TAG_CONCAVE) {
        return NULL;
    }
    c2d_pose pose = pose_of(&c->b);
    c2d_posed_shape posed = {c->b.shape, &pose, {0}};
    double tolerance = 0x1p-28 * oracle_size(c->b.body);
    size_t count;
    const oracle_landmark *edges = oracle_landmarks(c->b.body, &count);
    for (size_t i = 0; i < 8 * count; i++) {
        oracle_vec from = in_world(&c->b, edges[i / 8].from);
        oracle_vec along = stepped(in_world(&c->b, edges[i / 8].to), -1, from);
        oracle_vec place = stepped(from, 0.5 * rng_int(c->random, 0, 2), along);
        double angle = atan2(along.y, along.x) + 0.7853981633974483 * (double)i +
                       (rng_int(c->random, 0, 1) ? ldexp(1, -rng_int(c->random, 0, 24)) : 0);
        c2d_dvec normal = {cos(angle), sin(angle)};
        c2d_dvec point = {place.x + tolerance * rng_int(c->random, -1, 1) *
                                        ldexp(1, rng_int(c->random, -4, 6)),
                          place.y};
        c2d_exposure found = c2d_polygon_exposure(c->b.shape, &pose, point, tolerance, normal);
        if (found != C2D_MAYBE_EXPOSED &&
            (found == C2D_EXPOSED) != c2d_boundary_has_normal(&posed, point, tolerance, normal)) {
            oracle_note("%d at %.17g %.17g along %.17g %.17g", found, point.x, point.y, normal.x,
                        normal.y);
            return "the general path disagrees";
        }
    }
    return NULL;
}

/* Off the lattice a piece may be thinner than the tolerance, and the general path then guesses. */
static void boundary_normals_are_those_of_the_general_path(void **state) {
    (void)state;
    assert_property_holds((oracle_property){
        .name = "normals",
        .check = check_exposure,
        .quick_cases = 1e3,
        .long_cases = 5e4,
        .kinds_a = 1 << ORACLE_POINT,
        .kinds_b = 1 << ORACLE_CONCAVE | 1 << ORACLE_HOLED | 1 << ORACLE_SELF_TOUCHING,
        .regimes = ORACLE_LATTICE_REGIMES | 1 << ORACLE_TIED_ROTATED});
}

/* Long outlines, which the oracle cannot hold */

enum { COAST_POINTS = 600, MOVERS = 6 };

static void make_movers(c2d_shape *movers[MOVERS]) {
    c2d_vec2 points[12];
    for (int i = 0; i < 12; i++) {
        double reach = i % 2 ? 9 : 14;
        points[i] = (c2d_vec2){(float)(reach * cos(i * 0.5236)), (float)(reach * sin(i * 0.5236))};
    }
    movers[0] = c2d_circle_new(1, -1, 12);
    movers[1] = c2d_rect_new(-8, -12, 16, 24);
    movers[2] = c2d_capsule_new(0, -6, 0, 6, 8);
    movers[3] = c2d_polygon_new(points, 12);
    movers[4] = c2d_polyline_new(points, 9, 1, false);
    movers[5] = c2d_compound_new(movers + 1, 2);
}

typedef struct tally {
    int hits, pushes, circle_hits, circle_contacts;
} tally;

static void compare_on_coast(c2d_shape *mover, const c2d_pose *pose, const c2d_shape *coast,
                             const c2d_pose *place, tally *counts) {
    c2d_contact found, general;
    bool hit = c2d_collide_general(mover, pose, coast, place, &general);
    assert_int_equal(c2d_overlap(coast, place, mover, pose), hit);
    assert_int_equal(c2d_penetrates(mover, pose, coast, place), hit && general.depth > 0);
    assert_int_equal(c2d_collide(mover, pose, coast, place, &found), hit);
    if (!hit) {
        return;
    }
    double tolerance = 3e-4 + 0x1p-22 * length_of(general.points[0]);
    assert_near(found.depth, general.depth, 3e-4);
    assert_near(gap_between(found.normal, general.normal), 0, 1e-5);
    assert_near(gap_between(found.points[0], general.points[0]), 0, tolerance);
    c2d_operands pair = {.a = mover, .b = coast, .pa = *pose, .pb = *place};
    counts->hits++;
    counts->pushes += c2d_find_shallow_push(&pair, &found);
    if (c2d_shape_kind(mover) == C2D_KIND_CIRCLE) {
        c2d_contact contacts[C2D_MOST_CIRCLE_CONTACTS];
        uint32_t count;
        counts->circle_hits++;
        counts->circle_contacts += c2d_find_circle_contacts(&pair, contacts, &count);
        assert_null(compare_circle_contacts(mover, pose, coast, place, tolerance));
    }
}

/* Solid, as a line and as a thick line; mirrored or not; near the origin or far from it. */
static void shallow_contacts_with_a_coast_need_no_general_path(void **state) {
    (void)state;
    static c2d_vec2 points[COAST_POINTS];
    rng random = rng_seeded(1);
    c2d_shape *movers[MOVERS];
    make_movers(movers);
    tally counts = {0};
    for (int variant = 0; variant < 12; variant++) {
        coastline(points, COAST_POINTS, rng_next(&random), 0.6);
        for (int i = 0; i < COAST_POINTS; i++) {
            points[i].x *= variant & 1 ? -1.0F : 1.0F;
        }
        c2d_shape *coast = variant < 4 ? c2d_polygon_new(points, COAST_POINTS)
                                       : c2d_polyline_new(points, COAST_POINTS,
                                                          variant < 8 ? 0.0F : 1.5F, variant & 1);
        c2d_pose place;
        float far = variant & 2 ? 3e5F : 0;
        c2d_pose_set(&place, far, -far, rng_float(&random, 0, 6.28));
        for (int i = 0; i < 120; i++) {
            c2d_vec2 p = points[rng_int(&random, 0, COAST_POINTS - 1)];
            float scale = 1 + rng_float(&random, 10, 16) / (float)length_of(p);
            c2d_pose pose;
            c2d_pose_set(&pose, place.x + scale * (place.c * p.x - place.s * p.y),
                         place.y + scale * (place.s * p.x + place.c * p.y),
                         rng_float(&random, 0, 6.28));
            compare_on_coast(movers[i % MOVERS], &pose, coast, &place, &counts);
        }
        c2d_shape_release(coast);
    }
    assert_true(counts.hits > 300 && counts.pushes > 0.9 * counts.hits);
    assert_true(counts.circle_hits > 50 && counts.circle_contacts > 0.7 * counts.circle_hits);
    for (int i = 0; i < MOVERS; i++) {
        c2d_shape_release(movers[i]);
    }
}

static void box_sunk_in_a_flat_floor_rests_on_both_corners(void **state) {
    (void)state;
    const c2d_vec2 points[] = {{0, 0}, {64, 0}, {64, 32}, {48, 32}, {48, 8}, {24, 8}, {0, 8}};
    c2d_shape *ground = c2d_polygon_new(points, COUNT_OF(points));
    c2d_shape *box = c2d_rect_new(0, 0, 16, 16);
    c2d_operands pair = {.a = box, .b = ground, .pa = {12, 7.5F, 1, 0}, .pb = {0, 0, 1, 0}};
    c2d_contact contact;
    assert_true(c2d_find_shallow_push(&pair, &contact));
    assert_true(contact.depth == 0.5F && contact.normal.x == 0 && contact.normal.y == -1);
    assert_int_equal(contact.point_count, 2);
    assert_true(contact.points[0].x == 28 && contact.points[1].x == 12);
    assert_true(contact.points[0].y == 7.75F && contact.points[1].y == 7.75F);
    assert_in_range(contact.part_b, 4, 5);

    pair.pa = (c2d_pose){32.75F, 7, 1, 0};
    assert_true(c2d_find_shallow_push(&pair, &contact));
    assert_near(contact.depth, 1.25, 1e-6);
    assert_near(gap_between(contact.normal, (c2d_vec2){0.6F, -0.8F}), 0, 1e-6);
    c2d_shape_release(box);
    c2d_shape_release(ground);
}

/* Stack */

typedef struct nested_pair {
    c2d_shape *a, *b;
    size_t count;
} nested_pair;

static void list_nested_contacts(void *context) {
    nested_pair *pair = context;
    c2d_contact contacts[8];
    pair->count = c2d_contacts(pair->a, &(c2d_pose){3, 1, 1, 0}, pair->b, NULL, contacts, 8);
}

/* The pair is sunk so deep that some of its parts need the whole push, from the general path. */
static void contacts_of_deeply_nested_shapes_fit_the_stack(void **state) {
    (void)state;
    c2d_shape *movers[MOVERS];
    make_movers(movers);
    c2d_shape *nested = c2d_shape_retain(movers[3]);
    for (int level = 0; level < C2D_MAX_NESTING; level++) {
        c2d_shape *children[] = {nested, movers[level % 3]};
        nested = c2d_compound_new(children, 2);
        c2d_shape_release(children[0]);
    }
    nested_pair pair = {nested, nested, 0};
    assert_in_range(stack_taken_by(list_nested_contacts, &pair), 0, STACK_LIMIT);
    assert_true(pair.count > 8);
    c2d_shape_release(nested);
    for (int i = 0; i < MOVERS; i++) {
        c2d_shape_release(movers[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(box_sunk_in_a_flat_floor_rests_on_both_corners),
        cmocka_unit_test(shallow_contacts_with_a_coast_need_no_general_path),
        cmocka_unit_test(overlap_and_penetration_are_exact),
        cmocka_unit_test(pushes_are_those_of_the_general_path),
        cmocka_unit_test(circle_contacts_are_those_of_the_general_path),
        cmocka_unit_test(a_hidden_vertex_gives_a_circle_no_normal),
        cmocka_unit_test(a_chain_that_all_but_touches_itself_gives_the_same_contacts),
        cmocka_unit_test(boundary_normals_are_those_of_the_general_path),
        cmocka_unit_test(contacts_of_deeply_nested_shapes_fit_the_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
