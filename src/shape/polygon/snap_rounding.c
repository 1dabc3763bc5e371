/* Snap rounding, after Greene and Hobby. The plane is cut into pixels, each holding its lower sides
 * but not its upper ones. A pixel is hot if it holds a vertex or a crossing, and each edge is bent
 * through the centres of the hot pixels that it meets. No two edges then cross, and none has moved
 * by more than half a pixel.
 *
 * That needs pixels of one size, so along each axis they are as wide as the floats are apart at the
 * greatest coordinate. The vertices are rounded to their centres first. */
#include "shape/polygon/snap_rounding.h"

#include "base/error.h"
#include "base/heap.h"
#include "base/memory.h"
#include "shape/polygon/crossing_sweep.h"

/* A hot pixel that an edge meets, short of the one where it ends. */
typedef struct pixel_visit {
    uint64_t order; /* the edge, and then how many pixels along it */
    c2d_vec2 pixel;
} pixel_visit;

/* Everything is measured in pixels. */
typedef struct snapping {
    c2d_crossing_sweep sweep;
    const c2d_input_points *given;
    c2d_dvec pixel_size;
    c2d_grid_segment *edges; /* as the rings run, so in any direction */
    c2d_vec2 *hot;
    size_t hot_count, hot_capacity;
    pixel_visit *visits;
    size_t visit_count, visit_capacity;
    bool is_transposed; /* the sweep has x and y exchanged */
} snapping;

static double pixel_size_for(float greatest) {
    double size = FLT_MIN;
    while (0x1p24 * size <= greatest) {
        size *= 2;
    }
    return size;
}

static void round_edges(snapping *s) {
    const c2d_input_points *given = s->given;
    c2d_vec2 greatest = {0, 0};
    for (uint32_t i = 0; i < given->point_count; i++) {
        greatest.x = c2d_maxf(greatest.x, fabsf(given->points[i].x));
        greatest.y = c2d_maxf(greatest.y, fabsf(given->points[i].y));
    }
    s->pixel_size = (c2d_dvec){pixel_size_for(greatest.x), pixel_size_for(greatest.y)};
    for (uint32_t i = 0; i < given->point_count; i++) {
        s->edges[i].from =
            c2d_narrow((c2d_dvec){floor(given->points[i].x / s->pixel_size.x + 0.5),
                                  floor(given->points[i].y / s->pixel_size.y + 0.5)});
    }
    for (uint32_t ring = 0, start = 0, i = 0; ring < given->ring_count; ring++, start = i) {
        for (uint32_t end = start + (uint32_t)given->ring_sizes[ring]; i < end; i++) {
            s->edges[i].to = s->edges[i + 1 < end ? i + 1 : start].from;
            s->edges[i].id = i;
        }
    }
}

static c2d_vec2 as_swept(const snapping *s, c2d_vec2 point) {
    return s->is_transposed ? (c2d_vec2){point.y, point.x} : point;
}

static void add_swept_segment(snapping *s, const c2d_grid_segment *edge) {
    c2d_vec2 from = as_swept(s, edge->from);
    c2d_vec2 to = as_swept(s, edge->to);
    s->sweep.segments[s->sweep.segment_count++] = from.x < to.x
                                                      ? (c2d_grid_segment){from, to, edge->id}
                                                      : (c2d_grid_segment){to, from, edge->id};
}

/* Makes room for one more item in a list of hot pixels or of visits, or reports and gives NULL. */
static void *room_for_one(const snapping *s, void *items, size_t count, size_t *capacity,
                          size_t size) {
    if (count == C2D_MAX_POINTS) {
        c2d_fail(C2D_ERROR_LIMIT, s->sweep.function,
                 "points: with their crossings they pass the limit of %d", C2D_MAX_POINTS);
        return NULL;
    }
    return c2d_grow(s->sweep.function, items, NULL, capacity, count + 1, size);
}

/* Hot pixels */

