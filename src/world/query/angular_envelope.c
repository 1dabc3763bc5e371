/* The upper envelope of segments by divide and conquer: solve each half, then merge the two. */
#include "world/query/angular_envelope.h"

#include "base/memory.h"
#include "world/query/visibility_tolerances.h"

#include <string.h>

void c2d_envelope_free(c2d_envelope *envelope) {
    c2d_free(envelope->occluders);
    c2d_free(envelope->spans);
}

/* Returns the block, which has room for one more unless the envelope has failed. */
static void *with_room(c2d_envelope *envelope, void *block, size_t count, size_t *capacity,
                       size_t size) {
    if (count < *capacity || envelope->failed) {
        return block;
    }
    void *larger = c2d_grow(envelope->function, block, NULL, capacity, count + 256, size);
    envelope->failed = !larger;
    return larger ? larger : block;
}

static double pseudo_angle_of(c2d_dvec point) {
    double x = point.x / c2d_max(c2d_norm1(point), C2D_VISIBILITY_MIN_DISTANCE);
    return point.y >= 0 ? 1 - x : 3 + x;
}

static c2d_dvec direction_at(double angle) {
    double x = angle <= 2 ? 1 - angle : angle - 3;
    return (c2d_dvec){x, angle <= 2 ? 1 - fabs(x) : fabs(x) - 1};
}

static double nearness_of(double distance) {
    return 1 / c2d_max(distance, C2D_VISIBILITY_MIN_DISTANCE);
}

static void add_quadrant_piece(c2d_envelope *envelope, c2d_occluder piece) {
    envelope->occluders = with_room(envelope, envelope->occluders, envelope->occluder_count,
                                    &envelope->occluder_capacity, sizeof piece);
    if (!envelope->failed && piece.from < piece.to) {
        envelope->occluders[envelope->occluder_count++] = piece;
    }
}

void c2d_envelope_add(c2d_envelope *envelope, c2d_dvec from, c2d_dvec to, double cross) {
    c2d_occluder piece = {.from = pseudo_angle_of(from),
                          .from_nearness = nearness_of(c2d_norm1(from))};
    double end = pseudo_angle_of(to);
    bool wraps = end < piece.from;
    /* An occluder seen edge on may seem, by rounding, to go nearly all the way round. */
    if (end - piece.from + (wraps ? 4 : 0) > 3) {
        return;
    }
    double furthest = c2d_max(c2d_norm1(from), c2d_norm1(to));
    for (int axis = (int)piece.from + 1; axis < end + (wraps ? 4 : 0) || wraps; axis++) {
        double rise = fabs(axis % 2 ? to.x - from.x : to.y - from.y);
        piece.to = axis < 4 ? axis : 4;
        piece.to_nearness = nearness_of(cross < furthest * rise ? cross / rise : furthest);
        add_quadrant_piece(envelope, piece);
        if (axis >= 4) {
            axis = 0;
            wraps = false;
        }
        piece = (c2d_occluder){.from = axis, .from_nearness = piece.to_nearness};
    }
    piece.to = end;
    piece.to_nearness = nearness_of(c2d_norm1(to));
    add_quadrant_piece(envelope, piece);
}

/* A weighted mean cancels nothing, however unlike the two ends are. */
static double nearness_at(const c2d_occluder *occluder, double angle) {
    return (occluder->from_nearness * (occluder->to - angle) +
            occluder->to_nearness * (angle - occluder->from)) /
           (occluder->to - occluder->from);
}

/* Appends to the envelope that starts at span `first`. */
static void append_span(c2d_envelope *envelope, size_t first, c2d_envelope_span span) {
    size_t count = envelope->span_count;
    if (span.from >= span.to) {
        return;
    }
    if (count > first && envelope->spans[count - 1].occluder == span.occluder &&
        envelope->spans[count - 1].to == span.from) {
        envelope->spans[count - 1].to = span.to;
        return;
    }
    envelope->spans =
        with_room(envelope, envelope->spans, count, &envelope->span_capacity, sizeof span);
    if (!envelope->failed) {
        envelope->spans[envelope->span_count++] = span;
    }
}

/* Appends whichever of two occluders is nearer, over a range in which both stand. */
static void append_nearer(c2d_envelope *envelope, size_t first, double from, double to, size_t a,
                          size_t b) {
    const c2d_occluder *occluders = envelope->occluders;
    double lead_from = nearness_at(&occluders[a], from) - nearness_at(&occluders[b], from);
    double lead_to = nearness_at(&occluders[a], to) - nearness_at(&occluders[b], to);
    if (c2d_sign(lead_from) * c2d_sign(lead_to) >= 0) {
        append_span(envelope, first,
                    (c2d_envelope_span){from, to, lead_from + lead_to >= 0 ? a : b});
        return;
    }
    double crossing = c2d_min(from + (to - from) * (lead_from / (lead_from - lead_to)), to);
    append_span(envelope, first, (c2d_envelope_span){from, crossing, lead_from > 0 ? a : b});
    append_span(envelope, first, (c2d_envelope_span){crossing, to, lead_from > 0 ? b : a});
}

/* The spans end with two envelopes, from `first` and from `second`. Replaces them with one. */
static void merge_envelopes(c2d_envelope *envelope, size_t first, size_t second) {
    const c2d_envelope_span none = {INFINITY, INFINITY, 0};
    size_t end = envelope->span_count;
    double at = 0;
    for (size_t i = first, k = second; (i < second || k < end) && !envelope->failed;) {
        c2d_envelope_span a = i < second ? envelope->spans[i] : none;
        c2d_envelope_span b = k < end ? envelope->spans[k] : none;
        double from = c2d_max(at, c2d_min(a.from, b.from));
        at = c2d_min(a.from > from ? a.from : a.to, b.from > from ? b.from : b.to);
        if (a.from <= from && b.from <= from) {
            append_nearer(envelope, end, from, at, a.occluder, b.occluder);
        } else {
            append_span(envelope, end,
                        (c2d_envelope_span){from, at, a.from <= from ? a.occluder : b.occluder});
        }
        i += a.to <= at;
        k += b.to <= at;
    }
    if (!envelope->failed) {
        size_t count = envelope->span_count - end;
        memmove(envelope->spans + first, envelope->spans + end, count * sizeof *envelope->spans);
        envelope->span_count = first + count;
    }
}

/* Appends the envelope of a run of occluders. */
static void build_envelope(c2d_envelope *envelope, size_t occluder, size_t count) {
    size_t first = envelope->span_count;
    if (count == 1) {
        append_span(envelope, first,
                    (c2d_envelope_span){envelope->occluders[occluder].from,
                                        envelope->occluders[occluder].to, occluder});
    } else if (count > 1 && !envelope->failed) {
        build_envelope(envelope, occluder, count / 2);
        size_t second = envelope->span_count;
        build_envelope(envelope, occluder + count / 2, count - count / 2);
        merge_envelopes(envelope, first, second);
    }
}

void c2d_envelope_solve(c2d_envelope *envelope) {
    build_envelope(envelope, 0, envelope->occluder_count);
    size_t kept = 0;
    for (size_t i = 0; i < envelope->span_count && !envelope->failed; i++) {
        if (envelope->spans[i].to - envelope->spans[i].from > C2D_VISIBILITY_MIN_SPAN) {
            envelope->spans[kept++] = envelope->spans[i];
        }
    }
    envelope->span_count = kept;
}

c2d_dvec c2d_envelope_point(const c2d_envelope *envelope, const c2d_envelope_span *span,
                            double angle) {
    return c2d_scale(direction_at(angle),
                     1 / nearness_at(&envelope->occluders[span->occluder], angle));
}
