/* Picking shapes in an editor, driven by a script of mouse gestures.
 *
 * It shows clicks with some slack for thin shapes, a lasso, snapping a dragged shape against its
 * neighbour, undo, and an outline that is refused. */
#include <collide2d/collide2d.h>
#include <stdio.h>

enum { FRAME, COIN, PLANK, WIRE, ITEM_COUNT }; /* from back to front; kept as user data */
static const char *const names[ITEM_COUNT] = {"frame", "coin", "plank", "wire"};
static const float slack = 3;

static c2d_id add(c2d_world *world, uint64_t item, c2d_shape *shape, float x, float y, float turn) {
    c2d_pose pose;
    c2d_pose_set(&pose, x, y, turn);
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.user_data = item;
    c2d_id id = c2d_world_add(world, shape, &pose, &options);
    c2d_shape_release(shape);
    return id;
}

static const char *name_of(const c2d_world *world, c2d_id id) {
    return id ? names[c2d_world_get_user_data(world, id)] : "nothing";
}

/* The frontmost shape under the cursor, or else the nearest within the slack, or 0. */
static c2d_id pick(const c2d_world *world, float x, float y) {
    c2d_id under[ITEM_COUNT];
    size_t count = c2d_world_query_point(world, x, y, NULL, under, ITEM_COUNT);
    c2d_id front = 0;
    for (size_t i = 0; i < count; i++) {
        if (!front ||
            c2d_world_get_user_data(world, under[i]) > c2d_world_get_user_data(world, front)) {
            front = under[i];
        }
    }
    if (front) {
        return front;
    }
    c2d_shape *cursor = c2d_point_new(x, y);
    c2d_world_nearest nearest;
    bool close = c2d_world_query_nearest(world, cursor, NULL, slack, NULL, &nearest);
    c2d_shape_release(cursor);
    return close ? nearest.id : 0;
}

static void click(const c2d_world *world, float x, float y) {
    printf("click at (%g, %g): %s\n", x, y, name_of(world, pick(world, x, y)));
}

static void lasso(const c2d_world *world, const c2d_vec2 *points, size_t count) {
    c2d_shape *loop = c2d_polygon_new(points, count);
    if (!loop && c2d_last_error() == C2D_ERROR_GEOMETRY) {
        printf("lasso: it crosses itself, so its hull is used\n");
        c2d_clear_error();
        loop = c2d_hull_new(points, count, 0);
    }
    c2d_id touched[ITEM_COUNT];
    size_t touched_count = c2d_world_query_shape(world, loop, NULL, NULL, touched, ITEM_COUNT);
    for (size_t i = 0; i < touched_count; i++) {
        c2d_pose pose;
        c2d_world_get_pose(world, touched[i], &pose);
        bool whole = c2d_contains(loop, NULL, c2d_world_get_shape(world, touched[i]), &pose);
        printf("lasso: %s of the %s\n", whole ? "all" : "some", name_of(world, touched[i]));
    }
    c2d_shape_release(loop);
}

/* Moves a shape until it meets another. One that it already touches does not hold it back. */
static void drag(c2d_world *world, c2d_id id, float dx, float dy) {
    c2d_filter others;
    c2d_filter_init(&others, sizeof others);
    others.ignore = id;
    c2d_pose pose;
    c2d_world_get_pose(world, id, &pose);
    c2d_world_hit first = {.hit.fraction = 1}; /* A miss leaves it as it is. */
    c2d_world_sweep(world, c2d_world_get_shape(world, id), &pose, dx, dy, C2D_SWEEP_PENETRATING,
                    &others, &first);
    pose.x += dx * first.hit.fraction;
    pose.y += dy * first.hit.fraction;
    c2d_world_set_pose(world, id, &pose);
    printf("drag the %s: to (%.2f, %.2f), against %s", name_of(world, id), pose.x, pose.y,
           name_of(world, first.id));
    if (first.id && first.hit.part_b != C2D_NO_PART) {
        printf(", edge %d", (int)first.hit.part_b);
    }
    printf("\n");
}

int main(void) {
    const c2d_vec2 rings[] = {{0, 0},   {100, 0}, {100, 80}, {0, 80},
                              {10, 10}, {90, 10}, {90, 70},  {10, 70}};
    const size_t ring_sizes[] = {4, 4};
    c2d_world *world = c2d_world_new(NULL);
    add(world, FRAME, c2d_polygon_with_holes(rings, ring_sizes, 2), 0, 0, 0);
    c2d_id coin = add(world, COIN, c2d_circle_new(0, 0, 8), 40, 40, 0);
    add(world, PLANK, c2d_rect_new(-30, -4, 60, 8), 100, 80, -0.7853982F);
    add(world, WIRE, c2d_segment_new(0, 0, 0, 60), 150, 0, 0);

    click(world, 5, 40);
    click(world, 70, 25); /* in the frame's hole */
    click(world, 99, 79); /* where the plank lies over the frame */
    click(world, 152, 30);

    lasso(world, (const c2d_vec2[]){{5, 25}, {60, 25}, {50, 40}, {60, 55}, {5, 55}}, 5);
    lasso(world, (const c2d_vec2[]){{140, -5}, {160, 65}, {160, -5}, {140, 65}}, 4);

    c2d_world *before = c2d_world_copy(world);
    drag(world, coin, 100, 0);
    click(world, 40, 40);
    printf("undo\n");
    c2d_world_restore(world, before);
    click(world, 40, 40);

    c2d_world_free(before);
    c2d_world_free(world);
    if (c2d_last_error()) { /* A failure stays set, so one check covers every call above. */
        fprintf(stderr, "%s\n", c2d_last_error_message());
        return 1;
    }
    return 0;
}
