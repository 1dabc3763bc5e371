/* The collide2d program: what its commands share. */
#ifndef C2D_CLI_H
#define C2D_CLI_H

#include <collide2d/level.h>

enum { C2D_EXIT_OK = 0, C2D_EXIT_FAILED = 1, C2D_EXIT_USAGE = 2 };

typedef enum c2d_command { C2D_INFO, C2D_SVG, C2D_QUERY } c2d_command;

typedef enum c2d_probe_kind {
    C2D_PROBE_NONE,
    C2D_PROBE_POINT,
    C2D_PROBE_CIRCLE,
    C2D_PROBE_RECT,
    C2D_PROBE_CAPSULE,
    C2D_PROBE_SEGMENT,
    C2D_PROBE_RAY
} c2d_probe_kind;

/* The command line. */
typedef struct c2d_request {
    c2d_command command;
    const char *path;
    const char *output;
    const char *level_name;
    bool json, strict;
    c2d_probe_kind probe;
    float numbers[5];
    c2d_level_options options;
    const char **rules; /* room for one an argument */
    char *rule_room;    /* for their text, which is no longer than the arguments */
} c2d_request;

/* Gives -1 if there is work to do, and otherwise the exit code, having said what there is to say.
 * The request points into the arguments, which it may change. */
int c2d_read_arguments(int count, char **arguments, c2d_request *request);

/* The levels that a command works on. */
typedef struct c2d_selection {
    c2d_level_file *file;
    c2d_level **levels;
    size_t count;
} c2d_selection;

/* The level at this index is the last of its world to be selected. */
static inline bool c2d_ends_world(const c2d_selection *selection, size_t index) {
    return index + 1 == selection->count ||
           c2d_level_info(selection->levels[index])->parent !=
               c2d_level_info(selection->levels[index + 1])->parent;
}

/* Each fails with the library's error set. */
bool c2d_run_info(const c2d_request *request, const c2d_selection *selection);
bool c2d_run_svg(const c2d_request *request, const c2d_selection *selection);
bool c2d_run_query(const c2d_request *request, const c2d_selection *selection);

/* Lists that the caller frees with c2d_free(), or NULL if memory runs out. */
const c2d_level_item **c2d_list_layers(const c2d_level *level, size_t *count);
const c2d_level_item **c2d_list_objects(const c2d_level *level, size_t *count);
const c2d_level_collider **c2d_list_colliders(const c2d_level *level, size_t *count);
const char **c2d_list_warnings(const c2d_level_file *file, size_t *count);

/* These print to standard output. Text is quoted and escaped as in JSON, for a terminal too. */
void c2d_print_text(const char *text);
void c2d_print_path(const c2d_level_item *item); /* with its groups, or a level with its world */
void c2d_print_number(float value);
void c2d_print_pair(c2d_vec2 pair, bool json);
void c2d_print_properties(const c2d_level_item *item); /* as a JSON object */

#endif
