#include "convex/minkowski.h"

static c2d_exact_vec reversed_edge(const c2d_part *part, uint32_t i) {
    return c2d_exact_vec_between(c2d_part_exact_point(part, c2d_part_next(part, i)),
                                 c2d_part_exact_point(part, i));
}

c2d_exact_vec c2d_side_vector(const c2d_minkowski *d, const c2d_side *side) {
    return side->on_b ? c2d_part_exact_edge(d->b, side->start.b)
                      : reversed_edge(d->a, side->start.a);
}

/* Parts that share a rotation have parallel edges whenever their own frames do, and there the
 * coordinates are short. */
static bool same_axes(const c2d_frame *a, const c2d_frame *b) {
    return a->x_axis.x == b->x_axis.x && a->x_axis.y == b->x_axis.y && a->y_axis.x == b->y_axis.x &&
           a->y_axis.y == b->y_axis.y;
}

int c2d_minkowski_exact_turn(const c2d_minkowski *d, uint32_t edge_a, uint32_t edge_b) {
    if (same_axes(&d->a->frame, &d->b->frame)) {
        c2d_vec2 a0 = c2d_part_point(d->a, edge_a);
        c2d_vec2 a1 = c2d_part_point(d->a, c2d_part_next(d->a, edge_a));
        c2d_vec2 b0 = c2d_part_point(d->b, edge_b);
        c2d_vec2 b1 = c2d_part_point(d->b, c2d_part_next(d->b, edge_b));
        if ((a0.x == a1.x && b0.x == b1.x) || (a0.y == a1.y && b0.y == b1.y)) {
            return 0;
        }
    }
    c2d_exact_vec along_a = reversed_edge(d->a, edge_a);
    c2d_exact_vec along_b = c2d_part_exact_edge(d->b, edge_b);
    return c2d_cross_sign(&along_b, &along_a);
}

int c2d_side_exact_height(const c2d_minkowski *d, c2d_vec2 point) {
    c2d_exact_vec direction = c2d_side_vector(d, &d->side);
    c2d_exact_vec corner = c2d_corner_vector(d, &d->side.start, point);
    return -c2d_cross_sign(&direction, &corner);
}

int c2d_side_exact_progress(const c2d_minkowski *d, const c2d_corner *corner, c2d_vec2 point) {
    c2d_exact_vec direction = c2d_side_vector(d, &d->side);
    c2d_exact_vec to_corner = c2d_corner_vector(d, corner, point);
    return -c2d_dot_sign(&direction, &to_corner);
}

/* The sign of |direction x to_corner| - radius |direction|, or 0 if the estimates cannot tell. */
static int filtered_offset_sign(const c2d_minkowski *d, c2d_dvec direction,
                                const c2d_corner *corner, c2d_vec2 point) {
    double reach = d->radius * c2d_length(direction);
    double excess = fabs(c2d_cross(direction, c2d_sub(corner->at, c2d_widen(point)))) - reach;
    double error = c2d_side_product_error(&d->side, direction, point) + 0x1p-48 * reach;
    return fabs(excess) > error ? c2d_sign(excess) : 0;
}

int c2d_side_offset(const c2d_minkowski *d, c2d_vec2 point) {
    int sign = filtered_offset_sign(d, d->side.direction, &d->side.start, point);
    if (sign != 0) {
        return sign;
    }
    c2d_exact_vec direction = c2d_side_vector(d, &d->side);
    c2d_exact_vec to_corner = c2d_corner_vector(d, &d->side.start, point);
    return c2d_offset_sign(&direction, &to_corner, d->a->radius, d->b->radius);
}

int c2d_corner_path_offset(const c2d_minkowski *d, const c2d_corner *corner,
                           const c2d_exact_vec *motion) {
    int sign = filtered_offset_sign(d, motion->estimate, corner, c2d_no_shift);
    if (sign != 0) {
        return sign;
    }
    c2d_exact_vec to_corner = c2d_corner_vector(d, corner, c2d_no_shift);
    return c2d_offset_sign(motion, &to_corner, d->a->radius, d->b->radius);
}

int c2d_corner_offset(const c2d_minkowski *d, const c2d_corner *corner, c2d_vec2 point) {
    double excess = c2d_length(c2d_sub(corner->at, c2d_widen(point))) - d->radius;
    if (fabs(excess) > 2 * d->side.error + 0x1p-48 * (d->radius + c2d_norm1(c2d_widen(point)))) {
        return c2d_sign(excess);
    }
    c2d_exact_vec to_corner = c2d_corner_vector(d, corner, point);
    return c2d_length_sign(&to_corner, d->a->radius, d->b->radius);
}

