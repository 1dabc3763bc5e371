/* Queries read this, so it stands apart from the code that edits a map, which they need not link.
 */
#include "shape/tile_storage.h"

const c2d_tile c2d_default_tile = {.options = {.size = sizeof(c2d_tile_options), .category = 1}};
