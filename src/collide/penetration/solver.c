/* The minimum translation vector of composites, by constraint generation. Each pair of parts has a
 * convex C-space obstacle, and the answer is the nearest point outside their union. The search
 * starts with the deepest pair alone, and adds whichever pair is deepest at the answer so far,
 * until none is: most pushes need one. */
#include "collide/penetration/solver.h"

#include "collide/penetration/fallback.h"
#include "collide/penetration/zero_clearance.h"
#include "exact/doubles.h"

/* A long seam is formed by many pairs, and a few of each sort are enough to show it. */
enum { MOST_ALIKE_AT_A_SEAM = 16 };

/* Two composites can form more pairs than they have parts. */
enum { MOST_PAIRS_OF_COMPOSITES = 4 * C2D_OBSTACLE_SET_CAPACITY };

typedef struct solver {
    c2d_mtv_source *source;
    c2d_pose pose; /* A's, from the source's origin */
    c2d_obstacle_set set;
} solver;

/* The contact that a push ends in, gathered over the pairs that resist it. */
typedef struct manifold {
    uint32_t count;
    c2d_dvec ends[2]; /* the outermost points, across the push */
    double best_score;
    c2d_mtv named; /* holds the names and the tag of the pair with that score */
} manifold;

/* What is found at one translation. */
typedef struct mtv_probe {
    c2d_pair_search search;
    solver *solver;
    c2d_translation place;
    bool at_start;    /* exact tests decide which pairs touch */
    bool penetrating; /* at the start, some pair penetrates */
    bool blocked;     /* some pair is deeper than its tolerance */
    bool hopeless;    /* two lines cross, and `manifold.named` is the answer */
    uint32_t touching;
    double tolerance; /* the greatest of a pair that touches */
    double depth;
    c2d_cspace_obstacle deepest;
    c2d_cone_union around;
    manifold manifold;
} mtv_probe;

/* Contact points */

static void widen_manifold(manifold *f, c2d_dvec across, c2d_dvec point) {
    if (f->count++ == 0) {
        f->ends[0] = f->ends[1] = point;
    } else if (c2d_dot(c2d_sub(point, f->ends[0]), across) < 0) {
        f->ends[0] = point;
    } else if (c2d_dot(c2d_sub(point, f->ends[1]), across) > 0) {
        f->ends[1] = point;
    }
}

static void add_to_manifold(mtv_probe *s, const c2d_part *a, const c2d_part *b,
                            const c2d_cone *cone) {
    c2d_dvec direction = s->place.direction;
    c2d_dvec outward = c2d_cone_nearest_normal(cone, direction);
    double resistance = c2d_dot(outward, direction);
    if (resistance <= C2D_SAME_ANGLE) {
        return;
    }
    c2d_axis axis = c2d_axis_along(a, b, c2d_neg(outward));
    c2d_dvec points[2];
    uint32_t count = c2d_parts_contact_points(a, s->place.point, b, &axis, points);
    for (uint32_t i = 0; i < count; i++) {
        widen_manifold(&s->manifold, c2d_left(direction), points[i]);
    }
    /* A face is a better name than a corner that happens to touch. */
    double score = resistance + (c2d_cone_is_flat(cone) && !cone->thin ? 2 : 0);
    if (score > s->manifold.best_score) {
        c2d_contact *named = &s->manifold.named.contact;
        s->manifold.best_score = score;
        s->manifold.named.tag = s->solver->source->tag;
        c2d_part_ids_near(a, axis.feature_a, c2d_sub(points[0], s->place.point), &named->part_a,
                          &named->subpart_a);
        c2d_part_ids_near(b, axis.feature_b, points[0], &named->part_b, &named->subpart_b);
    }
}

static void write_mtv(const mtv_probe *s, double depth, c2d_mtv *out) {
    const manifold *f = &s->manifold;
    *out = f->named;
    out->shift = c2d_scale(s->place.direction, depth < INFINITY ? depth : 0);
    out->contact.normal = c2d_narrow(c2d_neg(s->place.direction));
    out->contact.depth = (float)depth;
    /* The surfaces meet after the push, so midway between them is half of it back. */
    for (int i = 0; i < 2; i++) {
        out->contact.points[i] = c2d_narrow(c2d_add_scaled(f->ends[i], s->place.point, -0.5));
    }
    const c2d_vec2 *points = out->contact.points;
    bool distinct =
        (points[0].x != points[1].x || points[0].y != points[1].y) &&
        c2d_norm1(c2d_sub(f->ends[0], f->ends[1])) > C2D_POINT_ERROR * s->place.tolerance;
    out->contact.point_count = distinct ? 2 : 1;
    out->contact.points[1] = points[distinct ? 1 : 0];
}

