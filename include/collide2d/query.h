/** @file
 * Questions about two shapes, or a shape and a ray. Each works on every kind under any pose.
 *
 * Every yes or no is exact, unless a call says otherwise. No query allocates or keeps a pointer.
 * Each fails on a NULL shape, on a pose that is out of range or is no rotation, and on a number
 * that is not finite or is beyond ::C2D_MAX_COORDINATE. A failure looks like a miss, so check
 * c2d_last_error() once a frame. On a miss or a failure the result is left as it was.
 *
 * Results name *parts*: a tile map's cell (row * cols + col), a compound's child, or the edge of a
 * polyline or a concave polygon. A *subpart* is the next level down, such as a child's edge. Convex
 * shapes have neither. Seams between parts are interior, and no result reports one.
 */
#ifndef C2D_QUERY_H
#define C2D_QUERY_H

#include <collide2d/shape.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A value that a part or a subpart may take. */
enum c2d_part_value {
    /** There is none. It has all 32 bits set. An enum is signed, so C and C++ also get a macro of
     * this name that is a uint32_t; other languages convert the constant. */
    C2D_NO_PART = -1
};
/** @cond */
#define C2D_NO_PART UINT32_MAX
/** @endcond */

/** Tells whether two shapes share a point. Touching counts, and so does containment.
 * @fails As every query does.
 * @threads Any. */
C2D_API bool c2d_overlap(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                         const c2d_pose *pb);

/** Tells whether two shapes more than touch: one meets the other's interior, or passes from one
 * side of it to the other, at a vertex too.
 * @fails As every query does.
 * @threads Any. */
C2D_API bool c2d_penetrates(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                            const c2d_pose *pb);

/** Tells whether every point of @p b is in @p a. An empty shape is in any other.
 *
 * The answer is exact, except where a round part of @p a is one of several that must cover @p b
 * together.
 * @fails As every query does.
 * @threads Any. */
C2D_API bool c2d_contains(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                          const c2d_pose *pb);

/** How two shapes overlap. Moving A by -normal * depth is the shortest way to mere touching. */
typedef struct c2d_contact {
    c2d_vec2 normal;      /**< Unit vector from A to B. */
    float depth;          /**< 0 exactly when the shapes only touch. */
    uint32_t point_count; /**< 1, or 2 where edges face each other. */
    c2d_vec2 points[2];   /**< Where they meet, midway between the two surfaces. */
    uint32_t part_a;      /**< The part of A that the push ends on. */
    uint32_t part_b;      /**< The part of B that the push ends on. */
    uint32_t subpart_a;   /**< The next level down in A. */
    uint32_t subpart_b;   /**< The next level down in B. */
} c2d_contact;

/** Tells whether two shapes overlap and, if so, writes the push that parts the whole of them.
 *
 * The push is the shortest one whenever the search for it meets at most 256 parts; buried deeper,
 * it still separates. Two lines that cross cannot be parted: their depth is infinite, the normal is
 * one of B's and the point is the crossing. @p out may be NULL.
 * @fails As every query does.
 * @threads Any. */
C2D_API bool c2d_collide(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                         const c2d_pose *pb, c2d_contact *out);

/** Lists up to @p capacity contacts, one for each pair of convex parts that overlap, and returns
 * how many there are.
 *
 * They are ordered by A's part and subpart, then B's. No normal points into a seam: a pair takes
 * its shortest push that leads out through the surface, or else the direction of c2d_collide().
 * @fails With 0, as every query does.
 * @threads Any. */
C2D_API size_t c2d_contacts(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                            const c2d_pose *pb, c2d_contact *contacts, size_t capacity);

/** The nearest points of two shapes. Where they overlap, both are one point that they share. */
typedef struct c2d_nearest {
    c2d_vec2 point_a;   /**< On A. */
    c2d_vec2 point_b;   /**< On B. */
    uint32_t part_a;    /**< The part of A that holds its point. */
    uint32_t part_b;    /**< The part of B that holds its point. */
    uint32_t subpart_a; /**< The next level down in A. */
    uint32_t subpart_b; /**< The next level down in B. */
} c2d_nearest;

/** Gives the distance between two shapes: 0 exactly when they overlap, and infinite if one is
 * empty. @p out may be NULL.
 * @fails With a negative number, as every query does.
 * @threads Any. */
C2D_API float c2d_distance(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                           const c2d_pose *pb, c2d_nearest *out);

