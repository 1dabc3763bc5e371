/* What the layers above a world may do with it. Nothing here allocates. */
#ifndef C2D_WORLD_ACCESS_H
#define C2D_WORLD_ACCESS_H

#include <collide2d/world.h>

/* A copy of what a world knows about one collider. */
typedef struct c2d_collider {
    c2d_id id;
    const c2d_shape *shape;
    c2d_shape *editable_map; /* the shape, if it is a tile map that the world may edit, or NULL */
    c2d_pose pose;           /* canonical */
    c2d_id family;           /* 0, or the same for all that are attached to each other */
    bool may_trace; /* false unless it, or one that is attached to it, may have a true path */
    c2d_collider_options options; /* its directions are mirrored whenever `shape` is */
} c2d_collider;

/* Each is true, or reports against `function`: a NULL world, a call from one of its callbacks, or
 * an id that names no collider. */
bool c2d_world_check_changeable(const char *function, const c2d_world *world);
bool c2d_world_check_id(const char *function, const c2d_world *world, c2d_id id);

/* The id must name a collider. */
void c2d_world_read(const c2d_world *world, c2d_id id, c2d_collider *out);

/* Its options as the user gave them, whatever its mirror. */
void c2d_world_read_given_options(const c2d_world *world, c2d_id id, c2d_collider_options *out);

/* As c2d_world_set_pose(), for a live id and a canonical pose. It ignores the guard below. */
void c2d_world_place(c2d_world *world, c2d_id id, const c2d_pose *pose);

/* Tells the true paths of a collider and its children the way that it has just gone: `count`
 * points, from where it was to where it is. */
void c2d_world_trace_move(c2d_world *world, c2d_id id, const c2d_vec2 *path, uint32_t count);

/* Between these two, public calls that change the world are refused. They bracket any work that
 * calls the user's code. They nest, and are atomic, so const calls may use them from any thread. */
void c2d_world_begin_callbacks(const c2d_world *world);
void c2d_world_end_callbacks(const c2d_world *world);

/* Holds the shape under the canonical pose, with a little to spare. It takes constant time, so a
 * composite's box is that of its turned extent. Finite even for a line, and never empty. */
c2d_box c2d_posed_box(const c2d_shape *shape, const c2d_pose *pose);

/* Returns false to stop. */
typedef bool (*c2d_collider_visitor)(void *context, const c2d_collider *collider);

/* Visits, by ascending id, the enabled colliders but `ignore` whose c2d_posed_box() meets the
 * closed region and whose category shares a bit with `mask` (all bits admit any category). Neither
 * the set nor the order depends on the index. A visitor may start another visit, and may place
 * colliders, though one that enters the region may then be missed. Returns false if stopped. */
bool c2d_world_visit(const c2d_world *world, const c2d_box *region, uint64_t mask, c2d_id ignore,
                     c2d_collider_visitor visit, void *context);

/* Lists, in an order that depends on the index, the enabled colliders that one collider meets and
 * whose c2d_posed_box() meets the region, and perhaps tile maps that are further off. Returns their
 * number, or more than `capacity` if they do not fit or the index is out of date. */
uint32_t c2d_world_neighbours(const c2d_world *world, c2d_id id, const c2d_box *region, c2d_id *ids,
                              uint32_t capacity);

/* Whether the categories, masks, groups and families of two colliders let them meet. */
static inline bool c2d_colliders_meet(const c2d_collider *first, const c2d_collider *second) {
    const c2d_collider_options *a = &first->options;
    const c2d_collider_options *b = &second->options;
    return (a->category & b->mask) && (b->category & a->mask) &&
           (a->group == 0 || a->group != b->group) &&
           (first->family == 0 || first->family != second->family);
}

#endif
