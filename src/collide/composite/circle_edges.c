/* The contact and the push of a circle, from the edges that its view lists. */
#include "collide/composite/circle_edges.h"

void c2d_circle_contact(const c2d_circle_view *view, const c2d_seen_edge *edge, double distance,
                        uint32_t part, c2d_contact *out) {
    c2d_dvec rotation = c2d_pose_rotation(view->pose);
    c2d_dvec normal = c2d_turn_by(rotation, c2d_seen_direction(edge));
    normal = view->stretch == 1 ? normal : c2d_scale(normal, 1 / view->stretch);
    double depth = (view->radius - distance) * view->stretch;
    c2d_dvec centre =
        c2d_add(c2d_turn_by(rotation, view->centre), (c2d_dvec){view->pose->x, view->pose->y});
    c2d_vec2 point =
        c2d_narrow(c2d_add_scaled(centre, normal, view->circle->convex.radius - 0.5 * depth));
    *out = (c2d_contact){.normal = c2d_narrow(view->swapped ? c2d_neg(normal) : normal),
                         .depth = (float)depth,
                         .point_count = 1,
                         .points = {point, point},
                         .part_a = view->swapped ? part : C2D_NO_PART,
                         .part_b = view->swapped ? C2D_NO_PART : part,
                         .subpart_a = C2D_NO_PART,
                         .subpart_b = C2D_NO_PART};
}

/* No shorter push gets the circle off the nearest edge. If it clears all the edges, the circle is
 * then outside, because it still covers the place where its centre was. */
bool c2d_circle_push(const c2d_circle_view *view, c2d_contact *out) {
    if (!view->is_outside || view->count == 0) {
        return false;
    }
    const c2d_circle_edge *nearest = view->edges;
    for (uint32_t i = 1; i < view->count; i++) {
        nearest = view->edges[i].seen.square < nearest->seen.square ? &view->edges[i] : nearest;
    }
    double distance = sqrt(nearest->seen.square);
    double shift = view->radius - distance + view->resolution;
    if (view->radius + shift + view->resolution > view->reach ||
        view->resolution > 0x1p-20 * view->radius) {
        return false;
    }
    c2d_dvec pushed = c2d_scale(c2d_seen_direction(&nearest->seen), -shift);
    double least = INFINITY;
    for (uint32_t i = 0; i < view->count; i++) {
        least = c2d_min(least, c2d_seen_square_from(&view->edges[i].seen, pushed));
    }
    double clear = view->radius + 0.5 * view->resolution;
    if (least < clear * clear) {
        return false;
    }
    c2d_circle_contact(view, &nearest->seen, distance,
                       c2d_composite_edge_name(c2d_composite_of(view->outline),
                                               nearest->run->items[nearest->lane],
                                               c2d_run_point(nearest->run, nearest->lane + 1)),
                       out);
    return true;
}
