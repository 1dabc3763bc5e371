/* Saving and loading: a loaded world carries on as the first would have. */
#include "golden_world.h"
#include "model.h"
#include "same_world.h"
#include "saved_bytes.h"
#include "support/allocator.h"

#include <stdio.h>

static c2d_world *loaded_from(saved s) {
    c2d_world *world = c2d_world_load(s.bytes, s.size, NULL);
    if (!world) {
        fail_msg("%s", c2d_last_error_message());
    }
    return world;
}

static void assert_saves_as(const c2d_world *world, saved expected) {
    saved s = save_of(world);
    assert_same_list(s.bytes, s.size, expected.bytes, expected.size, 1);
    free(s.bytes);
}

static c2d_world *reloaded(c2d_world *world) {
    saved s = save_of(world);
    c2d_world *loaded = loaded_from(s);
    assert_same_world(world, loaded);
    assert_saves_as(loaded, s);
    free(s.bytes);
    return loaded;
}

/* The model goes on with a loaded world, and with that world's shapes. One with mirror images keeps
 * its own but for the map, which it edits. */
static void reload_model(model *m) {
    c2d_world *loaded = reloaded(m->world);
    for (member *c = m->state.members; c < m->state.members + m->state.count; c++) {
        const c2d_shape *shape = c2d_world_get_shape(loaded, c->id);
        if (m->terrain.extras && c2d_shape_kind(shape) != C2D_KIND_TILEMAP) {
            continue;
        }
        for (size_t k = 0; k < MODEL_SHAPES; k++) {
            if (m->shapes[k] == c->shape) {
                m->map = m->map == c->shape ? (c2d_shape *)shape : m->map;
                c2d_shape_release(m->shapes[k]);
                m->shapes[k] = c2d_shape_retain(shape);
            }
        }
        c->given = c->shape = shape;
    }
    c2d_world_free(m->world);
    m->world = loaded;
}

/* Two models get the same changes, and one of them is saved and loaded all the time. */
static void run_twins(terrain t, uint64_t seed, int rounds) {
    model *twins[] = {model_new(t, seed), model_new(t, seed)};
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < 2; i++) {
            model_change(twins[i]);
            model_change(twins[i]);
        }
        if (round % 3 == 0) {
            reload_model(twins[1]);
            model_check_colliders(twins[1]);
        }
        for (int i = 0; i < 2 && round % 2 == 0; i++) {
            model_check_queries(twins[i]);
            model_check_update(twins[i]);
        }
        assert_same_results(twins[0]->world, twins[1]->world);
    }
    assert_true(twins[1]->pairs_seen > 0 && twins[1]->events_seen > 0);
    model_free(twins[0]);
    model_free(twins[1]);
}

static void a_loaded_world_agrees_with_brute_force_and_with_its_twin(void **state) {
    (void)state;
    run_twins((terrain){.unit = 1, .span = 8, .population = 24}, 1, 600);
    run_twins((terrain){.unit = 16, .span = 16, .population = 80, .lattice = true}, 2, 150);
    run_twins((terrain){.centre = -3e7F, .unit = 4, .span = 40, .population = 150, .beams = true},
              3, 60);
    run_twins((terrain){.unit = 1, .span = 12, .population = 24, .extras = true}, 4, 200);
}

static void ids_stay_the_same_through_trimming_and_retired_places(void **state) {
    (void)state;
    enum { MANY = 1500, GENERATIONS = 1 << 19 };
    static c2d_id ids[MANY];
    c2d_world *worlds[] = {c2d_world_new(NULL), NULL};
    c2d_shape *ball = c2d_circle_new(0, 0, 1);
    c2d_collider_options disabled = with_flags(C2D_COLLIDER_DISABLED);
    for (int i = 0; i < GENERATIONS; i++) {
        c2d_world_remove(worlds[0], c2d_world_add(worlds[0], ball, NULL, &disabled));
    }
    for (int i = 0; i < MANY; i++) {
        ids[i] = c2d_world_add(worlds[0], ball, NULL, &disabled);
    }
    for (int i = 0; i < MANY - 1; i++) {
        c2d_world_remove(worlds[0], ids[i * 7 % (MANY - 1)]);
    }
    worlds[1] = c2d_world_copy(worlds[0]);
    for (int frame = 0; frame < 300; frame++) {
        c2d_world *next = frame % 20 ? worlds[1] : reloaded(worlds[1]);
        c2d_world_free(frame % 20 ? NULL : worlds[1]);
        worlds[1] = next;
        c2d_id added[2];
        for (int i = 0; i < 2; i++) {
            assert_true(c2d_world_update(worlds[i]));
            added[i] = c2d_world_add(worlds[i], ball, NULL, NULL);
            assert_true(frame == 10 || c2d_world_remove(worlds[i], added[i]));
            assert_true(frame != 30 || c2d_world_remove(worlds[i], ids[MANY - 1]));
        }
        assert_int_equal(added[0], added[1]);
    }
    saved s = save_of(worlds[0]);
    assert_true(s.size < 1000);
    assert_saves_as(worlds[1], s);
    free(s.bytes);
    c2d_shape_release(ball);
    c2d_world_free(worlds[0]);
    c2d_world_free(worlds[1]);
}

