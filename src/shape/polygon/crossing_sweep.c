/* The sweep line stops only at whole x, so crossings need no order among themselves: those within
 * one step are undone as a bubble sort would, by swapping neighbours. All arithmetic is exact.
 * Differences are below 2^25, so a cross product fits in 52 bits. */
#include "shape/polygon/crossing_sweep.h"

#include "base/heap.h"
#include "base/memory.h"
#include "shape/polygon/sweep_status.h"

/* Arithmetic */

/* floor((a b + offset) / divisor), for a positive divisor below 2^53 and a quotient below 2^27. The
 * estimate is off by at most 1, so the remainder is small, and 64 bits that wrap round give it. */
static int64_t floor_of_ratio(int64_t a, int64_t b, int64_t offset, int64_t divisor) {
    int64_t estimate = (int64_t)floor(((double)a * (double)b + (double)offset) / (double)divisor);
    uint64_t remainder =
        (uint64_t)a * (uint64_t)b + (uint64_t)offset - (uint64_t)estimate * (uint64_t)divisor;
    return remainder > INT64_MAX ? estimate - 1 : estimate + (remainder >= (uint64_t)divisor);
}

/* A fraction of the way along a segment. */
typedef struct segment_share {
    int64_t part, whole;
} segment_share;

static float nearest_between(float from, float to, segment_share share) {
    int64_t span = (int64_t)to - (int64_t)from;
    return (float)((int64_t)from +
                   floor_of_ratio(2 * span, share.part, share.whole, 2 * share.whole));
}

float c2d_grid_segment_row(const c2d_grid_segment *segment, float x) {
    int64_t start = (int64_t)segment->from.x;
    segment_share share = {(int64_t)x - start, (int64_t)segment->to.x - start};
    return nearest_between(segment->from.y, segment->to.y, share);
}

static int64_t grid_cross(c2d_vec2 a, c2d_vec2 b, c2d_vec2 c, c2d_vec2 d) {
    return (int64_t)c2d_cross(c2d_sub(c2d_widen(b), c2d_widen(a)),
                              c2d_sub(c2d_widen(d), c2d_widen(c)));
}

/* The sweep */

/* What happens at one x, in order. A probe looks twice: for the segments that end, then the rest.
 */
typedef enum crossing_phase {
    PHASE_SWAP,
    PHASE_PROBE_ENDS,
    PHASE_END,
    PHASE_START,
    PHASE_PROBE_REST
} crossing_phase;

/* An event is a number that sorts by x, then phase, then the segment's or the probe's index. */
enum { PHASE_SHIFT = 32, COLUMN_SHIFT = 35, COLUMN_BIAS = 1 << 24 };

typedef struct crossing_state {
    c2d_crossing_sweep *sweep;
    c2d_sweep_status status; /* an active edge's `edge` is its segment */
    uint32_t *actives;       /* of each segment, or C2D_NO_INDEX */
    uint64_t *events;        /* a heap, soonest first */
    size_t event_count, event_capacity;
    int64_t x;
} crossing_state;

static bool is_later_event(const void *a, const void *b, const void *context) {
    (void)context;
    return *(const uint64_t *)a > *(const uint64_t *)b;
}

static c2d_heap event_heap(const crossing_state *s) {
    return (c2d_heap){s->events, s->event_count, sizeof *s->events, is_later_event, NULL, NULL};
}

static bool schedule(crossing_state *s, int64_t x, crossing_phase phase, uint32_t index) {
    uint64_t *events = c2d_grow(s->sweep->function, s->events, NULL, &s->event_capacity,
                                s->event_count + 1, sizeof *events);
    if (!events) {
        return false;
    }
    s->events = events;
    uint64_t event =
        (uint64_t)(x + COLUMN_BIAS) << COLUMN_SHIFT | (uint64_t)phase << PHASE_SHIFT | index;
    c2d_heap_raise(event_heap(s), s->event_count, &event);
    s->event_count++;
    return true;
}

/* Whether an active edge will be above the next one by the time that either ends. If so, it writes
 * how far along they meet, and the first whole x that is not before that. */
static bool will_overtake(const crossing_state *s, uint32_t active, segment_share *share,
                          int64_t *x) {
    const c2d_active_edge *lower = &s->status.active_edges[active];
    const c2d_active_edge *upper = &s->status.active_edges[lower->above];
    if (active == C2D_SENTINEL || lower->above == C2D_SENTINEL ||
        (lower->to.x < upper->to.x
             ? grid_cross(upper->from, upper->to, upper->from, lower->to)
             : grid_cross(lower->from, upper->to, lower->from, lower->to)) <= 0) {
        return false;
    }
    *share = (segment_share){grid_cross(upper->from, upper->to, lower->from, upper->from),
                             grid_cross(upper->from, upper->to, lower->from, lower->to)};
    int64_t start = (int64_t)lower->from.x;
    *x = start - floor_of_ratio(start - (int64_t)lower->to.x, share->part, 0, share->whole);
    return true;
}

static bool watch_neighbours(crossing_state *s, uint32_t lower) {
    segment_share share;
    int64_t x;
    return !will_overtake(s, lower, &share, &x) ||
           schedule(s, x > s->x ? x : s->x, PHASE_SWAP, s->status.active_edges[lower].edge);
}

