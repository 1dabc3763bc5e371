/* All the numbers here are small multiples of 2^-20, so doubles hold their products exactly. */
#include "polygon/lattice.h"

#include <math.h>
#include <string.h>

typedef struct lattice_point {
    double x, y;
} lattice_point;

typedef struct lattice_edge {
    lattice_point from, to;
    size_t ring;
} lattice_edge;

static lattice_point spot_of(c2d_vec2 p) { return (lattice_point){p.x, p.y}; }
static lattice_point minus(lattice_point a, lattice_point b) {
    return (lattice_point){a.x - b.x, a.y - b.y};
}
static bool same(lattice_point a, lattice_point b) { return a.x == b.x && a.y == b.y; }
static double cross(lattice_point a, lattice_point b) { return a.x * b.y - a.y * b.x; }
static double dot(lattice_point a, lattice_point b) { return a.x * b.x + a.y * b.y; }
static double side_of(lattice_edge s, lattice_point p) {
    return cross(minus(s.to, s.from), minus(p, s.from));
}

static bool holds(lattice_edge s, lattice_point p) {
    return side_of(s, p) == 0 && dot(minus(s.from, p), minus(s.to, p)) <= 0;
}

static size_t ring_of(const lattice_rings *rings, size_t point, size_t *start) {
    size_t ring = 0;
    for (*start = 0; point >= *start + rings->sizes[ring]; ring++) {
        *start += rings->sizes[ring];
    }
    return ring;
}

static size_t after(const lattice_rings *rings, size_t point) {
    size_t start;
    size_t ring = ring_of(rings, point, &start);
    return start + (point - start + 1) % rings->sizes[ring];
}

static lattice_edge edge_at(const lattice_rings *rings, size_t edge) {
    size_t start;
    return (lattice_edge){spot_of(rings->points[edge]), spot_of(rings->points[after(rings, edge)]),
                          ring_of(rings, edge, &start)};
}

static bool cross_properly(lattice_edge a, lattice_edge b) {
    return side_of(a, b.from) * side_of(a, b.to) < 0 && side_of(b, a.from) * side_of(b, a.to) < 0;
}

bool lattice_edge_holds(const lattice_rings *rings, size_t edge, c2d_vec2 point) {
    return edge < rings->count && holds(edge_at(rings, edge), spot_of(point));
}

bool lattice_edges_meet(const lattice_rings *rings, size_t edge, size_t other) {
    lattice_edge a = edge_at(rings, edge);
    lattice_edge b = edge_at(rings, other);
    return cross_properly(a, b) || holds(a, b.from) || holds(a, b.to) || holds(b, a.from) ||
           holds(b, a.to);
}

static int winding(const lattice_rings *rings, size_t ring, lattice_point p) {
    size_t start = 0;
    for (size_t i = 0; i < ring; i++) {
        start += rings->sizes[i];
    }
    int turns = 0;
    lattice_point from = spot_of(rings->points[start + rings->sizes[ring] - 1]);
    for (size_t i = start; i < start + rings->sizes[ring]; i++) {
        lattice_edge s = {from, spot_of(rings->points[i]), ring};
        turns += s.from.y <= p.y && s.to.y > p.y && side_of(s, p) > 0;
        turns -= s.to.y <= p.y && s.from.y > p.y && side_of(s, p) < 0;
        from = s.to;
    }
    return turns;
}

static bool is_solid(const lattice_rings *rings, lattice_point p) {
    bool solid = winding(rings, 0, p) != 0;
    for (size_t ring = 1; ring < rings->ring_count; ring++) {
        solid = solid && winding(rings, ring, p) == 0;
    }
    return solid;
}

/* A little way from p along a direction, and far less to its left (1) or right (-1). */
static lattice_point beside(lattice_point p, lattice_point along, int side) {
    return (lattice_point){p.x + along.x * 0x1p-10 - side * along.y * 0x1p-20,
                           p.y + along.y * 0x1p-10 + side * along.x * 0x1p-20};
}

/* The pairs of points on either side of an edge, just past each vertex that lies on it. */
typedef struct edge_sides {
    lattice_point left, right, middle;
} edge_sides;

static size_t list_edge_sides(const lattice_rings *rings, lattice_edge s, edge_sides *out) {
    size_t count = 0;
    for (size_t i = 0; i < rings->count; i++) {
        lattice_point p = spot_of(rings->points[i]);
        lattice_point along = minus(s.to, s.from);
        if (holds(s, p) && !same(p, s.to)) {
            out[count++] =
                (edge_sides){beside(p, along, 1), beside(p, along, -1), beside(p, along, 0)};
        }
    }
    return count;
}

