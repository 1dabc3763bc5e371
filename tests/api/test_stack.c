/* Every family of the core's calls keeps within the stack that base.h promises. The scenes are made
 * to go deep: compounds nested to the limit as the tiles of a large map, and exact ties, which
 * reach the widest arithmetic. */
#include "support/stack.h"

enum { ROOM = 32 };

enum {
    POINT,
    SEGMENT,
    LINE,
    BOX,
    CAPSULE,
    ELLIPSE,
    WHEEL,
    NEST,
    SOLID_NEST,
    MAP_OF_NESTS,
    SOLID_MAP,
    SHAPES
};

typedef struct stack_scene {
    c2d_shape *shapes[SHAPES];
    const c2d_shape *a, *b;
    c2d_pose pa, pb;
    c2d_world *world;
    c2d_id chain[C2D_MAX_PUSH_CHAIN + 1], platform;
} stack_scene;

/* A cell's worth of two concave polygons, a circle and a polyline that all meet, at the bottom of
 * as many compounds as there may be. A mover needs one whose parts all have area. */
static c2d_shape *deepest_nest(bool has_thin_parts) {
    c2d_shape *parts[] = {
        c2d_polygon_new((c2d_vec2[]){{0, 0}, {4, 0}, {4, 2}, {2, 2}, {2, 4}, {0, 4}}, 6),
        c2d_polygon_new((c2d_vec2[]){{4, 2}, {4, 4}, {2, 4}, {2, 3}, {3, 3}, {3, 2}}, 6),
        c2d_circle_new(3, 2, 0.5F),
        c2d_polyline_new((c2d_vec2[]){{0, 4}, {2, 4}, {2, 2}, {3, 3}}, 4, 0, false)};
    c2d_shape *nest = c2d_compound_new(parts, has_thin_parts ? 4 : 3);
    for (int level = 1; level < C2D_MAX_NESTING; level++) {
        c2d_shape *children[] = {nest,
                                 c2d_circle_new((float)level / 2, 1, has_thin_parts ? 0 : 0.25F)};
        nest = c2d_compound_new(children, 2);
        c2d_shape_release(children[0]);
        c2d_shape_release(children[1]);
    }
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        c2d_shape_release(parts[i]);
    }
    return nest;
}

/* A block of tiles at the start of a map so long that a search of it all opens every level. */
static c2d_shape *long_map(const c2d_shape *tile, int32_t side) {
    enum { COLS = 1 << 16 };
    c2d_shape *map = c2d_tilemap_new(COLS, side, 4, 4);
    c2d_tilemap_define(map, 1, tile, NULL);
    for (int32_t i = 0; i < side * side; i++) {
        c2d_tilemap_set(map, i % side, i / side, 1);
    }
    c2d_tilemap_set(map, COLS - 1, 0, 1);
    return map;
}

static int make_scene(void **state) {
    static stack_scene s;
    s.shapes[POINT] = c2d_point_new(0, 0);
    s.shapes[SEGMENT] = c2d_segment_new(0, 0, 0, 3);
    s.shapes[LINE] = c2d_line_new(0, 0, 1, 0);
    s.shapes[BOX] = c2d_rect_new(0, 0, 1, 1);
    s.shapes[CAPSULE] = c2d_capsule_new(0.5F, 0.5F, 0.5F, 1, 0.5F);
    s.shapes[ELLIPSE] = c2d_ellipse_new(1, 1, 1, 0.5F, 0.01F);
    s.shapes[WHEEL] = c2d_ellipse_new(1, 1, 1, 0.5F, 0.001F);
    s.shapes[NEST] = deepest_nest(true);
    s.shapes[SOLID_NEST] = deepest_nest(false);
    s.shapes[MAP_OF_NESTS] = long_map(s.shapes[NEST], 2);
    s.shapes[SOLID_MAP] = long_map(NULL, 4);
    *state = &s;
    return c2d_last_error();
}

static int free_scene(void **state) {
    stack_scene *s = *state;
    for (int i = 0; i < SHAPES; i++) {
        c2d_shape_release(s->shapes[i]);
    }
    return 0;
}

/* Both shapes share a turn, or none, so that their edges tie. */
enum { PLACEMENTS = 6 };

static void place_shapes(stack_scene *s, int placement) {
    static const c2d_vec2 offsets[PLACEMENTS / 2] = {{4, 4}, {2, 2}, {0, 0}};
    c2d_vec2 at = offsets[placement / 2];
    c2d_vec2 turn = placement % 2 ? (c2d_vec2){0.6F, 0.8F} : (c2d_vec2){1, 0};
    s->pb = (c2d_pose){0, 0, turn.x, turn.y};
    s->pa =
        (c2d_pose){turn.x * at.x - turn.y * at.y, turn.y * at.x + turn.x * at.y, turn.x, turn.y};
}

