/* c2d_collide() where the way out is long. */
#include "stalls/stalls.h"

/* Times the push, checks that it separates, and releases the shapes. */
static double time_push(c2d_shape *a, float x, float y, c2d_shape *b) {
    c2d_pose pose;
    c2d_contact contact;
    c2d_pose_set(&pose, x, y, 0.3F);
    double start = bench_now();
    bool hit = c2d_collide(a, &pose, b, NULL, &contact);
    double seconds = bench_now() - start;
    bench_require(hit, "the shapes do not overlap");
    pose.x -= contact.normal.x * contact.depth;
    pose.y -= contact.normal.y * contact.depth;
    bench_require(!c2d_collide(a, &pose, b, NULL, &contact) || contact.depth < 0.01F,
                  "a push does not separate");
    c2d_shape_release(a);
    c2d_shape_release(b);
    return seconds;
}

static double time_push_in_map(c2d_shape *a, rng *random, float share) {
    return time_push(a, 803, 803, stall_random_map(random, 100, 16, share));
}

static double buried_box(rng *random) {
    return time_push_in_map(c2d_rect_new(0, 0, 12, 24), random, 1);
}

static double buried_circle(rng *random) {
    return time_push_in_map(c2d_circle_new(0, 0, 160), random, 1);
}

static double rock_in_debris(rng *random) {
    return time_push_in_map(stall_rock(64, 60), random, 0.2F);
}

static double ship_in_cave(rng *random) {
    return time_push_in_map(stall_random_map(random, 24, 16, 0.8F), random, 0.5F);
}

static double spirals(rng *random) {
    (void)random;
    return time_push(stall_spiral(1000), 2, 2, stall_spiral(1000));
}

static c2d_shape *disc_of_pixels(int32_t radius) {
    c2d_shape *map = c2d_tilemap_new(2 * radius, 2 * radius, 1, 1);
    for (int32_t y = -radius; y < radius; y++) {
        for (int32_t x = -radius; x < radius; x++) {
            c2d_tilemap_set(map, x + radius, y + radius,
                            x * (x + 1) + y * (y + 1) < radius * radius);
        }
    }
    return map;
}

static double discs_of_pixels(rng *random) {
    (void)random;
    return time_push(disc_of_pixels(24), 28, -6, disc_of_pixels(24));
}

static double point_in_rock(rng *random) {
    (void)random;
    return time_push(c2d_point_new(0, 0), 3, 2, stall_rock(600, 100));
}

static c2d_shape *disc_bitmap(void) {
    static const uint8_t blank[48][48];
    c2d_shape *bitmap = c2d_bitmap_new(48, 48, blank[0], 1, 48, 1);
    c2d_shape *disc = c2d_circle_new(24, 24, 24);
    c2d_tilemap_paint(bitmap, NULL, disc, NULL, 1, NULL);
    c2d_shape_release(disc);
    return bitmap;
}

static double disc_bitmaps(rng *random) {
    (void)random;
    return time_push(disc_bitmap(), 28, -6, disc_bitmap());
}

void stall_penetration_rows(void) {
    stall_row("push: point deep in a rock", 0.5, point_in_rock);
    stall_row("push: box buried in tiles", 0.5, buried_box);
    stall_row("push: circle buried in tiles", 2, buried_circle);
    stall_row("push: rock among debris", 4, rock_in_debris);
    stall_row("push: ship of tiles in a cave", 8, ship_in_cave);
    stall_row("push: two spirals", 16, spirals);
    stall_row("push: two discs of pixels", 8, discs_of_pixels);
    stall_row("push: two discs as bitmaps", 8, disc_bitmaps);
}
