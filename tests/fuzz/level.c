/* Loads any bytes as a level, and uses whatever comes of it.
 *
 * An input is the first file, and then any number of others, each after a form feed, its name and a
 * line end. No file is read from disk. */
#include <collide2d/level.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum format { TMX, TMJ, LDTK, CSV } format;

#ifndef FUZZED_FORMAT
#define FUZZED_FORMAT TMX
#endif

typedef struct bundle {
    const char *data;
    size_t size;
} bundle;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds, const char *what) {
    if (!holds) {
        (void)fprintf(stderr, "%s (last error: %s)\n", what, c2d_last_error_message());
        abort();
    }
}

static size_t find(bundle b, size_t from, const char *text) {
    size_t length = strlen(text);
    for (; from + length <= b.size; from++) {
        if (b.data[from] == text[0] && memcmp(b.data + from, text, length) == 0) {
            return from;
        }
    }
    return b.size;
}

static bool read_part(void *context, const char *path, const void **data, size_t *size) {
    const bundle *b = context;
    char heading[64];
    size_t length = (size_t)snprintf(heading, sizeof heading, "\f%s\n", path);
    size_t start = length < sizeof heading ? find(*b, 0, heading) + length : SIZE_MAX;
    if (start > b->size) {
        return false;
    }
    *data = b->data + start;
    *size = find(*b, start, "\f") - start;
    return true;
}

/* Keeps each target's time for its own reader. */
static format format_of(bundle b) {
    size_t start = 0;
    while (start < b.size && (b.data[start] <= ' ' || b.data[start] > '~')) {
        start++;
    }
    if (start == b.size || (b.data[start] != '<' && b.data[start] != '{')) {
        return CSV;
    }
    return b.data[start] == '<' ? TMX : find(b, 0, "\"layerInstances\"") < b.size ? LDTK : TMJ;
}

static void cast_at(const c2d_level_collider *collider) {
    c2d_box box;
    require(c2d_shape_bounds(collider->shape, &collider->pose, &box), "a collider has no bounds");
    c2d_hit hit;
    c2d_level_source source;
    if (c2d_raycast(collider->shape, &collider->pose, box.min.x, box.min.y, box.max.x - box.min.x,
                    box.max.y - box.min.y, &hit)) {
        require(c2d_level_collider_source(collider, hit.part_b, hit.subpart_b, &source) &&
                    source.role != C2D_ROLE_NONE && (source.object || source.tile),
                "a hit does not lead back to what collides");
    }
}

static void use_level(c2d_level *level) {
    enum { SOME = 8 };
    const c2d_level_collider *colliders[SOME];
    size_t count = c2d_level_colliders(level, colliders, SOME);
    for (size_t i = 0; i < count && i < SOME; i++) {
        cast_at(colliders[i]);
    }
    const c2d_level_item *items[SOME];
    count = c2d_level_objects(level, NULL, items, SOME);
    for (size_t i = 0; i < count && i < SOME; i++) {
        require(items[i]->shape != NULL, "an object has no shape");
        (void)c2d_level_property(items[i], "stats.speed");
    }
    count = c2d_level_layers(level, NULL, items, SOME);
    for (size_t i = 0; i < count && i < SOME; i++) {
        c2d_level_source source;
        const uint32_t cell = 2 | C2D_FLIP_DIAGONAL;
        if (c2d_level_set_cell(level, items[i], 0, 0, cell)) {
            require(c2d_level_get_cell(items[i], 0, 0, &source) && source.cell == cell,
                    "a cell that was set does not read back");
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const c2d_level_rule rules[] = {
        {.role = C2D_ROLE_WATER, .layer = "a/b"},
        {.role = C2D_ROLE_SENSOR, .class_name = "rock", .property = "a.b", .value = "1"}};
    static const char *const text_rules[] = {"one-way tileset:cave,tile:1,7-9,marked:no",
                                             "ignore name:start,has:a", "ladder group:g,intgrid:2"};
    bundle b = {(const char *)data, size};
    if (format_of(b) != FUZZED_FORMAT) {
        return 0;
    }
    c2d_level_options options;
    c2d_level_options_init(&options, sizeof options);
    options.read = read_part;
    options.context = &b;
    options.rules = rules;
    options.rule_count = 2;
    options.text_rules = text_rules;
    options.text_rule_count = 3;
    options.max_cells = 1 << 16;
    options.max_shapes = 1 << 12;
    c2d_clear_error();
    c2d_level_file *file = c2d_level_file_parse(data, find(b, 0, "\f"), "first", &options);
    int32_t code = c2d_last_error();
    require(file ? code == C2D_OK
                 : code == C2D_ERROR_PARSE || code == C2D_ERROR_LIMIT || code == C2D_ERROR_IO,
            "the error code does not fit the outcome");
    for (size_t i = 0; file && i < c2d_level_count(file); i++) {
        use_level(c2d_level_at(file, i));
    }
    c2d_level_file_free(file);
    return 0;
}
