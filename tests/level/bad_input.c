/* Malformed files, limits, bad arguments and a lack of memory. */
#include "level/levels.h"
#include "support/allocator.h"

#define LAYER(size, data) MAP(size, TILESET("") "\n<layer name='L'>\n" data "</layer>")
#define ROW(data) LAYER("width='3' height='1'", data)
#define PACKED(compression, text)                                                                  \
    "<data encoding='base64' compression='" compression "'>" text "</data>"
#define JSON_MAP(layer)                                                                            \
    "{\"type\":\"map\",\"tilewidth\":8,\"tileheight\":8,\"width\":2,\"height\":1,\n\"layers\":["   \
    "\n" layer "]}"
#define INT_GRID(cells)                                                                            \
    "{\"levels\":[{\"layerInstances\":[\n{\"__type\":\"IntGrid\",\"__identifier\":\"G\",\"__"      \
    "gridSize\":8,\"__cWid\":2,\"__cHei\":1" cells "}]}]}"

/* Two cells and four cells, all 0. */
#define ZLIB_2 "eJxjYIAAAAAIAAE="
#define ZLIB_4 "eJxjYEAFAAAQAAE="
#define ZSTD_2 "KLUv/QRYQQAAAAAAAAAAAAC7G9vK"
#define ZSTD_4 "KLUv/QRYRQAAEAAAAQAywAIyfCQW"

typedef struct refusal {
    const char *text;
    int32_t code;
    const char *words;
} refusal;

/* Each is refused in little memory, and leaks none. */
static void check_refusals(const refusal *cases, size_t count, const c2d_level_options *options) {
    for (size_t i = 0; i < count; i++) {
        heap h = {0};
        heap_install(&h);
        c2d_level_file *file = try_text(cases[i].text, options);
        heap_uninstall();
        assert_failed_with(cases[i].code, cases[i].words);
        assert_null(file);
        assert_int_equal(h.blocks, 0);
        assert_in_range(h.peak_bytes, 0, 1000000);
    }
}

