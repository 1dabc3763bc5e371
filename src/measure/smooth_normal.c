/* The smoothed normal: the integral of the outward normal along the boundary, with a weight of
 * 1 - (r / radius)^4 at a distance r from the centre. It is the gradient of the blurred shape, so
 * it changes smoothly as the centre moves. */
#include "base/pose.h"
#include "collide/general/operands.h"
#include "collide/seams/union_boundary.h"
#include "collide/traversal/tile_outline.h"
#include "measure/tolerances.h"
#include "shape/tile_storage.h"

#include <collide2d/query.h>

typedef struct normal_sum {
    c2d_vec2 centre;
    double radius;
    c2d_dvec normal;
    double weight;
} normal_sum;

/* The integral of the weight along a line that passes the centre at a squared distance `aside`,
 * from its nearest point to `s`. Lengths are in radii. */
static double weight_up_to(double aside, double s) {
    double half_chord = sqrt(c2d_max(1 - aside, 0));
    s = c2d_clamp(s, -half_chord, half_chord);
    return s * (1 - aside * aside - s * s * (2 * aside / 3 + s * s / 5));
}

/* The ends are measured from the centre, and the shape is on the left. */
static void add_stretch(normal_sum *sum, c2d_dvec from, c2d_dvec to) {
    c2d_dvec along = c2d_sub(to, from);
    if (c2d_dot(along, along) == 0) {
        return;
    }
    along = c2d_unit(along);
    double aside = c2d_cross(along, from) / sum->radius;
    double weight = weight_up_to(aside * aside, c2d_dot(along, to) / sum->radius) -
                    weight_up_to(aside * aside, c2d_dot(along, from) / sum->radius);
    sum->normal = c2d_add_scaled(sum->normal, c2d_right(along), weight);
    sum->weight += weight;
}

/* Halves a counterclockwise arc of at most a half turn, between two offsets from its middle. */
static void sum_arc(normal_sum *sum, c2d_dvec middle, double radius, c2d_dvec from, c2d_dvec to) {
    c2d_dvec chord = c2d_sub(to, from);
    double length = c2d_length(chord);
    if (c2d_length(c2d_add(middle, from)) > sum->radius + length) {
        return;
    }
    /* A chord's direction is lost if it is much shorter than the second limit. */
    if (length <= c2d_max(C2D_SMOOTHING_CHORD * c2d_min(radius, sum->radius), 0x1p-22 * radius)) {
        add_stretch(sum, c2d_add(middle, from), c2d_add(middle, to));
        return;
    }
    c2d_dvec between = c2d_scale(c2d_right(chord), radius / length);
    sum_arc(sum, middle, radius, from, between);
    sum_arc(sum, middle, radius, between, to);
}

typedef struct boundary_normals {
    c2d_boundary_visitor visitor;
    normal_sum *sum;
} boundary_normals;

static void add_element_normal(c2d_boundary_visitor *visitor, const c2d_boundary_element *element) {
    normal_sum *sum = ((boundary_normals *)visitor)->sum;
    normal_sum own = {.radius = sum->radius};
    c2d_dvec first = c2d_sub(element->bases[0], c2d_widen(sum->centre));
    c2d_dvec second = c2d_sub(element->bases[1], c2d_widen(sum->centre));
    c2d_dvec from = element->offsets[0];
    c2d_dvec to = element->offsets[1];
    /* The ends of a very short arc may have been rounded past each other. */
    if (element->radius > 0 && (c2d_cross(from, to) > 0 || c2d_dot(from, to) < 0)) {
        sum_arc(&own, first, element->radius, from, to);
    } else {
        add_stretch(&own, c2d_add(first, from), c2d_add(second, to));
    }
    sum->normal = c2d_add_scaled(sum->normal, own.normal, 1.0 / element->copies);
    sum->weight += own.weight / element->copies;
}

typedef struct side_normals {
    c2d_search search;
    normal_sum *sum;
} side_normals;

static void add_side_normal(c2d_search *search, c2d_exact_point from, c2d_exact_point to) {
    normal_sum *sum = ((side_normals *)search)->sum;
    c2d_exact_point centre = {&c2d_world_frame, sum->centre};
    add_stretch(sum, c2d_exact_vec_between(centre, from).estimate,
                c2d_exact_vec_between(centre, to).estimate);
}

static void sum_normals(const c2d_shape *shape, const c2d_pose *pose, normal_sum *sum) {
    if (c2d_shape_is_grid(shape) && !c2d_tilemap_of(shape)->has_custom_tiles) {
        side_normals sides = {{.scope.margin = sum->radius}, sum};
        c2d_visit_tile_outline(shape, pose, sum->centre, &sides.search, add_side_normal);
        return;
    }
    c2d_part disc = c2d_part_of(&sum->centre, 1, (float)sum->radius, &c2d_identity_pose);
    boundary_normals elements = {{.element = add_element_normal}, sum};
    c2d_visit_boundary(&(c2d_posed_shape){.shape = shape, .pose = pose}, &disc, &elements.visitor);
}

/* Zero if the shape holds the centre, or is beyond the radius. */
static c2d_dvec away_from_shape(const c2d_shape *shape, const c2d_pose *pose,
                                const normal_sum *sum) {
    c2d_shape centre;
    c2d_nearest nearest;
    c2d_ray_origin(&centre, sum->centre);
    c2d_operands pair = {.a = shape, .b = &centre, .pa = *pose, .pb = c2d_identity_pose};
    double distance = c2d_shapes_distance(&pair, sum->radius, &nearest);
    return distance > 0 && distance <= sum->radius
               ? c2d_sub(c2d_widen(sum->centre), c2d_widen(nearest.point_a))
               : (c2d_dvec){0, 0};
}

bool c2d_smooth_normal(const c2d_shape *shape, const c2d_pose *pose, float x, float y, float radius,
                       c2d_vec2 *out) {
    c2d_pose placed;
    if (!c2d_check_pointer(__func__, "shape", shape) ||
        !c2d_check_pose(__func__, "pose", pose, &placed) ||
        !c2d_check_coordinate(__func__, "x", x) || !c2d_check_coordinate(__func__, "y", y) ||
        !c2d_check_radius(__func__, "radius", radius) || !c2d_check_pointer(__func__, "out", out)) {
        return false;
    }
    if (radius == 0) {
        return c2d_fail(C2D_ERROR_ARGUMENT, __func__, "radius is 0, and must be positive");
    }
    normal_sum sum = {.centre = {x, y}, .radius = radius};
    sum_normals(shape, &placed, &sum);
    c2d_dvec normal = c2d_length(sum.normal) > C2D_LEAST_NET_NORMAL * fabs(sum.weight)
                          ? sum.normal
                          : away_from_shape(shape, &placed, &sum);
    if (c2d_dot(normal, normal) == 0) {
        return false;
    }
    *out = c2d_narrow(c2d_unit(normal));
    return true;
}
