/* A horde of circles that press toward the middle of a map of pillars and walls. */
#ifndef C2D_BENCH_CROWDS_HORDE_H
#define C2D_BENCH_CROWDS_HORDE_H

#include <collide2d/collide2d.h>
#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { HORDE_SIZE = 2000, HORDE_CELLS = 96, HORDE_TILE = 16, HORDE_RADIUS = 6 };

/* Pillars of two cells by two, and walls of six cells by one. */
static inline bool horde_cell_is_solid(int col, int row) {
    return (col % 12 >= 5 && col % 12 < 7 && row % 12 >= 5 && row % 12 < 7) ||
           (row % 24 == 12 && col % 24 >= 9 && col % 24 < 15);
}

/* Where a circle wants to go in a frame, in pixels. */
static inline c2d_vec2 horde_step(c2d_vec2 at, float speed) {
    const float middle = HORDE_CELLS * HORDE_TILE / 2.0F;
    float scale =
        speed /
        fmaxf(sqrtf((middle - at.x) * (middle - at.x) + (middle - at.y) * (middle - at.y)), speed);
    c2d_vec2 step = {scale * (middle - at.x), scale * (middle - at.y)};
    return step;
}

/* Each keeps `positions` up to date. */
typedef struct box2d_horde box2d_horde;
box2d_horde *box2d_horde_new(c2d_vec2 *positions, float speed);
uint64_t box2d_horde_frame(void *context, const uint32_t *order, size_t count);
void box2d_horde_free(box2d_horde *horde);

#ifdef __cplusplus
}
#endif

#endif
