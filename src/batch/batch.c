/* The public batch calls: their checks, their lists of hits, and the exact test of one element. */
#include "base/error.h"
#include "batch/sift.h"
#include "convex/pair.h"
#include "shape/parts.h"
#include "shape/polygon/locate.h"

#include <collide2d/batch.h>
#include <stdio.h>
#include <string.h>

#define KERNELS_OF(set) &c2d_batch_kernels_##set,
static const c2d_batch_kernels *const kernel_sets[] = {C2D_FOR_EACH_SIMD(KERNELS_OF)};

static const char *const array_names[C2D_ELEMENT_MOVER + 1][C2D_BATCH_ARRAYS] = {
    {"x", "y"}, {"x", "y", "radius"}, {"x", "y", "w", "h"}, {"x", "y", "radius", "dx", "dy"}};

static const c2d_pose identity = {0, 0, 1, 0};

static bool is_missed(c2d_search *search, const c2d_part *part) {
    c2d_vec2 motion = search->scope.motion;
    c2d_impact impact;
    return motion.x == 0 && motion.y == 0
               ? c2d_parts_relate(search->probe, part) == C2D_APART
               : !c2d_parts_sweep(search->probe, motion, part, false, &impact);
}

bool c2d_batch_element_hits(const c2d_batch *batch, uint32_t index) {
    const float *const *arrays = batch->arrays;
    c2d_vec2 core[4] = {{arrays[0][index], arrays[1][index]}};
    /* Every element holds its (x, y), and a concave polygon locates a point quickly. */
    if (batch->shape->kind == C2D_KIND_POLYGON && !c2d_shape_is_convex(batch->shape)) {
        bool inside =
            c2d_polygon_locate(batch->shape, &batch->pose, core[0], &identity) != C2D_OUTSIDE;
        if (inside || batch->element == C2D_ELEMENT_POINT) {
            return inside;
        }
    }
    c2d_search search = {.scope.limit = 1, .visit = is_missed};
    uint32_t count = 1;
    float radius = 0;
    if (batch->element == C2D_ELEMENT_RECT) {
        c2d_vec2 opposite = {core[0].x + arrays[2][index], core[0].y + arrays[3][index]};
        count = c2d_rect_core(core[0], opposite, core);
    } else if (batch->element != C2D_ELEMENT_POINT) {
        radius = arrays[2][index] + 0.0F;
    }
    if (batch->element == C2D_ELEMENT_MOVER) {
        search.scope.motion = (c2d_vec2){arrays[3][index], arrays[4][index]};
    }
    c2d_part probe = c2d_part_of(core, count, radius, &identity);
    search.probe = &probe;
    return !c2d_visit_parts(batch->shape, &batch->pose, &search);
}

static bool check_entry(const char *function, const c2d_batch *batch, uint32_t array,
                        uint32_t index) {
    const char *const *names = array_names[batch->element];
    float value = batch->arrays[array][index];
    bool is_radius = array == 2 && batch->element != C2D_ELEMENT_RECT;
    bool is_size = array >= 2 && batch->element == C2D_ELEMENT_RECT;
    float end = is_size ? batch->arrays[array - 2][index] + value : 0;
    if (c2d_in_range(value) && c2d_in_range(end) && (!is_radius || value >= 0)) {
        return true;
    }
    char name[48];
    if (is_size && c2d_in_range(value)) {
        (void)snprintf(name, sizeof name, "%s[%u] + %s[%u]", names[array - 2], (unsigned)index,
                       names[array], (unsigned)index);
        return c2d_check_coordinate(function, name, end);
    }
    (void)snprintf(name, sizeof name, "%s[%u]", names[array], (unsigned)index);
    return is_radius ? c2d_check_radius(function, name, value)
                     : c2d_check_coordinate(function, name, value);
}

/* Reports the first invalid entry among some elements. */
static bool check_elements(const char *function, const c2d_batch *batch, uint32_t first,
                           uint32_t end) {
    for (uint32_t index = first; index < end; index++) {
        for (uint32_t array = 0; array < C2D_BATCH_ARRAYS && batch->arrays[array]; array++) {
            if (!check_entry(function, batch, array, index)) {
                return false;
            }
        }
    }
    return true;
}

/* Sifts the last, partial block as a copy that is filled up with its final element. */
static uint32_t sift_rest(const c2d_batch_kernels *kernels, c2d_batch *batch, uint32_t first,
                          uint32_t end, uint32_t *hits) {
    float copies[C2D_BATCH_ARRAYS][C2D_BATCH_BLOCK];
    const float *arrays[C2D_BATCH_ARRAYS];
    memcpy((void *)arrays, (const void *)batch->arrays, sizeof arrays);
    for (uint32_t array = 0; array < c2d_element_arrays(batch->element); array++) {
        for (uint32_t i = 0; i < C2D_BATCH_BLOCK; i++) {
            copies[array][i] = arrays[array][first + i < end ? first + i : end - 1];
        }
        batch->arrays[array] = copies[array];
    }
    int32_t found = kernels->sift(batch, (c2d_chunk){0, C2D_BATCH_BLOCK, false}, hits);
    memcpy((void *)batch->arrays, (const void *)arrays, sizeof arrays);
    uint32_t kept = 0;
    for (; (int32_t)kept < found && first + hits[kept] < end; kept++) {
        hits[kept] += first;
    }
    return kept;
}

