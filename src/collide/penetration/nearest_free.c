/* The nearest free point is on some obstacle's outline. Along each side and arc the distance from
 * zero grows both ways from a foot, so it is enough to march from there, jumping to the exit of
 * each obstacle that is in the way. More obstacles only move an outline's nearest free point
 * further, so it is found again only when it leads. */
#include "collide/penetration/nearest_free.h"

/* A straight path leaves each obstacle once, so only rounding could take a march this far. */
enum { MOST_STEPS = 8 * C2D_OBSTACLE_SET_CAPACITY };

typedef struct march {
    c2d_obstacle_set *set;
    const c2d_held_obstacle *owner;
    c2d_held_obstacle *last_cover;
    c2d_translation best;
} march;

static double tolerance_between(const march *m, const c2d_held_obstacle *entry) {
    return m->owner->obstacle.tolerance + entry->obstacle.tolerance;
}

/* A number on the same side of the band from -tolerance to tolerance as the point's depth. */
static double rough_depth(c2d_held_obstacle *entry, c2d_dvec point, double tolerance) {
    if (!c2d_cspace_bounds_hold(&entry->obstacle, point, tolerance)) {
        return -INFINITY;
    }
    if (c2d_norm1(c2d_sub(point, entry->sample)) >= fabs(entry->sample_depth) - 2 * tolerance) {
        entry->sample = point;
        entry->sample_depth = c2d_cspace_depth(&entry->obstacle, point);
    }
    return entry->sample_depth;
}

static bool covers(const march *m, c2d_held_obstacle *entry, c2d_dvec point) {
    double tolerance = tolerance_between(m, entry);
    return entry != m->owner && rough_depth(entry, point, tolerance) > tolerance;
}

static c2d_held_obstacle *find_cover(march *m, c2d_dvec point) {
    if (m->last_cover && covers(m, m->last_cover, point)) {
        return m->last_cover;
    }
    for (uint32_t i = m->set->count; i-- > 0;) {
        if (covers(m, &m->set->entries[i], point)) {
            m->last_cover = &m->set->entries[i];
            return m->last_cover;
        }
    }
    return NULL;
}

/* The distance within which no point is free, allowing for rounding. */
static double surely_barred(const march *m) {
    return m->set->cleared - C2D_SEARCH_OVERLAP * m->owner->obstacle.tolerance;
}

static bool touches(const march *m, c2d_held_obstacle *entry, c2d_dvec point) {
    double tolerance = tolerance_between(m, entry);
    return rough_depth(entry, point, tolerance) >= -tolerance;
}

/* Asking is slow, and brings in more obstacles, so a point beyond the search so far passes for free
 * until its turn comes. */
static bool is_in_seam(const march *m, c2d_dvec point) {
    c2d_obstacle_set *set = m->set;
    double tolerance = m->owner->obstacle.tolerance;
    if (!set->is_seam || c2d_length(point) > set->cleared) {
        return false;
    }
    c2d_cone_union around;
    c2d_cone_union_clear(&around);
    for (uint32_t i = 0; i < set->count; i++) {
        c2d_held_obstacle *entry = &set->entries[i];
        if (touches(m, entry, point)) {
            c2d_cone cone =
                c2d_cspace_tangent_cone(&entry->obstacle, point, tolerance_between(m, entry));
            c2d_cone_union_add(&around, &cone);
        }
    }
    if (!c2d_cone_union_is_full(&around)) {
        return false;
    }
    if (m->owner == set->rim || c2d_length(point) < surely_barred(m) ||
        c2d_norm1(c2d_sub(point, set->last_seam)) <= tolerance) {
        return true;
    }
    return set->is_seam(set->context, point, tolerance);
}

/* A seam lasts at least until one of the obstacles that form it is left behind. Those that the
 * path leaves at once do not count, since seams are open: it is still in one just beyond. */
