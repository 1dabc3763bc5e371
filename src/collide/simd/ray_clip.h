/* What rays and sweeps share: a moving point clipped against a circle, or against a polygon's edges
 * moved out by a radius (Cyrus-Beck, eight edges at once). Floats choose the feature that is hit.
 * A grazing path magnifies their error beyond what results allow, so doubles find the time. */
#ifndef C2D_COLLIDE_SIMD_RAY_CLIP_H
#define C2D_COLLIDE_SIMD_RAY_CLIP_H

#include "collide/simd/edges.h"
#include "collide/simd/result.h"

typedef struct c2d_point_cast {
    c2d_filter_result result;
    bool started;
    double fraction;
    c2d_dvec normal; /* the target's */
} c2d_point_cast;

/* `centre` is measured from the path's start, and `size` bounds the terms that it was summed from.
 * The path's line and both its ends must be 2^23 errors from the circle, which leaves the half
 * chord and the normal good to 2^-23. */
C2D_INLINE c2d_point_cast c2d_cast_point_at_circle(c2d_dvec centre, double radius, c2d_dvec motion,
                                                   double size) {
    double margin = 0x1p-26 * (size + radius + c2d_norm1(motion));
    double band = margin * (2 * radius + margin);
    double path = c2d_dot(motion, motion);
    double ahead = c2d_dot(motion, centre);
    double aside = c2d_cross(motion, centre);
    double chord = radius * radius * path - aside * aside;
    double at_start = c2d_dot(centre, centre) - radius * radius;
    c2d_dvec rest = c2d_sub(centre, motion);
    double at_end = c2d_dot(rest, rest) - radius * radius;

    c2d_point_cast cast = {.started = at_start < 0};
    cast.result.sure = c2d_min(fabs(at_start), fabs(at_end)) > band && fabs(chord) > band * path;
    cast.result.hit =
        c2d_max(-c2d_min(at_start, at_end), c2d_min(chord, c2d_min(ahead, path - ahead))) > 0;
    if (cast.result.hit && !cast.started) {
        cast.fraction = (ahead - sqrt(chord)) / path;
        cast.normal = c2d_scale(c2d_sub(c2d_scale(motion, cast.fraction), centre), 1 / radius);
    }
    return cast;
}

/* A point's path, in doubles, from the position of the pose of the shape that it is cast at. */
typedef struct c2d_point_path {
    c2d_dvec start, motion;
} c2d_point_path;

/* When a path comes within a radius of the line of an edge. */
typedef struct c2d_edge_impact {
    double time;
    bool is_sure; /* it is then beside the edge, and it goes on in, each by more than the error */
} c2d_edge_impact;

C2D_INLINE c2d_edge_impact c2d_time_edge_impact(const c2d_pair_frame *pair, uint32_t which,
                                                uint32_t lane, c2d_point_path path, double radius) {
    c2d_dvec start = c2d_lane_exact_start(pair, which, lane);
    c2d_dvec edge =
        c2d_pair_rotate(pair, which, c2d_sub(c2d_lane_exact_end(pair, which, lane), start));
    c2d_dvec to_start = c2d_sub(c2d_pair_rotate(pair, which, start), path.start);
    double gap = c2d_cross(edge, to_start);
    if (radius > 0) {
        gap -= radius * c2d_length(edge);
    }
    double approach = c2d_cross(edge, path.motion);
    double time = gap / approach;
    double foot = time * c2d_dot(edge, path.motion) - c2d_dot(edge, to_start);
    double least = c2d_min(c2d_min(gap, approach - gap), c2d_min(foot, c2d_dot(edge, edge) - foot));
    return (c2d_edge_impact){time, least > pair->error * c2d_norm1(edge)};
}

/* A path against eight edges, in their frame. */
typedef struct c2d_ray_edges {
    c2d_f8 at_start, at_end; /* how far outside each edge's line its ends are */
    c2d_f8 rate;             /* their difference */
    c2d_f8 aside;            /* how far left of it each edge starts, times its length */
} c2d_ray_edges;

