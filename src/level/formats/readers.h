/* The readers, each of which adds levels to a file. */
#ifndef C2D_LEVEL_FORMATS_READERS_H
#define C2D_LEVEL_FORMATS_READERS_H

#include "level/model.h"
#include "level/parse/node.h"

bool c2d_read_tiled(c2d_level_file *file, const c2d_node *map);
bool c2d_read_ldtk(c2d_level_file *file, const c2d_node *project);
bool c2d_read_csv(c2d_level_file *file, const char *text, size_t size);

/* Properties, in properties.c. Each call puts what it reads after those that the item has. */

/* From Tiled's "properties", in any of its forms. */
bool c2d_read_tiled_properties(c2d_loader *loader, const c2d_node *list, c2d_item *item);

/* From an array of LDtk's field instances. */
bool c2d_read_ldtk_fields(c2d_loader *loader, const c2d_node *fields, c2d_item *item);

/* One property from a plain JSON value. A NULL value is true: a tag. */
bool c2d_add_property(c2d_loader *loader, const char *name, const c2d_node *value, c2d_item *item);

#endif
