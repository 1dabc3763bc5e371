/* What A meets at one translation: a pair that blocks it, or else the contact that it makes. */
#ifndef C2D_COLLIDE_PENETRATION_PROBE_H
#define C2D_COLLIDE_PENETRATION_PROBE_H

#include "collide/penetration/solver.h"

/* The contact that a push ends in, gathered over the pairs that resist it. */
typedef struct c2d_mtv_manifold {
    uint32_t count;
    c2d_dvec ends[2]; /* the outermost points, across the push */
    double best_score;
    c2d_mtv named; /* holds the names and the tag of the pair with that score */
} c2d_mtv_manifold;

typedef struct c2d_mtv_probe {
    c2d_pair_search search;

    /* These last from one probe to the next. */
    c2d_mtv_source *source;
    /* Once a pair blocks, the probe ends after this much work finds none deeper. */
    uint32_t patience;
    uint64_t work; /* the sum of c2d_cost_of_sides() over all pairs looked at */
    c2d_pose pose; /* A's, from the source's origin */

    c2d_translation place;
    bool at_start;    /* exact tests decide which pairs touch */
    bool skims;       /* it is looking only for a pair that blocks */
    bool penetrating; /* at the start, some pair penetrates */
    bool blocked;     /* some pair is deeper than its tolerance */
    bool hopeless;    /* two lines cross, and `manifold.named` is the answer */
    double depth;     /* the greatest found */

    /* The deepest pair of the latest probe that was blocked, and the work done by then. The next
     * probe is likely to meet it again. */
    c2d_part a, b;
    c2d_cspace_obstacle deepest;
    uint64_t work_at_deepest;

    /* If it is not: the pairs that touch. */
    uint32_t touching;
    double tolerance; /* the greatest of theirs */
    c2d_cone_union around;
    c2d_mtv_manifold manifold; /* gathered only if the place has a direction */
} c2d_mtv_probe;

void c2d_mtv_probe_init(c2d_mtv_probe *probe, c2d_mtv_source *source);

void c2d_mtv_probe_at(c2d_mtv_probe *probe, c2d_translation place);

/* The push to the place last probed, which was not blocked. */
void c2d_mtv_probe_result(const c2d_mtv_probe *probe, double depth, c2d_mtv *out);

#endif
