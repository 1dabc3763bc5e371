#include "collide/traversal/ranked_parts.h"

#include "collide/traversal/descent.h"

typedef struct ranked_descent {
    c2d_descent walk;
    c2d_rank_fn *rank;
} ranked_descent;

/* The box is grown a little, since a part with four corners must have area. */
static bool cull_by_rank(c2d_descent *walk, const c2d_dbox *box, double *rank) {
    const ranked_descent *state = (const ranked_descent *)walk;
    double pad = 0x1p-30 * (c2d_norm1(box->low) + c2d_norm1(box->high)) + 0x1p-100;
    c2d_dvec spare = {pad, pad};
    c2d_box grown = c2d_box_around(c2d_sub(box->low, spare), c2d_add(box->high, spare));
    c2d_vec2 corners[4];
    c2d_part bounds = c2d_part_of_box(grown, &walk->part.frame, corners);
    bounds.mirrored = walk->part.mirrored;
    *rank = c2d_max(*rank, state->rank(walk->search, &bounds));
    return *rank <= walk->search->scope.margin;
}

bool c2d_visit_ranked_parts(const c2d_shape *shape, const c2d_pose *pose, c2d_rank_fn *rank,
                            c2d_search *search) {
    ranked_descent state = {{.search = search, .probe = search->probe, .cull = cull_by_rank}, rank};
    return c2d_descend_shape(&state.walk, shape, pose);
}
