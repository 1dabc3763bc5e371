/* A user's program. It is also valid C++. */
#include <collide2d/collide2d.h>
#include <stdio.h>

int main(void) {
    c2d_shape *ball = c2d_circle_new(0, 0, 1);
    c2d_shape *wall = c2d_rect_new(4, -1, 1, 2);
    float gap = c2d_distance(ball, NULL, wall, NULL, NULL);
    printf("collide2d %s on %s: the gap is %g\n", c2d_version(), c2d_simd_name(), gap);
    c2d_shape_release(ball);
    c2d_shape_release(wall);
    return gap == 3 ? 0 : 1;
}
