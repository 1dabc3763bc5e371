/* Crossing without a shared interior point of any two parts. Shapes whose parts only touch can
 * still penetrate in three ways:
 * - one passes from side to side of a segment or line of the other (collinear.h), as at a seam;
 * - about a vertex, one has every direction, or their directions alternate (vertex_fan.h);
 * - they run together round bends, and leave on other sides of each other than they came. */
#include "collide/seams/junction.h"

#include "collide/seams/vertex_fan.h"

/* A point that owns its frame. */
typedef struct waypoint {
    c2d_frame frame;
    c2d_vec2 point;
} waypoint;

static c2d_exact_point waypoint_position(const waypoint *s) {
    return (c2d_exact_point){&s->frame, s->point};
}

/* Any number of pairs may meet at one point, and its fans tell each the same. So the latest points
 * are remembered. */
enum { REMEMBERED_POINTS = 2 };

typedef struct recent_points {
    uint32_t seen;
    waypoint points[REMEMBERED_POINTS];
} recent_points;

static bool is_same_place(c2d_exact_point p, c2d_exact_point q) {
    c2d_exact_vec gap = c2d_exact_vec_between(p, q);
    return c2d_exact_vec_is_zero(&gap);
}

/* Returns false if the point is there already. */
static bool remember_point(recent_points *recent, c2d_exact_point point) {
    for (uint32_t i = 0; i < REMEMBERED_POINTS && i < recent->seen; i++) {
        if (is_same_place(point, waypoint_position(&recent->points[i]))) {
            return false;
        }
    }
    recent->points[recent->seen++ % REMEMBERED_POINTS] = (waypoint){*point.frame, point.point};
    return true;
}

typedef struct junction_search {
    c2d_pair_search search;
    c2d_posed_shape a, b;
    recent_points vertices;      /* where the fans do not alternate */
    recent_points not_within[2]; /* points of A that are not inside B, and the reverse */
} junction_search;

static junction_search junction_search_of(const c2d_operands *pair) {
    return (junction_search){.a = {pair->a, &pair->pa, pair->tiles},
                             .b = {pair->b, &pair->pb, pair->tiles}};
}

static bool is_segment(const c2d_part *part) { return part->count == 2 && part->radius == 0; }

/* Shared stretches */

/* Where the outlines of two shapes run together, they cross if the one that joined from the left
 * leaves to the right. These bits say which shape can be the left one, looking along the stretch.
 */
enum { A_ON_LEFT = 1, B_ON_LEFT = 2, EITHER_ON_LEFT = 3 };

static unsigned swapped_sides(unsigned sides) { return (sides >> 1 | sides << 1) & EITHER_ON_LEFT; }

static unsigned sides_at(const c2d_vertex_fan *a, const c2d_vertex_fan *b,
                         const c2d_fan_direction *ray) {
    return (c2d_fan_precedes(a, b, ray) ? A_ON_LEFT : 0U) |
           (c2d_fan_precedes(b, a, ray) ? B_ON_LEFT : 0U);
}

/* A straight piece of a shared stretch, from one vertex of either shape to the next. */
typedef struct shared_edge {
    c2d_search search;
    c2d_open_segment segment;
    waypoint end;
    bool meets_round;
    /* A round part that is tangent between the ends shows which side its shape is on. */
    unsigned if_on_left; /* the bit for the shape being searched */
    unsigned sides;      /* the bits found so far */
} shared_edge;

static bool shorten_shared_edge(c2d_search *search, const c2d_part *part) {
    shared_edge *shared = (shared_edge *)search;
    c2d_collinear_contact contact;
    if (part->radius > 0) {
        shared->meets_round = true;
    } else if (c2d_find_collinear_contact(&shared->segment, part, &contact)) {
        c2d_exact_point from = c2d_part_exact_point(part, contact.from);
        c2d_exact_point next = c2d_order_along(&shared->segment, shared->segment.tail, from) > 0
                                   ? from
                                   : c2d_part_exact_point(part, contact.to);
        if (c2d_order_along(&shared->segment, next, shared->segment.head) > 0) {
            shared->end = (waypoint){part->frame, next.point};
            shared->segment.head = waypoint_position(&shared->end);
        }
    }
    return true;
}

