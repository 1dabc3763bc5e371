/* The obstacle is a convex polygon, the Minkowski difference of the two cores, grown by both radii.
 * Its boundary is flat sides and arcs. A segment enters it once at most, so the first side or arc
 * that it surely enters is the answer.
 *
 * Everything is measured from the segment's start. A vertex takes under ten roundings, of terms
 * that `scale` bounds, and a height or a distance takes ten more. So each is within 2^-48 of that,
 * and a margin of 2^-44 of it settles a sign. */
#include "mover/rounded_cast.h"

typedef struct rounded_obstacle {
    /* Edge i runs from vertex i to the next. It is taken from a core, and so is right to 2^-51. The
     * sweep adds two edges, or more where rounding makes several seem to lie along it. */
    c2d_dvec vertices[2 * C2D_MAX_ROUNDED_CORE], edges[2 * C2D_MAX_ROUNDED_CORE];
    uint32_t count;
    double radius, margin;
} rounded_obstacle;

C2D_INLINE void add_core_edge(rounded_obstacle *o, c2d_dvec start, c2d_dvec edge) {
    o->vertices[o->count] = start;
    o->edges[o->count++] = edge;
}

/* Of the edges that lie along the sweep, the one that runs its way counts as facing it. */
C2D_INLINE bool faces_sweep(c2d_dvec edge, c2d_dvec sweep) {
    double turn = c2d_cross(sweep, edge);
    return turn != 0 ? turn > 0 : c2d_dot(sweep, edge) > 0;
}

/* The part's core, swept along the capsule's: the edges that face the sweep move to its end. */
static void sweep_core(rounded_obstacle *o, const c2d_part *part, c2d_dvec shift, c2d_dvec sweep) {
    o->count = 0;
    if (part->count == 1) {
        c2d_dvec vertex = c2d_add(c2d_part_vertex(part, 0), shift);
        add_core_edge(o, vertex, sweep);
        if (sweep.x != 0 || sweep.y != 0) {
            add_core_edge(o, c2d_add(vertex, sweep), c2d_neg(sweep));
        }
        return;
    }
    bool was_moved = faces_sweep(c2d_part_edge(part, part->count - 1), sweep);
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_dvec vertex = c2d_add(c2d_part_vertex(part, i), shift);
        c2d_dvec edge = c2d_part_edge(part, i);
        c2d_dvec swept = c2d_add(vertex, sweep);
        bool moved = faces_sweep(edge, sweep);
        if (moved != was_moved) {
            add_core_edge(o, moved ? vertex : swept, moved ? sweep : c2d_neg(sweep));
        }
        add_core_edge(o, moved ? swept : vertex, edge);
        was_moved = moved;
    }
}

/* A miss here means that one side's line keeps the segment out. `doubt` is set if the segment might
 * enter a side that it does not surely enter. */
static c2d_clip_answer enter_flat_side(const rounded_obstacle *o, c2d_dvec motion, bool *doubt,
                                       c2d_obstacle_entry *out) {
    for (uint32_t i = 0; i < o->count && o->count > 1; i++) {
        c2d_dvec edge = o->edges[i];
        double length = c2d_length(edge);
        double margin = o->margin * length;
        double before = c2d_cross(edge, o->vertices[i]) - o->radius * length;
        double after = before + c2d_cross(motion, edge);
        if (before < -margin) {
            continue;
        }
        if (before > margin && after > margin) {
            return C2D_CLIP_MISS;
        }
        if (before <= margin || after >= -margin) {
            *doubt = true;
            continue;
        }
        double fraction = before / (before - after);
        double along = c2d_dot(c2d_sub(c2d_scale(motion, fraction), o->vertices[i]), edge);
        /* The fraction is within 2 margin / (before - after) of the true one. */
        double slack = margin * (1 + 2 * c2d_norm1(motion) * length / (before - after));
        if (along > slack && along < length * length - slack) {
            c2d_dvec normal = c2d_unit(c2d_right(edge));
            *out = (c2d_obstacle_entry){fraction, normal, normal};
            return C2D_CLIP_HIT;
        }
        *doubt |= along >= -slack && along <= length * length + slack;
    }
    return C2D_CLIP_UNSURE;
}

/* For the circle round vertex i. It is hit only where the normal lies between those of the two
 * sides, and only at an angle of over 2^-10, so that the normal is right to 2^10 margins. */
static c2d_clip_answer enter_arc(const rounded_obstacle *o, uint32_t i, c2d_dvec direction,
                                 double length, c2d_obstacle_entry *out) {
    c2d_dvec centre = o->vertices[i];
    double aside = c2d_cross(direction, centre);
    double ahead = c2d_dot(direction, centre);
    double beyond = ahead - c2d_clamp(ahead, 0, length);
    double outer = o->radius + o->margin;
    if (aside * aside + beyond * beyond > outer * outer) {
        return C2D_CLIP_MISS;
    }
    double chord2 = (o->radius - aside) * (o->radius + aside);
    if (chord2 < 0x1p-20 * o->radius * o->radius) {
        return C2D_CLIP_UNSURE;
    }
    double half_chord = sqrt(chord2);
    double distance = ahead - half_chord;
    double slack = 2 * o->margin * o->radius / half_chord;
    c2d_dvec arm =
        c2d_add(c2d_scale(direction, -half_chord), c2d_scale(c2d_left(direction), -aside));
    c2d_dvec leaving = o->edges[i];
    c2d_dvec arriving = o->edges[(i ? i : o->count) - 1];
    if (distance <= slack || distance >= length - slack ||
        c2d_dot(arm, leaving) > -slack * c2d_norm1(leaving) ||
        c2d_dot(arm, arriving) < slack * c2d_norm1(arriving)) {
        return C2D_CLIP_UNSURE;
    }
    c2d_dvec normal = c2d_unit(arm);
    *out = (c2d_obstacle_entry){distance / length, normal, normal};
    return C2D_CLIP_HIT;
}

c2d_clip_answer c2d_rounded_cast(const c2d_motion_segment *segment, const c2d_part *mover,
                                 const c2d_part *part, c2d_obstacle_entry *out) {
    c2d_dvec from = c2d_widen(segment->from);
    double scale = c2d_part_error_scale(part) + c2d_part_error_scale(mover) + c2d_norm1(from) +
                   c2d_norm1(segment->motion);
    rounded_obstacle o;
    o.radius = (double)mover->radius + part->radius;
    o.margin = 0x1p-44 * scale;
    sweep_core(&o, part, c2d_neg(c2d_add(from, c2d_part_vertex(mover, 0))),
               c2d_neg(c2d_part_edge(mover, 0)));
    bool doubt = o.radius < 0x1p16 * o.margin;
    c2d_clip_answer answer =
        doubt ? C2D_CLIP_UNSURE : enter_flat_side(&o, segment->motion, &doubt, out);
    if (answer != C2D_CLIP_UNSURE || doubt) {
        return answer;
    }
    double length = c2d_length(segment->motion);
    c2d_dvec direction = {segment->motion.x / length, segment->motion.y / length};
    for (uint32_t i = 0; i < o.count; i++) {
        answer = enter_arc(&o, i, direction, length, out);
        if (answer == C2D_CLIP_HIT) {
            return answer;
        }
        doubt |= answer == C2D_CLIP_UNSURE;
    }
    return doubt ? C2D_CLIP_UNSURE : C2D_CLIP_MISS;
}
