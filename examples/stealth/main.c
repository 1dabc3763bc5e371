/* A game seen from above, played by a script: a thief crosses a hall that a guard watches.
 *
 * It shows sliding along walls, a view cone with a line of sight, glass that stops feet but not
 * eyes, and loot as a sensor. Given a path, it draws the last frame there as SVG. */
#include <collide2d/collide2d.h>
#include <stdio.h>

enum { COLS = 16, ROWS = 8, TILE = 16, MAX_LIGHT = 256 };
enum { STONE = 1, GLASS = 2, PERSON = 4, LOOT = 8 }; /* categories */
enum { STONE_TILE = 1, GLASS_TILE = 2 };

/* # is stone, and = is glass. */
/* clang-format off */
static const char *const plan[ROWS] = {
    "################",
    "#..............#",
    "#..............#",
    "#...##===##....#",
    "#..............#",
    "#..............#",
    "#..............#",
    "################",
};
/* clang-format on */
static const c2d_vec2 guard = {120, 100};

static c2d_shape *make_hall(void) {
    c2d_shape *map = c2d_tilemap_new(COLS, ROWS, TILE, TILE);
    c2d_tile_options glass;
    c2d_tile_options_init(&glass, sizeof glass);
    glass.category = GLASS;
    c2d_tilemap_define(map, GLASS_TILE, NULL, &glass); /* stone keeps the default category, 1 */
    for (int row = 0; row < ROWS; row++) {
        for (int col = 0; col < COLS; col++) {
            char mark = plan[row][col];
            if (mark != '.') {
                c2d_tilemap_set(map, col, row, mark == '#' ? STONE_TILE : GLASS_TILE);
            }
        }
    }
    return map;
}

/* Hands the caller's reference to the world. */
static c2d_id add(c2d_world *world, c2d_shape *shape, c2d_vec2 at, uint64_t category) {
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.category = category;
    options.flags = category == LOOT ? C2D_COLLIDER_SENSOR : 0;
    c2d_id id = c2d_world_add(world, shape, &(c2d_pose){.x = at.x, .y = at.y}, &options);
    c2d_shape_release(shape);
    return id;
}

/* Sight is stopped by stone alone. A tile map must pass the mask, and its tiles the tile mask. */
static c2d_filter opaque(void) {
    c2d_filter filter;
    c2d_filter_init(&filter, sizeof filter);
    filter.mask = STONE;
    filter.tile_mask = STONE;
    return filter;
}

static bool guard_sees(const c2d_world *world, const c2d_shape *cone, c2d_id target) {
    c2d_pose eye;
    c2d_pose at;
    c2d_filter filter = opaque();
    return c2d_pose_set(&eye, guard.x, guard.y, -1.5707964F) && /* facing up the screen */
           c2d_world_get_pose(world, target, &at) &&
           c2d_overlap(cone, &eye, c2d_world_get_shape(world, target), &at) &&
           !c2d_world_raycast(world, eye.x, eye.y, at.x - eye.x, at.y - eye.y, &filter, NULL);
}

static void draw(const c2d_world *world, const char *path) {
    c2d_svg *svg = c2d_svg_new(NULL);
    c2d_vec2 light[MAX_LIGHT];
    c2d_filter filter = opaque();
    size_t count =
        c2d_world_visibility(world, guard.x, guard.y, 120, 0.25F, &filter, light, MAX_LIGHT);
    if (count > 0 && count <= MAX_LIGHT) {
        c2d_shape *lit = c2d_polygon_new(light, count);
        c2d_svg_shape(svg, lit, NULL, NULL);
        c2d_shape_release(lit);
    }
    c2d_renderer renderer;
    c2d_renderer_init(&renderer, sizeof renderer);
    c2d_svg_renderer(svg, &renderer);
    c2d_draw_world(&renderer, world);
    c2d_svg_label(svg, guard.x, guard.y - 6, "guard", NULL);
    c2d_svg_save(svg, path);
    c2d_svg_free(svg);
}

int main(int argc, char **argv) {
    c2d_world *world = c2d_world_new(NULL);
    add(world, make_hall(), (c2d_vec2){0, 0}, STONE | GLASS);
    add(world, c2d_circle_new(0, 0, 6), guard, PERSON);
    c2d_id thief = add(world, c2d_circle_new(0, 0, 6), (c2d_vec2){65, 36}, PERSON);
    c2d_id jewel = add(world, c2d_circle_new(0, 0, 3), (c2d_vec2){200, 56}, LOOT);
    c2d_shape *cone = c2d_sector_new(0, 0, 120, 0, 1.8F, 0.25F);

    bool seen = false;
    for (int frame = 1; frame <= 75; frame++) {
        /* The thief presses toward the wall, slides along it, and turns in where it ends. */
        c2d_world_move(world, thief, 2, 1, NULL, NULL);
        if (guard_sees(world, cone, thief) != seen) {
            seen = !seen;
            printf("frame %d: the guard %s the thief\n", frame, seen ? "sees" : "loses");
        }

        c2d_world_update(world);
        size_t count;
        const c2d_event *began = c2d_world_began(world, &count);
        for (size_t i = 0; i < count; i++) {
            if (began[i].a == jewel || began[i].b == jewel) {
                printf("frame %d: the thief takes the jewel\n", frame);
                c2d_world_remove(world, jewel);
            }
        }
    }
    if (argc > 1) {
        draw(world, argv[1]);
    }

    c2d_shape_release(cone);
    c2d_world_free(world);
    if (c2d_last_error()) { /* A failure stays set, so one check covers every call above. */
        fprintf(stderr, "%s\n", c2d_last_error_message());
        return 1;
    }
    return 0;
}
