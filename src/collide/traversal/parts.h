/* The one way to reduce shapes to convex parts. It never allocates, and takes canonical poses.
 *
 * A search offers every part that could matter, each once, and maybe a few more: only the visitor's
 * exact test decides. The order depends on nothing but the shapes and the search. A convex shape is
 * its own single part. The parts of one tile, or of one child, come together. */
#ifndef C2D_COLLIDE_TRAVERSAL_PARTS_H
#define C2D_COLLIDE_TRAVERSAL_PARTS_H

#include "shape/shape.h"

#include <collide2d/tilemap.h>

/* Which tiles a search sees. Zeroed, it sees all that block. Other shapes ignore it. */
typedef struct c2d_tile_filter {
    bool sensors;      /* sensor tiles too */
    bool by_category;  /* only tiles whose category shares a bit with the mask */
    bool two_way_only; /* none that has a one-way side */
    uint64_t mask;
} c2d_tile_filter;

C2D_INLINE bool c2d_tile_passes(const c2d_tile_filter *filter, const c2d_tile_options *options) {
    return (filter->sensors || !(options->flags & C2D_TILE_SENSOR)) &&
           (!filter->by_category || options->category & filter->mask) &&
           (!filter->two_way_only || (options->one_way.x == 0 && options->one_way.y == 0));
}

/* Which parts are wanted: those that come within `margin` of the other side while A moves by
 * `limit` times `motion`. With motion, parts come roughly in the order met; with a margin (which
 * may be infinite), roughly nearest first. A visitor may lower `limit` and `margin` as it goes. */
typedef struct c2d_scope {
    c2d_vec2 motion;
    double limit; /* from 0 to 1 */
    double margin;
    c2d_tile_filter tiles;
    /* A concave polygon offers its edges in place of its pieces, any number of which may meet at
     * one vertex. The points of such a part last only for the visit. */
    bool outlines;
} c2d_scope;

/* A search of one shape (B) for the parts near a probe (A), or for all if the probe is NULL. Embed
 * it first in a larger struct to give the visitor its state. */
typedef struct c2d_search {
    c2d_scope scope;
    const c2d_part *probe;
    /* Returns false to stop. The part is valid for the call, and copies of it stay valid. */
    bool (*visit)(struct c2d_search *search, const c2d_part *part);
    /* Set before each visit: the tile that the part belongs to, with its flips, and that tile's
     * definition; 0 and NULL outside a tile map. */
    uint32_t tile;
    const c2d_tile_options *tile_options;
} c2d_search;

/* Returns false if the visitor stopped it. */
bool c2d_visit_parts(const c2d_shape *shape, const c2d_pose *pose, c2d_search *search);

/* The same, with a whole shape as A. The search's own probe is ignored, and its filter is for the
 * tiles of `shape` alone. */
bool c2d_visit_parts_near(const c2d_shape *shape, const c2d_pose *pose, const c2d_shape *other,
                          const c2d_pose *other_pose, c2d_tile_filter other_tiles,
                          c2d_search *search);

/* A search of two shapes for the pairs of parts near each other. */
typedef struct c2d_pair_search {
    c2d_scope scope;
    bool (*visit)(struct c2d_pair_search *search, const c2d_part *a, const c2d_part *b);
} c2d_pair_search;

bool c2d_visit_pairs(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb,
                     c2d_pair_search *search);

/* Whether a part touches a shape anywhere along a motion, which may be zero. Exact. */
bool c2d_part_meets_shape(const c2d_part *probe, c2d_vec2 motion, const c2d_shape *shape,
                          const c2d_pose *pose);

#endif
