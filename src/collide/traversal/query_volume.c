/* Maps a probe into another frame, in doubles.
 *
 * A frame's axes are perpendicular and of one length k, so its inverse is its transpose over k^2,
 * and it divides every distance by k. Each coordinate found here, and each difference or quotient
 * that a box test takes of it near its threshold, comes from fewer than 32 roundings of terms whose
 * magnitudes add up to at most twice the `scale` in c2d_volume_init(). A padding of 2^-46 of that
 * scale covers them all. The two positions are subtracted first, so the scale does not grow when
 * both shapes are far away together. */
#include "collide/traversal/query_volume.h"

#include "spatial/box.h"

#define PADDING 0x1p-46

/* Covers the roundings that are relative to a distance or a margin. */
#define SLACK 0x1p-40

/* The padding is never zero, and an axis without motion gets so large an inverse that even that
 * shift takes longer than any path. So an axis without motion needs no case of its own. */
#define LEAST_PADDING 1e-70
#define GREATEST_INVERSE_MOTION 1e100

static double inverse_motion_of(double motion) {
    return fabs(motion) > 1 / GREATEST_INVERSE_MOTION ? 1 / motion : GREATEST_INVERSE_MOTION;
}

/* The map from the probe's stored points to the frame. */
typedef struct frame_map {
    c2d_dvec x_axis, y_axis, origin;
} frame_map;

C2D_INLINE c2d_dvec map_direction(const frame_map *map, c2d_dvec v) {
    return c2d_add(c2d_scale(map->x_axis, v.x), c2d_scale(map->y_axis, v.y));
}

C2D_INLINE c2d_dvec map_point(const frame_map *map, c2d_vec2 point) {
    return c2d_add(map_direction(map, c2d_widen(point)), map->origin);
}

/* Adds the slab that runs along a direction of the frame, unless it would repeat a known one. */
static void add_slab(c2d_query_volume *volume, const c2d_part *probe, const frame_map *map,
                     c2d_dvec along, double padding) {
    if (!probe->infinite && (along.x == 0 || along.y == 0)) {
        return;
    }
    c2d_probe_slab slab = {c2d_unit(c2d_left(along)), INFINITY, -INFINITY, 0};
    for (uint32_t i = 0; i < volume->slab_count; i++) {
        if (fabs(c2d_cross(slab.axis, volume->slabs[i].axis)) < 1e-6) {
            return;
        }
    }
    for (uint32_t i = 0; i < probe->count; i++) {
        double offset = c2d_dot(slab.axis, map_point(map, probe->points[i]));
        slab.low = c2d_min(slab.low, offset - padding);
        slab.high = c2d_max(slab.high, offset + padding);
    }
    slab.inverse_motion = inverse_motion_of(c2d_dot(slab.axis, volume->motion));
    volume->slabs[volume->slab_count++] = slab;
}

static c2d_dvec farthest_from(const c2d_part *probe, c2d_dvec from) {
    c2d_dvec farthest = from;
    double greatest = 0;
    for (uint32_t i = 0; i < probe->count; i++) {
        c2d_dvec offset = c2d_sub(c2d_widen(probe->points[i]), from);
        if (c2d_dot(offset, offset) > greatest) {
            greatest = c2d_dot(offset, offset);
            farthest = c2d_widen(probe->points[i]);
        }
    }
    return farthest;
}

/* Slabs along the edges or, if there are many, an octagon that lies along the probe's length. */
C2D_NOINLINE static void add_slabs(c2d_query_volume *volume, const c2d_part *probe, frame_map map,
                                   double padding) {
    if (probe->count <= C2D_VOLUME_SLABS) {
        for (uint32_t i = 0; i < (probe->count == 2 ? 1 : probe->count); i++) {
            c2d_dvec end = c2d_widen(probe->points[c2d_part_next(probe, i)]);
            add_slab(volume, probe, &map,
                     map_direction(&map, c2d_sub(end, c2d_widen(probe->points[i]))), padding);
        }
        return;
    }
    c2d_dvec start = farthest_from(probe, c2d_widen(probe->points[0]));
    c2d_dvec along = map_direction(&map, c2d_sub(farthest_from(probe, start), start));
    for (uint32_t i = 0; i < C2D_VOLUME_SLABS; i++) {
        add_slab(volume, probe, &map, along, padding);
        along = c2d_add(along, c2d_left(along));
    }
}

