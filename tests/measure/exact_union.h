/* An oracle for unions of convex polygons, in GMP rationals. It shares no code with the library. */
#ifndef C2D_TESTS_MEASURE_EXACT_UNION_H
#define C2D_TESTS_MEASURE_EXACT_UNION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { UNION_MOST_PIECES = 12, UNION_MOST_CORNERS = 4 };

/* Convex and with area, in either winding. */
typedef struct union_piece {
    double corners[UNION_MOST_CORNERS][2];
    int count;
} union_piece;

typedef struct exact_union {
    union_piece pieces[UNION_MOST_PIECES];
    int count;
    bool has_parts;
    uint32_t parts[UNION_MOST_PIECES]; /* the child or cell that each piece belongs to */
} exact_union;

/* Whether two pieces share a point. Their corners are small whole numbers. */
bool union_pieces_meet(const union_piece *p, const union_piece *q);

/* Gives the area, and writes the centroid. The union is not empty. */
double exact_union_area(const exact_union *shape, double centroid[2]);

/* How many points the boundaries share, less those inside a straight stretch with no branch. */
size_t exact_union_crossings(const exact_union *a, const exact_union *b);

#endif
