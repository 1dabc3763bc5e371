/* Checking, splitting and point location against brute force, on outlines full of degeneracies. */
#include "support/test.h"

#include "collide/point.h"
#include "polygon/lattice.h"

#include <stdio.h>
#include <stdlib.h>

static double turn(c2d_vec2 a, c2d_vec2 b, c2d_vec2 c) {
    return ((double)b.x - a.x) * (c.y - a.y) - ((double)b.y - a.y) * (c.x - a.x);
}

static bool piece_holds(const c2d_vec2 *points, uint32_t count, c2d_vec2 p) {
    c2d_vec2 a = points[0];
    c2d_vec2 b = points[count - 1];
    bool holds = count > 2 || (a.x - p.x) * (b.x - p.x) + (a.y - p.y) * (b.y - p.y) <= 0;
    for (uint32_t i = 0; i < count; i++) {
        holds = holds && turn(points[i], points[(i + 1) % count], p) >= 0;
    }
    return holds;
}

static void print_rings(const lattice_rings *rings) {
    for (size_t ring = 0, at = 0; ring < rings->ring_count; ring++) {
        for (size_t i = 0; i < rings->sizes[ring]; i++, at++) {
            print_error("{%g, %g}, ", rings->points[at].x, rings->points[at].y);
        }
        print_error("\n");
    }
}

static void require(bool holds, const lattice_rings *rings, const char *what) {
    if (!holds) {
        print_rings(rings);
        fail_msg("not so: %s (\"%s\")", what, c2d_last_error_message());
    }
}

static c2d_pieces pieces_of(const c2d_shape *shape, uint32_t starts[2]) {
    starts[0] = 0;
    starts[1] = c2d_convex_count(&shape->convex);
    return c2d_shape_is_convex(shape)
               ? (c2d_pieces){c2d_convex_points(&shape->convex), NULL, NULL, starts, 1}
               : c2d_composite_of(shape)->pieces;
}

static void check_label(const lattice_rings *rings, uint32_t label, c2d_vec2 from, c2d_vec2 to) {
    bool is_seam = (label & C2D_LABEL_SEAM) != 0;
    c2d_vec2 middle = {(from.x + to.x) / 2, (from.y + to.y) / 2};
    require(lattice_edge_holds(rings, label & ~C2D_LABEL_SEAM, from), rings, "label meets point");
    require(is_seam || lattice_edge_holds(rings, label, to), rings, "label covers side");
    require(lattice_locate(rings, middle) == (is_seam ? INSIDE : BOUNDARY), rings,
            "seams are inside and other sides are boundary");
}

static void check_pieces(const lattice_rings *rings, const c2d_pieces *pieces) {
    double area = 0;
    for (uint32_t piece = 0; piece < pieces->count; piece++) {
        uint32_t start = pieces->starts[piece];
        uint32_t count = pieces->starts[piece + 1] - start;
        const c2d_vec2 *p = pieces->points + start;
        require(!pieces->labels || (count >= 2 && count <= 8), rings, "pieces are small");
        for (uint32_t i = 0; i < count; i++) {
            c2d_vec2 next = p[(i + 1) % count];
            area += turn(p[0], p[i], next) / 2;
            for (uint32_t j = 2; j < count; j++) {
                require(turn(p[i], next, p[(i + j) % count]) > 0, rings, "strictly convex");
            }
            if (pieces->labels) {
                check_label(rings, pieces->labels[start + i], p[i], next);
            }
        }
    }
    require(area == lattice_area(rings), rings, "the pieces' areas add up");
}

/* Poses under which the point stays where it is in the polygon, and the ties stay ties. */
static void check_location(const lattice_rings *rings, const c2d_shape *shape, c2d_vec2 p,
                           location expected, rng *random) {
    static const c2d_pose poses[] = {{0, 0, 1, 0},
                                     {0.1F, -7.3F, 1, 0},
                                     {3, 5, 0, -1},
                                     {-2.5F, 9, 0.6F, 0.8F},
                                     {1e9F, -1e9F, -0.70714F, 0.70712F}};
    const c2d_pose *pose = &poses[rng_int(random, 0, (int32_t)COUNT_OF(poses) - 1)];
    require((int)c2d_polygon_locate(shape, pose, p, pose) == (int)expected, rings, "located");
    c2d_pose shifted = {16, -4, 0, 1};
    c2d_pose at_point = {16 - p.y, p.x - 4, 0.8F, 0.6F};
    require((int)c2d_polygon_locate(shape, &shifted, (c2d_vec2){0, 0}, &at_point) == (int)expected,
            rings, "located by its pose");
}

