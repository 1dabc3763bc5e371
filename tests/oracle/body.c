/* Turns a description into a reference shape. */
#include "oracle/ref_shape.h"

#include <math.h>
#include <stdlib.h>

/* No coordinate, pose, motion and radius add up to a tenth of this. */
static const double beyond_everything = 0x1p37;

/* Where in its parents a shape is: its names and, in a tile map, its cell. */
typedef struct setting {
    size_t name_count;
    uint32_t names[2];
    const oracle_shape *map;
    c2d_cell cell;
} setting;

static setting named(setting outer, size_t name) {
    if (outer.name_count < 2) {
        outer.names[outer.name_count++] = (uint32_t)name;
    }
    return outer;
}

static int least_exponent(const oracle_shape *shape, int least) {
    const float numbers[] = {shape->radius, shape->tile_w, shape->tile_h};
    for (size_t i = 0; i < 3 + 2 * shape->point_count; i++) {
        const c2d_vec2 *p = &shape->points[i < 3 ? 0 : (i - 3) / 2];
        int exponent = exact_exponent(i < 3 ? numbers[i] : (i % 2 ? p->x : p->y));
        least = exponent < least ? exponent : least;
    }
    for (size_t i = 0; i < shape->child_count; i++) {
        least = shape->children[i] ? least_exponent(shape->children[i], least) : least;
    }
    return least;
}

/* Sets `out` to value + count * size, and returns it rounded. */
static double set_coordinate(ref_shape *f, mpz_t out, double value, double count, double size) {
    EXACT_SCRATCH(mpz_t, start)
    exact_set(out, value, f->exponent);
    exact_set(start, count * size, f->exponent); /* 25 bits by 24, so the product is exact */
    mpz_add(out, out, start);
    f->slack = fmax(f->slack, 0x1p-50 * (fabs(value) + fabs(count * size)));
    return value + count * size;
}

static void add_point(ref_shape *f, const setting *in, c2d_vec2 p) {
    uint32_t tile = in->cell.tile;
    bool flip_x = tile & (uint32_t)C2D_FLIP_HORIZONTAL;
    bool flip_y = tile & C2D_FLIP_VERTICAL;
    p = (tile & C2D_FLIP_DIAGONAL) ? (c2d_vec2){p.y, p.x} : p;
    ref_vertex *v = ref_add_vertex(f);
    v->rough.x = set_coordinate(f, v->at.x, flip_x ? -p.x : p.x, in->cell.col + flip_x,
                                in->map ? in->map->tile_w : 0);
    v->rough.y = set_coordinate(f, v->at.y, flip_y ? -p.y : p.y, in->cell.row + flip_y,
                                in->map ? in->map->tile_h : 0);
}

static void add_chain(ref_shape *f, const setting *in, const c2d_vec2 *points, size_t first_name,
                      size_t count, bool closed) {
    size_t first = f->vertex_count;
    for (size_t i = 0; i < count; i++) {
        bool last = i + 1 == count;
        size_t next = last ? (closed ? 0 : i) : i + 1;
        size_t name = first_name + (last && !closed && i > 0 ? i - 1 : i);
        add_point(f, in, points[i]);
        ref_add_edge(f, first + i, first + next, (uint32_t)name, i == 0);
    }
}

enum { ON_LEFT = 1, ON_RIGHT = 2 };

/* The sides of its own edges that an outline's vertices are on. */
static int sides_taken(const ref_shape *f, const ref_outline *outline) {
    int sides = 0;
    for (size_t i = outline->first_edge; i < outline->end_edge; i++) {
        for (size_t j = outline->first_edge; j < outline->end_edge; j++) {
            int side = exact_side(ref_from(f, i), ref_to(f, i), ref_from(f, j));
            sides |= (side > 0 ? ON_LEFT : 0) | (side < 0 ? ON_RIGHT : 0);
            if (sides == (ON_LEFT | ON_RIGHT)) {
                return sides;
            }
        }
    }
    return sides;
}

static ref_outline *start_outline(ref_shape *f, const setting *in, double radius, bool filled) {
    ref_outline *outline = ref_add_outline(f, radius, filled);
    outline->convex = true;
    outline->name_count = in->name_count;
    outline->names[0] = in->names[0];
    outline->names[1] = in->names[1];
    return outline;
}

static void add_rect(ref_shape *f, const setting *in, c2d_vec2 p, c2d_vec2 q) {
    const c2d_vec2 corners[] = {p, {q.x, p.y}, q, {p.x, q.y}};
    start_outline(f, in, 0, true);
    add_chain(f, in, corners, 0, 4, true);
}

static void add_outline(ref_shape *f, const setting *in, const oracle_shape *shape) {
    bool polygon = shape->kind == C2D_KIND_POLYGON;
    ref_outline *outline = start_outline(f, in, shape->radius, polygon);
    size_t first = 0;
    for (size_t ring = 0; first < shape->point_count; ring++) {
        size_t count = shape->ring_count ? shape->ring_sizes[ring] : shape->point_count;
        add_chain(f, in, shape->points + first, first, count, polygon || shape->closed);
        first += count;
    }
    if (polygon || shape->kind == C2D_KIND_POLYLINE) {
        int sides = sides_taken(f, outline);
        bool solid_convex = polygon && (sides == ON_LEFT || sides == ON_RIGHT);
        outline->convex = sides == 0 || solid_convex;
        outline->names_edges = !solid_convex;
    }
}

static void add_shape(ref_shape *f, const setting *in, const oracle_shape *shape);

