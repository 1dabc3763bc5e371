/* The C++ header: who owns what, and that each wrapper hands C the right arguments. */
#include <collide2d/collide2d.hpp>

#include <array>
#include <cmath>
#include <csetjmp>
#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <list>
#include <vector>

extern "C" {
#include <cmocka.h>
}

namespace {

struct pixel {
    int x, y;
};
struct precise {
    precise(double across, double along) : x(across), y(along) {}
    double x, y;
};

static_assert(sizeof(c2d::shape) == sizeof(void *) && sizeof(c2d::world) == sizeof(void *));
static_assert(sizeof(c2d::pose) == sizeof(c2d_pose) && std::is_trivially_copyable_v<c2d::pose>);
static_assert(sizeof(c2d::vec2) == sizeof(c2d_vec2) && std::is_trivially_copyable_v<c2d::vec2>);
static_assert(!std::is_copy_constructible_v<c2d::world>);
static_assert(std::is_nothrow_move_constructible_v<c2d::world>);
static_assert(!std::is_convertible_v<c2d_shape *, c2d::shape>);
static_assert(!std::is_convertible_v<int, c2d::vec2> && !std::is_convertible_v<int, c2d::pose>);
static_assert(c2d::pose(pixel{3, 4}).y == 4 && c2d::to<pixel>(c2d::vec2(5, 6.0)).y == 6);

long live_blocks;
bool out_of_memory;

void *counting_allocator(void * /*context*/, void *block, size_t size) {
    if (size == 0) {
        live_blocks -= block != nullptr;
        std::free(block);
        return nullptr;
    }
    if (out_of_memory) {
        return nullptr;
    }
    live_blocks += block == nullptr;
    return std::realloc(block, size);
}

int nothing_is_left(void ** /*state*/) { return live_blocks != 0 || c2d_last_error() != C2D_OK; }

void assert_error(int32_t code) {
    assert_int_equal(c2d_last_error(), code);
    c2d_clear_error();
}

void copies_share_a_shape_until_the_last_goes(void ** /*state*/) {
    c2d::shape first = c2d::circle({0, 0}, 2);
    c2d::shape second = first;
    assert_ptr_equal(first.get(), second.get());
    first = c2d::shape();
    const c2d::shape &same = second;
    second = same;
    assert_true(!first && c2d_shape_radius(second) == 2);
    c2d::shape third = std::move(second);
    c2d_shape *raw = third.release();
    assert_true(!third && live_blocks > 0);
    c2d_shape_release(raw);
}

void worlds_move_copy_and_restore(void ** /*state*/) {
    c2d::world first;
    c2d_id id = first.add(c2d::point({0, 0}), {1, 2});
    c2d::world saved = first.copy();
    c2d::world second;
    second = std::move(first);
    assert_true(second.remove(id) && !second.has(id) && saved.has(id));
    assert_true(second.restore(saved));
    assert_true(second.get_pose(id)->x == 1 && second.get_pose(id)->y == 2);
}

void any_vector_type_makes_shapes_and_poses(void ** /*state*/) {
    const std::list<pixel> pixels = {{0, 0}, {4, 0}, {0, 3}};
    const c2d_vec2 plain[] = {{0, 0}, {4, 0}, {0, 4}};
    assert_true(c2d_shape_area(c2d::polygon(pixels)) == 6);
    assert_true(c2d_shape_area(c2d::polygon(plain)) == 8);
    assert_true(c2d_shape_area(c2d::polygon({{0, 0}, {4, 0}, {0, 5}})) == 10);

    c2d_box box;
    const c2d::pose at = precise(10, 20);
    assert_true(c2d_shape_bounds(c2d::rect(pixel{1, 2}, precise(3, 4)), &at, &box));
    assert_true(box.min.x == 11 && box.min.y == 22 && c2d::to<precise>(box.max).y == 26);
    assert_true(c2d_shape_bounds(c2d::capsule({1, 2}, {3, 5}, 1), nullptr, &box));
    assert_true(box.min.x == 0 && box.min.y == 1 && box.max.x == 4 && box.max.y == 6);
}

void a_pose_keeps_its_rotation(void ** /*state*/) {
    const c2d::shape arm = c2d::segment({0, 0}, {5, 0});
    const c2d::shape tip = c2d::point({1, 7});
    c2d_pose turned = c2d::pose({1, 2}, 1.57079637F);
    assert_true(c2d::overlap(arm, turned, tip));
    assert_true(c2d::overlap(arm, {pixel{1, 2}, 1.57079637F}, tip));
    assert_false(c2d::overlap(arm, {1, 2}, tip));
}

void pair_queries_give_optional_results(void ** /*state*/) {
    const c2d::shape ball = c2d::circle({0, 0}, 1);
    const c2d::shape wall = c2d::rect({0, -8}, {4, 16});
    assert_true(c2d::overlap(ball, {7, 0}, wall, {8, 0}));
    assert_false(c2d::penetrates(ball, {7, 0}, wall, {8, 0}));
    assert_true(c2d::contains(wall, {8, 0}, ball, {10, 0}));
    assert_true(c2d::distance(ball, {2, 0}, wall, {8, 0}) == 5);
    assert_true(c2d::collide(ball, {7.5, 0}, wall, {8, 0})->depth == 0.5F);
    assert_false(c2d::collide(ball, {}, wall, {8, 0}).has_value());
    assert_true(c2d::raycast(wall, {8, 0}, {4, 1}, {16, 0})->fraction == 0.25F);
    assert_true(c2d::sweep(ball, {3, 0}, {8, 0}, wall, {8, 0})->fraction == 0.5F);
    assert_true(c2d::sweep(ball, {-1, 0}, {0, 1}, wall).has_value());
    assert_false(c2d::sweep(ball, {-1, 0}, {0, 1}, wall, {}, C2D_SWEEP_PENETRATING).has_value());
}

void failures_are_null_or_empty_and_set_the_error(void ** /*state*/) {
    const c2d::shape dot = c2d::point({0, 0});
    assert_null(c2d::circle({0, 0}, -1).get());
    assert_error(C2D_ERROR_ARGUMENT);
    assert_null(c2d::polygon(std::vector<pixel>()).get());
    assert_error(C2D_ERROR_ARGUMENT);
    const c2d::pose bad({0, 0}, NAN);
    assert_error(C2D_ERROR_ARGUMENT);
    assert_false(c2d::collide(dot, bad, dot).has_value());
    assert_error(C2D_ERROR_ARGUMENT);
    assert_false(c2d::world().move(7, {1, 0}).has_value());
    assert_error(C2D_ERROR_STALE_ID);

    out_of_memory = true;
    const c2d::shape triangle = c2d::polygon({{0, 0}, {1, 0}, {0, 1}});
    assert_error(C2D_ERROR_MEMORY);
    const c2d::world world;
    out_of_memory = false;
    assert_error(C2D_ERROR_MEMORY);
    assert_true(!triangle && !world && world.pairs().empty());
    assert_error(C2D_ERROR_ARGUMENT);
}

void ranges_list_pairs_and_events(void ** /*state*/) {
    c2d::world world;
    c2d::collider_options options;
    options.user_data = 42;
    const c2d::shape ball = c2d::circle({0, 0}, 1);
    c2d_id a = world.add(ball);
    c2d_id b = world.add(ball, {1, 0}, options);
    assert_true(world.update() && world.ended().empty() && world.tile_pairs().empty());
    std::vector<c2d_pair> pairs(world.pairs().begin(), world.pairs().end());
    assert_true(pairs.size() == 1 && pairs[0].a == a && pairs[0].b == b);
    assert_int_equal(world.began()[0].user_data_b, 42);
    assert_true(world.set_pose(b, {9, 0}) && world.update());
    assert_true(world.pairs().empty() && world.began().empty() && world.ended().size() == 1);
}

void lambdas_filter_queries(void ** /*state*/) {
    c2d::world world;
    const c2d::shape ball = c2d::circle({0, 0}, 1);
    c2d_id first = world.add(ball, {4, 0});
    c2d_id second = world.add(ball, {5, 0});
    const c2d::filter_with not_first([&](c2d_id id, uint64_t) { return id != first; });
    assert_int_equal(world.raycast({0, 0}, {9, 0})->id, first);
    assert_int_equal(world.raycast({0, 0}, {9, 0}, not_first)->id, second);
    assert_true(world.sweep(ball, {1, 0}, {8, 0}, 0, not_first)->hit.fraction == 0.25F);

    std::array<c2d_id, 1> ids{};
    assert_int_equal(world.query_point({4.5, 0}, ids), 2);
    assert_int_equal(world.query_shape(ball, {4, 1}, ids, not_first), 1);
    assert_int_equal(ids[0], second);

    c2d::filter rest;
    rest.ignore = second;
    auto any = [](c2d_id, uint64_t) { return true; };
    assert_int_equal(world.raycast({9, 0}, {-9, 0}, c2d::filter_with(any, rest))->id, first);
}

void lambdas_choose_a_movers_response(void ** /*state*/) {
    c2d::world world;
    const c2d::shape box = c2d::rect({0, 0}, {1, 1});
    c2d_id hero = world.add(box);
    c2d_id ghost = world.add(box, {3, 0});
    c2d_id wall = world.add(box, {6, 0});
    c2d::move_options dry;
    dry.flags = C2D_MOVE_DRY_RUN;
    assert_true(std::fabs(world.move(hero, {9, 0}, dry)->position.x - 2) < 1e-3F);

    c2d::move_options_with haunted([&](c2d_id mover, c2d_id other, uint32_t) {
        return mover == hero && other == ghost ? C2D_RESPONSE_IGNORE : C2D_RESPONSE_STOP;
    });
    c2d_move_contact contact;
    c2d::move_result result;
    result.contacts = &contact;
    result.contact_capacity = 1;
    assert_true(world.move(hero, {9, 0}, haunted, result));
    assert_int_equal(contact.collider, wall);
    assert_true(std::fabs(world.get_pose(hero)->x - 5) < 1e-3F);
}

} // namespace

#define TEST(name) cmocka_unit_test_teardown(name, nothing_is_left)

int main() {
    c2d_set_allocator(counting_allocator, nullptr);
    const CMUnitTest tests[] = {
        TEST(copies_share_a_shape_until_the_last_goes),
        TEST(worlds_move_copy_and_restore),
        TEST(any_vector_type_makes_shapes_and_poses),
        TEST(a_pose_keeps_its_rotation),
        TEST(pair_queries_give_optional_results),
        TEST(failures_are_null_or_empty_and_set_the_error),
        TEST(ranges_list_pairs_and_events),
        TEST(lambdas_filter_queries),
        TEST(lambdas_choose_a_movers_response),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
