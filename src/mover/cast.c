/* Internal edges (ghost collisions) are removed here. Each obstacle that a segment enters at the
 * point of first impact has a surface to the left of that point and one to the right. On each side,
 * the surface nearest to the incoming path covers the others, so the mover hits only the boundary
 * of the obstacles' union. */
#include "mover/cast.h"

#include "convex/pair.h"
#include "mover/seam_cast.h"

typedef struct mover_cast {
    c2d_neighbours *neighbours;
    c2d_motion_segment segment;
    c2d_dvec direction;
    double tie; /* fractions this close are the same */
    /* For `out->surface` on the left and `out->other` on the right: how far each normal points to
     * its own side. A surface lets the mover slide that way if this is positive. */
    double opening[2];
    bool at_corner[2]; /* the piece on that side is met at a corner of its obstacle */
    bool found, tied;
    c2d_seam_cast seams;
    c2d_mover_aabb aabb; /* of the first obstacle entered */
    c2d_mover_hit *out;
} mover_cast;

static bool faces_one_way(const c2d_collider_piece *piece, c2d_dvec normal) {
    return c2d_dot(normal, piece->one_way) > C2D_LEAST_FACING;
}

/* Whether the edge with a normal runs on, straight but for rounding, as an edge of the other sort:
 * a diagonal as an outer edge, or the reverse. The normal then does not tell which was hit. */
static bool is_partly_seam(const c2d_part *part, uint32_t edge, c2d_dvec normal) {
    const uint32_t beside[] = {c2d_part_previous(part, edge), c2d_part_next(part, edge)};
    for (int i = 0; part->labels && i < 2; i++) {
        c2d_dvec along = c2d_part_edge(part, beside[i]);
        if (fabs(c2d_dot(along, normal)) < C2D_EDGE_NORMAL_SINE * c2d_cross(normal, along) &&
            c2d_part_edge_is_seam(part, beside[i]) != c2d_part_edge_is_seam(part, edge)) {
            return true;
        }
    }
    return false;
}

static bool is_only_seam(const c2d_part *part, uint32_t edge, c2d_dvec normal) {
    return c2d_part_edge_is_seam(part, edge) && !is_partly_seam(part, edge, normal);
}

/* Whether a normal is that of a diagonal of a concave polygon, the piece or the mover. */
static bool is_internal_edge(const c2d_mover_shape *shape, const c2d_collider_piece *piece,
                             c2d_dvec normal) {
    if (piece->part.labels) {
        c2d_feature feature = c2d_part_facing(&piece->part, normal);
        if (feature.is_edge) {
            return is_only_seam(&piece->part, feature.index, normal);
        }
    }
    if (!shape->composite || !piece->limb.labels || c2d_part_facing(&piece->part, normal).is_edge) {
        return false;
    }
    c2d_part limb = c2d_limb_at(shape, piece, (c2d_vec2){0, 0});
    c2d_feature feature = c2d_part_facing(&limb, c2d_neg(normal));
    return feature.is_edge && is_only_seam(&limb, feature.index, c2d_neg(normal));
}

/* Leaves an entry with only normals that face the piece's blocking side. False if it has none but
 * those of internal edges. */
static bool keep_blocking_side(const c2d_mover_shape *shape, const c2d_collider_piece *piece,
                               c2d_obstacle_entry *entry) {
    bool left = faces_one_way(piece, entry->left);
    bool right = faces_one_way(piece, entry->right);
    entry->left = left ? entry->left : entry->right;
    entry->right = right ? entry->right : entry->left;
    return (left && !is_internal_edge(shape, piece, entry->left)) ||
           (right && !is_internal_edge(shape, piece, entry->right));
}

static bool is_outer_edge(const c2d_part *part, c2d_dvec normal) {
    c2d_feature feature = c2d_part_facing(part, normal);
    return feature.is_edge && !c2d_part_edge_is_seam(part, feature.index) &&
           !is_partly_seam(part, feature.index, normal);
}

