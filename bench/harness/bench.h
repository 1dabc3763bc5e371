/* The benchmarks' harness: it times collide2d beside its peers in one process, and prints ratios.
 *
 * Contestants take turns, pass by pass, so that all meet the same noise, and each keeps its best
 * pass. The order of the inputs is reshuffled for every turn, since a CPU learns a fixed one. Time
 * is the thread's CPU time, less the cost of reading that clock.
 *
 * Every benchmark takes [--quick] [--tsv FILE] [WORD...]. Words choose the rows whose names hold
 * one of them, --quick is a smoke test whose figures mean little, and --tsv appends to FILE. */
#ifndef C2D_BENCH_HARNESS_BENCH_H
#define C2D_BENCH_HARNESS_BENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BENCH_BOX2D2 "Box2D 2.4.1"
#define BENCH_BOX2D3 "Box2D 3"
#define BENCH_CHIPMUNK "Chipmunk"
#define BENCH_GEOS "GEOS"

enum { BENCH_MAX_CONTESTANTS = 8 };

typedef struct bench_contestant {
    const char *name;
    /* One timed pass over inputs order[0] to order[count - 1]. It returns something that depends
     * on every result, such as the number of hits. A contestant with no `run` sits out. */
    uint64_t (*run)(void *context, const uint32_t *order, size_t count);
    void *context;
    /* Optional and untimed, before each pass: step the scene, or free what the last pass built. */
    void (*prepare)(void *context);
} bench_contestant;

typedef enum bench_unit { BENCH_NS_PER_INPUT, BENCH_MS_PER_PASS } bench_unit;

typedef struct bench_row {
    const char *name;
    size_t inputs; /* how many a pass covers; 0 if `run` needs no order */
    bench_unit unit;
    int passes; /* 0 for the default, 200; every contestant makes the same number */
    /* The least speed-up wanted, or 0 for none. "Costs at most twice as much" is 0.5. */
    double target;
    const char *against; /* the contestant that the ratio is taken to; NULL for the fastest other */
    bench_contestant contestants[BENCH_MAX_CONTESTANTS]; /* collide2d comes first */
} bench_row;

/* Reads the command line and prints a heading. */
void bench_start(int argc, char **argv);

/* Whether the command line chooses this row: ask before building costly inputs. */
bool bench_wanted(const char *name);

/* Whether to leave out the largest sizes. */
bool bench_quick(void);

/* Times a row and prints it, if it is wanted. Returns collide2d's time, or 0 if it is not. */
double bench_run(const bench_row *row);

/* The two halves of bench_run(), for a benchmark that picks among a peer's tunings or derives one
 * figure from others. Times are in the row's unit, one a contestant, and 0 for one that sat out. */
void bench_measure(const bench_row *row, double times[BENCH_MAX_CONTESTANTS]);
void bench_report(const bench_row *row, const double times[BENCH_MAX_CONTESTANTS]);

/* Prints a figure that has no peer, such as bytes a vertex, and its upper limit, or 0 for none. */
void bench_report_limit(const char *name, double value, const char *unit, double limit);

/* Ends the program with this printf-style message unless `holds`: for a peer that disagrees. */
void bench_require(bool holds, const char *format, ...);

/* This thread's CPU time in seconds. */
double bench_now(void);

/* Returns main()'s status, which is a failure if a call to collide2d failed. A missed target is
 * printed, and is not one. */
int bench_finish(void);

#ifdef __cplusplus
}
#endif

#endif
