/* One placed pair against the oracle. Each returns NULL, or says what is wrong. */
#ifndef C2D_TESTS_COLLIDE_CHECKS_H
#define C2D_TESTS_COLLIDE_CHECKS_H

#include "collide/comparisons.h"

const char *compare_relation(const oracle_case *c, oracle_relation relation);
const char *check_relation(oracle_case *c);
const char *check_contact(oracle_case *c);
const char *check_distance(oracle_case *c);

/* Whether the parts that a contact names touch once its push is made. */
bool push_ends_on_named_parts(const oracle_case *c, const c2d_contact *contact);

/* These may leave A's body where it hit. A ray starts at A's position. */
const char *check_ray(oracle_case *c);
const char *check_touching_sweep(oracle_case *c);
const char *check_penetrating_sweep(oracle_case *c);

#endif
