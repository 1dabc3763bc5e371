/* Carries a probe into another frame, in doubles.
 *
 * A frame's axes are perpendicular and of one length k, so its inverse is its transpose over k^2,
 * and it divides every distance by k. Each coordinate found here, and each difference or quotient
 * that a gauge takes of it near its threshold, comes from fewer than 32 roundings of terms whose
 * magnitudes add up to at most twice the `scale` in c2d_view_init(). A padding of 2^-46 of that
 * scale covers them all. The two positions are subtracted first, so the scale does not grow when
 * both shapes are far away together. */
#include "shape/view.h"

#define PADDING 0x1p-46

/* The padding is never zero, and with this slowness for no motion a shift as small as it still
 * outlasts any path. So an axis without motion needs no case of its own. */
#define LEAST_PADDING 1e-70
#define GREATEST_SLOWNESS 1e100

static double slowness_of(double motion) {
    return fabs(motion) > 1 / GREATEST_SLOWNESS ? 1 / motion : GREATEST_SLOWNESS;
}

/* The map from the probe's stored points to the frame. */
typedef struct carrier {
    c2d_vec x_axis, y_axis, origin;
} carrier;

C2D_INLINE c2d_vec turn(const carrier *map, c2d_vec v) {
    return c2d_add(c2d_scale(map->x_axis, v.x), c2d_scale(map->y_axis, v.y));
}

C2D_INLINE c2d_vec carry(const carrier *map, c2d_vec2 point) {
    return c2d_add(turn(map, c2d_widen(point)), map->origin);
}

/* Adds the slab that runs along a direction of the frame, unless it would repeat a known one. */
static void add_slab(c2d_view *view, const c2d_part *probe, const carrier *map, c2d_vec along,
                     double padding) {
    if (!probe->infinite && (along.x == 0 || along.y == 0)) {
        return;
    }
    c2d_slab slab = {c2d_unit(c2d_left(along)), INFINITY, -INFINITY, 0};
    for (uint32_t i = 0; i < view->slab_count; i++) {
        if (fabs(c2d_cross(slab.axis, view->slabs[i].axis)) < 1e-6) {
            return;
        }
    }
    for (uint32_t i = 0; i < probe->count; i++) {
        double offset = c2d_dot(slab.axis, carry(map, probe->points[i]));
        slab.low = c2d_min(slab.low, offset - padding);
        slab.high = c2d_max(slab.high, offset + padding);
    }
    slab.slowness = slowness_of(c2d_dot(slab.axis, view->motion));
    view->slabs[view->slab_count++] = slab;
}

static c2d_vec farthest_from(const c2d_part *probe, c2d_vec from) {
    c2d_vec farthest = from;
    double greatest = 0;
    for (uint32_t i = 0; i < probe->count; i++) {
        c2d_vec offset = c2d_sub(c2d_widen(probe->points[i]), from);
        if (c2d_dot(offset, offset) > greatest) {
            greatest = c2d_dot(offset, offset);
            farthest = c2d_widen(probe->points[i]);
        }
    }
    return farthest;
}

/* Slabs along the edges or, if there are many, an octagon that lies along the probe's length. */
C2D_NOINLINE static void add_slabs(c2d_view *view, const c2d_part *probe, const carrier *map,
                                   double padding) {
    if (probe->count <= C2D_VIEW_SLABS) {
        for (uint32_t i = 0; i < (probe->count == 2 ? 1 : probe->count); i++) {
            c2d_vec end = c2d_widen(probe->points[c2d_part_next(probe, i)]);
            add_slab(view, probe, map, turn(map, c2d_sub(end, c2d_widen(probe->points[i]))),
                     padding);
        }
        return;
    }
    c2d_vec start = farthest_from(probe, c2d_widen(probe->points[0]));
    c2d_vec along = turn(map, c2d_sub(farthest_from(probe, start), start));
    for (uint32_t i = 0; i < C2D_VIEW_SLABS; i++) {
        add_slab(view, probe, map, along, padding);
        along = c2d_add(along, c2d_left(along));
    }
}

static const c2d_region everywhere = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};

C2D_INLINE c2d_region bounds_of(const c2d_part *probe, const carrier *map, double padding) {
    c2d_vec low = turn(map, c2d_widen(probe->points[0]));
    c2d_vec high = low;
    for (uint32_t i = 1; i < probe->count; i++) {
        c2d_vec point = turn(map, c2d_widen(probe->points[i]));
        low = (c2d_vec){c2d_min(low.x, point.x), c2d_min(low.y, point.y)};
        high = (c2d_vec){c2d_max(high.x, point.x), c2d_max(high.y, point.y)};
    }
    c2d_vec pad = {padding, padding};
    return (c2d_region){c2d_add(low, c2d_sub(map->origin, pad)),
                        c2d_add(high, c2d_add(map->origin, pad))};
}

void c2d_view_init(c2d_view *view, const c2d_scope *scope, const c2d_part *probe,
                   const c2d_frame *frame, double part_size, double magnitude) {
    view->scope = scope;
    view->slab_count = 0;
    view->part_size = part_size;
    if (!probe) {
        view->core = everywhere;
        view->radius = view->scale = 0;
        view->motion = (c2d_vec){0, 0};
        view->to_world = view->to_frame = 1;
        view->moving = false;
        return;
    }
    carrier inverse = {
        {frame->x_axis.x, frame->y_axis.x}, {frame->x_axis.y, frame->y_axis.y}, {0, 0}};
    double square = c2d_dot(frame->x_axis, frame->x_axis);
    view->to_world = 1 - 0x1p-40;
    view->to_frame = 1 + 0x1p-40;
    if (square != 1) {
        inverse.x_axis = c2d_scale(inverse.x_axis, 1 / square);
        inverse.y_axis = c2d_scale(inverse.y_axis, 1 / square);
        view->to_world *= sqrt(square);
        view->to_frame *= sqrt(square) * (1 / square);
    }
    view->radius = probe->radius;
    view->motion = turn(&inverse, c2d_widen(scope->motion));
    view->moving = scope->motion.x != 0 || scope->motion.y != 0;

    c2d_vec apart = c2d_sub(c2d_frame_position(&probe->frame), c2d_frame_position(frame));
    c2d_vec offset = c2d_sub(c2d_frame_offset(&probe->frame), c2d_frame_offset(frame));
    double scale = c2d_norm1(apart) + c2d_norm1(probe->frame.origin) + c2d_norm1(frame->origin) +
                   probe->magnitude + probe->radius;
    if (view->moving) {
        view->slowness = (c2d_vec){slowness_of(view->motion.x), slowness_of(view->motion.y)};
        scale += c2d_norm1(view->motion) * c2d_max(scope->limit, 1);
    }
    view->scale = scale + magnitude;
    double padding = scale * PADDING + LEAST_PADDING;
    carrier map = {turn(&inverse, probe->frame.x_axis), turn(&inverse, probe->frame.y_axis),
                   turn(&inverse, c2d_add(apart, offset))};
    view->core = probe->infinite ? everywhere : bounds_of(probe, &map, padding);

    c2d_vec size = c2d_sub(view->core.high, view->core.low);
    if (c2d_min(size.x, size.y) > 2 * part_size) {
        add_slabs(view, probe, &map, padding + magnitude * PADDING);
    }
}
