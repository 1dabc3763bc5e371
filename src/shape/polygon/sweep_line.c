/* A Shamos-Hoey sweep, extended to keep winding numbers and to allow edges that touch or overlap.
 * An event is one point, with all the vertices that lie on it. */
#include "shape/polygon/sweep_line.h"

#include "base/memory.h"

static c2d_winding add_winding(c2d_winding winding, c2d_winding step, int32_t times) {
    return (c2d_winding){winding.outline + times * step.outline, winding.holes + times * step.holes,
                         winding.hole_sum + (uint32_t)times * step.hole_sum};
}

/* Takes an edge that ends at the event out of its active edge, which it returns, or lists it as an
 * outgoing edge.
 */
static uint32_t end_or_start_edge(c2d_ring_sweep *sweep, uint32_t edge, uint32_t other_end,
                                  uint32_t known) {
    if (c2d_precedes(sweep->event.point, sweep->points[other_end])) {
        sweep->outgoing[sweep->outgoing_count++] = edge;
        return known;
    }
    c2d_active_edge *active = &sweep->status.active_edges[sweep->vertices[edge].active];
    active->step = add_winding(active->step, c2d_sweep_step(sweep, edge), -1);
    active->hole_edge = active->hole_edge == edge ? C2D_NO_INDEX : active->hole_edge;
    return sweep->vertices[edge].active;
}

/* Lists the outgoing edges, and finds the active edge below the event: with no search, if an edge
 * ends there. */
static void meet_edges(c2d_ring_sweep *sweep) {
    uint32_t below = C2D_NO_INDEX;
    sweep->outgoing_count = 0;
    for (uint32_t i = 0; i < sweep->group_size; i++) {
        uint32_t index = sweep->group[i];
        const c2d_ring_vertex *vertex = &sweep->vertices[index];
        if (vertex->next != index) {
            below = end_or_start_edge(sweep, vertex->previous, vertex->previous, below);
            below = end_or_start_edge(sweep, index, vertex->next, below);
        }
    }
    const c2d_active_edge *active_edges = sweep->status.active_edges;
    if (below == C2D_NO_INDEX) {
        below = c2d_sweep_status_find(&sweep->status, sweep->event.point);
    } else {
        do {
            below = active_edges[below].below;
        } while (below != C2D_SENTINEL &&
                 c2d_active_edge_side(&active_edges[below], sweep->event.point) == 0);
    }
    sweep->event.below = below;
}

/* Ranks run clockwise: up the active edges that reach the event, then down the outgoing edges. */
static bool rank_arrivals(c2d_ring_sweep *sweep) {
    c2d_active_edge *active_edges = sweep->status.active_edges;
    c2d_vec2 point = sweep->event.point;
    uint32_t i = active_edges[sweep->event.below].above;
    sweep->through = C2D_NO_INDEX;
    for (uint32_t rank = 0; i != C2D_SENTINEL && c2d_active_edge_side(&active_edges[i], point) == 0;
         i = active_edges[i].above) {
        active_edges[i].rank = rank++;
        if (c2d_same_point(active_edges[i].to, point)) {
            continue;
        }
        if (sweep->through != C2D_NO_INDEX) {
            return c2d_fail_crossing(sweep, active_edges[sweep->through].edge,
                                     active_edges[i].edge);
        }
        sweep->through = i;
        sweep->outgoing[sweep->outgoing_count++] = active_edges[i].edge;
    }
    sweep->event.above = i;
    return true;
}

static int outgoing_turn(const c2d_ring_sweep *sweep, uint32_t a, uint32_t b) {
    return c2d_orientation(sweep->event.point, c2d_sweep_far_end(sweep, a),
                           c2d_sweep_far_end(sweep, b));
}

static bool is_lower_outgoing(const void *context, uint32_t a, uint32_t b) {
    int turn = outgoing_turn(context, a, b);
    return turn != 0 ? turn > 0 : a < b;
}

static void rank_outgoing(c2d_ring_sweep *sweep) {
    const uint32_t *outgoing = sweep->outgoing;
    if (sweep->outgoing_count > 1) {
        c2d_sort_items(sweep->outgoing, sweep->outgoing_count, is_lower_outgoing, sweep);
    }
    uint32_t rank = UINT32_MAX;
    for (uint32_t i = 0; i < sweep->outgoing_count; i++) {
        rank -= i > 0 && outgoing_turn(sweep, outgoing[i - 1], outgoing[i]) != 0;
        sweep->vertices[outgoing[i]].rank = rank;
    }
}

/* Adds an edge that starts at the event to an active edge, whose winding numbers below are `under`.
 */
