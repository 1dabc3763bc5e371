/* A user's program that needs both libraries, and needs them to share one error state. */
#include <collide2d/level.h>
#include <stdio.h>

int main(void) {
    static const char csv[] = "-1,0\n0,0\n";
    c2d_level_file *file = c2d_level_file_parse(csv, sizeof csv - 1, "level.csv", NULL);
    size_t levels = c2d_level_count(file);
    bool refused = !c2d_level_at(file, levels) && c2d_last_error() == C2D_ERROR_ARGUMENT;
    printf("%u level, and then: %s\n", (unsigned)levels, c2d_last_error_message());
    c2d_level_file_free(file);
    return levels == 1 && refused ? 0 : 1;
}
