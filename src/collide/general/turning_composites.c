/* Which pairs of parts a turning sweep must test. There are three ways to find them.
 *
 * By slices: the motion is cut into slices, and each is searched as a straight path with a margin
 * for the turn. A slice that takes in a crowd of parts is halved, so the cost follows what A passes
 * near. That suits a swing, but not a wheel that turns for long just clear of its housing.
 *
 * By rings: two parts can only meet if they are about as far from the pivot. That ignores the
 * angle, so it suits the wheel and any number of turns, but not a swing through a corner of a
 * crowd.
 *
 * By branches: each box of A's index is followed along its own arc, and opened only if it comes
 * near B. A small box far from the pivot needs far less margin than all of A does, so that suits a
 * large composite that passes close to B, but not many turns.
 *
 * They take turns, with a growing allowance of work, until one of them finishes. So the cost is
 * within a small factor of the cheapest one's.
 *
 * Shapes that start clear first touch on their outlines, so a polygon is searched by its edges. */
#include "base/angle.h"
#include "collide/general/turning_sweep.h"
#include "collide/traversal/ranked_parts.h"
#include "convex/minkowski.h"
#include "shape/composite.h"
#include "shape/tile_storage.h"
#include "spatial/box.h"

#include <string.h>

enum {
    CROWD_OF_PAIRS = 24,
    MOST_LEGS_OF_A_BOX = 48,
    /* The unit of work is a look at one part or box. A sweep of a pair takes longer. */
    WORK_OF_A_SWEEP = 6,
    SWEEPS_IN_A_SLICE = 16,
    FIRST_TURNING_ALLOWANCE = 256 * WORK_OF_A_SWEEP
};

/* The least slice, as a share of the motion or of one turn, whichever is less. */
#define THINNEST_SLICE 0x1p-10

typedef struct composite_turning {
    const c2d_operands *pair;
    const c2d_turning *turning;
    double reach; /* from the pivot, of any point of A that can touch B */
    bool any_will_do;
    int64_t allowance;

    double from, end; /* the fractions that are yet to be searched */
    double width;     /* of the next slice */

    bool found; /* at `end` */
    c2d_axis axis;
    c2d_part a, b;       /* A's stands at the start */
    c2d_vec2 ends[2][2]; /* the points of either, if it is an edge */
} composite_turning;

/* How far two edges are sunk into each other says nothing of their polygons. */
static c2d_scope turning_scope(const composite_turning *s, c2d_vec2 motion, double limit,
                               double margin) {
    return (c2d_scope){motion, limit, margin, s->pair->tiles, !s->turning->penetrating};
}

static c2d_part lasting_part(const c2d_part *part, c2d_vec2 ends[2]) {
    c2d_part kept = *part;
    if (part->count == 2) {
        kept.points = memcpy(ends, part->points, 2 * sizeof *ends);
    }
    return kept;
}

static void keep_impact(composite_turning *s, const c2d_part *a, const c2d_part *b, c2d_axis axis) {
    s->axis = axis;
    s->a = lasting_part(a, s->ends[0]);
    s->b = lasting_part(b, s->ends[1]);
}

static bool is_settled(const composite_turning *s) {
    return s->from >= s->end || (s->found && s->any_will_do);
}

/* Returns whether any allowance is left. */
static bool spend_on_sweeps(composite_turning *s, int64_t count) {
    s->allowance -= count * WORK_OF_A_SWEEP;
    return s->allowance > 0;
}

/* Returns whether the search may go on. */
static bool sweep_turning_parts(composite_turning *s, const c2d_part *a, const c2d_part *b,
                                double from, double to) {
    c2d_turning_impact impact;
    if (from <= s->end &&
        c2d_parts_sweep_turning(a, s->turning, b, from, c2d_min(to, s->end), &impact)) {
        s->found = true;
        s->end = impact.fraction;
        keep_impact(s, a, b, impact.axis);
    }
    return spend_on_sweeps(s, 1) && !is_settled(s);
}

typedef struct slice_search {
    c2d_pair_search search;
    composite_turning *sweep;
    double to;
    double deviation; /* from the straight path, or 0 if the slice cannot be halved */
    uint32_t pair_count;
} slice_search;

/* At least how far A is from a pose of floats that stands for it. */
static double turned_pose_error(const composite_turning *s, const c2d_pose *pose) {
    return 0x1p-22 * (fabsf(pose->x) + (double)fabsf(pose->y) + s->reach);
}