static void join_active(c2d_ring_sweep *sweep, uint32_t index, uint32_t edge, c2d_winding under) {
    c2d_active_edge *active = &sweep->status.active_edges[index];
    c2d_ring_vertex *vertex = &sweep->vertices[edge];
    c2d_vec2 end = c2d_sweep_far_end(sweep, edge);
    c2d_winding step = c2d_sweep_step(sweep, edge);
    vertex->active = index;
    vertex->winding = under.outline + (step.outline > 0);
    vertex->companion = active->edge;
    if (active->edge != C2D_NO_INDEX) {
        sweep->vertices[active->edge].companion = edge;
    }
    active->step = add_winding(active->step, step, 1);
    if (active->edge == C2D_NO_INDEX || c2d_precedes(active->to, end)) {
        active->edge = edge;
        active->from = sweep->event.point;
        active->to = end;
    }
    if (vertex->ring != 0 && (active->hole_edge == C2D_NO_INDEX ||
                              c2d_precedes(c2d_sweep_far_end(sweep, active->hole_edge), end))) {
        active->hole_edge = edge;
    }
}

/* Removes the active edges that end, but for one that an outgoing edge can take over, which it
 * returns. */
static uint32_t remove_arrivals(c2d_ring_sweep *sweep) {
    const c2d_active_edge *active_edges = sweep->status.active_edges;
    uint32_t first = active_edges[sweep->event.below].above;
    uint32_t kept = sweep->through;
    if (kept == C2D_NO_INDEX && sweep->outgoing_count > 0 && first != sweep->event.above) {
        kept = first;
    }
    for (uint32_t i = first, next; i != sweep->event.above; i = next) {
        next = active_edges[i].above;
        if (i != kept) {
            c2d_sweep_status_remove(&sweep->status, i);
        }
    }
    return kept;
}

/* Makes an active edge of each run of outgoing edges that share a direction. */
static bool replace_active_edges(c2d_ring_sweep *sweep) {
    const uint32_t *outgoing = sweep->outgoing;
    uint32_t kept = remove_arrivals(sweep);
    bool goes_through = sweep->through != C2D_NO_INDEX;
    uint32_t old_edge = goes_through ? sweep->status.active_edges[kept].edge : C2D_NO_INDEX;
    uint32_t kept_rank = goes_through ? sweep->vertices[old_edge].rank : UINT32_MAX;
    uint32_t below = sweep->event.below;
    for (uint32_t first = 0, end = 0; first < sweep->outgoing_count; first = end) {
        uint32_t rank = sweep->vertices[outgoing[first]].rank;
        uint32_t index = kept != C2D_NO_INDEX && rank == kept_rank
                             ? kept
                             : c2d_sweep_status_insert(sweep->function, &sweep->status, below);
        if (index == C2D_NO_INDEX) {
            return false;
        }
        c2d_active_edge *active = &sweep->status.active_edges[index];
        c2d_winding under = sweep->status.active_edges[below].winding;
        if (index != sweep->through) {
            active->edge = active->hole_edge = C2D_NO_INDEX;
        }
        for (; end < sweep->outgoing_count && sweep->vertices[outgoing[end]].rank == rank; end++) {
            if (outgoing[end] != old_edge) {
                join_active(sweep, index, outgoing[end], under);
            }
        }
        active->winding = add_winding(under, active->step, 1);
        if (sweep->fill == C2D_RINGS_EVEN_ODD) {
            active->winding.outline = active->winding.outline % 2 != 0;
        } else if (sweep->fill == C2D_RINGS_OUTLINE_AND_HOLES) {
            c2d_check_winding(sweep, index);
        }
        below = index;
    }
    return true;
}

static bool handle_event(c2d_ring_sweep *sweep) {
    c2d_sweep_event *event = &sweep->event;
    meet_edges(sweep);
    if (!rank_arrivals(sweep)) {
        return false;
    }
    if (sweep->outgoing_count == 0 &&
        sweep->status.active_edges[event->below].above == event->above) {
        c2d_check_lone_point(sweep);
        return true;
    }
    rank_outgoing(sweep);
    if (sweep->fill == C2D_RINGS_OUTLINE_AND_HOLES &&
        (sweep->group_size > 1 || sweep->through != C2D_NO_INDEX) && !c2d_check_passages(sweep)) {
        return false;
    }
    if ((sweep->mesh && !c2d_mesh_arrive(sweep->mesh, sweep->status.active_edges, event)) ||
        !replace_active_edges(sweep) ||
        (sweep->mesh && !c2d_mesh_depart(sweep->mesh, sweep->status.active_edges, event))) {
        return false;
    }
    return c2d_check_neighbours(sweep, event->below) &&
           (sweep->outgoing_count == 0 ||
            c2d_check_neighbours(sweep, sweep->status.active_edges[event->above].below));
}

/* Sweeps the `count` vertices in `order`, which make whole rings. The room that sorting them takes
 * serves afterward for the lists at each event. */
