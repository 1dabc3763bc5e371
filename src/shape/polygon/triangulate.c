/* Monotone triangulation, done inside the sweep with no separate split into monotone polygons.
 *
 * Of each solid region that the sweep line cuts, what is not yet triangles is bounded by an open
 * chain of half-edges: the ceiling, whose origin is not yet known, then a front of corners that are
 * not convex, then the floor, which has no next. Only the front's latest vertex may be a convex
 * corner in waiting. A new vertex joins one end of the front, or splits it at the latest vertex,
 * and cuts off each corner that it makes strictly convex. So no triangle is flat, and none has a
 * vertex in the middle of a side. */
#include "shape/polygon/mesh.h"

#include "base/memory.h"

/* Makes room for two more half-edges. */
static bool reserve_half_edges(c2d_mesh *mesh) {
    if (C2D_LIKELY(mesh->count + 2 <= mesh->capacity)) {
        return true;
    }
    c2d_half_edge *grown = c2d_grow(mesh->function, mesh->edges, NULL, &mesh->capacity,
                                    (size_t)mesh->count + 2, sizeof *grown);
    mesh->edges = grown ? grown : mesh->edges;
    return grown != NULL;
}

static uint32_t add_half_edge(c2d_mesh *mesh, uint32_t origin, uint32_t twin) {
    mesh->edges[mesh->count] = (c2d_half_edge){origin, C2D_NO_INDEX, C2D_NO_INDEX, twin};
    return mesh->count++;
}

/* Adds the half-edge from one vertex to another, and after it its twin. */
static uint32_t add_diagonal(c2d_mesh *mesh, uint32_t from, uint32_t to) {
    uint32_t diagonal = add_half_edge(mesh, from, mesh->count + 1);
    add_half_edge(mesh, to, diagonal);
    return diagonal;
}

/* Makes a triangle of `first` and the half-edge after it, which ends at the vertex `end`, and gives
 * the diagonal that takes their place in the chain. */
static bool cut_corner(c2d_mesh *mesh, uint32_t first, uint32_t end, uint32_t *diagonal) {
    if (!reserve_half_edges(mesh)) {
        return false;
    }
    uint32_t second = mesh->edges[first].next;
    uint32_t before = mesh->edges[first].previous;
    uint32_t after = mesh->edges[second].next;
    *diagonal = add_diagonal(mesh, mesh->edges[first].origin, end);
    c2d_mesh_link(mesh, second, *diagonal + 1);
    c2d_mesh_link(mesh, *diagonal + 1, first);
    if (before != C2D_NO_INDEX) {
        c2d_mesh_link(mesh, before, *diagonal);
    }
    if (after != C2D_NO_INDEX) {
        c2d_mesh_link(mesh, *diagonal, after);
    }
    return true;
}

static bool trim_region_below(c2d_mesh *mesh, c2d_sweep_event *event) {
    for (;;) {
        uint32_t second = mesh->edges[event->leaving].next;
        uint32_t third = mesh->edges[second].next;
        if (third == C2D_NO_INDEX || c2d_orientation(event->point, c2d_mesh_origin(mesh, second),
                                                     c2d_mesh_origin(mesh, third)) <= 0) {
            return true;
        }
        if (!cut_corner(mesh, event->leaving, mesh->edges[third].origin, &event->leaving)) {
            return false;
        }
    }
}

static bool trim_region_above(c2d_mesh *mesh, c2d_sweep_event *event) {
    for (;;) {
        uint32_t first = mesh->edges[event->reaching].previous;
        if (mesh->edges[first].origin == C2D_NO_INDEX ||
            c2d_orientation(c2d_mesh_origin(mesh, first), c2d_mesh_origin(mesh, event->reaching),
                            event->point) <= 0) {
            return true;
        }
        if (!cut_corner(mesh, first, event->vertex, &event->reaching)) {
            return false;
        }
    }
}

