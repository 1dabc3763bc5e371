/* The dispatch tables of one instruction set. Each entry joins a filter to the general path.
 *
 * A filter takes the simpler form first. The macros below are the one place where A and B are
 * swapped to suit it. */
#include "convex/filter/box.h"
#include "convex/filter/capsule.h"
#include "convex/filter/disc.h"
#include "convex/filter/polygon_contact.h"
#include "convex/filter/polygon_distance.h"
#include "convex/filter/ray.h"
#include "query/dispatch.h"

#define PAIR const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb

C2D_INLINE c2d_view view_of(PAIR, bool swapped) {
    return swapped ? c2d_view_of(&b->convex, pb, &a->convex, pa)
                   : c2d_view_of(&a->convex, pa, &b->convex, pb);
}

C2D_INLINE c2d_view poses_of(PAIR) {
    c2d_view view;
    c2d_view_poses(&view, &a->convex, pa, &b->convex, pb);
    return view;
}

/* A shape at rest on a floor ties every frame, so flush shapes are tried before the general path.
 */

static C2D_NOINLINE bool overlap_flush(PAIR, bool penetrating) {
    c2d_view view = poses_of(a, pa, b, pb);
    c2d_flush flush = c2d_flush_of(&view);
    return flush.verdict.sure ? flush.verdict.hit & !penetrating
                              : c2d_general_overlap(a, pa, b, pb, penetrating);
}

static C2D_NOINLINE bool collide_flush(PAIR, c2d_contact *out) {
    c2d_view view = poses_of(a, pa, b, pb);
    c2d_flush flush = c2d_flush_of(&view);
    if (!flush.verdict.sure) {
        return c2d_general_collide(a, pa, b, pb, out);
    }
    if (flush.verdict.hit) {
        c2d_flush_contact(&view, &flush, out);
    }
    return flush.verdict.hit;
}

static C2D_NOINLINE float distance_flush(PAIR, c2d_nearest *out) {
    c2d_view view = poses_of(a, pa, b, pb);
    c2d_flush flush = c2d_flush_of(&view);
    if (!(flush.verdict.sure & flush.verdict.hit)) {
        return c2d_general_distance(a, pa, b, pb, out);
    }
    if (out) {
        c2d_contact contact;
        c2d_flush_contact(&view, &flush, &contact);
        c2d_write_nearest(out, contact.points[0], contact.points[0]);
    }
    return 0;
}

/* A flush shape that moves along or away from the other does not penetrate it. */
static C2D_NOINLINE bool sweep_flush(const c2d_shape *a, const c2d_pose *pa, float dx, float dy,
                                     const c2d_shape *b, const c2d_pose *pb, uint32_t flags,
                                     c2d_hit *out) {
    c2d_view view = poses_of(a, pa, b, pb);
    uint32_t leaving = c2d_f4_bits(c2d_f4_at_most(c2d_f4_set(-dx, -dy, dx, dy), c2d_f4_splat(0)));
    if (flags && view.valid && c2d_view_is_unrotated(&view) && c2d_in_range(dx) &&
        c2d_in_range(dy) && (c2d_touching_flanks(&view) & leaving) != 0) {
        return false;
    }
    return c2d_general_sweep(a, pa, dx, dy, b, pb, flags, out);
}

#define OVERLAP(name, filter, swapped)                                                             \
    static bool name(PAIR, bool penetrating) {                                                     \
        c2d_view view = view_of(a, pa, b, pb, swapped);                                            \
        c2d_verdict verdict = filter(&view);                                                       \
        return C2D_LIKELY(view.valid && verdict.sure) ? verdict.hit                                \
                                                      : overlap_flush(a, pa, b, pb, penetrating);  \
    }

OVERLAP(overlap_discs, c2d_discs_overlap, false)
OVERLAP(overlap_disc_box, c2d_disc_box_overlap, false)
OVERLAP(overlap_box_disc, c2d_disc_box_overlap, true)
OVERLAP(overlap_disc_polygon, c2d_disc_polygon_overlap, false)
OVERLAP(overlap_polygon_disc, c2d_disc_polygon_overlap, true)
OVERLAP(overlap_capsules, c2d_capsules_overlap, false)
OVERLAP(overlap_capsule_polygon, c2d_capsule_polygon_overlap, false)
OVERLAP(overlap_polygon_capsule, c2d_capsule_polygon_overlap, true)
OVERLAP(overlap_polygons, c2d_polygons_overlap, false)

static bool overlap_boxes(PAIR, bool penetrating) {
    c2d_view view = poses_of(a, pa, b, pb);
    if (view.valid && c2d_view_is_unrotated(&view)) {
        return c2d_unrotated_boxes_overlap(&view, penetrating);
    }
    c2d_view_centres(&view, 0);
    c2d_verdict verdict = c2d_boxes_overlap(&view);
    return C2D_LIKELY(view.valid && verdict.sure) ? verdict.hit
                                                  : c2d_general_overlap(a, pa, b, pb, penetrating);
}

