/* Overlap and penetration against the oracle. */
#include "collide/checks.h"

#include "oracle/relations.h"

static void overlap_and_penetration_are_exact(void **state) {
    (void)state;
    assert_property_holds((oracle_property){"overlap and penetration", check_relation,
                                            .quick_cases = 2e5, .long_cases = 85e6});
}

static void seams_pinches_and_shared_stretches_count(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(known_relations); i++) {
        const struct known_relation *known = &known_relations[i];
        oracle_case c = {0};
        assert_true(oracle_operand_init(&c.a, oracle_shape_parse(known->a)));
        assert_true(oracle_operand_init(&c.b, oracle_shape_parse(known->b)));
        const char *fault = compare_relation(&c, known->relation);
        oracle_case_free(&c);
        if (fault) {
            fail_msg("%s against %s: %s", known->a, known->b, fault);
        }
    }
}

/* A shape as the arguments of a plain test, with its pose added in. */
typedef struct plain {
    int32_t kind;
    float n[4];
    oracle_body *body; /* NULL if a number is out of range */
} plain;

static plain plain_of(const oracle_operand *operand) {
    static oracle_shape shape;
    const oracle_shape *own = operand->description;
    c2d_vec2 p = {own->points[0].x + operand->storage.x, own->points[0].y + operand->storage.y};
    c2d_vec2 q = {own->points[1].x + operand->storage.x, own->points[1].y + operand->storage.y};
    plain out = {own->kind, {p.x, p.y, q.x, q.y}, NULL};
    if (own->kind == C2D_KIND_CIRCLE) {
        out.n[2] = own->radius;
    } else if (own->kind == C2D_KIND_RECT) {
        out.n[2] -= p.x;
        out.n[3] -= p.y;
        q = (c2d_vec2){p.x + out.n[2], p.y + out.n[3]};
    }
    shape.kind = own->kind;
    shape.radius = own->radius;
    shape.point_count = own->point_count;
    shape.points[0] = p;
    shape.points[1] = q;
    float most = fmaxf(fabsf(q.x), fabsf(q.y));
    for (size_t i = 0; i < 4; i++) {
        most = fmaxf(most, fabsf(out.n[i]));
    }
    out.body = most <= 1e9F ? oracle_body_new(&shape) : NULL;
    return out;
}

#define PAIR(a, b) (C2D_KIND_##a * 16 + C2D_KIND_##b)

static bool plain_overlap(const plain *first, const plain *second) {
    const float *a = first->n;
    const float *b = second->n;
    switch (first->kind * 16 + second->kind) {
    case PAIR(POINT, POINT):
        return c2d_overlap_point_point(a[0], a[1], b[0], b[1]);
    case PAIR(POINT, SEGMENT):
        return c2d_overlap_point_segment(a[0], a[1], b[0], b[1], b[2], b[3]);
    case PAIR(POINT, CIRCLE):
        return c2d_overlap_point_circle(a[0], a[1], b[0], b[1], b[2]);
    case PAIR(POINT, RECT):
        return c2d_overlap_point_rect(a[0], a[1], b[0], b[1], b[2], b[3]);
    case PAIR(SEGMENT, SEGMENT):
        return c2d_overlap_segment_segment(a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3]);
    case PAIR(SEGMENT, CIRCLE):
        return c2d_overlap_segment_circle(a[0], a[1], a[2], a[3], b[0], b[1], b[2]);
    case PAIR(SEGMENT, RECT):
        return c2d_overlap_segment_rect(a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3]);
    case PAIR(CIRCLE, CIRCLE):
        return c2d_overlap_circle_circle(a[0], a[1], a[2], b[0], b[1], b[2]);
    case PAIR(CIRCLE, RECT):
        return c2d_overlap_circle_rect(a[0], a[1], a[2], b[0], b[1], b[2], b[3]);
    case PAIR(RECT, RECT):
        return c2d_overlap_rect_rect(a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3]);
    default:
        return plain_overlap(second, first);
    }
}

