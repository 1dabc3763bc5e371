/* Each thread's last error, and the shared checks on arguments. */
#include "base/error.h"

#include "base/pose.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_SIZE = 512 };

static C2D_THREAD_LOCAL int32_t last_code;
static C2D_THREAD_LOCAL char last_message[MESSAGE_SIZE];
/* A handler that itself makes a failing call must not be called again. */
static C2D_THREAD_LOCAL bool in_handler;

static c2d_error_handler handler_function;
static void *handler_context;

int32_t c2d_last_error(void) { return last_code; }

const char *c2d_last_error_message(void) { return last_message; }

void c2d_clear_error(void) {
    last_code = C2D_OK;
    last_message[0] = '\0';
}

void c2d_set_error_handler(c2d_error_handler handler, void *context) {
    handler_function = handler;
    handler_context = context;
}

/* The length of the longest prefix that fits and does not end inside a UTF-8 sequence. */
static size_t fitting_length(const char *text) {
    size_t length = 0;
    while (length < MESSAGE_SIZE - 1 && text[length] != '\0') {
        length++;
    }
    while (length > 0 && ((unsigned char)text[length] & 0xC0) == 0x80) {
        length--;
    }
    return length;
}

void c2d_report_error(int32_t code, const char *message) {
    if (code == C2D_OK) {
        return;
    }
    const char *text = message ? message : "";
    size_t length = fitting_length(text);
    memmove(last_message, text, length);
    last_message[length] = '\0';
    last_code = code;
    if (handler_function && !in_handler) {
        in_handler = true;
        handler_function(handler_context, code, last_message);
        in_handler = false;
    }
}

bool c2d_fail(int32_t code, const char *function, const char *format, ...) {
    char cause[MESSAGE_SIZE];
    char message[2 * MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    (void)snprintf(message, sizeof message, "%s: %s", function, cause);
    c2d_report_error(code, message);
    return false;
}

bool c2d_check_pointer(const char *function, const char *name, const void *pointer) {
    return pointer || c2d_fail(C2D_ERROR_ARGUMENT, function, "%s is NULL", name);
}

bool c2d_check_list(const char *function, const char *name, const void *list, size_t length) {
    return length == 0 || c2d_check_pointer(function, name, list);
}

static bool fail_number(const char *function, const char *name, const char *field, float value) {
    if (value != value) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "%s%s is NaN", name, field);
    }
    if (fabsf(value) > FLT_MAX) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "%s%s is infinite", name, field);
    }
    return c2d_fail(C2D_ERROR_ARGUMENT, function, "%s%s is %.9g, out of the range -1e9 to 1e9",
                    name, field, (double)value);
}

bool c2d_check_coordinate(const char *function, const char *name, float value) {
    return c2d_in_range(value) || fail_number(function, name, "", value);
}

bool c2d_check_radius(const char *function, const char *name, float value) {
    if (value < 0) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "%s is negative (%.9g)", name, (double)value);
    }
    return c2d_check_coordinate(function, name, value);
}

bool c2d_check_pose(const char *function, const char *name, const c2d_pose *pose, c2d_pose *out) {
    if (!pose) {
        *out = c2d_identity_pose;
        return true;
    }
    if (!c2d_in_range(pose->x)) {
        return fail_number(function, name, ".x", pose->x);
    }
    if (!c2d_in_range(pose->y)) {
        return fail_number(function, name, ".y", pose->y);
    }
    double c = pose->c;
    double s = pose->s;
    double scale = c * c + s * s;
    if (scale == 0) {
        c = 1;
    } else if (!(fabs(scale - 1) <= 1e-4)) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function,
                        "%s is no rotation: c*c + s*s is %.9g, and must be within 1e-4 of 1", name,
                        scale);
    }
    *out = (c2d_pose){pose->x + 0.0F, pose->y + 0.0F, (float)c + 0.0F, (float)s + 0.0F};
    return true;
}
