/* What must hold between the answers to related questions, on every pair of kinds. */
#include "collide/comparisons.h"

static void push_a(oracle_case *c, oracle_vec direction, double length) {
    oracle_place(c->a.body, c->a.pose);
    oracle_shift(c->a.body, direction, length);
}

static const char *check_push(oracle_case *c) {
    c2d_contact contact;
    if (!c2d_collide(OPERANDS(c), &contact) || isinf(contact.depth)) {
        return NULL;
    }
    double tolerance = oracle_length_tolerance(c, contact.depth);
    oracle_vec away = {-contact.normal.x, -contact.normal.y};
    oracle_note("depth %.9g, normal %.9g %.9g", contact.depth, contact.normal.x, contact.normal.y);
    push_a(c, away, contact.depth + tolerance);
    if (both_convex(c) && oracle_overlap(c->a.body, c->b.body)) {
        return "the push does not separate";
    }
    /* The samples crowd about the push itself, where a shorter one is likeliest. */
    double shorter = contact.depth - tolerance;
    for (int i = -4; i <= 4 && shorter > 0; i++) {
        double angle = ldexp(i < 0 ? -3 : 3, i ? 2 * (i < 0 ? i + 1 : 1 - i) : -60);
        push_a(c,
               (oracle_vec){(float)(away.x * cos(angle) - away.y * sin(angle)),
                            (float)(away.x * sin(angle) + away.y * cos(angle))},
               shorter);
        if (!oracle_overlap(c->a.body, c->b.body)) {
            return "a shorter push separates";
        }
    }
    return NULL;
}

static void a_push_separates_and_no_shorter_one_does(void **state) {
    (void)state;
    assert_property_holds((oracle_property){"pushes", check_push, .quick_cases = 1e4,
                                            .long_cases = 3e5, .kinds_a = ORACLE_CONVEX_KINDS,
                                            .kinds_b = ORACLE_CONVEX_KINDS});
}

/* Every number that the queries give for a pair; a miss leaves -1. */
typedef struct answers {
    bool overlap, penetrate;
    float distance;
    c2d_contact contact;
    c2d_hit hits[2];
} answers;

static answers ask(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb,
                   float dx, float dy) {
    answers out = {.contact.depth = -1, .hits = {{.fraction = -1}, {.fraction = -1}}};
    out.overlap = c2d_overlap(a, pa, b, pb);
    out.penetrate = c2d_penetrates(a, pa, b, pb);
    out.distance = c2d_distance(a, pa, b, pb, NULL);
    c2d_collide(a, pa, b, pb, &out.contact);
    c2d_sweep(a, pa, dx, dy, b, pb, 0, &out.hits[0]);
    c2d_sweep(a, pa, dx, dy, b, pb, C2D_SWEEP_PENETRATING, &out.hits[1]);
    return out;
}

/* Each may be off by the tolerance, but zero and a miss are exact. */
static bool agree(double one, double other, double tolerance) {
    return one == other || (one > 0 && other > 0 && is_within(one - other, 2 * tolerance));
}

static const char *compare_answers(const oracle_case *c, const answers *one, const answers *other) {
    oracle_note("distance %.9g %.9g, depth %.9g %.9g, fraction %.9g %.9g, penetrating %.9g %.9g",
                one->distance, other->distance, one->contact.depth, other->contact.depth,
                one->hits[0].fraction, other->hits[0].fraction, one->hits[1].fraction,
                other->hits[1].fraction);
    if (one->overlap != other->overlap || one->penetrate != other->penetrate) {
        return "a yes or no changes";
    }
    if (!agree(one->distance, other->distance, oracle_length_tolerance(c, one->distance))) {
        return "the distance changes";
    }
    if (!agree(one->contact.depth, other->contact.depth,
               oracle_length_tolerance(c, fabsf(one->contact.depth)))) {
        return "the depth changes";
    }
    double path = length_of(c->motion);
    for (size_t i = 0; i < 2; i++) {
        if (one->hits[i].started_overlapping != other->hits[i].started_overlapping ||
            !agree(one->hits[i].fraction, other->hits[i].fraction,
                   oracle_length_tolerance(c, path) / path)) {
            return "a sweep changes";
        }
    }
    return NULL;
}

/* Whether a push of A ends with no room all round it. */
static bool ends_in_snug_fit(oracle_case *c, c2d_vec2 way, double depth) {
    oracle_vec shift = moved((c2d_vec2){0, 0}, depth, way);
    double reach = oracle_length_tolerance(c, depth);
    bool has_room = false;
    for (int i = 0; i < 200 && !has_room; i++) {
        push_a(c, stepped(shift, reach, (oracle_vec){cos(2.4 * i), sin(2.4 * i)}), 1);
        has_room = !oracle_overlap(c->a.body, c->b.body);
    }
    oracle_place(c->a.body, c->a.pose);
    return !has_room;
}

/* A push may pass over a snug fit that no pose of floats reaches. Far away or after a nudge, that
 * can hold for one shape's poses and not for the other's. */
