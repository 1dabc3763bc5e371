/* A program that calls every query of the dispatch table. */
#include <collide2d/collide2d.h>

int main(void) {
    c2d_shape *circle = c2d_circle_new(0, 0, 1);
    c2d_contact contact;
    bool hit = c2d_overlap(circle, NULL, circle, NULL) &&
               c2d_collide(circle, NULL, circle, NULL, &contact) &&
               c2d_distance(circle, NULL, circle, NULL, NULL) == 0 &&
               c2d_sweep(circle, NULL, 1, 0, circle, NULL, 0, NULL) &&
               c2d_raycast(circle, NULL, -2, 0, 4, 0, NULL);
    c2d_shape_release(circle);
    return !hit;
}
