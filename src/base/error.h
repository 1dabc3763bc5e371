/* Reporting failures, and the checks on arguments that public calls share. */
#ifndef C2D_BASE_ERROR_H
#define C2D_BASE_ERROR_H

#include "base/compiler.h"

#include <collide2d/base.h>
#include <math.h>

/* Records "function: message" as this thread's failure. Returns false, for `return c2d_fail()`. */
C2D_COLD bool c2d_fail(int32_t code, const char *function, const char *format, ...)
    C2D_PRINTF(3, 4);

/* False for NaN too. */
C2D_INLINE bool c2d_in_range(float value) { return fabsf(value) <= (float)C2D_MAX_COORDINATE; }

/* Each check returns true, or reports against `function` and the argument `name` and is false. */
bool c2d_check_pointer(const char *function, const char *name, const void *pointer);
bool c2d_check_coordinate(const char *function, const char *name, float value);
bool c2d_check_radius(const char *function, const char *name, float value);
/* A list may be NULL only if its length is 0. */
bool c2d_check_list(const char *function, const char *name, const void *list, size_t length);

/* Writes the pose in canonical form: never NULL, with c = 1 for no rotation, and no -0. Everything
 * below the public calls takes canonical poses. */
bool c2d_check_pose(const char *function, const char *name, const c2d_pose *pose, c2d_pose *out);

#endif
