/* Decoding a layer's cells: CSV, base64 and compression. */
#include "level/parse/decode.h"

#include "level/parse/text.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

/* The most bytes that one byte can stand for. Deflate spends at least 2 bits on a match of 258
 * bytes, and Zstandard at least 4 bytes on a block of 128 KiB. */
enum { DEFLATE_RATIO = 1032, ZSTD_RATIO = 32768 };

typedef struct decoder {
    c2d_loader *loader;
    c2d_arena *arena;
    const c2d_node *node;
    const char *layer;
    size_t count;
    uint32_t *cells;
} decoder;

static bool fail(const decoder *d, const char *cause, const char *detail) {
    return c2d_loader_fail(d->loader, C2D_ERROR_PARSE, d->node->line,
                           "the data of layer \"%.80s\" %s%s", d->layer, cause, detail);
}

static bool fail_length(const decoder *d, const char *comparison) {
    return c2d_loader_fail(d->loader, C2D_ERROR_PARSE, d->node->line,
                           "the data of layer \"%.80s\" has the wrong length: %s than the %.0f "
                           "cells that its width and height call for",
                           d->layer, comparison, (double)d->count);
}

/* `most` is the most cells that the text could hold. */
static bool allocate_cells(decoder *d, uint64_t most) {
    if (d->count > most) {
        fail_length(d, "less");
        return false;
    }
    d->cells = c2d_arena_take(d->arena, d->count, sizeof *d->cells);
    if (!d->cells) {
        c2d_loader_out_of_memory(d->loader);
    }
    return d->cells != NULL;
}

static const char *scan_cell(const char *text, uint32_t *cell) {
    const char *end = text;
    uint64_t whole = 0;
    for (; c2d_is_digit(*end) && whole <= UINT32_MAX; end++) {
        whole = 10 * whole + (uint64_t)(*end - '0');
    }
    if (end > text && whole <= UINT32_MAX && *end != '.' && *end != 'e' && *end != 'E') {
        *cell = (uint32_t)whole;
        return end;
    }
    /* Programs that hold all numbers as doubles may write 3.0 or 2.147483649E9. */
    double value = 0;
    end = c2d_scan_number(text, &value);
    if (!end || value < 0 || value > UINT32_MAX || value != floor(value)) {
        return NULL;
    }
    *cell = (uint32_t)value;
    return end;
}

static bool fail_cell(const decoder *d, const char *at, size_t index) {
    uint32_t line = d->node->line;
    for (const char *c = d->node->text; c < at; c++) {
        line += *c == '\n';
    }
    size_t length = strcspn(at, ",\r\n");
    return c2d_loader_fail(d->loader, C2D_ERROR_PARSE, line,
                           "cell %.0f of layer \"%.80s\" is \"%.*s\", which is not a whole number "
                           "from 0 to 4294967295",
                           (double)index + 1, d->layer, length < 40 ? (int)length : 40, at);
}

static bool leave_rest_empty(const decoder *d, size_t found) {
    memset(d->cells + found, 0, (d->count - found) * sizeof *d->cells);
    if (found > 0) {
        c2d_loader_warn(d->loader, (c2d_file_position){d->loader->path, d->node->line},
                        "layer \"%.80s\" lists only %.0f of its %.0f cells, so the rest are empty",
                        d->layer, (double)found, (double)d->count);
    }
    return true;
}

static bool decode_commas(decoder *d, bool may_stop_short) {
    if (!allocate_cells(d, may_stop_short ? d->count : (strlen(d->node->text) + 1) / 2)) {
        return false;
    }
    size_t found = 0;
    for (const char *at = c2d_skip_spaces(d->node->text); *at; found++) {
        if (found == d->count) {
            return fail_length(d, "more");
        }
        const char *end = scan_cell(at, &d->cells[found]);
        end = end ? c2d_skip_spaces(end) : NULL;
        if (!end || (*end != ',' && *end != '\0')) {
            return fail_cell(d, at, found);
        }
        at = c2d_skip_spaces(end + (*end == ','));
    }
    return found == d->count ||
           (may_stop_short ? leave_rest_empty(d, found) : fail_length(d, "less"));
}

enum { IGNORED = 64, INVALID = 128 };

static void fill_base64_values(unsigned char *values) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    memset(values, INVALID, UCHAR_MAX + 1);
    for (unsigned char i = 0; i < 64; i++) {
        values[(unsigned char)digits[i]] = i;
    }
    values[' '] = values['\t'] = values['\r'] = values['\n'] = values['='] = IGNORED;
}

/* Gives the number of bytes, or SIZE_MAX if the text is not base64. */
static size_t decode_base64(const unsigned char *text, size_t length, unsigned char *bytes) {
    unsigned char values[UCHAR_MAX + 1];
    fill_base64_values(values);
    size_t size = 0;
    uint32_t pending = 0;
    unsigned pending_bits = 0;
    for (size_t i = 0; i < length; i++) {
        for (; pending_bits == 0 && i + 4 < length; i += 4) {
            uint32_t a = values[text[i]];
            uint32_t b = values[text[i + 1]];
            uint32_t c = values[text[i + 2]];
            uint32_t d = values[text[i + 3]];
            if ((a | b | c | d) >= IGNORED) {
                break;
            }
            bytes[size++] = (unsigned char)(a << 2 | b >> 4);
            bytes[size++] = (unsigned char)(b << 4 | c >> 2);
            bytes[size++] = (unsigned char)(c << 6 | d);
        }
        uint32_t value = values[text[i]];
        if (value == INVALID) {
            return SIZE_MAX;
        }
        if (value != IGNORED) {
            pending = pending << 6 | value;
            pending_bits += 6;
        }
        if (pending_bits >= 8) {
            pending_bits -= 8;
            bytes[size++] = (unsigned char)(pending >> pending_bits);
        }
    }
    return size;
}

