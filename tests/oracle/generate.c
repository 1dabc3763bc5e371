#include "oracle/generate.h"

#include <math.h>
#include <stdlib.h>

const char *oracle_kind_name(oracle_kind kind) {
    static const char *const names[] = {
        "point",         "line",     "segment",       "circle",       "capsule",  "rect",
        "small convex",  "rounded",  "medium convex", "large convex", "concave",  "holed",
        "self-touching", "polyline", "compound",      "bitmap",       "tile map", "ray"};
    return names[kind];
}

/* Draws on a lattice, and maps it to floats. */
typedef struct pen {
    rng *random;
    oracle_style style;
    oracle_vec x_axis, y_axis;
    int nesting;
} pen;

typedef struct step {
    int x, y;
} step;

static int pick(const pen *p, int low, int high) { return rng_int(p->random, low, high); }
static bool one_in(const pen *p, int n) { return pick(p, 1, n) == 1; }
static bool degenerates(const pen *p) { return p->style.degenerate && one_in(p, 2); }
static int span(const pen *p) { return p->style.crowded ? 2 : 5; }

static double wobble(const pen *p) {
    return p->style.irregular ? rng_float(p->random, 0.6, 1.4) : 1;
}

static step pick_step(const pen *p, int most) {
    step s;
    s.x = pick(p, -most, most);
    s.y = pick(p, -most, most);
    return s;
}

static void plot(const pen *p, oracle_shape *shape, double x, double y) {
    const oracle_style *style = &p->style;
    oracle_shape_add_point(
        shape, (float)((x * p->x_axis.x + y * p->y_axis.x) * style->unit + style->offset.x),
        (float)((x * p->x_axis.y + y * p->y_axis.y) * style->unit + style->offset.y));
}

/* Multiples of 1.25 reach the lattice's quarter points along (3, 4) as well as along the axes. */
static float pick_radius(const pen *p) {
    static const double radii[] = {1, 0.5, 2, 1.25, 2.5, 1.25, 5, 3};
    double radius = radii[pick(p, 0, p->style.crowded ? 2 : 7)];
    return degenerates(p) ? 0 : (float)(radius * wobble(p) * p->style.unit * p->style.radius_scale);
}

static oracle_shape *simple_shape(const pen *p, int32_t kind) {
    oracle_shape *shape = oracle_shape_new(kind);
    step a = pick_step(p, span(p));
    plot(p, shape, a.x, a.y);
    if (kind != C2D_KIND_POINT && kind != C2D_KIND_CIRCLE) {
        step b = pick_step(p, span(p));
        bool upright = kind != C2D_KIND_RECT && one_in(p, 2);
        bool vertical = one_in(p, 2);
        b.x = (upright && vertical) || degenerates(p) ? a.x : b.x;
        b.y = (upright && !vertical) || degenerates(p) ? a.y : b.y;
        plot(p, shape, b.x, b.y);
    }
    shape->radius = kind == C2D_KIND_CIRCLE || kind == C2D_KIND_CAPSULE ? pick_radius(p) : 0;
    return shape;
}

/* Writes, counterclockwise, the steps with no common factor and no coordinate beyond `order`: a
 * Farey sequence for each eighth of a turn. There are 8, 16, 32, 48 or 80. */
static int compass(int order, step *out) {
    int count = 0;
    step before = {1, 0};
    step at = {order, 1};
    out[count++] = before;
    while (at.x != 1 || at.y != 0) {
        out[count++] = at;
        int k = 2 * order;
        while (abs(k * at.x - before.x) > order || abs(k * at.y - before.y) > order) {
            k--;
        }
        step next = {k * at.x - before.x, k * at.y - before.y};
        before = at;
        at = next;
    }
    return count;
}

/* Chooses `count` of the vertices of the polygon whose edges are a compass's steps. */
static void draw_convex(const pen *p, oracle_shape *shape, int count) {
    static const double scales[] = {0, 2, 1, 0.25, 0.125, 0.0625};
    int least_order = 1 + (count > 8) + (count > 16) + (count > 32) + (count > 48);
    int order = least_order + (count <= 16 && !p->style.crowded && one_in(p, 2));
    step edges[80];
    int total = compass(order, edges);
    step at = {0, 0};
    int height = 0;
    for (int i = 0; i < total / 2; i++) {
        height += edges[i].y;
    }
    double scale = scales[order] * (p->style.crowded ? 0.5 : 1);
    double middle = floor(height * scale / 2);
    for (int i = 0; i < total; i++) {
        if (pick(p, 1, total - i) <= count) {
            plot(p, shape, at.x * scale, at.y * scale - middle);
            count--;
        }
        at = (step){at.x + edges[i].x, at.y + edges[i].y};
    }
}

