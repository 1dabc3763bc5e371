/* The state of a search as it descends through a shape. Only the files behind parts.h use it.
 *
 * Walks recurse by at most the levels of a tile map's pyramid plus C2D_MAX_NESTING. */
#ifndef C2D_COLLIDE_TRAVERSAL_DESCENT_H
#define C2D_COLLIDE_TRAVERSAL_DESCENT_H

#include "collide/traversal/query_volume_simd.h"
#include "spatial/box.h"

typedef struct c2d_walk {
    c2d_search *search;
    const c2d_part *probe;
    c2d_part part; /* the next to be offered, whose frame and names are set on the way down */

    /* NULL, or a closer look at a wanted box that holds several parts, in the frame of `part`. It
     * may raise the box's rank, and returns whether the box is to be opened. */
    bool (*screen)(struct c2d_walk *walk, const c2d_dbox *box, double *rank);
} c2d_walk;

/* Each returns false if the visitor stopped it. */

/* Walks a whole shape. The walk's search, probe and screen must be set. */
bool c2d_walk_shape(c2d_walk *walk, const c2d_shape *shape, const c2d_pose *pose);

/* Walks a shape other than a tile map in the walk's present frame, below `depth` names. */
bool c2d_walk_bounded(c2d_walk *walk, const c2d_shape *shape, uint32_t depth);

bool c2d_walk_tilemap(c2d_walk *walk, const c2d_shape *shape);

/* Takes a closer look at a box that a glance wants, and raises its rank. */
C2D_INLINE bool c2d_walk_confirms(c2d_walk *walk, const c2d_view *view, const c2d_dbox *box,
                                  bool is_one_item, float *rank) {
    double closer;
    if (!c2d_view_gauge(view, box, &closer) ||
        (walk->screen && !is_one_item && !walk->screen(walk, box, &closer))) {
        return false;
    }
    *rank = c2d_maxf(-c2d_float_beyond(-closer), *rank);
    return true;
}

#endif