static void add_cell(ref_shape *f, const oracle_shape *map, c2d_cell cell) {
    size_t id = cell.tile & C2D_TILE_ID_MASK;
    bool defined = id > 0 && id <= map->child_count;
    if (id == 0 || (defined && (map->sensors >> (id - 1) & 1))) {
        return;
    }
    setting in = named((setting){.map = map, .cell = cell},
                       (size_t)cell.row * (size_t)map->cols + (size_t)cell.col);
    in.cell.col += map->first_col;
    in.cell.row += map->first_row;
    if (defined && map->children[id - 1]) {
        add_shape(f, &in, map->children[id - 1]);
    } else {
        in.cell.tile = 0;
        add_rect(f, &in, (c2d_vec2){0, 0}, (c2d_vec2){map->tile_w, map->tile_h});
    }
}

static void add_shape(ref_shape *f, const setting *in, const oracle_shape *shape) {
    if (shape->kind == C2D_KIND_TILEMAP || shape->kind == C2D_KIND_BITMAP) {
        for (size_t i = 0; i < shape->cell_count; i++) {
            add_cell(f, shape, shape->cells[i]);
        }
    } else if (shape->kind == C2D_KIND_COMPOUND) {
        for (size_t i = 0; i < shape->child_count; i++) {
            setting inner = named(*in, i);
            add_shape(f, &inner, shape->children[i]);
        }
    } else if (shape->kind == C2D_KIND_RECT) {
        add_rect(f, in, shape->points[0], shape->points[1]);
    } else {
        add_outline(f, in, shape);
    }
}

static void extend_to_line(ref_shape *f) {
    EXACT_SCRATCH(exact_point, reach)
    ref_vertex *a = &f->vertices[0];
    ref_vertex *b = &f->vertices[1];
    oracle_vec d = {b->rough.x - a->rough.x, b->rough.y - a->rough.y};
    int doublings = ilogb(beyond_everything / hypot(d.x, d.y)) + 1;
    exact_sub(&reach, &b->at, &a->at);
    mpz_mul_2exp(reach.x, reach.x, (mp_bitcnt_t)doublings);
    mpz_mul_2exp(reach.y, reach.y, (mp_bitcnt_t)doublings);
    exact_sub(&a->at, &a->at, &reach);
    mpz_add(b->at.x, b->at.x, reach.x);
    mpz_add(b->at.y, b->at.y, reach.y);
    d = (oracle_vec){ldexp(d.x, doublings), ldexp(d.y, doublings)};
    a->rough = (oracle_vec){a->rough.x - d.x, a->rough.y - d.y};
    b->rough = (oracle_vec){b->rough.x + d.x, b->rough.y + d.y};
    f->slack = beyond_everything * 0x1p-48;
    f->is_line = true;
}

static double outline_size(const ref_shape *f, const ref_outline *outline) {
    EXACT_SCRATCH(exact_point, arm)
    oracle_vec low = {0, 0};
    oracle_vec high = {0, 0};
    for (size_t i = outline->first_edge; i < outline->end_edge; i++) {
        exact_sub(&arm, ref_from(f, i), ref_from(f, outline->first_edge));
        oracle_vec p = {mpz_get_d(arm.x), mpz_get_d(arm.y)};
        low = (oracle_vec){fmin(low.x, p.x), fmin(low.y, p.y)};
        high = (oracle_vec){fmax(high.x, p.x), fmax(high.y, p.y)};
    }
    return ldexp(hypot(high.x - low.x, high.y - low.y), f->exponent) + 2 * outline->radius;
}

static void measure_outlines(oracle_body *body) {
    const ref_shape *f = &body->own;
    body->landmarks = oracle_resize(NULL, (f->edge_count + 1) * sizeof *body->landmarks);
    for (size_t i = 0; i < f->outline_count; i++) {
        const ref_outline *outline = &f->outlines[i];
        body->size = fmax(body->size, outline_size(f, outline));
        for (size_t j = outline->first_edge; j < outline->end_edge; j++) {
            body->landmarks[j] =
                (oracle_landmark){f->vertices[f->edges[j].from].rough,
                                  f->vertices[f->edges[j].to].rough, outline->radius};
        }
    }
}

oracle_body *oracle_body_new(const oracle_shape *shape) {
    oracle_body *body = oracle_resize(NULL, sizeof *body);
    *body = (oracle_body){.own.exponent = least_exponent(shape, 0)};
    add_shape(&body->own, &(setting){0}, shape);
    bool has_children = shape->kind >= C2D_KIND_COMPOUND;
    body->convex = !has_children && body->own.outlines[0].convex;
    measure_outlines(body);
    if (shape->kind == C2D_KIND_LINE) {
        extend_to_line(&body->own);
    }
    oracle_place(body, NULL);
    return body;
}

void oracle_body_free(oracle_body *body) {
    if (body) {
        ref_free(&body->own);
        ref_free(&body->placed);
        free(body->landmarks);
        free(body);
    }
}

void oracle_place(oracle_body *body, const c2d_pose *pose) {
    ref_place(&body->placed, &body->own, pose);
}

void oracle_shift(oracle_body *body, oracle_vec motion, double fraction) {
    ref_shift(&body->placed, motion, fraction);
}

bool oracle_is_convex(const oracle_body *body) { return body->convex; }

double oracle_size(const oracle_body *body) { return body->size; }

const oracle_landmark *oracle_landmarks(const oracle_body *body, size_t *count) {
    *count = body->own.edge_count;
    return body->landmarks;
}
