#include "screen.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { VIEW_UNITS = 432, MAX_VISIBLE = 4096, MAX_SPANS = 256, NOTCHES = 8 };

/* 0xRRGGBBAA */
static const uint32_t sky = 0x161A24FF;
static const uint32_t stone = 0x46516AFF;
static const uint32_t grass = 0x6FBF73FF;
static const uint32_t water = 0x3F7FC490;
static const uint32_t wood = 0xC08A4EFF;
static const uint32_t steel = 0x9A7FD1FF;
static const uint32_t gold = 0xF2C94CFF;
static const uint32_t coral = 0xF0616DFF;
static const uint32_t chalk = 0xE8ECF4FF;
static const uint32_t haze = 0x9AA6BDFF;

typedef struct camera {
    SDL_Renderer *renderer;
    c2d_box view;
    float scale; /* pixels to a unit of the world */
    int height;
} camera;

static void set_color(const camera *c, uint32_t color) {
    SDL_SetRenderDrawColor(c->renderer, (Uint8)(color >> 24), (Uint8)(color >> 16),
                           (Uint8)(color >> 8), (Uint8)color);
}

static SDL_FPoint to_pixels(const camera *c, float x, float y) {
    return (SDL_FPoint){roundf((x - c->view.min.x) * c->scale),
                        roundf((y - c->view.min.y) * c->scale)};
}

/* Where a view starts along one axis: about the player, and inside the level if that has a size. */
static float follow(float player, float view, float start, float size) {
    float centred = player - view / 2;
    if (size == 0 || player < start || player > start + size) {
        return centred;
    }
    return size <= view ? start + (size - view) / 2
                        : fminf(fmaxf(centred, start), start + size - view);
}

static camera make_camera(SDL_Renderer *renderer, const game *g) {
    camera c = {.renderer = renderer};
    int width = 0;
    SDL_GetRendererOutputSize(renderer, &width, &c.height);
    c.scale = (float)SDL_max(c.height, 1) / (VIEW_UNITS * g->unit);
    c2d_vec2 size = {(float)width / c.scale, (float)c.height / c.scale};
    const c2d_level_item *level = c2d_level_info(g->level);
    c.view.min.x = follow(g->move.position.x, size.x, level->position.x, level->extent.x);
    c.view.min.y = follow(g->move.position.y, size.y, level->position.y, level->extent.y);
    c.view.max = (c2d_vec2){c.view.min.x + size.x, c.view.min.y + size.y};
    return c;
}

/* Fills a shape of any kind, a row of pixels at a time. Rays from the left find where each span
 * begins, and rays from the right where it ends. */
static void fill_shape(const camera *c, const c2d_shape *shape, const c2d_pose *pose) {
    static c2d_hit starts[MAX_SPANS];
    static c2d_hit ends[MAX_SPANS];
    float width = c->view.max.x - c->view.min.x;
    c2d_box bounds = c->view;
    if (c2d_shape_kind(shape) != C2D_KIND_TILEMAP) {
        c2d_shape_bounds(shape, pose, &bounds);
    }
    int first = (int)to_pixels(c, 0, fmaxf(bounds.min.y, c->view.min.y)).y;
    int last = (int)to_pixels(c, 0, fminf(bounds.max.y, c->view.max.y)).y;
    for (int row = first; row < last; row++) {
        float y = c->view.min.y + ((float)row + 0.49F) / c->scale;
        size_t count = c2d_raycast_all(shape, pose, c->view.min.x, y, width, 0, starts, MAX_SPANS);
        size_t back = c2d_raycast_all(shape, pose, c->view.max.x, y, -width, 0, ends, MAX_SPANS);
        for (size_t i = 0; i < count && count == back && count <= MAX_SPANS; i++) {
            float left = to_pixels(c, starts[i].point.x, y).x;
            float right = to_pixels(c, ends[count - 1 - i].point.x, y).x;
            SDL_RenderFillRectF(c->renderer,
                                &(SDL_FRect){left, (float)row, fmaxf(right - left, 1), 1});
        }
    }
}

/* Colours the cells that are more than plain solids. */
static void mark_cells(const camera *c, const c2d_shape *map, const c2d_pose *pose) {
    static c2d_cell cells[4 * MAX_VISIBLE];
    c2d_shape *view =
        c2d_rect_from_corners(c->view.min.x, c->view.min.y, c->view.max.x, c->view.max.y);
    size_t count =
        c2d_tilemap_cells(map, pose, view, NULL, UINT64_MAX, cells, SDL_arraysize(cells));
    c2d_shape_release(view);
    c2d_vec2 size;
    c2d_tilemap_size(map, NULL, NULL, &size.x, &size.y);
    for (size_t i = 0; i < count && i < SDL_arraysize(cells); i++) {
        c2d_tile_options tile = {.size = sizeof tile};
        c2d_tilemap_definition(map, cells[i].tile & C2D_TILE_ID_MASK, NULL, &tile);
        bool one_way = tile.one_way.x != 0 || tile.one_way.y != 0;
        if (tile.flags || one_way) {
            float x = pose->x + (float)cells[i].col * size.x;
            float y = pose->y + (float)cells[i].row * size.y;
            SDL_FPoint a = to_pixels(c, x, y);
            SDL_FPoint b = to_pixels(c, x + size.x, y + (one_way ? size.y / 4 : size.y));
            uint32_t special = tile.flags & C2D_TILE_SENSOR ? water : wood;
            set_color(c, one_way ? grass : special);
            SDL_RenderFillRectF(c->renderer, &(SDL_FRect){a.x, a.y, b.x - a.x, b.y - a.y});
        }
    }
}

