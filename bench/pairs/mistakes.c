/* How often each library's yes or no is wrong, on the same nearly touching pairs.
 *
 * Each ordinary pair is slid together until it just touches, and A is then moved by up to two
 * floats in x and y. The right answer is the tests' oracle's, in unbounded integers. A peer with
 * two calls for overlap is judged by the one that errs less. */
#include "oracle/oracle.h"
#include "pairs/scene.h"
#include "support/random.h"

#include <math.h>
#include <stdio.h>

typedef struct trial {
    const char *name;
    recipe made_from;
} trial;

static const trial trials[] = {
    {"wrong: circles", {OVERLAP, 1, 1, .capsules = false}},
    {"wrong: circle, octagon", {OVERLAP, 1, 8, .capsules = false}},
    {"wrong: segments", {OVERLAP, 2, 2, .capsules = false}},
    {"wrong: capsules", {OVERLAP, 2, 2, .capsules = true}},
    {"wrong: unrotated rects", {OVERLAP, 4, 4, .unrotated = true}},
    {"wrong: rotated boxes", {OVERLAP, 4, 4, .capsules = false}},
    {"wrong: octagons", {OVERLAP, 8, 8, .capsules = false}},
};

static float nudged(rng *random, float value) {
    int32_t steps = rng_int(random, -2, 2);
    for (int32_t i = 0; i < steps * steps && i < 2; i++) {
        value = nextafterf(value, steps > 0 ? INFINITY : -INFINITY);
    }
    return value;
}

/* Every figure holds its own origin, so A overlaps B when it stands at B's position. */
static void bring_to_touch(const scene *s, posed_pair *pair, rng *random) {
    c2d_shape *a = shape_of(&s->figures[pair->a]);
    c2d_shape *b = shape_of(&s->figures[pair->b]);
    double dx = (double)pair->pa.x - pair->pb.x;
    double dy = (double)pair->pa.y - pair->pb.y;
    double inside = 0;
    double outside = 8 / hypot(dx, dy);
    for (int step = 0; step < 40; step++) {
        double middle = (inside + outside) / 2;
        pair->pa.x = (float)(pair->pb.x + middle * dx);
        pair->pa.y = (float)(pair->pb.y + middle * dy);
        *(c2d_overlap(a, &pair->pa, b, &pair->pb) ? &inside : &outside) = middle;
    }
    pair->pa.x = nudged(random, pair->pa.x);
    pair->pa.y = nudged(random, pair->pa.y);
    c2d_shape_release(a);
    c2d_shape_release(b);
}

static oracle_body *body_of(const figure *f, const c2d_pose *pose) {
    oracle_shape *shape = oracle_shape_new(
        f->count > 2 ? C2D_KIND_POLYGON : (f->count == 2 ? C2D_KIND_CAPSULE : C2D_KIND_CIRCLE));
    shape->radius = f->radius;
    for (int i = 0; i < f->count; i++) {
        oracle_shape_add_point(shape, f->points[i].x, f->points[i].y);
    }
    oracle_body *body = oracle_body_new(shape);
    oracle_place(body, pose);
    oracle_shape_free(shape);
    return body;
}

static bool truly_overlaps(const scene *s, const posed_pair *pair) {
    oracle_body *a = body_of(&s->figures[pair->a], &pair->pa);
    oracle_body *b = body_of(&s->figures[pair->b], &pair->pb);
    bool overlap = oracle_overlap(a, b);
    oracle_body_free(a);
    oracle_body_free(b);
    return overlap;
}

/* In percent; infinite for a library that has no such call. Releases the entrant. */
static double share_wrong(entrant e, const bool *truth) {
    if (!e.contestant.run) {
        return INFINITY;
    }
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < PAIR_COUNT; i++) {
        wrong += e.contestant.run(e.contestant.context, &i, 1) % 2 != truth[i];
    }
    e.release(e.contestant.context);
    return 100.0 * wrong / PAIR_COUNT;
}

static void report(const trial *t, const char *library, double share) {
    char name[96];
    (void)snprintf(name, sizeof name, "%s, %s", t->name, library);
    if (share < INFINITY) {
        bench_report_limit(name, share, "%", 0);
    }
}

void measure_mistakes(void) {
    static bool truth[PAIR_COUNT];
    for (const trial *t = trials; t < trials + sizeof trials / sizeof *trials; t++) {
        if (!bench_wanted(t->name)) {
            continue;
        }
        rng random = {11};
        scene *s = scene_new(&t->made_from, 1);
        for (size_t i = 0; i < PAIR_COUNT; i++) {
            bring_to_touch(s, &s->pairs[i], &random);
            truth[i] = truly_overlaps(s, &s->pairs[i]);
        }
        double ours = share_wrong(ours_with_handles(s), truth);
        bench_require(ours == 0, "%s: collide2d is wrong on %g%% of the pairs", t->name, ours);
        report(t, "collide2d", ours);
        report(t, BENCH_BOX2D2,
               fmin(share_wrong(box2d2_entrant(s, false), truth),
                    share_wrong(box2d2_entrant(s, true), truth)));
#ifdef BENCH_HAVE_BOX2D3
        report(t, BENCH_BOX2D3,
               fmin(share_wrong(box2d3_entrant(s, false), truth),
                    share_wrong(box2d3_entrant(s, true), truth)));
#endif
        report(t, BENCH_CHIPMUNK, share_wrong(chipmunk_entrant(s), truth));
        scene_free(s);
    }
}
