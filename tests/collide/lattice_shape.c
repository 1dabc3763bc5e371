#include "collide/lattice_shape.h"

#include <stdio.h>
#include <stdlib.h>

static oracle_vec step_from(oracle_vec p, oracle_vec direction, double length) {
    return (oracle_vec){p.x + length * direction.x, p.y + length * direction.y};
}

static oracle_vec direction_to(oracle_vec from, oracle_vec to) {
    double length = lattice_gap(from, to);
    return length > 0 ? (oracle_vec){(to.x - from.x) / length, (to.y - from.y) / length}
                      : (oracle_vec){1, 0};
}

static oracle_vec left_of(oracle_vec v) { return (oracle_vec){-v.y, v.x}; }

static double along(oracle_vec from, oracle_vec to, oracle_vec direction) {
    return (to.x - from.x) * direction.x + (to.y - from.y) * direction.y;
}

static void add_curve(lattice_shape *s, lattice_curve curve) {
    assert_true(s->curve_count < LATTICE_MOST_CURVES);
    s->curves[s->curve_count++] = curve;
}

static void trace(lattice_shape *s, c2d_pose pose) {
    size_t count;
    const oracle_landmark *edges = oracle_landmarks(s->operand.body, &count);
    oracle_operand_place(&s->operand, &pose);
    s->curve_count = 0;
    for (size_t i = 0; i < count; i++) {
        oracle_vec ends[2] = {edges[i].from, edges[i].to};
        for (int end = 0; end < 2; end++) {
            ends[end] = (oracle_vec){pose.c * ends[end].x - pose.s * ends[end].y + pose.x,
                                     pose.s * ends[end].x + pose.c * ends[end].y + pose.y};
        }
        double radius = edges[i].radius;
        oracle_vec aside = left_of(direction_to(ends[0], ends[1]));
        bool has_length = lattice_gap(ends[0], ends[1]) > 0;
        bool endless = s->operand.description->kind == C2D_KIND_LINE && has_length;
        if (radius > 0) {
            add_curve(s, (lattice_curve){ends[0], ends[0], radius, false});
        }
        for (int side = radius > 0 ? -1 : 1; side <= 1 && (has_length || radius == 0); side += 2) {
            add_curve(s, (lattice_curve){step_from(ends[0], aside, side * radius),
                                         step_from(ends[1], aside, side * radius), 0, endless});
        }
    }
}

void lattice_shape_init(lattice_shape *s, rng *random, oracle_kind kind, double unit) {
    oracle_style style = {.unit = unit, .radius_scale = 1};
    do {
        style.crowded = rng_int(random, 0, 2) > 0;
        style.degenerate = rng_int(random, 0, 7) == 0;
    } while (!oracle_operand_init(&s->operand, oracle_random_shape(random, kind, &style)));
    c2d_clear_error();
    s->operand.style = style;
    trace(s, (c2d_pose){0, 0, 1, 0});
}

void lattice_shape_parse(lattice_shape *s, const char *text) {
    assert_true(oracle_operand_init(&s->operand, oracle_shape_parse(text)));
    s->operand.style.unit = 1;
    trace(s, (c2d_pose){0, 0, 1, 0});
}

void lattice_shape_place(lattice_shape *s, rng *random, int reach) {
    static const float cosines[] = {1, 0, -1, 0, 1};
    int turn = rng_int(random, 0, 3);
    double step = s->operand.style.unit * (rng_int(random, 0, 3) ? 1 : 0.5);
    c2d_pose pose = {.c = cosines[turn + 1], .s = cosines[turn]};
    pose.x = (float)(step * rng_int(random, -reach, reach));
    pose.y = (float)(step * rng_int(random, -reach, reach));
    trace(s, pose);
}

void lattice_shape_free(lattice_shape *s) { oracle_operand_free(&s->operand); }

void lattice_shape_print(const lattice_shape *s, const char *name) {
    const c2d_pose *pose = s->operand.pose;
    oracle_shape_print(s->operand.description, name);
    (void)fprintf(stderr, "c2d_pose p%s = {%g, %g, %g, %g};\n", name, pose->x, pose->y, pose->c,
                  pose->s);
}

bool lattice_holds(const lattice_shape *s, oracle_vec point) {
    return oracle_distance_to(s->operand.body, point, NULL) <= LATTICE_SAME;
}

bool lattice_is_on_curve(const lattice_curve *c, oracle_vec point) {
    if (c->radius > 0) {
        return fabs(lattice_gap(c->from, point) - c->radius) <= LATTICE_SAME;
    }
    oracle_vec direction = direction_to(c->from, c->to);
    double place = along(c->from, point, direction);
    return fabs(along(c->from, point, left_of(direction))) <= LATTICE_SAME &&
           (c->endless ||
            (place >= -LATTICE_SAME && place <= lattice_gap(c->from, c->to) + LATTICE_SAME));
}