static void the_same_state_gives_the_same_bytes_whatever_its_history(void **state) {
    (void)state;
    c2d_world *worlds[2];
    for (uint32_t i = 0; i < 2; i++) {
        worlds[i] = c2d_world_new(NULL);
        c2d_shape *map = c2d_tilemap_new(2, 2, 1, 1);
        c2d_tile_options options;
        c2d_tile_options_init(&options, sizeof options);
        assert_true(c2d_tilemap_define(map, 100 + i, NULL, NULL));
        for (uint32_t k = 0; k < 40; k++) {
            options.category = 2 + (i ? k : 39 - k);
            assert_true(c2d_tilemap_define(map, (uint32_t)options.category, NULL, &options));
        }
        c2d_id ids[] = {give(worlds[i], map, NULL, 0), 0};
        ids[1] = give_ball(worlds[i], 0, 0, 1, C2D_COLLIDER_FAST);
        for (uint32_t frame = 0; frame < 7 * i; frame++) {
            c2d_collider_options other = with_flags(0);
            other.group = 1 + frame;
            c2d_world_set_collider(worlds[i], ids[0], &other);
            c2d_world_set_pose(worlds[i], ids[1], AT(9 * (float)frame, 50));
            c2d_world_update(worlds[i]);
        }
        c2d_world_set_collider(worlds[i], ids[0], NULL);
        c2d_world_teleport(worlds[i], ids[1], AT(-9, 0));
        c2d_world_update(worlds[i]);
        c2d_world_teleport(worlds[i], ids[1], AT(-9, 0));
        assert_true(i == 0 || c2d_world_update(worlds[i]));
    }
    saved s = save_of(worlds[0]);
    assert_saves_as(worlds[1], s);
    free(s.bytes);
    c2d_world_free(worlds[0]);
    c2d_world_free(worlds[1]);
}

static const struct {
    const char *path;
    c2d_world *(*make)(void);
} goldens[] = {{GOLDEN_FOLDER "/golden.world", golden_world},
               {GOLDEN_FOLDER "/golden_family.world", golden_family_world},
               {GOLDEN_FOLDER "/golden_drawn.world", golden_drawn_world}};
enum { GOLDEN_FILES = COUNT_OF(goldens) };

static saved golden_file(int number) {
    enum { ROOM = 1 << 16 };
    saved s = {malloc(ROOM), 0};
    FILE *file = fopen(goldens[number].path, "rb");
    assert_non_null(file);
    s.size = fread(s.bytes, 1, ROOM, file);
    assert_int_equal(fclose(file), 0);
    return s;
}

static void check_golden_file(int number) {
    saved s = golden_file(number);
    c2d_world *worlds[] = {goldens[number].make(), loaded_from(s)};
    assert_saves_as(worlds[0], s);
    for (int frame = 0; frame < 3; frame++) {
        assert_same_world(worlds[0], worlds[1]);
        for (int i = 0; i < 2; i++) {
            assert_true(c2d_world_update(worlds[i]));
            give_ball(worlds[i], 0, 0, 9, 0);
            give_ball(worlds[i], 20, 0, 9, 0);
        }
    }
    free(s.bytes);
    c2d_world_free(worlds[0]);
    c2d_world_free(worlds[1]);
}

static void the_golden_files_load_and_are_what_their_worlds_save(void **state) {
    (void)state;
    for (int number = 0; number < GOLDEN_FILES; number++) {
        check_golden_file(number);
    }
}

static void a_filled_polygon_keeps_its_rule(void **state) {
    (void)state;
    const c2d_vec2 star[] = {{0, 10}, {6, -8}, {-10, 3}, {10, 3}, {-6, -8}};
    for (int32_t rule = C2D_FILL_EVEN_ODD; rule <= C2D_FILL_NON_ZERO; rule++) {
        c2d_shape *shape = c2d_polygon_filled(star, (size_t[]){5}, 1, rule);
        c2d_world *world = c2d_world_new(NULL);
        c2d_id id = c2d_world_add(world, shape, NULL, NULL);
        c2d_world *loaded = reloaded(world);
        assert_near(c2d_shape_area(c2d_world_get_shape(loaded, id)), c2d_shape_area(shape), 0);
        c2d_world_free(loaded);
        c2d_world_free(world);
        c2d_shape_release(shape);
    }
}

