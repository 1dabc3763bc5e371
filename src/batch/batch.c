/* The public batch calls: their checks, their lists of hits, and the exact test of one element. */
#include "base/error.h"
#include "base/pose.h"
#include "batch/kernels.h"
#include "collide/point.h"
#include "collide/traversal/parts.h"

#include <collide2d/batch.h>
#include <stdio.h>
#include <string.h>

#define KERNELS_OF(set) &c2d_batch_kernels_##set,
static const c2d_batch_kernels *const kernel_sets[] = {C2D_FOR_EACH_LEVEL(KERNELS_OF)};

static const char *const array_names[C2D_ELEMENT_MOVING_CIRCLE + 1][C2D_BATCH_ARRAYS] = {
    {"x", "y"}, {"x", "y", "radius"}, {"x", "y", "w", "h"}, {"x", "y", "radius", "dx", "dy"}};

bool c2d_batch_element_hits(const c2d_batch *batch, uint32_t index) {
    const float *const *arrays = batch->arrays.of;
    c2d_vec2 core[4] = {{arrays[0][index], arrays[1][index]}};
    /* Every element holds its (x, y), and a concave polygon locates a point quickly. */
    if (batch->shape->convex.kind == C2D_KIND_POLYGON && !c2d_shape_is_convex(batch->shape)) {
        bool inside = c2d_polygon_locate(batch->shape, &batch->pose, core[0], &c2d_identity_pose) !=
                      C2D_OUTSIDE;
        if (inside || batch->element == C2D_ELEMENT_POINT) {
            return inside;
        }
    }
    c2d_vec2 motion = {0, 0};
    uint32_t count = 1;
    float radius = 0;
    if (batch->element == C2D_ELEMENT_RECT) {
        c2d_vec2 opposite = {core[0].x + arrays[2][index], core[0].y + arrays[3][index]};
        count = c2d_rect_core(core[0], opposite, core);
    } else if (batch->element != C2D_ELEMENT_POINT) {
        radius = arrays[2][index] + 0.0F;
    }
    if (batch->element == C2D_ELEMENT_MOVING_CIRCLE) {
        motion = (c2d_vec2){arrays[3][index], arrays[4][index]};
    }
    c2d_part probe = c2d_part_of(core, count, radius, &c2d_identity_pose);
    return c2d_part_meets_shape(&probe, motion, batch->shape, &batch->pose);
}

static bool check_entry(const char *function, const c2d_batch *batch, uint32_t array,
                        uint32_t index) {
    const char *const *names = array_names[batch->element];
    float value = batch->arrays.of[array][index];
    bool is_radius = array == 2 && batch->element != C2D_ELEMENT_RECT;
    bool is_size = array >= 2 && batch->element == C2D_ELEMENT_RECT;
    float end = is_size ? batch->arrays.of[array - 2][index] + value : 0;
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

static void report_invalid(const char *function, const c2d_batch *batch, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        for (uint32_t array = 0; array < C2D_BATCH_ARRAYS && batch->arrays.of[array]; array++) {
            if (!check_entry(function, batch, array, index)) {
                return;
            }
        }
    }
}

/* Hits wait here until every number is known to be valid, so that a failure writes nothing. While
 * they are few, that costs no second reading of the arrays. */
enum { MOST_WAITING = C2D_BATCH_CHUNK };

typedef struct batch_hits {
    uint32_t *hits;
    size_t capacity, count;
    uint32_t waiting_count;
    uint32_t waiting[MOST_WAITING + C2D_BATCH_CHUNK + C2D_BATCH_WORD];
} batch_hits;

static void deliver(batch_hits *list) {
    if (list->count < list->capacity) {
        size_t room = list->capacity - list->count;
        memcpy(list->hits + list->count, list->waiting,
               (room < list->waiting_count ? room : list->waiting_count) * sizeof *list->hits);
    }
    list->count += list->waiting_count;
    list->waiting_count = 0;
}

static void build_grid_if_repaid(c2d_batch *batch, double near_elements) {
    c2d_prepared_shape *prepared = &batch->prepared;
    if (prepared->kind == C2D_PREPARED_INDEXED && !c2d_shape_is_grid(batch->shape) &&
        near_elements > (double)c2d_distance_grid_cost(batch->shape) &&
        c2d_distance_grid_build(&prepared->grid, batch->shape, &batch->pose, prepared->origin,
                                batch->element == C2D_ELEMENT_POINT)) {
        prepared->kind = C2D_PREPARED_GRID;
    }
}

/* The elements are culled in whole words. Those left over come last, and are all taken as near. */
typedef struct batch_progress {
    const c2d_batch_kernels *kernels;
    c2d_batch *batch;
    batch_hits *list;
    uint32_t next, whole, count;
    bool is_dense; /* so many elements have been near that looking for them does not pay */
} batch_progress;

/* Those of the following that return false have met an invalid number. */