static bool heat_pixel(c2d_crossing_sweep *sweep, c2d_vec2 pixel) {
    snapping *s = (snapping *)sweep;
    c2d_vec2 *hot = room_for_one(s, s->hot, s->hot_count, &s->hot_capacity, sizeof *hot);
    if (hot) {
        s->hot = hot;
        hot[s->hot_count++] = pixel;
    }
    return hot != NULL;
}

static bool heat_upright_crossing(c2d_crossing_sweep *sweep, const c2d_column_probe *upright,
                                  const c2d_grid_segment *segment) {
    bool is_vertex = segment->from.x == upright->x || segment->to.x == upright->x;
    return is_vertex ||
           heat_pixel(sweep, (c2d_vec2){upright->x, c2d_grid_segment_row(segment, upright->x)});
}

static bool pixel_precedes(const void *a, const void *b, const void *context) {
    (void)context;
    return c2d_precedes(*(const c2d_vec2 *)a, *(const c2d_vec2 *)b);
}

static void drop_repeated_pixels(snapping *s) {
    c2d_vec2 spare;
    c2d_heap_sort((c2d_heap){s->hot, s->hot_count, sizeof spare, pixel_precedes, &spare, NULL});
    size_t kept = 0;
    for (size_t i = 0; i < s->hot_count; i++) {
        if (kept == 0 || !c2d_same_point(s->hot[i], s->hot[kept - 1])) {
            s->hot[kept++] = s->hot[i];
        }
    }
    s->hot_count = kept;
}

/* Upright edges are the sweep's probes. */
static bool find_hot_pixels(snapping *s) {
    c2d_crossing_sweep *sweep = &s->sweep;
    uint32_t count = s->given->point_count;
    c2d_column_probe *uprights = c2d_allocate(sweep->function, count, sizeof *uprights);
    bool going = uprights != NULL;
    for (const c2d_grid_segment *edge = s->edges; edge < s->edges + count && going; edge++) {
        going = heat_pixel(sweep, edge->from);
        if (edge->from.x != edge->to.x) {
            add_swept_segment(s, edge);
        } else if (edge->from.y != edge->to.y) {
            uprights[sweep->probe_count++] =
                (c2d_column_probe){edge->from.x, c2d_minf(edge->from.y, edge->to.y),
                                   c2d_maxf(edge->from.y, edge->to.y)};
        }
    }
    sweep->probes = uprights;
    sweep->crossed = heat_pixel;
    sweep->probed = heat_upright_crossing;
    going = going && c2d_sweep_crossings(sweep);
    c2d_free(uprights);
    if (going) {
        drop_repeated_pixels(s);
    }
    return going;
}

/* The hot pixels along each edge */

/* The pixel is within the edge's box, and the line passes through it or its least corner. */
static bool edge_meets_pixel(const c2d_grid_segment *edge, c2d_vec2 pixel) {
    c2d_dvec along = c2d_sub(c2d_widen(edge->to), c2d_widen(edge->from));
    c2d_dvec arm = c2d_sub(c2d_widen(pixel), c2d_widen(edge->from));
    c2d_dvec rest = c2d_sub(along, arm);
    double side = 2 * c2d_cross(along, arm);
    return arm.x * rest.x >= 0 && arm.y * rest.y >= 0 &&
           (fabs(side) < c2d_norm1(along) || side == along.x - along.y);
}

static bool visit_hot_pixel(c2d_crossing_sweep *sweep, const c2d_column_probe *probe,
                            const c2d_grid_segment *segment) {
    snapping *s = (snapping *)sweep;
    const c2d_grid_segment *edge = &s->edges[segment->id];
    c2d_vec2 pixel = s->hot[probe - sweep->probes];
    if (c2d_same_point(pixel, edge->to) || !edge_meets_pixel(edge, pixel)) {
        return true;
    }
    pixel_visit *visits =
        room_for_one(s, s->visits, s->visit_count, &s->visit_capacity, sizeof *visits);
    if (visits) {
        double progress = c2d_norm1(c2d_sub(c2d_widen(pixel), c2d_widen(edge->from)));
        s->visits = visits;
        visits[s->visit_count++] =
            (pixel_visit){(uint64_t)edge->id << 32 | (uint32_t)progress, pixel};
    }
    return visits != NULL;
}

