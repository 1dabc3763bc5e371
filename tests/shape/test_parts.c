/* The part visitor against brute force: every part that an exact test wants must be offered. */
#include "shape/samples.h"
#include "support/allocator.h"

#include "collide/traversal/parts.h"
#include "convex/pair.h"

enum { MOST_PARTS = 4096 };

typedef struct part_list {
    c2d_search search;
    size_t count;
    c2d_part parts[MOST_PARTS];
} part_list;

static part_list all_a, all_b, offered;

static bool collect(c2d_search *search, const c2d_part *part) {
    part_list *list = (part_list *)search;
    assert_in_range(list->count, 0, MOST_PARTS - 1);
    list->parts[list->count++] = *part;
    return true;
}

static void list_parts(part_list *list, const c2d_shape *shape, const c2d_pose *pose,
                       const c2d_part *probe, c2d_scope scope) {
    assert_non_null(shape);
    list->search = (c2d_search){.scope = scope, .probe = probe, .visit = collect};
    list->count = 0;
    assert_true(c2d_visit_parts(shape, pose, &list->search));
}

static bool same_part(const c2d_part *a, const c2d_part *b) {
    return a->points == b->points && a->ids[0] == b->ids[0] && a->ids[1] == b->ids[1];
}

/* Radii and margins are multiples of a half and limits are powers of two, so this is exact. A line
 * takes no radius, so the other part takes the margin. */
static bool is_wanted(c2d_part a, c2d_part b, const c2d_scope *scope) {
    if (isinf(scope->margin)) {
        return true;
    }
    (a.infinite ? &b : &a)->radius += (float)scope->margin;
    c2d_vec2 motion = c2d_narrow(c2d_scale(c2d_widen(scope->motion), scope->limit));
    c2d_impact impact;
    return c2d_parts_sweep(&a, motion, &b, false, &impact);
}

static c2d_scope sample_scope(rng *r) {
    static const double margins[] = {0, 0, 0, 0, 0.5, 1, 6, INFINITY};
    c2d_scope scope = {.limit = rng_int(r, 0, 1) ? 1 : 0.5, .margin = margins[rng_int(r, 0, 7)]};
    if (rng_int(r, 0, 1)) {
        scope.motion = sample_point(r, scope.motion, rng_int(r, 0, 1) ? 1 : 60);
        scope.motion.x = rng_int(r, 0, 3) ? scope.motion.x : 0;
    }
    return scope;
}

static c2d_vec2 sample_place(rng *r) {
    static const c2d_vec2 places[] = {{0, 0}, {0, 0}, {1e6F, -3e6F}, {-9.9e8F, 9.9e8F}};
    return places[rng_int(r, 0, 3)];
}

static size_t times_offered(const c2d_part *part) {
    size_t times = 0;
    for (size_t i = 0; i < offered.count; i++) {
        times += same_part(part, &offered.parts[i]);
    }
    return times;
}

static void offers_each_wanted_part_once(void **state) {
    (void)state;
    rng r = rng_seeded(1);
    size_t wanted = 0;
    for (int round = sample_rounds(500); round > 0; round--) {
        c2d_shape *shape = sample_composite(&r, 200);
        c2d_vec2 place = sample_place(&r);
        c2d_pose pose = sample_pose(&r, place, 4);
        list_parts(&all_b, shape, &pose, NULL, (c2d_scope){0});
        for (int i = 0; i < 8; i++) {
            c2d_shape *mover =
                i ? sample_convex(&r, (c2d_vec2){0, 0}, i * i / 2) : sample_line(&r, 8);
            c2d_pose mover_pose = sample_pose(&r, place, 12);
            c2d_part probe = c2d_convex_part(&mover->convex, &mover_pose);
            c2d_scope scope = sample_scope(&r);
            list_parts(&offered, shape, &pose, &probe, scope);
            for (size_t k = 0; k < all_b.count; k++) {
                bool is = is_wanted(probe, all_b.parts[k], &scope);
                assert_in_range(times_offered(&all_b.parts[k]), is, 1);
                wanted += is;
            }
            c2d_shape_release(mover);
        }
        c2d_shape_release(shape);
    }
    assert_true(wanted > 10000);
}

