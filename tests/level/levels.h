/* What the level tests share: loading fixtures and text, and probing the result. */
#ifndef C2D_TESTS_LEVEL_LEVELS_H
#define C2D_TESTS_LEVEL_LEVELS_H

#include "support/test.h"

#include <collide2d/level.h>
#include <stdio.h>
#include <stdlib.h>

#define FIXTURE(name) FIXTURES "/" name

/* A map of 16-pixel cells, with more attributes and a body. */
#define MAP(attributes, body) "<map tilewidth='16' tileheight='16' " attributes ">\n" body "</map>"
#define TILESET(tiles)                                                                             \
    "<tileset firstgid='1' name='set' tilewidth='16' tileheight='16'>" tiles "</tileset>"
#define PROPERTY(name, value)                                                                      \
    "<properties><property name='" name "' value='" value "'/></properties>"

static inline c2d_level_options default_options(void) {
    c2d_level_options options;
    assert_true(c2d_level_options_init(&options, sizeof options));
    return options;
}

static inline c2d_level_file *loaded(c2d_level_file *file) {
    if (!file || c2d_last_error()) {
        fail_msg("%s", c2d_last_error_message());
    }
    return file;
}

static inline c2d_level_file *load(const char *path) {
    return loaded(c2d_level_file_load(path, NULL));
}

static inline c2d_level_file *try_text(const char *text, const c2d_level_options *options) {
    return c2d_level_file_parse(text, strlen(text), "maps/text.tmx", options);
}

static inline c2d_level_file *parse(const char *text) { return loaded(try_text(text, NULL)); }

/* A reader whose context is a list of paths and texts, in turn, that ends with NULL. */
static inline bool read_listed(void *context, const char *path, const void **data, size_t *size) {
    for (const char *const *file = context; *file; file += 2) {
        if (strcmp(file[0], path) == 0) {
            *data = file[1];
            *size = strlen(file[1]);
            return true;
        }
    }
    return false;
}

static inline c2d_level_options reading(const char **files) {
    c2d_level_options options = default_options();
    options.read = read_listed;
    options.context = files;
    return options;
}

/* The text of a small file, which the caller frees. */
static inline char *slurp(const char *path, size_t *size) {
    enum { ROOM = 16384 };
    FILE *file = fopen(path, "rb");
    char *text = calloc(1, ROOM);
    assert_true(file && text);
    *size = fread(text, 1, ROOM, file);
    assert_in_range(*size, 1, ROOM - 1);
    assert_int_equal(fclose(file), 0);
    return text;
}

static inline const c2d_level_item *layer_named(const c2d_level *level, const char *name) {
    const c2d_level_item *layer = NULL;
    assert_int_equal(c2d_level_layers(level, name, &layer, 1), 1);
    return layer;
}

static inline const c2d_level_item *object_named(const c2d_level *level, const char *name) {
    const c2d_level_item *object = NULL;
    assert_int_equal(c2d_level_objects(level, name, &object, 1), 1);
    return object;
}

static inline c2d_level_source cell_of(const c2d_level_item *layer, int32_t col, int32_t row) {
    c2d_level_source source = {0};
    assert_true(c2d_level_get_cell(layer, col, row, &source));
    return source;
}

/* What is at a point, sensors included. The role is none if nothing is. */
static inline c2d_level_source source_at(const c2d_level *level, float x, float y) {
    const c2d_level_collider *colliders[64];
    size_t count = c2d_level_colliders(level, colliders, COUNT_OF(colliders));
    assert_in_range(count, 0, COUNT_OF(colliders));
    c2d_shape *point = c2d_point_new(x, y);
    c2d_level_source source = {0};
    for (size_t i = 0; i < count && !source.role; i++) {
        const c2d_level_collider *c = colliders[i];
        c2d_hit hit;
        c2d_cell cell;
        int32_t cols = 0;
        if (c2d_raycast(c->shape, &c->pose, x, y, 0, 0, &hit)) {
            assert_true(c2d_level_collider_source(c, hit.part_b, hit.subpart_b, &source));
        } else if (c2d_shape_kind(c->shape) == C2D_KIND_TILEMAP &&
                   c2d_tilemap_cells(c->shape, &c->pose, point, NULL, UINT64_MAX, &cell, 1)) {
            assert_true(c2d_tilemap_size(c->shape, &cols, NULL, NULL, NULL));
            uint32_t part = (uint32_t)(cell.row * cols + cell.col);
            assert_true(c2d_level_collider_source(c, part, C2D_NO_PART, &source));
        }
    }
    c2d_shape_release(point);
    return source;
}