static bool note_round_part(c2d_search *search, const c2d_part *part) {
    shared_edge *shared = (shared_edge *)search;
    c2d_collinear_contact contact;
    if (part->radius > 0 && c2d_find_collinear_contact(&shared->segment, part, &contact)) {
        shared->sides |= contact.side > 0 ? shared->if_on_left : swapped_sides(shared->if_on_left);
    }
    return true;
}

/* Moves `at` along a ray to the end of its shared edge. Returns the edge's `sides`. */
static unsigned walk_shared_edge(const junction_search *s, waypoint *at,
                                 const c2d_fan_direction *ray) {
    c2d_vec2 ends[2] = {ray->from, ray->to};
    c2d_part probe = c2d_thin_part(&ray->frame, ends, 2);
    shared_edge shared = {.search = {.probe = &probe, .visit = shorten_shared_edge},
                          .end = {ray->frame, ray->to}};
    shared.segment = (c2d_open_segment){c2d_part_exact_edge(&probe, 0),
                                        waypoint_position(at),
                                        waypoint_position(&shared.end),
                                        {0, 0},
                                        false};
    c2d_visit_posed(&s->a, &shared.search);
    c2d_visit_posed(&s->b, &shared.search);
    if (shared.meets_round) {
        shared.search.visit = note_round_part;
        shared.if_on_left = A_ON_LEFT;
        c2d_visit_posed(&s->a, &shared.search);
        shared.if_on_left = B_ON_LEFT;
        c2d_visit_posed(&s->b, &shared.search);
    }
    *at = shared.end;
    return shared.sides;
}

/* Follows a shared stretch from a place where the sides are `known` to the next place that shows
 * them, and tells whether they differ. It stops there even if they agree, since another call starts
 * from that place, and so it ends on a closed loop too. */
C2D_NOINLINE static bool swaps_sides(const junction_search *s, waypoint at, c2d_fan_direction ray,
                                     unsigned known) {
    for (bool first = true;; first = false) {
        unsigned between = walk_shared_edge(s, &at, &ray);
        if (between && (between | known) == EITHER_ON_LEFT) {
            return true;
        }
        known |= between;
        if (!known || (between && !first)) {
            return false;
        }
        c2d_vertex_fan a;
        c2d_vertex_fan b;
        c2d_fan_init(&a, &s->a, waypoint_position(&at));
        c2d_fan_init(&b, &s->b, waypoint_position(&at));
        c2d_fan_direction back = {ray.frame, ray.to, ray.from, false, 0};
        unsigned found = swapped_sides(sides_at(&a, &b, &back));
        if (found) {
            return (found | known) == EITHER_ON_LEFT;
        }
        c2d_fan_direction onward;
        if (!c2d_fan_find_ray(&a, &back, false, &onward) ||
            !c2d_fan_find_ray(&b, &onward, true, &ray)) {
            return false;
        }
    }
}

/* Vertices */

static bool are_parallel(const c2d_part *a, const c2d_part *b) {
    c2d_exact_vec along_a = c2d_part_exact_edge(a, 0);
    c2d_exact_vec along_b = c2d_part_exact_edge(b, 0);
    return c2d_cross_sign(&along_a, &along_b) == 0;
}

/* The stretches that two shapes share from a vertex, and the sides that they start on. */
typedef struct shared_rays {
    uint32_t count;
    c2d_fan_direction rays[2];
    unsigned sides[2];
} shared_rays;

/* Returns whether the fans alternate, and otherwise writes the rays along which a part of A runs
 * together with B. */
C2D_NOINLINE static bool fans_cross(const junction_search *s, const c2d_part *a, bool run_together,
                                    c2d_exact_point vertex, shared_rays *shared) {
    c2d_vertex_fan fan_a;
    c2d_vertex_fan fan_b;
    c2d_fan_init(&fan_a, &s->a, vertex);
    c2d_fan_init(&fan_b, &s->b, vertex);
    if (c2d_fans_interleave(&fan_a, &fan_b)) {
        return true;
    }
    c2d_fan_sector rays[2];
    shared->count = 0;
    for (uint32_t i = run_together ? c2d_part_sectors(a, vertex, rays) : 0; i-- > 0;) {
        c2d_fan_direction *ray = &shared->rays[shared->count];
        if (c2d_fan_find_ray(&fan_b, &rays[i].start, true, ray)) {
            shared->sides[shared->count++] = sides_at(&fan_a, &fan_b, ray);
        }
    }
    return false;
}

