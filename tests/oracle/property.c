#include "oracle/property.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_SORTS = 32, REPRODUCTIONS_PER_SORT = 3, MOST_POSES = 64 };

typedef struct tally {
    const oracle_property *property;
    rng random;
    size_t cases, faults;
    const char *sorts[MOST_SORTS];
    size_t counts[MOST_SORTS];
} tally;

static char notes[512];
/* Formatting costs more than most checks, so a check that fails is run again to take its notes. */
static bool taking_notes;

void oracle_note(const char *format, ...) {
    if (taking_notes) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(notes, sizeof notes, format, arguments);
        va_end(arguments);
    }
}

double oracle_length_tolerance(const oracle_case *c, double gap) {
    return 1e-5 * (oracle_size(c->a.body) + oracle_size(c->b.body) + gap) + 0x1p-149;
}

double oracle_point_tolerance(const oracle_case *c, double gap, c2d_vec2 point) {
    return oracle_length_tolerance(c, gap) + 0x1p-23 * hypot((double)point.x, (double)point.y) +
           0x1p-149;
}

static double setting(const char *name, double otherwise) {
    const char *text = getenv(name);
    return text && *text ? strtod(text, NULL) : otherwise;
}

/* The inverse of a rough cost. */
static double weight_of(int kind) {
    static const double costs[] = {1,  1.5, 1.2, 1,  1.3, 1.4, 2,  3,  6,
                                   20, 8,   16,  10, 5,   14,  14, 14, 1};
    return 1 / costs[kind];
}

static bool includes(uint32_t kinds, int kind) {
    return kinds ? kinds >> kind & 1 : kind < ORACLE_KIND_COUNT;
}

static double share_of(uint32_t kinds, int kind) {
    double total = 0;
    for (int other = 0; other <= ORACLE_RAY_START; other++) {
        total += includes(kinds, other) ? weight_of(other) : 0;
    }
    return includes(kinds, kind) ? weight_of(kind) / total : 0;
}

static void record(tally *t, oracle_case *c, const char *fault) {
    size_t sort = 0;
    while (sort + 1 < MOST_SORTS && t->sorts[sort] && t->sorts[sort] != fault) {
        sort++;
    }
    t->sorts[sort] = fault;
    t->faults++;
    if (++t->counts[sort] <= REPRODUCTIONS_PER_SORT) {
        oracle_place(c->a.body, c->a.pose);
        oracle_place(c->b.body, c->b.pose);
        notes[0] = '\0';
        taking_notes = true;
        t->property->check(c);
        taking_notes = false;
        (void)fprintf(stderr, "\n/* %s, %s against %s, %s: %s\n   %s %s */\n", t->property->name,
                      oracle_kind_name(c->a.kind), oracle_kind_name(c->b.kind),
                      oracle_regime_name(c->regime), fault, notes, c2d_last_error_message());
        oracle_case_print(c);
    }
    c2d_clear_error();
}

static void run_pair(tally *t, oracle_kind a, oracle_kind b, oracle_regime regime, size_t cases) {
    /* Few cases are spread over more pairs of shapes. */
    size_t poses = (size_t)fmin(2 + sqrt((double)cases), MOST_POSES);
    for (size_t done = 0; done < cases; done += poses) {
        oracle_case c;
        (t->property->init ? t->property->init : oracle_case_init)(&c, &t->random, a, b, regime);
        c.upright = t->property->upright;
        for (size_t i = 0; i < poses; i++) {
            (t->property->place ? t->property->place : oracle_case_place)(&c, t->property->moving);
            const char *fault = t->property->check(&c);
            if (fault || c2d_last_error() != C2D_OK) {
                record(t, &c, fault ? fault : "the library reported an error");
            }
        }
        t->cases += poses;
        oracle_case_free(&c);
    }
}

static uint64_t hash_of(const char *text) {
    uint64_t seed = 0;
    for (; *text; text++) {
        seed = rng_next(&(rng){seed + (unsigned char)*text});
    }
    return seed;
}

size_t oracle_check_property(const oracle_property *property) {
    tally t = {.property = property, .random = rng_seeded(hash_of(property->name))};
    double cases = setting("COLLIDE2D_LONG", 0) != 0
                       ? property->long_cases * setting("COLLIDE2D_LONG_SHARE", 1)
                       : property->quick_cases;
    oracle_regime regimes[ORACLE_REGIME_COUNT];
    int regime_count = 0;
    for (int regime = 0; regime < ORACLE_REGIME_COUNT; regime++) {
        if (!property->regimes || (property->regimes >> regime & 1)) {
            regimes[regime_count++] = (oracle_regime)regime;
        }
    }
    c2d_clear_error();
    for (int a = 0; a <= ORACLE_RAY_START; a++) {
        for (int b = 0; b <= ORACLE_RAY_START; b++) {
            double share = share_of(property->kinds_a, a) * share_of(property->kinds_b, b);
            for (int i = 0; i < regime_count; i++) {
                run_pair(&t, (oracle_kind)a, (oracle_kind)b, regimes[i],
                         (size_t)ceil(cases * share / regime_count));
            }
        }
    }
    (void)printf("%s, on %s: %zu cases, %zu faults\n", property->name, c2d_simd_name(), t.cases,
                 t.faults);
    for (size_t sort = 0; sort < MOST_SORTS && t.sorts[sort]; sort++) {
        (void)printf("%10zu: %s\n", t.counts[sort], t.sorts[sort]);
    }
    return t.faults;
}
