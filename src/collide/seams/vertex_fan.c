/* Builds vertex fans, and compares them by an angular sweep on exact cross and dot products. */
#include "collide/seams/vertex_fan.h"

/* Sectors of one part */

static c2d_fan_direction edge_direction(const c2d_part *part, uint32_t from, uint32_t to) {
    return (c2d_fan_direction){part->frame, c2d_part_point(part, from), c2d_part_point(part, to),
                               false, 0};
}

static c2d_fan_sector sector_between_edges(const c2d_part *part, uint32_t leaving,
                                           uint32_t arriving) {
    return (c2d_fan_sector){.start = edge_direction(part, leaving, c2d_part_next(part, leaving)),
                            .end = edge_direction(part, c2d_part_next(part, arriving), arriving),
                            .solid = true};
}

static uint32_t segment_sectors(const c2d_part *part, c2d_exact_point centre,
                                c2d_fan_sector sectors[2]) {
    c2d_exact_vec edge = c2d_part_exact_edge(part, 0);
    c2d_exact_vec to_first = c2d_exact_vec_between(centre, c2d_part_exact_point(part, 0));
    if (c2d_cross_sign(&edge, &to_first) != 0) {
        return 0;
    }
    c2d_exact_vec to_second = c2d_exact_vec_between(centre, c2d_part_exact_point(part, 1));
    int extents[2] = {-c2d_dot_sign(&edge, &to_first), c2d_dot_sign(&edge, &to_second)};
    uint32_t count = 0;
    for (uint32_t end = 0; end < 2; end++) {
        if (extents[end] > 0 && extents[1 - end] >= 0) {
            c2d_fan_direction ray = edge_direction(part, 1 - end, end);
            sectors[count++] = (c2d_fan_sector){.start = ray, .end = ray};
        }
    }
    return count;
}

static uint32_t polygon_sectors(const c2d_part *part, c2d_exact_point centre,
                                c2d_fan_sector *sector) {
    uint32_t through[2] = {0, 0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_exact_vec edge = c2d_part_exact_edge(part, i);
        c2d_exact_vec to_centre = c2d_exact_vec_between(c2d_part_exact_point(part, i), centre);
        int height = c2d_cross_sign(&edge, &to_centre);
        if (height < 0) {
            return 0;
        }
        if (height == 0) {
            through[0] = count++ ? through[0] : i;
            through[1] = i;
        }
    }
    bool wraps = through[1] > through[0] + 1;
    *sector = sector_between_edges(part, through[wraps ? 0 : 1], through[wraps ? 1 : 0]);
    return count > 0;
}

/* Whether the straight side that runs beside an edge of the core ends at the fan's centre. */
static bool has_side_along(const c2d_part *part, uint32_t edge, const c2d_exact_vec *inward) {
    c2d_exact_vec along = c2d_part_exact_edge(part, edge);
    return c2d_dot_sign(inward, &along) == 0 && c2d_cross_sign(inward, &along) < 0;
}

/* The centre is not inside the part, so any vertex or edge at one radius from it is the nearest. */
static uint32_t round_sectors(const c2d_part *part, c2d_exact_point centre,
                              c2d_fan_sector *sector) {
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_exact_vec inward = c2d_exact_vec_between(centre, c2d_part_exact_point(part, i));
        if (c2d_length_sign(&inward, part->radius, 0) == 0) {
            c2d_vec2 vertex = c2d_part_point(part, i);
            *sector = (c2d_fan_sector){{part->frame, vertex, vertex, true, 3},
                                       {part->frame, vertex, vertex, true, 1},
                                       true,
                                       !has_side_along(part, i, &inward),
                                       !has_side_along(part, c2d_part_previous(part, i), &inward)};
            return 1;
        }
        c2d_exact_vec edge = c2d_part_exact_edge(part, i);
        c2d_exact_vec to_end =
            c2d_exact_vec_between(centre, c2d_part_exact_point(part, c2d_part_next(part, i)));
        if (part->count > 1 && c2d_dot_sign(&edge, &inward) < 0 &&
            c2d_dot_sign(&edge, &to_end) > 0 && c2d_cross_sign(&edge, &inward) > 0 &&
            c2d_offset_sign(&edge, &inward, part->radius, 0) == 0) {
            *sector = sector_between_edges(part, i, i);
            return 1;
        }
    }
    return 0;
}

uint32_t c2d_part_sectors(const c2d_part *part, c2d_exact_point centre, c2d_fan_sector sectors[2]) {
    if (part->radius > 0) {
        return round_sectors(part, centre, sectors);
    }
    if (part->count > 2) {
        return polygon_sectors(part, centre, sectors);
    }
    return part->count == 2 ? segment_sectors(part, centre, sectors) : 0;
}

/* Sectors of a shape */

/* Returns false to stop. */
typedef bool (*sector_visitor)(void *context, const c2d_fan_sector *sector);

