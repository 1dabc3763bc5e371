/* The rules that a polygon's rings must keep, and the messages for those that they break. */
#include "shape/polygon/sweep_line.h"

#include "base/error.h"

#define FILL_HINT "; c2d_polygon_filled() takes rings that cross"

bool c2d_fail_crossing(const c2d_ring_sweep *sweep, uint32_t edge, uint32_t other) {
    if (sweep->fill != C2D_RINGS_OUTLINE_AND_HOLES) {
        *sweep->crosses = true;
        return false;
    }
    unsigned first = edge < other ? edge : other;
    unsigned second = edge < other ? other : edge;
    unsigned first_ring = sweep->vertices[first].ring;
    unsigned ring = sweep->vertices[second].ring;
    if (ring == 0) {
        return c2d_fail(C2D_ERROR_GEOMETRY, sweep->function,
                        "points: the outline crosses itself at edges %u and %u" FILL_HINT, first,
                        second);
    }
    if (first_ring == 0 || first_ring == ring) {
        return c2d_fail(C2D_ERROR_GEOMETRY, sweep->function,
                        "points: hole %u crosses %s at edges %u and %u" FILL_HINT, ring,
                        first_ring == 0 ? "the outline" : "itself", first, second);
    }
    return c2d_fail(C2D_ERROR_GEOMETRY, sweep->function,
                    "points: hole %u crosses hole %u at edges %u and %u" FILL_HINT, ring,
                    first_ring, first, second);
}

/* Both active edges span the event, so they cross if the one that ends first ends on the wrong
 * side. */
bool c2d_check_neighbours(const c2d_ring_sweep *sweep, uint32_t lower_active) {
    const c2d_active_edge *lower = &sweep->status.active_edges[lower_active];
    const c2d_active_edge *upper = &sweep->status.active_edges[lower->above];
    if (lower_active == C2D_SENTINEL || lower->above == C2D_SENTINEL) {
        return true;
    }
    bool crossed = c2d_precedes(lower->to, upper->to) ? c2d_active_edge_side(upper, lower->to) > 0
                                                      : c2d_active_edge_side(lower, upper->to) < 0;
    return !crossed || c2d_fail_crossing(sweep, lower->edge, upper->edge);
}

/* A ring's way through the event, as the ranks of its two directions and the edges along them. */
typedef struct ring_passage {
    uint32_t low, high;
    uint32_t edge;
} ring_passage;

static uint32_t rank_at_stop(const c2d_ring_sweep *sweep, uint32_t edge) {
    const c2d_ring_vertex *vertex = &sweep->vertices[edge];
    return c2d_same_point(c2d_sweep_far_end(sweep, edge), sweep->event.point)
               ? sweep->status.active_edges[vertex->active].rank
               : vertex->rank;
}

/* Passages are numbered as the group's vertices are, and the active edge that goes through is last.
 */
static ring_passage passage_at(const c2d_ring_sweep *sweep, uint32_t index) {
    if (index == sweep->group_size) {
        const c2d_active_edge *through = &sweep->status.active_edges[sweep->through];
        return (ring_passage){through->rank, sweep->vertices[through->edge].rank, through->edge};
    }
    uint32_t vertex = sweep->group[index];
    uint32_t in = rank_at_stop(sweep, sweep->vertices[vertex].previous);
    uint32_t out = rank_at_stop(sweep, vertex);
    return (ring_passage){in < out ? in : out, in < out ? out : in, vertex};
}

static bool is_outer_passage(const void *context, uint32_t a, uint32_t b) {
    ring_passage first = passage_at(context, a);
    ring_passage second = passage_at(context, b);
    if (first.low != second.low) {
        return first.low < second.low;
    }
    return first.high != second.high ? first.high > second.high : a < b;
}

/* Passages are chords of a small circle around the event, which cross unless they nest as brackets
 * do. The stack of open ones overwrites those already read. */
bool c2d_check_passages(const c2d_ring_sweep *sweep) {
    uint32_t *passages = sweep->passages;
    uint32_t count = 0;
    for (uint32_t i = 0; i < sweep->group_size; i++) {
        passages[count] = i;
        count += sweep->vertices[sweep->group[i]].next != sweep->group[i];
    }
    if (sweep->through != C2D_NO_INDEX) {
        passages[count++] = sweep->group_size;
    }
    c2d_sort_items(passages, count, is_outer_passage, sweep);
    for (uint32_t i = 0, open = 0; i < count; i++) {
        ring_passage inner = passage_at(sweep, passages[i]);
        while (open > 0 && passage_at(sweep, passages[open - 1]).high <= inner.low) {
            open--;
        }
        ring_passage outer = open > 0 ? passage_at(sweep, passages[open - 1]) : inner;
        if (outer.high < inner.high) {
            return c2d_fail_crossing(sweep, outer.edge, inner.edge);
        }
        passages[open++] = passages[i];
    }
    return true;
}

static void note_fault(c2d_ring_sweep *sweep, c2d_fault fault, uint32_t culprit) {
    if (sweep->fault == C2D_FAULT_NONE) {
        sweep->fault = fault;
        sweep->culprit = culprit;
        sweep->mesh = NULL;
    }
}

