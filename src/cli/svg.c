/* collide2d svg: the collision geometry, coloured by role. */
#include "cli/cli.h"

#include <collide2d/draw.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ROLES = C2D_ROLE_SENSOR + 1, LISTED_LAYERS = 4, LISTED_NAME = 40 };

typedef struct picture {
    c2d_svg *svg;
    const uint64_t *categories;
    float shift; /* along y: worlds are drawn one below another */
    /* The first few layers in which each role appears. */
    const c2d_level_item *layers[ROLES][LISTED_LAYERS + 1];
} picture;

/* The colours are from Okabe and Ito's set, which colour-blind readers can tell apart. */
static c2d_svg_style style_of(int32_t role) {
    static const uint32_t colors[ROLES] = {0x777777, 0x1F2933, 0x009E73,
                                           0xE69F00, 0x0072B2, 0xCC79A7};
    c2d_svg_style style;
    (void)c2d_svg_style_init(&style, sizeof style);
    style.stroke = colors[role] << 8 | 0xFF;
    style.fill = role == C2D_ROLE_NONE ? 0 : colors[role] << 8 | 0x59;
    style.width = role == C2D_ROLE_NONE ? 1 : style.width;
    style.dash = role == C2D_ROLE_NONE ? 4 : 0;
    return style;
}

static bool draw(picture *p, const c2d_shape *shape, c2d_pose pose, int32_t role,
                 const c2d_level_item *item) {
    const c2d_level_item *layer = item->kind == C2D_ITEM_OBJECT ? item->parent : item;
    size_t place = 0;
    while (place < LISTED_LAYERS && p->layers[role][place] && p->layers[role][place] != layer) {
        place++;
    }
    p->layers[role][place] = layer;
    c2d_svg_style style = style_of(role);
    pose.y += p->shift;
    return c2d_svg_shape(p->svg, shape, &pose, &style);
}

/* Copies a cell to the map for its role, which is made when it is first needed. */
static bool sort_cell(const picture *p, const c2d_shape *map, c2d_cell cell, c2d_shape **maps) {
    const c2d_shape *shape = NULL;
    c2d_tile_options options = {.size = sizeof options};
    if (!c2d_tilemap_definition(map, cell.tile, &shape, &options)) {
        return false;
    }
    int32_t role = C2D_ROLE_SENSOR;
    while (role > C2D_ROLE_SOLID && p->categories[role] != options.category) {
        role--;
    }
    if (!maps[role]) {
        int32_t cols = 0;
        int32_t rows = 0;
        c2d_vec2 size = {0, 0};
        (void)c2d_tilemap_size(map, &cols, &rows, &size.x, &size.y);
        maps[role] = c2d_tilemap_new(cols, rows, size.x, size.y);
    }
    return maps[role] && c2d_tilemap_set(maps[role], cell.col, cell.row, cell.tile) &&
           (!shape || c2d_tilemap_define(maps[role], cell.tile & C2D_TILE_ID_MASK, shape, NULL));
}

static bool draw_tilemap(picture *p, const c2d_level_collider *collider) {
    c2d_shape *maps[ROLES] = {NULL};
    int32_t cols = 0;
    int32_t rows = 0;
    bool drawn = c2d_tilemap_size(collider->shape, &cols, &rows, NULL, NULL);
    for (int32_t row = 0; row < rows; row++) {
        for (int32_t col = 0; drawn && col < cols; col++) {
            c2d_cell cell = {col, row, c2d_tilemap_get(collider->shape, col, row)};
            drawn = !cell.tile || sort_cell(p, collider->shape, cell, maps);
        }
    }
    for (int32_t role = 0; role < ROLES; role++) {
        drawn = drawn && (!maps[role] || draw(p, maps[role], collider->pose, role, collider->item));
        c2d_shape_release(maps[role]);
    }
    return drawn;
}

static bool draw_object(picture *p, const c2d_level_item *object) {
    c2d_box box;
    c2d_svg_style style = style_of(object->role);
    const char *label = *object->name ? object->name : object->tile ? "" : object->class_name;
    if (!c2d_shape_bounds(object->shape, NULL, &box) ||
        (object->role == C2D_ROLE_NONE &&
         !draw(p, object->shape, (c2d_pose){0}, C2D_ROLE_NONE, object))) {
        return false;
    }
    return !*label || box.min.x > box.max.x ||
           c2d_svg_label(p->svg, box.min.x / 2 + box.max.x / 2, box.min.y + p->shift, label,
                         &style);
}

