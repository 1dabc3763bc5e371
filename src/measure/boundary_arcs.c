#include "measure/boundary_arcs.h"

c2d_dvec c2d_curve_point(const c2d_curve *curve, double place) {
    double height = curve->radius > 0 ? sqrt((curve->radius - place) * (curve->radius + place)) : 0;
    return c2d_add_scaled(c2d_add_scaled(curve->centre, curve->along, place),
                          c2d_right(curve->along), height);
}

/* An arc strays from its chord by at most half^2 / radius. */
static c2d_curve curve_of(c2d_dvec centre, c2d_dvec along, double half, double radius) {
    c2d_curve curve = {.centre = centre, .along = along, .half = half, .radius = radius};
    c2d_dvec a = c2d_curve_point(&curve, -half);
    c2d_dvec b = c2d_curve_point(&curve, half);
    double bulge = radius > 0 ? half * half / radius : 0;
    curve.low = (c2d_dvec){c2d_min(a.x, b.x) - bulge, c2d_min(a.y, b.y) - bulge};
    curve.high = (c2d_dvec){c2d_max(a.x, b.x) + bulge, c2d_max(a.y, b.y) + bulge};
    return curve;
}

static c2d_curve arc_between(c2d_dvec centre, double radius, c2d_dvec from, c2d_dvec to) {
    return curve_of(centre, c2d_left(c2d_unit(c2d_add(from, to))),
                    radius * c2d_length(c2d_sub(to, from)) / 2, radius);
}

/* The arcs between two normals at most a half turn apart. Only a turn well past a quarter is
 * halved, so that rounding cannot make more than four of those in one rim. */
static size_t add_corner(c2d_dvec centre, double radius, c2d_dvec from, c2d_dvec to,
                         c2d_curve *curves) {
    if (c2d_dot(from, to) > -0x1p-20) {
        curves[0] = arc_between(centre, radius, from, to);
        return 1;
    }
    c2d_dvec middle = c2d_right(c2d_unit(c2d_sub(to, from)));
    curves[0] = arc_between(centre, radius, from, middle);
    curves[1] = arc_between(centre, radius, middle, to);
    return 2;
}

size_t c2d_rim_of(const c2d_part *part, c2d_dvec start, c2d_curve *curves) {
    double radius = part->radius;
    size_t count = 0;
    if (part->count == 1) {
        count = add_corner(start, radius, (c2d_dvec){1, 0}, (c2d_dvec){-1, 0}, curves);
        return count +
               add_corner(start, radius, (c2d_dvec){-1, 0}, (c2d_dvec){1, 0}, curves + count);
    }
    c2d_dvec first = c2d_widen(c2d_part_point(part, 0));
    c2d_dvec before = c2d_right(c2d_unit(c2d_part_edge(part, part->count - 1)));
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_dvec stored = c2d_sub(c2d_widen(c2d_part_point(part, i)), first);
        c2d_dvec vertex = c2d_add(start, c2d_frame_turn(&part->frame, stored));
        c2d_dvec edge = c2d_part_edge(part, i);
        c2d_dvec normal = c2d_right(c2d_unit(edge));
        if (radius > 0) {
            count += add_corner(vertex, radius, before, normal, curves + count);
        }
        c2d_dvec middle = c2d_add_scaled(c2d_add_scaled(vertex, edge, 0.5), normal, radius);
        curves[count++] = curve_of(middle, c2d_left(normal), c2d_length(edge) / 2, 0);
        before = normal;
    }
    return count;
}

void c2d_rim_scale(c2d_curve *curves, size_t count, double scale) {
    c2d_dvec sum = {0, 0};
    for (size_t i = 0; i < count; i++) {
        sum = c2d_add(sum, curves[i].centre);
    }
    c2d_dvec shift = c2d_scale(sum, (1 - scale) / (double)count);
    for (c2d_curve *curve = curves; curve < curves + count; curve++) {
        *curve = curve_of(c2d_add_scaled(shift, curve->centre, scale), curve->along,
                          curve->half * scale, curve->radius * scale);
    }
}

/* The point of a line nearest a circle's centre, and the two where they cross if they do. */
static size_t meet_line_and_circle(c2d_dvec point, c2d_dvec direction, const c2d_curve *circle,
                                   c2d_dvec *points) {
    c2d_dvec offset = c2d_sub(circle->centre, point);
    double height = fabs(c2d_cross(direction, offset));
    points[0] = c2d_add_scaled(point, direction, c2d_dot(direction, offset));
    if (circle->radius <= height) {
        return 1;
    }
    double half_chord = sqrt((circle->radius - height) * (circle->radius + height));
    points[1] = c2d_add_scaled(points[0], direction, half_chord);
    points[2] = c2d_add_scaled(points[0], direction, -half_chord);
    return 3;
}

