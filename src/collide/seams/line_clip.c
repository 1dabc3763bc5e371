/* Line clipping: the first and last parameter at which a line meets a part's edges and discs. */
#include "collide/seams/line_clip.h"

typedef struct line_clipper {
    const c2d_parametric_line *line;
    const c2d_part *part;
    c2d_line_interval *interval;
    bool found;
} line_clipper;

static void include_parameter(line_clipper *c, c2d_line_parameter_kind kind, uint32_t vertex) {
    c2d_vec2 end = c2d_part_point(c->part, c2d_part_next(c->part, vertex));
    c2d_line_parameter parameter = c2d_line_parameter_of(
        c->line, kind, c2d_part_exact_point(c->part, vertex), end, c->part->radius);
    if (!c->found) {
        c->interval->in = c->interval->out = parameter;
        c->found = true;
    } else if (c2d_line_parameter_compare(c->line, &parameter, &c->interval->out) > 0) {
        c->interval->out = parameter;
    } else if (c2d_line_parameter_compare(c->line, &parameter, &c->interval->in) < 0) {
        c->interval->in = parameter;
    }
}

static int side_of_vertex(const line_clipper *c, uint32_t i) {
    c2d_exact_vec to_vertex =
        c2d_exact_vec_between(c->line->origin, c2d_part_exact_point(c->part, i));
    return c2d_cross_sign(&c->line->direction, &to_vertex);
}

static void clip_sharp(line_clipper *c) {
    uint32_t count = c->part->count;
    int first = side_of_vertex(c, 0);
    int side = first;
    for (uint32_t i = 0; i < count; i++) {
        int next = i + 1 < count ? side_of_vertex(c, i + 1) : first;
        if (side == 0) {
            include_parameter(c, C2D_PARAMETER_FOOT, i);
        } else if (next == -side && (count > 2 || i == 0)) {
            include_parameter(c, C2D_PARAMETER_EDGE, i);
        }
        c->interval->left |= side > 0;
        c->interval->right |= side < 0;
        side = next;
    }
}

/* The outline is made of the discs' arcs and the edges moved outward. */
static void clip_round(line_clipper *c) {
    const c2d_part *part = c->part;
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_exact_vec to_vertex =
            c2d_exact_vec_between(c->line->origin, c2d_part_exact_point(part, i));
        int side = c2d_cross_sign(&c->line->direction, &to_vertex);
        int gap = c2d_offset_sign(&c->line->direction, &to_vertex, part->radius, 0);
        c->interval->left |= side > 0 || gap < 0;
        c->interval->right |= side < 0 || gap < 0;
        if (gap <= 0) {
            include_parameter(c, C2D_PARAMETER_DISC_IN, i);
            include_parameter(c, C2D_PARAMETER_DISC_OUT, i);
        }
        if (part->count > 1) {
            c2d_exact_vec edge = c2d_part_exact_edge(part, i);
            if (c2d_parametric_line_offset_side(c->line, edge.tail, &edge, part->radius) *
                    c2d_parametric_line_offset_side(c->line, edge.head, &edge, part->radius) <
                0) {
                include_parameter(c, C2D_PARAMETER_EDGE, i);
            }
        }
    }
}

bool c2d_clip_line(const c2d_parametric_line *line, const c2d_part *part, c2d_line_interval *out) {
    line_clipper c = {line, part, out, false};
    out->left = out->right = false;
    if (part->radius > 0) {
        clip_round(&c);
    } else {
        clip_sharp(&c);
    }
    return c.found;
}

c2d_dvec c2d_line_parameter_position(const c2d_parametric_line *line,
                                     const c2d_line_parameter *parameter, double *error) {
    c2d_dvec origin = c2d_exact_point_position(line->origin);
    double length = c2d_norm1(line->direction.estimate);
    *error = 2 * parameter->error * length + 0x1p-49 * c2d_norm1(origin) +
             fabs(parameter->estimate) * (2 * line->direction.error + 0x1p-49 * length);
    return c2d_add_scaled(origin, line->direction.estimate, parameter->estimate);
}

typedef struct skip_search {
    c2d_search search;
    const c2d_parametric_line *line;
    c2d_inside_rule rule;
    c2d_line_parameter *cursor;
    bool moved;
} skip_search;

static bool skip_part(c2d_search *search, const c2d_part *part) {
    skip_search *s = (skip_search *)search;
    bool any = s->rule == C2D_INSIDE_ANY_PART;
    c2d_line_interval interval;
    if ((any || (part->count > 2 && part->radius == 0)) &&
        c2d_clip_line(s->line, part, &interval) && (any || interval.right) &&
        c2d_line_parameter_compare(s->line, &interval.out, s->cursor) > 0 &&
        c2d_line_parameter_compare(s->line, &interval.in, s->cursor) <= 0) {
        *s->cursor = interval.out;
        s->moved = true;
    }
    return true;
}

void c2d_skip_inside(const c2d_parametric_line *line, const c2d_posed_shape *shape,
                     c2d_inside_rule rule, double enough, c2d_line_parameter *cursor) {
    skip_search s = {{.visit = skip_part}, line, rule, cursor, true};
    while (s.moved && cursor->estimate - cursor->error <= enough) {
        double error;
        c2d_dvec point = c2d_line_parameter_position(line, cursor, &error);
        s.moved = false;
        c2d_visit_posed_near(shape, point, error, &s.search);
    }
}
