/* Freeing a mover that starts inside something, or finding that it is crushed. */
#include "collide/penetration/inscribed.h"
#include "collide/penetration/solver.h"
#include "mover/buried.h"
#include "mover/fine_cells.h"
#include "mover/mover.h"
#include "mover/segment_cast.h"
#include "shape/tile_storage.h"

enum { ROUNDING_RINGS = 8, RING_SIDES = 8, LEAST_TO_SURROUND = 3, LEAST_TO_BURY = 5 };

/* Offers the push solver the solid pieces around the mover. */
typedef struct overlap_source {
    c2d_mtv_source source;
    c2d_mover *mover;
    c2d_fine_cells *cells;
    double limit;
} overlap_source;

typedef struct pair_relay {
    c2d_piece_query pieces;
    c2d_pair_search *pairs;
    const c2d_mover *mover;
} pair_relay;

static bool relay_piece(c2d_piece_query *search, c2d_mover_obstacle *obstacle) {
    const pair_relay *relay = (const pair_relay *)search;
    const c2d_collider_piece *piece = &obstacle->piece;
    c2d_part limb = c2d_limb_at(&relay->mover->neighbours.shape, piece, relay->mover->at);
    return c2d_is_one_way(piece) || relay->pairs->visit(relay->pairs, &limb, &piece->part);
}

/* Only the end of the scope's motion matters. Pieces well beyond the limit are left out, which
 * bounds the work: a push that far is refused anyway. */
static void search_pieces(c2d_mtv_source *source, c2d_pair_search *search) {
    const overlap_source *overlap = (const overlap_source *)source;
    c2d_mover *m = overlap->mover;
    c2d_dvec shift = c2d_widen(search->scope.motion);
    c2d_dvec end = c2d_add(c2d_widen(m->at), shift);
    double range = overlap->limit + C2D_STATIONARY_ULPS * c2d_mover_ulp(m);
    c2d_scope scope = {.limit = 1, .margin = search->scope.margin + 0x1p-23 * c2d_norm1(end)};
    pair_relay relay = {{scope, c2d_narrow(end), false, relay_piece}, search, m};
    if (c2d_norm1(shift) + scope.margin > 4 * range) {
        relay.pieces.scope.margin = 2 * range;
        relay.pieces.from = m->at;
    }
    c2d_visit_fine_pieces(overlap->cells, &relay.pieces);
}

static bool enlarge_cell(const c2d_mtv_source *source, const c2d_part *limb, const c2d_part *cell,
                         c2d_dvec point, c2d_cspace_obstacle *out) {
    c2d_part block = *cell;
    c2d_vec2 corners[4];
    bool grew = c2d_grow_fine_block(((const overlap_source *)source)->cells, &block, corners);
    if (grew) {
        c2d_cspace_init_about(out, limb, &block, point, 0);
    }
    return grew;
}

static bool penetrates_at(c2d_mtv_source *source, const c2d_pose *pose) {
    c2d_mover *m = ((overlap_source *)source)->mover;
    return !c2d_mover_is_clear(&m->neighbours, (c2d_vec2){pose->x, pose->y});
}

/* Finds a clear float position near the ideal one, trying the nearest first. */
static bool round_clear(c2d_mover *m, c2d_dvec shift, c2d_vec2 *out) {
    static const signed char offsets[8][2] = {{1, 0},  {0, 1},  {1, 1},  {1, -1},
                                              {0, -1}, {-1, 1}, {-1, 0}, {-1, -1}};
    c2d_dvec at = c2d_widen(m->at);
    double epsilon = c2d_cast_epsilon(m->neighbours.shape.size, at, shift);
    c2d_dvec ideal = c2d_add(at, shift);
    ideal = (c2d_dvec){shift.x == 0 ? at.x : c2d_snap_to_epsilon(ideal.x, epsilon),
                       shift.y == 0 ? at.y : c2d_snap_to_epsilon(ideal.y, epsilon)};
    *out = c2d_narrow(ideal);
    if (c2d_mover_is_clear(&m->neighbours, *out)) {
        return true;
    }
    c2d_dvec nearest = c2d_widen(*out);
    c2d_dvec step = {c2d_max(0x1.1p-24 * fabs(nearest.x), epsilon) * (shift.x < 0 ? -1 : 1),
                     c2d_max(0x1.1p-24 * fabs(nearest.y), epsilon) * (shift.y < 0 ? -1 : 1)};
    int major = fabs(shift.y) > fabs(shift.x);
    for (int ring = 0; ring < ROUNDING_RINGS; ring++) {
        for (int i = 0; i < 8; i++) {
            *out = c2d_narrow((c2d_dvec){nearest.x + step.x * offsets[i][major],
                                         nearest.y + step.y * offsets[i][1 - major]});
            if (c2d_mover_is_clear(&m->neighbours, *out)) {
                return true;
            }
        }
        double least = c2d_mover_ulp(m) / 4;
        step = (c2d_dvec){c2d_sign(step.x) * 2 * c2d_max(fabs(step.x), least),
                          c2d_sign(step.y) * 2 * c2d_max(fabs(step.y), least)};
    }
    return false;
}

