#include "oracle/ref_shape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Many times the relative error of the few double operations behind a rough coordinate. */
static const double roughness = 0x1p-48;

static double lesser(double a, double b) { return a < b ? a : b; }
static double greater(double a, double b) { return a > b ? a : b; }
static int finer(int a, int b) { return a < b ? a : b; }

void *ref_grow(void *items, size_t item_size, size_t count, size_t *capacity) {
    if (count < *capacity) {
        return items;
    }
    size_t old_size = *capacity * item_size;
    *capacity = 2 * count + 4;
    char *grown = oracle_resize(items, *capacity * item_size);
    memset(grown + old_size, 0, *capacity * item_size - old_size);
    return grown;
}

void ref_free(ref_shape *f) {
    for (size_t i = 0; i < f->vertex_capacity; i++) {
        mpz_clear(f->vertices[i].at.x);
        mpz_clear(f->vertices[i].at.y);
    }
    free(f->vertices);
    free(f->edges);
    free(f->outlines);
}

void ref_clear(ref_shape *f, int exponent) {
    f->exponent = exponent;
    f->slack = 0;
    f->is_line = false;
    f->vertex_count = f->edge_count = f->outline_count = 0;
}

ref_vertex *ref_add_vertex(ref_shape *f) {
    size_t ready = f->vertex_capacity;
    f->vertices = ref_grow(f->vertices, sizeof *f->vertices, f->vertex_count, &f->vertex_capacity);
    for (size_t i = ready; i < f->vertex_capacity; i++) {
        exact_init(&f->vertices[i].at, sizeof(exact_point));
    }
    return &f->vertices[f->vertex_count++];
}

ref_outline *ref_add_outline(ref_shape *f, double radius, bool filled) {
    f->outlines =
        ref_grow(f->outlines, sizeof *f->outlines, f->outline_count, &f->outline_capacity);
    ref_outline *outline = &f->outlines[f->outline_count++];
    *outline = (ref_outline){
        .first_edge = f->edge_count, .end_edge = f->edge_count, .radius = radius, .filled = filled};
    return outline;
}

void ref_add_edge(ref_shape *f, size_t from, size_t to, uint32_t name, bool starts_ring) {
    f->edges = ref_grow(f->edges, sizeof *f->edges, f->edge_count, &f->edge_capacity);
    f->edges[f->edge_count++] =
        (ref_edge){.from = from, .to = to, .name = name, .starts_ring = starts_ring};
    f->outlines[f->outline_count - 1].end_edge = f->edge_count;
}

void ref_refine(ref_shape *f, int exponent) {
    if (exponent >= f->exponent) {
        return;
    }
    mp_bitcnt_t bits = (mp_bitcnt_t)(f->exponent - exponent);
    for (size_t i = 0; i < f->vertex_count; i++) {
        exact_point *p = &f->vertices[i].at;
        mpz_mul_2exp(p->x, p->x, bits);
        mpz_mul_2exp(p->y, p->y, bits);
    }
    f->exponent = exponent;
}

void ref_align(ref_shape *a, ref_shape *b) {
    ref_refine(a, b->exponent);
    ref_refine(b, a->exponent);
}

static rough_box enclose(rough_box a, rough_box b) {
    return (rough_box){{lesser(a.min.x, b.min.x), lesser(a.min.y, b.min.y)},
                       {greater(a.max.x, b.max.x), greater(a.max.y, b.max.y)}};
}

/* `magnitude` bounds the terms that went into the latest rough coordinates. */
static void update_boxes(ref_shape *f, double magnitude) {
    f->slack += roughness * magnitude;
    for (size_t i = 0; i < f->outline_count; i++) {
        ref_outline *outline = &f->outlines[i];
        double r = outline->radius * (1 + roughness) + f->slack;
        for (size_t j = outline->first_edge; j < outline->end_edge; j++) {
            oracle_vec p = f->vertices[f->edges[j].from].rough;
            oracle_vec q = f->vertices[f->edges[j].to].rough;
            rough_box box = {{lesser(p.x, q.x) - r, lesser(p.y, q.y) - r},
                             {greater(p.x, q.x) + r, greater(p.y, q.y) + r}};
            f->edges[j].box = box;
            outline->box = j == outline->first_edge ? box : enclose(outline->box, box);
        }
    }
}

static void copy_outline(ref_shape *out, const ref_shape *f, const ref_outline *outline) {
    ref_outline *copy = ref_add_outline(out, 0, false);
    *copy = *outline;
    copy->first_edge = out->edge_count;
    for (size_t i = outline->first_edge; i < outline->end_edge; i++) {
        const ref_edge *edge = &f->edges[i];
        ref_add_edge(out, edge->from, edge->to, edge->name, edge->starts_ring);
    }
}

