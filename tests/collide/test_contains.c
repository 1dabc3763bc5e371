/* c2d_contains(). */
#include "collide/lattice_shape.h"
#include "collide/shorthand.h"

#include "support/refusal.h"

static bool is_left_out(const lattice_shape *a, const lattice_shape *b, oracle_vec point) {
    return !lattice_holds(a, point) && oracle_distance_to(b->operand.body, point, NULL) <= 1e-12;
}

/* Whether a point of B that is not in A lies at a place, or beside a curve just off it. */
static bool has_gap_near(const lattice_shape *a, const lattice_shape *b, oracle_vec place) {
    const lattice_shape *both[] = {a, b};
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < both[side]->curve_count; i++) {
            const lattice_curve *curve = &both[side]->curves[i];
            for (int k = 0; k < 6 && lattice_is_on_curve(curve, place); k++) {
                oracle_vec normal;
                oracle_vec next = lattice_follow(curve, place, k % 2 ? 1 : -1, &normal);
                int aside = k / 2 - 1;
                next.x += aside * 16 * LATTICE_SAME * normal.x;
                next.y += aside * 16 * LATTICE_SAME * normal.y;
                if (is_left_out(a, b, next)) {
                    return true;
                }
            }
        }
    }
    return is_left_out(a, b, place);
}

/* What is left of B has a corner where curves end or meet, or else is bordered by a whole circle.
 */
static bool contains_by_brute_force(const lattice_shape *a, const lattice_shape *b) {
    static oracle_vec places[LATTICE_MOST_PLACES];
    const lattice_shape *pairs[][2] = {{b, b}, {a, b}, {a, a}};
    for (size_t i = 0; i < b->curve_count; i++) {
        const lattice_curve *curve = &b->curves[i];
        oracle_vec far = {curve->from.x + 1024 * (curve->to.x - curve->from.x),
                          curve->from.y + 1024 * (curve->to.y - curve->from.y)};
        oracle_vec east = {curve->from.x + curve->radius, curve->from.y};
        if ((curve->endless && !lattice_holds(a, far)) || has_gap_near(a, b, east)) {
            return false;
        }
    }
    for (size_t pair = 0; pair < COUNT_OF(pairs); pair++) {
        for (size_t i = lattice_meetings(pairs[pair][0], pairs[pair][1], places); i-- > 0;) {
            if (lattice_holds(b, places[i]) && has_gap_near(a, b, places[i])) {
                return false;
            }
        }
    }
    return true;
}

static void containment_matches_brute_force_for_every_pair_of_kinds(void **state) {
    (void)state;
    static lattice_shape a;
    static lattice_shape b;
    rng random = rng_seeded(4);
    size_t contained = 0;
    for (int round = 0; round < lattice_rounds(6 * 256); round++) {
        int kind = round % 2 ? round / 2 % ORACLE_KIND_COUNT
                             : rng_int(&random, ORACLE_CONCAVE, ORACLE_TILEMAP);
        double unit = ldexp(1, -rng_int(&random, 0, 2));
        lattice_shape_init(&a, &random, (oracle_kind)kind, 1);
        lattice_shape_init(&b, &random, (oracle_kind)(round / 32 % ORACLE_KIND_COUNT), unit);
        lattice_shape_place(&a, &random, 1);
        assert_true(c2d_contains(LATTICE_OPERANDS(&a, &a)));
        for (int placing = 0; placing < 6; placing++) {
            lattice_shape_place(&b, &random, (int)(2 / unit));
            bool answer = c2d_contains(LATTICE_OPERANDS(&a, &b));
            if (answer != contains_by_brute_force(&a, &b)) {
                lattice_shape_print(&a, "a");
                lattice_shape_print(&b, "b");
                fail_msg("c2d_contains() says %d", answer);
            }
            contained += answer;
        }
        lattice_shape_free(&a);
        lattice_shape_free(&b);
    }
    assert_true(contained > 500);
}

/* What follows from the oracle's exact relations. */
static const char *check_containment(oracle_case *c) {
    bool contains = c2d_contains(OPERANDS(c));
    oracle_relation relation = oracle_relate(c->a.body, c->b.body);
    bool is_empty = isinf(oracle_distance_to(c->b.body, (oracle_vec){0, 0}, NULL));
    if (!c2d_contains(c->a.shape, c->a.pose, c->a.shape, c->a.pose)) {
        return "a shape does not contain itself";
    }
    if (is_empty ? !contains : contains && relation == ORACLE_APART) {
        return "the answer contradicts overlap";
    }
    return c->b.kind == ORACLE_POINT && contains != (relation != ORACLE_APART)
               ? "a point is misjudged"
               : NULL;
}

static void containment_holds_at_any_pose_and_scale(void **state) {
    (void)state;
    assert_property_holds((oracle_property){
        .name = "contains", .check = check_containment, .quick_cases = 1e4, .long_cases = 5e5});
}

