/* Turning a picture into text. All is mapped to pixels here, in double precision, because viewers
 * work in floats or less and would garble a small scene far from the origin. */
#include "draw/svg.h"

#include "base/error.h"
#include "collide/traversal/parts.h"
#include "draw/canvas.h"
#include "draw/xml.h"

#include <errno.h>
#include <string.h>

/* Sizes in pixels. A letter's width is an estimate, since the viewer chooses the font. */
enum { FONT_SIZE = 14, LETTER_WIDTH = 8, LEGEND_ROW = 24, SAMPLE = 14, GAP = 8, ARROW_HEAD = 9 };

typedef struct page {
    c2d_canvas canvas;
    c2d_xml *xml;
    c2d_dvec corner; /* the point of the world at the top left */
    c2d_dvec scale;  /* pixels a unit; y is negative if it points up */
    c2d_dvec size;
    uint32_t background;

    /* The path being written. It is opened by its first stroke, so none is ever empty. */
    c2d_svg_style paint;
    bool in_path;
    c2d_dvec cursor;
} page;

typedef struct extent {
    c2d_search search;
    c2d_dvec low, high;
} extent;

static void extend(extent *box, c2d_dvec point, double radius) {
    box->low.x = c2d_min(box->low.x, point.x - radius);
    box->low.y = c2d_min(box->low.y, point.y - radius);
    box->high.x = c2d_max(box->high.x, point.x + radius);
    box->high.y = c2d_max(box->high.y, point.y + radius);
}

static bool extend_by_part(c2d_search *search, const c2d_part *part) {
    for (uint32_t i = 0; i < part->count; i++) {
        extend((extent *)search, c2d_part_vertex(part, i), part->radius);
    }
    return true;
}

static void extend_by_shape(extent *box, const c2d_shape *shape, const c2d_pose *pose) {
    c2d_box bounds;
    if (shape->convex.kind != C2D_KIND_BITMAP) {
        c2d_visit_parts(shape, pose, &box->search);
    } else if (c2d_shape_bounds(shape, pose, &bounds) && bounds.min.x <= bounds.max.x) {
        extend(box, c2d_widen(bounds.min), 0);
        extend(box, c2d_widen(bounds.max), 0);
    }
}

/* The bounds of all the items, with a margin. A line counts as its two points. */
static extent fit_content(const c2d_svg *svg) {
    extent box = {.search = {.scope.tiles.sensors = true, .visit = extend_by_part},
                  .low = {DBL_MAX, DBL_MAX},
                  .high = {-DBL_MAX, -DBL_MAX}};
    for (size_t i = 0; i < svg->count; i++) {
        const c2d_svg_item *item = &svg->items[i];
        if (item->kind == C2D_SVG_SHAPE) {
            extend_by_shape(&box, item->shape, &item->pose);
        } else if (item->kind != C2D_SVG_LEGEND) {
            extend(&box, item->at, item->radius);
            extend(&box, c2d_add(item->at, item->motion), 0);
        }
    }
    if (box.low.x > box.high.x) {
        extend(&box, (c2d_dvec){0, 0}, 0);
    }
    double side = c2d_max(box.high.x - box.low.x, box.high.y - box.low.y);
    double margin = (side > 0 ? 0.03 * side : 1) + 1e-12 * c2d_norm1(box.low);
    extend(&box, box.low, margin);
    extend(&box, box.high, margin);
    return box;
}

static c2d_dvec to_pixels(const page *out, c2d_dvec point) {
    return (c2d_dvec){(point.x - out->corner.x) * out->scale.x,
                      (point.y - out->corner.y) * out->scale.y};
}

static void write_paint(c2d_xml *xml, const c2d_svg_style *paint) {
    c2d_xml_color(xml, "fill", paint->fill);
    if (paint->stroke & 0xFF) {
        c2d_xml_color(xml, "stroke", paint->stroke);
        c2d_xml_attribute(xml, "stroke-width", paint->width);
        if (paint->dash > 0) {
            c2d_xml_attribute(xml, "stroke-dasharray", paint->dash);
        }
    }
}

static void end_path(page *out) {
    if (out->in_path) {
        c2d_xml_markup(out->xml, "\"/>\n");
        out->in_path = false;
    }
}

/* Strokes in one paint share a path, so that translucent ones do not darken where they meet. */
static void choose_paint(page *out, const c2d_svg_style *style, uint32_t stroke, uint32_t fill) {
    c2d_svg_style paint = *style;
    paint.stroke = stroke;
    paint.fill = fill;
    if (memcmp(&paint, &out->paint, sizeof paint) != 0) {
        end_path(out);
        out->paint = paint;
    }
}

static void write_step(page *out, const char *command, c2d_dvec pixel) {
    c2d_xml_markup(out->xml, command);
    c2d_xml_number(out->xml, pixel.x);
    c2d_xml_markup(out->xml, " ");
    c2d_xml_number(out->xml, pixel.y);
    out->cursor = pixel;
}