typedef struct sector_search {
    c2d_search search;
    c2d_exact_point centre;
    sector_visitor visit;
    void *context;
} sector_search;

static bool visit_sectors_of_part(c2d_search *search, const c2d_part *part) {
    sector_search *s = (sector_search *)search;
    c2d_fan_sector sectors[2];
    uint32_t count = c2d_part_sectors(part, s->centre, sectors);
    return (count < 1 || s->visit(s->context, &sectors[0])) &&
           (count < 2 || s->visit(s->context, &sectors[1]));
}

static bool find_sectors(const c2d_vertex_fan *fan, sector_visitor visit, void *context) {
    c2d_part probe = c2d_thin_part(fan->centre.frame, &fan->centre.point, 1);
    sector_search s = {
        {.probe = &probe, .visit = visit_sectors_of_part}, fan->centre, visit, context};
    return c2d_visit_posed(fan->shape, &s.search);
}

static bool keep_sector(void *context, const c2d_fan_sector *sector) {
    c2d_vertex_fan *fan = (c2d_vertex_fan *)context;
    if (fan->count < C2D_FAN_CAPACITY) {
        fan->sectors[fan->count] = *sector;
    }
    return ++fan->count <= C2D_FAN_CAPACITY;
}

void c2d_fan_init(c2d_vertex_fan *fan, const c2d_posed_shape *shape, c2d_exact_point centre) {
    fan->shape = shape;
    fan->centre = centre;
    fan->count = 0;
    find_sectors(fan, keep_sector, fan);
}

/* Returns false if the visitor stopped it. */
static bool visit_sectors(const c2d_vertex_fan *fan, sector_visitor visit, void *context) {
    if (fan->count > C2D_FAN_CAPACITY) {
        return find_sectors(fan, visit, context);
    }
    for (uint32_t i = 0; i < fan->count; i++) {
        if (!visit(context, &fan->sectors[i])) {
            return false;
        }
    }
    return true;
}

/* Angles */

static c2d_exact_vec vector_of(const c2d_vertex_fan *fan, const c2d_fan_direction *direction) {
    return c2d_exact_vec_between(direction->from_centre
                                     ? fan->centre
                                     : (c2d_exact_point){&direction->frame, direction->from},
                                 (c2d_exact_point){&direction->frame, direction->to});
}

/* The sign of the sine of the angle from u to v, after more quarter turns. One gives the cosine. */
static int sine_sign(const c2d_vertex_fan *fan, const c2d_fan_direction *u,
                     const c2d_fan_direction *v, unsigned more) {
    c2d_exact_vec first = vector_of(fan, u);
    c2d_exact_vec second = vector_of(fan, v);
    unsigned turns = (4U + more + v->quarter_turns - u->quarter_turns) % 4;
    int sign = turns % 2 ? c2d_dot_sign(&first, &second) : c2d_cross_sign(&first, &second);
    return turns < 2 ? sign : -sign;
}

/* The angle from u to v, roughly. */
typedef enum turn_class { TURN_LEFT, TURN_HALF, TURN_RIGHT, TURN_WHOLE } turn_class;

static turn_class turn_between(const c2d_vertex_fan *fan, const c2d_fan_direction *u,
                               const c2d_fan_direction *v) {
    int sine = sine_sign(fan, u, v, 0);
    if (sine != 0) {
        return sine > 0 ? TURN_LEFT : TURN_RIGHT;
    }
    return sine_sign(fan, u, v, 1) > 0 ? TURN_WHOLE : TURN_HALF;
}

/* Whether the sector holds the directions just left of a direction. One that only starts there
 * counts if `flush`. */
static bool continues_past(const c2d_vertex_fan *fan, const c2d_fan_sector *sector,
                           const c2d_fan_direction *direction, bool flush) {
    if (!sector->solid) {
        return false;
    }
    turn_class from_start = turn_between(fan, &sector->start, direction);
    return from_start == TURN_WHOLE
               ? flush
               : from_start == TURN_LEFT && sine_sign(fan, direction, &sector->end, 0) > 0;
}

/* Whether other sectors continue past the end of one, or leave a gap there. */
typedef struct fan_gap_search {
    const c2d_vertex_fan *fan;
    const c2d_fan_direction *end;
    /* Whether some sector ends there, or starts there, with no curve. */
    bool straight_before, straight_after;
} fan_gap_search;

/* Outlines that part at a tangent leave a cusp between them unless both are straight. */
static bool leaves_gap(void *context, const c2d_fan_sector *sector) {
    fan_gap_search *s = (fan_gap_search *)context;
    if (sector->solid) {
        s->straight_before |=
            !sector->curved_end && turn_between(s->fan, &sector->end, s->end) == TURN_WHOLE;
        s->straight_after |=
            !sector->curved_start && turn_between(s->fan, &sector->start, s->end) == TURN_WHOLE;
    }
    return !(s->straight_before && s->straight_after) &&
           !continues_past(s->fan, sector, s->end, false);
}

