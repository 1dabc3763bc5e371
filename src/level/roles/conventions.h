/* The role that a level's own marks give, weighing weak ones against explicit ones. */
#ifndef C2D_LEVEL_ROLES_CONVENTIONS_H
#define C2D_LEVEL_ROLES_CONVENTIONS_H

#include "level/roles/rules.h"

typedef struct c2d_ruling {
    int32_t role;
    const char *reason;
    c2d_basis basis;
    size_t by; /* the place in the lineage of the item whose tag decided, if one did */
} c2d_ruling;

c2d_ruling c2d_apply_conventions(const c2d_lineage *lineage);

/* The layer or a group around it says explicitly that it is solid, and no rule says otherwise. */
bool c2d_is_collision_layer(c2d_loaded_layer *layer);

/* What the level marks explicitly. It is worked out once. */
const c2d_level_marks *c2d_marks_of(c2d_level *level);

#endif
