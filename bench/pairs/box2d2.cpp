// Box2D 2.4.1. Its polygons' skin is set to zero, so that it answers about the same shapes. A
// contact is its manifold brought into the world, which gives the normal, the depth and the points.
#include "pairs/scene.h"

#include <box2d/b2_distance.h>
#include <box2d/b2_time_of_impact.h>
#include <box2d/box2d.h>
#include <cstring>
#include <map>
#include <vector>

namespace {

struct input {
    const void *a, *b;
    b2Transform pa, pb;
    b2Vec2 motion;
};

struct turning_input {
    const void *a, *b;
    b2Sweep sweep_a, sweep_b;
};

struct boxes {
    b2AABB a, b;
};

// The figures in each form that some call takes, and the inputs that point to them.
struct store {
    std::vector<b2CircleShape> circles;
    std::vector<b2EdgeShape> edges;
    std::vector<b2PolygonShape> polygons;
    std::vector<b2DistanceProxy> proxies;
    std::vector<input> inputs;
    std::vector<boxes> bounds;
    std::vector<turning_input> turnings;
};

std::map<void *, store> &stores() {
    static std::map<void *, store> all;
    return all;
}

template <class shape> const shape *as(const void *pointer) {
    return static_cast<const shape *>(pointer);
}

// The test is inline in Box2D's header, and no contestant's call may be inlined.
__attribute__((noinline)) bool test_bounds(const b2AABB &a, const b2AABB &b) {
    return b2TestOverlap(a, b);
}

uint64_t finish(const b2Manifold &local, bool in_world, const b2Transform &pa, float ra,
                const b2Transform &pb, float rb) {
    if (!in_world || local.pointCount == 0) {
        return local.pointCount > 0;
    }
    b2WorldManifold out;
    out.Initialize(&local, pa, ra, pb, rb);
    return answer(true, -out.separations[0]);
}

uint64_t collide_circles(const input *in, bool in_world) {
    const auto *a = as<b2CircleShape>(in->a);
    const auto *b = as<b2CircleShape>(in->b);
    b2Manifold out;
    b2CollideCircles(&out, a, in->pa, b, in->pb);
    return finish(out, in_world, in->pa, a->m_radius, in->pb, b->m_radius);
}

uint64_t collide_circle_polygon(const input *in, bool in_world) {
    const auto *a = as<b2CircleShape>(in->a);
    b2Manifold out;
    b2CollidePolygonAndCircle(&out, as<b2PolygonShape>(in->b), in->pb, a, in->pa);
    return finish(out, in_world, in->pb, 0, in->pa, a->m_radius);
}

uint64_t collide_polygons(const input *in, bool in_world) {
    b2Manifold out;
    b2CollidePolygons(&out, as<b2PolygonShape>(in->a), in->pa, as<b2PolygonShape>(in->b), in->pb);
    return finish(out, in_world, in->pa, 0, in->pb, 0);
}

uint64_t measure(const input *in, bool with_length) {
    const b2DistanceInput pair = {*as<b2DistanceProxy>(in->a), *as<b2DistanceProxy>(in->b), in->pa,
                                  in->pb, true};
    b2SimplexCache cache;
    cache.count = 0;
    b2DistanceOutput out;
    b2Distance(&out, &cache, &pair);
    return answer(out.distance < 10 * b2_epsilon, with_length ? out.distance : 0);
}

template <class shape> uint64_t cast_ray(const input *in) {
    b2RayCastOutput out;
    const b2RayCastInput ray = {in->pa.p, in->pa.p + in->motion, 1};
    return as<shape>(in->b)->shape::RayCast(&out, ray, in->pb, 0) ? answer(true, out.fraction) : 0;
}

uint64_t cross_segments(const input *in) {
    const b2EdgeShape *a = as<b2EdgeShape>(in->a);
    b2RayCastOutput out;
    const b2RayCastInput ray = {b2Mul(in->pa, a->m_vertex1), b2Mul(in->pa, a->m_vertex2), 1};
    return as<b2EdgeShape>(in->b)->b2EdgeShape::RayCast(&out, ray, in->pb, 0);
}

uint64_t cast_shape(const input *in) {
    const b2ShapeCastInput pair = {*as<b2DistanceProxy>(in->b), *as<b2DistanceProxy>(in->a), in->pb,
                                   in->pa, in->motion};
    b2ShapeCastOutput out;
    return b2ShapeCast(&out, &pair) ? answer(true, out.lambda) : 0;
}

uint64_t time_of_impact(const turning_input *in) {
    const b2TOIInput pair = {*as<b2DistanceProxy>(in->a), *as<b2DistanceProxy>(in->b), in->sweep_a,
                             in->sweep_b, 1};
    b2TOIOutput out;
    b2TimeOfImpact(&out, &pair);
    return out.state == b2TOIOutput::e_separated ? 0 : answer(true, out.t);
}

PASS(bounds_pass, boxes, , test_bounds(in->a, in->b))
PASS(circles_pass, input, , collide_circles(in, false))
PASS(circles_contact_pass, input, , collide_circles(in, true))
PASS(circle_polygon_pass, input, , collide_circle_polygon(in, false))
PASS(circle_polygon_contact_pass, input, , collide_circle_polygon(in, true))
PASS(polygons_pass, input, , collide_polygons(in, false))
PASS(polygons_contact_pass, input, , collide_polygons(in, true))
PASS(segments_pass, input, , cross_segments(in))
PASS(gjk_pass, input, , measure(in, false))
PASS(distance_pass, input, , measure(in, true))
PASS(ray_circle_pass, input, , cast_ray<b2CircleShape>(in))
PASS(ray_polygon_pass, input, , cast_ray<b2PolygonShape>(in))
PASS(sweep_pass, input, , cast_shape(in))
PASS(turning_pass, turning_input, , time_of_impact(in))

using pass = decltype(&gjk_pass);

pass choose(const recipe &r, bool by_distance) {
    if (by_distance) {
        return r.asked == OVERLAP ? gjk_pass : nullptr;
    }
    if (r.asked == TURNING_SWEEP) {
        return turning_pass;
    }
    if (r.asked == DISTANCE || r.asked == SWEEP) {
        return r.asked == SWEEP ? sweep_pass : distance_pass;
    }
    if (r.vertices_b > b2_maxPolygonVertices || r.capsules) {
        return nullptr;
    }
    if (r.asked == RAY) {
        return r.vertices_b == 1 ? ray_circle_pass : ray_polygon_pass;
    }
    if (r.asked == CONTACT) {
        return r.vertices_a > 1
                   ? polygons_contact_pass
                   : (r.vertices_b == 1 ? circles_contact_pass : circle_polygon_contact_pass);
    }
    if (r.vertices_a == 1) {
        return r.vertices_b == 1 ? circles_pass : circle_polygon_pass;
    }
    if (r.vertices_a == 2) {
        return segments_pass;
    }
    return r.unrotated && r.vertices_b == 4 ? bounds_pass : polygons_pass;
}

const void *add_figure(store &kept, const figure &f, bool as_proxy) {
    const auto *points = reinterpret_cast<const b2Vec2 *>(f.points);
    if (as_proxy) {
        kept.proxies.emplace_back().Set(points, f.count, f.radius);
        return &kept.proxies.back();
    }
    if (f.count == 1) {
        kept.circles.emplace_back().m_radius = f.radius;
        kept.circles.back().m_p = points[0];
        return &kept.circles.back();
    }
    if (f.count == 2) {
        kept.edges.emplace_back().SetTwoSided(points[0], points[1]);
        return &kept.edges.back();
    }
    kept.polygons.emplace_back().Set(points, f.count);
    kept.polygons.back().m_radius = 0;
    return &kept.polygons.back();
}

b2Transform transform_of(const c2d_pose &pose) {
    b2Transform transform;
    transform.p.Set(pose.x, pose.y);
    transform.q.c = pose.c;
    transform.q.s = pose.s;
    return transform;
}

b2Sweep sweep_of(const c2d_pose &pose, c2d_vec2 motion, float radians) {
    const b2Vec2 start = {pose.x, pose.y};
    const float angle = b2Atan2(pose.s, pose.c);
    return {{0, 0}, start, start + b2Vec2(motion.x, motion.y), angle, angle + radians, 0};
}

b2AABB bounds_of(const void *polygon, const b2Transform &transform) {
    b2AABB bounds;
    as<b2PolygonShape>(polygon)->ComputeAABB(&bounds, transform, 0);
    return bounds;
}

} // namespace

