/* Reading shapes. Their constructors check them, as they would a user's. */
#include "base/memory.h"
#include "shape/tile_index.h"
#include "world/save/shapes.h"

static c2d_shape *numbered_shape(const c2d_load *load, uint32_t number) {
    if (number == 0 || number > load->shape_count) {
        c2d_load_invalid(load, "it names no shape before it");
        return NULL;
    }
    return load->shapes[number - 1];
}

c2d_shape *c2d_get_shape(const c2d_load *load, c2d_save_reader *record) {
    return numbered_shape(load, c2d_get_word(record));
}

static bool holds_list(const c2d_load *load, const c2d_save_reader *record, uint64_t words) {
    return words <= record->left || c2d_load_invalid(load, "a list is longer than the record");
}

static c2d_shape *made_or_refused(const c2d_load *load, c2d_shape *shape) {
    if (!shape) {
        c2d_load_refused(load);
    }
    return shape;
}

static c2d_shape *polygon_of_rings(const c2d_load *load, const c2d_vec2 *points,
                                   const size_t *sizes, uint32_t rings, uint32_t fill) {
    if (fill > C2D_SAVED_NON_ZERO) {
        c2d_load_newer(load, "a fill rule");
        return NULL;
    }
    int32_t rule = fill == C2D_SAVED_EVEN_ODD ? C2D_FILL_EVEN_ODD : C2D_FILL_NON_ZERO;
    return made_or_refused(load, fill == C2D_SAVED_HOLES
                                     ? c2d_polygon_with_holes(points, sizes, rings)
                                     : c2d_polygon_filled(points, sizes, rings, rule));
}

static c2d_shape *read_rings(const c2d_load *load, c2d_save_reader *record, const c2d_vec2 *points,
                             uint32_t count, uint32_t rings) {
    size_t *sizes =
        holds_list(load, record, rings) ? c2d_allocate(load->function, rings, sizeof *sizes) : NULL;
    uint64_t total = 0;
    for (uint32_t i = 0; sizes && i < rings; i++) {
        sizes[i] = c2d_get_word(record);
        total += sizes[i];
    }
    bool fits = sizes && (total == count || c2d_load_invalid(load, "its rings are not its points"));
    c2d_shape *shape =
        fits ? polygon_of_rings(load, points, sizes, rings, c2d_get_word(record)) : NULL;
    c2d_free(sizes);
    return shape;
}

static bool suits_kind(uint32_t kind, float radius, uint32_t count, uint32_t rings) {
    bool has_radius = c2d_bits_of_float(radius) != 0;
    switch (kind) {
    case C2D_KIND_POLYGON:
        return count > 0 && (rings == 0 || !has_radius);
    case C2D_KIND_POLYLINE:
        return count > 0 && rings == 0;
    case C2D_KIND_POINT:
    case C2D_KIND_CIRCLE:
        return count == 1 && rings == 0 && (kind == C2D_KIND_CIRCLE || !has_radius);
    default:
        return count == 2 && rings == 0 && (kind == C2D_KIND_CAPSULE || !has_radius);
    }
}

static c2d_shape *shape_of_points(uint32_t kind, float radius, const c2d_vec2 *points,
                                  uint32_t count) {
    c2d_vec2 a = points[0];
    c2d_vec2 b = points[count - 1];
    /* A closed polyline has a point more than was given, which may be one past the limit. */
    bool closed = count > C2D_MAX_POINTS && a.x == b.x && a.y == b.y;
    switch (kind) {
    case C2D_KIND_POINT:
        return c2d_point_new(a.x, a.y);
    case C2D_KIND_LINE:
        return c2d_line_new(a.x, a.y, b.x, b.y);
    case C2D_KIND_SEGMENT:
        return c2d_segment_new(a.x, a.y, b.x, b.y);
    case C2D_KIND_CIRCLE:
        return c2d_circle_new(a.x, a.y, radius);
    case C2D_KIND_CAPSULE:
        return c2d_capsule_new(a.x, a.y, b.x, b.y, radius);
    case C2D_KIND_RECT:
        return c2d_rect_from_corners(a.x, a.y, b.x, b.y);
    case C2D_KIND_POLYLINE:
        return c2d_polyline_new(points, count - closed, radius, closed);
    default:
        return c2d_bits_of_float(radius) == 0 ? c2d_polygon_new(points, count)
                                              : c2d_rounded_polygon_new(points, count, radius);
    }
}

static c2d_shape *read_points_and_rings(c2d_load *load, c2d_save_reader *record, uint32_t kind) {
    float radius = c2d_get_float(record);
    uint32_t count = c2d_get_word(record);
    c2d_vec2 *points =
        holds_list(load, record, 2 * (uint64_t)count)
            ? c2d_save_buffer_reserve(load->function, &load->buffer, count, sizeof *points)
            : NULL;
    if (!points) {
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        points[i] = c2d_get_vector(record);
    }
    uint32_t rings = c2d_get_word(record);
    if (!suits_kind(kind, radius, count, rings)) {
        c2d_load_invalid(load, "its points, rings or radius do not suit its kind");
        return NULL;
    }
    return rings ? read_rings(load, record, points, count, rings)
                 : made_or_refused(load, shape_of_points(kind, radius, points, count));
}

