/* Exact vectors: their estimates, and their values as sums of doubles. */
#include "exact/doubles.h"
#include "exact/predicates.h"

const c2d_frame c2d_world_frame = {{1, 0}, {0, 1}, {0, 0}, {0, 0, 1, 0}};

c2d_exact_vec c2d_exact_vec_shifted(c2d_exact_point from, c2d_exact_point to, c2d_vec2 shift) {
    c2d_dvec head = c2d_widen(to.point);
    c2d_dvec tail = c2d_widen(from.point);
    c2d_dvec estimate;
    double magnitude;
    if (from.frame == to.frame) {
        c2d_dvec local = c2d_sub(head, tail);
        estimate = c2d_frame_turn(to.frame, local);
        magnitude = c2d_norm1(local);
    } else {
        c2d_dvec apart = c2d_sub(c2d_frame_position(to.frame), c2d_frame_position(from.frame));
        c2d_dvec turned = c2d_sub(c2d_frame_turn(to.frame, head), c2d_frame_turn(from.frame, tail));
        c2d_dvec cells = c2d_sub(c2d_frame_offset(to.frame), c2d_frame_offset(from.frame));
        estimate = c2d_add(c2d_add(turned, cells), apart);
        magnitude = (c2d_norm1(head) + c2d_norm1(tail)) + c2d_norm1(apart) +
                    (c2d_norm1(to.frame->origin) + c2d_norm1(from.frame->origin));
    }
    /* No term is rounded more than six times, and 2^-50 allows for eight. */
    c2d_dvec extra = c2d_widen(shift);
    return (c2d_exact_vec){c2d_add(estimate, extra), 0x1p-50 * (magnitude + c2d_norm1(extra)), to,
                           from, shift};
}

c2d_exact_vec c2d_exact_vec_between(c2d_exact_point from, c2d_exact_point to) {
    return c2d_exact_vec_shifted(from, to, (c2d_vec2){0, 0});
}

c2d_exact_vec c2d_exact_vec_of(c2d_vec2 value) {
    c2d_exact_point zero = {&c2d_world_frame, {0, 0}};
    return (c2d_exact_vec){c2d_widen(value), 0, zero, zero, value};
}

/* A vector as a sum of vectors whose coordinates are exact doubles. */
enum { MAX_TERMS = 15 };
typedef struct term_list {
    double x[MAX_TERMS], y[MAX_TERMS];
    uint32_t count;
} term_list;

C2D_INLINE void add_term(term_list *list, c2d_dvec term, double factor) {
    list->x[list->count] = term.x * factor;
    list->y[list->count] = term.y * factor;
    list->count++;
}

/* A cell's origin can have 53 bits, so it is multiplied in halves unless it need not be turned. */
C2D_INLINE void add_origin(term_list *list, const c2d_frame *frame, double sign) {
    c2d_dvec origin = frame->origin;
    c2d_dvec rotation = {frame->pose.c, frame->pose.s};
    if (origin.x == 0 && origin.y == 0) {
        return;
    }
    if (rotation.x == 1 && rotation.y == 0) {
        add_term(list, origin, sign);
        return;
    }
    c2d_dvec high = {c2d_leading_half(origin.x), c2d_leading_half(origin.y)};
    add_term(list, rotation, sign * high.x);
    add_term(list, c2d_left(rotation), sign * high.y);
    add_term(list, rotation, sign * (origin.x - high.x));
    add_term(list, c2d_left(rotation), sign * (origin.y - high.y));
}

/* Terms that tend to cancel are neighbours, which keeps partial sums short. */
C2D_INLINE void list_terms(const c2d_exact_vec *v, term_list *list) {
    const c2d_frame *head = v->head.frame;
    const c2d_frame *tail = v->tail.frame;
    list->count = 0;
    if (head != tail) {
        add_term(list, c2d_frame_position(head), 1);
        add_term(list, c2d_frame_position(tail), -1);
        add_origin(list, head, 1);
        add_origin(list, tail, -1);
    }
    add_term(list, head->x_axis, v->head.point.x);
    add_term(list, tail->x_axis, -v->tail.point.x);
    add_term(list, head->y_axis, v->head.point.y);
    add_term(list, tail->y_axis, -v->tail.point.y);
    add_term(list, c2d_widen(v->shift), 1);
}

bool c2d_exact_vec_fits_doubles(const c2d_exact_vec *v, c2d_dvec *out) {
    if (v->error == 0) {
        *out = v->estimate;
        return true;
    }
    term_list list;
    list_terms(v, &list);
    c2d_dvec total = {list.x[0], list.y[0]};
    bool exact = true;
    for (uint32_t i = 1; i < list.count; i++) {
        c2d_dvec sum = {total.x + list.x[i], total.y + list.y[i]};
        exact &= c2d_sum_is_exact(total.x, list.x[i], sum.x);
        exact &= c2d_sum_is_exact(total.y, list.y[i], sum.y);
        total = sum;
    }
    *out = total;
    return exact;
}

void c2d_exact_vec_value(const c2d_exact_vec *v, c2d_bigfloat_vec *out) {
    term_list list;
    list_terms(v, &list);
    c2d_bigfloat_sum(&out->x, list.x, list.count);
    c2d_bigfloat_sum(&out->y, list.y, list.count);
}

c2d_dvec c2d_exact_vec_accurate(const c2d_exact_vec *v) {
    c2d_dvec value;
    if (c2d_exact_vec_fits_doubles(v, &value)) {
        return value;
    }
    c2d_bigfloat_vec exact;
    c2d_exact_vec_value(v, &exact);
    return (c2d_dvec){c2d_bigfloat_estimate(&exact.x), c2d_bigfloat_estimate(&exact.y)};
}

bool c2d_exact_vec_is_zero(const c2d_exact_vec *v) {
    if (fabs(v->estimate.x) > v->error || fabs(v->estimate.y) > v->error) {
        return false;
    }
    return c2d_norm1(c2d_exact_vec_accurate(v)) == 0;
}
