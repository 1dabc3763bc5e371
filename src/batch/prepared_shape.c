/* Preparing a batch's shape: a bounding circle to cull by, and its convex parts in world axes. */
#include "batch/prepared_shape.h"

#include "collide/traversal/parts.h"
#include "shape/composite.h"
#include "spatial/box.h"

typedef struct hull_listing {
    c2d_search search;
    c2d_prepared_shape *prepared;
    size_t most_edges;
} hull_listing;

/* The positions are subtracted first, so the result is good to 2^-50 of the terms in `size`. */
static c2d_dvec from_origin(const c2d_prepared_shape *prepared, const c2d_frame *frame,
                            c2d_dvec point) {
    return c2d_add(c2d_frame_turn(frame, point),
                   c2d_sub(c2d_frame_position(frame), c2d_widen(prepared->origin)));
}

static c2d_hull_edge hull_edge_of(const c2d_prepared_shape *prepared, const c2d_part *part,
                                  uint32_t i) {
    c2d_dvec start = from_origin(prepared, &part->frame, c2d_widen(part->points[i]));
    if (part->count == 1) {
        return (c2d_hull_edge){.start = c2d_narrow(start)};
    }
    c2d_dvec edge = c2d_part_edge(part, i);
    c2d_dvec along = c2d_unit(edge);
    double half_length = c2d_dot(along, edge) / 2;
    return (c2d_hull_edge){.start = c2d_narrow(start),
                           .normal = c2d_narrow(c2d_right(along)),
                           .offset = (float)c2d_dot(c2d_right(along), start),
                           .middle = (float)(c2d_dot(along, start) + half_length),
                           .half_length = part->infinite ? C2D_ENDLESS : (float)half_length};
}

static bool is_rect(const c2d_part *part) {
    const c2d_vec2 *p = part->points;
    return part->count == 4 &&
           ((p[0].y == p[1].y && p[1].x == p[2].x && p[2].y == p[3].y && p[3].x == p[0].x) ||
            (p[0].x == p[1].x && p[1].y == p[2].y && p[2].x == p[3].x && p[3].y == p[0].y));
}

/* The part is no tile, so it is neither mirrored nor offset. */
static void add_hull(c2d_prepared_shape *prepared, const c2d_part *part) {
    c2d_hull_edge *edges = prepared->edges + prepared->edge_count;
    c2d_box bounds = c2d_box_empty();
    for (uint32_t i = 0; i < part->count; i++) {
        edges[i] = hull_edge_of(prepared, part, i);
        bounds = c2d_box_union(bounds, (c2d_box){edges[i].start, edges[i].start});
    }
    float half_width = is_rect(part) ? edges[1].half_length : 0;
    c2d_dvec low = c2d_widen(bounds.min);
    c2d_dvec high = c2d_widen(bounds.max);
    prepared->hulls[prepared->hull_count++] =
        (c2d_hull){.edges = edges,
                   .edge_count = part->count > 1 ? part->count : 0,
                   .vertex_count = part->infinite ? 0 : part->count,
                   .radius = part->radius,
                   .centre = c2d_narrow(c2d_scale(c2d_add(low, high), 0.5)),
                   .half = part->infinite ? (c2d_vec2){C2D_ENDLESS, C2D_ENDLESS}
                                          : c2d_narrow(c2d_scale(c2d_sub(high, low), 0.5)),
                   .is_obb = part->count == 2 || is_rect(part),
                   .normal = edges->normal,
                   .own_centre = {edges->offset - half_width, edges->middle},
                   .own_half = {half_width, edges->half_length}};
    prepared->edge_count += part->count;
}

static bool list_part(c2d_search *search, const c2d_part *part) {
    hull_listing *list = (hull_listing *)search;
    c2d_prepared_shape *prepared = list->prepared;
    if (prepared->hull_count == C2D_PREPARED_HULLS ||
        prepared->edge_count + part->count > list->most_edges) {
        return false;
    }
    add_hull(prepared, part);
    return true;
}

