/* Tile maps from CSV. */
#include "support/allocator.h"
#include "support/refusal.h"

static c2d_shape *load(const char *text, int32_t convention) {
    return c2d_tilemap_from_csv(text, strlen(text), convention, 16, 8);
}

static void check_cells(c2d_shape *map, int32_t cols, int32_t rows, const uint32_t *expected) {
    assert_string_equal(c2d_last_error_message(), "");
    int32_t size[2];
    uint32_t cells[16];
    assert_true(c2d_tilemap_size(map, &size[0], &size[1], NULL, NULL));
    assert_true(size[0] == cols && size[1] == rows);
    assert_true(c2d_tilemap_read(map, 0, 0, cols, rows, cells));
    assert_memory_equal(cells, expected, (size_t)(cols * rows) * sizeof *cells);
    c2d_shape_release(map);
}

static const uint32_t level[] = {0, 1, 47, 11, 0, 3};

static void every_way_of_saving_a_level_reads_the_same(void **state) {
    (void)state;
    static const char *const texts[] = {
        "-1,0,46\n10,-1,2\n",
        "-1,0,46\n10,-1,2",
        "\xEF\xBB\xBF-1,0,46\r\n10,-1,2\r\n\x1A",
        "-1,0,46\r10,-1,2\r",
        "-1;0;46;\n10;-1;2;\n",
        "sep=;\r\n-1;0;46\r\n10;-1;2\r\n",
        "-1\t0\t46\t\n10\t-1\t2\n",
        "  -1   0  46 \n  10  -1   2\n",
        " -1 , 0,\t46 \n\t10, -1, +2\n",
        "-1,0,46,\n10,-1,2",
        "\n\n-1,0,46,,\n \t\n,,,,\n10,-1,2,,\n\n\n",
        "\"-1\",\"0\",\"46\",\"\"\n\"10\",\" -1 \",\"2 \"\n\"\",\"\",\"\"\n",
        "-1.0,0.0,46.00\n010,-1.000000,2.\n",
        "-1.000000000000000000e+00,0E+00,4.600e+01\n1E+01,-1,2\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        check_cells(load(texts[i], C2D_CSV_TILED), 3, 2, level);
    }
    check_cells(load("0,1,47,\n11,0,3", C2D_CSV_LDTK), 3, 2, level);
    check_cells(load("0,\n1,\n47", C2D_CSV_LDTK), 1, 3, level);
    check_cells(load("0\n1\n47\n", C2D_CSV_LDTK), 1, 3, level);
}

static void utf16_reads_in_either_byte_order(void **state) {
    (void)state;
    static const char text[] = "-1\t0\t46\r\n10\t-1\t2\r\n";
    for (size_t low = 0; low < 2; low++) {
        char wide[2 * sizeof text] = {0};
        memcpy(wide, low ? "\xFE\xFF" : "\xFF\xFE", 3);
        for (size_t i = 0; text[i]; i++) {
            wide[2 * i + 2 + low] = text[i];
        }
        check_cells(c2d_tilemap_from_csv(wide, sizeof wide, C2D_CSV_TILED, 1, 1), 3, 2, level);
    }
}

static void tiled_ids_keep_their_flips_signed_or_not(void **state) {
    (void)state;
    const uint32_t cells[] = {0x80000001, 0xE0000003, 0x40000003, 0x80000001, 0, 6};
    check_cells(
        load("-2147483648,-536870910,1073741826\n2147483648,4294967295,268435461", C2D_CSV_TILED),
        3, 2, cells);
}

static void faults_are_named_with_their_line_and_column(void **state) {
    (void)state;
    static const char *const faults[][2] = {
        {"1,2,3\r\n\r\n4,5\r\n", "line 3, column 3: the row has 2 cells, but the first row has 3"},
        {"1,2\n3,4,5\n", "line 2, column 3: the row has 3 cells"},
        {"1,2\n3,grass\n", "line 2, column 2: \"grass\" is not a whole number"},
        {"1,,3\n", "line 1, column 2: the cell has no number: write -1"},
        {"\t2\t3\n", "line 1, column 1: the cell has no number"},
        {"1;2,5\n", "line 1, column 2: \"2,5\""},
        {"1,2\n3;4\n", "line 2, column 1: \"3;4\""},
        {"1,2.5\n", "\"2.5\" is not"},
        {"1,1.000\n", "\"1.000\" is not"},
        {"1,-5.37E+08\n", "\"-5.37E+08\" is not"},
        {"1,1e999999999999\n", "is not"},
        {"1,-\n", "\"-\" is not"},
        {"1,2 3\n", "\"2 3\" is not"},
        {"1,%s\x01\xFF\n", "\"%s??\" is not"},
        {"-2\n", "the empty cell is -1"},
        {"268435455\n", "out of range"},
        {"-2147483649\n", "out of range"},
        {"99999999999999999999999999999\n", "...\" is out of range"},
        {"", "there are no cells"},
        {"\xEF\xBB\xBF\n,,\n", "there are no cells"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        assert_refused(load(faults[i][0], C2D_CSV_TILED), PARSE, faults[i][1]);
    }
    assert_refused(load("0,-1", C2D_CSV_LDTK), PARSE, "the convention is Tiled's");
    assert_refused(load("268435456", C2D_CSV_LDTK), PARSE, "out of range");
}

static void bad_arguments_are_refused_by_name(void **state) {
    (void)state;
    assert_refused(load("1", 0), ARGUMENT, "c2d_tilemap_from_csv: convention is 0");
    assert_refused(c2d_tilemap_from_csv(NULL, 1, C2D_CSV_LDTK, 1, 1), ARGUMENT, "text is NULL");
    assert_refused(c2d_tilemap_from_csv(NULL, 0, C2D_CSV_LDTK, 1, 1), PARSE, "no cells");
    assert_refused(c2d_tilemap_from_csv("1", 1, C2D_CSV_LDTK, -1, 1), ARGUMENT,
                   "c2d_tilemap_from_csv: tile_w is -1");
}

static void jumbled_text_loads_or_fails_cleanly(void **state) {
    (void)state;
    static const char alphabet[] = "0011229,,,;\t \n\n\r-+.e\"\xFF\xFE";
    rng r = rng_seeded(1);
    heap h = {0};
    heap_install(&h);
    for (int round = 0; round < 20000; round++) {
        size_t length = (size_t)rng_int(&r, 1, 12);
        char *text = malloc(length);
        assert_non_null(text);
        for (size_t i = 0; i < length; i++) {
            text[i] = alphabet[rng_int(&r, 0, sizeof alphabet - 1)];
        }
        h.fail_at = round % 2 ? 0 : h.requests + (size_t)rng_int(&r, 1, 2);
        c2d_shape *map = c2d_tilemap_from_csv(text, length, rng_int(&r, 1, 2), 1, 1);
        assert_int_equal(map == NULL, c2d_last_error() != C2D_OK);
        c2d_clear_error();
        c2d_shape_release(map);
        free(text);
        assert_int_equal(h.blocks, 0);
    }
    heap_uninstall();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_a_level_reads_the_same),
        cmocka_unit_test(utf16_reads_in_either_byte_order),
        cmocka_unit_test(tiled_ids_keep_their_flips_signed_or_not),
        cmocka_unit_test(faults_are_named_with_their_line_and_column),
        cmocka_unit_test(bad_arguments_are_refused_by_name),
        cmocka_unit_test(jumbled_text_loads_or_fails_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
