/* Douglas-Peucker simplification that keeps the topology.
 *
 * A chord may replace a chain of corners only if a convex region round the chain holds no other
 * corner of any ring. No other edge then enters the chain's hull, since to pass through it would be
 * to cross the chain. Nor does another chord, whose own region would hold this chain's corners. */
#include "shape/trace/ring.h"

typedef struct ring_chain {
    const c2d_tilemap *map;
    c2d_ring_corner *first, *last;
} ring_chain;

static c2d_dvec corner_from_first(ring_chain chain, const c2d_ring_corner *corner) {
    return (c2d_dvec){corner->col - chain.first->col, corner->row - chain.first->row};
}

/* The inner corner that is furthest from the chord. Of equals it is the one nearest the middle, so
 * that a comb is cut in halves. */
static c2d_ring_corner *furthest_corner(ring_chain chain, double *distance) {
    c2d_dvec size = chain.map->tile_size;
    c2d_dvec chord = corner_from_first(chain, chain.last);
    chord = (c2d_dvec){chord.x * size.x, chord.y * size.y};
    double square = c2d_dot(chord, chord);
    c2d_ring_corner *furthest = chain.first + 1;
    double most = 0;
    for (c2d_ring_corner *corner = furthest; corner < chain.last; corner++) {
        c2d_dvec v = corner_from_first(chain, corner);
        v = (c2d_dvec){v.x * size.x, v.y * size.y};
        double along = c2d_dot(v, chord);
        double aside = c2d_cross(v, chord);
        c2d_dvec from_end = along > 0 ? c2d_sub(v, chord) : v;
        double gap =
            along > 0 && along < square ? aside * aside / square : c2d_dot(from_end, from_end);
        if (gap > most || (gap == most && corner - chain.first <= chain.last - corner)) {
            most = gap;
            furthest = corner;
        }
    }
    *distance = sqrt(most);
    return furthest;
}

/* How many times rings turn at a point: twice where two cells meet only there. */
static int turns_at(const c2d_tilemap *map, int32_t col, int32_t row) {
    bool a = c2d_cell_is_full(map, col - 1, row - 1);
    bool b = c2d_cell_is_full(map, col, row - 1);
    bool c = c2d_cell_is_full(map, col - 1, row);
    bool d = c2d_cell_is_full(map, col, row);
    return a == d && b == c && a != b ? 2 : a ^ b ^ c ^ d;
}

/* The region is the part of the chain's bounds that is in a strip along the chord. The strip is
 * widened by more than rounding the corners to floats can move them. */
static bool chain_is_alone(ring_chain chain) {
    const c2d_tilemap *map = chain.map;
    c2d_dvec chord = corner_from_first(chain, chain.last);
    c2d_dvec low = {0, 0};
    c2d_dvec high = {0, 0};
    double least = 0;
    double most = 0;
    for (const c2d_ring_corner *corner = chain.first; corner <= chain.last; corner++) {
        c2d_dvec v = corner_from_first(chain, corner);
        low = (c2d_dvec){c2d_min(low.x, v.x), c2d_min(low.y, v.y)};
        high = (c2d_dvec){c2d_max(high.x, v.x), c2d_max(high.y, v.y)};
        least = c2d_min(least, c2d_cross(v, chord));
        most = c2d_max(most, c2d_cross(v, chord));
    }
    double reach = c2d_norm1((c2d_dvec){map->first_col, map->first_row}) + map->cols + map->rows;
    double slack = 0x1p-22 * reach * c2d_norm1(c2d_sub(high, low));
    ptrdiff_t others = -(chain.last - chain.first + 1);
    for (int32_t y = (int32_t)low.y; y <= high.y && others <= 0; y++) {
        double from = low.x;
        double to = high.x;
        if (chord.y != 0) {
            double one = (least - slack + y * chord.x) / chord.y;
            double other = (most + slack + y * chord.x) / chord.y;
            from = ceil(c2d_clamp(c2d_min(one, other), from, to + 1));
            to = c2d_min(c2d_max(one, other), to);
        }
        for (int32_t x = (int32_t)from; x <= to; x++) {
            others += turns_at(map, chain.first->col + x, chain.first->row + y);
        }
    }
    return others == 0;
}

static void split_chain(ring_chain chain) {
    double distance;
    if (chain.last - chain.first > 1) {
        furthest_corner(chain, &distance)->is_kept = true;
    }
}

void c2d_simplify_ring(const c2d_tilemap *map, c2d_ring_corner *corners, size_t count,
                       double tolerance) {
    c2d_ring_corner *end = corners + count;
    double distance;
    /* The two halves are split whatever the tolerance, so that the ring keeps an inside. */
    c2d_ring_corner *opposite = furthest_corner((ring_chain){map, corners, end}, &distance);
    corners->is_kept = opposite->is_kept = end->is_kept = true;
    split_chain((ring_chain){map, corners, opposite});
    split_chain((ring_chain){map, opposite, end});
    for (ring_chain chain = {map, corners, corners}; chain.first < end;) {
        chain.last = chain.first + 1;
        while (!chain.last->is_kept) {
            chain.last++;
        }
        if (chain.last - chain.first > 1) {
            c2d_ring_corner *furthest = furthest_corner(chain, &distance);
            if (distance > tolerance || !chain_is_alone(chain)) {
                furthest->is_kept = true;
                continue;
            }
        }
        chain.first = chain.last;
    }
}
