/* Area and centroid, by Green's theorem over the boundary of the union of a shape's parts. */
#include "base/error.h"
#include "base/pose.h"
#include "collide/seams/union_boundary.h"
#include "shape/bit_runs.h"

/* Integrals over a region: of 1, and of the position. */
typedef struct mass_sum {
    double size;
    c2d_dvec moment;
} mass_sum;

typedef struct mass_integrator {
    c2d_boundary_visitor visitor;
    mass_sum area, length, points; /* about `origin` */
    c2d_dvec origin;
} mass_integrator;

static void add_mass(mass_sum *total, double size, c2d_dvec centre) {
    total->size += size;
    total->moment = c2d_add_scaled(total->moment, centre, size);
}

/* The area between a unit circle and a chord of length 2 x: the integral of 2 t^2 / sqrt(1 - t^2)
 * from 0 to x, by the binomial series. Within a quarter turn each term halves the last. */
static double circular_segment_area(double x) {
    double term = 2 * x * x * x;
    double area = 0;
    for (int k = 0; term > 0x1p-53 * area; k++) {
        area += term / (2 * k + 3);
        term *= x * x * (2 * k + 1) / (2 * k + 2);
    }
    return area;
}

/* The region between an arc and its chord c, whose moment about the circle's centre is c^3 / 12.
 * Past a quarter turn, its area is that of a triangle and of two segments of half the angle. */
static void add_circular_segment(mass_sum *total, c2d_dvec centre, const c2d_boundary_element *arc,
                                 c2d_dvec chord) {
    double radius = arc->radius;
    double x = c2d_length(chord) / (2 * radius);
    double area;
    if (c2d_dot(arc->offsets[0], arc->offsets[1]) > 0) {
        area = circular_segment_area(x);
    } else {
        double sagitta = 1 - c2d_length(c2d_add(arc->offsets[0], arc->offsets[1])) / (2 * radius);
        area = x * sagitta + 2 * circular_segment_area(sqrt(sagitta / 2));
    }
    add_mass(total, area * radius * radius / arc->copies, centre);
    total->moment =
        c2d_add_scaled(total->moment, c2d_right(chord), c2d_dot(chord, chord) / 12 / arc->copies);
}

/* Adds the signed triangle from an apex to the element's chord. Any apex serves a closed loop, and
 * the part's own vertex loses the fewest digits. */
static void integrate_element(c2d_boundary_visitor *visitor, const c2d_boundary_element *element) {
    mass_integrator *sums = (mass_integrator *)visitor;
    c2d_dvec apex = element->is_alone ? c2d_part_vertex(element->part, 0) : sums->origin;
    c2d_dvec start = c2d_add(c2d_sub(element->bases[0], apex), element->offsets[0]);
    c2d_dvec chord = c2d_add(c2d_sub(element->bases[1], element->bases[0]),
                             c2d_sub(element->offsets[1], element->offsets[0]));
    add_mass(&sums->area, c2d_cross(start, chord) / 2 / element->copies,
             c2d_add_scaled(c2d_sub(apex, sums->origin), c2d_add_scaled(chord, start, 2), 1.0 / 3));
    if (element->radius > 0) {
        add_circular_segment(&sums->area, c2d_sub(element->bases[0], sums->origin), element, chord);
    }
}

/* The sums that give a centroid to a shape without area. */
static bool integrate_part(c2d_boundary_visitor *visitor, const c2d_search *search,
                           const c2d_part *part) {
    (void)search;
    mass_integrator *sums = (mass_integrator *)visitor;
    c2d_dvec vertex = c2d_part_vertex(part, 0);
    c2d_dvec edge = c2d_part_edge(part, 0);
    sums->origin = sums->points.size == 0 ? vertex : sums->origin;
    c2d_dvec offset = c2d_sub(vertex, sums->origin);
    add_mass(&sums->points, 1, offset);
    add_mass(&sums->length, c2d_length(edge), c2d_add_scaled(offset, edge, 0.5));
    return true;
}

/* A bitmap is a sum of rects, one for each run of pixels. */
static mass_integrator integrate_bitmap(const c2d_tilemap *map) {
    mass_integrator sums = {.origin = {0, 0}};
    for (c2d_row_run run = {0}; c2d_next_full_run(map, &run);) {
        c2d_dvec low = c2d_cell_start(map, run.first, run.row);
        c2d_dvec size = {(run.end - run.first) * map->tile_size.x, map->tile_size.y};
        add_mass(&sums.area, size.x * size.y, c2d_add_scaled(low, size, 0.5));
        add_mass(&sums.points, 1, low);
    }
    return sums;
}

static mass_integrator integrate_shape(const c2d_shape *shape) {
    if (shape->convex.kind == C2D_KIND_BITMAP) {
        return integrate_bitmap(c2d_tilemap_of(shape));
    }
    mass_integrator sums = {.visitor = {.element = integrate_element, .part = integrate_part}};
    c2d_visit_boundary(&(c2d_posed_shape){.shape = shape, .pose = &c2d_identity_pose}, NULL,
                       &sums.visitor);
    return sums;
}

float c2d_shape_area(const c2d_shape *shape) {
    if (!c2d_check_pointer(__func__, "shape", shape)) {
        return -1;
    }
    return (float)c2d_max(integrate_shape(shape).area.size, 0);
}

bool c2d_shape_centroid(const c2d_shape *shape, const c2d_pose *pose, c2d_vec2 *out) {
    c2d_pose checked;
    if (!c2d_check_pointer(__func__, "shape", shape) ||
        !c2d_check_pose(__func__, "pose", pose, &checked) ||
        !c2d_check_pointer(__func__, "out", out)) {
        return false;
    }
    mass_integrator sums = integrate_shape(shape);
    if (shape->convex.kind == C2D_KIND_LINE || sums.points.size == 0) {
        return c2d_fail(C2D_ERROR_ARGUMENT, __func__, "shape is %s, so it has no centroid",
                        shape->convex.kind == C2D_KIND_LINE ? "a line" : "empty");
    }
    mass_sum mass = sums.area.size > 0 ? sums.area : sums.length;
    mass = mass.size > 0 ? mass : sums.points;
    c2d_frame frame = c2d_frame_of(&checked);
    c2d_dvec centre = c2d_add_scaled(sums.origin, mass.moment, 1 / mass.size);
    *out = c2d_narrow(c2d_add(c2d_frame_turn(&frame, centre), c2d_frame_position(&frame)));
    return true;
}
