/* Area and centroid, by Green's theorem over the boundary of the union of a shape's parts.
 *
 * A stretch of a part's rim counts unless it is inside another part. Rims often run together, or
 * within rounding of it, and no test in doubles can say for both alike which is outside. So each
 * part that has neighbours is first shrunk by its own pseudo-random share, too little to show in a
 * float but far more than doubles round by. Then only true copies tie, and they share their rim. */
#include "base/error.h"
#include "base/heap.h"
#include "base/memory.h"
#include "collide/traversal/parts.h"
#include "measure/boundary_arcs.h"

#include <string.h>

#define MAX_SHRINKAGE 0x1p-27

typedef struct list {
    void *items;
    size_t count, capacity;
} list;

/* A part's curves, within the list of all. */
typedef struct rim {
    size_t first, count;
    c2d_dvec low, high;
} rim;

/* Where other parts begin or cease to cover a curve. */
typedef struct change {
    double place;
    int32_t covers;
} change;

typedef struct survey {
    c2d_search search;
    const char *function;
    const c2d_shape *shape;
    c2d_mass area, length, points; /* about `zero` */
    c2d_dvec zero;

    /* For the part in hand, whose rim is first and whose vertex 0 is the origin of all curves. */
    const c2d_part *part;
    uint64_t fingerprint;
    uint32_t copies; /* of it in the shape, itself included */
    list rims, curves, cuts, changes;
} survey;

typedef struct neighbour_search {
    c2d_search search;
    survey *survey;
} neighbour_search;

static const c2d_pose identity = {0, 0, 1, 0};

/* Makes room for `more` items, and gives the first of them or NULL. */
static void *reserve(const survey *s, list *items, size_t more, size_t size) {
    if (!items->items || items->count + more > items->capacity) {
        size_t capacity = items->count + items->count / 2 + more;
        void *grown = c2d_resize(s->function, items->items, capacity, size);
        if (!grown) {
            return NULL;
        }
        *items = (list){grown, items->count, capacity};
    }
    return (char *)items->items + items->count * size;
}

static void add_mass(c2d_mass *total, c2d_mass mass, double weight) {
    total->size += mass.size * weight;
    total->moment = c2d_add_scaled(total->moment, mass.moment, weight);
}

static rim box_of(const c2d_part *part, c2d_dvec start) {
    rim box = {.low = start, .high = start};
    c2d_dvec first = c2d_widen(c2d_part_point(part, 0));
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_dvec stored = c2d_sub(c2d_widen(part->points[i]), first);
        c2d_dvec vertex = c2d_add(start, c2d_frame_turn(&part->frame, stored));
        box.low = (c2d_dvec){c2d_min(box.low.x, vertex.x), c2d_min(box.low.y, vertex.y)};
        box.high = (c2d_dvec){c2d_max(box.high.x, vertex.x), c2d_max(box.high.y, vertex.y)};
    }
    c2d_dvec growth = {part->radius, part->radius};
    return (rim){.low = c2d_sub(box.low, growth), .high = c2d_add(box.high, growth)};
}

static bool add_rim(survey *s, const c2d_part *part, c2d_dvec start, rim box) {
    rim *added = reserve(s, &s->rims, 1, sizeof *added);
    c2d_curve *curves =
        added ? reserve(s, &s->curves, c2d_rim_capacity(part), sizeof *curves) : NULL;
    if (!curves) {
        return false;
    }
    *added = (rim){s->curves.count, c2d_rim_of(part, start, curves), box.low, box.high};
    s->curves.count += added->count;
    s->rims.count++;
    return true;
}

static uint64_t mix(uint64_t hash, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    hash = (hash ^ bits ^ (bits >> 32)) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 29);
}

/* The same for two parts just if they are copies, but for a chance of 2^-64. */
static uint64_t fingerprint_of(const c2d_part *part) {
    uint64_t hash = mix(mix(mix(1, part->radius), part->frame.origin.x), part->frame.origin.y);
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_dvec vertex = c2d_frame_turn(&part->frame, c2d_widen(c2d_part_point(part, i)));
        hash = mix(mix(hash, vertex.x + 0.0), vertex.y + 0.0);
    }
    return mix(hash, 0);
}