static void errors_give_the_file_the_line_and_the_cause(void **state) {
    (void)state;
    enum { PARSE = C2D_ERROR_PARSE };
    static const refusal cases[] = {
        {" \n", PARSE, "c2d_level_file_parse: maps/text.tmx: the file is empty"},
        {"<map>\n<layer>", PARSE, "text.tmx:2: malformed XML: the file ends too early"},
        {"<map>\n\n</mop>", PARSE, "text.tmx:3: malformed XML: mismatched tag"},
        {"{\"a\":1,\n\"b\" 2}", PARSE, "text.tmx:2: malformed JSON: object key and value must be"},
        {"{\"a\":\n[1,", PARSE, "text.tmx:2: malformed JSON: the file ends too early"},
        {"{\"layers\":[]}\n{}", PARSE, "text.tmx:2: malformed JSON: trailing garbage"},
        {"{\"layers\":[]}\n\"a", PARSE, "text.tmx:2: malformed JSON: "},
        {"{\"data\":[1,\n,2]}", PARSE, "text.tmx:2: malformed JSON: "},
        {"{\"autoLayerTiles\":[{\n\"px\"}]}", PARSE, "text.tmx:2: malformed JSON: "},
        {"<svg/>", PARSE, "neither a Tiled map nor an LDtk project"},
        {"[]", PARSE, "neither a Tiled map nor an LDtk project"},
        {"<tileset/>", PARSE, "this is a Tiled tileset: load a map"},
        {"1,2\n3,x", PARSE, "neither XML, JSON nor valid CSV: line 2, column 2"},
        {"<map tilewidth='8'/>", PARSE, ":1: \"tileheight\" is missing"},
        {"<map tilewidth='0' tileheight='8'/>", PARSE,
         "\"tilewidth\" is \"0\", which is not a whole"},
        {MAP("orientation='round'", ""), PARSE, "\"orientation\" is \"round\""},
        {MAP("", "<objectgroup>\n<object x='1,5'/></objectgroup>"), PARSE,
         ":3: \"x\" is \"1,5\", which is not a number"},
        {MAP("", "<objectgroup><object x='nan'/></objectgroup>"), PARSE, "not a number"},
        {MAP("", "<objectgroup><object><polygon points='0,0 1'/></object></objectgroup>"), PARSE,
         "not pairs"},
        {MAP("", "<objectgroup><object gid='3'/></objectgroup>"), PARSE,
         "tile 3 belongs to no tileset"},
        {MAP("", "<tileset firstgid='1' source='../a.tsx'/>"), C2D_ERROR_IO,
         ":2: cannot read tileset \"a.tsx\""},
        {ROW("<data encoding='csv'>1,2</data>"), PARSE,
         ":4: the data of layer \"L\" has the wrong length: less than the 3 cells"},
        {ROW("<data encoding='csv'>1,2,3,4</data>"), PARSE, "more than the 3 cells"},
        {ROW("<data encoding='csv'>1,\n-2,3</data>"), PARSE, ":5: cell 2 of layer \"L\" is \"-2\""},
        {ROW("<data encoding='csv'>1,4294967296,3</data>"), PARSE, "cell 2 of layer"},
        {ROW("<data><tile/><tile/><tile/><tile/></data>"), PARSE, "more than the 3 cells"},
        {MAP("", "<tileset firstgid='1'><image source='a.png'/></tileset>"), PARSE,
         "\"tilewidth\" is missing"},
        {ROW("<data encoding='hex'/>"), PARSE, "\"encoding\" is \"hex\""},
        {ROW(PACKED("lzma", "")), PARSE, "\"compression\" is \"lzma\""},
        {ROW(PACKED("", "AAAA*AAA")), PARSE, "is not base64"},
        {ROW(PACKED("", "AAAAAAAAAAAAAAA=")), PARSE, "less than the 3 cells"},
        {ROW(PACKED("", "AAAAAAAAAAAAAAAAAA==")), PARSE, "more than the 3 cells"},
        {ROW(PACKED("zlib", ZLIB_2)), PARSE, "less than the 3 cells"},
        {ROW(PACKED("zlib", ZLIB_4)), PARSE, "more than the 3 cells"},
        {ROW(PACKED("zstd", ZSTD_2)), PARSE, "less than the 3 cells"},
        {ROW(PACKED("zstd", ZSTD_4)), PARSE, "more than the 3 cells"},
        {ROW(PACKED("zlib", "eJxj")), PARSE, "cannot be decompressed: it ends too early"},
        {ROW(PACKED("gzip", ZSTD_2)), PARSE, "cannot be decompressed"},
        {ROW(PACKED("zstd", ZLIB_2)), PARSE, "cannot be decompressed"},
        {JSON_MAP("{\"type\":\"tilelayer\",\n\"data\":[0]}"), PARSE,
         ":4: the data of layer \"\" has the wrong length"},
        {JSON_MAP("{\"type\":\"tilelayer\",\"data\":[0,null]}"), PARSE, "other than numbers"},
        {JSON_MAP("{\"type\":\"tilelayer\",\"data\":[0,7]}"), PARSE,
         ":3: tile 7 belongs to no tileset"},
        {JSON_MAP("{\"type\":\"tilelayer\",\"chunks\":[{\"width\":1,\"height\":1}]}"), PARSE,
         "has no data"},
        {JSON_MAP("7"), PARSE, "\"layers\" holds something other than objects"},
        {INT_GRID(",\"intGridCsv\":[1,1,1]"), PARSE,
         ":2: the data of layer \"G\" has the wrong length"},
        {INT_GRID(",\"intGrid\":[{\"coordId\":2,\"v\":0}]"), PARSE, "\"coordId\" is \"2\""},
        {INT_GRID(""), PARSE, "has no \"intGridCsv\""},
        {"{\"levels\":[{\"externalRelPath\":\"a.ldtkl\"}]}", C2D_ERROR_IO,
         "cannot read level \"maps/a.ldtkl\""},
        {"<!DOCTYPE map [<!ENTITY a 'b'>]><map/>", PARSE, "entity declarations"},
        {"<!DOCTYPE map [<!ENTITY a SYSTEM 'other.xml'>]><map>&a;</map>", PARSE,
         "entity declarations"}};
    check_refusals(cases, COUNT_OF(cases), NULL);
}

