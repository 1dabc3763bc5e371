/* The internal-edge (ghost collision) correction: scores the faces that meet at an impact. */
#include "collide/seams/internal_edges.h"

#include "collide/seams/boundary_points.h"

typedef struct face_search {
    c2d_pair_search search;
    const c2d_operands *pair;
    c2d_earliest_hit *first;
    c2d_dvec offset, forward; /* A's translation at the impact, and the unit direction to it */
    double error;             /* how far off the offset may be */
    c2d_cone_union around;
    double best_score;
} face_search;

static bool touch_at_impact(const face_search *s, const c2d_part *a, const c2d_part *b,
                            c2d_cone *cone) {
    c2d_cspace_obstacle obstacle;
    c2d_cspace_init(&obstacle, a, b);
    double tolerance = obstacle.tolerance + s->error;
    if (!c2d_cspace_bounds_hold(&obstacle, s->offset, tolerance) ||
        c2d_cspace_depth(&obstacle, s->offset) < -tolerance) {
        return false;
    }
    *cone = c2d_cspace_tangent_cone(&obstacle, s->offset, tolerance);
    return true;
}

static bool gather_cone(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    face_search *s = (face_search *)search;
    c2d_cone cone;
    if (touch_at_impact(s, a, b, &cone)) {
        c2d_cone_union_add(&s->around, &cone);
    }
    return true;
}

static bool is_buried(const c2d_cone_union *around, c2d_dvec ray) {
    for (uint32_t i = 0; i < around->count; i++) {
        const c2d_cone *cone = &around->cones[i];
        if (!cone->thin && c2d_dot(cone->normals[0], ray) < -C2D_SAME_ANGLE &&
            c2d_dot(cone->normals[1], ray) < -C2D_SAME_ANGLE) {
            return true;
        }
    }
    return false;
}

/* Whether a face of two parts is on the boundaries of both whole shapes, where the parts meet. */
static bool is_on_both_boundaries(const face_search *s, const c2d_part *a, const c2d_part *b,
                                  const c2d_axis *axis) {
    const c2d_operands *pair = s->pair;
    c2d_cspace_obstacle obstacle;
    c2d_cspace_init(&obstacle, a, b);
    double tolerance = C2D_POINT_ERROR * obstacle.tolerance + s->error;
    c2d_dvec points[2];
    uint32_t count = c2d_parts_contact_points(a, s->offset, b, axis, points);
    c2d_dvec middle = c2d_scale(c2d_add(points[0], points[count - 1]), 0.5);
    return c2d_boundary_has_normal(&(c2d_posed_shape){pair->b, &pair->pb, pair->tiles}, middle,
                                   tolerance, c2d_neg(axis->normal)) &&
           c2d_boundary_has_normal(&(c2d_posed_shape){pair->a, &pair->pa, pair->tiles},
                                   c2d_sub(middle, s->offset), tolerance, axis->normal);
}

static bool has_curved_cone(const c2d_cone_union *around) {
    bool curved = false;
    for (uint32_t i = 0; i < around->count; i++) {
        curved |= around->cones[i].curved[0] || around->cones[i].curved[1];
    }
    return curved;
}

/* The best face is exposed: A is free to lie just outside it. With zero clearance none is. Then it
 * must at least be no seam of either shape, and next it should not be inside another pair's cone.
 * Among equals, the one that opposes the motion most squarely wins. The face leaves the point of
 * impact along `ray`. */
static double score_face(const face_search *s, const c2d_part *a, const c2d_part *b,
                         const c2d_axis *axis, c2d_dvec ray) {
    double opposition = c2d_dot(axis->normal, s->forward);
    if (opposition <= C2D_SAME_ANGLE) {
        /* A flat face that is only grazed ranks last, but is better than a seam. */
        bool is_grazed = opposition > C2D_SAME_EDGE_ANGLE && !has_curved_cone(&s->around) &&
                         c2d_cone_union_has_normal(&s->around, c2d_neg(axis->normal));
        return is_grazed ? opposition : 0;
    }
    int rank = c2d_cone_union_has_normal(&s->around, c2d_neg(axis->normal))
                   ? 4
                   : 2 * is_on_both_boundaries(s, a, b, axis) + !is_buried(&s->around, ray);
    return rank > 0 ? rank + opposition : 0;
}

static bool offer_faces(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    face_search *s = (face_search *)search;
    c2d_cone cone;
    if (!touch_at_impact(s, a, b, &cone)) {
        return true;
    }
    const c2d_dvec normals[] = {cone.normals[0],
                                cone.thin ? c2d_neg(cone.normals[0]) : cone.normals[1]};
    for (int i = 0; i < 2; i++) {
        c2d_axis axis = c2d_axis_along(a, b, c2d_neg(normals[i]));
        double score = score_face(s, a, b, &axis, i ? c2d_left(normals[i]) : c2d_right(normals[i]));
        if (score > s->best_score) {
            s->best_score = score;
            s->first->a = *a;
            s->first->b = *b;
            s->first->impact.normal = normals[i];
            s->first->impact.feature_a = axis.feature_a;
            s->first->impact.feature_b = axis.feature_b;
        }
    }
    return true;
}

/* Whether the path ends in a cusp between tangent surfaces, which has no face across it, and the
 * impact's own face is a flat one that they hide. */
static bool ends_in_cusp(const face_search *s) {
    const c2d_earliest_hit *first = s->first;
    c2d_axis own = {C2D_TOUCHING, c2d_neg(first->impact.normal), 0, first->impact.feature_a,
                    first->impact.feature_b};
    return has_curved_cone(&s->around) && s->best_score == 0 &&
           first->a.radius + first->b.radius == 0 &&
           !is_on_both_boundaries(s, &first->a, &first->b, &own);
}

void c2d_correct_internal_edge(const c2d_operands *pair, c2d_vec2 motion, c2d_earliest_hit *first) {
    const c2d_impact *impact = &first->impact;
    if (c2d_both_convex(pair)) {
        return;
    }
    const c2d_scope scope = {.motion = motion, .limit = c2d_earliest_hit_limit(first)};
    face_search s;
    s.search = (c2d_pair_search){scope, gather_cone};
    s.pair = pair;
    s.first = first;
    s.offset = c2d_scale(c2d_widen(motion), impact->fraction);
    s.forward = c2d_unit(c2d_widen(motion));
    s.error = impact->error * c2d_norm1(c2d_widen(motion));
    s.best_score = 0;
    c2d_cone_union_clear(&s.around);
    c2d_visit_operands(pair, &s.search);
    if (c2d_cone_union_has_normal(&s.around, impact->normal)) {
        return;
    }
    s.search = (c2d_pair_search){scope, offer_faces};
    c2d_visit_operands(pair, &s.search);
    if (ends_in_cusp(&s)) {
        first->impact.normal = c2d_neg(s.forward);
    }
}
