/* Where a push finds its pairs of parts: one shape A against any number of others. */
#ifndef C2D_COLLIDE_PENETRATION_SOURCE_H
#define C2D_COLLIDE_PENETRATION_SOURCE_H

#include "collide/penetration/cspace.h"
#include "collide/traversal/parts.h"

/* Embed it first in a larger struct to give the callbacks their state. */
typedef struct c2d_mtv_source {
    /* Offers `search` every pair that is within the scope's margin once A has made the whole of the
     * scope's motion, until the visitor stops it. A's parts come at their unchanged pose. Other
     * pairs, such as those along the way, only cost time. It is called many times. */
    void (*search)(struct c2d_mtv_source *source, c2d_pair_search *search);
    /* Whether A would penetrate anything at another pose. It settles places with no room to spare,
     * where a seam and a snug fit look alike. NULL if A is convex and has area, and so fits no
     * seam. */
    bool (*penetrates)(struct c2d_mtv_source *source, const c2d_pose *pa);
    /* NULL, or a way to cross solid ground in few steps. It may write the obstacle, about a point,
     * of two convex regions of the shapes that hold these parts, and returns whether it did. */
    bool (*enlarge)(const struct c2d_mtv_source *source, const c2d_part *a, const c2d_part *b,
                    c2d_dvec point, c2d_cspace_obstacle *out);
    /* NULL, or whether all the shapes together have at most so many parts. */
    bool (*has_few_parts)(const struct c2d_mtv_source *source, uint32_t most);
    /* `search` may set this before each shape, to learn which one the push ends on. */
    uint64_t tag;
    /* The poses given to `penetrates` are measured from here, which takes nothing from any pose by
     * rounding. Floats then reach the same places wherever in the world the shapes stand. */
    c2d_vec2 origin;
} c2d_mtv_source;

C2D_INLINE c2d_pose c2d_pose_from_origin(const c2d_mtv_source *source, c2d_pose pose) {
    return (c2d_pose){pose.x - source->origin.x, pose.y - source->origin.y, pose.c, pose.s};
}

/* A scope that holds every pair within `tolerance` of touching after the translation. */
C2D_INLINE c2d_scope c2d_scope_reaching(c2d_dvec translation, double tolerance) {
    return (c2d_scope){.motion = c2d_narrow(translation),
                       .limit = 1,
                       .margin = 0x1p-23 * c2d_norm1(translation) + 0x1p-149 + 4 * tolerance};
}

#endif
