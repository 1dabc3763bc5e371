#include "collide/penetration/cspace.h"

#include "convex/support.h"

/* Sides */

C2D_INLINE c2d_dvec direction_of(c2d_dvec edge) {
    return edge.x == 0 || edge.y == 0 ? (c2d_dvec){c2d_sign(edge.x), c2d_sign(edge.y)}
                                      : c2d_unit(edge);
}

static const c2d_part *with_points(const c2d_cspace_obstacle *obstacle, const c2d_part *part,
                                   c2d_part *storage) {
    if (part->points) {
        return part;
    }
    *storage = *part;
    storage->points = obstacle->large.copied;
    return storage;
}

/* The merge may have estimated its first corner less well than `start`. */
static void start_merge(c2d_cspace_merge *merge, const c2d_cspace_obstacle *obstacle) {
    merge->edges = (c2d_minkowski){0};
    c2d_minkowski_start(&merge->edges, with_points(obstacle, &obstacle->large.a, &merge->small),
                        with_points(obstacle, &obstacle->large.b, &merge->small));
    merge->edges.side.end.at = obstacle->start;
}

static c2d_dvec step_merge(c2d_minkowski *merge) {
    c2d_minkowski_step(merge);
    return direction_of(merge->side.direction);
}

C2D_INLINE bool has_stored_sides(const c2d_cspace_obstacle *obstacle) {
    return C2D_LIKELY(obstacle->side_count <= C2D_STORED_SIDES);
}

C2D_INLINE void set_extent(c2d_cspace_side *side, c2d_dvec end, bool is_strip) {
    double length = c2d_max(c2d_dot(c2d_sub(end, side->start), side->direction), 0);
    side->from = is_strip ? -INFINITY : 0;
    side->to = is_strip ? INFINITY : length;
}

C2D_INLINE c2d_cspace_side stored_side(const c2d_cspace_obstacle *obstacle, uint32_t i) {
    uint32_t count = obstacle->side_count;
    c2d_cspace_side side = {.start = obstacle->sides[i].start,
                            .direction = obstacle->sides[i].direction,
                            .previous = obstacle->sides[(i ? i : count) - 1].direction};
    set_extent(&side, obstacle->sides[i + 1 < count ? i + 1 : 0].start, obstacle->is_strip);
    return side;
}

/* Side i. For a large obstacle the calls must come in order from 0, with one `merge` and `side`. */
C2D_INLINE bool read_side(const c2d_cspace_obstacle *obstacle, uint32_t i, c2d_cspace_merge *merge,
                          c2d_cspace_side *side) {
    if (i >= obstacle->side_count) {
        return false;
    }
    if (has_stored_sides(obstacle)) {
        *side = stored_side(obstacle, i);
        return true;
    }
    if (i == 0) {
        start_merge(merge, obstacle);
    }
    side->previous = i ? side->direction : obstacle->large.last_direction;
    side->direction = step_merge(&merge->edges);
    side->start = merge->edges.side.start.at;
    set_extent(side, merge->edges.side.end.at, false);
    return true;
}

bool c2d_cspace_next_side(c2d_cspace_sides *sides) {
    return read_side(sides->obstacle, sides->done++, &sides->merge, &sides->side);
}

/* Making one */

