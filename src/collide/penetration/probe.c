#include "collide/penetration/probe.h"

#include "collide/penetration/depth_bound.h"
#include "collide/penetration/inscribed.h"

/* Contact points */

static void widen_mtv_manifold(c2d_mtv_manifold *manifold, c2d_dvec across, c2d_dvec point) {
    if (manifold->count++ == 0) {
        manifold->ends[0] = manifold->ends[1] = point;
    } else if (c2d_dot(c2d_sub(point, manifold->ends[0]), across) < 0) {
        manifold->ends[0] = point;
    } else if (c2d_dot(c2d_sub(point, manifold->ends[1]), across) > 0) {
        manifold->ends[1] = point;
    }
}

static void add_to_manifold(c2d_mtv_probe *probe, const c2d_part *a, const c2d_part *b,
                            const c2d_cone *cone) {
    c2d_dvec direction = probe->place.direction;
    c2d_dvec outward = c2d_cone_nearest_normal(cone, direction);
    double resistance = c2d_dot(outward, direction);
    /* A segment can slide out of a junction past faces that all lie along the push. So the first
     * pair that merely touches stands in until one resists. */
    bool resists = resistance > C2D_SAME_ANGLE;
    if (!resists && probe->manifold.best_score > 0) {
        return;
    }
    if (probe->manifold.best_score <= C2D_SAME_ANGLE) {
        probe->manifold.count = 0;
    }
    c2d_axis axis = c2d_axis_along(a, b, c2d_neg(outward));
    c2d_dvec points[2];
    uint32_t count = c2d_parts_contact_points(a, probe->place.point, b, &axis, points);
    for (uint32_t i = 0; i < count; i++) {
        widen_mtv_manifold(&probe->manifold, c2d_left(direction), points[i]);
    }
    /* A face is a better name than a corner that happens to touch, or than a diagonal that lies
     * within rounding behind it. */
    bool on_diagonal = (axis.feature_a.is_edge && c2d_part_edge_is_seam(a, axis.feature_a.index)) ||
                       (axis.feature_b.is_edge && c2d_part_edge_is_seam(b, axis.feature_b.index));
    double score = resistance + (c2d_cone_is_flat(cone) && !cone->thin && !on_diagonal ? 2 : 0);
    score = resists ? score : C2D_SAME_ANGLE;
    if (score > probe->manifold.best_score) {
        c2d_contact *named = &probe->manifold.named.contact;
        probe->manifold.best_score = score;
        probe->manifold.named.tag = probe->source->tag;
        c2d_part_ids_near(a, axis.feature_a, c2d_sub(points[0], probe->place.point), &named->part_a,
                          &named->subpart_a);
        c2d_part_ids_near(b, axis.feature_b, points[0], &named->part_b, &named->subpart_b);
    }
}

void c2d_mtv_probe_result(const c2d_mtv_probe *probe, double depth, c2d_mtv *out) {
    const c2d_mtv_manifold *manifold = &probe->manifold;
    *out = manifold->named;
    out->shift = c2d_scale(probe->place.direction, depth < INFINITY ? depth : 0);
    out->contact.normal = c2d_narrow(c2d_neg(probe->place.direction));
    out->contact.depth = (float)depth;
    /* The surfaces meet after the push, so midway between them is half of it back. */
    for (int i = 0; i < 2; i++) {
        out->contact.points[i] =
            c2d_narrow(c2d_add_scaled(manifold->ends[i], probe->place.point, -0.5));
    }
    const c2d_vec2 *points = out->contact.points;
    bool distinct = (points[0].x != points[1].x || points[0].y != points[1].y) &&
                    c2d_norm1(c2d_sub(manifold->ends[0], manifold->ends[1])) >
                        C2D_POINT_ERROR * probe->place.tolerance;
    out->contact.point_count = distinct ? 2 : 1;
    out->contact.points[1] = points[distinct ? 1 : 0];
}

/* Probes */

enum { WORK_OF_FIRST_PAIRS = 64 };

static bool are_crossing_lines(c2d_mtv_probe *probe, const c2d_part *a, const c2d_part *b) {
    if (!a->infinite || !b->infinite || c2d_parts_relate(a, b) != C2D_PENETRATING) {
        return false;
    }
    c2d_axis axis = c2d_parts_axis(a, b);
    c2d_parts_contact(a, b, &axis, &probe->manifold.named.contact);
    probe->manifold.named.tag = probe->source->tag;
    probe->hopeless = true;
    return true;
}