typedef struct one_way_joint_query {
    const mover_cast *cast;
    const c2d_collider_piece *piece;
    double fraction;
} one_way_joint_query;

/* Stops at a one-way neighbour of the piece that the mover is passing through by then. */
static bool visit_one_way_neighbour(void *context, const c2d_mover_obstacle *obstacle,
                                    double *limit) {
    const one_way_joint_query *search = context;
    const c2d_motion_segment *segment = &search->cast->segment;
    const c2d_collider_piece *neighbour = &obstacle->piece;
    *limit = c2d_min(*limit, search->fraction);
    if (!c2d_is_one_way(neighbour)) {
        return true;
    }
    c2d_obstacle_entry entry;
    bool passing = c2d_mover_penetrates(obstacle, segment->shape, segment->from) ||
                   (c2d_segment_enters_obstacle(segment, obstacle, &entry) &&
                    entry.fraction < search->fraction &&
                    !keep_blocking_side(segment->shape, neighbour, &entry));
    return !passing || c2d_parts_relate(&neighbour->part, &search->piece->part) == C2D_APART;
}

/* A mover that is part-way through one piece of a platform must not catch on the next. */
static bool one_way_blocks(const mover_cast *cast, const c2d_collider_piece *piece,
                           c2d_obstacle_entry *entry) {
    if (!keep_blocking_side(cast->segment.shape, piece, entry)) {
        return false;
    }
    if (!cast->segment.shape->composite &&
        (is_outer_edge(&piece->part, entry->left) || is_outer_edge(&piece->part, entry->right))) {
        return true;
    }
    one_way_joint_query search = {cast, piece, entry->fraction};
    return c2d_visit_mover_obstacles(cast->neighbours, cast->segment.from, cast->segment.to,
                                     visit_one_way_neighbour, &search);
}

/* Of pieces with one normal, the one whose response is most restrictive is reported. */
static int response_priority(const c2d_collider_piece *piece) {
    if (piece->response == C2D_RESPONSE_SLIDE) {
        return piece->pushable ? 0 : 1;
    }
    return piece->response == C2D_RESPONSE_BOUNCE ? 2 : 3;
}

/* Chooses between pieces with one normal: by response, then one that the mover lies against rather
 * than one that it meets corner to corner, then the first of a collider's parts. */
static bool outranks(const c2d_collider_piece *piece, bool at_corner,
                     const c2d_collider_piece *known, bool known_at_corner) {
    int lead = response_priority(piece) - response_priority(known);
    if (lead != 0 || at_corner != known_at_corner) {
        return lead != 0 ? lead > 0 : known_at_corner;
    }
    return piece->collider == known->collider && piece->part.ids[0] < known->part.ids[0];
}

C2D_INLINE void offer_surface(mover_cast *cast, int side, const c2d_collider_piece *piece,
                              c2d_dvec normal, double opening, bool at_corner) {
    c2d_mover_surface *surface = side == 0 ? &cast->out->surface : &cast->out->other;
    double known = cast->opening[side];
    if (opening < known ||
        (opening == known && outranks(piece, at_corner, &surface->piece, cast->at_corner[side]))) {
        cast->opening[side] = opening;
        cast->at_corner[side] = at_corner;
        surface->normal = normal;
        surface->piece = *piece;
    }
}

static bool is_round_at(const c2d_mover_shape *shape, const c2d_collider_piece *piece,
                        c2d_dvec normal) {
    float radius = shape->composite ? piece->limb.radius : shape->part.radius;
    return (radius > 0 || piece->part.radius > 0) && !c2d_part_facing(&piece->part, normal).is_edge;
}

C2D_INLINE bool enters_obstacle(mover_cast *cast, const c2d_mover_obstacle *obstacle,
                                c2d_obstacle_entry *entry) {
    cast->neighbours->transaction->work += obstacle->simple                       ? 1
                                           : cast->segment.shape->part.count <= 2 ? 2
                                                                                  : C2D_CAST_WORK;
    return c2d_segment_enters_obstacle(&cast->segment, obstacle, entry) ||
           (cast->segment.shape->composite &&
            c2d_segment_enters_seam(&cast->seams, &cast->segment, &obstacle->piece, entry));
}

