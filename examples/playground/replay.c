/* Scripted input. Each line of a script is one of these, and "#" starts a comment:
 *
 *     30 right jump     hold buttons (left, right, jump, down, round) for so many frames
 *     y = 384           check x, y, floor, coins or crushes with =, < or >
 */
#include "game.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char separators[] = " \t\r\n";

/* The word's place in a list that ends with NULL, or -1. */
static int find_word(const char *word, const char *const *words) {
    for (int i = 0; word && words[i]; i++) {
        if (strcmp(word, words[i]) == 0) {
            return i;
        }
    }
    return -1;
}

/* Each of these two reads the rest of the line, and returns what is wrong or NULL. */
static const char *hold_buttons(game *g, long frames) {
    static const char *const names[] = {"left", "right", "jump", "down", "round", NULL};
    unsigned buttons = 0;
    for (const char *word = strtok(NULL, separators); word; word = strtok(NULL, separators)) {
        int button = find_word(word, names);
        if (button < 0) {
            return "unknown button";
        }
        buttons |= 1U << button;
    }
    if (frames < 0 || frames > 1000000) {
        return "the frames must be from 0 to 1000000";
    }
    while (frames-- > 0) {
        game_step(g, buttons);
    }
    return c2d_last_error() ? c2d_last_error_message() : NULL;
}

static const char *check(const game *g, const char *name) {
    static const char *const names[] = {"x", "y", "floor", "coins", "crushes", NULL};
    static const char *const relations[] = {"<", "=", ">", NULL};
    const double values[] = {g->move.position.x, g->move.position.y,
                             (g->move.state & C2D_ON_FLOOR) != 0, g->coins, g->crushes};
    int which = find_word(name, names);
    int relation = find_word(strtok(NULL, separators), relations);
    const char *text = strtok(NULL, separators);
    char *end = NULL;
    double wanted = text ? strtod(text, &end) : 0;
    if (which < 0 || relation < 0 || !text || *end) {
        return "expected a number of frames, or a check such as \"y = 384\"";
    }
    int order = (values[which] > wanted) - (values[which] < wanted);
    return order == relation - 1 ? NULL : "the check does not hold";
}

bool game_replay(game *g, const char *path) {
    FILE *script = fopen(path, "r");
    if (!script) {
        perror(path);
        return false;
    }
    const char *fault = NULL;
    char line[256];
    int number = 0;
    while (!fault && fgets(line, sizeof line, script)) {
        number++;
        line[strcspn(line, "#")] = '\0';
        const char *word = strtok(line, separators);
        if (word) {
            char *end = NULL;
            long frames = strtol(word, &end, 10);
            fault = *end ? check(g, word) : hold_buttons(g, frames);
        }
    }
    (void)fclose(script);
    if (fault) {
        fprintf(stderr, "%s:%d: %s\n", path, number, fault);
    }
    printf("frame %d: x %.9g, y %.9g, floor %d, coins %d, crushes %d\n", g->frame,
           g->move.position.x, g->move.position.y, (g->move.state & C2D_ON_FLOOR) != 0, g->coins,
           g->crushes);
    return !fault;
}
