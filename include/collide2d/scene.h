/** @file
 * Scene queries: questions about all of a world's colliders at once.
 *
 * They see the latest poses, with or without an update, and give the answers of the pair queries in
 * query.h, whose A is the thing asked about and whose B is the collider. Each fails on a NULL world
 * or shape, a bad pose, an invalid filter, and a number that is not finite or is beyond
 * ::C2D_MAX_COORDINATE. A NULL filter is the default. On a miss a result is left as it was. Only
 * c2d_world_visibility() allocates.
 */
#ifndef C2D_SCENE_H
#define C2D_SCENE_H

#include <collide2d/query.h>
#include <collide2d/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What a filter lets through besides solid colliders and blocking tiles, and how it casts. */
enum c2d_filter_flag {
    C2D_FILTER_SENSORS = 1,      /**< Colliders that are sensors. */
    C2D_FILTER_SENSOR_TILES = 2, /**< Tiles that are sensors. */
    /** A ray or a sweep hits a one-way collider or tile only as a mover would: from outside, on a
     * surface that faces its side. Other queries ignore this. @since 1.1 */
    C2D_FILTER_ONE_WAY = 4,
    /** A ray or a sweep leaves any surface that it starts on, to within rounding, and hits it only
     * by heading into it. Other queries ignore this.
     *
     * c2d_world_raycast() then puts c2d_hit::point just short of the surface, and c2d_world_sweep()
     * does the same with the start plus c2d_hit::fraction of the motion. After a miss, the start
     * plus the motion is clear. So casts that each go on from the last never stick, and never pass
     * a wall, however thin. @since 1.1 */
    C2D_FILTER_SKIP_START = 8
};

/** Tells whether a query may see a collider that the rest of its filter admits.
 *
 * It is asked about colliders near the query, in no fixed order and perhaps several times, and must
 * answer alike. It may query the world, but may not change it or its tile maps.
 * @since 1.1 */
typedef bool (*c2d_query_filter)(void *context, c2d_id id, uint64_t user_data);

/** Which enabled colliders and tiles a query sees. Start from c2d_filter_init(). */
typedef struct c2d_filter {
    uint32_t size;  /**< The struct's size in bytes. */
    uint32_t flags; /**< ::c2d_filter_flag bits. Default: 0. */
    /** A collider's category must share a bit with this. All bits, the default, admit any. */
    uint64_t mask;
    /** In a tile map that passes, so must a tile's. All bits, the default, admit any. */
    uint64_t tile_mask;
    uint64_t group; /**< 0 (the default), or a group to leave out. */
    c2d_id ignore;  /**< 0 (the default), or a collider to leave out. It may be stale. */
    /** NULL (the default), or what has the last word on each collider. @since 1.1 */
    c2d_query_filter accept;
    void *accept_context; /**< Passed to #accept. @since 1.1 */
} c2d_filter;

/** Where a ray or a moving shape touches a collider. */
typedef struct c2d_world_hit {
    c2d_id id;   /**< The collider. */
    c2d_hit hit; /**< As the pair query gives it. */
} c2d_world_hit;

/** The collider nearest a shape. */
typedef struct c2d_world_nearest {
    c2d_id id;           /**< The collider. */
    float distance;      /**< 0 exactly when they overlap. */
    uint32_t reserved;   /**< Zero. */
    c2d_nearest nearest; /**< As c2d_distance() gives it. */
} c2d_world_nearest;

/** Sets the defaults in @p filter, whose size in bytes is @p size.
 * @fails On NULL or a size too small to hold itself.
 * @threads Any. */
C2D_API bool c2d_filter_init(c2d_filter *filter, size_t size);

/** Lists the first @p capacity colliders that hold a point, by ascending id, and returns how many
 * there are.
 * @fails With 0, as every scene query does.
 * @threads Any, while none changes the world. */
C2D_API size_t c2d_world_query_point(const c2d_world *world, float x, float y,
                                     const c2d_filter *filter, c2d_id *ids, size_t capacity);

/** Lists, as c2d_world_query_point() does, the colliders whose shapes overlap the box with these
 * opposite corners.
 * @fails With 0, as every scene query does.
 * @threads Any, while none changes the world. */