static c2d_vec2 middle_of_core(const c2d_part *part) {
    c2d_dvec sum = {0, 0};
    for (uint32_t i = 0; i < part->count; i++) {
        sum = c2d_add(sum, c2d_widen(part->points[i]));
    }
    return c2d_narrow(c2d_scale(sum, 1.0 / part->count));
}

/* A check that a push leads out of what the mover is in, and through nothing else. */
typedef struct push_out_check {
    c2d_mover *mover;
    c2d_fine_cells *cells;
    c2d_motion_segment segment;
    c2d_vec2 middle; /* of the limb at hand, in the mover's frame */
    c2d_part centre; /* that point, at the start */
    c2d_vec2 motion;
    const c2d_collider_piece *entered;
    double entry; /* when the centre enters that piece */
    /* A cell that the mover starts in. It was joined to one that is entered, as it may be to the
     * next. */
    c2d_id root_map;
    uint32_t root_cell;
} push_out_check;

/* The mover's centre enters `entered` during the push. This stops at another piece that contains
 * the centre up to that moment, and belongs to the same collider or overlaps the mover at the
 * start. The centre then only crosses an internal edge between the two, and no wall. */
static bool visit_before_centre(void *context, const c2d_mover_obstacle *obstacle, double *limit) {
    const push_out_check *e = context;
    const c2d_collider_piece *piece = &obstacle->piece;
    c2d_impact in;
    *limit = 1;
    if (c2d_is_one_way(piece) ||
        (piece->collider != e->entered->collider &&
         !c2d_mover_penetrates(obstacle, e->segment.shape, e->segment.from)) ||
        !c2d_parts_sweep(&e->centre, e->motion, &piece->part, false, &in) ||
        !(in.started || in.fraction < e->entry - C2D_PUSH_OUT_LEAD)) {
        return true;
    }
    c2d_part end = e->centre;
    end.frame.pose.x = e->segment.to.x;
    end.frame.pose.y = e->segment.to.y;
    c2d_impact out;
    c2d_vec2 back = {-e->motion.x, -e->motion.y};
    return !c2d_parts_sweep(&end, back, &piece->part, false, &out) ||
           1 - out.fraction < e->entry - C2D_PUSH_OUT_GAP;
}

typedef struct centre_query {
    c2d_piece_query pieces;
    push_out_check *check;
} centre_query;

static bool visit_on_centre_line(c2d_piece_query *search, c2d_mover_obstacle *obstacle) {
    push_out_check *e = ((centre_query *)search)->check;
    double limit;
    return obstacle->piece.collider != e->entered->collider ||
           visit_before_centre(e, obstacle, &limit);
}

/* Cells of the same map are sought along the centre's own line first, since a mover that is
 * sunk in a bitmap covers thousands. */
static bool centre_crosses_seam(push_out_check *e) {
    c2d_neighbours *neighbours = &e->mover->neighbours;
    centre_query line = {
        {{.motion = e->motion, .limit = 1}, e->segment.from, false, visit_on_centre_line}, e};
    return (e->entered->tile && !c2d_visit_pieces_near(neighbours, &e->centre, &line.pieces)) ||
           !c2d_visit_fine_obstacles(e->cells, e->segment.from, e->segment.to, false,
                                     visit_before_centre, e);
}

static bool is_solid_cell(const c2d_tilemap *map, uint32_t index) {
    uint32_t cell = c2d_tilemap_cell(map, index);
    if (!(cell & C2D_TILE_ID_MASK)) {
        return false;
    }
    const c2d_tile *tile = c2d_tilemap_tile(map, cell);
    return c2d_tile_fills_cell(map, tile, cell) &&
           c2d_tile_passes(&(c2d_tile_filter){.two_way_only = true}, &tile->options);
}