typedef struct stack_call {
    const char *name;
    void (*call)(const stack_scene *s);
} stack_call;

typedef struct bound_call {
    const stack_call *call;
    const stack_scene *scene;
    int32_t error;
} bound_call;

static void run_bound_call(void *context) {
    bound_call *bound = context;
    bound->call->call(bound->scene);
    bound->error = c2d_last_error();
}

static void assert_calls_fit(const stack_scene *s, const stack_call *calls, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bound_call bound = {&calls[i], s, 0};
        size_t taken = stack_taken_by(run_bound_call, &bound);
        if (taken > STACK_LIMIT || bound.error != C2D_OK) {
            fail_msg("%s on kinds %d and %d takes %zu bytes, with error %d", calls[i].name,
                     c2d_shape_kind(s->a), c2d_shape_kind(s->b), taken, bound.error);
        }
    }
}

/* Pair queries */

#define SHAPES_OF(s) (s)->a, &(s)->pa, (s)->b, &(s)->pb

static void ask_yes_or_no(const stack_scene *s) {
    c2d_overlap(SHAPES_OF(s));
    c2d_penetrates(SHAPES_OF(s));
    c2d_distance(SHAPES_OF(s), &(c2d_nearest){0});
}

static void ask_contains(const stack_scene *s) { c2d_contains(SHAPES_OF(s)); }

static void ask_collide(const stack_scene *s) { c2d_collide(SHAPES_OF(s), &(c2d_contact){0}); }

static void ask_contacts(const stack_scene *s) {
    static c2d_contact contacts[ROOM];
    c2d_contacts(SHAPES_OF(s), contacts, ROOM);
}

static void ask_crossings(const stack_scene *s) {
    static c2d_vec2 points[ROOM];
    c2d_crossings(SHAPES_OF(s), points, ROOM);
}

/* The far end of a long map goes a long way on a small turn. */
static float turn_for(const c2d_shape *shape) {
    return c2d_shape_kind(shape) == C2D_KIND_TILEMAP ? 1e-5F : 1;
}

static void ask_sweeps(const stack_scene *s) {
    c2d_hit hit;
    c2d_pose above = {s->pa.x - 20 * s->pa.s, s->pa.y + 20 * s->pa.c, s->pa.c, s->pa.s};
    c2d_sweep_turning(s->a, &above, 20 * above.s, -20 * above.c, turn_for(s->a), s->b, &s->pb,
                      &hit);
    for (uint32_t flags = 0; flags <= C2D_SWEEP_PENETRATING; flags++) {
        c2d_sweep(s->a, &s->pa, 1, 0, s->b, &s->pb, flags, &hit);
        c2d_sweep(s->a, &above, 20 * above.s, -20 * above.c, s->b, &s->pb, flags, &hit);
    }
}

static void pair_queries_fit(void **state) {
    static const stack_call calls[] = {{"yes or no", ask_yes_or_no}, {"contains", ask_contains},
                                       {"collide", ask_collide},     {"contacts", ask_contacts},
                                       {"crossings", ask_crossings}, {"sweeps", ask_sweeps}};
    stack_scene *s = *state;
    for (int i = 0; i < SHAPES * SHAPES; i++) {
        s->a = s->shapes[i / SHAPES];
        s->b = s->shapes[i % SHAPES];
        bool is_deepest = i / SHAPES == MAP_OF_NESTS || i % SHAPES == MAP_OF_NESTS;
        for (int placement = 0; placement < (is_deepest ? PLACEMENTS : 1); placement++) {
            place_shapes(s, placement);
            assert_calls_fit(s, calls, COUNT_OF(calls));
        }
    }
}

static void buried_pushes_fit(void **state) {
    stack_scene *s = *state;
    c2d_shape *rock = long_map(s->shapes[NEST], 6);
    s->b = rock;
    for (int i = 0; i < SHAPES; i++) {
        s->a = s->shapes[i];
        s->pa = (c2d_pose){12, 12, 1, 0};
        s->pb = (c2d_pose){0, 0, 1, 0};
        assert_calls_fit(s, &(stack_call){"buried collide", ask_collide}, 1);
    }
    c2d_shape_release(rock);
}

/* Calls on one shape */

