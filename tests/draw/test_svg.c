#include "support/test.h"

#include "support/allocator.h"

#include <locale.h>
#include <stdio.h>

static char text[1 << 16];

/* A view of 10 by 10 from (x, y), at 10 pixels a unit. */
static c2d_svg *picture_at(float x, float y, uint32_t flags) {
    c2d_svg_options options;
    assert_true(c2d_svg_options_init(&options, sizeof options));
    options.view = (c2d_box){{x, y}, {x + 10, y + 10}};
    options.pixels = 100;
    options.flags = flags;
    return c2d_svg_new(&options);
}

static void add_and_release(c2d_svg *svg, c2d_shape *shape, const c2d_pose *pose) {
    assert_true(c2d_svg_shape(svg, shape, pose, NULL));
    c2d_shape_release(shape);
}

static void write_and_free(c2d_svg *svg) {
    assert_in_range(c2d_svg_text(svg, text, sizeof text), 1, sizeof text - 1);
    c2d_svg_free(svg);
}

static void assert_written(const char *words) {
    if (!strstr(text, words)) {
        fail_msg("no \"%s\" in:\n%s", words, text);
    }
}

static void shapes_land_on_their_pixels_either_way_up(void **state) {
    (void)state;
    c2d_svg *svg = picture_at(0, 0, 0);
    add_and_release(svg, c2d_circle_new(1, 2, 0.125F), &(c2d_pose){.x = 3});
    add_and_release(svg, c2d_line_new(0, 1, 1, 1), NULL);
    write_and_free(svg);
    assert_written("<circle cx=\"40\" cy=\"20\" r=\"1.25\"");
    assert_written("d=\"M-8 10L108 10\"");

    svg = picture_at(0, 0, C2D_SVG_Y_UP);
    assert_true(c2d_svg_point(svg, 1, 2, NULL));
    write_and_free(svg);
    assert_written("cx=\"10\" cy=\"80\"");
}

static void a_small_shape_far_away_keeps_its_detail(void **state) {
    (void)state;
    c2d_svg *svg = picture_at(16e6F, 16e6F, 0);
    add_and_release(svg, c2d_segment_new(0.125F, 0.25F, 0.75F, 1.5F),
                    &(c2d_pose){16e6F, 16e6F, 1, 0});
    write_and_free(svg);
    assert_written("d=\"M1.25 2.5L7.5 15\"");
}

static void a_fill_larger_than_the_view_covers_it(void **state) {
    (void)state;
    c2d_svg *svg = picture_at(0, 0, 0);
    add_and_release(svg, c2d_circle_new(0, 0, 1e9F), NULL);
    write_and_free(svg);
    assert_written("L108 108");
    assert_written("L-8 108");
    assert_written("L-8 -8");
    assert_written("L108 -8");
    assert_null(strstr(text, "stroke="));
}

static void a_row_of_full_cells_is_filled_as_one_rect(void **state) {
    (void)state;
    c2d_shape *map = c2d_tilemap_new(5, 2, 1, 2);
    assert_true(c2d_tilemap_write(map, 0, 0, 5, 2, (uint32_t[]){1, 2, 1, 0, 1, 1, 1, 0, 0, 0}));
    c2d_svg *svg = picture_at(0, 0, 0);
    add_and_release(svg, map, &(c2d_pose){.x = 1});
    write_and_free(svg);
    assert_written("M10 0L40 0L40 20L10 20L10 0");
    assert_written("M50 0L60 0L60 20L50 20L50 0");
    assert_written("M10 20L30 20L30 40L10 40L10 20");
}

static void the_view_fits_the_content_by_default(void **state) {
    (void)state;
    c2d_svg *svg = c2d_svg_new(NULL);
    add_and_release(svg, c2d_circle_new(-700, 900, 50), NULL);
    write_and_free(svg);
    assert_written("viewBox=\"0 0 1200 1200\"");
    assert_written("<circle cx=\"600\" cy=\"600\" r=\"566.04\"");

    write_and_free(c2d_svg_new(NULL));
    assert_written("viewBox=\"0 0 1200 1200\"");
}

static void styles_and_renderers_set_the_paint(void **state) {
    (void)state;
    c2d_svg *svg = picture_at(0, 0, 0);
    c2d_svg_style style = {sizeof style, 0x12ABEF80, 0, 2.5F, 4};
    assert_true(c2d_svg_arrow(svg, 1, 1, 5, 0, &style));
    c2d_renderer renderer = {.size = sizeof renderer};
    assert_true(c2d_svg_renderer(svg, &renderer));
    assert_true(c2d_draw_arrow(&renderer, 2, 2, 0, 4, 0xFF0000FF));
    write_and_free(svg);
    assert_written("fill=\"none\" stroke=\"#12abef\" stroke-opacity=\"0.5\" stroke-width=\"2.5\""
                   " stroke-dasharray=\"4\" d=\"M10 10L60 10");
    assert_written("stroke=\"#ff0000\" stroke-width=\"1.5\" d=\"M20 20L20 60");
}

#define UNKNOWN "\xEF\xBF\xBD"