oracle_vec lattice_follow(const lattice_curve *c, oracle_vec point, int way, oracle_vec *normal) {
    if (c->radius == 0) {
        *normal = left_of(direction_to(c->from, c->to));
        return step_from(point, direction_to(c->from, c->to), way * LATTICE_STEP);
    }
    oracle_vec tangent = left_of(direction_to(c->from, point));
    *normal = direction_to(c->from, step_from(point, tangent, way * LATTICE_STEP));
    return step_from(c->from, *normal, c->radius);
}

static bool is_beside_empty_space(const lattice_shape *s, oracle_vec point, oracle_vec normal) {
    return !lattice_holds(s, step_from(point, normal, 16 * LATTICE_SAME)) ||
           !lattice_holds(s, step_from(point, normal, -16 * LATTICE_SAME));
}

/* Empty space that reaches a point is bordered by a curve through it. */
bool lattice_is_on_outline(const lattice_shape *s, oracle_vec point) {
    for (size_t i = lattice_holds(s, point) ? 0 : s->curve_count; i < s->curve_count; i++) {
        for (int way = -1; way <= 1 && lattice_is_on_curve(&s->curves[i], point); way += 2) {
            oracle_vec normal;
            oracle_vec next = lattice_follow(&s->curves[i], point, way, &normal);
            if (is_beside_empty_space(s, next, normal)) {
                return true;
            }
        }
    }
    return false;
}

bool lattice_run_together(const lattice_shape *a, const lattice_shape *b, oracle_vec point) {
    oracle_vec steps[2];
    size_t step_count = 0;
    bool passes_through = false;
    for (size_t i = 0; i < a->curve_count; i++) {
        int shared_ways = 0;
        for (int way = -1; way <= 1 && lattice_is_on_curve(&a->curves[i], point); way += 2) {
            oracle_vec normal;
            oracle_vec next = lattice_follow(&a->curves[i], point, way, &normal);
            if (!lattice_holds(a, next) || !lattice_holds(b, next) ||
                !is_beside_empty_space(a, next, normal) ||
                !is_beside_empty_space(b, next, normal)) {
                continue;
            }
            shared_ways++;
            if ((step_count > 0 && lattice_gap(steps[0], next) < 1e-9) ||
                (step_count > 1 && lattice_gap(steps[1], next) < 1e-9)) {
                continue;
            }
            if (step_count == 2) {
                return false; /* the shared outline branches */
            }
            steps[step_count++] = next;
        }
        passes_through |= shared_ways == 2;
    }
    return passes_through;
}

/* The two ends of a chord of a circle, which lies `height` from its centre along `normal`. */
static int chord_ends(const lattice_curve *circle, oracle_vec normal, double height,
                      oracle_vec out[2]) {
    double inset = circle->radius - fabs(height);
    double half = inset > 1e-12 ? sqrt(inset * (circle->radius + fabs(height))) : 0;
    oracle_vec foot = step_from(circle->from, normal, height);
    out[0] = step_from(foot, left_of(normal), half);
    out[1] = step_from(foot, left_of(normal), -half);
    return 2;
}

/* Suggests where the curves' whole lines and circles meet. */
static int intersect(const lattice_curve *p, const lattice_curve *q, oracle_vec out[2]) {
    if (p->radius > 0 && q->radius > 0) {
        double apart = lattice_gap(p->from, q->from);
        double power = p->radius * p->radius - q->radius * q->radius;
        return apart > 0
                   ? chord_ends(p, direction_to(p->from, q->from), (apart + power / apart) / 2, out)
                   : 0;
    }
    if (q->radius > 0) {
        return intersect(q, p, out);
    }
    oracle_vec normal = left_of(direction_to(q->from, q->to));
    if (p->radius > 0) {
        return chord_ends(p, normal, along(p->from, q->from, normal), out);
    }
    oracle_vec direction = direction_to(p->from, p->to);
    double rate = along((oracle_vec){0, 0}, direction, normal);
    if (fabs(rate) < 1e-12) {
        return 0;
    }
    out[0] = step_from(p->from, direction, along(p->from, q->from, normal) / rate);
    return 1;
}

static bool is_listed(const oracle_vec *places, size_t count, oracle_vec point) {
    for (size_t i = 0; i < count; i++) {
        if (lattice_gap(places[i], point) <= 16 * LATTICE_SAME) {
            return true;
        }
    }
    return false;
}

size_t lattice_meetings(const lattice_shape *a, const lattice_shape *b,
                        oracle_vec places[LATTICE_MOST_PLACES]) {
    size_t count = 0;
    for (size_t i = 0; i < a->curve_count * b->curve_count; i++) {
        const lattice_curve *p = &a->curves[i / b->curve_count];
        const lattice_curve *q = &b->curves[i % b->curve_count];
        oracle_vec found[6] = {p->from, p->to, q->from, q->to};
        for (int k = 4 + intersect(p, q, found + 4); k-- > 0;) {
            if (lattice_is_on_curve(p, found[k]) && lattice_is_on_curve(q, found[k]) &&
                !is_listed(places, count, found[k])) {
                assert_true(count < LATTICE_MOST_PLACES);
                places[count++] = found[k];
            }
        }
    }
    return count;
}

int lattice_rounds(int quick) {
    const char *setting = getenv("COLLIDE2D_LONG");
    return setting && *setting == '1' ? 20 * quick : quick;
}
