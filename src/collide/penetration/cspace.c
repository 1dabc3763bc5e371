#include "collide/penetration/cspace.h"

/* Corners are sums of edges, each good to 2^-51 of itself, so those of a small obstacle are within
 * about 2^-49 of its scale. The tolerance leaves room for crossings computed from them. */
#define RELATIVE_TOLERANCE 0x1p-44

/* Sides */

C2D_INLINE c2d_dvec ring_edge(const c2d_edge_ring *ring, uint32_t steps) {
    uint32_t count = ring->count;
    uint32_t from = ring->first + (ring->mirrored ? count - steps : steps);
    from -= from >= count ? count : 0;
    uint32_t to = from + (ring->mirrored ? count - 1 : 1);
    to -= to >= count ? count : 0;
    c2d_dvec edge = c2d_sub(c2d_widen(ring->points[to]), c2d_widen(ring->points[from]));
    return c2d_add(c2d_scale(ring->x_axis, edge.x), c2d_scale(ring->y_axis, edge.y));
}

/* Whether the angle from +x is half a turn or more. */
C2D_INLINE bool is_in_second_half(c2d_dvec v) { return v.y < 0 || (v.y == 0 && v.x < 0); }

static void ring_init(c2d_edge_ring *ring, const c2d_part *part, double sign) {
    *ring = (c2d_edge_ring){.x_axis = c2d_scale(part->frame.x_axis, sign),
                            .y_axis = c2d_scale(part->frame.y_axis, sign),
                            .points = part->points,
                            .count = part->count > 1 ? part->count : 0,
                            .mirrored = part->mirrored};
    bool was_second = ring->count && is_in_second_half(ring_edge(ring, ring->count - 1));
    for (uint32_t steps = 0; steps < ring->count; steps++) {
        bool is_second = is_in_second_half(ring_edge(ring, steps));
        if (was_second && !is_second) {
            ring->first = ring->mirrored && steps ? ring->count - steps : steps;
            return;
        }
        was_second = is_second;
    }
}

/* Negative if u has the lesser angle, and 0 if only rounding could tell them apart. */
C2D_INLINE int compare_angles(c2d_dvec u, c2d_dvec v) {
    int halves = (int)is_in_second_half(u) - (int)is_in_second_half(v);
    if (halves) {
        return halves;
    }
    double turn = c2d_cross(u, v);
    return fabs(turn) <= 0x1p-50 * c2d_dot(u, v) ? 0 : (turn > 0 ? -1 : 1);
}

C2D_INLINE c2d_dvec direction_of(c2d_dvec edge, double *length) {
    if (edge.x == 0 || edge.y == 0) {
        *length = c2d_norm1(edge);
        return (c2d_dvec){c2d_sign(edge.x), c2d_sign(edge.y)};
    }
    *length = c2d_length(edge);
    return (c2d_dvec){edge.x / *length, edge.y / *length};
}

C2D_INLINE c2d_cspace_sides begin_walk(const c2d_cspace_obstacle *obstacle) {
    c2d_cspace_sides walk = {.obstacle = obstacle, .end = obstacle->start};
    walk.edge_a = obstacle->a.count ? ring_edge(&obstacle->a, 0) : walk.edge_a;
    walk.edge_b = obstacle->b.count ? ring_edge(&obstacle->b, 0) : walk.edge_b;
    return walk;
}

/* Merges the two rings by angle. Sets only the side's start, and gives its vector. */
C2D_INLINE bool next_edge(c2d_cspace_sides *walk, c2d_dvec *edge) {
    const c2d_edge_ring *a = &walk->obstacle->a;
    const c2d_edge_ring *b = &walk->obstacle->b;
    bool more_a = walk->done_a < a->count;
    bool more_b = walk->done_b < b->count;
    if (!more_a && !more_b) {
        return false;
    }
    int order = more_a && more_b ? compare_angles(walk->edge_a, walk->edge_b) : (more_a ? -1 : 1);
    *edge = (c2d_dvec){0, 0};
    if (order <= 0) {
        *edge = walk->edge_a;
        walk->edge_a = ++walk->done_a < a->count ? ring_edge(a, walk->done_a) : walk->edge_a;
    }
    if (order >= 0) {
        *edge = c2d_add(*edge, walk->edge_b);
        walk->edge_b = ++walk->done_b < b->count ? ring_edge(b, walk->done_b) : walk->edge_b;
    }
    walk->side.start = walk->end;
    walk->end = c2d_add(walk->end, *edge);
    return true;
}

