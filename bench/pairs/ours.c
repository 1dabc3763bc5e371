#include "pairs/scene.h"

#include <stdlib.h>

typedef struct input {
    c2d_shape *a, *b;
    c2d_pose pa, pb;
    c2d_vec2 motion;
    float radians;
} input;

c2d_shape *shape_of(const figure *f) {
    const c2d_vec2 *p = f->points;
    if (f->count == 1) {
        return c2d_circle_new(p->x, p->y, f->radius);
    }
    return f->count == 2 ? c2d_capsule_new(p[0].x, p[0].y, p[1].x, p[1].y, f->radius)
                         : c2d_polygon_new(p, (size_t)f->count);
}

/* A miss leaves the last hit's length in place, and the mask drops it without a branch. */
static inline uint64_t if_hit(bool hit, const float *length) {
    return answer(true, *length) & (0 - (uint64_t)hit);
}

static inline uint64_t of_distance(float distance) { return answer(distance == 0, distance); }

PASS(overlap, input, , c2d_overlap(in->a, &in->pa, in->b, &in->pb))
PASS(contact, input, c2d_contact out = {0},
     if_hit(c2d_collide(in->a, &in->pa, in->b, &in->pb, &out), &out.depth))
PASS(distance, input, c2d_nearest out,
     of_distance(c2d_distance(in->a, &in->pa, in->b, &in->pb, &out)))
PASS(ray, input, c2d_hit out = {0},
     if_hit(c2d_raycast(in->b, &in->pb, in->pa.x, in->pa.y, in->motion.x, in->motion.y, &out),
            &out.fraction))
PASS(sweep, input, c2d_hit out = {0},
     if_hit(c2d_sweep(in->a, &in->pa, in->motion.x, in->motion.y, in->b, &in->pb, 0, &out),
            &out.fraction))
PASS(turning_sweep, input, c2d_hit out = {0},
     if_hit(c2d_sweep_turning(in->a, &in->pa, in->motion.x, in->motion.y, in->radians, in->b,
                              &in->pb, &out),
            &out.fraction))

static void release(void *context) {
    input *inputs = context;
    for (size_t i = 0; i < PAIR_COUNT; i++) {
        c2d_shape_release(inputs[i].a);
        c2d_shape_release(inputs[i].b);
    }
    free(inputs);
}

entrant ours_with_handles(const scene *s) {
    c2d_shape **shapes = must_allocate(s->figure_count, sizeof(c2d_shape *));
    for (uint32_t i = 0; i < s->figure_count; i++) {
        shapes[i] = shape_of(&s->figures[i]);
    }
    input *inputs = must_allocate(PAIR_COUNT, sizeof *inputs);
    for (size_t i = 0; i < PAIR_COUNT; i++) {
        const posed_pair *pair = &s->pairs[i];
        inputs[i] = (input){c2d_shape_retain(shapes[pair->a]),
                            c2d_shape_retain(shapes[pair->b]),
                            pair->pa,
                            pair->pb,
                            pair->motion,
                            pair->radians};
    }
    for (uint32_t i = 0; i < s->figure_count; i++) {
        c2d_shape_release(shapes[i]);
    }
    free(shapes);
    uint64_t (*const passes[])(void *, const uint32_t *,
                               size_t) = {overlap, contact, distance, ray, sweep, turning_sweep};
    return (entrant){{"collide2d", passes[s->made_from.asked], inputs, NULL}, release};
}

/* A circle's x, y and radius, or a rect's x, y, w and h. */
typedef struct numbers {
    float a[4], b[4];
} numbers;

PASS(circles, numbers, ,
     c2d_overlap_circle_circle(in->a[0], in->a[1], in->a[2], in->b[0], in->b[1], in->b[2]))
PASS(circle_rect, numbers, ,
     c2d_overlap_circle_rect(in->a[0], in->a[1], in->a[2], in->b[0], in->b[1], in->b[2], in->b[3]))
PASS(rects, numbers, ,
     c2d_overlap_rect_rect(in->a[0], in->a[1], in->a[2], in->a[3], in->b[0], in->b[1], in->b[2],
                           in->b[3]))

static void flatten(const figure *f, const c2d_pose *pose, float out[4]) {
    out[0] = pose->x + f->points[0].x;
    out[1] = pose->y + f->points[0].y;
    out[2] = f->count == 1 ? f->radius : f->points[2].x - f->points[0].x;
    out[3] = f->count == 1 ? 0 : f->points[2].y - f->points[0].y;
}

entrant ours_without_handles(const scene *s) {
    numbers *inputs = must_allocate(PAIR_COUNT, sizeof *inputs);
    for (size_t i = 0; i < PAIR_COUNT; i++) {
        flatten(&s->figures[s->pairs[i].a], &s->pairs[i].pa, inputs[i].a);
        flatten(&s->figures[s->pairs[i].b], &s->pairs[i].pb, inputs[i].b);
    }
    entrant made = {{"collide2d", circles, inputs, NULL}, free};
    if (s->made_from.vertices_b == 4) {
        made.contestant.run = s->made_from.vertices_a == 1 ? circle_rect : rects;
    }
    return made;
}

static bool compare_two(float a, float b, float c, float d, float e, float f, float g, float h) {
    (void)c, (void)d, (void)e, (void)f, (void)g, (void)h;
    return a < b;
}

static bool (*volatile const opaque)(float, float, float, float, float, float, float,
                                     float) = compare_two;

PASS(nothing, numbers, ,
     opaque(in->a[0], in->a[1], in->a[2], in->a[3], in->b[0], in->b[1], in->b[2], in->b[3]))

entrant empty_call(const scene *s) {
    entrant made = ours_without_handles(s);
    made.contestant.name = "an empty call";
    made.contestant.run = nothing;
    return made;
}
