/* Contact manifolds and witness points, from the features that a query found. A manifold comes
 * from clipping the incident edge to the reference edge. */
#include "convex/gjk.h"
#include "convex/minkowski.h"

static const c2d_dvec unshifted = {0, 0};

/* A pose can cancel most of a vertex's coordinates, and then the rounded sum will not do. */
static c2d_dvec vertex_of(const c2d_part *part, uint32_t i) {
    c2d_dvec vertex = c2d_part_vertex(part, i);
    if (C2D_UNLIKELY(0x1p-16 * (part->magnitude + c2d_norm1(part->frame.origin)) >
                     c2d_norm1(vertex) + part->radius)) {
        c2d_exact_vec exact = c2d_exact_vec_between((c2d_exact_point){&c2d_world_frame, {0, 0}},
                                                    c2d_part_exact_point(part, i));
        return c2d_exact_vec_accurate(&exact);
    }
    return vertex;
}

static c2d_dvec crossing_of_lines(const c2d_part *a, const c2d_part *b) {
    c2d_exact_vec along_a = c2d_part_exact_edge(a, 0);
    c2d_exact_vec along_b = c2d_part_exact_edge(b, 0);
    c2d_exact_vec between =
        c2d_exact_vec_between(c2d_part_exact_point(a, 0), c2d_part_exact_point(b, 0));
    c2d_exact_vec start =
        c2d_exact_vec_between((c2d_exact_point){&c2d_world_frame, {0, 0}}, along_a.tail);

    /* (start (a x b) + a (between x b)) / (a x b), with each of the two rounded once. */
    c2d_bigfloat_vec u;
    c2d_bigfloat_vec v;
    c2d_bigfloat_vec w;
    c2d_bigfloat turn;
    c2d_bigfloat reach;
    c2d_exact_vec_value(&along_a, &u);
    c2d_exact_vec_value(&along_b, &v);
    c2d_exact_vec_value(&between, &w);
    c2d_bigfloat_cross(&turn, &u, &v);
    c2d_bigfloat_cross(&reach, &w, &v);
    c2d_exact_vec_value(&start, &w);
    double point[2];
    for (int axis = 0; axis < 2; axis++) {
        c2d_bigfloat top;
        c2d_bigfloat_mul(&v.x, axis ? &w.y : &w.x, &turn);
        c2d_bigfloat_mul(&v.y, axis ? &u.y : &u.x, &reach);
        c2d_bigfloat_add(&top, &v.x, &v.y);
        point[axis] = c2d_clamp(c2d_bigfloat_estimate(&top) / c2d_bigfloat_estimate(&turn),
                                -FLT_MAX, FLT_MAX);
    }
    return (c2d_dvec){point[0], point[1]};
}

/* One of the two parts in a contact. */
typedef struct contact_side {
    const c2d_part *part;
    c2d_feature feature;
    c2d_dvec start;  /* the feature's first vertex */
    c2d_dvec normal; /* toward the other part */
} contact_side;

/* The edge that leaves the incident feature's first vertex and lies flattest on the reference. */
static c2d_dvec incident_edge(const contact_side *incident) {
    const c2d_part *part = incident->part;
    c2d_dvec forward = c2d_part_edge(part, incident->feature.index);
    if (incident->feature.is_edge || part->count <= 2) {
        return forward;
    }
    c2d_dvec back = c2d_neg(c2d_part_edge(part, c2d_part_previous(part, incident->feature.index)));
    double forward_rise = c2d_dot(forward, incident->normal);
    double back_rise = c2d_dot(back, incident->normal);
    return forward_rise * forward_rise * c2d_dot(back, back) <=
                   back_rise * back_rise * c2d_dot(forward, forward)
               ? forward
               : back;
}

/* Clips the incident edge to the span of the reference edge. A vertex feature is the first point,
 * unless its edge is within rounding of parallel and it lies beyond the span; the far end of its
 * edge is a second only if that is sunk in too. */
