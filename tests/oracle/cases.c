#include "oracle/cases.h"

#include <math.h>
#include <stdio.h>

static const double full_turn = 6.283185307179586;

const char *oracle_regime_name(oracle_regime regime) {
    static const char *const names[] = {"random",      "tied",          "tied rotated", "crowded",
                                        "nudged",      "grazing",       "degenerate",   "tiny",
                                        "far by pose", "far by points", "mixed scales", "stretched",
                                        "unposed"};
    return names[regime];
}

static int pick(const oracle_case *c, int low, int high) { return rng_int(c->random, low, high); }
static bool one_in(const oracle_case *c, int n) { return pick(c, 1, n) == 1; }

static double between(const oracle_case *c, double low, double high) {
    return rng_float(c->random, low, high);
}

static oracle_vec add(oracle_vec a, double k, oracle_vec b) {
    return (oracle_vec){a.x + k * b.x, a.y + k * b.y};
}

static oracle_vec turned(oracle_vec turn, oracle_vec v) {
    return (oracle_vec){turn.x * v.x - turn.y * v.y, turn.y * v.x + turn.x * v.y};
}

static double length_of(oracle_vec v) { return sqrt(v.x * v.x + v.y * v.y); }

static float in_range(double value) {
    return (float)(value < -1e9 ? -1e9 : (value > 1e9 ? 1e9 : value));
}

bool oracle_operand_init(oracle_operand *operand, oracle_shape *description) {
    operand->shape = oracle_shape_build(description);
    if (!operand->shape) {
        oracle_shape_free(description);
        return false;
    }
    operand->description = description;
    operand->body = oracle_body_new(description);
    operand->pose = NULL;
    return true;
}

void oracle_operand_place(oracle_operand *operand, const c2d_pose *pose) {
    operand->storage = pose ? *pose : (c2d_pose){0, 0, 1, 0};
    operand->pose = pose ? &operand->storage : NULL;
    oracle_place(operand->body, operand->pose);
}

void oracle_operand_free(oracle_operand *operand) {
    c2d_shape_release(operand->shape);
    oracle_body_free(operand->body);
    oracle_shape_free(operand->description);
}

static oracle_vec any_turn(const oracle_case *c) {
    double angle = between(c, 0, full_turn);
    double stretch = 1;
    if (c->regime == ORACLE_STRETCHED) {
        stretch += one_in(c, 2) ? between(c, -4.98e-5, 4.98e-5) : (one_in(c, 2) ? -1 : 1) * 4.98e-5;
        angle = one_in(c, 4) ? 0 : angle;
    }
    return (oracle_vec){(float)(stretch * cos(angle)), (float)(stretch * sin(angle))};
}

/* Right triangles with a hypotenuse near 2^16 give rotations of rational length, under which round
 * shapes can tie too, and of so few bits that lattice points stay floats. */
static oracle_vec short_turn(const oracle_case *c) {
    static const oracle_vec legs[] = {{3 * 13107, 4 * 13107},
                                      {8 * 3855, 15 * 3855},
                                      {12 * 5041, 5 * 5041},
                                      {65535, 512},
                                      {65539, 0}};
    return add((oracle_vec){0, 0}, 0x1p-16, legs[pick(c, 0, 4)]);
}

static oracle_vec lattice_turn(const oracle_case *c) {
    switch (c->regime) {
    case ORACLE_TIED_ROTATED:
    case ORACLE_STRETCHED:
        return one_in(c, 4) ? any_turn(c) : short_turn(c);
    case ORACLE_TIED:
    case ORACLE_UNPOSED:
        return (oracle_vec){1, 0};
    default:
        return one_in(c, 4) ? short_turn(c) : (oracle_vec){1, 0};
    }
}

/* Some millions of lattice steps: about as far away as floats can hold the lattice. */
static oracle_vec far_point(const oracle_case *c, double unit) {
    double step = fmin(ldexp(unit, pick(c, 2, 12)), 0x1p20);
    oracle_vec p;
    p.x = step * pick(c, -950, 950);
    p.y = step * pick(c, -950, 950);
    return p;
}