static void the_limit_on_pairs_is_kept_unless_options_are_given(void **state) {
    (void)state;
    c2d_world_options options;
    c2d_world_options_init(&options, sizeof options);
    options.max_pairs = 0;
    c2d_world *world = c2d_world_new(&options);
    give_ball(world, 0, 0, 1, 0);
    give_ball(world, 0, 0, 1, 0);
    saved s = save_of(world);
    c2d_world_free(world);
    world = loaded_from(s);
    assert_refused(c2d_world_update(world), LIMIT, "max_pairs");
    c2d_world_free(world);
    options.max_pairs = 1;
    world = c2d_world_load(s.bytes, s.size, &options);
    assert_update(world, 1, 1, 0);
    options.size = 1;
    assert_refused(c2d_world_load(s.bytes, s.size, &options), ARGUMENT, "options");
    assert_refused(c2d_world_load(NULL, 1, NULL), ARGUMENT, "bytes");
    assert_refused(c2d_world_save(NULL, NULL, 0), ARGUMENT, "world");
    assert_refused(c2d_world_save(world, NULL, 1), ARGUMENT, "bytes");
    c2d_world_free(world);
    free(s.bytes);
}

static void saving_stays_within_the_capacity_and_the_size(void **state) {
    (void)state;
    c2d_world *world = golden_world();
    saved s = save_of(world);
    unsigned char *buffer = malloc(s.size + 64);
    for (size_t capacity = 0; capacity < s.size + 60; capacity += 7) {
        memset(buffer, 0xA5, s.size + 64);
        assert_int_equal(c2d_world_save(world, buffer + 1, capacity), s.size);
        for (size_t i = capacity < s.size ? capacity : s.size; i < s.size + 63; i++) {
            assert_int_equal(buffer[1 + i], 0xA5);
        }
    }
    assert_memory_equal(buffer + 1, s.bytes, s.size);
    c2d_world_free(loaded_from((saved){buffer + 1, s.size}));
    free(buffer);
    free(s.bytes);
    c2d_world_free(world);
}

static void every_truncation_and_every_damaged_byte_is_refused(void **state) {
    (void)state;
    saved s = golden_file(0);
    for (size_t i = 0; i < s.size; i++) {
        assert_refused(c2d_world_load(s.bytes, i, NULL), PARSE, "truncated");
        s.bytes[i] ^= (unsigned char)(1U << i % 8);
        assert_refused(c2d_world_load(s.bytes, s.size, NULL), PARSE,
                       i < 8    ? "not a saved world"
                       : i < 12 ? "newer"
                       : i < 20 ? "should be"
                                : "checksum");
        s.bytes[i] ^= (unsigned char)(1U << i % 8);
    }
    assert_refused(c2d_world_load(s.bytes, s.size + 4, NULL), PARSE, "too many");
    free(s.bytes);
}

#define TAG(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)
#define SECTION_OF_WORLD(places) TAG('W', 'R', 'L', 'D'), 1, 2, 100, places
#define LOAD_WORDS(...)                                                                            \
    load_words((const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}))

/* Whether these sections load. */
static bool load_words(const uint32_t *words, size_t size) {
    unsigned char bytes[256] = {0x89, 'C', '2', 'D', '\r', '\n', 0x1A, '\n', 1};
    saved s = {bytes, size + 24};
    for (size_t i = 0; i < size / 4; i++) {
        set_word(s, 5 + i, words[i]);
    }
    reseal(s);
    c2d_world *world = c2d_world_load(bytes, s.size, NULL);
    bool loaded = world;
    c2d_world_free(world);
    return loaded;
}

static void what_a_later_version_adds_is_skipped_or_named(void **state) {
    (void)state;
    const uint32_t shapes = TAG('S', 'H', 'A', 'P');
    assert_true(LOAD_WORDS(SECTION_OF_WORLD(0), TAG('n', 'o', 't', 'e'), 2, 1, 5, 0));
    assert_true(
        LOAD_WORDS(SECTION_OF_WORLD(0), shapes, 1, 9, C2D_KIND_POINT, 0, 1, 0, 0, 0, 0, 0, 0));
    assert_refused(
        LOAD_WORDS(SECTION_OF_WORLD(0), shapes, 1, 9, C2D_KIND_POINT, 0, 1, 0, 0, 0, 0, 0, 1),
        PARSE, "newer, at record 1 of section SHAP: it has a field");
    assert_refused(LOAD_WORDS(SECTION_OF_WORLD(0), shapes, 1, 1, 200), PARSE, "a kind of shape");
    assert_refused(LOAD_WORDS(SECTION_OF_WORLD(0), TAG('N', 'E', 'W', 1), 1, 0), PARSE,
                   "section NEW?: it has a section");
    assert_refused(LOAD_WORDS(SECTION_OF_WORLD(1)), PARSE, "missing");
    assert_refused(LOAD_WORDS(SECTION_OF_WORLD(1U << 26)), PARSE, "out of range");
    assert_refused(LOAD_WORDS(SECTION_OF_WORLD(0), shapes, 1, 5, C2D_KIND_TILEMAP, 30000, 30000,
                              0x3F800000, 0x3F800000),
                   PARSE, "longer than the record");
    assert_refused(
        LOAD_WORDS(SECTION_OF_WORLD(0), shapes, 1, 5, C2D_KIND_POINT, 0, 1, 0x7FC00000, 0), PARSE,
        "c2d_point_new: x");
}

