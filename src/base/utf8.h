/* UTF-8 decoding. It depends on nothing, so that the level library can include it too. */
#ifndef C2D_BASE_UTF8_H
#define C2D_BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Writes the code point that starts a string and returns its length in bytes. That is 0 for a stray
 * byte, a cut or overlong sequence, a surrogate or a value beyond Unicode. */
static inline size_t c2d_decode_utf8(const char *text, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (*code < 0x80) {
        return 1;
    }
    if (*code < 0xC0 || *code > 0xF4) {
        return 0;
    }
    size_t length = 2U + (*code >= 0xE0) + (*code >= 0xF0);
    *code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        *code = *code << 6 | (bytes[i] & 0x3FU);
    }
    bool surrogate = (*code & ~0x7FFU) == 0xD800;
    return *code >= least[length] && *code <= 0x10FFFF && !surrogate ? length : 0;
}

#endif
