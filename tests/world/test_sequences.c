/* Long seeded sequences of every operation, against brute force. */
#include "model.h"

#include <stdlib.h>

static void run_sequence(terrain t, uint64_t seed, int rounds) {
    static model_state saved;
    model *m = model_new(t, seed);
    c2d_world *snapshot = c2d_world_copy(m->world);
    saved = m->state;
    for (int round = 0; round < rounds; round++) {
        for (int32_t changes = rng_int(&m->rng, 0, 5); changes > 0; changes--) {
            model_change(m);
        }
        model_check_queries(m);
        int32_t choice = rng_int(&m->rng, 0, 59);
        if (choice < 6) {
            assert_true(c2d_world_restore(snapshot, m->world));
            saved = m->state;
        } else if (choice < 8) {
            assert_true(c2d_world_restore(m->world, snapshot));
            m->state = saved;
        } else if (choice == 8) {
            c2d_world *copy = c2d_world_copy(m->world);
            c2d_world_free(m->world);
            m->world = copy;
        } else if (choice < 14) {
            model_check_colliders(m);
        } else {
            model_check_update(m);
        }
    }
    assert_true(m->pairs_seen > 0 && m->events_seen > 0 && m->hits_seen > 0);
    c2d_world_free(snapshot);
    model_free(m);
}

static void run(terrain t, int rounds) {
    uint64_t seeds = getenv("COLLIDE2D_LONG") ? 40 : 1;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        run_sequence(t, seed, rounds);
    }
}

static void small_worlds_agree_with_brute_force(void **state) {
    (void)state;
    run((terrain){.unit = 1, .span = 8, .population = 24}, 1500);
}

static void worlds_full_of_ties_agree_with_brute_force(void **state) {
    (void)state;
    run((terrain){.unit = 16, .span = 16, .population = 80, .lattice = true}, 400);
}

static void large_worlds_agree_with_brute_force(void **state) {
    (void)state;
    run((terrain){.unit = 1, .span = 50, .population = 300}, 120);
}

static void crowds_of_discs_agree_with_brute_force(void **state) {
    (void)state;
    run((terrain){.unit = 1, .span = 50, .population = 650, .all_discs = true}, 150);
}

static void worlds_with_beams_agree_with_brute_force(void **state) {
    (void)state;
    run((terrain){.unit = 1, .span = 60, .population = 200, .beams = true}, 120);
    run((terrain){.centre = 3e7F,
                  .unit = 4,
                  .span = 40,
                  .population = 120,
                  .lattice = true,
                  .all_discs = true,
                  .beams = true},
        120);
}

static void margins_paths_tiles_and_families_agree_with_brute_force(void **state) {
    (void)state;
    run((terrain){.unit = 1, .span = 14, .population = 30, .extras = true}, 300);
    run((terrain){.unit = 4, .span = 14, .population = 30, .lattice = true, .extras = true}, 150);
    run((terrain){.unit = 1, .span = 45, .population = 70, .beams = true, .extras = true}, 60);
}

static void worlds_at_the_end_of_the_range_agree_with_brute_force(void **state) {
    (void)state;
    run((terrain){.centre = 999998976.0F, .unit = 40, .span = 20, .population = 80}, 300);
    run((terrain){.centre = -3e7F, .unit = 1, .span = 14, .population = 80}, 300);
}

static void vast_and_minute_worlds_agree_with_brute_force(void **state) {
    (void)state;
    run((terrain){.unit = 1e6F, .span = 14, .population = 60}, 200);
    run((terrain){.unit = 1e-24F, .span = 14, .population = 40}, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_worlds_agree_with_brute_force),
        cmocka_unit_test(worlds_full_of_ties_agree_with_brute_force),
        cmocka_unit_test(large_worlds_agree_with_brute_force),
        cmocka_unit_test(crowds_of_discs_agree_with_brute_force),
        cmocka_unit_test(worlds_with_beams_agree_with_brute_force),
        cmocka_unit_test(margins_paths_tiles_and_families_agree_with_brute_force),
        cmocka_unit_test(worlds_at_the_end_of_the_range_agree_with_brute_force),
        cmocka_unit_test(vast_and_minute_worlds_agree_with_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
