/* Each predicate against GMP, on ties, on near ties and on numbers from every binade. */
#include "exact/rational.h"

#include "exact/line_parameter.h"

/* Numbers on a small lattice tie often. A stray one is nudged, or has any magnitude at all. */
typedef struct scene {
    rng random;
    double unit;
    int strays; /* in 16 */
    c2d_frame frames[2];
} scene;

static float any_number(scene *s) {
    float value = (float)(s->unit * rng_int(&s->random, -2, 2));
    if (rng_int(&s->random, 0, 15) >= s->strays) {
        return value;
    }
    float digits = rng_float(&s->random, -1, 1);
    switch (rng_int(&s->random, 0, 3)) {
    case 0:
        return nextafterf(value, digits * 1e9F);
    case 1:
        return (float)(s->unit * digits);
    case 2:
        return 1e9F * digits;
    default:
        return ldexpf(digits, rng_int(&s->random, -149, 29));
    }
}

static c2d_vec2 any_point(scene *s) {
    float x = any_number(s);
    return (c2d_vec2){x, any_number(s)};
}

static c2d_vec2 any_rotation(scene *s) {
    static const c2d_vec2 fixed[] = {{1, 0}, {0, -1}, {1, 0x1p-149F}, {0.6F, 0.8F}, {-1.00004F, 0}};
    double angle = rng_float(&s->random, -4, 4);
    int choice = rng_int(&s->random, 0, s->strays ? 5 : 1);
    return choice < 5 ? fixed[choice] : (c2d_vec2){(float)cos(angle), (float)sin(angle)};
}

static c2d_frame any_frame(scene *s, c2d_vec2 rotation) {
    c2d_vec2 at = any_point(s);
    c2d_pose pose = {at.x, at.y, rotation.x, rotation.y};
    int flips = rng_int(&s->random, 0, 15);
    if (flips >= 8) {
        return c2d_frame_of(&pose);
    }
    /* The corner of a cell has more bits than a float. */
    c2d_dvec origin = c2d_widen(any_point(s));
    origin = c2d_scale(origin, s->strays > 2 && c2d_norm1(origin) < 30 ? 0x1FFFFFF : 1);
    return c2d_frame_of_cell(&pose, origin, flips & 1, flips & 2, flips & 4);
}

static scene scene_of(int round) {
    static const int strays[] = {0, 1, 2, 8, 16};
    scene s = {.random = rng_seeded((uint64_t)round), .strays = strays[round % 5]};
    s.unit = ldexp(1, round % 3 ? rng_int(&s.random, -149, 28) : 0);
    c2d_vec2 rotation = any_rotation(&s);
    s.frames[0] = any_frame(&s, rotation);
    s.frames[1] = any_frame(&s, round % 2 ? rotation : any_rotation(&s));
    return s;
}

static c2d_exact_point any_exact_point(scene *s) {
    const c2d_frame *frame = &s->frames[rng_int(&s->random, 0, 1)];
    return (c2d_exact_point){frame, any_point(s)};
}

static c2d_exact_vec any_edge(scene *s) {
    c2d_exact_point from = any_exact_point(s);
    return c2d_exact_vec_between(from, (c2d_exact_point){from.frame, any_point(s)});
}

static c2d_exact_vec any_vector(scene *s) {
    c2d_exact_point from = any_exact_point(s);
    c2d_exact_point to = any_exact_point(s);
    int kind = rng_int(&s->random, 0, 3);
    if (kind < 2) {
        return c2d_exact_vec_between(from, to);
    }
    return kind == 2 ? c2d_exact_vec_shifted(from, to, any_point(s)) : c2d_exact_vec_of(to.point);
}

typedef struct q_vec {
    rational x, y;
} q_vec;

static q_vec plus(q_vec a, c2d_dvec axis, double k) {
    return (q_vec){q_add(a.x, q_mul(q_of(axis.x), q_of(k))),
                   q_add(a.y, q_mul(q_of(axis.y), q_of(k)))};
}