static void list_tilemap(c2d_prepared_shape *prepared, const c2d_tilemap *map,
                         const c2d_pose *pose) {
    c2d_part cell = c2d_part_of(map->full_cell, 4, 0, pose);
    c2d_dvec x_axis = cell.frame.x_axis;
    c2d_dvec y_axis = cell.frame.y_axis;
    double square = c2d_dot(x_axis, x_axis);
    add_hull(prepared, &cell);
    prepared->map = map;
    prepared->col_step = c2d_narrow(c2d_scale(x_axis, map->tile_size.x));
    prepared->row_step = c2d_narrow(c2d_scale(y_axis, map->tile_size.y));
    prepared->to_cols = c2d_narrow(c2d_scale(x_axis, map->inverse_size.x / square));
    prepared->to_rows = c2d_narrow(c2d_scale(y_axis, map->inverse_size.y / square));
}

static c2d_prepared_kind list_parts(c2d_prepared_shape *prepared, const c2d_shape *shape,
                                    const c2d_pose *pose, size_t elements) {
    prepared->hull_count = prepared->edge_count = 0;

    if (c2d_shape_is_grid(shape)) {
        /* Floats could not count cells that are any smaller or more numerous. */
        const c2d_tilemap *map = c2d_tilemap_of(shape);
        if (c2d_min(map->tile_size.x, map->tile_size.y) < 1e-18 || map->cols >= 1 << 23 ||
            map->rows >= 1 << 23 || shape->convex.tag == C2D_TAG_SHIFTED_BITMAP) {
            return C2D_PREPARED_INDEXED;
        }
        list_tilemap(prepared, map, pose);
        return C2D_PREPARED_TILES;
    }
    hull_listing list = {{.visit = list_part},
                         prepared,
                         elements < C2D_PREPARED_EDGES / 8 ? 8 * elements : C2D_PREPARED_EDGES};
    if (!c2d_visit_parts(shape, pose, &list.search)) {
        return C2D_PREPARED_INDEXED;
    }
    if (prepared->hull_count != 1) {
        return C2D_PREPARED_LISTED;
    }
    if (prepared->edge_count == 1) {
        return C2D_PREPARED_DISC;
    }
    return prepared->hulls->is_obb ? C2D_PREPARED_OBB : C2D_PREPARED_CONVEX;
}

/* Writes the centre of a circle around the shape, in its own frame, and returns its radius. A line
 * counts as its two points. */
static double circle_around(const c2d_shape *shape, c2d_dvec *centre) {
    if (c2d_shape_is_convex(shape)) {
        *centre = c2d_widen(c2d_convex_rounded_centre(&shape->convex));
        return shape->convex.bounding_radius;
    }
    c2d_box extent = c2d_shape_extent(shape);
    if (c2d_box_is_empty(extent)) {
        extent = (c2d_box){{0, 0}, {0, 0}};
    }
    *centre = c2d_scale(c2d_add(c2d_widen(extent.min), c2d_widen(extent.max)), 0.5);
    return c2d_length(c2d_sub(c2d_widen(extent.max), *centre));
}

void c2d_prepare_shape(c2d_prepared_shape *prepared, const c2d_shape *shape, const c2d_pose *pose,
                       size_t elements) {
    c2d_frame frame = c2d_frame_of(pose);
    c2d_dvec centre;
    double radius = circle_around(shape, &centre) * C2D_RADIUS_ALLOWANCE;
    prepared->origin =
        c2d_narrow(c2d_add(c2d_frame_turn(&frame, centre), c2d_frame_position(&frame)));
    radius += c2d_norm1(from_origin(prepared, &frame, centre));

    /* The filters take 2^-19 of `size` as their error, which must cover 2^-50 of these terms, and
     * the underflow of a squared length. */
    double remoteness = c2d_norm1(c2d_widen(prepared->origin));
    double placing = c2d_norm1(centre) * 0x1p-27 + 1e-11;
    prepared->size = (float)(1.5 * radius + placing);
    prepared->reach = shape->convex.kind == C2D_KIND_LINE
                          ? C2D_ENDLESS
                          : (float)(radius + (remoteness + placing) * 0x1p-21);
    double safe =
        c2d_max(C2D_MAX_COORDINATE -
                    c2d_maxf(fabsf(prepared->origin.x), fabsf(prepared->origin.y)) * 1.000001,
                0) /
        2.1;
    prepared->safe_square = (float)(safe * safe);
    prepared->kind = list_parts(prepared, shape, pose, elements);
}
