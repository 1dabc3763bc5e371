#include "shape/polygon/sweep_line.h"

#include "base/memory.h"

static c2d_cover add_cover(c2d_cover cover, c2d_cover step, int32_t times) {
    return (c2d_cover){cover.outline + times * step.outline, cover.holes + times * step.holes,
                       cover.hole_sum + (uint32_t)times * step.hole_sum};
}

/* Takes an edge that ends at the stop out of its strand, which it returns, or lists it as a spoke.
 */
static uint32_t meet_edge(c2d_ring_sweep *sweep, uint32_t edge, uint32_t other_end,
                          uint32_t known) {
    if (c2d_precedes(sweep->stop.point, sweep->points[other_end])) {
        sweep->spokes[sweep->spoke_count++] = edge;
        return known;
    }
    c2d_strand *strand = &sweep->status.strands[sweep->vertices[edge].strand];
    strand->step = add_cover(strand->step, c2d_sweep_step(sweep, edge), -1);
    strand->hole_edge = strand->hole_edge == edge ? C2D_NO_INDEX : strand->hole_edge;
    return sweep->vertices[edge].strand;
}

/* Lists the spokes, and finds the strand below the stop: with no search, if an edge ends there. */
static void meet_edges(c2d_ring_sweep *sweep) {
    uint32_t below = C2D_NO_INDEX;
    sweep->spoke_count = 0;
    for (uint32_t i = 0; i < sweep->group_size; i++) {
        uint32_t index = sweep->group[i];
        const c2d_ring_vertex *vertex = &sweep->vertices[index];
        if (vertex->next != index) {
            below = meet_edge(sweep, vertex->previous, vertex->previous, below);
            below = meet_edge(sweep, index, vertex->next, below);
        }
    }
    const c2d_strand *strands = sweep->status.strands;
    if (below == C2D_NO_INDEX) {
        below = c2d_status_find(&sweep->status, sweep->stop.point);
    } else {
        do {
            below = strands[below].below;
        } while (below != C2D_GROUND && c2d_strand_side(&strands[below], sweep->stop.point) == 0);
    }
    sweep->stop.below = below;
}

/* Ranks run clockwise: up the strands that reach the stop, then down the spokes. */
static bool rank_arrivals(c2d_ring_sweep *sweep) {
    c2d_strand *strands = sweep->status.strands;
    c2d_vec2 point = sweep->stop.point;
    uint32_t i = strands[sweep->stop.below].above;
    sweep->through = C2D_NO_INDEX;
    for (uint32_t rank = 0; i != C2D_GROUND && c2d_strand_side(&strands[i], point) == 0;
         i = strands[i].above) {
        strands[i].rank = rank++;
        if (c2d_same_point(strands[i].to, point)) {
            continue;
        }
        if (sweep->through != C2D_NO_INDEX) {
            return c2d_fail_crossing(sweep, strands[sweep->through].edge, strands[i].edge);
        }
        sweep->through = i;
        sweep->spokes[sweep->spoke_count++] = strands[i].edge;
    }
    sweep->stop.above = i;
    return true;
}

static int spoke_turn(const c2d_ring_sweep *sweep, uint32_t a, uint32_t b) {
    return c2d_orientation(sweep->stop.point, c2d_sweep_far_end(sweep, a),
                           c2d_sweep_far_end(sweep, b));
}

static bool is_lower_spoke(const void *context, uint32_t a, uint32_t b) {
    int turn = spoke_turn(context, a, b);
    return turn != 0 ? turn > 0 : a < b;
}

static void rank_spokes(c2d_ring_sweep *sweep) {
    const uint32_t *spokes = sweep->spokes;
    if (sweep->spoke_count > 1) {
        c2d_sort_items(sweep->spokes, sweep->spoke_count, is_lower_spoke, sweep);
    }
    uint32_t rank = UINT32_MAX;
    for (uint32_t i = 0; i < sweep->spoke_count; i++) {
        rank -= i > 0 && spoke_turn(sweep, spokes[i - 1], spokes[i]) != 0;
        sweep->vertices[spokes[i]].rank = rank;
    }
}