static q_vec plus_point(q_vec sum, c2d_exact_point placed, double sign) {
    const c2d_frame *f = placed.frame;
    sum = plus(sum, (c2d_dvec){f->pose.x, f->pose.y}, sign);
    sum = plus(sum, (c2d_dvec){f->pose.c, f->pose.s}, sign * f->origin.x);
    sum = plus(sum, (c2d_dvec){-f->pose.s, f->pose.c}, sign * f->origin.y);
    return plus(plus(sum, f->x_axis, sign * placed.point.x), f->y_axis, sign * placed.point.y);
}

static q_vec value_of(c2d_exact_vec v) {
    return plus_point(plus_point((q_vec){q_of(v.shift.x), q_of(v.shift.y)}, v.head, 1), v.tail, -1);
}

static rational dot(q_vec a, q_vec b) { return q_add(q_mul(a.x, b.x), q_mul(a.y, b.y)); }
static rational cross(q_vec a, q_vec b) { return q_sub(q_mul(a.x, b.y), q_mul(a.y, b.x)); }

/* Roots are taken to this many bits, and values that agree to half as many are taken as equal. */
enum { ROOT_BITS = 4096 };

static int rough_sign(rational a) {
    static const double step = 0x1p512;
    return q_compare(q_mul(q_abs(a), q_square(q_square(q_of(step)))), q_of(1)) > 0 ? q_sign(a) : 0;
}

static rational length_of(q_vec a) { return q_root(dot(a, a), ROOT_BITS); }

/* A predicate that was only ever asked about one side would go half tested. */
typedef struct tally {
    int counts[3];
} tally;

static void assert_sign(tally *t, int found, int expected) {
    assert_int_equal(found, expected);
    t->counts[expected + 1]++;
}

static void assert_every_sign_came_up(const tally *t) {
    assert_true(t->counts[0] > 5 && t->counts[1] > 5 && t->counts[2] > 5);
}

static void vectors_are_within_their_errors(void **state) {
    (void)state;
    for (int round = 0; round < rounds(2000); round++) {
        scene s = scene_of(round);
        c2d_exact_vec v = any_vector(&s);
        q_vec truth = value_of(v);
        c2d_bigfloat_vec exact;
        c2d_exact_vec_value(&v, &exact);
        assert_true(mpq_equal(q_of_big(&exact.x), truth.x) &&
                    mpq_equal(q_of_big(&exact.y), truth.y));
        assert_true(q_is_within(v.estimate.x, truth.x, q_of(v.error)));
        assert_true(q_is_within(v.estimate.y, truth.y, q_of(v.error)));
        c2d_dvec value;
        double error = c2d_exact_vec_fits_doubles(&v, &value) ? 0 : 0x1p-51;
        value = error > 0 ? c2d_exact_vec_accurate(&v) : value;
        assert_true(q_is_close(value.x, truth.x, error) && q_is_close(value.y, truth.y, error));
        assert_int_equal(c2d_exact_vec_is_zero(&v), q_sign(dot(truth, truth)) == 0);
    }
}

static void products_have_exact_signs(void **state) {
    (void)state;
    tally crosses = {{0}};
    tally dots = {{0}};
    for (int round = 0; round < rounds(3000); round++) {
        scene s = scene_of(round);
        c2d_exact_vec u = round % 4 ? any_vector(&s) : any_edge(&s);
        c2d_exact_vec v = round % 4 ? any_vector(&s) : any_edge(&s);
        if (round % 7 < 2) {
            c2d_dvec turned = round % 7 ? c2d_left(u.estimate) : u.estimate;
            v = c2d_exact_vec_of(c2d_narrow(c2d_scale(turned, 0.0625)));
        }
        q_vec a = value_of(u);
        q_vec b = value_of(v);
        assert_sign(&crosses, c2d_cross_sign(&u, &v), q_sign(cross(a, b)));
        assert_sign(&dots, c2d_dot_sign(&u, &v), q_sign(dot(a, b)));
        assert_true(q_is_close(c2d_cross_accurate(&u, &v), cross(a, b), 0x1p-30));
    }
    assert_every_sign_came_up(&crosses);
    assert_every_sign_came_up(&dots);
}