static void shrink_rim(const survey *s, size_t index, uint64_t fingerprint) {
    const rim *shrunk = (const rim *)s->rims.items + index;
    c2d_rim_scale((c2d_curve *)s->curves.items + shrunk->first, shrunk->count,
                  1 - MAX_SHRINKAGE * 0x1p-32 * (uint32_t)(fingerprint >> 32));
}

/* Parts whose boxes only touch, as tiles do, have no bearing on each other. */
static bool visit_neighbour(c2d_search *search, const c2d_part *part) {
    survey *s = ((neighbour_search *)search)->survey;
    c2d_exact_vec apart =
        c2d_exact_vec_between(c2d_part_exact_point(s->part, 0), c2d_part_exact_point(part, 0));
    c2d_dvec start = c2d_exact_vec_accurate(&apart);
    rim box = box_of(part, start);
    const rim *own = s->rims.items;
    bool matters = c2d_part_has_area(part) && box.low.x < own->high.x && box.high.x > own->low.x &&
                   box.low.y < own->high.y && box.high.y > own->low.y;
    if (!matters) {
        return true;
    }
    uint64_t fingerprint = fingerprint_of(part);
    if (fingerprint == s->fingerprint) {
        s->copies++;
        return true;
    }
    if (!add_rim(s, part, start, box)) {
        return false;
    }
    shrink_rim(s, s->rims.count - 1, fingerprint);
    return true;
}

/* For places, and for changes, which begin with theirs. */
static bool is_earlier(const void *a, const void *b) {
    return *(const double *)a < *(const double *)b;
}

C2D_INLINE void sort_by_place(const list *items, size_t size) {
    change spare;
    c2d_heap_sort((c2d_heap){items->items, items->count, size, is_earlier, &spare});
}

/* Lists the places where a rim cuts a curve, and the curve's far end. */
static bool list_cuts(survey *s, const c2d_curve *curve, const rim *other) {
    const c2d_curve *curves = (const c2d_curve *)s->curves.items + other->first;
    s->cuts.count = 0;
    for (size_t i = 0; i <= other->count; i++) {
        double *places = reserve(s, &s->cuts, C2D_MAX_CURVE_CUTS, sizeof *places);
        if (!places) {
            return false;
        }
        places[0] = curve->half;
        s->cuts.count += i < other->count ? c2d_curve_cuts(curve, &curves[i], places) : 1;
    }
    return true;
}

/* Between two cuts a curve is all in or all out of the other part, so its middle tells. Sets
 * `buried` if the whole curve is in it. */
static bool add_changes(survey *s, const c2d_curve *curve, const rim *other, bool *buried) {
    if (!list_cuts(s, curve, other) ||
        !reserve(s, &s->changes, 2 * s->cuts.count, sizeof(change))) {
        return false;
    }
    const c2d_curve *curves = (const c2d_curve *)s->curves.items + other->first;
    sort_by_place(&s->cuts, sizeof(double));
    change *changes = s->changes.items;
    double from = -curve->half;
    *buried = true;
    for (size_t i = 0; i < s->cuts.count; i++) {
        double to = ((const double *)s->cuts.items)[i];
        bool covers = c2d_rim_holds(curves, other->count, c2d_curve_point(curve, (from + to) / 2));
        if (covers) {
            changes[s->changes.count++] = (change){from, 1};
            changes[s->changes.count++] = (change){to, -1};
        }
        *buried = *buried && covers;
        from = to;
    }
    return true;
}

static bool add_exposed(survey *s, const c2d_curve *curve, c2d_dvec shift) {
    const rim *rims = s->rims.items;
    bool buried = false;
    s->changes.count = 0;
    for (size_t i = 1; i < s->rims.count; i++) {
        if (!add_changes(s, curve, &rims[i], &buried)) {
            return false;
        }
        if (buried) {
            return true;
        }
    }
    sort_by_place(&s->changes, sizeof(change));
    change state = {-curve->half, 0};
    for (size_t i = 0; i <= s->changes.count; i++) {
        change next =
            i < s->changes.count ? ((const change *)s->changes.items)[i] : (change){curve->half, 0};
        if (state.covers == 0 && next.place > state.place) {
            add_mass(&s->area, c2d_curve_mass(curve, shift, state.place, next.place),
                     1.0 / s->copies);
        }
        state = (change){next.place, state.covers + next.covers};
    }
    return true;
}

