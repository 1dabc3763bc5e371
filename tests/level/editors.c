/* Odd files that the editors' own readers accept, and some that are no level at all. */
#include "level/levels.h"

#define ODD(name) FIXTURE("editors/" name)
#define BOX(width) "<objectgroup><object width='" width "' height='16'/></objectgroup>"

static void omissions_that_tiled_accepts_load_quietly(void **state) {
    (void)state;
    const char *const paths[] = {ODD("tile_without_id.tmx"), ODD("empty_data.tmx"),
                                 ODD("collection_without_size.tmx")};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        c2d_level_file *file = load(paths[i]);
        assert_int_equal(count_role(file, C2D_ROLE_SOLID), 4);
        assert_int_equal(c2d_level_file_warnings(file, NULL, 0), 0);
        c2d_level_file_free(file);
    }
}

static void a_tile_without_an_id_is_tile_0_and_its_later_shapes_count(void **state) {
    (void)state;
    c2d_level_file *file =
        parse(MAP("width='1' height='1'",
                  TILESET("<tile id='0'>" BOX("16") "</tile><tile>" BOX(
                      "4") "</tile>") "<layer><data encoding='csv'>1</data></layer>"));
    assert_int_equal(role_at(c2d_level_at(file, 0), 2, 8), C2D_ROLE_SOLID);
    assert_int_equal(role_at(c2d_level_at(file, 0), 8, 8), C2D_ROLE_NONE);
    c2d_level_file_free(file);
}

static void blank_data_is_an_empty_layer_that_can_be_filled(void **state) {
    (void)state;
    c2d_level_file *file = parse(MAP(
        "width='2' height='1'",
        "<tileset firstgid='1' source=''/>"
        "<layer name='Collision'><data encoding='base64' compression='zlib'>\n</data></layer>"));
    c2d_level *level = c2d_level_at(file, 0);
    assert_int_equal(layer_named(level, "Collision")->count, 0);
    assert_true(c2d_level_set_cell(level, layer_named(level, "Collision"), 1, 0, 1));
    assert_int_equal(role_at(level, 24, 8), C2D_ROLE_SOLID);
    c2d_level_file_free(file);

    file = parse("{\"tilewidth\":8,\"tileheight\":8,\"width\":2,\"height\":1,"
                 "\"layers\":[{\"type\":\"tilelayer\",\"name\":\"L\"}]}");
    assert_int_equal(layer_named(c2d_level_at(file, 0), "L")->count, 0);
    c2d_level_file_free(file);
}

static void a_short_list_of_cells_is_filled_out_with_a_warning(void **state) {
    (void)state;
    const char *const texts[] = {
        MAP("width='3' height='1'",
            TILESET("") "<layer name='Solid'><data><tile/><tile gid='1'/></data></layer>"),
        "{\"levels\":[{\"layerInstances\":[{\"__type\":\"IntGrid\",\"__identifier\":\"Solid\","
        "\"__gridSize\":16,\"__cWid\":3,\"__cHei\":1,\"intGridCsv\":[0,1]}]}]}"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        c2d_level_file *file = parse(texts[i]);
        assert_int_equal(count_role(file, C2D_ROLE_SOLID), 1);
        assert_int_equal(role_at(c2d_level_at(file, 0), 24, 8), C2D_ROLE_SOLID);
        assert_int_equal(warnings_with(file, "\"Solid\" lists only 2 of its 3 cells"), 1);
        c2d_level_file_free(file);
    }
}

static void plain_data_in_json_starts_at_startx(void **state) {
    (void)state;
    c2d_level_file *file = load(ODD("data_at_startx.json"));
    assert_int_equal(source_at(c2d_level_at(file, 0), -8, 8).col, -1);
    assert_int_equal(role_at(c2d_level_at(file, 0), -24, 8), C2D_ROLE_SOLID);
    assert_int_equal(role_at(c2d_level_at(file, 0), 8, 8), C2D_ROLE_NONE);
    c2d_level_file_free(file);
}

static void the_last_property_of_a_name_wins(void **state) {
    (void)state;
    c2d_level_file *file = load(ODD("duplicate_property.tmx"));
    const c2d_level_item *item = object_named(c2d_level_at(file, 0), NULL);
    assert_int_equal(item->property_count, 1);
    assert_near(c2d_level_property(item, "hp")->number, 2, 0);
    c2d_level_file_free(file);

    file = parse(MAP("", PROPERTY("a", "1") PROPERTY("b", "2") PROPERTY("a", "3")));
    item = c2d_level_info(c2d_level_at(file, 0));
    assert_int_equal(item->property_count, 2);
    assert_near(c2d_level_property(item, "a")->number, 3, 0);
    assert_near(c2d_level_property(item, "b")->number, 2, 0);
    c2d_level_file_free(file);
}

static void an_object_leads_to_its_template(void **state) {
    (void)state;
    c2d_level_file *file = load(ODD("template_property.tmx"));
    const c2d_level_item *slime = object_named(c2d_level_at(file, 0), "slime");
    assert_near(c2d_level_property(slime, "hp")->number, 5, 0);
    assert_ptr_equal(slime->base->properties, c2d_level_property(slime, "hp"));
    assert_null(slime->base->base);
    c2d_level_file_free(file);
}

static void refusals_say_what_to_do(void **state) {
    (void)state;
    assert_null(c2d_level_file_load(ODD("windows_1252.tmx"), NULL));
    assert_failed_with(C2D_ERROR_PARSE, "save it as UTF-8");
    assert_null(c2d_level_file_load(ODD("simplified_export.json"), NULL));
    assert_failed_with(C2D_ERROR_PARSE, "neither a Tiled map nor an LDtk project: of LDtk's simpl");
    assert_null(c2d_level_file_load(ODD("cut_after_comma.json"), NULL));
    assert_failed_with(C2D_ERROR_PARSE, ":1: malformed JSON: the file ends too early");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(omissions_that_tiled_accepts_load_quietly),
        cmocka_unit_test(a_tile_without_an_id_is_tile_0_and_its_later_shapes_count),
        cmocka_unit_test(blank_data_is_an_empty_layer_that_can_be_filled),
        cmocka_unit_test(a_short_list_of_cells_is_filled_out_with_a_warning),
        cmocka_unit_test(plain_data_in_json_starts_at_startx),
        cmocka_unit_test(the_last_property_of_a_name_wins),
        cmocka_unit_test(an_object_leads_to_its_template),
        cmocka_unit_test(refusals_say_what_to_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
