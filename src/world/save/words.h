/* The container of a saved world: sections of records of little-endian 32-bit words, between a
 * header and a checksum. docs/saving.md defines it. */
#ifndef C2D_WORLD_SAVE_WORDS_H
#define C2D_WORLD_SAVE_WORDS_H

#include "base/error.h"
#include "base/vec.h"

/* Four letters, in the order in which they are stored. */
#define C2D_SAVE_TAG(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)

enum c2d_save_tag {
    C2D_SAVE_WORLD = C2D_SAVE_TAG('W', 'R', 'L', 'D'),
    C2D_SAVE_SHAPES = C2D_SAVE_TAG('S', 'H', 'A', 'P'),
    C2D_SAVE_SETTINGS = C2D_SAVE_TAG('S', 'E', 'T', 'S'),
    C2D_SAVE_COLLIDERS = C2D_SAVE_TAG('C', 'O', 'L', 'L'),
    C2D_SAVE_ATTACHED = C2D_SAVE_TAG('H', 'A', 'N', 'G'),
    C2D_SAVE_FREE_IDS = C2D_SAVE_TAG('F', 'R', 'E', 'E'),
    C2D_SAVE_REMOVED = C2D_SAVE_TAG('G', 'O', 'N', 'E'),
    C2D_SAVE_PAIRS = C2D_SAVE_TAG('P', 'A', 'I', 'R'),
    C2D_SAVE_BEGAN = C2D_SAVE_TAG('B', 'E', 'G', 'N'),
    C2D_SAVE_ENDED = C2D_SAVE_TAG('E', 'N', 'D', 'D'),
    C2D_SAVE_TILE_PAIRS = C2D_SAVE_TAG('T', 'I', 'L', 'E')
};

/* The bits of a saved collider's state. */
enum { C2D_SAVED_NEW = 1, C2D_SAVED_EDITABLE = 2, C2D_SAVED_PATH = 4, C2D_SAVED_LAST_PATH = 8 };

/* What a saved polygon's rings enclose. */
enum { C2D_SAVED_HOLES = 0, C2D_SAVED_EVEN_ODD = 1, C2D_SAVED_NON_ZERO = 2 };

/* It counts every word, and stores those that fit. */
typedef struct c2d_save_writer {
    unsigned char *bytes;
    uint64_t capacity, at; /* in words, as are the next */
    uint64_t kept;         /* the end of the present record, less its trailing zeros */
    uint64_t section;      /* where the present section starts */
    uint32_t records;      /* how many it has so far */
} c2d_save_writer;

C2D_INLINE void c2d_store_word(const c2d_save_writer *w, uint64_t at, uint32_t word) {
    if (at < w->capacity) {
        const uint8_t bytes[] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                                 (uint8_t)(word >> 24)};
        memcpy(w->bytes + 4 * at, bytes, sizeof bytes);
    }
}

/* Zeros are held back, since they may end the record. This stores them. A list keeps its own, so
 * that a short file cannot ask for much memory. */
C2D_INLINE void c2d_keep_zeros(c2d_save_writer *w) {
    while (w->kept < w->at) {
        c2d_store_word(w, w->kept++, 0);
    }
}

C2D_INLINE void c2d_put_word(c2d_save_writer *w, uint32_t word) {
    if (word != 0) {
        c2d_keep_zeros(w);
        c2d_store_word(w, w->kept++, word);
    }
    w->at++;
}

C2D_INLINE void c2d_put_long(c2d_save_writer *w, uint64_t value) {
    c2d_put_word(w, (uint32_t)value);
    c2d_put_word(w, (uint32_t)(value >> 32));
}

C2D_INLINE void c2d_put_float(c2d_save_writer *w, float value) {
    c2d_put_word(w, c2d_bits_of_float(value));
}

C2D_INLINE void c2d_put_vector(c2d_save_writer *w, c2d_vec2 v) {
    c2d_put_float(w, v.x);
    c2d_put_float(w, v.y);
}

/* Returns what c2d_end_record() needs. */
C2D_INLINE uint64_t c2d_begin_record(c2d_save_writer *w) {
    w->kept = ++w->at;
    return w->at;
}

C2D_INLINE void c2d_end_inner_record(c2d_save_writer *w, uint64_t start) {
    w->at = w->kept;
    c2d_store_word(w, start - 1, (uint32_t)(w->at - start));
}

C2D_INLINE void c2d_end_record(c2d_save_writer *w, uint64_t start) {
    c2d_end_inner_record(w, start);
    w->records++;
}

/* A section with no records is left out. */
void c2d_begin_section(c2d_save_writer *w);
void c2d_end_section(c2d_save_writer *w, uint32_t tag);

c2d_save_writer c2d_begin_save(void *bytes, size_t capacity);
/* Returns the full size in bytes. */
uint64_t c2d_end_save(c2d_save_writer *w);

/* A stretch of words. Past its end it reads as zeros, which is how absent fields default. */
typedef struct c2d_save_reader {
    const unsigned char *bytes;
    size_t left; /* in words */
} c2d_save_reader;

C2D_INLINE uint32_t c2d_load_word(const unsigned char *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

C2D_INLINE uint32_t c2d_get_word(c2d_save_reader *r) {
    if (r->left == 0) {
        return 0;
    }
    r->left--;
    r->bytes += 4;
    return c2d_load_word(r->bytes - 4);
}

C2D_INLINE uint64_t c2d_get_long(c2d_save_reader *r) {
    uint64_t low = c2d_get_word(r);
    return low | (uint64_t)c2d_get_word(r) << 32;
}

C2D_INLINE float c2d_get_float(c2d_save_reader *r) { return c2d_float_of_bits(c2d_get_word(r)); }

C2D_INLINE c2d_vec2 c2d_get_vector(c2d_save_reader *r) {
    float x = c2d_get_float(r);
    return (c2d_vec2){x, c2d_get_float(r)};
}

/* False if the record would reach past the end. */
C2D_INLINE bool c2d_get_record(c2d_save_reader *r, c2d_save_reader *record) {
    bool begins = r->left > 0;
    size_t length = c2d_get_word(r);
    if (!begins || length > r->left) {
        return false;
    }
    *record = (c2d_save_reader){r->bytes, length};
    r->bytes += 4 * length;
    r->left -= length;
    return true;
}

/* Whether all that is left is zeros, so that no field of a later version is in use. */
C2D_INLINE bool c2d_rest_is_zero(c2d_save_reader *r) {
    uint32_t bits = 0;
    while (r->left > 0) {
        bits |= c2d_get_word(r);
    }
    return bits == 0;
}

/* Checks the header and the checksum, and gives the sections, or reports against `function`. */
bool c2d_open_save(const char *function, const void *bytes, size_t size, c2d_save_reader *sections);

#endif
