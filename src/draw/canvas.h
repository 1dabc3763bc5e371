/* Tracing shapes in double precision, for a game's renderer and for SVG alike. */
#ifndef C2D_DRAW_CANVAS_H
#define C2D_DRAW_CANVAS_H

#include "base/vec.h"

#include <collide2d/shape.h>

/* Embed it first in a larger struct to give the callbacks their state. */
typedef struct c2d_canvas {
    c2d_dvec low, high; /* the view */
    double tolerance;   /* for curves; 0 for a fixed share of the radius */
    void (*segment)(struct c2d_canvas *canvas, c2d_dvec a, c2d_dvec b);
    /* Returns false to have the circle traced as segments after all. */
    bool (*circle)(struct c2d_canvas *canvas, c2d_dvec centre, double radius);
} c2d_canvas;

/* The groups of tiles that are outlined apart. Any other shape is solid throughout. */
typedef enum c2d_draw_group { C2D_GROUP_SOLID, C2D_GROUP_ONE_WAY, C2D_GROUP_SENSOR } c2d_draw_group;

C2D_INLINE int c2d_draw_group_count(const c2d_shape *shape) {
    return c2d_shape_kind(shape) == C2D_KIND_TILEMAP ? C2D_GROUP_SENSOR + 1 : 1;
}

C2D_INLINE uint32_t c2d_draw_group_color(c2d_draw_group group, uint32_t color) {
    return group == C2D_GROUP_SENSOR ? (color & 0xFFFFFF00U) | ((color & 0xFFU) / 2) : color;
}

/* Whether anything within `radius` of a point may be in view. */
bool c2d_canvas_sees(const c2d_canvas *canvas, c2d_dvec point, double radius);

/* Each of these draws only what is in view. */
void c2d_canvas_segment(c2d_canvas *canvas, c2d_dvec a, c2d_dvec b);
void c2d_canvas_line(c2d_canvas *canvas, c2d_dvec point, c2d_dvec direction);
void c2d_canvas_arrow(c2d_canvas *canvas, c2d_dvec from, c2d_dvec motion, double head_length);

/* One side of a closed loop, pressed against the view's border where it runs outside, so that the
 * loop surrounds the same part of the view. */
void c2d_canvas_side(c2d_canvas *canvas, c2d_dvec a, c2d_dvec b);

/* The outline of the union of one group's parts. */
void c2d_canvas_outline(c2d_canvas *canvas, const c2d_shape *shape, const c2d_pose *pose,
                        c2d_draw_group group);

/* A counterclockwise loop round each of one group's parts that has area. */
void c2d_canvas_loops(c2d_canvas *canvas, const c2d_shape *shape, const c2d_pose *pose,
                      c2d_draw_group group);

#endif