static bool sweep_in_slice(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    slice_search *slice = (slice_search *)search;
    composite_turning *s = slice->sweep;
    if (++slice->pair_count > CROWD_OF_PAIRS &&
        slice->deviation > c2d_min(c2d_rough_size(a), c2d_rough_size(b))) {
        return false;
    }
    c2d_part start = c2d_part_at_pose(a, &s->pair->pa);
    bool going = sweep_turning_parts(s, &start, b, s->from, slice->to);
    search->scope.limit = c2d_min((s->end - s->from) / (slice->to - s->from), 1);
    return going;
}

/* About how many parts lie across a shape. */
static double parts_across(const c2d_shape *shape) {
    if (c2d_shape_is_grid(shape)) {
        return sqrt((double)c2d_tilemap_of(shape)->cols * c2d_tilemap_of(shape)->rows);
    }
    return c2d_shape_is_convex(shape) ? 0 : sqrt(c2d_composite_of(shape)->part_count);
}

/* Searches the next slice, or finds that it must be thinner. */
static void search_slice(composite_turning *s) {
    const c2d_turning *turning = s->turning;
    double spin = fabsf(turning->radians);
    double to = c2d_min(s->from + s->width, s->end);
    c2d_operands pair = *s->pair;
    c2d_pose middle = c2d_turning_pose(&pair.pa, turning, (s->from + to) / 2);
    pair.pa = c2d_turning_pose(&pair.pa, turning, s->from);
    pair.pa.c = middle.c;
    pair.pa.s = middle.s;

    double deviation = c2d_turn_deviation(s->reach, spin * (to - s->from) / 2);
    c2d_scope scope = turning_scope(
        s, c2d_narrow(c2d_scale(c2d_widen(turning->motion), to - s->from)), 1,
        deviation + c2d_turning_slack(turning, s->reach) + turned_pose_error(s, &pair.pa));
    bool can_halve = s->width > THINNEST_SLICE * c2d_min(2 * C2D_PI / spin, 1);
    slice_search slice = {{scope, sweep_in_slice}, s, to, can_halve ? deviation : 0, 0};
    /* Two composites are searched all along where they are close, even if no pair is found. */
    spend_on_sweeps(s, SWEEPS_IN_A_SLICE +
                           (int64_t)c2d_min(parts_across(pair.a), parts_across(pair.b)));
    if (c2d_visit_operands(&pair, &slice.search)) {
        s->width = (to - s->from) * (slice.pair_count <= CROWD_OF_PAIRS / 2 ? 2 : 1);
        s->from = to;
    } else if (can_halve) {
        s->width = (to - s->from) / 2;
    }
}

/* At least the distance from a point to the furthest of a part. Each term of the sum has a few
 * roundings, so the slack is ample. */
static double furthest_distance(const c2d_part *part, c2d_dvec point) {
    double square = part->infinite ? INFINITY : 0;
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_dvec arm = c2d_sub(c2d_part_vertex(part, i), point);
        square = c2d_max(square, c2d_dot(arm, arm));
    }
    double terms = part->magnitude + c2d_norm1(part->frame.origin) + c2d_norm1(point);
    return (sqrt(square) + part->radius) * (1 + 0x1p-20) + 0x1p-44 * terms;
}

/* At most the distance from a point, given as a part, to the nearest of another part. A distance is
 * good to 1e-7 of the part's size plus the gap. */
static double nearest_distance(const c2d_part *part, const c2d_part *point) {
    return c2d_parts_distance(point, part, NULL) * (1 - 0x1p-20) -
           0x1p-20 * (part->magnitude + part->radius);
}

/* The least and greatest distances from the pivot at the start. */
typedef struct pivot_ring {
    double inner, outer;
} pivot_ring;

typedef struct ring_search {
    c2d_search search;
    composite_turning *sweep;
    const c2d_part *pivot;
    pivot_ring ring;   /* of all of A, or that in which A's parts can meet `b` */
    const c2d_part *b; /* the part of B for which those of A are sought */
} ring_search;

static c2d_dvec pivot_of(const composite_turning *s) {
    return (c2d_dvec){s->pair->pa.x, s->pair->pa.y};
}

/* The disc of at least a radius round the pivot. */
static c2d_part pivot_disc(const composite_turning *s, double radius) {
    static const c2d_vec2 zero = {0, 0};
    return c2d_part_of(&zero, 1, radius > 0 ? c2d_float_beyond(radius) : 0, &s->pair->pa);
}

/* The further out, the lower the rank. */
static double rank_by_reach(c2d_search *search, const c2d_part *bounds) {
    composite_turning *s = ((ring_search *)search)->sweep;
    s->allowance--;
    return s->reach - furthest_distance(bounds, pivot_of(s));
}

