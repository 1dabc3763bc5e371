/* How even the frames of a large world are. */
#ifndef C2D_BENCH_WORLD_EVEN_H
#define C2D_BENCH_WORLD_EVEN_H

void run_even_frames(void);

#endif
