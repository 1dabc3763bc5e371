/* The minimum translation vector of composites, by constraint generation. Each pair of parts has a
 * convex C-space obstacle, and the answer is the nearest point outside their union. The search
 * starts with the deepest pair alone, and adds a deep pair at the answer so far, until there is
 * none: most pushes need one.
 *
 * Only a few obstacles are held at once. If they are not enough, the plane is cut into sectors, and
 * the one that has been searched least far takes a turn with an empty set, again and again. That
 * goes on for as long as the promise of a shortest push holds, and then while an allowance of work
 * lasts. After that any way out will do. */
#include "collide/penetration/solver.h"

#include "collide/penetration/fallback.h"
#include "collide/penetration/inscribed.h"
#include "collide/penetration/probe.h"
#include "collide/penetration/sectors.h"
#include "collide/penetration/zero_clearance.h"

/* A push is the shortest if no more than these lie within its length. */
enum { PROMISED_PARTS = 256, PROMISED_PAIRS_OF_COMPOSITES = 1024 };

/* The allowance, in the unit of c2d_cost_of_sides(), is a fixed part and a multiple of the work
 * done before the sectors, which grows with the shapes. Holding an obstacle costs as many walks
 * round it as WALKS_PER_OBSTACLE. */
enum { FIXED_ALLOWANCE = 1 << 15, ALLOWANCE_MULTIPLE = 2, WALKS_PER_OBSTACLE = 12 };

/* What a probe of two composites costs before it comes to its first pair. */
enum { WORK_OF_TWO_DESCENTS = 160 };

/* Ends a search that keeps meeting the same pairs. */
enum { MOST_TURNS = 512 };

/* The deepest pair teaches the most, but looking for it among many is worth it only while the end
 * may be near. So a probe's patience is halved each round. */
enum { FIRST_PATIENCE = 1024, LEAST_PATIENCE = 32 };

/* A long seam is formed by many pairs, and a few of each sort are enough to show it. */
enum { MOST_ALIKE_AT_A_SEAM = 8 };

typedef struct solver {
    c2d_mtv_source *source;
    c2d_mtv_probe probe;
    c2d_obstacle_set set;
} solver;

static bool are_both_composite(const c2d_part *a, const c2d_part *b) {
    return !c2d_part_is_whole(a) && !c2d_part_is_whole(b);
}

/* Gives the set an obstacle for a pair that bars a point. Any convex region within the union will
 * do if it covers the point, and the best are large and have few sides. The first obstacle is most
 * often the only one, and is not worth enlarging. */
static bool learn_pair(solver *self, const c2d_part *a, const c2d_part *b,
                       const c2d_cspace_obstacle *obstacle, c2d_dvec point, double tolerance) {
    const c2d_mtv_source *source = self->source;
    c2d_cspace_obstacle larger;
    c2d_cspace_obstacle simpler;
    if (self->set.count > 0 && source->enlarge && source->enlarge(source, a, b, point, &larger) &&
        c2d_cspace_surely_covers(&larger, point, tolerance)) {
        obstacle = &larger;
    }
    if (obstacle->side_count > C2D_STORED_SIDES && c2d_cspace_inscribe(obstacle, point, &simpler) &&
        c2d_cspace_surely_covers(&simpler, point, tolerance)) {
        self->probe.work += 2 * c2d_cost_of_sides(obstacle->side_count);
        obstacle = &simpler;
    }
    self->probe.work += WALKS_PER_OBSTACLE * c2d_cost_of_sides(obstacle->side_count);
    return c2d_obstacle_set_add(&self->set, obstacle);
}

/* Seams */

typedef struct seam_search {
    c2d_pair_search search;
    solver *solver;
    c2d_dvec point;
    double tolerance;
    uint32_t added;
    c2d_cone_union around;
} seam_search;

/* Stops at a pair that blocks the point by itself, or does once it is enlarged. */
static bool add_seam_pair(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    seam_search *s = (seam_search *)search;
    const c2d_obstacle_set *set = &s->solver->set;
    c2d_cspace_obstacle obstacle;
    c2d_cspace_init(&obstacle, a, b);
    s->solver->probe.work += WALKS_PER_OBSTACLE * c2d_cost_of_sides(obstacle.side_count);
    double tolerance = obstacle.tolerance + s->tolerance;
    double depth = c2d_cspace_depth(&obstacle, s->point);
    if (depth > tolerance) {
        learn_pair(s->solver, a, b, &obstacle, s->point, s->tolerance);
        return false;
    }
    if (depth >= -tolerance) {
        c2d_cone cone = c2d_cspace_tangent_cone(&obstacle, s->point, tolerance);
        if (!cone.thin &&
            (c2d_cone_union_add(&s->around, &cone) || s->added < MOST_ALIKE_AT_A_SEAM)) {
            if (learn_pair(s->solver, a, b, &obstacle, s->point, s->tolerance)) {
                s->added++;
                return !c2d_cspace_surely_covers(&set->entries[set->count - 1].obstacle, s->point,
                                                 s->tolerance);
            }
        }
    }
    return !set->overflowed;
}