static void set_scale(c2d_cspace_obstacle *obstacle, double scale, double error) {
    obstacle->tolerance = C2D_CSPACE_TOLERANCE * scale * (1 + obstacle->side_count / 64.0) + error;
    if (obstacle->radius < C2D_LEAST_SIZE * obstacle->tolerance) {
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
    along = c2d_scale(along, sign);
    obstacle->start = c2d_scale(c2d_left(along), offset + low);
    obstacle->sides[0].start = obstacle->start;
    obstacle->sides[0].direction = along;
    obstacle->sides[1].start = c2d_add_scaled(obstacle->start, c2d_left(along), high - low);
    obstacle->sides[1].direction = c2d_neg(along);
    obstacle->min = (c2d_dvec){-INFINITY, -INFINITY};
    obstacle->max = (c2d_dvec){INFINITY, INFINITY};
    obstacle->side_count = 2;
    set_scale(obstacle, fabs(offset) + size + obstacle->radius, 0);
}

static void keep_parts(c2d_cspace_obstacle *obstacle, const c2d_part *a, const c2d_part *b) {
    obstacle->large.a = *a;
    obstacle->large.b = *b;
    c2d_part *lesser = a->count < b->count ? &obstacle->large.a : &obstacle->large.b;
    memset(obstacle->large.copied, 0, sizeof obstacle->large.copied);
    if (lesser->count <= C2D_COPIED_POINTS) {
        memcpy(obstacle->large.copied, lesser->points, lesser->count * sizeof *lesser->points);
        lesser->points = NULL;
    }
}

/* Corners are summed from zero and then moved, so that their rounding follows the core's size. */
static void init_bounded(c2d_cspace_obstacle *obstacle, const c2d_part *a, const c2d_part *b) {
    c2d_minkowski merge;
    c2d_minkowski_start(&merge, a, b);
    const c2d_side first = merge.side;
    merge.side.end.at = (c2d_dvec){0, 0};
    c2d_dvec min = {0, 0};
    c2d_dvec max = {0, 0};
    uint32_t count = 0;
    for (; c2d_minkowski_step(&merge); count++) {
        c2d_dvec corner = merge.side.start.at;
        min = (c2d_dvec){c2d_min(min.x, corner.x), c2d_min(min.y, corner.y)};
        max = (c2d_dvec){c2d_max(max.x, corner.x), c2d_max(max.y, corner.y)};
        if (count < C2D_STORED_SIDES) {
            obstacle->sides[count].start = corner;
            obstacle->sides[count].direction = direction_of(merge.side.direction);
        }
    }
    c2d_dvec grown = {obstacle->radius, obstacle->radius};
    min = c2d_sub(min, grown);
    max = c2d_add(max, grown);
    double scale = c2d_norm1(c2d_sub(max, min)) + c2d_norm1(first.end.at);
    bool rough = first.error > 0x1p-42 * scale;
    obstacle->start = first.end.at;
    if (rough) {
        c2d_exact_vec start = c2d_corner_vector(&merge, &first.end, (c2d_vec2){0, 0});
        obstacle->start = c2d_exact_vec_accurate(&start);
        scale = c2d_norm1(c2d_sub(max, min)) + c2d_norm1(obstacle->start);
    }
    obstacle->min = c2d_add(min, obstacle->start);
    obstacle->max = c2d_add(max, obstacle->start);
    obstacle->side_count = count;
    if (count > C2D_STORED_SIDES) {
        keep_parts(obstacle, a, b);
        obstacle->large.last_direction = direction_of(merge.side.direction);
    } else {
        for (uint32_t i = 0; i < count; i++) {
            obstacle->sides[i].start = c2d_add(obstacle->sides[i].start, obstacle->start);
        }
    }
    set_scale(obstacle, scale, rough ? 0 : 8 * first.error);
}

/* A core's perimeter if that is less than `limit`, and otherwise 0. */
C2D_INLINE double perimeter_below(const c2d_part *part, double limit) {
    double perimeter = 0;
    for (uint32_t i = 0; i < part->count && perimeter < limit; i++) {
        perimeter += c2d_norm1(c2d_part_edge(part, i));
    }
    return perimeter < limit ? perimeter : 0;
}

/* The sides of a core that is lost in the tolerance would pass for the corners' tangent cones, so
 * such a core counts as a point. */
static void collapse_tiny_cores(c2d_cspace_obstacle *obstacle, const c2d_part *a,
                                const c2d_part *b) {
    double lost_a = perimeter_below(a, C2D_LEAST_SIZE * obstacle->tolerance);
    double lost_b = perimeter_below(b, C2D_LEAST_SIZE * obstacle->tolerance);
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

void c2d_cspace_init_disc(c2d_cspace_obstacle *obstacle, double radius) {
    *obstacle = (c2d_cspace_obstacle){.min = {-radius, -radius},
                                      .max = {radius, radius},
                                      .radius = radius,
                                      .tolerance = C2D_CSPACE_TOLERANCE * 4 * radius};
}

/* It is a strip whose other side is beyond any translation. */
void c2d_cspace_init_half_plane(c2d_cspace_obstacle *obstacle, c2d_dvec direction) {
    *obstacle = (c2d_cspace_obstacle){
        .min = {-INFINITY, -INFINITY},
        .max = {INFINITY, INFINITY},
        .side_count = 2,
        .is_strip = true,
        .sides = {{{0, 0}, direction},
                  {c2d_scale(c2d_left(direction), 0x1p100), c2d_neg(direction)}}};
}

static bool is_same_point(c2d_dvec p, c2d_dvec q) { return p.x == q.x && p.y == q.y; }

static bool is_same_core(const c2d_part *p, const c2d_part *q) {
    return p->points == q->points && is_same_point(p->frame.x_axis, q->frame.x_axis) &&
           is_same_point(p->frame.y_axis, q->frame.y_axis);
}

bool c2d_cspace_equal(const c2d_cspace_obstacle *p, const c2d_cspace_obstacle *q) {
    if (!is_same_point(p->start, q->start) || p->radius != q->radius ||
        p->side_count != q->side_count || p->is_strip != q->is_strip) {
        return false;
    }
    if (!has_stored_sides(p)) {
        return is_same_core(&p->large.a, &q->large.a) && is_same_core(&p->large.b, &q->large.b) &&
               memcmp(p->large.copied, q->large.copied, sizeof p->large.copied) == 0;
    }
    return memcmp(p->sides, q->sides, p->side_count * sizeof *p->sides) == 0;
}

/* Points against one */

C2D_INLINE double height_above(const c2d_cspace_side *side, c2d_dvec point) {
    return c2d_cross(c2d_sub(point, side->start), side->direction);
}

C2D_INLINE double distance_along(const c2d_cspace_side *side, c2d_dvec point) {
    return c2d_dot(c2d_sub(point, side->start), side->direction);
}

C2D_INLINE double squared_distance(const c2d_cspace_side *side, c2d_dvec point) {
    double along = distance_along(side, point);
    double beyond = along - c2d_clamp(along, side->from, side->to);
    double height = height_above(side, point);
    return beyond * beyond + height * height;
}

C2D_NOINLINE static double depth_in_large_core(const c2d_cspace_obstacle *obstacle,
                                               c2d_dvec point) {
    double height = -INFINITY;
    double nearest = INFINITY;
    c2d_cspace_merge merge;
    c2d_cspace_side side = {0};
    for (uint32_t i = 0; read_side(obstacle, i, &merge, &side); i++) {
        height = c2d_max(height, height_above(&side, point));
        nearest = c2d_min(nearest, squared_distance(&side, point));
    }
    return height < 0 ? -height : -sqrt(nearest);
}

/* The nearest point of a convex core is on the side that the point is highest above. */
C2D_INLINE double depth_in_stored_core(const c2d_cspace_obstacle *obstacle, c2d_dvec point) {
    double heights[C2D_STORED_SIDES];
    double height = -INFINITY;
    for (uint32_t i = 0; i < obstacle->side_count; i++) {
        heights[i] =
            c2d_cross(c2d_sub(point, obstacle->sides[i].start), obstacle->sides[i].direction);
        height = c2d_max(height, heights[i]);
    }
    if (obstacle->is_strip || (height < 0 && obstacle->side_count > 2)) {
        return -height;
    }
    double highest = height - obstacle->tolerance - C2D_CSPACE_TOLERANCE * c2d_norm1(point);
    double nearest = INFINITY;
    for (uint32_t i = 0; i < obstacle->side_count; i++) {
        if (heights[i] >= highest) {
            c2d_cspace_side side = stored_side(obstacle, i);
            nearest = c2d_min(nearest, squared_distance(&side, point));
        }
    }
    return -sqrt(nearest);
}

double c2d_cspace_depth(const c2d_cspace_obstacle *obstacle, c2d_dvec point) {
    if (obstacle->side_count == 0) {
        return obstacle->radius - c2d_length(c2d_sub(point, obstacle->start));
    }
    return obstacle->radius + (has_stored_sides(obstacle) ? depth_in_stored_core(obstacle, point)
                                                          : depth_in_large_core(obstacle, point));
}

static c2d_cone round_cone(const c2d_cspace_obstacle *obstacle, c2d_dvec point, double tolerance) {
    c2d_dvec outward = c2d_sub(point, obstacle->start);
    double nearest = INFINITY;
    c2d_cspace_merge merge;
    c2d_cspace_side side = {0};
    for (uint32_t i = 0; read_side(obstacle, i, &merge, &side); i++) {
        double along = distance_along(&side, point);
        bool abreast = along >= side.from - tolerance && along <= side.to + tolerance;
        if (abreast && height_above(&side, point) > obstacle->radius / 2) {
            c2d_dvec normal = c2d_right(side.direction);
            return (c2d_cone){
                .normals = {normal, normal},
                .radius = obstacle->radius,
                .curved = {along <= side.from + tolerance, along >= side.to - tolerance}};
        }
        c2d_dvec from_corner = c2d_sub(point, side.start);
        if (c2d_dot(from_corner, from_corner) < nearest) {
            nearest = c2d_dot(from_corner, from_corner);
            outward = from_corner;
        }
    }
    c2d_dvec normal = c2d_norm1(outward) > 0 ? c2d_unit(outward) : (c2d_dvec){0, -1};
    return (c2d_cone){
        .normals = {normal, normal}, .radius = obstacle->radius, .curved = {true, true}};
}

/* Whether a core is so thin that a point on one face may seem to be at a corner of the other, as
 * that of two segments all but parallel is. Its area is at most its width times its bounds' size.
 */
C2D_INLINE bool is_sliver_core(const c2d_cspace_obstacle *obstacle, double tolerance,
                               c2d_cspace_merge *merge) {
    double size = c2d_norm1(c2d_sub(obstacle->max, obstacle->min));
    /* One that is merely small has corners that matter. */
    double most_area = size * c2d_min((C2D_CORNER_REACH + 1) * tolerance, C2D_SAME_ANGLE * size);
    double area = 0;
    c2d_cspace_side side = {0};
    for (uint32_t i = 0; area <= most_area && read_side(obstacle, i, merge, &side); i++) {
        area -= 0.5 * side.to * height_above(&side, obstacle->start);
    }
    return area <= most_area;
}

/* A sliver counts as a segment from end to end of its bounds. Only its long sides, of which there
 * is always one, tell its direction. */
C2D_INLINE c2d_cone sliver_cone(const c2d_cspace_obstacle *obstacle, c2d_dvec point,
                                double tolerance, c2d_cspace_merge *merge) {
    c2d_dvec half = c2d_scale(c2d_sub(obstacle->max, obstacle->min), 0.5);
    c2d_dvec along = {-1, 0};
    double highest = -INFINITY;
    c2d_cspace_side side = {0};
    for (uint32_t i = 0; read_side(obstacle, i, merge, &side); i++) {
        if (side.to * obstacle->side_count > c2d_norm1(half) &&
            height_above(&side, point) > highest) {
            highest = height_above(&side, point);
            along = side.direction;
        }
    }
    double offset = c2d_dot(c2d_sub(point, c2d_add(obstacle->min, half)), along);
    double reach = half.x * fabs(along.x) + half.y * fabs(along.y) - tolerance;
    return (c2d_cone){.normals = {c2d_right(along), c2d_right(along)},
                      .thin = true,
                      .ended = {offset <= -reach, offset >= reach}};
}

c2d_cone c2d_cspace_tangent_cone(const c2d_cspace_obstacle *obstacle, c2d_dvec point,
                                 double tolerance) {
    if (obstacle->radius > 0) {
        return round_cone(obstacle, point, tolerance);
    }
    c2d_cspace_merge merge;
    if (obstacle->side_count > 2 && C2D_UNLIKELY(is_sliver_core(obstacle, tolerance, &merge))) {
        return sliver_cone(obstacle, point, tolerance, &merge);
    }
    c2d_cone cone = {.normals = {{0, -1}, {0, -1}}};
    cone.thin = obstacle->is_strip
                    ? c2d_length(c2d_sub(obstacle->sides[1].start, obstacle->start)) <= tolerance
                    : obstacle->side_count <= 2;
    cone.ended[0] = cone.ended[1] = cone.thin;
    double nearest = INFINITY;
    c2d_cspace_side side = {0};
    for (uint32_t i = 0; read_side(obstacle, i, &merge, &side); i++) {
        c2d_dvec normal = c2d_right(side.direction);
        if (!cone.thin && !obstacle->is_strip &&
            c2d_norm1(c2d_sub(point, side.start)) <= C2D_CORNER_REACH * tolerance) {
            cone.normals[0] = c2d_right(side.previous);
            cone.normals[1] = normal;
            break;
        }
        if (squared_distance(&side, point) < nearest) {
            nearest = squared_distance(&side, point);
            cone.normals[0] = cone.normals[1] = normal;
            cone.ended[0] = cone.thin && distance_along(&side, point) <= side.from + tolerance;
            cone.ended[1] = cone.thin && distance_along(&side, point) >= side.to - tolerance;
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
C2D_INLINE double line_exit(const c2d_cspace_side *side, double height, const c2d_path *path) {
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

C2D_NOINLINE static double exit_by_sides_and_arcs(const c2d_cspace_obstacle *obstacle,
                                                  double radius, const c2d_path *path,
                                                  double after) {
    bool has_arcs = obstacle->radius > 0 && !obstacle->is_strip;
    double first = INFINITY;
    c2d_cspace_merge merge;
    c2d_cspace_side side = {0};
    for (uint32_t i = 0; read_side(obstacle, i, &merge, &side); i++) {
        double exit = line_exit(&side, radius, path);
        first = exit > after ? c2d_min(first, exit) : first;
        exit = has_arcs ? circle_exit(side.start, radius, path) : INFINITY;
        if (exit > after && exit < first) {
            c2d_dvec outward = c2d_sub(c2d_path_point(path, exit), side.start);
            bool on_arc = c2d_dot(outward, side.previous) >= -obstacle->tolerance &&
                          c2d_dot(outward, side.direction) <= obstacle->tolerance;
            first = on_arc ? exit : first;
        }
    }
    return first;
}

/* A path is outside once it passes any side's line, so only the arcs need clipping. */
double c2d_cspace_exit(const c2d_cspace_obstacle *obstacle, double growth, const c2d_path *path,
                       double after) {
    double radius = obstacle->radius + growth;
    if (obstacle->side_count == 0) {
        double exit = circle_exit(obstacle->start, radius, path);
        return exit > after ? exit : INFINITY;
    }
    if (obstacle->radius > 0 || path->radius > 0 || !has_stored_sides(obstacle)) {
        return exit_by_sides_and_arcs(obstacle, radius, path, after);
    }
    const c2d_path line = {path->origin, path->normal, path->along, 0};
    double first = INFINITY;
    for (uint32_t i = 0; i < obstacle->side_count; i++) {
        c2d_cspace_side side = stored_side(obstacle, i);
        double exit = line_exit(&side, radius, &line);
        first = exit > after ? c2d_min(first, exit) : first;
    }
    return first;
}

/* Back to the parts */

static uint32_t furthest_vertex(const c2d_part *part, c2d_dvec direction) {
    c2d_dvec local = {c2d_dot(direction, part->frame.x_axis),
                      c2d_dot(direction, part->frame.y_axis)};
    if (part->count > C2D_MANY_POINTS) {
        return c2d_vertex_of_stored(part, c2d_search_for_support(part, local));
    }
    c2d_dvec first = c2d_widen(c2d_part_point(part, 0));
    uint32_t best = 0;
    double best_height = 0;
    for (uint32_t i = 1; i < part->count; i++) {
        double height = c2d_dot(local, c2d_sub(c2d_widen(c2d_part_point(part, i)), first));
        best = height > best_height ? i : best;
        best_height = c2d_max(height, best_height);
    }
    return best;
}

/* The vertex or the edge of a part that is furthest along a unit direction. */
static c2d_feature support_feature(const c2d_part *part, c2d_dvec direction) {
    uint32_t best = furthest_vertex(part, direction);
    uint32_t edges[2] = {best, c2d_part_previous(part, best)};
    for (int i = 0; i < 2 && part->count > 1; i++) {
        c2d_dvec edge = c2d_part_edge(part, edges[i]);
        double facing = c2d_cross(direction, edge);
        if (facing > 0 &&
            (part->infinite || fabs(c2d_dot(direction, edge)) <= C2D_FACING_EDGE_ANGLE * facing)) {
            return (c2d_feature){edges[i], true};
        }
    }
    return (c2d_feature){best, false};
}

c2d_axis c2d_axis_along(const c2d_part *a, const c2d_part *b, c2d_dvec normal) {
    return (c2d_axis){C2D_TOUCHING, normal, 0, support_feature(a, normal),
                      support_feature(b, c2d_neg(normal))};
}