static void mutate_golden_file(int number) {
    static const uint32_t odd[] = {0,          1,          2,          9,         1U << 19,
                                   0x7FC00000, 0x4E6E6B28, 0x80000000, UINT32_MAX};
    rng r = rng_seeded(4);
    saved golden = golden_file(number);
    saved s = {malloc(golden.size), golden.size};
    int32_t last = (int32_t)(s.size / 4) - 2;
    heap h = {0};
    heap_install(&h);
    int accepted = 0;
    int rounds = getenv("COLLIDE2D_LONG") ? 200000 : 2000;
    for (int round = 0; round < rounds; round++) {
        memcpy(s.bytes, golden.bytes, s.size);
        for (int32_t changes = rng_int(&r, 1, 3); changes > 0; changes--) {
            size_t at = (size_t)rng_int(&r, 5, last);
            uint32_t choices[] = {odd[rng_next(&r) % COUNT_OF(odd)], word_at(s, at) + 1,
                                  word_at(s, at) - 1, word_at(s, at) ^ 1U << round % 32, 0};
            choices[4] = word_at(s, (size_t)rng_int(&r, 5, last));
            set_word(s, at, choices[rng_next(&r) % COUNT_OF(choices)]);
        }
        reseal(s);
        h.peak_bytes = 0;
        c2d_world *world = c2d_world_load(s.bytes, s.size, NULL);
        assert_in_range(h.peak_bytes, 0, 32768 + 24 * s.size);
        if (world) {
            assert_true(is_sound_world(world));
            accepted++;
        } else {
            assert_failed_with(C2D_ERROR_PARSE, "c2d_world_load: bytes are");
        }
        c2d_world_free(world);
        assert_int_equal(h.blocks, 0);
    }
    assert_in_range(accepted, rounds / 20, rounds - rounds / 20);
    heap_uninstall();
    free(s.bytes);
    free(golden.bytes);
}

static void mutations_behind_the_checksum_fail_cleanly_or_give_a_sound_world(void **state) {
    (void)state;
    for (int number = 0; number < GOLDEN_FILES; number++) {
        mutate_golden_file(number);
    }
}

static void each_allocation_can_fail(void **state) {
    (void)state;
    heap h = {0};
    heap_install(&h);
    c2d_world *world = golden_family_world();
    saved s = save_of(world);
    size_t blocks = h.blocks;
    size_t failures = 0;
    for (h.fail_at = h.requests + 1; !c2d_world_save(world, s.bytes, s.size);
         h.fail_at = h.requests + 1 + ++failures) {
        assert_failed_with(C2D_ERROR_MEMORY, "c2d_world_save");
        assert_int_equal(h.blocks, blocks);
    }
    assert_true(failures > 4);
    c2d_world *loaded = NULL;
    for (failures = 0; !loaded; failures++) {
        assert_int_equal(h.blocks, blocks);
        h.fail_at = h.requests + 1 + failures;
        loaded = c2d_world_load(s.bytes, s.size, NULL);
        if (!loaded) {
            assert_failed_with(C2D_ERROR_MEMORY, "c2d_world_load");
        }
    }
    assert_true(failures > 40 && h.requests < h.fail_at);
    h.fail_at = 0;
    assert_same_world(world, loaded);
    c2d_world_free(loaded);
    c2d_world_free(world);
    assert_int_equal(h.blocks, 0);
    heap_uninstall();
    free(s.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_world_agrees_with_brute_force_and_with_its_twin),
        cmocka_unit_test(ids_stay_the_same_through_trimming_and_retired_places),
        cmocka_unit_test(the_same_state_gives_the_same_bytes_whatever_its_history),
        cmocka_unit_test(the_golden_files_load_and_are_what_their_worlds_save),
        cmocka_unit_test(a_filled_polygon_keeps_its_rule),
        cmocka_unit_test(the_limit_on_pairs_is_kept_unless_options_are_given),
        cmocka_unit_test(saving_stays_within_the_capacity_and_the_size),
        cmocka_unit_test(every_truncation_and_every_damaged_byte_is_refused),
        cmocka_unit_test(what_a_later_version_adds_is_skipped_or_named),
        cmocka_unit_test(mutations_behind_the_checksum_fail_cleanly_or_give_a_sound_world),
        cmocka_unit_test(each_allocation_can_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