/* Adds an edge that starts at the stop to a strand, whose cover below is `under`. */
static void join_strand(c2d_ring_sweep *sweep, uint32_t index, uint32_t edge, c2d_cover under) {
    c2d_strand *strand = &sweep->status.strands[index];
    c2d_ring_vertex *vertex = &sweep->vertices[edge];
    c2d_vec2 end = c2d_sweep_far_end(sweep, edge);
    c2d_cover step = c2d_sweep_step(sweep, edge);
    vertex->strand = index;
    vertex->winding = under.outline + (step.outline > 0);
    vertex->companion = strand->edge;
    if (strand->edge != C2D_NO_INDEX) {
        sweep->vertices[strand->edge].companion = edge;
    }
    strand->step = add_cover(strand->step, step, 1);
    if (strand->edge == C2D_NO_INDEX || c2d_precedes(strand->to, end)) {
        strand->edge = edge;
        strand->from = sweep->stop.point;
        strand->to = end;
    }
    if (vertex->ring != 0 && (strand->hole_edge == C2D_NO_INDEX ||
                              c2d_precedes(c2d_sweep_far_end(sweep, strand->hole_edge), end))) {
        strand->hole_edge = edge;
    }
}

/* Removes the strands that end, but for one that a spoke can take over, which it returns. */
static uint32_t remove_arrivals(c2d_ring_sweep *sweep) {
    const c2d_strand *strands = sweep->status.strands;
    uint32_t first = strands[sweep->stop.below].above;
    uint32_t kept = sweep->through;
    if (kept == C2D_NO_INDEX && sweep->spoke_count > 0 && first != sweep->stop.above) {
        kept = first;
    }
    for (uint32_t i = first, next; i != sweep->stop.above; i = next) {
        next = strands[i].above;
        if (i != kept) {
            c2d_status_remove(&sweep->status, i);
        }
    }
    return kept;
}

/* Makes a strand of each run of spokes that share a direction. */
static bool replace_strands(c2d_ring_sweep *sweep) {
    const uint32_t *spokes = sweep->spokes;
    uint32_t kept = remove_arrivals(sweep);
    bool goes_through = sweep->through != C2D_NO_INDEX;
    uint32_t old_edge = goes_through ? sweep->status.strands[kept].edge : C2D_NO_INDEX;
    uint32_t kept_rank = goes_through ? sweep->vertices[old_edge].rank : UINT32_MAX;
    uint32_t below = sweep->stop.below;
    for (uint32_t first = 0, end = 0; first < sweep->spoke_count; first = end) {
        uint32_t rank = sweep->vertices[spokes[first]].rank;
        uint32_t index = kept != C2D_NO_INDEX && rank == kept_rank
                             ? kept
                             : c2d_status_insert(sweep->function, &sweep->status, below);
        if (index == C2D_NO_INDEX) {
            return false;
        }
        c2d_strand *strand = &sweep->status.strands[index];
        c2d_cover under = sweep->status.strands[below].cover;
        if (index != sweep->through) {
            strand->edge = strand->hole_edge = C2D_NO_INDEX;
        }
        for (; end < sweep->spoke_count && sweep->vertices[spokes[end]].rank == rank; end++) {
            if (spokes[end] != old_edge) {
                join_strand(sweep, index, spokes[end], under);
            }
        }
        strand->cover = add_cover(under, strand->step, 1);
        c2d_check_cover(sweep, index);
        below = index;
    }
    return true;
}

