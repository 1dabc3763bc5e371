/* The tuned numbers of the search for a minimum translation vector. None decides whether shapes
 * overlap or penetrate: they choose a normal, the contact points, or which way out counts. */
#ifndef C2D_COLLIDE_PENETRATION_TOLERANCES_H
#define C2D_COLLIDE_PENETRATION_TOLERANCES_H

/* A C-space obstacle's tolerance, as a share of its size plus its distance. Its corners are sums of
 * edges, each good to 2^-51 of itself, so those of a small one are within about 2^-49. The rest is
 * room for the crossings computed from them. */
#define C2D_CSPACE_TOLERANCE 0x1p-44

/* Directions closer than this, in radians, count as one. A rotation in floats is off by 2^-24, and
 * where two curves touch, a tolerance of 2^-44 in place is one of 2^-22 in direction. */
#define C2D_SAME_ANGLE 0x1p-20

/* The same for two straight edges, whose directions are good to 2^-51. */
#define C2D_SAME_EDGE_ANGLE 0x1p-44

/* An edge this near to facing a normal is the feature there. It is wide enough for a normal from
 * the crossing of two obstacles, and too narrow to show in a float. */
#define C2D_FACING_EDGE_ANGLE 0x1p-30

/* The share of its distance by which the search of a sector steps back when it is resumed. */
#define C2D_RIM_INSET 0x1p-20

/* The rest are numbers of an obstacle's tolerances. */

/* A lesser radius is dropped, and a lesser core is a point: their normals would be noise. */
#define C2D_LEAST_SIZE 64

/* A point this near a corner is at it, since it may be a tolerance from each of two sides. */
#define C2D_CORNER_REACH 4

/* A float pose this near a translation stands for it, and is given the exact test. */
#define C2D_POSE_REACH 16

/* How much nearer than the distance already searched a free point could be, through rounding. */
#define C2D_SEARCH_OVERLAP 64

/* The step along a seam that leaves behind the obstacles which only touch its start. */
#define C2D_SEAM_STEP 1024

/* The error of a contact point, which comes from clipping edges that may be nearly parallel. */
#define C2D_POINT_ERROR 0x1p16

/* Contacts this close are one place. It is the square root of the tolerance, in the obstacle's own
 * scale, which is how far two touching curves stay within a tolerance of each other. */
#define C2D_SAME_CONTACT 0x1p22

/* A shorter chord across an obstacle has no direction good enough to make it a side. */
#define C2D_LEAST_CHORD 0x1p24

#endif