/* Points in a row, in any order: an outline with no area. */
static void draw_flat(const pen *p, oracle_shape *shape) {
    step along = pick_step(p, 2);
    for (int i = pick(p, 1, 4); i > 0; i--) {
        int k = pick(p, -2, 2);
        plot(p, shape, k * along.x, k * along.y);
    }
}

/* An arm of no length pinches the star at its centre, and one between two such is a spike. */
static void draw_star(const pen *p, oracle_shape *shape, bool pinched) {
    step arms[16];
    int total = compass(p->style.crowded ? 1 : pick(p, 1, 2), arms);
    for (int i = 0; i < total; i += pick(p, 1, 2)) {
        int length = pick(p, 1, p->style.crowded ? 2 : 3);
        plot(p, shape, length * arms[i].x, length * arms[i].y);
        if (pinched && one_in(p, 2)) {
            plot(p, shape, 0, 0);
        }
    }
}

/* Columns on a base. One of no height leaves a stretch of the outline doubled. */
static void draw_skyline(const pen *p, oracle_shape *shape, int least_height) {
    int columns = pick(p, 2, 5);
    int width = p->style.crowded ? 1 : 2;
    plot(p, shape, (columns - 2) * width, -2);
    for (int i = columns; i > 0; i--) {
        int top = pick(p, least_height, 3) * width - 2;
        plot(p, shape, (i - 2) * width, top);
        plot(p, shape, (i - 3) * width, top);
    }
    plot(p, shape, -2 * width, -2);
}

static void draw_steps(const pen *p, oracle_shape *shape, const step *steps, size_t count) {
    for (size_t i = 0; i < count; i++) {
        plot(p, shape, steps[i].x, steps[i].y);
    }
}

static void draw_self_touching(const pen *p, oracle_shape *shape) {
    static const step keyhole[] = {{-3, -3}, {3, -3}, {3, 3},  {-3, 3},  {-3, 0}, {-1, 0},
                                   {-1, 2},  {2, 2},  {2, -1}, {-1, -1}, {-1, 0}, {-3, 0}};
    static const step notch[] = {{-4, -2}, {4, -2}, {4, 2}, {2, 2}, {0, -2}, {-2, 2}, {-4, 2}};
    switch (pick(p, 0, 5)) {
    case 0:
        draw_steps(p, shape, keyhole, sizeof keyhole / sizeof *keyhole);
        break;
    case 1:
        draw_steps(p, shape, notch, sizeof notch / sizeof *notch);
        break;
    case 2:
        draw_skyline(p, shape, 0);
        break;
    default:
        draw_star(p, shape, true);
    }
}

static void end_ring(oracle_shape *shape) {
    size_t size = shape->point_count;
    for (size_t i = 0; i < shape->ring_count; i++) {
        size -= shape->ring_sizes[i];
    }
    shape->ring_sizes[shape->ring_count++] = size;
}

/* Each quarter of a square may have a hole, which may reach the others and the outline. */
static void draw_holed(const pen *p, oracle_shape *shape) {
    static const step square[] = {{4, 4}, {-4, 4}, {-4, -4}, {4, -4}};
    static const step holes[][4] = {{{1, 1}, {3, 1}, {3, 3}, {1, 3}},
                                    {{2, 0}, {4, 2}, {2, 4}, {0, 2}},
                                    {{0, 0}, {3, 1}, {4, 4}, {1, 3}},
                                    {{0, 0}, {3, 0}, {3, 3}, {0, 3}},
                                    {{1, 1}, {3, 1}, {2, 2}, {1, 3}}};
    draw_steps(p, shape, square, 4);
    end_ring(shape);
    for (int quarter = 0; quarter < 4; quarter += pick(p, 1, 3)) {
        const step *hole = holes[pick(p, 0, 4)];
        for (int i = 0; i < 4; i++) {
            plot(p, shape, hole[i].x * square[quarter].x / 4.0,
                 hole[i].y * square[quarter].y / 4.0);
        }
        end_ring(shape);
    }
}

