/* Seams vanish here. Barriers that a leg enters at one point each offer a surface to the left of
 * it and one to the right. On each hand, the one that turns the mover least far round hides the
 * others, so only the outline of their union is ever felt. */
#include "mover/cast.h"

#include "convex/pair.h"
#include "mover/segment_cast.h"

/* A normal must lean this far toward a one-way side to be part of it. */
static const double least_facing = 1e-6;

/* Beside a seam, a rounded corner is hit within noise of the flat surface that hides it, with a
 * normal that is off by the root of the noise. This handicap lets the flat one win. */
static const double curve_handicap = 1e-4;

typedef struct casting {
    c2d_vicinity *around;
    c2d_leg leg;
    c2d_dvec direction;
    double tie; /* fractions this close are the same */
    /* For `out->surface` on the left and `out->other` on the right: how far each normal points to
     * its own hand. A surface lets the mover slide that way if this is positive. */
    double opening[2];
    bool found;
    c2d_zone zone; /* of the first barrier entered */
    c2d_block *out;
} casting;

static bool faces_one_way(const c2d_piece *piece, c2d_dvec normal) {
    return c2d_dot(normal, piece->one_way) > least_facing;
}

/* Leaves an entry with only the normals of the piece's blocking side; false if it has none. */
static bool keep_blocking_side(const c2d_piece *piece, c2d_entry *entry) {
    bool left = faces_one_way(piece, entry->left);
    bool right = faces_one_way(piece, entry->right);
    entry->left = left ? entry->left : entry->right;
    entry->right = right ? entry->right : entry->left;
    return left || right;
}

typedef struct joint_search {
    const casting *cast;
    const c2d_piece *piece;
    double fraction;
} joint_search;

/* Stops at a one-way neighbour of the piece that the mover is passing through by then. */
static bool visit_neighbour(void *context, const c2d_barrier *barrier, double *limit) {
    const joint_search *search = context;
    const c2d_leg *leg = &search->cast->leg;
    const c2d_piece *neighbour = &barrier->piece;
    *limit = c2d_min(*limit, search->fraction);
    if (!c2d_is_one_way(neighbour)) {
        return true;
    }
    c2d_entry entry;
    bool passing = c2d_barrier_holds(barrier, leg->body, leg->from) ||
                   (c2d_leg_enters(leg, barrier, &entry) && entry.fraction < search->fraction &&
                    !keep_blocking_side(neighbour, &entry));
    return !passing || c2d_parts_relate(&neighbour->part, &search->piece->part) == C2D_APART;
}

/* A mover that is part-way through one piece of a platform must not catch on the next. */
static bool one_way_blocks(const casting *cast, const c2d_piece *piece, c2d_entry *entry) {
    if (!keep_blocking_side(piece, entry)) {
        return false;
    }
    c2d_feature feature = c2d_part_facing(&piece->part, entry->left);
    if (feature.is_edge) {
        return !c2d_part_edge_is_seam(&piece->part, feature.index);
    }
    joint_search search = {cast, piece, entry->fraction};
    return c2d_visit_barriers(cast->around, cast->leg.from, cast->leg.to, visit_neighbour, &search);
}

/* Of pieces with one normal, the mover feels the one that yields least. */
static int firmness(const c2d_piece *piece) {
    if (piece->response == C2D_RESPONSE_SLIDE) {
        return piece->pushable ? 0 : 1;
    }
    return piece->response == C2D_RESPONSE_BOUNCE ? 2 : 3;
}

C2D_INLINE void offer_surface(casting *cast, int hand, const c2d_piece *piece, c2d_dvec normal,
                              double opening) {
    c2d_surface *surface = hand == 0 ? &cast->out->surface : &cast->out->other;
    double known = cast->opening[hand];
    if (opening < known || (opening == known && firmness(piece) > firmness(&surface->piece))) {
        cast->opening[hand] = opening;
        surface->normal = normal;
        surface->piece = *piece;
    }
}

