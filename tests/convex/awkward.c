#include "convex/awkward.h"

#include "exact/predicates.h"

static const double full_turn = 6.283185307179586;

static bool one_in(rng *random, int n) { return rng_int(random, 1, n) == 1; }

/* As likely to be in one binade as in any other. */
static double magnitude(rng *random, int least, int greatest) {
    double digits = rng_float(random, 0.5, 1);
    return ldexp(digits, rng_int(random, least, greatest));
}

static c2d_dvec on_circle(double angle) { return (c2d_dvec){cos(angle), sin(angle)}; }
static c2d_dvec any_direction(rng *random) { return on_circle(rng_float(random, 0, full_turn)); }

/* Takes the unit disc to an ellipse, which is often a needle. */
typedef struct stencil {
    c2d_dvec centre, major, minor;
} stencil;

static stencil pick_stencil(rng *random, double size) {
    bool level = one_in(random, 3);
    stencil s = {.major = c2d_scale(level ? (c2d_dvec){1, 0} : any_direction(random), size)};
    double aspect = one_in(random, 2) ? 1 : magnitude(random, level ? -60 : -22, 0);
    s.minor = c2d_scale(c2d_left(s.major), aspect);
    if (one_in(random, 2)) {
        s.centre = level ? (c2d_dvec){1, 0} : any_direction(random);
        s.centre = c2d_scale(s.centre, size * magnitude(random, 0, one_in(random, 2) ? 2 : 20));
    }
    return s;
}

static void plot(oracle_shape *shape, const stencil *s, c2d_dvec p) {
    c2d_dvec at = c2d_add_scaled(c2d_add_scaled(s->centre, s->major, p.x), s->minor, p.y);
    oracle_shape_add_point(shape, (float)at.x, (float)at.y);
}

/* A few corners, and the other points on sides that bulge a little. */
static void draw_outline(rng *random, oracle_shape *shape, const stencil *s, int count) {
    int corners = rng_int(random, 3, count < 5 ? count : 5);
    double phase = one_in(random, 2) ? 0.5 : rng_float(random, 0, 1);
    for (int corner = 0; corner < corners; corner++) {
        c2d_dvec from = on_circle(full_turn * (corner + phase) / corners);
        c2d_dvec side = c2d_sub(on_circle(full_turn * (corner + 1 + phase) / corners), from);
        int steps = (count + corner) / corners;
        double bulge = magnitude(random, -26, -4);
        double stretch = one_in(random, 4) ? magnitude(random, -24, 0) : 1;
        for (int i = 0; i < steps; i++) {
            double t = stretch * i / steps;
            plot(shape, s,
                 c2d_add_scaled(c2d_add_scaled(from, side, t), c2d_right(side),
                                bulge * t * (1 - t)));
        }
    }
}

/* Drops the vertices that rounding has dented in. */
static void keep_convex(oracle_shape *shape) {
    c2d_vec2 *p = shape->points;
    for (size_t i = 0; i < shape->point_count && shape->point_count > 2;) {
        size_t n = shape->point_count;
        if (c2d_orientation(p[(i + n - 1) % n], p[i], p[(i + 1) % n]) > 0) {
            i++;
            continue;
        }
        memmove(p + i, p + i + 1, (--shape->point_count - i) * sizeof *p);
        i = 0;
    }
}

