/* The boundary of the union of a shape's parts, by boundary evaluation as in constructive solid
 * geometry: each edge and arc of each part, less the stretches that other parts hide.
 *
 * Where boundaries coincide, exact predicates see it. Two that face each other are both hidden, and
 * of two that run the same way one is kept. Nothing is allocated. */
#ifndef C2D_COLLIDE_SEAMS_UNION_BOUNDARY_H
#define C2D_COLLIDE_SEAMS_UNION_BOUNDARY_H

#include "collide/general/posed_shape.h"

/* A segment, or a counterclockwise arc of at most a half turn, with the shape on its left. End i is
 * at bases[i] + offsets[i] in the world, where the base is a vertex of the part: the sum is left to
 * the visitor, so that a small part far from zero keeps its digits. An arc's bases are its centre.
 */
typedef struct c2d_boundary_element {
    const c2d_part *part;
    c2d_dvec bases[2], offsets[2];
    double radius;   /* 0 for a segment */
    uint32_t copies; /* how many parts that cannot be told apart each report this element */
    bool is_alone;   /* no other part is near, so this one's elements form a closed loop */
} c2d_boundary_element;

/* Embed it first in a larger struct to give the callbacks their state. */
typedef struct c2d_boundary_visitor {
    void (*element)(struct c2d_boundary_visitor *visitor, const c2d_boundary_element *element);
    /* Optional. Hears of each part first, even one without area, and returns false to skip it. */
    bool (*part)(struct c2d_boundary_visitor *visitor, const c2d_search *search,
                 const c2d_part *part);
    /* Optional. Whether the part that a search has reached belongs to the union. */
    bool (*includes)(const struct c2d_boundary_visitor *visitor, const c2d_search *search);
    /* Visits the whole boundary of each part instead, hidden or not. */
    bool with_hidden;
} c2d_boundary_visitor;

/* Visits the elements of the parts near `region`, which are not clipped to it, or of all parts if
 * it is NULL. A part's elements come together, counterclockwise. */
void c2d_visit_boundary(const c2d_posed_shape *shape, const c2d_part *region,
                        c2d_boundary_visitor *visitor);

/* Whether the part that a search of `shape` has reached is a whole cell of a tile map, and which.
 */
bool c2d_part_is_full_cell(const c2d_shape *shape, const c2d_search *search, const c2d_part *part,
                           c2d_cell *cell);

#endif
