/* A part is the union of its core, a disc at each vertex and a rectangle along each edge. A curve
 * is classified against each half-plane and disc, and the runs are combined as the sets are. */
#include "collide/seams/round_clip.h"

#include "collide/seams/tolerances.h"

typedef struct round_clipper {
    const c2d_round_curve *curve;
    double at;
    bool wins_ties;
    float radius;
    c2d_exact_vec edge; /* of the core; its tail is the curve's vertex */
} round_clipper;

static c2d_clip_run complement_run(c2d_clip_run run) {
    return (c2d_clip_run){!run.hidden, run.until};
}

static c2d_clip_run unite_runs(c2d_clip_run a, c2d_clip_run b) {
    if (a.hidden != b.hidden) {
        return a.hidden ? a : b;
    }
    return (c2d_clip_run){a.hidden,
                          a.hidden ? c2d_max(a.until, b.until) : c2d_min(a.until, b.until)};
}

static c2d_clip_run intersect_runs(c2d_clip_run a, c2d_clip_run b) {
    return complement_run(unite_runs(complement_run(a), complement_run(b)));
}

/* Hidden from `low` to `high`. */
static c2d_clip_run run_between(double at, double low, double high) {
    return at < low ? (c2d_clip_run){false, low}
                    : (c2d_clip_run){at < high, at < high ? high : INFINITY};
}

/* Hidden where value + slope t is negative. */
static c2d_clip_run run_below_zero(double at, double value, double slope) {
    if (slope == 0) {
        return (c2d_clip_run){value < 0, INFINITY};
    }
    c2d_clip_run after_root = run_between(at, -value / slope, INFINITY);
    return slope < 0 ? after_root : complement_run(after_root);
}

double c2d_arc_parameter(c2d_dvec axis, c2d_dvec direction) {
    double cosine = c2d_dot(axis, direction);
    double sine = c2d_cross(axis, direction);
    if (cosine >= 0) {
        return sine / (1 + cosine);
    }
    return sine != 0 ? (1 - cosine) / sine : INFINITY;
}

/* Hidden within some angle of the direction `middle`. `below` : `above` is 1 - cos : 1 + cos of
 * that angle, a form that keeps its digits near zero and near a half turn. */
static c2d_clip_run run_in_cap(const round_clipper *c, c2d_dvec middle, double below,
                               double above) {
    double sine = below > 0 && above > 0 ? 2 * sqrt(below) * sqrt(above) / (below + above) : 0;
    if (sine < C2D_LEAST_HALF_ANGLE) {
        return (c2d_clip_run){below > above, INFINITY};
    }
    c2d_dvec foot = c2d_scale(middle, (above - below) / (below + above));
    double first = c2d_arc_parameter(c->curve->axis, c2d_add_scaled(foot, c2d_right(middle), sine));
    double last = c2d_arc_parameter(c->curve->axis, c2d_add_scaled(foot, c2d_left(middle), sine));
    return first < last ? run_between(c->at, first, last)
                        : complement_run(run_between(c->at, last, first));
}

/* How far right of an edge's line a point is, less r1 + r2, with the exact sign. */
static double edge_clearance(const c2d_exact_vec *edge, c2d_exact_point point, float r1, float r2) {
    c2d_exact_vec to_point = c2d_exact_vec_between(edge->tail, point);
    double height = c2d_cross_accurate(&to_point, edge) / c2d_length(edge->estimate);
    double offset = (double)r1 + r2;
    return c2d_sign(height) * c2d_sign(offset) > 0
               ? c2d_sign(height) * c2d_offset_accurate(edge, &to_point, r1, r2)
               : height - offset;
}

