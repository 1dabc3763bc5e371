/* The slowest single calls. COLLIDE2D_SEED draws other scenes. */
#include "stalls/stalls.h"

#include <math.h>

static int compare_floats(const void *a, const void *b) {
    float first = *(const float *)a;
    float second = *(const float *)b;
    return (first > second) - (first < second);
}

double stall_sorts(double seconds) {
    enum { COUNT = 10000 };
    static float values[COUNT];
    static double unit = INFINITY;
    rng random = rng_seeded(0);
    for (int passes = unit == INFINITY ? 9 : 0; passes > 0; passes--) {
        for (size_t i = 0; i < COUNT; i++) {
            values[i] = rng_float(&random, 0, 1);
        }
        double start = bench_now();
        qsort(values, COUNT, sizeof *values, compare_floats);
        unit = fmin(unit, bench_now() - start);
    }
    return seconds / unit;
}

void stall_row(const char *name, double limit, double (*trial)(rng *random)) {
    if (!bench_wanted(name)) {
        return;
    }
    double best = INFINITY;
    for (int pass = 0; pass < (bench_quick() ? 1 : 3); pass++) {
        rng random = rng_seeded(1);
        best = fmin(best, trial(&random));
    }
    bench_report_limit(name, stall_sorts(best), "sorts", limit);
}

int main(int argc, char **argv) {
    bench_start(argc, argv);
    stall_penetration_rows();
    stall_mover_rows();
    stall_turning_rows();
    stall_world_rows();
    stall_hunt_rows();
    return bench_finish();
}
