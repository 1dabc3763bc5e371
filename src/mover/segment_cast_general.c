/* A segment against any part: a segment with exact ends against the difference of the two cores. */
#include "mover/segment_cast.h"

#include "convex/minkowski.h"
#include "convex/pair.h"

static const c2d_vec2 no_shift = {0, 0};

/* The difference with the mover at the start of the segment, and the mover at its end. */
typedef struct passage {
    const c2d_motion_segment *segment;
    c2d_part start, end;
    c2d_minkowski *difference;
} passage;

static c2d_exact_vec exact_motion(const passage *p) {
    return c2d_exact_vec_between((c2d_exact_point){&p->start.frame, no_shift},
                                 (c2d_exact_point){&p->end.frame, no_shift});
}

static c2d_exact_vec corner_from(const passage *p, const c2d_part *shape,
                                 const c2d_corner *corner) {
    return c2d_exact_vec_between(c2d_part_exact_point(shape, corner->a),
                                 c2d_part_exact_point(p->difference->b, corner->b));
}

/* 1 if a corner of the current side is left of the segment's line, -1 if right, 0 if on it. */
static int corner_height(const passage *p, const c2d_corner *corner) {
    double height = c2d_cross(p->segment->motion, corner->at);
    if (fabs(height) > c2d_norm1(p->segment->motion) * p->difference->side.error) {
        return height > 0 ? 1 : -1;
    }
    c2d_exact_vec motion = exact_motion(p);
    c2d_exact_vec to_corner = corner_from(p, &p->start, corner);
    return c2d_cross_sign(&motion, &to_corner);
}

static bool ends_inside_side(const passage *p) {
    const c2d_side *side = &p->difference->side;
    double height = c2d_cross(side->direction, c2d_sub(p->segment->motion, side->start.at));
    double error = side->error + 0x1p-48 * c2d_norm1(p->segment->motion);
    if (fabs(height) > c2d_norm1(side->direction) * error) {
        return height > 0;
    }
    c2d_exact_vec direction = c2d_side_vector(p->difference, side);
    c2d_exact_vec to_corner = corner_from(p, &p->end, &side->start);
    return c2d_cross_sign(&direction, &to_corner) < 0;
}

/* Whether the segment passes to the inner side of the current side's line. */
static bool crosses_side_line(const passage *p) {
    return c2d_side_height(p->difference, no_shift) <= 0 && ends_inside_side(p);
}

/* The side by which a segment enters the difference, and the directions of its neighbours. */
typedef struct doorway {
    c2d_side side;
    c2d_dvec before, after;
} doorway;

/* The sides run counterclockwise, so the segment's line can enter only by the one that goes from
 * its left to its right. It reaches the interior if there is a corner strictly on each side. */
static bool find_doorway(passage *p, doorway *out) {
    c2d_minkowski *d = p->difference;
    uint32_t count = 0;
    uint32_t found = UINT32_MAX;
    bool any_right = false;
    int height = 0;
    c2d_dvec first = {0, 0};
    c2d_dvec previous = {0, 0};
    for (; c2d_minkowski_step(d); count++) {
        int start_height = count == 0 ? corner_height(p, &d->side.start) : height;
        height = corner_height(p, &d->side.end);
        any_right |= height < 0;
        first = count == 0 ? d->side.direction : first;
        if (count > 0 && found == count - 1) {
            out->after = d->side.direction;
        }
        if (start_height > 0 && height <= 0) {
            if (!crosses_side_line(p)) {
                return false;
            }
            found = count;
            *out = (doorway){d->side, previous, first};
        }
        previous = d->side.direction;
    }
    if (found == 0) {
        out->before = previous;
    }
    return found != UINT32_MAX && any_right;
}

static bool find_strip_doorway(passage *p, doorway *out) {
    while (c2d_minkowski_step(p->difference)) {
        if (crosses_side_line(p)) {
            c2d_dvec direction = p->difference->side.direction;
            *out = (doorway){p->difference->side, direction, direction};
            return true;
        }
    }
    return false;
}

static bool enters_core(passage *p, const c2d_part *part, doorway *out) {
    c2d_minkowski_start(p->difference, &p->start, part);
    return part->infinite ? find_strip_doorway(p, out) : find_doorway(p, out);
}

/* The normal of the side beyond a corner, or `otherwise` if that side does not face the segment. */
static c2d_dvec normal_beyond(c2d_dvec direction, c2d_dvec motion, c2d_dvec otherwise) {
    return c2d_unit(c2d_cross(direction, motion) > 0 ? c2d_right(direction) : otherwise);
}

