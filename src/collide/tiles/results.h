/* Writing the public results of a convex A against a tile map as B. */
#ifndef C2D_COLLIDE_TILES_RESULTS_H
#define C2D_COLLIDE_TILES_RESULTS_H

#include "base/vec.h"

#include <collide2d/query.h>

/* `ends` are where the surfaces meet after the push, in the map's frame. Midway between the
 * surfaces is half of the push back from there. */
C2D_INLINE void c2d_write_tile_contact(c2d_contact *out, c2d_dvec normal, double depth,
                                       const c2d_dvec ends[2], const c2d_pose *map_pose,
                                       uint32_t cell) {
    c2d_dvec to_world = c2d_add_scaled((c2d_dvec){map_pose->x, map_pose->y}, normal, 0.5 * depth);
    c2d_vec2 first = c2d_narrow(c2d_add(ends[0], to_world));
    c2d_vec2 second = c2d_narrow(c2d_add(ends[1], to_world));
    out->normal = c2d_narrow(normal);
    out->depth = (float)depth;
    out->point_count = 1U + ((first.x != second.x) | (first.y != second.y));
    out->points[0] = first;
    out->points[1] = second;
    out->part_b = cell;
    out->part_a = out->subpart_a = out->subpart_b = C2D_NO_PART;
}

C2D_INLINE void c2d_write_tile_hit(c2d_hit *out, double time, c2d_dvec point, c2d_dvec normal,
                                   const c2d_pose *map_pose, uint32_t cell) {
    out->fraction = (float)time;
    out->point = c2d_narrow(c2d_add(point, (c2d_dvec){map_pose->x, map_pose->y}));
    out->normal = c2d_narrow(normal);
    out->part_b = cell;
    out->part_a = out->subpart_a = out->subpart_b = C2D_NO_PART;
    out->started_overlapping = 0;
}

#endif