typedef struct pair_tally {
    c2d_pair_search search;
    size_t offers, wanted;
} pair_tally;

static bool tally_pair(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    pair_tally *tally = (pair_tally *)search;
    tally->offers++;
    tally->wanted += is_wanted(*a, *b, &search->scope);
    return true;
}

/* Two random shapes, with their parts listed in all_a and all_b. */
typedef struct scene {
    c2d_shape *a, *b;
    c2d_pose pa, pb;
} scene;

static scene scene_new(rng *r) {
    scene s;
    c2d_vec2 place = sample_place(r);
    s.a = rng_int(r, 0, 3) ? sample_composite(r, 50) : sample_shape(r, 50);
    s.b = s.a->convex.kind == C2D_KIND_LINE ? sample_composite(r, 50) : sample_shape(r, 80);
    s.pa = sample_pose(r, place, 8);
    s.pb = sample_pose(r, place, 8);
    list_parts(&all_a, s.a, &s.pa, NULL, (c2d_scope){0});
    list_parts(&all_b, s.b, &s.pb, NULL, (c2d_scope){0});
    return s;
}

static void scene_free(scene *s) {
    c2d_shape_release(s->a);
    c2d_shape_release(s->b);
}

static void offers_each_wanted_pair_once(void **state) {
    (void)state;
    rng r = rng_seeded(2);
    for (int round = sample_rounds(1000); round > 0; round--) {
        scene s = scene_new(&r);
        pair_tally tally = {.search = {sample_scope(&r), tally_pair}};
        assert_true(c2d_visit_pairs(s.a, &s.pa, s.b, &s.pb, &tally.search));
        size_t wanted = 0;
        for (size_t i = 0; i < all_a.count * all_b.count; i++) {
            wanted += is_wanted(all_a.parts[i / all_b.count], all_b.parts[i % all_b.count],
                                &tally.search.scope);
        }
        assert_int_equal(tally.wanted, wanted);
        scene_free(&s);
    }
}

/* Lowers the limit to the fraction of an impact or, without motion, the margin to a distance. */
static bool shrink_scope(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    c2d_scope *scope = &search->scope;
    c2d_impact impact;
    ((pair_tally *)search)->offers++;
    if (scope->motion.x == 0 && scope->motion.y == 0) {
        scope->margin = c2d_min(scope->margin, c2d_max(c2d_parts_axis(a, b).separation, 0));
    } else if (c2d_parts_sweep(a, scope->motion, b, false, &impact)) {
        scope->limit = c2d_min(scope->limit, impact.fraction);
    }
    return true;
}

static void a_shrinking_scope_still_finds_the_nearest_and_the_first(void **state) {
    (void)state;
    rng r = rng_seeded(3);
    for (int round = sample_rounds(600); round > 0; round--) {
        scene s = scene_new(&r);
        c2d_scope scope = {.limit = 1, .margin = INFINITY};
        if (round % 2) {
            scope = (c2d_scope){.motion = sample_point(&r, scope.motion, 40), .limit = 1};
        }
        pair_tally quick = {.search = {scope, shrink_scope}};
        pair_tally slow = quick;
        assert_true(c2d_visit_pairs(s.a, &s.pa, s.b, &s.pb, &quick.search));
        for (size_t i = 0; i < all_a.count * all_b.count; i++) {
            shrink_scope(&slow.search, &all_a.parts[i / all_b.count],
                         &all_b.parts[i % all_b.count]);
        }
        assert_near(quick.search.scope.margin, slow.search.scope.margin, 1e-5);
        assert_near(quick.search.scope.limit, slow.search.scope.limit, 1e-6);
        scene_free(&s);
    }
}

static const c2d_pose identity = {0, 0, 1, 0};

