/* A cursor moves along each edge and arc. One search from it finds how far it stays hidden or
 * exposed, so no cuts need be stored or sorted. */
#include "collide/seams/union_boundary.h"

#include "collide/seams/line_clip.h"
#include "collide/seams/round_clip.h"
#include "collide/seams/tolerances.h"

typedef struct boundary_walk {
    c2d_search search;
    const c2d_posed_shape *shape;
    c2d_boundary_visitor *visitor;
    bool may_hide;
    c2d_boundary_element element;
} boundary_walk;

/* A search of the parts around the one being walked. */
typedef struct occluder_search {
    c2d_search search;
    boundary_walk *walk;
    double slack; /* how far off the point that it starts from may be */
} occluder_search;

static bool is_member(const boundary_walk *walk, const c2d_search *search) {
    return !walk->visitor->includes || walk->visitor->includes(walk->visitor, search);
}

/* A total order on one shape's parts, which settles whose boundary is kept where two coincide. Ids
 * name only two levels of a compound, so the geometry decides below that. */
static int compare_parts(const c2d_part *a, const c2d_part *b) {
    int order = c2d_sign((double)a->ids[0] - b->ids[0]);
    order = order ? order : c2d_sign((double)a->ids[1] - b->ids[1]);
    order = order ? order : c2d_sign((double)a->count - b->count);
    order = order ? order : c2d_sign((double)a->radius - b->radius);
    for (uint32_t i = 0; order == 0 && a->points != b->points && i < a->count; i++) {
        c2d_dvec step = c2d_sub(c2d_widen(a->points[i]), c2d_widen(b->points[i]));
        order = c2d_sign(step.x != 0 ? step.x : step.y);
    }
    return order;
}

/* Negative if a part wins ties against the one being walked, and zero if it can hide nothing. */
static int occluder_rank(const occluder_search *s, const c2d_part *part) {
    return c2d_part_has_area(part) && is_member(s->walk, &s->search)
               ? compare_parts(part, s->walk->element.part)
               : 0;
}

/* Searches along a motion from a point, and within `reach` of it. The slack also covers the
 * rounding of the motion to floats. */
static void search_occluders(occluder_search *s, c2d_dvec from, double error, c2d_dvec motion,
                             double reach) {
    if (s->walk->may_hide && !s->walk->element.is_alone) {
        s->slack = error + 0x1p-22 * c2d_norm1(motion) + 0x1p-44 * c2d_norm1(from) + FLT_MIN;
        s->search.scope = (c2d_scope){.motion = c2d_narrow(motion), .limit = 1};
        c2d_visit_posed_near(s->walk->shape, from, s->slack + reach, &s->search);
    }
}

/* Edges without a radius, on which every decision is exact */

typedef struct edge_cursor {
    occluder_search occluders;
    c2d_parametric_line line;
    c2d_line_parameter at, until, end;
    bool hidden;
} edge_cursor;

static bool clip_edge_by_part(c2d_search *search, const c2d_part *part) {
    edge_cursor *c = (edge_cursor *)search;
    int rank = occluder_rank(&c->occluders, part);
    c2d_line_interval inside;
    if (rank == 0 || !c2d_clip_line(&c->line, part, &inside) || !(inside.right || rank < 0) ||
        c2d_line_parameter_compare(&c->line, &inside.out, c->hidden ? &c->until : &c->at) <= 0) {
        return true;
    }
    if (c2d_line_parameter_compare(&c->line, &inside.in, &c->at) <= 0) {
        c->hidden = true;
        c->until = inside.out;
        search->scope.limit = 0;
        return c2d_line_parameter_compare(&c->line, &c->until, &c->end) < 0;
    }
    if (!c->hidden && c2d_line_parameter_compare(&c->line, &inside.in, &c->until) < 0 &&
        c2d_line_parameter_compare(&c->line, &inside.in, &inside.out) < 0) {
        c->until = inside.in;
        double ahead = c->until.estimate + c->until.error - c->at.estimate;
        if (ahead < search->scope.limit * (1 - c->at.estimate)) {
            search->scope.limit = c2d_max(ahead, 0) / (1 - c->at.estimate);
        }
    }
    return true;
}

