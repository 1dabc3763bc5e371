/* A bullet hell without a window: turrets fire thousands of pooled bullets at a ship, inside a
 * fence that has no thickness. It prints the score, and draws the last frame to the SVG file named
 * on the command line, if there is one. */
#include <collide2d/collide2d.h>
#include <math.h>
#include <stdio.h>

enum { POOL = 6000, TURRETS = 4, VOLLEY = 10, FRAMES = 600, WIDTH = 960, HEIGHT = 720 };

/* Categories. */
enum { BULLET = 1, SHIP = 2, FENCE = 4 };

typedef struct game {
    c2d_world *world;
    c2d_id hull, halo, fence;
    /* A bullet's user data is its index here. */
    c2d_id ids[POOL];
    c2d_pose poses[POOL];
    c2d_vec2 velocities[POOL];
    bool flying[POOL];
    size_t next;
    int fired, grazes, hits, escaped;
} game;

static c2d_id add(game *g, c2d_shape *shape, uint32_t flags, uint64_t category) {
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.flags = flags;
    options.category = category;
    options.mask = BULLET;
    c2d_id id = c2d_world_add(g->world, shape, NULL, &options);
    c2d_shape_release(shape);
    return id;
}

/* Bullets ignore each other, and being fast they skip neither the fence nor the ship. */
static c2d_collider_options bullet_options(size_t index, bool flying) {
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.flags = flying ? C2D_COLLIDER_FAST : C2D_COLLIDER_DISABLED;
    options.category = BULLET;
    options.mask = SHIP | FENCE;
    options.user_data = index;
    return options;
}

static void set_flying(game *g, size_t index, bool flying) {
    c2d_collider_options options = bullet_options(index, flying);
    c2d_world_set_collider(g->world, g->ids[index], &options);
    g->flying[index] = flying;
}

static void start(game *g) {
    const c2d_vec2 hull[] = {{0, -12}, {9, 9}, {0, 4}, {-9, 9}};
    const c2d_vec2 fence[] = {{0, 0}, {WIDTH, 0}, {WIDTH, HEIGHT}, {0, HEIGHT}};
    g->world = c2d_world_new(NULL);
    c2d_shape *bullet = c2d_circle_new(0, 0, 2);
    for (size_t i = 0; i < POOL; i++) {
        c2d_collider_options options = bullet_options(i, false);
        g->ids[i] = c2d_world_add(g->world, bullet, NULL, &options);
    }
    c2d_shape_release(bullet);
    g->hull = add(g, c2d_polygon_new(hull, 4), 0, SHIP);
    g->halo = add(g, c2d_circle_new(0, 0, 28), C2D_COLLIDER_SENSOR, SHIP);
    g->fence = add(g, c2d_polyline_new(fence, 4, 0, true), C2D_COLLIDER_STATIC, FENCE);
}

/* The oldest bullet is reused even if it still flies. The teleport keeps it from hitting things on
 * its way back to the turret. */
static void fire(game *g, float x, float y, float angle, float speed) {
    size_t i = g->next;
    g->next = (i + 1) % POOL;
    g->poses[i] = (c2d_pose){.x = x, .y = y};
    g->velocities[i] = (c2d_vec2){speed * cosf(angle), speed * sinf(angle)};
    c2d_world_teleport(g->world, g->ids[i], &g->poses[i]);
    set_flying(g, i, true);
    g->fired++;
}

static void move_everything(game *g, float time) {
    for (int shot = 0; shot < TURRETS * VOLLEY; shot++) {
        int turret = shot % TURRETS;
        float angle =
            (turret % 2 ? 0.9F : -1.3F) * time + 6.2832F * (float)shot / (TURRETS * VOLLEY);
        fire(g, WIDTH * (float)(turret + 1) / (TURRETS + 1), 200, angle, turret ? 5 : 14);
    }
    for (size_t i = 0; i < POOL; i++) {
        if (g->flying[i]) {
            g->poses[i].x += g->velocities[i].x;
            g->poses[i].y += g->velocities[i].y;
        }
    }
    c2d_world_set_poses(g->world, g->ids, g->poses, POOL);

    c2d_pose ship;
    c2d_pose_set(&ship, WIDTH * (0.5F + 0.4F * sinf(time)), 600, 0.4F * cosf(time));
    c2d_world_set_pose(g->world, g->hull, &ship);
    c2d_world_set_pose(g->world, g->halo, &ship);
}

/* The bullets were added first, so the bullet of each pair is its lesser id. The list stays valid
 * while colliders are changed. */
static void react(game *g) {
    size_t count = 0;
    const c2d_event *events = c2d_world_began(g->world, &count);
    for (size_t i = 0; i < count; i++) {
        if (events[i].b == g->halo) {
            g->grazes++;
        } else {
            g->hits += events[i].b == g->hull;
            set_flying(g, (size_t)events[i].user_data_a, false);
        }
    }
    for (size_t i = 0; i < POOL; i++) {
        c2d_pose at = g->poses[i];
        g->escaped += g->flying[i] && (at.x < 0 || at.x > WIDTH || at.y < 0 || at.y > HEIGHT);
    }
}

static void draw(const game *g, const char *path) {
    c2d_svg *svg = c2d_svg_new(NULL);
    c2d_renderer renderer = {.size = sizeof renderer};
    if (c2d_svg_renderer(svg, &renderer) && c2d_draw_world(&renderer, g->world)) {
        c2d_svg_save(svg, path);
    }
    c2d_svg_free(svg);
}

int main(int argc, char **argv) {
    static game g;
    start(&g);
    for (int frame = 0; frame < FRAMES && !c2d_last_error(); frame++) {
        move_everything(&g, (float)frame / 60);
        c2d_world_update(g.world);
        react(&g);
    }
    if (argc > 1) {
        draw(&g, argv[1]);
    }
    c2d_world_free(g.world);
    if (c2d_last_error()) {
        fprintf(stderr, "error: %s\n", c2d_last_error_message());
        return 1;
    }
    printf("%d bullets fired: %d grazes, %d hits, %d escaped\n", g.fired, g.grazes, g.hits,
           g.escaped);
    return 0;
}