static bool cast_against_obstacle(void *context, const c2d_mover_obstacle *obstacle,
                                  double *limit) {
    mover_cast *cast = context;
    const c2d_collider_piece *piece = &obstacle->piece;
    c2d_mover_hit *out = cast->out;
    c2d_obstacle_entry entry;
    if (!enters_obstacle(cast, obstacle, &entry) ||
        (cast->found && entry.fraction > out->fraction + cast->tie) ||
        (c2d_is_one_way(piece) && !one_way_blocks(cast, piece, &entry))) {
        return true;
    }
    if (!cast->found) {
        double length = c2d_length(cast->segment.motion);
        cast->direction = c2d_scale(cast->segment.motion, 1 / length);
        cast->tie = 4 * cast->segment.epsilon / length;
    }
    if (!cast->found || entry.fraction < out->fraction - cast->tie) {
        cast->opening[0] = cast->opening[1] = INFINITY;
        cast->found = true;
        cast->aabb = obstacle->aabb;
        out->fraction = entry.fraction;
        cast->tied = false;
        *limit = c2d_min(entry.fraction + cast->tie, 1);
    } else {
        cast->tied |= piece->collider != out->surface.piece.collider ||
                      (cast->neighbours->transaction->options.flags & C2D_MOVE_EVERY_PART);
    }
    bool at_corner = entry.left.x != entry.right.x || entry.left.y != entry.right.y;
    double penalty = is_round_at(cast->segment.shape, piece, entry.left) ? C2D_CURVE_PENALTY : 0;
    offer_surface(cast, 0, piece, entry.left, c2d_cross(cast->direction, entry.left) + penalty,
                  at_corner);
    offer_surface(cast, 1, piece, entry.right, c2d_cross(entry.right, cast->direction) + penalty,
                  at_corner);
    return true;
}

/* Puts first the surface that the mover should follow. */
static void choose_surface(const mover_cast *cast, c2d_dvec lean) {
    c2d_mover_hit *out = cast->out;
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
    /* An internal edge of a concave polygon is never followed. At a vertex, the piece that covers
     * it may be only grazed, and so be missing from the hit.
     */
    bool left_is_internal = is_internal_edge(cast->segment.shape, &out->surface.piece, left);
    if (left_is_internal != is_internal_edge(cast->segment.shape, &out->other.piece, right)) {
        go_right = left_is_internal;
        out->pinched = out->forked = false;
    }
    if (go_right) {
        c2d_mover_surface swapped = out->surface;
        out->surface = out->other;
        out->other = swapped;
    }
}

/* A contact on a side of an exact AABB has that side's coordinate. */
static double flush_coordinate(const mover_cast *cast, double estimate, double side) {
    double epsilon = cast->segment.epsilon;
    return cast->aabb.exact && fabs(side - estimate) <= 64 * epsilon
               ? side
               : c2d_snap_to_epsilon(estimate, epsilon);
}

C2D_INLINE void start_cast(mover_cast *cast, c2d_neighbours *neighbours, c2d_vec2 from,
                           c2d_vec2 to) {
    c2d_dvec motion = c2d_sub(c2d_widen(to), c2d_widen(from));
    cast->neighbours = neighbours;
    cast->segment =
        (c2d_motion_segment){&neighbours->shape, from, to, motion,
                             c2d_cast_epsilon(neighbours->shape.size, c2d_widen(from), motion)};
    cast->found = false;
    cast->seams.collider = 0;
}

C2D_INLINE void note_tie(const mover_cast *cast, c2d_mover_surface *surface) {
    surface->tied = cast->tied;
    surface->from = cast->segment.from;
    surface->to = cast->segment.to;
    surface->fraction = cast->out->fraction;
}

