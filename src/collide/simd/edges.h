/* Eight edges at once: what the filters for capsules and polygons are made of.
 *
 * A polygon has one block of eight lanes, or in a wide pair up to four. Loops over blocks vanish
 * from the kernels that are not wide. A set of lanes is a mask with eight bits for each block. */
#ifndef C2D_COLLIDE_SIMD_EDGES_H
#define C2D_COLLIDE_SIMD_EDGES_H

#include "collide/simd/pair_frame.h"

#include <string.h>

enum { C2D_ALL_LANES = 0xFF };

C2D_INLINE uint32_t c2d_edge_block_count(const c2d_pair_frame *pair, uint32_t which) {
    return pair->wide ? (pair->shapes[which]->short_count + 7U) / 8 : 1;
}

/* How many lanes are not repeats, and a bit for each of the first 32. */
C2D_INLINE uint32_t c2d_lane_count(const c2d_convex *convex) {
    return convex->short_count == 2 ? 4 : convex->short_count;
}
C2D_INLINE uint32_t c2d_live_lanes(const c2d_pair_frame *pair, uint32_t which) {
    static const uint8_t of_one_block[9] = {0, 1, 15, 7, 15, 31, 63, 127, 255};
    uint32_t count = pair->shapes[which]->short_count;
    if (!pair->wide || count <= 8) {
        return of_one_block[count];
    }
    return count < 32 ? (1U << count) - 1 : UINT32_MAX;
}

C2D_INLINE c2d_f8 c2d_edge_lengths(const c2d_convex *convex, uint32_t block) {
    if (convex->tag != C2D_TAG_RECT) {
        return c2d_f8_load(c2d_convex_edges(convex)[block].length);
    }
    c2d_f4 sides = c2d_xy_size(&convex->core);
    return c2d_f8_join(sides, sides);
}

/* Asks at once for the cache lines of a shape's first block. Where a scene has many shapes, a test
 * would otherwise wait for them one after another. */
C2D_INLINE void c2d_prefetch_edges(const c2d_convex *convex) {
    const c2d_edge_block *block = c2d_convex_edges(convex);
    C2D_PREFETCH(block->y);
    C2D_PREFETCH(block->ny);
    C2D_PREFETCH(block + 1);
}

C2D_INLINE bool c2d_at_most_one(uint32_t lanes) { return (lanes & (lanes - 1)) == 0; }

/* One number for each edge of a shape. It is filled in place: a compiler may copy it in halves of
 * vectors, and a load of a whole one then stalls. */
typedef struct c2d_per_edge {
    c2d_f8 blocks[C2D_MAX_BLOCKS];
    uint32_t count;
} c2d_per_edge;

C2D_INLINE c2d_f8 c2d_per_edge_max(const c2d_per_edge *values) {
    c2d_f8 greatest = values->blocks[0];
    for (uint32_t block = 1; block < values->count; block++) {
        greatest = c2d_f8_max(greatest, values->blocks[block]);
    }
    return greatest;
}

C2D_INLINE c2d_f8 c2d_both_max(const c2d_per_edge values[2]) {
    return c2d_f8_max(c2d_per_edge_max(&values[0]), c2d_per_edge_max(&values[1]));
}

/* The greatest lane, in all eight. That is sooner ready than a splat of c2d_f8_greatest(). */
C2D_INLINE c2d_f8 c2d_spread_greatest(c2d_f8 values) {
    c2d_f4 four = c2d_f4_max(c2d_f8_low(values), c2d_f8_high(values));
    c2d_f4 two = c2d_f4_max(four, c2d_f4_swap_halves(four));
    c2d_f4 one = c2d_f4_max(two, c2d_f4_swap_pairs(two));
    return c2d_f8_join(one, one);
}

/* The lanes that hold at least a value. */
C2D_INLINE uint32_t c2d_per_edge_at_least(const c2d_per_edge *values, c2d_f8 least) {
    uint32_t lanes = 0;
    for (uint32_t block = 0; block < values->count; block++) {
        lanes |= c2d_f8_bits(c2d_f8_at_most(least, values->blocks[block])) << 8 * block;
    }
    return lanes;
}

