/* Draws the boundary of a shape's union, with arcs flattened by recursive bisection. */
#include "collide/traversal/tile_outline.h"
#include "draw/canvas.h"
#include "shape/bit_runs.h"

#include "base/pose.h"
#include "collide/seams/union_boundary.h"

typedef struct tracer {
    c2d_boundary_visitor visitor;
    c2d_canvas *canvas;
    const c2d_shape *shape;
    const c2d_pose *pose;
    c2d_draw_group group;
    void (*stroke)(c2d_canvas *canvas, c2d_dvec a, c2d_dvec b);
    /* The first of some full cells in a row that wait to be filled as one rect, and how many. */
    c2d_cell run;
    int32_t run_length;
} tracer;

static c2d_draw_group group_of(const c2d_search *search) {
    const c2d_tile_options *tile = search->tile_options;
    if (tile && (tile->flags & C2D_TILE_SENSOR)) {
        return C2D_GROUP_SENSOR;
    }
    return tile && (tile->one_way.x != 0 || tile->one_way.y != 0) ? C2D_GROUP_ONE_WAY
                                                                  : C2D_GROUP_SOLID;
}

static bool is_in_group(const c2d_boundary_visitor *visitor, const c2d_search *search) {
    return group_of(search) == ((const tracer *)visitor)->group;
}

/* The arc between two offsets from its centre is halved until its chords are near enough. The floor
 * on the tolerance bounds them to a few thousand. */
static void flatten_arc(const tracer *trace, c2d_dvec centre, double radius, c2d_dvec from,
                        c2d_dvec to) {
    double tolerance = trace->canvas->tolerance > 0 ? trace->canvas->tolerance : radius / 500;
    double sagitta = radius - c2d_length(c2d_add(from, to)) / 2;
    if (sagitta <= c2d_clamp(tolerance, radius * 1e-6, radius / 10)) {
        trace->stroke(trace->canvas, c2d_add(centre, from), c2d_add(centre, to));
        return;
    }
    c2d_dvec middle = c2d_scale(c2d_unit(c2d_right(c2d_sub(to, from))), radius);
    flatten_arc(trace, centre, radius, from, middle);
    flatten_arc(trace, centre, radius, middle, to);
}

static void draw_element(c2d_boundary_visitor *visitor, const c2d_boundary_element *element) {
    const tracer *trace = (const tracer *)visitor;
    const c2d_dvec *offsets = element->offsets;
    if (element->radius > 0) {
        flatten_arc(trace, element->bases[0], element->radius, offsets[0], offsets[1]);
    } else {
        trace->stroke(trace->canvas, c2d_add(element->bases[0], offsets[0]),
                      c2d_add(element->bases[1], offsets[1]));
    }
}

/* Draws a part without area, or a circle that nothing can hide. True if it is left to trace. */
static bool outline_part(c2d_boundary_visitor *visitor, const c2d_search *search,
                         const c2d_part *part) {
    (void)search;
    const tracer *trace = (const tracer *)visitor;
    c2d_canvas *canvas = trace->canvas;
    c2d_dvec first = c2d_part_vertex(part, 0);
    if (part->count == 1 && (part->radius == 0 || c2d_shape_is_convex(trace->shape)) &&
        (!c2d_canvas_sees(canvas, first, part->radius) ||
         canvas->circle(canvas, first, part->radius))) {
        return false;
    }
    if (part->infinite) {
        c2d_canvas_line(canvas, first, c2d_part_edge(part, 0));
    } else if (!c2d_part_has_area(part)) {
        c2d_canvas_segment(canvas, first, c2d_part_vertex(part, part->count - 1));
    }
    return true;
}

static void end_run(tracer *trace) {
    if (trace->run_length == 0) {
        return;
    }
    c2d_frame frame = c2d_frame_of(trace->pose);
    c2d_dvec corners[4];
    for (int i = 0; i < 4; i++) {
        int32_t col = trace->run.col + (i == 1 || i == 2 ? trace->run_length : 0);
        int32_t row = trace->run.row + (i >= 2);
        c2d_dvec turned =
            c2d_frame_turn(&frame, c2d_cell_start(c2d_tilemap_of(trace->shape), col, row));
        corners[i] = c2d_add(turned, c2d_frame_position(&frame));
    }
    for (int i = 0; i < 4; i++) {
        c2d_canvas_side(trace->canvas, corners[i], corners[(i + 1) % 4]);
    }
    trace->run_length = 0;
}

