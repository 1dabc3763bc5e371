/* Drawing every collider of a world. */
#include "base/error.h"
#include "draw/renderer.h"
#include "spatial/box.h"
#include "world/access.h"

static uint32_t color_of(uint32_t flags) {
    if (flags & C2D_COLLIDER_SENSOR) {
        return 0xE69F00FFU;
    }
    return flags & C2D_COLLIDER_STATIC ? 0x0072B2FFU : 0x009E73FFU;
}

/* From the middle of what is in view of the collider, and a quarter as long. */
static void draw_one_way(const c2d_renderer *renderer, const c2d_collider *collider) {
    c2d_dvec way = c2d_widen(collider->options.one_way);
    c2d_box box = c2d_posed_box(collider->shape, &collider->pose);
    box = c2d_box_intersection(box, renderer->view);
    if (c2d_norm1(way) > 0) {
        way = c2d_add(c2d_scale(way, collider->pose.c), c2d_scale(c2d_left(way), collider->pose.s));
        c2d_vec2 from = c2d_box_centre(box);
        c2d_vec2 arrow = c2d_narrow(c2d_scale(c2d_unit(way), c2d_box_longer_side(box) / 4));
        c2d_draw_arrow(renderer, from.x, from.y, arrow.x, arrow.y,
                       color_of(collider->options.flags));
    }
}

static bool draw_collider(void *context, const c2d_collider *collider) {
    const c2d_renderer *renderer = context;
    c2d_draw_shape(renderer, collider->shape, &collider->pose, color_of(collider->options.flags));
    draw_one_way(renderer, collider);
    return true;
}

bool c2d_draw_world(const c2d_renderer *renderer, const c2d_world *world) {
    c2d_renderer known;
    if (!c2d_renderer_read(__func__, renderer, &known) ||
        !c2d_check_pointer(__func__, "world", world)) {
        return false;
    }
    c2d_world_begin_callbacks(world);
    c2d_world_visit(world, &known.view, UINT64_MAX, 0, draw_collider, &known);
    c2d_world_end_callbacks(world);
    return true;
}
