/* The state of a search as it descends through a shape. Only the files behind parts.h use it.
 *
 * Walks recurse by the levels of a tile map's pyramid and, if very crowded, by those of nesting. */
#ifndef C2D_COLLIDE_TRAVERSAL_DESCENT_H
#define C2D_COLLIDE_TRAVERSAL_DESCENT_H

#include "collide/traversal/query_volume_simd.h"
#include "spatial/box.h"

typedef struct c2d_descent {
    c2d_search *search;
    const c2d_part *probe;
    c2d_part part; /* the next to be offered, whose frame and feature ids are set on the way down */

    /* NULL, or a closer look at a wanted box that holds several parts, in the frame of `part`. It
     * may raise the box's rank, and returns whether the box is to be opened. */
    bool (*cull)(struct c2d_descent *walk, const c2d_dbox *box, double *rank);
} c2d_descent;

/* Each returns false if the visitor stopped it. */

/* Walks a whole shape. The walk's search, probe and cull must be set. */
bool c2d_descend_shape(c2d_descent *walk, const c2d_shape *shape, const c2d_pose *pose);

/* Walks a shape other than a tile map in the walk's present frame, below `depth` feature ids. */
bool c2d_descend_bounded(c2d_descent *walk, const c2d_shape *shape, uint32_t depth);

/* The same for the edges of a concave polygon. */
bool c2d_descend_outline(c2d_descent *walk, const c2d_query_volume *volume,
                         const c2d_shape *polygon, uint32_t depth);

bool c2d_descend_tilemap(c2d_descent *walk, const c2d_shape *shape);

/* A box as a part. One without area will do only as a probe. */
C2D_INLINE c2d_part c2d_part_of_box(c2d_box box, const c2d_frame *frame, c2d_vec2 corners[4]) {
    corners[0] = box.min;
    corners[1] = (c2d_vec2){box.max.x, box.min.y};
    corners[2] = box.max;
    corners[3] = (c2d_vec2){box.min.x, box.max.y};
    return (c2d_part){
        .frame = *frame, .points = corners, .count = 4, .magnitude = c2d_box_magnitude(box)};
}

/* Takes a closer look at a box that a four-wide test wants, and raises its rank. */
C2D_INLINE bool c2d_descent_confirms(c2d_descent *walk, const c2d_query_volume *volume,
                                     const c2d_dbox *box, bool is_one_item, float *rank) {
    double closer;
    if (!c2d_volume_test_box(volume, box, &closer) ||
        (walk->cull && !is_one_item && !walk->cull(walk, box, &closer))) {
        return false;
    }
    *rank = c2d_maxf(-c2d_float_beyond(-closer), *rank);
    return true;
}

#endif
