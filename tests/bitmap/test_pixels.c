/* Making bitmaps, reading them back, and keeping them in worlds. */
#include "bitmap/pictures.h"
#include "support/allocator.h"

static void pixels_read_back_under_any_strides(void **state) {
    (void)state;
    static uint8_t bytes[80 * 80 * 4];
    rng random = rng_seeded(1);
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (uint8_t)rng_next(&random);
    }
    for (int round = 0; round < 60; round++) {
        int32_t cols = rng_int(&random, 1, 70);
        int32_t rows = rng_int(&random, 1, 70);
        size_t strides[] = {(size_t)rng_int(&random, 1, 4), 320};
        size_t across = strides[round % 2];
        size_t down = strides[1 - round % 2];
        uint8_t threshold = (uint8_t)(round < 2 ? 255 * round : rng_int(&random, 0, 255));
        c2d_shape *bitmap = c2d_bitmap_new(cols, rows, bytes, across, down, threshold);
        assert_int_equal(c2d_shape_kind(bitmap), C2D_KIND_BITMAP);
        for (int32_t i = 0; i < cols * rows; i++) {
            uint8_t alpha = bytes[(size_t)(i / cols) * down + (size_t)(i % cols) * across];
            assert_int_equal(c2d_tilemap_get(bitmap, i % cols, i / cols), alpha >= threshold);
        }
        c2d_shape *twin = tilemap_twin(bitmap);
        assert_same_cells(bitmap, twin);
        c2d_shape_release(twin);
        c2d_shape_release(bitmap);
    }
}

static void a_pixel_takes_under_one_and_a_half_bits(void **state) {
    (void)state;
    heap memory = {0};
    heap_install(&memory);
    c2d_shape_release(blank_bitmap(257, 250));
    heap_uninstall();
    assert_true(8.0 * (double)memory.peak_bytes <= 1.5 * 257 * 250);
    assert_int_equal(memory.blocks, 0);
}

static void an_image_holds_the_images_of_the_pixels(void **state) {
    (void)state;
    rng random = rng_seeded(2);
    for (int round = 0; round < 64; round++) {
        c2d_shape *bitmap = noisy_bitmap(&random, rng_int(&random, 1, 20), 7, 0.5);
        float sx = round & 1 ? -2 : 0.5F;
        float sy = round & 2 ? -1 : 3;
        float x = sx * (float)rng_int(&random, -9, 9);
        float y = sy * (float)rng_int(&random, -9, 9);
        c2d_affine map =
            round & 4 ? (c2d_affine){0, sy, sx, 0, x, y} : (c2d_affine){sx, 0, 0, sy, x, y};
        c2d_shape *image = c2d_shape_transformed(bitmap, &map, 0);
        int32_t cols = size_of(bitmap).cols;
        for (int32_t i = 0; i < cols * 7; i++) {
            int32_t row = i / cols;
            float u = (float)(i % cols) + 0.5F;
            float v = (float)row + 0.5F;
            c2d_cell cell;
            assert_true(c2d_tilemap_cell_at(image, NULL, map.xx * u + map.xy * v + x,
                                            map.yx * u + map.yy * v + y, &cell));
            assert_int_equal(cell.tile, c2d_tilemap_get(bitmap, i % cols, row));
        }
        assert_near(c2d_shape_area(image), fabsf(sx * sy) * c2d_shape_area(bitmap), 0);
        c2d_shape_release(image);
        c2d_shape_release(bitmap);
    }
}

