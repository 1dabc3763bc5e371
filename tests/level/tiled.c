#include "level/levels.h"

static const char *const caves[] = {FIXTURE("cave.tmx"), FIXTURE("cave.tmj")};

static void xml_and_json_give_the_same_level(void **state) {
    (void)state;
    check_cave(load(caves[0]));
    check_cave(load(caves[1]));
}

static void every_encoding_gives_the_same_cells(void **state) {
    (void)state;
    const char *const paths[] = {FIXTURE("encodings.tmx"), FIXTURE("encodings.tmj")};
    const uint32_t expected[] = {1, 0, 0x80000002, 0, 3, 0};
    for (size_t p = 0; p < 2; p++) {
        c2d_level_file *file = load(paths[p]);
        const c2d_level_item *layers[8];
        size_t count = c2d_level_layers(c2d_level_at(file, 0), NULL, layers, 8);
        assert_int_equal(count, p == 0 ? 7 : 6);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(layers[i]->count, 3);
            for (int32_t c = 0; c < 6; c++) {
                c2d_level_source source = {0};
                assert_int_equal(c2d_level_get_cell(layers[i], c % 3, c / 3, &source),
                                 expected[c] != 0);
                assert_int_equal(source.cell, expected[c]);
            }
        }
        c2d_level_file_free(file);
    }
}

static void objects_that_do_not_collide_are_listed_with_their_properties(void **state) {
    (void)state;
    for (size_t i = 0; i < 2; i++) {
        c2d_level_file *file = load(caves[i]);
        const c2d_level *level = c2d_level_at(file, 0);
        const c2d_level_item *start = object_named(level, "PLAYER");
        assert_string_equal(start->name, "start");
        assert_int_equal(start->role, C2D_ROLE_NONE);
        assert_bounds(start->shape, 24.5, 60, 24.5, 60, 0);
        assert_near(start->position.x, 24.5, 0);
        assert_near(c2d_level_property(start, "stats.speed")->number, 1.5, 0);
        assert_string_equal(c2d_level_property(start, "stats")->class_name, "Stats");
        const c2d_property *keys = c2d_level_property(start, "keys");
        assert_int_equal(keys->type, C2D_PROPERTY_LIST);
        assert_int_equal(keys->member_count, 2);
        assert_string_equal(keys->members[0].text, "red");
        assert_int_equal(keys->members[1].type, C2D_PROPERTY_NUMBER);
        assert_null(c2d_level_property(start, "stats.size"));
        assert_string_equal(c2d_level_property(c2d_level_info(level), "music")->text, "drip.ogg");
        assert_string_equal(c2d_level_info(level)->name, "cave");
        assert_false(object_named(level, "ledge")->visible);
        c2d_level_file_free(file);
    }
}

static void an_instance_inherits_from_its_template_and_then_its_tile(void **state) {
    (void)state;
    for (size_t i = 0; i < 2; i++) {
        c2d_level_file *file = load(caves[i]);
        const c2d_level_item *keg = object_named(c2d_level_at(file, 0), "keg");
        assert_int_equal(keg->tile->id, 6);
        assert_string_equal(keg->class_name, "barrel");
        assert_string_equal(c2d_level_property(keg, "contents")->text, "oil");
        assert_int_equal(c2d_level_property(keg, "sealed")->type, C2D_PROPERTY_BOOL);
        assert_near(c2d_level_property(keg, "weight")->number, 40, 0);
        assert_bounds(keg->shape, 200, 0, 232, 32, 0);
        c2d_level_file_free(file);
    }
}

