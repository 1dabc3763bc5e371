/* Fetching the library's lists, and printing what is in them. */
#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>

const c2d_level_item **c2d_list_layers(const c2d_level *level, size_t *count) {
    *count = c2d_level_layers(level, NULL, NULL, 0);
    const c2d_level_item **list = c2d_realloc(NULL, *count * sizeof(c2d_level_item *));
    *count = list ? c2d_level_layers(level, NULL, list, *count) : 0;
    return list;
}

const c2d_level_item **c2d_list_objects(const c2d_level *level, size_t *count) {
    *count = c2d_level_objects(level, NULL, NULL, 0);
    const c2d_level_item **list = c2d_realloc(NULL, *count * sizeof(c2d_level_item *));
    *count = list ? c2d_level_objects(level, NULL, list, *count) : 0;
    return list;
}

const c2d_level_collider **c2d_list_colliders(const c2d_level *level, size_t *count) {
    *count = c2d_level_colliders(level, NULL, 0);
    const c2d_level_collider **list = c2d_realloc(NULL, *count * sizeof(c2d_level_collider *));
    *count = list ? c2d_level_colliders(level, list, *count) : 0;
    return list;
}

const char **c2d_list_warnings(const c2d_level_file *file, size_t *count) {
    *count = c2d_level_file_warnings(file, NULL, 0);
    const char **list = c2d_realloc(NULL, *count * sizeof *list);
    *count = list ? c2d_level_file_warnings(file, list, *count) : 0;
    return list;
}

/* The library's text is valid UTF-8, in which the second block of control codes starts with C2. */
static void print_escaped(const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        bool high_control = c[0] == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0;
        c += high_control;
        if (*c == '"' || *c == '\\') {
            printf("\\%c", *c);
        } else if (*c < 0x20 || *c == 0x7F || high_control) {
            printf("\\u%04x", *c);
        } else {
            putchar(*c);
        }
    }
}

void c2d_print_text(const char *text) {
    putchar('"');
    print_escaped(text);
    putchar('"');
}

static void print_names(const c2d_level_item *item) {
    const c2d_level_item *parent = item->parent;
    if (parent && (parent->kind == C2D_ITEM_GROUP || parent->kind == C2D_ITEM_WORLD)) {
        print_names(parent);
        putchar('/');
    }
    print_escaped(item->name);
}

void c2d_print_path(const c2d_level_item *item) {
    putchar('"');
    print_names(item);
    putchar('"');
}

/* The fewest digits that read back as the same float. The program stays in the C locale. */
void c2d_print_number(float value) {
    char text[32];
    for (int digits = 6; digits <= 9; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, (double)value + 0.0);
        if (strtof(text, NULL) == value) {
            break;
        }
    }
    printf("%s", text);
}

void c2d_print_pair(c2d_vec2 pair, bool json) {
    putchar(json ? '[' : '(');
    c2d_print_number(pair.x);
    printf(", ");
    c2d_print_number(pair.y);
    putchar(json ? ']' : ')');
}

static void print_members(const c2d_property *members, size_t count, bool named);

static void print_value(const c2d_property *property) {
    switch (property->type) {
    case C2D_PROPERTY_CLASS:
    case C2D_PROPERTY_LIST:
        print_members(property->members, property->member_count,
                      property->type == C2D_PROPERTY_CLASS);
        break;
    case C2D_PROPERTY_BOOL:
        printf("%s", property->number != 0 ? "true" : "false");
        break;
    case C2D_PROPERTY_NUMBER:
        printf("%.15g", property->number);
        break;
    default:
        c2d_print_text(property->text);
    }
}

static void print_members(const c2d_property *members, size_t count, bool named) {
    putchar(named ? '{' : '[');
    for (size_t i = 0; i < count; i++) {
        printf("%s", i ? ", " : "");
        if (named) {
            c2d_print_text(members[i].name);
            printf(": ");
        }
        print_value(&members[i]);
    }
    putchar(named ? '}' : ']');
}

void c2d_print_properties(const c2d_level_item *item) {
    print_members(item->properties, item->property_count, true);
}
