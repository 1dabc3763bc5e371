#include "oracle/shape.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const kind_names[] = {"",        "point", "line",    "segment", "circle",
                                         "capsule", "rect",  "polygon", "polyline"};

static void require(bool condition, const char *complaint) {
    if (!condition) {
        (void)fprintf(stderr, "oracle: %s\n", complaint);
        abort();
    }
}

void *oracle_resize(void *block, size_t size) {
    void *resized = realloc(block, size);
    require(resized != NULL, "out of memory");
    return resized;
}

oracle_shape *oracle_shape_new(int32_t kind) {
    oracle_shape *shape = oracle_resize(NULL, sizeof *shape);
    *shape = (oracle_shape){.kind = kind};
    return shape;
}

void oracle_shape_free(oracle_shape *shape) {
    for (size_t i = 0; shape && i < shape->child_count; i++) {
        oracle_shape_free(shape->children[i]);
    }
    free(shape);
}

void oracle_shape_add_point(oracle_shape *shape, float x, float y) {
    require(shape->point_count < ORACLE_MAX_POINTS, "too many points");
    shape->points[shape->point_count++] = (c2d_vec2){x, y};
}

void oracle_shape_add_child(oracle_shape *shape, oracle_shape *child) {
    require(shape->child_count < ORACLE_MAX_CHILDREN, "too many children");
    shape->children[shape->child_count++] = child;
}

void oracle_shape_add_cell(oracle_shape *shape, int32_t col, int32_t row, uint32_t tile) {
    require(shape->cell_count < ORACLE_MAX_CELLS, "too many cells");
    shape->cells[shape->cell_count++] = (c2d_cell){col, row, tile};
}

static void parse_numbers(oracle_shape *shape, const char *text) {
    for (;;) {
        char *after_x = NULL;
        char *after_y = NULL;
        float x = strtof(text, &after_x);
        float y = strtof(after_x, &after_y);
        if (after_y == after_x) {
            shape->radius = x;
            return;
        }
        oracle_shape_add_point(shape, x, y);
        text = after_y;
    }
}

static oracle_shape *parse_simple(const char *text) {
    text += strspn(text, "+ ");
    size_t length = strcspn(text, " ");
    for (int32_t kind = C2D_KIND_POINT; kind <= C2D_KIND_POLYLINE; kind++) {
        if (strlen(kind_names[kind]) == length && strncmp(text, kind_names[kind], length) == 0) {
            oracle_shape *shape = oracle_shape_new(kind);
            parse_numbers(shape, text + length);
            return shape;
        }
    }
    return NULL;
}

oracle_shape *oracle_shape_parse(const char *text) {
    if (!strstr(text, "+ ")) {
        return parse_simple(text);
    }
    oracle_shape *compound = oracle_shape_new(C2D_KIND_COMPOUND);
    for (const char *rest = text; rest; rest = strstr(rest + 1, "+ ")) {
        oracle_shape *child = parse_simple(rest);
        if (!child) {
            oracle_shape_free(compound);
            return NULL;
        }
        oracle_shape_add_child(compound, child);
    }
    return compound;
}

static c2d_shape *build_tilemap(const oracle_shape *shape, c2d_shape *const *tiles) {
    c2d_shape *map = c2d_tilemap_new(shape->cols, shape->rows, shape->tile_w, shape->tile_h);
    /* Cells are set between the definitions, which must hold for earlier and later cells alike. */
    for (size_t i = 0; map && i < shape->cell_count + shape->child_count; i++) {
        if (i < shape->cell_count) {
            c2d_cell cell = shape->cells[i];
            require(c2d_tilemap_set(map, cell.col, cell.row, cell.tile), "a cell was refused");
        }
        if (i < shape->child_count) {
            c2d_tile_options options;
            c2d_tile_options_init(&options, sizeof options);
            options.flags = (shape->sensors >> i & 1) ? C2D_TILE_SENSOR : 0;
            require(c2d_tilemap_define(map, (uint32_t)i + 1, tiles[i], &options),
                    "a tile was refused");
        }
    }
    return map;
}

/* It is drawn mirrored, and then mirrored back, moved and scaled. */
static c2d_shape *build_bitmap(const oracle_shape *shape) {
    uint8_t alpha[ORACLE_MAX_CELLS] = {0};
    for (size_t i = 0; i < shape->cell_count; i++) {
        c2d_cell cell = shape->cells[i];
        alpha[(cell.row + 1) * shape->cols - 1 - cell.col] = (uint8_t)cell.tile;
    }
    c2d_affine back = {
        -1, 0, 0, 1, (float)(shape->first_col + shape->cols), (float)shape->first_row};
    c2d_shape *mirrored =
        c2d_bitmap_new(shape->cols, shape->rows, alpha, 1, (size_t)shape->cols, 1);
    c2d_shape *moved = c2d_shape_transformed(mirrored, &back, 0);
    c2d_shape *bitmap = c2d_shape_scaled(moved, shape->tile_w, shape->tile_h, 0);
    c2d_shape_release(mirrored);
    c2d_shape_release(moved);
    return bitmap;
}

static c2d_shape *build_parent(const oracle_shape *shape) {
    c2d_shape *children[ORACLE_MAX_CHILDREN] = {NULL};
    bool complete = true;
    for (size_t i = 0; i < shape->child_count; i++) {
        if (shape->children[i]) {
            children[i] = oracle_shape_build(shape->children[i]);
            complete = complete && children[i];
        }
    }
    c2d_shape *parent = NULL;
    if (complete) {
        parent = shape->kind == C2D_KIND_COMPOUND ? c2d_compound_new(children, shape->child_count)
                                                  : build_tilemap(shape, children);
    }
    for (size_t i = 0; i < shape->child_count; i++) {
        c2d_shape_release(children[i]);
    }
    return parent;
}