void ref_place(ref_shape *out, const ref_shape *own, const c2d_pose *pose) {
    EXACT_SCRATCH(exact_point, turn)
    EXACT_SCRATCH(exact_point, origin)
    oracle_vec t = {pose ? pose->x : 0, pose ? pose->y : 0};
    double s = pose ? pose->s : 0;
    double c = pose && (pose->c != 0 || s != 0) ? pose->c : 1;
    int exponent = finer(own->exponent + finer(exact_exponent(c), exact_exponent(s)),
                         finer(exact_exponent(t.x), exact_exponent(t.y)));
    exact_set(turn.x, c, exponent - own->exponent);
    exact_set(turn.y, s, exponent - own->exponent);
    exact_set(origin.x, t.x, exponent);
    exact_set(origin.y, t.y, exponent);

    ref_clear(out, exponent);
    out->is_line = own->is_line;
    out->slack = 2 * own->slack;
    double magnitude = 0;
    for (size_t i = 0; i < own->vertex_count; i++) {
        const ref_vertex *u = &own->vertices[i];
        ref_vertex *v = ref_add_vertex(out);
        mpz_set(v->at.x, origin.x);
        mpz_addmul(v->at.x, turn.x, u->at.x);
        mpz_submul(v->at.x, turn.y, u->at.y);
        mpz_set(v->at.y, origin.y);
        mpz_addmul(v->at.y, turn.y, u->at.x);
        mpz_addmul(v->at.y, turn.x, u->at.y);
        v->rough = (oracle_vec){c * u->rough.x - s * u->rough.y + t.x,
                                s * u->rough.x + c * u->rough.y + t.y};
        magnitude = greater(magnitude, fabs(u->rough.x) + fabs(u->rough.y));
    }
    for (size_t i = 0; i < own->outline_count; i++) {
        copy_outline(out, own, &own->outlines[i]);
    }
    update_boxes(out, magnitude + fabs(t.x) + fabs(t.y));
}

/* Gives fraction * motion on the reference shape's scale, which it refines to suit. */
static const ref_vertex *step_for(ref_shape *f, oracle_vec motion, double fraction) {
    EXACT_SCRATCH(mpz_t, factor)
    static ref_vertex step;
    static bool ready;
    ready = ready || exact_init(&step.at, sizeof step.at);
    int factor_exponent = exact_exponent(fraction);
    ref_refine(f, factor_exponent + finer(exact_exponent(motion.x), exact_exponent(motion.y)));
    exact_set(factor, fraction, factor_exponent);
    exact_set(step.at.x, motion.x, f->exponent - factor_exponent);
    exact_set(step.at.y, motion.y, f->exponent - factor_exponent);
    mpz_mul(step.at.x, step.at.x, factor);
    mpz_mul(step.at.y, step.at.y, factor);
    step.rough = (oracle_vec){fraction * motion.x, fraction * motion.y};
    return &step;
}

/* Returns the magnitude of the terms. */
static double add_step(ref_vertex *out, const ref_vertex *v, const ref_vertex *step) {
    double magnitude =
        fabs(v->rough.x) + fabs(v->rough.y) + fabs(step->rough.x) + fabs(step->rough.y);
    mpz_add(out->at.x, v->at.x, step->at.x);
    mpz_add(out->at.y, v->at.y, step->at.y);
    out->rough = (oracle_vec){v->rough.x + step->rough.x, v->rough.y + step->rough.y};
    return magnitude;
}

void ref_shift(ref_shape *f, oracle_vec motion, double fraction) {
    const ref_vertex *step = step_for(f, motion, fraction);
    double magnitude = 0;
    for (size_t i = 0; i < f->vertex_count; i++) {
        magnitude = greater(magnitude, add_step(&f->vertices[i], &f->vertices[i], step));
    }
    update_boxes(f, magnitude);
}

/* The track of an edge, in a reference shape where vertex i ends up as vertex i + moved. */
static void add_track(ref_shape *out, const ref_edge *edge, size_t moved, double radius) {
    size_t ring[] = {edge->from, edge->to, edge->to + moved, edge->from + moved};
    ref_add_outline(out, radius, edge->from != edge->to);
    if (edge->from == edge->to) {
        ref_add_edge(out, ring[0], ring[3], 0, true);
        ref_add_edge(out, ring[3], ring[3], 0, false);
        return;
    }
    for (size_t i = 0; i < 4; i++) {
        ref_add_edge(out, ring[i], ring[(i + 1) % 4], 0, i == 0);
    }
}

/* A point that is covered on the way was covered at the start, or an edge has passed over it. */
void ref_sweep(ref_shape *out, ref_shape *f, oracle_vec motion, double fraction) {
    const ref_vertex *step = step_for(f, motion, fraction);
    ref_clear(out, f->exponent);
    out->is_line = f->is_line;
    out->slack = f->slack;
    double magnitude = 0;
    for (size_t i = 0; i < f->vertex_count; i++) {
        ref_vertex *v = ref_add_vertex(out);
        mpz_set(v->at.x, f->vertices[i].at.x);
        mpz_set(v->at.y, f->vertices[i].at.y);
        v->rough = f->vertices[i].rough;
    }
    for (size_t i = 0; i < f->vertex_count; i++) {
        magnitude = greater(magnitude, add_step(ref_add_vertex(out), &f->vertices[i], step));
    }
    for (size_t i = 0; i < f->outline_count; i++) {
        const ref_outline *outline = &f->outlines[i];
        if (outline->filled) {
            copy_outline(out, f, outline);
        }
        for (size_t j = outline->first_edge; j < outline->end_edge; j++) {
            if (f->edges[j].from != f->edges[j].to || f->edges[j].starts_ring) {
                add_track(out, &f->edges[j], f->vertex_count, outline->radius);
            }
        }
    }
    update_boxes(out, magnitude);
}

bool ref_surrounds(const ref_shape *f, const ref_outline *outline, const exact_point *p) {
    bool inside = false;
    for (size_t i = outline->first_edge; outline->filled && i < outline->end_edge; i++) {
        inside ^= exact_crosses_ray(p, ref_from(f, i), ref_to(f, i));
    }
    for (size_t i = outline->first_edge; inside && i < outline->end_edge; i++) {
        inside = !exact_on_segment(p, ref_from(f, i), ref_to(f, i));
    }
    return inside;
}
