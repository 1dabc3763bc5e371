#define _POSIX_C_SOURCE 200809L

#include "harness/bench.h"

#include "support/random.h"

#include <collide2d/base.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { DEFAULT_PASSES = 200, QUICK_PASSES = 3, NAME_WIDTH = 44 };

static struct {
    bool quick;
    FILE *tsv;
    char **words; /* gathered at the front of argv */
    int word_count;
    double clock_cost;
    int met, missed;
} session;

static volatile uint64_t sink;

void bench_require(bool holds, const char *format, ...) {
    if (holds) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs(BENCH_SUITE ": ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

double bench_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double clock_cost(void) {
    double least = INFINITY;
    for (int i = 0; i < 1000; i++) {
        double start = bench_now();
        least = fmin(least, bench_now() - start);
    }
    return least;
}

void bench_start(int argc, char **argv) {
    session.words = argv + 1;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--quick") == 0) {
            session.quick = true;
        } else if (strcmp(argv[i], "--tsv") == 0 && i + 1 < argc) {
            session.tsv = fopen(argv[++i], "a");
            bench_require(session.tsv, "cannot write %s", argv[i]);
        } else {
            bench_require(argv[i][0] != '-', "usage: %s [--quick] [--tsv FILE] [WORD...]", argv[0]);
            session.words[session.word_count++] = argv[i];
        }
    }
    session.clock_cost = clock_cost();
    printf("%s: collide2d %s, %s library, %s%s\n", BENCH_SUITE, c2d_version(), BENCH_LINKAGE,
           c2d_simd_name(), session.quick ? ", quick run" : "");
}

bool bench_quick(void) { return session.quick; }

bool bench_wanted(const char *name) {
    for (int i = 0; i < session.word_count; i++) {
        if (strstr(name, session.words[i])) {
            return true;
        }
    }
    return session.word_count == 0;
}

static void shuffle(uint32_t *order, size_t count, rng *random) {
    for (size_t i = count; i > 1; i--) {
        size_t j = (size_t)(rng_next(random) % i);
        uint32_t kept = order[i - 1];
        order[i - 1] = order[j];
        order[j] = kept;
    }
}

static double time_pass(const bench_contestant *contestant, const uint32_t *order, size_t count) {
    if (contestant->prepare) {
        contestant->prepare(contestant->context);
    }
    double start = bench_now();
    uint64_t result = contestant->run(contestant->context, order, count);
    double seconds = bench_now() - start;
    sink = result;
    return fmax(seconds - session.clock_cost, 1e-9);
}

void bench_measure(const bench_row *row, double times[BENCH_MAX_CONTESTANTS]) {
    bench_require(row->inputs > 0 || row->unit == BENCH_MS_PER_PASS, "%s has no inputs", row->name);
    uint32_t *order = malloc((row->inputs + 1) * sizeof *order);
    if (!order) {
        bench_require(false, "out of memory");
        return;
    }
    for (size_t i = 0; i < row->inputs; i++) {
        order[i] = (uint32_t)i;
    }
    int passes = row->passes > 0 ? row->passes : DEFAULT_PASSES;
    passes = session.quick && passes > QUICK_PASSES ? QUICK_PASSES : passes;
    double scale = row->unit == BENCH_MS_PER_PASS ? 1e3 : 1e9 / (double)row->inputs;
    rng random = {1};
    memset(times, 0, BENCH_MAX_CONTESTANTS * sizeof *times);
    for (int pass = 0; pass < passes; pass++) {
        for (int i = 0; i < BENCH_MAX_CONTESTANTS; i++) {
            if (row->contestants[i].run) {
                shuffle(order, row->inputs, &random);
                double time = scale * time_pass(&row->contestants[i], order, row->inputs);
                times[i] = pass == 0 ? time : fmin(times[i], time);
            }
        }
    }
    free(order);
}

/* The contestant that the ratio is taken to, or 0 if it sat out. */
static int reference_of(const bench_row *row, const double *times) {
    int found = 0;
    for (int i = 1; i < BENCH_MAX_CONTESTANTS; i++) {
        bool eligible =
            times[i] > 0 && (!row->against || strcmp(row->against, row->contestants[i].name) == 0);
        if (eligible && (found == 0 || times[i] < times[found])) {
            found = i;
        }
    }
    return found;
}

static const char *verdict_of(bool judged, bool met) {
    if (!judged) {
        return "";
    }
    session.met += met;
    session.missed += !met;
    return met ? "met" : "MISSED";
}

/* The columns: suite, linkage, instruction set, row, unit, value, target (a speed-up, or an upper
 * limit if no peer follows), verdict, and then a name and a time for each peer, reference first. */
static void start_record(const char *name, const char *unit, double value, double target,
                         const char *verdict) {
    fprintf(session.tsv, "%s\t%s\t%s\t%s\t%s\t%.6g\t%.6g\t%s", BENCH_SUITE, BENCH_LINKAGE,
            c2d_simd_name(), name, unit, value, target, verdict);
}

static void print_peer(const char *name, double time) {
    printf("  | %s %.4g", name, time);
    if (session.tsv) {
        fprintf(session.tsv, "\t%s\t%.6g", name, time);
    }
}

static void end_line(void) {
    putchar('\n');
    fflush(stdout);
    if (session.tsv) {
        fputc('\n', session.tsv);
    }
}

void bench_report(const bench_row *row, const double times[BENCH_MAX_CONTESTANTS]) {
    const char *unit = row->unit == BENCH_MS_PER_PASS ? "ms" : "ns";
    int reference = reference_of(row, times);
    double ratio = times[reference] / times[0];
    double target = reference ? row->target : 0;
    const char *verdict = verdict_of(target > 0, ratio >= target);
    printf("  %-*s %9.4g %s", NAME_WIDTH, row->name, times[0], unit);
    if (session.tsv) {
        start_record(row->name, unit, times[0], target, verdict);
    }
    if (reference) {
        printf(" %7.2fx", ratio);
        if (target > 0) {
            printf("  target %4.3gx %-6s", target, verdict);
        }
        print_peer(row->contestants[reference].name, times[reference]);
    } else if (row->target > 0) {
        printf("  not judged without %s", row->against ? row->against : "a peer");
    }
    for (int i = 1; i < BENCH_MAX_CONTESTANTS; i++) {
        if (i != reference && times[i] > 0) {
            print_peer(row->contestants[i].name, times[i]);
        }
    }
    end_line();
}

double bench_run(const bench_row *row) {
    if (!bench_wanted(row->name)) {
        return 0;
    }
    double times[BENCH_MAX_CONTESTANTS] = {0};
    bench_measure(row, times);
    bench_report(row, times);
    return times[0];
}

void bench_report_limit(const char *name, double value, const char *unit, double limit) {
    const char *verdict = verdict_of(limit > 0, value <= limit);
    printf("  %-*s %9.4g %s", NAME_WIDTH, name, value, unit);
    if (limit > 0) {
        printf("  at most %g %s", limit, verdict);
    }
    if (session.tsv) {
        start_record(name, unit, value, limit, verdict);
    }
    end_line();
}

int bench_finish(void) {
    bench_require(c2d_last_error() == C2D_OK, "%s", c2d_last_error_message());
    bench_require(!session.tsv || fclose(session.tsv) == 0, "cannot write the results");
    printf("  %d targets met, %d missed\n", session.met, session.missed);
    return EXIT_SUCCESS;
}
