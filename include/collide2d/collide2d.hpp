/** @file
 * A thin layer over the C library, for C++17. It throws nothing, and is all inline.
 *
 * Each call means, fails and shares threads as the C function that it names. What is not wrapped is
 * called in C: the types here are the C structs, derive from them, or convert to the C handles.
 * @since 1.1
 */
#ifndef C2D_COLLIDE2D_HPP
#define C2D_COLLIDE2D_HPP

#include "collide2d.h"

#include <initializer_list>
#include <iterator>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>

namespace c2d {

namespace detail {

/* Any type with an x and a y, but for a pose, whose rotation would be lost. */
template <class V>
using if_vector = std::enable_if_t<!std::is_base_of_v<c2d_pose, V>,
                                   decltype(void(static_cast<float>(std::declval<V>().x)),
                                            void(static_cast<float>(std::declval<V>().y)))>;

/* An argument that may be left out, and then reaches C as NULL. */
template <class T> struct maybe {
    maybe() = default;
    maybe(const T &value) noexcept : pointer(&value) {}
    const T *pointer = nullptr;
};

/* What a C call writes through its last argument, if it returns true. */
template <class T, class Call, class... Arguments>
std::optional<T> result_of(Call call, Arguments... arguments) noexcept {
    T out;
    return call(arguments..., &out) ? std::optional<T>(out) : std::nullopt;
}

} // namespace detail

/* ---- Values ---- */

/** A point or a motion, made from two numbers or from any vector type with an x and a y. */
struct vec2 : c2d_vec2 {
    constexpr vec2() noexcept : c2d_vec2{0, 0} {}
    template <class X, class Y>
    constexpr vec2(X across, Y along) noexcept
        : c2d_vec2{static_cast<float>(across), static_cast<float>(along)} {}
    template <class V, class = detail::if_vector<V>>
    constexpr vec2(const V &vector) noexcept : vec2(vector.x, vector.y) {}
};

/** Converts a vector or a position in a result to the caller's own vector type. */
template <class V, class From> constexpr V to(const From &from) {
    return V{static_cast<decltype(V::x)>(from.x), static_cast<decltype(V::y)>(from.y)};
}

/** Where a shape stands: at the origin, at a position, or at a position and turned. */
struct pose : c2d_pose {
    constexpr pose() noexcept : c2d_pose{0, 0, 1, 0} {}
    constexpr pose(const c2d_pose &other) noexcept : c2d_pose(other) {}
    template <class X, class Y, class = std::enable_if_t<std::is_arithmetic_v<X>>>
    constexpr pose(X across, Y along) noexcept : pose(vec2(across, along)) {}
    template <class V, class = detail::if_vector<V>>
    constexpr pose(const V &at) noexcept
        : c2d_pose{static_cast<float>(at.x), static_cast<float>(at.y), 1, 0} {}
    /** c2d_pose_set(). If that fails, so does every call that is given this pose. */
    pose(vec2 at, float radians) noexcept
        : c2d_pose{at.x, at.y, std::numeric_limits<float>::quiet_NaN(), 0} {
        c2d_pose_set(this, at.x, at.y, radians);
    }
};

/** A list that a world lends, for as long as the C call says. */
template <class T> class range {
  public:
    range(const T *first, size_t count) noexcept : first_(first), count_(count) {}
    const T *begin() const noexcept { return first_; }
    const T *end() const noexcept { return first_ + count_; }
    const T *data() const noexcept { return first_; }
    size_t size() const noexcept { return count_; }
    bool empty() const noexcept { return count_ == 0; }
    const T &operator[](size_t index) const noexcept { return first_[index]; }

  private:
    const T *first_;
    size_t count_;
};

/* ---- Options ---- */

/** A C struct that starts as its `_init` function leaves it. */
template <class T, bool (*init)(T *, size_t)> struct defaulted : T {
    defaulted() noexcept { init(this, sizeof(T)); }
};

using world_options = defaulted<c2d_world_options, c2d_world_options_init>;
using collider_options = defaulted<c2d_collider_options, c2d_collider_options_init>;
using tile_options = defaulted<c2d_tile_options, c2d_tile_options_init>;
using move_options = defaulted<c2d_move_options, c2d_move_options_init>;
using move_result = defaulted<c2d_move_result, c2d_move_result_init>;
using separate_options = defaulted<c2d_separate_options, c2d_separate_options_init>;
using filter = defaulted<c2d_filter, c2d_filter_init>;

/** A filter that also asks `accept(id, user_data)`. It holds the callable, so it cannot be copied,
 * and must outlive any c2d_filter copied from it. If the callable throws, the program ends. */
template <class Accept> class filter_with : public c2d_filter {
  public:
    explicit filter_with(Accept callable, const c2d_filter &rest = c2d::filter())
        : c2d_filter(rest), callable_(std::move(callable)) {
        accept_context = this;
        accept = [](void *self, c2d_id id, uint64_t user_data) noexcept -> bool {
            return static_cast<filter_with *>(self)->callable_(id, user_data);
        };
    }
    filter_with(const filter_with &) = delete;
    filter_with &operator=(const filter_with &) = delete;

  private:
    Accept callable_;
};

/** Likewise, options that get each ::c2d_response from `respond(mover, other, tile)`. */
template <class Respond> class move_options_with : public c2d_move_options {
  public:
    explicit move_options_with(Respond callable, const c2d_move_options &rest = move_options())
        : c2d_move_options(rest), callable_(std::move(callable)) {
        filter_context = this;
        filter = [](void *self, c2d_id mover, c2d_id other, uint32_t tile) noexcept -> int32_t {
            return static_cast<move_options_with *>(self)->callable_(mover, other, tile);
        };
    }
    move_options_with(const move_options_with &) = delete;
    move_options_with &operator=(const move_options_with &) = delete;

  private:
    Respond callable_;
};

/* ---- Shapes ---- */

/** One reference to a shape, which copies share. It is null if making the shape failed. */
class shape {
  public:
    shape() = default;
    /** Takes over the reference that a C constructor or c2d_shape_retain() returned. */
    explicit shape(c2d_shape *owned) noexcept : handle_(owned) {}
    shape(const shape &other) noexcept : handle_(c2d_shape_retain(other.handle_)) {}
    shape(shape &&other) noexcept : handle_(other.release()) {}
    shape &operator=(shape other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~shape() { c2d_shape_release(handle_); }

    operator const c2d_shape *() const noexcept { return handle_; }
    /** For the C calls that edit a tile map or keep a child. */
    c2d_shape *get() const noexcept { return handle_; }
    /** Hands the reference to the caller. */
    [[nodiscard]] c2d_shape *release() noexcept { return std::exchange(handle_, nullptr); }

  private:
    c2d_shape *handle_ = nullptr;
};

inline shape point(vec2 at) noexcept { return shape(c2d_point_new(at.x, at.y)); }
inline shape segment(vec2 a, vec2 b) noexcept { return shape(c2d_segment_new(a.x, a.y, b.x, b.y)); }
inline shape circle(vec2 center, float radius) noexcept {
    return shape(c2d_circle_new(center.x, center.y, radius));
}
inline shape capsule(vec2 a, vec2 b, float radius) noexcept {
    return shape(c2d_capsule_new(a.x, a.y, b.x, b.y, radius));
}
inline shape rect(vec2 corner, vec2 size) noexcept {
    return shape(c2d_rect_new(corner.x, corner.y, size.x, size.y));
}

/** c2d_polygon_new(), from a braced list or any container of any vector type. */
template <class Points = std::initializer_list<vec2>> shape polygon(const Points &points) noexcept {
    size_t count = 0;
    auto *copy = static_cast<c2d_vec2 *>(
        c2d_realloc(nullptr, (std::size(points) + 1) * sizeof(c2d_vec2))); /* never 0 bytes */
    if (!copy) {
        return shape();
    }
    for (const auto &each : points) {
        copy[count++] = vec2(each);
    }
    shape made(c2d_polygon_new(copy, count));
    c2d_free(copy);
    return made;
}

/* ---- Pair queries ---- */

inline bool overlap(const c2d_shape *a, const pose &pa, const c2d_shape *b,
                    const pose &pb = {}) noexcept {
    return c2d_overlap(a, &pa, b, &pb);
}
inline bool penetrates(const c2d_shape *a, const pose &pa, const c2d_shape *b,
                       const pose &pb = {}) noexcept {
    return c2d_penetrates(a, &pa, b, &pb);
}
inline bool contains(const c2d_shape *a, const pose &pa, const c2d_shape *b,
                     const pose &pb = {}) noexcept {
    return c2d_contains(a, &pa, b, &pb);
}
inline float distance(const c2d_shape *a, const pose &pa, const c2d_shape *b, const pose &pb = {},
                      c2d_nearest *out = nullptr) noexcept {
    return c2d_distance(a, &pa, b, &pb, out);
}
inline std::optional<c2d_contact> collide(const c2d_shape *a, const pose &pa, const c2d_shape *b,
                                          const pose &pb = {}) noexcept {
    return detail::result_of<c2d_contact>(c2d_collide, a, &pa, b, &pb);
}
inline std::optional<c2d_hit> raycast(const c2d_shape *target, const pose &at, vec2 from,
                                      vec2 motion) noexcept {
    return detail::result_of<c2d_hit>(c2d_raycast, target, &at, from.x, from.y, motion.x, motion.y);
}
inline std::optional<c2d_hit> sweep(const c2d_shape *a, const pose &pa, vec2 motion,
                                    const c2d_shape *b, const pose &pb = {},
                                    uint32_t flags = 0) noexcept {
    return detail::result_of<c2d_hit>(c2d_sweep, a, &pa, motion.x, motion.y, b, &pb, flags);
}

/* ---- Worlds ---- */

/** Owns a world, and is null if making it failed. Its member `name` is `c2d_world_name()`. */
class world {
    template <class T> using maybe = detail::maybe<T>;