static inline int32_t role_at(const c2d_level *level, float x, float y) {
    return source_at(level, x, y).role;
}

/* How many cells and objects of the first level were loaded with a role. */
static inline uint32_t count_role(c2d_level_file *file, int32_t role) {
    const c2d_level_item *layers[8];
    size_t count = c2d_level_layers(c2d_level_at(file, 0), NULL, layers, COUNT_OF(layers));
    assert_in_range(count, 0, COUNT_OF(layers));
    uint32_t total = 0;
    for (size_t i = 0; i < count; i++) {
        c2d_level_tally tallies[16] = {{0}};
        c2d_level_tallies(layers[i], tallies, COUNT_OF(tallies));
        for (size_t t = 0; t < COUNT_OF(tallies); t++) {
            total += tallies[t].role == role ? tallies[t].count : 0;
        }
    }
    return total;
}

static inline size_t warnings_with(const c2d_level_file *file, const char *words) {
    const char *warnings[16];
    size_t count = c2d_level_file_warnings(file, warnings, COUNT_OF(warnings));
    size_t found = 0;
    for (size_t i = 0; i < count && i < COUNT_OF(warnings); i++) {
        found += strstr(warnings[i], words) != NULL;
    }
    return found;
}

#define assert_bounds(shape, x1, y1, x2, y2, tolerance)                                            \
    do {                                                                                           \
        c2d_box bounds;                                                                            \
        assert_true(c2d_shape_bounds((shape), NULL, &bounds));                                     \
        assert_near(bounds.min.x, (x1), (tolerance));                                              \
        assert_near(bounds.min.y, (y1), (tolerance));                                              \
        assert_near(bounds.max.x, (x2), (tolerance));                                              \
        assert_near(bounds.max.y, (y2), (tolerance));                                              \
    } while (0)

/* All that the cave fixture holds, in whatever form it was loaded. It frees the file. */
static inline void check_cave(c2d_level_file *file) {
    static const struct {
        float x, y;
        int32_t role;
    } probes[] = {
        {8, 70, C2D_ROLE_SOLID},      {104, 70, C2D_ROLE_WATER},    {56, 30, C2D_ROLE_LADDER},
        {20, 18, C2D_ROLE_ONE_WAY},   {20, 30, C2D_ROLE_NONE},      {40, 30, C2D_ROLE_ONE_WAY},
        {2, 52, C2D_ROLE_SOLID},      {14, 52, C2D_ROLE_NONE},      {126, 52, C2D_ROLE_SOLID},
        {114, 52, C2D_ROLE_NONE},     {120, 8, C2D_ROLE_NONE},      {72, 56, C2D_ROLE_SENSOR},
        {88, 56, C2D_ROLE_SOLID},     {81, 49, C2D_ROLE_NONE},      {128, 20, C2D_ROLE_SENSOR},
        {111.75F, 20, C2D_ROLE_NONE}, {216, 16, C2D_ROLE_SOLID},    {202, 2, C2D_ROLE_NONE},
        {64, 12, C2D_ROLE_SOLID},     {64.5F, 8.5F, C2D_ROLE_NONE}, {136, 60.25F, C2D_ROLE_SOLID},
        {139, 30, C2D_ROLE_NONE},     {20, 5, C2D_ROLE_NONE}};
    const c2d_level *level = c2d_level_at(loaded(file), 0);
    for (size_t i = 0; i < COUNT_OF(probes); i++) {
        if (role_at(level, probes[i].x, probes[i].y) != probes[i].role) {
            fail_msg("the role at (%g, %g) is wrong", (double)probes[i].x, (double)probes[i].y);
        }
    }
    assert_int_equal(layer_named(level, "H\xC3\xB6hle/Terrain")->count, 18);
    assert_int_equal(c2d_level_objects(level, NULL, NULL, 0), 6);
    assert_near(
        c2d_level_property(cell_of(layer_named(level, "terrain"), 0, 4).tile, "friction")->number,
        0.75, 0);
    assert_string_equal(c2d_level_property(object_named(level, "start"), "greeting")->text,
                        "Hello,\ncave");
    assert_int_equal(c2d_level_file_warnings(file, NULL, 0), 0);
    c2d_level_file_free(file);
}

#endif