static uint32_t clip_to_reference(const contact_side *reference, const contact_side *incident,
                                  double separation, c2d_dvec points[2]) {
    bool parallel = incident->feature.is_edge;
    c2d_dvec edge = parallel || separation < 0 ? incident_edge(incident) : unshifted;
    c2d_dvec span = c2d_part_edge(reference->part, reference->feature.index);
    double rise = parallel ? 0 : c2d_dot(edge, reference->normal);
    double run = c2d_dot(edge, span);
    double from = 0;
    double to = fabs(c2d_cross(edge, reference->normal)) > rise && !incident->part->infinite;
    if (to > 0 && !reference->part->infinite) {
        double place = c2d_dot(c2d_sub(incident->start, reference->start), span);
        double at_start = -place / run;
        double at_end = (c2d_dot(span, span) - place) / run;
        from = c2d_clamp(c2d_min(at_start, at_end), 0, 1);
        to = c2d_clamp(c2d_max(at_start, at_end), 0, 1);
    }
    bool distinct =
        (to - from) * c2d_norm1(edge) > 0x1p-24 * c2d_min(c2d_norm1(edge), c2d_norm1(span));
    uint32_t count = distinct && (parallel || separation + to * rise <= 0) ? 2 : 1;
    for (uint32_t i = 0; i < count; i++) {
        double along = i ? to : from;
        double lift = incident->part->radius + 0.5 * (separation + along * rise);
        points[i] =
            c2d_add_scaled(c2d_add_scaled(incident->start, edge, along), incident->normal, lift);
    }
    return count;
}

uint32_t c2d_parts_contact_points(const c2d_part *a, c2d_dvec shift, const c2d_part *b,
                                  const c2d_axis *axis, c2d_dvec points[2]) {
    if (axis->separation == -INFINITY) {
        points[0] = crossing_of_lines(a, b);
        return 1;
    }
    contact_side on_a = {a, axis->feature_a, c2d_add(vertex_of(a, axis->feature_a.index), shift),
                         axis->normal};
    contact_side on_b = {b, axis->feature_b, vertex_of(b, axis->feature_b.index),
                         c2d_neg(axis->normal)};
    if (!on_a.feature.is_edge && !on_b.feature.is_edge) {
        /* The lesser radius has the lesser error. */
        const contact_side *lesser = a->radius < b->radius ? &on_a : &on_b;
        points[0] = c2d_add_scaled(lesser->start, lesser->normal,
                                   lesser->part->radius + 0.5 * axis->separation);
        return 1;
    }
    bool b_is_reference = on_b.feature.is_edge && (b->infinite || !a->infinite);
    return clip_to_reference(b_is_reference ? &on_b : &on_a, b_is_reference ? &on_a : &on_b,
                             axis->separation, points);
}

/* Rounding cannot tell which of several edges that are all but in line faces a direction. Returns
 * the one of them that the point is beside. */
static uint32_t collinear_edge_beside(const c2d_part *part, uint32_t index, c2d_dvec point) {
    for (uint32_t steps = 0; steps < part->count; steps++) {
        c2d_dvec edge = c2d_part_edge(part, index);
        double along = c2d_dot(c2d_sub(point, vertex_of(part, index)), edge);
        uint32_t next = along < 0 ? c2d_part_previous(part, index) : c2d_part_next(part, index);
        c2d_dvec beyond = c2d_part_edge(part, next);
        if ((along >= 0 && along <= c2d_dot(edge, edge)) ||
            fabs(c2d_cross(edge, beyond)) >= 0x1p-20 * c2d_dot(edge, beyond)) {
            break;
        }
        index = next;
    }
    return index;
}

void c2d_part_ids_near(const c2d_part *part, c2d_feature feature, c2d_dvec point, uint32_t *id,
                       uint32_t *sub_id) {
    if (feature.is_edge && part->labels) {
        feature.index = collinear_edge_beside(part, feature.index, point);
    }
    if (feature.is_edge && c2d_part_edge_is_seam(part, feature.index)) {
        c2d_dvec edge = c2d_part_edge(part, feature.index);
        c2d_dvec arm = c2d_sub(point, vertex_of(part, feature.index));
        bool at_end = 2 * c2d_dot(arm, edge) > c2d_dot(edge, edge);
        feature = (c2d_feature){at_end ? c2d_part_next(part, feature.index) : feature.index, false};
    }
    c2d_part_feature_ids(part, feature, id, sub_id);
}

