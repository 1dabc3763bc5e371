/* Sprite against sprite, at sizes that the oracle is too slow for. The judge is c2d_distance() for
 * overlap, and the pixels as rects one at a time for penetration, neither of which lays rows over
 * each other. */
#include "bitmap/pictures.h"

static c2d_shape *pixel_rect(grid_size size, c2d_vec2 start, int32_t col, int32_t row) {
    return c2d_rect_new(start.x + (float)col * size.w, start.y + (float)row * size.h, size.w,
                        size.h);
}

/* Two that share a corner can cross two others there, though none of them does alone. So each pixel
 * goes with those that meet its corners in the next row. */
static bool a_pixel_penetrates(const c2d_shape *a, c2d_vec2 start, const c2d_pose *pa,
                               const c2d_shape *b, const c2d_pose *pb) {
    grid_size size = size_of(a);
    bool found = false;
    for (int32_t i = 0; !found && i < size.cols * size.rows; i++) {
        int32_t col = i % size.cols;
        int32_t row = i / size.cols;
        if (!c2d_tilemap_get(a, col, row)) {
            continue;
        }
        c2d_shape *pixels[3] = {pixel_rect(size, start, col, row)};
        size_t count = 1;
        for (int32_t k = col - 1; k <= col + 1 && row + 1 < size.rows; k += 2) {
            if (k >= 0 && k < size.cols && c2d_tilemap_get(a, k, row + 1)) {
                pixels[count++] = pixel_rect(size, start, k, row + 1);
            }
        }
        c2d_shape *group = count > 1 ? c2d_compound_new(pixels, count) : NULL;
        found = c2d_penetrates(group ? group : pixels[0], pa, b, pb);
        c2d_shape_release(group);
        while (count > 0) {
            c2d_shape_release(pixels[--count]);
        }
    }
    return found;
}

/* It is sparse, so that a single pair of pixels most often decides. */
static c2d_shape *some_sprite(rng *random, float scale, c2d_vec2 *start) {
    int32_t cols = rng_int(random, 0, 1) ? 8 * rng_int(random, 1, 17) : rng_int(random, 1, 130);
    int32_t rows = rng_int(random, 1, 20);
    c2d_shape *sprite = noisy_bitmap(random, cols, rows, 0.7 / sqrt(cols * rows));
    bool mirrored = rng_int(random, 0, 1);
    *start = (c2d_vec2){mirrored ? -scale * (float)cols : 0, 0};
    return replace_by_image(sprite, (c2d_affine){mirrored ? -scale : scale, 0, 0, scale, 0, 0});
}

static float some_offset(rng *random, int32_t most) {
    static const float fractions[] = {0, 0, 0, 0.5F, 0.3F, 1e-6F, -1e-30F};
    return (float)rng_int(random, -most, most) + fractions[rng_int(random, 0, 6)];
}

static void check_sprites(uint64_t stream, bool turned) {
    static const float angles[] = {0, 0.3F, 1.5707964F, 3.1415927F, -2, 1e-5F};
    rng random = rng_seeded(stream);
    int hits = 0;
    int touches = 0;
    for (int round = 0; round < 100; round++) {
        c2d_vec2 starts[2];
        float scale = round % 3 ? 1 : 3;
        c2d_shape *a = some_sprite(&random, scale, &starts[0]);
        c2d_shape *b = some_sprite(&random, round % 5 ? scale : 0.5F, &starts[1]);
        for (int i = 0; i < 60; i++) {
            c2d_pose pa = {0};
            c2d_pose pb = {0};
            if (turned) {
                c2d_pose_set(&pa, 0, 0, angles[rng_int(&random, 0, 5)]);
                c2d_pose_set(&pb, 1000, 0, angles[rng_int(&random, 0, 5)]);
            }
            pa.x = pb.x + some_offset(&random, turned ? 9 : 70) +
                   (turned ? 0 : starts[1].x - starts[0].x);
            pa.y = some_offset(&random, 9);
            bool overlaps = c2d_distance(a, &pa, b, &pb, NULL) == 0;
            bool penetrates = a_pixel_penetrates(a, starts[0], &pa, b, &pb);
            assert_int_equal(c2d_overlap(a, &pa, b, &pb), overlaps);
            assert_int_equal(c2d_overlap(b, &pb, a, &pa), overlaps);
            assert_int_equal(c2d_penetrates(a, &pa, b, &pb), penetrates);
            assert_int_equal(c2d_penetrates(b, &pb, a, &pa), penetrates);
            hits += penetrates;
            touches += overlaps && !penetrates;
        }
        c2d_shape_release(a);
        c2d_shape_release(b);
    }
    assert_true(hits > 50 && touches > 0);
    assert_int_equal(c2d_last_error(), C2D_OK);
}

static void unrotated_sprites_agree_with_their_pixels(void **state) {
    (void)state;
    check_sprites(1, false);
}

static void rotated_sprites_agree_with_their_pixels(void **state) {
    (void)state;
    check_sprites(2, true);
}

/* The wide ones take the other path through the rows. */
static void diagonals_that_cross_at_a_corner_penetrate(void **state) {
    (void)state;
    static const uint8_t pixels[3][80] = {{1}, {0, 1}, {1}};
    for (int32_t width = 2; width <= 80; width += 6) {
        c2d_shape *down = c2d_bitmap_new(width, 2, pixels[0], 1, 80, 1);
        c2d_shape *up = c2d_bitmap_new(width, 2, pixels[1], 1, 80, 1);
        assert_true(c2d_penetrates(down, NULL, up, NULL) && c2d_penetrates(up, NULL, down, NULL));
        assert_false(c2d_penetrates(down, &(c2d_pose){.x = 1}, down, NULL));
        c2d_shape_release(down);
        c2d_shape_release(up);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unrotated_sprites_agree_with_their_pixels),
        cmocka_unit_test(rotated_sprites_agree_with_their_pixels),
        cmocka_unit_test(diagonals_that_cross_at_a_corner_penetrate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