static bool is_wound_wrongly(const lattice_rings *rings) {
    int least[MAX_LATTICE_RINGS] = {0};
    int most[MAX_LATTICE_RINGS] = {0};
    for (size_t edge = 0; edge < rings->count; edge++) {
        lattice_edge s = edge_at(rings, edge);
        edge_sides list[MAX_LATTICE_POINTS];
        for (size_t i = list_edge_sides(rings, s, list); i-- > 0;) {
            int left = winding(rings, s.ring, list[i].left);
            int right = winding(rings, s.ring, list[i].right);
            least[s.ring] = (int)fmin(least[s.ring], fmin(left, right));
            most[s.ring] = (int)fmax(most[s.ring], fmax(left, right));
        }
        if (most[s.ring] - least[s.ring] > 1) {
            return true;
        }
    }
    return false;
}

/* Whether direction d is strictly within the counterclockwise turn from a to b. */
static bool is_between(lattice_point a, lattice_point d, lattice_point b) {
    if (cross(a, b) == 0 && dot(a, b) > 0) {
        return false;
    }
    return cross(a, b) >= 0 ? cross(a, d) > 0 && cross(d, b) > 0
                            : cross(a, d) > 0 || cross(d, b) > 0;
}

static bool passages_cross_at(const lattice_rings *rings, lattice_point p) {
    lattice_edge ways[MAX_LATTICE_POINTS];
    size_t count = 0;
    for (size_t edge = 0; edge < rings->count; edge++) {
        lattice_edge s = edge_at(rings, edge);
        if (!holds(s, p) || same(s.from, p)) {
            continue;
        }
        for (size_t next = edge; same(s.to, p); next = after(rings, next)) {
            s.to = spot_of(rings->points[after(rings, next)]);
        }
        ways[count++] = (lattice_edge){minus(s.from, p), minus(s.to, p), s.ring};
    }
    for (size_t i = 0; i < count * count; i++) {
        lattice_edge a = ways[i / count];
        lattice_edge b = ways[i % count];
        if (is_between(a.from, b.from, a.to) && is_between(a.to, b.to, a.from)) {
            return true;
        }
    }
    return false;
}

static bool is_on_another_ring(const lattice_rings *rings, size_t ring, lattice_point p) {
    for (size_t edge = 0; edge < rings->count; edge++) {
        lattice_edge s = edge_at(rings, edge);
        if (s.ring != ring && !same(s.from, s.to) && holds(s, p)) {
            return true;
        }
    }
    return false;
}

static validity classify_edge_sides(const lattice_rings *rings, size_t ring, edge_sides b) {
    const lattice_point sides[] = {b.left, b.right};
    validity result = VALID;
    for (size_t other = 0; other < rings->ring_count; other++) {
        int forbidden = 0;
        for (int i = 0; i < 2 && other != ring; i++) {
            bool is_forbidden = (winding(rings, other, sides[i]) != 0) == (other != 0);
            if (is_forbidden && winding(rings, ring, sides[i]) != 0) {
                return MISPLACED_HOLE;
            }
            forbidden += is_forbidden;
        }
        if (forbidden == 2) {
            if (other == 0 || !is_on_another_ring(rings, ring, b.middle)) {
                return MISPLACED_HOLE;
            }
            result = UNCLEAR;
        }
    }
    return result;
}

/* A hole that swallows another, or a void of the outline's, shows it only at that ring's edges. */
static validity classify_hole(const lattice_rings *rings, size_t ring) {
    validity result = VALID;
    bool is_point = true;
    lattice_point p = {0, 0};
    for (size_t edge = 0; edge < rings->count; edge++) {
        lattice_edge s = edge_at(rings, edge);
        if (s.ring == ring) {
            is_point = is_point && same(s.from, s.to);
            p = s.from;
        }
        edge_sides list[MAX_LATTICE_POINTS];
        for (size_t i = list_edge_sides(rings, s, list); i-- > 0;) {
            if (s.ring == ring || winding(rings, ring, list[i].left) != 0 ||
                winding(rings, ring, list[i].right) != 0) {
                validity v = classify_edge_sides(rings, ring, list[i]);
                result = v > result ? v : result;
            }
        }
    }
    bool is_stray = is_point && !is_on_another_ring(rings, ring, p) && !is_solid(rings, p);
    return is_stray ? MISPLACED_HOLE : result;
}