/* The first region that a ring encloses sets its orientation. */
static void check_ring_winding(c2d_ring_sweep *sweep, const c2d_active_edge *active) {
    int32_t *orientation = &sweep->orientations[sweep->vertices[active->edge].ring];
    int32_t winding = active->winding.outline;
    *orientation = *orientation != 0 ? *orientation : c2d_sign(winding);
    if (winding != 0 && winding != *orientation) {
        note_fault(sweep, C2D_FAULT_WINDING, active->edge);
    }
}

/* Whether an edge runs along an active edge as it leaves the event. */
static bool runs_along(const c2d_ring_sweep *sweep, uint32_t edge, const c2d_active_edge *active) {
    c2d_vec2 from = sweep->points[edge];
    c2d_vec2 to = sweep->points[sweep->vertices[edge].next];
    return c2d_precedes(sweep->event.point, from) != c2d_precedes(sweep->event.point, to) &&
           c2d_active_edge_side(active, from) == 0 && c2d_active_edge_side(active, to) == 0;
}

/* The last hole that the active edge leads into. Only the first fault pays for this pass over all
 * edges.
 */
static uint32_t entered_hole(const c2d_ring_sweep *sweep, const c2d_active_edge *active) {
    uint32_t edge = sweep->point_count - 1;
    for (int32_t step = 0;; edge--) {
        step += runs_along(sweep, edge, active) ? c2d_sweep_step(sweep, edge).holes : 0;
        uint32_t ring = sweep->vertices[edge].ring;
        if (sweep->vertices[edge - 1].ring != ring) {
            if (step > 0 || ring == 1) {
                return ring;
            }
            step = 0;
        }
    }
}

void c2d_check_winding(c2d_ring_sweep *sweep, uint32_t active) {
    const c2d_active_edge *checked = &sweep->status.active_edges[active];
    if (sweep->fault != C2D_FAULT_NONE) {
        return;
    }
    if (!sweep->with_holes) {
        check_ring_winding(sweep, checked);
        return;
    }
    c2d_winding above = checked->winding;
    c2d_winding below = sweep->status.active_edges[checked->below].winding;
    if (above.holes > 1) {
        note_fault(sweep, C2D_FAULT_HOLE_IN_HOLE, entered_hole(sweep, checked));
    } else if (above.holes > above.outline) {
        note_fault(sweep, C2D_FAULT_HOLE_OUTSIDE, above.hole_sum);
    } else if (checked->hole_edge != C2D_NO_INDEX) {
        /* A stretch of a hole that has no area changes no winding number, so it is classified by
         * its sides. */
        uint32_t hole = sweep->vertices[checked->hole_edge].ring;
        if (above.outline == 0 && below.outline == 0) {
            note_fault(sweep, C2D_FAULT_HOLE_OUTSIDE, hole);
        } else if (above.holes == 1 && above.hole_sum == below.hole_sum && above.hole_sum != hole) {
            note_fault(sweep, C2D_FAULT_HOLE_IN_HOLE, hole);
        }
    }
}

void c2d_check_lone_point(c2d_ring_sweep *sweep) {
    c2d_winding winding = sweep->status.active_edges[sweep->event.below].winding;
    uint32_t ring = sweep->vertices[sweep->group[sweep->group_size - 1]].ring;
    if (sweep->with_holes && ring != 0 && !c2d_winding_is_solid(winding)) {
        note_fault(sweep, winding.holes ? C2D_FAULT_HOLE_IN_HOLE : C2D_FAULT_HOLE_OUTSIDE, ring);
    }
}

/* With no plainer crossing, the winding beside a ring can change only along a stretch that it
 * shares with itself. This finds an edge of such a stretch, or else any edge that shares one. */
static uint32_t find_twist(const c2d_ring_vertex *vertices, uint32_t start) {
    uint32_t shared = start;
    uint32_t alone = C2D_NO_INDEX;
    for (uint32_t edge = start, laps = 0; laps < 2; laps += edge == start) {
        if (vertices[edge].companion != C2D_NO_INDEX) {
            shared = edge;
        } else if (alone != C2D_NO_INDEX && vertices[alone].winding != vertices[edge].winding) {
            break;
        } else {
            alone = edge;
        }
        edge = vertices[edge].next;
    }
    return shared;
}

bool c2d_fail_fault(const c2d_ring_sweep *sweep) {
    if (sweep->fault == C2D_FAULT_WINDING) {
        uint32_t edge = find_twist(sweep->vertices, sweep->culprit);
        uint32_t companion = sweep->vertices[edge].companion;
        return c2d_fail_crossing(sweep, edge, companion != C2D_NO_INDEX ? companion : edge);
    }
    return c2d_fail(C2D_ERROR_GEOMETRY, sweep->function, "points: hole %u %s",
                    (unsigned)sweep->culprit,
                    sweep->fault == C2D_FAULT_HOLE_OUTSIDE ? "lies outside the outline"
                                                           : "overlaps another hole");
}