/* Makes a corner the end of the current side. Where the pair is small for its distance from the
 * origin, the estimate would not do for lengths, so the corner is worked out exactly. */
static void place_corner(c2d_minkowski *d, uint32_t a, uint32_t b) {
    c2d_corner corner = {{0, 0}, a, b};
    c2d_exact_vec vector = c2d_corner_vector(d, &corner, c2d_no_shift);
    double size = c2d_norm1(vector.estimate) + d->radius;
    if (!d->endless) {
        size += c2d_norm1(d->edge_a) + c2d_norm1(d->edge_b);
    }
    corner.at = vector.estimate;
    if (C2D_UNLIKELY(vector.error > 0x1p-32 * size)) {
        corner.at = c2d_exact_vec_accurate(&vector);
        vector.error = 0;
    }
    d->side.end = corner;
    d->side.error = vector.error + 0x1p-48 * c2d_norm1(corner.at);
}

static int turn_at(const c2d_minkowski *d, uint32_t edge_a, uint32_t edge_b) {
    return c2d_minkowski_turn(d, edge_a, c2d_neg(c2d_part_edge(d->a, edge_a)), edge_b,
                              c2d_part_edge(d->b, edge_b));
}

/* Finds, in one part, the first edge of the difference that is not before the other part's `edge`
 * in counterclockwise order: where that edge's side starts. */
static uint32_t first_edge_from(const c2d_minkowski *d, bool in_a, uint32_t edge) {
    uint32_t count = in_a ? d->a->count : d->b->count;
    if (count == 1) {
        return 0;
    }
    int before = in_a ? turn_at(d, count - 1, edge) : -turn_at(d, edge, count - 1);
    for (uint32_t i = 0; i < count; i++) {
        int turn = in_a ? turn_at(d, i, edge) : -turn_at(d, edge, i);
        if (before < 0 && turn >= 0) {
            return i;
        }
        before = turn;
    }
    /* Two parallel segments: take the edge that points the same way. */
    return c2d_dot(c2d_part_edge(d->a, in_a ? 0 : edge), c2d_part_edge(d->b, in_a ? edge : 0)) > 0;
}

void c2d_minkowski_step_strip(c2d_minkowski *d) {
    c2d_side *side = &d->side;
    side->on_b = d->b->infinite;
    side->on_a = !side->on_b;
    uint32_t edge = 2 - d->left_b--;
    uint32_t support = first_edge_from(d, side->on_b, edge);
    place_corner(d, side->on_b ? support : edge, side->on_b ? edge : support);
    side->start = side->end;
    side->direction = side->on_b ? c2d_part_edge(d->b, edge) : c2d_neg(c2d_part_edge(d->a, edge));
    if ((side->on_b ? d->a : d->b)->count > 1 && turn_at(d, side->end.a, side->end.b) == 0) {
        side->on_a = side->on_b = true;
        side->direction = c2d_part_edge(d->b, side->end.b);
    }
}

static bool on_axes(const c2d_frame *frame) { return frame->pose.s == 0 || frame->pose.c == 0; }

void c2d_minkowski_start(c2d_minkowski *d, const c2d_part *a, const c2d_part *b) {
    d->a = a;
    d->b = b;
    d->radius = (double)a->radius + b->radius;
    d->endless = a->infinite || b->infinite;
    d->aligned = on_axes(&a->frame) && on_axes(&b->frame);
    if (C2D_UNLIKELY(d->endless)) {
        d->left_a = 0;
        d->left_b = a->infinite && b->infinite && turn_at(d, 0, 0) != 0 ? 0 : 2;
        d->edge_a = d->edge_b = (c2d_dvec){0, 0};
        place_corner(d, 0, 0);
        return;
    }
    d->left_a = a->count > 1 ? a->count : 0;
    d->left_b = b->count > 1 ? b->count : 0;
    uint32_t first = b->count > 1 ? first_edge_from(d, true, 0) : 0;
    d->edge_a = c2d_neg(c2d_part_edge(a, first));
    d->edge_b = c2d_part_edge(b, 0);
    place_corner(d, first, 0);
}
