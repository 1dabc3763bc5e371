/* A contact for each pair of parts. A pair's own shortest push may lead into a seam; then it takes
 * the shortest that leads out through the surface, or else the direction of the whole push. */
#include "base/error.h"
#include "collide/general/operands.h"
#include "collide/seams/boundary_points.h"

typedef struct listing {
    c2d_pair_search search;
    const c2d_operands *pair;
    bool knows_whole;
    c2d_contact whole;
    /* The least contacts so far, as a heap with the greatest on top. */
    c2d_contact *contacts;
    size_t capacity, count;
} listing;

/* Order */

/* Pieces of one polygon may share a name, so the numbers break ties. */
static bool is_before(const c2d_contact *p, const c2d_contact *q) {
    double keys[][2] = {{p->part_a, q->part_a},
                        {p->subpart_a, q->subpart_a},
                        {p->part_b, q->part_b},
                        {p->subpart_b, q->subpart_b},
                        {p->points[0].x, q->points[0].x},
                        {p->points[0].y, q->points[0].y},
                        {p->points[1].x, q->points[1].x},
                        {p->points[1].y, q->points[1].y},
                        {p->normal.x, q->normal.x},
                        {p->normal.y, q->normal.y},
                        {p->depth, q->depth}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1];
        }
    }
    return p->point_count < q->point_count;
}

static void replace_top(c2d_contact *heap, size_t count, c2d_contact contact) {
    size_t at = 0;
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && is_before(&heap[child], &heap[child + 1]);
        if (!is_before(&contact, &heap[child])) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = contact;
}

static void keep(listing *l, const c2d_contact *contact) {
    size_t at = l->count;
    if (at >= l->capacity) {
        if (is_before(contact, &l->contacts[0])) {
            replace_top(l->contacts, l->capacity, *contact);
        }
        return;
    }
    for (; at > 0 && is_before(&l->contacts[(at - 1) / 2], contact); at = (at - 1) / 2) {
        l->contacts[at] = l->contacts[(at - 1) / 2];
    }
    l->contacts[at] = *contact;
}

static void sort_heap(c2d_contact *heap, size_t count) {
    for (; count > 1; count--) {
        c2d_contact last = heap[count - 1];
        heap[count - 1] = heap[0];
        replace_top(heap, count - 1, last);
    }
}

/* Normals */

static bool has_normal_at(const c2d_posed_shape *shape, c2d_dvec point, double tolerance,
                          c2d_dvec normal) {
    c2d_vec2 storage;
    c2d_part anchor = c2d_point_part_near(point, &storage);
    c2d_anchored_point spot = {&anchor, {0, 0}, tolerance + 0x1p-46 * c2d_norm1(point)};
    c2d_cone_union around;
    return c2d_is_on_boundary(shape, &spot, &around) && c2d_cone_union_has_normal(&around, normal);
}

/* Whether, once pushed apart along the axis, the parts touch on the surfaces of both shapes. Along
 * the pair's own axis a convex shape needs no check. */
static bool leads_out(const listing *l, const c2d_part *a, const c2d_part *b, c2d_axis axis,
                      bool is_own, double tolerance) {
    c2d_dvec shift = c2d_scale(axis.normal, axis.separation);
    c2d_dvec points[2];
    axis.separation = 0;
    uint32_t count = c2d_parts_contact_points(a, shift, b, &axis, points);
    c2d_dvec middle = c2d_scale(c2d_add(points[0], points[count - 1]), 0.5);
    const c2d_operands *pair = l->pair;
    c2d_posed_shape whole_a = {pair->a, &pair->pa, pair->tiles};
    c2d_posed_shape whole_b = {pair->b, &pair->pb, pair->tiles};
    return ((is_own && c2d_shape_is_convex(pair->b)) ||
            has_normal_at(&whole_b, middle, tolerance, c2d_neg(axis.normal))) &&
           ((is_own && c2d_shape_is_convex(pair->a)) ||
            has_normal_at(&whole_a, c2d_sub(middle, shift), tolerance, axis.normal));
}

static double settle_depth(double depth, c2d_relation relation,
                           const c2d_cspace_obstacle *obstacle) {
    return relation == C2D_TOUCHING && depth <= obstacle->tolerance ? 0 : c2d_max(depth, 0x1p-149);
}

