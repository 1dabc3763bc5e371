/* The world that tests/world/golden.world holds: a little of every kind of state. Neither may ever
 * change. State that a later version brings gets a world and a file of its own. */
#ifndef C2D_TESTS_WORLD_GOLDEN_WORLD_H
#define C2D_TESTS_WORLD_GOLDEN_WORLD_H

#include <collide2d/world.h>

c2d_world *golden_world(void);

/* That of golden_family.world: the same, gone on to use margins, true paths, kinds of tile and
 * attached colliders. */
c2d_world *golden_family_world(void);

/* That of golden_drawn.world: bitmaps, and polygons that a rule fills. */
c2d_world *golden_drawn_world(void);

#endif