/* The greatest value, and the first lane that holds it. */
typedef struct c2d_argmax {
    uint32_t lane;
    float value;
} c2d_argmax;

C2D_INLINE c2d_argmax c2d_per_edge_argmax(const c2d_per_edge *values) {
    c2d_f8 greatest = c2d_spread_greatest(c2d_per_edge_max(values));
    return (c2d_argmax){c2d_lowest_bit(c2d_per_edge_at_least(values, greatest)),
                        c2d_f4_lane(c2d_f8_low(greatest), 0)};
}

C2D_INLINE float c2d_per_edge_get(const c2d_per_edge *values, uint32_t lane) {
    float value;
    memcpy(&value, (const char *)values->blocks + lane * sizeof value, sizeof value);
    return value;
}

/* An edge of one of the two shapes. */
typedef struct c2d_edge_choice {
    uint32_t which, lane;
} c2d_edge_choice;

/* The first edge of A, or else of B, that holds the greatest value. None may be NaN. */
C2D_INLINE c2d_edge_choice c2d_choose_edge(const c2d_per_edge values[2]) {
    c2d_f8 greatest = c2d_spread_greatest(c2d_both_max(values));
    uint32_t first = c2d_lowest_bit64(c2d_per_edge_at_least(&values[0], greatest) |
                                      (uint64_t)c2d_per_edge_at_least(&values[1], greatest) << 32);
    return (c2d_edge_choice){first / 32, first % 32};
}

/* The fields of lane i, which may be in any block. */
C2D_INLINE const c2d_edge_block *c2d_edge_block_of(const c2d_pair_frame *pair, uint32_t which,
                                                   uint32_t i) {
    return c2d_convex_edges(pair->shapes[which]) + (pair->wide ? i / 8 : 0);
}
C2D_INLINE uint32_t c2d_lane_in_block(const c2d_pair_frame *pair, uint32_t i) {
    return pair->wide ? i % 8 : i;
}
C2D_INLINE c2d_vec2 c2d_lane_start(const c2d_pair_frame *pair, uint32_t which, uint32_t i) {
    const c2d_edge_block *lanes = c2d_edge_block_of(pair, which, i);
    return (c2d_vec2){lanes->x[c2d_lane_in_block(pair, i)], lanes->y[c2d_lane_in_block(pair, i)]};
}
C2D_INLINE c2d_vec2 c2d_lane_normal(const c2d_pair_frame *pair, uint32_t which, uint32_t i) {
    const c2d_edge_block *lanes = c2d_edge_block_of(pair, which, i);
    return (c2d_vec2){lanes->nx[c2d_lane_in_block(pair, i)], lanes->ny[c2d_lane_in_block(pair, i)]};
}
C2D_INLINE float c2d_lane_length(const c2d_pair_frame *pair, uint32_t which, uint32_t i) {
    const c2d_convex *convex = pair->shapes[which];
    const c2d_edge_block *lanes = c2d_edge_block_of(pair, which, i);
    /* `which` is as good as random, so there is no branch on the tag. In place of lengths a rect
     * has its corners, and edge i runs along one axis from corner i to the next. */
    uint32_t is_rect = convex->tag == C2D_TAG_RECT;
    uint32_t lane = c2d_lane_in_block(pair, i);
    uint32_t rect_mask = 0 - is_rect;
    float high = lanes->length[lane ^ ((lane ^ (4 + i % 2)) & rect_mask)];
    return high - c2d_float_of_bits(c2d_bits_of_float(lanes->length[i % 2]) & rect_mask);
}

/* An edge's normal in the other shape's axes, in both pairs. */
C2D_INLINE c2d_f4 c2d_normal_in_other_axes(const c2d_pair_frame *pair, c2d_edge_choice edge) {
    return c2d_xy_unrotate(c2d_xy_repeat(c2d_relative_rotation(pair), edge.which),
                           c2d_xy_splat(c2d_lane_normal(pair, edge.which, edge.lane)));
}

