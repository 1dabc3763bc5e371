/* The names and properties by which projects tag what collides. */
#ifndef C2D_LEVEL_BUILD_ROLE_TAGS_H
#define C2D_LEVEL_BUILD_ROLE_TAGS_H

#include "level/model.h"

/* What the item and its template say. It is worked out once, and kept in the item. */
const c2d_role_tags *c2d_item_tags(const c2d_level_item *item);

#endif
