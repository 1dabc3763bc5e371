#include "mover/obstacle.h"

#include "spatial/box.h"

typedef struct limb_search {
    c2d_search parts;
    c2d_limb_visitor visit;
    void *context;
} limb_search;

static bool relay_limb(c2d_search *search, const c2d_part *part) {
    const limb_search *limbs = (const limb_search *)search;
    return limbs->visit(limbs->context, part);
}

bool c2d_visit_limbs(const c2d_mover_shape *shape, c2d_vec2 from, const c2d_scope *scope,
                     const c2d_part *part, c2d_limb_visitor visit, void *context) {
    c2d_part whole = c2d_mover_part_at(shape, from);
    if (!shape->composite) {
        return visit(context, &whole);
    }
    limb_search search = {
        {.scope = {.limit = 1}, .probe = part, .visit = relay_limb}, visit, context};
    if (scope) {
        search.parts.scope = *scope;
        search.parts.scope.motion = (c2d_vec2){-scope->motion.x, -scope->motion.y};
    }
    return c2d_visit_parts(shape->composite, &whole.frame.pose, &search.parts);
}

static bool limb_has_area(c2d_search *search, const c2d_part *part) {
    (void)search;
    return c2d_part_has_area(part);
}

static C2D_NOINLINE bool composite_can_move(const c2d_shape *shape) {
    c2d_search search = {.scope = {.limit = 1}, .visit = limb_has_area};
    return !c2d_shape_is_grid(shape) && !c2d_box_is_empty(c2d_shape_extent(shape)) &&
           c2d_visit_parts(shape, &(c2d_pose){0, 0, 1, 0}, &search);
}

bool c2d_shape_can_move(const c2d_shape *shape) {
    return c2d_shape_is_convex(shape)
               ? c2d_convex_count(&shape->convex) > 2 || shape->convex.radius > 0
               : composite_can_move(shape);
}

/* Whether the frame only permutes and negates the axes, so that turning by it is exact. */
static bool is_quarter_turn(const c2d_frame *frame) {
    float c = fabsf(frame->pose.c);
    float s = fabsf(frame->pose.s);
    return (c == 1 && s == 0) || (c == 0 && s == 1);
}

/* Far more than the rounding of the few sums and products behind an AABB, if `scale` bounds them.
 */
static void pad_for_rounding(c2d_mover_aabb *aabb, double scale) {
    *aabb = c2d_mover_aabb_around(aabb->min, aabb->max, 0x1p-48 * scale);
}

static c2d_mover_aabb turned_bounds(const c2d_part *part) {
    c2d_dvec first = c2d_part_vertex(part, 0);
    c2d_mover_aabb aabb = {first, first, false};
    for (uint32_t i = 1; i < part->count; i++) {
        c2d_dvec vertex = c2d_part_vertex(part, i);
        aabb.min = c2d_dvec_min(aabb.min, vertex);
        aabb.max = c2d_dvec_max(aabb.max, vertex);
    }
    return c2d_mover_aabb_around(aabb.min, aabb.max, part->radius);
}

/* Also counts the edges that follow neither axis. */
C2D_INLINE c2d_mover_aabb quarter_turn_bounds(const c2d_part *part, uint32_t *slanted) {
    c2d_vec2 before = part->points[part->count - 1];
    c2d_vec2 low = before;
    c2d_vec2 high = before;
    *slanted = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_vec2 point = part->points[i];
        low = (c2d_vec2){c2d_minf(low.x, point.x), c2d_minf(low.y, point.y)};
        high = (c2d_vec2){c2d_maxf(high.x, point.x), c2d_maxf(high.y, point.y)};
        *slanted += (uint32_t)((point.x != before.x) & (point.y != before.y));
        before = point;
    }
    const c2d_frame *frame = &part->frame;
    bool exact = true;
    c2d_dvec zero = c2d_checked_add(c2d_frame_offset(frame), c2d_frame_position(frame), &exact);
    c2d_dvec a = c2d_checked_add(zero, c2d_frame_turn(frame, c2d_widen(low)), &exact);
    c2d_dvec b = c2d_checked_add(zero, c2d_frame_turn(frame, c2d_widen(high)), &exact);
    c2d_mover_aabb aabb = {c2d_dvec_min(a, b), c2d_dvec_max(a, b), exact};
    if (part->radius > 0) {
        c2d_dvec radius = {part->radius, part->radius};
        aabb.min = c2d_checked_add(aabb.min, c2d_neg(radius), &aabb.exact);
        aabb.max = c2d_checked_add(aabb.max, radius, &aabb.exact);
    }
    return aabb;
}