/* A region ends where its floor and ceiling meet, and from there its whole front is in view. */
static bool close_region(c2d_mesh *mesh, uint32_t floor, uint32_t ceiling, uint32_t vertex) {
    while (mesh->edges[mesh->edges[floor].previous].previous != ceiling) {
        if (!cut_corner(mesh, mesh->edges[floor].previous, vertex, &floor)) {
            return false;
        }
    }
    c2d_mesh_link(mesh, floor, ceiling);
    return true;
}

static bool split_region(c2d_mesh *mesh, uint32_t latest, c2d_sweep_event *event) {
    if (!reserve_half_edges(mesh)) {
        return false;
    }
    event->reaching = add_diagonal(mesh, mesh->edges[latest].origin, event->vertex);
    event->leaving = event->reaching + 1;
    c2d_mesh_link(mesh, mesh->edges[latest].previous, event->reaching);
    c2d_mesh_link(mesh, event->leaving, latest);
    return true;
}

static bool end_active_edges(c2d_mesh *mesh, const c2d_active_edge *active_edges,
                             c2d_sweep_event *event) {
    const c2d_active_edge *under = &active_edges[event->below];
    event->leaving = active_edges[under->above].ceiling;
    for (uint32_t i = under->above; i != event->above; i = active_edges[i].above) {
        const c2d_active_edge *active = &active_edges[i];
        if (active->ceiling != C2D_NO_INDEX) {
            mesh->edges[active->ceiling].origin = event->vertex;
        }
        if (c2d_winding_is_solid(under->winding) && active->below != event->below &&
            !close_region(mesh, under->floor, active->ceiling, event->vertex)) {
            return false;
        }
        under = active;
    }
    event->reaching = under->floor;
    return true;
}

bool c2d_mesh_arrive(c2d_mesh *mesh, c2d_active_edge *active_edges, c2d_sweep_event *event) {
    const c2d_active_edge *below = &active_edges[event->below];
    bool solid_below = c2d_winding_is_solid(below->winding);
    bool solid_above = c2d_winding_is_solid(active_edges[active_edges[event->above].below].winding);
    bool joined = below->above != event->above
                      ? end_active_edges(mesh, active_edges, event)
                      : !solid_below || split_region(mesh, below->latest, event);
    return joined && (!solid_below || trim_region_below(mesh, event)) &&
           (!solid_above || trim_region_above(mesh, event));
}

/* An active edge with solid on both sides is a diagonal like any other. */
static void start_active(c2d_mesh *mesh, c2d_active_edge *active, bool solid_below,
                         uint32_t vertex) {
    bool solid_above = c2d_winding_is_solid(active->winding);
    uint32_t border = C2D_MESH_BORDER | active->edge;
    if (solid_below && solid_above) {
        active->floor = add_diagonal(mesh, vertex, C2D_NO_INDEX);
        active->ceiling = active->floor + 1;
    } else {
        active->floor = solid_below ? C2D_NO_INDEX : add_half_edge(mesh, vertex, border);
        active->ceiling = solid_above ? C2D_NO_INDEX : add_half_edge(mesh, C2D_NO_INDEX, border);
    }
    if (!solid_below && !solid_above) {
        c2d_mesh_link(mesh, active->floor, active->ceiling);
        c2d_mesh_link(mesh, active->ceiling, active->floor);
    }
    active->latest = active->floor;
}

bool c2d_mesh_depart(c2d_mesh *mesh, c2d_active_edge *active_edges, const c2d_sweep_event *event) {
    c2d_active_edge *under = &active_edges[event->below];
    under->latest = event->leaving;
    for (uint32_t i = under->above; i != event->above; i = active_edges[i].above) {
        bool solid_below = c2d_winding_is_solid(under->winding);
        if (!reserve_half_edges(mesh)) {
            return false;
        }
        start_active(mesh, &active_edges[i], solid_below, event->vertex);
        if (solid_below) {
            c2d_mesh_link(mesh, active_edges[i].ceiling, under->latest);
        }
        under = &active_edges[i];
    }
    if (c2d_winding_is_solid(under->winding)) {
        c2d_mesh_link(mesh, event->reaching, under->latest);
    }
    return true;
}