/* A whole rim is closed, so it is summed about its own vertex, which loses no digits. */
static void add_whole(survey *s, c2d_dvec shift) {
    const c2d_curve *curves = s->curves.items;
    c2d_mass mass = {0};
    for (size_t i = 0; i < s->curves.count; i++) {
        add_mass(&mass,
                 c2d_curve_mass(&curves[i], (c2d_dvec){0, 0}, -curves[i].half, curves[i].half), 1);
    }
    mass.moment = c2d_add_scaled(mass.moment, shift, mass.size);
    add_mass(&s->area, mass, 1.0 / s->copies);
}

static bool add_area(survey *s, const c2d_part *part, c2d_dvec shift) {
    const c2d_dvec start = {0, 0};
    s->part = part;
    s->fingerprint = fingerprint_of(part);
    s->rims.count = s->curves.count = 0;
    if (!add_rim(s, part, start, box_of(part, start))) {
        return false;
    }
    /* A polygon's pieces never overlap. */
    bool is_alone = c2d_shape_is_convex(s->shape) || s->shape->kind == C2D_KIND_POLYGON;
    neighbour_search near = {{.probe = part, .visit = visit_neighbour}, s};
    s->copies = is_alone;
    if (!is_alone && !c2d_visit_parts(s->shape, &identity, &near.search)) {
        return false;
    }
    if (s->rims.count == 1) {
        add_whole(s, shift);
        return true;
    }
    shrink_rim(s, 0, s->fingerprint);
    const c2d_curve *curves = s->curves.items;
    for (size_t i = 0; i < ((const rim *)s->rims.items)->count; i++) {
        if (!add_exposed(s, &curves[i], shift)) {
            return false;
        }
    }
    return true;
}

static bool visit_part(c2d_search *search, const c2d_part *part) {
    survey *s = (survey *)search;
    c2d_dvec vertex = c2d_part_vertex(part, 0);
    s->zero = s->points.size == 0 ? vertex : s->zero;
    c2d_dvec shift = c2d_sub(vertex, s->zero);
    c2d_dvec edge = c2d_part_edge(part, 0);
    add_mass(&s->points, (c2d_mass){1, shift}, 1);
    add_mass(&s->length, (c2d_mass){1, c2d_add_scaled(shift, edge, 0.5)}, c2d_length(edge));
    return !c2d_part_has_area(part) || add_area(s, part, shift);
}

static bool measure(const char *function, const c2d_shape *shape, survey *s) {
    *s = (survey){.search.visit = visit_part, .function = function, .shape = shape};
    bool finished = c2d_visit_parts(shape, &identity, &s->search);
    c2d_free(s->rims.items);
    c2d_free(s->curves.items);
    c2d_free(s->cuts.items);
    c2d_free(s->changes.items);
    return finished;
}

float c2d_shape_area(const c2d_shape *shape) {
    survey s;
    if (!c2d_check_pointer(__func__, "shape", shape) || !measure(__func__, shape, &s)) {
        return -1;
    }
    return (float)c2d_max(s.area.size, 0);
}

bool c2d_shape_centroid(const c2d_shape *shape, const c2d_pose *pose, c2d_vec2 *out) {
    c2d_pose placed;
    survey s;
    if (!c2d_check_pointer(__func__, "shape", shape) ||
        !c2d_check_pose(__func__, "pose", pose, &placed) ||
        !c2d_check_pointer(__func__, "out", out) || !measure(__func__, shape, &s)) {
        return false;
    }
    if (shape->kind == C2D_KIND_LINE || s.points.size == 0) {
        return c2d_fail(C2D_ERROR_ARGUMENT, __func__, "shape is %s, so it has no centroid",
                        shape->kind == C2D_KIND_LINE ? "a line" : "empty");
    }
    c2d_mass mass = s.area.size > 0 ? s.area : s.length;
    mass = mass.size > 0 ? mass : s.points;
    c2d_frame frame = c2d_frame_of(&placed);
    c2d_dvec centre = c2d_add_scaled(s.zero, mass.moment, 1 / mass.size);
    *out = c2d_narrow(c2d_add(c2d_frame_turn(&frame, centre), c2d_frame_position(&frame)));
    return true;
}