static bool is_solid_run(const c2d_tilemap *map, uint32_t from, uint32_t to) {
    int64_t col = from % (uint32_t)map->cols;
    int64_t row = from / (uint32_t)map->cols;
    int64_t across = to % (uint32_t)map->cols - col;
    int64_t down = to / (uint32_t)map->cols - row;
    int64_t steps = (int64_t)c2d_max(c2d_max(fabs((double)across), fabs((double)down)), 1);
    for (int64_t i = 0; i <= steps; i++) {
        int64_t index = (row + down * i / steps) * map->cols + col + across * i / steps;
        if (!is_solid_cell(map, (uint32_t)index)) {
            return false;
        }
    }
    return true;
}

/* Whether solid cells lead from the piece that is entered to a cell of the same map. Cells may be
 * far smaller than a push, which then enters some that touch none of those that it began in. The
 * way is straight, or among fine cells it may turn once, to pass under the dips of rough ground. */
static bool is_joined_to_cell(const push_out_check *e, c2d_id collider, uint32_t cell) {
    if (!e->entered->tile || e->entered->collider != collider) {
        return false;
    }
    c2d_collider ground;
    c2d_world_read(e->mover->neighbours.transaction->world, collider, &ground);
    const c2d_tilemap *map = c2d_tilemap_of(ground.shape);
    uint32_t from = e->entered->part.ids[0];
    uint32_t across = cell % (uint32_t)map->cols - from % (uint32_t)map->cols;
    const uint32_t turns[3] = {cell, cell - across, from + across};
    for (int i = 0; i < (collider == e->cells->collider ? 3 : 1); i++) {
        if (is_solid_run(map, from, turns[i]) && is_solid_run(map, turns[i], cell)) {
            return true;
        }
    }
    return false;
}

/* Stops at a piece that the mover starts in and that is one solid with `entered`. */
static bool visit_attached(void *context, const c2d_mover_obstacle *obstacle, double *limit) {
    push_out_check *e = context;
    const c2d_collider_piece *piece = &obstacle->piece;
    *limit = 0;
    if (c2d_is_one_way(piece) ||
        !c2d_mover_penetrates(obstacle, e->segment.shape, e->segment.from)) {
        return true;
    }
    if (is_joined_to_cell(e, piece->collider, piece->part.ids[0])) {
        e->root_map = piece->collider;
        e->root_cell = piece->part.ids[0];
        return false;
    }
    return c2d_parts_relate(&piece->part, &e->entered->part) == C2D_APART;
}

static void find_limb_centre(push_out_check *e, const c2d_collider_piece *piece) {
    c2d_part limb = c2d_limb_at(e->segment.shape, piece, e->segment.from);
    e->middle = middle_of_core(&limb);
    e->centre = c2d_part_of(&e->middle, 1, 0, &limb.frame.pose);
}

/* Stops at a wall: a piece that the mover's centre enters from open space, or a separate one that
 * any of the mover enters. */
static bool visit_on_push_out(void *context, const c2d_mover_obstacle *obstacle, double *limit) {
    push_out_check *e = context;
    *limit = 1;
    if (c2d_is_one_way(&obstacle->piece)) {
        return true;
    }
    e->entered = &obstacle->piece;
    find_limb_centre(e, e->entered);
    c2d_impact impact;
    if (c2d_parts_sweep(&e->centre, e->motion, &obstacle->piece.part, false, &impact)) {
        e->entry = impact.fraction;
        return impact.started || centre_crosses_seam(e);
    }
    c2d_obstacle_entry entry;
    return !c2d_segment_enters_obstacle(&e->segment, obstacle, &entry) ||
           is_joined_to_cell(e, e->root_map, e->root_cell) ||
           !c2d_visit_fine_obstacles(e->cells, e->segment.from, e->segment.from, false,
                                     visit_attached, e);
}

/* A wall is entered at its outline, so its inner cells need no look. */
static bool push_out_is_open(c2d_mover *m, c2d_fine_cells *cells, c2d_vec2 to) {
    const c2d_mover_shape *shape = &m->neighbours.shape;
    c2d_dvec motion = c2d_sub(c2d_widen(to), c2d_widen(m->at));
    push_out_check e = {.mover = m,
                        .cells = cells,
                        .segment = {shape, m->at, to, motion,
                                    c2d_cast_epsilon(shape->size, c2d_widen(m->at), motion)},
                        .motion = c2d_narrow(motion)};
    return c2d_visit_fine_obstacles(cells, m->at, to, true, visit_on_push_out, &e);
}

/* An octagon about the mover's centre. */
typedef struct ring_check {
    c2d_pose pose;
    c2d_vec2 points[RING_SIDES + 1]; /* its corners, and then the centre */
    c2d_mover_aabb reaches[RING_SIDES + 1];
    uint32_t solid_sides; /* a bit for each that lies within one piece */
} ring_check;

