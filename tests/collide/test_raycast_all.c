/* c2d_raycast_all(). */
#include "collide/lattice_shape.h"
#include "collide/shorthand.h"

#include "support/refusal.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_HITS = 128 };

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The ray can enter or leave only where it meets a curve, so it is tested there and in between. */
static size_t entries_by_brute_force(const lattice_shape *target, c2d_vec2 from, c2d_vec2 motion,
                                     double entries[MOST_HITS]) {
    static lattice_shape ray;
    static oracle_vec places[LATTICE_MOST_PLACES];
    static double events[LATTICE_MOST_PLACES + 2];
    ray.curve_count = 1;
    ray.curves[0] = (lattice_curve){widened(from), moved(from, 1, motion), 0, false};
    size_t count = length_of(motion) > 0 ? lattice_meetings(&ray, target, places) : 0;
    for (size_t i = 0; i < count; i++) {
        events[i] = lattice_gap(places[i], widened(from)) / length_of(motion);
    }
    events[count++] = 0;
    events[count++] = 1;
    qsort(events, count, sizeof *events, compare_doubles);
    size_t found = 0;
    bool inside = false;
    for (size_t i = 0; i + 1 < 2 * count; i++) {
        double fraction = (events[i / 2] + events[(i + 1) / 2]) / 2;
        bool was_inside = inside;
        inside = lattice_holds(target, moved(from, fraction, motion));
        if (inside && !was_inside) {
            entries[found++] = fraction;
        }
    }
    return found;
}

static float half_step(rng *random, int most) { return (float)rng_int(random, -most, most) / 2; }

static void entries_match_brute_force_for_every_kind(void **state) {
    (void)state;
    static lattice_shape target;
    rng random = rng_seeded(2);
    size_t later_entries = 0;
    for (int round = 0; round < lattice_rounds(800); round++) {
        int kind = round % 2 ? round / 2 % ORACLE_KIND_COUNT
                             : rng_int(&random, ORACLE_CONCAVE, ORACLE_TILEMAP);
        lattice_shape_init(&target, &random, (oracle_kind)kind, 1);
        lattice_shape_place(&target, &random, 1);
        for (int i = 0; i < 16; i++) {
            c2d_vec2 way = {half_step(&random, 2), 0};
            way.y = half_step(&random, 2);
            c2d_vec2 from = {half_step(&random, 6) - 6 * way.x, 0};
            from.y = half_step(&random, 6) - 6 * way.y;
            float length = (float)rng_int(&random, 6, 16);
            c2d_vec2 motion = {length * way.x, length * way.y};
            double expected[MOST_HITS];
            c2d_hit hits[MOST_HITS];
            size_t count = c2d_raycast_all(target.operand.shape, target.operand.pose, from.x,
                                           from.y, motion.x, motion.y, hits, MOST_HITS);
            if (count != entries_by_brute_force(&target, from, motion, expected)) {
                lattice_shape_print(&target, "target");
                fail_msg("%zu hits from %g %g by %g %g", count, from.x, from.y, motion.x, motion.y);
            }
            for (size_t k = 0; k < count; k++) {
                assert_near(hits[k].fraction, expected[k], 1e-6);
                assert_near(lattice_gap(widened(hits[k].point), moved(from, expected[k], motion)),
                            0, 1e-5);
                part_test *holds = hits[k].started_overlapping ? is_in_part : is_on_part;
                assert_true(holds(&target.operand, widened(hits[k].point), hits[k].part_b,
                                  hits[k].subpart_b, 1e-5));
                assert_true(k == 0 || (is_unit(hits[k].normal) && !hits[k].started_overlapping &&
                                       dot_of(hits[k].normal, way) <= 1e-6));
            }
            later_entries += count > 1 ? count - 1 : 0;
        }
        lattice_shape_free(&target);
    }
    assert_true(later_entries > 1000);
}

