/* Tile maps from CSV, as editors, spreadsheets and people save it. The text is read twice: once to
 * check and measure it, and once to fill the map. */
#include "base/error.h"
#include "shape/tile_storage.h"

#include <stdio.h>
#include <string.h>

#define FUNCTION "c2d_tilemap_from_csv"

enum { END = -1, DOS_END = 0x1A, HEX_ROTATION = C2D_TILE_ID_MASK + 1, SHOWN_LENGTH = 24 };

/* Characters from `start` up to `end`. */
typedef struct csv_span {
    size_t start, end;
} csv_span;

typedef struct reader {
    const unsigned char *bytes;
    size_t length; /* in characters */
    bool wide;     /* UTF-16, which spreadsheets call Unicode text */
    bool big_endian;
    int32_t convention;
    int32_t separator; /* 0 until the first row; a space stands for any run of them */
    csv_span line;
    size_t line_number;
} reader;

static int32_t peek(const reader *csv, size_t at) {
    if (at >= csv->length) {
        return END;
    }
    if (!csv->wide) {
        return csv->bytes[at];
    }
    return csv->bytes[2 * at + !csv->big_endian] << 8 | csv->bytes[2 * at + csv->big_endian];
}

static bool has_text(const reader *csv, size_t at, const char *text) {
    for (; *text && peek(csv, at) == (unsigned char)*text; text++) {
        at++;
    }
    return !*text;
}

static reader open_text(const char *text, size_t length, int32_t convention) {
    reader csv = {.bytes = (const unsigned char *)text, .length = length, .convention = convention};
    bool big_endian = has_text(&csv, 0, "\xFE\xFF");
    if (big_endian || has_text(&csv, 0, "\xFF\xFE")) {
        csv.wide = true;
        csv.big_endian = big_endian;
        csv.bytes += 2;
        csv.length = length / 2 - 1;
    }
    for (; has_text(&csv, 0, "\xEF\xBB\xBF") && !csv.wide; csv.length -= 3) {
        csv.bytes += 3;
    }
    /* A string's terminator may have been counted, and old tools end a file with a mark. */
    while (peek(&csv, csv.length - 1) == 0 || peek(&csv, csv.length - 1) == DOS_END) {
        csv.length--;
    }
    return csv;
}

static bool next_line(reader *csv) {
    size_t at = csv->line.end;
    if (csv->line_number > 0) {
        at += has_text(csv, at, "\r\n") ? 2 : 1;
    }
    csv->line.start = at;
    while (at < csv->length && peek(csv, at) != '\n' && peek(csv, at) != '\r') {
        at++;
    }
    csv->line.end = at;
    csv->line_number++;
    return csv->line.start < csv->length;
}

static bool is_among(int32_t character, const char *set) {
    return character > 0 && character < 128 && strchr(set, character);
}

static csv_span trimmed(const reader *csv, csv_span text, const char *padding) {
    while (text.start < text.end && is_among(peek(csv, text.start), padding)) {
        text.start++;
    }
    while (text.start < text.end && is_among(peek(csv, text.end - 1), padding)) {
        text.end--;
    }
    return text;
}

static size_t find(const reader *csv, csv_span text, int32_t character) {
    while (text.start < text.end && peek(csv, text.start) != character) {
        text.start++;
    }
    return text.start;
}

/* One separator holds for the whole text, so that a decimal comma is never taken for one. */
static int32_t separator_of(const reader *csv) {
    csv_span row = trimmed(csv, csv->line, " \t");
    for (const char *choice = ";,\t"; *choice; choice++) {
        if (find(csv, row, *choice) < row.end) {
            return *choice;
        }
    }
    return ' ';
}

/* Whether the line holds no cells: a spreadsheet pads a blank one with separators and quotes. */
static bool is_blank(const reader *csv) {
    csv_span rest = trimmed(csv, csv->line, " \t,;\"");
    return rest.start == rest.end || (csv->line_number == 1 && has_text(csv, rest.start, "sep=") &&
                                      rest.end - rest.start == 4);
}