static bool ring_point_is_in(const ring_check *ring, uint32_t i,
                             const c2d_mover_obstacle *obstacle) {
    c2d_part point = c2d_part_of(&ring->points[i], 1, 0, &ring->pose);
    return c2d_mover_aabb_enters(&ring->reaches[i], &obstacle->aabb) &&
           c2d_parts_relate(&point, &obstacle->piece.part) != C2D_APART;
}

/* Stops at a piece that holds the centre. */
static bool visit_at_centre(void *context, const c2d_mover_obstacle *obstacle, double *limit) {
    *limit = 0;
    return c2d_is_one_way(&obstacle->piece) || !ring_point_is_in(context, RING_SIDES, obstacle);
}

static bool visit_on_ring(void *context, const c2d_mover_obstacle *obstacle, double *limit) {
    ring_check *ring = context;
    *limit = 0;
    if (c2d_is_one_way(&obstacle->piece)) {
        return true;
    }
    uint32_t open = ~ring->solid_sides & ((1U << RING_SIDES) - 1);
    uint32_t inside = 0;
    for (uint32_t ends = open | open << 1 | open >> (RING_SIDES - 1), i = 0; i < RING_SIDES; i++) {
        inside |= (uint32_t)((ends >> i & 1) && ring_point_is_in(ring, i, obstacle)) << i;
    }
    ring->solid_sides |= inside & (inside >> 1 | inside << (RING_SIDES - 1));
    return true;
}

/* An obstacle's AABB is its piece's less the mover's. So if a piece holds a point, that AABB
 * reaches below `max` here and above `min`. The margin, of 16 ulps or more, covers all rounding. */
static void find_ring_reaches(ring_check *ring, const c2d_mover_aabb *bounds, double margin) {
    c2d_frame frame = c2d_frame_of(&ring->pose);
    c2d_dvec spare = {margin, margin};
    for (uint32_t i = 0; i <= RING_SIDES; i++) {
        c2d_dvec point = c2d_frame_place(&frame, ring->points[i]);
        ring->reaches[i] = (c2d_mover_aabb){c2d_sub(c2d_sub(point, bounds->min), spare),
                                            c2d_add(c2d_sub(point, bounds->max), spare), false};
    }
}

static bool count_overlap(void *context, const c2d_mover_obstacle *obstacle, double *limit) {
    (void)obstacle;
    *limit = 0;
    return ++*(uint32_t *)context < LEAST_TO_SURROUND;
}

/* In a crowd the shortest push is costly to find, and mostly leads through a wall. If the centre is
 * in open space within a ring of solid pieces, any push that takes it past the ring does, so the
 * search need go no further. */
static C2D_NOINLINE double limit_within_ring(c2d_mover *m, double limit) {
    static const c2d_dvec directions[RING_SIDES] = {{1, 0},  {0.7, 0.7},   {0, 1},  {-0.7, 0.7},
                                                    {-1, 0}, {-0.7, -0.7}, {0, -1}, {0.7, -0.7}};
    const c2d_mover_shape *shape = &m->neighbours.shape;
    double radius = shape->size / 4;
    uint32_t count = 0;
    if (shape->composite || radius < 4096 * c2d_mover_ulp(m) + 0x1p-15 * shape->part.magnitude ||
        c2d_visit_mover_obstacles(&m->neighbours, m->at, m->at, count_overlap, &count)) {
        return limit;
    }
    ring_check ring = {.pose = c2d_mover_part_at(shape, m->at).frame.pose};
    c2d_vec2 centre = ring.points[RING_SIDES] = middle_of_core(&shape->part);
    for (uint32_t i = 0; i < RING_SIDES; i++) {
        ring.points[i] = c2d_narrow(c2d_add_scaled(c2d_widen(centre), directions[i], radius));
    }
    find_ring_reaches(&ring, &shape->bounds, radius / 256);
    bool is_ringed =
        c2d_visit_mover_obstacles(&m->neighbours, m->at, m->at, visit_at_centre, &ring) &&
        c2d_visit_mover_obstacles(&m->neighbours, m->at, m->at, visit_on_ring, &ring) &&
        ring.solid_sides == (1U << RING_SIDES) - 1;
    /* The factor covers the pose's scale, and the rounding of the corners and of the push's end. */
    return is_ringed ? c2d_min(1.0625 * radius, limit) : limit;
}

static bool count_collider(void *context, const c2d_mover_obstacle *obstacle, double *limit) {
    *limit = 0;
    *(uint32_t *)context += c2d_part_is_whole(&obstacle->piece.part);
    return *(uint32_t *)context < LEAST_TO_BURY;
}