#define WITH_DISC(pair, bearing_of, swapped)                                                       \
    static bool collide_##pair(PAIR, c2d_contact *out) {                                           \
        c2d_view view = view_of(a, pa, b, pb, swapped);                                            \
        c2d_bearing bearing = bearing_of(&view);                                                   \
        c2d_verdict verdict = c2d_bearing_contact(&view, &bearing, swapped, out);                  \
        return C2D_LIKELY(verdict.sure) ? verdict.hit : collide_flush(a, pa, b, pb, out);          \
    }                                                                                              \
    static float distance_##pair(PAIR, c2d_nearest *out) {                                         \
        c2d_view view = view_of(a, pa, b, pb, swapped);                                            \
        c2d_bearing bearing = bearing_of(&view);                                                   \
        float distance;                                                                            \
        c2d_verdict verdict = c2d_bearing_distance(&view, &bearing, swapped, &distance, out);      \
        return C2D_LIKELY(verdict.sure) ? distance : distance_flush(a, pa, b, pb, out);            \
    }

WITH_DISC(discs, c2d_disc_bearing, false)
WITH_DISC(disc_polygon, c2d_polygon_bearing, false)
WITH_DISC(polygon_disc, c2d_polygon_bearing, true)

static bool collide_polygons(PAIR, c2d_contact *out) {
    c2d_view view = view_of(a, pa, b, pb, false);
    c2d_verdict verdict = c2d_polygons_contact(&view, out);
    return C2D_LIKELY(verdict.sure) ? verdict.hit : collide_flush(a, pa, b, pb, out);
}

static float distance_polygons(PAIR, c2d_nearest *out) {
    c2d_view view = view_of(a, pa, b, pb, false);
    float distance;
    c2d_verdict verdict = c2d_polygons_distance(&view, &distance, out);
    return C2D_LIKELY(verdict.sure) ? distance : distance_flush(a, pa, b, pb, out);
}

#define SWEEP(name, filter)                                                                        \
    static bool name(const c2d_shape *a, const c2d_pose *pa, float dx, float dy,                   \
                     const c2d_shape *b, const c2d_pose *pb, uint32_t flags, c2d_hit *out) {       \
        c2d_view view = c2d_view_of_sweep(&a->convex, pa, (c2d_vec2){dx, dy}, &b->convex, pb);     \
        c2d_verdict verdict = filter(&view, (c2d_vec2){dx, dy}, out);                              \
        return C2D_LIKELY(verdict.sure) ? verdict.hit                                              \
                                        : sweep_flush(a, pa, dx, dy, b, pb, flags, out);           \
    }

SWEEP(sweep_discs, c2d_discs_sweep)
SWEEP(sweep_polygons, c2d_polygons_sweep)

#define RAYCAST(name, filter)                                                                      \
    static bool name(const c2d_shape *target, const c2d_pose *pose, float x, float y, float dx,    \
                     float dy, c2d_hit *out) {                                                     \
        c2d_verdict verdict = filter(&target->convex, pose, c2d_f4_set(x, y, dx, dy), out);        \
        return C2D_LIKELY(verdict.sure) ? verdict.hit                                              \
                                        : c2d_general_raycast(target, pose, x, y, dx, dy, out);    \
    }

RAYCAST(raycast_disc, c2d_ray_disc)
RAYCAST(raycast_polygon, c2d_ray_polygon)

/* Rows and columns go by c2d_form. Large polygons, lines and composites take the general path. */
#define REST(general) general, general, general
#define ROW(general)                                                                               \
    { general, general, general, general, REST(general) }
#define TABLE(general, discs, disc_polygon, polygon_disc, polygons)                                \
    {                                                                                              \
        {discs, disc_polygon, disc_polygon, disc_polygon, REST(general)},                          \
            {polygon_disc, polygons, polygons, polygons, REST(general)},                           \
            {polygon_disc, polygons, polygons, polygons, REST(general)},                           \
            {polygon_disc, polygons, polygons, polygons, REST(general)}, ROW(general),             \
            ROW(general), ROW(general)                                                             \
    }

const c2d_kernels C2D_KERNEL(c2d_kernels) = {
    .overlap = {{overlap_discs, overlap_disc_polygon, overlap_disc_box, overlap_disc_polygon,
                 REST(c2d_general_overlap)},
                {overlap_polygon_disc, overlap_capsules, overlap_capsule_polygon,
                 overlap_capsule_polygon, REST(c2d_general_overlap)},
                {overlap_box_disc, overlap_polygon_capsule, overlap_boxes, overlap_polygons,
                 REST(c2d_general_overlap)},
                {overlap_polygon_disc, overlap_polygon_capsule, overlap_polygons, overlap_polygons,
                 REST(c2d_general_overlap)},
                ROW(c2d_general_overlap),
                ROW(c2d_general_overlap),
                ROW(c2d_general_overlap)},
    .collide = TABLE(c2d_general_collide, collide_discs, collide_disc_polygon, collide_polygon_disc,
                     collide_polygons),
    .distance = TABLE(c2d_general_distance, distance_discs, distance_disc_polygon,
                      distance_polygon_disc, distance_polygons),
    .sweep = TABLE(c2d_general_sweep, sweep_discs, sweep_flush, sweep_flush, sweep_polygons),
    .raycast = {raycast_disc, raycast_polygon, raycast_polygon, raycast_polygon,
                REST(c2d_general_raycast)}};
