/* Encodings, paths, locales, and which files may be read. It works in a scratch folder. */
#define _XOPEN_SOURCE 700
#include "level/levels.h"

#include <locale.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_file(const char *path, const char *data, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

typedef enum form { PLAIN, MARKED_CRLF, UTF16_LITTLE, UTF16_BIG, UTF16_UNMARKED } form;

static size_t put(char *out, size_t size, unsigned code, form how) {
    out[size + (how == UTF16_BIG)] = (char)(code & 0xFF);
    out[size + (how != UTF16_BIG)] = (char)(code >> 8);
    return size + 2;
}

/* The fixtures hold no character of more than two bytes. */
static void copy_fixture(const char *name, const char *path, form how) {
    static char out[40000];
    size_t size = 0;
    (void)snprintf(out, sizeof out, FIXTURE("%s"), name);
    char *text = slurp(out, &size);
    size = how == MARKED_CRLF ? (size_t)sprintf(out, "\xEF\xBB\xBF") : 0;
    size = how == UTF16_LITTLE || how == UTF16_BIG ? put(out, 0, 0xFEFF, how) : size;
    for (const unsigned char *c = (unsigned char *)text; *c; c++) {
        if (how >= UTF16_LITTLE) {
            size = put(out, size, *c < 0x80 ? *c : (c[0] & 0x1FU) << 6 | (c[1] & 0x3FU), how);
            c += *c >= 0x80;
            continue;
        }
        if (*c == '\n' && how == MARKED_CRLF) {
            out[size++] = '\r';
        }
        out[size++] = (char)*c;
    }
    write_file(path, out, size);
    free(text);
}

static void marks_line_ends_and_utf16_change_nothing(void **state) {
    (void)state;
    const char *const names[] = {"cave.tmx", "cave.tsx", "barrel.tx",
                                 "cave.tmj", "cave.tsj", "barrel.tj"};
    for (int how = PLAIN; how <= UTF16_UNMARKED; how++) {
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            copy_fixture(names[i], names[i], (form)how);
        }
        check_cave(load("cave.tmx"));
        check_cave(load("cave.tmj"));
    }
}

#define FOLDER "H\xC3\xB6hle \xE6\xB4\x9E"

static void odd_paths_and_extensions_change_nothing(void **state) {
    (void)state;
    (void)mkdir(FOLDER, 0700);
    copy_fixture("cave.tsx", FOLDER "/cave.tsx", PLAIN);
    copy_fixture("barrel.tx", FOLDER "/barrel.tx", PLAIN);
    copy_fixture("cave.tmx", FOLDER "/CAVE.TMX", PLAIN);
    check_cave(load(FOLDER "/CAVE.TMX"));
    check_cave(load(".\\" FOLDER "\\CAVE.TMX"));
    const char map[] =
        MAP("width='1' height='1'", "<tileset firstgid='1' source='..\\" FOLDER "\\cave.tsx'/>"
                                    "<layer><data encoding='csv'>4</data></layer>");
    write_file(FOLDER "/xml.json", map, strlen(map));
    c2d_level_file *file = load(FOLDER "/xml.json");
    assert_int_equal(role_at(c2d_level_at(file, 0), 8, 8), C2D_ROLE_LADDER);
    c2d_level_file_free(file);
}

static void a_decimal_comma_in_the_locale_changes_nothing(void **state) {
    (void)state;
    if (!setlocale(LC_ALL, "de_DE.UTF-8")) {
        assert_null(getenv("LOCPATH"));
        skip();
    }
    assert_string_equal(localeconv()->decimal_point, ",");
    check_cave(load(FIXTURE("cave.tmx")));
    check_cave(load(FIXTURE("cave.tmj")));
    c2d_level_file *file = parse(MAP("", PROPERTY("n", "1.2500000000000000001e2")));
    assert_near(c2d_level_property(c2d_level_info(c2d_level_at(file, 0)), "n")->number, 125, 0);
    c2d_level_file_free(file);
    assert_non_null(setlocale(LC_ALL, "C"));
}

static c2d_level_file *load_referring_to(const char *tileset, const c2d_level_options *options) {
    char map[8192];
    int size = snprintf(map, sizeof map, MAP("", "<tileset firstgid='1' source='%s'/>"), tileset);
    (void)mkdir("mods", 0700);
    write_file("mods/map.tmx", map, (size_t)size);
    return c2d_level_file_load("mods/map.tmx", options);
}

