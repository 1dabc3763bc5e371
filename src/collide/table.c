/* The dispatch tables of one instruction set. Each entry joins a filter to the general path.
 *
 * A filter takes the simpler form first. The macros below are the one place where A and B are
 * swapped to suit it. */
#include "collide/dispatch.h"
#include "collide/simd/box.h"
#include "collide/simd/capsule.h"
#include "collide/simd/disc.h"
#include "collide/simd/polygon_contact.h"
#include "collide/simd/polygon_distance.h"
#include "collide/simd/ray.h"
#include "collide/simd/sweep.h"

#define PAIR const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb
#define SWEEP_ARGUMENTS                                                                            \
    const c2d_shape *a, const c2d_pose *pa, float dx, float dy, const c2d_shape *b,                \
        const c2d_pose *pb, uint32_t flags, c2d_hit *out
#define RAY_ARGUMENTS                                                                              \
    const c2d_shape *target, const c2d_pose *pose, float x, float y, float dx, float dy,           \
        c2d_hit *out

/* How a kernel looks at its pair. A wide one that is linear keeps nothing for each edge, so it
 * takes as many as `lane_count` holds. */
enum { PLAIN = 0, SWAPPED = 1, WIDE = 2, LINEAR = 4 };

C2D_INLINE bool open_poses(c2d_view *view, PAIR, int how) {
    bool wide = (how & WIDE) != 0;
    uint32_t most = (how & LINEAR) ? UINT8_MAX : C2D_MAX_LANES;
    if (wide && (a->convex.count > most || b->convex.count > most)) {
        return false;
    }
    return (how & SWAPPED) ? c2d_view_poses(view, &b->convex, pb, &a->convex, pa, wide)
                           : c2d_view_poses(view, &a->convex, pa, &b->convex, pb, wide);
}

C2D_INLINE bool open_view(c2d_view *view, PAIR, int how) {
    return open_poses(view, a, pa, b, pb, how) && c2d_view_centres(view, C2D_NO_EXTRA);
}

/* A shape at rest on a floor ties every frame, so flush shapes are tried before the general path.
 */

static C2D_NOINLINE bool overlap_flush(PAIR, bool penetrating) {
    c2d_view view;
    c2d_flush flush;
    if (open_poses(&view, a, pa, b, pb, PLAIN) && c2d_find_flush(&view, &flush)) {
        return flush.meet & !penetrating;
    }
    return c2d_general_overlap(a, pa, b, pb, penetrating);
}

static C2D_NOINLINE bool collide_flush(PAIR, c2d_contact *out) {
    c2d_view view;
    c2d_flush flush;
    if (!open_poses(&view, a, pa, b, pb, PLAIN) || !c2d_find_flush(&view, &flush)) {
        return c2d_general_collide(a, pa, b, pb, out);
    }
    if (flush.meet) {
        c2d_flush_contact(&view, &flush, out);
    }
    return flush.meet;
}

static C2D_NOINLINE float distance_flush(PAIR, c2d_nearest *out) {
    c2d_view view;
    c2d_flush flush;
    if (!open_poses(&view, a, pa, b, pb, PLAIN) || !c2d_find_flush(&view, &flush) || !flush.meet) {
        return c2d_general_distance(a, pa, b, pb, out);
    }
    if (out) {
        c2d_contact contact;
        c2d_flush_contact(&view, &flush, &contact);
        c2d_write_nearest(out, c2d_pairs_of(contact.points[0]));
    }
    return 0;
}

/* A flush shape that moves along or away from the other does not penetrate it. */
static C2D_NOINLINE bool sweep_flush(SWEEP_ARGUMENTS) {
    c2d_view view;
    c2d_f4 closing = c2d_f4_set(-dx, -dy, dx, dy);
    if (flags && open_poses(&view, a, pa, b, pb, PLAIN) && c2d_view_is_unrotated(&view) &&
        c2d_f4_all(c2d_lanes_in_range(closing)) &&
        (c2d_touching_flanks(&view) & c2d_f4_bits(c2d_f4_at_most(closing, c2d_f4_splat(0)))) != 0) {
        return false;
    }
    return c2d_general_sweep(a, pa, dx, dy, b, pb, flags, out);
}

/* The body of a kernel: the filter's answer if the view opens and it is sure, or else `otherwise`.
 */
#define FILTER(opens, filter, otherwise)                                                           \
    c2d_view view;                                                                                 \
    if (C2D_LIKELY(opens)) {                                                                       \
        c2d_verdict verdict = filter;                                                              \
        if (C2D_LIKELY(verdict.sure)) {                                                            \
            return verdict.hit;                                                                    \
        }                                                                                          \
    }                                                                                              \
    return otherwise;

