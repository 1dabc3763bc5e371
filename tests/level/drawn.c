/* Compares a level's geometry with the picture that Tiled's renderer made of it.
 *
 * Usage: level_drawn PICTURE.ppm MAP...
 *
 * In these maps each tile's image is just its collision shapes, so a pixel should be painted where
 * its centre collides. The map's property "slack" is how near an edge they may differ, since turned
 * images are resampled and objects get a stroke, with a dot on a first vertex. "left" and "top"
 * place an infinite map's picture.
 */
#include <collide2d/level.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COLLIDERS = 64, MAX_PIXELS = 1 << 20 };

typedef struct picture {
    long width, height;
    unsigned char rgb[3 * MAX_PIXELS];
} picture;

typedef struct scene {
    const c2d_level_collider *colliders[MAX_COLLIDERS];
    size_t count;
} scene;

static bool read_picture(const char *path, picture *p) {
    FILE *file = fopen(path, "rb");
    char line[64];
    bool read = file && fgets(line, sizeof line, file) && strcmp(line, "P6\n") == 0 &&
                fgets(line, sizeof line, file);
    if (read) {
        char *rest = NULL;
        p->width = strtol(line, &rest, 10);
        p->height = strtol(rest, NULL, 10);
        size_t pixels = (size_t)(p->width * p->height);
        read = pixels <= MAX_PIXELS && fgets(line, sizeof line, file) &&
               fread(p->rgb, 3, pixels, file) == pixels;
    }
    return file && fclose(file) == 0 && read;
}

static bool is_within(const scene *s, float x, float y, float reach) {
    c2d_shape *disc = c2d_circle_new(x, y, reach);
    bool hit = false;
    for (size_t i = 0; i < s->count && !hit; i++) {
        hit = c2d_overlap(disc, NULL, s->colliders[i]->shape, &s->colliders[i]->pose);
    }
    c2d_shape_release(disc);
    return hit;
}

/* The point, or one that is the slack away along an axis, is clear. */
static bool is_nearly_clear(const scene *s, float x, float y, float slack) {
    return !is_within(s, x, y, 0) || !is_within(s, x - slack, y, 0) ||
           !is_within(s, x + slack, y, 0) || !is_within(s, x, y - slack, 0) ||
           !is_within(s, x, y + slack, 0);
}

static float number(const c2d_level *level, const char *name) {
    const c2d_property *property = c2d_level_property(c2d_level_info(level), name);
    return property ? (float)property->number : 0;
}

static bool compare(const picture *p, const c2d_level *level, const char *path) {
    scene s;
    s.count = c2d_level_colliders(level, s.colliders, MAX_COLLIDERS);
    float slack = number(level, "slack");
    long painted_count = 0;
    long wrong = 0;
    for (long i = 0; i < p->width * p->height && s.count <= MAX_COLLIDERS; i++) {
        long row = i / p->width;
        float x = number(level, "left") + (float)(i % p->width) + 0.5F;
        float y = number(level, "top") + (float)row + 0.5F;
        bool painted = p->rgb[3 * i] != 0;
        painted_count += painted;
        bool agrees = painted ? is_within(&s, x, y, slack) : is_nearly_clear(&s, x, y, slack);
        if (!agrees && wrong++ < 5) {
            printf("(%g, %g) %s\n", x, y, painted ? "is painted only" : "collides only");
        }
    }
    printf("%s: %ld pixels painted, %ld wrong\n", path, painted_count, wrong);
    return wrong == 0 && painted_count > 0 && c2d_last_error() == C2D_OK;
}

int main(int argc, char **argv) {
    static picture p;
    bool same = argc > 2 && read_picture(argv[1], &p);
    for (int i = 2; same && i < argc; i++) {
        c2d_level_file *file = c2d_level_file_load(argv[i], NULL);
        same = file && compare(&p, c2d_level_at(file, 0), argv[i]);
        c2d_level_file_free(file);
    }
    if (!same) {
        printf("failed. %s\n", c2d_last_error_message());
    }
    return same ? 0 : 1;
}