static double end_of_seam(const march *m, const c2d_path *path, double parameter) {
    c2d_dvec point = c2d_path_point(path, parameter);
    double first = INFINITY;
    for (uint32_t i = 0; i < m->set->count; i++) {
        c2d_held_obstacle *entry = &m->set->entries[i];
        if (touches(m, entry, point)) {
            double tolerance = tolerance_between(m, entry);
            double step = C2D_SEAM_STEP * tolerance / (path->radius > 0 ? path->radius : 1);
            first = c2d_min(
                first, c2d_cspace_exit(&entry->obstacle, tolerance / 4, path, parameter + step));
        }
    }
    return first;
}

/* Whether the sample that found a point covered shows that the rest of the path is too. */
static bool covers_to_end(const c2d_held_obstacle *cover, const c2d_path *path, double from,
                          double to) {
    double length = (to - from) * (path->radius > 0 ? 2 * path->radius : 1);
    return c2d_norm1(c2d_sub(c2d_path_point(path, from), cover->sample)) + length <
           0.99 * cover->sample_depth;
}

static void settle(march *m, const c2d_path *path, double parameter, c2d_dvec point) {
    m->best.point = point;
    m->best.distance = c2d_length(point);
    if (parameter == 0 || m->best.distance == 0) {
        bool behind = c2d_dot(point, path->normal) < -m->best.tolerance;
        m->best.direction = behind ? c2d_neg(path->normal) : path->normal;
    } else {
        m->best.direction = c2d_unit(point);
    }
}

static void march_along(march *m, const c2d_path *path, double from, double to) {
    /* A free point at the very end must not be lost to rounding. */
    double last = to + m->best.tolerance / (path->radius > 0 ? path->radius : 1);
    double parameter = from;
    if (to < INFINITY && surely_barred(m) > 0 &&
        c2d_length(c2d_path_point(path, to)) < surely_barred(m)) {
        return;
    }
    for (int step = 0; step < MOST_STEPS && parameter <= last && parameter < INFINITY; step++) {
        c2d_dvec point = c2d_path_point(path, parameter);
        if (c2d_dot(point, point) >= m->best.distance * m->best.distance) {
            return;
        }
        const c2d_held_obstacle *cover = find_cover(m, point);
        if (cover) {
            parameter = covers_to_end(cover, path, parameter, to)
                            ? INFINITY
                            : c2d_cspace_exit(&cover->obstacle, 0, path, parameter);
        } else if (is_in_seam(m, point)) {
            double end = end_of_seam(m, path, parameter);
            parameter = parameter < to ? c2d_min(end, to) : INFINITY;
        } else {
            settle(m, path, parameter, point);
            return;
        }
    }
}

/* Marches both ways from the foot, over the parameters from `low` to `high`. */
static void march_over(march *m, c2d_path path, double low, double high) {
    if (high >= 0) {
        march_along(m, &path, c2d_max(low, 0), high);
    }
    if (low < 0) {
        path.along = c2d_neg(path.along);
        march_along(m, &path, c2d_max(-high, 0), -low);
    }
}

static void march_side(march *m, const c2d_cspace_side *side) {
    c2d_dvec normal = c2d_right(side->direction);
    double height = c2d_dot(side->start, normal) + m->owner->obstacle.radius;
    double start = c2d_dot(side->start, side->direction);
    if (fabs(height) < m->best.distance) {
        march_over(m, (c2d_path){c2d_scale(normal, height), normal, side->direction, 0},
                   start + side->from, start + side->to);
    }
}

static c2d_path circle_about(c2d_dvec centre, double radius) {
    c2d_dvec to_foot = c2d_norm1(centre) > 0 ? c2d_neg(c2d_unit(centre)) : (c2d_dvec){0, -1};
    return (c2d_path){centre, to_foot, c2d_left(to_foot), radius};
}

