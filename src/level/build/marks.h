/* The words by which projects mark what collides. */
#ifndef C2D_LEVEL_BUILD_MARKS_H
#define C2D_LEVEL_BUILD_MARKS_H

#include "level/model.h"

/* What the item and its template say. It is worked out once, and kept in the item. */
const c2d_marks *c2d_item_marks(const c2d_level_item *item);

#endif
