#include "query/wedge.h"

static bool is_same_direction(c2d_vec u, c2d_vec v) {
    return c2d_norm1(c2d_sub(u, v)) <= C2D_SAME_ANGLE;
}

c2d_vec c2d_wedge_nearest_normal(const c2d_wedge *wedge, c2d_vec direction) {
    c2d_vec first = wedge->normals[0];
    c2d_vec last = wedge->thin ? c2d_neg(first) : wedge->normals[1];
    if (!c2d_wedge_is_flat(wedge) && c2d_cross(first, direction) > 0 &&
        c2d_cross(direction, last) > 0) {
        return direction;
    }
    return c2d_dot(first, direction) >= c2d_dot(last, direction) ? first : last;
}

bool c2d_surroundings_add(c2d_surroundings *around, const c2d_wedge *wedge) {
    for (uint32_t i = 0; i < around->count; i++) {
        const c2d_wedge *known = &around->wedges[i];
        if (is_same_direction(known->normals[0], wedge->normals[0]) &&
            is_same_direction(known->normals[1], wedge->normals[1]) &&
            known->curved[0] == wedge->curved[0] && known->curved[1] == wedge->curved[1] &&
            known->thin == wedge->thin) {
            return false;
        }
    }
    if (around->count == C2D_MOST_WEDGES) {
        around->crowded = true;
        return false;
    }
    around->wedges[around->count++] = *wedge;
    return true;
}

/* Whether `cover` holds the sliver just outside one of a wedge's two rays. Where their outlines run
 * together face to face it does, unless one of them curves away. */
static bool hides_ray(const c2d_wedge *cover, const c2d_wedge *wedge, int end) {
    c2d_vec normal = wedge->normals[end];
    c2d_vec ray = end ? c2d_left(normal) : c2d_right(normal);
    bool straight = !wedge->curved[end] && !cover->curved[1 - end];
    for (int i = 0; i < 2; i++) {
        double rise = c2d_dot(cover->normals[i], ray);
        bool faces = straight && c2d_dot(cover->normals[i], normal) < 0;
        if (rise >= (faces ? C2D_SAME_ANGLE : -C2D_SAME_ANGLE)) {
            return false;
        }
    }
    return !cover->thin;
}

static bool is_exposed(const c2d_surroundings *around, const c2d_wedge *wedge, int end) {
    for (uint32_t i = 0; i < around->count; i++) {
        if (hides_ray(&around->wedges[i], wedge, end)) {
            return false;
        }
    }
    return true;
}

bool c2d_surroundings_are_tight(const c2d_surroundings *around) {
    bool any_solid = false;
    for (uint32_t i = 0; i < around->count && !around->crowded; i++) {
        const c2d_wedge *wedge = &around->wedges[i];
        if (!wedge->thin && (is_exposed(around, wedge, 0) || is_exposed(around, wedge, 1))) {
            return false;
        }
        any_solid |= !wedge->thin;
    }
    return any_solid || around->crowded;
}

/* The cosine of the angle by which moving along `direction` best leaves the worst wedge. */
static double clearance(const c2d_surroundings *around, c2d_vec direction) {
    double least = 1;
    for (uint32_t i = 0; i < around->count; i++) {
        c2d_vec normal = c2d_wedge_nearest_normal(&around->wedges[i], direction);
        least = c2d_min(least, c2d_dot(normal, direction));
    }
    return least;
}

/* An exposed ray is on the union's outline. In a snug fit there is none, but a flat wedge is a face
 * that something rests on, which a seam cannot be. */
c2d_vec c2d_surroundings_normal(const c2d_surroundings *around) {
    c2d_vec best = around->wedges[0].normals[0];
    double best_score = -INFINITY;
    for (uint32_t i = 0; i < around->count; i++) {
        const c2d_wedge *wedge = &around->wedges[i];
        for (int end = 0; end < 2; end++) {
            double score = (wedge->thin ? 0 : 16) + (is_exposed(around, wedge, end) ? 8 : 0) +
                           (c2d_wedge_is_flat(wedge) ? 4 : 0) +
                           clearance(around, wedge->normals[end]);
            if (score > best_score) {
                best_score = score;
                best = wedge->normals[end];
            }
        }
    }
    return best;
}