static void lists_every_cell_that_the_filter_lets_through(void **state) {
    (void)state;
    rng r = rng_seeded(4);
    for (int round = sample_rounds(100); round > 0; round--) {
        c2d_shape *map = sample_tilemap(&r, 90, 500);
        for (uint32_t id = 4; id <= 6; id++) {
            assert_true(c2d_tilemap_define(map, id, NULL, NULL));
        }
        int32_t cols;
        int32_t rows;
        assert_true(c2d_tilemap_size(map, &cols, &rows, NULL, NULL));
        size_t counts[2] = {0, 0};
        for (int32_t i = 0; i < cols * rows; i++) {
            uint32_t id = c2d_tilemap_get(map, i % cols, i / cols) & C2D_TILE_ID_MASK;
            counts[id == 3] += id != 0;
        }
        list_parts(&offered, map, &identity, NULL, (c2d_scope){0});
        assert_int_equal(offered.count, counts[0]);
        list_parts(&offered, map, &identity, NULL, (c2d_scope){.tiles = {.sensors = true}});
        assert_int_equal(offered.count, counts[0] + counts[1]);
        list_parts(&offered, map, &identity, NULL,
                   (c2d_scope){.tiles = {.sensors = true, .by_category = true, .mask = 2}});
        assert_int_equal(offered.count, counts[1]);
        c2d_shape_release(map);
    }
}

static void names_two_levels_of_parts(void **state) {
    (void)state;
    c2d_vec2 chain[] = {{0, 0}, {1, 0}, {1, 0}, {1, 1}};
    c2d_shape *children[] = {c2d_polyline_new(chain, 4, 0, true), c2d_point_new(9, 9)};
    c2d_shape *compound = c2d_compound_new(children, 2);
    c2d_shape *map = c2d_tilemap_new(4, 4, 10, 10);
    assert_true(c2d_tilemap_define(map, 2, compound, NULL));
    assert_true(c2d_tilemap_set(map, 1, 2, 2) && c2d_tilemap_set(map, 2, 2, 1));

    /* The polyline's edge 1 has no length and is left out. */
    const uint32_t names[2][5][2] = {{{0, 0}, {0, 2}, {0, 3}, {1, C2D_NO_PART}},
                                     {{9, 0}, {9, 0}, {9, 0}, {9, 1}, {10, C2D_NO_PART}}};
    for (size_t i = 0; i < 2; i++) {
        list_parts(&offered, i ? map : compound, &identity, NULL, (c2d_scope){0});
        assert_int_equal(offered.count, 4 + i);
        for (size_t k = 0; k < offered.count; k++) {
            assert_memory_equal(offered.parts[k].ids, names[i][k], sizeof names[i][k]);
        }
    }
    c2d_shape_release(children[0]);
    c2d_shape_release(children[1]);
    c2d_shape_release(compound);
    c2d_shape_release(map);
}

static size_t offers_between(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                             c2d_scope scope, bool shrinking) {
    pair_tally tally = {.search = {scope, shrinking ? shrink_scope : tally_pair}};
    assert_true(c2d_visit_pairs(a, pa, b, &identity, &tally.search));
    return tally.offers;
}