void c2d_parts_contact(const c2d_part *a, const c2d_part *b, const c2d_axis *axis,
                       c2d_contact *out) {
    c2d_dvec points[2];
    out->normal = c2d_narrow(axis->normal);
    out->depth = (float)(0 - axis->separation);
    out->point_count = c2d_parts_contact_points(a, unshifted, b, axis, points);
    out->points[0] = c2d_narrow(points[0]);
    out->points[1] = c2d_narrow(points[out->point_count - 1]);
    c2d_part_ids_near(a, axis->feature_a, points[0], &out->part_a, &out->subpart_a);
    c2d_part_ids_near(b, axis->feature_b, points[0], &out->part_b, &out->subpart_b);
}

bool c2d_parts_collide(const c2d_part *a, const c2d_part *b, c2d_contact *out) {
    c2d_axis axis = c2d_parts_overlap_axis(a, b);
    if (axis.relation == C2D_APART) {
        return false;
    }
    c2d_parts_contact(a, b, &axis, out);
    return true;
}

static c2d_dvec interpolate(c2d_dvec from, c2d_dvec to, double fraction) {
    return c2d_add_scaled(from, c2d_sub(to, from), fraction);
}

/* The middle of where the features meet, midway between the surfaces. */
static c2d_dvec middle_of_contact(const c2d_part *a, c2d_dvec shift, const c2d_part *b,
                                  const c2d_axis *axis) {
    c2d_dvec points[2];
    uint32_t count = c2d_parts_contact_points(a, shift, b, axis, points);
    bool flush = count == 2 && axis->feature_a.is_edge && axis->feature_b.is_edge;
    return flush ? interpolate(points[0], points[1], 0.5) : points[0];
}

/* Where a line cuts the other core's chord between its furthest vertices on either side. */
static c2d_dvec cut_by_line(c2d_minkowski *d) {
    c2d_dvec ends[2] = {{0, 0}, {0, 0}};
    double depths[2] = {0, 0};
    c2d_exact_vec direction = c2d_part_exact_edge(d->a->infinite ? d->a : d->b, 0);
    for (int i = 0; i < 2 && c2d_minkowski_step(d); i++) {
        c2d_exact_vec corner = c2d_corner_vector(d, &d->side.start, (c2d_vec2){0, 0});
        depths[i] = fabs(c2d_cross_accurate(&direction, &corner));
        ends[i] =
            d->a->infinite ? vertex_of(d->b, d->side.start.b) : vertex_of(d->a, d->side.start.a);
    }
    return depths[0] > 0 ? interpolate(ends[0], ends[1], depths[0] / (depths[0] + depths[1]))
                         : ends[0];
}

/* The origin is in the difference, so it is a weighted mean of three of its corners, and the same
 * mean of their vertices in A is a point of both cores. The line from the first corner through the
 * origin finds the other two. False if rounding hides them, which it can only next to the boundary.
 */
static bool point_in_both_cores(const c2d_part *a, const c2d_part *b, c2d_dvec *out) {
    if (a->count == 1 || b->count == 1) {
        *out = vertex_of(a->count == 1 ? a : b, 0);
        return true;
    }
    c2d_minkowski d;
    c2d_minkowski_start(&d, a, b);
    if (d.endless) {
        *out = cut_by_line(&d);
        return true;
    }
    c2d_corner apex = d.side.end;
    while (c2d_minkowski_step(&d)) {
        double before = c2d_cross(apex.at, d.side.start.at);
        double after = c2d_cross(apex.at, d.side.end.at);
        if (before > 0 && after <= 0) {
            double along = before / (before - after);
            c2d_dvec exit = interpolate(d.side.start.at, d.side.end.at, along);
            c2d_dvec far =
                interpolate(vertex_of(a, d.side.start.a), vertex_of(a, d.side.end.a), along);
            double near = c2d_length(apex.at);
            *out = interpolate(vertex_of(a, apex.a), far, near / (near + c2d_length(exit)));
            return c2d_dot(exit, apex.at) <= 0;
        }
    }
    return false;
}