static void sizes_that_the_data_cannot_fill_are_refused_in_little_memory(void **state) {
    (void)state;
    static const refusal cases[] = {
        {LAYER("width='100000' height='100000'", PACKED("zlib", ZLIB_2)), C2D_ERROR_LIMIT,
         "more than 67108864 cells in all, which is the limit (option max_cells)"},
        {LAYER("width='8000' height='8000'", PACKED("zlib", ZLIB_2) "</layer><layer><data/>"),
         C2D_ERROR_LIMIT, "max_cells"},
        {LAYER("width='8000' height='8000'", PACKED("zlib", ZLIB_2)), C2D_ERROR_PARSE, "less than"},
        {LAYER("width='8000' height='8000'", PACKED("zstd", ZSTD_2)), C2D_ERROR_PARSE, "less than"},
        {LAYER("width='8000' height='8000'", "<data encoding='csv'>1</data>"), C2D_ERROR_PARSE,
         "less than"},
        {LAYER("", "<data><chunk x='999999999' width='1' height='1'><tile "
                   "gid='2'/></chunk></data>" PROPERTY("solid", "1")),
         C2D_ERROR_LIMIT, "beyond the coordinate limit"}};
    check_refusals(cases, COUNT_OF(cases), NULL);
}

static void each_limit_can_be_lowered(void **state) {
    (void)state;
    c2d_level_options options = default_options();
    options.max_cells = 2;
    check_refusals((refusal[]){{"1,1,1", C2D_ERROR_LIMIT, "max_cells"}}, 1, &options);
    options = default_options();
    options.max_bytes = 2500;
    assert_null(c2d_level_file_load(FIXTURE("cave.tmx"), &options));
    assert_failed_with(C2D_ERROR_LIMIT, "max_bytes");
    options = default_options();
    options.max_shapes = 40;
    assert_null(c2d_level_file_load(FIXTURE("drawn/hexagonal_y_odd.tmx"), &options));
    assert_failed_with(C2D_ERROR_LIMIT, "max_shapes");
}

static char *repeated(const char *start, const char *piece, size_t count) {
    size_t length = strlen(piece);
    char *text = calloc(strlen(start) + count * length + 1, 1);
    assert_non_null(text);
    char *end = text + sprintf(text, "%s", start);
    for (size_t i = 0; i < count * length; i++) {
        end[i] = piece[i % length];
    }
    return text;
}

static void deep_nesting_and_endless_values_are_refused(void **state) {
    (void)state;
    char *texts[] = {repeated("<map>", "<group>", 100000), repeated("", "[", 100000),
                     repeated("<map><data>", "<tile>", 100000), repeated("[", "0,", (1 << 23) + 1),
                     repeated("<map>", "<a b=''/>", (1 << 22) + 1)};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const char *words =
            i < 3 ? "nested more than 128 deep" : "more than 8388608 names and values";
        check_refusals((refusal[]){{texts[i], C2D_ERROR_LIMIT, words}}, 1, NULL);
        free(texts[i]);
    }
}

/* A file this long could hold too many values, so they are counted before they are kept. */
static void a_long_json_file_keeps_all_its_values(void **state) {
    (void)state;
    enum { OBJECTS = 5000, PADDING = 1 << 24 };
    char *objects = repeated("", "{\"x\":1},", OBJECTS);
    size_t room = strlen(objects) + PADDING + 256;
    char *text = malloc(room);
    assert_non_null(text);
    (void)snprintf(text, room, JSON_MAP("{\"type\":\"objectgroup\",\"objects\":[%s%*s]}"), objects,
                   PADDING, "{\"name\":\"last\",\"x\":2.5}");
    c2d_level_file *file = parse(text);
    assert_int_equal(c2d_level_objects(c2d_level_at(file, 0), NULL, NULL, 0), OBJECTS + 1);
    assert_near(object_named(c2d_level_at(file, 0), "last")->position.x, 2.5, 0);
    c2d_level_file_free(file);
    free(text);
    free(objects);
}

#define USING(name) MAP("", "<objectgroup><object template='" name "'/></objectgroup>")

static void a_template_cannot_multiply_a_small_file_past_the_limit(void **state) {
    (void)state;
    char *points = repeated("", "0,0 1,1 0,1 ", 3000);
    char *instances = repeated("", "<object template='a.tx'/>", 500);
    static char template[40000];
    static char map[20000];
    (void)snprintf(template, sizeof template,
                   "<template><object><polygon points='%s'/></object></template>", points);
    (void)snprintf(map, sizeof map, MAP("", "<objectgroup>%s</objectgroup>"), instances);
    const char *files[] = {"maps/a.tx", template, NULL};
    c2d_level_options options = reading(files);
    options.max_shapes = 500000;
    check_refusals((refusal[]){{map, C2D_ERROR_LIMIT, "max_shapes"}}, 1, &options);
    free(points);
    free(instances);
}

