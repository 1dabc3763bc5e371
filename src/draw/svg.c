/* Putting a picture together. */
#include "draw/svg.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/options.h"
#include "draw/renderer.h"

#include <string.h>

static const c2d_svg_options default_options = {.size = sizeof(c2d_svg_options),
                                                .view = {{1, 1}, {-1, -1}},
                                                .pixels = 1200,
                                                .background = 0xFFFFFFFF};

static const c2d_svg_style default_style = {
    .size = sizeof(c2d_svg_style), .stroke = 0x000000FF, .fill = 0x80808040, .width = 1.5F};

bool c2d_svg_options_init(c2d_svg_options *options, size_t size) {
    return c2d_options_init(__func__, options, size, &default_options, sizeof *options);
}

bool c2d_svg_style_init(c2d_svg_style *style, size_t size) {
    return c2d_options_init(__func__, style, size, &default_style, sizeof *style);
}

static bool check_pixels(const char *function, const char *name, float value, int low, int high) {
    return (value >= (float)low && value <= (float)high) ||
           c2d_fail(C2D_ERROR_ARGUMENT, function, "%s is %.9g, out of the range %d to %d", name,
                    (double)value, low, high);
}

c2d_svg *c2d_svg_new(const c2d_svg_options *options) {
    c2d_svg_options known = default_options;
    if (!c2d_options_read(__func__, "options", options, &known, sizeof known) ||
        !check_pixels(__func__, "options.pixels", known.pixels, 16, 1000000) ||
        !(c2d_svg_fits_content(&known) || c2d_check_view(__func__, "options.view", &known.view))) {
        return NULL;
    }
    if (known.flags & ~(uint32_t)C2D_SVG_Y_UP) {
        c2d_fail(C2D_ERROR_ARGUMENT, __func__, "options.flags has an unknown bit");
        return NULL;
    }
    c2d_svg *svg = c2d_allocate(__func__, 1, sizeof *svg);
    if (svg) {
        *svg = (c2d_svg){.options = known};
    }
    return svg;
}

void c2d_svg_free(c2d_svg *svg) {
    if (!svg) {
        return;
    }
    for (size_t i = 0; i < svg->count; i++) {
        c2d_shape_release(svg->items[i].shape);
        c2d_free(svg->items[i].text);
    }
    c2d_free(svg->items);
    c2d_free(svg);
}

static bool make_room(const char *function, c2d_svg *svg) {
    c2d_svg_item *items =
        c2d_grow(function, svg->items, NULL, &svg->capacity, svg->count + 1, sizeof *items);
    svg->items = items ? items : svg->items;
    return items != NULL;
}

/* Adds `item` in `style`, with a reference to `shape` and a copy of `text` where they are given. */
static bool add(const char *function, c2d_svg *svg, c2d_svg_item item, const c2d_svg_style *style,
                const c2d_shape *shape, const char *text) {
    item.style = default_style;
    if (!c2d_check_pointer(function, "svg", svg) ||
        !c2d_options_read(function, "style", style, &item.style, sizeof item.style) ||
        !check_pixels(function, "style.width", item.style.width, 0, 1000) ||
        !check_pixels(function, "style.dash", item.style.dash, 0, 1000) ||
        !make_room(function, svg)) {
        return false;
    }
    if (text) {
        size_t size = strlen(text) + 1;
        item.text = c2d_allocate(function, size, 1);
        if (!item.text) {
            return false;
        }
        memcpy(item.text, text, size);
    }
    item.shape = c2d_shape_retain(shape);
    svg->items[svg->count++] = item;
    return true;
}

bool c2d_svg_shape(c2d_svg *svg, const c2d_shape *shape, const c2d_pose *pose,
                   const c2d_svg_style *style) {
    c2d_svg_item item = {.kind = C2D_SVG_SHAPE};
    return c2d_check_pointer(__func__, "shape", shape) &&
           c2d_check_pose(__func__, "pose", pose, &item.pose) &&
           add(__func__, svg, item, style, shape, NULL);
}

bool c2d_svg_arrow(c2d_svg *svg, float x, float y, float dx, float dy, const c2d_svg_style *style) {
    c2d_svg_item item = {.kind = C2D_SVG_ARROW, .at = {x, y}, .motion = {dx, dy}};
    return c2d_check_arrow(__func__, x, y, dx, dy) && add(__func__, svg, item, style, NULL, NULL);
}

bool c2d_svg_point(c2d_svg *svg, float x, float y, const c2d_svg_style *style) {
    c2d_svg_item item = {.kind = C2D_SVG_CIRCLE, .at = {x, y}};
    return c2d_check_arrow(__func__, x, y, 0, 0) && add(__func__, svg, item, style, NULL, NULL);
}

bool c2d_svg_label(c2d_svg *svg, float x, float y, const char *text, const c2d_svg_style *style) {
    c2d_svg_item item = {.kind = C2D_SVG_LABEL, .at = {x, y}};
    return c2d_check_arrow(__func__, x, y, 0, 0) && c2d_check_pointer(__func__, "text", text) &&
           add(__func__, svg, item, style, NULL, text);
}

bool c2d_svg_legend(c2d_svg *svg, const char *text, const c2d_svg_style *style) {
    return c2d_check_pointer(__func__, "text", text) &&
           add(__func__, svg, (c2d_svg_item){.kind = C2D_SVG_LEGEND}, style, NULL, text);
}

static void add_outline(c2d_svg *svg, c2d_svg_item item, uint32_t color) {
    static const char function[] = "c2d_svg_renderer";
    c2d_svg_style style = default_style;
    style.stroke = color;
    bool finite = c2d_norm1(item.at) + c2d_norm1(item.motion) + fabs(item.radius) <= DBL_MAX ||
                  c2d_fail(C2D_ERROR_ARGUMENT, function, "a callback was given a bad number");
    if (!finite || !add(function, svg, item, &style, NULL, NULL)) {
        svg->incomplete = true;
    }
}

static void add_segment(void *svg, float x1, float y1, float x2, float y2, uint32_t color) {
    c2d_dvec motion = {(double)x2 - x1, (double)y2 - y1};
    add_outline(svg, (c2d_svg_item){.kind = C2D_SVG_SEGMENT, .at = {x1, y1}, .motion = motion},
                color);
}

static void add_circle(void *svg, float x, float y, float radius, uint32_t color) {
    add_outline(svg, (c2d_svg_item){.kind = C2D_SVG_CIRCLE, .at = {x, y}, .radius = fabsf(radius)},
                color);
}

bool c2d_svg_renderer(c2d_svg *svg, c2d_renderer *renderer) {
    if (!c2d_check_pointer(__func__, "svg", svg) ||
        !c2d_check_pointer(__func__, "renderer", renderer) ||
        !c2d_options_check_size(__func__, "renderer", renderer)) {
        return false;
    }
    c2d_renderer known = c2d_default_renderer;
    known.view = c2d_svg_fits_content(&svg->options) ? known.view : svg->options.view;
    known.context = svg;
    known.segment = add_segment;
    known.circle = add_circle;
    c2d_options_write(renderer, &known, sizeof known);
    return true;
}