C2D_INLINE c2d_ray_edges c2d_ray_edges_of(const c2d_convex *convex, uint32_t block, c2d_vec2 start,
                                          c2d_vec2 motion) {
    const c2d_edge_block *lanes = c2d_convex_edges(convex) + block;
    c2d_f8 dx = c2d_f8_splat(motion.x);
    c2d_f8 dy = c2d_f8_splat(motion.y);
    c2d_edges edges = c2d_edges_from(convex, block, start);
    c2d_f8 rate = c2d_f8_dot(edges.nx, edges.ny, dx, dy);
    c2d_f8 x = c2d_f8_sub(c2d_f8_splat(start.x), c2d_f8_load(lanes->x));
    c2d_f8 y = c2d_f8_sub(c2d_f8_splat(start.y), c2d_f8_load(lanes->y));
    return (c2d_ray_edges){edges.separation, c2d_f8_add(edges.separation, rate), rate,
                           c2d_f8_cross(x, y, dx, dy)};
}

/* The sets of lanes that surely meet each test, for a polygon grown by the pair's radius. Its
 * outline runs along each edge moved out by the radius, and round each vertex. */
typedef struct c2d_ray_clip {
    uint32_t starts_left, starts_right, ends_left, ends_right; /* of the path's line */
    uint32_t closing, opening; /* the path runs in through the edge's line, or out */
    uint32_t crossed;          /* it starts outside the moved line and ends inside */
    bool misses;
} c2d_ray_clip;

C2D_INLINE c2d_ray_clip c2d_clip_ray(const c2d_pair_frame *pair, uint32_t which, c2d_vec2 start,
                                     c2d_vec2 motion) {
    float margin = pair->error * (fabsf(motion.x) + fabsf(motion.y) + C2D_LEAST_LENGTH);
    float length = sqrtf(c2d_dotf(motion, motion) + C2D_LEAST_LENGTH * C2D_LEAST_LENGTH);
    float clear = pair->radius * length + margin;
    uint32_t all_left = C2D_ALL_LANES;
    uint32_t all_right = C2D_ALL_LANES;
    c2d_ray_clip p = {0};
    for (uint32_t block = 0; block < c2d_edge_block_count(pair, which); block++) {
        const c2d_edge_block *lanes = c2d_convex_edges(pair->shapes[which]) + block;
        c2d_ray_edges c = c2d_ray_edges_of(pair->shapes[which], block, start, motion);
        c2d_f8 lift = c2d_f8_cross(c2d_f8_splat(pair->radius * motion.x),
                                   c2d_f8_splat(pair->radius * motion.y), c2d_f8_load(lanes->nx),
                                   c2d_f8_load(lanes->ny));
        c2d_f8 from = c2d_f8_add(c.aside, lift);
        c2d_f8 to =
            c2d_f8_add(from, c2d_f8_mul(c.rate, c2d_edge_lengths(pair->shapes[which], block)));
        p.starts_left |= c2d_f8_above(from, margin) << 8 * block;
        p.starts_right |= c2d_f8_below(from, -margin) << 8 * block;
        p.ends_left |= c2d_f8_above(to, 2 * margin) << 8 * block;
        p.ends_right |= c2d_f8_below(to, -2 * margin) << 8 * block;
        p.closing |= c2d_f8_below(c.rate, -pair->error) << 8 * block;
        p.opening |= c2d_f8_above(c.rate, pair->error) << 8 * block;
        p.crossed |= (c2d_f8_above(c.at_start, pair->radius + pair->error) &
                      c2d_f8_below(c.at_end, pair->radius - pair->error))
                     << 8 * block;
        p.misses |= c2d_f8_above(c2d_f8_min(c.at_start, c.at_end), pair->radius + pair->error) != 0;
        all_left &= c2d_f8_above(c.aside, clear);
        all_right &= c2d_f8_below(c.aside, -clear);
    }
    p.misses |= (all_left == C2D_ALL_LANES) | (all_right == C2D_ALL_LANES);
    return p;
}

