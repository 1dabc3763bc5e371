#include "collide/penetration/zero_clearance.h"

enum { MOST_TOUCHES = 64 };

/* Where one pair of parts touches: a point or a segment. */
typedef struct pair_touch {
    c2d_dvec ends[2];
    double tolerance;
    c2d_cone cone;
    bool has_thin_part;
} pair_touch;

typedef struct touch_list {
    c2d_pair_search search;
    const c2d_mtv_source *source;
    c2d_dvec shift;
    double tolerance;
    const c2d_pose *moved; /* NULL, or the shifted pose, in floats */
    bool grazed;           /* at that pose a pair penetrates, if only by rounding */
    bool has_thin_part, overflowed, blocked;
    uint32_t count;
    pair_touch touches[MOST_TOUCHES];
} touch_list;

/* Nothing crosses at the end of a segment that is a whole shape. */
static bool is_at_loose_end(const pair_touch *t, const c2d_part *part, c2d_dvec shift) {
    if (part->count != 2 || part->radius > 0 || part->infinite || !c2d_part_is_whole(part) ||
        c2d_norm1(c2d_part_edge(part, 0)) <= 4 * t->tolerance) {
        return false;
    }
    for (uint32_t i = 0; i < 2; i++) {
        c2d_dvec end = c2d_add(c2d_part_vertex(part, i), shift);
        if (c2d_norm1(c2d_sub(t->ends[0], end)) + c2d_norm1(c2d_sub(t->ends[1], end)) <=
            t->tolerance) {
            return true;
        }
    }
    return false;
}

/* A whole convex shape with area crosses nothing that it only touches, however thin that is. */
static bool may_cross(const c2d_part *a, const c2d_part *b) {
    return c2d_part_has_area(a) ? !c2d_part_has_area(b) && !c2d_part_is_whole(a)
                                : !c2d_part_has_area(b) || !c2d_part_is_whole(b);
}

static bool list_touch(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    touch_list *list = (touch_list *)search;
    c2d_cspace_obstacle obstacle;
    c2d_cspace_init(&obstacle, a, b);
    double tolerance = obstacle.tolerance + list->tolerance;
    double depth = c2d_cspace_depth(&obstacle, list->shift);
    if (fabs(depth) > tolerance) {
        list->blocked |= depth > 0;
        return !list->blocked;
    }
    if (list->moved) {
        c2d_part moved = *a;
        c2d_part other = *b;
        moved.frame.pose = *list->moved;
        other.frame.pose = c2d_pose_from_origin(list->source, b->frame.pose);
        list->grazed = list->grazed || c2d_parts_relate(&moved, &other) == C2D_PENETRATING;
    }
    pair_touch t = {.cone = c2d_cspace_tangent_cone(&obstacle, list->shift, tolerance),
                    .has_thin_part = may_cross(a, b)};
    c2d_axis axis = c2d_axis_along(a, b, c2d_neg(t.cone.normals[0]));
    uint32_t count = c2d_parts_contact_points(a, list->shift, b, &axis, t.ends);
    t.ends[1] = t.ends[count - 1];
    /* Points are in the world, and two that are close come back as one. */
    t.tolerance = C2D_SAME_CONTACT * tolerance + 0x1p-46 * c2d_norm1(t.ends[0]);
    if (is_at_loose_end(&t, a, list->shift) || is_at_loose_end(&t, b, (c2d_dvec){0, 0})) {
        return true;
    }
    list->has_thin_part |= t.has_thin_part;
    list->overflowed |= list->count == MOST_TOUCHES;
    if (!list->overflowed) {
        list->touches[list->count++] = t;
    }
    return true;
}

static bool is_beside(const pair_touch *t, c2d_dvec point, double tolerance) {
    c2d_dvec span = c2d_sub(t->ends[1], t->ends[0]);
    c2d_dvec offset = c2d_sub(point, t->ends[0]);
    double along = c2d_norm1(span) > 0 ? c2d_dot(offset, span) / c2d_dot(span, span) : 0;
    return c2d_length(c2d_add_scaled(offset, span, -c2d_clamp(along, 0, 1))) <= tolerance;
}