/* Contact points are less accurate than an obstacle's own numbers. */
static double point_tolerance(const c2d_cspace_obstacle *obstacle) {
    return 0x1p16 * obstacle->tolerance;
}

/* The shallowest side of the obstacle that leads out, if it is no deeper than the whole push. */
static bool find_surface_axis(const listing *l, const c2d_part *a, const c2d_part *b,
                              const c2d_cspace_obstacle *obstacle, c2d_axis *axis) {
    double limit = l->whole.depth * (1 + 0x1p-20) + obstacle->tolerance;
    bool found = false;
    for (c2d_cspace_sides walk = c2d_cspace_sides_of(obstacle); c2d_cspace_next_side(&walk);) {
        c2d_dvec outward = c2d_right(walk.side.direction);
        double depth = c2d_dot(walk.side.start, outward) + obstacle->radius;
        if (depth > limit) {
            continue;
        }
        c2d_axis candidate = c2d_axis_along(a, b, c2d_neg(outward));
        candidate.relation = axis->relation;
        candidate.separation = -settle_depth(depth, axis->relation, obstacle);
        if (leads_out(l, a, b, candidate, false, point_tolerance(obstacle))) {
            *axis = candidate;
            limit = depth;
            found = true;
        }
    }
    return found;
}

/* The face may be a neighbour's, so the points are those where the push ends, half of it back. */
static void move_to_surface(const c2d_part *a, const c2d_part *b, c2d_axis axis,
                            c2d_contact *contact) {
    c2d_dvec shift = c2d_scale(axis.normal, axis.separation);
    c2d_dvec points[2];
    axis.separation = 0;
    contact->point_count = c2d_parts_contact_points(a, shift, b, &axis, points);
    for (uint32_t i = 0; i < 2; i++) {
        contact->points[i] =
            c2d_narrow(c2d_add_scaled(points[i < contact->point_count ? i : 0], shift, -0.5));
    }
}

static void follow_whole_push(const listing *l, const c2d_cspace_obstacle *obstacle,
                              c2d_relation relation, c2d_contact *contact) {
    c2d_dvec direction = c2d_neg(c2d_unit(c2d_widen(l->whole.normal)));
    c2d_path track = {{0, 0}, c2d_right(direction), direction, 0};
    double exit = c2d_cspace_exit(obstacle, 0, &track, -obstacle->tolerance);
    contact->normal = l->whole.normal;
    contact->depth = (float)c2d_min(settle_depth(exit < INFINITY ? exit : 0, relation, obstacle),
                                    l->whole.depth);
}

static void make_contact(listing *l, const c2d_part *a, const c2d_part *b, c2d_axis axis,
                         c2d_contact *out) {
    c2d_parts_contact(a, b, &axis, out);
    if (c2d_shape_is_convex(l->pair->a) && c2d_shape_is_convex(l->pair->b)) {
        return;
    }
    c2d_cspace_obstacle obstacle;
    c2d_cspace_init(&obstacle, a, b);
    if (leads_out(l, a, b, axis, true, point_tolerance(&obstacle))) {
        return;
    }
    l->knows_whole = l->knows_whole || c2d_shapes_collide(l->pair, &l->whole);
    if (find_surface_axis(l, a, b, &obstacle, &axis)) {
        c2d_parts_contact(a, b, &axis, out);
        move_to_surface(a, b, axis, out);
    } else {
        follow_whole_push(l, &obstacle, axis.relation, out);
    }
}

static bool list_pair(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    listing *l = (listing *)search;
    c2d_axis axis = c2d_parts_axis(a, b);
    if (axis.relation == C2D_APART) {
        return true;
    }
    if (l->capacity > 0) {
        c2d_contact contact;
        make_contact(l, a, b, axis, &contact);
        keep(l, &contact);
    }
    l->count++;
    return true;
}

size_t c2d_contacts(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb,
                    c2d_contact *contacts, size_t capacity) {
    const char *function = "c2d_contacts";
    c2d_operands pair;
    if (!c2d_check_operands(function, a, pa, b, pb, &pair) ||
        !c2d_check_list(function, "contacts", contacts, capacity)) {
        return 0;
    }
    listing l = {
        .search.visit = list_pair, .pair = &pair, .contacts = contacts, .capacity = capacity};
    c2d_visit_operands(&pair, &l.search);
    sort_heap(contacts, l.count < capacity ? l.count : capacity);
    return l.count;
}