static bool visit_barrier(void *context, const c2d_barrier *barrier, double *limit) {
    casting *cast = context;
    const c2d_piece *piece = &barrier->piece;
    c2d_block *out = cast->out;
    c2d_entry entry;
    if (!c2d_leg_enters(&cast->leg, barrier, &entry) ||
        (cast->found && entry.fraction > out->fraction + cast->tie) ||
        (c2d_is_one_way(piece) && !one_way_blocks(cast, piece, &entry))) {
        return true;
    }
    if (!cast->found) {
        double length = c2d_length(cast->leg.motion);
        cast->direction = c2d_scale(cast->leg.motion, 1 / length);
        cast->tie = 4 * cast->leg.noise / length;
    }
    if (!cast->found || entry.fraction < out->fraction - cast->tie) {
        cast->opening[0] = cast->opening[1] = INFINITY;
        cast->found = true;
        cast->zone = barrier->zone;
        out->fraction = entry.fraction;
        *limit = c2d_min(entry.fraction + cast->tie, 1);
    }
    bool curved = (cast->leg.body->part.radius > 0 || piece->part.radius > 0) &&
                  !c2d_part_facing(&piece->part, entry.left).is_edge;
    double handicap = curved ? curve_handicap : 0;
    offer_surface(cast, 0, piece, entry.left, c2d_cross(cast->direction, entry.left) + handicap);
    offer_surface(cast, 1, piece, entry.right, c2d_cross(entry.right, cast->direction) + handicap);
    return true;
}

static bool is_cut(const c2d_surface *surface) {
    const c2d_part *part = &surface->piece.part;
    if (!part->labels) {
        return false;
    }
    c2d_feature feature = c2d_part_facing(part, surface->normal);
    return feature.is_edge && c2d_part_edge_is_seam(part, feature.index);
}

/* Puts first the surface that the mover should follow. */
static void choose_hand(const casting *cast, c2d_dvec lean) {
    c2d_block *out = cast->out;
    c2d_dvec left = out->surface.normal;
    c2d_dvec right = out->other.normal;
    out->pinched = out->forked = false;
    if (left.x == right.x && left.y == right.y) {
        return;
    }
    double to_left = c2d_cross(cast->direction, left);
    double to_right = c2d_cross(right, cast->direction);
    double leaning = c2d_cross(cast->direction, lean);
    bool jutting = to_left + to_right > 0;
    out->pinched = to_left <= 0 && to_right <= 0;
    out->forked = to_left > 0 && to_right > 0;
    bool go_right = jutting && leaning != 0 ? leaning < 0 : to_right > to_left;
    /* At a polygon's vertex, the piece that hides a cut may be only grazed, and so offer nothing.
     */
    if (is_cut(&out->surface) != is_cut(&out->other)) {
        go_right = is_cut(&out->surface);
        out->pinched = out->forked = false;
    }
    if (go_right) {
        c2d_surface swapped = out->surface;
        out->surface = out->other;
        out->other = swapped;
    }
}

/* A contact on a side of an exact zone has that side's coordinate. */
static double flush_coordinate(const casting *cast, double estimate, double side) {
    double noise = cast->leg.noise;
    return cast->zone.exact && fabs(side - estimate) <= 64 * noise ? side
                                                                   : c2d_denoise(estimate, noise);
}

bool c2d_cast(c2d_vicinity *around, c2d_vec2 from, c2d_vec2 to, c2d_dvec lean, c2d_block *out) {
    c2d_dvec motion = c2d_sub(c2d_widen(to), c2d_widen(from));
    casting cast;
    cast.around = around;
    cast.leg = (c2d_leg){&around->body, from, to, motion,
                         c2d_noise(&around->body, c2d_widen(from), motion)};
    cast.found = false;
    cast.out = out;
    c2d_visit_barriers(around, from, to, visit_barrier, &cast);
    if (!cast.found) {
        return false;
    }
    choose_hand(&cast, lean);
    c2d_dvec point = c2d_add_scaled(c2d_widen(from), motion, out->fraction);
    c2d_dvec normal = out->surface.normal;
    if (normal.x == 0) {
        point.y =
            flush_coordinate(&cast, point.y, normal.y > 0 ? cast.zone.max.y : cast.zone.min.y);
    } else if (normal.y == 0) {
        point.x =
            flush_coordinate(&cast, point.x, normal.x > 0 ? cast.zone.max.x : cast.zone.min.x);
    }
    out->point = point;
    return true;
}

typedef struct standing {
    const c2d_body *body;
    c2d_vec2 position;
} standing;

static bool leaves_clear(void *context, const c2d_barrier *barrier, double *limit) {
    const standing *place = context;
    *limit = 0;
    return c2d_is_one_way(&barrier->piece) ||
           !c2d_barrier_holds(barrier, place->body, place->position);
}

bool c2d_is_clear(c2d_vicinity *around, c2d_vec2 position) {
    standing place = {&around->body, position};
    return c2d_visit_barriers(around, position, position, leaves_clear, &place);
}
