#include "mover/scene.h"

static const view views[] = {
    {"plain", 1, 1, {0, 0, 1, 0}},
    {"mirrored", -1, 1, {0, 0, 1, 0}},
    {"y down", 1, -1, {0, 0, 1, 0}},
    {"turned", 1, 1, {0, 0, 0, 1}},
    {"large", 32, 32, {0, 0, 1, 0}},
    {"small", -0x1p-10F, -0x1p-10F, {0, 0, 1, 0}},
    {"far", 1, 1, {50000, -70000, 1, 0}},
    {"far along x", -1, 1, {-100000, 0, 1, 0}},
    {"huge and far", 4096, -4096, {0x1p28F, 0x1p29F, 0, -1}},
};

static const char *playing;

void play_in_every_view(void **state) {
    const scenario *chosen = *state;
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        static scene s;
        s = (scene){.view = views[i], .world = c2d_world_new(NULL)};
        playing = views[i].name;
        c2d_move_options_init(&s.options, sizeof s.options);
        c2d_move_result_init(&s.result, sizeof s.result);
        s.result.contacts = s.contacts;
        s.result.crossings = s.crossings;
        s.result.path = s.path;
        s.result.pushed = s.pushed;
        s.result.contact_capacity = s.result.crossing_capacity = SCENE_LIST;
        s.result.path_capacity = C2D_MAX_PATH;
        s.result.pushed_capacity = C2D_MAX_PUSHED;
        double offset = fmaxf(fabsf(s.view.pose.x), fabsf(s.view.pose.y));
        s.rounding = 0x1p-23 * (256 + offset / fabsf(s.view.scale_x));
        chosen->play(&s);
        assert_string_equal(c2d_last_error_message(), "");
        c2d_world_free(s.world);
    }
    playing = NULL;
}

int name_failed_view(void **state) {
    (void)state;
    if (playing) {
        print_error("in the view \"%s\"\n", playing);
    }
    c2d_clear_error();
    return 0;
}

static c2d_vec2 local(const scene *s, double x, double y) {
    return (c2d_vec2){(float)x * s->view.scale_x, (float)y * s->view.scale_y};
}

c2d_vec2 world_vector(const scene *s, double x, double y) {
    c2d_vec2 v = local(s, x, y);
    const c2d_pose *p = &s->view.pose;
    return (c2d_vec2){p->c * v.x - p->s * v.y, p->s * v.x + p->c * v.y};
}

c2d_pose world_pose(const scene *s, double x, double y) {
    c2d_vec2 v = world_vector(s, x, y);
    const c2d_pose *p = &s->view.pose;
    return (c2d_pose){p->x + v.x, p->y + v.y, p->c, p->s};
}

static point from_world(const scene *s, double x, double y) {
    const c2d_pose *p = &s->view.pose;
    return (point){(p->c * x + p->s * y) / s->view.scale_x,
                   (p->c * y - p->s * x) / s->view.scale_y};
}

point scene_vector(const scene *s, c2d_vec2 v) { return from_world(s, v.x, v.y); }

point scene_normal(const scene *s, c2d_vec2 normal) {
    return from_world(s, world_length(s, normal.x), world_length(s, normal.y));
}

float world_length(const scene *s, double length) { return (float)length * fabsf(s->view.scale_x); }

c2d_shape *rect(const scene *s, double x1, double y1, double x2, double y2) {
    c2d_vec2 a = local(s, x1, y1);
    c2d_vec2 b = local(s, x2, y2);
    return c2d_rect_from_corners(a.x, a.y, b.x, b.y);
}

c2d_shape *capsule(const scene *s, double x1, double y1, double x2, double y2, double radius) {
    c2d_vec2 a = local(s, x1, y1);
    c2d_vec2 b = local(s, x2, y2);
    return c2d_capsule_new(a.x, a.y, b.x, b.y, world_length(s, radius));
}

c2d_shape *circle(const scene *s, double x, double y, double radius) {
    c2d_vec2 centre = local(s, x, y);
    return c2d_circle_new(centre.x, centre.y, world_length(s, radius));
}

c2d_shape *line(const scene *s, double x1, double y1, double x2, double y2) {
    c2d_vec2 a = local(s, x1, y1);
    c2d_vec2 b = local(s, x2, y2);
    return c2d_line_new(a.x, a.y, b.x, b.y);
}

c2d_shape *outline(const scene *s, const point *points, size_t count, bool solid) {
    c2d_vec2 placed[SCENE_LIST];
    for (size_t i = 0; i < count; i++) {
        placed[i] = local(s, points[i].x, points[i].y);
    }
    return solid ? c2d_polygon_new(placed, count) : c2d_polyline_new(placed, count, 0, false);
}

static c2d_id add_with(scene *s, c2d_shape *shape, uint32_t flags, c2d_vec2 one_way) {
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.flags = flags;
    options.one_way = one_way;
    options.user_data = 1000 + c2d_world_colliders(s->world, NULL, 0);
    c2d_id id = c2d_world_add(s->world, shape, &s->view.pose, &options);
    c2d_shape_release(shape);
    assert_int_not_equal(id, 0);
    return id;
}

c2d_id add(scene *s, c2d_shape *shape) { return add_flagged(s, shape, 0); }

c2d_id add_flagged(scene *s, c2d_shape *shape, uint32_t flags) {
    return add_with(s, shape, flags, (c2d_vec2){0, 0});
}

c2d_id add_one_way(scene *s, c2d_shape *shape, double x, double y) {
    return add_with(s, shape, 0, local(s, x, y));
}

c2d_id add_crate(scene *s, double x, double y) {
    return add_flagged(s, rect(s, x, y, x + 8, y + 8), C2D_COLLIDER_PUSHABLE);
}