static const char *check_entries(oracle_case *c) {
    c2d_hit hits[MOST_HITS];
    c2d_hit first;
    c2d_vec2 from = c->a.pose ? (c2d_vec2){c->a.pose->x, c->a.pose->y} : (c2d_vec2){0, 0};
    c2d_vec2 way = c->motion;
    size_t count =
        c2d_raycast_all(c->b.shape, c->b.pose, from.x, from.y, way.x, way.y, hits, MOST_HITS);
    if ((count > 0) != oracle_sweep(c->a.body, widened(way), 1, c->b.body, false)) {
        return "hit or miss is wrong";
    }
    if (c2d_raycast(c->b.shape, c->b.pose, from.x, from.y, way.x, way.y, &first) &&
        !is_within((first.fraction - hits[0].fraction) * length_of(way),
                   oracle_length_tolerance(c, length_of(way)))) {
        return "the first hit is not that of c2d_raycast()";
    }
    for (size_t i = 0; i < count; i++) {
        if (!is_on(&c->b, widened(hits[i].point),
                   oracle_point_tolerance(c, length_of(way), hits[i].point))) {
            return "a point is off the target";
        }
        if (i > 0 && !(hits[i].fraction >= hits[i - 1].fraction && hits[i].fraction <= 1)) {
            return "the hits are out of order";
        }
    }
    /* Seen from its other end, a ray has as many stretches inside. */
    c2d_vec2 end = {from.x + way.x, from.y + way.y};
    bool reversible = (double)end.x - way.x == from.x && (double)end.x - from.x == way.x &&
                      (double)end.y - way.y == from.y && (double)end.y - from.y == way.y &&
                      fmaxf(fabsf(end.x), fabsf(end.y)) <= 1e9F;
    return reversible && count != c2d_raycast_all(c->b.shape, c->b.pose, end.x, end.y, -way.x,
                                                  -way.y, NULL, 0)
               ? "the reversed ray has another count"
               : NULL;
}

static void entries_hold_at_any_pose_and_scale(void **state) {
    (void)state;
    assert_property_holds((oracle_property){.name = "all hits",
                                            .check = check_entries,
                                            .quick_cases = 2e4,
                                            .long_cases = 1e6,
                                            .kinds_a = 1U << ORACLE_RAY_START,
                                            .moving = true});
}

static void ray_through_tiles_enters_each_wall_once(void **state) {
    (void)state;
    c2d_shape *map = solid_map(300, 3, 0.1F);
    for (int32_t row = 0; row < 3; row++) {
        c2d_tilemap_set(map, 100, row, 0);
        c2d_tilemap_set(map, 200, row, 0);
    }
    c2d_hit hits[3] = {[2].fraction = -1};
    assert_int_equal(c2d_raycast_all(map, NULL, 0.05F, 0.1F, 40, 0, hits, 2), 3);
    assert_true(hits[0].started_overlapping && hits[0].fraction == 0 && hits[2].fraction == -1);
    assert_true(hits[1].normal.x == -1 && hits[1].part_b % 300 == 101);

    c2d_pose turned = {0, 0, 0.6F, 0.8F};
    assert_int_equal(c2d_raycast_all(map, &turned, -0.72F, -0.71F, 24, 32, hits, 3), 3);
    assert_near(hits[2].normal.x, -0.6, 1e-6);

    assert_refused(c2d_raycast_all(map, NULL, 0, 0, 1, 0, NULL, 1), ARGUMENT, "hits");
    assert_refused(c2d_raycast_all(map, NULL, 0, 0, NAN, 0, hits, 1), ARGUMENT, "dx");
    assert_refused(c2d_raycast_all(NULL, NULL, 0, 0, 1, 0, hits, 1), ARGUMENT, "target");
    c2d_shape_release(map);
}

static void thinnest_gap_is_a_new_entry(void **state) {
    (void)state;
    static const struct {
        const char *target;
        size_t count;
    } cases[] = {
        {"rect -1 -1 0 1 + rect 0 -1 1 1", 1},    {"rect -1 -1 0 1 + rect 1e-45 -1 1 1", 2},
        {"circle -1 0 1 + circle 2 0 2", 1},      {"circle -1 1e-30 1 + circle 2 0 2", 2},
        {"circle -1 1e-30 1 + rect 0 -1 1 1", 2}, {"capsule -1 -1 -1 1 1 + capsule 1 -1 1 1 1", 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        c2d_shape *target = shape_of(cases[i].target);
        assert_int_equal(c2d_raycast_all(target, NULL, -1e6F, 0, 2e6F, 0, NULL, 0), cases[i].count);
        c2d_shape_release(target);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ray_through_tiles_enters_each_wall_once),
        cmocka_unit_test(thinnest_gap_is_a_new_entry),
        cmocka_unit_test(entries_match_brute_force_for_every_kind),
        cmocka_unit_test(entries_hold_at_any_pose_and_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
