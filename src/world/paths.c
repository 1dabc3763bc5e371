/* Recording true paths, and reading any path back. */
#include "world/paths.h"

#include "base/angle.h"
#include "collide/general/turning_sweep.h"
#include "world/broadphase/fat_aabb.h"
#include "world/family.h"

#include <string.h>

static bool same_place(c2d_vec2 a, c2d_vec2 b) { return a.x == b.x && a.y == b.y; }

static double leg_length(c2d_vec2 from, c2d_vec2 to) {
    return c2d_length(c2d_sub(c2d_widen(to), c2d_widen(from)));
}

static void extend_path(c2d_collider_path *path, c2d_vec2 point) {
    uint32_t last = path->count - 1;
    if (!same_place(point, path->points[last])) {
        path->points[path->count] = point;
        path->times[path->count++] = path->times[last] + leg_length(path->points[last], point);
    }
}

bool c2d_has_travelled(const c2d_world *world, uint32_t slot, uint32_t frame) {
    const c2d_proxy *proxy = &world->proxies[slot];
    if (!(proxy->flags & C2D_PROXY_FAST) || (world->histories[slot] & C2D_HISTORY_FRAME) != frame) {
        return false;
    }
    const c2d_trace *trace = c2d_sparse_find(&world->traces, slot);
    return !same_place(world->starts[slot], (c2d_vec2){proxy->x, proxy->y}) ||
           (trace &&
            (trace->count > 0 || !same_place(trace->start_rotation, world->rotations[slot])));
}

void c2d_read_path(const c2d_world *world, uint32_t slot, uint32_t frame, c2d_collider_path *out) {
    const c2d_proxy *proxy = &world->proxies[slot];
    c2d_vec2 position = {proxy->x, proxy->y};
    bool has_path = c2d_has_travelled(world, slot, frame);
    const c2d_trace *trace = has_path ? c2d_sparse_find(&world->traces, slot) : NULL;
    out->count = 1;
    out->points[0] = has_path ? world->starts[slot] : position;
    out->times[0] = out->turn = 0;
    for (uint32_t i = 0; trace && i < trace->count; i++) {
        extend_path(out, trace->corners[i]);
    }
    extend_path(out, position);
    if (out->count == 1) {
        out->points[out->count++] = position;
    }
    for (uint32_t i = 1; i + 1 < out->count; i++) {
        out->times[i] /= out->times[out->count - 1];
    }
    out->times[out->count - 1] = 1;
    if (trace && !(proxy->flags & C2D_PROXY_DISC) &&
        !same_place(trace->start_rotation, world->rotations[slot])) {
        c2d_dvec from = c2d_widen(trace->start_rotation);
        c2d_dvec to = c2d_widen(world->rotations[slot]);
        out->turn = c2d_angle_of((c2d_dvec){c2d_dot(from, to), c2d_cross(from, to)});
    }
}

void c2d_start_path(c2d_world *world, uint32_t slot, const c2d_pose *from) {
    c2d_motion_history *history = &world->histories[slot];
    *history =
        (c2d_motion_history)((*history & ~(uint32_t)C2D_HISTORY_FRAME) | world->counters.frame);
    world->starts[slot] = (c2d_vec2){from->x, from->y};
    c2d_trace *trace = c2d_sparse_find(&world->traces, slot);
    if (trace) {
        trace->count = 0;
        trace->start_rotation = (c2d_vec2){from->c, from->s};
    }
}

/* The slack is far more than the tolerance of a turning sweep, and than the rounding of a pose part
 * of the way along, and covers that of these sums too. */
c2d_box c2d_special_box(const c2d_world *world, uint32_t slot) {
    c2d_collider_path path;
    c2d_read_path(world, slot, world->counters.frame, &path);
    c2d_box box = c2d_tight_box(world, slot);
    c2d_box span = c2d_box_of_points(path.points, path.count);
    c2d_dvec end = c2d_widen(path.points[path.count - 1]);
    double room = c2d_settings_of(world, slot)->margin;
    if (path.turn != 0) {
        double reach = c2d_min(c2d_shape_reach(world->shapes[slot]), C2D_DYNAMIC_BVH_EXTENT);
        room += c2d_turn_deviation(reach, path.turn) + C2D_BOX_SLACK * reach;
    }
    room += C2D_BOX_SLACK * (room + c2d_box_longer_side(span)) + 0x1p-21 * c2d_box_magnitude(span);
    c2d_dvec low = c2d_add(c2d_widen(box.min), c2d_sub(c2d_widen(span.min), end));
    c2d_dvec high = c2d_add(c2d_widen(box.max), c2d_sub(c2d_widen(span.max), end));
    return c2d_box_clamped(c2d_box_around(c2d_sub(low, (c2d_dvec){room, room}),
                                          c2d_add(high, (c2d_dvec){room, room})));
}

/* Of a full trace and one more point, drops the corner that shortens the path least. */
static void cut_slightest_corner(c2d_trace *trace, c2d_vec2 start, c2d_vec2 next) {
    uint32_t slightest = 0;
    double least = INFINITY;
    for (uint32_t i = 0; i < trace->count; i++) {
        c2d_vec2 before = i > 0 ? trace->corners[i - 1] : start;
        c2d_vec2 after = i + 1 < trace->count ? trace->corners[i + 1] : next;
        double detour = leg_length(before, trace->corners[i]) +
                        leg_length(trace->corners[i], after) - leg_length(before, after);
        slightest = detour < least ? i : slightest;
        least = c2d_min(detour, least);
    }
    trace->count--;
    memmove(&trace->corners[slightest], &trace->corners[slightest + 1],
            (trace->count - slightest) * sizeof *trace->corners);
}

static void add_corner(c2d_trace *trace, c2d_vec2 start, c2d_vec2 corner) {
    if (same_place(corner, trace->count ? trace->corners[trace->count - 1] : start)) {
        return;
    }
    if (trace->count == C2D_MAX_PATH_CORNERS + 1) {
        cut_slightest_corner(trace, start, corner);
    }
    trace->corners[trace->count++] = corner;
}

/* The collider, which is the mover or is attached to it, is at the end of the move already. */
static void trace_one(c2d_world *world, uint32_t slot, const c2d_vec2 *path, uint32_t count) {
    c2d_trace *trace = c2d_sparse_find(&world->traces, slot);
    if (!trace) {
        return;
    }
    c2d_pose pose = c2d_pose_of(world, slot);
    if (!c2d_has_moved(world, slot)) {
        c2d_start_path(world, slot, &pose);
    }
    c2d_dvec offset = c2d_sub((c2d_dvec){pose.x, pose.y}, c2d_widen(path[count - 1]));
    for (uint32_t i = 0; i + 1 < count; i++) {
        c2d_dvec corner = c2d_add(c2d_widen(path[i]), offset);
        corner = (c2d_dvec){c2d_clamp(corner.x, -C2D_MAX_COORDINATE, C2D_MAX_COORDINATE),
                            c2d_clamp(corner.y, -C2D_MAX_COORDINATE, C2D_MAX_COORDINATE)};
        add_corner(trace, world->starts[slot], c2d_narrow(corner));
    }
    add_corner(trace, world->starts[slot], (c2d_vec2){pose.x, pose.y});
    c2d_refit_box(world, slot);
}

void c2d_world_trace_move(c2d_world *world, c2d_id id, const c2d_vec2 *path, uint32_t count) {
    uint32_t top = c2d_slot_of_id(id);
    for (uint32_t slot = top; slot != C2D_NO_SLOT; slot = c2d_next_below(world, slot, top)) {
        trace_one(world, slot, path, count);
    }
}