/* An edge no steeper than a diagonal that meets a pixel passes within one pixel above or below its
 * centre. The steeper edges are swept with the axes exchanged. */
static bool find_visits(snapping *s, bool of_steep_edges) {
    c2d_crossing_sweep *sweep = &s->sweep;
    c2d_column_probe *probes = c2d_allocate(sweep->function, s->hot_count, sizeof *probes);
    if (!probes) {
        return false;
    }
    s->is_transposed = of_steep_edges;
    for (size_t i = 0; i < s->hot_count; i++) {
        c2d_vec2 pixel = as_swept(s, s->hot[i]);
        probes[i] = (c2d_column_probe){pixel.x, pixel.y - 1, pixel.y + 1};
    }
    *sweep = (c2d_crossing_sweep){.function = sweep->function,
                                  .segments = sweep->segments,
                                  .probes = probes,
                                  .probe_count = (uint32_t)s->hot_count,
                                  .probed = visit_hot_pixel};
    for (const c2d_grid_segment *edge = s->edges; edge < s->edges + s->given->point_count; edge++) {
        c2d_dvec along = c2d_sub(c2d_widen(edge->to), c2d_widen(edge->from));
        if (c2d_norm1(along) > 0 && (fabs(along.y) > fabs(along.x)) == of_steep_edges) {
            add_swept_segment(s, edge);
        }
    }
    bool swept = c2d_sweep_crossings(sweep);
    c2d_free(probes);
    return swept;
}

/* The rings */

static bool visit_precedes(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const pixel_visit *)a)->order < ((const pixel_visit *)b)->order;
}

static bool write_snapped_rings(snapping *s, c2d_snapped_rings *out) {
    const c2d_input_points *given = s->given;
    size_t count = s->visit_count;
    size_t *sizes = c2d_allocate(s->sweep.function, 1,
                                 given->ring_count * sizeof(size_t) +
                                     count * (sizeof(c2d_vec2) + sizeof(uint32_t)));
    if (!sizes) {
        return false;
    }
    c2d_vec2 *points = (c2d_vec2 *)(sizes + given->ring_count);
    uint32_t *sources = (uint32_t *)(points + count);
    pixel_visit spare;
    c2d_heap_sort((c2d_heap){s->visits, count, sizeof spare, visit_precedes, &spare, NULL});
    uint32_t ring_count = 0;
    for (size_t ring = 0, end = 0, i = 0; ring < given->ring_count; ring++) {
        size_t first = i;
        end += given->ring_sizes[ring];
        for (; i < count && s->visits[i].order >> 32 < end; i++) {
            c2d_vec2 pixel = s->visits[i].pixel;
            points[i] =
                c2d_narrow((c2d_dvec){pixel.x * s->pixel_size.x, pixel.y * s->pixel_size.y});
            sources[i] = (uint32_t)(s->visits[i].order >> 32);
        }
        sizes[ring_count] = i - first;
        ring_count += i > first;
    }
    *out = (c2d_snapped_rings){
        {points, sizes, (uint32_t)count, ring_count, given->fill}, sources, sizes};
    return true;
}

bool c2d_snap_rings(const char *function, const c2d_input_points *given, c2d_snapped_rings *out) {
    snapping s = {.sweep.function = function, .given = given};
    s.edges = c2d_allocate(function, given->point_count, 2 * sizeof *s.edges);
    if (!s.edges) {
        return false;
    }
    s.sweep.segments = s.edges + given->point_count;
    round_edges(&s);
    bool snapped = find_hot_pixels(&s) && find_visits(&s, false) && find_visits(&s, true) &&
                   write_snapped_rings(&s, out);
    c2d_free(s.visits);
    c2d_free(s.hot);
    c2d_free(s.edges);
    return snapped;
}
