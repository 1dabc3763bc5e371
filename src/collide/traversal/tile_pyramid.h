/* What the occupancy pyramids tell without a walk. */
#ifndef C2D_COLLIDE_TRAVERSAL_TILE_PYRAMID_H
#define C2D_COLLIDE_TRAVERSAL_TILE_PYRAMID_H

#include "collide/traversal/query_volume.h"
#include "shape/tile_storage.h"

/* False if no tile that reaches beyond its cell can meet a region of the map's frame. The map must
 * have such tiles. */
bool c2d_tiles_may_overhang(const c2d_tilemap *map, c2d_dbox region);

#endif