static bool copy_bytes(decoder *d, const unsigned char *bytes, size_t size) {
    if (!allocate_cells(d, size / 4)) {
        return false;
    }
    memcpy(d->cells, bytes, 4 * d->count);
    return size == 4 * d->count || fail_length(d, "more");
}

static voidpf allocate_for_zlib(voidpf context, uInt count, uInt size) {
    (void)context;
    return c2d_realloc(NULL, (size_t)count * size);
}

static void free_for_zlib(voidpf context, voidpf block) {
    (void)context;
    c2d_free(block);
}

static uInt take_some(size_t *left) {
    size_t some = *left < UINT_MAX ? *left : UINT_MAX;
    *left -= some;
    return (uInt)some;
}

static bool inflate_bytes(decoder *d, const unsigned char *bytes, size_t size) {
    enum { EITHER_HEADER = 32 };
    if (!allocate_cells(d, (uint64_t)size * DEFLATE_RATIO / 4)) {
        return false;
    }
    z_stream stream = {.next_in = bytes, .zalloc = allocate_for_zlib, .zfree = free_for_zlib};
    stream.next_out = (Bytef *)d->cells;
    size_t room = 4 * d->count;
    int status = inflateInit2(&stream, MAX_WBITS + EITHER_HEADER);
    while (status == Z_OK) {
        stream.avail_in = stream.avail_in ? stream.avail_in : take_some(&size);
        stream.avail_out = stream.avail_out ? stream.avail_out : take_some(&room);
        /* Told that it has all there is, zlib keeps no window of its own. */
        status = inflate(&stream, size == 0 && room == 0 ? Z_FINISH : Z_NO_FLUSH);
    }
    const char *detail = stream.msg ? stream.msg : "it ends too early";
    (void)inflateEnd(&stream);
    if (status == Z_STREAM_END) {
        return (stream.avail_out == 0 && room == 0) || fail_length(d, "less");
    }
    if (status == Z_MEM_ERROR) {
        return c2d_loader_out_of_memory(d->loader);
    }
    return status == Z_BUF_ERROR && stream.avail_in > 0
               ? fail_length(d, "more")
               : fail(d, "cannot be decompressed: ", detail);
}

static bool unpack_zstd(decoder *d, const unsigned char *bytes, size_t size) {
    if (!allocate_cells(d, (uint64_t)size * ZSTD_RATIO / 4)) {
        return false;
    }
    size_t result = ZSTD_decompress(d->cells, 4 * d->count, bytes, size);
    switch (ZSTD_getErrorCode(result)) {
    case ZSTD_error_no_error:
        return result == 4 * d->count || fail_length(d, "less");
    case ZSTD_error_dstSize_tooSmall:
        return fail_length(d, "more");
    case ZSTD_error_memory_allocation:
        return c2d_loader_out_of_memory(d->loader);
    default:
        return fail(d, "cannot be decompressed: ", ZSTD_getErrorName(result));
    }
}

static void from_little_endian(uint32_t *cells, size_t count) {
    const uint32_t one = 1;
    if (*(const unsigned char *)&one == 1) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t c = cells[i];
        cells[i] = c << 24 | (c & 0xFF00) << 8 | (c >> 8 & 0xFF00) | c >> 24;
    }
}

static bool decode_packed(decoder *d, c2d_packing packing) {
    size_t length = strlen(d->node->text);
    unsigned char *bytes = c2d_realloc(NULL, length / 4 * 3 + 3);
    if (!bytes) {
        return c2d_loader_out_of_memory(d->loader);
    }
    size_t size = decode_base64((const unsigned char *)d->node->text, length, bytes);
    bool decoded = size == SIZE_MAX                 ? fail(d, "is not base64", "")
                   : packing == C2D_PACKING_DEFLATE ? inflate_bytes(d, bytes, size)
                   : packing == C2D_PACKING_ZSTD    ? unpack_zstd(d, bytes, size)
                                                    : copy_bytes(d, bytes, size);
    c2d_free(bytes);
    if (decoded) {
        from_little_endian(d->cells, d->count);
    }
    return decoded;
}

uint32_t *c2d_decode_cells(c2d_loader *loader, c2d_arena *arena, const c2d_node *node,
                           c2d_packing packing, size_t count, const char *layer) {
    decoder d = {loader, arena, node, layer, count, NULL};
    if (node->type == C2D_NODE_LIST || node->type == C2D_NODE_RECORD) {
        fail(&d, "holds something other than numbers", "");
        return NULL;
    }
    bool blank = node->type == C2D_NODE_ELEMENT && !*c2d_skip_spaces(node->text);
    bool list = packing == C2D_PACKING_LIST || blank;
    bool commas = list || packing == C2D_PACKING_COMMAS || node->type == C2D_NODE_CELLS;
    return (commas ? decode_commas(&d, list) : decode_packed(&d, packing)) ? d.cells : NULL;
}
