#include "collide/penetration/tangent_cone.h"

static bool is_same_direction(c2d_dvec u, c2d_dvec v) {
    return c2d_norm1(c2d_sub(u, v)) <= C2D_SAME_ANGLE;
}

c2d_dvec c2d_cone_nearest_normal(const c2d_cone *cone, c2d_dvec direction) {
    c2d_dvec first = cone->normals[0];
    c2d_dvec last = cone->thin ? c2d_neg(first) : cone->normals[1];
    if (!c2d_cone_is_flat(cone) && c2d_cross(first, direction) > 0 &&
        c2d_cross(direction, last) > 0) {
        return direction;
    }
    return c2d_dot(first, direction) >= c2d_dot(last, direction) ? first : last;
}

static bool is_same_cone(const c2d_cone *p, const c2d_cone *q) {
    bool same = p->thin == q->thin && p->radius == q->radius;
    for (int end = 0; end < 2; end++) {
        same = same && is_same_direction(p->normals[end], q->normals[end]) &&
               p->curved[end] == q->curved[end] && p->ended[end] == q->ended[end];
    }
    return same;
}

/* The direction in which the outline leaves the point, backward or forward. */
static c2d_dvec ray_of(const c2d_cone *cone, int end) {
    return end ? c2d_left(cone->normals[1]) : c2d_right(cone->normals[0]);
}

static bool holds_ray(const c2d_cone *cone, c2d_dvec ray) {
    return c2d_dot(cone->normals[0], ray) <= C2D_SAME_ANGLE &&
           c2d_dot(cone->normals[1], ray) <= C2D_SAME_ANGLE;
}

/* Joins two corners that abut or overlap, if together they are still a corner, or a face. */
static bool join(c2d_cone *cone, const c2d_cone *other) {
    for (int end = 0; end < 2 && !c2d_cone_is_flat(cone) && !c2d_cone_is_flat(other); end++) {
        c2d_dvec kept = cone->normals[1 - end];
        double turn = c2d_cross(kept, other->normals[end]);
        bool flat = is_same_direction(kept, other->normals[end]);
        if ((flat || (end ? turn : -turn) > C2D_SAME_ANGLE) &&
            holds_ray(other, ray_of(cone, end)) && holds_ray(cone, ray_of(other, 1 - end))) {
            cone->normals[end] = flat ? kept : other->normals[end];
            return true;
        }
    }
    return false;
}

/* Any number of a polygon's pieces may fan out from one vertex, so neighbours are joined. */
bool c2d_cone_union_add(c2d_cone_union *around, const c2d_cone *cone) {
    c2d_cone joined = *cone;
    for (uint32_t i = 0; i < around->count; i++) {
        if (is_same_cone(&around->cones[i], cone)) {
            return false;
        }
    }
    for (uint32_t i = around->count; i-- > 0;) {
        if (join(&joined, &around->cones[i])) {
            around->cones[i] = around->cones[--around->count];
        }
    }
    if (around->count == C2D_MAX_CONES) {
        around->overflowed = true;
        return false;
    }
    around->cones[around->count++] = joined;
    return true;
}

/* Whether `cover` contains the points just outside one of a cone's two rays. If its own outline
 * runs along that ray, curvature decides: facing the cone, it does unless either curves away, and
 * facing the same way, it does if it curves less. */
static bool hides_ray(const c2d_cone *cover, const c2d_cone *cone, int end) {
    c2d_dvec ray = ray_of(cone, end);
    bool straight = !cone->curved[end] && !cover->curved[1 - end];
    bool flatter = cone->curved[end] && (!cover->curved[end] || cover->radius > cone->radius);
    for (int i = 0; i < 2; i++) {
        bool faces = c2d_dot(cover->normals[i], cone->normals[end]) < 0;
        double most = (faces ? straight : flatter) ? C2D_SAME_ANGLE : -C2D_SAME_ANGLE;
        if (c2d_dot(cover->normals[i], ray) >= most) {
            return false;
        }
    }
    return !cover->thin;
}

static bool is_exposed(const c2d_cone_union *around, const c2d_cone *cone, int end) {
    for (uint32_t i = 0; i < around->count; i++) {
        if (hides_ray(&around->cones[i], cone, end)) {
            return false;
        }
    }
    return !cone->ended[end];
}

bool c2d_cone_union_is_full(const c2d_cone_union *around) {
    bool any_solid = false;
    for (uint32_t i = 0; i < around->count && !around->overflowed; i++) {
        const c2d_cone *cone = &around->cones[i];
        if (!cone->thin && (is_exposed(around, cone, 0) || is_exposed(around, cone, 1))) {
            return false;
        }
        any_solid |= !cone->thin;
    }
    return any_solid || around->overflowed;
}

