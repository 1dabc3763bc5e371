#include "pairs/scene.h"

#include "support/random.h"

#include <math.h>
#include <stdlib.h>

enum { SHARED_FIGURES = 128 };
static const double full_turn = 6.283185307179586;

void *must_allocate(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block) {
        abort();
    }
    return block;
}

/* About two units across, and around its own origin. */
static figure figure_of(rng *r, int count, bool capsule, float growth) {
    figure f = {must_allocate((size_t)count, sizeof *f.points), count, 0};
    float w = growth * rng_float(r, 0.7, 1.3);
    float h = growth * rng_float(r, 0.7, 1.3);
    if (count == 1) {
        f.radius = w;
    } else if (count == 2) {
        f.points[0].x = -w;
        f.points[1].x = w;
        f.radius = capsule ? 0.4F * h : 0;
    } else if (count == 4) {
        for (int i = 0; i < 4; i++) {
            f.points[i] = (c2d_vec2){i == 1 || i == 2 ? w : -w, i < 2 ? -h : h};
        }
    } else {
        for (int i = 0; i < count; i++) {
            double angle = full_turn * (i + (double)rng_float(r, -0.25, 0.25)) / count;
            f.points[i] = (c2d_vec2){w * (float)cos(angle), h * (float)sin(angle)};
        }
    }
    return f;
}

static c2d_vec2 polar(double length, double angle) {
    return (c2d_vec2){(float)(length * cos(angle)), (float)(length * sin(angle))};
}

static c2d_pose pose_at(rng *r, const recipe *made, c2d_vec2 at) {
    c2d_pose pose;
    float angle = rng_float(r, 0, full_turn);
    c2d_pose_set(&pose, at.x, at.y, made->unrotated ? 0 : angle);
    return pose;
}

/* The distance within which about half of all placements of the two figures overlap. */
static double typical_reach(const recipe *made) {
    double reach = 0;
    for (int side = 0; side < 2; side++) {
        int count = side ? made->vertices_b : made->vertices_a;
        if (count == 2) {
            reach += made->capsules ? 0.95 : 0.4;
        } else if (count > 0) {
            reach += count == 4 ? 1.2 : 0.98;
        }
    }
    return reach;
}

/* A cast starts well apart and passes the other shape's centre at a random distance. */
static posed_pair place(rng *r, const recipe *made) {
    double reach = typical_reach(made);
    double angle = rng_float(r, 0, full_turn);
    c2d_vec2 centre;
    centre.x = made->far + rng_float(r, -100, 100);
    centre.y = made->far + rng_float(r, -100, 100);
    c2d_vec2 offset = polar(reach * sqrt((double)rng_float(r, 0, 2)), angle);
    posed_pair pair = {0};
    if (made->asked >= RAY) {
        offset = polar(reach * rng_float(r, 2, 3), angle);
        c2d_vec2 aside = polar(reach * rng_float(r, -2.1, 2.1), angle + full_turn / 4);
        pair.motion = (c2d_vec2){1.5F * (aside.x - offset.x), 1.5F * (aside.y - offset.y)};
    }
    pair.pa = pose_at(r, made, (c2d_vec2){centre.x + offset.x, centre.y + offset.y});
    pair.pb = pose_at(r, made, centre);
    if (made->asked == TURNING_SWEEP) {
        pair.radians = rng_float(r, -made->turn, made->turn);
    }
    return pair;
}

scene *scene_new(const recipe *r, float growth) {
    rng random = {2026};
    scene *s = must_allocate(1, sizeof *s);
    uint32_t each = r->distinct ? PAIR_COUNT : SHARED_FIGURES / 2;
    s->made_from = *r;
    s->figure_count = 2 * each;
    s->figures = must_allocate(s->figure_count, sizeof *s->figures);
    for (uint32_t i = 0; i < s->figure_count; i++) {
        int count = i < each && r->asked != RAY ? r->vertices_a : r->vertices_b;
        s->figures[i] = figure_of(&random, count, r->capsules, growth);
    }
    for (uint32_t i = 0; i < PAIR_COUNT; i++) {
        s->pairs[i] = place(&random, r);
        s->pairs[i].a = i % each;
        s->pairs[i].b = each + (i + i / each) % each;
    }
    return s;
}

void scene_free(scene *s) {
    for (uint32_t i = 0; i < s->figure_count; i++) {
        free(s->figures[i].points);
    }
    free(s->figures);
    free(s);
}