static const c2d_dbox everywhere = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};

static c2d_dbox mapped_bounds(const c2d_part *probe, const frame_map *map) {
    c2d_dbox bounds = {everywhere.high, everywhere.low};
    for (uint32_t i = 0; i < probe->count; i++) {
        c2d_dvec point = map_point(map, probe->points[i]);
        bounds.low = (c2d_dvec){c2d_min(bounds.low.x, point.x), c2d_min(bounds.low.y, point.y)};
        bounds.high = (c2d_dvec){c2d_max(bounds.high.x, point.x), c2d_max(bounds.high.y, point.y)};
    }
    return bounds;
}

/* Neither the pose nor a flip turns the frame. */
C2D_INLINE bool is_upright(const c2d_frame *frame) {
    return frame->pose.c == 1 && frame->pose.s == 0 && frame->x_axis.x + frame->y_axis.y == 2;
}

/* Each of the next two sets the volume's factors, its motion and the unpadded bounds of its core.
 * The probe's position is `apart` from the frame's. */

C2D_INLINE frame_map shift_probe(c2d_query_volume *volume, const c2d_part *probe,
                                 const c2d_frame *frame, c2d_dvec apart) {
    c2d_dvec origin = c2d_add(apart, c2d_sub(probe->frame.origin, frame->origin));
    c2d_box box = {probe->points[0], probe->points[0]};
    for (uint32_t i = 1; i < probe->count; i++) {
        box = c2d_box_union(box, (c2d_box){probe->points[i], probe->points[i]});
    }
    volume->to_world = 1 - SLACK;
    volume->to_frame = 1 + SLACK;
    volume->motion = c2d_widen(volume->scope->motion);
    volume->core =
        (c2d_dbox){c2d_add(c2d_widen(box.min), origin), c2d_add(c2d_widen(box.max), origin)};
    return (frame_map){{1, 0}, {0, 1}, origin};
}

C2D_NOINLINE static frame_map rotate_probe(c2d_query_volume *volume, const c2d_part *probe,
                                           const c2d_frame *frame, c2d_dvec apart) {
    double square = c2d_dot(frame->x_axis, frame->x_axis);
    frame_map inverse = {c2d_scale((c2d_dvec){frame->x_axis.x, frame->y_axis.x}, 1 / square),
                         c2d_scale((c2d_dvec){frame->x_axis.y, frame->y_axis.y}, 1 / square),
                         {0, 0}};
    c2d_dvec offset = c2d_sub(c2d_frame_offset(&probe->frame), c2d_frame_offset(frame));
    frame_map map = {map_direction(&inverse, probe->frame.x_axis),
                     map_direction(&inverse, probe->frame.y_axis),
                     map_direction(&inverse, c2d_add(apart, offset))};
    volume->to_world = sqrt(square) * (1 - SLACK);
    volume->to_frame = sqrt(square) * (1 / square) * (1 + SLACK);
    volume->motion = map_direction(&inverse, c2d_widen(volume->scope->motion));
    volume->core = mapped_bounds(probe, &map);
    return map;
}

/* The pieces of a fan have nearly the same long, low bounds, of which each fills little. They are
 * also so long that they inflate the usual size of their neighbours. */
static bool is_sliver(const c2d_part *probe, c2d_dvec size) {
    return probe->labels && probe->count <= C2D_VOLUME_SLABS &&
           c2d_max(size.x, size.y) > 8 * c2d_min(size.x, size.y);
}

