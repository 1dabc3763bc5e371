/* One part, moving or not, against a whole shape. */
#include "collide/traversal/parts.h"
#include "convex/pair.h"

static bool is_missed(c2d_search *search, const c2d_part *part) {
    c2d_vec2 motion = search->scope.motion;
    c2d_impact impact;
    return motion.x == 0 && motion.y == 0
               ? c2d_parts_relate(search->probe, part) == C2D_APART
               : !c2d_parts_sweep(search->probe, motion, part, false, &impact);
}

bool c2d_part_meets_shape(const c2d_part *probe, c2d_vec2 motion, const c2d_shape *shape,
                          const c2d_pose *pose) {
    c2d_search search = {
        .scope = {.motion = motion, .limit = 1}, .probe = probe, .visit = is_missed};
    return !c2d_visit_parts(shape, pose, &search);
}