/* Hidden less than `radius` to the right of an edge's line. */
static c2d_clip_run run_behind_edge(const round_clipper *c, const c2d_exact_vec *edge,
                                    float radius) {
    c2d_dvec along = c2d_unit(edge->estimate);
    if (c->curve->is_arc) {
        return run_in_cap(c, c2d_left(along),
                          -edge_clearance(edge, c->edge.tail, radius, c->radius),
                          edge_clearance(edge, c->edge.tail, radius, -c->radius));
    }
    /* The side starts r cos further right than its vertex. As 1 - |cos| = sin^2 / (1 + |cos|), that
     * is +-r, which the clearance takes exactly, and a rest that is zero for parallel edges. */
    double cosine = c2d_dot(c->curve->axis, along);
    double sine = c2d_cross_accurate(&c->edge, edge) /
                  (c2d_length(c->edge.estimate) * c2d_length(edge->estimate));
    float lift = cosine > 0 ? c->radius : -c->radius;
    double height =
        edge_clearance(edge, c->edge.tail, radius, -lift) - lift * sine * sine / (1 + fabs(cosine));
    return height == 0 && sine == 0 ? (c2d_clip_run){cosine < 0 || c->wins_ties, INFINITY}
                                    : run_below_zero(c->at, height, sine);
}

static c2d_dvec offset_to(const round_clipper *c, c2d_exact_point point) {
    c2d_exact_vec offset = c2d_exact_vec_between(c->edge.tail, point);
    return c2d_exact_vec_accurate(&offset);
}

/* Hidden past the start of an edge. A tie there is on a disc's diameter, which the disc hides. */
static c2d_clip_run run_past_tail(const round_clipper *c, const c2d_exact_vec *edge) {
    c2d_dvec along = c2d_unit(edge->estimate);
    double ahead = c2d_dot(offset_to(c, edge->tail), along);
    if (c->curve->is_arc) {
        return run_in_cap(c, along, c->radius - ahead, c->radius + ahead);
    }
    return run_below_zero(c->at, ahead - c->radius * c2d_dot(c2d_right(c->curve->axis), along),
                          -c2d_dot(c->curve->axis, along));
}

static c2d_clip_run run_in_disc(const round_clipper *c, c2d_exact_point centre, float radius) {
    c2d_dvec offset = offset_to(c, centre);
    if (!c->curve->is_arc) {
        double inner = edge_clearance(&c->edge, centre, c->radius, -radius);
        double outer = -edge_clearance(&c->edge, centre, c->radius, radius);
        double middle = c2d_dot(offset, c->curve->axis);
        double half = inner > 0 && outer > 0 ? sqrt(inner * outer) : -INFINITY;
        return run_between(c->at, middle - half, middle + half);
    }
    double apart = c2d_length(offset);
    double sum = (double)radius + c->radius;
    double excess = (double)radius - c->radius;
    if (apart == 0) {
        return (c2d_clip_run){excess > 0 || (excess == 0 && c->wins_ties), INFINITY};
    }
    /* The law of cosines, factored so that both circles round it alike. */
    return run_in_cap(c, c2d_unit(offset), (sum - apart) * (apart + excess),
                      (apart - excess) * (apart + sum));
}

c2d_clip_run c2d_clip_round_curve(const c2d_round_curve *curve, double at, const c2d_part *other,
                                  bool wins_ties) {
    round_clipper c = {curve, at, wins_ties, curve->part->radius,
                       c2d_part_exact_edge(curve->part, curve->vertex)};
    c2d_clip_run core = {other->count > 2, INFINITY};
    c2d_clip_run rest = {false, INFINITY};
    for (uint32_t i = 0; i < other->count; i++) {
        c2d_exact_vec edge = c2d_part_exact_edge(other, i);
        if (other->count > 2) {
            core = intersect_runs(core, run_behind_edge(&c, &edge, 0));
        }
        if (other->radius > 0) {
            rest = unite_runs(rest, run_in_disc(&c, edge.tail, other->radius));
        }
        if (other->radius > 0 && (other->count > 2 || i + 1 < other->count)) {
            c2d_exact_vec back = c2d_exact_vec_between(edge.head, edge.tail);
            c2d_clip_run along = intersect_runs(run_past_tail(&c, &edge), run_past_tail(&c, &back));
            c2d_clip_run across = intersect_runs(run_behind_edge(&c, &edge, other->radius),
                                                 run_behind_edge(&c, &back, other->radius));
            rest = unite_runs(rest, intersect_runs(along, across));
        }
    }
    return unite_runs(core, rest);
}
