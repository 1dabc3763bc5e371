#include "cli/cli.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PROCEED = -1 };

static const char help[] =
    "Usage: collide2d info FILE [--json] [OPTION...]\n"
    "       collide2d svg FILE -o OUT [OPTION...]\n"
    "       collide2d query FILE PROBE [--json] [OPTION...]\n"
    "\n"
    "Shows what collides in a Tiled map, an LDtk project or a CSV file.\n"
    "\n"
    "Commands:\n"
    "  info    say what is solid and why, with any warnings\n"
    "  svg     draw the collision geometry, coloured by role; OUT may be - for standard output\n"
    "  query   list what a shape overlaps, or the first thing that blocks a ray\n"
    "\n"
    "Probes, in the level's pixels with y down:\n"
    "  --point X Y            --circle X Y RADIUS      --rect X Y W H\n"
    "  --ray X Y DX DY        --segment X1 Y1 X2 Y2    --capsule X1 Y1 X2 Y2 RADIUS\n"
    "\n"
    "Options:\n"
    "  --level NAME           only this level of an LDtk project, as NAME or WORLD/NAME\n"
    "  --solid WHAT           make WHAT solid, whatever the conventions say\n"
    "  --one-way WHAT, --ladder WHAT, --water WHAT, --sensor WHAT, --ignore WHAT\n"
    "                         give it another role, or none; the first that matches decides\n"
    "  --no-conventions       let nothing else collide\n"
    "  --csv tiled|ldtk       whether -1 or 0 is a CSV file's empty cell\n"
    "  --cell W H             the size of a CSV file's cells (default: 16 16)\n"
    "  --root FOLDER          refuse references to files outside this folder\n"
    "  --strict               fail if there are warnings\n"
    "  -h, --help             print this help\n"
    "  --version              print the version\n"
    "\n"
    "WHAT is one or more of these, joined by commas. All must hold.\n"
    "  NAME, layer:NAME       a layer or a group of layers; a bare name comes first\n"
    "  class:NAME             a class, or the name of an IntGrid value or an entity\n"
    "  name:NAME              an object's name\n"
    "  property:NAME[=VALUE]  a property with this value, or any but false, 0 and empty\n"
    "  has:NAME               a property, whatever its value\n"
    "  tile:IDS, gid:IDS      tiles by id within their tileset, or in the map, as in 1,4-9\n"
    "  tileset:NAME           the tiles of one tileset\n"
    "  intgrid:IDS            IntGrid or CSV values\n"
    "  group:NAME             a group of IntGrid values\n"
    "  marked:yes|no          what has, or lacks, shapes or marks of its own\n"
    "\n"
    "The exit code is 0 on success, hit or miss; 1 on failure; and 2 for a bad command line.\n";

typedef struct parser {
    char **next, **end;
    c2d_request *request;
    const char *option;
    char *attached; /* the value in --option=value */
} parser;

static bool complain(const char *before, const char *word, const char *after) {
    (void)fprintf(stderr, "collide2d: %s%s%s\nTry 'collide2d --help'.\n", before, word, after);
    return false;
}

static bool take_text(parser *p, char **out) {
    *out = p->attached ? p->attached : p->next < p->end ? *p->next++ : NULL;
    p->attached = NULL;
    return *out || complain("", p->option, " needs a value");
}

static bool take_name(parser *p, const char **out) {
    char *text = NULL;
    bool taken = take_text(p, &text);
    *out = text;
    return taken;
}

/* The numbers are separate arguments, or are joined by commas. */
static bool take_numbers(parser *p, int count, float *numbers) {
    char cause[64];
    (void)snprintf(cause, sizeof cause, " needs %d numbers from -1e9 to 1e9", count);
    for (int i = 0; i < count; i++) {
        char *text = p->attached ? p->attached : p->next < p->end ? *p->next++ : NULL;
        char *end = text;
        double value = text ? strtod(text, &end) : 0;
        if (end == text || !(fabs(value) <= C2D_MAX_COORDINATE) ||
            (*end && (*end != ',' || i + 1 == count))) {
            return complain("", p->option, cause);
        }
        numbers[i] = (float)value;
        p->attached = *end && end[1] ? end + 1 : NULL;
    }
    return true;
}

/* "--solid WHAT" is the library's rule "solid WHAT". */
static bool take_rule(parser *p) {
    char *what = NULL;
    if (!take_text(p, &what)) {
        return false;
    }
    c2d_request *request = p->request;
    size_t size = strlen(p->option) + strlen(what);
    (void)snprintf(request->rule_room, size, "%s %s", p->option + 2, what);
    request->rules[request->options.text_rule_count++] = request->rule_room;
    request->rule_room += size;
    return true;
}

