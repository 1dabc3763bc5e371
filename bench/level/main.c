/* Loading levels: time beside decoding and decompressing the same data, peak memory, and growth.
 *
 * Maps are seeded TMX text in memory. A load goes from that text to finished colliders. The floor
 * only undoes the base64 and the compression, into a new buffer. Freeing is untimed for both, and
 * both get fresh pages from the system, as a game's first load does. Peak memory is what passes
 * through the library's allocator, plus the text itself. */
#include "harness/bench.h"
#include "maps.h"
#include "support/allocator.h"

#include <collide2d/level.h>
#include <stdio.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

typedef struct trial {
    tmx map;
    c2d_level_file *file;
    uint32_t *cells;
} trial;

static void discard(void *context) {
    trial *t = context;
    c2d_level_file_free(t->file);
    free(t->cells);
    t->file = NULL;
    t->cells = NULL;
}

static uint64_t run_load(void *context, const uint32_t *order, size_t count) {
    (void)order;
    (void)count;
    trial *t = context;
    t->file = c2d_level_file_parse(t->map.text, t->map.size, "bench.tmx", NULL);
    bench_require(t->file != NULL, "%s", c2d_last_error_message());
    const c2d_level_item *layer = NULL;
    c2d_level_layers(c2d_level_at(t->file, 0), NULL, &layer, 1);
    bench_require(layer->count == t->map.filled, "the layer's count is wrong");
    return layer->count;
}

static uint64_t run_unpack(void *context, const uint32_t *order, size_t count) {
    (void)order;
    (void)count;
    trial *t = context;
    t->cells = unpack(&t->map);
    return t->cells[t->map.cells - 1];
}

static double peak_bytes_a_cell(trial *t) {
    heap h = {0};
    discard(t);
    heap_install(&h);
    run_load(t, NULL, 0);
    discard(t);
    heap_uninstall();
    return (double)(h.peak_bytes + t->map.size) / (double)t->map.cells;
}

static void report(const char *name, const char *what, double value, const char *unit,
                   double limit) {
    char label[96];
    (void)snprintf(label, sizeof label, "%s: %s", name, what);
    bench_report_limit(label, value, unit, limit);
}

static void beside_floor(const char *kind_name, pattern kind, bool zstd) {
    int side = bench_quick() ? 256 : 2048;
    char name[64];
    (void)snprintf(name, sizeof name, "load %d x %d, %s, %s", side, side, kind_name,
                   zstd ? "zstd" : "zlib");
    if (!bench_wanted(name)) {
        return;
    }
    trial t = {.map = finite_map(side, kind, zstd)};
    bench_run(&(bench_row){.name = name,
                           .unit = BENCH_MS_PER_PASS,
                           .passes = 7,
                           .target = 1.0 / 3,
                           .contestants = {{"collide2d", run_load, &t, discard},
                                           {"decoding alone", run_unpack, &t, discard}}});
    report(name, "peak", peak_bytes_a_cell(&t), "bytes a cell", bench_quick() ? 0 : 16);
    free(t.map.text);
}

/* The cost of a cell or an object in the second map, over that in the first. Linear growth is 1. */
static void growth(const char *name, tmx first, tmx second, double limit) {
    trial a = {.map = first};
    trial b = {.map = second};
    double times[BENCH_MAX_CONTESTANTS];
    bench_measure(&(bench_row){.name = name,
                               .unit = BENCH_MS_PER_PASS,
                               .passes = 5,
                               .contestants = {{"first", run_load, &a, discard},
                                               {"second", run_load, &b, discard}}},
                  times);
    discard(&b);
    report(name, "time each", times[1] / (double)second.cells / (times[0] / (double)first.cells),
           "times", limit);
    double before = peak_bytes_a_cell(&a);
    report(name, "memory each", peak_bytes_a_cell(&b) / before, "times", limit);
    free(first.text);
    free(second.text);
}

int main(int argc, char **argv) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
#endif
    bench_start(argc, argv);
    for (int zstd = 0; zstd < 2; zstd++) {
        beside_floor("caves", CAVES, zstd);
        beside_floor("full", FULL, zstd);
        beside_floor("noise", NOISE, zstd);
    }
    int shrink = bench_quick() ? 8 : 1;
    if (bench_wanted("10 times the cells")) {
        growth("10 times the cells", finite_map(2048 / shrink, CAVES, false),
               finite_map(6476 / shrink, CAVES, false), 1.5);
    }
    if (bench_wanted("10 times the chunks")) {
        growth("10 times the chunks", infinite_map(48 / shrink, 16), infinite_map(152 / shrink, 16),
               1.5);
    }
    if (bench_wanted("10 times the objects")) {
        growth("10 times the objects", object_map(5000 / shrink), object_map(50000 / shrink), 1.5);
    }
    if (bench_wanted("chunks 10000 times as far apart")) {
        growth("chunks 10000 times as far apart", infinite_map(48 / shrink, 64),
               infinite_map(48 / shrink, 640000), 1.5);
    }
    return bench_finish();
}
