/* Gathering an infinite layer's chunks into few blocks, with memory that follows the chunks. */
#include "level/model.h"

#include <string.h>

typedef struct extent {
    int64_t low[2], high[2];
    uint64_t cells;
} extent;

bool c2d_layer_add_block(c2d_loaded_layer *layer, c2d_cell_block block) {
    c2d_loader *loader = &layer->level->file->loader;
    c2d_cell_block *kept = c2d_loader_zeroed(loader, 1, sizeof *kept);
    if (!kept) {
        return false;
    }
    *kept = block;
    return c2d_loader_append(loader, &layer->blocks, kept);
}

static extent measure(const c2d_cell_block *chunks, size_t count) {
    extent e = {{INT64_MAX, INT64_MAX}, {INT64_MIN, INT64_MIN}, 0};
    for (size_t i = 0; i < count; i++) {
        const int64_t start[] = {chunks[i].col, chunks[i].row};
        const int64_t size[] = {chunks[i].cols, chunks[i].rows};
        for (int axis = 0; axis < 2; axis++) {
            int64_t end = start[axis] + size[axis];
            e.low[axis] = start[axis] < e.low[axis] ? start[axis] : e.low[axis];
            e.high[axis] = end > e.high[axis] ? end : e.high[axis];
        }
        e.cells += (uint64_t)(size[0] * size[1]);
    }
    return e;
}

static bool merge(c2d_loaded_layer *layer, const c2d_cell_block *chunks, size_t count, extent e) {
    c2d_cell_block block = {.col = (int32_t)e.low[0],
                            .row = (int32_t)e.low[1],
                            .cols = (int32_t)(e.high[0] - e.low[0]),
                            .rows = (int32_t)(e.high[1] - e.low[1])};
    size_t stride = (size_t)block.cols;
    block.cells = c2d_loader_zeroed(&layer->level->file->loader, (size_t)block.rows,
                                    stride * sizeof *block.cells);
    for (size_t i = 0; block.cells && i < count; i++) {
        const c2d_cell_block *chunk = &chunks[i];
        size_t width = (size_t)chunk->cols;
        uint32_t *corner = block.cells + (size_t)(chunk->row - block.row) * stride +
                           (size_t)(chunk->col - block.col);
        for (size_t row = 0; row < (size_t)chunk->rows; row++) {
            memcpy(corner + row * stride, chunk->cells + row * width, width * sizeof *corner);
        }
    }
    return block.cells && c2d_layer_add_block(layer, block);
}

/* Moves to the front the chunks whose centres are in the first half, and counts them. */
static size_t split(c2d_cell_block *chunks, size_t count, extent e) {
    int axis = e.high[0] - e.low[0] >= e.high[1] - e.low[1] ? 0 : 1;
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        c2d_cell_block chunk = chunks[i];
        int64_t twice_centre =
            axis == 0 ? 2 * (int64_t)chunk.col + chunk.cols : 2 * (int64_t)chunk.row + chunk.rows;
        if (twice_centre < e.low[axis] + e.high[axis]) {
            chunks[i] = chunks[front];
            chunks[front++] = chunk;
        }
    }
    return front;
}

/* Chunks of one size halve the extent at each step. Past this depth odd ones are just counted off.
 */
enum { DEEPEST_SPLIT = 64 };

static bool gather(c2d_loaded_layer *layer, c2d_cell_block *chunks, size_t count, int depth) {
    extent e = measure(chunks, count);
    int64_t cols = e.high[0] - e.low[0];
    int64_t rows = e.high[1] - e.low[1];
    bool fits = cols <= C2D_MAX_TILEMAP_SIDE && rows <= C2D_MAX_TILEMAP_SIDE &&
                cols * rows <= C2D_MAX_TILEMAP_CELLS;
    if (count == 1 || (fits && (uint64_t)(cols * rows) <= 2 * e.cells)) {
        return merge(layer, chunks, count, e);
    }
    size_t front = depth < DEEPEST_SPLIT ? split(chunks, count, e) : 0;
    front = front == 0 || front == count ? count / 2 : front;
    return gather(layer, chunks, front, depth + 1) &&
           gather(layer, chunks + front, count - front, depth + 1);
}

bool c2d_layer_gather(c2d_loaded_layer *layer, c2d_cell_block *chunks, size_t count) {
    return count == 0 || gather(layer, chunks, count, 0);
}
