/* Numbers, names and encodings, none of them affected by the locale. */
#ifndef C2D_LEVEL_PARSE_TEXT_H
#define C2D_LEVEL_PARSE_TEXT_H

#include "level/store.h"

static inline bool c2d_is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }
static inline bool c2d_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline char c2d_lower(char c) { return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c; }

static inline const char *c2d_skip_spaces(const char *text) {
    while (c2d_is_space(*text)) {
        text++;
    }
    return text;
}

/* Reads a finite decimal number and returns where it ends, or NULL if there is none. */
const char *c2d_scan_number(const char *text, double *out);

/* The text is one number, with any spaces around it. */
bool c2d_spells_number(const char *text, double *out);

/* `name` is the first `length` bytes of `text`, ignoring ASCII case. */
bool c2d_name_is_span(const char *name, const char *text, size_t length);
bool c2d_same_name(const char *a, const char *b);

/* Puts '?' in place of each byte that is not UTF-8 and, if `one_line`, of each control code. */
void c2d_mend_text(char *text, bool one_line);

/* The text has UTF-16's byte order mark, or starts with an ASCII character in that encoding. */
bool c2d_is_utf16(const char *data, size_t size);

/* Appends the text as UTF-8. It fails only if memory runs out. */
bool c2d_from_utf16(const char *data, size_t size, c2d_bytes *out);

#endif
