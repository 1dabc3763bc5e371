/* Splitting names into words, and finding phrases among them. */
#include "level/roles/words.h"

#include "level/parse/text.h"

#include <string.h>

static bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
static bool is_small(char c) { return (c >= 'a' && c <= 'z') || (unsigned char)c >= 0x80; }
static bool is_letter(char c) { return is_capital(c) || is_small(c); }

/* In "UIWall" the last capital of the run starts a word. */
static bool starts_word(const char *name, size_t i) {
    return i == 0 || !is_letter(name[i - 1]) ||
           (is_capital(name[i]) && (is_small(name[i - 1]) || is_small(name[i + 1])));
}

void c2d_split_words(const char *name, c2d_words *out) {
    out->length = 0;
    for (size_t i = 0; i < C2D_LONGEST_NAME && name[i]; i++) {
        if (is_letter(name[i])) {
            out->boundary[out->length] = starts_word(name, i);
            out->letters[out->length++] = c2d_lower(name[i]);
        }
    }
    out->boundary[out->length] = true;
    out->letters[out->length] = '\0';
}

/* Where a phrase that starts at this letter ends, or 0. */
static size_t end_of_phrase(const c2d_words *words, size_t start, const char *phrase) {
    size_t end = start;
    for (; *phrase != ' '; phrase++, end++) {
        if (words->letters[end] != *phrase) {
            return 0;
        }
    }
    if (words->letters[end] == 's' && words->boundary[end + 1]) {
        return end + 1;
    }
    return words->boundary[end] ? end : 0;
}

static const char *next_phrase(const char *list) { return strchr(list, ' ') + 1; }

c2d_word_span c2d_find_phrase(const c2d_words *words, const char *list) {
    for (size_t start = words->length; start-- > 0;) {
        for (const char *at = list; words->boundary[start] && *at; at = next_phrase(at)) {
            size_t end = end_of_phrase(words, start, at);
            if (end) {
                return (c2d_word_span){start, end};
            }
        }
    }
    return (c2d_word_span){0, 0};
}

bool c2d_span_is(const c2d_words *words, c2d_word_span span, const char *list) {
    for (; span.start < span.end && *list; list = next_phrase(list)) {
        if (end_of_phrase(words, span.start, list) == span.end) {
            return true;
        }
    }
    return false;
}

bool c2d_phrase_ends_at(const c2d_words *words, size_t end, const char *list) {
    for (size_t start = 0; start < end; start++) {
        if (words->boundary[start] && c2d_span_is(words, (c2d_word_span){start, end}, list)) {
            return true;
        }
    }
    return false;
}
