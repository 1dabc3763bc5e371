/* Box2D 3. Its manifolds reach a little beyond touching, so a hit is a point that is not apart. */
#include "pairs/scene.h"

#include <box2d/collision.h>
#include <box2d/math_functions.h>
#include <stdlib.h>

typedef union native {
    b2Circle circle;
    b2Capsule capsule;
    b2Polygon polygon;
    b2ShapeProxy proxy;
} native;

typedef struct input {
    native *a, *b;
    b2Transform pa, pb;
    b2Vec2 motion;
} input;

static inline uint64_t touches(b2Manifold m) {
    return (m.pointCount > 0 && m.points[0].separation <= 0) ||
           (m.pointCount > 1 && m.points[1].separation <= 0);
}

static inline uint64_t measure(const input *in, bool with_length) {
    b2DistanceInput pair = {in->a->proxy, in->b->proxy, in->pa, in->pb, true};
    b2SimplexCache cache = {0};
    float distance = b2ShapeDistance(&pair, &cache, NULL, 0).distance;
    return answer(distance < 1e-6F, with_length ? distance : 0);
}

static inline uint64_t cross_segments(const input *in) {
    const b2Capsule *a = &in->a->capsule;
    const b2Capsule *b = &in->b->capsule;
    return b2SegmentDistance(
               b2TransformPoint(in->pa, a->center1), b2TransformPoint(in->pa, a->center2),
               b2TransformPoint(in->pb, b->center1), b2TransformPoint(in->pb, b->center2))
               .distanceSquared < 1e-8F;
}

/* Its rays are cast in the shape's frame, as its own world does it. */
static inline uint64_t cast_ray(const input *in, bool at_circle) {
    b2RayCastInput ray = {b2InvTransformPoint(in->pb, in->pa.p),
                          b2InvRotateVector(in->pb.q, in->motion), 1};
    b2CastOutput out =
        at_circle ? b2RayCastCircle(&ray, &in->b->circle) : b2RayCastPolygon(&ray, &in->b->polygon);
    return out.hit ? answer(true, out.fraction) : 0;
}

static inline uint64_t cast_shape(const input *in) {
    b2ShapeCastPairInput pair = {in->b->proxy, in->a->proxy, in->pb, in->pa, in->motion, 1, false};
    b2CastOutput out = b2ShapeCast(&pair);
    return out.hit ? answer(true, out.fraction) : 0;
}

PASS(circles, input, , touches(b2CollideCircles(&in->a->circle, in->pa, &in->b->circle, in->pb)))
PASS(circle_polygon, input, ,
     touches(b2CollidePolygonAndCircle(&in->b->polygon, in->pb, &in->a->circle, in->pa)))
PASS(capsules, input, ,
     touches(b2CollideCapsules(&in->a->capsule, in->pa, &in->b->capsule, in->pb)))
PASS(capsule_polygon, input, ,
     touches(b2CollidePolygonAndCapsule(&in->b->polygon, in->pb, &in->a->capsule, in->pa)))
PASS(polygons, input, ,
     touches(b2CollidePolygons(&in->a->polygon, in->pa, &in->b->polygon, in->pb)))
PASS(segments, input, , cross_segments(in))
PASS(gjk, input, , measure(in, false))
PASS(distance, input, , measure(in, true))
PASS(ray_circle, input, , cast_ray(in, true))
PASS(ray_polygon, input, , cast_ray(in, false))
PASS(sweep, input, , cast_shape(in))

typedef uint64_t pass(void *context, const uint32_t *order, size_t count);

static pass *choose(const recipe *r, bool by_distance) {
    if (r->vertices_b > B2_MAX_POLYGON_VERTICES || r->asked == TURNING_SWEEP ||
        (by_distance && r->asked != OVERLAP)) {
        return NULL;
    }
    if (by_distance) {
        return gjk;
    }
    if (r->asked == DISTANCE || r->asked == SWEEP) {
        return r->asked == SWEEP ? sweep : distance;
    }
    if (r->asked == RAY) {
        return r->vertices_b == 1 ? ray_circle : ray_polygon;
    }
    if (r->vertices_a == 1) {
        return r->vertices_b == 1 ? circles : circle_polygon;
    }
    if (r->vertices_b == 2) {
        return r->capsules ? capsules : segments;
    }
    return r->vertices_a == 2 ? capsule_polygon : polygons;
}

static native native_of(const figure *f, bool as_proxy) {
    const b2Vec2 *points = (const b2Vec2 *)f->points;
    if (as_proxy) {
        return (native){.proxy = b2MakeProxy(points, f->count, f->radius)};
    }
    if (f->count == 1) {
        return (native){.circle = {points[0], f->radius}};
    }
    if (f->count == 2) {
        return (native){.capsule = {points[0], points[1], f->radius}};
    }
    b2Hull hull = b2ComputeHull(points, f->count);
    return (native){.polygon = b2MakePolygon(&hull, 0)};
}

static b2Transform transform_of(c2d_pose pose) {
    return (b2Transform){{pose.x, pose.y}, {pose.c, pose.s}};
}

entrant box2d3_entrant(const scene *s, bool by_distance) {
    pass *run = choose(&s->made_from, by_distance);
    if (!run) {
        return (entrant){0};
    }
    input *inputs = must_allocate(1, PAIR_COUNT * sizeof(input) + s->figure_count * sizeof(native));
    native *shapes = (native *)(inputs + PAIR_COUNT);
    for (uint32_t i = 0; i < s->figure_count; i++) {
        shapes[i] = native_of(&s->figures[i], run == gjk || run == distance || run == sweep);
    }
    for (size_t i = 0; i < PAIR_COUNT; i++) {
        const posed_pair *pair = &s->pairs[i];
        inputs[i] = (input){&shapes[pair->a],
                            &shapes[pair->b],
                            transform_of(pair->pa),
                            transform_of(pair->pb),
                            {pair->motion.x, pair->motion.y}};
    }
    return (entrant){{BENCH_BOX2D3, run, inputs, NULL}, free};
}