static void cast_rays(const stack_scene *s) {
    static c2d_hit hits[ROOM];
    c2d_raycast(s->b, &s->pb, -s->pa.x, -s->pa.y, 1e5F * s->pa.x, 1e5F * s->pa.y, hits);
    c2d_raycast_all(s->b, &s->pb, 0, 0, 1e5F * s->pb.c, 1e5F * s->pb.s, hits, ROOM);
}

static void run_batches(const stack_scene *s) {
    static uint32_t hits[ROOM];
    static float x[ROOM * ROOM];
    static float y[ROOM * ROOM];
    static float size[ROOM * ROOM];
    size_t count = COUNT_OF(x);
    for (size_t i = 0; i < count; i++) {
        x[i] = (float)(i % ROOM) / 2;
        y[i] = (float)(i - i % ROOM) / (2 * ROOM);
        size[i] = 0.5F;
    }
    c2d_batch_points(s->b, &s->pb, x, y, count, hits, ROOM);
    c2d_batch_circles(s->b, &s->pb, x, y, size, count, hits, ROOM);
    c2d_batch_rects(s->b, &s->pb, x, y, size, size, count, hits, ROOM);
    c2d_batch_moving_circles(s->b, &s->pb, x, y, size, size, size, count, hits, ROOM);
}

static void measure_shape(const stack_scene *s) {
    c2d_shape_bounds(s->b, &s->pb, &(c2d_box){0});
    c2d_shape_area(s->b);
    c2d_shape_centroid(s->b, &s->pb, &(c2d_vec2){0});
    c2d_clear_error(); /* a line has no centroid */
}

static void draw_shape(const stack_scene *s) {
    c2d_svg *svg = c2d_svg_new(NULL);
    c2d_renderer renderer;
    c2d_renderer_init(&renderer, sizeof renderer);
    c2d_svg_renderer(svg, &renderer);
    c2d_draw_shape(&renderer, s->b, &s->pb, 0xFF);
    c2d_svg_shape(svg, s->b, &s->pb, NULL);
    c2d_svg_label(svg, 0, 0, "label", NULL);
    c2d_svg_text(svg, NULL, 0);
    c2d_svg_free(svg);
}

static void list_cells(const stack_scene *s) {
    static c2d_cell cells[ROOM];
    c2d_tilemap_cells(s->shapes[MAP_OF_NESTS], &s->pa, s->b, &s->pb, UINT64_MAX, cells, ROOM);
}

static void calls_on_one_shape_fit(void **state) {
    static const stack_call calls[] = {{"rays", cast_rays},
                                       {"batches", run_batches},
                                       {"measures", measure_shape},
                                       {"drawing", draw_shape},
                                       {"cells", list_cells}};
    stack_scene *s = *state;
    for (int i = 0; i < 2 * SHAPES; i++) {
        s->a = s->b = s->shapes[i / 2];
        place_shapes(s, i % 2);
        assert_calls_fit(s, calls, COUNT_OF(calls));
    }
}

static void construct_shapes(const stack_scene *s) {
    enum { COUNT = 4000 };
    static c2d_vec2 points[COUNT + 3];
    for (int i = 0; i < COUNT; i++) {
        double radius = i % 2 ? 1000 : 2 + i % 7;
        double angle = 2 * acos(-1) * i / COUNT;
        points[i] = (c2d_vec2){(float)(radius * cos(angle)), (float)(radius * sin(angle))};
    }
    memcpy(points + COUNT, (c2d_vec2[]){{0, 0}, {1, 0}, {0, 1}}, 3 * sizeof *points);
    c2d_shape *shapes[] = {c2d_polygon_with_holes(points, (size_t[]){COUNT, 3}, 2),
                           c2d_hull_new(points, COUNT, 1),
                           c2d_polyline_new(points, COUNT, 1, true),
                           c2d_sector_new(0, 0, 100, 0, 5, 0.001F),
                           c2d_shape_scaled(s->shapes[NEST], -2, 3, 0.01F),
                           c2d_tilemap_from_csv("1,0\n0,1", 7, C2D_CSV_LDTK, 1, 1),
                           deepest_nest(true)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        c2d_shape_release(shapes[i]);
    }
}

static void constructors_fit(void **state) {
    stack_scene *s = *state;
    s->a = s->b = s->shapes[NEST];
    assert_calls_fit(s, &(stack_call){"constructors", construct_shapes}, 1);
}

/* Worlds */

static c2d_id add_collider(c2d_world *world, const c2d_shape *shape, c2d_pose pose,
                           uint32_t flags) {
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.flags = flags;
    return c2d_world_add(world, shape, &pose, &options);
}

