/* A layer's cells, from any of the ways in which editors write them. */
#ifndef C2D_LEVEL_PARSE_DECODE_H
#define C2D_LEVEL_PARSE_DECODE_H

#include "level/parse/node.h"

typedef enum c2d_packing {
    C2D_PACKING_COMMAS,
    C2D_PACKING_LIST, /* the same, but it may stop short: <tile> elements, or an IntGrid */
    C2D_PACKING_BASE64,
    C2D_PACKING_DEFLATE, /* base64 of zlib or gzip */
    C2D_PACKING_ZSTD     /* base64 of Zstandard */
} c2d_packing;

/* Gives exactly `count` cells from the node's text, in the arena, or fails with NULL.
 *
 * As in the editors, a blank XML element and the rest of a short list are empty cells. Otherwise
 * nothing is allocated for cells that the text is too short to hold. Nothing is inflated beyond
 * them. `layer` is a name for messages. */
uint32_t *c2d_decode_cells(c2d_loader *loader, c2d_arena *arena, const c2d_node *node,
                           c2d_packing packing, size_t count, const char *layer);

#endif