static const char *check_plain(oracle_case *c) {
    plain a = plain_of(&c->a);
    plain b = plain_of(&c->b);
    bool agree = !a.body || !b.body || plain_overlap(&a, &b) == oracle_overlap(a.body, b.body);
    oracle_note("the numbers are %a %a %a %a and %a %a %a %a", a.n[0], a.n[1], a.n[2], a.n[3],
                b.n[0], b.n[1], b.n[2], b.n[3]);
    oracle_body_free(a.body);
    oracle_body_free(b.body);
    return agree ? NULL : "the answer is wrong";
}

static void tests_on_plain_numbers_are_exact(void **state) {
    (void)state;
    uint32_t kinds =
        1 << ORACLE_POINT | 1 << ORACLE_SEGMENT | 1 << ORACLE_CIRCLE | 1 << ORACLE_RECT;
    assert_property_holds((oracle_property){"plain numbers", check_plain, .quick_cases = 5e4,
                                            .long_cases = 5e6, .kinds_a = kinds, .kinds_b = kinds,
                                            .upright = true});
}

/* The segment runs along (3, 4), and the foot of the centre is no round share of it. */
static void circle_tangent_to_a_slanted_segment_touches_it(void **state) {
    (void)state;
    rng random = rng_seeded(1);
    for (int round = 0; round < 2000; round++) {
        int32_t steps = rng_int(&random, 2, 100000);
        float length = (float)steps;
        float foot = (float)rng_int(&random, 1, steps - 1);
        float away = (float)rng_int(&random, 0, 3);
        c2d_vec2 centre = {3 * foot - 4 * away, 4 * foot + 3 * away};
        float radii[] = {5 * away, nextafterf(5 * away, 0)};
        for (int i = 0; i < 2; i++) {
            assert_int_equal(c2d_overlap_segment_circle(0, 0, 3 * length, 4 * length, centre.x,
                                                        centre.y, radii[i]),
                             i == 0 || away == 0);
        }
    }
}

static void tests_on_plain_numbers_refuse_each_bad_number(void **state) {
    (void)state;
    static const plain good[] = {{C2D_KIND_POINT, {1, 1}, NULL},
                                 {C2D_KIND_SEGMENT, {0, 0, 2, 2}, NULL},
                                 {C2D_KIND_CIRCLE, {1, 1, 2}, NULL},
                                 {C2D_KIND_RECT, {0, 0, 2, 2}, NULL}};
    static const size_t counts[] = {2, 4, 3, 4};
    static const float values[] = {NAN, INFINITY, -INFINITY, 1.0000001e9F, -1.0000001e9F};
    for (size_t pair = 0; pair < 16; pair++) {
        const plain *other = &good[pair / 4];
        for (size_t i = 0; i < counts[pair % 4] * COUNT_OF(values); i++) {
            plain bad = good[pair % 4];
            assert_true(plain_overlap(&bad, other));
            bad.n[i / COUNT_OF(values)] = values[i % COUNT_OF(values)];
            assert_false(plain_overlap(&bad, other));
            assert_failed_with(C2D_ERROR_ARGUMENT, "c2d_overlap_");
            assert_false(plain_overlap(other, &bad));
            assert_failed_with(C2D_ERROR_ARGUMENT, "c2d_overlap_");
        }
        assert_false(plain_overlap(other, &(plain){C2D_KIND_CIRCLE, {1, 1, -1e-45F}, NULL}));
        assert_failed_with(C2D_ERROR_ARGUMENT, "r is negative");
    }
    assert_true(c2d_overlap_point_circle(1, 1, 1, 1, -0.0F));
    assert_false(c2d_overlap_point_rect(1e9F, 0, 1e9F, 0, 1e9F, 1));
    assert_failed_with(C2D_ERROR_ARGUMENT, "c2d_overlap_point_rect");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seams_pinches_and_shared_stretches_count),
        cmocka_unit_test(overlap_and_penetration_are_exact),
        cmocka_unit_test(tests_on_plain_numbers_are_exact),
        cmocka_unit_test(circle_tangent_to_a_slanted_segment_touches_it),
        cmocka_unit_test(tests_on_plain_numbers_refuse_each_bad_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