/* Two that crossed would be a pair that penetrates, so they can meet only at an end. */
static bool are_joined(const pair_touch *p, const pair_touch *q) {
    double tolerance = p->tolerance + q->tolerance;
    return is_beside(p, q->ends[0], tolerance) || is_beside(p, q->ends[1], tolerance) ||
           is_beside(q, p->ends[0], tolerance) || is_beside(q, p->ends[1], tolerance);
}

/* Gathers after `first` the touches that are connected to it, and returns where they end. */
static uint32_t gather_connected(touch_list *list, uint32_t first) {
    uint32_t end = first + 1;
    for (uint32_t member = first; member < end; member++) {
        for (uint32_t other = end; other < list->count; other++) {
            if (are_joined(&list->touches[member], &list->touches[other])) {
                pair_touch joined = list->touches[other];
                list->touches[other] = list->touches[end];
                list->touches[end++] = joined;
            }
        }
    }
    return end;
}

/* A part without area that lies along a seam is blocked on both sides within one connected region
 * of contact. In a slot of exactly its size it is blocked on both sides too, but at separate ones.
 */
static bool is_held_at_one_place(touch_list *list) {
    for (uint32_t first = 0; first < list->count;) {
        c2d_cone_union around;
        c2d_cone_union_clear(&around);
        bool has_thin_part = false;
        for (uint32_t end = gather_connected(list, first); first < end; first++) {
            c2d_cone_union_add(&around, &list->touches[first].cone);
            has_thin_part |= list->touches[first].has_thin_part;
        }
        if (has_thin_part && c2d_cone_union_is_full(&around)) {
            return true;
        }
    }
    return false;
}

/* Parts with area can still cross like two bow ties, and then one point alone leaves no room. */
static bool is_held_at_one_point(const touch_list *list) {
    for (uint32_t i = 0; i < 2 * list->count; i++) {
        const pair_touch *centre = &list->touches[i / 2];
        c2d_cone_union around;
        c2d_cone_union_clear(&around);
        for (uint32_t j = 0; j < list->count; j++) {
            const pair_touch *other = &list->touches[j];
            if (is_beside(other, centre->ends[i % 2], centre->tolerance + other->tolerance)) {
                c2d_cone_union_add(&around, &other->cone);
            }
        }
        if (c2d_cone_union_is_full(&around)) {
            return true;
        }
    }
    return false;
}

/* `moved` is NULL, or the shifted pose, at which A penetrates. */
C2D_NOINLINE static bool touches_form_seam(c2d_mtv_source *source, c2d_dvec shift, double tolerance,
                                           const c2d_pose *moved) {
    touch_list list;
    list.search = (c2d_pair_search){c2d_scope_reaching(shift, tolerance), list_touch};
    list.source = source;
    list.shift = shift;
    list.tolerance = tolerance;
    list.moved = moved;
    list.grazed = list.has_thin_part = list.overflowed = list.blocked = false;
    list.count = 0;
    source->search(source, &list.search);
    return list.blocked || (moved && !list.grazed) || is_held_at_one_point(&list) ||
           (list.has_thin_part && (list.overflowed || is_held_at_one_place(&list)));
}

/* Moves a coordinate of a pose, if a float lies within the tolerance of where it should go. */
static bool shift_coordinate(float *coordinate, double shift, double tolerance) {
    if (fabs(shift) <= tolerance) {
        return true;
    }
    double sum = *coordinate + shift;
    float moved = fabs(sum) <= tolerance ? 0 : (float)sum;
    bool reached = fabs((double)moved - *coordinate - shift) <= tolerance;
    *coordinate = moved;
    return reached && fabsf(moved) <= 2.0F * C2D_MAX_COORDINATE;
}

/* If a float pose reaches the place, the exact test decides. A yes from it is void only when one
 * pair penetrates there by rounding; then, as without such a pose, the tangent cones decide. */
bool c2d_ends_in_seam(c2d_mtv_source *source, const c2d_pose *pose, c2d_dvec shift,
                      double tolerance) {
    c2d_pose moved = *pose;
    bool reached = shift_coordinate(&moved.x, shift.x, C2D_POSE_REACH * tolerance) &&
                   shift_coordinate(&moved.y, shift.y, C2D_POSE_REACH * tolerance);
    if (reached && !source->penetrates(source, &moved)) {
        return false;
    }
    return touches_form_seam(source, shift, tolerance, reached ? &moved : NULL);
}
