/* The oracle against answers worked out on paper, and the generator against its promises. */
#include "support/test.h"

#include "oracle/property.h"
#include "oracle/relations.h"

static oracle_body *body_of(const char *text) {
    oracle_shape *shape = oracle_shape_parse(text);
    oracle_body *body = oracle_body_new(shape);
    oracle_shape_free(shape);
    return body;
}

static void relates_known_pairs_under_any_shared_pose(void **state) {
    (void)state;
    static const c2d_pose poses[] = {{0, 0, 0, 0}, {1e9F, 1e-30F, 0, 1}, {3, -7, -1, 0}};
    for (size_t i = 0; i < COUNT_OF(known_relations) * COUNT_OF(poses); i++) {
        const struct known_relation *known = &known_relations[i / COUNT_OF(poses)];
        oracle_body *a = body_of(known->a);
        oracle_body *b = body_of(known->b);
        oracle_place(a, &poses[i % COUNT_OF(poses)]);
        oracle_place(b, &poses[i % COUNT_OF(poses)]);
        if (oracle_relate(a, b) != known->relation || oracle_relate(b, a) != known->relation) {
            fail_msg("%s against %s", known->a, known->b);
        }
        oracle_body_free(a);
        oracle_body_free(b);
    }
}

static void measures_known_lengths(void **state) {
    (void)state;
    oracle_body *box = body_of("rect 0 0 4 2");
    oracle_body *ball = body_of("circle 7 6 1");
    assert_near(oracle_distance(ball, box), 4, 1e-14);
    assert_near(oracle_distance_to(box, (oracle_vec){1, -0.25}, NULL), 0.25, 1e-14);
    assert_near(oracle_fraction(ball, (oracle_vec){-6, -8}, box, false), 0.4, 1e-11);
    oracle_place(ball, &(c2d_pose){0, -3, 1, 0});
    assert_near(oracle_fraction(ball, (oracle_vec){-10, 0}, box, false), 0.3, 1e-11);
    assert_near(oracle_fraction(ball, (oracle_vec){-10, 0}, box, true), INFINITY, 0);
    oracle_shift(ball, (oracle_vec){-10, -3}, 0.5);
    assert_near(oracle_depth(ball, box), 1.5, 1e-14);
    assert_near(oracle_depth_along(ball, box, (oracle_vec){1, 0}), 3, 1e-14);
    assert_near(oracle_normal_error(ball, box, (oracle_vec){0, -1}, 1e-6), 0, 0);
    assert_near(oracle_normal_error(ball, box, (oracle_vec){1, 0}, 1e-6), acos(0), 1e-14);
    oracle_body_free(box);
    oracle_body_free(ball);
}

static void flips_tiles_diagonally_first(void **state) {
    (void)state;
    oracle_shape *map = oracle_shape_new(C2D_KIND_TILEMAP);
    map->cols = map->rows = 3;
    map->tile_w = map->tile_h = 8;
    oracle_shape_add_child(map, oracle_shape_parse("point 1 2"));
    oracle_shape_add_cell(map, 2, 1, 1U | C2D_FLIP_DIAGONAL | (uint32_t)C2D_FLIP_HORIZONTAL);
    oracle_body *body = oracle_body_new(map);
    const oracle_vec point = {16 + 8 - 2, 8 + 1};
    assert_near(oracle_distance_to(body, point, (uint32_t[]){5, C2D_NO_PART}), 0, 0);
    assert_near(oracle_distance_to(body, point, (uint32_t[]){4, C2D_NO_PART}), INFINITY, 0);
    oracle_body_free(body);
    oracle_shape_free(map);
}

typedef struct census {
    double cases, relations[3];
    double close_misses; /* apart by under a millionth of their size */
    double sweep_misses, sweep_grazes;
} census;

static census censuses[ORACLE_REGIME_COUNT];

static const char *count_relation(oracle_case *c) {
    census *counts = &censuses[c->regime];
    oracle_relation relation = oracle_relate(c->a.body, c->b.body);
    counts->cases++;
    counts->relations[relation]++;
    counts->close_misses += relation == ORACLE_APART && oracle_distance(c->a.body, c->b.body) <
                                                            oracle_length_tolerance(c, 0) / 10;
    return relation == oracle_relate(c->b.body, c->a.body) ? NULL : "the order matters";
}

static const char *count_sweep(oracle_case *c) {
    census *counts = &censuses[c->regime];
    oracle_vec motion = {c->motion.x, c->motion.y};
    bool touches = oracle_sweep(c->a.body, motion, 1, c->b.body, false);
    counts->sweep_misses += !touches;
    counts->sweep_grazes += touches && !oracle_sweep(c->a.body, motion, 1, c->b.body, true);
    return touches == oracle_sweep(c->b.body, motion, -1, c->a.body, false) ? NULL
                                                                            : "who moves matters";
}

static void every_regime_has_hits_misses_and_ties(void **state) {
    (void)state;
    oracle_property property = {"census", count_relation, .quick_cases = 2e4, .long_cases = 2e4};
    assert_int_equal(oracle_check_property(&property), 0);
    property.check = count_sweep;
    property.moving = true;
    assert_int_equal(oracle_check_property(&property), 0);
    for (int regime = 0; regime < ORACLE_REGIME_COUNT; regime++) {
        const census *counts = &censuses[regime];
        double percent = counts->cases / 100;
        print_message("%-13s %4.1f%% apart (%4.1f%% barely), %4.1f%% tied, %4.1f%% penetrating; "
                      "%4.1f%% of sweeps miss, %4.1f%% graze\n",
                      oracle_regime_name((oracle_regime)regime), counts->relations[0] / percent,
                      counts->close_misses / percent, counts->relations[1] / percent,
                      counts->relations[2] / percent, counts->sweep_misses / percent,
                      counts->sweep_grazes / percent);
        bool near_ties = regime == ORACLE_NUDGED || regime == ORACLE_GRAZING;
        bool ties = regime != ORACLE_RANDOM && regime != ORACLE_GRAZING;
        double least_ties = regime <= ORACLE_CROWDED || regime == ORACLE_DEGENERATE ? 20 : 5;
        assert_true(counts->relations[ORACLE_APART] >= 10 * percent);
        assert_true(counts->relations[ORACLE_PENETRATING] >= 10 * percent);
        assert_true(!ties || counts->relations[ORACLE_TOUCHING] >= least_ties * percent);
        assert_true(!near_ties || counts->close_misses >= 15 * percent);
        assert_true(counts->sweep_misses >= 5 * percent && counts->sweep_misses <= 80 * percent);
        assert_true(!ties || counts->sweep_grazes >= 5 * percent);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(relates_known_pairs_under_any_shared_pose),
        cmocka_unit_test(measures_known_lengths),
        cmocka_unit_test(flips_tiles_diagonally_first),
        cmocka_unit_test(every_regime_has_hits_misses_and_ties),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
