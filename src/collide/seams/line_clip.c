#include "collide/seams/line_clip.h"

typedef struct cutting {
    const c2d_parametric_line *ruler;
    const c2d_part *part;
    c2d_chord *chord;
    bool found;
} cutting;

static void include_mark(cutting *c, c2d_line_parameter_kind kind, uint32_t vertex) {
    c2d_vec2 end = c2d_part_point(c->part, c2d_part_next(c->part, vertex));
    c2d_line_parameter mark = c2d_line_parameter_of(
        c->ruler, kind, c2d_part_exact_point(c->part, vertex), end, c->part->radius);
    if (!c->found) {
        c->chord->in = c->chord->out = mark;
        c->found = true;
    } else if (c2d_line_parameter_compare(c->ruler, &mark, &c->chord->out) > 0) {
        c->chord->out = mark;
    } else if (c2d_line_parameter_compare(c->ruler, &mark, &c->chord->in) < 0) {
        c->chord->in = mark;
    }
}

static int side_of_vertex(const cutting *c, uint32_t i) {
    c2d_exact_vec to_vertex =
        c2d_exact_vec_between(c->ruler->origin, c2d_part_exact_point(c->part, i));
    return c2d_cross_sign(&c->ruler->direction, &to_vertex);
}

static void cut_sharp(cutting *c) {
    uint32_t count = c->part->count;
    int first = side_of_vertex(c, 0);
    int side = first;
    for (uint32_t i = 0; i < count; i++) {
        int next = i + 1 < count ? side_of_vertex(c, i + 1) : first;
        if (side == 0) {
            include_mark(c, C2D_PARAMETER_FOOT, i);
        } else if (next == -side && (count > 2 || i == 0)) {
            include_mark(c, C2D_PARAMETER_EDGE, i);
        }
        c->chord->left |= side > 0;
        c->chord->right |= side < 0;
        side = next;
    }
}

/* The outline is made of the discs' arcs and the edges moved outward. */
static void cut_round(cutting *c) {
    const c2d_part *part = c->part;
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_exact_vec to_vertex =
            c2d_exact_vec_between(c->ruler->origin, c2d_part_exact_point(part, i));
        int side = c2d_cross_sign(&c->ruler->direction, &to_vertex);
        int gap = c2d_offset_sign(&c->ruler->direction, &to_vertex, part->radius, 0);
        c->chord->left |= side > 0 || gap < 0;
        c->chord->right |= side < 0 || gap < 0;
        if (gap <= 0) {
            include_mark(c, C2D_PARAMETER_DISC_IN, i);
            include_mark(c, C2D_PARAMETER_DISC_OUT, i);
        }
        if (part->count > 1) {
            c2d_exact_vec edge = c2d_part_exact_edge(part, i);
            if (c2d_parametric_line_offset_side(c->ruler, edge.tail, &edge, part->radius) *
                    c2d_parametric_line_offset_side(c->ruler, edge.head, &edge, part->radius) <
                0) {
                include_mark(c, C2D_PARAMETER_EDGE, i);
            }
        }
    }
}

bool c2d_part_chord(const c2d_parametric_line *ruler, const c2d_part *part, c2d_chord *out) {
    cutting c = {ruler, part, out, false};
    out->left = out->right = false;
    if (part->radius > 0) {
        cut_round(&c);
    } else {
        cut_sharp(&c);
    }
    return c.found;
}

c2d_dvec c2d_line_parameter_position(const c2d_parametric_line *ruler,
                                     const c2d_line_parameter *mark, double *error) {
    c2d_dvec origin = c2d_exact_point_position(ruler->origin);
    double length = c2d_norm1(ruler->direction.estimate);
    *error = 2 * mark->error * length + 0x1p-49 * c2d_norm1(origin) +
             fabs(mark->estimate) * (2 * ruler->direction.error + 0x1p-49 * length);
    return c2d_add_scaled(origin, ruler->direction.estimate, mark->estimate);
}

typedef struct skipping {
    c2d_search search;
    const c2d_parametric_line *ruler;
    c2d_cover cover;
    c2d_line_parameter *cursor;
    bool moved;
} skipping;

static bool skip_part(c2d_search *search, const c2d_part *part) {
    skipping *s = (skipping *)search;
    bool any = s->cover == C2D_COVER_ANY;
    c2d_chord chord;
    if ((any || (part->count > 2 && part->radius == 0)) && c2d_part_chord(s->ruler, part, &chord) &&
        (any || chord.right) && c2d_line_parameter_compare(s->ruler, &chord.out, s->cursor) > 0 &&
        c2d_line_parameter_compare(s->ruler, &chord.in, s->cursor) <= 0) {
        *s->cursor = chord.out;
        s->moved = true;
    }
    return true;
}

void c2d_skip_cover(const c2d_parametric_line *ruler, const c2d_posed_shape *shape, c2d_cover cover,
                    double enough, c2d_line_parameter *cursor) {
    skipping s = {{.visit = skip_part}, ruler, cover, cursor, true};
    while (s.moved && cursor->estimate - cursor->error <= enough) {
        double error;
        c2d_dvec point = c2d_line_parameter_position(ruler, cursor, &error);
        s.moved = false;
        c2d_visit_posed_near(shape, point, error, &s.search);
    }
}