#define OVERLAP(pair, filter, how)                                                                 \
    static C2D_NOINLINE bool overlap_##pair(PAIR, bool penetrating) {                              \
        FILTER(open_view(&view, a, pa, b, pb, how), filter(&view),                                 \
               overlap_flush(a, pa, b, pb, penetrating))                                           \
    }

/* These filters are so short that even the flush test would triple the cost of a tie. */
#define OVERLAP_RESTING(pair, filter, how)                                                         \
    static bool overlap_##pair(PAIR, bool penetrating) {                                           \
        FILTER(open_view(&view, a, pa, b, pb, how), or_resting(&view, filter(&view), penetrating), \
               overlap_flush(a, pa, b, pb, penetrating))                                           \
    }

C2D_INLINE c2d_verdict or_resting(const c2d_view *view, c2d_verdict verdict, bool penetrating) {
    return C2D_LIKELY(verdict.sure) ? verdict
                                    : (c2d_verdict){c2d_disc_rests_on_side(view), !penetrating};
}

#define COLLIDE(pair, filter, how)                                                                 \
    static bool collide_##pair(PAIR, c2d_contact *out) {                                           \
        FILTER(open_view(&view, a, pa, b, pb, how), filter, collide_flush(a, pa, b, pb, out))      \
    }

#define DISTANCE(pair, filter, how)                                                                \
    static float distance_##pair(PAIR, c2d_nearest *out) {                                         \
        c2d_view view;                                                                             \
        float distance;                                                                            \
        return C2D_LIKELY(open_view(&view, a, pa, b, pb, how) && (filter))                         \
                   ? distance                                                                      \
                   : distance_flush(a, pa, b, pb, out);                                            \
    }

/* A sweep's view is never swapped, since only A moves: its filter is told where the disc is. */
#define SWEEP(pair, filter, how)                                                                   \
    static C2D_NOINLINE bool sweep_##pair(SWEEP_ARGUMENTS) {                                       \
        c2d_vec2 motion = {dx, dy};                                                                \
        FILTER(open_poses(&view, a, pa, b, pb, (how)&WIDE) && c2d_view_sweep(&view, motion),       \
               filter, sweep_flush(a, pa, dx, dy, b, pb, flags, out))                              \
    }

#define RAYCAST(name, filter, how, otherwise)                                                      \
    static C2D_NOINLINE bool raycast_##name(RAY_ARGUMENTS) {                                       \
        c2d_f4 ray = c2d_f4_set(x, y, dx, dy);                                                     \
        FILTER(open_poses(&view, target, pose, target, pose, how) && c2d_view_ray(&view, ray),     \
               filter(&view, ray, out), otherwise(target, pose, x, y, dx, dy, out))                \
    }

#define WITH_DISC(pair, bearing, at_disc, how)                                                     \
    COLLIDE(pair, c2d_bearing_contact(&view, bearing(&view), (how)&SWAPPED, out), how)             \
    DISTANCE(pair, c2d_bearing_distance(&view, bearing(&view), (how)&SWAPPED, &distance, out),     \
             how)                                                                                  \
    SWEEP(pair, c2d_disc_sweep(&view, (how)&SWAPPED, at_disc, motion, out), how)

#define WITHOUT_DISC(pair, how)                                                                    \
    COLLIDE(pair, c2d_polygons_contact(&view, out), how)                                           \
    DISTANCE(pair, c2d_polygons_distance(&view, &distance, out), how)                              \
    SWEEP(pair, c2d_polygons_sweep(&view, motion, out), how)