/* Starts a ring anywhere, winds it either way, and may repeat points. */
static void scramble(const pen *p, oracle_shape *shape) {
    oracle_shape original = *shape;
    size_t count = original.point_count;
    size_t start = (size_t)pick(p, 0, (int)count - 1);
    size_t stride = one_in(p, 2) ? 1 : count - 1;
    size_t end = count + one_in(p, 8);
    shape->point_count = 0;
    for (size_t i = 0; i < end; i++) {
        c2d_vec2 point = original.points[(start + i * stride) % count];
        oracle_shape_add_point(shape, point.x, point.y);
        if (count < 40 && degenerates(p)) {
            oracle_shape_add_point(shape, point.x, point.y);
        }
    }
}

static oracle_shape *polygon_shape(const pen *p, oracle_kind kind) {
    oracle_shape *shape = oracle_shape_new(C2D_KIND_POLYGON);
    shape->radius = kind == ORACLE_ROUNDED ? pick_radius(p) : 0;
    if (kind == ORACLE_HOLED) {
        draw_holed(p, shape);
        return shape;
    }
    if (kind <= ORACLE_ROUNDED && degenerates(p)) {
        draw_flat(p, shape);
    } else if (kind <= ORACLE_ROUNDED) {
        draw_convex(p, shape, pick(p, 3, kind == ORACLE_ROUNDED ? 10 : 8));
    } else if (kind == ORACLE_MEDIUM_CONVEX) {
        draw_convex(p, shape, pick(p, 9, 16));
    } else if (kind == ORACLE_LARGE_CONVEX) {
        draw_convex(p, shape, pick(p, 17, one_in(p, 4) ? 80 : 32));
    } else if (kind == ORACLE_SELF_TOUCHING) {
        draw_self_touching(p, shape);
    } else if (one_in(p, 2)) {
        draw_star(p, shape, false);
    } else {
        draw_skyline(p, shape, 1);
    }
    scramble(p, shape);
    return shape;
}

static oracle_shape *polyline_shape(const pen *p) {
    oracle_shape *shape = oracle_shape_new(C2D_KIND_POLYLINE);
    step at = pick_step(p, 2);
    for (int i = degenerates(p) ? pick(p, 1, 2) : pick(p, 3, 7); i > 0; i--) {
        plot(p, shape, at.x, at.y);
        step way = pick_step(p, p->style.crowded || one_in(p, 2) ? 1 : 2);
        int length = pick(p, 1, p->style.crowded ? 2 : 3);
        at = (step){at.x + length * way.x, at.y + length * way.y};
    }
    shape->closed = one_in(p, 3);
    shape->radius = one_in(p, 3) ? pick_radius(p) : 0;
    return shape;
}

static oracle_shape *draw(const pen *p, oracle_kind kind);

static oracle_shape *child_shape(const pen *outer, step at) {
    static const oracle_kind kinds[] = {
        ORACLE_RECT,         ORACLE_RECT,         ORACLE_RECT,          ORACLE_SEGMENT,
        ORACLE_SEGMENT,      ORACLE_POINT,        ORACLE_CIRCLE,        ORACLE_CAPSULE,
        ORACLE_SMALL_CONVEX, ORACLE_SMALL_CONVEX, ORACLE_MEDIUM_CONVEX, ORACLE_ROUNDED,
        ORACLE_CONCAVE,      ORACLE_HOLED,        ORACLE_SELF_TOUCHING, ORACLE_POLYLINE};
    pen p = *outer;
    p.nesting++;
    p.style.crowded = true;
    p.style.offset.x += at.x * p.style.unit;
    p.style.offset.y += at.y * p.style.unit;
    return draw(&p, p.nesting < 3 && one_in(&p, 6) ? ORACLE_COMPOUND : kinds[pick(&p, 0, 15)]);
}

static oracle_shape *compound_shape(const pen *p) {
    oracle_shape *shape = oracle_shape_new(C2D_KIND_COMPOUND);
    for (int i = degenerates(p) ? pick(p, 0, 1) : pick(p, 2, 4); i > 0; i--) {
        oracle_shape_add_child(shape, child_shape(p, pick_step(p, p->style.crowded ? 1 : 3)));
    }
    return shape;
}

/* Tiles 1 to 5: a slope, a half block, one that overhangs, a sensor and a full cell. */
static void define_tiles(const pen *outer, oracle_shape *map) {
    pen p = *outer;
    p.style.offset = (oracle_vec){0, 0};
    oracle_shape *slope = oracle_shape_new(C2D_KIND_POLYGON);
    oracle_shape_add_point(slope, 0, 0);
    oracle_shape_add_point(slope, map->tile_w, 0);
    oracle_shape_add_point(slope, map->tile_w, map->tile_h);
    oracle_shape_add_child(map, slope);
    oracle_shape *half = oracle_shape_new(C2D_KIND_RECT);
    oracle_shape_add_point(half, 0, 0);
    oracle_shape_add_point(half, map->tile_w, one_in(&p, 3) ? 0 : map->tile_h / 2);
    oracle_shape_add_child(map, half);
    oracle_shape_add_child(map, one_in(&p, 3) ? NULL : child_shape(&p, (step){1, 1}));
    oracle_shape_add_child(map, one_in(&p, 2) ? NULL : child_shape(&p, (step){1, 1}));
    oracle_shape_add_child(map, NULL);
    map->sensors = 1U << 3;
}