static bool fail_at(const reader *csv, size_t column, const char *cause) {
    return c2d_fail(C2D_ERROR_PARSE, FUNCTION, "line %.0f, column %.0f: %s",
                    (double)csv->line_number, (double)column, cause);
}

static bool fail_cell(const reader *csv, size_t column, csv_span cell, const char *cause) {
    char shown[SHOWN_LENGTH + 1] = "";
    size_t length = cell.end - cell.start;
    for (size_t i = 0; i < length && i < SHOWN_LENGTH; i++) {
        int32_t character = peek(csv, cell.start + i);
        shown[i] = (char)(character >= ' ' && character <= '~' ? character : '?');
    }
    char message[160];
    (void)snprintf(message, sizeof message, "\"%s%s\" %s", shown,
                   length > SHOWN_LENGTH ? "..." : "", cause);
    return fail_at(csv, column, message);
}

static bool take(const reader *csv, csv_span *text, const char *set) {
    bool found = text->start < text->end && is_among(peek(csv, text->start), set);
    text->start += found;
    return found;
}

static csv_span take_digits(const reader *csv, csv_span *text) {
    csv_span digits = {text->start, text->start};
    while (take(csv, text, "0123456789")) {
        digits.end++;
    }
    return digits;
}

/* Appends digits to a number, which saturates beyond 32 bits. */
static int64_t append_digits(const reader *csv, csv_span digits, int64_t value) {
    for (size_t at = digits.start; at < digits.end && value <= UINT32_MAX; at++) {
        value = 10 * value + (peek(csv, at) - '0');
    }
    return value;
}

/* Reads a whole number, which tools for arrays may write as 46.0 or 4.6e+01. It refuses 1.000,
 * where the point could mark thousands, and 5.37e+08, which a spreadsheet has rounded. */
static bool read_integer(const reader *csv, csv_span text, int64_t *out) {
    bool negative = peek(csv, text.start) == '-';
    take(csv, &text, "+-");
    csv_span whole = take_digits(csv, &text);
    csv_span fraction = take(csv, &text, ".") ? take_digits(csv, &text) : (csv_span){0, 0};
    bool valid = whole.start < whole.end;
    int64_t shift = 0;
    if (take(csv, &text, "eE")) {
        take(csv, &text, "+");
        csv_span exponent = take_digits(csv, &text);
        shift = append_digits(csv, exponent, 0);
        valid = valid && exponent.start < exponent.end && shift < 10;
    } else {
        valid = valid && fraction.end - fraction.start != 3;
    }
    int64_t value = append_digits(csv, whole, 0);
    for (; valid && shift > 0; shift--) {
        if (fraction.start < fraction.end) {
            value = append_digits(csv, (csv_span){fraction.start, fraction.start + 1}, value);
            fraction.start++;
        } else {
            value *= 10;
            valid = value < 1000000;
        }
    }
    *out = negative ? -value : value;
    return valid && text.start == text.end && append_digits(csv, fraction, 0) == 0;
}

/* Each converts a number to a cell, and returns NULL or what is wrong with it. */

static const char *from_tiled(int64_t value, uint32_t *tile) {
    uint32_t bits = (uint32_t)value;
    if (value < INT32_MIN || value > UINT32_MAX) {
        return "is out of range";
    }
    if (bits == UINT32_MAX) {
        *tile = 0;
        return NULL;
    }
    /* As bits, a small negative number is every flag on an id that no tileset has. */
    if (value < 0 && value >= -HEX_ROTATION / 2) {
        return "is no tile: the empty cell is -1";
    }
    *tile = (bits & ~(uint32_t)HEX_ROTATION) + 1;
    return (bits & C2D_TILE_ID_MASK) == C2D_TILE_ID_MASK ? "is out of range" : NULL;
}

static const char *from_ldtk(int64_t value, uint32_t *tile) {
    *tile = (uint32_t)value;
    if (value < 0) {
        return "is negative: if -1 is the empty cell, the convention is Tiled's";
    }
    return value > UINT32_MAX || *tile & HEX_ROTATION ? "is out of range" : NULL;
}