static void walk_sharp_edge(boundary_walk *walk, uint32_t i) {
    c2d_boundary_element *element = &walk->element;
    const c2d_part *part = element->part;
    c2d_dvec edge = c2d_part_edge(part, i);
    edge_cursor c = {.occluders = {.search.visit = clip_edge_by_part, .walk = walk},
                     .line = {c2d_part_exact_point(part, i), c2d_part_exact_edge(part, i)}};
    c2d_vec2 head = c.line.direction.head.point;
    c.at =
        (c2d_line_parameter){0, 0, part->frame, c.line.origin.point, head, 0, C2D_PARAMETER_FOOT};
    c.end = (c2d_line_parameter){1, 0, part->frame, head, head, 0, C2D_PARAMETER_FOOT};
    element->radius = 0;
    element->bases[0] = c2d_part_vertex(part, i);
    for (bool is_last = false; !is_last; c.at = c.until) {
        double error;
        c2d_dvec from = c2d_line_parameter_position(&c.line, &c.at, &error);
        c.hidden = false;
        c.until = c.end;
        search_occluders(&c.occluders, from, error, c2d_scale(edge, c2d_max(1 - c.at.estimate, 0)),
                         0);
        is_last = (!c.hidden && c.until.error == 0 && c.until.estimate == 1) ||
                  c2d_line_parameter_compare(&c.line, &c.until, &c.end) >= 0;
        if (!is_last) {
            c2d_line_parameter_sharpen(&c.line, &c.until);
        }
        if (!c.hidden) {
            element->bases[1] = c2d_part_vertex(part, is_last ? c2d_part_next(part, i) : i);
            element->offsets[0] = c2d_scale(edge, c.at.estimate);
            element->offsets[1] = c2d_scale(edge, is_last ? 0 : c.until.estimate);
            walk->visitor->element(walk->visitor, element);
        }
    }
}

/* Sides and arcs of parts with a radius */

typedef struct round_cursor {
    occluder_search occluders;
    c2d_round_curve curve;
    double at, end;
    c2d_clip_run run;
} round_cursor;

static bool clip_curve_by_part(c2d_search *search, const c2d_part *part) {
    round_cursor *c = (round_cursor *)search;
    int rank = occluder_rank(&c->occluders, part);
    if (rank == 0) {
        return true;
    }
    c2d_clip_run run = c2d_clip_round_curve(&c->curve, c->at, part, rank < 0);
    if (run.hidden ? !c->run.hidden || run.until > c->run.until
                   : !c->run.hidden && run.until < c->run.until) {
        double ahead = run.hidden ? 0 : run.until - c->at;
        c->run = run;
        if (c->curve.is_arc) {
            search->scope.margin = c2d_min(search->scope.margin,
                                           c->occluders.slack + 2 * ahead * c->curve.part->radius);
        } else {
            search->scope.limit = ahead / (c->end - c->at);
        }
    }
    return !c->run.hidden || c->run.until < c->end;
}

/* From the curve's vertex. */
static c2d_dvec round_curve_point(const c2d_round_curve *curve, double t) {
    double radius = curve->part->radius;
    if (!curve->is_arc) {
        return c2d_add_scaled(c2d_scale(c2d_right(curve->axis), radius), curve->axis, t);
    }
    c2d_dvec turned =
        c2d_add_scaled(c2d_scale(curve->axis, 1 - t * t), c2d_left(curve->axis), 2 * t);
    return c2d_scale(turned, radius / (1 + t * t));
}

/* Walks the parameters from `start` to `end`, where the outward normals are `first` and `last`. */
static void walk_round_curve(boundary_walk *walk, c2d_round_curve curve, double start, double end,
                             c2d_dvec first, c2d_dvec last) {
    c2d_boundary_element *element = &walk->element;
    const c2d_part *part = curve.part;
    double radius = part->radius;
    uint32_t last_vertex = curve.is_arc ? curve.vertex : c2d_part_next(part, curve.vertex);
    round_cursor c = {{.search.visit = clip_curve_by_part, .walk = walk}, curve, start, end, {0}};
    element->radius = curve.is_arc ? radius : 0;
    element->bases[0] = c2d_part_vertex(part, curve.vertex);
    double error = 0x1p-40 * (radius + part->magnitude + c2d_norm1(part->frame.origin));
    double exposed_from = start;
    while (c.at < end) {
        c2d_dvec from = c2d_add(element->bases[0], round_curve_point(&curve, c.at));
        c.run = (c2d_clip_run){false, end};
        search_occluders(&c.occluders, from, error,
                         c2d_scale(curve.axis, curve.is_arc ? 0 : end - c.at),
                         curve.is_arc ? 2 * radius * c2d_min(end - c.at, 1) : 0);
        double to = c.run.hidden ? c.at : c.run.until;
        if ((c.run.hidden || to == end) &&
            to - exposed_from > C2D_LEAST_EXPOSED_SHARE * (end - start)) {
            element->bases[1] = c2d_part_vertex(part, to == end ? last_vertex : curve.vertex);
            element->offsets[0] = exposed_from == start ? c2d_scale(first, radius)
                                                        : round_curve_point(&curve, exposed_from);
            element->offsets[1] =
                to == end ? c2d_scale(last, radius) : round_curve_point(&curve, to);
            walk->visitor->element(walk->visitor, element);
        }
        exposed_from = c.run.hidden ? c.run.until : exposed_from;
        c.at = c.run.until;
    }
}

