/* The internal-edge (ghost collision) correction: scores the faces that meet at an impact. */
#include "collide/seams/internal_edges.h"

#include "collide/penetration/cspace.h"

typedef struct face_search {
    c2d_pair_search search;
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

/* The best face is exposed, and squarely opposes the motion. With zero clearance no face is
 * exposed, and one that lies against another without being inside it will do. The face leaves the
 * point of impact along `ray`. */
static double score_of(const face_search *s, c2d_dvec normal, c2d_dvec ray) {
    double opposition = -c2d_dot(normal, s->forward);
    if (opposition <= C2D_SAME_ANGLE) {
        return 0;
    }
    if (c2d_cone_union_has_normal(&s->around, normal)) {
        return 2 + opposition;
    }
    return is_buried(&s->around, ray) ? 0 : opposition;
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
        double score = score_of(s, normals[i], i ? c2d_left(normals[i]) : c2d_right(normals[i]));
        if (score > s->best_score) {
            c2d_axis axis = c2d_axis_along(a, b, c2d_neg(normals[i]));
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

void c2d_correct_internal_edge(const c2d_operands *pair, c2d_vec2 motion, c2d_earliest_hit *first) {
    const c2d_impact *impact = &first->impact;
    if (c2d_shape_is_convex(pair->a) && c2d_shape_is_convex(pair->b)) {
        return;
    }
    const c2d_scope scope = {.motion = motion, .limit = c2d_earliest_hit_limit(first)};
    face_search s;
    s.search = (c2d_pair_search){scope, gather_cone};
    s.first = first;
    s.offset = c2d_scale(c2d_widen(motion), impact->fraction);
    s.forward = c2d_unit(c2d_widen(motion));
    s.error = impact->error * c2d_norm1(c2d_widen(motion));
    s.best_score = 0;
    c2d_cone_union_clear(&s.around);
    c2d_visit_operands(pair, &s.search);
    if (!c2d_cone_union_has_normal(&s.around, impact->normal)) {
        s.search = (c2d_pair_search){scope, offer_faces};
        c2d_visit_operands(pair, &s.search);
    }
}