/* Whether a crowd covers every place within the limit. Only a mover that is in several colliders
 * asks, and only for a limit near its own size, since the proof looks at all that is within it. */
static bool is_buried_in_crowd(c2d_mover *m, double limit) {
    const c2d_mover_shape *shape = &m->neighbours.shape;
    uint32_t count = 0;
    return !shape->composite && limit > shape->size / 2 && limit <= 2 * shape->size &&
           !c2d_visit_mover_obstacles(&m->neighbours, m->at, m->at, count_collider, &count) &&
           c2d_is_surely_buried(&m->neighbours, m->at, limit * (1 + 0x1p-20));
}

typedef struct overlap_report {
    const c2d_mover *mover;
    c2d_dvec direction; /* of the push, or zero */
    double score;
    c2d_mover_surface surface;
} overlap_report;

/* No more than the way out of the obstacle's AABB. An ulp covers the rounding of either depth. */
static double greatest_depth_in(const c2d_mover_obstacle *obstacle, const c2d_mover *m) {
    c2d_dvec at = c2d_widen(m->at);
    c2d_dvec way = c2d_dvec_min(c2d_sub(at, obstacle->aabb.min), c2d_sub(obstacle->aabb.max, at));
    return c2d_min(way.x, way.y) + c2d_mover_ulp(m);
}

/* Keeps the piece that best explains the push, or else the deepest. */
static bool visit_overlapped(void *context, const c2d_mover_obstacle *obstacle, double *limit) {
    overlap_report *search = context;
    const c2d_mover_shape *shape = &search->mover->neighbours.shape;
    const c2d_collider_piece *piece = &obstacle->piece;
    *limit = 0;
    bool pushed = !c2d_dvec_is_zero(search->direction);
    if (c2d_is_one_way(piece) ||
        (!pushed && greatest_depth_in(obstacle, search->mover) < search->score) ||
        !c2d_mover_penetrates(obstacle, shape, search->mover->at)) {
        return true;
    }
    c2d_part placed = c2d_limb_at(shape, piece, search->mover->at);
    c2d_axis axis = c2d_parts_axis(&placed, &piece->part);
    double score = pushed ? -c2d_dot(axis.normal, search->direction) : -axis.separation;
    if (score > search->score) {
        search->score = score;
        search->surface = (c2d_mover_surface){
            .normal = pushed ? search->direction : c2d_neg(axis.normal), .piece = *piece};
    }
    return true;
}

static bool visit_first_overlapped(void *context, const c2d_mover_obstacle *obstacle,
                                   double *limit) {
    visit_overlapped(context, obstacle, limit);
    return ((const overlap_report *)context)->score == -INFINITY;
}

/* Among fine cells, one on the outline is named, or any if the mover is wholly buried. */
static void report_overlap(c2d_mover *m, c2d_fine_cells *cells, c2d_dvec direction,
                           uint32_t state) {
    overlap_report search = {.mover = m, .direction = direction, .score = -INFINITY};
    c2d_visit_fine_obstacles(cells, m->at, m->at, true, visit_overlapped, &search);
    if (cells->map && search.score == -INFINITY) {
        c2d_visit_fine_obstacles(cells, m->at, m->at, false, visit_first_overlapped, &search);
    }
    if (search.score > -INFINITY) {
        c2d_report_contact(m, &search.surface, state);
    }
    m->recent_count = 0;
    m->result->state |= state;
}

bool c2d_depenetrate(c2d_mover *m, double limit) {
    limit = limit_within_ring(m, limit);
    limit = is_buried_in_crowd(m, limit) ? 0 : limit;
    c2d_fine_cells cells = c2d_fine_cells_at(&m->neighbours, m->at);
    overlap_source source = {
        {.search = search_pieces, .enlarge = cells.map ? enlarge_cell : NULL}, m, &cells, limit};
    source.source.penetrates = m->neighbours.shape.composite ? penetrates_at : NULL;
    c2d_mtv push;
    c2d_vec2 to;
    if (limit == 0 || !c2d_find_mtv_within(&source.source, limit * (1 + 0x1p-22), &push) ||
        !round_clear(m, push.shift, &to) || !push_out_is_open(m, &cells, to)) {
        report_overlap(m, &cells, (c2d_dvec){0, 0}, C2D_STARTED_OVERLAPPING | C2D_CRUSHED);
        return false;
    }
    report_overlap(m, &cells, c2d_neg(c2d_widen(push.contact.normal)), C2D_STARTED_OVERLAPPING);
    m->result->push_out = c2d_narrow(c2d_sub(c2d_widen(to), c2d_widen(m->at)));
    c2d_mover_place(m, to);
    return true;
}