static c2d_dvec shared_point(const c2d_part *a, const c2d_part *b, const c2d_axis *axis) {
    if (axis->separation == -INFINITY) {
        return crossing_of_lines(a, b);
    }
    double radius = (double)a->radius + b->radius;
    double between_cores = axis->separation + radius;
    c2d_dvec point;
    if (between_cores < 0 && point_in_both_cores(a, b, &point)) {
        return point;
    }
    if (a->count == 1 && a->radius == 0) {
        return vertex_of(a, 0);
    }
    /* Divide the way between the cores in the ratio of the radii. */
    double from_core = radius > 0 ? c2d_max(between_cores, 0) * a->radius / radius : 0;
    return c2d_add_scaled(middle_of_contact(a, unshifted, b, axis), axis->normal,
                          from_core - a->radius - 0.5 * axis->separation);
}

void c2d_parts_nearest(const c2d_part *a, const c2d_part *b, const c2d_axis *axis,
                       c2d_nearest *out) {
    if (axis->relation == C2D_APART) {
        c2d_dvec middle = middle_of_contact(a, unshifted, b, axis);
        out->point_a = c2d_narrow(c2d_add_scaled(middle, axis->normal, -0.5 * axis->separation));
        out->point_b = c2d_narrow(c2d_add_scaled(middle, axis->normal, 0.5 * axis->separation));
    } else {
        out->point_a = out->point_b = c2d_narrow(shared_point(a, b, axis));
    }
    c2d_part_ids_near(a, axis->feature_a, c2d_widen(out->point_a), &out->part_a, &out->subpart_a);
    c2d_part_ids_near(b, axis->feature_b, c2d_widen(out->point_b), &out->part_b, &out->subpart_b);
}

static c2d_dvec barycentric_point(const c2d_part *part, const c2d_barycentric *shared) {
    c2d_dvec first = vertex_of(part, shared->vertices[0]);
    c2d_dvec point = first;
    for (int i = 1; i < 3; i++) {
        point = c2d_add_scaled(point, c2d_sub(vertex_of(part, shared->vertices[i]), first),
                               shared->weights[i]);
    }
    return point;
}

double c2d_parts_distance(const c2d_part *a, const c2d_part *b, c2d_nearest *out) {
    c2d_barycentric shared;
    c2d_axis axis;
    if (!c2d_gjk_pays(a, b) || !c2d_gjk_nearest(a, b, &shared, &axis)) {
        shared.found = false;
        axis = c2d_parts_axis(a, b);
    }
    if (out && shared.found) {
        out->point_a = out->point_b = c2d_narrow(barycentric_point(a, &shared));
        c2d_part_feature_ids(a, (c2d_feature){shared.vertices[0], false}, &out->part_a,
                             &out->subpart_a);
        c2d_part_feature_ids(b, (c2d_feature){0, false}, &out->part_b, &out->subpart_b);
    } else if (out) {
        c2d_parts_nearest(a, b, &axis, out);
    }
    return shared.found ? 0 : c2d_max(axis.separation, 0);
}

void c2d_parts_hit(const c2d_part *a, c2d_vec2 motion, const c2d_part *b, const c2d_impact *impact,
                   c2d_hit *out) {
    if (impact->started) {
        c2d_nearest shared;
        c2d_parts_distance(a, b, &shared);
        *out = c2d_hit_at_start(&shared, (c2d_vec2){0, 0});
        return;
    }
    c2d_axis axis = {C2D_TOUCHING, c2d_neg(impact->normal), 0, impact->feature_a,
                     impact->feature_b};
    c2d_dvec shift = c2d_scale(c2d_widen(motion), impact->fraction);
    out->fraction = (float)impact->fraction;
    out->point = c2d_narrow(middle_of_contact(a, shift, b, &axis));
    out->normal = c2d_narrow(impact->normal);
    out->started_overlapping = 0;
    c2d_dvec point = c2d_widen(out->point);
    c2d_part_ids_near(a, axis.feature_a,
                      c2d_add_scaled(point, c2d_widen(motion), -impact->fraction), &out->part_a,
                      &out->subpart_a);
    c2d_part_ids_near(b, axis.feature_b, point, &out->part_b, &out->subpart_b);
}
