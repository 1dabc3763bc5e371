/* Triangulation inside the sweep.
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
static bool reserve(c2d_mesh *mesh) {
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
    if (!reserve(mesh)) {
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

static bool trim_region_below(c2d_mesh *mesh, c2d_stop *stop) {
    for (;;) {
        uint32_t second = mesh->edges[stop->leaving].next;
        uint32_t third = mesh->edges[second].next;
        if (third == C2D_NO_INDEX || c2d_orientation(stop->point, c2d_mesh_origin(mesh, second),
                                                     c2d_mesh_origin(mesh, third)) <= 0) {
            return true;
        }
        if (!cut_corner(mesh, stop->leaving, mesh->edges[third].origin, &stop->leaving)) {
            return false;
        }
    }
}

static bool trim_region_above(c2d_mesh *mesh, c2d_stop *stop) {
    for (;;) {
        uint32_t first = mesh->edges[stop->reaching].previous;
        if (mesh->edges[first].origin == C2D_NO_INDEX ||
            c2d_orientation(c2d_mesh_origin(mesh, first), c2d_mesh_origin(mesh, stop->reaching),
                            stop->point) <= 0) {
            return true;
        }
        if (!cut_corner(mesh, first, stop->vertex, &stop->reaching)) {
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

static bool split_region(c2d_mesh *mesh, uint32_t latest, c2d_stop *stop) {
    if (!reserve(mesh)) {
        return false;
    }
    stop->reaching = add_diagonal(mesh, mesh->edges[latest].origin, stop->vertex);
    stop->leaving = stop->reaching + 1;
    c2d_mesh_link(mesh, mesh->edges[latest].previous, stop->reaching);
    c2d_mesh_link(mesh, stop->leaving, latest);
    return true;
}

static bool end_strands(c2d_mesh *mesh, const c2d_strand *strands, c2d_stop *stop) {
    const c2d_strand *under = &strands[stop->below];
    stop->leaving = strands[under->above].ceiling;
    for (uint32_t i = under->above; i != stop->above; i = strands[i].above) {
        const c2d_strand *strand = &strands[i];
        if (strand->ceiling != C2D_NO_INDEX) {
            mesh->edges[strand->ceiling].origin = stop->vertex;
        }
        if (c2d_cover_is_solid(under->cover) && strand->below != stop->below &&
            !close_region(mesh, under->floor, strand->ceiling, stop->vertex)) {
            return false;
        }
        under = strand;
    }
    stop->reaching = under->floor;
    return true;
}

bool c2d_mesh_arrive(c2d_mesh *mesh, c2d_strand *strands, c2d_stop *stop) {
    const c2d_strand *below = &strands[stop->below];
    bool solid_below = c2d_cover_is_solid(below->cover);
    bool solid_above = c2d_cover_is_solid(strands[strands[stop->above].below].cover);
    bool joined = below->above != stop->above
                      ? end_strands(mesh, strands, stop)
                      : !solid_below || split_region(mesh, below->latest, stop);
    return joined && (!solid_below || trim_region_below(mesh, stop)) &&
           (!solid_above || trim_region_above(mesh, stop));
}

/* A strand with solid on both sides is a diagonal like any other. */
static void start_strand(c2d_mesh *mesh, c2d_strand *strand, bool solid_below, uint32_t vertex) {
    bool solid_above = c2d_cover_is_solid(strand->cover);
    uint32_t border = C2D_MESH_BORDER | strand->edge;
    if (solid_below && solid_above) {
        strand->floor = add_diagonal(mesh, vertex, C2D_NO_INDEX);
        strand->ceiling = strand->floor + 1;
    } else {
        strand->floor = solid_below ? C2D_NO_INDEX : add_half_edge(mesh, vertex, border);
        strand->ceiling = solid_above ? C2D_NO_INDEX : add_half_edge(mesh, C2D_NO_INDEX, border);
    }
    if (!solid_below && !solid_above) {
        c2d_mesh_link(mesh, strand->floor, strand->ceiling);
        c2d_mesh_link(mesh, strand->ceiling, strand->floor);
    }
    strand->latest = strand->floor;
}

bool c2d_mesh_depart(c2d_mesh *mesh, c2d_strand *strands, const c2d_stop *stop) {
    c2d_strand *under = &strands[stop->below];
    under->latest = stop->leaving;
    for (uint32_t i = under->above; i != stop->above; i = strands[i].above) {
        bool solid_below = c2d_cover_is_solid(under->cover);
        if (!reserve(mesh)) {
            return false;
        }
        start_strand(mesh, &strands[i], solid_below, stop->vertex);
        if (solid_below) {
            c2d_mesh_link(mesh, strands[i].ceiling, under->latest);
        }
        under = &strands[i];
    }
    if (c2d_cover_is_solid(under->cover)) {
        c2d_mesh_link(mesh, stop->reaching, under->latest);
    }
    return true;
}
