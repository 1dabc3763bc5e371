/* The frame is cut into legs, along each of which both colliders go straight. A leg is one sweep of
 * side 0 against side 1, which is held still. Whether they meet is always asked backward from a
 * leg's end, so that rounding cannot move the present poses. */
#include "world/narrowphase/encounter.h"

#include "base/angle.h"
#include "collide/filtered.h"
#include "collide/general/turning_sweep.h"
#include "shape/tile_storage.h"

/* A sweep turns only one shape. If both turn, the other does so in this many steps to a radian. */
enum { STEPS_PER_RADIAN = 16 };

/* A slice of a turn is halved once it takes in more pairs of parts than this, unless it is already
 * this share of a leg. */
enum { PAIRS_IN_A_SLICE = 24 };
#define LEAST_SLICE_OF_A_LEG 0x1p-10

static double arc_of(const c2d_world *world, uint32_t slot, const c2d_collider_path *path) {
    return path->turn == 0 ? 0 : fabs(path->turn) * c2d_shape_reach(world->shapes[slot]);
}

static void order_sides(c2d_encounter *e, const c2d_world *world, uint32_t frame) {
    c2d_read_path(world, e->slots[0], frame, &e->paths[0]);
    c2d_read_path(world, e->slots[1], frame, &e->paths[1]);
    if (arc_of(world, e->slots[1], &e->paths[1]) > arc_of(world, e->slots[0], &e->paths[0])) {
        c2d_collider_path path = e->paths[0];
        uint32_t slot = e->slots[0];
        e->paths[0] = e->paths[1];
        e->slots[0] = e->slots[1];
        e->paths[1] = path;
        e->slots[1] = slot;
    }
}

void c2d_encounter_init(c2d_encounter *e, const c2d_world *world, uint32_t a, uint32_t b,
                        uint32_t frame) {
    e->slots[0] = a < b ? a : b;
    e->slots[1] = a < b ? b : a;
    order_sides(e, world, frame);
    e->now = (c2d_operands){.a = world->shapes[e->slots[0]],
                            .b = world->shapes[e->slots[1]],
                            .pa = c2d_pose_of(world, e->slots[0]),
                            .pb = c2d_pose_of(world, e->slots[1])};
    e->map_side = 0;
    for (uint32_t side = 0; side < 2; side++) {
        e->margins[side] = c2d_settings_of(world, e->slots[side])->margin;
        if (c2d_sees_tiles_of(world, e->slots[side], e->slots[1 - side])) {
            e->now.tiles =
                (c2d_tile_filter){.sensors = true,
                                  .by_category = true,
                                  .mask = c2d_filter_bits_of(world, e->slots[side])->mask};
            e->map_side = 1 - side;
        }
    }
    /* A line has no radius to grow, so the other takes its margin. */
    uint32_t line = e->now.b->convex.tag == C2D_TAG_LINE;
    if (line || e->now.a->convex.tag == C2D_TAG_LINE) {
        e->margins[1 - line] += e->margins[line];
        e->margins[line] = 0;
    }
}

/* Legs */

static c2d_vec2 position_at(const c2d_collider_path *path, double time) {
    uint32_t i = time < 1 ? 0 : path->count - 1;
    while (path->times[i] < time) {
        i++;
    }
    if (time == path->times[i]) {
        return path->points[i];
    }
    c2d_dvec from = c2d_widen(path->points[i - 1]);
    double share = (time - path->times[i - 1]) / (path->times[i] - path->times[i - 1]);
    return c2d_narrow(c2d_add_scaled(from, c2d_sub(c2d_widen(path->points[i]), from), share));
}

static c2d_pose pose_at(const c2d_collider_path *path, const c2d_pose *now, double time,
                        double turn_time) {
    c2d_vec2 position = position_at(path, time);
    c2d_dvec rotation = {now->c, now->s};
    if (path->turn != 0 && turn_time < 1) {
        rotation = c2d_unit(c2d_rotate(rotation, c2d_direction(path->turn * (turn_time - 1))));
    }
    return (c2d_pose){position.x, position.y, (float)rotation.x, (float)rotation.y};
}

