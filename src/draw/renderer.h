/* Checking a caller's renderer, for the calls that draw through one. */
#ifndef C2D_DRAW_RENDERER_H
#define C2D_DRAW_RENDERER_H

#include <collide2d/draw.h>

/* Writes the whole of `renderer` to `known`, or reports against `function` why it cannot serve. */
bool c2d_renderer_read(const char *function, const c2d_renderer *renderer, c2d_renderer *known);

/* A view must be in range and have area. */
bool c2d_check_view(const char *function, const char *name, const c2d_box *view);

/* The checks on (x, y) and (dx, dy) that every arrow needs. */
bool c2d_check_arrow(const char *function, float x, float y, float dx, float dy);

extern const c2d_renderer c2d_default_renderer;

#endif
