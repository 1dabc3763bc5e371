/* Rules that are written as text, and the warnings about rules that match nothing. */
#include "level/levels.h"

#define MARKS(name) FIXTURE("marks/" name)

static c2d_level_file *load_under(const char *path, const char *rule) {
    c2d_level_options options = default_options();
    options.text_rules = &rule;
    options.text_rule_count = 1;
    return c2d_level_file_load(path, &options);
}

static void each_condition_selects_what_it_says(void **state) {
    (void)state;
    static const struct {
        const char *path, *rule;
        uint32_t count;
    } cases[] = {{MARKS("named_objects.tmx"), "ladder name:Blocker", 1},
                 {MARKS("named_objects.tmx"), "ladder Things", 2},
                 {MARKS("named_objects.tmx"), "ladder", 2},
                 {MARKS("plain_tiles.tmx"), "ladder tile:4", 2},
                 {MARKS("plain_tiles.tmx"), "ladder gid:1", 4},
                 {MARKS("plain_tiles.tmx"), "ladder tile:0,3-9", 6},
                 {MARKS("plain_tiles.tmx"), "ladder collision,tile:1-4, tileset:t", 2},
                 {MARKS("empty_flag.tmx"), "ladder has:blocked", 1},
                 {MARKS("empty_flag.tmx"), "ladder property:blocked=", 1},
                 {MARKS("empty_flag.tmx"), "ladder layer:Map,property:collides=YES", 1},
                 {MARKS("partial_shapes.tmx"), "ladder marked:yes", 2},
                 {MARKS("partial_shapes.tmx"), "ladder Platforms,marked:no", 4},
                 {MARKS("value_groups.ldtk"), "ladder group:walls", 4},
                 {MARKS("value_groups.ldtk"), "ladder intgrid:2-3", 4},
                 {MARKS("value_groups.ldtk"), "ladder class:plank", 2},
                 {FIXTURE("ldtk.csv"), "ladder intgrid:1-9", 3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        c2d_level_file *file = loaded(load_under(cases[i].path, cases[i].rule));
        if (count_role(file, C2D_ROLE_LADDER) != cases[i].count ||
            warnings_with(file, "matches nothing")) {
            fail_msg("\"%s\" selects %d", cases[i].rule, (int)count_role(file, C2D_ROLE_LADDER));
        }
        c2d_level_file_free(file);
    }
}

static void a_rule_that_matches_nothing_names_the_nearest_match(void **state) {
    (void)state;
    static const struct {
        const char *path, *rule, *words;
    } cases[] = {
        {MARKS("partial_shapes.tmx"), "solid Platfroms",
         "the rule --solid Platfroms matches nothing: the nearest match is Platforms"},
        {MARKS("named_objects.tmx"), "solid blocker", "the nearest match is name:blocker"},
        {MARKS("empty_flag.tmx"), "solid property:blocked", "the nearest match is has:blocked"},
        {MARKS("empty_flag.tmx"), "solid property:Collides", "is property:collides=yes"},
        {MARKS("plain_tiles.tmx"), "one-way collision,tile:5-7", "the nearest match is tile:4"},
        {MARKS("plain_tiles.tmx"), "water intgrid:4", "--water intgrid:4 matches nothing"},
        {MARKS("value_groups.ldtk"), "none class:water",
         "--ignore class:water matches nothing: "
         "the nearest match is group:water"},
        {MARKS("partial_shapes.tmx"), "solid Coins,tile:0", "its conditions hold only apart"},
        {FIXTURE("cave.tmx"), "solid name:start", "or for points and text"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        c2d_level_file *file = loaded(load_under(cases[i].path, cases[i].rule));
        if (warnings_with(file, cases[i].words) != 1) {
            fail_msg("\"%s\" does not warn of \"%s\"", cases[i].rule, cases[i].words);
        }
        c2d_level_file_free(file);
    }
}

static void structs_come_first_and_are_never_read_as_text(void **state) {
    (void)state;
    const c2d_level_rule rules[] = {{.role = C2D_ROLE_WATER, .layer = "tile:4"},
                                    {.role = C2D_ROLE_ONE_WAY, .layer = "collision"}};
    const char *const hidden = "solid tile:4";
    c2d_level_options options = default_options();
    options.rules = rules;
    options.rule_count = 2;
    options.text_rules = &hidden;
    options.text_rule_count = 1;
    c2d_level_file *file = loaded(c2d_level_file_load(MARKS("plain_tiles.tmx"), &options));
    assert_int_equal(count_role(file, C2D_ROLE_ONE_WAY), 6);
    assert_int_equal(warnings_with(file, "--water layer:tile:4 matches nothing"), 1);
    assert_int_equal(c2d_level_file_warnings(file, NULL, 0), 1);
    c2d_level_file_free(file);
}

static void a_collision_layer_that_a_rule_ignores_outranks_nothing(void **state) {
    (void)state;
    c2d_level_file *file = loaded(load_under(MARKS("backdrop_wall.tmx"), "ignore collision"));
    assert_int_equal(count_role(file, C2D_ROLE_SOLID), 12);
    c2d_level_file_free(file);
}

static void rules_are_copied_and_apply_to_cells_that_are_set_later(void **state) {
    (void)state;
    char rule[] = "one-way tile:4-7";
    c2d_level_file *file = loaded(load_under(MARKS("plain_tiles.tmx"), rule));
    memset(rule, 0, sizeof rule);
    c2d_level *level = c2d_level_at(file, 0);
    assert_true(c2d_level_set_cell(level, layer_named(level, "collision"), 0, 0, 7));
    assert_int_equal(role_at(level, 8, 8), C2D_ROLE_ONE_WAY);
    c2d_level_file_free(file);
}

static void a_malformed_rule_is_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"Ground", "the rule \"Ground\" must start with solid"},
                                           {"", "must start with solid"},
                                           {"solid tile:", "needs numbers"},
                                           {"solid tile:4,", "needs numbers"},
                                           {"solid gid:9-4", "needs numbers"},
                                           {"solid tile:99999999999999999999", "needs numbers"},
                                           {"solid marked:maybe", "needs marked:yes or marked:no"},
                                           {"solid a,layer:b", "two conditions of one kind"},
                                           {NULL, "options.text_rules[0] is NULL"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(load_under(MARKS("plain_tiles.tmx"), cases[i][0]));
        assert_failed_with(C2D_ERROR_ARGUMENT, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_condition_selects_what_it_says),
        cmocka_unit_test(a_rule_that_matches_nothing_names_the_nearest_match),
        cmocka_unit_test(structs_come_first_and_are_never_read_as_text),
        cmocka_unit_test(a_collision_layer_that_a_rule_ignores_outranks_nothing),
        cmocka_unit_test(rules_are_copied_and_apply_to_cells_that_are_set_later),
        cmocka_unit_test(a_malformed_rule_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
