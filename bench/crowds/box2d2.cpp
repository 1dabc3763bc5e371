// Box2D 2.4.1 with its recommended iterations, no friction and no rotation. A tile is one metre,
// and each run of solid cells in a row is one box.
#include "crowds/horde.h"

#include <box2d/box2d.h>

struct box2d_horde {
    b2World world{b2Vec2(0, 0)};
    b2Body *bodies[HORDE_SIZE] = {};
    c2d_vec2 *positions = nullptr;
    float speed = 0;
};

namespace {

constexpr float metres = 1.0F / HORDE_TILE;
constexpr float frames_a_second = 60;

void add_fixture(b2Body *body, const b2Shape &shape) {
    b2FixtureDef fixture;
    fixture.shape = &shape;
    fixture.density = 1;
    fixture.friction = 0;
    body->CreateFixture(&fixture);
}

void add_walls(b2World &world) {
    const b2BodyDef fixed;
    b2Body *walls = world.CreateBody(&fixed);
    for (int row = 0; row < HORDE_CELLS; row++) {
        for (int col = 0, run = 0; col <= HORDE_CELLS; col++) {
            if (col < HORDE_CELLS && horde_cell_is_solid(col, row)) {
                run++;
            } else if (run > 0) {
                const float half = float(run) / 2;
                b2PolygonShape box;
                box.SetAsBox(half, 0.5F, b2Vec2(float(col) - half, float(row) + 0.5F), 0);
                add_fixture(walls, box);
                run = 0;
            }
        }
    }
}

} // namespace

box2d_horde *box2d_horde_new(c2d_vec2 *positions, float speed) {
    auto *horde = new box2d_horde;
    horde->positions = positions;
    horde->speed = speed;
    add_walls(horde->world);
    b2CircleShape circle;
    circle.m_radius = HORDE_RADIUS * metres;
    for (int i = 0; i < HORDE_SIZE; i++) {
        b2BodyDef body;
        body.type = b2_dynamicBody;
        body.fixedRotation = true;
        body.position.Set(positions[i].x * metres, positions[i].y * metres);
        horde->bodies[i] = horde->world.CreateBody(&body);
        add_fixture(horde->bodies[i], circle);
    }
    return horde;
}

uint64_t box2d_horde_frame(void *context, const uint32_t *, size_t) {
    auto *horde = static_cast<box2d_horde *>(context);
    for (int i = 0; i < HORDE_SIZE; i++) {
        const c2d_vec2 step = horde_step(horde->positions[i], horde->speed);
        horde->bodies[i]->SetLinearVelocity(metres * frames_a_second * b2Vec2(step.x, step.y));
    }
    horde->world.Step(1 / frames_a_second, 8, 3);
    for (int i = 0; i < HORDE_SIZE; i++) {
        const b2Vec2 at = horde->bodies[i]->GetPosition();
        horde->positions[i] = {at.x / metres, at.y / metres};
    }
    return uint64_t(horde->world.GetContactCount());
}

void box2d_horde_free(box2d_horde *horde) { delete horde; }
