/* Clips straight strokes to the view, by the Liang-Barsky algorithm. */
#include "draw/canvas.h"

bool c2d_canvas_sees(const c2d_canvas *canvas, c2d_dvec point, double radius) {
    return point.x + radius >= canvas->low.x && point.x - radius <= canvas->high.x &&
           point.y + radius >= canvas->low.y && point.y - radius <= canvas->high.y;
}

static c2d_dvec clamp_to_view(const c2d_canvas *canvas, c2d_dvec point) {
    return (c2d_dvec){c2d_clamp(point.x, canvas->low.x, canvas->high.x),
                      c2d_clamp(point.y, canvas->low.y, canvas->high.y)};
}

/* Narrows `range` to where start + t step lies between low and high, and tells if any is left. */
static bool clip_axis(double start, double step, double low, double high, double range[2]) {
    if (step == 0) {
        return start >= low && start <= high;
    }
    double first = (low - start) / step;
    double second = (high - start) / step;
    range[0] = c2d_max(range[0], c2d_min(first, second));
    range[1] = c2d_min(range[1], c2d_max(first, second));
    return range[0] <= range[1];
}

static bool clip(const c2d_canvas *canvas, c2d_dvec start, c2d_dvec step, double range[2]) {
    return clip_axis(start.x, step.x, canvas->low.x, canvas->high.x, range) &&
           clip_axis(start.y, step.y, canvas->low.y, canvas->high.y, range);
}

static c2d_dvec point_at(const c2d_canvas *canvas, c2d_dvec start, c2d_dvec step, double t) {
    return clamp_to_view(canvas, c2d_add_scaled(start, step, t));
}

void c2d_canvas_segment(c2d_canvas *canvas, c2d_dvec a, c2d_dvec b) {
    c2d_dvec step = c2d_sub(b, a);
    double range[2] = {0, 1};
    if (clip(canvas, a, step, range)) {
        canvas->segment(canvas, point_at(canvas, a, step, range[0]),
                        range[1] == 1 ? clamp_to_view(canvas, b)
                                      : point_at(canvas, a, step, range[1]));
    }
}

void c2d_canvas_line(c2d_canvas *canvas, c2d_dvec point, c2d_dvec direction) {
    double range[2] = {-DBL_MAX, DBL_MAX};
    if (clip(canvas, point, direction, range)) {
        canvas->segment(canvas, point_at(canvas, point, direction, range[0]),
                        point_at(canvas, point, direction, range[1]));
    }
}

void c2d_canvas_arrow(c2d_canvas *canvas, c2d_dvec from, c2d_dvec motion, double head_length) {
    c2d_dvec tip = c2d_add(from, motion);
    c2d_canvas_segment(canvas, from, tip);
    if (c2d_norm1(motion) > 0) {
        c2d_dvec back = c2d_scale(c2d_unit(motion), -head_length);
        c2d_dvec base = c2d_add(tip, back);
        c2d_canvas_segment(canvas, c2d_add_scaled(base, c2d_left(back), 0.4), tip);
        c2d_canvas_segment(canvas, tip, c2d_add_scaled(base, c2d_left(back), -0.4));
    }
}

/* The earlier of `next` and the time after `now` at which start + t step reaches `border`. */
static double next_crossing(double start, double step, double border, double now, double next) {
    double t = step == 0 ? next : (border - start) / step;
    return t > now && t < next ? t : next;
}

/* Between two crossings of the border's lines, clamping maps the side to a straight segment. */
void c2d_canvas_side(c2d_canvas *canvas, c2d_dvec a, c2d_dvec b) {
    c2d_dvec step = c2d_sub(b, a);
    c2d_dvec from = clamp_to_view(canvas, a);
    double now = 0;
    while (now < 1) {
        double next = next_crossing(a.x, step.x, canvas->low.x, now, 1);
        next = next_crossing(a.x, step.x, canvas->high.x, now, next);
        next = next_crossing(a.y, step.y, canvas->low.y, now, next);
        now = next_crossing(a.y, step.y, canvas->high.y, now, next);
        c2d_dvec to = now < 1 ? point_at(canvas, a, step, now) : clamp_to_view(canvas, b);
        canvas->segment(canvas, from, to);
        from = to;
    }
}
