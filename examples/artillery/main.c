/* An artillery game, played by a script: grenades bounce over hills and blow craters in them, and
 * then the gunner walks across.
 *
 * It shows terrain from a PNG's alpha channel, bounces about the smoothed normal, carving, and
 * walking on pixels. y points down, as in the image. Usage: artillery TERRAIN.png [PICTURE.svg] */
#include <collide2d/collide2d.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>

enum { FUSE = 110, MOST_STEPS = 2000 }; /* in frames */
static const float gravity = 0.06F;
static const float blast_radius = 13;

typedef struct game {
    c2d_shape *ground;
    c2d_world *world;
    c2d_svg *picture;
    int32_t width;
} game;

static c2d_shape *load_terrain(const char *path) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    uint8_t *pixels = NULL;
    c2d_shape *ground = NULL;
    if (png_image_begin_read_from_file(&image, path)) {
        image.format = PNG_FORMAT_RGBA;
        pixels = calloc(image.height, 4 * (size_t)image.width);
    }
    if (pixels && png_image_finish_read(&image, NULL, pixels, 0, NULL)) {
        ground = c2d_bitmap_new((int32_t)image.width, (int32_t)image.height, pixels + 3, 4,
                                4 * (size_t)image.width, 128);
    }
    if (!ground) {
        (void)fprintf(stderr, "%s: %s%s\n", path, image.message, c2d_last_error_message());
    }
    png_image_free(&image);
    free(pixels);
    return ground;
}

static void draw(const game *g, const c2d_shape *shape, const c2d_pose *pose, uint32_t color) {
    c2d_svg_style style;
    c2d_svg_style_init(&style, sizeof style);
    style.stroke = color;
    style.fill = (color & 0xFFFFFF00) | 0x50;
    c2d_svg_shape(g->picture, shape, pose, &style);
}

/* A pixel's own normal is level or upright, so a bounce asks for that of the slope. */
static c2d_vec2 bounced(const game *g, const c2d_hit *hit, c2d_vec2 v) {
    c2d_vec2 n = hit->normal;
    c2d_smooth_normal(g->ground, NULL, hit->point.x, hit->point.y, 6, &n);
    float into = v.x * n.x + v.y * n.y;
    into = into < 0 ? into : 0;
    return (c2d_vec2){0.5F * (v.x - 2 * into * n.x), 0.5F * (v.y - 2 * into * n.y)};
}

static void throw_grenade(const game *g, c2d_pose at, c2d_vec2 velocity) {
    c2d_shape *grenade = c2d_circle_new(0, 0, 2);
    c2d_vec2 trail[FUSE];
    int bounces = 0;
    for (int frame = 0; frame < FUSE; frame++) {
        c2d_hit hit;
        trail[frame] = (c2d_vec2){at.x, at.y};
        velocity.y += gravity;
        bool hits = c2d_sweep(grenade, &at, velocity.x, velocity.y, g->ground, NULL, 0, &hit);
        /* It stops a little short, so that it never starts a frame touching the ground. */
        float share = hits ? 0.9F * hit.fraction : 1;
        at.x += share * velocity.x;
        at.y += share * velocity.y;
        velocity = hits ? bounced(g, &hit, velocity) : velocity;
        bounces += hits;
    }
    c2d_shape *path = c2d_polyline_new(trail, FUSE, 0, false);
    draw(g, path, NULL, 0xC0392BFF);

    /* A game would now clear and upload the same block of its texture. */
    c2d_shape *blast = c2d_circle_new(0, 0, blast_radius);
    c2d_cell_region changed;
    c2d_tilemap_paint(g->ground, NULL, blast, &at, 0, &changed);
    printf("After %d bounces, a blast changes %d by %d pixels at (%d, %d).\n", bounces,
           changed.cols, changed.rows, changed.col, changed.row);
    c2d_shape_release(blast);
    c2d_shape_release(path);
    c2d_shape_release(grenade);
}

/* The gunner walks right, jumps at walls, and is drawn leaning with the ground. */
static void walk_across(const game *g) {
    c2d_shape *body = c2d_capsule_new(0, -3, 0, -8, 3);
    c2d_id gunner = c2d_world_add(g->world, body, &(c2d_pose){.x = 12, .y = 60}, NULL);
    c2d_move_options options;
    c2d_move_result result;
    c2d_move_options_init(&options, sizeof options);
    c2d_move_result_init(&result, sizeof result);
    options.up = (c2d_vec2){0, -1};
    int jumps = 0;
    int frame = 0;
    for (; frame < MOST_STEPS && result.position.x < (float)g->width - 12; frame++) {
        bool jump = (result.state & C2D_ON_FLOOR) && (result.state & C2D_ON_WALL);
        jumps += jump;
        options.velocity = (c2d_vec2){0.8F, jump ? -1.6F : result.velocity.y + gravity};
        c2d_world_move(g->world, gunner, options.velocity.x, options.velocity.y, &options, &result);
        c2d_vec2 at = result.position;
        c2d_vec2 up = options.up;
        if (frame % 40 == 39) {
            c2d_smooth_normal(g->ground, NULL, at.x, at.y, 6, &up);
            draw(g, body, &(c2d_pose){at.x, at.y, -up.y, up.x}, 0x2166ACFF);
        }
    }
    printf("The gunner reaches x = %.0f in %d frames, with %d jumps.\n", (double)result.position.x,
           frame, jumps);
    c2d_shape_release(body);
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        (void)fprintf(stderr, "Usage: artillery TERRAIN.png [PICTURE.svg]\n");
        return 2;
    }
    game g = {.ground = load_terrain(argv[1])};
    if (!g.ground) {
        return 1;
    }
    g.world = c2d_world_new(NULL);
    g.picture = c2d_svg_new(NULL);
    c2d_tilemap_size(g.ground, &g.width, NULL, NULL, NULL);
    c2d_world_add_tilemap(g.world, g.ground, NULL, NULL);
    for (int shot = 0; shot < 3; shot++) {
        throw_grenade(&g, (c2d_pose){.x = 12, .y = 80},
                      (c2d_vec2){1.2F + 1.1F * (float)shot, -1.9F});
    }
    walk_across(&g);

    c2d_shape *outline = c2d_tilemap_trace(g.ground, 0);
    draw(&g, outline, NULL, 0x7A5230FF);
    if (argc == 3) {
        c2d_svg_save(g.picture, argv[2]);
    }
    c2d_shape_release(outline);
    c2d_svg_free(g.picture);
    c2d_world_free(g.world);
    c2d_shape_release(g.ground);
    if (c2d_last_error() != C2D_OK) {
        (void)fprintf(stderr, "%s\n", c2d_last_error_message());
        return 1;
    }
    return 0;
}