/* A map cannot be offset, so its cells are put at the far end of a long one instead. */
static oracle_shape *tilemap_shape(const pen *p) {
    static const uint32_t ids[] = {0, 0, 0, 0, 1, 1, 2, 3, 4, 5, 6, 6, 6, C2D_TILE_ID_MASK};
    oracle_shape *map = oracle_shape_new(C2D_KIND_TILEMAP);
    map->tile_w = (float)(pick(p, 1, p->style.crowded ? 2 : 3) * p->style.unit * wobble(p));
    map->tile_h = one_in(p, 3) ? (float)(2 * p->style.unit * wobble(p)) : map->tile_w;
    bool plain = one_in(p, 3);
    if (!plain) {
        define_tiles(p, map);
    }
    step first = {0, 0};
    if (p->style.offset.x != 0) {
        *(one_in(p, 2) ? &first.x : &first.y) = pick(p, 100, 3000);
    }
    map->cols = first.x + (degenerates(p) ? 1 : pick(p, 2, 4));
    map->rows = first.y + (degenerates(p) ? 1 : pick(p, 2, 4));
    for (int row = first.y; row < map->rows; row++) {
        for (int col = first.x; col < map->cols; col++) {
            uint32_t id = ids[pick(p, 0, 13)];
            uint32_t flips = one_in(p, 2) ? (uint32_t)pick(p, 0, 7) << 29 : 0;
            oracle_shape_add_cell(map, col, row, id | flips);
        }
    }
    return map;
}

/* Its pixels are often squares of the lattice, so that two bitmaps line up. */
static oracle_shape *bitmap_shape(const pen *p) {
    oracle_shape *map = oracle_shape_new(C2D_KIND_BITMAP);
    map->tile_w = (float)((one_in(p, 4) ? 1 : 2) * p->style.unit * wobble(p));
    map->tile_h = one_in(p, 4) ? (float)(p->style.unit * wobble(p)) : map->tile_w;
    map->cols = degenerates(p) ? 1 : pick(p, 2, 5);
    map->rows = degenerates(p) ? 1 : pick(p, 2, 5);
    if (one_in(p, 2)) {
        map->first_col = pick(p, -4, 1) - (p->style.offset.x != 0 ? pick(p, 100, 3000) : 0);
        map->first_row = pick(p, -4, 1);
    }
    for (int i = 0; i < map->cols * map->rows; i++) {
        oracle_shape_add_cell(map, i % map->cols, i / map->cols, one_in(p, 2));
    }
    return map;
}

static oracle_shape *draw(const pen *p, oracle_kind kind) {
    switch (kind) {
    case ORACLE_POINT:
    case ORACLE_LINE:
    case ORACLE_SEGMENT:
    case ORACLE_CIRCLE:
    case ORACLE_CAPSULE:
    case ORACLE_RECT:
        return simple_shape(p, C2D_KIND_POINT + (int32_t)kind);
    case ORACLE_POLYLINE:
        return polyline_shape(p);
    case ORACLE_COMPOUND:
        return compound_shape(p);
    case ORACLE_BITMAP:
        return bitmap_shape(p);
    case ORACLE_TILEMAP:
        return tilemap_shape(p);
    case ORACLE_RAY_START:
        return oracle_shape_parse("point 0 0");
    default:
        return polygon_shape(p, kind);
    }
}

oracle_shape *oracle_random_shape(rng *random, oracle_kind kind, const oracle_style *style) {
    pen p = {random, *style, {1, 0}, {0, 1}, 0};
    if (style->irregular) {
        bool sheared = !one_in(&p, 4);
        p.x_axis.x = wobble(&p);
        p.y_axis.y = wobble(&p) * (one_in(&p, 16) ? 1e-3 : 1);
        p.x_axis.y = sheared ? (wobble(&p) - 1) * p.y_axis.y : 0;
        p.y_axis.x = sheared ? wobble(&p) - 1 : 0;
    }
    return draw(&p, kind);
}
