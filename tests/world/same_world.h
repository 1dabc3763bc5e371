/* Compares two worlds that share no shapes, through the public calls alone. */
#ifndef C2D_TESTS_WORLD_SAME_WORLD_H
#define C2D_TESTS_WORLD_SAME_WORLD_H

#include "fixture.h"

void assert_same_world(c2d_world *a, c2d_world *b);

#endif
