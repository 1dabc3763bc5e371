/* Chipmunk. A shape there holds its own pose, so posing it is part of each call. It has no query
 * for distances or sweeps between shapes, finds no crossing of segments without a radius, and
 * prints warnings on pairs of large polygons. */
#include "pairs/scene.h"

#include <chipmunk/chipmunk.h>
#include <stdlib.h>

typedef struct input {
    cpShape *a, *b;
    cpTransform pa, pb;
    cpVect motion;
} input;

typedef struct store {
    input inputs[PAIR_COUNT];
    cpBody *body;
    uint32_t shape_count;
    cpShape *shapes[2 * PAIR_COUNT];
} store;

static inline uint64_t collide(const input *in, bool check_bounds) {
    cpBB a = cpShapeUpdate(in->a, in->pa);
    cpBB b = cpShapeUpdate(in->b, in->pb);
    return (!check_bounds || cpBBIntersects(a, b)) && cpShapesCollide(in->a, in->b).count > 0;
}

static inline uint64_t cast_ray(const input *in) {
    cpSegmentQueryInfo out;
    cpVect start = {in->pa.tx, in->pa.ty};
    cpShapeUpdate(in->b, in->pb);
    return cpShapeSegmentQuery(in->b, start, cpvadd(start, in->motion), 0, &out)
               ? answer(true, (float)out.alpha)
               : 0;
}

PASS(circles, input, , collide(in, false))
PASS(shapes, input, , collide(in, true))
PASS(ray, input, , cast_ray(in))

static cpShape *native_of(cpBody *body, const figure *f) {
    cpVect *points = must_allocate((size_t)f->count, sizeof *points);
    for (int i = 0; i < f->count; i++) {
        points[i] = cpv(f->points[i].x, f->points[i].y);
    }
    cpShape *shape;
    if (f->count == 1) {
        shape = cpCircleShapeNew(body, f->radius, points[0]);
    } else if (f->count == 2) {
        shape = cpSegmentShapeNew(body, points[0], points[1], f->radius);
    } else {
        shape = cpPolyShapeNewRaw(body, f->count, points, 0);
    }
    free(points);
    return shape;
}

static cpTransform transform_of(c2d_pose pose) {
    return cpTransformNew(pose.c, pose.s, -pose.s, pose.c, pose.x, pose.y);
}

static void release(void *context) {
    store *kept = context;
    for (uint32_t i = 0; i < kept->shape_count; i++) {
        cpShapeFree(kept->shapes[i]);
    }
    cpBodyFree(kept->body);
    free(kept);
}

entrant chipmunk_entrant(const scene *s) {
    const recipe *r = &s->made_from;
    if (r->asked == DISTANCE || r->asked >= SWEEP || (r->vertices_b == 2 && !r->capsules) ||
        r->vertices_a > 9) {
        return (entrant){0};
    }
    store *kept = must_allocate(1, sizeof *kept);
    kept->body = cpBodyNewStatic();
    kept->shape_count = s->figure_count;
    for (uint32_t i = 0; i < s->figure_count; i++) {
        kept->shapes[i] = native_of(kept->body, &s->figures[i]);
    }
    for (size_t i = 0; i < PAIR_COUNT; i++) {
        const posed_pair *pair = &s->pairs[i];
        kept->inputs[i] = (input){kept->shapes[pair->a],
                                  kept->shapes[pair->b],
                                  transform_of(pair->pa),
                                  transform_of(pair->pb),
                                  {pair->motion.x, pair->motion.y}};
    }
    entrant made = {{BENCH_CHIPMUNK, ray, kept, NULL}, release};
    if (r->asked != RAY) {
        made.contestant.run = r->vertices_b == 1 ? circles : shapes;
    }
    return made;
}
