/* Names as sequences of words, however they are joined: "isOneWay", "one_way" and "One way 2". */
#ifndef C2D_LEVEL_ROLES_WORDS_H
#define C2D_LEVEL_ROLES_WORDS_H

#include <stdbool.h>
#include <stddef.h>

enum { C2D_LONGEST_NAME = 255 };

/* A name's letters in lower case, and where its words start: "DeepWater 2" is "deepwater". */
typedef struct c2d_words {
    char letters[C2D_LONGEST_NAME + 1];
    bool boundary[C2D_LONGEST_NAME + 1]; /* a word starts at this letter, or the name ends */
    size_t length;
} c2d_words;

void c2d_split_words(const char *name, c2d_words *out);

/* The letters from `start` up to `end`. It is empty if there was no match. */
typedef struct c2d_word_span {
    size_t start, end;
} c2d_word_span;

/* A list holds phrases, each in lower case without spaces, and one space after each. A phrase
 * matches whole words only, however they are divided, and may take a plural "s". */

/* The last match in the name. */
c2d_word_span c2d_find_phrase(const c2d_words *words, const char *list);

/* Exactly these letters match. */
bool c2d_span_is(const c2d_words *words, c2d_word_span span, const char *list);

/* A match ends at this boundary. */
bool c2d_phrase_ends_at(const c2d_words *words, size_t end, const char *list);

static inline bool c2d_has_phrase(const c2d_words *words, const char *list) {
    return c2d_find_phrase(words, list).end > 0;
}

static inline bool c2d_is_phrase(const c2d_words *words, const char *list) {
    return c2d_span_is(words, (c2d_word_span){0, words->length}, list);
}

#endif
