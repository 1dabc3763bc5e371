/* The turning sweep of any shape against any other.
 *
 * The search for parts knows only straight paths. So the motion is cut into slices, and each is
 * searched as a straight path with a margin for the turn. A slice that takes in a crowd of parts is
 * halved, so the cost follows what A passes near, and not all that lies within its reach. */
#include "collide/general/turning_sweep.h"

#include "base/angle.h"
#include "base/error.h"
#include "base/pose.h"
#include "spatial/box.h"

/* More pairs of parts than this are a crowd. */
enum { CROWD_OF_PAIRS = 24 };

/* The least slice, as a share of the motion. */
#define THINNEST_SLICE 0x1p-10

double c2d_shape_reach(const c2d_shape *shape) {
    c2d_box box = c2d_shape_extent(shape);
    if (c2d_box_is_empty(box)) {
        return 0;
    }
    c2d_dvec corner = {c2d_max(-box.min.x, box.max.x), c2d_max(-box.min.y, box.max.y)};
    /* A pose may stretch lengths by 5e-5. */
    return c2d_length(corner) * (1 + 0x1p-14);
}

typedef struct slice_search {
    c2d_pair_search search;
    const c2d_operands *pair;
    const c2d_turning *turning;
    double reach; /* from the pivot, of any point of A that can touch B */
    bool any_will_do;

    double from, to;
    double deviation; /* from the straight path, or 0 if a thinner slice would be no better */
    uint32_t pair_count;

    bool found;
    c2d_turning_impact first;
    c2d_part a, b; /* A's stands at the start */
} slice_search;

/* Visits the pairs of parts that come within the tolerance during the slice. */
static bool visit_slice(slice_search *s) {
    const c2d_turning *turning = s->turning;
    c2d_dvec motion = c2d_widen(turning->motion);
    c2d_operands pair = *s->pair;
    c2d_pose middle = c2d_turning_pose(&pair.pa, turning, (s->from + s->to) / 2);
    pair.pa = c2d_turning_pose(&pair.pa, turning, s->from);
    pair.pa.c = middle.c;
    pair.pa.s = middle.s;

    double rounding = 0x1p-22 * (fabsf(pair.pa.x) + (double)fabsf(pair.pa.y) + s->reach);
    double margin = c2d_turn_deviation(s->reach, turning->radians * (s->to - s->from) / 2) +
                    c2d_turning_slack(turning, s->reach) + rounding;
    s->search.scope = (c2d_scope){
        .motion = c2d_narrow(c2d_scale(motion, s->to - s->from)), .limit = 1, .margin = margin};
    return c2d_visit_operands(&pair, &s->search);
}

/* The distance between two of a part's far corners, which is enough to tell small from large. */
static double rough_size(const c2d_part *part) {
    c2d_dvec across = c2d_sub(c2d_widen(part->points[part->count / 2]), c2d_widen(part->points[0]));
    return c2d_norm1(across) + 2.0 * part->radius;
}

static bool sweep_turning_parts(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    slice_search *s = (slice_search *)search;
    if (++s->pair_count > CROWD_OF_PAIRS && s->deviation > c2d_min(rough_size(a), rough_size(b))) {
        return false;
    }
    c2d_part start = c2d_part_at_pose(a, &s->pair->pa);
    c2d_turning_impact impact;
    double to = s->found ? c2d_min(s->first.fraction, s->to) : s->to;
    if (c2d_parts_sweep_turning(&start, s->turning, b, s->from, to, &impact)) {
        s->found = true;
        s->first = impact;
        s->a = start;
        s->b = *b;
        search->scope.limit = (impact.fraction - s->from) / (s->to - s->from);
    }
    return !(s->found && (s->any_will_do || s->first.fraction == s->from));
}

static void find_first_impact(slice_search *s) {
    double spin = fabs(s->turning->radians);
    bool moves = s->turning->motion.x != 0 || s->turning->motion.y != 0;
    /* Turning on the spot, A has been everywhere after one turn. */
    double whole = moves ? 1 : c2d_min(2 * C2D_PI / spin, 1);
    double thinnest = THINNEST_SLICE * whole;
    double end = whole;
    double width = whole;
    s->search.visit = sweep_turning_parts;
    for (s->from = 0; s->from < end && !(s->found && s->any_will_do);) {
        bool can_halve = width > thinnest && spin * thinnest < 1;
        s->to = c2d_min(s->from + width, end);
        s->deviation = can_halve ? c2d_turn_deviation(s->reach, spin * (s->to - s->from) / 2) : 0;
        s->pair_count = 0;
        if (visit_slice(s)) {
            s->from = s->to;
            width *= s->pair_count <= CROWD_OF_PAIRS / 2 ? 2 : 1;
        } else {
            width /= 2;
        }
        end = s->found ? s->first.fraction : end;
    }
}

static bool keep_nearest_parts(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    slice_search *s = (slice_search *)search;
    c2d_part start = c2d_part_at_pose(a, &s->pair->pa);
    c2d_axis axis = c2d_parts_turning_axis(&start, s->turning, b, s->first.fraction);
    if (axis.separation < s->first.axis.separation) {
        s->first.axis = axis;
        s->a = start;
        s->b = *b;
    }
    return true;
}

/* The first pair to come within the tolerance may meet at a seam. The shapes are still a little
 * apart, though, and the line between their nearest points is square to the surface of both. */
static void move_impact_to_surface(slice_search *s) {
    s->from = s->to = s->first.fraction;
    s->search.visit = keep_nearest_parts;
    visit_slice(s);
}

