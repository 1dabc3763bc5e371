#include "collide/checks.h"

const char *compare_relation(const oracle_case *c, oracle_relation relation) {
    bool overlap = relation != ORACLE_APART;
    bool penetrate = relation == ORACLE_PENETRATING;
    if (c2d_overlap(OPERANDS(c)) != overlap || c2d_overlap(SWAPPED_OPERANDS(c)) != overlap) {
        return overlap ? "an overlap is missed" : "shapes that are apart overlap";
    }
    if (c2d_penetrates(OPERANDS(c)) != penetrate ||
        c2d_penetrates(SWAPPED_OPERANDS(c)) != penetrate) {
        return penetrate ? "a penetration is missed" : "there is a false penetration";
    }
    return NULL;
}

const char *check_relation(oracle_case *c) {
    return compare_relation(c, oracle_relate(c->a.body, c->b.body));
}

static const char *check_contact_points(oracle_case *c, const c2d_contact *contact, double depth) {
    if (contact->point_count < 1 || contact->point_count > 2) {
        return "there are not one or two points";
    }
    bool deepest = false;
    for (uint32_t i = 0; i < contact->point_count; i++) {
        c2d_vec2 point = contact->points[i];
        double tolerance = oracle_point_tolerance(c, 0, point);
        if (!is_on(&c->a, widened(point), depth / 2 + tolerance) ||
            !is_on(&c->b, widened(point), depth / 2 + tolerance)) {
            return "a point is further than half the depth from a shape";
        }
        deepest = deepest || (is_on(&c->a, moved(point, depth / 2, contact->normal), tolerance) &&
                              is_on(&c->b, moved(point, -depth / 2, contact->normal), tolerance));
    }
    return deepest ? NULL : "no point is midway between the surfaces that the push brings together";
}

/* Lines that are all but parallel cross beyond what a float can hold. */
static const char *check_crossing_lines(oracle_case *c, const c2d_contact *contact) {
    if (!isinf(contact->depth)) {
        return "crossing lines have a finite depth";
    }
    if (!is_within(oracle_depth_along(c->b.body, c->b.body, widened(contact->normal)), 0)) {
        return "crossing lines have a normal that is not B's";
    }
    c2d_vec2 point = contact->points[0];
    double tolerance = oracle_point_tolerance(c, 0, point);
    bool on_both = length_of(point) > 1e10 || (is_on(&c->a, widened(point), tolerance) &&
                                               is_on(&c->b, widened(point), tolerance));
    return on_both ? NULL : "crossing lines have a point that is not the crossing";
}

/* Whether a vertex of one shape's named part, moved by `shift`, reaches the other's named part. */
static bool vertex_reaches(const oracle_operand *mover, const uint32_t ids[2], oracle_vec shift,
                           const oracle_operand *other, const uint32_t other_ids[2],
                           double tolerance) {
    size_t count;
    const oracle_landmark *edges = oracle_landmarks(mover->body, &count);
    for (size_t i = 0; i < count; i++) {
        oracle_vec vertex = in_world(mover, edges[i].from);
        if (is_on_part(other, stepped(vertex, 1, shift), other_ids[0], other_ids[1],
                       edges[i].radius + tolerance) &&
            is_on_part(mover, vertex, ids[0], ids[1], tolerance)) {
            return true;
        }
    }
    return false;
}

/* The parts may touch between the two points. Parts that touch do so at a vertex of one. */
bool push_ends_on_named_parts(const oracle_case *c, const c2d_contact *contact) {
    const uint32_t ids_a[] = {contact->part_a, contact->subpart_a};
    const uint32_t ids_b[] = {contact->part_b, contact->subpart_b};
    double tolerance = oracle_point_tolerance(c, contact->depth, contact->points[0]);
    oracle_vec back = moved((c2d_vec2){0, 0}, contact->depth, contact->normal);
    return vertex_reaches(&c->a, ids_a, (oracle_vec){-back.x, -back.y}, &c->b, ids_b, tolerance) ||
           vertex_reaches(&c->b, ids_b, back, &c->a, ids_a, tolerance);
}

const char *check_contact(oracle_case *c) {
    c2d_contact contact = {.depth = -1};
    oracle_relation relation = oracle_relate(c->a.body, c->b.body);
    bool hit = c2d_collide(OPERANDS(c), &contact);
    if (hit != (relation != ORACLE_APART) || c2d_collide(OPERANDS(c), NULL) != hit) {
        return "hit or miss is wrong";
    }
    if (!hit) {
        return contact.depth == -1 ? NULL : "a miss changes the result";
    }
    if (!both_convex(c)) {
        return NULL; /* rounding has dented an outline */
    }
    double depth = oracle_depth(c->a.body, c->b.body);
    double tolerance = oracle_length_tolerance(c, 0);
    oracle_note("depth %.9g should be %.9g; normal %.9g %.9g; %u points %.9g %.9g, %.9g %.9g",
                contact.depth, depth, contact.normal.x, contact.normal.y, contact.point_count,
                contact.points[0].x, contact.points[0].y, contact.points[1].x, contact.points[1].y);
    if (relation == ORACLE_TOUCHING ? contact.depth != 0 : !(contact.depth > 0)) {
        return "the depth contradicts the exact answer";
    }
    if (!is_unit(contact.normal)) {
        return "the normal is no unit vector";
    }
    if (isinf(depth)) {
        return check_crossing_lines(c, &contact);
    }
    if (!is_within(contact.depth - depth, tolerance)) {
        return "the depth is wrong";
    }
    if (oracle_normal_error(c->a.body, c->b.body, widened(contact.normal), tolerance) > 1e-5) {
        return "the normal is wrong";
    }
    if ((contact.part_a & contact.part_b & contact.subpart_a & contact.subpart_b) != C2D_NO_PART) {
        return "a convex shape has a part";
    }
    return check_contact_points(c, &contact, depth);
}