/* Where the whole lines or circles that carry two curves meet. */
static size_t meet_carriers(const c2d_curve *a, const c2d_curve *b, c2d_dvec *points) {
    c2d_dvec offset = c2d_sub(b->centre, a->centre);
    if (a->radius == 0 && b->radius == 0) {
        double sine = c2d_cross(a->along, b->along);
        points[0] =
            c2d_add_scaled(a->centre, a->along, sine != 0 ? c2d_cross(offset, b->along) / sine : 0);
        return sine != 0;
    }
    if (a->radius == 0 || b->radius == 0) {
        const c2d_curve *line = a->radius == 0 ? a : b;
        return meet_line_and_circle(line->centre, line->along, line == a ? b : a, points);
    }
    double distance = c2d_length(offset);
    if (distance == 0) {
        return 0;
    }
    /* Two circles meet on their radical axis, which the smaller cuts at the wider angle. */
    const c2d_curve *small = a->radius < b->radius ? a : b;
    double large_radius = c2d_max(a->radius, b->radius);
    c2d_dvec direction = c2d_scale(offset, (small == a ? 1 : -1) / distance);
    double to_axis =
        ((distance - large_radius) * (distance + large_radius) + small->radius * small->radius) /
        (2 * distance);
    return meet_line_and_circle(c2d_add_scaled(small->centre, direction, to_axis),
                                c2d_left(direction), small, points);
}

size_t c2d_curve_cuts(const c2d_curve *curve, const c2d_curve *other, double *places) {
    if (other->low.x > curve->high.x || other->high.x < curve->low.x ||
        other->low.y > curve->high.y || other->high.y < curve->low.y) {
        return 0;
    }
    c2d_dvec points[C2D_MAX_CURVE_CUTS] = {c2d_curve_point(other, -other->half),
                                           c2d_curve_point(other, other->half)};
    size_t found = 2 + meet_carriers(curve, other, points + 2);
    size_t count = 0;
    for (size_t i = 0; i < found; i++) {
        places[count] = c2d_dot(c2d_sub(points[i], curve->centre), curve->along);
        count += fabs(places[count]) < curve->half;
    }
    return count;
}

/* A point is in a convex set if it is behind all its tangents. Of an arc's, the one that faces the
 * point is the one to try. If none does, those at its ends are, and they belong to its neighbours.
 */
bool c2d_rim_holds(const c2d_curve *curves, size_t count, c2d_dvec point) {
    for (const c2d_curve *curve = curves; curve < curves + count; curve++) {
        c2d_dvec offset = c2d_sub(point, curve->centre);
        double height = c2d_dot(c2d_right(curve->along), offset);
        double distance = c2d_length(offset);
        /* The slack leaves no gap between two arcs. */
        bool faces = fabs(c2d_dot(offset, curve->along)) * curve->radius <=
                     (curve->half + 0x1p-40 * curve->radius) * distance;
        if (height > 0 && faces && distance > curve->radius) {
            return false;
        }
    }
    return true;
}

/* The area between a unit circle and a chord of length 2 x: the integral of 2 t^2 / sqrt(1 - t^2)
 * from 0 to x, by the binomial series. Within a quarter turn each term halves the last. */
static double cap_area(double x) {
    double term = 2 * x * x * x;
    double area = 0;
    for (int k = 0; term > 0x1p-53 * area; k++) {
        area += term / (2 * k + 3);
        term *= x * x * (2 * k + 1) / (2 * k + 2);
    }
    return area;
}

/* A triangle, and beyond its chord c a cap whose moment about the circle's centre is c^3 / 12. */
c2d_mass c2d_curve_mass(const c2d_curve *curve, c2d_dvec shift, double from, double to) {
    c2d_dvec start = c2d_curve_point(curve, from);
    c2d_dvec chord = c2d_sub(c2d_curve_point(curve, to), start);
    start = c2d_add(start, shift);
    double area = c2d_cross(start, chord) / 2;
    c2d_mass mass = {area, c2d_scale(c2d_add_scaled(chord, start, 2), area / 3)};
    if (curve->radius > 0) {
        double x = c2d_min(c2d_length(chord) / (2 * curve->radius), 0.75);
        double cap = curve->radius * curve->radius * cap_area(x);
        mass.size += cap;
        mass.moment = c2d_add_scaled(mass.moment, c2d_add(curve->centre, shift), cap);
        mass.moment = c2d_add_scaled(mass.moment, c2d_right(chord), c2d_dot(chord, chord) / 12);
    }
    return mass;
}