/* Hits wait here until every number is known to be valid, so that a failure writes nothing. While
 * they are few, that costs no second reading of the arrays. */
typedef struct hit_list {
    uint32_t *hits;
    size_t capacity, count;
    uint32_t waiting_count;
    uint32_t waiting[3 * C2D_BATCH_CHUNK];
} hit_list;

static void deliver(hit_list *list) {
    if (list->count < list->capacity) {
        size_t room = list->capacity - list->count;
        memcpy(list->hits + list->count, list->waiting,
               (room < list->waiting_count ? room : list->waiting_count) * sizeof *list->hits);
    }
    list->count += list->waiting_count;
    list->waiting_count = 0;
}

static bool sift_all(const char *function, c2d_batch *batch, uint32_t count, hit_list *list) {
    const c2d_batch_kernels *kernels = kernel_sets[batch->shape->convex.simd];
    uint32_t whole = count - count % C2D_BATCH_BLOCK;
    bool checked = false;
    if (!check_elements(function, batch, whole, count)) {
        return false;
    }
    for (c2d_chunk chunk = {0, 0, false}; chunk.end < whole; chunk.first = chunk.end) {
        chunk.end = whole - chunk.first < C2D_BATCH_CHUNK ? whole : chunk.first + C2D_BATCH_CHUNK;
        int32_t found = kernels->sift(batch, chunk, list->waiting + list->waiting_count);
        if (found < 0) {
            return check_elements(function, batch, chunk.first, chunk.end);
        }
        list->waiting_count += (uint32_t)found;
        chunk.is_dense = found > C2D_BATCH_CHUNK / C2D_BATCH_BLOCK;
        if (chunk.is_dense || list->waiting_count > 2 * C2D_BATCH_CHUNK) {
            if (!checked && !kernels->are_valid(batch, chunk.end, whole)) {
                return check_elements(function, batch, chunk.end, whole);
            }
            checked = true;
            deliver(list);
        }
    }
    if (whole < count) {
        list->waiting_count +=
            sift_rest(kernels, batch, whole, count, list->waiting + list->waiting_count);
    }
    deliver(list);
    return true;
}

static size_t run(const char *function, const c2d_shape *shape, const c2d_pose *pose,
                  c2d_element element, const float *const *arrays, size_t count, uint32_t *hits,
                  size_t capacity) {
    c2d_batch batch;
    if (!c2d_check_pointer(function, "shape", shape) ||
        !c2d_check_pose(function, "pose", pose, &batch.pose) ||
        !c2d_check_list(function, "hits", hits, capacity)) {
        return 0;
    }
    if (count > C2D_MAX_BATCH) {
        c2d_fail(C2D_ERROR_LIMIT, function, "count is %.0f, past the limit of %d", (double)count,
                 C2D_MAX_BATCH);
        return 0;
    }
    for (uint32_t i = 0; i < C2D_BATCH_ARRAYS; i++) {
        const char *name = array_names[element][i];
        if (name && !c2d_check_list(function, name, arrays[i], count)) {
            return 0;
        }
        batch.arrays[i] = arrays[i];
    }
    batch.element = element;
    batch.shape = shape;
    c2d_target_init(&batch.target, shape, &batch.pose, count);

    hit_list list;
    list.hits = hits;
    list.capacity = capacity;
    list.count = list.waiting_count = 0;
    return sift_all(function, &batch, (uint32_t)count, &list) ? list.count : 0;
}

size_t c2d_batch_points(const c2d_shape *shape, const c2d_pose *pose, const float *x,
                        const float *y, size_t count, uint32_t *hits, size_t capacity) {
    const float *arrays[C2D_BATCH_ARRAYS] = {x, y};
    return run(__func__, shape, pose, C2D_ELEMENT_POINT, arrays, count, hits, capacity);
}

size_t c2d_batch_circles(const c2d_shape *shape, const c2d_pose *pose, const float *x,
                         const float *y, const float *radius, size_t count, uint32_t *hits,
                         size_t capacity) {
    const float *arrays[C2D_BATCH_ARRAYS] = {x, y, radius};
    return run(__func__, shape, pose, C2D_ELEMENT_CIRCLE, arrays, count, hits, capacity);
}

size_t c2d_batch_rects(const c2d_shape *shape, const c2d_pose *pose, const float *x, const float *y,
                       const float *w, const float *h, size_t count, uint32_t *hits,
                       size_t capacity) {
    const float *arrays[C2D_BATCH_ARRAYS] = {x, y, w, h};
    return run(__func__, shape, pose, C2D_ELEMENT_RECT, arrays, count, hits, capacity);
}

size_t c2d_batch_moving_circles(const c2d_shape *shape, const c2d_pose *pose, const float *x,
                                const float *y, const float *radius, const float *dx,
                                const float *dy, size_t count, uint32_t *hits, size_t capacity) {
    const float *arrays[C2D_BATCH_ARRAYS] = {x, y, radius, dx, dy};
    return run(__func__, shape, pose, C2D_ELEMENT_MOVER, arrays, count, hits, capacity);
}
