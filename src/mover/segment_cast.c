/* An obstacle that is a few exact half-planes, as tiles and ramps are to an unrotated box, gets
 * Cyrus-Beck clipping, and a round mover has a filter of its own. Any other, and any near tie, gets
 * the exact cast of two parts. */
#include "mover/segment_cast.h"

#include "convex/pair.h"
#include "mover/rounded_cast.h"

/* The line of one side of an obstacle, with the heights of a segment's ends over it. They have the
 * exact signs, and are multiplied by the length of `normal`. */
typedef struct clip_plane {
    double before, after;
    c2d_dvec normal;
} clip_plane;

C2D_INLINE double clip_fraction(const clip_plane *side) {
    return side->before / (side->before - side->after);
}

/* Widens the entry's normals by those of the faces that pass through its point. */
static void gather_normals(const c2d_motion_segment *segment, const clip_plane *sides,
                           uint32_t count, c2d_obstacle_entry *out) {
    for (uint32_t i = 0; i < count; i++) {
        const clip_plane *side = &sides[i];
        double height = side->before + out->fraction * (side->after - side->before);
        bool leaving = side->after > side->before;
        if (height < -segment->epsilon * c2d_norm1(side->normal) || side->after == side->before ||
            (leaving && !c2d_can_round_corner(out->fraction))) {
            continue;
        }
        c2d_dvec normal = side->normal;
        if (leaving) {
            bool on_left = c2d_cross(out->left, normal) < 0;
            normal = on_left ? c2d_left(segment->motion) : c2d_right(segment->motion);
        }
        if (c2d_cross(out->left, normal) < 0) {
            out->left = normal;
        } else if (c2d_cross(out->right, normal) > 0) {
            out->right = normal;
        }
    }
    bool corner = out->left.x != out->right.x || out->left.y != out->right.y;
    out->left = c2d_unit(out->left);
    out->right = corner ? c2d_unit(out->right) : out->left;
}

static c2d_clip_answer clip_to_planes(const c2d_motion_segment *segment, const clip_plane *sides,
                                      uint32_t count, c2d_obstacle_entry *out) {
    const clip_plane *entered = NULL;
    double entry = -1;
    double exit = 2;
    for (uint32_t i = 0; i < count; i++) {
        const clip_plane *side = &sides[i];
        if (side->before >= 0) {
            if (side->after >= 0) {
                return C2D_CLIP_MISS;
            }
            double fraction = clip_fraction(side);
            entered = fraction > entry ? side : entered;
            entry = c2d_max(fraction, entry);
        } else if (side->after >= 0) {
            exit = c2d_min(clip_fraction(side), exit);
        }
    }
    /* The heights have opposite signs, so a fraction is within 2^-18 of itself. */
    if (!entered || entry > exit * (1 + 0x1p-16)) {
        return C2D_CLIP_MISS;
    }
    if (entry >= exit * (1 - 0x1p-16)) {
        return C2D_CLIP_UNSURE;
    }
    *out = (c2d_obstacle_entry){entry, entered->normal, entered->normal};
    gather_normals(segment, sides, count, out);
    return C2D_CLIP_HIT;
}

static c2d_clip_answer enter_simple(const c2d_motion_segment *segment,
                                    const c2d_mover_obstacle *obstacle, c2d_obstacle_entry *out) {
    clip_plane sides[4 + C2D_MAX_HALF_PLANES];
    uint32_t count = 0;
    for (; count < obstacle->plane_count; count++) {
        const c2d_slanted_side *plane = &obstacle->planes[count];
        clip_plane *side = &sides[count];
        if (!c2d_half_plane_height(plane, c2d_widen(segment->from), &side->before) ||
            !c2d_half_plane_height(plane, c2d_widen(segment->to), &side->after)) {
            return C2D_CLIP_UNSURE;
        }
        if (side->before >= 0 && side->after >= 0) {
            return C2D_CLIP_MISS;
        }
        side->normal = c2d_right(plane->direction);
    }
    const c2d_mover_aabb *aabb = &obstacle->aabb;
    sides[count++] =
        (clip_plane){segment->from.y - aabb->max.y, segment->to.y - aabb->max.y, {0, 1}};
    sides[count++] =
        (clip_plane){aabb->min.y - segment->from.y, aabb->min.y - segment->to.y, {0, -1}};
    sides[count++] =
        (clip_plane){segment->from.x - aabb->max.x, segment->to.x - aabb->max.x, {1, 0}};
    sides[count++] =
        (clip_plane){aabb->min.x - segment->from.x, aabb->min.x - segment->to.x, {-1, 0}};
    return clip_to_planes(segment, sides, count, out);
}

/* A hit on one of the flat sides of an AABB with round corners, which is found as a box's is. The
 * position along that side is exact if it is still the start's, and otherwise within epsilon. */