static void write_segment(c2d_canvas *canvas, c2d_dvec a, c2d_dvec b) {
    page *out = (page *)canvas;
    c2d_dvec from = to_pixels(out, a);
    if (!out->in_path) {
        c2d_xml_markup(out->xml, "<path");
        write_paint(out->xml, &out->paint);
        write_step(out, " d=\"M", from);
        out->in_path = true;
    } else if (c2d_norm1(c2d_sub(from, out->cursor)) > 0.005) {
        write_step(out, "\nM", from);
    }
    write_step(out, "L", to_pixels(out, b));
}

static bool write_circle(c2d_canvas *canvas, c2d_dvec centre, double radius) {
    page *out = (page *)canvas;
    c2d_dvec pixel = to_pixels(out, centre);
    c2d_svg_style dot = {.fill = out->paint.stroke};
    end_path(out);
    c2d_xml_markup(out->xml, "<circle");
    c2d_xml_attribute(out->xml, "cx", pixel.x);
    c2d_xml_attribute(out->xml, "cy", pixel.y);
    c2d_xml_attribute(out->xml, "r", radius > 0 ? radius * out->scale.x : 2 + out->paint.width);
    write_paint(out->xml, radius > 0 ? &out->paint : &dot);
    c2d_xml_markup(out->xml, "/>\n");
    return true;
}

/* A circle far larger than the page is better clipped here, as segments. */
static bool write_modest_circle(c2d_canvas *canvas, c2d_dvec centre, double radius) {
    const page *out = (const page *)canvas;
    return radius * out->scale.x <= c2d_norm1(out->size) && write_circle(canvas, centre, radius);
}

static void write_shape(page *out, const c2d_svg_item *item) {
    for (int i = 0; i < c2d_draw_group_count(item->shape); i++) {
        c2d_draw_group group = (c2d_draw_group)i;
        if (item->style.fill & 0xFF) {
            choose_paint(out, &item->style, 0, c2d_draw_group_color(group, item->style.fill));
            c2d_canvas_loops(&out->canvas, item->shape, &item->pose, group);
            end_path(out);
        }
        if (item->style.stroke & 0xFF) {
            choose_paint(out, &item->style, c2d_draw_group_color(group, item->style.stroke), 0);
            c2d_canvas_outline(&out->canvas, item->shape, &item->pose, group);
        }
    }
}

/* A halo in the background's colour keeps text readable over anything. */
static void write_text(page *out, c2d_dvec pixel, const char *anchor, const char *text,
                       uint32_t color) {
    end_path(out);
    c2d_xml_markup(out->xml, "<text");
    c2d_xml_attribute(out->xml, "x", pixel.x);
    c2d_xml_attribute(out->xml, "y", pixel.y);
    write_paint(out->xml, &(c2d_svg_style){.stroke = out->background, .fill = color, .width = 3});
    c2d_xml_markup(out->xml, " paint-order=\"stroke\" text-anchor=\"");
    c2d_xml_markup(out->xml, anchor);
    c2d_xml_markup(out->xml, "\">");
    c2d_xml_text(out->xml, text);
    c2d_xml_markup(out->xml, "</text>\n");
}

static void write_item(page *out, const c2d_svg_item *item) {
    if (item->kind == C2D_SVG_SHAPE) {
        write_shape(out, item);
        return;
    }
    choose_paint(out, &item->style, item->style.stroke, 0);
    bool in_view = c2d_canvas_sees(&out->canvas, item->at, item->radius);
    if (item->kind == C2D_SVG_SEGMENT) {
        c2d_canvas_segment(&out->canvas, item->at, c2d_add(item->at, item->motion));
    } else if (item->kind == C2D_SVG_ARROW) {
        c2d_canvas_arrow(&out->canvas, item->at, item->motion,
                         c2d_min(ARROW_HEAD / out->scale.x, c2d_length(item->motion) / 2));
    } else if (item->kind == C2D_SVG_CIRCLE && in_view) {
        write_circle(&out->canvas, item->at, item->radius);
    } else if (item->kind == C2D_SVG_LABEL && in_view) {
        write_text(out, c2d_sub(to_pixels(out, item->at), (c2d_dvec){0, GAP}), "middle", item->text,
                   item->style.stroke);
    }
}

static void write_rect(c2d_xml *xml, c2d_dvec corner, c2d_dvec size, const c2d_svg_style *paint) {
    c2d_xml_markup(xml, "<rect");
    c2d_xml_attribute(xml, "x", corner.x);
    c2d_xml_attribute(xml, "y", corner.y);
    c2d_xml_attribute(xml, "width", size.x);
    c2d_xml_attribute(xml, "height", size.y);
    write_paint(xml, paint);
    c2d_xml_markup(xml, "/>\n");
}

/* Black, or white on a dark background. */
static uint32_t ink_on(uint32_t background) {
    uint32_t light = (background >> 24) + (background >> 16 & 0xFF) + (background >> 8 & 0xFF);
    return light < 384 && (background & 0x80) ? 0xFFFFFFFF : 0x000000FF;
}

