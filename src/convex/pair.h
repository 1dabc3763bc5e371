/* Every query on two parts, of any size, lines included. Decisions are exact; numbers are doubles,
 * good to about 1e-7 of the parts' size plus the gap or path. */
#ifndef C2D_CONVEX_PAIR_H
#define C2D_CONVEX_PAIR_H

#include "convex/part.h"

typedef enum c2d_relation { C2D_APART, C2D_TOUCHING, C2D_PENETRATING } c2d_relation;

c2d_relation c2d_parts_relate(const c2d_part *a, const c2d_part *b);

/* The direction along which two parts are furthest apart, or least deep. */
typedef struct c2d_axis {
    c2d_relation relation;
    c2d_dvec normal; /* unit, from A to B */
    /* The distance, or minus the depth, with the sign of the relation. Crossing lines give minus
     * infinity. */
    double separation;
    c2d_feature feature_a, feature_b; /* of each part, the one that faces the other */
} c2d_axis;

c2d_axis c2d_parts_axis(const c2d_part *a, const c2d_part *b);

/* The same, but quicker for parts that are apart, for which only the relation may be set. */
c2d_axis c2d_parts_overlap_axis(const c2d_part *a, const c2d_part *b);

/* The contact manifold of the axis's features: one point, or the two ends of the
 * stretch where their edges face and overlap. Each point is midway between the two surfaces, with A
 * moved by `shift`. Returns the count. */
uint32_t c2d_parts_contact_points(const c2d_part *a, c2d_dvec shift, const c2d_part *b,
                                  const c2d_axis *axis, c2d_dvec points[2]);

/* The part and subpart to report for a feature. A seam is no edge of the user's, so it takes those
 * of its end which is nearer to the point. */
void c2d_part_ids_near(const c2d_part *part, c2d_feature feature, c2d_dvec point, uint32_t *id,
                       uint32_t *sub_id);

/* A whole public contact, part ids included, for an axis whose relation is not apart. */
void c2d_parts_contact(const c2d_part *a, const c2d_part *b, const c2d_axis *axis,
                       c2d_contact *out);

/* The contact, or false on a miss. */
bool c2d_parts_collide(const c2d_part *a, const c2d_part *b, c2d_contact *out);

/* The distance, 0 for an overlap, and the public nearest points unless `out` is NULL. It is quicker
 * on large parts than going by their axis, since it never needs a depth. */
double c2d_parts_distance(const c2d_part *a, const c2d_part *b, c2d_nearest *out);

/* The public nearest points, part ids included; one shared point if the parts overlap. */
void c2d_parts_nearest(const c2d_part *a, const c2d_part *b, const c2d_axis *axis,
                       c2d_nearest *out);

/* The time of impact: when a moving A first touches B, or begins to penetrate it. */
typedef struct c2d_impact {
    double fraction; /* 0 to 1; exactly 0 only if the parts overlap at the start */
    double error;    /* the fraction is within this of the true one */
    /* The start is already a hit: it overlaps or, if only penetration counts, penetrates. Nothing
     * below is then set. */
    bool started;
    bool at_corner;  /* faces meet there, so other parts may hide the one given */
    c2d_dvec normal; /* B's, unit */
    c2d_feature feature_a, feature_b;
    /* The cosine of the least angle between the reversed motion and the surface at the contact. Of
     * impacts at one moment, the one where this is greatest is on the outside of the parts' union,
     * and not on an internal edge. */
    double surface_score;
} c2d_impact;

/* False on a miss. With `penetrating`, a path that only touches is a miss. */
bool c2d_parts_sweep(const c2d_part *a, c2d_vec2 motion, const c2d_part *b, bool penetrating,
                     c2d_impact *out);

/* The same, as A's position goes straight to another. That motion need not be a float. */
bool c2d_parts_sweep_to(const c2d_part *a, c2d_vec2 position, const c2d_part *b, bool penetrating,
                        c2d_impact *out);

/* The earliest of the impacts offered so far, all for one motion, with its parts. Start it with
 * `found` false. It breaks ties so that a seam is never the answer, even between separate shapes.
 */
typedef struct c2d_earliest_hit {
    bool found;
    c2d_impact impact;
    c2d_part a, b;
} c2d_earliest_hit;

/* Returns whether the impact became the first. */
bool c2d_earliest_hit_offer(c2d_earliest_hit *first, const c2d_part *a, c2d_vec2 motion,
                            const c2d_part *b, const c2d_impact *impact);

/* A fraction beyond which no impact can replace the first. */
C2D_INLINE double c2d_earliest_hit_limit(const c2d_earliest_hit *first) {
    return first->found ? c2d_min(first->impact.fraction + first->impact.error, 1) : 1;
}

/* The public hit for a start that overlaps at `shared`. */
C2D_INLINE c2d_hit c2d_hit_at_start(const c2d_nearest *shared, c2d_vec2 normal) {
    return (c2d_hit){.point = shared->point_a,
                     .normal = normal,
                     .part_a = shared->part_a,
                     .part_b = shared->part_b,
                     .subpart_a = shared->subpart_a,
                     .subpart_b = shared->subpart_b,
                     .started_overlapping = 1};
}

/* A whole public hit, part ids included. A start that is a hit gets a zero normal. */
void c2d_parts_hit(const c2d_part *a, c2d_vec2 motion, const c2d_part *b, const c2d_impact *impact,
                   c2d_hit *out);

#endif