  public:
    world() noexcept : handle_(c2d_world_new(nullptr)) {}
    explicit world(const c2d_world_options &options) noexcept : handle_(c2d_world_new(&options)) {}
    /** Takes over a world from C, such as that of c2d_world_load(). */
    explicit world(c2d_world *owned) noexcept : handle_(owned) {}
    world(world &&other) noexcept : handle_(other.release()) {}
    world &operator=(world other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~world() { c2d_world_free(handle_); }

    operator const c2d_world *() const noexcept { return handle_; }
    /** For the C calls that change a world. */
    c2d_world *get() noexcept { return handle_; }
    /** Hands the world to the caller. */
    [[nodiscard]] c2d_world *release() noexcept { return std::exchange(handle_, nullptr); }
    world copy() const noexcept { return world(c2d_world_copy(handle_)); }
    bool restore(const c2d_world *from) noexcept { return c2d_world_restore(handle_, from); }

    c2d_id add(const c2d_shape *form, const pose &at = {},
               maybe<c2d_collider_options> options = {}) noexcept {
        return c2d_world_add(handle_, form, &at, options.pointer);
    }
    bool remove(c2d_id id) noexcept { return c2d_world_remove(handle_, id); }
    bool has(c2d_id id) const noexcept { return c2d_world_has(handle_, id); }
    bool set_pose(c2d_id id, const pose &at) noexcept {
        return c2d_world_set_pose(handle_, id, &at);
    }
    std::optional<c2d_pose> get_pose(c2d_id id) const noexcept {
        return detail::result_of<c2d_pose>(c2d_world_get_pose, handle_, id);
    }

    bool update() noexcept { return c2d_world_update(handle_); }
    range<c2d_pair> pairs() const noexcept { return lent(c2d_world_pairs); }
    range<c2d_event> began() const noexcept { return lent(c2d_world_began); }
    range<c2d_event> ended() const noexcept { return lent(c2d_world_ended); }
    range<c2d_tile_pair> tile_pairs() const noexcept { return lent(c2d_world_tile_pairs); }

    std::optional<c2d_world_hit> raycast(vec2 from, vec2 motion,
                                         maybe<c2d_filter> only = {}) const noexcept {
        return detail::result_of<c2d_world_hit>(c2d_world_raycast, handle_, from.x, from.y,
                                                motion.x, motion.y, only.pointer);
    }
    std::optional<c2d_world_hit> sweep(const c2d_shape *form, const pose &at, vec2 motion,
                                       uint32_t flags = 0,
                                       maybe<c2d_filter> only = {}) const noexcept {
        return detail::result_of<c2d_world_hit>(c2d_world_sweep, handle_, form, &at, motion.x,
                                                motion.y, flags, only.pointer);
    }
    /** Fills as much of the array or vector @p ids as it needs, and returns the full count. */
    template <class Ids>
    size_t query_point(vec2 at, Ids &ids, maybe<c2d_filter> only = {}) const noexcept {
        return c2d_world_query_point(handle_, at.x, at.y, only.pointer, std::data(ids),
                                     std::size(ids));
    }
    /** Likewise. */
    template <class Ids>
    size_t query_shape(const c2d_shape *form, const pose &at, Ids &ids,
                       maybe<c2d_filter> only = {}) const noexcept {
        return c2d_world_query_shape(handle_, form, &at, only.pointer, std::data(ids),
                                     std::size(ids));
    }

    /** One @p result serves any number of moves, and carries the buffers for their lists. */
    bool move(c2d_id id, vec2 motion, maybe<c2d_move_options> options,
              c2d_move_result &result) noexcept {
        return c2d_world_move(handle_, id, motion.x, motion.y, options.pointer, &result);
    }
    std::optional<c2d_move_result> move(c2d_id id, vec2 motion,
                                        maybe<c2d_move_options> options = {}) noexcept {
        move_result result;
        return move(id, motion, options, result) ? std::optional<c2d_move_result>(result)
                                                 : std::nullopt;
    }

  private:
    template <class T> range<T> lent(const T *(*list)(const c2d_world *, size_t *)) const noexcept {
        size_t count = 0;
        const T *first = list(handle_, &count);
        return {first, count};
    }

    c2d_world *handle_;
};

} // namespace c2d

#endif
