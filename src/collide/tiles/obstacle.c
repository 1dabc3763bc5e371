#include "collide/tiles/obstacle.h"

/* How far a core reaches in a direction. */
C2D_INLINE double grid_support(const c2d_grid_shape *shape, c2d_dvec direction) {
    const double *core = shape->core;
    if (shape->count == 0) {
        return c2d_max(-direction.x * core[0], direction.x * core[2]) +
               c2d_max(-direction.y * core[1], direction.y * core[3]);
    }
    double support = -INFINITY;
    for (uint32_t i = 0; i < shape->count; i++) {
        support = c2d_max(support, c2d_dot(direction, shape->points[i]));
    }
    return support;
}

void c2d_tile_obstacle_add_slants(c2d_tile_obstacle *obstacle) {
    const c2d_grid_shape *own = &obstacle->probe->shape;
    const c2d_grid_shape *tile = &obstacle->tile;
    double *gaps = obstacle->gaps + C2D_AXIS_SIDES;
    c2d_dvec *normals = obstacle->slant_normals;
    for (uint32_t i = 0; i < tile->slant_count; i++) {
        c2d_half_plane edge = tile->slants[i];
        *normals++ = edge.normal;
        *gaps++ = -grid_support(own, c2d_neg(edge.normal)) - edge.offset - obstacle->radius;
    }
    for (uint32_t i = 0; i < own->slant_count; i++) {
        c2d_half_plane edge = own->slants[i];
        *normals++ = c2d_neg(edge.normal);
        *gaps++ = -grid_support(tile, c2d_neg(edge.normal)) - edge.offset - obstacle->radius;
    }
    obstacle->count += tile->slant_count + own->slant_count;
}

double c2d_tile_gap_along(const c2d_tile_obstacle *obstacle, c2d_dvec normal) {
    return -grid_support(&obstacle->probe->shape, c2d_neg(normal)) -
           grid_support(&obstacle->tile, normal) - obstacle->radius;
}

typedef struct face_span {
    double low, high;
} face_span;

/* Where the vertices that reach furthest in a direction, to within the margin, lie along a tangent.
 */
C2D_INLINE face_span span_of_face(const c2d_grid_shape *shape, c2d_dvec direction, c2d_dvec tangent,
                                  double margin) {
    const double *core = shape->core;
    if (shape->count == 0) {
        c2d_dvec size = {core[0] + core[2], core[1] + core[3]};
        c2d_dvec rise = {direction.x * size.x, direction.y * size.y};
        c2d_dvec first = {-core[0] + size.x * (rise.x > margin),
                          -core[1] + size.y * (rise.y > margin)};
        double start = c2d_dot(first, tangent);
        double end = start + tangent.x * size.x * (fabs(rise.x) <= margin) +
                     tangent.y * size.y * (fabs(rise.y) <= margin);
        return (face_span){c2d_min(start, end), c2d_max(start, end)};
    }
    double least = grid_support(shape, direction) - margin;
    face_span span = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < shape->count; i++) {
        if (c2d_dot(shape->points[i], direction) >= least) {
            double along = c2d_dot(shape->points[i], tangent);
            span = (face_span){c2d_min(span.low, along), c2d_max(span.high, along)};
        }
    }
    return span;
}

typedef struct facing_spans {
    face_span probe, tile;
} facing_spans;

static facing_spans spans_across(const c2d_tile_obstacle *obstacle, c2d_dvec normal,
                                 c2d_dvec shift) {
    const c2d_tile_probe *probe = obstacle->probe;
    c2d_dvec tangent = c2d_left(normal);
    double moved = c2d_dot(shift, tangent);
    face_span own = span_of_face(&probe->shape, c2d_neg(normal), tangent, probe->margin);
    return (facing_spans){{own.low + moved, own.high + moved},
                          span_of_face(&obstacle->tile, normal, tangent, probe->margin)};
}

c2d_tile_touch c2d_slanted_touch(const c2d_tile_obstacle *obstacle, c2d_dvec normal,
                                 c2d_dvec shift) {
    facing_spans spans = spans_across(obstacle, normal, shift);
    c2d_dvec foot =
        c2d_scale(normal, grid_support(&obstacle->tile, normal) + obstacle->tile.radius);
    double start = c2d_clamp(spans.probe.low, spans.tile.low, spans.tile.high);
    double end = c2d_clamp(spans.probe.high, spans.tile.low, spans.tile.high);
    return (c2d_tile_touch){{c2d_add_scaled(foot, c2d_left(normal), start),
                             c2d_add_scaled(foot, c2d_left(normal), end)}};
}

/* The nearest point of a convex polygon is on the side that a point is furthest outside. */
c2d_core_offset c2d_slanted_core_offset(const c2d_tile_obstacle *obstacle, c2d_dvec shift) {
    uint32_t side;
    double greatest = c2d_tile_widest_gap(obstacle, shift, &side);
    c2d_dvec normal = c2d_side_normal(obstacle, side);
    facing_spans spans = spans_across(obstacle, normal, shift);
    double beyond = spans.probe.low - spans.tile.high;
    double before = spans.tile.low - spans.probe.high;
    return (c2d_core_offset){c2d_add_scaled(c2d_scale(normal, greatest + obstacle->radius),
                                            c2d_left(normal),
                                            c2d_max(beyond, 0) - c2d_max(before, 0)),
                             -c2d_max(beyond, before)};
}

/* Two points within the radius show a hit, and an axis with a gap shows a miss. Each face may be a
 * margin short of its core's true reach. */
static c2d_tile_answer test_rounded(const c2d_tile_obstacle *obstacle) {
    double margin = obstacle->probe->margin;
    c2d_core_offset offset = c2d_tile_core_offset(obstacle, (c2d_dvec){0, 0});
    double distance = c2d_length(offset.vector);
    bool is_flush =
        obstacle->axis_error == 0 && c2d_cores_are_boxes(obstacle) && offset.inset > margin;
    if (is_flush || distance < obstacle->radius - 4 * margin) {
        return C2D_TILES_HIT;
    }
    return c2d_tile_gap_along(obstacle, c2d_scale(offset.vector, 1 / distance)) > margin
               ? C2D_TILES_MISS
               : C2D_TILES_UNSURE;
}

c2d_tile_answer c2d_tile_obstacle_test(const c2d_tile_obstacle *obstacle) {
    const double *gaps = obstacle->gaps;
    double margin = obstacle->probe->margin;
    double along_axes = c2d_max(c2d_max(gaps[0], gaps[1]), c2d_max(gaps[2], gaps[3]));
    double slanted = -INFINITY;
    for (uint32_t i = C2D_AXIS_SIDES; i < obstacle->count; i++) {
        slanted = c2d_max(slanted, gaps[i]);
    }
    if (c2d_max(along_axes - obstacle->axis_error, slanted - margin) > 0) {
        return C2D_TILES_MISS;
    }
    /* No two sides are more than a quarter turn apart, so an arc is within 0.3 radii of them. */
    double widest = c2d_max(along_axes + obstacle->axis_error, slanted + margin);
    if (widest < -0.3 * obstacle->radius && (obstacle->radius == 0 || widest < -margin)) {
        return C2D_TILES_HIT;
    }
    return c2d_tile_radius_is_resolved(obstacle) ? test_rounded(obstacle) : C2D_TILES_UNSURE;
}