static void orientations_are_exact(void **state) {
    (void)state;
    tally signs = {{0}};
    for (int round = 0; round < rounds(4000); round++) {
        scene s = scene_of(round);
        c2d_vec2 p[3];
        for (int i = 0; i < 3; i++) {
            p[i] = any_point(&s);
            p[i].y = round % 2 ? p[i].y : 0.75F * p[i].x;
        }
        c2d_exact_point first = {&c2d_world_frame, p[0]};
        q_vec u = value_of(c2d_exact_vec_between(first, (c2d_exact_point){&c2d_world_frame, p[1]}));
        q_vec v = value_of(c2d_exact_vec_between(first, (c2d_exact_point){&c2d_world_frame, p[2]}));
        assert_sign(&signs, c2d_orientation(p[0], p[1], p[2]), q_sign(cross(u, v)));
    }
    assert_every_sign_came_up(&signs);
}

static void ratios_are_ordered_exactly(void **state) {
    (void)state;
    tally signs = {{0}};
    for (int round = 0; round < rounds(1000); round++) {
        scene s = scene_of(round);
        c2d_exact_vec v[5];
        q_vec q[5];
        for (int i = 0; i < 5; i++) {
            v[i] = i == 3 && round % 2 ? v[1] : any_vector(&s);
            q[i] = value_of(v[i]);
        }
        if (q_sign(cross(q[0], q[4])) && q_sign(cross(q[2], q[4]))) {
            assert_sign(&signs, c2d_compare_ratios(&v[0], &v[1], &v[2], &v[3], &v[4]),
                        q_compare(q_div(cross(q[0], q[1]), cross(q[0], q[4])),
                                  q_div(cross(q[2], q[3]), cross(q[2], q[4]))));
        }
    }
    assert_every_sign_came_up(&signs);
}

/* Two floats whose sum is any number, or else matches a length to 48 bits. */
static c2d_vec2 radii_for(scene *s, rational length) {
    double target = mpq_get_d(length);
    if (target > 1e9 || rng_int(&s->random, 0, 2) == 0) {
        return any_point(s);
    }
    float first = (float)target;
    return (c2d_vec2){first, (float)(target - first)};
}

static void lengths_and_offsets_are_compared_exactly(void **state) {
    (void)state;
    tally lengths = {{0}};
    tally offsets = {{0}};
    for (int round = 0; round < rounds(1500); round++) {
        scene s = scene_of(round);
        c2d_exact_vec v = any_vector(&s);
        c2d_exact_vec edge = any_edge(&s);
        q_vec point = value_of(v);
        q_vec along = value_of(edge);
        c2d_vec2 r = radii_for(&s, q_root(dot(point, point), 400));
        assert_sign(&lengths, c2d_length_sign(&v, r.x, r.y),
                    q_compare(dot(point, point), q_square(q_add(q_of(r.x), q_of(r.y)))));
        if (c2d_exact_vec_is_zero(&edge)) {
            continue;
        }
        rational square = q_div(q_square(cross(along, point)), dot(along, along));
        rational height = q_root(square, 800);
        r = radii_for(&s, height);
        rational radius = q_abs(q_add(q_of(r.x), q_of(r.y)));
        rational excess = q_sub(square, q_square(radius));
        assert_sign(&offsets, c2d_offset_sign(&edge, &v, r.x, r.y), q_sign(excess));
        assert_true(q_is_close(c2d_offset_accurate(&edge, &v, r.x, r.y),
                               q_sign(excess) ? q_div(excess, q_add(height, radius)) : excess,
                               0x1p-29));
    }
    assert_every_sign_came_up(&lengths);
    assert_every_sign_came_up(&offsets);
}

static c2d_parametric_line any_line(scene *s) {
    c2d_parametric_line line = {.origin = any_exact_point(s)};
    do {
        line.direction = any_edge(s);
    } while (c2d_exact_vec_is_zero(&line.direction));
    return line;
}

