/* A convex shape in its own frame, laid out for the vectorised filters. */
#ifndef C2D_CONVEX_CONVEX_DATA_H
#define C2D_CONVEX_CONVEX_DATA_H

#include "convex/part.h"

/* A shape's row and column in the dispatch table, from the simplest. It follows the geometry, not
 * the constructor: a capsule of no length is a circle, and an upright rectangle is a rect. */
typedef enum c2d_tag {
    C2D_TAG_POINT,
    C2D_TAG_CIRCLE,
    C2D_TAG_SEGMENT,       /* two distinct points, with a radius (a capsule) or without */
    C2D_TAG_RECT,          /* an axis-aligned box with area and no radius, from its least corner */
    C2D_TAG_POLYGON,       /* up to eight vertices, with or without a radius */
    C2D_TAG_LARGE_POLYGON, /* more vertices */
    C2D_TAG_LINE,          /* infinite */
    /* The rest are not convex, and set only `tag`, `simd` and a polyline's `radius`. */
    C2D_TAG_CONCAVE,
    C2D_TAG_POLYLINE,
    C2D_TAG_COMPOUND,
    C2D_TAG_TILEMAP,
    C2D_TAG_COUNT
} c2d_tag;

/* How far the centre is from the frame's origin, for the shape's size. The values are bit masks, so
 * that the bitwise or of two is the greater. */
typedef enum c2d_centre_offset {
    C2D_AT_ZERO = 0,
    C2D_NEAR_ZERO = 1,
    C2D_REMOTE = 3
} c2d_centre_offset;

/* Eight edges, measured from the unrounded centre. Spare lanes repeat earlier edges. A capsule
 * has four: its two sides, and between them two of no length that face along it. */
typedef struct c2d_edge_block {
    float x[8], y[8];   /* where the edge starts */
    float nx[8], ny[8]; /* its outward unit normal */
    float length[8];
} c2d_edge_block;

typedef struct c2d_convex {
    uint8_t tag;
    uint8_t simd; /* c2d_simd_level(), kept here so that a query needs no other state */
    uint8_t centre_offset;
    uint8_t lane_count;  /* how many lanes are not repeats, if that fits; */
    uint32_t live_lanes; /* and a bit for each of the first 32 */
    float radius;
    float bounding_radius; /* at least the distance from the centre to any point of the shape */
    c2d_vec2 centre;       /* of the core's bounds, rounded; exact for a circle */
    c2d_vec2 half;   /* half the size of those bounds; for a capsule, half of end minus start */
    float magnitude; /* at least |x| + |y| of every vertex, plus the radius */
    uint32_t count;
    const c2d_edge_block *edge_blocks; /* (count + 7) / 8 of them; none for a circle */
    c2d_box core;                      /* the exact bounds of the core */
    const c2d_vec2 *points;            /* followed by their support table */
    /* The exact stretch of each side of `core` that the core touches, in the order of its fields.
     */
    float face_start[4], face_end[4];
} c2d_convex;

/* The middle of the core's bounds, to within 2^-53 of itself. */
C2D_INLINE c2d_dvec c2d_convex_centre(const c2d_convex *convex) {
    return c2d_scale(c2d_add(c2d_widen(convex->core.min), c2d_widen(convex->core.max)), 0.5);
}

/* The bytes of storage, aligned for floats, that c2d_convex_init() needs. */
size_t c2d_convex_storage_size(uint32_t count);

/* Copies the points, which meet c2d_part's rules, to `storage` and derives the rest. */
void c2d_convex_init(c2d_convex *convex, void *storage, const c2d_vec2 *points, uint32_t count,
                     float radius, bool infinite);

/* The same for a point, quickly. */
void c2d_convex_init_point(c2d_convex *convex, c2d_vec2 *storage, c2d_vec2 point);

/* Sets the fields that a shape which is not convex needs for dispatch. */
void c2d_convex_init_composite(c2d_convex *convex, c2d_tag tag);

C2D_INLINE c2d_part c2d_convex_part(const c2d_convex *convex, const c2d_pose *pose) {
    return (c2d_part){.frame = c2d_frame_of(pose),
                      .points = convex->points,
                      .count = convex->count,
                      .radius = convex->radius,
                      .magnitude = convex->magnitude,
                      .infinite = convex->tag == C2D_TAG_LINE,
                      .has_support_table = true,
                      .ids = {C2D_NO_PART, C2D_NO_PART}};
}

#endif