static bool widen_ring_outward(c2d_search *search, const c2d_part *a) {
    ring_search *r = (ring_search *)search;
    r->ring.outer = c2d_max(r->ring.outer, furthest_distance(a, pivot_of(r->sweep)));
    search->scope.margin = r->sweep->reach - r->ring.outer;
    return --r->sweep->allowance > 0 && r->ring.outer < r->sweep->reach;
}

static bool widen_ring_inward(c2d_search *search, const c2d_part *a) {
    ring_search *r = (ring_search *)search;
    r->ring.inner = c2d_min(r->ring.inner, nearest_distance(a, r->pivot));
    search->scope.margin = r->ring.inner;
    return --r->sweep->allowance > 0 && r->ring.inner > 0;
}

/* Finds the ring that holds A, as far out as its reach. False if the allowance runs out. */
static bool measure_ring(ring_search *whole) {
    composite_turning *s = whole->sweep;
    const c2d_operands *pair = s->pair;
    c2d_scope everything = turning_scope(s, c2d_no_shift, 1, INFINITY);
    whole->search = (c2d_search){.scope = everything, .visit = widen_ring_outward};
    c2d_visit_ranked_parts(pair->a, &pair->pa, rank_by_reach, &whole->search);
    whole->search =
        (c2d_search){.scope = everything, .probe = whole->pivot, .visit = widen_ring_inward};
    c2d_visit_parts(pair->a, &pair->pa, &whole->search);
    return s->allowance > 0;
}

/* Passes over what lies wholly within the ring's hole. */
static double rank_by_ring(c2d_search *search, const c2d_part *bounds) {
    ring_search *r = (ring_search *)search;
    r->sweep->allowance--;
    return furthest_distance(bounds, pivot_of(r->sweep)) < r->ring.inner ? INFINITY : 0;
}

static bool sweep_in_ring(c2d_search *search, const c2d_part *a) {
    ring_search *r = (ring_search *)search;
    composite_turning *s = r->sweep;
    if (!c2d_shape_is_convex(s->pair->a) && (furthest_distance(a, pivot_of(s)) < r->ring.inner ||
                                             nearest_distance(a, r->pivot) > r->ring.outer)) {
        return --s->allowance > 0;
    }
    return sweep_turning_parts(s, a, r->b, s->from, 1);
}

/* Tests the parts of A that are neither all nearer to the pivot than a part of B, nor all further.
 * The search's probe is the disc that holds A. */
static bool search_ring_of_part(c2d_search *search, const c2d_part *b) {
    const ring_search *whole = (const ring_search *)search;
    composite_turning *s = whole->sweep;
    double shift = c2d_length(c2d_widen(s->turning->motion)) * s->end * (1 + 0x1p-20);
    double outer = furthest_distance(b, pivot_of(s)) + shift;
    c2d_impact entry;
    if (outer < whole->ring.inner ||
        !c2d_parts_sweep(search->probe, s->turning->motion, b, false, &entry) ||
        (!entry.started && entry.fraction - entry.error > s->end)) {
        return --s->allowance > 0;
    }
    c2d_part disc = pivot_disc(s, c2d_min(outer, search->probe->radius));
    ring_search own = {
        {.scope = turning_scope(s, c2d_no_shift, 1, 0), .probe = &disc, .visit = sweep_in_ring},
        s,
        whole->pivot,
        {nearest_distance(b, whole->pivot) - shift, outer},
        b};
    bool going = c2d_visit_ranked_parts(s->pair->a, &s->pair->pa, rank_by_ring, &own.search);
    search->scope.limit = s->end;
    return going && --s->allowance > 0;
}

/* Searches all that is left, unless the allowance runs out. */
static void search_rings(composite_turning *s) {
    const c2d_operands *pair = s->pair;
    c2d_part pivot = pivot_disc(s, 0);
    ring_search whole = {.sweep = s, .pivot = &pivot, .ring = {INFINITY, 0}};
    if (!measure_ring(&whole)) {
        return;
    }
    c2d_part disc = pivot_disc(s, c2d_min(whole.ring.outer, s->reach));
    whole.search = (c2d_search){.scope = turning_scope(s, s->turning->motion, s->end, 0),
                                .probe = &disc,
                                .visit = search_ring_of_part};
    if (c2d_visit_parts(pair->b, &pair->pb, &whole.search)) {
        s->from = s->end;
    }
}