/* Times from 0 to 1, and the two colliders at each. */
typedef struct encounter_leg {
    double times[2];
    c2d_operands ends[2];
    c2d_turning forward; /* of side 0, as side 1 sees it */
} encounter_leg;

static double next_time(const c2d_encounter *e, double time) {
    double steps = ceil(STEPS_PER_RADIAN * fabs(e->paths[1].turn));
    double next = steps > 0 ? c2d_min((floor(time * steps + 1e-6) + 1) / steps, 1) : 1;
    for (uint32_t side = 0; side < 2; side++) {
        const double *corner = e->paths[side].times;
        while (*corner <= time) {
            corner++;
        }
        next = c2d_min(next, *corner);
    }
    return next;
}

static c2d_dvec position_change(const c2d_pose *from, const c2d_pose *to) {
    return (c2d_dvec){(double)to->x - from->x, (double)to->y - from->y};
}

/* Goes on to the next leg, if there is one. Start from a leg that ends at 0. */
static bool next_leg(const c2d_encounter *e, encounter_leg *leg) {
    if (leg->times[1] == 1) {
        return false;
    }
    leg->times[0] = leg->times[1];
    leg->times[1] = next_time(e, leg->times[0]);
    for (uint32_t end = 0; end < 2; end++) {
        leg->ends[end] = e->now;
        leg->ends[end].pa = pose_at(&e->paths[0], &e->now.pa, leg->times[end], leg->times[end]);
        leg->ends[end].pb = pose_at(&e->paths[1], &e->now.pb, leg->times[end], leg->times[1]);
    }
    c2d_dvec motion = c2d_sub(position_change(&leg->ends[0].pa, &leg->ends[1].pa),
                              position_change(&leg->ends[0].pb, &leg->ends[1].pb));
    leg->forward = (c2d_turning){
        c2d_narrow(motion), (float)(e->paths[0].turn * (leg->times[1] - leg->times[0])), false};
    return true;
}

static c2d_turning backward_along(const encounter_leg *leg) {
    const c2d_turning *forward = &leg->forward;
    return (c2d_turning){{-forward->motion.x, -forward->motion.y}, -forward->radians, false};
}

static bool stands_still(const c2d_turning *turning) {
    return turning->motion.x == 0 && turning->motion.y == 0 && turning->radians == 0;
}

/* Sweeps part by part, which margins and the kinds of tiles need */

typedef struct part_sweep {
    c2d_pair_search search;
    const c2d_encounter *encounter;
    const c2d_turning *turning;
    uint64_t *kinds; /* NULL, or where to gather those of all the tiles met */
    c2d_hit *out;    /* NULL, or the first hit */
    bool found;
    c2d_earliest_hit first;
    const c2d_pose *start;
    double from, to;  /* the fractions of a turning sweep whose parts are being visited */
    double deviation; /* of that slice from a straight path, or 0 if it cannot be halved */
    uint32_t pair_count;
    bool is_crowded; /* the visit stopped because the slice should be halved */
} part_sweep;

static c2d_part with_margin(const c2d_part *part, float margin) {
    c2d_part grown = *part;
    grown.radius = c2d_minf(part->radius + margin, (float)C2D_MAX_COORDINATE);
    grown.magnitude = c2d_float_beyond((double)part->magnitude + margin);
    return grown;
}

/* Two lines, which cannot be grown, meet at the start or not at all. */
static bool lines_meet(part_sweep *s, const c2d_part *a, const c2d_part *b) {
    const float *margins = s->encounter->margins;
    c2d_nearest nearest;
    bool near = c2d_parts_distance(a, b, &nearest) <= (double)margins[0] + margins[1];
    if (near && s->out) {
        *s->out = c2d_hit_at_start(&nearest, (c2d_vec2){0, 0});
    }
    return near;
}

