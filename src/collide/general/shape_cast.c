/* Sweeps of any shape against any other, and rays, which are swept points. */
#include "base/error.h"
#include "collide/seams/internal_edges.h"
#include "collide/seams/junction.h"
#include "collide/table.h"

typedef struct earliest {
    c2d_pair_search search;
    bool penetrating;
    bool any_will_do;
    c2d_earliest_hit first;
} earliest;

static bool sweep_parts(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    earliest *state = (earliest *)search;
    c2d_impact impact;
    if (!c2d_parts_sweep(a, search->scope.motion, b, state->penetrating, &impact)) {
        return true;
    }
    c2d_earliest_hit_offer(&state->first, a, search->scope.motion, b, &impact);
    search->scope.limit = c2d_earliest_hit_limit(&state->first);
    return !state->any_will_do && !impact.started;
}

/* The start penetrates: the normal is the way out. */
static void report_penetrating_start(const c2d_operands *pair, c2d_hit *out) {
    c2d_contact contact;
    c2d_nearest shared;
    c2d_shapes_collide(pair, &contact);
    c2d_shapes_distance(pair, 0, &shared);
    *out = c2d_hit_at_start(&shared, c2d_narrow(c2d_neg(c2d_widen(contact.normal))));
}

static bool sweep_convex(const c2d_operands *pair, c2d_vec2 motion, bool penetrating,
                         c2d_hit *out) {
    c2d_part a = c2d_convex_part(&pair->a->convex, &pair->pa);
    c2d_part b = c2d_convex_part(&pair->b->convex, &pair->pb);
    c2d_impact impact;
    if (!c2d_parts_sweep(&a, motion, &b, penetrating, &impact)) {
        return false;
    }
    if (out && impact.started && penetrating) {
        report_penetrating_start(pair, out);
    } else if (out) {
        c2d_parts_hit(&a, motion, &b, &impact, out);
    }
    return true;
}

bool c2d_shapes_sweep(const c2d_operands *pair, c2d_vec2 motion, bool penetrating, c2d_hit *out) {
    if (c2d_both_convex(pair)) {
        return sweep_convex(pair, motion, penetrating, out);
    }
    earliest state;
    state.search = (c2d_pair_search){.scope = {.motion = motion, .limit = 1}, .visit = sweep_parts};
    state.penetrating = penetrating;
    state.any_will_do = !out;
    state.first.found = false;
    c2d_visit_operands(pair, &state.search);

    c2d_earliest_hit *first = &state.first;
    bool started = first->found && first->impact.started;
    if (penetrating && !started && (out || !first->found) && c2d_has_junctions(pair)) {
        started = c2d_shapes_penetrate(pair);
        if (!started && (motion.x != 0 || motion.y != 0)) {
            c2d_junctions_sweep(pair, motion, first);
        }
    }
    if (out && started && penetrating) {
        report_penetrating_start(pair, out);
    } else if (out && first->found) {
        if (penetrating && first->impact.at_corner) {
            c2d_correct_internal_edge(pair, motion, first);
        }
        c2d_parts_hit(&first->a, motion, &first->b, &first->impact, out);
    }
    return started || first->found;
}

bool c2d_sweep_general(const c2d_shape *a, const c2d_pose *pa, float dx, float dy,
                       const c2d_shape *b, const c2d_pose *pb, uint32_t flags, c2d_hit *out) {
    const char *function = "c2d_sweep";
    c2d_operands pair;
    if (!c2d_check_operands(function, a, pa, b, pb, &pair) ||
        !c2d_check_coordinate(function, "dx", dx) || !c2d_check_coordinate(function, "dy", dy)) {
        return false;
    }
    if (flags > C2D_SWEEP_PENETRATING) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "flags has unknown bits (0x%X)",
                        (unsigned)flags);
    }
    return c2d_shapes_sweep(&pair, (c2d_vec2){dx, dy}, flags != 0, out);
}

void c2d_ray_origin(c2d_shape *shape, c2d_vec2 origin) {
    c2d_convex_init_point(&shape->convex, origin);
}

bool c2d_raycast_general(const c2d_shape *target, const c2d_pose *pose, float x, float y, float dx,
                         float dy, c2d_hit *out) {
    const char *function = "c2d_raycast";
    c2d_shape origin;
    c2d_operands pair = {.a = &origin, .b = target, .pa = {0, 0, 1, 0}};
    if (!c2d_check_pointer(function, "target", target) ||
        !c2d_check_pose(function, "pose", pose, &pair.pb) ||
        !c2d_check_coordinate(function, "x", x) || !c2d_check_coordinate(function, "y", y) ||
        !c2d_check_coordinate(function, "dx", dx) || !c2d_check_coordinate(function, "dy", dy)) {
        return false;
    }
    c2d_ray_origin(&origin, (c2d_vec2){x, y});
    return c2d_shapes_sweep(&pair, (c2d_vec2){dx, dy}, false, out);
}