/* The exact points at the start and the end of a live lane's edge. */
C2D_INLINE c2d_dvec c2d_lane_exact_start(const c2d_pair_frame *pair, uint32_t which, uint32_t i) {
    const c2d_convex *convex = pair->shapes[which];
    const c2d_vec2 *points = c2d_points_after_edges(convex, c2d_edge_block_count(pair, which));
    return c2d_widen(points[convex->short_count == 2 ? (i + 1) / 2 % 2 : i]);
}
C2D_INLINE c2d_dvec c2d_lane_exact_end(const c2d_pair_frame *pair, uint32_t which, uint32_t i) {
    uint32_t next = i + 1 == c2d_lane_count(pair->shapes[which]) ? 0 : i + 1;
    return c2d_lane_exact_start(pair, which, next);
}

/* How far along a direction of its own frame each vertex, or each normal, of a shape lies. */
C2D_INLINE void c2d_project_own(const c2d_pair_frame *pair, uint32_t which, c2d_vec2 direction,
                                bool normals, c2d_per_edge *along) {
    uint32_t count = c2d_edge_block_count(pair, which);
    along->count = count;
    uint32_t block = 0;
    do {
        const c2d_edge_block *lanes = c2d_convex_edges(pair->shapes[which]) + block;
        along->blocks[block] = c2d_f8_dot(c2d_f8_load(normals ? lanes->nx : lanes->x),
                                          c2d_f8_load(normals ? lanes->ny : lanes->y),
                                          c2d_f8_splat(direction.x), c2d_f8_splat(direction.y));
    } while (++block < count);
}

/* Edges with their normals in the axes of some frame, and where that frame's zero lies from each:
 * how far outside its line, and how far along it from its start. */
typedef struct c2d_edges {
    c2d_f8 nx, ny;
    c2d_f8 separation, tangential;
    c2d_f8 length;
} c2d_edges;

/* A shape's edges, measured from a point of its own frame. */
C2D_INLINE c2d_edges c2d_edges_from(const c2d_convex *convex, uint32_t block, c2d_vec2 point) {
    const c2d_edge_block *lanes = c2d_convex_edges(convex) + block;
    c2d_f8 nx = c2d_f8_load(lanes->nx);
    c2d_f8 ny = c2d_f8_load(lanes->ny);
    c2d_f8 x = c2d_f8_sub(c2d_f8_splat(point.x), c2d_f8_load(lanes->x));
    c2d_f8 y = c2d_f8_sub(c2d_f8_splat(point.y), c2d_f8_load(lanes->y));
    return (c2d_edges){nx, ny, c2d_f8_dot(nx, ny, x, y), c2d_f8_cross(nx, ny, x, y),
                       c2d_edge_lengths(convex, block)};
}

/* One shape's edges, measured from the other's centre. */
C2D_INLINE c2d_edges c2d_edges_from_other_centre(const c2d_pair_frame *pair, uint32_t which,
                                                 uint32_t block) {
    return c2d_edges_from(pair->shapes[which], block, c2d_xy_get(c2d_other_centre(pair), which));
}

/* The same in the other's axes. Turning eight normals lets the other's vertices be used straight
 * from memory. */
C2D_INLINE c2d_edges c2d_edges_in_other_axes(const c2d_pair_frame *pair, uint32_t which,
                                             uint32_t block) {
    c2d_edges edges = c2d_edges_from_other_centre(pair, which, block);
    c2d_vec2 rotation = c2d_xy_get(c2d_relative_rotation(pair), which);
    c2d_f8 c = c2d_f8_splat(rotation.x);
    c2d_f8 s = c2d_f8_splat(rotation.y);
    c2d_f8 nx = c2d_f8_dot(c, s, edges.nx, edges.ny);
    edges.ny = c2d_f8_cross(c, s, edges.nx, edges.ny);
    edges.nx = nx;
    return edges;
}

/* How far past the nearer end of each edge a foot is, or zero on it. */
C2D_INLINE c2d_f8 c2d_edges_beyond(c2d_f8 tangential, c2d_f8 length) {
    return c2d_f8_sub(tangential, c2d_f8_min(c2d_f8_max(tangential, c2d_f8_splat(0)), length));
}