static bool grown_parts_meet(part_sweep *s, const c2d_part *a, const c2d_part *b) {
    const c2d_turning *turning = s->turning;
    if (turning->radians != 0) {
        c2d_turning_impact impact;
        bool hit = c2d_parts_sweep_turning(a, turning, b, 0, 1, &impact);
        if (hit && s->out && (!s->found || impact.fraction < s->out->fraction)) {
            c2d_parts_turning_hit(a, turning, b, &impact, s->out);
            s->search.scope.limit =
                c2d_clamp((impact.fraction - s->from) / (s->to - s->from), 0, 1);
        }
        return hit;
    }
    if (stands_still(turning)) {
        return c2d_parts_relate(a, b) != C2D_APART;
    }
    c2d_impact impact;
    bool hit = c2d_parts_sweep(a, turning->motion, b, false, &impact);
    if (hit && s->out && c2d_earliest_hit_offer(&s->first, a, turning->motion, b, &impact)) {
        c2d_parts_hit(a, turning->motion, b, &impact, s->out);
        s->search.scope.limit = c2d_earliest_hit_limit(&s->first);
    }
    return hit;
}

static uint64_t kinds_of_tile(const c2d_encounter *e, const c2d_part *part) {
    const c2d_tilemap *map = c2d_tilemap_of(e->map_side ? e->now.b : e->now.a);
    return c2d_tilemap_tile(map, c2d_tilemap_cell(map, part->ids[0]))->options.category &
           e->now.tiles.mask;
}

static bool sweep_part_pair(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    part_sweep *s = (part_sweep *)search;
    const c2d_encounter *e = s->encounter;
    uint64_t kinds = s->kinds ? kinds_of_tile(e, e->map_side ? b : a) : 0;
    if (s->kinds && !(kinds & ~*s->kinds)) {
        return true;
    }
    bool both_lines = a->infinite && b->infinite;
    c2d_part grown_a = with_margin(a, both_lines ? 0 : e->margins[0]);
    c2d_part grown_b = with_margin(b, both_lines ? 0 : e->margins[1]);
    if ((both_lines && lines_meet(s, a, b)) || grown_parts_meet(s, &grown_a, &grown_b)) {
        s->found = true;
        if (s->kinds) {
            *s->kinds |= kinds;
        }
    }
    return !s->found || s->kinds || s->out;
}

/* Each pair is swept over the whole leg, so that its answer does not depend on the slices. */
static bool sweep_pair_in_slice(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    part_sweep *s = (part_sweep *)search;
    if (++s->pair_count > PAIRS_IN_A_SLICE &&
        s->deviation > c2d_min(c2d_rough_size(a), c2d_rough_size(b))) {
        s->is_crowded = true;
        return false;
    }
    c2d_part start = c2d_part_at_pose(a, s->start);
    return sweep_part_pair(search, &start, b);
}

/* How far apart two parts may be and still meet when grown. The sum of a radius and a margin rounds
 * by 2^-24 of itself. */
static double margin_to_search(const c2d_encounter *e) {
    double margins = (double)e->margins[0] + e->margins[1];
    if (margins == 0 || c2d_both_convex(&e->now)) {
        return margins;
    }
    double sizes = c2d_shape_reach(e->now.a) + c2d_shape_reach(e->now.b);
    return margins + c2d_min(0x1p-22 * (margins + sizes), 2 * margins);
}

/* Each slice is searched as a straight path at its middle angle, with a margin for the turn and for
 * the rounding of that pose and path. Thin ones keep a swing from visiting all within its reach. */
