#include "maps.h"

#include "harness/bench.h"
#include "support/random.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum { ROCK = 1, SLOPE, PLATFORM, LADDER, GRASS, CHUNK = 16 };

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static void *allocate(size_t size) {
    void *block = malloc(size);
    bench_require(block != NULL, "out of memory");
    return block;
}

static void append(tmx *map, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    map->size += (size_t)vsprintf(map->text + map->size, format, arguments);
    va_end(arguments);
}

static tmx start_map(int side, bool infinite, size_t room) {
    tmx map = {.text = allocate(room + 4096)};
    append(&map,
           "<map orientation='orthogonal' width='%d' height='%d' tilewidth='16' tileheight='16' "
           "infinite='%d'><tileset firstgid='1' tilewidth='16' tileheight='16'>"
           "<tile id='1'><objectgroup><object><polygon points='0,16 16,16 16,0'/></object>"
           "</objectgroup></tile><tile id='2' type='one-way'/><tile id='3' type='ladder'/>"
           "<tile id='4'><properties><property name='collides' value='false'/></properties></tile>"
           "</tileset>",
           side, side, infinite);
    return map;
}

static uint32_t cell_at(rng *r, pattern kind, int col, int row) {
    uint32_t dice = (uint32_t)rng_next(r);
    if (kind != CAVES) {
        return kind == FULL ? ROCK : (dice & 0xE000003FU) + 1;
    }
    double depth = sin(col * 0.071 + 2 * sin(row * 0.043)) + sin(row * 0.113 + sin(col * 0.037));
    if (depth > 0) {
        return depth > 0.08 ? ROCK : SLOPE | (dice & 0xC0000000U);
    }
    return dice % 100 < 3 ? PLATFORM + dice % 100 : 0;
}

static void append_cells(tmx *map, rng *r, pattern kind, int left, int top, int side) {
    size_t count = (size_t)side * (size_t)side;
    uint32_t *cells = allocate(4 * count);
    for (size_t i = 0; i < count; i++) {
        cells[i] = cell_at(r, kind, left + (int)i % side, top + (int)i / side);
        map->filled += cells[i] != 0;
    }
    map->cells += count;
    uLongf size = 5 * count + 1024;
    unsigned char *packed = allocate(size + 2);
    if (map->zstd) {
        size = ZSTD_compress(packed, size, cells, 4 * count, 3);
    } else {
        bench_require(compress(packed, &size, (const Bytef *)cells, 4 * count) == Z_OK,
                      "zlib failed");
    }
    packed[size] = packed[size + 1] = 0;
    map->data_start = map->size;
    for (size_t i = 0; i < size; i += 3) {
        unsigned group = (unsigned)(packed[i] << 16 | packed[i + 1] << 8 | packed[i + 2]);
        for (size_t d = 0; d < 4; d++) {
            map->text[map->size++] = i + d <= size ? digits[group >> (18 - 6 * d) & 63] : '=';
        }
    }
    map->data_size = map->size - map->data_start;
    free(packed);
    free(cells);
}

tmx finite_map(int side, pattern kind, bool zstd) {
    rng r = {1};
    tmx map = start_map(side, false, 7 * (size_t)side * (size_t)side);
    map.zstd = zstd;
    append(&map, "<layer name='Collision'><data encoding='base64' compression='%s'>\n",
           zstd ? "zstd" : "zlib");
    append_cells(&map, &r, kind, 0, 0, side);
    append(&map, "\n</data></layer></map>");
    return map;
}

tmx infinite_map(int chunks_a_side, int spacing) {
    rng r = {1};
    int count = chunks_a_side * chunks_a_side;
    tmx map = start_map(CHUNK, true, 2048 * (size_t)count);
    append(&map, "<layer name='Collision'><data encoding='base64' compression='zlib'>\n");
    for (int i = 0; i < count; i++) {
        int across = i % chunks_a_side;
        int down = i / chunks_a_side;
        append(&map, "<chunk x='%d' y='%d' width='16' height='16'>", across * spacing,
               down * spacing);
        append_cells(&map, &r, CAVES, across * CHUNK, down * CHUNK, CHUNK);
        append(&map, "</chunk>\n");
    }
    append(&map, "</data></layer></map>");
    return map;
}

tmx object_map(int count) {
    static const char *const figures[] = {"", "<ellipse/>",
                                          "<polygon points='0,0 30,0 30,20 15,8 0,20'/>"};
    rng r = {1};
    tmx map = start_map(1, false, 200 * (size_t)count);
    append(&map, "<objectgroup name='Collision'>\n");
    for (int i = 0; i < count; i++) {
        int x = rng_int(&r, 0, 30000);
        int y = rng_int(&r, 0, 30000);
        append(&map,
               "<object id='%d' x='%d.5' y='%d' width='30' height='20' rotation='%d'>%s</object>\n",
               i + 1, x, y, i % 360, figures[i % 3]);
    }
    append(&map, "</objectgroup></map>");
    map.cells = map.filled = (size_t)count;
    return map;
}

uint32_t *unpack(const tmx *map) {
    unsigned char values[256] = {0};
    for (unsigned char i = 0; i < 64; i++) {
        values[(unsigned char)digits[i]] = i;
    }
    const unsigned char *text = (const unsigned char *)map->text + map->data_start;
    const unsigned char *end = text + map->data_size;
    unsigned char *packed = allocate(map->data_size / 4 * 3);
    size_t size = 0;
    for (; text < end; text += 4) {
        unsigned group = (unsigned)(values[text[0]] << 18 | values[text[1]] << 12 |
                                    values[text[2]] << 6 | values[text[3]]);
        packed[size++] = (unsigned char)(group >> 16);
        packed[size++] = (unsigned char)(group >> 8);
        packed[size++] = (unsigned char)group;
    }
    size -= (size_t)(end[-1] == '=') + (size_t)(end[-2] == '=');
    uLongf room = 4 * map->cells;
    uint32_t *cells = allocate(room);
    bench_require(map->zstd ? ZSTD_decompress(cells, room, packed, size) == room
                            : uncompress((Bytef *)cells, &room, packed, size) == Z_OK,
                  "the data does not decompress");
    free(packed);
    return cells;
}