static void an_instance_overrides_only_what_it_states(void **state) {
    (void)state;
    const char *files[] = {
        "t/box.tx",
        "<template><object type='wall' width='8' height='4' rotation='90' visible='0'/></template>",
        NULL};
    c2d_level_options options = reading(files);
    c2d_level_file *file = loaded(try_text(
        MAP("", "<objectgroup><object name='a' template='../t/box.tx' x='10' y='10'/>"
                "<object name='b' template='..\\t\\.\\box.tx' rotation='0' width='99' visible='1'/>"
                "<object name='c' template='../t/box.tx' rotation='0' width='6' height='6' "
                "class='rug'><ellipse/></object></objectgroup>"),
        &options));
    const c2d_level *level = c2d_level_at(file, 0);
    assert_bounds(object_named(level, "a")->shape, 6, 10, 10, 18, 0);
    assert_false(object_named(level, "a")->visible);
    assert_bounds(object_named(level, "b")->shape, 0, 0, 8, 4, 0);
    assert_true(object_named(level, "b")->visible);
    assert_int_equal(object_named(level, "b")->role, C2D_ROLE_SOLID);
    assert_int_equal(c2d_shape_kind(object_named(level, "c")->shape), C2D_KIND_CIRCLE);
    assert_int_equal(object_named(level, "c")->role, C2D_ROLE_NONE);
    c2d_level_file_free(file);
}

static void json_from_before_tiled_1_2_is_read(void **state) {
    (void)state;
    c2d_level_file *file = load(FIXTURE("old.json"));
    const c2d_level *level = c2d_level_at(file, 0);
    assert_int_equal(role_at(level, 8, 4), C2D_ROLE_SOLID);
    assert_int_equal(role_at(level, 24, 4), C2D_ROLE_NONE);
    assert_int_equal(role_at(level, 24, 12), C2D_ROLE_SENSOR);
    assert_int_equal(role_at(level, 40, 8), C2D_ROLE_NONE);
    assert_string_equal(c2d_level_property(source_at(level, 24, 12).tile, "note")->text, "group");
    assert_string_equal(c2d_level_property(c2d_level_info(level), "title")->text, "Old");
    c2d_level_file_free(file);
}

/* Debian's Tiled is too old to draw these, so the figures are worked out from the format. */
static void oblique_maps_and_scaled_tiles_are_placed(void **state) {
    (void)state;
    c2d_level_file *file = load(FIXTURE("recent.tmx"));
    const c2d_level *level = c2d_level_at(file, 0);
    const c2d_level_collider *colliders[2];
    const c2d_shape *cells[3];
    assert_int_equal(c2d_level_colliders(level, colliders, 2), 2);
    assert_int_equal(c2d_shape_children(colliders[0]->shape, cells, 3), 3);
    /* Cell (2, 1) starts at (64 + 8, 16 + 8), and is sheared. */
    assert_bounds(cells[0], 72, 24, 112, 44, 0);
    assert_int_equal(role_at(level, 73, 39), C2D_ROLE_NONE);
    assert_int_equal(source_at(level, 90, 35).col, 2);
    /* The box of (0, 2) has its bottom left at (24, 48). Scaled 4 by 2, the offset is (4, 2). */
    assert_bounds(cells[1], 28, 34, 44, 38, 0);
    /* That of (3, 2) is at (120, 60). The 8-pixel tile is doubled, and centred in 32 by 16. */
    assert_bounds(cells[2], 128, 44, 136, 48, 0);
    assert_bounds(object_named(level, "sheared")->shape, 40, 20, 80, 40, 0);
    /* The object is at (80, 40), 16 by 32, and its image fills the middle 16 rows. */
    assert_bounds(colliders[1]->shape, 80, 16, 88, 20, 0);
    assert_near(c2d_level_info(level)->extent.x, 152, 0);
    c2d_level_file_free(file);
}