static bool next_strip_side(c2d_cspace_sides *walk) {
    const c2d_cspace_obstacle *strip = walk->obstacle;
    c2d_dvec along = strip->strip_direction;
    c2d_dvec far = c2d_add_scaled(strip->start, c2d_left(along), strip->strip_width);
    bool second = walk->done_a == 1;
    walk->side = (c2d_cspace_side){.start = second ? far : strip->start,
                                   .direction = second ? c2d_neg(along) : along,
                                   .from = -INFINITY,
                                   .to = INFINITY};
    return walk->done_a++ < 2;
}

C2D_INLINE bool next_side(c2d_cspace_sides *walk) {
    c2d_dvec edge;
    if (walk->obstacle->is_strip) {
        return next_strip_side(walk);
    }
    if (!next_edge(walk, &edge)) {
        return false;
    }
    walk->side.previous = walk->side.direction;
    walk->side.direction = direction_of(edge, &walk->side.to);
    return true;
}

c2d_cspace_sides c2d_cspace_sides_of(const c2d_cspace_obstacle *obstacle) {
    c2d_cspace_sides walk = begin_walk(obstacle);
    const c2d_edge_ring *a = &obstacle->a;
    const c2d_edge_ring *b = &obstacle->b;
    if (a->count || b->count) {
        c2d_dvec last_a = a->count ? ring_edge(a, a->count - 1) : ring_edge(b, b->count - 1);
        c2d_dvec last_b = b->count ? ring_edge(b, b->count - 1) : last_a;
        double length;
        walk.side.direction =
            direction_of(compare_angles(last_a, last_b) > 0 ? last_a : last_b, &length);
    }
    return walk;
}

bool c2d_cspace_next_side(c2d_cspace_sides *walk) { return next_side(walk); }

/* Making one */

static void set_scale(c2d_cspace_obstacle *obstacle, double scale, double error) {
    obstacle->tolerance = RELATIVE_TOLERANCE * scale * (1 + obstacle->side_count / 64.0) + error;
    /* The normals of so small an arc would be noise. */
    if (obstacle->radius < 64 * obstacle->tolerance) {
        obstacle->tolerance += obstacle->radius;
        obstacle->radius = 0;
    }
}

double c2d_height_above_line(const c2d_exact_vec *line, c2d_exact_point point) {
    c2d_exact_vec to_point = c2d_exact_vec_between(line->tail, point);
    c2d_dvec along = line->estimate;
    c2d_dvec offset = c2d_exact_vec_accurate(&to_point);
    double area = c2d_cross(along, offset);
    if (fabs(area) < 0x1p-4 * c2d_norm1(along) * c2d_norm1(offset)) {
        c2d_bigfloat_vec u;
        c2d_bigfloat_vec v;
        c2d_bigfloat exact;
        c2d_exact_vec_value(line, &u);
        c2d_exact_vec_value(&to_point, &v);
        c2d_bigfloat_cross(&exact, &u, &v);
        area = c2d_bigfloat_estimate(&exact);
    }
    return area / c2d_length(along);
}

static void init_strip(c2d_cspace_obstacle *obstacle, const c2d_part *line, const c2d_part *other,
                       double sign) {
    c2d_dvec along = c2d_unit(c2d_part_edge(line, 0));
    c2d_dvec first = c2d_widen(c2d_part_point(other, 0));
    double low = 0;
    double high = 0;
    double size = 0;
    for (uint32_t i = 1; i < other->count && !other->infinite; i++) {
        c2d_dvec corner =
            c2d_frame_turn(&other->frame, c2d_sub(c2d_widen(c2d_part_point(other, i)), first));
        low = c2d_min(low, c2d_cross(along, corner));
        high = c2d_max(high, c2d_cross(along, corner));
        size = c2d_max(size, c2d_norm1(corner));
    }
    c2d_exact_vec edge = c2d_part_exact_edge(line, 0);
    double offset = c2d_height_above_line(&edge, c2d_part_exact_point(other, 0));
    obstacle->a = obstacle->b = (c2d_edge_ring){.count = 0};
    obstacle->strip_direction = c2d_scale(along, sign);
    obstacle->strip_width = high - low;
    obstacle->start = c2d_scale(c2d_left(obstacle->strip_direction), offset + low);
    obstacle->min = (c2d_dvec){-INFINITY, -INFINITY};
    obstacle->max = (c2d_dvec){INFINITY, INFINITY};
    obstacle->side_count = 2;
    set_scale(obstacle, fabs(offset) + size + obstacle->radius, 0);
}