static void sweep_by_slices(part_sweep *s, const c2d_operands *from, double margin) {
    const c2d_turning *turning = s->turning;
    c2d_dvec motion = c2d_widen(turning->motion);
    double reach = c2d_shape_reach(from->a);
    margin += c2d_turning_slack(turning, reach) +
              0x1p-22 * (fabsf(from->pa.x) + (double)fabsf(from->pa.y) + c2d_norm1(motion) + reach);
    s->start = &from->pa;
    for (double width = 1; s->from < 1;) {
        s->to = c2d_min(s->from + width, 1);
        width = s->to - s->from;
        c2d_operands slice = *from;
        c2d_pose middle = c2d_turning_pose(s->start, turning, s->from + width / 2);
        slice.pa = c2d_turning_pose(s->start, turning, s->from);
        slice.pa.c = middle.c;
        slice.pa.s = middle.s;
        double deviation = c2d_turn_deviation(reach, turning->radians * width / 2);
        s->deviation = width > LEAST_SLICE_OF_A_LEG && isfinite(reach) ? deviation : 0;
        s->pair_count = 0;
        s->is_crowded = false;
        s->search = (c2d_pair_search){.scope = {.motion = c2d_narrow(c2d_scale(motion, width)),
                                                .limit = 1,
                                                .margin = margin + deviation},
                                      .visit = sweep_pair_in_slice};
        c2d_visit_operands(&slice, &s->search);
        if (s->is_crowded) {
            width /= 2;
        } else if (s->found && !s->kinds && (!s->out || s->out->fraction <= s->to)) {
            return;
        } else {
            width *= s->pair_count <= PAIRS_IN_A_SLICE / 2 ? 2 : 1;
            s->from = s->to;
        }
    }
}

static bool sweep_by_parts(part_sweep *s, const c2d_operands *from) {
    const c2d_turning *turning = s->turning;
    if (c2d_both_convex(from)) {
        c2d_part a = c2d_convex_part(&from->a->convex, &from->pa);
        c2d_part b = c2d_convex_part(&from->b->convex, &from->pb);
        sweep_part_pair(&s->search, &a, &b);
        return s->found;
    }
    double margin = margin_to_search(s->encounter);
    if (turning->radians != 0) {
        sweep_by_slices(s, from, margin);
        return s->found;
    }
    s->search =
        (c2d_pair_search){.scope = {.motion = turning->motion, .limit = 1, .margin = margin},
                          .visit = sweep_part_pair};
    c2d_visit_operands(from, &s->search);
    return s->found;
}

static bool has_margin(const c2d_encounter *e) { return e->margins[0] > 0 || e->margins[1] > 0; }

/* A hit is written only if there is some motion or turn. */
static bool sweep_leg(const c2d_encounter *e, const c2d_operands *from, const c2d_turning *turning,
                      c2d_hit *out) {
    if (has_margin(e) || e->now.tiles.by_category) {
        part_sweep s = {.encounter = e, .turning = turning, .out = out};
        return sweep_by_parts(&s, from);
    }
    if (turning->radians != 0) {
        return c2d_shapes_sweep_turning(from, turning, out);
    }
    return stands_still(turning) ? c2d_filtered_overlap(from)
                                 : c2d_filtered_sweep(from, turning->motion, false, out);
}

static bool find_first_leg(const c2d_encounter *e, encounter_leg *leg) {
    for (leg->times[1] = 0; next_leg(e, leg);) {
        c2d_turning backward = backward_along(leg);
        if (sweep_leg(e, &leg->ends[1], &backward, NULL)) {
            return true;
        }
    }
    return false;
}

bool c2d_encounter_meets(const c2d_encounter *e) {
    encounter_leg leg;
    return find_first_leg(e, &leg);
}

uint64_t c2d_encounter_tile_kinds(const c2d_encounter *e) {
    const c2d_shape *map = e->map_side ? e->now.b : e->now.a;
    if (map->convex.kind == C2D_KIND_BITMAP) {
        return c2d_tilemap_tile(c2d_tilemap_of(map), 1)->options.category & e->now.tiles.mask;
    }
    uint64_t kinds = 0;
    encounter_leg leg;
    for (leg.times[1] = 0; next_leg(e, &leg);) {
        c2d_turning backward = backward_along(&leg);
        sweep_by_parts(&(part_sweep){.encounter = e, .turning = &backward, .kinds = &kinds},
                       &leg.ends[1]);
    }
    return kinds;
}