static void text_stays_text(void **state) {
    (void)state;
    c2d_svg *svg = picture_at(0, 0, 0);
    assert_true(c2d_svg_label(svg, 5, 5, "</text><b a='1'>\"&amp;]]>%s", NULL));
    assert_true(c2d_svg_legend(svg, "caf\xC3\xA9 \xE2\x82\xAC \xF0\x9F\x8E\xAE", NULL));
    /* A control, an overlong '<', a surrogate, a non-character and a sequence cut short. */
    assert_true(c2d_svg_legend(svg, "\x01|\xC0\xBC|\xED\xA0\x80|\xEF\xBF\xBF|\xE2\x82", NULL));
    write_and_free(svg);
    assert_written(">&lt;/text&gt;&lt;b a=&apos;1&apos;&gt;&quot;&amp;amp;]]&gt;%s</text>");
    assert_written(">caf\xC3\xA9 \xE2\x82\xAC \xF0\x9F\x8E\xAE</text>");
    assert_written(">" UNKNOWN "|" UNKNOWN UNKNOWN "|" UNKNOWN UNKNOWN UNKNOWN
                   "|" UNKNOWN UNKNOWN UNKNOWN "|" UNKNOWN UNKNOWN "</text>");
}

static void a_decimal_comma_in_the_locale_changes_nothing(void **state) {
    (void)state;
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8")) {
        skip();
    }
    c2d_svg *svg = picture_at(0, 0, 0);
    assert_true(c2d_svg_point(svg, 0.125F, 0.25F, NULL));
    write_and_free(svg);
    setlocale(LC_NUMERIC, "C");
    assert_written("cx=\"1.25\" cy=\"2.5\"");
}

static void a_file_and_a_short_buffer_get_the_same_text(void **state) {
    (void)state;
    c2d_svg *svg = picture_at(0, 0, 0);
    add_and_release(svg, c2d_capsule_new(2, 2, 6, 6, 1), NULL);
    size_t length = c2d_svg_text(svg, NULL, 0);
    char cut[] = "########";
    assert_int_equal(c2d_svg_text(svg, cut, 5), length);
    assert_memory_equal(cut, "<svg\0###", 8);

    assert_false(c2d_svg_save(svg, "no such folder/picture.svg"));
    assert_failed_with(C2D_ERROR_IO, "cannot write no such folder/picture.svg: ");
    assert_true(c2d_svg_save(svg, "picture.svg"));
    write_and_free(svg);
    static char saved[sizeof text];
    FILE *file = fopen("picture.svg", "rb");
    assert_non_null(file);
    assert_int_equal(fread(saved, 1, sizeof saved, file), length);
    assert_int_equal(fclose(file), 0);
    assert_string_equal(saved, text);
}

static void bad_arguments_are_named_and_add_nothing(void **state) {
    (void)state;
    assert_null(picture_at(0, 0, 2));
    assert_failed_with(C2D_ERROR_ARGUMENT, "options.flags");
    assert_null(picture_at(NAN, 0, 0));
    assert_failed_with(C2D_ERROR_ARGUMENT, "options.view is NaN");
    c2d_svg *svg = picture_at(0, 0, 0);
    size_t length = c2d_svg_text(svg, NULL, 0);
    assert_false(c2d_svg_shape(svg, NULL, NULL, NULL));
    assert_failed_with(C2D_ERROR_ARGUMENT, "c2d_svg_shape: shape is NULL");
    assert_false(c2d_svg_point(NULL, 0, 0, NULL));
    assert_failed_with(C2D_ERROR_ARGUMENT, "svg is NULL");
    assert_false(c2d_svg_label(svg, 1, INFINITY, "far", NULL));
    assert_failed_with(C2D_ERROR_ARGUMENT, "y is infinite");
    assert_false(c2d_svg_legend(svg, NULL, NULL));
    assert_failed_with(C2D_ERROR_ARGUMENT, "text is NULL");
    assert_false(c2d_svg_point(svg, 1, 1, &(c2d_svg_style){sizeof(c2d_svg_style), .width = NAN}));
    assert_failed_with(C2D_ERROR_ARGUMENT, "style.width");
    assert_int_equal(c2d_svg_text(svg, NULL, 0), length);
    c2d_svg_free(svg);
}

static void failing_each_allocation_leaks_nothing_and_is_never_silent(void **state) {
    (void)state;
    c2d_shape *shape = c2d_capsule_new(2, 2, 6, 6, 1);
    bool complete = false;
    for (size_t fail_at = 1; !complete; fail_at++) {
        heap counted = {.fail_at = fail_at};
        heap_install(&counted);
        c2d_svg *svg = c2d_svg_new(NULL);
        c2d_renderer renderer = {.size = sizeof renderer};
        complete = svg && c2d_svg_label(svg, 0, 0, "a", NULL) && c2d_svg_legend(svg, "b", NULL) &&
                   c2d_svg_shape(svg, shape, NULL, NULL) && c2d_svg_renderer(svg, &renderer) &&
                   c2d_draw_shape(&renderer, shape, NULL, 0xFF) && c2d_svg_text(svg, NULL, 0) > 0;
        c2d_svg_free(svg);
        heap_uninstall();
        assert_int_equal(counted.blocks, 0);
        assert_int_equal(complete, counted.requests < fail_at);
    }
    c2d_clear_error();
    c2d_shape_release(shape);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_land_on_their_pixels_either_way_up),
        cmocka_unit_test(a_small_shape_far_away_keeps_its_detail),
        cmocka_unit_test(a_fill_larger_than_the_view_covers_it),
        cmocka_unit_test(a_row_of_full_cells_is_filled_as_one_rect),
        cmocka_unit_test(the_view_fits_the_content_by_default),
        cmocka_unit_test(styles_and_renderers_set_the_paint),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(a_decimal_comma_in_the_locale_changes_nothing),
        cmocka_unit_test(a_file_and_a_short_buffer_get_the_same_text),
        cmocka_unit_test(bad_arguments_are_named_and_add_nothing),
        cmocka_unit_test(failing_each_allocation_leaks_nothing_and_is_never_silent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