static oracle_shape *draw_shape(rng *random, oracle_kind kind, double size) {
    static const struct {
        int32_t kind;
        int least, most; /* points */
    } recipes[] = {
        [ORACLE_POINT] = {C2D_KIND_POINT, 1, 1},
        [ORACLE_LINE] = {C2D_KIND_LINE, 2, 2},
        [ORACLE_SEGMENT] = {C2D_KIND_SEGMENT, 2, 2},
        [ORACLE_CIRCLE] = {C2D_KIND_CIRCLE, 1, 1},
        [ORACLE_CAPSULE] = {C2D_KIND_CAPSULE, 2, 2},
        [ORACLE_RECT] = {C2D_KIND_RECT, 2, 2},
        [ORACLE_SMALL_CONVEX] = {C2D_KIND_POLYGON, 3, 8},
        [ORACLE_ROUNDED] = {C2D_KIND_POLYGON, 3, 12},
        [ORACLE_MEDIUM_CONVEX] = {C2D_KIND_POLYGON, 9, 32},
        [ORACLE_LARGE_CONVEX] = {C2D_KIND_POLYGON, 33, 80},
    };
    if (kind == ORACLE_RAY_START) {
        return oracle_shape_parse("point 0 0");
    }
    oracle_shape *shape = oracle_shape_new(recipes[kind].kind);
    stencil s = pick_stencil(random, size);
    int count = rng_int(random, recipes[kind].least, recipes[kind].most);
    if (count > 2) {
        draw_outline(random, shape, &s, count);
        keep_convex(shape);
    } else if (count == 2) {
        plot(shape, &s, (c2d_dvec){-1, -1});
        plot(shape, &s, (c2d_dvec){1, 1});
    } else {
        plot(shape, &s, (c2d_dvec){0, 0});
    }
    if (kind == ORACLE_CIRCLE || kind == ORACLE_CAPSULE || kind == ORACLE_ROUNDED ||
        (kind > ORACLE_ROUNDED && shape->kind == C2D_KIND_POLYGON && one_in(random, 3))) {
        double share = one_in(random, 2) ? magnitude(random, -2, 1) : magnitude(random, -26, 26);
        shape->radius = (float)(size * share);
    }
    return shape;
}

static void build(rng *random, oracle_operand *operand, double size) {
    size *= one_in(random, 4) ? magnitude(random, -30, 0) : magnitude(random, -1, 0);
    size = fmax(size, 0x1p-147);
    operand->style = (oracle_style){.unit = size / 4, .radius_scale = 1, .irregular = true};
    while (!oracle_operand_init(operand, draw_shape(random, operand->kind, size))) {
        c2d_clear_error();
    }
}

void awkward_init(oracle_case *c, rng *random, oracle_kind a, oracle_kind b, oracle_regime regime) {
    *c =
        (oracle_case){.a.kind = a, .b.kind = b, .regime = regime, .random = random, .turn = {1, 0}};
    double size = one_in(random, 4) ? magnitude(random, 20, 29) : magnitude(random, -8, 12);
    size = regime == ORACLE_TINY ? magnitude(random, one_in(random, 2) ? -80 : -140, -25) : size;
    build(random, &c->a, size);
    build(random, &c->b, size);
}

static float in_range(double value) { return (float)c2d_clamp(value, -1e9, 1e9); }

/* A tie is left to the exact stage, so A is jogged to where a filter only just trusts itself. */
void awkward_place(oracle_case *c, bool moving) {
    rng *random = c->random;
    bool any_speed = moving && one_in(random, 3);
    c->upright = one_in(random, 4); /* which leaves level needles all but parallel */
    oracle_case_place(c, moving && !any_speed);
    if (any_speed) {
        c2d_dvec way = any_direction(random);
        double speed = one_in(random, 2)   ? magnitude(random, -149, 29)
                       : one_in(random, 2) ? magnitude(random, -80, -60)
                                           : magnitude(random, 20, 29);
        c->motion = c2d_narrow(c2d_scale(way, speed));
    }
    if (!one_in(random, 4)) {
        double size = oracle_size(c->a.body) + oracle_size(c->b.body);
        c2d_dvec jog = any_direction(random);
        jog = c2d_scale(jog, size * magnitude(random, one_in(random, 4) ? -40 : -21, 0));
        c2d_pose pose = c->a.storage;
        pose.x = in_range(pose.x + jog.x);
        pose.y = in_range(pose.y + jog.y);
        oracle_operand_place(&c->a, &pose);
    }
}
