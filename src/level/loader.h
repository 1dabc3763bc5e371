/* What every step of a load shares: options, memory, budgets, warnings and the first failure.
 *
 * A failure is sticky. Later ones are dropped, so a reader may take several fields in a row and
 * look at `code` once. */
#ifndef C2D_LEVEL_LOADER_H
#define C2D_LEVEL_LOADER_H

#include "level/store.h"

#include <collide2d/level.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define C2D_LEVEL_PRINTF(format_index)                                                             \
    __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define C2D_LEVEL_PRINTF(format_index)
#endif

/* The limits that are not options. */
enum {
    C2D_LEVEL_MAX_DEPTH = 128,         /* of elements, objects and arrays in one file */
    C2D_LEVEL_MAX_VALUES = 1 << 23,    /* in one file, cells aside */
    C2D_LEVEL_MAX_REFERENCE_DEPTH = 8, /* files that are each read on behalf of the one before */
    C2D_LEVEL_MAX_FILES = 65536,
    C2D_LEVEL_MAX_TILESETS = 4096,   /* in one map */
    C2D_LEVEL_MAX_PROPERTIES = 4096, /* of one item */
    C2D_LEVEL_MAX_PATH = 4096,
    C2D_LEVEL_MAX_WARNINGS = 1000,
    C2D_LEVEL_MESSAGE_SIZE = 512,
    C2D_LEVEL_WARNING_SIZE = 1536 /* with room for the options that it offers */
};

/* A place in a file. The line is 0 if it is not known. */
typedef struct c2d_file_position {
    const char *path;
    uint32_t line;
} c2d_file_position;

/* Text that is put together piece by piece for a warning. What does not fit is left out. */
typedef struct c2d_phrase {
    size_t length;
    char text[C2D_LEVEL_WARNING_SIZE];
} c2d_phrase;

C2D_LEVEL_PRINTF(2) void c2d_phrase_add(c2d_phrase *phrase, const char *format, ...);

typedef struct c2d_loader {
    c2d_level_options options; /* its rules are the caller's, and are read into `rules` */
    struct c2d_rule *rules;
    size_t rule_count;
    c2d_arena arena;
    c2d_pointers shapes; /* one reference to each */
    c2d_pointers warnings;
    c2d_lookup advised; /* a set of hashes of what has been warned of */
    uint64_t bytes_used, cells_used, shapes_used;
    uint32_t files_used, reference_depth;
    const char *path; /* of the file being read */
    int32_t code;
    char message[C2D_LEVEL_MESSAGE_SIZE];

    /* The thread's error from before the call, put back if a refused outline displaced it. */
    bool displaced_error;
    int32_t earlier_code;
    char earlier_message[C2D_LEVEL_MESSAGE_SIZE];
} c2d_loader;

/* These two bracket a public call. The second reports any failure, and tells if there was none. */
void c2d_loader_begin(c2d_loader *loader);
bool c2d_loader_end(c2d_loader *loader, const char *function);
void c2d_loader_dispose(c2d_loader *loader);

/* Each of these records a failure in the current file, and returns false. */
C2D_LEVEL_PRINTF(4)
bool c2d_loader_fail(c2d_loader *loader, int32_t code, uint32_t line, const char *format, ...);
bool c2d_loader_out_of_memory(c2d_loader *loader);
bool c2d_loader_core_failed(c2d_loader *loader, uint32_t line);

C2D_LEVEL_PRINTF(3)
void c2d_loader_warn(c2d_loader *loader, c2d_file_position place, const char *format, ...);

/* Further warnings would be left out. */
static inline bool c2d_loader_is_done_warning(const c2d_loader *loader) {
    return loader->warnings.count > C2D_LEVEL_MAX_WARNINGS;
}

/* These count against the options' limits, and fail past them. */
bool c2d_loader_spend_bytes(c2d_loader *loader, uint64_t count);
bool c2d_loader_spend_cells(c2d_loader *loader, uint64_t count, uint32_t line);
bool c2d_loader_spend_shapes(c2d_loader *loader, uint64_t count, uint32_t line);

/* Fails now, before memory is taken, if spending this many shapes would fail later. */
bool c2d_loader_can_afford(c2d_loader *loader, uint64_t shapes, uint32_t line);

/* These give memory that lasts as long as the loader, and record a failure to get it. */
void *c2d_loader_zeroed(c2d_loader *loader, size_t count, size_t size);
const char *c2d_loader_text(c2d_loader *loader, const char *text); /* UTF-8, never NULL */
bool c2d_loader_append(c2d_loader *loader, c2d_pointers *list, void *pointer);
bool c2d_loader_index(c2d_loader *loader, c2d_lookup *table, uint64_t key, void *value);

/* Takes over a new shape and lends it back. NULL is taken as a failure of the core. */
c2d_shape *c2d_loader_own(c2d_loader *loader, c2d_shape *shape, uint32_t line);

/* The compound of a list of shapes, owned by the loader. */
c2d_shape *c2d_loader_union(c2d_loader *loader, const c2d_pointers *shapes, uint32_t line);

/* Reports a bad argument of a public call, and returns false. */
C2D_LEVEL_PRINTF(2) bool c2d_level_refuse(const char *function, const char *format, ...);

static inline bool c2d_level_given(const char *function, const char *name, const void *pointer) {
    if (!pointer) {
        c2d_level_refuse(function, "%s is NULL", name);
    }
    return pointer != NULL;
}

#endif
