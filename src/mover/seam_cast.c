#include "mover/seam_cast.h"

#include "convex/pair.h"

/* Notes the limb's edge on one side of the piece's line, if it has one there. */
static void note_limb_edge(c2d_seam_cast *seams, const c2d_part *limb, const c2d_part *part,
                           int side, double epsilon) {
    c2d_dvec ahead = seams->ahead;
    c2d_dvec toward = side ? c2d_left(ahead) : c2d_right(ahead);
    c2d_feature feature = c2d_part_facing(limb, toward);
    double gap =
        -c2d_part_extent_along(part, c2d_neg(toward)) - c2d_part_extent_along(limb, toward);
    if (feature.is_edge && fabs(gap) <= epsilon) {
        double a = c2d_dot(c2d_part_vertex(limb, feature.index), ahead);
        double b = c2d_dot(c2d_part_vertex(limb, c2d_part_next(limb, feature.index)), ahead);
        seams->start[side] = c2d_min(seams->start[side], c2d_min(a, b));
        seams->end[side] = c2d_max(seams->end[side], c2d_max(a, b));
    }
}

/* Notes a limb, and writes the stretch of the piece's line that is a seam, if there is one yet. The
 * line runs along the `ahead` that was given with the piece's first limb. */
static bool find_seam(c2d_seam_cast *seams, const c2d_collider_piece *piece, const c2d_part *limb,
                      c2d_dvec ahead, double epsilon, double stretch[2]) {
    const c2d_part *part = &piece->part;
    if (seams->collider != piece->collider || seams->points != part->points ||
        seams->part != part->ids[0]) {
        *seams = (c2d_seam_cast){piece->collider, part->points,         part->ids[0],
                                 ahead,           {INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    }
    note_limb_edge(seams, limb, part, 0, epsilon);
    note_limb_edge(seams, limb, part, 1, epsilon);
    stretch[0] = c2d_max(seams->start[0], seams->start[1]);
    stretch[1] = c2d_min(seams->end[0], seams->end[1]);
    return stretch[0] < stretch[1];
}

static bool could_fit_seam(const c2d_part *part) {
    return !c2d_part_has_area(part) && !part->infinite;
}

bool c2d_segment_enters_seam(c2d_seam_cast *seams, const c2d_motion_segment *segment,
                             const c2d_collider_piece *piece, c2d_obstacle_entry *out) {
    const c2d_part *part = &piece->part;
    if (!could_fit_seam(part)) {
        return false;
    }
    c2d_dvec ahead = c2d_unit(segment->motion);
    c2d_part limb = c2d_limb_at(segment->shape, piece, segment->from);
    double stretch[2];
    if (fabs(c2d_cross(c2d_part_edge(part, 0), ahead)) > segment->epsilon ||
        !find_seam(seams, piece, &limb, ahead, segment->epsilon, stretch)) {
        return false;
    }
    double length = c2d_length(segment->motion);
    double distance = -c2d_part_extent_along(part, c2d_neg(ahead)) - stretch[1];
    *out = (c2d_obstacle_entry){c2d_max(distance, 0) / length, c2d_neg(ahead), c2d_neg(ahead)};
    return distance >= -segment->epsilon && distance < length;
}

bool c2d_piece_is_in_seam(c2d_seam_cast *seams, const c2d_mover_shape *shape, c2d_vec2 position,
                          const c2d_collider_piece *piece, double epsilon) {
    const c2d_part *part = &piece->part;
    if (!could_fit_seam(part)) {
        return false;
    }
    c2d_part limb = c2d_limb_at(shape, piece, position);
    c2d_axis axis = c2d_parts_overlap_axis(&limb, part);
    if (axis.relation != C2D_TOUCHING) {
        return false;
    }
    c2d_dvec ahead = part->count == 2 ? c2d_unit(c2d_part_edge(part, 0)) : c2d_left(axis.normal);
    double stretch[2];
    return find_seam(seams, piece, &limb, ahead, epsilon, stretch) &&
           c2d_part_extent_along(part, seams->ahead) > stretch[0] + epsilon &&
           -c2d_part_extent_along(part, c2d_neg(seams->ahead)) < stretch[1] - epsilon;
}