C2D_API size_t c2d_world_query_box(const c2d_world *world, float x1, float y1, float x2, float y2,
                                   const c2d_filter *filter, c2d_id *ids, size_t capacity);

/** Lists, as c2d_world_query_point() does, the colliders that overlap a shape.
 * @fails With 0, as every scene query does.
 * @threads Any, while none changes the world. */
C2D_API size_t c2d_world_query_shape(const c2d_world *world, const c2d_shape *shape,
                                     const c2d_pose *pose, const c2d_filter *filter, c2d_id *ids,
                                     size_t capacity);

/** Casts a ray from (x, y) to (x + dx, y + dy), ends included, and writes its first hit.
 *
 * With @p out NULL it stops at any hit. Of colliders hit at one moment, the one whose surface faces
 * the ray wins, so a seam between two is not reported; then the least id does.
 * @fails As every scene query does.
 * @threads Any, while none changes the world. */
C2D_API bool c2d_world_raycast(const c2d_world *world, float x, float y, float dx, float dy,
                               const c2d_filter *filter, c2d_world_hit *out);

/** Lists the first @p capacity colliders that a ray hits, each once with its first hit, by fraction
 * and then id, and returns how many there are.
 * @fails With 0, as every scene query does.
 * @threads Any, while none changes the world. */
C2D_API size_t c2d_world_raycast_all(const c2d_world *world, float x, float y, float dx, float dy,
                                     const c2d_filter *filter, c2d_world_hit *hits,
                                     size_t capacity);

/** Moves a shape by (dx, dy) and writes its first hit, chosen as c2d_world_raycast() chooses.
 *
 * @p flags holds ::c2d_sweep_flag bits, which apply to each collider by itself. @p out may be NULL.
 * @fails As every scene query does, and on an unknown flag.
 * @threads Any, while none changes the world. */
C2D_API bool c2d_world_sweep(const c2d_world *world, const c2d_shape *shape, const c2d_pose *pose,
                             float dx, float dy, uint32_t flags, const c2d_filter *filter,
                             c2d_world_hit *out);

/** Lists the first @p capacity colliders that a shape hits as it moves and turns, each once with
 * the hit that c2d_sweep_turning() gives, by fraction and then id, and returns how many there are.
 *
 * With no turn it lists all that a straight sweep hits.
 * @fails With 0, as every scene query does, and if it turns with ::C2D_FILTER_ONE_WAY or
 * ::C2D_FILTER_SKIP_START.
 * @threads Any, while none changes the world.
 * @since 1.1 */
C2D_API size_t c2d_world_sweep_turning_all(const c2d_world *world, const c2d_shape *shape,
                                           const c2d_pose *pose, float dx, float dy, float radians,
                                           const c2d_filter *filter, c2d_world_hit *hits,
                                           size_t capacity);

/** Finds the collider nearest a shape, within @p max_distance, which may be infinite. Of those
 * equally near, the least id wins. @p out may be NULL.
 * @fails As every scene query does, and if @p max_distance is negative.
 * @threads Any, while none changes the world. */
C2D_API bool c2d_world_query_nearest(const c2d_world *world, const c2d_shape *shape,
                                     const c2d_pose *pose, float max_distance,
                                     const c2d_filter *filter, c2d_world_nearest *out);

/** Lists up to @p capacity vertices of the region seen from (x, y) within @p radius, and returns
 * how many there are.
 *
 * They run counterclockwise (from +x toward +y), and make a triangle fan with the viewpoint. No
 * light passes between shapes that touch. Curves become chords, on the lit side and within
 * @p tolerance. A viewpoint in or on a collider sees nothing, and gives 0.
 * @fails With 0, as every scene query does, if @p radius is not positive or @p tolerance is under a
 * millionth of it, or if memory runs out.
 * @threads Any, while none changes the world. */
C2D_API size_t c2d_world_visibility(const c2d_world *world, float x, float y, float radius,
                                    float tolerance, const c2d_filter *filter, c2d_vec2 *points,
                                    size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