static void a_hit_names_its_cell_in_every_orientation(void **state) {
    (void)state;
    static const struct {
        const char *path;
        float x, y;
        int32_t col, row;
    } cases[] = {{FIXTURE("drawn/isometric.tmx"), 96, 32, 2, 1},
                 {FIXTURE("drawn/staggered_x_odd.tmx"), 64, 80, 3, 4},
                 {FIXTURE("drawn/staggered_y_even.tmx"), 96, 24, 2, 2},
                 {FIXTURE("drawn/hexagonal_x_even.tmx"), 64, 56, 2, 1},
                 {FIXTURE("drawn/hexagonal_y_odd.tmx"), 56, 40, 1, 1},
                 {FIXTURE("drawn/infinite_hexagonal.tmx"), -28, -8, -2, -1},
                 {FIXTURE("drawn/infinite.tmx"), -253, -253, -16, -16},
                 {FIXTURE("drawn/oversized.tmx"), 8, 25, 0, 3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        c2d_level_file *file = load(cases[i].path);
        c2d_level_source source = source_at(c2d_level_at(file, 0), cases[i].x, cases[i].y);
        assert_int_equal(source.role, C2D_ROLE_SOLID);
        assert_int_equal(source.col, cases[i].col);
        assert_int_equal(source.row, cases[i].row);
        assert_int_equal(source.cell, cell_of(source.layer, source.col, source.row).cell);
        c2d_level_file_free(file);
    }
}

static void round_objects_stay_round_unless_they_are_stretched(void **state) {
    (void)state;
    c2d_level_file *file = parse(MAP(
        "",
        "<objectgroup name='solid'>"
        "<object name='circle' width='10' height='10' rotation='30'><ellipse/></object>"
        "<object name='pill' x='50' width='10' height='30' rotation='90'><capsule/></object>"
        "<object name='oval' x='100' width='200' height='50'><ellipse/></object></objectgroup>"));
    const c2d_level *level = c2d_level_at(file, 0);
    assert_int_equal(c2d_shape_kind(object_named(level, "circle")->shape), C2D_KIND_CIRCLE);
    assert_int_equal(c2d_shape_kind(object_named(level, "pill")->shape), C2D_KIND_CAPSULE);
    assert_bounds(object_named(level, "pill")->shape, 20, 0, 50, 10, 0);
    for (int i = 0; i < 100; i++) {
        float c = cosf((float)i);
        float s = sinf((float)i);
        assert_int_equal(role_at(level, 200 + 99.7F * c, 25 + 24.92F * s), C2D_ROLE_SOLID);
        assert_int_equal(role_at(level, 200 + 100.3F * c, 25 + 25.08F * s), C2D_ROLE_NONE);
    }
    c2d_level_file_free(file);

    /* Projected, a circle of radius 8 about (8, 8) has the semi-axes 8 sqrt(2) and 4 sqrt(2). */
    file =
        parse("<map orientation='isometric' height='2' tilewidth='32' tileheight='16'><objectgroup>"
              "<object name='pool' width='16' height='16'><ellipse/></object></objectgroup></map>");
    assert_bounds(object_named(c2d_level_at(file, 0), "pool")->shape, 32 - 11.314, 8 - 5.657,
                  32 + 11.314, 8 + 5.657, 0.051);
    c2d_level_file_free(file);
}

static void odd_objects_are_named_in_warnings_and_still_collide(void **state) {
    (void)state;
    c2d_report_error(C2D_ERROR_BUSY, "from before");
    c2d_level_file *file = try_text(
        MAP("", "<objectgroup name='Walls'>\n"
                "<object id='1' name='bow'><polygon points='0,0 20,20 20,0 0,20'/></object>\n"
                "<object id='2' name='speck' x='40' y='5'/>\n"
                "<object id='3' name='flat' x='50' y='5' width='10'><ellipse/></object>\n"
                "<object id='4' name='far' x='1e12' width='1' height='1'/>\n"
                "<object id='5' name='backward' x='90' y='10' width='-10' height='-10'/>\n"
                "</objectgroup><objectgroup><object name='marker'/></objectgroup>"),
        NULL);
    assert_failed_with(C2D_ERROR_BUSY, "from before");
    const c2d_level *level = c2d_level_at(loaded(file), 0);
    assert_int_equal(c2d_level_file_warnings(file, NULL, 0), 4);
    assert_int_equal(
        warnings_with(file, "text.tmx:3: object 1 \"bow\" in layer \"Walls\" crosses itself"), 1);
    assert_int_equal(warnings_with(file, "\"speck\" in layer \"Walls\" has no size"), 1);
    assert_int_equal(warnings_with(file, "\"flat\" in layer \"Walls\" has no area"), 1);
    assert_int_equal(warnings_with(file, "\"far\" in layer \"Walls\" reaches beyond"), 1);
    assert_near(c2d_shape_area(object_named(level, "bow")->shape), 200, 1e-3);
    assert_string_equal(source_at(level, 3, 10).object->name, "bow");
    assert_int_equal(role_at(level, 10, 3), C2D_ROLE_NONE);
    assert_int_equal(role_at(level, 40, 5), C2D_ROLE_SOLID);
    assert_int_equal(role_at(level, 55, 5), C2D_ROLE_SOLID);
    assert_int_equal(role_at(level, 85, 5), C2D_ROLE_SOLID);
    c2d_level_file_free(file);
}

static bool crosses_oddly(const c2d_vec2 *points, size_t count, double x, double y) {
    bool inside = false;
    for (size_t i = 0; i < count; i++) {
        c2d_vec2 a = points[i];
        c2d_vec2 b = points[(i + 1) % count];
        inside ^= (a.y > y) != (b.y > y) && x < a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
    }
    return inside;
}

static void crossed_polygons_are_filled_by_the_even_odd_rule(void **state) {
    (void)state;
    rng r = rng_seeded(6);
    for (int trial = 0; trial < 40; trial++) {
        c2d_vec2 points[9];
        char text[512] =
            "<map tilewidth='1' tileheight='1'><objectgroup name='solid'><object><polygon points='";
        for (size_t i = 0; i < COUNT_OF(points); i++) {
            points[i].x = (float)rng_int(&r, 0, 40);
            points[i].y = (float)rng_int(&r, 0, 40);
            (void)snprintf(text + strlen(text), 64, "%d,%d %s", (int)points[i].x, (int)points[i].y,
                           i + 1 < COUNT_OF(points) ? "" : "'/></object></objectgroup></map>");
        }
        c2d_level_file *file = parse(text);
        for (int i = 0; i < 100; i++) {
            float x = rng_float(&r, 0, 40);
            float y = rng_float(&r, 0, 40);
            assert_int_equal(role_at(c2d_level_at(file, 0), x, y) == C2D_ROLE_SOLID,
                             crosses_oddly(points, COUNT_OF(points), x, y));
        }
        c2d_level_file_free(file);
    }
}

static void numbers_are_read_as_strtod_reads_them(void **state) {
    (void)state;
    const char *const numbers[] = {"0",
                                   "-12.5",
                                   ".5",
                                   "5.",
                                   "+1e-05",
                                   "0.000123456789012345678",
                                   "1E+22",
                                   "123456789012345678901234567890123456789012345678901234567890",
                                   "4.9e-324",
                                   "0.1",
                                   "1e-999999999999"};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        char text[256];
        (void)snprintf(text, sizeof text, MAP("", PROPERTY("n", "%s")), numbers[i]);
        c2d_level_file *file = parse(text);
        assert_near(c2d_level_property(c2d_level_info(c2d_level_at(file, 0)), "n")->number,
                    strtod(numbers[i], NULL), 0);
        c2d_level_file_free(file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(xml_and_json_give_the_same_level),
        cmocka_unit_test(every_encoding_gives_the_same_cells),
        cmocka_unit_test(objects_that_do_not_collide_are_listed_with_their_properties),
        cmocka_unit_test(an_instance_inherits_from_its_template_and_then_its_tile),
        cmocka_unit_test(an_instance_overrides_only_what_it_states),
        cmocka_unit_test(json_from_before_tiled_1_2_is_read),
        cmocka_unit_test(oblique_maps_and_scaled_tiles_are_placed),
        cmocka_unit_test(a_hit_names_its_cell_in_every_orientation),
        cmocka_unit_test(round_objects_stay_round_unless_they_are_stretched),
        cmocka_unit_test(odd_objects_are_named_in_warnings_and_still_collide),
        cmocka_unit_test(crossed_polygons_are_filled_by_the_even_odd_rule),
        cmocka_unit_test(numbers_are_read_as_strtod_reads_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
