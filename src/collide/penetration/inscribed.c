#include "collide/penetration/inscribed.h"

#include "collide/penetration/depth_bound.h"

/* The nearest side has a band of its own, and the others fall in bands by their angle from it. */
enum { BANDS_EACH_WAY = C2D_STORED_SIDES / 2 - 1, NEAREST_BAND = 2 * C2D_STORED_SIDES };

static int band_of(c2d_dvec direction, c2d_dvec nearest) {
    static const double cosines[BANDS_EACH_WAY] = {0.997, 0.96, 0.75, 0.1, -0.7};
    int band = 0;
    while (band < BANDS_EACH_WAY && c2d_dot(direction, nearest) < cosines[band]) {
        band++;
    }
    return band < BANDS_EACH_WAY && c2d_cross(nearest, direction) < 0 ? -1 - band : band;
}

/* The side that a point is highest above. */
static uint32_t find_nearest_side(const c2d_cspace_obstacle *large, c2d_dvec point,
                                  c2d_dvec *direction) {
    uint32_t nearest = 0;
    double highest = -INFINITY;
    for (c2d_cspace_sides walk = c2d_cspace_sides_of(large); c2d_cspace_next_side(&walk);) {
        double height = c2d_cross(c2d_sub(point, walk.side.start), walk.side.direction);
        if (height > highest) {
            highest = height;
            nearest = walk.done - 1;
            *direction = walk.side.direction;
        }
    }
    return nearest;
}

/* Keeps each corner where the band changes, and writes its number in the large obstacle. */
static bool pick_corners(const c2d_cspace_obstacle *large, c2d_dvec point, c2d_cspace_obstacle *out,
                         uint32_t picked[C2D_STORED_SIDES]) {
    c2d_dvec direction = {0, 0};
    uint32_t nearest = find_nearest_side(large, point, &direction);
    int before = nearest + 1 == large->side_count ? NEAREST_BAND
                                                  : band_of(large->large.last_direction, direction);
    for (c2d_cspace_sides walk = c2d_cspace_sides_of(large); c2d_cspace_next_side(&walk);) {
        int band =
            walk.done - 1 == nearest ? NEAREST_BAND : band_of(walk.side.direction, direction);
        if (band != before) {
            if (out->side_count == C2D_STORED_SIDES) {
                return false;
            }
            picked[out->side_count] = walk.done - 1;
            out->sides[out->side_count].start = walk.side.start;
            out->sides[out->side_count++].direction = walk.side.direction;
        }
        before = band;
    }
    return out->side_count > 2;
}

bool c2d_cspace_inscribe(const c2d_cspace_obstacle *large, c2d_dvec point,
                         c2d_cspace_obstacle *out) {
    uint32_t picked[C2D_STORED_SIDES] = {0};
    *out = (c2d_cspace_obstacle){.min = large->min,
                                 .max = large->max,
                                 .radius = large->radius,
                                 .tolerance = large->tolerance};
    if (!pick_corners(large, point, out, picked)) {
        return false;
    }
    out->start = out->sides[0].start;
    for (uint32_t i = 0; i < out->side_count; i++) {
        uint32_t next = (i + 1) % out->side_count;
        if (picked[next] == (picked[i] + 1) % large->side_count) {
            continue;
        }
        c2d_dvec chord = c2d_sub(out->sides[next].start, out->sides[i].start);
        if (c2d_norm1(chord) < C2D_LEAST_CHORD * large->tolerance) {
            return false;
        }
        out->sides[i].direction = c2d_unit(chord);
    }
    return true;
}

/* Without a walk round the large one */

/* The vertices kept on either side of the nearest edge, in 64ths of the way round. */
static const uint32_t kept_places[] = {0, 2, 6, 14, 26};
enum { KEPT_EACH_WAY = sizeof kept_places / sizeof *kept_places };

/* A large part's stand-in, on some of its vertices, which are closest together where it is
 * shallowest in the other part. */
static c2d_part thinned_part(const c2d_part *part, c2d_dvec translation, const c2d_part *other,
                             c2d_vec2 points[2 * KEPT_EACH_WAY]) {
    c2d_part thinned = *part;
    if (part->count <= C2D_MANY_POINTS) {
        return thinned;
    }
    uint32_t edge = c2d_shallow_stored_edge(part, translation, other);
    for (uint32_t i = 0; i < KEPT_EACH_WAY; i++) {
        uint32_t step = kept_places[i] * part->count / 64;
        points[i] = part->points[(edge + 1 + step) % part->count];
        points[2 * KEPT_EACH_WAY - 1 - i] = part->points[(edge + part->count - step) % part->count];
    }
    thinned.points = points;
    thinned.count = 2 * KEPT_EACH_WAY;
    thinned.has_support_table = false;
    return thinned;
}

C2D_NOINLINE static bool inscribe_borrower(c2d_cspace_obstacle *obstacle, c2d_dvec point) {
    c2d_cspace_obstacle large = *obstacle;
    return c2d_cspace_inscribe(&large, point, obstacle);
}

/* The result has stored sides, and so borrows no points. */
C2D_NOINLINE static bool inscribe_thinned(c2d_cspace_obstacle *out, const c2d_part *a,
                                          const c2d_part *b, c2d_dvec point) {
    c2d_vec2 points[2][2 * KEPT_EACH_WAY];
    c2d_part thinned[2] = {thinned_part(a, point, b, points[0]),
                           thinned_part(b, c2d_neg(point), a, points[1])};
    c2d_cspace_init(out, &thinned[0], &thinned[1]);
    return out->side_count <= C2D_STORED_SIDES || inscribe_borrower(out, point);
}

void c2d_cspace_init_about(c2d_cspace_obstacle *obstacle, const c2d_part *a, const c2d_part *b,
                           c2d_dvec point, double tolerance) {
    if (!c2d_may_be_inscribed(a, b) || !inscribe_thinned(obstacle, a, b, point) ||
        !c2d_cspace_surely_covers(obstacle, point, tolerance)) {
        c2d_cspace_init(obstacle, a, b);
    }
}