/* Derives the rest of a convex shape from its part. */
C2D_INLINE void measure_convex_mover(c2d_mover_shape *shape) {
    uint32_t slanted = 0;
    shape->composite = NULL;
    shape->bounds = is_quarter_turn(&shape->part.frame)
                        ? quarter_turn_bounds(&shape->part, &slanted)
                        : turned_bounds(&shape->part);
    if (!shape->bounds.exact) {
        pad_for_rounding(&shape->bounds, c2d_part_error_scale(&shape->part));
    }
    shape->size = c2d_norm1(c2d_sub(shape->bounds.max, shape->bounds.min));
    shape->is_box = shape->bounds.exact && slanted == 0;
}

static C2D_NOINLINE void measure_limb(c2d_mover_shape *shape, const c2d_part *limb) {
    shape->part = *limb;
    measure_convex_mover(shape);
}

static bool widen_bounds_by_limb(void *context, const c2d_part *part) {
    c2d_mover_aabb *bounds = context;
    c2d_mover_shape limb;
    measure_limb(&limb, part);
    bounds->min = c2d_dvec_min(bounds->min, limb.bounds.min);
    bounds->max = c2d_dvec_max(bounds->max, limb.bounds.max);
    return true;
}

/* An extent includes radii, which a pose does not scale as it does the rest. The rectangle's own
 * radius is twice what that can come to. */
static void measure_composite_mover(c2d_mover_shape *shape, const c2d_shape *source,
                                    const c2d_pose *turn) {
    c2d_box box = c2d_shape_extent(source);
    c2d_rect_core(box.min, box.max, shape->corners);
    shape->part = c2d_part_of(shape->corners, 4, 1e-4F * c2d_box_longer_side(box), turn);
    shape->composite = source;
    shape->bounds = (c2d_mover_aabb){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}, false};
    c2d_visit_limbs(shape, (c2d_vec2){0, 0}, NULL, NULL, widen_bounds_by_limb, &shape->bounds);
    shape->size = c2d_norm1(c2d_sub(shape->bounds.max, shape->bounds.min));
    shape->is_box = false;
}

void c2d_mover_shape_init(c2d_mover_shape *shape, const c2d_shape *source, const c2d_pose *pose) {
    c2d_pose turn = {0, 0, pose->c, pose->s};
    if (c2d_shape_is_convex(source)) {
        shape->part = c2d_convex_part(&source->convex, &turn);
        measure_convex_mover(shape);
    } else {
        measure_composite_mover(shape, source, &turn);
    }
}

/* Each slanted edge of the part, less the corner of the box that would rest on it. */
static void find_half_planes(c2d_mover_obstacle *obstacle, const c2d_mover_aabb *box) {
    const c2d_part *part = &obstacle->piece.part;
    const c2d_frame *frame = &part->frame;
    c2d_dvec zero = c2d_add(c2d_frame_offset(frame), c2d_frame_position(frame));
    bool exact = true;
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_vec2 from = c2d_part_point(part, i);
        c2d_vec2 to = c2d_part_point(part, c2d_part_next(part, i));
        if (from.x == to.x || from.y == to.y) {
            continue;
        }
        c2d_dvec edge = c2d_checked_add(c2d_widen(to), c2d_neg(c2d_widen(from)), &exact);
        edge = c2d_frame_turn(frame, edge);
        c2d_dvec corner = {edge.y > 0 ? box->min.x : box->max.x,
                           edge.x < 0 ? box->min.y : box->max.y};
        c2d_dvec start = c2d_checked_add(zero, c2d_frame_turn(frame, c2d_widen(from)), &exact);
        start = c2d_checked_add(start, c2d_neg(corner), &exact);
        obstacle->planes[obstacle->plane_count++] = (c2d_slanted_side){start, edge};
    }
    obstacle->simple = exact;
}