static bool hits_at_start(const c2d_operands *pair, const c2d_turning *turning, c2d_hit *out) {
    bool hit = turning->penetrating ? c2d_shapes_penetrate(pair) : c2d_shapes_overlap(pair);
    return hit && (!out || c2d_shapes_sweep(pair, (c2d_vec2){0, 0}, turning->penetrating, out));
}

static C2D_NOINLINE bool sweep_composites(const c2d_operands *pair, const c2d_turning *turning,
                                          c2d_hit *out) {
    c2d_dvec apart = {(double)pair->pb.x - pair->pa.x, (double)pair->pb.y - pair->pa.y};
    double far_side = c2d_length(apart) + c2d_length(c2d_widen(turning->motion));
    slice_search s = {.pair = pair,
                      .turning = turning,
                      .reach =
                          c2d_min(c2d_shape_reach(pair->a), far_side + c2d_shape_reach(pair->b)),
                      .any_will_do = !out};
    find_first_impact(&s);
    if (s.found && out) {
        move_impact_to_surface(&s);
        c2d_parts_turning_hit(&s.a, turning, &s.b, &s.first, out);
    }
    return s.found;
}

/* Narrows the fractions to those at which the circle round the pivot that holds A meets B's
 * bounding circle, and returns whether any are left. The slack covers the poses' stretch, and is
 * far more than the rounding of the discriminant can take from the radius, 2^-25 of the offset. */
C2D_INLINE bool clip_to_circles(const c2d_operands *pair, c2d_dvec motion, double *from,
                                double *to) {
    const c2d_convex *a = &pair->a->convex;
    const c2d_convex *b = &pair->b->convex;
    c2d_dvec arm = c2d_rotate(c2d_convex_centre(b), (c2d_dvec){pair->pb.c, pair->pb.s});
    c2d_dvec offset = {(double)pair->pb.x - pair->pa.x + arm.x,
                       (double)pair->pb.y - pair->pa.y + arm.y};
    double radius = c2d_length(c2d_convex_centre(a)) + a->bounding_radius + b->bounding_radius;
    radius += 0x1p-12 * (radius + c2d_norm1(offset) + c2d_norm1(arm) + c2d_norm1(motion));
    double outside = c2d_dot(offset, offset) - radius * radius;
    double speed_squared = c2d_dot(motion, motion);
    double closing = c2d_dot(offset, motion);
    double discriminant = closing * closing - speed_squared * outside;
    if (speed_squared == 0 || discriminant < 0) {
        return outside <= 0;
    }
    double root = sqrt(discriminant);
    *from = c2d_max((closing - root) / speed_squared, 0);
    *to = c2d_min((closing + root) / speed_squared, 1);
    return *from <= *to;
}

static bool sweep_convex_turning(const c2d_operands *pair, const c2d_turning *turning,
                                 c2d_hit *out) {
    double from = 0;
    double to = 1;
    if (pair->a->convex.tag != C2D_TAG_LINE && pair->b->convex.tag != C2D_TAG_LINE &&
        !clip_to_circles(pair, c2d_widen(turning->motion), &from, &to)) {
        return false;
    }
    c2d_part a = c2d_convex_part(&pair->a->convex, &pair->pa);
    c2d_part b = c2d_convex_part(&pair->b->convex, &pair->pb);
    c2d_turning_impact impact;
    if (!c2d_parts_sweep_turning(&a, turning, &b, from, to, &impact)) {
        return false;
    }
    if (out && !(impact.fraction == 0 && hits_at_start(pair, turning, out))) {
        c2d_parts_turning_hit(&a, turning, &b, &impact, out);
    }
    return true;
}

bool c2d_shapes_sweep_turning(const c2d_operands *pair, const c2d_turning *turning, c2d_hit *out) {
    if (turning->radians == 0) {
        return c2d_shapes_sweep(pair, turning->motion, turning->penetrating, out);
    }
    /* Convex shapes that overlap at the start stop there, so only they need the exact test. */
    if (!c2d_both_convex(pair)) {
        return hits_at_start(pair, turning, out) || sweep_composites(pair, turning, out);
    }
    return (turning->penetrating && hits_at_start(pair, turning, out)) ||
           sweep_convex_turning(pair, turning, out);
}

bool c2d_check_turning(const char *function, float dx, float dy, float radians, c2d_turning *out) {
    *out = (c2d_turning){.motion = {dx, dy}, .radians = radians};
    return (c2d_in_range(dx) && c2d_in_range(dy) && c2d_in_range(radians)) ||
           (c2d_check_coordinate(function, "dx", dx) && c2d_check_coordinate(function, "dy", dy) &&
            c2d_check_coordinate(function, "radians", radians));
}

bool c2d_sweep_turning(const c2d_shape *a, const c2d_pose *pa, float dx, float dy, float radians,
                       const c2d_shape *b, const c2d_pose *pb, c2d_hit *out) {
    c2d_operands pair;
    c2d_turning turning;
    if (a && b && pa && pb && c2d_pose_is_plain(pa) && c2d_pose_is_plain(pb)) {
        pair = (c2d_operands){.a = a, .b = b, .pa = *pa, .pb = *pb};
    } else if (!c2d_check_operands(__func__, a, pa, b, pb, &pair)) {
        return false;
    }
    if (!c2d_check_turning(__func__, dx, dy, radians, &turning)) {
        return false;
    }
    return radians == 0 ? c2d_sweep(a, pa, dx, dy, b, pb, 0, out)
                        : c2d_shapes_sweep_turning(&pair, &turning, out);
}