static c2d_shape *read_compound(c2d_load *load, c2d_save_reader *record) {
    uint32_t count = c2d_get_word(record);
    c2d_shape **children = holds_list(load, record, count)
                               ? (c2d_shape **)c2d_save_buffer_reserve(
                                     load->function, &load->buffer, count, sizeof(c2d_shape *))
                               : NULL;
    bool read = children;
    for (uint32_t i = 0; read && i < count; i++) {
        children[i] = c2d_get_shape(load, record);
        read = children[i];
    }
    return read ? made_or_refused(load, c2d_compound_new(children, count)) : NULL;
}

static bool read_definition(const c2d_load *load, c2d_save_reader *outer, c2d_shape *map) {
    c2d_save_reader record;
    if (!c2d_get_record(outer, &record)) {
        return c2d_load_invalid(load, "a tile's definition is longer than the record");
    }
    uint32_t id = c2d_get_word(&record);
    uint32_t number = c2d_get_word(&record);
    c2d_tile_options options = {.size = sizeof options, .flags = c2d_get_word(&record)};
    options.category = c2d_get_long(&record);
    options.one_way = c2d_get_vector(&record);
    options.conveyor = c2d_get_vector(&record);
    if (!c2d_rest_is_zero(&record) || options.flags > (C2D_TILE_SENSOR | C2D_TILE_MOVABLE)) {
        return c2d_load_newer(load, "a tile's field or flag");
    }
    const c2d_shape *shape = number ? numbered_shape(load, number) : NULL;
    return (shape || number == 0) &&
           (c2d_tilemap_define(map, id, shape, &options) || c2d_load_refused(load));
}

/* The definitions come first, since each would otherwise have to look through the cells. */
static bool fill_tilemap(c2d_load *load, c2d_save_reader *record, c2d_shape *map, uint32_t cols,
                         uint32_t rows) {
    for (uint32_t left = c2d_get_word(record); left > 0; left--) {
        if (!read_definition(load, record, map)) {
            return false;
        }
    }
    size_t count = (size_t)cols * rows;
    uint32_t *cells =
        holds_list(load, record, count)
            ? c2d_save_buffer_reserve(load->function, &load->buffer, count, sizeof *cells)
            : NULL;
    for (size_t i = 0; cells && i < count; i++) {
        cells[i] = c2d_get_word(record);
    }
    return cells && (c2d_tilemap_write(map, 0, 0, (int32_t)cols, (int32_t)rows, cells) ||
                     c2d_load_refused(load));
}

static c2d_shape *read_tilemap(c2d_load *load, c2d_save_reader *record) {
    uint32_t cols = c2d_get_word(record);
    uint32_t rows = c2d_get_word(record);
    c2d_vec2 size = c2d_get_vector(record);
    if (!holds_list(load, record, (uint64_t)cols * rows)) {
        return NULL;
    }
    c2d_shape *map =
        made_or_refused(load, c2d_tilemap_new((int32_t)(cols & INT32_MAX),
                                              (int32_t)(rows & INT32_MAX), size.x, size.y));
    if (map && !fill_tilemap(load, record, map, cols, rows)) {
        c2d_shape_release(map);
        return NULL;
    }
    return map;
}

static c2d_shape *read_bitmap(const c2d_load *load, c2d_save_reader *record) {
    uint32_t cols = c2d_get_word(record);
    uint32_t rows = c2d_get_word(record);
    c2d_grid_layout layout = {.cols = (int32_t)cols, .rows = (int32_t)rows};
    layout.size = c2d_get_vector(record);
    layout.first_col = (int32_t)c2d_get_word(record);
    layout.first_row = (int32_t)c2d_get_word(record);
    if (!holds_list(load, record, ((uint64_t)cols * rows + 31) / 32)) {
        return NULL;
    }
    c2d_tilemap *map = c2d_bitmap_make(load->function, &layout);
    if (!map) {
        c2d_load_refused(load);
        return NULL;
    }
    for (uint32_t i = 0; i < cols * rows; i += 32) {
        uint64_t word =
            c2d_get_word(record) & c2d_low_bits(cols * rows - i < 32 ? cols * rows - i : 32);
        c2d_store_bits(map->planes[C2D_PLANE_FULL].bytes + i / 8, word);
    }
    c2d_tile_index_pixels(map, 0, 0, cols, rows);
    return &map->shape;
}

c2d_shape *c2d_read_shape(c2d_load *load, c2d_save_reader *record) {
    uint32_t kind = c2d_get_word(record);
    if (kind >= C2D_KIND_POINT && kind <= C2D_KIND_POLYLINE) {
        return read_points_and_rings(load, record, kind);
    }
    switch (kind) {
    case C2D_KIND_COMPOUND:
        return read_compound(load, record);
    case C2D_KIND_TILEMAP:
        return read_tilemap(load, record);
    case C2D_KIND_BITMAP:
        return read_bitmap(load, record);
    default:
        c2d_load_newer(load, "a kind of shape");
        return NULL;
    }
}