static void walk_corner_arc(boundary_walk *walk, uint32_t vertex, c2d_dvec first, c2d_dvec last) {
    c2d_dvec axis =
        c2d_unit(c2d_dot(first, last) > 0 ? c2d_add(first, last) : c2d_right(c2d_sub(last, first)));
    walk_round_curve(walk, (c2d_round_curve){walk->element.part, vertex, true, axis},
                     c2d_arc_parameter(axis, first), c2d_arc_parameter(axis, last), first, last);
}

static void walk_round_part(boundary_walk *walk, const c2d_part *part) {
    if (part->count == 1) {
        walk_corner_arc(walk, 0, (c2d_dvec){1, 0}, (c2d_dvec){-1, 0});
        walk_corner_arc(walk, 0, (c2d_dvec){-1, 0}, (c2d_dvec){1, 0});
        return;
    }
    for (uint32_t i = 0; i < part->count; i++) {
        uint32_t next = c2d_part_next(part, i);
        c2d_dvec edge = c2d_part_edge(part, i);
        c2d_dvec normal = c2d_right(c2d_unit(edge));
        walk_round_curve(walk, (c2d_round_curve){part, i, false, c2d_left(normal)}, 0,
                         c2d_length(edge), normal, normal);
        walk_corner_arc(walk, next, normal, c2d_right(c2d_unit(c2d_part_edge(part, next))));
    }
}

/* Parts */

bool c2d_part_is_full_cell(const c2d_shape *shape, const c2d_search *search, const c2d_part *part,
                           c2d_cell *cell) {
    const c2d_shape *defined = NULL;
    int32_t cols = 1;
    if (search->tile == 0 || !c2d_tilemap_definition(shape, search->tile, &defined, NULL) ||
        defined || !c2d_tilemap_size(shape, &cols, NULL, NULL, NULL)) {
        return false;
    }
    int32_t index = (int32_t)part->ids[0];
    *cell = (c2d_cell){index % cols, index / cols, search->tile};
    return true;
}

/* Most edges of a large map lie between two full cells of one tile, and need no search. */
static bool faces_same_tile(const c2d_shape *map, c2d_cell cell, const c2d_part *part, uint32_t i) {
    c2d_dvec x_axis = {part->frame.pose.c, part->frame.pose.s};
    c2d_dvec outward = c2d_right(c2d_part_edge(part, i));
    double x = c2d_dot(x_axis, outward);
    double y = c2d_cross(x_axis, outward);
    int32_t col = cell.col + (fabs(x) > fabs(y) ? c2d_sign(x) : 0);
    int32_t row = cell.row + (fabs(x) > fabs(y) ? 0 : c2d_sign(y));
    int32_t cols = 0;
    int32_t rows = 0;
    return c2d_tilemap_size(map, &cols, &rows, NULL, NULL) && col >= 0 && col < cols && row >= 0 &&
           row < rows && c2d_tilemap_get(map, col, row) == cell.tile;
}

static bool count_copies(c2d_search *search, const c2d_part *part) {
    c2d_boundary_element *element = &((occluder_search *)search)->walk->element;
    bool is_copy = compare_parts(part, element->part) == 0;
    element->copies += is_copy;
    element->is_alone &= is_copy;
    return true;
}

static bool walk_part_boundary(c2d_search *search, const c2d_part *part) {
    boundary_walk *walk = (boundary_walk *)search;
    c2d_boundary_visitor *visitor = walk->visitor;
    if (!is_member(walk, search) || (visitor->part && !visitor->part(visitor, search, part)) ||
        !c2d_part_has_area(part)) {
        return true;
    }
    const c2d_shape *shape = walk->shape->shape;
    c2d_cell cell = {0, 0, 0};
    bool is_cell = walk->may_hide && c2d_part_is_full_cell(shape, search, part, &cell);
    walk->element =
        (c2d_boundary_element){.part = part, .copies = 1, .is_alone = !is_cell && !part->labels};
    if (walk->may_hide && !is_cell) {
        occluder_search around = {.search = {.probe = part, .visit = count_copies}, .walk = walk};
        walk->element.copies = 0;
        c2d_visit_posed(walk->shape, &around.search);
    }
    if (part->radius > 0) {
        walk_round_part(walk, part);
        return true;
    }
    for (uint32_t i = 0; i < part->count; i++) {
        if (visitor->with_hidden ||
            !(is_cell ? faces_same_tile(shape, cell, part, i) : c2d_part_edge_is_seam(part, i))) {
            walk_sharp_edge(walk, i);
        }
    }
    return true;
}

void c2d_visit_boundary(const c2d_posed_shape *shape, const c2d_part *region,
                        c2d_boundary_visitor *visitor) {
    /* A polygon's pieces meet only along the seams that they know of. */
    boundary_walk walk = {.search = {.probe = region, .visit = walk_part_boundary},
                          .shape = shape,
                          .visitor = visitor,
                          .may_hide = !visitor->with_hidden && !c2d_shape_is_convex(shape->shape) &&
                                      shape->shape->convex.kind != C2D_KIND_POLYGON};
    c2d_visit_posed(shape, &walk.search);
}