static uint32_t color_of(const game *g, c2d_id id) {
    c2d_collider_options options = {.size = sizeof options};
    c2d_world_get_collider(g->world, id, &options);
    if (id == g->player) {
        return coral;
    }
    if (options.flags & C2D_COLLIDER_SENSOR) {
        return game_is_a(g, id, "coin") ? gold : water;
    }
    if (options.one_way.y != 0 || game_is_a(g, id, "spring")) {
        return grass;
    }
    if (options.flags & C2D_COLLIDER_PUSHABLE) {
        return wood;
    }
    return options.flags & C2D_COLLIDER_STATIC ? stone : steel;
}

static void draw_segment(void *context, float x1, float y1, float x2, float y2, uint32_t color) {
    const camera *c = context;
    SDL_FPoint a = to_pixels(c, x1, y1);
    SDL_FPoint b = to_pixels(c, x2, y2);
    set_color(c, color);
    SDL_RenderDrawLineF(c->renderer, a.x, a.y, b.x, b.y);
}

/* Notches that run along the top of a conveyor. */
static void mark_conveyor(const camera *c, const game *g, c2d_id id, const c2d_pose *pose) {
    c2d_collider_options options = {.size = sizeof options};
    c2d_world_get_collider(g->world, id, &options);
    if (options.conveyor.x == 0) {
        return;
    }
    c2d_box box;
    c2d_shape_bounds(c2d_world_get_shape(g->world, id), pose, &box);
    float length = box.max.x - box.min.x;
    set_color(c, chalk);
    for (int i = 0; i < NOTCHES; i++) {
        float along = length * (float)i / NOTCHES + options.conveyor.x * (float)g->frame;
        SDL_FPoint at =
            to_pixels(c, box.min.x + along - length * floorf(along / length), box.min.y);
        SDL_RenderFillRectF(c->renderer, &(SDL_FRect){at.x, at.y, 2, 4 * g->unit * c->scale});
    }
}

static void draw_colliders(const camera *c, const game *g, const c2d_renderer *outlines) {
    static c2d_id ids[MAX_VISIBLE];
    c2d_filter all;
    c2d_filter_init(&all, sizeof all);
    all.flags = C2D_FILTER_SENSORS;
    size_t count = c2d_world_query_box(g->world, c->view.min.x, c->view.min.y, c->view.max.x,
                                       c->view.max.y, &all, ids, MAX_VISIBLE);
    for (size_t i = 0; i < count && i < MAX_VISIBLE; i++) {
        const c2d_shape *shape = c2d_world_get_shape(g->world, ids[i]);
        c2d_pose pose;
        c2d_world_get_pose(g->world, ids[i], &pose);
        if (outlines) {
            c2d_draw_shape(outlines, shape, &pose, haze);
            continue;
        }
        set_color(c, color_of(g, ids[i]));
        fill_shape(c, shape, &pose);
        mark_conveyor(c, g, ids[i], &pose);
        if (c2d_shape_kind(shape) == C2D_KIND_TILEMAP) {
            mark_cells(c, shape, &pose);
        }
    }
}

static void draw_labels(const camera *c, const game *g, float dot) {
    const c2d_level_item *labels[MAX_ACTORS];
    size_t count = c2d_level_objects(g->level, "label", labels, MAX_ACTORS);
    set_color(c, haze);
    for (size_t i = 0; i < count && i < MAX_ACTORS; i++) {
        SDL_FPoint at = to_pixels(c, labels[i]->position.x, labels[i]->position.y);
        draw_text(c->renderer, at.x - 2 * dot * (float)strlen(labels[i]->name), at.y, dot,
                  labels[i]->name);
    }
}

static void draw_overlay(camera *c, const game *g, float dot) {
    const c2d_move_result *move = &g->move;
    c2d_renderer lines;
    c2d_renderer_init(&lines, sizeof lines);
    lines.view = c->view;
    lines.context = c;
    lines.segment = draw_segment;
    draw_colliders(c, g, &lines);
    float reach = 24 * g->unit;
    float middle = move->position.y - 8 * g->unit;
    for (uint32_t i = 0; i < move->contact_count && i < MAX_CONTACTS; i++) {
        c2d_vec2 normal = g->contacts[i].normal;
        c2d_draw_arrow(&lines, move->position.x, middle, reach * normal.x, reach * normal.y, gold);
    }
    c2d_draw_arrow(&lines, move->position.x, middle, 12 * move->motion.x, 12 * move->motion.y,
                   chalk);

    static const char *const states[] = {"floor",   "wall",   "ceiling", "overlap",
                                         "crushed", "pushed", "stepped", "corrected"};
    char text[160];
    size_t length = (size_t)snprintf(text, sizeof text, "x %.9g   y %.9g   coins %d  ",
                                     move->position.x, move->position.y, g->coins);
    for (size_t i = 0; i < SDL_arraysize(states); i++) {
        if (move->state >> i & 1) {
            length += (size_t)snprintf(text + length, sizeof text - length, " %s", states[i]);
        }
    }
    set_color(c, chalk);
    draw_text(c->renderer, 4 * dot, 3 * dot, dot, text);
}

void draw_game(SDL_Renderer *renderer, const game *g, bool overlay) {
    camera c = make_camera(renderer, g);
    float dot = fmaxf(roundf((float)c.height / 324), 1);
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    set_color(&c, sky);
    SDL_RenderClear(renderer);
    draw_colliders(&c, g, NULL);
    draw_labels(&c, g, dot);
    if (overlay) {
        draw_overlay(&c, g, dot);
    }
    set_color(&c, chalk);
    draw_text(renderer, 4 * dot, (float)c.height - 8 * dot, dot,
              "arrows: run   space: jump   down: crouch   down and space: drop   "
              "shift: roll   tab: overlay   r: restart");
}