static void bad_input_is_refused_by_name(void **state) {
    (void)state;
    static const uint8_t alpha[64];
    assert_refused(c2d_bitmap_new(0, 1, alpha, 1, 1, 1), ARGUMENT, "width is 0");
    assert_refused(c2d_bitmap_new(1, -2, alpha, 1, 1, 1), ARGUMENT, "height is -2");
    assert_refused(c2d_bitmap_new(1 << 25, 1, alpha, 1, 1, 1), LIMIT, "width is 33554432");
    assert_refused(c2d_bitmap_new(1 << 16, 1 << 16, alpha, 1, 1, 1), LIMIT, "width * height");
    assert_refused(c2d_bitmap_new(2, 2, NULL, 1, 2, 1), ARGUMENT, "alpha");
    assert_refused(c2d_bitmap_new(2, 2, alpha, 0, 2, 1), ARGUMENT, "pixel_stride is 0");
    assert_refused(c2d_bitmap_new(4, 4, alpha, 4, 4, 1), ARGUMENT, "row_stride is 4");
    assert_refused(c2d_bitmap_new(4, 4, alpha, 1, SIZE_MAX - 3, 1), ARGUMENT, "row_stride is too");

    c2d_shape *bitmap = blank_bitmap(4, 4);
    assert_refused(c2d_shape_scaled(bitmap, 0, 1, 0), ARGUMENT, "no size");
    assert_refused(c2d_shape_scaled(bitmap, 1e9F, 1, 0), LIMIT, "1e9");
    assert_refused(c2d_shape_transformed(bitmap, &(c2d_affine){1, 0, 1, 1, 0, 0}, 0), ARGUMENT,
                   "off the axes");
    assert_refused(c2d_shape_transformed(bitmap, &(c2d_affine){1, 0, 0, 1, 0, 0.5F}, 0), ARGUMENT,
                   "map->y is 0.5 pixels");
    assert_refused(c2d_shape_transformed(bitmap, &(c2d_affine){1, 0, 0, 1, 1e8F, 0}, 0), LIMIT,
                   "from zero");
    assert_refused(c2d_tilemap_define(bitmap, 1, NULL, NULL), ARGUMENT, "map is a bitmap");
    assert_refused(c2d_compound_new(&bitmap, 1), ARGUMENT, "children[0] is a bitmap");
    c2d_shape_release(bitmap);
}

static void running_out_of_memory_leaks_nothing(void **state) {
    (void)state;
    static const uint8_t ring[] = {1, 1, 1, 0, 1, 0, 1, 0, 1, 1, 1, 0, 0, 0, 0, 1};
    bool finished = false;
    for (size_t failing = 1; !finished; failing++) {
        heap memory = {.fail_at = failing};
        heap_install(&memory);
        c2d_shape *bitmap = c2d_bitmap_new(4, 4, ring, 1, 4, 1);
        c2d_shape *image = bitmap ? c2d_shape_scaled(bitmap, -1, 1, 0) : NULL;
        c2d_shape *traced = image ? c2d_tilemap_trace(image, 0) : NULL;
        finished = memory.requests < failing;
        if (!traced) {
            assert_failed_with(C2D_ERROR_MEMORY, "memory");
        }
        c2d_shape_release(traced);
        c2d_shape_release(image);
        c2d_shape_release(bitmap);
        heap_uninstall();
        assert_int_equal(memory.blocks, 0);
    }
}

static c2d_world *saved_and_loaded(const c2d_world *world) {
    size_t size = c2d_world_save(world, NULL, 0);
    void *bytes = malloc(size);
    assert_int_equal(c2d_world_save(world, bytes, size), size);
    c2d_world *loaded = c2d_world_load(bytes, size, NULL);
    free(bytes);
    assert_non_null(loaded);
    return loaded;
}

static void craters_roll_back_and_are_saved(void **state) {
    (void)state;
    rng random = rng_seeded(3);
    c2d_shape *ground =
        replace_by_image(noisy_bitmap(&random, 301, 230, 0.03), (c2d_affine){1, 0, 0, 1, -5, 3});
    c2d_world *world = c2d_world_new(NULL);
    c2d_id id = c2d_world_add_tilemap(world, ground, NULL, NULL);
    c2d_world *snapshot = c2d_world_copy(world);
    for (uint32_t round = 0; round < 8; round++) {
        c2d_shape *before = tilemap_twin(ground);
        assert_true(c2d_world_restore(snapshot, world));
        float x = rng_float(&random, 0, 300);
        paint_with(ground, c2d_capsule_new(x, 0, 300 - x, 230, 9), round / 2 % 2);
        assert_true(c2d_tilemap_set(ground, 300, 229, round % 2));
        assert_same_cells(c2d_world_get_tilemap(snapshot, id), before);
        if (round % 2) {
            assert_true(c2d_world_restore(world, snapshot));
            assert_same_cells(ground, before);
        }
        c2d_shape_release(before);
    }
    c2d_world *loaded = saved_and_loaded(world);
    c2d_box bounds[2];
    assert_same_cells(c2d_world_get_tilemap(loaded, id), ground);
    assert_true(c2d_shape_bounds(c2d_world_get_tilemap(loaded, id), NULL, &bounds[0]));
    assert_true(c2d_shape_bounds(ground, NULL, &bounds[1]));
    assert_memory_equal(&bounds[0], &bounds[1], sizeof *bounds);
    c2d_world_free(loaded);
    c2d_world_free(snapshot);
    c2d_world_free(world);
    c2d_shape_release(ground);
}