c2d_id add_mover(scene *s, c2d_shape *shape) {
    return s->mover = add_flagged(s, shape, C2D_COLLIDER_RIDER);
}

static void define_tiles(c2d_shape *map, float size) {
    c2d_shape *ramp = c2d_polygon_new((c2d_vec2[]){{0, 0}, {size, 0}, {size, size}}, 3);
    c2d_tilemap_define(map, TILE_RAMP, ramp, NULL);
    c2d_shape_release(ramp);
    c2d_tile_options options = {sizeof options, .category = 1, .one_way = {0, 1}};
    c2d_tilemap_define(map, TILE_ONE_WAY, NULL, &options);
    options = (c2d_tile_options){sizeof options, C2D_TILE_SENSOR, .category = 2};
    c2d_tilemap_define(map, TILE_WATER, NULL, &options);
    options = (c2d_tile_options){sizeof options, C2D_TILE_MOVABLE, .category = 1};
    c2d_tilemap_define(map, TILE_MOVABLE, NULL, &options);
}

static c2d_cell map_cell(const scene *s, const c2d_shape *map, int32_t col, int32_t row) {
    int32_t cols = 0;
    int32_t rows = 0;
    c2d_tilemap_size(map, &cols, &rows, NULL, NULL);
    col = s->view.scale_x < 0 ? cols - 1 - col : col;
    row = s->view.scale_y < 0 ? rows - 1 - row : row;
    return (c2d_cell){col, row, (uint32_t)(row * cols + col)};
}

c2d_id add_tiles(scene *s, double size, const char *picture) {
    static const char symbols[] = " #/-~o";
    int32_t cols = (int32_t)strcspn(picture, "\n");
    int32_t rows = (int32_t)strlen(picture) / (cols + 1);
    c2d_shape *map = c2d_tilemap_new(cols, rows, world_length(s, size), world_length(s, size));
    define_tiles(map, world_length(s, size));
    bool mirrored = s->view.scale_x < 0;
    bool inverted = s->view.scale_y < 0;
    for (int32_t i = 0; i < cols * rows; i++) {
        char symbol = picture[i + i / cols];
        uint32_t tile = symbol == '\\' ? TILE_RAMP : (uint32_t)(strchr(symbols, symbol) - symbols);
        tile |= mirrored != (symbol == '\\') ? (uint32_t)C2D_FLIP_HORIZONTAL : 0;
        tile |= inverted ? C2D_FLIP_VERTICAL : 0;
        c2d_cell cell = map_cell(s, map, i % cols, rows - 1 - i / cols);
        c2d_tilemap_set(map, cell.col, cell.row, symbol == ' ' ? 0 : tile);
    }
    c2d_pose pose = world_pose(s, mirrored ? cols * size : 0, inverted ? rows * size : 0);
    c2d_id id = c2d_world_add_tilemap(s->world, map, &pose, NULL);
    c2d_shape_release(map);
    return id;
}

uint32_t cell_index(const scene *s, c2d_id map, int32_t col, int32_t row) {
    return map_cell(s, c2d_world_get_shape(s->world, map), col, row).tile;
}

uint32_t tile_at(const scene *s, c2d_id map, int32_t col, int32_t row) {
    const c2d_shape *shape = c2d_world_get_shape(s->world, map);
    c2d_cell cell = map_cell(s, shape, col, row);
    return c2d_tilemap_get(shape, cell.col, cell.row) & C2D_TILE_ID_MASK;
}

void give_up(scene *s) { s->options.up = world_vector(s, 0, 1); }

void place(scene *s, c2d_id id, double x, double y) {
    c2d_pose pose = world_pose(s, x, y);
    assert_true(c2d_world_set_pose(s->world, id, &pose));
}

point position_of(const scene *s, c2d_id id) {
    c2d_pose pose;
    assert_true(c2d_world_get_pose(s->world, id, &pose));
    return from_world(s, (double)pose.x - s->view.pose.x, (double)pose.y - s->view.pose.y);
}

uint32_t move(scene *s, double dx, double dy) {
    c2d_vec2 motion = world_vector(s, dx, dy);
    c2d_pose before;
    c2d_pose after;
    c2d_world_get_pose(s->world, s->mover, &before);
    assert_true(c2d_world_move(s->world, s->mover, motion.x, motion.y, &s->options, &s->result));
    c2d_world_get_pose(s->world, s->mover, &after);
    const c2d_move_result *r = &s->result;
    c2d_vec2 stored =
        s->options.flags & C2D_MOVE_DRY_RUN ? (c2d_vec2){before.x, before.y} : r->position;
    assert_true(after.x == stored.x && after.y == stored.y);
    assert_true(r->motion.x == r->position.x - before.x && r->motion.y == r->position.y - before.y);
    assert_memory_equal(&r->path[r->path_count - 1], &r->position, sizeof r->position);
    assert_int_equal(c2d_world_fits(s->world, s->mover, NULL, NULL, &s->options),
                     !(r->state & C2D_CRUSHED));
    return r->state;
}

uint32_t move_often(scene *s, int times, double dx, double dy) {
    uint32_t state = 0;
    for (int i = 0; i < times; i++) {
        state |= move(s, dx, dy);
    }
    return state;
}

bool overlaps_deeply(const scene *s, c2d_id a, c2d_id b) {
    c2d_pose pa;
    c2d_pose pb;
    c2d_world_get_pose(s->world, a, &pa);
    c2d_world_get_pose(s->world, b, &pb);
    return c2d_penetrates(c2d_world_get_shape(s->world, a), &pa, c2d_world_get_shape(s->world, b),
                          &pb);
}