/* The squared distance of a point from each edge. */
C2D_INLINE c2d_f8 c2d_edges_squared_distances(c2d_f8 separation, c2d_f8 tangential, c2d_f8 length) {
    c2d_f8 beyond = c2d_edges_beyond(tangential, length);
    return c2d_f8_dot(separation, beyond, separation, beyond);
}

C2D_INLINE c2d_f8 c2d_edges_project(const c2d_edges *edges, const c2d_edge_block *other, uint32_t i,
                                    bool rough) {
    c2d_f8 x = c2d_f8_splat(other->x[i]);
    c2d_f8 y = c2d_f8_splat(other->y[i]);
    return rough ? c2d_f8_rough_mul_add(edges->nx, x, c2d_f8_mul(edges->ny, y))
                 : c2d_f8_dot(edges->nx, edges->ny, x, y);
}

/* The least projection on each normal of four vertices of another shape. */
C2D_INLINE c2d_f8 c2d_edges_project_four(const c2d_edges *edges, const c2d_edge_block *other,
                                         uint32_t i, bool rough) {
    return c2d_f8_min(c2d_f8_min(c2d_edges_project(edges, other, i, rough),
                                 c2d_edges_project(edges, other, i + 1, rough)),
                      c2d_f8_min(c2d_edges_project(edges, other, i + 2, rough),
                                 c2d_edges_project(edges, other, i + 3, rough)));
}

/* How many groups of four hold a shape's vertices. */
C2D_INLINE uint32_t c2d_vertex_quads(const c2d_pair_frame *pair, uint32_t which) {
    uint32_t count = pair->shapes[which]->short_count;
    return pair->wide ? (count + 3) / 4 : 1U + (count > 4);
}

/* The normals of a shape's edges in the other's axes. Reading back the one that is chosen is much
 * quicker than turning it again. */
typedef struct c2d_rotated_normals {
    float x[C2D_MAX_LANES], y[C2D_MAX_LANES];
} c2d_rotated_normals;

/* The separating axis test on the axes of one shape: how far outside each edge the other's core is.
 * `rough` is for a caller that wants only a decision. `normals` may be NULL. */
C2D_INLINE void c2d_sat_on_axes(const c2d_pair_frame *pair, uint32_t which, bool rough,
                                c2d_per_edge separations[2], c2d_rotated_normals normals[2]) {
    const c2d_edge_block *other = c2d_convex_edges(pair->shapes[1 - which]);
    uint32_t count = c2d_edge_block_count(pair, which);
    uint32_t quads = c2d_vertex_quads(pair, 1 - which);
    separations[which].count = count;
    uint32_t block = 0;
    do {
        c2d_edges edges = c2d_edges_in_other_axes(pair, which, block);
        c2d_f8 least = c2d_edges_project_four(&edges, other, 0, rough);
        for (uint32_t quad = 1; quad < quads; quad++) {
            least = c2d_f8_min(
                least, c2d_edges_project_four(&edges, other + quad / 2, quad % 2 * 4, rough));
        }
        separations[which].blocks[block] = c2d_f8_add(least, edges.separation);
        if (normals) {
            c2d_f8_store(&normals[which].x[(size_t)8 * block], edges.nx);
            c2d_f8_store(&normals[which].y[(size_t)8 * block], edges.ny);
        }
    } while (++block < count);
}

/* The same on the axes of both. */
C2D_INLINE void c2d_sat_separations(const c2d_pair_frame *pair, bool rough,
                                    c2d_per_edge separations[2], c2d_rotated_normals normals[2]) {
    c2d_sat_on_axes(pair, 0, rough, separations, normals);
    c2d_sat_on_axes(pair, 1, rough, separations, normals);
}

/* Squared distances against the radius: whether one is surely within it, or all surely beyond. */
C2D_INLINE bool c2d_any_within(const c2d_pair_frame *pair, c2d_f8 squares) {
    float inner = pair->radius - pair->error;
    return c2d_f8_below(squares, inner * fabsf(inner)) != 0;
}

C2D_INLINE bool c2d_all_beyond(const c2d_pair_frame *pair, c2d_f8 squares) {
    float outer = pair->radius + pair->error;
    return c2d_f8_above(squares, outer * outer) == C2D_ALL_LANES;
}

#endif
