#include "demo.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef DEFAULT_LEVEL
#define DEFAULT_LEVEL "level.tmx"
#endif

enum { MAX_LISTED = 256 };

typedef struct request {
    const char *path, *level_name, *output;
    c2d_level_options options;
} request;

static bool read_arguments(int argc, char **argv, request *out) {
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        const char *value = word[0] == '-' ? argv[++i] : NULL;
        if (word[0] != '-') {
            out->path = word;
        } else if (value && strcmp(word, "-o") == 0) {
            out->output = value;
        } else if (value && strcmp(word, "--level") == 0) {
            out->level_name = value;
        } else if (value && strcmp(word, "--csv") == 0 && strcmp(value, "tiled") == 0) {
            out->options.csv_convention = C2D_CSV_TILED;
        } else if (value && strcmp(word, "--csv") == 0 && strcmp(value, "ldtk") == 0) {
            out->options.csv_convention = C2D_CSV_LDTK;
        } else {
            return false;
        }
    }
    return true;
}

static void describe(const c2d_level_file *file, const c2d_level *level) {
    const char *warnings[MAX_LISTED];
    size_t count = c2d_level_file_warnings(file, warnings, MAX_LISTED);
    for (size_t i = 0; i < count && i < MAX_LISTED; i++) {
        printf("warning: %s\n", warnings[i]);
    }
    const c2d_level_item *layers[MAX_LISTED];
    count = c2d_level_layers(level, NULL, layers, MAX_LISTED);
    for (size_t i = 0; i < count && i < MAX_LISTED; i++) {
        printf("layer \"%s\": %llu %s\n", layers[i]->name, (unsigned long long)layers[i]->count,
               layers[i]->kind == C2D_ITEM_TILE_LAYER ? "filled cells" : "objects");
    }
}

static void grow(c2d_box *box, c2d_box by) {
    box->min = (c2d_vec2){fminf(box->min.x, by.min.x), fminf(box->min.y, by.min.y)};
    box->max = (c2d_vec2){fmaxf(box->max.x, by.max.x), fmaxf(box->max.y, by.max.y)};
}

/* Finds the level's bounds, and a size for the actors that suits them. */
static void measure(stage *scene, const c2d_level_collider **colliders, size_t count) {
    const c2d_level_item *info = c2d_level_info(scene->level);
    c2d_vec2 far = {info->position.x + fmaxf(info->extent.x, 16),
                    info->position.y + fmaxf(info->extent.y, 16)};
    c2d_box *bounds = &scene->bounds;
    *bounds = (c2d_box){info->position, far};
    for (size_t i = 0; i < count; i++) {
        c2d_box box;
        if (c2d_shape_bounds(colliders[i]->shape, &colliders[i]->pose, &box)) {
            grow(bounds, box);
        }
    }
    scene->unit = fmaxf(bounds->max.x - bounds->min.x, bounds->max.y - bounds->min.y) / 36;
    /* A level with little open space gets some around it. */
    size_t open = 0;
    for (int row = 1; row <= 20; row++) {
        for (int col = 1; col <= 20; col++) {
            float x = bounds->min.x + (bounds->max.x - bounds->min.x) * (float)col / 21;
            float y = bounds->min.y + (bounds->max.y - bounds->min.y) * (float)row / 21;
            open += c2d_world_query_point(scene->world, x, y, NULL, NULL, 0) == 0;
        }
    }
    float margin = scene->unit * (open < 100 ? 6 : 0.5F);
    grow(bounds, (c2d_box){{bounds->min.x - margin, bounds->min.y - margin},
                           {bounds->max.x + margin, bounds->max.y + margin}});
}

static bool perform(c2d_level *level, const char *output) {
    stage scene = {.level = level, .world = c2d_world_new(NULL)};
    size_t count = c2d_level_colliders(level, NULL, 0);
    const c2d_level_collider **colliders = c2d_realloc(NULL, count * sizeof(c2d_level_collider *));
    if (colliders && scene.world && c2d_level_add_to_world(level, scene.world)) {
        c2d_level_colliders(level, colliders, count);
        measure(&scene, colliders, count);
        c2d_svg_options options;
        c2d_svg_options_init(&options, sizeof options);
        options.view = scene.bounds;
        scene.picture = c2d_svg_new(&options);
        place_actors(&scene);
        report(&scene);
    }
    /* A failure stays recorded, so one check covers every call above. */
    bool done = c2d_last_error() == C2D_OK && c2d_svg_save(scene.picture, output);
    for (int i = 0; i < ACTOR_COUNT; i++) {
        c2d_shape_release(scene.actors[i].shape);
    }
    c2d_svg_free(scene.picture);
    c2d_world_free(scene.world);
    c2d_free((void *)colliders);
    return done;
}

int main(int argc, char **argv) {
    request asked = {.path = DEFAULT_LEVEL, .output = "demo.svg"};
    c2d_level_options_init(&asked.options, sizeof asked.options);
    if (!read_arguments(argc, argv, &asked)) {
        fputs("usage: demo [--csv tiled|ldtk] [--level NAME] [-o PICTURE.svg] [LEVEL]\n", stderr);
        return 2;
    }
    c2d_level_file *file = c2d_level_file_load(asked.path, &asked.options);
    c2d_level *level = NULL;
    if (file) {
        level = asked.level_name ? c2d_level_find(file, asked.level_name) : c2d_level_at(file, 0);
    }
    if (level) {
        c2d_clear_error();
        printf("collide2d %s (%s) in %s\n", c2d_version(), c2d_simd_name(), asked.path);
        describe(file, level);
    }
    bool done = level && perform(level, asked.output);
    if (done) {
        printf("\nWrote %s\n", asked.output);
    } else {
        fprintf(stderr, "demo: %s\n", c2d_last_error_message());
    }
    c2d_level_file_free(file);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