C2D_NOINLINE static void learn_seam(solver *self, c2d_dvec point, double tolerance) {
    seam_search seam = {.search = {c2d_scope_reaching(point, tolerance), add_seam_pair},
                        .solver = self,
                        .point = point,
                        .tolerance = tolerance};
    self->source->search(self->source, &seam.search);
}

/* If the point is not free, the set is given the obstacles that make it so. */
static bool is_seam(void *context, c2d_dvec point, double tolerance) {
    solver *self = (solver *)context;
    if (!c2d_ends_in_seam(self->source, &self->probe.pose, point, tolerance)) {
        return false;
    }
    learn_seam(self, point, tolerance);
    self->set.last_seam = point;
    return true;
}

/* The search with one set */

/* If the probed place is not free, the set is given the obstacles that make it so. */
static bool is_barred(solver *self) {
    const c2d_mtv_probe *probe = &self->probe;
    const c2d_translation *place = &probe->place;
    if (probe->blocked) {
        self->probe.work += are_both_composite(&probe->a, &probe->b) ? WORK_OF_TWO_DESCENTS : 0;
        learn_pair(self, &probe->a, &probe->b, &probe->deepest, place->point, place->tolerance);
        return true;
    }
    return self->source->penetrates && c2d_cone_union_is_full(&probe->around) &&
           is_seam(self, place->point, place->tolerance);
}

typedef enum search_end { FOUND_FREE, PASSED_LIMIT, UNFINISHED } search_end;

/* Adds obstacles until the probe is at a free place. A round that teaches the set nothing would
 * only repeat itself, so the search is then unfinished, as it is when the set overflows. */
static search_end generate_constraints(solver *self, double limit) {
    c2d_translation place;
    while (c2d_nearest_free(&self->set, &place)) {
        if (place.distance > limit || place.distance == INFINITY) {
            return PASSED_LIMIT;
        }
        uint32_t known = self->set.count;
        self->probe.patience /= self->probe.patience > LEAST_PATIENCE ? 2 : 1;
        c2d_mtv_probe_at(&self->probe, place);
        if (!is_barred(self)) {
            return FOUND_FREE;
        }
        if (self->set.count == known) {
            break;
        }
    }
    return UNFINISHED;
}

/* The search by sectors */

/* Searches a sector further, and keeps in `best` a free place that is nearer than it.
 *
 * A sector is halved if finding its rim again takes much of the set. One that gets nowhere and is
 * too narrow to halve lies behind a point where more obstacles meet than the set holds, and is left
 * out. */
static void take_turn(solver *self, c2d_sectors *sectors, c2d_sector *sector,
                      c2d_translation *best) {
    c2d_sector_fence(sector, &self->set);
    search_end end = generate_constraints(self, sector->cleared);
    bool is_wide = self->set.count > C2D_OBSTACLE_SET_CAPACITY / 2;
    if (end == PASSED_LIMIT) {
        end = generate_constraints(self, best->distance);
    }
    if (end == FOUND_FREE && self->probe.place.distance < best->distance) {
        *best = self->probe.place;
    }
    if (end != UNFINISHED) {
        sector->cleared = INFINITY;
        return;
    }
    bool is_stuck = self->set.cleared <= sector->cleared * (1 + C2D_RIM_INSET);
    sector->cleared = c2d_max(sector->cleared, self->set.cleared);
    if ((is_wide || is_stuck) && !c2d_sectors_split(sectors, sector) && is_stuck) {
        sector->cleared = INFINITY;
    }
}

typedef struct pair_counter {
    c2d_pair_search search;
    uint32_t count;
} pair_counter;

/* Two vertices within the margin save most pairs a closer look. */
static bool count_near_pair(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    pair_counter *counter = (pair_counter *)search;
    c2d_exact_vec apart =
        c2d_exact_vec_between(c2d_part_exact_point(a, 0), c2d_part_exact_point(b, 0));
    counter->count += c2d_length(apart.estimate) + 2 * apart.error < search->scope.margin ||
                      c2d_parts_distance(a, b, NULL) < search->scope.margin;
    if (counter->count >
        (are_both_composite(a, b) ? PROMISED_PAIRS_OF_COMPOSITES : PROMISED_PARTS)) {
        counter->count = UINT32_MAX;
    }
    return counter->count != UINT32_MAX;
}