enum { SHOTS = 200 };

typedef struct sight {
    uint32_t hits[SHOTS];
    c2d_world_hit casts[SHOTS];
    c2d_vec2 visible[2000];
    c2d_box bounds;
    float drawn[3]; /* the outline's length and moments, which come out exact */
    c2d_vec2 centroid;
} sight;

static void measure_segment(void *context, float x1, float y1, float x2, float y2, uint32_t color) {
    (void)color;
    float *sums = context;
    float length = fabsf(x2 - x1) + fabsf(y2 - y1);
    sums[0] += length;
    sums[1] += length * (x1 + x2);
    sums[2] += length * (y1 + y2);
}

static void observe(const c2d_shape *map, c2d_pose pose, rng random, sight *out) {
    float x[SHOTS];
    float y[SHOTS];
    float radius[SHOTS];
    c2d_world *world = c2d_world_new(NULL);
    c2d_world_add(world, map, &pose, NULL);
    for (int i = 0; i < SHOTS; i++) {
        x[i] = ((float)rng_int(&random, -200, 40) + 0.5F) / 4;
        y[i] = ((float)rng_int(&random, -20, 140) + 0.5F) / 4;
        radius[i] = rng_float(&random, 0, 2);
        float across = i % 2 ? 32.0F : 0.0F;
        c2d_world_raycast(world, x[i], y[i], across, across - 32, NULL, &out->casts[i]);
    }
    assert_true(c2d_batch_circles(map, &pose, x, y, radius, SHOTS, out->hits, SHOTS) > 0);
    assert_in_range(c2d_world_visibility(world, -20, -3, 30, 0.1F, NULL, out->visible, 2000), 20,
                    2000);
    c2d_renderer renderer;
    c2d_renderer_init(&renderer, sizeof renderer);
    renderer.view = (c2d_box){{-30.5F, 2.5F}, {-9.5F, 17.5F}};
    renderer.segment = measure_segment;
    renderer.context = out->drawn;
    assert_true(c2d_draw_shape(&renderer, map, &pose, 255) && out->drawn[0] > 0);
    assert_true(c2d_shape_bounds(map, &pose, &out->bounds));
    assert_true(c2d_shape_centroid(map, &pose, &out->centroid));
    c2d_world_free(world);
}

static void a_bitmap_is_seen_as_its_tile_map_is(void **state) {
    (void)state;
    rng random = rng_seeded(4);
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        c2d_shape *bitmap = replace_by_image(noisy_bitmap(&random, 43, 30, 0.1),
                                             (c2d_affine){mirrored ? -1 : 1, 0, 0, 1, 0, 0});
        c2d_shape *twin = tilemap_twin(bitmap);
        sight *seen = calloc(2, sizeof *seen);
        observe(bitmap, (c2d_pose){.x = mirrored ? 0 : -43}, random, &seen[0]);
        observe(twin, (c2d_pose){.x = -43}, random, &seen[1]);
        assert_memory_equal(&seen[0], &seen[1], offsetof(sight, centroid));
        assert_near(seen[0].centroid.x, seen[1].centroid.x, 1e-5);
        assert_near(seen[0].centroid.y, seen[1].centroid.y, 1e-5);
        free(seen);
        c2d_shape_release(twin);
        c2d_shape_release(bitmap);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pixels_read_back_under_any_strides),
        cmocka_unit_test(a_pixel_takes_under_one_and_a_half_bits),
        cmocka_unit_test(an_image_holds_the_images_of_the_pixels),
        cmocka_unit_test(bad_input_is_refused_by_name),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
        cmocka_unit_test(craters_roll_back_and_are_saved),
        cmocka_unit_test(a_bitmap_is_seen_as_its_tile_map_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
