/* Prints the instruction set in use, a hash for each act of the scenario, and one for them all.
 * With --trace it prints every result too. */
#include "determinism/scenario.h"

#include <stdio.h>
#include <string.h>

static void print_hash(const char *name, uint64_t hash) {
    printf("%-8s %08lx%08lx\n", name, (unsigned long)(hash >> 32), (unsigned long)(uint32_t)hash);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        act part;
    } acts[] = {{"shapes", act_shapes},   {"pairs", act_pairs}, {"plain", act_plain},
                {"batches", act_batches}, {"tiles", act_tiles}, {"world", act_world},
                {"movers", act_movers}};
    tracing = argc > 1 && strcmp(argv[1], "--trace") == 0;
    run all = {0};
    puts(c2d_simd_name());
    for (size_t i = 0; i < sizeof acts / sizeof *acts; i++) {
        uint64_t hash = play(acts[i].part);
        print_hash(acts[i].name, hash);
        note(&all, hash);
    }
    /* Calls that fail would agree with each other all too easily. */
    if (c2d_last_error() != C2D_OK) {
        fprintf(stderr, "%s\n", c2d_last_error_message());
        return 1;
    }
    print_hash("all", all.hash);
    return 0;
}