/* Whether a push of this length still has to be the shortest. */
static bool is_promised(c2d_mtv_source *source, double length) {
    if (source->has_few_parts && source->has_few_parts(source, PROMISED_PARTS)) {
        return true;
    }
    pair_counter counter = {{{.limit = 1, .margin = length}, count_near_pair}, 0};
    source->search(source, &counter.search);
    return counter.count != UINT32_MAX;
}

/* Goes on from an unfinished set, and returns whether `best` is then the nearest free place. Once
 * the allowance is spent, each renewal is a quarter of the work so far. */
C2D_NOINLINE static bool search_sectors(solver *self, c2d_translation *best) {
    c2d_sectors sectors;
    c2d_sectors_init(&sectors, c2d_max(self->set.cleared,
                                       C2D_SEAM_STEP * self->set.entries[0].obstacle.tolerance));
    uint64_t allowance = FIXED_ALLOWANCE + ALLOWANCE_MULTIPLE * self->probe.work;
    for (int turn = 0; turn < MOST_TURNS; turn++) {
        c2d_sector *sector = c2d_sectors_nearest(&sectors);
        if (sector->cleared >= best->distance) {
            return true;
        }
        if (self->probe.work > allowance) {
            if (!is_promised(self->source, sector->cleared)) {
                break;
            }
            allowance = self->probe.work + self->probe.work / 4;
        }
        take_turn(self, &sectors, sector, best);
    }
    return false;
}

/* Probes a place if one was found, and returns whether a push can end there. */
static bool ends_at(solver *self, c2d_translation place) {
    if (c2d_norm1(place.direction) == 0) {
        return false;
    }
    c2d_mtv_probe_at(&self->probe, place);
    return self->probe.touching > 0;
}

/* Leaves the probe at the place where the push ends, or returns false if that is past the limit. */
static bool search_outward(solver *self, double limit) {
    search_end end = generate_constraints(self, limit);
    if (end != UNFINISHED && (end == FOUND_FREE || limit < INFINITY)) {
        return end == FOUND_FREE;
    }
    c2d_translation best = {.distance = limit * (1 + DBL_EPSILON)};
    bool is_nearest = end == UNFINISHED && search_sectors(self, &best);
    bool found = ends_at(self, best);
    if (is_nearest && (found || (best.distance > limit && limit < INFINITY))) {
        return found;
    }
    c2d_translation way_out = c2d_fallback_translation(self->source, found ? best.distance : limit);
    if (way_out.distance < INFINITY || (!found && limit == INFINITY)) {
        c2d_mtv_probe_at(&self->probe, way_out);
        return true;
    }
    return found;
}

bool c2d_find_mtv_within(c2d_mtv_source *source, double limit, c2d_mtv *out) {
    solver self;
    c2d_mtv_probe *probe = &self.probe;
    self.source = source;
    self.set.is_seam = source->penetrates ? is_seam : NULL;
    self.set.context = &self;
    c2d_obstacle_set_clear(&self.set);
    c2d_mtv_probe_init(probe, source);
    probe->patience = FIRST_PATIENCE;

    c2d_mtv_probe_at(probe, (c2d_translation){.distance = 0});
    if (!probe->blocked && probe->touching == 0 && !probe->hopeless) {
        return false;
    }
    bool penetrating =
        probe->blocked || probe->penetrating ||
        (probe->touching > 1 && source->penetrates && source->penetrates(source, &probe->pose));
    double depth = probe->depth;
    /* Where the depth is lost in rounding, parts that are just apart can bar the way too. */
    c2d_translation start = {.tolerance = penetrating ? probe->tolerance : 0};
    if (penetrating && !probe->blocked) {
        c2d_mtv_probe_at(probe, start);
    }
    if (!probe->hopeless && penetrating && is_barred(&self)) {
        if (!search_outward(&self, limit)) {
            return false;
        }
        depth = probe->place.distance;
    } else if (!probe->hopeless) {
        start.direction = c2d_cone_union_normal(&probe->around);
        c2d_mtv_probe_at(probe, start);
    }
    if (probe->hopeless) {
        *out = probe->manifold.named;
        return limit == INFINITY;
    }
    c2d_mtv_probe_result(probe, penetrating ? c2d_max(depth, 0x1p-149) : 0, out);
    out->is_tight = penetrating && c2d_cone_union_is_full(&probe->around);
    return true;
}
