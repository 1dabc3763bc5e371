#include "shape/polygon/sweep_status.h"

#include "base/memory.h"

/* In the tree's links the ground stands for no strand, and its own tree links are never read. */

bool c2d_status_init(const char *function, c2d_status *status) {
    enum { FIRST_CAPACITY = 16 };
    *status = (c2d_status){.count = 1, .capacity = FIRST_CAPACITY};
    status->strands = c2d_allocate_zeroed(function, FIRST_CAPACITY, sizeof *status->strands);
    return status->strands != NULL;
}

static int side_of_parent(const c2d_strand *strands, uint32_t strand) {
    return strands[strands[strand].parent].children[1] == strand;
}

static void attach(c2d_strand *strands, uint32_t parent, int side, uint32_t child) {
    strands[parent].children[side] = child;
    strands[child].parent = parent;
}

/* Hangs `successor` where `strand` hangs. */
static void replace(c2d_status *status, uint32_t strand, uint32_t successor) {
    c2d_strand *strands = status->strands;
    status->root = status->root == strand ? successor : status->root;
    attach(strands, strands[strand].parent, side_of_parent(strands, strand), successor);
}

static void rotate_up(c2d_status *status, uint32_t strand) {
    c2d_strand *strands = status->strands;
    uint32_t parent = strands[strand].parent;
    int side = side_of_parent(strands, strand);
    replace(status, parent, strand);
    attach(strands, parent, side, strands[strand].children[!side]);
    attach(strands, strand, !side, parent);
}

static void splay(c2d_status *status, uint32_t strand) {
    const c2d_strand *strands = status->strands;
    while (status->root != strand) {
        uint32_t parent = strands[strand].parent;
        if (status->root != parent) {
            bool straight = side_of_parent(strands, strand) == side_of_parent(strands, parent);
            rotate_up(status, straight ? parent : strand);
        }
        rotate_up(status, strand);
    }
}

static uint32_t take_unused(const char *function, c2d_status *status) {
    uint32_t strand = status->unused;
    if (strand != C2D_GROUND) {
        status->unused = status->strands[strand].above;
        return strand;
    }
    c2d_strand *grown = c2d_grow(function, status->strands, NULL, &status->capacity,
                                 (size_t)status->count + 1, sizeof *grown);
    if (!grown) {
        return C2D_NO_INDEX;
    }
    status->strands = grown;
    return status->count++;
}

uint32_t c2d_status_insert(const char *function, c2d_status *status, uint32_t below) {
    uint32_t strand = take_unused(function, status);
    if (strand == C2D_NO_INDEX) {
        return strand;
    }
    c2d_strand *strands = status->strands;
    uint32_t above = strands[below].above;
    strands[strand] = (c2d_strand){.below = below, .above = above};
    strands[below].above = strands[above].below = strand;

    /* The new strand becomes the root, over the tree split just above `below`. */
    if (below == C2D_GROUND) {
        attach(strands, strand, 1, status->root);
    } else {
        splay(status, below);
        attach(strands, strand, 1, strands[below].children[1]);
        strands[below].children[1] = C2D_GROUND;
        attach(strands, strand, 0, below);
    }
    status->root = strand;
    return strand;
}

/* Takes a strand with at most one child out of the tree. */
static void bypass(c2d_status *status, uint32_t strand) {
    const uint32_t *children = status->strands[strand].children;
    replace(status, strand, children[children[0] == C2D_GROUND]);
}

/* The list knows the successor, and subtrees only shrink, so there is no need to splay. */
void c2d_status_remove(c2d_status *status, uint32_t strand) {
    c2d_strand *strands = status->strands;
    c2d_strand *removed = &strands[strand];
    if (removed->children[0] == C2D_GROUND || removed->children[1] == C2D_GROUND) {
        bypass(status, strand);
    } else {
        bypass(status, removed->above);
        replace(status, strand, removed->above);
        attach(strands, removed->above, 0, removed->children[0]);
        attach(strands, removed->above, 1, removed->children[1]);
    }
    strands[removed->below].above = removed->above;
    strands[removed->above].below = removed->below;
    removed->above = status->unused;
    status->unused = strand;
}

uint32_t c2d_status_find(c2d_status *status, c2d_vec2 point) {
    uint32_t below = C2D_GROUND;
    uint32_t last = C2D_GROUND;
    for (uint32_t strand = status->root; strand != C2D_GROUND;) {
        bool is_below = c2d_strand_side(&status->strands[strand], point) > 0;
        below = is_below ? strand : below;
        last = strand;
        strand = status->strands[strand].children[is_below];
    }
    splay(status, last);
    return below;
}