/** Where a ray or a moving shape (A) first touches its target (B). */
typedef struct c2d_hit {
    float fraction;     /**< How much of the motion comes first, from 0 to 1. */
    c2d_vec2 point;     /**< Where they touch. */
    c2d_vec2 normal;    /**< The target's outward unit normal, or zero: see #started_overlapping. */
    uint32_t part_a;    /**< The part of the moving shape; none for a ray. */
    uint32_t part_b;    /**< The part of the target. */
    uint32_t subpart_a; /**< The next level down in A. */
    uint32_t subpart_b; /**< The next level down in B. */
    /** 1 if the start was already a hit, else 0. The fraction is then 0 and the normal is zero,
     * except that with ::C2D_SWEEP_PENETRATING it is the direction of the shortest push out. */
    uint32_t started_overlapping;
} c2d_hit;

/** Casts a ray from (x, y) to (x + dx, y + dy), ends included, and writes its first hit.
 *
 * With @p out NULL it stops at any hit, which is the quickest test of a line of sight. A ray of no
 * length tests its point.
 * @fails As every query does.
 * @threads Any. */
C2D_API bool c2d_raycast(const c2d_shape *target, const c2d_pose *pose, float x, float y, float dx,
                         float dy, c2d_hit *out);

/** Lists the first @p capacity places where a ray enters the target, in order, and returns how
 * many there are. Crossing a seam is not entering; a start inside is the first.
 * @fails With 0, as every query does.
 * @threads Any. */
C2D_API size_t c2d_raycast_all(const c2d_shape *target, const c2d_pose *pose, float x, float y,
                               float dx, float dy, c2d_hit *hits, size_t capacity);

/** Flags for c2d_sweep(). */
enum c2d_sweep_flag {
    /** Only a path that penetrates is a hit, so a shape may slide along a surface, leave it or
     * graze it. The normal is always a unit vector. */
    C2D_SWEEP_PENETRATING = 1
};

/** Moves @p a by (dx, dy) and writes its first touch with @p b. Nothing is skipped at any speed.
 *
 * @p flags holds ::c2d_sweep_flag bits. @p out may be NULL. No motion tests the start.
 * @fails As every query does, and on an unknown flag.
 * @threads Any. */
C2D_API bool c2d_sweep(const c2d_shape *a, const c2d_pose *pa, float dx, float dy,
                       const c2d_shape *b, const c2d_pose *pb, uint32_t flags, c2d_hit *out);

/** Moves @p a by (dx, dy) while it turns by @p radians about its own origin, both at a steady rate,
 * and writes its first touch with @p b. Any number of turns is allowed, and @p out may be NULL.
 *
 * Angles are not rational, so this query alone is conservative rather than exact. It never misses a
 * touch or reports one late. At the fraction given, the gap is within 1e-5 of the size of the parts
 * that meet plus the way that they travel, arc included, so a graze that near may be a hit. Whether
 * the start overlaps is exact. With no turn it is c2d_sweep().
 * @fails As every query does.
 * @threads Any.
 * @since 1.1 */
C2D_API bool c2d_sweep_turning(const c2d_shape *a, const c2d_pose *pa, float dx, float dy,
                               float radians, const c2d_shape *b, const c2d_pose *pb, c2d_hit *out);

/** Lists up to @p capacity points where the outlines of two shapes meet, ordered by x and then y,
 * and returns how many there are.
 *
 * A straight stretch or an arc that both outlines share gives its two ends, so two lines or circles
 * that coincide give none. A shape without area is its own outline, and a seam is no outline.
 * @fails With 0, as every query does.
 * @threads Any. */
C2D_API size_t c2d_crossings(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                             const c2d_pose *pb, c2d_vec2 *points, size_t capacity);

/** Writes the outward unit normal of any shape's surface, averaged within @p radius of (x, y).
 *
 * Nearer stretches of the surface count for more. So a staircase of pixels gives the normal of the
 * slope that it stands for. Where the surface cancels out, or the shape has no area, the normal
 * points from the shape's nearest point to (x, y). Returns false, and leaves @p out alone, if the
 * shape is further than @p radius or that gives no direction either.
 * @fails As every query does, and if @p radius is not positive.
 * @threads Any.
 * @since 1.1 */
C2D_API bool c2d_smooth_normal(const c2d_shape *shape, const c2d_pose *pose, float x, float y,
                               float radius, c2d_vec2 *out);

#ifdef __cplusplus
}
#endif

#endif