static void init_bounded(c2d_cspace_obstacle *obstacle, const c2d_part *a, const c2d_part *b) {
    ring_init(&obstacle->a, a, -1);
    ring_init(&obstacle->b, b, 1);
    obstacle->start = (c2d_dvec){0, 0};
    obstacle->side_count = 0;
    c2d_dvec min = {0, 0};
    c2d_dvec max = {0, 0};
    c2d_dvec edge;
    for (c2d_cspace_sides walk = begin_walk(obstacle); next_edge(&walk, &edge);) {
        min = (c2d_dvec){c2d_min(min.x, walk.end.x), c2d_min(min.y, walk.end.y)};
        max = (c2d_dvec){c2d_max(max.x, walk.end.x), c2d_max(max.y, walk.end.y)};
        obstacle->side_count++;
    }
    c2d_dvec grown = {obstacle->radius, obstacle->radius};
    min = c2d_sub(min, grown);
    max = c2d_add(max, grown);

    c2d_exact_vec start =
        c2d_exact_vec_between((c2d_exact_point){&a->frame, a->points[obstacle->a.first]},
                              (c2d_exact_point){&b->frame, b->points[obstacle->b.first]});
    double size = c2d_norm1(c2d_sub(max, min));
    bool rough = start.error > 0x1p-42 * size;
    obstacle->start = rough ? c2d_exact_vec_accurate(&start) : start.estimate;
    obstacle->min = c2d_add(min, obstacle->start);
    obstacle->max = c2d_add(max, obstacle->start);
    set_scale(obstacle, size + c2d_norm1(obstacle->start), rough ? 0 : 8 * start.error);
}

/* A core's perimeter if that is less than `limit`, and otherwise 0. */
static double perimeter_below(const c2d_edge_ring *ring, double limit) {
    double perimeter = 0;
    for (uint32_t i = 0; i < ring->count && perimeter < limit; i++) {
        perimeter += c2d_norm1(ring_edge(ring, i));
    }
    return perimeter < limit ? perimeter : 0;
}

/* The sides of a core that is lost in the tolerance would pass for the corners' tangent cones, so
 * such a core counts as a point. */
static void collapse_tiny_cores(c2d_cspace_obstacle *obstacle, const c2d_part *a,
                                const c2d_part *b) {
    double lost_a = perimeter_below(&obstacle->a, 64 * obstacle->tolerance);
    double lost_b = perimeter_below(&obstacle->b, 64 * obstacle->tolerance);
    if (C2D_UNLIKELY(lost_a + lost_b > 0)) {
        c2d_part core_a = *a;
        c2d_part core_b = *b;
        core_a.count = lost_a > 0 ? 1 : a->count;
        core_b.count = lost_b > 0 ? 1 : b->count;
        obstacle->radius = (double)a->radius + b->radius;
        init_bounded(obstacle, &core_a, &core_b);
        obstacle->tolerance += (lost_a + lost_b) / 2;
    }
}

void c2d_cspace_init(c2d_cspace_obstacle *obstacle, const c2d_part *a, const c2d_part *b) {
    obstacle->radius = (double)a->radius + b->radius;
    obstacle->is_strip = a->infinite || b->infinite;
    if (a->infinite) {
        init_strip(obstacle, a, b, 1);
    } else if (b->infinite) {
        init_strip(obstacle, b, a, -1);
    } else {
        init_bounded(obstacle, a, b);
        collapse_tiny_cores(obstacle, a, b);
    }
}

/* Points against one */

C2D_INLINE double height_above(const c2d_cspace_side *side, c2d_dvec point) {
    return c2d_cross(c2d_sub(point, side->start), side->direction);
}

C2D_INLINE double place_along(const c2d_cspace_side *side, c2d_dvec point) {
    return c2d_dot(c2d_sub(point, side->start), side->direction);
}

C2D_INLINE double squared_distance(const c2d_cspace_side *side, c2d_dvec point) {
    double along = place_along(side, point);
    double beyond = along - c2d_clamp(along, side->from, side->to);
    double height = height_above(side, point);
    return beyond * beyond + height * height;
}

