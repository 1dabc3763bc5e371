/* No push that parts the whole shapes is shorter than that of any pair of children. So the deepest
 * pair's is the answer if it frees the others too, which is tested exactly, at a pose of floats
 * just beyond its end. */
#include "collide/composite/child_push.h"

#include "base/error.h"
#include "collide/composite/sorted_pair.h"

enum { MOST_NEAR_CHILDREN = 16, MOST_CHILD_PAIRS = 32 };

typedef struct child_pair {
    const c2d_shape *a, *b;
    uint32_t id_a, id_b;
} child_pair;

typedef struct child_pairs {
    uint32_t count;
    child_pair pairs[MOST_CHILD_PAIRS];
} child_pairs;

/* A convex shape is its own child, and has no id. */
C2D_INLINE const c2d_shape *child_by_id(const c2d_shape *shape, uint32_t id) {
    return id == C2D_NO_PART ? shape : c2d_composite_of(shape)->children[id];
}

/* The children that may meet another shape, or a count that is too many. */
static uint32_t children_near(const c2d_shape *shape, const c2d_shape *other,
                              const c2d_relative_pose *other_pose,
                              uint32_t ids[MOST_NEAR_CHILDREN]) {
    ids[0] = C2D_NO_PART;
    if (c2d_shape_is_convex(shape)) {
        return 1;
    }
    c2d_box extent = c2d_shape_extent(other);
    if (c2d_box_is_empty(extent)) {
        return 0;
    }
    c2d_box box = c2d_carry_box(other_pose, extent, 0);
    return c2d_static_bvh_collect(&c2d_composite_of(shape)->index, &box, ids, MOST_NEAR_CHILDREN);
}

/* False if the pairs that may meet are too many, or not all convex. */
static bool list_child_pairs(const c2d_operands *pair, child_pairs *list) {
    c2d_relative_pose a_in_b = c2d_pose_within(&pair->pa, &pair->pb);
    c2d_relative_pose b_in_a = c2d_pose_within(&pair->pb, &pair->pa);
    uint32_t of_a[MOST_NEAR_CHILDREN];
    uint32_t of_b[MOST_NEAR_CHILDREN];
    uint32_t count_a = children_near(pair->a, pair->b, &b_in_a, of_a);
    list->count = 0;
    for (uint32_t i = 0; i < count_a && count_a <= MOST_NEAR_CHILDREN; i++) {
        const c2d_shape *a = child_by_id(pair->a, of_a[i]);
        uint32_t count_b = children_near(pair->b, a, &a_in_b, of_b);
        if (count_b > MOST_NEAR_CHILDREN || list->count + count_b > MOST_CHILD_PAIRS) {
            return false;
        }
        for (uint32_t k = 0; k < count_b; k++) {
            const c2d_shape *b = child_by_id(pair->b, of_b[k]);
            if (!c2d_shape_is_convex(a) || !c2d_shape_is_convex(b)) {
                return false;
            }
            list->pairs[list->count++] = (child_pair){a, b, of_a[i], of_b[k]};
        }
    }
    return count_a <= MOST_NEAR_CHILDREN;
}

/* The pose is measured from B's position, and goes further by several times its own rounding. That
 * surely clears the deepest pair, and must be too little to show in a length of this `size`. */
static bool push_frees_the_rest(const c2d_operands *pair, const child_pair *deepest,
                                const c2d_axis *axis, double size) {
    c2d_dvec apart = {(double)pair->pa.x - pair->pb.x, (double)pair->pa.y - pair->pb.y};
    double beyond = 0x1p-22 * (c2d_norm1(apart) + size) + FLT_MIN;
    c2d_vec2 place = c2d_narrow(c2d_add_scaled(apart, axis->normal, axis->separation - beyond));
    c2d_operands moved = {.a = pair->a,
                          .b = pair->b,
                          .pa = {place.x, place.y, pair->pa.c, pair->pa.s},
                          .pb = {0, 0, pair->pb.c, pair->pb.s}};
    child_pairs list;
    if (beyond > 0x1p-19 * size || !c2d_in_range(place.x) || !c2d_in_range(place.y) ||
        !list_child_pairs(&moved, &list)) {
        return false;
    }
    for (const child_pair *p = list.pairs; p < list.pairs + list.count; p++) {
        if ((p->id_a != deepest->id_a || p->id_b != deepest->id_b) &&
            c2d_overlap(p->a, &moved.pa, p->b, &moved.pb)) {
            return false;
        }
    }
    return true;
}

/* The points are where the children touch after the push, half of it back, in order across it. */
static void write_child_push(const child_pair *deepest, const c2d_part *a, const c2d_part *b,
                             c2d_axis axis, c2d_contact *out) {
    c2d_dvec shift = c2d_scale(axis.normal, axis.separation);
    *out = (c2d_contact){.normal = c2d_narrow(axis.normal),
                         .depth = (float)-axis.separation,
                         .part_a = deepest->id_a,
                         .part_b = deepest->id_b,
                         .subpart_a = C2D_NO_PART,
                         .subpart_b = C2D_NO_PART};
    axis.separation = 0;
    c2d_dvec points[2];
    uint32_t last = c2d_parts_contact_points(a, shift, b, &axis, points) - 1;
    uint32_t first = c2d_cross(shift, c2d_sub(points[last], points[0])) < 0 ? last : 0;
    out->points[0] = c2d_narrow(c2d_add_scaled(points[first], shift, -0.5));
    out->points[1] = c2d_narrow(c2d_add_scaled(points[last - first], shift, -0.5));
    bool distinct = out->points[0].x != out->points[1].x || out->points[0].y != out->points[1].y;
    out->point_count = distinct ? 2 : 1;
}

static double child_size(const c2d_shape *child) {
    return c2d_box_longer_side(child->convex.core) + 2.0 * child->convex.radius;
}

c2d_finding c2d_find_child_push(const c2d_operands *pair, c2d_contact *out, bool *is_written) {
    child_pairs list;
    *is_written = false;
    if (!list_child_pairs(pair, &list)) {
        return C2D_FOUND_NOTHING;
    }
    const child_pair *deepest = NULL;
    float depth = -INFINITY;
    float next_depth = -INFINITY;
    for (const child_pair *p = list.pairs; p < list.pairs + list.count; p++) {
        c2d_contact contact;
        if (c2d_collide(p->a, &pair->pa, p->b, &pair->pb, &contact)) {
            next_depth = c2d_maxf(next_depth, c2d_minf(depth, contact.depth));
            deepest = contact.depth > depth ? p : deepest;
            depth = c2d_maxf(depth, contact.depth);
        }
    }
    if (!deepest || depth == 0) {
        return deepest ? C2D_FOUND_OVERLAP : C2D_FOUND_APART;
    }
    /* Children that are as deep as each other may share the contact. */
    double size = child_size(deepest->a) + child_size(deepest->b);
    if (depth - next_depth > 0x1p-14 * size) {
        c2d_part a = c2d_convex_part(&deepest->a->convex, &pair->pa);
        c2d_part b = c2d_convex_part(&deepest->b->convex, &pair->pb);
        c2d_axis axis = c2d_parts_axis(&a, &b);
        *is_written = push_frees_the_rest(pair, deepest, &axis, size);
        if (*is_written) {
            write_child_push(deepest, &a, &b, axis, out);
        }
    }
    return C2D_FOUND_PENETRATION;
}
