/* What a level offers for rules to select, for the warnings that list it or search it. */
#ifndef C2D_LEVEL_ROLES_CHOICES_H
#define C2D_LEVEL_ROLES_CHOICES_H

#include "level/roles/rules.h"

/* One condition that holds for an item. */
typedef struct c2d_choice {
    c2d_rule_key key;
    const c2d_level_item *item;
    const c2d_property *property; /* for C2D_KEY_PROPERTY */
    uint32_t id;                  /* for the keys that take ids */
    bool inert;                   /* the item is a point or text, which never collides */
} c2d_choice;

/* The rule with just this condition, and no role yet. It may point into `scratch`. */
c2d_rule c2d_rule_for(const c2d_choice *choice, c2d_phrase *scratch);

/* Lists the layers, classes, properties and names that could be made solid. */
void c2d_warn_nothing_solid(c2d_level *level);

/* Warns of each rule that has matched nothing in the file, and names the nearest that would. */
void c2d_warn_idle_rules(c2d_level_file *file);

#endif