/* A part of A, or a box of its index, that is followed along its arc. */
typedef struct arc_search {
    c2d_search search; /* of B, in one leg of the arc */
    composite_turning *sweep;
    const c2d_part *part;
    bool is_box;
    c2d_dvec arm;  /* from the pivot to its middle, at the start */
    double spread; /* at least the distance from there to each point of its core */
    double fine;   /* a deviation from the chord that is not worth narrowing */
    double from, to;
    bool is_rough; /* the leg's margin is too wide for more than a yes or a no */
    double entry;  /* at most the share of the leg that is clear, or infinity */
} arc_search;

static bool meet_on_leg(c2d_search *search, const c2d_part *b) {
    arc_search *arc = (arc_search *)search;
    composite_turning *s = arc->sweep;
    if (!arc->is_rough && !arc->is_box) {
        return sweep_turning_parts(s, arc->part, b, arc->from, arc->to);
    }
    c2d_impact impact;
    if (c2d_parts_sweep(search->probe, search->scope.motion, b, false, &impact)) {
        bool is_at_once = impact.started || arc->is_rough;
        arc->entry =
            c2d_min(arc->entry, is_at_once ? 0 : c2d_max(impact.fraction - impact.error, 0));
        search->scope.limit = c2d_min(impact.fraction + impact.error, search->scope.limit);
    }
    return spend_on_sweeps(s, 1) && arc->entry > 0;
}

/* Searches a leg as a straight path: the middle goes along its chord, and the part keeps the angle
 * that it has halfway. Over an angle x, a steady arc is within x^2 / 8 radii of its chord. */
static void search_leg(arc_search *arc) {
    composite_turning *s = arc->sweep;
    const c2d_turning *turning = s->turning;
    double spin = turning->radians;
    double middle = (arc->from + arc->to) / 2;
    c2d_dvec first = c2d_rotate(arc->arm, c2d_direction(spin * arc->from));
    c2d_dvec halfway = c2d_rotate(arc->arm, c2d_direction(spin * middle));
    c2d_dvec last = c2d_rotate(arc->arm, c2d_direction(spin * arc->to));
    c2d_dvec motion = c2d_widen(turning->motion);
    c2d_dvec path = c2d_add_scaled(c2d_sub(last, first), motion, arc->to - arc->from);
    c2d_dvec position =
        c2d_add(c2d_add_scaled(pivot_of(s), motion, arc->from), c2d_sub(first, halfway));
    c2d_pose pose = c2d_turning_pose(&s->pair->pa, turning, middle);
    pose.x = (float)position.x;
    pose.y = (float)position.y;

    double angle = fabs(spin) * (arc->to - arc->from);
    double radius = c2d_length(arc->arm);
    double deviation =
        radius * c2d_min(angle * angle / 8, 2) + c2d_turn_deviation(arc->spread, angle / 2);
    double slack = c2d_turning_slack(turning, radius + arc->spread) +
                   0x1p-22 * (c2d_norm1(position) + c2d_norm1(path) + radius + arc->spread);
    c2d_part probe = c2d_part_at_pose(arc->part, &pose);
    probe.radius = c2d_float_beyond(probe.radius + deviation + slack);
    arc->is_rough = deviation > arc->fine + slack / 4;
    arc->entry = INFINITY;
    arc->search =
        (c2d_search){turning_scope(s, c2d_narrow(path), 1, 0), &probe, meet_on_leg, 0, NULL};
    spend_on_sweeps(s, 1);
    c2d_visit_parts(s->pair->b, &s->pair->pb, &arc->search);
    arc->search.probe = NULL;
}

/* Sweeps a part. For a box, returns at most the fraction at which it first touches B, or infinity.
 * A rough leg that meets B is cut short. */
static double follow_arc(composite_turning *s, const c2d_part *part, bool is_box) {
    c2d_dvec middle =
        c2d_scale(c2d_add(c2d_part_vertex(part, 0), c2d_part_vertex(part, part->count / 2)), 0.5);
    arc_search arc = {.sweep = s,
                      .part = part,
                      .is_box = is_box,
                      .arm = c2d_sub(middle, pivot_of(s)),
                      .spread = c2d_max(furthest_distance(part, middle) - part->radius, 0),
                      .from = s->from};
    /* To open a box costs far more than a few more legs. */
    arc.fine =
        is_box ? c2d_min(c2d_norm1(c2d_part_edge(part, 0)), c2d_norm1(c2d_part_edge(part, 1))) / 32
               : (arc.spread + part->radius) / 2;
    uint32_t legs = 0;
    for (double width = 1; arc.from < s->end && s->allowance > 0 && !is_settled(s);) {
        if (is_box && ++legs > MOST_LEGS_OF_A_BOX) {
            return arc.from;
        }
        arc.to = c2d_min(arc.from + width, s->end);
        width = arc.to - arc.from;
        search_leg(&arc);
        if (arc.entry == INFINITY) {
            arc.from = arc.to;
            width *= 2;
        } else if (arc.is_rough) {
            width /= 4;
        } else {
            return arc.from + arc.entry * width;
        }
    }
    return INFINITY;
}

