/* Tracing the chains of a boundary, and cutting them into runs. */
#include "shape/edge_index.h"

#include "base/memory.h"
#include "shape/composite.h"
#include "shape/polygon/order.h"
#include "spatial/box.h"

/* An edge of a chain. It ends where the next one starts. */
typedef struct chain_link {
    c2d_vec2 start;
    uint32_t item;
} chain_link;

typedef struct run_list {
    const char *function;
    c2d_edge_run *runs;
    size_t count, capacity;
} run_list;

static c2d_edge_run cut_run(const chain_link *before, uint32_t count) {
    c2d_edge_run run = {.box = {before[1].start, before[1].start}, .count = count};
    for (uint32_t i = 0; i < C2D_RUN_LENGTH + 3; i++) {
        c2d_vec2 point = before[i < count + 2 ? i : count + 2].start;
        run.x[i] = point.x;
        run.y[i] = point.y;
    }
    for (uint32_t i = 0; i < count; i++) {
        run.items[i] = before[i + 1].item;
        run.box = c2d_box_union(run.box, (c2d_box){before[i + 2].start, before[i + 2].start});
    }
    return run;
}

/* The chain's `count` edges are in links[1] onward, and then comes its end. The links on either
 * side of those are filled in here. */
static bool append_chain(run_list *list, chain_link *links, uint32_t count) {
    bool is_closed = c2d_same_point(links[1].start, links[count + 1].start);
    links[0] = links[is_closed ? count : 2];
    links[count + 2] = links[is_closed ? 2 : count];
    size_t needed = list->count + (count + C2D_RUN_LENGTH - 1) / C2D_RUN_LENGTH;
    c2d_edge_run *runs =
        c2d_grow(list->function, list->runs, NULL, &list->capacity, needed, sizeof *runs);
    if (!runs) {
        return false;
    }
    list->runs = runs;
    for (uint32_t first = 0; first < count; first += C2D_RUN_LENGTH) {
        uint32_t left = count - first;
        runs[list->count] = cut_run(links + first, left < C2D_RUN_LENGTH ? left : C2D_RUN_LENGTH);
        runs[list->count++].starts_chain = first == 0;
    }
    return true;
}

static bool trace_polyline(run_list *list, const c2d_shape *polyline) {
    const c2d_input_points *input = &c2d_composite_of(polyline)->input;
    chain_link *links = c2d_allocate(list->function, (size_t)input->point_count + 2, sizeof *links);
    if (!links) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i + 1 < input->point_count; i++) {
        if (!c2d_polyline_edge_is_point(polyline, i)) {
            links[++count] = (chain_link){input->points[i], i};
        }
    }
    links[count + 1] = (chain_link){input->points[input->point_count - 1], 0};
    bool traced = count == 0 || append_chain(list, links, count);
    c2d_free(links);
    return traced;
}

/* Steps to the next side of the boundary, by turning about this one's end through the solid. */
static void follow_boundary(const c2d_pieces *pieces, uint32_t *piece, uint32_t *side) {
    *side = c2d_piece_next_side(pieces, *piece, *side);
    while (pieces->labels[*side] & C2D_LABEL_SEAM) {
        *piece = pieces->neighbours[*side];
        *side = c2d_piece_side_from(pieces, *piece, pieces->points[*side]);
    }
}

static bool trace_polygon(run_list *list, const c2d_pieces *pieces) {
    size_t side_count = pieces->starts[pieces->count];
    chain_link *links =
        c2d_allocate_zeroed(list->function, side_count + 3, sizeof *links + sizeof(bool));
    if (!links) {
        return false;
    }
    bool *is_traced = (bool *)(links + side_count + 3);
    bool traced = true;
    for (uint32_t first = 0, owner = 0; first < side_count && traced; first++) {
        owner += first == pieces->starts[owner + 1];
        if (is_traced[first] || (pieces->labels[first] & C2D_LABEL_SEAM)) {
            continue;
        }
        uint32_t count = 0;
        for (uint32_t piece = owner, side = first; !is_traced[side];
             follow_boundary(pieces, &piece, &side)) {
            is_traced[side] = true;
            links[++count] = (chain_link){pieces->points[side], piece};
        }
        links[count + 1] = links[1];
        traced = append_chain(list, links, count);
    }
    c2d_free(links);
    return traced;
}

/* Gives back the room that the runs do not use, and builds their tree. */
static bool index_runs(const char *function, c2d_edge_index *index, uint32_t count) {
    c2d_edge_run *runs = c2d_resize(function, index->runs, count, sizeof *runs);
    if (!runs) {
        return false;
    }
    index->runs = runs;
    index->run_count = count;
    c2d_static_bvh_item *items = c2d_allocate(function, count, sizeof *items);
    if (!items) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        items[i] = (c2d_static_bvh_item){runs[i].box, i};
    }
    bool built = c2d_static_bvh_build(function, &index->tree, items, count);
    c2d_free(items);
    return built;
}

bool c2d_composite_index_edges(const char *function, c2d_composite *composite) {
    run_list list = {.function = function};
    bool traced = composite->pieces.starts ? trace_polygon(&list, &composite->pieces)
                                           : trace_polyline(&list, &composite->shape);
    composite->edges.runs = list.runs;
    return traced &&
           (list.count == 0 || index_runs(function, &composite->edges, (uint32_t)list.count));
}
