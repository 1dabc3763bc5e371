/* Whether reference shapes that touch, with no edges crossing and no vertex buried, penetrate all
 * the same. That is settled by what each looks like under a microscope at the points where they
 * touch. */
#ifndef C2D_TESTS_ORACLE_TOUCH_H
#define C2D_TESTS_ORACLE_TOUCH_H

#include "oracle/ref_shape.h"

void touches_clear(void);

/* Notes the point that lies `share` / `whole` of the way from p to the nearest point of ab, and is
 * somewhere in `box`. */
void touches_add(const exact_point *p, const exact_point *a, const exact_point *b,
                 const mpz_t share, const mpz_t whole, const rough_box *box);

/* The points noted must be all those where a vertex of one reference shape touches an edge of the
 * other. */
bool touches_penetrate(const ref_shape *a, const ref_shape *b);

#endif
