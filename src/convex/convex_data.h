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
    /* The rest are not convex, and set only `tag`, `simd`, `kind` and a polyline's `radius`. */
    C2D_TAG_CONCAVE,
    C2D_TAG_POLYLINE,
    C2D_TAG_COMPOUND,
    C2D_TAG_TILEMAP,        /* or a bitmap whose first pixel starts at zero */
    C2D_TAG_SHIFTED_BITMAP, /* any other */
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
    float length[8];    /* a rect has none: its bounds give them */
} c2d_edge_block;

/* The most vertices that get edge blocks. */
enum { C2D_MAX_SHORT_COUNT = UINT8_MAX };

/* What every query reads first. It holds no pointer, so the processor can fetch the rest without
 * waiting for it. The rest follows in memory:
 *
 *   one vertex    nothing: the vertex is `core.min`
 *   up to 255     an edge block for every eight vertices, the vertices, and their support table
 *   more          a c2d_long_core, the vertices, and their support table
 *
 * So a c2d_convex is never copied, unless it has one vertex. */
typedef struct c2d_convex {
    uint8_t tag;
    uint8_t simd;        /* c2d_simd_level(), kept here so that a query needs no other state */
    uint8_t short_count; /* the number of vertices, or 0 if they are too many */
    uint8_t centre_offset : 2;
    /* The handle's own: its c2d_input_form, its c2d_kind, and a count that starts at 1. */
    uint8_t input_form : 2, kind : 4;
    volatile int32_t references;
    float radius;
    float bounding_radius; /* at least the distance from the centre to any point of the shape */
    c2d_box core;          /* the exact bounds of the core */
} c2d_convex;

/* The exact stretch of one side of its bounds that a core touches. */
typedef struct c2d_face {
    float start, end;
} c2d_face;

typedef struct c2d_long_core {
    uint32_t count;
    c2d_face faces[4];
} c2d_long_core;

C2D_INLINE const void *c2d_convex_storage(const c2d_convex *convex) { return convex + 1; }

/* The number of vertices. */
C2D_INLINE uint32_t c2d_convex_count(const c2d_convex *convex) {
    const c2d_long_core *long_core = c2d_convex_storage(convex);
    return C2D_LIKELY(convex->short_count != 0) ? convex->short_count : long_core->count;
}

/* For 2 to C2D_MAX_SHORT_COUNT vertices: the edge blocks, and the vertices after `blocks` of them.
 */
C2D_INLINE const c2d_edge_block *c2d_convex_edges(const c2d_convex *convex) {
    return c2d_convex_storage(convex);
}
C2D_INLINE const c2d_vec2 *c2d_points_after_edges(const c2d_convex *convex, uint32_t blocks) {
    const void *end = c2d_convex_edges(convex) + blocks;
    return (const c2d_vec2 *)end - (convex->tag == C2D_TAG_RECT ? 4 : 0);
}

C2D_INLINE const c2d_vec2 *c2d_convex_points(const c2d_convex *convex) {
    if (convex->short_count > 1) {
        return c2d_points_after_edges(convex, (convex->short_count + 7U) / 8);
    }
    const c2d_long_core *long_core = c2d_convex_storage(convex);
    return convex->short_count == 1 ? &convex->core.min : (const void *)(long_core + 1);
}

/* The middle of the core's bounds, to within 2^-53 of itself. */
C2D_INLINE c2d_dvec c2d_convex_centre(const c2d_convex *convex) {
    return c2d_scale(c2d_add(c2d_widen(convex->core.min), c2d_widen(convex->core.max)), 0.5);
}

/* The same, rounded to floats. It is exact for a circle. */
C2D_INLINE c2d_vec2 c2d_convex_rounded_centre(const c2d_convex *convex) {
    const c2d_box *box = &convex->core;
    return (c2d_vec2){0.5F * (box->min.x + box->max.x), 0.5F * (box->min.y + box->max.y)};
}

/* Half the size of the core's bounds, rounded. */
C2D_INLINE c2d_vec2 c2d_convex_half_size(const c2d_convex *convex) {
    const c2d_box *box = &convex->core;
    return (c2d_vec2){0.5F * (box->max.x - box->min.x), 0.5F * (box->max.y - box->min.y)};
}

/* From the middle of a segment to its end, rounded. */
C2D_INLINE c2d_vec2 c2d_segment_half_vector(const c2d_convex *segment) {
    const c2d_edge_block *edges = c2d_convex_edges(segment);
    return (c2d_vec2){edges->x[1], edges->y[1]};
}

/* At least |x| + |y| of every vertex, plus the radius. The factor covers three roundings. */
C2D_INLINE float c2d_convex_magnitude(const c2d_convex *convex) {
    const c2d_box *box = &convex->core;
    float sum = c2d_maxf(-box->min.x, box->max.x) + c2d_maxf(-box->min.y, box->max.y);
    return (sum + convex->radius) * (1 + 0x1p-22F);
}

/* The bytes that must follow a c2d_convex of these points. */
size_t c2d_convex_storage_size(const c2d_vec2 *points, uint32_t count, float radius);

/* Copies the points, which meet c2d_part's rules, to the storage after `convex` and derives the
 * rest. `kind` is a c2d_kind. */
void c2d_convex_init(c2d_convex *convex, int32_t kind, const c2d_vec2 *points, uint32_t count,
                     float radius);

/* The same for a point, quickly. */
void c2d_convex_init_point(c2d_convex *convex, c2d_vec2 point);

/* Sets the fields that a shape which is not convex needs. */
void c2d_convex_init_composite(c2d_convex *convex, int32_t kind, c2d_tag tag);

C2D_INLINE c2d_part c2d_convex_part(const c2d_convex *convex, const c2d_pose *pose) {
    return (c2d_part){.frame = c2d_frame_of(pose),
                      .points = c2d_convex_points(convex),
                      .count = c2d_convex_count(convex),
                      .radius = convex->radius,
                      .magnitude = c2d_convex_magnitude(convex),
                      .infinite = convex->tag == C2D_TAG_LINE,
                      .has_support_table = true,
                      .ids = {C2D_NO_PART, C2D_NO_PART}};
}

#endif