static bool pass_stop(c2d_ring_sweep *sweep) {
    c2d_stop *stop = &sweep->stop;
    meet_edges(sweep);
    if (!rank_arrivals(sweep)) {
        return false;
    }
    if (sweep->spoke_count == 0 && sweep->status.strands[stop->below].above == stop->above) {
        c2d_check_lone_point(sweep);
        return true;
    }
    rank_spokes(sweep);
    if ((sweep->group_size > 1 || sweep->through != C2D_NO_INDEX) && !c2d_check_passages(sweep)) {
        return false;
    }
    if ((sweep->mesh && !c2d_mesh_arrive(sweep->mesh, sweep->status.strands, stop)) ||
        !replace_strands(sweep) ||
        (sweep->mesh && !c2d_mesh_depart(sweep->mesh, sweep->status.strands, stop))) {
        return false;
    }
    return c2d_check_neighbours(sweep, stop->below) &&
           (sweep->spoke_count == 0 ||
            c2d_check_neighbours(sweep, sweep->status.strands[stop->above].below));
}

/* Sweeps the `count` vertices in `order`, which make whole rings. The room that sorting them takes
 * serves afterward for the lists at each stop. */
static bool sweep_vertices(c2d_ring_sweep *sweep, uint32_t *order, uint32_t count, void *spare) {
    c2d_sort_points(sweep->points, order, count, spare);
    sweep->passages = spare;
    sweep->spokes = sweep->passages + count + 1;
    for (uint32_t first = 0, end = 0, stops = 0; first < count; first = end, stops++) {
        c2d_vec2 point = sweep->points[order[first]];
        do {
            end++;
        } while (end < count && c2d_same_point(sweep->points[order[end]], point));
        sweep->stop = (c2d_stop){.point = point, .vertex = stops};
        if (sweep->mesh) {
            sweep->mesh->vertices[stops] = (c2d_mesh_vertex){point, order[first]};
        }
        sweep->group = order + first;
        sweep->group_size = end - first;
        if (!pass_stop(sweep)) {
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

/* Each ring is swept alone, which finds its sense, before they are swept together. */
static bool sweep_all(c2d_ring_sweep *sweep, const c2d_input_points *given, c2d_mesh *mesh,
                      uint32_t *order, void *spare) {
    uint32_t count = 0;
    sweep->mesh = given->ring_count == 1 ? mesh : NULL;
    for (uint32_t ring = 0, start = 0; ring < given->ring_count; ring++) {
        uint32_t end = start + (uint32_t)given->ring_sizes[ring];
        uint32_t linked = link_ring(sweep, ring, start, end, order + count);
        sweep->senses[ring] = 0;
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

bool c2d_sweep_rings(const c2d_input_points *given, c2d_mesh *mesh) {
    size_t count = given->point_count;
    size_t spare_count = 2 * count + 1;
    uint64_t *spare = c2d_allocate(mesh->function, 1,
                                   spare_count * sizeof *spare + count * sizeof(c2d_ring_vertex) +
                                       (count + given->ring_count) * sizeof(uint32_t));
    if (!spare) {
        return false;
    }
    c2d_ring_sweep sweep = {
        .function = mesh->function, .points = given->points, .point_count = given->point_count};
    sweep.vertices = (c2d_ring_vertex *)(spare + spare_count);
    uint32_t *order = (uint32_t *)(sweep.vertices + count);
    sweep.senses = (int32_t *)(order + count);

    /* Enough for the triangles of rings that touch nowhere. */
    mesh->capacity = 3 * (size_t)given->point_count + 6 * (size_t)given->ring_count;
    mesh->vertices = c2d_allocate(mesh->function, count, sizeof *mesh->vertices);
    mesh->edges =
        mesh->vertices ? c2d_allocate(mesh->function, mesh->capacity, sizeof *mesh->edges) : NULL;
    bool swept = mesh->edges && c2d_status_init(mesh->function, &sweep.status) &&
                 sweep_all(&sweep, given, mesh, order, spare);
    c2d_free(sweep.status.strands);
    c2d_free(spare);
    return swept;
}
