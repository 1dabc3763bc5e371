/* The sizes, offsets and constants that compiled programs and bindings rely on. */
#include "support/test.h"

#define assert_at(type, field, offset) assert_int_equal(offsetof(type, field), offset)

static void base_and_shape_structs_are_frozen(void **state) {
    (void)state;
    assert_int_equal(sizeof(c2d_vec2), 8);
    assert_at(c2d_vec2, y, 4);
    assert_int_equal(sizeof(c2d_box), 16);
    assert_at(c2d_box, max, 8);
    assert_int_equal(sizeof(c2d_pose), 16);
    assert_at(c2d_pose, y, 4);
    assert_at(c2d_pose, c, 8);
    assert_at(c2d_pose, s, 12);
    assert_int_equal(sizeof(c2d_affine), 24);
    assert_at(c2d_affine, yx, 4);
    assert_at(c2d_affine, xy, 8);
    assert_at(c2d_affine, yy, 12);
    assert_at(c2d_affine, x, 16);
    assert_at(c2d_affine, y, 20);
}

static void query_results_are_frozen(void **state) {
    (void)state;
    assert_int_equal(sizeof(c2d_contact), 48);
    assert_at(c2d_contact, depth, 8);
    assert_at(c2d_contact, point_count, 12);
    assert_at(c2d_contact, points, 16);
    assert_at(c2d_contact, part_a, 32);
    assert_at(c2d_contact, part_b, 36);
    assert_at(c2d_contact, subpart_a, 40);
    assert_at(c2d_contact, subpart_b, 44);
    assert_int_equal(sizeof(c2d_nearest), 32);
    assert_at(c2d_nearest, point_b, 8);
    assert_at(c2d_nearest, part_a, 16);
    assert_at(c2d_nearest, part_b, 20);
    assert_at(c2d_nearest, subpart_a, 24);
    assert_at(c2d_nearest, subpart_b, 28);
    assert_int_equal(sizeof(c2d_hit), 40);
    assert_at(c2d_hit, point, 4);
    assert_at(c2d_hit, normal, 12);
    assert_at(c2d_hit, part_a, 20);
    assert_at(c2d_hit, part_b, 24);
    assert_at(c2d_hit, subpart_a, 28);
    assert_at(c2d_hit, subpart_b, 32);
    assert_at(c2d_hit, started_overlapping, 36);
}

static void tile_map_structs_keep_their_fields(void **state) {
    (void)state;
    assert_int_equal(sizeof(c2d_cell), 12);
    assert_at(c2d_cell, row, 4);
    assert_at(c2d_cell, tile, 8);
    assert_int_equal(sizeof(c2d_tile_options), 32);
    assert_at(c2d_tile_options, flags, 4);
    assert_at(c2d_tile_options, category, 8);
    assert_at(c2d_tile_options, one_way, 16);
    assert_at(c2d_tile_options, conveyor, 24);
    assert_int_equal(sizeof(c2d_surface), 24);
    assert_at(c2d_surface, normal, 8);
    assert_at(c2d_surface, motion, 16);
}

static void enums_keep_their_values(void **state) {
    (void)state;
    const int32_t errors[] = {C2D_OK,          C2D_ERROR_ARGUMENT, C2D_ERROR_MEMORY,
                              C2D_ERROR_LIMIT, C2D_ERROR_GEOMETRY, C2D_ERROR_STALE_ID,
                              C2D_ERROR_BUSY,  C2D_ERROR_PARSE,    C2D_ERROR_IO};
    const int32_t kinds[] = {C2D_KIND_NONE,     C2D_KIND_POINT,   C2D_KIND_LINE,
                             C2D_KIND_SEGMENT,  C2D_KIND_CIRCLE,  C2D_KIND_CAPSULE,
                             C2D_KIND_RECT,     C2D_KIND_POLYGON, C2D_KIND_POLYLINE,
                             C2D_KIND_COMPOUND, C2D_KIND_TILEMAP, C2D_KIND_BITMAP};
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        assert_int_equal(errors[i], i);
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        assert_int_equal(kinds[i], i);
    }
    assert_int_equal(C2D_FLIP_HORIZONTAL, 0x80000000U);
    assert_int_equal(C2D_FLIP_VERTICAL, 0x40000000);
    assert_int_equal(C2D_FLIP_DIAGONAL, 0x20000000);
}

static void macros_have_constants_with_the_same_bits_for_bindings(void **state) {
    (void)state;
    const uint32_t no_part = C2D_NO_PART;
    const uint32_t flip = C2D_FLIP_HORIZONTAL;
#undef C2D_NO_PART
#undef C2D_FLIP_HORIZONTAL
    assert_int_equal((uint32_t)C2D_NO_PART, no_part);
    assert_int_equal((uint32_t)C2D_FLIP_HORIZONTAL, flip);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(base_and_shape_structs_are_frozen),
        cmocka_unit_test(query_results_are_frozen),
        cmocka_unit_test(tile_map_structs_keep_their_fields),
        cmocka_unit_test(enums_keep_their_values),
        cmocka_unit_test(macros_have_constants_with_the_same_bits_for_bindings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