static bool may_pass_snug_fit(oracle_case *c, const c2d_contact *one, const c2d_contact *other) {
    bool is_coarse = c->regime == ORACLE_NUDGED || c->regime == ORACLE_FAR_BY_POSE ||
                     c->regime == ORACLE_FAR_BY_POINTS;
    return is_coarse && !both_convex(c) && one->depth > 0 && other->depth > 0 &&
           !agree(one->depth, other->depth, oracle_length_tolerance(c, one->depth)) &&
           (one->depth < other->depth
                ? ends_in_snug_fit(c, (c2d_vec2){-one->normal.x, -one->normal.y}, one->depth)
                : ends_in_snug_fit(c, other->normal, other->depth));
}

static const char *check_swap(oracle_case *c) {
    answers one = ask(OPERANDS(c), c->motion.x, c->motion.y);
    answers other = ask(SWAPPED_OPERANDS(c), -c->motion.x, -c->motion.y);
    if (one.overlap != (one.distance == 0) || one.overlap != (one.contact.depth >= 0) ||
        one.penetrate != (one.contact.depth > 0)) {
        oracle_note("overlap %d, penetrate %d, distance %.9g, depth %.9g", one.overlap,
                    one.penetrate, one.distance, one.contact.depth);
        return "the distance or the depth contradicts the exact answer";
    }
    if (may_pass_snug_fit(c, &one.contact, &other.contact)) {
        other.contact.depth = one.contact.depth;
    }
    const char *fault = compare_answers(c, &one, &other);
    /* Shapes in general position have one first touch, and so one normal. */
    const c2d_hit *hit = &one.hits[0];
    c2d_vec2 mirrored = {-other.hits[0].normal.x, -other.hits[0].normal.y};
    if (!fault && c->regime == ORACLE_RANDOM && gap_between(hit->normal, mirrored) > 2e-5) {
        return "the normal is not mirrored";
    }
    return fault;
}

static void swapping_the_shapes_mirrors_the_answers(void **state) {
    (void)state;
    assert_property_holds((oracle_property){"swapping", check_swap, .quick_cases = 1e4,
                                            .long_cases = 5e5, .moving = true});
}

/* Rounds `near` to where it can be carried as far as `by` with no further rounding. */
static void carry(c2d_pose *near, c2d_pose *far, float by) {
    *far = (c2d_pose){near->x + by, near->y - by, near->c, near->s};
    *near = (c2d_pose){far->x - by, far->y + by, near->c, near->s};
}

static const char *check_far_away(oracle_case *c) {
    c2d_pose near[2] = {c->a.storage, c->b.storage};
    c2d_pose far[2];
    float by = (float)fmin(c->a.style.unit * 0x1.8p21, 0x1.8p29);
    if (fmaxf(fabsf(near[0].x), fabsf(near[0].y)) > by / 8 ||
        fmaxf(fabsf(near[1].x), fabsf(near[1].y)) > by / 8) {
        return NULL;
    }
    carry(&near[0], &far[0], by);
    carry(&near[1], &far[1], by);
    oracle_operand_place(&c->a, &near[0]);
    oracle_operand_place(&c->b, &near[1]);
    answers here = ask(OPERANDS(c), c->motion.x, c->motion.y);
    answers there = ask(c->a.shape, &far[0], c->b.shape, &far[1], c->motion.x, c->motion.y);
    return compare_answers(c, &here, &there);
}

static void moving_a_pair_far_away_changes_no_number(void **state) {
    (void)state;
    assert_property_holds((oracle_property){
        "far away", check_far_away, .quick_cases = 1e4, .long_cases = 5e5, .moving = true,
        .regimes = ORACLE_LATTICE_REGIMES | 1 << ORACLE_RANDOM | 1 << ORACLE_STRETCHED});
}

static const char *check_standing_still(oracle_case *c) {
    answers still = ask(OPERANDS(c), 0, 0);
    bool right = still.overlap == (still.hits[0].fraction == 0) &&
                 still.penetrate == (still.hits[1].fraction == 0) &&
                 still.overlap == still.hits[0].started_overlapping &&
                 still.penetrate == still.hits[1].started_overlapping;
    if (c->a.kind == ORACLE_RAY_START) {
        c2d_pose from = c->a.storage;
        right = right &&
                c2d_raycast(c->b.shape, c->b.pose, from.x, from.y, 0, 0, NULL) == still.overlap;
    }
    return right ? NULL : "a cast of no length is no test of the start";
}

static void a_cast_of_no_length_tests_the_start(void **state) {
    (void)state;
    assert_property_holds((oracle_property){"standing still", check_standing_still,
                                            .quick_cases = 5e3, .long_cases = 1e5,
                                            .kinds_a = (2 << ORACLE_RAY_START) - 1});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_push_separates_and_no_shorter_one_does),
        cmocka_unit_test(swapping_the_shapes_mirrors_the_answers),
        cmocka_unit_test(moving_a_pair_far_away_changes_no_number),
        cmocka_unit_test(a_cast_of_no_length_tests_the_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
