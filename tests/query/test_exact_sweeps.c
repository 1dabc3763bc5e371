/* Rays and sweeps against the oracle. */
#include "query/verdicts.h"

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
    if (hit->started_overlapping) {
        return NULL;
    }
    if (!is_on_part(&c->a, point, hit->part_a, hit->subpart_a, 2 * tolerance) ||
        !is_on_part(&c->b, point, hit->part_b, hit->subpart_b, tolerance)) {
        return "the point is off the part named";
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

static const char *check_ray(oracle_case *c) {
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

static const char *check_touching_sweep(oracle_case *c) { return check_sweep(c, 0); }

static const char *check_penetrating_sweep(oracle_case *c) {
    return check_sweep(c, C2D_SWEEP_PENETRATING);
}

static void rays_find_the_first_touch(void **state) {
    (void)state;
    assert_survey_passes((oracle_survey){"rays", check_ray, .quick_cases = 4e4, .long_cases = 3e6,
                                         .kinds_a = 1 << ORACLE_RAY_START, .moving = true});
}

static void sweeps_find_the_first_touch(void **state) {
    (void)state;
    assert_survey_passes((oracle_survey){"sweeps", check_touching_sweep, .quick_cases = 2e4,
                                         .long_cases = 1e6, .moving = true});
}

static void penetrating_sweeps_let_grazes_pass(void **state) {
    (void)state;
    assert_survey_passes((oracle_survey){"penetrating sweeps", check_penetrating_sweep,
                                         .quick_cases = 2e4, .long_cases = 1e6, .moving = true});
}

static void a_capsule_meets_the_tip_of_a_segment_that_lies_along_its_path(void **state) {
    (void)state;
    c2d_shape *capsule = c2d_capsule_new(0, 0, 0, 4, 5);
    c2d_shape *segment = c2d_segment_new(-0x1p-60F, -4, 0x1p-60F, 4);
    for (int side = -3; side <= 3; side += 6) {
        for (int way = -1; way <= 1; way += 2) {
            c2d_pose start = {(float)side, -2 - 11 * (float)way, 1, 0};
            c2d_hit hit;
            assert_true(c2d_sweep(capsule, &start, 0, 2 * (float)way, segment, NULL, 0, &hit));
            assert_near(hit.fraction, 0.5, 1e-6);
        }
    }
    c2d_shape_release(capsule);
    c2d_shape_release(segment);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_find_the_first_touch),
        cmocka_unit_test(sweeps_find_the_first_touch),
        cmocka_unit_test(penetrating_sweeps_let_grazes_pass),
        cmocka_unit_test(a_capsule_meets_the_tip_of_a_segment_that_lies_along_its_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