static const char *check_nearest(oracle_case *c, const c2d_nearest *nearest, double distance) {
    double tolerance_a = oracle_point_tolerance(c, distance, nearest->point_a);
    double tolerance_b = oracle_point_tolerance(c, distance, nearest->point_b);
    if (both_lines(c) && length_of(nearest->point_a) > 1e10) {
        return NULL; /* they cross beyond the oracle's reach */
    }
    if (!is_on(&c->a, widened(nearest->point_a), tolerance_a) ||
        !is_on(&c->b, widened(nearest->point_b), tolerance_b)) {
        return "a nearest point is off its shape";
    }
    double span = gap_between(nearest->point_a, nearest->point_b);
    if (!is_within(span - distance, distance > 0 ? tolerance_a + tolerance_b : 0)) {
        return "the nearest points are not the distance apart";
    }
    part_test *holds = distance > 0 ? is_on_part : is_in_part;
    if (!holds(&c->a, widened(nearest->point_a), nearest->part_a, nearest->subpart_a,
               tolerance_a) ||
        !holds(&c->b, widened(nearest->point_b), nearest->part_b, nearest->subpart_b,
               tolerance_b)) {
        return "a nearest point is off the part named";
    }
    return NULL;
}

const char *check_distance(oracle_case *c) {
    c2d_nearest nearest = {0};
    double distance = oracle_distance(c->a.body, c->b.body);
    float found = c2d_distance(OPERANDS(c), &nearest);
    float alone = c2d_distance(SWAPPED_OPERANDS(c), NULL);
    oracle_note("%.9g and, swapped, %.9g should be %.9g; points %.9g %.9g on %d.%d, %.9g %.9g on "
                "%d.%d",
                found, alone, distance, nearest.point_a.x, nearest.point_a.y, nearest.part_a,
                nearest.subpart_a, nearest.point_b.x, nearest.point_b.y, nearest.part_b,
                nearest.subpart_b);
    bool overlap = distance == 0 && oracle_overlap(c->a.body, c->b.body);
    if ((found == 0) != overlap || (alone == 0) != overlap) {
        return "the distance contradicts the exact answer";
    }
    if (isinf(distance)) {
        return found == INFINITY && alone == INFINITY ? NULL : "an empty shape is at a distance";
    }
    double tolerance = oracle_length_tolerance(c, distance);
    if (!is_within(found - distance, tolerance) || !is_within(alone - distance, tolerance)) {
        return "the distance is wrong";
    }
    return check_nearest(c, &nearest, overlap ? 0 : fmax(distance, 0x1p-200));
}

/* The true fraction is within the tolerance if the path is clear until just before the reported
 * one, and no longer just after it. */
static const char *check_fraction(oracle_case *c, double fraction, bool penetrating) {
    oracle_vec motion = widened(c->motion);
    double path = length_of(c->motion);
    double slack = oracle_length_tolerance(c, path) / path;
    /* Few bits keep the oracle quick. These are rounded toward the fraction. */
    double before = ceil((fraction - slack) * 0x1p24) * 0x1p-24;
    double after = floor((fraction + slack) * 0x1p24) * 0x1p-24;
    if (before > 0 && oracle_sweep(c->a.body, motion, before, c->b.body, penetrating)) {
        return "the fraction is too late";
    }
    if (after < 1 && !oracle_sweep(c->a.body, motion, after, c->b.body, penetrating)) {
        return "the fraction is too early";
    }
    return NULL;
}

/* On a round shape, going back along the normal by the radius must lead to the core. */
static bool leads_to_core(const oracle_operand *operand, const c2d_hit *hit, double sign,
                          double tolerance) {
    double radius = operand->description->radius;
    return radius == 0 ||
           is_on(operand, moved(hit->point, 2 * sign * radius, hit->normal), tolerance);
}

