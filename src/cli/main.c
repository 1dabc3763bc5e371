#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

/* The library's messages start with the name of a function, which means nothing here. */
static int report_failure(void) {
    const char *message = c2d_last_error_message();
    const char *cause = strncmp(message, "c2d_", 4) == 0 ? strstr(message, ": ") : NULL;
    (void)fprintf(stderr, "collide2d: %s\n", cause ? cause + 2 : message);
    return C2D_EXIT_FAILED;
}

static bool select_levels(const c2d_request *request, c2d_selection *selection) {
    const char *name = request->level_name;
    selection->count = name ? 1 : c2d_level_count(selection->file);
    selection->levels = c2d_realloc(NULL, selection->count * sizeof(c2d_level *));
    for (size_t i = 0; selection->levels && i < selection->count; i++) {
        selection->levels[i] =
            name ? c2d_level_find(selection->file, name) : c2d_level_at(selection->file, i);
        if (!selection->levels[i]) {
            return false;
        }
    }
    return selection->levels != NULL;
}

static bool print_warnings(const c2d_level_file *file) {
    size_t count = 0;
    const char **warnings = c2d_list_warnings(file, &count);
    for (size_t i = 0; warnings && i < count; i++) {
        (void)fprintf(stderr, "collide2d: warning: %s\n", warnings[i]);
    }
    bool listed = warnings != NULL;
    c2d_free((void *)warnings);
    return listed;
}

static bool run_command(const c2d_request *request, const c2d_selection *selection) {
    /* Warnings are part of what info reports. */
    if (request->command == C2D_INFO) {
        return c2d_run_info(request, selection);
    }
    return print_warnings(selection->file) &&
           (request->command == C2D_SVG ? c2d_run_svg(request, selection)
                                        : c2d_run_query(request, selection));
}

static int run(const c2d_request *request) {
    c2d_selection selection = {.file = c2d_level_file_load(request->path, &request->options)};
    bool done =
        selection.file && select_levels(request, &selection) && run_command(request, &selection);
    int code = done ? C2D_EXIT_OK : report_failure();
    if (!selection.file && c2d_last_error() == C2D_ERROR_ARGUMENT) {
        code = C2D_EXIT_USAGE; /* a rule is malformed */
    }
    if (done && request->strict && c2d_level_file_warnings(selection.file, NULL, 0) > 0) {
        (void)fputs("collide2d: there are warnings, and --strict was given\n", stderr);
        code = C2D_EXIT_FAILED;
    }
    c2d_free(selection.levels);
    c2d_level_file_free(selection.file);
    return code;
}

int main(int argc, char **argv) {
    size_t list_size = (size_t)argc * sizeof(const char *);
    size_t text_size = 0;
    for (int i = 0; i < argc; i++) {
        text_size += strlen(argv[i]) + 1;
    }
    c2d_request request = {.rules = c2d_realloc(NULL, list_size + text_size)};
    if (!request.rules || !c2d_level_options_init(&request.options, sizeof request.options)) {
        return report_failure();
    }
    request.rule_room = (char *)request.rules + list_size;
    request.options.text_rules = request.rules;
    int code = c2d_read_arguments(argc, argv, &request);
    code = code < 0 ? run(&request) : code;
    c2d_free((void *)request.rules);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        (void)fputs("collide2d: cannot write to standard output\n", stderr);
        return C2D_EXIT_FAILED;
    }
    return code;
}
