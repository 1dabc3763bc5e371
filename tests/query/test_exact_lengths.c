/* Contacts of convex shapes, and distances, against the oracle. */
#include "query/verdicts.h"

static const char *check_contact_points(oracle_case *c, const c2d_contact *contact, double depth) {
    if (contact->point_count < 1 || contact->point_count > 2) {
        return "there are not one or two points";
    }
    bool deepest = false;
    for (uint32_t i = 0; i < contact->point_count; i++) {
        c2d_vec2 point = contact->points[i];
        double tolerance = oracle_point_tolerance(c, 0, point);
        if (!is_on(&c->a, widened(point), depth / 2 + tolerance) ||
            !is_on(&c->b, widened(point), depth / 2 + tolerance)) {
            return "a point is further than half the depth from a shape";
        }
        deepest = deepest || (is_on(&c->a, moved(point, depth / 2, contact->normal), tolerance) &&
                              is_on(&c->b, moved(point, -depth / 2, contact->normal), tolerance));
    }
    return deepest ? NULL : "no point is midway between the surfaces that the push brings together";
}

/* Lines that are all but parallel cross beyond what a float can hold. */
static const char *check_crossing_lines(oracle_case *c, const c2d_contact *contact) {
    if (!isinf(contact->depth)) {
        return "crossing lines have a finite depth";
    }
    if (!is_within(oracle_depth_along(c->b.body, c->b.body, widened(contact->normal)), 0)) {
        return "crossing lines have a normal that is not B's";
    }
    c2d_vec2 point = contact->points[0];
    double tolerance = oracle_point_tolerance(c, 0, point);
    bool on_both = length_of(point) > 1e10 || (is_on(&c->a, widened(point), tolerance) &&
                                               is_on(&c->b, widened(point), tolerance));
    return on_both ? NULL : "crossing lines have a point that is not the crossing";
}

static const char *check_contact(oracle_case *c) {
    c2d_contact contact = {.depth = -1};
    oracle_relation relation = oracle_relate(c->a.body, c->b.body);
    bool hit = c2d_collide(OPERANDS(c), &contact);
    if (hit != (relation != ORACLE_APART) || c2d_collide(OPERANDS(c), NULL) != hit) {
        return "hit or miss is wrong";
    }
    if (!hit) {
        return contact.depth == -1 ? NULL : "a miss changes the result";
    }
    if (!both_convex(c)) {
        return NULL; /* rounding has dented an outline */
    }
    double depth = oracle_depth(c->a.body, c->b.body);
    double tolerance = oracle_length_tolerance(c, 0);
    oracle_note("depth %.9g should be %.9g; normal %.9g %.9g; %u points %.9g %.9g, %.9g %.9g",
                contact.depth, depth, contact.normal.x, contact.normal.y, contact.point_count,
                contact.points[0].x, contact.points[0].y, contact.points[1].x, contact.points[1].y);
    if (relation == ORACLE_TOUCHING ? contact.depth != 0 : !(contact.depth > 0)) {
        return "the depth contradicts the exact answer";
    }
    if (!is_unit(contact.normal)) {
        return "the normal is no unit vector";
    }
    if (isinf(depth)) {
        return check_crossing_lines(c, &contact);
    }
    if (!is_within(contact.depth - depth, tolerance)) {
        return "the depth is wrong";
    }
    if (oracle_normal_error(c->a.body, c->b.body, widened(contact.normal), tolerance) > 1e-5) {
        return "the normal is wrong";
    }
    if ((contact.part_a & contact.part_b & contact.subpart_a & contact.subpart_b) != C2D_NO_PART) {
        return "a convex shape has a part";
    }
    return check_contact_points(c, &contact, depth);
}

static void convex_contacts_are_the_shortest_push(void **state) {
    (void)state;
    assert_survey_passes((oracle_survey){"convex contacts", check_contact, .quick_cases = 4e4,
                                         .long_cases = 3e6, .kinds_a = ORACLE_CONVEX_KINDS,
                                         .kinds_b = ORACLE_CONVEX_KINDS});
}

static const char *check_nearest(oracle_case *c, const c2d_nearest *nearest, double distance) {
    double tolerance_a = oracle_point_tolerance(c, distance, nearest->point_a);
    double tolerance_b = oracle_point_tolerance(c, distance, nearest->point_b);
    if (both_lines(c) && length_of(nearest->point_a) > 1e10) {
        return NULL; /* they cross beyond the oracle's reach */
    }
    if (!is_on(&c->a, widened(nearest->point_a), tolerance_a) ||
        !is_on(&c->b, widened(nearest->point_b), tolerance_b)) {
        return "a nearest point is off its shape";
    }
    double span = gap_between(nearest->point_a, nearest->point_b);
    if (!is_within(span - distance, distance > 0 ? tolerance_a + tolerance_b : 0)) {
        return "the nearest points are not the distance apart";
    }
    /* A point that overlapping polygons share need not be on an edge. */
    double slack = distance > 0 ? 0 : oracle_size(c->a.body) + oracle_size(c->b.body);
    if (!is_on_part(&c->a, widened(nearest->point_a), nearest->part_a, nearest->subpart_a,
                    tolerance_a + slack) ||
        !is_on_part(&c->b, widened(nearest->point_b), nearest->part_b, nearest->subpart_b,
                    tolerance_b + slack)) {
        return "a nearest point is off the part named";
    }
    return NULL;
}

static const char *check_distance(oracle_case *c) {
    c2d_nearest nearest = {0};
    double distance = oracle_distance(c->a.body, c->b.body);
    float found = c2d_distance(OPERANDS(c), &nearest);
    float alone = c2d_distance(SWAPPED_OPERANDS(c), NULL);
    oracle_note("%.9g and, swapped, %.9g should be %.9g; points %.9g %.9g on %d.%d, %.9g %.9g on "
                "%d.%d",
                found, alone, distance, nearest.point_a.x, nearest.point_a.y, nearest.part_a,
                nearest.subpart_a, nearest.point_b.x, nearest.point_b.y, nearest.part_b,
                nearest.subpart_b);
    bool overlap = distance == 0 && oracle_overlap(c->a.body, c->b.body);
    if ((found == 0) != overlap || (alone == 0) != overlap) {
        return "the distance contradicts the exact answer";
    }
    if (isinf(distance)) {
        return found == INFINITY && alone == INFINITY ? NULL : "an empty shape is at a distance";
    }
    double tolerance = oracle_length_tolerance(c, distance);
    if (!is_within(found - distance, tolerance) || !is_within(alone - distance, tolerance)) {
        return "the distance is wrong";
    }
    return check_nearest(c, &nearest, overlap ? 0 : fmax(distance, 0x1p-200));
}

static void distances_and_nearest_points_are_right(void **state) {
    (void)state;
    assert_survey_passes(
        (oracle_survey){"distance", check_distance, .quick_cases = 4e4, .long_cases = 2e6});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(convex_contacts_are_the_shortest_push),
        cmocka_unit_test(distances_and_nearest_points_are_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