static bool sweep_vertices(c2d_ring_sweep *sweep, uint32_t *order, uint32_t count, void *spare) {
    c2d_sort_points(sweep->points, order, count, spare);
    sweep->passages = spare;
    sweep->outgoing = sweep->passages + count + 1;
    for (uint32_t first = 0, end = 0, events = 0; first < count; first = end, events++) {
        c2d_vec2 point = sweep->points[order[first]];
        do {
            end++;
        } while (end < count && c2d_same_point(sweep->points[order[end]], point));
        sweep->event = (c2d_sweep_event){.point = point, .vertex = events};
        if (sweep->mesh) {
            sweep->mesh->vertices[events] = (c2d_mesh_vertex){point, order[first]};
        }
        sweep->group = order + first;
        sweep->group_size = end - first;
        if (!handle_event(sweep)) {
            return false;
        }
    }
    return sweep->fault == C2D_FAULT_NONE || c2d_fail_fault(sweep);
}

/* Links the points from `start` up to `end` into a ring, lists them in `order` and counts them. Of
 * a run of repeats it keeps the last, whose edge is the one that has length. */
static uint32_t link_ring(c2d_ring_sweep *sweep, uint32_t ring, uint32_t start, uint32_t end,
                          uint32_t *order) {
    uint32_t count = 0;
    for (uint32_t i = start; i < end; i++) {
        sweep->vertices[i] = (c2d_ring_vertex){.next = i, .previous = i, .ring = ring};
        order[count] = i;
        count += !c2d_same_point(sweep->points[i], sweep->points[i + 1 < end ? i + 1 : start]);
    }
    count += count == 0;
    for (uint32_t i = 0; i < count; i++) {
        sweep->vertices[order[i]].next = order[i + 1 < count ? i + 1 : 0];
        sweep->vertices[order[i]].previous = order[(i ? i : count) - 1];
    }
    return count;
}

/* Each ring is swept alone, which finds its orientation, before they are swept together. */
static bool sweep_all(c2d_ring_sweep *sweep, const c2d_input_points *given, c2d_mesh *mesh,
                      uint32_t *order, void *spare) {
    uint32_t count = 0;
    sweep->mesh = given->ring_count == 1 ? mesh : NULL;
    for (uint32_t ring = 0, start = 0; ring < given->ring_count; ring++) {
        uint32_t end = start + (uint32_t)given->ring_sizes[ring];
        uint32_t linked = link_ring(sweep, ring, start, end, order + count);
        sweep->orientations[ring] = 0;
        if (!sweep_vertices(sweep, order + count, linked, spare)) {
            return false;
        }
        count += linked;
        start = end;
    }
    sweep->mesh = mesh;
    sweep->with_holes = true;
    return given->ring_count == 1 || sweep_vertices(sweep, order, count, spare);
}

/* A fill rule counts every ring's turns alike, so they need only be swept together. */
static bool sweep_filled(c2d_ring_sweep *sweep, const c2d_input_points *given, c2d_mesh *mesh,
                         uint32_t *order, void *spare) {
    uint32_t count = 0;
    for (uint32_t ring = 0, start = 0; ring < given->ring_count; ring++) {
        uint32_t end = start + (uint32_t)given->ring_sizes[ring];
        count += link_ring(sweep, ring, start, end, order + count);
        start = end;
    }
    sweep->mesh = mesh;
    return sweep_vertices(sweep, order, count, spare);
}

bool c2d_sweep_rings(const c2d_input_points *given, c2d_mesh *mesh, bool *crosses) {
    size_t count = given->point_count;
    size_t spare_count = 2 * count + 1;
    uint64_t *spare = c2d_allocate(mesh->function, 1,
                                   spare_count * sizeof *spare + count * sizeof(c2d_ring_vertex) +
                                       (count + given->ring_count) * sizeof(uint32_t));
    if (!spare) {
        return false;
    }
    c2d_ring_sweep sweep = {.function = mesh->function,
                            .points = given->points,
                            .point_count = given->point_count,
                            .fill = given->fill};
    sweep.crosses = crosses;
    sweep.vertices = (c2d_ring_vertex *)(spare + spare_count);
    uint32_t *order = (uint32_t *)(sweep.vertices + count);
    sweep.orientations = (int32_t *)(order + count);

    /* Enough for the triangles of rings that touch nowhere. */
    mesh->capacity = 3 * (size_t)given->point_count + 6 * (size_t)given->ring_count;
    mesh->vertices = c2d_allocate(mesh->function, count, sizeof *mesh->vertices);
    mesh->edges =
        mesh->vertices ? c2d_allocate(mesh->function, mesh->capacity, sizeof *mesh->edges) : NULL;
    bool swept = mesh->edges && c2d_sweep_status_init(mesh->function, &sweep.status) &&
                 (given->fill == C2D_RINGS_OUTLINE_AND_HOLES ? sweep_all : sweep_filled)(
                     &sweep, given, mesh, order, spare);
    c2d_free(sweep.status.active_edges);
    c2d_free(spare);
    return swept;
}
