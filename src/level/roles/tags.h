/* The names and properties by which projects tag what collides. */
#ifndef C2D_LEVEL_ROLES_TAGS_H
#define C2D_LEVEL_ROLES_TAGS_H

#include "level/model.h"

/* What the item and its template say. It is worked out once, and kept in the item. */
const c2d_role_tags *c2d_item_tags(const c2d_level_item *item);

/* The item says something of its role. */
bool c2d_item_is_tagged(const c2d_level_item *item);

/* The item says that it is solid, and by more than the word "wall". */
bool c2d_item_says_solid(const c2d_level_item *item);

/* The name holds a word that means one-way in some engines, and plainly solid in others. */
bool c2d_name_suggests_platform(const char *name);

/* The name is one of those for things that a player collects. */
bool c2d_name_suggests_pickups(const char *name);

/* The name is one of those for what lies behind the action. */
bool c2d_name_suggests_backdrop(const char *name);

#endif