static void one_ulp_decides(void **state) {
    (void)state;
    static const struct {
        const char *a, *b;
        bool contains;
    } cases[] = {
        {"circle 0 0 5", "rect -3 -4 3 4", true},
        {"circle 0 0 4.9999995", "rect -3 -4 3 4", false},
        {"circle 0 0 7", "circle 3 4 2", true},
        {"circle 0 0 7", "circle 3 4.0000005 2", false},
        {"polygon 0 0 4 0 0 3", "circle 1 1 1", true},
        {"polygon 0 0 4 0 0 3", "circle 1 1.0000001 1", false},
        {"polygon 0 0 4 0 0 3 1", "circle 1 1 2", true},
        {"capsule 0 0 4 0 1", "capsule 1 0 4 0 1", true},
        {"capsule 0 0 4 0 1", "capsule 1 1e-45 4 0 1", false},
        {"line 0 0 1 1", "line 5 5 -2 -2", true},
        {"line 0 0 1 1", "polyline 5 5 -2 -2 1e9 1e9", true},
        {"line 0 0 1 1", "segment 5 5 1e-45 0", false},
        {"rect -1e9 -1e9 1e9 0 + rect -1e9 0 1e9 1e9", "line 0 0 1 1", false},

        /* Covered by several parts together. */
        {"rect -5 -5 0 5 + rect 0 -5 5 5", "circle 0 0 5", true},
        {"rect -5 -5 0 5 + rect 1e-45 -5 5 5", "circle 0 0 5", false},
        {"polygon -9 -9 9 -9 9 4 3 4 3 9 -9 9", "circle 0 0 5", true},
        {"polygon -9 -9 9 -9 9 4 2.9999998 4 3 9 -9 9", "circle 0 0 5", false},
        {"polygon 0 0 3 1 0 9 + polygon 0 0 9 -9 9 3 + rect 0 1 9 9", "rect 0 0 2 2", true},
        {"polygon 0 0 3 1.0000001 0 9 + polygon 0 0 9 -9 9 3 + rect 0 1 9 9", "rect 0 0 2 2",
         false},
        {"rect 0 0 3 1 + rect 0 2 3 3 + rect 0 0 1 3 + rect 2 0 3 3", "rect 0 0 3 3", false},
        {"rect 0 0 3 1 + rect 0 2 3 3 + rect 0 0 1 3 + rect 2 0 3 3",
         "polyline 1 1 2 1 2 2 1 2 1 1", true},
        {"polyline 0 0 1 1 2 2 3 3", "segment 0.5 0.5 3 3", true},
        {"circle -1 0 1 + circle 1 0 1", "segment -2 0 2 0", true},
        {"circle -1 0 1 + circle 1 0 1", "segment -1 1e-20 1 1e-20", false},
        {"circle -4 0 5 + circle 4 0 5", "rect -4 -3 4 3", true},
        {"circle -4 0 5 + circle 4 0 5", "rect -4 -3 4 3.0000002", false},
        {"circle -4 0 5 + circle 4 0 5", "circle 0 0 3", true},
        {"circle -4 0 5 + circle 4 0 5", "circle 0 0 3.0000002", false},
        {"circle 3 4 5 + circle -3 4 5 + circle 0 -5 5", "circle 0 0 1", true},
        {"circle 3 4 5 + circle -3 4 5 + circle 0 -5.001 5", "circle 0 0 1", false},
        {"rect -2 -1 1 1 + circle 0 1 2", "capsule -2 0.25 -1.5 0.25 0.25", false},
        {"polyline 0 0 9 0 9 2 0 2 1", "rect 1 -1 8 3", true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        c2d_shape *a = shape_of(cases[i].a);
        c2d_shape *b = shape_of(cases[i].b);
        if (c2d_contains(a, NULL, b, NULL) != cases[i].contains) {
            fail_msg("%s against %s", cases[i].a, cases[i].b);
        }
        c2d_shape_release(a);
        c2d_shape_release(b);
    }
}

static void turned_tiles_cover_their_own_outline(void **state) {
    (void)state;
    c2d_shape *map = solid_map(8, 8, 0.1F);
    c2d_shape *square = c2d_rect_new(0, 0, 8 * 0.1F, 8 * 0.1F);
    c2d_pose pose;
    c2d_pose_set(&pose, 1e5F, -3.3F, 0.7F);
    assert_true(c2d_contains(map, &pose, square, &pose));
    assert_true(c2d_contains(square, &pose, map, &pose));
    c2d_pose nudged = pose;
    nudged.s = nextafterf(pose.s, 1);
    assert_false(c2d_contains(map, &pose, square, &nudged));
    c2d_tilemap_set(map, 3, 5, 0);
    assert_false(c2d_contains(map, &pose, square, &pose));
    assert_refused(c2d_contains(map, &pose, NULL, NULL), ARGUMENT, "c2d_contains");
    c2d_shape_release(map);
    c2d_shape_release(square);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_ulp_decides),
        cmocka_unit_test(turned_tiles_cover_their_own_outline),
        cmocka_unit_test(containment_matches_brute_force_for_every_pair_of_kinds),
        cmocka_unit_test(containment_holds_at_any_pose_and_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