/* Flows the legend's entries into rows below the view, and returns the size of the whole page. */
static c2d_dvec write_legend(page *out, const c2d_svg *svg) {
    c2d_dvec whole = out->size;
    c2d_dvec at = {GAP, out->size.y + GAP};
    for (size_t i = 0; i < svg->count; i++) {
        const c2d_svg_item *item = &svg->items[i];
        if (item->kind != C2D_SVG_LEGEND) {
            continue;
        }
        double width = SAMPLE + 3 * GAP + LETTER_WIDTH * (double)strlen(item->text);
        if (at.x > GAP && at.x + width > out->size.x) {
            at = (c2d_dvec){GAP, at.y + LEGEND_ROW};
        }
        write_rect(out->xml, at, (c2d_dvec){SAMPLE, SAMPLE}, &item->style);
        write_text(out, c2d_add(at, (c2d_dvec){SAMPLE + GAP, SAMPLE - 2}), "start", item->text,
                   ink_on(out->background));
        at.x += width;
        whole = (c2d_dvec){c2d_max(whole.x, at.x), at.y + LEGEND_ROW};
    }
    return whole;
}

static page frame_page(const c2d_svg *svg) {
    const c2d_svg_options *options = &svg->options;
    extent view = {.low = c2d_widen(options->view.min), .high = c2d_widen(options->view.max)};
    view = c2d_svg_fits_content(options) ? fit_content(svg) : view;
    c2d_dvec sides = c2d_sub(view.high, view.low);
    double scale = options->pixels / c2d_max(sides.x, sides.y);
    bool y_up = options->flags & C2D_SVG_Y_UP;
    /* Strokes are cut a little outside the view, so that their round ends do not show. */
    c2d_dvec bleed = {GAP / scale, GAP / scale};
    return (page){.canvas = {c2d_sub(view.low, bleed), c2d_add(view.high, bleed), 0.1 / scale,
                             write_segment, write_modest_circle},
                  .corner = {view.low.x, y_up ? view.high.y : view.low.y},
                  .scale = {scale, y_up ? -scale : scale},
                  .size = {c2d_max(sides.x * scale, 1), c2d_max(sides.y * scale, 1)},
                  .background = options->background};
}

static void write_size(c2d_xml *xml, c2d_dvec size) {
    c2d_xml_attribute(xml, "width", size.x);
    c2d_xml_attribute(xml, "height", size.y);
    c2d_xml_markup(xml, " viewBox=\"0 0 ");
    c2d_xml_number(xml, size.x);
    c2d_xml_markup(xml, " ");
    c2d_xml_number(xml, size.y);
    c2d_xml_markup(xml, "\">\n");
}

static void write_picture(const c2d_svg *svg, c2d_xml *xml) {
    page out = frame_page(svg);
    /* The heading needs the legend's size, so that is first written to nowhere. */
    c2d_xml nowhere = {0};
    out.xml = &nowhere;
    c2d_dvec whole = write_legend(&out, svg);
    out.xml = xml;

    c2d_xml_markup(xml, "<svg xmlns=\"http://www.w3.org/2000/svg\" font-family=\"sans-serif\""
                        " stroke-linecap=\"round\" stroke-linejoin=\"round\"");
    c2d_xml_attribute(xml, "font-size", FONT_SIZE);
    write_size(xml, whole);
    write_rect(xml, (c2d_dvec){0, 0}, whole, &(c2d_svg_style){.fill = out.background});
    c2d_xml_markup(xml, "<svg");
    write_size(xml, out.size);
    for (size_t i = 0; i < svg->count; i++) {
        write_item(&out, &svg->items[i]);
    }
    end_path(&out);
    c2d_xml_markup(xml, "</svg>\n");
    write_legend(&out, svg);
    c2d_xml_markup(xml, "</svg>\n");
}

static bool check_complete(const char *function, const c2d_svg *svg) {
    return c2d_check_pointer(function, "svg", svg) &&
           (!svg->incomplete || c2d_fail(C2D_ERROR_ARGUMENT, function,
                                         "svg is incomplete: its renderer could not add an item"));
}

size_t c2d_svg_text(const c2d_svg *svg, char *text, size_t capacity) {
    if (!check_complete(__func__, svg) || !c2d_check_list(__func__, "text", text, capacity)) {
        return 0;
    }
    c2d_xml xml = {.buffer = text, .capacity = capacity};
    write_picture(svg, &xml);
    if (capacity > 0) {
        text[xml.length < capacity ? xml.length : capacity - 1] = '\0';
    }
    return xml.length;
}

bool c2d_svg_save(const c2d_svg *svg, const char *path) {
    if (!check_complete(__func__, svg) || !c2d_check_pointer(__func__, "path", path)) {
        return false;
    }
    c2d_xml xml = {.file = fopen(path, "wb")};
    bool written = false;
    if (xml.file) {
        write_picture(svg, &xml);
        written = !ferror(xml.file);
        written = fclose(xml.file) == 0 && written;
    }
    return written ||
           c2d_fail(C2D_ERROR_IO, __func__, "cannot write %s: %s", path, strerror(errno));
}
