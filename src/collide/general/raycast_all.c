/* Every entry of a ray into a shape, by repeated ray casts: each sets off from the exact end of the
 * last unbroken interval that the ray spent inside. */
#include "base/error.h"
#include "collide/general/operands.h"
#include "collide/seams/line_clip.h"

typedef struct entry_cast {
    c2d_search search;
    const c2d_part *point;
    c2d_vec2 motion;
    c2d_parametric_line line;
    /* NULL, or the parameter up to which parts have been dealt with. */
    const c2d_line_parameter *behind;
    double start; /* the fraction that the search sets off from */
    c2d_earliest_hit first;
    c2d_line_parameter entry; /* where that is */
} entry_cast;

/* Impacts within rounding of each other may be misordered, so exact intervals order them. */
static bool is_next(entry_cast *c, const c2d_part *part) {
    c2d_line_interval interval;
    if (!c2d_clip_line(&c->line, part, &interval) ||
        (c->behind && c2d_line_parameter_compare(&c->line, &interval.in, c->behind) <= 0)) {
        return false;
    }
    int order = c->first.found ? c2d_line_parameter_compare(&c->line, &interval.in, &c->entry) : -1;
    if (order < 0) {
        c->first.found = false;
        c->entry = interval.in;
    }
    return order <= 0;
}

static bool cast_at_part(c2d_search *search, const c2d_part *part) {
    entry_cast *c = (entry_cast *)search;
    c2d_impact impact;
    if (!c2d_parts_sweep(c->point, c->motion, part, false, &impact) ||
        (impact.started ? c->behind != NULL : !part->infinite && !is_next(c, part))) {
        return true;
    }
    c2d_earliest_hit_offer(&c->first, c->point, c->motion, part, &impact);
    search->scope.limit =
        c2d_clamp(c2d_earliest_hit_limit(&c->first) - c->start + 0x1p-50, 0, search->scope.limit);
    return !impact.started;
}

static bool find_next_entry(entry_cast *c, const c2d_posed_shape *target) {
    c->first.found = false;
    c->start = c->behind ? c->behind->estimate : 0;
    c->search = (c2d_search){
        .scope = {.motion = c->motion, .limit = c2d_clamp(1 - c->start + 0x1p-50, 0, 1)},
        .probe = c->point,
        .visit = cast_at_part};
    if (c->behind) {
        double error;
        c2d_dvec from = c2d_line_parameter_position(&c->line, c->behind, &error);
        c2d_visit_posed_near(target, from, error, &c->search);
    } else {
        c2d_visit_posed(target, &c->search);
    }
    return c->first.found;
}

/* Returns the full count. */
static size_t list_entries(const c2d_posed_shape *target, c2d_vec2 origin, c2d_vec2 motion,
                           c2d_hit *hits, size_t capacity) {
    c2d_part point = c2d_thin_part(&c2d_world_frame, &origin, 1);
    entry_cast c = {.point = &point,
                    .motion = motion,
                    .line = {c2d_part_exact_point(&point, 0), c2d_exact_vec_of(motion)}};
    bool one_at_most = c2d_shape_is_convex(target->shape) || (motion.x == 0 && motion.y == 0);
    c2d_line_interval interval;
    float fraction = 0;
    size_t count = 0;
    while (find_next_entry(&c, target)) {
        c2d_hit hit;
        c2d_parts_hit(&point, motion, &c.first.b, &c.first.impact, &hit);
        /* Rounding must not put two close entries out of order. */
        hit.fraction = fraction = c2d_maxf(hit.fraction, fraction);
        if (count < capacity) {
            hits[count] = hit;
        }
        count++;
        if (one_at_most || !c2d_clip_line(&c.line, &c.first.b, &interval)) {
            break;
        }
        c2d_skip_inside(&c.line, target, C2D_INSIDE_ANY_PART, 1, &interval.out);
        if (interval.out.estimate - interval.out.error > 1) {
            break;
        }
        c.behind = &interval.out;
    }
    return count;
}

size_t c2d_raycast_all(const c2d_shape *target, const c2d_pose *pose, float x, float y, float dx,
                       float dy, c2d_hit *hits, size_t capacity) {
    const char *function = "c2d_raycast_all";
    c2d_pose posed;
    if (!c2d_check_pointer(function, "target", target) ||
        !c2d_check_pose(function, "pose", pose, &posed) ||
        !c2d_check_coordinate(function, "x", x) || !c2d_check_coordinate(function, "y", y) ||
        !c2d_check_coordinate(function, "dx", dx) || !c2d_check_coordinate(function, "dy", dy) ||
        !c2d_check_list(function, "hits", hits, capacity)) {
        return 0;
    }
    return list_entries(&(c2d_posed_shape){.shape = target, .pose = &posed}, (c2d_vec2){x, y},
                        (c2d_vec2){dx, dy}, hits, capacity);
}