typedef struct full_search {
    const c2d_vertex_fan *fan;
    bool any_solid;
} full_search;

static bool is_continued(void *context, const c2d_fan_sector *sector) {
    full_search *s = (full_search *)context;
    fan_gap_search gap = {s->fan, &sector->end, false, false};
    s->any_solid |= sector->solid;
    return !sector->solid || !visit_sectors(s->fan, leaves_gap, &gap);
}

bool c2d_fan_is_full(const c2d_vertex_fan *fan) {
    full_search s = {fan, false};
    return visit_sectors(fan, is_continued, &s) && s.any_solid;
}

/* An angular sweep: a ray that makes one turn to the left from `zero`, stopping at directions of
 * fans. */
typedef struct angular_sweep {
    const c2d_vertex_fan *fan;
    const c2d_fan_direction *zero;
    bool may_finish; /* it may stop at `zero` itself, after the whole turn */
    bool moved, finished, found;
    c2d_fan_direction ray, next;
    turn_class ray_turn, next_turn;
} angular_sweep;

static bool comes_first_in_sweep(const angular_sweep *sweep, const c2d_fan_direction *u,
                                 turn_class u_turn, const c2d_fan_direction *v, turn_class v_turn) {
    return u_turn != v_turn ? u_turn < v_turn : sine_sign(sweep->fan, u, v, 0) > 0;
}

/* Stops at a sector that holds the directions just past the ray, so that it need not move. */
static bool offer_sector(void *context, const c2d_fan_sector *sector) {
    angular_sweep *sweep = (angular_sweep *)context;
    if (continues_past(sweep->fan, sector, &sweep->ray, true)) {
        return false;
    }
    turn_class angle = turn_between(sweep->fan, sweep->zero, &sector->start);
    if ((angle != TURN_WHOLE || (sweep->may_finish && !sector->curved_start)) &&
        (!sweep->moved ||
         comes_first_in_sweep(sweep, &sweep->ray, sweep->ray_turn, &sector->start, angle)) &&
        (!sweep->found ||
         comes_first_in_sweep(sweep, &sector->start, angle, &sweep->next, sweep->next_turn))) {
        sweep->found = true;
        sweep->next = sector->start;
        sweep->next_turn = angle;
    }
    return true;
}

/* Moves the ray as little as it can, but strictly, to a direction of the fan. */
static bool advance_sweep(angular_sweep *sweep, const c2d_vertex_fan *fan) {
    sweep->fan = fan;
    sweep->found = false;
    if (sweep->finished) {
        return false;
    }
    if (!visit_sectors(fan, offer_sector, sweep)) {
        return true;
    }
    if (sweep->found) {
        sweep->ray = sweep->next;
        sweep->ray_turn = sweep->next_turn;
        sweep->moved = true;
        sweep->finished = sweep->ray_turn == TURN_WHOLE;
    }
    return sweep->found;
}

static bool alternate_from(const c2d_vertex_fan *first, const c2d_vertex_fan *second,
                           const c2d_fan_direction *zero) {
    angular_sweep sweep = {.zero = zero, .may_finish = true, .ray = *zero};
    return advance_sweep(&sweep, first) && advance_sweep(&sweep, second) &&
           advance_sweep(&sweep, first) && advance_sweep(&sweep, second);
}

bool c2d_fans_interleave(const c2d_vertex_fan *a, const c2d_vertex_fan *b) {
    /* A lone sector has nothing of the other shape between two of its directions. */
    return a->count > 1 && b->count > 1 &&
           (alternate_from(a, b, &a->sectors[0].start) ||
            alternate_from(b, a, &a->sectors[0].start));
}

bool c2d_fan_precedes(const c2d_vertex_fan *first, const c2d_vertex_fan *second,
                      const c2d_fan_direction *ray) {
    angular_sweep sweep = {.zero = ray, .ray = *ray};
    return advance_sweep(&sweep, first) && advance_sweep(&sweep, second);
}

typedef struct ray_search {
    const c2d_vertex_fan *fan;
    const c2d_fan_direction *direction;
    bool along;
    c2d_fan_direction *out;
} ray_search;

static bool is_other_than_wanted(void *context, const c2d_fan_sector *sector) {
    const ray_search *s = (const ray_search *)context;
    *s->out = sector->start;
    return sector->solid || (turn_between(s->fan, s->direction, s->out) == TURN_WHOLE) != s->along;
}

bool c2d_fan_find_ray(const c2d_vertex_fan *fan, const c2d_fan_direction *direction, bool along,
                      c2d_fan_direction *out) {
    ray_search s = {fan, direction, along, out};
    return !visit_sectors(fan, is_other_than_wanted, &s);
}
