/* The right answers, in unbounded integers on a common binary scale.
 *
 * The oracle shares no code with the library, and little method. It never splits a shape into
 * convex parts: it works on the outlines as they were described, by edge crossings, distances from
 * points to segments and crossing parity. It keeps scratch space, so use it from one thread. */
#ifndef C2D_TESTS_ORACLE_ORACLE_H
#define C2D_TESTS_ORACLE_ORACLE_H

#include "oracle/shape.h"

/* A described shape and where it stands. */
typedef struct oracle_body oracle_body;

typedef struct oracle_vec {
    double x, y;
} oracle_vec;

/* It starts at the identity, and keeps no pointer to the description. */
oracle_body *oracle_body_new(const oracle_shape *shape);
void oracle_body_free(oracle_body *body);
void oracle_place(oracle_body *body, const c2d_pose *pose);

/* Moves the body on by `fraction` times `motion`, with nothing rounded. */
void oracle_shift(oracle_body *body, oracle_vec motion, double fraction);

/* Shapes penetrate if one meets the other's interior, where seams are interior, or if a curve in
 * one crosses a curve in the other: at a point, or by joining it from one side and leaving it on
 * the other. */
typedef enum oracle_relation { ORACLE_APART, ORACLE_TOUCHING, ORACLE_PENETRATING } oracle_relation;

oracle_relation oracle_relate(oracle_body *a, oracle_body *b);

/* Quicker than oracle_relate() where shapes touch. */
bool oracle_overlap(oracle_body *a, oracle_body *b);

/* Whether all that A covers, as it moves by `fraction` times `motion`, overlaps B or, if
 * `penetrating`, whether what it covers in some short stretch of the way penetrates B. A ray is a
 * moving point. */
bool oracle_sweep(oracle_body *a, oracle_vec motion, double fraction, oracle_body *b,
                  bool penetrating);

/* The fraction at which oracle_sweep() turns true, to 2^-40, or infinity for a miss. */
double oracle_fraction(oracle_body *a, oracle_vec motion, oracle_body *b, bool penetrating);

/* The numbers below are good to a few ulps of a double, of the answer or of the radii. */

/* 0 if they overlap, and infinite if one is empty. */
double oracle_distance(oracle_body *a, oracle_body *b);

/* How far a point is from the body or, if `names` is not NULL, from that part and subpart of it.
 * Infinite if the body has no such part. */
double oracle_distance_to(oracle_body *body, oracle_vec point, const uint32_t names[2]);

/* The same, but an edge of a polygon stands for all of that polygon. */
double oracle_distance_to_outline(oracle_body *body, oracle_vec point, const uint32_t names[2]);

/* For convex bodies that overlap: the length of the shortest push. */
double oracle_depth(oracle_body *a, oracle_body *b);

/* For convex bodies: how far A must go against `direction` to be wholly behind B. A direction
 * within 1e-5 radians of a line's normal is taken as that normal. */
double oracle_depth_along(oracle_body *a, oracle_body *b, oracle_vec direction);

/* For convex bodies that overlap: the angle from `normal` to the nearest normal of a push that is
 * at most `slack` longer than the shortest. */
double oracle_normal_error(oracle_body *a, oracle_body *b, oracle_vec normal, double slack);

/* Whether it is one convex outline, with or without a radius. A compound or a map never is. */
bool oracle_is_convex(const oracle_body *body);

/* The size of its largest outline, radius included. A line's is that of its two points. */
double oracle_size(const oracle_body *body);

/* An edge in the body's own frame, rounded, for aiming at. Every vertex starts one. */
typedef struct oracle_landmark {
    oracle_vec from, to;
    double radius;
} oracle_landmark;

const oracle_landmark *oracle_landmarks(const oracle_body *body, size_t *count);

#endif
