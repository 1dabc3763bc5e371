/* A convex piece of a shape, placed in the world: what every query is reduced to. */
#ifndef C2D_CONVEX_PART_H
#define C2D_CONVEX_PART_H

#include "exact/predicates.h"

#include <collide2d/query.h>

/* Marks an edge label whose edge is a diagonal of a polygon's convex partition. */
#define C2D_LABEL_SEAM 0x80000000U

/* A core grown by a radius. The core is a point, two distinct points, or a strictly convex polygon
 * stored counterclockwise. A part is a plain value that borrows its arrays from a shape. */
typedef struct c2d_part {
    c2d_frame frame;
    const c2d_vec2 *points;
    uint32_t count;
    float radius;
    /* At least |x| + |y| of every stored point, for error bounds. */
    float magnitude;
    /* The frame mirrors, so the points are read backward to stay counterclockwise in the world. */
    bool mirrored;
    /* The core is the whole line through its two points, and has no radius. */
    bool infinite;
    /* The points, if they are many, are followed in memory by their support table. */
    bool has_support_table;

    /* Its feature ids, outermost first: part and subpart, or C2D_NO_PART. */
    uint32_t ids[2];
    /* NULL, or for a piece of a polygon one label per stored point: the number of a user's edge
     * that meets the point. Without C2D_LABEL_SEAM, it is the edge from there to the next stored
     * point. The label fills the first of `ids` that is none. */
    const uint32_t *labels;
} c2d_part;

C2D_INLINE uint32_t c2d_part_next(const c2d_part *part, uint32_t i) {
    return i + 1 < part->count ? i + 1 : 0;
}

C2D_INLINE uint32_t c2d_part_previous(const c2d_part *part, uint32_t i) {
    return (i ? i : part->count) - 1;
}

/* Vertices are numbered counterclockwise in the world. Edge i runs from vertex i to the next. */
C2D_INLINE c2d_vec2 c2d_part_point(const c2d_part *part, uint32_t i) {
    return part->points[part->mirrored ? part->count - 1 - i : i];
}

C2D_INLINE c2d_exact_point c2d_part_exact_point(const c2d_part *part, uint32_t i) {
    return (c2d_exact_point){&part->frame, c2d_part_point(part, i)};
}

/* Vertex i in the world, rounded. */
C2D_INLINE c2d_dvec c2d_part_vertex(const c2d_part *part, uint32_t i) {
    return c2d_frame_place(&part->frame, c2d_part_point(part, i));
}

/* Edge i in the world, to within 2^-51 of its own length. */
C2D_INLINE c2d_dvec c2d_part_edge(const c2d_part *part, uint32_t i) {
    return c2d_frame_turn(&part->frame,
                          c2d_sub(c2d_widen(c2d_part_point(part, c2d_part_next(part, i))),
                                  c2d_widen(c2d_part_point(part, i))));
}

C2D_INLINE c2d_exact_vec c2d_part_exact_edge(const c2d_part *part, uint32_t i) {
    return c2d_exact_vec_between(c2d_part_exact_point(part, i),
                                 c2d_part_exact_point(part, c2d_part_next(part, i)));
}

C2D_INLINE bool c2d_part_has_area(const c2d_part *part) {
    return part->count > 2 || part->radius > 0;
}

/* A part without ids from points that already meet the rules above. */
c2d_part c2d_part_of(const c2d_vec2 *points, uint32_t count, float radius, const c2d_pose *pose);

/* Vertex `index` of a part, or its edge `index`. */
typedef struct c2d_feature {
    uint32_t index;
    bool is_edge;
} c2d_feature;

/* Whether edge i is a diagonal of a polygon's convex partition. */
bool c2d_part_edge_is_seam(const c2d_part *part, uint32_t i);

/* The part and subpart that a result reports for a feature. */
void c2d_part_feature_ids(const c2d_part *part, c2d_feature feature, uint32_t *id,
                          uint32_t *sub_id);

#endif