static oracle_style pick_style(const oracle_case *c) {
    static const double units[] = {1, 1, 0.25, 16, 3, 0x1p-7, 100, 0x1p12};
    oracle_regime regime = c->regime;
    oracle_style style = {.unit = units[pick(c, 0, 7)], .radius_scale = length_of(c->turn)};
    style.degenerate = regime == ORACLE_DEGENERATE;
    style.crowded = regime == ORACLE_CROWDED || style.degenerate || one_in(c, 4);
    style.irregular = regime == ORACLE_RANDOM || regime == ORACLE_GRAZING ||
                      (regime >= ORACLE_TINY && one_in(c, 2));
    if (regime == ORACLE_TIED_ROTATED) {
        style.unit = ldexp(1, pick(c, -4, 6));
    } else if (regime == ORACLE_TINY) {
        style.unit = ldexp(1, one_in(c, 3) ? pick(c, -149, -140) : pick(c, -140, -15));
    } else if (regime == ORACLE_FAR_BY_POSE || regime == ORACLE_FAR_BY_POINTS) {
        style.unit = ldexp(1, one_in(c, 8) ? pick(c, 12, 25) : pick(c, -2, 11));
    }
    if (regime == ORACLE_FAR_BY_POINTS) {
        style.offset = far_point(c, fmin(style.unit, 0x1p9));
        style.unit = fmin(style.unit, 0x1p16);
    }
    return style;
}

static void build(oracle_case *c, oracle_operand *operand) {
    while (!oracle_operand_init(operand,
                                oracle_random_shape(c->random, operand->kind, &operand->style))) {
        c2d_clear_error();
        /* Some styles have too few floats for some kinds. */
        operand->style.unit *= one_in(c, 16) && operand->style.unit < 1e4 ? 2 : 1;
    }
}

void oracle_case_init(oracle_case *c, rng *random, oracle_kind a, oracle_kind b,
                      oracle_regime regime) {
    *c = (oracle_case){.a.kind = a, .b.kind = b, .regime = regime, .random = random};
    c->turn = lattice_turn(c);
    c->a.style = c->b.style = pick_style(c);
    oracle_style *odd_one = one_in(c, 2) ? &c->a.style : &c->b.style;
    if (regime == ORACLE_MIXED_SCALES) {
        c->a.style.unit = c->b.style.unit = ldexp(1, pick(c, 0, 25));
        odd_one->unit = ldexp(odd_one->unit, -pick(c, 6, one_in(c, 4) ? 160 : 30));
        odd_one->unit = fmax(odd_one->unit, 0x1p-147);
    } else if (regime == ORACLE_FAR_BY_POINTS && one_in(c, 2)) {
        odd_one->offset = (oracle_vec){0, 0};
    }
    build(c, &c->a);
    build(c, &c->b);
}

void oracle_case_free(oracle_case *c) {
    oracle_operand_free(&c->a);
    oracle_operand_free(&c->b);
}

/* A shape that has been turned but not yet moved, and the point of it to bring to the other's. */
typedef struct mover {
    oracle_operand *operand;
    const oracle_landmark *landmarks;
    size_t count;
    oracle_vec turn, anchor;
} mover;

