/* A batch of pairs, grouped by their cell of the dispatch table. Taken group by group, the jump to
 * each test and the branches on the shapes' kinds inside it are predicted. */
#ifndef C2D_WORLD_NARROWPHASE_CELL_GROUPS_H
#define C2D_WORLD_NARROWPHASE_CELL_GROUPS_H

#include "base/simd.h"
#include "shape/shape.h"
#include "world/state.h"

/* All the tags of shapes that are not convex count as one. */
enum { C2D_GROUPED_PAIRS = 512, C2D_GROUPED_TAGS = C2D_TAG_CONCAVE + 1 };

/* Each group is a linked list of the pairs' numbers. A link is a number plus 1, or 0 at the end. */
typedef struct c2d_cell_groups {
    uint64_t occupied; /* a bit for each group */
    uint16_t heads[C2D_GROUPED_TAGS * C2D_GROUPED_TAGS];
    uint16_t links[C2D_GROUPED_PAIRS];
} c2d_cell_groups;

C2D_INLINE void c2d_clear_groups(c2d_cell_groups *groups) {
    groups->occupied = 0;
    for (uint32_t group = 0; group < C2D_GROUPED_TAGS * C2D_GROUPED_TAGS; group++) {
        groups->heads[group] = 0;
    }
}

C2D_INLINE uint32_t c2d_grouped_tag(const c2d_world *world, uint32_t slot) {
    uint32_t tag = world->shapes[slot]->convex.tag;
    return tag < C2D_TAG_CONCAVE ? tag : C2D_TAG_CONCAVE;
}

/* What grouping and testing a pair will read of a collider, besides its proxy. */
C2D_INLINE void c2d_prefetch_operand(const c2d_world *world, uint32_t slot) {
    C2D_PREFETCH(&world->shapes[slot]);
    C2D_PREFETCH(&world->rotations[slot]);
}

/* Adds the pair of two slots under a number below C2D_GROUPED_PAIRS. */
C2D_INLINE void c2d_group_pair(c2d_cell_groups *groups, const c2d_world *world, uint32_t number,
                               uint32_t a, uint32_t b) {
    uint32_t group = c2d_grouped_tag(world, a) * C2D_GROUPED_TAGS + c2d_grouped_tag(world, b);
    groups->occupied |= (uint64_t)1 << group;
    groups->links[number] = groups->heads[group];
    groups->heads[group] = (uint16_t)(number + 1);
}

/* Takes out a group, of which there must be one, and gives the link to its first pair. */
C2D_INLINE uint32_t c2d_take_group(c2d_cell_groups *groups) {
    uint32_t group = c2d_lowest_bit64(groups->occupied);
    uint32_t link = groups->heads[group];
    groups->occupied &= groups->occupied - 1;
    groups->heads[group] = 0;
    return link;
}

/* c2d_pose_of() in one store. A test reads a pose in one load, which would wait for two stores to
 * retire, and so for the whole of the test before. */
C2D_INLINE void c2d_fetch_pose(const c2d_world *world, uint32_t slot, c2d_pose *out) {
    c2d_f4_store(out, c2d_f4_low_halves(c2d_f4_load(&world->proxies[slot]),
                                        c2d_f4_load_pair(&world->rotations[slot])));
}

#endif
