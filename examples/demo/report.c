/* The queries, and how their answers are printed and drawn. */
#include "demo.h"

#include <math.h>
#include <stdio.h>

enum { MAX_HITS = 256, MAX_PRINTED = 6, RAY_COUNT = 7 };

#define STYLE(stroke, fill, width, dash)                                                           \
    { sizeof(c2d_svg_style), stroke, fill, width, dash }
static const c2d_svg_style level_style = STYLE(0x56606EFF, 0xC9CED6FF, 1.5F, 0);
static const c2d_svg_style sensor_style = STYLE(0x56606E80, 0xC9CED680, 1.5F, 0);
static const c2d_svg_style struck_style = STYLE(0, 0xF5A62390, 0, 0);
static const c2d_svg_style actor_style = STYLE(0x1D4FA8FF, 0x3B7DED60, 1.5F, 0);
static const c2d_svg_style pushed_style = STYLE(0x1D4FA8FF, 0, 1, 4);
static const c2d_svg_style normal_style = STYLE(0xD42A2AFF, 0, 2, 0);
static const c2d_svg_style ray_style = STYLE(0x1E8E4EFF, 0, 1.2F, 0);
static const c2d_svg_style sweep_style = STYLE(0x8E3BC2FF, 0x8E3BC230, 1.5F, 0);

static void draw_collider(const stage *scene, c2d_id id, const c2d_svg_style *style) {
    c2d_pose pose;
    c2d_world_get_pose(scene->world, id, &pose);
    c2d_svg_shape(scene->picture, c2d_world_get_shape(scene->world, id), &pose, style);
}

static void draw_level(const stage *scene) {
    size_t count = c2d_world_colliders(scene->world, NULL, 0);
    c2d_id *ids = c2d_realloc(NULL, count * sizeof *ids);
    if (ids) {
        c2d_world_colliders(scene->world, ids, count);
    }
    for (size_t i = 0; ids && i < count; i++) {
        c2d_collider_options options = {.size = sizeof options};
        c2d_world_get_collider(scene->world, ids[i], &options);
        draw_collider(scene, ids[i],
                      options.flags & C2D_COLLIDER_SENSOR ? &sensor_style : &level_style);
    }
    c2d_free(ids);
}

/* Prints what a part of a collider is in the editor, or else which actor it is. */
static void print_source(const stage *scene, c2d_id id, uint32_t part) {
    c2d_level_source source;
    if (!c2d_level_identify(scene->level, id, part, C2D_NO_PART, &source)) {
        printf(" the %s", scene->actors[c2d_world_get_user_data(scene->world, id)].name);
        return;
    }
    if (source.object) {
        printf(" object \"%s\"", source.object->name);
    } else if (part != C2D_NO_PART) {
        printf(" cell (%d, %d)", source.col, source.row);
    } else {
        printf(" layer \"%s\"", source.layer->name);
    }
    if (source.role != C2D_ROLE_SOLID) {
        printf(" [%s]", c2d_level_role_name(source.role));
    }
}

static void report_cells(const stage *scene, const actor *who, c2d_id id, c2d_pose pose) {
    const c2d_shape *map = c2d_world_get_shape(scene->world, id);
    c2d_cell cells[MAX_HITS];
    size_t count =
        c2d_tilemap_cells(map, &pose, who->shape, &who->pose, UINT64_MAX, cells, MAX_HITS);
    int32_t cols;
    c2d_vec2 size;
    c2d_tilemap_size(map, &cols, NULL, &size.x, &size.y);
    for (size_t i = 0; i < count && i < MAX_HITS; i++) {
        c2d_shape *cell = c2d_rect_new((float)cells[i].col * size.x, (float)cells[i].row * size.y,
                                       size.x, size.y);
        c2d_svg_shape(scene->picture, cell, &pose, &struck_style);
        c2d_shape_release(cell);
        if (i < MAX_PRINTED) {
            print_source(scene, id, (uint32_t)(cells[i].row * cols + cells[i].col));
        }
    }
    if (count > MAX_PRINTED) {
        printf(" and %zu more", count - MAX_PRINTED);
    }
}

/* A contact's normal points from A to B, so the way out for A is against it. */
static void report_push(const stage *scene, const actor *who, const c2d_contact *contact) {
    c2d_vec2 out = {0 - contact->normal.x, 0 - contact->normal.y};
    c2d_pose freed = who->pose;
    freed.x += out.x * contact->depth;
    freed.y += out.y * contact->depth;
    printf("  a push of %.2f along (%.2f, %.2f) frees it\n", contact->depth, out.x, out.y);
    c2d_svg_shape(scene->picture, who->shape, &freed, &pushed_style);
    for (uint32_t i = 0; i < contact->point_count; i++) {
        c2d_svg_arrow(scene->picture, contact->points[i].x, contact->points[i].y,
                      out.x * scene->unit, out.y * scene->unit, &normal_style);
    }
}