static mover turn_operand(const oracle_case *c, oracle_operand *operand) {
    static const oracle_landmark nowhere = {{0, 0}, {0, 0}, 0};
    static const oracle_vec quarters[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    mover m = {.operand = operand, .turn = {1, 0}};
    m.landmarks = oracle_landmarks(operand->body, &m.count);
    if (m.count == 0) {
        m.landmarks = &nowhere;
        m.count = 1;
    }
    if (c->upright || c->regime == ORACLE_UNPOSED) {
        return m;
    }
    if (operand->style.irregular && !one_in(c, 4)) {
        m.turn = any_turn(c);
    } else {
        m.turn = turned(c->turn, quarters[one_in(c, 2) ? 0 : pick(c, 0, 3)]);
    }
    return m;
}

static const oracle_landmark *any_landmark(const oracle_case *c, const mover *m) {
    return &m->landmarks[m->operand->kind == ORACLE_LINE ? 0 : pick(c, 0, (int)m->count - 1)];
}

/* A vertex, or a point of an edge. */
static oracle_vec point_on(const oracle_case *c, const mover *m, const oracle_landmark *edge) {
    double share = m->operand->style.irregular ? between(c, 0, 1) : pick(c, 0, 4) / 4.0;
    share = m->operand->kind == ORACLE_LINE && one_in(c, 2) ? 8 * share - 4 : share;
    oracle_vec along = add(edge->to, -1, edge->from);
    return turned(m->turn, add(edge->from, one_in(c, 3) ? 0 : share, along));
}

/* The point of a shape that is furthest along a unit vector, anywhere on an edge that faces it. */
static oracle_vec furthest(const oracle_case *c, const mover *m, oracle_vec direction) {
    oracle_vec own = turned((oracle_vec){m->turn.x, -m->turn.y}, direction);
    const oracle_landmark *best = m->landmarks;
    double best_reach = -INFINITY;
    bool best_faces = false;
    double slack = 1e-9 * m->operand->style.unit;
    for (size_t i = 0; i < m->count; i++) {
        const oracle_landmark *edge = &m->landmarks[i];
        oracle_vec arm = add(edge->from, -1, m->landmarks[0].from);
        oracle_vec along = add(edge->to, -1, edge->from);
        double reach = own.x * arm.x + own.y * arm.y + edge->radius;
        bool faces =
            (along.x != 0 || along.y != 0) && fabs(own.x * along.x + own.y * along.y) < slack;
        if (reach > best_reach + (faces ? -slack : slack)) {
            best = edge;
            best_reach = reach;
            best_faces = faces;
        }
    }
    oracle_vec core = best_faces ? point_on(c, m, best) : turned(m->turn, best->from);
    return add(core, best->radius, direction);
}

/* A vector of about `most` lattice steps at most. */
static oracle_vec any_step(const oracle_case *c, const oracle_style *style, int most) {
    oracle_vec v;
    v.x = style->unit * (style->irregular ? between(c, -most, most) : pick(c, -most, most));
    v.y = style->unit * (style->irregular ? between(c, -most, most) : pick(c, -most, most));
    return c->upright ? v : turned(c->turn, v);
}

/* The direction of the surface where the shapes are to meet, of any length but zero. */
static oracle_vec pick_tangent(const oracle_case *c, const mover *a, const mover *b) {
    static const oracle_vec ways[] = {{1, 0}, {0, 1}, {1, 0}, {0, 1}, {3, 4}, {-4, 3}, {4, 3}};
    const mover *m = one_in(c, 2) ? a : b;
    m = a->operand->kind == ORACLE_LINE ? a : (b->operand->kind == ORACLE_LINE ? b : m);
    const oracle_landmark *edge = any_landmark(c, m);
    oracle_vec along = add(edge->to, -1, edge->from);
    if ((along.x == 0 && along.y == 0) || (m->operand->kind != ORACLE_LINE && one_in(c, 3))) {
        along = add((oracle_vec){0, 0}, m->operand->style.unit, ways[pick(c, 0, 6)]);
    }
    return add((oracle_vec){0, 0}, one_in(c, 2) ? 1 : -1, turned(m->turn, along));
}

/* Sets the shapes flush, or pins a point of one to a point of the other, and may then jog them. */
static void choose_anchors(const oracle_case *c, mover *a, mover *b, oracle_vec tangent) {
    bool hard = c->regime == ORACLE_NUDGED || c->regime == ORACLE_GRAZING;
    bool flush = c->regime == ORACLE_CROWDED ? one_in(c, 4) : !one_in(c, hard ? 5 : 2);
    if (flush) {
        double length = length_of(tangent);
        oracle_vec normal = {tangent.y / length, -tangent.x / length};
        a->anchor = furthest(c, a, normal);
        b->anchor = furthest(c, b, (oracle_vec){-normal.x, -normal.y});
    } else {
        a->anchor = point_on(c, a, any_landmark(c, a));
        b->anchor = point_on(c, b, any_landmark(c, b));
    }
    if (c->regime == ORACLE_RANDOM || (!hard && one_in(c, flush ? 3 : 2))) {
        const oracle_style *style = one_in(c, 2) ? &c->a.style : &c->b.style;
        a->anchor = add(a->anchor, 1, any_step(c, style, one_in(c, 2) ? 1 : 5));
    }
}

/* Chooses the motion, and moves A back along it. */
static void choose_motion(oracle_case *c, mover *a, oracle_vec tangent) {
    const oracle_style *style = one_in(c, 2) ? &c->a.style : &c->b.style;
    oracle_vec motion = one_in(c, 3) ? tangent : any_step(c, style, one_in(c, 2) ? 1 : 8);
    int slowest = one_in(c, 2) ? -20 : -150;
    double speed = ldexp(1, one_in(c, 8) ? pick(c, slowest, 20) : pick(c, 0, 3));
    c->motion = (c2d_vec2){in_range(speed * motion.x), in_range(speed * motion.y)};
    double share = style->irregular && one_in(c, 2) ? between(c, 0, 1.2) : pick(c, 0, 2) / 2.0;
    a->anchor = add(a->anchor, share, (oracle_vec){c->motion.x, c->motion.y});
}

/* Where the leading shape's origin goes. Meeting near zero gives the other's pose the most bits. */
static oracle_vec choose_origin(const oracle_case *c, const mover *leader) {
    const oracle_style *style = &leader->operand->style;
    if (c->regime == ORACLE_FAR_BY_POSE) {
        double further = one_in(c, 8) ? 0x1p8 : 1;
        return far_point(c, further * style->unit);
    }
    if (c->regime == ORACLE_UNPOSED || one_in(c, 3)) {
        return (oracle_vec){0, 0};
    }
    return one_in(c, 2) ? add((oracle_vec){0, 0}, -1, leader->anchor) : any_step(c, style, 4);
}

/* Drops what the doubles' own rounding has left in a coordinate that should be zero. */
static c2d_pose pose_at(const mover *m, oracle_vec at, double unit) {
    double noise = unit * 0x1p-40;
    return (c2d_pose){fabs(at.x) < noise ? 0 : in_range(at.x),
                      fabs(at.y) < noise ? 0 : in_range(at.y), (float)m->turn.x, (float)m->turn.y};
}

static void nudge(oracle_case *c, c2d_pose *pose, bool moving) {
    float *numbers[] = {&pose->x, &pose->y, &pose->x,     &pose->y,
                        &pose->c, &pose->s, &c->motion.x, &c->motion.y};
    int which = c->upright ? pick(c, 0, 1) : pick(c, 0, moving ? 7 : 5);
    float toward = one_in(c, 2) ? -1e9F : 1e9F;
    for (int i = pick(c, 1, 2); i > 0; i--) {
        *numbers[which] = nextafterf(*numbers[which], toward);
    }
}

void oracle_case_place(oracle_case *c, bool moving) {
    mover a = turn_operand(c, &c->a);
    mover b = turn_operand(c, &c->b);
    oracle_vec tangent = pick_tangent(c, &a, &b);
    choose_anchors(c, &a, &b, tangent);
    c->motion = (c2d_vec2){0, 0};
    if (moving) {
        choose_motion(c, &a, tangent);
    }
    bool a_leads =
        c->a.style.unit == c->b.style.unit ? one_in(c, 2) : c->a.style.unit > c->b.style.unit;
    const mover *leader = a_leads ? &a : &b;
    const mover *follower = a_leads ? &b : &a;
    double unit = follower->operand->style.unit;
    c2d_pose first = pose_at(leader, choose_origin(c, leader), unit);
    oracle_vec meeting = add(leader->anchor, 1, (oracle_vec){first.x, first.y});
    c2d_pose second = pose_at(follower, add(meeting, -1, follower->anchor), unit);
    if (c->regime == ORACLE_NUDGED) {
        nudge(c, one_in(c, 2) ? &first : &second, moving);
    }
    bool unposed = c->regime == ORACLE_UNPOSED;
    if (unposed) {
        first.c = 0;
        second.c = one_in(c, 4) ? 1 : 0;
        second.s = one_in(c, 4) ? -0.0F : 0;
    }
    oracle_operand_place(leader->operand, unposed && !one_in(c, 4) ? NULL : &first);
    oracle_operand_place(follower->operand, unposed && one_in(c, 8) ? NULL : &second);
}

static void print_operand(const oracle_operand *operand, const char *name) {
    const c2d_pose *p = operand->pose;
    oracle_shape_print(operand->description, name);
    if (p) {
        (void)fprintf(stderr, "const c2d_pose *p%s = &(c2d_pose){%a, %a, %a, %a};\n", name,
                      (double)p->x, (double)p->y, (double)p->c, (double)p->s);
    } else {
        (void)fprintf(stderr, "const c2d_pose *p%s = NULL;\n", name);
    }
}

void oracle_case_print(const oracle_case *c) {
    print_operand(&c->a, "a");
    print_operand(&c->b, "b");
    (void)fprintf(stderr, "float dx = %a, dy = %a;\n", (double)c->motion.x, (double)c->motion.y);
}
