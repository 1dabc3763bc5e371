/* The push of a point or a circle whose centre is inside a concave polygon. */
#ifndef C2D_COLLIDE_COMPOSITE_BURIED_CIRCLE_H
#define C2D_COLLIDE_COMPOSITE_BURIED_CIRCLE_H

#include "collide/composite/circle_edges.h"

/* The shortest push, if it leads straight out through the nearest edge or vertex. Otherwise it
 * writes nothing. Of the view it needs only the shapes, the centre and the radius. */
bool c2d_buried_circle_push(const c2d_circle_view *view, c2d_contact *out);

#endif
