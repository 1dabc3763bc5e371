/* A hero runs through a curtain and two coins to a wall, in C++ with the game's own vector type. */
#include <collide2d/collide2d.hpp>

#include <cstdio>

namespace {

/* Stands for sf::Vector2f, cocos2d::Vec2 or glm::vec2. */
struct Vector {
    float x, y;
};

enum Kind : uint64_t { HERO, WALL, CURTAIN, COIN };

c2d_id spawn(c2d::world &world, Kind kind, const c2d::shape &shape, Vector at) {
    c2d::collider_options options;
    options.user_data = kind;
    if (kind == COIN) {
        options.flags = C2D_COLLIDER_SENSOR;
    }
    return world.add(shape, at, options);
}

void collect_coins(c2d::world &world, c2d_id hero, int frame) {
    for (const c2d_event &event : world.began()) {
        if (event.a == hero && event.user_data_b == COIN) {
            std::printf("frame %d: a coin\n", frame);
            world.remove(event.b);
        }
    }
}

} // namespace

int main() {
    c2d::world world;
    Vector position{0, 0};
    const c2d::shape coin = c2d::circle({0, 0}, 3);
    const c2d::shape panel = c2d::rect({0, -20}, {4, 40});
    const c2d_id hero = spawn(world, HERO, c2d::capsule({0, -4}, {0, 4}, 4), position);
    const c2d_id curtain = spawn(world, CURTAIN, panel, {20, 0});
    spawn(world, COIN, coin, {40, 0});
    spawn(world, COIN, coin, {70, 0});
    spawn(world, WALL, panel, {100, 0});

    const c2d::filter_with walls([](c2d_id, uint64_t kind) { return kind == WALL; });
    if (auto seen = world.raycast(position, {200, 0}, walls)) {
        std::printf("a wall at x = %.0f\n", seen->hit.point.x);
    }

    const c2d::move_options_with running([&](c2d_id, c2d_id other, uint32_t) {
        return other == curtain ? C2D_RESPONSE_PASS : C2D_RESPONSE_SLIDE;
    });
    for (int frame = 1; frame <= 30; frame++) {
        if (auto moved = world.move(hero, Vector{5, 0}, running)) {
            position = c2d::to<Vector>(moved->position);
        }
        world.update();
        collect_coins(world, hero, frame);
    }
    std::printf("the hero stops at x = %.0f\n", position.x);

    if (c2d_last_error() != C2D_OK) {
        std::fprintf(stderr, "%s\n", c2d_last_error_message());
        return 1;
    }
}
