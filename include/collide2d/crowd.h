/** @file
 * Crowds: pushing overlapping colliders apart, with no masses or forces.
 */
#ifndef C2D_CROWD_H
#define C2D_CROWD_H

#include <collide2d/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Limits on separation. @since 1.1 */
enum c2d_separate_limit {
    C2D_MAX_SEPARATE_PASSES = 256 /**< The greatest c2d_separate_options::passes. */
};

/** How to separate. Start from c2d_separate_options_init(). @since 1.1 */
typedef struct c2d_separate_options {
    uint32_t size;  /**< The struct's size in bytes. */
    uint32_t flags; /**< There are none yet. Default: 0. */
    /** How many times each contact is worked on. More hold a deeper crowd apart. Default: 16. */
    uint32_t passes;
    /** The furthest that a collider moves in one call, but for rounding. A small one makes a crowd
     * soft. None goes further than its own radius in any case. Default: infinity. */
    float max_push;
    /** NULL (the default) for equal weights, or a positive one for each id. Two colliders give way
     * in the inverse ratio of their weights, and one of infinite weight never moves. */
    const float *weights;
} c2d_separate_options;

/** Sets the defaults in @p options, whose size in bytes is @p size.
 * @fails On NULL or a size too small to hold itself.
 * @threads Any.
 * @since 1.1 */
C2D_API bool c2d_separate_options_init(c2d_separate_options *options, size_t size);

/** Pushes the @p count colliders of a crowd apart where they overlap. Call it once a frame.
 *
 * They push each other whatever their categories and masks, unless they share a group. Disabled
 * ones take no part. Each goes in a straight line, without turning, and never into or through what
 * is outside the crowd and would block it as a mover. One that starts in a wall goes no deeper.
 * What is attached to them goes along, and neither pushes nor blocks.
 *
 * The work is bounded for each collider, so a pile takes several calls to part. Nothing is kept
 * from one call to the next but the poses. @p options may be NULL.
 * @fails On an id that is stale, attached or listed twice, a shape that is not convex or has no
 * area, invalid options, or if memory runs out. No pose is then changed.
 * @threads One, while no other uses the world.
 * @since 1.1 */
C2D_API bool c2d_world_separate(c2d_world *world, const c2d_id *ids, size_t count,
                                const c2d_separate_options *options);

#ifdef __cplusplus
}
#endif

#endif
