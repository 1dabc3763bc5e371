/* What the parts of the Tiled reader share. */
#ifndef C2D_LEVEL_FORMATS_TILED_H
#define C2D_LEVEL_FORMATS_TILED_H

#include "level/formats/readers.h"

typedef struct c2d_tiled {
    c2d_loader *loader;
    c2d_lookup files; /* the tilesets and templates read so far, by a hash of their paths */
} c2d_tiled;

/* The greatest size of a cell or an image, in pixels, and the furthest column or row. */
enum { C2D_TILED_MAX_SIZE = 1 << 24, C2D_TILED_MAX_INDEX = 1000000000 };

/* Reads the name, class and properties of a map, a layer, a tileset, a tile or an object. */
bool c2d_tiled_describe(c2d_loader *loader, const c2d_node *node, c2d_item *item);

/* Reads the tilesets of a map, or the one of a template. */
bool c2d_tiled_bindings(c2d_tiled *reader, const c2d_node *owner, c2d_bindings *out);

/* Reads an object, or fails with NULL. Without `tilesets` it is a tile's shape, and shows no tile.
 */
c2d_object *c2d_tiled_object(c2d_tiled *reader, const c2d_node *node, const c2d_item *parent,
                             const c2d_bindings *tilesets);

/* Makes a tileset or a template's object from the root of its file, or fails with NULL. */
typedef void *(*c2d_tiled_file_reader)(c2d_tiled *reader, const c2d_node *root);

/* Reads a file that is referred to, unless it has been read already. `what` is "tileset" or
 * "template". */
void *c2d_tiled_follow(c2d_tiled *reader, const c2d_node *reference, const char *what,
                       c2d_tiled_file_reader read);

#endif
