/* Warnings about what was guessed, each with the options that settle it. */
#ifndef C2D_LEVEL_ROLES_ADVICE_H
#define C2D_LEVEL_ROLES_ADVICE_H

#include "level/roles/conventions.h"

/* About one tile, shape or object, which the conventions have just judged. */
void c2d_advise_on_item(const c2d_lineage *lineage, const c2d_ruling *ruling);

/* About each layer of a level that has been built, and about a level with nothing solid. */
void c2d_advise_on_level(c2d_level *level);

#endif