/* The vertex is one of a or b, and lies on the other. Only two fans are on the stack at a time. */
static bool cross_at(junction_search *s, const c2d_part *a, const c2d_part *b,
                     c2d_exact_point vertex) {
    bool run_together = is_segment(a) && is_segment(b) && are_parallel(a, b);
    if (!remember_point(&s->vertices, vertex) && !run_together) {
        return false;
    }
    shared_rays shared;
    if (fans_cross(s, a, run_together, vertex, &shared)) {
        return true;
    }
    for (uint32_t i = 0; i < shared.count; i++) {
        if (swaps_sides(s, (waypoint){*vertex.frame, vertex.point}, shared.rays[i],
                        shared.sides[i])) {
            return true;
        }
    }
    return false;
}

static bool is_vertex_of(const c2d_part *part, c2d_exact_point point) {
    for (uint32_t i = 0; i < part->count; i++) {
        if (is_same_place(point, c2d_part_exact_point(part, i))) {
            return true;
        }
    }
    return false;
}

/* Two parts with area leave each other room to cross only where both have a corner. */
static bool cross_at_vertices(junction_search *s, const c2d_part *a, const c2d_part *b, bool of_a) {
    const c2d_part *own = of_a ? a : b;
    const c2d_part *other = of_a ? b : a;
    bool both_solid = c2d_part_has_area(a) && c2d_part_has_area(b);
    if (own->radius > 0 || own->count == 1 || (both_solid && (of_a || other->radius > 0))) {
        return false;
    }
    for (uint32_t i = 0; i < own->count; i++) {
        c2d_exact_point vertex = c2d_part_exact_point(own, i);
        c2d_fan_sector sectors[2];
        if ((both_solid ? is_vertex_of(other, vertex)
                        : c2d_part_sectors(other, vertex, sectors) > 0) &&
            cross_at(s, a, b, vertex)) {
            return true;
        }
    }
    return false;
}

/* Parts without area */

static bool stop_at_any(void *context, const c2d_part *part, const c2d_collinear_contact *contact) {
    (void)context;
    (void)part;
    (void)contact;
    return false;
}

/* Whether a point is inside a shape, or a segment or line is crossed by it, judging from one of the
 * shape's parts. */
C2D_NOINLINE static bool thin_part_penetrates(const c2d_part *thin, const c2d_posed_shape *shape,
                                              const c2d_part *part, recent_points *not_within) {
    if (c2d_part_has_area(thin) || c2d_shape_is_convex(shape->shape)) {
        return false;
    }
    if (thin->count == 2) {
        c2d_open_segment segment = {c2d_part_exact_edge(thin, 0),
                                    c2d_part_exact_point(thin, 0),
                                    c2d_part_exact_point(thin, 1),
                                    {0, 0},
                                    thin->infinite};
        return !c2d_follow_collinear(&segment, shape, part, stop_at_any, NULL);
    }
    if (!remember_point(not_within, c2d_part_exact_point(thin, 0))) {
        return false;
    }
    c2d_vertex_fan fan;
    c2d_fan_init(&fan, shape, c2d_part_exact_point(thin, 0));
    return c2d_fan_is_full(&fan);
}

static bool pair_has_no_junction(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    junction_search *s = (junction_search *)search;
    if (c2d_parts_relate(a, b) == C2D_APART) {
        return true;
    }
    if (thin_part_penetrates(a, &s->b, b, &s->not_within[0]) ||
        thin_part_penetrates(b, &s->a, a, &s->not_within[1])) {
        return false;
    }
    /* A lone segment or line has no bend, and nothing crosses it at an end. */
    return c2d_shape_is_convex(s->a.shape) || c2d_shape_is_convex(s->b.shape) ||
           !(cross_at_vertices(s, a, b, true) || cross_at_vertices(s, a, b, false));
}

bool c2d_junctions_penetrate(const c2d_operands *pair) {
    junction_search s = junction_search_of(pair);
    s.search.visit = pair_has_no_junction;
    return !c2d_visit_operands(pair, &s.search);
}

/* Sweeps */