/* Adds a full cell to the run. True for any other part, which is left to trace. */
static bool loop_part(c2d_boundary_visitor *visitor, const c2d_search *search,
                      const c2d_part *part) {
    tracer *trace = (tracer *)visitor;
    c2d_cell cell;
    if (!c2d_part_is_full_cell(trace->shape, search, part, &cell)) {
        return true;
    }
    if (cell.row != trace->run.row || cell.col != trace->run.col + trace->run_length) {
        end_run(trace);
        trace->run = cell;
    }
    trace->run_length++;
    return false;
}

/* Visits the parts near the view, or all if it is too wide to be a probe. */
static void visit_view(tracer *trace) {
    const c2d_canvas *canvas = trace->canvas;
    double reach = c2d_norm1(canvas->low) + c2d_norm1(canvas->high);
    /* More than rounding to float can take away, so the probe holds the view and has area. */
    c2d_dvec slack = {1e-6 * reach + 1e-30, 1e-6 * reach + 1e-30};
    c2d_vec2 low = c2d_narrow(c2d_sub(canvas->low, slack));
    c2d_vec2 high = c2d_narrow(c2d_add(canvas->high, slack));
    c2d_vec2 corners[] = {low, {high.x, low.y}, high, {low.x, high.y}};
    c2d_part view = c2d_part_of(corners, 4, 0, &c2d_identity_pose);
    trace->visitor.element = draw_element;
    trace->visitor.includes = is_in_group;
    c2d_visit_boundary(&(c2d_posed_shape){trace->shape, trace->pose, {.sensors = true}},
                       reach < C2D_MAX_COORDINATE / 2.0 ? &view : NULL, &trace->visitor);
    end_run(trace);
}

/* A bitmap is read from its rows of bits, since most of its pixels are buried. */

typedef struct side_tracer {
    c2d_search search;
    c2d_canvas *canvas;
} side_tracer;

static void draw_pixel_sides(c2d_search *search, c2d_exact_point from, c2d_exact_point to) {
    c2d_canvas_segment(((side_tracer *)search)->canvas, c2d_frame_place(from.frame, from.point),
                       c2d_frame_place(to.frame, to.point));
}

static void outline_bitmap(c2d_canvas *canvas, const c2d_shape *bitmap, const c2d_pose *pose) {
    c2d_vec2 centre = c2d_narrow(c2d_scale(c2d_add(canvas->low, canvas->high), 0.5));
    double reach = c2d_max(c2d_length(c2d_sub(canvas->low, c2d_widen(centre))),
                           c2d_length(c2d_sub(canvas->high, c2d_widen(centre))));
    side_tracer sides = {{.scope.margin = 1.5 * reach}, canvas};
    c2d_visit_tile_outline(bitmap, pose, centre, &sides.search, draw_pixel_sides);
}

static void loop_bitmap(tracer *trace) {
    const c2d_tilemap *map = c2d_tilemap_of(trace->shape);
    c2d_frame frame = c2d_frame_of(trace->pose);
    for (c2d_row_run run = {0}; c2d_next_full_run(map, &run);) {
        frame.origin = c2d_cell_start(map, run.first, run.row);
        if (c2d_canvas_sees(trace->canvas, c2d_frame_place(&frame, (c2d_vec2){0, 0}),
                            (run.end - run.first + 1.0) * map->cell_magnitude)) {
            trace->run = (c2d_cell){run.first, run.row, 1};
            trace->run_length = run.end - run.first;
            end_run(trace);
        }
    }
}

void c2d_canvas_outline(c2d_canvas *canvas, const c2d_shape *shape, const c2d_pose *pose,
                        c2d_draw_group group) {
    if (shape->convex.kind == C2D_KIND_BITMAP) {
        outline_bitmap(canvas, shape, pose);
        return;
    }
    visit_view(&(tracer){.visitor.part = outline_part,
                         .canvas = canvas,
                         .shape = shape,
                         .pose = pose,
                         .group = group,
                         .stroke = c2d_canvas_segment});
}

void c2d_canvas_loops(c2d_canvas *canvas, const c2d_shape *shape, const c2d_pose *pose,
                      c2d_draw_group group) {
    if (shape->convex.kind == C2D_KIND_BITMAP) {
        loop_bitmap(&(tracer){.canvas = canvas, .shape = shape, .pose = pose});
        return;
    }
    visit_view(&(tracer){.visitor = {.part = loop_part, .with_hidden = true},
                         .canvas = canvas,
                         .shape = shape,
                         .pose = pose,
                         .group = group,
                         .stroke = c2d_canvas_side});
}