static void init_convex_obstacle(c2d_mover_obstacle *obstacle, const c2d_mover_shape *shape) {
    const c2d_part *part = &obstacle->piece.part;
    obstacle->corner_radius = 0;
    obstacle->simple = false;
    obstacle->plane_count = 0;
    if (C2D_UNLIKELY(part->infinite)) {
        obstacle->aabb = (c2d_mover_aabb){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}, false};
        return;
    }
    uint32_t slanted = 0;
    c2d_mover_aabb aabb =
        is_quarter_turn(&part->frame) ? quarter_turn_bounds(part, &slanted) : turned_bounds(part);
    bool exact = aabb.exact && shape->bounds.exact;
    aabb.min = c2d_checked_add(aabb.min, c2d_neg(shape->bounds.max), &exact);
    aabb.max = c2d_checked_add(aabb.max, c2d_neg(shape->bounds.min), &exact);
    aabb.exact = exact;
    obstacle->aabb = aabb;
    if (!exact) {
        pad_for_rounding(&obstacle->aabb,
                         c2d_part_error_scale(part) + c2d_part_error_scale(&shape->part));
    } else if (shape->is_box && part->radius == 0 && shape->part.radius > 0) {
        /* The flat sides must end at exact places. */
        c2d_dvec inset = {shape->part.radius, shape->part.radius};
        c2d_checked_add(aabb.min, inset, &exact);
        c2d_checked_add(aabb.max, c2d_neg(inset), &exact);
        obstacle->corner_radius = exact && slanted == 0 ? shape->part.radius : 0;
    } else if (shape->is_box && part->radius == 0 && slanted <= C2D_MAX_HALF_PLANES) {
        obstacle->simple = true;
        if (slanted > 0) {
            find_half_planes(obstacle, &shape->bounds);
        }
    }
}

static C2D_NOINLINE void init_limb_obstacle(c2d_mover_obstacle *obstacle,
                                            const c2d_mover_shape *shape) {
    c2d_part part = c2d_limb_at(shape, &obstacle->piece, (c2d_vec2){0, 0});
    c2d_mover_shape limb;
    measure_limb(&limb, &part);
    init_convex_obstacle(obstacle, &limb);
    /* A piece without area could slip between two limbs, so a cast must see those that it grazes.
     */
    if (!c2d_part_has_area(&obstacle->piece.part)) {
        obstacle->simple = false;
        obstacle->corner_radius = 0;
        pad_for_rounding(&obstacle->aabb,
                         c2d_part_error_scale(&obstacle->piece.part) + c2d_part_error_scale(&part));
    }
}

void c2d_mover_obstacle_init(c2d_mover_obstacle *obstacle, const c2d_mover_shape *shape) {
    if (shape->composite) {
        init_limb_obstacle(obstacle, shape);
    } else {
        init_convex_obstacle(obstacle, shape);
    }
}

static uint32_t support_vertex_along(const c2d_part *part, c2d_dvec direction) {
    c2d_dvec local = {c2d_dot(part->frame.x_axis, direction),
                      c2d_dot(part->frame.y_axis, direction)};
    uint32_t furthest = 0;
    double reach = -INFINITY;
    for (uint32_t i = 0; i < part->count; i++) {
        double along = c2d_dot(local, c2d_widen(c2d_part_point(part, i)));
        if (along > reach) {
            reach = along;
            furthest = i;
        }
    }
    return furthest;
}

double c2d_part_extent_along(const c2d_part *part, c2d_dvec direction) {
    if (part->infinite) {
        return INFINITY;
    }
    c2d_dvec vertex = c2d_part_vertex(part, support_vertex_along(part, direction));
    return c2d_dot(vertex, direction) + part->radius;
}

typedef struct extent_query {
    c2d_dvec direction;
    double extent;
} extent_query;

static bool extend_by_limb(void *context, const c2d_part *limb) {
    extent_query *query = context;
    query->extent = c2d_max(query->extent, c2d_part_extent_along(limb, query->direction));
    return true;
}

double c2d_mover_extent_along(const c2d_mover_shape *shape, c2d_dvec direction) {
    extent_query query = {direction, -INFINITY};
    c2d_visit_limbs(shape, (c2d_vec2){0, 0}, NULL, NULL, extend_by_limb, &query);
    return query.extent;
}

double c2d_limb_extent_along(const c2d_mover_shape *shape, const c2d_collider_piece *piece,
                             c2d_dvec direction) {
    c2d_part limb = c2d_limb_at(shape, piece, (c2d_vec2){0, 0});
    return c2d_part_extent_along(&limb, direction);
}

double c2d_clearance(const c2d_mover_shape *shape, const c2d_collider_piece *piece,
                     c2d_dvec direction) {
    return c2d_part_extent_along(&piece->part, direction) +
           c2d_limb_extent_along(shape, piece, c2d_neg(direction));
}

static bool edge_faces(const c2d_part *part, uint32_t i, c2d_dvec normal) {
    c2d_dvec edge = c2d_part_edge(part, i);
    return fabs(c2d_dot(edge, normal)) < C2D_EDGE_NORMAL_SINE * c2d_cross(normal, edge);
}

c2d_feature c2d_part_facing(const c2d_part *part, c2d_dvec normal) {
    uint32_t vertex = support_vertex_along(part, normal);
    uint32_t before = c2d_part_previous(part, vertex);
    if (edge_faces(part, before, normal)) {
        return (c2d_feature){before, true};
    }
    return (c2d_feature){vertex, edge_faces(part, vertex, normal)};
}
