/* The walk through the index of a polygon's edges, nearest box first. */
#include "collide/traversal/descent.h"
#include "shape/composite.h"

typedef struct edge_walk {
    c2d_descent *walk;
    const c2d_query_volume *volume;
    const c2d_composite *polygon;
    uint32_t depth;
} edge_walk;

C2D_NOINLINE static bool offer_edges_of_run(const edge_walk *w, const c2d_edge_run *run) {
    for (uint32_t i = 0; i < run->count; i++) {
        c2d_vec2 ends[2] = {c2d_run_point(run, i + 1), c2d_run_point(run, i + 2)};
        c2d_box box = c2d_box_union((c2d_box){ends[0], ends[0]}, (c2d_box){ends[1], ends[1]});
        c2d_dbox region = c2d_dbox_of(box);
        double rank;
        if (!c2d_volume_test_box(w->volume, &region, &rank) ||
            !c2d_volume_meets_line(w->volume, ends[0], ends[1])) {
            continue;
        }
        c2d_part edge = {.frame = w->walk->part.frame,
                         .points = ends,
                         .count = 2,
                         .magnitude = c2d_box_magnitude(box),
                         .mirrored = w->walk->part.mirrored,
                         .ids = {w->walk->part.ids[0], w->walk->part.ids[1]}};
        if (w->depth < 2) {
            edge.ids[w->depth] = c2d_composite_edge_name(w->polygon, run->items[i], ends[0]);
        }
        if (!w->walk->search->visit(w->walk->search, &edge)) {
            return false;
        }
    }
    return true;
}

static bool walk_runs(const edge_walk *w, uint32_t index) {
    const c2d_edge_index *edges = &w->polygon->edges;
    const c2d_static_bvh_node *node = &edges->tree.nodes[index];
    float ranks[4];
    uint32_t children[4];
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < 4 && node->children[lane]; lane++) {
        c2d_dbox box = c2d_dbox_of(c2d_static_bvh_child_box(node, lane));
        float rank = 0;
        if (c2d_descent_confirms(w->walk, w->volume, &box, false, &rank)) {
            uint32_t i = count++;
            for (; i > 0 && ranks[i - 1] > rank; i--) {
                ranks[i] = ranks[i - 1];
                children[i] = children[i - 1];
            }
            ranks[i] = rank;
            children[i] = node->children[lane];
        }
    }
    for (uint32_t i = 0; i < count && ranks[i] <= c2d_volume_max_rank(w->volume); i++) {
        if (children[i] & C2D_STATIC_BVH_LEAF
                ? !offer_edges_of_run(w, &edges->runs[children[i] & ~C2D_STATIC_BVH_LEAF])
                : !walk_runs(w, children[i])) {
            return false;
        }
    }
    return true;
}

bool c2d_descend_outline(c2d_descent *walk, const c2d_query_volume *volume,
                         const c2d_shape *polygon, uint32_t depth) {
    return walk_runs(&(edge_walk){walk, volume, c2d_composite_of(polygon), depth}, 0);
}
