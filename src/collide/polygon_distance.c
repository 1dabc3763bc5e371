/* The distance between convex polygons or segments. SAT tells whether the cores meet; if they do
 * not, the closest features are a vertex of one and an edge of the other. */
#include "collide/kernels.h"
#include "collide/simd/features.h"
#include "collide/simd/result.h"

C2D_INLINE void write_shared_vertex(const c2d_pair_frame *pair, uint32_t which, uint32_t vertex,
                                    c2d_nearest *out) {
    c2d_f4 arm = c2d_xy_rotate(c2d_xy_repeat(pair->rotation, which),
                               c2d_xy_splat(c2d_lane_start(pair, which, vertex)));
    c2d_write_nearest(out, c2d_pair_world_points(pair, which, arm));
}

/* Whether a shape's leading vertex is surely inside the other's core. If so, it is written. */
C2D_INLINE bool write_inner_support(const c2d_pair_frame *pair, uint32_t which, c2d_nearest *out) {
    uint32_t vertex = c2d_support_toward_other(pair, which).lane;
    bool inside = c2d_vertex_is_inside(pair, which, vertex);
    if (inside && out) {
        write_shared_vertex(pair, which, vertex, out);
    }
    return inside;
}

/* Writes a vertex of one shape that is surely inside the other's core, if there is one. */
C2D_INLINE bool write_inner_vertex(const c2d_pair_frame *pair, uint32_t which, c2d_nearest *out) {
    c2d_f4 rotation = c2d_xy_repeat(c2d_relative_rotation(pair), 1 - which);
    c2d_vec2 centre = c2d_xy_get(c2d_other_centre(pair), 1 - which);
    c2d_f8 c = c2d_f8_splat(c2d_f4_lane(rotation, 0));
    c2d_f8 s = c2d_f8_splat(c2d_f4_lane(rotation, 1));
    for (uint32_t block = 0; block < c2d_edge_block_count(pair, which); block++) {
        const c2d_edge_block *own = c2d_convex_edges(pair->shapes[which]) + block;
        c2d_f8 x = c2d_f8_add(c2d_f8_cross(c, s, c2d_f8_load(own->y), c2d_f8_load(own->x)),
                              c2d_f8_splat(centre.x));
        c2d_f8 y = c2d_f8_add(c2d_f8_dot(c, s, c2d_f8_load(own->y), c2d_f8_load(own->x)),
                              c2d_f8_splat(centre.y));
        c2d_f8 outside = c2d_f8_splat(-FLT_MAX);
        for (uint32_t i = 0; i < 4 * c2d_vertex_quads(pair, 1 - which); i++) {
            c2d_vec2 start = c2d_lane_start(pair, 1 - which, i);
            c2d_vec2 normal = c2d_lane_normal(pair, 1 - which, i);
            outside = c2d_f8_max(outside, c2d_f8_dot(c2d_f8_splat(normal.x), c2d_f8_splat(normal.y),
                                                     c2d_f8_sub(x, c2d_f8_splat(start.x)),
                                                     c2d_f8_sub(y, c2d_f8_splat(start.y))));
        }
        uint32_t inside = c2d_f8_below(outside, -pair->error);
        if (inside != 0) {
            write_shared_vertex(pair, which, 8 * block + c2d_lowest_bit(inside), out);
            return true;
        }
    }
    return false;
}

/* The nearest points, from an edge of one shape and a vertex of the other. Where the radii overlap,
 * both are the same point. */
C2D_INLINE void write_nearest_pair(const c2d_pair_frame *pair, c2d_edge_choice edge,
                                   uint32_t vertex, float distance, c2d_nearest *out) {
    uint32_t which = edge.which;
    c2d_f4 arm = c2d_xy_rotate(c2d_xy_repeat(pair->rotation, 1 - which),
                               c2d_xy_splat(c2d_lane_start(pair, 1 - which, vertex)));
    c2d_vec2 start = c2d_lane_start(pair, which, edge.lane);
    c2d_vec2 normal = c2d_lane_normal(pair, which, edge.lane);
    c2d_f4 side = c2d_xy_rotate(c2d_xy_repeat(pair->rotation, which),
                                c2d_f4_set(start.x, start.y, -normal.y, normal.x));
    c2d_f4 along = c2d_f4_high_halves(side, side);
    c2d_f4 back = c2d_f4_sub(c2d_f4_low_halves(side, side),
                             c2d_f4_add(c2d_xy_repeat(pair->between, which), arm));
    float tangential = -c2d_f4_lane(c2d_xy_sum(c2d_f4_mul(back, along)), 0);
    back = c2d_f4_add(
        back,
        c2d_xy_scale(along, c2d_clampf(tangential, 0, c2d_lane_length(pair, which, edge.lane))));

    float ways[2];
    ways[which] = c2d_positive_part(1 - pair->shapes[which]->radius / distance);
    ways[1 - which] = c2d_minf(pair->shapes[1 - which]->radius / distance, ways[which]);
    c2d_f4 offsets =
        c2d_f4_add(arm, c2d_f4_mul(back, c2d_f4_set(ways[0], ways[0], ways[1], ways[1])));
    c2d_write_nearest(out, c2d_pair_world_points(pair, 1 - which, offsets));
}

/* An edge of one core, a vertex of the other, and the distance between them. */
typedef struct closest_pair {
    c2d_edge_choice edge;
    uint32_t vertex;
    float distance;
} closest_pair;

