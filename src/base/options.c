/* Reading and writing structs whose size may be that of another version. */
#include "base/options.h"

#include "base/error.h"

#include <string.h>

/* The upper limit catches a struct that was never initialised before its tail is read. */
enum { SIZE_FIELD = sizeof(uint32_t), MAX_SIZE = 4096 };

static size_t stated_size(const void *options) {
    uint32_t size;
    memcpy(&size, options, sizeof size);
    return size;
}

static bool check_size(const char *function, const char *name, size_t size) {
    return (size >= SIZE_FIELD && size <= MAX_SIZE && size % SIZE_FIELD == 0) ||
           c2d_fail(C2D_ERROR_ARGUMENT, function,
                    "the size of %s is %.0f: give its sizeof to its _init call", name,
                    (double)size);
}

static void copy_fields(void *to, const void *from, size_t size, size_t other_size) {
    size_t shared = size < other_size ? size : other_size;
    memcpy((char *)to + SIZE_FIELD, (const char *)from + SIZE_FIELD, shared - SIZE_FIELD);
}

bool c2d_options_init(const char *function, void *options, size_t size, const void *defaults,
                      size_t known_size) {
    if (!c2d_check_pointer(function, "options", options) ||
        !check_size(function, "options", size)) {
        return false;
    }
    uint32_t stored = (uint32_t)size;
    memset(options, 0, size);
    memcpy(options, &stored, sizeof stored);
    copy_fields(options, defaults, size, known_size);
    return true;
}

bool c2d_options_check_size(const char *function, const char *name, const void *options) {
    return !options || check_size(function, name, stated_size(options));
}

bool c2d_options_read(const char *function, const char *name, const void *options, void *known,
                      size_t known_size) {
    if (!options) {
        return true;
    }
    size_t size = stated_size(options);
    if (!check_size(function, name, size)) {
        return false;
    }
    for (size_t i = known_size; i < size; i++) {
        if (((const unsigned char *)options)[i] != 0) {
            return c2d_fail(C2D_ERROR_ARGUMENT, function,
                            "%s sets a field at byte %u that this version does not have", name,
                            (unsigned)i);
        }
    }
    copy_fields(known, options, size, known_size);
    return true;
}

void c2d_options_write(void *options, const void *known, size_t known_size) {
    if (options) {
        copy_fields(options, known, stated_size(options), known_size);
    }
}
