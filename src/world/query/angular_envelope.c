#include "world/query/angular_envelope.h"

#include "base/memory.h"

#include <string.h>

/* Far above the error of a bearing, and far below what a float can show. */
#define SLIVER 1e-9
/* Nothing is taken to be closer than this, so that a nearness is finite. */
#define CLOSEST 1e-100

void c2d_skyline_free(c2d_skyline *skyline) {
    c2d_free(skyline->walls);
    c2d_free(skyline->spans);
}

/* Returns the block, which has room for one more unless the skyline has failed. */
static void *with_room(c2d_skyline *skyline, void *block, size_t count, size_t *capacity,
                       size_t size) {
    if (count < *capacity || skyline->failed) {
        return block;
    }
    void *larger = c2d_grow(skyline->function, block, NULL, capacity, count + 256, size);
    skyline->failed = !larger;
    return larger ? larger : block;
}

static double bearing_of(c2d_dvec point) {
    double x = point.x / c2d_max(c2d_norm1(point), CLOSEST);
    return point.y >= 0 ? 1 - x : 3 + x;
}

static c2d_dvec direction_of(double bearing) {
    double x = bearing <= 2 ? 1 - bearing : bearing - 3;
    return (c2d_dvec){x, bearing <= 2 ? 1 - fabs(x) : fabs(x) - 1};
}

static double nearness_of(double distance) { return 1 / c2d_max(distance, CLOSEST); }

static void add_piece(c2d_skyline *skyline, c2d_wall piece) {
    skyline->walls = with_room(skyline, skyline->walls, skyline->wall_count,
                               &skyline->wall_capacity, sizeof piece);
    if (!skyline->failed && piece.from < piece.to) {
        skyline->walls[skyline->wall_count++] = piece;
    }
}

void c2d_skyline_add(c2d_skyline *skyline, c2d_dvec from, c2d_dvec to, double cross) {
    c2d_wall piece = {.from = bearing_of(from), .from_nearness = nearness_of(c2d_norm1(from))};
    double end = bearing_of(to);
    bool wraps = end < piece.from;
    /* A wall seen edge on may seem, by rounding, to go nearly all the way round. */
    if (end - piece.from + (wraps ? 4 : 0) > 3) {
        return;
    }
    double furthest = c2d_max(c2d_norm1(from), c2d_norm1(to));
    for (int axis = (int)piece.from + 1; axis < end + (wraps ? 4 : 0) || wraps; axis++) {
        double rise = fabs(axis % 2 ? to.x - from.x : to.y - from.y);
        piece.to = axis < 4 ? axis : 4;
        piece.to_nearness = nearness_of(cross < furthest * rise ? cross / rise : furthest);
        add_piece(skyline, piece);
        if (axis >= 4) {
            axis = 0;
            wraps = false;
        }
        piece = (c2d_wall){.from = axis, .from_nearness = piece.to_nearness};
    }
    piece.to = end;
    piece.to_nearness = nearness_of(c2d_norm1(to));
    add_piece(skyline, piece);
}

/* A weighted mean cancels nothing, however unlike the two ends are. */
static double nearness_at(const c2d_wall *wall, double bearing) {
    return (wall->from_nearness * (wall->to - bearing) +
            wall->to_nearness * (bearing - wall->from)) /
           (wall->to - wall->from);
}

/* Appends to the envelope that starts at span `first`. */
static void append(c2d_skyline *skyline, size_t first, c2d_span span) {
    size_t count = skyline->span_count;
    if (span.from >= span.to) {
        return;
    }
    if (count > first && skyline->spans[count - 1].wall == span.wall &&
        skyline->spans[count - 1].to == span.from) {
        skyline->spans[count - 1].to = span.to;
        return;
    }
    skyline->spans =
        with_room(skyline, skyline->spans, count, &skyline->span_capacity, sizeof span);
    if (!skyline->failed) {
        skyline->spans[skyline->span_count++] = span;
    }
}

/* Appends whichever of two walls is nearer, over a range in which both stand. */
static void append_nearer(c2d_skyline *skyline, size_t first, double from, double to, size_t a,
                          size_t b) {
    const c2d_wall *walls = skyline->walls;
    double lead_from = nearness_at(&walls[a], from) - nearness_at(&walls[b], from);
    double lead_to = nearness_at(&walls[a], to) - nearness_at(&walls[b], to);
    if (c2d_sign(lead_from) * c2d_sign(lead_to) >= 0) {
        append(skyline, first, (c2d_span){from, to, lead_from + lead_to >= 0 ? a : b});
        return;
    }
    double crossing = c2d_min(from + (to - from) * (lead_from / (lead_from - lead_to)), to);
    append(skyline, first, (c2d_span){from, crossing, lead_from > 0 ? a : b});
    append(skyline, first, (c2d_span){crossing, to, lead_from > 0 ? b : a});
}

/* The spans end with two envelopes, from `first` and from `second`. Replaces them with one. */
static void merge(c2d_skyline *skyline, size_t first, size_t second) {
    const c2d_span none = {INFINITY, INFINITY, 0};
    size_t end = skyline->span_count;
    double at = 0;
    for (size_t i = first, k = second; (i < second || k < end) && !skyline->failed;) {
        c2d_span a = i < second ? skyline->spans[i] : none;
        c2d_span b = k < end ? skyline->spans[k] : none;
        double from = c2d_max(at, c2d_min(a.from, b.from));
        at = c2d_min(a.from > from ? a.from : a.to, b.from > from ? b.from : b.to);
        if (a.from <= from && b.from <= from) {
            append_nearer(skyline, end, from, at, a.wall, b.wall);
        } else {
            append(skyline, end, (c2d_span){from, at, a.from <= from ? a.wall : b.wall});
        }
        i += a.to <= at;
        k += b.to <= at;
    }
    if (!skyline->failed) {
        size_t count = skyline->span_count - end;
        memmove(skyline->spans + first, skyline->spans + end, count * sizeof *skyline->spans);
        skyline->span_count = first + count;
    }
}

/* Appends the envelope of a run of walls. */
static void envelop(c2d_skyline *skyline, size_t wall, size_t count) {
    size_t first = skyline->span_count;
    if (count == 1) {
        append(skyline, first,
               (c2d_span){skyline->walls[wall].from, skyline->walls[wall].to, wall});
    } else if (count > 1 && !skyline->failed) {
        envelop(skyline, wall, count / 2);
        size_t second = skyline->span_count;
        envelop(skyline, wall + count / 2, count - count / 2);
        merge(skyline, first, second);
    }
}

void c2d_skyline_solve(c2d_skyline *skyline) {
    envelop(skyline, 0, skyline->wall_count);
    size_t kept = 0;
    for (size_t i = 0; i < skyline->span_count && !skyline->failed; i++) {
        if (skyline->spans[i].to - skyline->spans[i].from > SLIVER) {
            skyline->spans[kept++] = skyline->spans[i];
        }
    }
    skyline->span_count = kept;
}

c2d_dvec c2d_skyline_point(const c2d_skyline *skyline, const c2d_span *span, double bearing) {
    return c2d_scale(direction_of(bearing), 1 / nearness_at(&skyline->walls[span->wall], bearing));
}
