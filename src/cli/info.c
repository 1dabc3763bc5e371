/* collide2d info: what is solid, and why. */
#include "cli/cli.h"

#include <stdio.h>

/* More than there are pairs of a role and a reason. */
enum { MAX_TALLIES = 128 };

static size_t get_tallies(const c2d_level_item *layer, c2d_level_tally *tallies) {
    size_t count = c2d_level_tallies(layer, tallies, MAX_TALLIES);
    return count < MAX_TALLIES ? count : MAX_TALLIES;
}

static void print_count(uint64_t count, const char *noun) {
    printf("%.0f %s%s", (double)count, noun, count == 1 ? "" : "s");
}

static void print_layer(const c2d_level_item *layer) {
    bool cells = layer->kind == C2D_ITEM_TILE_LAYER;
    printf("  layer ");
    c2d_print_path(layer);
    printf("%s: ", layer->visible ? "" : " (hidden)");
    print_count(layer->count, cells ? "filled cell" : "object");
    putchar('\n');
    c2d_level_tally tallies[MAX_TALLIES];
    size_t count = get_tallies(layer, tallies);
    for (size_t i = 0; i < count; i++) {
        int32_t role = tallies[i].role;
        printf("    %7lu %-13s  %s\n", (unsigned long)tallies[i].count,
               role == C2D_ROLE_NONE ? "not colliding" : c2d_level_role_name(role),
               tallies[i].reason);
    }
}

static void print_level(const c2d_level *level, const c2d_level_item **layers, size_t count) {
    const c2d_level_item *info = c2d_level_info(level);
    printf("level ");
    c2d_print_path(info);
    printf(": ");
    if (info->extent.x > 0) {
        printf("%.9g x %.9g pixels at ", (double)info->extent.x, (double)info->extent.y);
        c2d_print_pair(info->position, false);
        printf(", ");
    }
    print_count(c2d_level_objects(level, NULL, NULL, 0), "object");
    printf(", ");
    print_count(c2d_level_colliders(level, NULL, 0), "collider");
    putchar('\n');
    for (size_t i = 0; i < count; i++) {
        print_layer(layers[i]);
    }
}

static void print_layer_json(const c2d_level_item *layer) {
    printf("{\"name\": ");
    c2d_print_path(layer);
    if (layer->kind == C2D_ITEM_TILE_LAYER) {
        printf(", \"filled_cells\": %.0f, \"cell_size\": ", (double)layer->count);
        c2d_print_pair(layer->extent, true);
    } else {
        printf(", \"objects\": %.0f", (double)layer->count);
    }
    printf(", \"class\": ");
    c2d_print_text(layer->class_name);
    printf(", \"visible\": %s, \"properties\": ", layer->visible ? "true" : "false");
    c2d_print_properties(layer);
    printf(", \"roles\": [");
    c2d_level_tally tallies[MAX_TALLIES];
    size_t count = get_tallies(layer, tallies);
    for (size_t i = 0; i < count; i++) {
        printf("%s{\"role\": \"%s\", \"count\": %lu, \"reason\": ", i ? ", " : "",
               c2d_level_role_name(tallies[i].role), (unsigned long)tallies[i].count);
        c2d_print_text(tallies[i].reason);
        putchar('}');
    }
    printf("]}");
}

static void print_layers_json(const c2d_level_item **layers, size_t count, int32_t kind) {
    const char *separator = "";
    putchar('[');
    for (size_t i = 0; i < count; i++) {
        if (layers[i]->kind == kind) {
            printf("%s\n    ", separator);
            print_layer_json(layers[i]);
            separator = ",";
        }
    }
    putchar(']');
}

static void print_level_json(const c2d_level *level, const c2d_level_item **layers, size_t count) {
    const c2d_level_item *info = c2d_level_info(level);
    printf("\n  {\"name\": ");
    c2d_print_path(info);
    printf(", \"objects\": %.0f, \"colliders\": %.0f, \"position\": ",
           (double)c2d_level_objects(level, NULL, NULL, 0),
           (double)c2d_level_colliders(level, NULL, 0));
    c2d_print_pair(info->position, true);
    printf(", \"size\": ");
    c2d_print_pair(info->extent, true);
    printf(", \"properties\": ");
    c2d_print_properties(info);
    printf(",\n   \"layers\": ");
    print_layers_json(layers, count, C2D_ITEM_TILE_LAYER);
    printf(",\n   \"object_layers\": ");
    print_layers_json(layers, count, C2D_ITEM_OBJECT_LAYER);
    putchar('}');
}

static bool print_warnings(const c2d_level_file *file, bool json) {
    size_t count = 0;
    const char **warnings = c2d_list_warnings(file, &count);
    if (!warnings) {
        return false;
    }
    printf("%s", json ? "],\n \"warnings\": [" : "");
    for (size_t i = 0; i < count; i++) {
        if (json) {
            printf("%s\n  ", i ? "," : "");
            c2d_print_text(warnings[i]);
        } else {
            printf("warning: %s\n", warnings[i]);
        }
    }
    printf("%s", json ? "]}\n" : "");
    c2d_free((void *)warnings);
    return true;
}

bool c2d_run_info(const c2d_request *request, const c2d_selection *selection) {
    printf("%s", request->json ? "{\"levels\": [" : "");
    for (size_t i = 0; i < selection->count; i++) {
        size_t count = 0;
        const c2d_level_item **layers = c2d_list_layers(selection->levels[i], &count);
        if (!layers) {
            return false;
        }
        if (request->json) {
            printf("%s", i ? "," : "");
            print_level_json(selection->levels[i], layers, count);
        } else {
            print_level(selection->levels[i], layers, count);
        }
        c2d_free((void *)layers);
    }
    return print_warnings(selection->file, request->json);
}