/* A has been moved to the hit. */
static const char *check_place(oracle_case *c, const c2d_hit *hit) {
    double path = length_of(c->motion);
    double tolerance = oracle_point_tolerance(c, path, hit->point);
    oracle_vec point = widened(hit->point);
    if (both_lines(c) && length_of(hit->point) > 1e10) {
        return NULL; /* they cross beyond the oracle's reach */
    }
    if (!is_on(&c->a, point, 2 * tolerance) || !is_on(&c->b, point, tolerance)) {
        return hit->started_overlapping ? "the point of a start is off a shape"
                                        : "the point is off a shape";
    }
    part_test *holds = hit->started_overlapping ? is_in_part : is_on_part;
    if (!holds(&c->a, point, hit->part_a, hit->subpart_a, 2 * tolerance) ||
        !holds(&c->b, point, hit->part_b, hit->subpart_b, tolerance)) {
        return "the point is off the part named";
    }
    if (hit->started_overlapping) {
        return NULL;
    }
    oracle_vec forward = {-hit->normal.x, -hit->normal.y};
    if (both_convex(c) && (!is_within(oracle_depth_along(c->a.body, c->b.body, forward),
                                      2 * oracle_length_tolerance(c, path)) ||
                           !leads_to_core(&c->a, hit, 1, 2 * tolerance) ||
                           !leads_to_core(&c->b, hit, -1, 2 * tolerance))) {
        return "the normal is not the surface's at the point";
    }
    return NULL;
}

static const char *check_start(oracle_case *c, const c2d_hit *hit, bool penetrating) {
    c2d_contact push;
    if (hit->fraction != 0) {
        return "a start has a fraction";
    }
    if (!penetrating) {
        return length_of(hit->normal) == 0 ? check_place(c, hit) : "a start has a normal";
    }
    if (!is_unit(hit->normal) || !c2d_collide(OPERANDS(c), &push)) {
        return "a penetrating start has no unit normal";
    }
    double along =
        both_convex(c) && isfinite(push.depth)
            ? oracle_depth_along(c->a.body, c->b.body, (oracle_vec){-hit->normal.x, -hit->normal.y})
            : 0;
    return along <= push.depth + 2 * oracle_length_tolerance(c, 0)
               ? NULL
               : "a penetrating start's normal is not the shortest push's";
}

static const char *check_hit(oracle_case *c, const c2d_hit *hit, bool penetrating) {
    oracle_relation start = oracle_relate(c->a.body, c->b.body);
    oracle_note("fraction %.9g, started %u, point %.9g %.9g, normal %.9g %.9g, parts %d.%d %d.%d",
                hit->fraction, hit->started_overlapping, hit->point.x, hit->point.y, hit->normal.x,
                hit->normal.y, hit->part_a, hit->subpart_a, hit->part_b, hit->subpart_b);
    if (hit->started_overlapping !=
        (start >= (penetrating ? ORACLE_PENETRATING : ORACLE_TOUCHING))) {
        return "whether the start is a hit is wrong";
    }
    if (hit->started_overlapping) {
        return check_start(c, hit, penetrating);
    }
    if (!(hit->fraction >= 0 && hit->fraction <= 1) ||
        (hit->fraction == 0 && start == ORACLE_APART)) {
        return "the fraction contradicts the exact answer";
    }
    if (!is_unit(hit->normal) || dot_of(hit->normal, c->motion) > 1e-5 * length_of(c->motion)) {
        return "the normal is no unit vector against the motion";
    }
    const char *fault = check_fraction(c, hit->fraction, penetrating);
    oracle_shift(c->a.body, widened(c->motion), hit->fraction);
    return fault ? fault : check_place(c, hit);
}

static const char *check_outcome(oracle_case *c, bool found, bool found_without_result,
                                 const c2d_hit *hit, bool penetrating) {
    bool expected = oracle_sweep(c->a.body, widened(c->motion), 1, c->b.body, penetrating);
    if (found != expected || found_without_result != expected) {
        oracle_note("with a result %d, without %d, fraction %.9g", found, found_without_result,
                    hit->fraction);
        return expected ? "a hit is missed" : "there is a false hit";
    }
    if (!found) {
        return hit->fraction == -1 ? NULL : "a miss changes the result";
    }
    return check_hit(c, hit, penetrating);
}

const char *check_ray(oracle_case *c) {
    c2d_hit hit = {.fraction = -1};
    const c2d_pose *from = &c->a.storage;
    c2d_vec2 d = c->motion;
    bool found = c2d_raycast(c->b.shape, c->b.pose, from->x, from->y, d.x, d.y, &hit);
    bool any = c2d_raycast(c->b.shape, c->b.pose, from->x, from->y, d.x, d.y, NULL);
    return check_outcome(c, found, any, &hit, false);
}

static const char *check_sweep(oracle_case *c, uint32_t flags) {
    c2d_hit hit = {.fraction = -1};
    c2d_vec2 d = c->motion;
    bool found = c2d_sweep(c->a.shape, c->a.pose, d.x, d.y, c->b.shape, c->b.pose, flags, &hit);
    bool any = c2d_sweep(c->a.shape, c->a.pose, d.x, d.y, c->b.shape, c->b.pose, flags, NULL);
    return check_outcome(c, found, any, &hit, flags != 0);
}

const char *check_touching_sweep(oracle_case *c) { return check_sweep(c, 0); }

const char *check_penetrating_sweep(oracle_case *c) {
    return check_sweep(c, C2D_SWEEP_PENETRATING);
}
