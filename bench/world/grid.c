/* A bare counting-sorted grid for equal circles in known bounds: about the least work that lists
 * their pairs from scratch. It is not exact, gives no events, and leaves the pairs unordered. */
#include "trees.h"

#include <stdlib.h>
#include <string.h>

#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>
#define HAVE_AVX2 __builtin_cpu_supports("avx2")
#define WITH_AVX2 __attribute__((target("avx2")))
#else
#define HAVE_AVX2 false
#define WITH_AVX2
#endif

enum { LANES = 8 };

typedef struct grid {
    const scene *scene;
    float scale;
    uint32_t side;
    uint32_t *starts, *cells; /* by cell, and by circle */
    /* In the order of the cells. */
    float *x, *y;
    uint32_t *circles, *sorted_cells;
    numbers pairs;
} grid;

static void *create(const scene *s, int tuning) {
    grid *g = scene_allocate(1, sizeof *g);
    g->scene = s;
    g->scale = 1 / (2.001F + (float)tuning);
    g->side = (uint32_t)(s->side * g->scale) + 5;
    g->starts = scene_allocate((size_t)g->side * g->side + 2, sizeof *g->starts);
    g->cells = scene_allocate(s->count, sizeof *g->cells);
    g->x = scene_allocate(s->count + LANES, sizeof *g->x);
    g->y = scene_allocate(s->count + LANES, sizeof *g->y);
    g->circles = scene_allocate(s->count, sizeof *g->circles);
    g->sorted_cells = scene_allocate(s->count, sizeof *g->sorted_cells);
    return g;
}

static void destroy(void *self) {
    grid *g = self;
    void *blocks[] = {g->starts,  g->cells,        g->x,           g->y,
                      g->circles, g->sorted_cells, g->pairs.items, g};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        free(blocks[i]);
    }
}

static void sort_into_cells(grid *g) {
    const c2d_pose *poses = g->scene->poses;
    uint32_t count = g->scene->count;
    uint32_t side = g->side;
    uint32_t *starts = g->starts;
    memset(starts, 0, ((size_t)side * side + 2) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t col = (uint32_t)(int32_t)(poses[i].x * g->scale + 2);
        uint32_t row = (uint32_t)(int32_t)(poses[i].y * g->scale + 2);
        g->cells[i] = row * side + col;
        starts[g->cells[i] + 2]++;
    }
    for (uint32_t cell = 2, total = 0; cell < side * side + 2; cell++) {
        starts[cell] = total += starts[cell];
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = starts[g->cells[i] + 1]++;
        g->x[place] = poses[i].x;
        g->y[place] = poses[i].y;
        g->circles[place] = i;
        g->sorted_cells[place] = g->cells[i];
    }
}

/* Which of the eight circles from `first` on overlap circle i. */
static inline uint32_t overlapping(const grid *g, uint32_t i, uint32_t first) {
    uint32_t bits = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        float dx = g->x[first + lane] - g->x[i];
        float dy = g->y[first + lane] - g->y[i];
        bits |= (uint32_t)(dx * dx + dy * dy <= 4) << lane;
    }
    return bits;
}

static inline WITH_AVX2 uint32_t overlapping_avx2(const grid *g, uint32_t i, uint32_t first) {
#if defined(__x86_64__) && defined(__GNUC__)
    __m256 dx = _mm256_loadu_ps(g->x + first) - g->x[i];
    __m256 dy = _mm256_loadu_ps(g->y + first) - g->y[i];
    return (uint32_t)_mm256_movemask_ps(
        _mm256_cmp_ps(dx * dx + dy * dy, _mm256_set1_ps(4), _CMP_LE_OQ));
#else
    return overlapping(g, i, first);
#endif
}

/* Each circle looks at the rest of its cell and the next, and at three cells of the next row. */
static inline __attribute__((always_inline)) size_t
list_pairs(grid *g, uint32_t (*test)(const grid *, uint32_t, uint32_t)) {
    g->pairs.count = 0;
    for (uint32_t i = 0; i < g->scene->count; i++) {
        uint32_t cell = g->sorted_cells[i];
        uint32_t runs[2][2] = {{i + 1, g->starts[cell + 2]},
                               {g->starts[cell + g->side - 1], g->starts[cell + g->side + 2]}};
        for (int run = 0; run < 2; run++) {
            uint32_t first = runs[run][0];
            do {
                uint32_t left = runs[run][1] - first;
                uint32_t bits = test(g, i, first) & ((1U << (left < LANES ? left : LANES)) - 1);
                for (; bits; bits &= bits - 1) {
                    numbers_add(&g->pairs, g->circles[i]);
                    numbers_add(&g->pairs, g->circles[first + (uint32_t)__builtin_ctz(bits)]);
                }
                first += LANES;
            } while (first < runs[run][1]);
        }
    }
    return g->pairs.count / 2;
}

static WITH_AVX2 size_t list_pairs_avx2(grid *g) { return list_pairs(g, overlapping_avx2); }

static size_t frame(void *self) {
    sort_into_cells(self);
    return HAVE_AVX2 ? list_pairs_avx2(self) : list_pairs(self, overlapping);
}

const engine grid_engine = {.name = "a bare grid",
                            .tunings = 3,
                            .frames = 8,
                            .create = create,
                            .destroy = destroy,
                            .frame = frame};
