/* Drawing through a caller's callbacks. */
#include "draw/renderer.h"

#include "base/error.h"
#include "base/options.h"
#include "draw/canvas.h"

const c2d_renderer c2d_default_renderer = {
    .size = sizeof(c2d_renderer),
    .view = {{-(float)C2D_MAX_COORDINATE, -(float)C2D_MAX_COORDINATE},
             {(float)C2D_MAX_COORDINATE, (float)C2D_MAX_COORDINATE}}};

bool c2d_renderer_init(c2d_renderer *renderer, size_t size) {
    return c2d_options_init(__func__, renderer, size, &c2d_default_renderer, sizeof *renderer);
}

bool c2d_check_view(const char *function, const char *name, const c2d_box *view) {
    return c2d_check_coordinate(function, name, view->min.x) &&
           c2d_check_coordinate(function, name, view->min.y) &&
           c2d_check_coordinate(function, name, view->max.x) &&
           c2d_check_coordinate(function, name, view->max.y) &&
           ((view->min.x < view->max.x && view->min.y < view->max.y) ||
            c2d_fail(C2D_ERROR_ARGUMENT, function, "%s has no area", name));
}

bool c2d_check_arrow(const char *function, float x, float y, float dx, float dy) {
    return c2d_check_coordinate(function, "x", x) && c2d_check_coordinate(function, "y", y) &&
           c2d_check_coordinate(function, "dx", dx) && c2d_check_coordinate(function, "dy", dy);
}

bool c2d_renderer_read(const char *function, const c2d_renderer *renderer, c2d_renderer *known) {
    *known = c2d_default_renderer;
    return c2d_check_pointer(function, "renderer", renderer) &&
           c2d_options_read(function, "renderer", renderer, known, sizeof *known) &&
           c2d_check_radius(function, "renderer.tolerance", known->tolerance) &&
           c2d_check_view(function, "renderer.view", &known->view) &&
           (known->segment || c2d_fail(C2D_ERROR_ARGUMENT, function, "renderer.segment is NULL"));
}

typedef struct relay {
    c2d_canvas canvas;
    c2d_renderer renderer;
    uint32_t color;
} relay;

static void relay_segment(c2d_canvas *canvas, c2d_dvec a, c2d_dvec b) {
    const relay *to = (const relay *)canvas;
    to->renderer.segment(to->renderer.context, (float)a.x, (float)a.y, (float)b.x, (float)b.y,
                         to->color);
}

static bool relay_circle(c2d_canvas *canvas, c2d_dvec centre, double radius) {
    const relay *to = (const relay *)canvas;
    if (to->renderer.circle) {
        to->renderer.circle(to->renderer.context, (float)centre.x, (float)centre.y, (float)radius,
                            to->color);
    }
    return to->renderer.circle != NULL;
}

static bool relay_start(const char *function, const c2d_renderer *renderer, relay *to) {
    if (!c2d_renderer_read(function, renderer, &to->renderer)) {
        return false;
    }
    to->canvas = (c2d_canvas){c2d_widen(to->renderer.view.min), c2d_widen(to->renderer.view.max),
                              to->renderer.tolerance, relay_segment, relay_circle};
    return true;
}

bool c2d_draw_shape(const c2d_renderer *renderer, const c2d_shape *shape, const c2d_pose *pose,
                    uint32_t color) {
    relay to;
    c2d_pose canonical;
    if (!relay_start(__func__, renderer, &to) || !c2d_check_pointer(__func__, "shape", shape) ||
        !c2d_check_pose(__func__, "pose", pose, &canonical)) {
        return false;
    }
    for (int group = 0; group < c2d_draw_group_count(shape); group++) {
        to.color = c2d_draw_group_color((c2d_draw_group)group, color);
        c2d_canvas_outline(&to.canvas, shape, &canonical, (c2d_draw_group)group);
    }
    return true;
}

bool c2d_draw_arrow(const c2d_renderer *renderer, float x, float y, float dx, float dy,
                    uint32_t color) {
    relay to = {.color = color};
    if (!relay_start(__func__, renderer, &to) || !c2d_check_arrow(__func__, x, y, dx, dy)) {
        return false;
    }
    c2d_dvec motion = {dx, dy};
    c2d_canvas_arrow(&to.canvas, (c2d_dvec){x, y}, motion, c2d_length(motion) / 4);
    return true;
}
