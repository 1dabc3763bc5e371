/* Scenes for the mover's tests, written once and played in several views: mirrored, turned, scaled
 * and far from the origin. A scene's own y points up. Every shape is given in the scene's
 * coordinates, so a mover's position is how far it has gone. */
#ifndef C2D_TESTS_MOVER_SCENE_H
#define C2D_TESTS_MOVER_SCENE_H

#include "support/test.h"

typedef struct view {
    const char *name;
    float scale_x, scale_y; /* of one size, a power of two */
    c2d_pose pose;          /* a whole number of quarter turns */
} view;

enum { SCENE_LIST = 64 };

typedef struct scene {
    view view;
    c2d_world *world;
    c2d_id mover; /* the one that move() moves */
    c2d_move_options options;
    c2d_move_result result; /* of the latest move, in the world's coordinates */
    c2d_move_contact contacts[SCENE_LIST], crossings[SCENE_LIST];
    c2d_vec2 path[C2D_MAX_PATH];
    c2d_id pushed[C2D_MAX_PUSHED];
    double rounding; /* what one move may lose to floats, in the scene's units */
} scene;

typedef struct point {
    double x, y;
} point;

/* A cmocka test that plays the scenario in its state, a `scenario`, in every view. */
typedef struct scenario {
    void (*play)(scene *s);
} scenario;

void play_in_every_view(void **state);
int name_failed_view(void **state);

#define scene_test(function)                                                                       \
    {                                                                                              \
#function, play_in_every_view, NULL, name_failed_view, &(scenario) { function }            \
    }

/* Between the scene's coordinates and the world's. */
c2d_vec2 world_vector(const scene *s, double x, double y);
c2d_pose world_pose(const scene *s, double x, double y);
point scene_vector(const scene *s, c2d_vec2 v);
point scene_normal(const scene *s, c2d_vec2 normal);
float world_length(const scene *s, double length);

c2d_shape *rect(const scene *s, double x1, double y1, double x2, double y2);
c2d_shape *capsule(const scene *s, double x1, double y1, double x2, double y2, double radius);
c2d_shape *circle(const scene *s, double x, double y, double radius);
c2d_shape *line(const scene *s, double x1, double y1, double x2, double y2);
c2d_shape *outline(const scene *s, const point *points, size_t count, bool solid);

#define POINTS(...) (const point[]){__VA_ARGS__}, COUNT_OF(((const point[]){__VA_ARGS__}))
#define polygon(s, ...) outline((s), POINTS(__VA_ARGS__), true)
#define polyline(s, ...) outline((s), POINTS(__VA_ARGS__), false)

/* Each takes the caller's reference to the shape. */
c2d_id add(scene *s, c2d_shape *shape);
c2d_id add_flagged(scene *s, c2d_shape *shape, uint32_t flags);
c2d_id add_one_way(scene *s, c2d_shape *shape, double x, double y);
/* A pushable square of side 8, from its lowest left corner. */
c2d_id add_crate(scene *s, double x, double y);
/* A rider, which becomes the scene's mover. */
c2d_id add_mover(scene *s, c2d_shape *shape);

/* Adds a map, which the world may edit, whose lowest left corner is (0, 0). Rows come top first
 * and end in a newline. '#' is solid, '/' and '\\' are ramps, '-' is one-way, '~' is a sensor of
 * category 2 and 'o' is movable. */
c2d_id add_tiles(scene *s, double size, const char *picture);
enum { TILE_SOLID = 1, TILE_RAMP, TILE_ONE_WAY, TILE_WATER, TILE_MOVABLE };

/* The part id and the tile id of a cell, counted from the scene's lowest left. */
uint32_t cell_index(const scene *s, c2d_id map, int32_t col, int32_t row);
uint32_t tile_at(const scene *s, c2d_id map, int32_t col, int32_t row);

void give_up(scene *s);
void place(scene *s, c2d_id id, double x, double y);
point position_of(const scene *s, c2d_id id);

/* Moves the mover, checks that its path and result agree with the world, and returns its state. */
uint32_t move(scene *s, double dx, double dy);
/* Returns the states of all the moves together. */
uint32_t move_often(scene *s, int times, double dx, double dy);

bool overlaps_deeply(const scene *s, c2d_id a, c2d_id b);

#define assert_point(actual, expected_x, expected_y, tolerance)                                    \
    do {                                                                                           \
        point checked = (actual);                                                                  \
        assert_near(checked.x, (expected_x), (tolerance));                                         \
        assert_near(checked.y, (expected_y), (tolerance));                                         \
    } while (0)

#define assert_at(s, x, y) assert_point(position_of((s), (s)->mover), (x), (y), 0)
#define assert_about(s, x, y, roundings)                                                           \
    assert_point(position_of((s), (s)->mover), (x), (y), (roundings) * (s)->rounding)
#define assert_normal(s, normal, x, y) assert_point(scene_normal((s), (normal)), (x), (y), 1e-6)

#endif