double c2d_cspace_depth(const c2d_cspace_obstacle *obstacle, c2d_dvec point) {
    if (obstacle->side_count == 0) {
        return obstacle->radius - c2d_length(c2d_sub(point, obstacle->start));
    }
    double height = -INFINITY;
    double nearest = INFINITY;
    for (c2d_cspace_sides walk = begin_walk(obstacle); next_side(&walk);) {
        height = c2d_max(height, height_above(&walk.side, point));
        nearest = c2d_min(nearest, squared_distance(&walk.side, point));
    }
    bool in_core = height < 0 && (obstacle->side_count > 2 || obstacle->is_strip);
    return obstacle->radius - (in_core ? height : sqrt(nearest));
}

static c2d_cone round_cone(const c2d_cspace_obstacle *obstacle, c2d_dvec point, double tolerance) {
    c2d_dvec outward = c2d_sub(point, obstacle->start);
    double nearest = INFINITY;
    for (c2d_cspace_sides walk = begin_walk(obstacle); next_side(&walk);) {
        const c2d_cspace_side *side = &walk.side;
        double along = place_along(side, point);
        bool abreast = along >= side->from - tolerance && along <= side->to + tolerance;
        if (abreast && height_above(side, point) > obstacle->radius / 2) {
            c2d_dvec normal = c2d_right(side->direction);
            return (c2d_cone){
                .normals = {normal, normal},
                .radius = obstacle->radius,
                .curved = {along <= side->from + tolerance, along >= side->to - tolerance}};
        }
        c2d_dvec from_corner = c2d_sub(point, side->start);
        if (c2d_dot(from_corner, from_corner) < nearest) {
            nearest = c2d_dot(from_corner, from_corner);
            outward = from_corner;
        }
    }
    c2d_dvec normal = c2d_norm1(outward) > 0 ? c2d_unit(outward) : (c2d_dvec){0, -1};
    return (c2d_cone){
        .normals = {normal, normal}, .radius = obstacle->radius, .curved = {true, true}};
}

c2d_cone c2d_cspace_tangent_cone(const c2d_cspace_obstacle *obstacle, c2d_dvec point,
                                 double tolerance) {
    if (obstacle->radius > 0) {
        return round_cone(obstacle, point, tolerance);
    }
    c2d_cone cone = {.normals = {{0, -1}, {0, -1}}};
    cone.thin = obstacle->is_strip ? obstacle->strip_width <= tolerance : obstacle->side_count <= 2;
    cone.ended[0] = cone.ended[1] = cone.thin;
    double nearest = INFINITY;
    for (c2d_cspace_sides walk = c2d_cspace_sides_of(obstacle); next_side(&walk);) {
        const c2d_cspace_side *side = &walk.side;
        c2d_dvec normal = c2d_right(side->direction);
        if (!cone.thin && !obstacle->is_strip &&
            c2d_norm1(c2d_sub(point, side->start)) <= 4 * tolerance) {
            cone.normals[0] = c2d_right(side->previous);
            cone.normals[1] = normal;
            break;
        }
        if (squared_distance(side, point) < nearest) {
            nearest = squared_distance(side, point);
            cone.normals[0] = cone.normals[1] = normal;
            cone.ended[0] = cone.thin && place_along(side, point) <= side->from + tolerance;
            cone.ended[1] = cone.thin && place_along(side, point) >= side->to - tolerance;
        }
    }
    return cone;
}

/* Paths against one */

/* On a circle the parameter is 1 - x / (|x| + |y|) of the normal (x, y), which grows with the angle
 * at a rate that is nowhere near zero. */
c2d_dvec c2d_path_point(const c2d_path *path, double parameter) {
    if (path->radius == 0) {
        return c2d_add_scaled(path->origin, path->along, parameter);
    }
    c2d_dvec normal = c2d_unit((c2d_dvec){1 - parameter, 1 - fabs(1 - parameter)});
    c2d_dvec point = c2d_add_scaled(path->origin, path->normal, path->radius * normal.x);
    return c2d_add_scaled(point, path->along, path->radius * normal.y);
}

double c2d_path_parameter(const c2d_path *path, c2d_dvec normal) {
    c2d_dvec local = {c2d_dot(normal, path->normal), c2d_dot(normal, path->along)};
    double parameter = 1 - local.x / c2d_norm1(local);
    return local.y < 0 ? -parameter : parameter;
}

/* Where a circular path, moving toward `direction`, is at the given angle from it. */
static double rising_parameter(const c2d_path *path, c2d_dvec direction, double cosine,
                               double sine) {
    double sideways = c2d_cross(path->normal, path->along) > 0 ? -sine : sine;
    return c2d_path_parameter(
        path, c2d_add_scaled(c2d_scale(direction, cosine), c2d_left(direction), sideways));
}