bool c2d_mover_cast(c2d_neighbours *neighbours, c2d_vec2 from, c2d_vec2 to, c2d_dvec lean,
                    c2d_mover_hit *out) {
    mover_cast cast;
    start_cast(&cast, neighbours, from, to);
    cast.out = out;
    c2d_visit_mover_obstacles(neighbours, from, to, cast_against_obstacle, &cast);
    if (!cast.found) {
        return false;
    }
    note_tie(&cast, &out->surface);
    note_tie(&cast, &out->other);
    choose_surface(&cast, lean);
    c2d_dvec point = c2d_add_scaled(c2d_widen(from), cast.segment.motion, out->fraction);
    c2d_dvec normal = out->surface.normal;
    if (normal.x == 0) {
        point.y =
            flush_coordinate(&cast, point.y, normal.y > 0 ? cast.aabb.max.y : cast.aabb.min.y);
    } else if (normal.y == 0) {
        point.x =
            flush_coordinate(&cast, point.x, normal.x > 0 ? cast.aabb.max.x : cast.aabb.min.x);
    }
    out->point = point;
    return true;
}

typedef struct tie_query {
    mover_cast cast;
    const c2d_mover_surface *first;
    c2d_surface_visitor visit;
    void *context;
} tie_query;

static bool visit_tied_obstacle(void *context, const c2d_mover_obstacle *obstacle, double *limit) {
    tie_query *ties = context;
    const c2d_collider_piece *piece = &obstacle->piece;
    c2d_obstacle_entry entry;
    *limit = c2d_min(ties->first->fraction + ties->cast.tie, 1);
    if (!enters_obstacle(&ties->cast, obstacle, &entry) || entry.fraction > *limit ||
        entry.left.x != entry.right.x || entry.left.y != entry.right.y ||
        (c2d_is_one_way(piece) && !one_way_blocks(&ties->cast, piece, &entry))) {
        return true;
    }
    /* Beside a seam, a round corner has the normal of the flat surface that covers it. */
    bool covered = c2d_norm1(c2d_sub(entry.left, ties->first->normal)) < C2D_CURVE_PENALTY;
    c2d_mover_surface surface = {.normal = covered ? ties->first->normal : entry.left,
                                 .piece = *piece};
    ties->visit(ties->context, &surface);
    return true;
}

void c2d_visit_tied_surfaces(c2d_neighbours *neighbours, const c2d_mover_surface *surface,
                             c2d_surface_visitor visit, void *context) {
    tie_query ties = {.first = surface, .visit = visit, .context = context};
    start_cast(&ties.cast, neighbours, surface->from, surface->to);
    ties.cast.tie = 4 * ties.cast.segment.epsilon / c2d_length(ties.cast.segment.motion);
    c2d_visit_mover_obstacles(neighbours, surface->from, surface->to, visit_tied_obstacle, &ties);
}

typedef struct clearance_query {
    const c2d_mover_shape *shape;
    c2d_vec2 position;
    c2d_seam_cast seams;
} clearance_query;

static bool obstacle_leaves_clear(void *context, const c2d_mover_obstacle *obstacle,
                                  double *limit) {
    clearance_query *place = context;
    *limit = 0;
    if (c2d_is_one_way(&obstacle->piece)) {
        return true;
    }
    double epsilon =
        c2d_cast_epsilon(place->shape->size, c2d_widen(place->position), (c2d_dvec){0, 0});
    return !c2d_mover_penetrates(obstacle, place->shape, place->position) &&
           !(place->shape->composite &&
             c2d_piece_is_in_seam(&place->seams, place->shape, place->position, &obstacle->piece,
                                  epsilon));
}

bool c2d_mover_is_clear(c2d_neighbours *neighbours, c2d_vec2 position) {
    clearance_query place;
    place.shape = &neighbours->shape;
    place.position = position;
    place.seams.collider = 0;
    return c2d_visit_mover_obstacles(neighbours, position, position, obstacle_leaves_clear, &place);
}