/* The cosine of the angle by which moving along `direction` best leaves the worst cone. */
static double cone_clearance(const c2d_cone_union *around, c2d_dvec direction) {
    double least = 1;
    for (uint32_t i = 0; i < around->count; i++) {
        c2d_dvec normal = c2d_cone_nearest_normal(&around->cones[i], direction);
        least = c2d_min(least, c2d_dot(normal, direction));
    }
    return least;
}

/* An exposed ray is on the union's outline. In a snug fit there is none, but a flat cone is a face
 * that something rests on, which a seam cannot be. */
c2d_dvec c2d_cone_union_normal(const c2d_cone_union *around) {
    c2d_dvec best = around->cones[0].normals[0];
    double best_score = -INFINITY;
    for (uint32_t i = 0; i < around->count; i++) {
        const c2d_cone *cone = &around->cones[i];
        for (int end = 0; end < 2; end++) {
            double score = (cone->thin ? 0 : 16) + (is_exposed(around, cone, end) ? 8 : 0) +
                           (c2d_cone_is_flat(cone) ? 4 : 0) +
                           cone_clearance(around, cone->normals[end]);
            if (score > best_score) {
                best_score = score;
                best = cone->normals[end];
            }
        }
    }
    return best;
}

static bool lies_behind(const c2d_cone *cone, c2d_dvec normal) {
    if (!cone->thin) {
        return is_same_direction(c2d_cone_nearest_normal(cone, normal), normal);
    }
    return (cone->ended[0] || c2d_dot(ray_of(cone, 0), normal) <= C2D_SAME_ANGLE) &&
           (cone->ended[1] || c2d_dot(ray_of(cone, 1), normal) <= C2D_SAME_ANGLE);
}

static bool has_exposed_face(const c2d_cone_union *around, const c2d_cone *cone, c2d_dvec normal) {
    c2d_cone face = *cone;
    if (cone->thin && c2d_dot(cone->normals[0], normal) < 0) {
        face.normals[0] = face.normals[1] = c2d_neg(cone->normals[0]);
        face.ended[0] = cone->ended[1];
        face.ended[1] = cone->ended[0];
    }
    return (is_same_direction(face.normals[0], normal) && is_exposed(around, &face, 0)) ||
           (is_same_direction(face.normals[1], normal) && is_exposed(around, &face, 1));
}

bool c2d_cone_union_has_normal(const c2d_cone_union *around, c2d_dvec normal) {
    bool all_behind = true;
    for (uint32_t i = 0; i < around->count; i++) {
        if (has_exposed_face(around, &around->cones[i], normal)) {
            return true;
        }
        all_behind = all_behind && lies_behind(&around->cones[i], normal);
    }
    return all_behind;
}

/* Whether an outline leaves the point along `ray`, bending as one end of `model` does. Straight
 * rays come from edges, so they are known far better than tangents are. */
static bool has_ray(const c2d_cone_union *around, c2d_dvec ray, const c2d_cone *model, int like) {
    bool curved = model->curved[like];
    for (uint32_t i = 0; i < 2 * around->count; i++) {
        const c2d_cone *cone = &around->cones[i / 2];
        int end = (int)(i % 2);
        if (cone->curved[end] == curved &&
            c2d_norm1(c2d_sub(ray_of(cone, end), ray)) <=
                (curved ? C2D_SAME_ANGLE : C2D_SAME_EDGE_ANGLE) &&
            (!curved || (cone->radius == model->radius &&
                         c2d_dot(cone->normals[end], model->normals[like]) > 0)) &&
            is_exposed(around, cone, end)) {
            return true;
        }
    }
    return false;
}

/* Whether an end of each of two cones lies on one line or one circle. */
static bool is_same_curve(const c2d_cone *p, int p_end, const c2d_cone *q, int q_end) {
    if (p->curved[p_end] || q->curved[q_end]) {
        return p->curved[p_end] == q->curved[q_end] && p->radius == q->radius &&
               is_same_direction(p->normals[p_end], q->normals[q_end]);
    }
    return fabs(c2d_cross(p->normals[p_end], q->normals[q_end])) <= C2D_SAME_EDGE_ANGLE;
}

bool c2d_cone_unions_run_together(const c2d_cone_union *a, const c2d_cone_union *b) {
    const c2d_cone *shared = NULL;
    int shared_end = 0;
    for (uint32_t i = 0; i < 2 * a->count; i++) {
        const c2d_cone *cone = &a->cones[i / 2];
        int end = (int)(i % 2);
        c2d_dvec ray = ray_of(cone, end);
        if (!has_ray(b, ray, cone, end) || !has_ray(a, ray, cone, end)) {
            continue;
        }
        if (!has_ray(b, c2d_neg(ray), cone, end) || !has_ray(a, c2d_neg(ray), cone, end) ||
            (shared && !is_same_curve(shared, shared_end, cone, end))) {
            return false;
        }
        shared = cone;
        shared_end = end;
    }
    return shared != NULL;
}
