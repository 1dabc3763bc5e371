/* The sweep line's status as a splay tree threaded by a linked list. */
#include "shape/polygon/sweep_status.h"

#include "base/memory.h"

/* In the tree's links the sentinel stands for no active edge, and its own tree links are never
 * read. */

bool c2d_sweep_status_init(const char *function, c2d_sweep_status *status) {
    enum { FIRST_CAPACITY = 16 };
    *status = (c2d_sweep_status){.count = 1, .capacity = FIRST_CAPACITY};
    status->active_edges =
        c2d_allocate_zeroed(function, FIRST_CAPACITY, sizeof *status->active_edges);
    return status->active_edges != NULL;
}

static int side_of_parent(const c2d_active_edge *active_edges, uint32_t active) {
    return active_edges[active_edges[active].parent].children[1] == active;
}

static void set_child(c2d_active_edge *active_edges, uint32_t parent, int side, uint32_t child) {
    active_edges[parent].children[side] = child;
    active_edges[child].parent = parent;
}

/* Hangs `successor` where `active` hangs. */
static void replace_in_tree(c2d_sweep_status *status, uint32_t active, uint32_t successor) {
    c2d_active_edge *active_edges = status->active_edges;
    status->root = status->root == active ? successor : status->root;
    set_child(active_edges, active_edges[active].parent, side_of_parent(active_edges, active),
              successor);
}

static void rotate_up(c2d_sweep_status *status, uint32_t active) {
    c2d_active_edge *active_edges = status->active_edges;
    uint32_t parent = active_edges[active].parent;
    int side = side_of_parent(active_edges, active);
    replace_in_tree(status, parent, active);
    set_child(active_edges, parent, side, active_edges[active].children[!side]);
    set_child(active_edges, active, !side, parent);
}

static void splay(c2d_sweep_status *status, uint32_t active) {
    const c2d_active_edge *active_edges = status->active_edges;
    while (status->root != active) {
        uint32_t parent = active_edges[active].parent;
        if (status->root != parent) {
            bool straight =
                side_of_parent(active_edges, active) == side_of_parent(active_edges, parent);
            rotate_up(status, straight ? parent : active);
        }
        rotate_up(status, active);
    }
}

static uint32_t take_unused(const char *function, c2d_sweep_status *status) {
    uint32_t active = status->unused;
    if (active != C2D_SENTINEL) {
        status->unused = status->active_edges[active].above;
        return active;
    }
    c2d_active_edge *grown = c2d_grow(function, status->active_edges, NULL, &status->capacity,
                                      (size_t)status->count + 1, sizeof *grown);
    if (!grown) {
        return C2D_NO_INDEX;
    }
    status->active_edges = grown;
    return status->count++;
}

uint32_t c2d_sweep_status_insert(const char *function, c2d_sweep_status *status, uint32_t below) {
    uint32_t active = take_unused(function, status);
    if (active == C2D_NO_INDEX) {
        return active;
    }
    c2d_active_edge *active_edges = status->active_edges;
    uint32_t above = active_edges[below].above;
    active_edges[active] = (c2d_active_edge){.below = below, .above = above};
    active_edges[below].above = active_edges[above].below = active;

    /* The new active edge becomes the root, over the tree split just above `below`. */
    if (below == C2D_SENTINEL) {
        set_child(active_edges, active, 1, status->root);
    } else {
        splay(status, below);
        set_child(active_edges, active, 1, active_edges[below].children[1]);
        active_edges[below].children[1] = C2D_SENTINEL;
        set_child(active_edges, active, 0, below);
    }
    status->root = active;
    return active;
}

/* Takes an active edge with at most one child out of the tree. */
static void bypass(c2d_sweep_status *status, uint32_t active) {
    const uint32_t *children = status->active_edges[active].children;
    replace_in_tree(status, active, children[children[0] == C2D_SENTINEL]);
}

/* The list knows the successor, and subtrees only shrink, so there is no need to splay. */
void c2d_sweep_status_remove(c2d_sweep_status *status, uint32_t active) {
    c2d_active_edge *active_edges = status->active_edges;
    c2d_active_edge *removed = &active_edges[active];
    if (removed->children[0] == C2D_SENTINEL || removed->children[1] == C2D_SENTINEL) {
        bypass(status, active);
    } else {
        bypass(status, removed->above);
        replace_in_tree(status, active, removed->above);
        set_child(active_edges, removed->above, 0, removed->children[0]);
        set_child(active_edges, removed->above, 1, removed->children[1]);
    }
    active_edges[removed->below].above = removed->above;
    active_edges[removed->above].below = removed->below;
    removed->above = status->unused;
    status->unused = active;
}

uint32_t c2d_sweep_status_find(c2d_sweep_status *status, c2d_vec2 point) {
    uint32_t below = C2D_SENTINEL;
    uint32_t last = C2D_SENTINEL;
    for (uint32_t active = status->root; active != C2D_SENTINEL;) {
        bool is_below = c2d_active_edge_side(&status->active_edges[active], point) > 0;
        below = is_below ? active : below;
        last = active;
        active = status->active_edges[active].children[is_below];
    }
    splay(status, last);
    return below;
}