static void only_regular_files_are_read(void **state) {
    (void)state;
    (void)mkfifo("pipe", 0600);
    assert_null(load_referring_to("../pipe", NULL));
    assert_failed_with(C2D_ERROR_IO,
                       "mods/map.tmx:2: cannot read tileset \"pipe\": it is not a regular file");
    assert_null(c2d_level_file_load("mods", NULL));
    assert_failed_with(C2D_ERROR_IO, "mods: cannot read it: it is not a regular file");
    assert_null(load_referring_to("absent.tsx", NULL));
    assert_failed_with(C2D_ERROR_IO, "\"mods/absent.tsx\": there is no such file");
}

static void a_huge_file_is_refused_unread(void **state) {
    (void)state;
    write_file("huge.tmx", "<", 1);
    assert_int_equal(truncate("huge.tmx", (1 << 28) + 1), 0);
    assert_null(c2d_level_file_load("huge.tmx", NULL));
    assert_int_equal(remove("huge.tmx"), 0);
    assert_failed_with(C2D_ERROR_LIMIT, "more than 268435456 bytes");
}

static void a_root_confines_references(void **state) {
    (void)state;
    c2d_level_options options = default_options();
    options.root = "mods/";
    (void)mkdir("mods", 0700);
    (void)mkdir("mods-other", 0700);
    copy_fixture("cave.tsx", "mods/inside.tsx", PLAIN);
    copy_fixture("cave.tsx", "mods-other/outside.tsx", PLAIN);
    (void)remove("mods/link.tsx");
    assert_int_equal(symlink("../mods-other/outside.tsx", "mods/link.tsx"), 0);
    c2d_level_file_free(loaded(load_referring_to("../mods/inside.tsx", &options)));
    const char *const outside[] = {"../mods-other/outside.tsx", "..\\mods-other\\outside.tsx",
                                   "link.tsx", FIXTURE("cave.tsx")};
    for (size_t i = 0; i < COUNT_OF(outside); i++) {
        c2d_level_file_free(loaded(load_referring_to(outside[i], NULL)));
        assert_null(load_referring_to(outside[i], &options));
        assert_failed_with(C2D_ERROR_IO, "missing or outside the root folder");
    }
}

static void a_root_confines_what_a_reader_is_asked_for(void **state) {
    (void)state;
    const char *files[] = {"maps/a.tsx",  TILESET(""),
                           "maps2/a.tsx", TILESET(""),
                           "../a.tsx",    TILESET(""),
                           "/a.tsx",      TILESET(""),
                           "first",       MAP("", "<tileset source='maps/a.tsx'/>"),
                           NULL};
    static const struct {
        const char *root, *source;
        bool allowed;
    } cases[] = {{"maps", "b/../a.tsx", true},  {"./maps/", "../maps2/a.tsx", false},
                 {".", "../maps2/a.tsx", true}, {".", "../../a.tsx", false},
                 {"", "/a.tsx", false},         {"/", "/a.tsx", true}};
    c2d_level_options options = reading(files);
    c2d_level_file_free(loaded(c2d_level_file_load("first", &options)));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char map[128];
        (void)snprintf(map, sizeof map, MAP("", "<tileset source='%s'/>"), cases[i].source);
        options.root = cases[i].root;
        c2d_level_file *file = try_text(map, &options);
        assert_int_equal(file != NULL, cases[i].allowed);
        assert_failed_with(file ? C2D_OK : C2D_ERROR_IO, file ? "" : "outside the root folder");
        c2d_level_file_free(file);
    }
}

static void text_in_memory_never_reaches_the_disk(void **state) {
    (void)state;
    size_t size = 0;
    char *text = slurp(FIXTURE("cave.tmx"), &size);
    assert_null(c2d_level_file_parse(text, size, FIXTURE("cave.tmx"), NULL));
    assert_failed_with(C2D_ERROR_IO, "the option \"read\" does not supply it");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(marks_line_ends_and_utf16_change_nothing),
        cmocka_unit_test(odd_paths_and_extensions_change_nothing),
        cmocka_unit_test(a_decimal_comma_in_the_locale_changes_nothing),
        cmocka_unit_test(only_regular_files_are_read),
        cmocka_unit_test(a_huge_file_is_refused_unread),
        cmocka_unit_test(a_root_confines_references),
        cmocka_unit_test(a_root_confines_what_a_reader_is_asked_for),
        cmocka_unit_test(text_in_memory_never_reaches_the_disk),
    };
    (void)mkdir(SCRATCH, 0700);
    return chdir(SCRATCH) == 0 ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
}