static bool read_ever_deeper(void *context, const char *path, const void **data, size_t *size) {
    (void)path;
    *data = context;
    *size = strlen(context);
    return true;
}

static void reference_cycles_are_refused(void **state) {
    (void)state;
    const char *tileset =
        TILESET("<tile id='0'><objectgroup>\n<object template='a.tx'/></objectgroup></tile>");
    const char *files[] = {"maps/self.tx",
                           "<template><object template='self.tx'/></template>",
                           "maps/a.tx",
                           "<template><tileset firstgid='1' source='a.tsx'/><object/></template>",
                           "maps/a.tsx",
                           tileset,
                           "maps/broken.tx",
                           "<template>\n\n<object x='?'/></template>",
                           NULL};
    static const refusal cases[] = {
        {USING("self.tx"), C2D_ERROR_LIMIT, "cycle through template \"maps/self.tx\""},
        {USING("a.tx"), C2D_ERROR_LIMIT, "maps/a.tsx:2: references form a cycle"},
        {USING("a.tsx"), C2D_ERROR_PARSE, "maps/a.tsx:1: this is not a template"},
        {USING("broken.tx"), C2D_ERROR_PARSE, "maps/broken.tx:3: \"x\""}};
    c2d_level_options options = reading(files);
    check_refusals(cases, COUNT_OF(cases), &options);
    char endless[] = "<template><object template='down/a.tx'/></template>";
    options.read = read_ever_deeper;
    options.context = endless;
    check_refusals((refusal[]){{USING("a.tx"), C2D_ERROR_LIMIT, "more than 8 files deep"}}, 1,
                   &options);
}

static const char *const fixtures[] = {FIXTURE("cave.tmx"),
                                       FIXTURE("cave.tmj"),
                                       FIXTURE("encodings.tmx"),
                                       FIXTURE("old.json"),
                                       FIXTURE("castle.ldtk"),
                                       FIXTURE("old.ldtk"),
                                       FIXTURE("drawn/shapes.tmx"),
                                       FIXTURE("drawn/isometric.tmx"),
                                       FIXTURE("drawn/oversized.tmx"),
                                       FIXTURE("tiled.csv")};

static void a_file_cut_anywhere_is_refused(void **state) {
    (void)state;
    for (size_t i = 0; i + 1 < COUNT_OF(fixtures); i++) {
        size_t size = 0;
        char *text = slurp(fixtures[i], &size);
        for (size_t length = 0; length + 1 < size; length += 3) {
            /* Nothing follows the copy, so a sanitizer sees any read past its end. */
            char *cut = malloc(length + (length == 0));
            assert_non_null(cut);
            assert_null(c2d_level_file_parse(memcpy(cut, text, length), length, "cut", NULL));
            free(cut);
            assert_failed_with(C2D_ERROR_PARSE, "cut:");
        }
        free(text);
    }
}

static void failing_each_allocation_leaks_nothing(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(fixtures); i++) {
        bool failed = true;
        for (size_t fail_at = 1; failed; fail_at++) {
            heap h = {.fail_at = fail_at};
            heap_install(&h);
            c2d_level_file *file = c2d_level_file_load(fixtures[i], NULL);
            failed = h.requests >= fail_at;
            assert_true(file || failed);
            if (!file) {
                assert_failed_with(C2D_ERROR_MEMORY, "memory");
            }
            c2d_clear_error();
            c2d_level_file_free(file);
            heap_uninstall();
            assert_int_equal(h.blocks, 0);
        }
    }
}

static void text_from_a_file_stays_valid_and_messages_stay_on_one_line(void **state) {
    (void)state;
    c2d_level_file *file =
        parse(JSON_MAP("{\"type\":\"objectgroup\",\"name\":\"a\xFF\\u001b\\nb\"},"
                       "{\"type\":\"new\",\"name\":\"c\\u001b[2J\\n\"}"));
    assert_non_null(layer_named(c2d_level_at(file, 0), "a?\x1B\nb"));
    assert_int_equal(warnings_with(file, "layer \"c?[2J?\" is of the unknown type \"new\""), 1);
    c2d_level_file_free(file);
}

