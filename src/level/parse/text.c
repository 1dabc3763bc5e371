/* Locale-free parsing of numbers, and UTF-8 and UTF-16. */
#include "level/parse/text.h"

#include "base/utf8.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Digits past these cannot change a float, and an exponent past this is out of a double's range. */
enum { KEPT_DIGITS = 40, LARGEST_EXPONENT = 100000 };

/* The value is the digits, as an integer, times ten to the exponent. */
typedef struct decimal {
    char digits[KEPT_DIGITS + 16];
    int count;
    int64_t exponent;
} decimal;

static const char *scan_digits(const char *text, decimal *d, bool fraction) {
    for (; c2d_is_digit(*text); text++) {
        if (d->count == KEPT_DIGITS) {
            d->exponent += fraction ? 0 : 1;
            continue;
        }
        if (d->count > 0 || *text != '0') {
            d->digits[d->count++] = *text;
        }
        d->exponent -= fraction ? 1 : 0;
    }
    return text;
}

static const char *scan_exponent(const char *text, decimal *d) {
    bool negative = *text == '-';
    text += *text == '-' || *text == '+';
    if (!c2d_is_digit(*text)) {
        return NULL;
    }
    int value = 0;
    for (; c2d_is_digit(*text); text++) {
        value = value < LARGEST_EXPONENT ? 10 * value + (*text - '0') : value;
    }
    d->exponent += negative ? -value : value;
    return text;
}

static double decimal_value(decimal *d) {
    if (d->count == 0 || d->exponent < -LARGEST_EXPONENT) {
        return 0;
    }
    if (d->count <= 15 && d->exponent <= 0 && d->exponent >= -22) {
        /* Both operands are exact, so the one division rounds correctly. */
        double value = 0;
        double scale = 1;
        for (int i = 0; i < d->count; i++) {
            value = 10 * value + (d->digits[i] - '0');
        }
        for (int i = 0; i < -d->exponent; i++) {
            scale *= 10;
        }
        return value / scale;
    }
    /* Written without a point, a number reads the same in every locale. */
    int exponent = d->exponent < LARGEST_EXPONENT ? (int)d->exponent : LARGEST_EXPONENT;
    (void)snprintf(d->digits + d->count, sizeof d->digits - KEPT_DIGITS, "e%d", exponent);
    return strtod(d->digits, NULL);
}

const char *c2d_scan_number(const char *text, double *out) {
    decimal d = {.count = 0};
    bool negative = *text == '-';
    text += *text == '-' || *text == '+';
    if (!c2d_is_digit(text[*text == '.'])) {
        return NULL;
    }
    text = scan_digits(text, &d, false);
    if (*text == '.') {
        text = scan_digits(text + 1, &d, true);
    }
    if (*text == 'e' || *text == 'E') {
        text = scan_exponent(text + 1, &d);
    }
    double value = decimal_value(&d);
    if (!text || value > DBL_MAX) {
        return NULL;
    }
    *out = negative ? 0 - value : value;
    return text;
}

bool c2d_spells_number(const char *text, double *out) {
    double value = 0;
    const char *end = c2d_scan_number(c2d_skip_spaces(text), &value);
    if (!end || *c2d_skip_spaces(end) != '\0') {
        return false;
    }
    *out = value;
    return true;
}

bool c2d_name_is_span(const char *name, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (c2d_lower(name[i]) != c2d_lower(text[i])) {
            return false;
        }
    }
    return name[length] == '\0';
}

bool c2d_same_name(const char *a, const char *b) { return c2d_name_is_span(a, b, strlen(b)); }

void c2d_mend_text(char *text, bool one_line) {
    while (*text) {
        uint32_t code = 0;
        size_t length = c2d_decode_utf8(text, &code);
        bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
        if (length == 0 || (one_line && control)) {
            *text = '?';
            length = 1;
        }
        text += length;
    }
}

static bool is_big_endian(const char *data) { return data[0] == '\0' || data[0] == '\xFE'; }

bool c2d_is_utf16(const char *data, size_t size) {
    return size >= 2 && (memcmp(data, "\xFF\xFE", 2) == 0 || memcmp(data, "\xFE\xFF", 2) == 0 ||
                         (data[0] == '\0') != (data[1] == '\0'));
}

static uint32_t utf16_unit(const char *data, size_t at) {
    size_t high = is_big_endian(data) ? 0 : 1;
    return (uint32_t)(unsigned char)data[at + high] << 8 | (unsigned char)data[at + 1 - high];
}

static bool add_utf8(c2d_bytes *out, uint32_t code) {
    static const uint32_t lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = 1U + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char bytes[4];
    for (size_t i = length - 1; i > 0; i--) {
        bytes[i] = (char)(0x80 | (code & 0x3F));
        code >>= 6;
    }
    bytes[0] = (char)(lead[length] | code);
    return c2d_bytes_add(out, bytes, length);
}

bool c2d_from_utf16(const char *data, size_t size, c2d_bytes *out) {
    for (size_t at = 0; at + 2 <= size; at += 2) {
        uint32_t code = utf16_unit(data, at);
        uint32_t low = at + 4 <= size ? utf16_unit(data, at + 2) : 0;
        if ((code & 0xFC00) == 0xD800 && (low & 0xFC00) == 0xDC00) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
            at += 2;
        }
        if (!add_utf8(out, code)) {
            return false;
        }
    }
    return true;
}
