#include "bitmaps/rows.h"

int main(int argc, char **argv) {
    bench_start(argc, argv);
    sprite_rows();
    terrain_rows();
    return bench_finish();
}