static void bad_arguments_are_named(void **state) {
    (void)state;
    assert_null(c2d_level_file_load(NULL, NULL));
    assert_failed_with(C2D_ERROR_ARGUMENT, "c2d_level_file_load: path is NULL");
    assert_null(c2d_level_file_parse(NULL, 1, "a", NULL));
    assert_failed_with(C2D_ERROR_ARGUMENT, "data is NULL");
    c2d_level_options options = default_options();
    options.tolerance = NAN;
    assert_null(try_text("1", &options));
    assert_failed_with(C2D_ERROR_ARGUMENT, "options.tolerance");
    options = default_options();
    options.rules = &(c2d_level_rule){.role = 6};
    options.rule_count = 1;
    assert_null(try_text("1", &options));
    assert_failed_with(C2D_ERROR_ARGUMENT, "options.rules[0] has no valid role");

    c2d_level_file *file = parse("1");
    assert_null(c2d_level_at(file, 1));
    assert_failed_with(C2D_ERROR_ARGUMENT, "index is 1");
    const c2d_level *level = c2d_level_at(file, 0);
    assert_int_equal(c2d_level_objects(level, NULL, NULL, 1), 0);
    assert_failed_with(C2D_ERROR_ARGUMENT, "objects is NULL");
    c2d_level_source source;
    assert_false(c2d_level_get_cell(c2d_level_info(level), 0, 0, &source));
    assert_failed_with(C2D_ERROR_ARGUMENT, "not a tile layer");
    const c2d_level_collider *collider = NULL;
    c2d_level_colliders(level, &collider, 1);
    assert_false(c2d_level_collider_source(collider, 1, 0, &source));
    assert_failed_with(C2D_ERROR_ARGUMENT, "part is 1");
    c2d_level_file_free(file);
}

static void options_may_be_older_or_newer(void **state) {
    (void)state;
    struct {
        c2d_level_options options;
        uint64_t future;
    } newer;
    memset(&newer, 0xFF, sizeof newer);
    assert_true(c2d_level_options_init(&newer.options, 8));
    c2d_level_file_free(loaded(try_text("1", &newer.options)));
    assert_true(c2d_level_options_init(&newer.options, sizeof newer));
    c2d_level_file_free(loaded(try_text("1", &newer.options)));
    newer.future = 1;
    assert_null(try_text("1", &newer.options));
    assert_failed_with(C2D_ERROR_ARGUMENT, "this version does not have");
}

static void frozen_structs_keep_their_layout(void **state) {
    (void)state;
    const size_t pointer = sizeof(void *);
    assert_int_equal(offsetof(c2d_property, number), 8);
    assert_int_equal(offsetof(c2d_property, name), 16);
    assert_int_equal(sizeof(c2d_property), 16 + 4 * pointer);
    assert_int_equal(offsetof(c2d_level_source, layer), 16);
    assert_int_equal(sizeof(c2d_level_source), 16 + 5 * pointer);
    assert_int_equal(offsetof(c2d_level_rule, layer), 8);
    assert_int_equal(sizeof(c2d_level_rule), 8 + 4 * pointer);
    assert_int_equal(offsetof(c2d_level_tally, reason), 8);
    assert_int_equal(sizeof(c2d_level_tally), 8 + pointer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_give_the_file_the_line_and_the_cause),
        cmocka_unit_test(sizes_that_the_data_cannot_fill_are_refused_in_little_memory),
        cmocka_unit_test(each_limit_can_be_lowered),
        cmocka_unit_test(deep_nesting_and_endless_values_are_refused),
        cmocka_unit_test(a_long_json_file_keeps_all_its_values),
        cmocka_unit_test(a_template_cannot_multiply_a_small_file_past_the_limit),
        cmocka_unit_test(reference_cycles_are_refused),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(failing_each_allocation_leaks_nothing),
        cmocka_unit_test(text_from_a_file_stays_valid_and_messages_stay_on_one_line),
        cmocka_unit_test(bad_arguments_are_named),
        cmocka_unit_test(options_may_be_older_or_newer),
        cmocka_unit_test(frozen_structs_keep_their_layout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