static void report_actor(const stage *scene, const actor *who) {
    printf("%s at (%.1f, %.1f)\n", who->name, who->pose.x, who->pose.y);
    c2d_id ids[MAX_HITS];
    size_t count = c2d_world_query_shape(scene->world, who->shape, &who->pose, NULL, ids, MAX_HITS);
    c2d_contact deepest = {.depth = -1};
    printf("  hits%s", count ? "" : " nothing");
    for (size_t i = 0; i < count && i < MAX_HITS; i++) {
        const c2d_shape *shape = c2d_world_get_shape(scene->world, ids[i]);
        c2d_pose pose;
        c2d_world_get_pose(scene->world, ids[i], &pose);
        if (c2d_shape_kind(shape) == C2D_KIND_TILEMAP) {
            report_cells(scene, who, ids[i], pose);
        } else {
            print_source(scene, ids[i], C2D_NO_PART);
            draw_collider(scene, ids[i], &struck_style);
        }
        c2d_contact contact;
        if (c2d_collide(who->shape, &who->pose, shape, &pose, &contact) &&
            contact.depth > deepest.depth) {
            deepest = contact;
        }
    }
    putchar('\n');
    c2d_svg_shape(scene->picture, who->shape, &who->pose, &actor_style);
    c2d_box box;
    c2d_shape_bounds(who->shape, &who->pose, &box);
    float top = isfinite(box.min.y) ? box.min.y : who->pose.y - scene->unit / 2;
    c2d_svg_label(scene->picture, who->pose.x, top, who->name, &actor_style);
    if (deepest.depth >= 0) {
        report_push(scene, who, &deepest);
    }
}

/* Returns how much of the motion was free. */
static float report_cast(const stage *scene, const char *what, c2d_vec2 motion, bool struck,
                         const c2d_world_hit *first) {
    printf("%s from (%.1f, %.1f) along (%.1f, %.1f) hits", what, scene->eye.x, scene->eye.y,
           motion.x, motion.y);
    if (!struck) {
        puts(" nothing");
        return 1;
    }
    const c2d_hit *hit = &first->hit;
    print_source(scene, first->id, hit->part_b);
    printf(" at (%.1f, %.1f)\n", hit->point.x, hit->point.y);
    c2d_svg_arrow(scene->picture, hit->point.x, hit->point.y, hit->normal.x * scene->unit,
                  hit->normal.y * scene->unit, &normal_style);
    return hit->fraction;
}

static c2d_vec2 heading(float radians, float length) {
    c2d_pose turn;
    c2d_pose_set(&turn, 0, 0, radians);
    return (c2d_vec2){turn.c * length, turn.s * length};
}

static void report_rays(const stage *scene) {
    c2d_vec2 eye = scene->eye;
    for (int i = 0; i < RAY_COUNT; i++) {
        c2d_vec2 ray = heading(1.5F + 0.75F * (float)i, 12 * scene->unit);
        c2d_world_hit first;
        bool struck = c2d_world_raycast(scene->world, eye.x, eye.y, ray.x, ray.y, NULL, &first);
        float clear = report_cast(scene, "ray", ray, struck, &first);
        c2d_svg_arrow(scene->picture, eye.x, eye.y, clear * ray.x, clear * ray.y, &ray_style);
    }
}

static void report_sweep(const stage *scene) {
    c2d_shape *ball = c2d_circle_new(0, 0, 0.6F * scene->unit);
    c2d_pose at = {.x = scene->eye.x, .y = scene->eye.y};
    c2d_vec2 motion = heading(0.7F, 12 * scene->unit);
    c2d_world_hit first;
    bool struck = c2d_world_sweep(scene->world, ball, &at, motion.x, motion.y, 0, NULL, &first);
    float clear = report_cast(scene, "sweep of a circle", motion, struck, &first);
    c2d_pose end = {.x = at.x + clear * motion.x, .y = at.y + clear * motion.y};
    c2d_svg_shape(scene->picture, ball, &at, &sweep_style);
    c2d_svg_shape(scene->picture, ball, &end, &sweep_style);
    c2d_svg_arrow(scene->picture, at.x, at.y, end.x - at.x, end.y - at.y, &sweep_style);
    c2d_shape_release(ball);
}

void report(const stage *scene) {
    draw_level(scene);
    putchar('\n');
    for (int i = 0; i < ACTOR_COUNT; i++) {
        report_actor(scene, &scene->actors[i]);
    }
    /* The actors now join the world, to stand in the way of the rays. */
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    for (size_t i = 0; i < ACTOR_COUNT; i++) {
        options.user_data = i;
        c2d_world_add(scene->world, scene->actors[i].shape, &scene->actors[i].pose, &options);
    }
    putchar('\n');
    report_rays(scene);
    report_sweep(scene);
    c2d_svg_legend(scene->picture, "level", &level_style);
    c2d_svg_legend(scene->picture, "sensor", &sensor_style);
    c2d_svg_legend(scene->picture, "shape", &actor_style);
    c2d_svg_legend(scene->picture, "what it hits", &struck_style);
    c2d_svg_legend(scene->picture, "pushed out", &pushed_style);
    c2d_svg_legend(scene->picture, "normal", &normal_style);
    c2d_svg_legend(scene->picture, "ray", &ray_style);
    c2d_svg_legend(scene->picture, "sweep", &sweep_style);
}