static bool test_waiting(batch_progress *s, uint32_t near_count) {
    batch_hits *list = s->list;
    int32_t found =
        s->kernels->keep_hits(s->batch, list->waiting + list->waiting_count, near_count);
    list->waiting_count += found < 0 ? 0 : (uint32_t)found;
    return found >= 0;
}

static bool cull_and_test(batch_progress *s) {
    c2d_batch *batch = s->batch;
    uint32_t first = s->next;
    uint32_t near =
        s->kernels->list_near(batch, &s->next, s->whole, s->list->waiting + s->list->waiting_count);
    double share = (double)near / (s->next - first);
    build_grid_if_repaid(batch, share * (s->count - first));
    s->is_dense = share > (batch->prepared.kind <= C2D_PREPARED_CONVEX ? 0.25 : 0.75);
    return test_waiting(s, near);
}

static void test_in_place(batch_progress *s) {
    uint32_t first = s->next;
    s->next = s->whole - first < C2D_BATCH_CHUNK ? s->whole : first + C2D_BATCH_CHUNK;
    uint32_t found =
        s->kernels->list_hits(s->batch, first, s->next, s->list->waiting + s->list->waiting_count);
    s->list->waiting_count += found;
    s->is_dense = found > C2D_BATCH_CHUNK / 8;
}

/* The last word's worth of elements covers those left over. */
static bool rest_is_valid(const batch_progress *s) {
    const c2d_batch *batch = s->batch;
    return s->kernels->are_valid(batch->element, &batch->arrays, s->next, s->whole) &&
           s->kernels->are_valid(batch->element, &batch->arrays, s->count - C2D_BATCH_WORD,
                                 s->count);
}

static bool find_all_hits(c2d_batch *batch, uint32_t count, batch_hits *list) {
    batch_progress s = {.kernels = kernel_sets[batch->shape->convex.simd],
                        .batch = batch,
                        .list = list,
                        .whole = count - count % C2D_BATCH_WORD,
                        .count = count};
    bool checked = false;
    while (s.next < s.whole) {
        if (s.is_dense) {
            test_in_place(&s);
        } else if (!cull_and_test(&s)) {
            return false;
        }
        if (s.is_dense || list->waiting_count > MOST_WAITING) {
            if (!checked && !rest_is_valid(&s)) {
                return false;
            }
            checked = true;
            deliver(list);
        }
    }
    for (uint32_t index = s.whole; index < count; index++) {
        list->waiting[list->waiting_count + index - s.whole] = index;
    }
    return test_waiting(&s, count - s.whole);
}

static size_t run_batch(const char *function, const c2d_shape *shape, const c2d_pose *pose,
                        c2d_element element, const float *const *arrays, size_t count,
                        uint32_t *hits, size_t capacity) {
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
        batch.arrays.of[i] = arrays[i];
    }
    batch.element = element;
    batch.shape = shape;
    c2d_prepare_shape(&batch.prepared, shape, &batch.pose, count);

    batch_hits list;
    list.hits = hits;
    list.capacity = capacity;
    list.count = list.waiting_count = 0;
    if (!find_all_hits(&batch, (uint32_t)count, &list)) {
        report_invalid(function, &batch, (uint32_t)count);
        return 0;
    }
    deliver(&list);
    return list.count;
}

size_t c2d_batch_points(const c2d_shape *shape, const c2d_pose *pose, const float *x,
                        const float *y, size_t count, uint32_t *hits, size_t capacity) {
    const float *arrays[C2D_BATCH_ARRAYS] = {x, y};
    return run_batch(__func__, shape, pose, C2D_ELEMENT_POINT, arrays, count, hits, capacity);
}

size_t c2d_batch_circles(const c2d_shape *shape, const c2d_pose *pose, const float *x,
                         const float *y, const float *radius, size_t count, uint32_t *hits,
                         size_t capacity) {
    const float *arrays[C2D_BATCH_ARRAYS] = {x, y, radius};
    return run_batch(__func__, shape, pose, C2D_ELEMENT_CIRCLE, arrays, count, hits, capacity);
}

size_t c2d_batch_rects(const c2d_shape *shape, const c2d_pose *pose, const float *x, const float *y,
                       const float *w, const float *h, size_t count, uint32_t *hits,
                       size_t capacity) {
    const float *arrays[C2D_BATCH_ARRAYS] = {x, y, w, h};
    return run_batch(__func__, shape, pose, C2D_ELEMENT_RECT, arrays, count, hits, capacity);
}

size_t c2d_batch_moving_circles(const c2d_shape *shape, const c2d_pose *pose, const float *x,
                                const float *y, const float *radius, const float *dx,
                                const float *dy, size_t count, uint32_t *hits, size_t capacity) {
    const float *arrays[C2D_BATCH_ARRAYS] = {x, y, radius, dx, dy};
    return run_batch(__func__, shape, pose, C2D_ELEMENT_MOVING_CIRCLE, arrays, count, hits,
                     capacity);
}
