/* The header, the sections and the checksum of a saved world. */
#include "world/save/words.h"

/* As in PNG, the first byte and the line ends show up a transfer that treated the bytes as text. */
static const unsigned char save_signature[8] = {0x89, 'C', '2', 'D', '\r', '\n', 0x1A, '\n'};

/* The header is the signature, the version and the size. */
enum { SAVE_VERSION = 1, SAVE_HEADER_WORDS = 5, SAVE_FRAME_BYTES = 4 * (SAVE_HEADER_WORDS + 1) };

/* CRC-32 as zlib has it, two words at a time. Row k of the table is the remainder of a byte that is
 * followed by k zero bytes. Making it takes a few microseconds, and spares the library 8 KB. */
static uint32_t checksum_of_words(const unsigned char *bytes, size_t count) {
    uint32_t table[8][256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte;
        for (int bit = 0; bit < 8; bit++) {
            remainder = remainder >> 1 ^ (remainder & 1 ? 0xEDB88320U : 0);
        }
        table[0][byte] = remainder;
    }
    for (uint32_t row = 1; row < 8; row++) {
        for (uint32_t byte = 0; byte < 256; byte++) {
            table[row][byte] = table[row - 1][byte] >> 8 ^ table[0][table[row - 1][byte] & 0xFF];
        }
    }
    uint32_t crc = UINT32_MAX;
    for (; count >= 2; count -= 2, bytes += 8) {
        uint32_t ahead =
            table[3][bytes[4]] ^ table[2][bytes[5]] ^ table[1][bytes[6]] ^ table[0][bytes[7]];
        crc ^= c2d_load_word(bytes);
        crc = ahead ^ (table[7][crc & 0xFF] ^ table[6][crc >> 8 & 0xFF]) ^
              (table[5][crc >> 16 & 0xFF] ^ table[4][crc >> 24]);
    }
    for (size_t i = 0; i < 4 * count; i++) {
        crc = crc >> 8 ^ table[0][(crc ^ bytes[i]) & 0xFF];
    }
    return ~crc;
}

void c2d_begin_section(c2d_save_writer *w) {
    w->section = w->at;
    w->at += 2;
    w->records = 0;
}

void c2d_end_section(c2d_save_writer *w, uint32_t tag) {
    if (w->records == 0) {
        w->at = w->section;
    } else {
        c2d_store_word(w, w->section, tag);
        c2d_store_word(w, w->section + 1, w->records);
    }
}

c2d_save_writer c2d_begin_save(void *bytes, size_t capacity) {
    return (c2d_save_writer){.bytes = bytes, .capacity = capacity / 4, .at = SAVE_HEADER_WORDS};
}

uint64_t c2d_end_save(c2d_save_writer *w) {
    uint64_t end = w->at;
    uint64_t size = 4 * (end + 1);
    w->at = w->kept = 0;
    c2d_put_word(w, c2d_load_word(save_signature));
    c2d_put_word(w, c2d_load_word(save_signature + 4));
    c2d_put_word(w, SAVE_VERSION);
    c2d_put_long(w, size);
    c2d_keep_zeros(w);
    if (end < w->capacity) {
        c2d_store_word(w, end, checksum_of_words(w->bytes, (size_t)end));
    }
    return size;
}

bool c2d_open_save(const char *function, const void *bytes, size_t size,
                   c2d_save_reader *sections) {
    size_t shared = size < sizeof save_signature ? size : sizeof save_signature;
    if (shared > 0 && memcmp(bytes, save_signature, shared) != 0) {
        return c2d_fail(C2D_ERROR_PARSE, function, "bytes are not a saved world");
    }
    if (size < SAVE_FRAME_BYTES) {
        return c2d_fail(C2D_ERROR_PARSE, function, "bytes are truncated: there are only %u",
                        (unsigned)size);
    }
    c2d_save_reader r = {(const unsigned char *)bytes + sizeof save_signature, size / 4 - 3};
    uint32_t version = c2d_get_word(&r);
    uint64_t stated = c2d_get_long(&r);
    if (version != SAVE_VERSION) {
        return c2d_fail(C2D_ERROR_PARSE, function,
                        "bytes are damaged or newer: their format is %u, and this version reads %d",
                        (unsigned)version, SAVE_VERSION);
    }
    if (stated != size || size % 4 != 0) {
        return c2d_fail(C2D_ERROR_PARSE, function,
                        "bytes are %s: there are %.0f, and should be %.0f",
                        stated > size ? "truncated" : "too many", (double)size, (double)stated);
    }
    *sections = r;
    return checksum_of_words(bytes, size / 4 - 1) == c2d_load_word(r.bytes + 4 * r.left) ||
           c2d_fail(C2D_ERROR_PARSE, function, "bytes are damaged: their checksum is wrong");
}
