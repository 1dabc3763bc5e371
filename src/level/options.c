/* The options of a load: defaults and checks. */
#include "level/options.h"

#include "level/model.h"

#include <string.h>

/* The upper limit catches a struct that was never initialised before its tail is read. */
enum { SIZE_FIELD = sizeof(uint32_t), LARGEST_SIZE = 4096 };

static const c2d_level_options defaults = {.size = sizeof defaults,
                                           .tolerance = 0.05F,
                                           .csv_cell = {16, 16},
                                           .max_bytes = 1U << 28,
                                           .max_cells = 1U << 26,
                                           .max_shapes = 1U << 21,
                                           .categories = {0, C2D_CATEGORY_SOLID,
                                                          C2D_CATEGORY_ONE_WAY, C2D_CATEGORY_LADDER,
                                                          C2D_CATEGORY_WATER, C2D_CATEGORY_SENSOR}};

static bool is_plausible(const char *function, size_t size) {
    return (size >= SIZE_FIELD && size <= LARGEST_SIZE && size % SIZE_FIELD == 0) ||
           c2d_level_refuse(
               function, "the size of options is %.0f: give its sizeof to c2d_level_options_init",
               (double)size);
}

static size_t shared_size(size_t size) { return size < sizeof defaults ? size : sizeof defaults; }

bool c2d_level_options_init(c2d_level_options *options, size_t size) {
    if (!c2d_level_given(__func__, "options", options) || !is_plausible(__func__, size)) {
        return false;
    }
    c2d_level_options sized = defaults;
    sized.size = (uint32_t)size;
    memset(options, 0, size);
    memcpy(options, &sized, shared_size(size));
    return true;
}

static bool is_length(float value) { return value > 0 && value <= (float)C2D_MAX_COORDINATE; }

static bool check_rules(const char *function, const c2d_level_options *options) {
    if (options->rule_count > 0 && !c2d_level_given(function, "options.rules", options->rules)) {
        return false;
    }
    for (size_t i = 0; i < options->rule_count; i++) {
        const c2d_level_rule *rule = &options->rules[i];
        const char *fault = !c2d_level_role_name(rule->role) ? "has no valid role"
                            : rule->reserved                 ? "has a reserved field that is not 0"
                            : rule->value && !rule->property ? "has a value but no property"
                                                             : NULL;
        if (fault) {
            return c2d_level_refuse(function, "options.rules[%.0f] %s", (double)i, fault);
        }
    }
    for (size_t i = 0; i < options->text_rule_count; i++) {
        if (!options->text_rules || !options->text_rules[i]) {
            return c2d_level_refuse(function, "options.text_rules[%.0f] is NULL", (double)i);
        }
    }
    return true;
}

static bool check_fields(const char *function, const c2d_level_options *options) {
    if (options->flags & ~(uint32_t)C2D_LEVEL_NO_CONVENTIONS) {
        return c2d_level_refuse(function, "options.flags has an unknown bit");
    }
    if (options->csv_convention < 0 || options->csv_convention > C2D_CSV_LDTK) {
        return c2d_level_refuse(function, "options.csv_convention is unknown");
    }
    if (!is_length(options->tolerance)) {
        return c2d_level_refuse(function, "options.tolerance must be above 0 and at most 1e9");
    }
    if (!is_length(options->csv_cell.x) || !is_length(options->csv_cell.y)) {
        return c2d_level_refuse(function, "options.csv_cell must be above 0 and at most 1e9");
    }
    return check_rules(function, options);
}

bool c2d_level_options_read(const char *function, const c2d_level_options *given,
                            c2d_level_options *out) {
    *out = defaults;
    if (!given) {
        return true;
    }
    uint32_t size;
    memcpy(&size, given, sizeof size);
    if (!is_plausible(function, size)) {
        return false;
    }
    for (size_t i = sizeof defaults; i < size; i++) {
        if (((const unsigned char *)given)[i]) {
            return c2d_level_refuse(
                function, "options sets a field at byte %u that this version does not have",
                (unsigned)i);
        }
    }
    memcpy(out, given, shared_size(size));
    /* Past these a count could overflow, and no machine has the memory. */
    out->max_cells = out->max_cells < SIZE_MAX / 8 ? out->max_cells : SIZE_MAX / 8;
    out->max_shapes = out->max_shapes < C2D_FIRST_STAND_IN ? out->max_shapes : C2D_FIRST_STAND_IN;
    return check_fields(function, out);
}