static void check_membership(const lattice_rings *rings, const c2d_shape *shape,
                             const c2d_pieces *pieces, int32_t side, rng *random) {
    for (int sample = 0; sample < 24; sample++) {
        c2d_vec2 p;
        p.x = (float)rng_int(random, -1, 2 * side + 1) / 2;
        p.y = (float)rng_int(random, -1, 2 * side + 1) / 2;
        p = sample < 4 ? rings->points[rng_int(random, 0, (int32_t)rings->count - 1)] : p;
        bool held = false;
        for (uint32_t i = 0; i < pieces->count; i++) {
            uint32_t start = pieces->starts[i];
            held = held || piece_holds(pieces->points + start, pieces->starts[i + 1] - start, p);
        }
        location expected = lattice_locate(rings, p);
        require(held == (expected != OUTSIDE), rings, "the pieces cover just the polygon");
        if (!c2d_shape_is_convex(shape)) {
            check_location(rings, shape, p, expected, random);
        }
    }
}

static void check_refusal(const lattice_rings *rings, validity expected) {
    const char *message = c2d_last_error_message();
    require(c2d_last_error() == C2D_ERROR_GEOMETRY, rings, "refused as geometry");
    const char *cause = expected == CROSSING ? "at edges " : "points: hole ";
    const char *named = strstr(message, cause);
    require(named != NULL, rings, "refused for the right cause");
    char *rest = NULL;
    size_t first = strtoul(named ? named + strlen(cause) : "", &rest, 10);
    if (expected == CROSSING) {
        size_t second = strtoul(rest + strlen(" and "), NULL, 10);
        require(first < second && second < rings->count && lattice_edges_meet(rings, first, second),
                rings, "the edges named meet");
    } else {
        require(lattice_hole_is_misplaced(rings, first), rings, "the hole named is at fault");
    }
    c2d_clear_error();
}

static validity check_rings(const lattice_rings *rings, int32_t side, rng *random) {
    validity expected = lattice_validity(rings);
    c2d_shape *shape = c2d_polygon_with_holes(rings->points, rings->sizes, rings->ring_count);
    require(expected == UNCLEAR || (shape != NULL) == (expected == VALID), rings,
            "accepted just if valid");
    if (shape) {
        uint32_t starts[2];
        c2d_pieces pieces = pieces_of(shape, starts);
        check_pieces(rings, &pieces);
        check_membership(rings, shape, &pieces, side, random);
        c2d_shape_release(shape);
    } else {
        check_refusal(rings, expected);
    }
    return expected;
}

/* A random walk among valid rings, which tries the invalid ones beside its path too. */
static void walk(uint64_t seed, bool holes) {
    rng random = rng_seeded(seed);
    int counts[4] = {0};
    for (int round = getenv("COLLIDE2D_LONG") ? 5000 : 50; round > 0; round--) {
        int32_t side = rng_int(&random, 2, 9);
        float s = (float)side;
        lattice_rings rings = {{{0, 0}, {s, 0}, {s, s}, {0, s}}, {4}, 4, 1};
        rings.count = rings.sizes[0] = holes || round % 2 ? 4 : 1;
        for (int step = 0; step < 300; step++) {
            lattice_rings changed = rings;
            for (int changes = rng_int(&random, 1, 2); changes > 0; changes--) {
                lattice_mutate(&changed, &random, side, holes);
            }
            validity result = check_rings(&changed, side, &random);
            counts[result]++;
            rings = result == VALID ? changed : rings;
        }
    }
    assert_true(counts[VALID] > 2000 && counts[CROSSING] > 2000);
    assert_true(!holes || counts[MISPLACED_HOLE] > 200);
}

static void outlines_agree_with_brute_force(void **state) {
    (void)state;
    walk(1, false);
}

static void outlines_with_holes_agree_with_brute_force(void **state) {
    (void)state;
    walk(2, true);
}

static void every_outline_of_five_points_on_a_lattice_agrees(void **state) {
    (void)state;
    rng random = rng_seeded(3);
    for (int code = 0; code < 9 * 9 * 9 * 9 * 9; code++) {
        lattice_rings rings = {.sizes = {5}, .count = 5, .ring_count = 1};
        for (int i = 0, rest = code; i < 5; i++, rest /= 9) {
            int row = rest % 9 / 3;
            rings.points[i] = (c2d_vec2){(float)(rest % 3), (float)row};
        }
        check_rings(&rings, 2, &random);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_outline_of_five_points_on_a_lattice_agrees),
        cmocka_unit_test(outlines_agree_with_brute_force),
        cmocka_unit_test(outlines_with_holes_agree_with_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