static bool take_probe(parser *p, c2d_probe_kind kind, int count) {
    c2d_request *request = p->request;
    if (request->command != C2D_QUERY || request->probe) {
        return complain("", p->option, " is a probe: only query takes one, and only one");
    }
    request->probe = kind;
    bool round = kind == C2D_PROBE_CIRCLE || kind == C2D_PROBE_CAPSULE;
    return take_numbers(p, count, request->numbers) &&
           (!round || request->numbers[count - 1] >= 0 ||
            complain("the radius of ", p->option, " is negative"));
}

static bool take_csv_convention(parser *p) {
    const char *name = NULL;
    if (!take_name(p, &name)) {
        return false;
    }
    bool tiled = strcmp(name, "tiled") == 0;
    p->request->options.csv_convention = tiled ? C2D_CSV_TILED : C2D_CSV_LDTK;
    return tiled || strcmp(name, "ldtk") == 0 || complain("--csv is tiled or ldtk, not ", name, "");
}

static bool take_cell(parser *p) {
    float size[2] = {0, 0};
    bool taken = take_numbers(p, 2, size);
    p->request->options.csv_cell = (c2d_vec2){size[0], size[1]};
    return taken &&
           ((size[0] > 0 && size[1] > 0) || complain("--cell", "", " needs sizes above 0"));
}

static bool is(const parser *p, const char *name) { return strcmp(p->option, name) == 0; }

static bool take_option(parser *p) {
    static const char *const roles[] = {"--ignore", "--solid", "--one-way",
                                        "--ladder", "--water", "--sensor"};
    static const struct {
        const char *name;
        int count;
    } probes[] = {{"--point", 2},   {"--circle", 3},  {"--rect", 4},
                  {"--capsule", 5}, {"--segment", 4}, {"--ray", 4}};
    c2d_request *request = p->request;
    for (int i = 0; i < 6; i++) {
        if (is(p, roles[i])) {
            return take_rule(p);
        }
        if (is(p, probes[i].name)) {
            return take_probe(p, (c2d_probe_kind)(C2D_PROBE_POINT + i), probes[i].count);
        }
    }
    if (request->command == C2D_SVG && (is(p, "-o") || is(p, "--output"))) {
        return take_name(p, &request->output);
    }
    if (is(p, "--level") || is(p, "--root")) {
        return take_name(p, is(p, "--level") ? &request->level_name : &request->options.root);
    }
    if (is(p, "--csv") || is(p, "--cell")) {
        return is(p, "--csv") ? take_csv_convention(p) : take_cell(p);
    }
    if (is(p, "--json") && request->command != C2D_SVG) {
        request->json = true;
    } else if (is(p, "--strict")) {
        request->strict = true;
    } else if (is(p, "--no-conventions")) {
        request->options.flags |= C2D_LEVEL_NO_CONVENTIONS;
    } else {
        return complain("this command has no option ", p->option, "");
    }
    return !p->attached || complain("", p->option, " takes no value");
}

static bool take_arguments(parser *p) {
    c2d_request *request = p->request;
    for (bool options = true; p->next < p->end;) {
        char *word = *p->next++;
        if (options && strcmp(word, "--") == 0) {
            options = false;
        } else if (options && word[0] == '-' && word[1]) {
            p->option = word;
            p->attached = strchr(word, '=');
            if (p->attached) {
                *p->attached++ = '\0';
            }
            if (!take_option(p)) {
                return false;
            }
        } else if (request->path) {
            return complain("one file at a time: ", word, " is a second");
        } else {
            request->path = word;
        }
    }
    if (!request->path) {
        return complain("no file is named", "", "");
    }
    if (request->command == C2D_SVG && !request->output) {
        return complain("svg needs -o OUT", "", "");
    }
    return request->command != C2D_QUERY || request->probe ||
           complain("query needs a probe, such as --point X Y or --ray X Y DX DY", "", "");
}

int c2d_read_arguments(int count, char **arguments, c2d_request *request) {
    static const char *const commands[] = {"info", "svg", "query"};
    for (int i = 1; i < count && strcmp(arguments[i], "--") != 0; i++) {
        if (strcmp(arguments[i], "--help") == 0 || strcmp(arguments[i], "-h") == 0) {
            (void)fputs(help, stdout);
            return C2D_EXIT_OK;
        }
        if (strcmp(arguments[i], "--version") == 0) {
            (void)printf("collide2d %s\n", c2d_version());
            return C2D_EXIT_OK;
        }
    }
    if (count < 2) {
        (void)fputs(help, stderr);
        return C2D_EXIT_USAGE;
    }
    for (int i = 0; i < 3; i++) {
        if (strcmp(arguments[1], commands[i]) == 0) {
            parser p = {.next = arguments + 2, .end = arguments + count, .request = request};
            request->command = (c2d_command)i;
            return take_arguments(&p) ? PROCEED : C2D_EXIT_USAGE;
        }
    }
    complain("the command is info, svg or query, not ", arguments[1], "");
    return C2D_EXIT_USAGE;
}
