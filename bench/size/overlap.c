/* The least that a program can ask of two handles. */
#include <collide2d/collide2d.h>

int main(void) {
    c2d_shape *circle = c2d_circle_new(0, 0, 1);
    bool hit = c2d_overlap(circle, NULL, circle, NULL);
    c2d_shape_release(circle);
    return !hit;
}
