/* The query volume of a search, in the frame of the shape that is searched. It is the test that
 * tells which boxes of that frame are worth opening, and in what order. It errs only toward
 * opening. */
#ifndef C2D_COLLIDE_TRAVERSAL_QUERY_VOLUME_H
#define C2D_COLLIDE_TRAVERSAL_QUERY_VOLUME_H

#include "collide/traversal/parts.h"

/* A box in doubles. */
typedef struct c2d_dbox {
    c2d_dvec low, high;
} c2d_dbox;

C2D_INLINE c2d_dbox c2d_dbox_of(c2d_box box) {
    return (c2d_dbox){c2d_widen(box.min), c2d_widen(box.max)};
}

/* The stretch of a unit axis that the probe's core covers. */
typedef struct c2d_probe_slab {
    c2d_dvec axis;
    double low, high;
    double inverse_motion; /* 1 / the motion along the axis */
} c2d_probe_slab;

enum { C2D_VOLUME_SLABS = 4 };

typedef struct c2d_query_volume {
    const c2d_scope *scope;
    c2d_dbox core; /* the bounds of the probe's core, padded by every rounding error */
    double radius; /* the probe's, in the world */
    /* A length of the frame times `to_world` is at most that length in the world, and a length of
     * the world times `to_frame` is at least that length in the frame. */
    double to_world, to_frame;
    double scale; /* at least the magnitude of the probe, its path and the boxes, together */
    double part_size;
    bool moving;
    c2d_dvec motion, inverse_motion;
    /* It moves, and its radius is so large that the corners of its bounds matter. */
    bool is_round;
    /* More axes, for a probe whose bounds are large and mostly empty. */
    uint32_t slab_count;
    c2d_probe_slab slabs[C2D_VOLUME_SLABS];
} c2d_query_volume;

/* A NULL probe sees everything. `part_size` is the usual size of the parts that are searched, and
 * `magnitude` is at least |x| + |y| in every box that will be tested. */
void c2d_volume_init(c2d_query_volume *volume, const c2d_scope *scope, const c2d_part *probe,
                     const c2d_frame *frame, double part_size, double magnitude);

/* A box's *rank* is at most the fraction at which a moving probe comes within the margin of it, or
 * else at most its distance from the probe. It is wanted while that is within this bound. */
C2D_INLINE double c2d_volume_max_rank(const c2d_query_volume *volume) {
    return volume->moving ? volume->scope->limit : volume->scope->margin;
}

/* How far from the core a wanted box can be, in the frame. */
C2D_INLINE double c2d_volume_reach(const c2d_query_volume *volume) {
    return (volume->radius + volume->scope->margin) * volume->to_frame;
}

/* A region that every wanted box meets. */
C2D_INLINE c2d_dbox c2d_volume_bounds(const c2d_query_volume *volume) {
    double reach = c2d_volume_reach(volume);
    c2d_dvec path =
        volume->moving ? c2d_scale(volume->motion, volume->scope->limit) : (c2d_dvec){0, 0};
    return (c2d_dbox){{volume->core.low.x + c2d_min(path.x, 0) - reach,
                       volume->core.low.y + c2d_min(path.y, 0) - reach},
                      {volume->core.high.x + c2d_max(path.x, 0) + reach,
                       volume->core.high.y + c2d_max(path.y, 0) + reach}};
}

/* How far the probe must shift along an axis to reach a box, and to pass it. */
typedef struct c2d_shifts {
    double least, most;
} c2d_shifts;

C2D_INLINE c2d_shifts c2d_slab_shifts(const c2d_probe_slab *slab, const c2d_dbox *box) {
    c2d_dvec first = {slab->axis.x * box->low.x, slab->axis.y * box->low.y};
    c2d_dvec second = {slab->axis.x * box->high.x, slab->axis.y * box->high.y};
    return (c2d_shifts){c2d_min(first.x, second.x) + c2d_min(first.y, second.y) - slab->high,
                        c2d_max(first.x, second.x) + c2d_max(first.y, second.y) - slab->low};
}

/* Narrows a span of fractions to those at which the probe is within reach along one axis. */
C2D_INLINE void c2d_span_narrow(c2d_shifts *span, c2d_shifts shifts, double reach,
                                double inverse_motion) {
    double first = (shifts.least - reach) * inverse_motion;
    double second = (shifts.most + reach) * inverse_motion;
    span->least = c2d_max(span->least, c2d_min(first, second));
    span->most = c2d_min(span->most, c2d_max(first, second));
}

C2D_INLINE double c2d_shifts_gap(c2d_shifts shifts) {
    return c2d_max(c2d_max(shifts.least, -shifts.most), 0);
}

/* Raises the start of a span of fractions toward the first at which a round probe is within reach
 * of a box, or past its end if there is none. */
c2d_shifts c2d_span_rounded_off(c2d_shifts span, const c2d_query_volume *volume, c2d_shifts x,
                                c2d_shifts y);

/* Tells whether a box is wanted, and writes its rank. */
C2D_INLINE bool c2d_volume_test_box(const c2d_query_volume *volume, const c2d_dbox *box,
                                    double *rank) {
    c2d_shifts x = {box->low.x - volume->core.high.x, box->high.x - volume->core.low.x};
    c2d_shifts y = {box->low.y - volume->core.high.y, box->high.y - volume->core.low.y};
    if (volume->moving) {
        double reach = c2d_volume_reach(volume);
        c2d_shifts span = {0, volume->scope->limit};
        c2d_span_narrow(&span, x, reach, volume->inverse_motion.x);
        c2d_span_narrow(&span, y, reach, volume->inverse_motion.y);
        for (uint32_t i = 0; i < volume->slab_count; i++) {
            const c2d_probe_slab *slab = &volume->slabs[i];
            c2d_span_narrow(&span, c2d_slab_shifts(slab, box), reach, slab->inverse_motion);
        }
        if (volume->is_round && span.least <= span.most) {
            span = c2d_span_rounded_off(span, volume, x, y);
        }
        *rank = span.least;
        return span.least <= span.most;
    }
    double gap = c2d_length((c2d_dvec){c2d_shifts_gap(x), c2d_shifts_gap(y)});
    for (uint32_t i = 0; i < volume->slab_count; i++) {
        gap = c2d_max(gap, c2d_shifts_gap(c2d_slab_shifts(&volume->slabs[i], box)));
    }
    *rank = c2d_max(gap * volume->to_world - volume->radius, 0);
    return *rank <= volume->scope->margin;
}

/* False only if an edge is not wanted, judging by its line. It is a closer look at one whose box is
 * wanted. */
bool c2d_volume_meets_line(const c2d_query_volume *volume, c2d_vec2 from, c2d_vec2 to);

#endif