c2d_shape *oracle_shape_build(const oracle_shape *shape) {
    const c2d_vec2 *p = shape->points;
    switch (shape->kind) {
    case C2D_KIND_POINT:
        return c2d_point_new(p[0].x, p[0].y);
    case C2D_KIND_LINE:
        return c2d_line_new(p[0].x, p[0].y, p[1].x, p[1].y);
    case C2D_KIND_SEGMENT:
        return c2d_segment_new(p[0].x, p[0].y, p[1].x, p[1].y);
    case C2D_KIND_CIRCLE:
        return c2d_circle_new(p[0].x, p[0].y, shape->radius);
    case C2D_KIND_CAPSULE:
        return c2d_capsule_new(p[0].x, p[0].y, p[1].x, p[1].y, shape->radius);
    case C2D_KIND_RECT:
        return c2d_rect_from_corners(p[0].x, p[0].y, p[1].x, p[1].y);
    case C2D_KIND_POLYGON:
        if (shape->ring_count > 0) {
            return c2d_polygon_with_holes(p, shape->ring_sizes, shape->ring_count);
        }
        return shape->radius > 0 ? c2d_rounded_polygon_new(p, shape->point_count, shape->radius)
                                 : c2d_polygon_new(p, shape->point_count);
    case C2D_KIND_POLYLINE:
        return c2d_polyline_new(p, shape->point_count, shape->radius, shape->closed);
    case C2D_KIND_BITMAP:
        return build_bitmap(shape);
    default:
        return build_parent(shape);
    }
}

#define SAY(...) (void)fprintf(stderr, __VA_ARGS__)

static void print_points(const oracle_shape *shape, const char *before, const char *after) {
    for (size_t i = 0; i < shape->point_count; i++) {
        SAY("%s%s%a, %a%s", i ? ", " : "", before, (double)shape->points[i].x,
            (double)shape->points[i].y, after);
    }
}

static void print_chain(const oracle_shape *shape) {
    bool polyline = shape->kind == C2D_KIND_POLYLINE;
    const char *polygon = shape->radius > 0 ? "rounded_polygon_new" : "polygon_new";
    SAY("c2d_%s((c2d_vec2[]){",
        polyline ? "polyline_new" : (shape->ring_count ? "polygon_with_holes" : polygon));
    print_points(shape, "{", "}");
    if (shape->ring_count > 0) {
        SAY("}, (size_t[]){");
        for (size_t i = 0; i < shape->ring_count; i++) {
            SAY("%zu, ", shape->ring_sizes[i]);
        }
    }
    SAY("}, %zu", shape->ring_count ? shape->ring_count : shape->point_count);
    if (polyline || shape->radius > 0) {
        SAY(", %a", (double)shape->radius);
    }
    SAY("%s)", polyline ? (shape->closed ? ", true" : ", false") : "");
}

static void print_expression(const oracle_shape *shape) {
    if (!shape) {
        SAY("NULL");
    } else if (shape->kind == C2D_KIND_TILEMAP) {
        SAY("c2d_tilemap_new(%d, %d, %a, %a)", shape->cols, shape->rows, (double)shape->tile_w,
            (double)shape->tile_h);
    } else if (shape->kind == C2D_KIND_BITMAP) {
        SAY("c2d_shape_scaled(c2d_shape_transformed(\n"
            "    c2d_bitmap_new(%d, %d, (uint8_t[%d]){0}, 1, %d, 1),\n"
            "    &(c2d_affine){1, 0, 0, 1, %d, %d}, 0), %a, %a, 0)",
            shape->cols, shape->rows, ORACLE_MAX_CELLS, shape->cols, shape->first_col,
            shape->first_row, (double)shape->tile_w, (double)shape->tile_h);
    } else if (shape->kind == C2D_KIND_COMPOUND) {
        SAY("c2d_compound_new((c2d_shape *[]){");
        for (size_t i = 0; i < shape->child_count; i++) {
            SAY("\n    ");
            print_expression(shape->children[i]);
            SAY(",");
        }
        SAY("%s}, %zu)", shape->child_count ? "" : "NULL", shape->child_count);
    } else if (shape->kind == C2D_KIND_POLYGON || shape->kind == C2D_KIND_POLYLINE) {
        print_chain(shape);
    } else {
        SAY("c2d_%s_%s(", kind_names[shape->kind],
            shape->kind == C2D_KIND_RECT ? "from_corners" : "new");
        print_points(shape, "", "");
        if (shape->kind == C2D_KIND_CIRCLE || shape->kind == C2D_KIND_CAPSULE) {
            SAY(", %a", (double)shape->radius);
        }
        SAY(")");
    }
}

void oracle_shape_print(const oracle_shape *shape, const char *name) {
    SAY("c2d_shape *%s = ", name);
    print_expression(shape);
    SAY(";\n");
    for (size_t i = 0; shape->kind == C2D_KIND_TILEMAP && i < shape->child_count; i++) {
        SAY("c2d_tilemap_define(%s, %zu, ", name, i + 1);
        print_expression(shape->children[i]);
        SAY(", %s);\n", (shape->sensors >> i & 1)
                            ? "&(c2d_tile_options){sizeof(c2d_tile_options), C2D_TILE_SENSOR, 1}"
                            : "NULL");
    }
    for (size_t i = 0; i < shape->cell_count; i++) {
        c2d_cell cell = shape->cells[i];
        SAY("c2d_tilemap_set(%s, %d, %d, %#x);\n", name, cell.col, cell.row, cell.tile);
    }
}
