/* LDtk projects, and CSV files. */
#include "level/levels.h"

static void int_grid_values_keep_their_names_and_places(void **state) {
    (void)state;
    c2d_level_file *file = load(FIXTURE("castle.ldtk"));
    const c2d_level *hall = c2d_level_find(file, "Keep/Hall");
    /* The grid starts at the level's (256, -64) plus the layer's total offset of (2, 0). */
    assert_int_equal(role_at(hall, 257.5F, -52), C2D_ROLE_NONE);
    assert_string_equal(source_at(hall, 258, -52).tile->name, "stone");
    assert_int_equal(role_at(hall, 270, -60), C2D_ROLE_LADDER);
    assert_int_equal(role_at(hall, 278, -52), C2D_ROLE_WATER);
    assert_int_equal(role_at(hall, 286, -60), C2D_ROLE_ONE_WAY);
    c2d_level_source unnamed = source_at(hall, 286, -52);
    assert_int_equal(unnamed.role, C2D_ROLE_SOLID);
    assert_int_equal(unnamed.tile->id, 4);
    assert_string_equal(unnamed.tile->name, "");
    assert_int_equal(c2d_level_layers(hall, NULL, NULL, 0), 3);
    c2d_level_file_free(file);
}

static void entities_are_placed_by_their_pivots_and_keep_their_fields(void **state) {
    (void)state;
    c2d_level_file *file = load(FIXTURE("castle.ldtk"));
    const c2d_level *hall = c2d_level_at(file, 0);
    const c2d_level_item *knight = object_named(hall, "Knight");
    assert_bounds(knight->shape, 265, -58, 271, -48, 0);
    assert_near(knight->position.x, 268, 0);
    assert_int_equal(knight->role, C2D_ROLE_NONE);
    assert_near(c2d_level_property(knight, "health")->number, 3, 0);
    assert_near(c2d_level_property(knight, "hero")->number, 1, 0);
    assert_string_equal(c2d_level_property(knight, "title")->text, "");
    assert_string_equal(c2d_level_property(knight, "iid")->text, "knight-iid");
    assert_near(c2d_level_property(knight, "route")->members[0].members[1].number, 2, 0);
    assert_string_equal(source_at(hall, 286, -70).object->name, "Gate");
    assert_near(c2d_level_property(c2d_level_info(hall), "dark")->number, 1, 0);
    c2d_level_file_free(file);
}

static void a_tagged_tile_counts_under_a_stack(void **state) {
    (void)state;
    c2d_level_file *file = load(FIXTURE("castle.ldtk"));
    c2d_level_source crate = source_at(c2d_level_at(file, 0), 312, -56);
    assert_int_equal(crate.role, C2D_ROLE_SOLID);
    assert_int_equal(crate.cell, 7 | (uint32_t)C2D_FLIP_HORIZONTAL);
    assert_string_equal(c2d_level_property(crate.tile, "customData")->text, "crate");
    assert_int_equal(cell_of(crate.layer, 0, 0).role, C2D_ROLE_NONE);
    c2d_level_file_free(file);
}

static void external_levels_of_a_linear_world_are_laid_end_to_end(void **state) {
    (void)state;
    c2d_level_file *file = load(FIXTURE("castle.ldtk"));
    assert_int_equal(c2d_level_count(file), 3);
    assert_ptr_equal(c2d_level_find(file, "hall"), c2d_level_at(file, 0));
    assert_ptr_equal(c2d_level_find(file, "Dungeon/Hall"), c2d_level_at(file, 1));
    assert_string_equal(source_at(c2d_level_find(file, "Cell"), 52, 4).tile->name, "ladder");
    assert_null(c2d_level_find(file, "Keep/Cell"));
    assert_failed_with(C2D_ERROR_ARGUMENT, "no level called \"Keep/Cell\"");
    c2d_level_file_free(file);

    file = load(FIXTURE("castle/cell.ldtkl"));
    assert_int_equal(warnings_with(file, "load the project instead"), 1);
    assert_int_equal(role_at(c2d_level_at(file, 0), 12, 4), C2D_ROLE_SOLID);
    c2d_level_file_free(file);
}

static void projects_from_before_0_8_are_read(void **state) {
    (void)state;
    c2d_level_file *file = load(FIXTURE("old.ldtk"));
    const c2d_level *level = c2d_level_at(file, 0);
    assert_string_equal(source_at(level, 8, 24).tile->name, "walls");
    assert_int_equal(role_at(level, 24, 24), C2D_ROLE_NONE);
    assert_int_equal(role_at(level, 40, 24), C2D_ROLE_SENSOR);
    assert_bounds(object_named(level, "Player")->shape, 4, 4, 12, 16, 0);
    c2d_level_file_free(file);
}

static void csv_tells_its_convention_or_warns(void **state) {
    (void)state;
    c2d_level_file *file = load(FIXTURE("tiled.csv"));
    assert_int_equal(source_at(c2d_level_at(file, 0), 24, 8).tile->id, 0);
    assert_int_equal(layer_named(c2d_level_at(file, 0), "cells")->count, 3);
    assert_int_equal(c2d_level_file_warnings(file, NULL, 0), 0);
    c2d_level_file_free(file);

    file = load(FIXTURE("ldtk.csv"));
    assert_int_equal(source_at(c2d_level_at(file, 0), 8, 24).tile->id, 2);
    assert_int_equal(layer_named(c2d_level_at(file, 0), "cells")->count, 3);
    assert_int_equal(c2d_level_file_warnings(file, NULL, 0), 0);
    c2d_level_file_free(file);

    file = parse("0,1\n1,1\n");
    assert_int_equal(warnings_with(file, "0 is taken as empty"), 1);
    c2d_level_file_free(file);

    c2d_level_options options = default_options();
    options.csv_convention = C2D_CSV_TILED;
    options.csv_cell = (c2d_vec2){2, 100};
    file = loaded(try_text("0,1\n1,1\n", &options));
    assert_int_equal(source_at(c2d_level_at(file, 0), 1, 99).cell, 1);
    assert_int_equal(c2d_level_file_warnings(file, NULL, 0), 0);
    c2d_level_file_free(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(int_grid_values_keep_their_names_and_places),
        cmocka_unit_test(entities_are_placed_by_their_pivots_and_keep_their_fields),
        cmocka_unit_test(a_tagged_tile_counts_under_a_stack),
        cmocka_unit_test(external_levels_of_a_linear_world_are_laid_end_to_end),
        cmocka_unit_test(projects_from_before_0_8_are_read),
        cmocka_unit_test(csv_tells_its_convention_or_warns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