C2D_INLINE closest_pair closest_pair_of_all(const c2d_pair_frame *pair) {
    c2d_per_edge closeness[2];
    c2d_closest_vertices(pair, closeness);
    float best = c2d_f8_greatest(c2d_both_max(closeness));
    return (closest_pair){c2d_choose_edge(closeness),
                          c2d_bits_of_float(best) & c2d_vertex_index_mask(pair), sqrtf(-best)};
}

/* But for rounding, the nearest approach is to the edge with the greatest gap. It is taken if the
 * cores' gap in its direction is as wide, to within the error. */
C2D_INLINE bool closest_pair_on_edge(const c2d_pair_frame *pair, c2d_edge_choice edge,
                                     closest_pair *found) {
    uint32_t other = 1 - edge.which;
    c2d_vec2 normal = c2d_lane_normal(pair, edge.which, edge.lane);
    c2d_vec2 start = c2d_lane_start(pair, edge.which, edge.lane);
    c2d_vec2 centre = c2d_xy_get(c2d_other_centre(pair), edge.which);
    c2d_vec2 arm = {centre.x - start.x, centre.y - start.y};
    c2d_vec2 rotated = c2d_xy_get(c2d_normal_in_other_axes(pair, edge), 0);
    c2d_per_edge separations;
    c2d_project_own(pair, other, rotated, false, &separations);
    c2d_per_edge beyond;
    c2d_project_own(pair, other, (c2d_vec2){-rotated.y, rotated.x}, false, &beyond);
    c2d_per_edge closeness;
    closeness.count = separations.count;
    uint32_t block = 0;
    do {
        c2d_f8 *separation = &separations.blocks[block];
        c2d_f8 *past = &beyond.blocks[block];
        *separation = c2d_f8_add(*separation, c2d_f8_splat(c2d_dotf(normal, arm)));
        *past = c2d_edges_beyond(c2d_f8_add(*past, c2d_f8_splat(c2d_crossf(normal, arm))),
                                 c2d_f8_splat(c2d_lane_length(pair, edge.which, edge.lane)));
        closeness.blocks[block] =
            c2d_f8_sub(c2d_f8_splat(0), c2d_f8_dot(*separation, *past, *separation, *past));
    } while (++block < closeness.count);
    c2d_argmax nearest = c2d_per_edge_argmax(&closeness);
    *found = (closest_pair){edge, nearest.lane, sqrtf(-nearest.value)};

    c2d_f4 offset = c2d_xy_splat((c2d_vec2){c2d_per_edge_get(&separations, found->vertex),
                                            c2d_per_edge_get(&beyond, found->vertex)});
    c2d_f4 ways = c2d_xy_rotate(c2d_f4_set(normal.x, normal.y, -rotated.x, -rotated.y), offset);
    float gap = c2d_dotf(c2d_xy_get(ways, 0), centre) -
                c2d_support_vertex(pair, edge.which, c2d_xy_get(ways, 0)).value -
                c2d_support_vertex(pair, other, c2d_xy_get(ways, 1)).value;
    return gap > (found->distance - pair->error) * found->distance &&
           fabsf(found->distance - pair->radius) > 3 * pair->error;
}

/* False if unsure. Cores that only cross have no vertex to give as their shared point. */
C2D_INLINE bool polygons_distance(const c2d_pair_frame *pair, float *distance, c2d_nearest *out) {
    *distance = 0;
    if (pair->wide && c2d_pair_is_precise(pair) &&
        (write_inner_support(pair, 0, out) || write_inner_support(pair, 1, out))) {
        return true;
    }
    c2d_per_edge separations[2];
    c2d_sat_separations(pair, false, separations, NULL);
    c2d_filter_result cores = c2d_filter_separations(pair, c2d_both_max(separations));
    if (C2D_UNLIKELY(!cores.sure || !c2d_pair_is_precise(pair))) {
        return false;
    }
    if (cores.hit) {
        return !out || write_inner_vertex(pair, 0, out) || write_inner_vertex(pair, 1, out);
    }
    closest_pair found;
    if (!pair->wide || !closest_pair_on_edge(pair, c2d_choose_edge(separations), &found)) {
        found = closest_pair_of_all(pair);
    }
    bool sure = c2d_filter_separation(pair, found.distance - pair->radius).sure;
    *distance = c2d_positive_part(found.distance - pair->radius);
    if (out && sure) {
        write_nearest_pair(pair, found.edge, found.vertex, found.distance, out);
    }
    return sure;
}

float c2d_distance_polygons(C2D_PAIR_PARAMETERS, c2d_nearest *out) {
    c2d_prefetch_edges(&a->convex);
    c2d_prefetch_edges(&b->convex);
    c2d_pair_frame pair;
    float distance;
    bool sure =
        c2d_open_pair(&pair, a, pa, b, pb, C2D_NARROW) && polygons_distance(&pair, &distance, out);
    return C2D_LIKELY(sure) ? distance : c2d_distance_resting(a, pa, b, pb, out);
}

float c2d_distance_large(C2D_PAIR_PARAMETERS, c2d_nearest *out) {
    c2d_pair_frame pair;
    float distance;
    bool sure =
        c2d_open_pair(&pair, a, pa, b, pb, C2D_WIDE) && polygons_distance(&pair, &distance, out);
    return C2D_LIKELY(sure) ? distance : c2d_distance_resting(a, pa, b, pb, out);
}
