/* Convex partition: Lawson's flips bring the triangulation close to Delaunay, then
 * Hertel-Mehlhorn removes the diagonals that convexity does not need. */
#include "shape/polygon/mesh.h"

#include "base/memory.h"

enum {
    /* The most that the vectorised kernels take in one step. */
    MAX_PIECE_POINTS = 8,
    /* Reaching the Delaunay triangulation can take a quadratic number of flips, and only speed
     * depends on reaching it, so flips are rationed. */
    FLIPS_PER_DIAGONAL = 16,
    MAX_PENDING = 256
};

static bool is_diagonal(const c2d_mesh *mesh, uint32_t edge) {
    return !(mesh->edges[edge].twin & C2D_MESH_BORDER);
}

/* True for just one of each diagonal's two half-edges. */
static bool leads_diagonal(const c2d_mesh *mesh, uint32_t edge) {
    return mesh->edges[edge].twin < edge;
}

/* Whether d is clearly inside the circle through a, b and c: the angles at c and d sum to more than
 * a half turn, by more than the rounding of coordinates would explain. It decides only which of two
 * valid diagonals is kept. */
static bool is_in_circle(c2d_dvec a, c2d_dvec b, c2d_dvec c, c2d_dvec d) {
    c2d_dvec ca = c2d_sub(a, c);
    c2d_dvec cb = c2d_sub(b, c);
    c2d_dvec da = c2d_sub(a, d);
    c2d_dvec db = c2d_sub(b, d);
    double first = c2d_cross(ca, cb) * c2d_dot(db, da);
    double second = c2d_dot(ca, cb) * c2d_cross(db, da);
    return first + second < -0x1p-10 * fabs(first - second);
}

/* Swaps a diagonal for the other one of its two triangles, if they are then better shaped. */
static bool flip(c2d_mesh *mesh, uint32_t ab) {
    c2d_half_edge *edges = mesh->edges;
    uint32_t ba = edges[ab].twin;
    uint32_t bc = edges[ab].next;
    uint32_t ca = edges[ab].previous;
    uint32_t ad = edges[ba].next;
    uint32_t db = edges[ba].previous;
    c2d_vec2 a = c2d_mesh_origin(mesh, ab);
    c2d_vec2 b = c2d_mesh_origin(mesh, ba);
    c2d_vec2 c = c2d_mesh_origin(mesh, ca);
    c2d_vec2 d = c2d_mesh_origin(mesh, db);
    if (!is_in_circle(c2d_widen(a), c2d_widen(b), c2d_widen(c), c2d_widen(d)) ||
        c2d_orientation(c, a, d) <= 0 || c2d_orientation(d, b, c) <= 0) {
        return false;
    }
    edges[ab].origin = edges[db].origin;
    edges[ba].origin = edges[ca].origin;
    c2d_mesh_link(mesh, ab, ca);
    c2d_mesh_link(mesh, ca, ad);
    c2d_mesh_link(mesh, ad, ab);
    c2d_mesh_link(mesh, ba, db);
    c2d_mesh_link(mesh, db, bc);
    c2d_mesh_link(mesh, bc, ba);
    return true;
}

/* A sweep leaves long slivers, of which a small query would meet many. Lawson's flips undo them. */
static void make_stout(c2d_mesh *mesh) {
    const c2d_half_edge *edges = mesh->edges;
    uint64_t ration = 0;
    for (uint32_t start = 0; start < mesh->count; start++) {
        if (!leads_diagonal(mesh, start)) {
            continue;
        }
        uint32_t pending[MAX_PENDING];
        uint32_t count = 0;
        pending[count++] = start;
        ration += FLIPS_PER_DIAGONAL;
        while (count > 0 && ration > 0) {
            uint32_t edge = pending[--count];
            if (!flip(mesh, edge)) {
                continue;
            }
            ration--;
            uint32_t twin = edges[edge].twin;
            const uint32_t sides[] = {edges[edge].next, edges[edge].previous, edges[twin].next,
                                      edges[twin].previous};
            for (int i = 0; i < 4 && count < MAX_PENDING; i++) {
                pending[count] = sides[i];
                count += is_diagonal(mesh, sides[i]);
            }
        }
    }
}

