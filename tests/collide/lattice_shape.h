/* Shapes on squared paper, and brute force on the lines and circles that their outlines follow.
 *
 * On a small lattice, places either coincide or are far apart, so doubles and the oracle's
 * distances are enough to tell. Nothing here knows of convex parts. */
#ifndef C2D_TESTS_COLLIDE_LATTICE_SHAPE_H
#define C2D_TESTS_COLLIDE_LATTICE_SHAPE_H

#include "collide/comparisons.h"

#include <float.h>

/* Two places this close are the same. */
#define LATTICE_SAME 1e-9
/* How far to look along a curve. Nothing can be said of places closer than a few of these. */
#define LATTICE_STEP 0x1p-10

enum { LATTICE_MOST_CURVES = 2048, LATTICE_MOST_PLACES = 2048 };

/* A circle about `from`, or if it has no radius a segment or a line. */
typedef struct lattice_curve {
    oracle_vec from, to;
    double radius;
    bool endless;
} lattice_curve;

typedef struct lattice_shape {
    oracle_operand operand;
    size_t curve_count;
    lattice_curve curves[LATTICE_MOST_CURVES];
} lattice_shape;

/* A random shape, on a lattice of step `unit`. */
void lattice_shape_init(lattice_shape *s, rng *random, oracle_kind kind, double unit);
/* A shape that oracle_shape_parse() reads, unposed. */
void lattice_shape_parse(lattice_shape *s, const char *text);
/* Turns it by quarters and moves it by at most `reach` half steps. */
void lattice_shape_place(lattice_shape *s, rng *random, int reach);
void lattice_shape_free(lattice_shape *s);
void lattice_shape_print(const lattice_shape *s, const char *name);

bool lattice_is_on_curve(const lattice_curve *c, oracle_vec point);
/* A step along the line or circle of a curve from a point of it, and the normal there. */
oracle_vec lattice_follow(const lattice_curve *c, oracle_vec point, int way, oracle_vec *normal);

bool lattice_holds(const lattice_shape *s, oracle_vec point);
bool lattice_is_on_outline(const lattice_shape *s, oracle_vec point);

/* Whether both outlines pass through a point along one line or circle. */
bool lattice_run_together(const lattice_shape *a, const lattice_shape *b, oracle_vec point);

/* Lists, once each, the ends and meeting places of curves that lie on curves of both. */
size_t lattice_meetings(const lattice_shape *a, const lattice_shape *b,
                        oracle_vec places[LATTICE_MOST_PLACES]);

/* How many times to repeat a random test: more with COLLIDE2D_LONG=1. */
int lattice_rounds(int quick);

static inline double lattice_gap(oracle_vec p, oracle_vec q) { return hypot(p.x - q.x, p.y - q.y); }

#define LATTICE_OPERANDS(a, b)                                                                     \
    (a)->operand.shape, (a)->operand.pose, (b)->operand.shape, (b)->operand.pose

#endif