/* Probes */

static bool are_crossing_lines(mtv_probe *s, const c2d_part *a, const c2d_part *b) {
    if (!a->infinite || !b->infinite || c2d_parts_relate(a, b) != C2D_PENETRATING) {
        return false;
    }
    c2d_axis axis = c2d_parts_axis(a, b);
    c2d_parts_contact(a, b, &axis, &s->manifold.named.contact);
    s->manifold.named.tag = s->solver->source->tag;
    s->hopeless = true;
    return true;
}

static void note_touch(mtv_probe *s, const c2d_part *a, const c2d_part *b,
                       const c2d_cspace_obstacle *obstacle) {
    if (s->at_start) {
        c2d_relation relation = c2d_parts_relate(a, b);
        if (relation == C2D_APART) {
            return;
        }
        s->penetrating |= relation == C2D_PENETRATING;
    }
    s->touching++;
    s->tolerance = c2d_max(s->tolerance, obstacle->tolerance);
    c2d_cone cone =
        c2d_cspace_tangent_cone(obstacle, s->place.point, obstacle->tolerance + s->place.tolerance);
    c2d_cone_union_add(&s->around, &cone);
    if (c2d_norm1(s->place.direction) > 0) {
        add_to_manifold(s, a, b, &cone);
    }
}

static bool probe_pair(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    mtv_probe *s = (mtv_probe *)search;
    if (are_crossing_lines(s, a, b)) {
        return false;
    }
    c2d_cspace_obstacle obstacle;
    c2d_cspace_init(&obstacle, a, b);
    double tolerance = obstacle.tolerance + s->place.tolerance;
    if (!c2d_cspace_bounds_hold(&obstacle, s->place.point, tolerance)) {
        return true;
    }
    double depth = c2d_cspace_depth(&obstacle, s->place.point);
    if (depth < -tolerance) {
        return true;
    }
    s->solver->pose = c2d_pose_from_origin(s->solver->source, a->frame.pose);
    if (!c2d_part_is_whole(a) && !c2d_part_is_whole(b)) {
        s->solver->set.most_added = MOST_PAIRS_OF_COMPOSITES;
    }
    if (depth > tolerance && (!s->blocked || depth > s->depth)) {
        s->blocked = true;
        s->depth = depth;
        s->deepest = obstacle;
    } else if (!s->blocked) {
        s->depth = c2d_max(s->depth, depth);
        note_touch(s, a, b, &obstacle);
    }
    return true;
}

/* The manifold is gathered only if the place has a direction. */
static void run_probe(mtv_probe *s, c2d_translation place) {
    s->search = (c2d_pair_search){c2d_scope_reaching(place.point, place.tolerance), probe_pair};
    s->place = place;
    s->at_start = place.distance == 0 && place.tolerance == 0;
    s->penetrating = s->blocked = s->hopeless = false;
    s->touching = 0;
    s->depth = s->tolerance = 0;
    c2d_cone_union_clear(&s->around);
    s->manifold = (manifold){.named.contact = {.part_a = C2D_NO_PART,
                                               .part_b = C2D_NO_PART,
                                               .subpart_a = C2D_NO_PART,
                                               .subpart_b = C2D_NO_PART}};
    s->solver->source->search(s->solver->source, &s->search);
}

/* Seams */

typedef struct seam_search {
    c2d_pair_search search;
    c2d_obstacle_set *set;
    c2d_dvec point;
    double tolerance;
    uint32_t added;
    c2d_cone_union around;
} seam_search;

/* Stops at a pair that blocks the point by itself. */
static bool add_seam_pair(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    seam_search *s = (seam_search *)search;
    c2d_cspace_obstacle obstacle;
    c2d_cspace_init(&obstacle, a, b);
    double tolerance = obstacle.tolerance + s->tolerance;
    double depth = c2d_cspace_depth(&obstacle, s->point);
    if (depth > tolerance) {
        c2d_obstacle_set_add(s->set, &obstacle);
        return false;
    }
    if (depth >= -tolerance) {
        c2d_cone cone = c2d_cspace_tangent_cone(&obstacle, s->point, tolerance);
        if (!cone.thin &&
            (c2d_cone_union_add(&s->around, &cone) || s->added < MOST_ALIKE_AT_A_SEAM)) {
            s->added += c2d_obstacle_set_add(s->set, &obstacle);
        }
    }
    return true;
}

