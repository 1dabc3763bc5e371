/* The caller's rules: reading them, matching them, and spelling them for messages. */
#ifndef C2D_LEVEL_ROLES_RULES_H
#define C2D_LEVEL_ROLES_RULES_H

#include "level/model.h"

/* What is being judged, and the items that have a say in it. */
typedef struct c2d_lineage {
    c2d_loaded_layer *layer;
    c2d_level_source source;
    const c2d_level_item *at[C2D_LEVEL_MAX_DEPTH + 3]; /* object, shape, tile, layer and groups */
    size_t count;
    size_t own; /* how many come before the layer */
} c2d_lineage;

/* With an empty source, what is judged is any plain tile or object of the layer. */
void c2d_trace_lineage(c2d_loaded_layer *layer, c2d_level_source source, c2d_lineage *out);

typedef struct c2d_rule {
    int32_t role;
    bool matched;                      /* anything so far */
    const char *wanted[C2D_KEY_COUNT]; /* NULL where there is no condition */
    const char *value;                 /* of the property */
} c2d_rule;

/* Copies both kinds of rule from the loader's options into its list, or fails. */
bool c2d_read_rules(c2d_loader *loader);

/* The first rule that matches, or NULL. */
const c2d_rule *c2d_first_rule(const c2d_lineage *lineage);

/* The property has this value or, if that is NULL, any but "false", "0" and "". */
bool c2d_value_matches(const c2d_property *property, const char *wanted);

/* How far an id is from the nearest in a list such as "1,4-9", or -1 if the text is no list. */
int64_t c2d_distance_to_ids(const char *list, uint32_t id);

/* Appends a rule as an option of the program, ready for a shell: --solid 'Back wall,tile:3'. */
void c2d_spell_rule(c2d_phrase *out, const c2d_rule *rule);

/* Appends only its conditions. */
void c2d_spell_conditions(c2d_phrase *out, const c2d_rule *rule);

#endif
