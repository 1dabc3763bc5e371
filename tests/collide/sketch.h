/* Shapes on squared paper, and brute force on the lines and circles that their outlines follow.
 *
 * On a small lattice, places either coincide or are far apart, so doubles and the oracle's
 * distances are enough to tell. Nothing here knows of convex parts. */
#ifndef C2D_TESTS_COLLIDE_SKETCH_H
#define C2D_TESTS_COLLIDE_SKETCH_H

#include "collide/verdicts.h"

#include <float.h>

/* Two places this close are the same. */
#define SKETCH_SAME 1e-9
/* How far to look along a curve. Nothing can be said of places closer than a few of these. */
#define SKETCH_STEP 0x1p-10

enum { SKETCH_MOST_CURVES = 2048, SKETCH_MOST_PLACES = 2048 };

/* A circle about `from`, or if it has no radius a segment or a line. */
typedef struct sketch_curve {
    oracle_vec from, to;
    double radius;
    bool endless;
} sketch_curve;

typedef struct sketch {
    oracle_operand operand;
    size_t curve_count;
    sketch_curve curves[SKETCH_MOST_CURVES];
} sketch;

/* A random shape, on a lattice of step `unit`. */
void sketch_init(sketch *s, rng *random, oracle_kind kind, double unit);
/* A shape that oracle_shape_parse() reads, unposed. */
void sketch_parse(sketch *s, const char *text);
/* Turns it by quarters and moves it by at most `reach` half steps. */
void sketch_place(sketch *s, rng *random, int reach);
void sketch_free(sketch *s);
void sketch_print(const sketch *s, const char *name);

bool sketch_is_on_curve(const sketch_curve *c, oracle_vec point);
/* A step along the line or circle of a curve from a point of it, and the normal there. */
oracle_vec sketch_follow(const sketch_curve *c, oracle_vec point, int way, oracle_vec *normal);

bool sketch_holds(const sketch *s, oracle_vec point);
bool sketch_is_on_outline(const sketch *s, oracle_vec point);

/* Whether both outlines pass through a point along one line or circle. */
bool sketch_run_together(const sketch *a, const sketch *b, oracle_vec point);

/* Lists, once each, the ends and meeting places of curves that lie on curves of both. */
size_t sketch_meetings(const sketch *a, const sketch *b, oracle_vec places[SKETCH_MOST_PLACES]);

/* How many times to repeat a random test: more with COLLIDE2D_LONG=1. */
int sketch_rounds(int quick);

static inline double sketch_gap(oracle_vec p, oracle_vec q) { return hypot(p.x - q.x, p.y - q.y); }

#define SKETCHES(a, b) (a)->operand.shape, (a)->operand.pose, (b)->operand.shape, (b)->operand.pose

#endif
