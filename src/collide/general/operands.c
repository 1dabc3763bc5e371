#include "collide/general/operands.h"

#include "base/error.h"

bool c2d_check_operands(const char *function, const c2d_shape *a, const c2d_pose *pa,
                        const c2d_shape *b, const c2d_pose *pb, c2d_operands *out) {
    out->a = a;
    out->b = b;
    out->tiles = (c2d_tile_filter){0};
    return c2d_check_pointer(function, "a", a) && c2d_check_pose(function, "pa", pa, &out->pa) &&
           c2d_check_pointer(function, "b", b) && c2d_check_pose(function, "pb", pb, &out->pb);
}