static void note_touch(c2d_mtv_probe *probe, const c2d_part *a, const c2d_part *b,
                       const c2d_cspace_obstacle *obstacle) {
    if (probe->at_start) {
        c2d_relation relation = c2d_parts_relate(a, b);
        if (relation == C2D_APART) {
            return;
        }
        probe->penetrating |= relation == C2D_PENETRATING;
    }
    probe->touching++;
    probe->tolerance = c2d_max(probe->tolerance, obstacle->tolerance);
    c2d_cone cone = c2d_cspace_tangent_cone(obstacle, probe->place.point,
                                            obstacle->tolerance + probe->place.tolerance);
    c2d_cone_union_add(&probe->around, &cone);
    if (c2d_norm1(probe->place.direction) > 0) {
        add_to_manifold(probe, a, b, &cone);
    }
}

static void note_pair(c2d_mtv_probe *probe, const c2d_part *a, const c2d_part *b,
                      const c2d_cspace_obstacle *obstacle) {
    double tolerance = obstacle->tolerance + probe->place.tolerance;
    if (!c2d_cspace_bounds_hold(obstacle, probe->place.point, tolerance)) {
        return;
    }
    double depth = c2d_cspace_depth(obstacle, probe->place.point);
    if (depth < -tolerance) {
        return;
    }
    probe->pose = c2d_pose_from_origin(probe->source, a->frame.pose);
    if (depth > tolerance && (!probe->blocked || depth > probe->depth)) {
        probe->blocked = true;
        probe->depth = depth;
        probe->a = *a;
        probe->b = *b;
        if (obstacle != &probe->deepest) {
            c2d_cspace_copy(&probe->deepest, obstacle);
        }
        probe->work_at_deepest = probe->work;
    } else if (!probe->blocked && !probe->skims) {
        probe->depth = c2d_max(probe->depth, depth);
        note_touch(probe, a, b, obstacle);
    }
}

static bool is_same_part(const c2d_part *p, const c2d_part *q) {
    return p->points == q->points && p->ids[0] == q->ids[0] && p->ids[1] == q->ids[1] &&
           memcmp(&p->frame, &q->frame, sizeof p->frame) == 0;
}

/* The first few pairs nearly always matter, and one that is hardly deeper teaches nothing more.
 * Skimming passes over those that touch, which takes a depth beyond the slack of the bound. */
static bool can_skip(const c2d_mtv_probe *probe, const c2d_part *a, const c2d_part *b) {
    double least = probe->skims ? 0x1p-18 * (probe->place.distance + a->magnitude + b->magnitude)
                                : -probe->place.tolerance;
    return probe->work > WORK_OF_FIRST_PAIRS &&
           c2d_is_surely_shallower(a, b, probe->place.point,
                                   probe->blocked ? probe->depth * (1 + 0x1p-6) : least);
}

/* An inscribed obstacle holds only about the place that it was made for, so it is not used again.
 */
static bool probe_pair(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    c2d_mtv_probe *probe = (c2d_mtv_probe *)search;
    if (are_crossing_lines(probe, a, b)) {
        return false;
    }
    if (is_same_part(b, &probe->b) && is_same_part(a, &probe->a) && !c2d_may_be_inscribed(a, b)) {
        note_pair(probe, a, b, &probe->deepest);
    } else if (!can_skip(probe, a, b)) {
        c2d_cspace_obstacle obstacle;
        c2d_cspace_init_about(&obstacle, a, b, probe->place.point, probe->place.tolerance);
        note_pair(probe, a, b, &obstacle);
    }
    probe->work += c2d_cost_of_sides(a->count + b->count);
    return !probe->blocked || probe->work - probe->work_at_deepest <= probe->patience;
}

void c2d_mtv_probe_init(c2d_mtv_probe *probe, c2d_mtv_source *source) {
    probe->source = source;
    probe->patience = 0;
    probe->work = 0;
    probe->b.points = NULL;
}

void c2d_mtv_probe_at(c2d_mtv_probe *probe, c2d_translation place) {
    probe->search = (c2d_pair_search){c2d_scope_reaching(place.point, place.tolerance), probe_pair};
    probe->place = place;
    probe->at_start = place.distance == 0 && place.tolerance == 0;
    probe->penetrating = probe->blocked = probe->hopeless = false;
    probe->touching = 0;
    probe->depth = probe->tolerance = 0;
    c2d_cone_union_clear(&probe->around);
    probe->manifold = (c2d_mtv_manifold){.named.contact = {.part_a = C2D_NO_PART,
                                                           .part_b = C2D_NO_PART,
                                                           .subpart_a = C2D_NO_PART,
                                                           .subpart_b = C2D_NO_PART}};
    uint64_t work = probe->work;
    /* Most places are blocked, and a pair that only touches takes walks round its large part. */
    probe->skims =
        place.distance > 0 && probe->b.points && c2d_may_be_inscribed(&probe->a, &probe->b);
    probe->source->search(probe->source, &probe->search);
    if (probe->skims && !probe->blocked) {
        probe->skims = false;
        probe->work = work;
        probe->source->search(probe->source, &probe->search);
    }
}