/* The arc that leads to a side. */
static void march_arc(march *m, const c2d_cspace_side *side) {
    if (c2d_cross(side->previous, side->direction) < 0x1p-48 &&
        c2d_dot(side->previous, side->direction) > 0) {
        return;
    }
    double radius = m->owner->obstacle.radius;
    if (fabs(radius - c2d_length(side->start)) > m->best.distance + m->best.tolerance) {
        return;
    }
    c2d_path path = circle_about(side->start, radius);
    double low = c2d_path_parameter(&path, c2d_right(side->previous));
    double high = c2d_path_parameter(&path, c2d_right(side->direction));
    if (low <= high) {
        march_over(m, path, low, high);
    } else {
        march_over(m, path, low, 2);
        march_over(m, path, -2, high);
    }
}

/* From within a lone obstacle's core, the way out is through the nearest side. */
static bool leave_lone_core(march *m) {
    const c2d_cspace_obstacle *obstacle = &m->owner->obstacle;
    if (m->set->count > 1 || obstacle->side_count < 3 || obstacle->side_count > C2D_STORED_SIDES) {
        return false;
    }
    c2d_dvec normal = {0, 0};
    double least = INFINITY;
    for (uint32_t i = 0; i < obstacle->side_count; i++) {
        c2d_dvec outward = c2d_right(obstacle->sides[i].direction);
        double height = c2d_dot(obstacle->sides[i].start, outward);
        normal = height < least ? outward : normal;
        least = c2d_min(height, least);
    }
    double distance = least + obstacle->radius;
    m->best = (c2d_translation){c2d_scale(normal, distance), normal, distance, obstacle->tolerance};
    return least > obstacle->tolerance;
}

static void march_round(march *m) {
    if (leave_lone_core(m)) {
        return;
    }
    const c2d_cspace_obstacle *obstacle = &m->owner->obstacle;
    m->best = (c2d_translation){.distance = INFINITY, .tolerance = obstacle->tolerance};
    if (obstacle->side_count == 0 && obstacle->radius > 0) {
        march_over(m, circle_about(obstacle->start, obstacle->radius), -2, 2);
    }
    for (c2d_cspace_sides walk = c2d_cspace_sides_of(obstacle); c2d_cspace_next_side(&walk);) {
        march_side(m, &walk.side);
        if (obstacle->radius > 0 && !obstacle->is_strip) {
            march_arc(m, &walk.side);
        }
    }
}

bool c2d_obstacle_set_add(c2d_obstacle_set *set, const c2d_cspace_obstacle *obstacle) {
    for (uint32_t i = 0; i < set->count; i++) {
        if (c2d_cspace_equal(&set->entries[i].obstacle, obstacle)) {
            return false;
        }
    }
    if (set->count == C2D_OBSTACLE_SET_CAPACITY) {
        set->overflowed = true;
        return false;
    }
    c2d_held_obstacle *entry = &set->entries[set->count++];
    c2d_cspace_copy(&entry->obstacle, obstacle);
    entry->nearest.distance = -1;
    entry->sample = (c2d_dvec){0, 0};
    entry->sample_depth = 0;
    return true;
}

void c2d_obstacle_set_add_cover(c2d_obstacle_set *set, const c2d_cspace_obstacle *obstacle) {
    if (c2d_obstacle_set_add(set, obstacle)) {
        set->entries[set->count - 1].nearest.distance = INFINITY;
    }
}

bool c2d_nearest_free(c2d_obstacle_set *set, c2d_translation *out) {
    while (!set->overflowed) {
        c2d_held_obstacle *leader = set->entries;
        for (uint32_t i = 1; i < set->count; i++) {
            c2d_held_obstacle *entry = &set->entries[i];
            leader = entry->nearest.distance < leader->nearest.distance ? entry : leader;
        }
        double distance = leader->nearest.distance;
        set->cleared = c2d_max(set->cleared, distance);
        march m = {.set = set, .owner = leader};
        if (distance == INFINITY || (distance >= 0 && !find_cover(&m, leader->nearest.point) &&
                                     !is_in_seam(&m, leader->nearest.point))) {
            *out = leader->nearest;
            return true;
        }
        march_round(&m);
        leader->nearest = m.best;
    }
    return false;
}