static bool enters_flat_side(const c2d_motion_segment *segment, const c2d_mover_obstacle *obstacle,
                             c2d_obstacle_entry *out) {
    const c2d_mover_aabb *aabb = &obstacle->aabb;
    const double low[2] = {aabb->min.x, aabb->min.y};
    const double high[2] = {aabb->max.x, aabb->max.y};
    const double from[2] = {segment->from.x, segment->from.y};
    const double to[2] = {segment->to.x, segment->to.y};
    for (int a = 0; a < 2; a++) {
        int b = 1 - a;
        double sign = to[a] < from[a] ? 1 : -1;
        double line = sign > 0 ? high[a] : low[a];
        clip_plane side = {sign * (from[a] - line), sign * (to[a] - line), {0, 0}};
        if (side.before < 0 || side.after >= 0) {
            continue;
        }
        double fraction = clip_fraction(&side);
        double gone = fraction * (to[b] - from[b]);
        double inset = obstacle->corner_radius + (gone == 0 ? 0 : segment->epsilon);
        if (from[b] + gone >= low[b] + inset && from[b] + gone <= high[b] - inset) {
            c2d_dvec normal = {a == 0 ? sign : 0, a == 1 ? sign : 0};
            *out = (c2d_obstacle_entry){fraction, normal, normal};
            return true;
        }
    }
    return false;
}

/* The corner of the obstacle where a side of it starts, or ends. */
static c2d_dvec side_corner(const c2d_part *mover, const c2d_part *part, const c2d_impact *side,
                            bool end, c2d_dvec *beyond) {
    uint32_t a = side->feature_a.index;
    uint32_t b = side->feature_b.index;
    a = end && side->feature_a.is_edge ? c2d_part_next(mover, a) : a;
    b = end && side->feature_b.is_edge ? c2d_part_next(part, b) : b;
    /* The side beyond it is whichever part's next edge turns less. */
    c2d_dvec edge_a = c2d_neg(c2d_part_edge(mover, end ? a : c2d_part_previous(mover, a)));
    c2d_dvec edge_b = c2d_part_edge(part, end ? b : c2d_part_previous(part, b));
    *beyond = part->count > 1 && (c2d_cross(edge_b, edge_a) > 0) == end ? edge_b : edge_a;
    return c2d_sub(c2d_part_vertex(part, b), c2d_part_vertex(mover, a));
}

/* Where an impact is within epsilon of a corner of a polygonal obstacle, gives the entry the normal
 * of the side beyond that corner, or one square to the motion if that side faces away. */
static void add_corner_normals(const c2d_motion_segment *segment, const c2d_part *mover,
                               const c2d_part *part, const c2d_impact *impact,
                               c2d_obstacle_entry *out) {
    c2d_dvec motion = segment->motion;
    double near = segment->epsilon * c2d_length(motion);
    for (int end = 0; end < 2; end++) {
        c2d_dvec beyond;
        c2d_dvec outward = end ? c2d_right(motion) : c2d_left(motion);
        if (c2d_dot(outward, side_corner(mover, part, impact, end, &beyond)) > near) {
            continue;
        }
        if (c2d_cross(beyond, motion) > 0) {
            *(end ? &out->right : &out->left) = c2d_unit(c2d_right(beyond));
        } else if (c2d_can_round_corner(out->fraction)) {
            *(end ? &out->right : &out->left) = c2d_unit(outward);
        }
    }
}

bool c2d_segment_enters_part(const c2d_motion_segment *segment, const c2d_collider_piece *piece,
                             c2d_obstacle_entry *out) {
    const c2d_part *part = &piece->part;
    c2d_part mover = c2d_limb_at(segment->shape, piece, segment->from);
    c2d_impact impact;
    if (!c2d_parts_sweep_to(&mover, segment->to, part, true, &impact) || impact.started) {
        return false;
    }
    *out = (c2d_obstacle_entry){impact.fraction, impact.normal, impact.normal};
    if (mover.radius == 0 && part->radius == 0 && !part->infinite) {
        add_corner_normals(segment, &mover, part, &impact, out);
    }
    return true;
}

bool c2d_segment_enters_obstacle(const c2d_motion_segment *segment,
                                 const c2d_mover_obstacle *obstacle, c2d_obstacle_entry *out) {
    c2d_clip_answer answer = C2D_CLIP_UNSURE;
    if (obstacle->simple) {
        answer = enter_simple(segment, obstacle, out);
    } else if (obstacle->corner_radius > 0 && enters_flat_side(segment, obstacle, out)) {
        answer = C2D_CLIP_HIT;
    } else {
        c2d_part limb = c2d_limb_at(segment->shape, &obstacle->piece, (c2d_vec2){0, 0});
        if (c2d_suits_rounded_cast(&limb, &obstacle->piece.part)) {
            answer = c2d_rounded_cast(segment, &limb, &obstacle->piece.part, out);
        }
    }
    if (answer == C2D_CLIP_UNSURE) {
        return c2d_segment_enters_part(segment, &obstacle->piece, out);
    }
    return answer == C2D_CLIP_HIT;
}

bool c2d_mover_penetrates(const c2d_mover_obstacle *obstacle, const c2d_mover_shape *shape,
                          c2d_vec2 position) {
    c2d_mover_aabb point = {c2d_widen(position), c2d_widen(position), true};
    if (!c2d_mover_aabb_enters(&point, &obstacle->aabb)) {
        return false;
    }
    bool decided = obstacle->simple;
    for (uint32_t i = 0; decided && i < obstacle->plane_count; i++) {
        double height = 0;
        decided = c2d_half_plane_height(&obstacle->planes[i], point.min, &height);
        if (decided && height >= 0) {
            return false;
        }
    }
    if (decided) {
        return true;
    }
    c2d_part placed = c2d_limb_at(shape, &obstacle->piece, position);
    return c2d_parts_relate(&placed, &obstacle->piece.part) == C2D_PENETRATING;
}