static void activate(crossing_state *s, uint32_t active, uint32_t segment) {
    c2d_active_edge *edge = &s->status.active_edges[active];
    edge->from = s->sweep->segments[segment].from;
    edge->to = s->sweep->segments[segment].to;
    edge->edge = segment;
    s->actives[segment] = active;
}

/* The event may be stale: the segment may have ended, or have another neighbour by now. */
static bool swap_with_next(crossing_state *s, uint32_t segment) {
    uint32_t lower = s->actives[segment];
    segment_share share;
    int64_t x;
    if (lower == C2D_NO_INDEX || !will_overtake(s, lower, &share, &x) || x > s->x) {
        return true;
    }
    const c2d_active_edge *edges = s->status.active_edges;
    c2d_vec2 point = {nearest_between(edges[lower].from.x, edges[lower].to.x, share),
                      nearest_between(edges[lower].from.y, edges[lower].to.y, share)};
    uint32_t upper = edges[lower].above;
    activate(s, lower, edges[upper].edge);
    activate(s, upper, segment);
    return (!s->sweep->crossed || s->sweep->crossed(s->sweep, point)) &&
           watch_neighbours(s, edges[lower].below) && watch_neighbours(s, upper);
}

/* It goes in below all that pass through its start, and swaps take it to its place among those. */
static bool start_segment(crossing_state *s, uint32_t segment) {
    const c2d_grid_segment *started = &s->sweep->segments[segment];
    uint32_t below = c2d_sweep_status_find(&s->status, started->from);
    uint32_t active = c2d_sweep_status_insert(s->sweep->function, &s->status, below);
    if (active == C2D_NO_INDEX) {
        return false;
    }
    activate(s, active, segment);
    return watch_neighbours(s, below) && watch_neighbours(s, active) &&
           schedule(s, (int64_t)started->to.x, PHASE_END, segment);
}

static bool end_segment(crossing_state *s, uint32_t segment) {
    uint32_t active = s->actives[segment];
    uint32_t below = s->status.active_edges[active].below;
    c2d_sweep_status_remove(&s->status, active);
    s->actives[segment] = C2D_NO_INDEX;
    return watch_neighbours(s, below);
}

static bool run_probe(crossing_state *s, const c2d_column_probe *probe, bool only_ends) {
    uint32_t below = c2d_sweep_status_find(&s->status, (c2d_vec2){probe->x, probe->low});
    const c2d_active_edge *edges = s->status.active_edges;
    for (uint32_t i = edges[below].above;
         i != C2D_SENTINEL &&
         c2d_active_edge_side(&edges[i], (c2d_vec2){probe->x, probe->high}) >= 0;
         i = edges[i].above) {
        if ((!only_ends || edges[i].to.x == probe->x) &&
            !s->sweep->probed(s->sweep, probe, &s->sweep->segments[edges[i].edge])) {
            return false;
        }
    }
    return true;
}

static bool handle_next_event(crossing_state *s) {
    uint64_t event = s->events[0];
    uint64_t last = s->events[--s->event_count];
    c2d_heap_sink(event_heap(s), 0, &last);
    s->x = (int64_t)(event >> COLUMN_SHIFT) - COLUMN_BIAS;
    uint32_t index = (uint32_t)event;
    switch ((crossing_phase)(event >> PHASE_SHIFT & 7)) {
    case PHASE_SWAP:
        return swap_with_next(s, index);
    case PHASE_PROBE_ENDS:
        return run_probe(s, &s->sweep->probes[index], true) &&
               schedule(s, s->x, PHASE_PROBE_REST, index);
    case PHASE_END:
        return end_segment(s, index);
    case PHASE_START:
        return start_segment(s, index);
    default:
        return run_probe(s, &s->sweep->probes[index], false);
    }
}

/* Of segments that start together the steepest goes in first, so none has to pass another. */
static bool starts_sooner(const void *first, const void *second, const void *context) {
    (void)context;
    const c2d_grid_segment *a = first;
    const c2d_grid_segment *b = second;
    if (!c2d_same_point(a->from, b->from)) {
        return c2d_precedes(a->from, b->from);
    }
    int64_t turn = grid_cross(a->from, a->to, b->from, b->to);
    return turn != 0 ? turn < 0 : a->id < b->id;
}

bool c2d_sweep_crossings(c2d_crossing_sweep *sweep) {
    c2d_grid_segment spare;
    c2d_heap_sort((c2d_heap){sweep->segments, sweep->segment_count, sizeof spare, starts_sooner,
                             &spare, NULL});
    crossing_state s = {.sweep = sweep};
    s.actives = c2d_allocate(sweep->function, sweep->segment_count, sizeof *s.actives);
    bool going = s.actives && c2d_sweep_status_init(sweep->function, &s.status);
    for (uint32_t i = 0; i < sweep->segment_count && going; i++) {
        going = schedule(&s, (int64_t)sweep->segments[i].from.x, PHASE_START, i);
    }
    for (uint32_t i = 0; i < sweep->probe_count && going; i++) {
        going = schedule(&s, (int64_t)sweep->probes[i].x, PHASE_PROBE_ENDS, i);
    }
    while (going && s.event_count > 0) {
        going = handle_next_event(&s);
    }
    c2d_free(s.events);
    c2d_free(s.status.active_edges);
    c2d_free(s.actives);
    return going;
}
