/* A batch of pairs, grouped by their cell of the dispatch table. Taken group by group, the jump to
 * each test and the branches on the shapes' kinds inside it are predicted. */
#ifndef C2D_WORLD_NARROWPHASE_CELL_GROUPS_H
#define C2D_WORLD_NARROWPHASE_CELL_GROUPS_H

#include "shape/shape.h"
#include "world/state.h"

#include <string.h>

/* All the tags of shapes that are not convex count as one. */
enum { C2D_GROUPED_PAIRS = 512, C2D_GROUPED_TAGS = C2D_TAG_CONCAVE + 1 };

/* Each group is a linked list of the pairs' numbers. A link is a number plus 1, or 0 at the end. */
typedef struct c2d_cell_groups {
    uint64_t occupied; /* a bit for each group */
    uint16_t heads[C2D_GROUPED_TAGS * C2D_GROUPED_TAGS];
    uint16_t links[C2D_GROUPED_PAIRS];
} c2d_cell_groups;

C2D_INLINE uint32_t c2d_grouped_tag(const c2d_world *world, uint32_t slot) {
    uint32_t tag = world->shapes[slot]->convex.tag;
    return tag < C2D_TAG_CONCAVE ? tag : C2D_TAG_CONCAVE;
}

/* What grouping and testing a pair will read of a collider, besides its proxy. */
C2D_INLINE void c2d_prefetch_operand(const c2d_world *world, uint32_t slot) {
    C2D_PREFETCH(&world->shapes[slot]);
    C2D_PREFETCH(&world->rotations[slot]);
}

/* Notes the pair of two slots under a number below C2D_GROUPED_PAIRS. Until the pairs are linked, a
 * link holds its pair's group. */
C2D_INLINE void c2d_note_group(c2d_cell_groups *groups, const c2d_world *world, uint32_t number,
                               uint32_t a, uint32_t b) {
    groups->links[number] =
        (uint16_t)(c2d_grouped_tag(world, a) * C2D_GROUPED_TAGS + c2d_grouped_tag(world, b));
}

/* Links the first `count` pairs. This is a pass of its own since some processors let no load pass a
 * store whose address is unknown, and would read the shapes strictly one pair at a time. */
C2D_INLINE void c2d_link_groups(c2d_cell_groups *groups, uint32_t count) {
    memset(groups->heads, 0, sizeof groups->heads);
    uint64_t occupied = 0;
    for (uint32_t number = 0; number < count; number++) {
        uint32_t group = groups->links[number];
        occupied |= (uint64_t)1 << group;
        groups->links[number] = groups->heads[group];
        groups->heads[group] = (uint16_t)(number + 1);
    }
    groups->occupied = occupied;
}

/* Takes out a group, of which there must be one, and gives the link to its first pair. */
C2D_INLINE uint32_t c2d_take_group(c2d_cell_groups *groups) {
    uint32_t group = c2d_lowest_bit64(groups->occupied);
    groups->occupied &= groups->occupied - 1;
    return groups->heads[group];
}

#endif
