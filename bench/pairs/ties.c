/* What an exact tie costs, beside an ordinary call on the same kinds of shape.
 *
 * Every pair in a row of ties touches without penetrating. Flush pairs are unrotated and stand on
 * whole coordinates. Turned pairs are the same pairs under one shared pose, with the offset moved
 * into B's own points, so that they still tie exactly. */
#include "pairs/scene.h"
#include "support/random.h"

#include <math.h>
#include <stdlib.h>

typedef struct tie {
    const char *name;
    recipe ordinary;
    bool turned;
} tie;

static const tie ties[] = {
    {"tie: stacked boxes", {OVERLAP, 4, 4, .unrotated = true}, false},
    {"tie: circle on a box", {OVERLAP, 1, 4, .unrotated = true}, false},
    {"tie: circle on a circle", {OVERLAP, 1, 1, .unrotated = true}, false},
    {"tie: capsule on a box", {OVERLAP, 2, 4, .capsules = true, .unrotated = true}, false},
    {"tie: stacked octagons", {OVERLAP, 8, 8, .unrotated = true}, false},
    {"tie: contact of stacked boxes", {CONTACT, 4, 4, .unrotated = true}, false},
    {"tie: turned boxes", {OVERLAP, 4, 4, .unrotated = false}, true},
    {"tie: turned octagons", {OVERLAP, 8, 8, .unrotated = false}, true},
    {"tie: turned segments", {OVERLAP, 2, 2, .unrotated = false}, true},
    {"tie: contact of turned boxes", {CONTACT, 4, 4, .unrotated = false}, true},
};

/* Makes a figure that is two units high, with its origin at its centre, then lifts it. */
static void square_up(figure *f, bool upright, float lift) {
    static const c2d_vec2 octagon[8] = {{-0.5F, -1}, {0.5F, -1}, {1, -0.5F}, {1, 0.5F},
                                        {0.5F, 1},   {-0.5F, 1}, {-1, 0.5F}, {-1, -0.5F}};
    static const c2d_vec2 box[4] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    for (int i = 0; i < f->count; i++) {
        if (f->count == 2) {
            float end = (f->radius > 0 ? 0.5F : 1) * (i ? 1.0F : -1.0F);
            f->points[i] = upright ? (c2d_vec2){0, end} : (c2d_vec2){end, -1};
        } else if (f->count > 2) {
            f->points[i] = f->count == 4 ? box[i] : octagon[i];
        }
        f->points[i].y += lift;
    }
    if (f->radius > 0) {
        f->radius = f->count == 1 ? 1 : 0.5F;
    }
}

static scene *tied_scene(const tie *t) {
    scene *s = scene_new(&t->ordinary, 1);
    for (uint32_t i = 0; i < s->figure_count; i++) {
        bool is_a = i < s->figure_count / 2;
        square_up(&s->figures[i], is_a, !is_a && t->turned ? 2 : 0);
    }
    rng random = {7};
    for (size_t i = 0; i < PAIR_COUNT; i++) {
        posed_pair *pair = &s->pairs[i];
        if (!t->turned) {
            pair->pa.x = floorf(pair->pa.x);
            pair->pa.y = floorf(pair->pa.y);
        }
        pair->pb = pair->pa;
        if (!t->turned) {
            pair->pb.x += t->ordinary.vertices_b == 1 ? 0 : 0.25F * (float)rng_int(&random, -3, 3);
            pair->pb.y += rng_int(&random, 0, 1) ? 2 : -2;
        }
    }
    return s;
}

static void check_ties(const tie *t, const scene *s) {
    for (size_t i = 0; i < PAIR_COUNT; i++) {
        const posed_pair *pair = &s->pairs[i];
        c2d_shape *a = shape_of(&s->figures[pair->a]);
        c2d_shape *b = shape_of(&s->figures[pair->b]);
        bench_require(c2d_overlap(a, &pair->pa, b, &pair->pb) &&
                          !c2d_penetrates(a, &pair->pa, b, &pair->pb),
                      "%s: pair %zu is no tie", t->name, i);
        c2d_shape_release(a);
        c2d_shape_release(b);
    }
}

void measure_ties(void) {
    for (const tie *t = ties; t < ties + sizeof ties / sizeof *ties; t++) {
        if (!bench_wanted(t->name)) {
            continue;
        }
        scene *scenes[2] = {tied_scene(t), scene_new(&t->ordinary, 1)};
        check_ties(t, scenes[0]);
        entrant entrants[2] = {ours_with_handles(scenes[0]), ours_with_handles(scenes[1])};
        entrants[1].contestant.name = "an ordinary call";
        bench_run(&(bench_row){.name = t->name,
                               .inputs = PAIR_COUNT,
                               .target = t->turned ? 1.0 / 50 : 0.5,
                               .contestants = {entrants[0].contestant, entrants[1].contestant}});
        for (int i = 0; i < 2; i++) {
            entrants[i].release(entrants[i].contestant.context);
            scene_free(scenes[i]);
        }
    }
}