entrant box2d2_entrant(const scene *s, bool by_distance) {
    const pass run = choose(s->made_from, by_distance);
    if (run == nullptr) {
        return {};
    }
    store kept;
    kept.circles.reserve(s->figure_count);
    kept.edges.reserve(s->figure_count);
    kept.polygons.reserve(s->figure_count);
    kept.proxies.reserve(s->figure_count);
    std::vector<const void *> shapes(s->figure_count);
    for (uint32_t i = 0; i < s->figure_count; i++) {
        shapes[i] = add_figure(kept, s->figures[i],
                               run == gjk_pass || run == distance_pass || run == sweep_pass ||
                                   run == turning_pass);
    }
    for (const posed_pair &pair : s->pairs) {
        const input in = {shapes[pair.a],
                          shapes[pair.b],
                          transform_of(pair.pa),
                          transform_of(pair.pb),
                          {pair.motion.x, pair.motion.y}};
        kept.inputs.push_back(in);
        if (run == turning_pass) {
            kept.turnings.push_back({in.a, in.b, sweep_of(pair.pa, pair.motion, pair.radians),
                                     sweep_of(pair.pb, {0, 0}, 0)});
        }
        if (run == bounds_pass) {
            kept.bounds.push_back({bounds_of(in.a, in.pa), bounds_of(in.b, in.pb)});
        }
    }
    void *context =
        run == bounds_pass ? static_cast<void *>(kept.bounds.data()) : kept.inputs.data();
    context = run == turning_pass ? kept.turnings.data() : context;
    stores()[context] = std::move(kept);
    return {{BENCH_BOX2D2, run, context, nullptr}, [](void *key) { stores().erase(key); }};
}