static bool draw_level(picture *p, const c2d_level *level) {
    size_t count = 0;
    const c2d_level_collider **colliders = c2d_list_colliders(level, &count);
    bool drawn = colliders != NULL;
    for (size_t i = 0; drawn && i < count; i++) {
        const c2d_level_collider *c = colliders[i];
        drawn = c2d_shape_kind(c->shape) == C2D_KIND_TILEMAP
                    ? draw_tilemap(p, c)
                    : draw(p, c->shape, c->pose, c->role, c->item);
    }
    c2d_free((void *)colliders);
    const c2d_level_item **objects = drawn ? c2d_list_objects(level, &count) : NULL;
    drawn = objects != NULL;
    for (size_t i = 0; drawn && i < count; i++) {
        drawn = draw_object(p, objects[i]);
    }
    c2d_free((void *)objects);
    return drawn;
}

static bool draw_frame(const picture *p, const c2d_level_item *level, bool named) {
    c2d_svg_style style = style_of(C2D_ROLE_NONE);
    c2d_vec2 at = {level->position.x, level->position.y + p->shift};
    if (named && !c2d_svg_label(p->svg, at.x + level->extent.x / 2, at.y + level->extent.y,
                                level->name, &style)) {
        return false;
    }
    if (level->extent.x <= 0) {
        return true;
    }
    style.stroke = 0xCCCCCCFF;
    style.dash = 0;
    c2d_shape *frame = c2d_rect_new(at.x, at.y, level->extent.x, level->extent.y);
    bool drawn = frame && c2d_svg_shape(p->svg, frame, NULL, &style);
    c2d_shape_release(frame);
    return drawn;
}

/* Draws the levels from `first` to the end of their world, and gives the next, or 0 on failure. */
static size_t draw_world(picture *p, const c2d_selection *selection, size_t first, float *bottom) {
    size_t end = first;
    float top = INFINITY;
    float base = -INFINITY;
    do {
        const c2d_level_item *level = c2d_level_info(selection->levels[end]);
        top = fminf(top, level->position.y);
        base = fmaxf(base, level->position.y + level->extent.y);
    } while (!c2d_ends_world(selection, end++));
    p->shift = first == 0 ? 0 : *bottom - top + 64;
    *bottom = base + p->shift;
    for (size_t i = first; i < end; i++) {
        if (!draw_frame(p, c2d_level_info(selection->levels[i]), selection->count > 1) ||
            !draw_level(p, selection->levels[i])) {
            return 0;
        }
    }
    return end;
}

static bool add_legend(const picture *p, int32_t role) {
    char text[(LISTED_NAME + 8) * (LISTED_LAYERS + 1)];
    int used = snprintf(text, sizeof text, "%s",
                        role == C2D_ROLE_NONE ? "not colliding" : c2d_level_role_name(role));
    const c2d_level_item *const *layers = p->layers[role];
    for (size_t i = 0; i < LISTED_LAYERS && layers[i]; i++) {
        const char *name = layers[i]->name;
        bool repeated = !*name;
        for (size_t j = 0; j < i; j++) {
            repeated = repeated || strcmp(name, layers[j]->name) == 0;
        }
        int length = strlen(name) < LISTED_NAME ? (int)strlen(name) : LISTED_NAME;
        while ((name[length] & 0xC0) == 0x80) {
            length--;
        }
        if (!repeated) {
            used += snprintf(text + used, sizeof text - (size_t)used, "%s %.*s%s", i ? "," : ":",
                             length, name, name[length] ? "..." : "");
        }
    }
    (void)snprintf(text + used, sizeof text - (size_t)used, "%s",
                   layers[LISTED_LAYERS] ? ", ..." : "");
    c2d_svg_style style = style_of(role);
    return c2d_svg_legend(p->svg, text, &style);
}

static bool write_picture(const c2d_svg *svg, const char *path) {
    if (strcmp(path, "-") != 0) {
        return c2d_svg_save(svg, path);
    }
    size_t length = c2d_svg_text(svg, NULL, 0);
    char *text = length ? c2d_realloc(NULL, length + 1) : NULL;
    bool written = text && c2d_svg_text(svg, text, length + 1);
    if (written) {
        (void)fputs(text, stdout);
    }
    c2d_free(text);
    return written;
}

bool c2d_run_svg(const c2d_request *request, const c2d_selection *selection) {
    picture p = {.svg = c2d_svg_new(NULL), .categories = request->options.categories};
    bool drawn = p.svg != NULL;
    float bottom = 0;
    for (size_t next = 0; drawn && next < selection->count;) {
        next = draw_world(&p, selection, next, &bottom);
        drawn = next > 0;
    }
    for (int32_t i = 1; drawn && i <= ROLES; i++) {
        int32_t role = i % ROLES;
        drawn = (!p.layers[role][0] && role != C2D_ROLE_SOLID) || add_legend(&p, role);
    }
    drawn = drawn && write_picture(p.svg, request->output);
    c2d_svg_free(p.svg);
    return drawn;
}