static void describe_doorway(const passage *p, const doorway *door, c2d_obstacle_entry *out) {
    c2d_dvec motion = p->segment->motion;
    const c2d_side *side = &door->side;
    double approach = c2d_cross(side->direction, motion);
    double gap = c2d_cross(side->direction, side->start.at);
    double fraction = approach > 0 ? gap / approach : 0;
    out->left = out->right = c2d_unit(c2d_right(side->direction));
    if (!p->difference->endless) {
        /* At a shallow angle the quotient is poor, but the entry is between the side's corners. */
        double length2 = c2d_dot(motion, motion);
        double start = c2d_dot(side->start.at, motion) / length2;
        double end = c2d_dot(side->end.at, motion) / length2;
        fraction = c2d_clamp(fraction, c2d_min(start, end), c2d_max(start, end));
        double near = p->segment->epsilon * sqrt(length2);
        bool swerve = c2d_can_round_corner(fraction);
        if (c2d_cross(motion, side->start.at) <= near) {
            out->left = normal_beyond(door->before, motion, swerve ? c2d_left(motion) : out->left);
        }
        if (c2d_cross(motion, side->end.at) >= -near) {
            out->right =
                normal_beyond(door->after, motion, swerve ? c2d_right(motion) : out->right);
        }
    }
    out->fraction = c2d_clamp(fraction, 0, 1);
}

/* Whether the segment comes nearer a corner than the radius, at a point between its ends. */
static bool passes_within_radius(const passage *p, const c2d_corner *corner) {
    c2d_exact_vec motion = exact_motion(p);
    c2d_exact_vec from_start = corner_from(p, &p->start, corner);
    c2d_exact_vec from_end = corner_from(p, &p->end, corner);
    return c2d_dot_sign(&motion, &from_start) > 0 && c2d_dot_sign(&motion, &from_end) < 0 &&
           c2d_offset_sign(&motion, &from_start, p->start.radius, p->difference->b->radius) < 0;
}

/* A segment that does not cross a convex set is nearest it at one of its own ends or at a corner.
 * The segment's start is known to be clear. */
static bool enters_rounded(passage *p, const c2d_part *part) {
    doorway door;
    if (c2d_parts_relate(&p->end, part) == C2D_PENETRATING || enters_core(p, part, &door)) {
        return true;
    }
    if (part->infinite) {
        return false;
    }
    c2d_minkowski_start(p->difference, &p->start, part);
    do {
        if (passes_within_radius(p, &p->difference->side.end)) {
            return true;
        }
    } while (c2d_minkowski_step(p->difference));
    return false;
}

/* For an entry so slight that rounding the motion loses it: the segment ends just inside, or
 * grazes. */
static c2d_dvec slight_normal(const passage *p, const c2d_part *part) {
    c2d_axis axis = c2d_parts_axis(&p->end, part);
    if (axis.relation == C2D_PENETRATING) {
        return c2d_neg(axis.normal);
    }
    c2d_dvec left = c2d_unit(c2d_left(p->segment->motion));
    double offset = c2d_dot(c2d_widen(p->segment->from), left);
    double to_left = c2d_clearance(p->segment->shape, part, left) - offset;
    double to_right = c2d_clearance(p->segment->shape, part, c2d_neg(left)) + offset;
    return to_left < to_right ? left : c2d_neg(left);
}

static bool enter_rounded(passage *p, const c2d_part *part, c2d_obstacle_entry *out) {
    const c2d_motion_segment *segment = p->segment;
    bool exact = true;
    c2d_checked_add(c2d_widen(segment->to), c2d_neg(c2d_widen(segment->from)), &exact);
    c2d_vec2 motion = c2d_narrow(segment->motion);
    exact = exact && motion.x == segment->motion.x && motion.y == segment->motion.y;
    c2d_impact impact;
    bool hit = c2d_parts_sweep(&p->start, motion, part, true, &impact);
    if ((hit && impact.started) || !(exact ? hit : enters_rounded(p, part))) {
        return false;
    }
    out->left = out->right = hit ? impact.normal : slight_normal(p, part);
    out->fraction = hit ? impact.fraction : 1;
    double approach = c2d_dot(segment->motion, out->left);
    if (hit && !exact && approach < 0) {
        /* Find where the true motion meets the same tangent. */
        double share = c2d_dot(c2d_widen(motion), out->left) / approach;
        out->fraction = c2d_clamp(out->fraction * c2d_clamp(share, 0.999, 1.001), 0, 1);
    }
    return true;
}

bool c2d_segment_enters_part(const c2d_motion_segment *segment, const c2d_part *part,
                             c2d_obstacle_entry *out) {
    c2d_minkowski difference;
    passage p;
    p.difference = &difference;
    p.segment = segment;
    p.start = c2d_mover_part_at(segment->shape, segment->from);
    p.end = c2d_mover_part_at(segment->shape, segment->to);
    if (p.start.radius > 0 || part->radius > 0) {
        return enter_rounded(&p, part, out);
    }
    doorway door;
    if (!enters_core(&p, part, &door)) {
        return false;
    }
    describe_doorway(&p, &door, out);
    return true;
}