typedef struct path_search {
    junction_search shapes;
    c2d_earliest_hit *first;
    /* The part whose path is being followed, as it moves relative to the other shape. */
    const c2d_part *thin;
    uint32_t head;
    bool thin_is_a;
    c2d_vec2 motion;
} path_search;

/* The face that a moving point meets where its collinear contact with a part begins. A round part
 * is tangent to the path there and has no face across it, so the normal is the reversed motion. */
static c2d_impact face_of(const c2d_part *part, const c2d_collinear_contact *contact,
                          c2d_dvec forward) {
    if (part->radius > 0) {
        return (c2d_impact){
            .normal = c2d_neg(forward), .feature_b = {contact->from, false}, .surface_score = -1};
    }
    uint32_t edge = contact->side > 0 ? c2d_part_previous(part, contact->from) : contact->from;
    c2d_dvec along = c2d_unit(c2d_part_edge(part, edge));
    return (c2d_impact){.normal = c2d_right(along),
                        .feature_b = {edge, true},
                        .surface_score = contact->side * c2d_dot(along, forward)};
}

static bool offer_crossing(void *context, const c2d_part *part,
                           const c2d_collinear_contact *contact) {
    path_search *s = (path_search *)context;
    c2d_dvec motion = c2d_widen(s->motion);
    c2d_exact_vec across = c2d_exact_vec_of((c2d_vec2){-s->motion.y, s->motion.x});
    c2d_exact_vec ahead = c2d_exact_vec_between(c2d_part_exact_point(s->thin, s->head),
                                                c2d_part_exact_point(part, contact->from));
    double fraction = c2d_cross_accurate(&ahead, &across) / c2d_dot(motion, motion);

    c2d_impact impact = face_of(part, contact, c2d_unit(motion));
    impact.fraction = fraction > 0 ? c2d_clamp(fraction, 0x1p-149, 1) : 0;
    impact.error = 0x1p-29 * impact.fraction;
    impact.at_corner = true;
    impact.feature_a = (c2d_feature){s->head, false};
    if (!s->thin_is_a) {
        impact.normal = c2d_neg(impact.normal);
        impact.feature_a = impact.feature_b;
        impact.feature_b = (c2d_feature){s->head, false};
    }
    c2d_scope *scope = &s->shapes.search.scope;
    c2d_earliest_hit_offer(s->first, s->thin_is_a ? s->thin : part, scope->motion,
                           s->thin_is_a ? part : s->thin, &impact);
    scope->limit = c2d_earliest_hit_limit(s->first);
    return true;
}

static void follow_path(path_search *s, const c2d_part *thin, const c2d_part *part,
                        bool thin_is_a) {
    const c2d_posed_shape *shape = thin_is_a ? &s->shapes.b : &s->shapes.a;
    if (c2d_part_has_area(thin) || thin->infinite || c2d_shape_is_convex(shape->shape)) {
        return;
    }
    c2d_vec2 motion = s->shapes.search.scope.motion;
    s->motion = thin_is_a ? motion : (c2d_vec2){-motion.x, -motion.y};
    c2d_exact_vec direction = c2d_exact_vec_of(s->motion);
    c2d_exact_vec edge = c2d_part_exact_edge(thin, 0);
    if (thin->count == 2 && c2d_cross_sign(&direction, &edge) != 0) {
        return;
    }
    s->thin = thin;
    s->thin_is_a = thin_is_a;
    s->head = thin->count == 2 && c2d_dot_sign(&direction, &edge) > 0;
    c2d_open_segment segment = {direction, c2d_part_exact_point(thin, c2d_part_next(thin, s->head)),
                                c2d_part_exact_point(thin, s->head), s->motion, false};
    c2d_follow_collinear(&segment, shape, part, offer_crossing, s);
}

static bool follow_paths(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    follow_path((path_search *)search, a, b, true);
    follow_path((path_search *)search, b, a, false);
    return true;
}

void c2d_junctions_sweep(const c2d_operands *pair, c2d_vec2 motion, c2d_earliest_hit *first) {
    path_search s = {.shapes = junction_search_of(pair), .first = first};
    s.shapes.search =
        (c2d_pair_search){{.motion = motion, .limit = c2d_earliest_hit_limit(first)}, follow_paths};
    c2d_visit_operands(pair, &s.shapes.search);
}
