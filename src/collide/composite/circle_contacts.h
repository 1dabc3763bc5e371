/* The contacts of a circle with the parts of an outline. */
#ifndef C2D_COLLIDE_COMPOSITE_CIRCLE_CONTACTS_H
#define C2D_COLLIDE_COMPOSITE_CIRCLE_CONTACTS_H

#include "collide/general/operands.h"

enum { C2D_MOST_CIRCLE_CONTACTS = 32 };

/* Writes what c2d_contacts() would list, in no order, and returns true. False if it is unsure, or
 * the shapes are not a circle and a concave polygon or a polyline. */
bool c2d_find_circle_contacts(const c2d_operands *pair,
                              c2d_contact contacts[C2D_MOST_CIRCLE_CONTACTS], uint32_t *count);

#endif