/* Returns the parameter's true value, or NULL if the line does not meet what was drawn. */
static rational any_parameter(scene *s, const c2d_parametric_line *line,
                              c2d_line_parameter *parameter) {
    c2d_line_parameter_kind kind =
        (c2d_line_parameter_kind)rng_int(&s->random, C2D_PARAMETER_FOOT, C2D_PARAMETER_DISC_OUT);
    c2d_exact_vec edge = any_edge(s);
    float radius = fabsf(any_number(s));
    q_vec d = value_of(line->direction);
    q_vec w = value_of(c2d_exact_vec_between(line->origin, edge.tail));
    q_vec e = value_of(edge);
    rational chord = q_sub(q_mul(q_square(q_of(radius)), dot(d, d)), q_square(cross(d, w)));
    if (kind == C2D_PARAMETER_EDGE ? q_sign(cross(d, e)) == 0
                                   : kind != C2D_PARAMETER_FOOT && q_sign(chord) < 0) {
        return NULL;
    }
    *parameter = c2d_line_parameter_of(line, kind, edge.tail, edge.head.point, radius);
    if (kind == C2D_PARAMETER_EDGE) {
        return q_div(q_add(cross(w, e), q_mul(q_of(radius), length_of(e))), cross(d, e));
    }
    rational root = kind == C2D_PARAMETER_FOOT ? q_of(0) : q_root(chord, ROOT_BITS);
    return q_div((kind == C2D_PARAMETER_DISC_IN ? q_sub : q_add)(dot(d, w), root), dot(d, d));
}

static rational checked_parameter(scene *s, const c2d_parametric_line *line,
                                  c2d_line_parameter *parameter) {
    /* More tries could use up the pool of rationals, and overwrite the value to compare with. */
    rational value = NULL;
    for (int tries = 0; tries < 3 && !value; tries++) {
        value = any_parameter(s, line, parameter);
    }
    assert_true(!value || isinf(parameter->error) ||
                rough_sign(q_sub(q_abs(q_sub(q_of(parameter->estimate), value)),
                                 q_of(parameter->error))) <= 0);
    return value;
}

static void line_parameters_are_within_their_errors_and_ordered_exactly(void **state) {
    (void)state;
    tally signs = {{0}};
    for (int round = 0; round < rounds(1500); round++) {
        scene s = scene_of(round);
        c2d_parametric_line line = any_line(&s);
        c2d_line_parameter parameters[2];
        rational values[2];
        /* Ties are rare by chance, so on a lattice it draws several times in search of one. */
        int tries = s.strays == 0 ? 8 : 1;
        do {
            values[0] = checked_parameter(&s, &line, &parameters[0]);
            values[1] = checked_parameter(&s, &line, &parameters[1]);
        } while (--tries > 0 &&
                 !(values[0] && values[1] && rough_sign(q_sub(values[0], values[1])) == 0));
        if (values[0] && values[1]) {
            int order = c2d_line_parameter_compare(&line, &parameters[0], &parameters[1]);
            bool may_give_up = s.strays > 0 && parameters[0].radius > 0 &&
                               parameters[1].radius > 0 &&
                               fabs(parameters[0].estimate - parameters[1].estimate) <=
                                   parameters[0].error + parameters[1].error;
            if (order != 0 || !may_give_up) {
                assert_sign(&signs, order, rough_sign(q_sub(values[0], values[1])));
            }
        }
    }
    assert_every_sign_came_up(&signs);
}

static void offset_points_are_on_the_right_side_of_a_line(void **state) {
    (void)state;
    tally signs = {{0}};
    for (int round = 0; round < rounds(1000); round++) {
        scene s = scene_of(round);
        c2d_parametric_line line = any_line(&s);
        c2d_exact_vec edge = any_edge(&s);
        if (c2d_exact_vec_is_zero(&edge)) {
            continue;
        }
        float radius = fabsf(any_number(&s));
        q_vec d = value_of(line.direction);
        q_vec e = value_of(edge);
        q_vec w = value_of(c2d_exact_vec_between(line.origin, edge.tail));
        rational side = q_sub(q_mul(length_of(e), cross(d, w)), q_mul(q_of(radius), dot(d, e)));
        assert_sign(&signs, c2d_parametric_line_offset_side(&line, edge.tail, &edge, radius),
                    rough_sign(side));
    }
    assert_every_sign_came_up(&signs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vectors_are_within_their_errors),
        cmocka_unit_test(products_have_exact_signs),
        cmocka_unit_test(orientations_are_exact),
        cmocka_unit_test(ratios_are_ordered_exactly),
        cmocka_unit_test(lengths_and_offsets_are_compared_exactly),
        cmocka_unit_test(line_parameters_are_within_their_errors_and_ordered_exactly),
        cmocka_unit_test(offset_points_are_on_the_right_side_of_a_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