static bool read_cell(const reader *csv, size_t column, csv_span cell, uint32_t *tile) {
    cell = trimmed(csv, cell, " \t");
    if (cell.end - cell.start >= 2 && peek(csv, cell.start) == '"' &&
        peek(csv, cell.end - 1) == '"') {
        cell = trimmed(csv, (csv_span){cell.start + 1, cell.end - 1}, " \t");
    }
    bool is_tiled = csv->convention == C2D_CSV_TILED;
    if (cell.start == cell.end) {
        return fail_at(csv, column,
                       is_tiled ? "the cell has no number: write -1 for an empty one"
                                : "the cell has no number: write 0 for an empty one");
    }
    int64_t value;
    if (!read_integer(csv, cell, &value)) {
        return fail_cell(csv, column, cell, "is not a whole number in plain digits");
    }
    const char *fault = is_tiled ? from_tiled(value, tile) : from_ldtk(value, tile);
    return !fault || fail_cell(csv, column, cell, fault);
}

/* The line without the separators and empty quotes that trail it. */
static csv_span cells_of(const reader *csv) {
    csv_span row = {csv->line.start, trimmed(csv, csv->line, " \t,;\"").end};
    csv_span tail = trimmed(csv, (csv_span){row.end, csv->line.end}, " ");
    if (tail.start < tail.end && peek(csv, tail.start) == '"') {
        row.end = tail.start + 1;
    }
    return row;
}

/* Reads the present line into row `row` of `map`, if there is one, and counts its cells. */
static bool read_row(const reader *csv, c2d_shape *map, size_t row, size_t *count) {
    csv_span rest = cells_of(csv);
    for (*count = 0; rest.start < rest.end; ++*count) {
        if (csv->separator == ' ') {
            rest = trimmed(csv, rest, " ");
        }
        csv_span cell = {rest.start, find(csv, rest, csv->separator)};
        uint32_t tile = 0;
        if (!read_cell(csv, *count + 1, cell, &tile) ||
            (map && !c2d_tilemap_set(map, (int32_t)*count, (int32_t)row, tile))) {
            return false;
        }
        rest.start = cell.end + 1;
    }
    return true;
}

static bool fail_ragged(const reader *csv, size_t count, size_t cols) {
    char cause[96];
    (void)snprintf(cause, sizeof cause, "the row has %.0f cell%s, but the first row has %.0f",
                   (double)count, count == 1 ? "" : "s", (double)cols);
    return fail_at(csv, (count < cols ? count : cols) + 1, cause);
}

static bool read_rows(reader csv, c2d_shape *map, size_t *cols, size_t *rows) {
    *rows = 0;
    while (next_line(&csv)) {
        if (is_blank(&csv)) {
            continue;
        }
        csv.separator = csv.separator ? csv.separator : separator_of(&csv);
        size_t count;
        if (!read_row(&csv, map, *rows, &count)) {
            return false;
        }
        if (*rows > 0 && count != *cols) {
            return fail_ragged(&csv, count, *cols);
        }
        *cols = count;
        ++*rows;
    }
    return *rows > 0 || c2d_fail(C2D_ERROR_PARSE, FUNCTION, "line 1, column 1: there are no cells");
}

static int32_t saturated(size_t count) { return count < INT32_MAX ? (int32_t)count : INT32_MAX; }

c2d_shape *c2d_tilemap_from_csv(const char *text, size_t length, int32_t convention, float tile_w,
                                float tile_h) {
    if (!c2d_check_list(FUNCTION, "text", text, length)) {
        return NULL;
    }
    if (convention != C2D_CSV_TILED && convention != C2D_CSV_LDTK) {
        c2d_fail(C2D_ERROR_ARGUMENT, FUNCTION,
                 "convention is %d, and must be C2D_CSV_TILED or C2D_CSV_LDTK", convention);
        return NULL;
    }
    reader csv = open_text(text, length, convention);
    size_t cols = 0;
    size_t rows = 0;
    if (!read_rows(csv, NULL, &cols, &rows)) {
        return NULL;
    }
    c2d_shape *map = c2d_tilemap_make(FUNCTION, saturated(cols), saturated(rows), tile_w, tile_h);
    if (map) {
        read_rows(csv, map, &cols, &rows);
    }
    return map;
}