static uint32_t face_size(const c2d_mesh *mesh, uint32_t start) {
    uint32_t size = 1;
    for (uint32_t edge = mesh->edges[start].next; edge != start; edge = mesh->edges[edge].next) {
        size++;
    }
    return size;
}

/* Whether the corner at a diagonal's origin would be strictly convex without it. */
static bool stays_convex(const c2d_mesh *mesh, uint32_t edge) {
    const c2d_half_edge *edges = mesh->edges;
    uint32_t beyond = edges[edges[edges[edge].twin].next].next;
    return c2d_orientation(c2d_mesh_origin(mesh, edges[edge].previous), c2d_mesh_origin(mesh, edge),
                           c2d_mesh_origin(mesh, beyond)) > 0;
}

/* Removes each diagonal that is not needed, as Hertel and Mehlhorn do, and returns how many. Going
 * straight on counts as a need, which keeps each side of a piece a seam or one edge of the user's.
 * A removed half-edge has no origin. */
static uint32_t merge_faces(c2d_mesh *mesh) {
    c2d_half_edge *edges = mesh->edges;
    uint32_t removed = 0;
    for (uint32_t edge = 0; edge < mesh->count; edge++) {
        uint32_t twin = edges[edge].twin;
        if (leads_diagonal(mesh, edge) && stays_convex(mesh, edge) && stays_convex(mesh, twin) &&
            face_size(mesh, edge) + face_size(mesh, twin) - 2 <= MAX_PIECE_POINTS) {
            c2d_mesh_link(mesh, edges[edge].previous, edges[twin].next);
            c2d_mesh_link(mesh, edges[twin].previous, edges[edge].next);
            edges[edge].origin = edges[twin].origin = C2D_NO_INDEX;
            removed++;
        }
    }
    return removed;
}

static uint32_t half_edge_label(const c2d_mesh *mesh, const c2d_half_edge *edge,
                                const uint32_t *names) {
    bool is_border = (edge->twin & C2D_MESH_BORDER) != 0;
    uint32_t number = is_border ? edge->twin & ~C2D_MESH_BORDER : mesh->vertices[edge->origin].edge;
    return (names ? names[number] : number) | (is_border ? 0 : C2D_LABEL_SEAM);
}

void *c2d_mesh_pieces(c2d_mesh *mesh, const uint32_t *names, c2d_pieces *pieces) {
    make_stout(mesh);
    size_t total = mesh->count - 2 * merge_faces(mesh);
    size_t bytes =
        total * (sizeof(c2d_vec2) + 2 * sizeof(uint32_t)) + (total / 2 + 1) * sizeof(uint32_t);
    c2d_vec2 *points = c2d_allocate(mesh->function, bytes, 1);
    if (!points) {
        return NULL;
    }
    uint32_t *labels = (uint32_t *)(points + total);
    uint32_t *neighbours = labels + total;
    uint32_t *starts = neighbours + total;
    *pieces = (c2d_pieces){points, labels, neighbours, starts, 0};
    starts[0] = 0;
    for (uint32_t start = 0, filled = 0; start < mesh->count; start++) {
        c2d_half_edge *edge = &mesh->edges[start];
        if (edge->origin == C2D_NO_INDEX) {
            continue;
        }
        for (; edge->origin != C2D_NO_INDEX; edge = &mesh->edges[edge->next]) {
            points[filled] = mesh->vertices[edge->origin].point;
            neighbours[filled] = edge->twin;
            labels[filled++] = half_edge_label(mesh, edge, names);
            edge->origin = C2D_NO_INDEX;
            edge->previous = pieces->count; /* the link is needed no more */
        }
        starts[++pieces->count] = filled;
    }
    for (size_t i = 0; i < total; i++) {
        neighbours[i] = (labels[i] & C2D_LABEL_SEAM) ? mesh->edges[neighbours[i]].previous : 0;
    }
    return points;
}