bool lattice_hole_is_misplaced(const lattice_rings *rings, size_t ring) {
    return ring != 0 && ring < rings->ring_count && classify_hole(rings, ring) != VALID;
}

validity lattice_validity(const lattice_rings *rings) {
    for (size_t i = 0; i < rings->count; i++) {
        lattice_edge s = edge_at(rings, i);
        for (size_t j = 0; j < i; j++) {
            if (cross_properly(s, edge_at(rings, j))) {
                return CROSSING;
            }
        }
        if (passages_cross_at(rings, s.from)) {
            return CROSSING;
        }
    }
    validity result = is_wound_wrongly(rings) ? CROSSING : VALID;
    for (size_t ring = 1; ring < rings->ring_count && result != CROSSING; ring++) {
        validity v = classify_hole(rings, ring);
        result = v > result ? v : result;
    }
    return result;
}

location lattice_locate(const lattice_rings *rings, c2d_vec2 point) {
    lattice_point p = spot_of(point);
    bool on_ring = false;
    bool surrounded = true;
    for (size_t edge = 0; edge < rings->count; edge++) {
        lattice_edge s = edge_at(rings, edge);
        if (!holds(s, p)) {
            continue;
        }
        on_ring = true;
        for (int i = 0; i < 4; i++) {
            lattice_point along = minus(i < 2 ? s.from : s.to, p);
            surrounded = surrounded && (same(along, (lattice_point){0, 0}) ||
                                        is_solid(rings, beside(p, along, (i & 1) ? 1 : -1)));
        }
    }
    if (!on_ring) {
        return is_solid(rings, p) ? INSIDE : OUTSIDE;
    }
    return surrounded && is_solid(rings, beside(p, (lattice_point){1, 0}, 1)) ? INSIDE : BOUNDARY;
}

double lattice_area(const lattice_rings *rings) {
    double twice[MAX_LATTICE_RINGS] = {0};
    for (size_t edge = 0; edge < rings->count; edge++) {
        lattice_edge s = edge_at(rings, edge);
        twice[s.ring] += cross(s.from, s.to);
    }
    double area = fabs(twice[0]) / 2;
    for (size_t ring = 1; ring < rings->ring_count; ring++) {
        area -= fabs(twice[ring]) / 2;
    }
    return area;
}

static void insert_after(lattice_rings *rings, size_t at, c2d_vec2 point) {
    size_t start;
    rings->sizes[ring_of(rings, at, &start)]++;
    memmove(&rings->points[at + 2], &rings->points[at + 1],
            (rings->count++ - at - 1) * sizeof point);
    rings->points[at + 1] = point;
}

static void remove_point(lattice_rings *rings, size_t at) {
    size_t start;
    size_t ring = ring_of(rings, at, &start);
    if (rings->sizes[ring] > 1) {
        rings->sizes[ring]--;
        memmove(&rings->points[at], &rings->points[at + 1],
                (--rings->count - at) * sizeof *rings->points);
    }
}

static c2d_vec2 pick_point(const lattice_rings *rings, rng *random, int32_t side, c2d_vec2 near) {
    int32_t choice = rng_int(random, 0, 3);
    if (choice == 0) {
        return rings->points[rng_int(random, 0, (int32_t)rings->count - 1)];
    }
    int32_t reach = choice == 1 ? side : 2;
    c2d_vec2 point;
    point.x = (float)rng_int(random, (int32_t)fmax(near.x - (float)reach, 0),
                             (int32_t)fmin(near.x + (float)reach, side));
    point.y = (float)rng_int(random, (int32_t)fmax(near.y - (float)reach, 0),
                             (int32_t)fmin(near.y + (float)reach, side));
    return point;
}

void lattice_mutate(lattice_rings *rings, rng *random, int32_t side, bool holes) {
    size_t at = (size_t)rng_int(random, 0, (int32_t)rings->count - 1);
    c2d_vec2 old = rings->points[at];
    c2d_vec2 point = pick_point(rings, random, side, old);
    int32_t choice = rings->count + 2 > MAX_LATTICE_POINTS ? 0 : rng_int(random, 0, 9);
    if (choice < 2) {
        remove_point(rings, at);
    } else if (choice < 5) {
        rings->points[at] = point;
    } else if (choice == 5) {
        insert_after(rings, at, old);
        insert_after(rings, at, point);
    } else if (choice == 6 && holes && rings->ring_count < MAX_LATTICE_RINGS) {
        rings->sizes[rings->ring_count++] = 1;
        rings->points[rings->count++] = point;
    } else {
        insert_after(rings, at, point);
    }
}