/* Contacts */

typedef struct margin_search {
    c2d_pair_search search;
    double separation;
    c2d_contact *out;
} margin_search;

static bool keep_least_gap(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    margin_search *s = (margin_search *)search;
    c2d_axis axis = c2d_parts_axis(a, b);
    if (axis.separation < s->separation) {
        s->separation = axis.separation;
        c2d_parts_contact(a, b, &axis, s->out);
    }
    return true;
}

/* The contact of shapes that overlap or, failing that, of their nearest parts within the margins.
 */
static bool contact_at(const c2d_encounter *e, const c2d_operands *at, c2d_contact *out) {
    if (c2d_filtered_collide(at, out)) {
        return true;
    }
    if (!has_margin(e) || !sweep_leg(e, at, &(c2d_turning){{0, 0}, 0, false}, NULL)) {
        return false;
    }
    margin_search s = {
        {.scope.margin = margin_to_search(e), .visit = keep_least_gap}, INFINITY, out};
    if (c2d_both_convex(at)) {
        c2d_part a = c2d_convex_part(&at->a->convex, &at->pa);
        c2d_part b = c2d_convex_part(&at->b->convex, &at->pb);
        keep_least_gap(&s.search, &a, &b);
    } else {
        c2d_visit_operands(at, &s.search);
    }
    return s.separation < INFINITY;
}

/* A hit on side 1 as it stood at one end of a leg, made into a contact where it is at the time. */
static float contact_of_hit(const c2d_encounter *e, const encounter_leg *leg, uint32_t end,
                            const c2d_hit *hit, c2d_contact *out) {
    c2d_dvec normal = c2d_neg(c2d_widen(hit->normal));
    c2d_dvec drift = position_change(&leg->ends[end].pb, &leg->ends[1 - end].pb);
    c2d_dvec point = c2d_add_scaled(c2d_widen(hit->point), drift, hit->fraction);
    c2d_vec2 midway =
        c2d_narrow(c2d_add_scaled(point, normal, (e->margins[1] - e->margins[0]) / 2));
    *out = (c2d_contact){.normal = c2d_narrow(normal),
                         .depth = 0 - (e->margins[0] + e->margins[1]),
                         .point_count = 1,
                         .points = {midway, midway},
                         .part_a = hit->part_a,
                         .part_b = hit->part_b,
                         .subpart_a = hit->subpart_a,
                         .subpart_b = hit->subpart_b};
    return (float)(leg->times[end] + hit->fraction * (leg->times[1 - end] - leg->times[end]));
}

/* The forward sweep gives the impact. Its start is rounded otherwise than the backward one's, so it
 * can miss a graze or a touch at the very end, which the backward one then gives. */
bool c2d_encounter_contact(const c2d_encounter *e, c2d_contact *out, float *fraction) {
    encounter_leg leg;
    if (!find_first_leg(e, &leg)) {
        return false;
    }
    *fraction = 1;
    if (stands_still(&leg.forward) && leg.times[0] == 0 && leg.times[1] == 1) {
        return contact_at(e, &e->now, out);
    }
    c2d_turning ways[2] = {leg.forward, backward_along(&leg)};
    for (uint32_t end = 0; end < 2; end++) {
        c2d_hit hit;
        if (contact_at(e, &leg.ends[end], out)) {
            bool lasts = leg.times[end] == 0 && contact_at(e, &e->now, out);
            *fraction = lasts ? 1 : (float)leg.times[end];
            return true;
        }
        if (!stands_still(&ways[end]) && sweep_leg(e, &leg.ends[end], &ways[end], &hit)) {
            *fraction = contact_of_hit(e, &leg, end, &hit, out);
            return true;
        }
    }
    return false;
}