static void offers_the_cells_under_a_probe_and_not_under_its_bounds(void **state) {
    (void)state;
    enum { SIDE = 300 };
    c2d_shape *map = c2d_tilemap_new(SIDE, SIDE, 1, 1);
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        assert_true(c2d_tilemap_set(map, i % SIDE, i / SIDE, 1));
    }
    c2d_vec2 ends[] = {{0, 0.5F}, {SIDE, SIDE + 0.5F}};
    c2d_shape *probes[] = {c2d_segment_new(0, 0.5F, SIDE, SIDE + 0.5F),
                           c2d_line_new(0, 0.5F, 1, 1.5F), c2d_polyline_new(ends, 2, 0, false),
                           c2d_ellipse_new(0, 0, 2 * SIDE, 0.4F, 1e-3F), c2d_point_new(0, 0.5F)};
    const c2d_pose diagonal = {0, 0, 0.70710678F, 0.70710678F};
    for (size_t i = 0; i < COUNT_OF(probes); i++) {
        c2d_scope scope = {.motion = {i == 4 ? SIDE : 0, i == 4 ? SIDE : 0}, .limit = 1};
        assert_in_range(
            offers_between(probes[i], i == 3 ? &diagonal : &identity, map, scope, false), SIDE,
            3 * SIDE);
    }
    const c2d_pose outside = {-5000, 100, 1, 0};
    assert_in_range(offers_between(probes[4], &outside, map, (c2d_scope){.margin = INFINITY}, true),
                    1, 4);
    c2d_scope ray = {.motion = {9000, 100}, .limit = 1};
    assert_in_range(offers_between(probes[4], &outside, map, ray, true), 1, 4);
    c2d_shape *ball = c2d_circle_new(4600, -350, SIDE);
    assert_in_range(offers_between(ball, &outside, map, ray, true), 1, 10);
    c2d_shape_release(ball);
    for (size_t i = 0; i < COUNT_OF(probes); i++) {
        c2d_shape_release(probes[i]);
    }
    c2d_shape_release(map);
}

static c2d_shape *ring_new(float radius) {
    c2d_vec2 points[2000];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        double angle = 6.283185307179586 * (double)i / 2000;
        points[i] = (c2d_vec2){radius * (float)cos(angle), radius * (float)sin(angle)};
    }
    return c2d_polyline_new(points, COUNT_OF(points), 0, true);
}

static void two_large_composites_meet_only_where_they_are_near(void **state) {
    (void)state;
    c2d_shape *inner = ring_new(900);
    c2d_shape *outer = ring_new(1000);
    const c2d_pose aside = {60, 0, 0.6F, 0.8F};
    const c2d_pose across = {500, 0, 0.6F, 0.8F};
    assert_int_equal(offers_between(inner, &aside, outer, (c2d_scope){0}, false), 0);
    assert_in_range(offers_between(inner, &across, outer, (c2d_scope){0}, false), 2, 20);
    assert_in_range(offers_between(inner, &aside, outer, (c2d_scope){.margin = INFINITY}, true), 1,
                    2000 * 2000 / 1000);
    c2d_shape_release(inner);
    c2d_shape_release(outer);
}

static c2d_shape *star_new(size_t count, bool solid) {
    static c2d_vec2 points[4000];
    rng r = rng_seeded(6);
    for (size_t i = 0; i < count; i++) {
        double angle = 6.283185307179586 * (double)i / (double)count;
        float radius = rng_float(&r, 0, 1000) + (i % 2 ? 1000.0F : 3000.0F);
        points[i] = (c2d_vec2){radius * (float)cos(angle), radius * (float)sin(angle)};
    }
    return solid ? c2d_polygon_new(points, count) : c2d_polyline_new(points, count, 0.5F, true);
}

static void among_slanted_spikes_only_the_near_ones_are_offered(void **state) {
    (void)state;
    rng r = rng_seeded(7);
    c2d_shape *circle = c2d_circle_new(0, 0, 2);
    for (int round = 0; round < 40; round++) {
        c2d_shape *star = star_new(4000, round % 2);
        c2d_pose pose = sample_pose(&r, (c2d_vec2){0, 0}, 10);
        c2d_pose at = sample_pose(&r, (c2d_vec2){1700, 1700}, 200);
        c2d_part probe = c2d_convex_part(&circle->convex, &at);
        c2d_scope scope = {.limit = 1, .motion = sample_point(&r, (c2d_vec2){0, 0}, round % 3 * 4)};
        list_parts(&all_b, star, &pose, NULL, scope);
        list_parts(&offered, star, &pose, &probe, scope);
        assert_in_range(offered.count, 0, 20);
        for (size_t k = 0; k < all_b.count; k++) {
            assert_in_range(times_offered(&all_b.parts[k]),
                            is_wanted(probe, all_b.parts[k], &scope), 1);
        }
        c2d_shape_release(star);
    }
    c2d_shape_release(circle);
}

