/* Contacts of convex shapes, and distances, against the oracle. */
#include "collide/checks.h"

static void convex_contacts_are_the_shortest_push(void **state) {
    (void)state;
    assert_property_holds((oracle_property){"convex contacts", check_contact, .quick_cases = 4e4,
                                            .long_cases = 3e6, .kinds_a = ORACLE_CONVEX_KINDS,
                                            .kinds_b = ORACLE_CONVEX_KINDS});
}

static void distances_and_nearest_points_are_right(void **state) {
    (void)state;
    assert_property_holds(
        (oracle_property){"distance", check_distance, .quick_cases = 4e4, .long_cases = 2e6});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(convex_contacts_are_the_shortest_push),
        cmocka_unit_test(distances_and_nearest_points_are_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