/* The lanes that follow those of a set, round the shape. */
C2D_INLINE uint32_t c2d_lanes_after(uint32_t live, uint32_t lanes) {
    uint32_t last = live & ~(live >> 1);
    return (lanes << 1 | ((lanes & last) != 0)) & live;
}

/* The vertices round which the path's line enters. If it passes every edge on one side, it can
 * still clip the arc round the vertex that is nearest to it. */
C2D_INLINE uint32_t c2d_entered_vertices(uint32_t live, const c2d_ray_clip *p) {
    if ((p->starts_left & p->ends_left & live) == live) {
        return c2d_lanes_after(live, p->closing) & p->opening;
    }
    if ((p->starts_right & p->ends_right & live) == live) {
        return c2d_lanes_after(live, p->opening) & p->closing;
    }
    return c2d_lanes_after(live, p->ends_left) & p->starts_right;
}

/* A path that starts outside a polygon grown by `radius`, given in floats in the polygon's frame
 * and again in doubles. `size` bounds the terms of the second. */
C2D_INLINE c2d_point_cast c2d_cast_point_at_rounded(const c2d_pair_frame *pair, uint32_t which,
                                                    c2d_f4 local, c2d_point_path path,
                                                    double radius, double size) {
    c2d_ray_clip p = c2d_clip_ray(pair, which, c2d_xy_get(local, 0), c2d_xy_get(local, 1));
    if (p.misses) {
        return (c2d_point_cast){.result = {true, false}};
    }
    uint32_t live = c2d_live_lanes(pair, which);
    uint32_t edges = p.starts_left & p.ends_right & p.crossed & live;
    if (edges != 0) {
        uint32_t lane = c2d_lowest_bit(edges);
        return (c2d_point_cast){
            {c2d_pair_is_precise(pair), true},
            false,
            c2d_time_edge_impact(pair, which, lane, path, radius).time,
            c2d_pair_rotate(pair, which, c2d_widen(c2d_lane_normal(pair, which, lane)))};
    }
    uint32_t vertices = c2d_entered_vertices(live, &p);
    if (vertices == 0) {
        return (c2d_point_cast){.result = {false, false}};
    }
    c2d_dvec centre = c2d_sub(
        c2d_pair_rotate(pair, which, c2d_lane_exact_start(pair, which, c2d_lowest_bit(vertices))),
        path.start);
    c2d_point_cast cast = c2d_cast_point_at_circle(centre, radius, path.motion, size);
    /* A start that is past the entry may be anywhere in the polygon. */
    cast.result.sure &= !cast.started && c2d_dot(centre, path.motion) > 0;
    return cast;
}

/* Completes a pair for a sweep. Its error also covers the doubles that time a remote shape. */
C2D_INLINE bool c2d_pair_set_motion(c2d_pair_frame *pair, c2d_vec2 motion) {
    if (!c2d_f4_all(c2d_lanes_in_range(c2d_xy_splat(motion))) ||
        !c2d_pair_set_centres(pair, fabsf(motion.x) + fabsf(motion.y))) {
        return false;
    }
    if ((pair->shapes[0]->centre_offset | pair->shapes[1]->centre_offset) == C2D_REMOTE) {
        pair->error += 0x1p-30F * c2d_pair_magnitude(pair);
    }
    return true;
}

/* The other shape's motion in each shape's frame. */
C2D_INLINE c2d_f4 c2d_local_motions(const c2d_pair_frame *pair, c2d_vec2 motion) {
    return c2d_xy_unrotate(pair->rotation,
                           c2d_f4_xor(c2d_xy_splat(motion), c2d_f4_set(-0.0F, -0.0F, 0, 0)));
}

/* The path of a point of one shape, as the other sees it. */
C2D_INLINE c2d_point_path c2d_point_path_of(const c2d_pair_frame *pair, uint32_t which,
                                            c2d_dvec point, c2d_vec2 motion) {
    c2d_dvec apart = c2d_sub(c2d_pair_position(pair, which), c2d_pair_position(pair, 1 - which));
    return (c2d_point_path){c2d_add(c2d_pair_rotate(pair, which, point), apart),
                            c2d_scale(c2d_widen(motion), 1 - 2 * (int)which)};
}

#endif
