/* The shortcut for an upright box against tiles and ramps: a segment against a few half-planes. */
#include "mover/segment_cast.h"

#include "convex/pair.h"

typedef enum verdict { MISS, HIT, UNDECIDED } verdict;

/* The line of one side of a barrier, with the heights of a leg's ends over it. They have the
 * exact signs, and are multiplied by the length of `normal`. */
typedef struct face {
    double before, after;
    c2d_dvec normal;
} face;

/* Whether a double has at most 26 significant bits, so that products of two are exact. */
C2D_INLINE bool is_short(double value) {
    double spread = value * (0x1p27 + 1);
    return spread - (spread - value) == value;
}

/* False if doubles cannot give the height over a slant to within 2^-20 of itself. */
C2D_INLINE bool height_over(const c2d_slant *slant, c2d_vec2 position, double *height) {
    c2d_dvec offset = c2d_sub(c2d_widen(position), slant->start);
    double first = offset.x * slant->direction.y;
    double second = offset.y * slant->direction.x;
    *height = first - second;
    if (fabs(*height) > 0x1p-30 * (fabs(first) + fabs(second))) {
        return true;
    }
    bool exact = true;
    c2d_checked_add(c2d_widen(position), c2d_neg(slant->start), &exact);
    return exact && is_short(offset.x) && is_short(offset.y) && is_short(slant->direction.x) &&
           is_short(slant->direction.y);
}

C2D_INLINE double crossing_fraction(const face *side) {
    return side->before / (side->before - side->after);
}

/* Widens the entry's normals by those of the faces that pass through its point. */
static void gather_normals(const c2d_leg *leg, const face *faces, uint32_t count, c2d_entry *out) {
    for (uint32_t i = 0; i < count; i++) {
        const face *side = &faces[i];
        double height = side->before + out->fraction * (side->after - side->before);
        bool leaving = side->after > side->before;
        if (height < -leg->noise * c2d_norm1(side->normal) || side->after == side->before ||
            (leaving && !c2d_can_swerve(out->fraction))) {
            continue;
        }
        c2d_dvec normal = side->normal;
        if (leaving) {
            bool on_left = c2d_cross(out->left, normal) < 0;
            normal = on_left ? c2d_left(leg->motion) : c2d_right(leg->motion);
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

static verdict clip(const c2d_leg *leg, const face *faces, uint32_t count, c2d_entry *out) {
    const face *entered = NULL;
    double entry = -1;
    double exit = 2;
    for (uint32_t i = 0; i < count; i++) {
        const face *side = &faces[i];
        if (side->before >= 0) {
            if (side->after >= 0) {
                return MISS;
            }
            double fraction = crossing_fraction(side);
            entered = fraction > entry ? side : entered;
            entry = c2d_max(fraction, entry);
        } else if (side->after >= 0) {
            exit = c2d_min(crossing_fraction(side), exit);
        }
    }
    /* The heights have opposite signs, so a fraction is within 2^-18 of itself. */
    if (!entered || entry > exit * (1 + 0x1p-16)) {
        return MISS;
    }
    if (entry >= exit * (1 - 0x1p-16)) {
        return UNDECIDED;
    }
    *out = (c2d_entry){entry, entered->normal, entered->normal};
    gather_normals(leg, faces, count, out);
    return HIT;
}

static verdict enter_simple(const c2d_leg *leg, const c2d_barrier *barrier, c2d_entry *out) {
    face faces[4 + C2D_MAX_SLANTS];
    uint32_t count = 0;
    for (; count < barrier->slant_count; count++) {
        const c2d_slant *slant = &barrier->slants[count];
        face *side = &faces[count];
        if (!height_over(slant, leg->from, &side->before) ||
            !height_over(slant, leg->to, &side->after)) {
            return UNDECIDED;
        }
        if (side->before >= 0 && side->after >= 0) {
            return MISS;
        }
        side->normal = c2d_right(slant->direction);
    }
    const c2d_zone *zone = &barrier->zone;
    faces[count++] = (face){leg->from.y - zone->max.y, leg->to.y - zone->max.y, {0, 1}};
    faces[count++] = (face){zone->min.y - leg->from.y, zone->min.y - leg->to.y, {0, -1}};
    faces[count++] = (face){leg->from.x - zone->max.x, leg->to.x - zone->max.x, {1, 0}};
    faces[count++] = (face){zone->min.x - leg->from.x, zone->min.x - leg->to.x, {-1, 0}};
    return clip(leg, faces, count, out);
}

bool c2d_leg_enters(const c2d_leg *leg, const c2d_barrier *barrier, c2d_entry *out) {
    verdict answer = barrier->simple ? enter_simple(leg, barrier, out) : UNDECIDED;
    if (answer == UNDECIDED) {
        return c2d_leg_enters_part(leg, &barrier->piece.part, out);
    }
    return answer == HIT;
}

bool c2d_barrier_holds(const c2d_barrier *barrier, const c2d_body *body, c2d_vec2 position) {
    c2d_zone point = {c2d_widen(position), c2d_widen(position), true};
    if (!c2d_zone_enters(&point, &barrier->zone)) {
        return false;
    }
    bool decided = barrier->simple;
    for (uint32_t i = 0; decided && i < barrier->slant_count; i++) {
        double height = 0;
        decided = height_over(&barrier->slants[i], position, &height);
        if (decided && height >= 0) {
            return false;
        }
    }
    if (decided) {
        return true;
    }
    c2d_part placed = c2d_body_at(body, position);
    return c2d_parts_relate(&placed, &barrier->piece.part) == C2D_PENETRATING;
}
