/* Pairs whose relation can be seen on squared paper. They test the oracle and the library alike. */
#ifndef C2D_TESTS_ORACLE_RELATIONS_H
#define C2D_TESTS_ORACLE_RELATIONS_H

#include "oracle/oracle.h"

static const struct known_relation {
    const char *a, *b;
    oracle_relation relation;
} known_relations[] = {
    {"point 1 1", "point 1 1", ORACLE_TOUCHING},
    {"point 1 0", "segment 0 0 2 0", ORACLE_TOUCHING},
    {"point 1 1", "rect 0 0 2 2", ORACLE_PENETRATING},
    {"point 3 4", "circle 0 0 5", ORACLE_TOUCHING},
    {"point 3 4", "circle 0 0 4.9999995", ORACLE_APART},
    {"circle 6 8 5", "circle 0 0 5", ORACLE_TOUCHING},
    {"segment 0 0 2 0", "segment 1 0 3 0", ORACLE_TOUCHING},
    {"segment 0 0 2 0", "segment 1 0 1 1", ORACLE_TOUCHING},
    {"segment 0 0 2 0", "segment 1 -1 1 1", ORACLE_PENETRATING},
    {"segment 0 0 2 2", "rect 0 0 2 2", ORACLE_PENETRATING},
    {"rect 0 0 2 2", "rect 0 0 2 2", ORACLE_PENETRATING},
    {"rect 0 0 2 2", "rect 2 1 4 3", ORACLE_TOUCHING},
    {"rect 0 0 2 0", "rect 1 0 3 0", ORACLE_TOUCHING},
    {"capsule 0 1 4 1 1", "capsule 1 -2 9 -2 2", ORACLE_TOUCHING},
    {"line 0 0 1 0", "line 0 1 1e9 1", ORACLE_APART},
    {"line 0 0 1 0", "line 5 0 -3 0", ORACLE_TOUCHING},
    {"line 0 0 1e9 1e-45", "line 0 1e9 1 1e9", ORACLE_PENETRATING},
    {"line 0 0 1e-45 0", "circle 1e9 1 1", ORACLE_TOUCHING},

    /* Seams are interior. */
    {"point 1 1", "rect 0 0 1 2 + rect 1 0 2 2", ORACLE_PENETRATING},
    {"point 1 2", "rect 0 0 1 2 + rect 1 0 2 2", ORACLE_TOUCHING},
    {"segment 1 -1 1 3", "rect 0 0 1 2 + rect 1 0 2 2", ORACLE_PENETRATING},
    {"segment 1 2 1 3", "rect 0 0 1 2 + rect 1 0 2 2", ORACLE_TOUCHING},
    {"point 1 1", "rect 0 0 1 2 + rect 1 0 2 1", ORACLE_TOUCHING},
    {"point 1 1", "rect 0 0 1 2 + rect 1 0 2 1 + rect 1 1 2 2", ORACLE_PENETRATING},
    {"point 0 0", "circle 3 4 5 + circle -3 4 5 + circle 0 -5 5", ORACLE_PENETRATING},
    {"point 0 0", "circle 0 1 1 + circle 0 -1 1", ORACLE_TOUCHING},
    {"point 0 0", "circle 0 1 1 + rect -1 -1 1 0", ORACLE_TOUCHING},
    {"point 0 0", "capsule -1 1 1 1 1 + rect -1 -1 1 0", ORACLE_PENETRATING},
    {"point 0 0", "capsule 0 1 1 1 1 + rect -1 -1 1 0", ORACLE_TOUCHING},
    {"point -2 0", "polygon -3 -3 3 -3 3 3 -3 3 -3 0 -1 0 0 1 0 -1 -1 0 -3 0", ORACLE_PENETRATING},

    /* Through a vertex or a pinch. */
    {"segment -1 0 1 0", "polyline 0 -1 0 0 1 1", ORACLE_PENETRATING},
    {"segment -1 0 1 0", "polyline -1 1 0 0 1 1", ORACLE_TOUCHING},
    {"polyline -1 0 0 0 1 1", "polyline 0 -1 0 0 0 1", ORACLE_PENETRATING},
    {"polyline -1 1 0 0 -1 -1", "polyline 1 1 0 0 1 -1", ORACLE_TOUCHING},
    {"segment -1 1 1 -1", "rect -1 -1 0 0 + rect 0 0 1 1", ORACLE_PENETRATING},
    {"segment -1 1 0 0", "rect -1 -1 0 0 + rect 0 0 1 1", ORACLE_TOUCHING},
    {"segment -1 0 1 0", "rect -1 -1 0 0 + rect 0 0 1 1", ORACLE_PENETRATING},
    {"rect -1 0 0 1 + rect 0 -1 1 0", "rect -1 -1 0 0 + rect 0 0 1 1", ORACLE_PENETRATING},
    {"rect -1 0 0 1", "rect -1 -1 0 0 + rect 0 0 1 1", ORACLE_TOUCHING},
    {"segment -1 0 1 0", "circle 0 1 1 + circle 0 -1 1", ORACLE_PENETRATING},
    {"segment -1 0 0 0", "circle 0 1 1 + circle 0 -1 1", ORACLE_TOUCHING},
    {"segment -1 0 1 0", "circle 0 1 1 + segment 0 0 0 -1", ORACLE_PENETRATING},

    /* Along a shared stretch. */
    {"segment -1 0 3 0", "polyline 0 1 0 0 1 0 2 0 2 -1", ORACLE_PENETRATING},
    {"segment -1 0 3 0", "polyline 0 1 0 0 1 0 2 0 2 1", ORACLE_TOUCHING},
    {"segment 0 0 3 0", "polyline 0 1 0 0 2 0 2 -1", ORACLE_TOUCHING},
    {"line 0 0 1 0", "rect 0 0 1 1 + segment 1 0 2 0 + circle 2 -1 1", ORACLE_PENETRATING},
    {"line 0 0 1 0", "rect 0 0 1 1 + circle 2 -1 1", ORACLE_TOUCHING},
    {"polyline -1 0 2 0 2 3", "polyline 0 1 0 0 2 0 2 2 3 2", ORACLE_PENETRATING},
    {"polyline -1 0 2 0 2 3", "polyline 0 1 0 0 2 0 2 2 1 2", ORACLE_TOUCHING},
    {"polyline 0 0 2 0 2 2 0 2 0 0", "rect 0 0 2 2", ORACLE_TOUCHING},
    {"polyline 0 0 2 0 2 2 0 2 0 0", "circle 1 1 0.5", ORACLE_APART},
};

#endif
