/* The outlines of shapes. Each part's perimeter is cut into straight pieces, and a piece is drawn
 * where no other part lies just outside it. */
#include "draw/canvas.h"

#include "collide/traversal/parts.h"

typedef struct tracer {
    c2d_search search;
    c2d_canvas *canvas;
    const c2d_shape *shape;
    const c2d_pose *pose;
    c2d_draw_group group;
    const c2d_part *part; /* the one being traced */
    /* Takes a piece of its perimeter, which lies up to `sag` inside the true curve. */
    void (*piece)(const struct tracer *trace, c2d_dvec a, c2d_dvec b, double sag);
    bool with_seams;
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

static c2d_dvec outward_normal(const c2d_part *part, uint32_t edge) {
    return c2d_right(c2d_unit(c2d_part_edge(part, edge)));
}

/* The arc from one unit vector to another, at most a half turn counterclockwise, is halved until
 * its chords are near enough. The floor on the tolerance bounds them to a few thousand. */
static void walk_arc(const tracer *trace, c2d_dvec centre, c2d_dvec from, c2d_dvec to) {
    double radius = trace->part->radius;
    double tolerance = trace->canvas->tolerance > 0 ? trace->canvas->tolerance : radius / 500;
    c2d_dvec chord = c2d_sub(to, from);
    double sag = radius * (1 - sqrt(c2d_max(1 - c2d_dot(chord, chord) / 4, 0)));
    if (sag <= c2d_clamp(tolerance, radius * 1e-6, radius / 10)) {
        trace->piece(trace, c2d_add_scaled(centre, from, radius),
                     c2d_add_scaled(centre, to, radius), sag);
        return;
    }
    c2d_dvec middle = c2d_unit(c2d_right(chord));
    walk_arc(trace, centre, from, middle);
    walk_arc(trace, centre, middle, to);
}

static void walk_perimeter(const tracer *trace) {
    const c2d_part *part = trace->part;
    if (part->count == 1) {
        walk_arc(trace, c2d_part_vertex(part, 0), (c2d_dvec){1, 0}, (c2d_dvec){-1, 0});
        walk_arc(trace, c2d_part_vertex(part, 0), (c2d_dvec){-1, 0}, (c2d_dvec){1, 0});
        return;
    }
    for (uint32_t i = 0; i < part->count; i++) {
        uint32_t next = c2d_part_next(part, i);
        c2d_dvec normal = outward_normal(part, i);
        c2d_dvec end = c2d_part_vertex(part, next);
        if (trace->with_seams || !c2d_part_edge_is_seam(part, i)) {
            trace->piece(trace, c2d_add_scaled(c2d_part_vertex(part, i), normal, part->radius),
                         c2d_add_scaled(end, normal, part->radius), 0);
        }
        if (part->radius > 0) {
            walk_arc(trace, end, normal, outward_normal(part, next));
        }
    }
}

/* Distances along a path, empty if `from` exceeds `to`. */
typedef struct span {
    double from, to;
} span;

/* A search for the parts that cover a straight path, from the distance `at` onward. */
typedef struct cover {
    c2d_search search;
    c2d_draw_group group;
    c2d_dvec start, direction;
    double at;
    double covered_to; /* how far a part that covers `at` reaches */
    double bare_to;    /* where the next part after `at` begins */
} cover;

/* Keeps the stretch of the path that is left of the line from a to b. */
static span keep_left(const cover *path, span kept, c2d_dvec a, c2d_dvec b) {
    c2d_dvec side = c2d_sub(b, a);
    double height = c2d_cross(side, c2d_sub(path->start, a));
    double rise = c2d_cross(side, path->direction);
    if (rise > 0) {
        kept.from = c2d_max(kept.from, -height / rise);
    } else if (rise < 0) {
        kept.to = c2d_min(kept.to, -height / rise);
    } else if (height < 0) {
        kept = (span){DBL_MAX, -DBL_MAX};
    }
    return kept;
}

/* A grown core is the union of the discs at its vertices and the polygon that joins the ends of its
 * raised edges. It is convex, so the stretches within each of those merge into one. */
static span span_within(const cover *path, const c2d_part *part) {
    double radius = part->radius;
    span within = part->count > 1 ? (span){-DBL_MAX, DBL_MAX} : (span){DBL_MAX, -DBL_MAX};
    for (uint32_t i = 0; part->count > 1 && i < part->count; i++) {
        uint32_t next = c2d_part_next(part, i);
        c2d_dvec raise = c2d_scale(outward_normal(part, i), radius);
        c2d_dvec end = c2d_part_vertex(part, next);
        c2d_dvec corner = c2d_add(end, raise);
        within = keep_left(path, within, c2d_add(c2d_part_vertex(part, i), raise), corner);
        if (radius > 0) {
            within = keep_left(path, within, corner,
                               c2d_add_scaled(end, outward_normal(part, next), radius));
        }
    }
    within = within.from <= within.to ? within : (span){DBL_MAX, -DBL_MAX};
    for (uint32_t i = 0; radius > 0 && i < part->count; i++) {
        c2d_dvec centre = c2d_sub(c2d_part_vertex(part, i), path->start);
        double aside = c2d_cross(path->direction, centre);
        if (fabs(aside) < radius) {
            double along = c2d_dot(path->direction, centre);
            double half = sqrt(radius * radius - aside * aside);
            within = (span){c2d_min(within.from, along - half), c2d_max(within.to, along + half)};
        }
    }
    return within;
}

static bool note_cover(c2d_search *search, const c2d_part *part) {
    cover *path = (cover *)search;
    if (group_of(search) == path->group && c2d_part_has_area(part)) {
        span within = span_within(path, part);
        if (within.from <= path->at) {
            path->covered_to = c2d_max(path->covered_to, within.to);
        } else if (within.from <= within.to) {
            path->bare_to = c2d_min(path->bare_to, within.from);
        }
    }
    return true;
}

/* Follows a path a hair outside the piece, where only other parts can cover it. Each search finds
 * one bare or covered stretch, so nothing need be stored or sorted. */
static void draw_if_exposed(const tracer *trace, c2d_dvec a, c2d_dvec b, double sag) {
    double length = c2d_length(c2d_sub(b, a));
    if (length == 0) {
        return;
    }
    double hair = 1e-7 * (trace->part->magnitude + trace->part->radius) + 1e-14 * c2d_norm1(a);
    double sliver = 64 * hair;
    c2d_dvec direction = c2d_unit(c2d_sub(b, a));
    cover path = {
        .search = {.scope.tiles.sensors = true, .probe = trace->part, .visit = note_cover},
        .group = trace->group,
        .start = c2d_add_scaled(a, c2d_right(direction), sag + hair),
        .direction = direction};
    double from = 0;
    do {
        path.at = from + c2d_min(sliver, length / 2);
        path.covered_to = path.at;
        path.bare_to = length;
        c2d_visit_parts(trace->shape, trace->pose, &path.search);
        if (path.covered_to == path.at) {
            c2d_canvas_segment(
                trace->canvas, c2d_add_scaled(a, direction, from),
                path.bare_to > length - sliver ? b : c2d_add_scaled(a, direction, path.bare_to));
        }
        from = path.covered_to > path.at ? path.covered_to : path.bare_to;
    } while (from < length - sliver);
}

static void draw_piece(const tracer *trace, c2d_dvec a, c2d_dvec b, double sag) {
    (void)sag;
    c2d_canvas_segment(trace->canvas, a, b);
}

static void draw_side(const tracer *trace, c2d_dvec a, c2d_dvec b, double sag) {
    (void)sag;
    c2d_canvas_side(trace->canvas, a, b);
}

/* Offers the canvas a circle or a point that nothing can hide, and tells whether that settled it.
 */
static bool draw_whole_circle(const tracer *trace) {
    const c2d_part *part = trace->part;
    if (part->count > 1 || (part->radius > 0 && trace->piece == draw_if_exposed)) {
        return false;
    }
    c2d_dvec centre = c2d_part_vertex(part, 0);
    return !c2d_canvas_sees(trace->canvas, centre, part->radius) ||
           trace->canvas->circle(trace->canvas, centre, part->radius);
}

/* Tells whether the part being traced is a whole cell of a tile map, and if so which. */
static bool is_full_cell(const tracer *trace, c2d_cell *cell) {
    const c2d_shape *defined = NULL;
    int32_t cols = 1;
    if (trace->search.tile == 0 ||
        !c2d_tilemap_definition(trace->shape, trace->search.tile, &defined, NULL) || defined ||
        !c2d_tilemap_size(trace->shape, &cols, NULL, NULL, NULL)) {
        return false;
    }
    int32_t index = (int32_t)trace->part->ids[0];
    *cell = (c2d_cell){index % cols, index / cols, trace->search.tile};
    return true;
}

/* Most of a large map is full cells amid more of the same, which need no search. */
static bool is_buried_cell(const tracer *trace) {
    const c2d_shape *map = trace->shape;
    c2d_cell at;
    int32_t cols = 0;
    int32_t rows = 0;
    return is_full_cell(trace, &at) && c2d_tilemap_size(map, &cols, &rows, NULL, NULL) &&
           at.col > 0 && at.col + 1 < cols && at.row > 0 && at.row + 1 < rows &&
           c2d_tilemap_get(map, at.col - 1, at.row) == at.tile &&
           c2d_tilemap_get(map, at.col + 1, at.row) == at.tile &&
           c2d_tilemap_get(map, at.col, at.row - 1) == at.tile &&
           c2d_tilemap_get(map, at.col, at.row + 1) == at.tile;
}

static bool outline_part(c2d_search *search, const c2d_part *part) {
    tracer *trace = (tracer *)search;
    trace->part = part;
    if (group_of(search) != trace->group || is_buried_cell(trace) || draw_whole_circle(trace)) {
        return true;
    }
    if (part->infinite) {
        c2d_canvas_line(trace->canvas, c2d_part_vertex(part, 0), c2d_part_edge(part, 0));
    } else if (c2d_part_has_area(part)) {
        walk_perimeter(trace);
    } else {
        c2d_canvas_segment(trace->canvas, c2d_part_vertex(part, 0),
                           c2d_part_vertex(part, part->count - 1));
    }
    return true;
}

static void end_run(tracer *trace) {
    c2d_vec2 size;
    if (trace->run_length == 0 || !c2d_tilemap_size(trace->shape, NULL, NULL, &size.x, &size.y)) {
        return;
    }
    c2d_frame frame = c2d_frame_of(trace->pose);
    c2d_dvec corners[4];
    for (int i = 0; i < 4; i++) {
        double col = trace->run.col + (i == 1 || i == 2 ? trace->run_length : 0);
        double row = trace->run.row + (i >= 2);
        c2d_dvec turned = c2d_frame_turn(&frame, (c2d_dvec){col * size.x, row * size.y});
        corners[i] = c2d_add(turned, c2d_frame_position(&frame));
    }
    for (int i = 0; i < 4; i++) {
        c2d_canvas_side(trace->canvas, corners[i], corners[(i + 1) % 4]);
    }
    trace->run_length = 0;
}

static bool loop_part(c2d_search *search, const c2d_part *part) {
    tracer *trace = (tracer *)search;
    trace->part = part;
    c2d_cell cell;
    if (group_of(search) != trace->group || !c2d_part_has_area(part)) {
        return true;
    }
    if (!is_full_cell(trace, &cell)) {
        walk_perimeter(trace);
        return true;
    }
    if (cell.row != trace->run.row || cell.col != trace->run.col + trace->run_length) {
        end_run(trace);
        trace->run = cell;
    }
    trace->run_length++;
    return true;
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
    c2d_part view = c2d_part_of(corners, 4, 0, &(c2d_pose){0, 0, 1, 0});
    trace->search.probe = reach < C2D_MAX_COORDINATE / 2.0 ? &view : NULL;
    trace->search.scope.tiles.sensors = true;
    c2d_visit_parts(trace->shape, trace->pose, &trace->search);
    trace->search.probe = NULL;
    end_run(trace);
}

void c2d_canvas_outline(c2d_canvas *canvas, const c2d_shape *shape, const c2d_pose *pose,
                        c2d_draw_group group) {
    /* A polygon's parts meet only along the seams that they know of. */
    bool may_hide = !c2d_shape_is_convex(shape) && c2d_shape_kind(shape) != C2D_KIND_POLYGON;
    visit_view(&(tracer){.search.visit = outline_part,
                         .canvas = canvas,
                         .shape = shape,
                         .pose = pose,
                         .group = group,
                         .piece = may_hide ? draw_if_exposed : draw_piece});
}

void c2d_canvas_loops(c2d_canvas *canvas, const c2d_shape *shape, const c2d_pose *pose,
                      c2d_draw_group group) {
    visit_view(&(tracer){.search.visit = loop_part,
                         .canvas = canvas,
                         .shape = shape,
                         .pose = pose,
                         .group = group,
                         .piece = draw_side,
                         .with_seams = true});
}
