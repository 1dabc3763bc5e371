/* The tuned tolerances of the visibility polygon, which docs/numerics.md also lists. They decide
 * which vertices it has, and never whether the viewpoint is inside a collider. The first four form
 * a ladder, in which each absorbs the error that those before it allow. */
#ifndef C2D_WORLD_QUERY_VISIBILITY_TOLERANCES_H
#define C2D_WORLD_QUERY_VISIBILITY_TOLERANCES_H

/* A vertex's offset from the viewpoint is recomputed exactly if its relative error may pass this.
 */
#define C2D_VISIBILITY_VERTEX_ERROR 1e-11
/* A vertex this close to the line between its neighbours, relative to its distance, is dropped, so
 * that a seam in a straight wall leaves no vertex. */
#define C2D_VISIBILITY_COLLINEAR 1e-10
/* A narrower span of pseudo-angle is a crack between two occluders that share a corner. */
#define C2D_VISIBILITY_MIN_SPAN 1e-9
/* Two vertices this close, relative to their distance, are the two sides of a dropped span. It is
 * still below the 6e-8 that a float can show. */
#define C2D_VISIBILITY_SAME_POINT 1e-8

/* A rounded shape's side faces a viewpoint that seems behind it by this share of the radius. The
 * viewpoint is known to be outside the shape, so that can only be rounding. */
#define C2D_VISIBILITY_FACING 0x1p-28
/* A circle is shrunk to keep this relative distance from a viewpoint that rounds to lie on it, so
 * that it has two distinct tangents. */
#define C2D_VISIBILITY_CIRCLE_CLEARANCE 0x1p-46
/* An arc is not halved once the squared gap between its normals is below this, where halving would
 * soon stop making progress. */
#define C2D_VISIBILITY_MIN_ARC_SQUARED 1e-20
/* Nothing is taken to be closer than this, so that an inverse distance is finite. */
#define C2D_VISIBILITY_MIN_DISTANCE 1e-100

#endif