/* Where the path passes outward over the line `height` above a side. */
static double line_exit(const c2d_cspace_side *side, double height, const c2d_path *path) {
    c2d_dvec normal = c2d_right(side->direction);
    double gap = height - height_above(side, path->origin);
    if (path->radius == 0) {
        double rate = c2d_dot(normal, path->along);
        return rate > 0 ? gap / rate : INFINITY;
    }
    double cosine = gap / path->radius;
    return fabs(cosine) < 1
               ? rising_parameter(path, normal, cosine, sqrt((1 - cosine) * (1 + cosine)))
               : INFINITY;
}

static double circle_exit(c2d_dvec centre, double radius, const c2d_path *path) {
    c2d_dvec offset = c2d_sub(path->origin, centre);
    if (path->radius == 0) {
        double miss = c2d_dot(offset, path->normal);
        return fabs(miss) < radius
                   ? sqrt((radius - miss) * (radius + miss)) - c2d_dot(offset, path->along)
                   : INFINITY;
    }
    /* Heron's formula keeps the sine accurate when the triangle of centres and crossing is thin. */
    double apart = c2d_length(offset);
    double sum = apart + path->radius;
    double difference = apart - path->radius;
    if (apart == 0 || radius <= fabs(difference) || radius >= sum) {
        return INFINITY;
    }
    double sine =
        sqrt((radius - difference) * (radius + difference)) * sqrt((sum - radius) * (sum + radius));
    double cosine = (radius - apart) * (radius + apart) - path->radius * path->radius;
    return rising_parameter(path, c2d_unit(offset), cosine, sine);
}

/* A path is outside once it passes any side's line, so only the arcs need clipping. */
double c2d_cspace_exit(const c2d_cspace_obstacle *obstacle, double growth, const c2d_path *path,
                       double after) {
    double radius = obstacle->radius + growth;
    bool has_arcs = obstacle->radius > 0 && !obstacle->is_strip;
    double first = INFINITY;
    if (obstacle->side_count == 0) {
        double exit = circle_exit(obstacle->start, radius, path);
        return exit > after ? exit : first;
    }
    for (c2d_cspace_sides walk = c2d_cspace_sides_of(obstacle); next_side(&walk);) {
        const c2d_cspace_side *side = &walk.side;
        double exit = line_exit(side, radius, path);
        first = exit > after ? c2d_min(first, exit) : first;
        exit = has_arcs ? circle_exit(side->start, radius, path) : INFINITY;
        if (exit > after && exit < first) {
            c2d_dvec outward = c2d_sub(c2d_path_point(path, exit), side->start);
            bool on_arc = c2d_dot(outward, side->previous) >= -obstacle->tolerance &&
                          c2d_dot(outward, side->direction) <= obstacle->tolerance;
            first = on_arc ? exit : first;
        }
    }
    return first;
}

/* Back to the parts */

/* The vertex or the edge of a part that is furthest along a unit direction. */
static c2d_feature support_feature(const c2d_part *part, c2d_dvec direction) {
    c2d_dvec local = {c2d_dot(direction, part->frame.x_axis),
                      c2d_dot(direction, part->frame.y_axis)};
    c2d_dvec first = c2d_widen(c2d_part_point(part, 0));
    uint32_t best = 0;
    double best_height = 0;
    for (uint32_t i = 1; i < part->count; i++) {
        double height = c2d_dot(local, c2d_sub(c2d_widen(c2d_part_point(part, i)), first));
        best = height > best_height ? i : best;
        best_height = c2d_max(height, best_height);
    }
    uint32_t edges[2] = {best, c2d_part_previous(part, best)};
    for (int i = 0; i < 2 && part->count > 1; i++) {
        c2d_dvec edge = c2d_part_edge(part, edges[i]);
        double facing = c2d_cross(direction, edge);
        if (facing > 0 && (part->infinite || fabs(c2d_dot(direction, edge)) <= 0x1p-30 * facing)) {
            return (c2d_feature){edges[i], true};
        }
    }
    return (c2d_feature){best, false};
}

c2d_axis c2d_axis_along(const c2d_part *a, const c2d_part *b, c2d_dvec normal) {
    return (c2d_axis){C2D_TOUCHING, normal, 0, support_feature(a, normal),
                      support_feature(b, c2d_neg(normal))};
}