WITH_DISC(discs, c2d_disc_bearing, true, PLAIN)
WITH_DISC(disc_polygon, c2d_polygon_bearing, false, PLAIN)
WITH_DISC(polygon_disc, c2d_polygon_bearing, false, SWAPPED)
WITH_DISC(disc_large, c2d_polygon_bearing, false, WIDE | LINEAR)
WITH_DISC(large_disc, c2d_polygon_bearing, false, WIDE | LINEAR | SWAPPED)
WITHOUT_DISC(polygons, PLAIN)
WITHOUT_DISC(large, WIDE)
OVERLAP(large, c2d_polygons_overlap, WIDE)
OVERLAP(disc_polygon, c2d_disc_polygon_overlap, PLAIN)
OVERLAP(polygon_disc, c2d_disc_polygon_overlap, SWAPPED)
OVERLAP(disc_large, c2d_disc_polygon_overlap, WIDE | LINEAR)
OVERLAP(large_disc, c2d_disc_polygon_overlap, WIDE | LINEAR | SWAPPED)
OVERLAP_RESTING(discs, c2d_discs_overlap, PLAIN)
OVERLAP_RESTING(disc_box, c2d_disc_box_overlap, PLAIN)
OVERLAP_RESTING(box_disc, c2d_disc_box_overlap, SWAPPED)
OVERLAP(capsules, c2d_capsules_overlap, PLAIN)
OVERLAP(capsule_polygon, c2d_capsule_polygon_overlap, PLAIN)
OVERLAP(polygon_capsule, c2d_capsule_polygon_overlap, SWAPPED)
COLLIDE(boxes, c2d_boxes_contact(&view, out), PLAIN)
RAYCAST(distant_disc, c2d_ray_distant_disc, PLAIN, c2d_general_raycast)
RAYCAST(disc, c2d_ray_disc, PLAIN, raycast_distant_disc)
RAYCAST(large, c2d_ray_grown, WIDE, c2d_general_raycast)
RAYCAST(polygon, c2d_ray_polygon, PLAIN, raycast_large)

/* Rounded polygons are rare, and would crowd this kernel's registers. */
static bool overlap_polygons(PAIR, bool penetrating) {
    if (C2D_UNLIKELY(a->convex.radius + b->convex.radius > 0)) {
        return overlap_large(a, pa, b, pb, penetrating);
    }
    FILTER(open_view(&view, a, pa, b, pb, PLAIN), c2d_cores_overlap(&view),
           overlap_flush(a, pa, b, pb, penetrating))
}

static bool overlap_boxes(PAIR, bool penetrating) {
    c2d_view view;
    if (C2D_LIKELY(open_poses(&view, a, pa, b, pb, PLAIN))) {
        if (c2d_view_is_unrotated(&view)) {
            return c2d_unrotated_boxes_overlap(&view, penetrating);
        }
        if (C2D_LIKELY(c2d_view_centres(&view, C2D_NO_EXTRA) && c2d_boxes_overlap(&view).sure)) {
            return c2d_boxes_overlap(&view).hit;
        }
    }
    return c2d_general_overlap(a, pa, b, pb, penetrating);
}

static bool sweep_boxes(SWEEP_ARGUMENTS) {
    c2d_vec2 motion = {dx, dy};
    FILTER(open_poses(&view, a, pa, b, pb, PLAIN) && c2d_view_is_unrotated(&view) &&
               c2d_f4_all(c2d_lanes_in_range(c2d_pairs_of(motion))),
           c2d_unrotated_boxes_sweep(&view, motion, out),
           sweep_polygons(a, pa, dx, dy, b, pb, flags, out))
}

/* Rows and columns go by c2d_tag. Lines and composites take the general path. */
/* clang-format off */
#define TABLE(q, disc_box, box_disc, capsules, capsule_polygon, polygon_capsule, boxes)            \
    {ROW(q, discs,        disc_polygon,    disc_box,        disc_polygon,    disc_large),          \
     ROW(q, polygon_disc, capsules,        capsule_polygon, capsule_polygon, large),               \
     ROW(q, box_disc,     polygon_capsule, boxes,           polygons,        large),               \
     ROW(q, polygon_disc, polygon_capsule, polygons,        polygons,        large),               \
     ROW(q, large_disc,   large,           large,           large,           large),               \
     GENERAL_ROW(c2d_general_##q),                                                                 \
     GENERAL_ROW(c2d_general_##q)}
/* clang-format on */
#define ROW(q, disc, capsule, box, polygon, large)                                                 \
    {                                                                                              \
        q##_##disc, q##_##capsule, q##_##box, q##_##polygon, q##_##large, c2d_general_##q,         \
            c2d_general_##q                                                                        \
    }
#define GENERAL_ROW(general)                                                                       \
    { general, general, general, general, general, general, general }

const c2d_kernels C2D_KERNEL(c2d_kernels) = {
    .overlap = TABLE(overlap, disc_box, box_disc, capsules, capsule_polygon, polygon_capsule,
                     boxes),
    .collide = TABLE(collide, disc_polygon, polygon_disc, polygons, polygons, polygons, boxes),
    .distance = TABLE(distance, disc_polygon, polygon_disc, polygons, polygons, polygons, polygons),
    .sweep = TABLE(sweep, disc_polygon, polygon_disc, polygons, polygons, polygons, boxes),
    .raycast = {raycast_disc, raycast_large, raycast_polygon, raycast_polygon, raycast_large,
                c2d_general_raycast, c2d_general_raycast}};