/* A search of A in which ranks are fractions of the motion. */
typedef struct branch_search {
    c2d_search search;
    composite_turning *sweep;
} branch_search;

static double rank_branch(c2d_search *search, const c2d_part *bounds) {
    return follow_arc(((branch_search *)search)->sweep, bounds, true);
}

static bool sweep_along_arc(c2d_search *search, const c2d_part *a) {
    composite_turning *s = ((branch_search *)search)->sweep;
    follow_arc(s, a, false);
    search->scope.margin = s->end;
    return s->allowance > 0 && !is_settled(s);
}

/* Searches all that is left, unless the allowance runs out. */
static void search_branches(composite_turning *s) {
    branch_search branches = {
        {.scope = turning_scope(s, c2d_no_shift, 1, s->end), .visit = sweep_along_arc}, s};
    c2d_visit_ranked_parts(s->pair->a, &s->pair->pa, rank_branch, &branches.search);
    if (s->allowance > 0) {
        s->from = s->end;
    }
}

static void find_first_impact(composite_turning *s) {
    for (int64_t allowance = FIRST_TURNING_ALLOWANCE; !is_settled(s); allowance *= 2) {
        for (s->allowance = allowance; s->allowance > 0 && !is_settled(s);) {
            search_slice(s);
        }
        s->allowance = allowance;
        if (!is_settled(s)) {
            search_rings(s);
        }
        s->allowance = 2 * allowance;
        if (!is_settled(s) && !c2d_shape_is_convex(s->pair->a) &&
            fabsf(s->turning->radians) * (s->end - s->from) <= 2 * C2D_PI) {
            search_branches(s);
        }
    }
}

typedef struct surface_search {
    c2d_pair_search search;
    composite_turning *sweep;
    double error;
} surface_search;

static bool keep_nearest_parts(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    const surface_search *surface = (const surface_search *)search;
    composite_turning *s = surface->sweep;
    c2d_part start = c2d_part_at_pose(a, &s->pair->pa);
    c2d_axis axis = c2d_parts_turning_axis(&start, s->turning, b, s->end);
    if (axis.separation < s->axis.separation) {
        keep_impact(s, &start, b, axis);
        search->scope.margin = c2d_max(axis.separation, 0) + surface->error;
    }
    return true;
}

/* The first pair to come within the tolerance may meet at a seam. The shapes are still a little
 * apart, though, and the line between their nearest points is square to the surface of both. */
static void move_impact_to_surface(composite_turning *s) {
    c2d_operands pair = *s->pair;
    pair.pa = c2d_turning_pose(&pair.pa, s->turning, s->end);
    double error = turned_pose_error(s, &pair.pa);
    c2d_scope scope = turning_scope(s, c2d_no_shift, 1, c2d_max(s->axis.separation, 0) + error);
    c2d_visit_operands(&pair, &(surface_search){{scope, keep_nearest_parts}, s, error}.search);
}

bool c2d_sweep_turning_composites(const c2d_operands *pair, const c2d_turning *turning,
                                  c2d_hit *out) {
    c2d_dvec apart = {(double)pair->pb.x - pair->pa.x, (double)pair->pb.y - pair->pa.y};
    double shift = c2d_length(c2d_widen(turning->motion));
    double far_side = (c2d_length(apart) + shift + c2d_shape_reach(pair->b)) * (1 + 0x1p-20);
    double one_turn = c2d_min(2 * C2D_PI / fabsf(turning->radians), 1);
    composite_turning s = {.pair = pair,
                           .turning = turning,
                           .reach = c2d_min(c2d_shape_reach(pair->a), far_side),
                           .any_will_do = !out,
                           /* Turning on the spot, A has been everywhere after one turn. */
                           .end = shift > 0 ? 1 : one_turn,
                           .width = one_turn};
    find_first_impact(&s);
    if (s.found && out) {
        move_impact_to_surface(&s);
        c2d_parts_turning_hit(&s.a, turning, &s.b, &(c2d_turning_impact){s.end, s.axis}, out);
    }
    return s.found;
}