/* If the point is not free, the set is given the obstacles that make it so. */
static bool is_seam(void *context, c2d_dvec point, double tolerance) {
    solver *self = (solver *)context;
    if (!c2d_ends_in_seam(self->source, &self->pose, point, tolerance)) {
        return false;
    }
    seam_search seam = {.search = {c2d_scope_reaching(point, tolerance), add_seam_pair},
                        .set = &self->set,
                        .point = point,
                        .tolerance = tolerance};
    self->source->search(self->source, &seam.search);
    return true;
}

/* The search */

/* If the probed place is not free, the set is given the obstacles that make it so. */
static bool is_barred(solver *self, const mtv_probe *s) {
    if (s->blocked) {
        c2d_obstacle_set_add(&self->set, &s->deepest);
        return true;
    }
    return self->source->penetrates && c2d_cone_union_is_full(&s->around) &&
           is_seam(self, s->place.point, s->place.tolerance);
}

/* Leaves in `s` the probe of the place where the push ends. A round that teaches the set
 * nothing would only repeat itself. */
static bool search_outward(solver *self, double limit, mtv_probe *s) {
    uint32_t known = 0;
    while (known < self->set.added) {
        c2d_translation place = c2d_nearest_free(&self->set);
        if (place.distance == INFINITY) {
            break;
        }
        if (place.distance > limit) {
            return false;
        }
        known = self->set.added;
        run_probe(s, place);
        if (!is_barred(self, s)) {
            return true;
        }
    }
    run_probe(s, c2d_fallback_translation(self->source));
    return s->place.distance <= limit;
}

bool c2d_find_mtv_within(c2d_mtv_source *source, double limit, c2d_mtv *out) {
    solver self;
    self.source = source;
    self.set.is_seam = source->penetrates ? is_seam : NULL;
    self.set.context = &self;
    c2d_obstacle_set_clear(&self.set);

    mtv_probe s;
    s.solver = &self;
    run_probe(&s, (c2d_translation){.distance = 0});
    if (s.hopeless) {
        *out = s.manifold.named;
        return limit == INFINITY;
    }
    if (!s.blocked && s.touching == 0) {
        return false;
    }
    bool penetrating =
        s.blocked || s.penetrating ||
        (s.touching > 1 && source->penetrates && source->penetrates(source, &self.pose));
    double depth = s.depth;
    /* Where the depth is lost in rounding, parts that are just apart can bar the way too. */
    c2d_translation start = {.tolerance = penetrating ? s.tolerance : 0};
    if (penetrating && !s.blocked) {
        run_probe(&s, start);
    }
    if (penetrating && is_barred(&self, &s)) {
        if (!search_outward(&self, limit, &s)) {
            return false;
        }
        depth = s.place.distance;
    } else {
        start.direction = c2d_cone_union_normal(&s.around);
        run_probe(&s, start);
    }
    write_mtv(&s, penetrating ? c2d_max(depth, 0x1p-149) : 0, out);
    out->is_tight = penetrating && c2d_cone_union_is_full(&s.around);
    return true;
}

/* Two shapes as a source */

typedef struct pair_source {
    c2d_mtv_source source;
    const c2d_operands *pair;
} pair_source;

static void search_pair(c2d_mtv_source *source, c2d_pair_search *search) {
    c2d_visit_operands(((pair_source *)source)->pair, search);
}

static bool pair_penetrates(c2d_mtv_source *source, const c2d_pose *pa) {
    c2d_operands moved = *((pair_source *)source)->pair;
    moved.pa = *pa;
    moved.pb = c2d_pose_from_origin(source, moved.pb);
    return c2d_shapes_penetrate(&moved);
}

static float exact_origin(float a, float b) { return c2d_sum_is_exact(a, -b, a - b) ? b : 0; }

bool c2d_composites_collide(const c2d_operands *pair, c2d_contact *out) {
    pair_source source = {
        {.search = search_pair,
         .penetrates = c2d_has_junctions(pair) ? pair_penetrates : NULL,
         .origin = {exact_origin(pair->pa.x, pair->pb.x), exact_origin(pair->pa.y, pair->pb.y)}},
        pair};
    c2d_mtv push;
    if (!c2d_find_mtv(&source.source, &push)) {
        return false;
    }
    /* A shape with area fits no seam, unless it is thinner than the search can resolve. */
    if (push.is_tight && !source.source.penetrates) {
        source.source.penetrates = pair_penetrates;
        c2d_find_mtv(&source.source, &push);
    }
    *out = push.contact;
    return true;
}