void c2d_volume_init(c2d_query_volume *volume, const c2d_scope *scope, const c2d_part *probe,
                     const c2d_frame *frame, double part_size, double magnitude) {
    if (!probe) {
        *volume = (c2d_query_volume){.scope = scope,
                                     .core = everywhere,
                                     .to_world = 1,
                                     .to_frame = 1,
                                     .part_size = part_size};
        return;
    }
    volume->scope = scope;
    volume->slab_count = 0;
    volume->part_size = part_size;
    volume->radius = probe->radius;
    volume->moving = scope->motion.x != 0 || scope->motion.y != 0;
    volume->is_round = volume->moving && volume->radius > 2 * part_size;

    c2d_dvec apart = c2d_sub(c2d_frame_position(&probe->frame), c2d_frame_position(frame));
    frame_map map = is_upright(frame) && is_upright(&probe->frame)
                        ? shift_probe(volume, probe, frame, apart)
                        : rotate_probe(volume, probe, frame, apart);
    double scale = c2d_norm1(apart) + c2d_norm1(probe->frame.origin) + c2d_norm1(frame->origin) +
                   probe->magnitude + probe->radius;
    if (volume->moving) {
        volume->inverse_motion =
            (c2d_dvec){inverse_motion_of(volume->motion.x), inverse_motion_of(volume->motion.y)};
        scale += c2d_norm1(volume->motion);
    }
    volume->scale = scale + magnitude;
    double padding = scale * PADDING + LEAST_PADDING;
    double growth = probe->infinite ? INFINITY : padding;
    volume->core = (c2d_dbox){c2d_sub(volume->core.low, (c2d_dvec){growth, growth}),
                              c2d_add(volume->core.high, (c2d_dvec){growth, growth})};

    c2d_dvec size = c2d_sub(volume->core.high, volume->core.low);
    if (c2d_min(size.x, size.y) > 2 * part_size || is_sliver(probe, size) ||
        (scope->outlines && probe->count == 2)) {
        add_slabs(volume, probe, map, padding + magnitude * PADDING);
    }
}

/* The probe's bounds cover a stretch of the line's normal, which their motion lengthens. */
bool c2d_volume_meets_line(const c2d_query_volume *volume, c2d_vec2 from, c2d_vec2 to) {
    if (from.x == to.x || from.y == to.y) {
        return true;
    }
    c2d_dvec axis = c2d_unit(c2d_left(c2d_sub(c2d_widen(to), c2d_widen(from))));
    double offset = c2d_dot(axis, c2d_widen(from));
    double reach = c2d_volume_reach(volume) + volume->scale * PADDING;
    double path = volume->moving ? c2d_dot(axis, volume->motion) * volume->scope->limit : 0;
    c2d_shifts shifts = c2d_slab_shifts(&(c2d_probe_slab){axis, offset, offset, 0}, &volume->core);
    return shifts.least + c2d_min(path, 0) <= reach && shifts.most + c2d_max(path, 0) >= -reach;
}

/* Newton's steps. The gap is a convex function of the fraction, so none of them overshoots. */
c2d_shifts c2d_span_rounded_off(c2d_shifts span, const c2d_query_volume *volume, c2d_shifts x,
                                c2d_shifts y) {
    double reach = c2d_volume_reach(volume);
    for (int step = 0; step < 3 && span.least <= span.most; step++) {
        c2d_dvec moved = c2d_scale(volume->motion, span.least);
        c2d_dvec gap = {c2d_clamp(moved.x, x.least, x.most) - moved.x,
                        c2d_clamp(moved.y, y.least, y.most) - moved.y};
        double distance = c2d_length(gap);
        if (distance <= reach) {
            break;
        }
        double closing = c2d_dot(gap, volume->motion) / distance;
        span.least += (distance - reach) * inverse_motion_of(c2d_max(closing, 0));
    }
    return span;
}