static void update_world(const stack_scene *s) {
    c2d_id id = add_collider(s->world, s->a, s->pa, C2D_COLLIDER_FAST);
    c2d_world_update(s->world);
    size_t count;
    const c2d_pair *pairs = c2d_world_pairs(s->world, &count);
    c2d_world_contacts(s->world, pairs, count > 0, &(c2d_pair_contact){0});
    c2d_world *copy = c2d_world_copy(s->world);
    c2d_world_set_pose(s->world, id, &s->pb);
    c2d_world_update(s->world);
    c2d_world_restore(s->world, copy);
    c2d_world_remove(s->world, id);
    c2d_world_free(copy);
}

static void attach_mirrored(const stack_scene *s) {
    c2d_id parent = add_collider(s->world, s->a, s->pa, 0);
    c2d_id child = add_collider(s->world, s->shapes[NEST], s->pa, 0);
    c2d_world_attach(s->world, child, parent, NULL, C2D_ATTACH_MIRRORED);
    c2d_world_set_pose(s->world, parent, &s->pb);
}

static void save_and_load(const stack_scene *s) {
    size_t size = c2d_world_save(s->world, NULL, 0);
    void *bytes = malloc(size);
    c2d_world_save(s->world, bytes, size);
    c2d_world_free(c2d_world_load(bytes, size, NULL));
    free(bytes);
}

static void query_world(const stack_scene *s) {
    static c2d_id ids[ROOM];
    static c2d_world_hit hits[ROOM];
    c2d_world_query_point(s->world, s->pa.x, s->pa.y, NULL, ids, ROOM);
    c2d_world_query_shape(s->world, s->a, &s->pa, NULL, ids, ROOM);
    c2d_world_query_nearest(s->world, s->a, &s->pa, 100, NULL, &(c2d_world_nearest){0});
    c2d_world_raycast_all(s->world, -4, -4, 20, 20, NULL, hits, ROOM);
}

static void sweep_in_world(const stack_scene *s) {
    c2d_world_hit hit;
    c2d_world_sweep_turning_all(s->world, s->a, &s->pa, 1, 0, turn_for(s->a), NULL, &hit, 1);
    c2d_world_sweep(s->world, s->a, &s->pa, 1, 0, C2D_SWEEP_PENETRATING, NULL, &hit);
    c2d_world_sweep(s->world, s->a, &(c2d_pose){.x = 4, .y = 20}, 0, -20, C2D_SWEEP_PENETRATING,
                    NULL, &hit);
}

static void view_world(const stack_scene *s) {
    static c2d_vec2 points[ROOM];
    c2d_world_visibility(s->world, -4, 4, 1e6F, 100, NULL, points, ROOM);
    c2d_svg *svg = c2d_svg_new(NULL);
    c2d_renderer renderer;
    c2d_renderer_init(&renderer, sizeof renderer);
    c2d_svg_renderer(svg, &renderer);
    c2d_draw_world(&renderer, s->world);
    c2d_svg_free(svg);
}

static void world_calls_fit(void **state) {
    static const stack_call calls[] = {{"updates", update_world},
                                       {"world queries", query_world},
                                       {"world sweeps", sweep_in_world},
                                       {"views", view_world}};
    stack_scene *s = *state;
    s->b = s->shapes[MAP_OF_NESTS];
    for (int i = 0; i < 2 * SHAPES; i++) {
        s->a = s->shapes[i / 2];
        place_shapes(s, i % 2);
        s->world = c2d_world_new(NULL);
        add_collider(s->world, s->b, s->pb, 0);
        add_collider(s->world, s->b, s->pb, 0);
        assert_calls_fit(s, calls, COUNT_OF(calls));
        if (i == 0) {
            assert_calls_fit(s, &(stack_call){"attachments", attach_mirrored}, 1);
            assert_calls_fit(s, &(stack_call){"saves", save_and_load}, 1);
        }
        c2d_world_free(s->world);
    }
}

/* Movers */

static void walk_and_push(const stack_scene *s) {
    c2d_move_options options;
    c2d_move_options_init(&options, sizeof options);
    options.up = (c2d_vec2){0, 1};
    options.step_height = options.snap_distance = options.corner_correction = 0.25F;
    c2d_world_fits(s->world, s->chain[0], s->a, &s->pa, &options);
    c2d_world_move(s->world, s->chain[0], 2, -0.5F, &options, NULL);
}

