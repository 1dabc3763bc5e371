/* The exact map from the floats that a shape stores to the world. */
#ifndef C2D_EXACT_FRAME_H
#define C2D_EXACT_FRAME_H

#include "base/vec.h"

/* Point p stands at pose(origin + flip(p)), with nothing rounded. The origin is a corner of a tile
 * map's cell, an integer times a float, which a double holds exactly; for other shapes it is zero.
 * The flip permutes and negates axes, so the pose's rotation times it is still exact: the axes. */
typedef struct c2d_frame {
    c2d_dvec x_axis, y_axis;
    c2d_dvec origin;
    c2d_pose pose;
} c2d_frame;

C2D_INLINE c2d_frame c2d_frame_of(const c2d_pose *pose) {
    return (c2d_frame){{pose->c, pose->s}, {-(double)pose->s, pose->c}, {0, 0}, *pose};
}

/* Swaps x and y if `diagonal`, then negates x and y as asked. A mirrored tile's origin is the far
 * side of its cell. */
C2D_INLINE c2d_frame c2d_frame_of_cell(const c2d_pose *pose, c2d_dvec origin, bool diagonal,
                                       bool negate_x, bool negate_y) {
    c2d_frame frame = c2d_frame_of(pose);
    c2d_dvec x_axis = negate_x ? c2d_neg(frame.x_axis) : frame.x_axis;
    c2d_dvec y_axis = negate_y ? c2d_neg(frame.y_axis) : frame.y_axis;
    frame.x_axis = diagonal ? y_axis : x_axis;
    frame.y_axis = diagonal ? x_axis : y_axis;
    frame.origin = origin;
    return frame;
}

/* The frame of points given in world coordinates. */
extern const c2d_frame c2d_world_frame;

/* The functions below round. */

/* A direction of the frame, in the world. */
C2D_INLINE c2d_dvec c2d_frame_turn(const c2d_frame *frame, c2d_dvec v) {
    return c2d_add(c2d_scale(frame->x_axis, v.x), c2d_scale(frame->y_axis, v.y));
}

/* Where the frame's zero lies, from the pose's position. */
C2D_INLINE c2d_dvec c2d_frame_offset(const c2d_frame *frame) {
    c2d_dvec rotation = {frame->pose.c, frame->pose.s};
    return c2d_add(c2d_scale(rotation, frame->origin.x),
                   c2d_scale(c2d_left(rotation), frame->origin.y));
}

C2D_INLINE c2d_dvec c2d_frame_position(const c2d_frame *frame) {
    return (c2d_dvec){frame->pose.x, frame->pose.y};
}

/* A point of the frame, in the world. */
C2D_INLINE c2d_dvec c2d_frame_place(const c2d_frame *frame, c2d_vec2 point) {
    return c2d_add(c2d_add(c2d_frame_turn(frame, c2d_widen(point)), c2d_frame_offset(frame)),
                   c2d_frame_position(frame));
}

#endif