static void indexing_spikes_survives_each_failed_allocation(void **state) {
    (void)state;
    for (size_t fail_at = 1;; fail_at++) {
        heap h = {.fail_at = fail_at};
        heap_install(&h);
        c2d_shape *star = star_new(4000, false);
        assert_int_equal(star != NULL, h.requests < fail_at);
        c2d_shape_release(star);
        heap_uninstall();
        assert_int_equal(h.blocks, 0);
        if (h.requests < fail_at) {
            return;
        }
        assert_failed_with(C2D_ERROR_MEMORY, "c2d_polyline_new");
    }
}

static bool stop_at_once(c2d_search *search, const c2d_part *part) {
    return !collect(search, part);
}

static void a_visitor_can_stop_the_search(void **state) {
    (void)state;
    rng r = rng_seeded(5);
    for (int round = 0; round < 100; round++) {
        c2d_shape *shape = sample_shape(&r, 100);
        offered.search = (c2d_search){.visit = stop_at_once};
        offered.count = 0;
        bool finished = c2d_visit_parts(shape, &identity, &offered.search);
        assert_int_equal(offered.count, finished ? 0 : 1);
        c2d_shape_release(shape);
    }
}

enum { CROWD = 4096 };

typedef struct roll_call {
    c2d_search search;
    uint8_t seen[C2D_MAX_NESTING][CROWD];
} roll_call;

/* A point tells its place and its level. Each level fits between two points of the next. */
static c2d_shape *numbered_point(int place, int level) {
    return c2d_point_new(ldexpf((float)place, 12 * level - 84), ldexpf((float)level, -100));
}

static bool call_roll(c2d_search *search, const c2d_part *part) {
    int level = (int)ldexpf(part->points->y, 100);
    int place = (int)ldexpf(part->points->x, 84 - 12 * level);
    assert_int_equal(part->ids[0], level == C2D_MAX_NESTING - 1 ? place : 0);
    ((roll_call *)search)->seen[level][place]++;
    return true;
}

/* The nearest part is the innermost, so children wait at every level, and the walk has no room. */
static void crowded_nesting_offers_each_part_once(void **state) {
    (void)state;
    static c2d_shape *children[CROWD];
    static roll_call roll;
    c2d_shape *nest = c2d_point_new(0, 0);
    for (int level = 0; level < C2D_MAX_NESTING; level++) {
        children[0] = nest;
        for (int i = 1; i < CROWD; i++) {
            children[i] = numbered_point(i, level);
        }
        nest = c2d_compound_new(children, CROWD);
        for (int i = 0; i < CROWD; i++) {
            c2d_shape_release(children[i]);
        }
    }
    const c2d_pose pose = {0, 0, 1, 0};
    c2d_vec2 centre = {0, 0};
    c2d_part probe = c2d_part_of(&centre, 1, 0, &pose);
    roll.search = (c2d_search){.scope.margin = CROWD, .probe = &probe, .visit = call_roll};
    assert_true(c2d_visit_parts(nest, &pose, &roll.search));
    for (int i = 0; i < C2D_MAX_NESTING * CROWD; i++) {
        int place = i % CROWD;
        assert_int_equal(roll.seen[i / CROWD][place], place > 0 || i == 0);
    }
    c2d_shape_release(nest);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(offers_each_wanted_part_once),
        cmocka_unit_test(offers_each_wanted_pair_once),
        cmocka_unit_test(a_shrinking_scope_still_finds_the_nearest_and_the_first),
        cmocka_unit_test(lists_every_cell_that_the_filter_lets_through),
        cmocka_unit_test(names_two_levels_of_parts),
        cmocka_unit_test(offers_the_cells_under_a_probe_and_not_under_its_bounds),
        cmocka_unit_test(two_large_composites_meet_only_where_they_are_near),
        cmocka_unit_test(among_slanted_spikes_only_the_near_ones_are_offered),
        cmocka_unit_test(indexing_spikes_survives_each_failed_allocation),
        cmocka_unit_test(crowded_nesting_offers_each_part_once),
        cmocka_unit_test(a_visitor_can_stop_the_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