static void turn_mover(const stack_scene *s) {
    c2d_world_turn(s->world, s->chain[0], 0.25F, NULL, NULL);
}

/* A crowd is of convex shapes. */
static void separate_crowd(const stack_scene *s) {
    c2d_world_set_pose(s->world, s->chain[1], &s->pa);
    c2d_world_separate(s->world, s->chain, s->a == s->shapes[SOLID_NEST] ? 0 : COUNT_OF(s->chain),
                       NULL);
}

static void move_platforms(const stack_scene *s) {
    c2d_move_options options;
    c2d_move_options_init(&options, sizeof options);
    options.up = (c2d_vec2){0, 1};
    c2d_world_move_platform(s->world, s->platform, &(c2d_pose){.x = -2, .y = 8}, &options, NULL, 0);
    c2d_world_move_platform(s->world, s->platform, &(c2d_pose){-1, 8, 0.8F, -0.6F}, &options, NULL,
                            0);
}

/* The mover heads the longest chain of pushable colliders, on the ground or sunk in it, and a
 * platform is behind it. */
static void line_up_movers(stack_scene *s, float width) {
    s->world = c2d_world_new(NULL);
    add_collider(s->world, s->b, (c2d_pose){0}, C2D_COLLIDER_STATIC);
    s->platform = add_collider(s->world, s->shapes[NEST], (c2d_pose){.x = -4, .y = 8}, 0);
    for (size_t link = 0; link < COUNT_OF(s->chain); link++) {
        c2d_pose pose = {.x = s->pa.x + width * (float)link, .y = s->pa.y};
        /* A move takes more stack if it records a true path. */
        s->chain[link] =
            add_collider(s->world, s->a, pose,
                         C2D_COLLIDER_PUSHABLE | C2D_COLLIDER_FAST | C2D_COLLIDER_TRUE_PATH);
    }
}

static void mover_calls_fit(void **state) {
    static const stack_call calls[] = {{"platforms", move_platforms},
                                       {"moves", walk_and_push},
                                       {"turns", turn_mover},
                                       {"crowds", separate_crowd}};
    static const int movers[] = {BOX, CAPSULE, SOLID_NEST};
    stack_scene *s = *state;
    s->b = s->shapes[MAP_OF_NESTS];
    for (size_t i = 0; i < 2 * COUNT_OF(movers); i++) {
        s->a = s->shapes[movers[i / 2]];
        s->pa = (c2d_pose){.x = 0.5F, .y = i % 2 ? 7.875F : 8};
        for (size_t call = 0; call < COUNT_OF(calls); call++) {
            line_up_movers(s, movers[i / 2] == SOLID_NEST ? 4 : 1);
            assert_calls_fit(s, &calls[call], 1);
            c2d_world_free(s->world);
        }
    }
}

static void drive_platform(const stack_scene *s) {
    c2d_move_options options;
    c2d_move_options_init(&options, sizeof options);
    options.up = (c2d_vec2){0, 1};
    c2d_world_move_platform(s->world, s->platform, &(c2d_pose){.x = -2, .y = 8}, &options, NULL, 0);
}

/* A platform drives the longest chain into a wall, so that it also shoves them as a crowd. */
static void platform_behind_the_longest_chain_fits(void **state) {
    stack_scene *s = *state;
    s->a = s->shapes[SOLID_NEST];
    s->b = s->shapes[MAP_OF_NESTS];
    s->pa = (c2d_pose){.x = 0, .y = 8};
    float wall = 4 * (C2D_MAX_PUSH_CHAIN + 1) + 1;
    line_up_movers(s, 4);
    add_collider(s->world, s->b, (c2d_pose){.x = wall - 5}, C2D_COLLIDER_STATIC);
    add_collider(s->world, s->b, (c2d_pose){.x = wall, .y = 8}, C2D_COLLIDER_STATIC);
    assert_calls_fit(s, &(stack_call){"a platform behind a chain", drive_platform}, 1);
    c2d_pose last;
    c2d_world_get_pose(s->world, s->chain[C2D_MAX_PUSH_CHAIN], &last);
    assert_true(last.x == wall - 4);
    c2d_world_free(s->world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pair_queries_fit),
        cmocka_unit_test(buried_pushes_fit),
        cmocka_unit_test(calls_on_one_shape_fit),
        cmocka_unit_test(constructors_fit),
        cmocka_unit_test(world_calls_fit),
        cmocka_unit_test(mover_calls_fit),
        cmocka_unit_test(platform_behind_the_longest_chain_fits),
    };
    return cmocka_run_group_tests(tests, make_scene, free_scene);
}
